        .globl  exported, other
exported:
        pushq   %rbp
        movq    %rsp, %rbp
        movl    $0x12345678, -8(%rbp,%rcx,4)
        movabsq $table, %rax
        movl    $table + 4, %eax
        movq    table(,%rdi,8), %rax
        cmpw    $300, table(%rip)
        cmpl    $3, table + 4(%rip)
        movq    %fs:0x28, %rax
        movzbl  (%rsi), %eax
        movslq  %eax, %rdx
        movsbw  %ah, %cx
        shlq    %cl, 8(%rsp)
        sarl    %eax
        imull   $1000, (%rdi), %eax
        cltq ; cqto
        cvtsi2sdq (%rax), %xmm9
        cvttss2siq (%rax), %rax
        movq    %xmm0, %rax
        lock cmpxchgl %ecx, (%rdi)
        lock ; incq (%rdi)
        rep stosb
        rep;movsq (%rsi), %es:(%rdi)
        fldt    16(%rbp)
        fildll  (%rax)
        fstps   (%rax)
        fsubrp  %st, %st(1)
        fdiv    %st, %st(2)
        fsub    %st(3), %st
        faddp
        fxch
1:      jne     1b
        je      2f
        jmp     3f
        jrcxz   2f
        .fill   110, 1, 0x90
2:      jmp     3f
        callq   *table(%rip)
        call    local
        jmp     *%rax
        .fill   20, 1, 0x90
3:      retq
        .p2align 3
local:  ud2
        .set    SIZE, 16
        .intel_syntax noprefix
other:  MOV     EAX, DWORD PTR [rax + rcx*4 + SIZE - 1]
        mov     rax, 0x123456789
        mov     ecx, offset table
        add     qword ptr [rip + table], SIZE
        lea     rax, 8[rbx + rsp]
        mov     al, byte ptr table[rbx]
        movzx   eax, word ptr gs:[16]
        call    rax
        call    exported
        shl     eax, 1
        .data
table:  .word   1
