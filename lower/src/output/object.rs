//! An object under construction: sections, and the place of each symbol in them.
//!
//! Functions go in one at a time, as they are lowered, and cost a copy of their bytes and relocations. Names and
//! linkage stay in the module, and are read only when the object is written.

use super::section::{Content, Reference, Section, SectionFlags, SectionId, SectionKind, To};
use super::unwind::Frames;
use super::{Fault, Result};
use crate::ir::{Buffer, Function, Linkage, Module, Symbol, SymbolFlags, SymbolKind};
use crate::platform::{Fixup, Formula, Machine};
use crate::{Code, Referent, Relocation};
use core::hash::BuildHasher;
use core::ops::{Index, IndexMut};
use hashbrown::{DefaultHashBuilder, HashTable};

bitflags::bitflags! {
    /// What gets a section of its own, so that a linker can drop it if it is unused.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Split: u8 {
        /// Each function.
        const FUNCTIONS = 1 << 0;
        /// Each data object.
        const DATA = 1 << 1;
    }
}

/// Where a symbol is defined.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Place {
    /// Its section.
    pub section: SectionId,
    /// Its offset in that section.
    pub offset: u64,
    /// Its size.
    pub size: u64,
}

/// The sections that a symbol goes to unless it names one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usual {
    Text,
    ReadOnly,
    Strings,
    Relocated,
    Data,
    Zeros,
    ThreadData,
    ThreadZeros,
    Exceptions,
}

const USUAL: [(&str, SectionKind); 9] = [
    (".text", SectionKind::TEXT),
    (".rodata", SectionKind::RODATA),
    (".rodata.str1.1", SectionKind::STRINGS),
    (".data.rel.ro", SectionKind::DATA),
    (".data", SectionKind::DATA),
    (".bss", SectionKind::BSS),
    (".tdata", SectionKind::TDATA),
    (".tbss", SectionKind::TBSS),
    (".gcc_except_table", SectionKind::RODATA),
];

/// A module's code and data, in sections.
///
/// After an error it may hold a part of what was being added, and is good only for dropping.
#[derive(Debug)]
pub struct Object {
    pub(crate) machine: Machine,
    pub(super) split: Split,
    pub(crate) sections: Buffer<Section>,
    /// The inline assembly that [`finish`](crate::assemble::finish) has yet to complete.
    pub(crate) unfinished: Buffer<(SectionId, crate::records::statement::Unfinished)>,
    by_name: HashTable<SectionId>,
    hasher: DefaultHashBuilder,
    /// The section that was last asked for by name.
    latest: SectionId,
    usual: [Option<SectionId>; USUAL.len()],
    /// About how many bytes of code there will be, if that is known.
    pub(crate) expected_code: usize,
    places: Buffer<Option<Place>>,
    /// Whether each symbol is of code in the platform's second mode. Those past its end are not.
    second_mode: Buffer<bool>,
    pub(super) frames: Frames,
    #[cfg(feature = "elf")]
    pub(super) debug: super::debug::DebugInfo,
    #[cfg(feature = "assembler")]
    pub(crate) details: alloc::collections::BTreeMap<Symbol, super::Details>,
    #[cfg(feature = "assembler")]
    pub(crate) build_attributes: alloc::collections::BTreeMap<u32, alloc::vec::Vec<u8>>,
}

impl Object {
    /// An empty one.
    pub fn new(machine: Machine, split: Split) -> Object {
        Object {
            machine,
            split,
            sections: Buffer::new(),
            unfinished: Buffer::new(),
            by_name: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            latest: SectionId(u32::MAX),
            usual: [None; USUAL.len()],
            expected_code: 0,
            places: Buffer::new(),
            second_mode: Buffer::new(),
            frames: Frames::default(),
            #[cfg(feature = "elf")]
            debug: Default::default(),
            #[cfg(feature = "assembler")]
            details: Default::default(),
            #[cfg(feature = "assembler")]
            build_attributes: Default::default(),
        }
    }

    /// The machine that it is for.
    pub fn machine(&self) -> Machine {
        self.machine
    }

    /// Adds a function, given the code that it was lowered to.
    pub fn add_function(&mut self, module: &Module, function: &Function, code: &Code) -> Result<()> {
        self.add_code(module, function, code).map_err(|error| error.of(function.symbol))
    }

    fn add_code(&mut self, module: &Module, function: &Function, code: &Code) -> Result<()> {
        let symbol = function.symbol;
        let align_log2 = module.get(symbol).ok_or(Fault::Undefined)?.align_log2.max(code.align_log2);
        let padding = self.machine.format().padding;
        let id = self.section_for(module, symbol, Usual::Text)?;
        let section = &mut self[id];
        if !section.has_bits() {
            return Err(Fault::Unsupported("code in a section of zeros").into());
        }
        if let Some(prefix) = module[symbol].prefix.map(|prefix| module.text(prefix)) {
            let at = section.align(align_log2, padding)?;
            section.mark(at as u32, Content::Data)?;
            section.skip((prefix.len() as u64).wrapping_neg() & ((1 << align_log2) - 1), padding)?;
            section.append(prefix)?;
        }
        let start = section.align(align_log2, padding)? as u32;
        section.bytes.extend(&code.bytes)?;
        let content = Content::code(code.is_in_second_mode);
        section.mark(start, content)?;
        for &(from, to) in code.islands.iter() {
            section.mark(start + from, Content::Data)?;
            section.mark(start + to, content)?;
        }
        for it in code.unfinished.iter() {
            self.unfinished
                .push((id, crate::records::statement::Unfinished { offset: start + it.offset, ..it.clone() }))?;
        }
        let place = Place { section: id, offset: start.into(), size: code.bytes.len() as u64 };
        self.define(symbol, place)?;
        for &(label, offset) in code.labels.iter() {
            self.define(label, Place { section: id, offset: (start + offset).into(), size: 0 })?;
        }

        if code.is_in_second_mode {
            code.labels.iter().map(|label| label.0).chain([symbol]).try_for_each(|it| self.put_in_second_mode(it))?;
        }

        let mut data = place;
        if !code.data.is_empty() {
            data.section = self.section_beside(module, symbol, id, Usual::ReadOnly)?;
            let section = &mut self[data.section];
            data.offset = section.align(code.data_align_log2, 0)?;
            section.bytes.extend(&code.data)?;
            self.add_relocations(data, &code.data_relocations, place, data)?;
        }
        self.add_relocations(place, &code.relocations, place, data)?;
        self.add_frame(module, place, function, code)
    }

    fn add_relocations(&mut self, at: Place, relocations: &[Relocation], code: Place, data: Place) -> Result<()> {
        let references = &mut self[at.section].references;
        references.reserve(relocations.len())?;
        for &Relocation { offset, kind, referent, addend } in relocations {
            let (to, start) = match referent {
                Referent::Symbol(symbol) => (To::Symbol(symbol), 0),
                Referent::Code => (To::Section(code.section), code.offset),
                Referent::Data => (To::Section(data.section), data.offset),
            };
            let addend = addend.wrapping_add(start as i64);
            references.push(Reference { offset: at.offset as u32 + offset, kind, to, addend })?;
        }
        Ok(())
    }

    /// Adds all that a linker is given besides the functions.
    #[cfg_attr(not(any(feature = "elf", feature = "assembler")), allow(dead_code))]
    pub(crate) fn complete(&mut self, module: &Module) -> Result<()> {
        self.add_data(module, module.symbols(), super::data::Commons::Leave)?;
        self.add_structors(module)?;
        self.add_frames()?;
        self.bind_local_references(module);
        #[cfg(feature = "elf")]
        self.add_debug_info(module)?;
        self.machine.format().finish.map_or(Ok(()), |finish| finish(self))?;
        self.machine.format().annotate.map_or(Ok(()), |annotate| annotate(self, module))?;
        self.section(&[b".note.GNU-stack"], SectionKind::UNLOADED, None).map(drop)
    }

    /// Where a symbol is, if it has been added.
    #[doc(hidden)]
    #[inline]
    pub fn place(&self, symbol: Symbol) -> Option<Place> {
        self.places.get(symbol.index()).copied().flatten()
    }

    /// What is set in the address of a symbol that is defined here.
    pub(crate) fn code_bit(&self, module: &Module, symbol: Symbol) -> u64 {
        if self.machine.format_in(true).code_bit == 0 {
            return 0;
        }
        let code = aliased(module, symbol).filter(|&(symbol, _)| module[symbol].kind != SymbolKind::Data);
        code.map_or(0, |(symbol, _)| self.machine.format_in(self.is_in_second_mode(symbol)).code_bit.into())
    }

    pub(crate) fn is_in_second_mode(&self, symbol: Symbol) -> bool {
        self.second_mode.get(symbol.index()) == Some(&true)
    }

    /// Notes that a symbol is of code in the platform's second mode.
    pub(crate) fn put_in_second_mode(&mut self, symbol: Symbol) -> Result<()> {
        self.second_mode.resize(self.second_mode.len().max(symbol.index() + 1), false)?;
        self.second_mode[symbol.index()] = true;
        Ok(())
    }

    /// The section of a symbol: the one that it names, one of its own, or the usual one.
    pub(super) fn section_for(&mut self, module: &Module, symbol: Symbol, usual: Usual) -> Result<SectionId> {
        let data = &module[symbol];
        let (start, mut kind) = USUAL[usual as usize];
        let used = data.flags.contains(SymbolFlags::USED);
        if used {
            kind = kind.with(SectionFlags::RETAIN);
        }
        let mut group = None;
        if let Some(comdat) = data.comdat {
            let id = self.group(module.text(comdat))?;
            if module.text(comdat) == module.name(symbol) {
                self[id].signature = Some(symbol);
            }
            group = Some(id);
        }
        if let Some(name) = data.section.map(|name| module.text(name)) {
            let expected = SectionKind::by_name(name).unwrap_or(SectionKind::UNLOADED);
            return self.section(&[name], expected.with(kind.flags), group);
        }
        let split = if usual == Usual::Text { Split::FUNCTIONS } else { Split::DATA };
        // A file holds no padding before a section.
        let is_far_aligned = data.align_log2 > 16;
        if used || is_far_aligned || group.is_some() || self.split.contains(split) && usual != Usual::Strings {
            return self.section(&[start.as_bytes(), b".", module.name(symbol)], kind, group);
        }
        self.usual(usual)
    }

    /// The section for tables that belong to a function, and must go whenever a linker drops that.
    pub(super) fn section_beside(
        &mut self,
        module: &Module,
        function: Symbol,
        code: SectionId,
        usual: Usual,
    ) -> Result<SectionId> {
        if Some(code) == self.usual[Usual::Text as usize] {
            return self.usual(usual);
        }
        let (start, kind) = USUAL[usual as usize];
        self.section(&[start.as_bytes(), b".", module.name(function)], kind, self[code].group)
    }

    pub(super) fn usual(&mut self, usual: Usual) -> Result<SectionId> {
        if let Some(id) = self.usual[usual as usize] {
            return Ok(id);
        }
        let (name, kind) = USUAL[usual as usize];
        let id = self.section(&[name.as_bytes()], kind, None)?;
        if usual == Usual::Text {
            // Growing by steps would copy it several times.
            let bytes = self.expected_code;
            self[id].bytes.reserve_ahead(bytes)?;
            self[id].references.reserve_ahead(bytes / 32)?;
        }
        Ok(*self.usual[usual as usize].insert(id))
    }

    /// The relocation that writes a formula's value as a number of `size` bytes.
    pub(super) fn data_relocation(&self, formula: Formula, size: u8) -> Result<u16> {
        let fixup = Fixup::for_data(self.machine.format().fixups, formula, size);
        Ok(fixup.ok_or(Fault::Unsupported("an address of this width in data"))?.kind)
    }

    /// Fails if a reference names an internal symbol that has no place, which an assembler would take for an import.
    #[cfg(feature = "assembler")]
    pub(crate) fn check_internal_references(&self, module: &Module) -> Result<()> {
        let is_internal =
            |it| module.get(it).is_some_and(|it| matches!(it.linkage, Linkage::Internal | Linkage::Private));
        self.sections.iter().flat_map(|section| section.references.iter()).try_for_each(|reference| {
            match reference.to {
                To::Symbol(symbol) if is_internal(symbol) && self.place(symbol).is_none() => {
                    Err(Fault::Undefined.of(symbol))
                }
                _ => Ok(()),
            }
        })
    }

    /// Makes references to run-time helpers into references to the module's symbols of the same names, if it has any,
    /// and gives the other helpers. As in an assembler, an internal definition hides the C library's.
    pub(crate) fn bind_helpers(&mut self, module: &Module) -> Result<Buffer<Symbol>> {
        self.bind_helpers_among(module, &|object, symbol| match module[symbol].linkage {
            Linkage::Private => false,
            Linkage::Internal => object.place(symbol).is_some(),
            _ => true,
        })
    }

    /// The same, for the symbols that `may_serve` as helpers.
    pub(crate) fn bind_helpers_among(
        &mut self,
        module: &Module,
        may_serve: &dyn Fn(&Object, Symbol) -> bool,
    ) -> Result<Buffer<Symbol>> {
        let mut unbound = Buffer::new();
        for reference in self.sections.iter().flat_map(|section| section.references.iter()) {
            match reference.to {
                To::Symbol(symbol) if module.get(symbol).is_none() && !unbound.contains(&symbol) => {
                    unbound.push(symbol)?
                }
                _ => {}
            }
        }
        if unbound.is_empty() {
            return Ok(unbound);
        }
        // Few of a module's names have the length and the first letter of a helper's.
        let key = |name: &[u8]| (name.len() + 7 * usize::from(name.first().copied().unwrap_or(0))) % 256;
        let (mut names, mut may_be_helper) = (Buffer::new(), [false; 256]);
        for &helper in unbound.iter() {
            let name = self.machine.name(module, helper);
            if name.is_empty() {
                return Err(Fault::Undefined.of(helper));
            }
            may_be_helper[key(&name)] = true;
            names.push((helper, name))?;
        }
        let mut bound = Buffer::new();
        for symbol in module.symbols() {
            let name = module.name(symbol);
            if may_be_helper[key(name)] && may_serve(self, symbol) {
                names
                    .iter()
                    .filter(|(_, own)| **own == *name)
                    .try_for_each(|&(helper, _)| bound.push((helper, symbol)))?;
            }
        }
        unbound.retain(|&helper| bound.iter().all(|&(other, _)| other != helper));
        for section in self.sections.iter_mut().filter(|_| !bound.is_empty()) {
            for reference in section.references.iter_mut() {
                if let To::Symbol(symbol) = &mut reference.to
                    && module.get(*symbol).is_none()
                {
                    *symbol = bound.iter().find(|(helper, _)| helper == symbol).map_or(*symbol, |&(_, own)| own);
                }
            }
        }
        Ok(unbound)
    }
}

/// The symbol that a chain of aliases ends in, and the offset from it; `None` if the chain is a ring.
pub(crate) fn aliased(module: &Module, mut symbol: Symbol) -> Option<(Symbol, i64)> {
    const LONGEST_CHAIN: usize = 256;
    let mut total = 0i64;
    for _ in 0..LONGEST_CHAIN {
        let SymbolKind::Alias { of, offset } = module.get(symbol)?.kind else { return Some((symbol, total)) };
        (symbol, total) = (of, total.wrapping_add(offset));
    }
    None
}

/// For assemblers, and for the hooks of a [`Platform`](crate::authoring::platform::Platform).
#[doc(hidden)]
impl Object {
    /// The section whose name is these parts, in a group or in none. One that exists gains the flags.
    pub fn section(&mut self, parts: &[&[u8]], kind: SectionKind, group: Option<SectionId>) -> Result<SectionId> {
        // A table beside each function's code is asked for again and again.
        if let Some(latest) = self.sections.get(self.latest.0 as usize)
            && (latest.kind, latest.group) == (kind, group)
            && parts.iter().try_fold(&latest.name[..], |rest, part| rest.strip_prefix(*part)) == Some(&[])
        {
            return Ok(self.latest);
        }
        self.latest = self.find_section(parts, kind, group)?;
        Ok(self.latest)
    }

    fn find_section(&mut self, parts: &[&[u8]], kind: SectionKind, group: Option<SectionId>) -> Result<SectionId> {
        let mut name = Buffer::new();
        parts.iter().try_for_each(|part| name.extend(part))?;
        let new = Section::new(name, kind, group);
        fn key(section: &Section) -> (&[u8], Option<SectionId>, bool) {
            (&section.name, section.group, section.kind.ty == SectionKind::GROUP)
        }
        let Object { sections, by_name, hasher, .. } = self;
        let hash = hasher.hash_one(key(&new));
        if let Some(&id) = by_name.find(hash, |id| key(&sections[id.0 as usize]) == key(&new)) {
            let old = &mut sections[id.0 as usize].kind.flags;
            let merging = SectionFlags::MERGE | SectionFlags::STRINGS;
            *old = ((*old | kind.flags) - merging) | (*old & kind.flags);
            return Ok(id);
        }
        let id = SectionId(sections.count());
        sections.push(new)?;
        let rehash = |id: &SectionId| hasher.hash_one(key(&sections[id.0 as usize]));
        by_name.try_reserve(1, rehash).map_err(|_| Fault::OutOfMemory)?;
        by_name.insert_unique(hash, id, rehash);
        Ok(id)
    }

    /// A new section, which no search by name finds.
    #[cfg(feature = "assembler")]
    pub(crate) fn add_section(
        &mut self,
        name: &[u8],
        kind: SectionKind,
        group: Option<SectionId>,
    ) -> Result<SectionId> {
        let (id, mut own) = (SectionId(self.sections.count()), Buffer::new());
        own.extend(name)?;
        Ok(self.sections.push(Section::new(own, kind, group)).map(|()| id)?)
    }

    /// The COMDAT group with this signature.
    pub fn group(&mut self, signature: &[u8]) -> Result<SectionId> {
        self.section(&[signature], SectionKind::UNLOADED.typed(SectionKind::GROUP), None)
    }

    /// Gives a symbol of the module its place.
    pub fn define(&mut self, symbol: Symbol, place: Place) -> Result<()> {
        if self.places.len() <= symbol.index() {
            self.places.resize(symbol.index().saturating_add(1), None)?;
        }
        match self.places[symbol.index()].replace(place) {
            Some(_) => Err(Fault::Redefined.of(symbol)),
            None => Ok(()),
        }
    }

    /// Its sections.
    pub fn section_ids(&self) -> impl Iterator<Item = SectionId> + Clone + use<> {
        (0..self.sections.count()).map(SectionId)
    }
}

#[doc(hidden)]
impl Index<SectionId> for Object {
    type Output = Section;

    #[inline]
    fn index(&self, id: SectionId) -> &Section {
        &self.sections[id.0 as usize]
    }
}

#[doc(hidden)]
impl IndexMut<SectionId> for Object {
    #[inline]
    fn index_mut(&mut self, id: SectionId) -> &mut Section {
        &mut self.sections[id.0 as usize]
    }
}
