//! Advanced SIMD that moves data: lanes, permutations, immediates, and structures in memory.
//!
//! A list of registers is one operand, which holds its first. At a size of 128 bits, a list for several vectors takes every
//! other register. A load or store may write its whole list and its base, so those rows are not for the register allocator.

use super::*;

encodings! {
    // Lanes. Those of words go to and from core registers as the float unit's do.
    VdupLane [V8b V16b V4h V8h V2s V4s] (d: Def, n: Double, i: Element)  "vdup.{E} {d}, {n}[{i}]"  = "111 1 1111 1 d[0] 11 i one d[4:1] 11000 q n[0] 0 n[4:1]" if NEON;
    Vdup     [V8b V16b V4h V8h V2s V4s] (d: Def, t: Gpr)                 "vdup.{E} {d}, {t}"       = "11101110 1 {1|1|0|0|0|0} q 0 d[4:1] t 1011 d[0] 0 {0|0|1|1|0|0} 1 0000" if NEON;
    Vins     [V8b V4h]                  (d: Tied, t: Gpr, i: Element)    "vmov.{E} {d}[{i}], {t}"  = "11101110 0 {1 i[2]|0 i[1]} 0 d[4:1] t 1011 d[0] {i[1:0]|i[0] 1} 1 0000" if NEON;
    Vsmov    [V8b V4h]                  (t: Def Gpr, n: Use, i: Element) "vmov.s{E} {t}, {n}[{i}]" = "11101110 0 {1 i[2]|0 i[1]} 1 n[4:1] t 1011 n[0] {i[1:0]|i[0] 1} 1 0000" if NEON;
    Vumov    [V8b V4h]                  (t: Def Gpr, n: Use, i: Element) "vmov.u{E} {t}, {n}[{i}]" = "11101110 1 {1 i[2]|0 i[1]} 1 n[4:1] t 1011 n[0] {i[1:0]|i[0] 1} 1 0000" if NEON;

    // Permutations. The first four write both their registers.
    Vswp [Whole8 Whole16]           (d: Tied, m: Tied)                "vswp {d}, {m}"              = "111 1 1111 1 d[0] 11 00 10 d[4:1] 0 0000 q m[0] 0 m[4:1]" if NEON;
    Vtrn [V8b V16b V4h V8h V2s V4s] (d: Tied, m: Tied)                "vtrn.{E} {d}, {m}"          = "111 1 1111 1 d[0] 11 size 10 d[4:1] 0 0001 q m[0] 0 m[4:1]" if NEON;
    Vuzp [V8b V16b V4h V8h V4s]     (d: Tied, m: Tied)                "vuzp.{E} {d}, {m}"          = "111 1 1111 1 d[0] 11 size 10 d[4:1] 0 0010 q m[0] 0 m[4:1]" if NEON;
    Vzip [V8b V16b V4h V8h V4s]     (d: Tied, m: Tied)                "vzip.{E} {d}, {m}"          = "111 1 1111 1 d[0] 11 size 10 d[4:1] 0 0011 q m[0] 0 m[4:1]" if NEON;
    Vext [Whole8 Whole16]           (d: Def, n: Use, m: Use, i: Byte) "vext.8 {d}, {n}, {m}, #{i}" = "111 0 1111 1 d[0] 11 n[4:1] d[4:1] {0|} i n[0] q m[0] 0 m[4:1]" if NEON;
    for <op X, role> in { Vtbl "0", Def; Vtbx "1", Tied; }
    for <name length, list> in { _ "00", List1; x2 "01", List2; x3 "10", List3; x4 "11", List4; } do {
        _ (d: role Double, t: list, m: Double) "{op}.8 {d}, {t}, {m}" = "111 1 1111 1 d[0] 11 t[4:1] d[4:1] 10 {length} t[0] {X} m[0] 0 m[4:1]" if NEON;
    }

    // Immediates.
    for <name op mode X> in {
        Vmovi     [V4h V8h V2s V4s] (d: Def, i: OneByte)  "vmov.i" "{10 i[8]|10 i[8]|0 i[9:8]|0 i[9:8]} 0" "0";
        Vmvni     [V4h V8h V2s V4s] (d: Def, i: OneByte)  "vmvn.i" "{10 i[8]|10 i[8]|0 i[9:8]|0 i[9:8]} 0" "1";
        VorrI     [V4h V8h V2s V4s] (d: Tied, i: OneByte) "vorr.i" "{10 i[8]|10 i[8]|0 i[9:8]|0 i[9:8]} 1" "0";
        VbicI     [V4h V8h V2s V4s] (d: Tied, i: OneByte) "vbic.i" "{10 i[8]|10 i[8]|0 i[9:8]|0 i[9:8]} 1" "1";
        VmoviOnes [V2s V4s]         (d: Def, i: OverOnes) "vmov.i" "110 i[8]" "0";
        VmvniOnes [V2s V4s]         (d: Def, i: OverOnes) "vmvn.i" "110 i[8]" "1";
        VmoviByte [V8b V16b]        (d: Def, i: Octet)    "vmov.i" "1110" "0";
        VmoviMask [V1d V2d]         (d: Def, i: ByteMask) "vmov.i" "1110" "1";
        VfmovI    [V2s V4s]         (d: Def, i: Fraction) "vmov.f" "1111" "0";
    } do {
        _ () "{op}{E} {d}, #{i}" = "111 i[7] 1111 1 d[0] 000 i[6:4] d[4:1] {mode} 0 q {X} 1 i[3:0]" if NEON;
    }

    // Whole registers.
    for <op X> in { Vld "1" => LOADS | ACTS; Vst "0" => STORES; } do {
        1     [V8b V16b V4h V8h V2s V4s V1d V2d] (t: One, n: Tied Sp, a: OfVector, m: After) "{op}1.{E} {t}, [{n}{a}]{m}" = "11111001 0 t[0] {X} 0 n t[4:1] {0111|1010|0111|1010|0111|1010|0111|1010} size a m" if NEON;
        Three [V8b V4h V2s V1d]                  (t: List3, n: Tied Sp, a: To64, m: After)   "{op}1.{E} {t}, [{n}{a}]{m}" = "11111001 0 t[0] {X} 0 n t[4:1] 0110 size a m" if NEON;
        Four  [V8b V4h V2s V1d]                  (t: List4, n: Tied Sp, a: To256, m: After)  "{op}1.{E} {t}, [{n}{a}]{m}" = "11111001 0 t[0] {X} 0 n t[4:1] 0010 size a m" if NEON;
        2     [V8b V16b V4h V8h V2s V4s]         (t: Two, n: Tied Sp, a: To128, m: After)    "{op}2.{E} {t}, [{n}{a}]{m}" = "11111001 0 t[0] {X} 0 n t[4:1] 100 q size a m" if NEON;
        Pairs [V16b V8h V4s]                     (t: List4, n: Tied Sp, a: To256, m: After)  "{op}2.{E} {t}, [{n}{a}]{m}" = "11111001 0 t[0] {X} 0 n t[4:1] 0011 size a m" if NEON;
        3     [V8b V16b V4h V8h V2s V4s]         (t: Three, n: Tied Sp, a: To64, m: After)   "{op}3.{E} {t}, [{n}{a}]{m}" = "11111001 0 t[0] {X} 0 n t[4:1] 010 q size a m" if NEON;
        4     [V8b V16b V4h V8h V2s V4s]         (t: Four, n: Tied Sp, a: To256, m: After)   "{op}4.{E} {t}, [{n}{a}]{m}" = "11111001 0 t[0] {X} 0 n t[4:1] 000 q size a m" if NEON;
    }

    // One structure in one lane.
    for <op X> in { Vld "1" => LOADS | ACTS; Vst "0" => STORES; } do {
        Lane1 [V8b V4h V2s]         (t: Laned1, i: Unprinted Element, n: Tied Sp, a: OfOne, m: After)      "{op}1.{E} {t}, [{n}{a}]{m}" = "11111001 1 t[0] {X} 0 n t[4:1] size 00 i {0|0 a|0 a a} m" if NEON;
        Lane2 [V8b V4h V8h V2s V4s] (t: TwoAt, i: Unprinted Element, n: Tied Sp, a: OfTwo, m: After)       "{op}2.{E} {t}, [{n}{a}]{m}" = "11111001 1 t[0] {X} 0 n t[4:1] size 01 i {|q|q|q 0|q 0} a m" if NEON;
        Lane3 [V8b V4h V8h V2s V4s] (t: ThreeAt, i: Unprinted Element, n: Tied Sp, a: Unaligned, m: After) "{op}3.{E} {t}, [{n}{a}]{m}" = "11111001 1 t[0] {X} 0 n t[4:1] size 10 i {|q|q|q 0|q 0} 0 m" if NEON;
        Lane4 [V8b V4h V8h V2s V4s] (t: FourAt, i: Unprinted Element, n: Tied Sp, a: OfLanes, m: After)    "{op}4.{E} {t}, [{n}{a}]{m}" = "11111001 1 t[0] {X} 0 n t[4:1] size 11 i {|q|q|q|q} a m" if NEON;
    }

    // One structure to all lanes.
    for <name op N size_bits aligned> in {
        Vld1r   [V8b V16b V4h V8h V2s V4s] (t: OneAll, n: Tied Sp, a: OfOne)       "vld1" "00" "size" "{0|0|a|a|a|a}";
        Vld2r   [V8b V16b V4h V8h V2s V4s] (t: TwoAll, n: Tied Sp, a: OfTwo)       "vld2" "01" "size" "a";
        Vld3r   [V8b V16b V4h V8h V2s V4s] (t: ThreeAll, n: Tied Sp, a: Unaligned) "vld3" "10" "size" "0";
        Vld4r   [V8b V16b V4h V8h V2s V4s] (t: FourAll, n: Tied Sp, a: OfFour)     "vld4" "11" "size" "a";
        Vld4rAt [V2s V4s]                  (t: FourAll, n: Tied Sp, a: At128)      "vld4" "11" "11" "1";
    } do {
        _ (m: After) "{op}.{E} {t}, [{n}{a}]{m}" = "11111001 1 t[0] 1 0 n t[4:1] 11 {N} {size_bits} q {aligned} m" if NEON => LOADS | ACTS;
    }
}
