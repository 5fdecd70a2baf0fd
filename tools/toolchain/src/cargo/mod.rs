//! Cargo builds on stable Rust.
//!
//! Cargo runs a program of ours in rustc's place. With `-C linker-plugin-lto`, rustc leaves code generation to whoever
//! comes next and writes bitcode for objects; with `--emit llvm-ir` it writes each one's text beside it. Tablature
//! compiles that text, and its objects replace the bitcode: in a library's archive once rustc has finished, and on a
//! linker's command line, for which rustc runs the same program in the linker's place.
//!
//! ```text
//! cargo -> wrapper -> rustc -> libname.rlib, which the wrapper then rewrites
//!                           -> wrapper as the linker -> cc or rust-lld
//! ```

mod invocation;
mod link;
mod objects;

use crate::report::{Reporter, Result, Stop, conclude};
use crate::{files, process};
use invocation::Invocation;
use objects::Units;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Set for Cargo and all that it runs.
const WRAPPING: &str = "TABC_CARGO";

/// A count of codegen units that nobody would choose. Cargo gives it to build scripts, procedural macros and their
/// dependencies, which nothing else tells apart from the project's own crates.
const BUILD_TIME_UNITS: &str = "4093";

/// Cargo, set up to run `wrapper` in rustc's place. That program must call [`link()`] first, and then [`wrap`].
pub fn command(wrapper: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.env("RUSTC_WRAPPER", wrapper).env(WRAPPING, "1");
    for profile in ["DEV", "RELEASE"] {
        cargo.env(format!("CARGO_PROFILE_{profile}_BUILD_OVERRIDE_CODEGEN_UNITS"), BUILD_TIME_UNITS);
    }
    cargo
}

/// Whether this process runs under [`command`], so that its arguments may be rustc's path and command line.
pub fn is_wrapping() -> bool {
    env::var_os(WRAPPING).is_some()
}

/// If rustc has started this process as its linker: does that work, and gives the exit status.
pub fn link(report: &mut Reporter<'_>) -> Option<u8> {
    let folder = link::own_folder()?;
    Some(conclude(link::run(&folder, report), report))
}

/// Takes rustc's path and command line, does what that would do, and gives the exit status.
pub fn wrap(arguments: &[OsString], report: &mut Reporter<'_>) -> u8 {
    conclude(Invocation::new(arguments).and_then(|invocation| run_rustc(&invocation, report)), report)
}

fn run_rustc(invocation: &Invocation, report: &mut Reporter<'_>) -> Result {
    let mut rustc = invocation.command();
    if invocation.has("-vV") {
        return process::run(&mut rustc).and_then(|()| identify());
    } else if invocation.codegen("codegen-units") == Some(BUILD_TIME_UNITS) {
        return process::run(rustc.arg("-Ccodegen-units=16"));
    } else if !invocation.is_ours() {
        return process::run(&mut rustc);
    }
    invocation.check()?;
    rustc.args(invocation.additions());
    let scratch = (!invocation.is_only_library()).then(process::scratch).transpose()?;
    if let Some(scratch) = &scratch {
        link::prepare(invocation, scratch.path(), &mut rustc)?;
    }
    // An earlier run's text must not be taken for this one's.
    objects::remove_texts(invocation);
    let outcome = process::run(&mut rustc).and_then(|()| {
        invocation.archives().try_for_each(|archive| {
            // Cargo must never find an archive that still holds bitcode.
            let outcome = Units::new(invocation, report).rewrite_archive(&archive, &archive);
            outcome.inspect_err(|_| _ = fs::remove_file(&archive))
        })
    });
    if !invocation.keeps_ir() {
        objects::remove_texts(invocation);
    }
    outcome
}

/// Adds a line to rustc's version. Cargo hashes that into its files' names, so our builds and plain Cargo's share a
/// target folder without mixing, and a new wrapper builds all anew.
fn identify() -> Result {
    let own = env::current_exe().and_then(fs::metadata).map_err(Stop::cannot("find this program"))?;
    let time = own.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
    let line = format!("back end: Tablature {} ({}-{})\n", env!("CARGO_PKG_VERSION"), own.len(), time.as_secs());
    files::write(Path::new("-"), [line.as_bytes()])
}
