//! `tabc cc`, `tabc c++` and `tabc cargo`, whose arguments are those of other programs.

use crate::report::{Failure, show};
use crate::{arguments, launch};
use clap::{Arg, Command};
use std::env;
use std::ffi::OsString;
use std::process::ExitCode;
use tablature_toolchain::cargo;
use tablature_toolchain::cc::{self, Language};

/// For the help and for completion. [`run`] takes these commands before clap sees them.
pub fn commands() -> [Command; 3] {
    let command = |name, about| Command::new(name).about(about).arg(Arg::new("ARGS").num_args(0..));
    [
        command("cc", "Compile, assemble and link C, with Clang's command line"),
        command("c++", "The same for C++"),
        command("cargo", "Run Cargo, with this back end for the project's crates"),
    ]
}

/// Does the work if the command line is one of these, or one that Cargo or rustc gives under `tabc cargo`.
pub fn run() -> Option<ExitCode> {
    let rest = |skipped| env::args_os().skip(skipped).collect::<Vec<OsString>>();
    if let Some(status) = cargo::link(&mut show) {
        return Some(status.into());
    }
    let is_unknown = |word| arguments::command().find_subcommand(word).is_none();
    let status = match env::args_os().nth(1)?.to_str()? {
        "cc" => cc::run(Language::C, &rest(2), &mut show),
        "c++" => cc::run(Language::Cxx, &rest(2), &mut show),
        "cargo" => {
            let error = env::current_exe()
                .map_or_else(|error| error, |own| launch::become_program(cargo::command(&own).args(rest(2))));
            return Some(Failure::new(format_args!("cannot run cargo: {error}")).report());
        }
        word if cargo::is_wrapping() && !word.starts_with('-') && word != "help" && is_unknown(word) => {
            cargo::wrap(&rest(1), &mut show)
        }
        _ => return None,
    };
    Some(status.into())
}
