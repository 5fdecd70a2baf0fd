//! Proves an allocation: on every path, each operand's register or spill slot holds the value that it stands for.
//!
//! It keeps a copy of the instructions from before allocation, and then runs the allocated ones and their edits
//! symbolically. Its state says which places hold which values; a join keeps what holds on all of its edges, up to a
//! fixed point. It trusts nothing that the allocator or the liveness pass noted. It is for tests: its time is the
//! instructions times the places in use, and it allocates freely.
//!
//! Where registers overlap, each unit of a wide value is followed by itself, so a write to one half of a double loses that
//! half. A result overwrites all the units that its row's operand kind names, whatever its type.

use crate::passes::backend::Backend;
use crate::passes::emit;
use crate::records::body::*;
use crate::records::error::{Cause, Refusal, Result};
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use tablature_isa_macros::machine::{Effects, Reg, RegSet, Roles};

/// The operands of a function's instructions while they were still virtual.
#[derive(Default)]
pub(crate) struct Checker {
    insts: Vec<MachineInst>,
    fixed: Vec<u32>,
    arguments: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Place {
    /// The value is unspecified, so every place holds it.
    Anywhere,
    Reg(Reg),
    /// The second half of a long unit.
    Upper(Reg),
    /// An offset among the spill slots.
    Slot(u32),
}

impl Place {
    /// The place of a later unit of what starts here, where each has `bytes`.
    fn at(self, unit: u32, bytes: u32, long: RegSet) -> Place {
        match self {
            Place::Anywhere | Place::Upper(_) => self,
            Place::Reg(reg) if long & set_of(reg) != 0 => {
                [Place::Reg, Place::Upper][unit as usize % 2](Reg(reg.0 + unit as u8 / 2))
            }
            Place::Reg(reg) => Place::Reg(Reg(reg.0.saturating_add(unit as u8))),
            Place::Slot(offset) => Place::Slot(offset + unit * bytes),
        }
    }

    /// Its register, as a set.
    fn register(self) -> RegSet {
        if let Place::Reg(reg) | Place::Upper(reg) = self { set_of(reg) } else { 0 }
    }
}

/// A place holds the low `bytes` of one unit of a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
struct Fact {
    value: u32,
    unit: u32,
    place: Place,
    bytes: u32,
}

struct Walk<'a> {
    before: &'a Checker,
    backend: &'a Backend,
    body: &'a Body,
    facts: Vec<Fact>,
}

macro_rules! require {
    ($holds:expr, $fault:literal $(,)?) => {
        if $holds { Ok(()) } else { Err(Cause::Misallocated($fault).refusal()) }
    };
}

fn set_of(reg: Reg) -> RegSet {
    1u64.unbounded_shl(reg.0.into())
}

impl Checker {
    /// Notes what is to be allocated.
    pub fn record(&mut self, body: &Body) {
        (self.insts, self.fixed, self.arguments) = (body.insts.to_vec(), body.fixed.to_vec(), body.arguments.to_vec());
    }

    /// Checks what was emitted. Facts only ever go, so a use that fails before the fixed point also fails at it.
    pub fn check(&self, backend: &Backend, body: &Body, emitted: &emit::Scratch) -> Result<()> {
        let mut entries: Vec<Option<Vec<Fact>>> = vec![None; body.blocks.len()];
        let mut pending = BTreeSet::from([0]);
        while let Some(number) = pending.pop_first() {
            let mut walk = Walk { before: self, backend, body, facts: entries[number].clone().unwrap_or_default() };
            let block = &body.blocks[number];
            let unwound = walk.block(number as u32, emitted.hoisted(number as u32))?;
            let at_end = walk.facts.clone();
            for (index, edge) in body.edges[block.edges.range()].iter().enumerate() {
                let unwinds = block.exit == Exit::Invoke && index == 1;
                walk.facts = if unwinds { unwound.clone() } else { at_end.clone() };
                walk.edge(edge, if unwinds { body.registers.exception } else { 0 })?;
                let entry = &mut entries[edge.to as usize];
                let met = entry.as_ref().map_or(walk.facts.clone(), |known| meet(known, &walk.facts));
                if entry.as_ref() != Some(&met) {
                    *entry = Some(met);
                    pending.insert(edge.to as usize);
                }
            }
        }
        Ok(())
    }
}

/// What holds in both of two sorted states.
fn meet(first: &[Fact], second: &[Fact]) -> Vec<Fact> {
    let mut both = Vec::new();
    for (facts, others) in [(first, second), (second, first)] {
        for fact in facts {
            let same_value = &others[others.partition_point(|other| other.value < fact.value)..];
            let mut same_value = same_value.iter().take_while(|other| other.value == fact.value);
            let other = same_value
                .find(|other| other.unit == fact.unit && [fact.place, Place::Anywhere].contains(&other.place));
            both.extend(other.map(|other| Fact { bytes: fact.bytes.min(other.bytes), ..*fact }));
        }
    }
    both.sort_unstable();
    both.dedup();
    both
}

impl Walk<'_> {
    fn width(&self, value: u32) -> Width {
        let it = &self.body.virtuals[value as usize];
        if it.is(Facts::FLOAT) { self.body.registers.width(it.ty) } else { Width::ONE }
    }

    fn span_of(&self, reg: Reg, width: Width) -> RegSet {
        let units = self.body.registers.extent(width).at(reg.0.into()).units();
        ((1u64 << units) - 1).unbounded_shl(reg.0.into())
    }

    /// The bytes of each unit of a value.
    fn size(&self, value: u32) -> u32 {
        self.body.virtuals[value as usize].ty.bytes(self.backend.word) / self.width(value).units()
    }

    /// What is true of each unit if a value is in a place.
    fn units(&self, place: Place, value: u32) -> Result<impl Iterator<Item = Fact> + use<>> {
        let (extent, bytes) = (self.body.registers.extent(self.width(value)), self.size(value));
        let is_aligned = place.register() & !extent.starts(RegSet::MAX) == 0;
        require!(is_aligned, "a wide value's register is not aligned")?;
        Ok((0..extent.width.units()).map(move |unit| Fact {
            value,
            unit,
            place: place.at(unit, bytes, extent.long),
            bytes,
        }))
    }

    /// The width of the registers that an operand's kind names. That of a fixed register does not show.
    fn kind_width(&self, roles: &Roles, slot: usize) -> Width {
        let set = self.backend.register_sets[roles.kinds[slot] as usize];
        let may_overlap = self.body.registers.float_unit.is_some() && set & self.backend.integer_registers == 0;
        if may_overlap && set.count_ones() > 1 { self.body.registers.width_of_kind(set) } else { Width::ONE }
    }

    fn slot(&self, value: u32) -> Result<Place> {
        let home = &self.body.virtuals[self.body.home(value) as usize];
        require!(home.is(Facts::SPILLED), "a value that has no spill slot is loaded or stored")?;
        #[cfg(feature = "optimise")]
        if let Some(reg) = self.body.spill_register(value) {
            return Ok(Place::Reg(reg));
        }
        Ok(Place::Slot(home.link.get()))
    }

    fn read(&self, place: Place, value: u32) -> Result<()> {
        let holds = |wanted: Fact| {
            let of_unit = |fact: &&Fact| fact.value == value && fact.unit == wanted.unit && fact.bytes >= wanted.bytes;
            self.facts.iter().filter(of_unit).any(|fact| [wanted.place, Place::Anywhere].contains(&fact.place))
        };
        require!(self.units(place, value)?.all(holds), "an operand's place does not hold its value")
    }

    fn clobber(&mut self, regs: RegSet) {
        self.facts.retain(|fact| regs & fact.place.register() == 0);
    }

    /// Forgets what a write of `bytes` to a place destroys.
    fn overwrite(&mut self, place: Place, bytes: u32) -> Result<()> {
        if let Place::Slot(start) = place {
            require!(start + bytes <= self.body.locals, "a spill slot lies outside the frame")?;
            self.facts.retain(|it| !matches!(it.place, Place::Slot(at) if at < start + bytes && start < at + it.bytes));
        } else if place != Place::Anywhere {
            let unsaved = self.body.registers.saved & !self.body.used;
            require!(place.register() & unsaved == 0, "a register that calls preserve is written but not saved")?;
            self.facts.retain(|fact| fact.place != place);
        }
        Ok(())
    }

    fn put(&mut self, reg: Reg, value: u32) -> Result<()> {
        for fact in self.units(Place::Reg(reg), value)? {
            self.overwrite(fact.place, fact.bytes)?;
            self.facts.push(fact);
        }
        Ok(())
    }

    /// Moves as many bytes as the value `like` has. Aligned registers of one width are the same or apart, so a unit at a
    /// time will do.
    fn transfer(&mut self, to: Place, from: Place, like: u32) -> Result<()> {
        for (Fact { place, bytes, .. }, from) in self.units(to, like)?.zip(self.units(from, like)?) {
            let moved = |fact: &Fact| Fact { place, bytes: fact.bytes.min(bytes), ..*fact };
            let moved: Vec<Fact> = self.facts.iter().filter(|fact| fact.place == from.place).map(moved).collect();
            self.overwrite(place, bytes)?;
            self.facts.extend(moved);
        }
        Ok(())
    }

    fn store(&mut self, value: u32, reg: Reg) -> Result<()> {
        self.transfer(self.slot(value)?, Place::Reg(reg), self.body.home(value))
    }

    fn is(&self, value: u32, facts: Facts) -> bool {
        self.body.virtuals[value as usize].is(facts)
    }

    fn edit(&mut self, &Edit { value, kind, reg, from, .. }: &Edit) -> Result<()> {
        let value = value.get();
        match kind {
            EditKind::Copy => self.transfer(Place::Reg(reg), Place::Reg(from), value),
            EditKind::Make => {
                require!(self.is(value, Facts::REMADE), "a value that is computed is made again")?;
                self.put(reg, value)
            }
            EditKind::Load => self.transfer(Place::Reg(reg), self.slot(value)?, value),
            EditKind::Spill if self.is(value, Facts::STORED_AT_DEF) => Ok(()),
            EditKind::Spill | EditKind::Store => self.store(value, reg),
            EditKind::Folded => Ok(()),
        }
    }

    /// Runs a block, and gives what holds if its call unwinds.
    fn block(&mut self, number: u32, hoisted: (u32, Run)) -> Result<Vec<Fact>> {
        let (body, block) = (self.body, &self.body.blocks[number as usize]);
        for phi in &body.phis[block.phis.range()] {
            if block.stores_phi && phi.reg != Reg::NONE && self.is(phi.value, Facts::STORED_AT_DEF) {
                self.store(phi.value, phi.reg)?;
            }
        }
        let (mut edits, mut unwound) = (body.edits[block.edits.range()].iter().peekable(), Vec::new());
        for index in block.insts.0..block.insts.1 {
            let place = |error: Refusal| error.at(body.insts[index as usize].origin);
            while let Some(edit) = edits.next_if(|edit| edit.before == index) {
                self.edit(edit).map_err(place)?;
            }
            if index == hoisted.0 {
                body.edits[hoisted.1.range()].iter().try_for_each(|edit| self.edit(edit)).map_err(place)?;
            }
            if !body.insts[index as usize].marks.contains(Marks::DEAD) {
                self.inst(index as usize, 2 * (index + number) + 2, &mut unwound).map_err(place)?;
            }
        }
        require!(edits.next().is_none(), "an edit stands before no instruction")?;
        Ok(unwound)
    }

    fn inst(&mut self, index: usize, position: u32, unwound: &mut Vec<Fact>) -> Result<()> {
        let (body, inst) = (self.body, &self.body.insts[index]);
        let MachineInst { slots: mut wanted, row, marks, .. } = self.before.insts[index];
        let roles = &self.backend.roles[row as usize];
        if roles.effects.contains(Effects::COMMUTES) && roles.tied != 0 && roles.uses.count_ones() == 2 {
            let (first, second) = (roles.uses.trailing_zeros() as usize, roles.uses.ilog2() as usize);
            if inst.slots[first] >> 8 != wanted[first] >> 8 {
                wanted.swap(first, second);
            }
        }
        let none = Extra { uses: Run(0, 0), defs: Run(0, 0), clobbers: 0 };
        let extra = if marks.contains(Marks::EXTRA) { body.extras[wanted[7] as usize] } else { none };
        let virtuals = |mask: u8| Bits(mask.into()).filter(move |&slot| Reg::of(wanted[slot]) == VIRTUAL);
        let fixed = |run: Run| self.before.fixed[run.range()].iter().map(|&operand| (Reg::of(operand), operand >> 8));

        for slot in virtuals(roles.uses) {
            let place =
                if inst.reg(slot) == SPILL { self.slot(inst.slots[slot] >> 8)? } else { Place::Reg(inst.reg(slot)) };
            self.read(place, wanted[slot] >> 8)?;
        }
        fixed(extra.uses).try_for_each(|(reg, value)| self.read(Place::Reg(reg), value))?;
        let mut spans = [0; 8];
        for slot in Bits((roles.uses | roles.defs).into()) {
            let own = if Reg::of(wanted[slot]) == VIRTUAL { self.width(wanted[slot] >> 8) } else { Width::ONE };
            spans[slot] = self.span_of(inst.reg(slot), own.max(self.kind_width(roles, slot)));
        }
        let early_clobbers = if marks.contains(Marks::CALLS) { 0 } else { extra.clobbers };
        let operands = virtuals(roles.uses | roles.defs).filter(|&slot| inst.reg(slot) != SPILL);
        { operands }.try_for_each(|slot| self.constraints(inst, roles, slot, &spans, early_clobbers))?;

        let results = virtuals(roles.defs).map(|slot| (inst.reg(slot), wanted[slot] >> 8)).chain(fixed(extra.defs));
        let results: Vec<(Reg, u32)> = results.collect();
        self.clobber(Bits(roles.defs.into()).fold(extra.clobbers, |set, slot| set | spans[slot]));
        if marks.contains(Marks::CALLS) {
            let survives = |value: u32| {
                let it = &body.virtuals[value as usize];
                !it.is(Facts::FLOAT) || body.registers.saved_floats.contains(it.ty)
            };
            self.facts.retain(|fact| fact.place.register() == 0 || survives(fact.value));
        }
        if marks.contains(Marks::INVOKES) {
            unwound.clone_from(&self.facts);
        }
        for &(reg, value) in &results {
            self.facts.retain(|fact| fact.value != value);
            self.put(reg, value)?;
        }
        for &(reg, value) in results.iter().filter(|_| inst.marks.intersects(Marks::STORES_RESULT | Marks::INVOKES)) {
            if self.is(value, Facts::STORED_AT_DEF) && body.virtuals[value as usize].def == position {
                self.store(value, reg)?;
            }
        }
        Ok(())
    }

    /// Whether an operand's register is one that its row allows. `spans` has the units of each operand.
    fn constraints(
        &self,
        inst: &MachineInst,
        roles: &Roles,
        slot: usize,
        spans: &[RegSet; 8],
        early_clobbers: RegSet,
    ) -> Result<()> {
        let (reg, has) = (inst.reg(slot), |mask: u8| mask >> slot & 1 != 0);
        let shares_with = |mask: u8| Bits(mask.into()).any(|other| other != slot && spans[other] & spans[slot] != 0);
        let allowed = self.backend.register_sets[roles.kinds[slot] as usize];
        require!(allowed & set_of(reg) != 0, "an operand's register is not of its kind")?;
        if !allowed.is_power_of_two() {
            let [integers, floats] = self.body.registers.banks;
            require!(
                !has(roles.defs) || spans[slot] & !(integers | floats) == 0,
                "a result's register may not be allocated",
            )?;
            require!(!has(roles.uses) || early_clobbers & spans[slot] == 0, "an input is in a clobbered register")?;
        }
        require!(!has(roles.tied) || inst.reg(slot + 1) == reg, "tied operands have different registers")?;
        require!(!has(roles.defs) || !shares_with(roles.defs), "two results share a register")?;
        let inputs = roles.uses & !((roles.tied & 1 << slot) << 1);
        require!(!has(roles.early) || !shares_with(inputs), "an early result shares an input's register")?;
        let follows = || slot > 0 && spans[slot - 1] << 1 & !spans[slot - 1] == set_of(reg);
        require!(!has(roles.follows & !(roles.tied << 1)) || follows(), "a list's registers are not consecutive")
    }

    /// Runs an edge's edits, and gives each phi of its target the places of its argument. The registers in `given`
    /// are filled by the unwinder.
    fn edge(&mut self, edge: &Edge, given: RegSet) -> Result<()> {
        let body = self.body;
        self.clobber(given);
        for edit in &body.edits[edge.edits.range()] {
            let writes = edit.kind.writes_register();
            require!(
                !writes || given & self.span_of(edit.reg, self.width(edit.value.get())) == 0,
                "an edit overwrites the exception"
            )?;
            self.edit(edit)?;
        }
        let phis = &body.phis[body.blocks[edge.to as usize].phis.range()];
        let mut defined = Vec::new();
        for (index, &Phi { value, .. }) in phis.iter().enumerate() {
            let (argument, bytes) = (self.before.arguments[edge.arguments as usize + index], self.size(value));
            if argument == NONE {
                defined.extend(self.units(Place::Anywhere, value)?);
                continue;
            }
            let gives = |fact: &&Fact| fact.value == argument && fact.bytes >= bytes.min(self.size(argument));
            defined.extend(self.facts.iter().filter(gives).map(|fact| Fact { value, bytes, ..*fact }));
        }
        let redefined: BTreeSet<u32> = phis.iter().map(|phi| phi.value).collect();
        self.facts.retain(|fact| !redefined.contains(&fact.value));
        self.facts.extend(defined);
        self.facts.sort_unstable();
        Ok(())
    }
}
