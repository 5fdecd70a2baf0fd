// Types that GCC lacks or passes in another way, between our code and Clang's. It is compiled by both, with `OURS` for us.
#define VECTOR(name, lane, lanes) typedef lane name __attribute__((vector_size(lanes * sizeof(lane))));
VECTOR(i8x2, char, 2) VECTOR(i8x4, char, 4) VECTOR(i8x8, char, 8) VECTOR(i8x16, char, 16) VECTOR(i16x2, short, 2)
VECTOR(i16x4, short, 4) VECTOR(i16x8, short, 8) VECTOR(i32x2, int, 2) VECTOR(i32x4, int, 4) VECTOR(i32x8, int, 8)
VECTOR(i64x1, long long, 1) VECTOR(i64x2, long long, 2) VECTOR(f32x2, float, 2) VECTOR(f32x4, float, 4)
VECTOR(f32x8, float, 8) VECTOR(f64x4, double, 4) VECTOR(f64x1, double, 1) VECTOR(f64x2, double, 2)
VECTOR(f16x2, _Float16, 2) VECTOR(f16x4, _Float16, 4) VECTOR(f16x8, _Float16, 8) VECTOR(f16x16, _Float16, 16)
VECTOR(i8x1, char, 1) VECTOR(i16x1, short, 1) VECTOR(i32x1, int, 1)
typedef struct { f32x4 all[4]; } float_square;
typedef struct { f32x4 both[2]; } float_pair;
typedef struct { i32x2 all[3]; } int_triple;
typedef struct { _Float16 all[3]; } half_triple;
typedef struct { _Alignas(8) float first; float second; } aligned_floats;
typedef _Float16 half;
typedef _Complex float complex_float;
typedef _Complex double complex_double;
typedef _BitInt(64) bits_64;
typedef _BitInt(128) bits_128;

#define EACH(DO) DO(f16x2) DO(i8x2) DO(i8x4) DO(i8x8) DO(i8x16) DO(i16x2) DO(i16x4) DO(i16x8) DO(i32x2) DO(i32x4) DO(i32x8) \
    DO(i64x1) DO(i64x2) DO(f32x2) DO(f32x4) DO(f32x8) DO(f64x1) DO(f64x4) DO(aligned_floats) DO(f64x2) DO(f16x4) DO(f16x8) DO(float_pair) \
    DO(int_triple) DO(half_triple) DO(half) DO(complex_float) DO(complex_double) DO(bits_64) DO(bits_128) \
    DO(f16x16) DO(i8x1) DO(i16x1) DO(i32x1) DO(float_square)

// Scalars between the values leave gaps, and the later values go to the stack.
#define PARAMS(T) (int a, T v0, float b, T v1, double c, float d, T v2, int e, T v3, T v4, float f, T v5, T v6, T v7, T v8, int g)
#define ARGUMENTS(v) (1, v[0], 2, v[1], 3, 4, v[2], 5, v[3], v[4], 6, v[5], v[6], v[7], v[8], 7)

int puts(const char *), memcmp(const void *, const void *, __SIZE_TYPE__);
extern unsigned char bytes[640];

#define SIDE(T, own, other) \
    T other##_##T PARAMS(T); \
    T own##_##T PARAMS(T) { \
        T all[] = {v0, v1, v2, v3, v4, v5, v6, v7, v8}; \
        if (memcmp(all, bytes, sizeof all) || a != 1 || b != 2 || c != 3 || d != 4 || e != 5 || f != 6 || g != 7) \
            puts(#own " receives " #T); \
        return v7; \
    } \
    void own##_calls_##T(void) { \
        T *given = (T *)bytes, back = other##_##T ARGUMENTS(given); \
        if (memcmp(&back, given + 7, sizeof back)) puts(#own " gets back " #T); \
    }

#ifdef OURS
#define DEFINE(T) SIDE(T, ours, clangs)
EACH(DEFINE)
#else
#define DEFINE(T) SIDE(T, clangs, ours) void ours_calls_##T(void);
#define CALL(T) ours_calls_##T(), clangs_calls_##T();
EACH(DEFINE)
_Alignas(32) unsigned char bytes[640];

int main(void) {
    // No float among them is a NaN.
    for (int at = 0; at < 640; at++) bytes[at] = 0x81 + at * 37 % 101;
    EACH(CALL)
    return 0;
}
#endif
