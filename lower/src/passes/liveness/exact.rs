//! Exact liveness, for a function whose ranges say too little: one with many phis, and irreducible flow or more values than bits.
//!
//! Each value is followed from its uses back to its definition, which gives the blocks that it is live in. The allocator
//! asks about a value only in those blocks and at the edges out of them. So values may share a bit, as long as none needs it
//! set at a point where another needs it clear, and 63 bits serve thousands of values:
//!
//! ```text
//!          block  1  2  3  4  5
//!   x, y          1  1  0  .  .     live in 1 and 2, asked about in 3
//!   z             .  .  0  1  1     the same bit serves all three
//! ```
//!
//! The work is the sum of the live ranges, which may be quadratic. Past a linear budget the pass gives up and changes nothing.

use super::SHARED;
use super::coalesce::Coalescer;
use crate::ir::{Buffer, OutOfMemory};
use crate::records::body::*;
use tablature_isa_macros::machine::{Reg, RoleTable};

/// The steps allowed for each instruction, edge and phi argument.
const BUDGET: usize = 48;

/// The reads of a value in one block.
#[derive(Clone, Copy)]
struct Reads {
    block: u32,
    /// The position of the last.
    last: u32,
    /// Its reads in an earlier block.
    next: u32,
}

#[derive(Clone, Copy)]
struct Range {
    reads: u32,
    end: u32,
    bit: u8,
}

/// The start or the end of a block.
#[derive(Clone, Copy)]
struct Point {
    /// The bits that some value needs set here, and those that some value needs clear.
    set: u64,
    clear: u64,
    /// The last value that was found to be live here.
    live: u32,
}

#[derive(Default)]
pub(crate) struct Refiner {
    ranges: Buffer<Range>,
    reads: Buffer<Reads>,
    points: Buffer<[Point; 2]>,
    /// The blocks of the value at hand: its home, and then those that it is live into.
    blocks: Buffer<u32>,
    coalescer: Coalescer,
    budget: usize,
}

impl Refiner {
    #[inline(never)]
    pub fn run(&mut self, roles: RoleTable, body: &mut Body) -> Result<(), OutOfMemory> {
        self.budget = BUDGET * (body.insts.len() + body.edges.len() + body.arguments.len());
        self.list_reads(roles, body)?;
        self.points.reset(body.blocks.len(), [Point { set: SHARED, clear: 0, live: NONE }; 2])?;
        self.coalescer.start(body)?;
        for value in 0..self.ranges.count() {
            if self.ranges[value as usize].reads != NONE {
                self.follow(body, value)?;
                if self.budget == 0 {
                    return Ok(());
                }
            }
        }
        if self.coalescer.find_conflicts(body, &mut self.budget)? {
            self.commit(body);
            self.coalescer.join_webs(body, &mut self.budget)?;
        }
        Ok(())
    }

    /// Lists the reads of each value that outlives its block or is in a web.
    fn list_reads(&mut self, roles: RoleTable, body: &Body) -> Result<(), OutOfMemory> {
        let unread = Range { reads: NONE, end: 0, bit: Virtual::SHARED_BIT };
        self.ranges.reset(body.virtuals.len(), unread)?;
        self.reads.clear();
        for (number, block) in (0..).zip(body.blocks.iter()) {
            let (start, mut position) = (body.start_of(number), body.start_of(number));
            let mut read = |value: u32, last: u32| {
                let it = &body.virtuals[value as usize];
                if it.is(Facts::REMADE) || it.def >= start && !it.is(Facts::IN_WEB) {
                    return Ok(());
                }
                let range = &mut self.ranges[value as usize];
                match self.reads.get_mut(range.reads as usize).filter(|reads| reads.block == number) {
                    Some(reads) => reads.last = last,
                    None => {
                        let next = core::mem::replace(&mut range.reads, self.reads.count());
                        self.reads.push(Reads { block: number, last, next })?;
                    }
                }
                Ok(())
            };
            for inst in &body.insts[block.insts.range()] {
                if !inst.marks.contains(Marks::DEAD) {
                    for slot in Bits(roles.of(inst.row.into()).uses.into()).map(|slot| inst.slots[slot % 8]) {
                        if Reg::of(slot) == VIRTUAL {
                            read(slot >> 8, position)?;
                        }
                    }
                    if inst.marks.contains(Marks::EXTRA) {
                        let fixed = &body.fixed[body.extras[inst.slots[7] as usize].uses.range()];
                        fixed.iter().try_for_each(|slot| read(slot >> 8, position))?;
                    }
                }
                position += 2;
            }
            for edge in &body.edges[if block.has_arguments { block.edges.range() } else { 0..0 }] {
                let arguments = &body.arguments[edge.arguments as usize..][..body.blocks[edge.to as usize].phis.len()];
                arguments.iter().filter(|&&value| value != NONE).try_for_each(|&value| read(value, position))?;
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) {
        self.budget = self.budget.saturating_sub(steps);
    }

    /// Finds where a value is live, and gives it a bit.
    fn follow(&mut self, body: &Body, value: u32) -> Result<(), OutOfMemory> {
        let it = &body.virtuals[value as usize];
        let Reads { block: latest, last: mut end, .. } = self.reads[self.ranges[value as usize].reads as usize];
        let home = if it.def >= body.start_of(latest) { latest } else { body.block_at(it.def.get()) };
        self.blocks.reset(1, home)?;
        let mut at = self.ranges[value as usize].reads;
        while let Some(&Reads { block, next, .. }) = self.reads.get(at as usize) {
            self.enter(block, home, value)?;
            at = next;
        }
        let mut done = 1;
        while let Some(&block) = self.blocks.get(done) {
            let mut edge = body.blocks[block as usize].entry;
            while let Some(&Edge { from, next, .. }) = body.edges.get(edge as usize) {
                self.points[from as usize][1].live = value;
                self.enter(from, home, value)?;
                self.spend(1);
                (edge, end) = (next, end.max(body.end_of(from) + 1));
            }
            done += 1;
        }
        let bit = if done == 1 { Virtual::SHARED_BIT } else { self.choose_bit(body, value, end) };
        let (range, is_exact) = (&mut self.ranges[value as usize], done == 1 || bit != Virtual::SHARED_BIT);
        (range.end, range.bit) = (if is_exact { end } else { end.max(it.end.get()) }, bit);
        // One that may seem live where it is not would overwrite a slot that it shared.
        if it.is(Facts::IN_WEB) && is_exact {
            self.describe_member(body, value)?;
        }
        Ok(())
    }

    /// Notes that a value is live into a block, unless that defines it.
    fn enter(&mut self, block: u32, home: u32, value: u32) -> Result<(), OutOfMemory> {
        let is_new = block != home && core::mem::replace(&mut self.points[block as usize][0].live, value) != value;
        if is_new { self.blocks.push(block) } else { Ok(()) }
    }

    /// Visits the points at which the allocator may ask about the value at hand, and its range does not answer.
    fn each_point(&mut self, body: &Body, value: u32, end: u32, mut visit: impl FnMut(&mut Point, bool)) {
        for (at, &block) in self.blocks.iter().enumerate() {
            let [start, finish] = &mut self.points[block as usize];
            if at != 0 {
                visit(start, true);
            }
            if body.end_of(block) < end {
                visit(finish, finish.live == value);
            }
            let edges = &body.edges[body.blocks[block as usize].edges.range()];
            for edge in edges {
                let start = &mut self.points[edge.to as usize][0];
                if start.live != value && body.start_of(edge.to) <= end {
                    visit(start, false);
                }
            }
            self.budget = self.budget.saturating_sub(edges.len());
        }
    }

    fn choose_bit(&mut self, body: &Body, value: u32, end: u32) -> u8 {
        let mut barred = 0;
        self.each_point(body, value, end, |point, is_live| barred |= if is_live { point.clear } else { point.set });
        let bit = (barred & !SHARED).trailing_ones();
        if bit != Virtual::SHARED_BIT.into() {
            self.each_point(body, value, end, |point, is_live| {
                *(if is_live { &mut point.set } else { &mut point.clear }) |= 1 << bit;
            });
        }
        bit as u8
    }

    /// Tells the coalescer how far the value at hand lives in each of its blocks.
    fn describe_member(&mut self, body: &Body, value: u32) -> Result<(), OutOfMemory> {
        let Refiner { ranges, reads, points, blocks, coalescer, .. } = self;
        let lives_out = |block: u32| points[block as usize][1].live == value;
        coalescer.add_member(body, value, blocks[0])?;
        for &block in blocks.iter().filter(|&&block| lives_out(block)) {
            coalescer.add_span(block, NONE)?;
        }
        let mut at = ranges[value as usize].reads;
        while let Some(&Reads { block, last, next, .. }) = reads.get(at as usize) {
            if !lives_out(block) {
                coalescer.add_span(block, last)?;
            }
            at = next;
        }
        Ok(())
    }

    fn commit(&self, body: &mut Body) {
        for (it, range) in body.virtuals.iter_mut().zip(self.ranges.iter()) {
            it.bit = range.bit;
            if range.reads != NONE {
                it.end = range.end.into();
            }
        }
        for (block, [start, finish]) in body.blocks.iter_mut().zip(self.points.iter()) {
            (block.live_in, block.live_out) = (start.set, finish.set);
        }
        body.loops.iter_mut().for_each(|it| it.live = 0);
    }
}
