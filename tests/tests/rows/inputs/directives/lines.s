# A line table, and its views.
        .file   1 "/source/main.c"
        .file   2 "/source/lib/other.h"
        .loc    1 10 3
        nop
        .loc    1 11 5 prologue_end
        .loc    2 400 1 is_stmt 0 discriminator 300
        nop
        .loc    1 7 0 view .Lfirst
        .loc    1 8 2 is_stmt 1 view .Lsecond
        .loc    1 8 4 view .Lthird
        .skip   1000
        .loc    1 9 0 epilogue_begin basic_block isa 1
# The row is at the instruction, and not at the data before it.
        .long   0
        nop
        .section .text.cold, "ax", %progbits
        .skip   8
        .loc    2 20 1 view -0
        nop
        .loc    2 21 1 view 0
        nop
        .data
        .uleb128 .Lfirst, .Lsecond, .Lthird
