//! Saves the moves that overlapping registers make needless, once a function is selected.
//!
//! An instruction that reads a half of a quad register reads it in place, and two permutations that each keep one result
//! of the same instruction become one:
//!
//! ```text
//! h = Halve q, 1; r = Vmovl h                  r = Vmovl q (high)
//! a, _ = Vzip x, y; _, b = Vzip x, y           a, b = Vzip x, y
//! ```

use super::super::expansions::rows;
use super::super::registers::HIGH_HALVES;
use crate::ir::{Function, Opcode, Value};
use crate::isa::armv7::thumb::ROLES;
use crate::isa::thumb::ROW_COUNT;
use crate::passes::select::Selector;
use crate::records::body::{Bits, Facts, MachineInst, Marks, VIRTUAL};
use crate::records::error::Result;

/// How many instructions apart two permutations may be.
const LOOK_BACK: usize = 16;

/// A temporary is in no block, so its life cannot be made longer.
fn is_temporary(func: &Function, slot: u32) -> bool {
    func[Value(slot >> 8)].opcode == Opcode::FakeDef
}

pub fn fold(s: &mut Selector<'_>) -> Result<()> {
    if s.body.insts.iter().all(|inst| usize::from(inst.row) < ROW_COUNT) {
        return Ok(());
    }
    // For each half: the slot of its whole, with 1 for the high half in the place of the register.
    let (func, body, wholes) = s.with_notes(s.body.virtuals.len())?;
    for half in body.insts.iter().filter(|it| it.row == rows::Halve.first && !is_temporary(func, it.slots[1])) {
        wholes[half.slots[0] as usize >> 8] = half.slots[1] & !0xff | 2 | half.slots[2];
    }
    for inst in body.insts.iter_mut().filter(|it| !it.marks.intersects(Marks::EXTRA | Marks::ASSEMBLY)) {
        let roles = &ROLES[usize::from(inst.row)];
        let free = roles.uses & !(roles.tied << 1 | roles.follows | roles.follows >> 1);
        for slot in Bits(free.into()).filter(|_| roles.kinds[HIGH_HALVES] == 0) {
            let Some(it) = body.virtuals.get(inst.slots[slot] as usize >> 8).filter(|_| inst.reg(slot) == VIRTUAL)
            else {
                continue;
            };
            let whole = wholes[if it.is(Facts::ALIAS) { it.link.index() } else { inst.slots[slot] as usize >> 8 }];
            if whole != 0 {
                inst.slots[slot] = whole & !0xff | VIRTUAL.slot();
                inst.slots[HIGH_HALVES] |= (whole & 1) << slot;
            }
        }
    }
    for block in body.blocks.iter() {
        let insts = &mut body.insts[block.insts.range()];
        for at in 1..insts.len() {
            let (before, later) = insts.split_at_mut(at);
            join_permutations(func, before, &mut later[0]);
        }
    }
    Ok(())
}

fn join_permutations(func: &Function, before: &mut [MachineInst], later: &mut MachineInst) {
    if ![&rows::Vzip, &rows::Vuzp, &rows::Vtrn].iter().any(|family| family.has(later.row)) {
        return;
    }
    let kept = if is_temporary(func, later.slots[0]) { 2 } else { 0 };
    let is_twin = |it: &&mut MachineInst| {
        (it.row, it.slots[1], it.slots[3]) == (later.row, later.slots[1], later.slots[3])
            && !it.marks.contains(Marks::DEAD)
            && is_temporary(func, it.slots[kept])
    };
    if let Some(earlier) = before.iter_mut().rev().take(LOOK_BACK).find(is_twin) {
        (earlier.slots[kept], later.marks) = (later.slots[kept], later.marks | Marks::DEAD);
    }
}
