//! The steps of a DWARF line program, for compiled functions and for assembly text.

use super::unwind::{signed, unsigned};
use crate::ir::{Buffer, OutOfMemory};
use gimli::constants::*;

/// The steps in lines that one special opcode can take, and the first such opcode.
const LINE_BASE: i64 = -5;
const LINE_RANGE: i64 = 14;
const OPCODE_BASE: u8 = 13;

/// The fixed part of a header. Addresses count in bytes, an instruction is one operation, and a row starts a statement
/// unless it says otherwise. Then come the constants above, and how many operands each standard opcode has.
pub(crate) const PARAMETERS: [u8; 18] =
    [1, 1, 1, LINE_BASE as u8, LINE_RANGE as u8, OPCODE_BASE, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

/// Appends a row that is so many lines and bytes after the last.
#[inline]
pub(crate) fn add_row(out: &mut Buffer<u8>, mut lines: i64, mut bytes: u32) -> Result<(), OutOfMemory> {
    if !(LINE_BASE..LINE_BASE + LINE_RANGE).contains(&lines) {
        out.push(DW_LNS_advance_line.0)?;
        signed(out, core::mem::take(&mut lines))?;
    }
    let special = |bytes: u32| u8::try_from(OPCODE_BASE as i64 + lines - LINE_BASE + LINE_RANGE * bytes as i64);
    if special(bytes).is_err() {
        out.push(DW_LNS_advance_pc.0)?;
        unsigned(out, core::mem::take(&mut bytes).into())?;
    }
    out.push(special(bytes).unwrap_or(DW_LNS_copy.0))
}

/// Ends a sequence so many bytes after its last row.
pub(crate) fn end_sequence(out: &mut Buffer<u8>, bytes: u32) -> Result<(), OutOfMemory> {
    out.push(DW_LNS_advance_pc.0)?;
    unsigned(out, bytes.into())?;
    out.extend(&[0, 1, DW_LNE_end_sequence.0])
}
