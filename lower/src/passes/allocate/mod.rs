//! Allocates registers in one forward pass, which keeps for each register the value that it holds.
//!
//! Operands get their registers in place, in the low byte of their slots. The copies, loads and stores that this
//! takes are [`Edit`]s beside the instructions: before one, or on an edge.
//!
//! Throughout, a value is in one register at most, and a live value that is in none, or in a clean one, is in its spill
//! slot or can be made again. A block with one predecessor goes on from that one's registers. A join takes those of its
//! hottest predecessor, a loop's header picks its own, and every other edge gets one parallel move.
//!
//! Where registers overlap, a wide value takes several of their numbers; see [`units`].

mod bundles;
mod choose;
mod constrained;
mod edges;
mod header;
mod inst;
mod join;
mod moves;
mod units;
mod webs;

use crate::ir::{Buffer, Function, Short, Type};
use crate::passes::backend::{FoldSpill, Registers, Target};
use crate::records::body::*;
use crate::records::error::Result;
use crate::records::features::{FLOATS, OPTIMISE, SPEED};
use core::hint::cold_path;
use core::ops::{Index, IndexMut};
use tablature_isa_macros::machine::{Reg, RegSet, RoleTable};

/// Something for each register.
#[derive(Clone, Copy)]
struct ByRegister<T>([T; 64]);

impl<T: Copy + Default> Default for ByRegister<T> {
    fn default() -> Self {
        ByRegister([T::default(); _])
    }
}

impl<T> Index<usize> for ByRegister<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, reg: usize) -> &T {
        &self.0[reg % 64]
    }
}

impl<T> IndexMut<usize> for ByRegister<T> {
    #[inline(always)]
    fn index_mut(&mut self, reg: usize) -> &mut T {
        &mut self.0[reg % 64]
    }
}

/// The registers of each operand kind. For speed it is a copy with room for any kind, which needs no check.
struct RegisterSets {
    sets: &'static [RegSet],
    #[cfg(feature = "speed")]
    copy: [RegSet; 256],
}

impl RegisterSets {
    fn set(&mut self, sets: &'static [RegSet]) {
        #[cfg(feature = "speed")]
        if !core::ptr::eq(sets, self.sets) {
            self.copy = core::array::from_fn(|kind| sets.get(kind).copied().unwrap_or(0));
        }
        self.sets = sets;
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn of(&self, kind: u8) -> RegSet {
        #[cfg(feature = "speed")]
        return self.copy[usize::from(kind)];
        #[cfg(not(feature = "speed"))]
        self.sets[usize::from(kind)]
    }
}

impl Default for RegisterSets {
    fn default() -> RegisterSets {
        RegisterSets {
            sets: &[],
            #[cfg(feature = "speed")]
            copy: [0; _],
        }
    }
}

/// The pass, with the buffers that it reuses. `UNITS` says whether a value may take more than one register number.
#[derive(Default)]
pub(crate) struct Allocator<const UNITS: bool = { FLOATS && !SPEED }> {
    /// All passes share it. It lies here so that stores into its arrays are known to leave their addresses alone.
    pub body: Body,
    pub moves: moves::Moves,
    pub ranked: Buffer<header::Candidate>,
    roles: RoleTable,
    register_sets: RegisterSets,
    fold_spill: Option<FoldSpill>,
    registers: Registers,
    /// The widest type of each bank.
    widest: [Type; 2],
    /// Whether that takes this function's vectors into account, which few functions need.
    knows_vectors: bool,
    /// What each occupied register holds.
    holds: ByRegister<u32>,
    /// At a join: how often each register's value comes in none.
    absent: ByRegister<u32>,
    /// The slots of the current instruction whose inputs are not in place.
    missing: u8,
    occupied: RegSet,
    /// Occupied registers whose values are not in their spill slots.
    dirty: RegSet,
    /// Occupied registers that only cache a constant, and are given up at no cost.
    soft: RegSet,
    /// The registers that the innermost loop's header fills, which passing values leave alone if they can.
    loop_regs: RegSet,
    loop_end: u32,
    /// The first choice for a value that wants nothing.
    easy: RegSet,
    /// The registers that parameters and results have arrived in since control last forked.
    arrived: RegSet,

    /// Whether the code so far may come before the prologue.
    is_bare: bool,
    block: u32,
    /// The snapshot at the end of the block before, if it has one.
    latest: u32,
    /// The index and position of the current instruction.
    index: u32,
    position: u32,
    block_end: u32,
    live_out: u64,
    frequency: u32,
}

#[cfg_attr(feature = "speed", inline(always))]
#[cfg_attr(not(feature = "speed"), inline(never))]
const fn bit(reg: usize) -> RegSet {
    1u64.wrapping_shl(reg as u32)
}

/// What two sets share, or the first if that is nothing.
#[cfg_attr(feature = "speed", inline(always))]
#[cfg_attr(not(feature = "speed"), inline(never))]
fn narrow(set: RegSet, to: RegSet) -> RegSet {
    if set & to != 0 { set & to } else { set }
}

impl<const UNITS: bool> Allocator<UNITS> {
    #[inline(never)]
    pub fn run(&mut self, target: &Target, func: &Function) -> Result<()> {
        let (backend, body) = (target.backend, &mut self.body);
        body.edits.clear();
        body.snapshots.clear();
        body.held.clear();
        body.edits.reserve_ahead(body.insts.len())?;
        body.snapshots.reserve_ahead(body.blocks.len() + body.loops.len())?;
        body.held.reserve_ahead(32 * body.blocks.len())?;
        self.registers = (backend.registers)(target, body);
        self.registers.banks = self.registers.banks.map(|bank| bank & !target.reserved);
        self.registers.preferred &= !body.contested;
        (body.registers, body.used) = (self.registers, 0);
        (self.roles, self.fold_spill) = (backend.roles, backend.extras.fold_spill);
        self.register_sets.set(backend.register_sets);
        self.is_bare = target.tuning().is_some_and(|it| it.unsaved != 0);
        self.widest = [backend.word, (backend.widest_float)(target)];
        if const { FLOATS } {
            (body.widest, body.overlapping, self.knows_vectors) = (Width::ONE, 0, false);
            if let Some(unit) = self.registers.float_unit.filter(|&unit| unit != self.widest[1]) {
                self.measure(backend, func, unit)?;
                if const { !UNITS } && self.body.overlapping != 0 {
                    return self.blocks_with_units();
                }
            }
        }
        self.blocks()
    }

    #[inline(always)]
    fn blocks(&mut self) -> Result<()> {
        (self.occupied, self.dirty, self.soft, self.arrived, self.index) = (0, 0, 0, 0, 0);
        self.missing = 0;
        for block in 0..self.body.blocks.count() {
            self.block(block)?;
        }
        Ok(())
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn block(&mut self, number: u32) -> Result<()> {
        let BlockInfo { within, live_out, frequency, .. } = self.body.blocks[number as usize];
        (self.block, self.position, self.block_end) = (number, self.body.start_of(number), self.body.end_of(number));
        (self.frequency, self.live_out, self.loop_end, self.loop_regs) = (frequency, live_out, 0, 0);
        if within != NONE {
            let Loop { mut live, parent, header, last, state, .. } = self.body.loops[within as usize];
            if header == number {
                cold_path();
                live |= self.body.loops.get(parent as usize).map_or(0, |outer| outer.live);
                self.body.loops[within as usize].live = live;
            } else {
                self.loop_regs = self.body.snapshots[state as usize].occupied;
            }
            self.body.blocks[number as usize].live_in |= live;
            (self.live_out, self.loop_end) = (live_out | live, self.body.end_of(last));
        }
        if number != 0 {
            self.enter(number)?;
        }
        self.easy = self.registers.preferred & !self.registers.saved & !self.loop_regs;
        let block = &mut self.body.blocks[number as usize];
        let (insts, forks) = (block.insts, block.edges.len() > 1);
        block.edits.0 = self.body.edits.count();
        // Before the compare, if there is one.
        let fork = if forks { insts.1.saturating_sub(2).max(insts.0) } else { NONE };
        for index in insts.0..insts.1 {
            self.index = index;
            if index == fork && self.arrived != 0 && !self.body.insts[index as usize].marks.contains(Marks::LOCKED) {
                cold_path();
                // On the way to an early exit, a saved register would need the prologue.
                if !(OPTIMISE
                    && self.is_bare
                    && self.body.used & self.registers.saved == 0
                    && self.body.early_exit(number).is_some())
                {
                    self.is_bare = false;
                    self.save_early()?;
                }
            }
            self.inst(index).map_err(|error| error.at(self.body.insts[self.index as usize].origin))?;
            self.position += 2;
        }
        self.body.blocks[number as usize].edits.1 = self.body.edits.count();
        self.leave(number)
    }

    /// Where control forks: moves the values that will cross calls into saved registers once, and not on each path.
    #[inline(never)]
    fn save_early(&mut self) -> Result<()> {
        let spare = self.registers.saved & !self.occupied;
        for from in Bits(if spare == 0 { 0 } else { self.heads(self.arrived & self.dirty) }) {
            let (value, it) = (self.holds[from], self.value(self.holds[from]));
            let free = self.runs(value, self.saved_for(it) & self.registers.banks[it.bank()] & !self.occupied);
            if free != 0 && it.is(Facts::CROSSES) && self.wants_saved(it) && it.outlives(self.block_end, self.live_out)
            {
                let to = self.prefer(value, free, 0);
                self.edit(EditKind::Copy, value, to, from)?;
                self.rename(from, to);
            }
        }
        self.arrived = 0;
        Ok(())
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn value(&self, value: u32) -> &Virtual {
        &self.body.virtuals[value as usize]
    }

    /// The register that holds a value, as a set; empty if none does.
    #[cfg_attr(feature = "speed", inline(always))]
    fn holder(&self, value: u32) -> RegSet {
        let reg = self.value(value).reg as usize % 64;
        let first = if self.holds[reg] == value { self.occupied & bit(reg) } else { 0 };
        self.extent(value).spread(first)
    }

    /// Whether a value is read after the uses that have been passed.
    #[cfg_attr(feature = "speed", inline(always))]
    fn lives_on(&self, it: &Virtual) -> bool {
        it.lives_on(self.block_end, self.live_out)
    }

    /// Passes a use of a value, and says whether it lives on.
    #[cfg_attr(feature = "speed", inline(always))]
    fn pass_use(&mut self, value: u32) -> bool {
        self.body.virtuals[value as usize].pass_use(self.body.nexts.pop().unwrap_or(Short::NONE), self.frequency);
        self.lives_on(self.value(value))
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn assign(&mut self, value: u32, reg: usize) {
        if UNITS {
            // A constant that is written over in part is gone.
            let span = self.span(value, reg);
            self.release(self.whole(span) & !span);
            Bits(span).for_each(|unit| self.holds[unit] = value);
        }
        self.holds[reg] = value;
        self.body.virtuals[value as usize].reg = reg as u8;
        self.occupied |= self.span(value, reg);
        self.claim(value, reg);
    }

    /// The registers that cost no save: those that calls clobber, and those used already.
    #[cfg_attr(feature = "speed", inline(always))]
    fn cheap(&self) -> RegSet {
        !self.registers.saved | self.body.used
    }

    /// Notes that a value is written to a register.
    #[cfg_attr(feature = "speed", inline(always))]
    fn claim(&mut self, value: u32, reg: usize) {
        self.body.used |= self.span(value, reg);
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn release(&mut self, regs: RegSet) {
        self.occupied &= !regs;
        self.dirty &= !regs;
        self.soft &= !regs;
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn edit(&mut self, kind: EditKind, value: u32, reg: usize, from: usize) -> Result<()> {
        Ok(self.body.edits.push(Edit {
            before: self.index.into(),
            value: value.into(),
            kind,
            reg: Reg(reg as u8),
            from: Reg(from as u8),
        })?)
    }

    /// Loads a value into a register, or makes it there.
    #[cfg_attr(feature = "speed", inline(always))]
    fn load(&mut self, value: u32, reg: usize) -> Result<()> {
        self.edit(if self.value(value).is(Facts::REMADE) { EditKind::Make } else { EditKind::Load }, value, reg, 0)
    }

    /// Empties a register, storing its value if need be.
    fn evict(&mut self, reg: usize) -> Result<()> {
        let value = self.holds[reg];
        if self.dirty & bit(reg) != 0 {
            self.edit(EditKind::Spill, value, reg, 0)?;
        }
        if self.soft & bit(reg) == 0 {
            // Joins and loop headers expect it back where it was.
            self.body.virtuals[value as usize].hint = Reg(reg as u8);
        }
        self.release(self.span(value, reg));
        Ok(())
    }

    /// Notes that a register's value is now in a free one.
    fn rename(&mut self, from: usize, to: usize) {
        let value = self.holds[from];
        let (dirty, soft) = (self.carried(self.dirty, value, from, to), self.carried(self.soft, value, from, to));
        self.release(self.span(value, from));
        self.assign(value, to);
        self.dirty |= dirty;
        self.soft |= soft;
    }

    /// Puts a new value in an empty register.
    #[cfg_attr(feature = "speed", inline(always))]
    fn define(&mut self, value: u32, reg: usize) -> Result<()> {
        let is_in_web = self.value(value).is(Facts::IN_WEB);
        self.dirty |= self.span(value, reg);
        self.assign(value, reg);
        if is_in_web {
            self.enter_web(value, Reg(reg as u8))?;
        }
        Ok(())
    }
}
