//! Operands and numbers that a linker fills in. Code names a purpose, and the target's object format gives the type.

use super::Emitter;
use crate::ir::Symbol;
use crate::records::code::Referent;
use crate::records::error::{Cause, Result};
use crate::records::purpose::{Number, Numbers, Purpose};

/// An operand or a number that a relocation fills in.
#[derive(Clone, Copy, Debug)]
pub struct Relocated {
    request: Request,
    referent: Referent,
    addend: i64,
}

/// How a [`Relocated`] names its relocation.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    /// By what it is for.
    For(Purpose),
    /// By one object format's number.
    Type(u16),
}

impl From<Purpose> for Request {
    #[inline(always)]
    fn from(purpose: Purpose) -> Request {
        Request::For(purpose)
    }
}

impl From<u16> for Request {
    #[inline(always)]
    fn from(kind: u16) -> Request {
        Request::Type(kind)
    }
}

impl Relocated {
    /// For a [`Purpose`]. The row then gives the relocation's type and place, and a label's bias joins the addend.
    ///
    /// A `u16` is a type of one object format. It is taken as it is, for the first byte of the instruction.
    #[inline(always)]
    pub fn new(what: impl Into<Request>, referent: Referent, addend: i64) -> Relocated {
        Relocated { request: what.into(), referent, addend }
    }

    /// The same for a symbol, with no addend.
    #[inline(always)]
    pub fn to(what: impl Into<Request>, symbol: Symbol) -> Relocated {
        Relocated::new(what, Referent::Symbol(symbol), 0)
    }

    /// The target of a call, or of a jump to a function.
    #[inline(always)]
    pub fn call(callee: Symbol) -> Relocated {
        Relocated::to(Purpose::Call, callee)
    }

    /// The same with more for its addend.
    #[inline(always)]
    pub fn plus(self, more: i64) -> Relocated {
        Relocated { addend: self.addend.wrapping_add(more), ..self }
    }
}

impl Emitter<'_> {
    /// For a prologue: gives the relocations of the rest of the function, unless the machine's object format has its own.
    #[inline(always)]
    pub fn use_relocations(&mut self, usual: Numbers) {
        self.relocations = self.target.relocations.unwrap_or(usual);
    }

    /// Notes that the next instruction, which has this row, needs an address.
    #[inline(always)]
    pub fn relocate_row(&mut self, row: u16, relocated: Relocated) -> Result<()> {
        self.relocate_at(self.offset(), row, relocated)
    }

    /// Notes that the plain number of so many bytes at an offset needs an address. A distance counts from that offset.
    #[inline(always)]
    pub fn relocate_number(&mut self, offset: u32, bytes: u8, relocated: Relocated) -> Result<()> {
        self.relocate_at(offset, Number::plain(bytes), relocated)
    }

    /// The type of the relocation for a plain number of so many bytes, as a [`Literal`](super::Literal) takes it.
    #[inline]
    pub fn relocation_type(&self, purpose: Purpose, bytes: u8) -> Result<u16> {
        Ok(self.number(purpose, Number::plain(bytes))?.kind)
    }

    #[inline(always)]
    fn relocate_at(&mut self, start: u32, row: u16, Relocated { request, referent, addend }: Relocated) -> Result<()> {
        match request {
            Request::Type(kind) => self.relocate(start, kind, referent, addend),
            Request::For(purpose) => self.relocate_for(start, row, purpose, referent, addend),
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn relocate_for(&mut self, start: u32, row: u16, purpose: Purpose, referent: Referent, addend: i64) -> Result<()> {
        let &Number { kind, offset, bias, .. } = self.number(purpose, row)?;
        self.relocate(start + u32::from(offset), kind, referent, addend.wrapping_add(bias.into()))
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn number(&self, purpose: Purpose, row: u16) -> Result<&'static Number> {
        let missing = const { Cause::Unsupported("an address that the object format has no relocation for").refusal() };
        self.relocations.find(purpose, row).ok_or(missing)
    }
}
