//! Conversions between floats and integers where one side fits no register.
//!
//! Helpers take `i32`, `i64` and two words. A narrower integer is widened, and a wider one converted in line.

use super::Cursor;
use crate::ir::c_types::float_layout;
use crate::ir::{IntCond, Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    pub(super) fn convert_unfit(&mut self) {
        let (inst, source) = (self.inst, self.inst.arg(0));
        let to_int = matches!(inst.opcode, FpToSi | FpToUi);
        let (int, float) = if to_int { (inst.ty, self.ty(source)) } else { (self.ty(source), inst.ty) };
        let (bits, double) = (int.bits(), self.int_type(self.word, self.helper_bits()));
        let value = if bits < 32 || !bits.is_power_of_two() && bits < double.bits() {
            let wide = self.int_type(int, bits.next_power_of_two().max(32));
            return self.widen(wide);
        } else if bits <= double.bits() {
            return self.call_helper();
        } else if self.lacks_rare() || float_layout(float).0 + 3 > double.bits() {
            return self.refuse();
        } else if to_int {
            self.float_to_huge(source, float, int)
        } else {
            self.huge_to_float(source, float, double)
        };
        self.finish(value);
    }

    /// Moves the significand to where the exponent says.
    fn float_to_huge(&mut self, source: Value, float: Type, int: Type) -> Value {
        let (fraction, width) = float_layout(float);
        let bits = self.same_size_int(float);
        let bits = self.cast(Bitcast, bits, source);
        let exponent = self.binary_int(LShr, bits, fraction.into());
        let exponent = self.resize(ZExt, Type::I32, exponent);
        let exponent = self.binary_int(And, exponent, (1 << width) - 1);
        let point = fraction - u32::from(float == Type::F80);
        let (whole, mask) = (self.resize(ZExt, int, bits), self.pattern(int, &|bit| bit < point));
        let (stored, leading) = (self.binary(And, whole, mask), self.pattern(int, &|bit| bit == point));
        let significand = self.binary(Or, stored, leading);
        let left = self.binary_int(Add, exponent, 1 - (1 << (width - 1)) - i64::from(point));
        let (right, zero, all) = (self.negate(left), self.int(Type::I32, 0), self.int(Type::I32, (point + 1).into()));
        let right = self.binary(SMin, right, all);
        let magnitude = [(LShr, right), (Shl, left)].into_iter().fold(significand, |value, (shift, amount)| {
            let amount = self.binary(SMax, amount, zero);
            let amount = self.cast(ZExt, int, amount);
            self.binary(shift, value, amount)
        });
        self.with_sign_of(bits, magnitude)
    }

    /// Converts as many top bits as a helper takes, with a low bit that stands for all below them, and scales the result.
    fn huge_to_float(&mut self, source: Value, float: Type, double: Type) -> Value {
        let (int, signed, (fraction, width)) = (self.ty(source), self.inst.opcode == SiToFp, float_layout(float));
        let magnitude = if signed { self.unary(Abs, source) } else { source };
        let (zeros, spare) = (self.unary(Ctlz, magnitude), self.int(Type::I32, (int.bits() - double.bits()).into()));
        let zeros = self.cast(Trunc, Type::I32, zeros);
        let dropped = self.binary(USubSat, spare, zeros);
        let amount = self.cast(ZExt, int, dropped);
        let top = self.binary(LShr, magnitude, amount);
        let restored = self.binary(Shl, top, amount);
        let inexact = self.compare(IntCond::Ne, restored, magnitude);
        let (top, sticky) = (self.cast(Trunc, double, top), self.cast(ZExt, double, inexact));
        let top = self.binary(Or, top, sticky);
        let unscaled = self.cast(UiToFp, float, top);

        let (bias, bits) = ((1 << (width - 1)) - 1, self.same_size_int(float));
        let most = self.int(Type::I32, bias);
        let mut exponent = self.binary(UMin, dropped, most);
        if signed {
            let sign = self.sign_of(source);
            let sign = self.cast(Trunc, Type::I32, sign);
            let sign = self.binary_int(And, sign, 1 << width);
            exponent = self.binary(Or, exponent, sign);
        }
        let exponent = self.resize(ZExt, bits, exponent);
        let (exponent, one) = (self.binary_int(Shl, exponent, fraction.into()), self.power_of_two(float, 0, false));
        let one = self.cast(Bitcast, bits, one);
        let scale = self.binary(Add, exponent, one);
        let scale = self.cast(Bitcast, float, scale);
        self.binary(FMul, unscaled, scale)
    }
}
