//! SSE and AVX on floats, scalar and packed.
//!
//! A scalar result's upper lanes count for nothing, so a row that leaves them as they were still has a `Def`. Its twin
//! takes them from a last operand.

use super::*;

encodings! {
    for <op name code> in {
        Fadd "add" "58" => COMMUTES;
        Fmul "mul" "59" => COMMUTES;
        Fsub "sub" "5C";
        Fmin "min" "5D";
        Fdiv "div" "5E";
        Fmax "max" "5F";
    } do {
        _   [S D PS PD] (a: Tied, b: Rm)                "{name}{t} {a}, {b}"       = "SSE 0F {code} /r";
        Vex [S D PS PD] (a: Def, v: Use, b: Rm)         "v{name}{t} {a}, {v}, {b}" = "VEX SSE 0F {code} /r" if AVX;
        Ymm [PS PD]     (a: Def Ymm, v: Ymm, b: Rm Ymm) "v{name}{t} {a}, {v}, {b}" = "VEX.256 SSE 0F {code} /r" if AVX;
    }
    // Those without sizes take whole registers, or as many bytes, whatever the type.
    for <op name code> in {
        Andps          "andps"     "0F 54" => COMMUTES;
        Andnps         "andnps"    "0F 55";
        Orps           "orps"      "0F 56" => COMMUTES;
        Xorps          "xorps"     "0F 57" => COMMUTES;
        Andpd          "andpd"     "66 0F 54" => COMMUTES;
        Andnpd         "andnpd"    "66 0F 55";
        Orpd           "orpd"      "66 0F 56" => COMMUTES;
        Xorpd          "xorpd"     "66 0F 57" => COMMUTES;
        Unpckl [PS PD] "unpckl{t}" "SSE 0F 14";
        Unpckh [PS PD] "unpckh{t}" "SSE 0F 15";
        Hadd   [PS PD] "hadd{t}"   "{F2|66} 0F 7C" if SSE3;
        Hsub   [PS PD] "hsub{t}"   "{F2|66} 0F 7D" if SSE3;
        Addsub [PS PD] "addsub{t}" "{F2|66} 0F D0" if SSE3;
    } do {
        _   (a: Tied Xmm, b: Rm Xmm)        "{name} {a}, {b}"       = "{code} /r";
        Vex (a: Def Xmm, v: Xmm, b: Rm Xmm) "v{name} {a}, {v}, {b}" = "VEX {code} /r" if AVX;
        Ymm (a: Def Ymm, v: Ymm, b: Rm Ymm) "v{name} {a}, {v}, {b}" = "VEX.256 {code} /r" if AVX;
    }
    for <op code> in { Shuf [PS PD] "SSE 0F C6"; Blend [PS PD] "66 0F 3A {0C|0D}" if SSE41; } do {
        _   (a: Tied, b: Rm, i: U8)                "{op}{t} {a}, {b}, {i}"       = "{code} /r ib";
        Vex (a: Def, v: Use, b: Rm, i: U8)         "v{op}{t} {a}, {v}, {b}, {i}" = "VEX {code} /r ib" if AVX;
        Ymm (a: Def Ymm, v: Ymm, b: Rm Ymm, i: U8) "v{op}{t} {a}, {v}, {b}, {i}" = "VEX.256 {code} /r ib" if AVX;
    }
    Dp    [PS PD] (a: Tied, b: Rm, i: U8)        "dp{t} {a}, {b}, {i}"       = "66 0F 3A {40|41} /r ib" if SSE41;
    DpVex [PS PD] (a: Def, v: Use, b: Rm, i: U8) "vdp{t} {a}, {v}, {b}, {i}" = "VEX 66 0F 3A {40|41} /r ib" if AVX;
    DpYmm [PS] (a: Def Ymm, v: Ymm, b: Rm Ymm, i: U8) "vdpps {a}, {v}, {b}, {i}" = "VEX.256 66 0F 3A 40 /r ib" if AVX;

    Sqrt       [S D PS PD] (a: Def, b: Rm)         "sqrt{t} {a}, {b}"       = "SSE 0F 51 /r";
    SqrtLowVex [S D]       (a: Def, b: Rm, v: Use) "vsqrt{t} {a}, {v}, {b}" = "VEX SSE 0F 51 /r" if AVX;
    SqrtVex    [PS PD]     (a: Def, b: Rm)         "vsqrt{t} {a}, {b}"      = "VEX SSE 0F 51 /r" if AVX;
    SqrtYmm    [PS PD]     (a: Def Ymm, b: Rm Ymm) "vsqrt{t} {a}, {b}"      = "VEX.256 SSE 0F 51 /r" if AVX;
    for <op code> in { Rsqrt "52"; Rcp "53"; } do {
        _      [S PS] (a: Def, b: Rm)         "{op}{t} {a}, {b}"       = "SSE 0F {code} /r";
        LowVex [S]    (a: Def, b: Rm, v: Use) "v{op}{t} {a}, {v}, {b}" = "VEX SSE 0F {code} /r" if AVX;
        Vex    [PS]   (a: Def, b: Rm)         "v{op}{t} {a}, {b}"      = "VEX SSE 0F {code} /r" if AVX;
        Ymm    [PS]   (a: Def Ymm, b: Rm Ymm) "v{op}{t} {a}, {b}"      = "VEX.256 SSE 0F {code} /r" if AVX;
    }
    Round [S D PS PD] (a: Def, b: Rm, i: U8) "round{t} {a}, {b}, {i}" = "66 0F 3A {0A|0B|08|09} /r ib" if SSE41;
    RoundLowVex [S D] (a: Def, b: Rm, i: U8, v: Use) "vround{t} {a}, {v}, {b}, {i}"
        = "VEX 66 0F 3A {0A|0B} /r ib" if AVX;
    RoundVex [PS PD] (a: Def, b: Rm, i: U8)         "vround{t} {a}, {b}, {i}" = "VEX 66 0F 3A {08|09} /r ib" if AVX;
    RoundYmm [PS PD] (a: Def Ymm, b: Rm Ymm, i: U8) "vround{t} {a}, {b}, {i}" = "VEX.256 66 0F 3A {08|09} /r ib" if AVX;

    Fcmp     [S D PS PD] (a: Tied, b: Rm, c: Predicate) "cmp{c}{t} {a}, {b}" = "SSE 0F C2 /r ib alias";
    FcmpVex  [S D PS PD] (a: Def, v: Use, b: Rm, c: VexPredicate) "vcmp{c}{t} {a}, {v}, {b}"
        = "VEX SSE 0F C2 /r ib alias" if AVX;
    FcmpYmm  [PS PD]     (a: Def Ymm, v: Ymm, b: Rm Ymm, c: VexPredicate) "vcmp{c}{t} {a}, {v}, {b}"
        = "VEX.256 SSE 0F C2 /r ib alias" if AVX;
    FcmpI    [S D PS PD] (a: Tied, b: Rm, i: U8)        "cmp{t} {a}, {b}, {i}"       = "SSE 0F C2 /r ib";
    FcmpIVex [S D PS PD] (a: Def, v: Use, b: Rm, i: U8) "vcmp{t} {a}, {v}, {b}, {i}" = "VEX SSE 0F C2 /r ib" if AVX;
    FcmpIYmm [PS PD]     (a: Def Ymm, v: Ymm, b: Rm Ymm, i: U8) "vcmp{t} {a}, {v}, {b}, {i}"
        = "VEX.256 SSE 0F C2 /r ib" if AVX;

    // A conversion's size is that of its result.
    for <op text code> in {
        Ucomis    [S D] (a: Use, b: Rm)       "ucomi{t} {a}, {b}"  "{|66} 0F 2E /r" => WRITES_FLAGS;
        Comis     [S D] (a: Use, b: Rm)       "comi{t} {a}, {b}"   "{|66} 0F 2F /r" => WRITES_FLAGS;
        Cvttss2si [W X] (a: Def, b: Rm Xmm32) "cvttss2si {a}, {b}" "F3 OSZ 0F 2C /r";
        Cvttsd2si [W X] (a: Def, b: Rm Xmm64) "cvttsd2si {a}, {b}" "F2 OSZ 0F 2C /r";
        Cvtss2si  [W X] (a: Def, b: Rm Xmm32) "cvtss2si {a}, {b}"  "F3 OSZ 0F 2D /r";
        Cvtsd2si  [W X] (a: Def, b: Rm Xmm64) "cvtsd2si {a}, {b}"  "F2 OSZ 0F 2D /r";
        Ldmxcsr         (m: Use M32)          "ldmxcsr {m}"        "0F AE /2" => ACTS;
        Stmxcsr         (m: Def M32)          "stmxcsr {m}"        "0F AE /3" => ACTS;
    } do {
        _   () "{text}"  = "{code}";
        Vex () "v{text}" = "VEX {code}" if AVX;
    }
    for <op name code, source> in {
        Cvtss2sd [D]   "cvtss2sd"  "F3 0F 5A",        Xmm32;
        Cvtsd2ss [S]   "cvtsd2ss"  "F2 0F 5A",        Xmm64;
        Cvtsi32  [S D] "cvtsi2{t}" "SSE 0F 2A",       Gpr32;
        Cvtsi64  [S D] "cvtsi2{t}" "SSE REX.W 0F 2A", Gpr64;
    } do {
        _   (a: Def, b: Rm source)         "{name} {a}, {b}"       = "{code} /r";
        Vex (a: Def, b: Rm source, v: Use) "v{name} {a}, {v}, {b}" = "VEX {code} /r" if AVX;
    }
    // The words are the kind of the operand, and then those of the result and the operand in the wide form.
    for <op code, source, to, from> in {
        Cvtps2pd  [PD] "0F 5A",    Xmm64, Ymm, Xmm;
        Cvtpd2ps  [PS] "66 0F 5A", Xmm,   Xmm, Ymm;
        Cvtdq2ps  [PS] "0F 5B",    Xmm,   Ymm, Ymm;
        Cvtdq2pd  [PD] "F3 0F E6", Xmm64, Ymm, Xmm;
        Cvtps2dq  [PW] "66 0F 5B", Xmm,   Ymm, Ymm;
        Cvttps2dq [PW] "F3 0F 5B", Xmm,   Ymm, Ymm;
        Cvtpd2dq  [PW] "F2 0F E6", Xmm,   Xmm, Ymm;
        Cvttpd2dq [PW] "66 0F E6", Xmm,   Xmm, Ymm;
    } do {
        _   (a: Def, b: Rm source)  "{op} {a}, {b}"  = "{code} /r";
        Vex (a: Def, b: Rm source)  "v{op} {a}, {b}" = "VEX {code} /r" if AVX;
        Ymm (a: Def to, b: Rm from) "v{op} {a}, {b}" = "VEX.256 {code} /r" if AVX;
    }

    // The digits name the two operands that are multiplied, and the one that is added.
    for <op low> in { Fmadd "8" if FMA; Fmsub "A" if FMA; Fnmadd "C" if FMA; Fnmsub "E" if FMA; } do {
        132    [S D PS PD] (a: Tied, v: Use, b: Rm) "v{op}132{t} {a}, {v}, {b}" = "VEX 66 0F 38 9{low}+s /r";
        132Ymm [PS PD] (a: Tied Ymm, v: Ymm, b: Rm Ymm) "v{op}132{t} {a}, {v}, {b}" = "VEX.256 66 0F 38 9{low}+s /r";
        213    [S D PS PD] (a: Tied, v: Use, b: Rm) "v{op}213{t} {a}, {v}, {b}" = "VEX 66 0F 38 A{low}+s /r" => COMMUTES;
        213Ymm [PS PD] (a: Tied Ymm, v: Ymm, b: Rm Ymm) "v{op}213{t} {a}, {v}, {b}" = "VEX.256 66 0F 38 A{low}+s /r";
        231    [S D PS PD] (a: Tied, v: Use, b: Rm) "v{op}231{t} {a}, {v}, {b}" = "VEX 66 0F 38 B{low}+s /r";
        231Ymm [PS PD] (a: Tied Ymm, v: Ymm, b: Rm Ymm) "v{op}231{t} {a}, {v}, {b}" = "VEX.256 66 0F 38 B{low}+s /r";
    }
}
