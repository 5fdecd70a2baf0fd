//! The code in an ELF file or an archive of them, as text. Decoding starts anew at each symbol, and mapping symbols tell data from code.

use super::annotations::Annotator;
use super::{Error, Line, disassemble};
use crate::platform::{Choice, Platform};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile, FileHeader};
use object::{Endianness, FileKind, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind, elf};

/// The instructions of an object, executable, library or archive for one of the targets of `choice`, under the names of
/// their members, sections and symbols. Each is a [`Line`].
pub fn list_object(file: &[u8], choice: &Choice) -> Result<String, Error> {
    list_file(file, choice, false)
}

/// As [`list_object`], with one more column on the lines that have relocations or refer to an address:
///
/// | Column | Meaning |
/// |---|---|
/// | `R_X86_64_PLT32 puts-0x4` | A relocation, with its symbol and any addend that it holds |
/// | `<main+0x1c>` | Where a label leads |
/// | `0x4010 <count>` | An address that the instruction works out, such as one that counts from the PC |
/// | `<puts@plt>`, `<puts@got>` | A stub that jumps to a symbol, and an entry that holds its address |
pub fn list_with_symbols(file: &[u8], choice: &Choice) -> Result<String, Error> {
    list_file(file, choice, true)
}

fn list_file(file: &[u8], choice: &Choice, annotates: bool) -> Result<String, Error> {
    let listed = match FileKind::parse(file) {
        Ok(FileKind::Archive) => list_archive(file, choice.platforms, annotates),
        // An empty archive is too short to have a kind.
        _ if file == object::archive::MAGIC => Ok(String::new()),
        _ => list_elf(file, choice.platforms, annotates)
            .unwrap_or_else(|| Err("this is no ELF file and no archive".into())),
    };
    listed.map_err(|message| Error { offset: 0, message })
}

/// `None` if it is no ELF file.
fn list_elf(file: &[u8], platforms: &[&Platform], annotates: bool) -> Option<Result<String, String>> {
    match FileKind::parse(file) {
        Ok(FileKind::Elf32) => Some(list::<elf::FileHeader32<Endianness>>(file, platforms, annotates)),
        Ok(FileKind::Elf64) => Some(list::<elf::FileHeader64<Endianness>>(file, platforms, annotates)),
        _ => None,
    }
}

fn list_archive(file: &[u8], platforms: &[&Platform], annotates: bool) -> Result<String, String> {
    let damaged = |error: object::Error| format!("the archive is damaged: {error}");
    let (archive, mut out) = (ArchiveFile::parse(file).map_err(damaged)?, String::new());
    if archive.is_thin() {
        return Err("a thin archive holds no code: name its members' own files".into());
    }
    for member in archive.members() {
        let member = member.map_err(damaged)?;
        let name = member.name().escape_ascii();
        match list_elf(member.data(file).map_err(damaged)?, platforms, annotates) {
            Some(listed) => {
                _ = write!(out, "member {name}:\n{}", listed.map_err(|error| format!("in `{name}`: {error}"))?)
            }
            None => _ = writeln!(out, "member {name}: no ELF file"),
        }
    }
    Ok(out)
}

fn list<H: FileHeader<Endian = Endianness>>(
    file: &[u8],
    platforms: &[&Platform],
    annotates: bool,
) -> Result<String, String> {
    let damaged = |error: object::Error| format!("the ELF file is damaged: {error}");
    let file = ElfFile::<H>::parse(file).map_err(damaged)?;
    let machine = file.elf_header().e_machine(file.endian()).0;
    let has_sign = |platform: &Platform| {
        let Some((name, is_sign)) = platform.mode(true).map(|mode| mode.sign) else { return false };
        let is_marked = |[code, _]: [&str; 2]| file.symbols().any(|symbol| symbol.name() == Ok(code));
        file.section_by_name(name).is_some_and(|section| section.data().is_ok_and(is_sign))
            || platform.format.mapping_symbols.is_some_and(is_marked)
    };
    let fitting = || platforms.iter().filter(|platform| platform.format.machine == machine && file.is_little_endian());
    let platform = fitting().find(|platform| has_sign(platform)).or_else(|| fitting().next());
    let platform =
        platform.ok_or_else(|| format!("the ELF file is for machine {machine}, which is no supported target"))?;

    let odd = platform.mode(true).map_or(&platform.format, |mode| &mode.format);
    let symbols = if file.symbols().next().is_some() { file.symbols() } else { file.dynamic_symbols() };
    let named = symbols.filter(|symbol| symbol.kind() != SymbolKind::Section).filter_map(|symbol| {
        let code_bit = if symbol.kind() == SymbolKind::Text { u64::from(odd.code_bit) } else { 0 };
        let is_odd = (code_bit != 0).then_some(symbol.address() & code_bit != 0);
        Some((symbol.section_index()?.0, symbol.address() & !code_bit, symbol.name_bytes().ok()?, is_odd))
    });
    let mut symbols: Vec<_> = named.filter(|symbol| !symbol.2.is_empty()).collect();
    symbols.sort_unstable();

    let (mut out, mut annotator) = (String::new(), annotates.then(|| Annotator::new(&file, platform, machine)));
    for section in file.sections().filter(|section| section.kind() == SectionKind::Text && section.size() > 0) {
        let (mut bytes, mut address, mut is_data) = (section.data().map_err(damaged)?, section.address(), false);
        _ = writeln!(out, "section {}:", section.name_bytes().map_err(damaged)?.escape_ascii());
        let own = &symbols[symbols.partition_point(|symbol| symbol.0 < section.index().0)..];
        let own = own.iter().take_while(|symbol| symbol.0 == section.index().0).map(|it| (it.1, Some(it.2), it.3));
        let mut is_second_mode = false;
        if let Some(annotator) = &mut annotator {
            annotator.enter_section(&file, &section);
        }
        for (end, name, is_odd) in own.chain([(u64::MAX, None, None)]) {
            let (run, rest) = bytes.split_at(end.saturating_sub(address).min(bytes.len() as u64) as usize);
            let (dialect, mut previous) = (platform.assembly_in(is_second_mode), None);
            let write = |line: Line<'_>| {
                _ = write!(out, "{line}");
                if let Some(annotator) = &annotator {
                    annotator.annotate(&mut out, dialect, line, &mut previous);
                }
                out.push('\n');
            };
            if is_data {
                data_lines(run, address).for_each(write);
            } else {
                disassemble(dialect, run, address).for_each(write);
            }
            (bytes, address) = (rest, address.wrapping_add(run.len() as u64));
            let marks =
                |mark: &str| matches!(name.and_then(|name| name.strip_prefix(mark.as_bytes())), Some([] | [b'.', ..]));
            let [first, second] =
                [&platform.format, odd].map(|format| format.mapping_symbols.map(|names| names.map(marks)));
            is_second_mode = is_odd.unwrap_or(is_second_mode);
            match (first.zip(second), name) {
                (Some(([_, true], _)), _) => is_data = true,
                (Some(([first, _], [second, _])), _) if first || second => (is_data, is_second_mode) = (false, second),
                (_, Some(name)) => _ = writeln!(out, "{}:", name.escape_ascii()),
                _ => {}
            }
        }
    }
    Ok(out)
}

fn data_lines(data: &[u8], mut address: u64) -> impl Iterator<Item = Line<'_>> {
    let (start, words) = data.split_at(data.len().min(address.wrapping_neg() as usize % 4));
    start.chunks(4).chain(words.chunks(4)).map(move |bytes| {
        let text = match bytes.try_into() {
            Ok(word) => format!(".long {:#010x}", u32::from_le_bytes(word)),
            Err(_) => {
                format!(".byte {}", bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(", "))
            }
        };
        let line = Line { address, bytes, text: Some(text), target: None };
        address = address.wrapping_add(bytes.len() as u64);
        line
    })
}
