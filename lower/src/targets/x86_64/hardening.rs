//! Clears registers before a return, as `-fzero-call-used-regs` asks.

use super::calls::SYSTEM_V;
use super::expansions::{PAGE, clear_x87};
use crate::ir::{Attributes, Opcode, Type};
use crate::isa::x86_64::R11;
use crate::isa::x86_64::intrinsics::X87Push;
use crate::passes::emit::Emitter;
use crate::passes::emit::hardening::{Hardening, ZEROES};
use crate::passes::emit::zeroing::passing_registers;
use crate::records::error::Result;
use tablature_isa_macros::machine::RegSet;

pub(crate) static HARDENING: Hardening = Hardening { honours: ZEROES, ..Hardening::NONE };

pub(super) const ARGUMENTS: RegSet = passing_registers(&SYSTEM_V);

/// `stacked` counts the results that the epilogue has put on the x87 stack.
#[inline]
pub(crate) fn before_return(e: &mut Emitter<'_>, arguments: RegSet, stacked: usize) -> Result<()> {
    if e.body.attributes.intersects(ZEROES) { zero_registers(e, arguments, stacked) } else { Ok(()) }
}

#[cold]
fn zero_registers(e: &mut Emitter<'_>, arguments: RegSet, stacked: usize) -> Result<()> {
    let is_probed = e.target.backend.word == Type::I64 && e.frame.size >= PAGE as u32;
    e.zero_registers(arguments, RegSet::from(is_probed) << R11.0)?;
    if e.body.attributes & ZEROES != Attributes::ZERO_ALL {
        return Ok(());
    }
    let insts = e.func.insts(e.ir_block()).map(|value| &e.func[value]);
    let pushed = insts.filter(|inst| inst.opcode == Opcode::IntrinsicEffects && inst.words[1] == X87Push.id.0).count();
    clear_x87(e, 8usize.saturating_sub(stacked + pushed))
}
