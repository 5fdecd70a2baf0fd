//! Jump tables, and the lengths of loads of literals.

use super::constants::load_literal;
use super::emit::put_exactly;
use super::expansions::nop;
use super::mode::{KINDS, ROLES};
use crate::authoring::emit::expansions;
use crate::isa::thumb::immediates::lsl;
use crate::isa::thumb::*;
use crate::passes::backend::Reach;
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::error::Result;

pub fn reaches(inst: &MachineInst) -> &'static [Reach] {
    /// One load, or else so many bytes of moves.
    const fn literal(offset: i32, moves: u8) -> [Reach; 2] {
        [Reach::new(4..=8 + offset, 4), Reach::new(4..=i32::MAX, moves)]
    }
    match inst.row {
        // A jump into a row of branches, for which half their reach leaves room.
        row if row == rows::Table.first => &[Reach { least: -(1 << 24), most: 1 << 24, size: 8, entry: 4 }],
        row if row == const { rows::Literal.at(S) } => const { &literal(1020, 20) },
        row if row == const { rows::Literal.at(D) } => const { &literal(1020, 32) },
        _ => const { &literal(4092, 8) },
    }
}

pub fn start(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    e.branch_table(inst)
}

expansions! {
    (e) by put_exactly;

    do branch(inst: &MachineInst, form: usize, distances: &[i32])
        => let (Reach { size, entry: 0, .. }, &[distance]) = ((reaches(inst)[form], distances)), do load_literal(inst, size, distance - 8)
        |  let start = (e.offset()), Add(PC, PC, inst.reg(1), lsl(2)), do nop(), do jumps(start, distances);
    do jump(distance: u32) => Jump(distance);
}

fn jumps(e: &mut Emitter<'_>, start: u32, distances: &[i32]) -> Result<()> {
    distances.iter().try_for_each(|&to| jump(e, start.wrapping_add_signed(to).wrapping_sub(e.offset())))
}
