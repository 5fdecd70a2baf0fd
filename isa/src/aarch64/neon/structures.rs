//! Advanced SIMD that loads and stores structures.
//!
//! Where tied registers would take too many slots, a load of one lane names them as uses, and `ACTS`. Those rows are
//! not for the register allocator.

use super::*;

encodings! {
    // Load structures.
    Vld1   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, n: Use SpX)                                        "ld1 {{ {t}.{T} }}, [{n}]"                             = "0 q 0011000 1 000000 0111 size n t" if NEON => LOADS;
    Vld1x2 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, n: Use SpX)                           "ld1 {{ {t}.{T}, {u}.{T} }}, [{n}]"                    = "0 q 0011000 1 000000 1010 size n t" if NEON => LOADS;
    Vld1x3 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, n: Use SpX)              "ld1 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}]"           = "0 q 0011000 1 000000 0110 size n t" if NEON => LOADS;
    Vld1x4 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Use SpX) "ld1 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}]"  = "0 q 0011000 1 000000 0010 size n t" if NEON => LOADS;
    Vld2   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, n: Use SpX)                           "ld2 {{ {t}.{T}, {u}.{T} }}, [{n}]"                    = "0 q 0011000 1 000000 1000 size n t" if NEON => LOADS;
    Vld3   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def, n: Use SpX)              "ld3 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}]"           = "0 q 0011000 1 000000 0100 size n t" if NEON => LOADS;
    Vld4   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Use SpX) "ld4 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}]"  = "0 q 0011000 1 000000 0000 size n t" if NEON => LOADS;
    Vld1r  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, n: Use SpX)                                        "ld1r {{ {t}.{T} }}, [{n}]"                            = "0 q 0011010 1 0 00000 11 0 0 size n t" if NEON => LOADS;
    Vld2r  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, n: Use SpX)                           "ld2r {{ {t}.{T}, {u}.{T} }}, [{n}]"                   = "0 q 0011010 1 1 00000 11 0 0 size n t" if NEON => LOADS;
    Vld3r  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, n: Use SpX)              "ld3r {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}]"          = "0 q 0011010 1 0 00000 11 1 0 size n t" if NEON => LOADS;
    Vld4r  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Use SpX) "ld4r {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}]" = "0 q 0011010 1 1 00000 11 1 0 size n t" if NEON => LOADS;

    // The same, and then add their size to the address.
    Vld1Post   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, n: Tied SpX)                                        "ld1 {{ {t}.{T} }}, [{n}], #{bytes}"                                              = "0 q 0011001 1 0 11111 0111 size n t" if NEON => LOADS;
    Vld1x2Post [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, n: Tied SpX)                           "ld1 {{ {t}.{T}, {u}.{T} }}, [{n}], #{16|32|16|32|16|32|16|32}"                   = "0 q 0011001 1 0 11111 1010 size n t" if NEON => LOADS;
    Vld1x3Post [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, n: Tied SpX)              "ld1 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], #{24|48|24|48|24|48|24|48}"          = "0 q 0011001 1 0 11111 0110 size n t" if NEON => LOADS;
    Vld1x4Post [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Tied SpX) "ld1 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], #{32|64|32|64|32|64|32|64}" = "0 q 0011001 1 0 11111 0010 size n t" if NEON => LOADS;
    Vld2Post   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, n: Tied SpX)                           "ld2 {{ {t}.{T}, {u}.{T} }}, [{n}], #{16|32|16|32|16|32|32}"                      = "0 q 0011001 1 0 11111 1000 size n t" if NEON => LOADS;
    Vld3Post   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def, n: Tied SpX)              "ld3 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], #{24|48|24|48|24|48|48}"             = "0 q 0011001 1 0 11111 0100 size n t" if NEON => LOADS;
    Vld4Post   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Tied SpX) "ld4 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], #{32|64|32|64|32|64|64}"    = "0 q 0011001 1 0 11111 0000 size n t" if NEON => LOADS;
    Vld1rPost  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, n: Tied SpX)                                        "ld1r {{ {t}.{T} }}, [{n}], #{1|1|2|2|4|4|8|8}"                                   = "0 q 0011011 1 0 11111 11 0 0 size n t" if NEON => LOADS;
    Vld2rPost  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, n: Tied SpX)                           "ld2r {{ {t}.{T}, {u}.{T} }}, [{n}], #{2|2|4|4|8|8|16|16}"                        = "0 q 0011011 1 1 11111 11 0 0 size n t" if NEON => LOADS;
    Vld3rPost  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, n: Tied SpX)              "ld3r {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], #{3|3|6|6|12|12|24|24}"             = "0 q 0011011 1 0 11111 11 1 0 size n t" if NEON => LOADS;
    Vld4rPost  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Tied SpX) "ld4r {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], #{4|4|8|8|16|16|32|32}"    = "0 q 0011011 1 1 11111 11 1 0 size n t" if NEON => LOADS;

    // The same, and then add a register to the address.
    Vld1Step   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, n: Tied SpX, m: Use Step)                                        "ld1 {{ {t}.{T} }}, [{n}], {m}"                             = "0 q 0011001 1 0 m 0111 size n t" if NEON => LOADS;
    Vld1x2Step [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, n: Tied SpX, m: Use Step)                           "ld1 {{ {t}.{T}, {u}.{T} }}, [{n}], {m}"                    = "0 q 0011001 1 0 m 1010 size n t" if NEON => LOADS;
    Vld1x3Step [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, n: Tied SpX, m: Use Step)              "ld1 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], {m}"           = "0 q 0011001 1 0 m 0110 size n t" if NEON => LOADS;
    Vld1x4Step [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Tied SpX, m: Use Step) "ld1 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], {m}"  = "0 q 0011001 1 0 m 0010 size n t" if NEON => LOADS;
    Vld2Step   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, n: Tied SpX, m: Use Step)                           "ld2 {{ {t}.{T}, {u}.{T} }}, [{n}], {m}"                    = "0 q 0011001 1 0 m 1000 size n t" if NEON => LOADS;
    Vld3Step   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def, n: Tied SpX, m: Use Step)              "ld3 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], {m}"           = "0 q 0011001 1 0 m 0100 size n t" if NEON => LOADS;
    Vld4Step   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Tied SpX, m: Use Step) "ld4 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], {m}"  = "0 q 0011001 1 0 m 0000 size n t" if NEON => LOADS;
    Vld1rStep  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, n: Tied SpX, m: Use Step)                                        "ld1r {{ {t}.{T} }}, [{n}], {m}"                            = "0 q 0011011 1 0 m 11 0 0 size n t" if NEON => LOADS;
    Vld2rStep  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, n: Tied SpX, m: Use Step)                           "ld2r {{ {t}.{T}, {u}.{T} }}, [{n}], {m}"                   = "0 q 0011011 1 1 m 11 0 0 size n t" if NEON => LOADS;
    Vld3rStep  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, n: Tied SpX, m: Use Step)              "ld3r {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], {m}"          = "0 q 0011011 1 0 m 11 1 0 size n t" if NEON => LOADS;
    Vld4rStep  [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, w: Next Def, n: Tied SpX, m: Use Step) "ld4r {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], {m}" = "0 q 0011011 1 1 m 11 1 0 size n t" if NEON => LOADS;

    // Load one lane.
    Vld1Lane [V16b V8h V4s V2d] (t: Tied, n: Use SpX, i: Element)                                       "ld1 {{ {t}.{E} }}[{i}], [{n}]"                            = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 1 0 00000 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS;
    Vld2Lane [V16b V8h V4s V2d] (t: Tied, u: Next Tied, n: Use SpX, i: Element)                         "ld2 {{ {t}.{E}, {u}.{E} }}[{i}], [{n}]"                   = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 1 1 00000 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS;
    Vld3Lane [V16b V8h V4s V2d] (t: Tied, u: Next Tied, v: Next Tied, n: Use SpX, i: Element)           "ld3 {{ {t}.{E}, {u}.{E}, {v}.{E} }}[{i}], [{n}]"          = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 1 0 00000 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS;
    Vld4Lane [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Use SpX, i: Element) "ld4 {{ {t}.{E}, {u}.{E}, {v}.{E}, {w}.{E} }}[{i}], [{n}]" = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 1 1 00000 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS | ACTS;

    // The same, and then add their size to the address.
    Vld1LanePost [V16b V8h V4s V2d] (t: Tied, n: Tied SpX, i: Element)                                       "ld1 {{ {t}.{E} }}[{i}], [{n}], #{1|2|4|8}"                              = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 0 11111 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS;
    Vld2LanePost [V16b V8h V4s V2d] (t: Tied, u: Next Tied, n: Tied SpX, i: Element)                         "ld2 {{ {t}.{E}, {u}.{E} }}[{i}], [{n}], #{2|4|8|16}"                    = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 1 11111 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS;
    Vld3LanePost [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, n: Tied SpX, i: Element)              "ld3 {{ {t}.{E}, {u}.{E}, {v}.{E} }}[{i}], [{n}], #{3|6|12|24}"          = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 0 11111 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS | ACTS;
    Vld4LanePost [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX, i: Element) "ld4 {{ {t}.{E}, {u}.{E}, {v}.{E}, {w}.{E} }}[{i}], [{n}], #{4|8|16|32}" = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 1 11111 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS | ACTS;

    // The same, and then add a register to the address.
    Vld1LaneStep [V16b V8h V4s V2d] (t: Tied, n: Tied SpX, i: Element, m: Use Step)                                       "ld1 {{ {t}.{E} }}[{i}], [{n}], {m}"                            = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 0 m {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS;
    Vld2LaneStep [V16b V8h V4s V2d] (t: Tied, u: Next Tied, n: Tied SpX, i: Element, m: Use Step)                         "ld2 {{ {t}.{E}, {u}.{E} }}[{i}], [{n}], {m}"                   = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 1 m {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS;
    Vld3LaneStep [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, n: Tied SpX, i: Element, m: Use Step)              "ld3 {{ {t}.{E}, {u}.{E}, {v}.{E} }}[{i}], [{n}], {m}"          = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 0 m {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS | ACTS;
    Vld4LaneStep [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX, i: Element, m: Use Step) "ld4 {{ {t}.{E}, {u}.{E}, {v}.{E}, {w}.{E} }}[{i}], [{n}], {m}" = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 1 1 m {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => LOADS | ACTS;

    // Store structures.
    Vst1   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, n: Use SpX)                                        "st1 {{ {t}.{T} }}, [{n}]"                            = "0 q 0011000 0 000000 0111 size n t" if NEON => STORES;
    Vst1x2 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, n: Use SpX)                           "st1 {{ {t}.{T}, {u}.{T} }}, [{n}]"                   = "0 q 0011000 0 000000 1010 size n t" if NEON => STORES;
    Vst1x3 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use, n: Use SpX)              "st1 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}]"          = "0 q 0011000 0 000000 0110 size n t" if NEON => STORES;
    Vst1x4 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Use SpX) "st1 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}]" = "0 q 0011000 0 000000 0010 size n t" if NEON => STORES;
    Vst2   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, n: Use SpX)                           "st2 {{ {t}.{T}, {u}.{T} }}, [{n}]"                   = "0 q 0011000 0 000000 1000 size n t" if NEON => STORES;
    Vst3   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use, n: Use SpX)              "st3 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}]"          = "0 q 0011000 0 000000 0100 size n t" if NEON => STORES;
    Vst4   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Use SpX) "st4 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}]" = "0 q 0011000 0 000000 0000 size n t" if NEON => STORES;

    // The same, and then add their size to the address.
    Vst1Post   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, n: Tied SpX)                                        "st1 {{ {t}.{T} }}, [{n}], #{bytes}"                                              = "0 q 0011001 0 0 11111 0111 size n t" if NEON => STORES;
    Vst1x2Post [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, n: Tied SpX)                           "st1 {{ {t}.{T}, {u}.{T} }}, [{n}], #{16|32|16|32|16|32|16|32}"                   = "0 q 0011001 0 0 11111 1010 size n t" if NEON => STORES;
    Vst1x3Post [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use, n: Tied SpX)              "st1 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], #{24|48|24|48|24|48|24|48}"          = "0 q 0011001 0 0 11111 0110 size n t" if NEON => STORES;
    Vst1x4Post [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX) "st1 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], #{32|64|32|64|32|64|32|64}" = "0 q 0011001 0 0 11111 0010 size n t" if NEON => STORES;
    Vst2Post   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, n: Tied SpX)                           "st2 {{ {t}.{T}, {u}.{T} }}, [{n}], #{16|32|16|32|16|32|32}"                      = "0 q 0011001 0 0 11111 1000 size n t" if NEON => STORES;
    Vst3Post   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use, n: Tied SpX)              "st3 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], #{24|48|24|48|24|48|48}"             = "0 q 0011001 0 0 11111 0100 size n t" if NEON => STORES;
    Vst4Post   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX) "st4 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], #{32|64|32|64|32|64|64}"    = "0 q 0011001 0 0 11111 0000 size n t" if NEON => STORES;

    // The same, and then add a register to the address.
    Vst1Step   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, n: Tied SpX, m: Use Step)                                        "st1 {{ {t}.{T} }}, [{n}], {m}"                            = "0 q 0011001 0 0 m 0111 size n t" if NEON => STORES;
    Vst1x2Step [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, n: Tied SpX, m: Use Step)                           "st1 {{ {t}.{T}, {u}.{T} }}, [{n}], {m}"                   = "0 q 0011001 0 0 m 1010 size n t" if NEON => STORES;
    Vst1x3Step [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use, n: Tied SpX, m: Use Step)              "st1 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], {m}"          = "0 q 0011001 0 0 m 0110 size n t" if NEON => STORES;
    Vst1x4Step [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX, m: Use Step) "st1 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], {m}" = "0 q 0011001 0 0 m 0010 size n t" if NEON => STORES;
    Vst2Step   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, n: Tied SpX, m: Use Step)                           "st2 {{ {t}.{T}, {u}.{T} }}, [{n}], {m}"                   = "0 q 0011001 0 0 m 1000 size n t" if NEON => STORES;
    Vst3Step   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use, n: Tied SpX, m: Use Step)              "st3 {{ {t}.{T}, {u}.{T}, {v}.{T} }}, [{n}], {m}"          = "0 q 0011001 0 0 m 0100 size n t" if NEON => STORES;
    Vst4Step   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX, m: Use Step) "st4 {{ {t}.{T}, {u}.{T}, {v}.{T}, {w}.{T} }}, [{n}], {m}" = "0 q 0011001 0 0 m 0000 size n t" if NEON => STORES;

    // Store one lane.
    Vst1Lane [V16b V8h V4s V2d] (t: Use, n: Use SpX, i: Element)                                        "st1 {{ {t}.{E} }}[{i}], [{n}]"                            = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 0 0 00000 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst2Lane [V16b V8h V4s V2d] (t: Use, u: Next Use, n: Use SpX, i: Element)                           "st2 {{ {t}.{E}, {u}.{E} }}[{i}], [{n}]"                   = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 0 1 00000 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst3Lane [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, n: Use SpX, i: Element)              "st3 {{ {t}.{E}, {u}.{E}, {v}.{E} }}[{i}], [{n}]"          = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 0 0 00000 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst4Lane [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Use SpX, i: Element) "st4 {{ {t}.{E}, {u}.{E}, {v}.{E}, {w}.{E} }}[{i}], [{n}]" = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 0 1 00000 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;

    // The same, and then add their size to the address.
    Vst1LanePost [V16b V8h V4s V2d] (t: Use, n: Tied SpX, i: Element)                                        "st1 {{ {t}.{E} }}[{i}], [{n}], #{1|2|4|8}"                              = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 0 11111 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst2LanePost [V16b V8h V4s V2d] (t: Use, u: Next Use, n: Tied SpX, i: Element)                           "st2 {{ {t}.{E}, {u}.{E} }}[{i}], [{n}], #{2|4|8|16}"                    = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 1 11111 {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst3LanePost [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, n: Tied SpX, i: Element)              "st3 {{ {t}.{E}, {u}.{E}, {v}.{E} }}[{i}], [{n}], #{3|6|12|24}"          = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 0 11111 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst4LanePost [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX, i: Element) "st4 {{ {t}.{E}, {u}.{E}, {v}.{E}, {w}.{E} }}[{i}], [{n}], #{4|8|16|32}" = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 1 11111 {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;

    // The same, and then add a register to the address.
    Vst1LaneStep [V16b V8h V4s V2d] (t: Use, n: Tied SpX, i: Element, m: Use Step)                                        "st1 {{ {t}.{E} }}[{i}], [{n}], {m}"                            = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 0 m {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst2LaneStep [V16b V8h V4s V2d] (t: Use, u: Next Use, n: Tied SpX, i: Element, m: Use Step)                           "st2 {{ {t}.{E}, {u}.{E} }}[{i}], [{n}], {m}"                   = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 1 m {00|01|10|10} 0 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst3LaneStep [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, n: Tied SpX, i: Element, m: Use Step)              "st3 {{ {t}.{E}, {u}.{E}, {v}.{E} }}[{i}], [{n}], {m}"          = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 0 m {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
    Vst4LaneStep [V16b V8h V4s V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use, n: Tied SpX, i: Element, m: Use Step) "st4 {{ {t}.{E}, {u}.{E}, {v}.{E}, {w}.{E} }}[{i}], [{n}], {m}" = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 0 1 m {00|01|10|10} 1 {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON => STORES;
}
