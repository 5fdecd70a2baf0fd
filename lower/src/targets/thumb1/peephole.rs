//! Drops the comparison with zero before a branch, where the flags say as much already or `cbz` needs none.

use crate::isa::thumb::{ROLES, rows::*};
use crate::passes::backend::Target;
use crate::records::body::{MachineInst, Marks};
use crate::targets::arm::cc::{EQ, MI, NE, PL};
use tablature_isa_macros::machine::Effects;

const LOOK_BACK: usize = 5;

/// Sees a block last first.
pub fn run(target: &Target, insts: &mut [MachineInst]) {
    let [branch, test, before @ ..] = insts else { return };
    let is_zero_test = test.row == CmpI8.first && test.slots[1] == 0 && !test.marks.contains(Marks::DEAD);
    if branch.row != Branch.first || !is_zero_test || !matches!(branch.slots[0], EQ | NE | MI | PL) {
        return;
    }
    let sets_flags = |inst: &&MachineInst| ROLES[usize::from(inst.row)].effects.contains(Effects::WRITES_FLAGS);
    // Each 16-bit row that has a result and sets the flags sets N and Z by that.
    let is_producer = |inst: &MachineInst| {
        (MovsN.first..=MvnsN.first).contains(&inst.row)
            && ROLES[usize::from(inst.row)].defs == 1
            && inst.slots[0] == test.slots[0]
            && !inst.marks.contains(Marks::DEAD)
    };
    if before
        .iter()
        .take(LOOK_BACK)
        .find(|inst| sets_flags(inst) || inst.marks.contains(Marks::EXTRA))
        .is_some_and(is_producer)
    {
        test.marks |= Marks::DEAD;
    } else if super::is_v8(target) && branch.slots[0] <= NE {
        (branch.row, branch.slots[1], test.marks) = (BranchZero.first, test.slots[0], test.marks | Marks::DEAD);
    }
}
