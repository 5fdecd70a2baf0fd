//! A function's body: its blocks, its local names, and the phis and other references that point forward.
//!
//! A value that is used before its definition gets a stand-in node, which the definition then takes over. A phi's
//! operands are only noted, and are filled in at the end, when all are known.

use super::Parser;
use super::attributes::Protect;
use super::error::Result;
use super::globals::{Definition, Formal};
use super::types::Ty;
use crate::{Attributes, Block, Case, Inst, Opcode, Param, Signature, Traits, Type, Value};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// A value with its LLVM type. For an aggregate, `value` holds the index of its first member in `Body::members`.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub ty: Ty,
    pub value: Value,
}

impl Typed {
    pub const VOID: Typed = Typed { ty: Ty::VOID, value: Value::NONE };
    const UNSEEN: Typed = Typed { ty: Ty::NONE, value: Value::NONE };

    #[inline(always)]
    pub fn of(ty: Type, value: Value) -> Typed {
        Typed { ty: Ty::of(ty), value }
    }
}

/// In the type of a local that has been used but not yet defined.
const AWAITED: u32 = 1 << 31;
const AWAITED_LABEL: Ty = Ty(Ty::LABEL.0 | AWAITED);

/// An index in `Body::locals`: even for a number, odd for a name.
#[derive(Clone, Copy)]
pub(super) struct Slot(u32);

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
    /// Where its run of `Body::incoming` ends.
    end: u32,
    offset: u32,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub values: Vec<Value>,
    pub blocks: Vec<Block>,
    pub cases: Vec<Case>,
    pub params: Vec<Param>,
    pub results: Vec<Param>,
}

pub(super) struct Body<'a> {
    /// The block being filled, and the one that the text's label named, of which it is the last part.
    pub block: Block,
    labelled: Block,
    /// Blocks that were cut in two, with their last parts.
    parts: HashMap<Block, Block>,
    locals: Vec<Typed>,
    names: HashMap<&'a [u8], Slot>,
    /// Numbers from here up are treated as names, so that a wild one costs no memory.
    number_limit: u64,
    /// The number of the next unnamed value or block.
    next_number: u32,
    /// Locals that were used before their definitions, with the places.
    awaited: Vec<(Slot, u32)>,
    pub members: Vec<Value>,
    phis: Vec<Phi>,
    incoming: Vec<Incoming>,
    /// For each block, the last phi that listed it.
    listed: Vec<u32>,
    /// The first node of each instruction, with its place.
    places: Vec<(Value, u32)>,
    /// Stand-ins, with the places of the definitions that took them over.
    taken_over: Vec<(Value, u32)>,
    /// The least level of stack protection that covers the allocas so far.
    pub needs: Protect,
    /// Whether its instructions get source locations.
    pub has_source: bool,
    pub scratch: Scratch,
}

impl<'a> Body<'a> {
    pub fn new() -> Self {
        Body {
            block: Block::NONE,
            labelled: Block::NONE,
            parts: HashMap::new(),
            locals: Vec::new(),
            names: HashMap::new(),
            number_limit: 0,
            next_number: 0,
            awaited: Vec::new(),
            members: Vec::new(),
            phis: Vec::new(),
            incoming: Vec::new(),
            listed: Vec::new(),
            places: Vec::new(),
            taken_over: Vec::new(),
            needs: Protect::Always,
            has_source: false,
            scratch: Scratch::default(),
        }
    }

    fn reset(&mut self, length: u32) {
        // Clearing a map costs its capacity, which one huge function must not make all later ones pay.
        if self.names.capacity() > 16 * self.names.len().max(256) {
            self.names = HashMap::new();
        }
        self.names.clear();
        self.parts = HashMap::new();
        self.locals.clear();
        self.awaited.clear();
        self.members.clear();
        self.phis.clear();
        self.incoming.clear();
        self.places.clear();
        self.taken_over.clear();
        (self.number_limit, self.next_number, self.needs) = (length as u64, 0, Protect::Always);
    }

    pub fn offset_of(&self, value: Value) -> Option<usize> {
        let before = &self.places[..self.places.partition_point(|place| place.0 <= value)];
        self.taken_over.iter().find(|place| place.0 == value).or(before.last()).map(|place| place.1 as usize)
    }

    /// The place of the instruction being read.
    pub fn place(&self) -> u32 {
        self.places.last().map_or(0, |place| place.1)
    }

    #[inline(always)]
    pub fn start_instruction(&mut self, first: Value, offset: u32) {
        self.places.push((first, offset));
    }

    #[inline(always)]
    pub fn add_incoming(&mut self, source: Source, block: Block, offset: u32) {
        self.incoming.push(Incoming { source, block, offset });
    }

    #[inline(always)]
    pub fn numbered(&self, number: u64) -> Option<Slot> {
        (number < self.number_limit).then(|| Slot(2 * number as u32))
    }

    pub fn named(&mut self, name: &'a [u8]) -> Slot {
        let fresh = Slot(2 * self.names.len() as u32 + 1);
        *self.names.entry(name).or_insert(fresh)
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Typed {
        self.locals.get(slot.0 as usize).copied().unwrap_or(Typed::UNSEEN)
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, local: Typed) {
        match self.locals.get_mut(slot.0 as usize) {
            Some(place) => *place = local,
            None => self.grow(slot.0 as usize, local),
        }
    }

    #[inline(never)]
    fn grow(&mut self, index: usize, local: Typed) {
        self.locals.resize(index + 64, Typed::UNSEEN);
        self.locals[index] = local;
    }

    fn unnamed(&mut self) -> Slot {
        self.next_number += 1;
        Slot(2 * (self.next_number - 1))
    }

    /// Notes that a slot is being defined, so that unnamed values count on from it.
    #[inline(always)]
    fn count_from(&mut self, slot: Slot) -> Slot {
        if slot.0 & 1 == 0 {
            self.next_number = slot.0 / 2 + 1;
        }
        slot
    }
}

impl Parser<'_> {
    pub(super) fn function_body(&mut self, definition: &Definition) -> Result<()> {
        let global = &self.globals[definition.global];
        let (group, formals) = (global.group, global.formals.0 as usize..global.formals.1 as usize);
        if let Some(at) = group.refused {
            return self.src.unsupported(at, "attribute");
        }
        self.body.reset(definition.end - definition.offset);
        self.src.pos = definition.offset as usize;
        self.start_function(definition, formals)?;
        self.body.has_source = definition.debug.map_or(Ok(false), |node| self.at(node, Self::describe_function))?;
        self.src.seek(definition.body as usize + 1);
        loop {
            self.block()?;
            while self.src.sees("uselistorder ") {
                self.src.seek(self.src.line_end());
            }
            if self.src.take(b'}') {
                break;
            }
        }
        if self.src.offset() != definition.end {
            return self.src.fail_at(definition.body, "a string in a function's body may not span lines");
        }
        let body = &self.body;
        if let Some(&(_, at)) = body.awaited.iter().find(|it| body.get(it.0).ty.0 & AWAITED != 0) {
            return self.undefined(at);
        }
        self.fill_phis()?;
        self.globals[definition.global].read = true;
        for (label, at) in core::mem::take(&mut self.globals[definition.global].labels) {
            let slot = self.at(at, |parser| parser.local(1))?;
            let Typed { ty: Ty::LABEL, value } = self.body.get(slot) else { return self.undefined(at) };
            self.f.labels.push((label, Block(value.0)))?;
        }
        if group.protection() >= self.body.needs {
            let sig = self.f.sig;
            *self.f.attributes_mut(sig) |= Attributes::STACK_PROTECTOR;
        }
        Ok(())
    }

    fn start_function(&mut self, definition: &Definition, formals: core::ops::Range<usize>) -> Result<()> {
        let result = self.globals.formals[formals.start];
        self.list_results(result.ty, &result.attributes)?;
        self.body.scratch.params.clear();
        for index in formals.start + 1..formals.end {
            let formal = self.globals.formals[index];
            self.list_params(formal.ty, &formal.attributes)?;
        }
        let count = self.param_count()?;
        let (global, scratch) = (&self.globals[definition.global], &self.body.scratch);
        let mut signature = Signature::new(&scratch.params, &scratch.results);
        (signature.convention, signature.attributes) = (definition.convention, global.group.flags);
        signature.named = definition.variadic.then_some(count);
        self.f.start(global.symbol, &signature)?;
        (self.f.personality, self.f.cpu, self.f.features) =
            (definition.personality, definition.cpu, definition.features);
        let mut next = 0;
        for index in formals.start + 1..formals.end {
            let Formal { ty, offset, .. } = self.globals.formals[index];
            let count = self.layout(ty)?.members as usize;
            let params = &self.f.params[next..next + count];
            next += count;
            let value = if ty.simple().is_some() { params[0] } else { Value(self.body.members.len() as u32) };
            if ty.simple().is_none() {
                self.body.members.extend_from_slice(params);
            }
            self.src.pos = offset as usize;
            let slot = if self.src.peek() == b'%' { self.local(1)? } else { self.body.unnamed() };
            if self.body.get(slot).ty != Ty::NONE {
                return self.redefined(offset);
            }
            self.body.count_from(slot);
            self.body.set(slot, Typed { ty, value });
        }
        Ok(())
    }

    /// Takes a local name, whose sigil has `sigil` bytes.
    #[inline(always)]
    fn local(&mut self, sigil: usize) -> Result<Slot> {
        let start = self.src.pos + sigil;
        let (number, end) = self.src.digits(start);
        if let Some(slot) =
            self.body.numbered(number).filter(|_| (1..10).contains(&(end - start)) && self.src.ends_name(end))
        {
            self.src.seek(end);
            return Ok(slot);
        }
        self.named_local(sigil)
    }

    #[inline(never)]
    fn named_local(&mut self, sigil: usize) -> Result<Slot> {
        self.src.name(sigil).map(|name| self.body.named(name))
    }

    /// Takes `%name`, as a value of type `ty`.
    #[inline(always)]
    pub(super) fn local_value(&mut self, ty: Ty) -> Result<Value> {
        let (at, slot) = (self.src.offset(), self.local(1)?);
        let local = self.body.get(slot);
        if local.ty == ty { Ok(local.value) } else { self.await_value(at, slot, ty) }
    }

    #[cold]
    fn await_value(&mut self, at: u32, slot: Slot, ty: Ty) -> Result<Value> {
        let local = self.body.get(slot);
        if local.ty.0 == ty.0 | AWAITED {
            return Ok(local.value);
        }
        if local.ty != Ty::NONE {
            return self.mistyped(at, local.ty, ty);
        }
        let value =
            self.each_member(ty, |parser, _, ty| Ok(parser.f.add(Inst::new(Opcode::FakeDef, ty, [0; 3]))?))?;
        self.body.set(slot, Typed { ty: Ty(ty.0 | AWAITED), value });
        self.body.awaited.push((slot, at));
        Ok(value)
    }

    #[cold]
    fn mistyped<T>(&mut self, at: u32, found: Ty, wanted: Ty) -> Result<T> {
        if found == Ty::NONE {
            return self.undefined(at);
        }
        let [found, wanted] = [found, wanted].map(|ty| self.types.show(Ty(ty.0 & !AWAITED)));
        self.src.fail_at(at, format_args!("{} has the type {found}, but is used as {wanted}", self.src.token_at(at)))
    }

    /// Takes `label %name`.
    #[inline]
    pub(super) fn label(&mut self) -> Result<Block> {
        self.src.expect_word("label")?;
        self.block_name()
    }

    fn block_name(&mut self) -> Result<Block> {
        if self.src.peek() != b'%' {
            return self.src.expected("the name of a block");
        }
        let (at, slot) = (self.src.offset(), self.local(1)?);
        self.block_in(slot, at)
    }

    /// The block that a local, which is named at `at`, is or will be.
    #[inline(always)]
    pub(super) fn block_in(&mut self, slot: Slot, at: u32) -> Result<Block> {
        match self.body.get(slot) {
            Typed { ty: Ty::LABEL | AWAITED_LABEL, value } => Ok(Block(value.0)),
            Typed { ty: Ty::NONE, .. } => {
                let block = self.f.add_block()?;
                self.body.set(slot, Typed { ty: AWAITED_LABEL, value: Value(block.0) });
                self.body.awaited.push((slot, at));
                Ok(block)
            }
            local => self.mistyped(at, local.ty, Ty::LABEL),
        }
    }

    /// Takes a block: its label, if it has one, and its instructions.
    fn block(&mut self) -> Result<()> {
        let at = self.src.offset();
        let slot = if let Some(slot) = self.quick_label() {
            self.body.count_from(slot)
        } else if self.src.sees_label() {
            let slot = self.local(0)?;
            self.src.expect(b':')?;
            self.body.count_from(slot)
        } else {
            self.body.unnamed()
        };
        let block = match self.body.get(slot) {
            Typed { ty: AWAITED_LABEL, value } => Block(value.0),
            Typed { ty: Ty::NONE, .. } => self.f.add_block()?,
            Typed { ty, .. } if ty.0 & AWAITED != 0 => return self.mistyped(at, Ty::LABEL, ty),
            _ => return self.redefined(at),
        };
        self.body.set(slot, Typed { ty: Ty::LABEL, value: Value(block.0) });
        (self.body.block, self.body.labelled) = (block, block);
        loop {
            self.quick_statements()?;
            if self.body.block != Block::NONE {
                self.statement()?;
            }
            if self.body.block == Block::NONE {
                return Ok(());
            }
        }
    }

    #[inline(never)]
    fn statement(&mut self) -> Result<()> {
        let (at, first, block) = (self.src.offset(), Value(self.f.value_count() as u32), self.body.block);
        self.body.start_instruction(first, at);
        let mut slot = None;
        if self.src.peek() == b'%' {
            slot = Some(self.local(1)?);
            self.src.expect(b'=')?;
        }
        let result = self.instruction()?;
        self.tail(first)?;
        let slot = match slot {
            None if result.ty == Ty::VOID => return Ok(()),
            Some(_) if result.ty == Ty::VOID => return self.src.fail_at(at, "this instruction has no result to name"),
            None => self.body.unnamed(),
            Some(slot) => slot,
        };
        self.define(slot, result, first, block)
    }

    /// Takes any metadata after an instruction, whose nodes start at `first`.
    #[inline]
    pub(super) fn tail(&mut self, first: Value) -> Result<()> {
        self.src.take(b',');
        if self.src.peek() == b'!' { self.attachments(first) } else { Ok(()) }
    }

    /// Names the result of an instruction of `block`, whose nodes start at `first`.
    #[inline(always)]
    pub(super) fn define(&mut self, slot: Slot, result: Typed, first: Value, block: Block) -> Result<()> {
        self.body.count_from(slot);
        if self.body.get(slot).ty != Ty::NONE {
            return self.define_awaited(slot, result, first, block);
        }
        self.body.set(slot, result);
        Ok(())
    }

    /// Defines a local that has been used.
    #[cold]
    fn define_awaited(&mut self, slot: Slot, result: Typed, first: Value, block: Block) -> Result<()> {
        let (at, awaited) = (self.body.place(), self.body.get(slot));
        if awaited.ty.0 & AWAITED == 0 {
            return self.redefined(at);
        }
        if awaited.ty.0 != result.ty.0 | AWAITED {
            return self.mistyped(at, result.ty, awaited.ty);
        }
        let defined = Typed { ty: result.ty, value: awaited.value };
        for index in 0..self.layout(result.ty)?.members as usize {
            let (stand_in, value) = (self.member(defined, index), self.member(result, index));
            let inst = self.f[value];
            self.body.taken_over.push((stand_in, at));
            if let Some(&location) = self.f.locations.get(value.index()) {
                self.f.set_location(stand_in, location)?;
            }
            if value >= first && inst.uses() == 0 && self.f.block_of(value) == block {
                self.f.link(stand_in, block, value);
                self.f.replace(stand_in, inst);
                self.f.remove(value);
            } else if inst.opcode.traits().contains(Traits::FLOATS) && inst.opcode != Opcode::Param {
                self.f.replace(stand_in, inst);
            } else {
                let end =
                    self.f.last(block).filter(|&last| matches!(self.f[last].opcode, Opcode::Invoked | Opcode::Switch));
                self.f.link(stand_in, block, end.unwrap_or(Value::NONE));
                self.f.replace(stand_in, Inst::unary(Opcode::Copy, inst.ty, value));
            }
        }
        if let Some(phi) = self.body.phis.last_mut().filter(|phi| phi.offset == at) {
            phi.result = defined;
        }
        self.body.set(slot, defined);
        Ok(())
    }

    /// One scalar of a value.
    #[inline]
    pub(super) fn member(&self, of: Typed, index: usize) -> Value {
        if of.ty.simple().is_some() { of.value } else { self.body.members[of.value.index() + index] }
    }

    /// Makes a value of any type from its scalars, which `make` gives by index and type.
    pub(super) fn each_member(
        &mut self,
        ty: Ty,
        mut make: impl FnMut(&mut Self, usize, Type) -> Result<Value>,
    ) -> Result<Value> {
        if let Some(simple) = ty.simple().filter(|&simple| simple != Type::VOID) {
            return make(self, 0, simple);
        }
        let (scalars, start) = (self.scalars(ty)?, self.body.members.len());
        self.body.members.resize(start + scalars.len(), Value::NONE);
        for (index, scalar) in scalars.enumerate() {
            self.body.members[start + index] = make(self, index, self.types.scalars[scalar].0)?;
        }
        Ok(Value(start as u32))
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, inst: Inst) -> Result<Value> {
        Ok(self.f.append(self.body.block, inst)?)
    }

    /// Ends the block.
    #[inline]
    pub(super) fn terminate(&mut self, inst: Inst) -> Result<Typed> {
        self.emit(inst)?;
        self.body.block = Block::NONE;
        Ok(Typed::VOID)
    }

    /// Goes on in a block that nothing reaches, after a terminator that is none in LLVM.
    pub(super) fn open_rest(&mut self) -> Result<()> {
        self.body.block = self.f.add_block()?;
        self.body.parts.insert(self.body.labelled, self.body.block);
        Ok(())
    }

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
            self.body.add_incoming(source, block, offset);
            if !self.src.more() {
                break;
            }
        }
        let value = self.each_member(ty, |parser, _, ty| parser.emit(Inst::new(Opcode::FakeDef, ty, [0; 3])))?;
        let (end, offset) = (self.body.incoming.len() as u32, self.body.place());
        self.body.phis.push(Phi { result: Typed { ty, value }, end, offset });
        Ok(Typed { ty, value })
    }

    fn fill_phis(&mut self) -> Result<()> {
        if self.body.phis.is_empty() {
            return Ok(());
        }
        self.body.listed.clear();
        self.body.listed.resize(self.f.block_count(), u32::MAX);
        let (mut values, mut members) = (core::mem::take(&mut self.body.scratch.values), Vec::new());
        let mut start = 0;
        for number in 0..self.body.phis.len() {
            let Phi { result, end, .. } = self.body.phis[number];
            values.clear();
            self.body.scratch.blocks.clear();
            for index in core::mem::replace(&mut start, end)..end {
                let Incoming { source, mut block, offset } = self.body.incoming[index as usize];
                if core::mem::replace(&mut self.body.listed[block.index()], number as u32) == number as u32 {
                    continue;
                }
                if !self.body.parts.is_empty() {
                    block = self.body.parts.get(&block).copied().unwrap_or(block);
                }
                values.push(match source {
                    Source::Value(value) => value,
                    Source::Local(slot) => match self.body.get(slot) {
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
        self.body.places.push((Value(self.f.value_count() as u32), self.src.offset()));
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
