//! The compiler on a 32-bit board, without the feature `speed`, gives the bytes that it gives here.
//!
//! It builds two images, which takes minutes, so it runs only when named: `scripts/test device`.

extern crate alloc;

#[path = "../../examples/firmware/src/bin/peer/lines.rs"]
mod lines;

use std::path::Path;
use std::process::Command;
use tablature_lower::{Target, aarch64, x86_64};
use tablature_tests::random::Plan;
use tablature_tests::{Board, Scratch, lua_sources, run_tool, seeds, text};

/// Text tests, random programs and parts of Lua: each one's name, whether it is LLVM IR, and its text.
fn inputs(board: &Board) -> Vec<(String, bool, String)> {
    let files = text::files().into_iter().filter(|file| file.suits(board));
    let files = files.map(|file| (file.path.display().to_string(), file.path.extension().unwrap() == "ll", file.text));
    let random = |seed| Plan::from_seed(seed).program(String::new(), board.machine().pointer()).text;
    let parts = [("lparser.c", "-Os"), ("lcode.c", "-O2"), ("lgc.c", "-O2"), ("llex.c", "-Os"), ("lstrlib.c", "-O0")];
    let lua = parts.map(|(name, level)| {
        let options = [level, "-fno-optimize-sibling-calls", "-fomit-frame-pointer"];
        (name.into(), true, board.emit_llvm(&lua_sources().join(name), &options))
    });
    files.chain(seeds(0..20).into_iter().map(|seed| (format!("seed {seed}"), false, random(seed)))).chain(lua).collect()
}

/// Builds the image with these features, and holds it to the host. Only a lean one may refuse what the host takes.
fn compare(features: &str, targets: &[(&str, Target)]) {
    let (scratch, folder) = (Scratch::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/firmware"));
    let (image, is_lean) = (scratch.path("peer"), !features.contains("everything"));
    let mut cargo = Command::new(folder.join("cross"));
    cargo.args(["rustc", "--quiet", "--release", "--locked", "--bin", "peer", "--features", features, "--"]);
    run_tool(cargo.arg(format!("--emit=link={}", image.display()))).unwrap();
    let device = Board::of("thumb").find(|board| board.name == "cortex-m4").unwrap();
    for (name, target) in targets {
        let board = if *name == "thumb" { device } else { Board::of(name).next().unwrap() };
        let (mut same, mut stack) = (0, 0);
        for (input, is_llvm, source) in inputs(board) {
            let mut ours = Vec::new();
            let read =
                lines::lines(source.as_bytes(), is_llvm, target, &mut |lower| lower(), &mut |line| ours.push(line));
            scratch.write("input", format!("{name} {}\n{source}", if is_llvm { "llvm" } else { "tir" }));
            let output = device.run(&image, 600);
            let printed = String::from_utf8(output.stdout).unwrap();
            let mut theirs: Vec<_> = printed.lines().collect();
            let last = theirs.pop().and_then(|line| line.parse().ok());
            stack = stack.max(last.unwrap_or_else(|| panic!("{name}, {input}: {printed}")));
            assert_eq!((output.status.success(), theirs.len()), (read.is_some(), ours.len()), "{name}, {input}");
            for (at, (theirs, ours)) in theirs.iter().zip(&ours).enumerate() {
                assert!(theirs == ours || is_lean && *theirs == "refused", "{name}, {input}: function {at} differs");
                same += usize::from(*theirs != "refused");
            }
        }
        println!("{features}, {name}: {same} functions are the same, in at most {stack} bytes of stack");
        assert!(same >= 150, "too many functions are refused for the comparison to mean much");
        assert!(!is_lean || stack <= 4096);
    }
}

#[test]
#[ignore = "needs Rust's library for thumbv7em-none-eabihf or its source, clang-22 and qemu-system-arm"]
fn a_lean_build() {
    compare("peer", &[("thumb", lines::THUMB)]);
}

#[test]
#[ignore = "needs Rust's library for thumbv7em-none-eabihf or its source, clang-22 and qemu-system-arm"]
fn every_target() {
    compare("everything", &[("thumb", lines::THUMB), ("x86_64", x86_64::target()), ("aarch64", aarch64::target())]);
}
