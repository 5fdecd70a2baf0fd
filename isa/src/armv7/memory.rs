//! Loads and stores. An offset from `pc` counts from the instruction's address plus 8.

use super::*;

encodings! {
    // Bytes and words.
    for <op L, early> in {
        Ldr [B W] (t: Def) "1", Tied => LOADS;
        Str [B W] (t: Use) "0", Early => STORES;
    } do {
        _    (n: Any, i: Offset, c: If)           "{op}{bh}{?{c}} {t}, [{n}{?, #{i}}]"          = "c 0101 i[12] {1|0} 0 {L} n t i[11:0]";
        Pre  (n: early Tied Sp, i: Offset, c: If) "{op}{bh}{?{c}} {t}, [{n}, #{i}]!"            = "c 0101 i[12] {1|0} 1 {L} n t i[11:0]";
        Post (n: early Tied Sp, i: Offset, c: If) "{op}{bh}{?{c}} {t}, [{n}], #{i}"             = "c 0100 i[12] {1|0} 0 {L} n t i[11:0]";
        User (n: early Tied Sp, i: Offset, c: If) "{op}{bh}t{?{c}} {t}, [{n}], #{i}"            = "c 0100 i[12] {1|0} 1 {L} n t i[11:0]";
        R    (n: Any, m: Sp, s: U5, c: If)        "{op}{bh}{?{c}} {t}, [{n}, {m}{?, lsl #{s}}]" = "c 0111 1 {1|0} 0 {L} n t s 00 0 m";

        By     (n: Any, g: Minus, m: Sp, s: Shift, c: If)           "{op}{bh}{?{c}} {t}, [{n}, {g}{m}{?, {s}}]"  = "c 0111 g {1|0} 0 {L} n t s 0 m";
        ByPre  (n: early Tied Sp, g: Minus, m: Sp, s: Shift, c: If) "{op}{bh}{?{c}} {t}, [{n}, {g}{m}{?, {s}}]!" = "c 0111 g {1|0} 1 {L} n t s 0 m";
        ByPost (n: early Tied Sp, g: Minus, m: Sp, s: Shift, c: If) "{op}{bh}{?{c}} {t}, [{n}], {g}{m}{?, {s}}"  = "c 0110 g {1|0} 0 {L} n t s 0 m";
        ByUser (n: early Tied Sp, g: Minus, m: Sp, s: Shift, c: If) "{op}{bh}t{?{c}} {t}, [{n}], {g}{m}{?, {s}}" = "c 0110 g {1|0} 1 {L} n t s 0 m";
    }

    // Halves, signed bytes, and pairs.
    for <row op registers L code, early> in {
        LdrPart [H Sb Sh] (t: Def)                      "ldr{bh}" "{t}"      "1" "{01|10|11}", Tied => LOADS;
        StrPart [H]       (t: Use)                      "strh"    "{t}"      "0" "01",         Early => STORES;
        Ldrd              (t: Def Even, u: Next Def Sp) "ldrd"    "{t}, {u}" "0" "10",         Tied => LOADS;
        Strd              (t: Even, u: Next Use Sp)     "strd"    "{t}, {u}" "0" "11",         Early => STORES;
    } do {
        _    (n: Any, i: Step, c: If)           "{op}{?{c}} {registers}, [{n}{?, #{i}}]" = "c 0001 i[8] 10 {L} n t i[7:4] 1 {code} 1 i[3:0]";
        Pre  (n: early Tied Sp, i: Step, c: If) "{op}{?{c}} {registers}, [{n}, #{i}]!"   = "c 0001 i[8] 11 {L} n t i[7:4] 1 {code} 1 i[3:0]";
        Post (n: early Tied Sp, i: Step, c: If) "{op}{?{c}} {registers}, [{n}], #{i}"    = "c 0000 i[8] 10 {L} n t i[7:4] 1 {code} 1 i[3:0]";

        By     (n: Any, g: Minus, m: Sp, c: If)           "{op}{?{c}} {registers}, [{n}, {g}{m}]"  = "c 0001 g 00 {L} n t 0000 1 {code} 1 m";
        ByPre  (n: early Tied Sp, g: Minus, m: Sp, c: If) "{op}{?{c}} {registers}, [{n}, {g}{m}]!" = "c 0001 g 01 {L} n t 0000 1 {code} 1 m";
        ByPost (n: early Tied Sp, g: Minus, m: Sp, c: If) "{op}{?{c}} {registers}, [{n}], {g}{m}"  = "c 0000 g 00 {L} n t 0000 1 {code} 1 m";
    }
    for <row op L code, early> in {
        LdrPart [H Sb Sh] (t: Def) "ldr{bh}" "1" "{01|10|11}", Tied => LOADS;
        StrPart [H]       (t: Use) "strh"    "0" "01",         Early => STORES;
    } do {
        R      (n: Any, m: Sp, s: Unprinted Zero, c: If)  "{op}{?{c}} {t}, [{n}, {m}]"     = "c 0001 1 00 {L} n t 0000 1 {code} 1 m";
        User   (n: early Tied Sp, i: Step, c: If)         "{op}t{?{c}} {t}, [{n}], #{i}"   = "c 0000 i[8] 11 {L} n t i[7:4] 1 {code} 1 i[3:0]";
        ByUser (n: early Tied Sp, g: Minus, m: Sp, c: If) "{op}t{?{c}} {t}, [{n}], {g}{m}" = "c 0000 g 01 {L} n t 0000 1 {code} 1 m";
    }

    // Several registers. With `^` they are those of User mode, or a load of `pc` returns from an exception.
    for <op L> in { Ldm "1" => LOADS | ACTS; Stm "0" => STORES; } do {
        _      (n: Sp, l: List, c: If)                        "{op}{?{c}} {n}, {l}"         = "c 100 01 00 {L} n l";
        Up     (n: Tied Sp, l: List, c: If)                   "{op}{?{c}} {n}!, {l}"        = "c 100 01 01 {L} n l";
        db     (n: Sp, l: List, c: If)                        "{op}db{?{c}} {n}, {l}"       = "c 100 10 00 {L} n l";
        Down   (n: Tied Sp, l: List, c: If)                   "{op}db{?{c}} {n}!, {l}"      = "c 100 10 01 {L} n l";
        ib     (n: Sp, l: List, c: If)                        "{op}ib{?{c}} {n}, {l}"       = "c 100 11 00 {L} n l";
        ibUp   (n: Tied Sp, l: List, c: If)                   "{op}ib{?{c}} {n}!, {l}"      = "c 100 11 01 {L} n l";
        da     (n: Sp, l: List, c: If)                        "{op}da{?{c}} {n}, {l}"       = "c 100 00 00 {L} n l";
        daDown (n: Tied Sp, l: List, c: If)                   "{op}da{?{c}} {n}!, {l}"      = "c 100 00 01 {L} n l";
        User   (p: Direction, n: Sp, w: Bang, l: List, c: If) "{op}{p}{?{c}} {n}{w}, {l} ^" = "c 100 p 1 w {L} n l";
    }
    Push (l: Several, c: If) "push{?{c}} {l}" = "c 100 10 01 0 1101 l" => STORES;
    Pop  (l: Several, c: If) "pop{?{c}} {l}"  = "c 100 01 01 1 1101 l" => LOADS | ACTS;

    // Exclusive access.
    Ldrex           (t: Def Sp, n: Sp, i: Unprinted Zero, c: If) "ldrex{?{c}} {t}, [{n}]"       = "c 00011 00 1 n t 1111 1001 1111" => LOADS | ACTS;
    LdrexPart [B H] (t: Def Sp, n: Sp, c: If)                    "ldrex{bh}{?{c}} {t}, [{n}]"   = "c 00011 {10|11} 1 n t 1111 1001 1111" => LOADS | ACTS;
    Ldrexd          (t: Def Even, u: Next Def Sp, n: Sp, c: If)  "ldrexd{?{c}} {t}, {u}, [{n}]" = "c 00011 01 1 n t 1111 1001 1111" => LOADS | ACTS;

    Strex           (d: Early Def Sp, t: Sp, n: Sp, i: Unprinted Zero, c: If) "strex{?{c}} {d}, {t}, [{n}]"       = "c 00011 00 0 n d 1111 1001 t" => STORES;
    StrexPart [B H] (d: Early Def Sp, t: Sp, n: Sp, c: If)                    "strex{bh}{?{c}} {d}, {t}, [{n}]"   = "c 00011 {10|11} 0 n d 1111 1001 t" => STORES;
    Strexd          (d: Early Def Sp, t: Even, u: Next Use Sp, n: Sp, c: If)  "strexd{?{c}} {d}, {t}, {u}, [{n}]" = "c 00011 01 0 n d 1111 1001 t" => STORES;
}
