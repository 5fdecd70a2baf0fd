//! Branches and jump tables, at each of their lengths.

use super::calls::has;
use super::constants;
use super::emit::{put, put_in};
use super::narrow::Flags;
use crate::backend::Reach;
use crate::body::MachineInst;
use crate::emit::Emitter;
use crate::error::Result;
use crate::features::SPEED;
use crate::isa::thumb::{Features, PC, rows};

const BRANCH: u16 = rows::Branch.first;
const BRANCH_ZERO: u16 = rows::BranchZero.first;
const TABLE: u16 = rows::Table.first;
const JUMP: u16 = rows::Jump.first;

/// A form of `size` bytes whose last instruction starts at `start` and reaches 2 to the `bits` bytes either way.
const fn reach(size: u8, start: i32, bits: u32) -> Reach {
    Reach { least: start + 4 - (1 << bits), most: start + 2 + (1 << bits), size, entry: 0 }
}

/// `b<c>`, `b<c>.w`, and the inverse around `b.w`, after `start` bytes that compare.
const fn conditional(start: u8) -> [Reach; 3] {
    [reach(start + 2, start as i32, 8), reach(start + 4, start as i32, 20), reach(start + 6, start as i32 + 2, 24)]
}

static JUMPS: [Reach; 2] = [reach(2, 0, 11), reach(4, 0, 24)];
static BRANCHES: [Reach; 3] = conditional(0);
static HIGH_ZERO: [Reach; 3] = conditional(4);
static LOW_ZERO: [Reach; 4] = {
    let [near, wide, far] = conditional(2);
    [Reach { least: 4, most: 130, size: 2, entry: 0 }, near, wide, far]
};
/// `tbb`, `tbh`, and a jump into a row of `b.w`, for which half their reach leaves room.
static TABLES: [Reach; 3] = [
    Reach { least: 4, most: 4 + 2 * 0xff, size: 4, entry: 1 },
    Reach { least: 4, most: 4 + 2 * 0xffff, size: 4, entry: 2 },
    Reach { entry: 4, ..reach(8, 0, 23) },
];

pub fn reaches(inst: &MachineInst) -> &'static [Reach] {
    match inst.row {
        BRANCH => &BRANCHES,
        JUMP => &JUMPS,
        BRANCH_ZERO if inst.reg(1).0 < 8 => &LOW_ZERO,
        BRANCH_ZERO => &HIGH_ZERO,
        TABLE => &TABLES[inst.slots[2] as usize..],
        _ => constants::reaches(inst),
    }
}

/// Conditions are numbered next to their inverses.
pub fn invert(inst: &mut MachineInst) {
    inst.slots[0] ^= 1;
}

/// Emits the current block's table. Execute-only code can have none that is read.
pub fn table(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let first_form = if has(e.target, Features::EXECUTE_ONLY) { TABLES.len() - 1 } else { 0 };
    e.branch_table(&MachineInst::new(TABLE, [inst.slots[0], inst.slots[1], first_form as u32]))
}

pub fn branch(e: &mut Emitter<'_>, inst: &MachineInst, form: usize, distances: &[i32]) -> Result<()> {
    match (inst.row, form, distances) {
        (BRANCH, 0, &[distance]) if SPEED => {
            put_in(e, rows::BCondN.first, [inst.slots[0], distance as u32], Flags::Live)
        }
        (BRANCH, 1, &[distance]) if SPEED => {
            put_in(e, rows::BCond.first, [inst.slots[0], distance as u32], Flags::Live)
        }
        (JUMP, 0, &[distance]) if SPEED => put_in(e, rows::JumpN.first, [distance as u32], Flags::Live),
        _ => any_branch(e, inst, form, distances),
    }
}

#[cfg_attr(feature = "speed", inline(never))]
fn any_branch(e: &mut Emitter<'_>, inst: &MachineInst, form: usize, distances: &[i32]) -> Result<()> {
    let (Reach { mut size, entry, .. }, [first, second, ..]) = (reaches(inst)[form], inst.slots);
    let mut distance = distances.first().map_or(0, |&distance| distance as u32);
    match inst.row {
        JUMP => return put(e, if size == 2 { rows::JumpN.first } else { JUMP }, [distance]),
        BRANCH_ZERO if size == 2 => return put(e, rows::Cbz.first + first as u16, [second, distance]),
        BRANCH_ZERO => {
            let start = e.offset();
            put(e, rows::CmpI.first, [second, 0])?;
            (size, distance) = (size - (e.offset() - start) as u8, distance.wrapping_sub(e.offset() - start));
        }
        BRANCH => {}
        TABLE => return entries(e, inst, entry.into(), distances),
        _ => return constants::load_literal(e, inst, size, distance as i32),
    }
    match size {
        2 => put(e, rows::BCondN.first, [first, distance]),
        4 => put(e, rows::BCond.first, [first, distance]),
        _ => put(e, rows::BCondN.first, [first ^ 1, 6]).and_then(|()| put(e, JUMP, [distance.wrapping_sub(2)])),
    }
}

fn entries(e: &mut Emitter<'_>, inst: &MachineInst, bytes: usize, distances: &[i32]) -> Result<()> {
    let ([temporary, index, ..], start) = (inst.slots, e.offset());
    if bytes == 4 {
        put_in(e, rows::LslI.first, [temporary, index, 2], Flags::Live)?;
        put(e, rows::AddN.first, [PC.slot(), PC.slot(), temporary])?;
        pad(e, 2)?;
        return distances
            .iter()
            .try_for_each(|&to| put(e, JUMP, [start.wrapping_add_signed(to).wrapping_sub(e.offset())]));
    }
    put(e, if bytes == 1 { rows::Tbb.first } else { rows::Tbh.first }, [PC.slot(), index])?;
    for distance in distances {
        e.code.bytes.extend(&((distance - 4) / 2).to_le_bytes()[..bytes])?;
    }
    e.code.bytes.resize(e.code.bytes.len().next_multiple_of(2), 0)?;
    Ok(e.code.islands.push((start + 4, e.offset()))?)
}

pub fn pad(e: &mut Emitter<'_>, bytes: u32) -> Result<()> {
    (0..bytes / 2).try_for_each(|_| put(e, rows::HintN.first, [0]))
}
