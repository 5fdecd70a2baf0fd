bic x0, x1, #15
bic w0, w1, 15
bic sp, x1, #15
and w0, w1, #~15
and w0, w1, -16
and x0, x1, 0xfffffffffffffff0
adds x0, x1, #-1
subs x0, x1, #-1
subs x0, x1, #0x1000
adds w0, w1, #0x1000
adds x0, x1, #-0x1000
sub x0, x1, #-0x2000
cmn x0, #-3
cmn x0, #0x3000
cmp w0, #-1, lsl #12
add x0, x1, #-1, lsl #12
add x0, x1, #1, lsl #0
add x0, x1, 1, lsl 12
cmp x0, 1, lsl 0
add x0, x1, x2, lsl #0
add x0, x1, w2, uxtw
add x0, x1, x2, uxtw
add x0, x1, x2, sxtw #2
add x0, sp, w2, lsl #2
add x0, x1, x2, uxtb
add x0, x1, x2, sxtx
uxtw x0, w2
uxtw w0, w2
uxtb x0, w1
uxth x0, w1
mov x0, x1, lsl #2
mov w0, #-1
mov w0, 0xffff0000
mov x0, #0x5555555555555555
mov sp, #0xff
mov sp, sp
mov x0, #'a'
movz x0, #1, lsl #0
movk x0, 0x1234, lsl 16
movz x0, #:abs_g3:outer
movk x0, #:abs_g2_nc:outer
movk x0, #:abs_g1_nc:outer
movk x0, #:abs_g0_nc:outer
movz x0, :abs_g0:outer
movz w0, :abs_g1:outer
movz x0, :abs_g2:outer
movk x0, :abs_g3:outer
movz x0, :abs_g1_s:outer
movz x0, :abs_g0_s:outer
movz x0, :abs_g2_s:outer
movz x0, #:abs_g1:0x12345678
movk x0, #:abs_g0_nc:0x12345678
movz x0, #:tprel_g1:outer
movz x0, #:tprel_g2:outer
movk x0, #:tprel_g1_nc:outer
movk x0, #:tprel_g0_nc:outer
add x0, x0, #:tprel_hi12:outer, lsl #12
add x0, x0, :tprel_hi12:outer
add x0, x0, #:tprel_lo12:outer
add x0, x0, #:tprel_lo12_nc:outer
add x0, x0, #:dtprel_hi12:outer, lsl #12
add x0, x0, #:dtprel_lo12_nc:outer
ldr w0, [x0, #:tprel_lo12_nc:outer]
ldr x0, [x0, #:tprel_lo12_nc:outer]
ldrb w0, [x0, #:tprel_lo12_nc:outer]
ldrh w0, [x0, #:tprel_lo12_nc:outer]
adrp x0, :tlsgd:outer
add x0, x0, :tlsgd_lo12:outer
adrp x0, :tlsdesc:outer
ldr x1, [x0, #:tlsdesc_lo12:outer]
add x0, x0, :tlsdesc_lo12:outer
adrp x0, :gottprel:outer
ldr x0, [x0, #:gottprel_lo12:outer]
ldr x0, :gottprel:outer
ldr x0, :got:outer
ldr x0, [x1, #:gotpage_lo15:outer]
adrp x0, :pg_hi21_nc:outer
adrp x0, outer+8
add x0, x0, #:lo12:outer+8
ldr q0, [x0, #:lo12:outer]
prfm pldl1keep, [x0, #:lo12:outer]
ldr x0, [x1, x2, lsl #0]
ldr w0, [x1, w2, sxtw #0]
ldr w0, [x1, w2, uxtw 0]
ldr x0, [x1, x2, sxtx #0]
ldrb w0, [x1, x2, lsl #0]
ldrb w0, [x1, w2, sxtw 0]
strh w0, [x1, x2, lsl 0]
ldr x0, [x1, x2, lsl 0x3]
ldr x0, [x1, x2, lsl #(1+2)]
ldr x0, [x1, w2, uxtw #(1+2)]
add x0, x1, #1, lsl #(6+6)
ldr x0, [x1, -8]
ldr x0, [x1, 0]!
ldxr x0, [x1, #0]
ldar w0, [x1, 0]
stlr w0, [x1, #0]
stxr w2, x0, [x1, #0]
ldaxp x0, x1, [x2, #0]
cas x0, x1, [x2, #0]
casp x0, x1, x2, x3, [x4]
caspal w0, w1, w2, w3, [sp]
ldapr x0, [x1]
ldaprb w0, [x1]
prfm #5, [x0]
prfm #31, [x0, #-1]
prfm pldl1keep, [x0, x1, sxtx #0]
prfm pldl1strm, [x0, #-8]
prfm pldl1strm, [x0, #3]
prfm pstl1keep, [x0, w1, sxtw 3]
prfm pldl1keep, outer
ldr x0, =outer
ldr w0, =5
ldr d0, =5
ldrsw x0, =5
ldr lr, =5
ld1 {v0.16b-v3.16b}, [x0]
ld1 {v0.16b - v1.16b}, [x0], #32
ld1 {v0.16b-v0.16b}, [x0]
st1 {v0.2d-v2.2d}, [x0], x2
ld4 {v0.s-v3.s}[1], [x0]
ld1 {v0.16b}, [x0], #0x10
ld1 {v0.16b}, [x0], 16
ld1 {v0.16b, v1.16b}, [x0], #(2*16)
tbl v0.16b, {v1.16b-v4.16b}, v5.16b
LD1 {V0.16B-V3.16B}, [X0]
mov x0, v0.2d[1]
umov w0, v0.16b[1]
mov v0.4s[1], w0
ins v0.2d[1], v1.2d[0]
dup v0.4s, v1.4s[0]
dup d0, v1.d[1]
dup s0, v1.s[1]
mul v0.4s, v1.4s, v2.4s[1]
fmla v0.2s, v1.2s, v2.2s[1]
mov d0, v1.d[1]
movi v0.16b, #-1
movi v0.16b, 0xffffffffffffff80
movi v0.4s, 0
movi v0.4s, #1, lsl #0
movi v0.16b, #1, lsl #0
bic v0.8h, 0x0f, lsl 8
movi v0.2d, #0000000000000000
movi d0, #0
movi v0.2d, 0xff
fmov s0, #1.0
fmov d0, 1.0e+0
fmov d0, #1
fmov d0, #-.5
fmov d0, xzr
fmov v0.4s, 2.5e-1
fcmp s0, #0
fcmp s0, 0.0
fcmpe d0, #0.00
fcmeq v0.4s, v1.4s, 0
fcmlt d0, d1, #0
cmeq v0.16b, v1.16b, 0
cmeq v0.16b, v1.16b, #0x0
shll v0.8h, v1.8b, #0x8
bfc x0, #3, #4
bfc w0, #0, #32
rev64 x0, x1
lslv x0, x1, x2
rorv w0, w1, w2
asrv w0, w1, w2
lsrv w0, w1, w2
neg x0, x1, lsl 2
bhs .
blo .
b.al .
b.nv .
csel x0, x1, x2, cs
ret lr
ret x30
tbz x0, #3, .
tbnz w0, 31, .
dmb #11
dsb #0
dsb 15
dmb SY
isb #15
isb sy
clrex #3
clrex 15
ssbb
pssbb
sb
esb
psb csync
tsb csync
.arch armv8.5-a+crypto+sha3; ldlarb w0, [x1, #0]
hint 34
hint #0x19
bti
bti jc
paciasp
autibsp
pacia1716
xpaclri
retaa
retab
eretaa
pacia x0, x1
autda x0, sp
paciza x0
xpaci x0
pacga x0, x1, x2
braa x0, x1
blraaz x0
drps
dcps1
dcps2 #1
brk 1000
svc 0
msr spsel, #1
msr daifset, #0xf
msr DAIFClr, 2
msr pan, #1
msr uao, #1
msr dit, #1
msr ssbs, #1
msr spsel, x0
mrs x0, s3_0_c15_c2_0
mrs x0, S3_1_C15_C2_1
mrs x0, icc_iar1_el1
msr ICC_EOIR1_EL1, x0
mrs x0, dbgbvr3_el1
mrs x0, pmevcntr12_el0
mrs x0, ich_lr12_el2
sys #0, c7, c5, #0
sys #3, C7, C4, #1, x0
sysl x0, #0, c7, c5, #0
tlbi alle3
tlbi vae1is, x0
tlbi vmalls12e1is
tlbi rvae1os, x1
dc cisw, x0
dc isw, x0
dc cvap, x0
at s1e1r, x0
at s12e0w, x0
ic iallu
aese v0.16b, v1.16b
aesimc v0.16b, v1.16b
pmull v0.1q, v1.1d, v2.1d
pmull2 v0.1q, v1.2d, v2.2d
sha1c q0, s1, v2.4s
sha1h s0, s1
sha1su0 v0.4s, v1.4s, v2.4s
sha1su1 v0.4s, v1.4s
sha256h2 q0, q1, v2.4s
sha256su0 v0.4s, v1.4s
sha256su1 v0.4s, v1.4s, v2.4s
sha512h q0, q1, v2.2d
sha512su0 v0.2d, v1.2d
eor3 v0.16b, v1.16b, v2.16b, v3.16b
xar v0.2d, v1.2d, v2.2d, #3
rax1 v0.2d, v1.2d, v2.2d
crc32cx w0, w1, x2
ldr	x0, [ x1 , # 8 ]
stp fp, lr, [sp, -16]!
mov ip0, ip1
adr x0, .+8
ccmp x0, 0, 0b0100, ne
