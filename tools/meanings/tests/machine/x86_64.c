/* A signal handler swaps the whole state: the first signal of a case goes into it, and the second comes back. */

#include <asm/prctl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

struct __attribute__((packed)) Cells {
    uint64_t general[16];
    uint8_t xmm[16][16], flags[6];
    uint64_t fs_base, gs_base;
    uint8_t st[8][10], codes[3], upper_halves[16][16];
};

/* In the area that `xsave` writes: the bits of the parts that are not all zeros, and the part with the upper halves. */
enum { PARTS = 512, UPPER_HALVES = 576, HAS_XMM = 2, HAS_UPPER_HALVES = 4 };

static const int GENERAL[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                              REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
static const int FLAG_BITS[] = {0, 2, 4, 6, 7, 11}, CODE_BITS[] = {8, 10, 14};

static Case *current;
static int is_inside;
static gregset_t outside;
static uint64_t own_fs_base;

/* The C library and the stack protector need their own `fs`, so neither may run beside a change of it. */
__attribute__((no_stack_protector)) static void arch_control(long request, uint64_t argument) {
    long result = SYS_arch_prctl;
    __asm__ volatile("syscall" : "+a"(result) : "D"(request), "S"(argument) : "rcx", "r11", "memory");
    if (result != 0) abort();
}

__attribute__((no_stack_protector)) static void swap(int signal, siginfo_t *info, void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    greg_t *registers = machine->gregs;
    struct Cells *cells = (struct Cells *)current->cells;
    uint8_t *saved = (uint8_t *)machine->fpregs;
    if ((is_inside ^= 1)) {
        saved[PARTS] |= HAS_XMM | HAS_UPPER_HALVES;
        memcpy(saved + UPPER_HALVES, cells->upper_halves, sizeof cells->upper_halves);
        memcpy(outside, registers, sizeof outside);
        memcpy(machine->fpregs->_xmm, cells->xmm, sizeof cells->xmm);
        for (int at = 0; at < 16; at++) registers[GENERAL[at]] = cells->general[at];
        registers[REG_RIP] = current->pc, registers[REG_EFL] = 0x202;
        for (int at = 0; at < 6; at++) registers[REG_EFL] |= cells->flags[at] << FLAG_BITS[at];
        /* Each place of the x87 stack is tagged as full. */
        machine->fpregs->ftw = 0xff, machine->fpregs->swd = 0;
        for (int at = 0; at < 8; at++) memcpy(&machine->fpregs->_st[at], cells->st[at], sizeof cells->st[at]);
        for (int at = 0; at < 3; at++) machine->fpregs->swd |= cells->codes[at] << CODE_BITS[at];
        arch_control(ARCH_SET_GS, cells->gs_base);
        arch_control(ARCH_SET_FS, cells->fs_base);
        return;
    }
    arch_control(ARCH_SET_FS, own_fs_base);
    memcpy(cells->xmm, machine->fpregs->_xmm, sizeof cells->xmm);
    memcpy(cells->upper_halves, saved + UPPER_HALVES, sizeof cells->upper_halves);
    if (!(saved[PARTS] & HAS_UPPER_HALVES)) memset(cells->upper_halves, 0, sizeof cells->upper_halves);
    for (int at = 0; at < 16; at++) cells->general[at] = registers[GENERAL[at]];
    for (int at = 0; at < 6; at++) cells->flags[at] = registers[REG_EFL] >> FLAG_BITS[at] & 1;
    for (int at = 0; at < 8; at++) memcpy(cells->st[at], &machine->fpregs->_st[at], sizeof cells->st[at]);
    for (int at = 0; at < 3; at++) cells->codes[at] = machine->fpregs->swd >> CODE_BITS[at] & 1;
    machine->fpregs->ftw = 0;
    current->pc = registers[REG_RIP];
    if (signal != SIGILL) current->event = signal == SIGTRAP ? BREAKPOINT : FAULT;
    else if (current->pc == current->address) current->event = UNDEFINED;
    memcpy(registers, outside, sizeof outside);
    registers[REG_RIP] += 2;
}

static void start(void) {
    static char stack[1 << 16];
    struct sigaction action = {.sa_sigaction = swap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE}, all = PROT_READ | PROT_WRITE | PROT_EXEC;
    if (mmap((void *)ARENA, ARENA_BYTES, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != (void *)ARENA) abort();
    arch_control(ARCH_GET_FS, (uint64_t)&own_fs_base);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
    for (int at = 0; at < 5; at++) sigaction(signals[at], &action, 0);
}

static void run(Case *it) {
    current = it;
    __asm__ volatile("ud2" ::: "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                     "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
}
