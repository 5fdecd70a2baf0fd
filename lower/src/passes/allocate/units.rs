//! Registers that overlap. Each register number is a *unit*, and a wide value takes an aligned run of units.
//!
//! A register is the first unit of its run, a set has every unit of its runs, and `holds` has a value at each of its units.
//! So sets meet exactly where registers overlap. With a double in `d1` and a single in `s1`:
//!
//! ```text
//! unit      0 1 2 3 4 5
//! occupied  . x x x . .
//! starts    x . . . x x   for a single
//!           . . . . x .   for a double
//! ```
//!
//! A machine may also have *long* units, which are twice the size: a double takes one, and a single none.
//!
//! Without `UNITS`, each question here has its trivial answer at compile time. A build for speed has the pass both ways,
//! and takes this one only for a function with a wide value. For any other function the two give the same code.

use super::{Allocator, bit};
use crate::ir::{Function, Type, Value};
use crate::passes::backend::Backend;
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use core::mem::take;
use tablature_isa_macros::machine::RegSet;

impl<const UNITS: bool> Allocator<UNITS> {
    /// Notes each value's width, and the widest.
    #[inline(never)]
    pub(super) fn measure(&mut self, backend: &Backend, func: &Function, unit: Type) -> Result<()> {
        let Body { virtuals, fixed, registers, widest, overlapping, .. } = &mut self.body;
        self.widest[1] = unit;
        for value in 0..virtuals.count() {
            let it = &mut virtuals[value as usize];
            if it.is(Facts::ALIAS) {
                // A copy would have the width of the value, and its reader a register for the other name's.
                let named = it.link.get();
                let width = |value| registers.width(func[Value(value)].ty);
                if virtuals[named as usize].is(Facts::FLOAT) && width(value) != width(named) {
                    return Err(Cause::Unsupported("a rule that names a value at another width").refusal());
                }
            } else if it.is(Facts::FLOAT) {
                let width = registers.width(it.ty);
                it.set_width(width).ok_or(&Cause::Limit("a value takes at most 8 register units"))?;
                if width > *widest {
                    (*widest, *overlapping, self.widest[1]) = (width, !backend.integer_registers, it.ty);
                }
            }
        }
        if cfg!(feature = "vectors") && *overlapping == 0 {
            self.registers.banks[1] &= !registers.extent(Width::ONE).long;
        }
        match fixed.iter().all(|&it| registers.extent(virtuals[it as usize >> 8].width()).is_first(it as usize & 63)) {
            true => Ok(()),
            false => Err(Cause::Invalid("a wide value's fixed register is aligned").refusal()),
        }
    }

    /// Lends the function and the buffers to the pass that knows of units.
    #[inline(never)]
    pub(super) fn blocks_with_units(&mut self) -> Result<()> {
        let Allocator { roles, fold_spill, registers, widest, is_bare, .. } = *self;
        let (body, moves, ranked) = (take(&mut self.body), take(&mut self.moves), take(&mut self.ranked));
        let mut pass = Allocator::<true> {
            body,
            moves,
            ranked,
            roles,
            fold_spill,
            registers,
            widest,
            is_bare,
            ..Default::default()
        };
        pass.register_sets.set(self.register_sets.sets);
        let done = pass.blocks();
        (self.body, self.moves, self.ranked) = (pass.body, pass.moves, pass.ranked);
        done
    }

    #[inline(always)]
    pub(super) fn extent(&self, value: u32) -> Extent {
        if UNITS { self.registers.extent(self.value(value).width()) } else { Extent::ONE }
    }

    /// The extent of a bank's widest value.
    #[inline(always)]
    pub(super) fn widest_in(&self, bank: usize) -> Extent {
        if UNITS && bank == 1 { self.registers.extent(self.body.widest) } else { Extent::ONE }
    }

    /// The units of a value's register, given any of them.
    #[inline(always)]
    pub(super) fn span(&self, value: u32, unit: usize) -> RegSet {
        if UNITS { self.extent(value).span(unit) } else { bit(unit) }
    }

    /// The same, for a value that is at hand.
    #[inline(always)]
    pub(super) fn span_of(registers: &Registers, it: &Virtual, unit: usize) -> RegSet {
        if UNITS { registers.extent(it.width()).span(unit) } else { bit(unit) }
    }

    /// What a set says of a value's register, as the same of another register for it.
    #[inline(always)]
    pub(super) fn carried(&self, set: RegSet, value: u32, from: usize, to: usize) -> RegSet {
        if UNITS { (set >> from & 1) * self.span(value, to) } else { (set >> from & 1) << to }
    }

    /// The same, for an operand that has its register.
    #[inline(always)]
    pub(super) fn operand_span(&self, operand: u32) -> RegSet {
        self.span(operand >> 8, operand as usize)
    }

    /// The registers for a value that lie wholly in a set, by their first units.
    #[inline(always)]
    pub(super) fn starts(&self, value: u32, set: RegSet) -> RegSet {
        self.extent(value).starts(set)
    }

    /// The same, by all their units.
    #[inline(always)]
    pub(super) fn runs(&self, value: u32, set: RegSet) -> RegSet {
        self.extent(value).runs(set)
    }

    /// A set, with all the units of the values that it touches.
    #[inline(always)]
    pub(super) fn whole(&self, set: RegSet) -> RegSet {
        if UNITS && set & self.body.overlapping != 0 { self.touched(set).0 } else { set }
    }

    /// The registers of the values that a set of occupied units touches.
    #[inline(always)]
    pub(super) fn heads(&self, set: RegSet) -> RegSet {
        if UNITS && set & self.body.overlapping != 0 { self.touched(set).1 } else { set }
    }

    #[inline(never)]
    fn touched(&self, set: RegSet) -> (RegSet, RegSet) {
        Bits(set & self.occupied).fold((set, 0), |(whole, heads), unit| {
            let extent = self.extent(self.holds[unit]);
            (whole | extent.span(unit), heads | bit(extent.first(unit)))
        })
    }

    /// The greatest cost among the values that are in the way of one at `reg`. There is at least one.
    #[inline(always)]
    pub(super) fn costliest(&self, value: u32, reg: usize, cost: impl Fn(usize) -> u32) -> u32 {
        if UNITS { Bits(self.span(value, reg) & self.occupied).map(cost).max().unwrap_or(0) } else { cost(reg) }
    }

    /// Evicts those values.
    #[inline(always)]
    pub(super) fn evict_for(&mut self, value: u32, reg: usize) -> Result<()> {
        match UNITS {
            true => Bits(self.heads(self.span(value, reg) & self.occupied)).try_for_each(|head| self.evict(head)),
            false => self.evict(reg),
        }
    }
}
