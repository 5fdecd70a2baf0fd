/* AAPCS32's registers, for `driver.c`. */
#define STACK_ALIGNMENT 8
#ifdef __ARM_FP
#define PRESERVED_FLOATS(X) \
    X(double, d8) X(double, d9) X(double, d10) X(double, d11) X(double, d12) X(double, d13) X(double, d14) X(double, d15)
#ifdef __ARM_NEON
#define LONG_DOUBLES ", 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31"
#else
#define LONG_DOUBLES
#endif
#define SPOIL_FLOATS ".irp n, 0, 1, 2, 3, 4, 5, 6, 7" LONG_DOUBLES "\n vmov d\\n, r0, r1\n .endr\n"
#else
#define PRESERVED_FLOATS(X)
#define SPOIL_FLOATS
#endif
#define PRESERVED(X) \
    X(long, r4) X(long, r5) X(long, r6) X(long, r7) X(long, r8) X(long, r9) X(long, r10) X(long, r11) PRESERVED_FLOATS(X)
#define RESERVE(type, name) register type saved_##name __asm__(#name);
PRESERVED(RESERVE)

#define SPOIL(stack) __asm__ volatile( \
    ".irp n, 0, 1, 2, 3, 12\n mov r\\n, #0x2b2b2b2b\n .endr\n" SPOIL_FLOATS "cmp r0, #1\n mov %0, sp" : "=r"(stack))

/* The board has one thread and no atomics library. */
#define WIDE_ATOMIC(name, result) \
    unsigned long long name##_8(unsigned long long *at, unsigned long long b) __asm__("__atomic_" #name "_8"); \
    unsigned long long name##_8(unsigned long long *at, unsigned long long b) { \
        unsigned long long a = *at; \
        *at = result; \
        return a; \
    }
WIDE_ATOMIC(load, a) WIDE_ATOMIC(store, b) WIDE_ATOMIC(exchange, b) WIDE_ATOMIC(fetch_add, a + b)
WIDE_ATOMIC(fetch_sub, a - b) WIDE_ATOMIC(fetch_and, a & b) WIDE_ATOMIC(fetch_nand, ~(a & b))
WIDE_ATOMIC(fetch_or, a | b) WIDE_ATOMIC(fetch_xor, a ^ b)
_Bool swap_8(unsigned long long *, unsigned long long *, unsigned long long) __asm__("__atomic_compare_exchange_8");
_Bool swap_8(unsigned long long *at, unsigned long long *expected, unsigned long long new) {
    _Bool equal = *at == *expected;
    if (equal) *at = new; else *expected = *at;
    return equal;
}
