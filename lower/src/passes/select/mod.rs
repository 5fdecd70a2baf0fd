//! Selects machine instructions, walking backward through the blocks and their instructions.
//!
//! An instruction is selected only if it has an effect, or one selected before reads its value from a register. So
//! folding needs no bookkeeping: a producer that all its users fold is never asked for, and dead code vanishes.
//! Constants, stack addresses and symbols get no instruction here; the allocator makes them where they are needed.
//!
//! In a register, the bits above a narrow integer's are unspecified, an `i1`'s too. But a narrow load, and a narrow
//! constant, fill 32 bits with zeros, and rules may declare more; see `known`.

#[cfg(any(all(feature = "optimise", feature = "thumb"), feature = "aarch64"))]
mod anchors;
mod build;
mod calls;
pub mod hooks;
mod indexed;
mod known;
mod marks;
mod matcher;
mod operations;
mod phis;
mod repeats;
#[cfg(feature = "speed")]
mod shortcuts;
mod tail;
pub mod vocabulary;

pub use hooks::HookFn;
#[cfg(feature = "speed")]
pub use shortcuts::Shortcuts;
#[cfg(feature = "speed")]
#[doc(hidden)]
pub use shortcuts::Source;

/// Derives [`Extras::shortcuts`](crate::authoring::backend::Extras::shortcuts) from the static back end that will have them,
/// and its constant [`Rules`](crate::authoring::backend::Rules).
#[cfg(feature = "speed")]
#[macro_export]
#[doc(hidden)]
macro_rules! __shortcuts {
    ($backend:expr, $rules:expr) => {{
        struct Source;
        impl $crate::authoring::select::Source for Source {
            const RULES: $crate::authoring::backend::Rules = $rules;
            const BACKEND: &'static $crate::authoring::backend::Backend = &$backend;
        }
        static SHORTCUTS: $crate::authoring::select::Shortcuts = $crate::authoring::select::Shortcuts::of::<Source>();
        Some(&SHORTCUTS)
    }};
}

/// With the `speed` feature, derives [`Extras::shortcuts`](crate::authoring::backend::Extras::shortcuts) from some rules.
#[cfg(not(feature = "speed"))]
#[macro_export]
#[doc(hidden)]
macro_rules! __shortcuts {
    ($backend:expr, $rules:expr) => {
        None
    };
}

/// Functions that stand for some of a target's rules. There are none without the `speed` feature.
#[cfg(not(feature = "speed"))]
pub enum Shortcuts {}

use crate::ir::{Block, Buffer, Function, Inst, Module, Opcode, Traits, Type, TypeSet, Value};
use crate::passes::backend::{Place, Target};
use crate::records::body::*;
use crate::records::error::{Cause, Refusal, Result};
use crate::records::features::{FLOATS, LARGE, RARE, SPEED, WIDE_TYPES};
use core::hint::cold_path;
use matcher::Goal;

/// The types that live in the second bank of registers.
pub(crate) const FLOAT_BANK: TypeSet = TypeSet::FLOAT.or(TypeSet::VECTOR);

/// The most bytes in a register.
const WIDEST: usize = if TypeSet::V256.is_empty() { 16 } else { 32 };

/// The selector's reusable buffers.
#[derive(Default)]
pub(crate) struct Scratch {
    places: Buffer<Place>,
    /// Values that are other names, last first.
    aliases: Buffer<u32>,
    /// Registers that are read on entry, and that no parameter names.
    extra_params: Buffer<u32>,
    /// For each IR block, the last block with phis that it was seen to lead to, and where that edge's arguments start.
    edge_from: Buffer<(u32, u32)>,
    /// See [`Selector::with_notes`].
    #[cfg(any(feature = "x86-64", feature = "armv7"))]
    notes: Buffer<u32>,
    #[cfg(feature = "speed")]
    dispatch: shortcuts::Dispatch,
    /// The rule that took each IR instruction: the place of its table, and its number there.
    #[cfg(feature = "std")]
    pub fired: Option<Buffer<(Value, u8, bool, u16)>>,
}

/// What rules' hooks and a target's calling convention work with.
pub struct Selector<'a> {
    /// The function. Instructions that a hook inserts before [`Selector::root`] are selected next.
    pub func: &'a mut Function,
    /// Its module.
    pub module: &'a Module,
    /// The target.
    pub target: &'a Target,
    /// What is known of the function so far.
    pub body: &'a mut Body,
    /// The instruction being selected.
    pub root: Value,
    scratch: &'a mut Scratch,
    block: Block,
    /// The marks of the instructions being selected.
    marks: Marks,
    #[cfg(any(all(feature = "optimise", feature = "thumb"), feature = "aarch64"))]
    anchors: [anchors::Anchor; 4],
    /// How many conditions the block has put in the flags.
    conditions: u32,
    /// Where the fixed uses of the instruction being built start.
    fixed_start: u32,
    /// Whether a tail call passes arguments on the stack, in the place of this function's own.
    overwrites_arguments: bool,
    /// Whether the instruction just selected never returns.
    ends: bool,
    /// Where the block's machine instructions start, if nothing follows the block.
    dead_end: Option<u32>,
    /// Whether the rules that match are recorded.
    #[cfg(feature = "std")]
    is_watched: bool,
    /// The back end's, which is asked for most instructions.
    index: Option<fn(&mut Selector<'_>) -> bool>,
    /// What a hook failed with.
    error: Option<Refusal>,
}

#[inline(never)]
pub(crate) fn run(
    target: &Target,
    module: &Module,
    func: &mut Function,
    body: &mut Body,
    scratch: &mut Scratch,
) -> Result<()> {
    (body.has_calls, body.needs_frame_pointer, body.returns_twice, body.outgoing) = (false, false, false, 0);
    body.insts.clear();
    body.extras.clear();
    if RARE {
        body.assembly.clear();
    }
    body.fixed.clear();
    body.insts.reserve_ahead(func.value_count())?;
    body.virtuals.clear();
    body.virtuals.reserve_ahead(func.value_count() + func.value_count() / 4)?;
    body.virtuals.resize(func.value_count(), Virtual::NEW)?;
    body.slot_offsets.reset(func.slots.len(), 0)?;
    scratch.aliases.clear();
    scratch.extra_params.clear();
    let (root, block, marks) = (Value::NONE, Block(0), Marks::empty());
    #[cfg(feature = "speed")]
    scratch.dispatch.prepare(target.backend);
    let mut selector = Selector {
        #[cfg(feature = "std")]
        is_watched: scratch.fired.is_some(),
        dead_end: None,
        index: target.backend.extras.index,
        func,
        module,
        target,
        body,
        root,
        scratch,
        block,
        marks,
        #[cfg(any(all(feature = "optimise", feature = "thumb"), feature = "aarch64"))]
        anchors: [(Value::NONE, 0, Value::NONE); _],
        conditions: 0,
        fixed_start: 0,
        overwrites_arguments: false,
        ends: false,
        error: None,
    };
    selector.read_phis()?;
    for number in (0..selector.body.blocks.len()).rev() {
        selector.block(number)?;
    }
    selector.finish()?;
    #[cfg(feature = "vectors")]
    target.backend.rules.iter().filter_map(|rules| rules.finish).try_for_each(|finish| finish(&mut selector))?;
    Ok(())
}

impl Selector<'_> {
    #[cfg_attr(feature = "speed", inline(always))]
    fn block(&mut self, number: usize) -> Result<()> {
        let BlockInfo { ir, exit, edges, phis, has_arguments, .. } = self.body.blocks[number];
        let start = self.body.insts.count();
        (self.block, self.dead_end) = (ir, edges.is_empty().then_some(start));
        if has_arguments {
            self.need_arguments(number);
        }
        let mut at = self.func.last(ir);
        if matches!(exit, Exit::Jump | Exit::Invoke) {
            at = at.and_then(|last| self.func.prev(last));
        }
        if self.walk(at.unwrap_or(Value::NONE)).is_none() {
            return Err(self.failure());
        }
        if !phis.is_empty() {
            self.name_single_phis(number)?;
        }
        if number == 0 {
            cold_path();
            self.entry()?;
        }
        if core::mem::take(&mut self.conditions) > 1 {
            cold_path();
            self.drop_repeated_tests(start as usize);
        }
        if let Some(peephole) = self.target.backend.extras.peephole {
            peephole(self.target, &mut self.body.insts[start as usize..]);
        }
        self.body.blocks[number].insts = Run(start, self.body.insts.count());
        Ok(())
    }

    /// Selects what is wanted of an instruction and those before it.
    #[cfg_attr(feature = "speed", inline(always))]
    fn walk(&mut self, mut value: Value) -> Option<()> {
        while let Some((inst, before)) = self.func.with_prev(value) {
            let traits = inst.opcode.traits();
            if traits.contains(Traits::ACTS) || traits.contains(Traits::LOADS) && !inst.mem().is_simple() {
                self.marks = Marks::KEEP;
            } else if inst.opcode == Opcode::Phi {
                break;
            } else if self.body.virtuals[value.index()].is(Facts::NEEDED) {
                self.marks = Marks::empty();
            } else {
                value = before;
                continue;
            }
            self.select_root(value, inst.opcode)?;
            value = self.func.with_prev(self.root)?.1;
        }
        Some(())
    }

    /// Selects an instruction. Its machine instructions come in order, and are left last first, as all others are.
    #[cfg_attr(feature = "speed", inline(always))]
    fn select_root(&mut self, value: Value, opcode: Opcode) -> Option<()> {
        let first = self.body.insts.len();
        self.root = value;
        self.select_as(value, opcode, Goal::Instruction)?;
        match self.body.insts.len() - first {
            0 | 1 => {}
            2 if SPEED => self.body.insts.swap(first, first + 1),
            _ => {
                cold_path();
                self.body.insts[first..].reverse()
            }
        }
        Some(())
    }

    /// The error for which selecting the root has failed.
    #[cold]
    fn failure(&mut self) -> Refusal {
        self.error.take().unwrap_or(Cause::Invalid("a block ends in a terminator").refusal()).at(self.root)
    }

    /// As [`Selector::apply`], by the quickest way. For an instruction, `None` means an error.
    #[cfg_attr(feature = "speed", inline(always))]
    fn select(&mut self, value: Value, goal: Goal) -> Option<i64> {
        self.select_as(value, self.func[value].opcode, goal)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn select_as(&mut self, value: Value, _opcode: Opcode, goal: Goal) -> Option<i64> {
        #[cfg(feature = "speed")]
        return self.scratch.dispatch.functions[goal as usize][_opcode as usize](self, value);
        #[cfg(not(feature = "speed"))]
        if goal == Goal::Instruction { self.any_inst(value) } else { self.apply(value, goal) }
    }

    /// Whether the target has made an indexed access of the root.
    #[cfg_attr(feature = "speed", inline(always))]
    fn is_indexed(&mut self, opcode: Opcode) -> bool {
        let Some(index) = self.index.filter(|_| RARE) else { return false };
        let pointer = self.func[self.root].arg(usize::from(opcode == Opcode::Store));
        let made = &self.func[pointer];
        // An access to a field or an element has no increment to take.
        made.uses() > 1
            && self.is_needed(pointer) == (opcode != Opcode::PtrAdd && made.opcode == Opcode::PtrAdd)
            && index(self)
    }

    #[inline(never)]
    fn any_inst(&mut self, value: Value) -> Option<i64> {
        self.guarded(|s| s.inst(value))
    }

    /// Selects an instruction that may fail, or never return.
    #[cfg_attr(feature = "speed", inline(always))]
    fn guarded(&mut self, select: impl FnOnce(&mut Self) -> Result<()>) -> Option<i64> {
        let first = self.body.insts.len();
        let selected = select(self);
        self.check(selected)?;
        // What follows it is never reached, but later blocks may name its values.
        if core::mem::take(&mut self.ends)
            && let Some(start) = self.dead_end
        {
            self.body.insts[start as usize..first].iter_mut().for_each(|inst| inst.marks |= Marks::DEAD);
        }
        Some(0)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn inst(&mut self, value: Value) -> Result<()> {
        let inst = self.func[value];
        match inst.opcode {
            Opcode::Call => return self.call(value),
            Opcode::Return => return self.ret(value, &inst),
            Opcode::InlineAsm if RARE => {
                let assembler = self.target.assembler.ok_or(&Cause::Unsupported("inline assembly"))?;
                return (assembler.select)(self, assembler);
            }
            Opcode::Unreachable => return Ok(()),
            Opcode::FakeKill if RARE => return self.fake_kill(&inst),
            Opcode::BundleLock | Opcode::BundleUnlock if RARE => return self.bundle(&inst),
            Opcode::Copy | Opcode::IntToPtr | Opcode::PtrToInt | Opcode::AddrSpaceCast | Opcode::Freeze => {
                return self.same(value, inst.arg(0));
            }
            // Its producer defines it, unless it is left in the flags and a rule takes it from there.
            Opcode::Result => self.need(inst.arg(0)),
            Opcode::Load | Opcode::Store | Opcode::PtrAdd if self.is_indexed(inst.opcode) => return Ok(()),
            _ => {}
        }
        if self.apply(value, Goal::Instruction).is_some() {
            return Ok(());
        }
        match self.error.take() {
            None if inst.opcode == Opcode::Result => Ok(()),
            // A target may ignore a hint.
            None if RARE && inst.is_hint() => Ok(()),
            error => Err(error.unwrap_or(Refusal::NO_LOWERING.at(value))),
        }
    }

    /// The function and its body, with so many zeros for a pass over them to count and link with.
    #[cfg(any(feature = "x86-64", feature = "armv7"))]
    pub(crate) fn with_notes(&mut self, count: usize) -> Result<(&Function, &mut Body, &mut [u32])> {
        self.scratch.notes.reset(count, 0)?;
        Ok((self.func, self.body, &mut self.scratch.notes))
    }

    fn zero(&mut self, ty: Type) -> Result<Inst> {
        Ok(match ty.bytes(self.target.backend.word) as usize {
            bytes if WIDE_TYPES && (ty.is_vector() || bytes > 8) => {
                Inst::new(Opcode::WideConst, ty, [self.func.add_bytes(&[0; WIDEST][..bytes.min(WIDEST)])?.0, 0, 0])
            }
            _ => Inst::new(if FLOATS && ty.is_float() { Opcode::FConst } else { Opcode::Const }, ty, [0; 3]),
        })
    }

    /// Puts the instructions in forward order, and points each alias at the value that it names in the end.
    fn finish(&mut self) -> Result<()> {
        let places = self.body.insts.len() + self.body.blocks.len();
        if !LARGE && (self.func.value_count() > MOST_SHORT_VALUES || places > 4 * MOST_SHORT_VALUES) {
            return Err(crate::records::error::Refusal::lacking(&crate::records::features::NEEDS_LARGE));
        } else if LARGE && self.func.value_count() > MOST_VALUES / 2 {
            return Err(Cause::Limit("a function has at most 8 million values").refusal());
        }
        let Body { insts, blocks, .. } = &mut *self.body;
        insts.reverse();
        for block in blocks.iter_mut() {
            block.insts = Run(insts.count() - block.insts.1, insts.count() - block.insts.0);
        }
        for index in (0..self.scratch.aliases.len()).rev() {
            let (alias, virtuals) = (self.scratch.aliases[index], &mut self.body.virtuals);
            let mut named = virtuals[alias as usize].link.get();
            if virtuals[named as usize].is(Facts::ALIAS) {
                named = virtuals[named as usize].link.get();
                virtuals[alias as usize].link = named.into();
            }
            // Moves must keep all the bits that the wider name reads.
            let (ty, own) = (self.func[Value(alias)].ty, self.func[Value(named)].ty);
            let it = &mut virtuals[named as usize];
            it.ty = if it.ty == Type::VOID { own } else { it.ty };
            // Up to there, integers are in the order of their widths.
            if ty.max(it.ty) <= Type::I64 {
                it.ty = it.ty.max(ty);
            } else {
                it.widen(ty, self.target.backend.word);
            }
            // All uses of a `freeze` must agree, so what it names may not be made anew from whatever a register holds.
            if self.func[Value(named)].opcode == Opcode::ImplicitDef && self.func[Value(alias)].opcode == Opcode::Freeze
            {
                let zero = self.zero(own)?;
                self.func.replace(Value(named), zero);
            }
        }
        Ok(())
    }
}
