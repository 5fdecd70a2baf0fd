//! Notes the source location of each machine instruction.
//!
//! That is the location of the IR instruction that it was selected for, unless a load is folded into it: a fault there
//! is the load's.

use super::Emitter;
use crate::ir::{Location, Opcode, Traits, Value};
use crate::records::body::{Facts, MachineInst, Marks};
use crate::records::error::Result;
use arrayvec::ArrayVec;
use tablature_isa_macros::machine::Effects;

/// The most IR instructions that are searched for a folded load. No rule's pattern has as many.
const MOST_FOLDED: usize = 16;

impl Emitter<'_> {
    /// Notes the location of the instruction that comes next. If that is a call through memory, it has its load's, and
    /// this gives the location that must hold at its end, where a backtrace looks.
    pub(super) fn locate(&mut self, inst: &MachineInst) -> Result<Option<Location>> {
        let (own, effects) = (self.func.location(inst.origin), self.backend.roles[inst.row as usize].effects);
        let returns = inst.marks.contains(Marks::CALLS) && !effects.contains(Effects::ENDS);
        // A line table may not change within an instruction.
        let may_differ = effects.contains(Effects::LOADS)
            && inst.origin != Value::NONE
            && (self.target.has_exact_locations || !returns);
        let load = may_differ.then(|| self.folded_load(inst.origin)).flatten().map(|load| self.func.location(load));
        let load = load.filter(|&load| load != Location::NONE && !inst.marks.contains(Marks::DEAD));
        self.note_location(self.offset(), load.unwrap_or(own))?;
        Ok(load.filter(|_| returns).map(|_| own))
    }

    /// The nearest load among an instruction's operands that no register holds, and among theirs.
    fn folded_load(&self, root: Value) -> Option<Value> {
        let (func, mut folded, mut next) = (self.func, ArrayVec::<Value, MOST_FOLDED>::from_iter([root]), 0);
        while let Some(&value) = folded.get(next) {
            let inst = &func[value];
            if inst.opcode.traits().contains(Traits::LOADS) && !inst.opcode.traits().contains(Traits::ACTS) {
                return Some(value);
            }
            for operand in func.operands(inst).filter(|_| inst.opcode != Opcode::Phi).take(MOST_FOLDED) {
                let is_unread =
                    self.body.virtuals.get(operand.index()).is_some_and(|it| it.end == 0 && !it.is(Facts::ALIAS));
                // A comparison is made again for each user of the flags, even if a register holds it too.
                if is_unread || matches!(func[operand].opcode, Opcode::ICmp | Opcode::FCmp) {
                    _ = folded.try_push(operand);
                }
            }
            next += 1;
        }
        None
    }

    /// Drops what has been noted past the start of an instruction that is taken back, as it would fall within the new one.
    pub(super) fn retract_locations(&mut self, start: u32) {
        while self.code.locations.last().is_some_and(|last| last.0 > start) {
            self.code.locations.pop();
        }
        #[cfg(feature = "elf")]
        self.scratch.trace.steps.iter_mut().rev().take_while(|step| step.0 > start).for_each(|step| step.0 = start + 1);
    }

    pub(super) fn note_location(&mut self, offset: u32, Location(location): Location) -> Result<()> {
        let known = &mut self.code.locations;
        if location == 0 || known.last().is_some_and(|last| last.1 == location) {
            return Ok(());
        } else if known.last().is_some_and(|last| last.0 >= offset) {
            known.pop();
        }
        if self.target.has_exact_locations {
            // Two loads or stores that became one could not each have their own.
            self.barrier = self.barrier.max(offset);
        }
        Ok(known.push((offset, location))?)
    }
}
