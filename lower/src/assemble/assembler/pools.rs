//! Literal pools. Each subsection has one, which `.ltorg` or the end of the text writes out.

use super::expression::{Term, Value};
use super::symbols::{Definition, Id};
use super::{Result, Unit};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The literals that wait for a pool, each with its label, its size, and the text that another must have to share it.
#[derive(Debug, Default)]
pub(super) struct Pool(Vec<(Id, u8, Term, String)>);

/// The label of each load of a literal. Loads of equal values have labels of their own at one place, so that no label
/// depends on what a run knows of the values.
#[derive(Debug, Default)]
pub(super) struct Literals {
    labels: Vec<Id>,
    /// How many this run has used.
    pub used: usize,
}

impl Unit {
    /// Puts a literal in the next pool, and gives its label. As in GNU as, a constant that is only defined later is
    /// shared with nothing but the same text, which is then given.
    pub(super) fn literal(&mut self, term: Term, size: u8, late_text: Option<&str>) -> Id {
        let Literals { labels, used } = &mut self.literals;
        if *used == labels.len() {
            labels.push(self.symbols.add([].into(), self.origin));
        }
        let label = labels[*used];
        *used += 1;
        self.symbols[label].origin = self.origin;
        let late_text = late_text.filter(|_| term.value.number().is_some()).unwrap_or("");
        let term = self.left_to_linker(late_text, term);
        self.section().pool.0.push((label, size, term, late_text.into()));
        label
    }

    /// Writes the waiting literals, the small ones first, and each value once. An error is laid to the load.
    pub(super) fn flush_pool(&mut self) {
        let (mut literals, origin) = (core::mem::take(&mut self.section().pool.0), self.origin);
        literals.sort_by_key(|&(_, size, ..)| size);
        let mut places = HashMap::<(u8, Value, String, String), _>::new();
        for (label, size, term, text) in literals {
            self.origin = self.symbols[label].origin;
            let place = *places.entry((size, term.value, term.operator.clone(), text)).or_insert_with(|| {
                let aligned = self.align(size.ilog2() as u8, Some(0), u64::MAX);
                let (place, written) = (self.here(), self.datum(Ok(term), size));
                self.note(aligned.and(written));
                place
            });
            let defined = self.define(label, Definition::Place(place));
            self.note(defined);
        }
        self.origin = origin;
    }

    pub(super) fn flush_pools(&mut self) -> Result {
        // Control goes on after inline assembly, so it must jump over the pool and any later subsection.
        self.enter((0, 0));
        let last = self.section().subsections().pop().unwrap_or(0);
        let jumps = self.is_inline && (last != 0 || !self.section().pool.0.is_empty());
        let jumped =
            if jumps { self.instruction(&format!("{} {}f", self.dialect.constraints.jump, u64::MAX)) } else { Ok(()) };
        for section in 0..self.sections.all.len() {
            for subsection in self.sections.all[section].subsections() {
                self.within((section, subsection), Unit::flush_pool);
            }
        }
        if jumps {
            self.enter((0, last));
            self.align(self.dialect.set.unit.ilog2() as u8, Some(0), u64::MAX)?;
            self.label(format!("{}", u64::MAX).as_bytes())?;
        }
        jumped
    }
}
