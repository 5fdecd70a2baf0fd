// Walks frames of every shape with the unwinder. `main` gives 0 if it finds each caller in turn, with its registers.
#include <stdarg.h>
#include <unwind.h>
#define KEEP __attribute__((noinline))
#define ESCAPE(x) __asm__ volatile("" : : "r"(x) : "memory")
// Notes where this function returns to, which the unwinder must find too.
#define ENTER expected[depth++] = (unsigned long)__builtin_return_address(0) & ~1ul

static unsigned long expected[16];
static int depth;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *seen) {
    if (++*(int *)seen == 1) return _URC_NO_REASON;
    if ((_Unwind_GetIP(context) & ~1ul) != expected[depth - 1]) return _URC_END_OF_STACK;
    return --depth ? _URC_NO_REASON : _URC_END_OF_STACK;
}

KEEP int walk(void) {
    int seen = 0;
    ENTER;
    _Unwind_Backtrace(visit, &seen);
    return depth;
}

#define FRAME(name, bytes, next) \
    KEEP int name(void) { char room[bytes]; ENTER; ESCAPE(room); int left = next(); ESCAPE(room); return left; }
FRAME(small, 8, walk)
FRAME(middle, 400, small)
FRAME(large, 70000, middle)

KEEP int registers(volatile int *from) {
    int a = *from, b = *from, c = *from, d = *from, e = *from, f = *from, g = *from, h = *from;
    ENTER;
    int left = large();
    ESCAPE(a); ESCAPE(b); ESCAPE(c); ESCAPE(d); ESCAPE(e); ESCAPE(f); ESCAPE(g); ESCAPE(h);
    return left;
}

KEEP int floats(volatile float *from) {
    float a = *from, b = *from, c = *from;
    ENTER;
    int left = registers(&depth);
    *from = a, *from = b, *from = c;
    return left;
}

// Its callees change the frame pointer, which the unwinder must then restore to get past it.
KEEP int dynamic(int count) {
    float room[count];
    ENTER;
    room[0] = 1;
    int left = floats(room);
    ESCAPE(room);
    return left;
}

KEEP int variadic(int first, ...) {
    va_list list;
    ENTER;
    va_start(list, first);
    int left = dynamic(va_arg(list, int));
    ESCAPE(&list);
    return left;
}

struct Many { int words[20]; };

KEEP int by_value(int first, struct Many many) {
    _Alignas(64) char aligned[4];
    ENTER;
    ESCAPE(aligned);
    int left = variadic(first, many.words[first]);
    ESCAPE(&many);
    return left;
}

// On Cortex-M, the stack pointer moves around a call whose argument lies partly in registers.
KEEP int passing(void) {
    ENTER;
    volatile int left = by_value(1, (struct Many){{0, 5}});
    return left;
}

int main(void) {
    volatile int left = passing();
    return left;
}
