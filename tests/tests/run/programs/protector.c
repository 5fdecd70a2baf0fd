// Under the stack protector, what runs past an array's end changes the canary, and no variable or saved register before.
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define ESCAPE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static jmp_buf smashed;
static volatile int changed;
#ifdef __thumb__
unsigned long __stack_chk_guard = 0x600dcafe;
#endif

void __stack_chk_fail(void) { longjmp(smashed, 1); }

// The variables are declared on both sides of the array, and one is larger than it.
#define OVERFLOWS(name, alignment) \
    APART static void name(int size) { \
        int before = 0; \
        _Alignas(alignment) char array[32]; \
        struct { long long a, b, c, d, e; } after = {0}; \
        ESCAPE(&before); ESCAPE(&after); memset(array, 'A', size); ESCAPE(array); \
        changed = before != 0 || after.a != 0 || after.e != 0; \
    }

OVERFLOWS(plain, 1)
OVERFLOWS(aligned, 64)

static volatile int length = 32;

APART static void dynamic(int size) {
    char *array = __builtin_alloca(length);
    ESCAPE(memset(array, 'A', size));
}

// Whether each overflow, a byte longer each time, leaves the variables alone until one is caught.
static int is_caught(void (*function)(int)) {
    if (setjmp(smashed)) return !changed;
    for (int size = 32; size < 32 + 80 && !changed; size++) function(size);
    return 0;
}

int main(void) {
    if (!is_caught(plain)) puts("plain");
    if (!is_caught(aligned)) puts("aligned");
    if (!is_caught(dynamic)) puts("dynamic");
    return 0;
}
