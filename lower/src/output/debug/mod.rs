//! Debug information, in DWARF 4: a line table, types, functions, scopes and variables, and `.debug_frame`.
//!
//! Only functions that the module's source map describes get any. Their rows and their variables' lists of locations are
//! encoded as they are added, and the sections are made when the object is finished. The module is one unit, and each
//! function is a sequence and a range of its own, so a linker may drop any of them.

mod entries;
mod expressions;

use super::unwind::{encode_first_rules, encode_rules, end_entry, slot_unit, unsigned};
use super::{Object, Place, Reference, Result, Section, SectionId, SectionKind, To, lines};
use crate::Code;
use crate::ir::debug::{Run, Term};
use crate::ir::{Buffer, Module, OutOfMemory, SourceFunction, SourcePlace, SourceScope, SourceVariable, Symbol};
use crate::platform::Formula;
use entries::{Field, Writer, count};
use expressions::Encoder;
use gimli::constants::*;

const VERSION: [u8; 2] = 4u16.to_le_bytes();

#[derive(Clone, Copy, Debug)]
struct Described {
    symbol: Symbol,
    source: SourceFunction,
    code: Place,
    /// Where its runs end in [`DebugInfo::rows`] and [`DebugInfo::rules`].
    ends: [u32; 2],
    scopes: Run,
    variables: Run,
    /// Whether `.debug_frame` is to describe it.
    has_rules: bool,
}

/// Where a variable is.
#[derive(Clone, Copy, Debug)]
enum Whereabouts {
    Always(Run),
    /// Its list is at this offset in [`DebugInfo::lists`].
    Listed(u32),
}

/// The debug information of an object's functions.
#[derive(Debug, Default)]
pub(super) struct DebugInfo {
    functions: Buffer<Described>,
    rows: Buffer<u8>,
    rules: Buffer<u8>,
    /// Each offset at which a function's code goes into another scope.
    scopes: Buffer<(u32, SourceScope)>,
    variables: Buffer<(SourceVariable, Whereabouts)>,
    terms: Buffer<Term>,
    lists: Option<Section>,
}

/// A part of a section, to be appended to it.
fn blank_section() -> Section {
    Section::new(Buffer::new(), SectionKind::UNLOADED, None)
}

fn append(section: &mut Section, part: &Section) -> Result<()> {
    let start = section.end();
    section.append(&part.bytes)?;
    let mut moved = part.references.iter().map(|it| Reference { offset: start + it.offset, ..*it });
    Ok(moved.try_for_each(|reference| section.references.push(reference))?)
}

impl Encoder<'_> {
    /// Starts a list of ranges or locations, whose offsets count from a function's first byte.
    fn start_list(&self, list: &mut Section, code: Place) -> Result<()> {
        let (kind, bytes) = self.address;
        list.grow(bytes.into(), 0xff)?;
        list.refer(kind, bytes, To::Section(code.section), code.offset as i64)
    }

    fn add_pair(&self, list: &mut Section, start: u32, end: u32) -> Result<()> {
        let pair = u128::from(start) | u128::from(end) << (8 * self.address.1);
        list.append(&pair.to_le_bytes()[..2 * usize::from(self.address.1)])
    }
}

impl DebugInfo {
    /// Notes a function's scopes and variables.
    fn add_variables(&mut self, encoder: Encoder<'_>, place: Place, code: &Code) -> Result<[Run; 2]> {
        let (starts, mut last) = ([self.scopes.count(), self.variables.count()], None);
        let tree = &encoder.module.source_map.tree;
        for (offset, scope) in code.locations().filter_map(|(at, location)| Some((at as u32, tree.scope_at(location)?)))
        {
            if last.replace(scope) != Some(scope) {
                self.scopes.push((offset, scope))?;
            }
        }
        let (found, lists) = (&code.variables, self.lists.get_or_insert_with(blank_section));
        for &(variable, first) in found.all.iter() {
            let Some(first) = found.ranges.get(first as usize) else { continue };
            if (first.start, first.end) == (0, code.bytes.count()) {
                let start = self.terms.count();
                self.terms.extend(&found.terms[first.terms.range()])?;
                self.variables.push((variable, Whereabouts::Always(Run(start, self.terms.count()))))?;
                continue;
            }
            self.variables.push((variable, Whereabouts::Listed(lists.end())))?;
            encoder.start_list(lists, place)?;
            for range in core::iter::successors(Some(first), |range| found.ranges.get(range.next as usize)) {
                encoder.add_pair(lists, range.start, range.end)?;
                let start = lists.bytes.len() + 2;
                lists.bytes.extend(&[0; 2])?;
                encoder.encode(lists, &found.terms[range.terms.range()])?;
                // One that is too long for its length says nothing.
                let length = u16::try_from(lists.bytes.len() - start).unwrap_or(0);
                lists.bytes.truncate(start + usize::from(length));
                while lists.references.last().is_some_and(|it| it.offset >= lists.end()) {
                    lists.references.pop();
                }
                lists.bytes[start - 2..start].copy_from_slice(&length.to_le_bytes());
            }
            encoder.add_pair(lists, 0, 0)?;
        }
        Ok([Run(starts[0], self.scopes.count()), Run(starts[1], self.variables.count())])
    }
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
    out.extend(if text.contains(&0) { text.split(|&byte| byte == 0).next().unwrap_or_default() } else { text })?;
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
        let encoder = self.encoder(module)?;
        let [scopes, variables] = self.debug.add_variables(encoder, place, code)?;
        let DebugInfo { functions, rows, rules, .. } = &mut self.debug;
        encode_rows(rows, module, source.place, code)?;
        if !in_eh_frame {
            encode_rules(rules, self.machine.platform, &code.unwind)?;
        }
        let ends = [rows.count(), rules.count()];
        Ok(functions.push(Described {
            symbol,
            source,
            code: place,
            ends,
            scopes,
            variables,
            has_rules: !in_eh_frame,
        })?)
    }

    /// Adds the debug sections, if anything has been described.
    pub(super) fn add_debug_info(&mut self, module: &Module) -> Result<()> {
        let (debug, map) = (core::mem::take(&mut self.debug), &module.source_map);
        if debug.functions.is_empty() && map.tree.entries.is_empty() {
            return Ok(());
        }
        let (lines, ranges) = (self.add_lines(module, &debug)?, self.add_ranges(&debug)?);
        let (more_ranges, abbreviations) = (self.table(".debug_ranges")?, self.table(".debug_abbrev")?);
        let mut locations = more_ranges;
        if let Some(lists) = debug.lists.as_ref().filter(|lists| lists.size() != 0) {
            locations = self.table(".debug_loc")?;
            append(&mut self[locations.0], lists)?;
        }

        let (id, start) = self.start_unit(".debug_info")?;
        let (encoder, offset) = (self.encoder(module)?, self.data_relocation(Formula::Absolute, 4)?);
        self.refer_to_table(id, abbreviations)?;
        self[id].bytes.push(encoder.address.1)?;
        let mut writer = Writer::new(encoder, &debug, offset, self[id].end() - start, [more_ranges, locations])?;
        let file = map.unit.map(|unit| unit.file).or(debug.functions.first().map(|it| it.source.place.file));
        let file = map.files().get(file.map_or(0, |file| file.index()));
        let text = |text: Option<_>| Field::String(text.map_or(&[], |text| module.text(text)));
        writer.fields.extend(&[
            (DW_AT_producer, text(map.unit.map(|unit| unit.producer))),
            (DW_AT_name, text(file.map(|file| file.name))),
            (DW_AT_comp_dir, text(file.map(|file| file.directory))),
            (DW_AT_language, count(map.unit.map_or(DW_LANG_C99.0, |unit| unit.language).into())),
            (DW_AT_low_pc, Field::Address(None, 0)),
            (DW_AT_stmt_list, Field::Table(lines.0, lines.1)),
            (DW_AT_ranges, Field::Table(ranges.0, ranges.1)),
        ])?;
        writer.write(DW_TAG_compile_unit, true)?;
        writer.write_tree()?;
        debug.functions.iter().try_for_each(|function| writer.write_function(function))?;
        writer.finish()?;
        append(&mut self[id], &writer.info)?;
        self.end_run(id, start);
        append(&mut self[ranges.0], &writer.ranges)?;
        self[abbreviations.0].append(&writer.abbreviations)?;
        self.add_debug_frames(&debug)
    }

    fn encoder<'a>(&self, module: &'a Module) -> Result<Encoder<'a>> {
        let address = (self.data_relocation(Formula::Absolute, self.address_bytes())?, self.address_bytes());
        Ok(Encoder { module, platform: self.machine.platform, address })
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
