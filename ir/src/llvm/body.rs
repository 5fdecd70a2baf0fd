//! A function's body: its parameters, blocks and statements, and the place in the text that each node came from.

use super::Parser;
use super::attributes::Protect;
use super::error::Result;
use super::globals::{Definition, Formal};
use super::locals::Locals;
use super::phis::Phis;
use super::types::Ty;
use crate::{Attributes, Block, Case, Param, Signature, Type, Value};
use alloc::vec::Vec;

/// A value with its LLVM type. For an aggregate, `value` holds the index of its first member in `Body::members`.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub ty: Ty,
    pub value: Value,
}

impl Typed {
    pub const VOID: Typed = Typed { ty: Ty::VOID, value: Value::NONE };
    pub const UNSEEN: Typed = Typed { ty: Ty::NONE, value: Value::NONE };

    #[inline(always)]
    pub fn of(ty: Type, value: Value) -> Typed {
        Typed { ty: Ty::of(ty), value }
    }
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
    pub locals: Locals<'a>,
    pub phis: Phis,
    /// The scalars of aggregate values.
    pub members: Vec<Value>,
    /// The first node of each instruction, with its place.
    places: Vec<(Value, u32)>,
    /// Stand-ins, with the places of the definitions that took them over.
    pub taken_over: Vec<(Value, u32)>,
    /// The least level of stack protection that covers the allocas so far.
    pub needs: Protect,
    /// The slots that hold arrays, in order.
    pub arrays: Vec<u32>,
    /// Whether lifetime markers are kept. The first decides for all.
    pub keeps_lifetimes: Option<bool>,
    /// Whether its instructions get source locations.
    pub has_source: bool,
    /// The routine that the entry block has yet to call.
    profiler: Option<&'a str>,
    pub scratch: Scratch,
}

impl Body<'_> {
    pub fn new() -> Self {
        Body {
            block: Block::NONE,
            labelled: Block::NONE,
            locals: Locals::default(),
            phis: Phis::default(),
            members: Vec::new(),
            places: Vec::new(),
            taken_over: Vec::new(),
            needs: Protect::Always,
            arrays: Vec::new(),
            keeps_lifetimes: None,
            has_source: false,
            profiler: None,
            scratch: Scratch::default(),
        }
    }

    fn reset(&mut self, length: u32) {
        self.locals.reset(length);
        self.phis.clear();
        self.members.clear();
        self.places.clear();
        self.taken_over.clear();
        self.arrays.clear();
        self.keeps_lifetimes = None;
        self.needs = Protect::Always;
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
        self.body.profiler = group.profiler.filter(|_| !group.flags.contains(Attributes::NAKED));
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
        if let Some(at) = self.body.locals.missing() {
            return self.undefined(at);
        }
        self.fill_phis()?;
        if self.body.has_source {
            self.resolve_bindings();
        }
        self.globals[definition.global].read = true;
        for (label, at) in core::mem::take(&mut self.globals[definition.global].labels) {
            let slot = self.at(at, |parser| parser.local(1))?;
            let Typed { ty: Ty::LABEL, value } = self.body.locals.get(slot) else { return self.undefined(at) };
            self.f.labels.push((label, Block(value.0)))?;
        }
        if group.protection() >= self.body.needs {
            let sig = self.f.sig;
            *self.f.attributes_mut(sig) |= Attributes::STACK_PROTECTOR;
            self.put_arrays_last();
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
            let slot = if self.src.peek() == b'%' { self.local(1)? } else { self.body.locals.unnamed() };
            if self.body.locals.get(slot).ty != Ty::NONE {
                return self.redefined(offset);
            }
            self.body.locals.count_from(slot);
            self.body.locals.set(slot, Typed { ty, value });
        }
        Ok(())
    }

    /// Takes a block: its label, if it has one, and its instructions.
    fn block(&mut self) -> Result<()> {
        let at = self.src.offset();
        let slot = if let Some(slot) = self.quick_label() {
            self.body.locals.count_from(slot)
        } else if self.src.sees_label() {
            let slot = self.local(0)?;
            self.src.expect(b':')?;
            self.body.locals.count_from(slot)
        } else {
            self.body.locals.unnamed()
        };
        let block = self.define_block(slot, at)?;
        (self.body.block, self.body.labelled) = (block, block);
        if let Some(name) = self.body.profiler {
            self.body.profiler = None;
            self.call_profiler(name)?;
        }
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
            None => self.body.locals.unnamed(),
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

    /// Goes on in a block that nothing reaches, after a terminator that is none in LLVM.
    pub(super) fn open_rest(&mut self) -> Result<()> {
        self.body.block = self.f.add_block()?;
        self.body.phis.parts.insert(self.body.labelled, self.body.block);
        Ok(())
    }
}
