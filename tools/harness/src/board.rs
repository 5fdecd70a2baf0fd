//! A machine with a way to run its code, and holding programs to the interpreter there.

use crate::expect::expectations;
use crate::job::add_thunks;
use crate::unit::Unit;
use crate::{Failure, Job, Program};
use std::io;
use std::sync::Arc;
use tablature_lower::{Machine, Target};

/// A way to run compiled code.
pub trait Runner: Send + Sync {
    /// Makes each job's calls, in order, and gives one outcome for each job. That of a job which does not link, crashes,
    /// hangs or fails a [check](crate::Invocation::check) says so. The outer error means that nothing can be run.
    fn run(&self, jobs: Vec<Job>) -> io::Result<Vec<Result<(), String>>>;
}

/// Chooses a function's target by its name.
type TargetFor = dyn Fn(&[u8]) -> Target + Send + Sync;

/// A machine that programs can be run on.
#[derive(Clone)]
#[non_exhaustive]
pub struct Board {
    /// Its name in reports, at first the CPU's.
    pub name: String,
    /// What objects are made for.
    pub machine: Machine,
    /// What functions are lowered for, at first the machine's own. Change it to lay rules over those of a built-in
    /// target, or to reserve registers.
    pub target: Target,
    /// Takes the place of `target`, to mix features within a program.
    #[doc(hidden)]
    pub target_for: Option<Arc<TargetFor>>,
    runner: Arc<dyn Runner>,
}

impl Board {
    /// A machine whose code this runner runs.
    pub fn new(machine: Machine, runner: impl Runner + 'static) -> Board {
        Board {
            name: machine.cpu.into(),
            machine,
            target: machine.target(),
            target_for: None,
            runner: Arc::new(runner),
        }
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

/// The first of some boards, which must all have its platform.
pub(crate) fn first_of(boards: &[Board]) -> io::Result<&Board> {
    let first = boards.first().ok_or_else(|| io::Error::other("there is no board"))?;
    match boards.iter().find(|board| !std::ptr::eq(board.machine.platform, first.machine.platform)) {
        Some(other) => Err(io::Error::other(format!("{first:?} and {other:?} have different platforms"))),
        None => Ok(first),
    }
}

/// Holds the programs to the interpreter on each of these boards of one platform. An error means that they could not be
/// run at all.
pub fn compare(programs: &[Program], boards: &[Board]) -> io::Result<Vec<Failure>> {
    let platform = first_of(boards)?.machine.platform;
    let may_quieten = (boards[0].target.backend.legality)(&boards[0].target).stacks_arguments;
    let (mut failures, mut ready) = (Vec::new(), Vec::new());
    for (index, program) in programs.iter().enumerate() {
        let prepared = Unit::read(program.syntax, &program.text, platform).and_then(|mut unit| {
            let calls = expectations(program, &unit, platform)?;
            let calls = add_thunks(&mut unit, calls, platform.pointer, may_quieten)?;
            Ok((index, unit, calls))
        });
        match prepared {
            Ok(prepared) => ready.push(prepared),
            Err(what) => failures.push(Failure::new(index, "the interpreter", what)),
        }
    }
    for board in boards {
        let (mut indexes, mut jobs) = (Vec::new(), Vec::new());
        for (index, unit, calls) in &ready {
            match unit.job(board, calls.clone()) {
                Err(what) => failures.push(Failure::new(*index, &board.name, what)),
                Ok(job) => {
                    indexes.push(*index);
                    jobs.push(job);
                }
            }
        }
        let on_board = |error: io::Error| io::Error::new(error.kind(), format!("{board:?}: {error}"));
        let outcomes = board.runner.run(jobs).map_err(on_board)?;
        if outcomes.len() != indexes.len() {
            let counts = format!("the runner gives {} outcomes for {} jobs", outcomes.len(), indexes.len());
            return Err(on_board(io::Error::other(counts)));
        }
        let wrong = indexes.into_iter().zip(outcomes).filter_map(|(index, outcome)| Some((index, outcome.err()?)));
        failures.extend(wrong.map(|(index, what)| Failure::new(index, &board.name, what)));
    }
    Ok(failures)
}
