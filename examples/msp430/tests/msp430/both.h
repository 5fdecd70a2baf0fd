// The calls between two files, which different compilers may compile. No result depends on the width of `int`.
#include <stdarg.h>
#include <stdint.h>

struct Odd { uint8_t bytes[5]; };
struct Mixed { int8_t small; int32_t middle; int64_t large; };

// Each of these takes the registers and the stack in another way.
int32_t split(int16_t a, int16_t b, int16_t c, int32_t d, int16_t e);
int64_t passed_over(int16_t a, int64_t b, int16_t c, int32_t d, int16_t e);
int32_t not_split(int16_t a, int64_t b, int16_t c, int16_t d, int32_t e, int16_t f);
int8_t narrow(int8_t a, uint8_t b, _Bool c, int8_t d, uint8_t e, int8_t f);
struct Mixed by_value(int16_t a, struct Odd odd, struct Mixed mixed, int32_t b);
int64_t variadic(int count, ...);

uint32_t crc32(const uint8_t *bytes, uint16_t count);
void sort(int16_t *items, uint16_t count, _Bool (*is_before)(int16_t, int16_t));
uint16_t count_primes(uint16_t limit);
int16_t evaluate(const char *text);
uint64_t arithmetic(uint64_t x, uint64_t y);
