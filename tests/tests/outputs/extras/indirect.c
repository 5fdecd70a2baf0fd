/* Indirect functions, called and through pointers. */
static int one(int x) { return x + 1; }
static int two(int x) { return x + 2; }
/* Clang would call the result of a resolver that it can foresee. */
static volatile int swapped;
static void *first(void) { return swapped ? two : one; }
static void *second(void) { return swapped ? one : two; }
int exported(int) __attribute__((ifunc("first")));
static int internal(int) __attribute__((ifunc("second")));
__attribute__((visibility("hidden"))) int hidden(int) __attribute__((ifunc("second")));
int same(int) __attribute__((alias("exported")));
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default"))) int cloned(int x) { return x + 1; }
#else
#define cloned one
#endif
int (*volatile pointers[])(int) = {same, internal, 0};
__attribute__((noinline)) int tail(int x) { return internal(x); }

int main(void) {
  pointers[2] = hidden;
  return exported(1) != 2 || cloned(5) != 6 || internal(1) != 3 || hidden(2) != 4 || tail(3) != 5 || pointers[0](1) + pointers[1](1) + pointers[2](1) != 8;
}
