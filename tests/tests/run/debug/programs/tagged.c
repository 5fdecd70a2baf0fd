// More live values than registers, through calls, loops and joins. The low byte of each variable `vN` is always N.
#define TAG(n, x) ((x) << 8 | n)
volatile unsigned source = 5;

__attribute__((noinline)) unsigned callee(unsigned v30, unsigned v31) {
  if (v30 & 0x100) return v31;
  unsigned v32 = TAG(32, v30 * source);
  return v32 + source + v31;
}

static inline unsigned inlined(unsigned v20, unsigned v21) {
  unsigned v22 = TAG(22, v20 ^ v21);
  source += v22;
  return callee(TAG(30, v22 >> 9), TAG(31, v20)) + v21;
}

__attribute__((noinline)) unsigned tagged(unsigned v1, unsigned long long v2, unsigned short v3, unsigned v4, unsigned v5) {
  unsigned v6 = TAG(6, source), v7 = TAG(7, source), v8 = TAG(8, source), v9 = TAG(9, source), v10 = TAG(10, source);
  unsigned v11 = TAG(11, source), v12 = TAG(12, source), v13 = TAG(13, source), v14 = TAG(14, source);
  for (unsigned round = 0; round < (source & 1) + 3; round++) {
    switch (round + (v1 >> 12)) {
    case 0: v6 = TAG(6, v7 + v8); v2 = TAG(2, v2 + v9); break;
    case 1: v7 = TAG(7, inlined(TAG(20, v6), TAG(21, v10))); v3 = TAG(3, v11 >> 8); break;
    case 2: v8 = TAG(8, callee(TAG(30, v12), TAG(31, v13))); v9 = TAG(9, v14 * v4); break;
    default: v10 = TAG(10, v5 - v13); v11 = TAG(11, v12 ^ v6);
    }
    unsigned v15 = TAG(15, v7 + v9);
    do v12 = TAG(12, v12 + v15), v13 = TAG(13, v13 ^ v14); while (source++ & 1);
    if (v13 & 0x1000) v14 = TAG(14, v8 + v1); else v4 = TAG(4, v10 + v3);
  }
  return v1 + (v2 >> 20) + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10 + v11 + v12 + v13 + v14;
}

int main(void) {
  source = tagged(TAG(1, source), TAG(2, 1ull * source << 30), TAG(3, source), TAG(4, source), TAG(5, source));
  return 0;
}
