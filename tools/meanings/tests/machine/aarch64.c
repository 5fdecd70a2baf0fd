/* A signal handler swaps the whole state: the first signal of a case goes into it, and the second comes back. */

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

struct __attribute__((packed)) Cells {
    uint64_t x[31], sp;
    uint8_t v[32][16], nzcv[4], exclusive;
    uint64_t exclusive_address, tpidr;
};

static Case *current;
static int is_inside;
static mcontext_t outside;
static uint64_t own_tpidr;

static void swap(int signal, siginfo_t *info, void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    struct fpsimd_context *vectors = (struct fpsimd_context *)machine->__reserved;
    struct Cells *cells = (struct Cells *)current->cells;
    if ((is_inside ^= 1)) {
        memcpy(&outside, machine, (char *)(vectors + 1) - (char *)machine);
        memcpy(machine->regs, cells->x, sizeof cells->x);
        memcpy(vectors->vregs, cells->v, sizeof cells->v);
        machine->sp = cells->sp, machine->pc = current->pc, machine->pstate = 0;
        for (int flag = 0; flag < 4; flag++) machine->pstate |= (uint64_t)cells->nzcv[flag] << (31 - flag);
        __asm__ volatile("mrs %0, tpidr_el0; msr tpidr_el0, %1" : "=&r"(own_tpidr) : "r"(cells->tpidr) : "memory");
        return;
    }
    __asm__ volatile("mrs %0, tpidr_el0; msr tpidr_el0, %1" : "=&r"(cells->tpidr) : "r"(own_tpidr) : "memory");
    memcpy(cells->x, machine->regs, sizeof cells->x);
    memcpy(cells->v, vectors->vregs, sizeof cells->v);
    cells->sp = machine->sp, current->pc = machine->pc;
    for (int flag = 0; flag < 4; flag++) cells->nzcv[flag] = machine->pstate >> (31 - flag) & 1;
    if (signal != SIGILL) current->event = signal == SIGTRAP ? BREAKPOINT : FAULT;
    else if (machine->pc == current->address) current->event = UNDEFINED;
    memcpy(machine, &outside, (char *)(vectors + 1) - (char *)machine);
    machine->pc += 4;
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
    __asm__ volatile("udf #0" ::: "memory");
}
