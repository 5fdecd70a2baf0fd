//! Holds each meaning to the machine.
//!
//! Every row that has a meaning gets cases: an instruction, its address, all cells and a window of memory. The interpreter
//! runs the lifted IR (`predict`), the inputs are moved until each access lies in the window and each jump in the arena
//! (`cases`), and the machine runs the bytes (`run`). The two must agree on every bit that the IR specifies.
//!
//! A target is a [`Target`] in one file here, and a trampoline in C, which `driver.c` describes.

mod cases;
mod predict;
mod rules;
mod run;

#[cfg(feature = "aarch64")]
mod aarch64;
#[cfg(feature = "armv7")]
mod armv7;
#[cfg(feature = "i686")]
mod i686;
#[cfg(feature = "thumb")]
mod thumb;
#[cfg(feature = "x86-64")]
mod x86_64;

use cases::{Case, Maker};
use predict::Outcome;
use std::ops::Range;
use tablature_lower::isa::InstructionSet;
use tablature_meanings::Meanings;
use tablature_tests::{BOARDS, Board, is_wanted, samples};

/// The bytes of memory that a case may read and write.
const WINDOW_BYTES: usize = 256;
/// About the most cases that are held at once, and so run in one process.
const BATCH: usize = 40_000;

/// What the tester needs to know of a machine.
#[derive(Clone)]
struct Target<S> {
    meanings: Meanings,
    /// It links and runs the driver.
    board: Board,
    /// C text for `driver.c`.
    trampoline: &'static str,
    /// Memory that can be written and run. The window is in its middle, and the instruction anywhere else.
    arena: Range<u64>,
    /// An instruction that stops the run. It fills the rest of the arena.
    trap: &'static [u8],
    /// The names of the cells that the trampoline cannot read back.
    hidden: &'static str,
    /// Rows that are never run: their names, and why.
    untested: &'static [(&'static str, &'static str)],
    /// Makes a case one that the machine can start from, or declines it. It is called again whenever the case has changed,
    /// so it takes its choices from [`Case::seed`].
    prepare: fn(&mut Case<S>) -> bool,
    /// Whether the machine can run a case for which this is predicted.
    accepts: fn(&Case<S>, &Outcome) -> bool,
}

fn board(name: &str) -> Board {
    *BOARDS.iter().find(|board| board.name == name).unwrap()
}

impl<S: InstructionSet> Target<S> {
    fn window(&self) -> Range<u64> {
        let start = self.arena.start.midpoint(self.arena.end);
        start..start + WINDOW_BYTES as u64
    }

    /// What is wrong with the meanings of some rows, by the row's name, after `count` cases of each size.
    fn faults(&self, count: usize, is_chosen: impl Fn(&str) -> bool) -> Vec<(&'static str, String)> {
        let (mut maker, mut cases, mut faults) = (Maker::new(self), Vec::new(), Vec::new());
        let mut untested: Vec<_> = self.untested.iter().flat_map(|it| it.0.split_whitespace()).collect();
        let (listed, mut rows, mut total, mut loose) = (untested.clone(), 0, 0, 0);
        for samples in samples::of_every_row::<S>(count.max(24)).chunk_by(|a, b| a.row() == b.row()) {
            let name = samples[0].name();
            if self.meanings.text(samples[0].row()).is_none() {
                continue;
            }
            untested.retain(|it| *it != name);
            if is_chosen(name) && !listed.contains(&name) {
                match maker.cases(samples, count) {
                    Ok(made) if made.is_empty() => {
                        faults.push((name, format!("no case like `{}` can run", samples[0])))
                    }
                    Ok(made) => {
                        (rows, total) = (rows + 1, total + made.len());
                        loose += made.iter().filter(|case| !case.1.is_specified()).count();
                        cases.extend(made);
                        if cases.len() >= BATCH {
                            faults.extend(run::differences(self, &std::mem::take(&mut cases)));
                        }
                    }
                    Err(fault) => faults.push((name, fault)),
                }
            }
        }
        faults.extend(untested.into_iter().map(|name| (name, "is listed as untested, and has no meaning".into())));
        println!("{}: {total} cases of {rows} rows, {loose} with unspecified bits", self.board.name);
        faults.extend(run::differences(self, &cases));
        faults
    }

    /// Fails if a meaning differs from the machine. `WHOLE` asks for many more cases, and `ONLY` picks rows by name.
    fn check(&self) {
        samples::report(self.faults(if std::env::var_os("WHOLE").is_some() { 100 } else { 8 }, is_wanted));
    }
}
