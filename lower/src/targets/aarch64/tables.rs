//! Jump tables, which lie in line after their dispatch, with entries of one, two or four bytes.

use super::emit::{SCRATCH, put};
use crate::isa::aarch64::*;
use crate::passes::backend::Reach;
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::error::Result;

/// The bytes of a table branch before its entries, which count words from there.
const DISPATCH: i32 = 16;

pub(super) fn reaches(_: &MachineInst) -> &'static [Reach] {
    const fn table(entry: u8, least: i32, most: i32) -> Reach {
        Reach { least: DISPATCH + 4 * least, most: DISPATCH + 4 * most, size: DISPATCH as u8, entry }
    }
    const { &[table(1, 0, 255), table(2, -1 << 15, (1 << 15) - 1), table(4, -1 << 28, 1 << 28)] }
}

#[inline(never)]
pub(super) fn branch(e: &mut Emitter<'_>, table: &MachineInst, form: usize, distances: &[i32]) -> Result<()> {
    let [entry, index, ..] = table.slots;
    put(e, rows::Adr.first, [SCRATCH, DISPATCH as u32])?;
    put(e, const { [rows::LdrRe.at(B), rows::LdrRes.at(Shx), rows::LdrRes.at(Swx)] }[form], [entry, SCRATCH, index])?;
    put(e, const { rows::AddRs.at(X) }, [SCRATCH, SCRATCH, entry, 0, 2])?;
    put(e, rows::Br.first, [SCRATCH])?;
    let start = e.offset();
    for distance in distances {
        e.code.bytes.extend(&((distance - DISPATCH) >> 2).to_le_bytes()[..1 << form])?;
    }
    e.code.bytes.resize(start as usize + (distances.len() << form).next_multiple_of(4), 0)?;
    Ok(e.code.islands.push((start, e.offset()))?)
}
