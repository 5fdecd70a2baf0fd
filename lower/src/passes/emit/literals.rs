//! Literals in the code, for targets whose loads reach only a short way ahead.
//!
//! They wait, and equal ones are shared, until control does not fall through and the oldest is some way behind. The
//! load of one is a branch to its label, so it is right at any distance; placing them well only makes it short.

use super::{Emitter, Label};
use crate::ir::{Buffer, Symbol};
use crate::records::code::Referent;
use crate::records::error::Result;

/// The bytes from a literal's first use, before branches have their lengths, after which the next gap takes it.
const PATIENCE: u32 = 640;
/// How many of the latest are searched for an equal one.
const SHARED: usize = 64;

/// A number or an address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Literal {
    /// The number, or what is added to the address.
    pub bits: u64,
    /// The symbol of an address; else [`Symbol::NONE`].
    pub symbol: Symbol,
    /// The relocation of an address.
    pub kind: u16,
    /// Its size: 4 or 8. It lies at a multiple of 4.
    pub bytes: u8,
}

impl Literal {
    /// A number of 4 or 8 bytes.
    pub const fn number(bits: u64, bytes: u8) -> Literal {
        Literal { bits, symbol: Symbol::NONE, kind: 0, bytes }
    }

    /// A symbol's address plus an offset, in 4 bytes that a relocation of this kind fills.
    pub const fn address(symbol: Symbol, offset: i64, kind: u16) -> Literal {
        Literal { bits: offset as u64, symbol, kind, bytes: 4 }
    }
}

#[derive(Default)]
pub(crate) struct Waiting {
    pub literals: Buffer<(Literal, Label)>,
    /// The offset from which they are due.
    due: u32,
}

impl Waiting {
    pub fn clear(&mut self) {
        self.literals.clear();
        self.due = u32::MAX;
    }
}

impl Emitter<'_> {
    /// The label of a literal that is placed later on.
    pub fn literal(&mut self, literal: Literal) -> Result<Label> {
        if let Some(&(_, label)) = self.scratch.waiting.literals.iter().rev().take(SHARED).find(|it| it.0 == literal) {
            return Ok(label);
        }
        let (label, due) = (self.label()?, self.offset() + PATIENCE);
        self.scratch.waiting.due = self.scratch.waiting.due.min(due);
        self.scratch.waiting.literals.push((literal, label))?;
        Ok(label)
    }

    /// Where control does not fall through: places the literals, if they are due.
    #[inline]
    pub(super) fn gap(&mut self) -> Result<()> {
        if self.offset() < self.scratch.waiting.due { Ok(()) } else { self.place_literals() }
    }

    /// Whether a load may miss its literal, if that must lie within `reach` bytes and is not placed now.
    #[allow(dead_code, reason = "only a target with no long load asks")]
    #[inline]
    pub(crate) fn are_literals_urgent(&self, reach: u32) -> bool {
        let Waiting { literals, due } = &self.scratch.waiting;
        let (first, count) = (due - PATIENCE, literals.count());
        // A branch has one byte so far, and will have about three. Each literal is two bytes farther than the one before.
        count != 0
            && 3 * (self.offset() - first) + 2 * count > reach
            && self.offset() - first + 2 * (self.scratch.relax.items_since(first) + count) > reach
    }

    /// Emits a literal of 4 bytes at the next multiple of 4, within `room` bytes of data. The code must have its final offsets,
    /// so this is for the longest form of a load.
    #[allow(dead_code, reason = "only a target with no long load asks")]
    pub(crate) fn inline_literal(&mut self, Literal { bits, symbol, kind, .. }: Literal, room: u32) -> Result<()> {
        let (start, is_address) = (self.offset(), symbol != Symbol::NONE);
        self.code.bytes.resize(start.next_multiple_of(4) as usize, 0)?;
        if is_address {
            self.relocate(self.offset(), kind, Referent::Symbol(symbol), bits as i64)?;
        }
        self.code.bytes.extend(&(if is_address { 0 } else { bits as u32 }).to_le_bytes())?;
        self.code.bytes.resize((start + room) as usize, 0)?;
        Ok(self.code.islands.push((start, start + room))?)
    }

    /// Places the literals that wait. Control must not fall through to them.
    pub fn place_literals(&mut self) -> Result<()> {
        if self.scratch.waiting.literals.is_empty() {
            return Ok(());
        }
        self.align(2)?;
        let start = self.offset();
        for at in 0..self.scratch.waiting.literals.len() {
            let (Literal { mut bits, symbol, kind, bytes }, label) = self.scratch.waiting.literals[at];
            self.bind(label);
            if symbol != Symbol::NONE {
                self.relocate(self.offset(), kind, Referent::Symbol(symbol), core::mem::take(&mut bits) as i64)?;
            }
            self.code.bytes.extend(&bits.to_le_bytes()[..usize::from(bytes).min(8)])?;
        }
        self.scratch.waiting.clear();
        Ok(self.code.islands.push((start, self.offset()))?)
    }
}
