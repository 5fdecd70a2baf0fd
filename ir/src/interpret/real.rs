//! Binary floating point of any format, by exact arithmetic and one rounding.
//!
//! A [`Real`] is not bound to a format. Sums and products are exact. Quotients and roots are cut well below the last
//! place of any format and end in a sticky bit, so they round as the exact result would.

use super::datum::ones;
use crate::Type;
use core::cmp::Ordering;
use dashu_int::ops::{BitTest, DivRem, SquareRootRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// The least count of bits in a quotient or root: the widest significand, a rounding bit and a sticky bit, and spare.
const ENOUGH: usize = 120;

/// How a float lies in its bits.
#[derive(Clone, Copy)]
pub(super) struct Format {
    /// The bits of the significand, the leading one too.
    pub precision: usize,
    /// The bits below the exponent field: one fewer where the leading one is implied.
    pub stored: usize,
    pub exponent: usize,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(super) enum Magnitude {
    /// `digits * 2^scale`.
    Finite(UBig, isize),
    Infinite,
    QuietNan,
    SignallingNan,
}

#[derive(Clone, Debug)]
pub(super) struct Real {
    pub negative: bool,
    pub magnitude: Magnitude,
}

#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Down,
    Up,
    ToZero,
    TiesAway,
    TiesEven,
}

use Magnitude::*;

impl Format {
    pub fn of(ty: Type) -> Format {
        let (stored, exponent) = crate::c_types::float_layout(ty);
        let (precision, stored, exponent) = ((stored + u32::from(ty != Type::F80)) as _, stored as _, exponent as _);
        Format { precision, stored, exponent }
    }

    pub fn sign_bit(self) -> UBig {
        UBig::ONE << (self.stored + self.exponent)
    }

    /// The exponent of the greatest power of two that it holds.
    pub fn bias(self) -> isize {
        (1 << (self.exponent - 1)) - 1
    }

    /// The scale of the last place of a subnormal number.
    fn least_scale(self) -> isize {
        2 - self.bias() - self.precision as isize
    }

    /// The bits that every quiet NaN has set.
    pub fn quiet_nan(self) -> UBig {
        self.infinity() | UBig::ONE << (self.precision - 2)
    }

    pub fn infinity(self) -> UBig {
        ones(self.exponent + self.stored + 1 - self.precision) << (self.precision - 1)
    }

    pub fn decode(self, bits: &UBig) -> Real {
        let field = usize::try_from(bits >> self.stored & ones(self.exponent)).unwrap_or(0);
        let mut digits = bits & ones(self.stored);
        if field != 0 && self.stored < self.precision {
            digits.set_bit(self.stored);
        }
        let magnitude = if field != 0 && !digits.bit(self.precision - 1) {
            // An explicit leading zero under a normal exponent is an invalid operand.
            SignallingNan
        } else if field + 1 < 1 << self.exponent {
            Finite(digits, self.least_scale() + field.max(1) as isize - 1)
        } else if digits.trailing_zeros() == Some(self.precision - 1) {
            Infinite
        } else if digits.bit(self.precision - 2) {
            QuietNan
        } else {
            SignallingNan
        };
        Real { negative: bits.bit(self.stored + self.exponent), magnitude }
    }

    /// The nearest value, ties to even.
    pub fn encode(self, real: &Real) -> UBig {
        let sign = if real.negative { self.sign_bit() } else { UBig::ZERO };
        let (digits, scale) = match &real.magnitude {
            Finite(digits, _) if digits.is_zero() => return sign,
            Finite(digits, scale) => (digits, *scale),
            Infinite => return sign | self.infinity(),
            QuietNan | SignallingNan => return sign | self.quiet_nan(),
        };
        let mut last = (scale + digits.bit_len() as isize - self.precision as isize).max(self.least_scale());
        let mut digits = rescale(digits, scale - last, real.negative, Rounding::TiesEven);
        if digits.bit_len() > self.precision {
            (digits, last) = (digits >> 1, last + 1);
        }
        let field = if digits.bit_len() < self.precision { 0 } else { (last - self.least_scale() + 1) as usize };
        if field + 1 >= 1 << self.exponent {
            return sign | self.infinity();
        }
        sign | UBig::from(field) << self.stored | digits & ones(self.stored)
    }

    /// Whether `real` needs no rounding.
    pub fn holds(self, real: &Real) -> bool {
        self.decode(&self.encode(real)).compare(real) == Some(Ordering::Equal)
    }
}

/// The magnitude `digits * 2^by`, rounded to an integer.
fn rescale(digits: &UBig, by: isize, negative: bool, rounding: Rounding) -> UBig {
    if by >= 0 {
        return digits << by as usize;
    }
    let cut = by.unsigned_abs();
    let (kept, half) = (digits >> cut, digits.bit(cut - 1));
    let below_half = digits.trailing_zeros().is_some_and(|lowest| lowest < cut - 1);
    let grows = match rounding {
        Rounding::Down => negative && (half || below_half),
        Rounding::Up => !negative && (half || below_half),
        Rounding::ToZero => false,
        Rounding::TiesAway => half,
        Rounding::TiesEven => half && (below_half || kept.bit(0)),
    };
    kept + u8::from(grows)
}

fn with_sticky(digits: UBig, rest: &UBig) -> UBig {
    digits << 1 | UBig::from(!rest.is_zero())
}

fn with_sign(negative: bool, digits: UBig) -> IBig {
    if negative { -IBig::from(digits) } else { digits.into() }
}

impl Real {
    pub const NAN: Real = Real { negative: false, magnitude: QuietNan };

    pub fn integer(number: IBig) -> Real {
        Real { negative: number < IBig::ZERO, magnitude: Finite(number.unsigned_abs(), 0) }
    }

    pub fn from_f64(number: f64) -> Real {
        Format::of(Type::F64).decode(&number.to_bits().into())
    }

    pub fn to_f64(&self) -> f64 {
        f64::from_bits(u64::try_from(Format::of(Type::F64).encode(self)).unwrap_or(0))
    }

    pub fn is_nan(&self) -> bool {
        matches!(self.magnitude, QuietNan | SignallingNan)
    }

    pub fn is_zero(&self) -> bool {
        matches!(&self.magnitude, Finite(digits, _) if digits.is_zero())
    }

    /// The odd digits and their scale, if it is finite and not zero.
    pub fn reduced(&self) -> Option<(UBig, isize)> {
        let Finite(digits, scale) = &self.magnitude else { return None };
        digits.trailing_zeros().map(|zeros| (digits >> zeros, scale + zeros as isize))
    }

    pub fn negated(&self) -> Real {
        Real { negative: !self.negative, magnitude: self.magnitude.clone() }
    }

    pub fn add(&self, other: &Real) -> Real {
        match (&self.magnitude, &other.magnitude) {
            (Finite(a, a_scale), Finite(b, b_scale)) => {
                let scale = *a_scale.min(b_scale);
                let sum = with_sign(self.negative, a << (a_scale - scale) as usize)
                    + with_sign(other.negative, b << (b_scale - scale) as usize);
                let negative = sum < IBig::ZERO || self.negative && other.negative;
                Real { negative, magnitude: Finite(sum.unsigned_abs(), scale) }
            }
            (Infinite, Infinite) if self.negative == other.negative => self.clone(),
            (Infinite, Finite(..)) => self.clone(),
            (Finite(..), Infinite) => other.clone(),
            _ => Real::NAN,
        }
    }

    pub fn mul(&self, other: &Real) -> Real {
        let magnitude = match (&self.magnitude, &other.magnitude) {
            (Finite(a, a_scale), Finite(b, b_scale)) => Finite(a * b, a_scale + b_scale),
            _ if self.is_nan() || other.is_nan() || self.is_zero() || other.is_zero() => QuietNan,
            _ => Infinite,
        };
        Real { negative: self.negative != other.negative, magnitude }
    }

    pub fn div(&self, other: &Real) -> Real {
        let magnitude = match (&self.magnitude, &other.magnitude) {
            _ if self.is_zero() && other.is_zero() => QuietNan,
            (Finite(a, a_scale), Finite(b, b_scale)) if !b.is_zero() => {
                let shift = b.bit_len() + ENOUGH;
                let (quotient, rest) = (a << shift).div_rem(b);
                Finite(with_sticky(quotient, &rest), a_scale - b_scale - shift as isize - 1)
            }
            (Finite(..) | Infinite, Finite(..)) => Infinite,
            (Finite(..), Infinite) => Finite(UBig::ZERO, 0),
            _ => QuietNan,
        };
        Real { negative: self.negative != other.negative, magnitude }
    }

    /// What is left after the quotient is rounded towards zero.
    pub fn rem(&self, other: &Real) -> Real {
        match (&self.magnitude, &other.magnitude) {
            (Finite(a, a_scale), Finite(b, b_scale)) if !b.is_zero() => {
                let scale = *a_scale.min(b_scale);
                let rest = (a << (a_scale - scale) as usize) % (b << (b_scale - scale) as usize);
                Real { negative: self.negative, magnitude: Finite(rest, scale) }
            }
            (Finite(..), Infinite) => self.clone(),
            _ => Real::NAN,
        }
    }

    pub fn sqrt(&self) -> Real {
        match &self.magnitude {
            _ if self.is_zero() => self.clone(),
            Finite(digits, scale) if !self.negative => {
                let shift = 2 * ENOUGH + (scale & 1) as usize;
                let (root, rest) = (digits << shift).sqrt_rem();
                Real { negative: false, magnitude: Finite(with_sticky(root, &rest), (scale - shift as isize) / 2 - 1) }
            }
            Infinite if !self.negative => self.clone(),
            _ => Real::NAN,
        }
    }

    /// A whole number near it, with its sign.
    pub fn round(&self, rounding: Rounding) -> Real {
        match &self.magnitude {
            Finite(digits, scale @ ..0) => {
                let digits = rescale(digits, *scale, self.negative, rounding);
                Real { negative: self.negative, magnitude: Finite(digits, 0) }
            }
            _ => self.clone(),
        }
    }

    /// Its whole part, if it is finite.
    pub fn truncate(&self) -> Option<IBig> {
        let Finite(digits, scale) = &self.magnitude else { return None };
        Some(with_sign(self.negative, rescale(digits, *scale, self.negative, Rounding::ToZero)))
    }

    pub fn compare(&self, other: &Real) -> Option<Ordering> {
        if self.is_nan() || other.is_nan() {
            return None;
        }
        let difference = self.add(&other.negated());
        Some(match difference.negative {
            _ if difference.is_zero() || difference.is_nan() => Ordering::Equal,
            true => Ordering::Less,
            false => Ordering::Greater,
        })
    }
}
