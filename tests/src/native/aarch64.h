/* AAPCS64's registers, for `driver.c`. */
#define STACK_ALIGNMENT 16
#define PRESERVED(X) \
    X(long, x19) X(long, x20) X(long, x21) X(long, x22) X(long, x23) X(long, x24) X(long, x25) X(long, x26) \
    X(long, x27) X(long, x28) X(double, d8) X(double, d9) X(double, d10) X(double, d11) X(double, d12) \
    X(double, d13) X(double, d14) X(double, d15)
#define RESERVE(type, name) register type saved_##name __asm__(#name);
PRESERVED(RESERVE)

/* Only the low halves of v8 to v15 are preserved. */
#define SPOIL(stack) __asm__ volatile( \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18\n mov x\\n, #-0x2b2b\n .endr\n" \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n" \
    "dup v\\n\\().2d, x0\n .endr\n" \
    ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n mov v\\n\\().d[1], x0\n .endr\n" \
    "cmp x0, #1\n mov %0, sp" : "=r"(stack))
