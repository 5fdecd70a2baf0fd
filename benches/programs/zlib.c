/* A round trip of made-up text through zlib, at three levels. */
#include "zlib.h"
#include <stdio.h>

enum { SIZE = 3 << 20 };
static unsigned char text[SIZE], packed[2 * SIZE], again[SIZE];

int main(void) {
    for (unsigned at = 0, seed = 1; at < SIZE; at++) {
        seed = seed * 1664525 + 1013904223;
        text[at] = at > 500 && seed >> 28 ? text[at - 1 - (at >> 4) * 37 % 500] : 'a' + (seed >> 16) % 20;
    }
    for (int level = 1; level < 9; level += 3) {
        uLongf packed_size = sizeof packed, size = sizeof again;
        if (compress2(packed, &packed_size, text, SIZE, level) || uncompress(again, &size, packed, packed_size)) return 1;
        printf("%lu %lx\n", packed_size, crc32(0, again, size));
    }
}
