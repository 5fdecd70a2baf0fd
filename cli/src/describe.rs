//! `tabc describe`.

use crate::files::write_output;
use crate::report::Failure;
use clap::{Arg, ArgMatches, Command};
use std::path::Path;
use tablature_lower::driver;

pub fn command() -> Command {
    Command::new("describe")
        .about("Print what the tables know of an opcode, class, format, intrinsic or target instruction")
        .arg(Arg::new("name").value_name("NAME").required(true).help("Its name, or an instruction's mnemonic"))
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let text = driver::describe(matches.get_one::<String>("name").expect("required")).map_err(Failure::new)?;
    write_output(Path::new("-"), [text.as_bytes()])
}
