# The kinds that names imply, flags, groups and subsections.
        .irp    name, .init, .fini, .rodata1, .data1, .init_array, .fini_array.5, .preinit_array, .tdata, .note.mine
        .section \name
        .quad   1
        .endr
        .irp    name, .tbss, .bss.mine, .noinit
        .section \name
        .skip   4
        .endr
        .section .data.code, "ax"
        .long   2
        .section .text.partial, "a"
        .long   3
        .section .init_array.7, "aw", %progbits
        .quad   4
        .section .merged, "aM", %progbits, 8
        .long   1
        .section .numbered, "0x3"
        .long   5
        .section .twin, "a", %progbits, unique, 1
        .long   6
        .section .twin, "aw", %progbits, unique, 2
        .long   7

        .section .text.grouped, "axG", %progbits, signature, comdat
        .globl  signature
signature:
        nop
        .pushsection .beside, "a?", %progbits
        .long   .text.grouped, .numbered + 2, .bss
        .popsection

        .text   2
last:   .long   first - ., middle - last
        .text
first:  nop
        .subsection 1
        .balign 16, 0
middle: .long   0
        .previous
        nop
        .pushsection .text, 1
        nop
        .data   3
        .long   last
        .popsection
        nop
        .data
        .byte   1
        .lcomm  small, 1
        .lcomm  large, 20
        .bss
        .skip   3
        .data
        .long   small, large
