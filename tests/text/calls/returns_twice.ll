; A value that is read only after the second return must keep its spill slot while later ones are spilled.
; only: x86_64 i686 aarch64
; native
; run: @jump_back(6) = 42

@buffer = internal global [128 x i64] zeroinitializer
@sink = internal global i32 0

declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn
declare void @clobber()

define i32 @jump_back(i32 %x) {
  %kept = mul i32 %x, 7
  %again = call i32 @_setjmp(ptr @buffer) returns_twice
  %first = icmp eq i32 %again, 0
  br i1 %first, label %work, label %done
done:
  ret i32 %kept
work:
  %a = load volatile i32, ptr @sink
  %b = load volatile i32, ptr @sink
  %c = load volatile i32, ptr @sink
  %d = load volatile i32, ptr @sink
  %e = load volatile i32, ptr @sink
  %f = load volatile i32, ptr @sink
  %g = load volatile i32, ptr @sink
  call void @clobber()
  store volatile i32 %a, ptr @sink
  store volatile i32 %b, ptr @sink
  store volatile i32 %c, ptr @sink
  store volatile i32 %d, ptr @sink
  store volatile i32 %e, ptr @sink
  store volatile i32 %f, ptr @sink
  store volatile i32 %g, ptr @sink
  call void @_longjmp(ptr @buffer, i32 1)
  unreachable
}
