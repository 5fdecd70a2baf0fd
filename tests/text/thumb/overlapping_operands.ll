; only: cortex-m7 armv7
; native
; A double operand takes two single registers, and a clobber of either half moves a double out of the way.
; run: @mixed(1.5, 2.25, 4.0) = 7.75
; run: @high_half(2.1) = 4.2
; run: @whole(1.5, 2.5) = 4.0
; run: @named(1.5, 2.1) = 3.6
; run: @wider_name(1.5, 2.5) = 5.0

define double @mixed(float %a, double %b, float %c) {
  %both = call { float, double } asm sideeffect "vadd.f32 $0, $2, $4\0Avcvt.f64.f32 ${1:P}, $0\0Avadd.f64 ${1:P}, ${1:P}, ${3:P}", "=&t,=&w,t,w,t"(float %a, double %b, float %c)
  %sum = extractvalue { float, double } %both, 1
  ret double %sum
}

define double @high_half(double %x) {
  call void asm sideeffect "vmov.f32 s1, #1.0\0Avmov.f32 s2, #1.0", "~{s1},~{s2}"()
  %twice = fadd double %x, %x
  ret double %twice
}

define float @whole(float %a, float %b) {
  call void asm sideeffect "vmov.f64 d0, #1.0", "~{d0}"()
  %sum = fadd float %a, %b
  ret float %sum
}

; The single goes to the high half of where the double came in, and the double to where the single did.
define double @named(float %a, double %b) {
  %sum = call double asm sideeffect "vcvt.f64.f32 d2, s3\0Avadd.f64 d2, d2, d0", "={d2},{s3},{d0}"(float %a, double %b)
  ret double %sum
}

; The low half of 1.0 is zero.
define float @wider_name(float %a, float %b) {
  %zero = call float asm sideeffect "vmov.f64 d0, #1.0", "={d0}"()
  %sum = fadd float %zero, %b
  %twice = fadd float %sum, %b
  ret float %twice
}
