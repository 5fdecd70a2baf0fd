//! Why a function could not be lowered, and where.

use crate::ir::{Function, Opcode, OutOfMemory, Type, Value};
use core::fmt;

/// What went wrong.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Cause {
    /// The heap has no room.
    OutOfMemory,
    /// The target has no lowering for this opcode at this controlling type.
    NoLowering(Opcode, Type),
    /// The target does not support what the text names.
    Unsupported(&'static str),
    /// The function is past the limit that the text states.
    Limit(&'static str),
    /// The function breaks the rule of the IR that the text states. The verifier says more.
    Invalid(&'static str),
    /// One instruction needs more registers than may be allocated.
    OutOfRegisters,
    /// Inline assembly is wrong or not supported. [`Context::describe`](crate::Context::describe) says how.
    Assembly,
    /// The allocation checker found the fault that the text states, which is one in the lowerer or in a target.
    Misallocated(&'static str),
}

/// A failure to lower a function. It holds no heap, and leaves the context usable.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Error {
    /// What went wrong.
    pub cause: Cause,
    /// The instruction at fault, if there is one.
    pub at: Option<Value>,
    /// What it displays as, if a JIT has said more.
    #[cfg(feature = "jit")]
    pub(crate) message: Option<&'static str>,
}

/// How a pass or a target gives up. It is returned in two registers, where an [`Error`] would be copied at each `?`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Refusal {
    cause: &'static Cause,
    at: Value,
}

/// The result of a pass, or of a target's part in one.
pub type Result<T, E = Refusal> = core::result::Result<T, E>;

impl Cause {
    /// A refusal for this cause, with no place yet.
    #[inline(always)]
    pub const fn refusal(&'static self) -> Refusal {
        Refusal { cause: self.told(), at: Value::NONE }
    }

    /// The same, but without its text if the feature `messages` is off.
    #[inline(always)]
    pub(crate) const fn told(&'static self) -> &'static Cause {
        const UNTOLD: &str = "(no `messages`)";
        match self {
            _ if cfg!(feature = "messages") => self,
            Cause::Unsupported(_) => &Cause::Unsupported(UNTOLD),
            Cause::Limit(_) => &Cause::Limit(UNTOLD),
            Cause::Invalid(_) => &Cause::Invalid(UNTOLD),
            _ => self,
        }
    }
}

impl Refusal {
    /// One that names a feature that the build lacks. It keeps its text even without `messages`.
    pub(crate) const fn lacking(cause: &'static Cause) -> Refusal {
        Refusal { cause, at: Value::NONE }
    }

    /// No rule takes the instruction at fault. [`Refusal::explain`] fills in its opcode and type.
    pub(crate) const NO_LOWERING: Refusal = Cause::NoLowering(Opcode::ImplicitDef, Type::VOID).refusal();

    /// The same refusal, placed at an instruction unless it has a place.
    #[must_use]
    #[inline]
    pub fn at(self, value: Value) -> Refusal {
        core::hint::cold_path();
        if self.at == Value::NONE { Refusal { at: value, ..self } } else { self }
    }

    /// The error that it is in this function.
    pub(crate) fn explain(self, func: &Function) -> Error {
        let at = (self.at != Value::NONE).then_some(self.at);
        let cause = match (*self.cause, at) {
            (Cause::NoLowering(..), Some(at)) => Cause::NoLowering(func[at].opcode, func.controlling_type(&func[at])),
            (cause, _) => cause,
        };
        Error { at, ..cause.into() }
    }
}

impl From<&'static Cause> for Refusal {
    #[inline(always)]
    fn from(cause: &'static Cause) -> Refusal {
        cause.refusal()
    }
}

impl From<OutOfMemory> for Refusal {
    #[inline]
    fn from(_: OutOfMemory) -> Refusal {
        core::hint::cold_path();
        Cause::OutOfMemory.refusal()
    }
}

impl Error {
    /// The same error, placed at an instruction unless it has a place.
    #[must_use]
    pub fn at(self, value: Value) -> Error {
        Error { at: self.at.or(Some(value)), ..self }
    }
}

impl From<Cause> for Error {
    #[inline]
    fn from(cause: Cause) -> Error {
        Error {
            cause,
            at: None,
            #[cfg(feature = "jit")]
            message: None,
        }
    }
}

impl From<OutOfMemory> for Error {
    #[inline]
    fn from(_: OutOfMemory) -> Error {
        Cause::OutOfMemory.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "jit")]
        if let Some(message) = self.message {
            return f.write_str(message);
        }
        match self.cause {
            Cause::OutOfMemory => OutOfMemory.fmt(f),
            Cause::NoLowering(opcode, Type::VOID) => write!(f, "`{}` has no lowering on this target", opcode.name()),
            Cause::NoLowering(opcode, ty) => write!(f, "`{}` of `{ty}` has no lowering on this target", opcode.name()),
            Cause::Unsupported(what) => write!(f, "{what} is not supported on this target"),
            Cause::Limit(limit) => write!(f, "past a limit: {limit}"),
            Cause::Invalid(rule) => write!(f, "invalid IR: {rule}"),
            Cause::Misallocated(fault) => write!(f, "internal fault in register allocation: {fault}"),
            Cause::Assembly => f.write_str("bad inline assembly"),
            Cause::OutOfRegisters => f.write_str("an instruction needs more registers than are free to allocate"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Error::from(*self.cause).fmt(f)
    }
}

impl core::error::Error for Error {}
