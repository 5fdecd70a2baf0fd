//! The shortest way to put a constant in a register. While the flags are live, that is a literal or `movw`.
//!
//! A load reaches literals within 1,020 bytes ahead. Its longer form has its own, and jumps over that.

use super::is_v8;
use super::moves::{borrow, give_back, pushed};
use crate::authoring::emit::{Purpose, expansions};
use crate::ir::{Symbol, Type};
use crate::isa::thumb::*;
use crate::passes::backend::Reach;
use crate::passes::emit::{Constant, Emitter, Literal};
use crate::records::body::MachineInst;
use crate::targets::thumb::calls::has;
use crate::targets::thumb::constants::{self as thumb, by_moves};
use crate::targets::thumb::emit::put_slots;

const WORD: u16 = rows::Literal.at(W);
/// The most bytes by which one instruction moves the stack pointer.
pub const STEP: i32 = 508;

pub static FORMS: [Reach; 2] = [Reach::new(2..=1024, 2), Reach::new(i32::MIN..=i32::MAX, 10)];

expansions! {
    (e) by put_slots;

    do constant(ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Frame(base, k)) = (*constant), let (n, k) = (e.address(base, k)), do add(d, n, k)
        |  case (d > R7), do borrow(R0), do self::constant(ty, R0, constant), do give_back(d)
        |  let (Constant::Int(k)) = (*constant), do integer(d, k as u32)
        // A `movw` holds an addend of 16 bits only.
        |  if (is_pure(e)), let (Constant::Symbol(s, k)) = (*constant), let near = (i16::try_from(k).map_or(0, i32::from)),
           do by_moves(WORD, d, near as u32, s.0), do add(d, d, (k as i32).wrapping_sub(near))
        |  let (Constant::Symbol(s, k)) = (*constant),
           do literal(d, Literal::address(s, (k as i32).into(), e.relocation_type(Purpose::Address, 4)?));

    do integer(d, k: u32)
        => if (!e.flags_live), MovsI8(d, k)
        |  if (is_v8(e.target)), Movw(d, k)
        |  if (!e.flags_live), MovsI8(d, !k), MvnsN(d, d)
        |  if (!e.flags_live), let zeros = (k.trailing_zeros()), MovsI8(d, k >> zeros), LslsIN(d, d, zeros)
        |  if (!e.flags_live), MovsI8(d, 255), AddsI8(d, k.wrapping_sub(255))
        |  case (is_pure(e)), do by_moves(WORD, d, k, Symbol::NONE.0)
        |  do literal(d, Literal::number(k.into(), 4));

    /// The stack pointer is only added to itself.
    do add(d, n, k: i32)
        => case (k == 0 && d == n) | case (k == 0), MovN(d, n)
        |  case (d == SP), do move_stack(k)
        |  case (d > R7), do borrow(R0), do add(R0, n, pushed(n, k)), do give_back(d)
        |  if (n == SP), AddSp(d, n, k)
        |  if (n == SP && !e.flags_live), let most = (k.min(1020) & !3), AddSp(d, n, most), AddsI8(d, k - most)
        |  if (n != SP && !e.flags_live), AddsI3(d, n, k)
        |  if (n != SP && !e.flags_live), SubsI3(d, n, k.wrapping_neg())
        |  if (n != SP && !e.flags_live), do add(d, n, 0), AddsI8(d, k)
        |  if (n != SP && !e.flags_live), do add(d, n, 0), SubsI8(d, k.wrapping_neg())
        |  case (d != n), do integer(d, k as u32), AddN(d, n)
        |  let spare = (if d == R0 { R1 } else { R0 }), do borrow(spare), do integer(spare, k as u32), AddN(d, spare), PopN(1u32 << spare.0);
    /// Only a prologue or an epilogue moves it far, and there r4 is free if it is saved.
    do move_stack(k: i32)
        => RaiseSp(SP, k) | LowerSp(SP, -k)
        |  case (k.abs() > 3 * STEP && e.frame.saved >> R4.0 & 1 != 0), do integer(R4, k as u32), AddN(SP, R4)
        |  do move_stack(k.signum() * STEP), do move_stack(k - k.signum() * STEP);

    do thread_offset(d, s: Symbol)
        => case (is_pure(e)), do thumb::thread_offset(d, s)
        |  do literal(d, Literal::address(s, 0, e.relocation_type(Purpose::ThreadOffset, 4)?));

    do literal(d, literal: Literal)
        => let inst = (MachineInst::new(WORD, [d.slot(), literal.bits as u32, literal.symbol.0, literal.kind.into()])),
           let label = (e.literal(literal)?), do Emitter::branch(&inst, label);
    /// A `Literal` at one of its lengths. A load counts from the word that holds its address plus 4.
    do load_literal(inst: &MachineInst, form: usize, distance: i32)
        => case (form == 0), LdrPc(inst.reg(0), distance + (e.offset() % 4) as i32 - 4)
        |  let literal = (Literal::address(Symbol(inst.slots[2]), (inst.slots[1] as i32).into(), inst.slots[3] as u16)),
           LdrPc(inst.reg(0), e.offset() % 4 * 2), JumpN(8), do Emitter::inline_literal(literal, 6);
}

/// Whether the code must not be read.
pub fn is_pure(e: &Emitter<'_>) -> bool {
    has(e.target, Features::EXECUTE_ONLY)
}
