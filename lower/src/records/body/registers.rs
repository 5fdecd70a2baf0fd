//! The registers that a target gives a function.

use tablature_isa_macros::machine::RegSet;

/// The registers that one function may use.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Registers {
    /// Those for integers and pointers, and those for floats and vectors.
    pub banks: [RegSet; 2],
    /// Those that calls preserve, and that cost a save to use.
    pub saved: RegSet,
    /// Those to take first, such as the ones with short encodings.
    pub preferred: RegSet,
    /// Those that hold the exception and its selector at a landing pad.
    pub exception: RegSet,
    /// The types whose whole value a saved float register keeps across a call.
    pub saved_floats: crate::ir::TypeSet,
}

impl Registers {
    /// These banks, of which calls preserve `saved`.
    pub fn new(banks: [RegSet; 2], saved: RegSet) -> Registers {
        Registers { banks, saved, ..Registers::default() }
    }
}
