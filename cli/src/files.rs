//! Reading the input, and writing an output whole or not at all.

use crate::report::Failure;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tablature_lower::driver::Diagnostic;

/// The readers count offsets in 32 bits.
const LARGEST_INPUT: u64 = i32::MAX as u64;

pub struct Input {
    path: PathBuf,
    /// What messages call it.
    pub name: String,
    pub text: Vec<u8>,
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Input {
    pub fn read(path: &Path) -> Result<Input, Failure> {
        let name = if is_standard(path) { "<stdin>".into() } else { path.display().to_string() };
        let mut text = Vec::new();
        let mut read = |from: &mut dyn Read, size: u64| {
            if size <= LARGEST_INPUT {
                text.try_reserve_exact(size as usize)?;
                if from.take(LARGEST_INPUT + 1).read_to_end(&mut text)? as u64 <= LARGEST_INPUT {
                    return Ok(());
                }
            }
            Err(io::Error::other("it is larger than 2 GiB"))
        };
        let outcome = match is_standard(path) {
            true => read(&mut io::stdin(), 0),
            false => File::open(path).and_then(|file| read(&mut &file, file.metadata()?.len())),
        };
        outcome.map_err(|error| Failure::new(format_args!("cannot read {name}: {error}")))?;
        Ok(Input { path: path.into(), name, text })
    }

    /// Turns an error of this input into a message that shows its place.
    pub fn blame(&self) -> impl Fn(Diagnostic) -> Failure {
        |diagnostic| Failure::at(&self.name, &self.text, &diagnostic)
    }

    /// The output that was asked for, else this input's name with an extension, else standard output.
    pub fn output_path(&self, asked: Option<&PathBuf>, extension: Option<&str>) -> Result<PathBuf, Failure> {
        let output = match (asked, extension, self.path.file_name()) {
            (Some(asked), ..) => asked.clone(),
            (None, None, _) => "-".into(),
            (None, Some(extension), Some(name)) if !is_standard(&self.path) => {
                Path::new(name).with_extension(extension)
            }
            _ => return Err(Failure::new("name the output with -o")),
        };
        let real = |path: &Path| fs::canonicalize(path).ok().filter(|real| !is_standard(path) && real.is_file());
        if real(&output).is_some_and(|output| Some(output) == real(&self.path)) {
            return Err(Failure::new(format_args!("the output would replace the input, {}", self.name)));
        }
        Ok(output)
    }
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
pub fn write_output<'a>(path: &Path, runs: impl IntoIterator<Item = &'a [u8]>) -> Result<(), Failure> {
    if is_standard(path) {
        return write_runs(io::stdout().lock(), runs).map_err(Failure::writing("standard output"));
    }
    let outcome = match fs::metadata(path) {
        Ok(old) if !old.is_file() => File::create(path).and_then(|file| write_runs(file, runs)),
        _ => replace(&fs::canonicalize(path).unwrap_or_else(|_| path.into()), runs),
    };
    outcome.map_err(Failure::writing(path.display()))
}

fn replace<'a>(path: &Path, runs: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let unique = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    let temporary = path.with_file_name(format!(".tabc-{}-{unique}", std::process::id()));
    let file = File::create_new(&temporary)?;
    write_runs(file, runs).and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| _ = fs::remove_file(&temporary))
}
