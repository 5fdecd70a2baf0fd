//! Decides what the registers hold on entry to a block.

use super::{Allocator, bit};
use crate::records::body::*;
use crate::records::error::Result;
use crate::records::features::{OPTIMISE, RARE, SPEED};
use core::hint::cold_path;
use tablature_isa_macros::machine::{Reg, RegSet};

impl<const UNITS: bool> Allocator<UNITS> {
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn enter(&mut self, number: u32) -> Result<()> {
        let BlockInfo { entry, live_in, .. } = self.body.blocks[number as usize];
        let Edge { next, state, .. } = self.body.edges[entry as usize];
        if next != NONE {
            return self.join(number);
        }
        if SPEED && state == self.latest {
            self.go_on(live_in)
        } else {
            self.restore(state, live_in)
        }
        self.body.edges[entry as usize].keeps = self.occupied;
        Ok(())
    }

    #[inline(never)]
    fn join(&mut self, number: u32) -> Result<()> {
        let BlockInfo { entry, live_in, is_header, within, phis, .. } = self.body.blocks[number as usize];
        let (mut edge, mut hottest, mut most, mut total, mut barred) = (entry, entry, 0, 0u32, 0);
        while edge != NONE {
            let Edge { from, frequency, next, .. } = self.body.edges[edge as usize];
            // The registers that unwinding fills, if it leads here.
            if RARE && self.body.has_invokes && self.body.unwinds(edge) {
                barred = self.registers.exception;
            }
            if from < number {
                total = total.saturating_add(frequency);
                if frequency >= most {
                    (hottest, most) = (edge, frequency);
                }
            }
            edge = next;
        }
        let state = self.body.edges[hottest as usize].state;
        if SPEED && state == self.latest {
            self.go_on(live_in)
        } else {
            self.restore(state, live_in)
        }
        self.body.edges[hottest as usize].keeps = self.occupied;
        self.agree(number, hottest, total);
        // The registers that still hold what they did at the end of the hottest edge.
        let (mut unchanged, mut start) = (self.occupied, NONE);
        if is_header {
            self.release(self.soft);
            unchanged = self.fill_header(number, hottest, barred)?;
            self.settle_phis(number, total);
            let state = self.snapshot()?;
            (self.body.loops[within as usize].state, self.loop_regs) = (state, self.occupied);
            start = self.body.snapshots[state as usize].start;
        } else if !phis.is_empty() {
            unchanged &= !self.place_phis(number, hottest, barred)?;
            self.settle_phis(number, total);
        }

        let goal = Snapshot { occupied: self.occupied, dirty: self.dirty, start };
        edge = entry;
        while edge != NONE {
            let Edge { from, next, keeps, .. } = self.body.edges[edge as usize];
            if from < number {
                self.resolve(edge as usize, &goal, keeps & unchanged)?;
            }
            edge = next;
        }
        Ok(())
    }

    #[inline(always)]
    fn settle_phis(&mut self, number: u32, total: u32) {
        if OPTIMISE && self.body.has_exact_webs {
            self.keep_phis_stored(number, total);
        }
    }

    /// Keeps in registers only the values that most of the other predecessors have in one too, and notes on each edge
    /// those that are in place. `total` is the edges' summed frequency.
    #[cfg_attr(feature = "speed", inline(always))]
    fn agree(&mut self, number: u32, hottest: u32, total: u32) {
        let (mut edge, mut partial) = (self.body.blocks[number as usize].entry, 0);
        while edge != NONE {
            let (at, Edge { from, frequency, state, next, .. }) = (edge, self.body.edges[edge as usize]);
            edge = next;
            if from >= number || at == hottest {
                continue;
            }
            let state = self.body.snapshots[state as usize];
            let (mut same, held) = (self.occupied & state.occupied, &self.body.held[state.start as usize..]);
            for reg in Bits(same) {
                if held[reg] != self.holds[reg] {
                    cold_path();
                    same &= !bit(reg);
                }
            }
            (self.body.edges[at as usize].keeps, self.dirty) = (same, self.dirty | state.dirty & same);
            let elsewhere = Snapshot { occupied: state.occupied & !same, ..state };
            for reg in Bits(self.occupied & !same) {
                let holder = if self.soft & bit(reg) != 0 { 0 } else { self.find_in(&elsewhere, self.holds[reg]) };
                if holder == 0 {
                    let so_far = if partial & bit(reg) != 0 { self.absent[reg] } else { 0 };
                    (self.absent[reg], partial) = (so_far.saturating_add(frequency), partial | bit(reg));
                } else if state.dirty & holder != 0 {
                    self.dirty |= bit(reg);
                }
            }
        }
        for reg in Bits(self.heads(partial)) {
            let (it, next_call) = (self.value(self.holds[reg]), self.body.calls.last().copied().unwrap_or(NONE));
            let is_lost = next_call <= self.block_end && it.next > next_call && self.registers.saved & bit(reg) == 0;
            let is_wanted = it.next <= self.loop_end || self.loop_regs & bit(reg) != 0;
            let limit = if is_wanted {
                total / 2
            } else if OPTIMISE && self.body.is_for_size() {
                0
            } else {
                total / 16
            };
            if self.soft & bit(reg) != 0 || is_lost || self.absent[reg] > limit {
                self.release(Self::span_of(&self.registers, it, reg));
            }
        }
    }

    /// The register that holds a phi's argument on an edge, as a set.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn argument_holder(&self, edge: u32, index: usize) -> RegSet {
        let Edge { arguments, state, .. } = self.body.edges[edge as usize];
        match self.body.arguments[arguments as usize + index] {
            NONE => 0,
            value => self.holder_in(&self.body.snapshots[state as usize], value, self.value(value).reg as usize),
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn place_phi(&mut self, at: usize, reg: Option<usize>) -> Result<()> {
        let value = self.body.phis[at].value;
        self.body.virtuals[value as usize].link = self.block.into();
        let Some(reg) = reg else {
            // A phi whose arguments are all `undef` is in no web.
            return if self.value(value).is(Facts::IN_WEB) { Ok(self.enter_web(value, Reg::NONE)?) } else { Ok(()) };
        };
        self.body.phis[at].reg = Reg(reg as u8);
        self.soft &= !self.span(value, reg);
        self.define(value, reg)
    }

    /// Whether a phi is read, and has an argument.
    pub(super) fn is_live_phi(&self, at: usize) -> bool {
        self.value(self.body.phis[at].value).end != 0
    }

    /// Whether a phi costs less in its slot than in a register, in time and in bytes.
    #[inline(never)]
    fn is_cheaper_spilled(&self, number: u32, index: usize) -> bool {
        let BlockInfo { phis, entry: mut edge, .. } = self.body.blocks[number as usize];
        let (it, bytes) = (self.value(self.body.phis[phis.0 as usize + index].value), self.body.cost_of_bytes());
        let (mut loads, mut stores) = (0, u64::from(it.weight.min(self.frequency)));
        while let Some(&Edge { frequency, arguments, state, next, .. }) = self.body.edges.get(edge as usize) {
            if let Some(from) = self.body.virtuals.get(self.body.arguments[arguments as usize + index] as usize) {
                let (holder, cost) = (self.argument_holder(edge, index), u64::from(frequency + bytes));
                let is_member = from.is(Facts::SHARES_SLOT) && from.web == it.web;
                match (is_member, holder) {
                    (true, 0) => loads += cost,
                    // Its value is often stored once, where it is made.
                    (true, _) if holder & self.body.snapshots[state as usize].dirty != 0 => stores += cost / 2,
                    (true, _) => {}
                    (false, _) => stores += cost / 2,
                }
            }
            edge = next;
        }
        loads > stores + u64::from(if it.next < self.block_end { bytes } else { 0 })
    }

    #[inline(always)]
    fn is_better_spilled(&self, number: u32, index: usize) -> bool {
        OPTIMISE && self.body.has_exact_webs && self.is_cheaper_spilled(number, index)
    }

    /// Gives the phis of a block that is no header their registers, and returns those.
    #[inline(never)]
    fn place_phis(&mut self, number: u32, hottest: u32, barred: RegSet) -> Result<RegSet> {
        let (phis, mut taken, mut is_done) = (self.body.blocks[number as usize].phis, 0, true);
        // First those that can stay where their arguments are, so that no other takes their registers.
        for (index, at) in phis.range().enumerate() {
            let (it, extent) = (self.value(self.body.phis[at].value), self.extent(self.body.phis[at].value));
            let mut free = self.argument_holder(hottest, index) & (!self.occupied | self.soft) & !barred;
            if it.is(Facts::CROSSES)
                && extent.starts(self.saved_for(it) & self.registers.banks[it.bank()] & !self.occupied) != 0
            {
                free &= self.registers.saved;
            }
            free = if self.is_better_spilled(number, index) { 0 } else { extent.runs(free) };
            if free != 0 && self.is_live_phi(at) {
                self.place_phi(at, Some(free.lowest() as usize))?;
                taken |= free;
            } else {
                is_done = false;
            }
        }
        if is_done {
            return Ok(taken);
        }
        for (index, at) in phis.range().enumerate() {
            let Phi { value, reg } = self.body.phis[at];
            if reg != Reg::NONE || !self.is_live_phi(at) {
                continue;
            }
            let it = self.value(value);
            let mut free = self.runs(value, self.registers.banks[it.bank()] & (!self.occupied | self.soft) & !barred);
            // An argument that is spilled is left so, until the phi is read.
            let argument = self.body.arguments[self.body.edges[hottest as usize].arguments as usize + index];
            let is_spilled = argument != NONE
                && self.value(argument).is(Facts::SHARES_SLOT)
                && self.argument_holder(hottest, index) == 0;
            if is_spilled && (it.next >= self.block_end || self.body.calls.last().is_some_and(|&call| it.next > call))
                || self.is_better_spilled(number, index)
            {
                free = 0;
            }
            let reg = (free != 0).then(|| self.prefer(value, free, 0));
            self.place_phi(at, reg)?;
            taken |= reg.map_or(0, |reg| self.span(value, reg));
        }
        Ok(taken)
    }
}
