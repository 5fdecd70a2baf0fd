//! The harness that the tests share: it compiles programs, runs them on each target and holds them to the interpreter.
//!
//! A [`Program`] is IR text and calls to make. [`compare`] interprets the calls, compiles the program for a [`Board`]
//! with the allocation checker on, and runs a whole batch in one executable.

mod boards;
mod compile;
mod dice;
mod expect;
pub mod misuse;
mod native;
mod program;
pub mod random;
pub mod rules;
pub mod text;
pub mod values;

pub use boards::{BOARDS, Board, Scratch, Variant, lua_sources, run_tool};
pub use compile::Unit;
pub use dice::Dice;
pub use expect::expectations;
pub use native::{add_table, compare};
pub use program::{Call, Failure, Program, Syntax, report};

/// Whether a case's name contains `ONLY`, or that is not set in the environment.
pub fn is_wanted(name: &str) -> bool {
    std::env::var("ONLY").map_or(true, |part| name.contains(&part))
}

/// The seeds that `SEEDS=FROM..TO` in the environment names, or else the usual ones.
pub fn seeds(usual: std::ops::Range<u64>) -> Vec<u64> {
    let Ok(text) = std::env::var("SEEDS") else { return usual.collect() };
    let (from, to) = text.split_once("..").expect("SEEDS is FROM..TO");
    (from.parse().unwrap()..to.parse().unwrap()).collect()
}
