# Data, padding and expressions.
        .data
start:  .dc     1
        .dc.b   2, -200
        .dc.w   3,, 4
        .dc.l   ~0x80000000, 1U << 31, 0x10UL
        .dc.a   start
        .dc.s   1.5
        .dc.d   0d-2.25
        .dcb    2, 0x1234
        .dcb.b  3, 7
        .dcb.l  1, -2
        .dcb.d  2, 0.5
        .ds     2
        .ds.b   1
        .ds.l   1
        .float  0f1.0e3, 0f-2
        .balign 2
        .balignw 16, 0x1122
        .long   1
        .p2alignl 4, 0x11223344
        .long   2
        .balignl 64, 5, 8
        .string16 "ab"
        .string32 "c"
        .string8 "d\v\q"
        .octa   -2
        .uleb128 0x123456789abcdef012, far - start
        .sleb128 start - far
        .byte   6 ! ~1, start == start, start < ., start != start
        .skip   130, 1
far:
# A use before the first assignment sees that assignment.
        .byte   step
        .set    step, 1
        .byte   step
        .set    step, 2
        .equiv  fixed, step * 2
        .eqv    lazy, step * 2
        also_lazy == step + 1
        .set    step, 3
        .byte   fixed, lazy, also_lazy

        .struct 4
first:  .space  3
        .balign 8
second: .struct second + 2
third:
        .data
        .byte   first, second, third
        .text
        .nop
        .byte   1, 2, 3, 4
        .reloc  ., BFD_RELOC_NONE, elsewhere
        .long   0
