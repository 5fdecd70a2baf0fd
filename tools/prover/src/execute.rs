//! What machine code does, along all its paths.
//!
//! A [`State`] is a bundle of paths, with the guard under which they are taken. The one at the lowest address goes on
//! first, so that paths meet again where the code joins. What must not happen, or cannot be followed, is noted with its
//! guard, and the solver decides later whether that can hold.

use crate::convention::Convention;
use crate::datum::Datum;
use crate::image::Image;
use crate::lift::{self, Hardware};
use crate::memory::{Memory, bytes, initial, is_within};
use crate::solver::Solver;
use crate::source::Source;
use crate::term::{Term, join};
use crate::{Reason, Result, Subject};
use std::collections::BTreeMap;
use tablature_lower::authoring::backend::Place;
use tablature_lower::authoring::macros::machine::Reg;
use tablature_lower::ir::{TrapCode, Type};
use tablature_meanings::{Event, Exit, Transfer};

const MOST_STEPS: u32 = 10_000;
/// How often a path may come to one branch that is not decided.
const MOST_TURNS: u32 = 3;
const MOST_TARGETS: usize = 256;

#[derive(Clone)]
pub struct State<'t> {
    pub guard: Term<'t>,
    pub cells: BTreeMap<Reg, Term<'t>>,
    /// The function's part of the stack is kept apart, so that a store through a pointer does not hide what is there.
    pub frame: Memory<'t>,
    pub memory: Memory<'t>,
    turns: BTreeMap<u64, u32>,
}

pub struct Execution<'t, 'a> {
    pub subject: &'a Subject,
    pub image: &'a Image<'a>,
    pub convention: &'a Convention,
    pub source: &'a Source<'t>,
    pub solver: &'a mut Solver,
    pub assumed: Term<'t>,
    /// When the code goes wrong, and how.
    pub faults: Vec<(Term<'t>, String)>,
    /// When it cannot be followed, and why.
    pub gaps: Vec<(Term<'t>, Reason)>,
}

#[derive(PartialEq)]
enum Region {
    Frame,
    Image,
    Outside,
}

impl<'t> State<'t> {
    /// One in which nothing is known.
    pub fn new(subject: &Subject, guard: Term<'t>) -> State<'t> {
        let cells = subject.meanings.cells().map(|(cell, _, ty)| (cell, guard.terms.variable(ty.bits()))).collect();
        State { guard, cells, frame: Memory::default(), memory: Memory::default(), turns: BTreeMap::new() }
    }

    fn merge(&mut self, other: State<'t>) {
        let own = self.guard;
        self.cells.iter_mut().for_each(|(cell, value)| *value = own.choose(*value, other.cells[cell]));
        self.frame.merge(own, other.frame);
        self.memory.merge(own, other.memory);
        for (branch, count) in other.turns {
            self.turns.entry(branch).and_modify(|own| *own = count.max(*own)).or_insert(count);
        }
        self.guard = own | other.guard;
    }

    /// The whole cells or bytes that hold the low bits of a place. `stack` is where places on the stack count from.
    pub fn read(&self, place: Place, bits: u32, stack: Term<'t>) -> Result<Term<'t>> {
        let lacking = || Reason::Unmodelled("a register that the meanings lack".into());
        match place {
            Place::Stack(offset) => Ok(self.frame.load(stack.plus(offset.into()), bits.div_ceil(8), initial).bits),
            Place::Reg(first) => {
                let count = bits.div_ceil(self.cells.get(&first).ok_or_else(lacking)?.width) as u8;
                let cells = (0..count).map(|at| self.cells.get(&Reg(first.0.wrapping_add(at))).copied());
                cells.collect::<Option<Vec<_>>>().map(join).ok_or_else(lacking)
            }
            _ => Err(lacking()),
        }
    }

    /// Changes some bits of a place, from `at` on.
    pub fn write(&mut self, place: Place, at: u32, value: Term<'t>, stack: Term<'t>) -> Result<()> {
        let old = self.read(place, at + value.width, stack)?;
        let new = old & !value.like(-1).zext(old.width).shl_by(at) | value.zext(old.width).shl_by(at);
        match place {
            Place::Reg(first) => {
                let mut from = 0;
                for (_, cell) in self.cells.range_mut(first..) {
                    if from < new.width {
                        *cell = new.bits(from, cell.width);
                        from += cell.width;
                    }
                }
                Ok(())
            }
            Place::Stack(offset) => {
                self.frame.store(stack.terms.truth(true), stack.plus(offset.into()), Datum::of(Type::I8, new))
            }
            _ => Ok(()),
        }
    }
}

impl<'t> Execution<'t, '_> {
    pub fn word(&self, number: u64) -> Term<'t> {
        self.assumed.terms.int(self.subject.machine.pointer().bits(), number.into())
    }

    pub fn fault(&mut self, guard: Term<'t>, what: impl FnOnce() -> String) {
        if !guard.is_zero() {
            self.faults.push((guard, what()));
        }
    }

    fn gap(&mut self, guard: Term<'t>, what: impl Into<String>) {
        if !guard.is_zero() {
            self.gaps.push((guard, Reason::Unmodelled(what.into())));
        }
    }

    pub fn is_in_frame(&self, address: Term<'t>) -> Term<'t> {
        let frame = &self.convention.frame;
        is_within(address, self.word(frame.start), frame.end - frame.start)
    }

    pub fn is_in_image(&self, address: Term<'t>) -> Term<'t> {
        is_within(address, self.word(self.image.map.code), self.image.bytes.len() as u64)
    }

    /// Guesses where an access goes, and notes what must hold for that to be right.
    fn locate(&mut self, guard: Term<'t>, address: Term<'t>, size: u32, writes: bool) -> Result<Region> {
        let (terms, accesses, base) = (guard.terms, &self.source.accesses, address.split().0);
        let is_plain = base.is_none() || accesses.iter().any(|it| it.address.split().0 == base);
        let guess = if is_plain { None } else { self.solver.guess(self.assumed & guard, address)? };
        let sample = guess.map_or(address, |guess| self.word(guess));
        let [in_frame, in_image] = [Self::is_in_frame, Self::is_in_image].map(|is_in| {
            let is_there = sample.constant().is_some() && !is_in(self, sample).is_zero();
            is_there.then(|| guard & terms.any(bytes(address, size).map(|byte| !is_in(self, byte))))
        });
        if let Some(strays) = in_frame.or(in_image.filter(|_| !writes)) {
            self.gap(strays, "an access that is partly to the frame or the code");
            return Ok(if in_frame.is_some() { Region::Frame } else { Region::Image });
        }
        // A read may take in the rest of what is aligned with one of the IR's, which cannot fault.
        let is_allowed = |byte| {
            terms.any(accesses.iter().filter(|it| it.writes || !writes).map(|it| {
                let size = if writes { it.size } else { it.size.next_multiple_of(it.align) };
                it.guard & is_within(byte, it.address, size.into())
            }))
        };
        let strays = guard & terms.any(bytes(address, size).map(|byte| !is_allowed(byte)));
        self.fault(strays, || format!("it {} memory that the IR does not", if writes { "writes" } else { "reads" }));
        if guess.is_some() {
            let is_own = self.is_in_frame(address) | self.is_in_image(address);
            self.gap(strays & is_own, "an access that may be to the frame or the code");
        }
        Ok(Region::Outside)
    }

    /// The addresses that a jump may go to, within the code or back to the caller.
    fn targets(&mut self, guard: Term<'t>, target: Term<'t>) -> Result<Vec<u64>> {
        let is_known = self.is_in_image(target) | target.equals(self.word(self.image.map.caller));
        let Some(address) = target.constant().map(|address| address as u64) else {
            self.fault(guard & !is_known, || "it jumps out of its code".into());
            let (mut found, mut is_left) = (Vec::new(), self.assumed & guard & is_known);
            while let Some(address) = self.solver.guess(is_left, target)? {
                is_left = is_left & !target.equals(self.word(address));
                found.push(address);
                if found.len() > MOST_TARGETS {
                    return Err(Reason::Limit("a jump may have 256 targets"));
                }
            }
            return Ok(found);
        };
        let symbols = self.image.symbols.borrow();
        match symbols[1..].iter().find(|symbol| symbol.1 & !self.image.code_bit == address) {
            Some(callee) => {
                let name = self.subject.machine.name(self.image.module, callee.0).to_string();
                self.gaps.push((guard, Reason::Helper(name)));
            }
            None => self.fault(guard & !is_known, || format!("it jumps to {address:#x}, out of its code")),
        }
        Ok(if is_known.is_zero() { Vec::new() } else { vec![address] })
    }

    /// Runs from the function's first byte. Gives each state in which it ends, with the code of its trap if it has one.
    pub fn run(&mut self, entry: State<'t>) -> Result<Vec<(State<'t>, Option<TrapCode>)>> {
        let (map, terms, mut ends) = (self.image.map, entry.guard.terms, Vec::new());
        let (meanings, stack_pointer) = (self.subject.meanings, self.subject.machine.platform.unwinding.stack_pointer);
        let mut pending = BTreeMap::from([((map.code, 0), entry)]);
        for _ in 0..MOST_STEPS {
            crate::check_size(terms)?;
            let Some(((address, context), mut state)) = pending.pop_first() else { return Ok(ends) };
            if address == map.caller {
                ends.push((state, None));
                continue;
            }
            let Some(mut fetched) = self.image.from(address).and_then(|bytes| meanings.fetch(bytes, address)) else {
                self.gap(state.guard, "bytes that no row decodes");
                continue;
            };
            fetched.context = context;
            let stack_before = state.cells.get(&stack_pointer).copied();
            let mut step = Step { run: self, state: &mut state, in_frame: Vec::new() };
            let (lifted, in_frame) = (lift::step(meanings, &fetched, &mut step), step.in_frame);
            let (exits, context) = match lifted {
                Err(reason @ Reason::Unmodelled(_)) => {
                    self.gaps.push((state.guard, reason));
                    continue;
                }
                lifted => lifted?,
            };
            // A push or a pop is within the stack on one side of the instruction.
            for (guard, address) in in_frame {
                let tops = [stack_before, state.cells.get(&stack_pointer).copied()].into_iter().flatten();
                let is_safe =
                    tops.map(|top| !address.plus(self.convention.red_zone.into()).ult(top.low(address.width)));
                self.gap(state.guard & guard & !terms.any(is_safe), "an access below the stack pointer");
            }
            let mut go_on = |at: (u64, u32), state: State<'t>| match pending.get_mut(&at) {
                _ if state.guard.is_zero() => {}
                Some(other) => other.merge(state),
                None => _ = pending.insert(at, state),
            };
            for (condition, exit, target) in exits.into_iter().filter(|exit| !exit.0.is_zero()) {
                if condition.constant().is_none() || target.constant().is_none() {
                    let turns = state.turns.entry(address).or_default();
                    *turns += 1;
                    if *turns > MOST_TURNS {
                        self.gap(std::mem::replace(&mut state.guard, terms.truth(false)), "a loop in the code");
                    }
                }
                let (guard, offset) = (state.guard & condition, address - map.code);
                let trap = self.image.code.traps().find(|trap| trap.0 as u64 == offset);
                match exit {
                    _ if guard.is_zero() => {}
                    Exit::Jump(_, Transfer::Call) if target.constant().is_none() => self.gap(guard, "an indirect call"),
                    Exit::Jump(..) => {
                        for to in self.targets(guard, target)? {
                            go_on((to, 0), State { guard: guard & target.equals(self.word(to)), ..state.clone() });
                        }
                    }
                    Exit::Event(_) if trap.is_some() => {
                        ends.push((State { guard, ..state.clone() }, trap.map(|it| it.1)))
                    }
                    Exit::Event(Event::Breakpoint(_)) if self.source.has_breakpoint => continue,
                    _ => self.fault(guard, || format!("the instruction at offset {offset} raises an exception")),
                }
                state.guard = state.guard & !condition;
            }
            go_on((address + u64::from(fetched.length), context), state);
        }
        Err(Reason::Limit("the code may take 10,000 steps along all its paths"))
    }
}

/// One instruction's view of a state.
struct Step<'s, 't, 'a> {
    run: &'s mut Execution<'t, 'a>,
    state: &'s mut State<'t>,
    /// The guard and address of each access to the frame.
    in_frame: Vec<(Term<'t>, Term<'t>)>,
}

impl<'t> Step<'_, 't, '_> {
    fn locate(&mut self, guard: Term<'t>, address: Term<'t>, size: u32, writes: bool) -> Result<Region> {
        let region = self.run.locate(self.state.guard & guard, address, size, writes)?;
        self.in_frame.extend((region == Region::Frame).then_some((guard, address)));
        Ok(region)
    }
}

impl<'t> Hardware<'t> for Step<'_, 't, '_> {
    fn always(&self) -> Term<'t> {
        self.state.guard.terms.truth(true)
    }

    fn cell(&mut self, cell: Reg) -> Option<&mut Term<'t>> {
        self.state.cells.get_mut(&cell)
    }

    fn load(&mut self, guard: Term<'t>, address: Term<'t>, size: u32) -> Result<Term<'t>> {
        let image = self.run.image;
        let constant = |address: Term<'t>| {
            let byte = |byte: u8| address.terms.int(8, byte.into());
            let pick = |rest, (at, &it)| address.equals(address.like(at)).choose(byte(it), rest);
            let known = address.constant().map(|at| byte(image.from(at as u64).map_or(0, |bytes| bytes[0])));
            known.unwrap_or_else(|| (image.map.code..).zip(&image.bytes).fold(byte(0), pick))
        };
        Ok(match self.locate(guard, address, size, false)? {
            Region::Image => join(bytes(address, size).map(constant)),
            Region::Frame => self.state.frame.load(address, size, initial).bits,
            Region::Outside => self.state.memory.load(address, size, initial).bits,
        })
    }

    fn store(&mut self, guard: Term<'t>, address: Term<'t>, value: Term<'t>) -> Result<()> {
        let region = self.locate(guard, address, value.width / 8, true)?;
        let memory = if region == Region::Frame { &mut self.state.frame } else { &mut self.state.memory };
        memory.store(guard, address, Datum::of(Type::I8, value))
    }
}
