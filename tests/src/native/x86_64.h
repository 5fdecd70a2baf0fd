/* The System V ABI's registers, for `driver.c`. */
#define STACK_ALIGNMENT 16
#define PRESERVED(X) X(long, rbx) X(long, rbp) X(long, r12) X(long, r13) X(long, r14) X(long, r15)
#define RESERVE(type, name) register type saved_##name __asm__(#name);
PRESERVED(RESERVE)

/* `clobber` has no frame, so its return address is on top. */
#define SPOIL(stack) __asm__ volatile( \
    ".irp r, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n mov $-0x2b2b2b2b, %%\\r\n .endr\n" \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n pcmpeqd %%xmm\\n, %%xmm\\n\n .endr\n" \
    "lea 8(%%rsp), %0\n cmp %0, %%rcx" : "=a"(stack))
