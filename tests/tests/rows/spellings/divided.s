mov r0, #1
mov r0, r1
mov r8, r1
movs r0, #1
add r0, r1
add r0, r1, r2
add r0, #1
add r0, r0, #1
add r0, r1, #1
add r8, r1
add sp, #8
add r0, sp, #8
sub r0, #1
sub r0, r1
sub sp, #8
and r0, r1
orr r0, r0, r1
lsl r0, r1, #2
lsl r0, #2
lsr r0, r1
neg r0, r1
mvn r0, r1
mul r0, r1
cmp r0, #1
ldr r0, =1
ldr r0, =0x12345678
ldr r0, [r1]
push {r4, lr}
ldmia r0!, {r1}
bx lr
mrs r0, psp
cpsid i
movw r0, #1
