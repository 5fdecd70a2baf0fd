//! What the passes know of each virtual register.

use super::Width;
use crate::ir::{Short, Type};
use tablature_isa_macros::machine::Reg;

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
        /// Its [`Width`], once the allocator has begun.
        const WIDTH = 3 << 14;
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

static_assertions::const_assert!(size_of::<Virtual>() <= if crate::records::features::LARGE { 32 } else { 22 });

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
        (crate::records::features::FLOATS && self.is(Facts::FLOAT)) as usize
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn width(&self) -> Width {
        Width((self.facts.bits() >> Facts::WIDTH.bits().trailing_zeros()) as u8)
    }

    /// Gives `None` if it is too wide.
    pub fn set_width(&mut self, Width(log2): Width) -> Option<()> {
        let bits = u16::try_from(u32::from(log2) << Facts::WIDTH.bits().trailing_zeros());
        bits.ok().map(|bits| self.facts |= Facts::from_bits_retain(bits))
    }

    /// The virtual register that stands for its spill slot, given its own id.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn home(&self, id: u32, webs: &[Web]) -> u32 {
        if self.is(Facts::SHARES_SLOT) { webs[self.web.index()].owner.get() } else { id }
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
            self.weight = self.weight.saturating_sub(frequency);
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
#[cfg_attr(feature = "speed", repr(align(8)))]
pub(crate) struct Web {
    pub parent: Short,
    /// The virtual register that stands for the shared slot.
    pub owner: Short,
    /// The sharing members whose ranges may not be over.
    pub active: [Short; 3],
    /// The end of the loop whose header has fixed its hint.
    pub pinned: Short,
    pub hint: Reg,
}
