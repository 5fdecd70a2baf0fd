// A forced unwind runs each frame's cleanup, with its values and its stack pointer as they were.
#include <stdlib.h>
#include <unwind.h>
#define KEEP __attribute__((noinline))

// Large enough to be passed by copy, and on Arm partly in registers.
struct large { int words[24]; };
static volatile int trail, seed = 3;
static struct _Unwind_Exception exception;

// Its last arguments go on the stack, which must not be where its caller's locals are.
KEEP void note(int digit, int a, int b, int c, int d, int e, int f, int g, int h, int i) {
    trail = trail * 10 + digit + a + b + c + d + e + f + g + h + i;
}
static void clean(struct large *it) {
    note(it->words[0], 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (int at = 1; at < 24; at++) if (it->words[at] != at * seed) exit(2);
}
static void finish(double *kept) { exit(trail == 123 && *kept == 4.5 ? 0 : 3); }

static _Unwind_Reason_Code go_on() { return _URC_NO_REASON; }

KEEP void start(struct large copy) {
    if (copy.words[23] == 23 * seed) _Unwind_ForcedUnwind(&exception, (_Unwind_Stop_Fn)go_on, 0);
    exit(4);
}

KEEP void nest(int digit) {
    __attribute__((cleanup(clean))) struct large own = {{digit}};
    volatile char room[digit * seed];
    for (int at = 1; at < 24; at++) own.words[at] = at * seed;
    room[0] = 0;
    if (digit > 1) nest(digit - 1); else start(own);
    exit(5 + room[0]);
}

int main(void) {
    __attribute__((cleanup(finish))) double kept = seed * 1.5;
    nest(seed);
    _Exit(1);
}
