/* `__builtin_setjmp` keeps the caller's registers and its own values, and the latest dynamic allocation can be found. */
#define APART __attribute__((noinline))
static void *buffer[5];
static volatile int seeds[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, sink;
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define LOAD(n) int i##n = seeds[n] * scale; float f##n = i##n;
#define ADD(n) + i##n + (int)f##n

APART static void leave(void) { if (seeds[0]) __builtin_longjmp(buffer, 1); }
APART static int busy(int scale) { EACH(LOAD) leave(); return 0 EACH(ADD); }

APART static int resume(int scale) {
  EACH(LOAD)
  volatile char room[scale];
  volatile int rounds = 0;
  room[0] = 5;
  if (__builtin_setjmp(buffer)) rounds++;
  if (rounds < 3) sink = busy(100);
  return rounds + room[0] EACH(ADD);
}

/* It has no use of its own for the registers that calls preserve. */
APART static void plain(void) { if (!__builtin_setjmp(buffer)) sink = busy(100); }

APART static int outer(int scale) { EACH(LOAD) plain(); int inner = resume(scale + 1); return inner EACH(ADD); }

unsigned long offset(void) __asm__("llvm.get.dynamic.area.offset.i" WORD);
void *top(void) __asm__("llvm.stacksave.p0");
APART int many(char *p, int a, int b, int c, int d, int e, int f, int g, int h, int i) { return sink = *p + a + b + c + d + e + f + g + h + i; }
APART static int finds_area(int size) {
  char *area = __builtin_alloca(size);
  volatile unsigned long place = (unsigned long)top() + offset();
  int found = place == (unsigned long)area;
  *area = 0;
  return found + many(area, 1, 1, 1, 1, 1, 1, 1, 1, 1);
}

int main(void) { return outer(seeds[1]) != 8 + 2 * 78 * 5 || finds_area(seeds[7]) != 10; }
