//! Jump tables at each of their lengths. Loads of literals have lengths too, and are passed on from here.

use super::constants::{self, is_pure, load_literal};
use super::emit::{LITERAL_REACH, put_branch};
use super::expansions::{nop, skip_literals};
use crate::authoring::emit::expansions;
use crate::ir::Blocks;
use crate::isa::thumb::*;
use crate::passes::backend::Reach;
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::error::Result;

/// A table of bytes that count halfwords, one of halfwords that count bytes, and a row of far jumps, for which half their
/// reach leaves room.
static FORMS: [Reach; 3] = [
    Reach { least: 10, most: 10 + 2 * 0xff, size: 8, entry: 1 },
    Reach { least: 10, most: 10 + 0xfffe, size: 8, entry: 2 },
    Reach { least: 4 - (1 << 23), most: 2 + (1 << 23), size: 6, entry: 4 },
];

pub fn reaches(inst: &MachineInst) -> &'static [Reach] {
    if inst.row == rows::Table.first { &FORMS[inst.slots[1] as usize..] } else { &constants::FORMS }
}

/// Emits the current block's table, whose index is in its first register. Execute-only code can have none that is read.
pub fn start(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    // The literals that wait go after the table, or before it if that is too far.
    let bytes = 2 * e.func.block_list(Blocks(e.func[inst.origin].words[1])).len() as u32;
    if e.are_literals_urgent(LITERAL_REACH.saturating_sub(bytes)) {
        skip_literals(e)?;
    }
    e.branch_table(&MachineInst::new(inst.row, [inst.slots[0], if is_pure(e) { 2 } else { 0 }]))?;
    if bytes > 64 { e.place_literals() } else { Ok(()) }
}

expansions! {
    (e) by put_branch;

    do branch(inst: &MachineInst, form: usize, distances: &[i32])
        => case (inst.row != rows::Table.first), do load_literal(inst, form, distances[0])
        |  do table(reaches(inst)[form].entry, inst.reg(0), distances);
    do table(entry: u8, t, distances: &[i32])
        => case (entry == 1), AddN(t, PC), LdrN.B(t, t, 4), LslsIN(t, t, 1), AddN(PC, t), do Emitter::inline_table(distances, 10, 1)
        |  case (entry == 2), LslsIN(t, t, 1), AddN(t, PC), LdrN.H(t, t, 2), AddN(PC, t), do Emitter::shifted_table(distances, 10, 2, 0)
        |  let start = (e.offset()), LslsIN(t, t, 2), AddN(PC, t), do nop(), do jumps(start, distances);
    do jump(distance: u32) => Jump(distance);
}

fn jumps(e: &mut Emitter<'_>, start: u32, distances: &[i32]) -> Result<()> {
    distances.iter().try_for_each(|&to| jump(e, start.wrapping_add_signed(to).wrapping_sub(e.offset())))
}
