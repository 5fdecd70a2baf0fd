//! A job that makes an object from assembly text.

use super::job::Job;
use crate::files;
use crate::report::{Report, Reporter, Result, Stop};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tablature_lower::assemble::{self, Error};
use tablature_lower::driver::Diagnostic;
use tablature_lower::ir::Module;
use tablature_lower::output::{Object, Split};

/// Showing one takes time in proportion to its line's number.
const MOST_WARNINGS: usize = 100;

pub(super) fn run(job: &Job, report: &mut Reporter<'_>) -> Result {
    let definitions = job.values("--defsym").chain(job.values("-defsym")).map(|it| it.to_string_lossy().into_owned());
    let prologue: String = definitions.chain(job.syntax_directive().map(Into::into)).map(|line| line + "\n").collect();
    let body = files::read(job.input())?;
    let text = [prologue.as_bytes(), body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body)].concat();
    let lines = Lines::new(&text, prologue.len(), &job.input().to_string_lossy());

    let mut module = Module::new();
    let mut object = Object::new(job.whole_choice().machine(&module).map_err(Stop::new)?, Split::empty());
    let folders: Vec<_> = job.values("-I").collect();
    let debug_names: Vec<_> = lines.files.iter().map(|name| debug_name(job, name)).collect();
    let locate = |offset| lines.find(offset).map(|line| (debug_names[line.file].as_bytes(), line.number));
    let locate = job.joined("-debug-info-kind=").next().map(|_| &locate as _);
    let load = &mut |name: &[u8]| files::read_included(name, &folders);
    let outcome = assemble::assemble_with_lines(&text, &mut module, &mut object, load, locate);

    let mut tell = |is_warning, error: &Error| lines.report(is_warning, error, report);
    let remarks = outcome.inspect_err(|error| tell(false, error)).map_err(|_| Stop::Status(1))?;
    let are_fatal = job.has("-massembler-fatal-warnings");
    let warnings = if job.has("-massembler-no-warn") { &[][..] } else { &remarks.warnings };
    warnings.iter().take(MOST_WARNINGS).for_each(|warning| tell(!are_fatal, warning));
    if are_fatal && !warnings.is_empty() {
        return Err(Stop::Status(1));
    }
    _ = match files::is_standard(job.output()) {
        true => io::stderr().write_all(remarks.printed.as_bytes()),
        false => io::stdout().write_all(remarks.printed.as_bytes()),
    };
    let machine = object.machine();
    let elf = object.into_elf(&module);
    let blame = |error: tablature_lower::output::Error| {
        Stop::new(format_args!("{}: {}", job.source(), error.display(machine, &module)))
    };
    files::write(job.output(), elf.map_err(blame)?.runs())
}

/// The path by which a debugger is to find a source file.
fn debug_name(job: &Job, name: &str) -> String {
    let path = Path::new(job.joined("-fdebug-compilation-dir=").next_back().unwrap_or_default()).join(name);
    let mapped = |map: &str| -> Option<PathBuf> {
        let (old, new) = map.split_once('=')?;
        Some(Path::new(new).join(path.strip_prefix(old).ok()?))
    };
    job.joined("-fdebug-prefix-map=").rev().find_map(mapped).as_ref().unwrap_or(&path).display().to_string()
}

/// Where each line of a text was written, as the preprocessor's `# 12 "start.S"` markers tell.
struct Lines<'a> {
    text: &'a [u8],
    files: Vec<String>,
    lines: Vec<Line>,
}

#[derive(Clone, Copy)]
struct Line {
    start: usize,
    file: usize,
    number: u32,
}

/// The highest line number that a marker may give. A report spells out as many empty lines.
const LAST_MARKED_LINE: u32 = 1 << 24;

impl<'a> Lines<'a> {
    fn new(text: &'a [u8], start: usize, name: &str) -> Lines<'a> {
        let (mut files, mut lines) = (vec![name.to_owned()], Vec::new());
        let mut numbers = std::collections::BTreeMap::new();
        let mut next = Line { start, file: 0, number: 1 };
        for line in text[start..].split_inclusive(|&byte| byte == b'\n') {
            lines.push(next);
            next = Line { start: next.start + line.len(), number: next.number + 1, ..next };
            if let Some((number, name)) = marker(line) {
                next.number = number;
                next.file = *numbers.entry(name).or_insert_with(|| {
                    files.push(name.replace("\\\\", "\\").replace("\\\"", "\""));
                    files.len() - 1
                });
            }
        }
        Lines { text, files, lines }
    }

    fn find(&self, offset: usize) -> Option<&Line> {
        self.lines[..self.lines.partition_point(|line| line.start <= offset)]
            .last()
            .filter(|_| offset < self.text.len())
    }

    fn report(&self, is_warning: bool, error: &Error, report: &mut Reporter<'_>) {
        let Some(line) = self.find(error.offset()) else {
            let diagnostic = &Diagnostic::new(None, error);
            return report(Report { is_warning, file: Some((&self.files[0], &[])), diagnostic });
        };
        let mut text = vec![b'\n'; line.number.saturating_sub(1) as usize];
        let diagnostic = &Diagnostic::new(Some(text.len() + error.offset() - line.start), error);
        text.extend(self.text[line.start..].iter().take_while(|&&byte| byte != b'\n'));
        report(Report { is_warning, file: Some((&self.files[line.file], &text)), diagnostic });
    }
}

fn marker(line: &[u8]) -> Option<(u32, &str)> {
    let (number, rest) = str::from_utf8(line.strip_prefix(b"# ")?).ok()?.split_once(" \"")?;
    Some((number.parse().ok().filter(|&number| number <= LAST_MARKED_LINE)?, rest.rsplit_once('"')?.0))
}
