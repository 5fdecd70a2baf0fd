//! A section: bytes, and the places in them that need addresses.

use super::{Fault, Result};
use crate::ir::{Buffer, Symbol};

/// A section of an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SectionId(pub(crate) u32);

bitflags::bitflags! {
    /// A section's flags, with ELF's values.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct SectionFlags: u32 {
        /// The program may write it.
        const WRITE = 1 << 0;
        /// It is in the program's memory.
        const ALLOC = 1 << 1;
        /// It holds code.
        const EXECUTE = 1 << 2;
        /// Equal entries may merge.
        const MERGE = 1 << 4;
        /// Its entries end in NUL.
        const STRINGS = 1 << 5;
        /// It is ordered, kept and dropped with the section that it is linked to.
        const LINK_ORDER = 1 << 7;
        /// Each thread has its own copy.
        const TLS = 1 << 10;
        /// The linker must keep it.
        const RETAIN = 1 << 21;
    }
}

/// A section's ELF type and flags.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SectionKind {
    /// Its type.
    pub ty: u32,
    /// Its flags.
    pub flags: SectionFlags,
}

#[allow(missing_docs, reason = "they are named after the sections that have them")]
impl SectionKind {
    pub const PROGBITS: u32 = 1;
    pub const NOTE: u32 = 7;
    pub const NOBITS: u32 = 8;
    pub const INIT_ARRAY: u32 = 14;
    pub const FINI_ARRAY: u32 = 15;
    pub const PREINIT_ARRAY: u32 = 16;
    pub const GROUP: u32 = 17;

    pub const UNLOADED: SectionKind = SectionKind { ty: Self::PROGBITS, flags: SectionFlags::empty() };
    pub const RODATA: SectionKind = Self::UNLOADED.with(SectionFlags::ALLOC);
    pub const STRINGS: SectionKind = Self::RODATA.with(SectionFlags::MERGE).with(SectionFlags::STRINGS);
    pub const TEXT: SectionKind = Self::RODATA.with(SectionFlags::EXECUTE);
    pub const DATA: SectionKind = Self::RODATA.with(SectionFlags::WRITE);
    pub const BSS: SectionKind = Self::DATA.typed(Self::NOBITS);
    pub const TDATA: SectionKind = Self::DATA.with(SectionFlags::TLS);
    pub const TBSS: SectionKind = Self::BSS.with(SectionFlags::TLS);

    /// The same with more flags.
    pub const fn with(self, flags: SectionFlags) -> SectionKind {
        SectionKind { flags: self.flags.union(flags), ..self }
    }

    /// The same with another type.
    pub const fn typed(self, ty: u32) -> SectionKind {
        SectionKind { ty, ..self }
    }

    /// The kind that linkers expect of a section with this name, if they expect any.
    pub fn by_name(name: &[u8]) -> Option<SectionKind> {
        const KNOWN: [(&str, SectionKind); 12] = [
            (".text", SectionKind::TEXT),
            (".rodata", SectionKind::RODATA),
            (".data", SectionKind::DATA),
            (".bss", SectionKind::BSS),
            (".sbss", SectionKind::BSS),
            (".tdata", SectionKind::TDATA),
            (".tbss", SectionKind::TBSS),
            (".init_array", SectionKind::DATA.typed(SectionKind::INIT_ARRAY)),
            (".fini_array", SectionKind::DATA.typed(SectionKind::FINI_ARRAY)),
            (".preinit_array", SectionKind::DATA.typed(SectionKind::PREINIT_ARRAY)),
            (".note.GNU-stack", SectionKind::UNLOADED),
            (".note", SectionKind::UNLOADED.typed(SectionKind::NOTE)),
        ];
        let named = |start: &str| matches!(name.strip_prefix(start.as_bytes()), Some([] | [b'.', ..]));
        KNOWN.iter().find(|(start, _)| named(start)).map(|&(_, kind)| kind)
    }
}

/// Whose address a reference needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum To {
    /// A symbol of the module, or a run-time helper.
    Symbol(Symbol),
    /// The start of a section.
    Section(SectionId),
}

/// A place in a section that needs an address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Reference {
    /// The offset of the place.
    pub offset: u32,
    /// Its type in the target's ELF supplement.
    pub kind: u16,
    /// Whose address it needs.
    pub to: To,
    /// What is added to the address. The place itself holds none of it.
    pub addend: i64,
}

/// What a run of an executable section holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Content {
    /// Instructions.
    Code,
    /// Tables, literals or other data.
    Data,
}

/// One section.
#[derive(Debug)]
#[non_exhaustive]
pub struct Section {
    /// Its name; a group's signature.
    pub name: Buffer<u8>,
    /// Its type and flags.
    pub kind: SectionKind,
    /// The logarithm of its alignment.
    pub align_log2: u8,
    /// The size of its entries, if they may merge.
    pub entry_size: u8,
    /// Its COMDAT group, which is an earlier section.
    pub group: Option<SectionId>,
    /// The section that it is linked to.
    pub link: Option<SectionId>,
    /// Its contents, unless it has no bits. Zeros fill the rest of its size.
    pub bytes: Buffer<u8>,
    /// The places that need addresses.
    pub references: Buffer<Reference>,
    /// Where its content changes, in order.
    pub(crate) marks: Buffer<(u32, Content)>,
    /// How many zeros follow `bytes`.
    zeros: u64,
    /// Of a group, the symbol that has its name.
    pub(crate) signature: Option<Symbol>,
}

impl Section {
    pub(super) fn new(name: Buffer<u8>, kind: SectionKind, group: Option<SectionId>) -> Section {
        Section {
            name,
            kind,
            align_log2: 0,
            entry_size: kind.flags.contains(SectionFlags::STRINGS).into(),
            group,
            link: None,
            bytes: Buffer::new(),
            references: Buffer::new(),
            marks: Buffer::new(),
            zeros: 0,
            signature: None,
        }
    }

    /// Its size in memory.
    pub fn size(&self) -> u64 {
        self.zeros + self.bytes.len() as u64
    }

    /// Whether a file holds its contents.
    pub fn has_bits(&self) -> bool {
        self.kind.ty != SectionKind::NOBITS
    }

    /// Appends `size` copies of `byte`, and gives their offset. A section with no bits gets zeros.
    pub fn grow(&mut self, size: u64, byte: u8) -> Result<u64> {
        let start = self.grow_by_zeros(size)?;
        if self.has_bits() {
            self.bytes.resize(start as usize, 0)?;
            self.bytes.resize((start + size) as usize, byte)?;
            self.zeros = 0;
        }
        Ok(start)
    }

    /// Appends zeros that take no memory until something follows them, and gives their offset.
    pub(super) fn grow_by_zeros(&mut self, size: u64) -> Result<u64> {
        let start = self.size();
        let limit = if self.has_bits() { i32::MAX as u64 } else { 1 << 47 };
        start.checked_add(size).filter(|&end| end <= limit).ok_or(Fault::TooLarge)?;
        self.zeros += size;
        Ok(start)
    }

    /// Pads it with `byte` to an alignment, and gives its size.
    pub fn align(&mut self, align_log2: u8, byte: u8) -> Result<u64> {
        if align_log2 > 30 {
            return Err(Fault::Unsupported("an alignment above 1 GiB").into());
        }
        self.align_log2 = self.align_log2.max(align_log2);
        let padding = self.size().wrapping_neg() & ((1 << align_log2) - 1);
        Ok(if padding | self.zeros == 0 { self.size() } else { self.grow(padding, byte)? + padding })
    }

    /// Says what it holds from an offset on, which is no lower than any given before.
    pub fn mark(&mut self, offset: u32, content: Content) -> Result<()> {
        if self.marks.last().is_some_and(|&(last, _)| last == offset) {
            self.marks.pop();
        }
        if self.marks.last().is_none_or(|&(_, last)| last != content) {
            self.marks.push((offset, content))?;
        }
        Ok(())
    }

    /// Appends `size` bytes that a relocation fills in.
    pub fn refer(&mut self, kind: u16, size: u8, to: To, addend: i64) -> Result<()> {
        let offset = self.grow(size.into(), 0)? as u32;
        Ok(self.references.push(Reference { offset, kind, to, addend })?)
    }
}
