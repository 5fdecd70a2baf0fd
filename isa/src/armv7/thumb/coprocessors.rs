//! The system's coprocessors, and the float registers that the M profile lacks. A32 derives its rows from these.

use super::*;

encodings! {
    // The debug and system control coprocessors.
    McrSystem  (p: Control, o: U3, t: Gpr, n: Cr, m: Cr, q: U3)     "mcr {p}, #{o}, {t}, {n}, {m}, #{q}"       = "11101110 o 0 n t 111 p q 1 m" => ACTS;
    MrcSystem  (p: Control, o: U3, t: Def Gpr, n: Cr, m: Cr, q: U3) "mrc {p}, #{o}, {t}, {n}, {m}, #{q}"       = "11101110 o 1 n t 111 p q 1 m" => ACTS;
    MrcFlags   (p: Control, o: U3, n: Cr, m: Cr, q: U3)             "mrc {p}, #{o}, apsr_nzcv, {n}, {m}, #{q}" = "11101110 o 1 n 1111 111 p q 1 m" => WRITES_FLAGS | ACTS;
    MrcThread  (t: Def Gpr)                                         "mrc p15, #0, {t}, c13, c0, #3"            = "11101110 000 1 1101 t 1111 011 1 0000 alias";
    McrrSystem (p: Control, o: U4, t: Gpr, u: Gpr, m: Cr)           "mcrr {p}, #{o}, {t}, {u}, {m}"            = "11101100 0100 u t 111 p o m" => ACTS;
    MrrcSystem (p: Control, o: U4, t: Def Gpr, u: Def Gpr, m: Cr)   "mrrc {p}, #{o}, {t}, {u}, {m}"            = "11101100 0101 u t 111 p o m" => ACTS;

    // The float unit's own registers.
    VmsrUnit (s: Written, t: Gpr)  "vmsr {s}, {t}" = "11101110 111 0 s t 1010 0001 0000" if FP => ACTS;
    VmrsUnit (t: Def Gpr, s: Unit) "vmrs {t}, {s}" = "11101110 111 1 s t 1010 0001 0000" if FP => ACTS;

    // Lists that go past d15.
    VldmHigh     (n: Sp, l: HighRun)      "vldmia {n}, {l}"  = "1110110 01 l[11] 01 n l[10:7] 1011 l[6:0] 0" if D32 => LOADS | ACTS;
    VldmUpHigh   (n: Tied Sp, l: HighRun) "vldmia {n}!, {l}" = "1110110 01 l[11] 11 n l[10:7] 1011 l[6:0] 0" if D32 => LOADS | ACTS;
    VldmDownHigh (n: Tied Sp, l: HighRun) "vldmdb {n}!, {l}" = "1110110 10 l[11] 11 n l[10:7] 1011 l[6:0] 0" if D32 => LOADS | ACTS;
    VpopHigh     (l: HighRun)             "vpop {l}"         = "1110110 01 l[11] 11 1101 l[10:7] 1011 l[6:0] 0" if D32 => LOADS | ACTS;
    VstmHigh     (n: Sp, l: HighRun)      "vstmia {n}, {l}"  = "1110110 01 l[11] 00 n l[10:7] 1011 l[6:0] 0" if D32 => STORES;
    VstmUpHigh   (n: Tied Sp, l: HighRun) "vstmia {n}!, {l}" = "1110110 01 l[11] 10 n l[10:7] 1011 l[6:0] 0" if D32 => STORES;
    VstmDownHigh (n: Tied Sp, l: HighRun) "vstmdb {n}!, {l}" = "1110110 10 l[11] 10 n l[10:7] 1011 l[6:0] 0" if D32 => STORES;
    VpushHigh    (l: HighRun)             "vpush {l}"        = "1110110 10 l[11] 10 1101 l[10:7] 1011 l[6:0] 0" if D32 => STORES;
}
