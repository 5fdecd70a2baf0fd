//! Scalar floating point. A conversion's size names its integer and its float register: `Xs` is an X and an S.

use super::*;

encodings! {
    // One source.
    Fmov    [S D]  (d: Def, n: Use)     "fmov {d}, {n}"   = "00011110 ft 1 000000 10000 n d";
    Fabs    [S D]  (d: Def, n: Use)     "fabs {d}, {n}"   = "00011110 ft 1 000001 10000 n d";
    Fneg    [S D]  (d: Def, n: Use)     "fneg {d}, {n}"   = "00011110 ft 1 000010 10000 n d";
    Fsqrt   [S D]  (d: Def, n: Use)     "fsqrt {d}, {n}"  = "00011110 ft 1 000011 10000 n d";
    Frintn  [S D]  (d: Def, n: Use)     "frintn {d}, {n}" = "00011110 ft 1 001000 10000 n d";
    Frintp  [S D]  (d: Def, n: Use)     "frintp {d}, {n}" = "00011110 ft 1 001001 10000 n d";
    Frintm  [S D]  (d: Def, n: Use)     "frintm {d}, {n}" = "00011110 ft 1 001010 10000 n d";
    Frintz  [S D]  (d: Def, n: Use)     "frintz {d}, {n}" = "00011110 ft 1 001011 10000 n d";
    Frinta  [S D]  (d: Def, n: Use)     "frinta {d}, {n}" = "00011110 ft 1 001100 10000 n d";
    Frintx  [S D]  (d: Def, n: Use)     "frintx {d}, {n}" = "00011110 ft 1 001110 10000 n d";
    Frinti  [S D]  (d: Def, n: Use)     "frinti {d}, {n}" = "00011110 ft 1 001111 10000 n d";
    FcvtToS [Fh D] (d: Def FpS, n: Use) "fcvt {d}, {n}"   = "00011110 ft 1 000100 10000 n d";
    FcvtToD [Fh S] (d: Def FpD, n: Use) "fcvt {d}, {n}"   = "00011110 ft 1 000101 10000 n d";
    FcvtToH [S D]  (d: Def FpH, n: Use) "fcvt {d}, {n}"   = "00011110 ft 1 000111 10000 n d";
    FmovI   [S D]  (d: Def, i: Float)   "fmov {d}, #{i}"  = "00011110 ft 1 i 100 00000 d";

    // Two sources.
    Fmul   [S D] (d: Def, n: Use, m: Use) "fmul {d}, {n}, {m}"   = "00011110 ft 1 m 0000 10 n d";
    Fdiv   [S D] (d: Def, n: Use, m: Use) "fdiv {d}, {n}, {m}"   = "00011110 ft 1 m 0001 10 n d";
    Fadd   [S D] (d: Def, n: Use, m: Use) "fadd {d}, {n}, {m}"   = "00011110 ft 1 m 0010 10 n d";
    Fsub   [S D] (d: Def, n: Use, m: Use) "fsub {d}, {n}, {m}"   = "00011110 ft 1 m 0011 10 n d";
    Fmax   [S D] (d: Def, n: Use, m: Use) "fmax {d}, {n}, {m}"   = "00011110 ft 1 m 0100 10 n d";
    Fmin   [S D] (d: Def, n: Use, m: Use) "fmin {d}, {n}, {m}"   = "00011110 ft 1 m 0101 10 n d";
    Fmaxnm [S D] (d: Def, n: Use, m: Use) "fmaxnm {d}, {n}, {m}" = "00011110 ft 1 m 0110 10 n d";
    Fminnm [S D] (d: Def, n: Use, m: Use) "fminnm {d}, {n}, {m}" = "00011110 ft 1 m 0111 10 n d";
    Fnmul  [S D] (d: Def, n: Use, m: Use) "fnmul {d}, {n}, {m}"  = "00011110 ft 1 m 1000 10 n d";

    // Three sources.
    Fmadd  [S D] (d: Def, n: Use, m: Use, a: Use) "fmadd {d}, {n}, {m}, {a}"  = "00011111 ft 0 m 0 a n d";
    Fmsub  [S D] (d: Def, n: Use, m: Use, a: Use) "fmsub {d}, {n}, {m}, {a}"  = "00011111 ft 0 m 1 a n d";
    Fnmadd [S D] (d: Def, n: Use, m: Use, a: Use) "fnmadd {d}, {n}, {m}, {a}" = "00011111 ft 1 m 0 a n d";
    Fnmsub [S D] (d: Def, n: Use, m: Use, a: Use) "fnmsub {d}, {n}, {m}, {a}" = "00011111 ft 1 m 1 a n d";

    // Compare and select.
    Fcmp      [S D] (n: Use, m: Use)                "fcmp {n}, {m}"              = "00011110 ft 1 m 001000 n 00000" => WRITES_FLAGS;
    FcmpZero  [S D] (n: Use)                        "fcmp {n}, #0.0"             = "00011110 ft 1 00000 001000 n 01000" => WRITES_FLAGS;
    Fcmpe     [S D] (n: Use, m: Use)                "fcmpe {n}, {m}"             = "00011110 ft 1 m 001000 n 10000" => WRITES_FLAGS;
    FcmpeZero [S D] (n: Use)                        "fcmpe {n}, #0.0"            = "00011110 ft 1 00000 001000 n 11000" => WRITES_FLAGS;
    Fccmp     [S D] (n: Use, m: Use, f: U4, c: Cc)  "fccmp {n}, {m}, #{f}, {c}"  = "00011110 ft 1 m c 01 n 0 f" => READS_FLAGS | WRITES_FLAGS;
    Fccmpe    [S D] (n: Use, m: Use, f: U4, c: Cc)  "fccmpe {n}, {m}, #{f}, {c}" = "00011110 ft 1 m c 01 n 1 f" => READS_FLAGS | WRITES_FLAGS;
    Fcsel     [S D] (d: Def, n: Use, m: Use, c: Cc) "fcsel {d}, {n}, {m}, {c}"   = "00011110 ft 1 m c 11 n d" => READS_FLAGS;

    // To and from integers.
    Fcvtns      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtns {d}, {n}"    = "sf 0011110 ft 1 00 000 000000 n d";
    Fcvtnu      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtnu {d}, {n}"    = "sf 0011110 ft 1 00 001 000000 n d";
    Fcvtps      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtps {d}, {n}"    = "sf 0011110 ft 1 01 000 000000 n d";
    Fcvtpu      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtpu {d}, {n}"    = "sf 0011110 ft 1 01 001 000000 n d";
    Fcvtms      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtms {d}, {n}"    = "sf 0011110 ft 1 10 000 000000 n d";
    Fcvtmu      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtmu {d}, {n}"    = "sf 0011110 ft 1 10 001 000000 n d";
    Fcvtzs      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtzs {d}, {n}"    = "sf 0011110 ft 1 11 000 000000 n d";
    Fcvtzu      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtzu {d}, {n}"    = "sf 0011110 ft 1 11 001 000000 n d";
    Fcvtas      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtas {d}, {n}"    = "sf 0011110 ft 1 00 100 000000 n d";
    Fcvtau      [Ws Wd Xs Xd] (d: Def, n: Use Fp)       "fcvtau {d}, {n}"    = "sf 0011110 ft 1 00 101 000000 n d";
    Scvtf       [Ws Wd Xs Xd] (d: Def Fp, n: Use)       "scvtf {d}, {n}"     = "sf 0011110 ft 1 00 010 000000 n d";
    Ucvtf       [Ws Wd Xs Xd] (d: Def Fp, n: Use)       "ucvtf {d}, {n}"     = "sf 0011110 ft 1 00 011 000000 n d";
    FmovToGpr   [Ws Xd]       (d: Def, n: Use Fp)       "fmov {d}, {n}"      = "sf 0011110 ft 1 00 110 000000 n d";
    FmovToFp    [Ws Xd]       (d: Def Fp, n: Use)       "fmov {d}, {n}"      = "sf 0011110 ft 1 00 111 000000 n d";
    FmovFromTop               (d: Def GprX, n: Use Vr)  "fmov {d}, {n}.d[1]" = "1  0011110 10 1 01 110 000000 n d";
    FmovToTop                 (d: Tied Vr, n: Use GprX) "fmov {d}.d[1], {n}" = "1  0011110 10 1 01 111 000000 n d";

    // To and from fixed point.
    FcvtzsFixed [Ws Wd Xs Xd] (d: Def, n: Use Fp, i: Fraction) "fcvtzs {d}, {n}, #{i}" = "sf 0011110 ft 0 11 000 {1|1||} i n d";
    FcvtzuFixed [Ws Wd Xs Xd] (d: Def, n: Use Fp, i: Fraction) "fcvtzu {d}, {n}, #{i}" = "sf 0011110 ft 0 11 001 {1|1||} i n d";
    ScvtfFixed  [Ws Wd Xs Xd] (d: Def Fp, n: Use, i: Fraction) "scvtf {d}, {n}, #{i}"  = "sf 0011110 ft 0 00 010 {1|1||} i n d";
    UcvtfFixed  [Ws Wd Xs Xd] (d: Def Fp, n: Use, i: Fraction) "ucvtf {d}, {n}, #{i}"  = "sf 0011110 ft 0 00 011 {1|1||} i n d";

    // The Advanced SIMD that scalar code needs, and so has without the crate feature `neon`.
    Vmov      [V8b V16b]             (d: Def, n: Use)        "mov {d}.{T}, {n}.{T}" = "0 q 0 01110 10 1 n 00011 1 n d alias" if NEON;
    Vcnt      [V8b V16b]             (d: Def, n: Use)        "cnt {d}.{T}, {n}.{T}" = "0 q 0 01110 size 10000 00101 10 n d" if NEON;
    Vaddv     [V8b V16b V4h V8h V4s] (d: Def Single, n: Use) "addv {d}, {n}.{T}"    = "0 q 0 01110 size 11000 11011 10 n d" if NEON;
    VmoviMask [V2d]                  (d: Def, i: ByteMask)   "movi {d}.2d, #{i}"    = "0 1 1 0111100000 i[7:5] 1110 01 i[4:0] d" if NEON;
    SmoviMask [D]                    (d: Def, i: ByteMask)   "movi {d}, #{i}"       = "0 0 1 0111100000 i[7:5] 1110 01 i[4:0] d" if NEON;
}
