//! Encodes the terms of DWARF's expressions and location descriptions.

use crate::ir::debug::Term;
use crate::ir::{Buffer, Module, OutOfMemory, SymbolFlags};
use crate::output::unwind::{signed, unsigned};
use crate::output::{Fault, Result, Section, To};
use crate::platform::Platform;
use gimli::constants::*;
use tablature_isa_macros::machine::Reg;

/// What encoding needs to know of an object.
#[derive(Clone, Copy)]
pub(super) struct Encoder<'a> {
    pub module: &'a Module,
    pub platform: &'a Platform,
    /// The relocation of an address, and its bytes.
    pub address: (u16, u8),
}

/// Appends an operation that has a short form for each of the first 32 registers.
fn with_register(out: &mut Buffer<u8>, short: DwOp, long: DwOp, number: u16) -> Result<(), OutOfMemory> {
    if number < 32 { out.push(short.0 + number as u8) } else { out.push(long.0).and(unsigned(out, number.into())) }
}

fn number(out: &mut Buffer<u8>, number: i64) -> Result<(), OutOfMemory> {
    match number {
        0..32 => out.push(DW_OP_lit0.0 + number as u8),
        32.. => out.push(DW_OP_constu.0).and(unsigned(out, number as u64)),
        _ => out.push(DW_OP_consts.0).and(signed(out, number)),
    }
}

fn piece(out: &mut Buffer<u8>, bits: u32, offset: u32) -> Result<(), OutOfMemory> {
    if offset == 0 && bits.is_multiple_of(8) {
        return out.push(DW_OP_piece.0).and(unsigned(out, (bits / 8).into()));
    }
    out.push(DW_OP_bit_piece.0).and(unsigned(out, bits.into())).and(unsigned(out, offset.into()))
}

impl Encoder<'_> {
    /// Whether the symbols among some terms are defined here, and the target can say where they are.
    pub fn can_encode(&self, terms: &[Term]) -> bool {
        terms.iter().all(|term| {
            let Term::Symbol(symbol, _) = *term else { return true };
            let flags = self.module.get(symbol).map_or(SymbolFlags::empty(), |it| it.flags);
            flags.contains(SymbolFlags::DEFINED)
                && (!flags.contains(SymbolFlags::THREAD_LOCAL) || self.platform.extras.thread_offset.is_some())
        })
    }

    pub fn encode(&self, section: &mut Section, terms: &[Term]) -> Result<()> {
        let (number_of, mut is_pieced) = (self.platform.unwinding.number, false);
        for &term in terms {
            let (out, has_piece) = (&mut section.bytes, core::mem::take(&mut is_pieced));
            match term {
                Term::Register { reg, unit: 0, .. } => with_register(out, DW_OP_reg0, DW_OP_regx, number_of(Reg(reg)))?,
                Term::Register { reg, unit, bits } => {
                    is_pieced = self.encode_units(out, reg, 8 * u32::from(unit), bits)?
                }
                Term::Frame(offset) => out.push(DW_OP_fbreg.0).and(signed(out, offset.into()))?,
                Term::Based(reg, offset) => {
                    with_register(out, DW_OP_breg0, DW_OP_bregx, number_of(Reg(reg))).and(signed(out, offset.into()))?
                }
                Term::Int(value) => number(out, value)?,
                Term::Op(operation) => out.push(operation.0)?,
                Term::Extend(bits, false) => number(out, !(-1i64).unbounded_shl(bits)).and(out.push(DW_OP_and.0))?,
                Term::Extend(bits, true) => {
                    for shift in [DW_OP_shl, DW_OP_shra] {
                        number(out, 8 * i64::from(self.address.1) - i64::from(bits)).and(out.push(shift.0))?;
                    }
                }
                Term::Load(bytes) => out.extend(&[DW_OP_deref_size.0, bytes])?,
                Term::Implicit(value, bytes) => {
                    out.extend(&[DW_OP_implicit_value.0, bytes])?;
                    out.extend(&value.to_le_bytes()[..bytes.into()])?
                }
                Term::Piece(_) if has_piece => {}
                Term::Piece(bits) => piece(out, bits, 0)?,
                Term::Symbol(symbol, offset) => {
                    let is_own = self.module[symbol].flags.contains(SymbolFlags::THREAD_LOCAL);
                    let thread = self.platform.extras.thread_offset.filter(|_| is_own);
                    let (kind, bytes) = thread.map_or(self.address, |kind| (kind, 4));
                    out.push(if is_own { DW_OP_const4u } else { DW_OP_addr }.0)?;
                    section.refer(kind, bytes, To::Symbol(symbol), offset)?;
                    section.bytes.extend(is_own.then_some(DW_OP_GNU_push_tls_address.0).as_slice())?;
                }
                Term::Value(..) => return Err(Fault::Unsupported("a value in debug information").into()),
            }
        }
        Ok(())
    }

    /// Where registers overlap, several units have one number, and a wide value may span several numbers. Says whether it
    /// has written pieces.
    fn encode_units(&self, out: &mut Buffer<u8>, mut reg: u8, unit: u32, bits: u32) -> Result<bool, OutOfMemory> {
        let (number_of, mut left) = (|reg| (self.platform.unwinding.number)(Reg(reg)), bits);
        loop {
            let is_same = |&other: &u8| number_of(other) == number_of(reg);
            let (below, own) =
                ((0..reg).rev().take_while(is_same).count(), (reg..=u8::MAX).take_while(is_same).count());
            let taken = left.min(own as u32 * unit);
            with_register(out, DW_OP_reg0, DW_OP_regx, number_of(reg))?;
            if below == 0 && taken == bits {
                return Ok(false);
            }
            piece(out, taken, below as u32 * unit)?;
            (left, reg) = (left - taken, reg.saturating_add(own as u8));
            if left == 0 {
                return Ok(true);
            }
        }
    }
}
