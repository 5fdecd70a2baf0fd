//! Prologues and epilogues.
//!
//! From the caller down, a frame has a variadic function's saved arguments, the saved registers with the frame record
//! lowest, the locals, and the outgoing arguments. Where it can, it puts the locals above the saved registers, so that
//! the first save makes the whole frame.

use super::address::Access;
use super::calls::{self, ARGUMENTS, SAVED};
use super::constants::add;
use super::emit::{SCRATCH, put};
use crate::abi::common::wants_frame_pointer;
use crate::body::Bits;
use crate::code::Unwind;
use crate::emit::{Emitter, Frame};
use crate::error::{Cause, Result};
use crate::ir::Attributes;
use crate::isa::aarch64::*;
use arrayvec::ArrayVec;
use tablature_isa_macros::machine::{Reg, RegSet};

const RECORD: RegSet = 1 << X29.0 | 1 << X30.0;

/// The stack is touched at least once in so many bytes, so that no guard page is stepped over.
const PAGE: i32 = 4096;
/// The most bytes above the stack pointer that a call may leave untouched, as GCC and LLVM have it.
const UNTOUCHED: i32 = 1024;

/// One register or two, and their offset from the lowest.
type Save = (Reg, Option<Reg>, i32);

fn saves(saved: RegSet) -> ArrayVec<Save, 12> {
    let (mut saves, mut offset) = (ArrayVec::<Save, 12>::new(), 0);
    for reg in Bits(saved & RECORD).chain(Bits(saved & !RECORD)).map(|reg| Reg(reg as u8)) {
        match saves.last_mut() {
            Some((first, second @ None, _)) if (*first < V0) == (reg < V0) => *second = Some(reg),
            _ => saves.push((reg, None, offset)),
        }
        offset += 8;
    }
    saves
}

/// The rows for a save: at an offset, and moving the stack pointer.
fn rows_for((first, second, _): Save, restores: bool) -> [u16; 2] {
    macro_rules! both {
        ($plain:ident $moving:ident) => {
            if first < V0 {
                const { [rows::$plain.at(X), rows::$moving.at(X)] }
            } else {
                const { [rows::$plain.at(D), rows::$moving.at(D)] }
            }
        };
    }
    match (second.is_some(), restores) {
        (true, false) => both!(Stp StpPre),
        (true, true) => both!(Ldp LdpPost),
        (false, false) => both!(Str StrPre),
        (false, true) => both!(Ldr LdrPost),
    }
}

/// Saves or restores. The lowest save also moves the stack pointer by `step`.
fn transfer(e: &mut Emitter<'_>, save @ (first, second, offset): Save, step: i32) -> Result<()> {
    let ([plain, moving], sp) = (rows_for(save, step > 0), SP.slot());
    match (second, offset) {
        (Some(second), 0) => put(e, moving, [first.slot(), second.slot(), sp, sp, step as u32]),
        (None, 0) => put(e, moving, [first.slot(), sp, sp, step as u32]),
        (Some(second), _) => put(e, plain, [first.slot(), second.slot(), sp, offset as u32]),
        (None, _) => put(e, plain, [first.slot(), sp, offset as u32]),
    }
}

/// The bytes by which the first save lowers the stack pointer.
fn pushed(frame: &Frame) -> i32 {
    frame.incoming.1 - if frame.incoming.0 == SP { frame.size as i32 } else { 0 }
}

pub(super) fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    let (body, signature) = (e.body, e.func.signature(e.func.sig));
    if body.attributes.contains(Attributes::INTERRUPT) {
        return Err(Cause::Unsupported("an interrupt handler").refusal());
    }
    let is_naked = body.attributes.contains(Attributes::NAKED);
    let is_guarded = body.attributes.contains(Attributes::STACK_PROTECTOR);
    let has_pointer = wants_frame_pointer(body) && !is_naked;
    let mut saved = body.used & SAVED | u64::from(body.has_calls) << X30.0 | if has_pointer { RECORD } else { 0 };
    let mut spare = [0; 2];
    if is_naked {
        saved = 0;
    } else if signature.named.is_some() {
        spare = calls::saved_arguments(&calls::assign(signature.params, crate::backend::Side::Params, |_| Ok(()))?);
        // Only a pair can move the stack pointer past all of that.
        saved |= if saved == 0 { 0 } else { RECORD };
    }
    let saves = saves(saved);
    let [integers, floats, kept, locals, outgoing] =
        [spare[0], spare[1], 8 * saved.count_ones(), body.locals, body.outgoing]
            .map(|it| it.next_multiple_of(16) as i32);
    let (top, reach) = (integers + floats, if saves.first().is_some_and(|it| it.1.is_some()) { 496 } else { 240 });
    let (pushed, below, locals_above_saves) = match top + kept {
        _ if saved == 0 => (0, top + locals + outgoing, false),
        // The canary lies among the locals, and must come between a dynamic allocation and the saved registers.
        above if above + locals <= reach && !(body.needs_frame_pointer && is_guarded) => {
            (above + locals, outgoing, true)
        }
        above => (above, locals + outgoing, false),
    };
    // Offsets from the lowest save; from the stack pointer unless that may move.
    let (base, bias) = if body.needs_frame_pointer && !is_naked { (X29, 0) } else { (SP, below) };
    e.frame = Frame {
        locals: (base, bias + if locals_above_saves { kept } else { outgoing - below }),
        incoming: (base, bias + pushed),
        stack: SP,
        saved,
        size: below as u32,
        has_pointer,
    };

    for &save in &saves {
        transfer(e, save, -pushed)?;
        if save.2 == 0 {
            e.unwind(Unwind::Frame(SP, pushed as u32))?;
        }
    }
    if has_pointer {
        add(e, X29, SP, 0)?;
        e.unwind(Unwind::Frame(X29, pushed as u32))?;
    }
    for &(first, second, offset) in &saves {
        e.unwind(Unwind::Saved(first, offset - pushed))?;
        second.map_or(Ok(()), |second| e.unwind(Unwind::Saved(second, offset + 8 - pushed)))?;
    }
    if below != 0 {
        if below <= PAGE {
            if below > PAGE - UNTOUCHED {
                touch(e)?;
            }
            add(e, SP, SP, (-below).into())?;
        } else {
            add(e, Reg::of(SCRATCH), SP, (PAGE - below).into())?;
            if !has_pointer {
                e.unwind(Unwind::Frame(Reg::of(SCRATCH), (pushed + below - PAGE) as u32))?;
            }
            descend(e)?;
        }
        if !has_pointer {
            e.unwind(Unwind::Frame(SP, (pushed + below) as u32))?;
        }
        if below > UNTOUCHED {
            touch(e)?;
        }
    }
    e.code.frame_size = (pushed + below) as u32;
    let banks = [(Access::load(X), X0, 8, spare[0], 0), (Access::load(Q), V0, 16, spare[1], integers)];
    for (access, bank, size, bytes, end) in banks.into_iter().filter(|_| top != 0) {
        for left in (1..=bytes as i32 / size).rev() {
            let (base, offset) = e.frame.incoming;
            access.as_store().near_another(
                e,
                Reg(bank.0 + ARGUMENTS - left as u8),
                base,
                offset - end - left * size,
            )?;
        }
    }
    Ok(())
}

fn touch(e: &mut Emitter<'_>) -> Result<()> {
    put(e, const { rows::Ldr.at(X) }, [ZR.slot(), SP.slot()])
}

/// Lowers the stack pointer to a page below the address in the scratch register, and never further. Reads each page on
/// the way but the last.
fn descend(e: &mut Emitter<'_>) -> Result<()> {
    let start = e.offset();
    touch(e)?;
    put(e, const { rows::CmpSp.at(X) }, [SCRATCH])?;
    put(e, rows::Bcond.first, [12, super::hooks::cc::LS as u32])?;
    add(e, SP, SP, (-PAGE).into())?;
    put(e, rows::Branch.first, [start.wrapping_sub(e.offset())])?;
    add(e, SP, Reg::of(SCRATCH), (-PAGE).into())
}

/// Emits an epilogue, and then what leaves the function.
pub(super) fn leave(e: &mut Emitter<'_>, last: impl FnOnce(&mut Emitter<'_>) -> Result<()>) -> Result<()> {
    let (frame, pushed) = (e.frame, pushed(&e.frame));
    if frame.saved == 0 && frame.size == 0 {
        return last(e);
    }
    e.unwind(Unwind::Remember)?;
    if frame.incoming.0 == X29 {
        add(e, SP, X29, 0)?;
    } else {
        // A size of over 12 bits takes two instructions, and a signal may come between them.
        let low = frame.size % 0x1000;
        let rest = if low == 0 || frame.has_pointer { frame.size } else { low };
        if rest != frame.size {
            add(e, SP, SP, (frame.size - rest).into())?;
            e.unwind(Unwind::Frame(SP, pushed as u32 + rest))?;
        }
        add(e, SP, SP, rest.into())?;
    }
    if frame.size != 0 && frame.saved != 0 && !frame.has_pointer {
        e.unwind(Unwind::Frame(SP, pushed as u32))?;
    }
    saves(frame.saved).into_iter().rev().try_for_each(|save| transfer(e, save, pushed))?;
    e.unwind(Unwind::Frame(SP, 0))?;
    last(e)?;
    e.unwind(Unwind::Restore)
}

/// `stackalloc`. The outgoing arguments stay lowest.
pub(super) fn allocate(e: &mut Emitter<'_>, to: Reg, bytes: Reg) -> Result<()> {
    put(e, const { rows::SubSp.at(X) }, [SCRATCH, bytes.slot()])?;
    add(e, Reg::of(SCRATCH), Reg::of(SCRATCH), PAGE.into())?;
    descend(e)?;
    touch(e)?;
    add(e, to, SP, e.body.outgoing.next_multiple_of(16).into())
}
