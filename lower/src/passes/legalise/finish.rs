//! Ends a rewrite: puts the values that it made in the place of the old instruction.

use super::{Cursor, Parts};
use crate::ir::{Block, Inst, Opcode, Value};
use crate::passes::views::LaterResult;

impl Cursor<'_> {
    /// The value that has taken a value's place. One that is replaced stays behind as a `copy` in no block.
    #[inline]
    pub(super) fn resolve(&mut self, value: Value) -> Value {
        if self.is_forwarded(value) { self.follow(value) } else { value }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn is_forwarded(&self, value: Value) -> bool {
        self.f[value].opcode == Opcode::Copy && self.f.block_of(value) == Block::NONE
    }

    /// [`Cursor::resolve`], without shortening the way for the next time.
    pub(super) fn successor(&self, mut value: Value) -> Value {
        while self.is_forwarded(value) {
            value = self.f[value].arg(0);
        }
        value
    }

    fn follow(&mut self, mut value: Value) -> Value {
        let last = self.successor(value);
        while value != last {
            let next = self.f[value].arg(0);
            self.f.set_operand(value, 0, last);
            value = next;
        }
        last
    }

    /// Makes the uses of `old` mean `new`.
    pub(super) fn forward(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if self.f.block_of(old) != Block::NONE {
            self.f.unlink(old);
        }
        // Only code that never runs can define a value as itself.
        let opcode = if new == old { Opcode::ImplicitDef } else { Opcode::Copy };
        self.f.replace(old, Inst::unary(opcode, self.ty(old), new));
        let pushed = self.s.forwarded.push(old);
        self.check(pushed);
    }

    /// Ends a rewrite: `value` takes the place of the instruction, which has one result.
    #[inline(never)]
    pub fn finish(&mut self, value: Value) {
        self.changed = true;
        if self.error.is_some() {
            return;
        }
        let inst = self.f[value];
        let is_last_made = value >= self.first_new && self.f.next(value) == Some(self.at);
        if is_last_made && inst.uses() == 0 && inst.opcode != Opcode::Phi {
            // Under the old id, it needs no search for the uses.
            self.f.transfer(value, self.at);
        } else {
            self.forward(self.at, value);
        }
    }

    /// Ends a rewrite of an instruction with two results.
    pub fn finish_pair(&mut self, first: Value, second: Value) {
        let results = self.list(&[first, second]);
        self.finish_all(results);
    }

    /// Ends a rewrite of an instruction with any number of results.
    pub fn finish_all(&mut self, results: Parts) {
        self.changed = true;
        if self.error.is_some() {
            return;
        }
        while let Some(later) = LaterResult::after(self.f, self.at) {
            self.forward(later.result(), self.part(results, later.index()));
        }
        if results.count() == 0 { self.f.remove(self.at) } else { self.finish(self.part(results, 0)) }
    }

    /// Ends a rewrite of an instruction that has no result.
    pub fn discard(&mut self) {
        self.finish_all(Parts::EMPTY);
    }

    /// Ends a rewrite by changing one operand of the instruction, if it differs.
    pub fn finish_with_operand(&mut self, index: usize, operand: Value) {
        if self.error.is_none() && self.inst.arg(index) != operand {
            self.f.set_operand(self.at, index, operand);
            self.changed = true;
        }
    }
}
