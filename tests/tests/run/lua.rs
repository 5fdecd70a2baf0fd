//! Lua, from the `lua-src` crate, runs a script that checks its own results: once compiled by us from Clang's IR, and
//! once assembled by us from the text of GCC and of Clang.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use tablature_lower::driver::{self, Options};
use tablature_tests::{Board, Scratch, Syntax, Unit, Variant, lua_sources, on_each_target, run_tool};

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/lua.c")
}

fn link_and_run(board: &Board, scratch: &Scratch, objects: Vec<PathBuf>, name: &str) {
    board.link(objects, &scratch.path("lua")).unwrap();
    let output = board.run(&scratch.path("lua"), 120);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "2584\t168\t3.141592654\tA-B-C\n", "{name}: {output:?}");
    assert!(output.status.success(), "{name}: {output:?}");
}

fn run(target: &str) {
    let board = Board::of(target).take(2).last().unwrap();
    let text = board.emit_llvm(
        &source(),
        &["-O2", if board.pic { "-fPIC" } else { "-fno-pic" }, "-I", lua_sources().to_str().unwrap()],
    );
    let unit = Unit::read(Syntax::Llvm, &text, board.machine().platform).unwrap();
    let (variant, scratch) = (Variant { board, is_cramped: true }, Scratch::default());
    let object = scratch.write("lua.o", unit.compile(variant).unwrap());
    link_and_run(board, &scratch, vec![object], &variant.to_string());
}

on_each_target!(run);

mod assembled {
    use super::*;

    fn tool(line: &str, arguments: &[OsString]) -> Vec<u8> {
        let mut words = line.split_whitespace();
        run_tool(Command::new(words.next().unwrap()).args(words).args(arguments)).unwrap_or_else(|it| panic!("{it}"))
    }

    /// The rows of an object's line table, without the addresses: assemblers may choose instructions of other lengths.
    /// Then whether the unit and the table agree with the symbols, as the place of a function's first instruction.
    fn lines(object: &Path) -> (Vec<String>, String) {
        let dump = String::from_utf8(tool("llvm-dwarfdump-22 --debug-line", &[object.into()])).unwrap();
        let rows = dump.lines().filter_map(|line| Some(line.strip_prefix("0x")?.split_once(' ')?.1.into()));
        let place = tool("llvm-addr2line-22 -s luaV_execute luaV_concat luaV_shiftl -e", &[object.into()]);
        (rows.collect(), String::from_utf8(place).unwrap())
    }

    /// We assemble Lua's virtual machine, or with `WHOLE` set in the environment, all of it.
    fn run(target: &str) {
        let (board, scratch, lua) = (Board::of(target).take(2).last().unwrap(), Scratch::default(), lua_sources());
        let (mut part, mut others) = (source(), Vec::new());
        if std::env::var_os("WHOLE").is_none() {
            // An empty file, found first, leaves the virtual machine out of the rest.
            scratch.write("lvm.c", "");
            (part, others) = (lua.join("lvm.c"), vec![scratch.path("rest.o")]);
            let paths = [scratch.path(""), lua.clone()].map(|folder| format!("-I{}", folder.display()).into());
            tool(
                &format!("{} -w -c", board.gcc),
                &[&paths[..], &[source().into(), "-o".into(), (&others[0]).into()]].concat(),
            );
        }
        let clang = format!("clang-22 --target={} {}", board.triple, board.clang);
        for compiler in [board.gcc, &clang] {
            let text = tool(&format!("{compiler} -w -O2 -g -S -o -"), &[(&part).into(), "-I".into(), (&lua).into()]);
            let mut options = Options::default();
            (options.choice.triple, options.choice.cpu) = (Some(board.triple.into()), Some(board.cpu.into()));
            let elf = driver::assemble(&text, &options).and_then(|compiled| compiled.into_elf());
            let ours = scratch.write("ours.o", elf.unwrap_or_else(|it| panic!("{compiler}: {it}")).to_vec());
            let (text, theirs) = (scratch.write("part.s", text), scratch.path("theirs.o"));
            tool(&format!("{compiler} -w -c"), &[text.into(), "-o".into(), (&theirs).into()]);

            let [(rows, places), (their_rows, their_places)] = [&ours, &theirs].map(|object| lines(object));
            assert!(rows.len() > 1000 && places.matches("lvm.c:").count() == 3, "{compiler}: {places}");
            let difference = rows.iter().zip(&their_rows).find(|(ours, theirs)| ours != theirs);
            assert_eq!((difference, rows.len(), places), (None, their_rows.len(), their_places), "{compiler}");
            link_and_run(board, &scratch, [&others[..], &[ours]].concat(), compiler);
        }
    }

    on_each_target!(run);
}
