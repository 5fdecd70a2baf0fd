//! Proves a target's selection rules, by the functions in which they fire.

use crate::{Prover, Reason, Subject, Verdict};
use std::{fmt, io};
use tablature_harness::private::Unit;
use tablature_harness::{Program, Rule};
use tablature_lower::ir::Function;

/// The most functions that are tried for a rule whose pattern gives no case.
const MOST_BORROWED: usize = 4;

/// What came of one rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The rule.
    pub rule: Rule,
    /// How many of its cases were proved.
    pub cases: usize,
    /// That of a case that was not proved, if there is one; and none if the rule has no case.
    pub verdict: Option<Verdict>,
    excuse: Option<Verdict>,
}

/// What came of some rules. It prints the shares that are proved, and the reason for each of the rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each chosen rule whose pattern holds no intrinsic.
    pub outcomes: Vec<Outcome>,
}

impl Outcome {
    /// Whether it has cases, and all are proved.
    pub fn is_proved(&self) -> bool {
        self.verdict == Some(Verdict::Proved)
    }

    /// Whether more cases are of use: one may yet show that the rule is wrong, unless they all take too long.
    fn is_open(&self) -> bool {
        !matches!(self.verdict, Some(Verdict::Refuted(_) | Verdict::Unproved(Reason::Timeout)))
    }

    /// Adds the verdict on a function. One that is `passed_over` is no case, and only explains why there is none.
    fn note(&mut self, verdict: Verdict, passed_over: bool) {
        if passed_over {
            self.excuse.get_or_insert(verdict);
            return;
        }
        self.cases += usize::from(verdict == Verdict::Proved);
        if self.verdict.is_none() || verdict != Verdict::Proved {
            self.verdict = Some(verdict);
        }
    }
}

impl Report {
    /// Of some of the rules, how many are proved and how many there are.
    pub fn share(&self, is_counted: impl Fn(&Rule) -> bool) -> (usize, usize) {
        let counted = || self.outcomes.iter().filter(|outcome| is_counted(&outcome.rule));
        (counted().filter(|outcome| outcome.is_proved()).count(), counted().count())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (what, (proved, all)) in [("integer rules", self.share(Rule::is_integer)), ("rules", self.share(|_| true))]
        {
            write!(f, "{proved} of {all} {what} ({:.1}%), ", 100.0 * proved as f64 / all.max(1) as f64)?;
        }
        write!(f, "proved in {} cases", self.outcomes.iter().map(|outcome| outcome.cases).sum::<usize>())?;
        for Outcome { rule, verdict, excuse, .. } in self.outcomes.iter().filter(|outcome| !outcome.is_proved()) {
            let verdict =
                verdict.as_ref().or(excuse.as_ref()).map_or("not proved: no case fires it".into(), Verdict::to_string);
            write!(f, "\n  {}{}: {verdict}", rule.name(), if rule.is_integer() { " (integer)" } else { "" })?;
        }
        Ok(())
    }
}

impl Prover {
    /// Proves the [cases](Rule::cases_to_prove) of each chosen rule, for the last of the subjects where it has any. The
    /// subjects may differ in their features, but not in their rules. It needs a build with debug assertions. A function
    /// is no case if its code calls a helper, or if the IR defines no run of it.
    ///
    /// A rule that has no such case takes the functions that fire it in the first program of `others` that has any.
    /// That is told the subject and those rules. There, a function is passed over if it has a loop, a call or the like.
    pub fn prove_rules(
        &mut self,
        subjects: &[Subject],
        is_chosen: impl Fn(&Rule) -> bool,
        others: impl Fn(&Subject, &[Rule]) -> Vec<Program>,
    ) -> io::Result<Report> {
        let first = subjects.first().ok_or(io::Error::other("there is no machine to prove rules for"))?;
        let rules = Rule::all(&first.target)?.into_iter().filter(|rule| !rule.has_intrinsic() && is_chosen(rule));
        let mut outcomes: Vec<_> = rules.map(|rule| Outcome { rule, cases: 0, verdict: None, excuse: None }).collect();
        let read = |it: &Program, subject: &Subject| Unit::read(it.syntax, &it.text, subject.machine.platform);
        for subject in subjects.iter().rev() {
            for outcome in outcomes.iter_mut().filter(|outcome| outcome.verdict.is_none()) {
                for case in outcome.rule.cases_to_prove(subject.machine.platform, &subject.target) {
                    let unit = read(&case, subject).map_err(io::Error::other)?;
                    let verdict = self.prove(subject, &unit.module, &unit.functions[0]);
                    let passed_over = matches!(verdict, Verdict::Unproved(Reason::Helper(_) | Reason::Vacuous));
                    outcome.note(verdict, passed_over);
                    if !outcome.is_open() {
                        break;
                    }
                }
            }
        }
        let mut left: Vec<_> = outcomes.iter_mut().filter(|outcome| outcome.verdict.is_none()).collect();
        for subject in subjects.iter().rev() {
            let rules: Vec<_> = left.iter().map(|outcome| outcome.rule).collect();
            for program in if rules.is_empty() { Vec::new() } else { others(subject, &rules) } {
                if left.is_empty() {
                    break;
                }
                let unit = read(&program, subject).map_err(io::Error::other)?;
                unit.functions.iter().for_each(|function| self.borrow(subject, &unit, function, &mut left));
                left.retain(|outcome| outcome.verdict.is_none());
            }
        }
        Ok(Report { outcomes })
    }

    /// Counts a function as a case of the rules that it fires, and that still want one.
    fn borrow(&mut self, subject: &Subject, unit: &Unit, function: &Function, left: &mut [&mut Outcome]) {
        let fires = Rule::fired_in(&unit.module, function, &subject.target);
        let mut known = None;
        for outcome in left.iter_mut().filter(|it| it.cases < MOST_BORROWED && it.is_open() && fires(&it.rule)) {
            let verdict = known.get_or_insert_with(|| self.prove(subject, &unit.module, function)).clone();
            let passed_over = matches!(&verdict, Verdict::Unproved(reason) if *reason != Reason::Timeout);
            outcome.note(verdict, passed_over);
        }
    }
}
