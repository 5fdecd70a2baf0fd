// A frame that is larger than the guard page must fault on it, and not step over it into other memory.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#define KEEP __attribute__((noinline))

enum { PAGE = 4096, BELOW = 64 * PAGE };
static sigjmp_buf back;
static char *guard;

static void faulted(int number, siginfo_t *what, void *context) {
    siglongjmp(back, (unsigned long)((char *)what->si_addr - guard) < PAGE ? 1 : 2);
}

// Each writes only to the far end of its frame, and goes on until the stack runs out.
#define FRAME(name, bytes) KEEP static void name(int count) { \
    volatile char room[bytes]; room[0] = 0; __asm__ volatile("" : : "r"(room)); \
    if ((char *)room < guard) _exit(3); \
    name(count); room[0] = 1; }
FRAME(small, 2000)
FRAME(nearly_a_page, 4000)
FRAME(page, 4200)
FRAME(large, 40000)
FRAME(dynamic, count)

int main(void) {
    static char spare[1 << 16];
    static ucontext_t context;
    guard = (char *)mmap(0, BELOW + 16 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + BELOW;
    mprotect(guard, PAGE, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = faulted, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
    void (*const functions[])(int) = {small, nearly_a_page, page, large, dynamic};
    for (volatile int turn = 0; turn < 5 * 16; turn++) {
        int outcome = sigsetjmp(back, 1);
        if (outcome == 2) return 2;
        if (outcome == 1) continue;
        getcontext(&context);
        context.uc_stack = (stack_t){.ss_sp = guard + PAGE, .ss_size = 8 * PAGE + turn / 5 * 272};
        makecontext(&context, (void (*)(void))functions[turn % 5], 1, 20000);
        setcontext(&context);
    }
    return 0;
}
