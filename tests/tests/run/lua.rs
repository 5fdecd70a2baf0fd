//! Lua, from the `lua-src` crate through Clang, runs a script that checks its own results.

use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_tests::{Board, Scratch, Syntax, Unit, Variant, on_each_target, run_tool};

/// The folder of Lua 5.4's sources.
fn sources() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    let metadata = run_tool(cargo.args(["metadata", "--format-version", "1"]).current_dir(env!("CARGO_MANIFEST_DIR")));
    let metadata = String::from_utf8(metadata.unwrap()).unwrap();
    let mut manifests = metadata.split("\"manifest_path\":\"").skip(1).filter_map(|rest| rest.split('"').next());
    let package = Path::new(manifests.find(|path| path.contains("lua-src")).unwrap()).parent().unwrap();
    let mut folders = package.read_dir().unwrap().map(|entry| entry.unwrap().path());
    folders.find(|path| path.file_name().unwrap().to_str().unwrap().starts_with("lua-5.4")).unwrap()
}

fn run(target: &str) {
    let board = Board::of(target).take(2).last().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/lua.c");
    let text = board
        .emit_llvm(&source, &["-O2", if board.pic { "-fPIC" } else { "-fno-pic" }, "-I", sources().to_str().unwrap()]);
    let unit = Unit::read(Syntax::Llvm, &text, board.machine().platform).unwrap();
    let (variant, scratch) = (Variant { board, is_cramped: true }, Scratch::default());
    board.link([scratch.write("lua.o", unit.compile(variant).unwrap())], &scratch.path("lua")).unwrap();
    let output = board.run(&scratch.path("lua"), 120);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "2584\t168\t3.141592654\tA-B-C\n", "{variant}: {output:?}");
    assert!(output.status.success(), "{variant}: {output:?}");
}

on_each_target!(run);
