//! What all targets share: the generic opcodes and their operands.

pub mod classes;
mod heads;
mod ids;
mod immediates;
pub mod intrinsics;
mod opcodes;
mod operands;

pub use ids::*;
pub use immediates::*;
pub use opcodes::Opcode;
pub use operands::*;
pub use tablature_isa_macros::intrinsics::IntrinsicId;
pub use tablature_isa_macros::opcodes::Traits;
