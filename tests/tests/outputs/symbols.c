/* Every kind of section and symbol. `main` gives 0, or the line of the first check that fails. */
#define CHECK(holds) do { if (!(holds)) return __LINE__; } while (0)
#define KEEP __attribute__((noinline))
int strcmp(const char *, const char *);

int zeroed[1000], counter = 7;
const int primes[] = {2, 3, 5, 7};
const char *const words[] = {"alpha", "beta", "ta", "", "a\0b"};
static char far[70000] = {[69999] = 9};
int *const inside = &zeroed[999];
struct { int first; char zeros[5000]; int *pointer; char more[5000]; } gapped = {3, {0}, &zeroed[998]};
int tentative __attribute__((common));
_Thread_local int thread_set = 5, thread_zero;
_Alignas(256) char aligned[3] = {1};
__attribute__((visibility("hidden"))) int hidden = 11;
__attribute__((visibility("protected"))) KEEP int protected(void) { return hidden; }
__attribute__((used, retain)) static const char mark[] = "kept by the linker";
const char unwanted[] = "dropped by the linker";
KEEP const char *unwanted_function(void) { return unwanted; }

__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((weak)) int absent(void);
KEEP int original(int x) { return x + counter; }
int nickname(int) __attribute__((alias("original")));
extern int other_counter __attribute__((alias("counter")));

/* Names that are registers, operators and no names at all in assembly text. */
int odd __asm__("odd \"name\"") = 3;
int rax = 1, byte = 2, mod = 3, offset = 4, x0 = 5, lsl = 6, r7 = 7;

__attribute__((section("items"), used, retain)) static const int first_item = 10, second_item = 20;
extern const int __start_items[], __stop_items[];
__attribute__((section(".text.own"))) KEEP static int in_own_section(int x) { return x * 3; }

static volatile int order;
__attribute__((constructor(300))) static void later(void) { order = order * 10 + 2; }
__attribute__((constructor)) static void last(void) { order = order * 10 + 3; }
__attribute__((constructor(200))) static void sooner(void) { order = order * 10 + 1; }

KEEP static int by_labels(int at) {
    static const int distances[] = {&&one - &&one, &&two - &&one};
    static void *const places[] = {&&two, &&one};
    goto *(at < 2 ? &&one + distances[at] : places[at - 2]);
one:
    return original(1);
two:
    return in_own_section(at);
}

KEEP static int by_table(int at) {
    switch (at) {
    case 0: return original(at);
    case 1: return protected();
    case 2: return in_own_section(at);
    case 3: return replaced();
    case 4: return by_labels(at - 4);
    case 5: return zeroed[at];
    }
    return -1;
}

int main(void) {
    volatile int one = 1;
    CHECK(order == 123);
    CHECK(primes[one] == 3 && *inside == 0 && tentative == 4);
    CHECK(!strcmp(words[one], "beta") && !strcmp(words[one + 1], "ta") && !*words[one + 2] && words[one + 3][2] == 'b');
    far[one] = 1;
    CHECK(*(volatile char *)&far[69999] == 9);
    CHECK(gapped.first == 3 && gapped.pointer == inside - 1 && !gapped.zeros[4999] && !gapped.more[one]);
    thread_zero += thread_set;
    CHECK(thread_zero == 5);
    CHECK((unsigned long)&aligned[one] % 256 == 1);
    CHECK(replaced() == 2 && !absent && nickname(one) == 8 && other_counter == 7);
    CHECK(odd + rax + byte + mod + offset + x0 + lsl + r7 == 31);
    CHECK(__stop_items - __start_items == 2 && __start_items[0] + __start_items[1] == 30);
    CHECK(by_labels(one - 1) == 8 && by_labels(one) == 3 && by_labels(one + 1) == 6 && by_labels(one + 2) == 8);
    CHECK(by_table(one) == 11 && by_table(one + 1) == 6 && by_table(one + 2) == 2 && by_table(one + 9) == -1);
    return 0;
}
