//! Why the emulator stops.

use std::{fmt, io};
use tablature_meanings::Event;

/// What went wrong, and where in the program.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// What.
    pub cause: Cause,
    /// The address of the instruction, if the program was running.
    pub address: Option<u64>,
    /// The function that holds it, and its offset there.
    pub symbol: Option<(String, u64)>,
}

/// What went wrong.
#[derive(Debug)]
#[non_exhaustive]
pub enum Cause {
    /// An image, option, name or baseline cannot be used.
    Input(String),
    /// The program read at this address, where there is no memory.
    Read(u64),
    /// It wrote at this address, where there is none that can be written.
    Write(u64),
    /// It read or wrote at this address, which is less aligned than the processor needs.
    Misaligned(u64),
    /// It went on at this address, where there is none.
    Fetch(u64),
    /// It reached bytes that are no instruction, or one without a meaning.
    Instruction(String),
    /// An instruction raised an exception.
    Event(Event),
    /// It made the semihosting call of this number, which is unknown.
    Semihosting(u64),
    /// It exited with this status while a function was being called.
    Exit(i32),
    /// It has run as many instructions as its limit, which this is.
    Limit(u64),
    /// It has more calls open than this.
    Depth(usize),
    /// The console failed.
    Console(io::Error),
}

impl Error {
    pub(crate) fn input(message: impl fmt::Display) -> Error {
        Cause::Input(message.to_string()).into()
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error { cause, address: None, symbol: None }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Input(message) | Cause::Instruction(message) => f.write_str(message),
            Cause::Read(address) => write!(f, "a read of {address:#x} is outside memory"),
            Cause::Write(address) => write!(f, "a write to {address:#x} is outside writable memory"),
            Cause::Misaligned(address) => write!(f, "an access of {address:#x} is not aligned"),
            Cause::Fetch(address) => write!(f, "control goes to {address:#x}, which is outside memory"),
            Cause::Event(Event::Breakpoint(number)) => write!(f, "the program reached breakpoint {number:#x}"),
            Cause::Event(Event::Supervisor(number)) => write!(f, "supervisor call {number:#x} has no handler"),
            Cause::Event(Event::Undefined) => f.write_str("the program reached an undefined instruction"),
            Cause::Event(_) => f.write_str("the instruction faults on its operands"),
            Cause::Semihosting(number) => write!(f, "semihosting call {number:#x} is unknown"),
            Cause::Exit(status) => write!(f, "the program exited with status {status} before the function returned"),
            Cause::Limit(limit) => write!(f, "the program reached its limit of {limit} instructions"),
            Cause::Depth(most) => write!(f, "the program has more than {most} calls open"),
            Cause::Console(error) => write!(f, "cannot use the console: {error}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.address, &self.symbol) {
            (Some(address), Some((name, offset))) => write!(f, "at {address:#x} in `{name}`+{offset:#x}: ")?,
            (Some(address), None) => write!(f, "at {address:#x}: ")?,
            (None, _) => {}
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}
