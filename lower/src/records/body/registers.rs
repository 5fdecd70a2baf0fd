//! The registers that a target gives a function.

use crate::ir::Type;
use crate::records::features::FLOATS;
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
    /// If the float registers overlap: the type that each register number holds. A wider value takes an aligned run of
    /// these *units*, 8 at most, and its register goes by the first. The sets here, and clobbers, list every unit.
    pub float_unit: Option<Type>,
}

impl Registers {
    /// These banks, of which calls preserve `saved`.
    pub fn new(banks: [RegSet; 2], saved: RegSet) -> Registers {
        Registers { banks, saved, ..Registers::default() }
    }

    /// The width of a value of this type in the float registers.
    pub(crate) fn width(&self, ty: Type) -> Width {
        let units = self.float_unit.filter(|_| FLOATS).map(|unit| ty.bytes(unit).div_ceil(unit.bytes(unit).max(1)));
        Width(units.unwrap_or(1).clamp(1, 16).next_power_of_two().ilog2() as u8)
    }
}

/// The logarithm of how many units a register has. Where it is the constant [`Width::ONE`], its methods leave no code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub(crate) struct Width(pub u8);

impl Width {
    pub const ONE: Width = Width(0);
    /// For each width, the units that a register may start at.
    const ALIGNED: [RegSet; 5] = [!0, !0 / 3, !0 / 0xf, !0 / 0xff, !0 / 0xffff];

    /// The greatest width that all of an operand kind's registers are aligned for.
    pub fn of_kind(registers: RegSet) -> Width {
        Width(Width::ALIGNED[1..].iter().take_while(|&aligned| registers & !aligned == 0).count() as u8)
    }

    #[inline(always)]
    pub fn units(self) -> u32 {
        1 << self.0
    }

    /// The units of register 0.
    #[inline(always)]
    pub fn ones(self) -> RegSet {
        ((1u32 << self.units()) - 1).into()
    }

    /// The register that a unit is part of.
    #[inline(always)]
    pub fn first(self, unit: usize) -> usize {
        unit >> self.0 << self.0
    }

    #[inline(always)]
    pub fn is_first(self, unit: usize) -> bool {
        self.first(unit) == unit
    }

    /// The units of the register that one is part of.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn span(self, unit: usize) -> RegSet {
        self.ones() << (self.first(unit) % 64)
    }

    /// The registers that lie wholly in a set, by their first units.
    #[inline(always)]
    pub fn starts(self, set: RegSet) -> RegSet {
        if self.0 == 0 { set } else { self.wide_starts(set) }
    }

    #[inline(never)]
    fn wide_starts(self, set: RegSet) -> RegSet {
        (0..self.0).fold(set, |set, step| set & set >> (1 << step)) & Width::ALIGNED[usize::from(self.0)]
    }

    /// The same, by all their units.
    #[inline(always)]
    pub fn runs(self, set: RegSet) -> RegSet {
        self.starts(set) * self.ones()
    }
}
