//! Frames. A function that calls nothing keeps up to 128 bytes of slots below `rsp`.

use super::calls::SYSTEM_V;
use super::expansions::*;
use crate::authoring::backend::frames;
use crate::ir::Attributes;
use crate::isa::x86_64::*;
use crate::passes::backend::{Last, Placement, Saves};
use crate::passes::emit::Emitter;
use crate::records::error::Result;

frames! {
    pub(crate) FRAMES {
        convention: SYSTEM_V, stack: RSP, pointer: RBP, record: {RBP}, align: 16, red_zone: 128, saves: Saves::Pushes,
        // `vastart` saves the unnamed arguments, and `rbp` as a base saves a byte.
        saves_unnamed: false, prefers_pointer: true, realigns: Attributes::REALIGN_STACK,
        save: save, restore: restore, add: add, grow: Some(grow), shrink: Some(shrink), realign: realign,
    }
}

pub(crate) fn align_code(e: &mut Emitter<'_>) {
    if !e.prefers_size() {
        e.code.align_log2 = 4;
    }
}

pub(super) fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    align_code(e);
    FRAMES.prologue(e, |_| Placement::default())
}

pub(super) fn leave(e: &mut Emitter<'_>, returns: bool, last: Last<'_>) -> Result<()> {
    FRAMES.epilogue(e, returns, last)
}
