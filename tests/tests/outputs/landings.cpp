// Each kind of place that an indirect branch reaches.
#include <setjmp.h>

extern "C" {
jmp_buf point;
volatile int seen;

__attribute__((noinline)) void thrower(int x) { if (x) throw x; }
__attribute__((noinline)) int catcher(int x) { try { thrower(x); } catch (int y) { return y + 1; } return 0; }
__attribute__((noinline)) int twice() { if (setjmp(point)) return 3; longjmp(point, 1); }
__attribute__((noinline, nocf_check)) int unchecked(int x) { return x + seen; }

__attribute__((noinline)) int jumper(int x) {
    static void *const labels[] = {&&one, &&two};
    goto *labels[x];
one:
    return seen + 1;
two:
    return (seen = 0) + 2;
}
}

int main() { return !(catcher(4) == 5 && twice() == 3 && jumper(0) == 1 && jumper(1) == 2 && unchecked(2) == 2); }
