; A helper may write all 16 bytes of the `long double` that it is given to fill.
; only: x86_64 i686
; native
; run: @beside(2.0) = 1234

define x86_fp80 @modfl(x86_fp80 %x, ptr %whole) noinline {
  store volatile i128 0, ptr %whole
  ret x86_fp80 %x
}

define i32 @beside(double %narrow) {
  %x = fpext double %narrow to x86_fp80
  %local = alloca [3 x i32], align 4
  store volatile i32 1234, ptr %local
  %parts = call { x86_fp80, x86_fp80 } @llvm.modf.f80(x86_fp80 %x)
  %kept = load volatile i32, ptr %local
  ret i32 %kept
}
