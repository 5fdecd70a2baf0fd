/* Prints the bits and the exceptions of float operations in each rounding mode. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#pragma STDC FENV_ACCESS ON
typedef float Four __attribute__((vector_size(16)));
static volatile double DOUBLES[] = {0, 1, -0.75, 0.1, 3, 2.5, 1e300, 3e9, 1e19, INFINITY, NAN};
static volatile unsigned long long INTEGERS[] = {0, 1, 0x1000001, 0xffffffff, 0x20000000000001, 0x8000000000000401, -1};

/* The result is used only after the mode has changed again, and the exceptions have been read. */
#define SHOW(T, expression) { \
    fesetround(mode), feclearexcept(FE_ALL_EXCEPT); \
    T result = expression; \
    int raised = fetestexcept(FE_ALL_EXCEPT); \
    fesetround(FE_TONEAREST); \
    unsigned long long bits = 0; \
    if (result == result) memcpy(&bits, &result, sizeof result); \
    printf(#expression " %d %d %x: %llx %x\n", i, j, mode, bits, raised); \
  }

static void try_all(int mode) {
  for (int i = 0; i < 11; i++) {
    double x = DOUBLES[i];
    float f = x;
    int j = 0;
    for (; j < 11; j++) {
      double y = DOUBLES[j];
      SHOW(double, x + y) SHOW(double, -x * y) SHOW(double, x / y) SHOW(int, x < y) SHOW(int, x == y) SHOW(int, isless(x, y))
      SHOW(int, (x / y, 0)) SHOW(float, ((Four){f, 1, 1, 1} / (Four){3, 1, 1, 1})[0])
    }
    SHOW(float, (float)x) SHOW(double, __builtin_sqrt(x)) SHOW(double, rint(x)) SHOW(double, nearbyint(x)) SHOW(double, fma(x, x, 0.1))
    SHOW(double, (double)((long double)x / 3)) SHOW(double, sin(x))
    if (x < 2e9) SHOW(int, (int)x)
    if (x < 4e9) SHOW(unsigned, (unsigned)x)
    if (x < 1.5e19) SHOW(unsigned long long, (unsigned long long)x)
  }
  for (int i = 0, j = 0; i < 7; i++) {
    unsigned long long n = INTEGERS[i];
    SHOW(float, (float)(unsigned)n) SHOW(double, (double)(unsigned)n) SHOW(float, (float)(int)n)
    SHOW(float, (float)n) SHOW(double, (double)n) SHOW(double, (double)(long long)n)
  }
}

int main(void) { try_all(FE_TONEAREST), try_all(FE_UPWARD), try_all(FE_DOWNWARD), try_all(FE_TOWARDZERO); }
