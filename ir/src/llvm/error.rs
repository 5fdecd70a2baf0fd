//! Why a text could not be read, and where.

use crate::OutOfMemory;
use alloc::string::String;
use core::fmt;

/// A fault in LLVM IR, or something in it that is not supported. It displays as its cause, without its place.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    pub(super) offset: usize,
    pub(super) cause: String,
    pub(super) function: Option<String>,
}

impl Error {
    /// The byte offset of the fault in the text.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The name of the function whose body holds the fault.
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl core::error::Error for Error {}

/// A failure whose cause the cursor holds, so that results stay in registers. If it holds none, the heap ran out.
pub(super) struct Failed;

impl From<OutOfMemory> for Failed {
    fn from(_: OutOfMemory) -> Failed {
        Failed
    }
}

pub(super) type Result<T, E = Failed> = core::result::Result<T, E>;

/// A piece of the input in a message: in backquotes, escaped, and cut if it is long.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 120;
        f.write_str("`")?;
        for letter in String::from_utf8_lossy(&self.0[..self.0.len().min(LONGEST)]).chars() {
            if letter.is_control() { write!(f, "{}", letter.escape_default()) } else { write!(f, "{letter}") }?;
        }
        f.write_str(if self.0.len() > LONGEST { "...`" } else { "`" })
    }
}
