#include "both.h"

int32_t split(int16_t a, int16_t b, int16_t c, int32_t d, int16_t e) { return d * 3 + a - b * 2 + c * 5 - e * 7; }
int64_t passed_over(int16_t a, int64_t b, int16_t c, int32_t d, int16_t e) { return b * a + d * c - e; }
int32_t not_split(int16_t a, int64_t b, int16_t c, int16_t d, int32_t e, int16_t f) { return (b >> 20) + e / a + c - d * f; }
int8_t narrow(int8_t a, uint8_t b, _Bool c, int8_t d, uint8_t e, int8_t f) { return (a + b + c) / 3 + (d < e) + f / 2; }

struct Mixed by_value(int16_t a, struct Odd odd, struct Mixed mixed, int32_t b) {
    mixed.small += odd.bytes[4] + a;
    mixed.middle -= b * odd.bytes[0];
    mixed.large ^= mixed.middle;
    return mixed;
}

int64_t variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    int64_t total = 0;
    while (count--) {
        total = total * 3 + va_arg(list, int);
        total -= va_arg(list, int32_t);
        total ^= va_arg(list, int64_t);
    }
    va_end(list);
    return total;
}

uint32_t crc32(const uint8_t *bytes, uint16_t count) {
    uint32_t crc = 0xffffffff;
    while (count--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

void sort(int16_t *items, uint16_t count, _Bool (*is_before)(int16_t, int16_t)) {
    if (count < 2) return;
    uint16_t low = 0;
    for (uint16_t at = 0; at < count; at++) {
        int16_t item = items[at];
        if (at == count - 1 || is_before(item, items[count - 1])) items[at] = items[low], items[low++] = item;
    }
    sort(items, low - 1, is_before);
    sort(items + low, count - low, is_before);
}

uint16_t count_primes(uint16_t limit) {
    uint8_t is_struck[limit];
    uint16_t count = 0;
    __builtin_memset(is_struck, 0, limit);
    for (uint16_t number = 2; number < limit; number++) {
        if (is_struck[number]) continue;
        count++;
        for (uint16_t multiple = 2 * number; multiple < limit; multiple += number) is_struck[multiple] = 1;
    }
    return count;
}

// Reverse Polish notation.
int16_t evaluate(const char *text) {
    int16_t stack[8], *top = stack;
    for (; *text; text++) {
        switch (*text) {
        case '%': top--, top[-1] %= *top; break;
        case '&': top--, top[-1] &= *top; break;
        case '(': top--, top[-1] = (uint16_t)top[-1] << *top; break;
        case ')': top--, top[-1] >>= *top; break;
        case '*': top--, top[-1] *= *top; break;
        case '+': top--, top[-1] += *top; break;
        case ',': top[-1] = __builtin_bswap16(top[-1]); break;
        case '-': top--, top[-1] -= *top; break;
        case '/': top--, top[-1] /= *top; break;
        default: *top++ = *text - '0';
        }
    }
    return top[-1];
}

#define MIX(value) (hash = (hash << 7 | hash >> 57) + (uint64_t)(value))
#define AT(Unsigned, Signed, bits) { \
    Unsigned a = x, b = y | 2; Signed c = a, d = b == (Unsigned)-1 ? 3 : b; \
    MIX((Unsigned)(a + b)), MIX((Unsigned)(a - b)), MIX((Unsigned)(1u * a * b)), MIX((Unsigned)(a & ~b)); \
    MIX(a / b), MIX(a % b), MIX(c / d), MIX(c % d), MIX(a / 10), MIX(c / 4), MIX(c % 7); \
    MIX((Unsigned)(a << y % bits)), MIX(a >> y % bits), MIX(c >> y % bits), MIX(a >> 3), MIX(c >> (bits - 3)); \
    MIX(a < b), MIX(a >= b), MIX(c < d), MIX(c <= d), MIX(c > 100), MIX(a == b), MIX(c < 0 ? a : b); \
    Signed sum; MIX(__builtin_add_overflow(c, d, &sum)), MIX(sum); }

uint64_t arithmetic(uint64_t x, uint64_t y) {
    uint64_t hash = __builtin_popcountll(x) + __builtin_clzll(y | 1);
    AT(uint8_t, int8_t, 8) AT(uint16_t, int16_t, 16) AT(uint32_t, int32_t, 32) AT(uint64_t, int64_t, 64)
    return hash;
}
