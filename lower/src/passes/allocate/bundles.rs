//! Keeps spill code out of locked groups: their inputs are loaded, and what may lose its register is stored, first.

use super::Allocator;
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use tablature_isa_macros::machine::{Reg, RegSet};

impl<const UNITS: bool> Allocator<UNITS> {
    #[cold]
    pub(super) fn lock(&mut self) -> Result<()> {
        let (mut locked, mut is_tight, mut results) = (0, false, 0);
        let mut index = self.index as usize + 1;
        while let Some(&inst) = self.body.insts.get(index).filter(|it| it.marks.contains(Marks::LOCKED)) {
            index += 1;
            if inst.marks.contains(Marks::DEAD) {
                continue;
            }
            let roles = self.roles.of(inst.row.into());
            let extra = inst.marks.contains(Marks::EXTRA).then(|| self.body.extras[inst.slots[7] as usize].uses);
            let own = Bits(roles.uses as u64).map(|slot| inst.slots[slot % 8]).filter(|&slot| Reg::of(slot) == VIRTUAL);
            for operand in own.map(Ok).chain(extra.unwrap_or_default().range().map(Err)) {
                let value = operand.unwrap_or_else(|at| self.body.fixed[at]) >> 8;
                let it = self.value(value);
                if it.is(Facts::REMADE) {
                    results += 1;
                } else if it.def < self.position {
                    let reg = self.fetch(value, self.registers.banks[it.bank()], locked)?;
                    locked |= self.span(value, reg);
                }
            }
            is_tight |= inst.marks.contains(Marks::CONSTRAINED);
            results += roles.defs.count_ones();
        }
        let is_short = |(bank, &set): (usize, &RegSet)| {
            set != 0 && self.widest_in(bank).starts(set & !self.occupied).members() < results
        };
        if is_tight || self.registers.banks.iter().enumerate().any(is_short) {
            let dirty = core::mem::take(&mut self.dirty);
            for reg in Bits(self.heads(dirty)) {
                self.edit(EditKind::Spill, self.holds[reg], reg, 0)?;
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn unlock(&self) -> Result<()> {
        let is_inside = |edit: &&Edit| self.body.insts[edit.before.index()].marks.contains(Marks::LOCKED);
        let mut edits = self.body.edits.iter().rev().take_while(is_inside);
        match edits.any(|edit| edit.kind.touches_slot()) {
            true => Err(Cause::Limit("a locked group's values fit the registers").refusal()),
            false => Ok(()),
        }
    }
}
