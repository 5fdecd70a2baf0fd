//! Runs one instruction's meaning on terms.
//!
//! The lifter builds IR, in which a `fakedef` stands for each cell or load. Where that IR leaves bits unspecified, the
//! machine may give any, so they become new variables.

use crate::datum::Datum;
use crate::term::{Term, join};
use crate::{Reason, Result, float, pure};
use std::collections::BTreeMap;
use tablature_lower::authoring::macros::machine::Reg;
use tablature_lower::ir::{Builder, Opcode, Signature, Symbol, Type, Value};
use tablature_meanings::{Environment, Exit, Fetched, Meanings};

/// The state that an instruction works on.
pub trait Hardware<'t> {
    fn always(&self) -> Term<'t>;
    fn cell(&mut self, cell: Reg) -> Option<&mut Term<'t>>;
    fn load(&mut self, guard: Term<'t>, address: Term<'t>, size: u32) -> Result<Term<'t>>;
    fn store(&mut self, guard: Term<'t>, address: Term<'t>, value: Term<'t>) -> Result<()>;
}

/// An exit's condition, the exit, and a jump's target.
type Way<'t> = (Term<'t>, Exit, Term<'t>);

struct Lifting<'t, 'h> {
    hardware: &'h mut dyn Hardware<'t>,
    builder: Builder,
    /// The results of each instruction so far.
    values: BTreeMap<usize, Vec<Term<'t>>>,
    failure: Option<Reason>,
}

/// Runs an instruction. Gives its exits, and the context of the next.
pub fn step<'t>(
    meanings: &Meanings,
    fetched: &Fetched,
    hardware: &mut dyn Hardware<'t>,
) -> Result<(Vec<Way<'t>>, u32)> {
    let mut it = Lifting { hardware, builder: Builder::new(meanings.word), values: BTreeMap::new(), failure: None };
    it.builder.start(Symbol::of(0), &Signature::new(&[], &[]));
    let lifted = meanings.lift_into(fetched, &mut it).map_err(|error| Reason::Unmodelled(error.to_string()))?;
    it.failure.take().map_or(Ok(()), Err)?;
    let way = |&(guard, exit): &(Option<Value>, Exit)| {
        let target = if let Exit::Jump(target, _) = exit { it.term(target)? } else { it.hardware.always() };
        Ok((it.guard(guard)?, exit, target))
    };
    let ways = lifted.exits.iter().map(way).collect::<Result<_>>()?;
    it.builder.ret(&[]);
    it.builder.finish().map_err(|error| Reason::Unmodelled(format!("a meaning that is no valid IR: {error}")))?;
    Ok((ways, lifted.context))
}

/// Any bits that a value admits.
fn settle(datum: Datum<'_>) -> Term<'_> {
    if datum.loose.is_zero() {
        return datum.bits;
    }
    join(datum.lanes().map(|lane| {
        let chosen = lane.bits & !lane.loose | lane.bits.terms.variable(lane.bits.width) & lane.loose;
        if lane.ty.is_float() { float::keep_nan(lane, chosen) } else { chosen }
    }))
}

impl<'t> Lifting<'t, '_> {
    fn term(&mut self, value: Value) -> Result<Term<'t>> {
        let (inst, word) = (self.builder.function()[value], self.builder.pointer());
        if inst.opcode == Opcode::Result {
            self.term(inst.arg(0))?;
            return self.values[&inst.arg(0).index()]
                .get(inst.words[1] as usize)
                .copied()
                .ok_or(pure::unmodelled(inst.opcode));
        } else if let Some(known) = self.values.get(&value.index()) {
            return Ok(known[0]);
        }
        let mut args = Vec::new();
        for operand in self.builder.function().operands(&inst).collect::<Vec<_>>() {
            args.push(Datum::of(pure::plain(self.builder.type_of(operand), word)?, self.term(operand)?));
        }
        let (terms, ty) = (self.hardware.always().terms, pure::plain(inst.ty, word)?);
        let mut results = pure::apply(terms, self.builder.function(), &inst, ty, &args)?;
        // The IR lets a signalling NaN pass through arithmetic, but a machine's float unit keeps to IEEE 754.
        if matches!(inst.opcode, Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv) {
            results[0] = Datum::join(ty, results[0].lanes().map(float::keep_quiet));
        }
        let results: Vec<_> = results.into_iter().map(settle).collect();
        let first = results[0];
        // One `undef` may be shared by uses that the machine treats apart.
        if inst.opcode != Opcode::ImplicitDef {
            self.values.insert(value.index(), results);
        }
        Ok(first)
    }

    fn guard(&mut self, guard: Option<Value>) -> Result<Term<'t>> {
        guard.map_or(Ok(self.hardware.always()), |guard| self.term(guard))
    }

    /// Does something, unless there has been a failure. The lifter cannot be stopped, so a failure is kept for later.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let outcome = self.failure.take().map_or_else(|| action(self), Err);
        outcome.map_err(|reason| self.failure = Some(reason)).ok()
    }

    fn stand_in(&mut self, term: Option<Term<'t>>, ty: Type) -> Value {
        let value = self.builder.fakedef(ty);
        self.values.extend(term.map(|term| (value.index(), vec![term])));
        value
    }
}

impl Environment for Lifting<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn read(&mut self, cell: Reg) -> Value {
        let term = self.hardware.cell(cell).copied();
        self.stand_in(term, term.and_then(|term| Type::int(term.width)).unwrap_or(Type::I8))
    }

    fn write(&mut self, cell: Reg, value: Value) {
        let term = self.attempt(|it| it.term(value));
        self.hardware.cell(cell).zip(term).into_iter().for_each(|(cell, term)| *cell = term);
    }

    fn load(&mut self, ty: Type, address: Value, guard: Option<Value>) -> Value {
        let term = self.attempt(|it| {
            let (guard, address) = (it.guard(guard)?, it.term(address)?);
            Ok(it.hardware.load(guard, address, ty.bits().div_ceil(8))?.low(ty.bits()))
        });
        self.stand_in(term, ty)
    }

    fn store(&mut self, value: Value, address: Value, guard: Option<Value>) {
        self.attempt(|it| {
            let (guard, address, value) = (it.guard(guard)?, it.term(address)?, it.term(value)?);
            it.hardware.store(guard, address, value)
        });
    }
}
