//! The rules for vectors. Where a later extension has one instruction, its rule stands before SSE2's sequence. With AVX,
//! each row stands for its twin, so a rule serves 256 bits too if its types say so.

use super::pattern;
use crate::ir::IntCond;
use crate::isa::x86_64::rows;
use tablature_isa_macros::rules;

rules! { pub(super) ARITHMETIC;
    load:       Load(p): Vectors                        => Movups(out, mem(p));
    store:      Store(x, p): Vectors                    => MovupsMr(mem(p), x);
    bitcast:    Bitcast(x: Xmm): Xmm                    => Same(x);

    add_load:   Add(x, Load(p, _ @ Aligned)): Ints      => Padd(out, x, mem(p));
    add:        Add(x, y): Ints                         => Padd(out, x, y);
    sub:        Sub(x, y): Ints                         => Psub(out, x, y);
    and_not:    And(Xor(x, Each({-1})), y): Ints        => Pandn(out, x, y);
    and:        And(x, y): Ints                         => Pand(out, x, y);
    blend_k:    Or(And(m, x @ Each(_)), And(Xor(m, Each({-1})), y)): Ints => Pxor(a, y, x), Pandn(b, m, a), Pxor(out, b, x);
    // It overwrites neither the mask nor, until the end, the value that a loop carries.
    blend:      Or(And(m, x), And(Xor(m, Each({-1})), y)): Ints => Pxor(a, x, y), Pand(b, a, m), Pxor(out, y, b);
    or:         Or(x, y): Ints                          => Por(out, x, y);
    xor:        Xor(x, y): Ints                         => Pxor(out, x, y);
    shl:        Shl(x, Each(k)): Ints                   => PsllI(out, x, bounded(k));
    lshr:       LShr(x, Each(k)): Ints                  => PsrlI(out, x, bounded(k));
    ashr:       AShr(x, Each(k)): Ints                  => PsraI(out, x, bounded(k));

    mul_16:     Mul(x, y): Words                        => Pmullw(out, x, y);
    mul_32:     Mul(x, y): Dwords                       => Pmulld(out, x, y);
    mul_pairs:  Mul(x, y): I32X4
        => Pshufd(a, x, 0xf5), Pshufd(b, y, 0xf5), Pmuludq.PX(odd, a, b), Pmuludq.PX(even, x, y),
           Shuf.PS(both, even, odd, 0x88), Pshufd(out, both, 0xd8);
    mul_64:     Mul(x, y): Qwords
        => Pshufd(a, x, 0xf5), Pshufd(b, y, 0xf5), Pmuludq(c, a, y), Pmuludq(d, b, x), Padd(cross, c, d),
           PsllI(high, cross, 32), Pmuludq(low, x, y), Padd(out, low, high);
    smulh:      SMulH(x, y): Words                      => Pmulhw(out, x, y);
    umulh:      UMulH(x, y): Words                      => Pmulhuw(out, x, y);
    smulh_32:   SMulH(x, y): Dwords
        => Pshufd(a, x, 0xf5), Pshufd(b, y, 0xf5), Pmuldq.PX(odd, a, b), Pmuldq.PX(even, x, y),
           Shuf.PS(both, even, odd, 0xdd), Pshufd(out, both, 0xd8);
    umulh_32:   UMulH(x, y): Dwords
        => Pshufd(a, x, 0xf5), Pshufd(b, y, 0xf5), Pmuludq.PX(odd, a, b), Pmuludq.PX(even, x, y),
           Shuf.PS(both, even, odd, 0xdd), Pshufd(out, both, 0xd8);

    saddsat:    SAddSat(x, y): Ints                     => Padds(out, x, y);
    uaddsat:    UAddSat(x, y): Ints                     => Paddus(out, x, y);
    ssubsat:    SSubSat(x, y): Ints                     => Psubs(out, x, y);
    usubsat:    USubSat(x, y): Ints                     => Psubus(out, x, y);
    umin_8:     UMin(x, y): Bytes                       => Pminub(out, x, y);
    umax_8:     UMax(x, y): Bytes                       => Pmaxub(out, x, y);
    smin_16:    SMin(x, y): Words                       => Pminsw(out, x, y);
    smax_16:    SMax(x, y): Words                       => Pmaxsw(out, x, y);
    umin:       UMin(x, y): Ints                        => Pminu(out, x, y);
    umax:       UMax(x, y): Ints                        => Pmaxu(out, x, y);
    smin:       SMin(x, y): Ints                        => Pmins(out, x, y);
    smax:       SMax(x, y): Ints                        => Pmaxs(out, x, y);
    abs:        Abs(x): Ints                            => Pabs(out, x);

    eq_64:      SExt(ICmp(x, y, {IntCond::Eq})): Qwords => Pcmpeqq(out, x, y);
    eq_halves:  SExt(ICmp(x, y, {IntCond::Eq})): I64X2  => Pcmpeq.PW(a, x, y), Pshufd(b, a, 0xb1), Pand(out, a, b);
    eq:         SExt(ICmp(x, y, {IntCond::Eq})): Ints   => Pcmpeq(out, x, y);
    gt_64:      SExt(ICmp(x, y, {IntCond::Sgt})): Qwords => Pcmpgtq(out, x, y);
    // Where the high halves are equal, the borrow out of the low ones decides.
    gt_halves:  SExt(ICmp(x, y, {IntCond::Sgt})): I64X2
        => Pcmpeq.PW(same, x, y), Psub(borrow, y, x), Pand(low, same, borrow), Pcmpgt.PW(high, x, y),
           Por(either, high, low), Pshufd(out, either, 0xf5);
    gt:         SExt(ICmp(x, y, {IntCond::Sgt})): Ints  => Pcmpgt(out, x, y);
    fcmp:       SExt(FCmp(x, y, c)): Ints               => Fcmp[x](out, x, y, predicate(c, 0));
    fcmp_swap:  SExt(FCmp(x, y, c)): Ints               => Fcmp[x](out, y, x, predicate(c, 1));

    fadd_load:  FAdd(x, Load(p, _ @ Aligned)): Floats   => Fadd(out, x, mem(p));
    fadd:       FAdd(x, y): Floats                      => Fadd(out, x, y);
    fsub:       FSub(x, y): Floats                      => Fsub(out, x, y);
    fmul_load:  FMul(x, Load(p, _ @ Aligned)): Floats   => Fmul(out, x, mem(p));
    fmul:       FMul(x, y): Floats                      => Fmul(out, x, y);
    fdiv:       FDiv(x, y): Floats                      => Fdiv(out, x, y);
    fma:        Fma(x, y, z): Floats                    => Fmadd231(out, z, x, y);
    fmuladd:    FMulAdd(x, y, z): Floats                => Fmadd231(out, z, x, y);
    fsqrt:      FSqrt(x): Floats                        => Sqrt(out, x);
    roundeven:  FRoundEven(x): Floats                   => Round(out, x, 8);
    floor:      FFloor(x): Floats                       => Round(out, x, 9);
    ceil:       FCeil(x): Floats                        => Round(out, x, 10);
    ftrunc:     FTrunc(x): Floats                       => Round(out, x, 11);
    rint:       FRint(x): Floats                        => Round(out, x, 4);
    to_float:   SiToFp(x: Dwords): Singles              => Cvtdq2ps(out, x);
    to_int:     FpToSi(x: Singles): Dwords              => Cvttps2dq(out, x);
}

rules! { pub(super) LANES;
    get_first:  ExtractElement(v, Lane(0)): Floats      => Same(v);
    get_f32:    ExtractElement(v, Lane(k)): F32X4       => Pshufd(out, v, k);
    get_f64:    ExtractElement(v, Lane(1)): F64X2       => Pshufd(out, v, 0xee);
    get_low_64: ExtractElement(v, Lane(0)): I64X2       => MovdFromXmm.X(out, v);
    get_low:    ExtractElement(v, Lane(0)): Ints        => MovdFromXmm.W(out, v);
    pextrb:     ExtractElement(v, Lane(k)): I8X16       => Pextrb(out, v, k);
    get_even:   ExtractElement(v, Lane(k)): I8X16       => Pextrw.PH(out, v, halved(k));
    get_odd:    ExtractElement(v, Lane(k)): I8X16       => Pextrw.PH(word, v, halved(minus(k, 1))), ShrMi.W(out, word, 8);
    pextrw:     ExtractElement(v, Lane(k)): I16X8       => Pextrw(out, v, k);
    pextrd:     ExtractElement(v, Lane(k)): I32X4       => Pextrd(out, v, k);
    get_32:     ExtractElement(v, Lane(k)): I32X4       => Pshufd(low, v, k), MovdFromXmm.W(out, low);
    pextrq:     ExtractElement(v, Lane(k)): I64X2       => Pextrq(out, v, k);
    get_64:     ExtractElement(v, Lane(1)): I64X2       => Pshufd(low, v, 0xee), MovdFromXmm.X(out, low);

    load_32:    InsertElement(_ @ Undefined, Load(p), Lane(0)): I32X4 => MovsRm.S(out, mem(p));
    load_64:    InsertElement(_ @ Undefined, Load(p), Lane(0)): I64X2 => MovsRm.D(out, mem(p));
    only_32:    InsertElement(Each(0), Load(p), Lane(0)): I32X4       => MovsRm.S(out, mem(p));
    only_64:    InsertElement(Each(0), Load(p), Lane(0)): I64X2       => MovsRm.D(out, mem(p));
    first:      InsertElement(_ @ Undefined, x, Lane(0)): Floats      => Movaps(out, x);
    first_64:   InsertElement(_ @ Undefined, x, Lane(0)): I64X2       => MovdToXmm.X(out, x);
    first_32:   InsertElement(_ @ Undefined, x, Lane(0)): Ints        => MovdToXmm.W(out, x);
    second:     InsertElement(InsertElement(_ @ Undefined, x, Lane(0)), y, Lane(1)): F32X4 => Unpckl(out, x, y);
    pinsrb_load: InsertElement(v, Load(p), Lane(k)): I8X16 => Pinsrb(out, v, mem(p), k);
    pinsrw_load: InsertElement(v, Load(p), Lane(k)): I16X8 => Pinsrw(out, v, mem(p), k);
    pinsrd_load: InsertElement(v, Load(p), Lane(k)): I32X4 => Pinsrd(out, v, mem(p), k);
    insertps_load: InsertElement(v, Load(p), Lane(k)): F32X4 => InsertpsM(out, v, mem(p), times(k, 16));
    pinsrb:     InsertElement(v, x, Lane(k)): I8X16     => Pinsrb(out, v, x, k);
    pinsrw:     InsertElement(v, x, Lane(k)): I16X8     => Pinsrw(out, v, x, k);
    pinsrd:     InsertElement(v, x, Lane(k)): I32X4     => Pinsrd(out, v, x, k);
    put_32_0:   InsertElement(v, x, Lane(0)): I32X4     => MovdToXmm.W(y, x), MovsRr.S(out, v, y);
    put_32:     InsertElement(v, x, Lane(k)): I32X4
        => Pinsrw.PH(half, v, x, times(k, 2)), ShrMi.W(high, x, 16), Pinsrw.PH(out, half, high, plus(times(k, 2), 1));
    pinsrq:     InsertElement(v, x, Lane(k)): I64X2     => Pinsrq(out, v, x, k);
    put_64_0:   InsertElement(v, x, Lane(0)): I64X2     => MovdToXmm.X(y, x), MovsRr.D(out, v, y);
    put_64_1:   InsertElement(v, x, Lane(1)): I64X2     => MovdToXmm.X(y, x), Punpckl(out, v, y);
    put_first:  InsertElement(v, x, Lane(0)): Floats    => MovsRr[x](out, v, x);
    put_f64:    InsertElement(v, x, Lane(1)): F64X2     => Movlhps(out, v, x);
    insertps:   InsertElement(v, x, Lane(k)): F32X4     => Insertps(out, v, x, times(k, 16));
    put_f32_1:  InsertElement(v, x, Lane(1)): F32X4     => Movlhps(mixed, x, v), Shuf(out, mixed, v, 0xe2);
    put_f32_2:  InsertElement(v, x, Lane(2)): F32X4     => Shuf(mixed, x, v, 0xf0), Shuf(out, v, mixed, 0x84);
    put_f32_3:  InsertElement(v, x, Lane(3)): F32X4     => Shuf(mixed, x, v, 0xa0), Shuf(out, v, mixed, 0x24);

    splat_8:    Splat(x): I8X16 => MovdToXmm.W(a, x), Punpckl(b, a, a), Pshuflw(c, b, 0), Pshufd(out, c, 0);
    splat_16:   Splat(x): I16X8                         => MovdToXmm.W(a, x), Pshuflw(b, a, 0), Pshufd(out, b, 0);
    splat_32:   Splat(x): I32X4                         => MovdToXmm.W(a, x), Pshufd(out, a, 0);
    splat_64:   Splat(x): I64X2                         => MovdToXmm.X(a, x), Pshufd(out, a, 0x44);
    splat_f32:  Splat(x): F32X4                         => Pshufd(out, x, 0);
    splat_f64:  Splat(x): F64X2                         => Pshufd(out, x, 0x44);
    build_32:   BuildVector(w, x, y, z): I32X4
        => MovdToXmm.W(a, w), MovdToXmm.W(b, x), Punpckl(low, a, b), MovdToXmm.W(c, y), MovdToXmm.W(d, z),
           Punpckl(high, c, d), Punpckl.PX(out, low, high);
    build_64:   BuildVector(x, y): I64X2                => MovdToXmm.X(a, x), MovdToXmm.X(b, y), Punpckl(out, a, b);
    build_f32:  BuildVector(w, x, y, z): F32X4          => Unpckl(low, w, x), Unpckl(high, y, z), Movlhps(out, low, high);
    build_f64:  BuildVector(x, y): F64X2                => Movlhps(out, x, y);
}

rules! { pub(super) SHUFFLES;
    pshufd:     ShuffleVector(x): Vectors               => Pshufd(out, x, dwords(it));
    low_8:      ShuffleVector(x): Vectors               => Punpckl.PB(out, x, paired(it, 1, 0));
    low_16:     ShuffleVector(x): Vectors               => Punpckl.PH(out, x, paired(it, 2, 0));
    low_32:     ShuffleVector(x): Vectors               => Punpckl.PW(out, x, paired(it, 4, 0));
    low_64:     ShuffleVector(x): Vectors               => Punpckl.PX(out, x, paired(it, 8, 0));
    high_8:     ShuffleVector(x): Vectors               => Punpckh.PB(out, x, paired(it, 1, 1));
    high_16:    ShuffleVector(x): Vectors               => Punpckh.PH(out, x, paired(it, 2, 1));
    high_32:    ShuffleVector(x): Vectors               => Punpckh.PW(out, x, paired(it, 4, 1));
    high_64:    ShuffleVector(x): Vectors               => Punpckh.PX(out, x, paired(it, 8, 1));
    shufps:     ShuffleVector(x, y): Vectors            => Shuf.PS(out, x, y, two_from_each(it));
    pshuflw:    ShuffleVector(x): Vectors               => Pshuflw(out, x, words(it, 0));
    pshufhw:    ShuffleVector(x): Vectors               => Pshufhw(out, x, words(it, 1));
    psrldq:     ShuffleVector(x): Vectors               => Psrldq(out, x, shift(it));
    pslldq:     ShuffleVector(x): Vectors               => Pslldq(out, x, shift_up(it));
    movss:      ShuffleVector(x, y): V128 where is(blend(it, 4), 1) => MovsRr.S(out, x, y);
    palignr:    ShuffleVector(x, y): Vectors            => Palignr(out, y, x, run(it));
    pblendw:    ShuffleVector(x, y): Vectors            => Pblendw(out, x, y, blend(it, 2));
    pshufb:     ShuffleVector(x): Vectors               => Pshufb(out, x, table(it));
    run:        ShuffleVector(x, y): V128
        => Psrldq(a, x, run(it)), Pslldq(b, y, minus(16, run(it))), Por(out, a, b);

    // The packs saturate, so each lane is first made to fit.
    even_8_one: ShuffleVector(x, _ @ Undefined): Vectors where alternates(it, 1, 0)
        => Pand(a, x, low_bytes()), Packuswb.PB(out, a, a);
    even_8:     ShuffleVector(x, y): Vectors where alternates(it, 1, 0)
        => Pand(a, x, low_bytes()), Pand(b, y, low_bytes()), Packuswb.PB(out, a, b);
    odd_8_one:  ShuffleVector(x, _ @ Undefined): Vectors where alternates(it, 1, 1)
        => PsrlI.PH(a, x, 8), Packuswb.PB(out, a, a);
    odd_8:      ShuffleVector(x, y): Vectors where alternates(it, 1, 1)
        => PsrlI.PH(a, x, 8), PsrlI.PH(b, y, 8), Packuswb.PB(out, a, b);
    even_16_one: ShuffleVector(x, _ @ Undefined): Vectors where alternates(it, 2, 0)
        => Pshuflw(a, x, 8), Pshufhw(b, a, 8), Pshufd(out, b, 8);
    even_16:    ShuffleVector(x, y): Vectors where alternates(it, 2, 0)
        => PsllI.PW(c, x, 16), PsraI.PW(a, c, 16), PsllI.PW(d, y, 16), PsraI.PW(b, d, 16), Packssdw.PH(out, a, b);
    odd_16_one: ShuffleVector(x, _ @ Undefined): Vectors where alternates(it, 2, 1)
        => PsraI.PW(a, x, 16), Packssdw.PH(out, a, a);
    odd_16:     ShuffleVector(x, y): Vectors where alternates(it, 2, 1)
        => PsraI.PW(a, x, 16), PsraI.PW(b, y, 16), Packssdw.PH(out, a, b);
}
