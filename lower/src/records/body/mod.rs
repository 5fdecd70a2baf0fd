//! A function on its way from IR to bytes: the flat arrays that the passes share.
//!
//! Blocks are numbered in the order of allocation: each after one of its predecessors, with loops contiguous. A
//! *position* is twice the sum of an instruction's index and its block's number. So each block has a position of its
//! own past its last instruction, where its phi arguments are read, and an odd position lies between two blocks.
//!
//! A virtual register is an IR value's id; temporaries get nodes of their own.

mod bits;
mod inst;
mod registers;
mod virtuals;

pub use bits::*;
pub use inst::*;
pub use registers::Registers;
pub(crate) use registers::{Extent, Width};
pub(crate) use virtuals::*;

use crate::ir::{Attributes, Block, Buffer, OutOfMemory, Short};
use core::ops::Range;
use tablature_isa_macros::machine::{Reg, RegSet};

/// No block, edge, loop, position or value.
pub(crate) const NONE: u32 = u32::MAX;
/// The most values in a function: a slot has 24 bits for one, and the highest name parts of the frame.
pub(crate) const MOST_VALUES: usize = 0xff_fff0;
/// The most without `large-functions`: so few that their slots, and four instructions for each, have 16-bit places.
pub(crate) const MOST_SHORT_VALUES: usize = 4000;
/// The frequency of the entry block.
pub(crate) const ONCE: u32 = 1 << 10;

/// A run of one of the body's arrays.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct Run(pub u32, pub u32);

impl Run {
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn len(self) -> usize {
        (self.1 - self.0) as usize
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }
}

/// Operands in fixed registers that no row could list, such as a call's. Each is a slot in [`Body::fixed`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extra {
    pub uses: Run,
    pub defs: Run,
    pub clobbers: RegSet,
}

/// How control leaves a block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Exit {
    /// By its one edge.
    Jump,
    /// By its first edge if its last instruction branches, else by its second.
    Branch,
    /// By its first edge, unless a call unwinds by its second.
    Invoke,
    /// By its last instruction, to any of its edges or out of the function.
    Away,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockInfo {
    /// Bits of the values that are live into it and out of it, but for those that its loop keeps alive.
    pub live_in: u64,
    pub live_out: u64,
    pub ir: Block,
    pub exit: Exit,
    pub is_cold: bool,
    pub is_header: bool,
    /// One of its phis is stored to its spill slot on entry.
    pub stores_phi: bool,
    /// One of its edges leads to phis.
    pub has_arguments: bool,
    /// It ends in a branch whose likelihood is not stated.
    pub is_guessed: bool,
    pub frequency: u32,
    /// Its innermost loop.
    pub within: u32,
    pub edges: Run,
    /// The first of the edges into it, which are linked.
    pub entry: u32,
    pub phis: Run,
    pub insts: Run,
    pub edits: Run,
}

/// The registers' contents at some point: register `r` holds `Body::held[start + r]`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Snapshot {
    pub occupied: RegSet,
    /// Those whose values are not in their spill slots.
    pub dirty: RegSet,
    pub start: u32,
}

/// All branches from one block to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// The registers that are read on it or after it. Before it has edits, those that need none.
    pub keeps: RegSet,
    pub from: u32,
    pub to: u32,
    /// The next edge into the same block.
    pub next: u32,
    pub frequency: u32,
    /// Where its arguments start in [`Body::arguments`]: one for each phi of its target.
    pub arguments: u32,
    /// The snapshot at its start; later, its label.
    pub state: u32,
    pub edits: Run,
}

/// Blocks from `header` to `last`, among which are the sources of all edges back to `header`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loop {
    /// Bits of the values that are live throughout.
    pub live: u64,
    pub header: u32,
    pub last: u32,
    pub parent: u32,
    pub depth: u32,
    /// The summed frequency of its calls.
    pub calls: u32,
    /// For each bank, how many of the values that it defines are live: now, at most, and at most across a call.
    pub defined: [u32; 2],
    pub pressure: [u32; 2],
    pub across_calls: [u32; 2],
    /// The values from outside that it uses, in [`Body::wanted`].
    pub wanted: Run,
    /// The snapshot at its header.
    pub state: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Phi {
    pub value: u32,
    /// Its register on entry to its block; none if it is in its spill slot, or dead.
    pub reg: Reg,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum EditKind {
    /// `reg = from`.
    Copy,
    /// `reg = value`, made again.
    Make,
    /// `reg = value`, from its slot.
    Load,
    /// Stores `reg` to the slot of `value`, unless that is stored at its definition.
    Spill,
    /// Stores `reg` to the slot of `value`.
    Store,
    /// No code: the instruction after it reads `value` from its slot.
    Folded,
}

impl EditKind {
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn touches_slot(self) -> bool {
        !matches!(self, EditKind::Copy | EditKind::Make)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn writes_register(self) -> bool {
        matches!(self, EditKind::Copy | EditKind::Make | EditKind::Load)
    }
}

/// An instruction that the allocator adds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Edit {
    /// The index of the instruction that it comes before, if it is in a block.
    pub before: Short,
    pub value: Short,
    pub kind: EditKind,
    pub reg: Reg,
    pub from: Reg,
}

/// The state of one function's lowering.
#[derive(Debug, Default)]
pub struct Body {
    /// The function's attributes.
    pub attributes: Attributes,
    /// Whether it makes a call that is no jump.
    pub has_calls: bool,
    /// Whether it moves the stack pointer, or asks for its frame's address.
    pub needs_frame_pointer: bool,
    /// The most bytes of stack arguments in a call.
    pub outgoing: u32,
    /// The bytes of its stack slots and spill slots, a multiple of the word size.
    pub locals: u32,
    /// The registers that it writes.
    pub used: RegSet,
    /// The registers that it may use.
    pub registers: Registers,
    /// The width of its widest value, and the units that such a value may take. They are none if it takes only one.
    pub(crate) widest: Width,
    pub(crate) overlapping: RegSet,
    /// Whether it calls a function that may return twice.
    pub(crate) returns_twice: bool,
    /// Whether a block ends in [`Exit::Invoke`].
    pub(crate) has_invokes: bool,
    /// The registers that instructions other than calls need their inputs in.
    pub(crate) contested: RegSet,
    /// Whether a loop has more than one way in.
    pub(crate) is_irreducible: bool,
    /// Whether no two members of a web are ever live together.
    pub(crate) has_exact_webs: bool,
    /// Whether a register takes the place of a spill slot.
    #[cfg(feature = "optimise")]
    pub(crate) has_spill_registers: bool,

    pub(crate) blocks: Buffer<BlockInfo>,
    /// The number of each IR block; `NONE` if it is unreachable.
    pub(crate) numbers: Buffer<u32>,
    pub(crate) edges: Buffer<Edge>,
    pub(crate) loops: Buffer<Loop>,
    pub(crate) phis: Buffer<Phi>,
    /// `NONE` where the phi is dead or the value unspecified.
    pub(crate) arguments: Buffer<u32>,

    pub(crate) insts: Buffer<MachineInst>,
    pub(crate) assembly: Buffer<crate::records::statement::Statement>,
    /// What the last [`Cause::Assembly`](crate::Cause::Assembly) was about.
    pub(crate) assembly_error: alloc::string::String,
    pub(crate) extras: Buffer<Extra>,
    pub(crate) fixed: Buffer<u32>,
    pub(crate) virtuals: Buffer<Virtual>,
    /// Each IR stack slot's offset in the locals, or, with [`Body::PINNED`], among the outgoing arguments.
    pub(crate) slot_offsets: Buffer<u32>,

    pub(crate) webs: Buffer<Web>,
    /// If the webs are exact: how often each gets a new value.
    pub(crate) web_writes: Buffer<u32>,
    /// For each operand, last first, the position of its value's next use after it.
    pub(crate) nexts: Buffer<Short>,
    /// The positions of calls, last first.
    pub(crate) calls: Buffer<u32>,
    /// Values, each with its weight in a loop.
    pub(crate) wanted: Buffer<(u32, u32)>,

    pub(crate) edits: Buffer<Edit>,
    pub(crate) snapshots: Buffer<Snapshot>,
    pub(crate) held: Buffer<u32>,
    /// The virtual registers that have spill slots.
    pub(crate) spilled: Buffer<u32>,
}

impl Body {
    pub(crate) const PINNED: u32 = 1 << 31;
    /// In the offset of a spill slot: the rest is the number of a register that takes its place.
    #[cfg(feature = "optimise")]
    pub(crate) const IN_REGISTER: u32 = 1 << 31;

    /// The position of a block's first instruction, and of its phis.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(crate) fn start_of(&self, block: u32) -> u32 {
        2 * (self.blocks[block as usize].insts.0 + block) + 2
    }

    /// The position past a block's last instruction.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(crate) fn end_of(&self, block: u32) -> u32 {
        2 * (self.blocks[block as usize].insts.1 + block) + 2
    }

    /// Whether an edge is the one that its block's call unwinds by.
    pub(crate) fn unwinds(&self, edge: u32) -> bool {
        let source = &self.blocks[self.edges[edge as usize].from as usize];
        source.exit == Exit::Invoke && edge != source.edges.0
    }

    /// Whether the function prefers small code.
    pub(crate) fn is_for_size(&self) -> bool {
        self.attributes.intersects(Attributes::OPT_SIZE | Attributes::MIN_SIZE)
    }

    /// What an edit costs for its bytes, however seldom it runs, as a frequency.
    pub(crate) fn cost_of_bytes(&self) -> u32 {
        if self.is_for_size() { ONCE * 4 } else { ONCE / 4 }
    }

    /// An edge, and those of the few jumps that follow it.
    pub(crate) fn way_out(&self, edge: u32) -> impl Iterator<Item = &Edge> {
        let next = |edge: &&Edge| Some(&self.blocks[edge.to as usize]).filter(|to| to.exit == Exit::Jump);
        core::iter::successors(Some(&self.edges[edge as usize]), move |edge| {
            Some(&self.edges[next(edge)?.edges.0 as usize])
        })
        .take(3)
    }

    /// The edge of a block's branch that leaves the function soon, with no call.
    pub(crate) fn early_exit(&self, block: u32) -> Option<u32> {
        let block = Some(&self.blocks[block as usize]).filter(|it| it.exit == Exit::Branch && it.within == NONE)?;
        let is_plain = |to: &&BlockInfo| {
            to.insts.len() <= 24 && !self.insts[to.insts.range()].iter().any(|inst| inst.marks.contains(Marks::CALLS))
        };
        (block.edges.0..block.edges.1).find(|&edge| {
            self.way_out(edge)
                .map(|edge| &self.blocks[edge.to as usize])
                .take_while(is_plain)
                .any(|to| to.edges.is_empty() && !to.is_cold)
        })
    }

    /// A set of units, with all those that a value in one of them may also take.
    #[inline(always)]
    pub(crate) fn around(&self, set: RegSet) -> RegSet {
        let overlaps = crate::records::features::FLOATS && self.overlapping != 0;
        if overlaps { set | !self.registers.extent(self.widest).runs(!set) & self.overlapping } else { set }
    }

    /// Whether a position is in a block.
    pub(crate) fn holds(&self, block: u32, position: u32) -> bool {
        (self.start_of(block)..=self.end_of(block)).contains(&position)
    }

    /// The block that holds a position.
    pub(crate) fn block_at(&self, position: u32) -> u32 {
        let (mut low, mut high) = (0, self.blocks.count() - 1);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if self.end_of(middle) < position { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    /// The virtual register that stands for a value's spill slot.
    #[inline]
    pub(crate) fn home(&self, value: u32) -> u32 {
        self.virtuals[value as usize].home(value, &self.webs)
    }

    /// The register that takes the place of a value's spill slot, if one does.
    #[cfg(feature = "optimise")]
    #[inline]
    pub(crate) fn spill_register(&self, value: u32) -> Option<Reg> {
        let offset = self.has_spill_registers.then(|| self.virtuals[self.home(value) as usize].link.get())?;
        (offset & Body::IN_REGISTER != 0).then_some(Reg(offset as u8))
    }

    /// A virtual register with no IR node, which stands for a spill slot.
    pub(crate) fn add_home(&mut self, like: u32, position: u32) -> Result<u32, OutOfMemory> {
        if !crate::records::features::LARGE && self.virtuals.len() >= Short::MOST {
            return Err(OutOfMemory);
        }
        let Virtual { ty, facts, .. } = self.virtuals[like as usize];
        self.virtuals.push(Virtual {
            ty,
            facts: facts & if crate::records::features::FLOATS { Facts::FLOAT | Facts::WIDTH } else { Facts::FLOAT },
            def: position.into(),
            end: position.into(),
            ..Virtual::NEW
        })?;
        Ok(self.virtuals.count() - 1)
    }

    /// The root of a web.
    #[inline]
    pub(crate) fn find_web(&mut self, mut web: u32) -> u32 {
        while self.webs[web as usize].parent != web {
            core::hint::cold_path();
            let above = self.webs[self.webs[web as usize].parent.index()].parent;
            self.webs[web as usize].parent = above;
            web = above.get();
        }
        web
    }
}
