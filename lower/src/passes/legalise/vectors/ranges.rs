//! The numbers that an integer's lanes may be, from a bounded look at how it is made. No flag is relied on.

use super::super::Cursor;
use crate::ir::{IntCond, Opcode, Value};
use Opcode::*;

/// How many instructions deep a range is looked for.
const DEPTH: u32 = 7;

/// How a lane's bits are read.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Sign {
    /// In two's complement.
    Signed,
    /// As a magnitude.
    Unsigned,
}

impl Sign {
    /// Unsigned comes first, as its extension is never the dearer.
    pub(super) const BOTH: [Sign; 2] = [Sign::Unsigned, Sign::Signed];

    pub(super) fn pick(self, signed: Opcode, unsigned: Opcode) -> Opcode {
        if self == Sign::Signed { signed } else { unsigned }
    }
}

/// Each signed order, and the unsigned one like it.
pub(super) const ORDERS: [(IntCond, IntCond); 4] = {
    use IntCond::*;
    [(Slt, Ult), (Sle, Ule), (Sgt, Ugt), (Sge, Uge)]
};

/// The least and the greatest of some numbers.
#[derive(Clone, Copy)]
pub(super) struct Range(pub i128, pub i128);

impl Range {
    /// All that a lane of 1 to 64 bits holds.
    pub fn of(sign: Sign, bits: u32) -> Range {
        if sign == Sign::Signed { Range(-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { Range(0, (1 << bits) - 1) }
    }

    fn fits(self, sign: Sign, bits: u32) -> bool {
        let all = Range::of(sign, bits);
        all.0 <= self.0 && self.1 <= all.1
    }

    fn or(self, other: Range) -> Range {
        Range(self.0.min(other.0), self.1.max(other.1))
    }

    /// The results of an operation that has its extremes at those of its operands.
    fn by_corners(self, other: Range, operation: fn(i128, i128) -> i128) -> Range {
        let corners = [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)];
        let [a, b, c, d] = corners.map(|(a, b)| operation(a, b));
        Range(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }
}

impl Cursor<'_> {
    /// The lanes of an integer of up to 64 bits, read as signed.
    pub(super) fn range(&self, value: Value) -> Range {
        self.range_within(value, DEPTH)
    }

    /// Whether some values are all extensions of their low bits.
    pub(super) fn all_fit(&self, values: &[Value], sign: Sign, bits: u32) -> bool {
        values.iter().all(|&value| self.range(value).fits(sign, bits))
    }

    /// The constant amount of a shift, if it is below the width.
    pub(super) fn shift_amount(&self, shift: Value) -> Option<u32> {
        let amount = u32::try_from(self.small_const(self.source(shift, 1))?).ok()?;
        (amount < self.ty(shift).lane_bits()).then_some(amount)
    }

    fn range_within(&self, value: Value, depth: u32) -> Range {
        let (opcode, ty) = (self.f[value].opcode, self.ty(value));
        let (bits, all) = (ty.lane_bits(), Range::of(Sign::Signed, ty.lane_bits()));
        let signed = |index| self.range_within(self.source(value, index), depth - 1);
        let unsigned = |index| match signed(index) {
            range @ Range(0.., _) => range,
            _ => Range::of(Sign::Unsigned, self.ty(self.source(value, index)).lane_bits()),
        };
        let magnitude = |Range(least, most)| Range(0, most.max(-least));
        let found = match opcode {
            Const | WideConst => {
                let lane = |index| i128::from(self.constant_lane(value, index)) << (128 - bits) >> (128 - bits);
                (0..ty.lanes()).map(lane).map(|lane| Range(lane, lane)).reduce(Range::or).unwrap_or(all)
            }
            _ if depth == 0 => all,
            Splat | SExt => signed(0),
            Trunc if self.ty(self.source(value, 0)).lane_bits() <= 64 => signed(0),
            ZExt => unsigned(0),
            Add => signed(0).by_corners(signed(1), |a, b| a + b),
            Sub => signed(0).by_corners(signed(1), |a, b| a - b),
            Mul if self.source(value, 0) == self.source(value, 1) => Range(0, magnitude(signed(0)).1.pow(2)),
            Mul => signed(0).by_corners(signed(1), |a, b| a * b),
            Shl | LShr | AShr if let Some(amount) = self.shift_amount(value) => {
                let Range(least, most) = if opcode == LShr { unsigned(0) } else { signed(0) };
                let shift = |bound: i128| if opcode == Shl { bound << amount } else { bound >> amount };
                Range(shift(least), shift(most))
            }
            UDiv if let Some(divisor @ 1..) = self.small_const(self.source(value, 1)) => {
                Range(0, (unsigned(0).1 as u64 / divisor as u64).into())
            }
            And => Range(0, unsigned(0).1.min(unsigned(1).1)),
            Or | Xor => Range(0, ((unsigned(0).1 | unsigned(1).1) as u128 + 1).next_power_of_two() as i128 - 1),
            SMin => signed(0).by_corners(signed(1), i128::min),
            SMax => signed(0).by_corners(signed(1), i128::max),
            UMin => unsigned(0).by_corners(unsigned(1), i128::min),
            UMax => unsigned(0).by_corners(unsigned(1), i128::max),
            Abs => magnitude(signed(0)),
            Select => signed(1).or(signed(2)),
            _ => all,
        };
        if found.fits(Sign::Signed, bits) { found } else { all }
    }

    /// A value without the minimum and maximum by which it is clamped to `bounds`, if it is within them.
    pub(super) fn unclamped(&self, mut value: Value, bounds: Range) -> Option<Value> {
        let (mut is_raised, mut is_lowered) = (false, false);
        for _ in 0..2 {
            let Some((inner, limit)) = self.with_constant(value, &[SMin, SMax, UMin]) else { break };
            match self.f[value].opcode {
                SMax if i128::from(limit) == bounds.0 => is_raised = true,
                SMin if i128::from(limit) == bounds.1 => is_lowered = true,
                UMin if i128::from(limit) == bounds.1 && self.range(inner).0 >= 0 => is_lowered = true,
                _ => break,
            }
            value = inner;
        }
        let Range(least, most) = self.range(value);
        ((is_raised || least >= bounds.0) && (is_lowered || most <= bounds.1)).then_some(value)
    }
}
