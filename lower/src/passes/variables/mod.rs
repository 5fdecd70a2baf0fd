//! Finds where each variable of the source is at each offset of the finished code. It changes no other pass's work.
//!
//! Before lowering, each instruction's location is replaced by a *time*, its number in the function as it came. The
//! passes carry locations along, so each machine instruction then says what time it is there, wherever it has moved. At
//! a time, a variable has the latest binding on all paths to it. Afterwards:
//!
//! 1. `recipes` says each binding in terms of the values that the code does keep, and cuts variables into *atoms*, the
//!    runs of bits that no binding divides.
//! 2. `flow` finds, for the start of each block, each atom's recipe and the value in each register and spill slot.
//! 3. `ranges` follows those through the steps that the emitter has traced, and notes each change of a variable's place.
//!
//! ```text
//! bind x = a        0: add  ebx, edi, 1    x is in edi
//! b = add a, 1      3: call f              x is in edi, and from offset 4, which a backtrace sees, nowhere
//! call f            8: ret                 x is in ebx
//! bind x = b
//! ```
//!
//! What is not known for sure is left out, and a debugger calls it optimised out. The limits here keep the time linear.

mod flow;
mod ranges;
mod recipes;
mod state;

use crate::ir::debug::Term;
use crate::ir::{Attributes, Block, Buffer, Function, Inst, Location, Module, Opcode, OutOfMemory, Value};
use crate::isa::generic::intrinsics::LifetimeStart;
use crate::passes::backend::Target;
use crate::passes::emit::{self, Frame};
use crate::records::body::*;
use crate::records::code::Code;
use crate::records::error::Result;
use arrayvec::ArrayVec;
use tablature_isa_macros::machine::Reg;

/// How far back a store that stands for an earlier one takes the lines before it.
const MOST_DELAYED: usize = 32;
/// How many of the entry block's bindings are searched for those of parameters.
const MOST_LEADING: usize = 64;

/// An instruction of the function as it came, or the start of a block.
#[derive(Clone, Copy)]
struct Moment {
    value: Value,
    location: Location,
    /// The last time of its block.
    end: u32,
    is_store: bool,
}

/// What was true of a binding before lowering.
#[derive(Clone, Copy)]
struct Origin {
    /// The first time at which it holds.
    time: u32,
    /// The stack slot that its address is in, if any.
    slot: u32,
    /// Whether it gives a parameter its first value.
    is_at_entry: bool,
}

/// The start or the end of a stack slot's lifetime.
#[derive(Clone, Copy)]
struct Marker {
    slot: u32,
    time: u32,
    address: Value,
    is_start: bool,
}

/// The pass, with the buffers that it reuses.
#[derive(Default)]
pub(crate) struct Tracker {
    /// By time. There is no time 0.
    moments: Buffer<Moment>,
    /// The time of each block's start.
    starts: Buffer<u32>,
    /// By a binding's `order`.
    origins: Buffer<Origin>,
    markers: Buffer<Marker>,
    book: recipes::Book,
    state: state::State,
    flow: flow::Flow,
    watch: ranges::Watch,
}

/// A function whose code has been emitted.
pub(crate) struct Lowered<'a> {
    pub target: &'a Target,
    pub module: &'a Module,
    pub func: &'a Function,
    pub body: &'a Body,
    pub emitted: &'a emit::Scratch,
}

impl Lowered<'_> {
    fn word_bits(&self) -> u32 {
        self.target.backend.word.bits()
    }

    /// The address at an offset from a part of the frame. It counts from the canonical frame address if it can, which
    /// holds in the prologue too.
    fn frame_address(&self, part: fn(&Frame) -> (Reg, i32), offset: i32) -> Option<Term> {
        let frame = self.emitted.trace.frame.as_ref()?;
        let (reg, start) = part(frame);
        let is_realigned =
            frame.has_pointer && self.body.attributes.intersects(Attributes::REALIGN_STACK | Attributes::INTERRUPT);
        // A target with a prologue of its own does not say how deep its frame is.
        let depth = match reg == frame.stack {
            true => {
                Some(frame.depth).filter(|&depth| !is_realigned && (depth != 0 || frame.size == 0 && frame.saved == 0))
            }
            false => Some(frame.anchor).filter(|&anchor| anchor != 0),
        };
        let offset = start.wrapping_add(offset);
        let term = depth.map_or(Term::Based(reg.0, offset), |depth| Term::Frame(offset.wrapping_sub(depth as i32)));
        (reg != Reg::NONE).then_some(term)
    }
}

/// The stack slot that a value is an address in.
fn slot_of(func: &Function, value: Value) -> u32 {
    if let Inst { opcode: Opcode::StackAddr, words: [slot, ..], .. } = func[value] { slot } else { NONE }
}

impl Tracker {
    /// Gives the instructions their times, if the function has scopes. Says whether it has.
    #[inline(never)]
    pub fn start(&mut self, module: &Module, func: &mut Function) -> Result<bool, OutOfMemory> {
        if module.source_map.tree.scope_of(func.symbol).is_none() || module.source_map.files().is_empty() {
            return Ok(false);
        }
        let blank = Moment { value: Value::NONE, location: Location::NONE, end: 0, is_store: false };
        self.moments.reset(1, blank)?;
        self.starts.clear();
        for block in func.blocks() {
            let start = self.moments.count();
            self.starts.push(start)?;
            self.moments.push(blank)?;
            for value in func.insts(block) {
                let is_store = func[value].opcode == Opcode::Store;
                self.moments.push(Moment { value, location: func.location(value), is_store, ..blank })?;
            }
            let end = self.moments.count() - 1;
            self.moments[start as usize..].iter_mut().for_each(|moment| moment.end = end);
        }
        func.locations.reset(func.value_count(), 0)?;
        for (time, moment) in (0..).zip(self.moments.iter()).filter(|it| it.1.value != Value::NONE) {
            func.locations[moment.value.index()] = time;
        }
        self.note_origins(module, func)?;
        // An instruction takes the location of a load that is folded into it, but must not lose its own for none.
        for moment in self.moments.iter().filter(|it| it.value != Value::NONE && it.location == Location::NONE) {
            if func[moment.value].opcode == Opcode::Load && func[moment.value].mem().is_simple() {
                func.locations[moment.value.index()] = 0;
            }
        }
        Ok(true)
    }

    fn note_origins(&mut self, module: &Module, func: &Function) -> Result<(), OutOfMemory> {
        self.origins.clear();
        let (tree, mut leading) = (&module.source_map.tree, ArrayVec::<_, MOST_LEADING>::new());
        let is_call = |it: &Moment| it.value != Value::NONE && func[it.value].opcode == Opcode::Call;
        let first_call = self.moments.iter().position(is_call).map_or(NONE, |at| at as u32);
        for binding in func.bindings.all.iter() {
            let start = self.starts.get(binding.block.index()).copied().unwrap_or(0);
            let time = func.locations.get(binding.after.index()).map_or(start, |&time| time.max(start)) + 1;
            let first = match func.bindings.terms[binding.terms.range()] {
                [Term::Value(value, _), ..] => Some(value),
                _ => None,
            };
            // A parameter has its first value from the entry on, whatever has been moved ahead of its binding.
            let (variable, (from, bits)) = (binding.variable, binding.fragment);
            let to = if bits == 0 { u32::MAX } else { from.saturating_add(bits) };
            let is_at_entry = binding.block == Block(0)
                && tree.get(variable.entry).is_some_and(|it| it.argument != 0)
                && tree.scope(variable.scope).is_some_and(|it| it.parent.is_none())
                && !leading.iter().any(|&(other, start, end)| other == variable && start < to && from < end)
                && leading.try_push((variable, from, to)).is_ok()
                && first.is_some_and(|value| {
                    if binding.is_address { func[value].opcode == Opcode::Param } else { time <= first_call }
                });
            let slot = first.filter(|_| binding.is_address).map_or(NONE, |value| slot_of(func, value));
            self.origins.push(Origin { time: if is_at_entry { start + 1 } else { time }, slot, is_at_entry })?;
        }
        self.markers.clear();
        for &marker in func.markers.iter().filter(|&&marker| func[marker].is_lifetime_marker()) {
            let Some(&address) = func.list(&func[marker]).last() else { continue };
            let (slot, is_start) = (slot_of(func, address), func[marker].words[1] == LifetimeStart.id.0);
            self.markers.push(Marker { slot, time: func.location(marker).0 + 1, address, is_start })?;
        }
        Ok(())
    }

    /// Lists the variables' places in the code, and gives it its locations in the place of times.
    #[inline(never)]
    pub fn finish(&mut self, lowered: &Lowered<'_>, code: &mut Code) -> Result<()> {
        self.hold_lines(&mut code.locations);
        if !lowered.func.bindings.all.is_empty() {
            self.write_recipes(lowered, code)?;
            if !self.book.writes.is_empty() {
                self.solve(lowered)?;
                self.list_ranges(lowered, code)?;
            }
        }
        let mut kept = 0;
        for at in 0..code.locations.len() {
            let (offset, Location(location)) = (code.locations[at].0, self.moment(code.locations[at].1).location);
            if location != 0 && code.locations[..kept].last().is_none_or(|last| last.1 != location) {
                (code.locations[kept], kept) = ((offset, location), kept + 1);
            }
        }
        code.locations.truncate(kept);
        Ok(())
    }

    fn moment(&self, time: u32) -> &Moment {
        self.moments.get(time as usize).unwrap_or(&self.moments[0])
    }

    /// A store that has been joined to a later one has its own time and the later's place. Until then the memory is stale,
    /// so time stands still, and no line starts.
    fn hold_lines(&self, times: &mut [(u32, u32)]) {
        for at in 0..times.len() {
            let (time, moment) = (times[at].1, self.moment(times[at].1));
            let before = times[..at].iter_mut().rev().take(if moment.is_store { MOST_DELAYED } else { 0 });
            before.take_while(|it| (time + 1..=moment.end).contains(&it.1)).for_each(|it| it.1 = time);
        }
    }
}
