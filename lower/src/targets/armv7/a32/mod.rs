//! A32 mode below selection: Thumb-2's expansions, compiled for the operands and the encodings of their rows' twins.

pub mod branches;
pub mod emit;
mod jump_tables;
pub mod mode;

macro_rules! from_thumb {
    ($($name:ident = $path:literal;)*) => {$(
        #[allow(dead_code, clippy::duplicate_mod, reason = "what does not emit is taken from `thumb` itself")]
        #[path = $path]
        pub mod $name;
    )*};
}

from_thumb! {
    calls = "../../thumb/calls.rs";
    constants = "../../thumb/constants.rs";
    expansions = "../../thumb/expansions.rs";
    frame = "../../thumb/frame.rs";
    moves = "../../thumb/moves.rs";
}

use crate::isa::thumb::R12;
use crate::passes::backend::{Registers, Target};
use crate::records::body::Body;
use crate::targets::thumb::unwind;

/// No register has shorter encodings, so those that cost no save come first.
pub fn registers(target: &Target, body: &Body) -> Registers {
    Registers { preferred: 0xf | 1 << R12.0, ..calls::registers(target, body) }
}
