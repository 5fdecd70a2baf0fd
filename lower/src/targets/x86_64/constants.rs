//! Makes constants and addresses in registers, each by its shortest instruction.

use super::emit::{NO_REGISTER, in_memory, put, put_known, put_relative, relative};
use super::platform::{PC32, REX_GOTPCRELX};
use crate::ir::{Module, Symbol, SymbolData, SymbolFlags, SymbolKind, Type, Value};
use crate::isa::x86_64::*;
use crate::passes::backend::Target;
use crate::passes::emit::{Constant, Emitter};
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};
use tablature_isa_macros::machine::Reg;

pub(super) fn is_costly(_: Type, constant: &Constant<'_>) -> bool {
    match *constant {
        Constant::Int(bits) => bits as u32 as i64 != bits && bits as i32 as i64 != bits,
        Constant::Frame(..) | Constant::Undefined => false,
        _ => true,
    }
}

/// Whether a symbol's address is its distance from `rip`. That of an imported function is not, even in static code: GNU
/// ld would give a PLT entry, and not tell the function's library to use the same.
#[inline]
pub(super) fn is_direct(target: &Target, module: &Module, symbol: Symbol) -> bool {
    let is_imported_function = |it: &SymbolData| {
        !it.flags.contains(SymbolFlags::DEFINED) && it.kind == SymbolKind::Function && it.is_exported()
    };
    target.is_local(module, symbol) && !module.get(symbol).is_some_and(is_imported_function)
}

/// The offset of a float or wide constant in the read-only data.
pub(super) fn pool(e: &mut Emitter<'_>, value: Value) -> Result<u32> {
    let func = e.func;
    match Constant::of(func, value) {
        Some(Constant::Float(bits)) => e.pool(&bits.to_le_bytes()[..func[value].ty.bits() as usize / 8]),
        Some(Constant::Wide(bytes)) => e.pool(bytes),
        _ => Err(Cause::Invalid("only floats and wide constants are pooled").refusal()),
    }
}

fn integer(e: &mut Emitter<'_>, to: u32, bits: i64) -> Result<()> {
    match bits {
        0 if !e.flags_live => put_known::<{ rows::Zero.first }, _>(e, [to]),
        0..=0xffff_ffff => put_known::<{ rows::MovRi.at(W) }, _>(e, [to, bits as u32]),
        -0x8000_0000..0 => put(e, const { rows::MovMi.at(X) }, [to, 0, 0, 0, bits as u32]),
        _ => put(e, rows::Movabs.first, [to, bits as u32, (bits >> 32) as u32]),
    }
}

pub(super) fn make(e: &mut Emitter<'_>, ty: Type, reg: Reg, constant: &Constant<'_>) -> Result<()> {
    match *constant {
        Constant::Int(bits) => integer(e, reg.slot(), if ty == Type::I32 { bits as u32 as i64 } else { bits }),
        _ => other(e, ty, reg, constant),
    }
}

#[inline(never)]
fn other(e: &mut Emitter<'_>, ty: Type, reg: Reg, constant: &Constant<'_>) -> Result<()> {
    const LEA: u16 = rows::Lea.at(X);
    let to = reg.slot();
    let from_pool = |e: &mut Emitter<'_>, row: u16, bytes: &[u8]| {
        let offset = e.pool(bytes)?;
        put_relative(e, &relative(row, reg), PC32, Referent::Data, offset.into())
    };
    match *constant {
        Constant::Float(0) => put(e, rows::ZeroXmm.first, [to]),
        Constant::Float(bits) if ty == Type::F64 => from_pool(e, const { rows::MovsRm.at(D) }, &bits.to_le_bytes()),
        Constant::Float(bits) => from_pool(e, const { rows::MovsRm.at(S) }, &(bits as u32).to_le_bytes()),
        Constant::Wide(bytes) if bytes.iter().all(|&byte| byte == 0) => put(e, rows::ZeroXmm.first, [to]),
        Constant::Wide(bytes) if bytes.iter().all(|&byte| byte == 0xff) => put(e, rows::OnesXmm.first, [to]),
        Constant::Wide(bytes) => from_pool(e, const { in_memory(&rows::Movaps).first }, bytes),
        Constant::Frame(base, offset) => match e.address(base, offset) {
            (base, 0) => super::emit::copy(e, Type::PTR, reg, base),
            (base, offset) => put_known::<LEA, _>(e, [to, base.slot(), NO_REGISTER, 0, offset as u32]),
        },
        Constant::Symbol(symbol, mut offset) => {
            if is_direct(e.target, e.module, symbol) {
                let near = if offset.unsigned_abs() < 1 << 24 { core::mem::take(&mut offset) } else { 0 };
                put_known::<LEA, _>(e, [to, RIP.slot(), NO_REGISTER])?;
                e.relocate(e.offset() - 4, PC32, Referent::Symbol(symbol), near - 4)?;
            } else {
                let load = relative(const { in_memory(&rows::MovRm).at(X) }, reg);
                put_relative(e, &load, REX_GOTPCRELX, Referent::Symbol(symbol), 0)?;
            }
            match i32::try_from(offset) {
                Ok(0) => Ok(()),
                Ok(offset) => put(e, LEA, [to, to, NO_REGISTER, 0, offset as u32]),
                Err(_) => far_offset(e, reg, offset),
            }
        }
        Constant::Int(_) | Constant::Undefined => Ok(()),
    }
}

/// Adds an offset of over 32 bits through a borrowed register, which waits below the red zone.
fn far_offset(e: &mut Emitter<'_>, reg: Reg, offset: i64) -> Result<()> {
    const LEA: u16 = rows::Lea.at(X);
    let (to, spare) = (reg.slot(), if reg == RAX { RCX } else { RAX }.slot());
    put(e, LEA, [RSP.slot(), RSP.slot(), NO_REGISTER, 0, -128i32 as u32])?;
    put(e, rows::Push.first, [spare])?;
    put(e, rows::Movabs.first, [spare, offset as u32, (offset >> 32) as u32])?;
    put(e, LEA, [to, to, spare, 0, 0])?;
    put(e, rows::Pop.first, [spare])?;
    put(e, LEA, [RSP.slot(), RSP.slot(), NO_REGISTER, 0, 128])
}
