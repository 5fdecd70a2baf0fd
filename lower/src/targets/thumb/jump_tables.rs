//! Jump tables at each of their lengths. Loads of literals have lengths too, and are passed on from here.

use super::calls::has;
use super::constants;
use super::emit::{put, put_in};
use super::expansions::nop;
use super::narrow::Flags;
use crate::isa::thumb::{Features, PC, rows};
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

#[cfg_attr(feature = "speed", inline(never))]
pub fn branch(e: &mut Emitter<'_>, inst: &MachineInst, form: usize, distances: &[i32]) -> Result<()> {
    let Reach { size, entry, .. } = reaches(inst)[form];
    match entry {
        0 => constants::load_literal(e, inst, size, distances.first().copied().unwrap_or(0)),
        _ => entries(e, inst, entry.into(), distances),
    }
}

fn entries(e: &mut Emitter<'_>, inst: &MachineInst, bytes: usize, distances: &[i32]) -> Result<()> {
    let ([temporary, index, ..], start) = (inst.slots, e.offset());
    if bytes == 4 {
        put_in(e, rows::LslI.first, [temporary, index, 2], Flags::Live)?;
        put(e, rows::AddN.first, [PC.slot(), PC.slot(), temporary])?;
        nop(e)?;
        return distances
            .iter()
            .try_for_each(|&to| put(e, rows::Jump.first, [start.wrapping_add_signed(to).wrapping_sub(e.offset())]));
    }
    put(e, if bytes == 1 { rows::Tbb.first } else { rows::Tbh.first }, [PC.slot(), index])?;
    for distance in distances {
        e.code.bytes.extend(&((distance - 4) / 2).to_le_bytes()[..bytes])?;
    }
    e.code.bytes.resize(e.code.bytes.len().next_multiple_of(2), 0)?;
    Ok(e.code.islands.push((start + 4, e.offset()))?)
}
