//! Points the bindings of variables at the values that have replaced theirs.

use super::Cursor;
use crate::ir::debug::{Binding, Run, Term};
use crate::ir::{OutOfMemory, Type, Value};

/// The most parts of a value that are bound.
const MOST_PARTS: u32 = 16;

impl Cursor<'_> {
    /// It must come before the values that are replaced are dropped.
    #[inline(always)]
    pub(super) fn rebind(&mut self) {
        if !self.f.bindings.all.is_empty() && self.error.is_none() {
            let outcome = self.rebind_all();
            self.check(outcome);
        }
    }

    /// A value in several parts becomes a binding for each, after one that forgets the whole.
    #[inline(never)]
    fn rebind_all(&mut self) -> Result<(), OutOfMemory> {
        for index in 0..self.f.bindings.all.len() {
            let binding = self.f.bindings.all[index];
            for at in binding.terms.range() {
                let Term::Value(old, bits) = self.f.bindings.terms[at] else { continue };
                let value = self.resolve(old);
                let parts = self.has_parts(value).then(|| self.parts(value));
                let is_vector = self.ty(value).is_vector();
                match parts {
                    None if !is_vector || self.keeps_lanes(old, value) => {
                        self.f.bindings.terms[at] = Term::Value(value, bits)
                    }
                    Some(parts) if !is_vector && parts.count() == 1 => {
                        self.f.bindings.terms[at] = Term::Value(self.part(parts, 0), bits)
                    }
                    _ => {
                        self.f.bindings.all[index].terms = Run::default();
                        let is_plain = !is_vector && !binding.is_address && binding.terms.range().len() == 1;
                        if let Some(parts) = parts.filter(|parts| is_plain && parts.count() <= MOST_PARTS) {
                            (0..parts.count())
                                .try_for_each(|at| self.bind_part(binding, bits, at, self.part(parts, at)))?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a vector that fits a register has its lanes as memory would.
    fn keeps_lanes(&self, _old: Value, value: Value) -> bool {
        #[cfg(feature = "vectors")]
        if self.is_summed(_old) || self.is_summed(value) {
            return false;
        }
        ![Type::I1, Type::PTR].contains(&self.ty(value).lane())
    }

    fn bind_part(&mut self, whole: Binding, bits: u32, index: u32, part: Value) -> Result<(), OutOfMemory> {
        let ((start, size), word) = (whole.fragment, self.word.bits());
        let from = index * word;
        let own = if size == 0 { word } else { size.saturating_sub(from).min(word) };
        if own != 0 && from < bits {
            let terms = self.f.bindings.add_terms(&[Term::Value(part, (bits - from).min(word))])?;
            self.f.bindings.all.push(Binding { fragment: (start.saturating_add(from), own), terms, ..whole })?;
        }
        Ok(())
    }
}
