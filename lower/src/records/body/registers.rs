//! The registers that a target gives a function.

use super::Members;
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
    /// The units that are twice as long as that, and hold no value of one unit: Arm's `d16` to `d31`.
    #[cfg(feature = "vectors")]
    pub(crate) long: RegSet,
}

impl Registers {
    /// These banks, of which calls preserve `saved`.
    pub fn new(banks: [RegSet; 2], saved: RegSet) -> Registers {
        Registers { banks, saved, ..Registers::default() }
    }

    /// Where a register of some width lies among these units.
    #[inline(always)]
    pub(crate) fn extent(&self, width: Width) -> Extent {
        #[cfg(not(feature = "vectors"))]
        return Extent { width, long: 0 };
        #[cfg(feature = "vectors")]
        Extent { width, long: self.long }
    }

    /// The greatest width that all of an operand kind's registers are aligned for.
    pub(crate) fn width_of_kind(&self, kind: RegSet) -> Width {
        let short = kind & !self.extent(Width::ONE).long;
        Width(Width::ALIGNED[1..].iter().take_while(|&aligned| short & !aligned == 0).count() as u8)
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

    #[inline(always)]
    pub fn units(self) -> u32 {
        1 << self.0
    }

    /// The units of register 0.
    #[inline(always)]
    fn ones(self) -> RegSet {
        ((1u32 << self.units()) - 1).into()
    }

    #[inline(never)]
    fn wide_starts(self, set: RegSet) -> RegSet {
        (0..self.0).fold(set, |set, step| set & set >> (1 << step)) & Width::ALIGNED[usize::from(self.0)]
    }
}

/// The units that registers of one width take. Where units are long, they take half as many.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub width: Width,
    pub long: RegSet,
}

impl Extent {
    pub const ONE: Extent = Extent { width: Width::ONE, long: 0 };

    /// The width of the register that a unit is part of, in units like that one.
    #[inline(always)]
    pub fn at(self, unit: usize) -> Width {
        Width(self.width.0.saturating_sub(self.long.wrapping_shr(unit as u32) as u8 & 1))
    }

    /// The register that a unit is part of.
    #[inline(always)]
    pub fn first(self, unit: usize) -> usize {
        unit >> self.at(unit).0 << self.at(unit).0
    }

    #[inline(always)]
    pub fn is_first(self, unit: usize) -> bool {
        self.first(unit) == unit
    }

    /// The units of the register that one is part of.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn span(self, unit: usize) -> RegSet {
        self.at(unit).ones() << (self.first(unit) % 64)
    }

    /// Maps the short units of a set, and the long ones, each at its own width.
    #[inline(always)]
    fn map(self, set: RegSet, each: impl Fn(Width, RegSet) -> RegSet) -> RegSet {
        let half = self.width.0.checked_sub(1).filter(|_| set & self.long != 0);
        each(self.width, set & !self.long) | half.map_or(0, |half| each(Width(half), set & self.long))
    }

    /// The registers that lie wholly in a set, by their first units.
    #[inline(always)]
    pub fn starts(self, set: RegSet) -> RegSet {
        self.map(set, |width, set| if width.0 == 0 { set } else { width.wide_starts(set) })
    }

    /// All the units of the registers that start at these.
    #[inline(always)]
    pub fn spread(self, starts: RegSet) -> RegSet {
        self.map(starts, |width, starts| starts * width.ones())
    }

    /// The registers that lie wholly in a set, by all their units.
    #[inline(always)]
    pub fn runs(self, set: RegSet) -> RegSet {
        self.spread(self.starts(set))
    }

    /// Those of some registers that begin a list of `length` consecutive ones.
    pub fn lists(self, starts: RegSet, length: u32) -> RegSet {
        self.map(starts, |width, all| (1..length).fold(all, |set, at| set & all.unbounded_shr(at * width.units())))
    }

    /// How many short units a set is worth.
    #[inline(always)]
    pub fn count(self, set: RegSet) -> u32 {
        set.members() + if self.long == 0 { 0 } else { (set & self.long).members() }
    }
}
