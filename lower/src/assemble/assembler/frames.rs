//! The `.cfi` directives. Each function gets its own common entry in `.eh_frame`, and a linker merges those.

use super::directives::leb128;
use super::expression::{Term, Value};
use super::symbols::Place;
use super::{Result, Unit};
use crate::output::SectionKind;
use alloc::format;
use alloc::vec::Vec;
use tablature_isa_macros::machine::Reg;

// DWARF's call frame instructions.
const ADVANCE: u8 = 0x40;
const ADVANCE_4: u8 = 0x04;
const DEF_CFA: u8 = 0x0c;
const DEF_CFA_OFFSET: u8 = 0x0e;
const OFFSET: u8 = 0x11;
/// Those whose operands are all registers.
const PLAIN: [(&str, u8, usize); 8] = [
    (".cfi_restore", 0x06, 1),
    (".cfi_undefined", 0x07, 1),
    (".cfi_same_value", 0x08, 1),
    (".cfi_register", 0x09, 2),
    (".cfi_remember_state", 0x0a, 0),
    (".cfi_restore_state", 0x0b, 0),
    (".cfi_def_cfa_register", 0x0d, 1),
    (".cfi_negate_ra_state", 0x2d, 0),
];
/// The pointer encoding for 4 bytes relative to their place.
const RELATIVE: u8 = 0x1b;

/// The function between `.cfi_startproc` and `.cfi_endproc`.
#[derive(Debug, Default)]
pub(super) struct Frame {
    start: Place,
    /// The offset that the rules have come to.
    reached: i64,
    rules: Vec<u8>,
    /// The frame address's offset from its register, and the remembered ones.
    offset: i64,
    remembered: Vec<i64>,
    is_signal: bool,
    /// Each with its pointer encoding.
    personality: Option<(u8, Value)>,
    table: Option<(u8, Value)>,
}

impl Unit {
    pub(super) fn frame_directive(&mut self, name: &str, list: &[&str]) -> Result {
        let unwinding = &self.platform.unwinding;
        // A target with tables of its own has these only for debuggers.
        if unwinding.describe.is_some() || name == ".cfi_sections" {
            return Ok(());
        }
        match (name, self.frame.take()) {
            (_, None) if self.is_inline && name != ".cfi_startproc" => {
                Err(format!("`{name}` is not supported in inline assembly"))
            }
            (".cfi_startproc", None) => {
                let mut frame = Frame { start: self.here(), reached: self.here().1, ..Frame::default() };
                if list != ["simple"] {
                    frame.offset = unwinding.pushed.into();
                    frame.rules.extend([DEF_CFA, (unwinding.number)(unwinding.stack_pointer) as u8, unwinding.pushed]);
                    frame.rules.extend(
                        [OFFSET, unwinding.return_address, unwinding.pushed].iter().filter(|_| unwinding.pushed != 0),
                    );
                }
                self.frame = Some(frame);
                Ok(())
            }
            (".cfi_startproc", Some(_)) => Err("the last `.cfi_startproc` has no `.cfi_endproc`".into()),
            (_, None) => Err(format!("`{name}` has no `.cfi_startproc` before it")),
            (_, Some(frame)) if frame.start.0 != self.here().0 => {
                Err(format!("`{name}` is not in its function's section"))
            }
            (".cfi_endproc", Some(frame)) => {
                let (size, entries) = (
                    self.here().1 - frame.start.1,
                    self.section_named((b".eh_frame".into(), None), SectionKind::RODATA),
                );
                let current = core::mem::replace(&mut self.sections.current, entries);
                let written = self.write_frame(&frame, size as u32);
                self.sections.current = current;
                written
            }
            (_, Some(mut frame)) => {
                let added = self.add_rule(&mut frame, name, list);
                self.frame = Some(frame);
                added
            }
        }
    }

    fn dwarf_register(&mut self, text: &str) -> Result<Vec<u8>> {
        let name = text.trim_start_matches('%');
        let number = match self.dialect.registers.whole(name) {
            Some(register) => (self.platform.unwinding.number)(Reg(register as u8)).into(),
            None => self.number(text).map_err(|_| format!("`{text}` is no register"))? as u32,
        };
        Ok(leb128(number.into(), false))
    }

    fn add_rule(&mut self, frame: &mut Frame, name: &str, list: &[&str]) -> Result {
        let here = self.here().1;
        match here - core::mem::replace(&mut frame.reached, here) {
            0 => {}
            step @ ..0x40 => frame.rules.push(ADVANCE | step as u8),
            step => frame.rules.extend([ADVANCE_4].into_iter().chain((step as u32).to_le_bytes())),
        }
        let unsigned = |offset: i64| leb128((offset as u64).into(), false);
        let rule = match (name, list) {
            (".cfi_def_cfa", [register, offset]) => {
                frame.offset = self.number(offset)?;
                [[DEF_CFA].into(), self.dwarf_register(register)?, unsigned(frame.offset)].concat()
            }
            (".cfi_def_cfa_offset" | ".cfi_adjust_cfa_offset", [offset]) => {
                frame.offset =
                    self.number(offset)?.wrapping_add(if name.contains("adjust") { frame.offset } else { 0 });
                [[DEF_CFA_OFFSET].into(), unsigned(frame.offset)].concat()
            }
            (".cfi_offset" | ".cfi_rel_offset", [register, offset]) => {
                let below =
                    i128::from(if name.contains("rel") { frame.offset } else { 0 }) - i128::from(self.number(offset)?);
                [[OFFSET].into(), self.dwarf_register(register)?, leb128(below, true)].concat()
            }
            (".cfi_escape", _) => list.iter().map(|byte| Ok(self.number(byte)? as u8)).collect::<Result<_>>()?,
            (".cfi_signal_frame", []) => {
                frame.is_signal = true;
                Vec::new()
            }
            (".cfi_personality" | ".cfi_lsda", [encoding, symbol]) => {
                let pointer = Some((self.number(encoding)? as u8, self.value(symbol)?));
                *if name == ".cfi_lsda" { &mut frame.table } else { &mut frame.personality } = pointer;
                Vec::new()
            }
            _ => {
                let known = PLAIN.iter().find(|&&(known, _, count)| known == name && count == list.len());
                let mut rule = Vec::from([known.ok_or_else(|| format!("the directive `{name}` is not supported"))?.1]);
                list.iter().try_for_each(|register| self.dwarf_register(register).map(|number| rule.extend(number)))?;
                match name {
                    ".cfi_remember_state" => frame.remembered.push(frame.offset),
                    ".cfi_restore_state" => frame.offset = frame.remembered.pop().ok_or("no state is remembered")?,
                    _ => {}
                }
                rule
            }
        };
        frame.rules.extend(rule);
        Ok(())
    }

    fn pointer_size(&self, encoding: u8) -> Result<u8> {
        match encoding & 0x67 {
            0 => Ok(self.platform.pointer_bytes()),
            3 => Ok(4),
            4 => Ok(8),
            _ => Err(format!("the pointer encoding {encoding:#x} is not supported")),
        }
    }

    fn write_pointer(&mut self, (encoding, mut value): (u8, Value)) -> Result {
        if encoding & 0x10 != 0 {
            let here = self.value_at(self.here());
            (value.minus, value.offset) = (here.symbol, value.offset.wrapping_sub(here.offset));
        }
        self.datum(Ok(Term { value, ..Term::default() }), self.pointer_size(encoding)?)
    }

    /// Pads the entry that starts at an offset, and fills in its length.
    fn end_entry(&mut self, start: i64) -> Result {
        self.align(self.platform.pointer_bytes().ilog2() as u8, Some(0), u64::MAX)?;
        let length = (self.here().1 - start - 4) as u32;
        let place =
            self.section().bytes.get_mut(start as usize..start as usize + 4).ok_or("`.eh_frame` holds only zeros")?;
        place.copy_from_slice(&length.to_le_bytes());
        Ok(())
    }

    fn write_frame(&mut self, frame: &Frame, size: u32) -> Result {
        let common = self.here().1;
        let letters =
            [(b'P', frame.personality.is_some()), (b'L', frame.table.is_some()), (b'R', true), (b'S', frame.is_signal)];
        self.data(b"\0\0\0\0\0\0\0\0\x01z")?;
        letters.iter().filter(|letter| letter.1).try_for_each(|letter| self.data(&[letter.0]))?;
        let personality =
            frame.personality.map_or(Ok(0), |(encoding, _)| self.pointer_size(encoding).map(|size| size + 1))?;
        // Code is counted in bytes, and the stack in bytes downward.
        let return_address = self.platform.unwinding.return_address;
        self.data(&[0, 1, 0x7f, return_address, personality + u8::from(frame.table.is_some()) + 1])?;
        if let Some(pointer) = frame.personality {
            self.data(&[pointer.0])?;
            self.write_pointer(pointer)?;
        }
        frame.table.iter().try_for_each(|&(encoding, _)| self.data(&[encoding]))?;
        self.data(&[RELATIVE])?;
        self.end_entry(common)?;

        let start = self.here().1;
        self.data(&((start + 4 - common) << 32).to_le_bytes())?;
        self.write_pointer((RELATIVE, self.value_at(frame.start)))?;
        self.data(&size.to_le_bytes())?;
        self.data(&[frame.table.map_or(Ok(0), |(encoding, _)| self.pointer_size(encoding))?])?;
        frame.table.into_iter().try_for_each(|pointer| self.write_pointer(pointer))?;
        self.data(&frame.rules)?;
        self.end_entry(start)
    }
}
