//! Looks up what the target's rows say of an instruction.

use super::{Action, Cursor, When};
use crate::ir::{Flags, FloatCond, IntCond, Mem, Opcode, Ordering, RmwOp, Traits, Type, TypeSet};
use crate::records::features::{FLOATS, MORE, RARE};

impl Cursor<'_> {
    pub(super) fn action(&self, opcode: Opcode, ty: Type, source: Type, facts: When) -> Action {
        let mut rows = self.target.table.rows(opcode as usize);
        match rows.find(|row| row.covers(ty, source) && row.facts & !facts.bits() == 0 && row.is_enabled(self.features))
        {
            Some(row) => row.action,
            None if TypeSet::V256.contains(ty) => Action::Halve,
            None if ty.is_vector() => Action::Scalarise,
            None => Action::Legal,
        }
    }

    /// Whether the selector takes an operation on `ty` of which these facts hold.
    pub(super) fn is_legal(&self, opcode: Opcode, ty: Type, facts: When) -> bool {
        self.fits(ty) && self.action(opcode, ty, ty, facts) == Action::Legal
    }

    pub(super) fn facts(&self, source: Type) -> When {
        let (inst, word) = (&self.inst, self.bytes(self.word));
        let mut facts = When::empty();
        let bytes = self.bytes(self.controlling);
        facts.set(When::WIDE, bytes > word);
        facts.set(When::UNUSED, inst.uses() == 0);
        if let Some(last) = inst.opcode.values().checked_sub(1) {
            facts.set(When::CONSTANT, self.small_const(inst.arg(last)).is_some());
        }
        match inst.opcode {
            Opcode::SDiv | Opcode::UDiv | Opcode::SRem | Opcode::URem => {
                facts.set(When::REDUCIBLE, self.reducible_divisor().is_some());
            }
            Opcode::Ctlz | Opcode::Cttz if MORE => facts.set(When::NONZERO, inst.flags.contains(Flags::NNEG)),
            Opcode::ICmp => {
                let condition = inst.int_cond();
                facts.set(When::EQUALITY, condition.is_equality());
                facts.set(When::UNSIGNED, condition >= IntCond::Ult);
                facts.set(When::BASIC, matches!(condition, IntCond::Eq | IntCond::Sgt));
            }
            Opcode::FCmp if FLOATS => match inst.float_cond() {
                FloatCond::Oeq | FloatCond::Ogt | FloatCond::Oge => facts |= When::BASIC,
                FloatCond::One | FloatCond::Ueq => facts |= When::TWO_TESTS,
                FloatCond::True | FloatCond::False => facts |= When::TRIVIAL,
                _ => {}
            },
            Opcode::AtomicRmw if RARE => match RmwOp::from_field(inst.words[2]) {
                RmwOp::Xchg | RmwOp::Add | RmwOp::Sub => facts |= When::ARITHMETIC,
                RmwOp::And | RmwOp::Or | RmwOp::Xor => facts |= When::BITWISE,
                _ => {}
            },
            _ => {}
        }
        if source != Type::VOID && inst.opcode.traits().intersects(Traits::LOADS | Traits::STORES) {
            let mem: Mem = inst.mem();
            facts.set(When::ATOMIC, mem.is_atomic());
            facts.set(When::ORDERED, mem.ordering() > Ordering::Monotonic);
            facts.set(When::SEQ_CST, mem.ordering() == Ordering::SeqCst);
            let most = if bytes == 16 && self.fits(self.controlling) { 16 } else { word };
            facts.set(When::MISALIGNED, mem.align() < mem.narrow_bytes().unwrap_or(bytes).min(most));
        }
        facts
    }
}
