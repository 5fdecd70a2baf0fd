// Takes SysTick interrupts and a supervisor call, checks what firmware relies on, and prints a function's stack use.

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYST_CSR REGISTER(0xe000e010)
#define SYST_RVR REGISTER(0xe000e014)
#define SCB_ICSR REGISTER(0xe000ed04)
#define SCB_CCR REGISTER(0xe000ed14)
#define SCB_CPACR REGISTER(0xe000ed88)
#define NAKED __attribute__((naked, noinline))
#define APART __attribute__((noinline))
#define CHECK(holds) ((holds) ? (void)0 : fail(#holds "\n"))

static void semihost(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt %2" : "+r"(r0) : "r"(r1), "i"(0xab) : "memory");
}

_Noreturn static void stop(uint32_t reason) {
    for (;;) semihost(0x18, (const void *)reason);
}

_Noreturn void fail(const char *what) {
    semihost(4, what);
    stop(0x20023);
}

static uint32_t primask(void) {
    uint32_t mask;
    __asm__ volatile("mrs %0, primask" : "=r"(mask));
    return mask;
}

NAKED static uint32_t stack_pointer(void) { __asm__ volatile("mov r0, sp\n bx lr"); }

static volatile uint32_t ticks, handler_stack;

__attribute__((interrupt)) void SysTick_Handler(void) {
    handler_stack = stack_pointer();
    ticks++;
}

// Enters the handler as a core that aligns the stack to 4 only may.
NAKED static void tick_misaligned(void) { __asm__ volatile("push {lr}\n bl SysTick_Handler\n pop {pc}"); }

// Adds the call's number to the caller's r0.
__attribute__((used)) static void serve(uint32_t *frame) { frame[0] += ((const uint8_t *)frame[6])[-2]; }

NAKED void SVC_Handler(void) { __asm__ volatile("tst lr, #4\n ite eq\n mrseq r0, msp\n mrsne r0, psp\n b serve"); }

// None of these may be widened, narrowed, paired or dropped.
APART uint32_t widths(volatile uint32_t *words, volatile uint16_t *halves, volatile uint8_t *bytes) {
    (void)words[2];
    uint32_t sum = (uint8_t)words[0] + (words[1] >> 16);
    halves[0] = halves[1] = 0;
    bytes[0] = 1;
    bytes[1] = 2;
    return sum;
}

struct __attribute__((packed)) Packet { uint8_t kind; uint32_t length; uint16_t sum; };

APART uint32_t grow(struct Packet *packet) { return packet->sum = ++packet->length; }

static volatile uint32_t words[14], seen_in_r9;

// It wants more registers than there are.
APART void crowd(void) {
#define EACH(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13)
#define READ(n) uint32_t word##n = words[n];
#define WRITE(n) words[13 - n] = word##n;
    EACH(READ)
    __asm__ volatile("mov %0, r9" : "=r"(seen_in_r9));
    EACH(WRITE)
}

APART uint32_t deep(uint32_t at) {
    volatile uint32_t array[37];
    array[at] = stack_pointer();
    return array[at];
}

APART static void run(void) {
    SYST_RVR = 20000;
    SYST_CSR = 7;
    while (ticks < 5) __asm__ volatile("wfi");

    // A masked interrupt waits.
    __asm__ volatile("cpsid i" ::: "memory");
    SYST_CSR = 0;
    uint32_t before = ticks;
    SCB_ICSR = 1 << 26;
    __asm__ volatile("dsb 0xf\n isb 0xf" ::: "memory");
    CHECK(primask() == 1 && ticks == before);
    __asm__ volatile("msr primask, %0\n isb" ::"r"(0) : "memory");
    CHECK(primask() == 0 && ticks == before + 1);

    tick_misaligned();
    CHECK(handler_stack % 8 == 0 && ticks == before + 2);

    register uint32_t r0 __asm__("r0") = 35;
    __asm__ volatile("svc %1" : "+r"(r0) : "I"(7) : "memory");
    CHECK(r0 == 42);

    __asm__("pkhtb %0, %1, %2" : "=r"(before) : "r"(0x11112222), "r"(0x33334444));
    CHECK(before == 0x11114444);

    words[0] = 0x1234, words[1] = 0x50000;
    CHECK(widths(words, (volatile uint16_t *)&words[3], (volatile uint8_t *)&words[4]) == 0x39);

    __asm__ volatile("mov r9, %0" ::"r"(0x600d));
    crowd();
    CHECK(seen_in_r9 == 0x600d);

    // From here on, an unaligned access faults.
    static _Alignas(4) struct Packet packet;
    SCB_CCR |= 1 << 3;
    __asm__ volatile("dsb\n isb" ::: "memory");
    CHECK(grow(&packet) == 1 && packet.length == 1);

    uint32_t bytes = stack_pointer() - deep(ticks % 37);
    static char line[5];
    line[0] = '0' + bytes / 100, line[1] = '0' + bytes / 10 % 10, line[2] = '0' + bytes % 10, line[3] = '\n';
    semihost(4, line);
}

void Reset_Handler(void) {
    SCB_CPACR |= 0xf << 20;
    run();
    stop(0x20026);
}
