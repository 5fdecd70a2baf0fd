/* A signal handler swaps the whole state: the first signal of a case goes into it, and the second comes back. */

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

struct __attribute__((packed)) Cells {
    uint32_t r[15];
    uint64_t low[16];
    uint8_t flags[9], float_flags[4], monitor;
    uint32_t fpscr;
    uint8_t thumb;
    uint32_t thread_pointer;
    uint64_t high[16];
};

/* The kernel's record of the float registers. */
struct Floats { uint32_t magic, size; uint64_t d[32]; uint32_t fpscr; };

static const uint8_t PLACES[9] = {31, 30, 29, 28, 27, 16, 17, 18, 19};
static Case *current;
static int is_inside;
static mcontext_t outside;
static struct Floats outer_floats;

static void swap(int signal, siginfo_t *info, void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    struct Floats *floats = (struct Floats *)((ucontext_t *)context)->uc_regspace;
    struct Cells *cells = (struct Cells *)current->cells;
    if ((is_inside ^= 1)) {
        outside = *machine, outer_floats = *floats;
        memcpy(&machine->arm_r0, cells->r, sizeof cells->r);
        memcpy(floats->d, cells->low, sizeof cells->low);
        memcpy(floats->d + 16, cells->high, sizeof cells->high);
        machine->arm_pc = current->pc, machine->arm_cpsr = 0x10, floats->fpscr = cells->fpscr;
        for (int flag = 0; flag < 9; flag++) machine->arm_cpsr |= (uint32_t)cells->flags[flag] << PLACES[flag];
        for (int flag = 0; flag < 4; flag++) floats->fpscr |= (uint32_t)cells->float_flags[flag] << PLACES[flag];
        return;
    }
    memcpy(cells->r, &machine->arm_r0, sizeof cells->r);
    memcpy(cells->low, floats->d, sizeof cells->low);
    memcpy(cells->high, floats->d + 16, sizeof cells->high);
    current->pc = machine->arm_pc, cells->thumb = machine->arm_cpsr >> 5 & 1, cells->fpscr = floats->fpscr & 0x0fffffff;
    for (int flag = 0; flag < 9; flag++) cells->flags[flag] = machine->arm_cpsr >> PLACES[flag] & 1;
    for (int flag = 0; flag < 4; flag++) cells->float_flags[flag] = floats->fpscr >> PLACES[flag] & 1;
    if (signal != SIGILL) current->event = signal == SIGTRAP ? BREAKPOINT : FAULT;
    else if (machine->arm_pc == current->address) current->event = UNDEFINED;
    *machine = outside, *floats = outer_floats;
    machine->arm_pc += 4;
}

static void start(void) {
    static char stack[1 << 16];
    struct sigaction action = {.sa_sigaction = swap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS}, all = PROT_READ | PROT_WRITE | PROT_EXEC;
    if (mmap((void *)ARENA, ARENA_BYTES, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != (void *)ARENA) abort();
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
    for (int at = 0; at < 4; at++) sigaction(signals[at], &action, 0);
}

static void run(Case *it) {
    current = it;
    __asm__ volatile("udf.w #0" ::: "memory");
}
