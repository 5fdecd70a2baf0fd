//! Prologues, epilogues and dynamic allocation.
//!
//! From the top, a frame has the return address, `rbp` if it is a frame pointer, the other saved registers, the
//! slots, and the outgoing arguments. A function that calls nothing keeps up to 128 bytes of slots below `rsp`.

use super::calls::SAVED;
use super::emit::{NO_REGISTER, copy, in_memory, put, put_known};
use super::hooks::cc;
use crate::abi::common::wants_frame_pointer;
use crate::body::{Bits, Body, MachineInst};
use crate::code::Unwind;
use crate::emit::{Emitter, Frame};
use crate::error::{Cause, Result};
use crate::ir::{Attributes, Type};
use crate::isa::x86_64::*;
use tablature_isa_macros::machine::Reg;

/// The stack is touched at least once in so many bytes, so that no guard page is stepped over.
const PAGE: u32 = 4096;
const RED_ZONE: u32 = 128;

pub(super) fn has_pointer(body: &Body) -> bool {
    wants_frame_pointer(body) || realigns(body)
}

/// Whether `rsp` must be rounded down, since its alignment on entry is not known.
fn realigns(body: &Body) -> bool {
    body.attributes.contains(Attributes::REALIGN_STACK)
}

fn adjust(e: &mut Emitter<'_>, row: u16, bytes: u32) -> Result<()> {
    put(e, row, [RSP.slot(), RSP.slot(), 0, 0, bytes])
}

/// Notes that the return address lies so many bytes above `rsp`, unless `rbp` says where it is.
fn note_depth(e: &mut Emitter<'_>, depth: u32) -> Result<()> {
    if e.frame.has_pointer { Ok(()) } else { e.unwind(Unwind::Frame(RSP, depth)) }
}

pub(super) fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    let (body, has_pointer) = (e.body, has_pointer(e.body));
    if body.attributes.contains(Attributes::INTERRUPT) {
        return Err(Cause::Unsupported("an interrupt handler").refusal());
    }
    if !e.prefers_size() {
        e.code.align_log2 = 4;
    }
    let saved = body.used & SAVED;
    let pushed = 8 * (1 + has_pointer as u32 + saved.count_ones());
    let outgoing = body.outgoing.next_multiple_of(16);
    let is_leaf = !body.has_calls && !body.needs_frame_pointer && !realigns(body);
    let bytes =
        if is_leaf && body.locals == 0 { 0 } else { (pushed + body.locals + outgoing).next_multiple_of(16) - pushed };
    let in_red_zone = is_leaf && bytes <= RED_ZONE && !body.attributes.contains(Attributes::NO_RED_ZONE);
    let size = if in_red_zone { 0 } else { bytes };
    let (locals, incoming) = match body.needs_frame_pointer {
        true => ((RBP, 16 + outgoing as i32 - (pushed + bytes) as i32), (RBP, 16)),
        false if has_pointer => ((RSP, (outgoing + size) as i32 - bytes as i32), (RBP, 16)),
        false => ((RSP, (outgoing + size) as i32 - bytes as i32), (RSP, (pushed + size) as i32)),
    };
    e.frame = Frame { locals, incoming, stack: RSP, saved, size, has_pointer };
    e.code.frame_size = pushed + bytes;
    if body.attributes.contains(Attributes::NAKED) {
        return Ok(());
    }

    let mut depth = 8;
    if has_pointer {
        depth += 8;
        put(e, rows::Push.first, [RBP.slot()])?;
        e.unwind(Unwind::Frame(RSP, depth))?;
        e.unwind(Unwind::Saved(RBP, -16))?;
        copy(e, Type::PTR, RBP, RSP)?;
        e.unwind(Unwind::Frame(RBP, 16))?;
    }
    for reg in Bits(saved) {
        depth += 8;
        put_known::<{ rows::Push.first }, _>(e, [reg as u32])?;
        note_depth(e, depth)?;
    }
    match size {
        0 => {}
        8 => put(e, rows::Push.first, [RAX.slot()])?,
        _ if size < PAGE => adjust(e, const { rows::SubMi.at(X) }, size)?,
        _ => {
            put(e, const { rows::Lea.at(X) }, [R11.slot(), RSP.slot(), NO_REGISTER, 0, PAGE.wrapping_sub(size)])?;
            if !has_pointer {
                e.unwind(Unwind::Frame(R11, depth + size - PAGE))?;
            }
            probe(e, R11)?;
        }
    }
    if size != 0 {
        note_depth(e, depth + size)?;
    }
    for (at, reg) in (0..).zip(Bits(saved)) {
        e.unwind(Unwind::Saved(Reg(reg as u8), -8 * (2 + has_pointer as i32 + at)))?;
    }
    if realigns(body) { adjust(e, const { rows::AndMi.at(X) }, -16i32 as u32) } else { Ok(()) }
}

/// Lowers `rsp` to a page below the address in `last`, and never further. Reads each page on the way.
fn probe(e: &mut Emitter<'_>, last: Reg) -> Result<()> {
    let [again, done] = [e.label()?, e.label()?];
    e.bind(again);
    put(e, const { in_memory(&rows::TestMr).at(W) }, [RSP.slot(), NO_REGISTER, 0, 0, RAX.slot()])?;
    put(e, const { rows::CmpRm.at(X) }, [RSP.slot(), last.slot()])?;
    e.branch(&MachineInst::new(rows::Jcc.first, [cc::BE as u32]), done)?;
    adjust(e, const { rows::SubMi.at(X) }, PAGE)?;
    e.branch(&MachineInst::new(rows::Jmp.first, []), again)?;
    e.bind(done);
    put(e, const { rows::Lea.at(X) }, [RSP.slot(), last.slot(), NO_REGISTER, 0, PAGE.wrapping_neg()])?;
    put(e, const { in_memory(&rows::TestMr).at(W) }, [RSP.slot(), NO_REGISTER, 0, 0, RAX.slot()])
}

/// Takes as many bytes from the stack as `reg` says, a multiple of 16, and puts their address there.
pub(super) fn allocate(e: &mut Emitter<'_>, reg: Reg, spare: Reg) -> Result<()> {
    put(e, const { rows::Lea.at(X) }, [spare.slot(), RSP.slot(), NO_REGISTER, 0, PAGE])?;
    put(e, const { rows::SubRm.at(X) }, [spare.slot(), spare.slot(), reg.slot()])?;
    probe(e, spare)?;
    put(e, const { rows::Lea.at(X) }, [reg.slot(), RSP.slot(), NO_REGISTER, 0, e.body.outgoing.next_multiple_of(16)])
}

/// Emits the epilogue, and then the instruction that leaves.
pub(super) fn leave(
    e: &mut Emitter<'_>,
    returns: bool,
    last: impl FnOnce(&mut Emitter<'_>) -> Result<()>,
) -> Result<()> {
    let Frame { saved, size, has_pointer, .. } = e.frame;
    if saved == 0 && size == 0 && !has_pointer || e.body.attributes.contains(Attributes::NAKED) {
        return last(e);
    }
    e.unwind(Unwind::Remember)?;
    let mut depth = 8 * (1 + saved.count_ones());
    if e.body.needs_frame_pointer || realigns(e.body) {
        put(e, const { rows::Lea.at(X) }, [RSP.slot(), RBP.slot(), NO_REGISTER, 0, 8u32.wrapping_sub(depth)])?;
    } else if size != 0 {
        // No result is in rsi.
        if size == 8 && returns {
            put(e, rows::Pop.first, [RSI.slot()])
        } else {
            adjust(e, const { rows::AddMi.at(X) }, size)
        }?;
        note_depth(e, depth)?;
    }
    for reg in (0..16).rev().filter(|reg| saved >> reg & 1 != 0) {
        depth -= 8;
        put_known::<{ rows::Pop.first }, _>(e, [reg])?;
        note_depth(e, depth)?;
    }
    if has_pointer {
        put(e, rows::Pop.first, [RBP.slot()])?;
        e.unwind(Unwind::Frame(RSP, 8))?;
    }
    last(e)?;
    e.unwind(Unwind::Restore)
}
