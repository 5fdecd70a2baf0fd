//! References that a shared object's own definitions must satisfy, whatever another image defines.

use super::{Object, To};
use crate::ir::{Linkage, Module, Visibility};
use crate::platform::{Fixup, Formula};

impl Object {
    /// Points each call and distance whose symbol is exported but `DSO_LOCAL` at the symbol's place, since a linker
    /// would let it be interposed. An address still comes from the global offset table, so all images agree on it.
    pub(super) fn bind_local_references(&mut self, module: &Module) {
        let fixups = self.machine.format().fixups;
        for id in self.section_ids().filter(|_| module.shared) {
            let mut references = core::mem::take(&mut self[id].references);
            for reference in references.iter_mut() {
                if let To::Symbol(symbol) = reference.to
                    && let Some(data) = module.get(symbol).filter(|data| data.is_local())
                    && (data.linkage, data.visibility) == (Linkage::External, Visibility::Default)
                    // A linker may drop this copy of a group.
                    && let Some(place) = self.place(symbol).filter(|place| self[place.section].group.is_none())
                    && let Some(fixup) = Fixup::find(fixups, reference.kind)
                    && match fixup.formula() {
                        // A linker knows the mode of a function's symbol, but not of a place in a section.
                        Formula::Call if self.machine.platform.mode(true).is_some() => {
                            place.section == id && fixup.stays_in_second_mode() == (self.code_bit(module, symbol) != 0)
                        }
                        formula => matches!(formula, Formula::Call | Formula::Relative),
                    }
                {
                    reference.to = To::Section(place.section);
                    reference.addend =
                        reference.addend.wrapping_add_unsigned(place.offset | self.code_bit(module, symbol));
                }
            }
            self[id].references = references;
        }
    }
}
