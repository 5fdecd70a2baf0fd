//! `tabc asm` and `tabc disasm`.

use crate::files::write_output;
use crate::report::{self, Failure};
use clap::ArgMatches;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tablature_lower::assemble::list_with_symbols;
use tablature_lower::driver::{self, Diagnostic};
use tablature_lower::ir::Module;
use tablature_toolchain::files::read_included;

/// Showing one takes a pass over the text.
const MOST_WARNINGS: usize = 100;

pub fn assemble(matches: &ArgMatches) -> Result<(), Failure> {
    let (input, options) = crate::open(matches)?;
    let output = input.output_path(matches.get_one("output"), Some("o"))?;
    let folders: Vec<&PathBuf> = matches.get_many("include").into_iter().flatten().collect();
    let assembled = driver::assemble_with(&input.text, &options, &mut |name| read_included(name, &folders));
    let (compiled, remarks) = assembled.map_err(input.blame())?;
    for warning in remarks.warnings.iter().take(MOST_WARNINGS) {
        report::warn(&input.name, &input.text, &Diagnostic::new(Some(warning.offset()), warning));
    }
    match output == Path::new("-") {
        true => io::stderr().write_all(remarks.printed.as_bytes()).map_err(Failure::writing("standard error"))?,
        false => write_output(Path::new("-"), [remarks.printed.as_bytes()])?,
    }
    write_output(&output, compiled.into_elf().map_err(input.blame())?.runs())
}

pub fn list(matches: &ArgMatches) -> Result<(), Failure> {
    let listing = if matches.get_flag("hex") {
        list_hex(matches)?
    } else {
        let (input, options) = crate::open(matches)?;
        list_with_symbols(&input.text, &options.choice).map_err(|error| input.blame()(Diagnostic::new(None, error)))?
    };
    write_output(Path::new("-"), [listing.as_bytes()])
}

/// The argument is the digits themselves, or else a file of them.
fn list_hex(matches: &ArgMatches) -> Result<String, Failure> {
    let argument = matches.get_one::<PathBuf>("input").expect("required");
    let code = match argument.to_str().and_then(from_hex).filter(|_| !argument.is_file()) {
        Some(code) => code,
        None => {
            let (input, _) = crate::open(matches)?;
            let code = str::from_utf8(&input.text).ok().and_then(from_hex);
            code.ok_or_else(|| Failure::new(format_args!("{}: expected pairs of hexadecimal digits", input.name)))?
        }
    };
    let machine = crate::arguments::options(matches).choice.machine(&Module::new()).map_err(Failure::new)?;
    Ok(machine.disassemble(&code, 0).map(|line| format!("{line}\n")).collect())
}

/// Takes `4889c3`, `48 89 C3` and `0x48, 0x89, 0xc3` alike.
fn from_hex(text: &str) -> Option<Vec<u8>> {
    let words = text.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | '\u{feff}'));
    let pairs =
        words.flat_map(|word| word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word).as_bytes().chunks(2));
    let digit = |byte: Option<&u8>| char::from(*byte?).to_digit(16);
    pairs.map(|pair| Some((digit(pair.first())? << 4 | digit(pair.get(1))?) as u8)).collect()
}
