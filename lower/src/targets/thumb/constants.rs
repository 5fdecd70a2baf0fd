//! The shortest way to put a constant in a register: one move where that does, else a literal in the code nearby.
//!
//! A load of a literal has lengths as a branch has. Its longest, which execute-only code always takes, reads no memory.

use super::calls::has;
use super::emit::put_slots;
use super::mode::{KINDS, ROLES, ROTATION};
use crate::authoring::emit::{Purpose, Relocated, expansions};
use crate::ir::{Symbol, Type};
use crate::isa::thumb::immediates::modified;
use crate::isa::thumb::*;
use crate::passes::backend::Reach;
use crate::passes::emit::{Constant, Emitter, Literal};
use crate::records::body::MachineInst;
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, RARE};

const WORD: u16 = rows::Literal.at(W);
const SINGLE: u16 = rows::Literal.at(S);
const DOUBLE: u16 = rows::Literal.at(D);

expansions! {
    (e) by put_slots;

    do constant(ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Int(k)) = (*constant), do integer(d, k as u32)
        // A `movw` holds an addend of 16 bits only.
        |  let (Constant::Symbol(s, k)) = (*constant), let near = (i16::try_from(k).map_or(0, i64::from)),
           do literal(WORD, d, Literal::address(s, near, e.relocation_type(Purpose::Address, 4)?)), do add(d, d, (k - near) as i32)
        |  let (Constant::Frame(base, k)) = (*constant), let (n, k) = (e.address(base, k)), do add(d, n, k)
        |  if (FLOATS), let (Constant::Float(bits)) = (*constant), do float(ty, d, bits);
    do integer(d, k: u32) => MovI(d, k) | MvnI(d, !k) | Movw(d, k) | do literal(WORD, d, Literal::number(k.into(), 4));
    // The immediate of a double is the `f32` of the same value, which has three fewer bits of exponent.
    do float(ty: Type, d, bits: u64)
        => if (ty == Type::F32), VmovI.S(d, bits as u32)
        |  case (ty == Type::F32), do literal(SINGLE, d, Literal::number(bits, 4))
        |  case (bits << 16 == 0 && matches!(bits >> 52 & 0x7ff, 1020..=1027)),
           VmovI.D(d, (bits >> 62 << 30) as u32 | (bits >> 29) as u32 & 0x3fff_ffff)
        |  do literal(DOUBLE, d, Literal::number(bits, 8));
    /// Each step goes the same way, so the stack pointer never passes its final value.
    do add(d, n, k: i32)
        => case (k == 0 && d == n) | case (k == 0), MovN(d, n)
        |  if (k > 0), AddI(d, n, k) | if (k < 0), SubI(d, n, k.unsigned_abs()) | Addw(d, n, k) | Subw(d, n, k.wrapping_neg())
        |  let size = (k.unsigned_abs()), let top = (k.signum() * (size & 0xff << (size.ilog2() - 7).next_multiple_of(ROTATION)) as i32),
           do add(d, n, top), do add(d, d, k - top);

    do literal(row: u16, d, literal: Literal)
        => let last = (if FLOATS && row == DOUBLE { (literal.bits >> 32) as u32 } else { literal.symbol.0 }),
           do literal_inst(&MachineInst::new(row, [d.slot(), literal.bits as u32, last]), literal);
    do literal_inst(inst: &MachineInst, literal: Literal)
        => case (RARE && has(e.target, Features::EXECUTE_ONLY)), do by_moves(inst.row, inst.reg(0), inst.slots[1], inst.slots[2])
        |  let label = (e.literal(literal)?), do Emitter::branch(inst, label);
    /// No relocation makes this offset by moves, so its literal is placed at once, where it is sure to be in reach.
    do thread_offset(d, s: Symbol)
        => case (has(e.target, Features::EXECUTE_ONLY)), do refuse_thread_local()
        |  do literal(WORD, d, Literal::address(s, 0, e.relocation_type(Purpose::ThreadOffset, 4)?)),
           Jump() -> after, do Emitter::place_literals(), after:;

    /// A `Literal` in the form that takes so many bytes.
    do load_literal(inst: &MachineInst, bytes: u8, k: i32)
        => case (bytes == 2), LdrPc(inst.reg(0), k)
        |  case (bytes > 4), do by_moves(inst.row, inst.reg(0), inst.slots[1], inst.slots[2])
        |  case (FLOATS && inst.row == SINGLE), Vldr.S(inst.reg(0), PC, k)
        |  case (FLOATS && inst.row == DOUBLE), Vldr.Pair(inst.reg(0), PC, k)
        |  Ldr.W(inst.reg(0), PC, k);
    do by_moves(row: u16, d, low: u32, last: u32)
        => case (FLOATS && row == SINGLE), PushN(1), do halves(R0, low), VmovToS(d, R0), PopN(1)
        |  case (FLOATS && row == DOUBLE),
           PushN(1), do halves(R0, low), VmovToLane(d, 0, R0), do halves(R0, last), VmovToLane(d, 1, R0), PopN(1)
        |  case (Symbol(last) == Symbol::NONE), do halves(d, low)
        |  let (to, k) = ((Referent::Symbol(Symbol(last)), i64::from(low as i32))),
           Movw(d, Relocated::new(Purpose::Low, to, k)), Movt(d, Relocated::new(Purpose::High, to, k));
    do halves(d, k: u32) => Movw(d, k & 0xffff), Movt(d, k >> 16);
}

/// Whether `integer` makes a number by one instruction.
#[inline]
pub fn is_one_move(value: u32) -> bool {
    value <= 0xffff || modified(value).is_some() || modified(!value).is_some()
}

pub fn is_costly(_: Type, constant: &Constant<'_>) -> bool {
    !matches!(constant, Constant::Int(0..=255) | Constant::Frame(..) | Constant::Undefined)
}

fn refuse_thread_local(_: &mut Emitter<'_>) -> Result<()> {
    Err(Cause::Unsupported("a thread-local variable in execute-only code").refusal())
}

pub fn reaches(inst: &MachineInst) -> &'static [Reach] {
    const fn within(most: i32, size: u8) -> Reach {
        Reach { least: 2, most, size, entry: 0 }
    }
    static CORE: [Reach; 3] = [within(1024, 2), within(4096, 4), within(i32::MAX, 8)];
    match inst.row {
        SINGLE if FLOATS => const { &[within(1024, 4), within(i32::MAX, 16)] },
        DOUBLE if FLOATS => const { &[within(1024, 4), within(i32::MAX, 28)] },
        _ => &CORE[usize::from(inst.reg(0) > R7)..],
    }
}
