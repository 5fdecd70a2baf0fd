//! Tests a target's selection rules, and any other program, against the interpreter. It knows no target of its own.
//!
//! Each rule's pattern is spelt as IR, with immediates at the ends of their fields. The programs in which the rule fires
//! are compiled with every check on, and called on edge values. Each result must have the bits that the interpreter
//! specifies.
//!
//! ```no_run
//! use tablature_harness::{Board, Toolchain, test_rules};
//! use tablature_lower::Machine;
//!
//! let toolchain = Toolchain::new("aarch64-linux-gnu-gcc -static", "qemu-aarch64");
//! let boards = [Board::new(Machine::named("aarch64-linux-gnu")?, toolchain)];
//! let report = test_rules(&boards, |_| true)?;
//! assert!(report.is_clean(), "{report}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Test every rule | [`test_rules`], then [`Report::run`] for rules that need a program written by hand |
//! | Test other programs | [`compare`] |
//! | Have a rule's programs without running them | [`Rule::all`] and [`Rule::cases`] |
//! | Run code by a C compiler and QEMU, or on the host | [`Toolchain`] |
//! | Run code some other way | [`Runner`] |
//!
//! Only a build with debug assertions, as `cargo test` makes, keeps the rules' patterns. Which cases a rule gets, and
//! the text of reports, may change in later releases.

#![forbid(unsafe_code)]

mod board;
mod dice;
mod expect;
mod job;
mod program;
mod rules;
mod toolchain;
mod unit;
#[doc(hidden)]
pub mod values;

pub use board::{Board, Runner, compare};
pub use job::{Invocation, Job};
pub use program::{Call, Failure, Program, Syntax};
pub use rules::{Report, Rule, test_rules};
pub use toolchain::Toolchain;

/// What Tablature's own tests share with the harness.
#[doc(hidden)]
pub mod private {
    pub use crate::dice::{Dice, mix};
    pub use crate::expect::expectations;
    pub use crate::program::checksum;
    pub use crate::toolchain::Scratch;
    pub use crate::unit::Unit;
}
