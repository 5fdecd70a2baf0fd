//! Every selection rule fires in some program that is held to the interpreter.
//!
//! Most programs are made from the rules' own patterns. A rule that none of them fires needs a text test, or else a
//! line in `tests/unfired/TARGET.txt`; `BLESS=1` rewrites that list. Rules for intrinsics are tested against Clang.

use std::collections::BTreeSet;
use tablature_tests::rules::{fired, has_intrinsic, instances, opcodes, rules};
use tablature_tests::{Board, Failure, Unit, Variant, compare, is_wanted, on_each_target, text};

fn run(target: &str) {
    let (mut tested, mut unfired) = (BTreeSet::new(), BTreeSet::new());
    let mut failures = 0;
    let boards: Vec<_> = Board::of(target).collect();
    for &board in boards.iter().rev() {
        let (variant, platform) = (Variant { board, is_cramped: false }, board.machine().platform);
        let (lowering, mut programs) = (variant.target(), Vec::new());
        for (id, rule) in rules(&lowering) {
            if !tested.contains(&id)
                && rule.features & !lowering.features == 0
                && !has_intrinsic(&rule.pattern)
                && is_wanted(rule.name)
            {
                let found = instances(id, rule, &lowering, platform);
                tested.extend(found.first().map(|_| id));
                programs.extend(found);
            }
        }
        let (programs, by_the_way): (Vec<_>, Vec<_>) = programs.into_iter().unzip();
        for Failure { program, place, what } in compare(&programs, &[variant]) {
            println!("{} on {place}: {what}\n{}", programs[program].name, programs[program].text);
            failures += 1;
        }
        tested.extend(by_the_way.into_iter().flatten());
    }
    if !is_wanted("") {
        return assert_eq!(failures, 0);
    }
    for &board in &boards {
        let (lowering, platform) = (Variant { board, is_cramped: false }.target(), board.machine().platform);
        let files = text::files().into_iter().filter(|file| file.suits(board)).map(|file| file.unit(platform));
        let roots: Vec<String> = rules(&lowering)
            .into_iter()
            .filter(|(id, _)| !tested.contains(id))
            .flat_map(|(_, rule)| opcodes(&rule.pattern))
            .map(|opcode| format!("{}.", opcode.name()))
            .collect();
        let walked =
            super::opcodes::programs(board, |name| roots.iter().any(|root| name.starts_with(root))).into_iter();
        let walked = walked.map(|program| Unit::read(program.syntax, &program.text, platform).unwrap());
        files.chain(walked).for_each(|unit| tested.extend(fired(unit, &lowering)));
    }
    for (id, rule) in rules(&Variant { board: boards[0], is_cramped: false }.target()) {
        if !tested.contains(&id) && !has_intrinsic(&rule.pattern) {
            unfired.insert(rule.name);
        }
    }
    assert!(!tested.is_empty(), "only a debug build lists its rules");
    println!("{} rules fire, and {} do not", tested.len(), unfired.len());
    let path = format!("{}/unfired/{target}.txt", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, unfired.iter().flat_map(|name| [name, "\n"]).collect::<String>()).unwrap();
    }
    assert_eq!(failures, 0);
    let known = std::fs::read_to_string(&path).unwrap_or_default();
    unfired.retain(|name| !known.lines().any(|line| line == *name));
    assert!(unfired.is_empty(), "no test fires these rules: {unfired:?}");
}

on_each_target!(run);
