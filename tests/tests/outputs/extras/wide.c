/* Holds intrinsics of AVX-512 to their definitions. Their code has no instruction that needs it. */
#include <immintrin.h>
#include <string.h>
#define WIDE __attribute__((target("avx512f,avx512bw,avx512vl,avx512vbmi,vaes,vpclmulqdq"), noinline))
union { __m512i z; __m256i y[2]; __m512 f; __m256 g[2]; unsigned char b[64]; unsigned short h[32]; unsigned w[16]; long long q[8]; } a, b, c, r, e;
static unsigned long long state;

#define CHECK(name, wide, count, narrow) WIDE static int name(void) { \
    wide; \
    __asm__ volatile("" : : : "memory"); \
    for (int i = 0; i < count; i++) { narrow; __asm__ volatile("" : : : "memory"); } \
    return memcmp(&r, &e, 64) != 0; \
  }
#define HALVES(name) CHECK(name, r.z = _mm512_##name(a.z, b.z), 2, e.y[i] = _mm256_##name(a.y[i], b.y[i]))
#define TABLE(name, table, formula) CHECK(name, r.z = _mm512_ternarylogic_epi32(a.z, b.z, c.z, table), 16, e.w[i] = formula)

HALVES(aesenc_epi128) HALVES(aesdeclast_epi128) HALVES(shuffle_epi8) HALVES(madd_epi16) HALVES(packs_epi32) HALVES(sad_epu8)
CHECK(product, r.z = _mm512_clmulepi64_epi128(a.z, b.z, 0x10), 2, e.y[i] = _mm256_clmulepi64_epi128(a.y[i], b.y[i], 0x10))
CHECK(shift, r.z = _mm512_sll_epi32(a.z, _mm_cvtsi32_si128(b.b[0] & 31)), 16, e.w[i] = a.w[i] << (b.b[0] & 31))
CHECK(maximum, r.f = _mm512_max_ps(a.f, b.f), 2, e.g[i] = _mm256_max_ps(a.g[i], b.g[i]))
CHECK(masked, r.z = _mm512_mask_cvtps_epi32(c.z, b.h[0], a.f), 16,
      e.w[i] = b.h[0] >> i & 1 ? _mm_cvtss_si32(_mm_castsi128_ps(_mm_cvtsi32_si128(a.w[i]))) : c.w[i])
CHECK(one_table, r.z = _mm512_permutexvar_epi8(b.z, a.z), 64, e.b[i] = a.b[b.b[i] & 63])
CHECK(two_tables, r.z = _mm512_permutex2var_epi32(a.z, b.z, c.z), 16, e.w[i] = (b.w[i] & 16 ? c.w : a.w)[b.w[i] & 15])
CHECK(each_left, r.z = _mm512_sllv_epi16(a.z, b.z), 32, e.h[i] = b.h[i] < 16 ? a.h[i] << b.h[i] : 0)
CHECK(all_right, r.z = _mm512_srai_epi64(a.z, b.b[1]), 8, e.q[i] = a.q[i] >> (b.b[1] < 64 ? b.b[1] : 63))
TABLE(parity, 0x96, a.w[i] ^ b.w[i] ^ c.w[i]) TABLE(choice, 0xca, a.w[i] & b.w[i] | ~a.w[i] & c.w[i]) TABLE(none, 0x01, ~(a.w[i] | b.w[i] | c.w[i]))

int main(void) {
  int has_ciphers = __builtin_cpu_supports("vaes") && __builtin_cpu_supports("vpclmulqdq"), wrong = 0;
  for (int round = 0; round < 100; round++) {
    for (int at = 0; at < 96; at++) {
      unsigned bits = (state = state * 6364136223846793005 + 1442695040888963407) >> 48;
      (at < 32 ? a.h : at < 64 ? b.h : c.h)[at % 32] = round % 2 ? bits : bits % 20;
    }
    if (has_ciphers) wrong |= aesenc_epi128() | aesdeclast_epi128() | product();
    wrong |= shuffle_epi8() | madd_epi16() | packs_epi32() | sad_epu8() | shift() | maximum() | masked() | one_table() | two_tables();
    wrong |= each_left() | all_right() | parity() | choice() | none();
  }
  return wrong;
}
