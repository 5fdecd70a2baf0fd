//! Integer data processing. An alias follows the row that it spells; of two that share a word, the first is printed.

use super::*;

encodings! {
    // Addresses relative to the program counter.
    Adr  (d: Def GprX, l: Near) "adr {d}, {l}"   = "0 l[1:0] 10000 l[20:2] d";
    Adrp (d: Def GprX, l: Page) "adrp {d}, #{l}" = "1 l[1:0] 10000 l[20:2] d";

    // Add and subtract an immediate.
    AddI    [W X] (d: Def Sp, n: Use Sp, i: U12) "add {d}, {n}, #{i}"           = "sf 00 100010 0 i n d";
    AddsI   [W X] (d: Def, n: Use Sp, i: U12)    "adds {d}, {n}, #{i}"          = "sf 01 100010 0 i n d" => WRITES_FLAGS;
    SubI    [W X] (d: Def Sp, n: Use Sp, i: U12) "sub {d}, {n}, #{i}"           = "sf 10 100010 0 i n d";
    SubsI   [W X] (d: Def, n: Use Sp, i: U12)    "subs {d}, {n}, #{i}"          = "sf 11 100010 0 i n d" => WRITES_FLAGS;
    AddHi   [W X] (d: Def Sp, n: Use Sp, i: U12) "add {d}, {n}, #{i}, lsl #12"  = "sf 00 100010 1 i n d";
    AddsHi  [W X] (d: Def, n: Use Sp, i: U12)    "adds {d}, {n}, #{i}, lsl #12" = "sf 01 100010 1 i n d" => WRITES_FLAGS;
    SubHi   [W X] (d: Def Sp, n: Use Sp, i: U12) "sub {d}, {n}, #{i}, lsl #12"  = "sf 10 100010 1 i n d";
    SubsHi  [W X] (d: Def, n: Use Sp, i: U12)    "subs {d}, {n}, #{i}, lsl #12" = "sf 11 100010 1 i n d" => WRITES_FLAGS;
    CmnI    [W X] (n: Use Sp, i: U12)            "cmn {n}, #{i}"                = "sf 01 100010 0 i n 11111" => WRITES_FLAGS;
    CmpI    [W X] (n: Use Sp, i: U12)            "cmp {n}, #{i}"                = "sf 11 100010 0 i n 11111" => WRITES_FLAGS;
    CmnHi   [W X] (n: Use Sp, i: U12)            "cmn {n}, #{i}, lsl #12"       = "sf 01 100010 1 i n 11111" => WRITES_FLAGS;
    CmpHi   [W X] (n: Use Sp, i: U12)            "cmp {n}, #{i}, lsl #12"       = "sf 11 100010 1 i n 11111" => WRITES_FLAGS;
    MovToSp [W X] (n: Use Sp)                    "mov {wsp|sp}, {n}"            = "sf 00 100010 0 000000000000 n 11111 alias";
    MovSp   [W X] (d: Def Sp)                    "mov {d}, {wsp|sp}"            = "sf 00 100010 0 000000000000 11111 d alias";

    // The same, as assemblers also take them: with the immediate shifted, or negated for the opposite operation.
    AddI4k     [W X] (d: Def Sp, n: Use Sp, i: U12k)     "add {d}, {n}, #{i}"  = "sf 00 100010 1 i n d synonym";
    SubI4k     [W X] (d: Def Sp, n: Use Sp, i: U12k)     "sub {d}, {n}, #{i}"  = "sf 10 100010 1 i n d synonym";
    CmpI4k     [W X] (n: Use Sp, i: U12k)                "cmp {n}, #{i}"       = "sf 11 100010 1 i n 11111 synonym" => WRITES_FLAGS;
    AddMinus   [W X] (d: Def Sp, n: Use Sp, i: Minus12)  "add {d}, {n}, #{i}"  = "sf 10 100010 0 i n d synonym";
    AddMinus4k [W X] (d: Def Sp, n: Use Sp, i: Minus12k) "add {d}, {n}, #{i}"  = "sf 10 100010 1 i n d synonym";
    AddsMinus  [W X] (d: Def, n: Use Sp, i: Minus12)     "adds {d}, {n}, #{i}" = "sf 11 100010 0 i n d synonym" => WRITES_FLAGS;
    SubMinus   [W X] (d: Def Sp, n: Use Sp, i: Minus12)  "sub {d}, {n}, #{i}"  = "sf 00 100010 0 i n d synonym";
    CmpMinus   [W X] (n: Use Sp, i: Minus12)             "cmp {n}, #{i}"       = "sf 01 100010 0 i n 11111 synonym" => WRITES_FLAGS;
    CmpMinus4k [W X] (n: Use Sp, i: Minus12k)            "cmp {n}, #{i}"       = "sf 01 100010 1 i n 11111 synonym" => WRITES_FLAGS;

    // Move a wide immediate.
    MovzI [W X] (d: Def, i: OneHalf)       "mov {d}, #{i}"               = "sf 10 100101 pad i d alias";
    MovnI [W X] (d: Def, i: NotOneHalf)    "mov {d}, #{i}"               = "sf 00 100101 pad i d alias";
    Movn  [W X] (d: Def, i: U16, s: Half)  "movn {d}, #{i}{?, lsl #{s}}" = "sf 00 100101 pad s i d";
    Movz  [W X] (d: Def, i: U16, s: Half)  "movz {d}, #{i}{?, lsl #{s}}" = "sf 10 100101 pad s i d";
    Movk  [W X] (d: Tied, i: U16, s: Half) "movk {d}, #{i}{?, lsl #{s}}" = "sf 11 100101 pad s i d";

    // Logical, with an immediate.
    AndI    [W X] (d: Def Sp, n: Use, i: Mask) "and {d}, {n}, #{i}"  = "sf 00 100100 pad i n d";
    OrrI    [W X] (d: Def Sp, n: Use, i: Mask) "orr {d}, {n}, #{i}"  = "sf 01 100100 pad i n d";
    EorI    [W X] (d: Def Sp, n: Use, i: Mask) "eor {d}, {n}, #{i}"  = "sf 10 100100 pad i n d";
    AndsI   [W X] (d: Def, n: Use, i: Mask)    "ands {d}, {n}, #{i}" = "sf 11 100100 pad i n d" => WRITES_FLAGS;
    TstI    [W X] (n: Use, i: Mask)            "tst {n}, #{i}"       = "sf 11 100100 pad i n 11111" => WRITES_FLAGS;
    MovMask [W X] (d: Def Sp, i: OnlyMask)     "mov {d}, #{i}"       = "sf 01 100100 pad i 11111 d";

    // Bit fields.
    Sbfm  [W X] (d: Def, n: Use, r: Bit, s: Bit)    "sbfm {d}, {n}, #{r}, #{s}"  = "sf 00 100110 sf pad r pad s n d";
    AsrI  [W X] (d: Def, n: Use, i: Bit)            "asr {d}, {n}, #{i}"         = "sf 00 100110 sf pad i sf 11111 n d alias";
    Sxtb  [W X] (d: Def, n: Use GprW)               "sxtb {d}, {n}"              = "sf 00 100110 sf 000000 000111 n d alias";
    Sxth  [W X] (d: Def, n: Use GprW)               "sxth {d}, {n}"              = "sf 00 100110 sf 000000 001111 n d alias";
    Sxtw        (d: Def GprX, n: Use GprW)          "sxtw {d}, {n}"              = "1  00 100110 1  000000 011111 n d alias";
    Sbfx  [W X] (d: Def, n: Use, l: Bit, w: Taken)  "sbfx {d}, {n}, #{l}, #{w}"  = "sf 00 100110 sf pad l pad w n d alias";
    Sbfiz [W X] (d: Def, n: Use, l: Left, w: Put)   "sbfiz {d}, {n}, #{l}, #{w}" = "sf 00 100110 sf pad l pad w n d alias";
    Bfm   [W X] (d: Tied, n: Use, r: Bit, s: Bit)   "bfm {d}, {n}, #{r}, #{s}"   = "sf 01 100110 sf pad r pad s n d";
    Bfc   [W X] (d: Tied, l: Left, w: Put)          "bfc {d}, #{l}, #{w}"        = "sf 01 100110 sf pad l pad w 11111 d alias";
    Bfxil [W X] (d: Tied, n: Use, l: Bit, w: Taken) "bfxil {d}, {n}, #{l}, #{w}" = "sf 01 100110 sf pad l pad w n d alias";
    Bfi   [W X] (d: Tied, n: Use, l: Left, w: Put)  "bfi {d}, {n}, #{l}, #{w}"   = "sf 01 100110 sf pad l pad w n d alias";
    Ubfm  [W X] (d: Def, n: Use, r: Bit, s: Bit)    "ubfm {d}, {n}, #{r}, #{s}"  = "sf 10 100110 sf pad r pad s n d";
    LsrI  [W X] (d: Def, n: Use, i: Bit)            "lsr {d}, {n}, #{i}"         = "sf 10 100110 sf pad i sf 11111 n d alias";
    LslI  [W X] (d: Def, n: Use, i: LeftShift)      "lsl {d}, {n}, #{i}"         = "sf 10 100110 sf {0 i[9:5] 0 i[4:0]|i} n d alias";
    Uxtb        (d: Def GprW, n: Use GprW)          "uxtb {d}, {n}"              = "0  10 100110 0  000000 000111 n d alias";
    Uxth        (d: Def GprW, n: Use GprW)          "uxth {d}, {n}"              = "0  10 100110 0  000000 001111 n d alias";
    Ubfx  [W X] (d: Def, n: Use, l: Bit, w: Taken)  "ubfx {d}, {n}, #{l}, #{w}"  = "sf 10 100110 sf pad l pad w n d alias";
    Ubfiz [W X] (d: Def, n: Use, l: Left, w: Put)   "ubfiz {d}, {n}, #{l}, #{w}" = "sf 10 100110 sf pad l pad w n d alias";
    Extr  [W X] (d: Def, n: Use, m: Use, i: Bit)    "extr {d}, {n}, {m}, #{i}"   = "sf 00 100111 sf 0 m pad i n d";
    RorI  [W X] (d: Def, n: Use, i: Bit)            "ror {d}, {n}, #{i}"         = "sf 00 100111 sf 0 n pad i n d alias";

    // Logical, with a register that may be shifted.
    for <op code N> in {
        And  "00" "0";
        Bic  "00" "1";
        Orr  "01" "0";
        Orn  "01" "1";
        Eor  "10" "0";
        Eon  "10" "1";
        Ands "11" "0" => WRITES_FLAGS;
        Bics "11" "1" => WRITES_FLAGS;
    } do {
        _  [W X] (d: Def, n: Use, m: Use)                  "{op} {d}, {n}, {m}"           = "sf {code} 01010 00 {N} m 000000 n d";
        Rs [W X] (d: Def, n: Use, m: Use, s: Turn, i: Bit) "{op} {d}, {n}, {m}, {s} #{i}" = "sf {code} 01010 s {N} m pad i n d";
    }
    Mov   [W X] (d: Def, m: Use)                  "mov {d}, {m}"           = "sf 01 01010 00 0 m 000000 11111 d";
    Mvn   [W X] (d: Def, m: Use)                  "mvn {d}, {m}"           = "sf 01 01010 00 1 m 000000 11111 d alias";
    Tst   [W X] (n: Use, m: Use)                  "tst {n}, {m}"           = "sf 11 01010 00 0 m 000000 n 11111 alias" => WRITES_FLAGS;
    MvnRs [W X] (d: Def, m: Use, s: Turn, i: Bit) "mvn {d}, {m}, {s} #{i}" = "sf 01 01010 s 1 m pad i 11111 d alias";
    TstRs [W X] (n: Use, m: Use, s: Turn, i: Bit) "tst {n}, {m}, {s} #{i}" = "sf 11 01010 s 0 m pad i n 11111 alias" => WRITES_FLAGS;

    // Add and subtract a register.
    Add  [W X] (d: Def, n: Use, m: Use) "add {d}, {n}, {m}"  = "sf 00 01011 00 0 m 000000 n d";
    Adds [W X] (d: Def, n: Use, m: Use) "adds {d}, {n}, {m}" = "sf 01 01011 00 0 m 000000 n d" => WRITES_FLAGS;
    Sub  [W X] (d: Def, n: Use, m: Use) "sub {d}, {n}, {m}"  = "sf 10 01011 00 0 m 000000 n d";
    Subs [W X] (d: Def, n: Use, m: Use) "subs {d}, {n}, {m}" = "sf 11 01011 00 0 m 000000 n d" => WRITES_FLAGS;
    Cmn  [W X] (n: Use, m: Use)         "cmn {n}, {m}"       = "sf 01 01011 00 0 m 000000 n 11111 alias" => WRITES_FLAGS;
    Cmp  [W X] (n: Use, m: Use)         "cmp {n}, {m}"       = "sf 11 01011 00 0 m 000000 n 11111 alias" => WRITES_FLAGS;
    Neg  [W X] (d: Def, m: Use)         "neg {d}, {m}"       = "sf 10 01011 00 0 m 000000 11111 d alias";
    Negs [W X] (d: Def, m: Use)         "negs {d}, {m}"      = "sf 11 01011 00 0 m 000000 11111 d alias" => WRITES_FLAGS;

    // Add and subtract a shifted register.
    AddRs  [W X] (d: Def, n: Use, m: Use, s: Shift, i: Bit) "add {d}, {n}, {m}, {s} #{i}"  = "sf 00 01011 s 0 m pad i n d";
    AddsRs [W X] (d: Def, n: Use, m: Use, s: Shift, i: Bit) "adds {d}, {n}, {m}, {s} #{i}" = "sf 01 01011 s 0 m pad i n d" => WRITES_FLAGS;
    SubRs  [W X] (d: Def, n: Use, m: Use, s: Shift, i: Bit) "sub {d}, {n}, {m}, {s} #{i}"  = "sf 10 01011 s 0 m pad i n d";
    SubsRs [W X] (d: Def, n: Use, m: Use, s: Shift, i: Bit) "subs {d}, {n}, {m}, {s} #{i}" = "sf 11 01011 s 0 m pad i n d" => WRITES_FLAGS;
    CmnRs  [W X] (n: Use, m: Use, s: Shift, i: Bit)         "cmn {n}, {m}, {s} #{i}"       = "sf 01 01011 s 0 m pad i n 11111 alias" => WRITES_FLAGS;
    CmpRs  [W X] (n: Use, m: Use, s: Shift, i: Bit)         "cmp {n}, {m}, {s} #{i}"       = "sf 11 01011 s 0 m pad i n 11111 alias" => WRITES_FLAGS;
    NegRs  [W X] (d: Def, m: Use, s: Shift, i: Bit)         "neg {d}, {m}, {s} #{i}"       = "sf 10 01011 s 0 m pad i 11111 d alias";
    NegsRs [W X] (d: Def, m: Use, s: Shift, i: Bit)         "negs {d}, {m}, {s} #{i}"      = "sf 11 01011 s 0 m pad i 11111 d alias" => WRITES_FLAGS;

    // Add and subtract an extended register. Beside the stack pointer, an extension that changes nothing is `lsl`.
    CmnSp   [W X] (m: Use, i: To4)                                       "cmn {wsp|sp}, {m}{?, lsl #{i}}"       = "sf 01 01011 00 1 m 01 sf i 11111 11111 alias" => WRITES_FLAGS;
    CmpSp   [W X] (m: Use, i: To4)                                       "cmp {wsp|sp}, {m}{?, lsl #{i}}"       = "sf 11 01011 00 1 m 01 sf i 11111 11111 alias" => WRITES_FLAGS;
    AddSp   [W X] (d: Def Sp, m: Use, i: To4)                            "add {d}, {wsp|sp}, {m}{?, lsl #{i}}"  = "sf 00 01011 00 1 m 01 sf i 11111 d alias";
    AddsSp  [W X] (d: Def, m: Use, i: To4)                               "adds {d}, {wsp|sp}, {m}{?, lsl #{i}}" = "sf 01 01011 00 1 m 01 sf i 11111 d alias" => WRITES_FLAGS;
    SubSp   [W X] (d: Def Sp, m: Use, i: To4)                            "sub {d}, {wsp|sp}, {m}{?, lsl #{i}}"  = "sf 10 01011 00 1 m 01 sf i 11111 d alias";
    SubsSp  [W X] (d: Def, m: Use, i: To4)                               "subs {d}, {wsp|sp}, {m}{?, lsl #{i}}" = "sf 11 01011 00 1 m 01 sf i 11111 d alias" => WRITES_FLAGS;
    AddToSp [W X] (n: Use Sp, m: Use, i: To4)                            "add {wsp|sp}, {n}, {m}{?, lsl #{i}}"  = "sf 00 01011 00 1 m 01 sf i n 11111 alias";
    SubToSp [W X] (n: Use Sp, m: Use, i: To4)                            "sub {wsp|sp}, {n}, {m}{?, lsl #{i}}"  = "sf 10 01011 00 1 m 01 sf i n 11111 alias";
    CmnRe   [W X] (n: Use Sp, m: Use GprW, e: Extend, i: To4)            "cmn {n}, {m}, {e}{? #{i}}"            = "sf 01 01011 00 1 m e i n 11111 alias" => WRITES_FLAGS;
    CmpRe   [W X] (n: Use Sp, m: Use GprW, e: Extend, i: To4)            "cmp {n}, {m}, {e}{? #{i}}"            = "sf 11 01011 00 1 m e i n 11111 alias" => WRITES_FLAGS;
    AddRe   [W X] (d: Def Sp, n: Use Sp, m: Use GprW, e: Extend, i: To4) "add {d}, {n}, {m}, {e}{? #{i}}"       = "sf 00 01011 00 1 m e i n d";
    AddsRe  [W X] (d: Def, n: Use Sp, m: Use GprW, e: Extend, i: To4)    "adds {d}, {n}, {m}, {e}{? #{i}}"      = "sf 01 01011 00 1 m e i n d" => WRITES_FLAGS;
    SubRe   [W X] (d: Def Sp, n: Use Sp, m: Use GprW, e: Extend, i: To4) "sub {d}, {n}, {m}, {e}{? #{i}}"       = "sf 10 01011 00 1 m e i n d";
    SubsRe  [W X] (d: Def, n: Use Sp, m: Use GprW, e: Extend, i: To4)    "subs {d}, {n}, {m}, {e}{? #{i}}"      = "sf 11 01011 00 1 m e i n d" => WRITES_FLAGS;
    CmnRx   [X]   (n: Use Sp, m: Use, e: ExtendX, i: To4)                "cmn {n}, {m}, {e}{? #{i}}"            = "1  01 01011 00 1 m e 11 i n 11111" => WRITES_FLAGS;
    CmpRx   [X]   (n: Use Sp, m: Use, e: ExtendX, i: To4)                "cmp {n}, {m}, {e}{? #{i}}"            = "1  11 01011 00 1 m e 11 i n 11111" => WRITES_FLAGS;
    AddRx   [X]   (d: Def Sp, n: Use Sp, m: Use, e: ExtendX, i: To4)     "add {d}, {n}, {m}, {e}{? #{i}}"       = "1  00 01011 00 1 m e 11 i n d";
    AddsRx  [X]   (d: Def, n: Use Sp, m: Use, e: ExtendX, i: To4)        "adds {d}, {n}, {m}, {e}{? #{i}}"      = "1  01 01011 00 1 m e 11 i n d" => WRITES_FLAGS;
    SubRx   [X]   (d: Def Sp, n: Use Sp, m: Use, e: ExtendX, i: To4)     "sub {d}, {n}, {m}, {e}{? #{i}}"       = "1  10 01011 00 1 m e 11 i n d";
    SubsRx  [X]   (d: Def, n: Use Sp, m: Use, e: ExtendX, i: To4)        "subs {d}, {n}, {m}, {e}{? #{i}}"      = "1  11 01011 00 1 m e 11 i n d" => WRITES_FLAGS;

    // Add and subtract with carry.
    Adc  [W X] (d: Def, n: Use, m: Use) "adc {d}, {n}, {m}"  = "sf 00 11010000 m 000000 n d" => READS_FLAGS;
    Adcs [W X] (d: Def, n: Use, m: Use) "adcs {d}, {n}, {m}" = "sf 01 11010000 m 000000 n d" => READS_FLAGS | WRITES_FLAGS;
    Sbc  [W X] (d: Def, n: Use, m: Use) "sbc {d}, {n}, {m}"  = "sf 10 11010000 m 000000 n d" => READS_FLAGS;
    Sbcs [W X] (d: Def, n: Use, m: Use) "sbcs {d}, {n}, {m}" = "sf 11 11010000 m 000000 n d" => READS_FLAGS | WRITES_FLAGS;
    Ngc  [W X] (d: Def, m: Use)         "ngc {d}, {m}"       = "sf 10 11010000 m 000000 11111 d" => READS_FLAGS;
    Ngcs [W X] (d: Def, m: Use)         "ngcs {d}, {m}"      = "sf 11 11010000 m 000000 11111 d" => READS_FLAGS | WRITES_FLAGS;

    // Conditional compare.
    Ccmn  [W X] (n: Use, m: Use, f: U4, c: Cc) "ccmn {n}, {m}, #{f}, {c}"  = "sf 01 11010010 m c 00 n 0 f" => READS_FLAGS | WRITES_FLAGS;
    Ccmp  [W X] (n: Use, m: Use, f: U4, c: Cc) "ccmp {n}, {m}, #{f}, {c}"  = "sf 11 11010010 m c 00 n 0 f" => READS_FLAGS | WRITES_FLAGS;
    CcmnI [W X] (n: Use, i: U5, f: U4, c: Cc)  "ccmn {n}, #{i}, #{f}, {c}" = "sf 01 11010010 i c 10 n 0 f" => READS_FLAGS | WRITES_FLAGS;
    CcmpI [W X] (n: Use, i: U5, f: U4, c: Cc)  "ccmp {n}, #{i}, #{f}, {c}" = "sf 11 11010010 i c 10 n 0 f" => READS_FLAGS | WRITES_FLAGS;

    // Conditional select.
    Csel  [W X] (d: Def, n: Use, m: Use, c: Cc) "csel {d}, {n}, {m}, {c}"  = "sf 00 11010100 m c 00 n d" => READS_FLAGS;
    Csinc [W X] (d: Def, n: Use, m: Use, c: Cc) "csinc {d}, {n}, {m}, {c}" = "sf 00 11010100 m c 01 n d" => READS_FLAGS;
    Csinv [W X] (d: Def, n: Use, m: Use, c: Cc) "csinv {d}, {n}, {m}, {c}" = "sf 10 11010100 m c 00 n d" => READS_FLAGS;
    Csneg [W X] (d: Def, n: Use, m: Use, c: Cc) "csneg {d}, {n}, {m}, {c}" = "sf 10 11010100 m c 01 n d" => READS_FLAGS;
    Cset  [W X] (d: Def, c: NotCc)              "cset {d}, {c}"            = "sf 00 11010100 11111 c 01 11111 d alias" => READS_FLAGS;
    Csetm [W X] (d: Def, c: NotCc)              "csetm {d}, {c}"           = "sf 10 11010100 11111 c 00 11111 d alias" => READS_FLAGS;
    Cinc  [W X] (d: Def, n: Use, c: NotCc)      "cinc {d}, {n}, {c}"       = "sf 00 11010100 n c 01 n d alias" => READS_FLAGS;
    Cinv  [W X] (d: Def, n: Use, c: NotCc)      "cinv {d}, {n}, {c}"       = "sf 10 11010100 n c 00 n d alias" => READS_FLAGS;
    Cneg  [W X] (d: Def, n: Use, c: NotCc)      "cneg {d}, {n}, {c}"       = "sf 10 11010100 n c 01 n d alias" => READS_FLAGS;

    // One source.
    Rbit  [W X] (d: Def, n: Use) "rbit {d}, {n}"  = "sf 10 11010110 00000 000000 n d";
    Rev16 [W X] (d: Def, n: Use) "rev16 {d}, {n}" = "sf 10 11010110 00000 000001 n d";
    Rev32 [X]   (d: Def, n: Use) "rev32 {d}, {n}" = "1  10 11010110 00000 000010 n d";
    Rev   [W X] (d: Def, n: Use) "rev {d}, {n}"   = "sf 10 11010110 00000 00001 sf n d";
    Clz   [W X] (d: Def, n: Use) "clz {d}, {n}"   = "sf 10 11010110 00000 000100 n d";
    Cls   [W X] (d: Def, n: Use) "cls {d}, {n}"   = "sf 10 11010110 00000 000101 n d";

    // Two sources.
    Udiv   [W X]     (d: Def, n: Use, m: Use)           "udiv {d}, {n}, {m}"            = "sf 00 11010110 m 000010 n d";
    Sdiv   [W X]     (d: Def, n: Use, m: Use)           "sdiv {d}, {n}, {m}"            = "sf 00 11010110 m 000011 n d";
    Lsl    [W X]     (d: Def, n: Use, m: Use)           "lsl {d}, {n}, {m}"             = "sf 00 11010110 m 001000 n d";
    Lsr    [W X]     (d: Def, n: Use, m: Use)           "lsr {d}, {n}, {m}"             = "sf 00 11010110 m 001001 n d";
    Asr    [W X]     (d: Def, n: Use, m: Use)           "asr {d}, {n}, {m}"             = "sf 00 11010110 m 001010 n d";
    Ror    [W X]     (d: Def, n: Use, m: Use)           "ror {d}, {n}, {m}"             = "sf 00 11010110 m 001011 n d";
    Crc32  [B H W X] (d: Def GprW, n: Use GprW, m: Use) "crc32{b|h|w|x} {d}, {n}, {m}"  = "sf 00 11010110 m 0100 size n d" if CRC;
    Crc32c [B H W X] (d: Def GprW, n: Use GprW, m: Use) "crc32c{b|h|w|x} {d}, {n}, {m}" = "sf 00 11010110 m 0101 size n d" if CRC;

    // Three sources.
    Madd   [W X] (d: Def, n: Use, m: Use, a: Use)           "madd {d}, {n}, {m}, {a}"   = "sf 00 11011 000 m 0 a n d";
    Msub   [W X] (d: Def, n: Use, m: Use, a: Use)           "msub {d}, {n}, {m}, {a}"   = "sf 00 11011 000 m 1 a n d";
    Mul    [W X] (d: Def, n: Use, m: Use)                   "mul {d}, {n}, {m}"         = "sf 00 11011 000 m 0 11111 n d";
    Mneg   [W X] (d: Def, n: Use, m: Use)                   "mneg {d}, {n}, {m}"        = "sf 00 11011 000 m 1 11111 n d";
    Smaddl [X]   (d: Def, n: Use GprW, m: Use GprW, a: Use) "smaddl {d}, {n}, {m}, {a}" = "1  00 11011 001 m 0 a n d";
    Smsubl [X]   (d: Def, n: Use GprW, m: Use GprW, a: Use) "smsubl {d}, {n}, {m}, {a}" = "1  00 11011 001 m 1 a n d";
    Smull  [X]   (d: Def, n: Use GprW, m: Use GprW)         "smull {d}, {n}, {m}"       = "1  00 11011 001 m 0 11111 n d";
    Smnegl [X]   (d: Def, n: Use GprW, m: Use GprW)         "smnegl {d}, {n}, {m}"      = "1  00 11011 001 m 1 11111 n d";
    Smulh  [X]   (d: Def, n: Use, m: Use)                   "smulh {d}, {n}, {m}"       = "1  00 11011 010 m 0 11111 n d";
    Umaddl [X]   (d: Def, n: Use GprW, m: Use GprW, a: Use) "umaddl {d}, {n}, {m}, {a}" = "1  00 11011 101 m 0 a n d";
    Umsubl [X]   (d: Def, n: Use GprW, m: Use GprW, a: Use) "umsubl {d}, {n}, {m}, {a}" = "1  00 11011 101 m 1 a n d";
    Umull  [X]   (d: Def, n: Use GprW, m: Use GprW)         "umull {d}, {n}, {m}"       = "1  00 11011 101 m 0 11111 n d";
    Umnegl [X]   (d: Def, n: Use GprW, m: Use GprW)         "umnegl {d}, {n}, {m}"      = "1  00 11011 101 m 1 11111 n d";
    Umulh  [X]   (d: Def, n: Use, m: Use)                   "umulh {d}, {n}, {m}"       = "1  00 11011 110 m 0 11111 n d";
}
