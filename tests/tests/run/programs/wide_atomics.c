// 128-bit atomics of each operation and ordering. It links without libatomic, so none of them takes a lock.
#include <pthread.h>
#include <stdio.h>

typedef unsigned __int128 Wide;
#define WIDE(high, low) ((Wide)(high) << 64 | (low))
#define CHECK(condition) ((condition) || printf("line %d\n", __LINE__))

static Wide cell;
static volatile Wide first = WIDE(0x8000000000000001, -2ull), second = WIDE(0x0123456789abcdef, 5);

#define UPDATE(name, order, result) \
    cell = a, CHECK(__atomic_##name(&cell, b, order) == a), CHECK(cell == (Wide)(result))

#define ALL(order, loading, storing) { \
    Wide a = first, b = second, expected; \
    __atomic_store_n(&cell, a, storing), CHECK(__atomic_load_n(&cell, loading) == a); \
    __atomic_store_n(&cell, 0, storing), CHECK(__atomic_load_n(&cell, loading) == 0); \
    UPDATE(exchange_n, order, b), UPDATE(fetch_add, order, a + b), UPDATE(fetch_sub, order, a - b); \
    UPDATE(fetch_and, order, a & b), UPDATE(fetch_or, order, a | b), UPDATE(fetch_xor, order, a ^ b); \
    UPDATE(fetch_nand, order, ~(a & b)), UPDATE(fetch_min, order, b), UPDATE(fetch_max, order, a); \
    cell = a, CHECK(__atomic_fetch_max((__int128 *)&cell, b, order) == a && cell == b); \
    for (int half = 0; half < 2; half++) { \
        cell = a, expected = a ^ (Wide)1 << 64 * half; \
        CHECK(!__atomic_compare_exchange_n(&cell, &expected, b, 0, order, loading) && expected == a && cell == a); \
    } \
    CHECK(__atomic_compare_exchange_n(&cell, &expected, b, 0, order, loading) && cell == b); \
}

enum { TURNS = 50000 };

static void *count(void *unused) {
    for (int turn = 0; turn < TURNS; turn++) {
        __atomic_fetch_add(&cell, WIDE(1, 1), __ATOMIC_RELAXED);
        Wide seen = __atomic_load_n(&cell, __ATOMIC_RELAXED);
        CHECK(seen >> 64 == (unsigned long long)seen);
    }
    return 0;
}

int main(void) {
    ALL(__ATOMIC_RELAXED, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
    ALL(__ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)
    ALL(__ATOMIC_RELEASE, __ATOMIC_RELAXED, __ATOMIC_RELEASE)
    ALL(__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE, __ATOMIC_RELEASE)
    ALL(__ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

    static _Atomic __typeof__(1.0L) number;
    number = 1.5L, number += 2, CHECK(number == 3.5L);
#ifdef __AVX__
    static const Wide fixed = WIDE(3, 4);
    const Wide *volatile read_only = &fixed;
    CHECK(__atomic_load_n(read_only, __ATOMIC_SEQ_CST) == WIDE(3, 4));
#endif

    pthread_t other;
    cell = 0, pthread_create(&other, 0, count, 0), count(0), pthread_join(other, 0);
    CHECK(cell == WIDE(2 * TURNS, 2 * TURNS));
    return 0;
}
