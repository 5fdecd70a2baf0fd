//! What instructions do. A row's *meaning* is a few generic opcodes over its operands, the flags and memory, so *lifting*
//! an instruction gives IR.
//!
//! [`of`] finds those of a built-in target, and [`Meanings::lift`] makes a function of one instruction. For a target of
//! your own, [`meanings!`] declares a list of meanings, and [`meaning_table!`] joins the lists.

#[cfg(feature = "aarch64")]
pub mod aarch64;
#[cfg(feature = "armv7")]
pub mod armv7;
mod built_in;
mod declare;
#[cfg(feature = "i686")]
pub mod i686;
mod lift;
mod lifter;
#[cfg(any(feature = "aarch64", feature = "armv7"))]
mod neon;
mod operations;
mod templates;
#[cfg(feature = "thumb")]
pub mod thumb;
pub mod types;
#[cfg(feature = "x86-64")]
pub mod x86_64;

pub use built_in::of;
pub use declare::Table;
pub use lift::Semantics;
pub use lifter::{Bank, Environment, Event, Exit, Fetched, LiftError, Lifted, Lifter, Meanings, State, Transfer};
pub use operations::{Operand, Val};
pub use tablature_lower::ir;

/// The names that meanings use.
pub mod prelude {
    pub use crate::ir::{FloatCond, IntCond, Type};
    pub use crate::types::*;
    pub use crate::{Bank, Event, Lifter, Meanings, Operand, State, Transfer, Val};
    pub use crate::{meaning_table, meaning_template, meanings};
    pub use tablature_lower::authoring::macros::machine::Reg;
}

/// What the macros' code calls.
#[doc(hidden)]
pub mod private {
    pub use crate::declare::{List, Meaning, Named, Parameter, Sort, join};
    pub use tablature_lower::authoring::macros::encodings::{Fault, private::paste};
}
