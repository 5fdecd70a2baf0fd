//! The rules for integers and scalar floats.
//!
//! They select 32-bit rows that keep the flags, and the emitter takes a 16-bit one where it can. Since `lsls` and
//! `adds` have 16-bit forms that `tst` and `cmn` lack, some tests use those and drop the result.

use super::hooks::NONE;
#[cfg(feature = "rare-operations")]
use super::intrinsics::INTRINSICS;
use crate::authoring::backend::selection;
use crate::ir::IntCond;
#[cfg(feature = "optimise")]
use crate::ir::Opcode;
#[cfg(feature = "rare-operations")]
use crate::isa::thumb::SP;
use crate::isa::thumb::{KINDS, ROLES, rows};
use crate::passes::select::HookFn;
use crate::targets::arm::cc::*;
use tablature_isa_macros::rules;

pub(crate) mod pattern {
    pub use super::super::hooks::names::*;
    pub use crate::authoring::select::prelude::*;
    #[cfg(feature = "rare-operations")]
    pub use crate::isa::{
        generic::intrinsics::{EhSjljLongjmp, EhSjljSetjmp, GetRounding, Prefetch, ThreadPointer},
        thumb::intrinsics::*,
    };
    pub use crate::targets::arm::names::*;

    #[allow(non_upper_case_globals)]
    pub const OverByte: crate::ir::TypeSet = I16.or(I32);
}

selection! {
    pub(crate) const SCALAR for super::calls::AAPCS: [BETTER, MEMORY, SUMS, BITS, CHOICES, FLOATS, CASTS, CONTROL, MORE, RARE, INTRINSICS],
    conditions [CARRIES, COMPARES, FLOAT_COMPARES], hooks &HOOKS;
}
static HOOKS: [HookFn; super::hooks::HOOKS.len()] = super::tables::hooks_of([&INSTRUCTIONS, &CONDITIONS]);

/// Lists that are empty without their feature.
macro_rules! optional {
    ($($feature:literal: $($list:ident)+;)*) => {$($(
        #[cfg(not(feature = $feature))]
        rules! { $list; }
    )+)*};
}

optional! { "floats": FLOATS FLOAT_COMPARES; "more-operations": MORE CARRIES; "rare-operations": RARE INTRINSICS; "optimise": BETTER; }

/// The barrier's option for the whole system, which is the only one that these cores have.
#[cfg(feature = "rare-operations")]
pub(super) const SYSTEM: u32 = 15;

#[cfg(feature = "optimise")]
rules! { BETTER;
    smlaxy:      Add(z, Mul(Half(x, i), AnyHalf(y, j))): I32 => Smlaxy(out, x, y, z, halves(i, j));
    smulxy:      Mul(Half(x, i), AnyHalf(y, j)): I32         => Smulxy(out, x, y, halves(i, j));
    smlaw:       Add(z, Or(Shl(SMulH(x, y @ AnyHalf(h, i)), Const(16)), LShr(Mul(x, y), Const(16)))): I32
        => Smlaw(out, x, h, z, i);
    smulw:       Or(Shl(SMulH(x, y @ AnyHalf(h, i)), Const(16)), LShr(Mul(x, y), Const(16))): I32
        => Smulw(out, x, h, i);
    umaal:       UAddE(_, _, ProductAndWords(p, q, x, y)): I32
        => Umaal(low, p, out, q, x, y), Run(low_word(low));
    umlal:       UAddE(_, _, Product({Opcode::UMulH}, p, q, x, y)): I32
        => Umlal(low, p, out, q, x, y), Run(low_word(low));
    smlal:       UAddE(_, _, Product({Opcode::SMulH}, p, q, x, y)): I32
        => Smlal(low, p, out, q, x, y), Run(low_word(low));
    smlalxy:     UAddE(_, _, Product({Opcode::AShr}, p, q, AnyHalf(x, i), AnyHalf(y, j))): I32
        => Smlalxy(low, p, out, q, x, y, halves(i, j)), Run(low_word(low));

    usat_asr:    SMin(SMax(AShr(x, Amount(n)), Const(0)), LowMask(k)): I32 => UsatAsr(out, k, x, n);
    usat:        SMin(SMax(x, Const(0)), LowMask(k)): I32                  => Usat(out, k, x, 0);
    usat_plus:   UMin(SMax(x, Const(0)), LowMask(k)): I32                  => Usat(out, k, x, 0);
    usat_max:    SMax(SMin(x, LowMask(k)), Const(0)): I32                  => Usat(out, k, x, 0);
    ssat_asr:    SMin(SMax(AShr(x, Amount(n)), Const(least)), Const(most)): I32
        => SsatAsr(out, saturation(least, most), x, n);
    ssat:        SMin(SMax(x, Const(least)), Const(most)): I32 => Ssat(out, saturation(least, most), x, 0);
    ssat_max:    SMax(SMin(x, Const(most)), Const(least)): I32 => Ssat(out, saturation(least, most), x, 0);

    abs_sub:     Abs(Sub(x, y)): I32            => Subs(rest, x, y, 0), Adjust(out, rest, {rows::RsbI.first}, 0, {MI});
    count_up:    Add(x, ZExt(c @ Tested)): Int  => Adjust(out, x, {rows::AddI.first}, 1, flags(c));
    count_down:  Add(x, SExt(c @ Tested)): Int  => Adjust(out, x, {rows::SubI.first}, 1, flags(c));
    add_ror:     Add(x, Rotated(y, by)): I32    => Add(out, x, y, by);
    xor_ror:     Xor(x, Rotated(y, by)): I32    => Eor(out, x, y, by);
    add_byte:    Add(x, And(y, Const(0xff))): I32   => Uxtab(out, x, y, 0);
    add_half:    Add(x, And(y, Const(0xffff))): I32 => Uxtah(out, x, y, 0);
}

rules! { MEMORY;
    load:        Load(p, m): Full                      => Load.W(out, mem(p), pairs(m));
    load_part:   Load(p): Short                        => Load(out, mem(p), 0);
    load_s8:     SExt(Load(p): I8): Int                => Load.Sb(out, mem(p), 0);
    load_s16:    SExt(Load(p): I16): Int               => Load.Sh(out, mem(p), 0);
    store:       Store(x, p, m): Full                  => Store.W(x, mem(p), pairs(m));
    store_part:  Store(x, p): Short                    => Store(x, mem(p), 0);
}

rules! { SUMS;
    add_k:       Sum(x, Const(k)): Int                 => AddI(out, x, small(k));
    add_minus:   Sum(x, Const(k)): Int                 => SubI(out, x, neg(k));
    add_ones:    Sum(x, Const(k)): Int                 => AddI(out, x, k);
    add_12:      Sum(x, Const(k)): Int                 => Addw(out, x, k);
    add_minus12: Sum(x, Const(k)): Int                 => Subw(out, x, neg(k));
    add_shl:     Sum(x, Shl(y, Const(k))): Int         => Add(out, x, y, lsl(k));
    add_lshr:    Sum(x, LShr(y, Const(k))): Full       => Add(out, x, y, lsr(k));
    add_ashr:    Sum(x, AShr(y, Const(k))): Full       => Add(out, x, y, asr(k));
    add_mul:     Sum(x, Mul(y, z)): Int                => Mla(out, y, z, x);
    add_neg:     Sum(x, Sub(Const(0), y)): Int         => Sub(out, x, y, 0);
    add:         Sum(x, y): Int                        => Add(out, x, y, 0);
    sub_k:       Sub(x, Const(k)): Int                 => SubI(out, x, k);
    sub_from:    Sub(Const(k), x): Int                 => RsbI(out, x, k);
    sub_shl:     Sub(x, Shl(y, Const(k))): Int         => Sub(out, x, y, lsl(k));
    sub_lshr:    Sub(x, LShr(y, Const(k))): I32        => Sub(out, x, y, lsr(k));
    sub_ashr:    Sub(x, AShr(y, Const(k))): I32        => Sub(out, x, y, asr(k));
    shl_sub:     Sub(Shl(y, Const(k)), x): Int         => Rsb(out, x, y, lsl(k));
    sub_mul:     Sub(x, Mul(y, z)): Int                => Mls(out, y, z, x);
    sub:         Sub(x, y): Int                        => Sub(out, x, y, 0);

    mul_bit:     Mul(x, Bit(k)): Int                   => LslI(out, x, k);
    mul_more:    Mul(x, Const(k)): Int                 => Add(out, x, x, lsl(log(minus(k, 1))));
    mul_less:    Mul(x, Const(k)): Int                 => Rsb(out, x, x, lsl(log(plus(k, 1))));
    mul:         Mul(x, y): Int                        => Mul(out, x, y);
    umulh:       UMulH(x, y): I32                      => Umull(_, out, x, y);
    smulh:       SMulH(x, y): I32                      => Smull(_, out, x, y);
    udiv:        UDiv(x, y): I32                       => Udiv(out, x, y);
    sdiv:        SDiv(x, y): I32                       => Sdiv(out, x, y);
    urem:        URem(x, y): I32                       => Udiv(times, x, y), Mls(out, times, y, x);
    srem:        SRem(x, y): I32                       => Sdiv(times, x, y), Mls(out, times, y, x);
    abs:         Abs(x): I32                           => Magnitude(out, x);
}

rules! { BITS;
    and_field:   And(LShr(x, Amount(k)), LowMask(n)): Int => Ubfx(out, x, k, field(x, k, n)) gives Zeroed;
    and_8:       And(x, Const(0xff)): Int              => Uxtb(out, x, 0) gives Zeroed;
    and_16:      And(x, Const(0xffff)): I32            => Uxth(out, x, 0);
    and_k:       And(x, Const(k)): Short               => AndI(out, x, unsigned(k, x)) gives Zeroed;
    and_not_k:   And(x, Const(k)): OverByte            => BicI(out, x, not(k)) gives Either;
    and_low:     And(x, LowMask(n)): Int               => Ubfx(out, x, 0, n) gives Zeroed;
    and_gap:     And(x, Gap(first, count)): I32        => Bfc(out, x, first, count);
    and_not:     And(x, Xor(y, Const({-1}))): Int      => Bic(out, x, y, 0) gives Masked;
    and_false:   And(x, Xor(y, Const({-1}))): I1       => Bic(out, x, y, 0) gives Both;
    and_shl:     And(x, Shl(y, Const(k))): Int         => And(out, x, y, lsl(k)) gives Masked;
    and_lshr:    And(x, LShr(y, Const(k))): I32        => And(out, x, y, lsr(k));
    and_ashr:    And(x, AShr(y, Const(k))): I32        => And(out, x, y, asr(k));
    and:         And(x, y): Short                      => And(out, x, y, 0) gives Masked;
    or_k:        Or(x, Const(k)): Short                => OrrI(out, x, unsigned(k, x)) gives Both;
    or_not_k:    Or(x, Const(k)): Int                  => OrnI(out, x, not(k)) gives Both;
    or_not:      Or(x, Xor(y, Const({-1}))): Int       => Orn(out, x, y, 0) gives Both;
    or_shl:      Or(x, Shl(y, Const(k))): Int          => Orr(out, x, y, lsl(k)) gives Both;
    or_lshr:     Or(x, LShr(y, Const(k))): I32         => Orr(out, x, y, lsr(k));
    or:          Or(x, y): Short                       => Orr(out, x, y, 0) gives Both;
    not:         Xor(x, Const({-1})): Int              => Mvn(out, x, 0) gives Both;
    not_test:    Xor(x @ Tested, Const({-1})): I1      => Choose(out, {NONE}, 0, {NONE}, 1, flags(x)) gives Zeroed;
    xor_k:       Xor(x, Const(k)): Short               => EorI(out, x, unsigned(k, x)) gives Both;
    xor_shl:     Xor(x, Shl(y, Const(k))): Int         => Eor(out, x, y, lsl(k)) gives Both;
    xor_lshr:    Xor(x, LShr(y, Const(k))): I32        => Eor(out, x, y, lsr(k));
    xor:         Xor(x, y): Short                      => Eor(out, x, y, 0) gives Both;

    // A shift reads the low byte of its amount, so a narrow amount needs no extension.
    shl_k:       Shl(x, Const(k)): Int                 => LslI(out, x, k);
    shl:         Shl(x, n): Int                        => Lsl(out, x, n);
    lshr_k:      LShr(x, Const(k)): I32                => LsrI(out, x, k);
    lshr_clear:  LShr(x @ Clear, Const(k)): Narrow     => LsrI(out, x, k) gives Zeroed;
    lshr_part:   LShr(x, Amount(k)): Narrow            => Ubfx(out, x, k, minus(width(x), k)) gives Zeroed;
    lshr_all:    LShr(_, Const(_)): Narrow             => MovI(out, 0) gives Zeroed;
    lshr:        LShr(x, n): I32                       => Lsr(out, x, n);
    sext_in_8:   AShr(Shl(x, Const(24)), Const(24)): I32 => Sxtb(out, x, 0);
    sext_in_16:  AShr(Shl(x, Const(16)), Const(16)): I32 => Sxth(out, x, 0);
    ashr_field:  AShr(Shl(x, Amount(up)), Amount(down)): Int => Sbfx(out, x, minus(down, up), minus(width(x), down));
    ashr_k:      AShr(x, Const(k)): I32                => AsrI(out, x, k);
    ashr_part:   AShr(x, Amount(k)): Narrow            => Sbfx(out, x, k, minus(width(x), k));
    ashr:        AShr(x, n): Int                       => Asr(out, x, n);
}

rules! { CHOICES;
    is_zero:     ICmp(x, Const(0), {IntCond::Eq}): Full  => Clz(zeros, x), LsrI(out, zeros, 5) gives Zeroed;
    is_not_zero: ICmp(x, Const(0), {IntCond::Ne}): Full  => CmpI(x, 0), Choose(out, {NONE}, 1, x, 0, {NE}) gives Zeroed;
    is_negative: ICmp(x, Const(0), {IntCond::Slt}): Full => LsrI(out, x, 31) gives Zeroed;
    set:         ICmp(_, _)                            => Choose(out, {NONE}, 1, {NONE}, 0, flags(it)) gives Zeroed;
    select:      Select(c, Source(a, i), Source(b, j)): Gpr => Choose(out, a, i, b, j, flags(c)) gives Both;

    smax_zero:   SMax(x, Const(0)): I32                => Bic(out, x, x, asr(31));
    smax_k:      SMax(x, Const(k)): I32                => CmpI(x, k), Choose(out, {NONE}, k, x, 0, {LT});
    smax:        SMax(x, y): I32                       => Cmp(x, y, 0), Choose(out, y, 0, x, 0, {LT});
    smin_k:      SMin(x, Const(k)): I32                => CmpI(x, k), Choose(out, {NONE}, k, x, 0, {GT});
    smin:        SMin(x, y): I32                       => Cmp(x, y, 0), Choose(out, y, 0, x, 0, {GT});
    umax_k:      UMax(x, Const(k)): I32                => CmpI(x, k), Choose(out, {NONE}, k, x, 0, {LO});
    umax:        UMax(x, y): I32                       => Cmp(x, y, 0), Choose(out, y, 0, x, 0, {LO});
    umin_k:      UMin(x, Const(k)): I32                => CmpI(x, k), Choose(out, {NONE}, k, x, 0, {HI});
    umin:        UMin(x, y): I32                       => Cmp(x, y, 0), Choose(out, y, 0, x, 0, {HI});
}

rules! { CASTS;
    trunc_bit:   Trunc(x): I1                          => AndI(out, x, 1) gives Zeroed;
    trunc:       Trunc(x): Int                         => Same(x);
    anyext:      AnyExt(x): Int                        => Same(x);
    zext_clear:  ZExt(x @ Clear): Int                  => Same(x) gives Zeroed;
    zext_bit:    ZExt(x: I1): Int                      => AndI(out, x, 1) gives Zeroed;
    zext_field:  ZExt(y @ Trunc(LShr(x, Amount(k)))): Int => Ubfx(out, x, k, field(x, k, width(y))) gives Zeroed;
    zext_8:      ZExt(x: I8): Int                      => Uxtb(out, x, 0) gives Zeroed;
    zext_16:     ZExt(x: I16): Int                     => Uxth(out, x, 0) gives Zeroed;
    sext_test:   SExt(x @ Tested): Int                 => Choose(out, {NONE}, {-1}, {NONE}, 0, flags(x));
    sext_bit:    SExt(x: I1): Int                      => Sbfx(out, x, 0, 1);
    sext_known:  SExt(x @ Signed): Int                 => Same(x);
    sext_8:      SExt(x: I8): Int                      => Sxtb(out, x, 0);
    sext_16:     SExt(x: I16): Int                     => Sxth(out, x, 0);

    bitcast:     Bitcast(x) where is(width(x), width(it)) => Same(x);
}

#[cfg(feature = "floats")]
rules! { FLOATS;
    load_float:  Load(p): Float                        => Load(out, float_mem(p), 0);
    store_bits:  Store(Bitcast(x: I32), p, m): F32     => Store.W(x, mem(p), pairs(m));
    store_k:     Store(FConst(k), p, m): F32           => Store.W(constant(k, p), mem(p), pairs(m));
    store_float: Store(x, p): Float                    => Store(x, float_mem(p), 0);

    set_float:   FCmp(_, _): Float                     => Choose(out, {NONE}, 1, {NONE}, 0, flags(it)) gives Zeroed;
    select_f:    Select(c, x, y): Float                => ChooseFloat(out, x, y, flags(c));
    fake_def_f:  FakeDef(): Float                      => FakeDef(out);
    fake_use_f:  FakeUse(x): Float                     => FakeUse(x);

    load_bits:   Bitcast(Load(p, m): F32): I32         => Load.W(out, mem(p), pairs(m));
    to_bits:     Bitcast(x: F32): Full                 => VmovFromS(out, x);
    from_bits:   Bitcast(x: Full): F32                 => VmovToS(out, x);
    widen:       FpExt(x: F32): F64                    => VcvtWiden(out, x);
    narrow:      FpTrunc(x: F64): F32                  => VcvtNarrow(out, x);
    from_signed: SiToFp(x: I32): Float                 => VmovToS(bits, x), VcvtFromInt(out, bits, 1);
    from_count:  UiToFp(x: I32): Float                 => VmovToS(bits, x), VcvtFromInt(out, bits, 0);
    to_signed:   FpToSi(x): I32                        => VcvtToInt[x](bits, x, 1), VmovFromS(out, bits);
    to_count:    FpToUi(x): I32                        => VcvtToInt[x](bits, x, 0), VmovFromS(out, bits);

    // `vmla` and its kin round the product, as two instructions would.
    fadd_mul:    FAdd(z, FMul(x, y)): Float            => Vmla(out, z, x, y);
    fadd:        FAdd(x, y): Float                     => Vadd(out, x, y);
    fsub_mul:    FSub(z, FMul(x, y)): Float            => Vmls(out, z, x, y);
    fsub:        FSub(x, y): Float                     => Vsub(out, x, y);
    fmul:        FMul(x, y): Float                     => Vmul(out, x, y);
    fdiv:        FDiv(x, y): Float                     => Vdiv(out, x, y);
    fmuladd:     FMulAdd(x, y, z): Float               => Vmla(out, z, x, y);
    fma:         Fma(x, y, z): Float                   => Vfma(out, z, x, y);
    fneg:        FNeg(x): Float                        => Vneg(out, x);
    fabs:        FAbs(x): Float                        => Vabs(out, x);
    fsqrt:       FSqrt(x): Float                       => Vsqrt(out, x);
    fmin:        AnyMinNum(x, y): Float                => Vminnm(out, x, y);
    fmax:        AnyMaxNum(x, y): Float                => Vmaxnm(out, x, y);
    round:       FRound(x): Float                      => Vrint(out, x, 0);
    roundeven:   FRoundEven(x): Float                  => Vrint(out, x, 1);
    ceil:        FCeil(x): Float                       => Vrint(out, x, 2);
    floor:       FFloor(x): Float                      => Vrint(out, x, 3);
    ftrunc:      FTrunc(x): Float                      => Vrintz(out, x);
    rint:        FRint(x): Float                       => Vrintx(out, x);
}

#[cfg(feature = "more-operations")]
rules! { MORE;
    add_sat:     SAddSat(x, y): I32                    => Qadd(out, x, y);
    sub_sat:     SSubSat(x, y): I32                    => Qsub(out, x, y);
    uadd_sat:    UAddSat(x, y): I32 => Adds(sum, x, y, 0), Choose(out, {NONE}, {-1}, sum, 0, {HS});
    usub_sat:    USubSat(x, y): I32 => Subs(rest, x, y, 0), Choose(out, {NONE}, 0, rest, 0, {LO});
    // A shift by 32 gives zero.
    fshl:        FShl(x, y, Within(n)): I32 => Lsl(high, x, n), RsbI(back, n, 32), Lsr(low, y, back), Orr(out, high, low, 0);
    fshr:        FShr(x, y, Within(n)): I32 => Lsr(low, y, n), RsbI(back, n, 32), Lsl(high, x, back), Orr(out, high, low, 0);
    rotr_k:      RotR(x, Const(k)): I32                => RorI(out, x, k);
    rotr:        RotR(x, n): I32                       => Ror(out, x, n);
    bswap:       BSwap(x): I32                         => Rev(out, x);
    bswap_16:    BSwap(x): I16                         => Rev16(out, x);
    reverse:     BitReverse(x): I32                    => Rbit(out, x);
    clz:         Ctlz(x): I32                          => Clz(out, x);
    ctz:         Cttz(x): I32                          => Rbit(reversed, x), Clz(out, reversed);

    // Adding a number that is not zero sets the flags as subtracting its negation does; with a carry, its complement.
    uaddo_k:     UAddO(x, Const(k)): I32               => AddsI(out, x, small(k));
    uaddo_minus: UAddO(x, Const(k)): I32               => SubsI(out, x, neg(k));
    saddo_k:     SAddO(x, Const(k)): I32               => AddsI(out, x, k);
    addo:        AddCarryOut(x, y): I32                => Adds(out, x, y, 0);
    subo_k:      SubCarryOut(x, Const(k)): I32         => SubsI(out, x, k);
    usubo_from:  USubO(Const(k), x): I32               => RsbsI(out, x, k);
    subo:        SubCarryOut(x, y): I32                => Subs(out, x, y, 0);
    uadde_k:     UAddE(x, Const(k), c): I32            => Run(carry(c, 0)), AdcsI(out, x, k);
    adde:        AddCarryInOut(x, y, c): I32           => Run(carry(c, 0)), Adcs(out, x, y, 0);
    usube_k:     USubE(x, Const(k), c): I32            => Run(carry(c, 1)), SbcsI(out, x, k);
    sube:        SubCarryInOut(x, y, c): I32           => Run(carry(c, 1)), Sbcs(out, x, y, 0);
    set_wide:    Result(_ @ WideLess): I1              => Choose(out, {NONE}, 1, {NONE}, 0, flags(it)) gives Zeroed;
    overflow:    Result(_): I1                         => Choose(out, {NONE}, 1, {NONE}, 0, overflow_code(producer(it))) gives Zeroed;
}

#[cfg(feature = "rare-operations")]
rules! { RARE;
    load_step:   IndexedLoad(_, _): Gpr                => Run(indexed(it)) gives Zeroed;
    zext_step:   IndexedZExtLoad(_, _): Gpr            => Run(indexed(it));
    sext_step:   IndexedSExtLoad(_, _): Gpr            => Run(indexed(it));
    store_step:  IndexedStore(_, _, _): Gpr            => Run(indexed(it));

    update:      AtomicRmw(p, x): Int                  => Update(out, _, _, p, x, operation(word(it, 2))) gives Zeroed;
    exchange:    CmpXchg(p, old, new): Full            => Exchange.W(out, _, p, old, new);
    exchange_8:  CmpXchg(p, old, new): I8              => Uxtb(wide, old, 0), Exchange.B(out, _, p, wide, new) gives Zeroed;
    exchange_16: CmpXchg(p, old, new): I16             => Uxth(wide, old, 0), Exchange.H(out, _, p, wide, new) gives Zeroed;
    fence_own:   Fence(_ @ OneThread)                  => ;
    fence:       Fence(_)                              => Dmb({SYSTEM});

    thread:      ThreadLocalAddr()                     => ThreadOffset(offset, word(it, 0)), Add(out, thread_pointer(), offset, 0);
    alloca:      StackAlloc(bytes) where frame_pointer() => Allocate(out, bytes);
    save:        StackSave() where frame_pointer()     => Mov(out, {SP.0});
    restore:     StackRestore(mark)                    => Mov({SP.0}, mark);
    frame:       FrameAddr()                           => Mov(out, frame(word(it, 0)));
    caller:      ReturnAddr() where OwnFrame(it)       => Mov(out, link());
    caller_far:  ReturnAddr()                          => Load.W(out, at(frame(word(it, 0)), 4), 0);
    va_start:    VaStart(list)                         => Store.W(variadic_start(), mem(list), 0);

    goto:        BranchIndirect(to)                    => Bx(to);
    fake_use:    FakeUse(x): Gpr                       => FakeUse.W(x);
    landing:     LandingPad()                          => Landing(out, out1);
}

rules! { CONTROL;
    branch:      Branch(c)                             => Run(branch(flags(c)));
    table:       BranchTable(i): Full                  => Table(_, i);
    trap:        Trap()                                => Trap(word(it, 0));
    breakpoint:  Breakpoint()                          => Bkpt(0);
    fake_def:    FakeDef(): Gpr                        => FakeDef.W(out);
}

rules! { COMPARES;
    test_bit:    ICmp(Masked(x, m), Const(0), c @ Equality): I32 => LslsI(_, x, minus(31, log(m))), Holds(bit_code(c));
    test_low:    ICmp(Masked(x, m), Const(0), c @ Equality): I32 => LslsI(_, x, minus(32, log(plus(m, 1)))), Holds(code(c));
    test_k:      ICmp(Masked(x, m), Const(0), c @ Equality): I32 => TstI(x, m), Holds(code(c));
    test:        ICmp(And(x, y), Const(0), c @ Equality): I32    => Tst(x, y, 0), Holds(code(c));
    cmp_k:       ICmp(x, Const(k), c): Full                      => CmpI(x, small(k)), Holds(code(c));
    not_below:   ICmp(x, Const({-1}), {IntCond::Sgt}): Full      => CmpI(x, 0), Holds({GE});
    cmp_near:    ICmp(x, Const(k), c): Full where less({-8}, k)  => AddsI(_, x, small(neg(k))), Holds(code(c));
    cmp_minus:   ICmp(x, Const(k), c): Full                      => CmnI(x, small(neg(k))), Holds(code(c));
    cmp_high:    ICmp(x, Const(k), c): Full                      => CmpI(x, k), Holds(code(c));
    cmp_shl:     ICmp(x, Shl(y, Const(k)), c): I32               => Cmp(x, y, lsl(k)), Holds(code(c));
    cmp_lshr:    ICmp(x, LShr(y, Const(k)), c): I32              => Cmp(x, y, lsr(k)), Holds(code(c));
    cmp:         ICmp(x, y, c): Full                             => Cmp(x, y, 0), Holds(code(c));

    not:         Xor(x @ Tested, Const({-1})): I1                => Holds(opposite(flags(x)));
    low_bit:     Trunc(x): I1                                    => LslsI(_, x, 31), Holds({NE});
    truth:       x where Zeroed(x)                               => CmpI(x, 0), Holds({NE});
    bit:         x                                               => LslsI(_, x, 31), Holds({NE});
}

#[cfg(feature = "floats")]
rules! { FLOAT_COMPARES;
    fcmp_zero:   FCmp(x, FConst(0), c): Float                    => VcmpZero(x), VmrsFlags(), Holds(float_code(c));
    fcmp:        FCmp(x, y, c): Float                            => Vcmp(x, y), VmrsFlags(), Holds(float_code(c));
}

#[cfg(feature = "more-operations")]
rules! { CARRIES;
    // A comparison of two words is made again for each use, as that of one is.
    less_k:      Result(Less(x, Const(k))): I1                   => CmpI(x, k), Holds({LO});
    less:        Result(Less(x, y)): I1                          => Cmp(x, y, 0), Holds({LO});
    wide_k:      Result(WideLess(low, x, Const(k), c)): I1       => Run(flags(low)), SbcsI(_, x, k), Holds(c);
    wide:        Result(WideLess(low, x, y, c)): I1              => Run(flags(low)), Sbcs(_, x, y, 0), Holds(c);
    carry:       Fresh(opcode)                                   => Holds(overflow_code(opcode));
}
