//! Debug information, in DWARF 4: a line table, the name and range of each function, and `.debug_frame`.
//!
//! Only functions that the module's source map describes get any. Their rows are encoded as they are added, and the
//! sections are made when the object is finished. The module is one unit, and each function is a sequence and a range
//! of its own, so a linker may drop any of them.

use super::unwind::{encode_first_rules, encode_rules, end_entry, slot_unit, unsigned};
use super::{Object, Place, Result, SectionId, SectionKind, To, lines};
use crate::Code;
use crate::ir::{Buffer, Linkage, Module, OutOfMemory, SourceFunction, SourcePlace, Symbol};
use crate::platform::Formula;
use gimli::constants::*;

const VERSION: [u8; 2] = 4u16.to_le_bytes();

/// A kind of entry: its tag, whether it has children, and its attributes in the order of their writing.
type Abbreviation = (DwTag, DwChildren, &'static [(DwAt, DwForm)]);

const ABBREVIATIONS: [Abbreviation; 2] = [
    (
        DW_TAG_compile_unit,
        DW_CHILDREN_yes,
        &[
            (DW_AT_producer, DW_FORM_string),
            (DW_AT_name, DW_FORM_string),
            (DW_AT_comp_dir, DW_FORM_string),
            (DW_AT_language, DW_FORM_data2),
            (DW_AT_low_pc, DW_FORM_addr),
            (DW_AT_stmt_list, DW_FORM_sec_offset),
            (DW_AT_ranges, DW_FORM_sec_offset),
        ],
    ),
    (
        DW_TAG_subprogram,
        DW_CHILDREN_no,
        &[
            (DW_AT_name, DW_FORM_string),
            (DW_AT_linkage_name, DW_FORM_string),
            (DW_AT_external, DW_FORM_flag),
            (DW_AT_decl_file, DW_FORM_udata),
            (DW_AT_decl_line, DW_FORM_udata),
            (DW_AT_low_pc, DW_FORM_addr),
            (DW_AT_high_pc, DW_FORM_udata),
        ],
    ),
];

#[derive(Clone, Copy, Debug)]
struct Described {
    symbol: Symbol,
    source: SourceFunction,
    code: Place,
    /// Where its runs end in [`DebugInfo::rows`] and [`DebugInfo::rules`].
    ends: [u32; 2],
    /// Whether `.debug_frame` is to describe it.
    has_rules: bool,
}

/// The debug information of an object's functions.
#[derive(Debug, Default)]
pub(super) struct DebugInfo {
    functions: Buffer<Described>,
    rows: Buffer<u8>,
    rules: Buffer<u8>,
}

/// Appends the rows of one function, from its entry to its end.
fn encode_rows(out: &mut Buffer<u8>, module: &Module, entry: SourcePlace, code: &Code) -> Result<(), OutOfMemory> {
    let places = code.locations().filter_map(|(at, location)| Some((at as u32, module.source_map.place(location)?)));
    let (mut address, mut last) = (0, None::<SourcePlace>);
    for (row, (at, place)) in [(0, entry)].into_iter().chain(places).enumerate() {
        if row == 1 {
            out.push(DW_LNS_set_prologue_end.0)?;
        } else if last == Some(place) {
            continue;
        }
        if last.map_or(0, |last| last.file.index()) != place.file.index() {
            out.push(DW_LNS_set_file.0)?;
            unsigned(out, place.file.index() as u64 + 1)?;
        }
        if last.map_or(0, |last| last.column) != place.column {
            out.push(DW_LNS_set_column.0)?;
            unsigned(out, place.column.into())?;
        }
        lines::add_row(out, place.line as i64 - last.map_or(1, |last| last.line as i64), at - address)?;
        (address, last) = (at, Some(place));
    }
    lines::end_sequence(out, code.bytes.count() - address)
}

/// Appends a string, as far as its first NUL.
fn string(out: &mut Buffer<u8>, text: &[u8]) -> Result<(), OutOfMemory> {
    out.extend(text.split(|&byte| byte == 0).next().unwrap_or_default())?;
    out.push(0)
}

impl Object {
    /// Notes what debuggers need of a function. `in_eh_frame` says whether they can already unwind it.
    pub(super) fn describe(
        &mut self,
        module: &Module,
        symbol: Symbol,
        place: Place,
        code: &Code,
        in_eh_frame: bool,
    ) -> Result<()> {
        let Some(source) = module.source_map.function(symbol).filter(|_| place.size != 0) else { return Ok(()) };
        let DebugInfo { functions, rows, rules } = &mut self.debug;
        encode_rows(rows, module, source.place, code)?;
        if !in_eh_frame {
            encode_rules(rules, self.machine.platform, &code.unwind)?;
        }
        let ends = [rows.count(), rules.count()];
        Ok(functions.push(Described { symbol, source, code: place, ends, has_rules: !in_eh_frame })?)
    }

    /// Adds the debug sections, if any function has been described.
    pub(super) fn add_debug_info(&mut self, module: &Module) -> Result<()> {
        let debug = core::mem::take(&mut self.debug);
        let Some(first) = debug.functions.first() else { return Ok(()) };
        let (lines, ranges) = (self.add_lines(module, &debug)?, self.add_ranges(&debug)?);
        let abbreviations = self.add_abbreviations()?;

        let (id, start) = self.start_unit(".debug_info")?;
        let pointer = self.address_bytes();
        self.refer_to_table(id, abbreviations)?;
        let (map, out) = (&module.source_map, &mut self[id].bytes);
        out.extend(&[pointer, 1])?;
        let file = map.files().get(map.unit.map_or(first.source.place.file, |unit| unit.file).index());
        for text in [map.unit.map(|unit| unit.producer), file.map(|file| file.name), file.map(|file| file.directory)] {
            string(out, text.map_or(&[], |text| module.text(text)))?;
        }
        out.extend(&map.unit.map_or(DW_LANG_C99.0, |unit| unit.language).to_le_bytes())?;
        self[id].grow(pointer.into(), 0)?;
        self.refer_to_table(id, lines)?;
        self.refer_to_table(id, ranges)?;
        for &Described { symbol, source, code, .. } in debug.functions.iter() {
            let out = &mut self[id].bytes;
            out.push(2)?;
            string(out, module.text(source.name))?;
            string(out, module.name(symbol))?;
            out.push(!matches!(module[symbol].linkage, Linkage::Internal | Linkage::Private) as u8)?;
            unsigned(out, source.place.file.index() as u64 + 1)?;
            unsigned(out, source.place.line.into())?;
            self.refer_to_code(id, code, 0)?;
            unsigned(&mut self[id].bytes, code.size)?;
        }
        self[id].bytes.push(0)?;
        self.end_run(id, start);
        self.add_debug_frames(&debug)
    }

    /// Debuggers take the size of an address from the ELF class, so it is 4 for 16-bit pointers too.
    fn address_bytes(&self) -> u8 {
        self.machine.platform.pointer_bytes().max(4)
    }

    /// A debug section and its size, which is not 0 if the module's assembly has written to it.
    fn table(&mut self, name: &str) -> Result<(SectionId, u32)> {
        let id = self.section(&[name.as_bytes()], SectionKind::UNLOADED, None)?;
        Ok((id, self[id].end()))
    }

    /// Opens a unit, with room for its length.
    fn start_unit(&mut self, name: &str) -> Result<(SectionId, u32)> {
        let (id, start) = self.table(name)?;
        self[id].grow(4, 0)?;
        self[id].bytes.extend(&VERSION)?;
        Ok((id, start))
    }

    /// Fills in the length at `start` of all that follows it.
    fn end_run(&mut self, id: SectionId, start: u32) {
        let length = self[id].end() - start - 4;
        self[id].at_mut(start.into())[..4].copy_from_slice(&length.to_le_bytes());
    }

    fn refer_to_table(&mut self, from: SectionId, (table, offset): (SectionId, u32)) -> Result<()> {
        let kind = self.data_relocation(Formula::Absolute, 4)?;
        self[from].refer(kind, 4, To::Section(table), offset.into())
    }

    fn refer_to_code(&mut self, from: SectionId, code: Place, offset: u64) -> Result<()> {
        let size = self.address_bytes();
        let kind = self.data_relocation(Formula::Absolute, size)?;
        self[from].refer(kind, size, To::Section(code.section), (code.offset + offset) as i64)
    }

    fn add_abbreviations(&mut self) -> Result<(SectionId, u32)> {
        let (id, start) = self.table(".debug_abbrev")?;
        let out = &mut self[id].bytes;
        for (number, (tag, children, attributes)) in (1..).zip(ABBREVIATIONS) {
            out.extend(&[number, tag.0 as u8, children.0])?;
            attributes.iter().try_for_each(|(name, form)| out.extend(&[name.0 as u8, form.0 as u8]))?;
            out.extend(&[0, 0])?;
        }
        out.push(0)?;
        Ok((id, start))
    }

    fn add_ranges(&mut self, debug: &DebugInfo) -> Result<(SectionId, u32)> {
        let (id, start) = self.table(".debug_ranges")?;
        for function in debug.functions.iter() {
            self.refer_to_code(id, function.code, 0)?;
            self.refer_to_code(id, function.code, function.code.size)?;
        }
        let pointer = self.address_bytes();
        self[id].grow(2 * pointer as u64, 0)?;
        Ok((id, start))
    }

    fn add_lines(&mut self, module: &Module, debug: &DebugInfo) -> Result<(SectionId, u32)> {
        let (id, start) = self.start_unit(".debug_line")?;
        let header = self[id].grow(4, 0)? as u32;
        let (files, out) = (module.source_map.files(), &mut self[id].bytes);
        out.extend(&lines::PARAMETERS)?;
        // An empty string would end its list, so none is written.
        let named = |text| Some(module.text(text)).filter(|text| text.first().is_some_and(|&byte| byte != 0));
        files.iter().try_for_each(|file| string(out, named(file.directory).unwrap_or(b".")))?;
        out.push(0)?;
        for (directory, file) in (1..).zip(files) {
            string(out, named(file.name).unwrap_or(b"<unknown>"))?;
            unsigned(out, directory)?;
            out.extend(&[0, 0])?;
        }
        out.push(0)?;
        self.end_run(id, header);
        let (pointer, mut from) = (self.address_bytes(), 0);
        for &Described { code, ends: [end, _], .. } in debug.functions.iter() {
            self[id].bytes.extend(&[0, 1 + pointer, DW_LNE_set_address.0])?;
            self.refer_to_code(id, code, 0)?;
            self[id].bytes.extend(&debug.rows[core::mem::replace(&mut from, end) as usize..end as usize])?;
        }
        self.end_run(id, start);
        Ok((id, start))
    }

    fn add_debug_frames(&mut self, debug: &DebugInfo) -> Result<()> {
        if !debug.functions.iter().any(|function| function.has_rules) {
            return Ok(());
        }
        let platform = self.machine.platform;
        let (id, pointer) = (self.table(".debug_frame")?.0, self.address_bytes());
        let section = &mut self[id];
        let common = section.align(pointer.ilog2() as u8, 0)? as u32;
        section.bytes.extend(&[0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 1, 0, 1])?;
        section.bytes.extend(&[slot_unit(platform) as u8 & 0x7f, platform.unwinding.return_address])?;
        encode_first_rules(&mut section.bytes, platform)?;
        end_entry(section, common)?;
        let mut from = 0;
        for &Described { code, ends: [_, end], .. } in debug.functions.iter().filter(|function| function.has_rules) {
            let start = self[id].grow(4, 0)? as u32;
            self.refer_to_table(id, (id, common))?;
            self.refer_to_code(id, code, 0)?;
            let section = &mut self[id];
            section.bytes.extend(&code.size.to_le_bytes()[..pointer as usize])?;
            section.bytes.extend(&debug.rules[core::mem::replace(&mut from, end) as usize..end as usize])?;
            end_entry(section, start)?;
        }
        Ok(())
    }
}
