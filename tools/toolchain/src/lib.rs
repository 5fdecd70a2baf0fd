//! Puts Tablature into existing builds. Clang or rustc makes and optimises LLVM IR, and Tablature makes the code.
//!
//! | To | Use |
//! |---|---|
//! | Take the place of `clang` or `clang++` | [`cc::run`] |
//! | Build a Cargo project | [`cargo::command`] |
//!
//! The targets are those that the features of `tablature-lower` turn on.
//!
//! ```no_run
//! use tablature_toolchain::cc::{self, Language};
//!
//! let arguments = ["-O2", "hello.c", "-o", "hello"].map(Into::into);
//! let status = cc::run(Language::C, &arguments, &mut |report| eprintln!("{}", report.diagnostic));
//! assert_eq!(status, 0);
//! ```

#![forbid(unsafe_code)]

mod bitcode;
pub mod cargo;
pub mod cc;
#[doc(hidden)]
pub mod files;
mod process;
mod report;

pub use report::{Report, Reporter};
