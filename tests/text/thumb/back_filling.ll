; only: cortex-m7 armv7
; Singles are allocated in odd registers too, so an argument that fills a gap is read where it arrives.
; run: @gap(1.5, 2.0, 4.0) = 12.0
; asm cortex-m7 @gap:
;|  vmul.f32 s0, s0, s1
;|  vcvt.f64.f32 d0, s0
;|  vmul.f64 d0, d0, d1
;|  bx lr
; A double and two singles trade places.
; run: @swap(2.0, 1.5, 4.0) = 1.5, 4.0, 2.0
; asm cortex-m7 @swap:
;|  vmov.f64 d2, d0
;|  vmov.f32 s0, s2
;|  vmov.f32 s1, s3
;|  vmov.f64 d1, d2
;|  bx lr

define double @gap(float %a, double %b, float %c) {
  %product = fmul float %a, %c
  %wide = fpext float %product to double
  %result = fmul double %wide, %b
  ret double %result
}

define { float, float, double } @swap(double %c, float %a, float %b) {
  %one = insertvalue { float, float, double } undef, float %a, 0
  %two = insertvalue { float, float, double } %one, float %b, 1
  %all = insertvalue { float, float, double } %two, double %c, 2
  ret { float, float, double } %all
}
