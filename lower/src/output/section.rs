//! A section: bytes, and the places in them that need addresses.
//!
//! A long run of zeros, be it data or padding, is a gap that takes no memory.

use super::{Fault, Result};
use crate::ir::{Buffer, Symbol};
use core::ops::Range;

/// The fewest zeros that make a gap.
pub(super) const GAP: u64 = 1 << 12;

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
        /// On Arm: it holds no data, so a linker must put none in its veneers.
        const PURE_CODE = 1 << 29;
        /// A linker leaves it out of the program.
        const EXCLUDE = 1 << 31;
    }
}

impl SectionFlags {
    /// The letter of each in assembly text.
    #[cfg(feature = "assembler")]
    pub(crate) const LETTERS: [(u8, SectionFlags); 10] = [
        (b'a', Self::ALLOC),
        (b'w', Self::WRITE),
        (b'x', Self::EXECUTE),
        (b'M', Self::MERGE),
        (b'S', Self::STRINGS),
        (b'T', Self::TLS),
        (b'o', Self::LINK_ORDER),
        (b'R', Self::RETAIN),
        (b'y', Self::PURE_CODE),
        (b'e', Self::EXCLUDE),
    ];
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

    /// The name of each type in assembly text. The first for a type is the one that is written.
    #[cfg(feature = "assembler")]
    pub(crate) const TYPE_NAMES: [(&str, u32); 7] = [
        ("progbits", Self::PROGBITS),
        ("unwind", Self::PROGBITS),
        ("nobits", Self::NOBITS),
        ("note", Self::NOTE),
        ("init_array", Self::INIT_ARRAY),
        ("fini_array", Self::FINI_ARRAY),
        ("preinit_array", Self::PREINIT_ARRAY),
    ];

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
    /// Instructions of the platform's second mode.
    SecondCode,
    /// Tables, literals or other data.
    Data,
}

impl Content {
    /// Instructions of a platform's first mode, or of its second.
    pub(crate) fn code(is_second_mode: bool) -> Content {
        if is_second_mode { Content::SecondCode } else { Content::Code }
    }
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
    /// Its contents but for the gaps. It is for appending: an index is no offset.
    pub(crate) bytes: Buffer<u8>,
    /// The places that need addresses.
    pub references: Buffer<Reference>,
    /// Where its content changes, in order.
    pub(crate) marks: Buffer<(u32, Content)>,
    /// Where each gap ends: the offset, and the index in `bytes`.
    gaps: Buffer<(u64, usize)>,
    /// How many zeros the gaps stand for.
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
            gaps: Buffer::new(),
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

    /// The offset of the next byte of a section that has bits.
    pub(crate) fn end(&self) -> u32 {
        self.size() as u32
    }

    /// The indices of the bytes from an offset up to the next gap.
    #[inline]
    fn run(&self, offset: u64) -> Range<usize> {
        let next = self.gaps.partition_point(|&(end, _)| end <= offset);
        let (start, index) = self.gaps[..next].last().copied().unwrap_or_default();
        let end = self.gaps.get(next).map_or(self.bytes.len(), |&(_, index)| index);
        (index as u64 + (offset - start)).min(end as u64) as usize..end
    }

    /// Its bytes from an offset up to the next gap; none within a gap.
    #[cfg(feature = "assembler")]
    pub(crate) fn at(&self, offset: u64) -> &[u8] {
        &self.bytes[self.run(offset)]
    }

    /// The offset of the first byte in a range that is not zero, or else the range's end.
    #[cfg(feature = "assembler")]
    pub(crate) fn first_nonzero(&self, Range { start, end }: Range<u64>) -> u64 {
        let later = self.gaps[self.gaps.partition_point(|&(gap, _)| gap <= start)..].iter().map(|&(gap, _)| gap);
        let starts = [start].into_iter().chain(later).take_while(|&start| start < end);
        let mut bytes = starts.flat_map(|start| (start..end).zip(self.at(start)));
        bytes.find(|&(_, &byte)| byte != 0).map_or(end, |(offset, _)| offset)
    }

    /// Its bytes from an offset up to the next gap, to be patched.
    #[inline]
    pub(crate) fn at_mut(&mut self, offset: u64) -> &mut [u8] {
        let run = self.run(offset);
        &mut self.bytes[run]
    }

    /// The bytes between its gaps, each run with its offset. The last may be empty.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let starts = [0].into_iter().chain(self.gaps.iter().map(|&(end, _)| end));
        starts.map(|start| (start, &self.bytes[self.run(start)]))
    }

    /// Its size, if it may have `more` bytes.
    fn room_for(&self, more: u64) -> Result<u64> {
        let limit = if self.has_bits() { i32::MAX as u64 } else { 1 << 47 };
        self.size().checked_add(more).filter(|&end| end <= limit).ok_or(Fault::TooLarge)?;
        Ok(self.size())
    }

    /// Appends bytes to a section that has bits.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.room_for(bytes.len() as u64)?;
        Ok(self.bytes.extend(bytes)?)
    }

    /// Appends `size` copies of `byte`, and gives their offset. A section with no bits gets zeros.
    pub fn grow(&mut self, size: u64, byte: u8) -> Result<u64> {
        let start = self.room_for(size)?;
        match self.has_bits() {
            true => self.bytes.resize(self.bytes.len() + size as usize, byte)?,
            false => self.zeros += size,
        }
        Ok(start)
    }

    /// Appends `size` bytes that nothing will patch: copies of `byte`, or a gap if they are many.
    pub(crate) fn skip(&mut self, size: u64, byte: u8) -> Result<()> {
        if size < GAP || !self.has_bits() {
            return self.grow(size, byte).map(drop);
        }
        let start = self.room_for(size)?;
        if self.kind.flags.contains(SectionFlags::EXECUTE) {
            self.mark(start as u32, Content::Data)?;
        }
        self.gaps.push((start + size, self.bytes.len()))?;
        self.zeros += size;
        Ok(())
    }

    /// Pads it to an alignment, with `byte` unless that is far off, and gives its size.
    pub fn align(&mut self, align_log2: u8, byte: u8) -> Result<u64> {
        if align_log2 > 30 {
            return Err(Fault::Unsupported("an alignment above 1 GiB").into());
        }
        self.align_log2 = self.align_log2.max(align_log2);
        match self.size().wrapping_neg() & ((1 << align_log2) - 1) {
            0 => {}
            padding => self.skip(padding, byte)?,
        }
        Ok(self.size())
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

    /// Whether it is executable, and holds nothing but instructions.
    pub fn is_all_code(&self) -> bool {
        self.kind.flags.contains(SectionFlags::EXECUTE) && self.marks.iter().all(|mark| mark.1 != Content::Data)
    }

    /// Appends `size` bytes that a relocation fills in.
    pub fn refer(&mut self, kind: u16, size: u8, to: To, addend: i64) -> Result<()> {
        let offset = self.grow(size.into(), 0)? as u32;
        Ok(self.references.push(Reference { offset, kind, to, addend })?)
    }
}
