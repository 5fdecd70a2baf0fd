//! MMX, and what SSE to SSSE3 do with its registers. Those are the x87 unit's, which no allocator sees, so every row has
//! `ACTS`.

use super::*;

encodings! {
    for <op text code> in {
        MovqRm         (a: Def Mm, b: Rm Mm)  "movq {a}, {b}"     "0F 6F";
        MovqMr         (a: Def Rm Mm, b: Mm)  "movq {a}, {b}"     "0F 7F";
        MovdTo   [W X] (a: Def Mm, b: Rm)     "mov{t} {a}, {b}"   "OSZ 0F 6E";
        MovdFrom [W X] (a: Def Rm, b: Mm)     "mov{t} {a}, {b}"   "OSZ 0F 7E";
        Movntq         (m: Def M64, a: Mm)    "movntq {m}, {a}"   "0F E7";
        Maskmovq       (a: Mm, b: Mm, d: Rdi) "maskmovq {a}, {b}" "0F F7" => STORES;
        Pmovmskb       (a: Def Gpr32, b: Mm)  "pmovmskb {a}, {b}" "0F D7";
    } do {
        Mmx () "{text}" = "{code} /r" => ACTS;
    }
    for <op code> in {
        Pextrw  (a: Def Gpr32, b: Mm)        "C5";
        Pinsrw  (a: Tied Mm, b: Rm Gpr32M16) "C4";
        Pshufw  (a: Def Mm, b: Rm Mm)        "70";
        Palignr (a: Tied Mm, b: Rm Mm)       "3A 0F" if SSSE3;
    } do {
        Mmx (i: U8) "{op} {a}, {b}, {i}" = "0F {code} /r ib" => ACTS;
    }

    // To and from the `xmm` registers.
    for <op code> in {
        Movq2dq   (a: Def Xmm, b: Mm)      "F3 0F D6";
        Movdq2q   (a: Def Mm, b: Xmm)      "F2 0F D6";
        Cvtpi2ps  (a: Tied Xmm, b: Rm Mm)  "0F 2A";
        Cvtpi2pd  (a: Def Xmm, b: Rm Mm)   "66 0F 2A";
        Cvttps2pi (a: Def Mm, b: Rm Xmm64) "0F 2C";
        Cvttpd2pi (a: Def Mm, b: Rm Xmm)   "66 0F 2C";
        Cvtps2pi  (a: Def Mm, b: Rm Xmm64) "0F 2D";
        Cvtpd2pi  (a: Def Mm, b: Rm Xmm)   "66 0F 2D";
    } do {
        _ () "{op} {a}, {b}" = "{code} /r" => ACTS;
    }

    for <op name code> in {
        Padd    [PB PH PW PX] "padd{t}"           "{FC|FD|FE|D4}";
        Psub    [PB PH PW PX] "psub{t}"           "{F8|F9|FA|FB}";
        Padds   [PB PH]       "padds{t}"          "{EC|ED}";
        Paddus  [PB PH]       "paddus{t}"         "{DC|DD}";
        Psubs   [PB PH]       "psubs{t}"          "{E8|E9}";
        Psubus  [PB PH]       "psubus{t}"         "{D8|D9}";
        Pavg    [PB PH]       "pavg{t}"           "{E0|E3}";
        Pcmpeq  [PB PH PW]    "pcmpeq{t}"         "{74|75|76}";
        Pcmpgt  [PB PH PW]    "pcmpgt{t}"         "{64|65|66}";
        Pmin    [PB PH]       "pmin{ub|sw}"       "{DA|EA}";
        Pmax    [PB PH]       "pmax{ub|sw}"       "{DE|EE}";
        Psll    [PH PW PX]    "psll{t}"           "{F1|F2|F3}";
        Psrl    [PH PW PX]    "psrl{t}"           "{D1|D2|D3}";
        Psra    [PH PW]       "psra{t}"           "{E1|E2}";
        Punpckh [PB PH PW]    "punpckh{bw|wd|dq}" "{68|69|6A}";
        Psign   [PB PH PW]    "psign{t}"          "38 {08|09|0A}" if SSSE3;
        Phadd   [PH PW]       "phadd{t}"          "38 {01|02}" if SSSE3;
        Phsub   [PH PW]       "phsub{t}"          "38 {05|06}" if SSSE3;
    } do {
        Mmx (a: Tied Mm, b: Rm Mm) "{name} {a}, {b}" = "0F {code} /r" => ACTS;
    }
    for <op code> in {
        Pand      "DB";
        Pandn     "DF";
        Por       "EB";
        Pxor      "EF";
        Pmullw    "D5";
        Pmulhw    "E5";
        Pmulhuw   "E4";
        Pmuludq   "F4";
        Pmaddwd   "F5";
        Psadbw    "F6";
        Packsswb  "63";
        Packuswb  "67";
        Packssdw  "6B";
        Pshufb    "38 00" if SSSE3;
        Phaddsw   "38 03" if SSSE3;
        Pmaddubsw "38 04" if SSSE3;
        Phsubsw   "38 07" if SSSE3;
        Pmulhrsw  "38 0B" if SSSE3;
    } do {
        Mmx (a: Tied Mm, b: Rm Mm) "{op} {a}, {b}" = "0F {code} /r" => ACTS;
    }
    PunpcklMmx [PB PH PW] (a: Tied Mm, b: Rm Mm32) "punpckl{bw|wd|dq} {a}, {b}" = "0F {60|61|62} /r" => ACTS;
    PabsMmx    [PB PH PW] (a: Def Mm, b: Rm Mm)    "pabs{t} {a}, {b}" = "0F 38 {1C|1D|1E} /r" if SSSE3 => ACTS;
    PsllIMmx   [PH PW PX] (a: Tied Mm, i: U8)      "psll{t} {a}, {i}" = "0F {71|72|73} /6 ib" => ACTS;
    PsrlIMmx   [PH PW PX] (a: Tied Mm, i: U8)      "psrl{t} {a}, {i}" = "0F {71|72|73} /2 ib" => ACTS;
    PsraIMmx   [PH PW]    (a: Tied Mm, i: U8)      "psra{t} {a}, {i}" = "0F {71|72} /4 ib" => ACTS;

    // `movq`, by the name that it had first.
    MovdWideToMmx   (a: Def Mm, b: Gpr64) "movd {a}, {b}" = "REX.W 0F 6E /r synonym" => ACTS;
    MovdWideFromMmx (a: Def Gpr64, b: Mm) "movd {a}, {b}" = "REX.W 0F 7E /m synonym" => ACTS;
}
