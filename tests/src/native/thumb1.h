
/* What differs on the cores without Thumb-2. It follows `thumb.h`. */

#undef SPOIL
#define SPOIL(stack) __asm__ volatile( \
    ".syntax unified\n movs r0, #0x2b\n .irp n, 1, 2, 3, 12\n mov r\\n, r0\n .endr\n cmp r0, #1\n mov %0, sp" : "=l"(stack))

#ifdef __ARM_ARCH_6M__
#define ATOMIC(size, type, name, result) \
    type name##_##size(type *at, type b) __asm__("__atomic_" #name "_" #size); \
    type name##_##size(type *at, type b) { \
        type a = *at; \
        *at = result; \
        return a; \
    }
#define ATOMICS(size, type) \
    ATOMIC(size, type, exchange, b) ATOMIC(size, type, fetch_add, a + b) ATOMIC(size, type, fetch_sub, a - b) \
    ATOMIC(size, type, fetch_and, a & b) ATOMIC(size, type, fetch_or, a | b) ATOMIC(size, type, fetch_xor, a ^ b) \
    _Bool swap_##size(type *, type *, type) __asm__("__atomic_compare_exchange_" #size); \
    _Bool swap_##size(type *at, type *expected, type new) { \
        _Bool equal = *at == *expected; \
        if (equal) *at = new; else *expected = *at; \
        return equal; \
    }
ATOMICS(1, unsigned char) ATOMICS(2, unsigned short) ATOMICS(4, unsigned)
#endif
