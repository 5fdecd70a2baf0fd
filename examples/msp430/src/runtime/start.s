; The emulator has set the stack pointer, and loaded the data.
    .globl _start, exit, putchar
_start:
    call #main
exit:
    push r12
    push #0x26      ; The low word of the reason for an ordinary exit
    mov #0x20, r12  ; SYS_EXIT_EXTENDED
    mov sp, r13
    mov #171, r3
putchar:
    push r12
    mov #3, r12     ; SYS_WRITEC
    mov sp, r13
    mov #171, r3
    pop r12
    ret
