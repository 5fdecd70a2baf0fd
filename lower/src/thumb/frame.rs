//! Prologues and epilogues. From the top, a frame holds:
//!
//! ```text
//! stack arguments | pushed argument registers | lr, r11..r4 | d15..d8 | locals | outgoing arguments
//! ```
//!
//! With a frame pointer, lr and r7..r4 are pushed before the rest, and r7 points at its own saved value, next to lr's.

use super::calls::{HOME, Layout, SAVED, has, has_frame_pointer, reserved, staging};
use super::emit::{add_constant, copy, put};
use crate::backend::Side;
use crate::body::Bits;
use crate::code::Unwind;
use crate::emit::{Emitter, Frame};
use crate::error::{Cause, Result};
use crate::features::{FLOATS, RARE, UNWINDS};
use crate::ir::{Attributes, Type};
use crate::isa::thumb::{Features, LR, PC, Pair, R7, SP, W, rows};
use tablature_isa_macros::machine::Reg;

const LINK: u32 = 1 << LR.0;
/// r8 to r11.
const HIGH: u32 = 0x0f00;

/// As [`Emitter::unwind`], but it leaves no code in a build that has no use for it.
#[inline(always)]
fn unwind(e: &mut Emitter<'_>, step: Unwind) -> Result<()> {
    if UNWINDS { e.unwind(step) } else { Ok(()) }
}

/// The core registers that are pushed first and second, and the float registers, from s0 on.
fn groups(frame: &Frame) -> [u32; 3] {
    let (core, floats) = (frame.saved as u32 & !15, if FLOATS { (frame.saved >> 32) as u32 } else { 0 });
    if RARE && frame.has_pointer { [core & !HIGH, core & HIGH, floats] } else { [core, 0, floats] }
}

fn bytes(registers: u32) -> u32 {
    4 * registers.count_ones()
}

/// The bytes from the frame pointer down to the last saved register.
fn below_pointer(frame: &Frame) -> u32 {
    bytes(frame.saved as u32 & (0x70 | HIGH)) + bytes((frame.saved >> 32) as u32)
}

fn push(e: &mut Emitter<'_>, list: u32) -> Result<()> {
    match list {
        0 => Ok(()),
        _ if list & !LINK < 0x100 => put(e, rows::PushN.first, [list]),
        _ if list.is_power_of_two() => {
            put(e, const { rows::StrPre.at(W) }, [list.ilog2(), SP.slot(), SP.slot(), -4i32 as u32])
        }
        _ => put(e, rows::Push.first, [list]),
    }
}

fn pop(e: &mut Emitter<'_>, list: u32) -> Result<()> {
    match list {
        0 => Ok(()),
        _ if list & !(1 << PC.0) < 0x100 => put(e, rows::PopN.first, [list]),
        _ if list.is_power_of_two() => put(e, const { rows::LdrPost.at(W) }, [list.ilog2(), SP.slot(), SP.slot(), 4]),
        _ => put(e, rows::Pop.first, [list]),
    }
}

/// Notes where registers were just pushed, with the frame `depth` bytes deep before, and gives its new depth.
fn note(e: &mut Emitter<'_>, list: u64, depth: u32, from_sp: bool) -> Result<u32> {
    let depth = depth + 4 * list.count_ones();
    if !UNWINDS {
        return Ok(depth);
    }
    if list != 0 && from_sp {
        unwind(e, Unwind::Frame(SP, depth))?;
    }
    // A double register is described by its even half.
    for (offset, reg) in (-(depth as i32)..).step_by(4).zip(Bits(list)).filter(|&(_, reg)| reg < 32 || reg % 2 == 0) {
        unwind(e, Unwind::Saved(Reg(reg as u8), offset))?;
    }
    Ok(depth)
}

pub fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    if e.target.pic {
        return Err(Cause::Unsupported("position-independent code").refusal());
    }
    if has(e.target, Features::HARD_FLOAT) && !has(e.target, Features::FP) {
        return Err(Cause::Unsupported("an `eabihf` triple with a CPU that has no floating-point unit").refusal());
    }
    if !RARE && has(e.target, Features::EXECUTE_ONLY) {
        return Err(crate::error::Refusal::lacking(&crate::features::NEEDS_RARE));
    }
    let (body, signature) = (e.body, e.func.signature(e.func.sig));
    e.frame = Frame { locals: (SP, 0), incoming: (SP, 0), stack: SP, ..e.frame };
    if RARE && body.attributes.contains(Attributes::NAKED) {
        return if body.locals == 0 {
            Ok(())
        } else {
            Err(Cause::Unsupported("a naked function with locals").refusal())
        };
    }
    let layout = if FLOATS || RARE { Layout::of(&signature, Side::Params, &mut drop) } else { Layout::default() };
    let first_pushed = layout.homed.trailing_zeros().min(if signature.named.is_some() { layout.core } else { 4 });
    let (arguments, has_pointer) = (if RARE { 15 >> first_pushed << first_pushed } else { 0 }, has_frame_pointer(body));

    let mut core = (body.used & SAVED) as u32 | u32::from(has_pointer) << R7.0;
    if core != 0 || body.has_calls || body.used as u32 & LINK != 0 {
        core |= LINK;
    }
    // `vpush` takes a run of double registers, from d8 to the last that is used.
    let last = ((body.used & SAVED) >> 32).checked_ilog2().filter(|_| FLOATS);
    let floats = last.map_or(0, |last| u32::MAX >> (31 - (last | 1)) & !0xffff);
    let outgoing = body.outgoing.next_multiple_of(8);
    let mut size = outgoing + body.locals;
    if (body.has_calls || size != 0 || has_pointer) && !(bytes(arguments | core) + size).is_multiple_of(8) {
        // Saving one more register takes no instruction.
        let spare = if core & HIGH == 0 { 0xf0 } else { 0xff0 } & !core & !reserved(e.target) as u32;
        if size == 0 && spare != 0 { core |= 1 << spare.ilog2() } else { size += 4 }
    }
    e.frame = Frame { saved: u64::from(floats) << 32 | u64::from(arguments | core), size, has_pointer, ..e.frame };

    let ([first, second, _], mut depth) = (groups(&e.frame), bytes(arguments));
    if arguments != 0 {
        push(e, arguments)?;
        unwind(e, Unwind::Frame(SP, depth))?;
    }
    push(e, first)?;
    depth = note(e, first.into(), depth, true)?;
    if has_pointer {
        add_constant(e, R7, SP, bytes(first & 0x70) as i32)?;
        unwind(e, Unwind::Frame(R7, bytes(arguments) + 8))?;
        push(e, second)?;
        depth = note(e, second.into(), depth, false)?;
    }
    if floats != 0 {
        put(e, const { rows::Vpush.at(Pair) }, [floats])?;
        depth = note(e, u64::from(floats) << 32, depth, !has_pointer)?;
    }
    add_constant(e, SP, SP, -(size as i32))?;
    if size != 0 && !has_pointer {
        unwind(e, Unwind::Frame(SP, depth + size))?;
    }
    e.code.frame_size = depth + size;
    let home = if layout.homed == 0 { 0 } else { HOME as i32 };
    (e.frame.locals, e.frame.incoming) = ((SP, outgoing as i32), (SP, (depth + size) as i32 - home));
    if moves_stack(e) {
        e.frame.incoming = (R7, bytes(arguments) as i32 + 8 - home);
    }
    if RARE && body.needs_frame_pointer {
        e.frame.locals = (R7, outgoing as i32 - (below_pointer(&e.frame) + size) as i32);
    }
    if RARE && body.attributes.intersects(REALIGNS) {
        put(e, rows::MovN.first, [LR.slot(), SP.slot()])?;
        put(e, rows::BicI.first, [LR.slot(), LR.slot(), 7])?;
        put(e, rows::MovN.first, [SP.slot(), LR.slot()])?;
        put(e, const { rows::Ldr.at(W) }, [LR.slot(), R7.slot(), 4])?;
        e.code.frame_size += 4;
    }
    layout.staging(e.target).pairs().try_for_each(|(odd, staged)| copy(e, Type::F32, staged, odd))
}

/// Some cores enter a handler with the stack at a multiple of 4 only.
const REALIGNS: Attributes = Attributes::INTERRUPT.union(Attributes::REALIGN_STACK);

/// Whether the stack pointer is at no known distance from the saved registers.
fn moves_stack(e: &Emitter<'_>) -> bool {
    RARE && (e.body.needs_frame_pointer || e.body.attributes.intersects(REALIGNS))
}

/// How an epilogue ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaving {
    /// By returning.
    Return,
    /// With the return address in lr, for a jump that follows.
    Jump,
}

/// Undoes the prologue, and then runs `last`. It changes no register that passes an argument, nor r12.
pub fn epilogue(e: &mut Emitter<'_>, how: Leaving, last: &dyn Fn(&mut Emitter<'_>) -> Result<()>) -> Result<()> {
    if FLOATS && how == Leaving::Return {
        let results = staging(e.target, &e.func.signature(e.func.sig), Side::Results);
        results.pairs().try_for_each(|(odd, staged)| copy(e, Type::F32, odd, staged))?;
    }
    let (frame, arguments) = (e.frame, if RARE { bytes(e.frame.saved as u32 & 15) } else { 0 });
    if frame.saved == 0 && frame.size == 0 {
        return last(e);
    }
    let [first, second, floats] = groups(&frame);
    let shrunk =
        |e: &mut Emitter<'_>, depth| if frame.has_pointer { Ok(()) } else { unwind(e, Unwind::Frame(SP, depth)) };
    unwind(e, Unwind::Remember)?;
    if moves_stack(e) {
        // In one step, since an interrupt may overwrite whatever is below the stack pointer.
        add_constant(e, LR, R7, -(below_pointer(&frame) as i32))?;
        put(e, rows::MovN.first, [SP.slot(), LR.slot()])?;
    } else if frame.size != 0 {
        add_constant(e, SP, SP, frame.size as i32)?;
        shrunk(e, arguments + bytes(first) + bytes(floats))?;
    }
    if FLOATS && floats != 0 {
        put(e, const { rows::Vpop.at(Pair) }, [floats])?;
        shrunk(e, arguments + bytes(first))?;
    }
    if RARE {
        pop(e, second)?;
    }
    if how == Leaving::Return && arguments == 0 && first != 0 {
        pop(e, first ^ (LINK | 1 << PC.0))?;
    } else {
        pop(e, first)?;
        unwind(e, Unwind::Frame(SP, arguments))?;
        if arguments != 0 {
            add_constant(e, SP, SP, arguments as i32)?;
            unwind(e, Unwind::Frame(SP, 0))?;
        }
        last(e)?;
    }
    unwind(e, Unwind::Restore)
}
