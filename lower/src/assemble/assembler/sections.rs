//! The sections that a run fills: bytes, data with relocations, alignment and literal pools.

use super::expression::Term;
use super::symbols::{Definition, Id, Place};
use super::{Error, Result, Unit};
use crate::output::{Content, SectionFlags, SectionKind};
use crate::platform::{Fixup, Formula};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The most bytes in all sections, those of zeros aside.
const MOST_BYTES: u64 = 1 << 28;
/// The most of those that are padding or fill, which costs the text nothing: in a file, and in an inline statement.
const MOST_FILL: [u64; 2] = [1 << 25, 1 << 21];

#[derive(Clone, Copy, Debug)]
pub(super) struct Relocation {
    pub offset: usize,
    pub fixup: &'static Fixup,
    pub symbol: Id,
    pub addend: i64,
    /// The offset of its statement.
    pub origin: usize,
}

/// A section's name and its COMDAT group.
pub(super) type Key = (Vec<u8>, Option<Vec<u8>>);

#[derive(Debug)]
pub(super) struct Section {
    pub key: Key,
    pub kind: SectionKind,
    pub entry_size: u8,
    /// The section that it is ordered, kept and dropped with.
    pub link: Option<usize>,
    pub align_log2: u8,
    /// A symbol at its first byte.
    pub start: Id,
    pub size: u64,
    /// Empty in a section of zeros.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// Where code turns to data, or back.
    pub marks: Vec<(u32, Content)>,
    /// The literals that wait for a pool: each with its label's number and its size.
    pub literals: Vec<(usize, u8, Term)>,
}

#[derive(Debug, Default)]
pub(super) struct Sections {
    /// The first is `.text`.
    pub all: Vec<Section>,
    by_key: HashMap<Key, usize>,
    pub current: usize,
    pub previous: usize,
    pub pushed: Vec<(usize, usize)>,
    /// The labels of literals, by number, and how many this run has used.
    labels: Vec<Id>,
    literals: usize,
    total: u64,
    fill: u64,
}

impl Unit {
    pub(super) fn restart_sections(&mut self) {
        self.section_named((b".text".into(), None), SectionKind::TEXT);
        let sections = &mut self.sections;
        (sections.current, sections.previous, sections.literals, sections.total) = (0, 0, 0, 0);
        sections.fill = 0;
        sections.pushed.clear();
        for section in &mut sections.all {
            (section.size, section.align_log2) = (0, 0);
            section.bytes.clear();
            section.relocations.clear();
            section.marks.clear();
            section.literals.clear();
        }
        sections.all[0].align_log2 = if self.is_inline { 0 } else { 2 };
    }

    /// A section's number. A new one is of this kind.
    pub(super) fn section_named(&mut self, key: Key, kind: SectionKind) -> usize {
        let Sections { all, by_key, .. } = &mut self.sections;
        *by_key.entry(key).or_insert_with_key(|key| {
            let start = self.symbols.add([].into(), self.origin);
            self.symbols[start].definition = Definition::Place((all.len(), 0));
            let (key, bytes, relocations, marks, literals) =
                (key.clone(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
            all.push(Section {
                key,
                kind,
                entry_size: 0,
                link: None,
                align_log2: 0,
                start,
                size: 0,
                bytes,
                relocations,
                marks,
                literals,
            });
            all.len() - 1
        })
    }

    pub(super) fn section(&mut self) -> &mut Section {
        &mut self.sections.all[self.sections.current]
    }

    pub(super) fn here(&self) -> Place {
        (self.sections.current, self.sections.all[self.sections.current].size as i64)
    }

    /// Appends `count` copies of `bytes`.
    pub(super) fn repeat(&mut self, bytes: &[u8], count: u64, content: Content) -> Result {
        let (size, total) = (count.saturating_mul(bytes.len() as u64), self.sections.total);
        let has_bits = self.section().kind.ty != SectionKind::NOBITS;
        if has_bits && count > 1 {
            let fill = self.sections.fill.saturating_add(size);
            if fill > MOST_FILL[usize::from(self.is_inline)] {
                return Err("past a limit: padding and fill may make 32 MiB, and 2 MiB in inline assembly".into());
            }
            self.sections.fill = fill;
        }
        let section = self.section();
        if size > if has_bits { MOST_BYTES - total } else { (1 << 40) - section.size } {
            return Err("past a limit: the sections hold 256 MiB, and one of zeros 1 TiB".into());
        } else if !has_bits && bytes.iter().any(|&byte| byte != 0) {
            return Err("this section holds only zeros".into());
        }
        let is_code = section.kind.flags.contains(SectionFlags::EXECUTE);
        if is_code && size > 0 && section.marks.last().is_none_or(|&(_, last)| last != content) {
            section.marks.push((section.size as u32, content));
        }
        section.size += size;
        if has_bits {
            match *bytes {
                _ if count == 1 => section.bytes.extend_from_slice(bytes),
                [byte] => section.bytes.resize(section.size as usize, byte),
                _ => section.bytes.append(&mut bytes.repeat(count.min(size) as usize)),
            }
            self.sections.total += size;
        }
        Ok(())
    }

    pub(super) fn data(&mut self, bytes: &[u8]) -> Result {
        self.repeat(bytes, 1, Content::Data)
    }

    /// Pads to an alignment, unless that takes over `most` bytes. Code is padded with instructions that do nothing.
    pub(super) fn align(&mut self, align_log2: u8, fill: Option<u8>, most: u64) -> Result {
        let pad = self.dialect.pad;
        let section = self.section();
        section.align_log2 = section.align_log2.max(align_log2);
        let (start, gap) = (section.bytes.len(), section.size.wrapping_neg() & ((1 << align_log2) - 1));
        let pads_code = fill.is_none() && section.kind.flags.contains(SectionFlags::EXECUTE);
        let content = if pads_code { section.marks.last().map_or(Content::Code, |mark| mark.1) } else { Content::Data };
        if (1..=most).contains(&gap) {
            self.repeat(&[fill.unwrap_or(0)], gap, content)?;
            if pads_code {
                pad(&mut self.section().bytes[start..]);
            }
        }
        Ok(())
    }

    /// Pads up to the offset or address that `text` gives.
    pub(super) fn move_to(&mut self, text: &str, fill: u8) -> Result {
        let (value, (section, offset)) = (self.value(text)?, self.here());
        let target = value.number().or(self.place_of(value).filter(|place| place.0 == section).map(|place| place.1));
        let target = target.filter(|&target| target >= offset).ok_or("the place must lie ahead in this section")?;
        self.repeat(&[fill], (target - offset) as u64, Content::Data)
    }

    pub(super) fn relocate(&mut self, offset: i64, fixup: &'static Fixup, symbol: Id, addend: i64) -> Result {
        let relocation = Relocation { offset: offset as usize, fixup, symbol, addend, origin: self.origin };
        if self.section().kind.ty == SectionKind::NOBITS {
            return Err("this section holds only zeros".into());
        }
        self.section().relocations.push(relocation);
        Ok(())
    }

    /// Appends a number or an address of `size` bytes, which take their room even if it has an error.
    pub(super) fn datum(&mut self, term: Result<Term>, size: u8) -> Result {
        let (section, offset) = self.here();
        let number = term.as_ref().ok().and_then(|term| term.value.number().filter(|_| term.operator.is_empty()));
        self.data(&number.unwrap_or(0).to_le_bytes()[..size as usize])?;
        let Term { value, operator, .. } = term?;
        if let Some(number) = number {
            let fits = size == 8 || (-1 << (8 * size - 1)..1 << (8 * size)).contains(&number);
            return if fits { Ok(()) } else { Err(format!("{number} does not fit in {} bits", 8 * size)) };
        }
        let (formula, addend) = match value.minus.map(|minus| self.symbols.place(minus)) {
            None => (Formula::Absolute, value.offset),
            Some(Some(from)) if from.0 == section => {
                (Formula::Relative, value.offset.wrapping_add(offset.wrapping_sub(from.1)))
            }
            Some(_) => return Err("only an address in this section can be subtracted from one in another".into()),
        };
        let format = &self.platform.format;
        let asked = format.fixups.iter().zip(format.operators).find(|(fixup, text)| {
            let is_relative = matches!(fixup.formula(), Formula::Relative | Formula::Call);
            let is_wanted = formula == Formula::Absolute || is_relative;
            let is_for_data = fixup.is_data() || text.starts_with("{}(");
            text.eq_ignore_ascii_case(&operator) && fixup.size() == size as usize && is_for_data && is_wanted
        });
        let fixup = if operator.is_empty() {
            Fixup::for_data(format.fixups, formula, size)
        } else {
            asked.map(|found| found.0)
        };
        let missing = || format!("there is no relocation `{}` of {} bits", operator.replace("{}", "symbol"), 8 * size);
        let fixup = fixup.ok_or_else(|| missing().replace(" ``", ""))?;
        self.relocate(offset, fixup, value.symbol.ok_or("only an address can be relocated")?, addend)
    }

    /// Puts a literal in this section's next pool, and gives its label.
    pub(super) fn literal(&mut self, term: Term, size: u8) -> Id {
        let (number, sections) = (self.sections.literals, &mut self.sections);
        if number == sections.labels.len() {
            sections.labels.push(self.symbols.add([].into(), self.origin));
        }
        sections.literals += 1;
        // Only constants are shared, since those are the same in every run.
        let literals = &mut sections.all[sections.current].literals;
        let equal =
            literals.iter().rev().take(256).find(|other| !term.has_names && (other.1, &other.2) == (size, &term));
        let shared = equal.map(|&(number, ..)| number);
        literals.extend(shared.is_none().then_some((number, size, term)));
        sections.labels[shared.unwrap_or(number)]
    }

    pub(super) fn flush_pool(&mut self) -> Result {
        let results = core::mem::take(&mut self.section().literals).into_iter().map(|(number, size, term)| {
            self.align(size.ilog2() as u8, Some(0), u64::MAX)?;
            self.define(self.sections.labels[number], Definition::Place(self.here()))?;
            self.datum(Ok(term), size)
        });
        results.fold(Ok(()), Result::and)
    }

    pub(super) fn flush_pools(&mut self) -> Result {
        // Control goes on after inline assembly, so it must jump over the pool.
        if self.is_inline && !self.sections.all[0].literals.is_empty() {
            self.sections.current = 0;
            let jumped = self.instruction(&format!("{} {}f", self.dialect.constraints.jump, u64::MAX));
            jumped.and(self.flush_pool()).and(self.label(format!("{}", u64::MAX).as_bytes()))?;
        }
        let results = (0..self.sections.all.len()).map(|section| {
            self.sections.current = section;
            self.flush_pool()
        });
        results.fold(Ok(()), Result::and)
    }

    /// Patches what needs no linker, and refuses what none could patch.
    pub(super) fn settle(&mut self) -> Result<(), Error> {
        for (number, section) in self.sections.all.iter_mut().enumerate() {
            section.relocations.retain(|&Relocation { offset, fixup, symbol, addend, .. }| {
                let is_local =
                    !self.symbols[symbol].is_exported() && matches!(fixup.formula(), Formula::Relative | Formula::Call);
                let place = self.symbols.place(symbol).filter(|place| is_local && place.0 == number);
                let distance = place.map(|place| place.1.wrapping_add(addend).wrapping_sub(offset as i64));
                distance.and_then(|distance| fixup.apply(&mut section.bytes[offset..], distance)).is_none()
            });
            let is_missing = |id: Id| self.symbols[id].name.is_empty() && self.symbols.place(id).is_none();
            if let Some(relocation) = section.relocations.iter().find(|relocation| is_missing(relocation.symbol)) {
                return Err(Error {
                    offset: relocation.origin,
                    message: String::from("no label with that number follows"),
                });
            }
        }
        Ok(())
    }
}
