// Calls between both of Armv7's instruction sets, atomics of 64 bits, thread-locals, and vectors in registers.
// GCC compiles this too, for the other end of the calls.
typedef int quad __attribute__((vector_size(16)));
typedef short pair __attribute__((vector_size(8)));

quad theirs(float a, pair b, quad c, float d, pair e, quad f, quad g, quad h);
extern _Thread_local int foreign;
#define BODY { return c + f - g * h + (quad){b[0], e[3], a, d}; }

#ifdef __clang__
#define ARM __attribute__((noinline, target("arm")))
#define THUMB __attribute__((noinline, target("thumb")))
#define CHECK(truth) if (!(truth)) return __LINE__

ARM static int odd(int);
THUMB static int even(int n) { return n == 0 ? 1 : odd(n - 1); }
ARM static int odd(int n) { return n == 0 ? 0 : even(n - 1); }
THUMB int twice(int n) { return 2 * odd(n) + even(n); }
ARM int thrice(int n) { return 3 * twice(n); }

#define JUMPS(mode, name) mode static int name(int n) { static void *const to[] = {&&a, &&b}; goto *to[n]; a: return 5; b: return 7; }
JUMPS(ARM, jump_in_arm) JUMPS(THUMB, jump_in_thumb)

static _Thread_local int own = 3;
static _Atomic long long wide = 1ll << 32;

#define SHARES(mode, name) mode static int name(void) { \
    long long old = wide, wrong = old ^ 1ll << 40; \
    CHECK(!__c11_atomic_compare_exchange_strong(&wide, &wrong, 0, 5, 5) && wrong == old); \
    wide += 0xffffffff, wide += 1; \
    CHECK(wide == old + (1ll << 32)); \
    wide = -1; \
    CHECK(__c11_atomic_exchange(&wide, old, 2) == -1); \
    return ++own + ++foreign; \
}
SHARES(ARM, share_in_arm) SHARES(THUMB, share_in_thumb)

quad ours(float a, pair b, quad c, float d, pair e, quad f, quad g, quad h) BODY
int call_ours(void);

int main(void) {
    int (*volatile pointers[])(int) = {odd, even, jump_in_arm, jump_in_thumb};
    volatile int five = 5;
    CHECK(thrice(five) == 6 && pointers[0](4) == 0 && pointers[1](4) == 1 && pointers[2](1) == 7 && pointers[3](1) == 7);
    CHECK(share_in_arm() == 4 + 1001 && share_in_thumb() == 5 + 1002);
    quad x = {1, 2, 3, 4}, sum = theirs(1, (pair){2, 3, 4, 5}, x, 6, (pair){7, 8, 9, 10}, 2 * x, x, x + 1);
    CHECK(sum[0] == 3 && sum[1] == 10 && sum[2] == -2 && sum[3] == -2);
    return call_ours();
}
#else
_Thread_local int foreign = 1000;
quad theirs(float a, pair b, quad c, float d, pair e, quad f, quad g, quad h) BODY
__typeof__(theirs) ours;

int call_ours(void) {
    quad x = {1, 2, 3, 4}, sum = ours(1, (pair){2, 3, 4, 5}, x, 6, (pair){7, 8, 9, 10}, 2 * x, x, x + 1);
    return sum[0] != 3 || sum[1] != 10 || sum[2] != -2 || sum[3] != -2;
}
#endif
