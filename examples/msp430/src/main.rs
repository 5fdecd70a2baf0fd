//! A command line for the compiler, the assembler, the emulator and the prover.

use std::error::Error;
use std::fs;
use std::process::ExitCode;
use tablature_emulator::{Emulator, Image, Standard};
use tablature_lower::{assemble, driver};
use tablature_msp430::{MEANINGS, PROCESSOR, options, runtime};
use tablature_prover::{Prover, Verdict};

const USAGE: &str = "usage: tablature-msp430 COMMAND
  compile IN [OUT]   compile a .ll or .tir file to an object, or else print its instructions
  assemble IN [OUT]  do the same for assembly
  runtime [OUT]      do the same for the run-time library
  emulate IMAGE      run an executable, and count its instructions
  prove IN           prove the code of a file's loop-free functions, with z3";

fn run(arguments: &[&str]) -> Result<u8, Box<dyn Error>> {
    let read = |path| fs::read(path).map_err(|error| format!("{path}: {error}"));
    let (compiled, output) = match *arguments {
        ["compile", input, ref output @ ..] if output.len() < 2 => {
            (driver::compile(&read(input)?, &options())?, output)
        }
        ["assemble", input, ref output @ ..] if output.len() < 2 => {
            (driver::assemble(&read(input)?, &options())?, output)
        }
        ["runtime", ref output @ ..] if output.len() < 2 => {
            (driver::compile(runtime::whole().as_bytes(), &options())?, output)
        }
        ["emulate", image] => return emulate(&read(image)?),
        ["prove", input] => return prove(&read(input)?),
        _ => return Err(USAGE.into()),
    };
    let object = compiled.into_elf()?.to_vec();
    match output.first() {
        Some(output) => fs::write(output, object)?,
        None => print!("{}", assemble::list_object(&object, &options().choice)?),
    }
    Ok(0)
}

fn emulate(file: &[u8]) -> Result<u8, Box<dyn Error>> {
    let mut emulator = Emulator::new(&PROCESSOR, Image::from_elf(file)?, &Default::default())?;
    let mut console = Standard::default();
    let status = emulator.run(&mut console);
    console.finish()?;
    eprintln!("instructions={}", emulator.instructions());
    Ok(status? as u8)
}

fn prove(text: &[u8]) -> Result<u8, Box<dyn Error>> {
    let mut has_failed = false;
    Prover::new()?.prove_text(text, &options(), &|_| Some(&MEANINGS), &mut |name, verdict| {
        println!("{name}: {verdict}");
        has_failed |= verdict != Verdict::Proved;
    })?;
    Ok(has_failed.into())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, ExitCode::from)
}
