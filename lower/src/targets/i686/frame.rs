//! Frames. There is no red zone.

use super::calls::SYSTEM_V;
use super::expansions::*;
use crate::authoring::backend::frames;
use crate::passes::backend::{Last, Placement};
use crate::passes::emit::Emitter;
use crate::records::error::Result;
use crate::targets::x86_64::frame::{FRAMES as LONG_MODE, align_code};

frames! {
    pub(super) FRAMES: LONG_MODE {
        convention: SYSTEM_V, red_zone: 0,
        save: save, restore: restore, add: add, grow: Some(grow), shrink: Some(shrink), realign: realign,
    }
}

pub(super) fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    align_code(e);
    FRAMES.prologue(e, |_| Placement::default())
}

pub(super) fn leave(e: &mut Emitter<'_>, returns: bool, last: Last<'_>) -> Result<()> {
    FRAMES.epilogue(e, returns, last)
}
