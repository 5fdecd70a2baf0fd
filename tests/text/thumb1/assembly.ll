; Operands in high registers are copied there, and those that calls preserve are saved.
; only: thumb1
; native
; run: @high(3, 40) = 43
; run: @spoilt(7) = 7
; run: @numbers(1000) = 1497
; run: @flags(3, 3) = 1
; run: @flags(2, 3) = 2
; run: @ways(0) = 10
; run: @ways(5) = 20

define i32 @high(i32 %x, i32 %y) {
  %r = call i32 asm "add $0, $2", "={r9},0,{r12}"(i32 %x, i32 %y)
  ret i32 %r
}

; With a frame pointer, the four high registers are more than there are low ones to carry them.
define i32 @spoilt(i32 %x) "frame-pointer"="all" {
  call void asm sideeffect "mov r8, sp; mov r9, sp; mov r10, sp; mov r11, sp; mov r5, sp; mov lr, sp", "~{r5},~{r8},~{r9},~{r10},~{r11},~{lr}"()
  ret i32 %x
}

define i32 @numbers(i32 %x) {
  %both = call { i32, i32 } asm "adds $0, $2; adds $0, $3; adds $0, $0, $4; ldr $1, =492; adds $0, $1", "=&l,=&l,I,J,L,0"(i32 255, i32 -243, i32 -7, i32 %x)
  %r = extractvalue { i32, i32 } %both, 0
  ret i32 %r
}

define i32 @flags(i32 %x, i32 %y) {
  %both = call { i32, i32 } asm "cmp $2, $3", "={@cceq},={@cclo},r,r"(i32 %x, i32 %y)
  %equal = extractvalue { i32, i32 } %both, 0
  %lower = extractvalue { i32, i32 } %both, 1
  %twice = shl i32 %lower, 1
  %r = or i32 %equal, %twice
  ret i32 %r
}

define i32 @ways(i32 %x) {
  callbr void asm "cmp $0, #0; bne ${1:l}", "r,!i"(i32 %x) to label %zero [label %other]
zero:
  ret i32 10
other:
  ret i32 20
}
