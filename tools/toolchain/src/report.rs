//! What the user is told, and how a step ends early.

use std::fmt::Display;
use tablature_lower::driver::{self, Compiled, Diagnostic, Options};

/// An error or a warning of our own. Those of the programs that we run go straight to standard error.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Report<'a> {
    /// Whether the build goes on.
    pub is_warning: bool,
    /// The name of the file that it is about, and the text that its offset counts in.
    pub file: Option<(&'a str, &'a [u8])>,
    /// What is wrong.
    pub diagnostic: &'a Diagnostic,
}

/// Shows reports.
pub type Reporter<'a> = dyn FnMut(Report<'_>) + 'a;

pub(crate) enum Stop {
    /// The user has yet to hear of this.
    Error(String),
    /// The user has been told, and this is the exit status.
    Status(u8),
}

pub(crate) type Result<T = ()> = std::result::Result<T, Stop>;

impl Stop {
    pub fn new(cause: impl Display) -> Stop {
        Stop::Error(cause.to_string())
    }

    /// For `map_err`: the failure to do something.
    pub fn cannot<E: Display>(action: impl Display) -> impl FnOnce(E) -> Stop {
        move |error| Stop::Error(format!("cannot {action}: {error}"))
    }
}

/// Reports what is left to report, and gives the exit status.
pub(crate) fn conclude(outcome: Result, report: &mut Reporter<'_>) -> u8 {
    match outcome {
        Ok(()) => 0,
        Err(Stop::Status(status)) => status,
        Err(Stop::Error(cause)) => {
            report(Report { is_warning: false, file: None, diagnostic: &Diagnostic::new(None, cause) });
            1
        }
    }
}

/// Compiles the IR that a front end has made of `source`, or reports each kind of refusal in it.
pub(crate) fn compile(source: &str, text: &[u8], options: &Options, report: &mut Reporter<'_>) -> Result<Compiled> {
    let name = format!("<IR of {source}>");
    let mut tell = |is_warning, all: &[Diagnostic]| {
        all.iter().for_each(|diagnostic| report(Report { is_warning, file: Some((&name, text)), diagnostic }));
    };
    let compiled = driver::compile(text, options).map_err(|first| {
        tell(false, &first.with_others_of_compile(text, options));
        Stop::Status(1)
    })?;
    tell(true, &compiled.warnings);
    Ok(compiled)
}
