//! The proof: the code starts as its convention says, and however it ends, the IR admits that.

use crate::convention::{Convention, Piece};
use crate::counterexample::Witness;
use crate::datum::Datum;
use crate::execute::{Execution, State};
use crate::image::Image;
use crate::memory::{initial, is_within};
use crate::source::Source;
use crate::term::{Term, Terms};
use crate::{Counterexample, Prover, Reason, Result, Subject, pure};
use tablature_lower::authoring::backend::Place;
use tablature_lower::ir::{Function, Module, TrapCode, Verifier};

impl Piece {
    /// What its place holds of a value.
    fn of<'t>(&self, value: Datum<'t>) -> Datum<'t> {
        let [bits, loose] = [value.bits, value.loose].map(|term| term.bits(self.from, self.width));
        let extend = |term: Term<'t>| if self.is_signed { term.sext(self.room) } else { term.zext(self.room) };
        Datum { bits: extend(bits), loose: extend(loose), ..value }
    }
}

/// Proves a function, or finds a counterexample.
pub fn prove(
    prover: &mut Prover,
    subject: &Subject,
    module: &Module,
    function: &Function,
) -> Result<Option<Counterexample>> {
    let (terms, word) = (&Terms::default(), subject.machine.pointer());
    subject
        .machine
        .verify(&mut Verifier::new(), function, module)
        .map_err(|error| Reason::Refused(error.to_string()))?;
    let image = &Image::new(&mut prover.context, subject, module, function)?;
    let any = |ty| pure::plain(ty, word).map(|ty| Datum::of(ty, terms.variable(ty.bits())));
    let args = &function.own_signature().params.iter().map(|param| any(param.ty)).collect::<Result<Vec<_>>>()?;
    let source = &Source::of(terms, &|symbol| image.address(symbol), function, word, args)?;
    let convention = &Convention::of(subject, image, function)?;
    let (solver, (faults, gaps)) = (&mut prover.solver, Default::default());
    let mut run = Execution { subject, image, convention, source, solver, assumed: source.assumed, faults, gaps };

    // No object of the program's lies in the function's frame or code.
    let private = [convention.frame.clone(), image.map.code..image.map.code + image.bytes.len() as u64];
    for (access, range) in source.accesses.iter().flat_map(|access| private.iter().map(move |range| (access, range))) {
        let rest = u64::from(access.size.next_multiple_of(access.align) - 1);
        let meets = is_within(access.address, run.word(range.start.wrapping_sub(rest)), range.end - range.start + rest);
        run.assumed = run.assumed & !(access.guard & meets);
    }
    let entry = run.enter(args)?;
    for (end, trap) in run.run(entry.clone())? {
        run.check_end(args, &entry, &end, trap)?;
    }

    let Execution { assumed, faults, gaps, solver, .. } = run;
    let goes_wrong = assumed & terms.any(faults.iter().map(|fault| fault.0));
    let reached = terms.reached([goes_wrong.id, assumed.id]);
    if source.slots.iter().any(|slot| reached[slot.0.id as usize]) {
        return Err(Reason::Unmodelled("the address of a stack slot as a value".into()));
    }
    if solver.is_possible(assumed & terms.any(gaps.iter().map(|gap| gap.0)))? {
        for (guard, reason) in gaps {
            if solver.is_possible(assumed & guard)? {
                return Err(reason);
            }
        }
        return Err(Reason::Solver("its answers disagree".into()));
    }
    if solver.is_possible(goes_wrong)? {
        return Witness { subject, image, function, source, args, entry: &entry, convention, faults: &faults }
            .find(solver, goes_wrong)
            .map(Some);
    }
    if solver.is_possible(assumed)? { Ok(None) } else { Err(Reason::Vacuous) }
}

impl<'t> Execution<'t, '_> {
    /// The state at the function's first byte. All that the convention does not fix is a variable.
    fn enter(&self, args: &[Datum<'t>]) -> Result<State<'t>> {
        let (convention, unwinding) = (self.convention, &self.subject.machine.platform.unwinding);
        let (stack, mut state) =
            (self.word(convention.stack), State::new(self.subject, self.assumed.terms.truth(true)));
        for (&arg, pieces) in args.iter().zip(&convention.params) {
            pieces.iter().try_for_each(|piece| state.write(piece.place, piece.at, piece.of(arg).bits, stack))?;
        }
        if let Some((place, address)) = convention.result_pointer {
            state.write(place, 0, self.word(address), stack)?;
        }
        let (own, caller) = (self.word(convention.stack - u64::from(unwinding.pushed)), self.image.map.caller);
        state.write(Place::Reg(unwinding.stack_pointer), 0, own, stack)?;
        state.write(
            convention.link.map_or(Place::Stack(0), Place::Reg),
            0,
            self.word(caller | self.image.code_bit),
            own,
        )?;
        Ok(state)
    }

    /// Notes each way in which an end may be other than the IR's.
    fn check_end(
        &mut self,
        args: &[Datum<'t>],
        entry: &State<'t>,
        end: &State<'t>,
        trap: Option<TrapCode>,
    ) -> Result<()> {
        let (source, convention, guard, stack) =
            (self.source, self.convention, end.guard, self.word(self.convention.stack));
        for address in source.memory.written() {
            let [expected, found] = [&source.memory, &end.memory].map(|memory| memory.load(address, 1, initial));
            self.fault(guard & expected.rejects(found.bits), || "it leaves a wrong byte in memory".into());
        }
        if trap.is_some() {
            let is_due = guard.terms.any(source.traps.iter().filter(|it| Some(it.1) == trap).map(|it| it.0));
            self.fault(guard & !is_due, || "it reaches a trap that the IR does not".into());
            return Ok(());
        }
        self.fault(guard & !source.returns, || "it returns, and the IR traps".into());
        for (index, (&result, pieces)) in source.results.iter().zip(&convention.results).enumerate() {
            for piece in pieces {
                let found = end.read(piece.place, piece.at + piece.room, stack)?.bits(piece.at, piece.room);
                self.fault(guard & piece.of(result).rejects(found), || format!("result {index} is wrong"));
            }
        }
        let subject = self.subject;
        let mut kept =
            vec![(subject.machine.platform.unwinding.stack_pointer, self.word(convention.stack + convention.popped))];
        let hidden = convention.result_pointer.map(|(_, address)| self.word(address));
        let address = hidden.or(convention.returned_param.map(|at| args[at].bits));
        kept.extend(subject.target.backend.extras.struct_return.zip(address));
        kept.extend(convention.saved.iter().map(|&(reg, bits)| (reg, entry.cells[&reg].low(bits))));
        for (reg, expected) in kept {
            let found = end.read(Place::Reg(reg), expected.width, stack)?.low(expected.width);
            self.fault(guard & !found.equals(expected), || format!("it leaves `{}` wrong", subject.name_of(reg)));
        }
        Ok(())
    }
}
