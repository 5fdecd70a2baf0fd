//! Tablature's IR: functions in SSA form, and the modules whose symbols they use.
//!
//! A [`Builder`] makes a [`Function`], a [`Verifier`] checks one, and [`mod@classes`] gives typed views of its instructions.
//! `text` and `llvm` read modules, and `interpret` runs them. `tablature-lower` makes machine code, and re-exports this
//! crate as `ir`.
//!
//! All that these pages show stays as it is, and every later release reads today's `.tir`. Hidden items may change, and
//! so may the words of errors and the numbers behind names: ids, enums' discriminants and the bits of flags. Sets of
//! flags are those of `bitflags` 2.
//!
//! ```
//! use tablature_ir::{Builder, IntCond, Module, Signature, SymbolKind, TrapCode, Type};
//!
//! let (mut module, mut b) = (Module::new(), Builder::new(Type::I64));
//! let int = [Type::I32.into()];
//! b.start(module.declare("reciprocal", SymbolKind::Function)?, &Signature::new(&int, &int));
//! let (is_zero, [stop, divide]) = (b.icmp(b.param(0), 0, IntCond::Eq), b.blocks());
//! b.branch(is_zero, stop, divide);
//! b.switch_to(stop);
//! b.trap(TrapCode(7));
//! b.switch_to(divide);
//! let quotient = b.udiv(1 << 30, b.param(0));
//! b.ret(&[quotient]);
//! assert_eq!(b.finish()?.block_count(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[allow(unsafe_code, reason = "`Vec` links a way to grow that aborts")]
mod buffer;
mod builder;
#[doc(hidden)]
pub mod c_types;
pub mod classes;
#[cfg(feature = "variables")]
#[doc(hidden)]
#[allow(missing_docs, reason = "only the lowerer uses it")]
pub mod debug;
mod entities;
mod flow;
mod function;
mod inst;
#[cfg(feature = "interpreter")]
pub mod interpret;
#[cfg(feature = "llvm")]
pub mod llvm;
mod module;
mod nodes;
#[cfg(any(feature = "llvm", feature = "text"))]
mod read_error;
mod source;
#[cfg(feature = "text")]
pub mod text;
mod verify;

#[doc(hidden)]
pub use buffer::Room;
pub use buffer::{Buffer, OutOfMemory};
pub use builder::{BuildError, Builder, Operand, Results, Variable};
#[cfg(feature = "variables")]
pub use debug::{SourceScope, SourceType, SourceVariable, TypeShape};
pub use entities::*;
#[doc(hidden)]
pub use flow::Flow;
pub use function::Function;
#[doc(hidden)]
pub use function::Trust;
pub use inst::Inst;
pub use module::*;
#[doc(hidden)]
pub use nodes::Short;
#[cfg(any(feature = "llvm", feature = "text"))]
pub use read_error::ReadError;
pub use source::*;
pub use tablature_isa::generic::*;
pub use tablature_isa::{Type, TypeSet};
#[doc(hidden)]
pub use tablature_isa_macros::class_sets;
pub use verify::{Rules, Verifier, VerifyError};
