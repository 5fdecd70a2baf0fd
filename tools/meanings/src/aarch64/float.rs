//! Scalar floating point.

use super::flags::{compare_if, fcmp};
use super::*;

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

meanings! { pub(super) static FLOAT(l) for Float<T>;
    Fmov | FmovToGpr | FmovToFp | SmoviMask (d: T, n: T) => d.set(n);
    FmovI       (d, i: u32)             => d.set(constant(l, expanded(i)));
    FmovFromTop (d: I64, n: V128<I64>)  => d.set(n.lane(1).bitcast());
    FmovToTop   (d: V128<I64>, n: Lane<I64>) => d.set(d.with_lane(1, n));

    Fabs            (d, n)      => d.set(n.fabs());
    Fneg            (d, n)      => d.set(n.fneg());
    Fsqrt           (d, n)      => d.set(n.fsqrt());
    Frintn          (d, n)      => d.set(n.froundeven());
    Frintp          (d, n)      => d.set(n.fceil());
    Frintm          (d, n)      => d.set(n.ffloor());
    Frintz          (d, n)      => d.set(n.ftrunc());
    Frinta          (d, n)      => d.set(n.fround());
    Frintx | Frinti (d, n)      => d.set(n.frint());
    FcvtToS.Fh      (d: F32, n) => d.set(n.fpext());
    FcvtToS         (d: F32, n) => d.set(n.fptrunc());
    FcvtToD         (d: F64, n) => d.set(n.fpext());
    FcvtToH         (d: F16, n) => d.set(n.fptrunc());

    Fadd   (d, n, m)    => d.set(n.fadd(m));
    Fsub   (d, n, m)    => d.set(n.fsub(m));
    Fmul   (d, n, m)    => d.set(n.fmul(m));
    Fnmul  (d, n, m)    => d.set(n.fmul(m).fneg());
    Fdiv   (d, n, m)    => d.set(n.fdiv(m));
    Fmax   (d, n, m)    => d.set(n.fmaximum(m));
    Fmin   (d, n, m)    => d.set(n.fminimum(m));
    Fmaxnm (d, n, m)    => d.set(n.fmaxnumieee(m));
    Fminnm (d, n, m)    => d.set(n.fminnumieee(m));
    Fmadd  (d, n, m, a) => d.set(n.fma(m, a));
    Fmsub  (d, n, m, a) => d.set(n.fneg().fma(m, a));
    Fnmadd (d, n, m, a) => d.set(n.fneg().fma(m, a.fneg()));
    Fnmsub (d, n, m, a) => d.set(n.fma(m, a.fneg()));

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
    FcvtzsFixed (d: T, n, i: i32) => at_precision!(n: d.set(scaled(n, i).fptosisat()));
    FcvtzuFixed (d: T, n, i: i32) => at_precision!(n: d.set(scaled(n, i).fptouisat()));
    ScvtfFixed  (d, n: T, i: i32) => at_precision!(d: d.set(scaled(n.sitofp(), -i)));
    UcvtfFixed  (d, n: T, i: i32) => at_precision!(d: d.set(scaled(n.uitofp(), -i)));
}

/// A float in each lane.
pub(super) fn constant<'l, X: Real>(l: &'l Lifter<'l>, value: f64) -> Val<'l, X> {
    let ty = l.ty::<X>();
    l.build(|b| {
        let lane = b.float(ty.lane(), value);
        if ty.is_vector() { b.splat(ty, lane) } else { lane }
    })
}

/// Times a power of two.
pub(super) fn scaled<X: Real>(n: Val<'_, X>, power: i32) -> Val<'_, X> {
    n.fmul(constant(n.lifter(), power_of_two(power)))
}

fn power_of_two(power: i32) -> f64 {
    f64::from_bits((power.wrapping_add(1023) as u64) << 52)
}

/// What the eight bits of an `fmov` stand for: a sign, three of exponent and four of fraction.
pub(super) fn expanded(bits: u32) -> f64 {
    let magnitude = f64::from(16 + (bits & 15)) * power_of_two((bits >> 4 & 7 ^ 4) as i32 - 7);
    if bits & 0x80 == 0 { magnitude } else { -magnitude }
}
