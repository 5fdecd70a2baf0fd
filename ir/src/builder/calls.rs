//! The builder's methods for opcodes whose fields say what they take and give, or may be left out.

use super::{Builder, Operand, Outcome, Recipe};
use crate::verify::{Part, Problem, Subject, check_intrinsic, count, require};
use crate::*;
use core::ops::Range;
use tablature_isa_macros::intrinsics::Facts;

/// The results of one instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Results {
    pub(super) first: Value,
    pub(super) count: u32,
}

impl Results {
    pub(super) const NONE: Results = Results { first: Value::NONE, count: 0 };

    pub(super) fn one(first: Value) -> Results {
        Results { first, count: 1 }
    }

    /// A result, counted from 0. To use one that does not exist is an error.
    #[inline]
    pub fn get(self, index: usize) -> Value {
        // With no results, the first is `NONE` too.
        if index == 0 || index < self.count as usize { Value(self.first.0 + index as u32) } else { Value::NONE }
    }
}

impl Builder {
    /// Goes to one of two blocks.
    pub fn branch(&mut self, condition: impl Into<Operand>, if_true: Block, if_false: Block) {
        self.branch_with(condition, if_true, if_false, Likelihood::UNKNOWN);
    }

    /// Goes to one of two blocks, and to the first as often as `likelihood` says.
    pub fn branch_with(
        &mut self,
        condition: impl Into<Operand>,
        if_true: Block,
        if_false: Block,
        likelihood: Likelihood,
    ) {
        let inst = Inst::new(Opcode::Branch, Type::VOID, [0, if_true.0, if_false.0]).with_small(likelihood.to_field());
        self.build(&const { Recipe::of(Opcode::Branch) }, inst, &[condition.into()], &[]);
    }

    /// Returns the signature's results.
    pub fn ret(&mut self, results: &[Value]) {
        self.attempt(&Subject::Opcode(Opcode::Return), |b| {
            b.check_list(results, b.function.signature(b.function.sig).results, Part::Operand, "results")?;
            let list = b.function.add_values(results)?;
            b.append(Inst::new(Opcode::Return, Type::VOID, [list.0, 0, 0]))
        });
    }

    /// Calls a function, given as its symbol or its address.
    pub fn call(&mut self, callee: impl Into<Operand>, signature: &Signature<'_>, arguments: &[Value]) -> Results {
        self.call_as(CallKind::Plain, callee.into(), signature, arguments)
    }

    /// A `call` that may become a jump, must become one, or may unwind to a landing pad.
    pub fn call_as(
        &mut self,
        kind: CallKind,
        callee: Operand,
        signature: &Signature<'_>,
        arguments: &[Value],
    ) -> Results {
        let built = self.attempt(&Subject::Opcode(Opcode::Call), |b| {
            b.check_signature(signature)?;
            b.check_list(arguments, signature.params, Part::Argument, "arguments")?;
            let callee = b.typed(Part::Operand(0), callee, Type::PTR)?;
            let words = [callee.0, b.function.add_values(arguments)?.0, b.function.add_signature(signature)?.0];
            let mut types = signature.results.iter().map(|result| result.ty);
            let inst = Inst::new(Opcode::Call, types.next().unwrap_or_default(), words).with_small(kind as u16);
            b.append_all(inst, &mut types)
        });
        built.unwrap_or(Results::NONE)
    }

    fn check_list(&self, values: &[Value], params: &[Param], part: fn(u32) -> Part, what: &'static str) -> Outcome<()> {
        count(values.len(), what, params.len())?;
        let mut pairs = values.iter().zip(params).zip(0..);
        pairs.try_for_each(|((&value, param), index)| verify::same_type(part(index), self.type_of(value), param.ty))
    }

    /// Calls an intrinsic, given as its constant. `results` has the first result types, where the arguments do not give
    /// them, and may be empty otherwise.
    pub fn intrinsic(&mut self, intrinsic: &Facts, arguments: &[Value], results: &[Type]) -> Results {
        let opcode = Opcode::for_intrinsic(intrinsic);
        let built = self.attempt(&Subject::Opcode(Opcode::Intrinsic), |b| {
            b.check_values(arguments)?;
            require(results.len() <= intrinsic.results().len(), "has fewer results")?;
            let bindings =
                check_intrinsic(&b.function, intrinsic, b.pointer, arguments, (0..).zip(results.iter().copied()))?;
            let mut types = intrinsic.results().iter().map(|expr| expr.resolve(&bindings).unwrap_or_default());
            require(types.clone().all(|ty| ty != Type::VOID), "needs the types of its results")?;
            let words = [b.function.add_values(arguments)?.0, intrinsic.id.0, 0];
            let inst = Inst::new(opcode, types.next().unwrap_or_default(), words);
            let results = b.append_all(inst, &mut types)?;
            if let Some(marker) = b.function.last(b.block).filter(|_| inst.is_lifetime_marker()) {
                b.function.markers.push(marker)?;
            }
            Ok(results)
        });
        built.unwrap_or(Results::NONE)
    }

    /// Starts a slot's lifetime, with unspecified contents. Slots that are never live together may share their space.
    ///
    /// A slot that is never started is always live. Any other must not be used before its start or after its end.
    pub fn start_lifetime(&mut self, slot: StackSlot) {
        self.mark_lifetime(&intrinsics::LifetimeStart, slot);
    }

    /// Ends a slot's lifetime, until it is started again.
    pub fn end_lifetime(&mut self, slot: StackSlot) {
        self.mark_lifetime(&intrinsics::LifetimeEnd, slot);
    }

    fn mark_lifetime(&mut self, marker: &Facts, slot: StackSlot) {
        let subject = Subject::Opcode(Opcode::IntrinsicEffects);
        if let Some(address) = self.attempt(&subject, |b| b.operand(Part::Argument(0), slot.into(), Type::PTR)) {
            self.intrinsic(marker, &[address], &[]);
        }
    }

    fn check_values(&self, values: &[Value]) -> Outcome<()> {
        match values.iter().position(|&value| self.type_of(value) == Type::VOID) {
            Some(index) => Err(Problem::Part(Part::Argument(index as u32), "is no value of this function")),
            None => Ok(()),
        }
    }

    /// Inline assembly, with LLVM's template and constraint syntax, and results of these types.
    pub fn inlineasm(
        &mut self,
        template: &str,
        constraints: &str,
        dialect: AsmFlags,
        arguments: &[Value],
        results: &[Type],
    ) -> Results {
        let built = self.attempt(&Subject::Opcode(Opcode::InlineAsm), |b| {
            b.check_values(arguments)?;
            let [template, constraints] = [template, constraints].map(|text| b.function.add_bytes(text.as_bytes()));
            let (words, mut types) =
                ([b.function.add_values(arguments)?.0, template?.0, constraints?.0], results.iter().copied());
            let inst = Inst::new(Opcode::InlineAsm, types.next().unwrap_or_default(), words).with_small(dialect.bits());
            b.append_all(inst, &mut types)
        });
        built.unwrap_or(Results::NONE)
    }

    /// The equal parts of an integer or a vector, each of type `part`, the least significant first.
    pub fn unmerge(&mut self, part: Type, source: Value) -> Results {
        let built = self.attempt(&Subject::Opcode(Opcode::Unmerge), |b| {
            let (typing, whole) = (const { Opcode::Unmerge.typing() }, b.type_of(source));
            let parts = [(Part::Operand(0), typing.params()[0], whole), (Part::Result(0), typing.results()[0], part)];
            verify::check_types(&typing, b.pointer, parts.into_iter())?;
            let later = verify::parts_in(whole, part) as usize - 1;
            b.append_all(Inst::unary(Opcode::Unmerge, part, source), &mut core::iter::repeat_n(part, later))
        });
        built.unwrap_or(Results::NONE)
    }

    /// Clobbers the caller-saved registers here, unless the linked instruction is dropped. No code.
    pub fn fakekill(&mut self, linked: Value) {
        self.attempt(&Subject::Opcode(Opcode::FakeKill), |b| {
            require(linked.index() < b.function.value_count(), "is linked to no instruction of this function")?;
            b.append(Inst::unary(Opcode::FakeKill, Type::VOID, linked))
        });
    }

    /// Promises that what a `load`, `zextload` or `sextload` gives lies in one of these ranges.
    pub fn set_ranges(&mut self, load: Value, ranges: &[Range<i64>]) {
        self.attempt(&Subject::Named("set_ranges"), |b| {
            require(
                b.type_of(load).is_int() && classes::AnyLoad.contains(b.function[load].opcode as u8),
                "needs a load of an integer",
            )?;
            let bounds =
                (0..2 * ranges.len()).map(|at| [ranges[at / 2].start, ranges[at / 2].end][at % 2].to_le_bytes());
            b.function.inst_mut(load).words[1] = b.function.add_chunks(bounds)?.0;
            Ok(())
        });
    }
}
