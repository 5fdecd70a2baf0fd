// Each check that fails sets the exit status to its line.
#define CHECK(truth) if (!(truth)) return __LINE__
#define OPAQUE(x) ({ __typeof__(x) copy = (x); __asm__ volatile("" : "+r"(copy)); copy; })

int counter = 5;
static int table[4] = {1, 2, 3, 4};
extern int seven(void);
extern const int from_inline[];

#if defined __x86_64__
__asm__(".globl seven\n.type seven, @function\nseven: movl $7, %eax\nret");
#define ADD "addl %2, %0"
#define SUM3 "movl %1, %0\naddl %2, %0\naddl %3, %0"
#define INCREMENT(place) __asm__("lock incl %0" : "+m"(place))
#define COUNT "xorl %0, %0\n1: addl %1, %0\ndecl %1\njnz 1b"
#define CLOBBER "movl $0, %%ebx\nmovl $0, %%r12d\nmovl $0, %%ecx" ::: "rbx", "r12", "rcx"
#define GLOBAL "movl counter(%%rip), %0"
#define BELOW(truth, a, b) __asm__("cmpl %2, %1" : "=@ccb"(truth) : "r"(a), "r"(b))
#define FIXED "rsi"
#define DOUBLE_FIXED "addl %%esi, %%esi"
#define SQUARE(x) __asm__("mulss %0, %0" : "+x"(x))
#define BITS(to, from) __asm__("movl %1, %0" : "=r"(to) : "r"(from))
#define IF_ZERO "testl %0, %0\njz %l"
#define WIDE unsigned __int128
#define ADD_WIDE(sum, more) __asm__("addq %1, %%rax\nadcq $0, %%rdx" : "+A"(sum) : "r"((long)more) : "cc")
#elif defined __aarch64__
__asm__(".globl seven\n.type seven, %function\nseven: mov w0, #7\nret");
#define ADD "add %w0, %w0, %w2"
#define SUM3 "mov %w0, %w1\nadd %w0, %w0, %w2\nadd %w0, %w0, %w3"
#define INCREMENT(place) __asm__("ldr w9, %0\nadd w9, w9, 1\nstr w9, %0" : "+Q"(place) : : "x9")
#define COUNT "mov %w0, wzr\n1: add %w0, %w0, %w1\nsubs %w1, %w1, #1\nbne 1b"
#define CLOBBER "mov x19, 0\nmov x20, 0\nmov x2, 0\nbl 1f\n1:" ::: "x19", "x20", "x2", "lr"
#define GLOBAL "ldr %x0, =counter\nldr %w0, [%x0]"
#define BELOW(truth, a, b) __asm__("cmp %w1, %w2" : "=@cclo"(truth) : "r"(a), "r"(b))
#define FIXED "x5"
#define DOUBLE_FIXED "add w5, w5, w5"
#define SQUARE(x) __asm__("fmul %s0, %s0, %s0" : "+w"(x))
#define BITS(to, from) __asm__("mov %w0, %w1" : "=r"(to) : "r"(from))
#define IF_ZERO "cbz %w0, %l"
#define WIDE unsigned __int128
#define ADD_WIDE(sum, more) __asm__("adds %0, %0, %1\nadc %H0, %H0, %H1" : "+r"(sum) : "r"(more) : "cc")
#else
__asm__(".globl seven\n.thumb_func\nseven: movs r0, #7\nbx lr");
#define ADD "add %0, %2"
#define SUM3 "mov %0, %1\nadd %0, %2\nadd %0, %3"
#define INCREMENT(place) __asm__("ldr r3, %0\nadd r3, #1\nstr r3, %0" : "+m"(place) : : "r3")
#define COUNT "mov %0, #0\n1: add %0, %1\nsubs %1, #1\nit ne\nbne 1b"
#define CLOBBER "mov r4, #0\nmov r8, #0\nmov r2, #0\nbl 1f\n1:" ::: "r4", "r8", "r2", "lr"
#define GLOBAL "ldr %0, =counter\nldr %0, [%0]"
#define BELOW(truth, a, b) __asm__("cmp %1, %2\nite lo\nmovlo %0, #1\nmovhs %0, #0" : "=r"(truth) : "r"(a), "r"(b) : "cc")
#define FIXED "r5"
#define DOUBLE_FIXED "add r5, r5"
#define SQUARE(x) __asm__("vmul.f32 %0, %0, %0" : "+t"(x))
#define BITS(to, from) __asm__("mov %0, %1" : "=r"(to) : "r"(from))
#define IF_ZERO "cmp %0, #0\nbeq %l"
#define WIDE unsigned long long
#define ADD_WIDE(sum, more) __asm__("adds %Q0, %Q0, %Q1\nadc %R0, %R0, %H1" : "+r"(sum) : "r"(more) : "cc")
#endif

// An output is there on every way out.
__attribute__((noinline)) static int leaving(int first, int second) {
    __asm__ goto(IF_ZERO "[early]" : : "r"(first) : "cc" : late, early);
    __asm__ goto(IF_ZERO "[late]" : "+r"(second) : : "cc" : late);
    return second + 10;
early:
    return 1;
late:
    return second + 2;
}

#ifdef __x86_64__
__attribute__((noinline)) static int on_the_stack(long double x, double y) {
    long double scaled, exponent, difference;
    float root;
    int rounded;
    // More turns than the stack has registers, so that one left behind shows.
    for (int turn = 0; turn < 9; turn++) {
        __asm__ volatile("fscale" : "=t"(scaled) : "0"(x), "u"(y));
        __asm__ volatile("fxtract" : "=t"(difference), "=u"(exponent) : "0"(scaled));
        __asm__ volatile("fsub %2, %0" : "=&t"(difference) : "0"(x), "f"(y));
        __asm__ volatile("fsqrt" : "=t"(root) : "0"(9.0f));
        __asm__ volatile("fistpl %0" : "=m"(rounded) : "t"(scaled) : "st");
    }
    return scaled == 20 && exponent == 4 && difference == 3 && root == 3 && rounded == 20;
}
#endif

__attribute__((noinline)) static int clobbering(int a, int b) {
    int product = OPAQUE(a * b);
    __asm__ volatile(CLOBBER);
    return product + a + b;
}

int main(void) {
    int a = OPAQUE(20), b = OPAQUE(3), result;

    __asm__(ADD : "=r"(result) : "0"(a), "r"(b) : "cc");
    CHECK(result == 23 && a == 20);
    __asm__(ADD : "=r"(result) : "0"(a), "rI"(9) : "cc");
    CHECK(result == 29);
    __asm__(ADD : "=r"(result) : "0"(a), "rI"(0x12345) : "cc");
    CHECK(result == 0x12359);
    __asm__(SUM3 : "=&r"(result) : "r"(b), "r"(a), "r"(a) : "cc");
    CHECK(result == 43);

    INCREMENT(table[b]);
    CHECK(table[3] == 5);
    int left = b + 1;
    __asm__(COUNT : "=&r"(result), "+r"(left) : : "cc");
    CHECK(result == 10 && left == 0);

    int kept = OPAQUE(77), also = OPAQUE(78);
    CHECK(clobbering(a, b) == 83 && kept == 77 && also == 78);
    __asm__ volatile(GLOBAL : "=r"(result));
    CHECK(result == 5 && seven() == 7);
    BELOW(result, b, a);
    CHECK(result == 1);
    BELOW(result, a, b);
    CHECK(result == 0);

    register int fixed __asm__(FIXED) = a;
    __asm__(DOUBLE_FIXED : "+r"(fixed) : : "cc");
    CHECK(fixed == 40);

    float number = b, copy;
#if !defined __arm__ || defined __ARM_FP
    SQUARE(number);
#else
    number *= number;
#endif
    BITS(result, number);
    BITS(copy, result);
    CHECK(result == 0x41100000 && copy == 9);

    CHECK(leaving(0, 5) == 1 && leaving(1, 0) == 2 && leaving(1, 5) == 15);
    WIDE sum = (unsigned long)-a, more = b + a;
    ADD_WIDE(sum, more);
    CHECK(sum == (WIDE)-1ul + 4);
    __asm__("" : "=r"(result), "+r"(b) : "0"(a), "i"(5LL));
#ifdef __x86_64__
    CHECK(on_the_stack(b + 2, b - 1));
    __asm__("rdtsc" : "=c"(result), "=A"(sum) : "0"(a));
#else
    __asm__("" : "=r"(result), "=r"(sum) : "0"(a), "1"(more));
    CHECK(sum == 23);
#endif
    CHECK(result == 20);

    __asm__ volatile(".pushsection .rodata\n.balign 4\n.globl from_inline\nfrom_inline: .long %c0\n.popsection" : : "i"(-6));
    CHECK(from_inline[0] == -6);
    return 0;
}
