//! Shrink-wrapping: the tests that a function starts with, and the returns that they lead to, go before its prologue.
//!
//! ```text
//!   push rbx; test edi, edi; je done          test edi, edi; jne rest
//!   ...                                 =>    ret
//!   done: pop rbx; ret                        rest: push rbx; ...; pop rbx; ret
//! ```
//!
//! Each test is a block with one way in, and its way out is copied. Neither may need the frame. As they lie before the prologue, the
//! unwinding rules need no change.

use super::trace::Step;
use super::{Constant, Emitter, Label};
use crate::ir::{Attributes, Function, Passing, Value};
use crate::passes::backend::Target;
use crate::records::body::*;
use crate::records::error::Result;
use arrayvec::ArrayVec;
use tablature_isa_macros::machine::{Reg, RegSet};

const MOST_TESTS: usize = 4;
/// The most instructions and edits that are looked at in a block.
const MOST_STEPS: usize = 24;

/// The edges by which a function leaves early, one for each test.
pub(super) type Exits = ArrayVec<u32, MOST_TESTS>;

struct Search<'a> {
    target: &'a Target,
    func: &'a Function,
    body: &'a Body,
    unsaved: RegSet,
}

pub(super) fn find(target: &Target, func: &Function, body: &Body) -> Exits {
    let (mut exits, mut block, unsaved) = (Exits::new(), 0, target.tuning().map_or(0, |it| it.unsaved));
    if unsaved == 0 || !body.has_calls && body.used & !unsaved == 0 {
        return exits;
    }
    let search = Search { target, func, body, unsaved };
    while let Some(exit) = body.early_exit(block).filter(|&exit| !exits.is_full() && search.allows(exit)) {
        let stay = &body.edges[other(body, exit) as usize];
        exits.push(exit);
        if !search.are_bare(stay.edits) || !is_alone(body, stay.to) {
            break;
        }
        block = stay.to;
    }
    exits
}

/// The other edge of a branch.
fn other(body: &Body, edge: u32) -> u32 {
    2 * body.blocks[body.edges[edge as usize].from as usize].edges.0 + 1 - edge
}

/// Whether a block has one way in.
fn is_alone(body: &Body, block: u32) -> bool {
    body.edges[body.blocks[block as usize].entry as usize].next == NONE
}

/// The blocks that only the early exits emit.
pub(super) fn own_blocks<'a>(body: &'a Body, exits: &'a Exits) -> impl Iterator<Item = u32> {
    exits.iter().flat_map(|&exit| {
        let way = body.way_out(exit).map(|edge| edge.to).take_while(|&block| is_alone(body, block));
        way.chain([body.edges[exit as usize].from])
    })
}

impl Search<'_> {
    fn allows(&self, exit: u32) -> bool {
        const FRAMED: Attributes = Attributes::NAKED
            .union(Attributes::INTERRUPT)
            .union(Attributes::REALIGN_STACK)
            .union(Attributes::SIGN_LEAF_RETURN);
        let (body, own, mut copied, mut is_shared) = (self.body, self.func.own_signature(), 0, false);
        let is_way_bare = body.way_out(exit).all(|edge| {
            let to = &body.blocks[edge.to as usize];
            copied += if is_shared { edge.edits.len() } else { 0 };
            is_shared |= !is_alone(body, edge.to);
            copied += if is_shared { to.insts.len() + to.edits.len() } else { 0 };
            self.are_bare(edge.edits) && self.is_bare(to)
        });
        is_way_bare
            && copied <= if body.is_for_size() { 2 } else { 6 }
            && self.is_bare(&body.blocks[body.edges[exit as usize].from as usize])
            && !(body.needs_frame_pointer || body.returns_twice || body.attributes.intersects(FRAMED))
            // A prologue may push the registers of these.
            && own.named.is_none()
            && !own.params.iter().any(|param| param.passing.contains(Passing::BY_VALUE))
    }

    fn is_unsaved(&self, reg: Reg) -> bool {
        if reg.0 < 64 { self.body.around(1 << reg.0) & !self.unsaved == 0 } else { reg != LOCAL && reg != SPILL }
    }

    fn are_bare(&self, edits: Run) -> bool {
        self.body.edits[edits.range()].iter().all(|edit| match edit.kind {
            EditKind::Copy => self.is_unsaved(edit.reg) && self.is_unsaved(edit.from),
            EditKind::Make => {
                let constant = Constant::of(self.func, Value(edit.value.get()));
                self.is_unsaved(edit.reg) && !matches!(constant, None | Some(Constant::Frame(..)))
            }
            _ => false,
        })
    }

    fn is_bare(&self, block: &BlockInfo) -> bool {
        const PLAIN: Marks = Marks::KEEP.union(Marks::FLAGS_BEFORE).union(Marks::FLAGS_AFTER).union(Marks::CONSTRAINED);
        let (backend, body) = (self.target.backend, self.body);
        let is_bare = |inst: &MachineInst| {
            let (roles, is_end) =
                (&backend.roles[inst.row as usize], [backend.marker_row, backend.return_row].contains(&inst.row));
            let extra = inst.marks.contains(Marks::EXTRA).then(|| body.extras[inst.slots[7] as usize]);
            let fixed = extra.map_or(&[][..], |it| &body.fixed[it.uses.0 as usize..it.defs.1 as usize]);
            let own = Bits((roles.uses | roles.defs).into()).map(|slot| inst.slots[slot % 8]);
            (PLAIN | if is_end { Marks::EXTRA } else { Marks::empty() }).contains(inst.marks)
                && extra.is_none_or(|it| it.clobbers == 0)
                && own.chain(fixed.iter().copied()).all(|slot| self.is_unsaved(Reg::of(slot)))
        };
        let insts = &body.insts[block.insts.range()];
        let returns =
            || insts.last().is_some_and(|last| last.row == backend.return_row && !last.marks.contains(Marks::DEAD));
        insts.len() + block.edits.len() <= MOST_STEPS
            && !block.stores_phi
            && (block.exit != Exit::Away || returns())
            && self.are_bare(block.edits)
            && insts.iter().all(|inst| inst.marks.contains(Marks::DEAD) || is_bare(inst))
    }
}

impl Emitter<'_> {
    /// Emits the tests, their ways out and the prologue. Gives the edge on which the function goes on.
    #[inline(never)]
    pub(super) fn exit_early(&mut self, exits: &Exits) -> Result<u32> {
        let (body, mut stay) = (self.body, NONE);
        // Nothing jumps to these, but their addresses may be taken.
        own_blocks(body, exits).for_each(|block| self.bind(Label(block)));
        for &exit in exits {
            if let Some(edge) = body.edges.get(stay as usize) {
                self.edits(edge.edits, false)?;
            }
            let (number, rest): (u32, Label) = (body.edges[exit as usize].from, self.label()?);
            let block = &body.blocks[number as usize];
            self.insts(number)?;
            let mut branch = body.insts[block.insts.1 as usize - 1];
            if exit == block.edges.0 {
                (self.backend.invert)(&mut branch);
            }
            self.branch(&branch, rest)?;
            for edge in body.way_out(exit) {
                self.trace(Step::Edge(body.edges.element_offset(edge).unwrap_or(0) as u32))?;
                self.edits(edge.edits, false)?;
                self.insts(edge.to)?;
            }
            self.bind(rest);
            self.trace(Step::Unknown)?;
            stay = other(body, exit);
        }
        (self.backend.prologue)(self)?;
        self.edits(body.edges[stay as usize].edits, false).map(|()| stay)
    }
}
