// The conventions of 32-bit x86, between our code and GCC's. It is compiled by both, with `OURS` for us.
int puts(const char *);
typedef struct { int a, b, c; } Triple;
typedef float Floats __attribute__((vector_size(16)));

#define EACH(DO) DO(plain, cdecl) DO(one, regparm(1)) DO(two, regparm(2)) DO(three, regparm(3)) DO(fast, fastcall) \
    DO(standard, stdcall) DO(this, thiscall)
#define CHECK(truth) if (!(truth)) puts(__func__), puts(#truth);

#define SIDE(name, how, own, other) \
    __attribute__((how)) long long other##_words_##name(int, char, long long, short, int); \
    __attribute__((how)) long long own##_words_##name(int a, char b, long long c, short d, int e) { \
        CHECK(a == 1 && b == -2 && c == 3ll << 40 && d == -4 && e == 5) \
        return c + e; \
    } \
    __attribute__((how)) double other##_floats_##name(int, float, int, double, Floats, long double); \
    __attribute__((how)) double own##_floats_##name(int a, float b, int c, double d, Floats e, long double f) { \
        CHECK(a == 1 && b == 2 && c == 3 && d == 4 && e[3] == 5 && f == 6) \
        return b + d; \
    } \
    __attribute__((how)) Triple other##_struct_##name(int, int, Triple); \
    __attribute__((how)) Triple own##_struct_##name(int a, int b, Triple c) { return (Triple){a, b, c.c}; } \
    /* More turns than the x87 stack has places, or than the stack pointer could drift unseen. */ \
    void own##_calls_##name(void) { \
        for (volatile int turn = 0; turn < 20; turn++) { \
            CHECK(other##_words_##name(1, -2, 3ll << 40, -4, 5) == (3ll << 40) + 5) \
            CHECK(other##_floats_##name(1, 2, 3, 4, (Floats){0, 0, 0, 5}, 6) == 6) \
            other##_floats_##name(1, 2, 3, 4, (Floats){0, 0, 0, 5}, 6); \
            /* Clang and GCC disagree on the pointer to a result under `fastcall` and `thiscall`. */ \
            if (!__builtin_strcmp(#name, "fast") || !__builtin_strcmp(#name, "this")) continue; \
            Triple back = other##_struct_##name(1, 2, (Triple){3, 4, 5}); \
            CHECK(back.a == 1 && back.b == 2 && back.c == 5) \
        } \
    }

#ifdef OURS
#define DEFINE(name, how) SIDE(name, how, ours, gccs)
EACH(DEFINE)

static _Atomic long long counter = 0xffffffff;
static int word = 7;

void atomics_and_assembly(void) {
    long long expected = 5, both;
    CHECK(counter++ == 0xffffffff && counter == 1ll << 32)
    CHECK(!__c11_atomic_compare_exchange_strong(&counter, &expected, 9, 5, 5) && expected == 1ll << 32)
    counter = -3;
    CHECK(__c11_atomic_exchange(&counter, 2, 5) == -3 && counter == 2)

    unsigned char byte;
    int sum = 1;
    __asm__("mull %2" : "=A"(both) : "a"(1 << 30), "r"(64));
    __asm__("addl %2, %1; setc %0" : "=q"(byte), "+r"(sum) : "m"(word));
    __asm__(".code32; pushl %0; incl (%%esp); popl %0" : "+S"(sum));
    CHECK(both == 1ll << 36 && byte == 0 && sum == 9)
    CHECK(__builtin_ia32_rdtsc() != 0)
}
#else
#define DEFINE(name, how) SIDE(name, how, gccs, ours) void ours_calls_##name(void);
#define CALL(name, how) ours_calls_##name(), gccs_calls_##name();
EACH(DEFINE)
void atomics_and_assembly(void);

int main(void) {
    EACH(CALL)
    atomics_and_assembly();
    return 0;
}
#endif
