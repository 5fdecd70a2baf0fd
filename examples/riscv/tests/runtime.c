// What the tests' driver and compiled code need of a C library, for Linux.
typedef unsigned size_t;
typedef unsigned long long u64;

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

static int system_call(int number, int first, const void *second, int third) {
    register int a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
    register const void *a1 __asm__("a1") = second;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
    return a0;
}
int putchar(int letter) { return system_call(64, 1, &letter, 1); }
void exit(int status) { system_call(93, status, 0, 0); }
void abort(void) { __builtin_trap(); }

void *malloc(size_t size) {
    static _Alignas(16) char room[1 << 20];
    static size_t used;
    size = (size + 15) & -16;
    return room + (used += size) - size;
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

int main(void);

void _start(void) {
    start_thread();
    exit(main());
}
