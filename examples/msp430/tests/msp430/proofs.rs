//! Proofs of the rules, and of a user's functions.

use crate::programs::command;
use crate::rules::machine;
use tablature_harness::{Program, Rule};
use tablature_msp430::MEANINGS;
use tablature_prover::{Outcome, Prover, Subject};
use tablature_tests::{Dice, Scratch, is_wanted, seeds};

/// The prover has no model of what these do to the frame. The emulator runs them.
const UNMODELLED: [&str; 6] = ["allocate", "save", "restore", "frame", "caller", "va_start"];

/// A seeded share, unless `WHOLE` or `ONLY` is set. `SEEDS` picks other shares.
#[test]
#[ignore = "needs z3"]
fn rules_are_proved() {
    let takes_all = std::env::var_os("WHOLE").is_some() || !is_wanted("");
    let is_drawn =
        |name: &str| seeds(0..1).into_iter().any(|seed| Dice(Dice::named(name.as_bytes()).0 ^ seed).one_in(24));
    let is_chosen = |name| is_wanted(name) && !UNMODELLED.contains(&name) && (takes_all || is_drawn(name));
    let others = |_: &Subject, _: &[Rule]| vec![Program::new("", include_str!("proofs.tir").into(), Vec::new())];
    let (mut prover, subjects) = (Prover::new().unwrap(), [Subject::new(machine(), &MEANINGS)]);
    prover.timeout *= 6;
    let report = prover.prove_rules(&subjects, |rule| is_chosen(rule.name()), others).unwrap();
    println!("{report}");
    assert!(!report.outcomes.is_empty() && report.outcomes.iter().all(Outcome::is_proved), "{report}");
}

#[test]
#[ignore = "needs z3"]
fn the_command_proves_what_it_can() {
    let text = "define i32 @mean(i32 %a, i32 %b) { %sum = add i32 %a, %b  %half = ashr i32 %sum, 1  ret i32 %half }
        define i16 @product(i16 %a, i16 %b) { %by_helper = mul i16 %a, %b  ret i16 %by_helper }";
    let scratch = Scratch::default();
    let output = command().arg("prove").arg(scratch.write("both.ll", text)).output().unwrap();
    let verdicts = String::from_utf8(output.stdout).unwrap();
    assert!(verdicts.starts_with("mean: proved\nproduct: not proved") && !output.status.success(), "{verdicts}");
}
