//! Loads and stores in 32 bits.
//!
//! All address modes of a load have the same sizes in the same order, and a store has the first three of them. An
//! offset from `pc` counts from the word that holds the instruction's address plus 4.

use super::*;

encodings! {
    // One register.
    Ldr      [B H W Sb Sh] (t: Def, n: Any, i: U12)               "ldr{bh}.w {t}, [{n}{?, #{i}}]"          = "1111100 sx 1 size 1 n t i" => LOADS;
    LdrBelow [B H W Sb Sh] (t: Def, n: Sp, i: Below8)             "ldr{bh} {t}, [{n}, #{i}]"               = "1111100 sx 0 size 1 n t 1100 i" => LOADS;
    LdrPost  [B H W Sb Sh] (t: Def, n: Tied Sp, i: Step)          "ldr{bh} {t}, [{n}], #{i}"               = "1111100 sx 0 size 1 n t 10 i[8] 1 i[7:0]" => LOADS;
    LdrPre   [B H W Sb Sh] (t: Def, n: Tied Sp, i: Step)          "ldr{bh} {t}, [{n}, #{i}]!"              = "1111100 sx 0 size 1 n t 11 i[8] 1 i[7:0]" => LOADS;
    LdrR     [B H W Sb Sh] (t: Def, n: Sp, m: Gpr, s: U2)         "ldr{bh}.w {t}, [{n}, {m}{?, lsl #{s}}]" = "1111100 sx 0 size 1 n t 000000 s m" => LOADS;
    LdrBack  [B H W Sb Sh] (t: Def, i: Below12)                   "ldr{bh}.w {t}, [pc, #{i}]"              = "1111100 sx 0 size 1 1111 t i alias" => LOADS;
    Ldrt     [B H W Sb Sh] (t: Def Gpr, n: Sp, i: U8)             "ldr{bh}t {t}, [{n}{?, #{i}}]"           = "1111100 sx 0 size 1 n t 1110 i" => LOADS;
    Str      [B H W]       (t: Stored, n: Sp, i: U12)             "str{bh}.w {t}, [{n}{?, #{i}}]"          = "1111100 0 1 size 0 n t i" => STORES;
    StrBelow [B H W]       (t: Stored, n: Sp, i: Below8)          "str{bh} {t}, [{n}, #{i}]"               = "1111100 0 0 size 0 n t 1100 i" => STORES;
    StrPost  [B H W]       (t: Stored, n: Early Tied Sp, i: Step) "str{bh} {t}, [{n}], #{i}"               = "1111100 0 0 size 0 n t 10 i[8] 1 i[7:0]" => STORES;
    StrPre   [B H W]       (t: Stored, n: Early Tied Sp, i: Step) "str{bh} {t}, [{n}, #{i}]!"              = "1111100 0 0 size 0 n t 11 i[8] 1 i[7:0]" => STORES;
    StrR     [B H W]       (t: Stored, n: Sp, m: Gpr, s: U2)      "str{bh}.w {t}, [{n}, {m}{?, lsl #{s}}]" = "1111100 0 0 size 0 n t 000000 s m" => STORES;
    Strt     [B H W]       (t: Gpr, n: Sp, i: U8)                 "str{bh}t {t}, [{n}{?, #{i}}]"           = "1111100 0 0 size 0 n t 1110 i" => STORES;

    // Two registers, at a multiple of 4.
    Ldrd     (t: Def Gpr, u: Def Gpr, n: Any, i: Around)     "ldrd {t}, {u}, [{n}{?, #{i}}]" = "1110100 1 i[10] 101 n t u i[9:2]" => LOADS;
    LdrdPost (t: Def Gpr, u: Def Gpr, n: Tied Sp, i: Around) "ldrd {t}, {u}, [{n}], #{i}"    = "1110100 0 i[10] 111 n t u i[9:2]" => LOADS;
    LdrdPre  (t: Def Gpr, u: Def Gpr, n: Tied Sp, i: Around) "ldrd {t}, {u}, [{n}, #{i}]!"   = "1110100 1 i[10] 111 n t u i[9:2]" => LOADS;
    Strd     (t: Gpr, u: Gpr, n: Sp, i: Around)              "strd {t}, {u}, [{n}{?, #{i}}]" = "1110100 1 i[10] 100 n t u i[9:2]" => STORES;
    StrdPost (t: Gpr, u: Gpr, n: Early Tied Sp, i: Around)   "strd {t}, {u}, [{n}], #{i}"    = "1110100 0 i[10] 110 n t u i[9:2]" => STORES;
    StrdPre  (t: Gpr, u: Gpr, n: Early Tied Sp, i: Around)   "strd {t}, {u}, [{n}, #{i}]!"   = "1110100 1 i[10] 110 n t u i[9:2]" => STORES;

    // Several registers.
    Stm     (n: Sp, l: StoreList)      "stm.w {n}, {l}"  = "1110100 010 00 n l" => STORES;
    StmUp   (n: Tied Sp, l: StoreList) "stm.w {n}!, {l}" = "1110100 010 10 n l" => STORES;
    Stmdb   (n: Sp, l: StoreList)      "stmdb {n}, {l}"  = "1110100 100 00 n l" => STORES;
    StmDown (n: Tied Sp, l: StoreList) "stmdb {n}!, {l}" = "1110100 100 10 n l" => STORES;
    Push    (l: StoreList)             "push.w {l}"      = "1110100 100 10 1101 l" => STORES;
    Ldm     (n: Sp, l: LoadList)       "ldm.w {n}, {l}"  = "1110100 010 01 n l" => LOADS | ACTS;
    LdmUp   (n: Tied Sp, l: LoadList)  "ldm.w {n}!, {l}" = "1110100 010 11 n l" => LOADS | ACTS;
    Ldmdb   (n: Sp, l: LoadList)       "ldmdb {n}, {l}"  = "1110100 100 01 n l" => LOADS | ACTS;
    LdmDown (n: Tied Sp, l: LoadList)  "ldmdb {n}!, {l}" = "1110100 100 11 n l" => LOADS | ACTS;
    Pop     (l: LoadList)              "pop.w {l}"       = "1110100 010 11 1101 l" => LOADS | ACTS;
}
