//! A symbol's name stays what it is in an object, in assembly text and in `.tir`, whatever it holds or looks like.

use crate::{compile, object};
use std::fmt::Write;
use std::process::Command;
use tablature_lower::driver::{self, Options};
use tablature_lower::output::Split;
use tablature_tests::{Board, Scratch, on_each_target, run_tool};

/// Bars part them.
const NAMES: &str = "a b|a\"b|a\\b|a\\nb|a\nb|a\r\nb|a\tb|größe|名前|a;b|a#b|a//b|a/*b|a,b|a:b|a+1|a-b|a(b)|a[b]|a{b}|a'b|a=b|\
                     a%b|a!|7|1f|0x10|$z|-a| a|a |a@b|rax|x0|r0|sp|ptr|lsl|offset|function|tir 1";

/// A module that defines each name, or else imports it, as a function or as data, and uses it in code and in data.
fn module(is_defined: bool, is_function: bool) -> String {
    let mut text = String::new();
    for (index, name) in NAMES.split('|').enumerate() {
        let name: String = name.bytes().map(|byte| format!("\\{byte:02X}")).collect();
        let item = match (is_defined, is_function) {
            (true, true) => format!("define void @\"{name}\"() nounwind {{\nret void\n}}"),
            (false, true) => format!("declare void @\"{name}\"() nounwind"),
            (true, false) => format!("@\"{name}\" = global i32 1"),
            (false, false) => format!("@\"{name}\" = external global i32"),
        };
        let access =
            if is_function { format!("call void @\"{name}\"()") } else { format!("store i32 2, ptr @\"{name}\"") };
        writeln!(text, "{item}\n@pointer{index} = global ptr @\"{name}\"").unwrap();
        writeln!(text, "define ptr @user{index}() nounwind {{\n{access}\nret ptr @\"{name}\"\n}}").unwrap();
    }
    text
}

/// How often each name stands among an object's symbols and in its relocations. None may be missing.
fn uses(scratch: &Scratch, object: &[u8]) -> [Vec<String>; 2] {
    let path = scratch.write("listed.o", object);
    [("llvm-nm-22", "-gj"), ("llvm-objdump-22", "-r")].map(|(tool, option)| {
        let listing = String::from_utf8(run_tool(Command::new(tool).arg(option).arg(&path)).unwrap()).unwrap();
        let counted = NAMES.split('|').map(|name| {
            let forms = [format!("\n{name}\n"), format!("  {name}\n"), format!("  {name}-0x4\n")];
            (name, forms.iter().map(|form| format!("\n{listing}").matches(form).count()).sum::<usize>())
        });
        counted
            .inspect(|(name, count)| assert!(*count > 0, "{tool} lists no {name:?}"))
            .map(|it| format!("{it:?}"))
            .collect()
    })
}

fn test(target: &str) {
    for board in Board::of(target).take(2) {
        let (scratch, mut options) = (Scratch::default(), Options::default());
        (options.choice.triple, options.choice.cpu) = (Some(board.triple.into()), Some(board.cpu.into()));
        for text in [module(true, true), module(false, true), module(true, false), module(false, false)] {
            uses(&scratch, &object(board, &text, Split::all()));
            let printed = driver::print(text.as_bytes(), &options).unwrap();
            let expected = uses(&scratch, &object(board, &printed, Split::all()));

            let listing = compile(board, &printed, Split::all()).into_assembly().unwrap();
            let ours = driver::assemble(listing.as_bytes(), &options)
                .unwrap_or_else(|error| panic!("{error}: {:.200}", &listing[error.offset.unwrap()..]));
            let mut assembler = Command::new("llvm-mc-22");
            assembler.args(["-filetype=obj", "-triple", board.triple, "-mcpu", board.cpu, "-o", "-"]);
            let theirs = run_tool(assembler.arg(scratch.write("own.s", &listing))).unwrap_or_else(|it| panic!("{it}"));
            assert_eq!(uses(&scratch, &ours.into_elf().unwrap().to_vec()), expected, "{}", board.name);
            assert_eq!(uses(&scratch, &theirs), expected, "{}", board.name);
        }
    }
}

on_each_target!(test; x86_64 "needs llvm-22", aarch64 "needs llvm-22", thumb "needs llvm-22");
