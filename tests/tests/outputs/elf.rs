//! Objects link with GNU ld and lld, and run.

use crate::{compile, emit_llvm, object, options};
use std::path::PathBuf;
use std::process::Command;
use tablature_lower::driver;
use tablature_lower::output::Split;
use tablature_tests::{Board, Scratch, on_each_target, run_tool};

/// What `symbols.c` expects of another object.
const OTHER: &str = "int tentative = 4; int replaced(void) { return 2; }";

/// The options that pick each linker. GCC finds lld by its plain name.
pub fn linkers(board: &Board, scratch: &Scratch) -> Vec<Vec<PathBuf>> {
    let mut folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>().into_iter();
    let lld =
        folders.find_map(|folder| Some(folder.join("ld.lld-22")).filter(|path| path.exists())).expect("ld.lld-22");
    std::os::unix::fs::symlink(lld, scratch.path("ld.lld")).unwrap();
    let lld = vec!["-fuse-ld=lld".into(), "-B".into(), scratch.path("")];
    // The C library's linker script for bare metal is written for GNU ld.
    if board.triple.contains("linux") { vec![vec![], lld] } else { vec![vec![]] }
}

/// Links and runs, and gives the executable.
pub fn run(board: &Board, scratch: &Scratch, inputs: &[&[PathBuf]]) -> Vec<u8> {
    let executable = scratch.path("program");
    let inputs = [&inputs.concat()[..], &["-Wl,--fatal-warnings".into()]].concat();
    board.link(inputs.clone(), &executable).unwrap_or_else(|error| panic!("{} {inputs:?}: {error}", board.name));
    assert_eq!(board.run(&executable, 20).status.code(), Some(0), "{} {inputs:?}", board.name);
    std::fs::read(executable).unwrap()
}

fn has(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

mod every_kind_of_symbol_links {
    use super::*;
    on_each_target!(test);
    on_each_target!(test; i686 "needs i686-linux-gnu-gcc");
    on_each_target!(test; armv7 "needs clang-22, lld-22 and qemu-user");

    fn test(target: &str) {
        for board in Board::of(target).take(2) {
            let scratch = Scratch::default();
            let text = emit_llvm(board, "symbols.c", if board.pic { &[] } else { &["-fno-pic"] });
            let other = scratch.write("other.c", OTHER);
            for linker in linkers(board, &scratch) {
                for split in [Split::empty(), Split::all()] {
                    let own = scratch.write("own.o", object(board, &text, split));
                    let program = run(board, &scratch, &[&[own, other.clone(), "-Wl,--gc-sections".into()], &linker]);
                    assert!(has(&program, "kept by the linker"));
                    assert_eq!(has(&program, "dropped by the linker"), split.is_empty());
                }
            }
            let mut lld = Command::new("ld.lld-22");
            run_tool(lld.args(["--fatal-warnings", "-r", "-o"]).args([scratch.path("again.o"), scratch.path("own.o")]))
                .unwrap();
        }
    }
}

mod shared_objects_link {
    use super::*;
    on_each_target!(test; x86_64 "needs clang-22, lld-22 and gcc", i686 "needs i686-linux-gnu-gcc", aarch64 "needs clang-22, lld-22 and qemu-user");

    fn test(target: &str) {
        let (board, scratch) = (Board::of(target).next().unwrap(), Scratch::default());
        let text = emit_llvm(board, "symbols.c", &["-fPIC", "-Dmain=check"]);
        let own = scratch.write("own.o", object(board, &text, Split::empty()));
        let main = scratch.write("main.c", format!("{OTHER} int check(void); int main(void) {{ return check(); }}"));
        for linker in linkers(board, &scratch) {
            let options = [own.clone(), "-shared".into(), "-Wl,-z,text,--fatal-warnings".into()];
            board.link([&options[..], &linker].concat(), &scratch.path("own.so")).unwrap();
            run(board, &scratch, &[&[main.clone(), scratch.path("own.so")], &linker]);
        }
    }
}

/// Two copies, so that the linker drops one of each group and what belongs to it.
#[test]
#[ignore = "needs clang-22, lld-22, g++ and qemu-user"]
fn exceptions_cross_our_frames() {
    for board in ["x86_64", "i686", "aarch64", "armv7"].into_iter().flat_map(Board::of) {
        let scratch = Scratch::default();
        let copies = [("second.o", "-Dmain=other"), ("first.o", "-DFIRST")].map(|(name, option)| {
            scratch.write(
                name,
                object(board, &emit_llvm(board, "exceptions.cpp", &["-std=c++14", option]), Split::empty()),
            )
        });
        for linker in linkers(board, &scratch) {
            run(board, &scratch, &[&copies, &["-l:libstdc++.so.6".into()], &linker]);
        }
    }
}

/// Linux's C++ library has the same personality routine as picolibc's, whose package takes a gigabyte.
#[test]
#[ignore = "needs clang-22, arm-linux-gnueabihf-gcc, its libstdc++ and qemu-user"]
fn exceptions_cross_the_frames_of_cortex_m() {
    for (board, level) in Board::of("thumb").chain(Board::of("thumb1")).zip(["-O0", "-O2"].into_iter().cycle()) {
        let (scratch, text) = (Scratch::default(), emit_llvm(board, "exceptions.cpp", &["-std=c++14", level]));
        let own = object(board, &text, if level == "-O0" { Split::FUNCTIONS } else { Split::empty() });
        assert!(has(&own, "__cxa_end_cleanup") && !has(&own, "_Unwind_Resume"));
        let gcc = "arm-linux-gnueabihf-gcc -static -Wl,--no-warn-mismatch";
        let linux = Board { gcc, libraries: "-lsupc++", runner: "qemu-arm", ..*board };
        run(&linux, &scratch, &[&[scratch.write("own.o", own)]]);
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc and llvm-22"]
fn a_linker_puts_no_data_in_the_veneers_of_execute_only_code() {
    let (board, scratch) = (Board::of("thumb").next().unwrap(), Scratch::default());
    let text = r#"define void @far() #0 section ".far" { ret void }
        define void @_start() #0 { call void @far() ret void }
        attributes #0 = { nounwind "target-features"="+execute-only" }"#;
    let (own, program) = (scratch.write("own.o", object(board, text, Split::empty())), scratch.path("program"));
    let (assembly, theirs) = (compile(board, text, Split::empty()).into_assembly().unwrap(), scratch.path("theirs.o"));
    let again = driver::assemble(assembly.as_bytes(), &options(board)).unwrap().into_elf().unwrap().to_vec();
    let mut assembler = Command::new("llvm-mc-22");
    assembler.args(["-filetype=obj", "-triple", board.triple, "-o"]);
    run_tool(assembler.arg(&theirs).arg(scratch.write("own.s", assembly))).unwrap();
    for input in [own, theirs, scratch.write("again.o", again)] {
        let mut linker = Command::new("arm-none-eabi-ld");
        run_tool(linker.args(["--section-start=.far=0x20000000", "-o"]).args([&program, &input])).unwrap();
        let listing = run_tool(Command::new("llvm-objdump-22").arg("-d").arg(&program)).unwrap();
        assert!(has(&listing, "veneer") && !has(&listing, ".word"), "{}", String::from_utf8_lossy(&listing));
    }
}

/// A signal may come at any instruction, and its frame overwrites all below the stack pointer.
#[test]
#[ignore = "needs llvm-22"]
fn unwinding_rules_hold_throughout_an_epilogue() {
    let (board, scratch) = (Board::of("aarch64").next().unwrap(), Scratch::default());
    let text = "declare void @g(ptr)
        define double @f(double %x) { %room = alloca [5000 x i8]  call void @g(ptr %room)  ret double %x }";
    let own = scratch.write("own.o", object(board, text, Split::empty()));
    let table = run_tool(Command::new("llvm-dwarfdump-22").arg("--eh-frame").arg(own)).unwrap();
    let table = String::from_utf8(table).unwrap();
    let rows: Vec<_> = table.lines().filter_map(|line| Some(line.split_once(": CFA=")?.1)).collect();
    let [.., between, saved, left, _] = rows[..] else { panic!("{table}") };
    assert!(between.starts_with("WSP+928:") && saved.contains("W30=[") && saved.contains("B8=["), "{table}");
    assert_eq!(left, "WSP", "{table}");
}

#[test]
#[ignore = "needs gcc"]
fn only_a_local_constructor_is_dropped_with_its_group() {
    let (board, scratch) = (Board::of("x86_64").next().unwrap(), Scratch::default());
    let text = "$shared = comdat any
        @count = weak global i32 -21, comdat($shared)
        @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 65535, ptr @local, ptr @count }, { i32, ptr, ptr } { i32 65535, ptr @shared, ptr null }]
        define internal void @local() comdat($shared) { atomicrmw add ptr @count, i32 1 monotonic  ret void }
        define linkonce_odr void @shared() comdat { atomicrmw add ptr @count, i32 10 monotonic  ret void }";
    let copies = ["one.o", "other.o"].map(|name| scratch.write(name, object(board, text, Split::empty())));
    run(board, &scratch, &[&copies, &[scratch.write("main.c", "extern int count; int main(void) { return count; }")]]);
}

#[test]
#[ignore = "needs gcc and lld-22"]
fn more_sections_than_a_header_can_count() {
    let (board, scratch) = (Board::of("x86_64").next().unwrap(), Scratch::default());
    let mut text: String = (0..66_000).map(|at| format!("@d{at} = global i32 {}\n", at + 1)).collect();
    text += "define i32 @main() { %x = load i32, ptr @d65999\n %y = sub i32 %x, 66000\n ret i32 %y }";
    let own = scratch.write("own.o", object(board, &text, Split::DATA));
    run(board, &scratch, &[&[own], &linkers(board, &scratch)[1]]);
}
