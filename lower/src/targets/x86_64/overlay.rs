//! The emitter and the assembly language for rows that another crate has laid over the built-in ones.

use super::emit::{self, NO_REGISTER};
use super::hooks::POOL;
use super::platform::PC32;
use super::{assembly, constants};
use crate::assemble::{Dialect, Set};
use crate::ir::{Symbol, Value};
use crate::isa::x86_64::{Overlaid, RIP, ROW_COUNT};
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::code::Referent;
use crate::records::error::Result;
use tablature_isa_macros::machine::Reg;

/// The `emit` of a back end whose rows are those of `S`. The pseudo rows that `S` adds are its own to expand.
pub fn emit_overlaid<S: Overlaid>(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    if usize::from(inst.row) < ROW_COUNT {
        return emit::inst(e, inst);
    }
    let (mut slots, mut relative) = (inst.slots, None);
    if let Some(at) = S::OVERLAY.memory_slot(inst.row) {
        let (base, scale, offset) = (slots[at], slots[at + 2], slots[at + 3] as i32);
        match Reg::of(base) {
            RIP => relative = Some((Referent::Symbol(Symbol(scale)), offset.into())),
            POOL => relative = Some((Referent::Data, constants::pool(e, Value(scale))?.into())),
            _ => {
                let (base, offset) = e.address(base, offset);
                (slots[at], slots[at + 3]) = (base.slot(), offset as u32);
            }
        }
        if relative.is_some() {
            slots[at..at + 4].copy_from_slice(&[RIP.slot(), NO_REGISTER, 0, 0]);
        }
    }
    e.encode(|bytes| S::encode(inst.row, &slots, bytes))?;
    let back = 4 + S::OVERLAY.immediate_bytes(inst.row, &slots) as u32;
    relative.map_or(Ok(()), |(to, addend): (_, i64)| e.relocate(e.offset() - back, PC32, to, addend - i64::from(back)))
}

/// The assembly language whose rows are those of `S`.
pub const fn overlaid_dialect<S: Overlaid>() -> Dialect {
    Dialect { set: Set::of::<S>(), relocate: assembly::relocate::<S>, ..assembly::DIALECT }
}
