//! Advanced SIMD on integers. Each line's first row is on both machines, and the others are AArch64's.

use super::shapes::Shift::{Rounds, Saturates};
use super::shapes::Sign::{S, U};
use super::shapes::*;
use super::*;
use crate::neon::{insert, leading_signs};
use core::ops::Add;

vector_meanings! { pub(super) static SAME_WIDTH(l) for Any;
    Vadd | Sadd (d, n, m)         => d.set(n + m);
    Vsub | Ssub (d, n, m)         => d.set(n - m);
    Vneg | Sneg (d, n)            => d.set(-n);
    Vabs | Sabs (d, n)            => d.set(n.abs());
    Vmul        (d, n, m)         => d.set(n * m);
    Vmla        (d, n, m)         => d.set(d + n * m);
    Vmls        (d, n, m)         => d.set(d - n * m);
    VmulLane    (d, n, m, i: u32) => d.set(n * element(m, i));
    VmlaLane    (d, n, m, i: u32) => d.set(d + n * element(m, i));
    VmlsLane    (d, n, m, i: u32) => d.set(d - n * element(m, i));
    Vpmul       (d, n, m)         => d.set(carryless(n, m));
    Vsmax       (d, n, m)         => d.set(n.smax(m));
    Vumax       (d, n, m)         => d.set(n.umax(m));
    Vsmin       (d, n, m)         => d.set(n.smin(m));
    Vumin       (d, n, m)         => d.set(n.umin(m));
    Vsabd       (d, n, m)         => d.set(S.distance(n, m));
    Vuabd       (d, n, m)         => d.set(U.distance(n, m));
    Vsaba       (d, n, m)         => d.set(d + S.distance(n, m));
    Vuaba       (d, n, m)         => d.set(d + U.distance(n, m));
    Vshadd      (d, n, m)         => d.set((S.extend(n) + S.extend(m)).lshr(1).trunc());
    Vuhadd      (d, n, m)         => d.set((U.extend(n) + U.extend(m)).lshr(1).trunc());
    Vsrhadd     (d, n, m)         => d.set((S.extend(n) + S.extend(m) + 1).lshr(1).trunc());
    Vurhadd     (d, n, m)         => d.set((U.extend(n) + U.extend(m) + 1).lshr(1).trunc());
    Vshsub      (d, n, m)         => d.set((S.extend(n) - S.extend(m)).lshr(1).trunc());
    Vuhsub      (d, n, m)         => d.set((U.extend(n) - U.extend(m)).lshr(1).trunc());

    // Saturating.
    Vsqadd | Ssqadd       (d, n, m) => d.set(n.saddsat(m));
    Vuqadd | Suqadd       (d, n, m) => d.set(n.uaddsat(m));
    Vsqsub | Ssqsub       (d, n, m) => d.set(n.ssubsat(m));
    Vuqsub | Suqsub       (d, n, m) => d.set(n.usubsat(m));
    Vsqneg | Ssqneg       (d, n)    => d.set(l.int(0).ssubsat(n));
    Vsqabs | Ssqabs       (d, n)    => d.set(l.int(0).ssubsat(n).smax(n));
    Vsqdmulh | Ssqdmulh   (d, n, m) => d.set(doubled_high(n, m, Sign::down));
    Vsqrdmulh | Ssqrdmulh (d, n, m) => d.set(doubled_high(n, m, Sign::rounded));
    VsqdmulhLane | SsqdmulhLane   (d, n, m, i: u32) => d.set(doubled_high(n, element(m, i), Sign::down));
    VsqrdmulhLane | SsqrdmulhLane (d, n, m, i: u32) => d.set(doubled_high(n, element(m, i), Sign::rounded));

    // Bits.
    Vand        (d, n, m) => d.set(n & m);
    Vbic        (d, n, m) => d.set(n & !m);
    Vorr        (d, n, m) => d.set(n | m);
    Vorn        (d, n, m) => d.set(n | !m);
    Veor        (d, n, m) => d.set(n ^ m);
    Vbsl        (d, n, m) => d.set(d & n | !d & m);
    Vbit        (d, n, m) => d.set(m & n | !m & d);
    Vbif        (d, n, m) => d.set(m & d | !m & n);
    Vmvn | Vnot (d, n)    => d.set(!n);
    Vcnt        (d, n)    => d.set(n.ctpop());
    Vclz        (d, n)    => d.set(n.ctlz());
    Vcls        (d, n)    => d.set(leading_signs(n));

    // Compare.
    Vcmeq | Scmeq         (d, n, m) => d.set(n.eq(m).sext());
    Vcmgt | Scmgt         (d, n, m) => d.set(n.sgt(m).sext());
    Vcmge | Scmge         (d, n, m) => d.set(n.sge(m).sext());
    Vcmhi | Scmhi         (d, n, m) => d.set(n.ugt(m).sext());
    Vcmhs | Scmhs         (d, n, m) => d.set(n.uge(m).sext());
    Vcmtst | Scmtst       (d, n, m) => d.set((n & m).ne(0).sext());
    VcmeqZero | ScmeqZero (d, n)    => d.set(n.eq(0).sext());
    VcmgtZero | ScmgtZero (d, n)    => d.set(n.sgt(0).sext());
    VcmgeZero | ScmgeZero (d, n)    => d.set(n.sge(0).sext());
    VcmltZero | ScmltZero (d, n)    => d.set(n.slt(0).sext());
    VcmleZero | ScmleZero (d, n)    => d.set(n.sle(0).sext());

    // Shift.
    Vsshl | Ssshl       (d, n, m)      => d.set(S.shift(n, m, &[]));
    Vushl | Sushl       (d, n, m)      => d.set(U.shift(n, m, &[]));
    Vsqshl | Ssqshl     (d, n, m)      => d.set(S.shift(n, m, &[Saturates]));
    Vuqshl | Suqshl     (d, n, m)      => d.set(U.shift(n, m, &[Saturates]));
    Vsrshl | Ssrshl     (d, n, m)      => d.set(S.shift(n, m, &[Rounds]));
    Vurshl | Surshl     (d, n, m)      => d.set(U.shift(n, m, &[Rounds]));
    Vsqrshl | Ssqrshl   (d, n, m)      => d.set(S.shift(n, m, &[Saturates, Rounds]));
    Vuqrshl | Suqrshl   (d, n, m)      => d.set(U.shift(n, m, &[Saturates, Rounds]));
    VshlI | SshlI       (d, n, i: u32) => d.set(n << i);
    VsqshlI | SsqshlI   (d, n, i: u32) => d.set(S.saturating(n, l.int(i)));
    VuqshlI | SuqshlI   (d, n, i: u32) => d.set(U.saturating(n, l.int(i)));
    VsqshluI | SsqshluI (d, n, i: u32) => d.set(U.saturating(n.smax(0), l.int(i)));
    VsshrI | SsshrI     (d, n, i: u32) => d.set(S.down(n, i));
    VushrI | SushrI     (d, n, i: u32) => d.set(U.down(n, i));
    VssraI | SssraI     (d, n, i: u32) => d.set(d + S.down(n, i));
    VusraI | SusraI     (d, n, i: u32) => d.set(d + U.down(n, i));
    VsrshrI | SsrshrI   (d, n, i: u32) => d.set(S.rounded(n, i));
    VurshrI | SurshrI   (d, n, i: u32) => d.set(U.rounded(n, i));
    VsrsraI | SsrsraI   (d, n, i: u32) => d.set(d + S.rounded(n, i));
    VursraI | SursraI   (d, n, i: u32) => d.set(d + U.rounded(n, i));
    VsliI | SsliI       (d, n, i: u32) => d.set(insert(d, n, i, n.width().saturating_sub(i)));
    VsriI | SsriI       (d, n, i: u32) => d.set(insert(d, U.down(n, i), 0, n.width().saturating_sub(i)));

    // Pairs of lanes.
    Vaddp         (d, n, m)                 => d.set(pairwise(n, m, Val::add));
    Vsmaxp        (d, n, m)                 => d.set(pairwise(n, m, Val::smax));
    Vumaxp        (d, n, m)                 => d.set(pairwise(n, m, Val::umax));
    Vsminp        (d, n, m)                 => d.set(pairwise(n, m, Val::smin));
    Vuminp        (d, n, m)                 => d.set(pairwise(n, m, Val::umin));
    Vsaddlp       (d: Paired, n: Paired)    => d.set(S.pair_sums(n));
    Vuaddlp       (d: Paired, n: Paired)    => d.set(U.pair_sums(n));
    Vsadalp       (d: Paired, n: Paired)    => d.set(d + S.pair_sums(n));
    Vuadalp       (d: Paired, n: Paired)    => d.set(d + U.pair_sums(n));
}

vector_meanings! { pub(super) static LONG(l) for Any;
    Vsxtl  (d: Wide, n)          => d.set(S.long(n));
    Vuxtl  (d: Wide, n)          => d.set(U.long(n));
    Vsshll (d: Wide, n, i: u32)  => d.set(S.long(n) << i);
    Vushll (d: Wide, n, i: u32)  => d.set(U.long(n) << i);
    Vshll  (d: Wide, n)          => d.set(U.long(n) << n.width());
    Vsaddl (d: Wide, n, m)       => d.set(S.long(n) + S.long(m));
    Vuaddl (d: Wide, n, m)       => d.set(U.long(n) + U.long(m));
    Vssubl (d: Wide, n, m)       => d.set(S.long(n) - S.long(m));
    Vusubl (d: Wide, n, m)       => d.set(U.long(n) - U.long(m));
    Vsaddw (d: Wide, n: Wide, m) => d.set(n + S.long(m));
    Vuaddw (d: Wide, n: Wide, m) => d.set(n + U.long(m));
    Vssubw (d: Wide, n: Wide, m) => d.set(n - S.long(m));
    Vusubw (d: Wide, n: Wide, m) => d.set(n - U.long(m));
    Vsabdl (d: Wide, n, m)       => d.set(U.extend(S.distance(half(n), half(m))));
    Vuabdl (d: Wide, n, m)       => d.set(U.extend(U.distance(half(n), half(m))));
    Vsabal (d: Wide, n, m)       => d.set(d + U.extend(S.distance(half(n), half(m))));
    Vuabal (d: Wide, n, m)       => d.set(d + U.extend(U.distance(half(n), half(m))));
    Vpmull (d: Wide, n, m)       => d.set(carryless(U.long(n), U.long(m)));
    Vsmull (d: Wide, n, m)       => d.set(S.long(n) * S.long(m));
    Vumull (d: Wide, n, m)       => d.set(U.long(n) * U.long(m));
    Vsmlal (d: Wide, n, m)       => d.set(d + S.long(n) * S.long(m));
    Vumlal (d: Wide, n, m)       => d.set(d + U.long(n) * U.long(m));
    Vsmlsl (d: Wide, n, m)       => d.set(d - S.long(n) * S.long(m));
    Vumlsl (d: Wide, n, m)       => d.set(d - U.long(n) * U.long(m));
    VsmullLane (d: Wide, n, m, i: u32) => d.set(S.long(n) * S.long_element(m, i));
    VumullLane (d: Wide, n, m, i: u32) => d.set(U.long(n) * U.long_element(m, i));
    VsmlalLane (d: Wide, n, m, i: u32) => d.set(d + S.long(n) * S.long_element(m, i));
    VumlalLane (d: Wide, n, m, i: u32) => d.set(d + U.long(n) * U.long_element(m, i));
    VsmlslLane (d: Wide, n, m, i: u32) => d.set(d - S.long(n) * S.long_element(m, i));
    VumlslLane (d: Wide, n, m, i: u32) => d.set(d - U.long(n) * U.long_element(m, i));
    Vsqdmull | Ssqdmull         (d: Wide, n, m)         => d.set(doubled(S.long(n) * S.long(m)));
    Vsqdmlal | Ssqdmlal         (d: Wide, n, m)         => d.set(d.saddsat(doubled(S.long(n) * S.long(m))));
    Vsqdmlsl | Ssqdmlsl         (d: Wide, n, m)         => d.set(d.ssubsat(doubled(S.long(n) * S.long(m))));
    VsqdmullLane | SsqdmullLane (d: Wide, n, m, i: u32) => d.set(doubled(S.long(n) * S.long_element(m, i)));
    VsqdmlalLane | SsqdmlalLane (d: Wide, n, m, i: u32) => d.set(d.saddsat(doubled(S.long(n) * S.long_element(m, i))));
    VsqdmlslLane | SsqdmlslLane (d: Wide, n, m, i: u32) => d.set(d.ssubsat(doubled(S.long(n) * S.long_element(m, i))));
}

vector_meanings! { pub(super) static NARROWING(l) for Wide;
    Vxtn | Vxtn2                       (d: Any, n)         => set_half(d, n.trunc());
    Vsqxtn | Vsqxtn2 | Ssqxtn          (d: Any, n)         => set_half(d, S.saturate(n));
    Vuqxtn | Vuqxtn2 | Suqxtn          (d: Any, n)         => set_half(d, U.saturate(n));
    Vsqxtun | Vsqxtun2 | Ssqxtun       (d: Any, n)         => set_half(d, U.saturate(n.smax(0)));
    Vshrn | Vshrn2                     (d: Any, n, i: u32) => set_half(d, n.lshr(i).trunc());
    Vsqshrn | Vsqshrn2 | Ssqshrn       (d: Any, n, i: u32) => set_half(d, S.saturate(n.ashr(i)));
    Vuqshrn | Vuqshrn2 | Suqshrn       (d: Any, n, i: u32) => set_half(d, U.saturate(n.lshr(i)));
    Vsqshrun | Vsqshrun2 | Ssqshrun    (d: Any, n, i: u32) => set_half(d, U.saturate(n.ashr(i).smax(0)));
    Vrshrn | Vrshrn2                   (d: Any, n, i: u32) => set_half(d, U.rounded(n, i).trunc());
    Vsqrshrn | Vsqrshrn2 | Ssqrshrn    (d: Any, n, i: u32) => set_half(d, S.saturate(S.rounded(n, i)));
    Vuqrshrn | Vuqrshrn2 | Suqrshrn    (d: Any, n, i: u32) => set_half(d, U.saturate(U.rounded(n, i)));
    Vsqrshrun | Vsqrshrun2 | Ssqrshrun (d: Any, n, i: u32) => set_half(d, U.saturate(S.rounded(n, i).smax(0)));
    Vaddhn | Vaddhn2                   (d: Any, n, m)      => set_half(d, (n + m).lshr(d.width()).trunc());
    Vsubhn | Vsubhn2                   (d: Any, n, m)      => set_half(d, (n - m).lshr(d.width()).trunc());
    Vraddhn | Vraddhn2                 (d: Any, n, m)      => set_half(d, U.rounded(n + m, d.width()).trunc());
    Vrsubhn | Vrsubhn2                 (d: Any, n, m)      => set_half(d, U.rounded(n - m, d.width()).trunc());
}

vector_meanings! { pub(super) static MOVES(l) for Any;
    Vdup     (d, n: Lane<Any>) => d.set(n.splat());
    VdupLane (d, n, i: u32)    => d.set(element(n, i));
    Vext     (d, n, m, i: u32) => d.set(n.shuffle(m, |at| at + i % n.lanes()));
    Vrev16   (d, n)            => d.set(reversed(n, 16));
    Vrev32   (d, n)            => d.set(reversed(n, 32));
    Vrev64   (d, n)            => d.set(reversed(n, 64));
}

/// The lanes in reverse order, within each run of so many bits.
fn reversed(n: Val<'_, Any>, bits: u32) -> Val<'_, Any> {
    n.shuffle(n, |at| at ^ (bits / n.width() - 1))
}

/// The product of two polynomials of eight bits.
fn carryless<'l, X: Int>(n: Val<'l, X>, m: Val<'l, X>) -> Val<'l, X> {
    (1..8).fold(n * (m & 1), |sum, at| sum ^ (n * (m & 1 << at)))
}

fn doubled(n: Val<'_, Wide>) -> Val<'_, Wide> {
    n.saddsat(n)
}

/// The high half of twice the product.
fn doubled_high<'l>(
    n: Val<'l, Any>,
    m: Val<'l, Any>,
    shift: impl Fn(Sign, Val<'l, Double<Any>>, u32) -> Val<'l, Double<Any>>,
) -> Val<'l, Any> {
    S.saturate(shift(S, S.extend(n) * S.extend(m), n.width() - 1))
}
