//! Branches, IT blocks, hints, barriers, special registers, the security extension and coprocessors.

use super::*;

encodings! {
    // Branches.
    BCondN (c: Cond, l: Rel9)  "b{c} {l}"               = "1101 c l" => READS_FLAGS | ACTS;
    BCond  (c: Cond, l: Rel21) "b{c}.w {l}"             = "11110 l[20] c l[17:12] 10 l[18] 0 l[19] l[11:1]" => READS_FLAGS | ACTS;
    JumpN  (l: Rel12)          "b {l}"                  = "11100 l" => ACTS | ENDS;
    Jump   (l: Rel25)          "b.w {l}"                = "11110 l[24] l[21:12] 10 l[23] 1 l[22] l[11:1]" => ACTS | ENDS;
    Bl     (l: Rel25)          "bl {l}"                 = "11110 l[24] l[21:12] 11 l[23] 1 l[22] l[11:1]" => ACTS;
    Cbz    (n: Low, l: Ahead)  "cbz {n}, {l}"           = "1011 0 0 l[6] 1 l[5:1] n" => ACTS;
    Cbnz   (n: Low, l: Ahead)  "cbnz {n}, {l}"          = "1011 1 0 l[6] 1 l[5:1] n" => ACTS;
    Bx     (m: Any)            "bx {m}"                 = "010001 11 0 m 000" => ACTS | ENDS;
    Blx    (m: Sp)             "blx {m}"                = "010001 11 1 m 000" => ACTS;
    Tbb    (n: Pc, m: Gpr)     "tbb [{n}, {m}]"         = "1110100 011 01 n 1111 0000 0000 m" => LOADS | ACTS | ENDS;
    Tbh    (n: Pc, m: Gpr)     "tbh [{n}, {m}, lsl #1]" = "1110100 011 01 n 1111 0000 0001 m" => LOADS | ACTS | ENDS;
    It     (c: Cond, m: Then)  "it{?{m}} {c}"           = "1011 1111 c m" => READS_FLAGS | ACTS;

    // Exceptions.
    Svc  (i: U8)  "svc #{i}"   = "1101 1111 i" => ACTS;
    Bkpt (i: U8)  "bkpt #{i}"  = "1011 1110 i" => ACTS;
    UdfN (i: U8)  "udf #{i}"   = "1101 1110 i" => ACTS | ENDS;
    Udf  (i: U16) "udf.w #{i}" = "11110 1111111 i[15:12] 1010 i[11:0]" => ACTS | ENDS;

    // Hints and barriers.
    HintN (h: Hinted) "{h}"      = "1011 1111 0 h 0000" => ACTS;
    Hint  (h: Hinted) "{h}.w"    = "11110 0111010 1111 1000 0000 00000 h" => ACTS;
    Csdb  ()          "csdb"     = "11110 0111010 1111 1000 0000 0001 0100" => ACTS;
    Dbg   (i: U4)     "dbg #{i}" = "11110 0111010 1111 1000 0000 1111 i" => ACTS;
    Clrex ()          "clrex"    = "11110 0111011 1111 1000 1111 0010 1111" => ACTS;
    Dsb   (o: Domain) "dsb {o}"  = "11110 0111011 1111 1000 1111 0100 o" => LOADS | STORES | ACTS;
    Ssbb  ()          "ssbb"     = "11110 0111011 1111 1000 1111 0100 0000" => LOADS | STORES | ACTS;
    Pssbb ()          "pssbb"    = "11110 0111011 1111 1000 1111 0100 0100" => LOADS | STORES | ACTS;
    Dmb   (o: Domain) "dmb {o}"  = "11110 0111011 1111 1000 1111 0101 o" => LOADS | STORES | ACTS;
    Isb   ()          "isb sy"   = "11110 0111011 1111 1000 1111 0110 1111" => LOADS | STORES | ACTS;

    // Special registers.
    Cpsie  (m: Masks)                 "cpsie {m}"           = "1011 0110 011 0 00 m" => ACTS;
    Cpsid  (m: Masks)                 "cpsid {m}"           = "1011 0110 011 1 00 m" => ACTS;
    Mrs    (d: Def Gpr, s: Special)   "mrs {d}, {s}"        = "11110 0111110 1111 1000 d s" => READS_FLAGS | ACTS;
    MrsV8  (d: Def Gpr, s: SpecialV8) "mrs {d}, {s}"        = "11110 0111110 1111 1000 d s alias" if V8 => ACTS;
    Msr    (s: Setting, n: Gpr)       "msr {s}, {n}"        = "11110 0111000 n 1000 10 00 s" => WRITES_FLAGS | ACTS;
    MsrV8  (s: SpecialV8, n: Gpr)     "msr {s}, {n}"        = "11110 0111000 n 1000 10 00 s alias" if V8 => ACTS;
    MsrGe  (s: Status, n: Gpr)        "msr {s}_g, {n}"      = "11110 0111000 n 1000 01 00 000000 s" if DSP => ACTS;
    MsrAll (s: Status, n: Gpr)        "msr {s}_nzcvqg, {n}" = "11110 0111000 n 1000 11 00 000000 s" if DSP => WRITES_FLAGS | ACTS;

    // The security extension.
    Bxns  (m: Gpr)                          "bxns {m}"          = "010001 11 0 m 100" if SECURE => ACTS | ENDS;
    Blxns (m: Gpr)                          "blxns {m}"         = "010001 11 1 m 100" if SECURE => ACTS;
    Sg    ()                                "sg"                = "1110100 101 11 1111 1110 1001 0111 1111" if SECURE => ACTS;
    Tt    (d: Def Gpr, n: Sp, v: Viewpoint) "tt{?{v}} {d}, {n}" = "1110100 001 00 n 1111 d v 000000" if SECURE => ACTS;

    // Coprocessors. Each has a second encoding, whose mnemonic has a 2.
    Cdp  (v: Second, p: Coprocessor, o: U4, d: Cr, n: Cr, m: Cr, q: U3)      "cdp{?{v}} {p}, #{o}, {d}, {n}, {m}, #{q}" = "111 v 1110 o n d 0 p q 0 m" => ACTS;
    Mcr  (v: Second, p: Coprocessor, o: U3, t: Gpr, n: Cr, m: Cr, q: U3)     "mcr{?{v}} {p}, #{o}, {t}, {n}, {m}, #{q}" = "111 v 1110 o 0 n t 0 p q 1 m" => ACTS;
    Mrc  (v: Second, p: Coprocessor, o: U3, t: Def Gpr, n: Cr, m: Cr, q: U3) "mrc{?{v}} {p}, #{o}, {t}, {n}, {m}, #{q}" = "111 v 1110 o 1 n t 0 p q 1 m" => ACTS;
    Mcrr (v: Second, p: Coprocessor, o: U4, t: Gpr, u: Gpr, m: Cr)           "mcrr{?{v}} {p}, #{o}, {t}, {u}, {m}"      = "111 v 1100 0100 u t 0 p o m" => ACTS;
    Mrrc (v: Second, p: Coprocessor, o: U4, t: Def Gpr, u: Def Gpr, m: Cr)   "mrrc{?{v}} {p}, #{o}, {t}, {u}, {m}"      = "111 v 1100 0101 u t 0 p o m" => ACTS;

    Ldc     (v: Second, l: Long, p: Coprocessor, d: Cr, n: Sp, i: Around)      "ldc{?{v}}{?{l}} {p}, {d}, [{n}{?, #{i}}]" = "111 v 110 1 i[10] l 01 n d 0 p i[9:2]" => LOADS | ACTS;
    LdcPost (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "ldc{?{v}}{?{l}} {p}, {d}, [{n}], #{i}"    = "111 v 110 0 i[10] l 11 n d 0 p i[9:2]" => LOADS | ACTS;
    LdcPre  (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "ldc{?{v}}{?{l}} {p}, {d}, [{n}, #{i}]!"   = "111 v 110 1 i[10] l 11 n d 0 p i[9:2]" => LOADS | ACTS;
    Stc     (v: Second, l: Long, p: Coprocessor, d: Cr, n: Sp, i: Around)      "stc{?{v}}{?{l}} {p}, {d}, [{n}{?, #{i}}]" = "111 v 110 1 i[10] l 00 n d 0 p i[9:2]" => STORES;
    StcPost (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "stc{?{v}}{?{l}} {p}, {d}, [{n}], #{i}"    = "111 v 110 0 i[10] l 10 n d 0 p i[9:2]" => STORES;
    StcPre  (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "stc{?{v}}{?{l}} {p}, {d}, [{n}, #{i}]!"   = "111 v 110 1 i[10] l 10 n d 0 p i[9:2]" => STORES;
}
