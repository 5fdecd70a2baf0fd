//! Runs the rules' bytecode: sieves a bucket, matches a pattern, and emits its steps.
//!
//! A rule can fail after it has emitted, when an immediate does not fit. Its instructions are then cut off again. The
//! values that they asked for stay asked for, and liveness drops those that no one reads.

use super::Selector;
use super::operations::{Attempt, Cursor, Fits, OPERATIONS, is_intrinsic};
use crate::ir::{Inst, Opcode, Traits, Value};
use crate::passes::backend::Rules;
use tablature_isa_macros::rules::{ANY, Table, ZERO, code};

/// How far back a load may be from the instruction that it is folded into.
const LOOK_BACK: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Instruction,
    Condition,
}

impl Goal {
    pub const fn table(self, rules: &Rules) -> &'static Table {
        match self {
            Goal::Instruction => rules.instructions,
            Goal::Condition => rules.conditions,
        }
    }
}

/// An operand's opcode as the sieve takes it: none if no pattern could fold it.
#[cfg_attr(feature = "speed", inline(always))]
fn sieved(operand: &Inst) -> u8 {
    match operand.opcode {
        Opcode::Const | Opcode::FConst if operand.int(0) == 0 => ZERO,
        Opcode::Const | Opcode::FConst => operand.opcode as u8,
        opcode if operand.uses() == 1 => opcode as u8,
        _ => u8::MAX,
    }
}

impl Selector<'_> {
    /// Applies the first rule that matches, and gives its condition, or 0 if it has none. `None` means that no rule
    /// matches, or that there is an error.
    #[inline(never)]
    pub(super) fn apply(&mut self, value: Value, goal: Goal) -> Option<i64> {
        let inst = self.func[value];
        let (opcode, ty) = (inst.opcode, self.func.controlling_type(&inst));
        let operand = |index| if index < opcode.values() { sieved(&self.func[inst.arg(index)]) } else { u8::MAX };
        let (first, second, start) = (operand(0), operand(1), self.body.insts.len());
        let own = if crate::records::features::RARE && is_intrinsic(opcode) {
            Table::intrinsic_bucket(inst.words[1])
        } else {
            opcode as usize
        };
        let mut attempt = Attempt::new(value, ty, Fits::of(self.target.backend));
        for bucket in [own, ANY] {
            for rules in self.target.backend.rules {
                let table = goal.table(rules);
                attempt.hooks = rules.hooks;
                for (offset, swaps) in table.candidates(bucket, table.signature(ty.index(), first, second)) {
                    attempt.start(&inst, swaps);
                    if self.execute(Cursor(&table.code[offset..]), &mut attempt).is_some() {
                        self.note_fired(table, offset, goal)?;
                        return Some(attempt.condition);
                    }
                    self.take_back(start)?;
                }
            }
        }
        None
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn execute(&mut self, mut at: Cursor, attempt: &mut Attempt) -> Option<()> {
        loop {
            let operation = at.byte();
            OPERATIONS.get(operation as usize)?(self, attempt, &mut at)?;
            if code::ends(operation) {
                return Some(());
            }
        }
    }

    /// After a rule has failed: cuts off its instructions, and says whether to go on.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn take_back(&mut self, start: usize) -> Option<()> {
        self.body.insts.truncate(start);
        self.error.is_none().then_some(())
    }

    /// Records that the rule whose bytecode is at an offset has matched, if there is a record.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn note_fired(&mut self, _table: &Table, _offset: usize, _goal: Goal) -> Option<()> {
        #[cfg(feature = "std")]
        if self.is_watched {
            core::hint::cold_path();
            return self.record_fired(_table, _offset, _goal);
        }
        Some(())
    }

    #[cfg(feature = "std")]
    #[cold]
    fn record_fired(&mut self, table: &Table, offset: usize, goal: Goal) -> Option<()> {
        let place = self.target.backend.rules.iter().position(|rules| core::ptr::eq(goal.table(rules), table))?;
        let fired = (self.root, place as u8, goal == Goal::Condition, table.rule_at(offset));
        let pushed = self.scratch.fired.as_mut()?.push(fired);
        self.check(pushed.map_err(Into::into))
    }

    /// Whether an instruction can become part of the root's: only the root wants it, and it can wait until then.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn can_fold(&self, value: Value) -> bool {
        let inst = &self.func[value];
        inst.uses() == 1
            && self.func.block_of(value) == self.block
            && (!inst.opcode.traits().intersects(Traits::LOADS | Traits::ACTS) || self.can_delay(value))
    }

    /// Whether a load in the root's block would read the same at the root.
    pub(super) fn can_delay(&self, load: Value) -> bool {
        let (func, inst) = (&*self.func, &self.func[load]);
        let before = core::iter::successors(func.prev(self.root), |&at| func.prev(at));
        let is_barrier = |it: &Inst| {
            let traits = it.opcode.traits();
            traits.contains(Traits::STORES) || traits.contains(Traits::LOADS) && it.mem().is_atomic()
        };
        inst.mem().is_simple()
            && !inst.opcode.traits().contains(Traits::ACTS)
            && before.take(LOOK_BACK).find(|&at| at == load || is_barrier(&func[at])) == Some(load)
    }
}
