//! The macros that declare an instruction set as rows, and the `const fn`s that check rows and compile them into
//! tables. This crate knows no opcode and no machine.
//!
//! It is for those who describe a target, who have it as `tablature_lower::authoring::macros`. Start with [`encodings`]
//! for instructions, [`fixed`] for their bits, and [`rules`](mod@rules) for selecting them.
//!
//! All that these pages show stays as it is. Hidden items do not, nor do the numbers behind names: those of rows, kinds,
//! opcodes, types and intrinsics, enums' discriminants, and the bits of flags. Sets of flags are those of `bitflags` 2.

#![no_std]

mod bytes;
pub mod classes;
pub mod encodings;
pub mod fixed;
pub mod formats;
pub mod intrinsics;
pub mod legality;
pub mod machine;
pub mod opcodes;
pub mod predicates;
pub mod rules;
pub mod types;
pub mod typing;

pub use encodings::prelude;
#[doc(hidden)]
pub use paste::paste;
