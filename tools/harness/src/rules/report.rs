//! Running the rules' cases, and keeping count of the rules that no program has fired.

use super::{Rule, RuleId, fired_by, has_intrinsic};
use crate::board::first_of;
use crate::unit::Unit;
use crate::{Board, Failure, Program, compare};
use std::collections::BTreeSet;
use std::{fmt, io};
use tablature_lower::Target;

/// How many failures are shown with their programs.
const SHOWN: usize = 3;

/// What came of testing rules. It prints as a message for a failed test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// All that were run.
    pub programs: Vec<Program>,
    /// What went wrong in them.
    pub failures: Vec<Failure>,
    /// The chosen rules that some program fired.
    pub fired: Vec<Rule>,
    /// Those that none did. Each needs a board with its features, or a program for [`Report::run`].
    pub unfired: Vec<Rule>,
    /// Those whose patterns hold an intrinsic, to which the interpreter gives no meaning.
    pub skipped: Vec<Rule>,
}

/// Runs the [cases](Rule::cases) of each chosen rule, on the last of the boards where it has any. The boards may differ
/// in their features, but not in their rules. An error means that nothing could be run.
pub fn test_rules(boards: &[Board], is_chosen: impl Fn(&Rule) -> bool) -> io::Result<Report> {
    let chosen = Rule::all(&first_of(boards)?.target)?.into_iter().filter(is_chosen);
    let (skipped, mut left): (Vec<_>, Vec<_>) = chosen.partition(|rule| has_intrinsic(&rule.source.pattern));
    let (programs, failures, fired) = Default::default();
    let mut report = Report { programs, failures, fired, unfired: left.clone(), skipped };
    boards.iter().try_for_each(|board| report.check_rules_of(board))?;
    for board in boards.iter().rev() {
        let (mut programs, mut fired) = (Vec::new(), BTreeSet::new());
        left.retain(|rule| {
            let before = programs.len();
            for (program, all) in rule.instances(board.machine.platform, &board.target) {
                programs.push(program);
                fired.extend(all);
            }
            programs.len() == before
        });
        report.compare(programs, board)?;
        report.note(&fired);
    }
    Ok(report)
}

impl Report {
    /// Whether every program was right, and every rule fired that could.
    pub fn is_clean(&self) -> bool {
        self.failures.is_empty() && self.unfired.is_empty()
    }

    /// Runs more programs on one of the boards, and counts the rules that they fire.
    pub fn run(&mut self, programs: &[Program], board: &Board) -> io::Result<()> {
        self.check_rules_of(board)?;
        self.compare(programs.to_vec(), board)?;
        let called = programs.iter().filter(|program| !program.calls.is_empty());
        for unit in called.filter_map(|it| Unit::read(it.syntax, &it.text, board.machine.platform).ok()) {
            self.count(unit, &board.target);
        }
        Ok(())
    }

    /// Counts the rules that a unit fires, which another test must run.
    #[doc(hidden)]
    pub fn count(&mut self, unit: Unit, target: &Target) {
        if !self.unfired.is_empty() {
            self.note(&fired_by(unit, target));
        }
    }

    /// A rule is known by its place, which in another table is another rule's.
    fn check_rules_of(&self, board: &Board) -> io::Result<()> {
        let own = Rule::all(&board.target)?;
        let has = |rule: &Rule| own.iter().any(|own| own.id == rule.id && own.name() == rule.name());
        match self.unfired.iter().find(|rule| !has(rule)) {
            Some(rule) => Err(io::Error::other(format!("{board:?} has other rules: it lacks `{rule:?}`"))),
            None => Ok(()),
        }
    }

    fn compare(&mut self, programs: Vec<Program>, board: &Board) -> io::Result<()> {
        let failures = compare(&programs, std::slice::from_ref(board))?.into_iter();
        self.failures.extend(failures.map(|it| Failure { program: self.programs.len() + it.program, ..it }));
        self.programs.extend(programs);
        Ok(())
    }

    fn note(&mut self, fired: &BTreeSet<RuleId>) {
        self.fired.extend(self.unfired.extract_if(.., |rule| fired.contains(&rule.id)));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rules fire in {} programs", self.fired.len(), self.programs.len())?;
        if !self.skipped.is_empty() {
            write!(f, "; {} for intrinsics are not tested", self.skipped.len())?;
        }
        if !self.unfired.is_empty() {
            write!(f, "\nno program fires these rules: {:?}", self.unfired)?;
        }
        let failed = || self.failures.iter().filter_map(|failure| Some((self.programs.get(failure.program)?, failure)));
        let names: BTreeSet<&str> = failed().map(|(it, _)| it.rule.map_or(&*it.name, |rule| rule.name())).collect();
        if !names.is_empty() {
            write!(f, "\nthese go wrong: {names:?}")?;
        }
        for (program, Failure { place, what, .. }) in failed().take(SHOWN) {
            write!(f, "\n{} on {place}: {what}\n{}", program.name, program.text)?;
        }
        Ok(())
    }
}
