//! Emits the bytes: each block's instructions with the allocator's edits among them, in the order that `layout` picks.
//!
//! A branch's length is not known at first, so it takes one byte that stands for it. `relax` then finds the lengths
//! and copies the code once, with the branches in place.

mod by_row;
mod layout;
mod literals;
mod relax;

#[cfg(feature = "speed")]
#[allow(unused_imports)]
pub(crate) use by_row::ByRow;
#[allow(unused_imports)]
pub(crate) use by_row::by_row;
pub use literals::Literal;

use crate::backend::{Backend, Target};
use crate::body::*;
use crate::code::{CallSite, Code, Referent, Relocation, Unwind};
use crate::error::{Cause, Result};
use crate::features::{FLOATS, LARGE, MORE, RARE, SPEED, WIDE_TYPES};
use crate::ir::{Attributes, Block, Blocks, Buffer, Bytes, Function, Module, Opcode, Room, Symbol, Type, Value};
use core::hint::cold_path;
use tablature_isa_macros::machine::Reg;

/// The marks of instructions that are not just emitted.
const UNUSUAL: Marks = Marks::DEAD
    .union(Marks::ASSEMBLY)
    .union(Marks::STORES_RESULT)
    .union(Marks::INVOKES)
    .union(Marks::LOCKS)
    .union(Marks::UNLOCKS);

/// A value that is made wherever it is needed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Constant<'a> {
    /// An integer or pointer: sign-extended if it has 32 bits or more, else zero-extended.
    Int(i64),
    /// A float's bits.
    Float(u64),
    /// A vector's or a wide scalar's bytes.
    Wide(&'a [u8]),
    /// A symbol's address plus an offset.
    Symbol(Symbol, i64),
    /// An address in the frame: a base for [`Emitter::address`], and an offset.
    Frame(u32, i32),
    /// Anything.
    Undefined,
}

impl<'a> Constant<'a> {
    /// A vector's constant that is cast to a scalar keeps its bytes, and must be made in that scalar's bank.
    fn from_bytes(ty: Type, bytes: &'a [u8]) -> Constant<'a> {
        if ty.is_vector() || bytes.len() > 8 {
            return Constant::Wide(bytes);
        }
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match bytes.len() {
            _ if ty.is_float() => Constant::Float(bits),
            4 => Constant::Int((bits as i32).into()),
            _ => Constant::Int(bits as i64),
        }
    }

    /// What a value is, if it stands outside the stream and is no parameter.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn of(func: &'a Function, value: Value) -> Option<Constant<'a>> {
        let inst = &func[value];
        Some(match inst.opcode {
            Opcode::Const => Constant::Int(match inst.ty {
                Type::I1 | Type::I8 | Type::I16 => inst.int(0) & crate::select::hooks::low_bits(inst.ty.lane_bits()),
                _ => inst.int(0),
            }),
            Opcode::FConst if FLOATS => Constant::Float(inst.int(0) as u64),
            Opcode::WideConst if WIDE_TYPES => Constant::from_bytes(inst.ty, func.bytes(Bytes(inst.words[0]))),
            Opcode::SymbolAddr => Constant::Symbol(Symbol(inst.words[0]), inst.int(1)),
            Opcode::StackAddr => Constant::Frame(inst.words[0] << 8 | LOCAL.slot(), inst.words[1] as i32),
            Opcode::ImplicitDef => Constant::Undefined,
            _ => return None,
        })
    }
}

/// Where the parts of the frame are, as the target's prologue lays them out.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The base and offset of the stack slots and spill slots, aligned as the stack is at a call.
    pub locals: (Reg, i32),
    /// Those of the function's own stack arguments.
    pub incoming: (Reg, i32),
    /// The stack pointer.
    pub stack: Reg,
    /// The registers that the prologue saves.
    pub saved: u64,
    /// The bytes by which it lowers the stack pointer after that.
    pub size: u32,
    /// Whether it sets up a frame pointer.
    pub has_pointer: bool,
}

/// A place in the code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Label(u32);

#[derive(Default)]
pub(crate) struct Scratch {
    pub layout: layout::Scratch,
    pub relax: relax::Scratch,
    pub waiting: literals::Waiting,
    /// For each block, the label of the current block's edge to it.
    edge_to: Buffer<u32>,
    /// Constants in the read-only data, by offset and length, for reuse.
    pooled: Buffer<(u32, u32)>,
}

#[cfg(feature = "check")]
impl Scratch {
    /// The edits of one of a block's edges that went before its branch, and the instruction that they precede.
    pub fn hoisted(&self, block: u32) -> (u32, Run) {
        self.layout.places[block as usize].hoisted
    }
}

/// What a target's emitting functions work with.
pub struct Emitter<'a> {
    /// The target.
    pub target: &'a Target,
    /// The module.
    pub module: &'a Module,
    /// The function.
    pub func: &'a Function,
    /// What is known of it.
    pub body: &'a Body,
    /// The output so far. Offsets in it are corrected once branches have their lengths.
    pub code: &'a mut Code,
    /// The frame.
    pub frame: Frame,
    /// Whether the flags must survive what is being emitted. For an instruction: whether they are live after it.
    pub flags_live: bool,
    /// The offset of the latest label or branch. A target may rewrite what it has emitted since.
    pub barrier: u32,
    /// The target's own, for what it carries from one instruction to the next. Zeros at the start of a function.
    pub state: [u32; 12],
    backend: &'a Backend,
    scratch: &'a mut Scratch,
    block: u32,
    has_locations: bool,
}

#[inline(never)]
pub(crate) fn run(
    target: &Target,
    module: &Module,
    func: &Function,
    body: &mut Body,
    scratch: &mut Scratch,
    code: &mut Code,
) -> Result<()> {
    scratch.relax.lend_draft(&mut code.bytes);
    code.clear();
    (code.align_log2, code.spills) = (target.backend.unit_log2, body.spilled.count());
    if SPEED {
        code.bytes.reserve(8 * body.insts.len())?;
    }
    scratch.pooled.clear();
    scratch.waiting.clear();
    scratch.relax.start(body.blocks.len() + body.edges.len())?;
    layout::prepare(target.backend, func, body, &mut scratch.layout)?;
    let none = (Reg::NONE, 0);
    let frame = Frame { locals: none, incoming: none, stack: Reg::NONE, saved: 0, size: 0, has_pointer: false };
    let (backend, flags_live, state) = (target.backend, false, [0; 12]);
    let mut emitter = Emitter {
        target,
        module,
        func,
        body,
        code,
        frame,
        flags_live,
        barrier: 0,
        state,
        backend,
        scratch,
        block: 0,
        has_locations: !func.locations.is_empty(),
    };
    (backend.prologue)(&mut emitter)?;
    emitter.blocks()?;
    if let Some(finish) = backend.finish {
        finish(&mut emitter)?;
    }
    emitter.name_labels()?;
    if !LARGE {
        // The edits are done with, and leave their room to the final bytes.
        let Emitter { frame, flags_live, barrier, state, block, has_locations, .. } = emitter;
        Room::gather(&mut [scratch.relax.draft.room(), body.edits.room()], 0);
        let body = &*body;
        return Emitter {
            target,
            module,
            func,
            body,
            code,
            frame,
            flags_live,
            barrier,
            state,
            backend,
            scratch,
            block,
            has_locations,
        }
        .relax();
    }
    emitter.relax()
}

impl Emitter<'_> {
    /// The offset of the next byte.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn offset(&self) -> u32 {
        self.code.bytes.count()
    }

    /// Appends one instruction, which `encode` writes at the start of its array and gives the length of.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn encode(&mut self, encode: impl FnOnce(&mut [u8; 16]) -> usize) -> Result<()> {
        self.code.bytes.reserve(16)?;
        self.encode_in_room(encode);
        Ok(())
    }

    /// As [`Emitter::encode`] if there is room already, and says whether there was. It calls nothing, so a function that
    /// only does this needs no frame.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(crate) fn encode_in_room<const N: usize>(&mut self, encode: impl FnOnce(&mut [u8; N]) -> usize) -> bool {
        let code = &mut *self.code;
        let has_room = code.bytes.write_in_room(encode);
        code.instructions += u32::from(has_room);
        has_room
    }

    /// Notes that the bytes at an offset need an address.
    #[inline]
    pub fn relocate(&mut self, offset: u32, kind: u16, referent: Referent, addend: i64) -> Result<()> {
        Ok(self.code.relocations.push(Relocation { offset, kind, referent, addend })?)
    }

    /// Notes a change to the frame, from the next byte on.
    pub fn unwind(&mut self, change: Unwind) -> Result<()> {
        if crate::features::UNWINDS { Ok(self.code.unwind.push((self.offset(), change))?) } else { Ok(()) }
    }

    /// Whether the function asks for small code.
    #[inline]
    pub fn prefers_size(&self) -> bool {
        self.body.attributes.intersects(Attributes::OPT_SIZE | Attributes::MIN_SIZE)
    }

    /// Whether a symbol's address needs no indirection.
    #[inline]
    pub fn is_local(&self, symbol: Symbol) -> bool {
        self.target.is_local(self.module, symbol)
    }

    /// The register and offset that a base and an offset stand for. The base may be a part of the frame.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn address(&self, base: u32, offset: i32) -> (Reg, i32) {
        let ((reg, start), within) = match (Reg::of(base), base >> 8) {
            (SPILL, value) if RARE && (value as usize) < self.body.virtuals.len() => {
                (self.frame.locals, self.body.virtuals[self.body.home(value) as usize].link.get())
            }
            (LOCAL, INCOMING) => (self.frame.incoming, 0),
            (LOCAL, OUTGOING) => ((self.frame.stack, 0), 0),
            (LOCAL, slot) => match self.body.slot_offsets[slot as usize] {
                at if RARE && at & Body::PINNED != 0 => ((self.frame.stack, 0), at & !Body::PINNED),
                at => (self.frame.locals, at),
            },
            (reg, _) => return (reg, offset),
        };
        (reg, start.wrapping_add(within as i32).wrapping_add(offset))
    }

    /// Notes that the next instruction is a trap with this code.
    pub fn trap(&mut self, code: u32) -> Result<()> {
        Ok(self.code.traps.push((self.offset(), code))?)
    }

    /// The offset in the read-only data of these bytes, aligned to their length's power of two.
    pub fn pool(&mut self, bytes: &[u8]) -> Result<u32> {
        let data = &mut self.code.data;
        let is_equal = |&&(start, length): &&(u32, u32)| data[start as usize..][..length as usize] == *bytes;
        if let Some(&(start, _)) = self.scratch.pooled.iter().rev().take(32).find(is_equal) {
            return Ok(start);
        }
        let start = self.align_data(bytes.len().next_power_of_two().min(16))?;
        self.code.data.extend(bytes)?;
        self.scratch.pooled.push((start, bytes.len() as u32))?;
        Ok(start)
    }

    fn align_data(&mut self, align: usize) -> Result<u32> {
        self.code.data_align_log2 = self.code.data_align_log2.max(align.ilog2() as u8);
        self.code.data.resize(self.code.data.len().next_multiple_of(align), 0)?;
        Ok(self.code.data.count())
    }

    /// Makes [`Emitter::edge_label`] answer for a block's edges.
    fn index_edges(&mut self, block: u32) -> Result<()> {
        self.scratch.edge_to.resize(self.scratch.edge_to.len().max(self.body.blocks.len()), 0)?;
        for edge in &self.body.edges[self.body.blocks[block as usize].edges.range()] {
            self.scratch.edge_to[edge.to as usize] = edge.state;
        }
        Ok(())
    }

    fn edge_label(&self, to: Block) -> Label {
        Label(self.scratch.edge_to[self.body.numbers[to.index()] as usize])
    }

    /// The entries of the jump table of the `branchtable` that ends the current block.
    fn table(&mut self) -> Result<Blocks> {
        self.index_edges(self.block)?;
        let last = self.func.last(self.body.blocks[self.block as usize].ir).map(|last| &self.func[last]);
        let last =
            last.filter(|last| last.opcode == Opcode::BranchTable).ok_or(&Cause::Invalid("a table has a branch"))?;
        Ok(Blocks(last.words[1]))
    }

    /// Puts the current block's jump table in the read-only data, and gives its offset. Each entry is its target's
    /// distance from the table, plus `bias`, in 32 bits; `kind` is the relocation for a 32-bit distance from its place.
    pub fn jump_table(&mut self, kind: u16, bias: i64) -> Result<u32> {
        let (table, start) = (self.table()?, self.align_data(4)?);
        for &block in self.func.block_list(table) {
            let offset = self.code.data.count();
            // Until the labels have their offsets, the entry itself holds its label.
            self.code.data.extend(&self.edge_label(block).0.to_le_bytes())?;
            let addend = (offset - start) as i64 + bias;
            self.code.data_relocations.push(Relocation { offset, kind, referent: Referent::Code, addend })?;
        }
        Ok(start)
    }

    /// Gives each label symbol the label that a jump to its address must reach.
    fn name_labels(&mut self) -> Result<()> {
        if !RARE || self.func.labels.is_empty() {
            return Ok(());
        }
        self.scratch.edge_to.clear();
        (0..self.body.blocks.count())
            .try_for_each(|block| self.scratch.edge_to.push(self.scratch.layout.label(block)))?;
        let mut seen = false;
        for (number, block) in self.body.blocks.iter().enumerate() {
            if self.func.last(block.ir).is_some_and(|last| self.func[last].opcode == Opcode::BranchIndirect) {
                if core::mem::replace(&mut seen, true) {
                    return Err(Cause::Invalid("indirect branches are merged before selection").refusal());
                }
                self.index_edges(number as u32)?;
            }
        }
        for &(symbol, block) in self.func.labels.iter() {
            // Nothing may jump to a block that is unreachable, so any address will do.
            let label = if (**self.body.numbers)[block.index()] == NONE { 0 } else { self.edge_label(block).0 };
            self.code.labels.push((symbol, label))?;
        }
        Ok(())
    }

    /// The base and offset of a value's spill slot.
    #[cfg_attr(feature = "speed", inline(always))]
    fn slot_of(&self, value: u32) -> (Reg, i32) {
        let (base, start) = self.frame.locals;
        (base, start.wrapping_add(self.body.virtuals[self.body.home(value) as usize].link.get() as i32))
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn spill(&mut self, value: u32, reg: Reg) -> Result<()> {
        let ty = self.body.virtuals[self.body.home(value) as usize].ty;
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
            EditKind::Load => (backend.load)(self, it.ty, edit.reg, self.slot_of(edit.value.get())),
            EditKind::Spill if it.is(Facts::STORED_AT_DEF) => Ok(()),
            EditKind::Spill | EditKind::Store => self.spill(edit.value.get(), edit.reg),
            EditKind::Copy | EditKind::Folded => Ok(()),
        }
    }

    fn edits(&mut self, edits: Run, flags_live: bool) -> Result<()> {
        self.flags_live = flags_live;
        self.body.edits[edits.range()].iter().try_for_each(|edit| self.edit(edit))
    }

    /// Emits a block's instructions, but for the conditional branch that ends it, and all its edits.
    #[cfg_attr(feature = "speed", inline(always))]
    fn insts(&mut self, number: u32) -> Result<()> {
        let (body, block) = (self.body, &self.body.blocks[number as usize]);
        self.block = number;
        if block.stores_phi {
            cold_path();
            self.store_phis(block)?;
        }
        let end = block.insts.1 - (block.exit == Exit::Branch) as u32;
        let hoisted = self.scratch.layout.places[number as usize].hoisted;
        if !SPEED || self.has_locations || hoisted.0 != NONE {
            cold_path();
            return self.careful_insts(block, end, hoisted);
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

    /// The same, with source locations and the edits of an edge.
    #[inline(never)]
    fn careful_insts(&mut self, block: &BlockInfo, end: u32, hoisted: (u32, Run)) -> Result<()> {
        let mut edits = &self.body.edits[block.edits.range()];
        for index in block.insts.0..block.insts.1 {
            let inst = &self.body.insts[index as usize];
            if MORE && self.has_locations {
                self.locate(inst.origin)?;
            }
            while let Some((edit, rest)) = edits.split_first().filter(|(edit, _)| edit.before == index) {
                self.edit_before(edit)?;
                edits = rest;
            }
            if index == hoisted.0 {
                self.edits(hoisted.1, inst.marks.contains(Marks::FLAGS_BEFORE))?;
            }
            if index != end {
                self.run(Run(index, index + 1))?;
            }
        }
        Ok(())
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
        for phi in body.phis[block.phis.range()].iter().filter(|phi| phi.reg != Reg::NONE) {
            if body.virtuals[phi.value as usize].is(Facts::STORED_AT_DEF) {
                self.spill(phi.value, phi.reg)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn assembly(&mut self, inst: &MachineInst) -> Result<()> {
        let it = &self.body.assembly[inst.slots[0] as usize];
        if it.frame_pointer & !self.body.registers.banks[0] != 0 {
            return Err(
                Cause::Unsupported("inline assembly that takes the frame pointer of a function with one").refusal()
            );
        }
        if it.align_log2 > self.backend.unit_log2 {
            self.align(it.align_log2)?;
        }
        let offset = self.offset();
        self.code.bytes.extend(&it.bytes)?;
        it.islands.iter().try_for_each(|&(from, to)| self.code.islands.push((offset + from, offset + to)))?;
        if !it.unfinished.is_empty() {
            let mut text = Buffer::new();
            text.extend(&it.unfinished)?;
            self.code.unfinished.push(crate::assemble::Unfinished { offset, features: self.target.features, text })?;
        }
        (self.barrier, self.code.instructions) = (self.offset(), self.code.instructions + it.instructions);
        Ok(())
    }

    fn locate(&mut self, origin: Value) -> Result<()> {
        let (offset, known) = (self.offset(), &mut self.code.locations);
        match self.func.locations.get(origin.index()) {
            Some(&location @ 1..) if known.last().is_none_or(|last| last.1 != location) => {
                if known.last().is_some_and(|last| last.0 >= offset) {
                    known.pop();
                }
                Ok(known.push((offset, location))?)
            }
            _ => Ok(()),
        }
    }

    /// Emits an instruction that has more to it: notes a call's landing pad, and stores results that are stored at once.
    #[inline(never)]
    fn marked(&mut self, inst: &MachineInst) -> Result<()> {
        let body = self.body;
        if inst.marks.contains(Marks::DEAD) {
            return Ok(());
        }
        self.flags_live = inst.marks.contains(Marks::FLAGS_AFTER);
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
        if RARE && inst.marks.contains(Marks::INVOKES) {
            let edge = &body.edges[body.blocks[self.block as usize].edges.0 as usize + 1];
            let mut insts = self.func.insts(body.blocks[edge.to as usize].ir);
            let landing = insts.find(|&it| self.func[it].opcode == Opcode::LandingPad);
            let landing = landing.ok_or(&Cause::Invalid("a landing pad starts with `landingpad`"))?;
            self.code.call_sites.push(CallSite { end: self.offset(), pad: edge.state, landing })?;
            self.barrier = self.offset();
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
