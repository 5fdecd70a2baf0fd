//! Integer data processing in 32 bits.

use super::*;

encodings! {
    // With a modified immediate or a shifted register. Each form has a `.w` where LLVM prints one.
    for <op code wi wr, reg> in {
        And "0000" ""   ".w", Gpr;
        Bic "0001" ""   ".w", Gpr;
        Orr "0010" ""   ".w", Gpr;
        Orn "0011" ""   "",   Gpr;
        Eor "0100" ""   ".w", Gpr;
        Add "1000" ".w" ".w", Sp;
        Adc "1010" ""   ".w", Gpr => READS_FLAGS;
        Sbc "1011" ""   ".w", Gpr => READS_FLAGS;
        Sub "1101" ".w" ".w", Sp;
        Rsb "1110" ".w" "",   Gpr;
    } for <flags S> in { _ "0"; s "1" => WRITES_FLAGS; } do {
        I (d: Def reg, n: reg, i: Modified)      "{op}{flags}{wi} {d}, {n}, #{i}"        = "11110 i[11] 0 {code} {S} n 0 i[10:8] d i[7:0]";
        _ (d: Def reg, n: reg, m: Gpr, s: Shift) "{op}{flags}{wr} {d}, {n}, {m}{?, {s}}" = "1110101 {code} {S} n 0 s[6:4] d s[3:0] m";
    }

    for <op code, reg> in { Tst "0000", Gpr; Teq "0100", Gpr; Cmn "1000", Sp; Cmp "1101", Sp; } do {
        I (n: reg, i: Modified)      "{op}.w {n}, #{i}"        = "11110 i[11] 0 {code} 1 n 0 i[10:8] 1111 i[7:0]" => WRITES_FLAGS;
        _ (n: reg, m: Gpr, s: Shift) "{op}.w {n}, {m}{?, {s}}" = "1110101 {code} 1 n 0 s[6:4] 1111 s[3:0] m" => WRITES_FLAGS;
    }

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

    // Moves of a register.
    Mvn  (d: Def Gpr, m: Gpr, s: Shift) "mvn.w {d}, {m}{?, {s}}"  = "1110101 0011 0 1111 0 s[6:4] d s[3:0] m";
    Mvns (d: Def Gpr, m: Gpr, s: Shift) "mvns.w {d}, {m}{?, {s}}" = "1110101 0011 1 1111 0 s[6:4] d s[3:0] m" => WRITES_FLAGS;
    Mov  (d: Def Sp, m: Sp)             "mov.w {d}, {m}"          = "1110101 0010 0 1111 0 000 d 00 00 m";
    Movs (d: Def Gpr, m: Gpr)           "movs.w {d}, {m}"         = "1110101 0010 1 1111 0 000 d 00 00 m" => WRITES_FLAGS;

    // Shifts, by an immediate or by the low byte of a register.
    for <op code, amount> in {
        Lsl "00", Left;
        Lsr "01", Right;
        Asr "10", Right;
        Ror "11", Left;
    } for <flags S> in { _ "0"; s "1" => WRITES_FLAGS; } do {
        I (d: Def Gpr, m: Gpr, i: amount) "{op}{flags}.w {d}, {m}, #{i}" = "1110101 0010 {S} 1111 0 i[4:2] d i[1:0] {code} m";
        _ (d: Def Gpr, n: Gpr, m: Gpr)    "{op}{flags}.w {d}, {n}, {m}"  = "11111010 0 {code} {S} n 1111 d 0000 m";
    }

    Rrx  (d: Def Gpr, m: Gpr) "rrx {d}, {m}"  = "1110101 0010 0 1111 0 000 d 00 11 m" => READS_FLAGS;
    Rrxs (d: Def Gpr, m: Gpr) "rrxs {d}, {m}" = "1110101 0010 1 1111 0 000 d 00 11 m" => READS_FLAGS | WRITES_FLAGS;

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
