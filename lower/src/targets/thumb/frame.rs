//! Frames. With a frame pointer, lr and the registers up to that are pushed first, so that its saved value is next to lr's.

use super::calls::{AAPCS, assign, has};
use super::constants::add;
use super::expansions::{realign, reset, restore, save};
use super::mode::{POINTER, RECORD};
use crate::authoring::backend::frames;
use crate::ir::Attributes;
use crate::isa::thumb::*;
use crate::passes::backend::{Last, Saves, Side};
use crate::passes::emit::Emitter;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, RARE};
use tablature_isa_macros::machine::RegSet;

frames! {
    pub FRAMES {
        convention: AAPCS, stack: SP, pointer: POINTER, link: Some(LR), counter: Some(PC), record: RECORD, align: 8,
        // A double register is described by its even half.
        saves: Saves::Lists, widen: widen, described: (AAPCS.general | DOUBLES as RegSet),
        // Some cores enter a handler with the stack at a multiple of 4 only.
        realigns: (Attributes::INTERRUPT.union(Attributes::REALIGN_STACK)),
        save: save, restore: restore, add: add, reset: Some(reset), realign: realign,
    }
}

/// With lr among the pushed registers, the pop returns. `vpush` takes a run of double registers, from d8 on.
#[inline(always)]
fn widen(e: &Emitter<'_>, saved: RegSet) -> RegSet {
    // Inline assembly may name float registers that the core lacks.
    let saved = if RARE && !has(e.target, Features::FP) { saved & AAPCS.general } else { saved };
    let last = (saved & AAPCS.vector).checked_ilog2().filter(|_| FLOATS);
    let floats = last.map_or(0, |last| RegSet::MAX >> (63 - (last | 1)) & AAPCS.vector & AAPCS.saved);
    saved | floats | RegSet::from(saved & AAPCS.general != 0) << LR.0
}

pub fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    if e.target.pic {
        return Err(Cause::Unsupported("position-independent code (choose the static relocation model)").refusal());
    }
    if has(e.target, Features::HARD_FLOAT) && !has(e.target, Features::FP) {
        return Err(Cause::Unsupported("an `eabihf` triple with a CPU that has no floating-point unit").refusal());
    }
    if !RARE && has(e.target, Features::EXECUTE_ONLY) {
        return Err(crate::records::error::Refusal::lacking(&crate::records::features::NEEDS_RARE));
    }
    FRAMES.prologue(e, |e| assign(&e.func.own_signature(), Side::Params, &mut drop))
}

/// Undoes the prologue, and then runs `last`. It changes no register that passes an argument, nor r12.
#[inline(never)]
pub fn leave(e: &mut Emitter<'_>, returns: bool, last: Last<'_>) -> Result<()> {
    FRAMES.epilogue(e, returns || !RARE, last)
}
