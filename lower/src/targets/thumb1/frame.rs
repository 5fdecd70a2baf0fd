//! Frames. A `push` takes only low registers and lr, so any high ones follow, by way of those that it has saved.

use super::constants::{STEP, add, is_pure};
use super::expansions::{realign, reset, restore, save};
use super::{LOW, is_v8};
use crate::authoring::backend::frames;
use crate::authoring::emit::expansions;
use crate::ir::Attributes;
use crate::isa::thumb::*;
use crate::passes::backend::{Saves, Side};
use crate::passes::emit::Emitter;
use crate::records::body::{Bits, Body};
use crate::records::error::{Cause, Result};
use crate::targets::thumb::calls::{AAPCS, assign};
use crate::targets::thumb::emit::put_slots;
use arrayvec::ArrayVec;
use tablature_isa_macros::machine::{Reg, RegSet};

frames! {
    pub FRAMES {
        convention: AAPCS, stack: SP, pointer: R7, link: Some(LR), counter: Some(PC), align: 8,
        record: {R4..R7 LR}, parts_record: true, saves: Saves::Lists, widen: widen,
        // Some cores enter a handler with the stack at a multiple of 4 only.
        realigns: (Attributes::INTERRUPT.union(Attributes::REALIGN_STACK)),
        save: save, restore: restore, add: add, reset: Some(reset), realign: realign,
    }
}

/// The most instructions, edits and edges of a function that is sure to have under 2 KiB.
const MOST_STEPS: usize = 80;

/// r4 is the temporary of the prologue and the epilogue. With lr among the pushed registers, the pop returns.
fn widen(e: &Emitter<'_>, saved: RegSet) -> RegSet {
    // Inline assembly may name float registers, which these cores lack.
    let (body, saved) = (e.body, saved & AAPCS.general);
    let needs_temporary = saved & AAPCS.saved & !LOW != 0
        || body.needs_frame_pointer
        || body.attributes.intersects(FRAMES.realigns)
        || body.locals + body.outgoing > 3 * STEP as u32;
    let saved = saved | RegSet::from(needs_temporary) << R4.0;
    saved | RegSet::from(saved != 0 || !is_v8(e.target) && may_jump_far(body)) << LR.0
}

/// Whether a function may be too long for `b`, and so need `bl`.
fn may_jump_far(body: &Body) -> bool {
    let has_table = || body.insts.iter().any(|inst| inst.row == rows::Table.first);
    let steps = body.insts.len() + body.edits.len() + body.edges.len();
    !body.edges.is_empty() && (steps > MOST_STEPS || !body.assembly.is_empty() || has_table())
}

/// Pushes or pops high registers, as many at a time as there are low ones to carry them.
pub fn move_high(e: &mut Emitter<'_>, registers: RegSet, is_push: bool) -> Result<()> {
    let carriers = e.frame.saved & AAPCS.saved & LOW & !(RegSet::from(e.frame.has_pointer) << R7.0);
    let high: ArrayVec<usize, 4> = Bits(registers).collect();
    let mut groups = high.chunks(carriers.count_ones() as usize);
    while let Some(group) = if is_push { groups.next_back() } else { groups.next() } {
        let mut pairs = Bits(carriers).zip(group).map(|(low, &high)| (Reg(low as u8), Reg(high as u8)));
        let list = pairs.clone().fold(0, |list, (low, _)| list | 1 << low.0);
        if is_push {
            pairs.try_for_each(|(low, high)| add(e, low, high, 0)).and_then(|()| push(e, list))?;
        } else {
            pop(e, list).and_then(|()| pairs.try_for_each(|(low, high)| add(e, high, low, 0)))?;
        }
    }
    Ok(())
}

expansions! {
    (e) by put_slots;

    do push(list: u32) => PushN(list);
    do pop(list: u32)  => PopN(list);
}

pub fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    if e.target.pic {
        return Err(Cause::Unsupported("position-independent code (choose the static relocation model)").refusal());
    } else if is_pure(e) && !is_v8(e.target) {
        return Err(Cause::Unsupported("execute-only code for Armv6-M").refusal());
    }
    FRAMES.prologue(e, |e| assign(&e.func.own_signature(), Side::Params, &mut drop))
}
