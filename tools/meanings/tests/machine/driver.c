/* Runs each case of the file `cases`, and writes what it has become to `results`.

   A target's trampoline defines three things:

   struct Cells      Packed, with the cells in the order of the banks. A flag takes a byte.
   start()           Makes the arena memory that can be written and run, and sets up the handlers of traps.
   run(Case *)       Loads the cells, and goes to `pc` in `context`. The code and the window are in place by then. At the
                     next trap it stores the cells, and either the `event`, or the `pc` and `context` of the arena's trap. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum Event { NO_EVENT, BREAKPOINT, SUPERVISOR, UNDEFINED, FAULT };

typedef struct Case {
    /* Where the prelude starts, where the instruction does, and the bytes of both. */
    uint64_t pc, address, length;
    uint32_t context, event;
    uint8_t code[CODE_BYTES], window[WINDOW_BYTES];
    /* A `struct Cells`. */
    uint8_t cells[CASE_BYTES - 32 - CODE_BYTES - WINDOW_BYTES];
} Case;

#include TRAMPOLINE

_Static_assert(sizeof(struct Cells) == sizeof((Case *)0)->cells, "the trampoline's cells are not those of the banks");

static void fill_with_traps(uint8_t *bytes, size_t length) {
    static const uint8_t trap[] = {TRAP};
    for (size_t at = 0; at < length; at++) bytes[at] = trap[at % sizeof trap];
}

int main(void) {
    static Case it;
    int cases = open("cases", O_RDONLY), results = open("results", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    start();
    fill_with_traps((uint8_t *)ARENA, ARENA_BYTES);
    while (read(cases, &it, CASE_BYTES) == CASE_BYTES) {
        uint8_t *code = (uint8_t *)(uintptr_t)it.pc;
        memcpy((void *)WINDOW, it.window, WINDOW_BYTES);
        memcpy(code, it.code, it.length);
        __builtin___clear_cache(code, code + it.length);
        run(&it);
        memcpy(it.window, (void *)WINDOW, WINDOW_BYTES);
        fill_with_traps(code, it.length);
        __builtin___clear_cache(code, code + it.length);
        if (write(results, &it, CASE_BYTES) != CASE_BYTES) exit(1);
    }
    exit(0);
}
