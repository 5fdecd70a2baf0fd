//! The selection rules for vectors. Bitwise rows always take the whole register.

use super::hooks::HOOKS;
use crate::authoring::backend::selection;
use crate::ir::{FloatCond, IntCond, Opcode};
use crate::isa::aarch64::{KINDS, ROLES, rows};
use crate::targets::neon::{self, shuffles::Shape::*};
use tablature_isa_macros::rules;

#[allow(non_upper_case_globals)]
mod pattern {
    pub use super::super::hooks::names::*;
    use crate::ir::TypeSet;
    pub use crate::targets::neon::rules::pattern::*;

    /// The vectors of two lanes or more.
    pub const Lanes: TypeSet = Vector.without(I64X1).without(TypeSet::F64X1);
}

selection! {
    pub(in super::super) const RULES for super::super::calls::AAPCS64:
    [WIDENING, INTEGERS, FLOATS, CASTS, ARITHMETIC, BITS, COMPARES, LANES, SHUFFLES], hooks HOOKS;
}

rules! { WIDENING;
    saddl2:       Add(SExt(High(x)), SExt(High(y))): V128              => Vsaddl[x](out, x, y);
    saddl:        Add(SExt(x: V64), SExt(y: V64)): V128                => Vsaddl[x](out, x, y);
    saddw2:       Add(x, SExt(High(y))): V128                          => Vsaddw[y](out, x, y);
    saddw:        Add(x, SExt(y: V64)): V128                           => Vsaddw[y](out, x, y);
    ssubl2:       Sub(SExt(High(x)), SExt(High(y))): V128              => Vssubl[x](out, x, y);
    ssubl:        Sub(SExt(x: V64), SExt(y: V64)): V128                => Vssubl[x](out, x, y);
    ssubw2:       Sub(x, SExt(High(y))): V128                          => Vssubw[y](out, x, y);
    ssubw:        Sub(x, SExt(y: V64)): V128                           => Vssubw[y](out, x, y);
    sshll2:       Shl(SExt(High(x)), Each(k)): V128                    => Vsshll[x](out, x, k);
    sshll:        Shl(SExt(x: V64), Each(k)): V128                     => Vsshll[x](out, x, k);
    uaddl2:       Add(ZExt(High(x)), ZExt(High(y))): V128              => Vuaddl[x](out, x, y);
    uaddl:        Add(ZExt(x: V64), ZExt(y: V64)): V128                => Vuaddl[x](out, x, y);
    uaddw2:       Add(x, ZExt(High(y))): V128                          => Vuaddw[y](out, x, y);
    uaddw:        Add(x, ZExt(y: V64)): V128                           => Vuaddw[y](out, x, y);
    usubl2:       Sub(ZExt(High(x)), ZExt(High(y))): V128              => Vusubl[x](out, x, y);
    usubl:        Sub(ZExt(x: V64), ZExt(y: V64)): V128                => Vusubl[x](out, x, y);
    usubw2:       Sub(x, ZExt(High(y))): V128                          => Vusubw[y](out, x, y);
    usubw:        Sub(x, ZExt(y: V64)): V128                           => Vusubw[y](out, x, y);
    ushll2:       Shl(ZExt(High(x)), Each(k)): V128                    => Vushll[x](out, x, k);
    ushll:        Shl(ZExt(x: V64), Each(k)): V128                     => Vushll[x](out, x, k);
}

neon::rules::shared! { .V16b }

rules! { INTEGERS;
    smulh_b:      SMulH(x, y): I8X16
        => Vsmull.V8b(low, x, y), Vsmull(high, x, y), Vuzp2(out, low, high);
    smulh_h:      SMulH(x, y): I16X8
        => Vsmull.V4h(low, x, y), Vsmull(high, x, y), Vuzp2(out, low, high);
    smulh_s:      SMulH(x, y): I32X4
        => Vsmull.V2s(low, x, y), Vsmull(high, x, y), Vuzp2(out, low, high);
    umulh_b:      UMulH(x, y): I8X16
        => Vumull.V8b(low, x, y), Vumull(high, x, y), Vuzp2(out, low, high);
    umulh_h:      UMulH(x, y): I16X8
        => Vumull.V4h(low, x, y), Vumull(high, x, y), Vuzp2(out, low, high);
    umulh_s:      UMulH(x, y): I32X4
        => Vumull.V2s(low, x, y), Vumull(high, x, y), Vuzp2(out, low, high);

    shl_i_d:      Shl(x, Each(k)): I64X1                               => SshlI(out, x, k);
    lshr_i_d:     LShr(x, Each(k)): I64X1                              => SushrI(out, x, k);
    ashr_i_d:     AShr(x, Each(k)): I64X1                              => SsshrI(out, x, k);
    shl_d:        Shl(x, y): I64X1                                     => Sushl(out, x, y);
    lshr_d:       LShr(x, y): I64X1                                    => Sneg(t, y), Sushl(out, x, t);
    ashr_d:       AShr(x, y): I64X1                                    => Sneg(t, y), Ssshl(out, x, t);
    add_d:        Add(x, y): I64X1                                     => Sadd(out, x, y);
    sub_d:        Sub(x, y): I64X1                                     => Ssub(out, x, y);
    sqadd_d:      SAddSat(x, y): I64X1                                 => Ssqadd(out, x, y);
    uqadd_d:      UAddSat(x, y): I64X1                                 => Suqadd(out, x, y);
    sqsub_d:      SSubSat(x, y): I64X1                                 => Ssqsub(out, x, y);
    uqsub_d:      USubSat(x, y): I64X1                                 => Suqsub(out, x, y);
    abs_d:        Abs(x): I64X1                                        => Sabs(out, x);

    ctlz:         Ctlz(x): Lanes                                       => Vclz(out, x);
    bitreverse:   BitReverse(x): Bytes                                 => Vrbit(out, x);
    ctpop_b:      Ctpop(x): Bytes                                      => Vcnt(out, x);
    ctpop_h:      Ctpop(x): Halves                                     => Vcnt.V16b(b, x), Vuaddlp.V16b(out, b);
    ctpop_s:      Ctpop(x): Words
        => Vcnt.V16b(b, x), Vuaddlp.V16b(h, b), Vuaddlp.V8h(out, h);
    ctpop_d:      Ctpop(x): Doubles
        => Vcnt.V16b(b, x), Vuaddlp.V16b(h, b), Vuaddlp.V8h(s, h), Vuaddlp.V4s(out, s);
    bswap16:      BSwap(x): Halves                                     => Vrev16.V16b(out, x);
    bswap32:      BSwap(x): Words                                      => Vrev32.V16b(out, x);
    bswap64:      BSwap(x): Doubles                                    => Vrev64.V16b(out, x);
}

rules! { FLOATS;
    fmul_lane:    FMul(x, Duplicate(y, i)): Floats                     => VfmulLane(out, x, y, i);
    fmls:         Fused(FNeg(x), y, a): Floats                         => Vfmls(out, a, x, y);
    fmla:         Fused(x, y, a): Floats                               => Vfmla(out, a, x, y);
    fdiv:         FDiv(x, y): Floats                                   => Vfdiv(out, x, y);
    fminnum:      FMinNum(x, y): Floats                                => Vfminnm(out, x, y);
    fmaxnum:      FMaxNum(x, y): Floats                                => Vfmaxnm(out, x, y);
    fminnumieee:  FMinNumIeee(x, y): Floats                            => Vfminnm(out, x, y);
    fmaxnumieee:  FMaxNumIeee(x, y): Floats                            => Vfmaxnm(out, x, y);
    fminimum:     FMinimum(x, y): Floats                               => Vfmin(out, x, y);
    fmaximum:     FMaximum(x, y): Floats                               => Vfmax(out, x, y);
    fsqrt:        FSqrt(x): Floats                                     => Vfsqrt(out, x);
    ffloor:       FFloor(x): Floats                                    => Vfrintm(out, x);
    fceil:        FCeil(x): Floats                                     => Vfrintp(out, x);
    ftrunc:       FTrunc(x): Floats                                    => Vfrintz(out, x);
    fround:       FRound(x): Floats                                    => Vfrinta(out, x);
    froundeven:   FRoundEven(x): Floats                                => Vfrintn(out, x);
    frint:        FRint(x): Floats                                     => Vfrintx(out, x);
}

rules! { CASTS;
    sxtl2:        SExt(High(x)): V128                                  => Vsshll[x](out, x, 0);
    sxtl:         SExt(x: V64): V128                                   => Vsshll[x](out, x, 0);
    uxtl2:        ZExt(High(x)): V128                                  => Vushll[x](out, x, 0);
    uxtl:         ZExt(x: V64): V128                                   => Vushll[x](out, x, 0);
    anyext:       AnyExt(x: V64): V128                                 => Vushll[x](out, x, 0);
    rshrn2:       ConcatVectors(a, Trunc(LShr(Add(x, Each(c)), Each(k)))): V128 where rounds(c, k)
        => Vrshrn2(out, a, x, k);
    shrn2:        ConcatVectors(a, Trunc(LShr(x, Each(k)))): V128      => Vshrn2(out, a, x, k);
    xtn2:         ConcatVectors(a, Trunc(x)): V128                     => Vxtn2(out, a, x);
    fcvtn2:       ConcatVectors(a, FpTrunc(x)): V128                   => Vfcvtn2(out, a, x);
    fcvtl2:       FpExt(High(x)): V128                                 => Vfcvtl[x](out, x);
    fcvtl:        FpExt(x): V128                                       => Vfcvtl[x](out, x);
    fcvtn:        FpTrunc(x): V64                                      => Vfcvtn(out, x);
}

rules! { LANES;
    first_float:  ExtractElement(x, Const(0)): AnyFloats               => Same(x);
    extract_fh:   ExtractElement(x: AnyFloats, i): Halves              => Sdup.V8h(out, x, lane(x, i));
    extract_fs:   ExtractElement(x: AnyFloats, i): Words               => Sdup.V4s(out, x, lane(x, i));
    extract_fd:   ExtractElement(x: AnyFloats, i): Doubles             => Sdup.V2d(out, x, lane(x, i));
    extract_b:    ExtractElement(x, i): Bytes                          => Vumov.V16b(out, x, lane(x, i));
    extract_h:    ExtractElement(x, i): Halves                         => Vumov.V8h(out, x, lane(x, i));
    extract_s:    ExtractElement(x, i): Words                          => Vumov.V4s(out, x, lane(x, i));
    extract_d:    ExtractElement(x, i): Doubles                        => Vumov.V2d(out, x, lane(x, i));
    start_float:  InsertElement(Undefined(), y, Const(0)): AnyFloats   => Same(y);
    load_h:       InsertElement(Undefined(), l @ Load(_), Const(0)): Halves => Load.Fh(out, at(l));
    load_s:       InsertElement(Undefined(), l @ Load(_), Const(0)): Words => Load.S(out, at(l));
    load_d:       InsertElement(Undefined(), l @ Load(_), Const(0)): Doubles => Load.D(out, at(l));
    start_long:   InsertElement(Undefined(), y: Long, Const(0)): Doubles => FmovToFp.Xd(out, y);
    start_short:  InsertElement(Undefined(), y: Short, Const(0)): Vector => FmovToFp.Ws(out, y);
    move_b:       InsertElement(x, ExtractElement(y, j), i): Bytes
        => VinsLane.V16b(out, x, y, lane(x, i), lane(y, j));
    move_h:       InsertElement(x, ExtractElement(y, j), i): Halves
        => VinsLane.V8h(out, x, y, lane(x, i), lane(y, j));
    move_s:       InsertElement(x, ExtractElement(y, j), i): Words
        => VinsLane.V4s(out, x, y, lane(x, i), lane(y, j));
    move_d:       InsertElement(x, ExtractElement(y, j), i): Doubles
        => VinsLane.V2d(out, x, y, lane(x, i), lane(y, j));
    insert_b:     InsertElement(x, y: Gpr, i): Bytes                   => Vins.V16b(out, x, y, lane(x, i));
    insert_h:     InsertElement(x, y: Gpr, i): Halves                  => Vins.V8h(out, x, y, lane(x, i));
    insert_s:     InsertElement(x, y: Gpr, i): Words                   => Vins.V4s(out, x, y, lane(x, i));
    insert_d:     InsertElement(x, y: Gpr, i): Doubles                 => Vins.V2d(out, x, y, lane(x, i));
    insert_fh:    InsertElement(x, y, i): Halves                       => VinsLane.V8h(out, x, y, lane(x, i), 0);
    insert_fs:    InsertElement(x, y, i): Words                        => VinsLane.V4s(out, x, y, lane(x, i), 0);
    insert_fd:    InsertElement(x, y, i): Doubles                      => VinsLane.V2d(out, x, y, lane(x, i), 0);
    splat_load:   Splat(Load(p)): Vector                               => Vld1r(out, p);
    splat_lane:   Splat(ExtractElement(x, i)): Lanes                   => VdupLane(out, x, lane(x, i));
    splat:        Splat(x: Gpr): Lanes                                 => Vdup(out, x);
    splat_float:  Splat(x): Lanes                                      => VdupLane(out, x, 0);
    splat_long:   Splat(x: Gpr): V64                                   => FmovToFp.Xd(out, x);
    splat_double: Splat(x): V64                                        => Same(x);
    low_half:     ConcatVectors(x, Undefined()): V128                  => Same(x);
    concat:       ConcatVectors(x, y): V128                            => VinsLane.V2d(out, x, y, 1, 0);
    halves:       Unmerge(x): V128                                     => Sdup.V2d(out1, x, 1), Same(x);

    addv_d:       ReduceAdd(x): Doubles                                => Saddp.V2d(t, x), FmovToGpr.Xd(out, t);
    addv:         ReduceAdd(x): Lanes                                  => Vaddv(t, x), FmovToGpr.Ws(out, t);
    smaxv:        ReduceSMax(x): Lanes                                 => Vsmaxv(t, x), FmovToGpr.Ws(out, t);
    sminv:        ReduceSMin(x): Lanes                                 => Vsminv(t, x), FmovToGpr.Ws(out, t);
    umaxv:        ReduceUMax(x): Lanes                                 => Vumaxv(t, x), FmovToGpr.Ws(out, t);
    uminv:        ReduceUMin(x): Lanes                                 => Vuminv(t, x), FmovToGpr.Ws(out, t);
    fmaxnmv:      ReduceFMax(x): Floats                                => Vfmaxnmv(out, x);
    fminnmv:      ReduceFMin(x): Floats                                => Vfminnmv(out, x);
    fmaxv:        ReduceFMaximum(x): Floats                            => Vfmaxv(out, x);
    fminv:        ReduceFMinimum(x): Floats                            => Vfminv(out, x);
}

rules! { SHUFFLES;
    keep:         ShuffleVector(_, _): Vector                          => Same(operand(it, {Keep}, 0));
    dup:          ShuffleVector(_, _): Lanes                           => VdupLane(out, copied(it), copied_lane(it));
    rev16:        ShuffleVector(_, _): Lanes                           => Vrev16(out, operand(it, {Rev16}, 0));
    rev32:        ShuffleVector(_, _): Lanes                           => Vrev32(out, operand(it, {Rev32}, 0));
    rev64:        ShuffleVector(_, _): Lanes                           => Vrev64(out, operand(it, {Rev64}, 0));
    zip1:         ShuffleVector(_, _): Lanes
        => Vzip1(out, operand(it, {Zip1}, 0), operand(it, {Zip1}, 1));
    zip2:         ShuffleVector(_, _): Lanes
        => Vzip2(out, operand(it, {Zip2}, 0), operand(it, {Zip2}, 1));
    uzp1:         ShuffleVector(_, _): Lanes
        => Vuzp1(out, operand(it, {Uzp1}, 0), operand(it, {Uzp1}, 1));
    uzp2:         ShuffleVector(_, _): Lanes
        => Vuzp2(out, operand(it, {Uzp2}, 0), operand(it, {Uzp2}, 1));
    trn1:         ShuffleVector(_, _): Lanes
        => Vtrn1(out, operand(it, {Trn1}, 0), operand(it, {Trn1}, 1));
    trn2:         ShuffleVector(_, _): Lanes
        => Vtrn2(out, operand(it, {Trn2}, 0), operand(it, {Trn2}, 1));
    ext64:        ShuffleVector(_, _): V64
        => Vext.V8b(out, joined(it, 0), joined(it, 1), first_byte(it));
    ext128:       ShuffleVector(_, _): V128
        => Vext.V16b(out, joined(it, 0), joined(it, 1), first_byte(it));
    ins_b:        ShuffleVector(_, _): Bytes
        => VinsLane.V16b(out, moved(it, 0), moved(it, 1), moved_lane(it, 0), moved_lane(it, 1));
    ins_h:        ShuffleVector(_, _): Halves
        => VinsLane.V8h(out, moved(it, 0), moved(it, 1), moved_lane(it, 0), moved_lane(it, 1));
    ins_s:        ShuffleVector(_, _): Words
        => VinsLane.V4s(out, moved(it, 0), moved(it, 1), moved_lane(it, 0), moved_lane(it, 1));
    ins_d:        ShuffleVector(_, _): Doubles
        => VinsLane.V2d(out, moved(it, 0), moved(it, 1), moved_lane(it, 0), moved_lane(it, 1));
    tbl_both:     ShuffleVector(x, y): Vector
        => Vtbl1.V16b(t, x, table(it, x)), Vtbx1.V16b(out, t, y, table(it, y));
    tbl_first:    ShuffleVector(x, y): Vector                          => Vtbl1.V16b(out, x, table(it, x));
    tbl_second:   ShuffleVector(x, y): Vector                          => Vtbl1.V16b(out, y, table(it, y));
}
