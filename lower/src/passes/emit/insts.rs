//! Emits one block's instructions, with the allocator's edits among them.

use super::trace::Step;
use super::{Constant, Emitter, Label};
use crate::ir::{Opcode, Value};
use crate::records::body::*;
use crate::records::code::CallSite;
use crate::records::error::{Cause, Result};
use crate::records::features::{MORE, OPTIMISE, RARE, SPEED};
use core::hint::cold_path;
use tablature_isa_macros::machine::Reg;

/// The marks of instructions that are not just emitted.
const UNUSUAL: Marks = Marks::DEAD
    .union(Marks::ASSEMBLY)
    .union(Marks::STORES_RESULT)
    .union(Marks::INVOKES)
    .union(Marks::RETURNS_TWICE)
    .union(Marks::LOCKS)
    .union(Marks::UNLOCKS);

impl Emitter<'_> {
    /// The base and offset of a value's spill slot.
    #[cfg_attr(feature = "speed", inline(always))]
    fn slot_of(&self, value: u32) -> (Reg, i32) {
        let (base, start) = self.frame.locals;
        (base, start.wrapping_add(self.body.virtuals[self.body.home(value) as usize].link.get() as i32))
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn spill(&mut self, value: u32, reg: Reg) -> Result<()> {
        let ty = self.body.virtuals[self.body.home(value) as usize].ty;
        #[cfg(feature = "optimise")]
        if let Some(home) = self.body.spill_register(value) {
            return (self.backend.copy)(self, ty, home, reg);
        }
        (self.backend.store)(self, ty, reg, self.slot_of(value))
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let it = &self.body.virtuals[edit.value.index()];
        if edit.kind == EditKind::Copy {
            (self.backend.copy)(self, it.ty, edit.reg, edit.from)
        } else {
            self.other_edit(edit, it)
        }
    }

    #[inline(never)]
    fn other_edit(&mut self, edit: &Edit, it: &Virtual) -> Result<()> {
        let backend = self.backend;
        match edit.kind {
            EditKind::Make => match Constant::of(self.func, Value(edit.value.get())) {
                Some(Constant::Undefined) => Ok(()),
                Some(constant) => (backend.constant)(self, self.func[Value(edit.value.get())].ty, edit.reg, &constant),
                None => (backend.load)(
                    self,
                    it.ty,
                    edit.reg,
                    self.address(INCOMING << 8 | LOCAL.slot(), it.link.get() as i32),
                ),
            },
            #[cfg(feature = "optimise")]
            EditKind::Load if let Some(home) = self.body.spill_register(edit.value.get()) => {
                (backend.copy)(self, it.ty, edit.reg, home)
            }
            EditKind::Load => (backend.load)(self, it.ty, edit.reg, self.slot_of(edit.value.get())),
            EditKind::Spill if it.is(Facts::STORED_AT_DEF) => Ok(()),
            EditKind::Spill | EditKind::Store => self.spill(edit.value.get(), edit.reg),
            EditKind::Copy | EditKind::Folded => Ok(()),
        }
    }

    pub(super) fn edits(&mut self, edits: Run, flags_live: bool) -> Result<()> {
        self.flags_live = flags_live;
        self.body.edits[edits.range()].iter().try_for_each(|edit| self.edit(edit))
    }

    /// Emits a block's instructions, but for the conditional branch that ends it, and all its edits.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn insts(&mut self, number: u32) -> Result<()> {
        let (body, block) = (self.body, &self.body.blocks[number as usize]);
        self.start_block(number)?;
        let end = block.insts.1 - (block.exit == Exit::Branch) as u32;
        let hoisted = self.scratch.layout.places[number as usize].hoisted;
        if !SPEED || self.has_locations || hoisted.0 != NONE {
            cold_path();
            return self.careful_insts(block, end, hoisted, |_, _| Ok(false)).map(drop);
        }
        let mut from = block.insts.0;
        for edit in &body.edits[block.edits.range()] {
            if edit.before != from {
                self.run(Run(core::mem::replace(&mut from, edit.before.get()), edit.before.get()))?;
            }
            self.edit_before(edit)?;
        }
        self.run(Run(from, end))
    }

    #[inline(always)]
    pub(super) fn start_block(&mut self, number: u32) -> Result<()> {
        let block = &self.body.blocks[number as usize];
        self.block = number;
        if block.stores_phi {
            cold_path();
            self.store_phis(block)?;
        }
        Ok(())
    }

    /// As [`Emitter::insts`], with source locations and the edits of an edge. Before each step of a block that shares its tail,
    /// `leaves` may end it, and then this says so.
    pub(super) fn careful_insts(
        &mut self,
        block: &BlockInfo,
        end: u32,
        hoisted: (u32, Run),
        leaves: impl FnMut(&mut Self, u32) -> Result<bool>,
    ) -> Result<bool> {
        if SPEED && !self.has_locations {
            return self.each_step::<false>(block, end, hoisted, leaves);
        }
        self.each_step::<true>(block, end, hoisted, leaves)
    }

    fn each_step<const MAY_LOCATE: bool>(
        &mut self,
        block: &BlockInfo,
        end: u32,
        hoisted: (u32, Run),
        mut leaves: impl FnMut(&mut Self, u32) -> Result<bool>,
    ) -> Result<bool> {
        let trace = |emitter: &mut Self, step| if MAY_LOCATE { emitter.trace(step) } else { Ok(()) };
        let mut edits = &self.body.edits[block.edits.range()];
        trace(self, Step::Block(self.block))?;
        for index in block.insts.0..block.insts.1 {
            let inst = &self.body.insts[index as usize];
            let call_location = if MORE && MAY_LOCATE && self.has_locations { self.locate(inst)? } else { None };
            loop {
                if OPTIMISE && leaves(self, index + block.edits.1 - edits.len() as u32)? {
                    return Ok(true);
                }
                let Some((edit, rest)) = edits.split_first().filter(|(edit, _)| edit.before == index) else { break };
                trace(self, Step::Edit(block.edits.1 - edits.len() as u32))?;
                self.edit_before(edit)?;
                edits = rest;
            }
            if index == hoisted.0 {
                trace(self, Step::Hoisted)?;
                self.edits(hoisted.1, inst.marks.contains(Marks::FLAGS_BEFORE))?;
            }
            trace(self, Step::Inst(index))?;
            if index != end {
                let start = self.offset();
                self.run(Run(index, index + 1))?;
                call_location.map_or(Ok(()), |location| self.note_location(start + 1, location))?;
            }
        }
        Ok(false)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn edit_before(&mut self, edit: &Edit) -> Result<()> {
        let inst = &self.body.insts[edit.before.index()];
        self.flags_live = inst.marks.contains(Marks::FLAGS_BEFORE);
        self.edit(edit).map_err(|error| error.at(inst.origin))
    }

    /// Emits instructions that have nothing between them.
    #[cfg_attr(feature = "speed", inline(always))]
    fn run(&mut self, insts: Run) -> Result<()> {
        let emit = self.backend.emit;
        for inst in &self.body.insts[insts.range()] {
            let emitted = if !inst.marks.intersects(UNUSUAL | Marks::FLAGS_AFTER) {
                self.flags_live = false;
                emit(self, inst)
            } else if inst.marks.intersects(UNUSUAL) {
                cold_path();
                self.marked(inst)
            } else {
                self.flags_live = true;
                emit(self, inst)
            };
            emitted.map_err(|error| error.at(inst.origin))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn store_phis(&mut self, block: &BlockInfo) -> Result<()> {
        let body = self.body;
        self.flags_live = false;
        self.trace(Step::Unknown)?;
        for phi in body.phis[block.phis.range()].iter().filter(|phi| phi.reg != Reg::NONE) {
            if body.virtuals[phi.value as usize].is(Facts::STORED_AT_DEF) {
                self.spill(phi.value, phi.reg)?;
            }
        }
        Ok(())
    }

    /// Notes that the call just emitted unwinds to its block's landing pad, or by way of a stub. Gives the pad's label.
    fn note_call_site(&mut self, stub: Option<Label>) -> Result<Label> {
        let edge = &self.body.edges[self.body.blocks[self.block as usize].edges.0 as usize + 1];
        let mut insts = self.func.insts(self.body.blocks[edge.to as usize].ir);
        let landing = insts.find(|&it| self.func[it].opcode == Opcode::LandingPad);
        let landing = landing.ok_or(&Cause::Invalid("a landing pad starts with `landingpad`"))?;
        let end = self.offset() - u32::from(self.after_return);
        self.code.call_sites.push(CallSite { end, pad: stub.map_or(edge.state, |it| it.0), landing })?;
        (self.barrier, self.invokes) = (self.offset(), false);
        Ok(Label(edge.state))
    }

    /// Right after a call: emits what must follow it, both where it returns and on the way to its landing pad.
    #[allow(dead_code, reason = "only some targets move the stack pointer for a call")]
    pub(crate) fn on_return_and_landing(&mut self, follow: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        if RARE && self.invokes {
            let (stub, past) = (self.label()?, self.label()?);
            let pad = self.note_call_site(Some(stub))?;
            self.branch(&self.backend.jump, past)?;
            self.bind(stub);
            self.mark_landing()?;
            follow(self)?;
            self.branch(&self.backend.jump, pad)?;
            self.bind(past);
        }
        follow(self)
    }

    /// Emits an instruction that has more to it: notes a call's landing pad, and stores results that are stored at once.
    #[inline(never)]
    fn marked(&mut self, inst: &MachineInst) -> Result<()> {
        let body = self.body;
        if inst.marks.contains(Marks::DEAD) {
            return Ok(());
        }
        self.flags_live = inst.marks.contains(Marks::FLAGS_AFTER);
        if RARE {
            self.invokes = inst.marks.contains(Marks::INVOKES);
        }
        if RARE && inst.marks.contains(Marks::ASSEMBLY) {
            self.assembly(inst)
        } else {
            (self.backend.emit)(self, inst)
        }?;
        let index = body.insts.element_offset(inst).unwrap_or(0) as u32;
        let position = 2 * (index + self.block) + 2;
        if RARE && inst.marks.intersects(Marks::LOCKS | Marks::UNLOCKS) {
            return self.bundle(inst);
        }
        if RARE && self.invokes {
            self.note_call_site(None)?;
        }
        if RARE && inst.marks.contains(Marks::RETURNS_TWICE) {
            self.mark_landing()?;
        }
        let extra = inst.marks.contains(Marks::EXTRA).then(|| body.extras[inst.slots[7] as usize].defs);
        let own = Bits(self.backend.roles[inst.row as usize].defs as u64).map(|slot| inst.slots[slot % 8]);
        for slot in own.chain(body.fixed[extra.unwrap_or_default().range()].iter().copied()) {
            let it = &body.virtuals[slot as usize >> 8];
            if it.is(Facts::STORED_AT_DEF) && it.def == position {
                self.spill(slot >> 8, Reg::of(slot))?;
            }
        }
        Ok(())
    }
}
