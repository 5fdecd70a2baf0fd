//! Leaves each block at most one `branchindirect` that leads to it.
//!
//! A label has one address, so the moves of only one edge can stand there. Branches that share a target therefore become
//! jumps to a new block, the *hub*, whose one branch has all their targets:
//!
//! ```text
//! a: branchindirect %p, [x]          a: jump hub
//! b: branchindirect %q, [x, y]  =>   b: jump hub
//!                                    hub: %to = phi [a: %p, b: %q]; branchindirect %to, [x, y]
//! ```
//!
//! A target's phi takes one input from the hub, which is a phi there. That costs an input for every branch, so the phis of
//! a target that under half of them list go through stack slots instead.
//!
//! If the lists differ, the hub adds paths that never run, such as from `a` to `y`. A value that then no longer dominates
//! a use goes through a stack slot too.

use super::{Cursor, Parts};
use crate::ir::{Block, Buffer, Bytes, Flags, Flow, Inst, Mem, Opcode, OutOfMemory, Type, Value, classes};
use Opcode::{BranchIndirect, Invoked, Jump, LandingPad, Load, Phi, Unreachable};

/// How many of the hub's latest phis a new one is compared with. A variable has an equal one for each target.
const MOST_COMPARED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// By block: how many branches list it, and the latest of them.
    listed: Buffer<(u32, Value)>,
    /// By value, the address of the slot that it is stored in, if there is one.
    slots: Buffer<Option<(Value, Mem)>>,
    /// By block, its first instruction that others may stand before.
    starts: Buffer<Option<Value>>,
    flow: Flow,
}

impl Cursor<'_> {
    pub(super) fn merge_indirect_branches(&mut self) -> Result<(), OutOfMemory> {
        if self.f.labels.is_empty() {
            return Ok(());
        }
        let branches = self.branches_that_share_targets()?;
        if branches.count() == 0 {
            return Ok(());
        }
        let hub = self.f.add_block()?;
        let end = self.f.append(hub, Inst::new(Unreachable, Type::VOID, [0; 3]))?;
        self.old_blocks += 1;
        self.go_to(end);
        let addresses = self.build(branches.count(), &mut |c, index| c.f[c.part(branches, index)].arg(0));
        let address = self.gather(Type::PTR, addresses, branches);

        self.count_listings(branches)?;
        let mut lists_differ = false;
        for block in (0..hub.0).map(Block) {
            let (count, mut next) = (self.s.indirect.listed[block.index()].0, self.f.first(block));
            lists_differ |= count != 0 && count != branches.count();
            while let Some(phi) = next.filter(|&phi| count != 0 && self.f[phi].opcode == Phi) {
                next = self.f.next(phi);
                if 2 * count >= branches.count() { self.reroute(phi, branches, end) } else { self.demote_phi(phi) }
            }
        }
        self.s.blocks.clear();
        for block in (0..hub.0).map(Block).filter(|block| self.s.indirect.listed[block.index()].0 != 0) {
            self.s.blocks.push(block)?;
        }
        let targets = self.f.add_blocks(&self.s.blocks)?;
        if self.error.is_some() {
            return Ok(());
        }
        self.f.replace(end, Inst::new(BranchIndirect, Type::VOID, [address.0, targets.0, 0]));
        for index in 0..branches.count() {
            self.f.replace(self.part(branches, index), Inst::new(Jump, Type::VOID, [hub.0, 0, 0]));
        }
        if lists_differ { self.restore_dominance() } else { Ok(()) }
    }

    /// In the order of their blocks.
    fn branches_that_share_targets(&mut self) -> Result<Parts, OutOfMemory> {
        let start = self.s.pool.count();
        for last in self.f.blocks().filter_map(|block| self.f.last(block)) {
            if self.f[last].opcode == BranchIndirect {
                self.s.pool.push(last)?;
            }
        }
        let (all, start) = (self.since(start), self.s.pool.count());
        self.count_listings(all)?;
        for index in 0..all.count() {
            let branch = self.part(all, index);
            if self.f.targets(&self.f[branch]).any(|target| self.s.indirect.listed[target.index()].0 > 1) {
                self.s.pool.push(branch)?;
            }
        }
        Ok(self.since(start))
    }

    fn count_listings(&mut self, branches: Parts) -> Result<(), OutOfMemory> {
        self.s.indirect.listed.reset(self.f.block_count(), (0, Value::NONE))?;
        for index in 0..branches.count() {
            let branch = self.part(branches, index);
            for target in self.f.targets(&self.f[branch]) {
                let (count, latest) = &mut self.s.indirect.listed[target.index()];
                *count += u32::from(core::mem::replace(latest, branch) != branch);
            }
        }
        Ok(())
    }

    /// A phi in the hub, of one value for each branch.
    fn gather(&mut self, ty: Type, values: Parts, branches: Parts) -> Value {
        let mut latest = core::iter::successors(self.f.prev(self.at), |&phi| self.f.prev(phi)).take(MOST_COMPARED);
        if let Some(equal) = latest.find(|&phi| self.f.list(&self.f[phi]) == self.slice_of(values)) {
            return equal;
        }
        let phi = self.phi(ty);
        self.s.blocks.clear();
        for index in 0..branches.count() {
            self.push_block(self.f.block_of(self.part(branches, index)));
        }
        self.set_inputs(phi, values, Flags::empty());
        phi
    }

    fn input(&self, phi: Value, index: usize) -> Option<(Value, Block)> {
        let phi = self.f.view(phi).cast::<classes::Phi>()?;
        Some((*phi.values().get(index)?, *phi.blocks().get(index)?))
    }

    /// Replaces a phi's inputs from the branches by one from the hub, which ends in `end`.
    fn reroute(&mut self, phi: Value, branches: Parts, end: Value) {
        let (inst, undefined) = (self.f[phi], self.undef(self.ty(phi)));
        let place = |c: &Self, from: Block| c.slice_of(branches).binary_search_by_key(&from, |&end| c.f.block_of(end));
        let (values, count) = (self.repeat(undefined, branches.count()), self.f.list(&inst).len());
        for index in 0..count {
            if let Some((value, Ok(place))) = self.input(phi, index).map(|(value, from)| (value, place(self, from))) {
                self.set_part(values, place as u32, value);
            }
        }
        self.go_to(end);
        let gathered = (self.gather(inst.ty, values, branches), self.f.block_of(end));
        let start = self.s.pool.count();
        self.s.blocks.clear();
        for index in 0..=count {
            let (value, from) = self.input(phi, index).unwrap_or(gathered);
            if place(self, from).is_err() {
                self.push(value);
                self.push_block(from);
            }
        }
        self.set_inputs(phi, self.since(start), Flags::empty());
    }

    /// Makes a phi a load of what each predecessor stores last.
    fn demote_phi(&mut self, phi: Value) {
        let inst = self.f[phi];
        let (slot, mem) = self.temporary(self.bytes(inst.ty));
        for index in 0..self.f.list(&inst).len() {
            if let Some((value, Some(end))) = self.input(phi, index).map(|(value, from)| (value, self.f.last(from))) {
                self.go_to(end);
                self.store(value, slot, 0, mem);
            }
        }
        self.f.replace(phi, Inst::new(Load, inst.ty, [slot.0, Bytes::NONE.0, 0]).with_small(mem.to_field()));
    }

    /// Makes each use that its definition does not dominate load the value from a slot.
    fn restore_dominance(&mut self) -> Result<(), OutOfMemory> {
        let Scratch { flow, slots, starts, .. } = &mut self.s.indirect;
        slots.reset(self.f.value_count(), None)?;
        flow.start(self.f.block_count())?;
        for (block, last) in self.f.blocks().filter_map(|block| Some((block, self.f.last(block)?))) {
            self.f.targets(&self.f[last]).try_for_each(|target| flow.add(block, target))?;
        }
        flow.find_dominators()?;
        starts.clear();
        for block in self.f.blocks() {
            starts.push(
                self.f.insts(block).find(|&it| !matches!(self.f[it].opcode, Phi | LandingPad | Opcode::Result)),
            )?;
        }
        for user in (0..self.f.value_count() as u32).map(Value) {
            let (inst, Some(own)) = (self.f[user], self.f.parent(user)) else { continue };
            let fixed = inst.opcode.values();
            for index in 0..fixed + self.f.list(&inst).len() {
                let (value, block) = match inst.opcode {
                    Phi => self.input(user, index).unwrap_or((user, own)),
                    _ => (if index < fixed { inst.arg(index) } else { self.f.list(&inst)[index - fixed] }, own),
                };
                if self.is_defined_in(value, block) {
                    continue;
                }
                let (slot, mem) = self.slot_of(value);
                // A phi's load stands early in the predecessor, before any call that unwinds to it.
                self.go_to(if inst.opcode == Phi {
                    self.s.indirect.starts[block.index()].unwrap_or(user)
                } else {
                    user
                });
                let loaded = self.load(self.ty(value), slot, 0, mem);
                if self.error.is_some() {
                    return Ok(());
                }
                self.f.set_operand(user, index, loaded);
            }
        }
        Ok(())
    }

    /// Whether every path to a block defines a value. A call's result is not defined on the path that unwinds.
    fn is_defined_in(&self, value: Value, block: Block) -> bool {
        let (flow, Some(home)) = (&self.s.indirect.flow, self.f.parent(value)) else { return true };
        let invoked = self.f.last(home).map(|last| &self.f[last]).filter(|last| last.opcode == Invoked);
        home == block
            || self.ty(value) == Type::VOID
            || flow.dominates(home, block) && invoked.is_none_or(|it| flow.dominates(it.target(0), block))
    }

    /// The slot that a value is stored in where it is defined.
    fn slot_of(&mut self, value: Value) -> (Value, Mem) {
        self.s.indirect.slots[value.index()].unwrap_or_else(|| {
            let (slot, mem) = self.temporary(self.bytes(self.ty(value)));
            let is_phi = self.f[value].opcode == Phi;
            let after = if is_phi { self.s.indirect.starts[self.f.block_of(value).index()] } else { self.after(value) };
            self.go_to(after.unwrap_or(value));
            self.store(value, slot, 0, mem);
            *self.s.indirect.slots[value.index()].insert((slot, mem))
        })
    }
}
