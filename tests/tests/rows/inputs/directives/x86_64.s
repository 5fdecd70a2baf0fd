# Registers by other names, and padding.
        .set    counter, %rcx
        base = %rsi
        mov     8(base, counter, 4), counter
        .intel_syntax noprefix
        .equ    total, rax
        .equ    other, total
        add     other, [total + 8]
        .equ    total, 5
        add     rbx, total
        .att_syntax
        .nops   7
        .nops   9, 4
        .nop    3
        .balign 8, 0x90
        .reloc  . + 1, R_X86_64_PC32, elsewhere - 4
        mov     $0, %eax
        .globl  chosen
        .type   chosen, @gnu_indirect_function
chosen: jmp     chosen
        call    chosen
        jmp     1f
        .subsection 1
1:      jmp     2f
        .subsection 0
        .skip   100
2:      ret
