//! Follows the state through the code in the order of its offsets, and notes each change of a variable's place.
//!
//! The variables that have a recipe are *watched*. When values have moved, only those whose masks have their hashes are
//! looked at again. Where the code belongs to no one place of the source, as in a shared tail, all are hidden.

use super::recipes::{Book, Form, Recipe, moved};
use super::state::{REGISTERS, State};
use super::{Lowered, Tracker};
use crate::ir::debug::{self, Term};
use crate::ir::{Buffer, OutOfMemory};
use crate::passes::emit::trace::Step;
use crate::records::body::*;
use crate::records::code::{Code, VariableRange, Variables};
use gimli::constants::DW_OP_deref;
use tablature_isa_macros::machine::Effects;

type Result<T = ()> = core::result::Result<T, OutOfMemory>;

const MOST_WATCHED: usize = 512;
/// In a mask: the variable is watched, and its recipes have changed.
const WATCHED: u64 = 1 << 62;
const REBOUND: u64 = 1 << 63;

#[derive(Default)]
pub(super) struct Watch {
    variables: Buffer<u32>,
    is_hidden: bool,
    /// By edge, whether others use its stub.
    is_shared: Buffer<bool>,
}

impl Tracker {
    pub(super) fn list_ranges(&mut self, lowered: &Lowered<'_>, code: &mut Code) -> Result {
        let (body, steps, size) = (lowered.body, &lowered.emitted.trace.steps, code.bytes.count());
        self.watch.variables.clear();
        self.watch.is_shared.reset(body.edges.len(), false)?;
        for (at, edge) in (0..).zip(body.edges.iter()) {
            let owner = edge.state.checked_sub(body.blocks.count()).filter(|&owner| owner != at);
            owner.and_then(|owner| self.watch.is_shared.get_mut(owner as usize)).into_iter().for_each(|it| *it = true);
        }
        let (out, mut times) = (&mut code.variables, code.locations.iter().peekable());
        let (mut number, mut time, mut is_lost) = (0, self.flow.spans[0].times.0 + 1, false);
        self.state.log.clear();
        self.enter(lowered, 0)?;
        if steps.first().is_none_or(|step| step.0 != 0) {
            self.go_to_time(0, time)?;
            self.show(lowered, out, 0, false)?;
        }
        for (at, &(start, step)) in steps.iter().enumerate() {
            let end = steps.get(at + 1).map_or(size, |next| next.0);
            match step {
                Step::Block(next) => (number, is_lost) = self.enter(lowered, next).map(|()| (next, false))?,
                Step::Edge(edge) => {
                    is_lost |= body.edges[edge as usize].from != number || self.watch.is_shared[edge as usize]
                }
                Step::Unknown => is_lost = true,
                _ => {}
            }
            let mut is_hidden = is_lost;
            if start < end {
                time = core::iter::from_fn(|| times.next_if(|it| it.0 <= start)).last().map_or(time, |it| it.1);
                let (first, last) = self.flow.spans[number as usize].times;
                let now = if matches!(step, Step::Block(_) | Step::Edge(_)) { last } else { time };
                is_hidden |= !(first..=last).contains(&now);
                if !is_hidden {
                    self.go_to_time(number, now)?;
                }
                self.show(lowered, out, start, is_hidden)?;
            }
            if is_lost {
                continue;
            }
            is_lost = self.begin_step(lowered, number, step)?;
            if start + 1 < end {
                self.show(lowered, out, start + 1, is_hidden || is_lost)?;
            }
            match step {
                Step::Inst(index) => {
                    self.state.end_inst(lowered, &body.insts[index as usize], 2 * (index + number) + 2)?
                }
                Step::Edit(index) => self.state.end_edit(lowered, &body.edits[index as usize], true)?,
                _ => {}
            }
        }
        self.show(lowered, out, size, true)
    }

    /// Forgets what a step overwrites. Says whether that is the frame: by an epilogue, or by a tail call's arguments.
    fn begin_step(&mut self, lowered: &Lowered<'_>, number: u32, step: Step) -> Result<bool> {
        let (body, block) = (lowered.body, &lowered.body.blocks[number as usize]);
        let edits = match step {
            Step::Inst(index) => {
                let (inst, last) = (&body.insts[index as usize], &body.insts[block.insts.1 as usize - 1]);
                self.state.begin_inst(lowered, inst, 2 * (index + number) + 2)?;
                let passes_argument = || {
                    lowered.target.backend.roles[inst.row as usize].effects.contains(Effects::STORES)
                        && lowered.func.location(inst.origin) == lowered.func.location(last.origin)
                        && self.book.has_stack_parameters
                };
                let leaves = block.edges.is_empty() && !last.marks.intersects(Marks::CALLS | Marks::DEAD);
                return Ok(leaves && (index + 1 == block.insts.1 || passes_argument()));
            }
            Step::Edit(index) => Run(index, index + 1),
            Step::Hoisted => lowered.emitted.hoisted(number).1,
            Step::Edge(edge) => body.edges[edge as usize].edits,
            Step::Block(_) | Step::Unknown => Run(0, 0),
        };
        body.edits[edits.range()].iter().try_for_each(|edit| self.state.begin_edit(lowered, edit)).map(|()| false)
    }

    /// Brings the ranges up to date with the state, from an offset on.
    #[inline]
    fn show(&mut self, lowered: &Lowered<'_>, out: &mut Variables, offset: u32, is_hidden: bool) -> Result {
        let is_same = self.state.log.is_empty() && is_hidden == self.watch.is_hidden;
        if is_same { Ok(()) } else { self.show_changes(lowered, out, offset, is_hidden) }
    }

    fn show_changes(&mut self, lowered: &Lowered<'_>, out: &mut Variables, offset: u32, is_hidden: bool) -> Result {
        let Tracker { book, state, watch, .. } = self;
        let mut changed = core::mem::take(&mut state.moved) | REBOUND;
        changed |= if core::mem::replace(&mut watch.is_hidden, is_hidden) != is_hidden { WATCHED } else { 0 };
        for atom in state.log.iter().filter_map(|it| it.0.checked_sub(state.first_atom)) {
            let number = book.atoms[atom as usize].0;
            let variable = &mut book.variables[number as usize];
            if variable.mask == 0 && offset < variable.extent.end && watch.variables.len() < MOST_WATCHED {
                watch.variables.push(number)?;
            } else if variable.mask == 0 {
                continue;
            }
            variable.mask |= WATCHED | REBOUND;
        }
        state.log.clear();
        let mut at = 0;
        while let Some(&number) = watch.variables.get(at) {
            at += 1;
            let variable = &book.variables[number as usize];
            let has_ended = offset >= variable.extent.end;
            if variable.mask & changed == 0 && !has_ended {
                continue;
            }
            let start = out.terms.count();
            let mask = if has_ended { 0 } else { book.locate(lowered, state, variable.atoms, &mut out.terms)? };
            if is_hidden {
                out.terms.truncate(start as usize);
            }
            book.note_range(out, number, offset, start)?;
            book.variables[number as usize].mask = mask;
            if mask == 0 {
                at -= 1;
                watch.variables[at] = watch.variables[watch.variables.len() - 1];
                watch.variables.pop();
            }
        }
        Ok(())
    }
}

impl Book {
    /// Says that from an offset on a variable is where the terms from `start` on say, or nowhere if there are none.
    fn note_range(&mut self, out: &mut Variables, number: u32, offset: u32, start: u32) -> Result {
        let (variable, terms) = (&mut self.variables[number as usize], debug::Run(start, out.terms.count()));
        let (new, mut latest) = (out.ranges.count(), out.ranges.get_mut(variable.latest_range as usize));
        if let Some(open) = latest.as_deref_mut().filter(|range| range.end == NONE) {
            if out.terms[open.terms.range()] == out.terms[terms.range()] {
                out.terms.truncate(start as usize);
                return Ok(());
            }
            open.end = offset;
        }
        if terms.is_empty() {
            return Ok(());
        }
        *latest.map_or(&mut out.all[variable.number as usize].1, |range| &mut range.next) = new;
        variable.latest_range = new;
        out.ranges.push(VariableRange { start: offset, end: NONE, terms, next: NONE })
    }

    /// Appends where a variable with these atoms is, if any part of it is anywhere. Gives its mask.
    fn locate(&self, lowered: &Lowered<'_>, state: &State, atoms: Run, out: &mut Buffer<Term>) -> Result<u64> {
        let (start, mut at, mut mask, mut is_anywhere) = (out.len(), atoms.0, 0, false);
        while at < atoms.1 {
            let (first, recipe, before) = (at, state.get(state.first_atom + at), out.len());
            at = (at + 1..atoms.1).find(|&atom| state.get(state.first_atom + atom) != recipe).unwrap_or(atoms.1);
            let bits = Run(self.atoms[first as usize].1.0, self.atoms[at as usize - 1].1.1);
            if let Some(recipe) = self.recipes.get(recipe as usize) {
                for recipe in [recipe].into_iter().chain(self.recipes.get(recipe.fallback as usize)) {
                    out.reserve(2 * recipe.terms.len())?;
                    if self.follow(lowered, state, recipe, bits, out).is_some() {
                        break;
                    }
                    out.truncate(before);
                }
                (mask, is_anywhere) = (mask | recipe.mask | WATCHED, is_anywhere || out.len() > before);
            }
            if Run(first, at) != atoms {
                out.push(Term::Piece(bits.len() as u32))?;
            }
        }
        if !is_anywhere {
            out.truncate(start);
        }
        Ok(mask)
    }

    /// Appends where a recipe puts some bits, if its values are all somewhere. There is room for that.
    fn follow(
        &self,
        lowered: &Lowered<'_>,
        state: &State,
        recipe: &Recipe,
        bits: Run,
        out: &mut Buffer<Term>,
    ) -> Option<()> {
        let terms = &self.terms[recipe.terms.range()];
        if recipe.form == Form::Home {
            return out.push(moved(terms[0], (bits.0 / 8).into()).filter(|_| bits.0.is_multiple_of(8))?).ok();
        }
        (bits == recipe.bits).then_some(())?;
        for &term in terms {
            let Term::Value(value, _) = term else {
                out.push(term).ok()?;
                continue;
            };
            // Of several places, the one that is likely to last longest makes the fewest ranges.
            let (it, registers) = (&state.values[value.index()], &lowered.body.registers);
            if it.slot != NONE {
                let offset = state.slots[(it.slot - REGISTERS) as usize];
                out.push(lowered.frame_address(|frame| frame.locals, offset as i32)?).ok()?;
                if recipe.form != Form::Held {
                    out.push(Term::Op(DW_OP_deref)).ok()?;
                }
                continue;
            }
            let reg = Bits(it.registers & registers.saved).chain(Bits(it.registers)).next()? as u8;
            let is_long = (registers.extent(crate::records::body::Width::ONE).long >> reg & 1) as u8;
            let unit = registers
                .float_unit
                .filter(|_| lowered.is_float(value.0))
                .map_or(0, |it| (it.bytes(it) as u8) << is_long);
            let held = Term::Register { reg, unit, bits: bits.len() as u32 };
            out.push(if recipe.form == Form::Held { held } else { Term::Based(reg, 0) }).ok()?;
        }
        Some(())
    }
}
