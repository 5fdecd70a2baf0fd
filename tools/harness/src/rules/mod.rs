//! A target's selection rules, and the programs that fire them.
//!
//! Each rule's pattern is spelt as IR, again and again. The tries that make the rule fire are its cases.

mod proofs;
mod report;
mod spell;

pub use report::{Report, test_rules};

use crate::dice::Dice;
use crate::job::hide_symbols;
use crate::unit::Unit;
use crate::values::inputs;
use crate::{Call, Program, Syntax};
use std::collections::BTreeSet;
use std::io;
use tablature_isa_macros::rules::{self, Head, Term};
use tablature_lower::authoring::platform::Platform;
use tablature_lower::ir::{Function, Module, Opcode, TypeSet};
use tablature_lower::{Context, Target};

/// The most tries for one rule.
const TRIES: u64 = 120;
/// How many programs a rule gets, if they come soon.
const WANTED: usize = 3;

/// Where a rule is among a target's: the place of its tables, whether it is for a condition, and its number.
type RuleId = (u8, bool, u16);

/// One of a target's selection rules.
#[derive(Clone, Copy)]
pub struct Rule {
    id: RuleId,
    source: &'static rules::Rule,
}

impl Rule {
    /// A target's rules. It fails in a build without debug assertions.
    pub fn all(target: &Target) -> io::Result<Vec<Rule>> {
        let mut all = Vec::new();
        for (layer, tables) in (0..).zip(target.backend.rules) {
            for (is_condition, table) in [(false, tables.instructions), (true, tables.conditions)] {
                let numbered = (0..).zip(table.sources.iter().copied().flatten());
                all.extend(numbered.map(|(number, source)| Rule { id: (layer, is_condition, number), source }));
            }
        }
        if all.is_empty() {
            Err(io::Error::other("only a build with debug assertions lists its rules"))
        } else {
            Ok(all)
        }
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.source.name
    }

    /// The place of its table in the backend's `rules`. Rules that are laid over a target's own have 0.
    pub fn layer(&self) -> usize {
        self.id.0.into()
    }

    /// The opcodes that the root of its pattern matches.
    pub fn opcodes(&self) -> Vec<Opcode> {
        opcodes(&self.source.pattern)
    }

    /// Programs whose function `@f` makes it fire, with calls on edge values. They are the same on every run.
    ///
    /// There are none if the target lacks its features, if its pattern holds an intrinsic, or if it rests on hooks that
    /// no guess satisfies.
    pub fn cases(&self, platform: &Platform, target: &Target) -> Vec<Program> {
        self.instances(platform, target).into_iter().map(|(program, _)| program).collect()
    }

    /// Its cases, each with all the rules that it fires.
    fn instances(&self, platform: &Platform, target: &Target) -> Vec<(Program, BTreeSet<RuleId>)> {
        let (Dice(seed), mut found) = (Dice::named(self.name().as_bytes()), Vec::new());
        let pattern = &self.source.pattern;
        if !target.has(self.source.features) || has_intrinsic(pattern) {
            return found;
        }
        for attempt in 0..TRIES {
            // The first case is the one that is sure to extend its result.
            let extends = found.is_empty() && attempt < TRIES / 2 && !pattern.types.without(TypeSet::VECTOR).is_empty();
            if let Some((text, params)) =
                spell::spell(pattern, self.id.1, extends, Dice(seed ^ attempt << 48), platform.pointer)
                && let Ok(unit) = Unit::read(Syntax::Tir, &text, platform)
                && let all = fired_by(unit, target)
                && all.contains(&self.id)
            {
                let calls = inputs(&params, 40).into_iter().map(|args| Call::new("f", args)).collect();
                let program = Program::new(format!("rule {} ({attempt})", self.name()), text, calls);
                found.push((Program { rule: Some(*self), ..program }, all));
            }
            if found.len() == WANTED || !found.is_empty() && attempt >= 4 * WANTED as u64 {
                break;
            }
        }
        found
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

fn has_intrinsic(term: &Term) -> bool {
    matches!(term.head, Some(Head::Intrinsic { .. })) || term.arguments.iter().any(has_intrinsic)
}

/// The opcodes that a pattern's head stands for.
fn opcodes(term: &Term) -> Vec<Opcode> {
    let Some(Head::Node { opcodes, .. }) = term.head else { return Vec::new() };
    Opcode::ALL.iter().copied().filter(|&it| opcodes[it as usize / 64] >> (it as usize % 64) & 1 != 0).collect()
}

/// The rules that lowering a unit uses.
fn fired_by(mut unit: Unit, target: &Target) -> BTreeSet<RuleId> {
    // Running it does the same, and some rules ask whether a symbol is local.
    hide_symbols(&mut unit);
    fired_in(&mut Context::new(), &unit.module, unit.functions, target)
}

fn fired_in(
    context: &mut Context,
    module: &Module,
    functions: impl IntoIterator<Item = Function>,
    target: &Target,
) -> BTreeSet<RuleId> {
    context.take_fired();
    for mut function in functions {
        // Running the program reports a failure.
        context.compile(target, module, &mut function).ok();
    }
    context.take_fired().iter().map(|&(_, at, is_condition, number)| (at, is_condition, number)).collect()
}
