/* Prints a digest of what each intrinsic of the extensions up to Armv8.2 gives. */
#include <arm_fp16.h>
#include <arm_neon.h>
#include <stdio.h>
#include <string.h>
static unsigned long long state;
static unsigned short in[3][8];

static void roll(void) {
  for (int at = 0; at < 24; at++) {
    unsigned bits = (state = state * 6364136223846793005 + 1442695040888963407) >> 48;
    in[at / 8][at % 8] = (bits & 0x7c00) == 0x7c00 ? bits ^ 0x4000 : bits;
  }
}

#define TRY(T, U, expression) __attribute__((constructor)) static void JOIN(try, __COUNTER__)(void) { \
    unsigned digest = state = 0; \
    for (int round = 0; round < 50; round++) { \
      roll(); \
      T a, x; U b, c; \
      memcpy(&a, in[0], sizeof a), memcpy(&x, in[1], sizeof x), memcpy(&b, in[1], sizeof b), memcpy(&c, in[2], sizeof c); \
      __auto_type result = expression; \
      for (unsigned at = 0; at < sizeof result; at++) digest = digest * 33 + ((unsigned char *)&result)[at]; \
    } \
    printf(#expression " %x\n", digest); \
  }
#define JOIN(a, b) JOINED(a, b)
#define JOINED(a, b) a##b
#define BYTES(expression) TRY(uint8x16_t, uint8x16_t, expression)
#define WORDS(expression) TRY(uint32x4_t, uint32x4_t, expression)
#define LONGS(expression) TRY(uint64x2_t, uint64x2_t, expression)
#define VECTORS(name, type, arguments) TRY(float16x4_t, float16x4_t, name##type arguments) TRY(float16x8_t, float16x8_t, name##q##type arguments)
#define HALVES(name, arguments) VECTORS(name, _f16, arguments) TRY(float16_t, float16_t, name##h_f16 arguments)
#define CONVERT(name) VECTORS(name, _s16_f16, (a)) VECTORS(name, _u16_f16, (a)) \
  TRY(float16_t, int, name##h_s32_f16(a)) TRY(float16_t, int, name##h_u64_f16(a))

BYTES(vaeseq_u8(a, b)) BYTES(vaesdq_u8(a, b)) BYTES(vaesmcq_u8(a)) BYTES(vaesimcq_u8(a)) BYTES(veor3q_u8(a, b, c)) BYTES(vbcaxq_u8(a, b, c))
TRY(int32x4_t, int32x4_t, veor3q_s32(a, b, c)) TRY(int64x2_t, int64x2_t, vbcaxq_s64(a, b, c))
WORDS(vsha1cq_u32(a, b[1], c)) WORDS(vsha1mq_u32(a, b[1], c)) WORDS(vsha1pq_u32(a, b[1], c)) WORDS(vsha1h_u32(a[0]))
WORDS(vsha1su0q_u32(a, b, c)) WORDS(vsha1su1q_u32(a, b)) WORDS(vsha256hq_u32(a, b, c)) WORDS(vsha256h2q_u32(a, b, c))
WORDS(vsha256su0q_u32(a, b)) WORDS(vsha256su1q_u32(a, b, c))
LONGS(vsha512hq_u64(a, b, c)) LONGS(vsha512h2q_u64(a, b, c)) LONGS(vsha512su0q_u64(a, b)) LONGS(vsha512su1q_u64(a, b, c))
LONGS(vrax1q_u64(a, b)) LONGS(vxarq_u64(a, b, 13))
LONGS(vmull_p64(a[0], b[1])) LONGS(vmull_p64((a ^ c)[0], (b + c)[0])) LONGS(vmull_high_p64((poly64x2_t)(a ^ c), (poly64x2_t)(b + c)))
TRY(uint32x2_t, uint8x8_t, vdot_u32(a, b, c)) TRY(uint32x4_t, uint8x16_t, vdotq_laneq_u32(a, b, c, 3)) TRY(int32x4_t, int8x16_t, vdotq_s32(a, b, c))
TRY(int16x8_t, int16x8_t, vqrdmlahq_s16(a, b, c)) TRY(int32x2_t, int32x2_t, vqrdmlsh_lane_s32(a, b, c, 1))
TRY(int, int, vqrdmlahs_s32(a, b, c)) TRY(int, int, vqrdmlshs_s32(a, b, c)) TRY(short, short, vqrdmlshh_s16(a, b, c))

HALVES(vadd, (a, b)) HALVES(vsub, (a, b)) HALVES(vmul, (a, b)) HALVES(vdiv, (a, b)) HALVES(vabd, (a, b)) HALVES(vmulx, (a, b))
HALVES(vmax, (a, b)) HALVES(vmin, (a, b)) HALVES(vmaxnm, (a, b)) HALVES(vminnm, (a, b)) HALVES(vfma, (a, b, c)) HALVES(vfms, (a, b, c))
HALVES(vrecps, (a, b)) HALVES(vrsqrts, (a, b)) HALVES(vrecpe, (a)) HALVES(vrsqrte, (a)) HALVES(vsqrt, (a)) HALVES(vneg, (a)) HALVES(vabs, (a))
HALVES(vrnd, (a)) HALVES(vrnda, (a)) HALVES(vrndi, (a)) HALVES(vrndm, (a)) HALVES(vrndn, (a)) HALVES(vrndp, (a)) HALVES(vrndx, (a))
HALVES(vceq, (a, b)) HALVES(vcge, (a, b)) HALVES(vclt, (a, b)) HALVES(vclez, (a)) TRY(float16_t, int, vrecpxh_f16(a))
VECTORS(vcage, _f16, (a, b)) VECTORS(vcalt, _f16, (a, b)) VECTORS(vpadd, _f16, (a, b)) VECTORS(vpmax, _f16, (a, b)) VECTORS(vpmin, _f16, (a, b))
VECTORS(vpmaxnm, _f16, (a, b)) VECTORS(vpminnm, _f16, (a, b)) VECTORS(vmaxv, _f16, (a)) VECTORS(vminv, _f16, (a))
VECTORS(vmaxnmv, _f16, (a)) VECTORS(vminnmv, _f16, (a)) TRY(float16x8_t, float16x4_t, vfmaq_lane_f16(a, x, c, 2))
CONVERT(vcvt) CONVERT(vcvta) CONVERT(vcvtm) CONVERT(vcvtn) CONVERT(vcvtp) VECTORS(vcvt, _n_s16_f16, (a, 3)) VECTORS(vcvt, _n_u16_f16, (a, 16))
TRY(int16x8_t, int, vcvtq_f16_s16(a)) TRY(uint16x4_t, int, vcvt_f16_u16(a)) TRY(int16x8_t, int, vcvtq_n_f16_s16(a, 5)) TRY(uint16x4_t, int, vcvt_n_f16_u16(a, 1))

int main(void) {}
