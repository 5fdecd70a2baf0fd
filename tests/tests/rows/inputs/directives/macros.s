# Macros, repetition and conditions.
        .data
        .macro  list first:req, second = 7, rest:vararg
        .byte   \first, \second
        .ifnb   \rest
        list    \rest
        .endif
        .endm
        list    1
        list    2 3
        list    4,, 5, 6, 7, 8
        list    second=9, first=10
        list    (1+2)*3, 'a'

        .macro  Twice, statements
        \statements; \statements
        .endm
        TWICE   ".byte 1; .short 2"

        .macro  count_down from
        .if     \from == 0
        .exitm
        .endif
        .byte   \from
        count_down (\from-1)
        .endm
        count_down 3

        .macro  define name, value
        .macro  \name
        .globl  \name\()_at_\@
\name\()_at_\@:
        .byte   \value
        .endm
        .endm
        define  inner, 0x42
        inner
        .purgem inner
        define  inner, 0x43
        inner

        .irpc   digit, 123
        .irp    scale, 1 2, 4
        .byte   \digit * \scale
        .endr
        .endr
        .irp    nothing
        .byte   0x5\nothing
        .endr
        .rept   0
        .err
        .endr
        .rept   2
        .rept   2
        .byte   9
        .endr
        .endr

        .ifeqs  "a", "a"
        .byte   1
        .endif
        .ifnes  "a", "a"
        .err
        .elseif 0
        .abort
        .else
        .byte   2
        .endif
        .ifc    x y,x y
        .byte   3
        .endif
        .ifnotdef absent
        .if     0
        .if     undefined
        .else
        .err
        .endif
        .endif
        .byte   4
        .endif

        .altmacro
        .macro  numbered number, text
        LOCAL   here
here:   .byte   number, here - .
        .ascii  "text"
item_&number:
        .globl  item_&number
        .endm
        index = 5
        numbered %index+1, <a,b!>>
        numbered %(index*2), <>
        .noaltmacro
        .end
        this is "not read
