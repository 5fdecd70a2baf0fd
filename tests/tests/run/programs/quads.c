/* Vectors in Armv7's double and quad registers. Each function is compiled by us and by GCC, and each calls the other's. */
#include <stdarg.h>

typedef int Quad __attribute__((vector_size(16)));
typedef short Double __attribute__((vector_size(8)));
typedef struct { Quad a, b; } Pair;

#ifdef __clang__
#define OWN(name) ours_##name
#define OTHER(name) theirs_##name
#else
#define OWN(name) theirs_##name
#define OTHER(name) ours_##name
#endif
#define BOTH(result, name, parameters, ...) \
    __VA_ARGS__ result OTHER(name) parameters; \
    __VA_ARGS__ result OWN(name) parameters

/* Later singles fill the gaps, until a vector goes on the stack. */
BOTH(Quad, gaps, (float a, Quad b, Double c, float d, Quad e, Quad f, Quad g, float h, Double i)) {
    return b + 2 * e + 3 * f + 4 * g + (Quad){a, d, h, c[1] + i[3]};
}

BOTH(Pair, swap, (double a, Pair b)) { return (Pair){b.b + (int)a, b.a}; }

BOTH(Quad, soft, (int a, Double b, Quad c), __attribute__((pcs("aapcs")))) { return c + a + (int)b[2]; }

BOTH(Double, variadic, (int count, ...)) {
    va_list list;
    va_start(list, count);
    Double sum = va_arg(list, Double);
    while (count--) sum += (short)va_arg(list, Quad)[3];
    va_end(list);
    return sum;
}

static int is(Quad a, int x, int y, int z, int w) { return a[0] == x && a[1] == y && a[2] == z && a[3] == w; }

BOTH(int, calls, (Quad one, Double small)) {
    Quad two = one + one, three = two + one;
    Pair swapped = OTHER(swap)(5, (Pair){one, two});
    return is(OTHER(gaps)(1, one, small, 2, two, three, one, 3, small), 19, 38, 57, 132) && is(swapped.a, 7, 9, 11, 13)
        && is(swapped.b, 1, 2, 3, 4) && is(OTHER(soft)(1, small, three), 34, 37, 40, 43)
        && OTHER(variadic)(2, small, two, three)[1] == 40 && is(two + three, 5, 10, 15, 20);
}

#ifdef __clang__
int main(void) {
    volatile Quad given = {1, 2, 3, 4};
    Quad one = given, sum, mixed;
    Double small = {10, 20, 30, 40}, narrow;
    register Quad named __asm__("q9") = one + 1;
    __asm__("vadd.i32 %q0, %q1, %q2" : "=w"(sum) : "w"(one), "w"(named));
    __asm__("vmov %e0, %f1\n vmov %f0, %e1" : "=&w"(mixed) : "w"(sum));
    __asm__("vmovn.i32 %P0, %q1" : "=w"(narrow) : "t"(mixed));
    __asm__ volatile(".irp n, 0, 8, 9, 10\n vmov.i8 q\\n, #0x55\n .endr\n vmov.i8 d22, #1" ::: "q0", "q8", "q9", "q10", "d22");
    return !(is(mixed, 7, 9, 3, 5) && narrow[1] == 9 && ours_calls(one, small) && theirs_calls(one, small));
}
#endif
