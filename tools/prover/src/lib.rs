//! Proves that the machine code of a loop-free function does what its IR says, for all arguments. It knows no machine:
//! it compiles the function, decodes the bytes, and runs their [`Meanings`] on symbolic values. The solver is Z3, an
//! outside program.
//!
//! ```no_run
//! use tablature_lower::driver::Options;
//! use tablature_prover::{Prover, Verdict};
//!
//! let mut options = Options::default();
//! options.choice.triple = Some("thumbv7m-none-eabi".into());
//! let text = b"define i8 @half(i8 %x) { %half = sdiv i8 %x, 2  ret i8 %half }";
//! Prover::new()?.prove_text(text, &options, &tablature_meanings::of, &mut |name, verdict| {
//!     assert!(matches!(verdict, Verdict::Proved), "{name}: {verdict}");
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To prove | Use |
//! |---|---|
//! | One function | [`Prover::prove`] |
//! | Each function of a `.ll` or `.tir` file | [`Prover::prove_text`] |
//! | A target's selection rules | `Prover::prove_rules`, with the feature `rules` |
//!
//! The section on proofs in `docs/testing.md` says what is proved, what is trusted, and the limits.

#![forbid(unsafe_code)]

mod agree;
mod convention;
mod counterexample;
mod datum;
mod execute;
mod float;
mod image;
mod integer;
mod lift;
mod memory;
mod pure;
mod refine;
#[cfg(feature = "rules")]
mod rules;
mod smt;
mod solver;
mod source;
mod term;
#[cfg(test)]
mod tests;

#[cfg(feature = "rules")]
pub use rules::{Outcome, Report};

use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};
use tablature_lower::authoring::macros::machine::Reg;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::driver::{self, Diagnostic, Options};
use tablature_lower::ir::{Function, Module, text};
use tablature_lower::{Context, Machine, Target};
use tablature_meanings::Meanings;

type Result<T> = std::result::Result<T, Reason>;

/// What to compile for, and what its instructions do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// The machine.
    pub machine: Machine,
    /// The machine's target. Change it to prove other rules, or code for fewer registers.
    pub target: Target,
    /// The meanings of its instruction set.
    pub meanings: &'static Meanings,
}

impl Subject {
    /// A machine with its own target.
    pub fn new(machine: Machine, meanings: &'static Meanings) -> Subject {
        Subject { machine, target: machine.target(), meanings: meanings.for_machine(&machine) }
    }

    fn name_of(&self, reg: Reg) -> &'static str {
        self.meanings.cells().find(|cell| cell.0 == reg).map_or("", |cell| cell.1)
    }
}

/// What came of trying to prove a function.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Verdict {
    /// The code is right for all arguments.
    Proved,
    /// It is wrong, or else a meaning is.
    Refuted(Counterexample),
    /// Neither is known.
    Unproved(Reason),
}

/// Inputs on which code goes wrong.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// What goes wrong.
    pub fault: String,
    /// A `.tir` test: the function, and a `; run:` comment with a call and what it must give.
    pub test: String,
}

/// Why there is no proof.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// The solver ran out of time.
    Timeout,
    /// The function or its code has something that the prover has no model of, such as a loop or a call.
    Unmodelled(String),
    /// Its code calls the run-time helper of this name, which the prover does not have.
    Helper(String),
    /// It passes a limit on size.
    Limit(&'static str),
    /// The IR defines no run of it, so there is nothing to prove.
    Vacuous,
    /// It does not verify, or does not compile.
    Refused(String),
    /// The solver failed.
    Solver(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Timeout => f.write_str("the solver ran out of time"),
            Reason::Unmodelled(what) => write!(f, "not modelled: {what}"),
            Reason::Helper(name) => write!(f, "its code calls `{name}`"),
            Reason::Limit(limit) => write!(f, "past a limit: {limit}"),
            Reason::Vacuous => f.write_str("the IR defines its outcome for no arguments"),
            Reason::Refused(why) => write!(f, "it does not compile: {why}"),
            Reason::Solver(what) => write!(f, "the solver failed: {what}"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Verdict::Proved => f.write_str("proved"),
            Verdict::Refuted(Counterexample { fault, test }) => write!(f, "WRONG: {fault}\n{test}"),
            Verdict::Unproved(reason) => write!(f, "not proved: {reason}"),
        }
    }
}

fn check_size(terms: &term::Terms) -> Result<()> {
    if terms.count() > 500_000 { Err(Reason::Limit("a proof may have 500,000 terms")) } else { Ok(()) }
}

/// A running solver, which serves any number of proofs.
pub struct Prover {
    solver: solver::Solver,
    context: Context,
    /// How long the solver may work on one function: in CPU time on Linux, and elsewhere by the clock. It starts at ten
    /// seconds.
    pub timeout: Duration,
}

impl Prover {
    /// Starts `z3`, from the `PATH`.
    pub fn new() -> io::Result<Prover> {
        Prover::with_solver("z3")
    }

    /// Starts Z3 by this path.
    pub fn with_solver(program: impl Into<PathBuf>) -> io::Result<Prover> {
        Ok(Prover {
            solver: solver::Solver::new(program.into())?,
            context: Context::new(),
            timeout: Duration::from_secs(10),
        })
    }

    /// Compiles a function of a module, and tries to prove its code.
    pub fn prove(&mut self, subject: &Subject, module: &Module, function: &Function) -> Verdict {
        self.solver.time_left = self.timeout;
        match refine::prove(self, subject, module, function) {
            Ok(found) => found.map_or(Verdict::Proved, Verdict::Refuted),
            Err(reason) => Verdict::Unproved(reason),
        }
    }

    /// Tries each function of a module in LLVM IR or `.tir`, and tells `report` its name and verdict. `meanings` finds
    /// those of a target, as [`tablature_meanings::of`] does.
    pub fn prove_text(
        &mut self,
        text: &[u8],
        options: &Options,
        meanings: &dyn Fn(&Platform) -> Option<&'static Meanings>,
        report: &mut dyn FnMut(&str, Verdict),
    ) -> driver::Result<()> {
        let failure = |error: &dyn fmt::Display| Diagnostic::new(None, error);
        // This names the machine, so a counterexample does too.
        let own = driver::print(text, options)?;
        let reader = text::Reader::new(own.as_bytes()).map_err(|error| failure(&error))?;
        let usual = options.choice.machine(reader.module()).map_err(|error| failure(&error))?;
        let lacking = || failure(&format_args!("the instructions of {} have no meanings", usual.platform.name));
        let meanings = meanings(usual.platform).ok_or_else(lacking)?;
        let mut reader =
            text::Reader::with_pointer(own.as_bytes(), usual.pointer()).map_err(|error| failure(&error))?;
        let mut function = Function::new();
        while reader.next_function(&mut function).map_err(|error| failure(&error))? {
            let module = reader.module();
            let machine = options.choice.machine_for(&usual, module, &function).map_err(|error| failure(&error))?;
            let verdict = self.prove(&Subject::new(machine, meanings), module, &function);
            report(&module.name(function.symbol).escape_ascii().to_string(), verdict);
        }
        Ok(())
    }
}
