//! The names of a body's values and blocks.
//!
//! A value that is used before its definition gets a stand-in node, which the definition then takes over.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::Ty;
use crate::{Block, Inst, Opcode, Traits, Value};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// In the type of a local that has been used but not yet defined.
const AWAITED: u32 = 1 << 31;

const AWAITED_LABEL: Ty = Ty(Ty::LABEL.0 | AWAITED);

/// An index in `Locals::all`: even for a number, odd for a name.
#[derive(Clone, Copy)]
pub(super) struct Slot(pub u32);

#[derive(Default)]
pub(super) struct Locals<'a> {
    all: Vec<Typed>,
    names: HashMap<&'a [u8], Slot>,
    /// Numbers from here up are treated as names, so that a wild one costs no memory.
    number_limit: u64,
    /// The number of the next unnamed value or block.
    next_number: u32,
    /// Those that were used before their definitions, with the places.
    awaited: Vec<(Slot, u32)>,
}

impl<'a> Locals<'a> {
    /// Readies it for a body of `length` bytes.
    pub fn reset(&mut self, length: u32) {
        // Clearing a map costs its capacity, which one huge function must not make all later ones pay.
        if self.names.capacity() > 16 * self.names.len().max(256) {
            self.names = HashMap::new();
        }
        self.names.clear();
        self.all.clear();
        self.awaited.clear();
        (self.number_limit, self.next_number) = (length as u64, 0);
    }

    /// The place of a name that has been used but not defined.
    pub fn missing(&self) -> Option<u32> {
        self.awaited.iter().find(|it| self.get(it.0).ty.0 & AWAITED != 0).map(|it| it.1)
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
        self.all.get(slot.0 as usize).copied().unwrap_or(Typed::UNSEEN)
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, local: Typed) {
        match self.all.get_mut(slot.0 as usize) {
            Some(place) => *place = local,
            None => self.grow(slot.0 as usize, local),
        }
    }

    #[inline(never)]
    fn grow(&mut self, index: usize, local: Typed) {
        self.all.resize(index + 64, Typed::UNSEEN);
        self.all[index] = local;
    }

    pub fn unnamed(&mut self) -> Slot {
        self.next_number += 1;
        Slot(2 * (self.next_number - 1))
    }

    /// Notes that a slot is being defined, so that unnamed values count on from it.
    #[inline(always)]
    pub fn count_from(&mut self, slot: Slot) -> Slot {
        if slot.0 & 1 == 0 {
            self.next_number = slot.0 / 2 + 1;
        }
        slot
    }
}

impl Parser<'_> {
    /// Takes a local name, whose sigil has `sigil` bytes.
    #[inline(always)]
    pub(super) fn local(&mut self, sigil: usize) -> Result<Slot> {
        let start = self.src.pos + sigil;
        let (number, end) = self.src.digits(start);
        if let Some(slot) =
            self.body.locals.numbered(number).filter(|_| (1..10).contains(&(end - start)) && self.src.ends_name(end))
        {
            self.src.seek(end);
            return Ok(slot);
        }
        self.named_local(sigil)
    }

    #[inline(never)]
    fn named_local(&mut self, sigil: usize) -> Result<Slot> {
        self.src.name(sigil).map(|name| self.body.locals.named(name))
    }

    /// Takes `%name`, as a value of type `ty`.
    #[inline(always)]
    pub(super) fn local_value(&mut self, ty: Ty) -> Result<Value> {
        let (at, slot) = (self.src.offset(), self.local(1)?);
        let local = self.body.locals.get(slot);
        if local.ty == ty { Ok(local.value) } else { self.await_value(at, slot, ty) }
    }

    #[cold]
    fn await_value(&mut self, at: u32, slot: Slot, ty: Ty) -> Result<Value> {
        let local = self.body.locals.get(slot);
        if local.ty.0 == ty.0 | AWAITED {
            return Ok(local.value);
        }
        if local.ty != Ty::NONE {
            return self.mistyped(at, local.ty, ty);
        }
        let value =
            self.each_member(ty, |parser, _, ty| Ok(parser.f.add(Inst::new(Opcode::FakeDef, ty, [0; 3]))?))?;
        self.body.locals.set(slot, Typed { ty: Ty(ty.0 | AWAITED), value });
        self.body.locals.awaited.push((slot, at));
        Ok(value)
    }

    #[cold]
    pub(super) fn mistyped<T>(&mut self, at: u32, found: Ty, wanted: Ty) -> Result<T> {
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

    pub(super) fn block_name(&mut self) -> Result<Block> {
        if self.src.peek() != b'%' {
            return self.src.expected("the name of a block");
        }
        let (at, slot) = (self.src.offset(), self.local(1)?);
        self.block_in(slot, at)
    }

    /// The block that a local, which is named at `at`, is or will be.
    #[inline(always)]
    pub(super) fn block_in(&mut self, slot: Slot, at: u32) -> Result<Block> {
        match self.body.locals.get(slot) {
            Typed { ty: Ty::LABEL | AWAITED_LABEL, value } => Ok(Block(value.0)),
            Typed { ty: Ty::NONE, .. } => {
                let block = self.f.add_block()?;
                self.body.locals.set(slot, Typed { ty: AWAITED_LABEL, value: Value(block.0) });
                self.body.locals.awaited.push((slot, at));
                Ok(block)
            }
            local => self.mistyped(at, local.ty, Ty::LABEL),
        }
    }

    /// Names the result of an instruction of `block`, whose nodes start at `first`.
    #[inline(always)]
    pub(super) fn define(&mut self, slot: Slot, result: Typed, first: Value, block: Block) -> Result<()> {
        self.body.locals.count_from(slot);
        if self.body.locals.get(slot).ty != Ty::NONE {
            return self.define_awaited(slot, result, first, block);
        }
        self.body.locals.set(slot, result);
        Ok(())
    }

    /// Defines a local that has been used.
    #[cold]
    fn define_awaited(&mut self, slot: Slot, result: Typed, first: Value, block: Block) -> Result<()> {
        let (at, awaited) = (self.body.place(), self.body.locals.get(slot));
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
        self.body.phis.rename(at, defined);
        self.body.locals.set(slot, defined);
        Ok(())
    }

    /// Defines the label of a block, which stands at `at`.
    #[inline(always)]
    pub(super) fn define_block(&mut self, slot: Slot, at: u32) -> Result<Block> {
        let block = match self.body.locals.get(slot) {
            Typed { ty: AWAITED_LABEL, value } => Block(value.0),
            Typed { ty: Ty::NONE, .. } => self.f.add_block()?,
            Typed { ty, .. } if ty.0 & AWAITED != 0 => return self.mistyped(at, Ty::LABEL, ty),
            _ => return self.redefined(at),
        };
        self.body.locals.set(slot, Typed { ty: Ty::LABEL, value: Value(block.0) });
        Ok(block)
    }
}
