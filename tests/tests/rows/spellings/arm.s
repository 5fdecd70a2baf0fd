addeq r0, r1; addeqs r0, r1, r2; addseq r0, r1, r2, lsl r3; addal r0, r1, #4
bls 1f; blt 1f; blls 1f; bllt 1f; bleq 1f; bal 1f; bcs 1f; 1: bxeq lr
teq r0, #1; teqeq r0, r1; muls r0, r1, r2; mulls r0, r1, r2; smlals r0, r1, r2, r3; smlalles r0, r1, r2, r3
mul r0, r1; umullnes r0, r1, r2, r3; mlas r0, r1, r2, r3; rscs r0, r1, #0; rsc r0, r1; negs r0, r1
ldrhs r0, [r1]; ldrh r0, [r1]; ldreqb r0, [r1, #-1]; ldrbeq r0, [r1]; ldrnesh r0, [r1, -r2]!; strhi r0, [r1], r2
ldr r0, [r1, +r2]; ldr r0, [r1, -r2, asr #32]; ldr r0, [r1], -r2, ror #3; ldrb r0, [r1, r2, rrx]!; ldr r0, [r1, r2, asl #2]
ldrt r0, [r1]; strbt r0, [r1], #4; ldrsht r0, [r1]; strht r0, [r1], r2; ldr r0, [r1]!
ldrd r0, [r2]; ldrd r4, r5, [r2, #-8]!; strd r2, [sp], #8; strdeq r2, r3, [r0, r1]; ldrexd r0, r1, [r2]; strexd r0, r2, r3, [r4]
ldrex r0, [r1, #0]; strex r0, r1, [r2, #0]; ldrexb r0, [r1]; strexheq r0, r1, [r2]
mov r0, #-1; mov r0, #0xffff; mvn r0, #-256; and r0, r1, #-4; bic r0, r1, #0xffffff00; add r0, r1, #-4; cmp r0, #-1; adc r0, r1, #-1
mov r0, r1, lsl #2; mov r0, r1, lsr r2; movs r0, r1, asr #32; mov r0, r1, rrx; lsl r0, #3; lsl r0, r1, #0; cpy r0, r1; mov pc, lr
mov r0, #0xf000000f; mov r0, #0x3fc; orr r0, #0x80000000; tst r0, #0xff000000
push {r0}; pop {r0}; push {r4-r11, lr}; popeq {r4, pc}; stmfd sp!, {r4, lr}; ldmfd sp!, {r4, pc}; ldmeqfd sp!, {r4, pc}
ldmia r0, {r1}; ldmib r0!, {r1, r2}; ldmfa r0, {r1, r2}; ldmed r0, {r1, r2}; stmfa r0, {r1, r2}; stmed r0!, {r1, r2}; stmea r0, {r1, r2}
ldmfd sp!, {r0-r12, pc}^; ldm r0, {sp, lr}^; stmdb r0, {r0-r14}^; subs pc, lr, #4; movs pc, lr; eret
srsdb sp!, #0x13; srsfd #0x1f!; srs #17; srsda sp, #18; rfeia sp!; rfefd r0; rfe r1!; rfeib r2
mrs r0, cpsr; mrs r0, SPSR; mrs r0, apsr; msr cpsr_c, #0xd3; msr cpsr_cxsf, r0; msr SPSR_fsxc, r1; msr cpsr, r0; msr apsr_nzcvq, r0; msr cpsr_f, r0
cpsid if; cpsie aif; cpsid i, #19; cps #31; svc 0; swi #0x900001; svcne #1; smc #0; hvc #2; bkpt; udf #65535
nop; nopeq; wfi; sev; yield; dmb; dmb ish; dsb st; isb; clrex; pld [r0]; pld [r0, #-4]; pldw [r0, r1, lsl #2]; pli [r0, -r1]
mcr p15, 0, r0, c7, c5, 0; mrc p15, 0, r0, c13, c0, 3; mcrne p15, #0, r0, cr1, cr0; mrc p14, 0, APSR_nzcv, c0, c1, 0; mrrc p15, 1, r0, r1, c14
vmrs r0, fpexc; vmsr fpexc, r0; fmrx r0, fpscr; fmstat; vmrseq APSR_nzcv, fpscr; vaddeq.f64 d16, d31, d0; faddd d0, d17, d1; vmovne r0, r1, d20
vpush {d8-d15}; vpush {d16-d31}; vldmia r0!, {d14-d17}; vstmdb sp!, {d0-d15}; vldr.64 d30, [r0, #-8]; vldreq s0, [r0]; vmov.f64 d16, #1.0
it eq; moveq r0, #1; ite lo; addlo r0, r0, #1; subhs r0, r0, #1
1: adr r0, 1b; adr r1, 2f; ldr r2, 1b; ldrh r3, 2f; ldrd r4, r5, 2f; vldr d0, 2f; pld 2f; nop; nop; 2: nop
ldr r0, =0xff00; ldr r0, =-2; ldreq r0, =0x12345678; ldr r1, =outer; ldr r2, =0x12345678
movw r0, #:lower16:outer; movt r0, #:upper16:outer+4; movweq r0, #:lower16:outer
b outer; bl outer; bne outer; blne outer; bl outer(plt)
.inst 0xe7f000f0; nop; .p2align 4; nop
.thumb; nop; .arm; nop
.thumb; ldrexd r0, r5, [r2]; mrs r0, spsr; msr cpsr_c, r0; cpsid a; cps #16; subs pc, lr, #4; srsfd sp!, #19; rfefd sp!; .arm
.thumb; mrc p15, 0, r0, c13, c0, 3; vadd.f64 d16, d17, d18; vpop {d16-d17}; pldw [r0]; smc #1; sdiv r0, r1, r2; .arm
vadd.s32 q0, q1, q2; vsub.u8 d0, d31; vadd.f32 q8, q9; vmul.u16 d0, d1, d2[3]; vshl.s64 q1, #3; vshr.u8 d0, #8; vmovn.s16 d0, q1
vand.i32 q0, q1, q2; veor.u8 d0, d1; vorr q15, q0; vmov q0, q1; vmov.i32 d16, d1; vmov.f32 d2, d3; vmov.f64 d2, d3; vmov.i16 q2, q3; vmvn.8 d0, d1; vswp.16 d0, d1; vbsl.f32 q0, q1, q2
vcle.s8 d0, d1, d2; vclt.f32 q0, q1, q2; vclt.s16 d0, d1, #0; vacle.f32 d0, d1, d2; vceq.u32 d0, d1; vtst.i8 d0, d1, d2; vcnt.i8 d0, d1
vext.16 q0, q1, q2, #3; vext.8 d0, d1, #2; vext.u32 d0, d1, d2, #1; vzip.32 d0, d1; vuzp.u16 q0, q1; vrev64.f32 d0, d1; vdup.u8 q0, r1
vmov.i32 q0, #0xff00; vmov.u8 d0, #255; vmov.i32 d0, #0xffffff00; vmov.i64 d0, #0xff00ff00ff0000ff; vmov.f32 q0, #1.0; vbic.i16 d0, #0xff00
vmov.u8 r0, d1[7]; vmov.s16 r0, d17[3]; vmov.i8 d0[1], r0; vmov.u32 r0, d1[1]; vmoveq.16 d0[1], r0; vtbl.u8 d0, {d1-d2}, d3
vld1.u8 {d0-d3}, [r0:256]!; vld1.32 {q0}, [r0, :128], r2; vst2.f32 {d0, d2}, [r1]; vld3.8 {d0[], d1[], d2[]}, [r0]; vst1.s16 {d31[2]}, [sp:16]
.thumb; vadd.s32 q0, q1; vmov q0, q1; vld1.u8 {q8, q9}, [r0]!; it eq; vaddeq.i8 d0, d1, d2; .arm
