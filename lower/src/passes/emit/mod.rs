//! Emits the bytes: each block's instructions with the allocator's edits among them, in the order that `layout` picks.
//!
//! A branch's length is not known at first, so it takes one byte that stands for it. `relax` then finds the lengths
//! and copies the code once, with the branches in place.

mod assembly;
pub(crate) mod branches;
mod by_row;
mod constant;
mod data;
mod early;
mod expansions;
pub(crate) mod hardening;
mod insts;
mod landings;
mod layout;
mod literals;
mod locations;
mod neighbours;
mod relax;
mod relocate;
pub(crate) mod steps;
#[cfg(feature = "optimise")]
mod tails;
pub(crate) mod trace;
#[cfg(any(feature = "x86-64", feature = "aarch64"))]
pub(crate) mod zeroing;

#[cfg(feature = "speed")]
#[allow(unused_imports)]
pub(crate) use by_row::ByRow;
#[allow(unused_imports)]
pub(crate) use by_row::by_row;
pub use constant::Constant;
pub use literals::Literal;
pub use relocate::Relocated;

use crate::ir::{Buffer, Function, Module, Opcode, Room, Symbol, Value};
use crate::passes::backend::{Backend, Save, Target};
use crate::records::body::*;
use crate::records::code::{Code, Referent, Relocation, Unwind};
use crate::records::error::Result;
use crate::records::features::{LARGE, RARE, SPEED};
use crate::records::purpose::Numbers;
use tablature_isa_macros::machine::Reg;

/// Where the parts of the frame are, as the target's prologue lays them out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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
    /// The bytes of the block that it makes for its saves, if they are not pushed.
    pub(crate) block: u32,
    /// The bytes from the stack arguments down to the stack pointer, and to where the frame pointer points.
    pub(crate) depth: u32,
    pub(crate) anchor: u32,
    /// Whether the unwinding rules count from the frame pointer.
    pub(crate) is_anchored: bool,
}

/// A place in the code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Label(u32);

#[derive(Default)]
pub(crate) struct Scratch {
    pub layout: layout::Scratch,
    pub relax: relax::Scratch,
    #[cfg(feature = "optimise")]
    tails: tails::Tails,
    pub waiting: literals::Waiting,
    /// What the prologue has saved, for the epilogues.
    saves: Buffer<Save>,
    /// For each block, the label of the current block's edge to it.
    edge_to: Buffer<u32>,
    /// Constants in the read-only data, by offset and length, for reuse.
    pooled: Buffer<(u32, u32)>,
    /// What the next statement of inline assembly inherits, and why the last one failed.
    pub scope: crate::records::statement::Scope,
    pub assembly_error: Option<alloc::string::String>,
    /// For each block's and edge's label, whether an indirect branch may reach it. Empty if nothing asks.
    landings: Buffer<bool>,
    #[cfg(feature = "elf")]
    pub trace: trace::Trace,
    #[cfg(any(feature = "x86-64", feature = "aarch64"))]
    places: Buffer<crate::passes::backend::Place>,
}

#[cfg(any(feature = "check", feature = "elf"))]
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
    /// The bytes that the latest call has emitted after its return address.
    pub(crate) after_return: u8,
    backend: &'a Backend,
    scratch: &'a mut Scratch,
    block: u32,
    has_locations: bool,
    /// Whether the call that is being emitted has a landing pad, and has yet to be noted.
    invokes: bool,
    noted: neighbours::Noted,
    relocations: Numbers,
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
    let allocates = |inst: &MachineInst| inst.origin != Value::NONE && func[inst.origin].opcode == Opcode::StackAlloc;
    code.frame_grows = RARE && body.needs_frame_pointer && body.insts.iter().any(allocates);
    if SPEED {
        code.bytes.reserve(8 * body.insts.len())?;
    }
    scratch.pooled.clear();
    scratch.saves.clear();
    scratch.waiting.clear();
    let exits = early::find(target, func, body);
    layout::prepare(target.backend, func, body, &exits, &mut scratch.layout)?;
    #[cfg(feature = "optimise")]
    let tails = scratch.tails.find(target, func, body, |block| scratch.layout.falls(func, body, block))?;
    #[cfg(not(feature = "optimise"))]
    let tails = 0;
    scratch.relax.start(body.blocks.len() + body.edges.len() + tails)?;
    #[cfg(feature = "elf")]
    scratch.trace.steps.clear();
    let mut emitter = Emitter::new(target, module, func, body, scratch, code);
    emitter.start_protection()?;
    emitter.blocks(&exits)?;
    if emitter.offset() == 0 {
        // No two functions may have one address.
        (target.backend.pad)(&mut emitter, 1 << target.backend.unit_log2)?;
    }
    if let Some(finish) = target.backend.extras.finish {
        finish(&mut emitter)?;
    }
    emitter.name_labels()?;
    let Emitter { frame, state, relocations, .. } = emitter;
    if !LARGE {
        // The edits are done with, and leave their room to the final bytes.
        Room::gather(&mut [scratch.relax.draft.room(), body.edits.room()], 0);
    }
    Emitter { frame, state, relocations, ..Emitter::new(target, module, func, body, scratch, code) }.relax()
}

impl<'a> Emitter<'a> {
    #[inline(always)]
    fn new(
        target: &'a Target,
        module: &'a Module,
        func: &'a Function,
        body: &'a Body,
        scratch: &'a mut Scratch,
        code: &'a mut Code,
    ) -> Self {
        let none = (Reg::NONE, 0);
        Emitter {
            target,
            module,
            func,
            body,
            code,
            frame: Frame {
                locals: none,
                incoming: none,
                stack: Reg::NONE,
                saved: 0,
                size: 0,
                has_pointer: false,
                block: 0,
                depth: 0,
                anchor: 0,
                is_anchored: false,
            },
            flags_live: false,
            barrier: 0,
            state: [0; 12],
            after_return: 0,
            backend: target.backend,
            scratch,
            noted: neighbours::Noted::NONE,
            relocations: target.relocations.unwrap_or(target.backend.extras.relocations),
            block: 0,
            invokes: false,
            has_locations: !func.locations.is_empty(),
        }
    }

    #[inline(always)]
    pub(crate) fn saves(&mut self) -> &mut Buffer<Save> {
        &mut self.scratch.saves
    }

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
        if crate::records::features::UNWINDS { Ok(self.code.unwind.push((self.offset(), change))?) } else { Ok(()) }
    }

    /// Whether the function asks for small code.
    #[inline]
    pub fn prefers_size(&self) -> bool {
        self.body.is_for_size()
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

    /// Emits a table in line. Each entry has so many bytes, and counts the code's units from a distance.
    pub fn inline_table(&mut self, distances: &[i32], from: i32, bytes: usize) -> Result<()> {
        self.shifted_table(distances, from, bytes, self.backend.unit_log2)
    }

    /// The same, with entries that are shifted right by this much.
    #[inline(always)]
    pub(crate) fn shifted_table(&mut self, distances: &[i32], from: i32, bytes: usize, shift: u8) -> Result<()> {
        let (start, unit) = (self.offset(), 1 << self.backend.unit_log2);
        for distance in distances {
            self.code.bytes.extend(&(distance.wrapping_sub(from) >> shift).to_le_bytes()[..bytes.min(4)])?;
        }
        self.code.bytes.resize(start as usize + (distances.len() * bytes.min(4)).next_multiple_of(unit), 0)?;
        Ok(self.code.islands.push((start, self.offset()))?)
    }

    /// Notes that the next instruction is a trap with this code.
    pub fn trap(&mut self, code: u32) -> Result<()> {
        Ok(self.code.traps.push((self.offset(), code))?)
    }
}
