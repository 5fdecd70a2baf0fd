//! Handing this process over to another program.

use std::io;
use std::process::Command;

/// Returns only if the program cannot be started.
pub fn become_program(command: &mut Command) -> io::Error {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    command.status().map_or_else(|error| error, |status| std::process::exit(status.code().unwrap_or(1)))
}
