//! What the M profile lacks: calls of A32 code, exclusive pairs, processor modes and status registers.

use super::*;

encodings! {
    BlxI (l: ToArm) "blx {l}" = "11110 l[24] l[21:12] 11 l[23] 0 l[22] l[11:2] 0" => ACTS;

    Ldrexd (t: Def Gpr, u: Def Gpr, n: Sp)           "ldrexd {t}, {u}, [{n}]"      = "1110100 011 01 n t u 0111 1111" => LOADS | ACTS;
    Strexd (d: Early Def Gpr, t: Gpr, u: Gpr, n: Sp) "strexd {d}, {t}, {u}, [{n}]" = "1110100 011 00 n t u 0111 d" => STORES;

    // Preloading data that will be written.
    Pldw      (n: Sp, i: U12)        "pldw [{n}{?, #{i}}]"          = "1111100 0 1 01 1 n 1111 i" if MP => ACTS;
    PldwBelow (n: Sp, i: Below8)     "pldw [{n}, #{i}]"             = "1111100 0 0 01 1 n 1111 1100 i" if MP => ACTS;
    PldwR     (n: Sp, m: Gpr, s: U2) "pldw [{n}, {m}{?, lsl #{s}}]" = "1111100 0 0 01 1 n 1111 000000 s m" if MP => ACTS;

    // Exceptions, and returns from them.
    Smc    (i: U4)          "smc #{i}"          = "11110 1111111 i 1000 0000 0000 0000" if TRUSTZONE => ACTS;
    Hvc    (i: U16)         "hvc.w #{i}"        = "11110 1111110 i[15:12] 1000 i[11:0]" if VIRTUALIZATION => ACTS;
    SubsPc (i: U8)          "subs pc, lr, #{i}" = "11110 0111101 1110 1000 1111 i" => WRITES_FLAGS | ACTS | ENDS;
    Eret   ()               "eret"              = "11110 0111101 1110 1000 1111 0000 0000" if VIRTUALIZATION => WRITES_FLAGS | ACTS | ENDS;
    Srsdb  (w: Bang, m: U5) "srsdb sp{w}, #{m}" = "1110100 00 0 w 0 1101 1100 0000 000 m" => STORES | ACTS;
    Srsia  (w: Bang, m: U5) "srsia sp{w}, #{m}" = "1110100 11 0 w 0 1101 1100 0000 000 m" => STORES | ACTS;
    Rfedb  (n: Sp, w: Bang) "rfedb {n}{w}"      = "1110100 00 0 w 1 n 1100 0000 0000 0000" => LOADS | WRITES_FLAGS | ACTS | ENDS;
    Rfeia  (n: Sp, w: Bang) "rfeia {n}{w}"      = "1110100 11 0 w 1 n 1100 0000 0000 0000" => LOADS | WRITES_FLAGS | ACTS | ENDS;

    // Status registers.
    MrsPsr  (d: Def Gpr, s: Psr)              "mrs {d}, {s}"     = "11110 011111 s 1111 1000 d 0000 0000 alias" => READS_FLAGS | ACTS;
    MsrPsr  (s: Fields, n: Gpr)               "msr {s}, {n}"     = "11110 011100 s[4] n 1000 s[3:0] 0000 0000 alias" => WRITES_FLAGS | ACTS;
    CpsN    (e: Effect, f: Interrupts)        "cps{e} {f}"       = "1011 0110 011 e 0 f" => ACTS;
    Cps     (e: Effect, f: Interrupts)        "cps{e}.w {f}"     = "11110 0111010 1111 1000 0 1 e 0 f 00000" => ACTS;
    CpsBoth (e: Effect, f: Interrupts, m: U5) "cps{e} {f}, #{m}" = "11110 0111010 1111 1000 0 1 e 1 f m" => ACTS;
    CpsMode (m: U5)                           "cps #{m}"         = "11110 0111010 1111 1000 0 0 0 1 000 m" => ACTS;
}
