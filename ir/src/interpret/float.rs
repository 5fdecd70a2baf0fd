//! The meaning of the float opcodes, on one lane.
//!
//! Results are those of IEEE 754, rounded to nearest. Of a NaN that an operation makes, the sign and payload are
//! unspecified, and so is whether it is quiet if an operand was a signalling one.

use super::datum::{Datum, ones};
use super::real::{Format, Magnitude, Real, Rounding};
use crate::{Flags, Inst, Opcode, Type};
use arrayvec::ArrayVec;
use core::cmp::Ordering;
use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

/// The greatest whole exponent for which `fpow` looks for an exact result.
const EXACT_POWERS: usize = 128;

pub(super) fn decode(datum: &Datum) -> Real {
    Format::of(datum.ty).decode(&datum.bits)
}

pub(super) fn encode(ty: Type, real: &Real) -> Datum {
    let format = Format::of(ty);
    let loose = if real.is_nan() { ones(format.precision - 2) | format.sign_bit() } else { UBig::ZERO };
    Datum::masked(ty, format.encode(real), loose)
}

/// Whether its unspecified bits, if any, only choose among quiet NaNs.
fn is_settled(datum: &Datum) -> bool {
    let quiet = Format::of(datum.ty).quiet_nan();
    datum.is_specified() || (&datum.loose & &quiet).is_zero() && (&datum.bits & &quiet) == quiet
}

/// One lane of an operation that takes or gives a float. `ty` is the result's type.
pub(super) fn apply(inst: &Inst, ty: Type, args: &[Datum]) -> Datum {
    let reals: ArrayVec<Real, 3> = args.iter().filter(|arg| arg.ty.is_float()).map(decode).collect();
    let source = &args[0];
    let (sign, rest) = (Format::of(ty).sign_bit(), ones(source.width() - 1));
    let result = match inst.opcode {
        Opcode::FNeg => Datum { bits: &source.bits ^ sign, ..source.clone() },
        Opcode::FAbs => Datum::masked(ty, &source.bits & &rest, &source.loose & &rest),
        Opcode::FCopySign => {
            let mix = |magnitude: &UBig, signed: &UBig| magnitude & &rest | signed & &sign;
            Datum::masked(ty, mix(&source.bits, &args[1].bits), mix(&source.loose, &args[1].loose))
        }
        Opcode::SiToFp | Opcode::UiToFp => {
            let number = if inst.opcode == Opcode::SiToFp { source.signed() } else { source.unsigned() };
            let broken = inst.flags.contains(Flags::NNEG) && (source.is_negative() || !source.is_specified());
            encode(ty, &Real::integer(number)).loose_if(!source.is_specified()).poison_if(broken)
        }
        _ => {
            let mut result = compute(inst, ty, &reals);
            let signals = reals.iter().any(|real| real.magnitude == Magnitude::SignallingNan);
            if signals && !matches!(inst.opcode, Opcode::FMinNumIeee | Opcode::FMaxNumIeee) && ty.is_float() {
                result.loose |= ones(Format::of(ty).precision - 1);
            }
            result.loose_if(!args.iter().all(is_settled))
        }
    };
    let breaks = |datum: &Datum| {
        let real = decode(datum);
        !is_settled(datum)
            || inst.flags.contains(Flags::NNAN) && real.is_nan()
            || inst.flags.contains(Flags::NINF) && real.magnitude == Magnitude::Infinite
    };
    let broken = inst.flags.intersects(Flags::NNAN | Flags::NINF)
        && args.iter().chain([&result]).filter(|datum| datum.ty.is_float()).any(breaks);
    result.poison_if(broken)
}

fn compute(inst: &Inst, ty: Type, reals: &[Real]) -> Datum {
    use Opcode::*;
    let (a, b) = (&reals[0], &reals[reals.len().min(2) - 1]);
    let real = match inst.opcode {
        FAdd => a.add(b),
        FSub => a.add(&b.negated()),
        FMul => a.mul(b),
        FDiv => a.div(b),
        FRem => a.rem(b),
        Fma => a.mul(b).add(&reals[2]),
        FMulAdd => {
            let twice = decode(&encode(ty, &a.mul(b))).add(&reals[2]);
            return encode(ty, &twice).or_else(&encode(ty, &a.mul(b).add(&reals[2])));
        }
        FSqrt => a.sqrt(),
        FFloor => a.round(Rounding::Down),
        FCeil => a.round(Rounding::Up),
        FTrunc => a.round(Rounding::ToZero),
        FRound => a.round(Rounding::TiesAway),
        FRoundEven | FRint => a.round(Rounding::TiesEven),
        FPow => return power(ty, a, b),
        FMinNum | FMaxNum | FMinNumIeee | FMaxNumIeee | FMinimum | FMaximum => return extreme(inst.opcode, ty, a, b),
        FpToSi | FpToUi | FpToSiSat | FpToUiSat => return to_integer(inst.opcode, ty, a),
        FCmp => {
            let relation = match a.compare(b) {
                Some(Ordering::Equal) => 1,
                Some(Ordering::Greater) => 2,
                Some(Ordering::Less) => 4,
                None => 8,
            };
            return Datum::truth(inst.float_cond() as u8 & relation != 0);
        }
        _ => a.clone(),
    };
    encode(ty, &real)
}

fn extreme(opcode: Opcode, ty: Type, a: &Real, b: &Real) -> Datum {
    use Opcode::*;
    let least = matches!(opcode, FMinNum | FMinNumIeee | FMinimum);
    let strict = matches!(opcode, FMinimum | FMaximum);
    let signals = a.magnitude == Magnitude::SignallingNan || b.magnitude == Magnitude::SignallingNan;
    match a.compare(b) {
        None if strict || signals && matches!(opcode, FMinNumIeee | FMaxNumIeee) => encode(ty, &Real::NAN),
        None => encode(ty, if a.is_nan() { b } else { a }).loose_if(signals),
        Some(Ordering::Equal) if strict => encode(ty, if a.negative == least { a } else { b }),
        Some(Ordering::Equal) => encode(ty, a).or_else(&encode(ty, b)),
        Some(order) => encode(ty, if order.is_lt() == least { a } else { b }),
    }
}

fn to_integer(opcode: Opcode, ty: Type, real: &Real) -> Datum {
    let width = ty.bits() as usize;
    let (least, most) = match opcode {
        Opcode::FpToSi | Opcode::FpToSiSat => (-(IBig::ONE << (width - 1)), IBig::from(ones(width - 1))),
        _ => (IBig::ZERO, IBig::from(ones(width))),
    };
    let number = match real.truncate() {
        Some(number) if least <= number && number <= most => return Datum::wrapped(ty, &number),
        _ if real.is_nan() => IBig::ZERO,
        _ if real.negative => least,
        _ => most,
    };
    Datum::wrapped(ty, &number).loose_if(matches!(opcode, Opcode::FpToSi | Opcode::FpToUi))
}

/// C promises no accuracy, so a power is specified only where it is exact, or an operand is 0, infinite or NaN.
fn power(ty: Type, base: &Real, exponent: &Real) -> Datum {
    let whole =
        exponent.truncate().filter(|whole| Real::integer(whole.clone()).compare(exponent) == Some(Ordering::Equal));
    if base.reduced().is_some()
        && let Some(times @ ..=EXACT_POWERS) = whole.and_then(|whole| usize::try_from(whole).ok())
    {
        let product = (0..times).fold(Real::integer(IBig::ONE), |product, _| product.mul(base));
        return encode(ty, &product).loose_if(!Format::of(ty).holds(&product));
    }
    let is_special = base.reduced().is_none() || exponent.reduced().is_none();
    let narrows = |real: &Real| !real.is_nan() && !Format::of(Type::F64).holds(real);
    let signals = [base, exponent].iter().any(|real| real.magnitude == Magnitude::SignallingNan);
    encode(ty, &Real::from_f64(libm::pow(base.to_f64(), exponent.to_f64())))
        .loose_if(!is_special || signals || narrows(base) || narrows(exponent))
}

/// Whether a sum or product of these lanes is the same in every order, because no part of it needs rounding.
pub(super) fn is_order_free(opcode: Opcode, lanes: &[Datum]) -> bool {
    let format = Format::of(lanes[0].ty);
    if lanes.len() <= 2 || lanes.iter().any(|lane| decode(lane).is_nan()) {
        return true;
    }
    let terms = || lanes.iter().filter_map(|lane| decode(lane).reduced());
    if opcode == Opcode::FAdd {
        let last = terms().map(|(_, scale)| scale).min().unwrap_or(0);
        let length =
            terms().fold(UBig::ZERO, |sum, (digits, scale)| sum + (digits << (scale - last) as usize)).bit_len();
        length <= format.precision && last + length as isize <= format.bias()
    } else {
        let length = terms().fold(UBig::ONE, |product, (digits, _)| product * digits).bit_len();
        let reach: isize = terms().map(|(_, scale)| scale.abs()).sum();
        length <= format.precision && reach + (length as isize) < format.bias()
    }
}
