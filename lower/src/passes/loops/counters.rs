//! Finds a loop's counters, and leaves each as cheap as it can be.

use super::{Counter, Reducer, Result};
use crate::ir::{Blocks, Inst, IntCond, Opcode, Type, Value};

/// How many of a header's phis are looked at.
const MOST_PHIS: usize = 32;

impl Reducer<'_> {
    pub(super) fn find_counters(&mut self) {
        let func = &*self.func;
        for phi in func.insts(self.header()).take_while(|&it| func[it].opcode == Opcode::Phi).take(MOST_PHIS) {
            let (start, next) = match (func.list(&func[phi]), func.block_list(Blocks(func[phi].words[1]))) {
                (&[start, next], &[entry, latch]) | (&[next, start], &[latch, entry])
                    if (entry, latch) == (self.entry, self.latch) =>
                {
                    (start, next)
                }
                _ => continue,
            };
            let inst = &func[next];
            // An unspecified start may differ at each use.
            let is_plain = inst.ty <= Type::PTR && func[start].opcode != Opcode::ImplicitDef;
            let step = match inst.opcode {
                Opcode::Add | Opcode::PtrAdd if is_plain && inst.arg(0) == phi => func.as_const(inst.arg(1)),
                Opcode::Sub if is_plain && inst.arg(0) == phi => func.as_const(inst.arg(1)).map(i64::wrapping_neg),
                _ => None,
            };
            if let Some(step) = step.filter(|step| step.unsigned_abs() < 1 << 14 && inst.ty != Type::I1) {
                _ = self.counters.try_push(Counter { phi, start, next, step });
            }
        }
    }

    /// Makes each counter that is always equal to an earlier one another name for it, unless it only ends the loop.
    pub(super) fn merge_twins(&mut self) {
        for at in (1..self.counters.len()).rev() {
            let twin = self.counters[at];
            let form = |it: &Counter| (self.func[it.phi].ty, it.step, self.func.as_const(it.start).ok_or(it.start));
            let Some(&kept) = self.counters[..at].iter().find(|it| form(it) == form(&twin)) else { continue };
            if self.only_ends(twin).is_some() || self.only_ends(kept).is_some() {
                continue;
            }
            let ty = self.func[twin.phi].ty;
            self.func.unlink(twin.phi);
            let first = self.func.insts(self.header()).find(|&it| self.func[it].opcode != Opcode::Phi);
            self.func.link(twin.phi, self.header(), first.unwrap_or(Value::NONE));
            self.func.replace(twin.phi, Inst::unary(Opcode::Copy, ty, kept.phi));
            self.func.drop_poison_flags(kept.next);
            if self.func.prev(twin.next) == Some(kept.next) {
                self.func.replace(twin.next, Inst::unary(Opcode::Copy, ty, kept.next));
            }
            self.prune(twin.next, 1);
            self.counters.remove(at);
        }
    }

    /// The comparison that only the latch's branch reads.
    fn test(&self) -> Option<Value> {
        let branch = Some(&self.func[self.func.last(self.latch)?]).filter(|last| last.opcode == Opcode::Branch)?;
        let test = &self.func[branch.arg(0)];
        (test.opcode == Opcode::ICmp && test.uses() == 1 && !self.is_invariant(branch.arg(0))).then_some(branch.arg(0))
    }

    /// If all that a counter does is to end the loop on reaching an invariant: the comparison, and that limit.
    fn only_ends(&self, it: Counter) -> Option<(Value, Value)> {
        (self.func[it.phi].uses() == 1 && self.func[it.next].uses() == 2).then_some(())?;
        let (test, inst) = self.test().map(|test| (test, &self.func[test]))?;
        let limit = inst.arg((0..2).find(|&index| inst.arg(1 - index) == it.next)?);
        (inst.int_cond().is_equality() && self.is_invariant(limit) && self.func[limit].ty != Type::PTR)
            .then_some((test, limit))
    }

    pub(super) fn tidy(&mut self, it: Counter) -> Result<()> {
        if self.func[it.phi].uses() == 1 && self.func[it.next].uses() == 1 {
            self.func.remove(it.next);
            self.func.remove(it.phi);
            return Ok(());
        }
        self.test_next(it)?;
        if let Some((test, limit)) = self.only_ends(it).filter(|&(_, limit)| self.func.as_const(limit) != Some(0)) {
            self.count_down(it, test, limit)?;
        }
        self.sink(it);
        Ok(())
    }

    /// Makes a test of a counter's old value against a constant one of its new value, so that the two need not live together.
    fn test_next(&mut self, it: Counter) -> Result<()> {
        let Some(test) = self.test().filter(|&test| self.func[test].arg(0) == it.phi) else { return Ok(()) };
        let (inst, ty) = (self.func[test], self.func[it.phi].ty);
        let Some(limit) = self.func.as_const(inst.arg(1)).filter(|_| ty != Type::PTR) else { return Ok(()) };
        // While it goes on only below the limit, small numbers cannot wrap.
        let is_small = |number: i64| (0..1 << (ty.bits() - 3)).contains(&number);
        let goes_on_below = matches!(inst.int_cond(), IntCond::Ult | IntCond::Slt)
            && self.func.last(self.latch).is_some_and(|last| self.func[last].target(1) == self.header())
            && self.func.as_const(it.start).is_some_and(|start| [start, limit, it.step].into_iter().all(is_small));
        if inst.int_cond().is_equality() || goes_on_below {
            let limit = self.func.int(ty, limit.wrapping_add(it.step))?;
            self.func.drop_poison_flags(it.next);
            self.func.replace(test, Inst::binary(Opcode::ICmp, inst.ty, it.next, limit).with_small(inst.small));
            self.move_before(test, self.func.last(self.latch).unwrap_or(Value::NONE));
        }
        Ok(())
    }

    /// Makes a counter hold its distance from its limit.
    fn count_down(&mut self, it: Counter, test: Value, limit: Value) -> Result<()> {
        let (ty, inst) = (self.func[it.phi].ty, self.func[test]);
        let (far, near) = if it.step > 0 { (limit, it.start) } else { (it.start, limit) };
        let distance = self.prepare(Opcode::Sub, far, near)?;
        #[cfg(feature = "elf")]
        if !self.func.bindings.all.is_empty() {
            self.func.bindings.distances.extend(&[it.phi, it.next].map(|value| (value, limit, it.step > 0)))?;
        }
        let (step, zero) = (self.func.int(ty, -it.step.abs())?, self.func.int(ty, 0)?);
        self.func.set_operand(it.phi, usize::from(self.func.list(&self.func[it.phi])[0] == it.next), distance);
        self.func.replace(it.next, Inst::binary(Opcode::Add, ty, it.phi, step));
        self.func.replace(test, Inst::binary(Opcode::ICmp, inst.ty, it.next, zero).with_small(inst.small));
        Ok(())
    }

    /// Moves a step that only the latch reads to its end, past the last use of the old value.
    fn sink(&mut self, it: Counter) {
        let reads_it =
            |&test: &Value| self.func.operands(&self.func[test]).filter(|&read| read == it.next).count() == 1;
        let test = self.test().filter(reads_it);
        // Beside an access, it may become part of that.
        let may_join = self.func[it.next].ty == Type::PTR && self.tuning.of.extras.index.is_some();
        if self.func[it.next].uses() == 1 + u32::from(test.is_some()) && !may_join {
            test.into_iter().for_each(|test| self.move_before(test, self.func.last(self.latch).unwrap_or(Value::NONE)));
            let end = self.end_of(self.latch);
            // The step of the counter that is tested stays last, where it can set the flags.
            let tested = self.func.prev(end).filter(|&before| {
                test.is_none() && self.func[end].opcode == Opcode::ICmp && self.func[end].arg(0) == before
            });
            self.move_before(it.next, tested.filter(|&it| self.func[it].opcode == Opcode::Add).unwrap_or(end));
        }
    }

    fn move_before(&mut self, value: Value, next: Value) {
        self.func.unlink(value);
        self.func.link(value, self.func.block_of(next), next);
    }
}
