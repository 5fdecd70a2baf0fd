//! The decoder's tree, and the search for rows that overlap.
//!
//! The rows are split on a bit that all of them fix and not all alike, and each half again, until no such bit is left.
//! Only rows that end in one leaf can share a word, so only those are compared. Building takes time proportional to
//! the rows times the tree's depth, which is at most the bits of the longest row.

use super::Codecs;
use super::encode::Encoder;
use super::pattern::{Pattern, Standing};
use crate::machine::Slots;

/// Two rows that have a word in common, with nothing to say which it decodes to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Overlap {
    /// Their row numbers, the lower first.
    pub rows: [u16; 2],
}

/// One row of a [`Decoder`], and the fork that parts it from the row before it, if one does.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// The bits of its first word that it fixes.
    fixed: u32,
    row: u16,
    signed: u8,
    /// The bit that the fork tests.
    bit: u8,
    /// For each value of that bit, the next fork's place, or 0 at a leaf.
    next: [u16; 2],
}

/// The table that finds the rows of a word.
#[derive(Debug)]
pub struct Decoder<const ROWS: usize> {
    /// The rows that can be decoded, leaf after leaf, in each the preferred first.
    nodes: [Node; ROWS],
    count: u16,
    root: u16,
    overlap: Option<Overlap>,
}

/// What the decoder needs of a row, with all its words joined.
#[derive(Clone, Copy)]
struct Key {
    bits: u128,
    fixed: u128,
    row: u16,
    signed: u8,
    is_alias: bool,
    /// Higher for the row that is tried first.
    rank: u32,
}

/// Whether two rows have an encoding in common that neither they nor a third row of `leaf` decide. A row decides by
/// fixing just the bits that either of them fixes.
const fn is_ambiguous(one: &Key, other: &Key, mut leaf: &[Key]) -> bool {
    if one.is_alias || other.is_alias || (one.bits ^ other.bits) & one.fixed & other.fixed != 0 {
        return false;
    }
    while let [third, rest @ ..] = leaf {
        if third.fixed == one.fixed | other.fixed && third.bits == one.bits | other.bits {
            return one.fixed == other.fixed;
        }
        leaf = rest;
    }
    true
}

impl<const ROWS: usize> Decoder<ROWS> {
    /// The table for `patterns`, which has each word of every row in the order of their row numbers.
    pub const fn new(patterns: &[Pattern]) -> Self {
        let blank = Node { fixed: 0, row: 0, signed: 0, bit: 0, next: [0; 2] };
        let mut decoder = Decoder { nodes: [blank; ROWS], count: 0, root: 0, overlap: None };
        let mut keys = [Key { bits: 0, fixed: 0, row: 0, signed: 0, is_alias: false, rank: 0 }; ROWS];
        let (mut row, mut count, end) = (0, 0, patterns.len());
        while row < ROWS {
            let Pattern { standing, signed, .. } = patterns[row];
            if !matches!(standing, Standing::Synonym) {
                let (mut bits, mut fixed, mut at, mut shift) = (0, 0, row, 0);
                while at < end {
                    bits |= (patterns[at].bits as u128) << shift;
                    fixed |= (patterns[at].fixed as u128) << shift;
                    (at, shift) = (at + ROWS, shift + 32);
                }
                let is_alias = matches!(standing, Standing::Alias);
                let rank = if is_alias { u32::MAX } else { fixed.count_ones() };
                keys[count] = Key { bits, fixed, row: row as u16, signed, is_alias, rank };
                count += 1;
            }
            row += 1;
        }
        decoder.count = count as u16;
        decoder.root = decoder.split(&mut keys, 0, count);
        decoder
    }

    /// Some two rows that overlap, if any do. A target must have none.
    pub const fn overlap(&self) -> Option<Overlap> {
        self.overlap
    }

    /// Builds the tree for `keys[from..to]` and gives its first fork.
    const fn split(&mut self, keys: &mut [Key; ROWS], from: usize, to: usize) -> u16 {
        let (mut zeros, mut ones, mut common, mut at) = (0, 0, u128::MAX, from);
        while at < to {
            let Key { bits, fixed, .. } = keys[at];
            zeros |= !bits;
            ones |= bits;
            common &= fixed;
            at += 1;
        }
        let Some(bit) = (common & zeros & ones).checked_ilog2() else {
            self.leaf(keys, from, to);
            return 0;
        };
        let (mut middle, mut at, mask) = (from, from, 1 << bit);
        while at < to {
            if keys[at].bits & mask == 0 {
                (keys[at], keys[middle]) = (keys[middle], keys[at]);
                middle += 1;
            }
            at += 1;
        }
        let next = [self.split(keys, from, middle), self.split(keys, middle, to)];
        self.nodes[middle].bit = bit as u8;
        self.nodes[middle].next = next;
        middle as u16
    }

    /// Checks each pair in a leaf, and gives each row its place there: after all those that are preferred to it.
    const fn leaf(&mut self, keys: &[Key; ROWS], from: usize, to: usize) {
        let mut at = from;
        while at < to {
            let (key, mut place, mut rival) = (&keys[at], from, from);
            // An alias is never ambiguous, and comes after the earlier ones. A leaf may have hundreds.
            while key.is_alias && rival < to {
                place += (keys[rival].is_alias & (keys[rival].row < key.row)) as usize;
                rival += 1;
            }
            while rival < to {
                let other = &keys[rival];
                if other.row < key.row && is_ambiguous(key, other, keys.split_at(to).0.split_at(from).1) {
                    self.overlap = Some(Overlap { rows: [other.row, key.row] });
                }
                place += (other.rank > key.rank || other.rank == key.rank && other.row < key.row) as usize;
                rival += 1;
            }
            self.nodes[place] =
                Node { fixed: key.fixed as u32, row: key.row, signed: key.signed, bit: 0, next: [0; 2] };
            at += 1;
        }
    }

    /// The rows that encode to the start of `bytes`, the preferred first, each with its operands.
    ///
    /// A register's slot holds only the bits in the word, and no operand is yet held against its kind: the caller takes
    /// the first row whose kinds accept their operands.
    pub fn decode<'a, C: Codecs, const WORDS: usize, const LAYOUTS: usize>(
        &'a self,
        encoder: &'a Encoder<WORDS, LAYOUTS>,
        bytes: &[u8],
    ) -> impl Iterator<Item = (usize, Slots)> + use<'a, C, ROWS, WORDS, LAYOUTS> {
        let length = bytes.len().min(4 * WORDS / ROWS);
        let word = bytes[..length].iter().rfold(0, |word, &byte| word << 8 | u128::from(byte));
        let (mut leaf, mut fork) = ([0, self.count], self.root);
        while fork != 0 {
            let node = &self.nodes[fork as usize];
            let side = (word >> node.bit & 1) as usize;
            (leaf[1 - side], fork) = (fork, node.next[side]);
        }
        self.nodes[leaf[0] as usize..leaf[1] as usize].iter().filter_map(move |node| {
            let row = node.row as usize;
            if word as u32 & node.fixed != encoder.entries[row].bits || encoder.bytes(row) as usize > length {
                return None;
            }
            Some((row, encoder.operands::<C>(row, ROWS, word, node.signed)?))
        })
    }
}
