//! What is known at one point of the code, and how each step changes that.
//!
//! It is one map. The keys of registers come first and then those of spill slots, each of which may hold a value that a
//! recipe wants. Then come the keys of atoms, each of which may hold a recipe. A step is taken in two halves: what it
//! overwrites is lost once it has begun, and what it writes is there once it has ended.

use super::Lowered;
use super::recipes::hash;
use crate::ir::{Buffer, OutOfMemory, Type, Value};
use crate::passes::select::FLOAT_BANK;
use crate::records::body::*;
use tablature_isa_macros::machine::{Reg, RegSet};

type Result<T = ()> = core::result::Result<T, OutOfMemory>;

pub(super) const REGISTERS: u32 = RegSet::BITS;

/// How a value is found, if not where the code puts it.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Itself,
    /// A parameter that comes in this register.
    Register(Reg),
    /// A parameter at this offset among the stack arguments.
    Stack(u32),
    /// The address of a parameter that is passed by value there.
    Copied(u32),
    /// A counter that the code keeps as its distance from a limit, and whether that lies above it.
    Distance(Value, bool),
}

#[derive(Clone, Copy)]
pub(super) struct Tracked {
    /// The registers that hold it, by their first units, and the key of a spill slot that does.
    pub registers: RegSet,
    pub slot: u32,
    pub source: Source,
    pub is_wanted: bool,
}

impl Tracked {
    pub const NEW: Tracked = Tracked { registers: 0, slot: NONE, source: Source::Itself, is_wanted: false };
}

#[derive(Clone, Copy)]
struct Cell {
    content: u32,
    /// The latest load that has set it.
    epoch: u32,
    is_listed: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub values: Buffer<Tracked>,
    /// The offsets of the spill slots, in order.
    pub slots: Buffer<u32>,
    pub first_atom: u32,
    cells: Buffer<Cell>,
    /// The keys that hold anything, and some that did.
    pub keys: Buffer<u32>,
    epoch: u32,
    occupied: RegSet,
    /// Each key that has changed since this was cleared, with what it held.
    pub log: Buffer<(u32, u32)>,
    /// The hashes of the values that have moved, and the registers that have been written, since these were cleared.
    pub moved: u64,
    pub written: RegSet,
    /// While this is kept: each spill slot that is written, with the value if that is one which it may hold already.
    pub stores: Buffer<(u32, u32)>,
    pub notes_stores: bool,
}

impl Lowered<'_> {
    fn type_of(&self, value: u32) -> Type {
        match self.body.virtuals[value as usize].ty {
            Type::VOID if (value as usize) < self.func.value_count() => self.func[Value(value)].ty,
            ty => ty,
        }
    }

    pub(super) fn is_float(&self, value: u32) -> bool {
        FLOAT_BANK.contains(self.type_of(value))
    }

    /// The units that a value takes in a register.
    pub(super) fn span(&self, reg: u32, value: u32) -> RegSet {
        let is_wide = self.body.registers.float_unit.is_some() && self.is_float(value);
        let width = if is_wide { self.body.registers.width(self.type_of(value)) } else { Width::ONE };
        (!(RegSet::MAX << self.body.registers.extent(width).at(reg as usize).units())).unbounded_shl(reg)
    }

    /// The value in an operand that an instruction writes. A register of the row's own has none.
    fn result(&self, operand: u32, position: u32) -> Option<u32> {
        let it = self.body.virtuals.get(operand as usize >> 8)?;
        (operand >> 8 != 0 || it.def == position).then_some(operand >> 8)
    }

    /// The operands that an instruction writes, each with its slot if it has one.
    fn results(&self, inst: &MachineInst) -> impl Iterator<Item = (u32, Option<usize>)> {
        let extra =
            if inst.marks.contains(Marks::EXTRA) { self.body.extras[inst.slots[7] as usize].defs } else { Run(0, 0) };
        let own =
            Bits(self.target.backend.roles[inst.row as usize].defs.into()).map(|at| (inst.slots[at % 8], Some(at % 8)));
        let fixed = self.body.fixed[extra.range()].iter().map(|&operand| (operand, None));
        own.chain(fixed).filter(|&(operand, _)| u32::from(Reg::of(operand).0) < REGISTERS)
    }

    /// Whether an instruction also stores its result.
    fn stores_result(&self, inst: &MachineInst, value: u32, position: u32) -> bool {
        let it = &self.body.virtuals[value as usize];
        inst.marks.intersects(Marks::STORES_RESULT | Marks::INVOKES)
            && it.is(Facts::STORED_AT_DEF)
            && it.def == position
    }
}

impl State {
    /// Makes it know nothing, of a function with so many atoms.
    pub fn start(&mut self, body: &Body, atoms: usize) -> Result {
        self.slots.clear();
        body.spilled.iter().try_for_each(|&home| self.slots.push(body.virtuals[home as usize].link.get()))?;
        self.slots.sort_unstable();
        (self.first_atom, self.epoch, self.occupied) = (REGISTERS + self.slots.count(), 0, 0);
        self.keys.clear();
        self.log.clear();
        self.cells.reset(self.first_atom as usize + atoms, Cell { content: NONE, epoch: 0, is_listed: false })
    }

    #[inline]
    pub fn get(&self, key: u32) -> u32 {
        self.cells[key as usize].content
    }

    #[inline]
    pub fn set(&mut self, key: u32, content: u32) -> Result {
        if self.get(key) == content { Ok(()) } else { self.change(key, content) }
    }

    fn change(&mut self, key: u32, content: u32) -> Result {
        let cell = &mut self.cells[key as usize];
        let old = core::mem::replace(&mut cell.content, content);
        if !core::mem::replace(&mut cell.is_listed, true) {
            self.keys.push(key)?;
        }
        let register = RegSet::from(1u8).unbounded_shl(key);
        for (value, is_there) in [(old, false), (content, true)] {
            let Some(it) = self.values.get_mut(value as usize).filter(|_| key < self.first_atom) else { continue };
            (it.registers, self.occupied) = (it.registers ^ register, self.occupied ^ register);
            if register == 0 && (is_there || it.slot == key) {
                it.slot = if is_there { key } else { NONE };
            }
            self.moved |= hash(value);
        }
        self.log.push((key, old))
    }

    /// Takes back the changes since the log had this length.
    pub fn undo(&mut self, length: usize) -> Result {
        for at in (length..self.log.len()).rev() {
            let (key, content) = self.log[at];
            self.set(key, content)?;
        }
        self.log.truncate(length);
        Ok(())
    }

    /// Forgets the keys that hold nothing, and empties those that are not to be kept.
    pub fn retain(&mut self, mut keeps: impl FnMut(&State, u32) -> bool) -> Result {
        let mut kept = 0;
        for at in 0..self.keys.len() {
            let key = self.keys[at];
            if self.get(key) != NONE && keeps(self, key) {
                (self.keys[kept], kept) = (key, kept + 1);
            } else {
                self.set(key, NONE)?;
                self.cells[key as usize].is_listed = false;
            }
        }
        self.keys.truncate(kept);
        Ok(())
    }

    /// Makes it know just these contents of keys.
    pub fn load(&mut self, facts: &[(u32, u32)]) -> Result {
        self.epoch += 1;
        for &(key, content) in facts {
            self.cells[key as usize].epoch = self.epoch;
            self.set(key, content)?;
        }
        if self.keys.len() == facts.len() {
            return Ok(());
        }
        self.retain(|state, key| state.cells[key as usize].epoch == state.epoch)
    }

    /// The key of a value's spill slot.
    fn slot_of(&self, body: &Body, value: u32) -> Option<u32> {
        let home = Some(&body.virtuals[body.home(value) as usize]).filter(|home| home.is(Facts::SPILLED))?;
        #[cfg(feature = "optimise")]
        if let Some(reg) = body.spill_register(value) {
            return Some(reg.0.into());
        }
        Some(REGISTERS + self.slots.partition_point(|&offset| home.link > offset) as u32)
    }

    fn clobber(&mut self, lowered: &Lowered<'_>, set: RegSet) -> Result {
        self.written |= set;
        let may_overlap =
            lowered.body.registers.float_unit.is_some() && set & !lowered.target.backend.integer_registers != 0;
        for reg in Bits(if may_overlap { self.occupied } else { self.occupied & set }).map(|reg| reg as u32) {
            if lowered.span(reg, self.get(reg)) & set != 0 {
                self.set(reg, NONE)?;
            }
        }
        Ok(())
    }

    /// Empties a value's spill slot, unless it holds `same` already.
    fn clobber_slot(&mut self, lowered: &Lowered<'_>, value: u32, same: u32) -> Result {
        let Some(key) = self.slot_of(lowered.body, value) else { return Ok(()) };
        self.written |= RegSet::from(1u8).unbounded_shl(key);
        if self.notes_stores {
            self.stores.push((key, same))?;
        }
        if self.get(key) == same { Ok(()) } else { self.set(key, NONE) }
    }

    pub fn put(&mut self, key: Option<u32>, value: u32) -> Result {
        let is_wanted = self.values.get(value as usize).is_some_and(|it| it.is_wanted);
        key.filter(|_| is_wanted).map_or(Ok(()), |key| self.set(key, value))
    }

    /// Puts the phis of a block in their places.
    pub fn define_phis(&mut self, lowered: &Lowered<'_>, block: &BlockInfo) -> Result {
        for &Phi { value, reg } in &lowered.body.phis[block.phis.range()] {
            let it = &lowered.body.virtuals[value as usize];
            if reg != Reg::NONE {
                self.clobber(lowered, lowered.span(reg.0.into(), value))?;
                self.put(Some(reg.0.into()), value)?;
            }
            let is_live = it.end != 0 && it.is(Facts::NEEDED);
            if if reg == Reg::NONE { is_live } else { block.stores_phi && it.is(Facts::STORED_AT_DEF) } {
                self.clobber_slot(lowered, value, NONE)?;
                self.put(self.slot_of(lowered.body, value), value)?;
            }
        }
        Ok(())
    }

    pub fn begin_inst(&mut self, lowered: &Lowered<'_>, inst: &MachineInst, position: u32) -> Result {
        let (backend, body) = (lowered.target.backend, lowered.body);
        if inst.marks.contains(Marks::DEAD) {
            return Ok(());
        }
        let mut set = if inst.marks.contains(Marks::EXTRA) { body.extras[inst.slots[7] as usize].clobbers } else { 0 };
        for (operand, slot) in lowered.results(inst) {
            let (reg, value) = (u32::from(Reg::of(operand).0), lowered.result(operand, position));
            set |= value.map_or(1 << reg, |value| lowered.span(reg, value));
            // Where registers overlap, a row writes all that its operand's kind names.
            if let Some(slot) = slot.filter(|_| body.registers.float_unit.is_some()) {
                let kind = backend.register_sets[backend.roles[inst.row as usize].kinds[slot] as usize];
                if kind & backend.integer_registers == 0 && !kind.is_power_of_two() {
                    set |= body.registers.extent(body.registers.width_of_kind(kind)).span(reg as usize);
                }
            }
            if let Some(value) = value.filter(|&value| lowered.stores_result(inst, value, position)) {
                self.clobber_slot(lowered, value, NONE)?;
            }
        }
        if inst.marks.contains(Marks::RETURNS_TWICE) {
            set = RegSet::MAX;
        } else if inst.marks.contains(Marks::CALLS) {
            // Only a part of a float register may be preserved.
            self.written |= !backend.integer_registers;
            let is_lost = |&reg: &usize| !body.registers.saved_floats.contains(lowered.type_of(self.get(reg as u32)));
            set = Bits(self.occupied & !backend.integer_registers).filter(is_lost).fold(set, |set, reg| set | 1 << reg);
        }
        self.clobber(lowered, set)
    }

    pub fn end_inst(&mut self, lowered: &Lowered<'_>, inst: &MachineInst, position: u32) -> Result {
        for (operand, _) in lowered.results(inst).filter(|_| !inst.marks.contains(Marks::DEAD)) {
            let Some(value) = lowered.result(operand, position) else { continue };
            self.put(Some(Reg::of(operand).0.into()), value)?;
            if lowered.stores_result(inst, value, position) {
                self.put(self.slot_of(lowered.body, value), value)?;
            }
        }
        Ok(())
    }

    pub fn begin_edit(&mut self, lowered: &Lowered<'_>, edit: &Edit) -> Result {
        let value = edit.value.get();
        match edit.kind {
            kind if kind.writes_register() => self.clobber(lowered, lowered.span(edit.reg.0.into(), value)),
            EditKind::Spill if !lowered.body.virtuals[value as usize].is(Facts::STORED_AT_DEF) => {
                self.clobber_slot(lowered, value, value)
            }
            EditKind::Store => self.clobber_slot(lowered, value, NONE),
            _ => Ok(()),
        }
    }

    /// Within a block, a load is of the value that it names. On an edge, that may be a phi that is yet to be.
    pub fn end_edit(&mut self, lowered: &Lowered<'_>, edit: &Edit, is_in_block: bool) -> Result {
        let (value, reg, body) = (edit.value.get(), Some(edit.reg.0.into()), lowered.body);
        let (to, from) = match edit.kind {
            EditKind::Copy => (reg, Some(edit.from.0.into())),
            EditKind::Load if is_in_block => {
                return self.put(reg, value).and(self.put(self.slot_of(body, value), value));
            }
            EditKind::Load => (reg, self.slot_of(body, value)),
            EditKind::Spill if body.virtuals[value as usize].is(Facts::STORED_AT_DEF) => return Ok(()),
            EditKind::Spill | EditKind::Store => (self.slot_of(body, value), reg),
            EditKind::Make | EditKind::Folded => return Ok(()),
        };
        let bytes = |value| lowered.type_of(value).bytes(lowered.target.backend.word);
        match from.map_or(NONE, |key| self.get(key)) {
            NONE => Ok(()),
            content if content == value || bytes(content) <= bytes(value) => self.put(to, content),
            _ => Ok(()),
        }
    }
}
