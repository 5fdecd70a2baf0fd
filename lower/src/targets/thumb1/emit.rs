//! Turns machine instructions into words, and keeps literals within reach of their loads.

use super::expansions::{expand, is_pseudo, skip_literals};
use super::{is_v8, moves};
use crate::isa::thumb::{LR, rows};
use crate::passes::emit::Emitter;
use crate::records::body::{MachineInst, Marks};
use crate::records::error::{Cause, Result};
use crate::targets::thumb::emit::put_slots;
use crate::targets::thumb::security;
use tablature_isa_macros::machine::Slots;

/// The reach of a literal's load, less a margin for what may be emitted before the next look.
pub const LITERAL_REACH: u32 = 990;

pub fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    if e.are_literals_urgent(LITERAL_REACH) && !inst.marks.intersects(Marks::LOCKED | Marks::UNLOCKS) {
        skip_literals(e)?;
    }
    if is_pseudo(inst.row) { expand(e, inst) } else { put_slots(e, inst.row, &inst.slots) }
}

/// Emits a step of a branch. Armv6-M has no `b.w`, so it takes `bl`, which has the same length and reach.
pub fn put_branch(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    match row == rows::Jump.first && !is_v8(e.target) {
        true if e.frame.saved >> LR.0 & 1 == 0 => {
            Err(Cause::Limit("where lr is not saved, a jump reaches 2 KiB").refusal())
        }
        true => put_slots(e, rows::Bl.first, slots),
        false => put_slots(e, row, slots),
    }
}

pub fn finish(e: &mut Emitter<'_>) -> Result<()> {
    e.code.frame_size += e.state[moves::BORROWED] + if security::CMSE { e.state[security::PUSHED] } else { 0 };
    e.place_literals()
}
