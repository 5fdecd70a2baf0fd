//! A small language with loops, calls and floats.
//!
//! `language FILE` runs a program in memory. `language FILE OUT.o` writes an object, to link with `cc OUT.o -lm`, and
//! `language FILE OUT.tir` writes its IR.

mod compiler;

use compiler::{Compiler, Result};
use std::fs;
use std::process::ExitCode;
use tablature_lower::Context;
use tablature_lower::Machine;
use tablature_lower::ir::{Module, Verifier, text};
use tablature_lower::jit::Jit;
use tablature_lower::output::{Object, Split};

fn run(source: &str) -> Result<()> {
    let mut jit = Jit::new()?;
    let mut compiler = Compiler::new(source, jit.machine(), jit.module_mut())?;
    while let Some(function) = compiler.next_function(jit.module_mut())? {
        jit.define(function)?;
    }
    jit.publish()?;
    // SAFETY: `main` is built with this signature, and the user has asked to run the program.
    unsafe { jit.get::<extern "C" fn() -> i32>(compiler.entry)?() };
    Ok(())
}

fn object(source: &str) -> Result<Vec<u8>> {
    let (machine, mut module) = (Machine::host()?, Module::new());
    let mut compiler = Compiler::new(source, machine, &mut module)?;
    let (mut object, mut verifier, mut context) =
        (Object::new(machine, Split::empty()), Verifier::new(), Context::new());
    while let Some(function) = compiler.next_function(&mut module)? {
        machine.verify(&mut verifier, function, &module)?;
        let code = context.compile(&machine.target(), &module, function)?;
        object.add_function(&module, function, code)?;
    }
    Ok(object.into_elf(&module)?.to_vec())
}

fn listing(source: &str) -> Result<Vec<u8>> {
    let (mut module, mut bodies) = (Module::new(), String::new());
    let mut compiler = Compiler::new(source, Machine::host()?, &mut module)?;
    while let Some(function) = compiler.next_function(&mut module)? {
        bodies += &text::function(&module, function).to_string();
    }
    Ok(format!("{}{bodies}", text::header(&module)).into())
}

fn command(arguments: &[String]) -> Result<()> {
    match arguments {
        [input] => run(&fs::read_to_string(input)?),
        [input, output] if output.ends_with(".tir") => Ok(fs::write(output, listing(&fs::read_to_string(input)?)?)?),
        [input, output] => Ok(fs::write(output, object(&fs::read_to_string(input)?)?)?),
        _ => Err("usage: language FILE [OUT.o | OUT.tir]".into()),
    }
}

fn main() -> ExitCode {
    let outcome = command(&std::env::args().skip(1).collect::<Vec<_>>());
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
