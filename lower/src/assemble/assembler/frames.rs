//! The `.cfi` directives. Each function's rules are gathered as it is read, and the tables are written at the end of
//! the run: `.eh_frame`, `.debug_frame`, or both.
//!
//! Code counts in the instruction set's units and the stack in pointers, as in GNU as, which `.cfi_escape` relies on.

use super::data::leb128;
use super::expression::Value;
use super::sections::{Key, Position};
use super::symbols::{Definition, Id, Place};
use super::{Result, Unit};
use crate::output::SectionKind;
use alloc::format;
use alloc::vec::Vec;
use gimli::constants::*;
use hashbrown::HashMap;

/// The directives that take only registers, each with its instruction and how many one of those takes.
const PLAIN: [(&str, DwCfa, usize); 5] = [
    (".cfi_restore", DW_CFA_restore_extended, 1),
    (".cfi_undefined", DW_CFA_undefined, 1),
    (".cfi_same_value", DW_CFA_same_value, 1),
    (".cfi_register", DW_CFA_register, 2),
    (".cfi_def_cfa_register", DW_CFA_def_cfa_register, 1),
];
const RELATIVE: u8 = DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0;

/// An address, and its encoding.
type Pointer = (u8, Value);

/// What the functions under one common entry share.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
struct Common {
    /// Whether it starts with no rules.
    is_simple: bool,
    return_address: u8,
    personality: Option<Pointer>,
    table_encoding: Option<u8>,
    /// Which of the augmentations `S`, `B` and `G` it has.
    letters: [bool; 3],
}

/// What stands between two rules.
#[derive(Clone, Copy, Debug)]
enum Insertion {
    Pointer(Pointer),
    Label(Id),
}

/// The function between `.cfi_startproc` and `.cfi_endproc`.
#[derive(Debug, Default)]
struct Frame {
    common: Common,
    start: Place,
    origin: usize,
    /// The offset that the rules have come to, and at last the function's end.
    reached: i64,
    rules: Vec<u8>,
    /// Each with its index in `rules`.
    insertions: Vec<(usize, Insertion)>,
    /// The frame address's offset from its register, and the remembered ones.
    offset: i64,
    remembered: Vec<i64>,
    table: Option<Pointer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Table {
    Unwinding,
    Debugging,
}

#[derive(Debug, Default)]
pub(super) struct Frames {
    open: HashMap<Position, Frame>,
    closed: Vec<Frame>,
    /// What `.cfi_sections` asked for.
    tables: Option<Vec<Table>>,
}

impl Unit {
    pub(super) fn frame_directive(&mut self, name: &str, list: &[&str]) -> Result {
        let (position, unwinding) = (self.position(), &self.platform.unwinding);
        let mut frame = match (name, self.frames.open.contains_key(&position)) {
            (".cfi_sections", _) => return self.choose_tables(list),
            (".cfi_startproc", false) if matches!(list, [] | ["simple"]) => {
                let (is_simple, return_address) = (!list.is_empty(), unwinding.return_address);
                Frame {
                    common: Common { is_simple, return_address, ..Common::default() },
                    start: self.here(),
                    origin: self.origin,
                    reached: self.here().1,
                    offset: if is_simple { 0 } else { unwinding.pushed.into() },
                    ..Frame::default()
                }
            }
            (".cfi_startproc", false) => return Err("`.cfi_startproc` takes only `simple`".into()),
            (".cfi_startproc", true) => return Err("the last `.cfi_startproc` has no `.cfi_endproc`".into()),
            (_, true) => self.frames.open.remove(&position).unwrap_or_default(),
            // A target with tables of its own unwinds the function around the statement without these.
            _ if self.is_inline && unwinding.describe.is_some() => return Ok(()),
            _ if self.is_inline => return Err(format!("`{name}` is not supported in inline assembly")),
            _ => return Err(format!("`{name}` has no `.cfi_startproc` before it in this section")),
        };
        if name == ".cfi_endproc" {
            self.frames.closed.push(Frame { reached: self.here().1, ..frame });
            return Ok(());
        }
        let result = if name == ".cfi_startproc" { Ok(()) } else { self.describe_frame(&mut frame, name, list) };
        self.frames.open.insert(position, frame);
        result
    }

    fn choose_tables(&mut self, list: &[&str]) -> Result {
        let tables = self.frames.tables.get_or_insert_default();
        for &name in list {
            let table = match name {
                ".eh_frame" => Table::Unwinding,
                ".debug_frame" => Table::Debugging,
                _ => return Err(format!("the table `{name}` is not supported")),
            };
            tables.extend((!tables.contains(&table)).then_some(table));
        }
        Ok(())
    }

    fn frame_register(&mut self, text: &str) -> Result<u32> {
        let text = self.with_registers(text);
        let number = self.dwarf_number(text.trim_start_matches('%'));
        number.or_else(|| self.number(&text).ok()?.try_into().ok()).ok_or_else(|| format!("`{text}` is no register"))
    }

    fn encoded_register(&mut self, text: &str) -> Result<Vec<u8>> {
        Ok(leb128(self.frame_register(text)?.into(), false))
    }

    /// An offset in the stack, in pointers downward.
    fn factored(&self, offset: i64) -> Result<i128> {
        let size = i128::from(self.platform.pointer_bytes());
        let slots = Some(i128::from(offset)).filter(|offset| offset % size == 0).map(|offset| offset / -size);
        slots.ok_or_else(|| format!("the offset {offset} is no multiple of {size}"))
    }

    /// Takes a pointer's encoding and its value, or only the encoding that stands for none.
    fn pointer(&mut self, list: &[&str]) -> Result<Option<Pointer>> {
        match (self.optional(list, 0)?.map(u8::try_from), list) {
            (Some(Ok(encoding)), _) if encoding == DW_EH_PE_omit.0 => Ok(None),
            (Some(Ok(encoding)), [_, value]) => {
                self.pointer_size(encoding).and(Ok(Some((encoding, self.value(value)?))))
            }
            _ => Err("expected a pointer's encoding and its value".into()),
        }
    }

    fn describe_frame(&mut self, frame: &mut Frame, name: &str, list: &[&str]) -> Result {
        match (name, list) {
            (".cfi_signal_frame", []) => frame.common.letters[0] = true,
            (".cfi_b_key_frame", []) => frame.common.letters[1] = true,
            (".cfi_mte_tagged_frame", []) => frame.common.letters[2] = true,
            (".cfi_personality", _) => frame.common.personality = self.pointer(list)?,
            (".cfi_lsda", _) => {
                frame.table = self.pointer(list)?;
                frame.common.table_encoding = frame.table.map(|(encoding, _)| encoding);
            }
            (".cfi_return_column", [register]) => {
                let number = self.frame_register(register)?.try_into();
                frame.common.return_address = number.map_err(|_| "a return column is below 256")?;
            }
            _ => {
                let unit = self.dialect.set.unit as i64;
                let step = (self.here().1 - frame.reached) / unit;
                frame.reached += step * unit;
                match step {
                    0 => {}
                    ..0x40 => frame.rules.push(DW_CFA_advance_loc.0 | step as u8),
                    0x40..0x100 => frame.rules.extend([DW_CFA_advance_loc1.0, step as u8]),
                    _ => frame.rules.extend([DW_CFA_advance_loc4.0].into_iter().chain((step as u32).to_le_bytes())),
                }
                let rule = self.rule(frame, name, list)?;
                frame.rules.extend(rule);
            }
        }
        Ok(())
    }

    fn rule(&mut self, frame: &mut Frame, name: &str, list: &[&str]) -> Result<Vec<u8>> {
        let (opcode, operands) = match (name, list) {
            (".cfi_def_cfa", [_, offset]) | (".cfi_def_cfa_offset" | ".cfi_adjust_cfa_offset", [offset]) => {
                frame.offset =
                    self.number(offset)?.wrapping_add(if name.contains("adjust") { frame.offset } else { 0 });
                let (opcodes, register) = match list {
                    [register, _] => ([DW_CFA_def_cfa, DW_CFA_def_cfa_sf], self.encoded_register(register)?),
                    _ => ([DW_CFA_def_cfa_offset, DW_CFA_def_cfa_offset_sf], Vec::new()),
                };
                let is_negative = frame.offset < 0;
                let offset = if is_negative { self.factored(frame.offset)? } else { frame.offset.into() };
                (opcodes[usize::from(is_negative)], [register, leb128(offset, is_negative)].concat())
            }
            (".cfi_offset" | ".cfi_rel_offset" | ".cfi_val_offset", [register, offset]) => {
                let offset = self.number(offset)?.wrapping_sub(if name.contains("rel") { frame.offset } else { 0 });
                let (register, slots) = (self.frame_register(register)?, self.factored(offset)?);
                let long = [leb128(register.into(), false), leb128(slots, true)].concat();
                match (register, slots) {
                    _ if name.contains("val") => (DW_CFA_val_offset_sf, long),
                    (..0x40, 0..) => (DwCfa(DW_CFA_offset.0 | register as u8), leb128(slots, false)),
                    _ => (DW_CFA_offset_extended_sf, long),
                }
            }
            (".cfi_remember_state", []) => {
                frame.remembered.push(frame.offset);
                (DW_CFA_remember_state, Vec::new())
            }
            (".cfi_restore_state", []) => {
                frame.offset = frame.remembered.pop().ok_or("no state is remembered")?;
                (DW_CFA_restore_state, Vec::new())
            }
            (".cfi_window_save" | ".cfi_negate_ra_state", []) => (DW_CFA_GNU_window_save, Vec::new()),
            (".cfi_escape", _) => return list.iter().map(|byte| Ok(self.number(byte)? as u8)).collect(),
            (".cfi_label", [label]) => {
                frame.insertions.push((frame.rules.len(), Insertion::Label(self.symbol(label)?)));
                return Ok(Vec::new());
            }
            (".cfi_val_encoded_addr", [register, rest @ ..]) => {
                let pointer = self.pointer(rest)?.ok_or("the address cannot be left out")?;
                // The expression is `DW_OP_GNU_encoded_addr`, the encoding and the address.
                let expression = [self.pointer_size(pointer.0)? + 2, 0xf1, pointer.0];
                let operands = [&self.encoded_register(register)?[..], &expression].concat();
                frame.insertions.push((frame.rules.len() + 1 + operands.len(), Insertion::Pointer(pointer)));
                (DW_CFA_val_expression, operands)
            }
            _ => {
                let known = PLAIN.iter().find(|it| it.0 == name && !list.is_empty() && list.len().is_multiple_of(it.2));
                let unknown = || format!("the directive `{name}` is not supported, or not with these operands");
                let (&(_, opcode, count), mut rules) = (known.ok_or_else(unknown)?, Vec::new());
                for (at, register) in list.iter().enumerate() {
                    rules.extend((at % count == 0).then_some(opcode.0));
                    rules.extend(self.encoded_register(register)?);
                }
                return Ok(rules);
            }
        };
        Ok([opcode.0].into_iter().chain(operands).collect())
    }

    fn pointer_size(&self, encoding: u8) -> Result<u8> {
        match encoding & 0x67 {
            0 => Ok(self.platform.pointer_bytes()),
            size @ 2..=4 => Ok(1 << (size - 1)),
            _ => Err(format!("the pointer encoding {encoding:#x} is not supported")),
        }
    }

    fn write_pointer(&mut self, (encoding, mut value): Pointer) -> Result {
        if encoding & DW_EH_PE_pcrel.0 != 0 {
            let here = self.location();
            (value.minus, value.offset) = (here.symbol, value.offset.wrapping_sub(here.offset));
        }
        self.address(value, self.pointer_size(encoding)?)
    }

    /// Writes a DWARF entry, with its length before it.
    pub(super) fn with_length(&mut self, write: impl FnOnce(&mut Unit) -> Result) -> Result {
        let start = self.section().bytes.len();
        self.data(&[0; 4])?;
        write(self)?;
        let (length, rest) =
            self.section().bytes[start..].split_first_chunk_mut().ok_or("this section holds only zeros")?;
        *length = (rest.len() as u32).to_le_bytes();
        Ok(())
    }

    pub(super) fn write_frames(&mut self) -> Result {
        let Frames { open, mut closed, tables } = core::mem::take(&mut self.frames);
        closed.sort_by_key(|frame| frame.origin);
        if let Some(origin) = open.values().map(|frame| frame.origin).min() {
            self.origin = origin;
            return Err("`.cfi_startproc` has no `.cfi_endproc`".into());
        }
        let tables = tables.unwrap_or([Table::Unwinding].into());
        for (index, &table) in tables.iter().enumerate().filter(|_| !closed.is_empty()) {
            let section = match table {
                Table::Unwinding => self.section_named(Key::named(b".eh_frame"), SectionKind::RODATA),
                Table::Debugging => self.section_named(Key::named(b".debug_frame"), SectionKind::UNLOADED),
            };
            self.enter((section, 0));
            self.pad_entry()?;
            let mut commons = HashMap::new();
            for frame in &closed {
                let here = self.here();
                self.origin = frame.origin;
                let common = *commons.entry(frame.common).or_insert(here);
                if common == here {
                    self.with_length(|unit| unit.write_common(&frame.common, table))?;
                }
                self.with_length(|unit| unit.write_frame(frame, common, table, index == 0))?;
            }
        }
        Ok(())
    }

    fn pad_entry(&mut self) -> Result {
        self.align(self.platform.pointer_bytes().ilog2() as u8, Some(DW_CFA_nop.0), u64::MAX)
    }

    fn write_common(&mut self, common: &Common, table: Table) -> Result {
        let (&Common { personality, table_encoding, letters, .. }, unwinding) = (common, &self.platform.unwinding);
        let augments = table == Table::Unwinding;
        self.data(&[if augments { 0 } else { 0xff }; 4])?;
        let has = [true, personality.is_some(), table_encoding.is_some(), true].map(|has| has && augments);
        let letters = b"zPLRSBG".iter().zip(has.into_iter().chain(letters)).filter_map(|(&it, has)| has.then_some(it));
        let factors = [self.dialect.set.unit as u8, self.platform.pointer_bytes().wrapping_neg() & 0x7f];
        self.data(&[1].into_iter().chain(letters).chain([0]).chain(factors).collect::<Vec<_>>())?;
        self.data(&[common.return_address])?;
        if augments {
            let size = personality.map_or(Ok(0), |(encoding, _)| self.pointer_size(encoding).map(|size| size + 1))?;
            self.data(&[size + u8::from(table_encoding.is_some()) + 1])?;
            personality.into_iter().try_for_each(|pointer| self.data(&[pointer.0]).and(self.write_pointer(pointer)))?;
            self.data(&table_encoding.into_iter().chain([RELATIVE]).collect::<Vec<_>>())?;
        }
        if !common.is_simple {
            self.data(&[DW_CFA_def_cfa.0, (unwinding.number)(unwinding.stack_pointer) as u8, unwinding.pushed])?;
            if unwinding.pushed != 0 {
                self.data(&[DW_CFA_offset_extended.0, unwinding.return_address, 1])?;
            }
        }
        self.pad_entry()
    }

    fn write_frame(&mut self, frame: &Frame, common: Place, table: Table, defines_labels: bool) -> Result {
        let (start, size) = (self.value_at(frame.start), Value::of(frame.reached - frame.start.1));
        if table == Table::Unwinding {
            self.address(Value::of(self.here().1 - common.1), 4)?;
            self.write_pointer((RELATIVE, start))?;
            self.address(size, 4)?;
            self.data(&[frame.table.map_or(Ok(0), |(encoding, _)| self.pointer_size(encoding))?])?;
            frame.table.into_iter().try_for_each(|pointer| self.write_pointer(pointer))?;
        } else {
            self.address(self.value_at(common), 4)?;
            [start, size].into_iter().try_for_each(|value| self.address(value, self.platform.pointer_bytes()))?;
        }
        let mut written = 0;
        for &(at, insertion) in &frame.insertions {
            self.data(&frame.rules[core::mem::replace(&mut written, at)..at])?;
            match insertion {
                Insertion::Pointer(pointer) => self.write_pointer(pointer)?,
                Insertion::Label(label) if defines_labels => self.define(label, Definition::Place(self.here()))?,
                Insertion::Label(_) => {}
            }
        }
        self.data(&frame.rules[written..])?;
        self.pad_entry()
    }
}
