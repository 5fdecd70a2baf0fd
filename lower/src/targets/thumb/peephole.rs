//! Joins machine instructions that come from different IR instructions, before they have registers.
//!
//! It sees a block last first, and looks back a few instructions at most.

use super::hooks::NONE;
use crate::isa::thumb::{W, rows::*};
use crate::passes::backend::Target;
use crate::records::body::{MachineInst, Marks};
use crate::records::features::OPTIMISE;
use tablature_isa_macros::machine::Family;

const LOOK_BACK: usize = 5;

/// Rows, each with its twin that also says whether the result is zero.
static SETTING: [[u16; 2]; 12] = {
    const fn pair(plain: Family, setting: Family) -> [u16; 2] {
        [plain.first, setting.first]
    }
    [
        pair(AddI, AddsI),
        pair(SubI, SubsI),
        pair(AndI, AndsI),
        pair(BicI, BicsI),
        pair(LslI, LslsI),
        pair(LsrI, LsrsI),
        pair(Add, Adds),
        pair(Sub, Subs),
        pair(And, Ands),
        pair(Bic, Bics),
        pair(Orr, Orrs),
        pair(Eor, Eors),
    ]
};

pub fn run(target: &Target, insts: &mut [MachineInst]) {
    if let [branch, before @ ..] = insts
        && branch.row == BranchZero.first
    {
        branch_on_flags(branch, before);
    }
    // The earliest first, so that a multiply that has been made long is not joined again.
    for at in (1..insts.len()).rev() {
        let row = insts[at - 1].row;
        if row == Umull.first || row == Smull.first {
            let (later, before) = insts.split_at_mut(at);
            join_products(&mut later[at - 1], before);
        } else if OPTIMISE && row == const { Load.at(W) } && !target.has_exact_locations {
            gather_loads(&mut insts[at - 1..]);
        }
    }
}

/// Lets the instruction that makes a value set the flags for the branch on it. Loads and stores may lie between, since
/// their short forms keep the flags.
fn branch_on_flags(branch: &mut MachineInst, before: &mut [MachineInst]) {
    let is_other = |inst: &&mut MachineInst| !Load.has(inst.row) && !Store.has(inst.row);
    if let Some(producer) = before.iter_mut().take(LOOK_BACK).find(is_other)
        && producer.slots[0] == branch.slots[1]
        && let Some(&[_, setting]) = SETTING.iter().find(|pair| pair[0] == producer.row)
    {
        (producer.row, branch.row) = (setting, Branch.first);
    }
}

/// Moves a load of a word up to that of its neighbour, where the emitter can join the two.
fn gather_loads(insts: &mut [MachineInst]) {
    let [_, base, index, _, offset, pairs, ..] = insts[0].slots;
    let is_neighbour = |it: &MachineInst| {
        it.row == insts[0].row
            && it.slots[1..3] == [base, index]
            && it.slots[5] == 1
            && it.slots[4].wrapping_add(4) == offset
    };
    let is_barrier = |it: &MachineInst| it.marks.contains(Marks::KEEP) || it.slots[0] == base;
    if (index, pairs) == (NONE, 1)
        && let Some(at @ 1..) = insts[1..].iter().take(LOOK_BACK).position(|it| is_neighbour(it) || is_barrier(it))
        && !is_barrier(&insts[at + 1])
    {
        insts[..=at].rotate_left(1);
    }
}

/// A long multiply gives the low half of its product too.
fn join_products(long: &mut MachineInst, before: &mut [MachineInst]) {
    let [_, high, a, b, ..] = long.slots;
    let is_low_half =
        |inst: &&mut MachineInst| inst.row == Mul.first && [[a, b], [b, a]].contains(&[inst.slots[1], inst.slots[2]]);
    if let Some(short) = before.iter_mut().take(LOOK_BACK).find(is_low_half) {
        (short.row, long.marks) = (long.row, long.marks | Marks::DEAD);
        short.slots[1..4].copy_from_slice(&[high, a, b]);
    }
}
