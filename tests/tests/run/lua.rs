//! Lua, from the `lua-src` crate through Clang, runs a script that checks its own results.

use std::path::Path;
use tablature_tests::{Board, Scratch, Syntax, Unit, Variant, lua_sources, on_each_target};

fn run(target: &str) {
    let board = Board::of(target).take(2).last().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/lua.c");
    let text = board.emit_llvm(
        &source,
        &["-O2", if board.pic { "-fPIC" } else { "-fno-pic" }, "-I", lua_sources().to_str().unwrap()],
    );
    let unit = Unit::read(Syntax::Llvm, &text, board.machine().platform).unwrap();
    let (variant, scratch) = (Variant { board, is_cramped: true }, Scratch::default());
    board.link([scratch.write("lua.o", unit.compile(variant).unwrap())], &scratch.path("lua")).unwrap();
    let output = board.run(&scratch.path("lua"), 120);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "2584\t168\t3.141592654\tA-B-C\n", "{variant}: {output:?}");
    assert!(output.status.success(), "{variant}: {output:?}");
}

on_each_target!(run);
