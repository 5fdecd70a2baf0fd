//! What all targets share: the generic opcodes and their operands.

mod heads;
pub mod classes;
mod immediates;
pub mod intrinsics;
mod opcodes;
mod operands;

pub use immediates::*;
pub use opcodes::Opcode;
pub use tablature_isa_macros::opcodes::Traits;
pub use operands::*;
pub use tablature_isa_macros::intrinsics::IntrinsicId;
