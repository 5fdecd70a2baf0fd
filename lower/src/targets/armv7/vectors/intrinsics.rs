//! The rules for the intrinsics of Advanced SIMD. Each shape's are written once, with a line for each intrinsic that has it.

use super::super::expansions::rows;
use super::hooks::HOOKS;
use crate::authoring::backend::selection;
use crate::isa::armv7::{KINDS, thumb::ROLES};
use crate::targets::neon::rules::shape;
use tablature_isa_macros::rules;

mod pattern {
    pub use super::super::rules::pattern::{AShr, Add, Const, LShr, SAddSat, SSubSat, Sub, ZExt};
    pub use super::super::rules::pattern::{Each, Lane, One, Singles, V128, Vector, neg};
    pub use crate::isa::armv7::neon::intrinsics::*;
}

selection! {
    pub(in super::super) const INTRINSICS for super::super::thumb::calls::AAPCS:
    [FUSED, ACCUMULATING, SATURATING, BY_LANE, FLOATS, UNARY, LEFT, RIGHT, BINARY, SHIFTS, OTHERS, MEMORY, ONE_LANE], hooks HOOKS;
}

rules! { FUSED;
    saba:      Add(a, Sabd(x, y)): Vector             => Vsaba(out, a, x, y);
    uaba:      Add(a, Uabd(x, y)): Vector             => Vuaba(out, a, x, y);
    sabal:     Add(a, ZExt(Sabd(x, y))): V128         => Vsabal[x](out, a, x, y);
    uabal:     Add(a, ZExt(Uabd(x, y))): V128         => Vuabal[x](out, a, x, y);
    sadalp:    Add(a, Saddlp(x)): Vector              => Vsadalp[x](out, a, x);
    uadalp:    Add(a, Uaddlp(x)): Vector              => Vuadalp[x](out, a, x);
    ssra:      Add(a, SshrN(x, Const(k))): Vector     => VssraI(out, a, x, k);
    usra:      Add(a, UshrN(x, Const(k))): Vector     => VusraI(out, a, x, k);
    srsra:     Add(a, SrshrN(x, Const(k))): Vector    => VsrsraI(out, a, x, k);
    ursra:     Add(a, UrshrN(x, Const(k))): Vector    => VursraI(out, a, x, k);
    srshl_sum: Add(a, Srshl(x, Each(k))): Vector      => VsrsraI(out, a, x, neg(k));
    urshl_sum: Add(a, Urshl(x, Each(k))): Vector      => VursraI(out, a, x, neg(k));
}

shape! { ACCUMULATING ($($sum:ident $name:ident $row:ident $by_lane:ident;)*) {$(
    $name: $sum(a, $name(x, Lane(y, i))): V128 => $by_lane[x](out, a, x, y, i);
    $name: $sum(a, $name(x, y)): V128          => $row[x](out, a, x, y);
)*}
    Add Smull Vsmlal VsmlalLane;  Add Umull Vumlal VumlalLane;  SAddSat Sqdmull Vsqdmlal VsqdmlalLane;
    Sub Smull Vsmlsl VsmlslLane;  Sub Umull Vumlsl VumlslLane;  SSubSat Sqdmull Vsqdmlsl VsqdmlslLane;
}

shape! { SATURATING ($($name:ident $shift:ident $shifting:ident $row:ident;)*) {$(
    $name: $name($shift(x, Each(k))) => $shifting(out, x, k);
    $name: $name(x)                  => $row(out, x);
)*}
    Sqxtn AShr Vsqshrn Vsqxtn;  Sqxtun AShr Vsqshrun Vsqxtun;  Uqxtn LShr Vuqshrn Vuqxtn;
}

shape! { BY_LANE ($($name:ident $row:ident;)*) {$(
    $name: $name(x, Lane(y, i)) => $row[x](out, x, y, i);
)*}
    Smull VsmullLane;  Umull VumullLane;  Sqdmull VsqdmullLane;  Sqdmulh VsqdmulhLane;  Sqrdmulh VsqrdmulhLane;
}

// These intrinsics serve integers too.
shape! { FLOATS ($($name:ident($($x:ident),+) $row:ident;)*) {$(
    $name: $name($($x),+): Singles => $row(out, $($x),+);
)*}
    Sabd(x, y) Vfabd;    Smax(x, y) Vfmax;    Smin(x, y) Vfmin;  Addp(x, y) Vfaddp;
    Smaxp(x, y) Vfmaxp;  Sminp(x, y) Vfminp;  Urecpe(x) Vfrecpe;  Ursqrte(x) Vfrsqrte;
}

shape! { UNARY ($($name:ident $row:ident;)*) {$(
    $name: $name(x) => $row[x](out, x);
)*}
    Abs Vabs;  Cls Vcls;  Sqabs Vsqabs;  Sqneg Vsqneg;  Urecpe Vurecpe;  Ursqrte Vursqrte;  Saddlp Vsaddlp;  Uaddlp Vuaddlp;
}

shape! { LEFT ($($name:ident $row:ident;)*) {$(
    $name: $name(x, Each(k)) => $row(out, x, k);
)*}
    Sshl VshlI;  Ushl VshlI;  Sqshl VsqshlI;  Uqshl VuqshlI;  Sqshlu VsqshluI;
}

shape! { RIGHT ($($name:ident $row:ident;)*) {$(
    $name: $name(x, Each(k)) => $row(out, x, neg(k));
)*}
    Sshl      VsshrI;    Ushl      VushrI;    Srshl      VsrshrI;    Urshl   VurshrI;  RshrnBy Vrshrn;
    SqshrnBy  Vsqshrn;   UqshrnBy  Vuqshrn;   SqshrunBy  Vsqshrun;
    SqrshrnBy Vsqrshrn;  UqrshrnBy Vuqrshrn;  SqrshrunBy Vsqrshrun;
}

// The size is that of the operands.
shape! { BINARY ($($name:ident $row:ident;)*) {$(
    $name: $name(x, y) => $row[x](out, x, y);
)*}
    Shadd Vshadd;  Uhadd Vuhadd;  Srhadd Vsrhadd;  Urhadd Vurhadd;  Shsub Vshsub;  Uhsub Vuhsub;  Sabd Vsabd;  Uabd Vuabd;
    Smax  Vsmax;   Umax  Vumax;   Smin   Vsmin;    Umin   Vumin;    Smaxp Vsmaxp;  Umaxp Vumaxp;  Sminp Vsminp;
    Uminp Vuminp;  Addp  Vaddp;   Pmul   Vpmul;    Pmull  Vpmull;   Smull Vsmull;  Umull Vumull;  Sqdmull Vsqdmull;
    Sshl  Vsshl;   Ushl  Vushl;   Srshl  Vsrshl;   Urshl  Vurshl;   Sqshl Vsqshl;  Uqshl Vuqshl;  Sqrshl Vsqrshl;
    Uqrshl Vuqrshl;  Sqdmulh Vsqdmulh;  Sqrdmulh Vsqrdmulh;  Frecps Vfrecps;  Frsqrts Vfrsqrts;  Facge Vfacge;  Facgt Vfacgt;
}

shape! { SHIFTS ($($name:ident $row:ident;)*) {$(
    $name: $name(x, Const(k)) => $row(out, x, k);
)*}
    ShlN   VshlI;    SshrN  VsshrI;   UshrN   VushrI;    SrshrN  VsrshrI;   UrshrN  VurshrI;   Rshrn    Vrshrn;
    SqshlN VsqshlI;  UqshlN VuqshlI;  SqshluN VsqshluI;
    Sqshrn Vsqshrn;  Uqshrn Vuqshrn;  Sqshrun Vsqshrun;  Sqrshrn Vsqrshrn;  Uqrshrn Vuqrshrn;  Sqrshrun Vsqrshrun;
    Vcvtfp2fxs VfcvtzsI;  Vcvtfp2fxu VfcvtzuI;  Vcvtfxs2fp VscvtfI;  Vcvtfxu2fp VucvtfI;
}

rules! { OTHERS;
    bsl:       Bsl(m, x, y)           => Vbsl(out, m, x, y);
    sadalp:    Sadalp(a, x)           => Vsadalp[x](out, a, x);
    uadalp:    Uadalp(a, x)           => Vuadalp[x](out, a, x);
    sli:       Vsli(x, y, Const(k))   => VsliI(out, x, y, k);
    sri:       Vsri(x, y, Const(k))   => VsriI(out, x, y, k);
    sli_by:    ShiftIn(x, y, Each(k)) => VsliI(out, x, y, k);
    sri_by:    ShiftIn(x, y, Each(k)) => VsriI(out, x, y, neg(k));
    raddhn:    Raddhn(x, y)           => Vraddhn(out, x, y);
    rsubhn:    Rsubhn(x, y)           => Vrsubhn(out, x, y);
    to_half:   Vcvtfp2hf(x)           => Vfcvtn.V4h(out, x);
    from_half: Vcvthf2fp(x)           => Vfcvtl.V4h(out, x);

    tbl1:      Tbl1(a, i)             => Vtbl(out, a, i);
    tbl2:      Tbl2(a, b, i)          => Join(t, a, b), Vtblx2(out, t, i);
    tbl3:      Tbl3(a, b, c, i)       => LookUp3(out, a, b, c, i);
    tbl4:      Tbl4(a, b, c, d, i)    => Join(t, a, b), Join(u, c, d), LookUp4(out, t, u, i);
    tbx1:      Tbx1(x, a, i)          => Vtbx(out, x, a, i);
    tbx2:      Tbx2(x, a, b, i)       => Join(t, a, b), Vtbxx2(out, x, t, i);
    tbx3:      Tbx3(x, a, b, c, i)    => LookOver3(out, x, a, b, c, i);
    tbx4:      Tbx4(x, a, b, c, d, i) => Join(t, a, b), Join(u, c, d), LookOver4(out, x, t, u, i);
}

// What needs no interleaving is done a register at a time, so that the registers need not be consecutive.
rules! { MEMORY;
    ld1:      Ld1(p, _)                      => LoadVector(out, p);
    ld1x2:    Ld1x2(p)                       => LoadVectorNext(out, q, p), LoadVector(out1, q);
    ld1x3:    Ld1x3(p)                       => LoadVectorNext(out, q, p), LoadVectorNext(out1, r, q), LoadVector(out2, r);
    ld1x4:    Ld1x4(p)
        => LoadVectorNext(out, q, p), LoadVectorNext(out1, r, q), LoadVectorNext(out2, s, r), LoadVector(out3, s);
    ld2:      Ld2(p, _)                      => Load2(out, out1, p);
    ld3:      Ld3(p, _)                      => Load3(out, out1, out2, p);
    ld4:      Ld4(p, _)                      => Load4(out, out1, out2, out3, p);
    ld3q:     Ld3(p, _): V128                => LoadThree(out, out1, out2, _, p);
    ld4q:     Ld4(p, _): V128                => LoadFour(out, out1, out2, out3, _, p);
    ld2r:     Ld2r(p, _)                     => LoadAllNext(out, q, p), LoadAll(out1, q);
    ld3r:     Ld3r(p, _)                     => LoadAllNext(out, q, p), LoadAllNext(out1, r, q), LoadAll(out2, r);
    ld4r:     Ld4r(p, _) => LoadAllNext(out, q, p), LoadAllNext(out1, r, q), LoadAllNext(out2, s, r), LoadAll(out3, s);
    ld2_lane: Ld2lane(p, a, b, Const(i), _)  => LoadLaneNext(out, a, i, q, p), LoadLane(out1, b, i, q);
    ld3_lane: Ld3lane(p, a, b, c, Const(i), _)
        => LoadLaneNext(out, a, i, q, p), LoadLaneNext(out1, b, i, r, q), LoadLane(out2, c, i, r);
    ld4_lane: Ld4lane(p, a, b, c, d, Const(i), _)
        => LoadLaneNext(out, a, i, q, p), LoadLaneNext(out1, b, i, r, q), LoadLaneNext(out2, c, i, s, r), LoadLane(out3, d, i, s);

    st1:      St1(p, a, _)                   => StoreVector[a](a, p);
    st1x2:    St1x2(p, a, b)                 => StoreVectorNext[a](a, q, p), StoreVector[a](b, q);
    st1x3:    St1x3(p, a, b, c) => StoreVectorNext[a](a, q, p), StoreVectorNext[a](b, r, q), StoreVector[a](c, r);
    st1x4:    St1x4(p, a, b, c, d)
        => StoreVectorNext[a](a, q, p), StoreVectorNext[a](b, r, q), StoreVectorNext[a](c, s, r), StoreVector[a](d, s);
    st2:      St2(p, a, b, _)                => Store2[a](a, b, p);
    st3:      St3(p, a, b, c, _)             => Store3[a](a, b, c, p);
    st4:      St4(p, a, b, c, d, _)          => Store4[a](a, b, c, d, p);
    st3q:     St3(p, a: V128, b, c, _)       => StoreThree[a](a, b, c, _, p);
    st4q:     St4(p, a: V128, b, c, d, _)    => StoreFour[a](a, b, c, d, _, p);
    st2_lane: St2lane(p, a, b, Const(i), _)  => StoreLaneNext[a](a, i, q, p), StoreLane[a](b, i, q);
    st3_lane: St3lane(p, a, b, c, Const(i), _)
        => StoreLaneNext[a](a, i, q, p), StoreLaneNext[a](b, i, r, q), StoreLane[a](c, i, r);
    st4_lane: St4lane(p, a, b, c, d, Const(i), _)
        => StoreLaneNext[a](a, i, q, p), StoreLaneNext[a](b, i, r, q), StoreLaneNext[a](c, i, s, r), StoreLane[a](d, i, s);
}

// Vectors of one lane have nothing to interleave or to spread.
shape! { ONE_LANE ($($two:ident $three:ident $four:ident;)*) {$(
    $two:   $two(p, _): One   => LoadVectorNext(out, q, p), LoadVector(out1, q);
    $three: $three(p, _): One => LoadVectorNext(out, q, p), LoadVectorNext(out1, r, q), LoadVector(out2, r);
    $four:  $four(p, _): One  => LoadVectorNext(out, q, p), LoadVectorNext(out1, r, q), LoadVectorNext(out2, s, r), LoadVector(out3, s);
)*
    St2: St2(p, a: One, b, _)       => StoreVectorNext[a](a, q, p), StoreVector[a](b, q);
    St3: St3(p, a: One, b, c, _)    => StoreVectorNext[a](a, q, p), StoreVectorNext[a](b, r, q), StoreVector[a](c, r);
    St4: St4(p, a: One, b, c, d, _)
        => StoreVectorNext[a](a, q, p), StoreVectorNext[a](b, r, q), StoreVectorNext[a](c, s, r), StoreVector[a](d, s);
}
    Ld2 Ld3 Ld4;  Ld2r Ld3r Ld4r;
}
