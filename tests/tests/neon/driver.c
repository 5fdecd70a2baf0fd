/* Calls each case on edge and random inputs, and prints a hash of its results and of the saturation flag. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* A type is the bytes of its lanes, negated for floats. */
struct test { const char *name; void (*run)(const char *in, char *out); int result, params[5]; };
#include "cases.h"

enum { SLOT = 64, ROUNDS = 48, SATURATED = 1 << 27 };

#ifdef __aarch64__
#define SET_STATUS "msr fpsr, %0"
#define GET_STATUS "mrs %0, fpsr"
#else
#define SET_STATUS "vmsr fpscr, %0"
#define GET_STATUS "vmrs %0, fpscr"
#endif

static uint64_t state;

static uint64_t draw(void) {
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}

static int fraction_bits(int bytes) { return bytes == 2 ? 10 : bytes == 4 ? 23 : 52; }

static uint64_t lane(int type) {
  int bits = 8 * (type < 0 ? -type : type);
  uint64_t sign = 1ull << (bits - 1), kind = draw() >> 8, any = draw();
  if (type > 0) {
    uint64_t edges[] = {0, 1, -1, sign, sign - 1, sign + 1, sign >> 1, (1ull << bits / 2) - 1};
    return kind % 4 == 0 ? edges[any >> 61] : kind % 4 == 1 ? any % (2 * bits + 5) - bits - 2 : any >> (kind % 4 == 2 ? 0 : kind / 4 % 64);
  }
  uint64_t unit = 1ull << fraction_bits(-type), infinity = sign - unit, one = infinity >> 1 & infinity;
  uint64_t edges[] = {0, 1, unit, one, one - unit, infinity, infinity - 1, infinity | unit >> 1};
  /* Numbers near the range of integers, half of them with few digits, so that some are ties. */
  uint64_t near = one + (kind / 8 % (bits + 4) - 2) * unit + (any & (unit - 1) & (kind & 4 ? ~(unit / 8 - 1) : -1));
  return (draw() & sign) | (kind % 4 == 0 ? edges[any >> 61] : kind % 4 == 1 ? any : near);
}

int main(void) {
  for (const struct test *test = tests; test->name; test++) {
    uint64_t hash = 0;
    state = 0x9e3779b97f4a7c15;
    for (int round = 0; round < ROUNDS; round++) {
      _Alignas(16) char in[5 * SLOT], out[SLOT] = {0};
      for (int param = 0; param < 5 && test->params[param]; param++) {
        int type = test->params[param], bytes = type < 0 ? -type : type;
        for (int at = 0; at < SLOT; at += bytes) {
          uint64_t value = lane(type);
          /* Some lanes equal those of the argument before. */
          memcpy(in + param * SLOT + at, param && draw() % 8 == 0 ? in + (param - 1) * SLOT + at : (char *)&value, bytes);
        }
      }
      unsigned long status;
      __asm__ volatile(SET_STATUS :: "r"(0ul) : "memory");
      test->run(in, out);
      __asm__ volatile(GET_STATUS : "=r"(status) :: "memory");
      hash += status & SATURATED;
      int bytes = test->result < 0 ? -test->result : test->result;
      for (int at = 0; at < SLOT; at += bytes) {
        uint64_t value = 0, sign = 1ull << (8 * bytes - 1);
        memcpy(&value, out + at, bytes);
        /* Which NaN an operation gives depends on the order of its operands. */
        if (test->result < 0 && (value & ~sign) > sign - (1ull << fraction_bits(bytes))) value = -1;
        hash = (hash ^ hash >> 29 ^ value) * 0xbf58476d1ce4e5b9;
      }
    }
    printf("%s %016llx\n", test->name, (unsigned long long)hash);
  }
}
