//! Jump tables at each of their lengths. Loads of literals have lengths too, and are passed on from here.

use super::calls::has;
use super::constants;
use super::emit::put_exactly;
use super::expansions::nop;
use crate::authoring::emit::expansions;
use crate::isa::thumb::*;
use crate::passes::backend::Reach;
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::error::Result;

/// `tbb`, `tbh`, and a jump into a row of `b.w`, for which half their reach leaves room.
static FORMS: [Reach; 3] = [
    Reach { least: 4, most: 4 + 2 * 0xff, size: 4, entry: 1 },
    Reach { least: 4, most: 4 + 2 * 0xffff, size: 4, entry: 2 },
    Reach { least: 4 - (1 << 23), most: 2 + (1 << 23), size: 8, entry: 4 },
];

pub fn reaches(inst: &MachineInst) -> &'static [Reach] {
    if inst.row == rows::Table.first { &FORMS[inst.slots[2] as usize..] } else { constants::reaches(inst) }
}

/// Emits the current block's table. Execute-only code can have none that is read.
pub fn start(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let first_form = if has(e.target, Features::EXECUTE_ONLY) { FORMS.len() - 1 } else { 0 };
    e.branch_table(&MachineInst::new(inst.row, [inst.slots[0], inst.slots[1], first_form as u32]))
}

expansions! {
    (e) by put_exactly;

    #[cfg_attr(feature = "speed", inline(never))]
    do branch(inst: &MachineInst, form: usize, distances: &[i32])
        => let (Reach { size, entry: 0, .. }, &[distance]) = ((reaches(inst)[form], distances)),
           do constants::load_literal(inst, size, distance + (e.offset() % 4) as i32 - 4)
        |  do table(reaches(inst)[form].entry, inst.reg(0), inst.reg(1), distances);
    do table(entry: u8, t, index, distances: &[i32])
        => case (entry == 1), Tbb(PC, index), do Emitter::inline_table(distances, 4, 1)
        |  case (entry == 2), Tbh(PC, index), do Emitter::inline_table(distances, 4, 2)
        |  let start = (e.offset()), LslI(t, index, 2), AddN(PC, t), do nop(), do jumps(start, distances);
    do jump(distance: u32) => Jump(distance);
}

fn jumps(e: &mut Emitter<'_>, start: u32, distances: &[i32]) -> Result<()> {
    distances.iter().try_for_each(|&to| jump(e, start.wrapping_add_signed(to).wrapping_sub(e.offset())))
}
