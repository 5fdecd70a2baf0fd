//! Drops the `test` before a branch, where the instruction that made the value can leave the same flags.

use super::hooks::cc;
use crate::isa::x86_64::{ROLES, W, X, rows::*};
use crate::passes::backend::Target;
use crate::records::body::{MachineInst, Marks, VIRTUAL};
use tablature_isa_macros::machine::{Effects, Reg};

const LOOK_BACK: usize = 6;

/// Sees a block last first.
pub(crate) fn run(_: &Target, insts: &mut [MachineInst]) {
    if let [branch, test, before @ ..] = insts
        && TestMr.has(test.row)
        && branch.row == Jcc.first
        && test.slots[0] == test.slots[4]
    {
        reuse_flags(branch, test, before);
    }
}

#[inline(never)]
fn reuse_flags(branch: &mut MachineInst, test: &mut MachineInst, before: &mut [MachineInst]) -> Option<()> {
    // Only `test` is sure to clear the overflow flag.
    let code = match branch.slots[0] {
        cc::L => cc::S,
        cc::GE => cc::NS,
        code => [cc::E, cc::NE, cc::S, cc::NS].contains(&code).then_some(code)?,
    };
    let roles = |inst: &MachineInst| ROLES.get(usize::from(inst.row));
    let defines = |inst: &MachineInst| roles(inst).is_some_and(|it| it.defs == 1) && inst.slots[0] == test.slots[0];
    let keeps_flags = |inst: &MachineInst| {
        roles(inst)
            .is_some_and(|it| !it.effects.intersects(Effects::WRITES_FLAGS | Effects::READS_FLAGS | Effects::PSEUDO))
            && !inst.marks.intersects(Marks::EXTRA | Marks::ASSEMBLY)
    };
    let producer = before.iter_mut().take(LOOK_BACK).find(|inst| defines(inst) || !keeps_flags(inst))?;
    (defines(producer) && roles(producer)?.kinds[0] == roles(test)?.kinds[0]).then_some(())?;
    if Lea.has(producer.row) {
        (producer.row, producer.slots) = as_addition(producer)?;
    } else if ![&AddRm, &SubRm, &AndRm, &AndMi, &OrRm, &OrMi, &XorRm, &XorMi, &Neg]
        .iter()
        .any(|it| it.has(producer.row))
    {
        return None;
    }
    (branch.slots[0], test.marks) = (code, test.marks | Marks::DEAD);
    Some(())
}

/// A `lea` of two terms, as an instruction that sets the flags.
fn as_addition(lea: &MachineInst) -> Option<(u16, [u32; 8])> {
    let ([sum, base, index, scale, offset, ..], size) =
        (lea.slots, [W, X].into_iter().find(|&it| Lea.at(it) == lea.row)?);
    (Reg::of(base) == VIRTUAL && scale == 0).then_some(())?;
    let inst = match (Reg::of(index), offset as i32) {
        (Reg::NONE, 1) => MachineInst::new(Inc.at(size), [sum, base]),
        (Reg::NONE, -1) => MachineInst::new(Dec.at(size), [sum, base]),
        (Reg::NONE, _) => MachineInst::new(AddMi.at(size), [sum, base, 0, 0, offset]),
        (_, 0) => MachineInst::new(AddRm.at(size), [sum, base, index]),
        _ => return None,
    };
    Some((inst.row, inst.slots))
}
