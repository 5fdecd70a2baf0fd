//! What lowering one function gives: its bytes, and all that an output needs to place and describe them.

use crate::ir::{Buffer, Location, Symbol, TrapCode};
use tablature_isa_macros::machine::Reg;

/// What a relocation refers to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Referent {
    /// A symbol of the module, or a run-time helper, which the target names.
    Symbol(Symbol),
    /// The start of this function's code.
    Code,
    /// The start of this function's read-only data.
    Data,
}

/// The run-time helper that stands for the global offset table.
pub(crate) const OFFSET_TABLE: Symbol = Symbol(1 << 31 | (crate::ir::Opcode::SymbolAddr as u32) << 16);

/// A place in the code or data that needs an address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Relocation {
    /// The offset of the place.
    pub offset: u32,
    /// How it is patched: its type in the target's ELF supplement.
    pub kind: u16,
    /// Whose address it needs.
    pub referent: Referent,
    /// What is added to the address. The place itself holds none of it.
    pub addend: i64,
}

/// A change to how the caller's frame is found, which holds from a code offset on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Unwind {
    /// The canonical frame address is this register plus this offset.
    Frame(Reg, u32),
    /// The caller's value of this register lies at this offset from the canonical frame address.
    Saved(Reg, i32),
    /// An epilogue starts: keep the rules for `Restore`.
    Remember,
    /// The epilogue is over: the kept rules hold again.
    Restore,
    /// The return address becomes signed if it was not, or plain if it was.
    ToggleSigning,
}

/// A call whose unwinding goes to a landing pad.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct CallSite {
    /// The offset just past the call instruction: its return address.
    pub end: u32,
    /// The offset where the unwinder lands.
    pub pad: u32,
    /// The pad's `landingpad` instruction, which lists what it catches.
    pub landing: crate::ir::Value,
}

/// Where the variables of a function's source are.
#[cfg(feature = "elf")]
#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    /// In order, each with the first of its ranges, or `u32::MAX`. The rest is stale while this is empty.
    pub all: Buffer<(crate::ir::SourceVariable, u32)>,
    pub ranges: Buffer<VariableRange>,
    pub terms: Buffer<crate::ir::debug::Term>,
}

/// Some code throughout which a variable is in one place.
#[cfg(feature = "elf")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct VariableRange {
    pub start: u32,
    pub end: u32,
    /// The place, as a location description of DWARF.
    pub terms: crate::ir::debug::Run,
    /// The variable's next range, or `u32::MAX`.
    pub next: u32,
}

/// One function's machine code. Offsets count from its first byte, and each list is in their order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Code {
    /// The instructions.
    pub bytes: Buffer<u8>,
    /// The logarithm of the alignment that `bytes` needs.
    pub align_log2: u8,
    /// The places in `bytes` that need addresses.
    pub relocations: Buffer<Relocation>,
    /// Read-only data: constants and jump tables.
    pub data: Buffer<u8>,
    /// The logarithm of the alignment that `data` needs.
    pub data_align_log2: u8,
    /// The places in `data` that need addresses. Those of the built-in targets are relative, so their data needs no patch
    /// at load time.
    pub data_relocations: Buffer<Relocation>,
    /// The runs of `bytes`, from and up to, that are tables or literals and not instructions.
    pub islands: Buffer<(u32, u32)>,
    /// The offset of each label symbol that the function defines, in no order.
    pub labels: Buffer<(Symbol, u32)>,
    /// The offset and code of each trap.
    pub(crate) traps: Buffer<(u32, u32)>,
    /// Each offset at which the user's source location changes, and the location.
    pub(crate) locations: Buffer<(u32, u32)>,
    #[cfg(feature = "elf")]
    pub(crate) variables: Variables,
    /// How to unwind from each offset on. It is empty without one of the features `elf`, `jit` and `rare-operations`.
    pub unwind: Buffer<(u32, Unwind)>,
    /// The calls that have landing pads.
    pub call_sites: Buffer<CallSite>,
    pub(crate) unfinished: Buffer<crate::records::statement::Unfinished>,
    /// The function that it was lowered from, if the context verified that, and the architecture.
    #[cfg(feature = "jit")]
    pub(crate) verified: Option<(Symbol, Architecture)>,
    /// Whether its instructions are those of the target's second mode.
    pub(crate) is_in_second_mode: bool,
    /// The bytes of stack that it uses, its callees' and `stackalloc`'s aside.
    pub frame_size: u32,
    /// Whether it takes more stack than that at run time, by `stackalloc`.
    pub frame_grows: bool,
    /// How many values it keeps in stack slots.
    pub spills: u32,
    /// How many machine instructions it has.
    pub instructions: u32,
}

impl Code {
    /// The offset and code of each `trap`.
    pub fn traps(&self) -> impl ExactSizeIterator<Item = (usize, TrapCode)> {
        self.traps.iter().map(|&(offset, code)| (offset as usize, TrapCode(code)))
    }

    /// Each offset at which the source location changes, and the location from there on.
    ///
    /// An instruction that a load is folded into has the load's location. If that instruction is a call, the call's own
    /// location starts at its second byte, so that the byte before the return address has that.
    pub fn locations(&self) -> impl ExactSizeIterator<Item = (usize, Location)> {
        self.locations.iter().map(|&(offset, location)| (offset as usize, Location(location)))
    }

    /// Empties it, and keeps its room.
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.relocations.clear();
        self.data.clear();
        self.data_relocations.clear();
        self.islands.clear();
        self.labels.clear();
        self.traps.clear();
        if crate::records::features::RARE {
            self.unfinished.clear();
        }
        if crate::records::features::MODES {
            self.is_in_second_mode = false;
        }
        self.locations.clear();
        #[cfg(feature = "elf")]
        self.variables.all.clear();
        self.unwind.clear();
        self.call_sites.clear();
        (self.align_log2, self.data_align_log2, self.frame_size, self.spills, self.instructions) = (0, 0, 0, 0, 0);
    }
}

/// What a back end has in common with those that extend it, and with no other: its word, its unit and its registers.
#[cfg(feature = "jit")]
pub(crate) type Architecture = (crate::ir::Type, u8, tablature_isa_macros::machine::RegSet);
