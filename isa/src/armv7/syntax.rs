//! The spellings of marks, and of the fields of a status register.

use core::fmt::{self, Write};

pub(super) use crate::thumb::syntax::{parse_list, print_list};
use tablature_isa_macros::encodings::prelude::*;

pub(super) fn print_mark<const MARK: char>(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    if slots[at] == 0 { Ok(()) } else { out.write_char(MARK) }
}

pub(super) fn parse_mark<const MARK: char>(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    slots[at] = text.eat(MARK.encode_utf8(&mut [0; 4])).is_some().into();
    if (MARK, slots[at]) == ('-', 0) {
        text.eat("+");
    }
    Some(())
}

const REGISTERS: Names = Names("CPSR_ 16: SPSR_");
const FIELDS: [(&str, u32); 4] = [("f", 8), ("s", 4), ("x", 2), ("c", 1)];
const WHOLE: Names = Names("4: APSR_g 8: APSR_nzcvq 12: APSR_nzcvqg");
const OLD: Names = Names("8: apsr cpsr 9: cpsr_all 8: cpsr_flg 25: spsr 25: spsr_all 24: spsr_flg");

pub(super) fn print_fields(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    if let Some(name) = WHOLE.of(slots[at]) {
        return write!(out, "{name}");
    }
    write!(out, "{}", REGISTERS.of(slots[at] & 16).ok_or(fmt::Error)?)?;
    FIELDS.iter().filter(|field| slots[at] & field.1 != 0).try_for_each(|field| out.write_str(field.0))
}

pub(super) fn parse_fields(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    let word = text.rest().split([',', ' ', '\t']).next()?;
    if let Some(fields) = WHOLE.whole(word).or(OLD.whole(word)) {
        text.advance(word.len());
        return text.kind(at).store(fields.into(), slots, at);
    }
    let (mut fields, length) = REGISTERS.find(word, |_| true)?;
    text.advance(length);
    while let Some(field) = FIELDS.iter().find(|field| fields & field.1 == 0 && text.eat(field.0).is_some()) {
        fields |= field.1;
    }
    text.kind(at).store(fields.into(), slots, at)
}
