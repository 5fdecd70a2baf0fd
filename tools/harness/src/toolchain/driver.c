/* Makes the calls in each table that `tables.h` lists.

   It prints `#` before each table and after the last, and `# CALL WHAT` for the first call of a table that goes wrong.
   The target's header, which goes before this text, lists the registers that calls preserve and spoils the others. */
#include <stddef.h>
#include <stdint.h>
#ifdef __linux__
#include <stdio.h>
#include <sys/mman.h>
#endif

#ifndef PRESERVED
#define PRESERVED(X)
#endif
#ifndef SPOIL
#define SPOIL(stack) stack = 0
#endif
#ifndef STACK_ALIGNMENT
#define STACK_ALIGNMENT 1
#endif

/* All that a target without a C library has to supply. */
int putchar(int);
void exit(int), abort(void), *malloc(size_t), *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);

/* Calls to one function. Each row holds the arguments, the results, and a mask of the result bits that count. */
struct calls {
    void (*thunk)(void *arguments, void *results);
    uint32_t count, argument_bytes, result_bytes;
    unsigned char rows[];
};

#define TABLE(name) extern const struct calls name;
#include "tables.h"
#undef TABLE
#define TABLE(name) &name,
static const struct calls *const tables[] = {
#include "tables.h"
};

/* For programs: changes every register and flag that a callee may, and checks the stack's alignment. */
void clobber(void) {
    uintptr_t stack;
    SPOIL(stack);
    if (stack % STACK_ALIGNMENT) abort();
}

/* For programs: `size` bytes, just past which an access faults where there are pages. */
void *guarded(uint32_t size) {
#ifdef __linux__
    enum { PAGE = 1 << 16 };
    char *pages = mmap(0, 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages, PAGE, PROT_READ | PROT_WRITE);
    return pages + PAGE - size;
#else
    return malloc(size);
#endif
}

static void print(const char *text) {
    while (*text) putchar(*text++);
}

static void print_byte(unsigned char byte) {
    putchar("0123456789abcdef"[byte >> 4]);
    putchar("0123456789abcdef"[byte & 15]);
}

static _Alignas(16) unsigned char arguments[BUFFER_BYTES], results[BUFFER_BYTES];

/* Makes a call, and names a register that it failed to preserve. */
__attribute__((noipa)) static const char *call(const struct calls *calls) {
    unsigned mark = 0x5a5a0000;
#define SET(type, name) saved_##name = ++mark;
    PRESERVED(SET)
    calls->thunk(arguments, results);
    mark = 0x5a5a0000;
#define CHECK(type, name) if (saved_##name != (type)++mark) return #name;
    PRESERVED(CHECK)
    return 0;
}

static void run(const struct calls *calls) {
    for (unsigned number = 0; calls->thunk;) {
        const unsigned char *row = calls->rows;
        for (uint32_t left = calls->count; left; left--, number++) {
            const unsigned char *expected = row + calls->argument_bytes, *mask = expected + calls->result_bytes;
            memcpy(arguments, row, calls->argument_bytes);
            memset(results, 0xa5, calls->result_bytes);
            const char *changed = call(calls);
            int wrong = 0;
            for (uint32_t at = 0; at < calls->result_bytes; at++) wrong |= (results[at] ^ expected[at]) & mask[at];
            if (changed || wrong) {
                print("\n# ");
                for (int shift = 24; shift >= 0; shift -= 8) print_byte(number >> shift);
                putchar(' ');
                print(changed ? changed : "=");
                for (uint32_t at = 0; !changed && at < calls->result_bytes; at++) print_byte(results[at]);
                return;
            }
            row = mask + calls->result_bytes;
        }
        calls = (const struct calls *)(((uintptr_t)row + sizeof(void *) - 1) & -sizeof(void *));
    }
}

int main(void) {
    for (unsigned table = 0;; table++) {
        print("\n#\n");
#ifdef __linux__
        fflush(stdout);
#endif
        /* The preserved registers are no longer the caller's, so there is no returning. */
        if (table == sizeof tables / sizeof *tables) exit(0);
        run(tables[table]);
    }
}
