//! Partial reductions. A vector is *summed* if it leads only to `reduceadd`, through sums, differences and phis. Then
//! nothing matters but the total of its lanes, and a term may add its neighbours while they are still narrow:
//!
//! ```text
//! total = add total, (zext.i32x16 bytes)  =>  total = add total, (concatvectors (uaddlp (uaddlp bytes)), 0, 0, 0)
//! ```
//!
//! The sums with 0 are dropped once the vectors are split.

use super::super::Cursor;
use super::Sign;
use super::idioms::Idiom;
use crate::ir::{Flags, Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    /// Starts from all values being summed, and spreads each other use back through the sums and phis before it.
    pub(super) fn find_summed(&mut self) {
        self.s.summed.clear();
        if !self.f.all_insts().any(|inst| inst.opcode == ReduceAdd) {
            return;
        }
        let mut pushed = self.s.summed.resize(self.f.value_count(), true);
        self.s.waiting.clear();
        let passes_on = |opcode| matches!(opcode, Add | Sub | Phi);
        for user in (0..self.s.summed.count()).map(Value) {
            let mut next =
                Some(user).filter(|&user| !passes_on(self.f[user].opcode) && self.f[user].opcode != ReduceAdd);
            while let Some(user) = next.filter(|_| pushed.is_ok()) {
                for operand in self.f.operands(&self.f[user]).filter(|&operand| self.f[operand].ty.is_vector()) {
                    if core::mem::take(&mut self.s.summed[operand.index()]) && passes_on(self.f[operand].opcode) {
                        pushed = pushed.and(self.s.waiting.push(operand));
                    }
                }
                next = self.s.waiting.pop();
            }
        }
        self.check(pushed);
        // A lane that takes its neighbours' terms may overflow where none did.
        for value in (0..self.s.summed.count()).map(Value) {
            if self.is_summed(value) && matches!(self.f[value].opcode, Add | Sub) {
                self.f.inst_mut(value).flags = Flags::empty();
            }
        }
    }

    pub(in crate::passes::legalise) fn is_summed(&self, value: Value) -> bool {
        self.s.summed.get(value.index()) == Some(&true) && self.ty(value).is_vector()
    }

    /// Notes a new term of the sum being rewritten.
    pub(super) fn inherit_summed(&mut self, term: Value) {
        if self.is_summed(self.at) {
            let sized = self.s.summed.resize(self.f.value_count(), false);
            if self.check(sized).is_some() {
                self.s.summed[term.index()] = true;
            }
        }
    }

    /// A vector with the same total as the instruction, if that is summed.
    pub(super) fn regrouped_term(&mut self) -> Option<Value> {
        let (term, ty) = (self.at, self.inst.ty);
        (self.is_summed(term) && matches!(self.inst.opcode, Mul | Abs | ZExt | SExt)).then_some(())?;
        (ty.lanes() >= 4 && ty.lanes().is_power_of_two()).then_some(())?;
        // What is only extended, or is extended in two steps, is better loaded wide.
        let is_loaded_as_is =
            |factors: [Value; 2]| factors.iter().all(|&it| self.extended_bits(it) == Some(ty.lane_bits() / 2));
        let is_worthwhile = self.inst.opcode == Abs || self.operands_of(term, &[Mul]).is_some_and(is_loaded_as_is);
        (is_worthwhile || !self.extends_at_once(ty)).then_some(())?;
        let sums = self.summed_distances().or_else(|| self.pair_products(term, true)).or_else(|| {
            // One doubling of half a register is no better than a widening sum.
            let bits = self.extended_bits(term)?;
            (bits * ty.lanes() >= 64 && ty.bits() > 128).then_some(())?;
            self.widening_pair_sums(term, (ty.lane_bits() / bits).checked_ilog2()?)
        })?;
        let (count, zeros) = (self.ty(sums).lanes(), self.int(self.ty(sums), 0));
        Some(self.shuffle(ty, [sums, zeros], &|lane| Some(if lane < count { lane } else { count + lane % count })))
    }

    /// Sums of eight distances between bytes. An extended byte is its distance from 0.
    fn summed_distances(&mut self) -> Option<Value> {
        let (term, ty) = (self.at, self.inst.ty);
        let offer = self.offer(Idiom::SummedDistances, self.with_lane_bits(ty, 8)?, Type::I64)?;
        let ends = match self.inst.opcode {
            Abs => self.operands_of(self.inst.arg(0), &[Sub])?,
            ZExt => [term, self.int(ty, 0)],
            _ => return None,
        };
        (ty.lane_bits() > 8 && self.are_narrowable(&ends, 8) && self.all_fit(&ends, Sign::Unsigned, 8)).then_some(())?;
        let ends = self.narrow_both(ends, 8);
        let ends = ends.map(|end| if ty.lanes() < offer.step { self.zero_padded(offer.from, end) } else { end });
        let sums = self.apply(offer, &ends);
        let view = self.vector_type(ty.lane(), self.ty(sums).bits() / ty.lane_bits());
        Some(self.cast(Bitcast, view, sums))
    }

    /// A register that has the lanes of a shorter vector, and then zeros. A short load leaves those anyway.
    pub(super) fn zero_padded(&mut self, ty: Type, short: Value) -> Value {
        let (inst, lanes) = (self.f[short], self.ty(short).lanes());
        if inst.opcode == WideConst {
            return self.constant_lanes(ty, &|c, lane| if lane < lanes { c.constant_lane(short, lane) } else { 0 });
        }
        if self.is_simple_load(short)
            && let Some(view) = Type::int(inst.ty.bits()).and_then(|lane| self.register_of(lane, ty.bits()))
        {
            return self.before(short, &mut |c| {
                let (bits, zeros) = (c.load(view.lane(), c.source(short, 0), 0, inst.mem()), c.int(view, 0));
                let filled = c.insert(zeros, bits, 0);
                c.cast(Bitcast, ty, filled)
            });
        }
        let kept = self.constant_lanes(ty, &|_, lane| if lane < lanes { u64::MAX } else { 0 });
        let long = self.cut(ty, short, 0, ty.lanes());
        self.binary(And, long, kept)
    }
}
