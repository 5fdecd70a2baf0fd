//! The spelling of system registers and maintenance operations: by name, and any register as `S3_3_C13_C0_2`.

use core::fmt;

use tablature_isa_macros::encodings::prelude::*;

use super::system_names::{REGISTERS, Table};

/// For each field of a register: what stands before it in a spelling, and its place and width. `op0` is 2 or 3.
const PARTS: [(&str, u32, u32); 5] = [("S", 14, 2), ("_", 11, 3), ("_C", 7, 4), ("_C", 3, 4), ("_", 0, 3)];
const OP0_HIGH: u32 = 1 << 15;

/// The encoding of each entry's first name, and its names.
fn entries<const N: usize>(table: &'static Table<N>) -> impl Iterator<Item = (u32, Names)> {
    table.iter().map(|&(fields, names)| {
        let places = PARTS[4 - N..].iter().map(|part| part.1);
        (fields.into_iter().zip(places).map(|(field, place)| u32::from(field) << place).sum(), Names(names))
    })
}

/// The name that a table has for an encoding.
pub(super) fn name<const N: usize>(table: &'static Table<N>, bits: u32) -> Option<impl fmt::Display> {
    entries(table).find_map(|(first, names)| names.of(bits.checked_sub(first)?))
}

/// Reads one of a table's names, and gives its encoding.
pub(super) fn read_name<const N: usize>(table: &'static Table<N>, cursor: &mut Cursor<'_>) -> Option<u32> {
    let word = cursor.rest().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let bits = entries(table).find_map(|(first, names)| Some(first + names.whole(word)?))?;
    cursor.advance(word.len());
    Some(bits)
}

/// The operand kind that has the `op1`, `CRm` and `op2` of the operations in a table.
macro_rules! operation {
    ($table:ident) => {
        Kind::unsigned(10).test(|bits| system::name(system_names::$table, bits as u32).is_some()).syntax(
            |printer, slots, at| match system::name(system_names::$table, slots[at]) {
                Some(name) => write!(printer, "{name}"),
                None => printer.operand(slots, at),
            },
            |cursor, slots, at| system::read_name(system_names::$table, cursor).map(|bits| slots[at] = bits),
        )
    };
}
pub(super) use operation;

pub(super) fn print(printer: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    let bits = slots[at] | OP0_HIGH;
    match name(REGISTERS, bits) {
        Some(name) => write!(printer, "{name}"),
        None => PARTS
            .iter()
            .try_for_each(|(before, place, width)| write!(printer, "{before}{}", bits >> place & ((1 << width) - 1))),
    }
}

pub(super) fn parse(cursor: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    let bits = read_name(REGISTERS, cursor).or_else(|| {
        PARTS.into_iter().try_fold(0, |bits, (before, place, width)| {
            cursor.eat(before)?;
            let digits = cursor.rest().split(|c: char| !c.is_ascii_digit()).next()?;
            cursor.advance(digits.len());
            digits.parse().ok().filter(|&field: &u32| field < 1 << width).map(|field| bits | field << place)
        })
    })?;
    slots[at] = bits.checked_sub(OP0_HIGH)?;
    Some(())
}
