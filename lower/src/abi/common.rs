//! What the conventions of the 64-bit targets have in common.

use crate::body::Body;
use crate::error::{Cause, Result};
use crate::ir::{Attributes, Inst, Mem, Opcode, Type, Value};
use crate::select::Selector;

/// Whether a function's attributes, or a stack pointer that moves, call for a frame pointer.
pub(crate) fn wants_frame_pointer(body: &Body) -> bool {
    let asked = if body.has_calls { Attributes::FRAME_POINTER_IF_CALLS } else { Attributes::empty() };
    body.needs_frame_pointer || body.attributes.intersects(asked | Attributes::FRAME_POINTER)
}

/// The bytes of stack that a list of arguments takes, if a frame can hold them.
pub(crate) fn argument_bytes(bytes: u64) -> Result<u32> {
    if bytes < 1 << 29 { Ok(bytes as u32) } else { Err(Cause::Limit("arguments take at most 512 MiB").refusal()) }
}

/// `vastart`: stores each value at its offset in the list.
pub(crate) fn fill_list(s: &mut Selector<'_>, list: Value, fields: [(u8, Value); 4]) -> Result<()> {
    for (offset, value) in fields {
        let (mem, offset) = (Mem::aligned((offset | 8).into()), s.int(Type::I64, offset.into())?);
        let pointer = s.insert(s.root, Inst::binary(Opcode::PtrAdd, Type::PTR, list, offset))?;
        s.insert(s.root, Inst::binary(Opcode::Store, Type::VOID, value, pointer).with_small(mem.to_field()))?;
    }
    Ok(())
}
