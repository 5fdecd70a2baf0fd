//! Picks the values that a loop keeps in registers: its phis and the values from outside that it uses, by weight, and
//! then those that only pass through, as far as its own values leave room.

use super::{Allocator, bit};
use crate::ir::OutOfMemory;
use crate::records::body::*;
use crate::records::error::Result;
use crate::records::features::{FLOATS, OPTIMISE};
use tablature_isa_macros::machine::{Reg, RegSet};

/// In a candidate's id: the rest is a place among the phis, and not a value.
const PHI: u32 = 1 << 31;
/// The most instructions of a loop in which a value's uses are looked for.
const MOST_SEARCHED: usize = 64;

/// What may get a register.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    id: u32,
    /// The complement of its weight, so that the heaviest sorts first.
    rank: u32,
    /// The register that it comes in, if any.
    from: Reg,
    needs_saved: bool,
}

impl Candidate {
    /// The first unit of the register that it comes in.
    fn holder(&self) -> RegSet {
        if self.from.0 < 64 { bit(self.from.0.into()) } else { 0 }
    }
}

impl<const UNITS: bool> Allocator<UNITS> {
    /// Gives the registers whose values stay in them.
    #[inline(never)]
    pub(super) fn fill_header(&mut self, number: u32, hottest: u32, barred: RegSet) -> Result<RegSet> {
        let banks = self.registers.banks.map(|bank| bank & !barred);
        self.list_candidates(number, hottest)?;
        let Loop { calls, pressure, .. } = self.body.loops[self.body.blocks[number as usize].within as usize];
        let is_roomy = |bank: usize| {
            self.ranked.count() + pressure[bank].max(2) <= self.widest_in(bank).starts(banks[bank]).members()
        };
        let has_floats = || self.ranked.iter().any(|it| self.value(self.candidate(it.id)).is(Facts::FLOAT));
        if calls > 0 || !is_roomy(0) || FLOATS && !is_roomy(1) && has_floats() {
            crate::records::sort::by_distinct_key(&mut self.ranked, |it| u64::from(it.rank) << 32 | u64::from(it.id));
            self.choose(number, banks)?;
        }

        // Values stay where they are if they can. Those that need saved registers choose before the others.
        let (before, dirty, mut unchanged) = (self.occupied, self.dirty, 0);
        self.release(u64::MAX);
        for &(stays, needs_saved) in
            &[(true, true), (false, true), (true, false), (false, false)][2 * usize::from(calls == 0)..]
        {
            let (mut left, allowed) = (0, if needs_saved { self.registers.saved } else { u64::MAX });
            for at in 0..self.ranked.len() {
                let it = self.ranked[at];
                let free = allowed & !self.occupied;
                let extent = if UNITS { self.extent(self.candidate(it.id)) } else { Extent::ONE };
                if it.needs_saved != needs_saved
                    || stays && extent.starts(free & (banks[0] | banks[1])) & it.holder() == 0
                {
                    (self.ranked[left], left) = (it, left + 1);
                    continue;
                }
                let (value, mut reg) = (self.candidate(it.id), it.from.0.into());
                if !stays {
                    let free = extent.runs(free & banks[self.value(value).bank()]);
                    // There were units enough for it, but narrower values have broken every run.
                    if UNITS && free == 0 {
                        if it.id & PHI != 0 {
                            self.place_phi((it.id & !PHI) as usize, None)?;
                        }
                        continue;
                    }
                    reg = self.prefer(value, if extent.starts(free & !before) != 0 { free & !before } else { free }, 0);
                }
                if it.id & PHI != 0 {
                    self.place_phi((it.id & !PHI) as usize, Some(reg))?;
                    self.pin_web(value, reg);
                    continue;
                }
                self.assign(value, reg);
                self.dirty |= if dirty & it.holder() != 0 { self.span(value, reg) } else { 0 };
                unchanged |= extent.spread(it.holder() & bit(reg));
                let it = &mut self.body.virtuals[value as usize];
                it.hint = Reg(reg as u8);
                if it.is(Facts::REMADE) {
                    it.facts |= Facts::CACHED;
                    (it.def, it.end) =
                        (it.def.get().max(self.loop_end).into(), (it.end.get().max(self.loop_end) | 1).into());
                }
            }
            self.ranked.truncate(left);
        }
        Ok(unchanged)
    }

    /// The value of a candidate.
    #[cfg_attr(feature = "speed", inline(always))]
    fn candidate(&self, id: u32) -> u32 {
        if id & PHI != 0 { self.body.phis[(id & !PHI) as usize].value } else { id }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn propose(&mut self, id: u32, weight: u32, holder: RegSet) -> Result<(), OutOfMemory> {
        self.ranked.push(Candidate { id, rank: !weight, from: Reg(holder.lowest() as u8), needs_saved: false })
    }

    fn list_candidates(&mut self, number: u32, hottest: u32) -> Result<()> {
        let BlockInfo { phis, within, live_in, .. } = self.body.blocks[number as usize];
        self.ranked.clear();
        for (index, at) in phis.range().enumerate() {
            if self.is_live_phi(at) {
                let it = self.value(self.body.phis[at].value);
                let weight = it.weight.saturating_add(2 * self.writes(it).min(self.frequency));
                let holder = self.argument_holder(hottest, index);
                if holder == 0 && (weight < self.frequency / 8 || !self.may_read(within, self.body.phis[at].value)) {
                    self.place_phi(at, None)?;
                } else {
                    self.propose(at as u32 | PHI, weight, holder)?;
                }
            }
        }
        let mut listed = 0;
        for at in self.body.loops[within as usize].wanted.range() {
            let (value, weight) = self.body.wanted[at];
            let (it, holder) = (self.value(value), self.holder(value));
            listed |= holder;
            if it.is(Facts::REMADE) {
                self.propose(value, weight / 2, holder)?;
            } else if it.is_live(self.position, live_in)
                && (holder != 0 || weight >= self.frequency / 8 && self.may_read(within, value))
            {
                self.propose(value, weight, holder)?;
            }
        }
        for reg in Bits(self.heads(self.occupied & !listed)) {
            let it = self.value(self.holds[reg]);
            let weight = if it.next <= self.loop_end { it.weight } else { it.weight.min(self.frequency) / 64 };
            self.propose(self.holds[reg], weight, bit(reg))?;
        }
        Ok(())
    }

    /// Whether a loop may do more with a value than hand it to a phi, which can have it in the same slot.
    #[cfg_attr(feature = "speed", inline(always))]
    fn may_read(&self, within: u32, value: u32) -> bool {
        if !OPTIMISE || !self.body.has_exact_webs {
            return true;
        }
        let Loop { header, last, .. } = self.body.loops[within as usize];
        let insts = Run(self.body.blocks[header as usize].insts.0, self.body.blocks[last as usize].insts.1);
        let reads = |inst: &MachineInst| inst.slots.iter().any(|&slot| slot >> 8 == value);
        insts.len() > MOST_SEARCHED || self.body.insts[insts.range()].iter().any(reads)
    }

    /// Keeps the candidates for which there is room, and says which of them need saved registers.
    fn choose(&mut self, number: u32, banks: [RegSet; 2]) -> Result<()> {
        let within = self.body.blocks[number as usize].within;
        let Loop { calls, pressure, across_calls, .. } = self.body.loops[within as usize];
        let has_hot_calls = calls >= self.frequency / 4;
        let mut rooms = [None; 2];
        let mut count = 0;
        for at in 0..self.ranked.len() {
            let candidate = self.ranked[at];
            let (it, is_phi) = (self.value(self.candidate(candidate.id)), candidate.id & PHI != 0);
            let (bank, units) = (it.bank(), if UNITS { it.width().units() } else { 1 });
            let room = rooms[bank].get_or_insert_with(|| {
                let widest = self.widest_in(bank);
                let (all, saved) = (widest.count(banks[bank]), (banks[bank] & self.registers.saved).members());
                // The loop's own values were counted before their widths were known.
                let each = widest.width.units();
                let outer = all.saturating_sub(pressure[bank] * each).max(all / 3);
                let outer_saved = saved.saturating_sub(across_calls[bank] * each).max(saved / 2);
                let spare = all.saturating_sub((pressure[bank] + 1) * each);
                Room {
                    all: all.saturating_sub(2 * each),
                    saved,
                    outer,
                    outer_saved,
                    crowding: outer - spare.min(outer),
                }
            });
            let crosses = calls > 0 && (!is_phi || it.is(Facts::CROSSES));
            let can_save = self.saved_for(it) != 0 && room.saved >= units && (is_phi || room.outer_saved >= units);
            // Without a saved register, it must be read more often than calls would lose it.
            let is_worthwhile = !crosses || can_save || !has_hot_calls && (is_phi || !candidate.rank / 2 > calls);
            let is_cheap = OPTIMISE && candidate.rank == u32::MAX && it.is(Facts::REMADE);
            if !is_worthwhile
                || is_cheap && room.outer < room.crowding + units
                || room.all < units
                || !is_phi && room.outer < units
            {
                if is_phi {
                    self.place_phi((candidate.id & !PHI) as usize, None)?;
                }
                continue;
            }
            let needs_saved = crosses && can_save;
            (room.all, room.saved) = (room.all - units, room.saved - units * needs_saved as u32);
            if !is_phi {
                (room.outer, room.outer_saved) = (room.outer - units, room.outer_saved - units * needs_saved as u32);
            }
            (self.ranked[count], count) = (Candidate { needs_saved, ..candidate }, count + 1);
        }
        self.ranked.truncate(count);
        Ok(())
    }
}

/// How many more of a bank's units a header may fill: of all and of the saved ones, and of those with values from
/// outside the loop.
#[derive(Clone, Copy)]
struct Room {
    all: u32,
    saved: u32,
    outer: u32,
    outer_saved: u32,
    /// How many of the `outer` the loop's own values would miss.
    crowding: u32,
}
