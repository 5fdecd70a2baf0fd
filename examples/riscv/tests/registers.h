/* The ILP32 ABI's registers, for the tests' driver. Clang cannot set `s0` aside, so that one goes unchecked. */
#define STACK_ALIGNMENT 16
#define PRESERVED(X) \
    X(long, s1) X(long, s2) X(long, s3) X(long, s4) X(long, s5) X(long, s6) X(long, s7) X(long, s8) X(long, s9) \
    X(long, s10) X(long, s11)
#define RESERVE(type, name) register type saved_##name __asm__(#name);
PRESERVED(RESERVE)

#define SPOIL(stack) __asm__ volatile( \
    ".irp r, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n li \\r, -43\n .endr\n mv %0, sp" : "=r"(stack))
