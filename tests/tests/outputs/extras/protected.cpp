// Each kind of indirect branch, and unwinding through frames whose return addresses are signed.
#define APART extern "C" __attribute__((noinline))
extern "C" int _setjmp(void *) __attribute__((returns_twice));
extern "C" void _longjmp(void *, int);
extern "C" int mprotect(void *, unsigned long, int);
extern "C" char __start_guarded[], __stop_guarded[];
static long buffer[64];
static volatile int zero, cleaned;

// The C library is not marked, so only the pages of this section are guarded.
#define GUARDED APART __attribute__((section("guarded")))
GUARDED __attribute__((aligned(4096))) int leaf(int x) { return x + 1; }
static int (*volatile pointer)(int) = leaf;
GUARDED int tail(int x) { return pointer(x); }
GUARDED int framed_tail(int x) { return pointer(pointer(x)); }
GUARDED int early(int x) { return x ? pointer(x) * 2 : 0; }
GUARDED int table(int x) {
  switch (x) {
  case 0: return pointer(1) + 1;
  case 1: return zero + 4;
  case 2: return zero * 3 + 9;
  case 3: zero = 0;
  case 4: return zero ^ 2;
  case 5: return pointer(2) - 1;
  default: return 0;
  }
}
GUARDED int computed(int x) {
  static void *const labels[] = {&&one, &&two};
  goto *labels[x];
one: return zero + 1;
two: return pointer(1);
}
GUARDED void *caller() { pointer(0); return __builtin_return_address(0); }
struct Cleanup { ~Cleanup() { cleaned = cleaned + 1; } };
GUARDED int thrower(int x) {
  Cleanup cleanup;
  if (pointer(x) == 5) return 0;
  if (x) throw x;
  return pointer(x);
}
GUARDED int catcher(int x) { try { return thrower(x); } catch (int thrown) { return thrown; } }
GUARDED int jumper() { if (_setjmp(buffer)) return 1; _longjmp(buffer, 1); return 0; }
asm(".pushsection guarded, \"ax\"\n.p2align 12\n.popsection");

int main(int count, char **) {
  enum { READ = 1, EXECUTE = 4, BTI = 16 };
  if (mprotect(__start_guarded, __stop_guarded - __start_guarded, READ | EXECUTE | BTI)) return 2;
  int (*volatile each[])(int) = {tail, framed_tail, early, table, computed, catcher}, sum = 0;
  for (auto function : each) sum += function(0) + function(1);
  for (int x = 2; x < 7; x++) sum += table(x);
  return sum != 39 || cleaned != 2 || !jumper() || (unsigned long)caller() - (unsigned long)main > 4096;
}
