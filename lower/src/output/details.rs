//! What assembly text can say and a module cannot.

#![cfg_attr(not(all(feature = "assembler", feature = "elf")), allow(dead_code, reason = "one writes, the other reads"))]

use super::Object;
use crate::ir::Symbol;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

/// A symbol that has these is in the symbol table even if nothing refers to it.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub(crate) struct Details {
    /// Its value, if it is a constant.
    pub value: Option<u64>,
    /// Of a constant or an import: whether it is a function or data, if that is said, and its size.
    pub is_function: Option<bool>,
    pub size: u64,
    /// Whether the loader calls it to get its address.
    pub is_indirect: bool,
    /// Whether a process has one of it, however many libraries define it.
    pub is_unique: bool,
    /// Whether its visibility is ELF's `internal`.
    pub is_internal: bool,
    /// The target's own bits of `st_other`, and the directive that sets them.
    pub flags: Option<(u8, &'static str)>,
    /// Its names of the form `name@version`, and whether those replace its own. Those of an import always do.
    pub versions: BTreeSet<Vec<u8>>,
    pub is_renamed: bool,
}

impl Object {
    /// Each of the target's build attributes that assembly text has set, with its encoded value.
    #[allow(dead_code, reason = "only some targets have them")]
    pub(crate) fn build_attributes(&self) -> impl Iterator<Item = (u32, &[u8])> {
        #[cfg(feature = "assembler")]
        return self.build_attributes.iter().map(|(&tag, value)| (tag, &value[..]));
        #[cfg(not(feature = "assembler"))]
        core::iter::empty()
    }

    #[inline]
    pub(crate) fn details(&self, symbol: Symbol) -> Option<&Details> {
        #[cfg(feature = "assembler")]
        return self.details.get(&symbol);
        #[cfg(not(feature = "assembler"))]
        {
            let _ = symbol;
            None
        }
    }
}
