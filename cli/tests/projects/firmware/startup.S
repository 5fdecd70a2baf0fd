#include "board.h"

    .syntax unified
    .cpu cortex-m4
    .thumb

    .macro handler name
    .word \name
    .weak \name
    .thumb_set \name, Default_Handler
    .endm

    .section .isr_vector, "a", %progbits
    .word _estack, Reset_Handler
    .irp name, NMI_Handler, HardFault_Handler, MemManage_Handler, BusFault_Handler, UsageFault_Handler
    handler \name
    .endr
    .fill 8, 4, 0
    handler SysTick_Handler

    .section .text.Reset_Handler
    .global Reset_Handler
    .type Reset_Handler, %function
Reset_Handler:
    ldr r0, =CPACR
    mov r1, #0xf << 20
    str r1, [r0]
    isb
    ldr r0, =_sdata
    ldr r1, =_edata
    ldr r2, =_sidata
1:  cmp r0, r1
    ittt lo
    ldrlo r3, [r2], #4
    strlo r3, [r0], #4
    blo 1b
    ldr r0, =_sbss
    ldr r1, =_ebss
    movs r3, #0
2:  cmp r0, r1
    itt lo
    strlo r3, [r0], #4
    blo 2b
    bl main
    b finish
    .size Reset_Handler, . - Reset_Handler

    .section .text.Default_Handler, "ax", %progbits
    .thumb_func
Default_Handler:
    movs r0, #99
    b finish
