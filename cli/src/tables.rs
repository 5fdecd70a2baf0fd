//! `tabc describe` and `tabc neon`, which print from the tables.

use crate::arguments::options;
use crate::files::write_output;
use crate::report::Failure;
use clap::ArgMatches;
use std::path::Path;
use tablature_lower::driver;
use tablature_lower::ir::Module;
use tablature_lower::isa::aarch64::neon;

type Writer = fn(&mut dyn std::fmt::Write) -> std::fmt::Result;

/// What `neon` can print.
pub const NEON: [(&str, Writer); 4] = [
    ("header", neon::write_header),
    ("builtins", neon::write_builtins),
    ("overloads", neon::write_overloads),
    ("immediates", neon::write_immediates),
];

pub fn describe(matches: &ArgMatches) -> Result<(), Failure> {
    let (name, choice) = (matches.get_one::<String>("name").map(String::as_str), options(matches).choice);
    let platform = || choice.machine(&Module::new()).map(|machine| machine.platform).map_err(Failure::new);
    let text = match name.filter(|_| !matches.get_flag("json")) {
        None => tablature_export::json(platform()?, name),
        Some(name) if choice.triple.is_some() => driver::describe_in(name, &[platform()?]),
        Some(name) => driver::describe(name),
    };
    write_output(Path::new("-"), [text.map_err(Failure::new)?.as_bytes()])
}

pub fn neon(matches: &ArgMatches) -> Result<(), Failure> {
    let (wanted, mut text) = (matches.get_one::<String>("product").expect("required"), String::new());
    let (_, write) = NEON.iter().find(|(name, _)| name == wanted).expect("clap has checked it");
    write(&mut text).expect("a string takes all");
    write_output(Path::new("-"), [text.as_bytes()])
}
