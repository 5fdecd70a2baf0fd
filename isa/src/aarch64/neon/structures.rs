//! Advanced SIMD that loads and stores structures.
//!
//! After its access, a `Post` row adds the bytes moved to the address, and a `Step` row adds a register.
//!
//! Where tied registers would take too many slots, a load of one lane names them as uses, and `ACTS`. Those rows are
//! not for the register allocator.

use super::*;

encodings! {
    // Load structures.
    for <name op code list moved> in {
        Vld1   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def)                                        "ld1" "0111" "{t}.{T}"                            "{bytes}";
        Vld1x2 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def)                           "ld1" "1010" "{t}.{T}, {u}.{T}"                   "{16|32|16|32|16|32|16|32}";
        Vld1x3 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def)              "ld1" "0110" "{t}.{T}, {u}.{T}, {v}.{T}"          "{24|48|24|48|24|48|24|48}";
        Vld1x4 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Def, u: Next Def, v: Next Def, w: Next Def) "ld1" "0010" "{t}.{T}, {u}.{T}, {v}.{T}, {w}.{T}" "{32|64|32|64|32|64|32|64}";
        Vld2   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def)                           "ld2" "1000" "{t}.{T}, {u}.{T}"                   "{16|32|16|32|16|32|32}";
        Vld3   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def)              "ld3" "0100" "{t}.{T}, {u}.{T}, {v}.{T}"          "{24|48|24|48|24|48|48}";
        Vld4   [V8b V16b V4h V8h V2s V4s V2d]     (t: Def, u: Next Def, v: Next Def, w: Next Def) "ld4" "0000" "{t}.{T}, {u}.{T}, {v}.{T}, {w}.{T}" "{32|64|32|64|32|64|64}";
    } do {
        _    (n: Use SpX)               "{op} {{ {list} }}, [{n}]"           = "0 q 0011000 1 0 00000 {code} size n t" if NEON => LOADS;
        Post (n: Tied SpX)              "{op} {{ {list} }}, [{n}], #{moved}" = "0 q 0011001 1 0 11111 {code} size n t" if NEON => LOADS;
        Step (n: Tied SpX, m: Use Step) "{op} {{ {list} }}, [{n}], {m}"      = "0 q 0011001 1 0 m {code} size n t" if NEON => LOADS;
    }

    // Load one structure to all lanes.
    for <name op R many list moved> in {
        Vld1r (t: Def)                                        "ld1r" "0" "0" "{t}.{T}"                            "{1|1|2|2|4|4|8|8}";
        Vld2r (t: Def, u: Next Def)                           "ld2r" "1" "0" "{t}.{T}, {u}.{T}"                   "{2|2|4|4|8|8|16|16}";
        Vld3r (t: Def, u: Next Def, v: Next Def)              "ld3r" "0" "1" "{t}.{T}, {u}.{T}, {v}.{T}"          "{3|3|6|6|12|12|24|24}";
        Vld4r (t: Def, u: Next Def, v: Next Def, w: Next Def) "ld4r" "1" "1" "{t}.{T}, {u}.{T}, {v}.{T}, {w}.{T}" "{4|4|8|8|16|16|32|32}";
    } do {
        _    [V8b V16b V4h V8h V2s V4s V1d V2d] (n: Use SpX)               "{op} {{ {list} }}, [{n}]"           = "0 q 0011010 1 {R} 00000 11 {many} 0 size n t" if NEON => LOADS;
        Post [V8b V16b V4h V8h V2s V4s V1d V2d] (n: Tied SpX)              "{op} {{ {list} }}, [{n}], #{moved}" = "0 q 0011011 1 {R} 11111 11 {many} 0 size n t" if NEON => LOADS;
        Step [V8b V16b V4h V8h V2s V4s V1d V2d] (n: Tied SpX, m: Use Step) "{op} {{ {list} }}, [{n}], {m}"      = "0 q 0011011 1 {R} m 11 {many} 0 size n t" if NEON => LOADS;
    }

    // Store structures.
    for <name op code list moved> in {
        Vst1   [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use)                                        "st1" "0111" "{t}.{T}"                            "{bytes}";
        Vst1x2 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use)                           "st1" "1010" "{t}.{T}, {u}.{T}"                   "{16|32|16|32|16|32|16|32}";
        Vst1x3 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use)              "st1" "0110" "{t}.{T}, {u}.{T}, {v}.{T}"          "{24|48|24|48|24|48|24|48}";
        Vst1x4 [V8b V16b V4h V8h V2s V4s V1d V2d] (t: Use, u: Next Use, v: Next Use, w: Next Use) "st1" "0010" "{t}.{T}, {u}.{T}, {v}.{T}, {w}.{T}" "{32|64|32|64|32|64|32|64}";
        Vst2   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use)                           "st2" "1000" "{t}.{T}, {u}.{T}"                   "{16|32|16|32|16|32|32}";
        Vst3   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use)              "st3" "0100" "{t}.{T}, {u}.{T}, {v}.{T}"          "{24|48|24|48|24|48|48}";
        Vst4   [V8b V16b V4h V8h V2s V4s V2d]     (t: Use, u: Next Use, v: Next Use, w: Next Use) "st4" "0000" "{t}.{T}, {u}.{T}, {v}.{T}, {w}.{T}" "{32|64|32|64|32|64|64}";
    } do {
        _    (n: Use SpX)               "{op} {{ {list} }}, [{n}]"           = "0 q 0011000 0 0 00000 {code} size n t" if NEON => STORES;
        Post (n: Tied SpX)              "{op} {{ {list} }}, [{n}], #{moved}" = "0 q 0011001 0 0 11111 {code} size n t" if NEON => STORES;
        Step (n: Tied SpX, m: Use Step) "{op} {{ {list} }}, [{n}], {m}"      = "0 q 0011001 0 0 m {code} size n t" if NEON => STORES;
    }

    // Load or store one lane.
    for <name op L R many list> in {
        Vld1 (t: Tied)                                       "ld1" "1" "0" "0" "{t}.{E}"                            => LOADS;
        Vld2 (t: Tied, u: Next Tied)                         "ld2" "1" "1" "0" "{t}.{E}, {u}.{E}"                   => LOADS;
        Vld3 (t: Tied, u: Next Tied, v: Next Tied)           "ld3" "1" "0" "1" "{t}.{E}, {u}.{E}, {v}.{E}"          => LOADS;
        Vld4 (t: Use, u: Next Use, v: Next Use, w: Next Use) "ld4" "1" "1" "1" "{t}.{E}, {u}.{E}, {v}.{E}, {w}.{E}" => LOADS | ACTS;
        Vst1 (t: Use)                                        "st1" "0" "0" "0" "{t}.{E}"                            => STORES;
        Vst2 (t: Use, u: Next Use)                           "st2" "0" "1" "0" "{t}.{E}, {u}.{E}"                   => STORES;
        Vst3 (t: Use, u: Next Use, v: Next Use)              "st3" "0" "0" "1" "{t}.{E}, {u}.{E}, {v}.{E}"          => STORES;
        Vst4 (t: Use, u: Next Use, v: Next Use, w: Next Use) "st4" "0" "1" "1" "{t}.{E}, {u}.{E}, {v}.{E}, {w}.{E}" => STORES;
    } do {
        Lane [V16b V8h V4s V2d] (n: Use SpX, i: Element) "{op} {{ {list} }}[{i}], [{n}]" = "0 {i[3]|i[2]|i[1]|i[0]} 0011010 {L} {R} 00000 {00|01|10|10} {many} {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON;
    }

    // The same, and then add to the address, which takes one more slot.
    for <name op L R many list moved> in {
        Vld1 (t: Tied)                                       "ld1" "1" "0" "0" "{t}.{E}"                            "{1|2|4|8}"   => LOADS;
        Vld2 (t: Tied, u: Next Tied)                         "ld2" "1" "1" "0" "{t}.{E}, {u}.{E}"                   "{2|4|8|16}"  => LOADS;
        Vld3 (t: Use, u: Next Use, v: Next Use)              "ld3" "1" "0" "1" "{t}.{E}, {u}.{E}, {v}.{E}"          "{3|6|12|24}" => LOADS | ACTS;
        Vld4 (t: Use, u: Next Use, v: Next Use, w: Next Use) "ld4" "1" "1" "1" "{t}.{E}, {u}.{E}, {v}.{E}, {w}.{E}" "{4|8|16|32}" => LOADS | ACTS;
        Vst1 (t: Use)                                        "st1" "0" "0" "0" "{t}.{E}"                            "{1|2|4|8}"   => STORES;
        Vst2 (t: Use, u: Next Use)                           "st2" "0" "1" "0" "{t}.{E}, {u}.{E}"                   "{2|4|8|16}"  => STORES;
        Vst3 (t: Use, u: Next Use, v: Next Use)              "st3" "0" "0" "1" "{t}.{E}, {u}.{E}, {v}.{E}"          "{3|6|12|24}" => STORES;
        Vst4 (t: Use, u: Next Use, v: Next Use, w: Next Use) "st4" "0" "1" "1" "{t}.{E}, {u}.{E}, {v}.{E}, {w}.{E}" "{4|8|16|32}" => STORES;
    } do {
        LanePost [V16b V8h V4s V2d] (n: Tied SpX, i: Element)              "{op} {{ {list} }}[{i}], [{n}], #{moved}" = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 {L} {R} 11111 {00|01|10|10} {many} {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON;
        LaneStep [V16b V8h V4s V2d] (n: Tied SpX, i: Element, m: Use Step) "{op} {{ {list} }}[{i}], [{n}], {m}"      = "0 {i[3]|i[2]|i[1]|i[0]} 0011011 {L} {R} m {00|01|10|10} {many} {i[2:0]|i[1:0] 0|i[0] 00|001} n t" if NEON;
    }
}
