// Uses the console and tries the host's files. Its first argument is how long it works, and its second its status.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile unsigned sink = 7;

__attribute__((noinline)) static void work(int rounds) {
    while (rounds--) sink = sink * 3 + 1;
}

int main(int count, char **arguments) {
    work(atoi(arguments[1]));
    if (count > 3) {
        write(2, "partial", 7);
        if (fopen("made", "w") || fopen("image", "r") || !remove("image")) return 99;
        *(volatile int *)0x40000000 = getchar();
        putchar(*(volatile int *)0x40000000);
    }
    printf("%u %.3f\n", sink, sink / 7.f);
    return atoi(arguments[2]);
}
