//! Arithmetic in half precision. A row on vectors ends in `H`, and one on a scalar in `Hs`.
//!
//! A conversion with `Simd` in its name has its integer in a float register.

use super::*;

encodings! {
    // Two sources.
    for <op U high code> in {
        Fmla    (d: Tied) "0" "0" "001";
        Fmls    (d: Tied) "0" "1" "001";
        Faddp   (d: Def)  "1" "0" "010";
        Fmaxp   (d: Def)  "1" "0" "110";
        Fminp   (d: Def)  "1" "1" "110";
        Fmaxnmp (d: Def)  "1" "0" "000";
        Fminnmp (d: Def)  "1" "1" "000";
    } do {
        H [V4h V8h] (n: Use, m: Use) "{op} {d}.{T}, {n}.{T}, {m}.{T}" = "0 q {U} 01110 {high} 10 m 00 {code} 1 n d" if FULLFP16;
    }
    for <op U high code> in {
        Fmulx   "0" "0" "011";
        Frecps  "0" "0" "111";
        Frsqrts "0" "1" "111";
        Fabd    "1" "1" "010";
        Fcmeq   "0" "0" "100";
        Fcmge   "1" "0" "100";
        Fcmgt   "1" "1" "100";
        Facge   "1" "0" "101";
        Facgt   "1" "1" "101";
    } do {
        H  [V4h V8h] (d: Def, n: Use, m: Use) "{op} {d}.{T}, {n}.{T}, {m}.{T}" = "0 q {U} 01110 {high} 10 m 00 {code} 1 n d" if FULLFP16;
        Hs [Fh]      (d: Def, n: Use, m: Use) "{op} {d}, {n}, {m}"             = "01 {U} 11110 {high} 10 m 00 {code} 1 n d" if FULLFP16;
    }
    for <op U high code scalar> in {
        Fmul   "1" "0" "011" "0000";
        Fdiv   "1" "0" "111" "0001";
        Fadd   "0" "0" "010" "0010";
        Fsub   "0" "1" "010" "0011";
        Fmax   "0" "0" "110" "0100";
        Fmin   "0" "1" "110" "0101";
        Fmaxnm "0" "0" "000" "0110";
        Fminnm "0" "1" "000" "0111";
    } do {
        H  [V4h V8h] (d: Def, n: Use, m: Use) "{op} {d}.{T}, {n}.{T}, {m}.{T}" = "0 q {U} 01110 {high} 10 m 00 {code} 1 n d" if FULLFP16;
        Hs [Fh]      (d: Def, n: Use, m: Use) "{op} {d}, {n}, {m}"             = "00011110 11 1 m {scalar} 10 n d" if FULLFP16;
    }
    FnmulHs [Fh] (d: Def, n: Use, m: Use) "fnmul {d}, {n}, {m}" = "00011110 11 1 m 1000 10 n d" if FULLFP16;

    // Three sources.
    for <op o1 o0> in { Fmadd "0" "0"; Fmsub "0" "1"; Fnmadd "1" "0"; Fnmsub "1" "1"; } do {
        Hs [Fh] (d: Def, n: Use, m: Use, a: Use) "{op} {d}, {n}, {m}, {a}" = "00011111 11 {o1} m {o0} a n d" if FULLFP16;
    }

    // By element.
    for <op U code, role> in { Fmla "0" "0001", Tied; Fmls "0" "0101", Tied; Fmul "0" "1001", Def; Fmulx "1" "1001", Def; } do {
        LaneH  [V4h V8h] (d: role, n: Use, m: Use VrLo, i: U3) "{op} {d}.{T}, {n}.{T}, {m}.h[{i}]" = "0 q {U} 01111 00 i[1:0] m {code} i[2] 0 n d" if FULLFP16;
        LaneHs [Fh]      (d: role, n: Use, m: Use VrLo, i: U3) "{op} {d}, {n}, {m}.h[{i}]"         = "01 {U} 11111 00 i[1:0] m {code} i[2] 0 n d" if FULLFP16;
    }

    // Compare and select.
    for <op U code> in { Fcmgt "0" "01100"; Fcmge "1" "01100"; Fcmeq "0" "01101"; Fcmle "1" "01101"; Fcmlt "0" "01110"; } do {
        ZeroH  [V4h V8h] (d: Def, n: Use) "{op} {d}.{T}, {n}.{T}, #0.0" = "0 q {U} 01110 1 1 11100 {code} 10 n d" if FULLFP16;
        ZeroHs [Fh]      (d: Def, n: Use) "{op} {d}, {n}, #0.0"         = "01 {U} 11110 1 1 11100 {code} 10 n d" if FULLFP16;
    }
    for <op e> in { Fcmp "0"; Fcmpe "1"; } do {
        Hs     [Fh] (n: Use, m: Use) "{op} {n}, {m}"  = "00011110 11 1 m 001000 n {e} 0000" if FULLFP16 => WRITES_FLAGS;
        ZeroHs [Fh] (n: Use)         "{op} {n}, #0.0" = "00011110 11 1 00000 001000 n {e} 1000" if FULLFP16 => WRITES_FLAGS;
    }
    FccmpHs  [Fh] (n: Use, m: Use, f: U4, c: Cc)  "fccmp {n}, {m}, #{f}, {c}"  = "00011110 11 1 m c 01 n 0 f" if FULLFP16 => READS_FLAGS | WRITES_FLAGS;
    FccmpeHs [Fh] (n: Use, m: Use, f: U4, c: Cc)  "fccmpe {n}, {m}, #{f}, {c}" = "00011110 11 1 m c 01 n 1 f" if FULLFP16 => READS_FLAGS | WRITES_FLAGS;
    FcselHs  [Fh] (d: Def, n: Use, m: Use, c: Cc) "fcsel {d}, {n}, {m}, {c}"   = "00011110 11 1 m c 11 n d" if FULLFP16 => READS_FLAGS;

    // Moves.
    FmovHs      [Fh]      (d: Def, n: Use)     "fmov {d}, {n}"      = "00011110 11 1 000000 10000 n d" if FULLFP16;
    FmovIH      [V4h V8h] (d: Def, i: Float)   "fmov {d}.{T}, #{i}" = "0 q 0 0111100000 i[7:5] 1111 11 i[4:0] d" if FULLFP16;
    FmovIHs     [Fh]      (d: Def, i: Float)   "fmov {d}, #{i}"     = "00011110 11 1 i 100 00000 d" if FULLFP16;
    FmovToGprHs [W X]     (d: Def, n: Use FpH) "fmov {d}, {n}"      = "sf 0011110 11 1 00 110 000000 n d" if FULLFP16;
    FmovToFpHs  [W X]     (d: Def FpH, n: Use) "fmov {d}, {n}"      = "sf 0011110 11 1 00 111 000000 n d" if FULLFP16;

    // One source.
    for <op U high code scalar> in {
        Fsqrt  "1" "1" "11111" "000011";
        Frintn "0" "0" "11000" "001000";
        Frintp "0" "1" "11000" "001001";
        Frintm "0" "0" "11001" "001010";
        Frintz "0" "1" "11001" "001011";
        Frinta "1" "0" "11000" "001100";
        Frintx "1" "0" "11001" "001110";
        Frinti "1" "1" "11001" "001111";
    } do {
        H  [V4h V8h] (d: Def, n: Use) "{op} {d}.{T}, {n}.{T}" = "0 q {U} 01110 {high} 1 11100 {code} 10 n d" if FULLFP16;
        Hs [Fh]      (d: Def, n: Use) "{op} {d}, {n}"         = "00011110 11 1 {scalar} 10000 n d" if FULLFP16;
    }
    for <op U scalar> in { Fabs "0" "01"; Fneg "1" "10"; } do {
        H  [V4h V8h] (d: Def, n: Use) "{op} {d}.{T}, {n}.{T}" = "0 q {U} 01110 1 1 11100 01111 10 n d" if FULLFP16;
        Hs [Fh]      (d: Def, n: Use) "{op} {d}, {n}"         = "00011110 11 1 0000 {scalar} 10000 n d" if FULLFP16;
    }
    for <op U> in { Frecpe "0"; Frsqrte "1"; } do {
        H  [V4h V8h] (d: Def, n: Use) "{op} {d}.{T}, {n}.{T}" = "0 q {U} 01110 1 1 11100 11101 10 n d" if FULLFP16;
        Hs [Fh]      (d: Def, n: Use) "{op} {d}, {n}"         = "01 {U} 11110 1 1 11100 11101 10 n d" if FULLFP16;
    }
    FrecpxHs [Fh] (d: Def, n: Use) "frecpx {d}, {n}" = "01 0 11110 1 1 11100 11111 10 n d" if FULLFP16;
    for <op high code> in { Fmaxnmv "0" "01100"; Fminnmv "1" "01100"; Fmaxv "0" "01111"; Fminv "1" "01111"; } do {
        H [V4h V8h] (d: Def FpH, n: Use) "{op} {d}, {n}.{T}" = "0 q 0 01110 {high} 0 11000 {code} 10 n d" if FULLFP16;
    }
    for <op high code> in { Faddp "0" "01101"; Fmaxnmp "0" "01100"; Fminnmp "1" "01100"; Fmaxp "0" "01111"; Fminp "1" "01111"; } do {
        Hs [Fh] (d: Def, n: Use Vr) "{op} {d}, {n}.2h" = "01 0 11110 {high} 0 11000 {code} 10 n d" if FULLFP16;
    }

    // To and from integers.
    for <op U high code scalar> in {
        Fcvtns "0" "0" "11010" "00000";
        Fcvtnu "1" "0" "11010" "00001";
        Fcvtps "0" "1" "11010" "01000";
        Fcvtpu "1" "1" "11010" "01001";
        Fcvtms "0" "0" "11011" "10000";
        Fcvtmu "1" "0" "11011" "10001";
        Fcvtzs "0" "1" "11011" "11000";
        Fcvtzu "1" "1" "11011" "11001";
        Fcvtas "0" "0" "11100" "00100";
        Fcvtau "1" "0" "11100" "00101";
    } do {
        H      [V4h V8h] (d: Def, n: Use)     "{op} {d}.{T}, {n}.{T}" = "0 q {U} 01110 {high} 1 11100 {code} 10 n d" if FULLFP16;
        Hs     [W X]     (d: Def, n: Use FpH) "{op} {d}, {n}"         = "sf 0011110 11 1 {scalar} 000000 n d" if FULLFP16;
        SimdHs [Fh]      (d: Def, n: Use)     "{op} {d}, {n}"         = "01 {U} 11110 {high} 1 11100 {code} 10 n d" if FULLFP16;
    }
    for <op U> in { Scvtf "0"; Ucvtf "1"; } do {
        H           [V4h V8h] (d: Def, n: Use)                  "{op} {d}.{T}, {n}.{T}"       = "0 q {U} 01110 0 1 11100 11101 10 n d" if FULLFP16;
        Hs          [W X]     (d: Def FpH, n: Use)              "{op} {d}, {n}"               = "sf 0011110 11 1 00 01 {U} 000000 n d" if FULLFP16;
        SimdHs      [Fh]      (d: Def, n: Use)                  "{op} {d}, {n}"               = "01 {U} 11110 0 1 11100 11101 10 n d" if FULLFP16;
        FixedH      [V4h V8h] (d: Def, n: Use, i: Down)         "{op} {d}.{T}, {n}.{T}, #{i}" = "0 q {U} 011110 immh i 11100 1 n d" if FULLFP16;
        FixedHs     [W X]     (d: Def FpH, n: Use, i: Fraction) "{op} {d}, {n}, #{i}"         = "sf 0011110 11 0 00 01 {U} {1|} i n d" if FULLFP16;
        FixedSimdHs [Fh]      (d: Def, n: Use, i: Down)         "{op} {d}, {n}, #{i}"         = "01 {U} 111110 immh i 11100 1 n d" if FULLFP16;
    }
    for <op U> in { Fcvtzs "0"; Fcvtzu "1"; } do {
        FixedH      [V4h V8h] (d: Def, n: Use, i: Down)         "{op} {d}.{T}, {n}.{T}, #{i}" = "0 q {U} 011110 immh i 11111 1 n d" if FULLFP16;
        FixedHs     [W X]     (d: Def, n: Use FpH, i: Fraction) "{op} {d}, {n}, #{i}"         = "sf 0011110 11 0 11 00 {U} {1|} i n d" if FULLFP16;
        FixedSimdHs [Fh]      (d: Def, n: Use, i: Down)         "{op} {d}, {n}, #{i}"         = "01 {U} 111110 immh i 11111 1 n d" if FULLFP16;
    }
}
