//! SSE and AVX: moves of whole registers, of their parts and of single lanes.

use super::*;

encodings! {
    for <op load store> in {
        Movaps "0F 28"    "0F 29";
        Movups "0F 10"    "0F 11";
        Movapd "66 0F 28" "66 0F 29";
        Movupd "66 0F 10" "66 0F 11";
        Movdqa "66 0F 6F" "66 0F 7F";
        Movdqu "F3 0F 6F" "F3 0F 7F";
    } do {
        _     [V] (a: Def, b: Rm)         "{op} {a}, {b}"  = "{load} /r";
        Vex   [V] (a: Def, b: Rm)         "v{op} {a}, {b}" = "VEX {load} /r" if AVX;
        Ymm   [V] (a: Def Ymm, b: Rm Ymm) "v{op} {a}, {b}" = "VEX.256 {load} /r" if AVX;
        Mr    [V] (a: Def Rm, b: Use)     "{op} {a}, {b}"  = "{store} /r";
        MrVex [V] (a: Def Rm, b: Use)     "v{op} {a}, {b}" = "VEX {store} /r" if AVX;
        MrYmm [V] (a: Def Rm Ymm, b: Ymm) "v{op} {a}, {b}" = "VEX.256 {store} /r" if AVX;
    }
    for <op code, short> in { Movddup "F2 0F 12", Xmm64; Movsldup "F3 0F 12", Xmm; Movshdup "F3 0F 16", Xmm; } do {
        _   [V] (a: Def, b: Rm short)   "{op} {a}, {b}"  = "{code} /r" if SSE3;
        Vex [V] (a: Def, b: Rm short)   "v{op} {a}, {b}" = "VEX {code} /r" if AVX;
        Ymm [V] (a: Def Ymm, b: Rm Ymm) "v{op} {a}, {b}" = "VEX.256 {code} /r" if AVX;
    }
    for <op name code> in { Movntdq [V] "movntdq" "66 0F E7"; Movntp [PS PD] "movnt{t}" "SSE 0F 2B"; } do {
        _   (m: Def Mem, a: Use)  "{name} {m}, {a}"  = "{code} /r";
        Vex (m: Def Mem, a: Use)  "v{name} {m}, {a}" = "VEX {code} /r" if AVX;
        Ymm (m: Def M256, a: Ymm) "v{name} {m}, {a}" = "VEX.256 {code} /r" if AVX;
    }
    Lddqu       [V] (a: Def, m: Use Mem)      "lddqu {a}, {m}"     = "F2 0F F0 /r" if SSE3;
    LddquVex    [V] (a: Def, m: Use Mem)      "vlddqu {a}, {m}"    = "VEX F2 0F F0 /r" if AVX;
    LddquYmm    [V] (a: Def Ymm, m: Use M256) "vlddqu {a}, {m}"    = "VEX.256 F2 0F F0 /r" if AVX;
    Movntdqa    [V] (a: Def, m: Use Mem)      "movntdqa {a}, {m}"  = "66 0F 38 2A /r" if SSE41;
    MovntdqaVex [V] (a: Def, m: Use Mem)      "vmovntdqa {a}, {m}" = "VEX 66 0F 38 2A /r" if AVX;
    MovntdqaYmm [V] (a: Def Ymm, m: Use M256) "vmovntdqa {a}, {m}" = "VEX.256 66 0F 38 2A /r" if AVX2;

    Movmskp     [PS PD] (a: Def Gpr32, b: Use) "movmsk{t} {a}, {b}"  = "SSE 0F 50 /r";
    MovmskpVex  [PS PD] (a: Def Gpr32, b: Use) "vmovmsk{t} {a}, {b}" = "VEX SSE 0F 50 /r" if AVX;
    MovmskpYmm  [PS PD] (a: Def Gpr32, b: Ymm) "vmovmsk{t} {a}, {b}" = "VEX.256 SSE 0F 50 /r" if AVX;
    Pmovmskb    [V]     (a: Def Gpr32, b: Use) "pmovmskb {a}, {b}"   = "66 0F D7 /r";
    PmovmskbVex [V]     (a: Def Gpr32, b: Use) "vpmovmskb {a}, {b}"  = "VEX 66 0F D7 /r" if AVX;
    PmovmskbYmm [V]     (a: Def Gpr32, b: Ymm) "vpmovmskb {a}, {b}"  = "VEX.256 66 0F D7 /r" if AVX2;

    // These clear the rest of an `xmm` register that they write.
    for <op text code> in {
        MovsRm      [S D]   (a: Def, m: Use Mem)     "mov{t} {a}, {m}"     "SSE 0F 10";
        MovsMr      [S D]   (m: Def Mem, a: Use)     "mov{t} {m}, {a}"     "SSE 0F 11";
        Movq        [D]     (a: Def, b: Rm)          "movq {a}, {b}"       "F3 0F 7E";
        MovqMr      [D]     (a: Def Rm, b: Use)      "movq {a}, {b}"       "66 0F D6";
        MovdToXmm   [W X]   (a: Def Xmm, b: Rm)      "mov{t} {a}, {b}"     "66 OSZ 0F 6E";
        MovdFromXmm [W X]   (a: Def Rm, b: Xmm)      "mov{t} {a}, {b}"     "66 OSZ 0F 7E";
        MovlpMr     [PS PD] (m: Def M64, a: Use)     "movl{t} {m}, {a}"    "SSE 0F 13";
        MovhpMr     [PS PD] (m: Def M64, a: Use)     "movh{t} {m}, {a}"    "SSE 0F 17";
        Maskmovdqu  [V]     (a: Use, b: Use, d: Rdi) "maskmovdqu {a}, {b}" "66 0F F7" => ACTS | STORES;
    } do {
        _   () "{text}"  = "{code} /r";
        Vex () "v{text}" = "VEX {code} /r" if AVX;
    }

    // These keep it.
    for <op name code> in {
        MovsRr  [S D] "mov{t}"  "SSE 0F 10";
        Movhlps [V]   "movhlps" "0F 12";
        Movlhps [V]   "movlhps" "0F 16";
    } do {
        _   (a: Tied, b: Use)        "{name} {a}, {b}"       = "{code} /r";
        Vex (a: Def, v: Use, b: Use) "v{name} {a}, {v}, {b}" = "VEX {code} /r" if AVX;
    }
    // With `b` in the reg field, two bytes of prefix reach any register.
    VmovsReversed [S D] (a: Def, v: Use, b: Use) "vmov{t} {a}, {v}, {b}" = "VEX SSE 0F 11 /m" if AVX;
    for <op name code> in { MovlpRm "movl{t}" "12"; MovhpRm "movh{t}" "16"; } do {
        _   [PS PD] (a: Tied, m: Use M64)        "{name} {a}, {m}"       = "SSE 0F {code} /r";
        Vex [PS PD] (a: Def, v: Use, m: Use M64) "v{name} {a}, {v}, {m}" = "VEX SSE 0F {code} /r" if AVX;
    }
    for <op name code, role, source> in {
        Pinsrb    [PB] "pinsrb"   "0F 3A 20",       Rm,  Gpr32M8  if SSE41;
        Pinsrw    [PH] "pinsrw"   "0F C4",          Rm,  Gpr32M16;
        Pinsrd    [PW] "pinsrd"   "0F 3A 22",       Rm,  Gpr32    if SSE41;
        Pinsrq    [PX] "pinsrq"   "REX.W 0F 3A 22", Rm,  Gpr64    if SSE41;
        Insertps  [PS] "insertps" "0F 3A 21",       Use, Xmm      if SSE41;
        InsertpsM [PS] "insertps" "0F 3A 21",       Use, M32      if SSE41;
    } do {
        _   (a: Tied, b: role source, i: U8)        "{name} {a}, {b}, {i}"       = "66 {code} /r ib";
        Vex (a: Def, v: Use, b: role source, i: U8) "v{name} {a}, {v}, {b}, {i}" = "VEX 66 {code} /r ib" if AVX;
    }
    for <op name code> in {
        Pextrw    [PH] (a: Def Gpr32)       "pextrw"    "0F C5";
        Pextrb    [PB] (a: Def Rm Gpr32M8)  "pextrb"    "0F 3A 14" if SSE41;
        PextrwMr  [PH] (a: Def Rm Gpr32M16) "pextrw"    "0F 3A 15" if SSE41;
        Pextrd    [PW] (a: Def Rm Gpr32)    "pextrd"    "0F 3A 16" if SSE41;
        Pextrq    [PX] (a: Def Rm Gpr64)    "pextrq"    "REX.W 0F 3A 16" if SSE41;
        Extractps [PS] (a: Def Rm Gpr32)    "extractps" "0F 3A 17" if SSE41;
    } do {
        _   (b: Use, i: U8) "{name} {a}, {b}, {i}"  = "66 {code} /r ib";
        Vex (b: Use, i: U8) "v{name} {a}, {b}, {i}" = "VEX 66 {code} /r ib" if AVX;
    }

    Blendv      [PS PD] (a: Tied, b: Rm, m: Xmm0) "blendv{t} {a}, {b}{?, {m}}" = "66 0F 38 {14|15} /r" if SSE41;
    BlendvVex   [PS PD] (a: Def, v: Use, b: Rm, m: Use) "vblendv{t} {a}, {v}, {b}, {m}"
        = "VEX 66 0F 3A {4A|4B} /r is4" if AVX;
    BlendvYmm   [PS PD] (a: Def Ymm, v: Ymm, b: Rm Ymm, m: Ymm) "vblendv{t} {a}, {v}, {b}, {m}"
        = "VEX.256 66 0F 3A {4A|4B} /r is4" if AVX;
    Pblendvb    [V]     (a: Tied, b: Rm, m: Xmm0) "pblendvb {a}, {b}{?, {m}}" = "66 0F 38 10 /r" if SSE41;
    PblendvbVex [V]     (a: Def, v: Use, b: Rm, m: Use) "vpblendvb {a}, {v}, {b}, {m}"
        = "VEX 66 0F 3A 4C /r is4" if AVX;
    PblendvbYmm [V]     (a: Def Ymm, v: Ymm, b: Rm Ymm, m: Ymm) "vpblendvb {a}, {v}, {b}, {m}"
        = "VEX.256 66 0F 3A 4C /r is4" if AVX2;

    // `movq`, by the name that it had first.
    MovdWideToXmm   (a: Def Xmm, b: Gpr64) "movd {a}, {b}" = "66 REX.W 0F 6E /r synonym";
    MovdWideFromXmm (a: Def Gpr64, b: Xmm) "movd {a}, {b}" = "66 REX.W 0F 7E /m synonym";
}
