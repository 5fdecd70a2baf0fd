// Vectors of 256 bits around calls, in variadic functions and in inline assembly.
#include <immintrin.h>
#include <stdarg.h>
#include <stdio.h>

#define CHECK(truth) if (!(truth)) printf("line %d\n", __LINE__)
#define APART __attribute__((noinline))

// Whether the upper half of any register has a bit set. It is naked, so it sees them as its caller left them.
#define GATHER(n) "vorps %ymm" #n ", %ymm0, %ymm0\n"
__attribute__((naked, noinline)) int is_dirty(void) {
    __asm__(GATHER(1) GATHER(2) GATHER(3) GATHER(4) GATHER(5) GATHER(6) GATHER(7) GATHER(8) GATHER(9) GATHER(10)
            GATHER(11) GATHER(12) GATHER(13) GATHER(14) GATHER(15)
            "vextractf128 $1, %ymm0, %xmm0\nxor %eax, %eax\nvptest %xmm0, %xmm0\nsetnz %al\nret");
}

int numbers[64], (*volatile indirect)(void) = is_dirty;
volatile int none, all = 64;

APART void scale(int *to, int count) {
    for (int at = 0; at < count; at++) to[at] = to[at] * 7 + 3;
}

APART int scale_and_leave(__m256i_u *to) {
    *to = _mm256_add_epi32(*to, _mm256_set1_epi32(1));
    return is_dirty();
}

// The sum lives across each call, and the next turn's call comes before its own wide work.
APART int calls_in_a_loop(__m256i_u *to, int count) {
    __m256i sum = *to;
    int dirty = 0;
    for (int turn = 0; turn < count; turn++) {
        dirty |= turn % 2 ? indirect() : is_dirty();
        sum = _mm256_add_epi32(sum, _mm256_set1_epi32(2));
    }
    *to = sum;
    return dirty;
}

APART __m256 total(__m256 first, int count, ...) {
    va_list list;
    va_start(list, count);
    while (count--) {
        first += (float)va_arg(list, double);
        first += va_arg(list, __m256);
    }
    va_end(list);
    return first;
}

APART __m256i reversed(__m256i lanes) {
    __asm__("vpermq $0x1b, %0, %0\nvpaddq %t1, %0, %0" : "+&x"(lanes) : "x"(_mm256_set1_epi64x(10)));
    return lanes;
}

int main(void) {
    scale(numbers, all);
    CHECK(!is_dirty() && numbers[63] == 3);
    scale(numbers, none);
    CHECK(!is_dirty());
    CHECK(!scale_and_leave((__m256i_u *)numbers) && numbers[7] == 4);
    CHECK(!calls_in_a_loop((__m256i_u *)numbers, all) && numbers[7] == 132);

    __m256 steps = _mm256_setr_ps(1, 2, 3, 4, 5, 6, 7, all), sum = total(steps, 2, 0.5, steps, 0.25, steps * 2);
    CHECK(sum[0] == 4.75f && sum[7] == 256.75f);
    __m256i lanes = reversed(_mm256_setr_epi64x(1, 2, 3, all));
    CHECK(lanes[0] == 74 && lanes[3] == 11);
    return 0;
}
