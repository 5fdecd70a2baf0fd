/* Small loops of the kinds that decide run time. Each takes 1,024 words, may change them, and gives a digest. */
#include <stdint.h>

#ifndef SELF
#define SELF(name) name
#endif
#define KERNEL(name) uint32_t SELF(name)(uint32_t *words)
enum { COUNT = 1024 };

KERNEL(checksum) {
    const uint8_t *bytes = (const uint8_t *)words;
    uint32_t crc = ~0u;
    for (int at = 0; at < 4 * COUNT; at++) {
        crc ^= bytes[at];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return crc;
}

KERNEL(shell_sort) {
    for (int gap = 364; gap; gap /= 3)
        for (int next = gap; next < COUNT; next++) {
            uint32_t word = words[next];
            int at = next;
            for (; at >= gap && words[at - gap] > word; at -= gap) words[at] = words[at - gap];
            words[at] = word;
        }
    return words[100] ^ words[900];
}

KERNEL(matrix) {
    uint32_t digest = 0;
    for (int row = 0; row < 32; row++)
        for (int column = 0; column < 32; column++) {
            uint32_t sum = 0;
            for (int at = 0; at < 32; at++) sum += words[row * 32 + at] * words[at * 32 + column];
            digest = digest * 31 + sum;
        }
    return digest;
}

KERNEL(filter) {
    const float taps[] = {0.125f, 0.25f, 0.5f, -0.25f, 1.0f, 0.5f, -0.125f, 2.0f};
    float peak = 0;
    for (int at = 0; at + 8 <= COUNT; at++) {
        float sum = 0;
        for (int tap = 0; tap < 8; tap++) sum += taps[tap] * (float)(words[at + tap] & 1023);
        peak = sum > peak ? sum : peak;
    }
    return (uint32_t)peak;
}

KERNEL(bytecode) {
    uint32_t registers[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (uint32_t step = 0, at = 0; step < 20000; step++) {
        uint32_t word = words[at++ % COUNT], *to = &registers[word >> 8 & 7], from = registers[word >> 12 & 7];
        switch (word >> 20 & 7) {
        case 0: *to += from; break;
        case 1: *to -= word; break;
        case 2: *to ^= from >> 3; break;
        case 3: *to = *to * from + 1; break;
        case 4: *to = words[from % COUNT]; break;
        case 5: words[from % COUNT] ^= *to; break;
        case 6: at += from & 1 ? word & 15 : 0; break;
        case 7: *to += from / 10; break;
        }
    }
    return registers[0] ^ registers[5];
}

KERNEL(wide_hash) {
    uint64_t a = 1, b = 2, c = 3, d = 4;
    for (int at = 0; at < COUNT; at++) {
        a += b + words[at], b = (b << 13 | b >> 51) ^ a;
        c += d, d = (d << 16 | d >> 48) ^ c;
        a *= 0x9e3779b97f4a7c15u, c += a >> 29;
    }
    return (uint32_t)((a ^ b ^ c ^ d) >> 16);
}

KERNEL(recursion) {
    if (words[0] % 16 == 12) return words[1];
    words[0]++;
    uint32_t left = SELF(recursion)(words), right = SELF(recursion)(words);
    return left * 3 + right + words[--words[0] % 16 + 2];
}

typedef int16_t __attribute__((may_alias)) sample;

KERNEL(dot_product) {
    const sample *samples = (const sample *)words;
    int64_t sum = 0;
    for (int at = 0; at < COUNT; at++) sum += samples[at] * samples[COUNT + at];
    return (uint32_t)(sum >> 16);
}

KERNEL(amplify) {
    sample *samples = (sample *)words;
    int16_t gain = samples[3] / 4;
    for (int at = 0; at < 2 * COUNT; at++) {
        int32_t louder = samples[at] * gain >> 10;
        samples[at] = louder > INT16_MAX ? INT16_MAX : louder < INT16_MIN ? INT16_MIN : louder;
    }
    return words[100] ^ words[900];
}

KERNEL(long_product) {
    uint32_t carry = 0;
    for (int at = 0; at < COUNT / 2; at++) {
        uint64_t digits = (uint64_t)words[COUNT / 2 + at] * 0x9e3779b9 + words[at] + carry;
        words[at] = (uint32_t)digits;
        carry = digits >> 32;
    }
    return carry ^ words[100];
}

KERNEL(difference) {
    const uint8_t *pixels = (const uint8_t *)words;
    uint32_t sum = 0;
    for (int at = 0; at < 2 * COUNT; at++) sum += __builtin_abs(pixels[at] - pixels[2 * COUNT + at]);
    return sum;
}

KERNEL(blend) {
    uint8_t *pixels = (uint8_t *)words;
    for (int at = 0; at < 2 * COUNT; at++) pixels[at] = (pixels[at] + pixels[2 * COUNT + at] + 1) >> 1;
    return words[100] ^ words[400];
}
