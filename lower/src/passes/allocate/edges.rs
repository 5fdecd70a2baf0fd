//! Carries the registers' contents along edges: snapshots at the ends of blocks, and the moves that make an edge's
//! source agree with its target.

use super::{Allocator, bit};
use crate::ir::{OutOfMemory, Short};
use crate::records::body::*;
use crate::records::error::Result;
use crate::records::features::{OPTIMISE, RARE, SPEED};
use core::hint::cold_path;
use tablature_isa_macros::machine::{Reg, RegSet};

impl<const UNITS: bool> Allocator<UNITS> {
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
            self.span(value, likely)
        } else {
            self.find_in(state, value)
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn find_in(&self, state: &Snapshot, value: u32) -> RegSet {
        if SPEED {
            let it = self.value(value);
            if it.facts & (Facts::REMADE | Facts::CACHED) == Facts::REMADE {
                return 0;
            } else if state.occupied & bit(it.reg.into()) != 0 && self.held(state, it.reg.into()) == value {
                return Self::span_of(&self.registers, it, it.reg.into());
            }
        }
        let held = &self.body.held[state.start as usize..];
        Bits(state.occupied).find(|&reg| held[reg] == value).map_or(0, |reg| self.span(value, reg))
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
                cold_path();
                occupied &= !bit(reg);
                continue;
            }
            (self.holds[reg], it.reg) =
                (value, if UNITS { self.registers.extent(it.width()).first(reg) } else { reg } as u8);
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
                cold_path();
                occupied &= !bit(reg);
            } else if it.is(Facts::REMADE) && it.def < self.position {
                cold_path();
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
            if !RARE || edge.state == NONE {
                edge.state = self.latest;
            }
            let Edge { to, arguments, .. } = *edge;
            if has_arguments {
                let Body { blocks, arguments: all, virtuals, nexts, .. } = &mut self.body;
                let (own, virtuals) = (&all[arguments as usize..][..blocks[to as usize].phis.len()], &mut **virtuals);
                for &value in own.iter().filter(|&&it| it != NONE) {
                    virtuals[value as usize].pass_use(nexts.pop().unwrap_or(Short::NONE), self.frequency);
                }
            }
            if to <= number {
                cold_path();
                let goal = self.body.loops[self.body.blocks[to as usize].within as usize].state;
                self.resolve_backward(at, goal)?;
            }
        }
        Ok(())
    }

    /// Gives an edge the edits that turn its state into `goal`, the state on entry to its target. That is a snapshot, or,
    /// if it starts nowhere, the present state. The registers in `same` are known to hold one value in both.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn resolve(&mut self, at: usize, goal: &Snapshot, same: RegSet) -> Result<()> {
        let Edge { to, state, arguments, .. } = self.body.edges[at];
        let state = self.body.snapshots[state as usize];
        let (BlockInfo { phis, live_in, .. }, entry) = (self.body.blocks[to as usize], self.body.start_of(to));
        self.moves.clear();

        // `kept` hold what they should, `filled` get arguments, and `stored` have values that must reach their slots.
        let (mut kept, mut filled, mut stored) = (same, 0, same & !goal.dirty);
        for (phi, argument) in phis.range().zip(arguments as usize..) {
            let (phi, value) = (self.body.phis[phi], self.body.arguments[argument]);
            let reg = usize::from(phi.reg.0);
            if phi.reg == Reg::NONE {
                cold_path();
                stored |= self.plan_spilled_phi(at, phi.value, value)?;
                continue;
            }
            filled |= self.span(phi.value, reg);
            if OPTIMISE && goal.dirty & bit(reg) == 0 {
                cold_path();
                stored |= self.plan_spilled_phi(at, phi.value, value)?;
            }
            if state.occupied & bit(reg) != 0 && self.held(&state, reg) == value {
                kept |= self.span(value, reg);
            } else if value != NONE {
                self.add_move(reg, value, self.find_in(&state, value));
            }
        }
        let mut placed = same;
        for reg in Bits(goal.occupied & !filled & !same) {
            let value = if goal.start == NONE { self.holds[reg] } else { self.held(goal, reg) };
            if !self.extent(value).is_first(reg) {
                continue;
            }
            let holder = self.holder_in(&state, value, reg);
            if holder == self.span(value, reg) {
                kept |= holder;
            } else {
                self.add_move(reg, value, holder);
            }
            placed |= holder;
            stored |= if goal.dirty & bit(reg) == 0 { holder } else { 0 };
        }
        let held = &self.body.held[state.start as usize..];
        for reg in Bits(state.dirty & !placed) {
            let it = self.value(held[reg]);
            if it.is_live(entry, live_in) && it.def < entry && it.link != to {
                stored |= bit(reg);
            }
        }
        stored &= state.dirty;
        if stored != 0 || !self.moves.is_idle() {
            return self.make_moves(at, stored, kept);
        }
        self.body.edges[at].keeps = kept;
        Ok(())
    }

    #[inline(never)]
    fn resolve_backward(&mut self, at: usize, goal: u32) -> Result<()> {
        self.resolve(at, &{ self.body.snapshots[goal as usize] }, 0)
    }

    /// Plans the move into a phi that is in no register. Gives the register of its argument, if that is the phi's once
    /// it is in its own slot.
    #[inline(never)]
    fn plan_spilled_phi(&mut self, at: usize, phi: u32, value: u32) -> Result<RegSet, OutOfMemory> {
        if value == NONE || self.value(phi).end == 0 {
            return Ok(0);
        }
        let Edge { from, state, .. } = self.body.edges[at];
        let (holder, home) = (self.find_in(&self.body.snapshots[state as usize], value), self.body.home(phi));
        let position = self.body.end_of(from);
        let range = &mut self.body.virtuals[home as usize];
        (range.def, range.end) = (range.def.get().min(position).into(), range.end.get().max(position | 1).into());
        if home == self.body.home(value) { Ok(holder) } else { self.moves.add_store(phi, value, holder).map(|()| 0) }
    }

    #[inline(never)]
    fn make_moves(&mut self, at: usize, stored: RegSet, kept: RegSet) -> Result<()> {
        let (Edge { from, state, .. }, start) = (self.body.edges[at], self.body.edits.count());
        let outer_position = core::mem::replace(&mut self.position, self.body.end_of(from));
        let sources = self.moves.sources | kept;
        self.moves.settled |= kept;
        for reg in Bits(stored) {
            let value = self.held(&self.body.snapshots[state as usize], reg);
            if self.extent(value).is_first(reg) {
                self.edit(EditKind::Spill, value, reg, 0)?;
            }
        }
        let barred =
            if RARE && self.body.has_invokes && self.body.unwinds(at as u32) { self.registers.exception } else { 0 };
        self.move_slots(sources | barred)?;
        self.move_registers(0, barred)?;
        let edge = &mut self.body.edges[at];
        (edge.edits, edge.keeps) = (Run(start, self.body.edits.count()), sources | stored);
        self.position = outer_position;
        Ok(())
    }
}
