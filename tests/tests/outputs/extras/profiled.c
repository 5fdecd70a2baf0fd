/* The C library's profiler sees each call, and keeps the arguments. */
__attribute__((noinline)) double counted(int a, int b, int c, int d, int e, double x) { return a + 2 * b + 3 * c + 4 * d + 5 * e + x; }
int main(void) {
  volatile int one = 1;
  double sum = 0;
  for (int round = 0; round < 37; round++) sum += counted(one, one, one, one, one, one);
  return sum != 37 * 16;
}
