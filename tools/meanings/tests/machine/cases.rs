//! Makes the cases of a row: edge values in what its meaning reads, random bits in the rest.
//!
//! Addresses are steered with no knowledge of the target. If an access misses the window, or a jump the arena, each input
//! in turn is nudged to see how fast the address follows it, and then moved as far as that calls for. The inputs are the
//! cells that the meaning reads, the memory that it loads, and the instruction's own address.

use crate::predict::{Outcome, Program};
use crate::{Target, WINDOW_BYTES};
use std::ops::Range;
use std::rc::Rc;
use tablature_lower::isa::{Instruction, InstructionSet};
use tablature_meanings::Fetched;
use tablature_meanings::ir::{Type, Verifier};
use tablature_meanings::prelude::Reg;
use tablature_tests::{Dice, seeds, values};

/// An instruction, and the state that it starts from.
#[derive(Clone)]
pub struct Case<S> {
    pub instruction: Instruction<S>,
    pub address: u64,
    /// Code that lies just before the instruction and runs first. The case is the state that it leaves. At first none.
    pub prelude: Vec<u8>,
    /// The [`Fetched::context`], at first 0.
    pub context: u32,
    /// The first access's address must be a multiple of this, at first 1.
    pub alignment: u64,
    /// Random bits for the target's own choices.
    #[allow(dead_code, reason = "not every target has a choice to make")]
    pub seed: u64,
    pub window: Vec<u8>,
    /// All cells, end to end.
    pub cells: Vec<u8>,
    /// Where each is among them, by its number.
    places: Rc<[Range<usize>]>,
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn set_number(bytes: &mut [u8], number: u64) {
    bytes.iter_mut().zip(number.to_le_bytes()).for_each(|(byte, new)| *byte = new);
}

impl<S: InstructionSet> Case<S> {
    pub fn place(&self, cell: Reg) -> Range<usize> {
        self.places[usize::from(cell.0)].clone()
    }

    pub fn bytes(&self, cell: Reg) -> &[u8] {
        &self.cells[self.place(cell)]
    }

    /// A cell's low 64 bits.
    pub fn get(&self, cell: Reg) -> u64 {
        number(self.bytes(cell))
    }

    /// Changes them.
    pub fn set(&mut self, cell: Reg, number: u64) {
        let place = self.place(cell);
        set_number(&mut self.cells[place], number);
    }

    /// The prelude and the instruction.
    pub fn code(&self) -> Vec<u8> {
        [&self.prelude[..], &self.instruction.encode().unwrap()].concat()
    }

    /// Where they lie.
    pub fn span(&self) -> Range<u64> {
        let length = self.instruction.encode().unwrap().len() as u64;
        self.address.wrapping_sub(self.prelude.len() as u64)..self.address.wrapping_add(length)
    }

    fn fetched(&self) -> Fetched {
        let length = self.instruction.encode().unwrap().len() as u8;
        let mut fetched = Fetched::new(self.instruction.row(), *self.instruction.slots(), self.address, length);
        fetched.context = self.context;
        fetched
    }

    fn moved(&self, input: &Input, by: i64) -> Case<S> {
        let mut case = self.clone();
        match input {
            Input::Cell(cell) => case.set(*cell, self.get(*cell).wrapping_add_signed(by)),
            Input::Memory(place) => {
                set_number(&mut case.window[place.clone()], number(&self.window[place.clone()]).wrapping_add_signed(by))
            }
            Input::Address => case.address = self.address.wrapping_add_signed(by),
        }
        case
    }
}

/// Something that an address may depend on.
enum Input {
    Cell(Reg),
    Memory(Range<usize>),
    Address,
}

/// An address that must be steered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Access(usize),
    Jump,
}

impl Goal {
    fn address(self, outcome: &Outcome) -> Option<u64> {
        if let Goal::Access(index) = self { outcome.accesses.get(index).map(|it| it.address) } else { outcome.jump }
    }
}

/// An exponent past every format's range.
const FAR: i32 = 1 << 20;
const LANES: [Type; 7] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];

pub struct Maker<'a, S> {
    target: &'a Target<S>,
    dice: Dice,
    verifier: Verifier,
    places: Rc<[Range<usize>]>,
    /// For each byte of the cells, the bits that it has.
    masks: Vec<u8>,
    /// The edge values of each of [`LANES`].
    edges: [Vec<u64>; LANES.len()],
    /// The instruction that was lifted last.
    program: Option<Program>,
}

/// An error is a fault of the meaning, and none a case that is declined.
type Attempt<T> = Result<Option<T>, String>;

impl<'a, S: InstructionSet> Maker<'a, S> {
    pub fn new(target: &'a Target<S>) -> Self {
        let (mut places, mut masks) = (vec![0..0; 256], Vec::new());
        for (cell, _, ty) in target.meanings.cells() {
            let start = masks.len();
            masks.extend(values::int(ty, -1).to_bytes());
            places[usize::from(cell.0)] = start..masks.len();
        }
        let edges = LANES.map(|ty| values::edges(ty).iter().map(|edge| edge.bits() as u64).collect());
        Maker { target, dice: Dice(0), verifier: Verifier::new(), places: places.into(), masks, edges, program: None }
    }

    /// Up to `count` cases from instructions of one row, with what each should do.
    pub fn cases(&mut self, samples: &[Instruction<S>], count: usize) -> Result<Vec<(Case<S>, Outcome)>, String> {
        self.dice = Dice(seeds(0..1)[0] << 16 | u64::from(samples[0].row()));
        let mut cases = Vec::new();
        for turn in 0..(4 * count).max(100) {
            // The first two have the least and the greatest operands.
            let instruction = if turn < 2 { samples[turn % samples.len()] } else { self.variation(samples) };
            cases.extend(self.case(instruction).map_err(|fault| format!("`{instruction}`: {fault}"))?);
            if cases.len() == 1 {
                self.program.as_ref().map_or(Ok(()), |program| program.verify(&mut self.verifier))?;
            }
            if cases.len() == count {
                break;
            }
        }
        Ok(cases)
    }

    /// One of the samples, in which a short immediate may take any value, and a register may be that of another operand.
    fn variation(&mut self, samples: &[Instruction<S>]) -> Instruction<S> {
        let mut instruction = self.dice.pick(samples);
        for at in 0..instruction.slots().len() {
            let (kind, mut slots) = (instruction.kind(at), *instruction.slots());
            let span = kind.limits.max.saturating_sub(kind.limits.min);
            let value = match self.dice.below(4) {
                0 if kind.is_register() && at > 0 => slots[self.dice.below(at)].into(),
                1.. if !kind.is_register() && (0..256).contains(&span) => {
                    kind.limits.min + self.dice.below(span as usize + 1) as i64
                }
                _ => continue,
            };
            if kind.store(value, &mut slots, at).is_some() {
                instruction = Instruction::complete(instruction.row(), &slots, 0).unwrap_or(instruction);
            }
        }
        instruction
    }

    fn random_bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count + 8);
        while bytes.len() < count {
            bytes.extend_from_slice(&self.dice.roll().to_le_bytes());
        }
        bytes.truncate(count);
        bytes
    }

    /// Fills bytes with lanes of one of some types. `common` gives a share of them, so that inputs are often equal.
    fn fill(&mut self, bytes: &mut [u8], lanes: &[usize], common: &Dice) {
        let mut dice = if self.dice.one_in(3) { common.clone() } else { Dice(self.dice.roll()) };
        let lane = dice.pick(lanes);
        let (ty, edges) = (LANES[lane], &self.edges[lane]);
        for bytes in bytes.chunks_mut(ty.bits() as usize / 8) {
            let number = match dice.below(8) {
                // Zeros, infinities and NaNs, often enough that they meet.
                0 | 1 if ty.is_float() => {
                    let (exponent, fraction) =
                        dice.pick(&[(-FAR, 0), (-FAR, 0), (FAR, 0), (FAR, 0), (FAR, !0), (FAR, !0 >> 1)]);
                    values::float(ty, dice.one_in(2), exponent, fraction).bits() as u64
                }
                0..4 => dice.pick(edges),
                4 => dice.pick(edges).wrapping_add(dice.pick(&[1, u64::MAX])),
                5 => dice.roll(),
                _ if ty.is_float() => {
                    values::float(ty, dice.one_in(2), dice.below(12) as i32 - 3, dice.roll() << dice.below(64)).bits()
                        as u64
                }
                _ => (dice.roll() as i64 >> (64 - ty.bits() as usize + dice.below(ty.bits() as usize))) as u64,
            };
            set_number(bytes, number);
        }
    }

    fn case(&mut self, instruction: Instruction<S>) -> Attempt<(Case<S>, Outcome)> {
        let mut case = Case {
            instruction,
            address: self.pick_landing(),
            prelude: Vec::new(),
            context: 0,
            alignment: 1,
            seed: self.dice.roll(),
            window: self.random_bytes(WINDOW_BYTES),
            cells: self.random_bytes(self.masks.len()),
            places: self.places.clone(),
        };
        case.cells.iter_mut().zip(&self.masks).for_each(|(byte, mask)| *byte &= mask);
        let Some(program) = self.lift(&mut case)? else { return Ok(None) };
        let mut lanes: Vec<_> = program.lanes().filter_map(|ty| LANES.iter().position(|it| *it == ty)).collect();
        let (reads, common) = (program.reads.clone(), Dice(self.dice.roll()));
        if lanes.iter().any(|&lane| LANES[lane].is_float()) && !self.dice.one_in(4) {
            lanes.retain(|&lane| LANES[lane].is_float());
        } else {
            lanes.push(self.dice.below(4));
        }
        for (cell, _) in reads.iter().filter(|read| read.1.bits() % 8 == 0) {
            let place = case.place(*cell);
            self.fill(&mut case.cells[place], &lanes, &common);
        }

        let Some(mut outcome) = self.steer(&mut case, Goal::Access(usize::MAX))? else { return Ok(None) };
        let loads = self.loads(&outcome);
        loads.iter().for_each(|place| self.fill(&mut case.window[place.clone()], &lanes, &common));
        if !loads.is_empty() || outcome.jump.is_some() {
            let Some(steered) = self.steer(&mut case, Goal::Jump)? else { return Ok(None) };
            outcome = steered;
        }
        let (span, window) = (case.span(), self.target.window());
        let is_placed = [span.start, span.end].iter().all(|&end| self.is_landing(end) && !window.contains(&end));
        Ok((is_placed && (self.target.accepts)(&case, &outcome)).then_some((case, outcome)))
    }

    /// The places in the window that are loaded.
    fn loads(&self, outcome: &Outcome) -> Vec<Range<usize>> {
        let starts = outcome.accesses.iter().map(|it| (it.address.wrapping_sub(self.target.window().start), it));
        let inside = starts.filter(|(start, it)| it.is_load && *start <= (WINDOW_BYTES - it.bytes) as u64);
        inside.map(|(start, it)| start as usize..start as usize + it.bytes).collect()
    }

    /// Whether a trap lies at an address, unless the case's own code does.
    fn is_landing(&self, address: u64) -> bool {
        let (arena, window, trap) = (&self.target.arena, self.target.window(), self.target.trap.len() as u64);
        (arena.start..arena.end - trap).contains(&address) && address.is_multiple_of(trap) && !window.contains(&address)
    }

    fn pick_landing(&mut self) -> u64 {
        let (arena, trap) = (&self.target.arena, self.target.trap.len());
        let quarter = (arena.end - arena.start) as usize / 4;
        arena.start + (quarter + self.dice.below(2 * quarter)).next_multiple_of(trap) as u64
    }

    fn lift(&mut self, case: &mut Case<S>) -> Attempt<&Program> {
        if !(self.target.prepare)(case) {
            return Ok(None);
        }
        let key = |it: &Fetched| (it.row, it.slots, it.address, it.context);
        let fetched = case.fetched();
        if self.program.as_ref().is_none_or(|program| key(&program.fetched) != key(&fetched)) {
            self.program = Program::lift(&self.target.meanings, fetched)?;
        }
        Ok(self.program.as_ref())
    }

    fn predict(&mut self, case: &mut Case<S>) -> Attempt<Outcome> {
        let window = self.target.window().start;
        self.lift(case)?.map(|program| program.predict(case, window)).transpose()
    }

    /// The first address that is not where it must be.
    fn missed(&self, case: &Case<S>, outcome: &Outcome) -> Option<Goal> {
        let window = self.target.window();
        let access = outcome.accesses.iter().enumerate().position(|(index, it)| {
            !(window.start..=window.end - it.bytes as u64).contains(&it.address)
                || index == 0 && !it.address.is_multiple_of(case.alignment)
        });
        let jump = outcome.jump.filter(|&to| !self.is_landing(to) || case.span().contains(&to));
        access.map(Goal::Access).or(jump.map(|_| Goal::Jump))
    }

    /// Changes a case until it meets each goal up to `last`.
    fn steer(&mut self, case: &mut Case<S>, last: Goal) -> Attempt<Outcome> {
        let Some(mut outcome) = self.predict(case)? else { return Ok(None) };
        for _ in 0..4 {
            let Some(goal) = self.missed(case, &outcome).filter(|goal| *goal <= last) else { return Ok(Some(outcome)) };
            let Some(better) = self.reach(case, &outcome, goal)? else { break };
            (*case, outcome) = better;
        }
        Ok(None)
    }

    /// The case with one input moved so that it meets a goal.
    fn reach(&mut self, case: &Case<S>, outcome: &Outcome, goal: Goal) -> Attempt<(Case<S>, Outcome)> {
        const NUDGE: i64 = 64;
        let wanted = if goal == Goal::Jump {
            self.pick_landing()
        } else {
            let alignment = case.alignment.max(self.dice.pick(&[1, 16]));
            (self.target.window().start + (WINDOW_BYTES / 4 + self.dice.below(WINDOW_BYTES / 2)) as u64)
                & !(alignment - 1)
        };
        let (from, spare) = (goal.address(outcome).unwrap(), 64 - self.target.meanings.word.bits());
        let distance = |to: u64| (to.wrapping_sub(from) as i64) << spare >> spare;
        let cells = self.program.iter().flat_map(|it| &it.reads).filter(|it| it.1.bits() % 8 == 0);
        let memory = self.loads(outcome).into_iter().rev().map(Input::Memory);
        let inputs: Vec<_> = cells.map(|it| Input::Cell(it.0)).chain(memory).chain([Input::Address]).collect();
        for input in inputs {
            let nudged = self.predict(&mut case.moved(&input, NUDGE))?.and_then(|outcome| goal.address(&outcome));
            let slope = nudged.map_or(0, |to| distance(to) / NUDGE);
            let Some(by) = distance(wanted).checked_div(slope) else { continue };
            let step = if matches!(input, Input::Address) { self.target.trap.len() as i64 } else { 1 };
            let mut moved = case.moved(&input, by & -step);
            if let Some(outcome) = self.predict(&mut moved)?
                && self.missed(&moved, &outcome).is_none_or(|missed| missed > goal)
            {
                return Ok(Some((moved, outcome)));
            }
        }
        Ok(None)
    }
}
