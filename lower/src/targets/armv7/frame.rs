//! Frames, which are Cortex-M's but for those of exception handlers: the machine saves nothing for those.

use super::expansions::resume;
use super::registers::LONG;
use super::thumb::calls::{AAPCS, assign};
use super::{a32, has, thumb};
use crate::ir::Attributes;
use crate::isa::armv7::Features;
use crate::isa::thumb::R12;
use crate::passes::backend::{Convention, Frames, Side};
use crate::passes::emit::Emitter;
use crate::records::body::Facts;
use crate::records::error::{Cause, Result};

const fn of_handler(usual: Frames) -> Frames {
    Frames {
        convention: Convention { saved: AAPCS.general | AAPCS.vector, ..AAPCS },
        counter: None,
        // A callee may change r0 to r3, and an access that is far from its base may take r12.
        widen: |e, saved| saved & AAPCS.general | if e.body.has_calls { 0xf } else { 0 } | 1 << R12.0,
        described: usual.described & !0xf,
        ..usual
    }
}

/// For A32 mode and for Thumb-2 mode.
static HANDLERS: [Frames; 2] = [of_handler(a32::frame::FRAMES), of_handler(thumb::frame::FRAMES)];

pub fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    let is_thumb = has(e.target, Features::THUMB);
    let own = |e: &Emitter<'_>| assign(&e.func.own_signature(), Side::Params, &mut drop);
    e.code.is_in_second_mode = is_thumb;
    if has(e.target, Features::HARD_FLOAT) && !has(e.target, Features::FP) {
        Err(Cause::Unsupported("an `eabihf` triple with a CPU that has no floating-point unit").refusal())
    } else if !e.body.attributes.contains(Attributes::INTERRUPT) {
        if is_thumb { thumb::frame::FRAMES.prologue(e, own) } else { a32::frame::FRAMES.prologue(e, own) }
    } else if e.body.used & (AAPCS.vector | LONG) != 0 || e.body.virtuals.iter().any(|it| it.is(Facts::FLOAT)) {
        Err(Cause::Unsupported("an interrupt handler that uses float registers").refusal())
    } else {
        HANDLERS[usize::from(is_thumb)].prologue(e, own)
    }
}

#[cold]
pub fn leave_handler(e: &mut Emitter<'_>) -> Result<()> {
    HANDLERS[usize::from(has(e.target, Features::THUMB))].epilogue(e, true, &resume)
}
