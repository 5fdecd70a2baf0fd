//! The operands whose bits are not just slices of their values, besides [Cortex-M's](crate::thumb::immediates).

use crate::thumb::immediates::Immediates as Base;
use tablature_isa_macros::encodings::prelude::{Codecs, Slots};

/// The 12 bits that stand for `value` as an A32 immediate, if any do: of several, those that rotate the least.
#[inline]
pub const fn rotated(value: u32) -> Option<u32> {
    if value < 0x100 {
        return Some(value);
    }
    // A byte that wraps round has up to six of its bits at the bottom.
    let lowest = if value >> 26 != 0 && value & 0x3f != 0 { value & !0x3f } else { value };
    let shift = lowest.trailing_zeros() & !1;
    let byte = value.rotate_right(shift);
    if byte < 0x100 { Some((32 - shift) << 7 | byte) } else { None }
}

/// The place of a lane's one byte that is not zero, above that byte.
pub(super) const fn one_byte(lane: u32) -> Option<u32> {
    let place = lane.trailing_zeros() / 8 % 4;
    if lane >> (8 * place) < 0x100 { Some(place << 8 | lane >> (8 * place)) } else { None }
}

/// Whether there are 16 ones below a lane's byte, and not 8, above that byte.
pub(super) const fn over_ones(lane: u32) -> Option<u32> {
    match lane.to_le_bytes() {
        [0xff, byte @ 1..=255, 0, 0] => Some(byte as u32),
        [0xff, 0xff, byte @ 1..=255, 0] => Some(0x100 | byte as u32),
        _ => None,
    }
}

/// The low bit of each byte.
pub(super) fn mask_bits(bytes: u64) -> u32 {
    bytes.to_le_bytes().iter().rfold(0, |bits, &byte| bits << 1 | u32::from(byte & 1))
}

/// A byte of ones for each bit.
pub(super) fn byte_mask(bits: u32) -> u64 {
    u64::from_le_bytes(core::array::from_fn(|at| (bits >> at & 1) as u8 * 0xff))
}

pub(super) const ROTATED: u8 = 17;
/// A magnitude, with bit 12 set unless it is subtracted.
pub(super) const UP_AT_12: u8 = 18;
pub(super) const INVERTED: u8 = 19;
pub(super) const PLUS_ONE: u8 = 20;
/// The first register above the count of registers.
pub(super) const HIGH_RUN: u8 = 21;
pub(super) const FROM_8: u8 = 22;
pub(super) const FROM_64: u8 = 23;
pub(super) const ONE_BYTE: u8 = 24;
pub(super) const OVER_ONES: u8 = 25;
pub(super) const BYTE_MASK: u8 = 26;

/// The [`Codecs`] of both instruction sets.
#[derive(Clone, Copy, Debug)]
pub struct Immediates;

impl Codecs for Immediates {
    #[cfg_attr(feature = "speed", inline(always))]
    fn pack(codec: u8, slots: &Slots, at: usize) -> u32 {
        let value = slots[at];
        match codec {
            ROTATED => rotated(value).unwrap_or(0),
            UP_AT_12 => (value as i32).unsigned_abs() | !value >> 31 << 12,
            INVERTED => !value,
            PLUS_ONE => value.wrapping_add(1),
            HIGH_RUN => value.trailing_zeros() << 7 | value.count_ones(),
            FROM_8 | FROM_64 => value.wrapping_neg(),
            ONE_BYTE => one_byte(value).unwrap_or(0),
            OVER_ONES => over_ones(value).unwrap_or(0),
            BYTE_MASK => mask_bits(u64::from(slots[(at + 1) % 8]) << 32 | u64::from(value)),
            _ => Base::pack(codec, slots, at),
        }
    }

    fn unpack(codec: u8, slots: &mut Slots, at: usize) -> bool {
        let bits = slots[at];
        slots[at] = match codec {
            ROTATED => (bits & 0xff).rotate_right(bits >> 8 << 1),
            UP_AT_12 if bits >> 12 != 0 => bits & 0xfff,
            UP_AT_12 => bits.wrapping_neg(),
            INVERTED => bits ^ 1,
            PLUS_ONE => bits.wrapping_sub(1),
            HIGH_RUN if (bits >> 7) + (bits & 0x7f) > 32 => return false,
            HIGH_RUN => (((1u64 << (bits & 0x7f)) - 1) << (bits >> 7)) as u32,
            FROM_8 => 8 - bits,
            FROM_64 => 64 - bits,
            // The manual gives no meaning to a byte of 0 that is shifted.
            ONE_BYTE | OVER_ONES if bits & 0xff == 0 && (bits != 0 || codec == OVER_ONES) => return false,
            ONE_BYTE => (bits & 0xff) << (bits >> 8 << 3),
            OVER_ONES => (((bits & 0xff) + 1) << (8 << (bits >> 8))) - 1,
            BYTE_MASK => {
                slots[(at + 1) % 8] = (byte_mask(bits) >> 32) as u32;
                byte_mask(bits) as u32
            }
            _ => return Base::unpack(codec, slots, at),
        };
        true
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_rotated_byte_gets_its_least_rotation() {
        let value = |bits: u32| (bits & 0xff).rotate_right(bits >> 8 << 1);
        for bits in 0..0x1000 {
            let least = (0..16).map(|by| (by << 8, value(bits).rotate_left(2 * by))).find(|it| it.1 < 0x100);
            assert_eq!(super::rotated(value(bits)), least.map(|(rotation, byte)| rotation | byte));
        }
        assert_eq!([0x101, 0x1fe, 0x8000_0041, 0x00ff_00ff].map(super::rotated), [None; 4]);
    }
}
