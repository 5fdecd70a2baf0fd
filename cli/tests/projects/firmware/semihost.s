    .syntax unified
    .text
    .global print, finish

    .thumb_func
print:
    mov r1, r0
    movs r0, #4             @ SYS_WRITE0
    bkpt 0xab
    bx lr

    .thumb_func
finish:
    mov r1, r0
    ldr r0, =0x20026        @ ADP_Stopped_ApplicationExit
    push {r0, r1}
    mov r1, sp
    movs r0, #0x20          @ SYS_EXIT_EXTENDED
    bkpt 0xab
