//! Every selection rule fires in some program that is held to the interpreter.
//!
//! Most programs are made from the rules' own patterns. A rule that none of them fires needs a text test, or a case of
//! the opcode walk. Rules for intrinsics are tested against Clang.

use tablature_harness::{Rule, test_rules};
use tablature_lower::ir::Opcode;
use tablature_tests::{ARMV7_BOARDS, Board, Unit, Variant, is_wanted, on_each_target, rules, stride, text};

fn others(board: &Board, roots: &[Opcode]) -> Vec<Unit> {
    let platform = board.machine().platform;
    let is_root = |name: &str| roots.iter().any(|root| name.split('.').next() == Some(root.name()));
    let walked = super::opcodes::programs(board, is_root).into_iter();
    let walked = walked.map(|program| Unit::read(program.syntax, &program.text, platform).unwrap());
    let files = text::files().into_iter().filter(|file| file.suits(board) && file.is_run());
    files.map(|file| file.unit(platform)).chain(walked).collect()
}

fn run(target: &str) {
    rules::check(&Board::of(target).collect::<Vec<_>>(), others);
}

on_each_target!(run);
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");

/// Its own rules lie over x86-64's. Of those it takes a share, and many cannot fire, since they are for `i64`.
#[test]
#[ignore = "needs i686-linux-gnu-gcc"]
fn i686() {
    let boards: Vec<_> = Board::of("i686").map(|board| Variant { board, is_cramped: false }.into()).collect();
    let is_chosen =
        |rule: &Rule| rule.layer() == 0 && is_wanted(rule.name()) || super::proofs::is_in_share(rule.name(), 20);
    let mut report = test_rules(&boards, is_chosen).unwrap();
    report.unfired.retain(|rule| rule.layer() == 0 && is_wanted(""));
    for (board, ready) in Board::of("i686").zip(&boards).filter(|_| is_wanted("")) {
        let files = text::files().into_iter().filter(|file| file.suits(board) && file.is_run());
        files.for_each(|file| report.count(file.unit(ready.machine.platform), &ready.target));
    }
    assert!(report.is_clean(), "{report}");
    println!("{report}");
}

#[test]
#[ignore = "needs arm-linux-gnueabihf-gcc and qemu-user"]
fn armv7() {
    static FULLEST: Board = Board { pic: true, gcc: ARMV7_BOARDS[0].gcc, ..ARMV7_BOARDS[2] };
    // Of Cortex-M's rules, some give way to Armv7's own, some have no row in A32, and some need a float unit of Armv8.
    let spared = "fence_own fence add_12 add_minus12 or_not or_not_k fmin fmax round roundeven ceil floor ftrunc rint";
    let boards = if stride("armv7") == 1 { ARMV7_BOARDS.iter().collect() } else { vec![&FULLEST] };
    rules::check_but(spared, &boards, others);
}
