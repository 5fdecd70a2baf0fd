//! Decides what the registers hold on entry to a block.

use super::{Allocator, bit};
use crate::body::*;
use crate::error::Result;
use tablature_isa_macros::machine::{Reg, RegSet};

impl Allocator<'_> {
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn enter(&mut self, number: u32) -> Result<()> {
        let BlockInfo { entry, live_in, .. } = self.body.blocks[number as usize];
        let Edge { next, state, .. } = self.body.edges[entry as usize];
        if next != NONE {
            return self.join(number);
        }
        self.restore(state, live_in);
        self.body.edges[entry as usize].keeps = self.occupied;
        Ok(())
    }

    #[inline(never)]
    fn join(&mut self, number: u32) -> Result<()> {
        let BlockInfo { entry, live_in, is_header, within, phis, .. } = self.body.blocks[number as usize];
        let forward = self.body.entries(number).filter(|&edge| self.body.edges[edge as usize].from < number);
        let hottest = forward.max_by_key(|&edge| self.body.edges[edge as usize].frequency).unwrap_or(entry);
        self.restore(self.body.edges[hottest as usize].state, live_in);
        let barred = self.agree(number, hottest);
        if is_header {
            self.release(self.soft);
            self.fill_header(number, hottest, barred)?;
        } else if !phis.is_empty() {
            self.place_phis(number, hottest, barred)?;
        }

        let held = self.body.held.len();
        let goal = self.snapshot()?;
        let mut edge = entry;
        while let Some(&Edge { from, next, .. }) = self.body.edges.get(edge as usize) {
            if from < number {
                self.resolve(edge as usize, goal)?;
            }
            edge = next;
        }
        if is_header {
            (self.body.loops[within as usize].state, self.loop_regs) = (goal, self.occupied);
        } else {
            self.body.snapshots.pop();
            self.body.held.truncate(held);
        }
        Ok(())
    }

    /// Keeps in registers only the values that most of the other predecessors have in one too. Gives the registers that
    /// unwinding fills, if it leads here.
    fn agree(&mut self, number: u32, hottest: u32) -> RegSet {
        let (mut total, mut dirty, mut partial, mut barred) = (0u32, self.dirty, 0, 0);
        let mut edge = self.body.blocks[number as usize].entry;
        while edge != NONE {
            let (at, Edge { from, frequency, state, next, .. }) = (edge, self.body.edges[edge as usize]);
            edge = next;
            let source = &self.body.blocks[from as usize];
            if source.exit == Exit::Invoke && at != source.edges.0 {
                barred = self.registers.exception;
            }
            if from >= number {
                continue;
            }
            total = total.saturating_add(frequency);
            if at == hottest {
                continue;
            }
            let state = self.body.snapshots[state as usize];
            for reg in Bits(self.occupied) {
                let holder = self.holder_in(&state, self.holds[reg], reg);
                if holder == 0 || holder != bit(reg) && self.soft & bit(reg) != 0 {
                    let so_far = if partial & bit(reg) != 0 { self.absent[reg] } else { 0 };
                    (self.absent[reg], partial) = (so_far.saturating_add(frequency), partial | bit(reg));
                } else if state.dirty & holder != 0 {
                    dirty |= bit(reg);
                }
            }
        }
        self.dirty = dirty;
        let next_call = self.body.calls.last().copied().unwrap_or(NONE);
        for reg in Bits(partial) {
            let it = self.value(self.holds[reg]);
            let is_lost = next_call <= self.block_end && next_call < it.next && self.registers.saved & bit(reg) == 0;
            let is_wanted = it.next <= self.loop_end || self.loop_regs & bit(reg) != 0;
            let limit = if is_wanted { total / 2 } else { total / 16 };
            if self.soft & bit(reg) != 0 || is_lost || self.absent[reg] > limit {
                self.release(bit(reg));
            }
        }
        barred
    }

    /// The register that holds a phi's argument on an edge, as a set.
    fn argument_holder(&self, edge: u32, index: usize) -> RegSet {
        let Edge { arguments, state, .. } = self.body.edges[edge as usize];
        match self.body.arguments[arguments as usize + index] {
            NONE => 0,
            value => self.holder_in(&self.body.snapshots[state as usize], value, self.value(value).reg as usize),
        }
    }

    fn place_phi(&mut self, at: usize, reg: Option<usize>) -> Result<()> {
        let value = self.body.phis[at].value;
        let Some(reg) = reg else { return self.enter_web(value, Reg::NONE) };
        self.body.phis[at].reg = Reg(reg as u8);
        self.release(bit(reg));
        self.define(value, reg)
    }

    /// Whether a phi is read, and has an argument.
    fn is_live_phi(&self, at: usize) -> bool {
        self.value(self.body.phis[at].value).end != 0
    }

    fn place_phis(&mut self, number: u32, hottest: u32, barred: RegSet) -> Result<()> {
        let phis = self.body.blocks[number as usize].phis;
        // First those that can stay where their arguments are, so that no other takes their registers.
        for (index, at) in phis.range().enumerate() {
            let it = self.value(self.body.phis[at].value);
            let mut free = self.argument_holder(hottest, index) & (!self.occupied | self.soft) & !barred;
            if it.is(Facts::CROSSES) && self.saved_for(it) & self.registers.banks[it.bank()] & !self.occupied != 0 {
                free &= self.registers.saved;
            }
            if free != 0 && self.is_live_phi(at) {
                self.place_phi(at, Some(free.trailing_zeros() as usize))?;
            }
        }
        for (index, at) in phis.range().enumerate() {
            let Phi { value, reg } = self.body.phis[at];
            if reg != Reg::NONE || !self.is_live_phi(at) {
                continue;
            }
            let it = self.value(value);
            let mut free = self.registers.banks[it.bank()] & (!self.occupied | self.soft) & !barred;
            // An argument that is spilled is left so, until the phi is read.
            let argument = self.body.arguments[self.body.edges[hottest as usize].arguments as usize + index];
            let is_spilled = argument != NONE
                && self.value(argument).is(Facts::SHARES_SLOT)
                && self.argument_holder(hottest, index) == 0;
            if is_spilled && (it.next >= self.block_end || self.body.calls.last().is_some_and(|&call| call < it.next)) {
                free = 0;
            }
            let reg = (free != 0).then(|| self.prefer(value, free, 0));
            self.place_phi(at, reg)?;
        }
        Ok(())
    }

    /// Picks the values that a loop keeps in registers: its phis and the values from outside that it uses, by weight,
    /// and then those that only pass through, as far as its own values leave room.
    #[inline(never)]
    fn fill_header(&mut self, number: u32, hottest: u32, barred: RegSet) -> Result<()> {
        let BlockInfo { phis, within, live_in, .. } = self.body.blocks[number as usize];
        let Loop { wanted, calls, pressure, across_calls, .. } = self.body.loops[within as usize];
        let (banks, saved) = (self.registers.banks.map(|bank| bank & !barred), self.registers.saved);
        let has_hot_calls = calls >= self.frequency / 4;

        // A phi is ranked by its place among the phis, with the top bit set.
        const PHI: u32 = 1 << 31;
        let mut ranked = core::mem::take(&mut self.scratch.ranked);
        ranked.clear();
        let mut listed = 0;
        for at in phis.range().filter(|&at| self.is_live_phi(at)) {
            let weight = self.value(self.body.phis[at].value).weight.saturating_add(2 * self.frequency);
            ranked.push((at as u32 | PHI, weight))?;
        }
        for &(value, weight) in &self.body.wanted[wanted.range()] {
            let it = self.value(value);
            listed |= self.holder(value);
            if it.is(Facts::REMADE) {
                ranked.push((value, weight / 2))?;
            } else if it.is_live(self.position, live_in) && (weight >= self.frequency / 8 || self.holder(value) != 0) {
                ranked.push((value, weight))?;
            }
        }
        for reg in Bits(self.occupied & !listed) {
            let it = self.value(self.holds[reg]);
            ranked.push((
                self.holds[reg],
                if it.next <= self.loop_end { it.weight } else { it.weight.min(self.frequency) / 64 },
            ))?;
        }
        crate::sort::by_key(&mut ranked, |&(value, weight)| (!weight as u64) << 32 | value as u64);

        let counts = |set: RegSet| banks.map(|bank| (bank & set).count_ones());
        let (all, mut saved_left) = (counts(u64::MAX), counts(saved));
        // Room for values from outside: in any register, and in saved ones.
        let mut room = [0, 1].map(|bank| all[bank].saturating_sub(pressure[bank]).max(all[bank] / 3));
        let mut saved_room =
            [0, 1].map(|bank| saved_left[bank].saturating_sub(across_calls[bank]).max(saved_left[bank] / 2));
        let mut phi_room = all.map(|count| count.saturating_sub(2));
        let (before, dirty, mut count) = (self.occupied, self.dirty, 0);
        // From here, a weight says only whether the value needs a saved register.
        for at in 0..ranked.len() {
            let (key, weight) = ranked[at];
            let it = self.value(if key & PHI != 0 { self.body.phis[(key & !PHI) as usize].value } else { key });
            let bank = it.bank();
            let crosses = calls > 0 && (key & PHI == 0 || it.is(Facts::CROSSES));
            let can_save = self.saved_for(it) != 0 && saved_left[bank] > 0 && (key & PHI != 0 || saved_room[bank] > 0);
            // Without a saved register, it must be read more often than calls would lose it.
            let is_worthwhile =
                !crosses || can_save || !has_hot_calls && weight / 2 > calls || key & PHI != 0 && !has_hot_calls;
            if !is_worthwhile || phi_room[bank] == 0 || key & PHI == 0 && room[bank] == 0 {
                if key & PHI != 0 {
                    self.place_phi((key & !PHI) as usize, None)?;
                }
                continue;
            }
            let is_saved = crosses && can_save;
            phi_room[bank] -= 1;
            saved_left[bank] -= is_saved as u32;
            if key & PHI == 0 {
                room[bank] -= 1;
                saved_room[bank] -= is_saved as u32;
            }
            ranked[count] = (key, is_saved as u32);
            count += 1;
        }
        ranked.truncate(count);

        // Values stay where they are if they can. Those that need saved registers choose before the others.
        let holds = self.holds;
        self.release(u64::MAX);
        for (stays, needs_saved) in [(true, 1), (false, 1), (true, 0), (false, 0)] {
            for at in 0..count {
                let (key, is_saved) = ranked[at];
                if is_saved != needs_saved || key == NONE {
                    continue;
                }
                let index = (key & !PHI) as usize;
                let (value, holder) = match key & PHI {
                    0 => (key, Bits(before).find(|&reg| holds[reg] == key).map_or(0, bit)),
                    _ => (self.body.phis[index].value, self.argument_holder(hottest, index - phis.0 as usize)),
                };
                let free =
                    banks[self.value(value).bank()] & !self.occupied & if is_saved != 0 { saved } else { u64::MAX };
                let reg = match stays {
                    true if free & holder == 0 => continue,
                    true => holder.trailing_zeros() as usize,
                    false => self.prefer(value, if free & !before != 0 { free & !before } else { free }, 0),
                };
                ranked[at].0 = NONE;
                if key & PHI != 0 {
                    self.place_phi(index, Some(reg))?;
                    continue;
                }
                self.assign(value, reg);
                self.dirty |= if dirty & holder != 0 { bit(reg) } else { 0 };
                let it = &mut self.body.virtuals[value as usize];
                it.hint = Reg(reg as u8);
                if it.is(Facts::REMADE) {
                    (it.def, it.end) = (it.def.max(self.loop_end), it.end.max(self.loop_end) | 1);
                }
            }
        }
        self.scratch.ranked = ranked;
        Ok(())
    }
}
