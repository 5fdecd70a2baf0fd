//! Standing between rustc and its linker.
//!
//! rustc is given a symbolic link to this program. The link's folder holds rustc's command line, and a variable names it.

use super::invocation::Invocation;
use super::objects::{Units, is_unit};
use crate::report::{Reporter, Result, Stop};
use crate::{bitcode, files, process};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

const FOLDER: &str = "TABC_LINK";
const COMMAND_LINE: &str = "rustc.arguments";

/// Makes `rustc` run this program as its linker.
pub(super) fn prepare(invocation: &Invocation, folder: &Path, rustc: &mut Command) -> Result {
    #[cfg(not(unix))]
    use std::fs::copy as symlink;
    #[cfg(unix)]
    use std::os::unix::fs::symlink;

    // rustc tells from a linker's name which options it takes.
    let name = invocation.codegen("linker").and_then(|linker| Path::new(linker).file_name());
    let (link, mut option) = (folder.join(name.unwrap_or(OsStr::new("tabc"))), OsString::from("-Clinker="));
    env::current_exe().and_then(|own| symlink(own, &link)).map_err(Stop::cannot("stand in for the linker"))?;
    option.push(link);
    rustc.arg(option).env(FOLDER, folder);
    files::write(&folder.join(COMMAND_LINE), [invocation.given.join("\0").as_bytes()])
}

/// The folder of the link that this process was started by, if it was.
pub(super) fn own_folder() -> Option<PathBuf> {
    let folder = PathBuf::from(env::var_os(FOLDER)?);
    (Path::new(&env::args_os().next()?).parent() == Some(&folder)).then_some(folder)
}

pub(super) fn run(folder: &Path, report: &mut Reporter<'_>) -> Result {
    let given = files::read(&folder.join(COMMAND_LINE))?;
    let given: Vec<_> = given.split(|&byte| byte == 0).map(|word| process::os_string(word.into())).collect();
    let invocation = Invocation::new(&given)?;
    let mut units = Units::new(&invocation, report);
    let mut substitute = |argument: OsString| -> Result<Option<OsString>> {
        let (path, word) = (Path::new(&argument), argument.to_string_lossy());
        if word.trim_start_matches("-Wl,").starts_with("-plugin-opt=") {
            return Ok(None);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let new = folder.join(&*name);
        if is_unit(&name) {
            files::write(&new, [&units.compile(&name, &files::read(path)?)[..]])?;
        } else if name.ends_with(".rlib") && bitcode::is_in(path) {
            // After link-time optimisation, rustc fails to remove the units whose names it has shortened.
            units.rewrite_archive(path, &new)?;
        } else {
            bitcode::check(path)?;
            return Ok(Some(argument));
        }
        Ok(Some(new.into()))
    };

    let mut arguments = Vec::new();
    for argument in env::args_os().skip(1) {
        let list = argument.to_str().and_then(|word| word.strip_prefix('@')).map(Path::new);
        // rustc puts a command line that is too long into this file, with a line for each word.
        if let Some(list) = list.filter(|list| list.ends_with("linker-arguments")) {
            let mut kept = String::new();
            for line in String::from_utf8_lossy(&files::read(list)?).lines() {
                if let Some(word) = substitute(line.replace("\\ ", " ").replace("\\\\", "\\").into())? {
                    kept += &(word.to_string_lossy().replace('\\', "\\\\").replace(' ', "\\ ") + "\n");
                }
            }
            files::write(list, [kept.as_bytes()])?;
        }
        arguments.extend(substitute(argument)?);
    }
    units.outcome()?;
    let linker = match (invocation.codegen("linker"), invocation.codegen("linker-flavor")) {
        (Some(linker), _) | (None, Some(linker @ "ld")) => linker,
        _ if arguments.first().is_some_and(|first| first == "-flavor") => "rust-lld",
        _ => "cc",
    };
    process::run(Command::new(linker).args(arguments).env_remove(FOLDER))
}
