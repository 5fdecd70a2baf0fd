        .set    SHIFT, 5
        .globl  exported, other
exported:
        stp     x29, x30, [sp, #-16]!   // a comment
        mov     fp, sp
        adrp    x0, table
        add     x1, x0, :lo12:table
        ldrb    w2, [x0, :lo12:table + 1]
        ldrh    w2, [x0, #:lo12:table + 2]
        ldr     w2, [x0, :lo12:table]
        str     d2, [x0, :lo12:table + 8]
        ldr     q2, [x0, :lo12:table]
        adr     x3, 1f
        ldr     w7, =0x12345678
        ldr     x4, =0x123456789abcdef0
        ldr     x5, =table
        ldr     x6, =0x123456789abcdef0
        ldr     x0, other
        MOV     W0, #(1 << SHIFT)
        add     x0, x0, 4096
        cmp     x0, #-1
1:      beq     1b
        b.ne    other
        cbz     x0, other
        tbnz    w0, #SHIFT, other
        bl      other
        b       other
        .ltorg
        .p2align 4
other:  .inst   0xd503201f
        ret
        .data
        .p2align 4
table:  .word   1
        .xword  exported
