//! `.file` and `.loc`, and the line table that they make.
//!
//! A `.loc` becomes a row at the next instruction, or at once if it has a view. Each section's rows are one sequence.
//! The table is DWARF 5's if a `.file` needs that, and otherwise DWARF 4's. Text that has rows and no `.debug_info` gets
//! a unit that points to them, since debuggers find a table only through its unit.

use super::data::leb128;
use super::expression::{Value, integer};
use super::sections::Key;
use super::source::{self, first_word};
use super::symbols::Definition;
use super::{Result, Unit};
use crate::ir::{Buffer, OutOfMemory};
use crate::output::SectionKind;
use crate::output::lines::{self, PARAMETERS};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use gimli::constants::*;
use hashbrown::HashMap;

/// The words of `.loc` that hold for one row.
const FLAGS: [(&str, DwLns); 3] = [
    ("basic_block", DW_LNS_set_basic_block),
    ("prologue_end", DW_LNS_set_prologue_end),
    ("epilogue_begin", DW_LNS_set_epilogue_begin),
];

#[derive(Clone, PartialEq, Eq, Debug)]
struct File {
    directory: Vec<u8>,
    name: Vec<u8>,
    md5: Option<u128>,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    offset: i64,
    file: u32,
    line: u32,
    column: u32,
    isa: u32,
    discriminator: u32,
    is_statement: bool,
    flags: [bool; FLAGS.len()],
    /// How many rows before it have its address, and whether that count starts again here.
    view: u32,
    resets_view: bool,
}

/// The state at the start of a sequence.
const FIRST: Row = Row {
    offset: 0,
    file: 1,
    line: 1,
    column: 0,
    isa: 0,
    discriminator: 0,
    is_statement: true,
    flags: [false; _],
    view: 0,
    resets_view: false,
};

#[derive(Debug, Default)]
pub(super) struct Lines {
    /// The name in a `.file` without a number.
    pub source: Option<Vec<u8>>,
    files: BTreeMap<u32, File>,
    /// The last `.loc`, and whether it still waits for an instruction.
    current: Option<Row>,
    is_pending: bool,
    /// Whether each label starts a basic block.
    pub marks_labels: bool,
    /// By section.
    rows: BTreeMap<usize, Vec<Row>>,
    /// The files' numbers and the rows that stand in if the text has no debug information.
    implied_files: BTreeMap<Vec<u8>, u32>,
    implied_rows: BTreeMap<usize, Vec<Row>>,
}

impl Unit {
    /// Takes a number off the operands of `.file` or `.loc`, which only blanks separate.
    fn next_number(&mut self, rest: &mut &str) -> Result<u32> {
        let (word, after) = first_word(rest);
        let (number, after) = match word.parse() {
            Ok(number) if !word.starts_with(['0', '+']) && !after.starts_with(['+', '-', '*']) => (Some(number), after),
            _ => self.leading_term(rest, false).map(|(term, length)| {
                (term.value.number().and_then(|number| number.try_into().ok()), &rest[length..])
            })?,
        };
        *rest = after.trim_ascii_start();
        number.ok_or_else(|| format!("`{word}` is no number of 32 bits"))
    }

    pub(super) fn name_file(&mut self, mut rest: &str) -> Result {
        let number = if rest.starts_with('"') { None } else { Some(self.next_number(&mut rest)?) };
        let mut file = File { directory: Vec::new(), name: Vec::new(), md5: None };
        for _ in 0..2 {
            if let Some((name, after)) = source::string(rest).filter(|(name, _)| !name.contains(&0)) {
                (file.directory, rest) = (core::mem::replace(&mut file.name, name), after.trim_ascii_start());
            }
        }
        if let ("md5", sum) = first_word(rest)
            && let Some(sum) = integer(sum)
        {
            (file.md5, rest) = (Some(sum), "");
        }
        match number {
            _ if !rest.is_empty() => return Err(format!("`{rest}` is not supported in `.file`")),
            None => _ = self.lines.source.get_or_insert(file.name),
            Some(_) if file.name.is_empty() => return Err("`.file` needs a name".into()),
            Some(number) if *self.lines.files.entry(number).or_insert(file.clone()) == file => {}
            Some(number) => return Err(format!("the file {number} already has another name")),
        }
        Ok(())
    }

    /// `.loc`.
    pub(super) fn locate(&mut self, mut rest: &str) -> Result {
        self.place_row();
        let Row { is_statement, isa, .. } = self.lines.current.unwrap_or(FIRST);
        let (file, line) = (self.next_number(&mut rest)?, self.next_number(&mut rest)?);
        let (mut row, mut view) = (Row { file, line, is_statement, isa, ..FIRST }, None);
        if !self.lines.files.contains_key(&file) {
            return Err(format!("no `.file` has the number {file}"));
        } else if rest.starts_with(|letter: char| letter.is_ascii_digit()) {
            row.column = self.next_number(&mut rest)?;
        }
        while !rest.is_empty() {
            let word;
            (word, rest) = first_word(rest);
            match word {
                "is_stmt" => row.is_statement = self.next_number(&mut rest)? != 0,
                "isa" => row.isa = self.next_number(&mut rest)?,
                "discriminator" => row.discriminator = self.next_number(&mut rest)?,
                "view" => {
                    row.resets_view = rest.starts_with("-0");
                    let name;
                    (name, rest) = first_word(&rest[row.resets_view.into()..]);
                    view = Some(name);
                }
                _ if let Some(flag) = FLAGS.iter().position(|flag| flag.0 == word) => row.flags[flag] = true,
                _ => return Err(format!("`{word}` is not supported in `.loc`")),
            }
        }
        (self.lines.current, self.lines.is_pending) = (Some(row), true);
        let Some(name) = view else { return Ok(()) };
        match (name, self.add_row(row)) {
            ("0", 0) => Ok(()),
            ("0", _) => Err("the view here is not 0".into()),
            (_, view) => self.symbol(name).and_then(|id| self.define(id, Definition::Value(Value::of(view.into())))),
        }
    }

    /// Adds the row that waits for an instruction, if there is one.
    pub(super) fn place_row(&mut self) {
        if let Some(row) = self.lines.current.filter(|_| self.lines.is_pending) {
            self.add_row(row);
        }
    }

    /// Notes the line of the text that the next instruction stands on.
    pub(super) fn place_implied_row(&mut self, name: &[u8], line: u32) {
        let ((section, offset), count) = (self.here(), self.lines.implied_files.len() as u32);
        let file = *self.lines.implied_files.entry(name.into()).or_insert(count + 1);
        self.lines.implied_rows.entry(section).or_default().push(Row { offset, file, line, ..FIRST });
    }

    /// Adds the row of a label, if `.loc_mark_labels` asks for one.
    pub(super) fn mark_label(&mut self) {
        if let Some(mut row) = self.lines.current.filter(|_| self.lines.marks_labels)
            && self.section().kind.flags.contains(SectionKind::TEXT.flags)
        {
            row.flags[0] = true;
            self.add_row(row);
        }
    }

    /// Gives the row's view.
    fn add_row(&mut self, row: Row) -> u32 {
        let (section, offset) = self.here();
        let rows = self.lines.rows.entry(section).or_default();
        let view = rows.last().filter(|last| last.offset == offset && !row.resets_view).map_or(0, |last| last.view + 1);
        rows.push(Row { offset, view, ..row });
        self.lines.current = Some(Row { discriminator: 0, flags: FIRST.flags, resets_view: false, ..row });
        self.lines.is_pending = false;
        view
    }

    fn has_bytes(&self, name: &str) -> bool {
        self.symbols.find(name.as_bytes()).and_then(|it| it.section).is_some_and(|at| self.sections.all[at].size > 0)
    }

    /// Goes to the end of a debug section, and gives that address.
    fn enter_table(&mut self, name: &str) -> Value {
        let section = self.section_named(Key::named(name.as_bytes()), SectionKind::UNLOADED);
        self.enter((section, 0));
        self.location()
    }

    pub(super) fn write_lines(&mut self) -> Result {
        let (mut files, mut rows) = (core::mem::take(&mut self.lines.files), core::mem::take(&mut self.lines.rows));
        let has_unit = self.has_bytes(".debug_info");
        if files.is_empty() && !has_unit && !self.has_bytes(".debug_line") {
            let implied = core::mem::take(&mut self.lines.implied_files).into_iter();
            files.extend(implied.map(|(name, number)| (number, File { directory: Vec::new(), name, md5: None })));
            rows = core::mem::take(&mut self.lines.implied_rows);
        }
        if files.is_empty() || rows.is_empty() && (!has_unit || self.has_bytes(".debug_line")) {
            return Ok(());
        }
        let is_fifth = files.contains_key(&0) || files.values().any(|file| file.md5.is_some());
        if let Some(first) = files.get(&1).filter(|_| is_fifth).cloned() {
            files.entry(0).or_insert(first);
        }
        if let Some((missing, _)) = (u32::from(!is_fifth)..).zip(files.keys()).find(|(wanted, found)| wanted != *found)
        {
            return Err(format!("no `.file` has the number {missing}, though one has a higher number"));
        }
        let files: Vec<_> = files.into_values().collect();
        let table = self.enter_table(".debug_line");
        self.with_length(|unit| {
            let version = [5, 0, unit.platform.pointer_bytes(), 0];
            unit.data(if is_fifth { &version } else { &[4, 0] })?;
            unit.with_length(|unit| unit.data(&PARAMETERS).and(unit.data(&file_table(&files, is_fifth))))?;
            rows.iter_mut().try_for_each(|(&section, rows)| unit.write_sequence(section, rows))
        })?;
        if has_unit { Ok(()) } else { self.write_unit(table, &files[0], rows.into_keys().collect()) }
    }

    fn write_sequence(&mut self, section: usize, rows: &mut [Row]) -> Result {
        rows.sort_by_key(|row| row.offset);
        let (mut last, size, mut out) = (FIRST, self.platform.pointer_bytes(), Buffer::new());
        for (index, row) in rows.iter().enumerate() {
            // Setting the address also sets the view to 0.
            if index == 0 || row.resets_view && row.offset == last.offset {
                self.data(&core::mem::take(&mut out))?;
                self.data(&[0, 1 + size, DW_LNE_set_address.0])?;
                self.address(self.value_at((section, row.offset)), size)?;
                last.offset = row.offset;
            }
            encode_row(&mut out, &core::mem::replace(&mut last, *row), row).map_err(|error| error.to_string())?;
        }
        let rest = (self.sections.all[section].size as u32).saturating_sub(last.offset as u32);
        lines::end_sequence(&mut out, rest).map_err(|error| error.to_string())?;
        self.data(&out)
    }

    /// Writes a unit that covers `sections` and has only a name and a line table.
    fn write_unit(&mut self, table: Value, file: &File, sections: Vec<usize>) -> Result {
        let (size, ranges) = (self.platform.pointer_bytes(), self.enter_table(".debug_ranges"));
        for section in sections {
            let ends = [0, self.sections.all[section].size as i64];
            ends.into_iter().try_for_each(|offset| self.address(self.value_at((section, offset)), size))?;
        }
        self.data(&[0; 16][..2 * usize::from(size)])?;
        let abbreviations = self.enter_table(".debug_abbrev");
        self.data(&[1, DW_TAG_compile_unit.0 as u8, DW_CHILDREN_no.0])?;
        let attributes = [
            (DW_AT_stmt_list, DW_FORM_sec_offset),
            (DW_AT_ranges, DW_FORM_sec_offset),
            (DW_AT_low_pc, DW_FORM_addr),
            (DW_AT_language, DW_FORM_data2),
            (DW_AT_name, DW_FORM_string),
        ];
        attributes.into_iter().try_for_each(|(name, form)| self.data(&[name.0 as u8, form.0 as u8]))?;
        self.data(&[0; 3])?;
        self.enter_table(".debug_info");
        self.with_length(|unit| {
            unit.data(&4u16.to_le_bytes())?;
            unit.address(abbreviations, 4)?;
            unit.data(&[size, 1])?;
            [(table, 4), (ranges, 4), (Value::of(0), size)].into_iter().try_for_each(|it| unit.address(it.0, it.1))?;
            unit.data(&[&DW_LANG_Mips_Assembler.0.to_le_bytes(), &file.name[..], &[0]].concat())
        })
    }
}

fn encode_row(out: &mut Buffer<u8>, last: &Row, row: &Row) -> Result<(), OutOfMemory> {
    let registers = [
        (DW_LNS_set_file, last.file, row.file),
        (DW_LNS_set_column, last.column, row.column),
        (DW_LNS_set_isa, last.isa, row.isa),
    ];
    for (opcode, _, new) in registers.into_iter().filter(|(_, old, new)| old != new) {
        out.push(opcode.0)?;
        out.extend(&leb128(new.into(), false))?;
    }
    if row.discriminator != 0 {
        let number = leb128(row.discriminator.into(), false);
        out.extend(&[0, 1 + number.len() as u8, DW_LNE_set_discriminator.0])?;
        out.extend(&number)?;
    }
    if row.is_statement != last.is_statement {
        out.push(DW_LNS_negate_stmt.0)?;
    }
    FLAGS.iter().zip(row.flags).filter(|&(_, is_set)| is_set).try_for_each(|(flag, _)| out.push(flag.1.0))?;
    lines::add_row(out, i64::from(row.line) - i64::from(last.line), (row.offset - last.offset) as u32)
}

/// The directories and files of a table's header. Directory 0 is the compiler's, which DWARF 5 takes from file 0.
fn file_table(files: &[File], is_fifth: bool) -> Vec<u8> {
    let own: &[u8] = if is_fifth { &files[0].directory } else { b"" };
    let (mut numbers, mut directories, mut entries) =
        (HashMap::<_, _>::from([(own, 0), (b"", 0)]), Vec::from([own]), Vec::new());
    let has_sums = files.iter().all(|file| file.md5.is_some());
    for file in files {
        let (directory, name) = match file.name.iter().rposition(|&byte| byte == b'/') {
            Some(at @ 1..) if file.directory.is_empty() && at + 1 < file.name.len() => {
                (&file.name[..at], &file.name[at + 1..])
            }
            _ => (&file.directory[..], &file.name[..]),
        };
        let number = *numbers.entry(directory).or_insert_with(|| {
            directories.push(directory);
            directories.len() - 1
        });
        entries.extend([name, &[0], &leb128(number as i128, false)].concat());
        entries.extend(file.md5.filter(|_| has_sums).into_iter().flat_map(u128::to_be_bytes));
        entries.extend(if is_fifth { &[][..] } else { &[0, 0] });
    }
    let listed = directories[usize::from(!is_fifth)..].iter().flat_map(|name| name.iter().copied().chain([0]));
    if !is_fifth {
        return listed.chain([0]).chain(entries).chain([0]).collect();
    }
    let fields =
        [(DW_LNCT_path, DW_FORM_string), (DW_LNCT_directory_index, DW_FORM_udata), (DW_LNCT_MD5, DW_FORM_data16)];
    let heading = |fields: &[(DwLnct, DwForm)], count: usize| -> Vec<u8> {
        let forms = fields.iter().flat_map(|(content, form)| [content.0 as u8, form.0 as u8]);
        [fields.len() as u8].into_iter().chain(forms).chain(leb128(count as i128, false)).collect()
    };
    let file_heading = heading(&fields[..2 + usize::from(has_sums)], files.len());
    [heading(&fields[..1], directories.len()), listed.collect(), file_heading, entries].concat()
}
