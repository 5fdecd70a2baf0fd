//! SSE on floats, scalar and packed, and moves of whole `xmm` registers.
//!
//! A scalar result's upper lanes count for nothing, so a row that leaves them as they were still has a `Def`.

use super::*;

encodings! {
    Movaps   [V] (a: Def, b: Rm)     "movaps {a}, {b}" = "0F 28 /r";
    MovapsMr [V] (a: Def Rm, b: Use) "movaps {a}, {b}" = "0F 29 /r";
    Movups   [V] (a: Def, b: Rm)     "movups {a}, {b}" = "0F 10 /r";
    MovupsMr [V] (a: Def Rm, b: Use) "movups {a}, {b}" = "0F 11 /r";
    Movapd   [V] (a: Def, b: Rm)     "movapd {a}, {b}" = "66 0F 28 /r";
    MovapdMr [V] (a: Def Rm, b: Use) "movapd {a}, {b}" = "66 0F 29 /r";
    Movupd   [V] (a: Def, b: Rm)     "movupd {a}, {b}" = "66 0F 10 /r";
    MovupdMr [V] (a: Def Rm, b: Use) "movupd {a}, {b}" = "66 0F 11 /r";
    // A load clears the upper lanes, and a move between registers keeps them.
    MovsRm      [S D] (a: Def, m: Use Mem) "mov{t} {a}, {m}" = "SSE 0F 10 /r";
    MovsMr      [S D] (m: Def Mem, a: Use) "mov{t} {m}, {a}" = "SSE 0F 11 /r";
    MovsRr      [S D] (a: Tied, b: Use)    "mov{t} {a}, {b}" = "SSE 0F 10 /r";
    Movq        [D]   (a: Def, b: Rm)      "movq {a}, {b}"   = "F3 0F 7E /r";
    MovqMr      [D]   (a: Def Rm, b: Use)  "movq {a}, {b}"   = "66 0F D6 /r";
    MovdToXmm   [W X] (a: Def Xmm, b: Rm)  "mov{t} {a}, {b}" = "66 OSZ 0F 6E /r";
    MovdFromXmm [W X] (a: Def Rm, b: Xmm)  "mov{t} {a}, {b}" = "66 OSZ 0F 7E /r";

    Fadd  [S D PS PD] (a: Tied, b: Rm) "add{t} {a}, {b}"   = "SSE 0F 58 /r" => COMMUTES;
    Fmul  [S D PS PD] (a: Tied, b: Rm) "mul{t} {a}, {b}"   = "SSE 0F 59 /r" => COMMUTES;
    Fsub  [S D PS PD] (a: Tied, b: Rm) "sub{t} {a}, {b}"   = "SSE 0F 5C /r";
    Fmin  [S D PS PD] (a: Tied, b: Rm) "min{t} {a}, {b}"   = "SSE 0F 5D /r";
    Fdiv  [S D PS PD] (a: Tied, b: Rm) "div{t} {a}, {b}"   = "SSE 0F 5E /r";
    Fmax  [S D PS PD] (a: Tied, b: Rm) "max{t} {a}, {b}"   = "SSE 0F 5F /r";
    Sqrt  [S D PS PD] (a: Def, b: Rm)  "sqrt{t} {a}, {b}"  = "SSE 0F 51 /r";
    Rsqrt [S PS]      (a: Def, b: Rm)  "rsqrt{t} {a}, {b}" = "SSE 0F 52 /r";
    Rcp   [S PS]      (a: Def, b: Rm)  "rcp{t} {a}, {b}"   = "SSE 0F 53 /r";

    Round  [S D PS PD] (a: Def, b: Rm, i: U8) "round{t} {a}, {b}, {i}" = "66 0F 3A {0A|0B|08|09} /r ib" if SSE41;
    Fcmp   [S D PS PD] (a: Tied, b: Rm, c: Predicate) "cmp{c}{t} {a}, {b}"     = "SSE 0F C2 /r ib alias";
    FcmpI  [S D PS PD] (a: Tied, b: Rm, i: U8)        "cmp{t} {a}, {b}, {i}"   = "SSE 0F C2 /r ib";
    Ucomis [S D]       (a: Use, b: Rm)                "ucomi{t} {a}, {b}"      = "{|66} 0F 2E /r" => WRITES_FLAGS;
    Comis  [S D]       (a: Use, b: Rm)                "comi{t} {a}, {b}"       = "{|66} 0F 2F /r" => WRITES_FLAGS;

    // These take whole registers, or 16 aligned bytes, whatever the type.
    Andps  (a: Tied Xmm, b: Rm Xmm) "andps {a}, {b}"  = "0F 54 /r" => COMMUTES;
    Andnps (a: Tied Xmm, b: Rm Xmm) "andnps {a}, {b}" = "0F 55 /r";
    Orps   (a: Tied Xmm, b: Rm Xmm) "orps {a}, {b}"   = "0F 56 /r" => COMMUTES;
    Xorps  (a: Tied Xmm, b: Rm Xmm) "xorps {a}, {b}"  = "0F 57 /r" => COMMUTES;
    Andpd  (a: Tied Xmm, b: Rm Xmm) "andpd {a}, {b}"  = "66 0F 54 /r" => COMMUTES;
    Andnpd (a: Tied Xmm, b: Rm Xmm) "andnpd {a}, {b}" = "66 0F 55 /r";
    Orpd   (a: Tied Xmm, b: Rm Xmm) "orpd {a}, {b}"   = "66 0F 56 /r" => COMMUTES;
    Xorpd  (a: Tied Xmm, b: Rm Xmm) "xorpd {a}, {b}"  = "66 0F 57 /r" => COMMUTES;

    // A conversion's size is that of its result.
    Cvtss2sd  [D]   (a: Def, b: Rm Xmm32) "cvtss2sd {a}, {b}"  = "F3 0F 5A /r";
    Cvtsd2ss  [S]   (a: Def, b: Rm Xmm64) "cvtsd2ss {a}, {b}"  = "F2 0F 5A /r";
    Cvtsi32   [S D] (a: Def, b: Rm Gpr32) "cvtsi2{t} {a}, {b}" = "SSE 0F 2A /r";
    Cvtsi64   [S D] (a: Def, b: Rm Gpr64) "cvtsi2{t} {a}, {b}" = "SSE REX.W 0F 2A /r";
    Cvttss2si [W X] (a: Def, b: Rm Xmm32) "cvttss2si {a}, {b}" = "F3 OSZ 0F 2C /r";
    Cvttsd2si [W X] (a: Def, b: Rm Xmm64) "cvttsd2si {a}, {b}" = "F2 OSZ 0F 2C /r";
    Cvtss2si  [W X] (a: Def, b: Rm Xmm32) "cvtss2si {a}, {b}"  = "F3 OSZ 0F 2D /r";
    Cvtsd2si  [W X] (a: Def, b: Rm Xmm64) "cvtsd2si {a}, {b}"  = "F2 OSZ 0F 2D /r";
    Cvtps2pd  [PD]  (a: Def, b: Rm Xmm64) "cvtps2pd {a}, {b}"  = "0F 5A /r";
    Cvtpd2ps  [PS]  (a: Def, b: Rm)       "cvtpd2ps {a}, {b}"  = "66 0F 5A /r";
    Cvtdq2ps  [PS]  (a: Def, b: Rm)       "cvtdq2ps {a}, {b}"  = "0F 5B /r";
    Cvtdq2pd  [PD]  (a: Def, b: Rm Xmm64) "cvtdq2pd {a}, {b}"  = "F3 0F E6 /r";
    Cvtps2dq  [PW]  (a: Def, b: Rm)       "cvtps2dq {a}, {b}"  = "66 0F 5B /r";
    Cvttps2dq [PW]  (a: Def, b: Rm)       "cvttps2dq {a}, {b}" = "F3 0F 5B /r";
    Cvtpd2dq  [PW]  (a: Def, b: Rm)       "cvtpd2dq {a}, {b}"  = "F2 0F E6 /r";
    Cvttpd2dq [PW]  (a: Def, b: Rm)       "cvttpd2dq {a}, {b}" = "66 0F E6 /r";

    Ldmxcsr (m: Use M32) "ldmxcsr {m}" = "0F AE /2" => ACTS;
    Stmxcsr (m: Def M32) "stmxcsr {m}" = "0F AE /3" => ACTS;

    // The digits name the two operands that are multiplied, and the one that is added.
    for <op low> in { Fmadd "8"; Fmsub "A"; Fnmadd "C"; Fnmsub "E"; } do {
        132 [S D PS PD] (a: Tied, v: Use, b: Rm) "v{op}132{t} {a}, {v}, {b}" = "VEX 66 0F 38 9{low}+s /r" if FMA;
        213 [S D PS PD] (a: Tied, v: Use, b: Rm) "v{op}213{t} {a}, {v}, {b}" = "VEX 66 0F 38 A{low}+s /r" if FMA => COMMUTES;
        231 [S D PS PD] (a: Tied, v: Use, b: Rm) "v{op}231{t} {a}, {v}, {b}" = "VEX 66 0F 38 B{low}+s /r" if FMA;
    }

    // `movq`, by the name that it had first.
    MovdWideToXmm   (a: Def Xmm, b: Gpr64) "movd {a}, {b}" = "66 REX.W 0F 6E /r synonym";
    MovdWideFromXmm (a: Def Gpr64, b: Xmm) "movd {a}, {b}" = "66 REX.W 0F 7E /m synonym";
}
