//! Which rule of the IR a function breaks, and where.

use crate::{Opcode, OutOfMemory, Type, Value};
use core::fmt;
use tablature_isa_macros::typing::Expected;

/// A function breaks a rule of the IR, or the heap ran out. It holds no heap, and displays as the instruction's name and
/// the cause.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct VerifyError {
    pub(crate) at: Option<Value>,
    pub(crate) subject: Subject,
    pub(crate) problem: Problem,
}

/// What an error names.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Subject {
    Function,
    Opcode(Opcode),
    Named(&'static str),
    /// The whole message.
    Told(&'static str),
}

/// A part of an instruction, counted from 0.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Part {
    Operand(u32),
    Argument(u32),
    Result(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Problem {
    OutOfMemory,
    Rule(&'static str),
    /// The text goes on from the part's name.
    Part(Part, &'static str),
    Type(Part, Type, Expected),
    /// How many there are of what, and how many there must be.
    Count(u32, &'static str, u32),
    Range(Part, i64, [i32; 2]),
    /// A number that is no constant of the type that it must have.
    Literal(Part, Type),
    Case(i64),
    Feature(&'static str),
    Target(&'static str),
}

impl From<OutOfMemory> for Problem {
    fn from(_: OutOfMemory) -> Problem {
        Problem::OutOfMemory
    }
}

impl From<Problem> for VerifyError {
    fn from(problem: Problem) -> VerifyError {
        VerifyError { at: None, subject: Subject::Function, problem }
    }
}

impl From<OutOfMemory> for VerifyError {
    fn from(_: OutOfMemory) -> VerifyError {
        Problem::OutOfMemory.into()
    }
}

impl VerifyError {
    /// The instruction at fault, if there is one.
    pub fn at(&self) -> Option<Value> {
        self.at
    }

    /// Whether the heap ran out, so that nothing is known against the function.
    pub fn is_out_of_memory(&self) -> bool {
        self.problem == Problem::OutOfMemory
    }

    /// The same error, which displays as this text.
    #[doc(hidden)]
    #[must_use]
    pub fn with_message(self, message: &'static str) -> VerifyError {
        VerifyError { subject: Subject::Told(message), ..self }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Part::Operand(index) => write!(f, "operand {}", index + 1),
            Part::Argument(index) => write!(f, "argument {}", index + 1),
            Part::Result(0) => f.write_str("the result"),
            Part::Result(index) => write!(f, "result {}", index + 1),
        }
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.subject {
            Subject::Function => {}
            Subject::Told(message) => return f.write_str(message),
            Subject::Opcode(opcode) => write!(f, "{}: ", opcode.name())?,
            Subject::Named(name) => write!(f, "{name}: ")?,
        }
        match self.problem {
            Problem::OutOfMemory => OutOfMemory.fmt(f),
            Problem::Rule(rule) => f.write_str(rule),
            Problem::Part(part, text) => write!(f, "{part} {text}"),
            Problem::Type(part, found, expected) => write!(f, "{part} is `{found}`, must be {expected}"),
            Problem::Count(found, what, wanted) => write!(f, "the count of {what} is {found}, must be {wanted}"),
            Problem::Range(part, found, [low, high]) => write!(f, "{part} is {found}, must be {low} to {high}"),
            Problem::Literal(part, ty) => write!(f, "{part} is no constant of `{ty}`"),
            Problem::Case(value) => write!(f, "the case {value} stands twice"),
            Problem::Feature(name) => write!(f, "needs the target feature `{name}`"),
            Problem::Target(prefix) => write!(f, "is an intrinsic of `{prefix}`, not of this target"),
        }
    }
}

impl core::error::Error for VerifyError {}

/// A part of an error's message, which takes no flash without the feature `messages`.
#[inline(always)]
pub(crate) const fn told(text: &'static str) -> &'static str {
    if cfg!(feature = "messages") { text } else { "(no `messages`)" }
}

/// `Ok` if the rule holds.
#[inline(always)]
pub(crate) fn require(holds: bool, rule: &'static str) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::Rule(told(rule))) }
}

/// `Ok` if there are as many as there must be.
#[cfg_attr(feature = "speed", inline(always))]
pub(crate) fn count(found: usize, what: &'static str, wanted: usize) -> Result<(), Problem> {
    if found == wanted { Ok(()) } else { Err(Problem::Count(found as u32, what, wanted as u32)) }
}

/// `Ok` if a part has the type that it must have.
#[cfg_attr(feature = "speed", inline(always))]
pub(crate) fn same_type(part: Part, found: Type, wanted: Type) -> Result<(), Problem> {
    if found == wanted { Ok(()) } else { Err(Problem::Type(part, found, Expected::Type(wanted))) }
}
