; A by-value argument keeps an alignment above the stack's own, at any depth of the caller's frame.
; only: x86_64 i686
; native
; run: @twice() = 0

define internal i64 @misalignment(ptr byval([64 x i8]) align 64 %copy) noinline {
  %address = ptrtoint ptr %copy to i64
  %low = and i64 %address, 63
  ret i64 %low
}

define internal i64 @pass(i64 %bytes) noinline {
  %source = alloca [64 x i8], align 64
  %more = alloca i8, i64 %bytes
  store volatile i8 0, ptr %more
  call void @llvm.memset.p0.i64(ptr %source, i8 0, i64 64, i1 false)
  %low = call i64 @misalignment(ptr byval([64 x i8]) align 64 %source)
  ret i64 %low
}

define i64 @twice() {
  %first = call i64 @pass(i64 16)
  %second = call i64 @pass(i64 32)
  %both = or i64 %first, %second
  ret i64 %both
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
