//! The scalar selection rules.

use super::hooks::HOOKS;
use super::intrinsics::INTRINSICS;
use super::pattern;
use crate::abi::common::ThreadModel;
use crate::authoring::backend::selection;
use crate::ir::Opcode;
use crate::isa::aarch64::{KINDS, ROLES, ZR, rows};
use crate::targets::arm::cc;
use tablature_isa_macros::rules;

selection! {
    pub(super) const SCALAR for super::calls::AAPCS64: [ARITHMETIC, BITS, FLOATS, MEMORY, CONTROL, INTRINSICS], conditions [FLAGS], hooks HOOKS;
}

const ZERO: u8 = ZR.0;
const LSL: u8 = 0;
const ROR: u8 = 3;

rules! { ARITHMETIC;
    add_i:        Sum(x, Const(k)): Int                                => AddI(out, x, k);
    add_minus:    Sum(x, Const(k)): Int                                => AddMinus(out, x, k);
    add_4k:       Sum(x, Const(k)): Int                                => AddI4k(out, x, k);
    add_minus4k:  Sum(x, Const(k)): Int                                => AddMinus4k(out, x, k);
    smaddl:       Sum(a, Mul(SignedWord(x), SignedWord(y))): Long      => Smaddl(out, x, y, a);
    umaddl:       Sum(a, Mul(UnsignedWord(x), UnsignedWord(y))): Long  => Umaddl(out, x, y, a);
    madd:         Sum(a, Mul(x, y)): Int                               => Madd(out, x, y, a);
    add_ext_shl:  Sum(x, Shl(m @ ExtOp(y), Const(k))): Int             => AddRe(out, x, y, extension(m), k);
    add_shift:    Sum(x, m @ Shift(y, Const(k))): Int                  => AddRs(out, x, y, shift(m), k);
    cinc:         Sum(x, ZExt(c @ AnyCmp(_))): Int                     => Cinc(out, x, flags(c));
    add_ext:      Sum(x, m @ ExtOp(y)): Int                            => AddRe(out, x, y, extension(m), 0);
    add_neg:      Sum(x, Sub(Const(0), y)): Int                        => Sub(out, x, y);
    add:          Sum(x, y): Int                                       => Add(out, x, y);

    sub_i:        Sub(x, Const(k)): Int                                => SubI(out, x, k);
    neg_shift:    Sub(Const(0), m @ Shift(y, Const(k))): Int           => NegRs(out, y, shift(m), k);
    neg:          Sub(Const(0), y): Int                                => Neg(out, y);
    msub:         Sub(a, Mul(x, y)): Int                               => Msub(out, x, y, a);
    sub_shift:    Sub(x, m @ Shift(y, Const(k))): Int                  => SubRs(out, x, y, shift(m), k);
    sub_ext:      Sub(x, m @ ExtOp(y)): Int                            => SubRe(out, x, y, extension(m), 0);
    sub:          Sub(x, y): Int                                       => Sub(out, x, y);

    mul_shl:      Mul(x, Bit(k)): Int                                  => LslI(out, x, k);
    mul_add:      Mul(x, BitPlusOne(k)): Int                           => AddRs(out, x, x, {LSL}, k);
    smull:        Mul(SignedWord(x), SignedWord(y)): Long              => Smull(out, x, y);
    umull:        Mul(UnsignedWord(x), UnsignedWord(y)): Long          => Umull(out, x, y);
    mul:          Mul(x, y): Int                                       => Mul(out, x, y);
    smulh32:      SMulH(x, y): I32                                     => Smull.X(t, x, y), LsrI.X(out, t, 32);
    umulh32:      UMulH(x, y): I32                                     => Umull.X(t, x, y), LsrI.X(out, t, 32);
    smulh:        SMulH(x, y): I64                                     => Smulh(out, x, y);
    umulh:        UMulH(x, y): I64                                     => Umulh(out, x, y);
    sdiv:         SDiv(x, y): Full                                     => Sdiv(out, x, y);
    udiv:         UDiv(x, y): Full                                     => Udiv(out, x, y);
    srem:         SRem(x, y): Full                                     => Sdiv(t, x, y), Msub(out, t, y, x);
    urem:         URem(x, y): Full                                     => Udiv(t, x, y), Msub(out, t, y, x);

    smax_0:       SMax(x, Const(0)): Full                              => BicRs(out, x, x, 2, minus(width(x), 1));
    smin_0:       SMin(x, Const(0)): Full                              => AndRs(out, x, x, 2, minus(width(x), 1));
    min_max:      MinOrMax(x, y): Full                                 => Cmp(x, y), Csel(out, x, y, prefers_first(opcode(it)));
    abs:          Abs(x): Full                                         => CmpI(x, 0), Cneg(out, x, {cc::MI});
    uaddsat:      UAddSat(x, y): Full
        => Adds(t, x, y), Csinv(out, t, {ZERO}, {cc::LO});
    usubsat:      USubSat(x, y): Full                                  => Subs(t, x, y), Csel(out, t, {ZERO}, {cc::HS});

    // A carry stays in the flags, from where the `result` after it takes it if it must.
    addo_i:       AddCarryOut(x, Const(k)): Full                       => AddsI(out, x, k);
    addo:         AddCarryOut(x, y): Full                              => Adds(out, x, y);
    subo_i:       SubCarryOut(x, Const(k)): Full                       => SubsI(out, x, k);
    subo:         SubCarryOut(x, y): Full                              => Subs(out, z(x), y);
    adde_chain:   AddCarryInOut(x, y, Fresh({Opcode::UAddO})): Full    => Adcs(out, z(x), z(y));
    adde_longer:  AddCarryInOut(x, y, Fresh({Opcode::UAddE})): Full    => Adcs(out, z(x), z(y));
    adde:         AddCarryInOut(x, y, c): Full                         => CmpI.W(zeros(c), 1), Adcs(out, z(x), z(y));
    sube_chain:   SubCarryInOut(x, y, Fresh({Opcode::USubO})): Full    => Sbcs(out, z(x), z(y));
    sube_longer:  SubCarryInOut(x, y, Fresh({Opcode::USubE})): Full    => Sbcs(out, z(x), z(y));
    sube:         SubCarryInOut(x, y, c): Full
        => Cmp.W({ZERO}, zeros(c)), Sbcs(out, z(x), z(y));
    carry:        Result(_): I1                                        => Cset.W(out, overflow_code(producer(it))) gives Zeroed;
}

rules! { BITS;
    ubfx:         And(LShr(x, Amount(k)), LowMask(w)): Int             => Ubfx(out, x, k, within(it, k, w)) gives Zeroed;
    ubfx_trunc:   And(Trunc(LShr(x: I64, Amount(k))), LowMask(w)): Int => Ubfx.X(out, x, k, within(x, k, w)) gives Clear;
    ubfiz_mask:   And(Shl(x, Amount(k)), Field(k, w)): Int             => Ubfiz(out, x, k, w) gives Zeroed;
    and_i:        And(x, Const(k)): Gpr                                => AndI(out, x, unsigned(k, x)) gives Zeroed;
    and_narrow:   And(x, Const(k)): Narrow                             => AndI(out, x, k) gives Either;
    bic:          And(x, Xor(y, Const({-1}))): Int                     => Bic(out, x, y) gives Either;
    bic_bool:     And(x, Xor(y, Const({-1}))): I1                      => Bic(out, x, y) gives Both;
    and_shift:    And(x, m @ Shift(y, Const(k))): Int                  => AndRs(out, x, y, shift(m), k) gives Either;
    and_flags:    And(AnyCmp(_), AnyCmp(_)): I1 where Chain(it)        => Cset.W(out, flags(it)) gives Zeroed;
    and:          And(x, y): Gpr                                       => And(out, x, y) gives Either;
    or_i:         Or(x, Const(k)): Gpr                                 => OrrI(out, x, unsigned(k, x)) gives Both;
    or_add:       Or(x, Const(k)): Full where Disjoint(it)             => AddI(out, x, k);
    bfi:          Or(And(x, Hole(k, w)), Placed(y, k, w)): Full        => Bfi(out, x, y, k, w);
    extr:         Or(Shl(x, Amount(k)), LShr(y, Rest(k))): Full        => Extr(out, x, y, minus(width(x), k));
    orn:          Or(x, Xor(y, Const({-1}))): Int                      => Orn(out, x, y) gives Both;
    or_shift:     Or(x, m @ Shift(y, Const(k))): Int                   => OrrRs(out, x, y, shift(m), k) gives Both;
    or_flags:     Or(AnyCmp(_), AnyCmp(_)): I1 where Chain(it)         => Cset.W(out, flags(it)) gives Zeroed;
    or:           Or(x, y): Gpr                                        => Orr(out, x, y) gives Both;
    eon:          Xor(Xor(x, y), Const({-1})): Int                     => Eon(out, x, y) gives Both;
    not_shift:    Xor(m @ Shift(y, Const(k)), Const({-1})): Int        => MvnRs(out, y, shift(m), k) gives Both;
    not:          Xor(x, Const({-1})): Int                             => Mvn(out, x) gives Both;
    xor_i:        Xor(x, Const(k)): Gpr                                => EorI(out, x, unsigned(k, x)) gives Both;
    xor_shift:    Xor(x, m @ Shift(y, Const(k))): Int                  => EorRs(out, x, y, shift(m), k) gives Both;
    xor_rotr:     Xor(x, RotR(y, Const(k))): Full                      => EorRs(out, x, y, {ROR}, modulo(k, y)) gives Both;
    xor_rotl:     Xor(x, RotL(y, Const(k))): Full                      => EorRs(out, x, y, {ROR}, modulo(neg(k), y)) gives Both;
    xor:          Xor(x, y): Gpr                                       => Eor(out, x, y) gives Both;

    ubfiz:        Shl(And(x, LowMask(w)), Amount(k)): Int              => Ubfiz(out, x, k, within(it, k, w));
    shl_zext:     Shl(ZExt(x), Amount(k)): Int                         => Ubfiz(out, x, k, within(it, k, width(x)));
    shl_sext:     Shl(SExt(x), Amount(k)): Int                         => Sbfiz(out, x, k, within(it, k, width(x)));
    shl_i:        Shl(x, Const(k)): Int                                => LslI(out, x, k);
    shl:          Shl(x, y): Int                                       => Lsl(out, x, amount(y));
    lshr_umulh:   LShr(UMulH(x, y), Amount(k)): I32                    => Umull.X(t, x, y), LsrI.X(out, t, plus(k, 32)) gives Clear;
    lsr_i:        LShr(x, Const(k)): Full                              => LsrI(out, x, k);
    lshr_i:       LShr(x, Amount(k)): Int                              => Ubfx(out, x, k, minus(width(x), k)) gives Zeroed;
    lshr:         LShr(x, y): Int                                      => Lsr(out, zeros(x), amount(y)) gives Zeroed;
    sbfx:         AShr(Shl(x, Amount(j)), Amount(k)): Int              => Sbfx(out, x, minus(k, j), minus(width(x), k));
    sbfiz:        AShr(Shl(x, Amount(j)), Amount(k)): Int
        => Sbfiz(out, x, minus(j, k), minus(width(x), j));
    asr_i:        AShr(x, Const(k)): Full                              => AsrI(out, x, k);
    ashr_i:       AShr(x, Amount(k)): Int                              => Sbfx(out, x, k, minus(width(x), k));
    ashr_narrow:  AShr(x, y): Narrow                                   => Sbfx(t, x, 0, width(x)), Asr(out, t, y);
    ashr:         AShr(x, y): Full                                     => Asr(out, x, amount(y));
    rotr_i:       RotR(x, Const(k)): Full                              => RorI(out, x, modulo(k, x));
    rotl_i:       RotL(x, Const(k)): Full                              => RorI(out, x, modulo(neg(k), x));
    rotr:         RotR(x, y): Full                                     => Ror(out, x, amount(y));
    rotl:         RotL(x, y): Full                                     => Neg(t, y), Ror(out, x, t);
    fshr:         FShr(x, y, Const(k)): Full                           => Extr(out, x, y, modulo(k, x));
    fshl:         FShl(x, y, Const(k)): Full where less(0, modulo(k, x)) => Extr(out, x, y, modulo(neg(k), x));
    fshl_0:       FShl(x, _, Const(_)): Full                           => Mov(out, x);

    ctlz:         Ctlz(x): Full                                        => Clz(out, x);
    cttz:         Cttz(x): Full                                        => Rbit(t, x), Clz(out, t);
    ctpop32:      Ctpop(x): I32
        => FmovToFp.Ws(t, x), Vcnt.V8b(u, t), Vaddv.V8b(v, u), FmovToGpr.Ws(out, v);
    ctpop64:      Ctpop(x): I64
        => FmovToFp.Xd(t, x), Vcnt.V8b(u, t), Vaddv.V8b(v, u), FmovToGpr.Ws(out, v);
    bswap:        BSwap(x): Full                                       => Rev(out, x);
    bitreverse:   BitReverse(x): Full                                  => Rbit(out, x);

    trunc_bool:   Trunc(x): I1                                         => AndI.W(out, x, 1) gives Zeroed;
    trunc:        Trunc(x): Int                                        => Same(x);
    anyext:       AnyExt(x): Int                                       => Same(x);
    zext_clean:   ZExt(x @ Clear): Int                                 => Same(x) gives Clear;
    zext_word:    ZExt(x: I32): Int                                    => Mov.W(out, x) gives Zeroed;
    zext_byte:    ZExt(x: I8): Int                                     => Uxtb(out, x) gives Zeroed;
    zext_half:    ZExt(x: I16): Int                                    => Uxth(out, x) gives Zeroed;
    zext_bool:    ZExt(x: I1): Int                                     => AndI.W(out, x, 1) gives Zeroed;
    sext_b:       SExt(l @ Load(_): I8): Short                         => Load.Sbw(out, at(l));
    sext_bx:      SExt(l @ Load(_): I8): Long                          => Load.Sbx(out, at(l));
    sext_h:       SExt(l @ Load(_): I16): Short                        => Load.Shw(out, at(l));
    sext_hx:      SExt(l @ Load(_): I16): Long                         => Load.Shx(out, at(l));
    sext_w:       SExt(l @ Load(_): I32): Long                         => Load.Swx(out, at(l));
    sext_flags:   SExt(c @ AnyCmp(_)): Int                             => Csetm(out, flags(c));
    sext_ashr:    SExt(AShr(x, Amount(k))): Int                        => Sbfx(out, x, k, minus(width(x), k));
    sext_shl:     SExt(Shl(x, Amount(k))): Int                         => Sbfiz(out, x, k, minus(width(x), k));
    sext_word:    SExt(x: I32): Long                                   => Sxtw(out, x);
    sext:         SExt(x): Int                                         => Sbfx(out, x, 0, width(x));
}

rules! { FLOATS;
    fadd:         FAdd(x, y): Float                                    => Fadd(out, x, y);
    fsub:         FSub(x, y): Float                                    => Fsub(out, x, y);
    fmul:         FMul(x, y): Float                                    => Fmul(out, x, y);
    fdiv:         FDiv(x, y): Float                                    => Fdiv(out, x, y);
    fnmsub:       Fused(x, y, FNeg(a)): Float                          => Fnmsub(out, x, y, a);
    fmsub:        Fused(FNeg(x), y, a): Float                          => Fmsub(out, x, y, a);
    fmadd:        Fused(x, y, a): Float                                => Fmadd(out, x, y, a);
    fnmul:        FNeg(FMul(x, y)): Float                              => Fnmul(out, x, y);
    fneg:         FNeg(x): Float                                       => Fneg(out, x);
    fabs:         FAbs(x): Float                                       => Fabs(out, x);
    fsqrt:        FSqrt(x): Float                                      => Fsqrt(out, x);
    ffloor:       FFloor(x): Float                                     => Frintm(out, x);
    fceil:        FCeil(x): Float                                      => Frintp(out, x);
    ftrunc:       FTrunc(x): Float                                     => Frintz(out, x);
    fround:       FRound(x): Float                                     => Frinta(out, x);
    froundeven:   FRoundEven(x): Float                                 => Frintn(out, x);
    frint:        FRint(x): Float                                      => Frintx(out, x);
    fminnum:      AnyMinNum(x, y): Float                               => Fminnm(out, x, y);
    fmaxnum:      AnyMaxNum(x, y): Float                               => Fmaxnm(out, x, y);
    fminimum:     FMinimum(x, y): Float                                => Fmin(out, x, y);
    fmaximum:     FMaximum(x, y): Float                                => Fmax(out, x, y);

    to_half:      FpResize(x): Half                                    => FcvtToH[x](out, x);
    to_single:    FpResize(x): F32                                     => FcvtToS[x](out, x);
    to_double:    FpResize(x): F64                                     => FcvtToD[x](out, x);
    fptosi_ws:    ToSigned(x: F32): I32                                => Fcvtzs.Ws(out, x);
    fptosi_wd:    ToSigned(x: F64): I32                                => Fcvtzs.Wd(out, x);
    fptosi_xs:    ToSigned(x: F32): I64                                => Fcvtzs.Xs(out, x);
    fptosi_xd:    ToSigned(x: F64): I64                                => Fcvtzs.Xd(out, x);
    fptoui_ws:    ToUnsigned(x: F32): I32                              => Fcvtzu.Ws(out, x);
    fptoui_wd:    ToUnsigned(x: F64): I32                              => Fcvtzu.Wd(out, x);
    fptoui_xs:    ToUnsigned(x: F32): I64                              => Fcvtzu.Xs(out, x);
    fptoui_xd:    ToUnsigned(x: F64): I64                              => Fcvtzu.Xd(out, x);
    sitofp_ws:    SiToFp(x: I32): F32                                  => Scvtf.Ws(out, x);
    sitofp_wd:    SiToFp(x: I32): F64                                  => Scvtf.Wd(out, x);
    sitofp_xs:    SiToFp(x: I64): F32                                  => Scvtf.Xs(out, x);
    sitofp_xd:    SiToFp(x: I64): F64                                  => Scvtf.Xd(out, x);
    uitofp_ws:    UiToFp(x: I32): F32                                  => Ucvtf.Ws(out, x);
    uitofp_wd:    UiToFp(x: I32): F64                                  => Ucvtf.Wd(out, x);
    uitofp_xs:    UiToFp(x: I64): F32                                  => Ucvtf.Xs(out, x);
    uitofp_xd:    UiToFp(x: I64): F64                                  => Ucvtf.Xd(out, x);

    cast_gpr:     Bitcast(x: Gpr): Gpr                                 => Same(x);
    cast_fp:      Bitcast(x: Fpr): Fpr                                 => Same(x);
    cast_to_s:    Bitcast(x: Short): Fpr                               => FmovToFp.Ws(out, x);
    cast_to_d:    Bitcast(x: Long): Fpr                                => FmovToFp.Xd(out, x);
    cast_to_w:    Bitcast(x: Fpr): Short                               => FmovToGpr.Ws(out, x);
    cast_to_x:    Bitcast(x: Fpr): Long                                => FmovToGpr.Xd(out, x);
}

rules! { MEMORY;
    // The commonest types have rules of their own, which need no search among the sizes.
    load_x:       Load(_): Long                                        => Load.X(out, at(it));
    load_w:       Load(_): I32                                         => Load.W(out, at(it));
    load_b:       Load(_): Byte                                        => Load.B(out, at(it)) gives Zeroed;
    load:         Load(_): Held                                        => Load(out, at(it)) gives Zeroed;
    load_acq:     Load(p): Gpr                                         => Ldar(out, p) gives Zeroed;
    zload_b:      ZExtLoad(_, Bytes(1)): Int                           => Load.B(out, at(it)) gives Zeroed;
    zload_h:      ZExtLoad(_, Bytes(2)): Int                           => Load.H(out, at(it)) gives Zeroed;
    zload_w:      ZExtLoad(_, Bytes(4)): Int                           => Load.W(out, at(it));
    sload_b:      SExtLoad(_, Bytes(1)): Short                         => Load.Sbw(out, at(it));
    sload_bx:     SExtLoad(_, Bytes(1)): Long                          => Load.Sbx(out, at(it));
    sload_h:      SExtLoad(_, Bytes(2)): Short                         => Load.Shw(out, at(it));
    sload_hx:     SExtLoad(_, Bytes(2)): Long                          => Load.Shx(out, at(it));
    sload_w:      SExtLoad(_, Bytes(4)): Long                          => Load.Swx(out, at(it));
    store_0:      Store(Const(0), _): Gpr                              => Store({ZERO}, at(it));
    store_f32:    Store(FConst(k), _): F32                             => Store.W(z(long(k)), at(it));
    store_f64:    Store(FConst(k), _): F64                             => Store.X(z(long(k)), at(it));
    lane_h: Store(ExtractElement(x, Const(0)), _): I16           => Store.Fh(x, at(it));
    lane_s: Store(ExtractElement(x, Const(0)), _): I32           => Store.S(x, at(it));
    lane_d: Store(ExtractElement(x, Const(0)), _): I64           => Store.D(x, at(it));
    store_x:      Store(x, _): Long                                    => Store.X(x, at(it));
    store_w:      Store(x, _): I32                                     => Store.W(x, at(it));
    store_b:      Store(x, _): Byte                                    => Store.B(x, at(it));
    store:        Store(x, _): Held                                    => Store(x, at(it));
    store_rel:    Store(x, p): Gpr                                     => Stlr(z(x), p);
    load_post:    IndexedLoad(p, Const(k), PostIndexed()): Held        => LdrPost(out, out1, p, k) gives Zeroed;
    load_pre:     IndexedLoad(p, Const(k)): Held                       => LdrPre(out, out1, p, k) gives Zeroed;
    store_post:   IndexedStore(x, p, Const(k), PostIndexed()): Held    => StrPost(z(x), out, p, k);
    store_pre:    IndexedStore(x, p, Const(k)): Held                   => StrPre(z(x), out, p, k);

    swap:         AtomicRmw(p, x): Int where Swaps(it)                 => Swp(out, x, p, order(it));
    lse_add:      AtomicRmw(p, x): Int where Adds(it)                  => LdOp(out, x, p, order(it), 0);
    lse_sub:      AtomicRmw(p, x): Int where Subtracts(it)             => Neg(t, x), LdOp(out, t, p, order(it), 0);
    lse_and:      AtomicRmw(p, x): Int where Ands(it)                  => Mvn(t, x), LdOp(out, t, p, order(it), 1);
    lse_xor:      AtomicRmw(p, x): Int where Xors(it)                  => LdOp(out, x, p, order(it), 2);
    lse_or:       AtomicRmw(p, x): Int where Ors(it)                   => LdOp(out, x, p, order(it), 3);
    exchange:     AtomicRmw(p, x): Int where Swaps(it)                 => Exchange(out, x, p, order(it));
    modify:       AtomicRmw(p, x): Int
        => Modify(out, t, x, p, order(it), operation(word(it, 2)));
    cas:          CmpXchg(p, x, y): Full                               => Cas(out, x, y, p, order(it)), Cmp(out, x);
    cas_narrow:   CmpXchg(p, x, y): Narrow
        => Cas(out, x, y, p, order(it)), Cmp(out, zeros(x));
    cmpxchg:      CmpXchg(p, x, y): Int
        => CompareExchange(out, z(zeros(x)), z(y), p, order(it));
    fence:        Fence(m)                                             => Dmb(domain(m));
    fence_local:  Fence(_)                                             => Marker();

    local_exec:   ThreadLocalAddr() where thread_model(it, {ThreadModel::LocalExec})   => LocalExec(out, word(it, 0));
    initial_exec: ThreadLocalAddr() where thread_model(it, {ThreadModel::InitialExec}) => InitialExec(out, word(it, 0));
    descriptor:   ThreadLocalAddr()                                    => Run(descriptor(it));

    stack_alloc:  StackAlloc(x: Long) where frame_pointer()            => Allocate(out, x);
    stack_save:   StackSave() where frame_pointer()                    => MovSp.X(out);
    stack_reset:  StackRestore(x) where frame_pointer()                => MovToSp.X(x);
    frame_addr:   FrameAddr() where frame_pointer(), NearFrame(it)          => FrameRecord(out, word(it, 0));
    return_addr:  ReturnAddr() where frame_pointer(), NearFrame(it)
        => FrameRecord(t, word(it, 0)), ReturnAddress(out, t);
    va_start:     VaStart(p)                                           => Run(va_start(p));
}

rules! { CONTROL;
    compare:      AnyCmp(_): Scalar                                    => Cset.W(out, flags(it)) gives Zeroed;
    select_flags: Select(_, _, _): I1 where Chain(it)                  => Cset.W(out, flags(it)) gives Zeroed;
    select_1:     Select(c, x, One()): Gpr                             => Csinc(out, z(x), {ZERO}, flags(c)) gives Both;
    select_1_:    Select(c, One(), y): Gpr                             => Csinc(out, z(y), {ZERO}, opposite(flags(c))) gives Both;
    select_m1:    Select(c, x, Const({-1})): Int                       => Csinv(out, z(x), {ZERO}, flags(c)) gives Both;
    select_m1_:   Select(c, Const({-1}), y): Int                       => Csinv(out, z(y), {ZERO}, opposite(flags(c))) gives Both;
    select_next:  Select(c, x @ Const(_), y @ Const(_)): Int where follows(x, y) => Csinc(out, z(x), z(x), flags(c)) gives Both;
    select_prev:  Select(c, x @ Const(_), y @ Const(_)): Int where follows(y, x)
        => Csinc(out, z(y), z(y), opposite(flags(c))) gives Both;
    csinc:        Select(c, x, Add(y, Const(1))): Int                  => Csinc(out, z(x), y, flags(c)) gives Both;
    csinc_:       Select(c, Add(x, Const(1)), y): Int                  => Csinc(out, z(y), x, opposite(flags(c))) gives Both;
    csneg:        Select(c, x, Sub(Const(0), y)): Int                  => Csneg(out, z(x), y, flags(c)) gives Both;
    csneg_:       Select(c, Sub(Const(0), x), y): Int                  => Csneg(out, z(y), x, opposite(flags(c))) gives Both;
    csinv:        Select(c, x, Xor(y, Const({-1}))): Int               => Csinv(out, z(x), y, flags(c)) gives Both;
    csinv_:       Select(c, Xor(x, Const({-1})), y): Int               => Csinv(out, z(y), x, opposite(flags(c))) gives Both;
    select:       Select(c, x, y): Gpr                                 => Csel(out, z(x), z(y), flags(c)) gives Both;
    select_half:  Select(c, x, y): Half                                => Fcsel.S(out, x, y, flags(c));
    select_fp:    Select(c: I1, x, y): UpTo64                          => Fcsel(out, x, y, flags(c));

    test_bit:     Branch(TestsBit(x, k, is_set))                       => Tb.X(taken, is_set, x, k);
    test_zero:    Branch(TestsZero(x, is_set))                         => Cb[x](taken, is_set, x);
    branch:       Branch(c)                                            => Bcond(taken, flags(c));
    table_word:   BranchTable(ZExt(x: I32))                            => Table(t, x);
    table:        BranchTable(x): Full                                 => Table(t, x);
    indirect:     BranchIndirect(p)                                    => Br(p);
    trap:         Trap()                                               => Trap(word(it, 0));
    breakpoint:   Breakpoint()                                         => Brk(0xf000);
    landing:      LandingPad()                                         => Landing(out, out1);
    define:       FakeDef(): Gpr                                       => Define.X(out);
    define_fp:    FakeDef(): Fpr                                       => Define.Q(out);
    observe:      FakeUse(x): Gpr                                      => Observe.X(x);
    observe_fp:   FakeUse(x): Fpr                                      => Observe.Q(x);
}

rules! { FLAGS;
    tst_i:        ICmp(And(x, Const(k)), Const(0), c @ Equality): Int  => TstI(x, unsigned(k, x)), Holds(code(c));
    tst:          ICmp(And(x, y), Const(0), c @ Equality): Full        => Tst(x, y), Holds(code(c));
    tst_narrow:   ICmp(x, Const(0), c @ Equality): Narrow              => TstI(x, unsigned({-1}, x)), Holds(code(c));
    cmp_i:        ICmp(x, Const(k), c): Full                           => CmpI(x, k), Holds(code(c));
    cmp_minus:    ICmp(x, Const(k), c): Full                           => CmpMinus(x, k), Holds(code(c));
    cmp_4k:       ICmp(x, Const(k), c): Full                           => CmpI4k(x, k), Holds(code(c));
    cmp_minus4k:  ICmp(x, Const(k), c): Full                           => CmpMinus4k(x, k), Holds(code(c));
    cmp_near:     ICmp(x, Const(_), _): Full
        => CmpI4k(x, near(it)), Holds(code(near_condition(it)));
    cmp_byte_i:   ICmp(x, Const(k), c): Narrow
        => CmpI(zeros(x), unsigned(k, x)), Holds(code(c));
    cmp_byte:     ICmp(x, y, c): I8                                    => CmpRe(zeros(x), y, 0, 0), Holds(code(c));
    cmp_half:     ICmp(x, y, c): I16                                   => CmpRe(zeros(x), y, 1, 0), Holds(code(c));
    cmp_shift:    ICmp(x, m @ Shift(y, Const(k)), c): Full             => CmpRs(x, y, shift(m), k), Holds(code(c));
    cmp_ext:      ICmp(x, m @ ExtOp(y), c): Full                       => CmpRe(x, y, extension(m), 0), Holds(code(c));
    cmp:          ICmp(x, y, c): Full                                  => Cmp(x, y), Holds(code(c));

    // No one condition means "less or greater", so a second compare makes "unordered" look equal.
    fcmp_0:       FCmp(x, FConst(0), float_code(c)): Float             => FcmpZero(x), Holds(c);
    fcmp:         FCmp(x, y, float_code(c)): Float                     => Fcmp(x, y), Holds(c);
    fcmp_two:     FCmp(x, y, TwoTests(c)): Float
        => Fcmp(x, y), Fccmp(x, y, 4, {cc::VC}), Holds(c);

    in_flags:     Result(_): I1 where Fresh(it)                        => Holds(overflow_code(producer(it)));
    not:          Xor(c @ AnyCmp(_), Const({-1})): I1                  => Holds(opposite(flags(c)));
    ccmp_i:       Chain(a, ICmp(x, Const(k), c), or)
        => CcmpI[x](x, k, settled(code(c), or), goes_on(flags(a), or)), Holds(code(c));
    ccmn_i:       Chain(a, ICmp(x: Full, Const(k), c), or)
        => CcmnI[x](x, neg(k), settled(code(c), or), goes_on(flags(a), or)), Holds(code(c));
    ccmp:         Chain(a, ICmp(x, y, c), or)
        => Ccmp[x](x, y, settled(code(c), or), goes_on(flags(a), or)), Holds(code(c));
    bit:          x                                                    => TstI.W(x, 1), Holds({cc::NE});
}
