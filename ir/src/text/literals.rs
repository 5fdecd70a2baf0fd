//! Constants, between their text and the bytes that a store of them writes.

use super::cursor::{Cursor, Result, fail};
use crate::Type;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{self, Write};

/// Skips a literal whose type is not known yet.
pub(super) fn skip(cursor: &mut Cursor<'_>) -> Result {
    let scalar = |cursor: &mut Cursor<'_>| {
        cursor.eat("-");
        if cursor.numeral().is_empty() { cursor.expected("a value") } else { Ok(()) }
    };
    if cursor.peek() == Some(b'"') {
        return cursor.string().map(drop);
    }
    if !cursor.eat("<") {
        return scalar(cursor);
    }
    let mut is_first = true;
    while cursor.more(core::mem::take(&mut is_first), ">")? {
        scalar(cursor)?;
    }
    Ok(())
}

/// Takes a literal of a type. A scalar for a vector stands for every lane.
pub(super) fn read(cursor: &mut Cursor<'_>, ty: Type, pointer: Type) -> Result<Vec<u8>> {
    let (at, size) = (cursor.offset(), ty.bytes(pointer) as usize);
    if cursor.peek() == Some(b'"') {
        let bytes = cursor.string()?;
        return if bytes.len() == size { Ok(bytes) } else { fail(at, format_args!("`{ty}` has {size} bytes")) };
    }
    let lane = if ty.lane() == Type::PTR { pointer } else { ty.lane() };
    if !ty.is_vector() {
        return scalar(cursor, lane);
    }
    let mut lanes = Vec::new();
    if cursor.eat("<") {
        while cursor.more(lanes.is_empty(), ">")? {
            lanes.push(scalar(cursor, lane)?);
        }
    } else {
        lanes.resize(ty.lanes() as usize, scalar(cursor, lane)?);
    }
    if lanes.len() != ty.lanes() as usize {
        return fail(at, format_args!("`{ty}` has {} lanes, not {}", ty.lanes(), lanes.len()));
    }
    let (mut bytes, width) = (vec![0; size], lane.bits() as usize);
    for at in 0..width * lanes.len() {
        bytes[at / 8] |= bit(&lanes[at / width], at % width) << (at % 8);
    }
    Ok(bytes)
}

fn bit(bytes: &[u8], at: usize) -> u8 {
    bytes[at / 8] >> (at % 8) & 1
}

/// The first eight bytes, as a number.
pub(super) fn low_bits(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rev().fold(0, |bits, &byte| bits << 8 | byte as u64)
}

fn scalar(cursor: &mut Cursor<'_>, ty: Type) -> Result<Vec<u8>> {
    let (at, is_negative, numeral) = (cursor.offset(), cursor.eat("-"), cursor.numeral());
    let bytes = match (numeral.strip_prefix("0x"), ty) {
        (Some(digits), _) => integer(digits, 16, is_negative, ty.bits()).filter(|_| ty.is_int() || !is_negative),
        (_, Type::F32) => numeral.parse::<f32>().ok().map(|x| if is_negative { -x } else { x }.to_le_bytes().into()),
        (_, Type::F64) => numeral.parse::<f64>().ok().map(|x| if is_negative { -x } else { x }.to_le_bytes().into()),
        _ if ty.is_float() => return fail(at, format_args!("write a constant of `{ty}` as its bits, after `0x`")),
        _ if matches!(numeral, "null" | "false") => integer("0", 10, false, ty.bits()),
        (_, Type::I1) if numeral == "true" => Some(vec![1]),
        _ => integer(numeral, 10, is_negative, ty.bits()),
    };
    let sign = if is_negative { "-" } else { "" };
    bytes.map_or_else(|| fail(at, format_args!("`{sign}{numeral}` is no constant of `{ty}`")), Ok)
}

/// An integer that fits `bits` as signed or as unsigned, with zeros above them.
fn integer(digits: &str, radix: u32, is_negative: bool, bits: u32) -> Option<Vec<u8>> {
    let (mut bytes, spare) = (vec![0u8; bits.div_ceil(8) as usize], bits.wrapping_neg() % 8);
    for digit in digits.trim_start_matches('0').chars() {
        let carry = bytes.iter_mut().fold(digit.to_digit(radix)?, |carry, byte| {
            let sum = *byte as u32 * radix + carry;
            *byte = sum as u8;
            sum >> 8
        });
        (carry == 0 && bytes.last()?.leading_zeros() >= spare).then_some(())?;
    }
    if is_negative && bytes.iter().any(|&byte| byte != 0) {
        let mut carry = true;
        bytes.iter_mut().for_each(|byte| (*byte, carry) = (!*byte).overflowing_add(carry as u8));
        *bytes.last_mut()? &= 0xff >> spare;
        (bit(&bytes, bits as usize - 1) == 1).then_some(())?;
    }
    (!digits.is_empty()).then_some(bytes)
}

/// Prints a scalar of up to 64 bits.
pub(super) fn write_scalar(f: &mut fmt::Formatter<'_>, ty: Type, bits: u64) -> fmt::Result {
    let spare = 64u32.wrapping_sub(ty.bits()) & 63;
    match ty {
        Type::I1 => write!(f, "{}", bits & 1),
        Type::F32 if !f32::from_bits(bits as u32).is_nan() => write!(f, "{:?}", f32::from_bits(bits as u32)),
        Type::F64 if !f64::from_bits(bits).is_nan() => write!(f, "{:?}", f64::from_bits(bits)),
        _ if ty.is_float() => write!(f, "{bits:#x}"),
        _ => write!(f, "{}", (bits as i64) << spare >> spare),
    }
}

/// Prints a vector, or a scalar over 64 bits.
pub(super) fn write_wide(f: &mut fmt::Formatter<'_>, ty: Type, bytes: &[u8]) -> fmt::Result {
    let (bits, width) = (ty.bits() as usize, ty.lane_bits() as usize);
    let is_exact = bits > 0 && bytes.len() == bits.div_ceil(8) && (bits..8 * bytes.len()).all(|at| bit(bytes, at) == 0);
    if !is_exact || ty.is_vector() && width > 64 {
        return write!(f, "\"{}\"", Escaped(bytes));
    }
    if !ty.is_vector() {
        let top = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0);
        write!(f, "{:#x}", bytes[top])?;
        return bytes[..top].iter().rev().try_for_each(|byte| write!(f, "{byte:02x}"));
    }
    for start in (0..bits).step_by(width) {
        f.write_str(if start == 0 { "<" } else { ", " })?;
        write_scalar(f, ty.lane(), (0..width).fold(0, |lane, at| lane | (bit(bytes, start + at) as u64) << at))?;
    }
    f.write_str(">")
}

/// Bytes as they stand between quotes.
pub(super) struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            b'"' | b'\\' => write!(f, "\\{}", byte as char),
            b'\n' => f.write_str("\\n"),
            b' '..=b'~' => f.write_char(byte as char),
            _ => write!(f, "\\{byte:02x}"),
        })
    }
}
