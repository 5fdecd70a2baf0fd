//! Why a JIT could not do what it was asked.

use crate::ir::{Module, OutOfMemory, VerifyError};
use crate::output;
use crate::platform::{Machine, MachineError};
use core::fmt;
use std::collections::BTreeSet;
use std::io;
use std::string::{String, ToString};
use std::sync::Mutex;

/// Why a JIT could not do what it was asked. It stays usable.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The host is no supported target.
    Host(MachineError),
    /// A function breaks a rule of the IR.
    Invalid(VerifyError),
    /// A function could not be lowered.
    Lower(crate::Error),
    /// A symbol could not be linked; the text is the message, with its name.
    Link(output::Error, String),
    /// Assembly text could not be assembled.
    Assembly(crate::assemble::Error),
    /// The system refused memory, or the `perf` map.
    System(io::Error),
}

impl Error {
    pub(super) fn link(error: output::Error, machine: Machine, module: &Module) -> Error {
        Error::Link(error, error.display(machine, module).to_string())
    }
}

/// Keeps a message for the life of the process, since the errors of the verifier and the lowerer are `Copy` and cannot
/// own one. Equal messages are kept once, and no new one is kept after the first megabyte.
pub(super) fn intern(message: String) -> Option<&'static str> {
    const MOST_BYTES: usize = 1 << 20;
    static KEPT: Mutex<(BTreeSet<&'static str>, usize)> = Mutex::new((BTreeSet::new(), 0));
    let (messages, bytes) = &mut *KEPT.lock().ok()?;
    if !messages.contains(&*message) && *bytes + message.len() <= MOST_BYTES {
        *bytes += message.len();
        messages.insert(String::from(&*message).leak());
    }
    messages.get(&*message).copied()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Host(error) => error.fmt(f),
            Error::Invalid(error) => error.fmt(f),
            Error::Lower(error) => error.fmt(f),
            Error::Assembly(error) => error.fmt(f),
            Error::Link(_, message) => message.fmt(f),
            Error::System(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::System(error)
    }
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Error {
        Error::Lower(error.into())
    }
}
