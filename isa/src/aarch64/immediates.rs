//! The immediates whose bits are not slices of their values: bit masks, wide moves, floats and bit fields.

use core::fmt;

use strum::FromRepr;
use tablature_isa_macros::encodings::prelude::*;

/// The `N:immr:imms` of a logical immediate: one run of ones, rotated within 2 to 64 bits, and repeated.
pub const fn mask(value: u64) -> Option<u32> {
    if value == 0 || value == u64::MAX {
        return None;
    }
    // Turn the value so that a run starts at bit 0. The zeros that lead it then end the last element.
    let turn = (value & value.wrapping_add(1)).trailing_zeros() % 64;
    let turned = value.rotate_right(turn);
    let ones = turned.trailing_ones();
    let element = ones + turned.leading_zeros();
    if value.rotate_right(element % 64) != value {
        return None;
    }
    let rotation = turn.wrapping_neg() & (element - 1);
    Some((element & 64) << 6 | rotation << 6 | ((2 * element).wrapping_neg() | (ones - 1)) & 63)
}

/// The inverse of [`mask`].
const fn mask_value(bits: u32) -> Option<u64> {
    let Some(log) = (bits >> 6 & 64 | !bits & 63).checked_ilog2() else { return None };
    let element = 1 << log;
    let ones = (bits & (element - 1)) + 1;
    if ones == element {
        return None;
    }
    let every_element = u64::MAX / (u64::MAX >> (64 - element));
    Some((every_element * ((1 << ones) - 1)).rotate_right(bits >> 6 & 63))
}

/// The low 32 bits of `value` in both halves, which is how a W register's mask is encoded.
const fn doubled(value: u64) -> u64 {
    value as u32 as u64 * 0x1_0000_0001
}

pub(super) fn is_mask32(value: i64) -> bool {
    mask(doubled(value as u64)).is_some()
}

pub(super) fn is_mask64(value: i64) -> bool {
    mask(value as u64).is_some()
}

// Where several instructions can move a constant, `mov` means `movz`, else `movn`, else `orr`.

pub(super) fn is_only_not_half32(value: i64) -> bool {
    is_half(!value as u32 as u64) && !is_half(value as u32 as u64)
}

pub(super) fn is_only_mask32(value: i64) -> bool {
    is_mask32(value) && !is_half(value as u32 as u64) && !is_half(!value as u32 as u64)
}

pub(super) fn is_only_mask64(value: i64) -> bool {
    is_mask64(value) && !is_half(value as u64) && !is_half(!value as u64)
}

/// The place of the lowest 16-bit part of `value` that is not zero; 0 if none is.
const fn half_shift(value: u64) -> u32 {
    value.trailing_zeros() & 48
}

/// Whether all of `value` lies in one 16-bit part.
pub(super) fn is_half(value: u64) -> bool {
    value >> half_shift(value) <= 0xffff
}

/// The `hw:imm16` of a value that [`is_half`].
const fn half(value: u64) -> u32 {
    half_shift(value) << 12 | (value >> half_shift(value)) as u16 as u32
}

/// Each bit of `bits` as a byte of zeros or ones.
fn byte_mask(bits: u32) -> u64 {
    u64::from_le_bytes(core::array::from_fn(|byte| (bits >> byte & 1) as u8 * 0xff))
}

pub(super) fn is_byte_mask(value: i64) -> bool {
    value.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 0xff))
}

/// The eight bits that `fmov` takes for `value`, which must be ±(16 to 31)/16 times 2 to the power of -3 to 4.
pub const fn float(value: f64) -> Option<u32> {
    let bits = value.to_bits();
    let short = (bits >> 56 & 0x80 | bits >> 48 & 0x7f) as u32;
    if float_value(short).to_bits() == bits { Some(short) } else { None }
}

const fn float_value(bits: u32) -> f64 {
    let exponent = if bits & 0x40 != 0 { 0x3fc0 } else { 0x4000 };
    f64::from_bits((((bits & 0x80) << 8 | exponent | bits & 0x3f) as u64) << 48)
}

pub(super) fn print_float(printer: &mut Printer<'_>, slots: &Slots, at: usize) -> fmt::Result {
    write!(printer, "{:.8}", float_value(slots[at]))
}

pub(super) fn parse_float(cursor: &mut Cursor<'_>, slots: &mut Slots, at: usize) -> Option<()> {
    slots[at] = float(cursor.rest().trim_ascii().parse().ok()?)?;
    cursor.advance(cursor.rest().len());
    Some(())
}

/// How a kind's value becomes its bits.
#[derive(Clone, Copy, FromRepr)]
#[repr(u8)]
pub(super) enum Codec {
    Mask32 = 1,
    SignedMask32,
    Mask64,
    Half32,
    Half64,
    NotHalf32,
    NotHalf64,
    ByteMask,
    OnesShift,
    Page,
    Negated,
    /// The opposite condition.
    Opposite,
    /// A left shift, as the `immr` and `imms` of a bit-field move.
    LeftShift32,
    LeftShift64,
    /// A place to move bits up to, as a rotation to the right.
    Left32,
    Left64,
    /// A width, as the number of the last bit. The slot before holds the first.
    LastBit,
    LessOne,
    /// A shift to the right by 1 to all bits, as the bits that stay.
    Down8,
    Down16,
    Down32,
    Down64,
}

/// The [`Codecs`] of AArch64.
#[derive(Clone, Copy, Debug)]
pub struct Immediates;

impl Codecs for Immediates {
    #[cfg_attr(feature = "speed", inline(always))]
    fn pack(codec: u8, slots: &Slots, at: usize) -> u32 {
        use Codec::*;
        let low = slots[at];
        let wide = || u64::from(slots[(at + 1) % slots.len()]) << 32 | u64::from(low);
        match Codec::from_repr(codec) {
            Some(Mask32 | SignedMask32) => mask(doubled(low.into())).unwrap_or(0),
            Some(Mask64) => mask(wide()).unwrap_or(0),
            Some(Half32) => half(low.into()),
            Some(Half64) => half(wide()),
            Some(NotHalf32) => half((!low).into()),
            Some(NotHalf64) => half(!wide()),
            Some(ByteMask) => wide().to_le_bytes().iter().rfold(0, |bits, &byte| bits << 1 | u32::from(byte & 1)),
            Some(OnesShift) => low >> 4,
            Some(Page) => (wide() >> 12) as u32,
            Some(Opposite) => low ^ 1,
            Some(LeftShift32) => low.wrapping_neg() << 5 | !low & 31,
            Some(LeftShift64) => low.wrapping_neg() << 6 | !low & 63,
            Some(LastBit) => low.wrapping_add(slots[at - 1]).wrapping_sub(1),
            Some(LessOne) => low.wrapping_sub(1),
            Some(Negated | Left32 | Left64 | Down8 | Down16 | Down32 | Down64) => low.wrapping_neg(),
            None => low,
        }
    }

    fn unpack(codec: u8, slots: &mut Slots, at: usize) -> bool {
        let Some(codec) = Codec::from_repr(codec) else { return false };
        let bits = slots[at];
        let half = || u64::from(bits as u16) << (bits >> 12 & 48);
        let (value, is_wide) = match codec {
            Codec::Mask32 => (mask_value(bits).map(|mask| mask as u32 as u64), true),
            Codec::SignedMask32 => (mask_value(bits).map(|mask| mask as i32 as u64), true),
            Codec::Mask64 => (mask_value(bits), true),
            Codec::Half32 => (Some(half() as i32 as u64), true),
            Codec::Half64 => (Some(half()), true),
            Codec::NotHalf32 => (Some(!half() as i32 as u64), true),
            Codec::NotHalf64 => (Some(!half()), true),
            Codec::ByteMask => (Some(byte_mask(bits)), true),
            Codec::Page => (Some((bits as i32 as u64) << 12), true),
            _ => (Some(unpack_narrow(codec, bits, slots[at.saturating_sub(1)]).into()), false),
        };
        let Some(value) = value else { return false };
        slots[at] = value as u32;
        if is_wide {
            slots[at + 1] = (value >> 32) as u32;
        }
        true
    }
}

/// The value of an operand of one slot, after the operand `before`.
fn unpack_narrow(codec: Codec, bits: u32, before: u32) -> u32 {
    match codec {
        Codec::OnesShift => 8 << bits,
        Codec::Opposite => bits ^ 1,
        Codec::LeftShift32 => !bits & 31,
        Codec::LeftShift64 => !bits & 63,
        Codec::Left32 => bits.wrapping_neg() & 31,
        Codec::Left64 => bits.wrapping_neg() & 63,
        Codec::LastBit => (bits + 1).wrapping_sub(before),
        Codec::LessOne => bits + 1,
        Codec::Down8 => 8 - bits,
        Codec::Down16 => 16 - bits,
        Codec::Down32 => 32 - bits,
        Codec::Down64 => 64 - bits,
        _ => bits.wrapping_neg(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_5334_masks_and_no_neighbour_is_mistaken_for_one() {
        let canonical = (0..1 << 13).filter_map(|bits| mask_value(bits).filter(|&value| mask(value) == Some(bits)));
        assert_eq!(canonical.clone().count(), 5334);
        for near in canonical.flat_map(|value| (0..64).map(move |bit| value ^ 1 << bit)) {
            assert!(mask(near).is_none_or(|bits| mask_value(bits) == Some(near)), "{near:#x}");
        }
    }

    #[test]
    fn floats_have_eight_bits_or_none() {
        assert!((0..256).all(|bits| float(float_value(bits)) == Some(bits)));
        assert_eq!([1.0, -2.0, 0.125, 31.0].map(float), [0x70, 0x80, 0x40, 0x3f].map(Some));
        assert_eq!([0.0, 32.0, 0.1, f64::NAN].map(float), [None; 4]);
    }
}
