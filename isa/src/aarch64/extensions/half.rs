//! Arithmetic in half precision. A row on vectors ends in `H`, and one on a scalar in `Hs`.

use super::*;

encodings! {
    // Two sources.
    for <op U high code> in {
        Fmla    (d: Tied) "0" "0" "001";
        Fmls    (d: Tied) "0" "1" "001";
        Fcmeq   (d: Def)  "0" "0" "100";
        Fcmge   (d: Def)  "1" "0" "100";
        Fcmgt   (d: Def)  "1" "1" "100";
        Facge   (d: Def)  "1" "0" "101";
        Facgt   (d: Def)  "1" "1" "101";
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
    FmaddHs [Fh] (d: Def, n: Use, m: Use, a: Use) "fmadd {d}, {n}, {m}, {a}" = "00011111 11 0 m 0 a n d" if FULLFP16;

    // One source.
    for <op U high code scalar> in {
        Fsqrt  "1" "1" "11111" "000011";
        Frintn "0" "0" "11000" "001000";
        Frintp "0" "1" "11000" "001001";
        Frintm "0" "0" "11001" "001010";
        Frintz "0" "1" "11001" "001011";
        Frinta "1" "0" "11000" "001100";
        Frintx "1" "0" "11001" "001110";
    } do {
        H  [V4h V8h] (d: Def, n: Use) "{op} {d}.{T}, {n}.{T}" = "0 q {U} 01110 {high} 1 11100 {code} 10 n d" if FULLFP16;
        Hs [Fh]      (d: Def, n: Use) "{op} {d}, {n}"         = "00011110 11 1 {scalar} 10000 n d" if FULLFP16;
    }
    for <op U> in { Frecpe "0"; Frsqrte "1"; } do {
        H  [V4h V8h] (d: Def, n: Use) "{op} {d}.{T}, {n}.{T}" = "0 q {U} 01110 1 1 11100 11101 10 n d" if FULLFP16;
        Hs [Fh]      (d: Def, n: Use) "{op} {d}, {n}"         = "01 {U} 11110 1 1 11100 11101 10 n d" if FULLFP16;
    }
    FrecpxHs [Fh] (d: Def, n: Use) "frecpx {d}, {n}" = "01 0 11110 1 1 11100 11111 10 n d" if FULLFP16;
    for <op high code> in { Fmaxnmv "0" "01100"; Fminnmv "1" "01100"; Fmaxv "0" "01111"; Fminv "1" "01111"; } do {
        H [V4h V8h] (d: Def FpH, n: Use) "{op} {d}, {n}.{T}" = "0 q 0 01110 {high} 0 11000 {code} 10 n d" if FULLFP16;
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
        H  [V4h V8h] (d: Def, n: Use)     "{op} {d}.{T}, {n}.{T}" = "0 q {U} 01110 {high} 1 11100 {code} 10 n d" if FULLFP16;
        Hs [W X]     (d: Def, n: Use FpH) "{op} {d}, {n}"         = "sf 0011110 11 1 {scalar} 000000 n d" if FULLFP16;
    }
    for <op U> in { Scvtf "0"; Ucvtf "1"; } do {
        H      [V4h V8h] (d: Def, n: Use)          "{op} {d}.{T}, {n}.{T}"       = "0 q {U} 01110 0 1 11100 11101 10 n d" if FULLFP16;
        FixedH [V4h V8h] (d: Def, n: Use, i: Down) "{op} {d}.{T}, {n}.{T}, #{i}" = "0 q {U} 011110 immh i 11100 1 n d" if FULLFP16;
    }
    for <op U> in { Fcvtzs "0"; Fcvtzu "1"; } do {
        FixedH [V4h V8h] (d: Def, n: Use, i: Down) "{op} {d}.{T}, {n}.{T}, #{i}" = "0 q {U} 011110 immh i 11111 1 n d" if FULLFP16;
    }
}
