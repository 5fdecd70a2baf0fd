//! The decoder's tree, and the search for rows that overlap.
//!
//! The rows are split on a bit that all of them fix and not all alike, and each half again, until no such bit is left.
//! Only rows that end in one leaf can share a word, so only those are compared. Building takes time proportional to
//! the rows times the tree's depth, which is at most 32.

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

/// Higher for the row that is tried first.
const fn rank(pattern: &Pattern) -> u32 {
    if matches!(pattern.standing, Standing::Alias) { 33 } else { pattern.fixed.count_ones() }
}

impl<const ROWS: usize> Decoder<ROWS> {
    /// The table for `patterns`, which are in the order of their row numbers.
    pub const fn new(patterns: &[Pattern; ROWS]) -> Self {
        let blank = Node { fixed: 0, row: 0, signed: 0, bit: 0, next: [0; 2] };
        let mut decoder = Decoder { nodes: [blank; ROWS], count: 0, root: 0, overlap: None };
        let (mut order, mut row, mut count) = ([0u16; ROWS], 0, 0);
        while row < ROWS {
            if !matches!(patterns[row].standing, Standing::Synonym) {
                order[count] = row as u16;
                count += 1;
            }
            row += 1;
        }
        decoder.count = count as u16;
        decoder.root = decoder.split(patterns, &mut order, 0, count);
        decoder
    }

    /// Some two rows that overlap, if any do. A target must have none.
    pub const fn overlap(&self) -> Option<Overlap> {
        self.overlap
    }

    /// Builds the tree for `order[from..to]` and gives its first fork.
    const fn split(&mut self, patterns: &[Pattern; ROWS], order: &mut [u16; ROWS], from: usize, to: usize) -> u16 {
        let (mut zeros, mut ones, mut common, mut at) = (0, 0, u32::MAX, from);
        while at < to {
            let Pattern { bits, fixed, .. } = patterns[order[at] as usize];
            (zeros, ones, common, at) = (zeros | !bits, ones | bits, common & fixed, at + 1);
        }
        let Some(bit) = (common & zeros & ones).checked_ilog2() else {
            self.leaf(patterns, order, from, to);
            return 0;
        };
        let (mut middle, mut at) = (from, from);
        while at < to {
            if patterns[order[at] as usize].bits >> bit & 1 == 0 {
                (order[at], order[middle]) = (order[middle], order[at]);
                middle += 1;
            }
            at += 1;
        }
        let next = [self.split(patterns, order, from, middle), self.split(patterns, order, middle, to)];
        self.nodes[middle].bit = bit as u8;
        self.nodes[middle].next = next;
        middle as u16
    }

    /// Sorts a leaf by insertion, and checks each pair in it.
    const fn leaf(&mut self, patterns: &[Pattern; ROWS], order: &[u16; ROWS], from: usize, to: usize) {
        let mut at = from;
        while at < to {
            let row = order[at];
            let (new, mut place, mut before) = (&patterns[row as usize], at, at);
            while before > from {
                before -= 1;
                let other = self.nodes[before].row;
                let (old, both) = (&patterns[other as usize], new.fixed & self.nodes[before].fixed);
                let nested = new.fixed != old.fixed && (both == new.fixed || both == old.fixed);
                let plain = matches!((new.standing, old.standing), (Standing::Plain, Standing::Plain));
                if (new.bits ^ old.bits) & both == 0 && plain && !nested {
                    self.overlap = Some(Overlap { rows: if row < other { [row, other] } else { [other, row] } });
                }
                if rank(new) > rank(old) || rank(new) == rank(old) && row < other {
                    self.nodes[before + 1] = self.nodes[before];
                    place = before;
                }
            }
            self.nodes[place] = Node { fixed: new.fixed, row, signed: new.signed, bit: 0, next: [0; 2] };
            at += 1;
        }
    }

    /// The rows that encode to the start of `bytes`, the preferred first, each with its operands.
    ///
    /// A register's slot holds only the bits in the word, and no operand is yet held against its kind: the caller takes
    /// the first row whose kinds accept their operands.
    pub fn decode<'a, C: Codecs, const LAYOUTS: usize>(
        &'a self,
        encoder: &'a Encoder<ROWS, LAYOUTS>,
        bytes: &[u8],
    ) -> impl Iterator<Item = (usize, Slots)> + use<'a, C, ROWS, LAYOUTS> {
        let length = bytes.len().min(4);
        let word = bytes[..length].iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        let (mut leaf, mut fork) = ([0, self.count], self.root);
        while fork != 0 {
            let node = &self.nodes[fork as usize];
            let side = (word >> node.bit & 1) as usize;
            (leaf[1 - side], fork) = (fork, node.next[side]);
        }
        self.nodes[leaf[0] as usize..leaf[1] as usize].iter().filter_map(move |node| {
            let row = node.row as usize;
            if word & node.fixed != encoder.entries[row].bits || encoder.bytes(row) as usize > length {
                return None;
            }
            Some((row, encoder.operands::<C>(row, word, node.signed)?))
        })
    }
}
