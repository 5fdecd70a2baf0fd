//! The encoder's tables and its one routine.
//!
//! A row is its fixed bits and the number of a [`Layout`], which rows with operands in the same places share. Encoding
//! rotates and masks four slots without a branch; the few rows with more pieces, a bias or a codec take a slower way.

use super::Codecs;
use super::pattern::{Adjustment, PIECES, Pattern};
use crate::machine::Slots;

/// An encoded instruction, or one word of a longer one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Word {
    /// Its bytes, as a little-endian number.
    pub bits: u32,
    /// The length of the whole instruction; 0 for a row with no encoding.
    pub bytes: u8,
}

/// A row's entry in an [`Encoder`].
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(2))]
pub(super) struct Entry {
    pub(super) bits: u32,
    layout: u16,
}

/// Where up to four pieces of operands go.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Layout {
    masks: [u32; 4],
    slots: [u8; 4],
    rotations: [u8; 4],
    codecs: [u8; 2],
    /// Whether the next layout holds more pieces.
    continued: bool,
    bytes: u8,
    /// Whether its four pieces are all that there is to do.
    is_plain: bool,
    adjustment: Adjustment,
}

static_assertions::const_assert_eq!(size_of::<Entry>(), 6);
static_assertions::const_assert_eq!(size_of::<Layout>(), 36);

impl Layout {
    /// The pieces of `pattern` from number `from` on.
    const fn of(pattern: &Pattern, from: usize) -> Layout {
        let Pattern { masks: m, slots: s, rotations: r, codecs, bytes, pieces, adjustment, .. } = *pattern;
        Layout {
            masks: [m[from], m[from + 1], m[from + 2], m[from + 3]],
            slots: [s[from], s[from + 1], s[from + 2], s[from + 3]],
            rotations: [r[from], r[from + 1], r[from + 2], r[from + 3]],
            codecs,
            continued: pieces as usize > from + 4,
            bytes,
            is_plain: pieces as usize <= from + 4 && codecs[0] == 0 && adjustment.key() == 0,
            adjustment,
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn place(&self, slots: &Slots) -> u32 {
        let piece = |i: usize| slots[self.slots[i] as usize % 8].rotate_left(self.rotations[i].into()) & self.masks[i];
        piece(0) | piece(1) | piece(2) | piece(3)
    }
}

impl Pattern {
    /// As [`Encoder::encode`]. It is for a pattern that is a constant, for which it shrinks to a few operations.
    #[inline(always)]
    pub fn encode<C: Codecs>(&self, slots: &Slots) -> Word {
        let slots = &self.adjustment.apply(*slots);
        let mut packed = *slots;
        for codec in self.codecs {
            if codec != 0 {
                packed[codec as usize % 8] = C::pack(codec >> 3, slots, codec as usize % 8);
            }
        }
        let piece = |i: usize| packed[self.slots[i] as usize % 8].rotate_left(self.rotations[i].into()) & self.masks[i];
        let operands = piece(0) | piece(1) | piece(2) | piece(3) | piece(4) | piece(5) | piece(6) | piece(7);
        Word { bits: self.bits | operands, bytes: self.bytes }
    }
}

/// Numbers the distinct layouts of patterns as it meets them.
struct Numbering<'a> {
    /// An open hash table of the first pattern with each layout, and that layout's number.
    seen: [Option<(&'a Pattern, u16)>; Numbering::ROOM],
    count: usize,
}

impl<'a> Numbering<'a> {
    const ROOM: usize = 2048;
    const EMPTY: Self = Numbering { seen: [None; Numbering::ROOM], count: 0 };

    /// All but the masks of a pattern's layout.
    const fn key(pattern: &Pattern) -> (u64, u64, u32, u64) {
        let Pattern { slots, rotations, codecs: [first, second], bytes, pieces, .. } = *pattern;
        let small = u32::from_le_bytes([first, second, bytes, pieces]);
        (u64::from_le_bytes(slots), u64::from_le_bytes(rotations), small, pattern.adjustment.key())
    }

    const fn number(&mut self, pattern: &'a Pattern) -> u16 {
        let key = Self::key(pattern);
        let hash = key.0 ^ key.1 << 3 ^ (key.2 as u64) << 32 ^ (pattern.fixed as u64) << 13;
        let mut at = (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % Self::ROOM;
        while let Some((other, number)) = self.seen[at] {
            let (theirs, mut same) = (Self::key(other), 0);
            while same < PIECES && other.masks[same] == pattern.masks[same] {
                same += 1;
            }
            if same == PIECES && theirs.0 == key.0 && theirs.1 == key.1 && theirs.2 == key.2 && theirs.3 == key.3 {
                return number;
            }
            at = (at + 1) % Self::ROOM;
        }
        let number = self.count as u16;
        self.seen[at] = Some((pattern, number));
        self.count += if pattern.pieces > 4 { 2 } else { 1 };
        assert!(self.count < Self::ROOM, "the rows place their operands in over 2,000 ways");
        number
    }
}

/// The `LAYOUTS` of the [`Encoder`] for these patterns.
pub const fn count_layouts(patterns: &[Pattern]) -> usize {
    let (mut numbering, mut row) = (Numbering::EMPTY, 0);
    while row < patterns.len() {
        numbering.number(&patterns[row]);
        row += 1;
    }
    numbering.count
}

/// The tables that encode a target's rows. Each later word of a long instruction counts as one more of `ROWS`.
#[derive(Debug)]
pub struct Encoder<const ROWS: usize, const LAYOUTS: usize> {
    pub(super) entries: [Entry; ROWS],
    layouts: [Layout; LAYOUTS],
}

impl<const ROWS: usize, const LAYOUTS: usize> Encoder<ROWS, LAYOUTS> {
    /// The tables for `patterns`, which are in the order of their row numbers.
    pub const fn new(patterns: &[Pattern; ROWS]) -> Self {
        let mut entries = [Entry { bits: 0, layout: 0 }; ROWS];
        let mut layouts = [Layout::of(&Pattern::NONE, 0); LAYOUTS];
        let (mut numbering, mut row) = (Numbering::EMPTY, 0);
        while row < ROWS {
            let (pattern, fresh) = (&patterns[row], numbering.count);
            entries[row] = Entry { bits: pattern.bits, layout: numbering.number(pattern) };
            let mut at = fresh;
            while at < numbering.count {
                layouts[at] = Layout::of(pattern, (at - fresh) * 4);
                at += 1;
            }
            row += 1;
        }
        Encoder { entries, layouts }
    }

    /// The word of row `row` with these operands. Bits of an operand that do not fit are dropped, so a caller that is
    /// not sure asks the operand's kind first.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn encode<C: Codecs>(&self, row: usize, slots: &Slots) -> Word {
        let Entry { bits, layout: at } = self.entries[row];
        let layout = &self.layouts[at as usize];
        let operands = if layout.is_plain { layout.place(slots) } else { self.place_any::<C>(at as usize, slots) };
        Word { bits: bits | operands, bytes: layout.bytes }
    }

    /// The bits of a row's word that no operand changes.
    ///
    /// # Panics
    /// If there is no such row.
    pub const fn fixed_bits(&self, row: usize) -> u32 {
        self.entries[row].bits
    }

    /// The length of a row's word.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub const fn bytes(&self, row: usize) -> u8 {
        self.layouts[self.entries[row].layout as usize].bytes
    }

    #[inline(never)]
    fn place_any<C: Codecs>(&self, at: usize, slots: &Slots) -> u32 {
        let layout = &self.layouts[at];
        let slots = &layout.adjustment.apply(*slots);
        let mut packed = *slots;
        for codec in layout.codecs.into_iter().take_while(|&codec| codec != 0) {
            let slot = codec as usize % 8;
            packed[slot] = C::pack(codec >> 3, slots, slot);
        }
        layout.place(&packed) | if layout.continued { self.layouts[at + 1].place(&packed) } else { 0 }
    }

    /// The mask, slot and rotation of each piece of one word.
    pub(super) fn pieces(&self, word: usize) -> impl Iterator<Item = ((u32, u8), u8)> {
        let at = self.entries[word].layout as usize;
        let layouts = self.layouts[at..=at + self.layouts[at].continued as usize].iter();
        layouts.flat_map(|layout| layout.masks.into_iter().zip(layout.slots).zip(layout.rotations))
    }

    /// The operands for which `row`, one of `rows`, encodes to the start of `bytes`, if any do. `signed` has a bit for
    /// each signed slot.
    pub(super) fn operands<C: Codecs>(&self, row: usize, rows: usize, bytes: u128, signed: u8) -> Option<Slots> {
        let words = || (row..ROWS).step_by(rows).zip((0..128).step_by(32));
        let first = &self.layouts[self.entries[row].layout as usize];
        let (mut slots, mut known) = (Slots::default(), Slots::default());
        for (entry, shift) in words() {
            let (at, word) = (self.entries[entry].layout as usize, (bytes >> shift) as u32);
            for layout in &self.layouts[at..=at + self.layouts[at].continued as usize] {
                for ((mask, slot), rotation) in layout.masks.into_iter().zip(layout.slots).zip(layout.rotations) {
                    slots[slot as usize] |= (word & mask).rotate_right(rotation.into());
                    known[slot as usize] |= mask.rotate_right(rotation.into());
                }
            }
        }
        for slot in (0..slots.len()).filter(|slot| signed >> slot & 1 != 0) {
            let spare = known[slot].leading_zeros() % 32;
            slots[slot] = ((slots[slot] << spare) as i32 >> spare) as u32;
        }
        let mut codecs = first.codecs.into_iter().take_while(|&codec| codec != 0);
        if !codecs.all(|codec| C::unpack(codec >> 3, &mut slots, codec as usize % 8)) {
            return None;
        }
        first.adjustment.undo(&mut slots);
        // Encoding again rejects two places of one operand that differ, bits that a codec would not have chosen, and
        // wrong fixed bits in a later word.
        let again =
            words().fold(0, |all, (entry, shift)| all | u128::from(self.encode::<C>(entry, &slots).bits) << shift);
        ((again ^ bytes) << (128 - 8 * u32::from(first.bytes)) == 0).then_some(slots)
    }
}
