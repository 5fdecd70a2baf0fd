//! Copies and fills that must not become calls, as in the code of `memcpy` itself.
//!
//! A short constant length becomes loads and stores. Any other becomes a loop over words, and then the bytes left over.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::intrinsics::Site;
use crate::{Inst, IntCond, Mem, Opcode, Type, Value};

/// The most words that are moved without a loop.
const MAX_UNROLLED: u64 = 16;

#[derive(Clone, Copy)]
struct Bulk {
    to: Value,
    /// An address, or a word that has the byte in each place.
    from: Value,
    mem: Mem,
}

impl Parser<'_> {
    pub(super) fn inline_bulk(&mut self, site: &Site) -> Result<Typed> {
        let word = self.types.data.pointer;
        let &[to, mut from, length, is_volatile] = &site.args[..] else { return self.misused() };
        if !self.f[length].ty.is_int() || !matches!(self.f[from].ty, Type::PTR | Type::I8) {
            return self.misused();
        }
        if self.f[from].ty == Type::I8 {
            let byte = self.resize(Opcode::ZExt, word, from)?;
            from = self.op_number(Opcode::Mul, byte, (u64::MAX / 255).into())?;
        }
        let mem = if self.immediate(is_volatile)? != 0 { Mem::default().volatile() } else { Mem::default() };
        let (bulk, step) = (Bulk { to, from, mem: mem.with_align(site.align) }, u64::from(word.bytes(word)));
        let (length, zero) = (self.resize(Opcode::ZExt, word, length)?, self.f.int(word, 0)?);
        let Some(length) = self.f.as_const(length).and_then(|length| u64::try_from(length).ok()) else {
            let words = self.op_number(Opcode::And, length, !u128::from(step - 1))?;
            self.move_in_loop(bulk, word, zero, words)?;
            return self.move_in_loop(bulk, Type::I8, words, length).map(|()| Typed::VOID);
        };
        let mut done = 0;
        if length > MAX_UNROLLED * step {
            done = length - length % step;
            let end = self.f.int(word, done as i64)?;
            self.move_in_loop(bulk, word, zero, end)?;
        }
        while done < length {
            let size = 1 << (length - done).min(step).ilog2();
            let offset = self.f.int(word, done as i64)?;
            self.move_piece(bulk, Type::int(8 * size).unwrap_or(word), offset)?;
            done += u64::from(size);
        }
        Ok(Typed::VOID)
    }

    /// The offset is a multiple of the piece's size.
    fn move_piece(&mut self, Bulk { to, from, mem }: Bulk, ty: Type, offset: Value) -> Result<()> {
        let mem = mem.with_align((mem.align() | (ty.bits() / 8)).into());
        let piece = if self.f[from].ty == Type::PTR {
            let source = self.op_address(from, offset)?;
            self.read(ty, source, mem)?
        } else {
            self.resize(Opcode::ZExt, ty, from)?
        };
        let target = self.op_address(to, offset)?;
        self.write(piece, target, mem).map(drop)
    }

    fn move_in_loop(&mut self, bulk: Bulk, ty: Type, start: Value, end: Value) -> Result<()> {
        let (word, before) = (self.types.data.pointer, self.body.block);
        let has_any = self.test(IntCond::Ne, start, end)?;
        let turn = self.f.add_block()?;
        self.open_rest()?;
        let after = core::mem::replace(&mut self.body.block, turn);
        self.f.append(before, Inst::new(Opcode::Branch, Type::VOID, [has_any.0, turn.0, after.0]))?;
        let offset = self.emit(Inst::new(Opcode::FakeDef, word, [0; 3]))?;
        self.move_piece(bulk, ty, offset)?;
        let next = self.op_number(Opcode::Add, offset, (ty.bits() / 8).into())?;
        let has_more = self.test(IntCond::Ne, next, end)?;
        self.emit(Inst::new(Opcode::Branch, Type::VOID, [has_more.0, turn.0, after.0]))?;
        let words = [self.f.add_values(&[start, next])?.0, self.f.add_blocks(&[before, turn])?.0, 0];
        self.f.replace(offset, Inst::new(Opcode::Phi, word, words));
        self.body.block = after;
        Ok(())
    }
}
