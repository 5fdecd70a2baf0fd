//! Floating point, on scalars and vectors.

use super::across::across;
use super::flags::{compare_if, fcmp};
use super::shapes::*;
use super::*;
use crate::neon::{constant, is_zero_times_infinity, power_of_two, scaled};
use FloatCond::{Oeq, Oge, Ogt, Ole, Olt, One, Uno};

/// Evaluates a conversion with its float operand at the precision that the row's size names.
macro_rules! at_precision {
    ($float:ident: $conversion:expr) => {
        if $float.lifter().is_at(sizes::Ws) || $float.lifter().is_at(sizes::Xs) {
            let $float = $float.view::<F32>();
            $conversion
        } else {
            let $float = $float.view::<F64>();
            $conversion
        }
    };
}

meanings! { pub(super) static ARITHMETIC(l) for Float<Any>;
    Fabs | Vfabs     (d, n) => d.set(n.fabs());
    Fneg | Vfneg     (d, n) => d.set(n.fneg());
    Fsqrt | Vfsqrt   (d, n) => d.set(n.fsqrt());
    Frintn | Vfrintn (d, n) => d.set(n.froundeven());
    Frintp | Vfrintp (d, n) => d.set(n.fceil());
    Frintm | Vfrintm (d, n) => d.set(n.ffloor());
    Frintz | Vfrintz (d, n) => d.set(n.ftrunc());
    Frinta | Vfrinta (d, n) => d.set(n.fround());
    Frintx | Vfrintx | Frinti | Vfrinti (d, n) => d.set(n.frint());

    Fadd | Vfadd     (d, n, m)    => d.set(n.fadd(m));
    Fsub | Vfsub     (d, n, m)    => d.set(n.fsub(m));
    Sfabd | Vfabd    (d, n, m)    => d.set(n.fsub(m).fabs());
    Fmul | Vfmul     (d, n, m)    => d.set(n.fmul(m));
    Sfmulx | Vfmulx  (d, n, m)    => d.set(fmulx(n, m));
    Fnmul            (d, n, m)    => d.set(n.fmul(m).fneg());
    Fdiv | Vfdiv     (d, n, m)    => d.set(n.fdiv(m));
    Fmax | Vfmax     (d, n, m)    => d.set(n.fmaximum(m));
    Fmin | Vfmin     (d, n, m)    => d.set(n.fminimum(m));
    Fmaxnm | Vfmaxnm (d, n, m)    => d.set(n.fmaxnumieee(m));
    Fminnm | Vfminnm (d, n, m)    => d.set(n.fminnumieee(m));
    Fmadd            (d, n, m, a) => d.set(n.fma(m, a));
    Fmsub            (d, n, m, a) => d.set(n.fneg().fma(m, a));
    Fnmadd           (d, n, m, a) => d.set(n.fneg().fma(m, a.fneg()));
    Fnmsub           (d, n, m, a) => d.set(n.fma(m, a.fneg()));
    Vfmla            (d, n, m)    => d.set(n.fma(m, d));
    Vfmls            (d, n, m)    => d.set(n.fneg().fma(m, d));
    SfmulLane | VfmulLane   (d, n, m: Any, i: u32) => d.set(n.fmul(element(m, i)));
    SfmulxLane | VfmulxLane (d, n, m: Any, i: u32) => d.set(fmulx(n, element(m, i)));
    SfmlaLane | VfmlaLane   (d, n, m: Any, i: u32) => d.set(n.fma(element(m, i), d));
    SfmlsLane | VfmlsLane   (d, n, m: Any, i: u32) => d.set(n.fneg().fma(element(m, i), d));

    // Pairs of lanes, and all of them. A signalling NaN makes the order count for `fmaxnm` and `fminnm`.
    Vfaddp          (d, n, m)                => d.set(pairwise(n, m, Val::fadd));
    Vfmaxp          (d, n, m)                => d.set(pairwise(n, m, Val::fmaximum));
    Vfminp          (d, n, m)                => d.set(pairwise(n, m, Val::fminimum));
    Vfmaxnmp        (d, n, m)                => d.set(pairwise(n, m, Val::fmaxnumieee));
    Vfminnmp        (d, n, m)                => d.set(pairwise(n, m, Val::fminnumieee));
    Sfaddp          (d: Float<Lane<Any>>, n) => d.set(across(n, Val::fadd));
    Sfmaxp | Vfmaxv (d: Float<Lane<Any>>, n) => d.set(across(n, Val::fmaximum));
    Sfminp | Vfminv (d: Float<Lane<Any>>, n) => d.set(across(n, Val::fminimum));
    Sfmaxnmp        (d: Float<Lane<Any>>, n) => d.set(across(n, Val::fmaxnumieee));
    Sfminnmp        (d: Float<Lane<Any>>, n) => d.set(across(n, Val::fminnumieee));
    Vfmaxnmv        (d: Float<Lane<Any>>, n) => d.set(n.lane(0).fmaxnumieee(n.lane(1)).fmaxnumieee(n.lane(2).fmaxnumieee(n.lane(3))));
    Vfminnmv        (d: Float<Lane<Any>>, n) => d.set(n.lane(0).fminnumieee(n.lane(1)).fminnumieee(n.lane(2).fminnumieee(n.lane(3))));

    // Comparisons that give masks.
    Sfcmeq | Vfcmeq         (d: Any, n, m) => d.set(n.fcmp(Oeq, m).sext());
    Sfcmgt | Vfcmgt         (d: Any, n, m) => d.set(n.fcmp(Ogt, m).sext());
    Sfcmge | Vfcmge         (d: Any, n, m) => d.set(n.fcmp(Oge, m).sext());
    Sfacgt | Vfacgt         (d: Any, n, m) => d.set(n.fabs().fcmp(Ogt, m.fabs()).sext());
    Sfacge | Vfacge         (d: Any, n, m) => d.set(n.fabs().fcmp(Oge, m.fabs()).sext());
    SfcmeqZero | VfcmeqZero (d: Any, n)    => d.set(n.fcmp(Oeq, constant(l, 0.0)).sext());
    SfcmgtZero | VfcmgtZero (d: Any, n)    => d.set(n.fcmp(Ogt, constant(l, 0.0)).sext());
    SfcmgeZero | VfcmgeZero (d: Any, n)    => d.set(n.fcmp(Oge, constant(l, 0.0)).sext());
    SfcmltZero | VfcmltZero (d: Any, n)    => d.set(n.fcmp(Olt, constant(l, 0.0)).sext());
    SfcmleZero | VfcmleZero (d: Any, n)    => d.set(n.fcmp(Ole, constant(l, 0.0)).sext());

    // Conversions within the vector registers.
    Sfcvtns | Vfcvtns   (d: Any, n)              => d.set(n.froundeven().fptosisat());
    Sfcvtnu | Vfcvtnu   (d: Any, n)              => d.set(n.froundeven().fptouisat());
    Sfcvtps | Vfcvtps   (d: Any, n)              => d.set(n.fceil().fptosisat());
    Sfcvtpu | Vfcvtpu   (d: Any, n)              => d.set(n.fceil().fptouisat());
    Sfcvtms | Vfcvtms   (d: Any, n)              => d.set(n.ffloor().fptosisat());
    Sfcvtmu | Vfcvtmu   (d: Any, n)              => d.set(n.ffloor().fptouisat());
    Sfcvtas | Vfcvtas   (d: Any, n)              => d.set(n.fround().fptosisat());
    Sfcvtau | Vfcvtau   (d: Any, n)              => d.set(n.fround().fptouisat());
    Sfcvtzs | Vfcvtzs   (d: Any, n)              => d.set(n.fptosisat());
    Sfcvtzu | Vfcvtzu   (d: Any, n)              => d.set(n.fptouisat());
    Sscvtf | Vscvtf     (d, n: Any)              => d.set(n.sitofp());
    Sucvtf | Vucvtf     (d, n: Any)              => d.set(n.uitofp());
    SfcvtzsI | VfcvtzsI (d: Any, n, i: i64)      => d.set(scaled(n, i).fptosisat());
    SfcvtzuI | VfcvtzuI (d: Any, n, i: i64)      => d.set(scaled(n, i).fptouisat());
    SscvtfI | VscvtfI   (d, n: Any, i: i64)      => d.set(scaled(n.sitofp(), -i));
    SucvtfI | VucvtfI   (d, n: Any, i: i64)      => d.set(scaled(n.uitofp(), -i));
    Vfcvtl              (d: Float<Wide>, n: Any) => d.set(half(n).bitcast::<Float<Narrow>>().fpext());
    Vfcvtn | Vfcvtn2    (d: Any, n: Float<Wide>) => set_half(d, n.fptrunc::<Float<Narrow>>().bitcast());
    Vfcvtxn | Vfcvtxn2 | Sfcvtxn (d: Any, n: Float<Wide>) => set_half(d, rounded_to_odd(n));

    // Steps towards a reciprocal, and the estimates that they start from. Halving the greater factor is exact if it counts.
    Sfrecps | Vfrecps   (d, n, m) => d.set(step(n, m, 2.0));
    Sfrsqrts | Vfrsqrts (d, n, m) => {
        let is_less = n.fabs().fcmp(Olt, m.fabs());
        d.set(step(scaled(is_less.select(m, n), -1), is_less.select(n, m), 1.5))
    };
    Sfrecpx (d, n) => d.set(n.fcmp(Uno, n).select(n.fadd(n), inverted_exponent(n)));
    without { Vfrecpe Sfrecpe Vfrsqrte Sfrsqrte Vurecpe Vursqrte }
}

meanings! { pub(super) static SCALAR(l) for Float<T>;
    Fmov | FmovToGpr | FmovToFp | SmoviMask (d: T, n: T) => d.set(n);
    FmovI       (d, i: u32)                  => d.set(constant(l, expanded(i)));
    FmovFromTop (d: Lane<I64>, n: V128<I64>) => d.set(n.lane(1));
    FmovToTop   (d: V128<I64>, n: Lane<I64>) => d.set(d.with_lane(1, n));
    FcvtToS.Fh  (d: F32, n)                  => d.set(n.fpext());
    FcvtToS     (d: F32, n)                  => d.set(n.fptrunc());
    FcvtToD     (d: F64, n)                  => d.set(n.fpext());
    FcvtToH     (d: F16, n)                  => d.set(n.fptrunc());

    Fcmp | Fcmpe         (n, m)                 => fcmp(n, m);
    FcmpZero | FcmpeZero (n)                    => fcmp(n, constant(l, 0.0));
    Fccmp | Fccmpe       (n, m, f: I64, c: u32) => compare_if(c, f, || fcmp(n, m));

    Fcvtns (d: T, n) => at_precision!(n: d.set(n.froundeven().fptosisat()));
    Fcvtnu (d: T, n) => at_precision!(n: d.set(n.froundeven().fptouisat()));
    Fcvtps (d: T, n) => at_precision!(n: d.set(n.fceil().fptosisat()));
    Fcvtpu (d: T, n) => at_precision!(n: d.set(n.fceil().fptouisat()));
    Fcvtms (d: T, n) => at_precision!(n: d.set(n.ffloor().fptosisat()));
    Fcvtmu (d: T, n) => at_precision!(n: d.set(n.ffloor().fptouisat()));
    Fcvtas (d: T, n) => at_precision!(n: d.set(n.fround().fptosisat()));
    Fcvtau (d: T, n) => at_precision!(n: d.set(n.fround().fptouisat()));
    Fcvtzs (d: T, n) => at_precision!(n: d.set(n.fptosisat()));
    Fcvtzu (d: T, n) => at_precision!(n: d.set(n.fptouisat()));
    Scvtf  (d, n: T) => at_precision!(d: d.set(n.sitofp()));
    Ucvtf  (d, n: T) => at_precision!(d: d.set(n.uitofp()));
    FcvtzsFixed (d: T, n, i: i64) => at_precision!(n: d.set(scaled(n, i).fptosisat()));
    FcvtzuFixed (d: T, n, i: i64) => at_precision!(n: d.set(scaled(n, i).fptouisat()));
    ScvtfFixed  (d, n: T, i: i64) => at_precision!(d: d.set(scaled(n.sitofp(), -i)));
    UcvtfFixed  (d, n: T, i: i64) => at_precision!(d: d.set(scaled(n.uitofp(), -i)));
}

fn fmulx<'l>(n: Val<'l, Float<Any>>, m: Val<'l, Float<Any>>) -> Val<'l, Float<Any>> {
    let sign = n.bitcast::<Any>() ^ m.bitcast::<Any>();
    is_zero_times_infinity(n, m).select(constant::<Float<Any>>(n.lifter(), 2.0).fcopysign(sign.bitcast()), n.fmul(m))
}

/// A constant less a product, in which zero times infinity is zero.
fn step<'l>(n: Val<'l, Float<Any>>, m: Val<'l, Float<Any>>, from: f64) -> Val<'l, Float<Any>> {
    let from = constant::<Float<Any>>(n.lifter(), from);
    is_zero_times_infinity(n, m).select(from, n.fneg().fma(m, from))
}

/// The finite power of two that has the same sign, and the inverse of each bit of the exponent.
fn inverted_exponent(n: Val<'_, Float<Any>>) -> Val<'_, Float<Any>> {
    let exponent = constant::<Float<Any>>(n.lifter(), f64::INFINITY).bitcast::<Any>();
    (!n.bitcast::<Any>() & exponent).umin(exponent << 1 & exponent).bitcast::<Float<Any>>().fcopysign(n)
}

/// The bits of the narrower float towards zero, with the last one set if that is inexact.
fn rounded_to_odd(n: Val<'_, Float<Wide>>) -> Val<'_, Narrow> {
    let nearest = n.fptrunc::<Float<Narrow>>();
    let (bits, back) = (nearest.bitcast::<Narrow>(), nearest.fpext::<Float<Wide>>());
    back.fabs().fcmp(Ogt, n.fabs()).select::<Narrow>(bits - 1, bits) | back.fcmp(One, n).zext()
}

/// What the eight bits of an `fmov` stand for: a sign, three of exponent and four of fraction.
pub(super) fn expanded(bits: u32) -> f64 {
    let magnitude = f64::from(16 + (bits & 15)) * power_of_two((bits >> 4 & 7 ^ 4) as i64 - 7);
    if bits & 0x80 == 0 { magnitude } else { -magnitude }
}
