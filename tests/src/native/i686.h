/* The System V ABI's registers, for `driver.c`. GCC needs `ebp` for itself, and `ebx` in position-independent code. */
#define STACK_ALIGNMENT 16
#ifdef __PIC__
#define PRESERVED(X) X(long, esi) X(long, edi)
#else
#define PRESERVED(X) X(long, ebx) X(long, esi) X(long, edi)
#endif
#define RESERVE(type, name) register type saved_##name __asm__(#name);
PRESERVED(RESERVE)

#define SPOIL(stack) __asm__ volatile( \
    ".irp r, ecx, edx\n mov $-0x2b2b2b2b, %%\\r\n .endr\n" \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n pcmpeqd %%xmm\\n, %%xmm\\n\n .endr\n" \
    "cmp %0, %%ecx" : "=a"(stack) : "0"(__builtin_dwarf_cfa()))
