//! Advanced SIMD that moves data: between registers: lanes, permutations and immediates.

use super::*;

encodings! {
    // Lanes.
    VdupLane      [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, i: Element)              "dup {d}.{T}, {n}.{E}[{i}]"             = "0 q 0 01110000 i one 0 0000 1 n d" if NEON;
    Vdup          [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use Integer)                  "dup {d}.{T}, {n}"                      = "0 q 0 01110000 {0000|0000|000|000|00|00|0} one 0 0001 1 n d" if NEON;
    Vins          [V16b V8h V4s V2d]             (d: Tied, n: Use Integer, i: Element)     "mov {d}.{E}[{i}], {n}"                 = "0 1 0 01110000 i one 0 0011 1 n d" if NEON;
    VinsLane      [V16b V8h V4s V2d]             (d: Tied, n: Use, i: Element, j: Element) "mov {d}.{E}[{i}], {n}.{E}[{j}]"        = "0 1 1 01110000 i one 0 j {|0|00|000} 1 n d" if NEON;
    VsmovW        [V16b V8h]                     (d: Def GprW, n: Use, i: Element)         "smov {d}, {n}.{E}[{i}]"                = "0 0 0 01110000 i one 0 0101 1 n d" if NEON;
    VsmovX        [V16b V8h V4s]                 (d: Def GprX, n: Use, i: Element)         "smov {d}, {n}.{E}[{i}]"                = "0 1 0 01110000 i one 0 0101 1 n d" if NEON;
    Vumov         [V16b V8h V4s V2d]             (d: Def Integer, n: Use, i: Element)      "{umov|umov|mov|mov} {d}, {n}.{E}[{i}]" = "0 {0|0|0|1} 0 01110000 i one 0 0111 1 n d" if NEON;
    Sdup          [V16b V8h V4s V2d]             (d: Def Single, n: Use, i: Element)       "mov {d}, {n}.{E}[{i}]"                 = "0 1 0 11110000 i one 0 0000 1 n d" if NEON;
    VinsSpelt     [V16b V8h V4s V2d]             (d: Tied, n: Use Integer, i: Element)     "ins {d}.{E}[{i}], {n}"                 = "0 1 0 01110000 i one 0 0011 1 n d synonym" if NEON;
    VinsLaneSpelt [V16b V8h V4s V2d]             (d: Tied, n: Use, i: Element, j: Element) "ins {d}.{E}[{i}], {n}.{E}[{j}]"        = "0 1 1 01110000 i one 0 j {|0|00|000} 1 n d synonym" if NEON;
    VumovSpelt    [V4s V2d]                      (d: Def Integer, n: Use, i: Element)      "umov {d}, {n}.{E}[{i}]"                = "0 sz 0 01110000 i one 0 0111 1 n d synonym" if NEON;

    // Permutations.
    Vuzp1 [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)                                         "uzp1 {d}.{T}, {n}.{T}, {m}.{T}"                                 = "0 q 001110 size 0 m 0 001 10 n d" if NEON;
    Vtrn1 [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)                                         "trn1 {d}.{T}, {n}.{T}, {m}.{T}"                                 = "0 q 001110 size 0 m 0 010 10 n d" if NEON;
    Vzip1 [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)                                         "zip1 {d}.{T}, {n}.{T}, {m}.{T}"                                 = "0 q 001110 size 0 m 0 011 10 n d" if NEON;
    Vuzp2 [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)                                         "uzp2 {d}.{T}, {n}.{T}, {m}.{T}"                                 = "0 q 001110 size 0 m 0 101 10 n d" if NEON;
    Vtrn2 [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)                                         "trn2 {d}.{T}, {n}.{T}, {m}.{T}"                                 = "0 q 001110 size 0 m 0 110 10 n d" if NEON;
    Vzip2 [V8b V16b V4h V8h V2s V4s V2d] (d: Def, n: Use, m: Use)                                         "zip2 {d}.{T}, {n}.{T}, {m}.{T}"                                 = "0 q 001110 size 0 m 0 111 10 n d" if NEON;
    Vext  [V8b V16b]                     (d: Def, n: Use, m: Use, i: Byte)                                "ext {d}.{T}, {n}.{T}, {m}.{T}, #{i}"                            = "0 q 101110 00 0 m 0 {0|} i 0 n d" if NEON;
    Vtbl1 [V8b V16b]                     (d: Def, t: Use, m: Use)                                         "tbl {d}.{T}, {{ {t}.16b }}, {m}.{T}"                            = "0 q 001110 000 m 0 00 0 00 t d" if NEON;
    Vtbl2 [V8b V16b]                     (d: Def, t: Use, u: Next Use, m: Use)                            "tbl {d}.{T}, {{ {t}.16b, {u}.16b }}, {m}.{T}"                   = "0 q 001110 000 m 0 01 0 00 t d" if NEON;
    Vtbl3 [V8b V16b]                     (d: Def, t: Use, u: Next Use, v: Next Use, m: Use)               "tbl {d}.{T}, {{ {t}.16b, {u}.16b, {v}.16b }}, {m}.{T}"          = "0 q 001110 000 m 0 10 0 00 t d" if NEON;
    Vtbl4 [V8b V16b]                     (d: Def, t: Use, u: Next Use, v: Next Use, w: Next Use, m: Use)  "tbl {d}.{T}, {{ {t}.16b, {u}.16b, {v}.16b, {w}.16b }}, {m}.{T}" = "0 q 001110 000 m 0 11 0 00 t d" if NEON;
    Vtbx1 [V8b V16b]                     (d: Tied, t: Use, m: Use)                                        "tbx {d}.{T}, {{ {t}.16b }}, {m}.{T}"                            = "0 q 001110 000 m 0 00 1 00 t d" if NEON;
    Vtbx2 [V8b V16b]                     (d: Tied, t: Use, u: Next Use, m: Use)                           "tbx {d}.{T}, {{ {t}.16b, {u}.16b }}, {m}.{T}"                   = "0 q 001110 000 m 0 01 1 00 t d" if NEON;
    Vtbx3 [V8b V16b]                     (d: Tied, t: Use, u: Next Use, v: Next Use, m: Use)              "tbx {d}.{T}, {{ {t}.16b, {u}.16b, {v}.16b }}, {m}.{T}"          = "0 q 001110 000 m 0 10 1 00 t d" if NEON;
    Vtbx4 [V8b V16b]                     (d: Tied, t: Use, u: Next Use, v: Next Use, w: Next Use, m: Use) "tbx {d}.{T}, {{ {t}.16b, {u}.16b, {v}.16b, {w}.16b }}, {m}.{T}" = "0 q 001110 000 m 0 11 1 00 t d" if NEON;

    // Immediates.
    Vmovi     [V4h V8h V2s V4s] (d: Def, i: U8, s: ByteShift)  "movi {d}.{T}, #{i}{?, lsl #{s}}" = "0 q 0 0111100000 i[7:5] {10|10|0|0} s 0 01 i[4:0] d" if NEON;
    Vmvni     [V4h V8h V2s V4s] (d: Def, i: U8, s: ByteShift)  "mvni {d}.{T}, #{i}{?, lsl #{s}}" = "0 q 1 0111100000 i[7:5] {10|10|0|0} s 0 01 i[4:0] d" if NEON;
    VorrI     [V4h V8h V2s V4s] (d: Tied, i: U8, s: ByteShift) "orr {d}.{T}, #{i}{?, lsl #{s}}"  = "0 q 0 0111100000 i[7:5] {10|10|0|0} s 1 01 i[4:0] d" if NEON;
    VbicI     [V4h V8h V2s V4s] (d: Tied, i: U8, s: ByteShift) "bic {d}.{T}, #{i}{?, lsl #{s}}"  = "0 q 1 0111100000 i[7:5] {10|10|0|0} s 1 01 i[4:0] d" if NEON;
    VmoviOnes [V2s V4s]         (d: Def, i: U8, s: OnesShift)  "movi {d}.{T}, #{i}, msl #{s}"    = "0 q 0 0111100000 i[7:5] 110 s 01 i[4:0] d" if NEON;
    VmvniOnes [V2s V4s]         (d: Def, i: U8, s: OnesShift)  "mvni {d}.{T}, #{i}, msl #{s}"    = "0 q 1 0111100000 i[7:5] 110 s 01 i[4:0] d" if NEON;
    VmoviByte [V8b V16b]        (d: Def, i: U8)                "movi {d}.{T}, #{i}"              = "0 q 0 0111100000 i[7:5] 1110 01 i[4:0] d" if NEON;
    VfmovI    [V2s V4s V2d]     (d: Def, i: Float)             "fmov {d}.{T}, #{i}"              = "0 q sz 0111100000 i[7:5] 1111 01 i[4:0] d" if NEON;
}
