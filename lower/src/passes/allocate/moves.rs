//! Turns a parallel move into edits, one after another.
//!
//! Spill slots are written first, while all registers still hold their sources. Then registers are copied, and last
//! loaded. A slot that is written while a later move still needs it is first copied to a new one, and a cycle of
//! registers goes through a free register, or else a new slot. The cost is linear in the moves.
//!
//! Where registers overlap, a copy waits until no other reads any unit of its target, so cycles may share a move. To swap
//! `d0` with `s2` and `s3`, the double is set aside: `d2 = d0; s0 = s2; s1 = s3; d1 = d2`.

use super::{Allocator, ByRegister, bit};
use crate::ir::{Buffer, OutOfMemory, Short, TypeSet};
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use crate::records::features::SPEED;
use core::cmp::Reverse;
use tablature_isa_macros::machine::RegSet;

/// A move into a phi's spill slot.
#[derive(Clone, Copy)]
pub(crate) struct Store {
    phi: u32,
    value: u32,
    holder: RegSet,
}

#[derive(Default)]
pub(crate) struct Moves {
    /// The registers that are copied to and those that are loaded, by their first units.
    copies: RegSet,
    loads: RegSet,
    /// Those that have their values already.
    pub settled: RegSet,
    /// The registers that copies and stores read.
    pub sources: RegSet,
    /// For each target register, its value and its source.
    values: ByRegister<u32>,
    from: ByRegister<u8>,
    pub stores: Buffer<Store>,
    /// For each slot that is written: the store that does, how many moves read it, and its copy. The first stands for
    /// all other slots.
    slots: Buffer<(Short, Short, Short)>,
    /// By virtual register, its place in `slots`.
    pub places: Buffer<Short>,
}

const UNWRITTEN: (Short, Short, Short) = (Short::NONE, Short::new(0), Short::NONE);

impl Moves {
    #[cfg_attr(feature = "speed", inline(always))]
    fn slot(&mut self, home: u32) -> &mut (Short, Short, Short) {
        &mut self.slots[self.places[home as usize].index()]
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn clear(&mut self) {
        (self.copies, self.loads, self.settled, self.sources) = (0, 0, 0, 0);
        self.stores.clear();
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn is_idle(&self) -> bool {
        self.copies | self.loads == 0 && self.stores.is_empty()
    }

    /// Plans to put a value in a phi's slot.
    pub fn add_store(&mut self, phi: u32, value: u32, holder: RegSet) -> Result<(), OutOfMemory> {
        self.sources |= holder;
        self.stores.push(Store { phi, value, holder })
    }
}

impl<const UNITS: bool> Allocator<UNITS> {
    /// Plans to put a value in a register, from its holder if it has one.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn add_move(&mut self, to: usize, value: u32, holder: RegSet) {
        let (span, moves) = (self.span(value, to), &mut self.moves);
        moves.sources |= holder;
        if holder == span {
            moves.settled |= holder;
        } else if holder == 0 {
            (moves.values[to], moves.loads) = (value, moves.loads | bit(to));
        } else {
            (moves.values[to], moves.from[to], moves.copies) = (value, holder.lowest() as u8, moves.copies | bit(to));
        }
    }

    /// All the units that the moves into some registers write.
    #[inline(always)]
    fn targets(&self, regs: RegSet) -> RegSet {
        if UNITS { Bits(regs).fold(0, |set, to| set | self.span(self.moves.values[to], to)) } else { regs }
    }

    /// The units that the copy into a register reads.
    #[inline(always)]
    fn source(&self, to: usize) -> RegSet {
        self.span(self.moves.values[to], self.moves.from[to] as usize)
    }

    /// Makes the planned moves into registers. `busy` has those that hold something besides, and `barred` those that
    /// are no one's to use.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn move_registers(&mut self, busy: RegSet, barred: RegSet) -> Result<()> {
        if SPEED && self.moves.copies.is_power_of_two() {
            let to = self.moves.copies.lowest() as usize;
            self.edit(EditKind::Copy, self.moves.values[to], to, self.moves.from[to] as usize)?;
        } else if self.moves.copies != 0 {
            self.copy_registers(busy | barred)?;
        }
        for reg in Bits(self.moves.loads) {
            self.load(self.moves.values[reg], reg)?;
        }
        Ok(())
    }

    fn copy_registers(&mut self, busy: RegSet) -> Result<()> {
        let moves = &self.moves;
        let mut pending = moves.copies;
        let busy = busy & !self.targets(moves.loads) | self.targets(pending) | moves.settled;
        while pending != 0 {
            let read = Bits(pending).fold(0, |set, to| set | self.source(to));
            let waiting = match UNITS {
                true => Bits(pending).filter(|&to| self.targets(bit(to)) & read != 0).fold(0, |set, to| set | bit(to)),
                false => read,
            };
            for to in Bits(pending & !waiting) {
                self.edit(EditKind::Copy, self.moves.values[to], to, self.moves.from[to] as usize)?;
            }
            if pending & !waiting != 0 {
                pending &= waiting;
                continue;
            }
            // Only cycles are left. Setting one source aside opens one of them.
            let to = if UNITS { self.widest_obstacle(pending) } else { pending.lowest() as usize };
            let (value, from) = (self.moves.values[to], self.moves.from[to] as usize);
            if let Some(spare) = self.spare(value, busy | read) {
                self.edit(EditKind::Copy, value, spare, from)?;
                self.moves.from[to] = spare as u8;
            } else {
                let slot = self.body.add_home(value, self.position)?;
                self.edit(EditKind::Store, slot, from, 0)?;
                let moves = &mut self.moves;
                (moves.values[to], moves.loads, pending) = (slot, moves.loads | bit(to), pending & !bit(to));
            }
        }
        Ok(())
    }

    /// Among copies that all wait, the widest that holds one up. One whose source has been set aside holds up none.
    fn widest_obstacle(&self, pending: RegSet) -> usize {
        let targets = self.targets(pending);
        let rank = |&to: &usize| (self.source(to) & targets == 0, Reverse(self.extent(self.moves.values[to]).width));
        Bits(pending).min_by_key(rank).unwrap_or(0)
    }

    /// A register of a value's bank that is not busy.
    fn spare(&mut self, value: u32, busy: RegSet) -> Option<usize> {
        let free = self.registers.banks[self.value(value).bank()] & !busy;
        let reg = Bits(self.starts(value, free & self.cheap())).chain(Bits(self.starts(value, free))).next()?;
        self.claim(value, reg);
        Some(reg)
    }

    /// Copies a value that is in no register to the slot of `to`.
    fn store_indirectly(&mut self, to: u32, value: u32, busy: RegSet) -> Result<()> {
        let spare = self.spare(to, busy);
        // Whatever is in a register that is borrowed, the widest type saves it.
        let bank = self.value(to).bank();
        let widest = self.widest_in(bank);
        let any = Bits(widest.starts(self.registers.banks[bank] & !widest.long)).next();
        let (reg, mut saved) = (spare.or(any).ok_or(&Cause::OutOfRegisters)?, NONE);
        if spare.is_none() {
            if cfg!(feature = "vectors") && !core::mem::replace(&mut self.knows_vectors, true) {
                let long = self.body.virtuals.iter().find(|it| it.is(Facts::FLOAT) && TypeSet::V256.contains(it.ty));
                self.widest[1] = long.map_or(self.widest[1], |it| it.ty);
            }
            saved = self.body.add_home(to, self.position)?;
            self.body.virtuals[saved as usize].ty = self.widest[bank];
            if UNITS && bank == 1 {
                self.body.used |= self.body.around(bit(reg));
            }
            self.edit(EditKind::Store, saved, reg, 0)?;
        }
        self.load(value, reg)?;
        self.edit(EditKind::Store, to, reg, 0)?;
        if spare.is_none() { self.load(saved, reg) } else { Ok(()) }
    }

    /// Makes the planned moves into slots, using no register in `busy`.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn move_slots(&mut self, busy: RegSet) -> Result<()> {
        if self.moves.stores.is_empty() { Ok(()) } else { self.move_some_slots(busy) }
    }

    #[inline(never)]
    fn move_some_slots(&mut self, busy: RegSet) -> Result<()> {
        let (moves, body) = (&mut self.moves, &self.body);
        if moves.places.len() < body.virtuals.len() {
            moves.places.resize(body.virtuals.len(), Short::new(0))?;
        }
        moves.slots.reset(moves.stores.len() + 1, UNWRITTEN)?;
        for (store, index) in moves.stores.iter().zip(0..) {
            (moves.places[body.home(store.phi) as usize], moves.slots[index as usize + 1].0) =
                ((index + 1).into(), index.into());
        }
        let done = self.write_slots(busy);
        for store in self.moves.stores.iter() {
            self.moves.places[self.body.home(store.phi) as usize] = Short::new(0);
        }
        done
    }

    fn write_slots(&mut self, busy: RegSet) -> Result<()> {
        let (moves, body) = (&mut self.moves, &self.body);
        for store in moves.stores.iter().filter(|store| store.holder == 0) {
            let slot = &mut moves.slots[moves.places[body.home(store.value) as usize].index()];
            slot.1 = (slot.1.get() + u32::from(slot.0 != NONE)).into();
        }
        for reg in Bits(moves.loads) {
            let value = self.moves.values[reg];
            if self.moves.slot(self.body.home(value)).0 != NONE {
                self.moves.values[reg] = self.set_aside(value, busy)?;
            }
        }
        // First the stores whose slots no one reads; those that are left then lie on cycles.
        for breaks_cycles in [false, true] {
            for index in 0..self.moves.stores.len() {
                let phi = self.moves.stores[index].phi;
                let (writer, readers, copy) = *self.moves.slot(self.body.home(phi));
                if writer == NONE || readers > 0 && copy == NONE && !breaks_cycles {
                    continue;
                }
                if readers > 0 {
                    self.set_aside(phi, busy)?;
                }
                self.write_chain(index, busy)?;
            }
        }
        Ok(())
    }

    /// A copy of a value's slot as it is now.
    fn set_aside(&mut self, value: u32, busy: RegSet) -> Result<u32> {
        let home = self.body.home(value);
        if self.moves.slot(home).2 == NONE {
            let copy = self.body.add_home(home, self.position)?;
            self.store_indirectly(copy, value, busy)?;
            self.moves.slot(home).2 = copy.into();
        }
        Ok(self.moves.slot(home).2.get())
    }

    /// Makes a store, then the one that waited for it to read its source, and so on.
    fn write_chain(&mut self, mut index: usize, busy: RegSet) -> Result<()> {
        while let Some(&Store { phi, value, holder }) = self.moves.stores.get(index) {
            self.moves.slot(self.body.home(phi)).0 = Short::NONE;
            if holder != 0 {
                return self.edit(EditKind::Store, phi, holder.lowest() as usize, 0);
            }
            let source = self.moves.slot(self.body.home(value));
            source.1 = source.1.get().saturating_sub(1).into();
            let (writer, readers, copy) = *source;
            self.store_indirectly(phi, if copy == NONE { value } else { copy.get() }, busy)?;
            index = if readers == 0 { writer.index() } else { usize::MAX };
        }
        Ok(())
    }
}
