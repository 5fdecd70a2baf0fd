//! The assembler and the disassembler, for every target whose rows have assembly text.
//!
//! ```
//! use tablature_lower::output::{Object, Split};
//! use tablature_lower::{Machine, assemble, ir::Module};
//!
//! let (machine, mut module) = (Machine::named("x86_64")?, Module::new());
//! let mut object = Object::new(machine, Split::empty());
//! assemble::assemble(b"spin: dec %edi; jnz spin; ret", &mut module, &mut object)?;
//! let (image, mut bytes) = (object.into_image(&module)?, [0; 64]);
//! image.link(&module, &mut bytes, 0x1000, &mut |_| None)?;
//! let jump = machine.disassemble(&bytes, 0x1000).nth(1).unwrap();
//! assert_eq!(jump.to_string(), "1002:\t75 fc\tjne 0x1000");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(any(feature = "x86-64", feature = "aarch64", feature = "thumb"))]
pub(crate) mod aliases;
#[cfg(feature = "listing")]
mod annotations;
#[cfg(feature = "assembler")]
pub(crate) mod assembler;
pub(crate) mod constraints;
pub(crate) mod dialect;
pub(crate) mod disassemble;
#[cfg(feature = "listing")]
mod listing;
#[cfg(feature = "assembler")]
mod print;

#[cfg(feature = "assembler")]
use crate::records::statement::*;
#[cfg(feature = "assembler")]
#[doc(hidden)]
pub use assembler::assemble_with_lines;
#[cfg(feature = "assembler")]
pub use assembler::{assemble, assemble_with, finish};
pub(crate) use constraints::*;
pub(crate) use dialect::*;
pub use disassemble::Line;
#[doc(hidden)]
pub use disassemble::Vicinity;
pub(crate) use disassemble::disassemble;
#[cfg(feature = "listing")]
pub use listing::{list_object, list_with_symbols};

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// Gives the bytes of the file that `.include` or `.incbin` names, or says why it cannot. It is asked once for each name.
pub type Loader<'a> = dyn FnMut(&[u8]) -> Result<Vec<u8>, String> + 'a;

/// Gives the file and line on which the statement at an offset was written.
#[doc(hidden)]
pub type Locator<'a> = dyn Fn(usize) -> Option<(&'a [u8], u32)> + 'a;

/// The most bytes that the included files of one text may hold together. A [`Loader`] need not read more than one over.
pub const LARGEST_FILES: usize = 256 << 20;

/// What a text says to its user while it is assembled.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Remarks {
    /// Those of `.warning`, and the assembler's own.
    pub warnings: Vec<Error>,
    /// The lines of `.print`.
    pub printed: String,
}

/// What is wrong with assembly text, and where.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    offset: usize,
    message: String,
}

impl Error {
    /// The offset in the text of the statement at fault, or of the `.include` that led to it.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
