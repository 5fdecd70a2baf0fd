//! Frames. The frame record is the lowest of the saved registers.

use super::calls::AAPCS64;
use super::constants::add;
use super::expansions::*;
use super::hardening;
use crate::authoring::backend::frames;
use crate::isa::aarch64::*;
use crate::passes::backend::{Last, Saves};
use crate::passes::emit::Emitter;
use crate::records::error::Result;
use tablature_isa_macros::machine::RegSet;

frames! {
    pub(super) FRAMES {
        convention: AAPCS64, stack: SP, pointer: X29, link: Some(X30), record: {X29 X30}, align: 16,
        saves: Saves::PairedBlock, reach: (240, 496), widen: widen,
        save: save, restore: restore, add: add, grow: Some(grow), shrink: Some(shrink),
        before_saves: Some(hardening::before_saves),
    }
}

/// Only a pair can move the stack pointer past a variadic function's saved arguments.
fn widen(e: &Emitter<'_>, saved: RegSet) -> RegSet {
    if saved != 0 && e.func.own_signature().named.is_some() { saved | 1 << X29.0 | 1 << X30.0 } else { saved }
}

pub(super) fn leave(e: &mut Emitter<'_>, last: Last<'_>) -> Result<()> {
    let authenticate = |e: &mut Emitter<'_>| hardening::authenticate(e, last);
    FRAMES.epilogue(e, false, if e.state[hardening::SIGNED] == 0 { last } else { &authenticate })
}
