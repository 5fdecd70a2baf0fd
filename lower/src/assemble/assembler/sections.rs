//! The sections that a run fills: bytes, alignment and subsections.
//!
//! Offsets count from the start of the section, also in a subsection. Each subsection starts where the run before put
//! it, and they are joined at the end of the run.

use super::pools::Pool;
use super::relocations::Relocation;
use super::symbols::{Definition, Id, Place};
use super::{Result, Unit};
use crate::output::{Content, SectionFlags, SectionKind};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem::{replace, take};
use hashbrown::HashMap;

/// The most bytes in all sections, those of zeros aside.
const MOST_BYTES: u64 = 1 << 28;
/// The most of those that are padding or fill, which costs the text nothing: in a file, and in an inline statement.
const MOST_FILL: [u64; 2] = [1 << 25, 1 << 21];

/// A section and one of its subsections.
pub(crate) type Position = (usize, u64);

/// What tells one section from another.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub(super) struct Key {
    pub name: Vec<u8>,
    /// Its COMDAT group.
    pub group: Option<Vec<u8>>,
    /// The section that it is ordered, kept and dropped with.
    pub link: Option<usize>,
    pub unique: Option<u64>,
}

impl Key {
    pub fn named(name: &[u8]) -> Key {
        Key { name: name.into(), ..Key::default() }
    }
}

/// A subsection that is not the current one of its section.
#[derive(Debug, Default)]
struct Subsection {
    end: u64,
    bytes: Vec<u8>,
    marks: Vec<(u32, Content)>,
    pool: Pool,
}

/// `size`, `bytes`, `marks` and `pool` are those of the current subsection until the run ends.
#[derive(Debug)]
pub(super) struct Section {
    pub key: Key,
    pub kind: SectionKind,
    pub entry_size: u8,
    pub align_log2: u8,
    /// The largest alignment that a directive or a pool asked for.
    asked_log2: u8,
    /// A symbol at its first byte.
    pub start: Id,
    pub size: u64,
    /// Empty in a section of zeros.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// Where code turns to data, or back.
    pub marks: Vec<(u32, Content)>,
    pub pool: Pool,
    subsection: u64,
    others: BTreeMap<u64, Subsection>,
    /// Where the run before put each subsection.
    starts: BTreeMap<u64, u64>,
}

impl Section {
    fn enter(&mut self, subsection: u64) {
        if subsection != self.subsection {
            let fresh =
                || Subsection { end: self.starts.get(&subsection).map_or(0, |&at| at), ..Subsection::default() };
            let Subsection { end, bytes, marks, pool } = self.others.remove(&subsection).unwrap_or_else(fresh);
            let left = Subsection {
                end: replace(&mut self.size, end),
                bytes: replace(&mut self.bytes, bytes),
                marks: replace(&mut self.marks, marks),
                pool: replace(&mut self.pool, pool),
            };
            self.others.insert(replace(&mut self.subsection, subsection), left);
        }
    }

    pub fn is_divided(&self) -> bool {
        !self.starts.is_empty()
    }

    /// Its subsections, in order.
    pub fn subsections(&self) -> Vec<u64> {
        let mut all: Vec<_> = self.others.keys().copied().chain([self.subsection]).collect();
        all.sort_unstable();
        all
    }

    /// Appends the other subsections to the first, and says whether any has moved.
    fn join(&mut self) -> bool {
        self.enter(0);
        let mut moved = false;
        for (number, other) in take(&mut self.others) {
            let start = self.starts.insert(number, self.size).unwrap_or(0);
            moved |= start != self.size;
            self.size = self.size.saturating_add(other.end - start).min(1 << 47);
            self.bytes.extend(other.bytes);
            self.marks.extend(other.marks);
        }
        moved
    }
}

#[derive(Debug, Default)]
pub(super) struct Sections {
    /// The first is `.text`.
    pub all: Vec<Section>,
    by_key: HashMap<Key, usize>,
    pub current: usize,
    pub previous: Position,
    /// The current and the previous position at each `.pushsection`.
    pub pushed: Vec<[Position; 2]>,
    /// After `.struct`: the offset of the next field. Labels are then numbers, and nothing takes room in a section.
    pub structure: Option<i64>,
    total: u64,
    fill: u64,
}

impl Unit {
    pub(super) fn restart_sections(&mut self) {
        self.section_named(Key::named(b".text"), SectionKind::TEXT);
        let Sections { all, by_key, .. } = take(&mut self.sections);
        self.sections = Sections { all, by_key, ..Sections::default() };
        for section in &mut self.sections.all {
            (section.size, section.align_log2, section.asked_log2) = (0, 0, 0);
            section.bytes.clear();
            section.relocations.clear();
            section.marks.clear();
        }
        self.sections.all[0].align_log2 = if self.is_inline { 0 } else { 2 };
    }

    /// Joins each section's subsections, and says whether any has moved.
    pub(super) fn join_subsections(&mut self) -> bool {
        self.sections.all.iter_mut().fold(false, |moved, section| section.join() | moved)
    }

    /// Pads each section as GNU as does: to whole entries if those may merge, and on some targets code to its alignment,
    /// but at most to 4 bytes.
    pub(super) fn pad_sections(&mut self) -> Result {
        for number in 0..if self.is_inline { 0 } else { self.sections.all.len() } {
            let &Section { kind, asked_log2, entry_size, size, ref marks, .. } = &self.sections.all[number];
            if kind.flags.contains(SectionFlags::EXECUTE) && self.dialect.extension.pads_sections {
                let last_code = marks.iter().map(|mark| mark.1).rfind(|&content| content != Content::Data);
                let (has_code, is_second_mode) = (last_code.is_some(), self.is_in_second_mode);
                self.set_mode(last_code.map_or(is_second_mode, |content| content == Content::SecondCode));
                let align_log2 = asked_log2.min(2).max(if has_code { self.dialect.set.unit.ilog2() as u8 } else { 0 });
                self.within((number, 0), |unit| unit.align(align_log2, None, u64::MAX))?;
                self.set_mode(is_second_mode);
            } else if entry_size > 1 {
                let gap = size.next_multiple_of(1 << entry_size.trailing_zeros()) - size;
                self.within((number, 0), |unit| unit.repeat(&[0], gap, Content::Data))?;
            }
        }
        Ok(())
    }

    /// A section's number. A new one is of this kind.
    pub(super) fn section_named(&mut self, key: Key, kind: SectionKind) -> usize {
        let Sections { all, by_key, .. } = &mut self.sections;
        *by_key.entry(key).or_insert_with_key(|key| {
            let (start, named) = (self.symbols.add([].into(), self.origin), self.symbols.named(&key.name, self.origin));
            self.symbols[start].definition = Definition::Place((all.len(), 0));
            self.symbols[named].section.get_or_insert(all.len());
            all.push(Section {
                key: key.clone(),
                kind,
                entry_size: 0,
                align_log2: 0,
                asked_log2: 0,
                start,
                size: 0,
                bytes: Vec::new(),
                relocations: Vec::new(),
                marks: Vec::new(),
                pool: Pool::default(),
                subsection: 0,
                others: BTreeMap::new(),
                starts: BTreeMap::new(),
            });
            all.len() - 1
        })
    }

    /// The section of tables that goes with one of code: in its group, and named `prefix` and then as that is.
    #[allow(dead_code, reason = "only some targets have such a directive")]
    pub(crate) fn section_beside(&mut self, code: usize, prefix: &str, kind: SectionKind) -> usize {
        let Key { name, group, unique, .. } = self.sections.all[code].key.clone();
        let name = [prefix.as_bytes(), if name == b".text" { b"" } else { &name }].concat();
        let link = kind.flags.contains(SectionFlags::LINK_ORDER).then_some(code);
        self.section_named(Key { name, group, link, unique }, kind)
    }

    pub(super) fn section(&mut self) -> &mut Section {
        &mut self.sections.all[self.sections.current]
    }

    pub(crate) fn here(&self) -> Place {
        (self.sections.current, self.sections.all[self.sections.current].size as i64)
    }

    pub(crate) fn position(&self) -> Position {
        (self.sections.current, self.sections.all[self.sections.current].subsection)
    }

    pub(crate) fn enter(&mut self, (section, subsection): Position) {
        self.sections.current = section;
        self.section().enter(subsection);
    }

    /// Writes to another section, and comes back.
    pub(crate) fn within<T>(&mut self, position: Position, write: impl FnOnce(&mut Unit) -> T) -> T {
        let (before, structure) = (self.position(), self.sections.structure.take());
        self.enter(position);
        let result = write(self);
        self.enter(before);
        self.sections.structure = structure;
        result
    }

    /// Appends `count` copies of `bytes`.
    pub(super) fn repeat(&mut self, bytes: &[u8], count: u64, content: Content) -> Result {
        let content = if content == Content::Data { content } else { Content::code(self.is_in_second_mode) };
        let (size, total) = (count.saturating_mul(bytes.len() as u64), self.sections.total);
        let has_bits = self.section().kind.ty != SectionKind::NOBITS && self.sections.structure.is_none();
        if !has_bits && size > 0 && bytes.iter().any(|&byte| byte != 0) {
            return Err("this section holds only zeros".into());
        } else if let Some(offset) = &mut self.sections.structure {
            *offset = offset.wrapping_add(size as i64);
            return Ok(());
        } else if has_bits && count > 1 {
            let fill = self.sections.fill.saturating_add(size);
            if fill > MOST_FILL[usize::from(self.is_inline)] {
                return Err("past a limit: padding and fill may make 32 MiB, and 2 MiB in inline assembly".into());
            }
            self.sections.fill = fill;
        }
        let section = self.section();
        if size > if has_bits { MOST_BYTES - total } else { (1u64 << 40).saturating_sub(section.size) } {
            return Err("past a limit: the sections hold 256 MiB, and one of zeros 1 TiB".into());
        }
        let is_code = section.kind.flags.contains(SectionFlags::EXECUTE);
        if is_code && size > 0 && section.marks.last().is_none_or(|&(_, last)| last != content) {
            section.marks.push((section.size as u32, content));
        }
        section.size += size;
        if has_bits {
            match *bytes {
                _ if count == 1 => section.bytes.extend_from_slice(bytes),
                [byte] => section.bytes.resize(section.bytes.len() + size as usize, byte),
                _ => section.bytes.append(&mut bytes.repeat(count.min(size) as usize)),
            }
            self.sections.total += size;
        }
        Ok(())
    }

    pub(crate) fn data(&mut self, bytes: &[u8]) -> Result {
        self.repeat(bytes, 1, Content::Data)
    }

    /// Appends so many bytes of instructions that do nothing, in runs of at most `longest`.
    pub(super) fn pad_with_code(&mut self, size: u64, longest: usize, content: Content) -> Result {
        let (pad, start) = ((self.dialect.pad_in)(self.state).unwrap_or(self.dialect.pad), self.section().bytes.len());
        self.repeat(&[0], size, content)?;
        self.section().bytes[start..].chunks_mut(longest).for_each(pad);
        Ok(())
    }

    /// Raises the section's alignment, and gives the distance to its next multiple.
    pub(super) fn gap_to(&mut self, align_log2: u8) -> u64 {
        let offset = self.location().offset as u64;
        if self.sections.structure.is_none() {
            let section = self.section();
            section.align_log2 = section.align_log2.max(align_log2);
            section.asked_log2 = section.asked_log2.max(align_log2);
        }
        offset.wrapping_neg() & ((1 << align_log2) - 1)
    }

    /// Pads to an alignment, unless that takes over `most` bytes. Code is padded with instructions that do nothing.
    pub(crate) fn align(&mut self, align_log2: u8, fill: Option<u8>, most: u64) -> Result {
        let gap = self.gap_to(align_log2);
        if !(1..=most).contains(&gap) {
            return Ok(());
        }
        // Where one byte is such an instruction, asking for that byte asks for the best of them.
        let mut nop = [0];
        (self.dialect.pad)(&mut nop);
        let section = self.section();
        if section.kind.flags.contains(SectionFlags::EXECUTE) && fill.is_none_or(|fill| fill != 0 && [fill] == nop) {
            let content = section.marks.last().map_or(Content::Code, |mark| mark.1);
            return self.pad_with_code(gap, usize::MAX, content);
        }
        self.repeat(&[fill.unwrap_or(0)], gap, Content::Data)
    }

    /// Pads up to the offset or address that `text` gives.
    pub(super) fn move_to(&mut self, text: &str, fill: u8) -> Result {
        let (value, section, offset) = (self.value(text)?, self.sections.current, self.location().offset);
        let target = value.number().or(self.place_of(value).filter(|place| place.0 == section).map(|place| place.1));
        let target = target.filter(|&target| target >= offset).ok_or("the place must lie ahead in this section")?;
        self.repeat(&[fill], target.abs_diff(offset), Content::Data)
    }
}
