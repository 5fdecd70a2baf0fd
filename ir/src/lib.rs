//! Tablature's IR: functions in SSA form, and the modules whose symbols they use.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod buffer;
mod builder;
pub mod classes;
mod entities;
mod flow;
mod function;
mod inst;
#[cfg(feature = "interpreter")]
pub mod interpret;
#[cfg(feature = "llvm")]
pub mod llvm;
mod module;
mod source;
#[cfg(feature = "text")]
pub mod text;
mod verify;

pub use buffer::{Buffer, OutOfMemory};
pub use builder::{BuildError, Builder, Operand, Results, Variable};
pub use entities::*;
pub use function::Function;
pub use inst::Inst;
pub use module::*;
pub use source::*;
pub use tablature_isa::generic::*;
pub use tablature_isa::{Type, TypeSet};
#[doc(hidden)]
pub use tablature_isa_macros::class_sets;
pub use verify::{Rules, Verifier, VerifyError};
