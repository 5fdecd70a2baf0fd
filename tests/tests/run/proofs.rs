//! Proofs of the rules, expansions and recipes, and tests that the prover rejects what is wrong.
//!
//! Each test takes a seeded share, unless `WHOLE` or `ONLY` is set.

use super::opcodes;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tablature_harness::{Rule, Syntax};
use tablature_lower::authoring::backend::Backend;
use tablature_lower::ir::{Opcode, Type};
use tablature_prover::{Prover, Reason, Subject, Verdict};
use tablature_tests::text::{self, TextTest};
use tablature_tests::values::inputs;
use tablature_tests::{BOARDS, Board, Dice, Program, Unit, Variant, compare, is_wanted, on_each_target, seeds};

fn is_whole() -> bool {
    std::env::var_os("WHOLE").is_some()
}

/// Whether a name is among those to try, of which the usual share has one in so many. `SEEDS` picks other shares.
fn is_in_share(name: &str, odds: usize) -> bool {
    let is_drawn = |seed| Dice(Dice::named(name.as_bytes()).0 ^ seed).one_in(odds);
    is_wanted(name) && (is_whole() || !is_wanted("") || seeds(0..1).into_iter().any(is_drawn))
}

fn prover(seconds: f32) -> Prover {
    let mut prover = Prover::new().unwrap_or_else(|error| panic!("{error}"));
    prover.timeout = Duration::from_secs_f32(std::env::var("TIMEOUT").map_or(seconds, |it| it.parse().unwrap()));
    prover
}

fn subject(board: &Board) -> Subject {
    Subject::new(board.machine(), tablature_meanings::of(board.machine().platform).unwrap())
}

fn read(program: &Program, subject: &Subject) -> Unit {
    Unit::read(program.syntax, &program.text, subject.machine.platform).unwrap()
}

/// The functions of `proofs.tir`; then the text tests, and the opcode walk at the roots of some rules.
fn other_programs(target: &str, subject: &Subject, rules: &[Rule]) -> Vec<Program> {
    let board = Board::of(target).find(|board| board.cpu == subject.machine.cpu).unwrap();
    let roots: Vec<_> = rules.iter().flat_map(Rule::opcodes).collect();
    let files = if is_whole() && is_wanted("") { text::files() } else { Vec::new() };
    let written = files.into_iter().filter(|file| file.suits(board)).map(|file| {
        let mut program = Program::new("", file.text.clone(), Vec::new());
        program.syntax = file.syntax();
        program
    });
    let is_root = |name: &str| is_whole() && roots.iter().any(|root| name.split('.').next() == Some(root.name()));
    let own = Program::new("", include_str!("proofs.tir").into(), Vec::new());
    [own].into_iter().chain(written).chain(opcodes::programs(board, is_root)).collect()
}

mod rules {
    use super::*;

    fn run(target: &str) {
        let subjects: Vec<_> = Board::of(target).map(subject).collect();
        let others = |subject: &Subject, rules: &[Rule]| other_programs(target, subject, rules);
        let threads = if is_whole() { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        let prove = |part| {
            let is_chosen =
                |it: &Rule| is_in_share(it.name(), 60) && Dice::named(it.name().as_bytes()).below(threads) == part;
            prover(if is_whole() { 20.0 } else { 2.0 }).prove_rules(&subjects, is_chosen, others).unwrap()
        };
        let report = std::thread::scope(|scope| {
            let parts: Vec<_> = (1..threads).map(|part| scope.spawn(move || prove(part))).collect();
            let mut report = prove(0);
            report.outcomes.extend(parts.into_iter().flat_map(|part| part.join().unwrap().outcomes));
            report
        });
        println!("{target}: {report}");
        assert!(!report.outcomes.iter().any(|it| matches!(it.verdict, Some(Verdict::Refuted(_)))), "{report}");
        let holds = |(proved, all): (usize, usize), percent| proved > 0 && 100 * proved >= percent * all;
        if is_whole() && is_wanted("") {
            assert!(holds(report.share(Rule::is_integer), 97) && holds(report.share(|_| true), 90));
        }
        assert!(holds(report.share(|_| true), 0), "{report}");
    }

    on_each_target!(run; x86_64 "needs z3", aarch64 "needs z3", thumb "needs z3");
}

/// The functions of the opcode walk, which go through the legaliser's recipes and the targets' expansions.
mod recipes {
    use super::*;

    fn run(target: &str) {
        let (mut prover, mut counts) = (prover(1.0), BTreeMap::<String, Vec<String>>::new());
        let variants = Variant::all(target);
        let variant = variants.iter().rfind(|it| !it.is_cramped).unwrap_or(&variants[0]);
        let mut subject = subject(variant.board);
        subject.target = variant.target();
        for program in opcodes::programs(variant.board, |name| is_in_share(name, 250)) {
            let unit = read(&program, &subject);
            for function in &unit.functions {
                let outcome = match prover.prove(&subject, &unit.module, function) {
                    verdict @ Verdict::Refuted(_) => {
                        println!("{}: {verdict}", program.name);
                        "WRONG".into()
                    }
                    Verdict::Unproved(Reason::Helper(_)) => "not proved: it calls a helper".into(),
                    verdict => verdict.to_string(),
                };
                counts.entry(outcome).or_default().push(program.name.clone());
            }
        }
        let all: usize = counts.values().map(Vec::len).sum();
        for (outcome, names) in &counts {
            let distinct: BTreeSet<_> = names.iter().filter(|_| outcome != "proved").map(|name| &**name).collect();
            println!("{variant}: {} of {all} functions: {outcome} {}", names.len(), Vec::from_iter(distinct).join(" "));
        }
        assert!(counts.contains_key("proved") && !counts.contains_key("WRONG"));
    }

    on_each_target!(run; x86_64 "needs z3", aarch64 "needs z3", thumb "needs z3");
}

#[test]
#[ignore = "needs z3"]
fn each_opcode_is_translated_as_the_interpreter_runs_it() {
    let (mut prover, subject, mut by_opcode) = (prover(60.0), subject(&BOARDS[0]), BTreeMap::<_, Vec<_>>::new());
    let is_usual =
        |name: &str| name.split_once('.').is_some_and(|it| ["i8", "i32", "f32", "i16x4", "f32x2"].contains(&it.1));
    for program in opcodes::programs(&BOARDS[0], |name| is_wanted(name) && (is_whole() || is_usual(name))) {
        by_opcode.entry(program.name.split('.').next().unwrap().to_owned()).or_default().push(program);
    }
    let mut lacking = BTreeSet::new();
    for (opcode, mut programs) in by_opcode {
        if !is_whole() {
            programs = vec![Dice(Dice::named(opcode.as_bytes()).0 ^ seeds(0..1)[0]).pick(&programs)];
        }
        let mut is_held = false;
        for program in programs {
            let unit = read(&program, &subject);
            for function in unit.functions.iter().take(if is_whole() { usize::MAX } else { 1 }) {
                let calls =
                    program.calls.iter().filter(|call| call.function.as_bytes() == unit.module.name(function.symbol));
                let mut calls: Vec<_> = calls.map(|call| &call.args[..]).collect();
                calls = calls.iter().rev().step_by(calls.len().div_ceil(24).max(1)).copied().collect();
                match prover.find_disagreement((&unit.module, function, subject.machine.pointer()), &calls, 2) {
                    Ok(None) => is_held = true,
                    Ok(Some(at)) => panic!(
                        "{} differs on {:?}\n{}",
                        program.name,
                        calls[at],
                        tablature_lower::ir::text::function(&unit.module, function)
                    ),
                    Err(Reason::Unmodelled(_) | Reason::Limit(_)) => {}
                    Err(reason) => panic!("{}: {reason}", program.name),
                }
            }
        }
        lacking.extend((!is_held).then_some(opcode));
    }
    // The walk's phis are in a loop.
    let known = [Opcode::FPow, Opcode::FRem, Opcode::Phi].map(Opcode::name);
    assert!(lacking.iter().all(|name| known.contains(&&**name)), "{lacking:?}");
}

/// The walk's operands are all specified, and it makes few promises.
#[test]
#[ignore = "needs z3"]
fn broken_promises_and_unspecified_operands_are_translated_too() {
    let integers = "add nuw,add nsw,sub nuw,sub nsw,mul nuw,mul nsw,shl nuw,shl nsw,lshr exact,or disjoint,add,and,or,xor,ashr,rotl,umin";
    let floats = "fadd nnan,fmul ninf,fminnum,fmaxnumieee,fcopysign";
    let (mut prover, subject) = (prover(60.0), subject(&BOARDS[0]));
    for (operations, ty, int, part) in [(integers, Type::I8, "i8", "i5"), (floats, Type::F16, "i16", "i15")] {
        for operation in operations.split(',') {
            let text = format!(
                "tir 1\nfunction @f(%a: {ty}, %b: {ty}) -> {int}, {int}, {ty}, {ty}, i1, {ty} {{
                %r = {operation} %a, %b\n%bits = bitcast.{int} %r\n%low = and %bits, 3
                %frozen = freeze %bits\n%kept = and %frozen, 3
                %whole = bitcast.{int} %a\n%cut = trunc.{part} %whole\n%wide = anyext.{int} %cut\n%open = bitcast.{ty} %wide
                %left = {operation} %open, %b\n%right = {operation} %b, %open
                %same = icmp eq %wide, %bits\n%either = select %same, %a, %b
                return %low, %kept, %left, %right, %same, %either\n}}\n"
            );
            let (unit, calls) =
                (Unit::read(Syntax::Tir, &text, subject.machine.platform).unwrap(), inputs(&[ty, ty], 40));
            let (function, calls) =
                ((&unit.module, &unit.functions[0], Type::I64), Vec::from_iter(calls.iter().map(|it| &it[..])));
            assert_eq!(
                prover.find_disagreement(function, &calls, 2).map(|at| at.map(|at| calls[at])),
                Ok(None),
                "{operation}"
            );
        }
    }
}

/// The rules that are laid over AArch64's own, and that the prover refutes. Each counterexample must be a test that
/// passes with the target's own rules, and fails with those.
fn refuted(backend: &'static Backend) -> BTreeSet<&'static str> {
    let variant = Variant { board: Board::of("aarch64").next().unwrap(), is_cramped: false };
    let (mut subject, mut board) = (subject(variant.board), tablature_harness::Board::from(variant));
    (subject.target.backend, board.target.backend) = (backend, backend);
    let report = prover(30.0).prove_rules(&[subject], |rule| rule.layer() == 0, |_, _| Vec::new()).unwrap();
    let (mut names, mut tests) = (Vec::new(), Vec::new());
    for outcome in report.outcomes.iter().filter(|outcome| !outcome.is_proved()) {
        let Some(Verdict::Refuted(found)) = &outcome.verdict else { panic!("{outcome:?}") };
        names.push(outcome.rule.name());
        tests.push(TextTest { path: "found.tir".into(), text: found.test.clone() }.program(subject.machine.platform));
    }
    tablature_tests::report(&tests, &compare(&tests, &[variant]));
    let failed: BTreeSet<_> =
        tablature_harness::compare(&tests, &[board]).unwrap().iter().map(|it| it.program).collect();
    for (at, test) in tests.iter().enumerate() {
        assert!(failed.contains(&at), "{}", test.text);
    }
    names.into_iter().collect()
}

#[test]
#[ignore = "needs z3, aarch64-linux-gnu-gcc and qemu-user"]
fn each_broken_rule_is_refuted() {
    let backend = &super::broken_rules::BACKEND;
    let names = backend.rules[0].instructions.sources.iter().copied().flatten().map(|rule| rule.name);
    assert_eq!(refuted(backend), names.filter(|&name| name != "sound").collect());
}

mod subtle {
    use tablature_isa_macros::{rule_table, rules};
    use tablature_lower::aarch64;
    use tablature_lower::authoring::backend::{Backend, Rules};
    use tablature_lower::authoring::select::hooks::{SHARED, pattern};
    use tablature_lower::isa::aarch64::rows;

    const NOT_EQUAL: u8 = 1;

    rules! { SUBTLE;
        one_value: BitReverse(x): I64 => SubI(t, x, 0xa5c), CmpI(t, 0x3e7), Rbit(u, x), Csel(out, u, t, {NOT_EQUAL});
    }
    rule_table! { static INSTRUCTIONS = [SUBTLE]; }
    rule_table! { static CONDITIONS = []; }

    static BACKEND: Backend = Backend {
        rules: &Rules::new(&INSTRUCTIONS, &CONDITIONS, SHARED)
            .before::<{ 1 + aarch64::BACKEND.rules.len() }>(&aarch64::BACKEND),
        ..aarch64::BACKEND
    };

    #[test]
    #[ignore = "needs z3, aarch64-linux-gnu-gcc and qemu-user"]
    fn a_rule_that_is_wrong_for_one_value_is_refuted() {
        assert_eq!(super::refuted(&BACKEND), ["one_value"].into());
    }
}

/// The verdict on the one function of a module.
fn verdict(subject: &Subject, prover: &mut Prover, text: &str) -> Verdict {
    let unit = Unit::read(Syntax::Tir, &format!("tir 1\n{text}"), subject.machine.platform).unwrap();
    prover.prove(subject, &unit.module, &unit.functions[0])
}

#[test]
#[ignore = "needs z3"]
fn what_is_not_known_is_not_proved() {
    let (subject, mut prover) = (subject(Board::of("thumb").next().unwrap()), prover(60.0));
    let cases = [
        ("jump top\ntop:\nbranch %c, top, out\nout:\nreturn %x", "not modelled: a loop"),
        ("%r = call %p() -> i32\nreturn %r", "not modelled: `call`"),
        ("%w = load.i64 %p\n%q = udiv -99, %w\n%r = trunc.i32 %q\nreturn %r", "calls `__aeabi_uldivmod`"),
        ("slot $s size 4 align 4\n%r = ptrtoint.i32 $s\nreturn %r", "the address of a stack slot"),
        ("%zero = and %x, 0\n%r = udiv %x, %zero\nreturn %r", "for no arguments"),
        ("store %x, %p\n%q = ptradd %p, 2\n%r = load.i32 %q\nreturn %r", "for no arguments"),
        ("%w = zext.i2048 %x\n%r = trunc.i32 %w\nreturn %r", "past a limit"),
    ];
    let function = |body| format!("function @f(%x: i32, %c: i1, %p: ptr) -> i32 {{\n{body}\n}}\n");
    for (body, expected) in cases {
        let found = verdict(&subject, &mut prover, &function(body));
        assert!(
            matches!(&found, Verdict::Unproved(reason) if reason.to_string().contains(expected)),
            "{body}: {found}"
        );
    }
    prover.timeout = Duration::ZERO;
    let hard = function("%r = udiv %x, 1000003\nreturn %r");
    assert_eq!(verdict(&subject, &mut prover, &hard), Verdict::Unproved(Reason::Timeout));
    prover.timeout = Duration::from_secs(60);
    assert_eq!(verdict(&subject, &mut prover, &function("%r = ctpop %x\n%s = and %r, 1\nreturn %s")), Verdict::Proved);
}

#[test]
#[ignore = "needs z3"]
fn branches_tables_traps_and_stack_arguments_are_followed() {
    let text = "data @\"a) (assert false\" align 4 = zero 8
        function @f(%x: i32, %p: ptr, %a: i64, %b: i64, %c: i64, %d: i64, %e: i64, %f: i64, %g: i8 signext) -> i8 zeroext {
        entry:
            switch %x, [10: one, 11: two, 12: three, 13: stop, 14: one, 15: four, 16: five], other
        one:
            store %g, %p
            jump two
        two:
            %h = phi.i8 [one: 1, entry: %g]
            return %h
        three:
            store %x, @\"a) (assert false\"+4
            %i = load.i8 %p
            return %i
        four:
            %j = trunc.i8 %f
            return %j
        five:
            return 5
        stop:
            trap 3
        other:
            return 9
        }\n";
    let mut prover = prover(60.0);
    for board in BOARDS {
        assert_eq!(verdict(&subject(board), &mut prover, text), Verdict::Proved, "{board:?}");
    }
}
