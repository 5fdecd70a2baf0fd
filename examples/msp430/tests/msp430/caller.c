#include "both.h"

int putchar(int);

static void print(int64_t number) {
    char digits[20], *next = digits;
    uint64_t rest = number < 0 ? putchar('-'), -(uint64_t)number : number;
    do *next++ = '0' + rest % 10; while (rest /= 10);
    while (next > digits) putchar(*--next);
    putchar('\n');
}

static _Bool is_greater(int16_t a, int16_t b) { return a > b; }

int16_t items[] = {5, -32768, 12, 0, 32767, -1, 12, 300, -300, 7};
const uint64_t edges[] = {0, 0x7fffffff7fff7f7f, 0x8000000080008080, 0xffffffffffffffff, 0x0123456789abcdef};

int main(void) {
    print(split(1, -2, 3, 100000, 5));
    print(passed_over(-3, 0x123456789abc, 7, -70000, 11));
    print(not_split(3, 0x123456789abc, 7, -9, 1000000, 11));
    print(narrow(-100, 200, 1, -1, 255, -7));
    struct Mixed before = {1, 70000, -0x123456789abc}, after = by_value(2, (struct Odd){{3, 4, 5, 6, 7}}, before, 99999);
    print(after.small + after.middle + after.large + before.middle);
    print(variadic(2, -1, (int32_t)80000, (int64_t)1 << 40, 2, (int32_t)-3, (int64_t)-4));

    print(crc32((const uint8_t *)"123456789", 9));
    sort(items, 10, is_greater);
    for (int at = 0; at < 10; at++) print(items[at]);
    print(count_primes(500));
    print(evaluate("09-7*3(2)5/89+,+97%-77*9+&"));
    for (int x = 0; x < 5; x++) print(arithmetic(edges[x], edges[(x + 1) % 5] + 5 * (x & 1)));
    return 0;
}
