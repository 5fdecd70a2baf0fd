//! Reads a row's pattern back out of the encoder's tables, so that exporting links no second copy of them.

use arrayvec::ArrayVec;

use super::Encoder;
use super::pattern::{Pattern, Standing};
use crate::encodings::{Fact, Facts, Slice};

/// What the decoder makes of each of `ROWS` rows.
#[derive(Debug)]
pub struct Standings<const ROWS: usize>([Standing; ROWS]);

impl<const ROWS: usize> Standings<ROWS> {
    /// Those of the first `ROWS` of these patterns.
    pub const fn new(patterns: &[Pattern]) -> Self {
        let (mut standings, mut row) = ([Standing::Plain; ROWS], 0);
        while row < ROWS {
            standings[row] = patterns[row].standing;
            row += 1;
        }
        Standings(standings)
    }
}

impl<const WORDS: usize, const LAYOUTS: usize> Encoder<WORDS, LAYOUTS> {
    /// Tells a row's fixed bits, and where its operands go.
    pub fn tell<const ROWS: usize>(&self, row: usize, standings: &Standings<ROWS>, note: &mut Facts<'_>) {
        let (mut bits, mut fixed, mut slices) = (0, u128::MAX, ArrayVec::<Slice, 128>::new());
        for (word, start) in (row..WORDS).step_by(ROWS).zip([0, 32, 64, 96]) {
            bits |= u128::from(self.fixed_bits(word)) << start;
            for bit in 0..32u8 {
                let Some(((_, slot), rotation)) = self.pieces(word).find(|((mask, _), _)| mask >> bit & 1 != 0) else {
                    continue;
                };
                let (from, to) = (bit.wrapping_sub(rotation) % 32, start + bit);
                fixed &= !(1 << to);
                match slices.last_mut() {
                    Some(last) if (last.slot, last.from + last.width, last.to + last.width) == (slot, from, to) => {
                        last.width += 1
                    }
                    _ => slices.push(Slice { slot, from, to, width: 1 }),
                }
            }
        }
        let length = usize::from(self.bytes(row));
        let decoding = match standings.0[row] {
            Standing::Plain => "plain",
            Standing::Alias => "alias",
            Standing::Synonym => "synonym",
        };
        note("scheme", Fact::Word("pattern"));
        note("decoding", Fact::Word(decoding));
        note("bytes", Fact::Bytes(&bits.to_le_bytes()[..length]));
        note("mask", Fact::Bytes(&fixed.to_le_bytes()[..length]));
        note("fields", Fact::Slices(&slices));
    }
}
