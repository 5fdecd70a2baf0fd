        .syntax unified
        .thumb
        .set    SHIFT, 3
        .globl  exported, other
        .thumb_func
exported:
        push    {r4-r7, lr}     @ a comment
        push    {r8}
        adds    r0, #1
        adds    r0, r0, #200
        add     r0, r1
        add     r8, r8, #4095
        add     r0, r1, #-4
        sub     sp, sp, #16
        add.w   r0, r0, r1
        ands    r0, r0, r1
        orrs    r0, r1, r0
        and     r0, #0xfffffff0
        orr     r0, r1, r2, lsl #SHIFT
        mov     r0, #0x1234
        mov     r0, #-1
        mov     r0, r1, lsl #2
        cmp     r9, #-1
        muls    r0, r1
        negs    r0, r1
        ldr     r0, [r1, #128]
        ldrd    r2, r3, [r1, #8]
        ldmia   r0!, {r1, r2}
        stmfd   r0!, {r1, r8}
        dsb
        itete   hs
        addhs   r0, r0, r1
        addslo  r0, r0, r1
        movcs   r0, #1
        MOVCC   r0, r1
        it      eq
        vaddeq.f32 s0, s1, s2
        movw    r0, #:lower16:table
        movt    r0, #:upper16:table
        movw    r0, #:lower16:0x12345678
        ldr     r1, =0x12345678
        ldr     r9, =table
        ldr     r2, 3f
        adr     r3, 3f
        vldr    s0, 3f
1:      bne     1b
        cbz     r0, 2f
        beq     far
        bl      other
        it      ne
        bne     other
        tbb     [pc, r0]
4:      .byte   (2f - 4b) / 2, (1f - 4b) / 2
2:      nop
1:      pop     {r4-r7, pc}
        .balign 4
3:      .word   exported
        .ltorg
        .space  300
far:    .inst.w 0xf3af8000
        .type   other, %function
other:  b       far
        .balign 4
        .data
table:  .word   other, far
