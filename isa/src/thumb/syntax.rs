//! The spellings of shifts, register lists and float constants.

use core::fmt::{self, Write};

use super::immediates::{RRX, RUN};
use super::operands::{CORE_NAMES, DOUBLE_NAMES, SINGLE_NAMES};
use super::*;

const SHIFTS: Names = Names("lsl lsr asr ror 0: asl");

pub(super) fn print_shift(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    let (name, amount) = (SHIFTS.of(slots[at] & 3).ok_or(fmt::Error)?, slots[at] >> 2);
    match (slots[at], amount) {
        (RRX, _) => out.write_str("rrx"),
        (1 | 2, _) => write!(out, "{name} #32"),
        _ => write!(out, "{name} #{amount}"),
    }
}

pub(super) fn parse_shift(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    if text.eat("rrx").is_some() {
        slots[at] = RRX;
        return Some(());
    }
    let (shift, length) = SHIFTS.find(text.rest(), |_| true)?;
    text.advance(length);
    text.eat(" #")?;
    slots[at] = match (shift, text.number(at)?) {
        (_, 0) => 0,
        (1 | 2, 32) => shift,
        (_, amount @ 1..32) => (amount as u32) << 2 | shift,
        _ => return None,
    };
    Some(())
}

/// The names of a list's members, the number of the register at bit 0, and how many bits a member takes.
fn members(list: &Kind) -> (Names, u32, u32) {
    match list.field.codec {
        _ if cfg!(feature = "armv7") && !list.names.0.is_empty() => (list.names, 0, 1),
        RUN if list.admits(1) => (Names(SINGLE_NAMES), S0.slot(), 1),
        RUN => (Names(DOUBLE_NAMES), S0.slot(), 2),
        _ => (Names(CORE_NAMES), 0, 1),
    }
}

pub(crate) fn print_list(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    let ((names, first, step), mut before) = (members(out.kind(at)), "{");
    for name in (0..32).step_by(step as usize).filter(|bit| slots[at] >> bit & 1 != 0).map(|bit| names.of(first + bit))
    {
        write!(out, "{before}{}", name.ok_or(fmt::Error)?)?;
        before = ", ";
    }
    out.write_str("}")
}

pub(crate) fn parse_list(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    let ((names, first, step), mut set) = (members(text.kind(at)), 0);
    let member = |text: &mut Cursor<'_>| {
        let (number, length) = names.find(text.rest(), |_| true)?;
        text.advance(length);
        Some(number - first)
    };
    text.eat("{")?;
    loop {
        let from = member(text)?;
        let to = if text.eat("-").is_some() { member(text).filter(|&to| to >= from)? } else { from };
        set |= (1i64 << (to + step)) - (1 << from);
        if text.eat(",").is_none() {
            text.eat("}")?;
            return text.kind(at).store(set, slots, at);
        }
    }
}

/// Every constant is a whole number of 128ths from 1/8 to 31, so seven digits show it exactly.
pub(super) fn print_float(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    let (sign, exponent) = (if (slots[at] as i32) < 0 { "-" } else { "" }, (slots[at] >> 23).wrapping_sub(124) & 7);
    let scaled = ((slots[at] >> 19 & 15 | 16) << exponent) * (10_000_000 / 128);
    let power = scaled.ilog10();
    let digits = scaled / 10u32.pow(power - 6);
    write!(out, "{sign}{}.{:06}e{:+03}", digits / 1_000_000, digits % 1_000_000, power as i32 - 7)
}

pub(super) fn parse_float(text: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    let rest = text.rest().trim_ascii_end();
    let value: f64 = rest.parse().ok().filter(|&value| f64::from(value as f32) == value)?;
    text.advance(rest.len());
    text.kind(at).store((value as f32).to_bits().into(), slots, at)
}
