//! The emitter and the assembly language for rows that another crate has laid over the built-in ones.

use super::{assembly, emit};
use crate::assemble::{Dialect, Set};
use crate::isa::x86_64::{Overlaid, ROW_COUNT};
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::error::Result;

/// The `emit` of a back end whose rows are those of `S`. The pseudo rows that `S` adds are its own to expand.
pub fn emit_overlaid<S: Overlaid>(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    if usize::from(inst.row) < ROW_COUNT {
        return emit::emit(e, inst);
    }
    let mut slots = inst.slots;
    let relocated = S::OVERLAY.memory_slot(inst.row).map_or(Ok(None), |at| emit::resolve(e, &mut slots, at))?;
    e.encode(|bytes| S::encode(inst.row, &slots, bytes))?;
    relocated.map_or(Ok(()), |to| emit::relative(e, S::OVERLAY.immediate_bytes(inst.row, &slots), to))
}

/// The assembly language whose rows are those of `S`.
pub const fn overlaid_dialect<S: Overlaid>() -> Dialect {
    Dialect { set: Set::of::<S>(), relocate: assembly::relocate::<S>, ..assembly::DIALECT }
}
