//! Leaves a function at most one `branchindirect`, since its edges cannot be split and so cannot hold moves.

use super::{Cursor, Parts};
use crate::ir::{Block, Blocks, Case, Flags, Inst, Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    /// Turns each into a jump to one new block, which takes over their inputs to the targets' phis.
    pub(super) fn merge_indirect_branches(&mut self) {
        if self.f.labels.is_empty() {
            return;
        }
        let start = self.s.pool.count();
        for block in self.f.blocks() {
            if let Some(last) = self.f.last(block).filter(|&last| self.f[last].opcode == BranchIndirect) {
                self.push(last);
            }
        }
        let branches = self.since(start);
        if branches.count() < 2 || self.lacks_rare() {
            return;
        }
        let hub = self.block();
        let end = self.f.append(hub, Inst::new(Unreachable, Type::VOID, [0; 3]));
        let (Some(end), None) = (self.check(end), self.error) else { return };
        self.old_blocks += 1;
        self.go_to(end);

        self.s.cases.clear();
        for index in 0..branches.count() {
            let mut pushed = Ok(());
            for block in self.f.targets(&self.f[self.part(branches, index)]) {
                pushed = pushed.and(self.s.cases.push(Case::new(0, block)));
            }
            self.check(pushed);
        }
        super::flow::sort(&mut self.s.cases);
        let mut before = Block::NONE;
        self.s.cases.retain(|case| core::mem::replace(&mut before, case.block) != case.block);

        let addresses = self.build(branches.count(), &mut |c, index| c.f[c.part(branches, index)].arg(0));
        let address = self.gather(addresses, branches);
        for index in 0..self.s.cases.len() {
            let mut next = self.f.first(self.s.cases[index].block);
            while let Some(phi) = next.filter(|&phi| self.f[phi].opcode == Phi) {
                self.reroute(phi, branches, hub);
                next = self.f.next(phi);
            }
        }
        self.s.blocks.clear();
        for index in 0..self.s.cases.len() {
            self.push_block(self.s.cases[index].block);
        }
        let targets = self.f.add_blocks(&self.s.blocks);
        if let (Some(targets), None) = (self.check(targets), self.error) {
            self.f.replace(end, Inst::new(BranchIndirect, Type::VOID, [address.0, targets.0, 0]));
            for index in 0..branches.count() {
                self.f.replace(self.part(branches, index), Inst::new(Jump, Type::VOID, [hub.0, 0, 0]));
            }
        }
    }

    /// A phi of one value for each branch.
    fn gather(&mut self, values: Parts, branches: Parts) -> Value {
        let phi = self.phi(self.ty(self.part(values, 0)));
        self.s.blocks.clear();
        for index in 0..branches.count() {
            self.push_block(self.f.block_of(self.part(branches, index)));
        }
        self.set_inputs(phi, values, Flags::empty());
        phi
    }

    fn reroute(&mut self, phi: Value, branches: Parts, hub: Block) {
        let inst = self.f[phi];
        let input = |c: &Self, index: usize| (c.f.list(&inst)[index], c.f.block_list(Blocks(inst.words[1]))[index]);
        // The branches are in the order of their blocks.
        let place = |c: &Self, from: Block| c.slice_of(branches).binary_search_by_key(&from, |&end| c.f.block_of(end));
        let undefined = self.undef(inst.ty);
        let values = self.repeat(undefined, branches.count());
        let count = self.f.list(&inst).len();
        for index in 0..count {
            let (value, from) = input(self, index);
            if let Ok(place) = place(self, from) {
                self.set_part(values, place as u32, value);
            }
        }
        let gathered = self.gather(values, branches);
        let start = self.s.pool.count();
        self.s.blocks.clear();
        for index in 0..=count {
            let (value, from) = if index < count { input(self, index) } else { (gathered, hub) };
            if place(self, from).is_err() {
                self.push(value);
                self.push_block(from);
            }
        }
        self.set_inputs(phi, self.since(start), Flags::empty());
    }
}
