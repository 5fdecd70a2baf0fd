//! The floating-point extension: FPv4 and FPv5, with 16 double registers.
//!
//! A double register is named by its even single register, so both are placed alike. Size `D` computes with doubles
//! and needs `FP64`; size `Pair` only moves them.

use super::*;

encodings! {
    // Three registers.
    Vmla   [S D] (d: Tied, n: Use, m: Use) "vmla.{T} {d}, {n}, {m}"   = "11101110 0 d[0] 00 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP;
    Vmls   [S D] (d: Tied, n: Use, m: Use) "vmls.{T} {d}, {n}, {m}"   = "11101110 0 d[0] 00 n[4:1] d[4:1] 101 sz n[0] 1 m[0] 0 m[4:1]" if FP;
    Vnmls  [S D] (d: Tied, n: Use, m: Use) "vnmls.{T} {d}, {n}, {m}"  = "11101110 0 d[0] 01 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP;
    Vnmla  [S D] (d: Tied, n: Use, m: Use) "vnmla.{T} {d}, {n}, {m}"  = "11101110 0 d[0] 01 n[4:1] d[4:1] 101 sz n[0] 1 m[0] 0 m[4:1]" if FP;
    Vmul   [S D] (d: Def, n: Use, m: Use)  "vmul.{T} {d}, {n}, {m}"   = "11101110 0 d[0] 10 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP;
    Vnmul  [S D] (d: Def, n: Use, m: Use)  "vnmul.{T} {d}, {n}, {m}"  = "11101110 0 d[0] 10 n[4:1] d[4:1] 101 sz n[0] 1 m[0] 0 m[4:1]" if FP;
    Vadd   [S D] (d: Def, n: Use, m: Use)  "vadd.{T} {d}, {n}, {m}"   = "11101110 0 d[0] 11 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP;
    Vsub   [S D] (d: Def, n: Use, m: Use)  "vsub.{T} {d}, {n}, {m}"   = "11101110 0 d[0] 11 n[4:1] d[4:1] 101 sz n[0] 1 m[0] 0 m[4:1]" if FP;
    Vdiv   [S D] (d: Def, n: Use, m: Use)  "vdiv.{T} {d}, {n}, {m}"   = "11101110 1 d[0] 00 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP;
    Vfnms  [S D] (d: Tied, n: Use, m: Use) "vfnms.{T} {d}, {n}, {m}"  = "11101110 1 d[0] 01 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP;
    Vfnma  [S D] (d: Tied, n: Use, m: Use) "vfnma.{T} {d}, {n}, {m}"  = "11101110 1 d[0] 01 n[4:1] d[4:1] 101 sz n[0] 1 m[0] 0 m[4:1]" if FP;
    Vfma   [S D] (d: Tied, n: Use, m: Use) "vfma.{T} {d}, {n}, {m}"   = "11101110 1 d[0] 10 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP;
    Vfms   [S D] (d: Tied, n: Use, m: Use) "vfms.{T} {d}, {n}, {m}"   = "11101110 1 d[0] 10 n[4:1] d[4:1] 101 sz n[0] 1 m[0] 0 m[4:1]" if FP;
    Vmaxnm [S D] (d: Def, n: Use, m: Use)  "vmaxnm.{T} {d}, {n}, {m}" = "11111110 1 d[0] 00 n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP5;
    Vminnm [S D] (d: Def, n: Use, m: Use)  "vminnm.{T} {d}, {n}, {m}" = "11111110 1 d[0] 00 n[4:1] d[4:1] 101 sz n[0] 1 m[0] 0 m[4:1]" if FP5;

    Vsel [S D] (d: Def, n: Use, m: Use, c: Selector) "vsel{c}.{T} {d}, {n}, {m}" = "11111110 0 d[0] c n[4:1] d[4:1] 101 sz n[0] 0 m[0] 0 m[4:1]" if FP5 => READS_FLAGS;

    // Two registers, or one. A comparison sets the unit's own flags, which `vmrs` copies.
    VmovI     [S D] (d: Def, i: Fraction)         "vmov.{T} {d}, #{i}"    = "11101110 1 d[0] 11 i[7:4] d[4:1] 101 sz 0000 i[3:0]" if FP;
    Vmov      [S D] (d: Def, m: Use)              "vmov.{T} {d}, {m}"     = "11101110 1 d[0] 11 0000 d[4:1] 101 sz 01 m[0] 0 m[4:1]" if FP;
    Vabs      [S D] (d: Def, m: Use)              "vabs.{T} {d}, {m}"     = "11101110 1 d[0] 11 0000 d[4:1] 101 sz 11 m[0] 0 m[4:1]" if FP;
    Vneg      [S D] (d: Def, m: Use)              "vneg.{T} {d}, {m}"     = "11101110 1 d[0] 11 0001 d[4:1] 101 sz 01 m[0] 0 m[4:1]" if FP;
    Vsqrt     [S D] (d: Def, m: Use)              "vsqrt.{T} {d}, {m}"    = "11101110 1 d[0] 11 0001 d[4:1] 101 sz 11 m[0] 0 m[4:1]" if FP;
    Vcmp      [S D] (d: Use, m: Use)              "vcmp.{T} {d}, {m}"     = "11101110 1 d[0] 11 0100 d[4:1] 101 sz 01 m[0] 0 m[4:1]" if FP => WRITES_FLAGS;
    Vcmpe     [S D] (d: Use, m: Use)              "vcmpe.{T} {d}, {m}"    = "11101110 1 d[0] 11 0100 d[4:1] 101 sz 11 m[0] 0 m[4:1]" if FP => WRITES_FLAGS;
    VcmpZero  [S D] (d: Use)                      "vcmp.{T} {d}, #0"      = "11101110 1 d[0] 11 0101 d[4:1] 101 sz 01 0 0 0000" if FP => WRITES_FLAGS;
    VcmpeZero [S D] (d: Use)                      "vcmpe.{T} {d}, #0"     = "11101110 1 d[0] 11 0101 d[4:1] 101 sz 11 0 0 0000" if FP => WRITES_FLAGS;
    Vrintr    [S D] (d: Def, m: Use)              "vrintr.{T} {d}, {m}"   = "11101110 1 d[0] 11 0110 d[4:1] 101 sz 01 m[0] 0 m[4:1]" if FP5;
    Vrintz    [S D] (d: Def, m: Use)              "vrintz.{T} {d}, {m}"   = "11101110 1 d[0] 11 0110 d[4:1] 101 sz 11 m[0] 0 m[4:1]" if FP5;
    Vrintx    [S D] (d: Def, m: Use)              "vrintx.{T} {d}, {m}"   = "11101110 1 d[0] 11 0111 d[4:1] 101 sz 01 m[0] 0 m[4:1]" if FP5;
    Vrint     [S D] (d: Def, m: Use, r: Rounding) "vrint{r}.{T} {d}, {m}" = "11111110 1 d[0] 11 10 r d[4:1] 101 sz 01 m[0] 0 m[4:1]" if FP5;

    // Conversions.
    VcvtWiden          (d: Def Double, m: Single)                      "vcvt.f64.f32 {d}, {m}"      = "11101110 1 d[0] 11 0111 d[4:1] 101 0 11 m[0] 0 m[4:1]" if FP64;
    VcvtNarrow         (d: Def Single, m: Double)                      "vcvt.f32.f64 {d}, {m}"      = "11101110 1 d[0] 11 0111 d[4:1] 101 1 11 m[0] 0 m[4:1]" if FP64;
    VcvtFromHalf [S D] (d: Def, m: Single, h: Half)                    "vcvt{h}.{T}.f16 {d}, {m}"   = "11101110 1 d[0] 11 0010 d[4:1] 101 sz h 1 m[0] 0 m[4:1]" if FP;
    VcvtToHalf   [S D] (d: Tied Single, m: Use, h: Half)               "vcvt{h}.f16.{T} {d}, {m}"   = "11101110 1 d[0] 11 0011 d[4:1] 101 sz h 1 m[0] 0 m[4:1]" if FP;
    VcvtFromInt  [S D] (d: Def, m: Single, s: Signed)                  "vcvt.{T}.{s}32 {d}, {m}"    = "11101110 1 d[0] 11 1000 d[4:1] 101 sz s 1 m[0] 0 m[4:1]" if FP;
    VcvtToInt    [S D] (d: Def Single, m: Use, s: Signed)              "vcvt.{s}32.{T} {d}, {m}"    = "11101110 1 d[0] 11 110 s d[4:1] 101 sz 11 m[0] 0 m[4:1]" if FP;
    Vcvtr        [S D] (d: Def Single, m: Use, s: Signed)              "vcvtr.{s}32.{T} {d}, {m}"   = "11101110 1 d[0] 11 110 s d[4:1] 101 sz 01 m[0] 0 m[4:1]" if FP;
    VcvtRounded  [S D] (d: Def Single, m: Use, s: Signed, r: Rounding) "vcvt{r}.{s}32.{T} {d}, {m}" = "11111110 1 d[0] 11 11 r d[4:1] 101 sz s 1 m[0] 0 m[4:1]" if FP5;

    // Conversions in place to and from fixed point, with `f` bits of fraction.
    VcvtFromQ16 [S D] (d: Tied, u: Unsigned, f: Point16) "vcvt.{T}.{u}16 {d}, {d}, #{f}" = "11101110 1 d[0] 11 101 u d[4:1] 101 sz 01 f[0] 0 f[4:1]" if FP;
    VcvtFromQ32 [S D] (d: Tied, u: Unsigned, f: Point32) "vcvt.{T}.{u}32 {d}, {d}, #{f}" = "11101110 1 d[0] 11 101 u d[4:1] 101 sz 11 f[0] 0 f[4:1]" if FP;
    VcvtToQ16   [S D] (d: Tied, u: Unsigned, f: Point16) "vcvt.{u}16.{T} {d}, {d}, #{f}" = "11101110 1 d[0] 11 111 u d[4:1] 101 sz 01 f[0] 0 f[4:1]" if FP;
    VcvtToQ32   [S D] (d: Tied, u: Unsigned, f: Point32) "vcvt.{u}32.{T} {d}, {d}, #{f}" = "11101110 1 d[0] 11 111 u d[4:1] 101 sz 11 f[0] 0 f[4:1]" if FP;

    // To and from core registers.
    VmovToS      (n: Def Single, t: Gpr)                                  "vmov {n}, {t}"           = "11101110 000 0 n[4:1] t 1010 n[0] 001 0000" if FP;
    VmovFromS    (t: Def Gpr, n: Single)                                  "vmov {t}, {n}"           = "11101110 000 1 n[4:1] t 1010 n[0] 001 0000" if FP;
    VmovToLane   (d: Tied Double, x: U1, t: Gpr)                          "vmov.32 {d}[{x}], {t}"   = "11101110 00 x 0 d[4:1] t 1011 d[0] 001 0000" if FP;
    VmovFromLane (t: Def Gpr, n: Double, x: U1)                           "vmov.32 {t}, {n}[{x}]"   = "11101110 00 x 1 n[4:1] t 1011 n[0] 001 0000" if FP;
    VmovToD      (m: Def Double, t: Gpr, u: Gpr)                          "vmov {m}, {t}, {u}"      = "11101100 010 0 u t 1011 00 m[0] 1 m[4:1]" if FP;
    VmovFromD    (t: Def Gpr, u: Def Gpr, m: Double)                      "vmov {t}, {u}, {m}"      = "11101100 010 1 u t 1011 00 m[0] 1 m[4:1]" if FP;
    VmovToTwo    (m: Def NotLast, o: Next Def Single, t: Gpr, u: Gpr)     "vmov {m}, {o}, {t}, {u}" = "11101100 010 0 u t 1010 00 m[0] 1 m[4:1]" if FP;
    VmovFromTwo  (t: Def Gpr, u: Def Gpr, m: NotLast, o: Next Use Single) "vmov {t}, {u}, {m}, {o}" = "11101100 010 1 u t 1010 00 m[0] 1 m[4:1]" if FP;
    Vmsr         (t: Gpr)                                                 "vmsr fpscr, {t}"         = "11101110 111 0 0001 t 1010 0001 0000" if FP => ACTS;
    Vmrs         (t: Def Gpr)                                             "vmrs {t}, fpscr"         = "11101110 111 1 0001 t 1010 0001 0000" if FP => ACTS;
    VmrsFlags    ()                                                       "vmrs APSR_nzcv, fpscr"   = "11101110 111 1 0001 1111 1010 0001 0000" if FP => READS_FLAGS | WRITES_FLAGS;

    // Loads and stores, at a multiple of 4.
    Vldr     [S Pair] (d: Def, n: Any, i: Around) "vldr {d}, [{n}{?, #{i}}]" = "1110110 1 i[10] d[0] 01 n d[4:1] 101 sz i[9:2]" if FP => LOADS;
    Vstr     [S Pair] (d: Use, n: Sp, i: Around)  "vstr {d}, [{n}{?, #{i}}]" = "1110110 1 i[10] d[0] 00 n d[4:1] 101 sz i[9:2]" if FP => STORES;
    Vldm     [S Pair] (n: Sp, l: Run)             "vldmia {n}, {l}"          = "1110110 01 l[8] 01 n l[12:9] 101 sz l[7:0]" if FP => LOADS | ACTS;
    VldmUp   [S Pair] (n: Tied Sp, l: Run)        "vldmia {n}!, {l}"         = "1110110 01 l[8] 11 n l[12:9] 101 sz l[7:0]" if FP => LOADS | ACTS;
    VldmDown [S Pair] (n: Tied Sp, l: Run)        "vldmdb {n}!, {l}"         = "1110110 10 l[8] 11 n l[12:9] 101 sz l[7:0]" if FP => LOADS | ACTS;
    Vpop     [S Pair] (l: Run)                    "vpop {l}"                 = "1110110 01 l[8] 11 1101 l[12:9] 101 sz l[7:0]" if FP => LOADS | ACTS;
    Vstm     [S Pair] (n: Sp, l: Run)             "vstmia {n}, {l}"          = "1110110 01 l[8] 00 n l[12:9] 101 sz l[7:0]" if FP => STORES;
    VstmUp   [S Pair] (n: Tied Sp, l: Run)        "vstmia {n}!, {l}"         = "1110110 01 l[8] 10 n l[12:9] 101 sz l[7:0]" if FP => STORES;
    VstmDown [S Pair] (n: Tied Sp, l: Run)        "vstmdb {n}!, {l}"         = "1110110 10 l[8] 10 n l[12:9] 101 sz l[7:0]" if FP => STORES;
    Vpush    [S Pair] (l: Run)                    "vpush {l}"                = "1110110 10 l[8] 10 1101 l[12:9] 101 sz l[7:0]" if FP => STORES;
}
