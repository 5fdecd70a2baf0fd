//! Rows with no encoding, which the lowerer expands in either mode.

use super::*;

encodings! {
    // What the relocation `r` gives for the symbol `s` plus `i`, added to `pc`. From the global offset table, what is there.
    Relative (d: Def Gpr, s: Word, i: Word, r: U8) "relative {d}, {s}, {i}, {r}";

    // Atomic accesses of 64 bits, in fixed registers.
    LoadPair     () "loadpair"     => LOADS | ACTS;
    ExchangePair () "exchangepair" => LOADS | STORES | WRITES_FLAGS;

    // Parts of vectors. Where a kind is narrower than the value in its register, a row counts from that value's start.
    Halve                                   (d: Def Double, m: Double, h: U1)                                              "halve {d}, {m}, {h}" if NEON;
    Join                                    (d: Def Quad, l: Double, h: Double)                                            "join {d}, {l}, {h}" if NEON;
    ToCore       [V8b V16b V4h V8h V2s V4s] (t: Def Gpr, m: Use, i: U4)                                                    "tocore {t}, {m}[{i}]" if NEON;
    FromCore     [V8b V16b V4h V8h V2s V4s] (d: Tied, t: Gpr, i: U4)                                                       "fromcore {d}[{i}], {t}" if NEON;
    ToSingle                                (d: Def Single, m: Single, j: U2)                                              "tosingle {d}, {m}[{j}]" if NEON;
    MoveWord                                (d: Tied Single, m: Single, i: U2, j: U2)                                      "moveword {d}[{i}], {m}[{j}]" if NEON;
    Spread       [V8b V16b V4h V8h V2s V4s] (d: Def, m: Double, i: U4)                                                     "spread {d}, {m}[{i}]" if NEON;
    SpreadSingle [V2s V4s]                  (d: Def, m: Single)                                                            "spread {d}, {m}" if NEON;
    LookUp3                                 (d: Def Double, t: Double, u: Next Use Double, v: Next Use Double, m: Double)  "lookup {d}, {t}, {m}" if NEON;
    LookUp4                                 (d: Def Double, t: Quad, u: Next Use Quad, m: Double)                          "lookup {d}, {t}, {m}" if NEON;
    LookOver3                               (d: Tied Double, t: Double, u: Next Use Double, v: Next Use Double, m: Double) "lookover {d}, {t}, {m}" if NEON;
    LookOver4                               (d: Tied Double, t: Quad, u: Next Use Quad, m: Double)                         "lookover {d}, {t}, {m}" if NEON;

    // Vectors in memory. A `Next` row then moves its base past what it has accessed.
    for <name> in {
        LoadVector  [Whole8 Whole16]           (t: Def) => LOADS;
        StoreVector [Whole8 Whole16]           (t: Use) => STORES;
        LoadAll     [V8b V16b V4h V8h V2s V4s] (t: Def) => LOADS;
        LoadLane    [V8b V16b V4h V8h V2s V4s] (t: Tied, i: Unprinted U4) => LOADS;
        StoreLane   [V8b V16b V4h V8h V2s V4s] (t: Use, i: Unprinted U4) => STORES;
    } do {
        _    (n: Sp)      "{name} {t}, [{n}]" if NEON;
        Next (n: Tied Sp) "{name} {t}, [{n}]!" if NEON;
    }
    for <name, role> in { Load, Def => LOADS; Store, Use => STORES; } do {
        2 [V8b V16b V4h V8h V2s V4s] (t: role, u: Next role, n: Sp)                             "{name}2 {t}, [{n}]" if NEON;
        3 [V8b V4h V2s]              (t: role, u: Next role, v: Next role, n: Sp)               "{name}3 {t}, [{n}]" if NEON;
        4 [V8b V4h V2s]              (t: role, u: Next role, v: Next role, w: Next role, n: Sp) "{name}4 {t}, [{n}]" if NEON;
        // These take two instructions, and leave their base halfway.
        Three [V16b V8h V4s] (t: role, u: Next role, v: Next role, n: Tied Sp)               "{name}3 {t}, [{n}]!" if NEON;
        Four  [V16b V8h V4s] (t: role, u: Next role, v: Next role, w: Next role, n: Tied Sp) "{name}4 {t}, [{n}]!" if NEON;
    }
}
