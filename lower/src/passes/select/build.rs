//! What rules, hooks and calling conventions build with: operands, new values and machine instructions.

use super::Selector;
use crate::ir::{Block, Inst, Opcode, Type, Value};
use crate::records::body::*;
use crate::records::error::Result;
use core::hint::cold_path;
use tablature_isa_macros::machine::{Reg, RegSet};

impl Selector<'_> {
    /// Makes sure that a value's instruction is selected.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn need(&mut self, value: Value) {
        self.body.virtuals[value.index()].facts |= Facts::NEEDED;
    }

    /// Whether an instruction selected so far reads a value.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn is_needed(&self, value: Value) -> bool {
        self.body.virtuals[value.index()].is(Facts::NEEDED)
    }

    /// The slot of an operand that reads a value.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn read(&mut self, value: Value) -> u32 {
        self.need(value);
        Selector::slot(value)
    }

    /// The slot of an operand that names a value.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn slot(value: Value) -> u32 {
        value.0 << 8 | VIRTUAL.slot()
    }

    /// Makes `value` another name for `source`.
    pub fn same(&mut self, value: Value, source: Value) -> Result<()> {
        self.need(source);
        if self.func[source].opcode == Opcode::FakeDef {
            self.give_block(source)?;
        }
        let it = &mut self.body.virtuals[value.index()];
        (it.facts, it.link) = (it.facts | Facts::ALIAS, source.0.into());
        Ok(self.scratch.aliases.push(value.0)?)
    }

    /// Makes an earlier instruction of the root's block, which nothing has read since, another name for a temporary.
    #[cfg(feature = "thumb")]
    pub(crate) fn take_over(&mut self, value: Value, temporary: Value) -> Result<()> {
        self.body.virtuals[value.index()].facts.remove(Facts::NEEDED);
        self.same(value, temporary)
    }

    /// A temporary is in no block. Under another name it may outlive the root's, so liveness must know where it starts.
    #[cold]
    fn give_block(&mut self, temporary: Value) -> Result<()> {
        if self.func.block_of(temporary) == Block::NONE {
            let (block, next) = (self.func.block_of(self.root), self.after_results()?);
            self.func.link(temporary, block, next);
        }
        Ok(())
    }

    /// The instruction after the root and its results. The walk has passed that place.
    fn after_results(&self) -> Result<Value> {
        let mut later = core::iter::successors(self.func.next(self.root), |&at| self.func.next(at));
        let found = later.find(|&at| self.func[at].opcode != Opcode::Result);
        Ok(found.ok_or(&crate::Cause::Invalid("a block ends in a terminator"))?)
    }

    /// Gives one of the root's results the bits of a temporary that the root's instructions so far have written.
    #[cfg(feature = "assembler")]
    pub(crate) fn define_as_cast(&mut self, result: Value, bits: Value) -> Result<()> {
        let (root, cast) = (self.root, Inst::unary(Opcode::Bitcast, self.func[result].ty, bits));
        self.root = self.insert(self.after_results()?, cast)?;
        self.same(result, self.root)?;
        self.select(self.root, super::Goal::Instruction).ok_or_else(|| self.failure())?;
        self.root = root;
        Ok(())
    }

    pub(super) fn track(&mut self, value: Value) -> Result<Value> {
        if value.index() == self.body.virtuals.len() {
            self.body.virtuals.push(Virtual::NEW)?;
        }
        Ok(value)
    }

    /// A new virtual register, for use within the block, unless [`Selector::same`] makes it a result.
    pub fn temporary(&mut self, ty: Type) -> Result<Value> {
        let value = self.func.add(Inst::new(Opcode::FakeDef, ty, [0; 3]))?;
        self.track(value)
    }

    /// A constant, stack address or symbol address.
    pub fn constant(&mut self, inst: Inst) -> Result<Value> {
        let value = self.func.constant(inst)?;
        self.track(value)
    }

    /// An integer constant.
    pub fn int(&mut self, ty: Type, bits: i64) -> Result<Value> {
        let value = self.func.int(ty, bits)?;
        self.track(value)
    }

    /// The address of a byte of a stack slot, which may be [`INCOMING`] or [`OUTGOING`].
    pub fn stack_address(&mut self, slot: u32, offset: u32) -> Result<Value> {
        self.constant(Inst::new(Opcode::StackAddr, Type::PTR, [slot, offset, 0]))
    }

    /// Adds a legal IR instruction before the root, or before another that is not selected yet.
    pub fn insert(&mut self, before: Value, inst: Inst) -> Result<Value> {
        let value = self.func.insert_before(before, inst)?;
        self.track(value)
    }

    /// Adds a machine instruction after those that the root has so far.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn push(&mut self, mut inst: MachineInst) -> Result<()> {
        (inst.origin, inst.marks) = (self.root, inst.marks | self.marks);
        Ok(self.body.insts.push(inst)?)
    }

    /// Makes the next instruction that [`Selector::push_fixed`] adds read a value in a register.
    #[inline]
    pub fn fixed_use(&mut self, value: Value, reg: Reg) -> Result<()> {
        self.need(value);
        Ok(self.body.fixed.push(value.0 << 8 | reg.slot())?)
    }

    /// Adds an instruction with the fixed uses given since the last, these fixed results, and these clobbers.
    pub fn push_fixed(&mut self, inst: MachineInst, defs: &[(Value, Reg)], clobbers: RegSet) -> Result<()> {
        let uses_end = self.body.fixed.count();
        for &(value, reg) in defs {
            self.body.fixed.push(value.0 << 8 | reg.slot())?;
        }
        self.push_extra(inst, uses_end, clobbers)
    }

    pub(super) fn push_extra(&mut self, mut inst: MachineInst, uses_end: u32, clobbers: RegSet) -> Result<()> {
        let (uses, defs) = (Run(self.fixed_start, uses_end), Run(uses_end, self.body.fixed.count()));
        self.fixed_start = defs.1;
        (inst.slots[7], inst.marks) = (self.body.extras.count(), inst.marks | Marks::EXTRA | Marks::KEEP);
        self.body.extras.push(Extra { uses, defs, clobbers })?;
        self.push(inst)
    }

    /// For a hook: takes a step that may fail, as [`Selector::check`] says.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn try_to<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = step(self);
        self.check(result)
    }

    /// A vector or a wide scalar that is a constant.
    pub fn wide_constant(&mut self, ty: Type, bytes: &[u8]) -> Result<Value> {
        // Those that rules have asked for lately are among the last values, and an equal one saves a register.
        let mut latest = (0..self.func.value_count() as u32).rev().take(64).map(Value);
        let is_equal = |inst: &Inst| {
            inst.opcode == Opcode::WideConst
                && inst.ty == ty
                && self.func.bytes(crate::ir::Bytes(inst.words[0])) == bytes
        };
        if let Some(equal) = latest.find(|&value| is_equal(&self.func[value])) {
            return Ok(equal);
        }
        let bytes = self.func.add_bytes(bytes)?;
        self.constant(Inst::new(Opcode::WideConst, ty, [bytes.0, 0, 0]))
    }

    /// For a hook: whether a step worked. If not, the error ends selection once the hook declines.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        let keep = |error| {
            cold_path();
            self.error = Some(error);
        };
        result.map_err(keep).ok()
    }
}
