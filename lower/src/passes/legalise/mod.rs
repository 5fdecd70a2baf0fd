//! Legalisation: rewrites a function, in place, into the types and operations that a target's selector takes.
//!
//! What goes in is valid IR, and so is what comes out. It has only register types, no `switch`, and no operation that
//! the target's rows reject. The high bits of a narrow integer count for nothing.
//!
//! One scan over the nodes, at a table look-up each, finds what needs work, and only those instructions are visited.
//! If some type fits no register, a second scan finds the instructions that have one. They go first, each after its
//! operands, whose parts it needs. A rewrite puts its instructions before the old one and the visit goes on from the
//! first of them, so an expansion may use any type and operation that is simpler. On a 32-bit target:
//!
//! ```text
//! smin i40 a, b  =>  select i40 (icmp slt i40 a, b), a, b  =>  icmp slt i64 (sext a), (sext b)  =>  usubo, usube
//! ```
//!
//! New blocks, phis and replaced operands are settled once, at the end. Time and memory are linear in what comes out,
//! but for sorting a switch's cases.

mod actions;
mod assembly;
mod atomics;
#[cfg(feature = "elf")]
mod bindings;
mod branches;
mod calls;
#[cfg(feature = "optimise")]
mod combine;
mod convert;
mod cursor;
#[allow(clippy::unnecessary_cast, clippy::useless_conversion)]
mod divide;
mod expand;
mod finish;
mod flow;
mod helpers;
#[cfg(feature = "rare-operations")]
mod indirect;
mod memory;
mod parts;
mod recipes;
mod scan;
mod stack;
#[allow(clippy::unnecessary_cast, clippy::useless_conversion)]
mod switch;
mod target;
#[cfg(feature = "vectors")]
pub(crate) mod vectors;
mod wide;
mod widen;

pub use crate::records::features::SCOPE;
#[cfg(feature = "x86-64")]
pub(crate) use assembly::{AsmOperand, Statement};
pub use cursor::Cursor;
pub use flow::Edge;
pub use helpers::Helper;
pub use parts::Parts;
pub use target::{Action, BASE, Legality, When};

/// What a file of legality rows needs, besides its target's `Features`.
pub mod prelude {
    pub use super::{Action, BASE, Cursor, Helper, Legality, SCOPE, When};
    pub use crate::ir::{FloatCond, Inst, IntCond, Mem, Opcode, Type, TypeSet, Value};
    pub use tablature_isa_macros::{legality, legality_table};
}

use crate::ir::{Block, Buffer, CallKind, Case, Function, Inst, Opcode, Param, Passing, Type, TypeSet, Value};
use crate::passes::views::{LaterResult, sig_of};
use crate::records::features::*;
use crate::{Cause, Error, Result};

/// The most rewrites that one instruction may lead to. Only rows that go round in a circle reach it.
const MAX_REWRITES: u32 = 1 << 20;

/// A case's value, and a magnitude such as a divisor's. They take 64 bits only where a register or a type may.
#[cfg(feature = "more-operations")]
mod numbers {
    pub type Signed = i64;
    pub type Unsigned = u64;
}
#[cfg(not(feature = "more-operations"))]
mod numbers {
    pub type Signed = i32;
    pub type Unsigned = u32;
}

/// The pass, with the buffers that it reuses.
#[derive(Debug, Default)]
pub struct Legaliser {
    /// The address of the target, and the features, that `attention` is for.
    #[cfg(feature = "speed")]
    prepared: (usize, u32),
    /// By opcode, what [`Legality::attention`] gives.
    #[cfg(feature = "speed")]
    attention: Buffer<TypeSet>,
    /// The result types at which the scan looks closer: first for a function that may have no vectors, then for one that has.
    #[cfg(feature = "speed")]
    suspects: [Buffer<TypeSet>; 2],
    /// Whether neighbouring accesses may become one.
    #[cfg(feature = "optimise")]
    pub(crate) combines: bool,
    #[cfg(feature = "optimise")]
    combinable: Buffer<Value>,
    /// The instructions that the scan picked.
    work: Buffer<Value>,
    /// Instructions that wait for their operands' parts.
    waiting: Buffer<Value>,
    /// By value, where its parts start in `pool`, or how far it is from having any.
    starts: Buffer<u32>,
    /// The values that others have replaced.
    forwarded: Buffer<Value>,
    pool: Buffer<Value>,
    /// By value, a mask as it was made.
    #[cfg(feature = "vectors")]
    naturals: Buffer<Value>,
    /// By value, whether only the total of its lanes matters.
    #[cfg(feature = "vectors")]
    summed: Buffer<bool>,
    /// Phis whose parts await their inputs.
    phis: Buffer<Value>,
    /// Phis of new blocks, which name terminators until the blocks are made.
    joins: Buffer<Value>,
    /// The marks where new blocks start.
    labels: Buffer<Value>,
    /// By block, whether its edges have changed or will leave from other blocks.
    touched: Buffer<bool>,
    /// Edges into phis: the target and the old predecessor as a key, and the new predecessor.
    edges: Buffer<Case>,
    cases: Buffer<Case>,
    spans: Buffer<switch::Span>,
    blocks: Buffer<Block>,
    params: Buffer<Param>,
    bytes: Buffer<u8>,
    #[cfg(feature = "rare-operations")]
    indirect: indirect::Scratch,
}

impl Legaliser {
    /// One that holds no heap yet.
    pub fn new() -> Legaliser {
        Legaliser::default()
    }

    /// Rewrites `function` for a target with these features. After an error, the function is fit only to be cleared.
    #[inline(never)]
    pub fn run(&mut self, target: &'static Legality, features: u32, function: &mut Function) -> Result<(), Error> {
        #[cfg(feature = "speed")]
        self.prepare(target, features)?;
        if function.block_count() == 0 {
            return Ok(());
        }
        let mut cursor = Cursor::new(self, target, features, function);
        let canary = if RARE { cursor.reserve_canary() } else { None };
        #[cfg(feature = "rare-operations")]
        cursor.merge_indirect_branches()?;
        if let Some(canary) = canary {
            cursor.protect_stack(canary);
        }
        if !RARE || !WIDE_TYPES {
            refuse_omitted(cursor.f)?;
        }
        if !MORE && (target.pointer != Type::I32 || !cursor.f.locations.is_empty()) {
            return Err(NEEDS_MORE.into());
        }
        cursor.align_slots();
        let (mut passed, mut passing) = (0, Passing::empty());
        for param in cursor.f.all_params() {
            (passed, passing) = (passed | 1 << param.ty.index(), passing | param.passing);
        }
        let passes_wide = passed & (TypeSet::V256.or(TypeSet::ODD_VECTOR)).bits() != 0 && cursor.has_wide_registers();
        if RARE && (passing.contains(Passing::BY_VALUE) || passes_wide) {
            cursor.copy_by_value_arguments();
        }
        if RARE && passing.intersects(Passing::NEST | Passing::STRUCT_RETURN | Passing::IN_REGISTER) {
            cursor.refuse_shared_registers();
        }
        let passed = TypeSet::from_bits(passed);
        let seen = cursor.scan(false)?.or(passed);
        #[cfg(feature = "optimise")]
        let seen = if cursor.s.combines && !cursor.s.combinable.is_empty() {
            seen.or(cursor.combine_accesses()?)
        } else {
            seen
        };
        #[cfg(feature = "vectors")]
        let has_vectors = !seen.and(TypeSet::VECTOR).is_empty();
        #[cfg(feature = "vectors")]
        let seen = if has_vectors {
            cursor.s.naturals.clear();
            cursor.recover_shuffles();
            cursor.combine_vectors();
            cursor.scan(true)?.or(seen)
        } else {
            seen
        };
        if !seen.without(cursor.registers).is_empty() || cursor.has_unfit_signatures(passed) {
            if !WIDE_TYPES || !seen.without(SCOPE.types()).is_empty() {
                return Err(NEEDS_WIDE_TYPES.into());
            }
            cursor.visit_unfit();
        }
        for index in 0..cursor.s.work.len() {
            cursor.visit(cursor.s.work[index]);
        }
        #[cfg(feature = "elf")]
        cursor.rebind();
        cursor.settle();
        #[cfg(feature = "vectors")]
        if has_vectors && cursor.error.is_none() {
            cursor.tidy_vectors();
        }
        if cursor.error.is_none() && target.splits_branches {
            cursor.split_branches()?;
        }
        cursor.error.map_or(Ok(()), Err)
    }
}

/// Fails if a function has an opcode, attribute or way of passing that this build leaves out.
fn refuse_omitted(f: &Function) -> Result<(), Error> {
    for (index, inst) in f.all_insts().enumerate() {
        let is_rare = !RARE && inst.opcode == Opcode::Call && inst.small != CallKind::Plain as u16;
        if is_rare || !SCOPE.has(inst.opcode as u8) {
            return Err(Error::from(cause_of(inst.opcode)).at(Value(index as u32)));
        }
    }
    let is_grouped = |param: &Param| param.passing.contains(Passing::JOINED) || param.align_log2 != 0;
    if !RARE
        && (f.all_attributes().intersects(RARE_ATTRIBUTES)
            || f.signature(f.sig).named.is_some()
            || !f.labels.is_empty()
            || f.all_params().iter().any(|it| it.passing.intersects(RARE_PASSING) || !FLOATS && is_grouped(it)))
    {
        return Err(NEEDS_RARE.into());
    }
    Ok(())
}

impl Cursor<'_> {
    /// Whether this build leaves out rare operations, which is an error here. It is a constant, so what it guards is
    /// not linked.
    #[inline(always)]
    fn lacks_rare(&mut self) -> bool {
        if !RARE {
            self.fail(NEEDS_RARE);
        }
        !RARE
    }

    /// The same for expansions and helpers.
    #[inline(always)]
    fn lacks_more(&mut self) -> bool {
        if !MORE {
            self.fail(NEEDS_MORE);
        }
        !MORE
    }

    /// Visits the instructions that take or give what no register holds, depth first through their operands.
    fn visit_unfit(&mut self) {
        use parts::{NO_PARTS, PENDING, WAITING};
        self.retype_params();
        let sized = self.s.starts.resize(self.f.value_count(), NO_PARTS);
        if self.check(sized).is_none() {
            return;
        }
        let mut pushed = Ok(());
        self.s.waiting.clear();
        for (value, inst) in (0..).map(Value).zip(self.f.all_insts()) {
            use Opcode::*;
            // The operands of these have the result's type, or one that fits.
            let is_arithmetic = matches!(inst.opcode, Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr);
            let is_plain = SPEED
                && (is_arithmetic
                    || matches!(inst.opcode, Const | SymbolAddr | StackAddr | Phi | Load | Jump | Branch));
            if (if is_plain { !self.fits(inst.ty) } else { self.is_unfit(inst) })
                && self.f.block_of(value) != Block::NONE
            {
                let producer = self.f.view(value).cast().map_or(value, LaterResult::producer);
                if RARE && self.f[producer].opcode == LandingPad {
                    self.error = Some(Cause::Unsupported("with 16-bit words, a landing pad").into());
                    return;
                }
                (self.s.starts[value.index()], self.s.starts[producer.index()]) = (PENDING, PENDING);
                pushed = pushed.and(self.s.waiting.push(value));
            }
        }
        self.s.waiting.reverse();
        while let Some(&value) = self.s.waiting.last() {
            let (inst, height) = (&self.f[value], self.s.waiting.len());
            if self.s.starts[value.index()] == PENDING {
                self.s.starts[value.index()] = WAITING;
                // A phi's inputs are not needed until the end.
                for operand in self.f.operands(inst).take_while(|_| inst.opcode != Opcode::Phi) {
                    let operand = self.successor(operand);
                    if self.s.starts.get(operand.index()) == Some(&PENDING) {
                        pushed = pushed.and(self.s.waiting.push(operand));
                    }
                }
            }
            if self.check(pushed).is_none() {
                return;
            }
            if self.s.waiting.len() == height {
                self.s.waiting.pop();
                if self.s.starts[value.index()] == WAITING {
                    self.visit(value);
                    self.s.starts[value.index()] = self.s.starts[value.index()].min(NO_PARTS);
                }
            }
        }
        self.check(pushed);
    }

    /// Legalises an instruction and all that it becomes.
    fn visit(&mut self, first: Value) {
        if self.f.block_of(first) == Block::NONE || self.error.is_some() {
            return;
        }
        let stop = self.after(first);
        let (mut next, mut fuel) = (Some(first), MAX_REWRITES);
        while let Some(value) = next.filter(|_| next != stop) {
            next = self.after(value);
            let inst = &self.f[value];
            // Only an expansion can bring in a type that the scan has not seen.
            let unfit = (MORE || FLOATS) && self.is_unfit(inst)
                || RARE && inst.opcode == Opcode::InlineAsm && self.gives_unfit(value);
            if !unfit && !self.needs_look(inst) {
                continue;
            }
            self.go_to(value);
            self.rewrite(unfit);
            if self.changed {
                fuel -= 1;
                let linked = |value: &Value| *value != Value::NONE && self.f.block_of(*value) != Block::NONE;
                next = [self.first_new, value].into_iter().find(linked).or(next);
            }
            if fuel == 0 {
                self.fail(*Cause::Limit("an instruction may take a million rewrites").told());
            }
            if LARGE && self.f.value_count() > crate::records::body::MOST_VALUES / 2 {
                self.fail(Cause::Limit("a function has at most 8 million values"));
            }
            if let Some(error) = &mut self.error {
                *error = Error { at: Some(first), ..*error };
                return;
            }
        }
    }

    /// The next instruction that is no `result`.
    fn after(&self, value: Value) -> Option<Value> {
        core::iter::successors(self.f.next(value), |&at| self.f.next(at))
            .find(|&at| self.f[at].opcode != Opcode::Result)
    }

    /// Whether an instruction takes or gives what no register holds.
    #[cfg_attr(feature = "speed", inline(always))]
    fn is_unfit(&self, inst: &Inst) -> bool {
        let (mut types, fixed) = (1 << inst.ty.index(), inst.opcode.values());
        for (index, &word) in inst.words.iter().enumerate() {
            if index >= fixed {
                break;
            }
            types |= 1 << self.f[Value(word)].ty.index();
        }
        types & !self.registers.bits() != 0 || inst.opcode.has_list() && self.has_unfit_list(inst)
    }

    #[inline(never)]
    fn has_unfit_list(&self, inst: &Inst) -> bool {
        match inst.opcode {
            Opcode::Phi => false,
            Opcode::Call => self.is_unfit_signature(sig_of(inst)),
            Opcode::Return if self.is_unfit_return(inst) => true,
            _ => self.f.list(inst).iter().any(|&operand| !self.fits(self.ty(operand))),
        }
    }

    #[inline(never)]
    fn rewrite(&mut self, unfit: bool) {
        let inst = self.inst;
        let source = if inst.opcode.values() > 0 { self.ty(inst.arg(0)) } else { Type::VOID };
        let asks = !SPEED || self.target.table.rows(inst.opcode as usize).any(|row| row.facts != 0);
        match self.action(inst.opcode, self.controlling, source, if asks { self.facts(source) } else { When::empty() })
        {
            #[cfg(feature = "vectors")]
            action if unfit && self.involves_vectors() => self.retype_vector(action),
            #[cfg(feature = "vectors")]
            _ if inst.opcode == Opcode::ShuffleVector && source != inst.ty => self.rearrange(),
            Action::Custom | Action::Legal | Action::Helper if MORE && is_inline_bulk(&inst) => self.expand(),
            Action::Custom => (self.target.custom)(self),
            Action::Widen(ty) => self.widen(ty),
            Action::Promote if self.controlling.lane_bits() < self.c_int().bits() => self.widen(self.c_int()),
            Action::Helper if self.lacks_more() => {}
            Action::AsInteger if !FLOATS && self.lacks_more() => {}
            Action::Helper => self.call_helper(),
            Action::Fenced if self.lacks_rare() => {}
            Action::AsInteger => self.access_as_integer(),
            Action::Fenced => self.fence_around(),
            _ if unfit && !WIDE_TYPES => self.fail(NEEDS_WIDE_TYPES),
            _ if unfit => self.split(),
            Action::Expand | Action::Promote => self.expand(),
            #[cfg(feature = "vectors")]
            Action::Scalarise => self.scalarise(),
            #[cfg(feature = "vectors")]
            Action::Halve => self.halve(),
            #[cfg(not(feature = "vectors"))]
            Action::Scalarise | Action::Halve => self.refuse(),
            Action::Legal => {}
        }
    }
}

/// Whether an instruction is a copy or fill that may call nothing.
fn is_inline_bulk(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::MemCopy | Opcode::MemSet) && inst.mem().is_inline()
}
