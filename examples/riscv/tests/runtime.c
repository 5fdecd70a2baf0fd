// Makes the calls of a table, and exits with the number of the first that goes wrong. There is no C library.
typedef unsigned size_t;
typedef unsigned long long u64;

struct calls {
    void (*thunk)(void *arguments, void *results);
    unsigned count, argument_bytes, result_bytes;
    unsigned char rows[];
};
extern const struct calls calls_0;

void *memmove(void *to, const void *from, size_t size) {
    for (size_t done = 0; done < size; done++) {
        size_t at = to < from ? done : size - 1 - done;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}
void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) {
    while (size) ((char *)to)[--size] = byte;
    return to;
}

u64 __udivdi3(u64 left, u64 right) {
    u64 quotient = 0;
    for (int bit = 63; bit >= 0; bit--)
        if (left >> bit >= right) left -= right << bit, quotient |= 1ull << bit;
    return quotient;
}
u64 __umoddi3(u64 left, u64 right) { return left - __udivdi3(left, right) * right; }
u64 __divdi3(u64 left, u64 right) {
    u64 size = __udivdi3(left >> 63 ? -left : left, right >> 63 ? -right : right);
    return (left ^ right) >> 63 ? -size : size;
}
u64 __moddi3(u64 left, u64 right) { return left - __divdi3(left, right) * right; }

void clobber(void) { __asm__ volatile(".irp r, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\nli \\r, -43\n.endr"); }

void *guarded(size_t size) {
    static char room[1 << 16];
    return room + sizeof room - size;
}

// Copies the segment of thread-locals, which the program's own headers list, and points `tp` at the copy.
static void start_thread(void) {
    extern const unsigned __ehdr_start[];
    static _Alignas(64) char block[1 << 16];
    const unsigned *header = __ehdr_start + __ehdr_start[7] / 4;
    for (unsigned left = __ehdr_start[11] & 0xffff; left; left--, header += 8)
        if (header[0] == 7) memcpy(block, (void *)header[2], header[4]);
    __asm__ volatile("mv tp, %0" : : "r"(block));
}

int main(void) {
    start_thread();
    static _Alignas(16) unsigned char arguments[8192], results[8192];
    int number = 0;
    for (const struct calls *calls = &calls_0; calls->thunk;) {
        const unsigned char *row = calls->rows;
        for (unsigned left = calls->count; left; left--) {
            const unsigned char *expected = row + calls->argument_bytes, *mask = expected + calls->result_bytes;
            calls->thunk(memcpy(arguments, row, calls->argument_bytes), results);
            number += number < 255;
            for (unsigned at = 0; at < calls->result_bytes; at++)
                if ((results[at] ^ expected[at]) & mask[at]) return number;
            row = mask + calls->result_bytes;
        }
        calls = (const struct calls *)(((size_t)row + 3) & -4);
    }
    return 0;
}
