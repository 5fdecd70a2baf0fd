//! Carries the registers' contents along edges: snapshots at the ends of blocks, and the moves that make an edge's
//! source agree with its target.

use super::{Allocator, bit};
use crate::body::*;
use crate::error::Result;
use tablature_isa_macros::machine::{Reg, RegSet};

impl Allocator<'_> {
    pub(super) fn snapshot(&mut self) -> Result<u32> {
        let start = self.body.held.count();
        let length = 64 - self.occupied.leading_zeros() as usize;
        // A copy of fixed length needs no call.
        if length <= 16 {
            self.body.held.extend(&self.holds[..16])
        } else {
            self.body.held.extend(&self.holds[..length])
        }?;
        self.body.held.truncate(start as usize + length);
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
        Bits(state.occupied).find(|&reg| self.held(state, reg) == value).map_or(0, bit)
    }

    /// Takes up a snapshot, less the values that are not live into the current block.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn restore(&mut self, state: u32, live_in: u64) {
        let state = self.body.snapshots[state as usize];
        let (mut occupied, mut soft) = (0, 0);
        for reg in Bits(state.occupied) {
            let value = self.held(&state, reg);
            let it = &mut self.body.virtuals[value as usize];
            if it.is_live(self.position, live_in) {
                (self.holds[reg], it.reg) = (value, reg as u8);
                occupied |= bit(reg);
                if it.is(Facts::REMADE) && it.def < self.position {
                    soft |= bit(reg);
                }
            }
        }
        (self.occupied, self.dirty, self.soft) = (occupied, state.dirty & occupied, soft);
    }

    /// At the end of a block: records its state on its edges, and settles those that go back.
    pub(super) fn leave(&mut self, number: u32) -> Result<()> {
        let edges = self.body.blocks[number as usize].edges;
        if edges.is_empty() {
            return Ok(());
        }
        let state = self.snapshot()?;
        for at in edges.range() {
            let edge = &mut self.body.edges[at];
            if edge.state == NONE {
                edge.state = state;
            }
            let Edge { to, arguments, .. } = *edge;
            let BlockInfo { phis, within, .. } = self.body.blocks[to as usize];
            for index in 0..phis.len() {
                let value = self.body.arguments[arguments as usize + index];
                if value != NONE {
                    self.pass_use(value);
                }
            }
            if to <= number {
                self.resolve(at, self.body.loops[within as usize].state)?;
            }
        }
        Ok(())
    }

    /// Gives an edge the edits that turn its state into `goal`, the state on entry to its target.
    pub(super) fn resolve(&mut self, at: usize, goal: u32) -> Result<()> {
        let Edge { from, to, arguments, state, .. } = self.body.edges[at];
        let (state, goal) = (self.body.snapshots[state as usize], self.body.snapshots[goal as usize]);
        let BlockInfo { phis, live_in, .. } = self.body.blocks[to as usize];
        let (start, outer_position) = (self.body.edits.count(), self.position);
        self.position = self.body.end_of(from);
        self.scratch.moves.clear();

        // `phi_regs` are filled from arguments, and `stored` are the registers whose values must reach their slots.
        let (mut phi_regs, mut stored) = (0, 0);
        for index in 0..phis.len() {
            let (phi, value) =
                (self.body.phis[phis.0 as usize + index], self.body.arguments[arguments as usize + index]);
            phi_regs |= if phi.reg == Reg::NONE { 0 } else { bit(phi.reg.0 as usize) };
            if value == NONE || self.value(phi.value).end == 0 {
                continue;
            }
            let holder = self.holder_in(&state, value, self.value(value).reg as usize);
            if phi.reg != Reg::NONE {
                self.scratch.moves.add(phi.reg.0 as usize, value, holder);
                continue;
            }
            let home = self.body.home(phi.value);
            let range = &mut self.body.virtuals[home as usize];
            (range.def, range.end) = (range.def.min(self.position), range.end.max(self.position | 1));
            match home == self.body.home(value) {
                true => stored |= holder,
                false => self.scratch.moves.add_store(phi.value, value, holder)?,
            }
        }
        let (mut placed, mut kept) = (0, 0);
        for reg in Bits(goal.occupied & !phi_regs) {
            let value = self.held(&goal, reg);
            let holder = self.holder_in(&state, value, reg);
            if holder != bit(reg) {
                self.scratch.moves.add(reg, value, holder);
            }
            kept |= holder & bit(reg);
            placed |= holder;
            stored |= if goal.dirty & bit(reg) == 0 { holder } else { 0 };
        }
        self.scratch.moves.settled |= kept;
        self.scratch.moves.sources |= kept;
        let entry = self.body.start_of(to);
        for reg in Bits(state.dirty & !placed) {
            let value = self.held(&state, reg);
            let is_phi_here = self.value(value).is(Facts::IN_WEB)
                && self.func.block_of(crate::ir::Value(value)) == self.body.blocks[to as usize].ir;
            if self.value(value).is_live(entry, live_in) && self.value(value).def < entry && !is_phi_here {
                stored |= bit(reg);
            }
        }
        stored &= state.dirty;
        for reg in Bits(stored) {
            self.edit(EditKind::Spill, self.held(&state, reg), reg, 0)?;
        }

        let is_unwind = self.body.blocks[from as usize].exit == Exit::Invoke
            && at as u32 != self.body.blocks[from as usize].edges.0;
        let (sources, barred) = (self.scratch.moves.sources, if is_unwind { self.registers.exception } else { 0 });
        self.move_slots(sources | barred)?;
        self.move_registers(0, barred)?;
        let edge = &mut self.body.edges[at];
        (edge.edits, edge.keeps) = (Run(start, self.body.edits.count()), sources | stored);
        self.position = outer_position;
        Ok(())
    }
}
