//! The cipher and hash instructions: AES, SHA-1, SHA-2, SHA-3, and products of polynomials.

use super::*;

encodings! {
    Vaese   (d: Tied Vr, n: Use Vr) "aese {d}.16b, {n}.16b"   = "01001110 00 10100 00100 10 n d" if NEON;
    Vaesd   (d: Tied Vr, n: Use Vr) "aesd {d}.16b, {n}.16b"   = "01001110 00 10100 00101 10 n d" if NEON;
    Vaesmc  (d: Def Vr, n: Use Vr)  "aesmc {d}.16b, {n}.16b"  = "01001110 00 10100 00110 10 n d" if NEON;
    Vaesimc (d: Def Vr, n: Use Vr)  "aesimc {d}.16b, {n}.16b" = "01001110 00 10100 00111 10 n d" if NEON;

    Vpmull64 [V1d V2d] (d: Def, n: Use, m: Use) "pmull{|2} {d}.1q, {n}.{T}, {m}.{T}" = "0 q 0 01110 11 1 m 1110 00 n d" if NEON;

    Vsha1c     (d: Tied FpQ, n: Use FpS, m: Use Vr) "sha1c {d}, {n}, {m}.4s"           = "01011110 000 m 0 000 00 n d" if NEON;
    Vsha1p     (d: Tied FpQ, n: Use FpS, m: Use Vr) "sha1p {d}, {n}, {m}.4s"           = "01011110 000 m 0 001 00 n d" if NEON;
    Vsha1m     (d: Tied FpQ, n: Use FpS, m: Use Vr) "sha1m {d}, {n}, {m}.4s"           = "01011110 000 m 0 010 00 n d" if NEON;
    Vsha1su0   (d: Tied Vr, n: Use Vr, m: Use Vr)   "sha1su0 {d}.4s, {n}.4s, {m}.4s"   = "01011110 000 m 0 011 00 n d" if NEON;
    Vsha1h     (d: Def FpS, n: Use FpS)             "sha1h {d}, {n}"                   = "01011110 00 10100 00000 10 n d" if NEON;
    Vsha1su1   (d: Tied Vr, n: Use Vr)              "sha1su1 {d}.4s, {n}.4s"           = "01011110 00 10100 00001 10 n d" if NEON;
    Vsha256h   (d: Tied FpQ, n: Use FpQ, m: Use Vr) "sha256h {d}, {n}, {m}.4s"         = "01011110 000 m 0 100 00 n d" if NEON;
    Vsha256h2  (d: Tied FpQ, n: Use FpQ, m: Use Vr) "sha256h2 {d}, {n}, {m}.4s"        = "01011110 000 m 0 101 00 n d" if NEON;
    Vsha256su0 (d: Tied Vr, n: Use Vr)              "sha256su0 {d}.4s, {n}.4s"         = "01011110 00 10100 00010 10 n d" if NEON;
    Vsha256su1 (d: Tied Vr, n: Use Vr, m: Use Vr)   "sha256su1 {d}.4s, {n}.4s, {m}.4s" = "01011110 000 m 0 110 00 n d" if NEON;
    Vsha512h   (d: Tied FpQ, n: Use FpQ, m: Use Vr) "sha512h {d}, {n}, {m}.2d"         = "11001110 011 m 1 000 00 n d" if NEON;
    Vsha512h2  (d: Tied FpQ, n: Use FpQ, m: Use Vr) "sha512h2 {d}, {n}, {m}.2d"        = "11001110 011 m 1 000 01 n d" if NEON;
    Vsha512su0 (d: Tied Vr, n: Use Vr)              "sha512su0 {d}.2d, {n}.2d"         = "11001110 110 00000 1 000 00 n d" if NEON;
    Vsha512su1 (d: Tied Vr, n: Use Vr, m: Use Vr)   "sha512su1 {d}.2d, {n}.2d, {m}.2d" = "11001110 011 m 1 000 10 n d" if NEON;

    Veor3 (d: Def Vr, n: Use Vr, m: Use Vr, a: Use Vr) "eor3 {d}.16b, {n}.16b, {m}.16b, {a}.16b" = "11001110 000 m 0 a n d" if NEON;
    Vbcax (d: Def Vr, n: Use Vr, m: Use Vr, a: Use Vr) "bcax {d}.16b, {n}.16b, {m}.16b, {a}.16b" = "11001110 001 m 0 a n d" if NEON;
    Vrax1 (d: Def Vr, n: Use Vr, m: Use Vr)            "rax1 {d}.2d, {n}.2d, {m}.2d"             = "11001110 011 m 1 000 11 n d" if NEON;
    Vxar  (d: Def Vr, n: Use Vr, m: Use Vr, i: U6)     "xar {d}.2d, {n}.2d, {m}.2d, #{i}"        = "11001110 100 m i n d" if NEON;
}
