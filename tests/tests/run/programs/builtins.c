// What GNU C reaches by builtins and attributes. Each check that fails sets the exit status to its line.
#include <fenv.h>
#include <float.h>
#define CHECK(truth) if (!(truth)) return __LINE__
#define KEEP __attribute__((noinline))

static _Thread_local int own;

KEEP int dot(const signed char *a, const signed char *b, int count) {
    int sum = 0;
    for (int at = 0; at < count; at++) sum += a[at] * b[at];
    return sum;
}

#ifdef __ARM_ARCH
KEEP unsigned char increment(unsigned char *byte) {
    unsigned char old;
    do old = __builtin_arm_ldrex(byte); while (__builtin_arm_strex(old + 1, byte));
    return old;
}
#endif

#ifdef __x86_64__
register char *stack_pointer __asm__("rsp");
#elif defined __i386__
register char *stack_pointer __asm__("esp");
#else
register char *stack_pointer __asm__("sp");
#endif

int main(void) {
    signed char numbers[100];
    for (int at = 0; at < 100; at++) numbers[at] = at - 50;
    CHECK(dot(numbers, numbers, 100) == 83350);

    // A hint does not fault.
    __builtin_prefetch(0), __builtin_prefetch(numbers, 1, 0), __builtin_prefetch(numbers + 64, 0, 2);
    CHECK((unsigned long)((char *)numbers - stack_pointer + 128) < 1024);
    CHECK((unsigned long)((char *)&own - (char *)__builtin_thread_pointer() + 256) < 512);
#ifndef __ARM_ARCH_7A__
    CHECK(__builtin_readcyclecounter() <= __builtin_readcyclecounter());
#endif

    CHECK(FLT_ROUNDS == 1);
#if defined __x86_64__ || defined __i386__ || defined __aarch64__
    const int modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    for (int number = 0; number < 4; number++) CHECK(!fesetround(modes[number]) && FLT_ROUNDS == number);
#elif defined __ARM_FP
    for (int mode = 0; mode < 4; mode++) CHECK((__builtin_arm_set_fpscr(mode << 22), FLT_ROUNDS == (mode + 1) % 4));
#endif

#ifdef __ARM_ARCH
    unsigned char bytes[2] = {255, 7};
    CHECK(increment(bytes) == 255 && bytes[0] == 0 && bytes[1] == 7);
#endif
#if defined __aarch64__
    __builtin_arm_wsr64("FPSR", 1 << 27);
    CHECK(__builtin_arm_rsr64("fpsr") == 1 << 27 && __builtin_arm_rsrp("1:3:13:0:2") == __builtin_thread_pointer());
#elif __ARM_ARCH_PROFILE == 'M'
    __builtin_arm_wsr("basepri", 0x40), __builtin_arm_wsr("PRIMASK", 1);
    CHECK(__builtin_arm_rsr("basepri") == 0x40 && __builtin_arm_rsr("primask") == 1);
#endif
    return 0;
}
