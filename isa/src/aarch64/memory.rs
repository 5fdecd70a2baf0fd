//! Loads and stores of one register or two, and atomic operations.
//!
//! All address modes of a load have the same sizes in the same order, and a store has the first nine of them.

use super::*;

encodings! {
    // Load a register. The sizes from `Sbw` on extend the sign of a byte, half or word to a W or an X register.
    Ldr        [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, i: Offset)               "ldr{bh} {t}, [{n}{?, #{i}}]"          = "size 111 V 01 ld i n t" => LOADS;
    Ldur       [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, i: S9)                   "ldur{bh} {t}, [{n}{?, #{i}}]"         = "size 111 V 00 ld 0 i 00 n t" => LOADS;
    LdrPost    [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Tied SpX, i: S9)                  "ldr{bh} {t}, [{n}], #{i}"             = "size 111 V 00 ld 0 i 01 n t" => LOADS;
    LdrPre     [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Tied SpX, i: S9)                  "ldr{bh} {t}, [{n}, #{i}]!"            = "size 111 V 00 ld 0 i 11 n t" => LOADS;
    LdrR       [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, m: Use GprX)             "ldr{bh} {t}, [{n}, {m}]"              = "size 111 V 00 ld 1 m 011 0 10 n t" => LOADS;
    LdrRs      [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, m: Use GprX)             "ldr{bh} {t}, [{n}, {m}, lsl #{log}]"  = "size 111 V 00 ld 1 m 011 1 10 n t" => LOADS;
    LdrRe      [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, m: Use GprW, e: ExtendW) "ldr{bh} {t}, [{n}, {m}, {e}]"         = "size 111 V 00 ld 1 m e 10 0 10 n t" => LOADS;
    LdrRes     [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, m: Use GprW, e: ExtendW) "ldr{bh} {t}, [{n}, {m}, {e} #{log}]"  = "size 111 V 00 ld 1 m e 10 1 10 n t" => LOADS;
    LdrRx      [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, m: Use GprX)             "ldr{bh} {t}, [{n}, {m}, sxtx]"        = "size 111 V 00 ld 1 m 111 0 10 n t" => LOADS;
    LdrRxs     [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, m: Use GprX)             "ldr{bh} {t}, [{n}, {m}, sxtx #{log}]" = "size 111 V 00 ld 1 m 111 1 10 n t" => LOADS;
    LdrAny     [B H W X Fb Fh S D Q Sbw Sbx Shw Shx Swx] (t: Def, n: Use SpX, i: Unscaled)             "ldr{bh} {t}, [{n}, #{i}]"             = "size 111 V 00 ld 0 i 00 n t synonym" => LOADS;
    Ldtr       [B H W X Sbw Sbx Shw Shx Swx]             (t: Def, n: Use SpX, i: S9)                   "ldtr{bh} {t}, [{n}{?, #{i}}]"         = "size 111 0 00 ld 0 i 10 n t" => LOADS;
    LdrLiteral [W X S D Q Swx]                           (t: Def, l: Rel19)                            "ldr{bh} {t}, {l}"                     = "{00|01|00|01|10|10} 011 V 00 l t" => LOADS;

    // Store a register.
    Str     [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, i: Offset)               "str{bh} {t}, [{n}{?, #{i}}]"          = "size 111 V 01 st i n t" => STORES;
    Stur    [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, i: S9)                   "stur{bh} {t}, [{n}{?, #{i}}]"         = "size 111 V 00 st 0 i 00 n t" => STORES;
    StrPost [B H W X Fb Fh S D Q] (t: Use, n: Early Tied SpX, i: S9)            "str{bh} {t}, [{n}], #{i}"             = "size 111 V 00 st 0 i 01 n t" => STORES;
    StrPre  [B H W X Fb Fh S D Q] (t: Use, n: Early Tied SpX, i: S9)            "str{bh} {t}, [{n}, #{i}]!"            = "size 111 V 00 st 0 i 11 n t" => STORES;
    StrR    [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, m: Use GprX)             "str{bh} {t}, [{n}, {m}]"              = "size 111 V 00 st 1 m 011 0 10 n t" => STORES;
    StrRs   [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, m: Use GprX)             "str{bh} {t}, [{n}, {m}, lsl #{log}]"  = "size 111 V 00 st 1 m 011 1 10 n t" => STORES;
    StrRe   [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, m: Use GprW, e: ExtendW) "str{bh} {t}, [{n}, {m}, {e}]"         = "size 111 V 00 st 1 m e 10 0 10 n t" => STORES;
    StrRes  [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, m: Use GprW, e: ExtendW) "str{bh} {t}, [{n}, {m}, {e} #{log}]"  = "size 111 V 00 st 1 m e 10 1 10 n t" => STORES;
    StrRx   [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, m: Use GprX)             "str{bh} {t}, [{n}, {m}, sxtx]"        = "size 111 V 00 st 1 m 111 0 10 n t" => STORES;
    StrRxs  [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, m: Use GprX)             "str{bh} {t}, [{n}, {m}, sxtx #{log}]" = "size 111 V 00 st 1 m 111 1 10 n t" => STORES;
    StrAny  [B H W X Fb Fh S D Q] (t: Use, n: Use SpX, i: Unscaled)             "str{bh} {t}, [{n}, #{i}]"             = "size 111 V 00 st 0 i 00 n t synonym" => STORES;
    Sttr    [B H W X]             (t: Use, n: Use SpX, i: S9)                   "sttr{bh} {t}, [{n}{?, #{i}}]"         = "size 111 0 00 st 0 i 10 n t" => STORES;

    // Prefetch.
    Prfm        [X] (p: Prefetch, n: Use SpX, i: Offset)               "prfm {p}, [{n}{?, #{i}}]"      = "11 111 0 01 10 i n p" => ACTS;
    Prfum           (p: Prefetch, n: Use SpX, i: S9)                   "prfum {p}, [{n}{?, #{i}}]"     = "11 111 0 00 10 0 i 00 n p" => ACTS;
    PrfmR           (p: Prefetch, n: Use SpX, m: Use GprX)             "prfm {p}, [{n}, {m}]"          = "11 111 0 00 10 1 m 011 0 10 n p" => ACTS;
    PrfmRs          (p: Prefetch, n: Use SpX, m: Use GprX)             "prfm {p}, [{n}, {m}, lsl #3]"  = "11 111 0 00 10 1 m 011 1 10 n p" => ACTS;
    PrfmRe          (p: Prefetch, n: Use SpX, m: Use GprW, e: ExtendW) "prfm {p}, [{n}, {m}, {e}]"     = "11 111 0 00 10 1 m e 10 0 10 n p" => ACTS;
    PrfmRes         (p: Prefetch, n: Use SpX, m: Use GprW, e: ExtendW) "prfm {p}, [{n}, {m}, {e} #3]"  = "11 111 0 00 10 1 m e 10 1 10 n p" => ACTS;
    PrfmRx          (p: Prefetch, n: Use SpX, m: Use GprX)             "prfm {p}, [{n}, {m}, sxtx]"    = "11 111 0 00 10 1 m 111 0 10 n p" => ACTS;
    PrfmRxs         (p: Prefetch, n: Use SpX, m: Use GprX)             "prfm {p}, [{n}, {m}, sxtx #3]" = "11 111 0 00 10 1 m 111 1 10 n p" => ACTS;
    Rprfm           (p: Ranged, n: Use SpX, m: Use GprX)               "rprfm {p}, {m}, [{n}]"         = "11 111 0 00 10 1 m p[5] 1 p[4:3] 10 n 11 p[2:0] alias" => ACTS;
    PrfmLiteral     (p: Prefetch, l: Rel19)                            "prfm {p}, {l}"                 = "11 011 0 00 l p" => ACTS;

    // Pairs.
    Ldp     [W X S D Q Swx] (t: Def, u: Def, n: Use SpX, i: PairOffset)        "ldp{bh} {t}, {u}, [{n}{?, #{i}}]" = "pair 101 V 010 1 i u n t" => LOADS;
    LdpPost [W X S D Q Swx] (t: Def, u: Def, n: Tied SpX, i: PairOffset)       "ldp{bh} {t}, {u}, [{n}], #{i}"    = "pair 101 V 001 1 i u n t" => LOADS;
    LdpPre  [W X S D Q Swx] (t: Def, u: Def, n: Tied SpX, i: PairOffset)       "ldp{bh} {t}, {u}, [{n}, #{i}]!"   = "pair 101 V 011 1 i u n t" => LOADS;
    Ldnp    [W X S D Q]     (t: Def, u: Def, n: Use SpX, i: PairOffset)        "ldnp {t}, {u}, [{n}{?, #{i}}]"    = "pair 101 V 000 1 i u n t" => LOADS;
    Stp     [W X S D Q]     (t: Use, u: Use, n: Use SpX, i: PairOffset)        "stp {t}, {u}, [{n}{?, #{i}}]"     = "pair 101 V 010 0 i u n t" => STORES;
    StpPost [W X S D Q]     (t: Use, u: Use, n: Early Tied SpX, i: PairOffset) "stp {t}, {u}, [{n}], #{i}"        = "pair 101 V 001 0 i u n t" => STORES;
    StpPre  [W X S D Q]     (t: Use, u: Use, n: Early Tied SpX, i: PairOffset) "stp {t}, {u}, [{n}, #{i}]!"       = "pair 101 V 011 0 i u n t" => STORES;
    Stnp    [W X S D Q]     (t: Use, u: Use, n: Use SpX, i: PairOffset)        "stnp {t}, {u}, [{n}{?, #{i}}]"    = "pair 101 V 000 0 i u n t" => STORES;

    // Exclusive and ordered access.
    Ldxr  [B H W X] (t: Def, n: Use SpX)                            "ldxr{bh} {t}, [{n}]"        = "size 001000 010 11111 0 11111 n t" => LOADS | ACTS;
    Ldaxr [B H W X] (t: Def, n: Use SpX)                            "ldaxr{bh} {t}, [{n}]"       = "size 001000 010 11111 1 11111 n t" => LOADS | ACTS;
    Stxr  [B H W X] (s: Early Def GprW, t: Use, n: Use SpX)         "stxr{bh} {s}, {t}, [{n}]"   = "size 001000 000 s 0 11111 n t" => STORES;
    Stlxr [B H W X] (s: Early Def GprW, t: Use, n: Use SpX)         "stlxr{bh} {s}, {t}, [{n}]"  = "size 001000 000 s 1 11111 n t" => STORES;
    Ldxp  [W X]     (t: Def, u: Def, n: Use SpX)                    "ldxp {t}, {u}, [{n}]"       = "size 001000 011 11111 0 u n t" => LOADS | ACTS;
    Ldaxp [W X]     (t: Def, u: Def, n: Use SpX)                    "ldaxp {t}, {u}, [{n}]"      = "size 001000 011 11111 1 u n t" => LOADS | ACTS;
    Stxp  [W X]     (s: Early Def GprW, t: Use, u: Use, n: Use SpX) "stxp {s}, {t}, {u}, [{n}]"  = "size 001000 001 s 0 u n t" => STORES;
    Stlxp [W X]     (s: Early Def GprW, t: Use, u: Use, n: Use SpX) "stlxp {s}, {t}, {u}, [{n}]" = "size 001000 001 s 1 u n t" => STORES;
    Ldar  [B H W X] (t: Def, n: Use SpX)                            "ldar{bh} {t}, [{n}]"        = "size 001000 110 11111 1 11111 n t" => LOADS | ACTS;
    Ldapr [B H W X] (t: Def, n: Use SpX)                            "ldapr{bh} {t}, [{n}]"       = "size 111000 101 11111 1 100 00 n t" => LOADS | ACTS;
    Stlr  [B H W X] (t: Use, n: Use SpX)                            "stlr{bh} {t}, [{n}]"        = "size 001000 100 11111 1 11111 n t" => STORES;

    // Ordered within a limited region. Every core has these along with the atomics, as parts of Armv8.1.
    Ldlar [B H W X] (t: Def, n: Use SpX) "ldlar{bh} {t}, [{n}]" = "size 001000 110 11111 0 11111 n t" if LSE => LOADS | ACTS;
    Stllr [B H W X] (t: Use, n: Use SpX) "stllr{bh} {t}, [{n}]" = "size 001000 100 11111 0 11111 n t" if LSE => STORES;

    // Atomic operations.
    Cas  [B H W X] (s: Tied, t: Use, n: Use SpX, o: Ordered)           "cas{?{o}}{bh} {s}, {t}, [{n}]"   = "size 001000 1 o[1] 1 s o[0] 11111 n t" if LSE => LOADS | STORES;
    Swp  [B H W X] (t: Def, s: Use, n: Use SpX, o: Ordered)            "swp{?{o}}{bh} {s}, {t}, [{n}]"   = "size 111000 o 1 s 1 000 00 n t" if LSE => LOADS | STORES;
    LdOp [B H W X] (t: Def, s: Use, n: Use SpX, o: Ordered, p: Update) "ld{p}{?{o}}{bh} {s}, {t}, [{n}]" = "size 111000 o 1 s 0 p 00 n t" if LSE => LOADS | STORES;
    StOp [B H W X] (s: Use, n: Use SpX, o: Released, p: Update)        "st{p}{?{o}}{bh} {s}, [{n}]"      = "size 111000 0 o 1 s 0 p 00 n 11111" if LSE => LOADS | STORES;

    Casp [W X] (s: Tied Even, r: Next Tied, t: Use Even, u: Next Use, n: Use SpX, o: Ordered) "casp{?{o}} {s}, {r}, {t}, {u}, [{n}]"
        = "0 sf 001000 0 o[1] 1 s o[0] 11111 n t" if LSE => LOADS | STORES;
}
