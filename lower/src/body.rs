//! A function on its way from IR to bytes: the flat arrays that the passes share.
//!
//! Blocks are numbered in the order of allocation: each after one of its predecessors, with loops contiguous. A
//! *position* is twice the sum of an instruction's index and its block's number. So each block has a position of its
//! own past its last instruction, where its phi arguments are read, and an odd position lies between two blocks.
//!
//! A virtual register is an IR value's id; temporaries get nodes of their own.

use crate::backend::Registers;
use crate::dense::Dense;
use crate::ir::{Attributes, Block, Buffer, OutOfMemory, Short, Type, Value};
use core::ops::Range;
use tablature_isa_macros::machine::{Reg, RegSet, Slots};

/// No block, edge, loop, position or value.
pub(crate) const NONE: u32 = u32::MAX;
/// The most values in a function: a slot has 24 bits for one, and the highest name parts of the frame.
pub(crate) const MOST_VALUES: usize = 0xff_fff0;
/// The most without `large-functions`: so few that their slots, and four instructions for each, have 16-bit places.
pub(crate) const MOST_SHORT_VALUES: usize = 4000;
/// The frequency of the entry block.
pub(crate) const ONCE: u32 = 1 << 10;

/// In a slot: the virtual register in the upper bytes, which has no register yet.
pub const VIRTUAL: Reg = Reg(0xfe);
/// As a base: the stack slot whose id is in the upper bytes.
pub const LOCAL: Reg = Reg(0xf1);
/// As a base: the spill slot of the value in the upper bytes.
pub const SPILL: Reg = Reg(0xf2);
/// The id of the stack slot that starts at this function's first stack argument.
pub const INCOMING: u32 = 0xff_ffff;
/// The id of the stack slot that starts at the stack pointer, where calls take their stack arguments.
pub const OUTGOING: u32 = 0xff_fffe;

bitflags::bitflags! {
    /// What the passes note of a machine instruction.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Marks: u16 {
        /// Its last slot is the index of its [`Extra`] operands.
        const EXTRA = 1 << 0;
        /// It stays even if nothing reads its results.
        const KEEP = 1 << 1;
        /// It is dropped.
        const DEAD = 1 << 2;
        /// The flags are live into it.
        const FLAGS_BEFORE = 1 << 3;
        /// The flags are live out of it.
        const FLAGS_AFTER = 1 << 4;
        /// One of its results is stored to its spill slot at once.
        const STORES_RESULT = 1 << 5;
        /// It is a call that may unwind to its block's landing pad.
        const INVOKES = 1 << 6;
        /// It needs particular registers.
        const CONSTRAINED = 1 << 7;
        /// It is a call.
        const CALLS = 1 << 8;
        /// It opens a locked group.
        const LOCKS = 1 << 9;
        /// It is inside one.
        const LOCKED = 1 << 10;
        /// It closes one.
        const UNLOCKS = 1 << 11;
        /// It is the inline assembly whose index is in its first slot.
        const ASSEMBLY = 1 << 15;
    }
}

/// A machine instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct MachineInst {
    /// Its operands.
    pub slots: Slots,
    /// Its row.
    pub row: u16,
    /// What is known of it.
    pub marks: Marks,
    /// The IR instruction that it came from.
    pub origin: Value,
}

impl MachineInst {
    /// An instruction of this row, with these first slots.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn new<const N: usize>(row: u16, operands: [u32; N]) -> MachineInst {
        let mut slots = [0; 8];
        slots.split_at_mut(N).0.copy_from_slice(&operands);
        MachineInst { slots, row, marks: Marks::empty(), origin: Value::NONE }
    }

    /// The register in a slot.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn reg(&self, slot: usize) -> Reg {
        Reg::of(self.slots[slot])
    }
}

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

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(crate) struct Facts: u16 {
        /// An instruction reads it.
        const NEEDED = 1 << 0;
        /// It is another name for the value in `link`.
        const ALIAS = 1 << 1;
        /// It has no definition and no slot, and is made again wherever it is needed.
        const REMADE = 1 << 2;
        /// It is a parameter on the stack, at the offset in `link`.
        const INCOMING = 1 << 3;
        /// It lives across a call.
        const CROSSES = 1 << 4;
        /// It ends where one that lives across a call begins.
        const FEEDS_CROSSING = 1 << 5;
        /// It is a phi or a phi's argument.
        const IN_WEB = 1 << 6;
        /// Its spill slot is its web's.
        const SHARES_SLOT = 1 << 7;
        /// It has a spill slot of its own, at the offset in `link`.
        const SPILLED = 1 << 8;
        /// It is stored where it is defined, and so nowhere else.
        const STORED_AT_DEF = 1 << 9;
        /// It is in the second bank.
        const FLOAT = 1 << 10;
        /// It is remade, at a cost that may be worth a register in a loop.
        const COSTLY = 1 << 11;
        /// Edits spill it, at the cost in `next`, and its definition has yet to be weighed against them.
        const HAS_STORES = 1 << 12;
        /// If it is remade: it has had a register of its own.
        const CACHED = 1 << 13;
    }
}

/// What is known of a virtual register.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "large-functions"), repr(Rust, packed(2)))]
pub(crate) struct Virtual {
    /// The position of its next use in the order of blocks.
    pub next: Short,
    /// The last position where it may be live; odd if a loop keeps it alive, and 0 until a use is seen.
    pub end: Short,
    /// The position of its definition. If it is remade, that up to which a loop keeps it in a register.
    pub def: Short,
    /// The summed frequency of its uses to come.
    pub weight: u32,
    /// The web whose register it should take.
    pub web: Short,
    /// What [`Facts`] say it is. For a phi, until it gets a slot, its block.
    pub link: Short,
    /// The type that moves, loads and stores give it.
    pub ty: Type,
    pub facts: Facts,
    /// The register that it is in, or was in last.
    pub reg: u8,
    /// The register that it should take.
    pub hint: Reg,
    /// Its bit in the words of live values.
    pub bit: u8,
}

static_assertions::const_assert!(size_of::<Virtual>() <= if crate::features::LARGE { 32 } else { 22 });

impl Virtual {
    /// The bit of values that have none of their own. It is set in every word, so their ranges alone decide.
    pub const SHARED_BIT: u8 = 63;
    pub const NEW: Virtual = Virtual {
        next: Short::NONE,
        end: Short::new(0),
        def: Short::new(0),
        weight: 0,
        web: Short::NONE,
        link: Short::new(0),
        ty: Type::VOID,
        facts: Facts::empty(),
        reg: 0,
        hint: Reg::NONE,
        bit: Virtual::SHARED_BIT,
    };

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn is(&self, facts: Facts) -> bool {
        self.facts.intersects(facts)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn bank(&self) -> usize {
        (crate::features::FLOATS && self.is(Facts::FLOAT)) as usize
    }

    /// Makes moves keep all the bits of another type too.
    #[inline(never)]
    pub fn widen(&mut self, ty: Type, word: Type) {
        if ty.bytes(word) > self.ty.bytes(word) {
            self.ty = ty;
        }
    }

    /// Passes a use, in a block of this frequency.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn pass_use(&mut self, next: Short, frequency: u32) {
        self.next = next;
        // A loop will come round to the uses that are passed.
        if self.end.get() & 1 == 0 {
            self.weight = self.weight.wrapping_sub(frequency);
        }
    }

    /// Whether it is read after the uses that have been passed, in a block with this end and this word.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn lives_on(&self, block_end: u32, live_out: u64) -> bool {
        self.next <= block_end || self.outlives(block_end, live_out)
    }

    /// Whether it is live after `position`.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn outlives(&self, position: u32, live: u64) -> bool {
        self.end > position && live.wrapping_shr(self.bit as u32) & 1 != 0
    }

    /// Whether it is live at `position`, where the word of live values is `live`.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn is_live(&self, position: u32, live: u64) -> bool {
        self.end >= position && live.wrapping_shr(self.bit as u32) & 1 != 0
    }
}

/// Values that phis join. They aim for one register, and those that are never live together share a spill slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Web {
    pub parent: Short,
    /// The virtual register that stands for the shared slot.
    pub owner: Short,
    /// The sharing members whose ranges may not be over.
    pub active: [Short; 3],
    pub hint: Reg,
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
    /// Whether it calls a function that may return twice.
    pub(crate) returns_twice: bool,
    /// Whether a block ends in [`Exit::Invoke`].
    pub(crate) has_invokes: bool,

    pub(crate) blocks: Dense<BlockInfo>,
    /// The number of each IR block; `NONE` if it is unreachable.
    pub(crate) numbers: Dense<u32>,
    pub(crate) edges: Dense<Edge>,
    pub(crate) loops: Dense<Loop>,
    pub(crate) phis: Dense<Phi>,
    /// `NONE` where the phi is dead or the value unspecified.
    pub(crate) arguments: Dense<u32>,

    pub(crate) insts: Dense<MachineInst>,
    pub(crate) assembly: Buffer<crate::assemble::Assembled>,
    /// What the last [`Cause::Assembly`](crate::Cause::Assembly) was about.
    pub(crate) assembly_error: alloc::string::String,
    pub(crate) extras: Dense<Extra>,
    pub(crate) fixed: Dense<u32>,
    pub(crate) virtuals: Dense<Virtual>,
    /// Each IR stack slot's offset in the locals, or, with [`Body::PINNED`], among the outgoing arguments.
    pub(crate) slot_offsets: Buffer<u32>,

    pub(crate) webs: Dense<Web>,
    /// For each operand, last first, the position of its value's next use after it.
    pub(crate) nexts: Dense<Short>,
    /// The positions of calls, last first.
    pub(crate) calls: Buffer<u32>,
    /// Values, each with its weight in a loop.
    pub(crate) wanted: Buffer<(u32, u32)>,

    pub(crate) edits: Dense<Edit>,
    pub(crate) snapshots: Dense<Snapshot>,
    pub(crate) held: Dense<u32>,
    /// The virtual registers that have spill slots.
    pub(crate) spilled: Buffer<u32>,
}

impl Body {
    pub(crate) const PINNED: u32 = 1 << 31;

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
        let it = &self.virtuals[value as usize];
        if it.is(Facts::SHARES_SLOT) { self.webs[it.web.index()].owner.get() } else { value }
    }

    /// A virtual register with no IR node, which stands for a spill slot.
    pub(crate) fn add_home(&mut self, like: u32, position: u32) -> Result<u32, OutOfMemory> {
        if !crate::features::LARGE && self.virtuals.len() >= Short::MOST {
            return Err(OutOfMemory);
        }
        let Virtual { ty, facts, .. } = self.virtuals[like as usize];
        self.virtuals.push(Virtual {
            ty,
            facts: facts & Facts::FLOAT,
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

/// Runs a block for each slot in a mask, `up` or `down`. For speed the usual slots are tested one by one, as a loop would
/// spill all that the block needs.
macro_rules! each_slot {
    (up $slot:ident in $mask:expr => $block:block) => {{
        let mask: u8 = $mask;
        each_slot!(@ $slot mask $block 0 1);
        if !$crate::features::SPEED || mask > 3 {
            each_slot!(@ $slot mask $block 2);
            for $slot in Bits(if $crate::features::SPEED { mask & !7 } else { mask }.into()) {
                let $slot = $slot % 8;
                $block
            }
        }
    }};
    (down $slot:ident in $mask:expr => $block:block) => {{
        let mask: u8 = $mask;
        if !$crate::features::SPEED || mask > 3 {
            let mut rest = u32::from(if $crate::features::SPEED { mask & !7 } else { mask });
            while let Some($slot) = rest.checked_ilog2() {
                rest &= !(1 << $slot);
                let $slot = $slot as usize % 8;
                $block
            }
            each_slot!(@ $slot mask $block 2);
        }
        each_slot!(@ $slot mask $block 1 0);
    }};
    (@ $slot:ident $mask:ident $block:block $($number:literal)*) => {$(
        if $crate::features::SPEED && $mask >> $number & 1 != 0 {
            let $slot: usize = $number;
            $block
        }
    )*};
}
pub(crate) use each_slot;

/// Questions to a set of registers. Each takes many instructions on a 32-bit core, so a small build has one copy.
pub(crate) trait Members {
    /// Its lowest member, or 64.
    fn lowest(self) -> u32;
    /// How many it has.
    fn members(self) -> u32;
}

impl Members for RegSet {
    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn lowest(self) -> u32 {
        self.trailing_zeros()
    }

    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn members(self) -> u32 {
        self.count_ones()
    }
}

/// The members of a set of registers or slots, lowest first.
#[derive(Clone, Copy)]
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[cfg_attr(feature = "speed", inline(always))]
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn next(&mut self) -> Option<usize> {
        let lowest = core::num::NonZeroU64::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize & 63)
    }
}
