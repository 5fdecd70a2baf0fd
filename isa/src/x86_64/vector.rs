//! SSE and AVX on integer lanes.

use super::*;

encodings! {
    for <op name code> in {
        Padd    [PB PH PW PX] "padd{t}"   "{FC|FD|FE|D4}" => COMMUTES;
        Psub    [PB PH PW PX] "psub{t}"   "{F8|F9|FA|FB}";
        Padds   [PB PH]       "padds{t}"  "{EC|ED}" => COMMUTES;
        Paddus  [PB PH]       "paddus{t}" "{DC|DD}" => COMMUTES;
        Psubs   [PB PH]       "psubs{t}"  "{E8|E9}";
        Psubus  [PB PH]       "psubus{t}" "{D8|D9}";
        Pavg    [PB PH]       "pavg{t}"   "{E0|E3}" => COMMUTES;
        Pcmpeq  [PB PH PW]    "pcmpeq{t}" "{74|75|76}" => COMMUTES;
        Pcmpgt  [PB PH PW]    "pcmpgt{t}" "{64|65|66}";
        Pcmpeqq [PX]          "pcmpeqq"   "38 29" if SSE41 => COMMUTES;
        Pcmpgtq [PX]          "pcmpgtq"   "38 37" if SSE42;

        Pand  [V] "pand"  "DB" => COMMUTES;
        Pandn [V] "pandn" "DF";
        Por   [V] "por"   "EB" => COMMUTES;
        Pxor  [V] "pxor"  "EF" => COMMUTES;

        Pminub [PB]       "pminub"   "DA" => COMMUTES;
        Pmaxub [PB]       "pmaxub"   "DE" => COMMUTES;
        Pminsw [PH]       "pminsw"   "EA" => COMMUTES;
        Pmaxsw [PH]       "pmaxsw"   "EE" => COMMUTES;
        Pmins  [PB PW]    "pmins{t}" "38 {38|39}" if SSE41 => COMMUTES;
        Pminu  [PH PW]    "pminu{t}" "38 {3A|3B}" if SSE41 => COMMUTES;
        Pmaxs  [PB PW]    "pmaxs{t}" "38 {3C|3D}" if SSE41 => COMMUTES;
        Pmaxu  [PH PW]    "pmaxu{t}" "38 {3E|3F}" if SSE41 => COMMUTES;
        Psign  [PB PH PW] "psign{t}" "38 {08|09|0A}" if SSSE3;
        Phadd  [PH PW]    "phadd{t}" "38 {01|02}" if SSSE3;
        Phsub  [PH PW]    "phsub{t}" "38 {05|06}" if SSSE3;

        // Where the lanes of the result and of the operands differ, the size is the result's.
        Pmullw    [PH] "pmullw"    "D5" => COMMUTES;
        Pmulhw    [PH] "pmulhw"    "E5" => COMMUTES;
        Pmulhuw   [PH] "pmulhuw"   "E4" => COMMUTES;
        Pmuludq   [PX] "pmuludq"   "F4" => COMMUTES;
        Pmaddwd   [PW] "pmaddwd"   "F5" => COMMUTES;
        Psadbw    [PX] "psadbw"    "F6" => COMMUTES;
        Pmulhrsw  [PH] "pmulhrsw"  "38 0B" if SSSE3 => COMMUTES;
        Pmaddubsw [PH] "pmaddubsw" "38 04" if SSSE3;
        Pmulld    [PW] "pmulld"    "38 40" if SSE41 => COMMUTES;
        Pmuldq    [PX] "pmuldq"    "38 28" if SSE41 => COMMUTES;
        Phaddsw   [PH] "phaddsw"   "38 03" if SSSE3;
        Phsubsw   [PH] "phsubsw"   "38 07" if SSSE3;
        Packsswb  [PB] "packsswb"  "63";
        Packuswb  [PB] "packuswb"  "67";
        Packssdw  [PH] "packssdw"  "6B";
        Packusdw  [PH] "packusdw"  "38 2B" if SSE41;

        Punpckl [PB PH PW PX] "punpckl{bw|wd|dq|qdq}" "{60|61|62|6C}";
        Punpckh [PB PH PW PX] "punpckh{bw|wd|dq|qdq}" "{68|69|6A|6D}";
        Pshufb  [V]           "pshufb"                "38 00" if SSSE3;
    } do {
        _   (a: Tied, b: Rm)                "{name} {a}, {b}"       = "66 0F {code} /r";
        Vex (a: Def, v: Use, b: Rm)         "v{name} {a}, {v}, {b}" = "VEX 66 0F {code} /r" if AVX;
        Ymm (a: Def Ymm, v: Ymm, b: Rm Ymm) "v{name} {a}, {v}, {b}" = "VEX.256 66 0F {code} /r" if AVX2;
    }

    for <op code> in { Mpsadbw [PH] "42" if SSE41; Palignr [V] "0F" if SSSE3; Pblendw [V] "0E" if SSE41; } do {
        _   (a: Tied, b: Rm, i: U8)                "{op} {a}, {b}, {i}"       = "66 0F 3A {code} /r ib";
        Vex (a: Def, v: Use, b: Rm, i: U8)         "v{op} {a}, {v}, {b}, {i}" = "VEX 66 0F 3A {code} /r ib" if AVX;
        Ymm (a: Def Ymm, v: Ymm, b: Rm Ymm, i: U8) "v{op} {a}, {v}, {b}, {i}" = "VEX.256 66 0F 3A {code} /r ib" if AVX2;
    }

    // The words are the kinds of the operand where the result has 128 bits, and where it has 256.
    for <op name code, short, long> in {
        Pabs [PB PH PW] "pabs{t}" "{1C|1D|1E}", Xmm, Ymm if SSSE3;
        Pmovsxbw [PH] "pmovsxbw" "20", Xmm64, Xmm   if SSE41;
        Pmovsxbd [PW] "pmovsxbd" "21", Xmm32, Xmm64 if SSE41;
        Pmovsxbq [PX] "pmovsxbq" "22", Xmm16, Xmm32 if SSE41;
        Pmovsxwd [PW] "pmovsxwd" "23", Xmm64, Xmm   if SSE41;
        Pmovsxwq [PX] "pmovsxwq" "24", Xmm32, Xmm64 if SSE41;
        Pmovsxdq [PX] "pmovsxdq" "25", Xmm64, Xmm   if SSE41;
        Pmovzxbw [PH] "pmovzxbw" "30", Xmm64, Xmm   if SSE41;
        Pmovzxbd [PW] "pmovzxbd" "31", Xmm32, Xmm64 if SSE41;
        Pmovzxbq [PX] "pmovzxbq" "32", Xmm16, Xmm32 if SSE41;
        Pmovzxwd [PW] "pmovzxwd" "33", Xmm64, Xmm   if SSE41;
        Pmovzxwq [PX] "pmovzxwq" "34", Xmm32, Xmm64 if SSE41;
        Pmovzxdq [PX] "pmovzxdq" "35", Xmm64, Xmm   if SSE41;
    } do {
        _   (a: Def, b: Rm short)    "{name} {a}, {b}"  = "66 0F 38 {code} /r";
        Vex (a: Def, b: Rm short)    "v{name} {a}, {b}" = "VEX 66 0F 38 {code} /r" if AVX;
        Ymm (a: Def Ymm, b: Rm long) "v{name} {a}, {b}" = "VEX.256 66 0F 38 {code} /r" if AVX2;
    }

    for <op code> in { Psll [PH PW PX] "{F1|F2|F3}"; Psrl [PH PW PX] "{D1|D2|D3}"; Psra [PH PW] "{E1|E2}"; } do {
        _   (a: Tied, b: Rm)            "{op}{t} {a}, {b}"       = "66 0F {code} /r";
        Vex (a: Def, v: Use, b: Rm)     "v{op}{t} {a}, {v}, {b}" = "VEX 66 0F {code} /r" if AVX;
        Ymm (a: Def Ymm, v: Ymm, b: Rm) "v{op}{t} {a}, {v}, {b}" = "VEX.256 66 0F {code} /r" if AVX2;
    }
    for <op name code> in {
        PsllI  [PH PW PX] "psll{t}" "{71|72|73} /6";
        PsrlI  [PH PW PX] "psrl{t}" "{71|72|73} /2";
        PsraI  [PH PW]    "psra{t}" "{71|72} /4";
        Pslldq [V]        "pslldq"  "73 /7";
        Psrldq [V]        "psrldq"  "73 /3";
    } do {
        _   (a: Tied, i: U8)            "{name} {a}, {i}"       = "66 0F {code} ib";
        Vex (v: Def, a: Use, i: U8)     "v{name} {v}, {a}, {i}" = "VEX 66 0F {code} ib" if AVX;
        Ymm (v: Def Ymm, a: Ymm, i: U8) "v{name} {v}, {a}, {i}" = "VEX.256 66 0F {code} ib" if AVX2;
    }

    for <op prefix> in { Pshufd "66"; Pshufhw "F3"; Pshuflw "F2"; } do {
        _   [V] (a: Def, b: Rm, i: U8)         "{op} {a}, {b}, {i}"  = "{prefix} 0F 70 /r ib";
        Vex [V] (a: Def, b: Rm, i: U8)         "v{op} {a}, {b}, {i}" = "VEX {prefix} 0F 70 /r ib" if AVX;
        Ymm [V] (a: Def Ymm, b: Rm Ymm, i: U8) "v{op} {a}, {b}, {i}" = "VEX.256 {prefix} 0F 70 /r ib" if AVX2;
    }

    Ptest    [V] (a: Use, b: Rm)     "ptest {a}, {b}"  = "66 0F 38 17 /r" if SSE41 => WRITES_FLAGS;
    PtestVex [V] (a: Use, b: Rm)     "vptest {a}, {b}" = "VEX 66 0F 38 17 /r" if AVX => WRITES_FLAGS;
    PtestYmm [V] (a: Ymm, b: Rm Ymm) "vptest {a}, {b}" = "VEX.256 66 0F 38 17 /r" if AVX => WRITES_FLAGS;

    Phminposuw    [PH] (a: Def, b: Rm) "phminposuw {a}, {b}"  = "66 0F 38 41 /r" if SSE41;
    PhminposuwVex [PH] (a: Def, b: Rm) "vphminposuw {a}, {b}" = "VEX 66 0F 38 41 /r" if AVX;

    // The `e` forms also read lengths in eax and edx, which are more registers than the slots hold.
    for <op code, result> in {
        Pcmpestrm "60", Xmm0 if SSE42 => WRITES_FLAGS;
        Pcmpestri "61", Rcx  if SSE42 => WRITES_FLAGS;
        Pcmpistrm "62", Xmm0 if SSE42 => WRITES_FLAGS;
        Pcmpistri "63", Rcx  if SSE42 => WRITES_FLAGS;
    } do {
        _   [V] (r: Def result, a: Use, b: Rm, i: U8) "{op} {a}, {b}, {i}"  = "66 0F 3A {code} /r ib";
        Vex [V] (r: Def result, a: Use, b: Rm, i: U8) "v{op} {a}, {b}, {i}" = "VEX 66 0F 3A {code} /r ib" if AVX;
    }
}
