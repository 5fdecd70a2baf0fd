//! What AVX and AVX2 have that is the twin of no SSE row.

use super::*;

encodings! {
    Vzeroupper () "vzeroupper" = "VEX 0F 77" if AVX => ACTS;
    Vzeroall   () "vzeroall"   = "VEX.256 0F 77" if AVX => ACTS;

    for <op name code, role, source> in {
        Vpbroadcast   [PB PH PW PX] "vpbroadcast{t}" "{78|79|58|59}", Rm,  Element if AVX2;
        Vbroadcastss  [PS]          "vbroadcastss"   "18",            Use, Xmm     if AVX2;
        VbroadcastssM [PS]          "vbroadcastss"   "18",            Use, M32     if AVX;
    } do {
        _   (a: Def, b: role source)     "{name} {a}, {b}" = "VEX 66 0F 38 {code} /r";
        Ymm (a: Def Ymm, b: role source) "{name} {a}, {b}" = "VEX.256 66 0F 38 {code} /r";
    }
    Vbroadcastsd   (a: Def Ymm, b: Xmm)      "vbroadcastsd {a}, {b}"   = "VEX.256 66 0F 38 19 /r" if AVX2;
    VbroadcastsdM  (a: Def Ymm, m: Use M64)  "vbroadcastsd {a}, {m}"   = "VEX.256 66 0F 38 19 /r" if AVX;
    Vbroadcastf128 (a: Def Ymm, m: Use M128) "vbroadcastf128 {a}, {m}" = "VEX.256 66 0F 38 1A /r" if AVX;
    Vbroadcasti128 (a: Def Ymm, m: Use M128) "vbroadcasti128 {a}, {m}" = "VEX.256 66 0F 38 5A /r" if AVX2;

    // Across the halves.
    for <op code> in { Vextractf128 "19" if AVX; Vextracti128 "39" if AVX2; } do {
        _ (a: Def Rm Xmm, b: Ymm, i: U8) "{op} {a}, {b}, {i}" = "VEX.256 66 0F 3A {code} /r ib";
    }
    for <op code, source> in {
        Vinsertf128 "18", Xmm if AVX;
        Vinserti128 "38", Xmm if AVX2;
        Vperm2f128  "06", Ymm if AVX;
        Vperm2i128  "46", Ymm if AVX2;
    } do {
        _ (a: Def Ymm, v: Ymm, b: Rm source, i: U8) "{op} {a}, {v}, {b}, {i}" = "VEX.256 66 0F 3A {code} /r ib";
    }
    Vpermq  (a: Def Ymm, b: Rm Ymm, i: U8)  "vpermq {a}, {b}, {i}"  = "VEX.256 66 REX.W 0F 3A 00 /r ib" if AVX2;
    Vpermpd (a: Def Ymm, b: Rm Ymm, i: U8)  "vpermpd {a}, {b}, {i}" = "VEX.256 66 REX.W 0F 3A 01 /r ib" if AVX2;
    Vpermd  (a: Def Ymm, v: Ymm, b: Rm Ymm) "vpermd {a}, {v}, {b}"  = "VEX.256 66 0F 38 36 /r" if AVX2;
    Vpermps (a: Def Ymm, v: Ymm, b: Rm Ymm) "vpermps {a}, {v}, {b}" = "VEX.256 66 0F 38 16 /r" if AVX2;

    // Within each half.
    for <op code> in {
        Vpermil [PS PD] "{0C|0D}" if AVX;
        Vpsrlv  [PW PX] "{|REX.W} 45" if AVX2;
        Vpsrav  [PW]    "46" if AVX2;
        Vpsllv  [PW PX] "{|REX.W} 47" if AVX2;
    } do {
        _   (a: Def, v: Use, b: Rm)         "{op}{t} {a}, {v}, {b}" = "VEX 66 0F 38 {code} /r";
        Ymm (a: Def Ymm, v: Ymm, b: Rm Ymm) "{op}{t} {a}, {v}, {b}" = "VEX.256 66 0F 38 {code} /r";
    }
    VpermilI    [PS PD] (a: Def, b: Rm, i: U8) "vpermil{t} {a}, {b}, {i}" = "VEX 66 0F 3A {04|05} /r ib" if AVX;
    VpermilIYmm [PS PD] (a: Def Ymm, b: Rm Ymm, i: U8) "vpermil{t} {a}, {b}, {i}"
        = "VEX.256 66 0F 3A {04|05} /r ib" if AVX;
    Vpblendd    [PW] (a: Def, v: Use, b: Rm, i: U8) "vpblendd {a}, {v}, {b}, {i}" = "VEX 66 0F 3A 02 /r ib" if AVX2;
    VpblenddYmm [PW] (a: Def Ymm, v: Ymm, b: Rm Ymm, i: U8) "vpblendd {a}, {v}, {b}, {i}"
        = "VEX.256 66 0F 3A 02 /r ib" if AVX2;
    Vtest    [PS PD] (a: Use, b: Rm)     "vtest{t} {a}, {b}" = "VEX 66 0F 38 {0E|0F} /r" if AVX => WRITES_FLAGS;
    VtestYmm [PS PD] (a: Ymm, b: Rm Ymm) "vtest{t} {a}, {b}" = "VEX.256 66 0F 38 {0E|0F} /r" if AVX => WRITES_FLAGS;

    for <op low> in { Fmaddsub [PS PD] "6" if FMA; Fmsubadd [PS PD] "7" if FMA; } do {
        132    (a: Tied, v: Use, b: Rm)         "v{op}132{t} {a}, {v}, {b}" = "VEX 66 0F 38 9{low}+s /r";
        132Ymm (a: Tied Ymm, v: Ymm, b: Rm Ymm) "v{op}132{t} {a}, {v}, {b}" = "VEX.256 66 0F 38 9{low}+s /r";
        213    (a: Tied, v: Use, b: Rm)         "v{op}213{t} {a}, {v}, {b}" = "VEX 66 0F 38 A{low}+s /r";
        213Ymm (a: Tied Ymm, v: Ymm, b: Rm Ymm) "v{op}213{t} {a}, {v}, {b}" = "VEX.256 66 0F 38 A{low}+s /r";
        231    (a: Tied, v: Use, b: Rm)         "v{op}231{t} {a}, {v}, {b}" = "VEX 66 0F 38 B{low}+s /r";
        231Ymm (a: Tied Ymm, v: Ymm, b: Rm Ymm) "v{op}231{t} {a}, {v}, {b}" = "VEX.256 66 0F 38 B{low}+s /r";
    }

    // Only the lanes whose sign is set in `v` are accessed.
    for <op load store> in {
        Vmaskmov  [PS PD] "{2C|2D}"     "{2E|2F}" if AVX;
        Vpmaskmov [PW PX] "{|REX.W} 8C" "{|REX.W} 8E" if AVX2;
    } do {
        Rm    (a: Def, v: Use, m: Use M128)     "{op}{t} {a}, {v}, {m}" = "VEX 66 0F 38 {load} /r";
        RmYmm (a: Def Ymm, v: Ymm, m: Use M256) "{op}{t} {a}, {v}, {m}" = "VEX.256 66 0F 38 {load} /r";
        Mr    (m: Def M128, v: Use, a: Use)     "{op}{t} {m}, {v}, {a}" = "VEX 66 0F 38 {store} /r";
        MrYmm (m: Def M256, v: Use Ymm, a: Ymm) "{op}{t} {m}, {v}, {a}" = "VEX.256 66 0F 38 {store} /r";
    }
    // These clear `v`, and keep the other lanes of `a`. The words are the kind of the memory, and then those of the
    // registers and the memory in the wide form.
    for <op code, short, wide, long> in {
        Vpgatherdd "90",       DwordsByXmm, Ymm, DwordsByYmm;
        Vpgatherqd "91",       DwordsByXmm, Xmm, DwordsByYmm;
        Vgatherdps "92",       DwordsByXmm, Ymm, DwordsByYmm;
        Vgatherqps "93",       DwordsByXmm, Xmm, DwordsByYmm;
        Vpgatherdq "REX.W 90", QwordsByXmm, Ymm, QwordsByXmm;
        Vpgatherqq "REX.W 91", QwordsByXmm, Ymm, QwordsByYmm;
        Vgatherdpd "REX.W 92", QwordsByXmm, Ymm, QwordsByXmm;
        Vgatherqpd "REX.W 93", QwordsByXmm, Ymm, QwordsByYmm;
    } do {
        _   (a: Early Tied Xmm, m: Use short, v: Early Tied Xmm) "{op} {a}, {m}, {v}"
            = "VEX 66 0F 38 {code} /r" if AVX2;
        Ymm (a: Early Tied wide, m: Use long, v: Early Tied wide) "{op} {a}, {m}, {v}"
            = "VEX.256 66 0F 38 {code} /r" if AVX2;
    }

    // F16C.
    Vcvtph2ps    (a: Def Xmm, b: Rm Xmm64)        "vcvtph2ps {a}, {b}"      = "VEX 66 0F 38 13 /r";
    Vcvtph2psYmm (a: Def Ymm, b: Rm Xmm)          "vcvtph2ps {a}, {b}"      = "VEX.256 66 0F 38 13 /r";
    Vcvtps2ph    (a: Def Rm Xmm64, b: Xmm, i: U8) "vcvtps2ph {a}, {b}, {i}" = "VEX 66 0F 3A 1D /r ib";
    Vcvtps2phYmm (a: Def Rm Xmm, b: Ymm, i: U8)   "vcvtps2ph {a}, {b}, {i}" = "VEX.256 66 0F 3A 1D /r ib";
}
