//! Division: by a constant as shifts and multiplies, after Granlund and Montgomery; past the helpers' reach as a loop.

use super::Cursor;
use super::cursor::low_mask;
use super::numbers::{Signed, Unsigned};
use crate::ir::{Attributes, Flags, Inst, IntCond, Likelihood, Opcode, Type, Value};
use Opcode::*;

/// The low bits of `2^power / divisor`, and the remainder. Long division keeps 128-bit helpers out of firmware.
fn divide_power(power: u32, divisor: Unsigned) -> (Unsigned, Unsigned) {
    // A small build links no wide division.
    if crate::records::features::SPEED && power < u128::BITS && divisor > 1 {
        let (dividend, divisor) = (1u128 << power, u128::from(divisor));
        return ((dividend / divisor) as Unsigned, (dividend % divisor) as Unsigned);
    }
    (0..power).fold((0, 1), |(quotient, rest): (Unsigned, Unsigned), _| {
        let fits = rest >= divisor - rest;
        (quotient << 1 | Unsigned::from(fits), if fits { rest - (divisor - rest) } else { rest * 2 })
    })
}

impl Cursor<'_> {
    fn divides_signed(&self) -> bool {
        matches!(self.inst.opcode, SDiv | SRem)
    }

    /// The magnitude of the divisor and whether it is negative, if it is a constant that is better not divided by.
    pub(super) fn reducible_divisor(&self) -> Option<(Unsigned, bool)> {
        let (divisor, bits) = (self.small_const(self.inst.arg(1))?, self.inst.ty.lane_bits());
        let magnitude = match self.divides_signed() {
            true => (divisor as Signed).unsigned_abs(),
            false if bits > 64 && divisor < 0 => return None,
            false => (divisor as u64 & low_mask(bits.min(64))) as Unsigned,
        };
        let costly = if bits > self.word.bits() { Attributes::OPT_SIZE } else { Attributes::empty() };
        let most = if self.c_int() == Type::I16 { 32 } else { 64 };
        let may_multiply = bits <= most && !self.f.attributes().intersects(costly | Attributes::MIN_SIZE);
        (magnitude.is_power_of_two() || magnitude != 0 && may_multiply)
            .then_some((magnitude, self.divides_signed() && divisor < 0))
    }

    pub(super) fn expand_division(&mut self) {
        let (ty, int) = (self.inst.ty, self.c_int());
        match self.reducible_divisor() {
            Some((divisor, _))
                if !ty.is_vector()
                    && ty.bits() < int.bits()
                    && (self.divides_signed() || !divisor.is_power_of_two()) =>
            {
                self.widen(int);
            }
            Some((divisor, negative)) => self.divide_by_constant(divisor, negative),
            None if self.lacks_more() => {}
            None if self.fits(ty) => self.follow_recipe(),
            None if super::WIDE_TYPES && ty.bits() == 48 => self.widen(Type::I64),
            None if !super::WIDE_TYPES || ty.bits() <= self.helper_bits() => self.call_helper(),
            None if self.lacks_rare() => {}
            None => self.divide_in_loop(),
        }
    }

    fn divide_by_constant(&mut self, divisor: Unsigned, negative: bool) {
        let (inst, signed) = (self.inst, self.divides_signed());
        let (dividend, bits, zeros) = (inst.arg(0), inst.ty.lane_bits(), divisor.trailing_zeros());
        let is_remainder = matches!(inst.opcode, SRem | URem);
        let quotient = if inst.flags.contains(Flags::EXACT) && !is_remainder {
            // Each step of Newton's method doubles the bits of the inverse that are right.
            let odd = divisor >> zeros;
            let inverse = (0..5).fold(odd, |x, _| x.wrapping_mul((2 as Unsigned).wrapping_sub(odd.wrapping_mul(x))));
            let shifted = self.binary_int(if signed { AShr } else { LShr }, dividend, zeros.into());
            self.binary_int(Mul, shifted, inverse as i64)
        } else if !divisor.is_power_of_two() {
            if signed { self.signed_quotient(dividend, divisor) } else { self.unsigned_quotient(dividend, divisor) }
        } else if !signed && is_remainder {
            let rest = self.binary_int(And, dividend, (divisor - 1) as i64);
            return self.finish(rest);
        } else if !signed || zeros == 0 {
            self.binary_int(LShr, dividend, zeros.into())
        } else {
            // A negative dividend gets `divisor - 1` added, so that it rounds towards zero.
            let sign = if zeros == 1 { dividend } else { self.sign_of(dividend) };
            let bias = self.binary_int(LShr, sign, (bits - zeros).into());
            let biased = self.binary(Add, dividend, bias);
            if is_remainder {
                let multiple = self.binary_int(And, biased, divisor.wrapping_neg() as i64);
                let rest = self.binary(Sub, dividend, multiple);
                return self.finish(rest);
            }
            self.binary_int(AShr, biased, zeros.into())
        };
        let value = if is_remainder {
            let multiple = self.binary_int(Mul, quotient, divisor as i64);
            self.binary(Sub, dividend, multiple)
        } else if negative {
            self.negate(quotient)
        } else {
            quotient
        };
        self.finish(value);
    }

    /// The high half of a product, shifted right. One shift does both where the whole product fits a register.
    fn multiply_high(&mut self, value: Value, factor: Unsigned, shift: u32) -> Value {
        let ty = self.inst.ty;
        let [extension, high, right] = if self.divides_signed() { [SExt, SMulH, AShr] } else { [ZExt, UMulH, LShr] };
        let factor = self.int(ty, factor as i64);
        if ty.is_vector() || 2 * ty.bits() > self.word.bits() {
            let high = self.binary(high, value, factor);
            return self.binary_int(right, high, shift.into());
        }
        let [value, factor] = [value, factor].map(|narrow| self.cast(extension, self.word, narrow));
        let product = self.binary(Mul, value, factor);
        let high = self.binary_int(right, product, (ty.bits() + shift).into());
        self.cast(Trunc, ty, high)
    }

    fn unsigned_quotient(&mut self, dividend: Value, divisor: Unsigned) -> Value {
        let bits = self.inst.ty.lane_bits();
        // The rounded-up reciprocal is good enough if its error is small, or once the dividend has lost a bit.
        for zeros in [0, divisor.trailing_zeros()] {
            let (divisor, shift) = (divisor >> zeros, (divisor >> zeros).ilog2());
            let (factor, rest) = divide_power(bits + shift, divisor);
            if zeros > 0 || divisor - rest < 1 << shift {
                let dividend = self.binary_int(LShr, dividend, zeros.into());
                return self.multiply_high(dividend, factor.wrapping_add(1), shift);
            }
        }
        // The factor has one bit more than the type: add the dividend, without overflow.
        let factor = divide_power(bits + divisor.ilog2() + 1, divisor).0.wrapping_add(1);
        let high = self.multiply_high(dividend, factor, 0);
        let difference = self.binary(Sub, dividend, high);
        let half = self.binary_int(LShr, difference, 1);
        let mean = self.binary(Add, half, high);
        self.binary_int(LShr, mean, divisor.ilog2().into())
    }

    fn signed_quotient(&mut self, dividend: Value, divisor: Unsigned) -> Value {
        let (bits, shift) = (self.inst.ty.lane_bits(), divisor.ilog2());
        let (factor, rest) = divide_power(bits + shift - 1, divisor);
        let floor = if divisor - rest < 1 << shift {
            self.multiply_high(dividend, factor.wrapping_add(1), shift - 1)
        } else {
            // This factor reads as negative, which adding the dividend makes up for.
            let high = self.multiply_high(dividend, divide_power(bits + shift, divisor).0.wrapping_add(1), 0);
            let sum = self.binary(Add, high, dividend);
            self.binary_int(AShr, sum, shift.into())
        };
        let is_negative = self.binary_int(LShr, dividend, (bits - 1).into());
        self.binary(Add, floor, is_negative)
    }

    /// Long division, a bit a turn. The quotient is shifted in as the dividend is shifted out.
    fn divide_in_loop(&mut self) {
        let (inst, ty, signed) = (self.inst, self.inst.ty, self.divides_signed());
        let [dividend, divisor] = [0, 1].map(|at| if signed { self.unary(Abs, inst.arg(at)) } else { inst.arg(at) });
        let (zero, one, turns) = (self.int(ty, 0), self.int(ty, 1), self.int(self.word, ty.bits().into()));
        let (head, entry) = self.start_loop();
        let phis = [ty, ty, self.word].map(|ty| self.phi(ty));
        let partial = self.emit(Inst::new(FShl, ty, [phis[0].0, phis[1].0, one.0]));
        let moved = self.binary(Shl, phis[1], one);
        let reduced = self.binary(USubO, partial, divisor);
        let is_short = self.result(reduced, 1, Type::I1);
        let rest = self.select(is_short, partial, reduced);
        let raised = self.binary(Or, moved, one);
        let quotient = self.select(is_short, moved, raised);
        let left = self.binary_int(Add, phis[2], -1);
        let done = self.compare_int(IntCond::Eq, left, 0);
        let back = self.end_loop(head, done, Likelihood::from_weights(1, ty.bits()));
        for (phi, (first, next)) in phis.into_iter().zip([(zero, rest), (dividend, quotient), (turns, left)]) {
            self.join(phi, [(first, entry), (next, back)]);
        }
        let is_remainder = matches!(inst.opcode, SRem | URem);
        let mut value = if is_remainder { rest } else { quotient };
        if signed {
            let sign = if is_remainder { inst.arg(0) } else { self.binary(Xor, inst.arg(0), inst.arg(1)) };
            value = self.with_sign_of(sign, value);
        }
        self.finish(value);
    }

    /// `magnitude`, negated if `sign` is negative.
    pub(super) fn with_sign_of(&mut self, sign: Value, magnitude: Value) -> Value {
        let sign = self.sign_of(sign);
        let sign = self.resize(SExt, self.ty(magnitude), sign);
        let flipped = self.binary(Xor, magnitude, sign);
        self.binary(Sub, flipped, sign)
    }
}
