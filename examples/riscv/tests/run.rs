//! Every rule, and the built-in targets' text tests, under QEMU. Also the assembler and disassembler.

use tablature_harness::{Board, Program, Toolchain, test_rules};
use tablature_lower::ir::Module;
use tablature_lower::{assemble, driver};
use tablature_riscv::{PLATFORM, options};
use tablature_tests::text::{TextTest, files};

fn board() -> Board {
    let compiler = "clang-22 --target=riscv32 -march=rv32im -ffreestanding -nostdlib -fuse-ld=lld";
    let mut toolchain = Toolchain::new(compiler, "qemu-riscv32");
    toolchain.libraries.push("tests/runtime.c".into());
    // The driver keeps marks in the saved registers, to check that each call preserves them.
    toolchain.header = include_str!("registers.h").into();
    toolchain.compiler.extend([9].into_iter().chain(18..=27).map(|number| format!("-ffixed-x{number}")));
    Board::new(options().choice.machine(&Module::new()).unwrap(), toolchain)
}

/// The run-time has no soft floats, atomics or `setjmp`.
fn text_tests() -> Vec<Program> {
    let beyond = "f16 f32 f64 f80 f128 float double atomicrmw cmpxchg setjmp";
    let is_within = |file: &TextTest| !beyond.split(' ').any(|word| file.text.contains(word));
    let suited = files().into_iter().filter(|file| file.is_run() && file.is_for(&["riscv32"]) && is_within(file));
    suited.map(|file| file.program(&PLATFORM)).collect()
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and qemu-user"]
fn every_rule_fires_and_is_right() {
    let (boards, programs) = ([board()], text_tests());
    assert!(programs.len() >= 8);
    let mut report = test_rules(&boards, |_| true).unwrap();
    report.run(&programs, &boards[0]).unwrap();
    assert!(report.is_clean(), "{report}");
}

fn assembled(text: &str) -> Vec<u8> {
    driver::assemble(text.as_bytes(), &options()).unwrap().into_elf().unwrap().to_vec()
}

#[test]
fn text_goes_to_bytes_and_back() {
    let object =
        assembled("f: lui a0, %hi(0x12345fff); sw x5, %lo(0x12345fff)(a0); addi a1, a0, 0; bgeu a0, a1, f; ret");
    let expected = "section .text:\nf:\n0:\t37 65 34 12\tlui a0, 74566\n4:\ta3 2f 55 fe\tsw t0, -1(a0)\n\
        8:\t93 05 05 00\tmv a1, a0\nc:\te3 7a b5 fe\tbgeu a0, a1, 0x0\n10:\t67 80 00 00\tret\n";
    assert_eq!(assemble::list_object(&object, &options().choice).unwrap(), expected);
}

#[test]
fn inline_assembly_takes_operands() {
    let text = r#"define i32 @f(i32 %x, ptr %p) {
        %y = call i32 asm "addi $0, $1, $2; sw $0, $3", "={a0},{a0},I,*m"(i32 %x, i32 -7, ptr elementtype(i32) %p)
        ret i32 %y }"#;
    let object = driver::compile(text.as_bytes(), &options()).unwrap().into_elf().unwrap().to_vec();
    let listing = assemble::list_object(&object, &options().choice).unwrap();
    assert!(listing.contains("\taddi a0, a0, -7\n") && listing.contains("\tsw a0, 0("), "{listing}");
}

#[test]
fn the_tables_describe_themselves() {
    let print = |arguments: [&str; 2]| {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_tablature-riscv")).args(arguments).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let (text, json) = (print(["--describe", "mulhu"]), print(["--json", "mulhu"]));
    assert!(text.starts_with("RV32IM instruction") && text.contains("features     m\n"), "{text}");
    // `mulhu zero, zero, zero`.
    assert!(json.contains(r#""bytes":[51,48,0,2]"#) && json.contains(r#""features":["m"]"#), "{json}");
}
