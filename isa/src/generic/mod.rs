//! What all targets share: the generic opcodes and their operands.

pub mod classes;
mod heads;
mod immediates;
pub mod intrinsics;
mod opcodes;
mod operands;

pub use immediates::*;
pub use opcodes::Opcode;
pub use operands::*;
pub use tablature_isa_macros::intrinsics::IntrinsicId;
pub use tablature_isa_macros::opcodes::Traits;
