/* A signal handler swaps the whole state, as in `x86_64.c`. The bases of the segments are left alone. */

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

struct __attribute__((packed)) Cells {
    uint32_t general[8];
    uint8_t xmm[8][16], flags[6];
    uint32_t fs_base, gs_base;
    uint8_t st[8][10], codes[3], upper_halves[8][16];
};

/* The x87 state is as `fsave` writes it, and the area that `xsave` writes follows. */
enum { XMM = 112 + 160, PARTS = 112 + 512, UPPER_HALVES = 112 + 576, HAS_X87 = 1, HAS_XMM = 2, HAS_UPPER_HALVES = 4 };

static const int GENERAL[] = {REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP, REG_EBP, REG_ESI, REG_EDI};
static const int FLAG_BITS[] = {0, 2, 4, 6, 7, 11}, CODE_BITS[] = {8, 10, 14};

static Case *current;
static int is_inside;
static gregset_t outside;

static void swap(int signal, siginfo_t *info, void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    greg_t *registers = machine->gregs;
    struct Cells *cells = (struct Cells *)current->cells;
    uint8_t *saved = (uint8_t *)machine->fpregs;
    if ((is_inside ^= 1)) {
        saved[PARTS] |= HAS_X87 | HAS_XMM | HAS_UPPER_HALVES;
        memcpy(saved + UPPER_HALVES, cells->upper_halves, sizeof cells->upper_halves);
        memcpy(saved + XMM, cells->xmm, sizeof cells->xmm);
        memcpy(machine->fpregs->_st, cells->st, sizeof cells->st);
        memcpy(outside, registers, sizeof outside);
        for (int at = 0; at < 8; at++) registers[GENERAL[at]] = cells->general[at];
        registers[REG_EIP] = current->pc, registers[REG_EFL] = 0x202;
        for (int at = 0; at < 6; at++) registers[REG_EFL] |= cells->flags[at] << FLAG_BITS[at];
        /* Each place of the x87 stack is tagged as full. */
        machine->fpregs->tag = machine->fpregs->sw = 0;
        for (int at = 0; at < 3; at++) machine->fpregs->sw |= cells->codes[at] << CODE_BITS[at];
        return;
    }
    memcpy(cells->upper_halves, saved + UPPER_HALVES, sizeof cells->upper_halves);
    if (!(saved[PARTS] & HAS_UPPER_HALVES)) memset(cells->upper_halves, 0, sizeof cells->upper_halves);
    memcpy(cells->xmm, saved + XMM, sizeof cells->xmm);
    memcpy(cells->st, machine->fpregs->_st, sizeof cells->st);
    for (int at = 0; at < 8; at++) cells->general[at] = registers[GENERAL[at]];
    for (int at = 0; at < 6; at++) cells->flags[at] = registers[REG_EFL] >> FLAG_BITS[at] & 1;
    for (int at = 0; at < 3; at++) cells->codes[at] = machine->fpregs->sw >> CODE_BITS[at] & 1;
    machine->fpregs->tag = 0xffff;
    current->pc = (uint32_t)registers[REG_EIP];
    if (signal == SIGTRAP) current->event = BREAKPOINT;
    else if (current->pc == current->address) current->event = signal == SIGILL ? UNDEFINED : FAULT;
    memcpy(registers, outside, sizeof outside);
    registers[REG_EIP] += 2;
}

static void start(void) {
    static char stack[1 << 16];
    struct sigaction action = {.sa_sigaction = swap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE}, all = PROT_READ | PROT_WRITE | PROT_EXEC;
    if (mmap((void *)ARENA, ARENA_BYTES, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != (void *)ARENA) abort();
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
    for (int at = 0; at < 5; at++) sigaction(signals[at], &action, 0);
}

static void run(Case *it) {
    current = it;
    __asm__ volatile("ud2" ::: "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7");
}
