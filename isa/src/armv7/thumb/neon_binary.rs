//! Advanced SIMD with two register sources. A row that AArch64 has too has its name and operands there.
//!
//! Floats flush subnormal numbers to zero, and give the default NaN. A32 derives its rows from these.

use super::*;

encodings! {
    // Three of the same size.
    for <name sign U> in { Vs "s" "0"; Vu "u" "1"; } for <name op A B> in {
        hadd  [V8b V16b V4h V8h V2s V4s]         (d: Def)  "hadd" "0000" "0";
        qadd  [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Def)  "qadd" "0000" "1";
        rhadd [V8b V16b V4h V8h V2s V4s]         (d: Def)  "rhadd" "0001" "0";
        hsub  [V8b V16b V4h V8h V2s V4s]         (d: Def)  "hsub" "0010" "0";
        qsub  [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Def)  "qsub" "0010" "1";
        max   [V8b V16b V4h V8h V2s V4s]         (d: Def)  "max" "0110" "0";
        min   [V8b V16b V4h V8h V2s V4s]         (d: Def)  "min" "0110" "1";
        abd   [V8b V16b V4h V8h V2s V4s]         (d: Def)  "abd" "0111" "0";
        aba   [V8b V16b V4h V8h V2s V4s]         (d: Tied) "aba" "0111" "1";
        maxp  [V8b V4h V2s]                      (d: Def)  "pmax" "1010" "0";
        minp  [V8b V4h V2s]                      (d: Def)  "pmin" "1010" "1";
    } do {
        _ (n: Use, m: Use) "v{op}.{sign}{E} {d}, {n}, {m}" = "111 {U} 1111 0 d[0] size n[4:1] d[4:1] {A} n[0] q m[0] {B} m[4:1]" if NEON;
    }
    for <name op U A B> in {
        Vcmgt     [V8b V16b V4h V8h V2s V4s]         (d: Def)  "vcgt.s" "0" "0011" "0";
        Vcmhi     [V8b V16b V4h V8h V2s V4s]         (d: Def)  "vcgt.u" "1" "0011" "0";
        Vcmge     [V8b V16b V4h V8h V2s V4s]         (d: Def)  "vcge.s" "0" "0011" "1";
        Vcmhs     [V8b V16b V4h V8h V2s V4s]         (d: Def)  "vcge.u" "1" "0011" "1";
        Vadd      [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Def)  "vadd.i" "0" "1000" "0";
        Vsub      [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Def)  "vsub.i" "1" "1000" "0";
        Vcmtst    [V8b V16b V4h V8h V2s V4s]         (d: Def)  "vtst." "0" "1000" "1";
        Vcmeq     [V8b V16b V4h V8h V2s V4s]         (d: Def)  "vceq.i" "1" "1000" "1";
        Vmla      [V8b V16b V4h V8h V2s V4s]         (d: Tied) "vmla.i" "0" "1001" "0";
        Vmls      [V8b V16b V4h V8h V2s V4s]         (d: Tied) "vmls.i" "1" "1001" "0";
        Vmul      [V8b V16b V4h V8h V2s V4s]         (d: Def)  "vmul.i" "0" "1001" "1";
        Vpmul     [V8b V16b]                         (d: Def)  "vmul.p" "1" "1001" "1";
        Vsqdmulh  [V4h V8h V2s V4s]                  (d: Def)  "vqdmulh.s" "0" "1011" "0";
        Vsqrdmulh [V4h V8h V2s V4s]                  (d: Def)  "vqrdmulh.s" "1" "1011" "0";
        Vaddp     [V8b V4h V2s]                      (d: Def)  "vpadd.i" "0" "1011" "1";
    } do {
        _ (n: Use, m: Use) "{op}{E} {d}, {n}, {m}" = "111 {U} 1111 0 d[0] size n[4:1] d[4:1] {A} n[0] q m[0] {B} m[4:1]" if NEON;
    }

    // Shifts by a register, which is encoded where the others have their first source.
    for <name sign U> in { Vs "s" "0"; Vu "u" "1"; }
    for <op A B> in { shl "0100" "0"; qshl "0100" "1"; rshl "0101" "0"; qrshl "0101" "1"; } do {
        _ [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Def, n: Use, m: Use) "v{op}.{sign}{E} {d}, {n}, {m}" = "111 {U} 1111 0 d[0] size m[4:1] d[4:1] {A} m[0] q n[0] {B} n[4:1]" if NEON;
    }

    // Bitwise.
    for <op U C, role> in {
        Vand "0" "00", Def; Vbic "0" "01", Def; Vorr "0" "10", Def; Vorn "0" "11", Def;
        Veor "1" "00", Def; Vbsl "1" "01", Tied; Vbit "1" "10", Tied; Vbif "1" "11", Tied;
    } do {
        _ [Whole8 Whole16] (d: role, n: Use, m: Use) "{op} {d}, {n}, {m}" = "111 {U} 1111 0 d[0] {C} n[4:1] d[4:1] 0001 n[0] q m[0] 1 m[4:1]" if NEON;
    }

    // Floats. `vmla` and `vmls` round their products.
    for <name op U C A B> in {
        Vfmla    [V2s V4s] (d: Tied) "vfma" "0" "0" "1100" "1" if VFP4;
        Vfmls    [V2s V4s] (d: Tied) "vfms" "0" "1" "1100" "1" if VFP4;
        Vfadd    [V2s V4s] (d: Def)  "vadd" "0" "0" "1101" "0";
        Vfsub    [V2s V4s] (d: Def)  "vsub" "0" "1" "1101" "0";
        Vfaddp   [V2s]     (d: Def)  "vpadd" "1" "0" "1101" "0";
        Vfabd    [V2s V4s] (d: Def)  "vabd" "1" "1" "1101" "0";
        Vfmac    [V2s V4s] (d: Tied) "vmla" "0" "0" "1101" "1";
        Vfmsc    [V2s V4s] (d: Tied) "vmls" "0" "1" "1101" "1";
        Vfmul    [V2s V4s] (d: Def)  "vmul" "1" "0" "1101" "1";
        Vfcmeq   [V2s V4s] (d: Def)  "vceq" "0" "0" "1110" "0";
        Vfcmge   [V2s V4s] (d: Def)  "vcge" "1" "0" "1110" "0";
        Vfcmgt   [V2s V4s] (d: Def)  "vcgt" "1" "1" "1110" "0";
        Vfacge   [V2s V4s] (d: Def)  "vacge" "1" "0" "1110" "1";
        Vfacgt   [V2s V4s] (d: Def)  "vacgt" "1" "1" "1110" "1";
        Vfmax    [V2s V4s] (d: Def)  "vmax" "0" "0" "1111" "0";
        Vfmin    [V2s V4s] (d: Def)  "vmin" "0" "1" "1111" "0";
        Vfmaxp   [V2s]     (d: Def)  "vpmax" "1" "0" "1111" "0";
        Vfminp   [V2s]     (d: Def)  "vpmin" "1" "1" "1111" "0";
        Vfrecps  [V2s V4s] (d: Def)  "vrecps" "0" "0" "1111" "1";
        Vfrsqrts [V2s V4s] (d: Def)  "vrsqrts" "0" "1" "1111" "1";
    } do {
        _ (n: Use, m: Use) "{op}.f32 {d}, {n}, {m}" = "111 {U} 1111 0 d[0] {C} 0 n[4:1] d[4:1] {A} n[0] q m[0] {B} m[4:1]" if NEON;
    }

    // Long, wide and narrow results. The size is the narrow one.
    for <name sign U> in { Vs "s" "0"; Vu "u" "1"; } for <op A, role, first> in {
        addl "0000", Def, Double;
        addw "0001", Def, Quad;
        subl "0010", Def, Double;
        subw "0011", Def, Quad;
        abal "0101", Tied, Double;
        abdl "0111", Def, Double;
        mlal "1000", Tied, Double;
        mlsl "1010", Tied, Double;
        mull "1100", Def, Double;
    } do {
        _ [V8b V4h V2s] (d: role Quad, n: first, m: Use) "v{op}.{sign}{E} {d}, {n}, {m}" = "111 {U} 1111 1 d[0] size n[4:1] d[4:1] {A} n[0] 0 m[0] 0 m[4:1]" if NEON;
    }
    for <name op U A> in {
        Vsqdmlal [V4h V2s]     (d: Tied Quad, n: Use, m: Use) "vqdmlal.s{E}" "0" "1001";
        Vsqdmlsl [V4h V2s]     (d: Tied Quad, n: Use, m: Use) "vqdmlsl.s{E}" "0" "1011";
        Vsqdmull [V4h V2s]     (d: Def Quad, n: Use, m: Use)  "vqdmull.s{E}" "0" "1101";
        Vpmull   [V8b]         (d: Def Quad, n: Use, m: Use)  "vmull.p8" "0" "1110";
        Vaddhn   [V8b V4h V2s] (d: Def, n: Quad, m: Quad)     "vaddhn.i{W}" "0" "0100";
        Vraddhn  [V8b V4h V2s] (d: Def, n: Quad, m: Quad)     "vraddhn.i{W}" "1" "0100";
        Vsubhn   [V8b V4h V2s] (d: Def, n: Quad, m: Quad)     "vsubhn.i{W}" "0" "0110";
        Vrsubhn  [V8b V4h V2s] (d: Def, n: Quad, m: Quad)     "vrsubhn.i{W}" "1" "0110";
    } do {
        _ () "{op} {d}, {n}, {m}" = "111 {U} 1111 1 d[0] size n[4:1] d[4:1] {A} n[0] 0 m[0] 0 m[4:1]" if NEON;
    }

    // By element. The bit that is `U` elsewhere gives the size, but in a long row.
    for <name op A index> in {
        Vmla      [V4h V8h V2s V4s] (d: Tied) "vmla.i" "0000" "{i[1] 0 i[0]|i[1] 0 i[0]|i 0|i 0}";
        Vmls      [V4h V8h V2s V4s] (d: Tied) "vmls.i" "0100" "{i[1] 0 i[0]|i[1] 0 i[0]|i 0|i 0}";
        Vmul      [V4h V8h V2s V4s] (d: Def)  "vmul.i" "1000" "{i[1] 0 i[0]|i[1] 0 i[0]|i 0|i 0}";
        Vsqdmulh  [V4h V8h V2s V4s] (d: Def)  "vqdmulh.s" "1100" "{i[1] 0 i[0]|i[1] 0 i[0]|i 0|i 0}";
        Vsqrdmulh [V4h V8h V2s V4s] (d: Def)  "vqrdmulh.s" "1101" "{i[1] 0 i[0]|i[1] 0 i[0]|i 0|i 0}";
        Vfmac     [V2s V4s]         (d: Tied) "vmla.f" "0001" "i 0";
        Vfmsc     [V2s V4s]         (d: Tied) "vmls.f" "0101" "i 0";
        Vfmul     [V2s V4s]         (d: Def)  "vmul.f" "1001" "i 0";
    } do {
        Lane (n: Use, m: Use ByLane, i: Element) "{op}{E} {d}, {n}, {m}[{i}]" = "111 q 1111 1 d[0] size n[4:1] d[4:1] {A} n[0] 1 {index} m" if NEON;
    }
    for <name op U A, role> in {
        Vsmlal   "vmlal.s" "0" "0010", Tied;
        Vumlal   "vmlal.u" "1" "0010", Tied;
        Vsqdmlal "vqdmlal.s" "0" "0011", Tied;
        Vsmlsl   "vmlsl.s" "0" "0110", Tied;
        Vumlsl   "vmlsl.u" "1" "0110", Tied;
        Vsqdmlsl "vqdmlsl.s" "0" "0111", Tied;
        Vsmull   "vmull.s" "0" "1010", Def;
        Vumull   "vmull.u" "1" "1010", Def;
        Vsqdmull "vqdmull.s" "0" "1011", Def;
    } do {
        Lane [V4h V2s] (d: role Quad, n: Use, m: Use ByLane, i: Element) "{op}{E} {d}, {n}, {m}[{i}]" = "111 {U} 1111 1 d[0] size n[4:1] d[4:1] {A} n[0] 1 {i[1] 0 i[0]|i 0} m" if NEON;
    }
}
