//! `tablature-riscv IN [OUT]` compiles a `.ll` or `.tir` file, or assembles a `.s` file. It writes the object to `OUT`,
//! or else prints its instructions. `--describe NAME` and `--json [NAME]` print from the tables, as `tabc describe` does.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use tablature_lower::{assemble, driver};
use tablature_riscv::PLATFORM;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut arguments, options) = (std::env::args().skip(1), tablature_riscv::options());
    let usage = "usage: tablature-riscv IN [OUT] | --describe NAME | --json [NAME]";
    let (input, second) = (arguments.next().ok_or(usage)?, arguments.next());
    if input.starts_with("--") {
        let text = match (&*input, second.as_deref()) {
            ("--describe", Some(name)) => driver::describe_in(name, &[&PLATFORM])?,
            ("--json", name) => tablature_export::json(&PLATFORM, name)?,
            _ => return Err(usage.into()),
        };
        return Ok(io::stdout().write_all(text.as_bytes())?);
    }
    let translate = if input.ends_with(".s") { driver::assemble } else { driver::compile };
    let object = translate(&fs::read(input)?, &options)?.into_elf()?.to_vec();
    match second {
        Some(output) => fs::write(output, object)?,
        None => print!("{}", assemble::list_object(&object, &options.choice)?),
    }
    Ok(())
}
