//! Carries the registers' contents along edges: snapshots at the ends of blocks, and the moves that make an edge's
//! source agree with its target.

use super::{Allocator, bit};
use crate::body::*;
use crate::error::Result;
use crate::features::{RARE, SPEED};
use crate::ir::OutOfMemory;
use tablature_isa_macros::machine::{Reg, RegSet};

impl Allocator {
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn snapshot(&mut self) -> Result<u32, OutOfMemory> {
        let (held, holds) = (&mut self.body.held, &self.holds.0);
        let start = held.count();
        // A copy of fixed length needs no call.
        match self.occupied {
            ..0x1_0000 if SPEED => held.extend(&holds[..16])?,
            ..0x1_0000_0000 if SPEED => held.extend(&holds[..32])?,
            occupied => held.extend(&holds[..64 - occupied.leading_zeros() as usize])?,
        }
        self.body.snapshots.push(Snapshot { occupied: self.occupied, dirty: self.dirty, start })?;
        Ok(self.body.snapshots.count() - 1)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn held(&self, state: &Snapshot, reg: usize) -> u32 {
        self.body.held[state.start as usize + reg]
    }

    /// The register that holds a value in a snapshot, as a set. `likely` is looked at first.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn holder_in(&self, state: &Snapshot, value: u32, likely: usize) -> RegSet {
        if state.occupied & bit(likely) != 0 && self.held(state, likely) == value {
            return bit(likely);
        }
        if SPEED {
            let it = self.value(value);
            if it.facts & (Facts::REMADE | Facts::CACHED) == Facts::REMADE {
                return 0;
            } else if state.occupied & bit(it.reg.into()) != 0 && self.held(state, it.reg.into()) == value {
                return bit(it.reg.into());
            }
        }
        Bits(state.occupied).find(|&reg| self.held(state, reg) == value).map_or(0, bit)
    }

    /// Takes up a snapshot, less the values that are not live into the current block.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn restore(&mut self, state: u32, live_in: u64) {
        let state = self.body.snapshots[state as usize];
        let (mut occupied, mut soft) = (state.occupied, 0);
        for reg in Bits(state.occupied) {
            let value = self.held(&state, reg);
            let it = &mut self.body.virtuals[value as usize];
            if !it.is_live(self.position, live_in) {
                core::hint::cold_path();
                occupied &= !bit(reg);
                continue;
            }
            (self.holds[reg], it.reg) = (value, reg as u8);
            if it.is(Facts::REMADE) && it.def < self.position {
                soft |= bit(reg);
            }
        }
        (self.occupied, self.dirty, self.soft) = (occupied, state.dirty & occupied, soft);
    }

    /// The same, for the snapshot that was taken last.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn go_on(&mut self, live_in: u64) {
        let (mut occupied, mut soft) = (self.occupied, 0);
        for reg in Bits(occupied) {
            let it = self.value(self.holds[reg]);
            if !it.is_live(self.position, live_in) {
                core::hint::cold_path();
                occupied &= !bit(reg);
            } else if it.is(Facts::REMADE) && it.def < self.position {
                core::hint::cold_path();
                soft |= bit(reg);
            }
        }
        (self.occupied, self.dirty, self.soft) = (occupied, self.dirty & occupied, soft);
    }

    /// At the end of a block: records its state on its edges, and settles those that go back.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn leave(&mut self, number: u32) -> Result<()> {
        let BlockInfo { edges, has_arguments, .. } = self.body.blocks[number as usize];
        self.latest = if edges.is_empty() { NONE } else { self.snapshot()? };
        for at in edges.range() {
            let edge = &mut self.body.edges[at];
            // An edge that unwinds has an earlier one.
            edge.state = edge.state.min(self.latest);
            let Edge { to, arguments, .. } = *edge;
            if has_arguments {
                let Body { blocks, arguments: all, virtuals, nexts, .. } = &mut self.body;
                for &value in all[Run(arguments, arguments + blocks[to as usize].phis.len() as u32).range()]
                    .iter()
                    .filter(|&&it| it != NONE)
                {
                    virtuals[value as usize].pass_use(nexts.take_last(), self.frequency);
                }
            }
            if to <= number {
                let goal = self.body.loops[self.body.blocks[to as usize].within as usize].state;
                self.resolve(at, &{ self.body.snapshots[goal as usize] }, 0)?;
            }
        }
        Ok(())
    }

    /// Gives an edge the edits that turn its state into `goal`, the state on entry to its target. That is a snapshot, or,
    /// if it starts nowhere, the present state. The registers in `same` are known to hold one value in both.
    #[inline(never)]
    pub(super) fn resolve(&mut self, at: usize, goal: &Snapshot, same: RegSet) -> Result<()> {
        let Edge { from, to, state, .. } = self.body.edges[at];
        let (state, start) = (self.body.snapshots[state as usize], self.body.edits.count());
        let outer_position = core::mem::replace(&mut self.position, self.body.end_of(from));
        self.moves.clear();

        // `phi_regs` are filled from arguments, and `stored` are the registers whose values must reach their slots.
        let (phi_regs, mut stored) = self.plan_phis(at, &state)?;
        let (mut placed, mut kept) = (same, same);
        stored |= same & !goal.dirty;
        for reg in Bits(goal.occupied & !phi_regs & !same) {
            let value = if goal.start == NONE { self.holds[reg] } else { self.held(goal, reg) };
            let holder = self.holder_in(&state, value, reg);
            if holder != bit(reg) {
                self.moves.add(reg, value, holder);
            }
            kept |= holder & bit(reg);
            placed |= holder;
            stored |= if goal.dirty & bit(reg) == 0 { holder } else { 0 };
        }
        let (entry, live_in) = (self.body.start_of(to), self.body.blocks[to as usize].live_in);
        for reg in Bits(state.dirty & !placed) {
            let it = self.value(self.held(&state, reg));
            if it.is_live(entry, live_in) && it.def < entry && it.link != to {
                stored |= bit(reg);
            }
        }
        stored &= state.dirty;
        let sources = self.moves.sources | kept;
        if stored != 0 || !self.moves.is_idle() {
            self.moves.settled |= kept;
            self.make_moves(at, stored, sources)?;
        }
        let edge = &mut self.body.edges[at];
        (edge.edits, edge.keeps) = (Run(start, self.body.edits.count()), sources | stored);
        self.position = outer_position;
        Ok(())
    }

    /// Plans the moves of an edge's arguments. Gives the phis' registers, and those whose values are their phis' once
    /// they are in their own slots.
    #[cfg_attr(feature = "speed", inline(always))]
    fn plan_phis(&mut self, at: usize, state: &Snapshot) -> Result<(RegSet, RegSet), OutOfMemory> {
        let Edge { to, arguments, .. } = self.body.edges[at];
        let (mut phi_regs, mut stored) = (0, 0);
        for (phi, argument) in self.body.blocks[to as usize].phis.range().zip(arguments as usize..) {
            let (phi, value) = (self.body.phis[phi], self.body.arguments[argument]);
            if phi.reg != Reg::NONE {
                phi_regs |= bit(phi.reg.0.into());
                if value != NONE {
                    let holder = self.holder_in(state, value, phi.reg.0.into());
                    self.moves.add(phi.reg.0.into(), value, holder);
                }
            } else if value != NONE && self.value(phi.value).end != 0 {
                stored |= self.plan_spilled_phi(phi.value, value, state)?;
            }
        }
        Ok((phi_regs, stored))
    }

    #[inline(never)]
    fn plan_spilled_phi(&mut self, phi: u32, value: u32, state: &Snapshot) -> Result<RegSet, OutOfMemory> {
        let (holder, home) = (self.holder_in(state, value, self.value(value).reg.into()), self.body.home(phi));
        let range = &mut self.body.virtuals[home as usize];
        (range.def, range.end) =
            (range.def.get().min(self.position).into(), range.end.get().max(self.position | 1).into());
        if home == self.body.home(value) { Ok(holder) } else { self.moves.add_store(phi, value, holder).map(|()| 0) }
    }

    #[inline(never)]
    fn make_moves(&mut self, at: usize, stored: RegSet, sources: RegSet) -> Result<()> {
        let Edge { from, state, .. } = self.body.edges[at];
        for reg in Bits(stored) {
            self.edit(EditKind::Spill, self.held(&self.body.snapshots[state as usize], reg), reg, 0)?;
        }
        let source = &self.body.blocks[from as usize];
        let barred = if RARE && source.exit == Exit::Invoke && at as u32 != source.edges.0 {
            self.registers.exception
        } else {
            0
        };
        self.move_slots(sources | barred)?;
        self.move_registers(0, barred)
    }
}
