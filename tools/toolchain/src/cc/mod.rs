//! A C and C++ compiler with Clang's command line.
//!
//! Clang's driver is asked for the jobs that it would run, with `-###`. A job that would make code makes optimised IR
//! instead, which Tablature compiles. An assembler job becomes a call of Tablature's assembler. All others, such as the
//! linker's, run as they are.
//!
//! ```text
//! clang -cc1 -emit-obj -o a.o a.c    ->    clang -cc1 -emit-llvm -o module.ll a.c, then `driver::compile`
//! clang -cc1as -o b.o b.s            ->    `assemble::assemble_with`
//! ld a.o b.o -lc                     ->    the same
//! ```

mod assemble;
mod compile;
mod job;
mod options;
mod plan;

use crate::report::{Reporter, Result, Stop, conclude};
use crate::{files, process};
use job::{Job, Kind};
use plan::Plan;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// Which of Clang's two drivers to stand for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Language {
    /// `clang`.
    C,
    /// `clang++`.
    Cxx,
}

/// The versions of Clang whose IR the reader takes.
const VERSIONS: std::ops::RangeInclusive<u32> = 15..=22;

/// Set for the program that we take for Clang, in case it leads back to us.
const NESTED: &str = "TABC_RUNS_CLANG";

/// How the options start with which a command line seldom makes code.
const QUERIES: [&str; 8] = ["--version", "--help", "-dump", "-print-", "--print-", "-###", "-E", "-fsyntax-only"];

/// Does what Clang would do with these arguments, and gives the exit status.
///
/// The variable `TABC_CLANG` names Clang. Without it, the newest is taken from the first folder in `PATH` that has one.
pub fn run(language: Language, arguments: &[OsString], report: &mut Reporter<'_>) -> u8 {
    conclude(drive(language, arguments, report), report)
}

fn find_clang() -> Result<PathBuf> {
    if let Some(named) = env::var_os("TABC_CLANG").filter(|named| !named.is_empty()) {
        return Ok(named.into());
    }
    let names = || VERSIONS.rev().map(|version| format!("clang-{version}")).chain(["clang".into()]);
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut paths = env::split_paths(&folders)
        .flat_map(|folder| names().map(move |name| folder.join(name + env::consts::EXE_SUFFIX)));
    paths.find(|path| path.is_file()).ok_or_else(|| {
        let (first, last) = VERSIONS.into_inner();
        Stop::new(format_args!("no Clang is in PATH: install Clang {first} to {last}, or name one in TABC_CLANG"))
    })
}

fn drive(language: Language, arguments: &[OsString], report: &mut Reporter<'_>) -> Result {
    if let Some(program) = env::var_os(NESTED) {
        let program = program.display();
        return Err(Stop::new(format_args!("{program} runs `tabc cc` again: name the real Clang in TABC_CLANG")));
    }
    let program = find_clang()?;
    let clang = || {
        let mut command = Command::new(&program);
        command.env(NESTED, &program).args((language == Language::Cxx).then_some("--driver-mode=g++"));
        command
    };
    let is_given = |option: &str| arguments.iter().any(|argument| argument == option);
    // The jobs then keep their own temporary files in our folder.
    let ask = |scratch: Option<&TempDir>| {
        Plan::ask(clang().arg("-###").args(arguments).envs(scratch.map(|folder| ("TMPDIR", folder.path()))))
    };
    let is_query = arguments.iter().any(|argument| QUERIES.iter().any(|start| job::starts_with(argument, start)));
    let scratch = (!is_query).then(process::scratch).transpose()?;
    let plan = ask(scratch.as_ref())?;

    let is_ours = |job: &Job| matches!(job.kind(), Kind::Compile | Kind::Assemble);
    if !is_given("-###") {
        options::check(&plan.jobs, report)?;
    }
    if is_given("-###") || !plan.jobs.iter().any(is_ours) {
        process::run(clang().args(arguments))?;
        // Compiler caches tell compilers apart by this text.
        let version = concat!("Back end: Tablature ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();
        return if is_given("--version") { files::write(Path::new("-"), [version]) } else { Ok(()) };
    }
    // Clang writes these files in its driver, but not when it only lists jobs.
    let is_for_driver =
        |it: &&OsString| ["-MJ", "-gen-cdb-fragment-path"].iter().any(|name| job::starts_with(it, name));
    if let Some(option) = arguments.iter().find(is_for_driver) {
        return Err(Stop::new(format_args!("the option `{}` is not supported", option.display())));
    }

    let (plan, scratch) = match scratch {
        Some(scratch) => (plan, scratch),
        None => process::scratch().and_then(|scratch| Ok((ask(Some(&scratch))?, scratch)))?,
    };
    let is_verbose = is_given("-v") || plan.jobs.iter().any(|job| job.has("-v") && is_ours(job));
    _ = io::stderr().write_all(&[if is_verbose { &plan.banner[..] } else { &[] }, &plan.warnings].concat());
    let session = Session { scratch: scratch.path(), is_verbose, adds_colour: wants_colour(arguments) };
    // As in Clang, a failure stops only the jobs that need its output.
    let (mut status, mut missing) = (0, Vec::<&OsStr>::new());
    for job in &plan.jobs {
        if !job.arguments.iter().any(|argument| missing.contains(&&**argument)) {
            let outcome = match job.kind() {
                Kind::Compile => compile::run(job, &session, report),
                Kind::Assemble => assemble::run(job, report),
                Kind::FrontEnd | Kind::Other => session.run(job.clone()),
            };
            match conclude(outcome, report) {
                0 => continue,
                failed => status = failed,
            }
            remove_output(job);
        }
        missing.extend(job.value("-o").filter(|&output| output != "-"));
    }
    if status == 0 { Ok(()) } else { Err(Stop::Status(status)) }
}

/// As Clang does after a failure, so that no build goes on with an old file. A device or a link to one stays.
fn remove_output(job: &Job) {
    let path = job.output();
    if !files::is_standard(path) && fs::symlink_metadata(path).is_ok_and(|old| old.is_file()) {
        _ = fs::remove_file(path);
    }
}

/// Whether Clang's driver would have asked for colour, had its standard error been ours.
fn wants_colour(arguments: &[OsString]) -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty() && value != "dumb");
    let is_chosen = arguments.iter().any(|it| job::starts_with(it, "-f") && it.to_string_lossy().contains("color"));
    io::stderr().is_terminal() && is_set("TERM") && !is_set("NO_COLOR") && !is_chosen
}

/// What the jobs of one command line share.
struct Session<'a> {
    scratch: &'a Path,
    is_verbose: bool,
    adds_colour: bool,
}

impl Session<'_> {
    fn run(&self, mut job: Job) -> Result {
        if self.adds_colour && job.kind() == Kind::FrontEnd {
            job.arguments.insert(1, "-fcolor-diagnostics".into());
        }
        if self.is_verbose {
            _ = io::stderr().write_all(&job.to_line());
        }
        job.run(self.scratch)
    }
}
