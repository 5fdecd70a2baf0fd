//! The selection rules for vectors, besides [those that AArch64 has too](neon::rules).

use super::super::expansions::rows;
use super::hooks::HOOKS;
use crate::authoring::backend::selection;
use crate::ir::{FloatCond, IntCond, Opcode};
use crate::isa::armv7::{KINDS, thumb::ROLES};
use crate::targets::neon::{self, rules::shape, shuffles::Shape::*};
use tablature_isa_macros::rules;

#[allow(non_upper_case_globals)]
pub(super) mod pattern {
    pub use super::super::hooks::names::*;
    use crate::ir::TypeSet;
    pub use crate::targets::neon::rules::pattern::*;

    pub const Lanes: TypeSet = Vector;
    pub const One: TypeSet = I64X1.or(TypeSet::F64X1);
    pub const Two: TypeSet = I64X2.or(TypeSet::F64X2);
    /// What fills a double register.
    pub const Double: TypeSet = V64.or(F64);
    pub const I8X8: TypeSet = TypeSet::I8X8;
    pub const I16X4: TypeSet = TypeSet::I16X4;
    pub const I32X2: TypeSet = TypeSet::I32X2;
}

selection! {
    pub(super) const RULES for super::super::thumb::calls::AAPCS:
    [MEMORY, WIDENING, FLOATS, ARITHMETIC, BITS, COMPARES, INTEGERS, HIGH_PRODUCTS, REDUCTIONS, LANES, SHUFFLES], hooks HOOKS;
}

rules! { MEMORY;
    load_double:  Load(p, Aligned()): V64                                            => Load.Pair(out, float_mem(p), 0);
    load_vector:  Load(p): Vector                                                    => LoadVector(out, p);
    store_double: Store(x, p, Aligned()): V64                                        => Store.Pair(x, float_mem(p), 0);
    store_vector: Store(x, p): Vector                                                => StoreVector(x, p);
    load_next:    IndexedLoad(p, Const(k), PostIndexed()): Vector where steps_over(k, it)    => LoadVectorNext(out, out1, p);
    load_ahead:   IndexedLoad(p, Const(k)): Vector where steps_over(k, it)                   => AddI(out1, p, k), LoadVector(out, out1);
    store_next:   IndexedStore(x, p, Const(k), PostIndexed()): Vector where steps_over(k, x) => StoreVectorNext(x, out, p);
    store_ahead:  IndexedStore(x, p, Const(k)): Vector where steps_over(k, x)                => AddI(out, p, k), StoreVector(x, out);
    cast_double:  Bitcast(x: Double): Double                                         => Same(x);
    cast_quad:    Bitcast(x: V128): V128                                             => Same(x);
    define:       FakeDef(): Vector                                                  => FakeDef.D(out);
    observe:      FakeUse(x): Vector                                                 => FakeUse.D(x);
}

shape! { WIDENING ($($extend:ident $addl:ident $addw:ident $subl:ident $subw:ident $shll:ident $xtl:ident;)*) {$(
    addl: Add($extend(x: V64), $extend(y: V64)): V128 => $addl[x](out, x, y);
    addw: Add(x, $extend(y: V64)): V128               => $addw[y](out, x, y);
    subl: Sub($extend(x: V64), $extend(y: V64)): V128 => $subl[x](out, x, y);
    subw: Sub(x, $extend(y: V64)): V128               => $subw[y](out, x, y);
    shll: Shl($extend(x: V64), Each(k)): V128         => $shll[x](out, x, k);
    movl: $extend(x: V64): V128                       => $xtl[x](out, x);
)*}
    SExt Vsaddl Vsaddw Vssubl Vssubw Vsshll Vsxtl;  ZExt Vuaddl Vuaddw Vusubl Vusubw Vushll Vuxtl;
}

// `vmla` rounds its product, so it also stands for two operations.
rules! { FLOATS;
    fmac_lane:    FAdd(a, FMul(x, Lane(y, i))): Singles => VfmacLane(out, a, x, y, i);
    fmac:         FAdd(a, FMul(x, y)): Singles          => Vfmac(out, a, x, y);
    fmsc:         FSub(a, FMul(x, y)): Singles          => Vfmsc(out, a, x, y);
    fmul_lane:    FMul(x, Lane(y, i)): Singles          => VfmulLane(out, x, y, i);
    fmuladd:      FMulAdd(x, y, a): Singles             => Vfmac(out, a, x, y);
    fmls:         Fma(FNeg(x), y, a): Singles           => Vfmls(out, a, x, y);
    fmla:         Fma(x, y, a): Singles                 => Vfmla(out, a, x, y);
    mla_lane:     Add(a, Mul(x, Lane(y, i))): Vector    => VmlaLane(out, a, x, y, i);
    mul_lane:     Mul(x, Lane(y, i)): Vector            => VmulLane(out, x, y, i);
}

neon::rules::shared! {}

// Only the low byte of a lane's amount counts.
rules! { INTEGERS;
    lshr_d:       LShr(x, y): I64X1   => Vneg.V8b(t, y), Vushl(out, x, t);
    lshr_q:       LShr(x, y): I64X2   => Vneg.V16b(t, y), Vushl(out, x, t);
    ashr_d:       AShr(x, y): I64X1   => Vneg.V8b(t, y), Vsshl(out, x, t);
    ashr_q:       AShr(x, y): I64X2   => Vneg.V16b(t, y), Vsshl(out, x, t);
    anyext:       AnyExt(x: V64): V128 => Vuxtl[x](out, x);
    ctlz:         Ctlz(x): Vector     => Vclz(out, x);
    ctpop_b:      Ctpop(x): Bytes     => Vcnt(out, x);
    ctpop_4h:     Ctpop(x): I16X4     => Vcnt(b, x), Vuaddlp.V8b(out, b);
    ctpop_8h:     Ctpop(x): I16X8     => Vcnt(b, x), Vuaddlp.V16b(out, b);
    ctpop_2s:     Ctpop(x): I32X2     => Vcnt(b, x), Vuaddlp.V8b(h, b), Vuaddlp.V4h(out, h);
    ctpop_4s:     Ctpop(x): I32X4     => Vcnt(b, x), Vuaddlp.V16b(h, b), Vuaddlp.V8h(out, h);
    ctpop_1d:     Ctpop(x): I64X1     => Vcnt(b, x), Vuaddlp.V8b(h, b), Vuaddlp.V4h(s, h), Vuaddlp.V2s(out, s);
    ctpop_2d:     Ctpop(x): I64X2     => Vcnt(b, x), Vuaddlp.V16b(h, b), Vuaddlp.V8h(s, h), Vuaddlp.V4s(out, s);
    bswap_4h:     BSwap(x): I16X4     => Vrev16.V8b(out, x);
    bswap_8h:     BSwap(x): I16X8     => Vrev16.V16b(out, x);
    bswap_2s:     BSwap(x): I32X2     => Vrev32.V8b(out, x);
    bswap_4s:     BSwap(x): I32X4     => Vrev32.V16b(out, x);
    bswap_1d:     BSwap(x): I64X1     => Vrev64.V8b(out, x);
    bswap_2d:     BSwap(x): I64X2     => Vrev64.V16b(out, x);
}

shape! { HIGH_PRODUCTS ($($name:ident $row:ident $ty:ident $half:ident;)*) {$(
    mulh: $name(x, y): $ty
        => Halve(a, x, 1), Halve(b, y, 1), $row.$half(low, x, y), $row.$half(high, a, b), Vuzp(_, low, out, high);
)*}
    SMulH Vsmull I8X16 V8b;  SMulH Vsmull I16X8 V4h;  SMulH Vsmull I32X4 V2s;
    UMulH Vumull I8X16 V8b;  UMulH Vumull I16X8 V4h;  UMulH Vumull I32X4 V2s;
}

// Each step halves the lanes that count.
shape! { REDUCTIONS ($($name:ident $row:ident;)*) {$(
    $name: $name(x): I32X2 => $row.V2s(a, x, x), ToCore.V2s(out, a, 0);
    $name: $name(x): I16X4 => $row.V4h(a, x, x), $row.V4h(b, a, a), ToCore.V4h(out, b, 0);
    $name: $name(x): I8X8  => $row.V8b(a, x, x), $row.V8b(b, a, a), $row.V8b(c, b, b), ToCore.V8b(out, c, 0);
    $name: $name(x): I32X4 => Halve(h, x, 1), $row.V2s(a, x, h), $row.V2s(b, a, a), ToCore.V2s(out, b, 0);
    $name: $name(x): I16X8 => Halve(h, x, 1), $row.V4h(a, x, h), $row.V4h(b, a, a), $row.V4h(c, b, b), ToCore.V4h(out, c, 0);
    $name: $name(x): I8X16
        => Halve(h, x, 1), $row.V8b(a, x, h), $row.V8b(b, a, a), $row.V8b(c, b, b), $row.V8b(d, c, c), ToCore.V8b(out, d, 0);
)*}
    ReduceAdd Vaddp;  ReduceSMax Vsmaxp;  ReduceSMin Vsminp;  ReduceUMax Vumaxp;  ReduceUMin Vuminp;
}

rules! { LANES;
    extract_one:  ExtractElement(x, _): One                        => Same(x);
    extract_half: ExtractElement(x, i): Two                        => Halve(out, x, lane(x, i));
    extract_f:    ExtractElement(x, i): Singles                    => ToSingle(out, x, lane(x, i));
    extract:      ExtractElement(x, i): Vector                     => ToCore(out, x, lane(x, i));
    insert_one:   InsertElement(_, y: F64, _): One                 => Same(y);
    insert_low:   InsertElement(x, y: F64, Const(0)): Two          => Halve(h, x, 1), Join(out, y, h);
    insert_high:  InsertElement(x, y: F64, _): Two                 => Join(out, x, y);
    load_lane:    InsertElement(x, Load(p), i): Vector             => LoadLane(out, x, lane(x, i), p);
    move_word:    InsertElement(x, ExtractElement(y, j), i): Words => MoveWord(out, x, y, lane(x, i), lane(y, j));
    insert_f:     InsertElement(x, y, i): Singles                  => MoveWord(out, x, y, lane(x, i), 0);
    insert:       InsertElement(x, y: Gpr, i): Vector              => FromCore(out, x, y, lane(x, i));
    splat_one:    Splat(x: F64): One                               => Same(x);
    splat_two:    Splat(x: F64): Two                               => Join(out, x, x);
    splat_load:   Splat(Load(p)): Vector                           => LoadAll(out, p);
    splat_lane:   Splat(ExtractElement(x, i)): Vector              => Spread(out, x, lane(x, i));
    splat:        Splat(x: Gpr): Vector                            => Vdup(out, x);
    splat_float:  Splat(x): Singles                                => SpreadSingle(out, x);
    concat:       ConcatVectors(x, y): V128                        => Join(out, x, y);
    halves:       Unmerge(x): V128                                 => Halve(out, x, 0), Halve(out1, x, 1);
}

rules! { SHUFFLES;
    keep:         ShuffleVector(_, _): Vector => Same(operand(it, {Keep}, 0));
    dup:          ShuffleVector(_, _): Vector => Spread(out, spread(it), spread_lane(it));
    rev16:        ShuffleVector(_, _): Vector => Vrev16(out, operand(it, {Rev16}, 0));
    rev32:        ShuffleVector(_, _): Vector => Vrev32(out, operand(it, {Rev32}, 0));
    rev64:        ShuffleVector(_, _): Vector => Vrev64(out, operand(it, {Rev64}, 0));
    ext:          ShuffleVector(_, _): Vector => Vext(out, joined(it, 0), joined(it, 1), first_byte(it));
    by_halves:    ShuffleVector(_, _): V128
        => Halve(l, source_of(it, 0), half_of(it, 0)), Halve(h, source_of(it, 1), half_of(it, 1)), Join(out, l, h);
    trn1:         ShuffleVector(_, _): Vector => Vtrn(out, operand(it, {Trn1}, 0), _, operand(it, {Trn1}, 1));
    trn2:         ShuffleVector(_, _): Vector => Vtrn(_, operand(it, {Trn2}, 0), out, operand(it, {Trn2}, 1));
    zip1:         ShuffleVector(_, _): Vector => Vzip(out, operand(it, {Zip1}, 0), _, operand(it, {Zip1}, 1));
    zip2:         ShuffleVector(_, _): Vector => Vzip(_, operand(it, {Zip2}, 0), out, operand(it, {Zip2}, 1));
    uzp1:         ShuffleVector(_, _): Vector => Vuzp(out, operand(it, {Uzp1}, 0), _, operand(it, {Uzp1}, 1));
    uzp2:         ShuffleVector(_, _): Vector => Vuzp(_, operand(it, {Uzp2}, 0), out, operand(it, {Uzp2}, 1));
    ins_word:     ShuffleVector(_, _): Words  => MoveWord(out, moved(it, 0), moved(it, 1), moved_lane(it, 0), moved_lane(it, 1));
    ins:          ShuffleVector(_, _): Vector
        => ToCore(t, moved(it, 1), moved_lane(it, 1)), FromCore(out, moved(it, 0), t, moved_lane(it, 0));
    tbl_both:     ShuffleVector(x, y): V64 where takes(it, x), takes(it, y)
        => Vtbl(t, x, table(it, x, 0)), Vtbx(out, t, y, table(it, y, 0));
    tbl_first:    ShuffleVector(x, _): V64    => Vtbl(out, x, table(it, x, 0));
    tbl_second:   ShuffleVector(_, y): V64    => Vtbl(out, y, table(it, y, 0));
    tbl2_both:    ShuffleVector(x, y): V128 where takes(it, x), takes(it, y)
        => Vtblx2(a, x, table(it, x, 0)), Vtbxx2(l, a, y, table(it, y, 0)),
           Vtblx2(b, x, table(it, x, 1)), Vtbxx2(h, b, y, table(it, y, 1)), Join(out, l, h);
    tbl2_first:   ShuffleVector(x, _): V128   => Vtblx2(l, x, table(it, x, 0)), Vtblx2(h, x, table(it, x, 1)), Join(out, l, h);
    tbl2_second:  ShuffleVector(_, y): V128   => Vtblx2(l, y, table(it, y, 0)), Vtblx2(h, y, table(it, y, 1)), Join(out, l, h);
}
