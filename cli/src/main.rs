//! `tabc`, the command line. Each command is one call of the library, most of them of `tablature_lower::driver`.
//!
//! Its commands, options, exit statuses and JSON keys stay as they are. Text that is for people may change.

mod arguments;
mod assembly;
mod builds;
mod emulate;
mod files;
mod launch;
mod prove;
mod report;
mod tables;

use arguments::Emit;
use clap::ArgMatches;
use files::{Input, write_output};
use report::Failure;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tablature_lower::driver::{self, Options};
use tablature_lower::ir::interpret::Stream;

fn main() -> ExitCode {
    if let Some(status) = builds::run() {
        return status;
    }
    let matches = arguments::command().get_matches();
    let outcome = match matches.subcommand() {
        Some(("compile", matches)) => compile(matches),
        Some(("asm", matches)) => assembly::assemble(matches),
        Some(("disasm", matches)) => assembly::list(matches),
        Some(("check", matches)) => check(matches),
        Some(("explain", matches)) => explain(matches),
        Some(("describe", matches)) => tables::describe(matches),
        Some(("run", matches)) => run(matches),
        Some(("emulate", matches)) => emulate::run(matches),
        Some(("prove", matches)) => prove::prove(matches),
        Some(("neon", matches)) => tables::neon(matches),
        Some(("completions", matches)) => write_output(Path::new("-"), [&arguments::completions(matches)[..]]),
        _ => unreachable!("clap requires one of the commands"),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn open(matches: &ArgMatches) -> Result<(Input, Options), Failure> {
    Ok((Input::read(matches.get_one::<PathBuf>("input").expect("required"))?, arguments::options(matches)))
}

fn check(matches: &ArgMatches) -> Result<(), Failure> {
    let (input, options) = open(matches)?;
    driver::check(&input.text, &options)
        .map_err(|first| input.blame_all(first.with_others_of_check(&input.text, &options)))
}

fn explain(matches: &ArgMatches) -> Result<(), Failure> {
    let (input, options) = open(matches)?;
    write_output(Path::new("-"), [driver::explain(&input.text, &options).map_err(input.blame())?.as_bytes()])
}

fn compile(matches: &ArgMatches) -> Result<(), Failure> {
    let emit = arguments::emit(matches);
    let (input, options) = open(matches)?;
    let output = input.output_path(matches.get_one("output"), emit.extension())?;
    if let Some(&pass) = matches.get_one("print-after") {
        let text = driver::print_after(&input.text, &options, pass).map_err(input.blame())?;
        io::stderr().write_all(text.as_bytes()).map_err(Failure::writing("standard error"))?;
    }
    let write_text = |text: driver::Result<String>| write_output(&output, [text.map_err(input.blame())?.as_bytes()]);
    let compiled = match emit {
        Emit::Ir => return write_text(driver::print(&input.text, &options)),
        Emit::Dot => return write_text(driver::dot(&input.text, &options)),
        _ => driver::compile(&input.text, &options)
            .map_err(|first| input.blame_all(first.with_others_of_compile(&input.text, &options)))?,
    };
    compiled.warnings.iter().for_each(|warning| report::warn(&input.name, &input.text, warning));
    let statistics = match (matches.get_flag("json"), matches.get_flag("stats")) {
        (true, _) => report::json(&compiled),
        (_, true) => report::table(&compiled),
        _ => String::new(),
    };
    match emit {
        Emit::Asm => write_text(compiled.into_assembly())?,
        Emit::Bin => {
            let base = matches.get_one::<u64>("base").copied().unwrap_or(0);
            let symbols: Vec<&(String, u64)> = matches.get_many("symbol").into_iter().flatten().collect();
            let mut resolve = |name: &[u8]| Some(symbols.iter().rfind(|(known, _)| known.as_bytes() == name)?.1);
            write_output(&output, [&compiled.into_image(base, &mut resolve).map_err(input.blame())?[..]])?;
        }
        _ => write_output(&output, compiled.into_elf().map_err(input.blame())?.runs())?,
    }
    if output == Path::new("-") {
        return io::stderr().write_all(statistics.as_bytes()).map_err(Failure::writing("standard error"));
    }
    write_output(Path::new("-"), [statistics.as_bytes()])
}

fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let (input, options) = open(matches)?;
    let rest = matches.get_raw("arguments").into_iter().flatten().map(|argument| argument.as_encoded_bytes());
    let arguments: Vec<&[u8]> = [input.name.as_bytes()].into_iter().chain(rest).collect();
    let status = if matches.get_flag("interpret") {
        let mut write = |stream, bytes: &[u8]| {
            let written = match stream {
                Stream::Output => io::stdout().write_all(bytes).map_err(Failure::writing("standard output")),
                _ => io::stderr().write_all(bytes).map_err(Failure::writing("standard error")),
            };
            written.unwrap_or_else(|failure| failure.exit());
        };
        let status = driver::interpret(&input.text, &options, &arguments, &mut write);
        io::stdout().flush().map_err(Failure::writing("standard output"))?;
        status
    } else {
        run_natively(&input, &options, &arguments)
    };
    std::process::exit(status.map_err(input.blame())?)
}

#[cfg(target_os = "linux")]
fn run_natively(input: &Input, options: &Options, arguments: &[&[u8]]) -> driver::Result<i32> {
    // SAFETY: the user has asked to run this program. It expects C's signal handling, which Rust's start-up changed.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        driver::run(&input.text, options, arguments)
    }
}

#[cfg(not(target_os = "linux"))]
fn run_natively(_: &Input, _: &Options, _: &[&[u8]]) -> driver::Result<i32> {
    Err(driver::Diagnostic::new(None, "compiled code runs only on Linux; use --interpret"))
}
