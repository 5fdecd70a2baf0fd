//! Builds a [`Table`] from lists of rules: first in arrays that are too large, and then at its exact size.

use super::compile::Compiler;
use super::known::{self, ByType, Facts, Known};
use super::shadow::{covers, is_total};
use super::table::*;
use super::{Fault, Head, Hook, Rule, Term};
use crate::types::TypeSet;

pub(super) const fn count(opcodes: &[u64; 4]) -> usize {
    (opcodes[0].count_ones() + opcodes[1].count_ones() + opcodes[2].count_ones() + opcodes[3].count_ones()) as usize
}

/// Removes the lowest member.
pub const fn take(opcodes: &mut [u64; 4]) -> Option<u8> {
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
            bytes += 160 + 64 * rule.steps.len();
            at += 1;
        }
        list += 1;
    }
    (entries, bytes)
}

/// What ends a bucket.
const END: Entry = Entry { rejects: Signature::new(0, [0; 2]), code: 0 };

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
    /// What all rules for each opcode give.
    pub known: [ByType; 256],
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
            known: [[Known::VACUOUS; 8]; 256],
            ends: [(0, 0); MOST_BUCKETS],
            linked: [Linked { entry: END, next: 0, total: None }; ENTRIES],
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
    const fn rejected(&mut self, arguments: &[Term], index: usize) -> u32 {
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
        !accepted
    }

    /// An opcode's group, as a set. Once the groups run out, an opcode stays in group 0 for good.
    const fn group(&mut self, opcode: u8) -> u32 {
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
        let types = TypeSet::ALL.without(pattern.types).bits();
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
        let given = known::of(rule);
        loop {
            self.note(bucket, &given);
            self.check_shadow(bucket, rule, compiled.features);
            let mut swaps = 0;
            while swaps < 1 << compiled.swaps {
                let first = (compiled.root_swaps && swaps & 1 != 0) as usize;
                let rejects = Signature::new(types, [operands[first], operands[1 - first]]);
                self.link(bucket, Linked { entry: Entry { rejects, code: code | swaps }, next: 0, total });
                swaps += 1;
            }
            let Some(next) = take(&mut opcodes) else { return };
            bucket = next as usize;
        }
    }

    /// Keeps only the facts that one more rule of a bucket gives too.
    const fn note(&mut self, bucket: usize, given: &ByType) {
        let (first, end) = if bucket == ANY { (0, ANY) } else { (bucket, bucket + (bucket < ANY) as usize) };
        let mut place = 0;
        while place < given.len() {
            let mut opcode = first;
            while opcode < end && !given[place].has(Known::VACUOUS) {
                self.known[opcode][place] = self.known[opcode][place].and(given[place]);
                opcode += 1;
            }
            place += 1;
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
        let entries = [END; ENTRIES];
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
    pub const fn table<const OPCODES: usize, const ROWS: usize>(
        &'static self,
        facts: &'static Facts<OPCODES, ROWS>,
        lists: &'static [&'static [Rule]],
        _names: &'static [u8],
    ) -> Table {
        Table {
            starts: &self.starts,
            entries: &self.entries,
            code: &self.code,
            groups: &self.groups,
            known_places: &facts.places,
            known: &facts.rows,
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
