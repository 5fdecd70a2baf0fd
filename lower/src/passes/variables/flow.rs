//! Finds what is known at the start of each block, in one walk in the order of allocation.
//!
//! A join keeps what holds on all of its forward edges. Backward edges are not followed: a loop's header keeps only what
//! nothing in the loop changes, and the registers that the allocator restores on the way back. An edge into the middle
//! of a loop counts as one to its header too.

use super::state::{REGISTERS, Source};
use super::{Lowered, Tracker};
use crate::ir::{Buffer, OutOfMemory};
use crate::records::body::*;
use tablature_isa_macros::machine::RegSet;

type Result<T = ()> = core::result::Result<T, OutOfMemory>;

/// The most that is known at the end of a block.
const MOST_FACTS: usize = 256;
/// How many of a loop's writes to one key are looked at.
const MOST_WRITES: usize = 32;
/// How many loops an edge may enter other than by their headers.
const MOST_ENTERED: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Span {
    /// The time at its start and at its end. The legaliser may have made several blocks of one.
    pub times: (u32, u32),
    /// The first write after its start.
    pub first_write: u32,
    /// What is known on entry, once an edge into it has been seen.
    facts: Option<Run>,
}

#[derive(Default)]
pub(super) struct Flow {
    /// By block.
    pub spans: Buffer<Span>,
    facts: Buffer<(u32, u32)>,
    /// By loop, the registers that it writes.
    written: Buffer<RegSet>,
    /// Whether an edge has entered too many loops, so that no later header knows anything.
    is_tangled: bool,
    /// The writes to other keys within loops: the key, the block and the content.
    changes: Buffer<(u32, u32, u32)>,
    /// The next write.
    cursor: usize,
}

impl Tracker {
    pub(super) fn solve(&mut self, lowered: &Lowered<'_>) -> Result {
        let body = lowered.body;
        self.time_blocks(lowered)?;
        self.survey_loops(lowered)?;
        self.flow.facts.clear();
        self.flow.is_tangled = false;
        for &param in lowered.func.params.iter() {
            let it = self.state.values[param.index()];
            if let (Source::Register(reg), true) = (it.source, it.is_wanted) {
                self.flow.facts.push((reg.0.into(), param.0))?;
            }
        }
        self.flow.spans[0].facts = Some(Run(0, self.flow.facts.count()));
        for (number, block) in (0..).zip(body.blocks.iter()) {
            if block.is_header {
                self.keep_invariants(lowered, number);
            }
            let mut edges = (block.edges.0..block.edges.1).filter(|&edge| body.edges[edge as usize].to > number);
            if edges.clone().next().is_none() {
                continue;
            }
            self.state.log.clear();
            self.enter(lowered, number)?;
            self.go_to_time(number, self.flow.spans[number as usize].times.1)?;
            self.run_block(lowered, number, |tracker| tracker.cross(lowered, block.edges.0 + 1))?;
            let (book, mut room) = (&self.book, MOST_FACTS);
            self.state.retain(|state, key| {
                let is_kept = room > 0 && book.is_seen_from(key.checked_sub(state.first_atom), number + 1);
                room -= usize::from(is_kept);
                is_kept
            })?;
            edges.try_for_each(|edge| if body.unwinds(edge) { Ok(()) } else { self.cross(lowered, edge) })?;
        }
        self.state.load(&[])
    }

    fn time_blocks(&mut self, &Lowered { func, body, .. }: &Lowered<'_>) -> Result {
        self.flow.spans.clear();
        for (number, block) in (0..).zip(body.blocks.iter()) {
            let edges =
                core::iter::successors(body.edges.get(block.entry as usize), |it| body.edges.get(it.next as usize));
            let before = || edges.map(|it| it.from).find(|&from| from < number);
            let own = self.starts.get(block.ir.index()).copied();
            let start = own.or_else(|| Some(self.flow.spans[before()? as usize].times.1)).unwrap_or(0);
            let (last, limit) = (func.last(block.ir).map_or(0, |last| func.location(last).0), self.moment(start).end);
            let end = if (start..=limit).contains(&last) { last } else { own.map_or(start, |_| limit) };
            let first_write = self.book.writes.partition_point(|write| write.time <= start) as u32;
            self.flow.spans.push(Span { times: (start, end), first_write, facts: None })?;
        }
        Ok(())
    }

    /// Finds what each loop changes, by running its blocks while nothing is known.
    fn survey_loops(&mut self, lowered: &Lowered<'_>) -> Result {
        let body = lowered.body;
        self.state.start(body, self.book.atoms.len())?;
        self.flow.written.reset(body.loops.len(), 0)?;
        self.flow.changes.clear();
        for (number, block) in (0..).zip(body.blocks.iter()).filter(|it| it.1.within != NONE) {
            (self.state.written, self.state.notes_stores) = (0, true);
            self.state.stores.clear();
            self.state.define_phis(lowered, block)?;
            self.run_block(lowered, number, |_| Ok(()))?;
            for edge in &body.edges[block.edges.range()] {
                body.edits[edge.edits.range()].iter().try_for_each(|edit| self.state.begin_edit(lowered, edit))?;
            }
            self.flow.written[block.within as usize] |= self.state.written;
            let Span { times: (_, end), first_write, .. } = self.flow.spans[number as usize];
            let writes = self.book.writes[first_write as usize..].iter().take_while(|write| write.time <= end);
            let changes = writes.map(|write| (self.state.first_atom + write.atom, write.recipe));
            for (key, content) in changes.chain(self.state.stores.iter().copied()) {
                self.flow.changes.push((key, number, content))?;
            }
            self.state.log.clear();
        }
        self.state.notes_stores = false;
        self.flow.changes.sort_unstable_by_key(|it| u64::from(it.0) << 32 | u64::from(it.1));
        for (at, it) in body.loops.iter().enumerate().rev() {
            let written = self.flow.written[at];
            self.flow.written.get_mut(it.parent as usize).into_iter().for_each(|outer| *outer |= written);
        }
        Ok(())
    }

    fn keep_invariants(&mut self, lowered: &Lowered<'_>, header: u32) {
        let (body, within) = (lowered.body, lowered.body.blocks[header as usize].within as usize);
        let (Loop { last, state, .. }, written) = (body.loops[within], self.flow.written[within]);
        let (restored, changes) = (body.snapshots[state as usize], &self.flow.changes);
        filter(&mut self.flow.facts, &mut self.flow.spans[header as usize].facts, |key, content| {
            if self.flow.is_tangled {
                return false;
            } else if key < REGISTERS {
                let is_restored =
                    restored.occupied >> key & 1 != 0 && body.held[(restored.start + key) as usize] == content;
                return is_restored || written & lowered.span(key, content) == 0;
            }
            let own = &changes[changes.partition_point(|it| (it.0, it.1) < (key, header))..];
            let mut own = own.iter().take_while(|it| it.0 == key && it.1 <= last).enumerate();
            own.all(|(count, it)| count < MOST_WRITES && it.2 == content)
        });
    }

    /// Makes the state that at the start of a block.
    pub(super) fn enter(&mut self, lowered: &Lowered<'_>, number: u32) -> Result {
        let span = self.flow.spans[number as usize];
        self.flow.cursor = span.first_write as usize;
        self.state.load(&self.flow.facts[span.facts.unwrap_or_default().range()])?;
        self.state.define_phis(lowered, &lowered.body.blocks[number as usize])
    }

    /// Gives the atoms the recipes that they have at a time of the present block, which may be an earlier one.
    pub(super) fn go_to_time(&mut self, number: u32, time: u32) -> Result {
        let (writes, state, cursor) = (&mut self.book.writes, &mut self.state, &mut self.flow.cursor);
        while let Some(write) = writes.get_mut(*cursor).filter(|write| write.time <= time) {
            (write.before, *cursor) = (state.get(state.first_atom + write.atom), *cursor + 1);
            state.set(state.first_atom + write.atom, write.recipe)?;
        }
        while *cursor > self.flow.spans[number as usize].first_write as usize && writes[*cursor - 1].time > time {
            *cursor -= 1;
            state.set(state.first_atom + writes[*cursor].atom, writes[*cursor].before)?;
        }
        Ok(())
    }

    /// Takes a block's steps. It calls `unwind` where its call may do so.
    fn run_block(&mut self, lowered: &Lowered<'_>, number: u32, unwind: impl Fn(&mut Tracker) -> Result) -> Result {
        let (body, block) = (lowered.body, &lowered.body.blocks[number as usize]);
        let (mut edits, hoisted) = (body.edits[block.edits.range()].iter().peekable(), lowered.emitted.hoisted(number));
        for index in block.insts.0..block.insts.1 {
            while let Some(edit) = edits.next_if(|edit| edit.before == index) {
                self.state.begin_edit(lowered, edit)?;
                self.state.end_edit(lowered, edit, true)?;
            }
            if index == hoisted.0 {
                self.run_edits(lowered, hoisted.1)?;
            }
            let (inst, position) = (&body.insts[index as usize], 2 * (index + number) + 2);
            self.state.begin_inst(lowered, inst, position)?;
            if inst.marks.contains(Marks::INVOKES) && block.exit == Exit::Invoke {
                unwind(self)?;
            }
            self.state.end_inst(lowered, inst, position)?;
        }
        Ok(())
    }

    fn run_edits(&mut self, lowered: &Lowered<'_>, edits: Run) -> Result {
        let mut edits = lowered.body.edits[edits.range()].iter();
        edits.try_for_each(|edit| self.state.begin_edit(lowered, edit).and(self.state.end_edit(lowered, edit, false)))
    }

    /// Tells an edge's target what holds at the end of the edge, and leaves the state as it was.
    fn cross(&mut self, lowered: &Lowered<'_>, edge: u32) -> Result {
        let (Edge { from, to, edits, .. }, length) = (lowered.body.edges[edge as usize], self.state.log.len());
        if to <= from {
            return Ok(());
        }
        self.run_edits(lowered, edits)?;
        self.meet(to)?;
        let (loops, within) = (&lowered.body.loops, lowered.body.blocks[to as usize].within);
        let around = core::iter::successors(loops.get(within as usize), |it| loops.get(it.parent as usize));
        let mut entered = around.map(|it| it.header).take_while(|&header| header > from).filter(|&header| header != to);
        entered.by_ref().take(MOST_ENTERED).try_for_each(|header| self.meet(header))?;
        self.flow.is_tangled |= entered.next().is_some();
        self.state.undo(length)
    }

    /// Makes a block know on entry no more than the state does.
    fn meet(&mut self, block: u32) -> Result {
        let (state, facts, known) = (&self.state, &mut self.flow.facts, &mut self.flow.spans[block as usize].facts);
        if known.is_some() {
            filter(facts, known, |key, content| state.get(key) == content);
            return Ok(());
        }
        let (start, is_seen) =
            (facts.count(), |key: u32| self.book.is_seen_from(key.checked_sub(state.first_atom), block));
        let keys = state.keys.iter().filter(|&&key| state.get(key) != NONE && is_seen(key));
        keys.take(MOST_FACTS).try_for_each(|&key| facts.push((key, state.get(key))))?;
        *known = Some(Run(start, facts.count()));
        Ok(())
    }
}

impl super::recipes::Book {
    /// Whether a key that is this atom's, or no atom's, matters in a block or a later one.
    fn is_seen_from(&self, atom: Option<u32>, block: u32) -> bool {
        atom.is_none_or(|atom| self.variables[self.atoms[atom as usize].0 as usize].extent.last >= block)
    }
}

/// Shortens a run of facts to those that are kept.
fn filter(facts: &mut [(u32, u32)], run: &mut Option<Run>, keeps: impl Fn(u32, u32) -> bool) {
    let Some(run) = run else { return };
    let mut kept = run.0;
    for at in run.range() {
        if keeps(facts[at].0, facts[at].1) {
            (facts[kept as usize], kept) = (facts[at], kept + 1);
        }
    }
    run.1 = kept;
}
