//! What the tests share: the boards, random programs and text tests. `tablature-harness` runs them.
//!
//! A [`Program`] is IR text and calls to make. [`compare`] interprets the calls, compiles the program for a [`Board`]
//! with the allocation checker on, and runs a whole batch in one executable.

mod boards;
pub mod misuse;
pub mod random;
pub mod rules;
pub mod samples;
pub mod text;
mod variants;

pub use boards::{ARMV7_BOARDS, BOARDS, Board, SANDY_BRIDGE, Variant, lua_sources, run_tool};
pub use tablature_harness::private::{Dice, Scratch, Unit, expectations};
pub use tablature_harness::{Call, Failure, Program, Syntax, values};
pub use variants::{compare, report};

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

/// A test takes one in so many of its cases. Armv7 has most of its code in common with Cortex-M, and takes them all
/// only if `WHOLE`, `SEEDS` or `ONLY` is set in the environment.
pub fn stride(target: &str) -> usize {
    let is_asked = ["WHOLE", "SEEDS", "ONLY"].iter().any(|name| std::env::var_os(name).is_some());
    if target == "armv7" && !is_asked { 7 } else { 1 }
}

/// A target's share of the [`seeds`].
pub fn seeds_of(target: &str, usual: std::ops::Range<u64>) -> Vec<u64> {
    seeds(usual).into_iter().step_by(stride(target)).collect()
}
