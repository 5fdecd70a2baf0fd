// Inline assembly within its module. Each check that fails sets the exit status to its line.
#define CHECK(truth) if (!(truth)) return __LINE__
#define APART __attribute__((noinline))

#if defined __x86_64__
#define SET(to, number) "movl $" number ", " to "\n"
#define COPY(to, from) "movl %" #from ", %%eax\nmovl %%eax, %" #to "\n"
#define ALL_BUT_TWO "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13"
#define STACK "rsp"
#define MOVE "movq %1, %0"
#define JUMP "jmp"
#elif defined __aarch64__
#define SET(to, number) "mov " to ", #" number "\n"
#define COPY(to, from) "ldr w0, %" #from "\nstr w0, %" #to "\n"
#define ALL_BUT_TWO "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", \
    "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x30"
#define STACK "sp"
#define MOVE "mov %0, %1"
#define JUMP "b"
#else
#define SET(to, number) "mov " to ", #" number "\n"
#define COPY(to, from) "ldr r0, %" #from "\nstr r0, %" #to "\n"
#define ALL_BUT_TWO "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r8", "r9", "r10", "lr"
#define STACK "sp"
#define MOVE "mov %0, %1"
#define JUMP "b"
#endif
#ifdef __aarch64__
#define OUT "%w0"
#else
#define OUT "%0"
#endif
#define GIVE(number) SET(OUT, number)
#define VALUE(text) ({ int value; __asm__ volatile(text : "=r"(value)); value; })

__asm__(".equ FAST, 3\n.set turns, 0\n.eqv TWICE, 2 * turns\n"
        ".macro put to, number=FAST\n" SET("\\to", "\\number") ".endm\n"
        ".macro skip\n" JUMP " .Lpast\\@\n.long 0\n.Lpast\\@:\n.endm\n"
        ".pushsection .rodata\nin_module: .long 0\n.popsection");

// Only the first of these defines the label, as with a tracing probe.
#define ONCE ".ifndef once\n.pushsection .data\n.balign 4\n.globl once\nonce: .long turns\n.popsection\n.endif\n"
#define TURN ".set turns, turns + 1\nskip\n" ONCE GIVE("turns")
extern int once;

APART int first(void) {
    __asm__ volatile(".macro later to\nput \\to, 9\n.endm");
    int one = VALUE(TURN), two = VALUE(TURN);
    return 10 * one + two;
}

APART int second(void) {
    int three = VALUE(TURN), nine = VALUE("later " OUT "\n.purgem later");
    __asm__ volatile(".macro later to\nput \\to, TWICE\n.endm");
    return 100 * three + 10 * nine + VALUE("later " OUT);
}

int fallback(void) { return 40; }
__attribute__((used)) static int hidden(void) { return 41; }
int pair[2] = {7, 8};
__asm__(".weak handler\n.set handler, fallback\n.set local, hidden\n.globl high\nhigh = pair + 4");
int handler(void), local(void);
extern int high;

struct four { int a, b, c, d; };

APART int crowded(struct four *at) {
    int a = 1, b = 2, c = 3, d = 4, e, f, g, h;
    __asm__(COPY(0, 7) COPY(1, 6) COPY(2, 5) COPY(3, 4)
            : "=m"(e), "=m"(f), "=m"(g), "=m"(h) : "m"(a), "m"(b), "m"(c), "m"(d) : ALL_BUT_TWO);
    at->a = 5, at->b = 6;
    return 1000 * e + 100 * f + 10 * g + h;
}

register unsigned long stack __asm__(STACK);

int main(void) {
    CHECK(VALUE("put " OUT) == 3);
    CHECK(VALUE(".ifdef in_module\n" GIVE("1") ".else\n" GIVE("2") ".endif") == 1);
    CHECK(VALUE(".ifdef nowhere\n" GIVE("1") ".else\n" GIVE("2") ".endif") == 2);
    CHECK(first() == 12 && second() == 396 && once == 1);
    CHECK(handler() == 40 && local() == 41 && high == 8);
    __asm__ volatile(".pushsection .note.probe, \"?\", \"note\"\n.long 0, 0, 0\n.popsection");

    struct four four;
    CHECK(crowded(&four) == 4321);
    __asm__(COPY(0, 3) COPY(1, 2) : "=m"(four.c), "=m"(four.d) : "m"(four.a), "m"(four.b) : ALL_BUT_TWO);
    CHECK(four.c == 6 && four.d == 5);

    unsigned long seen;
    __asm__ volatile("" : "+r"(stack));
    __asm__ volatile(MOVE : "=r"(seen) : "r"(stack));
    CHECK(seen == stack && (unsigned long)&four - seen < 1024);
    register unsigned long own __asm__(STACK);
    __asm__ volatile("" : "=r"(own));
    CHECK(own == seen);
#ifdef __OPTIMIZE__
    register void *never_set __asm__(STACK);
    for (volatile int turn = 0; turn < 3; turn++) __asm__ volatile("" : "+r"(never_set));
    register void *once_only __asm__(STACK);
    __asm__ volatile("" : "+r"(once_only));
    CHECK(stack == seen);
#endif
#ifdef __aarch64__
    register long scratch __asm__("x16") = 4, link __asm__("x30") = 5;
    __asm__("add x16, x16, x30" : "+r"(scratch) : "r"(link));
    CHECK(scratch == 9);
#endif

#ifdef __x86_64__
    int result, in_frame[3] = {1, 2, 3}, *volatile hidden_pointer = in_frame, *pointer = hidden_pointer;
    __asm__("movl 4+%1, %0\naddl 4+%2, %0\naddl 8 + %3, %0" : "=&r"(result) : "m"(pair), "m"(in_frame), "m"(*pointer) : "memory");
    CHECK(result == 13);
    __asm__("movl %H1, %0\naddl %H2, %0\naddl -4+%3, %0" : "=&r"(result) : "m"(in_frame), "m"(*pointer), "m"(pair[1]));
    CHECK(result == 13);
    __asm__("movl 4%1, %0\naddl 4%2, %0" : "=&r"(result) : "m"(in_frame), "m"(pointer[1]) : "memory");
    CHECK(result == 5);
    // Fields of one object share a register, and a global takes none.
    __asm__(COPY(0, 3) COPY(1, 4) COPY(2, 5)
            : "=m"(pointer[0]), "=m"(pair[0]), "=m"(pair[1]) : "m"(pair[1]), "m"(four.c), "m"(four.d) : ALL_BUT_TWO, "r14");
    CHECK(pointer[0] == 8 && pair[0] == 6 && pair[1] == 5);
#endif
    return 0;
}
