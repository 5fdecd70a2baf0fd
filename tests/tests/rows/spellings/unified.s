ands r0, r1, #0xffffff00
and r0, #~3
and r0, r1, -4
bics r0, r1, #-2
orr r0, r1, #0xffffff00
orn r0, #0xffffff00
orrs r0, #0xffffff00
mov r0, #-1
movs r0, #-1
mvns r0, #0xffffff00
mvn r0, #-2
mov r0, 0x1234
mov.w r0, #0x1234
mov r0, #1
adc r0, r1, #-1
sbc r0, r1, #-1
adcs r0, #-2
sbcs r0, r0, #-2
add r0, r1, #-1
adds r0, r1, #-1
adds r0, #-1
adds r0, r0, #-100
subs r0, #-8
subs r0, r1, -3
adds r0, r0, #1
subs r0, r0, #1
adds r0, r0, #0
add r0, r0, #-1000
add r0, r1, #-4095
add r0, #4095
add.w r0, r1, #4095
addw r0, r1, #-1
add sp, #-8
sub sp, #-8
add sp, sp, #8
sub sp, sp, #1024
sub sp, #4092
add r0, sp, #-8
add r0, sp
add r0, sp, r0
add r0, r0, sp
add sp, r0
add sp, sp, r0
add sp, r0, sp
sub sp, r0
add r0, pc
add r0, pc, r0
add r0, pc, #8
sub r0, pc, #8
addw r0, pc, #9
subw r0, pc, #9
add r0, r1
add r0, r1, r0
add r8, r8, r1
adds r0, r1
adds r0, r0, r1
adds r0, r1, r0
add r0, r1, r2, lsl #0
adds r0, r1, r2, lsl #0
add r0, r1, r2, asl 2
cmp r0, #-1
cmn r0, #-1
cmp r0, -256
cmn r0, #1
cmp r0, 0x100
cmp.w r0, r1
tst r0, #1
teq r0, r1
neg r0, r1
negs r0, r1
negs.w r0, r1
rsb r0, #0
rsbs r0, #0
rsbs r0, r1, 0
rsbs r0, r1, #0x0
rsb r0, r1
mul r0, r1
muls r0, r1
muls r0, r0, r1
muls r0, r1, r0
mul r0, r0, r1
mul r8, r1
udiv r0, r1
mov r0, r1, lsl #2
movs r0, r1, lsr #2
mov r0, r1, lsl r2
movs r0, r0, asr r2
mov r0, r1, rrx
movs r0, r1, rrx
mov r0, r1, asl #2
mov r0, r1, lsl #0
movs r0, r1, lsl #0
mov r0, r1, lsr #32
mov r0, r1, ror#3
lsl r0, r1, #0
lsls r0, r1, #0
lsr r0, r1, #0
lsrs r0, #0
asrs r0, r1, #0
ror r0, r1, #0
lsl r0, #2
lsls r0, 2
lsl r0, r1
rors r0, r1
ror r0, #2
rrx r0, r1
mvn r0, r1
mvn r0, r1, lsl 2
cpy r0, r1
mov pc, lr
movs r8, r1
movw r0, #:lower16:outer
movt r0, :upper16:outer+4
movw r0, #:lower16:0x12345678
movt r0, #:upper16:0x12345678
movw r0, #:lower16:(outer+8)
1: movw r0, :lower16:(outer-(1b+4))
1: movt r0, :upper16:(outer-(1b+4))
ldr r0, =1
ldr r0, =0
ldr r8, =0x1234
ldr r0, =-1
ldr r0, =0xffffff00
ldr r0, =0x10000
ldr r0, =0x12345678
ldr r0, = 0x12345678
ldr r0, =#5
ldr.w r0, =5
ldr sp, =0x20000000
ldr pc, =0x20000000
ldr r0, =outer
ldr r0, =outer+4
it eq; ldreq r0, =5
vldr s0, =0x12345678
vldr d0, =0x12345678
vldr.32 s0, =0x12345678
ldrd r0, r1, 1f; .balign 8; 1: .word 1,2
ldrd r0, 1f; .balign 8; 1: .word 1,2
vldr d0, 1f; .balign 8; 1: .word 1,2
vldr.64 d0, 1f; .balign 8; 1: .word 1,2
vldr.32 s0, 1f+4; .balign 8; 1: .word 1,2
pld 1f; .balign 4; 1: .word 1
ldrb r0, 1f; .balign 4; 1: .word 1
ldr r0, 1f; .balign 4; 1: .word 1
adr r0, 1f; .balign 4; 1: .word 1
adr r0, 1f+1; .balign 4; 1: .word 1
adr r0, local146; .balign 4; .thumb_func; local146: nop; nop
.thumb_func; local147: nop; nop; adr r0, local147
ldr r0, [pc]
ldr r0, [pc, #-4]
ldr r0, [r1, +r2]
ldr r0, [r1, #+4]
ldr r0, [r1]!
ldr r0, [r1], 4
ldr r0, [r1, r2, lsl #0]
ldr r0, [r1, r2, asl #2]
ldr.w r0, [r1], #4
ldr.w r0, [r1, #-4]
ldr pc, [sp], #4
ldr sp, [r0]
str sp, [r0]
ldrd r0, [r2]
ldrd r0, [r2], #8
strd r4, [sp, #-8]!
ldrd r0, r1, [r0]
ldrex r0, [r1, #0]
stmdb r12!, {lr}
ldmia r12!, {lr}
stmia r0!, {r11}
ldm r4, {r6}
ldm r4, {r4}
ldm r4, {r8}
stm r4, {r6}
stm r4, {r8}
ldmdb r4, {r6}
ldmdb r4!, {r6}
stmdb r4, {r6}
ldmia.w r4, {r6}
ldmia.w r4!, {r6}
ldm sp, {r0}
stm sp, {r0}
ldm sp!, {r0}
stmdb sp!, {r0}
stmdb sp!, {r4, lr}
stmfd sp!, {r4-r7, lr}
stmfd sp!, {r4-r11, lr}
ldmfd sp!, {r4-r7, pc}
ldmia sp!, {r4, r5}
ldmia sp!, {pc}
ldmia sp!, {lr}
ldmia.w sp!, {r4, r5}
ldm r0, {r1, r2}
ldm r0, {r0, r2}
ldmia r0 !, {r1 - r2}
stmea r0!, {r1, r2}
ldmea r0!, {r1, r2}
push {r8}
push.w {r0}
pop.w {r0}
pop {lr}
pop.w {pc}
push {r4-r7,lr}
push {a1, v1-v4}
push {r0, r1, fp, ip}
push {lr, r4}
mov a1, v8
mov wr, a4
mov sb, sl
vcmp.f32 s14, #0.0
vcmpe.f64 d1, #0
vcmp.f32 s1, 0
vmov s0, s1
vmov.f32 s0, r1
vmov.f32 r1, s0
vmov.32 r1, s0
vmov.f64 r0, r1, d0
vmov.64 d0, r0, r1
vmov d0[1], r0
vmov r0, d0[1]
vmov.f32 s0, #1
vmov.f32 s0, #1.0e+0
vmov.f64 d0, #-0.5
vadd.f32 s0, s1
vmul.f64 d0, d1
vsub.f32 s0, s1
vldr.f32 s0, [r0]
vldm r0, {s0-s3}
vldmia.32 r0!, {s0}
vstmia.64 r0!, {d0}
vstmdb r0!, {s16-s31}
vldmia sp!, {d8-d15}
vpush.64 {d8}
vstm r0!, {d0, d1}
vmrs APSR_nzcv, FPSCR
fmrx r0, fpscr
fmxr fpscr, r0
fmstat
flds s0, [r0]
fstd d0, [r0, #8]
fldmiad r0!, {d0-d3}
fstmdbx sp!, {d8-d15}
ldc2l p1, c2, [r3], {4}
mrc p0, 0, APSR_nzcv, c1, c2
isb #3
fstmdbs r0!, {s0-s3}
fstmfdd sp!, {d8}
fldmfdd sp!, {d8}
fcpys s0, s1
fadds s0, s1, s2
fmuld d0, d1, d2
fmsr s0, r0
fmrs r0, s0
fmdrr d0, r0, r1
fmrrd r0, r1, d0
fcmpzs s0
fcmped d0, d1
fsitod d0, s0
ftosizd s0, d0
fcvtds d0, s0
vcvt.f32.s32 s0, s0, #16
vlstm sp
vlldm r0
it eq; vlstmeq r0
tt r0, r1
ttat r0, r1
sg
bxns lr
blxns r0
msr msplim, r0
mrs r0, PSPLIM_NS
mrs r0, xPSR
mrs r0, psr
msr xpsr_nzcvq, r0
msr apsr, r0
msr xpsr, r0
msr psr, r0
msr APSR_nzcvqg, r0
msr basepri_max, r0
cpsid i
CPSIE I
cpsid if
dsb
dsb 0xF
dmb #15
dmb ish
dmb sh
isb 0xf
dsb.w sy
svc 0
swi 0
svc #0xff
bkpt
bkpt 0xab
udf
udf 1
udf #300
nop
nop.w
nop.n
wfi
sev
clrex
uxtb r0, r1, ror #8
uxtb r0, r1, ror #0
uxth r8, r1
sxtab r0, r1, r2, ror 8
uadd8 r0, r1, r2
saddsubx r0, r1, r2
uqsubaddx r0, r1, r2
pkhtb r0, r1, r2
pkhbt r0, r1, r2, lsl #0
ssat r0, 8, r1
smulbb r0, r1, r2
bfi r0, r1, 0, 8
bfi r0, #0, #0, #8
tbb [pc, r0]
tbh [pc, r0, lsl 1]
tbh [pc, r0, LSL #1]
mcr p7, 0, r0, c1, c0
stc p1, cr8, [r0], #8
it eq; moveq r0, #1
it eq; moveq r0, r1
it eq; movseq r0, #1
it eq; moveqs r0, #1
it eq; movseq r0, r1
it eq; addeq r0, #1
it eq; addeq r0, r0, #1
it eq; addeq r0, r1
it eq; addeq r0, r0, r1
it eq; addeq r0, r1, r0
it eq; addeq r0, r1, r2
it eq; addeq r0, #-1
it eq; subeq r0, r1
it eq; muleq r0, r1, r0
it eq; muleq r0, r0, r1
it eq; negeq r0, r1
it eq; rsbeq r0, r1, #0
it eq; lsleq r0, r1, #2
it eq; moveq r0, r1, lsl #2
it eq; andeq r0, r1, r0
it eq; mvneq r0, r1
it eq; mvneq r0, #0
it eq; ldrbeq r0, [r1]
it eq; ldreqb r0, [r1]
it eq; ldmeqia r0!, {r1, r2}
it eq; ldmiaeq r0!, {r1, r2}
it eq; popeq {r4, pc}
it eq; bxeq lr
it eq; vmoveq.f32 s0, s1
it eq; vstmdbeq r0!, {s16-s31}
it eq; vmrseq APSR_nzcv, fpscr
it eq; bkpt 1
it hs; movcs r0, r1
bal .
it eq; beq .
ite eq; moveq r0, #1; bne .
b .
bne.n .
bne.w .
bl outer(PLT)
b outer(PLT)
bx pc
b.n outer
beq.n outer
cbz r0, 1f; nop; 1: nop
mov.w sp, r0
cmp sp, r0
.word outer(GOT)
.word outer(GOTOFF)
.word outer(GOT_PREL)
1: .word outer(GOT_PREL)+(.-(1b+4))
1: .word outer(GOT_PREL)-((1b+4)-.)
.word outer(target1)
.word outer(TARGET2)
.word outer(sbrel)
.word outer(tpoff)
1: .word outer(gottpoff) + (. - 1b - 4)
1: .word outer(tlsgd) + (. - 1b - 4)
1: .word outer(tlsldm) + (. - 1b - 4)
.word outer(tlsldo)
movs r0, #late0; .equ late0, 4
ldr r0, [r1, #late1]; .equ late1, 4
lsls r0, r1, #late2; .equ late2, 4
1: nop; 2: movs r0, #2b - 1b
nop; .p2align 4
