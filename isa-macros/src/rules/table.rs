//! Sorts compiled rules into buckets by opcode, each with a sieve that passes over most rules without running them.
//!
//! An instruction's *signature* has three bits set: its controlling type, and the groups of its first two operands'
//! opcodes. An entry has the bits that rule it out, so one `and` rejects it. A bucket ends with an entry that rejects
//! nothing and has no code.

use super::compile::Compiler;
use super::shadow::{covers, is_total};
use super::{Fault, Head, Hook, Rule, Term};
use crate::types::TypeSet;

/// The bucket of rules whose pattern names no opcode. They are tried last.
pub const ANY: usize = 255;
/// What a signature takes in place of the opcode of a constant that is zero.
pub const ZERO: u8 = 254;
/// How many groups of opcodes a signature tells apart; group 0 is all the rest.
pub const GROUPS: u32 = 17;
/// A signature's bits below this are types.
const TYPE_BITS: u32 = 30;
/// Intrinsics share this many buckets, after [`ANY`].
const INTRINSIC_BUCKETS: usize = 251;
const MOST_BUCKETS: usize = ANY + 1 + INTRINSIC_BUCKETS;

/// A signature. Without the feature `speed` it has the type only, which saves a third of a table's entries.
#[cfg(feature = "speed")]
pub type Signature = u64;
/// A signature. Without the feature `speed` it has the type only, which saves a third of a table's entries.
#[cfg(not(feature = "speed"))]
pub type Signature = u32;
/// Whether a table says where each bucket starts. If not, each entry has its bucket in the upper bits of its `code`, and
/// none ends a bucket.
const HAS_STARTS: bool = cfg!(feature = "speed");
/// The bytes before each rule's code that give its place in the lists. Only what names or watches rules needs them.
const PLACE_BYTES: usize = if cfg!(any(feature = "speed", feature = "rule-names")) { 2 } else { 0 };
const BUCKET_SHIFT: u32 = 23;
const GROUPED: usize = if cfg!(feature = "speed") { 256 } else { 0 };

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
        TypeSet::ALL.without(TypeSet::from_bits(self.rejects as u32))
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
    /// The lists that it was compiled from, for tests. They are full of pointers, so only debug builds keep them.
    #[doc(hidden)]
    pub sources: &'static [&'static [Rule]],
    /// The rules' names, each followed by a blank.
    #[cfg(feature = "rule-names")]
    names: &'static [u8],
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
        let passed = within.filter(move |entry| entry.rejects & signature == 0);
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
        let groups = !entry.rejects >> (TYPE_BITS + operand * GROUPS) & ((1 << GROUPS) - 1);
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
        let ty = Signature::wrapping_shl(1, type_index as u32);
        if GROUPED == 0 {
            return ty;
        }
        let (first, second) = (self.groups[first as usize] as u32, self.groups[second as usize] as u32);
        ty | ((1u64 << TYPE_BITS).wrapping_shl(first) | (1u64 << (TYPE_BITS + GROUPS)).wrapping_shl(second))
            as Signature
    }
}

pub(super) const fn count(opcodes: &[u64; 4]) -> usize {
    (opcodes[0].count_ones() + opcodes[1].count_ones() + opcodes[2].count_ones() + opcodes[3].count_ones()) as usize
}

/// Removes the lowest member.
pub(super) const fn take(opcodes: &mut [u64; 4]) -> Option<u8> {
    let mut word = 0;
    while word < 4 {
        if opcodes[word] != 0 {
            let bit = opcodes[word].trailing_zeros();
            opcodes[word] &= opcodes[word] - 1;
            return Some(word as u8 * 64 + bit as u8);
        }
        word += 1;
    }
    None
}

/// Upper bounds on the entries and the bytes that these lists compile to.
pub const fn capacity(lists: &[&[Rule]]) -> (usize, usize) {
    let (mut entries, mut bytes, mut list) = (0, super::compile::MOST_BYTES, 0);
    while list < lists.len() {
        let mut at = 0;
        while at < lists[list].len() {
            let rule = &lists[list][at];
            entries += 8 * if let Some(Head::Node { opcodes, .. }) = rule.pattern.head { count(opcodes) } else { 1 };
            bytes += 128 + 64 * rule.steps.len();
            at += 1;
        }
        list += 1;
    }
    (entries, bytes)
}

#[derive(Clone, Copy)]
struct Linked {
    entry: Entry,
    /// The next in its bucket, plus one.
    next: u32,
    /// Its rule and features, if it can shadow others.
    total: Option<(&'static Rule, u32)>,
}

/// Compiled rules in arrays that are too large, from which [`Tables`] takes its sizes.
pub struct Draft<const ENTRIES: usize, const BYTES: usize> {
    /// The first bad rule.
    pub fault: Option<Fault>,
    /// Each bucket's first and last entry, plus one.
    ends: [(u32, u32); MOST_BUCKETS],
    linked: [Linked; ENTRIES],
    entries: usize,
    code: [u8; BYTES],
    bytes: usize,
    groups: [u8; 256],
    last_group: u8,
}

impl<const ENTRIES: usize, const BYTES: usize> Draft<ENTRIES, BYTES> {
    /// Checks and compiles the lists.
    pub const fn new(lists: &'static [&'static [Rule]]) -> Self {
        let mut this = Draft {
            fault: None,
            ends: [(0, 0); MOST_BUCKETS],
            linked: [Linked { entry: Entry { rejects: 0, code: 0 }, next: 0, total: None }; ENTRIES],
            entries: 0,
            code: [0; BYTES],
            bytes: 0,
            groups: [0; 256],
            last_group: 0,
        };
        let (mut list, mut number) = (0, 0);
        while list < lists.len() {
            let mut at = 0;
            while at < lists[list].len() && this.fault.is_none() {
                this.add(&lists[list][at], number);
                at += 1;
                number += 1;
            }
            list += 1;
        }
        this
    }

    /// The groups that an operand's pattern rules out.
    const fn rejected(&mut self, arguments: &[Term], index: usize) -> u64 {
        let Some((_, [operand, ..])) = arguments.split_at_checked(index) else { return 0 };
        let accepted = match (operand.head, operand.arguments) {
            (Some(Head::Constant(_)), [Term { number: Some(0), .. }]) => self.group(ZERO),
            (Some(&Head::Constant(opcode)), [Term { number: Some(_), .. }]) => self.group(opcode),
            (Some(&(Head::Constant(opcode) | Head::Hook(Hook { constant: Some(opcode), .. }))), _) => {
                self.group(opcode) | self.group(ZERO)
            }
            (Some(&Head::Node { mut opcodes, .. }), _) if count(&opcodes) == 1 => {
                self.group(take(&mut opcodes).unwrap())
            }
            _ => return 0,
        };
        ((1 << GROUPS) - 1) & !accepted
    }

    /// An opcode's group, as a set. Once the groups run out, an opcode stays in group 0 for good.
    const fn group(&mut self, opcode: u8) -> u64 {
        if self.groups[opcode as usize] == 0 && (self.last_group as u32) < GROUPS - 1 {
            self.last_group += 1;
            self.groups[opcode as usize] = self.last_group;
        }
        1 << self.groups[opcode as usize]
    }

    const fn add(&mut self, rule: &'static Rule, number: u16) {
        let compiled = Compiler::run(rule);
        self.fault = compiled.fault;
        let room = self
            .code
            .split_at_mut(self.bytes)
            .1
            .split_at_mut(PLACE_BYTES + compiled.length)
            .0
            .split_at_mut(PLACE_BYTES);
        room.0.copy_from_slice(number.to_le_bytes().split_at(PLACE_BYTES).0);
        room.1.copy_from_slice(compiled.bytes.split_at(compiled.length).0);
        let code = ((self.bytes + PLACE_BYTES) as u32) << 3;
        self.bytes += PLACE_BYTES + compiled.length;

        let pattern = &rule.pattern;
        let types = TypeSet::ALL.without(pattern.types).bits() as u64;
        let (mut opcodes, mut operands) = ([0; 4], [0; 2]);
        let mut bucket = match pattern.head {
            Some(&Head::Node { opcodes: set, values, .. }) => {
                opcodes = set;
                let sieved =
                    if (values as usize) < pattern.arguments.len() { values as usize } else { pattern.arguments.len() };
                let sieved = pattern.arguments.split_at(sieved).0;
                operands = [self.rejected(sieved, 0), self.rejected(sieved, 1)];
                take(&mut opcodes).unwrap() as usize
            }
            Some(&Head::Intrinsic { id, .. }) => Table::intrinsic_bucket(id),
            _ => ANY,
        };
        let total = if is_total(rule) { Some((rule, compiled.features)) } else { None };
        loop {
            self.check_shadow(bucket, rule, compiled.features);
            let mut swaps = 0;
            while swaps < 1 << compiled.swaps {
                let first = (compiled.root_swaps && swaps & 1 != 0) as usize;
                let rejects = types | operands[first] << TYPE_BITS | operands[1 - first] << (TYPE_BITS + GROUPS);
                self.link(
                    bucket,
                    Linked { entry: Entry { rejects: rejects as Signature, code: code | swaps }, next: 0, total },
                );
                swaps += 1;
            }
            let Some(next) = take(&mut opcodes) else { return };
            bucket = next as usize;
        }
    }

    const fn check_shadow(&mut self, bucket: usize, rule: &'static Rule, features: u32) {
        let mut at = self.ends[bucket].0;
        while at != 0 {
            let Linked { next, total, .. } = self.linked[at as usize - 1];
            if let Some((earlier, needs)) = total
                && needs & !features == 0
                && covers(&earlier.pattern, &rule.pattern)
                && self.fault.is_none()
            {
                self.fault = super::fault(rule, "it is shadowed by", earlier.name, ", which comes first");
            }
            at = next;
        }
    }

    const fn link(&mut self, bucket: usize, linked: Linked) {
        self.linked[self.entries] = linked;
        self.entries += 1;
        match self.ends[bucket].1 {
            0 => self.ends[bucket].0 = self.entries as u32,
            last => self.linked[last as usize - 1].next = self.entries as u32,
        }
        self.ends[bucket].1 = self.entries as u32;
    }

    /// One past the last bucket in use.
    pub const fn buckets(&self) -> usize {
        let mut count = if HAS_STARTS { MOST_BUCKETS } else { 0 };
        while count > 0 && self.ends[count - 1].0 == 0 {
            count -= 1;
        }
        count
    }

    /// The entries, with those that end buckets.
    pub const fn entries(&self) -> usize {
        let (mut count, mut bucket) = (self.entries + HAS_STARTS as usize, 0);
        while HAS_STARTS && bucket < MOST_BUCKETS {
            count += (self.ends[bucket].0 != 0) as usize;
            bucket += 1;
        }
        count
    }

    /// The bytes of code.
    pub const fn bytes(&self) -> usize {
        self.bytes
    }
}

/// The arrays of a [`Table`], at their exact sizes.
pub struct Tables<const BUCKETS: usize, const ENTRIES: usize, const BYTES: usize> {
    starts: [u16; BUCKETS],
    entries: [Entry; ENTRIES],
    code: [u8; BYTES],
    groups: [u8; GROUPED],
}

impl<const BUCKETS: usize, const ENTRIES: usize, const BYTES: usize> Tables<BUCKETS, ENTRIES, BYTES> {
    /// Packs a draft.
    pub const fn new<const E: usize, const B: usize>(draft: &Draft<E, B>) -> Self {
        assert!(ENTRIES <= u16::MAX as usize, "too many rules for one table");
        const { assert!(HAS_STARTS || BYTES << 3 < 1 << BUCKET_SHIFT, "too many rules for one table") };
        let entries = [Entry { rejects: 0, code: 0 }; ENTRIES];
        let mut this =
            Tables { starts: [0; BUCKETS], entries, code: [0; BYTES], groups: *draft.groups.first_chunk().unwrap() };
        this.code.copy_from_slice(draft.code.split_at(BYTES).0);
        let (mut bucket, mut count) = (0, HAS_STARTS as usize);
        while bucket < MOST_BUCKETS {
            let mut at = draft.ends[bucket].0;
            if at != 0 {
                if HAS_STARTS {
                    this.starts[bucket] = count as u16;
                }
                while at != 0 {
                    this.entries[count] = draft.linked[at as usize - 1].entry;
                    this.entries[count].code |= if HAS_STARTS { 0 } else { (bucket as u32) << BUCKET_SHIFT };
                    at = draft.linked[at as usize - 1].next;
                    count += 1;
                }
                count += HAS_STARTS as usize;
            }
            bucket += 1;
        }
        this
    }

    /// The table.
    pub const fn table(&'static self, lists: &'static [&'static [Rule]], _names: &'static [u8]) -> Table {
        Table {
            starts: &self.starts,
            entries: &self.entries,
            code: &self.code,
            groups: &self.groups,
            sources: if cfg!(debug_assertions) { lists } else { &[] },
            #[cfg(feature = "rule-names")]
            names: _names,
        }
    }
}

/// The rules' names, each followed by a blank, as far as they fit, and their whole length.
pub const fn names<const N: usize>(mut lists: &[&[Rule]]) -> ([u8; N], usize) {
    let (mut text, mut length) = ([b' '; N], 0);
    while let [list, later @ ..] = lists {
        let mut rules = *list;
        while let [rule, rest @ ..] = rules {
            if length + rule.name.len() < N {
                text.split_at_mut(length).1.split_at_mut(rule.name.len()).0.copy_from_slice(rule.name.as_bytes());
            }
            (length, rules) = (length + rule.name.len() + 1, rest);
        }
        lists = later;
    }
    (text, length)
}
