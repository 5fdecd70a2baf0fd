//! The declarations: types, generic opcodes, classes and intrinsics, and each target's registers and encodings.
//!
//! Nothing here needs a heap. Each target's `Instruction` encodes, decodes, prints and parses, and with the Cargo
//! feature `calls` its `Assembler` has a method for each instruction. The rest of a target's module is what its rows
//! are written with, for crates that add rows of their own.
//!
//! All that these pages show stays as it is. Hidden items do not, nor do the numbers behind names: those of rows, kinds,
//! opcodes, types and intrinsics, enums' discriminants, and the bits of flags. Sets of flags are those of `bitflags` 2.
//!
//! ```
//! use tablature_isa::x86_64::Instruction;
//!
//! let add: Instruction = "add rax, qword ptr [rdi + 8]".parse()?;
//! assert_eq!(add.encode()?[..], [0x48, 0x03, 0x47, 0x08]);
//! assert_eq!(Instruction::decode(&[0x48, 0x03, 0x47, 0x08]), Some((add, 4)));
//! # Ok::<(), tablature_isa::InstructionError>(())
//! ```
//!
//! ```
//! # #[cfg(feature = "calls")] {
//! use tablature_isa::aarch64::{Assembler, names::*};
//!
//! let mut buffer = [0; 64];
//! let mut asm = Assembler::new(&mut buffer);
//! let done = asm.label()?;
//! asm.cb(done, "z", x0)?;
//! asm.add(x0, x1, x2)?;
//! asm.bind(done)?;
//! asm.ret()?;
//! assert_eq!(asm.finish()?.len(), 12);
//! # }
//! # Ok::<(), tablature_isa::CallError>(())
//! ```

#![no_std]

pub use tablature_isa_macros::encodings::{Argument, CallError, Label, Memory, Register, Writer};
pub use tablature_isa_macros::encodings::{Encoded, Encoding, Instruction, InstructionError, InstructionSet};
pub use tablature_isa_macros::types::{Type, TypeSet};

#[cfg(feature = "aarch64")]
pub mod aarch64;
#[cfg(feature = "armv7")]
pub mod armv7;
#[doc(hidden)]
pub mod builtins;
pub mod generic;
#[cfg(feature = "i686")]
pub mod i686;
#[cfg(any(feature = "neon", feature = "armv7"))]
mod neon;
#[cfg(feature = "thumb")]
pub mod thumb;
#[cfg(feature = "x86-64")]
pub mod x86_64;

use tablature_isa_macros::intrinsics::Table;

/// The generic intrinsics and those of the enabled targets, in the order of their prefixes.
pub static INTRINSICS: Table = Table::new(&[
    &generic::intrinsics::SET,
    #[cfg(feature = "aarch64")]
    &aarch64::intrinsics::SET,
    #[cfg(feature = "neon")]
    &aarch64::neon::intrinsics::SET,
    #[cfg(feature = "neon")]
    &aarch64::extensions::intrinsics::SET,
    #[cfg(feature = "thumb")]
    &thumb::intrinsics::SET,
    #[cfg(feature = "armv7")]
    &armv7::neon::intrinsics::SET,
    #[cfg(feature = "x86-64")]
    &x86_64::intrinsics::SET,
]);

/// How each enabled target finds a builtin by its name.
type FindBuiltin = fn(&[u8]) -> Option<builtins::Builtin>;
static BUILTINS: &[FindBuiltin] = &[
    #[cfg(feature = "neon")]
    |name| aarch64::neon::HEADER.find_builtin(name),
    #[cfg(feature = "armv7")]
    |name| armv7::neon::HEADER.find_builtin(name),
];

/// How each enabled target finds what stands for an intrinsic that has no row.
type FindSubstitute = fn(&[u8]) -> Option<builtins::Substitute>;
static SUBSTITUTES: &[FindSubstitute] = &[
    #[cfg(feature = "x86-64")]
    x86_64::avx512::find_substitute,
];

/// How each enabled target lists what its header declares.
type ListHeader = fn(&mut dyn FnMut(builtins::Declaration));
static HEADERS: &[ListHeader] = &[
    #[cfg(feature = "neon")]
    |each| aarch64::neon::HEADER.list_declarations(each),
    #[cfg(feature = "armv7")]
    |each| armv7::neon::HEADER.list_declarations(each),
];
