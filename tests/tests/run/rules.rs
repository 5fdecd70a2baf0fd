//! Every selection rule fires in some program that is held to the interpreter.
//!
//! Most programs are made from the rules' own patterns. A rule that none of them fires needs a text test, or a case of
//! the opcode walk. Rules for intrinsics are tested against Clang.

use tablature_tests::{Board, Unit, on_each_target, rules, text};

fn run(target: &str) {
    rules::check(&Board::of(target).collect::<Vec<_>>(), |board, roots| {
        let platform = board.machine().platform;
        let is_root = |name: &str| roots.iter().any(|root| name.split('.').next() == Some(root.name()));
        let walked = super::opcodes::programs(board, is_root).into_iter();
        let walked = walked.map(|program| Unit::read(program.syntax, &program.text, platform).unwrap());
        let files = text::files().into_iter().filter(|file| file.suits(board) && file.is_run());
        files.map(|file| file.unit(platform)).chain(walked).collect()
    });
}

on_each_target!(run);
on_each_target!(run; thumb1 "needs arm-none-eabi-gcc, picolibc and qemu-system-arm");
