//! Tests a target's selection rules from their table, be it a built-in target or a user's.
//!
//! Each rule's pattern is spelt as IR, again and again. The tries that make the rule fire are run on edge values and
//! held to the interpreter. A rule that no try fires must fire in a test that the caller runs elsewhere.

mod spell;

use crate::values::inputs;
use crate::{Board, Call, Dice, Failure, Program, Syntax, Unit, Variant, add_table, compare, is_wanted};
use std::collections::BTreeSet;
use tablature_isa_macros::rules::{Head, Rule, Term};
use tablature_lower::authoring::platform::Platform;
use tablature_lower::ir::Opcode;
use tablature_lower::{Context, Target};

/// The most tries for one rule.
const TRIES: u64 = 120;
/// How many programs a rule gets, if they come soon.
const WANTED: usize = 3;

/// Where a rule is among a target's: the place of its tables, whether it is for a condition, and its number.
pub type RuleId = (u8, bool, u16);

/// What came of running rules' own programs.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The rules that fired in some program.
    pub fired: BTreeSet<RuleId>,
    /// Each program that went wrong: the name of its rule, and a report.
    pub failures: Vec<(&'static str, String)>,
}

/// Fails the test if a rule goes wrong on one of a target's boards, or if nothing fires it. `others` gives programs that
/// other tests run on a board, and is told the root opcodes of the rules that are still to fire.
pub fn check(boards: &[&'static Board], others: impl Fn(&Board, &[Opcode]) -> Vec<Unit>) {
    let Outcome { mut fired, failures } = run(boards, |_, rule| is_wanted(rule.name));
    let (names, reports): (BTreeSet<_>, Vec<_>) = failures.into_iter().unzip();
    assert!(names.is_empty(), "these rules go wrong: {names:?}\n{}", reports[..reports.len().min(3)].join("\n"));
    if !is_wanted("") {
        return;
    }
    let mut left = rules(&target_of(boards[0]));
    for &board in boards {
        left.retain(|(id, _)| !fired.contains(id));
        let (target, roots) = (target_of(board), left.iter().flat_map(|(_, rule)| opcodes(&rule.pattern)));
        others(board, &roots.collect::<Vec<_>>()).into_iter().for_each(|unit| fired.extend(fired_by(unit, &target)));
    }
    let unfired: Vec<_> = left.iter().filter(|(id, _)| !fired.contains(id)).map(|(_, rule)| rule.name).collect();
    assert!(unfired.is_empty(), "no test fires these rules: {unfired:?}");
    println!("{} rules fire", fired.len());
}

/// Runs the programs of each chosen rule, on the last of the boards where it fires.
pub fn run(boards: &[&'static Board], is_chosen: impl Fn(RuleId, &Rule) -> bool) -> Outcome {
    let (mut outcome, mut done) = (Outcome::default(), BTreeSet::new());
    for &board in boards.iter().rev() {
        let (target, platform) = (target_of(board), board.machine().platform);
        let (mut names, mut programs) = (Vec::new(), Vec::new());
        for (id, rule) in rules(&target) {
            if !done.contains(&id) && rule.features & !target.features == 0 && is_chosen(id, rule) {
                for (program, fired) in instances(id, rule, &target, platform) {
                    done.insert(id);
                    outcome.fired.extend(fired);
                    names.push(rule.name);
                    programs.push(program);
                }
            }
        }
        for Failure { program, place, what } in compare(&programs, &[Variant { board, is_cramped: false }]) {
            let Program { name, text, .. } = &programs[program];
            outcome.failures.push((names[program], format!("{name} on {place}: {what}\n{text}")));
        }
    }
    outcome
}

fn target_of(board: &'static Board) -> Target {
    Variant { board, is_cramped: false }.target()
}

/// A target's rules, less those for intrinsics, to which the interpreter gives no meaning.
fn rules(target: &Target) -> Vec<(RuleId, &'static Rule)> {
    let tables =
        (0..).zip(target.backend.rules).flat_map(|(at, it)| [(at, false, it.instructions), (at, true, it.conditions)]);
    let numbered = tables.flat_map(|(at, is_condition, table)| {
        (0..).zip(table.sources.iter().copied().flatten()).map(move |(number, rule)| ((at, is_condition, number), rule))
    });
    let rules: Vec<_> = numbered.filter(|(_, rule)| !has_intrinsic(&rule.pattern)).collect();
    assert!(!rules.is_empty(), "only a debug build lists its rules");
    rules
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
    // This hides its symbols, as running it does, and some rules ask whether a symbol is local.
    add_table(&mut unit, 0, &[], target.backend.word).unwrap();
    let mut context = Context::new();
    context.take_fired();
    for function in &mut unit.functions {
        // Running the program reports a failure.
        context.compile(target, &unit.module, function).ok();
    }
    context.take_fired().iter().map(|&(_, at, is_condition, number)| (at, is_condition, number)).collect()
}

/// Programs that make a rule fire, each with all the rules that it does.
fn instances(id: RuleId, rule: &Rule, target: &Target, platform: &Platform) -> Vec<(Program, BTreeSet<RuleId>)> {
    let (Dice(seed), mut found) = (Dice::named(rule.name.as_bytes()), Vec::new());
    for attempt in 0..TRIES {
        if let Some((text, params)) = spell::spell(&rule.pattern, id.1, Dice(seed ^ attempt << 48), platform.pointer)
            && let Ok(unit) = Unit::read(Syntax::Tir, &text, platform)
            && let all = fired_by(unit, target)
            && all.contains(&id)
        {
            let calls = inputs(&params, 40).into_iter().map(|args| Call::new("f", args)).collect();
            found.push((Program::new(format!("rule {} ({attempt})", rule.name), text, calls), all));
        }
        if found.len() == WANTED || !found.is_empty() && attempt >= 4 * WANTED as u64 {
            break;
        }
    }
    found
}
