//! The spellings of the lists of registers that are loaded and stored, and of their addresses.

use crate::armv7::D16;
use crate::armv7::operands::{DOUBLE_NAMES, QUAD_NAMES};
use crate::thumb::{PC, S0, SP};
use core::fmt::{self, Write};
use tablature_isa_macros::encodings::prelude::*;

/// What follows each register of a list.
#[derive(Clone, Copy, PartialEq)]
enum Suffix {
    None,
    Empty,
    Lane(i64),
}

/// The `n` of the register `dn`.
fn index_of(number: u32) -> u32 {
    number >> 1 & 15 | (number & 1) << 4
}

fn print(out: &mut Printer<'_>, first: u32, (count, step): (u32, u32), suffix: Suffix) -> fmt::Result {
    for member in 0..count {
        write!(out, "{}d{}", if member == 0 { "{" } else { ", " }, index_of(first) + member * step)?;
        match suffix {
            Suffix::None => Ok(()),
            Suffix::Empty => out.write_str("[]"),
            Suffix::Lane(lane) => write!(out, "[{lane}]"),
        }?;
    }
    out.write_str("}")
}

/// The first and the last double register of one that is named, and its suffix. A lane is for the slot after `at`.
fn parse_member(text: &mut Cursor<'_>, at: usize) -> Option<([u32; 2], Suffix)> {
    let find = |names, more| Some((Names(names).find(text.rest(), |_| true)?, more));
    let ((number, length), more) = find(DOUBLE_NAMES, 0).or_else(|| find(QUAD_NAMES, 1))?;
    text.advance(length);
    let suffix = match text.eat("[") {
        None => Suffix::None,
        Some(()) if text.eat("]").is_some() => Suffix::Empty,
        Some(()) => (Suffix::Lane(text.number(at + 1)?), text.eat("]")?).0,
    };
    Some(([index_of(number), index_of(number) + more], suffix))
}

/// Reads a list of this shape, which may have ranges and quad registers, and gives the suffix that all its members have.
fn parse(text: &mut Cursor<'_>, slots: &mut Slots, at: usize, (count, step): (u32, u32)) -> Option<Suffix> {
    let (has_braces, mut set, mut shared) = (text.eat("{").is_some(), 0u64, None);
    loop {
        let ([from, last], suffix) = parse_member(text, at)?;
        let ([_, to], last_suffix) =
            if text.eat("-").is_some() { parse_member(text, at)? } else { ([from, last], suffix) };
        (from <= to && set >> from == 0 && *shared.get_or_insert(suffix) == suffix && last_suffix == suffix)
            .then_some(())?;
        set |= (2 << to) - (1 << from);
        if !has_braces || text.eat("}").is_some() {
            break;
        }
        text.eat(",")?;
    }
    let first = set.trailing_zeros();
    ((0..count).fold(0, |wanted, member| wanted | 1 << (first + member * step)) == set).then_some(())?;
    text.kind(at).store((if first < 16 { S0 } else { D16 }.slot() + first % 16 * 2).into(), slots, at)?;
    shared
}

macro_rules! lists {
    ($($print:ident $parse:ident: $suffix:expr;)*) => {$(
        pub fn $print<const COUNT: u32, const STEP: u32>(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
            print(out, slots[at], (COUNT, STEP), $suffix)
        }

        pub fn $parse<const COUNT: u32, const STEP: u32>(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
            (parse(text, slots, at, (COUNT, STEP))? == $suffix).then_some(())
        }
    )*};
}

lists! { print_whole parse_whole: Suffix::None; print_filled parse_filled: Suffix::Empty; }

pub fn print_laned<const COUNT: u32, const STEP: u32>(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    print(out, slots[at], (COUNT, STEP), Suffix::Lane(slots[at + 1].into()))
}

pub fn parse_laned<const COUNT: u32, const STEP: u32>(
    text: &mut Cursor<'_>,
    slots: &mut Slots,
    at: usize,
) -> Option<()> {
    let Suffix::Lane(lane) = parse(text, slots, at, (COUNT, STEP))? else { return None };
    text.kind(at + 1).store(lane, slots, at + 1)
}

pub fn print_alignment(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    out.kind(at).names.of(slots[at]).map_or(Ok(()), |bits| write!(out, ":{bits}"))
}

pub fn parse_alignment(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    let names = text.kind(at).names;
    if text.eat(":").or_else(|| text.eat(",:")).is_none() {
        return names.of(0).is_none().then_some(());
    }
    let length;
    (slots[at], length) = names.find(text.rest(), |_| true)?;
    text.advance(length);
    Some(())
}

pub fn print_after(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    match Reg::of(slots[at]) {
        PC => Ok(()),
        SP => out.write_str("!"),
        _ => out.write_str(", ").and_then(|()| out.operand(slots, at)),
    }
}

pub fn parse_after(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    if text.eat(",").is_some() {
        return text.operand(slots, at).filter(|()| ![SP, PC].contains(&Reg::of(slots[at])));
    }
    slots[at] = if text.eat("!").is_some() { SP } else { PC }.slot();
    Some(())
}
