//! A program as it is loaded: its segments, and the functions that divide its addresses.

use crate::{Error, PROCESSORS, Processor};
use hashbrown::HashMap;
use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
use object::{Endianness, FileKind, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind, elf};
use std::ops::Range;
use tablature_lower::{driver::Compiled, ir, output::Object as Code};

/// The most bytes that an image's segments may hold in its file.
const MOST_BYTES: usize = 256 << 20;
const MOST_SEGMENTS: usize = 256;
const MOST_SYMBOLS: usize = 1 << 20;
/// Names are cut here, since any number of symbols may share one long string.
const LONGEST_NAME: usize = 1024;

/// A linked program.
#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) machine: u16,
    entry: u64,
    pub(crate) segments: Vec<Segment>,
    pub(crate) symbols: Vec<Symbol>,
    /// Its section of build attributes, if it has one.
    attributes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    /// Where its bytes are loaded.
    pub physical: u64,
    /// Where the program uses it, once its start-up code has copied it.
    pub used: Range<u64>,
    pub bytes: Vec<u8>,
    pub is_writable: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    name: String,
    address: u64,
    /// For code: its size, which is 0 if it is not known, and the end of its section.
    code: Option<(u64, u64)>,
    is_local: bool,
}

impl Image {
    /// Reads an ELF executable.
    pub fn from_elf(file: &[u8]) -> Result<Image, Error> {
        match FileKind::parse(file) {
            Ok(FileKind::Elf32) => read::<elf::FileHeader32<Endianness>>(file),
            Ok(FileKind::Elf64) => read::<elf::FileHeader64<Endianness>>(file),
            _ => Err(Error::input("this is no ELF file")),
        }
    }

    /// Links a compiled module by itself, to run at `base`, so that its functions can be called.
    pub fn link(compiled: Compiled, base: u64) -> Result<Image, Error> {
        Image::link_against(compiled.object, &compiled.module, base, None)
    }

    /// The same, with the symbols that it lacks from another image.
    pub(crate) fn link_against(
        object: Code,
        module: &ir::Module,
        base: u64,
        library: Option<&Image>,
    ) -> Result<Image, Error> {
        let machine = object.machine();
        let fault = |error: tablature_lower::output::Error| Error::input(error.display(machine, module));
        let functions = module.symbols().filter(|&symbol| module[symbol].kind == ir::SymbolKind::Function);
        let sizes: HashMap<_, _> = functions.filter_map(|it| Some((it, object.place(it)?.size))).collect();
        let flat = object.into_image(module).map_err(fault)?;
        if flat.size() > MOST_BYTES {
            return Err(too_large());
        }
        let end = base.checked_add(flat.size() as u64);
        let used = base..end.ok_or_else(|| Error::input("the image ends outside the address space"))?;
        let mut bytes = vec![0; flat.size()];
        flat.link(module, &mut bytes, base, &mut |name| library?.symbol(&spell(name))).map_err(fault)?;
        let code_bit = u64::from(machine.format().code_bit);
        let symbols = module.symbols().filter_map(|symbol| {
            let (name, address) = (spell(module.name(symbol)), base.wrapping_add(flat.offset_of(module, symbol)?));
            Some(Symbol { name, address, code: sizes.get(&symbol).map(|&size| (size, used.end)), is_local: false })
        });
        let mut symbols: Vec<_> = symbols.collect();
        let ends = symbols.iter().filter_map(|symbol| (symbol.address & !code_bit).checked_add(symbol.code?.0));
        let middle = ends.max().unwrap_or(base).clamp(used.start, used.end);
        symbols.retain(|symbol| !symbol.name.is_empty());
        let data = bytes.split_off((middle - base) as usize);
        let segments = vec![
            Segment { physical: base, used: base..middle, bytes, is_writable: false },
            Segment { physical: middle, used: middle..used.end, bytes: data, is_writable: true },
        ];
        Ok(Image { machine: machine.format().machine, entry: base, segments, symbols, attributes: Vec::new() })
    }

    /// The built-in processor that it is for. Only the build attributes of an ELF file tell the cores of one machine apart;
    /// without those, it is the one that has the most.
    pub fn processor(&self) -> Result<&'static Processor, Error> {
        let found =
            PROCESSORS.iter().copied().find(|it| it.elf_machine == self.machine && (it.suits)(&self.attributes));
        found
            .ok_or_else(|| Error::input(format_args!("the emulator has no processor for ELF machine {}", self.machine)))
    }

    /// Its entry point.
    pub fn entry(&self) -> u64 {
        self.entry
    }

    /// Where its bytes are loaded.
    pub fn segments(&self) -> impl Iterator<Item = Range<u64>> {
        let loaded = self.segments.iter().filter(|segment| !segment.bytes.is_empty());
        loaded.map(|segment| segment.physical..segment.physical + segment.bytes.len() as u64)
    }

    /// A pointer to a function or data object. A global one goes before a local one of the same name.
    pub fn symbol(&self, name: &str) -> Option<u64> {
        let named = self.symbols.iter().filter(|symbol| symbol.name == name);
        named.min_by_key(|symbol| symbol.is_local).map(|symbol| symbol.address)
    }
}

fn too_large() -> Error {
    Error::input(format_args!(
        "an image may have at most {} MiB, {MOST_SEGMENTS} segments and {MOST_SYMBOLS} symbols",
        MOST_BYTES >> 20
    ))
}

/// A name on one line, and without the hash of a Rust symbol, which changes from build to build.
fn spell(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(&name[..name.len().min(LONGEST_NAME)]);
    let name = format!("{:#}", rustc_demangle::demangle(&name));
    let name: String = name.chars().take(LONGEST_NAME).map(|it| if it.is_control() { '?' } else { it }).collect();
    name.trim().into()
}

fn read<H: FileHeader<Endian = Endianness>>(data: &[u8]) -> Result<Image, Error> {
    let damaged = |what: &dyn std::fmt::Display| Error::input(format_args!("the ELF file is damaged: {what}"));
    let file = ElfFile::<H>::parse(data).map_err(|error| damaged(&error))?;
    let (header, endian) = (file.elf_header(), file.endian());
    if !file.is_little_endian() {
        return Err(Error::input("big-endian images are not supported"));
    } else if header.e_type(endian) != elf::ET_EXEC {
        return Err(Error::input("this ELF file is no executable at a fixed address; link it first"));
    } else if file.elf_symbol_table().len() > MOST_SYMBOLS {
        return Err(too_large());
    }
    let headers = file.sections().filter_map(|it| Some(it.file_range().filter(|it| it.1 > 0)?.0)).min();
    let (mut segments, mut total) = (Vec::new(), 0);
    for segment in file.elf_program_headers().iter().filter(|segment| segment.p_type(endian) == elf::PT_LOAD) {
        let bytes = segment.data(endian, data).map_err(|()| damaged(&"a segment lies outside it"))?;
        let [physical, start, size]: [u64; 3] =
            [segment.p_paddr(endian), segment.p_vaddr(endian), segment.p_memsz(endian)].map(Into::into);
        total += bytes.len();
        if total > MOST_BYTES || segments.len() >= MOST_SEGMENTS {
            return Err(too_large());
        } else if bytes.len() as u64 > size || physical.max(start).checked_add(size).is_none() {
            return Err(damaged(&"a segment has an impossible size"));
        }
        let is_writable = segment.p_flags(endian).0 & elf::PF_W.0 != 0 || physical != start;
        // A linker may put the file's headers before a vector table, which is only looked for where a segment starts.
        let cut = headers.filter(|&it| segment.p_offset(endian).into() == 0 && it < bytes.len() as u64).unwrap_or(0);
        let (before, after) = bytes.split_at(cut as usize);
        for (from, to, bytes) in [(0, cut, before), (cut, size, after)].into_iter().filter(|it| it.0 < it.1) {
            let used = start + from..start + to;
            segments.push(Segment { physical: physical + from, used, bytes: bytes.into(), is_writable });
        }
    }
    let symbols = file.symbols().filter_map(|symbol| {
        let section = file.section_by_index(symbol.section_index()?).ok()?;
        let is_label = symbol.kind() == SymbolKind::Unknown && section.kind() == SectionKind::Text;
        let is_code = symbol.kind() == SymbolKind::Text || is_label && !symbol.is_local();
        let code = is_code.then(|| (symbol.size(), section.address().saturating_add(section.size())));
        let name = spell(symbol.name_bytes().ok()?);
        (!name.is_empty()).then(|| Symbol { name, address: symbol.address(), code, is_local: symbol.is_local() })
    });
    let attributes = file.sections().find(|it| it.name().is_ok_and(|name| name.ends_with(".attributes")));
    let attributes = attributes.and_then(|section| section.data().ok()).unwrap_or_default().into();
    Ok(Image {
        machine: header.e_machine(endian).0,
        entry: file.entry(),
        segments,
        symbols: symbols.collect(),
        attributes,
    })
}

/// The functions, in the order of their addresses. They do not overlap, and the first stands for all other code.
#[derive(Debug)]
pub(crate) struct Functions(pub Vec<(Range<u64>, String)>);

impl Functions {
    /// A symbol within a function starts another, as a second entry point does. A label with no size only counts outside.
    pub fn new(image: &Image, code_bit: u64) -> Functions {
        let symbols = image.symbols.iter().filter_map(|it| Some((it.address & !code_bit, it.code?, it)));
        let mut symbols: Vec<_> = symbols.collect();
        symbols.sort_by_key(|&(start, (size, _), it)| (start, size == 0, it.is_local, it.name.len(), &it.name));
        let (mut all, mut covered) = (vec![(0..0, String::from("(no symbol)"))], 0);
        let mut seen = HashMap::<_, u32>::from_iter([(all[0].1.clone(), 1)]);
        for aliases in symbols.chunk_by(|first, second| first.0 == second.0) {
            let (start, (_, section_end), symbol) = aliases[0];
            let size = aliases.iter().map(|alias| alias.1.0).max().unwrap_or(0);
            if size == 0 && start < covered {
                continue;
            }
            covered = covered.max(start.saturating_add(size));
            all.last_mut().into_iter().for_each(|(before, _)| before.end = before.end.min(start));
            // A baseline knows a function by its name, and a symbol may itself be spelled `NAME #2`.
            let mut name = symbol.name.clone();
            while let count @ 2.. = *seen.entry_ref(&name).and_modify(|count| *count += 1).or_insert(1) {
                name = format!("{name} #{count}");
            }
            all.push((start..if size == 0 { section_end } else { covered }, name));
        }
        Functions(all)
    }

    pub fn is_entry(&self, function: usize, address: u64) -> bool {
        function != 0 && self.0[function].0.start == address
    }

    /// The function that holds an address, and where that or the gap between functions ends.
    pub fn find(&self, address: u64) -> (usize, u64) {
        let next = self.0.partition_point(|function| function.0.start <= address);
        match &self.0[next - 1].0 {
            range if range.contains(&address) => (next - 1, range.end),
            _ => (0, self.0.get(next).map_or(u64::MAX, |function| function.0.start)),
        }
    }
}
