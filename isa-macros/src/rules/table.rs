//! Compiled rules, in buckets by opcode, each with a sieve that passes over most rules without running them.
//!
//! An instruction's *signature* has three bits set: its controlling type, and the groups of its first two operands'
//! opcodes. An entry has the bits that rule it out, so an `and` or two reject it. A bucket ends with an entry that rejects
//! nothing and has no code.

use super::known::{self, ByType, Known};
use super::{Rule, code};
use crate::types::{Type, TypeBits, TypeSet};

/// The bucket of rules whose pattern names no opcode. They are tried last.
pub const ANY: usize = 255;
/// What a signature takes in place of the opcode of a constant that is zero.
pub const ZERO: u8 = 254;
/// How many groups of opcodes a signature tells apart; group 0 is all the rest.
pub(super) const GROUPS: u32 = 32;
/// Intrinsics share this many buckets, after [`ANY`].
const INTRINSIC_BUCKETS: usize = 251;
pub(super) const MOST_BUCKETS: usize = ANY + 1 + INTRINSIC_BUCKETS;

/// A signature. Without the feature `speed` it has the type only, which halves a table's entries.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct Signature {
    types: TypeBits,
    /// The first operand's group, and above it the second's.
    #[cfg(feature = "speed")]
    groups: u64,
}

impl Signature {
    #[inline(always)]
    pub(super) const fn new(types: TypeBits, _groups: [u32; 2]) -> Signature {
        Signature {
            types,
            #[cfg(feature = "speed")]
            groups: _groups[0] as u64 | (_groups[1] as u64) << GROUPS,
        }
    }

    #[inline(always)]
    const fn meets(self, other: Signature) -> bool {
        #[cfg(feature = "speed")]
        if self.groups & other.groups != 0 {
            return true;
        }
        self.types & other.types != 0
    }
}

/// Whether a table says where each bucket starts. If not, each entry has its bucket in the upper bits of its `code`, and
/// none ends a bucket.
pub(super) const HAS_STARTS: bool = cfg!(feature = "speed");
/// The bytes before each rule's code that give its place in the lists. Only what names or watches rules needs them.
pub(super) const PLACE_BYTES: usize = if cfg!(any(feature = "speed", feature = "rule-names")) { 2 } else { 0 };
pub(super) const BUCKET_SHIFT: u32 = 23;
pub(super) const GROUPED: usize = if cfg!(feature = "speed") { 256 } else { 0 };

/// One way to try a rule.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct Entry {
    /// The bits of a signature that rule it out.
    pub rejects: Signature,
    /// Its bytecode's offset, times 8, plus the bits that say which nodes are swapped; 0 at the end of a bucket.
    pub code: u32,
}

impl Entry {
    /// The offset of its bytecode; 0 at the end of a bucket.
    #[inline(always)]
    pub const fn offset(self) -> usize {
        (if HAS_STARTS { self.code } else { self.code % (1 << BUCKET_SHIFT) }) as usize >> 3
    }

    /// The controlling types that it takes.
    pub const fn types(self) -> TypeSet {
        TypeSet::ALL.without(TypeSet::from_bits(self.rejects.types))
    }
}

/// A list of rules, compiled.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// Where each bucket starts in `entries`. One past its end, as one that is empty, starts at 0. Empty without the
    /// feature `speed`.
    #[doc(hidden)]
    pub starts: &'static [u16],
    /// The entries.
    #[doc(hidden)]
    pub entries: &'static [Entry],
    /// The bytecode. Before each rule's, two bytes may give its place in the lists.
    #[doc(hidden)]
    pub code: &'static [u8],
    /// The group of each opcode.
    #[doc(hidden)]
    pub groups: &'static [u8; GROUPED],
    /// For each opcode, its place in `known`.
    pub(super) known_places: &'static [u8],
    pub(super) known: &'static [ByType],
    /// The lists that it was compiled from, for tests. They are full of pointers, so only debug builds keep them.
    #[doc(hidden)]
    pub sources: &'static [&'static [Rule]],
    /// The rules' names, each followed by a blank.
    #[cfg(feature = "rule-names")]
    pub(super) names: &'static [u8],
}

#[doc(hidden)]
impl Table {
    /// The name of the rule at a place in the lists.
    #[cfg(feature = "rule-names")]
    pub fn name(&self, rule: u16) -> Option<&'static str> {
        str::from_utf8(self.names.split(|&byte| byte == b' ').nth(rule.into())?).ok()
    }

    /// The bucket of an intrinsic.
    #[inline]
    pub const fn intrinsic_bucket(id: u32) -> usize {
        ANY + 1 + id as usize % INTRINSIC_BUCKETS
    }

    /// The place of a bucket's first entry; 0 if it is empty.
    #[cfg(feature = "speed")]
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn start(&self, bucket: usize) -> usize {
        if bucket < self.starts.len() { self.starts[bucket] as usize } else { 0 }
    }

    /// The rules in a bucket that a signature does not rule out: the offset of each one's bytecode, and its swaps.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn candidates(&self, bucket: usize, signature: Signature) -> impl Iterator<Item = (usize, u8)> {
        let bucket_of = |entry: &Entry| (entry.code >> BUCKET_SHIFT) as usize;
        #[cfg(feature = "speed")]
        let start = self.start(bucket);
        #[cfg(not(feature = "speed"))]
        let start = self.entries.partition_point(|entry| bucket_of(entry) < bucket);
        let within = self.entries[start..].iter().take_while(move |&entry| HAS_STARTS || bucket_of(entry) == bucket);
        let passed = within.filter(move |entry| !entry.rejects.meets(signature));
        passed.map_while(|entry| (!HAS_STARTS || entry.code != 0).then_some((entry.offset(), entry.code as u8 & 7)))
    }

    /// The place in the lists of the rule whose bytecode is at an offset.
    #[cfg(any(feature = "speed", feature = "rule-names"))]
    pub fn rule_at(&self, offset: usize) -> u16 {
        u16::from_le_bytes([self.code[offset - 2], self.code[offset - 1]])
    }

    /// The one or two opcodes that an entry lets an operand have, if it is so strict. A zero is one of `constants`.
    #[cfg(feature = "speed")]
    pub const fn accepted(&self, entry: Entry, operand: u32, constants: [u8; 2]) -> Option<[u8; 2]> {
        let groups = (!entry.rejects.groups >> (operand * GROUPS)) as u32;
        let others = groups & !(1 << self.groups[ZERO as usize]);
        if groups & 1 != 0 || others.count_ones() > 1 {
            return None;
        }
        let mut opcode = 0;
        while others != 0 && others >> self.groups[opcode] & 1 == 0 {
            opcode += 1;
        }
        Some(if others == 0 { constants } else { [opcode as u8; 2] })
    }

    /// The signature of an instruction, from its controlling type's index and its first two operands' opcodes.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn signature(&self, type_index: usize, first: u8, second: u8) -> Signature {
        let ty = TypeBits::wrapping_shl(1, type_index as u32);
        if GROUPED == 0 {
            return Signature::new(ty, [0; 2]);
        }
        let (first, second) = (self.groups[first as usize] as u32, self.groups[second as usize] as u32);
        Signature::new(ty, [1u32.wrapping_shl(first), 1u32.wrapping_shl(second)])
    }

    /// What all its rules for an opcode give, at a scalar controlling type.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn known(&self, opcode: u8, ty: Type) -> Known {
        let row = self.known_places.get(usize::from(opcode)).and_then(|&place| self.known.get(usize::from(place)));
        row.map_or(Known::VACUOUS, |row| row[known::place(ty)])
    }

    /// Marks each row that a rule may emit, among those that there is a mark for.
    pub const fn mark_rows(&self, marks: &mut [bool]) {
        let (mut rest, mut skipped) = (self.code, PLACE_BYTES);
        while let Some((_, operations @ [operation, ..])) = rest.split_at_checked(skipped) {
            let mut index = 0;
            while let ([code::ROW | code::SIZED, low, high, ..], true) = (operations, index < 2 * code::SIZES) {
                let size = if *operation == code::ROW { 0 } else { operations[5 + index / 2] >> (index % 2 * 4) & 15 };
                let row = u16::from_le_bytes([*low, *high]) as usize + size as usize;
                if size != 15 && row < marks.len() {
                    marks[row] = true;
                }
                index += if *operation == code::ROW { 2 * code::SIZES } else { 1 };
            }
            (rest, skipped) =
                (operations, code::length(operations) + if code::ends(*operation) { PLACE_BYTES } else { 0 });
        }
    }

    /// The controlling types at which it has a rule for an opcode.
    pub const fn served(&self, opcode: usize) -> TypeSet {
        let mut at = if HAS_STARTS && opcode < self.starts.len() { self.starts[opcode] as usize } else { 0 };
        let mut served = TypeSet::EMPTY;
        while at < self.entries.len() && (!HAS_STARTS || self.entries[at].code != 0) {
            if HAS_STARTS || (self.entries[at].code >> BUCKET_SHIFT) as usize == opcode {
                served = served.or(self.entries[at].types());
            }
            at += 1;
        }
        served
    }
}
