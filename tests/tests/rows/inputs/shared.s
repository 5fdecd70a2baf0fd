# Directives, expressions and macros that every target has.
        .set    WIDTH, 4
        COUNT = 3
        .macro  entry value, scale=2
        .long   \value * \scale + (end_\@ - .)
end_\@:
        .endm

        .data
        .globl  table
        .type   table, %object
table:  .byte   1, -1, 'a', '\n', 0x7f, 010, 0b101 ; .short 0xbeef
        .balign 8, 0x55
        .long   1 + 2 * 3, 1 << 4 | 1, 7 / 2, 7 % 2, ~0, -(2 - 5), 1 + 2 & 4, 2 < 3, 1 && 0, !5
        .long   later - table, (later - table) / WIDTH, LATE, table, elsewhere + 8, start - .
1:      .ascii  "a;b/*c*/\"\\\101\x42", "//"
        .asciz  "é"
        .long   1b, 1f - 1b   /* a comment
                                 of two lines */
1:      .fill   COUNT, 2, 0x1234
        .zero   3
        .space  2, 9
        .p2align 4, 0xaa, 1
        .uleb128 300, later - table
        .sleb128 -129
        .quad   0xfedcba9876543210
        .octa   0x0102030405060708090a0b0c0d0e0f10
        .float  1.5
        .double -0.1
later:  entry   5
        entry   scale=7, value=6
        .rept   COUNT
        .byte   COUNT
        .set    COUNT, COUNT + 1
        .endr
        .irp    item, 8, 9
        .byte   \item
        .endr
        .if     WIDTH == 8
        .error  "not taken"
        .elseif WIDTH == 4
        .ifndef absent
        .byte   1
        .else
        .byte   2
        .endif
        .else
        .byte   3
        .endif
        .size   table, . - table
        .equ    LATE, 42

        .pushsection .rodata.names, "a", %progbits
        .weak   elsewhere
elsewhere:
        .string "pushed"
        .popsection
        .byte   4
        .section .rodata
        .long   zeros, common, "odd name"
        .previous
"odd name":
        .org    . + 5, 1
        .bss
        .balign 16
        .skip   16
zeros:  .skip   16
        .comm   common, 32, 16
        .text
start:  nop
