//! The operands whose bits are not just slices of their values, and how to make such values.

use super::{Codecs, Slots};

/// The 12 bits that stand for `value` as a modified immediate, if any do.
#[inline]
pub const fn modified(value: u32) -> Option<u32> {
    let (low, second) = (value & 0xff, value >> 8 & 0xff);
    if value == low {
        return Some(low);
    }
    let shift = 24 - value.leading_zeros();
    if value.trailing_zeros() >= shift {
        Some((32 - shift) << 7 | value >> shift & 0x7f)
    } else if value == low * 0x0001_0001 {
        Some(0x100 | low)
    } else if value == second * 0x0100_0100 {
        Some(0x200 | second)
    } else if value == low * 0x0101_0101 {
        Some(0x300 | low)
    } else {
        None
    }
}

/// Whether `vmov` can make the `f32` with these bits.
#[inline]
pub const fn is_fraction(bits: u32) -> bool {
    bits << 13 == 0 && matches!(bits >> 23 & 0xff, 124..=131)
}

/// The `Shift` operand that shifts left by 0 to 31.
#[inline]
pub const fn lsl(amount: u32) -> u32 {
    amount << 2
}

/// The `Shift` operand that shifts right by 1 to 32, filling with zeros.
#[inline]
pub const fn lsr(amount: u32) -> u32 {
    lsl(amount % 32) | 1
}

/// The `Shift` operand that shifts right by 1 to 32, filling with the sign.
#[inline]
pub const fn asr(amount: u32) -> u32 {
    lsl(amount % 32) | 2
}

/// The `Shift` operand that rotates right by 1 to 31.
#[inline]
pub const fn ror(amount: u32) -> u32 {
    lsl(amount) | 3
}

/// The `Shift` operand that rotates right by one place, through the carry.
pub const RRX: u32 = 3;

/// The `Then` operand of an IT block with `more` instructions after the first, at most 3. Bit 0 of `elses` is set if
/// the last of them has the inverse condition, bit 1 if the one before it has, and so on.
#[inline]
pub const fn then(more: u32, elses: u32) -> u32 {
    (1 << more | elses) - 1
}

pub(super) const MODIFIED: u8 = 1;
pub(super) const FRACTION: u8 = 2;
pub(super) const ZERO_IS_32: u8 = 3;
pub(super) const LESS_ONE: u8 = 4;
/// A field's width, as the number of its last bit. The slot before holds the number of its first.
pub(super) const LAST_BIT: u8 = 5;
/// A magnitude, with this bit set unless it is subtracted.
pub(super) const UP_AT_8: u8 = 8;
pub(super) const NEGATED: u8 = 9;
pub(super) const UP_AT_10: u8 = 10;
/// The first register above the count of words.
pub(super) const RUN: u8 = 11;
/// The low bit of each later condition, and a closing 1. The slot before holds the first condition.
pub(super) const IT_MASK: u8 = 12;
pub(crate) const FROM_32: u8 = 13;
/// A list of low registers and perhaps this one.
pub(super) const LR_AT_8: u8 = 14;
pub(super) const PC_AT_8: u8 = 15;
pub(crate) const FROM_16: u8 = 16;

/// Thumb-2's [`Codecs`].
#[derive(Clone, Copy, Debug)]
pub struct Immediates;

impl Codecs for Immediates {
    #[cfg_attr(feature = "speed", inline(always))]
    fn pack(codec: u8, slots: &Slots, at: usize) -> u32 {
        let (value, before) = (slots[at], slots[at.saturating_sub(1)]);
        match codec {
            MODIFIED => modified(value).unwrap_or(0),
            FRACTION => value >> 24 & 0x80 | value >> 19 & 0x7f,
            LESS_ONE => value.wrapping_sub(1),
            LAST_BIT => value.wrapping_add(before).wrapping_sub(1),
            UP_AT_8 | UP_AT_10 => (value as i32).unsigned_abs() | !value >> 31 << codec,
            NEGATED | FROM_32 => value.wrapping_neg(),
            FROM_16 => 16u32.wrapping_sub(value),
            RUN => value.trailing_zeros() << 8 | value.count_ones(),
            LR_AT_8 | PC_AT_8 => value & 0xff | value >> codec << 8,
            IT_MASK => {
                let letters = (value & 15) + 1;
                ((letters ^ (before & 1).wrapping_neg()) << 1 | 1) << 3 >> letters.ilog2()
            }
            _ => value,
        }
    }

    fn unpack(codec: u8, slots: &mut Slots, at: usize) -> bool {
        let (bits, before) = (slots[at], slots[at.saturating_sub(1)]);
        slots[at] = match codec {
            MODIFIED if bits < 0x400 => (bits & 0xff) * [1, 0x0001_0001, 0x0100_0100, 0x0101_0101][bits as usize >> 8],
            MODIFIED => (bits & 0x7f | 0x80).rotate_right(bits >> 7),
            FRACTION => (bits & 0x80) << 24 | ((bits & 0x7f ^ 0x40) + (124 << 4)) << 19,
            ZERO_IS_32 if bits == 0 => 32,
            LESS_ONE => bits + 1,
            LAST_BIT => (bits + 1).wrapping_sub(before),
            UP_AT_8 | UP_AT_10 if bits >> codec != 0 => bits ^ 1 << codec,
            UP_AT_8 | UP_AT_10 | NEGATED => bits.wrapping_neg(),
            FROM_32 => 32 - bits,
            FROM_16 => 16u32.wrapping_sub(bits),
            RUN if (bits >> 8) + (bits & 0xff) > 32 => return false,
            RUN => (((1u64 << (bits & 0xff)) - 1) << (bits >> 8)) as u32,
            LR_AT_8 | PC_AT_8 => bits & 0xff | bits >> 8 << codec,
            IT_MASK if bits == 0 => return false,
            IT_MASK => {
                let more = 3 - bits.trailing_zeros();
                then(more, (bits >> (4 - more) ^ (before & 1).wrapping_neg()) & ((1 << more) - 1))
            }
            _ => bits,
        };
        true
    }
}
