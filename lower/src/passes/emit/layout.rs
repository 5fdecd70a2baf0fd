//! Puts the blocks in order, cold ones last, and joins them with as few jumps as it can.
//!
//! An edge's edits go at the end of its source if that has no other edge. Else they go before the branch if the other
//! edge does not mind, after it if control falls through there, and otherwise into a stub of their own, which waits
//! for a gap in the code, and serves all edges with the same edits. Blocks that do nothing are passed over, and a short block that ends
//! by an indirect jump, or is a bare return, is copied in place of a hot jump to it.

use super::early::{Exits, own_blocks};
use super::trace::Step;
use super::{Emitter, Label};
use crate::ir::classes::Intrinsic;
use crate::ir::{Buffer, Function, Opcode, OutOfMemory, Value};
use crate::passes::backend::Backend;
use crate::records::body::*;
use crate::records::error::Result;
use crate::records::features::{OPTIMISE, RARE, SPEED};
use core::hint::cold_path;
use tablature_isa_macros::intrinsics::Properties;
use tablature_isa_macros::machine::RegSet;

/// The most instructions in a block that is copied.
const MOST_COPIED: usize = 6;
/// The most instructions in a loop that is aligned.
const MOST_ALIGNED: u32 = 16;
/// How many stubs an edge is compared with.
const MOST_COMPARED: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// The label that a jump to this block may go to instead, less its number.
    forward: u32,
    /// The edge whose edits come before its branch, and the index of the instruction that they precede.
    pub hoisted: (u32, Run),
    /// A stub that would like to lie just before it.
    stub: u32,
    /// The latest of the edges into it that have edits of their own, in `Scratch::stubs`.
    stubs: u32,
    /// The next block that is emitted, among the cold ones or among the others.
    next: u32,
    is_emitted: bool,
}

#[derive(Default)]
pub(crate) struct Scratch {
    pub places: Buffer<Place>,
    /// The first cold block that is emitted.
    first_cold: u32,
    /// Edges whose stubs wait for a gap.
    waiting: Buffer<u32>,
    /// Edges with edits, each with the one before it into the same block.
    stubs: Buffer<(u32, u32)>,
}

impl Scratch {
    /// Whether a block that has one way out, or none, needs no jump there. `None` if it is passed over.
    #[cfg(feature = "optimise")]
    #[inline(always)]
    pub fn falls(&self, func: &Function, body: &Body, number: u32) -> Option<bool> {
        let (place, block) = (&self.places[number as usize], &body.blocks[number as usize]);
        (!place.is_emitted).then_some(())?;
        let Some(edge) = body.edges[block.edges.range()].first() else { return Some(false) };
        // An indirect jump is copied in the place of a jump to it.
        let to = &body.blocks[edge.to as usize];
        let is_copied = to.exit == Exit::Away
            && !to.edges.is_empty()
            && func.last(to.ir).is_some_and(|last| func[last].opcode == Opcode::BranchIndirect)
            && !body.is_for_size();
        (place.forward == 0 && !is_copied)
            .then_some(edge.state == place.next || edge.state == body.blocks.count() + block.edges.0)
    }

    /// The label that stands for a block. One that is not yet settled is a header, which stays.
    pub fn label(&self, block: u32) -> u32 {
        label(&self.places, block)
    }
}

#[inline(always)]
fn label(places: &[Place], block: u32) -> u32 {
    block.wrapping_add(places[block as usize].forward)
}

/// Drops the edits that emit nothing, hoists what it can, orders the blocks, and makes each edge's `state` its label.
pub(super) fn prepare(
    backend: &Backend,
    func: &Function,
    body: &mut Body,
    exits: &Exits,
    scratch: &mut Scratch,
) -> Result<()> {
    let blank =
        Place { forward: 0, hoisted: (NONE, Run(0, 0)), stub: NONE, stubs: NONE, next: NONE, is_emitted: false };
    scratch.places.reset(body.blocks.len(), blank)?;
    scratch.waiting.clear();
    scratch.stubs.clear();
    let mut firsts = [NONE; 2];
    if OPTIMISE && !exits.is_empty() {
        own_blocks(body, exits).for_each(|block| scratch.places[block as usize].is_emitted = true);
    }
    for number in (0..body.blocks.count()).rev() {
        if OPTIMISE && scratch.places[number as usize].is_emitted {
            // Only the entry's is looked at.
            scratch.places[number as usize].next = firsts[0];
            continue;
        }
        let (edges, places, mut edits) = (body.blocks[number as usize].edges, &*scratch.places, 0);
        for edge in &mut body.edges[edges.range()] {
            edge.state = label(places, edge.to);
            edits |= edge.edits.0 ^ edge.edits.1;
        }
        let has_stub =
            edits != 0 && (lone_stub(body, scratch, number)? || place_edits(backend, func, body, scratch, number)?);
        let (block, place) = (&body.blocks[number as usize], &mut scratch.places[number as usize]);
        if block.exit == Exit::Jump
            && !has_stub
            && body.insts[block.insts.range()].iter().all(|inst| inst.marks.contains(Marks::DEAD))
            && !block.stores_phi
            && !block.is_header
            && number != 0
        {
            place.forward = body.edges[edges.0 as usize].state.wrapping_sub(number);
        } else {
            // Branches to the end of a function are often long ones.
            let goes_last = block.is_cold && !(OPTIMISE && body.is_for_size());
            place.next = core::mem::replace(&mut firsts[goes_last as usize], number);
        }
    }
    scratch.first_cold = firsts[1];
    Ok(())
}

/// As [`place_edits`], for the usual block: one that only jumps, with edits that it has no need to share.
#[cfg_attr(feature = "speed", inline(always))]
fn lone_stub(body: &mut Body, scratch: &mut Scratch, number: u32) -> Result<bool, OutOfMemory> {
    let (BlockInfo { edges, exit, .. }, count) = (body.blocks[number as usize], body.blocks.count());
    let edge = &body.edges[edges.0 as usize];
    if !SPEED
        || exit != Exit::Jump
        || body.edits[edge.edits.0 as usize].kind == EditKind::Spill
        || may_share(body, scratch, edge)
    {
        return Ok(false);
    }
    let before = core::mem::replace(&mut scratch.places[edge.to as usize].stubs, scratch.stubs.count());
    body.edges[edges.0 as usize].state = count + edges.0;
    scratch.stubs.push((edges.0, before)).map(|()| true)
}

/// Whether there is a stub that an edge could share. Sharing can cost a jump.
#[cfg_attr(feature = "speed", inline(always))]
fn may_share(body: &Body, scratch: &Scratch, edge: &Edge) -> bool {
    scratch.places[edge.to as usize].stubs != NONE && (edge.frequency <= ONCE || body.is_for_size())
}

/// Decides where the edits of a block's edges go, and says whether any has a stub of its own.
#[inline(never)]
fn place_edits(
    backend: &Backend,
    func: &Function,
    body: &mut Body,
    scratch: &mut Scratch,
    number: u32,
) -> Result<bool, OutOfMemory> {
    let (BlockInfo { edges, exit, .. }, count) = (body.blocks[number as usize], body.blocks.count());
    let mut has_stub = false;
    for at in edges.0..edges.1 {
        let edits = &mut body.edges[at as usize].edits;
        let is_void =
            |edit: &Edit| edit.kind == EditKind::Spill && body.virtuals[edit.value.index()].is(Facts::STORED_AT_DEF);
        while !edits.is_empty() && is_void(&body.edits[edits.0 as usize]) {
            edits.0 += 1;
        }
        if !edits.is_empty() {
            let owner =
                if may_share(body, scratch, &body.edges[at as usize]) { twin(func, body, scratch, at) } else { at };
            (body.edges[at as usize].state, has_stub) = (count + owner, has_stub || owner == at);
        }
    }
    if !has_stub {
        return Ok(false);
    } else if exit == Exit::Branch {
        scratch.places[number as usize].hoisted = hoist(backend, body, number);
    }
    for at in edges.0..edges.1 {
        let edge = &mut body.edges[at as usize];
        if edge.edits.is_empty() {
            edge.state = scratch.label(edge.to);
        } else if edge.state == count + at {
            let before = core::mem::replace(&mut scratch.places[edge.to as usize].stubs, scratch.stubs.count());
            scratch.stubs.push((at, before))?;
        }
    }
    Ok(true)
}

/// Whether two edits emit the same code.
#[inline(always)]
pub(super) fn is_same_edit(func: &Function, body: &Body, a: &Edit, b: &Edit) -> bool {
    let [first, second] = [&body.virtuals[a.value.index()], &body.virtuals[b.value.index()]];
    let is_equal = || {
        let (a, b) = (&func[Value(a.value.get())], &func[Value(b.value.get())]);
        (a.opcode, a.ty, a.words) == (b.opcode, b.ty, b.words)
    };
    let slot = |edit: &Edit| {
        let (it, home) = (&body.virtuals[edit.value.index()], &body.virtuals[body.home(edit.value.get()) as usize]);
        (it.ty, edit.kind == EditKind::Spill && it.is(Facts::STORED_AT_DEF), home.ty, home.link)
    };
    (a.kind, a.reg, a.from) == (b.kind, b.reg, b.from)
        && (a.value == b.value
            || a.kind == EditKind::Copy && first.ty == second.ty
            || first.is(Facts::REMADE) && second.is(Facts::REMADE) && !a.kind.touches_slot() && is_equal()
            || OPTIMISE && a.kind.touches_slot() && slot(a) == slot(b))
}

/// An edge to the same block with the same edits, whose stub this one can share; else this one.
#[inline(never)]
fn twin(func: &Function, body: &Body, scratch: &Scratch, at: u32) -> u32 {
    let edge = &body.edges[at as usize];
    let edits = &body.edits[edge.edits.range()];
    let stubs = &scratch.stubs;
    let latest = stubs.get(scratch.places[edge.to as usize].stubs as usize);
    let mut others = core::iter::successors(latest, |it| stubs.get(it.1 as usize)).take(MOST_COMPARED).map(|it| it.0);
    let matches = |&other: &u32| {
        let other = &body.edges[other as usize];
        other.edits.len() == edits.len()
            && (!body.blocks[other.from as usize].is_cold || body.blocks[edge.from as usize].is_cold)
            && edits.iter().zip(&body.edits[other.edits.range()]).all(|(a, b)| is_same_edit(func, body, a, b))
    };
    others.find(matches).unwrap_or(at)
}

/// Takes the edits of one of a branch's edges, if they only write registers that the other edge does not keep.
#[inline(never)]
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
        if edge.state != body.blocks.count() + (first + this) as u32 {
            continue;
        }
        let edits = &body.edits[edge.edits.range()];
        let (mut written, mut read, mut stores) = (0, 0, false);
        for edit in edits {
            match edit.kind {
                kind if kind.writes_register() => written |= 1u64 << edit.reg.0,
                EditKind::Spill => read |= 1u64 << edit.reg.0,
                // A phi's slot may hold a value that the other edge needs.
                _ => stores = true,
            }
            read |= if edit.kind == EditKind::Copy { 1u64 << edit.from.0 } else { 0 };
        }
        let (written, read) = (body.around(written), body.around(read));
        // The stub that this saves costs a jump, and about two edits' bytes.
        let wasted = (frequency - edge.frequency.min(frequency)) as u64 * edits.len() as u64;
        let is_cheap = wasted <= edge.frequency as u64 * 2 + ONCE as u64;
        let branch = insts.1 - 1;
        if stores || !is_cheap || written & (other.keeps | registers(branch)) != 0 {
            continue;
        }
        // Before the compare, the flags are free, and the compare stays beside its branch.
        let compare = &body.insts[branch.saturating_sub(1) as usize];
        let is_plain = branch > insts.0
            && !compare.marks.intersects(Marks::CONSTRAINED | Marks::STORES_RESULT | Marks::DEAD)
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
    #[inline(never)]
    pub(super) fn blocks(&mut self, exits: &Exits) -> Result<()> {
        // The entry block is never cold, nor passed over.
        let (mut number, mut falls, mut cold) = (0, true, self.scratch.layout.first_cold);
        if OPTIMISE && !exits.is_empty() {
            let Edge { to, frequency, .. } = self.body.edges[self.exit_early(exits)? as usize];
            number = self.scratch.layout.places[0].next;
            if number == NONE {
                number = core::mem::replace(&mut cold, NONE);
            }
            falls = self.go(self.scratch.layout.label(to), number, frequency)?;
        } else {
            (self.backend.prologue)(self)?;
        }
        while number != NONE {
            let place = &mut self.scratch.layout.places[number as usize];
            let (stub, next) =
                (place.stub, if place.next != NONE { place.next } else { core::mem::replace(&mut cold, NONE) });
            place.is_emitted = true;
            if !falls {
                self.flush()?;
                self.gap()?;
            }
            match stub {
                NONE => {}
                _ if falls => self.scratch.layout.waiting.push(stub)?,
                _ => _ = self.stub(stub, number)?,
            }
            if OPTIMISE && self.body.blocks[number as usize].is_header {
                self.align_loop(number)?;
            }
            self.enter(Label(number))?;
            (falls, number) = (self.block(number, next)?, next);
        }
        self.flush()
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn flush(&mut self) -> Result<()> {
        while let Some(edge) = self.scratch.layout.waiting.pop() {
            cold_path();
            self.stub(edge, NONE)?;
        }
        Ok(())
    }

    /// Aligns a loop that is small enough to gain by being fetched at once.
    #[inline(never)]
    fn align_loop(&mut self, header: u32) -> Result<()> {
        let block = &self.body.blocks[header as usize];
        let (it, log2) =
            (&self.body.loops[block.within as usize], self.target.tuning().map_or(0, |it| it.loop_align_log2));
        let is_small = self.body.blocks[it.last as usize].insts.1 - block.insts.0 <= MOST_ALIGNED && it.calls == 0;
        let is_wanted = log2 != 0 && self.target.bundle_log2 == 0 && !self.prefers_size();
        if is_wanted && is_small && block.frequency >= 4 * ONCE { self.align(log2) } else { Ok(()) }
    }

    /// The label that an edge leads to, after its edits.
    fn beyond(&self, edge: u32) -> u32 {
        let Edge { to, state, .. } = self.body.edges[edge as usize];
        if self.has_stub(edge) { self.scratch.layout.label(to) } else { state }
    }

    /// Whether an edge has edits, and shares no other's.
    fn has_stub(&self, edge: u32) -> bool {
        self.body.edges[edge as usize].state == self.body.blocks.count() + edge
    }

    /// Emits an edge's edits and goes on to its target. Says whether control falls through to `next`.
    #[inline(never)]
    fn stub(&mut self, edge: u32, next: u32) -> Result<bool> {
        let Edge { edits, state, frequency, .. } = self.body.edges[edge as usize];
        if self.has_stub(edge) {
            self.trace(Step::Edge(edge))?;
            self.enter(Label(state))?;
            self.edits(edits, false)?;
        }
        self.go(self.beyond(edge), next, frequency)
    }

    /// Leaves an edge's stub, if it has one, for later.
    #[cfg_attr(feature = "speed", inline(always))]
    fn defer(&mut self, edge: u32) -> Result<()> {
        if !self.has_stub(edge) {
            return Ok(());
        }
        cold_path();
        let target = self.beyond(edge);
        let layout = &mut self.scratch.layout;
        match layout.places.get_mut(target as usize) {
            Some(place) if place.stub == NONE && !place.is_emitted => place.stub = edge,
            _ => layout.waiting.push(edge)?,
        }
        Ok(())
    }

    fn go(&mut self, target: u32, next: u32, frequency: u32) -> Result<bool> {
        if target == next {
            return Ok(true);
        }
        let is_short = |&&BlockInfo { insts, exit, edits, ir, stores_phi, .. }: &&BlockInfo| {
            let is_bare = self.frame.saved == 0 && self.frame.size == 0 && !self.frame.has_pointer && !stores_phi;
            let is_worth_it = |last: Value| match self.func[last].opcode {
                Opcode::BranchIndirect if RARE => {
                    let mut insts = self.body.insts[insts.range()].iter();
                    frequency > 1 && !self.prefers_size() && insts.all(|inst| self.may_copy(inst))
                }
                Opcode::Return => {
                    is_bare && edits.is_empty() && self.body.insts[insts.0 as usize].row == self.backend.return_row
                }
                _ => false,
            };
            exit == Exit::Away
                && insts.len() + edits.len() <= MOST_COPIED
                && self.func.last(ir).is_some_and(is_worth_it)
        };
        if self.body.blocks.get(target as usize).filter(is_short).is_some() {
            let block = self.block;
            self.copied(target)?;
            self.block = block;
        } else {
            self.branch(&self.backend.jump, Label(target))?;
        }
        Ok(false)
    }

    /// A second copy of inline assembly would define its labels again, and an intrinsic's row may forbid one. The rows of
    /// a user's own intrinsics are not known here.
    fn may_copy(&self, inst: &MachineInst) -> bool {
        let call = (inst.origin != Value::NONE).then(|| self.func.view(inst.origin).cast::<Intrinsic>()).flatten();
        let properties = |call: Intrinsic<'_>| crate::isa::INTRINSICS.get(call.id()).map(|it| it.facts().properties);
        let allows = |it: Properties| !it.intersects(Properties::NO_DUPLICATE | Properties::CONVERGENT);
        !inst.marks.contains(Marks::ASSEMBLY) && call.is_none_or(|call| properties(call).is_some_and(allows))
    }

    #[inline(never)]
    fn copied(&mut self, number: u32) -> Result<()> {
        self.insts(number)
    }

    /// Emits a block and its way out. Says whether control falls through to `next`.
    #[cfg_attr(feature = "speed", inline(always))]
    fn block(&mut self, number: u32, next: u32) -> Result<bool> {
        #[cfg(feature = "optimise")]
        if !self.scratch.tails.has_cut(number) {
            self.insts(number)?;
        } else if self.cut_block(number)? {
            return Ok(false);
        }
        #[cfg(not(feature = "optimise"))]
        self.insts(number)?;
        let body = self.body;
        let BlockInfo { exit, edges, insts, .. } = body.blocks[number as usize];
        let (mut taken, mut other) = (edges.0, edges.0 + 1);
        match exit {
            Exit::Invoke if RARE => other = self.defer(other).map(|()| taken)?,
            Exit::Jump | Exit::Invoke => other = taken,
            Exit::Away => {
                cold_path();
                return (edges.0..edges.1).try_for_each(|edge| self.defer(edge)).map(|()| false);
            }
            Exit::Branch => {
                // What it costs to leave an edge to follow the branch: a jump, unless it leads to the next block.
                let jump = |edge: u32| u64::from(body.edges[edge as usize].frequency) + u64::from(ONCE);
                let follows = |edge: u32, taken: u32| {
                    (if self.beyond(edge) != next { jump(edge) } else { 0 })
                        + if self.has_stub(taken) { jump(taken) } else { 0 }
                };
                let inverts = match self.has_stub(taken) || self.has_stub(other) {
                    false if SPEED && body.edges[other as usize].state == next => false,
                    false if SPEED && body.edges[taken as usize].state == next => true,
                    _ => follows(taken, other) < follows(other, taken),
                };
                let mut branch = body.insts[insts.1 as usize - 1];
                if inverts {
                    (self.backend.invert)(&mut branch);
                    (taken, other) = (other, taken);
                }
                self.branch(&branch, Label(body.edges[taken as usize].state))?;
                self.defer(taken)?;
            }
        }
        // A stub's label is no block's.
        if body.edges[other as usize].state == next { Ok(true) } else { self.stub(other, next) }
    }
}
