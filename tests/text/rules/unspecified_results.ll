; An unspecified result is still a value of its type, so its extension has zeros above it.
; native
; run: @shifted_out(-1) = 0
; run: @overlapping(255) = 0
; asm x86-64 @trailing_zeros:
;|  bsf edi, edi
;|  mov eax, edi
;|  ret

define i32 @shifted_out(i32 %word) {
  %byte = trunc i32 %word to i8
  %any = lshr i8 %byte, 9
  %wide = zext i8 %any to i32
  %above = udiv i32 %wide, 257
  ret i32 %above
}

define i32 @overlapping(i8 zeroext %byte) {
  %any = or disjoint i8 %byte, 90
  %wide = zext i8 %any to i32
  %above = udiv i32 %wide, 257
  ret i32 %above
}

define i64 @trailing_zeros(i32 %x) {
  %any = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  %wide = zext i32 %any to i64
  ret i64 %wide
}
