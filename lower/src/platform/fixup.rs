//! Relocations as rows: what each computes, what must hold of the result, and which bits take it.

/// What a relocation computes, from the symbol `S`, its entry `G` in the global offset table, the addend `A` and the
/// place `P`. A page is 4 KiB.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Formula {
    /// `S + A`.
    Absolute,
    /// `S + A - P`.
    Relative,
    /// As `Relative`, for a call or jump, which may go by way of a stub.
    Call,
    /// `page(S + A) - page(P)`.
    Page,
    /// `G + A`.
    Got,
    /// `G + A - P`.
    GotRelative,
    /// `page(G + A) - page(P)`.
    GotPage,
    /// A part of a thread-local access, which only a system's linker can compute.
    ThreadLocal,
    /// Anything else that only a system's linker can compute, such as a symbol's size.
    Opaque,
    /// `GOT + A - P`, whatever its symbol is. Outside an object file the table counts as being at address 0, so that
    /// an entry's offset in it is `Got`.
    ToGot,
    /// `S + A - GOT`.
    FromGot,
}

impl Formula {
    /// Whether it needs an entry in the global offset table.
    pub fn uses_got(self) -> bool {
        matches!(self, Formula::Got | Formula::GotRelative | Formula::GotPage)
    }

    /// Its value, given `S + A` or `G + A`.
    pub(crate) fn value(self, address: u64, place: u64) -> Option<i64> {
        let value = match self {
            Formula::Absolute | Formula::Got | Formula::FromGot => address,
            Formula::Relative | Formula::Call | Formula::GotRelative | Formula::ToGot => address.wrapping_sub(place),
            Formula::Page | Formula::GotPage => (address & !0xfff).wrapping_sub(place & !0xfff),
            Formula::ThreadLocal | Formula::Opaque => return None,
        };
        Some(value as i64)
    }
}

/// One kind of relocation. Its place is read and written as one little-endian word.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Fixup {
    pub(crate) kind: u16,
    pub(crate) formula: Formula,
    pub(crate) size: u8,
    /// The value is at least `-2^below` and less than `2^above`; 0 for `below` allows no negative one.
    pub(super) below: u8,
    pub(super) above: u8,
    pub(super) aligned: u8,
    pub(super) shift: u8,
    pub(super) fields: [[u8; 3]; 5],
    pub(super) flip: u32,
    pub(super) round: u16,
    /// For a high part, the type of its low part.
    pub(super) low: u16,
    pub(super) traits: Traits,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub(super) struct Traits: u8 {
        const HIGH = 1 << 0;
        const LOW = 1 << 1;
        /// Its value is a distance, whatever its formula says.
        const RELATIVE = 1 << 2;
        /// `round` is its label's bias, and is subtracted.
        const INCLUDES_BIAS = 1 << 3;
        /// A distance counts from the place rounded down to the value's alignment.
        const ALIGNS_PC = 1 << 4;
        const LAST_RESORT = 1 << 5;
        /// It is a call or jump that stays in the second mode, so its target has that mode's code bit.
        const SECOND_MODE = 1 << 6;
    }
}

impl Fixup {
    /// One that writes the low `size` bytes of its value, whatever that is.
    pub const fn new(kind: u16, formula: Formula, size: u8) -> Fixup {
        let fields = [[0, size * 8, 0], [0; 3], [0; 3], [0; 3], [0; 3]];
        let (below, above, traits) = (63, 63, Traits::empty());
        Fixup { kind, formula, size, below, above, aligned: 0, shift: 0, fields, flip: 0, round: 0, low: 0, traits }
    }

    pub(super) const fn with(self, traits: Traits) -> Fixup {
        Fixup { traits: self.traits.union(traits), ..self }
    }

    /// The value must be a signed number of so many bits.
    pub const fn signed(self, bits: u8) -> Fixup {
        Fixup { below: bits - 1, above: bits - 1, ..self }
    }

    /// The value must be an unsigned number of so many bits.
    pub const fn unsigned(self, bits: u8) -> Fixup {
        Fixup { below: 0, above: bits, ..self }
    }

    /// The value must be a signed or an unsigned number of so many bits.
    pub const fn either(self, bits: u8) -> Fixup {
        Fixup { below: bits - 1, above: bits, ..self }
    }

    /// So many low bits of the value must be zero.
    pub const fn aligned(self, bits: u8) -> Fixup {
        Fixup { aligned: bits, ..self }
    }

    /// The fields take the value shifted right, but an addend that the place holds as it is.
    pub const fn shifted(self, shift: u8) -> Fixup {
        Fixup { shift, ..self }
    }

    /// This is added to the value first, to make up for a low part that is signed.
    pub const fn rounded(self, round: u16) -> Fixup {
        Fixup { round, ..self }
    }

    /// These bits of a value that is not negative are inverted.
    pub const fn flipped(self, flip: u32) -> Fixup {
        Fixup { flip, ..self }
    }

    /// Up to five runs of bits, each as the lowest bit of the value, the width, and the lowest bit of the word.
    pub const fn fields(mut self, fields: &[[u8; 3]]) -> Fixup {
        self.fields = [[0; 3]; 5];
        self.fields.split_at_mut(fields.len()).0.copy_from_slice(fields);
        self
    }

    /// In a named table: it is the high part of an address whose low part has the type `low`. If that one's operand is
    /// signed, the value is rounded. Where places hold the addends, each of the two holds its part of one addend, and
    /// an object has the high part's relocation just before the low part's.
    pub const fn above(self, low: u16) -> Fixup {
        Fixup { low, ..self.with(Traits::HIGH) }
    }

    /// In a named table: a linker subtracts its label's bias, so the addend leaves that out.
    pub const fn includes_bias(self) -> Fixup {
        self.with(Traits::INCLUDES_BIAS)
    }

    /// What a system's linker computes for it is a distance from its place.
    pub const fn relative(self) -> Fixup {
        self.with(Traits::RELATIVE)
    }

    /// It reaches so little that the assembler chooses its row only if no other fits.
    pub const fn last_resort(self) -> Fixup {
        self.with(Traits::LAST_RESORT)
    }

    /// As it is in the second mode of a platform that has two.
    #[cfg(feature = "armv7")]
    pub(crate) const fn in_second_mode(self) -> Fixup {
        if matches!(self.formula, Formula::Call) { self.with(Traits::SECOND_MODE) } else { self }
    }

    /// Whether it is a call or jump in a platform's second mode.
    pub(crate) fn stays_in_second_mode(&self) -> bool {
        crate::records::features::MODES && self.traits.contains(Traits::SECOND_MODE)
    }

    /// Its type in the target's ELF supplement.
    pub const fn kind(&self) -> u16 {
        self.kind
    }

    /// What it computes.
    pub const fn formula(&self) -> Formula {
        self.formula
    }

    /// The bytes of its place.
    pub const fn size(&self) -> usize {
        self.size as usize
    }

    /// The row of a kind.
    #[inline]
    pub fn find(fixups: &[Fixup], kind: u16) -> Option<&Fixup> {
        fixups.iter().find(|fixup| fixup.kind == kind)
    }

    /// The row that writes a formula's value as a plain number of `size` bytes.
    pub fn for_data(fixups: &[Fixup], formula: Formula, size: u8) -> Option<&Fixup> {
        fixups.iter().find(|fixup| fixup.formula == formula && fixup.size == size && fixup.is_data())
    }

    pub(crate) const fn is_data(&self) -> bool {
        matches!(self.fields[0], [0, bits, 0] if bits == self.size * 8)
    }

    pub(crate) const fn is_table_entry(&self) -> bool {
        matches!(self.formula, Formula::Relative | Formula::Call) && self.size == 4 && self.is_data() && self.shift == 0
    }

    /// Whether its value is a distance in bytes from its place.
    #[cfg(feature = "x86-64")]
    pub(crate) const fn is_relative(&self) -> bool {
        matches!(self.formula, Formula::Relative | Formula::Call | Formula::GotRelative)
            || self.traits.contains(Traits::RELATIVE)
    }

    pub(crate) fn is_last_resort(&self) -> bool {
        self.traits.contains(Traits::LAST_RESORT)
    }

    /// Whether it takes only numbers that are not negative.
    #[cfg(feature = "x86-64")]
    pub(crate) fn is_unsigned(&self) -> bool {
        self.below == 0
    }

    /// For a high part, the type of its low part.
    pub(crate) const fn low(&self) -> Option<u16> {
        if self.traits.contains(Traits::HIGH) { Some(self.low) } else { None }
    }

    pub(crate) fn is_low(&self) -> bool {
        self.traits.contains(Traits::LOW)
    }

    /// The bit above the highest that its fields take.
    pub(crate) const fn top(&self) -> u8 {
        let (mut top, mut fields) = (0, self.fields.as_slice());
        while let [[from, width, _], rest @ ..] = fields {
            (top, fields) = (if *from + *width > top { *from + *width } else { top }, rest);
        }
        top
    }

    /// Where a distance counts from, given the address of the place.
    #[inline]
    pub(crate) fn origin(&self, place: u64) -> u64 {
        if self.traits.contains(Traits::ALIGNS_PC) { place & (-1i32 << self.aligned) as u64 } else { place }
    }

    /// Patches the start of `place` with the formula's value. If that does not fit, nothing changes.
    #[must_use]
    pub fn apply(&self, place: &mut [u8], value: i64) -> Option<()> {
        let round = i32::from(self.round);
        let value = value.wrapping_add(if self.traits.contains(Traits::INCLUDES_BIAS) { -round } else { round }.into());
        let fits = if value < 0 { self.below != 0 && !value >> self.below == 0 } else { value >> self.above == 0 };
        if !fits || value.trailing_zeros() < self.aligned.into() || self.stays_in_second_mode() && value & 1 == 0 {
            return None;
        }
        self.insert(place, value >> self.shift)
    }

    /// Puts an addend in its place, for a format whose relocations hold none. A linker reads it as signed.
    #[must_use]
    pub fn store_addend(&self, place: &mut [u8], addend: i64) -> Option<()> {
        let (addend, shift) = match self.low() {
            Some(_) => (addend.wrapping_add(self.round.into()) >> self.shift, self.shift),
            None => (addend, 0),
        };
        let holds = |top: u8| top + shift >= 32 || matches!(addend >> top.saturating_sub(1), 0 | -1);
        // The first field alone holds most.
        let fits = self.is_low() || holds(self.fields[0][0] + self.fields[0][1]) || holds(self.top());
        let fits = fits && addend.trailing_zeros() >= self.aligned.into();
        if fits { self.insert(place, addend) } else { None }
    }

    fn insert(&self, place: &mut [u8], value: i64) -> Option<()> {
        let value = if value < 0 { value as u64 } else { value as u64 ^ u64::from(self.flip) };
        let place = place.get_mut(..self.size())?;
        if let Ok(place) = <&mut [u8; 4]>::try_from(&mut *place) {
            *place = (self.merge(u32::from_le_bytes(*place).into(), value) as u32).to_le_bytes();
            return Some(());
        }
        let word = self.merge(place.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)), value);
        place.iter_mut().zip(word.to_le_bytes()).for_each(|(old, new)| *old = new);
        Some(())
    }

    #[inline]
    fn merge(&self, mut word: u64, value: u64) -> u64 {
        for &[from, width, to] in self.fields.iter().take_while(|field| field[1] != 0) {
            let mask = u64::MAX >> (64 - width);
            word = word & !(mask << to) | (value >> from & mask) << to;
        }
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_end_where_they_say() {
        let fixup = Fixup::new(1, Formula::Absolute, 2);
        for (fixup, low, high) in
            [(fixup.signed(16), -32768, 32767), (fixup.unsigned(16), 0, 65535), (fixup.either(16), -32768, 65535)]
        {
            let fits = |value| fixup.apply(&mut [0; 2], value).is_some();
            assert_eq!([fits(low - 1), fits(low), fits(high), fits(high + 1)], [false, true, true, false]);
        }
        assert!(Fixup::new(1, Formula::Absolute, 8).apply(&mut [0; 8], i64::MIN).is_some());
    }

    #[test]
    fn split_fields_keep_the_other_bits() {
        let fixup = Fixup::new(1, Formula::Absolute, 2).shifted(8).fields(&[[0, 4, 12], [4, 4, 0]]);
        let mut place = [0xff; 3];
        fixup.apply(&mut place, 0x1234).unwrap();
        assert_eq!(place, [0xf1, 0x2f, 0xff]);
        fixup.store_addend(&mut place, 0x34).unwrap();
        assert_eq!(place, [0xf3, 0x4f, 0xff]);
        assert!(fixup.store_addend(&mut place, 0x80).is_none());
    }
}
