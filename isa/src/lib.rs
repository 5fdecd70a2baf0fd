//! The declarations: types, generic opcodes, classes and intrinsics, and each target's registers and encodings.

#![no_std]

pub use tablature_isa_macros::encodings::{Argument, CallError, Label, Memory, Register, Writer};
pub use tablature_isa_macros::encodings::{Encoded, Encoding, Instruction, InstructionError, InstructionSet};
pub use tablature_isa_macros::types::{Type, TypeSet};

#[cfg(feature = "aarch64")]
pub mod aarch64;
pub mod builtins;
pub mod generic;
#[cfg(feature = "thumb")]
pub mod thumb;
#[cfg(feature = "x86-64")]
pub mod x86_64;

use tablature_isa_macros::intrinsics::Table;

/// The generic intrinsics and those of the enabled targets, in the order of their prefixes.
pub static INTRINSICS: Table = Table::new(&[
    &generic::intrinsics::SET,
    #[cfg(feature = "neon")]
    &aarch64::neon::intrinsics::SET,
    #[cfg(feature = "thumb")]
    &thumb::intrinsics::SET,
    #[cfg(feature = "x86-64")]
    &x86_64::intrinsics::SET,
]);

/// How each enabled target finds a builtin by its name.
type FindBuiltin = fn(&[u8]) -> Option<builtins::Builtin>;
static BUILTINS: &[FindBuiltin] = &[
    #[cfg(feature = "neon")]
    aarch64::neon::find_builtin,
];
