//! Phis. Their operands may point forward, so they are only noted, and are filled in at the end of the body.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::locals::Slot;
use super::types::Ty;
use crate::{Block, Inst, Opcode, Type, Value};
use alloc::vec::Vec;
use hashbrown::HashMap;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Value(Value),
    Local(Slot),
    /// A constant that may need instructions, which go into the predecessor.
    Text,
}

#[derive(Clone, Copy)]
struct Incoming {
    source: Source,
    block: Block,
    offset: u32,
}

#[derive(Clone, Copy)]
struct Phi {
    result: Typed,
    /// Where its run of `Phis::incoming` ends.
    end: u32,
    offset: u32,
}

#[derive(Default)]
pub(super) struct Phis {
    all: Vec<Phi>,
    incoming: Vec<Incoming>,
    /// For each block, the last phi that listed it.
    listed: Vec<u32>,
    /// Blocks that were cut in two, with their last parts.
    pub parts: HashMap<Block, Block>,
}

impl Phis {
    pub fn clear(&mut self) {
        self.all.clear();
        self.incoming.clear();
        self.parts = HashMap::new();
    }

    #[inline(always)]
    pub fn add_incoming(&mut self, source: Source, block: Block, offset: u32) {
        self.incoming.push(Incoming { source, block, offset });
    }

    /// Gives the phi that was just read at `offset`, if one was, other nodes.
    pub fn rename(&mut self, offset: u32, result: Typed) {
        if let Some(phi) = self.all.last_mut().filter(|phi| phi.offset == offset) {
            phi.result = result;
        }
    }
}

impl Parser<'_> {
    pub(super) fn phi(&mut self) -> Result<Typed> {
        self.flags()?;
        let ty = self.ty()?;
        self.phi_operands(ty)
    }

    pub(super) fn phi_operands(&mut self, ty: Ty) -> Result<Typed> {
        let common =
            ty.simple().filter(|ty| matches!(*ty, Type::PTR | Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64));
        while !common.map_or(Ok(false), |ty| self.quick_incoming(ty))? && self.src.take(b'[') {
            let offset = self.src.offset();
            let source = match self.src.peek() {
                b'%' => Source::Local(self.local(1)?),
                _ if self.src.sees_literal()
                    || matches!(self.src.word(), b"null" | b"true" | b"false" | b"undef" | b"poison") =>
                {
                    Source::Value(self.moved_operand(ty)?)
                }
                _ => self.src.skip_item().map(|()| Source::Text)?,
            };
            self.src.expect(b',')?;
            let block = self.block_name()?;
            self.src.expect(b']')?;
            self.body.phis.add_incoming(source, block, offset);
            if !self.src.more() {
                break;
            }
        }
        let value = self.each_member(ty, |parser, _, ty| parser.emit(Inst::new(Opcode::FakeDef, ty, [0; 3])))?;
        let (end, offset) = (self.body.phis.incoming.len() as u32, self.body.place());
        self.body.phis.all.push(Phi { result: Typed { ty, value }, end, offset });
        Ok(Typed { ty, value })
    }

    pub(super) fn fill_phis(&mut self) -> Result<()> {
        if self.body.phis.all.is_empty() {
            return Ok(());
        }
        self.body.phis.listed.clear();
        self.body.phis.listed.resize(self.f.block_count(), u32::MAX);
        let (mut values, mut members) = (core::mem::take(&mut self.body.scratch.values), Vec::new());
        let mut start = 0;
        for number in 0..self.body.phis.all.len() {
            let Phi { result, end, .. } = self.body.phis.all[number];
            values.clear();
            self.body.scratch.blocks.clear();
            for index in core::mem::replace(&mut start, end)..end {
                let Incoming { source, mut block, offset } = self.body.phis.incoming[index as usize];
                if core::mem::replace(&mut self.body.phis.listed[block.index()], number as u32) == number as u32 {
                    continue;
                }
                if !self.body.phis.parts.is_empty() {
                    block = self.body.phis.parts.get(&block).copied().unwrap_or(block);
                }
                values.push(match source {
                    Source::Value(value) => value,
                    Source::Local(slot) => match self.body.locals.get(slot) {
                        local if local.ty == result.ty => local.value,
                        local => return self.mistyped(offset, local.ty, result.ty),
                    },
                    Source::Text => self.at(offset, |parser| parser.constant_on_edge(result.ty, block))?,
                });
                self.body.scratch.blocks.push(block);
            }
            if result.ty.simple().is_some() {
                self.fill_phi(result.value, &values)?;
                continue;
            }
            for index in 0..self.layout(result.ty)?.members as usize {
                members.clear();
                members.extend(values.iter().map(|value| self.body.members[value.index() + index]));
                self.fill_phi(self.member(result, index), &members)?;
            }
        }
        self.body.scratch.values = values;
        Ok(())
    }

    #[inline]
    fn fill_phi(&mut self, phi: Value, values: &[Value]) -> Result<()> {
        let words = [self.f.add_values(values)?.0, self.f.add_blocks(&self.body.scratch.blocks)?.0, 0];
        self.f.replace(phi, Inst::new(Opcode::Phi, self.f[phi].ty, words));
        Ok(())
    }

    /// Takes a constant, and puts any instructions that it needs before the end of `block`, or before its invoke.
    fn constant_on_edge(&mut self, ty: Ty, block: Block) -> Result<Value> {
        self.body.block = block;
        self.body.start_instruction(Value(self.f.value_count() as u32), self.src.offset());
        let (end, value) = (self.f.last(block), self.operand(ty)?);
        if self.src.peek() != b',' {
            return self.src.expected("`,`");
        }
        let Some(end) = end.filter(|&end| self.f.next(end).is_some()) else { return Ok(value) };
        let mut earlier = core::iter::successors(Some(end), |&at| self.f.prev(at));
        let invokes = self.f[end].opcode == Opcode::Invoked;
        let before = earlier.find(|&at| !invokes || self.f[at].opcode == Opcode::Call).unwrap_or(end);
        while let Some(late) = self.f.next(end) {
            self.f.unlink(late);
            self.f.link(late, block, before);
        }
        Ok(value)
    }
}
