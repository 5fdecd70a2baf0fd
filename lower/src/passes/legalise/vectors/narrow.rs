//! Computes in the narrowest lanes that give the same result, as C's promotions leave most arithmetic too wide.
//!
//! A value is *narrowable* to some width if its low bits of that width can be made without any wider vector. The low
//! bits of a sum are the sum of the low bits. Those of a right shift or a minimum need operands whose
//! [ranges](super::ranges) fit. Averages, distances, high products and saturating sums are what is left of several wide
//! operations:
//!
//! ```text
//! trunc.i8x16 (umin (add (zext.i32x16 a), (zext.i32x16 b)), 255)  =>  uaddsat a, b
//! ```

use super::super::{Cursor, When};
use super::idioms::Idiom;
use super::ranges::{ORDERS, Range};
use super::{Form, Sign};
use crate::ir::{Flags, Opcode, Type, Value};
use Opcode::*;

/// How many instructions deep a value is narrowed.
const DEPTH: u32 = 8;

/// How a value's low bits are made from those of others.
#[derive(Clone, Copy)]
enum Narrowing {
    /// From no wide vector: it is a constant, a splat or an extension.
    Leaf,
    Abs(Value),
    Binary(Opcode, [Value; 2]),
    Average {
        sign: Sign,
        rounds: bool,
        of: [Value; 2],
    },
    Distance(Sign, [Value; 2]),
}

/// The lane widths from `least` up that are narrower than those of `ty`.
fn widths(least: u32, ty: Type) -> impl DoubleEndedIterator<Item = u32> {
    [8, 16, 32].into_iter().filter(move |bits| (least..ty.lane_bits()).contains(bits))
}

impl Cursor<'_> {
    /// A vector of integers with another width of lane, if both are held as chunks.
    pub(super) fn with_lane_bits(&self, ty: Type, bits: u32) -> Option<Type> {
        let new = ty.with_lane(Type::int(bits)?)?;
        (ty.lane().is_int() && self.form(ty) == Form::Chunks && self.form(new) == Form::Chunks).then_some(new)
    }

    /// The width of the lanes that an extension starts from. A mask is as wide as what it compares.
    pub(super) fn extended_bits(&self, value: Value) -> Option<u32> {
        let source = matches!(self.f[value].opcode, ZExt | SExt).then(|| self.source(value, 0))?;
        let origin = self.operands_of(source, &[ICmp, FCmp]).map_or(source, |[compared, _]| compared);
        (self.form(self.ty(origin)) == Form::Chunks).then(|| self.ty(origin).lane_bits())
    }

    fn narrowing(&self, value: Value, bits: u32) -> Option<Narrowing> {
        let (opcode, ty) = (self.f[value].opcode, self.with_lane_bits(self.ty(value), bits)?);
        let binary = |opcode, operands| self.has(opcode, ty).then_some(Narrowing::Binary(opcode, operands));
        let inner = |value, opcodes| self.operands_of(value, opcodes).filter(|_| self.is_used_once(value));
        let operands = || [0, 1].map(|index| self.source(value, index));
        // An amount for each lane may be more than narrow lanes have an instruction for.
        let is_short_shift = || {
            let amount = self.source(value, 1);
            let is_uniform = self.f[amount].opcode == Splat || self.small_const(amount).is_some();
            (is_uniform || self.is_legal(opcode, self.shape(ty).0, When::empty()))
                && self.all_fit(&[amount], Sign::Unsigned, bits.ilog2())
        };
        match opcode {
            WideConst | Splat => Some(Narrowing::Leaf),
            ZExt | SExt => (self.extended_bits(value)? <= bits).then_some(Narrowing::Leaf),
            Add | Sub | Mul | And | Or | Xor => binary(opcode, operands()),
            Shl if is_short_shift() => binary(opcode, operands()),
            // The two shifts differ only above the bits that are wanted.
            LShr | AShr => {
                let (amount, shifted) = (self.shift_amount(value), self.source(value, 0));
                Sign::BOTH.into_iter().find_map(|sign| {
                    if is_short_shift() && self.all_fit(&[shifted], sign, bits) {
                        binary(sign.pick(AShr, LShr), operands())
                    } else if amount == Some(bits) {
                        let factors = inner(shifted, &[Mul]).filter(|factors| self.all_fit(factors, sign, bits))?;
                        binary(sign.pick(SMulH, UMulH), factors)
                    } else {
                        (amount == Some(1) && self.is_used_once(shifted)).then(|| self.average(shifted, sign, bits))?
                    }
                })
            }
            SMin | SMax | UMin | UMax => [Sign::Signed, Sign::Unsigned].into_iter().find_map(|sign| {
                if self.all_fit(&operands(), sign, bits) {
                    return binary(
                        sign.pick(opcode, if matches!(opcode, SMin | UMin) { UMin } else { UMax }),
                        operands(),
                    );
                }
                let sum = self.unclamped(value, Range::of(sign, bits))?;
                let terms = inner(sum, &[Add, Sub]).filter(|terms| self.all_fit(terms, sign, bits))?;
                let [signed, unsigned] =
                    if self.f[sum].opcode == Add { [SAddSat, UAddSat] } else { [SSubSat, USubSat] };
                binary(sign.pick(signed, unsigned), terms)
            }),
            Abs => {
                let source = self.source(value, 0);
                let distance = Sign::BOTH.into_iter().find_map(|sign| {
                    let terms = inner(source, &[Sub]).filter(|terms| self.all_fit(terms, sign, bits))?;
                    Some(Narrowing::Distance(sign, terms))
                });
                distance.or_else(|| self.all_fit(&[source], Sign::Signed, bits).then_some(Narrowing::Abs(source)))
            }
            _ => None,
        }
    }

    /// Half of a sum of two narrow values, and perhaps 1.
    fn average(&self, sum: Value, sign: Sign, bits: u32) -> Option<Narrowing> {
        let mut terms = self.terms(sum);
        let one = terms.iter().position(|&term| self.small_const(term) == Some(1)).filter(|_| terms.len() == 3);
        let rounds = one.map(|one| terms.remove(one)).is_some();
        let of: [Value; 2] = terms[..].try_into().ok()?;
        self.all_fit(&of, sign, bits).then_some(Narrowing::Average { sign, rounds, of })
    }

    /// Whether the operands of an instruction are narrowable, and would not be needed wide as well.
    pub(super) fn are_narrowable(&self, operands: &[Value], bits: u32) -> bool {
        self.are_narrowable_within(operands, bits, DEPTH)
    }

    fn are_narrowable_within(&self, operands: &[Value], bits: u32, depth: u32) -> bool {
        let is_square = matches!(operands, [a, b] if a == b);
        operands[usize::from(is_square)..].iter().all(|&operand| {
            let is_private = self.f[operand].uses() <= 1 + u32::from(is_square) || self.is_outside(operand);
            match self.narrowing(operand, bits) {
                Some(Narrowing::Leaf) => true,
                Some(narrowing) => is_private && depth > 0 && self.can_follow(narrowing, bits, depth - 1),
                None => false,
            }
        })
    }

    fn can_follow(&self, narrowing: Narrowing, bits: u32, depth: u32) -> bool {
        match narrowing {
            Narrowing::Leaf => false,
            Narrowing::Abs(source) => self.are_narrowable_within(&[source], bits, depth),
            Narrowing::Binary(_, of) | Narrowing::Average { of, .. } | Narrowing::Distance(_, of) => {
                self.are_narrowable_within(&of, bits, depth)
            }
        }
    }

    /// The low bits of a narrowable value.
    pub(super) fn narrow(&mut self, value: Value, bits: u32) -> Value {
        let (opcode, ty) = (self.f[value].opcode, self.int_type(self.ty(value), bits));
        self.hoisted(&[value], &mut |c| match c.narrowing(value, bits) {
            Some(Narrowing::Leaf) if opcode == WideConst => {
                c.constant_lanes(ty, &|c, lane| c.constant_lane(value, lane))
            }
            Some(Narrowing::Leaf) if opcode == Splat => {
                let lane = c.cast(Trunc, ty.lane(), c.source(value, 0));
                c.splat(ty, lane)
            }
            Some(Narrowing::Leaf) => c.cast(opcode, ty, c.source(value, 0)),
            Some(Narrowing::Abs(source)) => {
                let source = c.narrow(source, bits);
                c.unary(Abs, source)
            }
            Some(Narrowing::Binary(opcode, operands)) => {
                let [a, b] = c.narrow_both(operands, bits);
                c.binary(opcode, a, b)
            }
            Some(Narrowing::Average { sign, rounds, of }) => {
                let operands = c.narrow_both(of, bits);
                c.make_average(sign, rounds, operands)
            }
            Some(Narrowing::Distance(sign, of)) => {
                let operands = c.narrow_both(of, bits);
                c.make_distance(sign, operands)
            }
            None => c.cast(Trunc, ty, value),
        })
    }

    pub(super) fn narrow_both(&mut self, [a, b]: [Value; 2], bits: u32) -> [Value; 2] {
        let first = self.narrow(a, bits);
        [first, if a == b { first } else { self.narrow(b, bits) }]
    }

    fn make_average(&mut self, sign: Sign, rounds: bool, [a, b]: [Value; 2]) -> Value {
        let idiom = if rounds { Idiom::RoundedAverage(sign) } else { Idiom::Average(sign) };
        self.try_idiom(idiom, &[a, b]).unwrap_or_else(|| {
            // A bit that both have counts whole, and one that only one has counts half.
            let (whole, differing) = (self.binary(if rounds { Or } else { And }, a, b), self.binary(Xor, a, b));
            let half = self.binary_int(sign.pick(AShr, LShr), differing, 1);
            self.binary(if rounds { Sub } else { Add }, whole, half)
        })
    }

    fn make_distance(&mut self, sign: Sign, [a, b]: [Value; 2]) -> Value {
        self.try_idiom(Idiom::Distance(sign), &[a, b]).unwrap_or_else(|| {
            if sign == Sign::Unsigned && self.has(USubSat, self.ty(a)) {
                let [above, below] = [(a, b), (b, a)].map(|(a, b)| self.binary(USubSat, a, b));
                return self.binary(Or, above, below);
            }
            let [most, least] = [sign.pick(SMax, UMax), sign.pick(SMin, UMin)].map(|opcode| self.binary(opcode, a, b));
            self.binary(Sub, most, least)
        })
    }

    /// The instruction as an extension of its low bits.
    pub(super) fn in_narrower_lanes(&mut self) -> Option<Value> {
        let (value, ty) = (self.at, self.inst.ty);
        // Within one register, a cheap operation saves less than the extension may cost.
        let is_dear = matches!(self.inst.opcode, Mul | Abs | SMin | SMax | UMin | UMax);
        (ty == self.controlling && (is_dear || self.shape(ty).1 > 1) && !self.extends_at_once(ty)).then_some(())?;
        let (bits, sign) = widths(8, ty).find_map(|bits| {
            self.can_follow(self.narrowing(value, bits)?, bits, DEPTH).then_some(())?;
            Some((bits, Sign::BOTH.into_iter().find(|&sign| self.all_fit(&[value], sign, bits))?))
        })?;
        let narrow = self.narrow(value, bits);
        Some(self.cast(sign.pick(SExt, ZExt), ty, narrow))
    }

    pub(super) fn narrower_compare(&mut self) -> Option<Value> {
        let (operands, ty) = ([self.inst.arg(0), self.inst.arg(1)], self.controlling);
        let is_saved = |&operand: &Value| self.is_used_once(operand) || self.is_outside(operand);
        (self.shape(ty).1 > 1 && operands.iter().all(is_saved)).then_some(())?;
        let (bits, sign) = widths(8, ty).filter(|&bits| self.are_narrowable(&operands, bits)).find_map(|bits| {
            Some((bits, [Sign::Signed, Sign::Unsigned].into_iter().find(|&sign| self.all_fit(&operands, sign, bits))?))
        })?;
        let order = ORDERS.into_iter().find(|&(signed, _)| sign == Sign::Unsigned && signed == self.inst.int_cond());
        let condition = order.map_or(self.inst.int_cond(), |(_, unsigned)| unsigned);
        let [a, b] = self.narrow_both(operands, bits);
        Some(self.compare(condition, a, b))
    }

    /// A `trunc` of a narrower value, or one that does its operand's clamp or shift as well.
    pub(super) fn truncated(&mut self) -> Option<Value> {
        let (ty, source) = (self.inst.ty, self.inst.arg(0));
        let (bits, from) = (ty.lane_bits(), self.ty(source));
        self.with_lane_bits(from, bits)?;
        let shift = self.operands_of(source, &[LShr, AShr]).filter(|_| self.is_used_once(source));
        let shift = shift.and_then(|[shifted, _]| Some((shifted, self.shift_amount(source).filter(|&it| it > 0)?)));
        for middle in widths(bits, from) {
            let whole = [(source, 0)]
                .into_iter()
                .chain(shift)
                .find(|&(value, amount)| amount + bits <= middle && self.are_narrowable(&[value], middle));
            if let Some((value, amount)) = whole {
                let narrow = self.narrow(value, middle);
                let shifted = self.binary_int(LShr, narrow, amount.into());
                return Some(self.cast(Trunc, ty, shifted));
            }
        }
        if let Some(value) = self.saturating_trunc() {
            return Some(value);
        }
        let packed = if self.has_halves(ty) { None } else { self.packing_trunc(shift) };
        packed.or_else(|| self.shifting_trunc(shift?))
    }

    /// Clamps the lanes of a vector to the width of `ty`, by halving them, if the target can.
    pub(super) fn saturate(&mut self, ty: Type, mut value: Value, from: Sign, to: Sign) -> Option<Value> {
        let (bits, wide) = (ty.lane_bits(), self.ty(value));
        self.can_saturate(ty, wide, from, to).then_some(())?;
        for step in widths(bits, wide).rev() {
            let idiom = Idiom::Saturate(from, if step == bits { to } else { from });
            value = self.apply(self.offer(idiom, self.ty(value), Type::int(step)?)?, &[value]);
        }
        Some(value)
    }

    fn can_saturate(&self, ty: Type, wide: Type, from: Sign, to: Sign) -> bool {
        widths(ty.lane_bits(), wide).all(|step| {
            let idiom = Idiom::Saturate(from, if step == ty.lane_bits() { to } else { from });
            let types = self.with_lane_bits(wide, 2 * step).zip(Type::int(step));
            types.is_some_and(|(double, lane)| self.offer(idiom, double, lane).is_some())
        })
    }

    /// Where a target narrows only by saturating, that also serves lanes that are in range with no clamp.
    fn saturating_trunc(&mut self) -> Option<Value> {
        let (ty, source) = (self.inst.ty, self.inst.arg(0));
        for (sign, promise) in [(Sign::Signed, Flags::NSW), (Sign::Unsigned, Flags::NUW)] {
            let inner = self.unclamped(source, Range::of(sign, ty.lane_bits()));
            let inner = inner.or(self.inst.flags.contains(promise).then_some(source));
            if let Some(inner) = inner.filter(|&inner| inner != source || !self.has_halves(ty))
                && let Some(value) = self.saturate(ty, inner, Sign::Signed, sign)
            {
                return Some(value);
            }
        }
        let (inner, limit) = self.with_constant(source, &[UMin])?;
        (i128::from(limit) == Range::of(Sign::Unsigned, ty.lane_bits()).1).then_some(())?;
        self.saturate(ty, inner, Sign::Unsigned, Sign::Unsigned)
    }

    /// Brings the lanes into range, so that saturating them changes nothing.
    fn packing_trunc(&mut self, shift: Option<(Value, u32)>) -> Option<Value> {
        let (ty, source) = (self.inst.ty, self.inst.arg(0));
        let (bits, from) = (ty.lane_bits(), self.ty(source));
        let spare = from.lane_bits() - bits;
        if (spare > bits || self.shape(from).1 > 1) && self.can_saturate(ty, from, Sign::Signed, Sign::Unsigned) {
            let low = self.binary_int(And, source, (1 << bits) - 1);
            return self.saturate(ty, low, Sign::Signed, Sign::Unsigned);
        }
        let (shifted, amount) = shift.filter(|&(_, amount)| amount <= spare)?;
        self.can_saturate(ty, from, Sign::Signed, Sign::Signed).then_some(())?;
        let high = self.binary_int(Shl, shifted, (spare - amount).into());
        let low = self.binary_int(AShr, high, spare.into());
        self.saturate(ty, low, Sign::Signed, Sign::Signed)
    }

    /// Leaves a shift beside the `trunc` of each register, and any rounding beside the shift, for one rule to take.
    fn shifting_trunc(&mut self, (mut shifted, amount): (Value, u32)) -> Option<Value> {
        let (ty, source) = (self.inst.ty, self.inst.arg(0));
        let (bits, from, has_halves) = (ty.lane_bits(), self.ty(source), self.has_halves(ty));
        if from.lane_bits() > 2 * bits {
            let half = self.with_lane_bits(from, from.lane_bits() / 2)?;
            let half = (has_halves && amount <= half.lane_bits()).then(|| self.cast(Trunc, half, source))?;
            return Some(self.cast(Trunc, ty, half));
        }
        let mut terms = self.terms(shifted);
        let rounding = terms.iter().position(|&term| self.small_const(term) == Some(1 << (amount - 1)));
        let rounding = rounding.filter(|_| has_halves && self.is_used_once(shifted));
        if amount == bits && rounding.is_none() && (!has_halves || ty.bits() > 64) {
            let halves = self.vector_type(ty.lane(), 2 * ty.lanes());
            let sources = [self.cast(Bitcast, halves, shifted), self.undef(halves)];
            return Some(self.shuffle(ty, sources, &|lane| Some(2 * lane + 1)));
        }
        (has_halves && amount <= bits && from.bits() >= 128).then_some(())?;
        let is_last = |term| self.operands_of(shifted, &[Add]).is_none_or(|operands| operands.contains(&term));
        if let Some(rounding) = rounding.filter(|&rounding| !is_last(terms[rounding])) {
            terms[rounding..].rotate_left(1);
            shifted = self.add_up(&terms)?;
        } else if from.bits() == 128 && self.f[source].opcode == LShr {
            return None;
        }
        let (whole, half) = (self.register_of(from.lane(), 128)?, self.register_of(ty.lane(), 64)?);
        let halves = self.build(ty.lanes().div_ceil(half.lanes()), &mut |c, index| {
            let register = c.cut(whole, shifted, index * half.lanes(), half.lanes());
            let register = c.binary_int(LShr, register, amount.into());
            c.cast(Trunc, half, register)
        });
        Some(self.concatenate(ty, halves, half.lanes()))
    }
}
