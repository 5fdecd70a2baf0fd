//! Lets blocks that end alike, and go on to one place, share their ends.
//!
//! A block that must jump anyway jumps a little earlier, into the other. Blocks after which nothing runs are treated the same.
//!
//! ```text
//!   a: r1 = 1; call f; jump c          a: r1 = 1; jump t
//!   b: r1 = 2; call f            =>    b: r1 = 2; t: call f
//!   c:                                 c:
//! ```
//!
//! A *step* is an instruction or an edit, and its number is the count of both before it. Each block is compared with a few
//! others, so the cost is linear.

use super::layout::is_same_edit;
use super::{Emitter, Label};
use crate::ir::{Buffer, Function, Opcode, OutOfMemory};
use crate::passes::backend::{Backend, Target};
use crate::records::body::*;
use crate::records::error::Result;
use tablature_isa_macros::machine::Reg;

/// How many blocks one is compared with for size, and twice as many as for speed.
const MOST_COMPARED: usize = 8;
/// How many steps in a row that emit nothing are passed.
const MOST_VOID: usize = 32;

/// The marks of instructions that are never shared.
const OWN: Marks = Marks::ASSEMBLY
    .union(Marks::STORES_RESULT)
    .union(Marks::RETURNS_TWICE)
    .union(Marks::LOCKS)
    .union(Marks::LOCKED)
    .union(Marks::UNLOCKS);

/// A step before which a block jumps to a label, or has one.
#[derive(Clone, Copy)]
struct Cut {
    step: u32,
    label: u32,
    leaves: bool,
    /// The block's next cut.
    next: u32,
}

#[derive(Default)]
pub(crate) struct Tails {
    cuts: Buffer<Cut>,
    /// For each block, its first cut, and the next whole block that goes on to the same label.
    blocks: Buffer<(u32, u32)>,
    /// For each label, and last for none, the latest whole block that goes on to it.
    latest: Buffer<u32>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Inst(&'a MachineInst),
    Edit(&'a Edit),
}

/// A block's steps that emit something, last first, with their numbers.
fn steps<'a>(body: &'a Body, block: &BlockInfo) -> impl Iterator<Item = (u32, Step<'a>)> + use<'a> {
    let (mut insts, mut edits) = (block.insts, block.edits);
    core::iter::from_fn(move || {
        for _ in 0..MOST_VOID {
            let (step, is_void) = if !edits.is_empty() && body.edits[edits.1 as usize - 1].before >= insts.1 {
                edits.1 -= 1;
                let edit = &body.edits[edits.1 as usize];
                let is_stored =
                    edit.kind == EditKind::Spill && body.virtuals[edit.value.index()].is(Facts::STORED_AT_DEF);
                (Step::Edit(edit), is_stored || edit.kind == EditKind::Folded)
            } else {
                insts.1 = insts.1.checked_sub(1).filter(|&index| index >= insts.0)?;
                let inst = &body.insts[insts.1 as usize];
                (Step::Inst(inst), inst.marks.contains(Marks::DEAD))
            };
            if !is_void {
                return Some((insts.1 + edits.1, step));
            }
        }
        None
    })
}

fn is_same_inst(backend: &Backend, body: &Body, a: &MachineInst, b: &MachineInst) -> bool {
    let registers = backend.roles[a.row as usize].uses | backend.roles[a.row as usize].defs;
    let meaning = |inst: &MachineInst, at: usize| match inst.reg(at) {
        _ if registers >> at & 1 == 0 => inst.slots[at],
        Reg(number @ ..64) => number.into(),
        SPILL => body.virtuals[body.home(inst.slots[at] >> 8) as usize].link.get() << 8 | SPILL.slot(),
        _ => inst.slots[at],
    };
    let slots = if a.marks.contains(Marks::EXTRA) { 7 } else { 8 };
    (a.row, a.marks) == (b.row, b.marks)
        && !a.marks.intersects(OWN)
        && (0..slots).all(|at| meaning(a, at) == meaning(b, at))
}

impl Tails {
    /// Finds the tails to share, and gives how many labels that takes. `falls` says whether a block needs no jump at its end.
    #[inline(never)]
    pub(super) fn find(
        &mut self,
        target: &Target,
        func: &Function,
        body: &Body,
        falls: impl Fn(u32) -> Option<bool>,
    ) -> Result<usize, OutOfMemory> {
        self.cuts.clear();
        if !target.tuning().is_some_and(|it| it.shares_tails) || target.has_exact_locations || body.blocks.len() < 4 {
            return Ok(0);
        }
        let backend = target.backend;
        let labels = body.blocks.count() + body.edges.count();
        let for_size = body.is_for_size();
        self.blocks.reset(body.blocks.len(), (NONE, NONE))?;
        self.latest.reset(labels as usize + 1, NONE)?;
        let mut blocks = &body.blocks[1..];
        while let Some(at) = blocks.iter().rposition(|block| block.exit != Exit::Branch) {
            let (number, block) = (at as u32 + 1, &blocks[at]);
            blocks = &blocks[..at];
            let stops = || func.last(block.ir).is_some_and(|last| func[last].opcode == Opcode::Unreachable);
            let (label, least) = match block.exit {
                Exit::Jump if !block.insts.is_empty() => (body.edges[block.edges.0 as usize].state, 1),
                Exit::Away if block.is_cold && !block.insts.is_empty() && stops() => (labels, 3),
                _ => continue,
            };
            let Some(has_no_jump) = falls(number) else { continue };
            let (mut other, mut best) = (self.latest[label as usize], (least - 1, NONE, 0, 0));
            for _ in 0..if has_no_jump { 0 } else { MOST_COMPARED >> u32::from(!for_size) } {
                let Some(theirs) = body.blocks.get(other as usize) else { break };
                let [own, others] = [block, theirs].map(|it| &body.insts[it.insts.1 as usize - 1]);
                let may_match = if (own.marks | others.marks).contains(Marks::DEAD) {
                    true
                } else {
                    own.row == others.row && own.slots[0] as u8 == others.slots[0] as u8
                };
                // Where the other jumps too, this one would take two jumps.
                let is_free = || for_size || block.frequency <= ONCE / 2 || falls(other) == Some(true);
                if may_match && is_free() && (block.is_cold || !theirs.is_cold) {
                    let same =
                        steps(body, block).zip(steps(body, theirs)).take_while(|pair| match (pair.0.1, pair.1.1) {
                            (Step::Inst(a), Step::Inst(b)) => a.row == b.row && is_same_inst(backend, body, a, b),
                            (Step::Edit(a), Step::Edit(b)) => is_same_edit(func, body, a, b),
                            _ => false,
                        });
                    let found = same.zip(1..).last().map(|((own, theirs), count)| (count, other, own.0, theirs.0));
                    best = found.filter(|found| found.0 > best.0).unwrap_or(best);
                }
                other = self.blocks[other as usize].1;
            }
            let (_, other, own, theirs) = best;
            if other != NONE {
                let label = self.cut(other, theirs, false, labels + self.cuts.count())?;
                self.cut(number, own, true, label)?;
            } else {
                self.blocks[number as usize].1 = core::mem::replace(&mut self.latest[label as usize], number);
            }
        }
        Ok(self.cuts.len())
    }

    /// Adds a cut to a block's, which are in descending order, unless it has one there. Gives its label.
    fn cut(&mut self, block: u32, step: u32, leaves: bool, label: u32) -> Result<u32, OutOfMemory> {
        let (new, mut before, mut next) = (self.cuts.count(), NONE, self.blocks[block as usize].0);
        while let Some(cut) = self.cuts.get(next as usize).filter(|cut| cut.step >= step) {
            if cut.step == step {
                return Ok(cut.label);
            }
            (before, next) = (next, cut.next);
        }
        *self.cuts.get_mut(before as usize).map_or(&mut self.blocks[block as usize].0, |it| &mut it.next) = new;
        self.cuts.push(Cut { step, label, leaves, next }).map(|()| label)
    }

    pub(super) fn has_cut(&self, block: u32) -> bool {
        !self.cuts.is_empty() && self.blocks[block as usize].0 != NONE
    }
}

impl Emitter<'_> {
    /// Emits a block that has cuts. Says whether it has left by one.
    #[inline(never)]
    pub(super) fn cut_block(&mut self, number: u32) -> Result<bool> {
        let (block, tails) = (&self.body.blocks[number as usize], &mut self.scratch.tails);
        // The list is turned round, so that the first step comes first.
        let (mut at, mut first) = (tails.blocks[number as usize].0, NONE);
        while let Some(cut) = tails.cuts.get_mut(at as usize) {
            (at, first) = (core::mem::replace(&mut cut.next, first), at);
        }
        self.start_block(number)?;
        self.careful_insts(block, block.insts.1, (NONE, Run(0, 0)), |e, step| {
            let Some(&cut) = e.scratch.tails.cuts.get(first as usize).filter(|cut| cut.step == step) else {
                return Ok(false);
            };
            first = cut.next;
            if cut.leaves {
                e.branch(&e.backend.jump, Label(cut.label))?
            } else {
                e.bind(Label(cut.label));
                e.trace(super::trace::Step::Unknown)?
            }
            Ok(cut.leaves)
        })
    }
}
