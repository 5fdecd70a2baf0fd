//! Advanced SIMD with one register source: miscellany, conversions and shifts by an immediate.

use super::*;

encodings! {
    // Of one size.
    for <name op A B zero> in {
        Vrev64     [V8b V16b V4h V8h V2s V4s] (d: Def)  "vrev64." "00" "0000" "";
        Vrev32     [V8b V16b V4h V8h]         (d: Def)  "vrev32." "00" "0001" "";
        Vrev16     [V8b V16b]                 (d: Def)  "vrev16." "00" "0010" "";
        Vsaddlp    [V8b V16b V4h V8h V2s V4s] (d: Def)  "vpaddl.s" "00" "0100" "";
        Vuaddlp    [V8b V16b V4h V8h V2s V4s] (d: Def)  "vpaddl.u" "00" "0101" "";
        Vcls       [V8b V16b V4h V8h V2s V4s] (d: Def)  "vcls.s" "00" "1000" "";
        Vclz       [V8b V16b V4h V8h V2s V4s] (d: Def)  "vclz.i" "00" "1001" "";
        Vsadalp    [V8b V16b V4h V8h V2s V4s] (d: Tied) "vpadal.s" "00" "1100" "";
        Vuadalp    [V8b V16b V4h V8h V2s V4s] (d: Tied) "vpadal.u" "00" "1101" "";
        Vsqabs     [V8b V16b V4h V8h V2s V4s] (d: Def)  "vqabs.s" "00" "1110" "";
        Vsqneg     [V8b V16b V4h V8h V2s V4s] (d: Def)  "vqneg.s" "00" "1111" "";
        VcmgtZero  [V8b V16b V4h V8h V2s V4s] (d: Def)  "vcgt.s" "01" "0000" ", #0";
        VcmgeZero  [V8b V16b V4h V8h V2s V4s] (d: Def)  "vcge.s" "01" "0001" ", #0";
        VcmeqZero  [V8b V16b V4h V8h V2s V4s] (d: Def)  "vceq.i" "01" "0010" ", #0";
        VcmleZero  [V8b V16b V4h V8h V2s V4s] (d: Def)  "vcle.s" "01" "0011" ", #0";
        VcmltZero  [V8b V16b V4h V8h V2s V4s] (d: Def)  "vclt.s" "01" "0100" ", #0";
        Vabs       [V8b V16b V4h V8h V2s V4s] (d: Def)  "vabs.s" "01" "0110" "";
        Vneg       [V8b V16b V4h V8h V2s V4s] (d: Def)  "vneg.s" "01" "0111" "";
        VfcmgtZero [V2s V4s]                  (d: Def)  "vcgt.f" "01" "1000" ", #0";
        VfcmgeZero [V2s V4s]                  (d: Def)  "vcge.f" "01" "1001" ", #0";
        VfcmeqZero [V2s V4s]                  (d: Def)  "vceq.f" "01" "1010" ", #0";
        VfcmleZero [V2s V4s]                  (d: Def)  "vcle.f" "01" "1011" ", #0";
        VfcmltZero [V2s V4s]                  (d: Def)  "vclt.f" "01" "1100" ", #0";
        Vfabs      [V2s V4s]                  (d: Def)  "vabs.f" "01" "1110" "";
        Vfneg      [V2s V4s]                  (d: Def)  "vneg.f" "01" "1111" "";
        Vurecpe    [V2s V4s]                  (d: Def)  "vrecpe.u" "11" "1000" "";
        Vursqrte   [V2s V4s]                  (d: Def)  "vrsqrte.u" "11" "1001" "";
        Vfrecpe    [V2s V4s]                  (d: Def)  "vrecpe.f" "11" "1010" "";
        Vfrsqrte   [V2s V4s]                  (d: Def)  "vrsqrte.f" "11" "1011" "";
        Vscvtf     [V2s V4s]                  (d: Def)  "vcvt.f32.s" "11" "1100" "";
        Vucvtf     [V2s V4s]                  (d: Def)  "vcvt.f32.u" "11" "1101" "";
        Vfcvtzs    [V2s V4s]                  (d: Def)  "vcvt.s32.f" "11" "1110" "";
        Vfcvtzu    [V2s V4s]                  (d: Def)  "vcvt.u32.f" "11" "1111" "";
    } do {
        _ (n: Use) "{op}{E} {d}, {n}{zero}" = "111 1 1111 1 d[0] 11 size {A} d[4:1] 0 {B} q n[0] 0 n[4:1]" if NEON;
    }
    Vcnt [Whole8 Whole16] (d: Def, n: Use) "vcnt.8 {d}, {n}" = "111 1 1111 1 d[0] 11 00 00 d[4:1] 0 1010 q n[0] 0 n[4:1]" if NEON;
    Vmvn [Whole8 Whole16] (d: Def, n: Use) "vmvn {d}, {n}"   = "111 1 1111 1 d[0] 11 00 00 d[4:1] 0 1011 q n[0] 0 n[4:1]" if NEON;

    // Of two sizes, which go by the narrow one.
    for <name op B amount> in {
        Vxtn    [V8b V4h V2s] (d: Def, n: Quad)     "vmovn.i{W}" "01000" "";
        Vsqxtun [V8b V4h V2s] (d: Def, n: Quad)     "vqmovun.s{W}" "01001" "";
        Vsqxtn  [V8b V4h V2s] (d: Def, n: Quad)     "vqmovn.s{W}" "01010" "";
        Vuqxtn  [V8b V4h V2s] (d: Def, n: Quad)     "vqmovn.u{W}" "01011" "";
        Vshll   [V8b V4h V2s] (d: Def Quad, n: Use) "vshll.i{E}" "01100" ", #{8|16|32}";
        Vfcvtn  [V4h]         (d: Def, n: Quad)     "vcvt.f16.f32" "11000" "" if FP16;
        Vfcvtl  [V4h]         (d: Def Quad, n: Use) "vcvt.f32.f16" "11100" "" if FP16;
    } do {
        _ () "{op} {d}, {n}{amount}" = "111 1 1111 1 d[0] 11 size 10 d[4:1] 0 {B} n[0] 0 n[4:1]" if NEON;
    }

    // Shifts by an immediate.
    for <name sign U> in { Vs "s" "0"; Vu "u" "1"; } for <op A, role, amount> in {
        shr  "0000", Def, Down;
        sra  "0001", Tied, Down;
        rshr "0010", Def, Down;
        rsra "0011", Tied, Down;
        qshl "0111", Def, Up;
    } do {
        I [V8b V16b V4h V8h V2s V4s V1d V2d] (d: role, n: Use, i: amount) "v{op}.{sign}{E} {d}, {n}, #{i}" = "111 {U} 1111 1 d[0] immh i d[4:1] {A} L q n[0] 1 n[4:1]" if NEON;
    }
    for <name op U A> in {
        Vsri    [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Tied, n: Use, i: Down) "vsri." "1" "0100";
        Vshl    [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Def, n: Use, i: Up)    "vshl.i" "0" "0101";
        Vsli    [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Tied, n: Use, i: Up)   "vsli." "1" "0101";
        Vsqshlu [V8b V16b V4h V8h V2s V4s V1d V2d] (d: Def, n: Use, i: Up)    "vqshlu.s" "1" "0110";
        Vscvtf  [V2s V4s]                          (d: Def, n: Use, i: Down)  "vcvt.f32.s" "0" "1110";
        Vucvtf  [V2s V4s]                          (d: Def, n: Use, i: Down)  "vcvt.f32.u" "1" "1110";
        Vfcvtzs [V2s V4s]                          (d: Def, n: Use, i: Down)  "vcvt.s32.f" "0" "1111";
        Vfcvtzu [V2s V4s]                          (d: Def, n: Use, i: Down)  "vcvt.u32.f" "1" "1111";
    } do {
        I () "{op}{E} {d}, {n}, #{i}" = "111 {U} 1111 1 d[0] immh i d[4:1] {A} L q n[0] 1 n[4:1]" if NEON;
    }
    for <name op U A> in {
        Vshrn     "vshrn.i" "0" "1000 0 0";
        Vrshrn    "vrshrn.i" "0" "1000 0 1";
        Vsqshrun  "vqshrun.s" "1" "1000 0 0";
        Vsqrshrun "vqrshrun.s" "1" "1000 0 1";
        Vsqshrn   "vqshrn.s" "0" "1001 0 0";
        Vuqshrn   "vqshrn.u" "1" "1001 0 0";
        Vsqrshrn  "vqrshrn.s" "0" "1001 0 1";
        Vuqrshrn  "vqrshrn.u" "1" "1001 0 1";
    } do {
        _ [V8b V4h V2s] (d: Def, n: Quad, i: Down) "{op}{W} {d}, {n}, #{i}" = "111 {U} 1111 1 d[0] immh i d[4:1] {A} n[0] 1 n[4:1]" if NEON;
    }
    for <name sign U> in { Vs "s" "0"; Vu "u" "1"; } do {
        xtl  [V8b V4h V2s] (d: Def Quad, n: Use)            "vmovl.{sign}{E} {d}, {n}"       = "111 {U} 1111 1 d[0] {001|010|100} 000 d[4:1] 1010 0 0 n[0] 1 n[4:1]" if NEON;
        shll [V8b V4h V2s] (d: Def Quad, n: Use, i: Within) "vshll.{sign}{E} {d}, {n}, #{i}" = "111 {U} 1111 1 d[0] immh i d[4:1] 1010 0 0 n[0] 1 n[4:1]" if NEON;
    }
}
