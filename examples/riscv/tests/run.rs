//! The shared text tests that use no floats, under QEMU; and the assembler and disassembler.

use std::process::Command;
use tablature_lower::ir::Module;
use tablature_lower::output::{Object, Split};
use tablature_lower::{Context, assemble, driver};
use tablature_riscv::{PLATFORM, options};
use tablature_tests::{Program, Scratch, Unit, add_table, expectations, run_tool, text};

const START: &str = ".globl _start\n_start: jal ra, main\nli a7, 93\necall\n";

fn assembled(text: &str) -> Vec<u8> {
    driver::assemble(text.as_bytes(), &options()).unwrap().into_elf().unwrap().to_vec()
}

/// A program with its table of calls, as an object. Each allocation is checked.
fn compiled(program: &Program) -> Result<Vec<u8>, String> {
    let mut unit = Unit::read(program.syntax, &program.text, &PLATFORM)?;
    let calls = expectations(program, &unit, &PLATFORM)?;
    add_table(&mut unit, 0, &calls, PLATFORM.pointer).unwrap();
    let machine = options().choice.machine(&Module::new()).unwrap();
    let (mut object, mut context) = (Object::new(machine, Split::empty()), Context::checked());
    for function in &mut unit.functions {
        let code = context.compile(&machine.target(), &unit.module, function).map_err(|error| error.to_string())?;
        object.add_function(&unit.module, function, code).unwrap();
    }
    Ok(object.into_elf(&unit.module).map_err(|error| error.to_string())?.to_vec())
}

#[test]
#[ignore = "needs clang-22, ld.lld-22 and qemu-user"]
fn the_shared_integer_tests_pass() {
    let scratch = Scratch::default();
    let (runtime, start, executable) =
        (scratch.path("runtime.o"), scratch.write("start.o", assembled(START)), scratch.path("test"));
    let flags = "--target=riscv32 -march=rv32im -mabi=ilp32 -O1 -ffreestanding -w -c tests/runtime.c -o";
    run_tool(Command::new("clang-22").args(flags.split(' ')).arg(&runtime)).unwrap();

    // The run-time has no soft floats, atomics or `setjmp`, and the target no inline assembly.
    let beyond = [
        "f16",
        "f32",
        "f64",
        "f80",
        "f128",
        "float",
        "double",
        "atomicrmw",
        "cmpxchg",
        "setjmp",
        "inlineasm",
        "; only:",
    ];
    let mut files = text::files();
    files
        .retain(|file| file.directives("run:").next().is_some() && !beyond.iter().any(|word| file.text.contains(word)));
    assert!(files.len() >= 8);
    let outcomes = files.iter().map(|file| {
        let object = scratch.write("test.o", compiled(&file.program(&PLATFORM))?);
        run_tool(Command::new("ld.lld-22").args([&object, &runtime, &start]).arg("-o").arg(&executable))?;
        let status = Command::new("qemu-riscv32").arg(&executable).status().unwrap();
        if status.success() { Ok(()) } else { Err(format!("a call goes wrong ({status})")) }
    });
    let failures: Vec<_> =
        files.iter().zip(outcomes).filter_map(|(file, outcome)| Some((&file.path, outcome.err()?))).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn text_goes_to_bytes_and_back() {
    let object =
        assembled("f: lui a0, %hi(0x12345fff); sw x5, %lo(0x12345fff)(a0); addi a1, a0, 0; bgeu a0, a1, f; ret");
    let expected = "section .text:\nf:\n0:\t37 65 34 12\tlui a0, 74566\n4:\ta3 2f 55 fe\tsw t0, -1(a0)\n\
        8:\t93 05 05 00\tmv a1, a0\nc:\te3 7a b5 fe\tbgeu a0, a1, 0x0\n10:\t67 80 00 00\tret\n";
    assert_eq!(assemble::list_object(&object, &options().choice).unwrap(), expected);
}
