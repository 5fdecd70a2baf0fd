//! Why code and data could not be put together.

use crate::ir::{Module, OutOfMemory, Symbol};
use crate::platform::Machine;
use core::fmt;

/// What went wrong.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Fault {
    /// The heap has no room.
    OutOfMemory,
    /// The buffer is too small; it needs this many bytes.
    NoRoom(u64),
    /// The address is not a multiple of this alignment.
    Misaligned(u64),
    /// A section would pass 2 GiB, or the address space.
    TooLarge,
    /// The symbol has no definition.
    Undefined,
    /// The symbol has two definitions.
    Redefined,
    /// The symbol, with its offset, is out of the reach of a relocation of this type.
    OutOfReach(u16),
    /// The target has no relocation of this type.
    UnknownRelocation(u16),
    /// This output cannot hold what the text names.
    Unsupported(&'static str),
}

/// A failure of an output. It holds no heap.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Error {
    /// What went wrong.
    pub fault: Fault,
    /// The symbol at fault, if there is one.
    pub symbol: Option<Symbol>,
}

/// The result of an output.
pub type Result<T, E = Error> = core::result::Result<T, E>;

impl Fault {
    /// The error of a symbol.
    pub(crate) fn of(self, symbol: Symbol) -> Error {
        Error { fault: self, symbol: Some(symbol) }
    }
}

impl Error {
    /// The same error, laid to a symbol unless it has one.
    #[must_use]
    pub(crate) fn of(self, symbol: Symbol) -> Error {
        self.fault.of(self.symbol.unwrap_or(symbol))
    }

    /// Its message, with the symbol's name.
    pub fn display(self, machine: Machine, module: &Module) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.symbol {
            Some(symbol) => write!(f, "`{}`: {self}", machine.name(module, symbol)),
            None => write!(f, "{self}"),
        })
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        Error { fault, symbol: None }
    }
}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Error {
        Fault::OutOfMemory.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fault {
            Fault::OutOfMemory => OutOfMemory.fmt(f),
            Fault::NoRoom(size) => write!(f, "the buffer is too small for {size} bytes"),
            Fault::Misaligned(align) => write!(f, "the base address must be a multiple of {align}"),
            Fault::TooLarge => f.write_str("past a limit: a section holds 2 GiB, and must fit the address space"),
            Fault::Undefined => f.write_str("undefined symbol"),
            Fault::Redefined => f.write_str("the symbol is defined twice"),
            Fault::OutOfReach(kind) => write!(f, "the address is out of the reach of a relocation of type {kind}"),
            Fault::UnknownRelocation(kind) => write!(f, "the target has no relocation of type {kind}"),
            Fault::Unsupported(what) => write!(f, "{what} is not supported"),
        }
    }
}

impl core::error::Error for Error {}
