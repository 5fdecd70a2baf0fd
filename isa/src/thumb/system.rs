//! Preloads, exclusive accesses, barriers, special registers, the security extension and coprocessors.
//!
//! Rows that only assembly text needs are here too, since firmware does not link this file's part of the tables.

use super::*;

encodings! {
    // Preloading data or instructions.
    Pld      [B Sb] (n: Any, i: U12)       "{pld|pli} [{n}{?, #{i}}]"          = "1111100 sx 1 00 1 n 1111 i" => ACTS;
    PldBelow [B Sb] (n: Sp, i: Below8)     "{pld|pli} [{n}, #{i}]"             = "1111100 sx 0 00 1 n 1111 1100 i" => ACTS;
    PldR     [B Sb] (n: Sp, m: Gpr, s: U2) "{pld|pli} [{n}, {m}{?, lsl #{s}}]" = "1111100 sx 0 00 1 n 1111 000000 s m" => ACTS;
    PldBack  [B Sb] (i: Below12)           "{pld|pli} [pc, #{i}]"              = "1111100 sx 0 00 1 1111 1111 i alias" => ACTS;

    // Exclusive and ordered access.
    Ldrex             (t: Def Gpr, n: Sp, i: Words8)               "ldrex {t}, [{n}{?, #{i}}]"      = "1110100 001 01 n t 1111 i" => LOADS | ACTS;
    Strex             (d: Early Def Gpr, t: Gpr, n: Sp, i: Words8) "strex {d}, {t}, [{n}{?, #{i}}]" = "1110100 001 00 n t d i" => STORES;
    LdrexPart [B H]   (t: Def Gpr, n: Sp)                          "ldrex{bh} {t}, [{n}]"           = "1110100 011 01 n t 1111 01 size 1111" => LOADS | ACTS;
    StrexPart [B H]   (d: Early Def Gpr, t: Gpr, n: Sp)            "strex{bh} {d}, {t}, [{n}]"      = "1110100 011 00 n t 1111 01 size d" => STORES;
    Lda       [B H W] (t: Def Gpr, n: Sp)                          "lda{bh} {t}, [{n}]"             = "1110100 011 01 n t 1111 10 size 1111" if V8 => LOADS | ACTS;
    Stl       [B H W] (t: Gpr, n: Sp)                              "stl{bh} {t}, [{n}]"             = "1110100 011 00 n t 1111 10 size 1111" if V8 => STORES;
    Ldaex     [B H W] (t: Def Gpr, n: Sp)                          "ldaex{bh} {t}, [{n}]"           = "1110100 011 01 n t 1111 11 size 1111" if V8 => LOADS | ACTS;
    Stlex     [B H W] (d: Early Def Gpr, t: Gpr, n: Sp)            "stlex{bh} {d}, {t}, [{n}]"      = "1110100 011 00 n t 1111 11 size d" if V8 => STORES;

    // Barriers and the like.
    Csdb  ()          "csdb"     = "11110 0111010 1111 1000 0000 0001 0100" => ACTS;
    Dbg   (i: U4)     "dbg #{i}" = "11110 0111010 1111 1000 0000 1111 i" => ACTS;
    Clrex ()          "clrex"    = "11110 0111011 1111 1000 1111 0010 1111" => ACTS;
    Dsb   (o: Domain) "dsb {o}"  = "11110 0111011 1111 1000 1111 0100 o alias" => LOADS | STORES | ACTS;
    Ssbb  ()          "ssbb"     = "11110 0111011 1111 1000 1111 0100 0000" => LOADS | STORES | ACTS;
    Pssbb ()          "pssbb"    = "11110 0111011 1111 1000 1111 0100 0100" => LOADS | STORES | ACTS;
    Dmb   (o: Domain) "dmb {o}"  = "11110 0111011 1111 1000 1111 0101 o alias" => LOADS | STORES | ACTS;
    Isb   (o: System) "isb {o}"  = "11110 0111011 1111 1000 1111 0110 o alias" => LOADS | STORES | ACTS;

    // The same with any option.
    DsbI (i: U4) "dsb #{i}" = "11110 0111011 1111 1000 1111 0100 i" => LOADS | STORES | ACTS;
    DmbI (i: U4) "dmb #{i}" = "11110 0111011 1111 1000 1111 0101 i" => LOADS | STORES | ACTS;
    IsbI (i: U4) "isb #{i}" = "11110 0111011 1111 1000 1111 0110 i" => LOADS | STORES | ACTS;

    // Any hint, and those of branch protection, which do nothing before Armv8.1-M.
    HintIN (i: U4)         "hint #{i}"          = "1011 1111 i 0000" => ACTS;
    HintI  (i: HintNumber) "hint.w #{i}"        = "11110 0111010 1111 1000 0000 i" => ACTS;
    Pacbti ()              "pacbti r12, lr, sp" = "11110 0111010 1111 1000 0000 0000 1101" => ACTS;
    Bti    ()              "bti"                = "11110 0111010 1111 1000 0000 0000 1111" => ACTS;
    Pac    ()              "pac r12, lr, sp"    = "11110 0111010 1111 1000 0000 0001 1101" => ACTS;
    Aut    ()              "aut r12, lr, sp"    = "11110 0111010 1111 1000 0000 0010 1101" => ACTS;

    // An IT block that only keeps 16-bit instructions from setting the flags.
    ItAlways (m: Always) "i{m} al" = "1011 1111 1110 m alias" => ACTS;

    // Deprecated transfers of double registers, which take one more word than those do.
    for <op L> in { Fldm "1" => LOADS | ACTS; Fstm "0" => STORES; } do {
        x     (n: Sp, l: PaddedRun)      "{op}iax {n}, {l}"  = "1110110 01 l[8] 0 {L} n l[12:9] 1011 l[7:1] 1 alias" if FP;
        xUp   (n: Tied Sp, l: PaddedRun) "{op}iax {n}!, {l}" = "1110110 01 l[8] 1 {L} n l[12:9] 1011 l[7:1] 1 alias" if FP;
        xDown (n: Tied Sp, l: PaddedRun) "{op}dbx {n}!, {l}" = "1110110 10 l[8] 1 {L} n l[12:9] 1011 l[7:1] 1 alias" if FP;
    }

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
    Vlstm (n: Sp)                           "vlstm {n}"         = "1110110 000 10 n 0000 1010 0000 0000" if SECURE => STORES | ACTS;
    Vlldm (n: Sp)                           "vlldm {n}"         = "1110110 000 11 n 0000 1010 0000 0000" if SECURE => LOADS | ACTS;

    // Coprocessors. Each has a second encoding, whose mnemonic has a 2.
    Cdp        (v: Second, p: Coprocessor, o: U4, d: Cr, n: Cr, m: Cr, q: U3)      "cdp{?{v}} {p}, #{o}, {d}, {n}, {m}, #{q}"       = "111 v 1110 o n d 0 p q 0 m" => ACTS;
    Mcr        (v: Second, p: Coprocessor, o: U3, t: Gpr, n: Cr, m: Cr, q: U3)     "mcr{?{v}} {p}, #{o}, {t}, {n}, {m}, #{q}"       = "111 v 1110 o 0 n t 0 p q 1 m" => ACTS;
    Mrc        (v: Second, p: Coprocessor, o: U3, t: Def Gpr, n: Cr, m: Cr, q: U3) "mrc{?{v}} {p}, #{o}, {t}, {n}, {m}, #{q}"       = "111 v 1110 o 1 n t 0 p q 1 m" => ACTS;
    MrcToFlags (v: Second, p: Coprocessor, o: U3, n: Cr, m: Cr, q: U3)             "mrc{?{v}} {p}, #{o}, apsr_nzcv, {n}, {m}, #{q}" = "111 v 1110 o 1 n 1111 0 p q 1 m" => WRITES_FLAGS | ACTS;
    Mcrr       (v: Second, p: Coprocessor, o: U4, t: Gpr, u: Gpr, m: Cr)           "mcrr{?{v}} {p}, #{o}, {t}, {u}, {m}"            = "111 v 1100 0100 u t 0 p o m" => ACTS;
    Mrrc       (v: Second, p: Coprocessor, o: U4, t: Def Gpr, u: Def Gpr, m: Cr)   "mrrc{?{v}} {p}, #{o}, {t}, {u}, {m}"            = "111 v 1100 0101 u t 0 p o m" => ACTS;

    Ldc     (v: Second, l: Long, p: Coprocessor, d: Cr, n: Any, i: Around)     "ldc{?{v}}{?{l}} {p}, {d}, [{n}{?, #{i}}]" = "111 v 110 1 i[10] l 01 n d 0 p i[9:2]" => LOADS | ACTS;
    LdcPost (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "ldc{?{v}}{?{l}} {p}, {d}, [{n}], #{i}"    = "111 v 110 0 i[10] l 11 n d 0 p i[9:2]" => LOADS | ACTS;
    LdcPre  (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "ldc{?{v}}{?{l}} {p}, {d}, [{n}, #{i}]!"   = "111 v 110 1 i[10] l 11 n d 0 p i[9:2]" => LOADS | ACTS;
    LdcWith (v: Second, l: Long, p: Coprocessor, d: Cr, n: Sp, o: U8)          "ldc{?{v}}{?{l}} {p}, {d}, [{n}], {{{o}}}" = "111 v 110 0 1 l 01 n d 0 p o" => LOADS | ACTS;
    Stc     (v: Second, l: Long, p: Coprocessor, d: Cr, n: Sp, i: Around)      "stc{?{v}}{?{l}} {p}, {d}, [{n}{?, #{i}}]" = "111 v 110 1 i[10] l 00 n d 0 p i[9:2]" => STORES;
    StcPost (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "stc{?{v}}{?{l}} {p}, {d}, [{n}], #{i}"    = "111 v 110 0 i[10] l 10 n d 0 p i[9:2]" => STORES;
    StcPre  (v: Second, l: Long, p: Coprocessor, d: Cr, n: Tied Sp, i: Around) "stc{?{v}}{?{l}} {p}, {d}, [{n}, #{i}]!"   = "111 v 110 1 i[10] l 10 n d 0 p i[9:2]" => STORES;
    StcWith (v: Second, l: Long, p: Coprocessor, d: Cr, n: Sp, o: U8)          "stc{?{v}}{?{l}} {p}, {d}, [{n}], {{{o}}}" = "111 v 110 0 1 l 00 n d 0 p o" => STORES;
}
