//! Frames, constants, branches and pseudo rows. `t6` is never allocated, so any of this may use it.
//!
//! From the caller down, a frame has a variadic function's unnamed arguments, the saved registers, the locals and the
//! outgoing arguments. A function that moves its stack pointer keeps the address of the saved registers in `s0`.

use crate::calls::{self, SAVED};
use crate::isa::*;
use crate::platform::{HI20, JAL, LO12_I, PCREL32, TPREL_HI20, TPREL_LO12_I};
use tablature_lower::authoring::Result;
use tablature_lower::authoring::backend::{Reach, Side};
use tablature_lower::authoring::body::{Bits, MachineInst};
use tablature_lower::authoring::emit::{Constant, Emitter, Frame};
use tablature_lower::authoring::macros::machine::{Effects, Reg, RegSet};
use tablature_lower::ir::{Buffer, Symbol, Type};
use tablature_lower::{Cause, Referent, Unwind};

pub fn put<const N: usize>(e: &mut Emitter<'_>, row: u16, operands: [u32; N]) -> Result<()> {
    e.encode(|bytes| encode(row, &MachineInst::new(row, operands).slots, bytes))
}

fn is_small(value: i32) -> bool {
    fits(S12.id(), value.into())
}

/// The part of a number that `lui` makes, and what must then be added.
fn halves(value: i32) -> (u32, i32) {
    (value.wrapping_add(0x800) as u32 >> 12, value << 20 >> 20)
}

/// Emits `to = from + value`.
pub fn add(e: &mut Emitter<'_>, to: Reg, from: Reg, value: i32) -> Result<()> {
    if is_small(value) {
        return if (to, value) == (from, 0) {
            Ok(())
        } else {
            put(e, rows::Addi.first, [to.slot(), from.slot(), value as u32])
        };
    }
    let (upper, (high, low)) = (if from == ZERO { to } else { T6 }, halves(value));
    put(e, rows::Lui.first, [upper.slot(), high])?;
    add(e, upper, upper, low)?;
    if from == ZERO { Ok(()) } else { put(e, rows::Add.first, [to.slot(), from.slot(), T6.slot()]) }
}

/// Emits a load or a store at any offset.
pub fn access(e: &mut Emitter<'_>, row: u16, reg: Reg, (mut base, offset): (Reg, i32)) -> Result<()> {
    let low = halves(offset).1;
    if low != offset {
        add(e, T6, std::mem::replace(&mut base, T6), offset.wrapping_sub(low))?;
    }
    put(e, row, [reg.slot(), base.slot(), low as u32])
}

/// Makes an address, or an offset from the thread pointer, as the two relocations say.
fn address(e: &mut Emitter<'_>, to: Reg, [high, low]: [u16; 2], referent: Referent, offset: i64) -> Result<()> {
    e.relocate(e.offset(), high, referent, offset)?;
    put(e, rows::Lui.first, [to.slot()])?;
    e.relocate(e.offset(), low, referent, offset)?;
    put(e, rows::Addi.first, [to.slot(), to.slot()])
}

pub fn is_costly(_: Type, constant: &Constant<'_>) -> bool {
    matches!(*constant, Constant::Symbol(..)) || matches!(*constant, Constant::Int(value) if !is_small(value as i32))
}

pub fn constant(e: &mut Emitter<'_>, _: Type, to: Reg, constant: &Constant<'_>) -> Result<()> {
    match *constant {
        Constant::Int(value) => add(e, to, ZERO, value as i32),
        Constant::Symbol(symbol, offset) => address(e, to, [HI20, LO12_I], Referent::Symbol(symbol), offset),
        Constant::Frame(base, offset) => {
            let (base, offset) = e.address(base, offset);
            add(e, to, base, offset)
        }
        _ => Err(Cause::Unsupported("a constant that is no integer or address").refusal()),
    }
}

/// Each saved register, with its offset from the lowest.
fn saves(saved: RegSet) -> impl Iterator<Item = (Reg, i32)> {
    Bits(saved).map(|reg| Reg(reg as u8)).zip((0..).step_by(4))
}

/// The bytes by which the stack pointer is lowered before the registers are saved.
fn pushed(frame: &Frame) -> i32 {
    frame.incoming.1 - if frame.has_pointer { 0 } else { frame.size as i32 }
}

pub fn prologue(e: &mut Emitter<'_>) -> Result<()> {
    let (body, signature) = (e.body, e.func.own_signature());
    let has_pointer = body.needs_frame_pointer;
    let saved = body.used & SAVED | RegSet::from(body.has_calls) << RA.0 | RegSet::from(has_pointer) << S0.0;
    let spare = match signature.named {
        Some(_) => calls::spare_bytes(&calls::place(e.target, &signature, Side::Params, &mut Buffer::new())?),
        None => 0,
    };
    let [pushed, locals, outgoing] =
        [spare + 4 * saved.count_ones(), body.locals, body.outgoing].map(|it| it.next_multiple_of(16) as i32);
    let size = locals + outgoing;
    let (base, bias) = if has_pointer { (S0, 0) } else { (SP, size) };
    (e.frame.locals, e.frame.incoming, e.frame.stack) = ((base, bias - locals), (base, bias + pushed), SP);
    (e.frame.saved, e.frame.size, e.frame.has_pointer) = (saved, size as u32, has_pointer);
    e.code.frame_size = (pushed + size) as u32;

    add(e, SP, SP, -pushed)?;
    e.unwind(Unwind::Frame(SP, pushed as u32))?;
    for (reg, offset) in saves(saved) {
        access(e, rows::Store.at(W), reg, (SP, offset))?;
        e.unwind(Unwind::Saved(reg, offset - pushed))?;
    }
    for back in 0..spare as u8 / 4 {
        access(e, rows::Store.at(W), Reg(A7.0 - back), (SP, pushed - 4 - 4 * i32::from(back)))?;
    }
    add(e, base, SP, 0)?;
    add(e, SP, SP, -size)?;
    e.unwind(Unwind::Frame(base, (bias + pushed) as u32))
}

/// Emits an epilogue, and then what leaves the function.
fn leave(e: &mut Emitter<'_>, last: impl FnOnce(&mut Emitter<'_>) -> Result<()>) -> Result<()> {
    let (Frame { incoming: (base, top), saved, .. }, pushed) = (e.frame, pushed(&e.frame));
    e.unwind(Unwind::Remember)?;
    add(e, SP, base, top - pushed)?;
    e.unwind(Unwind::Frame(SP, pushed as u32))?;
    saves(saved).try_for_each(|(reg, offset)| access(e, rows::Load.at(W), reg, (SP, offset)))?;
    add(e, SP, SP, pushed)?;
    e.unwind(Unwind::Frame(SP, 0))?;
    last(e)?;
    e.unwind(Unwind::Restore)
}

pub fn inst(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let ([first, second, third, ..], effects) = (inst.slots, ROLES[inst.row as usize].effects);
    let jump = |e: &mut Emitter<'_>, link: Reg| {
        e.relocate(e.offset(), JAL, Referent::Symbol(Symbol::of(first)), 0)?;
        put(e, rows::Jal.first, [link.slot()])
    };
    match inst.row {
        row if effects == Effects::LOADS || effects == Effects::STORES => {
            access(e, row, Reg::of(first), e.address(second, third as i32))
        }
        row if !effects.contains(Effects::PSEUDO) => put(e, row, inst.slots),
        row if row == rows::Call.first => jump(e, RA),
        row if row == rows::CallR.first => put(e, rows::Jalr.first, [RA.slot(), first]),
        row if row == rows::Return.first => leave(e, |e| put(e, rows::Ret.first, [])),
        row if row == rows::Tail.first => leave(e, |e| jump(e, ZERO)),
        row if row == rows::TailR.first => leave(e, |e| put(e, rows::Jr.first, [T1.slot()])),
        row if row == rows::Trap.first => e.trap(first).and_then(|()| put(e, rows::Unimp.first, [])),
        row if row == rows::Allocate.first => {
            put(e, rows::Sub.first, [SP.slot(), SP.slot(), second])?;
            add(e, Reg::of(first), SP, e.body.outgoing.next_multiple_of(16) as i32)
        }
        row if row == rows::Thread.first => {
            address(e, Reg::of(first), [TPREL_HI20, TPREL_LO12_I], Referent::Symbol(Symbol::of(second)), 0)?;
            put(e, rows::Add.first, [first, first, TP.slot()])
        }
        row if row == rows::Table.first => {
            let table = e.jump_table(PCREL32, 0)?;
            address(e, T6, [HI20, LO12_I], Referent::Data, table.into())?;
            put(e, rows::Slli.first, [first, second, 2])?;
            put(e, rows::Add.first, [first, first, T6.slot()])?;
            put(e, rows::Load.at(W), [first, first])?;
            put(e, rows::Add.first, [first, first, T6.slot()])?;
            put(e, rows::Jr.first, [first])
        }
        // The rest only tell the allocator something.
        _ => Ok(()),
    }
}

/// A branch whose distance has so many bits, and which is the last of `size` bytes.
const fn reach(bits: u32, size: u8) -> Reach {
    let start = size as i32 - 4;
    Reach::new(start - (1 << (bits - 1))..=start + (1 << (bits - 1)) - 2, size)
}

pub fn reaches(branch: &MachineInst) -> &'static [Reach] {
    if branch.row == rows::Bcond.first { const { &[reach(13, 4), reach(21, 8)] } } else { const { &[reach(21, 4)] } }
}

pub fn branch(e: &mut Emitter<'_>, branch: &MachineInst, form: usize, distances: &[i32]) -> Result<()> {
    let ([condition, left, right, ..], distance) = (branch.slots, distances[0] as u32);
    match (branch.row == rows::Bcond.first, form) {
        (false, _) => put(e, rows::J.first, [distance]),
        (true, 0) => put(e, branch.row, [condition, left, right, distance]),
        (true, _) => {
            put(e, branch.row, [condition ^ 1, left, right, 8])?;
            put(e, rows::J.first, [distance.wrapping_sub(4)])
        }
    }
}
