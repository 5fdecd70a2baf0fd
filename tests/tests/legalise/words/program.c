// Checks itself, and gives the line of the first check that fails.
#include <stdarg.h>

#define CHECK(holds) do { if (!(holds)) return __LINE__; } while (0)
#define APART __attribute__((noinline))

struct Mixed { char c; long l; long long q; double d; const int *p; };

volatile int three = 3, minus = -5;
volatile long large = 100000;
volatile float half = 0.5f;
int started;
const int table[] = {10, 20, 30};
struct Mixed mixed = {1, 70000, 0x123456789abc, 2.5, &table[2]};

__attribute__((constructor)) static void start(void) { started = three; }

APART signed char narrow(signed char x, unsigned char y, _Bool z) { return x + y + z; }
APART long long many(int a, long b, long long c, signed char d) { return a + b + c + d; }
APART struct Mixed copy(struct Mixed it) { it.l += it.c++; return it; }
APART int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int (*volatile pointer)(int) = fibonacci;

APART long long sum(int count, ...) {
    va_list list;
    va_start(list, count);
    long long total = count + va_arg(list, long);
    total += va_arg(list, int);
    total += va_arg(list, long long);
    va_end(list);
    return total;
}

APART int dense(int x) {
    switch (x) {
    case -1: return three;
    case 0: return minus;
    case 1: return three + 7;
    case 2: return three * minus;
    case 3: return started - 1;
    case 5: return minus ^ 9;
    }
    return 99;
}

APART int filled(int length) {
    char bytes[length], other[40];
    __builtin_memset(bytes, minus, length);
    __builtin_memcpy_inline(other, bytes, 39);
    return other[38] + bytes[length - 1];
}

int main(void) {
    CHECK(sizeof(int) == 2 && sizeof(struct Mixed) == 24 && started == 3);
    CHECK(mixed.l == 70000 && mixed.q == 0x123456789abc && mixed.d == 2.5 && mixed.p[-1] == 20);
    CHECK(narrow(minus, 200, three) == -60);
    CHECK(many(minus, large, mixed.q, minus) == 0x123456789abc + 99990);
    CHECK(copy(mixed).l == 70001 && copy(mixed).c == 2 && mixed.c == 1);
    CHECK(pointer(three * 4) == 144);
    CHECK(sum(three, large, (signed char)minus, mixed.q) == 0x123456789abc + 99998);
    CHECK(dense(minus + 4) == 3 && dense(three - 1) == -15 && dense(three) == 2 && dense(three + 1) == 99);
    CHECK(filled(three * 15) == 2 * (char)-5);
    CHECK(large * minus == -500000 && large / three == 33333 && large % 7 == 5 && -large >> three == -12500);
    CHECK(mixed.q / large == 200159983 && mixed.q % 1000 == 868 && mixed.q << three == 0x91a2b3c4d5e0);
    CHECK((unsigned)minus / 10 == 6553 && minus / 2 == -2 && (unsigned long)minus == 0xfffffffb);
    CHECK(__builtin_clz(three) == 14 && __builtin_popcountl(large) == 6 && __builtin_ctzll(mixed.q) == 2);
    CHECK(half * minus < -2 && half * minus > -3 && (int)(half * minus) == -2 && (long long)(mixed.d * large) == 250000);
    return 0;
}
