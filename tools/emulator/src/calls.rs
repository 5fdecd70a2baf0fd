//! Follows calls and returns, to charge each instruction to its function and to all that are open.
//!
//! A call opens a *frame*, which ends when control reaches its return address, or when the stack is unwound past it, as by
//! `longjmp`. A jump into another function is a tail call: that function joins the frame, unless it is in it already, and
//! stays open as long. Only a function's outermost activation adds to its inclusive count, so recursion counts once.

use crate::block::{Cells, LOWEST, STACK_TOP};
use crate::image::Functions;
use crate::{Call, Cause, Function, Profile};
use hashbrown::HashMap;

const MOST_OPEN: usize = 1 << 22;

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    own: u64,
    inclusive: u64,
    calls: u64,
    stack: u64,
    /// How many activations it has now.
    open: u32,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    returns_to: u64,
    stack: u64,
    /// The first of its activations.
    first: usize,
}

#[derive(Clone, Copy, Debug)]
struct Activation {
    function: usize,
    arc: Option<usize>,
    entered: Moment,
    /// What [`LOWEST`] held for the activation around it.
    outer_lowest: u64,
}

/// The count of instructions and the stack pointer.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub count: u64,
    pub stack: u64,
}

/// Where control arrives.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub address: u64,
    pub function: usize,
    /// Whether that is where the function starts.
    pub is_entry: bool,
    /// The return address, if it is by a call.
    pub returns_to: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// The function that is running, and since which count.
    pub current: usize,
    since: u64,
    totals: Vec<Totals>,
    frames: Vec<Frame>,
    activations: Vec<Activation>,
    /// For each caller and callee, the calls and their instructions.
    arcs: Vec<(u64, u64)>,
    by_ends: HashMap<(usize, usize), usize>,
    deepest: u64,
}

impl Calls {
    pub fn new(functions: &Functions) -> Calls {
        Calls { totals: vec![Totals::default(); functions.0.len()], ..Calls::default() }
    }

    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }

    /// Opens the outermost frame.
    pub fn begin(&mut self, function: usize, now: Moment, cells: &mut Cells) {
        self.end(now.count, cells);
        self.frames.push(Frame { returns_to: 0, stack: u64::MAX, first: 0 });
        (self.current, cells[STACK_TOP]) = (function, now.stack.into());
        self.totals[function].calls += 1;
        self.open(function, None, now, cells);
    }

    /// Closes all frames, and gives the stack that they took.
    pub fn end(&mut self, count: u64, cells: &mut Cells) -> u64 {
        self.charge(count);
        let was_open = !self.is_idle();
        while !self.is_idle() {
            self.close(count, cells);
        }
        let stack = if was_open { cells[STACK_TOP].saturating_sub(cells[LOWEST]) as u64 } else { 0 };
        self.deepest = self.deepest.max(stack);
        stack
    }

    /// Notes a call, a return, or a jump to another function.
    #[inline]
    pub fn arrive(&mut self, to: Arrival, now: Moment, cells: &mut Cells) -> Result<(), Cause> {
        self.charge(now.count);
        let caller = std::mem::replace(&mut self.current, to.function);
        if let Some(returns_to) = to.returns_to {
            // A call within a function is a far jump or a local subroutine.
            if to.is_entry || to.function != caller {
                self.frames.push(Frame { returns_to, stack: now.stack, first: self.activations.len() });
                let arc = self.count_call(caller, to.function);
                self.open(to.function, Some(arc), now, cells);
            }
            return if self.activations.len() > MOST_OPEN { Err(Cause::Depth(MOST_OPEN)) } else { Ok(()) };
        }
        while let Some(&frame) = self.frames.last().filter(|frame| now.stack >= frame.stack) {
            let has_returned = frame.returns_to == to.address;
            let is_unwound = || now.stack > frame.stack || !to.is_entry && self.is_in_frame(1, to.function);
            if self.frames.len() == 1 || !has_returned && !is_unwound() {
                break;
            }
            self.close(now.count, cells);
            if has_returned {
                break;
            }
        }
        if !self.is_in_frame(0, to.function) {
            let arc = self.count_call(caller, to.function);
            self.open(to.function, Some(arc), now, cells);
        } else if to.is_entry && to.function != caller {
            self.count_call(caller, to.function);
        }
        Ok(())
    }

    fn charge(&mut self, count: u64) {
        self.totals[self.current].own += count - std::mem::replace(&mut self.since, count);
    }

    /// Whether a function is open in the frame that is so many below the innermost.
    fn is_in_frame(&self, below: usize, function: usize) -> bool {
        let Some(at) = self.frames.len().checked_sub(below + 1) else { return false };
        let end = self.frames.get(at + 1).map_or(self.activations.len(), |frame| frame.first);
        self.activations[self.frames[at].first..end].iter().any(|it| it.function == function)
    }

    fn count_call(&mut self, caller: usize, callee: usize) -> usize {
        let arc = *self.by_ends.entry((caller, callee)).or_insert(self.arcs.len());
        self.arcs.resize(self.by_ends.len(), (0, 0));
        self.arcs[arc].0 += 1;
        self.totals[callee].calls += 1;
        arc
    }

    fn open(&mut self, function: usize, arc: Option<usize>, entered: Moment, cells: &mut Cells) {
        let outer_lowest = std::mem::replace(&mut cells[LOWEST], entered.stack.into()) as u64;
        self.totals[function].open += 1;
        self.activations.push(Activation { function, arc, entered, outer_lowest });
    }

    /// Closes the innermost frame.
    fn close(&mut self, count: u64, cells: &mut Cells) {
        let Some(frame) = self.frames.pop() else { return };
        for Activation { function, arc, entered, outer_lowest } in self.activations.drain(frame.first..).rev() {
            let (totals, lowest) = (&mut self.totals[function], cells[LOWEST] as u64);
            let top = if arc.is_some() { entered.stack } else { cells[STACK_TOP] as u64 };
            (totals.open, totals.stack) = (totals.open - 1, totals.stack.max(top.saturating_sub(lowest)));
            let instructions = if totals.open == 0 { count - entered.count } else { 0 };
            totals.inclusive += instructions;
            if let Some(arc) = arc {
                self.arcs[arc].1 += instructions;
                cells[LOWEST] = lowest.min(outer_lowest).into();
            }
        }
    }

    /// The figures, as if all that is open ended now.
    pub fn profile(&self, functions: &Functions, count: u64, cells: &Cells) -> Profile {
        let mut ended = self.clone();
        ended.end(count, &mut cells.clone());
        let name = |function: usize| functions.0[function].1.clone();
        let mut callees = vec![Vec::new(); functions.0.len()];
        for (&(caller, callee), &arc) in &ended.by_ends {
            callees[caller].push(Call { callee: name(callee), calls: ended.arcs[arc].0, inclusive: ended.arcs[arc].1 });
        }
        let called = ended.totals.iter().zip(callees).enumerate().filter(|(_, (totals, _))| totals.calls > 0);
        let all = called.map(|(function, (&Totals { own, inclusive, calls, stack, .. }, mut callees))| {
            callees.sort_by(|first, second| first.callee.cmp(&second.callee));
            Function { name: name(function), own, inclusive, calls, stack, callees }
        });
        let mut functions: Vec<_> = all.collect();
        functions.sort_by(|first, second| second.own.cmp(&first.own).then_with(|| first.name.cmp(&second.name)));
        Profile { instructions: count, stack: ended.deepest, functions }
    }
}
