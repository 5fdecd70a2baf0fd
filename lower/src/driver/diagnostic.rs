//! An error with its place in the text.

use core::fmt;
use std::string::{String, ToString};

/// Why a module could not be compiled or run.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The byte offset of the cause in the text, if it has one place.
    pub offset: Option<usize>,
    /// The cause, on one line.
    pub message: String,
}

impl Diagnostic {
    /// One with this place and cause.
    pub fn new(offset: Option<usize>, cause: impl fmt::Display) -> Diagnostic {
        Diagnostic { offset, message: cause.to_string() }
    }

    pub(super) fn within(function: Option<&str>, offset: usize, cause: impl fmt::Display) -> Diagnostic {
        match function {
            Some(name) => Diagnostic::new(Some(offset), format_args!("in `{}`: {cause}", name.escape_debug())),
            None => Diagnostic::new(Some(offset), cause),
        }
    }

    /// The message without its function, which is the same for all errors of a kind.
    #[doc(hidden)]
    pub fn cause(&self) -> &str {
        let within = self.message.strip_prefix("in `").and_then(|rest| rest.split_once("`: "));
        within.map_or(&self.message, |(_, cause)| cause)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Diagnostic {}
