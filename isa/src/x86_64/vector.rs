//! SSE on integer lanes, and shuffles and other moves of lanes.

use super::*;

encodings! {
    Movdqa   [V]     (a: Def, b: Rm)        "movdqa {a}, {b}"    = "66 0F 6F /r";
    MovdqaMr [V]     (a: Def Rm, b: Use)    "movdqa {a}, {b}"    = "66 0F 7F /r";
    Movdqu   [V]     (a: Def, b: Rm)        "movdqu {a}, {b}"    = "F3 0F 6F /r";
    MovdquMr [V]     (a: Def Rm, b: Use)    "movdqu {a}, {b}"    = "F3 0F 7F /r";
    Lddqu    [V]     (a: Def, m: Use Mem)   "lddqu {a}, {m}"     = "F2 0F F0 /r" if SSE3;
    Movntdqa [V]     (a: Def, m: Use Mem)   "movntdqa {a}, {m}"  = "66 0F 38 2A /r" if SSE41;
    Movntdq  [V]     (m: Def Mem, a: Use)   "movntdq {m}, {a}"   = "66 0F E7 /r";
    Movntp   [PS PD] (m: Def Mem, a: Use)   "movnt{t} {m}, {a}"  = "SSE 0F 2B /r";
    MovlpRm  [PS PD] (a: Tied, m: Use M64)  "movl{t} {a}, {m}"   = "SSE 0F 12 /r";
    MovlpMr  [PS PD] (m: Def M64, a: Use)   "movl{t} {m}, {a}"   = "SSE 0F 13 /r";
    MovhpRm  [PS PD] (a: Tied, m: Use M64)  "movh{t} {a}, {m}"   = "SSE 0F 16 /r";
    MovhpMr  [PS PD] (m: Def M64, a: Use)   "movh{t} {m}, {a}"   = "SSE 0F 17 /r";
    Movhlps  [V]     (a: Tied, b: Use)      "movhlps {a}, {b}"   = "0F 12 /r";
    Movlhps  [V]     (a: Tied, b: Use)      "movlhps {a}, {b}"   = "0F 16 /r";
    Movddup  [V]     (a: Def, b: Rm Xmm64)  "movddup {a}, {b}"   = "F2 0F 12 /r" if SSE3;
    Movsldup [V]     (a: Def, b: Rm)        "movsldup {a}, {b}"  = "F3 0F 12 /r" if SSE3;
    Movshdup [V]     (a: Def, b: Rm)        "movshdup {a}, {b}"  = "F3 0F 16 /r" if SSE3;
    Movmskp  [PS PD] (a: Def Gpr32, b: Use) "movmsk{t} {a}, {b}" = "SSE 0F 50 /r";
    Pmovmskb [V]     (a: Def Gpr32, b: Use) "pmovmskb {a}, {b}"  = "66 0F D7 /r";

    Maskmovdqu [V] (a: Use, b: Use, d: Rdi) "maskmovdqu {a}, {b}" = "66 0F F7 /r" => ACTS | STORES;

    Padd    [PB PH PW PX] (a: Tied, b: Rm) "padd{t} {a}, {b}"   = "66 0F {FC|FD|FE|D4} /r" => COMMUTES;
    Psub    [PB PH PW PX] (a: Tied, b: Rm) "psub{t} {a}, {b}"   = "66 0F {F8|F9|FA|FB} /r";
    Padds   [PB PH]       (a: Tied, b: Rm) "padds{t} {a}, {b}"  = "66 0F {EC|ED} /r" => COMMUTES;
    Paddus  [PB PH]       (a: Tied, b: Rm) "paddus{t} {a}, {b}" = "66 0F {DC|DD} /r" => COMMUTES;
    Psubs   [PB PH]       (a: Tied, b: Rm) "psubs{t} {a}, {b}"  = "66 0F {E8|E9} /r";
    Psubus  [PB PH]       (a: Tied, b: Rm) "psubus{t} {a}, {b}" = "66 0F {D8|D9} /r";
    Pavg    [PB PH]       (a: Tied, b: Rm) "pavg{t} {a}, {b}"   = "66 0F {E0|E3} /r" => COMMUTES;
    Pcmpeq  [PB PH PW]    (a: Tied, b: Rm) "pcmpeq{t} {a}, {b}" = "66 0F {74|75|76} /r" => COMMUTES;
    Pcmpgt  [PB PH PW]    (a: Tied, b: Rm) "pcmpgt{t} {a}, {b}" = "66 0F {64|65|66} /r";
    Pcmpeqq [PX]          (a: Tied, b: Rm) "pcmpeqq {a}, {b}"   = "66 0F 38 29 /r" if SSE41 => COMMUTES;
    Pcmpgtq [PX]          (a: Tied, b: Rm) "pcmpgtq {a}, {b}"   = "66 0F 38 37 /r" if SSE42;

    Pand  [V] (a: Tied, b: Rm) "pand {a}, {b}"  = "66 0F DB /r" => COMMUTES;
    Pandn [V] (a: Tied, b: Rm) "pandn {a}, {b}" = "66 0F DF /r";
    Por   [V] (a: Tied, b: Rm) "por {a}, {b}"   = "66 0F EB /r" => COMMUTES;
    Pxor  [V] (a: Tied, b: Rm) "pxor {a}, {b}"  = "66 0F EF /r" => COMMUTES;
    Ptest [V] (a: Use, b: Rm)  "ptest {a}, {b}" = "66 0F 38 17 /r" if SSE41 => WRITES_FLAGS;

    Pminub [PB]       (a: Tied, b: Rm) "pminub {a}, {b}"   = "66 0F DA /r" => COMMUTES;
    Pmaxub [PB]       (a: Tied, b: Rm) "pmaxub {a}, {b}"   = "66 0F DE /r" => COMMUTES;
    Pminsw [PH]       (a: Tied, b: Rm) "pminsw {a}, {b}"   = "66 0F EA /r" => COMMUTES;
    Pmaxsw [PH]       (a: Tied, b: Rm) "pmaxsw {a}, {b}"   = "66 0F EE /r" => COMMUTES;
    Pmins  [PB PW]    (a: Tied, b: Rm) "pmins{t} {a}, {b}" = "66 0F 38 {38|39} /r" if SSE41 => COMMUTES;
    Pminu  [PH PW]    (a: Tied, b: Rm) "pminu{t} {a}, {b}" = "66 0F 38 {3A|3B} /r" if SSE41 => COMMUTES;
    Pmaxs  [PB PW]    (a: Tied, b: Rm) "pmaxs{t} {a}, {b}" = "66 0F 38 {3C|3D} /r" if SSE41 => COMMUTES;
    Pmaxu  [PH PW]    (a: Tied, b: Rm) "pmaxu{t} {a}, {b}" = "66 0F 38 {3E|3F} /r" if SSE41 => COMMUTES;
    Pabs   [PB PH PW] (a: Def, b: Rm)  "pabs{t} {a}, {b}"  = "66 0F 38 {1C|1D|1E} /r" if SSSE3;
    Psign  [PB PH PW] (a: Tied, b: Rm) "psign{t} {a}, {b}" = "66 0F 38 {08|09|0A} /r" if SSSE3;

    // Where the lanes of the result and of the operands differ, the size is the result's.
    Pmullw    [PH] (a: Tied, b: Rm) "pmullw {a}, {b}"    = "66 0F D5 /r" => COMMUTES;
    Pmulhw    [PH] (a: Tied, b: Rm) "pmulhw {a}, {b}"    = "66 0F E5 /r" => COMMUTES;
    Pmulhuw   [PH] (a: Tied, b: Rm) "pmulhuw {a}, {b}"   = "66 0F E4 /r" => COMMUTES;
    Pmuludq   [PX] (a: Tied, b: Rm) "pmuludq {a}, {b}"   = "66 0F F4 /r" => COMMUTES;
    Pmaddwd   [PW] (a: Tied, b: Rm) "pmaddwd {a}, {b}"   = "66 0F F5 /r" => COMMUTES;
    Psadbw    [PX] (a: Tied, b: Rm) "psadbw {a}, {b}"    = "66 0F F6 /r" => COMMUTES;
    Pmulhrsw  [PH] (a: Tied, b: Rm) "pmulhrsw {a}, {b}"  = "66 0F 38 0B /r" if SSSE3 => COMMUTES;
    Pmaddubsw [PH] (a: Tied, b: Rm) "pmaddubsw {a}, {b}" = "66 0F 38 04 /r" if SSSE3;
    Pmulld    [PW] (a: Tied, b: Rm) "pmulld {a}, {b}"    = "66 0F 38 40 /r" if SSE41 => COMMUTES;
    Pmuldq    [PX] (a: Tied, b: Rm) "pmuldq {a}, {b}"    = "66 0F 38 28 /r" if SSE41 => COMMUTES;
    Phaddsw   [PH] (a: Tied, b: Rm) "phaddsw {a}, {b}"   = "66 0F 38 03 /r" if SSSE3;
    Phsubsw   [PH] (a: Tied, b: Rm) "phsubsw {a}, {b}"   = "66 0F 38 07 /r" if SSSE3;
    Packsswb  [PB] (a: Tied, b: Rm) "packsswb {a}, {b}"  = "66 0F 63 /r";
    Packuswb  [PB] (a: Tied, b: Rm) "packuswb {a}, {b}"  = "66 0F 67 /r";
    Packssdw  [PH] (a: Tied, b: Rm) "packssdw {a}, {b}"  = "66 0F 6B /r";
    Packusdw  [PH] (a: Tied, b: Rm) "packusdw {a}, {b}"  = "66 0F 38 2B /r" if SSE41;

    Phadd      [PH PW] (a: Tied, b: Rm)        "phadd{t} {a}, {b}"     = "66 0F 38 {01|02} /r" if SSSE3;
    Phsub      [PH PW] (a: Tied, b: Rm)        "phsub{t} {a}, {b}"     = "66 0F 38 {05|06} /r" if SSSE3;
    Phminposuw [PH]    (a: Def, b: Rm)         "phminposuw {a}, {b}"   = "66 0F 38 41 /r" if SSE41;
    Hadd       [PS PD] (a: Tied, b: Rm)        "hadd{t} {a}, {b}"      = "{F2|66} 0F 7C /r" if SSE3;
    Hsub       [PS PD] (a: Tied, b: Rm)        "hsub{t} {a}, {b}"      = "{F2|66} 0F 7D /r" if SSE3;
    Addsub     [PS PD] (a: Tied, b: Rm)        "addsub{t} {a}, {b}"    = "{F2|66} 0F D0 /r" if SSE3;
    Dp         [PS PD] (a: Tied, b: Rm, i: U8) "dp{t} {a}, {b}, {i}"   = "66 0F 3A {40|41} /r ib" if SSE41;
    Mpsadbw    [PH]    (a: Tied, b: Rm, i: U8) "mpsadbw {a}, {b}, {i}" = "66 0F 3A 42 /r ib" if SSE41;

    Pmovsxbw [PH] (a: Def, b: Rm Xmm64) "pmovsxbw {a}, {b}" = "66 0F 38 20 /r" if SSE41;
    Pmovsxbd [PW] (a: Def, b: Rm Xmm32) "pmovsxbd {a}, {b}" = "66 0F 38 21 /r" if SSE41;
    Pmovsxbq [PX] (a: Def, b: Rm Xmm16) "pmovsxbq {a}, {b}" = "66 0F 38 22 /r" if SSE41;
    Pmovsxwd [PW] (a: Def, b: Rm Xmm64) "pmovsxwd {a}, {b}" = "66 0F 38 23 /r" if SSE41;
    Pmovsxwq [PX] (a: Def, b: Rm Xmm32) "pmovsxwq {a}, {b}" = "66 0F 38 24 /r" if SSE41;
    Pmovsxdq [PX] (a: Def, b: Rm Xmm64) "pmovsxdq {a}, {b}" = "66 0F 38 25 /r" if SSE41;
    Pmovzxbw [PH] (a: Def, b: Rm Xmm64) "pmovzxbw {a}, {b}" = "66 0F 38 30 /r" if SSE41;
    Pmovzxbd [PW] (a: Def, b: Rm Xmm32) "pmovzxbd {a}, {b}" = "66 0F 38 31 /r" if SSE41;
    Pmovzxbq [PX] (a: Def, b: Rm Xmm16) "pmovzxbq {a}, {b}" = "66 0F 38 32 /r" if SSE41;
    Pmovzxwd [PW] (a: Def, b: Rm Xmm64) "pmovzxwd {a}, {b}" = "66 0F 38 33 /r" if SSE41;
    Pmovzxwq [PX] (a: Def, b: Rm Xmm32) "pmovzxwq {a}, {b}" = "66 0F 38 34 /r" if SSE41;
    Pmovzxdq [PX] (a: Def, b: Rm Xmm64) "pmovzxdq {a}, {b}" = "66 0F 38 35 /r" if SSE41;

    Psll   [PH PW PX] (a: Tied, b: Rm) "psll{t} {a}, {b}" = "66 0F {F1|F2|F3} /r";
    Psrl   [PH PW PX] (a: Tied, b: Rm) "psrl{t} {a}, {b}" = "66 0F {D1|D2|D3} /r";
    Psra   [PH PW]    (a: Tied, b: Rm) "psra{t} {a}, {b}" = "66 0F {E1|E2} /r";
    PsllI  [PH PW PX] (a: Tied, i: U8) "psll{t} {a}, {i}" = "66 0F {71|72|73} /6 ib";
    PsrlI  [PH PW PX] (a: Tied, i: U8) "psrl{t} {a}, {i}" = "66 0F {71|72|73} /2 ib";
    PsraI  [PH PW]    (a: Tied, i: U8) "psra{t} {a}, {i}" = "66 0F {71|72} /4 ib";
    Pslldq [V]        (a: Tied, i: U8) "pslldq {a}, {i}"  = "66 0F 73 /7 ib";
    Psrldq [V]        (a: Tied, i: U8) "psrldq {a}, {i}"  = "66 0F 73 /3 ib";

    Punpckl [PB PH PW PX] (a: Tied, b: Rm) "punpckl{bw|wd|dq|qdq} {a}, {b}" = "66 0F {60|61|62|6C} /r";
    Punpckh [PB PH PW PX] (a: Tied, b: Rm) "punpckh{bw|wd|dq|qdq} {a}, {b}" = "66 0F {68|69|6A|6D} /r";
    Unpckl  [PS PD]       (a: Tied, b: Rm) "unpckl{t} {a}, {b}"             = "SSE 0F 14 /r";
    Unpckh  [PS PD]       (a: Tied, b: Rm) "unpckh{t} {a}, {b}"             = "SSE 0F 15 /r";

    Shuf    [PS PD] (a: Tied, b: Rm, i: U8) "shuf{t} {a}, {b}, {i}"  = "SSE 0F C6 /r ib";
    Pshufd  [V]     (a: Def, b: Rm, i: U8)  "pshufd {a}, {b}, {i}"   = "66 0F 70 /r ib";
    Pshufhw [V]     (a: Def, b: Rm, i: U8)  "pshufhw {a}, {b}, {i}"  = "F3 0F 70 /r ib";
    Pshuflw [V]     (a: Def, b: Rm, i: U8)  "pshuflw {a}, {b}, {i}"  = "F2 0F 70 /r ib";
    Pshufb  [V]     (a: Tied, b: Rm)        "pshufb {a}, {b}"        = "66 0F 38 00 /r" if SSSE3;
    Palignr [V]     (a: Tied, b: Rm, i: U8) "palignr {a}, {b}, {i}"  = "66 0F 3A 0F /r ib" if SSSE3;
    Blend   [PS PD] (a: Tied, b: Rm, i: U8) "blend{t} {a}, {b}, {i}" = "66 0F 3A {0C|0D} /r ib" if SSE41;
    Pblendw [V]     (a: Tied, b: Rm, i: U8) "pblendw {a}, {b}, {i}"  = "66 0F 3A 0E /r ib" if SSE41;

    Blendv   [PS PD] (a: Tied, b: Rm, m: Xmm0) "blendv{t} {a}, {b}{?, {m}}" = "66 0F 38 {14|15} /r" if SSE41;
    Pblendvb [V]     (a: Tied, b: Rm, m: Xmm0) "pblendvb {a}, {b}{?, {m}}"  = "66 0F 38 10 /r" if SSE41;

    Pinsrb    [PB] (a: Tied, b: Rm Gpr32M8, i: U8)     "pinsrb {a}, {b}, {i}"    = "66 0F 3A 20 /r ib" if SSE41;
    Pinsrw    [PH] (a: Tied, b: Rm Gpr32M16, i: U8)    "pinsrw {a}, {b}, {i}"    = "66 0F C4 /r ib";
    Pinsrd    [PW] (a: Tied, b: Rm Gpr32, i: U8)       "pinsrd {a}, {b}, {i}"    = "66 0F 3A 22 /r ib" if SSE41;
    Pinsrq    [PX] (a: Tied, b: Rm Gpr64, i: U8)       "pinsrq {a}, {b}, {i}"    = "66 REX.W 0F 3A 22 /r ib" if SSE41;
    Insertps  [PS] (a: Tied, b: Use, i: U8)            "insertps {a}, {b}, {i}"  = "66 0F 3A 21 /r ib" if SSE41;
    InsertpsM [PS] (a: Tied, b: Use M32, i: U8)        "insertps {a}, {b}, {i}"  = "66 0F 3A 21 /r ib" if SSE41;
    Pextrw    [PH] (a: Def Gpr32, b: Use, i: U8)       "pextrw {a}, {b}, {i}"    = "66 0F C5 /r ib";
    Pextrb    [PB] (a: Def Rm Gpr32M8, b: Use, i: U8)  "pextrb {a}, {b}, {i}"    = "66 0F 3A 14 /r ib" if SSE41;
    PextrwMr  [PH] (a: Def Rm Gpr32M16, b: Use, i: U8) "pextrw {a}, {b}, {i}"    = "66 0F 3A 15 /r ib" if SSE41;
    Pextrd    [PW] (a: Def Rm Gpr32, b: Use, i: U8)    "pextrd {a}, {b}, {i}"    = "66 0F 3A 16 /r ib" if SSE41;
    Pextrq    [PX] (a: Def Rm Gpr64, b: Use, i: U8)    "pextrq {a}, {b}, {i}"    = "66 REX.W 0F 3A 16 /r ib" if SSE41;
    Extractps [PS] (a: Def Rm Gpr32, b: Use, i: U8)    "extractps {a}, {b}, {i}" = "66 0F 3A 17 /r ib" if SSE41;

    // The `e` forms also read lengths in eax and edx, which are more registers than the slots hold.
    Pcmpestrm [V] (r: Def Xmm0, a: Use, b: Rm, i: U8) "pcmpestrm {a}, {b}, {i}"
        = "66 0F 3A 60 /r ib" if SSE42 => WRITES_FLAGS;
    Pcmpestri [V] (r: Def Rcx, a: Use, b: Rm, i: U8)  "pcmpestri {a}, {b}, {i}"
        = "66 0F 3A 61 /r ib" if SSE42 => WRITES_FLAGS;
    Pcmpistrm [V] (r: Def Xmm0, a: Use, b: Rm, i: U8) "pcmpistrm {a}, {b}, {i}"
        = "66 0F 3A 62 /r ib" if SSE42 => WRITES_FLAGS;
    Pcmpistri [V] (r: Def Rcx, a: Use, b: Rm, i: U8)  "pcmpistri {a}, {b}, {i}"
        = "66 0F 3A 63 /r ib" if SSE42 => WRITES_FLAGS;
}
