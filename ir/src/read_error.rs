//! Why a text could not be read, and where.

use alloc::string::String;
use core::fmt;

/// A fault in a text of IR, or something in it that is not supported. It displays as its cause, without its place.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ReadError {
    pub(crate) offset: usize,
    pub(crate) cause: String,
    pub(crate) function: Option<String>,
}

impl ReadError {
    /// The byte offset of the fault in the text.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The name of the function whose body holds the fault.
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl core::error::Error for ReadError {}
