; A call marked `tail` may still read the variadic arguments that its caller has saved.
; run: @pass() = 42

@list = internal global [4 x i64] zeroinitializer

define internal i32 @take() noinline {
  %room = alloca [64 x i32]
  call void @llvm.memset.p0.i32(ptr %room, i8 0, i32 256, i1 true)
  %value = va_arg ptr @list, i32
  ret i32 %value
}

define internal i32 @first(i32 %count, ...) noinline {
  call void @llvm.va_start.p0(ptr @list)
  %value = tail call i32 @take()
  ret i32 %value
}

define i32 @pass() {
  %value = call i32 (i32, ...) @first(i32 1, i32 42)
  ret i32 %value
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
