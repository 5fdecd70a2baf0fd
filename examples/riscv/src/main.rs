//! `tablature-riscv IN [OUT]` compiles a `.ll` or `.tir` file, or assembles a `.s` file. It writes the object to `OUT`,
//! or else prints its instructions.

use std::error::Error;
use std::fs;
use tablature_lower::{assemble, driver};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut arguments, options) = (std::env::args().skip(1), tablature_riscv::options());
    let input = arguments.next().ok_or("usage: tablature-riscv IN [OUT]")?;
    let translate = if input.ends_with(".s") { driver::assemble } else { driver::compile };
    let object = translate(&fs::read(input)?, &options)?.into_elf()?.to_vec();
    match arguments.next() {
        Some(output) => fs::write(output, object)?,
        None => print!("{}", assemble::list_object(&object, &options.choice)?),
    }
    Ok(())
}
