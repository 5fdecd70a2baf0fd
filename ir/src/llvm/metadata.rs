//! Metadata. Nodes are indexed by number and parsed only when an instruction needs one.

use super::Parser;
use super::debug::Known;
use super::error::Result;
use crate::{Block, Likelihood, Opcode, Text, Value};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// The most intervals of a `!range` that are worth keeping.
const MAX_RANGES: usize = 8;

/// Items by number. LLVM numbers them in order from 0, which makes a look-up one index.
pub(super) struct Numbered<T>(Vec<(u64, T)>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Numbered(Vec::new())
    }
}

impl<T> Numbered<T> {
    pub fn push(&mut self, number: u64, item: T) {
        self.0.push((number, item));
    }

    /// Readies it for look-ups.
    pub fn sort(&mut self) {
        self.0.sort_unstable_by_key(|entry| entry.0);
    }

    #[inline]
    pub fn position(&self, number: u64) -> Option<usize> {
        match self.0.get(number as usize) {
            Some(entry) if entry.0 == number => Some(number as usize),
            _ => self.0.binary_search_by_key(&number, |entry| entry.0).ok(),
        }
    }

    #[inline]
    pub fn get(&self, number: u64) -> Option<&T> {
        self.position(number).map(|at| &self.0[at].1)
    }
}

/// By [`Numbered::position`].
impl<T> Index<usize> for Numbered<T> {
    type Output = T;

    fn index(&self, position: usize) -> &T {
        &self.0[position].1
    }
}

impl<T> IndexMut<usize> for Numbered<T> {
    fn index_mut(&mut self, position: usize) -> &mut T {
        &mut self.0[position].1
    }
}

impl<'a> Parser<'a> {
    /// Takes `!N = ...` or `!name = ...`. Gives the place of the list, if it is that of the module's flags.
    pub(super) fn metadata_definition(&mut self) -> Result<Option<u32>> {
        let (number, end) = self.src.digits(self.src.pos + 1);
        let numbered = end > self.src.pos + 1;
        let name = self.src.name(1)?;
        self.src.expect(b'=')?;
        self.src.eat("distinct");
        let start = self.src.offset();
        if numbered {
            self.nodes.push(number, (start, Known::Nothing));
        } else if name == b"llvm.dbg.cu" {
            self.debug.units = Some(start);
        }
        // LLVM writes a node on one line, with no other `=`, and the next item at the start of another.
        let rest = &self.src.text[self.src.pos..];
        let end = self.src.pos + memchr::memchr2(b'\n', b'=', rest).unwrap_or(rest.len());
        let around = [end - 1, end, end + 1, self.src.digits(end + 2).1 + 1].map(|at| self.src.byte(at));
        match around {
            [b'}' | b')', b'\n', b'!', b'='] => self.src.pos = end + 1,
            _ => self.skip_node()?,
        }
        Ok((name == b"llvm.module.flags").then_some(start))
    }

    /// Steps over `!N`, `!"text"`, `!{...}` or `!Kind(...)`.
    #[inline]
    pub(super) fn skip_node(&mut self) -> Result<()> {
        if self.src.peek() != b'!' {
            return self.src.expected("metadata");
        }
        if self.src.byte(self.src.pos + 1) == b'{' {
            self.src.pos += 1;
            return self.src.skip_brackets();
        }
        let (_, end) = self.src.digits(self.src.pos + 1);
        if end > self.src.pos + 1 {
            self.src.seek(end);
            return Ok(());
        }
        self.src.name(1)?;
        if self.src.peek() == b'(' { self.src.skip_brackets() } else { Ok(()) }
    }

    /// Takes a node or its number, and gives the place of the node.
    pub(super) fn node(&mut self) -> Result<u32> {
        let at = self.src.offset();
        let (number, end) = self.src.digits(self.src.pos + 1);
        self.skip_node()?;
        match self.nodes.get(number) {
            _ if end == at as usize + 1 => Ok(at),
            Some(&(start, _)) => Ok(start),
            None => self.undefined(at),
        }
    }

    /// Takes the `!{` of a tuple.
    pub(super) fn open_tuple(&mut self) -> Result<()> {
        self.src.expect(b'!')?;
        self.src.expect(b'{')
    }

    /// Takes a tuple of `i32`s, and gives their bytes.
    pub(super) fn words(&mut self) -> Result<Text> {
        self.open_tuple()?;
        let mut bytes = Vec::new();
        while self.src.next_item(bytes.is_empty(), b'}')? {
            self.src.expect_word("i32")?;
            bytes.extend((self.src.integer()? as u32).to_le_bytes());
        }
        Ok(self.module.add_text(bytes)?)
    }

    /// Takes the metadata after an instruction, whose nodes start at `first`.
    pub(super) fn attachments(&mut self, first: Value) -> Result<()> {
        while self.src.peek() == b'!' {
            if self.src.sees("!dbg !") {
                self.src.pos += 5;
                self.locate(first)?;
            } else {
                self.other_attachment(first)?;
            }
            self.src.take(b',');
        }
        Ok(())
    }

    /// Takes the kind of metadata that is attached to something, unless it asks for what cannot be made.
    pub(super) fn attachment_kind(&mut self) -> Result<&'a [u8]> {
        match (self.src.offset(), self.src.name(1)?) {
            (at, b"absolute_symbol" | b"exclude" | b"kcfi_type" | b"pcsections") => {
                self.src.unsupported(at, "metadata")
            }
            (_, kind) => Ok(kind),
        }
    }

    fn other_attachment(&mut self, first: Value) -> Result<()> {
        let kind = self.attachment_kind()?;
        let last = Value((self.f.value_count() as u32).wrapping_sub(1));
        match (kind, (last >= first && last != Value::NONE).then(|| self.f[last].opcode)) {
            (b"dbg", _) => self.locate(first)?,
            (b"DIAssignID", opcode) => self.note_assignment(opcode)?,
            (b"prof", Some(Opcode::Branch)) if self.body.block == Block::NONE => {
                let node = self.node()?;
                self.f.inst_mut(last).small = self.at(node, Self::branch_weights)?.to_field();
            }
            (b"range", Some(Opcode::Load)) if self.f[last].ty.is_int() && self.f[last].ty.bits() <= 64 => {
                let node = self.node()?;
                self.at(node, |parser| parser.ranges(last))?;
            }
            _ => self.skip_node()?,
        }
        Ok(())
    }

    fn branch_weights(&mut self) -> Result<Likelihood> {
        self.open_tuple()?;
        if !self.src.sees("!\"branch_weights\"") {
            return Ok(Likelihood::UNKNOWN);
        }
        while self.src.peek() == b'!' {
            self.skip_node()?;
            self.src.expect(b',')?;
        }
        let first = self.ty().and_then(|_| self.src.integer())?;
        self.src.expect(b',')?;
        let second = self.ty().and_then(|_| self.src.integer())?;
        Ok(Likelihood::from_weights(first as u32, second as u32))
    }

    fn ranges(&mut self, load: Value) -> Result<()> {
        self.open_tuple()?;
        let mut bytes = arrayvec::ArrayVec::<u8, { 16 * MAX_RANGES }>::new();
        let spare = 64 - self.f[load].ty.bits();
        while self.src.next_item(bytes.is_empty(), b'}')? {
            self.ty()?;
            if !self.src.sees_literal() {
                return Ok(());
            }
            let bound = self.src.integer()? << spare >> spare;
            if bytes.try_extend_from_slice(&bound.to_le_bytes()).is_err() {
                return Ok(());
            }
        }
        if !bytes.is_empty() && bytes.len().is_multiple_of(16) {
            self.f.inst_mut(load).words[1] = self.f.add_bytes(&bytes)?.0;
        }
        Ok(())
    }
}
