//! Rewrites vector code while its vectors are whole, so that what is then split is narrow, and uses the target's
//! [idioms](super::idioms).
//!
//! Each instruction is tried before its operands, and what a rewrite makes is tried in its turn:
//!
//! ```text
//! abs (sub (zext.i32x16 a), (zext.i32x16 b))  =>  zext.i32x16 (uabd a, b)
//! ```
//!
//! A rewrite looks a bounded way into its operands, and gives the same lanes for all inputs. The one exception is a term
//! of a [reduction](super::reductions), whose lanes keep only their sum.

use super::super::{Action, Cursor, When};
use super::idioms::Idiom;
use super::ranges::{ORDERS, Range};
use super::{Form, Sign};
use crate::ir::{Block, Flags, FloatCond, Inst, IntCond, Opcode, Type, TypeSet, Value};
use Opcode::*;
use arrayvec::ArrayVec;

/// The longest vector that is tried, so that a view of it in narrower lanes is still a type.
pub(super) const MOST_LANES: u32 = Type::MAX_LANES / 4;

/// Code that never runs may define a value by itself, and could be rewritten without end.
const REWRITES_PER_VALUE: usize = 4;

impl Cursor<'_> {
    pub(in super::super) fn combine_vectors(&mut self) {
        for value in (0..self.f.value_count() as u32).map(Value) {
            if self.f[value].opcode == ShuffleVector && self.is_live(value) {
                self.take_field_first(value);
            }
        }
        for value in (0..self.f.value_count() as u32).map(Value) {
            if matches!(self.f[value].opcode, Load | Store | Intrinsic) && self.is_live(value) {
                self.go_to(value);
                self.combine_access();
            }
        }
        if !self.registers.and(TypeSet::V128).is_empty() {
            self.find_summed();
            self.s.work.clear();
            self.enqueue_from(0);
            let mut fuel = REWRITES_PER_VALUE * self.f.value_count();
            while let Some(value) = self.s.work.pop().filter(|_| fuel > 0) {
                self.drop_unused(value);
                fuel -= usize::from(self.is_live(value) && self.combine(value));
            }
        }
        self.apply_forwarding();
    }

    fn is_live(&self, value: Value) -> bool {
        self.error.is_none() && self.f.block_of(value) != Block::NONE
    }

    fn enqueue_from(&mut self, first: usize) {
        for value in (first as u32..self.f.value_count() as u32).map(Value) {
            if self.ty(value).is_vector() || self.f[value].opcode == ZExt {
                let pushed = self.s.work.push(value);
                self.check(pushed);
            }
        }
    }

    fn combine(&mut self, value: Value) -> bool {
        let (old, first) = (self.f[value], self.f.value_count());
        self.go_to(value);
        let Some(new) = self.combined() else { return false };
        self.finish(new);
        (0..old.opcode.values()).for_each(|index| self.drop_unused(old.arg(index)));
        self.enqueue_from(first);
        let pushed = self.s.work.push(value);
        self.check(pushed).is_some()
    }

    fn combined(&mut self) -> Option<Value> {
        let (opcode, ty) = (self.inst.opcode, self.controlling);
        if !ty.is_vector() {
            return if opcode == ZExt { self.extended_mask_bits() } else { None };
        }
        (ty.lanes() <= MOST_LANES && ty.lanes() > 1 && self.form(ty) == Form::Chunks).then_some(())?;
        if let Some(value) = self.regrouped_term().or_else(|| self.in_narrower_lanes()) {
            return Some(value);
        }
        match opcode {
            Trunc => self.truncated(),
            Mul => self.widening_product(),
            Add | Sub => self.sum_of_pairs().or_else(|| self.sum_of_products()).or_else(|| self.sum_with_mask()),
            Shl | LShr | AShr => self.shift_by_splat(),
            FMinNum | FMaxNum => self.extreme_number(),
            ICmp => self.narrower_compare().or_else(|| self.signed_compare()),
            InsertElement => self.gathered(),
            Select => self.simpler_select(),
            ShuffleVector => self.shuffle_in_stages(),
            ZExt | SExt | FpExt | FpTrunc | SiToFp | UiToFp | FpToSi | FpToUi | FpToSiSat | FpToUiSat => {
                self.extended_field().or_else(|| self.converted())
            }
            _ => None,
        }
    }

    /// An operand of any instruction.
    pub(super) fn source(&self, value: Value, index: usize) -> Value {
        self.successor(self.f[value].arg(index))
    }

    /// The two operands of a value, if one of these opcodes makes it.
    pub(super) fn operands_of(&self, value: Value, opcodes: &[Opcode]) -> Option<[Value; 2]> {
        opcodes.contains(&self.f[value].opcode).then(|| [0, 1].map(|index| self.source(value, index)))
    }

    /// The same, where the opcodes commute and one operand is a number.
    pub(super) fn with_constant(&self, value: Value, opcodes: &[Opcode]) -> Option<(Value, i64)> {
        let [a, b] = self.operands_of(value, opcodes)?;
        [(a, b), (b, a)].into_iter().find_map(|(other, constant)| Some((other, self.small_const(constant)?)))
    }

    pub(super) fn is_used_once(&self, value: Value) -> bool {
        self.f[value].uses() == 1
    }

    pub(super) fn is_simple_load(&self, value: Value) -> bool {
        self.f[value].opcode == Load && self.f[value].mem().is_simple()
    }

    /// Whether a value is made outside the block, and so perhaps outside a loop.
    pub(super) fn is_outside(&self, value: Value) -> bool {
        self.f.block_of(value) != self.f.block_of(self.at)
    }

    /// Whether the selector takes an operation on the chunks of `ty`, perhaps only with a constant.
    pub(super) fn has(&self, opcode: Opcode, ty: Type) -> bool {
        [When::empty(), When::CONSTANT].into_iter().any(|facts| self.is_legal(opcode, self.shape(ty).0, facts))
    }

    /// Whether one instruction loads narrow lanes and extends them to all of `ty`. Then there is little to save in them.
    pub(super) fn extends_at_once(&self, ty: Type) -> bool {
        let offer = self.with_lane_bits(ty, 8).and_then(|bytes| self.offer(Idiom::Convert(ZExt), bytes, ty.lane()));
        offer.is_some_and(|offer| offer.step >= ty.lanes())
    }

    /// The terms of a sum, through the sums in its block that nothing else uses.
    pub(super) fn terms(&self, sum: Value) -> ArrayVec<Value, 8> {
        let (mut terms, mut index) = (ArrayVec::from_iter([sum]), 0);
        while let Some(&term) = terms.get(index).filter(|_| !terms.is_full()) {
            let is_part = term == sum || self.is_used_once(term) && self.f.block_of(term) == self.f.block_of(sum);
            match self.operands_of(term, &[Add]).filter(|_| is_part) {
                Some([a, b]) => {
                    terms[index] = b;
                    terms.insert(index, a);
                }
                None => index += 1,
            }
        }
        terms
    }

    pub(super) fn add_up(&mut self, terms: &[Value]) -> Option<Value> {
        terms.iter().copied().reduce(|sum, term| self.binary(Add, sum, term))
    }

    /// Makes a value before another instruction than the one being rewritten.
    pub(super) fn before(&mut self, place: Value, make: &mut dyn FnMut(&mut Self) -> Value) -> Value {
        let at = core::mem::replace(&mut self.at, place);
        let value = make(self);
        self.at = at;
        value
    }

    pub(super) fn move_before(&mut self, value: Value, place: Value) {
        self.f.unlink(value);
        self.f.link(value, self.f.block_of(place), place);
    }

    /// Makes a value from others in the block where those are, so that what was outside a loop stays there.
    pub(super) fn hoisted(&mut self, inputs: &[Value], make: &mut dyn FnMut(&mut Self) -> Value) -> Value {
        let mut blocks = inputs.iter().filter_map(|&input| self.f.parent(input));
        let home = blocks.next().filter(|&home| home != self.f.block_of(self.at) && blocks.all(|block| block == home));
        let end = home.and_then(|home| self.f.last(home)).filter(|&end| {
            matches!(self.f[end].opcode, Jump | Branch) && self.f.targets(&self.f[end]).all(|to| Some(to) != home)
        });
        self.before(end.unwrap_or(self.at), make)
    }

    /// A mask is all ones where it is true, so it is subtracted to add 1.
    fn sum_with_mask(&mut self) -> Option<Value> {
        let (opcode, a, b) = (self.inst.opcode, self.inst.arg(0), self.inst.arg(1));
        let is_mask = |term: Value| {
            self.f[term].opcode == ZExt
                && self.is_used_once(term)
                && self.ty(self.source(term, 0)).lane() == Type::I1
                && matches!(self.f[self.source(term, 0)].opcode, ICmp | FCmp | And | Or | Xor)
        };
        let (other, term) = if is_mask(b) { (a, b) } else { (opcode == Add && is_mask(a)).then_some((b, a))? };
        let mask = self.hoisted(&[term], &mut |c| c.cast(SExt, c.ty(term), c.source(term, 0)));
        self.inherit_summed(mask);
        Some(self.binary(if opcode == Add { Sub } else { Add }, other, mask))
    }

    /// The bits of a compare, which the target gives with zeros above them already.
    fn extended_mask_bits(&mut self) -> Option<Value> {
        let mask = (self.f[self.inst.arg(0)].opcode == Bitcast).then(|| self.source(self.inst.arg(0), 0))?;
        let compared = self.ty(self.operands_of(mask, &[ICmp, FCmp])?[0]);
        (compared.lanes() > 1 && self.fits(compared)).then_some(())?;
        let ints = self.same_size_int(compared);
        let lanes = self.cast(SExt, ints, mask);
        let bits = (self.target.lane_signs)(self, lanes);
        Some(self.resize(ZExt, self.inst.ty, bits))
    }

    fn simpler_select(&mut self) -> Option<Value> {
        let [mask, if_true, if_false] = self.inst.words.map(Value);
        self.ty(mask).is_vector().then_some(())?;
        if let Some(value) = self.float_extreme() {
            return Some(value);
        }
        // Machines have the opposites of these conditions.
        if let Some([a, b]) = self.operands_of(mask, &[ICmp, FCmp]).filter(|_| self.is_used_once(mask)) {
            use FloatCond::{Uge, Ugt, Ule, Ult, Une};
            let compare = self.f[mask];
            let opposite = match compare.opcode {
                ICmp => Some(compare.int_cond())
                    .filter(|it| matches!(it, IntCond::Ne | IntCond::Sge | IntCond::Sle))
                    .map(|it| it.inverse() as u16),
                _ => Some(compare.float_cond())
                    .filter(|it| matches!(it, Une | Uge | Ugt | Ule | Ult))
                    .map(|it| it.inverse() as u16),
            };
            if let Some(opposite) = opposite {
                let opposite = Inst::binary(compare.opcode, compare.ty, a, b).with_small(opposite);
                let mask = self.before(mask, &mut |c| c.emit(opposite));
                return Some(self.select(mask, if_false, if_true));
            }
        }
        // To choose between `x + y` and `x` is to add `y` or 0, which takes only an `and`.
        [(if_true, if_false), (if_false, if_true)].into_iter().find_map(|(changed, kept)| {
            let [a, b] = self.operands_of(changed, &[Add, Sub, Or, Xor]).filter(|_| self.is_used_once(changed))?;
            let opcode = self.f[changed].opcode;
            let change = if a == kept { b } else { (b == kept && opcode != Sub).then_some(a)? };
            let zero = self.int(self.inst.ty, 0);
            let change =
                if kept == if_false { self.select(mask, change, zero) } else { self.select(mask, zero, change) };
            Some(self.binary(opcode, kept, change))
        })
    }

    /// Machines order signed lanes more readily, and the two orders agree on those that are not negative.
    fn signed_compare(&mut self) -> Option<Value> {
        let (a, b) = (self.inst.arg(0), self.inst.arg(1));
        let (signed, _) = ORDERS.into_iter().find(|&(_, unsigned)| unsigned == self.inst.int_cond())?;
        (self.range(a).0 >= 0 && self.range(b).0 >= 0).then(|| self.compare(signed, a, b))
    }

    /// A shift by an amount from outside the block, which is put into the machine's form there.
    fn shift_by_splat(&mut self) -> Option<Value> {
        let (Inst { opcode, ty, .. }, source, amount) = (self.inst, self.inst.arg(0), self.inst.arg(1));
        (self.f[amount].opcode == Splat && self.is_outside(amount)).then_some(())?;
        let (count, chunk) = (self.source(amount, 0), self.shape(ty).0);
        self.f.as_const(count).is_none().then_some(())?;
        let whole = |idiom| self.offer(idiom, ty, ty.lane()).filter(|offer| offer.from == chunk);
        let sign = if opcode == AShr { Sign::Signed } else { Sign::Unsigned };
        if let Some(offer) = whole(Idiom::ShiftEitherWay(sign)).filter(|_| opcode != Shl) {
            let negated = self.hoisted(&[amount], &mut |c| {
                let negated = c.negate(count);
                c.splat(ty, negated)
            });
            return Some(self.apply(offer, &[source, negated]));
        }
        let offer = whole(Idiom::ShiftAll(opcode)).filter(|_| ty.bits().is_multiple_of(128))?;
        let counts = self.hoisted(&[amount], &mut |c| {
            let (count, longs) = (c.cast(ZExt, Type::I64, count), c.vector_type(Type::I64, ty.bits() / 64));
            let counts = c.splat(longs, count);
            c.cast(Bitcast, ty, counts)
        });
        Some(self.apply(offer, &[source, counts]))
    }

    /// An `fminnum` or `fmaxnum` by an idiom that gives its second operand if either is a NaN.
    fn extreme_number(&mut self) -> Option<Value> {
        let (a, b) = (self.inst.arg(0), self.inst.arg(1));
        let extreme =
            self.try_idiom(if self.inst.opcode == FMinNum { Idiom::Lesser } else { Idiom::Greater }, &[b, a])?;
        let is_nan = self.compare_floats(FloatCond::Uno, a, a);
        Some(self.select(is_nan, b, extreme))
    }

    /// A select of one of the two floats that its condition compares.
    fn float_extreme(&mut self) -> Option<Value> {
        let [mask, if_true, if_false] = self.inst.words.map(Value);
        let [a, b] = self.operands_of(mask, &[FCmp])?;
        let (less, more, arms) = match self.f[mask].float_cond() {
            FloatCond::Olt => (a, b, [if_true, if_false]),
            FloatCond::Ogt => (b, a, [if_true, if_false]),
            FloatCond::Uge => (a, b, [if_false, if_true]),
            FloatCond::Ule => (b, a, [if_false, if_true]),
            _ => return None,
        };
        let are_arms = |[first, second]: [Value; 2]| self.is_equal(first, arms[0]) && self.is_equal(second, arms[1]);
        let idiom =
            if are_arms([less, more]) { Idiom::Lesser } else { are_arms([more, less]).then_some(Idiom::Greater)? };
        self.try_idiom(idiom, &arms)
    }

    /// A cast by the target's idiom, or in steps that are each a cast that it has.
    fn converted(&mut self) -> Option<Value> {
        let (Inst { opcode, ty, .. }, source) = (self.inst, self.inst.arg(0));
        let from = self.ty(source);
        (self.form(from) == Form::Chunks).then_some(())?;
        let (bits, from_bits, words) = (ty.lane_bits(), from.lane_bits(), ty.with_lane(Type::I32)?);
        if let Some(offer) = self.offer(Idiom::Convert(opcode), from, ty.lane())
            && (if bits > from_bits { offer.to == self.shape(ty).0 } else { offer.from == self.shape(from).0 })
        {
            return Some(self.apply(offer, &[source]));
        }
        let converts = |opcode, ty: Type, from: Type| {
            self.action(opcode, self.shape(ty).0, self.shape(from).0, When::empty()) == Action::Legal
                || self.offer(Idiom::Convert(opcode), from, ty.lane()).is_some()
        };
        let sign = if matches!(opcode, SiToFp | FpToSi | FpToSiSat) { Sign::Signed } else { Sign::Unsigned };
        match opcode {
            SiToFp | UiToFp if from_bits < 32 && converts(SiToFp, ty, words) => {
                let wide = self.cast(sign.pick(SExt, ZExt), words, source);
                Some(self.cast(SiToFp, ty, wide))
            }
            UiToFp if !converts(UiToFp, ty, from) && self.range(source).0 >= 0 => Some(self.cast(SiToFp, ty, source)),
            FpToSi | FpToUi if bits < 32 && converts(FpToSi, words, from) => {
                let wide = self.cast(FpToSi, words, source);
                let promise = if sign == Sign::Signed { Flags::NSW } else { Flags::NUW };
                Some(self.emit(Inst::unary(Trunc, ty, wide).with_flags(promise)))
            }
            FpToSiSat | FpToUiSat if bits < 32 && from_bits == 32 && converts(FpToSi, words, from) => {
                let (wide, bounds) = (self.cast(FpToSiSat, words, source), Range::of(sign, bits));
                let raised = self.binary_int(SMax, wide, bounds.0 as i64);
                let clamped = self.binary_int(SMin, raised, bounds.1 as i64);
                Some(self.cast(Trunc, ty, clamped))
            }
            SExt if bits > 2 * from_bits && !self.has_halves(ty) && self.has(AShr, ty) => {
                let copies = self.spread(ty, source);
                Some(self.binary_int(AShr, copies, (bits - from_bits).into()))
            }
            _ => None,
        }
    }
}
