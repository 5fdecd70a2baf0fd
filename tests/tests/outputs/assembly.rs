//! `llvm-mc`, GNU as and our own assembler make the same program of `--emit asm` as the object is.

use crate::{compile, emit_llvm, object, options};
use std::process::Command;
use tablature_lower::driver;
use tablature_lower::output::Split;
use tablature_tests::{Board, Scratch, on_each_target, run_tool};

/// An object's instructions, data and unwinding tables, once it is linked. Two assemblers may choose different
/// relocations for one reference, and different opcodes for one instruction between registers.
fn linked(board: &Board, scratch: &Scratch, object: &str) -> String {
    let (object, program) = (scratch.path(object), scratch.path("program"));
    // GNU as always makes these sections and may ask for the global offset table, which would move the rest.
    let data = driver::assemble(b".data; .byte 1; .bss; .byte 0", &options(board)).unwrap().into_elf().unwrap();
    let data = scratch.write("data.o", data.to_vec());
    let mut lld = Command::new("ld.lld-22");
    lld.arg("--undefined=_GLOBAL_OFFSET_TABLE_");
    // The global offset table follows the order in which the linker first hears of symbols.
    let globals = run_tool(Command::new("llvm-nm-22").arg("-gj").arg(&object)).unwrap();
    lld.args(String::from_utf8_lossy(&globals).lines().flat_map(|name| ["-u", name]));
    lld.args(if board.pic { "-shared" } else { "--unresolved-symbols=ignore-all" }.split(' '));
    run_tool(lld.args(["-O0", "--no-relax", "-e", "main", "-o"]).args([&program, &data, &object])).unwrap();
    let dump = |options: &str| {
        let text = run_tool(Command::new("llvm-objdump-22").args(options.split(' ')).arg(&program)).unwrap();
        let text = String::from_utf8_lossy(&text).into_owned();
        // The names of local symbols differ, and so do the marks around padding.
        let word = if board.target == "aarch64" { ".word\t0x00000000" } else { ".short" };
        let lines = text.lines().filter(|line| !line.contains(word) && !line.contains("udf"));
        lines
            .map(|line| without_repeat(line.split(['<', '@']).next().unwrap()) + "\n")
            .filter(|line| line.starts_with(' '))
            .collect::<String>()
    };
    // On Thumb, an assembler may pad the end of the code, and the linker ends the index with that address.
    let mut code = dump(&format!("-dz --no-show-raw-insn --mcpu={} -j.text", board.cpu));
    let mut index =
        if matches!(board.target, "thumb" | "thumb1" | "armv7") { dump("-s -j.ARM.exidx") } else { String::new() };
    let drop_last_line = |text: &mut String| text.truncate(text.trim_end().rfind('\n').map_or(0, |end| end + 1));
    if code.ends_with("\tnop\n") || code.ends_with("\tmov\tr8, r8\n") {
        drop_last_line(&mut code);
    }
    drop_last_line(&mut index);
    code + &index + &dump("-s -j.rodata -j.data -j.data.rel.ro -j.tdata -j.eh_frame -j.gcc_except_table")
}

/// Thumb has two encodings of the same length for `adds r1, r1, #2`, and one of them is listed as `adds r1, #2`.
fn without_repeat(line: &str) -> String {
    (0..8).fold(line.into(), |line, number| {
        line.replace(&format!("\tr{number}, r{number}, #"), &format!("\tr{number}, #"))
    })
}

/// GNU as with no options, up to the name of its output.
fn gnu_as(target: &str) -> Command {
    let is_arm = matches!(target, "thumb" | "thumb1" | "armv7");
    let mut command = Command::new(if is_arm { "arm-none-eabi-as".into() } else { format!("{target}-linux-gnu-as") });
    command.arg("-o");
    command
}

fn test(target: &str) {
    for board in Board::of(target).take(2) {
        let model = if board.pic { "-fPIC" } else { "-fno-pic" };
        let sources = ["symbols.c", "../../../benches/programs/kernels.c", "exceptions.cpp"];
        for source in &sources[..if board.pic { 3 } else { 2 }] {
            let standard = if source.ends_with(".cpp") { "-std=c++14" } else { "-std=gnu17" };
            let (scratch, text) = (Scratch::default(), emit_llvm(board, source, &[model, standard]));
            scratch.write("own.o", object(board, &text, Split::empty()));
            let listing = scratch.write("own.s", compile(board, &text, Split::empty()).into_assembly().unwrap());
            let mut assembler = Command::new("llvm-mc-22");
            assembler.args(["-filetype=obj", "-triple", board.triple, "-mcpu", board.cpu, "-o"]);
            run_tool(assembler.args([&scratch.path("theirs.o"), &listing])).unwrap_or_else(|error| panic!("{error}"));
            // GNU as cannot read an escape in a name between brackets on AArch64, or before an operator on Armv7.
            let plain = std::fs::read_to_string(&listing).unwrap().replace(r#"odd \"name\""#, "odd 'name'");
            let listing = if matches!(target, "aarch64" | "armv7") { scratch.write("plain.s", plain) } else { listing };
            run_tool(gnu_as(target).args([scratch.path("gnu.o"), listing])).unwrap_or_else(|error| panic!("{error}"));
            let again = driver::assemble(&std::fs::read(scratch.path("own.s")).unwrap(), &options(board));
            scratch.write("again.o", again.unwrap().into_elf().unwrap().to_vec());
            let own = linked(board, &scratch, "own.o");
            assert!(own.lines().count() > 100);
            // To add the global offset table to `eax`, only LLVM takes the longer form.
            for name in ["theirs.o", "gnu.o", "again.o"].into_iter().skip(usize::from(target == "i686" && board.pic)) {
                let other = linked(board, &scratch, name);
                let difference = own.lines().zip(other.lines()).find(|(own, other)| own != other);
                assert_eq!((difference, own.len()), (None, other.len()), "{} {source} {name}", board.name);
            }
        }
    }
}

#[test]
fn a_padded_call_that_the_linker_rewrites_stays_an_instruction() {
    let text = "@local = external thread_local global i32
        define ptr @address() { ret ptr @local }
        !llvm.module.flags = !{!0, !1}
        !0 = !{i32 8, !\"PIC Level\", i32 2}
        !1 = !{i32 7, !\"RtLibUseGOT\", i32 1}";
    let board = Board::of("x86_64").find(|board| board.pic).unwrap();
    let listing = compile(board, text, Split::empty()).into_assembly().unwrap();
    assert!(listing.contains("call qword ptr [rip + __tls_get_addr@GOTPCREL]"), "{listing}");
}

on_each_target!(test; x86_64 "needs clang-22, llvm-22, lld-22 and binutils", i686 "needs clang-22, llvm-22, lld-22 and binutils",
    aarch64 "needs clang-22, llvm-22, lld-22 and binutils", thumb "needs clang-22, llvm-22, lld-22, binutils and picolibc");
on_each_target!(test; thumb1 "needs clang-22, llvm-22, lld-22, binutils and picolibc");
on_each_target!(test; armv7 "needs clang-22, llvm-22, lld-22 and binutils");
