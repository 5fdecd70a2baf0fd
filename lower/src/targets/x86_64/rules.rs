//! The rules for integers and scalar floats.
//!
//! Arithmetic on narrow integers uses the 32-bit rows, which are shorter and write their whole register. A sum is a
//! `lea`, which needs no copy and keeps the flags; the emitter makes it an `add` where that is shorter.

use super::hooks::{HOOKS, cc};
use super::long_double::X87;
use crate::authoring::backend::selection;
use crate::ir::{FloatCond, Ordering};
use crate::isa::x86_64::{KINDS, ROLES, RSP, rows};
use tablature_isa_macros::rules;

pub(crate) mod pattern {
    pub use super::super::hooks::names::*;
    pub use crate::authoring::select::prelude::*;
    pub use crate::isa::generic::intrinsics::{EhSjljLongjmp, EhSjljSetjmp, Prefetch, ThreadPointer};
    pub use crate::isa::x86_64::intrinsics::*;
}

selection! {
    pub(crate) const SCALAR for super::calls::SYSTEM_V: [MEMORY, INTEGERS, CASTS, FLOATS, CONTROL, INTRINSICS, X87],
    conditions [COMPARES], hooks HOOKS;
}

rules! { MEMORY;
    load_8:     Load(p): Byte                         => Movzx8.W(out, mem(p)) gives Zeroed;
    load_16:    Load(p): I16                          => Movzx16.W(out, mem(p)) gives Zeroed;
    load:       Load(p): Full                         => MovRm(out, mem(p));
    load_float: Load(p): Float                        => MovsRm(out, mem(p));
    load_128:   Load(p): F128                         => Movups(out, mem(p));

    inc_in:     Store(Add(Load(p), Const(1)), p, _ @ Simple): Int        => Inc(mem(p));
    dec_in:     Store(Add(Load(p), Const({-1})), p, _ @ Simple): Int     => Dec(mem(p));
    add_in_k:   Store(Add(Load(p), Const(k)), p, _ @ Simple): Int        => AddMi(mem(p), k);
    step_in_k:  Store(PtrAdd(Load(p), Const(k)), p, _ @ Simple): Ptr     => AddMi(mem(p), k);
    or_in_byte: Store(Or(Load(p), Masked(at, k)), p, _ @ Simple): I16    => OrMi.B(mem_at(p, at), k);
    or_in_k:    Store(Or(Load(p), Const(k)), p, _ @ Simple): Int         => OrMi(mem(p), k);
    and_in_k:   Store(And(Load(p), Const(k)), p, _ @ Simple): Int        => AndMi(mem(p), k);
    xor_in_k:   Store(Xor(Load(p), Const(k)), p, _ @ Simple): Int        => XorMi(mem(p), k);
    add_in:     Store(Add(Load(p), y), p, _ @ Simple): Int               => AddMr(mem(p), y);
    step_in:    Store(PtrAdd(Load(p), y), p, _ @ Simple): Ptr            => AddMr(mem(p), y);
    sub_in:     Store(Sub(Load(p), y), p, _ @ Simple): Int               => SubMr(mem(p), y);
    or_in:      Store(Or(Load(p), y), p, _ @ Simple): Int                => OrMr(mem(p), y);
    and_in:     Store(And(Load(p), y), p, _ @ Simple): Int               => AndMr(mem(p), y);
    xor_in:     Store(Xor(Load(p), y), p, _ @ Simple): Int               => XorMr(mem(p), y);

    store_bit:  Store(Const(k), p): I1                => MovMi(mem(p), neg(k));
    store_k:    Store(Const(k), p): Int               => MovMi(mem(p), k);
    store_f32k: Store(FConst(k), p): F32              => MovMi.W(mem(p), k);
    store_f64k: Store(FConst(k), p): F64 where long_mode() => MovMi.X(mem(p), k);
    store_low_32: Store(ExtractElement(v, Const(0)), p): I32 => MovsMr.S(mem(p), v);
    store_low_64: Store(ExtractElement(v, Const(0)), p): I64 => MovsMr.D(mem(p), v);
    store:      Store(x, p): Gpr                      => MovMr(mem(p), x);
    store_float: Store(x, p): Float                   => MovsMr(mem(p), x);
    store_128:  Store(x, p): F128                     => MovupsMr(mem(p), x);

    exchange:   AtomicRmw(p, x): Int where Swaps(it) => XchgMr(mem(p), out, x);
    lock_add:   AtomicRmw(p, x): Int where Adds(it), Unused(it) => LockAddMr(mem(p), x);
    lock_sub:   AtomicRmw(p, x): Int where Subtracts(it), Unused(it) => LockSubMr(mem(p), x);
    lock_and:   AtomicRmw(p, x): Int where Ands(it), Unused(it) => LockAndMr(mem(p), x);
    lock_or:    AtomicRmw(p, x): Int where Ors(it), Unused(it) => LockOrMr(mem(p), x);
    lock_xor:   AtomicRmw(p, x): Int where Xors(it), Unused(it) => LockXorMr(mem(p), x);
    fetch_add:  AtomicRmw(p, x): Int where Adds(it) => LockXadd(mem(p), out, x);
    fetch_sub:  AtomicRmw(p, x): Int where Subtracts(it) => Neg(minus, x), LockXadd(mem(p), out, minus);
    cmpxchg:    CmpXchg(p, old, new): Int             => LockCmpxchg(mem(p), new, out, old);
    fence_own:  Fence(_ @ OneThread)                  => ;
    fence_all:  Fence(Ordered({Ordering::SeqCst}))    => Mfence();
    fence:      Fence(_)                              => ;

    thread_gd:  ThreadLocalAddr()                     => Run(thread_call(it, word(it, 0)));
    thread:     ThreadLocalAddr()                     => ThreadAddr(out, word(it, 0));
    alloca:     StackAlloc(bytes) where frame_pointer() => Alloca(out, bytes, _);
    save:       StackSave() where frame_pointer()     => MovRm.X(out, {RSP.0});
    restore:    StackRestore(mark)                    => MovRm.X({RSP.0}, mark);
    frame:      FrameAddr() where frame_pointer()     => FrameAddr(out, word(it, 0));
    caller:     ReturnAddr() where frame_pointer()    => FrameAddr(frame, word(it, 0)), MovRm.X(out, displaced(frame, 8));
    va_start:   VaStart(list)                         => Run(start_arguments(list));
}

rules! { INTEGERS;
    step:       PtrAdd(_, _): Ptr                     => Lea(out, mem(it));
    add_128:    Add(x, Const({0x8000_0000u32})): I64  => SubMi(out, x, {i32::MIN});
    add_k:      Add(x, y @ Const(_)): Int             => Lea(out, summed(x, y));
    add_product: Add(x, m @ Mul(y, z)): Full where Distant(m) => ImulRm(product, y, z), AddRm(out, product, x);
    add_load:   Add(x, Load(p)): Full                 => AddRm(out, x, mem(p));
    add:        Add(x, y): Int                        => Lea(out, summed(x, y));
    add_far:    Add(x, y): I64                        => AddRm(out, x, y);
    negate_32:  Sub(Const(0), x): Short               => Neg.W(out, x);
    negate:     Sub(Const(0), x): I64                 => Neg(out, x);
    sub_k:      Sub(x, Const(k)): Int                 => Lea(out, displaced(x, small(neg(k))));
    sub_load:   Sub(x, Load(p)): Full                 => SubRm(out, x, mem(p));
    sub_32:     Sub(x, y): Short                      => SubRm.W(out, x, y);
    sub:        Sub(x, y): I64                        => SubRm(out, x, y);

    mul_lea:    Mul(x, LeaFactor(scale)): Int         => Lea(out, indexed(x, x, scale));
    mul_bit_32: Mul(x, Bit(k)): Short                 => ShlMi.W(out, x, k);
    mul_bit:    Mul(x, Bit(k)): I64                   => ShlMi(out, x, k);
    mul_load_k: Mul(Load(p), Const(k)): Full          => ImulRmi(out, mem(p), k);
    mul_k_32:   Mul(x, Const(k)): Short               => ImulRmi.W(out, x, k);
    mul_k:      Mul(x, Const(k)): I64                 => ImulRmi(out, x, k);
    mul_load:   Mul(x, Load(p)): Full                 => ImulRm(out, x, mem(p));
    mul_32:     Mul(x, y): Short                      => ImulRm.W(out, x, y);
    mul:        Mul(x, y): I64                        => ImulRm(out, x, y);
    umulh:      UMulH(x, y): Full                     => Mul(_, y, out, x);
    smulh:      SMulH(x, y): Full                     => Imul(_, y, out, x);
    udiv:       UDiv(x, y): Full                      => Div(out, x, _, constant(0, x), y) gives Clear;
    urem:       URem(x, y): Full                      => Div(_, x, out, constant(0, x), y) gives Clear;
    sdiv:       SDiv(x, y): Full                      => Cdq(sign, x), Idiv(out, x, _, sign, y);
    srem:       SRem(x, y): Full                      => Cdq(sign, x), Idiv(_, x, out, sign, y);

    and_8:      And(x, Const(0xff)): Int              => Movzx8.W(out, x) gives Zeroed;
    and_16:     And(x, Const(0xffff)): Full           => Movzx16.W(out, x);
    and_32:     And(x, Const({u32::MAX})): I64        => MovRm.W(out, x);
    and_low:    And(x, Low32(k)): I64                 => AndMi.W(out, x, k);
    and_k_32:   And(x, Const(k)): Short               => AndMi.W(out, x, k) gives Either;
    and_k:      And(x, Const(k)): I64                 => AndMi(out, x, k);
    andn:       And(Xor(x, Const({-1})), y): Full     => Andn(out, x, y);
    blsr:       And(Add(x, Const({-1})), x): Full     => Blsr(out, x);
    and_load:   And(x, Load(p)): Full                 => AndRm(out, x, mem(p));
    and_rr_32:  And(x, y): Short                      => AndRm.W(out, x, y) gives Either;
    and:        And(x, y): I64                        => AndRm(out, x, y);
    or_bit:     Or(x, Const(k)): I1                   => OrMi.W(out, x, neg(k)) gives Both;
    or_k_32:    Or(x, Const(k)): Short                => OrMi.W(out, x, k) gives Both;
    or_k:       Or(x, Const(k)): I64                  => OrMi(out, x, k);
    or_high:    Or(x, Bit(k)): I64                    => BtsMi(out, x, k);
    or_scaled:  Or(x, y @ Shl(_, Const(k))): Int where Disjoint(it), less(k, 4) => Lea(out, summed(x, y)) gives Both;
    or_load:    Or(x, Load(p)): Full                  => OrRm(out, x, mem(p));
    or_32:      Or(x, y): Short                       => OrRm.W(out, x, y) gives Both;
    or:         Or(x, y): I64                         => OrRm(out, x, y);
    xor_bit:    Xor(x, Const(k)): I1                  => XorMi.W(out, x, neg(k)) gives Both;
    not_32:     Xor(x, Const({-1})): Short            => Not.W(out, x) gives Both;
    not:        Xor(x, Const({-1})): I64              => Not(out, x);
    xor_k_32:   Xor(x, Const(k)): Short               => XorMi.W(out, x, k) gives Both;
    xor_k:      Xor(x, Const(k)): I64                 => XorMi(out, x, k);
    xor_load:   Xor(x, Load(p)): Full                 => XorRm(out, x, mem(p));
    xor_32:     Xor(x, y): Short                      => XorRm.W(out, x, y) gives Both;
    xor:        Xor(x, y): I64                        => XorRm(out, x, y);

    shl_field: Shl(ZExt(And(LShr(x, Amount(down)), LowMask(n)): I32), Const(up)): I64 where less(up, down), less(plus(n, up), 32)
        => ShrMi.W(moved, x, minus(down, up)), AndMi.W(out, moved, mask(n, up));
    double:     Shl(x, Const(1)): Int                 => Lea(out, indexed(x, x, 0));
    shl_k_32:   Shl(x, Amount(k)): Short              => ShlMi.W(out, x, k);
    shl_k:      Shl(x, Amount(k)): I64                => ShlMi(out, x, k);
    shlx:       Shl(x, Count(n)): Full                => Shlx(out, x, n);
    shl_32:     Shl(x, Count(n)): Short               => ShlCl.W(out, x, n);
    shl:        Shl(x, Count(n)): I64                 => ShlCl(out, x, n);
    lshr_k:     LShr(x, Amount(k)): Int               => ShrMi(out, x, k);
    shrx:       LShr(x, Count(n)): Full               => Shrx(out, x, n);
    lshr:       LShr(x, Count(n)): Int                => ShrCl(out, x, n);
    sext_in:    AShr(Shl(x, Const(32)), Const(32)): I64 => Movsxd(out, x);
    ashr_k:     AShr(x, Amount(k)): Int               => SarMi(out, x, k);
    sarx:       AShr(x, Count(n)): Full               => Sarx(out, x, n);
    ashr:       AShr(x, Count(n)): Int                => SarCl(out, x, n);
    rotl_k:     RotL(x, Amount(k)): Int               => RolMi(out, x, k);
    rotl:       RotL(x, Count(n)): Int                => RolCl(out, x, n);
    rotr_k:     RotR(x, Amount(k)): Int               => RorMi(out, x, k);
    rotr:       RotR(x, Count(n)): Int                => RorCl(out, x, n);
    fshl_k:     FShl(x, y, Amount(k)): Full           => ShldMi(out, x, y, k);
    fshl:       FShl(x, y, Count(n)): Full            => ShldCl(out, x, y, n);
    fshr_k:     FShr(x, y, Amount(k)): Full           => ShrdMi(out, y, x, k);
    fshr:       FShr(x, y, Count(n)): Full            => ShrdCl(out, y, x, n);

    bswap:      BSwap(x): Full                        => Bswap(out, x);
    popcnt:     Ctpop(x): Full                        => Popcnt(out, x);
    lzcnt:      Ctlz(x): Full                         => Lzcnt(out, x);
    bsr:        Ctlz(x): Full where NotNegative(it) => Bsr(top, x), XorMi.W(out, top, minus(width(x), 1));
    tzcnt:      Cttz(x): Full                         => Tzcnt(out, x);
    // Of a zero, `bsf` leaves all 64 bits as they were. Through a temporary, the result is not taken to be zero-extended.
    bsf:        Cttz(x): Full where NotNegative(it) => Bsf(low, x), Same(low);

    uaddsat:   UAddSat(x, y): Full => AddRm(sum, x, y), Cmov(out, sum, constant({-1}, x), {cc::B});
    usubsat:   USubSat(x, y): Full => SubRm(rest, x, y), Cmov(out, rest, constant(0, x), {cc::B});
    addo_k:     AddCarryOut(x, Const(k)): Full        => AddMi(out, x, k);
    addo:       AddCarryOut(x, y): Full               => AddRm(out, x, y);
    subo_k:     SubCarryOut(x, Const(k)): Full        => SubMi(out, x, k);
    subo:       SubCarryOut(x, y): Full               => SubRm(out, x, y);
    umulo:      UMulO(x, y): Full                     => Mul(out, x, _, y);
    smulo:      SMulO(x, y): Full                     => ImulRm(out, x, y);
    uadde_k:    UAddE(x, Const(k), c): Full           => Run(carry(c)), AdcMi(out, x, k);
    adde:       AddCarryInOut(x, y, c): Full          => Run(carry(c)), AdcRm(out, x, y);
    usube_k:    USubE(x, Const(k), c): Full           => Run(carry(c)), SbbMi(out, x, k);
    sube:       SubCarryInOut(x, y, c): Full          => Run(carry(c)), SbbRm(out, x, y);
    overflow:   Result(_): I1                         => Set.B(out, overflow_code(producer(it))) gives Zeroed;

    set:        ICmp(_, _)                            => Set.B(out, flags(it)) gives Zeroed;
    select_neg: Select(c, Const({-1}), Const(0)): Int => Set.B(bit, flags(c)), Movzx8.W(wide, bit), Neg(out, wide) gives Both;
    select:     Select(c, x, y): Gpr                  => Cmov(out, y, x, flags(c)) gives Both;
}

rules! { CASTS;
    trunc_bit:  Trunc(x): I1                          => AndMi.W(out, x, 1) gives Zeroed;
    trunc_load_32: Trunc(Load(p)): I32                => MovRm(out, mem(p));
    trunc:      Trunc(x): Int                         => Same(x);
    anyext:     AnyExt(x): Int                        => Same(x);
    zext_truth: ZExt(x @ Zeroed: I1): Int             => Movzx8.W(out, x) gives Zeroed;
    zext_bit:   ZExt(x: I1): Int                      => AndMi.W(out, x, 1) gives Zeroed;
    zext_clean: ZExt(x @ Clear): Int                  => Same(x) gives Clear;
    zext_known: ZExt(x @ Zeroed: Narrow): Short       => Same(x) gives Zeroed;
    zext_8:     ZExt(x: I8): Int                      => Movzx8.W(out, x) gives Zeroed;
    zext_16:    ZExt(x: I16): Int                     => Movzx16.W(out, x) gives Zeroed;
    zext_32:    ZExt(x: I32): I64                     => MovRm.W(out, x);
    sext_bit:   SExt(x: I1): Short                    => AndMi.W(wide, x, 1), Neg.W(out, wide);
    sext_bit_64: SExt(x: I1): I64                     => AndMi.W(wide, x, 1), Neg(out, wide);
    sext_load_8: SExt(Load(p): I8): Int               => Movsx8(out, mem(p));
    sext_load_16: SExt(Load(p): I16): Int             => Movsx16(out, mem(p));
    sext_load:  SExt(Load(p): I32): I64               => Movsxd(out, mem(p));
    sext_8:     SExt(x: I8): Int                      => Movsx8(out, x);
    sext_16:    SExt(x: I16): Int                     => Movsx16(out, x);
    sext_32:    SExt(x: I32): I64                     => Movsxd(out, x);

    bits_same:  Bitcast(x: Gpr): Gpr                  => Same(x);
    float_same: Bitcast(x: Float): Float              => Same(x);
    to_f32:     Bitcast(x: I32): F32                  => MovdToXmm.W(out, x);
    to_f64:     Bitcast(x: Long): F64                 => MovdToXmm.X(out, x);
    from_float: Bitcast(x: Float): Full               => MovdFromXmm(out, x);
    fpext:      FpExt(x: F32): F64                    => Cvtss2sd(out, x);
    fptrunc:    FpTrunc(x: F64): F32                  => Cvtsd2ss(out, x);
    f32_to_int: FpToSi(x: F32): Int                   => Cvttss2si(out, x);
    f64_to_int: FpToSi(x: F64): Int                   => Cvttsd2si(out, x);
    i32_to_fp:  SiToFp(x: I32): Float                 => Cvtsi32(out, x);
    i64_to_fp:  SiToFp(x: I64): Float                 => Cvtsi64(out, x);
}

rules! { FLOATS;
    fadd_k:     FAdd(x, k @ Pooled): Float            => Fadd(out, x, pool(k));
    fadd_load:  FAdd(x, Load(p)): Float               => Fadd(out, x, mem(p));
    fadd:       FAdd(x, y): Float                     => Fadd(out, x, y);
    fsub_k:     FSub(x, k @ Pooled): Float            => Fsub(out, x, pool(k));
    fsub_load:  FSub(x, Load(p)): Float               => Fsub(out, x, mem(p));
    fsub:       FSub(x, y): Float                     => Fsub(out, x, y);
    fmul_k:     FMul(x, k @ Pooled): Float            => Fmul(out, x, pool(k));
    fmul_load:  FMul(x, Load(p)): Float               => Fmul(out, x, mem(p));
    fmul:       FMul(x, y): Float                     => Fmul(out, x, y);
    fdiv_k:     FDiv(x, k @ Pooled): Float            => Fdiv(out, x, pool(k));
    fdiv_load:  FDiv(x, Load(p)): Float               => Fdiv(out, x, mem(p));
    fdiv:       FDiv(x, y): Float                     => Fdiv(out, x, y);
    fma:        Fused(x, y, z): Float                 => Fmadd231(out, z, x, y);
    fneg:       FNeg(x): Float                        => Xorps(out, x, sign_mask(x, 0));
    fabs:       FAbs(x): Float                        => Andps(out, x, sign_mask(x, {-1}));
    fsqrt:      FSqrt(x): Float                       => Sqrt(out, x);
    // The immediate is the rounding mode, with 8 to keep the inexact flag quiet.
    roundeven:  FRoundEven(x): Float                  => Round(out, x, 8);
    floor:      FFloor(x): Float                      => Round(out, x, 9);
    ceil:       FCeil(x): Float                       => Round(out, x, 10);
    ftrunc:     FTrunc(x): Float                      => Round(out, x, 11);
    rint:       FRint(x): Float                       => Round(out, x, 4);
    fset:       FCmp(_, _): Float                     => Set.B(out, flags(it)) gives Zeroed;
}

rules! { CONTROL;
    branch:     Branch(c)                             => Jcc(flags(c), taken);
    table_notrack: BranchTable(i): I64 where protected()
        => TableAddr(table), Movsxd(entry, indexed(table, i, 2)), AddRm.X(to, entry, table), JmpNotrack(to);
    table:      BranchTable(i): I64
        => TableAddr(table), Movsxd(entry, indexed(table, i, 2)), AddRm.X(to, entry, table), JmpM(to);
    goto_load:  BranchIndirect(Load(p))               => JmpM(mem(p));
    goto:       BranchIndirect(to)                    => JmpM(to);
    trap:       Trap()                                => Trap(word(it, 0));
    breakpoint: Breakpoint()                          => Int3();
    landing:    LandingPad()                          => Landing(out, out1);
    fake_def:   FakeDef(): Gpr                        => Anything.X(out);
    fake_def_v: FakeDef()                             => Anything.V(out);
    fake_use:   FakeUse(x): Gpr                       => Keep.X(x);
    fake_use_v: FakeUse(x)                            => Keep.V(x);
}

rules! { INTRINSICS;
    prefetch_0: Prefetch(p, _, Const(3), Const(1))    => Prefetcht0(mem(p));
    prefetch_1: Prefetch(p, _, Const(2), Const(1))    => Prefetcht1(mem(p));
    prefetch_2: Prefetch(p, _, Const(1), Const(1))    => Prefetcht2(mem(p));
    prefetch_once: Prefetch(p, _, Const(0), Const(1)) => Prefetchnta(mem(p));
    thread:     ThreadPointer()                       => ThreadWord(out, 0);
    canary:     Canary()                              => ThreadWord(out, 40);
    load_pair:  AtomicLoad(p)                         => Movdqa(out, mem(p));
    exchange_pair: CmpXchgPair(_, _, _, _, _)         => Run(exchange_pair());
    set_jump:      EhSjljSetjmp(_)                    => Run(nonlocal_jump());
    long_jump:     EhSjljLongjmp(_)                   => Run(nonlocal_jump());
}

rules! { COMPARES;
    test_byte:  ICmp(And(Load(p), Masked(at, k)), Const(0), c @ Equality): Int => TestMi.B(mem_at(p, at), k), Holds(code(c));
    test_low:   ICmp(And(x, Masked(0, k)), Const(0), c @ Equality): Int => TestMi.B(x, k), Holds(code(c));
    test_bit:   ICmp(And(x, Bit(k)), Const(0), c @ Equality): Full      => BtMi(x, k), Holds(bit_code(c));
    test_k:     ICmp(And(x, Const(k)), Const(0), c): Int                => TestMi(x, k), Holds(code(c));
    test_shl:   ICmp(And(x, Shl(Const(1), Count(n))), Const(0), c @ Equality): Full  => BtRr(x, n), Holds(bit_code(c));
    test:       ICmp(And(x, y), Const(0), c): Int                       => TestMr(x, y), Holds(code(c));
    cmp_load_k: ICmp(Load(p), Const(k), c): Int                         => CmpMi(mem(p), k), Holds(code(c));
    zero:       ICmp(x, Const(0), c): Int                               => TestMr(x, x), Holds(code(c));
    sign:       ICmp(x, Const(k), c): Int                               => TestMr(x, x), Holds(sign_code(k, c));
    cmp_k:      ICmp(x, Const(k), c): Int                               => CmpMi(x, k), Holds(code(c));
    cmp_load:   ICmp(x, Load(p), c): Int                                => CmpRm(x, mem(p)), Holds(code(c));
    cmp:        ICmp(x, y, c): Int                                      => CmpRm(x, y), Holds(code(c));

    // Equality needs two flags after `ucomis`, so it takes a mask.
    feq:        FCmp(x, y, {FloatCond::Oeq}): Float
        => Fcmp(mask, x, y, 0), MovdFromXmm.W(bits, mask), TestMr.W(bits, bits), Holds({cc::NE});
    fne:        FCmp(x, y, {FloatCond::Une}): Float
        => Fcmp(mask, x, y, 0), MovdFromXmm.W(bits, mask), TestMr.W(bits, bits), Holds({cc::E});
    fcmp_k:     FCmp(x, k @ Pooled, c): Float         => Ucomis(x, pool(k)), Holds(float_code(c));
    fcmp:       FCmp(x, y, c): Float                  => Ucomis(x, y), Holds(float_code(c));
    fcmp_swap:  FCmp(x, y, c): Float                  => Ucomis(y, x), Holds(float_code(swapped(c)));

    carry:      Fresh(opcode)                         => Holds(overflow_code(opcode));
    not:        Xor(x @ Compare, Const({-1})): I1      => Holds(opposite(flags(x)));
    low_bit:    Trunc(x): I1                          => TestMi.B(x, 1), Holds({cc::NE});
    both:       And(x @ Zeroed, y): I1 where single(it) => TestMr.B(x, y), Holds({cc::NE});
    truth:      x where Zeroed(x)                     => TestMr.B(x, x), Holds({cc::NE});
    bit:        x                                     => TestMi.B(x, 1), Holds({cc::NE});
}
