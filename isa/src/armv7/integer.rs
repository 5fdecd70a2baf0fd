//! Integer data processing.

use super::*;

encodings! {
    // With an immediate, a shifted register, or a register that is shifted by another's low byte.
    for <op code> in {
        And "0000";
        Eor "0001";
        Sub "0010";
        Rsb "0011";
        Add "0100";
        Adc "0101" => READS_FLAGS;
        Sbc "0110" => READS_FLAGS;
        Rsc "0111" => READS_FLAGS;
        Orr "1100";
        Bic "1110";
    } for <flags S> in { _ "0"; s "1" => WRITES_FLAGS; } do {
        I  (d: Def Any, n: Any, i: Rotated, c: If)             "{op}{flags}{?{c}} {d}, {n}, #{i}"         = "c 001 {code} {S} n d i";
        _  (d: Def Any, n: Any, m: Any, s: Shift, c: If)       "{op}{flags}{?{c}} {d}, {n}, {m}{?, {s}}"  = "c 000 {code} {S} n d s 0 m";
        By (d: Def Sp, n: Sp, m: Sp, k: Shifter, r: Sp, c: If) "{op}{flags}{?{c}} {d}, {n}, {m}, {k} {r}" = "c 000 {code} {S} n d r 0 k 1 m";
    }

    for <op code> in { Tst "00"; Teq "01"; Cmp "10"; Cmn "11"; } do {
        I  (n: Any, i: Rotated, c: If)              "{op}{?{c}} {n}, #{i}"         = "c 001 10 {code} 1 n 0000 i" => WRITES_FLAGS;
        _  (n: Any, m: Any, s: Shift, c: If)        "{op}{?{c}} {n}, {m}{?, {s}}"  = "c 000 10 {code} 1 n 0000 s 0 m" => WRITES_FLAGS;
        By (n: Sp, m: Sp, k: Shifter, r: Sp, c: If) "{op}{?{c}} {n}, {m}, {k} {r}" = "c 000 10 {code} 1 n 0000 r 0 k 1 m" => WRITES_FLAGS;
    }

    // Moves.
    for <op S> in { Mov "0"; Movs "1" => WRITES_FLAGS; } do {
        I (d: Def Any, i: Rotated, c: If) "{op}{?{c}} {d}, #{i}" = "c 001 1101 {S} 0000 d i";
        _ (d: Def Any, m: Any, c: If)     "{op}{?{c}} {d}, {m}"  = "c 000 1101 {S} 0000 d 00000 00 0 m";
    }
    for <op S> in { Mvn "0"; Mvns "1" => WRITES_FLAGS; } do {
        I  (d: Def Any, i: Rotated, c: If)              "{op}{?{c}} {d}, #{i}"         = "c 001 1111 {S} 0000 d i";
        _  (d: Def Any, m: Any, s: Shift, c: If)        "{op}{?{c}} {d}, {m}{?, {s}}"  = "c 000 1111 {S} 0000 d s 0 m";
        By (d: Def Sp, m: Sp, k: Shifter, r: Sp, c: If) "{op}{?{c}} {d}, {m}, {k} {r}" = "c 000 1111 {S} 0000 d r 0 k 1 m";
    }
    Movw (d: Def Sp, i: U16, c: If)  "movw{?{c}} {d}, #{i}" = "c 00110000 i[15:12] d i[11:0]";
    Movt (d: Tied Sp, i: U16, c: If) "movt{?{c}} {d}, #{i}" = "c 00110100 i[15:12] d i[11:0]";

    // Shifts, by an immediate or by the low byte of a register.
    for <op code, amount> in {
        Lsl "00", Left;
        Lsr "01", Right;
        Asr "10", Right;
        Ror "11", Left;
    } for <flags S> in { _ "0"; s "1" => WRITES_FLAGS; } do {
        I (d: Def Any, m: Any, i: amount, c: If) "{op}{flags}{?{c}} {d}, {m}, #{i}" = "c 000 1101 {S} 0000 d i {code} 0 m";
        _ (d: Def Sp, n: Sp, m: Sp, c: If)       "{op}{flags}{?{c}} {d}, {n}, {m}"  = "c 000 1101 {S} 0000 d m 0 {code} 1 n";
    }
    Rrx  (d: Def Any, m: Any, c: If) "rrx{?{c}} {d}, {m}"  = "c 000 1101 0 0000 d 00000 11 0 m" => READS_FLAGS;
    Rrxs (d: Def Any, m: Any, c: If) "rrxs{?{c}} {d}, {m}" = "c 000 1101 1 0000 d 00000 11 0 m" => READS_FLAGS | WRITES_FLAGS;

    // Saturation and bit fields.
    Ssat    (d: Def Sp, b: Width, n: Sp, i: U5, c: If)     "ssat{?{c}} {d}, #{b}, {n}{?, lsl #{i}}" = "c 0110101 b d i 001 n";
    SsatAsr (d: Def Sp, b: Width, n: Sp, i: Left, c: If)   "ssat{?{c}} {d}, #{b}, {n}, asr #{i}"    = "c 0110101 b d i 101 n";
    Usat    (d: Def Sp, b: U5, n: Sp, i: U5, c: If)        "usat{?{c}} {d}, #{b}, {n}{?, lsl #{i}}" = "c 0110111 b d i 001 n";
    UsatAsr (d: Def Sp, b: U5, n: Sp, i: Left, c: If)      "usat{?{c}} {d}, #{b}, {n}, asr #{i}"    = "c 0110111 b d i 101 n";
    Sbfx    (d: Def Sp, n: Sp, l: U5, w: Width, c: If)     "sbfx{?{c}} {d}, {n}, #{l}, #{w}"        = "c 0111101 w d l 101 n";
    Ubfx    (d: Def Sp, n: Sp, l: U5, w: Width, c: If)     "ubfx{?{c}} {d}, {n}, #{l}, #{w}"        = "c 0111111 w d l 101 n";
    Bfi     (d: Tied Sp, n: Sp, l: U5, w: Inserted, c: If) "bfi{?{c}} {d}, {n}, #{l}, #{w}"         = "c 0111110 w d l 001 n";
    Bfc     (d: Tied Sp, l: U5, w: Inserted, c: If)        "bfc{?{c}} {d}, #{l}, #{w}"              = "c 0111110 w d l 001 1111";

    // Extension and reordering.
    for <op code> in { Sxtb16 "000"; Sxtb "010"; Sxth "011"; Uxtb16 "100"; Uxtb "110"; Uxth "111"; } do {
        _ (d: Def Sp, m: Sp, r: Rotation, c: If) "{op}{?{c}} {d}, {m}{?, ror #{r}}" = "c 01101 {code} 1111 d r 00 0111 m";
    }
    for <op high low> in {
        Rev   "01101011" "0011";
        Rev16 "01101011" "1011";
        Rbit  "01101111" "0011";
        Revsh "01101111" "1011";
        Clz   "00010110" "0001";
    } do {
        _ (d: Def Sp, m: Sp, c: If) "{op}{?{c}} {d}, {m}" = "c {high} 1111 d 1111 {low} m";
    }

    // Multiplication and division.
    for <op S> in { Mul "0"; Muls "1" => WRITES_FLAGS; } do {
        _ (d: Def Sp, n: Sp, m: Sp, c: If) "{op}{?{c}} {d}, {n}, {m}" = "c 0000000 {S} d 0000 m 1001 n";
    }
    for <op code> in { Mla "010"; Mlas "011" => WRITES_FLAGS; Mls "110"; } do {
        _ (d: Def Sp, n: Sp, m: Sp, a: Sp, c: If) "{op}{?{c}} {d}, {n}, {m}, {a}" = "c 00000 {code} d a m 1001 n";
    }
    for <op code, role> in {
        Umull "00", Def;
        Umlal "01", Tied;
        Smull "10", Def;
        Smlal "11", Tied;
    } for <flags S> in { _ "0"; s "1" => WRITES_FLAGS; } do {
        _ (l: role Sp, h: role Sp, n: Sp, m: Sp, c: If) "{op}{flags}{?{c}} {l}, {h}, {n}, {m}" = "c 00001 {code} {S} h l m 1001 n";
    }
    Sdiv (d: Def Sp, n: Sp, m: Sp, c: If) "sdiv{?{c}} {d}, {n}, {m}" = "c 01110001 d 1111 m 0001 n" if HWDIV_ARM;
    Udiv (d: Def Sp, n: Sp, m: Sp, c: If) "udiv{?{c}} {d}, {n}, {m}" = "c 01110011 d 1111 m 0001 n" if HWDIV_ARM;
}
