# Aliases, constants, imports and versions.
        .globl  before, within, after, beyond, function, constant, imported, chooser, chosen
        .weak   weak_constant, unused
        .hidden hidden_import
        .internal after
        .type   typed_import, %function
        .set    before, function
        .type   function %function
function:
        nop
        .set    within, function
        nop
        .size   function, . - function
        .set    after, function
        .set    beyond, function + 4
        .type   chooser, %gnu_indirect_function
chooser: # a comment; not a statement
        nop
        chosen = chooser

        .data
        .globl  once, old
        .type   once, %gnu_unique_object
once:   .long   constant
        .size   once, 4
        .equ    constant, . - once + 0x1000
        weak_constant = -1
        .comm   three, 3
        .comm   three, 3
        .comm   hundred, 100

        .weak   stand_in
        .set    stand_in, far_away
        .long   stand_in
        .weakref maybe, optional
        .weakref surely, needed
        .long   maybe, surely, needed
old:    .long   versioned
        .symver old, new@VERSION_1
        .symver function, entry@@@VERSION_2
        .symver versioned, theirs@VERSION_3
