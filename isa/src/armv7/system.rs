//! Preloads, barriers and status registers.

use super::*;

encodings! {
    // Preloading data or instructions, or data that will be written.
    Pld    [B Sb] (n: Any, i: Offset)                 "{pld|pli} [{n}{?, #{i}}]"        = "1111 010 {1|0} i[12] 101 n 1111 i[11:0] alias" => ACTS;
    PldBy  [B Sb] (n: Any, g: Minus, m: Sp, s: Shift) "{pld|pli} [{n}, {g}{m}{?, {s}}]" = "1111 011 {1|0} g 101 n 1111 s 0 m alias" => ACTS;
    Pldw          (n: Sp, i: Offset)                  "pldw [{n}{?, #{i}}]"             = "1111 010 1 i[12] 001 n 1111 i[11:0] alias" if MP => ACTS;
    PldwBy        (n: Sp, g: Minus, m: Sp, s: Shift)  "pldw [{n}, {g}{m}{?, {s}}]"      = "1111 011 1 g 001 n 1111 s 0 m alias" if MP => ACTS;

    // Barriers.
    Clrex ()          "clrex"   = "1111 01010111 1111 1111 0000 0001 1111 alias" => ACTS;
    Dsb   (o: Domain) "dsb {o}" = "1111 01010111 1111 1111 0000 0100 o alias" => LOADS | STORES | ACTS;
    Dmb   (o: Domain) "dmb {o}" = "1111 01010111 1111 1111 0000 0101 o alias" => LOADS | STORES | ACTS;
    Isb   (o: System) "isb {o}" = "1111 01010111 1111 1111 0000 0110 o alias" => LOADS | STORES | ACTS;

    // Status registers.
    MrsPsr  (d: Def Sp, s: Psr, c: If)        "mrs{?{c}} {d}, {s}"  = "c 00010 s 00 1111 d 0000 0000 0000" => READS_FLAGS | ACTS;
    MsrPsr  (s: Fields, n: Sp, c: If)         "msr{?{c}} {s}, {n}"  = "c 00010 s[4] 10 s[3:0] 1111 0000 0000 n" => WRITES_FLAGS | ACTS;
    MsrI    (s: Fields, i: Rotated, c: If)    "msr{?{c}} {s}, #{i}" = "c 00110 s[4] 10 s[3:0] 1111 i" => WRITES_FLAGS | ACTS;
    Cps     (e: Effect, f: Interrupts)        "cps{e} {f}"          = "1111 00010000 1 e 00 0000000 f 0 00000 alias" => ACTS;
    CpsBoth (e: Effect, f: Interrupts, m: U5) "cps{e} {f}, #{m}"    = "1111 00010000 1 e 10 0000000 f 0 m alias" => ACTS;
    CpsMode (m: U5)                           "cps #{m}"            = "1111 00010000 0 0 10 0000000 000 0 m alias" => ACTS;
}
