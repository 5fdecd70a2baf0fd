//! Sets of intrinsics as they are packed, and look-up across them.
//!
//! A dotted name is found by binary search, and the rarer names by a scan.

use super::{Facts, IntrinsicId, Properties, Row};
use crate::encodings::Fault;
use crate::typing::Typing;
use core::fmt;

/// The intrinsics of one declaration.
pub struct Set {
    number: u8,
    prefix: &'static str,
    facts: &'static [Facts],
    /// Where each row's names start in `names`, and where the last row's end.
    starts: &'static [u32],
    /// Each row's five names, with a NUL after each.
    names: &'static [u8],
}

/// An intrinsic of a [`Table`].
#[derive(Clone, Copy)]
pub struct Intrinsic {
    set: &'static Set,
    index: usize,
}

/// The run of a [`Table`] that has one target prefix.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct TargetSet {
    /// The prefix; empty for the generic intrinsics.
    pub name: &'static str,
    /// Where the run starts in [`Table::iter`].
    pub offset: usize,
    /// How many intrinsics it has.
    pub count: usize,
}

/// Intrinsics, in the order of their target prefixes and then of their names.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    user: &'static [&'static Set],
    built_in: &'static [&'static Set],
}

impl Set {
    #[doc(hidden)]
    pub const fn new(
        number: u8,
        prefix: &'static str,
        facts: &'static [Facts],
        starts: &'static [u32],
        names: &'static [u8],
    ) -> Set {
        Set { number, prefix, facts, starts, names }
    }

    /// Its first intrinsic whose name sorts after that of `last`.
    fn after(&'static self, last: Option<Intrinsic>) -> Option<Intrinsic> {
        let at = |index| Intrinsic { set: self, index };
        let index = match last {
            None => 0,
            Some(last) if core::ptr::eq(last.set, self) => last.index + 1,
            Some(last) => self.facts.partition_point(|facts| at(facts.id.index()).name() <= last.name()),
        };
        (index < self.facts.len()).then(|| at(index))
    }

    fn find(&'static self, name: &[u8]) -> Option<Intrinsic> {
        let order = |facts: &Facts| {
            // The NUL after a shorter name sorts it first.
            let own = &self.names[self.starts[facts.id.index()] as usize..];
            own[..own.len().min(name.len())].cmp(name).then_with(|| own.get(name.len()).cmp(&Some(&0)))
        };
        let found = Intrinsic { set: self, index: self.facts.binary_search_by(order).ok()? };
        (!name.contains(&0)).then_some(found)
    }
}

impl Intrinsic {
    fn nth_name(&self, which: usize) -> Option<&'static str> {
        let names = &self.set.names[self.set.starts[self.index] as usize..];
        str::from_utf8(names.split(|&byte| byte == 0).nth(which)?).ok().filter(|name| !name.is_empty())
    }

    /// Its number.
    pub fn id(&self) -> IntrinsicId {
        self.facts().id
    }

    /// All that is known of it but its names.
    pub fn facts(&self) -> &'static Facts {
        &self.set.facts[self.index]
    }

    /// Its dotted name, with no type suffix.
    pub fn name(&self) -> &'static str {
        self.nth_name(0).unwrap_or_default()
    }

    /// The name of its constant.
    pub fn enum_name(&self) -> &'static str {
        self.nth_name(1).unwrap_or_default()
    }

    /// The name of GCC's builtin for it.
    pub fn gcc_builtin(&self) -> Option<&'static str> {
        self.nth_name(2)
    }

    /// The name of Microsoft's builtin for it.
    pub fn microsoft_builtin(&self) -> Option<&'static str> {
        self.nth_name(3)
    }

    /// The name of the target feature that it needs.
    pub fn feature(&self) -> Option<&'static str> {
        self.nth_name(4)
    }

    /// Its target prefix; empty if it is generic.
    pub fn prefix(&self) -> &'static str {
        self.set.prefix
    }
}

impl Table {
    /// The table of these sets, which are in the order of their prefixes and have distinct numbers.
    pub const fn new(sets: &'static [&'static Set]) -> Table {
        Table { user: &[], built_in: sets }.checked()
    }

    /// The same table with a user's sets laid over it, in place of any earlier ones. They are consulted first.
    pub const fn with(self, sets: &'static [&'static Set]) -> Table {
        Table { user: sets, ..self }.checked()
    }

    const fn checked(self) -> Table {
        let (mut taken, mut at) = ([false; 256], 0);
        while at < self.user.len() + self.built_in.len() {
            let set = if at < self.user.len() { self.user[at] } else { self.built_in[at - self.user.len()] };
            assert!(!taken[set.number as usize], "two sets of intrinsics have one number");
            (taken[set.number as usize], at) = (true, at + 1);
        }
        self
    }

    fn sets(&self) -> impl Iterator<Item = &'static Set> + use<> {
        self.user.iter().chain(self.built_in).copied()
    }

    /// Every intrinsic, a user's first. Neighbouring sets of one prefix are merged by name.
    pub fn iter(&self) -> impl Iterator<Item = Intrinsic> + use<> {
        let runs = [self.user, self.built_in].into_iter().flat_map(|sets| sets.chunk_by(|a, b| a.prefix == b.prefix));
        runs.flat_map(|run| {
            let after = move |last| run.iter().filter_map(|set| set.after(last)).min_by_key(Intrinsic::name);
            core::iter::successors(after(None), move |&last| after(Some(last)))
        })
    }

    /// The runs of [`Table::iter`] that share a prefix.
    pub fn target_sets(&self) -> impl Iterator<Item = TargetSet> + use<> {
        let (mut sets, mut end) = (self.sets().peekable(), 0);
        core::iter::from_fn(move || {
            let (name, offset) = (sets.peek()?.prefix, end);
            while let Some(set) = sets.next_if(|set| set.prefix == name) {
                end += set.facts.len();
            }
            Some(TargetSet { name, offset, count: end - offset })
        })
    }

    /// The intrinsic of a number.
    #[inline]
    pub fn get(&self, id: IntrinsicId) -> Option<Intrinsic> {
        let set = self.sets().find(|set| set.number as u32 == id.set())?;
        (id.index() < set.facts.len()).then_some(Intrinsic { set, index: id.index() })
    }

    /// The intrinsic of a dotted name. That of an overloaded one may end in type suffixes, as in `llvm.abs.v4i32`.
    pub fn find(&self, name: &[u8]) -> Option<Intrinsic> {
        let mut stem = name;
        for _ in 0..=Typing::MAX_SLOTS {
            if let Some(found) = self.sets().find_map(|set| set.find(stem)) {
                let overloaded = found.facts().properties.contains(Properties::OVERLOADED);
                return (overloaded || stem.len() == name.len()).then_some(found);
            }
            let dot = stem.iter().rposition(|&byte| byte == b'.')?;
            stem = is_type_suffix(&stem[dot + 1..]).then_some(&stem[..dot])?;
        }
        None
    }

    /// The intrinsic of a GCC or Microsoft builtin, among the generic ones and those of a target prefix.
    pub fn find_builtin(&self, prefix: &str, name: &str) -> Option<Intrinsic> {
        let mut candidates = self.iter().filter(|each| each.prefix().is_empty() || each.prefix() == prefix);
        candidates.find(|each| each.gcc_builtin() == Some(name) || each.microsoft_builtin() == Some(name))
    }

    /// The intrinsic whose constant has this name, among those of a target prefix.
    pub fn find_enum(&self, prefix: &str, name: &str) -> Option<Intrinsic> {
        self.iter().find(|each| each.prefix() == prefix && each.enum_name() == name)
    }
}

/// Whether it is a type as LLVM mangles one, such as `i32`, `v4f32`, `p0`, or `p0i8` with typed pointers.
fn is_type_suffix(word: &[u8]) -> bool {
    matches!(word, [b'i' | b'f' | b'p' | b'v' | b'a', b'0'..=b'9', ..] | b"bf16" | b"ppcf128")
}

impl fmt::Debug for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Set").field("number", &self.number).field("prefix", &self.prefix).finish_non_exhaustive()
    }
}

impl fmt::Debug for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for Intrinsic {
    fn eq(&self, other: &Intrinsic) -> bool {
        core::ptr::eq(self.set, other.set) && self.index == other.index
    }
}

impl Eq for Intrinsic {}

#[doc(hidden)]
pub const fn pack_facts<const N: usize>(set: u8, rows: &[Row; N]) -> [Facts; N] {
    let (mut all, mut at) = ([rows[0].facts; N], 0);
    while at < N {
        all[at] = rows[at].facts;
        (all[at].id, at) = (IntrinsicId::new(set, at), at + 1);
    }
    all
}

#[doc(hidden)]
pub const fn name_starts<const N: usize>(rows: &[Row]) -> [u32; N] {
    let (mut starts, mut at) = ([0; N], 0);
    while at < rows.len() {
        let [a, b, c, d, e] = rows[at].names;
        (starts[at + 1], at) = (starts[at] + (a.len() + b.len() + c.len() + d.len() + e.len() + 5) as u32, at + 1);
    }
    starts
}

#[doc(hidden)]
pub const fn pack_names<const N: usize>(mut rows: &[Row]) -> [u8; N] {
    let mut pool = [0; N];
    let mut room: &mut [u8] = &mut pool;
    while let [row, later @ ..] = rows {
        let mut names: &[&str] = &row.names;
        while let [name, rest @ ..] = names {
            let (own, after) = room.split_at_mut(name.len() + 1);
            if let [own @ .., _] = own {
                own.copy_from_slice(name.as_bytes());
            }
            (room, names) = (after, rest);
        }
        rows = later;
    }
    pool
}

/// The first fault among a set's rows.
#[doc(hidden)]
pub const fn check(mut rows: &[Row]) -> Option<Fault> {
    let mut before = "";
    while let [Row { names: [name, ..], facts }, later @ ..] = rows {
        let (mut left, mut right) = (before.as_bytes(), name.as_bytes());
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
            && *a == *b
        {
            (left, right) = (left_rest, right_rest);
        }
        if right.is_empty() || !left.is_empty() && left[0] > right[0] {
            return Some(Fault::new(&["intrinsic `", name, "` does not sort after `", before, "`"]));
        }
        if facts.typing.has_undeclared_variable() {
            return Some(Fault::new(&["intrinsic `", name, "` uses a type variable that it does not declare"]));
        }
        (before, rows) = (name, later);
    }
    None
}
