@ Functions' addresses, registers by other names, literal pools and unwinding tables.
        .syntax unified
        .thumb
        .weak   early, late
        .thumb_set early, handler
        .thumb_func
handler:
        b       handler
        .size   handler, . - handler
plain:  b       plain
        .thumb_set late, plain
        .globl  in_rom
        .thumb_set in_rom, 0x100
        .thumb_func
.Lskipped:
local:  bx      lr
        .section ".vectors", #alloc, #write
        .thumb_func
        .globl  vectors
vectors:
        .word   early, late, local, handler, 1f
        .reloc  ., R_ARM_PREL31, elsewhere
        .word   0x7ffffff8

        .text
next:
lo      .req    r0
hi      .req    r1
done    .req    r2
        umull   lo, hi, done, lo
        it      hi
        movhi   lo, hi
        push    {lo, done}
        b       done
done:   ldr     r0, =handler
        ldr     r1, =0x12345678
        ldr     r2, =handler
        ldr     r3, =0x12345678
        ldr     r4, =later
        ldr     r5, =later
        ldr     r6, =exported_later
        .globl  exported_later
        .equ    later, 0x12345678
        .equ    exported_later, 0x400
        it      eq
        .inst.n 0x4608
1:      .byte   1
        .align
        .byte   2
        .align  0
        .ltorg
        bx      lr

        .macro  function directives:vararg
        .fnstart
        nop
        .irp    directive, \directives
        \directive
        .endr
        .fnend
        .endm
        .section .text.aligned, "ax", %progbits
        .balign 32
        nop
        .section .text.unwound, "ax", %progbits
        function .cantunwind
        function
        function ".save {r4, r5, r6, r7, lr}", ".pad #8", ".pad #16"
        function ".save {r0, r1, r4, r6}", ".vsave {d8-d10}", ".pad #0x180"
        function ".save {r4, r5}", ".pad #0x1000", ".save {d8}"
        function ".save {r7, lr}", ".setfp r7, sp, #4", ".pad #24"
        function ".pad #8", ".movsp r4", ".pad #-8"
        function ".unwind_raw 4, 0xb1, 1", ".personalityindex 2"
        function ".personality routine", ".save {r4-r11}", ".pad #4"
        function ".personality routine", ".save {lr}", .handlerdata, ".word 7"
        nop
