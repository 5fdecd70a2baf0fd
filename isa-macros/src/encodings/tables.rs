//! Joins a target's files into tables by row number.

use super::text::Entry;
use super::{File, Instance, Kind};
use crate::machine::{RegSet, Roles};

/// All of a target's declarations, for const evaluation.
#[derive(Debug)]
pub struct Declared {
    /// Its row files, in the order of their numbers.
    pub files: &'static [&'static File],
    /// Its operand kinds.
    pub kinds: &'static [Kind],
}

/// For each kind, its registers below 64.
pub const fn register_sets<const N: usize>(kinds: &[Kind; N]) -> [RegSet; N] {
    let (mut sets, mut at) = ([0; N], 0);
    while at < N {
        sets[at] = kinds[at].registers as RegSet;
        at += 1;
    }
    sets
}

/// Two lists that have `N` items in all, one after the other. One of them is not empty.
pub const fn concatenate<T: Copy, const N: usize>([first, second]: [&[T]; 2]) -> [T; N] {
    let mut all = [if first.is_empty() { second[0] } else { first[0] }; N];
    let (start, rest) = all.split_at_mut(first.len());
    start.copy_from_slice(first);
    rest.copy_from_slice(second);
    all
}

/// These lists, one after the other.
pub const fn join<const N: usize>(mut lists: &[&[&'static File]]) -> [&'static File; N] {
    let (mut files, mut at) = ([lists[0][0]; N], 0);
    while let [list, rest @ ..] = lists {
        files.split_at_mut(at).1.split_at_mut(list.len()).0.copy_from_slice(list);
        (lists, at) = (rest, at + list.len());
    }
    files
}

/// An array of `N` items that holds `$item` for each instance.
macro_rules! for_each_instance {
    ($declared:expr, |$instance:ident| $item:expr) => {{
        let $instance = $declared.instance(0);
        let (mut table, mut files, mut at) = ([$item; N], $declared.files, 0);
        while let [file, rest @ ..] = files {
            let mut instances = file.instances;
            while let [$instance, rest @ ..] = instances {
                table[at] = $item;
                (instances, at) = (rest, at + 1);
            }
            files = rest;
        }
        table
    }};
}

impl Declared {
    /// How many row numbers there are.
    pub const fn count(&self) -> usize {
        let (mut files, mut count) = (self.files, 0);
        while let [file, rest @ ..] = files {
            (files, count) = (rest, count + file.instances.len());
        }
        assert!(count < u16::MAX as usize, "an instruction set has at most 65,534 rows");
        count
    }

    /// What a row number stands for.
    ///
    /// # Panics
    /// If there is no such row.
    pub const fn instance(&self, mut row: usize) -> &'static Instance {
        let mut file = 0;
        while row >= self.files[file].instances.len() {
            (row, file) = (row - self.files[file].instances.len(), file + 1);
        }
        &self.files[file].instances[row]
    }

    #[doc(hidden)]
    pub const fn first_row(&self, wanted: &File) -> usize {
        let (mut files, mut first) = (self.files, 0);
        while let [file, rest @ ..] = files {
            if file.path.eq_ignore_ascii_case(wanted.path) {
                return first;
            }
            (files, first) = (rest, first + file.instances.len());
        }
        panic!("this file is not among those of `instruction_set!`")
    }

    /// What each row number stands for. `N` is [`Declared::count`].
    pub const fn instances<const N: usize>(&self) -> [&'static Instance; N] {
        for_each_instance!(self, |instance| instance)
    }

    #[doc(hidden)]
    pub const fn roles<const N: usize>(&self) -> [Roles; N] {
        for_each_instance!(self, |instance| instance.roles)
    }

    #[doc(hidden)]
    pub const fn features<const N: usize>(&self) -> [u32; N] {
        for_each_instance!(self, |instance| match instance.row.sizes {
            [] => instance.row.features,
            sizes => instance.row.features | sizes[instance.size as usize].features,
        })
    }

    /// Whether some row's text has a `{#}`.
    pub const fn requires_hash(&self) -> bool {
        let (mut files, mut found) = (self.files, false);
        while let [file, rest @ ..] = files {
            (files, found) = (rest, found || file.findings.requires_hash);
        }
        found
    }

    #[doc(hidden)]
    pub const fn texts<const N: usize>(&self) -> [&'static str; N] {
        let (mut texts, mut at) = ([""; N], 0);
        while at < N {
            texts[at] = self.files[at].text;
            at += 1;
        }
        texts
    }

    /// Finds each row's line in its file's text.
    #[doc(hidden)]
    pub const fn entries<const N: usize>(&self) -> [Entry; N] {
        let mut entry = Entry { start: 0, file: 0, size: 0, choice: 0, starts: 0, key: [0; 2] };
        let (mut entries, mut files, mut at) = ([entry; N], self.files, 0);
        while let [file, rest @ ..] = files {
            let (mut instances, mut next) = (file.instances, 0);
            while let [Instance { row, size, memory, starts, .. }, rest @ ..] = instances {
                if *size == 0 && !*memory {
                    (entry.start, entry.key) = (next as u16, Entry::key(row.text.as_bytes()));
                    next += row.name.len() + row.text.len() + 2;
                    let mut operands = row.operands;
                    while let [(name, _), rest @ ..] = operands {
                        (next, operands) = (next + name.len() + 1, rest);
                    }
                }
                entry.size = if row.sizes.is_empty() { u8::MAX } else { row.sizes[*size as usize].id };
                (entry.choice, entry.starts) = (*size, *starts);
                entries[at] = entry;
                (instances, at) = (rest, at + 1);
            }
            assert!(next <= u16::MAX as usize, "a file has over 64 KB of names and assembly text: split it");
            (files, entry.file) = (rest, entry.file + 1);
        }
        entries
    }
}
