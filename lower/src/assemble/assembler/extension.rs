//! The part of a built-in target's language that needs more of the assembler than a [`Dialect`](super::Dialect) sees.

use super::{Result, Unit};
use alloc::boxed::Box;
use tablature_isa_macros::encodings::Names;

/// A target's own directives, and what they remember during one run.
pub(crate) trait Directives {
    /// Runs a directive; `None` if it is none of these.
    fn run(&mut self, unit: &mut Unit, name: &str, list: &[&str]) -> Option<Result>;

    /// Checks the state at the end of the text.
    fn finish(&mut self) -> Result {
        Ok(())
    }
}

/// What a built-in target adds to the directives.
#[derive(Clone, Copy, Debug)]
pub struct Extension {
    pub(crate) directives: fn() -> Option<Box<dyn Directives>>,
    /// The registers that the dialect does not list, by their DWARF numbers.
    pub(crate) dwarf_registers: Names,
    /// What starts the name of a relocation in `.reloc`, and the rest of each by its number.
    pub(crate) relocations: (&'static str, Names),
    /// Whether an assignment's value is a register, given the dialect's state.
    pub(crate) is_register: fn(u32, &str) -> bool,
    /// Whether a section of code is padded to its alignment, up to 4 bytes.
    pub(crate) pads_sections: bool,
    /// The logarithm of what `.align` and `.align 0` ask for.
    pub(crate) usual_align_log2: u8,
    /// The operators that may start an operand, and so do not join a macro's arguments across a blank.
    pub(crate) starters: &'static [u8],
    /// Steps the dialect's state past an instruction that is given by its bits.
    pub(crate) step: fn(&mut u32),
    /// The dialect's state at the start of a text, given the machine's features.
    pub(crate) start: fn(u32) -> u32,
    /// The features that a directive such as `.arch` lets in, given the state that it leaves.
    pub(crate) admitted: fn(u32) -> u32,
}

impl Extension {
    pub(crate) const NONE: Extension = Extension {
        directives: || None,
        dwarf_registers: Names(""),
        relocations: ("", Names("")),
        is_register: |_, _| false,
        pads_sections: false,
        usual_align_log2: 0,
        starters: b"",
        step: |_| {},
        start: |_| 0,
        admitted: |_| u32::MAX,
    };
}
