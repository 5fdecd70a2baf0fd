//! What all targets share: the generic opcodes and their operands.

mod heads;
mod immediates;
mod opcodes;

pub use immediates::*;
pub use opcodes::Opcode;
pub use tablature_isa_macros::opcodes::Traits;
