//! Lets stack slots that are never live together share their space, and takes the lifetime markers out.
//!
//! Markers cut the blocks into segments. A slot is live in the segments that one of its starts reaches without passing one of its
//! ends. The largest slot first, each takes the first space that no slot has in any of those segments:
//!
//! ```text
//!   start a; start b; end a; start c; end b; end c       a and c share one space, and b has another
//! ```
//!
//! A slot that has no start is always live. The work may be slots times blocks, so past a linear budget the rest stay apart.

use crate::ir::{Attributes, Block, Buffer, Function, Inst, Opcode, OutOfMemory, SlotLayout, Value};
use crate::isa::generic::intrinsics::LifetimeStart;
use crate::records::body::NONE;

/// The segments that may be visited for each value of the function.
const BUDGET: usize = 16;

/// A piece of a block. The first of a block has the block's number.
#[derive(Clone, Copy)]
struct Segment {
    block: Block,
    /// The segment after it in its block, and the slot whose life ends between the two.
    next: u32,
    ends: u32,
    /// The slot that was last found to be live in it.
    live: u32,
    /// The spaces that are in use in it.
    taken: u64,
}

#[derive(Default)]
pub(crate) struct Lifetimes {
    segments: Buffer<Segment>,
    /// Each start: its slot, and the segment after it.
    starts: Buffer<(u32, u32)>,
    /// The segments in which the slot at hand is live.
    reached: Buffer<u32>,
    /// For each slot, the one whose space it has.
    owners: Buffer<u32>,
    /// For each block, its last segment so far.
    lasts: Buffer<u32>,
}

impl Lifetimes {
    #[inline(never)]
    pub fn run(&mut self, func: &mut Function) -> Result<(), OutOfMemory> {
        // A second return is an edge that is not seen, and a canary needs the slots in their order.
        let keeps_apart = func.all_attributes().contains(Attributes::RETURNS_TWICE)
            || func.attributes().contains(Attributes::STACK_PROTECTOR);
        let may_share = self.cut_blocks(func)? && !keeps_apart && self.may_follow();
        if may_share { self.share(func) } else { Ok(()) }
    }

    /// Whether a slot may start after another has ended: there are two, and not all start in the entry block before any end.
    fn may_follow(&self) -> bool {
        let after = |segment: &&Segment| self.segments.get(segment.next as usize).filter(|_| segment.ends == NONE);
        let early = core::iter::successors(self.segments.first(), after).count() - 1;
        early < self.starts.len() && self.starts.iter().any(|it| it.0 != self.starts[0].0)
    }

    /// Turns the markers into segments. Says whether the slot of each is known.
    fn cut_blocks(&mut self, func: &mut Function) -> Result<bool, OutOfMemory> {
        let whole = |block| Segment { block, next: NONE, ends: NONE, live: NONE, taken: 0 };
        self.segments.clear();
        self.starts.clear();
        self.lasts.reset(func.block_count(), NONE)?;
        self.segments.reserve(func.block_count() + func.markers.len())?;
        func.blocks().try_for_each(|block| self.segments.push(whole(block)))?;
        let mut is_known = true;
        for at in 0..func.markers.len() {
            let (value, block) = (func.markers[at], func.block_of(func.markers[at]));
            let Some(last) = self.lasts.get_mut(block.index()).filter(|_| func[value].is_lifetime_marker()) else {
                continue;
            };
            let is_start = func[value].words[1] == LifetimeStart.id.0;
            let pointer = func.list(&func[value]).last().map(|&pointer| func[pointer]);
            func.remove(value);
            match pointer {
                Some(Inst { opcode: Opcode::StackAddr, words: [slot, 0, _], .. }) => {
                    let next = self.segments.count();
                    self.segments.push(whole(block))?;
                    let before = core::mem::replace(last, next);
                    let before = &mut self.segments[if before == NONE { block.0 } else { before } as usize];
                    before.next = next;
                    if is_start { self.starts.push((slot, next))? } else { before.ends = slot }
                }
                Some(Inst { opcode: Opcode::ImplicitDef | Opcode::StackAlloc, .. }) => {}
                _ => is_known = false,
            }
        }
        Ok(is_known)
    }

    fn share(&mut self, func: &mut Function) -> Result<(), OutOfMemory> {
        let rank = |&(slot, _): &(u32, u32)| u64::from(!func.slots[slot as usize].size) << 32 | u64::from(slot);
        crate::records::sort::by_key(&mut self.starts, rank);
        self.owners.reset(func.slots.len(), NONE)?;
        let (mut spaces, mut budget, mut is_shared) = ([NONE; 64], BUDGET * func.value_count(), false);
        let mut at = 0;
        while let Some(&(slot, _)) = self.starts.get(at).filter(|_| budget > 0) {
            self.reached.clear();
            while let Some(&(_, segment)) = self.starts.get(at).filter(|start| start.0 == slot) {
                self.reach(segment, slot)?;
                at += 1;
            }
            let taken = self.spread(func, slot, &mut budget)?;
            let Some(owner) = spaces.get_mut(taken.trailing_ones() as usize) else { continue };
            self.reached.iter().for_each(|&segment| self.segments[segment as usize].taken |= !taken & (taken + 1));
            if *owner == NONE {
                *owner = slot;
            } else {
                let own = core::mem::replace(&mut func.slots[slot as usize], SlotLayout { size: 0, align: 1 });
                let space = &mut func.slots[*owner as usize];
                (space.align, self.owners[slot as usize], is_shared) = (space.align.max(own.align), *owner, true);
            }
        }
        for value in (0..if is_shared { func.value_count() as u32 } else { 0 }).map(Value) {
            if let Inst { opcode: Opcode::StackAddr, words: [slot, ..], .. } = func[value]
                && let Some(&owner) = self.owners.get(slot as usize).filter(|&&owner| owner != NONE)
            {
                func.inst_mut(value).words[0] = owner;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn reach(&mut self, segment: u32, slot: u32) -> Result<(), OutOfMemory> {
        let is_new = core::mem::replace(&mut self.segments[segment as usize].live, slot) != slot;
        if is_new { self.reached.push(segment) } else { Ok(()) }
    }

    /// Goes on from the segments that are reached. Gives the spaces that are in use in any.
    fn spread(&mut self, func: &Function, slot: u32, budget: &mut usize) -> Result<u64, OutOfMemory> {
        let (mut taken, mut done) = (0, 0);
        while let Some(&segment) = self.reached.get(done) {
            let Segment { block, next, ends, taken: here, .. } = self.segments[segment as usize];
            if next != NONE && ends != slot {
                self.reach(next, slot)?;
            }
            match func.last(block).map(|last| &func[last]) {
                Some(&Inst { opcode: Opcode::Jump, words: [to, ..], .. }) if next == NONE => self.reach(to, slot)?,
                Some(&Inst { opcode: Opcode::Branch, words: [_, taken, other], .. }) if next == NONE => {
                    self.reach(taken, slot).and_then(|()| self.reach(other, slot))?
                }
                Some(last) if next == NONE => func.targets(last).try_for_each(|target| {
                    *budget = budget.saturating_sub(1);
                    self.reach(target.0, slot)
                })?,
                // A call may unwind from any segment of its block.
                Some(last) if last.opcode == Opcode::Invoked => self.reach(last.target(1).0, slot)?,
                _ => {}
            }
            (taken, done, *budget) = (taken | here, done + 1, budget.saturating_sub(1));
        }
        Ok(taken)
    }
}
