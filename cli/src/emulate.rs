//! `tabc emulate`.

use crate::arguments::{address, flag, option, path};
use crate::files::{Input, write_output};
use crate::report::Failure;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use tablature_emulator::{Baseline, Emulator, Error, Image, Options, Standard};

fn range(text: &str) -> Result<Range<u64>, String> {
    let (start, size) = text.split_once('+').ok_or("expected START+SIZE")?;
    let start = address(start)?;
    Ok(start..start.checked_add(address(size)?).ok_or("it ends outside the address space")?)
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..f64::INFINITY).contains(number)).ok_or("expected a percentage, such as 0.5")
}

pub fn command() -> Command {
    let file = |name, help| path(name, "FILE", help).long(name);
    Command::new("emulate").about("Run a bare-metal ELF image, count its instructions, and exit with its status").args(
        [
            path("input", "IMAGE", "The linked image; - is standard input").required(true),
            option("memory", "START+SIZE", "More memory; may be repeated")
                .value_parser(range)
                .action(ArgAction::Append),
            option("limit", "N", "Fail after so many instructions").value_parser(value_parser!(u64)),
            flag("interpret", "Compile nothing; the counts are the same"),
            flag("stats", "Print each function's instructions, calls and stack, on standard error"),
            flag("json", "Print those figures as JSON, and the program's output on standard error"),
            file("callgrind", "Write them in Callgrind's format"),
            file("baseline", "Fail if a figure has risen above this file's"),
            option("tolerance", "PERCENT", "How far it may rise [default: 0]")
                .value_parser(percentage)
                .requires("baseline"),
            file("save-baseline", "Write such a file, if the run succeeds"),
            Arg::new("arguments").value_name("ARGS").help("The program's command line").num_args(0..).last(true),
        ],
    )
}

fn blame(input: &Input) -> impl Fn(Error) -> Failure {
    |error| Failure::new(format_args!("{}: {error}", input.name))
}

fn read_baseline(path: &Path) -> Result<Baseline, Failure> {
    let input = Input::read(path)?;
    String::from_utf8_lossy(&input.text).parse().map_err(blame(&input))
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let input = Input::read(matches.get_one::<PathBuf>("input").expect("required"))?;
    let output = |name| matches.get_one(name).map(|path| input.output_path(Some(path), None)).transpose();
    let (callgrind, new_baseline) = (output("callgrind")?, output("save-baseline")?);
    let baseline = matches.get_one::<PathBuf>("baseline").map(|path| read_baseline(path)).transpose()?;
    let mut options = Options::default();
    options.memory.extend(matches.get_many("memory").into_iter().flatten().cloned());
    options.limit = matches.get_one("limit").copied().unwrap_or(options.limit);
    options.compile_after = options.compile_after.filter(|_| !matches.get_flag("interpret"));
    options.command_line =
        matches.get_many("arguments").into_iter().flatten().cloned().collect::<Vec<String>>().join(" ");
    let image = Image::from_elf(&input.text).map_err(blame(&input))?;
    let mut emulator = image.processor().and_then(|it| Emulator::new(it, image, &options)).map_err(blame(&input))?;

    let mut console = if matches.get_flag("json") { Standard::only_error() } else { Standard::default() };
    let (status, profile) = (emulator.run(&mut console), emulator.profile());
    console.finish().map_err(Failure::writing("the program's output"))?;
    let table = if matches.get_flag("stats") { profile.to_table() } else { String::new() };
    writeln!(io::stderr(), "{table}instructions={}", profile.instructions)
        .map_err(Failure::writing("standard error"))?;
    if matches.get_flag("json") {
        write_output(Path::new("-"), [profile.to_json().as_bytes()])?;
    }
    callgrind.map_or(Ok(()), |path| write_output(&path, [profile.to_callgrind().as_bytes()]))?;
    match status.map_err(blame(&input))? {
        0 => {}
        // The system keeps only the low byte, which must not make a failure a success.
        status => std::process::exit(if status as u8 == 0 { 1 } else { status }),
    }

    let tolerance = matches.get_one("tolerance").copied().unwrap_or(0.0);
    let rises = baseline.map_or(Vec::new(), |baseline| baseline.rises(&profile, tolerance));
    if !rises.is_empty() {
        let lines: String = rises.iter().map(|rise| format!("\n{rise}")).collect();
        return Err(Failure::new(format_args!("{} is more than {tolerance}% above its baseline{lines}", input.name)));
    }
    new_baseline.map_or(Ok(()), |path| write_output(&path, [Baseline::from(&profile).to_string().as_bytes()]))
}
