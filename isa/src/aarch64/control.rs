//! Branches, exceptions, hints, barriers and system registers.

use super::*;

encodings! {
    // Branches.
    Branch       (l: Rel26)                           "b {l}"                = "0 00101 l" => ACTS | ENDS;
    Bl           (l: Rel26)                           "bl {l}"               = "1 00101 l" => ACTS;
    Bcond        (l: Rel19, c: Cc)                    "b.{c} {l}"            = "01010100 l 0 c" => ACTS | READS_FLAGS;
    Cb     [W X] (l: Rel19, o: Sense, t: Use)         "cb{o} {t}, {l}"       = "sf 011010 o l t" => ACTS;
    Tb     [W X] (l: Rel14, o: Sense, t: Use, i: Bit) "tb{o} {t}, #{i}, {l}" = "{0 alias|i[5]} 011011 o i[4:0] l t" => ACTS;
    Br           (n: Use GprX)                        "br {n}"               = "1101011 0000 11111 000000 n 00000" => ACTS | ENDS;
    Blr          (n: Use GprX)                        "blr {n}"              = "1101011 0001 11111 000000 n 00000" => ACTS;
    RetTo        (n: Use GprX)                        "ret {n}"              = "1101011 0010 11111 000000 n 00000" => ACTS | ENDS;
    Ret          ()                                   "ret"                  = "1101011 0010 11111 000000 11110 00000" => ACTS | ENDS;
    Eret         ()                                   "eret"                 = "1101011 0100 11111 000000 11111 00000" => ACTS | ENDS;

    // Exceptions.
    Svc (i: Code) "svc #{i}" = "11010100 000 i 000 01" => ACTS;
    Hvc (i: Code) "hvc #{i}" = "11010100 000 i 000 10" => ACTS;
    Smc (i: Code) "smc #{i}" = "11010100 000 i 000 11" => ACTS;
    Brk (i: Code) "brk #{i}" = "11010100 001 i 000 00" => ACTS;
    Hlt (i: Code) "hlt #{i}" = "11010100 010 i 000 00" => ACTS;
    Udf (i: U16)  "udf #{i}" = "0000000000000000 i" => ACTS | ENDS;

    // Debug state.
    Dcps1 (i: Code) "dcps1{? #{i}}" = "11010100 101 i 000 01" => ACTS;
    Dcps2 (i: Code) "dcps2{? #{i}}" = "11010100 101 i 000 10" => ACTS;
    Dcps3 (i: Code) "dcps3{? #{i}}" = "11010100 101 i 000 11" => ACTS;
    Drps  ()        "drps"          = "1101011 0101 11111 000000 11111 00000" => ACTS | ENDS;

    // Hints.
    Hint  (i: U7) "hint #{i}" = "1101010100 0 00 011 0010 i 11111" => ACTS;
    Nop   ()      "nop"       = "1101010100 0 00 011 0010 0000 000 11111" => ACTS;
    Yield ()      "yield"     = "1101010100 0 00 011 0010 0000 001 11111" => ACTS;
    Wfe   ()      "wfe"       = "1101010100 0 00 011 0010 0000 010 11111" => ACTS;
    Wfi   ()      "wfi"       = "1101010100 0 00 011 0010 0000 011 11111" => ACTS;
    Sev   ()      "sev"       = "1101010100 0 00 011 0010 0000 100 11111" => ACTS;
    Sevl  ()      "sevl"      = "1101010100 0 00 011 0010 0000 101 11111" => ACTS;
    Dgh   ()      "dgh"       = "1101010100 0 00 011 0010 0000 110 11111" => ACTS;
    Esb   ()      "esb"       = "1101010100 0 00 011 0010 0010 000 11111" => ACTS;
    Psb   ()      "psb csync" = "1101010100 0 00 011 0010 0010 001 11111" => ACTS;
    Tsb   ()      "tsb csync" = "1101010100 0 00 011 0010 0010 010 11111" => ACTS;
    Csdb  ()      "csdb"      = "1101010100 0 00 011 0010 0010 100 11111" => ACTS;

    // Barriers.
    Clrex ()          "clrex"   = "1101010100 0 00 011 0011 1111 010 11111" => ACTS;
    Dsb   (o: Domain) "dsb {o}" = "1101010100 0 00 011 0011 o 100 11111" => ACTS | LOADS | STORES;
    Dmb   (o: Domain) "dmb {o}" = "1101010100 0 00 011 0011 o 101 11111" => ACTS | LOADS | STORES;
    Isb   ()          "isb"     = "1101010100 0 00 011 0011 1111 110 11111" => ACTS;
    IsbSy ()          "isb sy"  = "1101010100 0 00 011 0011 1111 110 11111 synonym" => ACTS;

    // The same with any option, and the barriers against speculation.
    ClrexI (i: U4)    "clrex #{i}" = "1101010100 0 00 011 0011 i 010 11111" => ACTS;
    DsbI   (i: Fours) "dsb #{i}"   = "1101010100 0 00 011 0011 i 00 100 11111" => ACTS | LOADS | STORES;
    DmbI   (i: Fours) "dmb #{i}"   = "1101010100 0 00 011 0011 i 00 101 11111" => ACTS | LOADS | STORES;
    IsbI   (i: U4)    "isb #{i}"   = "1101010100 0 00 011 0011 i 110 11111" => ACTS;
    Ssbb   ()         "ssbb"       = "1101010100 0 00 011 0011 0000 100 11111" => ACTS | LOADS | STORES;
    Pssbb  ()         "pssbb"      = "1101010100 0 00 011 0011 0100 100 11111" => ACTS | LOADS | STORES;
    Sb     ()         "sb"         = "1101010100 0 00 011 0011 0000 111 11111" => ACTS;

    // System registers and cache maintenance.
    Mrs           (t: Def GprX, r: System) "mrs {t}, {r}"      = "1101010100 1 1 r t" => ACTS | READS_FLAGS;
    Msr           (t: Use GprX, r: System) "msr {r}, {t}"      = "1101010100 0 1 r t" => ACTS | WRITES_FLAGS;
    MsrSpSel      (i: U4)                  "msr SPSel, #{i}"   = "1101010100 0 00 000 0100 i 101 11111" => ACTS;
    MsrDaifSet    (i: U4)                  "msr DAIFSet, #{i}" = "1101010100 0 00 011 0100 i 110 11111" => ACTS;
    MsrDaifClr    (i: U4)                  "msr DAIFClr, #{i}" = "1101010100 0 00 011 0100 i 111 11111" => ACTS;
    MsrUao        (i: U1)                  "msr UAO, #{i}"     = "1101010100 0 00 000 0100 000 i 011 11111" => ACTS;
    MsrPan        (i: U1)                  "msr PAN, #{i}"     = "1101010100 0 00 000 0100 000 i 100 11111" => ACTS;
    MsrSsbs       (i: U1)                  "msr SSBS, #{i}"    = "1101010100 0 00 011 0100 000 i 001 11111" => ACTS;
    MsrDit        (i: U1)                  "msr DIT, #{i}"     = "1101010100 0 00 011 0100 000 i 010 11111" => ACTS;
    MsrTco        (i: U1)                  "msr TCO, #{i}"     = "1101010100 0 00 011 0100 000 i 100 11111" => ACTS;
    MsrPm         (i: U1)                  "msr PM, #{i}"      = "1101010100 0 00 001 0100 001 i 000 11111" => ACTS;
    IcIalluis     ()                       "ic ialluis"        = "1101010100 0 01 000 0111 0001 000 11111" => ACTS;
    IcIallu       ()                       "ic iallu"          = "1101010100 0 01 000 0111 0101 000 11111" => ACTS;
    IcIvau        (t: Use GprX)            "ic ivau, {t}"      = "1101010100 0 01 011 0111 0101 001 t" => ACTS;
    DcIvac        (t: Use GprX)            "dc ivac, {t}"      = "1101010100 0 01 000 0111 0110 001 t" => ACTS | STORES;
    DcZva         (t: Use GprX)            "dc zva, {t}"       = "1101010100 0 01 011 0111 0100 001 t" => ACTS | STORES;
    DcCvac        (t: Use GprX)            "dc cvac, {t}"      = "1101010100 0 01 011 0111 1010 001 t" => ACTS;
    DcCvau        (t: Use GprX)            "dc cvau, {t}"      = "1101010100 0 01 011 0111 1011 001 t" => ACTS;
    DcCivac       (t: Use GprX)            "dc civac, {t}"     = "1101010100 0 01 011 0111 1110 001 t" => ACTS;
    Apas          (t: Use GprX)            "apas {t}"          = "1101010100 0 01 110 0111 0000 000 t" => ACTS;
    TlbiAll       ()                       "tlbi vmalle1"      = "1101010100 0 01 000 1000 0111 000 11111" => ACTS;
    TlbiAllShared ()                       "tlbi vmalle1is"    = "1101010100 0 01 000 1000 0011 000 11111" => ACTS;

    // Streaming mode and the matrix of SME, both or one.
    for <op on> in { Smstart "1"; Smstop "0"; } do {
        _  () "{op}"    = "1101010100 0 00 011 0100 011 {on} 011 11111" => ACTS;
        Sm () "{op} sm" = "1101010100 0 00 011 0100 001 {on} 011 11111" => ACTS;
        Za () "{op} za" = "1101010100 0 00 011 0100 010 {on} 011 11111" => ACTS;
    }

    // Any operation that has a name, and any at all.
    Dc        (o: DataCache, t: Use GprX)   "dc {o}, {t}"   = "1101010100 0 01 o[9:7] 0111 o[6:0] t alias" => ACTS | STORES;
    At        (o: Translation, t: Use GprX) "at {o}, {t}"   = "1101010100 0 01 o[9:7] 0111 o[6:0] t alias" => ACTS;
    Tlbi      (o: TlbEntry, t: Use GprX)    "tlbi {o}, {t}" = "1101010100 0 01 o[9:7] 1000 o[6:0] t alias" => ACTS;
    TlbiWhole (o: TlbWhole)                 "tlbi {o}"      = "1101010100 0 01 o[9:7] 1000 o[6:0] 11111 alias" => ACTS;

    Sys  (p: U3, n: Crn, m: Crn, q: U3, t: Use GprX) "sys #{p}, {n}, {m}, #{q}, {t}"  = "1101010100 0 01 p n m q t" => ACTS | STORES;
    Sysl (t: Def GprX, p: U3, n: Crn, m: Crn, q: U3) "sysl {t}, #{p}, {n}, {m}, #{q}" = "1101010100 1 01 p n m q t" => ACTS;
}
