.code32; inc %eax
decw %di
incb %ah
mov outer, %eax
mov %al, outer+1
mov outer, %ecx
movl $outer, outer(,%ebx,4)
mov %gs:0, %eax
mov %gs:outer@NTPOFF, %edx
lea outer@GOTOFF(%ebx), %eax
mov outer@GOT(%ebx), %eax
add outer@GOTNTPOFF(%ebx), %eax
lea outer@TLSGD(,%ebx,1), %eax
lea outer@TLSLDM(%ebx), %eax
lea outer@DTPOFF(%eax), %eax
lea 0xffffffff(%esi,%eax), %eax
add $_GLOBAL_OFFSET_TABLE_, %ebx
call outer
call outer@PLT
call *4(%eax)
jmp *%ecx
1: jecxz 1b
push %ebp
pushl $outer
pushl 8(%esp)
popl (%eax)
pushf
popfl
pusha
popal
push %es; push %cs; push %ss; push %ds; push %fs; push %gs
pop %es; pop %ss; pop %ds; pop %fs; pop %gs
sgdt (%eax); sidt (%eax); lgdt outer; lidt (%eax)
mov %ds, %eax
xchg %eax, %eax
ret $4
int $0x80
aam
daa
lock cmpxchg8b (%esi)
rep movsl
mov %cr3, %eax
movd %xmm7, %edi
vaddps outer, %ymm1, %ymm7
fldt 4(%esp)
.long outer, outer - ., outer@GOTOFF
ljmp $8, $outer
lcall $8, $0x1234
ljmpl $16, $outer + 4
ljmp *(%eax)
callw *%ax
jmpw *(%eax)
call *(%eax)
bound %eax, (%ebx)
les (%eax), %ecx
ldsw (%eax), %cx
arpl %ax, (%ebx)
lgdtw (%eax)
lgdtl (%eax)
pushaw
vmwrite (%eax), %ecx
jmp *(%eax)
push (%eax)
