// Prints what a static link and the start-up code give a program, in the order in which it happens.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define SAY(name) static void name(void) { printf(#name " "); }
#define ENTRY(array, name) SAY(name) __attribute__((section(array), used)) static void (*name##_entry)(void) = name;

ENTRY(".init_array", listed)
ENTRY(".init_array.00150", listed_150)
ENTRY(".ctors.65235", old_300)
ENTRY(".preinit_array", first)
ENTRY(".fini_array.00150", listed_end_150)
ENTRY(".dtors.65235", old_end_300)
__attribute__((constructor(200))) SAY(start_200)
__attribute__((destructor(200))) SAY(end_200)
__attribute__((destructor)) SAY(end)
__attribute__((constructor(101))) static void start_101(int count, char **arguments, char **variables) {
    printf("start_101(%d,%s,%d) ", count, arguments[1], variables == environ);
}
SAY(at_exit)
SAY(before_fork)
SAY(after_fork)
static void by_handle(void *text) { printf("%s ", (char *)text); }
static void quickly(void) { _exit(7); }

__attribute__((section("table"), used)) static int one = 1;
__attribute__((section("other"), used)) static int between = 100;
__attribute__((section("table"), used)) static int two = 2;
extern int __start_table[], __stop_table[], __start_absent[] __attribute__((weak));
extern void (*__preinit_array_start[])(void), (*__preinit_array_end[])(void);
extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
extern char __executable_start[], etext[], edata[], _end[], *__dso_handle;
int __cxa_atexit(void (*)(void *), void *, void *);
int filled = 1, zeroed;

static int is_between(void *low, void *it, void *high) {
    char *volatile at = it;
    return (char *)low <= at && at < (char *)high;
}

int main(void) {
    int sum = 0, found = 0, status;
    for (int *at = __start_table; at != __stop_table; at++) sum += *at;
    printf("sum=%d absent=%d ", sum, __start_absent == 0);
    for (void (**at)(void) = __init_array_start; at != __init_array_end; at++) found += *at == listed || *at == old_300;
    printf("arrays=%d,%d ", (int)(__preinit_array_end - __preinit_array_start), found);
    printf("parts=%d%d%d ", is_between(__executable_start, main, etext), is_between(etext, &filled, edata),
           is_between(edata, &zeroed, _end));
    printf("name=%.5s ", program_invocation_short_name);
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("sse2")) return 1;
#endif
    atexit(at_exit);
    __cxa_atexit(by_handle, "by_handle", &__dso_handle);
    at_quick_exit(quickly);
    pthread_atfork(before_fork, after_fork, 0);
    if (fork() == 0) quick_exit(0);
    wait(&status);
    printf("child=%d ", WEXITSTATUS(status));
}
