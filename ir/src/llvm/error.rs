//! How a step of the reader fails, and how its message quotes the input.

use crate::OutOfMemory;
use alloc::string::String;
use core::fmt;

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
