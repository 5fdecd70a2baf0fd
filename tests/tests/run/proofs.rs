//! Proofs of the rules, expansions and recipes, and tests that the prover rejects what is wrong.
//!
//! Each test takes a seeded share, unless `WHOLE` or `ONLY` is set.

use super::opcodes;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tablature_harness::{Rule, Syntax};
use tablature_lower::authoring::backend::Backend;
use tablature_lower::authoring::emit::Emitter;
use tablature_lower::ir::{Function, Opcode, Type};
use tablature_prover::{Prover, Reason, Subject, Verdict};
use tablature_tests::text::{self, TextTest};
use tablature_tests::values::inputs;
use tablature_tests::{BOARDS, Board, Dice, Program, Unit, Variant, compare, is_wanted, on_each_target, seeds};

fn is_whole() -> bool {
    std::env::var_os("WHOLE").is_some()
}

/// Whether a name is among those to try, of which the usual share has one in so many. `SEEDS` picks other shares.
pub fn is_in_share(name: &str, odds: usize) -> bool {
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
        let mut prover = prover(if is_whole() { 10.0 } else { 2.0 });
        // These differ from the IR on subnormal numbers, as LLVM's code does.
        let flushing = "fabd fadd fsub fmul oeq ogt oge fmac fmac_lane fmsc fmul_lane fmuladd fmla fmls";
        let flushes = |rule: &Rule| target == "armv7" && rule.layer() == 3 && is_among(flushing, rule.name());
        let report =
            prover.prove_rules(&subjects, |rule| is_in_share(rule.name(), 60) && !flushes(rule), others).unwrap();
        println!("{target}: {report}");
        assert!(!report.outcomes.iter().any(|it| matches!(it.verdict, Some(Verdict::Refuted(_)))), "{report}");
        let holds = |(proved, all): (usize, usize), percent| proved > 0 && 100 * proved >= percent * all;
        // Most of the rules that i686 takes from x86-64 cannot fire there, or give a float, which it returns on the x87 stack.
        if is_whole() && is_wanted("") && target != "i686" {
            assert!(holds(report.share(Rule::is_integer), 97) && holds(report.share(|_| true), 90));
        }
        assert!(holds(report.share(|_| true), 0) || !is_wanted(""), "{report}");
    }

    on_each_target!(run; x86_64 "needs z3", i686 "needs z3", aarch64 "needs z3", thumb "needs z3", thumb1 "needs z3", armv7 "needs z3");
}

/// The type of each value that a function takes or makes.
fn types_in(function: &Function) -> impl Iterator<Item = Type> {
    let made = function.blocks().flat_map(|block| function.insts(block));
    made.chain(function.params().iter().copied()).map(|value| function[value].ty).filter(|&ty| ty != Type::VOID)
}

/// Whether a type is among some, which spaces part.
fn is_among(types: &str, ty: impl ToString) -> bool {
    types.split(' ').any(|it| it == ty.to_string())
}

/// Proves the chosen functions of some programs. Prints how many there are with each verdict, and returns their
/// programs' names.
fn survey(
    (title, subject, prover): (&str, &Subject, &mut Prover),
    programs: &[Program],
    is_chosen: impl Fn(&Program, &Function) -> bool,
) -> BTreeMap<String, Vec<String>> {
    let mut found = BTreeMap::<String, Vec<String>>::new();
    for program in programs {
        let unit = read(program, subject);
        for function in unit.functions.iter().filter(|function| is_chosen(program, function)) {
            let outcome = match prover.prove(subject, &unit.module, function) {
                verdict @ (Verdict::Refuted(_) | Verdict::Unproved(Reason::Solver(_) | Reason::Refused(_))) => {
                    println!("{title}: {}: {verdict}", program.name);
                    "FAILED".into()
                }
                Verdict::Unproved(Reason::Helper(_)) => "not proved: its code calls a helper".into(),
                verdict => verdict.to_string(),
            };
            found.entry(outcome).or_default().push(program.name.clone());
        }
    }
    let all: usize = found.values().map(Vec::len).sum();
    for (outcome, names) in &found {
        let distinct: BTreeSet<_> = names.iter().filter(|_| outcome != "proved").map(|name| &**name).collect();
        println!("{title}: {} of {all} functions: {outcome} {}", names.len(), Vec::from_iter(distinct).join(" "));
    }
    assert!(!found.contains_key("FAILED") && (found.contains_key("proved") || !is_wanted("")));
    found
}

/// The rows of `legalise/recipes.rs`. No target follows them all, so they are proved on an AArch64 that is made to.
mod recipes {
    use super::*;
    use std::sync::LazyLock;
    use tablature_lower::aarch64;
    use tablature_lower::authoring::legalise::prelude::*;

    const TYPES: &str = "i1 i8 i32 i64 f32 f64";

    legality! {
        const ROWS;
        ICmp SDiv UDiv          [I8 I16]              => Widen(I32);
        UMulH                   [I64]                 => Legal;
        SRem URem Cttz Ctpop    [I8 I32 I64]          => Expand;
        FNeg FAbs               [F32 F64]             => Expand;
        FpToUi                  [I32 I64]             => Expand;
        UiToFp                  [F32 F64] from [I32 I64] => Expand;
    }

    static LEGALITY: LazyLock<Legality> = LazyLock::new(|| Legality {
        table: legality_table!(ROWS, BASE),
        ..*(aarch64::BACKEND.legality)(&aarch64::target())
    });
    static BACKEND: Backend = Backend { legality: |_| &LEGALITY, ..aarch64::BACKEND };

    /// Whether a function has an opcode, on registers alone, and the legaliser is told to expand it.
    fn follows_recipe(function: &Function, opcode: &str) -> bool {
        let insts = function.blocks().flat_map(|block| function.insts(block)).map(|value| &function[value]);
        insts.filter(|inst| inst.opcode.name() == opcode).all(|inst| {
            let (source, first) = (function[inst.arg(0)].ty, inst.opcode as usize);
            let ty = if matches!(inst.opcode, Opcode::SCmp | Opcode::UCmp) { source } else { inst.ty };
            let row = LEGALITY.table.rows(first).find(|row| row.facts == 0 && row.covers(ty, source));
            let is_constant = |value: Value| matches!(function[value].opcode, Opcode::Const | Opcode::FConst);
            row.is_some_and(|row| row.action == Action::Expand) && !function.operands(inst).any(is_constant)
        })
    }

    #[test]
    #[ignore = "needs z3"]
    fn each_is_proved() {
        let rows = include_str!("../../../lower/src/passes/legalise/recipes.rs").split("\nrecipes! {").nth(1).unwrap();
        let heads = rows.lines().take_while(|&line| line != "}").filter_map(|line| line.trim().split_once(": "));
        let mut names: BTreeSet<_> = heads.map(|head| head.0.to_lowercase()).collect();
        assert!(names.len() > 40 && names.iter().all(|name| Opcode::ALL.iter().any(|it| it.name() == name)));
        names.retain(|name| is_in_share(name, 8));

        let board = Board::of("aarch64").next().unwrap();
        let mut subject = subject(board);
        subject.target.backend = &BACKEND;
        let opcode = |name: &str| name.split('.').next().unwrap().to_owned();
        let is_wanted =
            |name: &str| name.split_once('.').is_some_and(|it| names.contains(it.0) && is_among(TYPES, it.1));
        let is_chosen = |program: &Program, function: &Function| {
            types_in(function).all(|ty| is_among(TYPES, ty)) && follows_recipe(function, &opcode(&program.name))
        };
        let mut prover = prover(if is_whole() { 3.0 } else { 0.5 });
        let found = survey(("recipes", &subject, &mut prover), &opcodes::programs(board, is_wanted), is_chosen);
        let proved: BTreeSet<_> = found.get("proved").into_iter().flatten().map(|name| opcode(name)).collect();
        let open: BTreeSet<_> =
            found.iter().filter(|it| it.0 != "proved").flat_map(|it| it.1).map(|it| opcode(it)).collect();
        let lacking = Vec::from_iter(names.difference(&proved));
        let (all, everywhere) = (names.len(), proved.difference(&open).count());
        println!("recipes: {} of {all} are proved, {everywhere} at every type; at none: {lacking:?}", proved.len());
        assert!(!is_whole() || 10 * lacking.len() <= all);
    }
}

/// The functions of the opcode walk, which go through the legaliser and the expansions as each target has them.
mod walk {
    use super::*;

    /// A type of each kind that the legaliser tells apart. `ONLY` may name any other.
    const TYPES: &str = "i1 i8 i24 i32 i64 i128 f32 f64 i16x8 f32x4 i1x4 i1x8 ptr";

    fn run(target: &str) {
        let board = Board::of(target).last().unwrap();
        let odds = if target == "i686" { 160 } else { 40 };
        let is_typical = |ty: &str| !is_wanted("") || is_among(TYPES, ty);
        let is_chosen = |name: &str| name.split_once('.').is_some_and(|it| is_typical(it.1)) && is_in_share(name, odds);
        let has_typical = |_: &Program, function: &Function| types_in(function).all(|ty| is_typical(&ty.to_string()));
        survey((target, &subject(board), &mut prover(0.5)), &opcodes::programs(board, is_chosen), has_typical);
    }

    on_each_target!(run; x86_64 "needs z3", i686 "needs z3", aarch64 "needs z3", thumb "needs z3", armv7 "needs z3");
}

/// The vector idioms, whose rules have intrinsics and so no cases of their own.
mod idioms {
    use super::*;

    fn run(target: &str) {
        let program = Program::new("idioms", include_str!("../../text/vectors/idioms.tir").into(), Vec::new());
        for board in Board::of(target) {
            let is_chosen = |_: &Program, function: &Function| is_in_share(&format!("idiom {}", function.symbol.0), 10);
            survey((board.name, &subject(board), &mut prover(1.0)), std::slice::from_ref(&program), is_chosen);
        }
    }

    on_each_target!(run; x86_64 "needs z3", aarch64 "needs z3");
}

#[test]
#[ignore = "needs z3"]
fn each_opcode_is_translated_as_the_interpreter_runs_it() {
    let (mut prover, subject, mut by_opcode) = (prover(60.0), subject(&BOARDS[0]), BTreeMap::<_, Vec<_>>::new());
    let is_usual =
        |name: &str| name.split_once('.').is_some_and(|it| ["i8", "i32", "f32", "i16x4", "f32x2"].contains(&it.1));
    for program in opcodes::programs(&BOARDS[0], |name| is_wanted(name) && (!is_wanted("") || is_usual(name))) {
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
    for board in BOARDS.iter().chain(Board::of("thumb1")) {
        assert_eq!(verdict(&subject(board), &mut prover, text), Verdict::Proved, "{board:?}");
    }
}

/// Clang's addresses come with promises, and the recipe for `fminnumieee` needs a sum to quieten a NaN.
#[test]
#[ignore = "needs z3"]
fn local_arrays_and_signalling_nans_are_followed() {
    let array = "function @f(%x: i16, %i: iptr) -> i8 {\nslot $s size 2 align 2\nstore %x, $s
        %at = and %i, 1\n%p = ptradd nuw nusw $s, %at\n%r = load.i8 %p\nreturn %r\n}\n";
    let least = "function @f(%x: f32, %y: f32) -> f32 {\n%r = fminnumieee %x, %y\nreturn %r\n}\n";
    for text in [array, least] {
        assert_eq!(verdict(&subject(&BOARDS[0]), &mut prover(60.0), text), Verdict::Proved, "{text}");
    }
}

thread_local! {
    /// A back end, and bytes to put before its prologue.
    static STRAY: Cell<(Option<&'static Backend>, &'static [u8])> = const { Cell::new((None, &[])) };
}

#[test]
#[ignore = "needs z3"]
fn a_stray_instruction_is_found() {
    let (below, outside) = ("below the stack pointer", "memory that the ir does not");
    let cases: [(&str, &[u8], &str); 15] = [
        ("aarch64", b"\xe9\x03\x1f\xaa", "proved"),             // mov x9, xzr
        ("aarch64", b"\xe8\x1f\x18\x4e", "proved"),             // mov v8.d[1], xzr
        ("aarch64", b"\xf3\x03\x1f\xaa", "`x19` wrong"),        // mov x19, xzr
        ("aarch64", b"\xfd\x03\x1f\xaa", "`x29` wrong"),        // mov x29, xzr
        ("aarch64", b"\xf2\x03\x1f\xaa", "`x18` wrong"),        // mov x18, xzr
        ("aarch64", b"\x08\xe4\x00\x2f", "8` wrong"),           // movi d8, #0
        ("aarch64", b"\xff\x03\x1f\xf8", below),                // stur xzr, [sp, #-16]
        ("aarch64", b"\xff\x03\x00\xf9", outside),              // str xzr, [sp]
        ("aarch64", b"\x1f\x10\x40\x39", outside),              // ldrb wzr, [x0, #4]
        ("thumb", b"\x0f\xee\x90\x0a", "31` wrong"),            // vmov s31, r0
        ("thumb", b"\x4d\xf8\x04\x0c", below),                  // str r0, [sp, #-4]
        ("x86_64", b"\xc6\x44\x24\x80\x00", "proved"),          // movb $0, -128(%rsp)
        ("x86_64", b"\xc6\x84\x24\x7f\xff\xff\xff\x00", below), // movb $0, -129(%rsp)
        ("x86_64", b"\x31\xed", "`rbp` wrong"),                 // xor %ebp, %ebp
        // The address of a struct that is returned must come back in rax.
        ("x86_64", b"\x89\x37\xc3", "`rax` wrong"), // mov %esi, (%rdi); ret
    ];
    let mut prover = prover(60.0);
    for (target, bytes, expected) in cases {
        let mut subject = subject(Board::of(target).last().unwrap());
        STRAY.set((Some(subject.target.backend), bytes));
        let prologue = |e: &mut Emitter<'_>| {
            let (backend, bytes) = STRAY.get();
            e.encode(|room| (room[..bytes.len()].copy_from_slice(bytes), bytes.len()).1)?;
            (backend.unwrap().prologue)(e)
        };
        subject.target.backend = Box::leak(Box::new(Backend { prologue, ..*subject.target.backend }));
        if target == "aarch64" {
            subject.target.features |= tablature_lower::isa::aarch64::Features::RESERVE_X18.bits();
        }
        let passing = if target == "x86_64" { "structreturn" } else { "" };
        let text = format!("function @f(%p: ptr {passing}, %x: i32) {{\nstore %x, %p\nreturn\n}}\n");
        let found = verdict(&subject, &mut prover, &text).to_string().to_lowercase();
        assert!(if expected == "proved" { found == expected } else { found.contains(expected) }, "{bytes:x?}: {found}");
    }
}

/// A solver that waits, as one does on a busy machine, has not used its time.
#[test]
#[ignore = "needs z3"]
#[cfg(target_os = "linux")]
fn the_timeout_is_in_cpu_time() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = tablature_tests::Scratch::default();
    let path = scratch
        .write("late", "#!/bin/bash\nexec z3 \"$@\" > >(while read -r line; do sleep 0.2; echo \"$line\"; done)\n");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    let mut prover = Prover::with_solver(path).unwrap();
    prover.timeout = Duration::from_millis(300);
    let text = "function @f(%x: i8) -> i8 {\n%r = sdiv %x, 2\nreturn %r\n}\n";
    assert_eq!(verdict(&subject(&BOARDS[0]), &mut prover, text), Verdict::Proved);
}
