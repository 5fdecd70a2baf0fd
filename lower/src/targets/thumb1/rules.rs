//! The rules for integers and intrinsics.
//!
//! Nearly every row sets the flags. So no rule puts one between a test and its use, and the pseudo rows that have no such
//! effect keep the flags wherever they are live.

use crate::authoring::backend::selection;
use crate::ir::IntCond;
use crate::isa::thumb::{Features, KINDS, ROLES, SP, rows};
use crate::targets::arm::cc::*;
use crate::targets::thumb::hooks::NONE;
use tablature_isa_macros::rules;

mod pattern {
    pub use super::super::hooks::names::*;
    pub use crate::authoring::select::prelude::*;
    pub use crate::isa::generic::intrinsics::{EhSjljLongjmp, EhSjljSetjmp, GetRounding, ThreadPointer};
    pub use crate::isa::thumb::intrinsics::{
        Clrex, CmseTt, CmseTta, CmseTtat, CmseTtt, Dmb, Dsb, Hint, Isb, Ldaex, Ldrex, Mrs, Msr, Stlex, Strex,
    };
    pub use crate::targets::arm::names::*;
    pub use crate::targets::thumb::hooks::names::{
        Less, Masked, Tested, WideLess, at, bit_code, frame, log, nonlocal_jump, thread_pointer, variadic_start,
    };
}

selection! {
    pub(super) const SCALAR for super::AAPCS: [MEMORY, SUMS, BITS, CHOICES, CASTS, CARRIES, CONTROL, INTRINSICS],
    conditions [COMPARES], hooks super::hooks::HOOKS;
}

/// The barrier's option for the whole system, which is the only one that these cores have.
const SYSTEM: u32 = 15;

rules! { MEMORY;
    load:        Load(p): Gpr                     => Load(out, mem(p, width(it)), 0);
    load_s8:     SExt(Load(p): I8): Int           => Load.Sb(out, indexed(p, 8), 0);
    load_s16:    SExt(Load(p): I16): Int          => Load.Sh(out, indexed(p, 16), 0);
    store:       Store(x, p): Gpr                 => Store(x, mem(p, width(x)), 0);

    update:      AtomicRmw(p, x): Int if V8       => Update(out, _, _, p, x, operation(word(it, 2))) gives Zeroed;
    exchange:    CmpXchg(p, old, new): Full if V8 => Exchange.W(out, _, p, old, new);
    exchange_8:  CmpXchg(p, old, new): I8 if V8   => UxtbN(wide, old), Exchange.B(out, _, p, wide, new) gives Zeroed;
    exchange_16: CmpXchg(p, old, new): I16 if V8  => UxthN(wide, old), Exchange.H(out, _, p, wide, new) gives Zeroed;
    fence_own:   Fence(_ @ OneThread)             => ;
    fence:       Fence(_)                         => Dmb({SYSTEM});
}

rules! { SUMS;
    add_3:      Sum(x, Const(k)): Int          => AddsI3(out, x, k);
    add_minus3: Sum(x, Const(k)): Int          => SubsI3(out, x, neg(k));
    add_8:      Sum(x, Const(k)): Int          => AddsI8(out, x, k);
    add_minus8: Sum(x, Const(k)): Int          => SubsI8(out, x, neg(k));
    add_neg:    Sum(x, Sub(Const(0), y)): Int  => SubsN(out, x, y);
    add:        Sum(x, y): Int                 => AddsN(out, x, y);
    negate:     Sub(Const(0), x): Int          => NegsN(out, x);
    sub_8:      Sub(x, Const(k)): Int          => SubsI8(out, x, k);
    sub:        Sub(x, y): Int                 => SubsN(out, x, y);
    mul_bit:    Mul(x, Bit(k)): Int            => LslsIN(out, x, k);
    mul:        Mul(x, y): Int                 => MulsN(out, x, y);
    udiv:       UDiv(x, y): I32 if V8          => Udiv(out, x, y);
    sdiv:       SDiv(x, y): I32 if V8          => Sdiv(out, x, y);
    urem:       URem(x, y): I32 if V8          => Udiv(times, x, y), MulsN(most, times, y), SubsN(out, x, most);
    srem:       SRem(x, y): I32 if V8          => Sdiv(times, x, y), MulsN(most, times, y), SubsN(out, x, most);
}

rules! { BITS;
    and_8:      And(x, Const(0xff)): Int                   => UxtbN(out, x) gives Zeroed;
    and_16:     And(x, Const(0xffff)): I32                 => UxthN(out, x);
    and_field:  And(LShr(x, Amount(k)), LowMask(n)): I32   => LslsIN(top, x, minus(32, plus(k, n))), LsrsIN(out, top, minus(32, n));
    and_low:    And(x, LowMask(n)): I32 where less(8, n)   => LslsIN(top, x, minus(32, n)), LsrsIN(out, top, minus(32, n));
    and_not_k:  And(x, Const(k)): I32                      => BicsN(out, x, constant(byte(not(k)), x));
    and_high:   And(x, Const(k)): I32                      => LsrsIN(low, x, gap(k)), LslsIN(out, low, gap(k));
    and_not:    And(x, Xor(y, Const({-1}))): Int           => BicsN(out, x, y) gives Masked;
    and:        And(x, y): Short                           => AndsN(out, x, y) gives Masked;
    or:         Or(x, y): Short                            => OrrsN(out, x, y) gives Both;
    not:        Xor(x, Const({-1})): Int                   => MvnsN(out, x) gives Both;
    not_test:   Xor(x @ Compare, Const({-1})): I1          => MovsI8(no, 0), Choose(out, no, 0, {NONE}, 1, flags(x)) gives Zeroed;
    xor:        Xor(x, y): Short                           => EorsN(out, x, y) gives Both;

    // A shift reads the low byte of its amount, so a narrow amount needs no extension.
    shl_k:      Shl(x, Const(k)): Int                      => LslsIN(out, x, k);
    shl:        Shl(x, n): Int                             => LslsN(out, x, n);
    lshr_k:     LShr(x, Const(k)): I32                     => LsrsIN(out, x, k);
    lshr_clear: LShr(x @ Clear, Const(k)): Narrow          => LsrsIN(out, x, k) gives Zeroed;
    lshr_part:  LShr(x, Amount(k)): Narrow
        => LslsIN(top, x, minus(32, width(x))), LsrsIN(out, top, plus(k, minus(32, width(x)))) gives Zeroed;
    lshr_all:   LShr(_, Const(_)): Narrow                  => MovsI8(out, 0) gives Zeroed;
    lshr:       LShr(x, n): I32                            => LsrsN(out, x, n);
    sext_in_8:  AShr(Shl(x, Const(24)), Const(24)): I32    => SxtbN(out, x);
    sext_in_16: AShr(Shl(x, Const(16)), Const(16)): I32    => SxthN(out, x);
    ashr_k:     AShr(x, Const(k)): I32                     => AsrsIN(out, x, k);
    ashr_part:  AShr(x, Amount(k)): Narrow
        => LslsIN(top, x, minus(32, width(x))), AsrsIN(out, top, plus(k, minus(32, width(x))));
    ashr:       AShr(x, n): Int                            => AsrsN(out, x, n);
    rotr:       RotR(x, n): I32                            => RorsN(out, x, n);
    bswap:      BSwap(x): I32                              => RevN(out, x);
    bswap_16:   BSwap(x): I16                              => Rev16N(out, x);
}

rules! { CHOICES;
    // The carry gives these without a branch.
    is_zero:     ICmp(x, Const(0), {IntCond::Eq}): Full  => NegsN(minus, x), AdcsN(out, minus, x) gives Zeroed;
    is_not_zero: ICmp(x, Const(0), {IntCond::Ne}): Full  => SubsI3(less, x, 1), SbcsN(out, x, less) gives Zeroed;
    is_negative: ICmp(x, Const(0), {IntCond::Slt}): Full => LsrsIN(out, x, 31) gives Zeroed;
    is_equal:    ICmp(x, y, {IntCond::Eq}): Full         => SubsN(rest, x, y), NegsN(minus, rest), AdcsN(out, minus, rest) gives Zeroed;
    differs:     ICmp(x, y, {IntCond::Ne}): Full         => SubsN(rest, x, y), SubsI3(less, rest, 1), SbcsN(out, rest, less) gives Zeroed;
    set:         ICmp(_, _)                              => MovsI8(yes, 1), Choose(out, yes, 0, {NONE}, 0, flags(it)) gives Zeroed;
    select:      Select(c, Source(a, i), Source(b, j)): Gpr => Choose(out, a, i, b, j, flags(c)) gives Both;
}

rules! { CASTS;
    trunc:      Trunc(x): Gpr                              => Same(x);
    anyext:     AnyExt(x): Int                             => Same(x);
    zext_clear: ZExt(x @ Clear): Int                       => Same(x) gives Zeroed;
    zext_bit:   ZExt(x: I1): Int                           => AndsN(out, x, constant(1, it)) gives Zeroed;
    zext_8:     ZExt(x: I8): Int                           => UxtbN(out, x) gives Zeroed;
    zext_16:    ZExt(x: I16): Int                          => UxthN(out, x) gives Zeroed;
    sext_truth: SExt(x @ Clear: I1): Int                   => NegsN(out, x);
    sext_bit:   SExt(x: I1): Int                           => LslsIN(top, x, 31), AsrsIN(out, top, 31);
    sext_known: SExt(x @ Signed): Int                      => Same(x);
    sext_8:     SExt(x: I8): Int                           => SxtbN(out, x);
    sext_16:    SExt(x: I16): Int                          => SxthN(out, x);
    bitcast:    Bitcast(x) where is(width(x), width(it))   => Same(x);
}

rules! { CARRIES;
    // Adding a number that is not zero sets the carry as subtracting its negation does; with a carry, its complement.
    addo_k:      AddCarryOut(x, Const(k)): I32        => AddsI8(out, x, k);
    uaddo_minus: UAddO(x, Const(k)): I32              => SubsI8(out, x, neg(k));
    addo:        AddCarryOut(x, y): I32               => AddsN(out, x, y);
    subo_k:      SubCarryOut(x, Const(k)): I32        => SubsI8(out, x, k);
    usubo_zero:  USubO(Const(0), x): I32              => NegsN(out, x);
    subo:        SubCarryOut(x, y): I32               => SubsN(out, x, y);
    // A `Literal` keeps only the carry, and so is shorter than a constant that must keep all the flags.
    uadde_k:     UAddE(x, Const(k), c): I32           => Run(carry(c, 0)), Literal.W(y, byte(k), 0), AdcsN(out, x, y);
    uadde_not:   UAddE(x, Const(k), c): I32           => Run(carry(c, 0)), Literal.W(y, byte(not(k)), 0), SbcsN(out, x, y);
    adde:        AddCarryInOut(x, y, c): I32          => Run(carry(c, 0)), AdcsN(out, x, y);
    usube_k:     USubE(x, Const(k), c): I32           => Run(carry(c, 1)), Literal.W(y, byte(k), 0), SbcsN(out, x, y);
    usube_from:  USubE(Const(k), y, c): I32           => Run(carry(c, 1)), Literal.W(x, byte(k), 0), SbcsN(out, x, y);
    sube:        SubCarryInOut(x, y, c): I32          => Run(carry(c, 1)), SbcsN(out, x, y);
    set_wide:    Result(_ @ WideLess): I1             => Choose(out, {NONE}, 1, {NONE}, 0, flags(it)) gives Zeroed;
    overflow:    Result(_): I1                        => Choose(out, {NONE}, 1, {NONE}, 0, overflow_code(producer(it))) gives Zeroed;
}

rules! { CONTROL;
    branch:     Branch(c)                               => Branch(flags(c));
    table:      BranchTable(i): Full                    => Table(_, i);
    goto:       BranchIndirect(to)                      => Bx(to);
    trap:       Trap()                                  => Trap(word(it, 0));
    breakpoint: Breakpoint()                            => Bkpt(0);
    thread:     ThreadLocalAddr()                       => ThreadOffset(offset, word(it, 0)), AddsN(out, thread_pointer(), offset);
    alloca:     StackAlloc(bytes) where frame_pointer() => NegsN(down, bytes), Allocate(out, down);
    save:       StackSave() where frame_pointer()       => MovN(out, {SP.0});
    restore:    StackRestore(mark)                      => MovN({SP.0}, mark);
    frame:      FrameAddr()                             => MovN(out, frame(word(it, 0)));
    // Not from lr, which a far jump overwrites.
    caller:     ReturnAddr()                            => Load.W(out, at(frame(word(it, 0)), 4), 0);
    va_start:   VaStart(list)                           => Store.W(variadic_start(), mem(list, 32), 0);
    fake_def:   FakeDef(): Gpr                          => FakeDef.W(out);
    fake_use:   FakeUse(x): Gpr                         => FakeUse.W(x);
    landing:    LandingPad()                            => Landing(out, out1);
}

rules! { INTRINSICS;
    dmb:        Dmb(_)                          => Dmb({SYSTEM});
    dsb:        Dsb(_)                          => Dsb({SYSTEM});
    isb:        Isb(_)                          => Isb({SYSTEM});
    hint:       Hint(Const(k))                  => HintN(k);
    mrs:        Mrs(Const(k))                   => Mrs(out, k);
    mrs_v8:     Mrs(Const(k))                   => MrsV8(out, k);
    msr:        Msr(Const(k), x)                => Msr(k, x);
    msr_v8:     Msr(Const(k), x)                => MsrV8(k, x);
    clrex:      Clrex() if V8                   => Clrex();
    setjmp:     EhSjljSetjmp(_)  => Run(nonlocal_jump());
    longjmp:    EhSjljLongjmp(_) => Run(nonlocal_jump());
    tt:         CmseTt(p)        => Tt(out, p, 0);
    ttt:        CmseTtt(p)       => Tt(out, p, 1);
    tta:        CmseTta(p)       => Tt(out, p, 2);
    ttat:       CmseTtat(p)      => Tt(out, p, 3);
    ldaex:      Ldaex(p)                        => Ldaex(out, p);
    ldrex:      Ldrex(p): I32 if V8             => Ldrex(out, p, 0);
    ldrex_part: Ldrex(p): Narrow if V8          => LdrexPart(out, p);
    stlex:      Stlex(x, p)                     => Stlex[x](out, x, p);
    strex:      Strex(x: I32, p) if V8          => Strex(out, x, p, 0);
    strex_part: Strex(x: Narrow, p) if V8       => StrexPart[x](out, x, p);
    pointer:    ThreadPointer()                 => MovN(out, thread_pointer());
    nearest:    GetRounding()                   => MovsI8(out, 1);
}

rules! { COMPARES;
    test_bit:  ICmp(Masked(x, m), Const(0), c @ Equality): I32     => LslsIN(_, x, minus(31, log(m))), Holds(bit_code(c));
    test_low:  ICmp(Masked(x, m), Const(0), c @ Equality): I32     => LslsIN(_, x, minus(32, log(plus(m, 1)))), Holds(code(c));
    test_high: ICmp(Masked(x, m), Const(0), c @ Equality): I32     => LsrsIN(_, x, gap(m)), Holds(code(c));
    test_k:    ICmp(y @ Masked(x, m), Const(0), c @ Equality): I32 => TstN(x, constant(m, y)), Holds(code(c));
    test:      ICmp(And(x, y), Const(0), c @ Equality): I32        => TstN(x, y), Holds(code(c));
    negative:  ICmp(x, Const(0), {IntCond::Slt}): Full             => CmpI8(x, 0), Holds({MI});
    not_below: ICmp(x, Const({-1}), {IntCond::Sgt}): Full          => CmpI8(x, 0), Holds({PL});
    cmp_k:     ICmp(x, Const(k), c): Full                          => CmpI8(x, k), Holds(code(c));
    cmp_near:  ICmp(x, Const(k), c): Full                          => AddsI3(_, x, neg(k)), Holds(code(c));
    cmp_minus: ICmp(x, Const(k), c): Full                          => CmnN(x, constant(byte(neg(k)), x)), Holds(code(c));
    cmp:       ICmp(x, y, c): Full                                 => CmpN(x, y), Holds(code(c));

    // A comparison of two words is made again for each use, as that of one is.
    less_k:    Result(Less(x, Const(k))): I1                       => CmpI8(x, k), Holds({LO});
    less:      Result(Less(x, y)): I1                              => CmpN(x, y), Holds({LO});
    wide_k:    Result(WideLess(low, x, Const(k), c)): I1           => Run(flags(low)), Literal.W(y, byte(k), 0), SbcsN(_, x, y), Holds(c);
    wide:      Result(WideLess(low, x, y, c)): I1                  => Run(flags(low)), SbcsN(_, x, y), Holds(c);
    carry:     Fresh(opcode)                                       => Holds(overflow_code(opcode));

    not:       Xor(x @ Tested, Const({-1})): I1                    => Holds(opposite(flags(x)));
    truth:     x where Zeroed(x)                                   => CmpI8(x, 0), Holds({NE});
    bit:       x                                                   => LslsIN(_, x, 31), Holds({NE});
}
