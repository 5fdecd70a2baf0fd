//! 32-bit x86: the rows of [`x86_64`] in 32-bit mode, and after them those that only this mode has.
//!
//! The rows keep their numbers. Operand kinds do too, but have eight registers, of which only the first four have a low
//! byte, and addresses have 32 bits. A row that needs 64-bit mode has no encoding here; see [`has_row`].

mod legacy;
mod mode;

pub use mode::has_row;
#[doc(hidden)]
pub use mode::{KINDS, REGISTER_SETS, at_word, fits};
use tablature_isa_macros::prelude::*;

use crate::x86_64::{self, *};

instruction_set! {
    pub struct I686: "i686";
    strict;
    base: x86_64;
    files: legacy;
}

/// One instruction of 32-bit x86.
pub type Instruction = tablature_isa_macros::encodings::Instruction<I686>;
