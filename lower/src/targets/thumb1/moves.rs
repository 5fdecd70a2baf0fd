//! Copies, and loads and stores at any offset. All keep the flags where those are live.
//!
//! No register is kept for far offsets. A load uses its own target, and a store borrows a register around the access. So
//! does whatever loads or stores a high register, as a static chain may need.

use super::constants::add;
use super::hooks::held;
use crate::authoring::emit::expansions;
use crate::ir::Type;
use crate::isa::thumb::*;
use crate::passes::emit::Emitter;
use crate::records::error::Result;
use crate::targets::thumb::emit::put_slots;
use tablature_isa_macros::machine::Reg;

/// The place in the emitter's state of the most bytes that are pushed below the frame.
pub const BORROWED: usize = 0;

const LOAD: u16 = rows::LdrN.at(W);
const STORE: u16 = rows::StrN.at(W);

expansions! {
    (e) by put_slots;

    do copy(ty: Type, d, m) => MovN(d, m);
    do load(ty: Type, t, at: (Reg, i32))
        => case (t > R7), do borrow(R0), do load_at(LOAD, R0, at.0, pushed(at.0, at.1)), do give_back(t)
        |  do load_at(LOAD, t, at.0, at.1);
    do store(ty: Type, t, at: (Reg, i32))
        => case (t > R7), do borrow(R0), MovN(R0, t), do store_at(STORE, R0, at.0, pushed(at.0, at.1)), PopN(1)
        |  do store_at(STORE, t, at.0, at.1);

    do load_at[row: LdrN](t, n, k: i32)
        => if (n == SP && row == LOAD), LdrSp(t, n, k) | if (n != SP), LdrN(t, n, k)
        |  let rest = (rest(row - rows::LdrN.first, k)), do add(t, n, k - rest), LdrN(t, t, rest);
    do store_at[row: StrN](t, n, k: i32)
        => if (n == SP && row == STORE), StrSp(t, n, k) | if (n != SP), StrN(t, n, k)
        |  let (spare, k) = ((if t == R0 { R1 } else { R0 }, pushed(n, k))), let rest = (rest(row - rows::StrN.first, k)),
           do borrow(spare), do add(spare, n, k - rest), StrN(t, spare, rest), PopN(1u32 << spare.0);

    do borrow(spare) => do note_borrow(), PushN(1u32 << spare.0);
    /// Moves what has been made in the borrowed r0 to its own register.
    do give_back(d) => MovN(d, R0), PopN(1);
}

/// What an access, at the size with this place, takes of an offset that is too far for it.
fn rest(size: u16, offset: i32) -> i32 {
    if offset < 0 { 0 } else { held(1 << size, offset.into()) as i32 }
}

/// An offset from a base, while a register is borrowed.
pub fn pushed(base: Reg, offset: i32) -> i32 {
    if base == SP { offset + 4 } else { offset }
}

fn note_borrow(e: &mut Emitter<'_>) -> Result<()> {
    // A store of a high register may borrow twice.
    e.state[BORROWED] = 8;
    Ok(())
}
