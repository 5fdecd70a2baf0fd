//! The rules for the intrinsics of Advanced SIMD.
//!
//! Most come in a few shapes, so each shape's rules are written once, in a macro, with a line for each intrinsic that has
//! it. An intrinsic on one integer works in a vector register, and its operands are moved there and back.

use crate::authoring::backend::selection;
use crate::ir::{Bytes, Opcode, Type, Value};
use crate::isa::aarch64::{KINDS, ROLES, Ws, Xd, rows};
use crate::records::body::MachineInst;
use tablature_isa_macros::rules;

selection! {
    pub(in super::super) const INTRINSICS for super::super::calls::AAPCS64:
    [FUSED, SATURATING, BY_LANE, UNARY, BINARY, VECTORS, SHIFTS, NARROWING, TO_INTEGER, ACROSS, FLOATS_ACROSS, LANES, OTHERS], hooks HOOKS;
}

#[allow(non_upper_case_globals)]
mod pattern {
    pub use super::names::*;
    pub use crate::ir::Opcode::{AShr, Add, ConcatVectors, Const, LShr, Sub};
    use crate::ir::{Type, TypeSet};
    pub use crate::isa::aarch64::neon::intrinsics::*;
    pub use crate::passes::select::hooks::pattern::{F32, F64, I32, I64, neg};

    /// What has one lane.
    pub const Lone: TypeSet = TypeSet::of(&[Type::I32, Type::I64, Type::F32, Type::F64]).or(One);
    pub const One: TypeSet = TypeSet::of(&[Type::I64X1, Type::F64X1]);
    pub const Vector: TypeSet = TypeSet::V64.or(TypeSet::V128);
    pub const Many: TypeSet = Vector.without(One);
    /// Vectors by the width of their lanes.
    pub const B: TypeSet = TypeSet::of(&[Type::I8X8, Type::I8X16]);
    pub const H: TypeSet = TypeSet::of(&[Type::I16X4, Type::I16X8, Type::F16X4, Type::F16X8]);
    pub const S: TypeSet = S2.or(S4);
    pub const D: TypeSet = One.or(D2);
    pub const S2: TypeSet = TypeSet::of(&[Type::I32X2, Type::F32X2]);
    pub const S4: TypeSet = TypeSet::of(&[Type::I32X4, Type::F32X4]);
    pub const D2: TypeSet = TypeSet::of(&[Type::I64X2, Type::F64X2]);
}

/// The size of the moves between the banks for an integer type.
fn bank_move(ty: Type) -> (tablature_isa_macros::machine::Size, Type) {
    if ty == Type::I64 { (Xd, Type::F64) } else { (Ws, Type::F32) }
}

/// The one item that all chunks of `bytes` are.
fn repeated(bytes: &[u8], size: usize) -> Option<&[u8]> {
    let first = bytes.get(..size)?;
    bytes.chunks(size).all(|chunk| chunk == first).then_some(first)
}

crate::hooks! { static HOOKS;
    /// A value in a vector register.
    Fp(s, value: Value) -> (moved: Value) {
        if !s.func[value].ty.is_int() {
            return Some(value);
        }
        let (size, float) = bank_move(s.func[value].ty);
        let moved = s.temporary(float).and_then(|moved| {
            let source = s.read(value);
            s.push(MachineInst::new(rows::FmovToFp.at(size), [Selector::slot(moved), source])).map(|()| moved)
        });
        s.check(moved)
    }
    /// Makes what the last instruction wrote the value of `call`, in that value's bank.
    give(s, call: Value, written: Value) -> () {
        let (ty, result) = (s.func[call].ty, Selector::slot(call));
        if !ty.is_int() {
            s.body.insts.last_mut()?.slots[0] = result;
            return Some(());
        }
        let moved = s.push(MachineInst::new(rows::FmovToGpr.at(bank_move(ty).0), [result, Selector::slot(written)]));
        s.check(moved)
    }
    /// A constant, or a vector with one constant in every lane.
    Each(s, value: Value) -> (number: i64) {
        let inst = &s.func[value];
        match inst.opcode {
            Opcode::WideConst => {
                let lane = repeated(s.func.bytes(Bytes(inst.words[0])), inst.ty.lane_bits() as usize / 8)?;
                Some(lane.iter().rev().fold((*lane.last()? as i8 >> 7) as i64, |sum, &byte| sum << 8 | byte as i64))
            }
            Opcode::Splat => s.func.as_const(inst.arg(0)),
            _ => s.func.as_const(value),
        }
    }
    /// The high half of a 128-bit vector, and that vector.
    High(s, value: Value) -> (whole: Value) { super::hooks::whole_of_high(s.func, value) }
    /// One lane of a vector, put into every lane.
    Lane(s, value: Value) -> (vector: Value, lane: i64) {
        let inst = Some(&s.func[value]).filter(|inst| inst.opcode == Opcode::ShuffleVector && s.is_near(value))?;
        let lane = u16::from_le_bytes(repeated(s.func.bytes(Bytes(inst.words[2])), 2)?.try_into().ok()?);
        (u32::from(lane) < s.func[inst.arg(0)].ty.lanes()).then_some((inst.arg(0), lane.into()))
    }
}

/// Declares a list with the rules in braces once for each line.
macro_rules! shape {
    ($list:ident ($($parameters:tt)*) { $($rules:tt)* } $($lines:tt)*) => {
        macro_rules! $list {
            ($($parameters)*) => { rules! { $list; $($rules)* } };
        }
        $list! { $($lines)* }
    };
}

pub(in super::super) use shape;

rules! { FUSED;
    smlal_lane:   Add(a, Smull(x, Lane(y, i))): Many      => VsmlalLane[x](out, a, x, y, i);
    umlal_lane:   Add(a, Umull(x, Lane(y, i))): Many      => VumlalLane[x](out, a, x, y, i);
    smlsl_lane:   Sub(a, Smull(x, Lane(y, i))): Many      => VsmlslLane[x](out, a, x, y, i);
    umlsl_lane:   Sub(a, Umull(x, Lane(y, i))): Many      => VumlslLane[x](out, a, x, y, i);
    smlal2:       Add(a, Smull(High(x), High(y))): Many   => Vsmlal[x](out, a, x, y);
    umlal2:       Add(a, Umull(High(x), High(y))): Many   => Vumlal[x](out, a, x, y);
    smlsl2:       Sub(a, Smull(High(x), High(y))): Many   => Vsmlsl[x](out, a, x, y);
    umlsl2:       Sub(a, Umull(High(x), High(y))): Many   => Vumlsl[x](out, a, x, y);
    smull2:       Smull(High(x), High(y))                 => Vsmull[x](out, x, y);
    umull2:       Umull(High(x), High(y))                 => Vumull[x](out, x, y);
    smlal:        Add(a, Smull(x, y)): Many               => Vsmlal[x](out, a, x, y);
    umlal:        Add(a, Umull(x, y)): Many               => Vumlal[x](out, a, x, y);
    smlsl:        Sub(a, Smull(x, y)): Many               => Vsmlsl[x](out, a, x, y);
    umlsl:        Sub(a, Umull(x, y)): Many               => Vumlsl[x](out, a, x, y);
    sqdmlal:      Sqadd(a, Sqdmull(x, y)): Many           => Vsqdmlal[x](out, a, x, y);
    sqdmlsl:      Sqsub(a, Sqdmull(x, y)): Many           => Vsqdmlsl[x](out, a, x, y);
    saba:         Add(a, Sabd(x, y)): Many                => Vsaba(out, a, x, y);
    uaba:         Add(a, Uabd(x, y)): Many                => Vuaba(out, a, x, y);
    sadalp:       Add(a, Saddlp(x)): Vector               => Vsadalp[x](out, a, x);
    uadalp:       Add(a, Uaddlp(x)): Vector               => Vuadalp[x](out, a, x);
    ssra:         Add(a, SshrN(x, Const(k))): Many        => VssraI(out, a, x, k);
    usra:         Add(a, UshrN(x, Const(k))): Many        => VusraI(out, a, x, k);
    srsra:        Add(a, SrshrN(x, Const(k))): Many       => VsrsraI(out, a, x, k);
    ursra:        Add(a, UrshrN(x, Const(k))): Many       => VursraI(out, a, x, k);
    srshl_sum:    Add(a, Srshl(x, Each(k))): Many         => VsrsraI(out, a, x, neg(k));
    urshl_sum:    Add(a, Urshl(x, Each(k))): Many         => VursraI(out, a, x, neg(k));
    srshl_by:     Srshl(x, Each(k)): Many                 => VsrshrI(out, x, neg(k));
    urshl_by:     Urshl(x, Each(k)): Many                 => VurshrI(out, x, neg(k));
    sqshl_by:     Sqshl(x, Each(k)): Many                 => VsqshlI(out, x, k);
    uqshl_by:     Uqshl(x, Each(k)): Many                 => VuqshlI(out, x, k);
}

shape! { SATURATING ($($name:ident $shift:ident $shifting:ident $shifting_high:ident $high:ident;)*) {$(
    $name: ConcatVectors(a, $name($shift(x, Each(k)))): Many => $shifting_high(out, a, x, k);
    $name: ConcatVectors(a, $name(x)): Many                  => $high(out, a, x);
    $name: $name($shift(x, Each(k))): Many                   => $shifting(out, x, k);
)*}
    Sqxtn AShr Vsqshrn Vsqshrn2 Vsqxtn2;  Sqxtun AShr Vsqshrun Vsqshrun2 Vsqxtun2;  Uqxtn LShr Vuqshrn Vuqshrn2 Vuqxtn2;
}

shape! { BY_LANE ($($name:ident $row:ident;)*) {$(
    $name: $name(x, Lane(y, i)): Many => $row[x](out, x, y, i);
)*}
    Smull VsmullLane;  Umull VumullLane;  Sqdmull VsqdmullLane;  Sqdmulh VsqdmulhLane;  Sqrdmulh VsqrdmulhLane;
    Fmulx VfmulxLane;
}

shape! { UNARY ($($name:ident $vector:ident $scalar:ident;)*) {$(
    $name: $name(x): Many     => $vector(out, x);
    $name: $name(Fp(x)): Lone => $scalar[x](t, x), Run(give(it, t));
)*}
    Abs Vabs Sabs;  Sqabs Vsqabs Ssqabs;  Sqneg Vsqneg Ssqneg;  Frecpe Vfrecpe Sfrecpe;  Frsqrte Vfrsqrte Sfrsqrte;
}

shape! { BINARY ($($name:ident $vector:ident $scalar:ident;)*) {$(
    $name: $name(x, y): Many         => $vector(out, x, y);
    $name: $name(Fp(x), Fp(y)): Lone => $scalar[x](t, x, y), Run(give(it, t));
)*}
    Sqadd    Vsqadd    Ssqadd;     Uqadd    Vuqadd    Suqadd;     Sqsub   Vsqsub   Ssqsub;    Uqsub   Vuqsub   Suqsub;
    Sshl     Vsshl     Ssshl;      Ushl     Vushl     Sushl;      Srshl   Vsrshl   Ssrshl;    Urshl   Vurshl   Surshl;
    Sqshl    Vsqshl    Ssqshl;     Uqshl    Vuqshl    Suqshl;     Sqrshl  Vsqrshl  Ssqrshl;   Uqrshl  Vuqrshl  Suqrshl;
    Sqdmulh  Vsqdmulh  Ssqdmulh;   Sqrdmulh Vsqrdmulh Ssqrdmulh;  Fmulx   Vfmulx   Sfmulx;    Fabd    Vfabd    Sfabd;
    Fmax     Vfmax     Fmax;       Fmin     Vfmin     Fmin;       Fmaxnm  Vfmaxnm  Fmaxnm;    Fminnm  Vfminnm  Fminnm;
    Frecps   Vfrecps   Sfrecps;    Frsqrts  Vfrsqrts  Sfrsqrts;   Facge   Vfacge   Sfacge;    Facgt   Vfacgt   Sfacgt;
}

// The size is that of the operands.
shape! { VECTORS ($($name:ident $row:ident;)*) {$(
    $name: $name(x, y) => $row[x](out, x, y);
)*}
    Shadd Vshadd;  Uhadd Vuhadd;  Srhadd Vsrhadd;  Urhadd Vurhadd;  Shsub Vshsub;  Uhsub Vuhsub;  Sabd Vsabd;  Uabd Vuabd;
    Smax  Vsmax;   Umax  Vumax;   Smin   Vsmin;    Umin   Vumin;    Smaxp Vsmaxp;  Umaxp Vumaxp;  Sminp Vsminp;
    Uminp Vuminp;  Addp  Vaddp;   Faddp  Vfaddp;   Fmaxp  Vfmaxp;   Fminp Vfminp;  Fmaxnmp Vfmaxnmp;  Fminnmp Vfminnmp;
    Pmul  Vpmul;   Pmull Vpmull;  Smull  Vsmull;   Umull  Vumull;   Sqdmull Vsqdmull;
}

shape! { SHIFTS ($($name:ident $amount:ident $vector:ident $scalar:ident;)*) {$(
    $name: $name(x, $amount(k)): Many     => $vector(out, x, k);
    $name: $name(Fp(x), $amount(k)): Lone => $scalar[x](t, x, k), Run(give(it, t));
)*}
    ShlN       Const VshlI    SshlI;     SshrN      Const VsshrI   SsshrI;    UshrN   Const VushrI   SushrI;
    SrshrN     Const VsrshrI  SsrshrI;   UrshrN     Const VurshrI  SurshrI;   SqshluN Const VsqshluI SsqshluI;
    SqshlN     Const VsqshlI  SsqshlI;   UqshlN     Const VuqshlI  SuqshlI;   Sqshlu  Each  VsqshluI SsqshluI;
    Vcvtfp2fxs Const VfcvtzsI SfcvtzsI;  Vcvtfp2fxu Const VfcvtzuI SfcvtzuI;
    Vcvtfxs2fp Const VscvtfI  SscvtfI;   Vcvtfxu2fp Const VucvtfI  SucvtfI;
}

shape! { NARROWING ($($name:ident $vector:ident $scalar:ident;)*) {$(
    $name: $name(x, Const(k)): Many    => $vector(out, x, k);
    $name: $name(Fp(x), Const(k)): I32 => $scalar.S(t, x, k), Run(give(it, t));
)*}
    Sqshrn  Vsqshrn  Ssqshrn;   Uqshrn  Vuqshrn  Suqshrn;   Sqshrun  Vsqshrun  Ssqshrun;
    Sqrshrn Vsqrshrn Ssqrshrn;  Uqrshrn Vuqrshrn Suqrshrn;  Sqrshrun Vsqrshrun Ssqrshrun;
}

shape! { TO_INTEGER ($($name:ident $vector:ident $scalar:ident;)*) {$(
    $name: $name(x): Many     => $vector(out, x);
    $name: $name(x): One      => $scalar.D(out, x);
    $name: $name(x: F32): I32 => $name.Ws(out, x);
    $name: $name(x: F64): I32 => $name.Wd(out, x);
    $name: $name(x: F32): I64 => $name.Xs(out, x);
    $name: $name(x: F64): I64 => $name.Xd(out, x);
)*}
    Fcvtas Vfcvtas Sfcvtas;  Fcvtau Vfcvtau Sfcvtau;  Fcvtms Vfcvtms Sfcvtms;  Fcvtmu Vfcvtmu Sfcvtmu;
    Fcvtns Vfcvtns Sfcvtns;  Fcvtnu Vfcvtnu Sfcvtnu;  Fcvtps Vfcvtps Sfcvtps;  Fcvtpu Vfcvtpu Sfcvtpu;
    Fcvtzs Vfcvtzs Sfcvtzs;  Fcvtzu Vfcvtzu Sfcvtzu;
}

// Two lanes have no form across, and are a pair.
shape! { ACROSS ($($name:ident $across:ident $pairs:ident $widen:ident;)*) {$(
    $name: $name(x: B): I32  => $across[x](t, x), $widen.V16b(out, t, 0);
    $name: $name(x: H): I32  => $across[x](t, x), $widen.V8h(out, t, 0);
    $name: $name(x: S4): I32 => $across.V4s(t, x), FmovToGpr.Ws(out, t);
    $name: $name(x: S2): I32 => $pairs.V2s(t, x, x), FmovToGpr.Ws(out, t);
)*}
    Saddv Vaddv  Vaddp  VsmovW;  Smaxv Vsmaxv Vsmaxp VsmovW;  Sminv Vsminv Vsminp VsmovW;
    Uaddv Vaddv  Vaddp  Vumov;   Umaxv Vumaxv Vumaxp Vumov;   Uminv Vuminv Vuminp Vumov;
}

shape! { FLOATS_ACROSS ($($name:ident $across:ident $pair:ident;)*) {$(
    $name: $name(x: S4) => $across.V4s(out, x);
    $name: $name(x)     => $pair[x](out, x);
)*}
    Fmaxv Vfmaxv Sfmaxp;  Fminv Vfminv Sfminp;  Fmaxnmv Vfmaxnmv Sfmaxnmp;  Fminnmv Vfminnmv Sfminnmp;
}

// Four tied registers are more operands than an instruction has, so that load fills other registers and moves lanes.
shape! { LANES ($($lanes:ident $size:ident;)*) {$(
    ld2_lane: Ld2lane(a, b, Const(i), p): $lanes       => Vld2Lane.$size(out, a, out1, b, p, i);
    ld3_lane: Ld3lane(a, b, c, Const(i), p): $lanes    => Vld3Lane.$size(out, a, out1, b, out2, c, p, i);
    ld4_lane: Ld4lane(a, b, c, d, Const(i), p): $lanes => Vld4r.$size(t, u, v, w, p),
        VinsLane.$size(out, a, t, i, 0), VinsLane.$size(out1, b, u, i, 0),
        VinsLane.$size(out2, c, v, i, 0), VinsLane.$size(out3, d, w, i, 0);
    st2_lane: St2lane(a: $lanes, b, Const(i), p)       => Vst2Lane.$size(a, b, p, i);
    st3_lane: St3lane(a: $lanes, b, c, Const(i), p)    => Vst3Lane.$size(a, b, c, p, i);
    st4_lane: St4lane(a: $lanes, b, c, d, Const(i), p) => Vst4Lane.$size(a, b, c, d, p, i);
)*}
    B V16b;  H V8h;  S V4s;  D V2d;
}

rules! { OTHERS;
    cls:          Cls(x)                          => Vcls(out, x);
    urecpe:       Urecpe(x)                       => Vurecpe(out, x);
    ursqrte:      Ursqrte(x)                      => Vursqrte(out, x);
    frecpx:       Frecpx(x)                       => Sfrecpx(out, x);
    fabd:         SisdFabd(x, y)                  => Sfabd(out, x, y);
    suqadd:       Suqadd(x, y): Many              => Vsuqadd(out, x, y);
    usqadd:       Usqadd(x, y): Many              => Vusqadd(out, x, y);
    suqadd_one:   Suqadd(Fp(x), Fp(y)): Lone      => Ssuqadd[x](t, x, y), Run(give(it, t));
    usqadd_one:   Usqadd(Fp(x), Fp(y)): Lone      => Susqadd[x](t, x, y), Run(give(it, t));
    sli:          Vsli(x, y, Const(k)): Many      => VsliI(out, x, y, k);
    sri:          Vsri(x, y, Const(k)): Many      => VsriI(out, x, y, k);
    sli_one:      Vsli(x, y, Const(k)): One       => SsliI.D(out, x, y, k);
    sri_one:      Vsri(x, y, Const(k)): One       => SsriI.D(out, x, y, k);
    sqdmulh_d:    SqdmulhLane(x, y, Const(i))     => VsqdmulhLane(out, x, y, i);
    sqdmulh_q:    SqdmulhLaneq(x, y, Const(i))    => VsqdmulhLane(out, x, y, i);
    sqrdmulh_d:   SqrdmulhLane(x, y, Const(i))    => VsqrdmulhLane(out, x, y, i);
    sqrdmulh_q:   SqrdmulhLaneq(x, y, Const(i))   => VsqrdmulhLane(out, x, y, i);
    sqdmull_one:  SqdmullsScalar(Fp(x), Fp(y))    => Ssqdmull.S(t, x, y), Run(give(it, t));

    raddhn:       Raddhn(x, y)                    => Vraddhn(out, x, y);
    rsubhn:       Rsubhn(x, y)                    => Vrsubhn(out, x, y);
    rshrn:        Rshrn(x, Const(k))              => Vrshrn(out, x, k);
    sqxtn:        Sqxtn(x)                        => Vsqxtn(out, x);
    uqxtn:        Uqxtn(x)                        => Vuqxtn(out, x);
    sqxtun:       Sqxtun(x)                       => Vsqxtun(out, x);
    sqxtn_one:    ScalarSqxtn(Fp(x))              => Ssqxtn.S(t, x), Run(give(it, t));
    uqxtn_one:    ScalarUqxtn(Fp(x))              => Suqxtn.S(t, x), Run(give(it, t));
    sqxtun_one:   ScalarSqxtun(Fp(x))             => Ssqxtun.S(t, x), Run(give(it, t));
    fcvtxn:       Fcvtxn(x)                       => Vfcvtxn.V2s(out, x);
    fcvtxn_one:   SisdFcvtxn(x)                   => Sfcvtxn.S(out, x);
    to_half:      Vcvtfp2hf(x)                    => Vfcvtn.V4h(out, x);
    from_half:    Vcvthf2fp(x)                    => Vfcvtl.V4h(out, x);

    saddlp:       Saddlp(x)                       => Vsaddlp[x](out, x);
    uaddlp:       Uaddlp(x)                       => Vuaddlp[x](out, x);
    saddv_d:      Saddv(x: D2): I64               => Saddp.V2d(t, x), FmovToGpr.Xd(out, t);
    uaddv_d:      Uaddv(x: D2): I64               => Saddp.V2d(t, x), FmovToGpr.Xd(out, t);
    faddv_s4:     Faddv(x: S4)                    => Vfaddp.V4s(t, x, x), Sfaddp.V2s(out, t);
    faddv:        Faddv(x)                        => Sfaddp[x](out, x);
    saddlv_b:     Saddlv(x: B): I32               => Vsaddlv[x](t, x), VsmovW.V8h(out, t, 0);
    uaddlv_b:     Uaddlv(x: B): I32               => Vuaddlv[x](t, x), Vumov.V8h(out, t, 0);
    saddlv_h:     Saddlv(x: H): I32               => Vsaddlv[x](t, x), FmovToGpr.Ws(out, t);
    uaddlv_h:     Uaddlv(x: H): I32               => Vuaddlv[x](t, x), FmovToGpr.Ws(out, t);
    saddlv_s4:    Saddlv(x: S4): I64              => Vsaddlv.V4s(t, x), FmovToGpr.Xd(out, t);
    uaddlv_s4:    Uaddlv(x: S4): I64              => Vuaddlv.V4s(t, x), FmovToGpr.Xd(out, t);
    saddlv_s2:    Saddlv(x: S2): I64              => Vsaddlp.V2s(t, x), FmovToGpr.Xd(out, t);
    uaddlv_s2:    Uaddlv(x: S2): I64              => Vuaddlp.V2s(t, x), FmovToGpr.Xd(out, t);

    tbl1:         Tbl1(a, i)                      => Vtbl1(out, a, i);
    tbl2:         Tbl2(a, b, i)                   => Vtbl2(out, a, b, i);
    tbl3:         Tbl3(a, b, c, i)                => Vtbl3(out, a, b, c, i);
    tbl4:         Tbl4(a, b, c, d, i)             => Vtbl4(out, a, b, c, d, i);
    tbx1:         Tbx1(x, a, i)                   => Vtbx1(out, x, a, i);
    tbx2:         Tbx2(x, a, b, i)                => Vtbx2(out, x, a, b, i);
    tbx3:         Tbx3(x, a, b, c, i)             => Vtbx3(out, x, a, b, c, i);
    tbx4:         Tbx4(x, a, b, c, d, i)          => Vtbx4(out, x, a, b, c, d, i);

    // Vectors of one lane have nothing to interleave.
    ld1x2:        Ld1x2(p)                        => Vld1x2(out, out1, p);
    ld1x3:        Ld1x3(p)                        => Vld1x3(out, out1, out2, p);
    ld1x4:        Ld1x4(p)                        => Vld1x4(out, out1, out2, out3, p);
    ld2_one:      Ld2(p): One                     => Vld1x2.V1d(out, out1, p);
    ld3_one:      Ld3(p): One                     => Vld1x3.V1d(out, out1, out2, p);
    ld4_one:      Ld4(p): One                     => Vld1x4.V1d(out, out1, out2, out3, p);
    ld2:          Ld2(p)                          => Vld2(out, out1, p);
    ld3:          Ld3(p)                          => Vld3(out, out1, out2, p);
    ld4:          Ld4(p)                          => Vld4(out, out1, out2, out3, p);
    ld2r:         Ld2r(p)                         => Vld2r(out, out1, p);
    ld3r:         Ld3r(p)                         => Vld3r(out, out1, out2, p);
    ld4r:         Ld4r(p)                         => Vld4r(out, out1, out2, out3, p);
    st1x2:        St1x2(a, b, p)                  => Vst1x2[a](a, b, p);
    st1x3:        St1x3(a, b, c, p)               => Vst1x3[a](a, b, c, p);
    st1x4:        St1x4(a, b, c, d, p)            => Vst1x4[a](a, b, c, d, p);
    st2_one:      St2(a: One, b, p)               => Vst1x2.V1d(a, b, p);
    st3_one:      St3(a: One, b, c, p)            => Vst1x3.V1d(a, b, c, p);
    st4_one:      St4(a: One, b, c, d, p)         => Vst1x4.V1d(a, b, c, d, p);
    st2:          St2(a, b, p)                    => Vst2[a](a, b, p);
    st3:          St3(a, b, c, p)                 => Vst3[a](a, b, c, p);
    st4:          St4(a, b, c, d, p)              => Vst4[a](a, b, c, d, p);

}
