//! Gives registers to the operands of an instruction that names no particular ones: nearly all.

use super::{Allocator, bit};
use crate::ir::Short;
use crate::records::body::*;
use crate::records::error::Result;
use crate::records::features::{RARE, SPEED};
use core::hint::cold_path;
use tablature_isa_macros::machine::{Effects, Reg, RegSet, Roles};

impl<const UNITS: bool> Allocator<UNITS> {
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn operand(&self, slot: usize) -> u32 {
        self.body.insts[self.index as usize].slots[slot % 8]
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn set(&mut self, slot: usize, value: u32, reg: usize) {
        self.body.insts[self.index as usize].slots[slot % 8] = value << 8 | reg as u32;
    }

    /// The units that a slot's value may be in.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn allowed(&self, roles: &Roles, slot: usize, value: u32) -> RegSet {
        let bank = self.starts(value, self.registers.banks[self.value(value).bank()]);
        self.extent(value).spread(self.register_sets.of(roles.kinds[slot % 8]) & bank)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn inst(&mut self, index: u32) -> Result<()> {
        let Body { insts, virtuals, nexts, .. } = &mut self.body;
        let inst = &mut insts[index as usize];
        let roles = self.roles.of(inst.row.into());
        if inst.marks.intersects(Marks::DEAD | Marks::CONSTRAINED) {
            cold_path();
            return if inst.marks.contains(Marks::DEAD) { Ok(()) } else { self.constrained(roles) };
        }
        // `locked` has the inputs' registers, and `dying` those among them that are free afterwards.
        let (mut locked, mut dying) = (0, 0);
        each_slot!(up slot in roles.uses => {
            let operand = inst.slots[slot];
            if Reg::of(operand) == VIRTUAL {
                let it = &mut virtuals[operand as usize >> 8];
                it.pass_use(nexts.pop().unwrap_or(Short::NONE), self.frequency);
                let (reg, allowed) = (usize::from(it.reg) % 64, self.occupied & self.register_sets.of(roles.kinds[slot]));
                if allowed >> reg & 1 == 0 || self.holds[reg] != operand >> 8 {
                    cold_path();
                    self.missing |= 1 << slot;
                } else {
                    (inst.slots[slot], locked) = (operand & !0xff | reg as u32, locked | Self::span_of(&self.registers, it, reg));
                    if !it.lives_on(self.block_end, self.live_out) {
                        dying |= Self::span_of(&self.registers, it, reg);
                    }
                }
            }
        });
        if !SPEED || self.missing != 0 || !roles.has_plain_result() {
            cold_path();
            return self.rest(roles, locked, dying);
        }
        // The common shapes: no result, or one in the first slot.
        let output = inst.slots[0];
        if dying != 0 {
            (self.occupied, self.dirty, self.soft) = (self.occupied & !dying, self.dirty & !dying, self.soft & !dying);
        }
        if roles.defs != 0 && Reg::of(output) == VIRTUAL {
            let value = output >> 8;
            let it = &mut virtuals[value as usize];
            // Most results want nothing, and take the register of an input or the first that is easy.
            let easy = self.register_sets.of(roles.kinds[0]) & self.easy & !self.occupied;
            let wants = Facts::CROSSES | Facts::FEEDS_CROSSING | Facts::FLOAT | Facts::IN_WEB;
            if !it.is(wants) && it.hint == Reg::NONE && it.web == NONE && it.end != 0 && dying & !easy == 0 && easy != 0
            {
                let reg = if dying != 0 { dying } else { easy }.lowest() as usize;
                if self.registers.banks[0] >> reg & 1 != 0 {
                    (inst.slots[0], it.reg, self.holds[reg]) = (output & !0xff | reg as u32, reg as u8, value);
                    self.occupied |= bit(reg);
                    self.dirty |= bit(reg);
                    self.body.used |= bit(reg);
                    return Ok(());
                }
            }
            let reg = self.take(value, self.allowed(roles, 0, value), dying)?;
            let is_read = self.value(value).end != 0;
            self.body.insts[index as usize].slots[0] = output & !0xff | reg as u32;
            self.define(value, reg)?;
            if !is_read {
                cold_path();
                self.release(self.span(value, reg));
            }
        }
        Ok(())
    }

    /// Goes on from the inputs that are in registers.
    #[inline(never)]
    fn rest(&mut self, roles: &Roles, mut locked: RegSet, mut dying: RegSet) -> Result<()> {
        let missing = core::mem::take(&mut self.missing);
        if SPEED
            && !UNITS
            && missing | roles.early == 0
            && roles.tied == 1
            && roles.defs == 1
            && Reg::of(self.operand(0)) == VIRTUAL
        {
            // Most two-address rows overwrite the one input that dies, or have none that does.
            let (value, input) = (self.operand(0) >> 8, self.operand(1));
            let (allowed, mut reg) = (self.allowed(roles, 0, value), input as usize & 63);
            let is_copied = dying | bit(reg) & self.soft == 0 && locked & bit(reg) != 0;
            if is_copied {
                reg = self.take(value, allowed & !locked, 0)?;
                self.edit(EditKind::Copy, input >> 8, reg, input as usize & 63)?;
                self.set(1, input >> 8, reg);
            }
            if is_copied || dying == bit(reg) && dying & allowed != 0 {
                self.set(0, value, reg);
                let dead = self.result(value, reg)?;
                if dead != 0 {
                    self.release(dead);
                }
                return Ok(());
            }
        }
        if roles.tied != 0 || !SPEED {
            (locked, dying) = self.fetch_all(roles, missing, locked, dying, 0)?;
        } else {
            (locked, dying) = self.fetch_free(roles, missing, locked, dying, 0)?;
        }
        self.release(dying);
        if roles.defs == 0 { Ok(()) } else { self.results(roles, roles.tied, locked, dying, 0) }
    }

    /// Brings the missing inputs into registers outside `avoid`, and makes each tied input one that may be overwritten.
    #[inline(never)]
    pub(super) fn fetch_all(
        &mut self,
        roles: &Roles,
        mut missing: u8,
        mut locked: RegSet,
        mut dying: RegSet,
        avoid: RegSet,
    ) -> Result<(RegSet, RegSet)> {
        let tied_inputs = roles.tied << 1;
        if roles.effects.contains(Effects::COMMUTES) && tied_inputs != 0 {
            if !RARE {
                return Err(crate::records::error::Refusal::lacking(&crate::records::features::NEEDS_RARE));
            }
            missing = self.commute(roles, missing, dying);
        }
        (locked, dying) = self.fetch_free(roles, missing & !tied_inputs, locked, dying, avoid)?;
        let mut overwritten = 0;
        for slot in Bits(tied_inputs as u64) {
            let (input, output) = (self.operand(slot), self.operand(slot - 1));
            if Reg::of(output) != VIRTUAL {
                continue;
            }
            let (value, output) = (input >> 8, output >> 8);
            let allowed = self.allowed(roles, slot - 1, output) & !avoid & !overwritten;
            let holder = self.holder(value);
            // An output that is written early cannot take a register that another operand reads.
            let is_shared = roles.early >> (slot - 1) & 1 != 0
                && Bits(roles.uses as u64).any(|other| other != slot && self.operand(other) >> 8 == value);
            let is_spare = !self.lives_on(self.value(value)) || holder & self.soft != 0;
            let reg = if is_spare && self.runs(output, holder & allowed) != 0 && !is_shared {
                dying |= holder;
                holder.lowest() as usize
            } else {
                let reg = self.take(output, allowed & !locked & !holder, 0)?;
                self.materialise(value, reg)?;
                if is_spare {
                    dying |= holder;
                }
                reg
            };
            self.set(slot, value, reg);
            self.set(slot - 1, output, reg);
            locked |= self.span(output, reg);
            overwritten |= self.span(output, reg);
        }
        Ok((locked, dying))
    }

    /// Brings in missing inputs that are not tied.
    #[cfg_attr(feature = "speed", inline(always))]
    fn fetch_free(
        &mut self,
        roles: &Roles,
        missing: u8,
        mut locked: RegSet,
        mut dying: RegSet,
        avoid: RegSet,
    ) -> Result<(RegSet, RegSet)> {
        for slot in Bits(missing.into()) {
            let value = self.operand(slot) >> 8;
            if RARE && self.fold(slot, value) {
                self.edit(EditKind::Folded, value, 0, 0)?;
                continue;
            }
            let reg = self.fetch(value, self.allowed(roles, slot, value) & !avoid, locked)?;
            self.set(slot, value, reg);
            locked |= self.span(value, reg);
            if !self.lives_on(self.value(value)) {
                dying |= self.holder(value);
            }
        }
        Ok((locked, dying))
    }

    /// Swaps the inputs if that saves a copy, or lets a spilled one be read from memory.
    fn commute(&mut self, roles: &Roles, missing: u8, dying: RegSet) -> u8 {
        let first = roles.tied.trailing_zeros() as usize + 1;
        let second = (roles.uses & !(1 << first)).trailing_zeros() as usize;
        if !(roles.uses & !(1 << first)).is_power_of_two() {
            return missing;
        }
        let (a, b) = (self.operand(first), self.operand(second));
        if Reg::of(self.operand(first - 1)) != VIRTUAL {
            return missing;
        }
        let is_value = |slot: usize, operand: u32| {
            missing >> slot & 1 != 0
                || Reg::of(operand).0 < 64 && self.holder(operand >> 8) == self.operand_span(operand)
        };
        if !is_value(first, a) || !is_value(second, b) {
            return missing;
        }
        let (here, there) = (self.holder(a >> 8) & dying, self.holder(b >> 8) & dying);
        let output = self.value(self.operand(first - 1) >> 8);
        let hint = self.body.webs.get(output.web.index()).map_or(output.hint, |web| web.hint);
        let better = match (here, there) {
            (0, 0) => missing >> second & 1 != 0 && missing >> first & 1 == 0 && self.value(b >> 8).is(Facts::REMADE),
            (0, _) => true,
            (_, 0) => false,
            _ => hint != Reg::NONE && there == self.span(b >> 8, hint.0 as usize),
        };
        if !better {
            return missing;
        }
        self.body.insts[self.index as usize].slots.swap(first % 8, second % 8);
        let pair = 1 << first | 1 << second;
        if (missing & pair).count_ones() == 1 { missing ^ pair } else { missing }
    }

    /// Makes the instruction read a spilled value from its slot, if it can and no use follows soon.
    fn fold(&mut self, slot: usize, value: u32) -> bool {
        let (it, Some(fold)) = (self.value(value), self.fold_spill) else { return false };
        if it.is(Facts::REMADE) || it.next <= self.block_end || self.holder(value) != 0 {
            return false;
        }
        let ty = it.ty;
        fold(&mut self.body.insts[self.index as usize], slot, ty, value << 8 | SPILL.slot())
    }

    /// Copies or loads a value into a register, which does not become its own.
    #[cfg_attr(feature = "speed", inline(always))]
    fn materialise(&mut self, value: u32, reg: usize) -> Result<()> {
        self.claim(value, reg);
        match self.holder(value) {
            0 => self.load(value, reg),
            holder => self.edit(EditKind::Copy, value, reg, holder.lowest() as usize),
        }
    }

    /// A register in `allowed` that holds a value.
    pub(super) fn fetch(&mut self, value: u32, allowed: RegSet, locked: RegSet) -> Result<usize> {
        let holder = self.holder(value);
        if self.runs(value, holder & allowed) != 0 {
            return Ok(holder.lowest() as usize);
        }
        let reg = self.take(value, allowed & !locked, 0)?;
        self.materialise(value, reg)?;
        if holder & locked != 0 {
            // Another operand reads it where it is, so this copy is for the instruction alone.
        } else if holder != 0 {
            self.rename(holder.lowest() as usize, reg);
        } else {
            self.assign(value, reg);
            let it = &mut self.body.virtuals[value as usize];
            it.facts |= Facts::CACHED;
            if it.is(Facts::REMADE) && it.def < self.position {
                self.soft |= Self::span_of(&self.registers, it, reg);
            }
        }
        Ok(reg)
    }

    /// Defines the results, in the registers of the dying inputs if it can. Those in the slots of `placed` have their registers already,
    /// and the others get ones outside `avoid`.
    #[inline(never)]
    pub(super) fn results(
        &mut self,
        roles: &Roles,
        placed: u8,
        locked: RegSet,
        dying: RegSet,
        mut avoid: RegSet,
    ) -> Result<()> {
        let mut dead = 0;
        for slot in Bits(placed as u64) {
            let (value, reg) = (self.operand(slot) >> 8, self.operand(slot) as usize & 63);
            avoid |= self.span(value, reg);
            dead |= self.result(value, reg)?;
        }
        for slot in Bits((roles.defs & !placed) as u64) {
            let operand = self.operand(slot);
            if Reg::of(operand) != VIRTUAL {
                continue;
            }
            let (value, inputs) = (operand >> 8, if roles.early >> slot & 1 != 0 { locked } else { 0 });
            let allowed = self.allowed(roles, slot, value) & !avoid & !inputs;
            let reg = self.take(value, allowed, dying)?;
            self.set(slot, value, reg);
            avoid |= self.span(value, reg);
            dead |= self.result(value, reg)?;
        }
        self.release(dead);
        Ok(())
    }

    /// Defines a result, and gives its register if nothing reads it.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn result(&mut self, value: u32, reg: usize) -> Result<RegSet> {
        self.soft &= !self.span(value, reg);
        self.define(value, reg)?;
        Ok(if self.value(value).end == 0 { self.span(value, reg) } else { 0 })
    }
}
