//! What these profiles' own pseudo rows become, in either mode.

use super::{a32, constants, frame, has, thumb};
use crate::authoring::emit::{Relocated, expansions};
use crate::ir::Attributes;
use crate::isa::armv7::thumb::{ROLES, idioms, word};
use crate::isa::armv7::{Features, KINDS};
use crate::isa::thumb::immediates::then;
use crate::isa::thumb::*;
use crate::passes::emit::Emitter;
use crate::passes::emit::hardening::Hardening;
use crate::records::body::MachineInst;
use crate::records::error::Result;
use crate::targets::arm::cc::{EQ, NE};
use tablature_isa_macros::encodings::Declared;
use tablature_isa_macros::machine::Slots;

/// The rows of both sets.
pub mod rows {
    pub use crate::isa::armv7::thumb::rows::*;
    pub use crate::isa::thumb::rows::*;
}

static DECLARED: Declared = Declared { files: &[&idioms::FILE], kinds: &KINDS };

pub static HARDENING: Hardening = Hardening { honours: Attributes::PROFILED, enter: call_profiler, ..Hardening::NONE };

/// Emits a row in the function's mode, and keeps the flags.
pub fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    match usize::from(row) {
        _ if !has(e.target, Features::THUMB) => a32::emit::put_slots(e, row, slots),
        ..ROW_COUNT => thumb::emit::put_exactly(e, row, slots),
        _ => e.encode(|bytes| (bytes[..4].copy_from_slice(&word(row, slots).bits.to_le_bytes()), 4).1),
    }
}

/// Emits an instruction, by the mode's `usual` function unless it is one that Cortex-M has not.
#[inline(always)]
pub fn emit(
    e: &mut Emitter<'_>,
    inst: &MachineInst,
    usual: impl Fn(&mut Emitter<'_>, &MachineInst) -> Result<()>,
) -> Result<()> {
    match inst.row {
        row if row == rows::Return.first && e.body.attributes.contains(Attributes::INTERRUPT) => {
            frame::leave_handler(e)
        }
        row if usize::from(row) < ROW_COUNT => usual(e, inst),
        row if is_pseudo(row) => expand(e, inst),
        row => put(e, row, &inst.slots),
    }
}

expansions! {
    expand(e, it, size) by put;

    Relative     => do constants::start_relative(it);
    LoadPair     => Ldrexd(R0, R1, R2), Clrex();
    ExchangePair => again:, Ldrexd(R0, R1, R12), Cmp(R0, R2, 0), It(EQ, then(0, 0)), Cmp(R1, R3, 0), Branch(NE) -> done,
                    Strexd(LR, R4, R5, R12), CmpI(LR, 0), Branch(NE) -> again, done:;

    // The profiler pops lr, and keeps the arguments.
    do call_profiler() => PushN(1u32 << LR.0), Bl(Relocated::call(super::legality::PROFILER.symbol()));
    // The return address of an interrupt or an abort is 4 bytes on.
    do resume() => SubsPc(if e.body.attributes.contains(Attributes::SYNCHRONOUS) { 0 } else { 4 });
}
