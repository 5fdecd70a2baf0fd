//! Tests the selection rules of a target's boards.

use crate::{Board, Unit, Variant, is_wanted};
use tablature_harness::{Rule, test_rules};
use tablature_lower::ir::Opcode;

/// Fails the test if a rule goes wrong on one of a target's boards, or if nothing fires it. `others` gives programs that
/// other tests run on a board, and is told the root opcodes of the rules that are still to fire.
pub fn check(boards: &[&'static Board], others: impl Fn(&Board, &[Opcode]) -> Vec<Unit>) {
    check_but("", boards, others);
}

/// The same, without the rules that `spared` names.
pub fn check_but(spared: &str, boards: &[&'static Board], others: impl Fn(&Board, &[Opcode]) -> Vec<Unit>) {
    let ready: Vec<_> = boards.iter().map(|&board| Variant { board, is_cramped: false }.into()).collect();
    let is_chosen = |rule: &Rule| is_wanted(rule.name()) && !spared.split(' ').any(|name| name == rule.name());
    let mut report = test_rules(&ready, is_chosen).unwrap_or_else(|error| panic!("{error}"));
    // `ONLY` also narrows the other tests.
    if !is_wanted("") {
        return assert!(report.failures.is_empty(), "{report}");
    }
    for (board, ready) in boards.iter().zip(&ready) {
        let roots: Vec<_> = report.unfired.iter().flat_map(Rule::opcodes).collect();
        others(board, &roots).into_iter().for_each(|unit| report.count(unit, &ready.target));
    }
    assert!(report.is_clean(), "{report}");
    println!("{report}");
}
