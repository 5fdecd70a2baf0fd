//! An encoder for firmware, for rows of 2 or 4 bytes: the same words as [`Encoder`](super::Encoder) gives, from
//! half the tables and a loop.
//!
//! A row has a run of 16-bit steps, which rows share where they can. The first has its two codecs, and each of the
//! others adjusts an operand or moves up to eight bits of one.

use super::pattern::{Adjustment, Pattern};
use super::{Codecs, Word};
use crate::machine::Slots;

/// The most steps in all; a row's are named by their place, their count and its word's length.
const MOST_STEPS: usize = 1 << 10;

/// The high bytes of steps that would move bits past the end of a word. They stand for taking a bias off an operand, and
/// for inverting one of its bits unless it is negative.
const SUBTRACT: u32 = 0xff;
const FLIP: u32 = 0xfe;

#[derive(Clone, Copy, Debug)]
#[repr(C, packed(2))]
struct Entry {
    bits: u32,
    steps: u16,
}

/// The tables that encode `ROWS` rows in at most `STEPS` steps.
#[derive(Debug)]
pub struct Packed<const ROWS: usize, const STEPS: usize = MOST_STEPS> {
    entries: [Entry; ROWS],
    steps: [u16; STEPS],
}

/// A pattern's steps, and their count.
const fn steps_of(pattern: &Pattern) -> ([u16; 16], usize) {
    let (mut steps, mut count, mut piece) = ([u16::from_le_bytes(pattern.codecs); 16], 1, 0);
    let Adjustment { mut flip, slot, bias, slack } = pattern.adjustment;
    let bias = (bias as u32).wrapping_sub(slack as u32);
    assert!(bias < 32);
    if bias != 0 {
        (steps[count], count) = ((slot as u32 | bias << 3 | SUBTRACT << 8) as u16, count + 1);
    }
    while flip != 0 {
        (steps[count], count) = ((slot as u32 | flip.trailing_zeros() << 3 | FLIP << 8) as u16, count + 1);
        flip &= flip - 1;
    }
    while piece < pattern.pieces as usize {
        let (mut mask, source) =
            (pattern.masks[piece], pattern.slots[piece] as u32 | (pattern.rotations[piece] as u32 % 32) << 3);
        while mask != 0 {
            let to = mask.trailing_zeros();
            let width = (mask >> to & 0xff).trailing_ones();
            (steps[count], count) = ((source | to << 8 | (width - 1) << 13) as u16, count + 1);
            mask ^= ((1 << width) - 1) << to;
        }
        piece += 1;
    }
    (steps, count)
}

impl<const ROWS: usize, const STEPS: usize> Packed<ROWS, STEPS> {
    /// The tables for the first rows of `patterns`, and how many steps they need.
    pub const fn new(patterns: &[Pattern]) -> (Self, usize) {
        let mut this = Packed { entries: [Entry { bits: 0, steps: 0 }; ROWS], steps: [0; STEPS] };
        let (mut row, mut end) = (0, 0);
        while row < ROWS {
            let ((steps, count), mut start, mut same) = (steps_of(&patterns[row]), 0, 0);
            while same < count {
                if start + same == end {
                    (this.steps[end], end) = (steps[same], end + 1);
                }
                (start, same) =
                    if this.steps[start + same] == steps[same] { (start, same + 1) } else { (start + 1, 0) };
            }
            assert!(start < MOST_STEPS && matches!(patterns[row].bytes, 0 | 2 | 4));
            let steps = (start | (count - 1) << 10 | (patterns[row].bytes as usize) << 13) as u16;
            (this.entries[row], row) = (Entry { bits: patterns[row].bits, steps }, row + 1);
        }
        (this, end)
    }

    /// As [`Encoder::encode`](super::Encoder::encode).
    pub fn encode<C: Codecs>(&self, row: usize, slots: &Slots) -> Word {
        let Entry { mut bits, steps } = self.entries[row];
        let (start, count) = (usize::from(steps) % MOST_STEPS, usize::from(steps >> 10 & 15));
        let (codecs, mut slots) = (self.steps[start].to_le_bytes(), *slots);
        for at in start..start + count {
            let step = u32::from(self.steps[at + 1]);
            let (slot, mask) = (step as usize % 8, (2u32 << (step >> 13)) - 1);
            let (mut operand, amount) = (slots[slot], step >> 3 & 31);
            if step >> 8 >= FLIP {
                slots[slot] =
                    if step >> 8 == FLIP { operand ^ !operand >> 31 << amount } else { operand.wrapping_sub(amount) };
                continue;
            }
            for codec in codecs {
                if codec != 0 && codec as usize % 8 == slot {
                    operand = C::pack(codec >> 3, &slots, slot);
                }
            }
            bits |= operand.rotate_left(amount) & mask << (step >> 8 & 31);
        }
        Word { bits, bytes: (steps >> 14) as u8 * 2 }
    }
}
