//! AES, SHA and products of polynomials.

use super::*;

encodings! {
    for <op name code> in {
        AesEncrypt     "aesenc"     "DC";
        AesEncryptLast "aesenclast" "DD";
        AesDecrypt     "aesdec"     "DE";
        AesDecryptLast "aesdeclast" "DF";
    } do {
        _   [V] (a: Tied, b: Rm)                "{name} {a}, {b}"       = "66 0F 38 {code} /r";
        Vex [V] (a: Def, v: Use, b: Rm)         "v{name} {a}, {v}, {b}" = "VEX 66 0F 38 {code} /r" if AVX;
        Ymm [V] (a: Def Ymm, v: Ymm, b: Rm Ymm) "v{name} {a}, {v}, {b}" = "VEX.256 66 0F 38 {code} /r" if AVX;
    }
    for <op text code> in {
        AesUnmix [V] (a: Def, b: Rm)        "aesimc {a}, {b}"               "38 DB /r";
        AesKey   [V] (a: Def, b: Rm, i: U8) "aeskeygenassist {a}, {b}, {i}" "3A DF /r ib";
    } do {
        _   () "{text}"  = "66 0F {code}";
        Vex () "v{text}" = "VEX 66 0F {code}" if AVX;
    }
    Pclmulqdq    [V] (a: Tied, b: Rm, i: U8)        "pclmulqdq {a}, {b}, {i}"       = "66 0F 3A 44 /r ib";
    PclmulqdqVex [V] (a: Def, v: Use, b: Rm, i: U8) "vpclmulqdq {a}, {v}, {b}, {i}" = "VEX 66 0F 3A 44 /r ib" if AVX;
    PclmulqdqYmm [V] (a: Def Ymm, v: Ymm, b: Rm Ymm, i: U8) "vpclmulqdq {a}, {v}, {b}, {i}"
        = "VEX.256 66 0F 3A 44 /r ib" if AVX;

    Sha1rnds4   [V] (a: Tied, b: Rm, i: U8)   "sha1rnds4 {a}, {b}, {i}"      = "0F 3A CC /r ib";
    Sha1nexte   [V] (a: Tied, b: Rm)          "sha1nexte {a}, {b}"           = "0F 38 C8 /r";
    Sha1msg1    [V] (a: Tied, b: Rm)          "sha1msg1 {a}, {b}"            = "0F 38 C9 /r";
    Sha1msg2    [V] (a: Tied, b: Rm)          "sha1msg2 {a}, {b}"            = "0F 38 CA /r";
    Sha256rnds2 [V] (a: Tied, b: Rm, k: Xmm0) "sha256rnds2 {a}, {b}{?, {k}}" = "0F 38 CB /r";
    Sha256msg1  [V] (a: Tied, b: Rm)          "sha256msg1 {a}, {b}"          = "0F 38 CC /r";
    Sha256msg2  [V] (a: Tied, b: Rm)          "sha256msg2 {a}, {b}"          = "0F 38 CD /r";
}
