movsx rax, r10d
movsx rax, dword ptr [rax]
movsxd rax, [rax]
movzx eax, BYTE PTR [rax]
mov eax, DWORD PTR 8[rax]
mov eax, DWORD PTR -8[rax+rbx*4]
mov eax, DWORD PTR outer[rip]
mov eax, DWORD PTR outer[rip+4]
mov eax, DWORD PTR outer[0+rax*4]
mov eax, DWORD PTR [rax][rbx]
mov eax, [rax][rbx*2][8]
mov eax, [rax]+8
mov eax, [rax+8*4]
mov eax, [rax + (4*8) - 4]
mov eax, [8+rax]
mov eax, [rip+outer]
mov eax, [outer+rip]
mov eax, [outer]
mov eax, dword ptr outer
mov eax, OFFSET FLAT:outer
mov eax, OFFSET outer+4
mov eax, offset 4
push OFFSET FLAT:outer
mov rax, QWORD PTR fs:40
mov rax, QWORD PTR fs:[0x28]
mov rax, fs:0
mov rax, [fs:0]
mov eax, DWORD PTR ds:0
mov eax, DWORD PTR fs:outer@tpoff
mov rax, QWORD PTR outer@GOTPCREL[rip]
mov rax, [rip + outer@GOTPCREL]
lea rax, outer[rip]
lea rax, outer
lea eax, [esi+eax+1]
lea eax, [eax+ebx+0xd76aa478]
movabs rax, [0x123456789a]
movabs ds:0x123456789a, al
movabs rax, OFFSET FLAT:outer
mov rax, 0x123456789a
call [QWORD PTR 8[rax]]
jmp [QWORD PTR outer[0+rax*8]]
call QWORD PTR [rax]
call [rax]
call [rip+outer]
jmp short .
jmp near ptr .
jmp rax
call outer@PLT
movaps xmm0, XMMWORD PTR [rax]
movaps xmm0, OWORD PTR [rax]
movq xmm0, [rax]
movd xmm0, [rax]
movd xmm0, rax
movq xmm0, MMWORD PTR [rax]
fld TBYTE PTR [rax]
fstp st(0)
fstp st
fadd st, st(1)
faddp st(1), st
fsubp st(1), st
fsubrp
fxch st(1)
fstcw [rax]
fnstsw ax
fucomip st, st(1)
rep stosq
rep stos QWORD PTR es:[rdi], rax
rep stos qword ptr [rdi]
rep movs BYTE PTR es:[rdi], BYTE PTR ds:[rsi]
rep movsb
movsd
stosd
lodsd
cmpsb
repz cmpsb
pushfq
pushf
iretq
iretd
retf
retfq
ret 8
push 1
push qword ptr [rax]
push [rax]
prefetcht0 [rax]
prefetcht0 BYTE PTR [rax]
cmpxchg16b [rax]
cmpxchg16b XMMWORD PTR [rax]
sal eax
sal eax, 1
shld rax, rbx, cl
imul eax, 3
cdqe
cqo
xchg eax, ebx
xchg ebx, ecx
test eax, [rax]
in al, dx
out 0x80, al
mov cr3, rax
mov ax, ds
lgdt [rax]
nop dword ptr [rax]
pinsrw xmm0, WORD PTR [rax], 1
mov byte ptr [rax], 'a'
mov dword ptr[rax], 1
mov eax, -1
and rsp, 0xFFFFFFFFFFFFFFC0
lock xadd DWORD PTR [rax], eax
notrack jmp rax
call fword ptr [rax]
jmp fword ptr [rax + 8]
call [rax]
paddb mm0, mmword ptr [rax]
enter 16, 1
push word ptr [rax]
push [rax]
pop [rax]
