// Registers by other names, and literal pools.
source  .req    x1
State   .req    v3
hi      .req    x4
again   .req    source
        ldr     hi, [again, #8]
        add     state.4s, STATE.4s, State.4s
        csel    x0, hi, hi, hi
        .unreq  source
source  .req    w2
        ldr     source, =0x12345678
        ldr     x0, =elsewhere + 8
        ldr     w1, =0x12345678
        ldr     x1, =elsewhere + 8
        ldr     x2, =elsewhere
        .ltorg
        .byte   1
        .align  2
        .globl  vector_call
        .variant_pcs vector_call
vector_call:
        nop
        .type   variable, %tls_object
        .tlsdesccall variable
        blr     x1
        ldr     x2, =elsewhere
