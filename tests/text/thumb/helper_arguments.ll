; only: cortex-m4 armv7
; A helper takes a half as an `unsigned short`, and an `fp128` in core registers even where floats have their own.
; asm cortex-m4 @widen:
;|  push {r7, lr}
;|  uxth r0, r0
;|  bl 0x4
;|  vmov s0, r0
;|  pop {r7, pc}
; asm cortex-m4 @low_word:
;|  bx lr
; run: @widen(0x7fff3c00) = 1.0

define float @widen(i32 %word) {
  %bits = trunc i32 %word to i16
  %half = bitcast i16 %bits to half
  %wide = fpext half %half to float
  ret float %wide
}

define i32 @low_word(fp128 %x) {
  %bits = bitcast fp128 %x to i128
  %word = trunc i128 %bits to i32
  ret i32 %word
}
