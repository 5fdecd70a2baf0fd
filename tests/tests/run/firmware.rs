//! Firmware that is compiled on the host, linked with no library's start-up code, and run on a Cortex-M4 board.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tablature_lower::driver::{self, Options};
use tablature_lower::output::Split;
use tablature_tests::{Board, Scratch, run_tool};

fn board() -> &'static Board {
    Board::of("thumb").find(|board| board.name == "cortex-m4").unwrap()
}

fn beside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The object, and each function's name and stack use.
fn compile(text: &[u8]) -> (Vec<u8>, Vec<(String, u32)>) {
    let mut options = Options::default();
    (options.split, options.check_allocation) = (Split::all(), true);
    let compiled = driver::compile(text, &options).unwrap();
    let name = |symbol| String::from_utf8_lossy(compiled.module.name(symbol)).into_owned();
    let frames = compiled.statistics.iter().map(|it| (name(it.symbol), it.frame_size)).collect();
    (compiled.into_elf().unwrap().to_vec(), frames)
}

/// Builds and runs the C program, and gives what it did, and the stack use of its function `deep`.
fn run_c(scratch: &Scratch, options: &[&str]) -> (Output, u32) {
    let (mut linker, mut deep) = (Command::new("ld.lld-22"), None);
    for name in ["startup", "main"] {
        let source = beside(&format!("tests/run/firmware/{name}.c"));
        let (object, frames) = compile(board().emit_llvm(&source, &[options, &["-ffreestanding"]].concat()).as_bytes());
        deep = frames.iter().find(|(name, _)| name == "deep").map(|&(_, bytes)| bytes);
        linker.arg(scratch.write(&format!("{name}.o"), object));
    }
    let image = scratch.path("image");
    run_tool(linker.args(["--gc-sections", "-T"]).arg(beside("tests/run/firmware/board.ld")).arg("-o").arg(&image))
        .unwrap();
    (board().run(&image, 20), deep.unwrap())
}

const STRICT: &str = "-mno-unaligned-access";
const KEEP_R9: &str = "-ffixed-r9";

#[test]
#[ignore = "needs clang-22, ld.lld-22, llvm-objdump-22 and qemu-system-arm"]
fn a_c_program_takes_interrupts() {
    for level in ["-O0", "-Os", "-O2"] {
        let scratch = Scratch::default();
        let (output, deep) = run_c(&scratch, &[level, STRICT, KEEP_R9]);
        assert!(output.status.success(), "{level}: {output:?}");
        assert_eq!(String::from_utf8_lossy(&output.stdout), format!("{deep:03}\n"), "{level}: stack use");

        let mut objdump = Command::new("llvm-objdump-22");
        objdump.args(["--disassemble-symbols=widths", "--no-show-raw-insn"]).arg(scratch.path("image"));
        let listing = String::from_utf8(run_tool(&mut objdump).unwrap()).unwrap();
        let accesses = listing.lines().filter(|line| line.contains("[r") && !line.contains("[r7"));
        let mnemonics: Vec<_> = accesses.filter_map(|line| line.split('\t').nth(1)?.split('.').next()).collect();
        if level != "-O0" {
            assert_eq!(mnemonics, ["ldr", "ldr", "ldr", "strh", "strh", "strb", "strb"], "{level}: {listing}");
        }
    }
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and qemu-system-arm"]
fn the_c_program_fails_without_its_options() {
    for (kept, complaint) in [(STRICT, "seen_in_r9 == 0x600d\n"), (KEEP_R9, "an exception has no handler\n")] {
        let (output, _) = run_c(&Scratch::default(), &["-Os", kept]);
        assert_eq!((output.status.success(), &*String::from_utf8_lossy(&output.stdout)), (false, complaint));
    }
}

/// The program is the example's image with no allocator, whole: `cortex-m-rt`, semihosting and `core::fmt`.
#[test]
#[ignore = "needs Rust's library for thumbv7em-none-eabihf or its source, ld.lld-22 and qemu-system-arm"]
fn a_no_std_rust_program_runs() {
    let (scratch, folder) = (Scratch::default(), beside("../examples/firmware"));
    let mut cargo = Command::new(folder.join("cross"));
    cargo.args(["rustc", "--quiet", "--release", "--locked", "--bin", "no_heap", "--", "--print=link-args"]);
    let line = run_tool(cargo.arg(format!("--emit=llvm-ir={}", scratch.path("main.ll").display()))).unwrap();
    let (object, _) = compile(&std::fs::read(scratch.path("main.ll")).unwrap());

    // It takes the linker script and the run-time helpers from where rustc does.
    let (line, mut linker) = (String::from_utf8(line).unwrap(), Command::new("ld.lld-22"));
    let words: Vec<_> = line.split('"').skip(1).step_by(2).collect();
    linker.args(words.windows(2).filter(|pair| pair[0] == "-L").flatten()).arg(scratch.write("main.o", object));
    linker.args(words.iter().filter(|word| word.contains("libcompiler_builtins")));
    run_tool(linker.args(["--gc-sections", "-Tlink.x", "-o"]).arg(scratch.path("image")).current_dir(folder)).unwrap();
    let output = board().run(&scratch.path("image"), 20);
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.ends_with("16: bx lr\ngcd(1071, 462) = 21\n"), "{output:?}");
}
