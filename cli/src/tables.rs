//! `tabc describe` and `tabc neon`, which print from the tables.

use crate::arguments::options;
use crate::files::write_output;
use crate::report::Failure;
use clap::ArgMatches;
use std::path::Path;
use tablature_lower::authoring::platform::{PLATFORMS, Platform};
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
    let (_, write) = NEON.iter().find(|(name, _)| name == wanted).expect("clap has checked it");
    write(&mut text).expect("a string takes all");
    write_output(Path::new("-"), [text.as_bytes()])
}
