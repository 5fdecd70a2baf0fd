//! The rules, and the built-in targets' text tests, against the interpreter. No outside tool runs them.

use tablature_emulator::{Emulated, Image};
use tablature_harness::{Board, Failure, Program, compare, test_rules};
use tablature_lower::{Machine, assemble, driver, ir::Module, ir::Type};
use tablature_msp430::{PLATFORM, PROCESSOR, options, runtime};
use tablature_tests::text::{TextTest, files};
use tablature_tests::{random::Plan, seeds};

/// Test programs call this to have a call in their way.
const CLOBBER: &str = "function @clobber() {\nreturn\n}\n";

pub fn machine() -> Machine {
    options().choice.machine(&Module::new()).unwrap()
}

fn board(library: &str) -> Board {
    let library = Image::link(driver::compile(library.as_bytes(), &options()).unwrap(), 0x4000).unwrap();
    Board::new(machine(), Emulated::new(&PROCESSOR, library))
}

/// Those that need no floats, and no pointers of over 16 bits.
fn text_tests() -> Vec<Program> {
    let names = "rotating_phis swapping_slots undefined_operands undefined_phis list_in_tail_call loose_bits pointers \
        wide_results computed_goto different_targets edges marks switches folded_operands narrow_lane_numbers \
        zero_or_stack order loaded_label scalars products";
    let all = files();
    let named = |name| all.iter().find(|file| file.path.file_stem().unwrap() == name && file.is_for(&["msp430"]));
    names.split(' ').map(|name| named(name).expect(name).program(&PLATFORM)).collect()
}

fn own_cases() -> Program {
    TextTest { path: "cases.tir".into(), text: include_str!("cases.tir").into() }.program(&PLATFORM)
}

#[test]
fn every_rule_fires_and_is_right() {
    let boards = [board(&(runtime::helpers() + CLOBBER))];
    let mut report = test_rules(&boards, |_| true).unwrap();
    report.run(&[text_tests(), vec![own_cases()]].concat(), &boards[0]).unwrap();
    assert!(report.is_clean(), "{report}");
}

#[test]
fn a_far_branch_goes_both_ways() {
    let filler = "store %x, $s, align 2 volatile\n".repeat(300);
    let text = format!(
        "; sweep\ntir 1\nfunction @f(%n: i16) -> i16 {{\nslot $s size 2 align 2
        entry:\n%first = and %n, 3\n%is_none = icmp eq %first, 0\nbranch %is_none, done, again, weights 1 100
        again:\n%x = phi [entry: %first, again: %less]\n{filler}%less = sub %x, 1\n%any = icmp sgt %less, 0
        branch %any, again, done
        done:\n%r = phi [entry: %n, again: %x]\nreturn %r\n}}"
    );
    let object = driver::compile(text.as_bytes(), &options()).unwrap().into_elf().unwrap().to_vec();
    assert!(assemble::list_object(&object, &options().choice).unwrap().contains(", r0\n"));
    let program = TextTest { path: "far.tir".into(), text }.program(&PLATFORM);
    let failures = compare(&[program], &[board("tir 1\n")]).unwrap();
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn the_runner_reports_each_way_to_go_wrong() {
    let text = "; run: @f(6, 7) = 42\ntir 1\nfunction @f(%a: i16, %b: i16) -> i16 {\n%r = mul %a, %b\nreturn %r\n}";
    let program = TextTest { path: "product.tir".into(), text: text.into() }.program(&PLATFORM);
    for (name, code, fault) in [
        ("other", "ret", "undefined symbol"),
        ("__mspabi_mpyi", "add r13, r12\nret", "gives [i16 0x000d]"),
        ("__mspabi_mpyi", "mov #42, r12\nclr r7\nret", "does not preserve `r7`"),
        ("__mspabi_mpyi", "mov &0, r12\nret", "outside memory"),
    ] {
        let body = format!("inlineasm (), {code:?}, \"\", sideeffects\nunreachable");
        let library = format!("tir 1\nfunction @{name}() naked {{\n{body}\n}}");
        let failures = compare(std::slice::from_ref(&program), &[board(&library)]).unwrap();
        assert!(failures.len() == 1 && failures[0].what.contains(fault), "{code}: {failures:?}");
    }
}

/// Nothing interrupts the emulator, so plain accesses serve for atomic ones.
fn atomic_helpers(ty: Type) -> String {
    let (bytes, old) = (ty.bits() / 8, format!("%old = load.{ty} %p"));
    let update = |(name, new): (&str, &str)| {
        format!(
            "function @__atomic_{name}_{bytes}(%p: ptr, %x: {ty}) -> {ty} {{\n{old}\n{new}\nstore %new, %p\nreturn %old\n}}\n"
        )
    };
    let fetches =
        ["add", "sub", "and", "or", "xor"].map(|it| update((&format!("fetch_{it}"), &format!("%new = {it} %old, %x"))));
    let others = [("exchange", "%new = copy %x"), ("store", "%new = copy %x")].map(update);
    format!(
        "{}{}function @__atomic_load_{bytes}(%p: ptr) -> {ty} {{\n{old}\nreturn %old\n}}
        function @__atomic_compare_exchange_{bytes}(%p: ptr, %q: ptr, %x: {ty}) -> i1 zeroext {{
            {old}\n%expected = load.{ty} %q\n%is_same = icmp eq %old, %expected\n%new = select %is_same, %x, %old
            store %new, %p\nstore %old, %q\nreturn %is_same\n}}\n",
        fetches.concat(),
        others.concat()
    )
}

#[test]
fn random_programs_do_what_the_interpreter_does() {
    const TYPES: &[Type] = &[Type::I32, Type::I8, Type::I16, Type::I64, Type::I1];
    let atomics: String = TYPES[..4].iter().copied().map(atomic_helpers).collect();
    let boards = [board(&(runtime::helpers() + CLOBBER + &atomics))];
    let program = |seed: u64| Plan::from_seed(seed).with_types(TYPES).program(seed.to_string(), Type::I16);
    let programs: Vec<_> = seeds(0..8).into_iter().map(program).collect();
    let is_too_large = |it: &Failure| ["limit on memory", "under 32 KiB"].iter().any(|why| it.what.contains(why));
    let (left_out, wrong): (Vec<_>, Vec<_>) = compare(&programs, &boards).unwrap().into_iter().partition(is_too_large);
    assert!(wrong.is_empty() && 2 * left_out.len() <= programs.len(), "{wrong:?} {left_out:?}");
}
