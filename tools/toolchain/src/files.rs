//! Reading inputs up to their limits, and writing an output whole or not at all.

use crate::report::{Result, Stop};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tablature_lower::assemble::LARGEST_FILES;

/// The readers count offsets in 32 bits.
const LARGEST_INPUT: u64 = i32::MAX as u64;

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn read_up_to(from: &mut dyn Read, size: u64, limit: u64, excess: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.try_reserve_exact(size as usize)?;
        if from.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(excess))
}

/// Reads a module or assembly text.
pub fn read_input(path: &Path) -> io::Result<Vec<u8>> {
    let read = |from: &mut dyn Read, size| read_up_to(from, size, LARGEST_INPUT, "it is larger than 2 GiB");
    match is_standard(path) {
        true => read(&mut io::stdin(), 0),
        false => File::open(path).and_then(|file| read(&mut &file, file.metadata()?.len())),
    }
}

/// Reads the first file of this name in the current folder or in one of `folders`, for `.include` and `.incbin`.
pub fn read_included(name: &[u8], folders: &[impl AsRef<Path>]) -> std::result::Result<Vec<u8>, String> {
    let name = Path::new(str::from_utf8(name).map_err(|_| "its name is not UTF-8")?);
    let mut paths = [name.into()].into_iter().chain(folders.iter().map(|folder| folder.as_ref().join(name)));
    let path = paths.find(|path: &PathBuf| path.is_file()).ok_or("no such file here, or in a folder given with -I")?;
    let read =
        |file: File| read_up_to(&mut &file, file.metadata()?.len(), LARGEST_FILES as u64, "it is larger than 256 MiB");
    File::open(path).and_then(read).map_err(|error| error.to_string())
}

fn write_runs<'a>(to: impl Write, runs: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let mut to = BufWriter::with_capacity(1 << 16, to);
    for run in runs {
        // A long run is worth a system call of its own, and is not copied.
        if run.len() < 1 << 12 { to.write_all(run)? } else { to.flush().and_then(|()| to.get_mut().write_all(run))? }
    }
    to.flush()
}

/// Writes a file under another name and then renames it, so that a failure leaves what was there. A device or pipe is
/// written directly.
pub fn write_output<'a>(path: &Path, runs: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    if is_standard(path) {
        return write_runs(io::stdout().lock(), runs);
    }
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => File::create(path).and_then(|file| write_runs(file, runs)),
        _ => replace(&fs::canonicalize(path).unwrap_or_else(|_| path.into()), runs),
    }
}

fn replace<'a>(path: &Path, runs: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let unique = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    let temporary = path.with_file_name(format!(".tabc-{}-{unique}", std::process::id()));
    let file = File::create_new(&temporary)?;
    write_runs(file, runs).and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| _ = fs::remove_file(&temporary))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    read_input(path).map_err(Stop::cannot(format_args!("read {}", path.display())))
}

pub(crate) fn write<'a>(path: &Path, runs: impl IntoIterator<Item = &'a [u8]>) -> Result {
    write_output(path, runs).map_err(Stop::cannot(format_args!("write {}", path.display())))
}
