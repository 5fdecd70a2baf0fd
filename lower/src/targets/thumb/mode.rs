//! What `calls`, `constants`, `expansions`, `frame` and `moves` take from Thumb-2 besides its encoder.
//!
//! A back end that has these rows in another encoding compiles those files beside a `mode` and an `emit` of its own. So
//! they test an operand by these tables, and never by a number.

pub use crate::isa::thumb::{KINDS, R7 as POINTER, ROLES};
use crate::isa::thumb::{LR, R4};
use tablature_isa_macros::machine::{Reg, RegSet};

/// What a function with a frame pointer pushes first.
pub const RECORD: RegSet = 0xf << R4.0 | 1 << LR.0;

/// The byte of an immediate starts at a multiple of so many bits.
pub const ROTATION: u32 = 1;

/// Whether `ldrd` and `strd` take these registers.
pub const fn is_pair(_low: Reg, _high: Reg) -> bool {
    true
}

/// The bits of an offset that a `Load` or `Store` of a core register takes.
pub const fn offset_mask(_row: u16) -> i32 {
    0xfff
}
