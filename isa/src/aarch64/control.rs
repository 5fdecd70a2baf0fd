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

    // Hints.
    Hint  (i: U7) "hint #{i}" = "1101010100 0 00 011 0010 i 11111" => ACTS;
    Nop   ()      "nop"       = "1101010100 0 00 011 0010 0000 000 11111" => ACTS;
    Yield ()      "yield"     = "1101010100 0 00 011 0010 0000 001 11111" => ACTS;
    Wfe   ()      "wfe"       = "1101010100 0 00 011 0010 0000 010 11111" => ACTS;
    Wfi   ()      "wfi"       = "1101010100 0 00 011 0010 0000 011 11111" => ACTS;
    Sev   ()      "sev"       = "1101010100 0 00 011 0010 0000 100 11111" => ACTS;
    Sevl  ()      "sevl"      = "1101010100 0 00 011 0010 0000 101 11111" => ACTS;
    Dgh   ()      "dgh"       = "1101010100 0 00 011 0010 0000 110 11111" => ACTS;
    Csdb  ()      "csdb"      = "1101010100 0 00 011 0010 0010 100 11111" => ACTS;

    // Hints that guard branches, on a machine that has the extension. `k` is the key, and `Lr` signs with `sp` or zero.
    Bti     (t: Targets)          "bti{? {t}}"     = "1101010100 0 00 011 0010 0100 t 0 11111" => ACTS;
    PacLr   (k: Key, m: Modifier) "paci{k}{m}"     = "1101010100 0 00 011 0010 0011 0 k m 11111" => ACTS;
    AutLr   (k: Key, m: Modifier) "auti{k}{m}"     = "1101010100 0 00 011 0010 0011 1 k m 11111" => ACTS;
    Pac1716 (k: Key)              "paci{k}1716"    = "1101010100 0 00 011 0010 0001 0 k 0 11111" => ACTS;
    Aut1716 (k: Key)              "auti{k}1716"    = "1101010100 0 00 011 0010 0001 1 k 0 11111" => ACTS;
    Xpaclri ()                    "xpaclri"        = "1101010100 0 00 011 0010 0000 111 11111" => ACTS;

    // Barriers.
    Clrex ()          "clrex"   = "1101010100 0 00 011 0011 1111 010 11111" => ACTS;
    Dsb   (o: Domain) "dsb {o}" = "1101010100 0 00 011 0011 o 100 11111" => ACTS | LOADS | STORES;
    Dmb   (o: Domain) "dmb {o}" = "1101010100 0 00 011 0011 o 101 11111" => ACTS | LOADS | STORES;
    Isb   ()          "isb"     = "1101010100 0 00 011 0011 1111 110 11111" => ACTS;
    IsbSy ()          "isb sy"  = "1101010100 0 00 011 0011 1111 110 11111 synonym" => ACTS;

    // System registers and cache maintenance.
    Mrs           (t: Def GprX, r: System) "mrs {t}, {r}"      = "1101010100 1 1 r t" => ACTS | READS_FLAGS;
    Msr           (t: Use GprX, r: System) "msr {r}, {t}"      = "1101010100 0 1 r t" => ACTS | WRITES_FLAGS;
    MsrSpSel      (i: U4)                  "msr SPSel, #{i}"   = "1101010100 0 00 000 0100 i 101 11111" => ACTS;
    MsrDaifSet    (i: U4)                  "msr DAIFSet, #{i}" = "1101010100 0 00 011 0100 i 110 11111" => ACTS;
    MsrDaifClr    (i: U4)                  "msr DAIFClr, #{i}" = "1101010100 0 00 011 0100 i 111 11111" => ACTS;
    IcIalluis     ()                       "ic ialluis"        = "1101010100 0 01 000 0111 0001 000 11111" => ACTS;
    IcIallu       ()                       "ic iallu"          = "1101010100 0 01 000 0111 0101 000 11111" => ACTS;
    IcIvau        (t: Use GprX)            "ic ivau, {t}"      = "1101010100 0 01 011 0111 0101 001 t" => ACTS;
    DcIvac        (t: Use GprX)            "dc ivac, {t}"      = "1101010100 0 01 000 0111 0110 001 t" => ACTS | STORES;
    DcZva         (t: Use GprX)            "dc zva, {t}"       = "1101010100 0 01 011 0111 0100 001 t" => ACTS | STORES;
    DcCvac        (t: Use GprX)            "dc cvac, {t}"      = "1101010100 0 01 011 0111 1010 001 t" => ACTS;
    DcCvau        (t: Use GprX)            "dc cvau, {t}"      = "1101010100 0 01 011 0111 1011 001 t" => ACTS;
    DcCivac       (t: Use GprX)            "dc civac, {t}"     = "1101010100 0 01 011 0111 1110 001 t" => ACTS;
    TlbiAll       ()                       "tlbi vmalle1"      = "1101010100 0 01 000 1000 0111 000 11111" => ACTS;
    TlbiAllShared ()                       "tlbi vmalle1is"    = "1101010100 0 01 000 1000 0011 000 11111" => ACTS;
}
