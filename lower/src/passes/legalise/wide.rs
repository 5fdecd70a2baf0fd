//! Arithmetic on integers of two or more whole words.
//!
//! A carry chain is a run of `uaddo` and `uadde`, or their kin, each followed by the `result` that the next one takes
//! and nothing else. Parts that are constants fold as they are used, so a product of two extended words is one
//! multiply and its high half.

use super::{Cursor, Parts, When};
use crate::ir::{Flags, Inst, IntCond, Opcode, Type, Value, classes};
use Opcode::*;

impl Cursor<'_> {
    pub(super) fn split_arithmetic(&mut self) {
        let opcode = self.inst.opcode;
        let [a, b, carry] = self.operand_parts();
        let (count, top) = (a.count(), a.count().saturating_sub(1));
        let parts = match opcode {
            Add | Sub => self.chain(opcode, a, b, None).0,
            UAddO | SAddO | USubO | SSubO | UAddE | SAddE | USubE | SSubE => {
                let (sum, flag) = self.chain(opcode, a, b, (carry.count() > 0).then(|| self.part(carry, 0)));
                let sum = self.assemble(self.inst.ty, sum);
                return self.finish_pair(sum, flag);
            }
            ICmp => {
                let flag = self.compare_parts(self.inst.int_cond(), a, b);
                return self.finish(flag);
            }
            Mul => self.multiply(a, b),
            Shl | LShr | AShr => self.shift(a, self.part(b, 0)),
            BSwap | BitReverse => self.build(count, &mut |c, index| c.unary(opcode, c.part(a, top - index))),
            Ctlz | Cttz | Ctpop => {
                let total = self.count_bits(a);
                self.with_zeros(total, count)
            }
            UDiv | URem if self.significant(a) <= 1 && self.significant(b) <= 1 => {
                let low = self.binary(opcode, self.part(a, 0), self.part(b, 0));
                self.with_zeros(low, count)
            }
            _ => return self.expand(),
        };
        self.finish_parts(parts);
    }

    fn with_zeros(&mut self, low: Value, count: u32) -> Parts {
        let zero = self.int(self.word, 0);
        let parts = self.repeat(zero, count);
        self.set_part(parts, 0, low);
        parts
    }

    fn part_is(&self, parts: Parts, index: u32, constant: i64) -> bool {
        self.f.as_const(self.part(parts, index)) == Some(constant)
    }

    /// How many parts are left without the zeros at the top.
    fn significant(&self, parts: Parts) -> u32 {
        (0..parts.count()).rfind(|&index| !self.part_is(parts, index, 0)).map_or(0, |top| top + 1)
    }

    /// A sum or difference, and the flag that `opcode` gives, if it gives one.
    fn chain(&mut self, opcode: Opcode, a: Parts, b: Parts, mut carry: Option<Value>) -> (Parts, Value) {
        let adds = matches!(opcode, Add | UAddO | SAddO | UAddE | SAddE);
        let (signed, flagged) = (matches!(opcode, SAddO | SSubO | SAddE | SSubE), !matches!(opcode, Add | Sub));
        let parts = self.build(a.count(), &mut |c, index| {
            let (mut x, mut y, is_top) = (c.part(a, index), c.part(b, index), index + 1 == a.count());
            if adds && c.f.as_const(x).is_some() {
                (x, y) = (y, x);
            }
            if carry.is_none() && if is_top { !flagged } else { c.f.as_const(y) == Some(0) } {
                return c.binary(if adds { Add } else { Sub }, x, y);
            }
            let steps = [USubO, USubE, SSubO, SSubE, UAddO, UAddE, SAddO, SAddE];
            let step = steps[usize::from(adds) * 4 + usize::from(signed && is_top) * 2 + usize::from(carry.is_some())];
            let sum = c.emit(Inst::new(step, c.word, [x.0, y.0, carry.map_or(0, |carry| carry.0)]));
            carry = (flagged || !is_top).then(|| c.result(sum, 1, Type::I1));
            sum
        });
        (parts, carry.unwrap_or(self.at))
    }

    fn compare_parts(&mut self, mut condition: IntCond, mut a: Parts, mut b: Parts) -> Value {
        use IntCond::*;
        if condition.is_equality() {
            let all_ones = (0..b.count()).all(|index| self.part_is(b, index, -1));
            let mut all = self.int(self.word, -i64::from(all_ones));
            for index in 0..a.count() {
                let difference =
                    self.binary(if all_ones { And } else { Xor }, self.part(a, index), self.part(b, index));
                all = self.binary(if all_ones { And } else { Or }, all, difference);
            }
            return self.compare_int(condition, all, -i64::from(all_ones));
        }
        let count = self.significant(a).max(self.significant(b)).max(1);
        if count < a.count() {
            (a, b) = (a.slice(0, count), b.slice(0, count));
            condition = IntCond::from_field(condition as u32 + if condition.is_signed() { 4 } else { 0 });
        }
        // Low parts that nothing is below, or above, cannot decide.
        let mut is_less = matches!(condition, Slt | Sge | Ult | Uge);
        while a.count() > 1 && self.part_is(b, 0, if is_less { 0 } else { -1 }) {
            (a, b) = (a.slice(1, count), b.slice(1, count));
        }
        let top = a.count().saturating_sub(1);
        if top == 0 {
            return self.compare(condition, self.part(a, 0), self.part(b, 0));
        }
        // Against a constant, `a > b` is `a >= b + 1`, which keeps the constant on the right.
        let mut inverted = matches!(condition, Sge | Sle | Uge | Ule);
        let successor = self.f.as_const(self.part(b, 0)).filter(|_| !is_less).map(|low| low.wrapping_add(1));
        if let Some(low) = successor {
            b = self.build(top + 1, &mut |c, index| if index == 0 { c.int(c.word, low) } else { c.part(b, index) });
            (is_less, inverted) = (true, !inverted);
        }
        if !is_less {
            (a, b) = (b, a);
        }
        if condition.is_signed() {
            [a, b] = [a, b].map(|parts| {
                self.build(top + 1, &mut |c, index| {
                    let sign = if index == top { -1 << (c.word.bits() - 1) } else { 0 };
                    c.binary_int(Xor, c.part(parts, index), sign)
                })
            });
        }
        let less = self.chain(USubO, a, b, None).1;
        self.binary_int(Xor, less, i64::from(inverted))
    }

    /// Whether two parts are a word and its sign.
    fn is_sign_extended(&self, parts: Parts) -> bool {
        let (low, high) = (self.part(parts, 0), self.f.view(self.part(parts, 1)));
        match self.f.as_const(low) {
            Some(low) => self.part_is(parts, 1, low >> 63),
            None => high.cast::<classes::Shift>().is_some_and(|shift| {
                shift.opcode() == AShr
                    && shift.source() == low
                    && self.f.as_const(shift.amount()) == Some(i64::from(self.word.bits()) - 1)
            }),
        }
    }

    fn multiply(&mut self, a: Parts, b: Parts) -> Parts {
        let count = a.count();
        let has_signed = self.is_legal(SMulH, self.word, When::empty());
        if count == 2 && has_signed && self.is_sign_extended(a) && self.is_sign_extended(b) {
            let halves = [Mul, SMulH].map(|opcode| self.binary(opcode, self.part(a, 0), self.part(b, 0)));
            return self.list(&halves);
        }
        let zero = self.int(self.word, 0);
        let total = self.repeat(zero, count);
        // Each word of `b` adds a row of low halves, and a row of high halves one place up.
        for row in 0..2 * self.significant(b) {
            let (factor, place) = (self.part(b, row / 2), row.div_ceil(2));
            let (opcode, length, mark) = (if row % 2 == 0 { Mul } else { UMulH }, count - place, self.s.pool.count());
            let products = self.build(length, &mut |c, index| c.binary(opcode, c.part(a, index), factor));
            let sum = if row == 0 { products } else { self.chain(Add, products, total.slice(place, length), None).0 };
            for index in 0..length {
                self.set_part(total, place + index, self.part(sum, index));
            }
            self.s.pool.truncate(mark as usize);
        }
        total
    }

    fn shift(&mut self, mut source: Parts, amount: Value) -> Parts {
        let (opcode, count, bits) = (self.inst.opcode, source.count(), self.word.bits());
        let top = count.saturating_sub(1);
        let fill = if opcode == AShr { self.sign_of(self.part(source, top)) } else { self.int(self.word, 0) };
        // The index of the part that moves to `index` in a shift by whole words, which may be out of range.
        let from = |index: u32, words: u32| if opcode == Shl { index.wrapping_sub(words) } else { index + words };
        let known = self.f.as_const(amount);
        let words = known.map_or(0, |amount| (amount as u32 / bits).min(count));
        let within = self.binary_int(And, amount, i64::from(bits) - 1);
        let leaves_sign = opcode == AShr && self.f.as_const(within) == Some(i64::from(bits) - 1);
        // Each part is made before the one that it takes bits from, so that the old one dies where the new one starts.
        let place = |step: u32| if opcode == Shl { top - step } else { step };
        let moved = self.build(count, &mut |c, step| {
            let (near, far) = (from(place(step), words), from(place(step), words + 1));
            if near >= count || leaves_sign && far >= count {
                fill
            } else if far >= count || c.part_is(source, far, 0) || c.f.as_const(within) == Some(0) {
                c.binary(if far < count && opcode == AShr { LShr } else { opcode }, c.part(source, near), within)
            } else if opcode == Shl {
                c.funnel(FShl, c.part(source, near), c.part(source, far), within)
            } else {
                c.funnel(FShr, c.part(source, far), c.part(source, near), within)
            }
        });
        source = self.build(count, &mut |c, index| c.part(moved, place(index)));
        let mut words = 1;
        while known.is_none() && words < count {
            let bit = self.binary_int(And, amount, (words * bits).into());
            let moves = self.compare_int(IntCond::Ne, bit, 0);
            source = self.build(count, &mut |c, index| {
                let moved = if from(index, words) < count { c.part(source, from(index, words)) } else { fill };
                c.select(moves, moved, c.part(source, index))
            });
            words *= 2;
        }
        source
    }

    /// A funnel shift by less than a word, which is a plain shift if the amount is known and one side is zero.
    fn funnel(&mut self, opcode: Opcode, high: Value, low: Value, amount: Value) -> Value {
        let (near, other) = if opcode == FShl { (high, (LShr, low)) } else { (low, (Shl, high)) };
        match (self.f.as_const(near), self.f.as_const(amount)) {
            (Some(0), Some(amount)) => self.binary_int(other.0, other.1, i64::from(self.word.bits()) - amount),
            _ => self.emit(Inst::new(opcode, self.word, [high.0, low.0, amount.0])),
        }
    }

    fn count_bits(&mut self, source: Parts) -> Value {
        let (opcode, count, bits) = (self.inst.opcode, source.count(), i64::from(self.word.bits()));
        let mut total = self.int(self.word, 0);
        // From the part that counts last to the one that counts first.
        for step in 0..count {
            let part = self.part(source, if opcode == Cttz { count - 1 - step } else { step });
            let flags = if step > 0 && opcode != Ctpop { Flags::NNEG } else { self.inst.flags };
            let own = self.emit(Inst::unary(opcode, self.word, part).with_flags(flags));
            total = if opcode == Ctpop || step == 0 {
                self.binary(Add, total, own)
            } else {
                let beyond = self.binary_int(Add, total, bits);
                let is_zero = self.compare_int(IntCond::Eq, part, 0);
                self.select(is_zero, beyond, own)
            };
        }
        total
    }
}
