//! Data processing, loads and stores in 16 bits.
//!
//! Inside an IT block, the rows here whose mnemonic ends in `s` leave the flags alone and are spelt without it.

use super::*;

encodings! {
    // Shifts, sums and moves.
    MovsN  (d: Def Low, m: Low)           "movs {d}, {m}"       = "000 00 00000 m d" => WRITES_FLAGS;
    LslsIN (d: Def Low, m: Low, i: Left)  "lsls {d}, {m}, #{i}" = "000 00 i m d" => WRITES_FLAGS;
    LsrsIN (d: Def Low, m: Low, i: Right) "lsrs {d}, {m}, #{i}" = "000 01 i m d" => WRITES_FLAGS;
    AsrsIN (d: Def Low, m: Low, i: Right) "asrs {d}, {m}, #{i}" = "000 10 i m d" => WRITES_FLAGS;
    AddsN  (d: Def Low, n: Low, m: Low)   "adds {d}, {n}, {m}"  = "000 1100 m n d" => WRITES_FLAGS;
    SubsN  (d: Def Low, n: Low, m: Low)   "subs {d}, {n}, {m}"  = "000 1101 m n d" => WRITES_FLAGS;
    AddsI3 (d: Def Low, n: Low, i: U3)    "adds {d}, {n}, #{i}" = "000 1110 i n d" => WRITES_FLAGS;
    SubsI3 (d: Def Low, n: Low, i: U3)    "subs {d}, {n}, #{i}" = "000 1111 i n d" => WRITES_FLAGS;
    MovsI8 (d: Def Low, i: U8)            "movs {d}, #{i}"      = "001 00 d i" => WRITES_FLAGS;
    CmpI8  (n: Low, i: U8)                "cmp {n}, #{i}"       = "001 01 n i" => WRITES_FLAGS;
    AddsI8 (d: Tied Low, i: U8)           "adds {d}, #{i}"      = "001 10 d i" => WRITES_FLAGS;
    SubsI8 (d: Tied Low, i: U8)           "subs {d}, #{i}"      = "001 11 d i" => WRITES_FLAGS;

    // Two low registers.
    AndsN (d: Tied Low, m: Low) "ands {d}, {m}"      = "010000 0000 m d" => WRITES_FLAGS | COMMUTES;
    EorsN (d: Tied Low, m: Low) "eors {d}, {m}"      = "010000 0001 m d" => WRITES_FLAGS | COMMUTES;
    LslsN (d: Tied Low, m: Low) "lsls {d}, {m}"      = "010000 0010 m d" => WRITES_FLAGS;
    LsrsN (d: Tied Low, m: Low) "lsrs {d}, {m}"      = "010000 0011 m d" => WRITES_FLAGS;
    AsrsN (d: Tied Low, m: Low) "asrs {d}, {m}"      = "010000 0100 m d" => WRITES_FLAGS;
    AdcsN (d: Tied Low, m: Low) "adcs {d}, {m}"      = "010000 0101 m d" => READS_FLAGS | WRITES_FLAGS | COMMUTES;
    SbcsN (d: Tied Low, m: Low) "sbcs {d}, {m}"      = "010000 0110 m d" => READS_FLAGS | WRITES_FLAGS;
    RorsN (d: Tied Low, m: Low) "rors {d}, {m}"      = "010000 0111 m d" => WRITES_FLAGS;
    TstN  (n: Low, m: Low)      "tst {n}, {m}"       = "010000 1000 m n" => WRITES_FLAGS;
    NegsN (d: Def Low, n: Low)  "rsbs {d}, {n}, #0"  = "010000 1001 n d" => WRITES_FLAGS;
    CmpN  (n: Low, m: Low)      "cmp {n}, {m}"       = "010000 1010 m n" => WRITES_FLAGS;
    CmnN  (n: Low, m: Low)      "cmn {n}, {m}"       = "010000 1011 m n" => WRITES_FLAGS;
    OrrsN (d: Tied Low, m: Low) "orrs {d}, {m}"      = "010000 1100 m d" => WRITES_FLAGS | COMMUTES;
    MulsN (d: Tied Low, n: Low) "muls {d}, {n}, {d}" = "010000 1101 n d" => WRITES_FLAGS | COMMUTES;
    BicsN (d: Tied Low, m: Low) "bics {d}, {m}"      = "010000 1110 m d" => WRITES_FLAGS;
    MvnsN (d: Def Low, m: Low)  "mvns {d}, {m}"      = "010000 1111 m d" => WRITES_FLAGS;

    // Any registers.
    AddToSp (d: Tied Gpr)         "add {d}, sp, {d}" = "010001 00 d[3] 1101 d[2:0]";
    AddN    (d: Tied Any, m: Any) "add {d}, {m}"     = "010001 00 d[3] m d[2:0]" => COMMUTES;
    CmpHigh (n: Sp, m: Sp)        "cmp {n}, {m}"     = "010001 01 n[3] m n[2:0]" => WRITES_FLAGS;
    MovN    (d: Def Any, m: Any)  "mov {d}, {m}"     = "010001 10 d[3] m d[2:0]";

    // Addresses, and the stack pointer.
    AdrN    (d: Def Low, i: Words8)            "adr {d}, #{i}"      = "1010 0 d i";
    AddSp   (d: Def Low, n: OnlySp, i: Words8) "add {d}, {n}, #{i}" = "1010 1 d i";
    RaiseSp (d: Tied OnlySp, i: Words7)        "add {d}, #{i}"      = "1011 0000 0 i";
    LowerSp (d: Tied OnlySp, i: Words7)        "sub {d}, #{i}"      = "1011 0000 1 i";

    // Extension and reordering.
    SxthN  (d: Def Low, m: Low) "sxth {d}, {m}"  = "1011 0010 00 m d";
    SxtbN  (d: Def Low, m: Low) "sxtb {d}, {m}"  = "1011 0010 01 m d";
    UxthN  (d: Def Low, m: Low) "uxth {d}, {m}"  = "1011 0010 10 m d";
    UxtbN  (d: Def Low, m: Low) "uxtb {d}, {m}"  = "1011 0010 11 m d";
    RevN   (d: Def Low, m: Low) "rev {d}, {m}"   = "1011 1010 00 m d";
    Rev16N (d: Def Low, m: Low) "rev16 {d}, {m}" = "1011 1010 01 m d";
    RevshN (d: Def Low, m: Low) "revsh {d}, {m}" = "1011 1010 11 m d";

    // Loads and stores.
    LdrN  [B H W]       (t: Def Low, n: Low, i: Near)      "ldr{bh} {t}, [{n}{?, #{i}}]" = "{0111|1000|0110} 1 i n t" => LOADS;
    StrN  [B H W]       (t: Low, n: Low, i: Near)          "str{bh} {t}, [{n}{?, #{i}}]" = "{0111|1000|0110} 0 i n t" => STORES;
    LdrRN [B H W Sb Sh] (t: Def Low, n: Low, m: Low)       "ldr{bh} {t}, [{n}, {m}]"     = "0101 {110|101|100|011|111} m n t" => LOADS;
    StrRN [B H W]       (t: Low, n: Low, m: Low)           "str{bh} {t}, [{n}, {m}]"     = "0101 {010|001|000} m n t" => STORES;
    LdrSp [W]           (t: Def Low, n: OnlySp, i: Words8) "ldr {t}, [{n}{?, #{i}}]"     = "1001 1 t i" => LOADS;
    StrSp [W]           (t: Low, n: OnlySp, i: Words8)     "str {t}, [{n}{?, #{i}}]"     = "1001 0 t i" => STORES;
    LdrPc               (t: Def Low, i: Words8)            "ldr {t}, [pc, #{i}]"         = "01001 t i" => LOADS;

    // Several registers. A load writes its base back unless the base is in the list.
    StmN    (n: Tied Low, l: LowList) "stm {n}!, {l}" = "1100 0 n l" => STORES;
    LdmN    (n: Tied Low, l: LowList) "ldm {n}!, {l}" = "1100 1 n l" => LOADS | ACTS;
    LdmBase (n: Low, l: LowList)      "ldm {n}, {l}"  = "1100 1 n l alias" => LOADS | ACTS;
    PushN   (l: PushList)             "push {l}"      = "1011 0 10 l" => STORES;
    PopN    (l: PopList)              "pop {l}"       = "1011 1 10 l" => LOADS | ACTS;
}
