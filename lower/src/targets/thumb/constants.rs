//! The shortest way to put a constant in a register: one move where that does, else a literal in the code nearby.
//!
//! A load of a literal has lengths as a branch has. Its longest, which execute-only code always takes, reads no memory.

use super::calls::has;
use super::emit::{add_constant, put, put_in};
use super::narrow::Flags;
use super::platform::{ABS32, THM_MOVT_ABS, THM_MOVW_ABS_NC, TLS_LE32};
use crate::ir::{Symbol, Type};
use crate::isa::thumb::immediates::{is_fraction, modified};
use crate::isa::thumb::{D, Features, PC, Pair, R0, S, W, rows};
use crate::passes::backend::Reach;
use crate::passes::emit::{Constant, Emitter, Literal};
use crate::records::body::MachineInst;
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, RARE};
use tablature_isa_macros::machine::Reg;

/// The row that makes a number by itself, and its operand.
#[inline]
pub fn one_move(value: u32) -> Option<(u16, u32)> {
    if modified(value).is_some() {
        Some((rows::MovI.first, value))
    } else if modified(!value).is_some() {
        Some((rows::MvnI.first, !value))
    } else {
        (value <= 0xffff).then_some((rows::Movw.first, value))
    }
}

pub fn is_costly(_: Type, constant: &Constant<'_>) -> bool {
    !matches!(constant, Constant::Int(0..=255) | Constant::Frame(..) | Constant::Undefined)
}

pub fn constant(e: &mut Emitter<'_>, ty: Type, to: Reg, constant: &Constant<'_>) -> Result<()> {
    const UNKNOWN: Cause = Cause::Unsupported("a constant of this type");
    match *constant {
        Constant::Int(value) => match one_move(value as u32) {
            Some((row, operand)) => put(e, row, [to.slot(), operand]),
            None => literal(e, const { rows::Literal.at(W) }, to, Literal::number((value as u32).into(), 4)),
        },
        Constant::Symbol(symbol, offset) => {
            // A `movw` holds an addend of 16 bits only.
            let near = if i16::try_from(offset).is_ok() { offset } else { 0 };
            literal(e, const { rows::Literal.at(W) }, to, Literal::address(symbol, near, ABS32))?;
            add_constant(e, to, to, (offset - near) as i32)
        }
        Constant::Frame(base, offset) => {
            let (base, offset) = e.address(base, offset);
            add_constant(e, to, base, offset)
        }
        _ if !FLOATS => Err(UNKNOWN.refusal()),
        Constant::Float(bits) if ty == Type::F32 && is_fraction(bits as u32) => {
            put(e, const { rows::VmovI.at(S) }, [to.slot(), bits as u32])
        }
        Constant::Float(bits) if ty == Type::F32 => {
            literal(e, const { rows::Literal.at(S) }, to, Literal::number(bits, 4))
        }
        Constant::Float(bits) if bits << 16 == 0 && matches!(bits >> 52 & 0x7ff, 1020..=1027) => {
            // The `f32` of the same value has three fewer bits of exponent.
            put(
                e,
                const { rows::VmovI.at(D) },
                [to.slot(), (bits >> 62 << 30) as u32 | (bits >> 29) as u32 & 0x3fff_ffff],
            )
        }
        Constant::Float(bits) => literal(e, const { rows::Literal.at(D) }, to, Literal::number(bits, 8)),
        _ => Err(UNKNOWN.refusal()),
    }
}

fn literal(e: &mut Emitter<'_>, row: u16, to: Reg, literal: Literal) -> Result<()> {
    let last = if FLOATS && literal.bytes == 8 { (literal.bits >> 32) as u32 } else { literal.symbol.0 };
    let inst = MachineInst::new(row, [to.slot(), literal.bits as u32, last]);
    if RARE && has(e.target, Features::EXECUTE_ONLY) {
        return without_literal(e, &inst);
    }
    let label = e.literal(literal)?;
    e.branch(&inst, label)
}

/// No relocation makes this offset by moves, so its literal is placed at once, where it is sure to be in reach.
pub fn thread_offset(e: &mut Emitter<'_>, to: Reg, symbol: Symbol) -> Result<()> {
    if has(e.target, Features::EXECUTE_ONLY) {
        return Err(Cause::Unsupported("a thread-local variable in execute-only code").refusal());
    }
    literal(e, const { rows::Literal.at(W) }, to, Literal::address(symbol, 0, TLS_LE32))?;
    let after = e.label()?;
    e.branch(&e.target.backend.jump, after)?;
    e.place_literals()?;
    e.bind(after);
    Ok(())
}

pub fn reaches(inst: &MachineInst) -> &'static [Reach] {
    const fn within(most: i32, size: u8) -> Reach {
        Reach { least: 2, most, size, entry: 0 }
    }
    static CORE: [Reach; 3] = [within(1024, 2), within(4096, 4), within(i32::MAX, 8)];
    static SINGLE: [Reach; 2] = [within(1024, 4), within(i32::MAX, 16)];
    static DOUBLE: [Reach; 2] = [within(1024, 4), within(i32::MAX, 28)];
    match inst.reg(0).0 {
        ..8 => &CORE,
        reg if reg < 16 || !FLOATS => &CORE[1..],
        _ if inst.row == const { rows::Literal.at(S) } => &SINGLE,
        _ => &DOUBLE,
    }
}

/// Emits a `Literal` in the form that takes `size` bytes.
pub fn load_literal(e: &mut Emitter<'_>, inst: &MachineInst, size: u8, distance: i32) -> Result<()> {
    let (to, offset) = (inst.slots[0], (distance as u32 + e.offset() % 4).wrapping_sub(4));
    match (size, inst.row) {
        (2, _) => put(e, rows::LdrPc.first, [to, offset]),
        (4, row) if !FLOATS || row == const { rows::Literal.at(W) } => {
            put(e, const { rows::Ldr.at(W) }, [to, PC.slot(), offset])
        }
        (4, row) => put(
            e,
            if row == const { rows::Literal.at(S) } {
                const { rows::Vldr.at(S) }
            } else {
                const { rows::Vldr.at(Pair) }
            },
            [to, PC.slot(), offset],
        ),
        _ => without_literal(e, inst),
    }
}

fn without_literal(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let [to, low, last, ..] = inst.slots;
    let halves = |e: &mut Emitter<'_>, to: u32, value: u32| {
        put_in(e, rows::Movw.first, [to, value & 0xffff], Flags::Live)?;
        put_in(e, rows::Movt.first, [to, to, value >> 16], Flags::Live)
    };
    if FLOATS && inst.row != const { rows::Literal.at(W) } {
        put(e, rows::PushN.first, [1 << R0.0])?;
        for (single, word) in
            (to..).zip([low, last]).take(if inst.row == const { rows::Literal.at(S) } { 1 } else { 2 })
        {
            halves(e, R0.slot(), word)?;
            put(e, rows::VmovToS.first, [single, R0.slot()])?;
        }
        return put(e, rows::PopN.first, [1 << R0.0]);
    }
    if Symbol(last) == Symbol::NONE {
        return halves(e, to, low);
    }
    for (offset, kind) in [(0, THM_MOVW_ABS_NC), (4, THM_MOVT_ABS)] {
        e.relocate(e.offset() + offset, kind, Referent::Symbol(Symbol(last)), (low as i32).into())?;
    }
    halves(e, to, 0)
}
