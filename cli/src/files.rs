//! A command's input and output.

use crate::report::Failure;
use std::fs;
use std::path::{Path, PathBuf};
use tablature_lower::driver::Diagnostic;
use tablature_toolchain::files::{self, is_standard};

pub struct Input {
    path: PathBuf,
    /// What messages call it.
    pub name: String,
    pub text: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Input, Failure> {
        let name = if is_standard(path) { "<stdin>".into() } else { path.display().to_string() };
        let text =
            files::read_input(path).map_err(|error| Failure::new(format_args!("cannot read {name}: {error}")))?;
        Ok(Input { path: path.into(), name, text })
    }

    /// Turns an error of this input into a message that shows its place.
    pub fn blame(&self) -> impl Fn(Diagnostic) -> Failure {
        |diagnostic| Failure::at(&self.name, &self.text, &diagnostic)
    }

    /// The same for several.
    pub fn blame_all(&self, diagnostics: Vec<Diagnostic>) -> Failure {
        diagnostics.into_iter().map(self.blame()).collect()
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

/// Writes a file whole or not at all.
pub fn write_output<'a>(path: &Path, runs: impl IntoIterator<Item = &'a [u8]>) -> Result<(), Failure> {
    let name = if is_standard(path) { Path::new("standard output") } else { path };
    files::write_output(path, runs).map_err(Failure::writing(name.display()))
}
