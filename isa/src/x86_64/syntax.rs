//! Memory operands in Intel syntax: `dword ptr fs:[rax + 4*rcx - 8]`.

use core::fmt;

use tablature_isa_macros::prelude::*;

use super::operands::SEGMENTS;
use super::{RIP, RSP};

const SIZES: Names =
    Names("1: byte word 4: dword 8: qword 10: tbyte 16: xmmword 32: ymmword 10: xword 16: oword 8: mmword");

pub(super) fn print_memory(out: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    let base = Reg::of(slots[at]);
    let (index, scale) = if base == RIP { (Reg::NONE, 0) } else { (Reg::of(slots[at + 1]), slots[at + 2]) };
    if let Some(size) = SIZES.of(out.kind(at).field.bits.into()) {
        write!(out, "{size} ptr ")?;
    }
    if let Some((segment, _)) = SEGMENTS.get((scale as usize >> 2).wrapping_sub(1)) {
        write!(out, "{segment}:")?;
    }
    write!(out, "[")?;
    let mut plus = "";
    if base != Reg::NONE {
        out.operand(slots, at)?;
        plus = " + ";
    }
    if index != Reg::NONE {
        match scale & 3 {
            0 if base != Reg::NONE => write!(out, "{plus}")?,
            log => write!(out, "{plus}{}*", 1 << log)?,
        }
        out.operand(slots, at + 1)?;
        plus = " + ";
    }
    match (out.substitute(at + 3), slots[at + 3] as i32) {
        (Some(text), _) => write!(out, "{plus}{text}]"),
        (None, 0) if !plus.is_empty() => write!(out, "]"),
        (None, displacement @ ..0) if !plus.is_empty() => write!(out, " - {}]", displacement.unsigned_abs()),
        (None, displacement) => write!(out, "{plus}{displacement}]"),
    }
}

/// The register of a term such as `rax` or `4*rax`, and the logarithm of its scale if it has one. `names` are those
/// of the bases and of the indices.
fn register_term(term: &str, names: [Names; 2]) -> Option<(Reg, Option<u32>)> {
    let register = |text: &str| names.iter().find_map(|names| names.whole(text.trim_ascii()));
    let term = term.strip_prefix('+').unwrap_or(term);
    let Some((left, right)) = term.split_once('*') else { return Some((Reg::of(register(term)?), None)) };
    let scaled =
        |name, scale: &str| Some((Reg::of(register(name)?), Some(Names("1 2 4 8").whole(scale.trim_ascii())?)));
    scaled(left, right).or_else(|| scaled(right, left))
}

/// The length of the term that starts `text`, with its sign.
fn term_length(text: &str) -> usize {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    let end = text.bytes().enumerate().position(|(at, byte)| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        depth += if quoted { 0 } else { i64::from(byte == b'(') - i64::from(byte == b')') };
        !quoted && depth == 0 && (matches!(byte, b'[' | b']' | b',') || at > 0 && matches!(byte, b'+' | b'-'))
    });
    end.unwrap_or(text.len())
}

/// The length of the terms that start `text` and are no registers.
fn expression_length(text: &str, names: [Names; 2]) -> usize {
    let mut end = 0;
    loop {
        match term_length(&text[end..]) {
            length @ 1.. if register_term(&text[end..end + length], names).is_none() => end += length,
            _ => return end,
        }
    }
}

pub(super) fn parse_memory(cursor: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    let (mut base, mut index, mut scale, mut displacement) = (Reg::NONE, Reg::NONE, 0, 0i64);
    let (mut marked, names) = (false, [at, at + 1].map(|at| cursor.kind(at).names));
    if let Some((bytes, length)) = SIZES.find(cursor.rest(), |_| true)
        && cursor.rest()[length..].starts_with([' ', '\t'])
    {
        cursor.advance(length);
        cursor.eat(" ptr ")?;
        let wanted = u32::from(cursor.kind(at).field.bits);
        marked = (wanted == bytes || wanted == 0).then_some(true)?;
    }
    for (number, (segment, _)) in (1..).zip(SEGMENTS) {
        if cursor.rest().get(2..).is_some_and(|rest| rest.trim_ascii_start().starts_with(':'))
            && cursor.eat(segment).is_some()
        {
            cursor.eat(":")?;
            (scale, marked) = (number << 2, true);
        }
    }
    // Without brackets, only a size or a segment tells an address from an immediate.
    if let length @ 1.. = expression_length(cursor.rest(), names) {
        (marked || cursor.rest()[length..].starts_with('[')).then_some(())?;
        displacement = cursor.number_of(length, at + 3)?;
    } else if !cursor.rest().starts_with('[') {
        return None;
    }
    if cursor.eat("[").is_some() {
        loop {
            let length = term_length(cursor.rest());
            if let Some(term) = register_term(&cursor.rest()[..length], names) {
                match term {
                    (register, None) if base == Reg::NONE && cursor.kind(at).has(register) => base = register,
                    (RSP, None) if index == Reg::NONE => (base, index) = (RSP, base),
                    (register, log) if index == Reg::NONE => (index, scale) = (register, scale | log.unwrap_or(0)),
                    _ => return None,
                }
                cursor.advance(length);
            } else {
                let length = Some(expression_length(cursor.rest(), names)).filter(|&length| length > 0)?;
                displacement = displacement.checked_add(cursor.number_of(length, at + 3)?)?;
            }
            if cursor.eat("]").is_some() {
                break;
            }
        }
    }
    slots[at..at + 3].copy_from_slice(&[base.slot(), index.slot(), scale]);
    cursor.kind(at + 3).store(displacement, slots, at + 3)
}
