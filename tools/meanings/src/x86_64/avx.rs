//! The rows of AVX and AVX2 that have no SSE model, and the twins that do not treat their halves alike.

use super::flags::*;
use super::float::to_integer;
use super::vector::{blend, signs};
use super::*;

type Wide = V256<V>;
type Doubles = Float<V256<I64>>;
type Four = V128<I32>;
type Eight = V256<I32>;

meanings! { pub static ALL(l) for V;
    Vzeroupper () => each_vector(l).for_each(|reg| l.set(upper_half(reg), 0));
    Vzeroall ()   => each_vector(l).for_each(|reg| l.set(State::<I256>::new(reg), 0));
    VmovsReversed (a: I128, v: I128, b: T) => { a.set(v); a.view().set(b) };

    Vpbroadcast | Vbroadcastss | VbroadcastssM (a, b: Lane<V>) => a.set(b.splat());
    Vbroadcastsd | VbroadcastsdM (a: V256<I64>, b: Lane<I64>)  => a.set(b.splat());
    Vbroadcastf128 | Vbroadcasti128 (a: I256, b: I128)         => a.set(join([b, b]));

    Vextractf128 | Vextracti128 (a: I128, b: I256, i: u32)        => a.set(half(b, i));
    Vinsertf128 | Vinserti128 (a: I256, v: I256, b: I128, i: u32) => a.set(join([0, 1].map(|at| if at == i % 2 { b } else { half(v, at) })));
    Vperm2f128 | Vperm2i128 (a: I256, v: I256, b: I256, i: u32)   => a.set(join([i, i >> 4].map(|field| {
        if field & 8 != 0 { l.int(0) } else { half(if field & 2 != 0 { b } else { v }, field) }
    })));
    Vpermq | Vpermpd (a: V256<I64>, b: V256<I64>, k: u32) => a.set(b.shuffle(b, |i| k >> (2 * i) & 3));
    Vpermd | Vpermps (a: V256<I32>, v: V256<I32>, b: I256) => a.set(look_up(b, v & 7));
    Vpermil.PS  (a, v: I128, b) => a.set(look_up(v, b & 3));
    Vpermil.PD  (a, v: I128, b) => a.set(look_up(v, b.lshr(1) & 1));
    VpermilI    (a, b, k: u32)  => a.set(b.shuffle(b, |i| (k >> (i * a.lanes() / 2)) % a.lanes()));
    Vpblendd (a, v, b, k: u32)  => a.set(blend(v, b, k));

    Vpsllv (a, v, b) => a.set(b.ult(a.width()).select(v << b.umin(a.width() - 1), 0));
    Vpsrlv (a, v, b) => a.set(b.ult(a.width()).select(v.lshr(b.umin(a.width() - 1)), 0));
    Vpsrav (a, v, b) => a.set(v.ashr(b.umin(a.width() - 1)));

    PtestYmm (a: I256, b: I256) => set_and_clear(l, &[(ZF, (a & b).eq(0)), (CF, (!a & b).eq(0))]);
    Vtest    (a, b)             => set_and_clear(l, &[(ZF, signs(a & b).eq(0)), (CF, signs(!a & b).eq(0))]);
    VtestYmm (a: Wide, b: Wide) => set_and_clear(l, &[(ZF, signs(a & b).eq(0)), (CF, signs(!a & b).eq(0))]);
    MovmskpYmm  (a: I32, b: Wide)     => a.set(signs(b));
    PmovmskbYmm (a: I32, b: V256<I8>) => a.set(signs(b));

    PmovsxbwYmm | PmovsxwdYmm | PmovsxdqYmm (a: Wide, b: Half<Wide>) => a.set(b.sext());
    PmovzxbwYmm | PmovzxwdYmm | PmovzxdqYmm (a: Wide, b: Half<Wide>) => a.set(b.zext());
    PmovsxbdYmm | PmovsxwqYmm (a: Wide, b: Half<Half<Wide>>)         => a.set(b.sext());
    PmovzxbdYmm | PmovzxwqYmm (a: Wide, b: Half<Half<Wide>>)         => a.set(b.zext());
    PmovsxbqYmm (a: Wide, b: Half<Half<Half<Wide>>>)                 => a.set(b.sext());
    PmovzxbqYmm (a: Wide, b: Half<Half<Half<Wide>>>)                 => a.set(b.zext());

    Cvtps2pdYmm  (a: Doubles, b: Float<Half<V256<I64>>>) => a.set(b.fpext());
    Cvtdq2pdYmm  (a: Doubles, b: Half<V256<I64>>)        => a.set(b.sitofp());
    Cvtpd2psYmm  (a: Float<Half<V256<I64>>>, b: Doubles) => a.set(b.fptrunc());
    Cvttpd2dqYmm (a: Half<V256<I64>>, b: Doubles)        => a.set(to_integer(b));
    Cvtpd2dqYmm  (a: Half<V256<I64>>, b: Doubles)        => a.set(to_integer(b.frint()));

    Vcvtph2ps    (a: Float<Four>, b: Float<Half<Four>>)           => a.set(b.fpext());
    Vcvtph2psYmm (a: Float<Eight>, b: Float<Half<Eight>>)         => a.set(b.fpext());
    Vcvtps2phYmm (a: Float<Half<Eight>>, b: Float<Eight>, i: u32) => a.set(to_nearest(b, i).fptrunc());
    Vcvtps2ph    (a: I64, b: Float<Four>, i: u32) => {
        let halves = to_nearest(b, i).fptrunc::<Float<Half<Four>>>().bitcast::<I64>();
        if a.is_memory() { a.set(halves) } else { a.view::<I128>().set(halves.zext()) }
    };

    Fmaddsub132 (a: Float<V>, v: Float<V>, b: Float<V>) => a.set(a.fma(b, blend(v, v.fneg(), 0b0101)));
    Fmaddsub213 (a: Float<V>, v: Float<V>, b: Float<V>) => a.set(v.fma(a, blend(b, b.fneg(), 0b0101)));
    Fmaddsub231 (a: Float<V>, v: Float<V>, b: Float<V>) => a.set(v.fma(b, blend(a, a.fneg(), 0b0101)));
    Fmsubadd132 (a: Float<V>, v: Float<V>, b: Float<V>) => a.set(a.fma(b, blend(v, v.fneg(), 0b1010)));
    Fmsubadd213 (a: Float<V>, v: Float<V>, b: Float<V>) => a.set(v.fma(a, blend(b, b.fneg(), 0b1010)));
    Fmsubadd231 (a: Float<V>, v: Float<V>, b: Float<V>) => a.set(v.fma(b, blend(a, a.fneg(), 0b1010)));
}

fn each_vector(l: &Lifter<'_>) -> impl Iterator<Item = Reg> + use<> {
    (XMM0.0..=if l.word() == Type::I32 { isa::XMM7 } else { isa::XMM15 }.0).map(Reg)
}

/// For each lane of `indices`, the lane of `table` that has its number.
fn look_up<'l, X: Int<Bool = I1>, Y: Vector<Lane: Int>>(table: Val<'l, X>, indices: Val<'l, Y>) -> Val<'l, Y> {
    (0..indices.lanes()).fold(indices, |all, i| {
        all.with_lane(i, table.lshr(indices.lane(i).zext::<X>() << indices.width().ilog2()).trunc())
    })
}

/// The IR has no conversion that rounds in a direction, which an immediate from 1 to 3 asks for.
fn to_nearest<X: Ty>(value: Val<'_, X>, mode: u32) -> Val<'_, X> {
    if (1..4).contains(&(mode & 7)) {
        value.lifter().refuse("rounds only to the nearest");
    }
    value
}
