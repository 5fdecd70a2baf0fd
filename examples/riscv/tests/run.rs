//! The built-in targets' harness, under QEMU: every rule, and the shared text tests. Also the assembler and disassembler.

use tablature_lower::{assemble, driver};
use tablature_riscv::{PLATFORM, options};
use tablature_tests::text::{TextTest, files};
use tablature_tests::{Board, Variant, compare, report, rules};

static BOARD: Board = Board {
    name: "rv32im",
    target: "riscv32",
    platforms: &[&PLATFORM],
    overlay: None,
    header: include_str!("registers.h"),
    triple: "riscv32",
    cpu: "generic-rv32",
    pic: false,
    mixes_features: false,
    cramped: 0x1c20,
    clang: "-march=rv32im",
    gcc: "clang-22 --target=riscv32 -march=rv32im -ffreestanding -nostdlib -fuse-ld=lld \
          -ffixed-x9 -ffixed-x18 -ffixed-x19 -ffixed-x20 -ffixed-x21 -ffixed-x22 -ffixed-x23 -ffixed-x24 -ffixed-x25 \
          -ffixed-x26 -ffixed-x27",
    libraries: "tests/runtime.c",
    runner: "qemu-riscv32",
};

/// The run-time has no soft floats, atomics or `setjmp`.
fn text_tests() -> Vec<TextTest> {
    let beyond = "f16 f32 f64 f80 f128 float double atomicrmw cmpxchg setjmp";
    let is_within = |file: &TextTest| !beyond.split(' ').any(|word| file.text.contains(word));
    files().into_iter().filter(|file| file.is_run() && file.suits(&BOARD) && is_within(file)).collect()
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and qemu-user"]
fn the_shared_integer_tests_pass() {
    let programs: Vec<_> = text_tests().iter().map(|file| file.program(&PLATFORM)).collect();
    assert!(programs.len() >= 8);
    report(&programs, &compare(&programs, &[Variant { board: &BOARD, is_cramped: false }]));
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and qemu-user"]
fn every_rule_fires_and_is_right() {
    rules::check(&[&BOARD], |_, _| text_tests().iter().map(|file| file.unit(&PLATFORM)).collect());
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
