//! Integer and float literals, to bits.

use super::cursor::Cursor;
use super::error::Result;
use crate::Type;
use alloc::{vec, vec::Vec};

impl Cursor<'_> {
    /// Takes a decimal integer, modulo 2^64.
    #[inline]
    pub(super) fn integer(&mut self) -> Result<i64> {
        let negative = self.peek() == b'-';
        let start = self.pos + negative as usize;
        let (magnitude, end) = self.digits(start);
        if end == start || matches!(self.byte(end), b'.' | b'x') {
            return self.expected("an integer");
        }
        self.seek(end);
        Ok(if negative { magnitude.wrapping_neg() } else { magnitude } as i64)
    }

    /// Whether a number is next.
    pub(super) fn sees_literal(&self) -> bool {
        matches!(self.peek(), b'0'..=b'9' | b'-' | b'+') || self.sees("u0x") || self.sees("s0x")
    }

    /// Takes a number of a scalar type, and gives the bytes that a store of it writes.
    pub(super) fn literal(&mut self, ty: Type) -> Result<Vec<u8>> {
        let length = ty.bits().div_ceil(8) as usize;
        if ty.is_float() {
            return Ok(self.float(ty)?.to_le_bytes()[..length].to_vec());
        }
        if !ty.is_int() {
            return self.fail("only an integer or a float may be written as a number");
        }
        let (prefix, radix) = match self.peek() {
            b'u' => (3, 16),
            b's' => return self.unsupported(self.offset(), "signed hexadecimal literal"),
            sign => ((sign == b'-') as usize, 10),
        };
        let (mut bytes, mut end) = (vec![0u8; length], self.pos + prefix);
        while let Some(mut carry) = (self.byte(end) as char).to_digit(radix) {
            for byte in &mut bytes {
                carry += *byte as u32 * radix;
                (*byte, carry) = (carry as u8, carry >> 8);
            }
            end += 1;
        }
        if end == self.pos + prefix || matches!(self.byte(end), b'.' | b'x') {
            return self.expected("an integer");
        }
        if self.peek() == b'-' {
            let mut carry = true;
            for byte in &mut bytes {
                (*byte, carry) = (!*byte).overflowing_add(carry as u8);
            }
        }
        bytes[length - 1] &= 0xff >> (ty.bits().wrapping_neg() % 8);
        self.seek(end);
        Ok(bytes)
    }

    /// Takes a float of a scalar type, and gives its bits.
    pub(super) fn float(&mut self, ty: Type) -> Result<u128> {
        let rest = &self.text[self.pos..];
        let length = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte)).count();
        let spelt = str::from_utf8(&rest[..length]).unwrap_or_default();
        let hex = |prefix: &str, digits: usize| {
            let text = spelt.strip_prefix(prefix).filter(|text| text.len() <= digits)?;
            u128::from_str_radix(text, 16).ok()
        };
        let double = || hex("0x", 16).map(|bits| bits as u64).or_else(|| spelt.parse().ok().map(f64::to_bits));
        let bits = match ty {
            Type::F16 => hex("0xH", 4).or_else(|| narrow(double()?, 5, 10)),
            Type::F32 => double().and_then(|bits| narrow(bits, 8, 23)),
            Type::F64 => double().map(u128::from),
            Type::F80 => hex("0xK", 20).filter(|_| length == 23),
            // The low half is written first.
            _ => hex("0xL", 32).filter(|_| length == 35).map(|bits| bits.rotate_left(64)),
        };
        let Some(bits) = bits else { return self.expected("a number that this float type holds exactly") };
        self.advance(length);
        Ok(bits)
    }
}

/// A double's value in a narrower format, if that holds it exactly. A NaN keeps its payload.
fn narrow(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u128> {
    let (field, fraction) = ((double >> 52 & 0x7ff) as i32, double & ((1 << 52) - 1));
    let top = (1 << exponent_bits) - 1;
    let (exponent, digits, extra) = match field - 1023 + top / 2 {
        _ if field == 0 => (0, fraction, 52),
        _ if field == 0x7ff => (top, fraction, 0),
        exponent @ ..=0 => (0, fraction | 1 << 52, 1 - exponent),
        exponent if exponent < top => (exponent, fraction, 0),
        _ => return None,
    };
    let shift = (52 - fraction_bits + extra as u32).min(63);
    let sign_and_exponent = double >> 63 << exponent_bits | exponent as u64;
    (digits.trailing_zeros() >= shift).then_some((sign_and_exponent << fraction_bits | digits >> shift) as u128)
}

/// Sets the `width` bits from bit `at` of zeroed bytes to the low bits of `lane`.
pub(super) fn put_lane(bytes: &mut [u8], at: usize, width: usize, lane: &[u8]) {
    if width.is_multiple_of(8) {
        return bytes[at / 8..][..width / 8].copy_from_slice(&lane[..width / 8]);
    }
    for bit in 0..width {
        bytes[(at + bit) / 8] |= (lane[bit / 8] >> (bit % 8) & 1) << ((at + bit) % 8);
    }
}
