//! Control flow: new blocks, and what is settled when all rewrites are done.
//!
//! A rewrite never splits a block. It writes its branches and labels in line, as assembly would, and [`Cursor::settle`]
//! cuts the blocks at the labels and repairs each phi once. So a rewrite costs only what it makes.

use super::{Cursor, Parts};
use crate::ir::{Block, Blocks, Case, Flags, Inst, Likelihood, Opcode, Type, Value, classes};

/// A way into a new block: the branch that takes it.
#[derive(Clone, Copy, Debug)]
pub struct Edge(Value);

/// On a branch: a phi names it, so it must stay whole. On a phi: it names branches, not blocks.
pub(super) const NAMED: Flags = Flags::EXACT;

const MANY_PHIS: usize = 32;

/// Sorts by value and then block.
pub(super) fn sort(cases: &mut [Case]) {
    let key = |case: &Case| (case.value, case.block);
    if !super::SPEED || !cases.is_sorted_by_key(key) {
        crate::records::sort::by_order(cases, |first, second| key(first) < key(second));
    }
}

fn edge_key(to: Block, from: Block) -> i64 {
    i64::from(to.0) << 32 | i64::from(from.0)
}

impl Cursor<'_> {
    /// A new block, to be started by [`Cursor::label`].
    pub fn block(&mut self) -> Block {
        let block = self.f.add_block();
        self.check(block).unwrap_or(Block(0))
    }

    /// Starts a new block, after a branch. The last one started goes on with what follows the rewritten instruction.
    pub fn label(&mut self, block: Block) {
        self.touch(self.f.block_of(self.at));
        let label = self.jump(block).0;
        let pushed = self.s.labels.push(label);
        self.check(pushed);
    }

    /// Goes to a block.
    pub fn jump(&mut self, to: Block) -> Edge {
        Edge(self.emit(Inst::new(Opcode::Jump, Type::VOID, [to.0, 0, 0])))
    }

    /// Goes to one of two blocks.
    pub fn branch(&mut self, condition: Value, targets: [Block; 2], likelihood: Likelihood) -> Edge {
        let inst = Inst::new(Opcode::Branch, Type::VOID, [condition.0, targets[0].0, targets[1].0]);
        Edge(self.emit(inst.with_small(likelihood.to_field())))
    }

    /// Whether a block has so many phis that a rewrite must not add edges to it freely: each costs an input of every phi.
    #[cfg_attr(feature = "speed", inline)]
    pub(super) fn has_many_phis(&self, block: Block) -> bool {
        self.f.insts(block).take_while(|&it| self.f[it].opcode == Opcode::Phi).nth(MANY_PHIS).is_some()
    }

    /// Goes on in a new block, and gives that with the way in.
    pub(super) fn start_loop(&mut self) -> (Block, Edge) {
        let head = self.block();
        let entry = self.jump(head);
        self.label(head);
        (head, entry)
    }

    /// Goes back to `head` unless `done` holds, and gives that way back.
    pub(super) fn end_loop(&mut self, head: Block, done: Value, likelihood: Likelihood) -> Edge {
        let exit = self.block();
        let back = self.branch(done, [exit, head], likelihood);
        self.label(exit);
        back
    }

    /// A phi, right after a label, whose inputs [`Cursor::join`] gives.
    pub fn phi(&mut self, ty: Type) -> Value {
        self.emit(Inst::new(Opcode::FakeDef, ty, [0; 3]))
    }

    /// Gives a phi its inputs.
    pub fn join(&mut self, phi: Value, inputs: [(Value, Edge); 2]) {
        let values = self.list(&inputs.map(|(value, _)| value));
        self.s.blocks.clear();
        for (_, Edge(branch)) in inputs {
            self.f.inst_mut(branch).flags = NAMED;
            self.push_block(Block(branch.0));
        }
        self.set_inputs(phi, values, NAMED);
    }

    pub(super) fn push_block(&mut self, block: Block) {
        let pushed = self.s.blocks.push(block);
        self.check(pushed);
    }

    /// Makes a node a phi of these values, from the blocks in the buffer.
    pub(super) fn set_inputs(&mut self, phi: Value, values: Parts, flags: Flags) {
        let values = self.add_list(values);
        let blocks = self.f.add_blocks(&self.s.blocks);
        if super::MORE && flags.contains(NAMED) {
            let pushed = self.s.joins.push(phi);
            self.check(pushed);
        }
        if let (Some(blocks), None) = (self.check(blocks), self.error) {
            self.f.replace(phi, Inst::new(Opcode::Phi, self.ty(phi), [values, blocks.0, 0]).with_flags(flags));
        }
    }

    /// Notes, before its end is rewritten, that the phis after a block need repair.
    pub(super) fn touch(&mut self, block: Block) {
        let sized = self.s.touched.resize(self.old_blocks, false);
        self.check(sized);
        if self.s.touched.get_mut(block.index()).is_some_and(|touched| !core::mem::replace(touched, true)) {
            self.note_edges(block, block, Block::NONE);
        }
    }

    /// Notes that `piece`, a part of the old block `origin`, leads to phis that must name `name`.
    fn note_edges(&mut self, piece: Block, origin: Block, name: Block) {
        let Some(last) = self.f.last(piece) else { return };
        let (mut pushed, mut before, inst) = (Ok(()), Block::NONE, &self.f[last]);
        let mut note = |to: Block| {
            let has_phis = || self.f.first(to).is_some_and(|first| self.f[first].opcode == Opcode::Phi);
            if to.index() < self.old_blocks && has_phis() && core::mem::replace(&mut before, to) != to {
                pushed = pushed.and(self.s.edges.push(Case::new(edge_key(to, origin), name)));
            }
        };
        match inst.opcode {
            Opcode::Branch if crate::records::features::SPEED => {
                [inst.target(1), inst.target(2)].into_iter().for_each(&mut note)
            }
            _ => self.f.targets(inst).for_each(&mut note),
        }
        self.check(pushed);
    }

    /// Makes the function valid again.
    pub(super) fn settle(&mut self) {
        if super::WIDE_TYPES {
            self.fill_phis();
        }
        if self.error.is_none() && !self.s.touched.is_empty() {
            self.cut_blocks();
            self.repair_phis();
        }
        if self.error.is_none() && !self.s.forwarded.is_empty() {
            self.replace_operands();
        }
    }

    fn cut_blocks(&mut self) {
        // With every label flagged, one walk from each moves just its own instructions.
        const LABEL: Flags = Flags::DISJOINT;
        for &label in self.s.labels.iter() {
            self.f.inst_mut(label).flags = LABEL;
        }
        for index in 0..self.s.labels.len() {
            let label = self.s.labels[index];
            let (origin, piece) = (self.f.block_of(label), self.f[label].target(0));
            let is_own = |inst: &Inst| inst.opcode != Opcode::Jump || inst.flags != LABEL;
            while let Some(value) = self.f.next(label).filter(|&next| is_own(&self.f[next])) {
                self.f.unlink(value);
                self.f.link(value, piece, Value::NONE);
            }
            self.note_edges(piece, origin, piece);
        }
        for &label in self.s.labels.iter() {
            self.f.remove(label);
        }
        for block in (0..self.s.touched.count()).map(Block) {
            if self.s.touched[block.index()] {
                self.note_edges(block, block, block);
            }
        }
        for &phi in self.s.joins.iter().filter(|_| super::MORE) {
            if self.f[phi].opcode == Opcode::Phi {
                self.f.inst_mut(phi).flags = Flags::empty();
                let list = Blocks(self.f[phi].words[1]);
                for index in 0..self.f.block_list(list).len() {
                    let branch = Value(self.f.block_list(list)[index].0);
                    self.f.inst_mut(branch).flags = Flags::empty();
                    self.f.block_list_mut(list)[index] = self.f.block_of(branch);
                }
            }
        }
    }

    fn repair_phis(&mut self) {
        sort(&mut self.s.edges);
        let mut start = 0;
        while let Some(first) = self.s.edges.get(start) {
            let block = Block((first.value >> 32) as u32);
            let end =
                start + self.s.edges[start..].iter().take_while(|edge| edge.value >> 32 == first.value >> 32).count();
            let mut next = self.f.first(block);
            while let Some(phi) = next.filter(|&phi| self.f[phi].opcode == Opcode::Phi) {
                if !(crate::records::features::SPEED && self.rename_inputs(Blocks(self.f[phi].words[1]), start..end)) {
                    self.repair_phi(phi, block);
                }
                next = self.f.next(phi);
            }
            start = end;
        }
    }

    /// Renames the touched blocks among a phi's, if just one piece of each leads here, and says whether that is so.
    fn rename_inputs(&mut self, blocks: Blocks, edges: core::ops::Range<usize>) -> bool {
        // A touched block has one entry that names no piece, and it sorts last.
        let edges = &self.s.edges[edges];
        let is_single = |pair: &[Case]| matches!(pair, [a, b] if a.value == b.value && a.block != Block::NONE && b.block == Block::NONE);
        if edges.len() > 16 || !edges.chunks(2).all(is_single) {
            return false;
        }
        for from in
            self.f.block_list_mut(blocks).iter_mut().filter(|from| self.s.touched.get(from.index()) == Some(&true))
        {
            *from = edges.iter().find(|edge| edge.value as u32 == from.0).map_or(*from, |edge| edge.block);
        }
        true
    }

    /// Replaces each input from a touched block by one for each of its pieces that leads here.
    fn repair_phi(&mut self, phi: Value, block: Block) {
        let Some(inputs) = self.f.view(phi).cast::<classes::Phi>() else { return };
        self.s.pool.clear();
        self.s.blocks.clear();
        let mut pushed = Ok(());
        for (&value, &from) in inputs.values().iter().zip(inputs.blocks()) {
            let mut add = |from| pushed = pushed.and(self.s.pool.push(value)).and(self.s.blocks.push(from));
            if !self.s.touched[from.index()] {
                add(from);
                continue;
            }
            let (key, mut before) = (edge_key(block, from), Block::NONE);
            let edges = &self.s.edges[self.s.edges.partition_point(|edge| edge.value < key)..];
            for edge in edges.iter().take_while(|edge| edge.value == key && edge.block != Block::NONE) {
                if core::mem::replace(&mut before, edge.block) != edge.block {
                    add(edge.block);
                }
            }
        }
        self.check(pushed);
        self.set_inputs(phi, self.since(0), Flags::empty());
    }

    /// Uses tend to follow soon after a definition, so the search starts there and ends when it has found them all.
    pub(super) fn replace_operands(&mut self) {
        let (mut first, mut left) = (u32::MAX, 0u64);
        for index in 0..self.s.forwarded.len() {
            self.resolve(self.s.forwarded[index]);
        }
        for &value in self.s.forwarded.iter().filter(|&&value| self.is_forwarded(value) && self.f[value].uses() > 0) {
            // A count that has stuck at its maximum says nothing.
            left += if self.f[value].uses() < u16::MAX.into() { self.f[value].uses() } else { u32::MAX } as u64;
            first = first.min(value.0);
        }
        let count = self.f.value_count() as u32;
        for value in (first..count).chain(0..first).map(Value) {
            if left == 0 || value.0 >= count {
                break;
            }
            let inst = self.f[value];
            let fixed = inst.opcode.values();
            for index in 0..fixed + self.f.list(&inst).len() {
                let operand = if index < fixed { inst.arg(index) } else { self.f.list(&inst)[index - fixed] };
                if self.is_forwarded(operand) {
                    self.f.set_operand(value, index, self.f[operand].arg(0));
                    left = left.saturating_sub(1);
                }
            }
        }
        for &value in self.s.forwarded.iter() {
            self.f.replace(value, Inst::new(Opcode::ImplicitDef, Type::VOID, [0; 3]));
        }
    }
}
