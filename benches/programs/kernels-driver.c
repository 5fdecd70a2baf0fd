/* Runs each kernel, and fails unless it agrees with this file's own copy. On the board, prints what each executes. */
#include <stdio.h>

#define SELF(name) expected_##name
#include "kernels.c"

#define KERNELS(X) X(checksum) X(shell_sort) X(matrix) X(filter) X(bytecode) X(wide_hash) X(recursion)
#define DECLARE(name) uint32_t name(uint32_t *);
KERNELS(DECLARE)

#ifdef __arm__
/* The MPS2 board counts at 25 MHz, and QEMU gives an instruction a nanosecond. */
#define EXECUTED (*(volatile unsigned *)0x40028018 * 40)
#else
#define EXECUTED 0u
#endif

static uint32_t *fresh_words(void) {
    static uint32_t words[COUNT];
    words[0] = 0;
    for (int at = 1; at < COUNT; at++) words[at] = words[at - 1] * 1664525 + 1013904223;
    return words;
}

static int differs(const char *name, uint32_t (*kernel)(uint32_t *), uint32_t (*expected)(uint32_t *)) {
    uint32_t *words = fresh_words();
    unsigned start = EXECUTED;
    uint32_t digest = kernel(words);
    printf("%s %u\n", name, EXECUTED - start);
    return digest != expected(fresh_words());
}

int main(void) {
#define RUN(name) | differs(#name, name, expected_##name)
    return 0 KERNELS(RUN);
}
