//! AES, SHA and products of polynomials, on `xmm` registers.

use super::*;

encodings! {
    AesEncrypt     [V] (a: Tied, b: Rm)        "aesenc {a}, {b}"               = "66 0F 38 DC /r";
    AesEncryptLast [V] (a: Tied, b: Rm)        "aesenclast {a}, {b}"           = "66 0F 38 DD /r";
    AesDecrypt     [V] (a: Tied, b: Rm)        "aesdec {a}, {b}"               = "66 0F 38 DE /r";
    AesDecryptLast [V] (a: Tied, b: Rm)        "aesdeclast {a}, {b}"           = "66 0F 38 DF /r";
    AesUnmix       [V] (a: Def, b: Rm)         "aesimc {a}, {b}"               = "66 0F 38 DB /r";
    AesKey         [V] (a: Def, b: Rm, i: U8)  "aeskeygenassist {a}, {b}, {i}" = "66 0F 3A DF /r ib";
    Pclmulqdq      [V] (a: Tied, b: Rm, i: U8) "pclmulqdq {a}, {b}, {i}"       = "66 0F 3A 44 /r ib";

    Sha1rnds4   [V] (a: Tied, b: Rm, i: U8)   "sha1rnds4 {a}, {b}, {i}"      = "0F 3A CC /r ib";
    Sha1nexte   [V] (a: Tied, b: Rm)          "sha1nexte {a}, {b}"           = "0F 38 C8 /r";
    Sha1msg1    [V] (a: Tied, b: Rm)          "sha1msg1 {a}, {b}"            = "0F 38 C9 /r";
    Sha1msg2    [V] (a: Tied, b: Rm)          "sha1msg2 {a}, {b}"            = "0F 38 CA /r";
    Sha256rnds2 [V] (a: Tied, b: Rm, k: Xmm0) "sha256rnds2 {a}, {b}{?, {k}}" = "0F 38 CB /r";
    Sha256msg1  [V] (a: Tied, b: Rm)          "sha256msg1 {a}, {b}"          = "0F 38 CC /r";
    Sha256msg2  [V] (a: Tied, b: Rm)          "sha256msg2 {a}, {b}"          = "0F 38 CD /r";
}
