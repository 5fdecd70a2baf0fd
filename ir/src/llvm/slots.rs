//! `alloca`, and the order of the slots in a frame that has a stack protector.

use super::Parser;
use super::attributes::Protect;
use super::body::Typed;
use super::error::Result;
use super::intrinsics::Site;
use super::types::Ty;
use crate::{Block, Flags, Inst, Mem, Opcode, SlotLayout, Type, Value};
use alloc::vec::Vec;
use tablature_isa_macros::intrinsics::Facts;

/// The most bytes in a frame.
const MAX_FRAME: u64 = 1 << 30;
/// The lifetimes of slots of up to so many bytes are dropped. They are the commonest, and gain the least.
const MOST_UNSHARED: u32 = 8;

impl Parser<'_> {
    /// Whether there are slots that could share their space.
    pub(super) fn keeps_lifetimes(&mut self) -> bool {
        let mut large = self.f.slots.iter().filter(|slot| slot.size > MOST_UNSHARED);
        *self.body.keeps_lifetimes.get_or_insert_with(|| large.nth(1).is_some())
    }

    /// Keeps a lifetime marker. Before LLVM 22, a size comes before its pointer.
    pub(super) fn lifetime_marker(&mut self, facts: &Facts, site: &Site) -> Result<Typed> {
        let Some(&pointer) = site.args.last().filter(|_| site.result == Ty::VOID) else { return self.misused() };
        match self.f[pointer] {
            Inst { opcode: Opcode::StackAddr, words: [slot, ..], .. }
                if self.f.slots[slot as usize].size <= MOST_UNSHARED => {}
            _ => {
                let words = [self.f.add_values(&[pointer])?.0, facts.id.0, 0];
                let marker = self.emit(Inst::new(Opcode::IntrinsicEffects, Type::VOID, words))?;
                self.f.markers.push(marker)?;
            }
        }
        Ok(Typed::VOID)
    }

    pub(super) fn alloca(&mut self) -> Result<Typed> {
        let ty = self.ty()?;
        let layout = self.layout(ty)?;
        let (mut align, mut count) = (1u32 << layout.align_log2.min(31), None);
        while self.src.more() {
            let at = self.src.offset();
            if self.src.eat("align") {
                align = 1 << self.src.alignment()?;
            } else if self.src.eat("addrspace") {
                self.default_address_space(at)?;
            } else {
                let (ty, value) = self.simple()?;
                if !ty.is_int() {
                    return self.wrong_type(at, Ty::of(ty), "an integer");
                }
                count = Some(value);
            }
        }
        let needs = if layout.has_buffer || count.is_some() { Protect::WithBuffers } else { Protect::WithAnySlot };
        self.body.needs = self.body.needs.min(needs);
        let unsigned = |count| Some(self.f.as_const(count)? as u64 & u64::MAX >> (64 - self.f[count].ty.bits()));
        let fixed = count.map_or(Some(1), unsigned);
        let size = layout.size.saturating_mul(fixed.unwrap_or(1));
        if size > MAX_FRAME {
            return self.src.fail_at(self.body.place(), "this `alloca` is past a limit: a frame has at most 1 GiB");
        }
        if size.unbounded_shr(self.types.data.pointer.bits()) != 0 {
            return self.src.fail_at(self.body.place(), "this `alloca` is larger than the address space");
        }
        if fixed.is_some() && self.body.block == Block(0) {
            if layout.has_array || fixed > Some(1) {
                self.body.arrays.push(self.f.slots.count());
            }
            return Ok(Typed::of(Type::PTR, self.slot(SlotLayout { size: size.max(1) as u32, align })?));
        }
        let (mem, word) = (Mem::aligned(align as u64), self.types.data.pointer);
        if mem.align() != align {
            return self.src.fail_at(self.body.place(), "a dynamic `alloca` may be aligned to at most 32,768");
        }
        let bytes = match count.filter(|_| fixed.is_none()) {
            Some(count) => {
                self.resize(Opcode::ZExt, word, count).and_then(|it| self.scale(it, size, Flags::empty()))?
            }
            None => self.f.int(word, size as i64)?,
        };
        let address = self.emit(Inst::unary(Opcode::StackAlloc, Type::PTR, bytes).with_small(mem.to_field()))?;
        Ok(Typed::of(Type::PTR, address))
    }

    /// Renumbers the slots so that those with arrays are last, the largest at the very end. They then lie next to the
    /// canary, and what runs past the end of one meets no other variable on its way there.
    pub(super) fn put_arrays_last(&mut self) {
        let slots = self.f.slots.to_vec();
        let mut order: Vec<u32> = (0..slots.len() as u32).collect();
        order.sort_by_key(|&slot| self.body.arrays.binary_search(&slot).ok().map(|_| slots[slot as usize].size));
        let mut numbers = order.clone();
        for (new, &old) in order.iter().enumerate() {
            (self.f.slots[new], numbers[old as usize]) = (slots[old as usize], new as u32);
        }
        for value in (0..self.f.value_count() as u32).map(Value) {
            if let Inst { opcode: Opcode::StackAddr, words: [slot, ..], .. } = self.f[value] {
                self.f.inst_mut(value).words[0] = numbers[slot as usize];
            }
        }
    }
}
