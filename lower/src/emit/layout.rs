//! Puts the blocks in order, cold ones last, and joins them with as few jumps as it can.
//!
//! An edge's edits go at the end of its source if that has no other edge. Else they go before the branch if the other
//! edge does not mind, after it if control falls through there, and otherwise into a stub of their own, which waits
//! for a gap in the code. Blocks that do nothing are passed over, and a short block that ends
//! by an indirect jump is copied in place of a hot jump to it.

use super::{Emitter, Label};
use crate::backend::Backend;
use crate::body::*;
use crate::dense::Dense;
use crate::error::Result;
use crate::ir::{Buffer, Opcode};
use tablature_isa_macros::machine::RegSet;

/// The most instructions in a block that is copied.
const MOST_COPIED: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The block that a jump to this one may go to instead.
    forward: u32,
    /// The edge whose edits come before its branch, and the index of the instruction that they precede.
    pub hoisted: (u32, Run),
    /// A stub that would like to lie just before it.
    stub: u32,
    is_emitted: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub places: Dense<Place>,
    order: Buffer<u32>,
    /// Edges whose stubs wait for a gap.
    waiting: Buffer<u32>,
}

impl Scratch {
    /// The label that stands for a block.
    pub fn label(&self, block: u32) -> u32 {
        self.places[block as usize].forward
    }
}

/// Drops the edits that emit nothing, hoists what it can, orders the blocks, and makes each edge's `state` its label.
pub(super) fn prepare(backend: &Backend, body: &mut Body, scratch: &mut Scratch) -> Result<()> {
    let blank = Place { forward: 0, hoisted: (NONE, Run(0, 0)), stub: NONE, is_emitted: false };
    scratch.places.reset(body.blocks.len(), blank)?;
    scratch.order.clear();
    scratch.waiting.clear();
    let count = body.blocks.count();
    for number in (0..count).rev() {
        let BlockInfo { edges, exit, insts, stores_phi, is_header, .. } = body.blocks[number as usize];
        let mut has_edits = false;
        for edge in &mut body.edges[edges.range()] {
            let is_void = |edit: &Edit| {
                edit.kind == EditKind::Spill && body.virtuals[edit.value as usize].is(Facts::STORED_AT_DEF)
            };
            while !edge.edits.is_empty() && is_void(&body.edits[edge.edits.0 as usize]) {
                edge.edits.0 += 1;
            }
            has_edits |= !edge.edits.is_empty();
        }
        if has_edits && exit == Exit::Branch {
            scratch.places[number as usize].hoisted = hoist(backend, body, number);
        }
        for (at, edge) in (edges.0..).zip(&mut body.edges[edges.range()]) {
            edge.state = match edge.edits.is_empty() || exit == Exit::Jump {
                true if edge.to > number => scratch.places[edge.to as usize].forward,
                true => edge.to,
                false => count + at,
            };
        }
        let is_empty = || body.insts[insts.range()].iter().all(|inst| inst.marks.contains(Marks::DEAD));
        let passes = exit == Exit::Jump && !has_edits && !stores_phi && !is_header && number != 0 && is_empty();
        scratch.places[number as usize].forward = if passes { body.edges[edges.0 as usize].state } else { number };
    }
    for is_cold in [false, true] {
        for (number, (block, place)) in (0..).zip(body.blocks.iter().zip(scratch.places.iter())) {
            if block.is_cold == is_cold && place.forward == number {
                scratch.order.push(number)?;
            }
        }
    }
    Ok(())
}

/// Takes the edits of one of a branch's edges, if they only write registers that the other edge does not keep.
fn hoist(backend: &Backend, body: &mut Body, number: u32) -> (u32, Run) {
    let BlockInfo { edges, insts, frequency, edits: own, .. } = body.blocks[number as usize];
    let registers = |index: u32| -> RegSet {
        let (inst, roles) = (&body.insts[index as usize], &backend.roles[body.insts[index as usize].row as usize]);
        let operands = Bits((roles.uses | roles.defs) as u64).map(|slot| inst.reg(slot % 8).0 as u32);
        operands.fold(0, |set, reg| set | 1u64.checked_shl(reg).unwrap_or(0))
    };
    let first = edges.0 as usize;
    let hotter = (body.edges[first + 1].frequency > body.edges[first].frequency) as usize;
    for (this, other) in [(hotter, 1 - hotter), (1 - hotter, hotter)] {
        let (edge, other) = (&body.edges[first + this], &body.edges[first + other]);
        let edits = &body.edits[edge.edits.range()];
        let (mut written, mut read, mut stores) = (0, 0, false);
        for edit in edits {
            match edit.kind {
                EditKind::Copy | EditKind::Load => written |= 1u64 << edit.reg.0,
                EditKind::Spill => read |= 1u64 << edit.reg.0,
                // A phi's slot may hold a value that the other edge needs.
                _ => stores = true,
            }
            read |= if edit.kind == EditKind::Copy { 1u64 << edit.from.0 } else { 0 };
        }
        // The stub that this saves costs a jump, and about two edits' bytes.
        let wasted = (frequency - edge.frequency.min(frequency)) as u64 * edits.len() as u64;
        let is_cheap = wasted <= edge.frequency as u64 * 2 + ONCE as u64;
        let branch = insts.1 - 1;
        if edits.is_empty() || stores || !is_cheap || written & (other.keeps | registers(branch)) != 0 {
            continue;
        }
        // Before the compare, the flags are free, and the compare stays beside its branch.
        let compare = &body.insts[branch.saturating_sub(1) as usize];
        let is_plain = branch > insts.0
            && !compare.marks.intersects(Marks::EXTRA | Marks::STORES_RESULT | Marks::DEAD)
            && body.edits[own.range()].last().is_none_or(|edit| edit.before != branch)
            && registers(branch - 1)
                & if backend.roles[compare.row as usize].defs == 0 { written } else { written | read }
                == 0;
        let taken = core::mem::take(&mut body.edges[first + this].edits);
        return (branch - is_plain as u32, taken);
    }
    (NONE, Run(0, 0))
}

impl Emitter<'_> {
    pub(super) fn blocks(&mut self) -> Result<()> {
        let mut falls = true;
        for at in 0..self.scratch.layout.order.len() {
            let number = self.scratch.layout.order[at];
            let next = self.scratch.layout.order.get(at + 1).copied().unwrap_or(NONE);
            let stub = core::mem::replace(&mut self.scratch.layout.places[number as usize].stub, NONE);
            self.scratch.layout.places[number as usize].is_emitted = true;
            if !falls {
                self.flush()?;
                self.gap()?;
            }
            match stub {
                NONE => {}
                _ if falls => self.scratch.layout.waiting.push(stub)?,
                _ => _ = self.stub(stub, number)?,
            }
            self.bind(Label(number));
            falls = self.block(number, next)?;
        }
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        while let Some(edge) = self.scratch.layout.waiting.pop() {
            self.stub(edge, NONE)?;
        }
        Ok(())
    }

    /// The label that an edge leads to, after its edits.
    fn beyond(&self, edge: u32) -> u32 {
        self.scratch.layout.label(self.body.edges[edge as usize].to)
    }

    /// Emits an edge's edits and goes on to its target. Says whether control falls through to `next`.
    fn stub(&mut self, edge: u32, next: u32) -> Result<bool> {
        let Edge { edits, state, frequency, .. } = self.body.edges[edge as usize];
        if state >= self.body.blocks.count() {
            self.bind(Label(state));
        }
        self.edits(edits, false)?;
        self.go(self.beyond(edge), next, frequency)
    }

    /// Leaves an edge's stub, if it has one, for later.
    fn defer(&mut self, edge: u32) -> Result<()> {
        if self.body.edges[edge as usize].edits.is_empty() {
            return Ok(());
        }
        let target = self.beyond(edge);
        let layout = &mut self.scratch.layout;
        match &mut layout.places[target as usize] {
            place if place.stub == NONE && !place.is_emitted => place.stub = edge,
            _ => layout.waiting.push(edge)?,
        }
        Ok(())
    }

    fn go(&mut self, target: u32, next: u32, frequency: u32) -> Result<bool> {
        if target == next {
            return Ok(true);
        }
        let BlockInfo { insts, exit, edits, ir, .. } = self.body.blocks[target as usize];
        let is_dispatch = || self.func.last(ir).is_some_and(|last| self.func[last].opcode == Opcode::BranchIndirect);
        if exit == Exit::Away
            && insts.len() + edits.len() <= MOST_COPIED
            && frequency > 1
            && is_dispatch()
            && !self.prefers_size()
        {
            let block = self.block;
            self.insts(target, NONE, (NONE, Run(0, 0)))?;
            self.block = block;
        } else {
            self.branch(&self.backend.jump, Label(target))?;
        }
        Ok(false)
    }

    /// Emits a block and its way out. Says whether control falls through to `next`.
    fn block(&mut self, number: u32, next: u32) -> Result<bool> {
        let BlockInfo { exit, edges, insts, .. } = self.body.blocks[number as usize];
        let last = if exit == Exit::Branch { insts.1 - 1 } else { NONE };
        self.insts(number, last, self.scratch.layout.places[number as usize].hoisted)?;
        let (mut taken, mut other) = (edges.0, edges.0 + 1);
        match exit {
            Exit::Jump => self.stub(taken, next),
            Exit::Invoke => self.defer(other).and_then(|()| self.stub(taken, next)),
            Exit::Away => (edges.0..edges.1).try_for_each(|edge| self.defer(edge)).map(|()| false),
            Exit::Branch => {
                // What it costs to leave an edge to follow the branch: a jump, unless it leads to the next block.
                let follows = |edge: u32, taken: u32| -> u64 {
                    let (it, taken) = (&self.body.edges[edge as usize], &self.body.edges[taken as usize]);
                    let jump = |edge: &Edge| edge.frequency as u64 + ONCE as u64;
                    (self.beyond(edge) != next) as u64 * jump(it) + !taken.edits.is_empty() as u64 * jump(taken)
                };
                let mut branch = self.body.insts[last as usize];
                if follows(taken, other) < follows(other, taken) {
                    (self.backend.invert)(&mut branch);
                    (taken, other) = (other, taken);
                }
                self.branch(&branch, Label(self.body.edges[taken as usize].state))?;
                self.defer(taken)?;
                self.stub(other, next)
            }
        }
    }
}
