//! An object as a relocatable ELF file.
//!
//! References between local symbols of one section are resolved here; the rest become relocations. Sections without
//! gaps are not copied: the file is a list of parts, written one after another. Time is linear in symbols and references.

use super::data::is_common;
use super::details::Details;
use super::object::aliased;
use super::pairs;
use super::{Content, Fault, Object, Place, Reference, Result, Section, SectionFlags, SectionId, SectionKind, To};
use crate::ir::{Buffer, Linkage, Module, OutOfMemory, Symbol, SymbolFlags, SymbolKind, Visibility};
use crate::platform::{Fixup, Format, Formula};
use alloc::vec::Vec;
use core::mem::take;
use object::write::WritableBuffer;
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, Rel, SectionHeader, Sym};
use object::{LittleEndian, elf};

/// A relocatable ELF file.
#[derive(Debug)]
pub struct Elf {
    /// The parts of the file, each with its offset.
    parts: Buffer<(u64, Buffer<u8>)>,
}

impl Elf {
    /// The file's bytes, in runs.
    pub fn runs(&self) -> impl Iterator<Item = &[u8]> {
        let mut end = 0;
        self.parts.iter().flat_map(move |(offset, bytes)| {
            let padding = (offset - core::mem::replace(&mut end, offset + bytes.len() as u64)) as usize;
            static ZEROS: [u8; 4096] = [0; _];
            let whole = core::iter::repeat_n(&ZEROS[..], padding / ZEROS.len());
            whole.chain([&ZEROS[..padding % ZEROS.len()], &bytes[..]])
        })
    }

    /// The file's bytes.
    pub fn to_vec(&self) -> Vec<u8> {
        self.runs().collect::<Vec<_>>().concat()
    }
}

/// No reader of a relocatable file needs more of a section's offset.
const PART_ALIGN: u64 = 16;

impl Object {
    /// Adds the module's data, and makes an ELF file of it all.
    pub fn into_elf(mut self, module: &Module) -> Result<Elf> {
        self.complete(module)?;
        let platform = self.machine.platform;
        let helpers = self.bind_helpers(module)?;
        let encoder =
            Encoder::new(LittleEndian, platform.pointer_bytes() == 8, elf::Machine(self.machine.format().machine));
        let mut writer = Writer { object: self, module, encoder, helpers, symbols: Symbols::default() };
        writer.settle_references()?;
        writer.write_symbols()?;
        writer.write_sections()
    }
}

/// A buffer for `object`'s encoder, which cannot fail: it remembers that the heap ran out.
#[derive(Default)]
struct Sink {
    bytes: Buffer<u8>,
    failed: bool,
}

impl WritableBuffer for Sink {
    fn reserve(&mut self, size: u64) -> Result<(), ()> {
        self.bytes.reserve(size as usize).map_err(|_| ())
    }

    #[inline]
    fn write_bytes(&mut self, bytes: &[u8]) {
        self.failed |= self.bytes.extend(bytes).is_err();
    }
}

impl Sink {
    fn finish(self) -> Result<Buffer<u8>, OutOfMemory> {
        if self.failed { Err(OutOfMemory) } else { Ok(self.bytes) }
    }

    /// Appends a string to a table of them, and gives its offset.
    fn string(&mut self, prefix: &[u8], text: &[u8]) -> u32 {
        let offset = self.bytes.count();
        if !prefix.is_empty() {
            self.write_bytes(prefix);
        }
        self.write_bytes(text);
        self.failed |= self.bytes.push(0).is_err();
        offset
    }
}

/// The symbol table.
#[derive(Default)]
struct Symbols {
    table: Sink,
    names: Sink,
    /// For each entry, its section, in a file with too many for the entries to hold.
    extended: Option<Sink>,
    count: u32,
    locals: u32,
    /// The entry of each symbol of the module. Until the table is written: 1 if a relocation names it.
    of_symbol: Buffer<u32>,
    /// The entry of each section, or of a group's signature; likewise.
    of_section: Buffer<u32>,
    first_helper: u32,
    /// Whether an entry has a type or binding that only GNU's ABI has.
    needs_gnu: bool,
    /// Nameless symbols, for places whose offsets from their sections are too large for an addend.
    anchors: Buffer<(SectionId, u64)>,
}

/// A reference to the section `ANCHOR + n` is to anchor `n`, which is entry `n + 1`.
const ANCHOR: u32 = 1 << 31;

const UNDEFINED: Sym = Sym {
    section: None,
    st_name: 0,
    st_info: elf::SymbolInfo(0),
    st_other: elf::SymbolOther(0),
    st_shndx: elf::SHN_UNDEF,
    st_value: 0,
    st_size: 0,
};

struct Writer<'a> {
    object: Object,
    module: &'a Module,
    encoder: Encoder<LittleEndian>,
    helpers: Buffer<Symbol>,
    symbols: Symbols,
}

fn is_local(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Internal | Linkage::Private)
}

/// The number of a section's header.
fn number(id: SectionId) -> u32 {
    id.0 + 1
}

impl Writer<'_> {
    /// Resolves the references that need no linker, and notes what the others name.
    fn settle_references(&mut self) -> Result<()> {
        self.symbols.of_symbol.reset(self.module.symbols().len(), 0)?;
        self.symbols.of_section.reset(self.object.sections.len(), 0)?;
        let format = self.object.machine.format();
        let has_pairs = !format.explicit_addends && format.fixups.iter().any(|fixup| fixup.low().is_some());
        for id in self.object.section_ids() {
            let mut references = take(&mut self.object[id].references);
            let mut kept = 0;
            let all = &mut *references;
            for at in 0..all.len() {
                let Some(reference) = self.settle(format, id, all[at])? else { continue };
                let noted = match reference.to {
                    To::Symbol(symbol) => self.symbols.of_symbol.get_mut(symbol.index()),
                    To::Section(section) => self.symbols.of_section.get_mut(section.0 as usize),
                };
                noted.into_iter().for_each(|noted| *noted = 1);
                all[kept] = reference;
                kept += 1;
            }
            references.truncate(kept);
            if has_pairs {
                references = pairs::adjoin(format.fixups, &references)?;
            }
            self.object[id].references = references;
        }
        Ok(())
    }

    /// The relocation that a reference becomes, if it needs one.
    #[inline]
    fn settle(&mut self, format: &Format, id: SectionId, mut reference: Reference) -> Result<Option<Reference>> {
        let (object, module) = (&mut self.object, self.module);
        let Reference { offset, kind, to, addend } = reference;
        let (local, symbol) = match to {
            To::Section(section) => (Some(Place { section, offset: 0, size: 0 }), None),
            To::Symbol(symbol)
                if module.get(symbol).is_some_and(|data| is_local(data.linkage))
                    && object.details(symbol).is_none_or(|details| !details.is_indirect) =>
            {
                let place = object.place(symbol).ok_or(Fault::Undefined.of(symbol))?;
                (Some(Place { offset: place.offset | object.code_bit(module, symbol), ..place }), Some(symbol))
            }
            To::Symbol(_) if format.explicit_addends => return Ok(Some(reference)),
            To::Symbol(symbol) => (None, Some(symbol)),
        };
        let fixup = Fixup::find(format.fixups, kind).ok_or(Fault::UnknownRelocation(kind))?;
        if let Some(place) = local {
            let total = addend.wrapping_add(place.offset as i64);
            if place.section == id
                && matches!(fixup.formula, Formula::Relative | Formula::Call)
                && fixup
                    .apply(object[id].at_mut(offset.into()), total.wrapping_sub(fixup.origin(offset.into()) as i64))
                    .is_some()
            {
                return Ok(None);
            }
            // A linker finds merged strings, table entries and thread-locals by their symbols.
            if format.explicit_addends
                && matches!(fixup.formula, Formula::Absolute | Formula::Relative | Formula::Call | Formula::Page)
                && symbol.is_some_and(|symbol| module[symbol].linkage == Linkage::Private)
                && !object[place.section].kind.flags.contains(SectionFlags::MERGE)
            {
                (reference.to, reference.addend) = (To::Section(place.section), total);
            }
        }
        if !format.explicit_addends && fixup.store_addend(object[id].at_mut(offset.into()), addend).is_none() {
            let too_far = super::Error { fault: Fault::OutOfReach(kind), symbol };
            let defined = || object.place(symbol.filter(|&symbol| module[symbol].linkage != Linkage::Weak)?);
            let place = local.or_else(|| symbol.and_then(|symbol| module.get(symbol)).and_then(|_| defined()));
            let place = place.filter(|_| fixup.formula == Formula::Absolute).ok_or(too_far)?;
            fixup.store_addend(object[id].at_mut(offset.into()), 0).ok_or(too_far)?;
            reference.to = To::Section(SectionId(ANCHOR + self.symbols.anchors.count()));
            self.symbols.anchors.push((place.section, place.offset.wrapping_add_signed(addend)))?;
        }
        Ok(Some(reference))
    }

    fn entry(&mut self, entry: Sym) -> u32 {
        let extended = self.encoder.symbol(&mut self.symbols.table, &entry);
        if let Some(table) = &mut self.symbols.extended {
            table.write_bytes(&extended.unwrap_or(0).to_le_bytes());
        }
        self.symbols.count += 1;
        self.symbols.count - 1
    }

    fn local_entry(&mut self, st_name: u32, ty: elf::SymbolType, section: SectionId, st_value: u64) -> u32 {
        let st_info = elf::SymbolInfo::new(elf::STB_LOCAL, ty);
        self.entry(Sym { section: Some(number(section)), st_name, st_info, st_value, ..UNDEFINED })
    }

    fn write_symbols(&mut self) -> Result<()> {
        let module = self.module;
        if self.object.sections.len() >= usize::from(elf::SHN_LORESERVE) - 1 {
            self.symbols.extended = Some(Sink::default());
        }
        let room = (module.symbols().len() + 16) * self.encoder.sym_size() as usize;
        self.symbols.table.bytes.reserve(room)?;
        self.symbols.names.string(b"", b"");
        self.entry(UNDEFINED);
        for &(section, offset) in take(&mut self.symbols.anchors).iter() {
            self.local_entry(0, elf::STT_NOTYPE, section, offset);
        }
        if let Some(source) = module.source {
            let path = module.text(source);
            let st_name = self.symbols.names.string(b"", path.rsplit(|&byte| byte == b'/').next().unwrap_or(path));
            let st_info = elf::SymbolInfo::new(elf::STB_LOCAL, elf::STT_FILE);
            self.entry(Sym { st_name, st_info, st_shndx: elf::SHN_ABS, ..UNDEFINED });
        }
        let mut names_in = |is_second_mode| {
            let names = self.object.machine.format_in(is_second_mode).mapping_symbols;
            names.map(|names| names.map(|name| self.symbols.names.string(b"", name.as_bytes())))
        };
        let (mapping, second) = (names_in(false), self.object.machine.platform.mode(true).and_then(|_| names_in(true)));
        for id in self.object.section_ids() {
            let (section, at) = (&mut self.object[id], id.0 as usize);
            let (marks, size) = (take(&mut section.marks), section.size());
            if let Some(symbol) = section.signature {
                self.symbols.of_symbol[symbol.index()] = 1;
            } else if section.kind.ty == SectionKind::GROUP {
                let name = self.symbols.names.string(b"", &section.name);
                self.symbols.of_section[at] = self.local_entry(name, elf::STT_NOTYPE, id, 0);
            } else if self.symbols.of_section[at] != 0 {
                self.symbols.of_section[at] = self.local_entry(0, elf::STT_SECTION, id, 0);
            }
            let Some([code, data]) = mapping else { continue };
            for &(offset, content) in marks.iter().filter(|&&(offset, _)| u64::from(offset) < size) {
                let name = match content {
                    Content::Code => code,
                    Content::SecondCode => second.map_or(code, |[code, _]| code),
                    Content::Data => data,
                };
                self.local_entry(name, elf::STT_NOTYPE, id, offset.into());
            }
        }
        module
            .symbols()
            .filter(|&symbol| is_local(module[symbol].linkage))
            .for_each(|symbol| self.write_symbol(symbol));
        self.symbols.locals = self.symbols.count;
        module
            .symbols()
            .filter(|&symbol| !is_local(module[symbol].linkage))
            .for_each(|symbol| self.write_symbol(symbol));
        self.symbols.first_helper = self.symbols.count;
        for at in 0..self.helpers.len() {
            let st_name = self.symbols.names.string(b"", &self.object.machine.name(module, self.helpers[at]));
            self.entry(Sym { st_name, st_info: elf::SymbolInfo::new(elf::STB_GLOBAL, elf::STT_NOTYPE), ..UNDEFINED });
        }
        Ok(())
    }

    fn write_symbol(&mut self, symbol: Symbol) {
        let (module, place) = (self.module, self.object.place(symbol));
        let data = &module[symbol];
        let common = place.is_none() && is_common(data);
        let details = self.object.details(symbol).cloned();
        let is_described = details.is_some() && !is_local(data.linkage);
        let listed = (place.is_some() || common || is_described) && data.linkage != Linkage::Private;
        if !listed && self.symbols.of_symbol[symbol.index()] == 0 {
            return;
        }
        let binding = match data.linkage {
            Linkage::Internal | Linkage::Private => elf::STB_LOCAL,
            Linkage::Weak => elf::STB_WEAK,
            Linkage::Common if !common => elf::STB_WEAK,
            _ => elf::STB_GLOBAL,
        };
        let named = aliased(module, symbol).map_or(data, |(symbol, _)| &module[symbol]);
        let ty = match named.kind {
            _ if named.flags.contains(SymbolFlags::THREAD_LOCAL) => elf::STT_TLS,
            _ if place.is_none() && !common || named.flags.contains(SymbolFlags::UNTYPED) => elf::STT_NOTYPE,
            SymbolKind::Data => elf::STT_OBJECT,
            _ => elf::STT_FUNC,
        };
        let visibility = match data.visibility {
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
            _ => elf::STV_DEFAULT,
        };
        let prefix: &[u8] = if data.linkage == Linkage::Private { b".L" } else { b"" };
        let mut entry = Sym {
            st_name: self.symbols.names.string(prefix, module.text(data.name)),
            st_info: elf::SymbolInfo::new(binding, ty),
            st_other: elf::SymbolOther(0).with_visibility(visibility),
            ..UNDEFINED
        };
        if let Some(Place { section, offset, size }) = place {
            entry.section = Some(number(section));
            (entry.st_value, entry.st_size) = (offset | self.object.code_bit(module, symbol), size);
        } else if common {
            entry.st_shndx = elf::SHN_COMMON;
            (entry.st_value, entry.st_size) = (1 << data.align_log2.min(30), data.size.max(1));
        }
        self.symbols.of_symbol[symbol.index()] = match details {
            Some(details) => self.detailed_entries(entry, &details, place.is_some() || common),
            None => self.entry(entry),
        };
    }

    /// Writes the entries of a symbol that assembly text has described, and gives the one that relocations name.
    #[cold]
    fn detailed_entries(&mut self, mut entry: Sym, details: &Details, is_placed: bool) -> u32 {
        let ty = match (entry.st_info.st_type(), details.is_function) {
            _ if details.is_indirect => elf::STT_GNU_IFUNC,
            (elf::STT_NOTYPE, Some(true)) if !is_placed => elf::STT_FUNC,
            (elf::STT_NOTYPE, Some(false)) if !is_placed => elf::STT_OBJECT,
            (ty, _) => ty,
        };
        let binding = if details.is_unique && is_placed { elf::STB_GNU_UNIQUE } else { entry.st_info.st_bind() };
        entry.st_info = elf::SymbolInfo::new(binding, ty);
        self.symbols.needs_gnu |= details.is_indirect || details.is_unique;
        if details.is_internal {
            entry.st_other = entry.st_other.with_visibility(elf::STV_INTERNAL);
        }
        entry.st_other.0 |= details.flags.map_or(0, |(bits, _)| bits);
        if !is_placed {
            (entry.st_value, entry.st_size) = (details.value.unwrap_or(0), details.size);
            entry.st_shndx = if details.value.is_some() { elf::SHN_ABS } else { elf::SHN_UNDEF };
        }
        let (first, is_defined) = (self.symbols.count, is_placed || details.value.is_some());
        if details.versions.is_empty() || is_defined && !details.is_renamed {
            self.entry(Sym { ..entry });
        }
        for name in &details.versions {
            // Three `@` are two in a definition, where they make the default version, and one in an import.
            let three = name.windows(3).position(|marks| marks == b"@@@");
            let (start, end) =
                three.map_or((&name[..], &[][..]), |at| (&name[..at], &name[at + 2 - usize::from(is_defined)..]));
            let st_name = self.symbols.names.string(start, end);
            self.entry(Sym { st_name, ..entry });
        }
        first
    }

    fn relocations(&self, references: &[Reference]) -> Result<Buffer<u8>> {
        let (symbols, explicit) = (&self.symbols, self.object.machine.format().explicit_addends);
        let mut out = Sink::default();
        out.bytes.reserve(references.len() * self.encoder.rel_size(explicit) as usize)?;
        for &Reference { offset, kind, to, addend } in references {
            let r_sym = match to {
                To::Section(SectionId(anchor @ ANCHOR..)) => anchor - ANCHOR + 1,
                To::Section(section) => symbols.of_section[section.0 as usize],
                To::Symbol(symbol) => symbols.of_symbol.get(symbol.index()).copied().unwrap_or_else(|| {
                    symbols.first_helper + self.helpers.iter().take_while(|&&helper| helper != symbol).count() as u32
                }),
            };
            let r_type = elf::RelocationType(kind.into());
            self.encoder.relocation(
                &mut out,
                explicit,
                &Rel { r_offset: offset.into(), r_sym, r_type, r_addend: addend },
            );
        }
        Ok(out.finish()?)
    }

    /// Lays out the object's sections, then their relocations, then the tables.
    fn write_sections(mut self) -> Result<Elf> {
        let encoder = self.encoder;
        let explicit = self.object.machine.format().explicit_addends;
        let mut sections = take(&mut self.object.sections);
        let relocated = sections.iter().filter(|section| !section.references.is_empty()).count() as u32;
        let symtab = sections.count() + relocated + 1;
        if !encoder.is_64() && (self.symbols.count >= 1 << 24 || sections.iter().any(|each| each.size() >> 32 != 0)) {
            return Err(Fault::TooLarge.into());
        }

        let mut next = sections.count();
        for at in 0..sections.count() {
            let section = &mut sections[at as usize];
            let has_relocations = !section.references.is_empty();
            next += u32::from(has_relocations);
            if section.kind.ty == SectionKind::GROUP {
                section.bytes.extend(&elf::GRP_COMDAT.0.to_le_bytes())?;
            } else if let Some(group) = section.group {
                let members = &[at + 1, next][..1 + usize::from(has_relocations)];
                members.iter().try_for_each(|member| sections[group.0 as usize].bytes.extend(&member.to_le_bytes()))?;
            }
        }

        let mut file = File { parts: Buffer::new(), headers: Buffer::new(), names: Sink::default(), end: 0 };
        file.names.string(b"", b"");
        file.parts.push((0, Buffer::new()))?;
        file.end = encoder.file_header_size();
        let in_group = |group: Option<SectionId>| elf::SectionFlags(group.map_or(0, |_| elf::SHF_GROUP.0));
        for (at, section) in sections.iter_mut().enumerate() {
            if section.kind.ty == SectionKind::GROUP {
                let Symbols { of_symbol, of_section, .. } = &self.symbols;
                let sh_info = section.signature.map_or(of_section[at], |symbol| of_symbol[symbol.index()]);
                let header = SectionHeader { sh_link: symtab, sh_info, ..encoder.comdat_section_header() };
                file.add(b"", b".group", header, take(&mut section.bytes))?;
                continue;
            }
            let header = SectionHeader {
                sh_type: elf::SectionType(section.kind.ty),
                sh_flags: elf::SectionFlags(section.kind.flags.bits().into()) | in_group(section.group),
                sh_size: section.size(),
                sh_link: section.link.map_or(0, number),
                sh_addralign: 1 << section.align_log2,
                sh_entsize: section.entry_size.into(),
                ..SectionHeader::default()
            };
            file.add_section(section, header)?;
        }
        for (at, section) in sections.iter_mut().enumerate().filter(|(_, section)| !section.references.is_empty()) {
            let mut header = encoder.relocation_section_header(explicit);
            (header.sh_link, header.sh_info) = (symtab, at as u32 + 1);
            header.sh_flags |= in_group(section.group);
            let bytes = self.relocations(&take(&mut section.references))?;
            file.add(if explicit { b".rela" } else { b".rel" }, &section.name, header, bytes)?;
        }
        let Symbols { table, names, extended, locals, needs_gnu, .. } = self.symbols;
        file.add(b"", b".symtab", encoder.symtab_section_header(symtab + 1, locals), table.finish()?)?;
        file.add(b"", b".strtab", encoder.strtab_section_header(), names.finish()?)?;
        if let Some(extended) = extended {
            file.add(b"", b".symtab_shndx", encoder.symtab_shndx_section_header(symtab), extended.finish()?)?;
        }
        // GNU ld honours the flag that keeps a section only in an object of its own ABI.
        let retains = sections.iter().any(|section| section.kind.flags.contains(SectionFlags::RETAIN));
        let header = FileHeader {
            os_abi: if retains || needs_gnu { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE },
            abi_version: 0,
            e_type: elf::ET_REL,
            e_machine: elf::Machine(self.object.machine.format().machine),
            e_entry: 0,
            e_flags: elf::FileFlags(self.object.machine.triple.elf_flags),
        };
        file.finish(encoder, &header)
    }
}

/// The file, as it is laid out.
struct File {
    parts: Buffer<(u64, Buffer<u8>)>,
    headers: Buffer<SectionHeader>,
    names: Sink,
    end: u64,
}

impl File {
    fn add_part(&mut self, align: u64, bytes: Buffer<u8>) -> Result<u64> {
        let offset = self.end.next_multiple_of(align.clamp(1, PART_ALIGN));
        self.end = offset + bytes.len() as u64;
        self.parts.push((offset, bytes))?;
        Ok(offset)
    }

    fn add(&mut self, prefix: &[u8], name: &[u8], header: SectionHeader, bytes: Buffer<u8>) -> Result<()> {
        let (sh_name, sh_size) = (self.names.string(prefix, name), header.sh_size.max(bytes.len() as u64));
        let sh_offset = self.add_part(header.sh_addralign, bytes)?;
        if header.sh_type != elf::SHT_NOBITS {
            self.end = sh_offset + sh_size;
        }
        Ok(self.headers.push(SectionHeader { sh_name, sh_offset, sh_size, ..header })?)
    }

    /// Takes a section's bytes, or copies the runs between its gaps.
    fn add_section(&mut self, section: &mut Section, header: SectionHeader) -> Result<()> {
        if section.size() == section.bytes.len() as u64 {
            return self.add(b"", &section.name, header, take(&mut section.bytes));
        }
        self.add(b"", &section.name, header, Buffer::new())?;
        for (offset, run) in section.runs().filter(|(_, run)| !run.is_empty()) {
            let mut bytes = Buffer::new();
            bytes.extend(run)?;
            self.parts.push((self.end - section.size() + offset, bytes))?;
        }
        Ok(())
    }

    fn finish(mut self, encoder: Encoder<LittleEndian>, header: &FileHeader) -> Result<Elf> {
        let sh_name = self.names.string(b"", b".shstrtab");
        let names = take(&mut self.names).finish()?;
        let (sh_size, sh_offset) = (names.len() as u64, self.add_part(1, names)?);
        self.headers.push(SectionHeader { sh_name, sh_offset, sh_size, ..encoder.strtab_section_header() })?;

        let last = self.headers.count();
        let e_shoff = self.end.next_multiple_of(8);
        let layout = FileHeaderLayout { e_shoff, section_num: last + 1, shstrtab_index: last, ..Default::default() };
        let (mut start, mut headers) = (Sink::default(), Sink::default());
        encoder.null_section_header(&mut headers, &layout);
        self.headers.iter().for_each(|header| encoder.section_header(&mut headers, header));
        self.add_part(8, headers.finish()?)?;
        if !encoder.is_64() && self.end >> 32 != 0 || encoder.file_header(&mut start, header, &layout).is_err() {
            return Err(Fault::TooLarge.into());
        }
        self.parts[0].1 = start.finish()?;
        Ok(Elf { parts: self.parts })
    }
}
