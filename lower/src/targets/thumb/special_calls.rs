//! Calls that follow no convention: `__builtin_setjmp`, `__builtin_longjmp`, and those of non-secure code.
//!
//! Each is the pseudo row `Call`, with a number for its set of homed registers that no such set is. They are emitted through
//! the back end, so they serve Thumb-1 and A32 too.

use super::calls::{call_inst, reserved};
use super::security::{self, CMSE};
use crate::abi::long_jumps::select_nonlocal_jump;
use crate::authoring::emit::expansions;
use crate::ir::Symbol;
use crate::isa::thumb::*;
use crate::passes::emit::Emitter;
use crate::passes::select::Selector;
use crate::records::body::{MachineInst, Marks};
use crate::records::error::Result;
use tablature_isa_macros::machine::{Reg, Slots};

pub const FIRST: u32 = 1 << 8;
const SET_JUMP: u32 = FIRST;
const LONG_JUMP: u32 = FIRST + 1;
pub const NON_SECURE: u32 = FIRST + 2;

/// Selects `__builtin_setjmp` or `__builtin_longjmp`.
pub fn nonlocal_jump(s: &mut Selector<'_>) -> Result<()> {
    let insts = [SET_JUMP, LONG_JUMP].map(|kind| call_inst(false, Reg::NONE.slot(), Symbol::NONE, kind));
    select_nonlocal_jump(s, insts, R0, R0, reserved(s.target) & !s.target.reserved)
}

/// Emits a row in the function's mode. Literals may come before it.
pub fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    (e.target.backend.emit)(e, &MachineInst::new(row, *slots))
}

/// The same, right after the last one.
fn put_next(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    (e.target.backend.emit)(e, &MachineInst { marks: Marks::LOCKED, ..MachineInst::new(row, *slots) })
}

expansions! {
    (e) by put_next;

    do expand(kind: u32, operand: u32)
        => case (CMSE && kind == NON_SECURE), do security::call_out(operand)
         | case (kind == LONG_JUMP), do long_jump()
         | do set_jump(if e.target.backend.unit_log2 == 1 { 6 + 1 } else { 12 });
    /// The place to resume at is five instructions on, of which reading pc skips two. In Thumb code its address is odd.
    do set_jump(distance: u32)
        => MovN(R1, PC), AddI(R1, R1, distance), Str.W(R1, R0, 4), MovI(R0, 0), Jump() -> done, MovI(R0, 1), done:;
    /// The frame pointer is r7 or r11, by the mode of the function that has set the jump.
    do long_jump()
        => Ldr.W(R1, R0, 8), Ldr.W(R2, R0, 4), Ldr.W(R0, R0, 0), MovN(R7, R0), do set_unless_reserved(R11, R0), MovN(SP, R1), Bx(R2);
    do set_unless_reserved(d, m) => case (reserved(e.target) >> d.0 & 1 != 0) | MovN(d, m);
}
