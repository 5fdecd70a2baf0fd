//! What a listing says beside an instruction: its relocations, or else a name for the address that it refers to.
//!
//! An address takes the name of the last symbol before it in its section, unless that symbol ends sooner; then it takes
//! the section's. Two kinds of section have no symbols. An entry of the global offset table is named by the dynamic
//! relocation that fills it, and a stub of the procedure linkage table by the entry that it jumps through:
//!
//! ```text
//! 1030:  jmp qword ptr [rip + 12234]   0x4000 <puts@got>
//! 1144:  call 0x1030                   <puts@plt>
//! ```

use super::{Dialect, Line, Vicinity, disassemble};
use crate::platform::Platform;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt::{self, Write};
use object::{
    Object, ObjectKind, ObjectSection, ObjectSymbol, ObjectSymbolTable, RelocationFlags, RelocationTarget,
    SectionFlags, SectionKind, SymbolKind, elf,
};

/// The most instructions that a stub has up to the one that loads its entry.
const LONGEST_STUB: usize = 5;

struct Section<'a> {
    index: usize,
    name: &'a [u8],
    address: u64,
    size: u64,
    bytes: &'a [u8],
}

impl Section<'_> {
    fn holds_stubs(&self) -> bool {
        self.name.starts_with(b".plt") || self.name == b".iplt"
    }
}

/// In this order, the last of those at one address is its best name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Symbol<'a> {
    section: usize,
    address: u64,
    size: u64,
    is_global: bool,
    brevity: Reverse<usize>,
    name: &'a [u8],
}

struct Relocation<'a> {
    place: u64,
    kind: elf::RelocationType,
    symbol: &'a [u8],
    addend: i64,
}

/// The text of the instruction before, and the address that it refers to.
type Previous = Option<(String, u64)>;

/// The names and relocations of one ELF file. Each list is sorted.
pub(super) struct Annotator<'a> {
    platform: &'a Platform,
    machine: u16,
    is_linked: bool,
    /// In a linked file, those that are loaded. In an object, where all start at 0, only the one that is being listed.
    sections: Vec<Section<'a>>,
    symbols: Vec<Symbol<'a>>,
    /// The address of the global offset table.
    table: Option<u64>,
    /// The loader's relocations, and those of the section that is being listed.
    dynamic: Vec<Relocation<'a>>,
    own: Vec<Relocation<'a>>,
}

impl<'a> Annotator<'a> {
    pub fn new(file: &impl Object<'a>, platform: &'a Platform, machine: u16) -> Self {
        let is_linked = file.kind() != ObjectKind::Relocatable;
        let loaded = file.sections().filter(|section| {
            let is_loaded =
                matches!(section.flags(), SectionFlags::Elf { sh_flags, .. } if sh_flags.contains(elf::SHF_ALLOC));
            is_linked && is_loaded && section.size() > 0 && section.kind() != SectionKind::UninitializedTls
        });
        let mut sections: Vec<_> = loaded.map(|section| read_section(&section)).collect();
        sections.sort_by_key(|section| section.address);

        let code_bit = platform.mode(true).map_or(&platform.format, |mode| &mode.format).code_bit;
        let has_marks = platform.format.mapping_symbols.is_some();
        let symbols = file.symbols().chain(file.dynamic_symbols()).filter_map(|symbol| {
            let name = symbol.name_bytes().ok().filter(|name| !name.is_empty())?;
            let is_mark = has_marks
                && matches!(name, [b'$', b'a' | b'd' | b't' | b'x', rest @ ..] if matches!(rest, [] | [b'.', ..]));
            let address = match symbol.kind() {
                _ if is_mark => return None,
                SymbolKind::Section | SymbolKind::Tls => return None,
                SymbolKind::Text => symbol.address() & !u64::from(code_bit),
                _ => symbol.address(),
            };
            let section = symbol.section_index()?.0;
            Some(Symbol {
                section,
                address,
                size: symbol.size(),
                is_global: symbol.is_global(),
                brevity: Reverse(name.len()),
                name,
            })
        });
        let mut symbols: Vec<_> = symbols.collect();
        symbols.sort_unstable();

        let table = [".got.plt", ".got"].iter().find_map(|name| Some(file.section_by_name(name)?.address()));
        let dynamic = file.dynamic_relocations().filter(|_| is_linked).into_iter().flatten();
        let dynamic = read_relocations(file, file.dynamic_symbol_table(), dynamic);
        Annotator { platform, machine, is_linked, sections, symbols, table, dynamic, own: Vec::new() }
    }

    pub fn enter_section(&mut self, file: &impl Object<'a>, section: &impl ObjectSection<'a>) {
        self.own = read_relocations(file, file.symbol_table(), section.relocations());
        if !self.is_linked {
            self.sections = [read_section(section)].into();
        }
    }

    /// Adds a line's last column, if it has one.
    pub fn annotate(&self, out: &mut String, dialect: &Dialect, line: Line<'_>, previous: &mut Previous) {
        let mut is_relocated = false;
        for relocations in [&self.own, &self.dynamic] {
            let later = &relocations[relocations.partition_point(|it| it.place < line.address)..];
            for it in later.iter().take_while(|it| it.place.wrapping_sub(line.address) < line.bytes.len() as u64) {
                out.push_str(if is_relocated { ", " } else { "\t" });
                _ = self.write_relocation(out, it);
                is_relocated = true;
            }
        }
        // The operand is then only a stand-in.
        if is_relocated {
            *previous = None;
            return;
        }
        let has_label = line.target.is_some();
        let Some(address) = self.follow(dialect, line, previous) else { return };
        _ = match (self.name(address), has_label) {
            (Some(name), true) => write!(out, "\t<{name}>"),
            (Some(name), false) => write!(out, "\t{address:#x} <{name}>"),
            (None, true) => Ok(()),
            (None, false) => write!(out, "\t{address:#x}"),
        };
    }

    fn write_relocation(&self, out: &mut String, relocation: &Relocation<'_>) -> fmt::Result {
        let renamed = self.platform.assembly.renamed_relocations.iter().find(|it| it.0 == relocation.kind.0);
        match renamed.map(|it| it.1).or(elf::machine_names(elf::Machine(self.machine)).r.name(relocation.kind)) {
            Some(name) => write!(out, "{name}"),
            None => write!(out, "R_{}", relocation.kind.0),
        }?;
        match (relocation.symbol, relocation.addend) {
            ([], 0) => Ok(()),
            (symbol, addend) => write!(out, " {}", with_offset(symbol, addend)),
        }
    }

    /// The address that a line refers to. The line then becomes `previous`.
    fn follow(&self, dialect: &Dialect, line: Line<'_>, previous: &mut Previous) -> Option<u64> {
        let around = Vicinity {
            previous: previous.as_ref().map(|(text, address)| (&**text, *address)),
            is_linked: self.is_linked,
            table: self.table.filter(|_| self.section_at(line.address).is_some_and(Section::holds_stubs)),
        };
        let address = line.target.or_else(|| (dialect.referent)(&line, &around));
        let address = address.map(|address| address & u64::MAX >> (64 - 8 * self.platform.pointer_bytes()));
        *previous = line.text.zip(address);
        address
    }

    fn section_at(&self, address: u64) -> Option<&Section<'a>> {
        let section = self.sections[..self.sections.partition_point(|it| it.address <= address)].last()?;
        (address.wrapping_sub(section.address) < section.size).then_some(section)
    }

    /// The symbol that covers an address, and the offset from that.
    fn symbol_at(&self, section: &Section<'_>, address: u64) -> Option<(&'a [u8], u64)> {
        let before = self.symbols.partition_point(|it| (it.section, it.address) <= (section.index, address));
        let symbol = self.symbols[..before].last().filter(|it| it.section == section.index)?;
        let offset = address - symbol.address;
        (symbol.size == 0 || offset < symbol.size).then_some((symbol.name, offset))
    }

    /// The symbol whose address the loader puts into an entry of the global offset table.
    fn entry_at(&self, address: u64) -> Option<&'a [u8]> {
        self.section_at(address).filter(|section| section.name.starts_with(b".got"))?;
        let relocation = &self.dynamic[self.dynamic.binary_search_by_key(&address, |it| it.place).ok()?];
        if !relocation.symbol.is_empty() {
            return Some(relocation.symbol);
        }
        // That of a local symbol, or of an indirect function's resolver.
        let value = Some(relocation.addend as u64).filter(|&value| value != 0)?;
        self.symbol_at(self.section_at(value)?, value).filter(|&(_, offset)| offset == 0).map(|(name, _)| name)
    }

    /// The symbol that a stub at this address jumps to.
    fn stub_at(&self, section: &Section<'_>, address: u64) -> Option<&'a [u8]> {
        let code = section.bytes.get(usize::try_from(address - section.address).ok()?..)?;
        let (dialect, mut previous) = (self.platform.assembly, None);
        let entry = disassemble(dialect, code, address).take(LONGEST_STUB).find_map(|line| {
            let reads_memory = line.text.as_ref().is_some_and(|text| text.contains('['));
            self.follow(dialect, line, &mut previous).filter(|_| reads_memory)
        });
        self.entry_at(entry?)
    }

    fn name(&self, address: u64) -> Option<String> {
        let section = self.section_at(address)?;
        if let Some(symbol) = self.entry_at(address) {
            return Some(format!("{}@got", symbol.escape_ascii()));
        } else if section.holds_stubs()
            && let Some(symbol) = self.stub_at(section, address)
        {
            return Some(format!("{}@plt", symbol.escape_ascii()));
        }
        let (name, offset) = self.symbol_at(section, address).unwrap_or((section.name, address - section.address));
        Some(with_offset(name, offset as i64))
    }
}

fn with_offset(name: &[u8], offset: i64) -> String {
    match offset {
        0 => format!("{}", name.escape_ascii()),
        _ => format!("{}{}{:#x}", name.escape_ascii(), if offset < 0 { '-' } else { '+' }, offset.unsigned_abs()),
    }
}

fn read_section<'a>(section: &impl ObjectSection<'a>) -> Section<'a> {
    let (name, bytes) = (section.name_bytes().unwrap_or_default(), section.data().unwrap_or_default());
    Section { index: section.index().0, name, address: section.address(), size: section.size(), bytes }
}

fn read_relocations<'a>(
    file: &impl Object<'a>,
    symbols: Option<impl ObjectSymbolTable<'a>>,
    relocations: impl Iterator<Item = (u64, object::Relocation)>,
) -> Vec<Relocation<'a>> {
    let name = |target| {
        let RelocationTarget::Symbol(index) = target else { return None };
        let symbol = symbols.as_ref()?.symbol_by_index(index).ok()?;
        match symbol.kind() {
            SymbolKind::Section => file.section_by_index(symbol.section_index()?).ok()?.name_bytes().ok(),
            _ => symbol.name_bytes().ok(),
        }
    };
    let read = relocations.filter_map(|(place, it)| {
        let RelocationFlags::Elf { r_type } = it.flags() else { return None };
        Some(Relocation { place, kind: r_type, symbol: name(it.target()).unwrap_or_default(), addend: it.addend() })
    });
    let mut all: Vec<_> = read.collect();
    all.sort_by_key(|it| it.place);
    all
}
