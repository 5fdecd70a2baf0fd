/* Runs each kernel, and fails unless it agrees with this file's own copy. */

#define SELF(name) expected_##name
#include "kernels.c"

#define KERNELS(X) \
    X(checksum) X(shell_sort) X(matrix) X(filter) X(bytecode) X(wide_hash) X(recursion) \
    X(dot_product) X(amplify) X(long_product) X(difference) X(blend)
#define DECLARE(name) uint32_t name(uint32_t *);
KERNELS(DECLARE)

static uint32_t *fresh_words(void) {
    static uint32_t words[COUNT];
    words[0] = 0;
    for (int at = 1; at < COUNT; at++) words[at] = words[at - 1] * 1664525 + 1013904223;
    return words;
}

static int differs(uint32_t (*kernel)(uint32_t *), uint32_t (*expected)(uint32_t *)) {
    uint32_t digest = kernel(fresh_words());
    return digest != expected(fresh_words());
}

int main(void) {
#define RUN(name) | differs(name, expected_##name)
    return 0 KERNELS(RUN);
}
