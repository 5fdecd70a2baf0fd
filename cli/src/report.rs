//! What `tabc` tells its user: errors, warnings and figures.

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use tablature_lower::driver::{Compiled, Diagnostic, Statistics};
use tablature_toolchain::Report;

/// An error, as it is shown.
pub struct Failure(String);

/// How many bytes of a long line are kept on each side of the place.
const CONTEXT: usize = 400;

fn render(
    level: Level<'_>,
    title: &str,
    snippet: Option<Snippet<'_, Annotation<'_>>>,
    advice: Option<&str>,
) -> Failure {
    let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
    let advice = advice.map(|advice| Level::HELP.message(advice));
    Failure(renderer.render(&[level.primary_title(title).elements(snippet).elements(advice)]))
}

impl Failure {
    pub fn new(cause: impl Display) -> Failure {
        render(Level::ERROR, &cause.to_string(), None, None)
    }

    pub fn writing(what: impl Display) -> impl FnOnce(io::Error) -> Failure {
        move |error| Failure::new(format_args!("cannot write {what}: {error}"))
    }

    /// An error in the text of the file `name`.
    pub fn at(name: &str, text: &[u8], diagnostic: &Diagnostic) -> Failure {
        Failure::placed(Level::ERROR, name, text, diagnostic)
    }

    fn placed(level: Level<'_>, name: &str, text: &[u8], diagnostic: &Diagnostic) -> Failure {
        let Some(offset) = diagnostic.offset else {
            return render(level, &format!("{name}: {diagnostic}"), None, diagnostic.advice());
        };
        let (before, after) = text.split_at(offset.min(text.len()));
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let before = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let before = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before);
        let after = after.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii_end();
        let column = String::from_utf8_lossy(before).chars().count() + 1;

        let before = String::from_utf8_lossy(&before[before.len().saturating_sub(CONTEXT)..]);
        let after = String::from_utf8_lossy(&after[..after.len().min(CONTEXT)]);
        let word = after.find([' ', '\t', ',', '(', ')']).unwrap_or(after.len());
        let place = AnnotationKind::Primary.span(before.len()..before.len() + word);
        let snippet = Snippet::source(format!("{before}{after}")).line_start(line).annotation(place);
        render(level, &format!("{name}:{line}:{column}: {diagnostic}"), Some(snippet), diagnostic.advice())
    }

    pub fn report(self) -> ExitCode {
        // If standard error is closed too, the status is all that is left to say it.
        let _ = writeln!(io::stderr(), "{}", self.0);
        ExitCode::FAILURE
    }

    pub fn exit(self) -> ! {
        self.report();
        std::process::exit(1)
    }
}

impl FromIterator<Failure> for Failure {
    fn from_iter<I: IntoIterator<Item = Failure>>(all: I) -> Failure {
        Failure(all.into_iter().map(|failure| failure.0).collect::<Vec<_>>().join("\n"))
    }
}

/// Shows what `tabc cc` or `tabc cargo` has to say.
pub fn show(report: Report<'_>) {
    let level = if report.is_warning { Level::WARNING } else { Level::ERROR };
    match report.file {
        Some((name, text)) => Failure::placed(level, name, text, report.diagnostic),
        None => render(level, &report.diagnostic.message, None, None),
    }
    .report();
}

/// Shows a warning about the text of the file `name`.
pub fn warn(name: &str, text: &[u8], diagnostic: &Diagnostic) {
    Failure::placed(Level::WARNING, name, text, diagnostic).report();
}

const COLUMNS: [&str; 5] = ["instructions", "bytes", "data_bytes", "spills", "frame_size"];

fn figures(function: &Statistics) -> [u32; 5] {
    [function.instructions, function.bytes, function.data_bytes, function.spills, function.frame_size]
}

/// A line for each function.
pub fn table(compiled: &Compiled) -> String {
    let mut table = COLUMNS.map(|column| format!("{column:>12} ")).concat() + " function\n";
    for function in &compiled.statistics {
        table += &figures(function).map(|figure| format!("{figure:>12} ")).concat();
        let remark = if function.frame_grows { " (its frame also grows at run time)" } else { "" };
        table += &format!(" {}{remark}\n", compiled.object.machine().name(&compiled.module, function.symbol));
    }
    table
}

/// One object, with an entry for each function.
pub fn json(compiled: &Compiled) -> String {
    let entry = |function: &Statistics| {
        let name = serde_json::Value::from(String::from_utf8_lossy(compiled.module.name(function.symbol)));
        let fields = COLUMNS.iter().zip(figures(function)).map(|(column, figure)| format!(", \"{column}\": {figure}"));
        format!("\n  {{\"name\": {name}{}, \"frame_grows\": {}}}", fields.collect::<String>(), function.frame_grows)
    };
    let entries: Vec<String> = compiled.statistics.iter().map(entry).collect();
    format!(
        "{{\"target\": \"{}\", \"functions\": [{}\n]}}\n",
        compiled.object.machine().triple.name(),
        entries.join(",")
    )
}
