; With protected branches, a `nocf_check` function's entry is not marked, so indirect calls of it are not checked.
; only: x86_64 i686
; run: @start(5) = 7
; asm x86-64 @next:
;|  lea eax, [rdi + 1]
;|  ret
; asm x86-64 @twice:
;|  endbr64
;|  push rbx
;|  mov r11, rdi
;|  mov rbx, r11
;|  mov edi, esi
;|  notrack call r11
;|  mov edi, eax
;|  mov r11, rbx
;|  pop rbx
;|  notrack jmp r11

define i32 @next(i32 %x) nocf_check {
  %y = add i32 %x, 1
  ret i32 %y
}

define internal i32 @twice(ptr %f, i32 %x) {
  %y = call i32 %f(i32 %x) nocf_check
  %z = tail call i32 %f(i32 %y) nocf_check
  ret i32 %z
}

define i32 @start(i32 %x) {
  %y = call i32 @twice(ptr @next, i32 %x)
  ret i32 %y
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
