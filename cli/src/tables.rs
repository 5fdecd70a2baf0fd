//! `tabc describe` and `tabc neon`, which print from the tables.

use crate::arguments::options;
use crate::files::write_output;
use crate::report::Failure;
use clap::ArgMatches;
use std::path::Path;
use tablature_lower::authoring::platform::{PLATFORMS, Platform};
use tablature_lower::driver;
use tablature_lower::ir::Module;
use tablature_lower::isa::{aarch64, armv7};

type Writer = fn(&mut dyn std::fmt::Write) -> std::fmt::Result;

/// What `neon` can print, for AArch64 and for Armv7.
pub const NEON: [(&str, [Writer; 2]); 4] = [
    ("header", [aarch64::neon::write_header, armv7::neon::write_header]),
    ("builtins", [aarch64::neon::write_builtins, armv7::neon::write_builtins]),
    ("overloads", [aarch64::neon::write_overloads, armv7::neon::write_overloads]),
    ("immediates", [aarch64::neon::write_immediates, armv7::neon::write_immediates]),
];

pub fn describe(matches: &ArgMatches) -> Result<(), Failure> {
    let (name, choice) = (matches.get_one::<String>("name").map(String::as_str), options(matches).choice);
    let platform = || choice.machine(&Module::new()).map(|machine| machine.platform).map_err(Failure::new);
    let text = match name.filter(|_| !matches.get_flag("json")) {
        None => tablature_export::json(platform()?, name),
        Some(name) if choice.triple.is_some() => describe_with_meanings(name, &[platform()?]),
        Some(name) => describe_with_meanings(name, PLATFORMS),
    };
    write_output(Path::new("-"), [text.map_err(Failure::new)?.as_bytes()])
}

/// Adds a line to each instruction's entry. The lowerer writes the rest, and knows no meanings.
fn describe_with_meanings(name: &str, platforms: &[&Platform]) -> Result<String, driver::Diagnostic> {
    let mut lines = Vec::new();
    for platform in platforms {
        let (tables, meanings) = ((platform.assembly.set.tables)(), tablature_meanings::of(platform));
        for row in driver::rows_named(name, platform).unwrap_or_default() {
            let Some(text) = meanings.and_then(|meanings| meanings.text(row)) else { continue };
            let title = format!("{} instruction {}: {}\n", platform.name, tables.name(row), tables.outline(row));
            let line = (title, format!("  meaning      {}\n", text.split_whitespace().collect::<Vec<_>>().join(" ")));
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    let entries = driver::describe_in(name, platforms)?;
    Ok(lines.iter().rfold(entries, |entries, (title, line)| entries.replace(title, &format!("{title}{line}"))))
}

pub fn neon(matches: &ArgMatches) -> Result<(), Failure> {
    let (wanted, mut text) = (matches.get_one::<String>("product").expect("required"), String::new());
    let (_, writers) = NEON.iter().find(|(name, _)| name == wanted).expect("clap has checked it");
    let mut choice = options(matches).choice;
    choice.triple.get_or_insert_with(|| "aarch64-linux-gnu".into());
    let name = choice.machine(&Module::new()).map_err(Failure::new)?.platform.name;
    let which =
        [&tablature_lower::aarch64::PLATFORM, &tablature_lower::armv7::PLATFORM].iter().position(|it| it.name == name);
    let write = writers
        [which.ok_or_else(|| Failure::new(format!("{name} has no NEON; choose a target of AArch64 or Armv7")))?];
    write(&mut text).expect("a string takes all");
    write_output(Path::new("-"), [text.as_bytes()])
}
