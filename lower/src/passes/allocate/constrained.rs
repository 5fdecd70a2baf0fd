//! Allocates an instruction that needs particular registers: a call, a return, a row with fixed operands, or one with
//! a list of consecutive registers, which are picked first and then fixed.
//!
//! Free inputs are fetched first. Then one parallel move fills the fixed inputs and takes the values that live on out
//! of the registers that are overwritten.

use super::{Allocator, bit};
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use crate::records::features::{FLOATS, OPTIMISE, RARE, SPEED};
use core::hint::cold_path;
use tablature_isa_macros::machine::{Effects, Reg, RegSet, Roles};

/// What an instruction does to the registers.
struct Plan {
    /// Those that fixed inputs are read from, and those that fixed results go to.
    inputs: RegSet,
    outputs: RegSet,
    /// Those of the free inputs.
    locked: RegSet,
    /// Those whose values are read for the last time.
    dying: RegSet,
    /// The slots whose registers are fixed.
    fixed: u8,
}

impl<const UNITS: bool> Allocator<UNITS> {
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn constrained(&mut self, roles: &Roles) -> Result<()> {
        let inst = &self.body.insts[self.index as usize];
        let has_no_operand = roles.defs == 0 && (roles.uses == 0 || roles.uses == 1 && inst.reg(0) != VIRTUAL);
        if SPEED
            && has_no_operand
            && inst.marks & (Marks::EXTRA | Marks::INVOKES | Marks::LOCKS | Marks::UNLOCKS) == Marks::EXTRA
        {
            self.fit::<true>(roles)
        } else {
            self.fit::<false>(roles)
        }
    }

    /// `PLAIN` says that it has extra operands and no others, as most calls and returns have.
    #[inline(never)]
    fn fit<const PLAIN: bool>(&mut self, roles: &Roles) -> Result<()> {
        let marks = self.body.insts[self.index as usize].marks;
        if RARE && !PLAIN && marks.intersects(Marks::LOCKS | Marks::UNLOCKS) {
            return if marks.contains(Marks::LOCKS) { self.lock() } else { self.unlock() };
        }
        let none = Extra { uses: Run(0, 0), defs: Run(0, 0), clobbers: 0 };
        let extra =
            if PLAIN || marks.contains(Marks::EXTRA) { self.body.extras[self.operand(7) as usize] } else { none };
        let mut plan = Plan { inputs: 0, outputs: 0, locked: 0, dying: 0, fixed: 0 };
        for at in extra.defs.range() {
            plan.outputs |= self.operand_span(self.body.fixed[at]);
        }
        let is_call = marks.contains(Marks::CALLS);
        if is_call {
            self.body.calls.pop();
            self.is_bare = false;
        } else {
            self.body.used |= extra.clobbers;
        }
        if PLAIN {
            self.moves.clear();
            for at in extra.uses.range() {
                let operand = self.body.fixed[at];
                self.pass_use(operand >> 8);
                (plan.inputs, plan.dying) =
                    (plan.inputs | self.operand_span(operand), plan.dying | self.fixed_input(operand));
            }
        } else {
            // Any instruction but a call may write its clobbers before it has read its inputs.
            plan = self.plan(roles, extra.uses, plan.outputs, if is_call { 0 } else { extra.clobbers })?;
        }
        let Plan { inputs, outputs, locked, dying, fixed } = plan;

        let (lost, in_place) = (outputs | extra.clobbers, self.moves.settled);
        let displaced = self.occupied & !dying & (lost | inputs & !in_place | self.unsafe_floats(is_call));
        self.release(dying & !locked);
        if displaced != 0 {
            cold_path();
            self.displace(self.whole(displaced), lost | inputs | locked, is_call)?;
        }
        self.body.used |= inputs & !in_place;
        self.move_registers(self.occupied | locked, 0)?;

        if locked != 0 {
            self.release(dying & locked);
        }
        if RARE && !PLAIN && marks.contains(Marks::INVOKES) {
            let pad = self.body.blocks[self.block as usize].edges.0 as usize + 1;
            self.body.edges[pad].state = self.snapshot()?;
        }
        let mut dead = 0;
        for at in extra.defs.range() {
            dead |= self.result(self.body.fixed[at] >> 8, self.body.fixed[at] as usize & 63)?;
        }
        if !PLAIN && roles.defs != 0 {
            self.results(roles, roles.defs & fixed | roles.tied, locked | inputs, 0, lost)?;
        }
        if dead != 0 {
            self.release(dead);
        }
        self.arrived |= outputs & !self.registers.saved;
        Ok(())
    }

    /// Fetches the free inputs, and plans the moves of the fixed ones.
    #[inline(never)]
    fn plan(&mut self, roles: &Roles, more_uses: Run, mut outputs: RegSet, mut early: RegSet) -> Result<Plan> {
        let operands = Bits((roles.uses | roles.defs) as u64).filter(|&slot| Reg::of(self.operand(slot)) == VIRTUAL);
        let (virtuals, mut inputs) = (operands.fold(0u8, |set, slot| set | 1 << slot), 0);
        for slot in Bits((roles.uses & virtuals) as u64) {
            self.pass_use(self.operand(slot) >> 8);
        }
        for at in more_uses.range() {
            inputs |= self.operand_span(self.body.fixed[at]);
            self.pass_use(self.body.fixed[at] >> 8);
        }
        if !RARE && roles.effects.contains(Effects::CONSTRAINS) {
            return Err(crate::records::error::Refusal::lacking(&crate::records::features::NEEDS_RARE));
        }
        let fixed = if !RARE || virtuals == 0 { 0 } else { self.fix(roles, virtuals)? };
        for slot in Bits(fixed as u64) {
            let reg = self.operand_span(self.operand(slot));
            *(if roles.uses >> slot & 1 != 0 { &mut inputs } else { &mut outputs }) |= reg;
            early |= if roles.early >> slot & 1 != 0 { reg } else { 0 };
        }
        let (mut locked, mut dying) = (0, 0);
        let free_inputs = roles.uses & virtuals & !fixed;
        if free_inputs != 0 {
            let avoid = inputs | early | if roles.tied & !fixed != 0 { outputs } else { 0 };
            (locked, dying) = self.fetch_all(roles, free_inputs, 0, 0, avoid)?;
        }
        self.moves.clear();
        for slot in Bits((roles.uses & fixed) as u64) {
            dying |= self.fixed_input(self.operand(slot));
        }
        for at in more_uses.range() {
            dying |= self.fixed_input(self.body.fixed[at]);
        }
        Ok(Plan { inputs, outputs, locked, dying, fixed })
    }

    /// The saved float registers whose values a call keeps only a part of.
    fn unsafe_floats(&self, is_call: bool) -> RegSet {
        let floats = if FLOATS && is_call { self.occupied & self.registers.banks[1] } else { 0 };
        Bits(floats).filter(|&reg| self.saved_for(self.value(self.holds[reg])) == 0).fold(0, |set, reg| set | bit(reg))
    }

    /// Writes their registers into the slots that have only one, or are in a list, and gives those slots.
    fn fix(&mut self, roles: &Roles, virtuals: u8) -> Result<u8> {
        let (mut fixed, mut taken) = (0u8, 0);
        for slot in Bits(virtuals as u64) {
            let set = self.register_sets.of(roles.kinds[slot % 8]);
            if set.is_power_of_two() {
                self.set(slot, self.operand(slot) >> 8, set.lowest() as usize);
                (fixed, taken) = (fixed | 1 << slot, taken | self.operand_span(self.operand(slot)));
            }
        }
        let heads = virtuals & !(roles.tied << 1);
        let mut rest = if roles.follows == 0 { 0 } else { heads & !fixed };
        while let Some(first) = Bits(rest as u64).next() {
            let later = Bits((rest & (rest - 1)) as u64).take_while(|slot| roles.follows >> slot & 1 != 0);
            let list = later.fold(1u8 << first, |list, slot| list | 1 << slot);
            rest &= !list;
            if list.count_ones() > 1 {
                let base = self.list_base(roles, list, taken)?;
                let step = self.extent(self.operand(first) >> 8).at(base).units() as usize;
                for (reg, slot) in (0..).map(|at| base + at * step).zip(Bits(list as u64)) {
                    for slot in slot..=slot + (roles.tied >> slot & 1) as usize {
                        self.set(slot, self.operand(slot) >> 8, reg);
                        (fixed, taken) = (fixed | 1 << slot, taken | self.operand_span(self.operand(slot)));
                    }
                }
            }
        }
        Ok(fixed)
    }

    /// The first of the consecutive registers that cost a list the fewest moves.
    fn list_base(&self, roles: &Roles, list: u8, taken: RegSet) -> Result<usize> {
        let first = list.trailing_zeros() as usize;
        let (value, extent) = (self.operand(first) >> 8, self.extent(self.operand(first) >> 8));
        let bases = extent.lists(extent.starts(self.allowed(roles, first, value) & !taken), list.count_ones());
        let cost = |base: usize| -> u32 {
            let each = (0..).zip(Bits(list as u64)).map(|(at, slot)| {
                let input = self.operand(slot + (roles.tied >> slot & 1) as usize) >> 8;
                let span = self.span(value, base + at * extent.at(base).units() as usize);
                match self.holder(input) == span {
                    true => 0,
                    false => 2 + 2 * u32::from(self.occupied & span != 0) + u32::from(!self.cheap() & span != 0),
                }
            });
            each.sum()
        };
        Ok(Bits(bases).min_by_key(|&base| cost(base)).ok_or(&Cause::OutOfRegisters)?)
    }

    /// Plans a fixed input's move, and gives its value's register if that dies here.
    #[cfg_attr(feature = "speed", inline(always))]
    fn fixed_input(&mut self, operand: u32) -> RegSet {
        let (value, holder) = (operand >> 8, self.holder(operand >> 8));
        self.add_move(operand as usize & 63, value, holder);
        if self.lives_on(self.value(value)) { 0 } else { holder }
    }

    /// Finds the values in `regs` other registers, outside `avoid`, the weightiest first, and spills the rest.
    #[inline(never)]
    fn displace(&mut self, mut regs: RegSet, avoid: RegSet, is_call: bool) -> Result<()> {
        self.release(regs & self.soft);
        regs &= self.occupied;
        let weight = |this: &Self, reg: usize| this.weight_of(this.value(this.holds[reg]), this.dirty & bit(reg) != 0);
        // Registers are renamed only after all are chosen, since one may be both a source and a target.
        let (mut targets, mut moved) = (0, [(0u8, 0u8, 0u32); 16]);
        let (mut count, dirty) = (0, self.dirty);
        while let Some(unit) = Bits(regs).max_by_key(|&reg| weight(self, reg)) {
            let (value, it) = (self.holds[unit], self.value(self.holds[unit]));
            let (reg, span) = (self.extent(value).first(unit), self.span(value, unit));
            regs &= !span;
            let mut allowed = self.registers.banks[it.bank()] & !avoid & !targets & !regs & !span;
            if is_call {
                allowed &= self.saved_for(it);
            }
            // A value that is in its slot already is not worth saving a register for.
            let mut free = allowed & (!self.occupied | self.soft);
            if dirty & bit(reg) == 0 && self.loop_end == 0 {
                free &= self.cheap();
            }
            free = self.runs(value, free);
            let weight_at = |other: &usize| self.costliest(value, *other, |unit| weight(self, unit));
            let filled = self.starts(value, allowed) & !self.starts(value, !self.occupied);
            if free == 0
                && let Some(other) = Bits(filled).min_by_key(weight_at)
                && is_call
                && weight_at(&other).saturating_add(2 * self.frequency) < weight(self, reg) / 2
            {
                self.evict_for(value, other)?;
                free = self.span(value, other);
            }
            if free == 0 || count == moved.len() {
                self.evict(reg)?;
                continue;
            }
            // In a source's register, it would close a cycle.
            let apart = if OPTIMISE { self.runs(value, free & self.cheap() & !self.moves.sources) } else { 0 };
            let to = self.prefer(value, if apart != 0 { apart } else { free }, 0);
            self.release(self.whole(self.span(value, to)));
            self.add_move(to, value, span);
            (moved[count], targets) = ((reg as u8, to as u8, value), targets | self.span(value, to));
            count += 1;
        }
        for &(from, _, value) in &moved[..count] {
            self.release(self.span(value, from as usize));
        }
        for &(from, to, value) in &moved[..count] {
            self.assign(value, to as usize);
            self.dirty |= self.carried(dirty, value, from.into(), to.into());
        }
        Ok(())
    }
}
