//! Vectors of `i1`, as vectors of integers that are 0 or all ones.
//!
//! A mask's part has the lane width that fills a register, which phis and calls agree on. It also remembers its
//! natural form, as wide as the compare that made it, so a compare and a select of one width need no conversion.

use super::super::{Action, Cursor, When};
use super::{Form, Idiom, Sign};
use crate::ir::{Bytes, FloatCond, Inst, IntCond, Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    /// Whether a compare is of registers, and used only by a `sext` to their width right after it.
    pub(super) fn is_native_compare(&self, compare: Value) -> bool {
        let inst = &self.f[compare];
        let (ICmp | FCmp, 1, Some(next)) = (inst.opcode, inst.uses(), self.f.next(compare)) else { return false };
        let (next, ty) = (&self.f[next], self.ty(inst.arg(0)));
        next.opcode == SExt
            && next.arg(0) == compare
            && self.fits(ty)
            && self.fits(next.ty)
            && next.ty.bits() == ty.bits()
    }

    pub(super) fn natural_mask(&mut self, mask: Value) -> Value {
        let mask = self.resolve(mask);
        match self.s.naturals.get(mask.index()) {
            Some(&natural) if natural != Value::NONE => self.resolve(natural),
            _ => {
                let parts = self.parts(mask);
                self.part(parts, 0)
            }
        }
    }

    /// A mask with lanes of `bits` bits.
    pub(super) fn mask_as(&mut self, mask: Value, bits: u32) -> Value {
        let ty = self.int_type(self.ty(mask), bits);
        if self.is_constant(mask) {
            return self.constant_part(mask, ty, 0);
        }
        if self.form(self.ty(mask)) == Form::Lanes {
            let lanes = self.build(ty.lanes(), &mut |c, index| {
                let lane = c.lane(mask, index);
                c.cast(SExt, ty.lane(), lane)
            });
            return self.vector(ty, lanes);
        }
        let natural = self.natural_mask(mask);
        self.resize_mask(ty, natural)
    }

    /// Lanes that are 0 or all ones, at another width. Copies of them extend them, and saturating them loses nothing.
    fn resize_mask(&mut self, ty: Type, natural: Value) -> Value {
        let from = self.ty(natural);
        if self.with_lane_bits(from, ty.lane_bits()).is_some()
            && !self.has_halves(ty)
            && ty.lanes() <= Type::MAX_LANES / 2
        {
            if ty.lane_bits() < from.lane_bits() {
                if let Some(packed) = self.saturate(ty, natural, Sign::Signed, Sign::Signed) {
                    return packed;
                }
            } else if self.shape(ty).0.bits() <= 128 {
                return self.spread(ty, natural);
            }
        }
        self.resize(SExt, ty, natural)
    }

    /// The mask of type `ty` that `natural` spells.
    fn mask(&mut self, ty: Type, natural: Value) -> Value {
        if self.form(ty) == Form::Lanes {
            let first = self.int(self.c_int(), 0);
            let lane = self.emit(Inst::binary(ExtractElement, self.ty(natural).lane(), natural, first));
            let lane = self.cast(Trunc, Type::I1, lane);
            let lanes = self.list(&[lane]);
            return self.assemble(ty, lanes);
        }
        let part = self.resize_mask(self.shape(ty).0, natural);
        let parts = self.list(&[part]);
        let mask = self.assemble(ty, parts);
        let sized = self.s.naturals.resize(self.f.value_count(), Value::NONE);
        if self.check(sized).is_some() {
            self.s.naturals[mask.index()] = natural;
        }
        mask
    }

    pub(super) fn compare_vectors(&mut self, action: Action) {
        let (inst, (form, chunk, count)) = (self.inst, self.layout(self.controlling));
        let is_whole = self.fits(self.controlling);
        let action = if is_whole { action } else { self.action(inst.opcode, chunk, chunk, self.facts(chunk)) };
        match action {
            _ if form != Form::Chunks => self.scalarise(),
            Action::Legal if self.is_native_compare(self.at) => {}
            Action::Legal | Action::Halve => {
                let [a, b, _] = self.operand_parts();
                let (flags, wide) = (self.int_type(chunk, 1), self.same_size_int(chunk));
                let parts = self.build(count, &mut |c, index| {
                    if action == Action::Halve {
                        return c.compare_halves([a, b].map(|parts| c.part(parts, index)));
                    }
                    let compare = c.emit(
                        Inst::binary(inst.opcode, flags, c.part(a, index), c.part(b, index)).with_small(inst.small),
                    );
                    c.cast(SExt, wide, compare)
                });
                let whole = self.same_size_int(self.controlling);
                let natural = self.assemble(whole, parts);
                let mask = self.mask(inst.ty, natural);
                self.finish(mask);
            }
            Action::Expand if let Some(mask) = self.compare_simply() => self.finish(mask),
            _ => self.scalarise(),
        }
    }

    /// A compare as ones that are nearer to `eq`, `sgt`, `oeq`, `ogt` and `oge`.
    fn compare_simply(&mut self) -> Option<Value> {
        let (inst, ty) = (self.inst, self.controlling);
        let (a, b) = (inst.arg(0), inst.arg(1));
        let inverse = if inst.opcode == ICmp {
            match inst.int_cond() {
                IntCond::Eq | IntCond::Sgt => return None,
                condition @ (IntCond::Slt | IntCond::Ult) => return Some(self.compare(condition.swapped(), b, a)),
                IntCond::Ule | IntCond::Uge if self.is_legal(UMin, self.shape(ty).0, When::empty()) => {
                    let least = self.binary(UMin, a, b);
                    return Some(self.compare(IntCond::Eq, least, if inst.int_cond() == IntCond::Ule { a } else { b }));
                }
                IntCond::Ugt => {
                    let sign = self.pattern(ty, &|bit| bit + 1 == ty.lane_bits());
                    let [a, b] = [a, b].map(|operand| match self.small_const(operand) {
                        Some(known) => self.int(ty, known ^ 1 << (ty.lane_bits() - 1)),
                        None => self.binary(Xor, operand, sign),
                    });
                    return Some(self.compare(IntCond::Sgt, a, b));
                }
                condition => self.compare(condition.inverse(), a, b),
            }
        } else {
            match inst.float_cond() {
                FloatCond::Oeq | FloatCond::Ogt | FloatCond::Oge => return None,
                FloatCond::False => return Some(self.int(inst.ty, 0)),
                condition @ (FloatCond::Olt | FloatCond::Ole) => {
                    return Some(self.compare_floats(condition.swapped(), b, a));
                }
                FloatCond::One => return Some(self.either([FloatCond::Ogt, FloatCond::Olt])),
                FloatCond::Ord => return Some(self.either([FloatCond::Oge, FloatCond::Olt])),
                condition => self.compare_floats(condition.inverse(), a, b),
            }
        };
        Some(self.binary_int(Xor, inverse, -1))
    }

    /// A `select` by a mask, as bitwise logic.
    pub(super) fn blend(&mut self) -> Value {
        let (inst, int) = (self.inst, self.same_size_int(self.inst.ty));
        let taken = if int.lane() == Type::I1 { inst.arg(0) } else { self.mask_as(inst.arg(0), int.lane_bits()) };
        // With an arm of 0 or all ones, the logic is one instruction.
        let is_plain = |arm| {
            let bytes = (self.f[inst.arg(arm)].opcode == WideConst)
                .then(|| self.f.bytes(Bytes(self.f[inst.arg(arm)].words[0])));
            bytes.is_some_and(|bytes| [0, 0xff].iter().any(|plain| bytes.iter().all(|byte| byte == plain)))
        };
        if let Some(bytes) = Type::vector(Type::I8, int.bits() / 8).filter(|_| self.form(int) == Form::Chunks)
            && !(is_plain(1) || is_plain(2))
            && let Some(offer) = self.offer(Idiom::Blend, bytes, Type::I8)
            && offer.from == self.shape(bytes).0
        {
            let operands = [inst.arg(2), inst.arg(1), taken].map(|operand| self.cast(Bitcast, bytes, operand));
            let blended = self.apply(offer, &operands);
            return self.cast(Bitcast, inst.ty, blended);
        }
        let left = self.binary_int(Xor, taken, -1);
        let [a, b] = [(1, taken), (2, left)].map(|(arm, mask)| {
            let arm = self.cast(Bitcast, int, inst.arg(arm));
            self.binary(And, mask, arm)
        });
        let both = self.binary(Or, a, b);
        self.cast(Bitcast, inst.ty, both)
    }

    /// Rewrites an operation whose controlling type is a mask.
    pub(super) fn rewrite_mask(&mut self) {
        let (mut new, ty) = (self.inst, self.controlling);
        let masks = match new.opcode {
            And | Or | Xor | ShuffleVector => 0..2,
            Freeze | InsertElement | ExtractElement => 0..1,
            Select => 1..3,
            Splat => 0..0,
            Trunc => {
                let low = self.binary_int(And, new.arg(0), 1);
                let mask = self.compare_int(IntCond::Eq, low, 1);
                return self.finish(mask);
            }
            _ => return self.scalarise(),
        };
        let bits = match masks.clone().map(|index| new.arg(index)).find(|&mask| !self.is_constant(mask)) {
            Some(mask) if self.form(self.ty(mask)) == Form::Mask => {
                let natural = self.natural_mask(mask);
                self.ty(natural).lane_bits()
            }
            _ => self.shape(ty).0.lane_bits(),
        };
        for index in masks {
            new.words[index] = self.mask_as(new.arg(index), bits).0;
        }
        new.ty = self.int_type(new.ty, bits);
        if let Splat | InsertElement = new.opcode {
            let index = usize::from(new.opcode == InsertElement);
            new.words[index] = self.cast(SExt, new.ty.lane(), new.arg(index)).0;
        }
        let mut wide = self.emit(new);
        match new.opcode {
            ExtractElement => return self.finish_narrowed(wide),
            // Whatever bits a lane was frozen with, it must read as one truth value.
            Freeze => wide = self.sign_of(wide),
            _ => {}
        }
        let mask = self.mask(ty, wide);
        self.finish(mask);
    }

    /// The integer that has a bit for each lane of a mask.
    pub(super) fn mask_bits(&mut self, mask: Value) -> Value {
        let (natural, lanes) = (self.natural_mask(mask), self.ty(mask).lanes());
        let (chunks, whole) = (self.parts(natural), self.int_type(self.word, lanes.max(32)));
        let mut bits = self.int(whole, 0);
        for index in 0..chunks.count() {
            let chunk = self.part(chunks, index);
            let own =
                if self.ty(chunk).is_vector() { (self.target.lane_signs)(self, chunk) } else { self.one_sign(chunk) };
            let own = self.cast(ZExt, whole, own);
            let own = self.binary_int(Shl, own, (index * self.ty(chunk).lanes()).into());
            bits = self.binary(Or, bits, own);
        }
        let exact = self.int_type(self.word, lanes);
        self.cast(Trunc, exact, bits)
    }

    fn one_sign(&mut self, lane: Value) -> Value {
        let low = self.resize(ZExt, Type::I32, lane);
        self.binary_int(And, low, 1)
    }

    /// A bit for each lane of a register of 0 and all ones: each lane keeps its own bit, and shifts gather them.
    pub(in super::super) fn lane_signs_by_shifts(&mut self, chunk: Value) -> Value {
        let (ty, mut bits) = (self.ty(chunk), self.int(Type::I32, 0));
        let (width, halves) = (ty.lane_bits().max(8), ty.bits() / 64);
        let weights = (0..64 / width).fold(0u64, |weights, lane| weights | 1 << (lane * width + lane));
        let words = self.vector_type(Type::I64, halves.max(1));
        let (chunk, weights) = (self.cast(Bitcast, words, chunk), self.int(words, weights as i64));
        let kept = self.binary(And, chunk, weights);
        for half in 0..halves {
            let index = self.int(self.c_int(), half.into());
            let mut word = self.emit(Inst::binary(ExtractElement, Type::I64, kept, index));
            for step in [32, 16, 8].into_iter().filter(|&step| step >= width) {
                let moved = self.binary_int(LShr, word, step.into());
                word = self.binary(Or, word, moved);
            }
            let byte = self.cast(Trunc, Type::I8, word);
            let sum = self.cast(ZExt, Type::I32, byte);
            let sum = self.binary_int(Shl, sum, (half * 64 / width).into());
            bits = self.binary(Or, bits, sum);
        }
        bits
    }

    pub(super) fn reduce_mask(&mut self, step: Opcode) -> Value {
        let bits = self.mask_bits(self.inst.arg(0));
        match step {
            Or | UMax | SMin => self.compare_int(IntCond::Ne, bits, 0),
            Add | Xor => {
                let count = self.unary(Ctpop, bits);
                self.cast(Trunc, Type::I1, count)
            }
            _ => self.compare_int(IntCond::Eq, bits, -1),
        }
    }
}
