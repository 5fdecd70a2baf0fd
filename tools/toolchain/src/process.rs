//! Running other programs.

use crate::report::{Result, Stop};
use std::ffi::OsString;
use std::process::{Command, ExitStatus, Output};
use tempfile::TempDir;

/// A private folder, which goes when this does. A signal that ends the process leaves it behind.
pub(crate) fn scratch() -> Result<TempDir> {
    tempfile::Builder::new().prefix("tabc-").tempdir().map_err(Stop::cannot("make a temporary folder"))
}

fn name(command: &Command) -> String {
    command.get_program().display().to_string()
}

/// Runs a program on our own streams. It is left to say why it failed, unless a signal killed it.
pub(crate) fn run(command: &mut Command) -> Result {
    let status = command.status().map_err(Stop::cannot(format_args!("run {}", name(command))))?;
    check(command, status)
}

pub(crate) fn check(command: &Command, status: ExitStatus) -> Result {
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(Stop::Status(code.try_into().unwrap_or(1))),
        None => Err(Stop::new(format_args!("{} ended with {status}", name(command)))),
    }
}

/// Runs a program for what it prints.
pub(crate) fn capture(command: &mut Command) -> Result<Output> {
    command.output().map_err(Stop::cannot(format_args!("run {}", name(command))))
}

/// The same, for a program that must succeed.
pub(crate) fn ask(command: &mut Command) -> Result<Output> {
    let output = capture(command)?;
    let said = || String::from_utf8_lossy(&output.stderr);
    if output.status.success() { Ok(output) } else { Err(Stop::new(format!("{} failed: {}", name(command), said()))) }
}

/// The argument or path that a program has printed.
pub(crate) fn os_string(bytes: Vec<u8>) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    String::from_utf8_lossy(&bytes).into_owned().into()
}
