movabs %rax, 0x0123456789abcdef
movabsb 0x10, %al
movabs outer, %eax
mov 0x0123456789abcdef, %rax
movabsq $outer, %rax
movabs $1, %rax
movq $0xffffffff, %rax
movq $0xffffffffffffffff, %rax
movl $0xffffffff, %eax
andl $0xfffffff0, %eax
andq $0xfffffffffffffff0, %rax
leal 1(%esi,%eax), %eax
leal 0xd76aa478(%esi,%eax), %eax
leal 0xd76aa478(%rsi,%rax), %eax
lea -0x28955b88(%r8d,%r10d,1), %eax
movl (%eax), %eax
movw %fs:(%eax), %ax
lea (,%eax,4), %eax
lea 0(%rax), %rax
lea (%rax,%rbx,), %rax
lea ( %rax , %rbx , 2 ), %rax
lea 8*4(%rsp), %rax
lea (8*4)(%rsp), %rax
lea (8)+4(%rsp), %rax
lea (%rip), %rax
mov %gs:outer(%rip), %rax
mov %ds:(%rax), %rax
mov %es:(%rax), %rax
mov %ss:(%rax), %rax
mov %ss:(%rsp), %rax
mov %ds:(%rbp), %rax
mov %fs:0, %rax
mov %fs:outer@tpoff, %eax
mov % rax, % rbx
MOVQ %RAX, %RBX
nopw %cs:0(%rax,%rax,1)
nopl 0(%rax)
nop %eax
fstcw 8(%rsp)
fstsw %ax
fstsw
fnstsw
fnstsw (%rax)
finit
fclex
fstenv (%rax)
fsave (%rax)
fwait
fadd
fmul
faddp
fsubp
fsubrp %st, %st(1)
fsub %st(1)
fsub %st, %st(1)
fsub %st(0), %st(0)
fdivp %st(2)
faddp %st(1), %st
fcom
fcomp
fucom
fucomp %st(2)
fcomi
fucomip
fucomip %st(1), %st
fcomip %st(1)
fxch
fld %st
fld %st ( 1 )
fldt (%rax)
fildq (%rax)
fistpll (%rax)
filds (%rax)
ffreep %st(0)
fcmovnae %st(1), %st
fcmovae %st(1), %st
fcmova %st(1), %st
lock addw $1, (%rax)
lock; addw $1, (%rax)
lock incl %fs:(%rax)
lock cmpxchgq %rcx, (%rax)
lock cmpxchg16b (%rax)
lock xaddl %eax, (%rax)
rep stosw
rep stosq
rep; movsb
rep movsl
rep stos %rax, (%rdi)
rep stos %al, %es:(%rdi)
rep movsb (%rsi), (%rdi)
rep movsq %ds:(%rsi), %es:(%rdi)
lodsb (%rsi), %al
lods (%rsi), %eax
scasb
repz cmpsb
repnz scasb
movsd
cmpsd
rep ret
repz retq
rep nop
rep bsfl %eax, %eax
rep bsfq %rax, %rax
bnd jmp *%rax
bnd ret
notrack jmp *%rax
notrack call *(%rax)
ds jmp .
cs nop
xacquire lock incl (%rax)
insb
outsl
rep insw
inb $0x60, %al
inb %dx, %al
outb %al, $0x80
outw %ax, %dx
in (%dx), %al
movzbl %al, %eax
movzb %al, %eax
movzb (%rax), %eax
movzw (%rax), %rax
movzx %al, %eax
movzxb (%rax), %eax
movzxw (%rax), %eax
movsx %eax, %rax
movsxl (%rax), %rax
movsxd %eax, %rax
movslq %eax, %rax
movsb %al, %eax
movsw (%rax), %eax
movsl %eax, %rax
movsbw %al, %ax
movd %rax, %xmm0
movd %xmm0, %rax
movd (%rax), %xmm0
movq (%rax), %xmm0
movq %xmm0, (%rax)
movq %xmm1, %xmm0
pmovmskb %xmm0, %rax
movmskps %xmm0, %rax
pextrw $1, %xmm0, %rax
pextrb $1, %xmm0, %rax
pinsrw $1, %rax, %xmm0
pinsrb $1, %rax, %xmm0
extractps $1, %xmm0, %rax
pshufd $-1, %xmm0, %xmm0
cvtsi2sd %eax, %xmm0
cvtsi2sdl (%rax), %xmm0
cvtsi2sdq (%rax), %xmm0
cvttsd2siq %xmm0, %rax
cvttsd2sil (%rax), %eax
cmpltsd %xmm0, %xmm1
pblendvb %xmm0, %xmm1, %xmm2
pblendvb %xmm1, %xmm2
sha256rnds2 %xmm1, %xmm2
sha256rnds2 %xmm0, %xmm1, %xmm2
pclmulqdq $0x11, %xmm0, %xmm1
pclmullqhqdq %xmm0, %xmm1
aeskeygenassist $1, %xmm0, %xmm1
crc32b (%rax), %eax
crc32q %rax, %rax
crc32l %eax, %eax
crc32b %al, %rax
adcx %rax, %rbx
adoxq (%rax), %rbx
mulxq (%rax), %rbx, %rcx
shl %eax
shl $1, %eax
shll %cl, (%rax)
shlb %cl, (%rax)
shld %rax, %rbx
shldq %cl, %rax, %rbx
shrd %rax, (%rbx)
sall $2, %eax
rol $-1, %eax
imul $3, %eax
imul $3, %eax, %ebx
imull (%rax)
mul %rbx
div %ebx, %eax
idivl (%rax), %eax
xchg %eax, %ebx
xchg %ebx, %eax
xchg %rbx, %rcx
xchg %bl, %cl
xchg %ax, %ax
xchg %eax, %eax
xchg %rax, %rax
xchgq (%rax), %rbx
test %eax, %ebx
test (%rax), %ebx
testb $1, %al
push $1
pushq $outer
push $0x80000000-1
pushw %ax
push (%rax)
pop (%rax)
push %fs
pop %gs
pushf
popfq
leaveq
retq $8
lret
lretq
iret
iretq
iretl
sysretq
sysret
int $3
int $0x80
int3
ud2a
jecxz .
loope .
loopnz .
loopq .
jmpq *(%rax)
jmp *outer(,%rax,8)
jmp *outer@GOTPCREL(%rip)
call *%rax
callq outer@PLT
call outer+4
jmp %rax
setc %al
setneb (%rax)
cmovel %eax, %ebx
cmovl %eax, %ebx
cmovnzq %rax, %rbx
bswapq %rax
btl $3, (%rax)
mov %ds, %ax
mov %eax, %ds
movw %ax, %ss
mov %ax, %fs
movl %ds, %eax
mov %ds, %rax
mov %rax, %ds
mov %ds, (%rax)
movw (%rax), %es
mov %cr3, %rax
movq %rax, %cr0
mov %cr8, %rax
mov %dr7, %rax
mov %rax, %db0
lgdt (%rax)
lidtq (%rax)
ltr %ax
str %eax
sldt %ax
invlpg (%rax)
swapgs
rdrand %rax
rdseed %eax
rdfsbase %rax
xsave (%rax)
xsave64 (%rax)
fxsaveq (%rax)
monitor
monitor %rax, %ecx, %edx
mwait
xlat
xlatb
prefetch (%rax)
prefetcht0 64(%rax)
clflushopt (%rax)
stmxcsr (%rax)
rdsspq %rax
incsspq %rax
endbr32
movb $outer, %al
movw $outer, %ax
movl $outer, %eax
movq $outer, %rax
addl $outer, %eax
cmpq $outer+8, (%rax)
1: movl $outer-1b, %eax
1: leaq outer-1b(%rax), %rax
movabsq $outer@GOTOFF, %rax
movabsq $outer@GOT, %rax
movabsq $outer@PLTOFF, %rax
movq outer@GOT(%rbx), %rax
data16 leaq outer@tlsgd(%rip), %rdi
rex64 call outer@PLT
leaq outer@dtpoff(%rax), %rax
movq outer@gottpoff(%rip), %rax
movq $outer@tpoff, %rax
movabsq $outer@tpoff, %rax
movl $outer@SIZE, %eax
leaq outer@PLT(%rip), %rax
.quad outer@GOTOFF
.quad outer@dtpoff
.quad outer@tpoff
.long outer@dtpoff
.long outer@GOTPCREL
.long outer@PLT
.quad outer@SIZE
.globl global300; global300: jmp global300; jne global300; call global300
.weak global301; global301: jmp global301
{disp32} jmp .
nop; .p2align 4
nop; .p2align 7
nop; .p2align 8
mov $'a', %al
mov $'a, %al
cltq
cqto
push %gs
pop %fs
mov %gs, %r15w
vpaddd 32(%rdi,%rax,4), %ymm1, %ymm10
vcvtpd2psx (%rax), %xmm1
vcvttpd2dqy (%rax), %xmm1
vcvtsi2sdq (%rax), %xmm2, %xmm1
vpextrb $1, %xmm1, %rax
vcmpge_oqps %ymm1, %ymm2, %ymm3
vcmplt_osps %ymm1, %ymm2, %ymm3
vpgatherdd %ymm2, 8(%rdi,%ymm4,4), %ymm0
vpclmulhqlqdq %xmm1, %xmm2, %xmm3
vblendvps %ymm12, (%rsi), %ymm1, %ymm0
movq (%rax), %mm1
movq %mm1, 8(%r9)
movq %mm1, %mm2
movq %rax, %mm3
movd %rax, %mm3
movd %mm3, %ecx
movd (%rax), %mm0
punpcklbw (%rax), %mm7
pshufw $27, %mm1, %mm2
pextrw $1, %mm1, %rax
cvtpi2ps (%rax), %xmm9
psllq $3, %mm4
enter $16, $1
enterq $16, $0
push (%rax)
pushw (%rax)
pop (%rax)
popw (%rax)
pushfw
popfw
iretw
lret $8
lretq $8
lcall *(%rax)
lcallw *(%rax)
ljmp *8(%rax)
ljmpl *(%rax)
ljmpw *(%rax)
lssl (%rax), %esp
lar %ax, %ecx
larl %eax, %ecx
smsw (%rax)
vmread %rax, (%rbx)
vmrun %rax
wrssq %rax, (%rbx)
