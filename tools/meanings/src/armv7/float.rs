//! Advanced SIMD on floats, which takes subnormal operands and results for zeros.

use super::shapes::{Narrow, Wide, element, pairwise};
use super::*;
use crate::neon::{constant, is_zero_times_infinity, scaled};
use FloatCond::{Oeq, Oge, Ogt, Ole, Olt};

type Floats<'l> = Val<'l, Float<Any>>;

meanings! { pub(super) static ALL(l) for Float<Any>;
    Vfabs     (d, n)                  => d.set(n.fabs());
    Vfneg     (d, n)                  => d.set(n.fneg());
    Vfadd     (d, n, m)               => d.set(sum(n, m));
    Vfsub     (d, n, m)               => d.set(sum(n, m.fneg()));
    Vfabd     (d, n, m)               => d.set(sum(n, m.fneg()).fabs());
    Vfmul     (d, n, m)               => d.set(product(n, m));
    Vfmac     (d, n, m)               => d.set(sum(d, product(n, m)));
    Vfmsc     (d, n, m)               => d.set(sum(d, product(n, m).fneg()));
    VfmulLane (d, n, m: Any, i: u32)  => d.set(product(n, element(m, i)));
    VfmacLane (d, n, m: Any, i: u32)  => d.set(sum(d, product(n, element(m, i))));
    VfmscLane (d, n, m: Any, i: u32)  => d.set(sum(d, product(n, element(m, i)).fneg()));
    Vfmla     (d, n, m)               => d.set(fused(n, m, d));
    Vfmls     (d, n, m)               => d.set(fused(n.fneg(), m, d));
    Vfmax     (d, n, m)               => d.set(flushed(n).fmaximum(flushed(m)));
    Vfmin     (d, n, m)               => d.set(flushed(n).fminimum(flushed(m)));
    Vfaddp    (d, n, m)               => d.set(pairwise(n, m, sum));
    Vfmaxp    (d, n, m)               => d.set(pairwise(flushed(n), flushed(m), Val::fmaximum));
    Vfminp    (d, n, m)               => d.set(pairwise(flushed(n), flushed(m), Val::fminimum));
    Vfrecps   (d, n, m)               => d.set(step(n, m, 2.0));
    Vfrsqrts  (d, n, m)               => d.set(scaled(step(n, m, 3.0), -1));

    Vfcmeq     (d: Any, n, m) => d.set(flushed(n).fcmp(Oeq, flushed(m)).sext());
    Vfcmgt     (d: Any, n, m) => d.set(flushed(n).fcmp(Ogt, flushed(m)).sext());
    Vfcmge     (d: Any, n, m) => d.set(flushed(n).fcmp(Oge, flushed(m)).sext());
    Vfacgt     (d: Any, n, m) => d.set(flushed(n).fabs().fcmp(Ogt, flushed(m).fabs()).sext());
    Vfacge     (d: Any, n, m) => d.set(flushed(n).fabs().fcmp(Oge, flushed(m).fabs()).sext());
    VfcmeqZero (d: Any, n)    => d.set(flushed(n).fcmp(Oeq, constant(l, 0.0)).sext());
    VfcmgtZero (d: Any, n)    => d.set(flushed(n).fcmp(Ogt, constant(l, 0.0)).sext());
    VfcmgeZero (d: Any, n)    => d.set(flushed(n).fcmp(Oge, constant(l, 0.0)).sext());
    VfcmltZero (d: Any, n)    => d.set(flushed(n).fcmp(Olt, constant(l, 0.0)).sext());
    VfcmleZero (d: Any, n)    => d.set(flushed(n).fcmp(Ole, constant(l, 0.0)).sext());

    Vfcvtzs  (d: Any, n)                      => d.set(n.fptosisat());
    Vfcvtzu  (d: Any, n)                      => d.set(n.fptouisat());
    Vscvtf   (d, n: Any)                      => d.set(n.sitofp());
    Vucvtf   (d, n: Any)                      => d.set(n.uitofp());
    VfcvtzsI (d: Any, n, i: i64)              => d.set(scaled(n, i).fptosisat());
    VfcvtzuI (d: Any, n, i: i64)              => d.set(scaled(n, i).fptouisat());
    VscvtfI  (d, n: Any, i: i64)              => d.set(scaled(n.sitofp(), -i));
    VucvtfI  (d, n: Any, i: i64)              => d.set(scaled(n.uitofp(), -i));
    Vfcvtl   (d: Float<Wide>, n: Float<Narrow>) => d.set(n.fpext());
    Vfcvtn   (d: Float<Narrow>, n: Float<Wide>) => d.set(n.fptrunc());

    without { Vfrecpe Vfrsqrte Vurecpe Vursqrte }
}

/// A number, or the zero of its sign where another, which it is rounded from, is below the normal singles.
fn unless_tiny<'l>(rounded: Floats<'l>, exact: Val<'l, Float<Double<Any>>>) -> Floats<'l> {
    let l = rounded.lifter();
    let is_tiny = exact.fabs().fcmp(Olt, constant(l, f32::MIN_POSITIVE.into())).sext::<Double<Any>>().trunc::<Any>();
    (rounded.bitcast::<Any>() & !is_tiny.lshr(1)).bitcast()
}

fn flushed(n: Floats<'_>) -> Floats<'_> {
    unless_tiny(n, n.fpext())
}

fn sum<'l>(n: Floats<'l>, m: Floats<'l>) -> Floats<'l> {
    flushed(flushed(n).fadd(flushed(m)))
}

fn product<'l>(n: Floats<'l>, m: Floats<'l>) -> Floats<'l> {
    let (n, m) = (flushed(n), flushed(m));
    unless_tiny(n.fmul(m), n.fpext::<Float<Double<Any>>>().fmul(m.fpext()))
}

fn fused<'l>(n: Floats<'l>, m: Floats<'l>, a: Floats<'l>) -> Floats<'l> {
    let (n, m, a) = (flushed(n), flushed(m), flushed(a));
    unless_tiny(n.fma(m, a), n.fpext::<Float<Double<Any>>>().fma(m.fpext(), a.fpext()))
}

/// A constant less a rounded product, in which zero times infinity is zero.
fn step<'l>(n: Floats<'l>, m: Floats<'l>, from: f64) -> Floats<'l> {
    let from = constant::<Float<Any>>(n.lifter(), from);
    is_zero_times_infinity(flushed(n), flushed(m)).select(from, from.fsub(product(n, m)))
}
