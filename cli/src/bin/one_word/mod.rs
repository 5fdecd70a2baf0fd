//! A command of `tabc` as a program of its own, for tools that take a compiler in one word. It holds no second back end.

#[path = "../../launch.rs"]
mod launch;

use std::env;
use std::process::{Command, ExitCode};

/// Runs the `tabc` beside this program.
pub fn run(command: &str) -> ExitCode {
    let error = match env::current_exe() {
        Ok(own) => {
            let tabc = own.with_file_name(format!("tabc{}", env::consts::EXE_SUFFIX));
            launch::become_program(Command::new(tabc).arg(command).args(env::args_os().skip(1)))
        }
        Err(error) => error,
    };
    // The version also makes each release's file differ, for caches that hash their compiler.
    eprintln!("error: cannot run tabc {}, which must be in this program's folder: {error}", env!("CARGO_PKG_VERSION"));
    ExitCode::FAILURE
}
