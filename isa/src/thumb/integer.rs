//! Integer data processing in 32 bits.

use super::*;

encodings! {
    // With a modified immediate.
    AndI  (d: Def Gpr, n: Gpr, i: Modified) "and {d}, {n}, #{i}"    = "11110 i[11] 0 0000 0 n 0 i[10:8] d i[7:0]";
    AndsI (d: Def Gpr, n: Gpr, i: Modified) "ands {d}, {n}, #{i}"   = "11110 i[11] 0 0000 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    BicI  (d: Def Gpr, n: Gpr, i: Modified) "bic {d}, {n}, #{i}"    = "11110 i[11] 0 0001 0 n 0 i[10:8] d i[7:0]";
    BicsI (d: Def Gpr, n: Gpr, i: Modified) "bics {d}, {n}, #{i}"   = "11110 i[11] 0 0001 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    OrrI  (d: Def Gpr, n: Gpr, i: Modified) "orr {d}, {n}, #{i}"    = "11110 i[11] 0 0010 0 n 0 i[10:8] d i[7:0]";
    OrrsI (d: Def Gpr, n: Gpr, i: Modified) "orrs {d}, {n}, #{i}"   = "11110 i[11] 0 0010 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    OrnI  (d: Def Gpr, n: Gpr, i: Modified) "orn {d}, {n}, #{i}"    = "11110 i[11] 0 0011 0 n 0 i[10:8] d i[7:0]";
    OrnsI (d: Def Gpr, n: Gpr, i: Modified) "orns {d}, {n}, #{i}"   = "11110 i[11] 0 0011 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    EorI  (d: Def Gpr, n: Gpr, i: Modified) "eor {d}, {n}, #{i}"    = "11110 i[11] 0 0100 0 n 0 i[10:8] d i[7:0]";
    EorsI (d: Def Gpr, n: Gpr, i: Modified) "eors {d}, {n}, #{i}"   = "11110 i[11] 0 0100 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    AddI  (d: Def Sp, n: Sp, i: Modified)   "add.w {d}, {n}, #{i}"  = "11110 i[11] 0 1000 0 n 0 i[10:8] d i[7:0]";
    AddsI (d: Def Sp, n: Sp, i: Modified)   "adds.w {d}, {n}, #{i}" = "11110 i[11] 0 1000 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    AdcI  (d: Def Gpr, n: Gpr, i: Modified) "adc {d}, {n}, #{i}"    = "11110 i[11] 0 1010 0 n 0 i[10:8] d i[7:0]" => READS_FLAGS;
    AdcsI (d: Def Gpr, n: Gpr, i: Modified) "adcs {d}, {n}, #{i}"   = "11110 i[11] 0 1010 1 n 0 i[10:8] d i[7:0]" => READS_FLAGS | WRITES_FLAGS;
    SbcI  (d: Def Gpr, n: Gpr, i: Modified) "sbc {d}, {n}, #{i}"    = "11110 i[11] 0 1011 0 n 0 i[10:8] d i[7:0]" => READS_FLAGS;
    SbcsI (d: Def Gpr, n: Gpr, i: Modified) "sbcs {d}, {n}, #{i}"   = "11110 i[11] 0 1011 1 n 0 i[10:8] d i[7:0]" => READS_FLAGS | WRITES_FLAGS;
    SubI  (d: Def Sp, n: Sp, i: Modified)   "sub.w {d}, {n}, #{i}"  = "11110 i[11] 0 1101 0 n 0 i[10:8] d i[7:0]";
    SubsI (d: Def Sp, n: Sp, i: Modified)   "subs.w {d}, {n}, #{i}" = "11110 i[11] 0 1101 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    RsbI  (d: Def Gpr, n: Gpr, i: Modified) "rsb.w {d}, {n}, #{i}"  = "11110 i[11] 0 1110 0 n 0 i[10:8] d i[7:0]";
    RsbsI (d: Def Gpr, n: Gpr, i: Modified) "rsbs.w {d}, {n}, #{i}" = "11110 i[11] 0 1110 1 n 0 i[10:8] d i[7:0]" => WRITES_FLAGS;

    TstI (n: Gpr, i: Modified) "tst.w {n}, #{i}" = "11110 i[11] 0 0000 1 n 0 i[10:8] 1111 i[7:0]" => WRITES_FLAGS;
    TeqI (n: Gpr, i: Modified) "teq.w {n}, #{i}" = "11110 i[11] 0 0100 1 n 0 i[10:8] 1111 i[7:0]" => WRITES_FLAGS;
    CmnI (n: Sp, i: Modified)  "cmn.w {n}, #{i}" = "11110 i[11] 0 1000 1 n 0 i[10:8] 1111 i[7:0]" => WRITES_FLAGS;
    CmpI (n: Sp, i: Modified)  "cmp.w {n}, #{i}" = "11110 i[11] 0 1101 1 n 0 i[10:8] 1111 i[7:0]" => WRITES_FLAGS;

    MovI  (d: Def Gpr, i: Modified) "mov.w {d}, #{i}"  = "11110 i[11] 0 0010 0 1111 0 i[10:8] d i[7:0]";
    MovsI (d: Def Gpr, i: Modified) "movs.w {d}, #{i}" = "11110 i[11] 0 0010 1 1111 0 i[10:8] d i[7:0]" => WRITES_FLAGS;
    MvnI  (d: Def Gpr, i: Modified) "mvn {d}, #{i}"    = "11110 i[11] 0 0011 0 1111 0 i[10:8] d i[7:0]";
    MvnsI (d: Def Gpr, i: Modified) "mvns {d}, #{i}"   = "11110 i[11] 0 0011 1 1111 0 i[10:8] d i[7:0]" => WRITES_FLAGS;

    // With a plain immediate. `adr` counts from the word that holds the instruction's address plus 4.
    Addw    (d: Def Sp, n: Sp, i: U12) "addw {d}, {n}, #{i}" = "11110 i[11] 1 00000 n 0 i[10:8] d i[7:0]";
    Subw    (d: Def Sp, n: Sp, i: U12) "subw {d}, {n}, #{i}" = "11110 i[11] 1 01010 n 0 i[10:8] d i[7:0]";
    Adr     (d: Def Gpr, i: U12)       "adr.w {d}, #{i}"     = "11110 i[11] 1 00000 1111 0 i[10:8] d i[7:0]";
    AdrBack (d: Def Gpr, i: Below12)   "adr.w {d}, #{i}"     = "11110 i[11] 1 01010 1111 0 i[10:8] d i[7:0]";
    Movw    (d: Def Gpr, i: U16)       "movw {d}, #{i}"      = "11110 i[11] 1 00100 i[15:12] 0 i[10:8] d i[7:0]";
    Movt    (d: Tied Gpr, i: U16)      "movt {d}, #{i}"      = "11110 i[11] 1 01100 i[15:12] 0 i[10:8] d i[7:0]";

    // Saturation and bit fields.
    Ssat    (d: Def Gpr, b: Width, n: Gpr, i: U5)     "ssat {d}, #{b}, {n}{?, lsl #{i}}" = "11110 01 10000 n 0 i[4:2] d i[1:0] 0 b";
    SsatAsr (d: Def Gpr, b: Width, n: Gpr, i: Left)   "ssat {d}, #{b}, {n}, asr #{i}"    = "11110 01 10010 n 0 i[4:2] d i[1:0] 0 b";
    Usat    (d: Def Gpr, b: U5, n: Gpr, i: U5)        "usat {d}, #{b}, {n}{?, lsl #{i}}" = "11110 01 11000 n 0 i[4:2] d i[1:0] 0 b";
    UsatAsr (d: Def Gpr, b: U5, n: Gpr, i: Left)      "usat {d}, #{b}, {n}, asr #{i}"    = "11110 01 11010 n 0 i[4:2] d i[1:0] 0 b";
    Sbfx    (d: Def Gpr, n: Gpr, l: U5, w: Width)     "sbfx {d}, {n}, #{l}, #{w}"        = "11110 01 10100 n 0 l[4:2] d l[1:0] 0 w";
    Ubfx    (d: Def Gpr, n: Gpr, l: U5, w: Width)     "ubfx {d}, {n}, #{l}, #{w}"        = "11110 01 11100 n 0 l[4:2] d l[1:0] 0 w";
    Bfi     (d: Tied Gpr, n: Gpr, l: U5, w: Inserted) "bfi {d}, {n}, #{l}, #{w}"         = "11110 01 10110 n 0 l[4:2] d l[1:0] 0 w";
    Bfc     (d: Tied Gpr, l: U5, w: Inserted)         "bfc {d}, #{l}, #{w}"              = "11110 01 10110 1111 0 l[4:2] d l[1:0] 0 w";

    // With a shifted register.
    And  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "and.w {d}, {n}, {m}{?, {s}}"  = "1110101 0000 0 n 0 s[6:4] d s[3:0] m";
    Ands (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "ands.w {d}, {n}, {m}{?, {s}}" = "1110101 0000 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Bic  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "bic.w {d}, {n}, {m}{?, {s}}"  = "1110101 0001 0 n 0 s[6:4] d s[3:0] m";
    Bics (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "bics.w {d}, {n}, {m}{?, {s}}" = "1110101 0001 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Orr  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "orr.w {d}, {n}, {m}{?, {s}}"  = "1110101 0010 0 n 0 s[6:4] d s[3:0] m";
    Orrs (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "orrs.w {d}, {n}, {m}{?, {s}}" = "1110101 0010 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Orn  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "orn {d}, {n}, {m}{?, {s}}"    = "1110101 0011 0 n 0 s[6:4] d s[3:0] m";
    Orns (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "orns {d}, {n}, {m}{?, {s}}"   = "1110101 0011 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Eor  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "eor.w {d}, {n}, {m}{?, {s}}"  = "1110101 0100 0 n 0 s[6:4] d s[3:0] m";
    Eors (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "eors.w {d}, {n}, {m}{?, {s}}" = "1110101 0100 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Add  (d: Def Sp, n: Sp, m: Gpr, s: Shift)   "add.w {d}, {n}, {m}{?, {s}}"  = "1110101 1000 0 n 0 s[6:4] d s[3:0] m";
    Adds (d: Def Sp, n: Sp, m: Gpr, s: Shift)   "adds.w {d}, {n}, {m}{?, {s}}" = "1110101 1000 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Adc  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "adc.w {d}, {n}, {m}{?, {s}}"  = "1110101 1010 0 n 0 s[6:4] d s[3:0] m" => READS_FLAGS;
    Adcs (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "adcs.w {d}, {n}, {m}{?, {s}}" = "1110101 1010 1 n 0 s[6:4] d s[3:0] m" => READS_FLAGS | WRITES_FLAGS;
    Sbc  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "sbc.w {d}, {n}, {m}{?, {s}}"  = "1110101 1011 0 n 0 s[6:4] d s[3:0] m" => READS_FLAGS;
    Sbcs (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "sbcs.w {d}, {n}, {m}{?, {s}}" = "1110101 1011 1 n 0 s[6:4] d s[3:0] m" => READS_FLAGS | WRITES_FLAGS;
    Sub  (d: Def Sp, n: Sp, m: Gpr, s: Shift)   "sub.w {d}, {n}, {m}{?, {s}}"  = "1110101 1101 0 n 0 s[6:4] d s[3:0] m";
    Subs (d: Def Sp, n: Sp, m: Gpr, s: Shift)   "subs.w {d}, {n}, {m}{?, {s}}" = "1110101 1101 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Rsb  (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "rsb {d}, {n}, {m}{?, {s}}"    = "1110101 1110 0 n 0 s[6:4] d s[3:0] m";
    Rsbs (d: Def Gpr, n: Gpr, m: Gpr, s: Shift) "rsbs {d}, {n}, {m}{?, {s}}"   = "1110101 1110 1 n 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;

    Tst (n: Gpr, m: Gpr, s: Shift) "tst.w {n}, {m}{?, {s}}" = "1110101 0000 1 n 0 s[6:4] 1111 s[3:0] m" => WRITES_FLAGS;
    Teq (n: Gpr, m: Gpr, s: Shift) "teq.w {n}, {m}{?, {s}}" = "1110101 0100 1 n 0 s[6:4] 1111 s[3:0] m" => WRITES_FLAGS;
    Cmn (n: Sp, m: Gpr, s: Shift)  "cmn.w {n}, {m}{?, {s}}" = "1110101 1000 1 n 0 s[6:4] 1111 s[3:0] m" => WRITES_FLAGS;
    Cmp (n: Sp, m: Gpr, s: Shift)  "cmp.w {n}, {m}{?, {s}}" = "1110101 1101 1 n 0 s[6:4] 1111 s[3:0] m" => WRITES_FLAGS;

    Mvn  (d: Def Gpr, m: Gpr, s: Shift) "mvn.w {d}, {m}{?, {s}}"  = "1110101 0011 0 1111 0 s[6:4] d s[3:0] m";
    Mvns (d: Def Gpr, m: Gpr, s: Shift) "mvns.w {d}, {m}{?, {s}}" = "1110101 0011 1 1111 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;

    // Moves, and shifts by an immediate.
    Mov   (d: Def Sp, m: Sp)             "mov.w {d}, {m}"        = "1110101 0010 0 1111 0 000 d 00 00 m";
    Movs  (d: Def Gpr, m: Gpr)           "movs.w {d}, {m}"       = "1110101 0010 1 1111 0 000 d 00 00 m" => WRITES_FLAGS;
    LslI  (d: Def Gpr, m: Gpr, i: Left)  "lsl.w {d}, {m}, #{i}"  = "1110101 0010 0 1111 0 i[4:2] d i[1:0] 00 m";
    LslsI (d: Def Gpr, m: Gpr, i: Left)  "lsls.w {d}, {m}, #{i}" = "1110101 0010 1 1111 0 i[4:2] d i[1:0] 00 m" => WRITES_FLAGS;
    LsrI  (d: Def Gpr, m: Gpr, i: Right) "lsr.w {d}, {m}, #{i}"  = "1110101 0010 0 1111 0 i[4:2] d i[1:0] 01 m";
    LsrsI (d: Def Gpr, m: Gpr, i: Right) "lsrs.w {d}, {m}, #{i}" = "1110101 0010 1 1111 0 i[4:2] d i[1:0] 01 m" => WRITES_FLAGS;
    AsrI  (d: Def Gpr, m: Gpr, i: Right) "asr.w {d}, {m}, #{i}"  = "1110101 0010 0 1111 0 i[4:2] d i[1:0] 10 m";
    AsrsI (d: Def Gpr, m: Gpr, i: Right) "asrs.w {d}, {m}, #{i}" = "1110101 0010 1 1111 0 i[4:2] d i[1:0] 10 m" => WRITES_FLAGS;
    RorI  (d: Def Gpr, m: Gpr, i: Left)  "ror.w {d}, {m}, #{i}"  = "1110101 0010 0 1111 0 i[4:2] d i[1:0] 11 m";
    RorsI (d: Def Gpr, m: Gpr, i: Left)  "rors.w {d}, {m}, #{i}" = "1110101 0010 1 1111 0 i[4:2] d i[1:0] 11 m" => WRITES_FLAGS;
    Rrx   (d: Def Gpr, m: Gpr)           "rrx {d}, {m}"          = "1110101 0010 0 1111 0 000 d 00 11 m" => READS_FLAGS;
    Rrxs  (d: Def Gpr, m: Gpr)           "rrxs {d}, {m}"         = "1110101 0010 1 1111 0 000 d 00 11 m" => READS_FLAGS | WRITES_FLAGS;

    // Shifts by the low byte of a register.
    Lsl  (d: Def Gpr, n: Gpr, m: Gpr) "lsl.w {d}, {n}, {m}"  = "11111010 0 00 0 n 1111 d 0000 m";
    Lsls (d: Def Gpr, n: Gpr, m: Gpr) "lsls.w {d}, {n}, {m}" = "11111010 0 00 1 n 1111 d 0000 m" => WRITES_FLAGS;
    Lsr  (d: Def Gpr, n: Gpr, m: Gpr) "lsr.w {d}, {n}, {m}"  = "11111010 0 01 0 n 1111 d 0000 m";
    Lsrs (d: Def Gpr, n: Gpr, m: Gpr) "lsrs.w {d}, {n}, {m}" = "11111010 0 01 1 n 1111 d 0000 m" => WRITES_FLAGS;
    Asr  (d: Def Gpr, n: Gpr, m: Gpr) "asr.w {d}, {n}, {m}"  = "11111010 0 10 0 n 1111 d 0000 m";
    Asrs (d: Def Gpr, n: Gpr, m: Gpr) "asrs.w {d}, {n}, {m}" = "11111010 0 10 1 n 1111 d 0000 m" => WRITES_FLAGS;
    Ror  (d: Def Gpr, n: Gpr, m: Gpr) "ror.w {d}, {n}, {m}"  = "11111010 0 11 0 n 1111 d 0000 m";
    Rors (d: Def Gpr, n: Gpr, m: Gpr) "rors.w {d}, {n}, {m}" = "11111010 0 11 1 n 1111 d 0000 m" => WRITES_FLAGS;

    // Extension and reordering.
    Sxth  (d: Def Gpr, m: Gpr, r: Rotation) "sxth.w {d}, {m}{?, ror #{r}}" = "11111010 0000 1111 1111 d 10 r m";
    Uxth  (d: Def Gpr, m: Gpr, r: Rotation) "uxth.w {d}, {m}{?, ror #{r}}" = "11111010 0001 1111 1111 d 10 r m";
    Sxtb  (d: Def Gpr, m: Gpr, r: Rotation) "sxtb.w {d}, {m}{?, ror #{r}}" = "11111010 0100 1111 1111 d 10 r m";
    Uxtb  (d: Def Gpr, m: Gpr, r: Rotation) "uxtb.w {d}, {m}{?, ror #{r}}" = "11111010 0101 1111 1111 d 10 r m";
    Rev   (d: Def Gpr, m: Gpr)              "rev.w {d}, {m}"               = "11111010 1001 m 1111 d 1000 m";
    Rev16 (d: Def Gpr, m: Gpr)              "rev16.w {d}, {m}"             = "11111010 1001 m 1111 d 1001 m";
    Rbit  (d: Def Gpr, m: Gpr)              "rbit {d}, {m}"                = "11111010 1001 m 1111 d 1010 m";
    Revsh (d: Def Gpr, m: Gpr)              "revsh.w {d}, {m}"             = "11111010 1001 m 1111 d 1011 m";
    Clz   (d: Def Gpr, m: Gpr)              "clz {d}, {m}"                 = "11111010 1011 m 1111 d 1000 m";

    // Multiplication and division.
    Mul   (d: Def Gpr, n: Gpr, m: Gpr)               "mul {d}, {n}, {m}"        = "11111011 0000 n 1111 d 0000 m";
    Mla   (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr)       "mla {d}, {n}, {m}, {a}"   = "11111011 0000 n a d 0000 m";
    Mls   (d: Def Gpr, n: Gpr, m: Gpr, a: Gpr)       "mls {d}, {n}, {m}, {a}"   = "11111011 0000 n a d 0001 m";
    Smull (l: Def Gpr, h: Def Gpr, n: Gpr, m: Gpr)   "smull {l}, {h}, {n}, {m}" = "11111011 1000 n l h 0000 m";
    Umull (l: Def Gpr, h: Def Gpr, n: Gpr, m: Gpr)   "umull {l}, {h}, {n}, {m}" = "11111011 1010 n l h 0000 m";
    Smlal (l: Tied Gpr, h: Tied Gpr, n: Gpr, m: Gpr) "smlal {l}, {h}, {n}, {m}" = "11111011 1100 n l h 0000 m";
    Umlal (l: Tied Gpr, h: Tied Gpr, n: Gpr, m: Gpr) "umlal {l}, {h}, {n}, {m}" = "11111011 1110 n l h 0000 m";
    Sdiv  (d: Def Gpr, n: Gpr, m: Gpr)               "sdiv {d}, {n}, {m}"       = "11111011 1001 n 1111 d 1111 m";
    Udiv  (d: Def Gpr, n: Gpr, m: Gpr)               "udiv {d}, {n}, {m}"       = "11111011 1011 n 1111 d 1111 m";
}
