//! Strength reduction: makes the counters and addresses of innermost loops cheap for the target.
//!
//! A *counter* is a phi of a loop's header that the one backward edge steps by a constant. An address that is linear in a counter
//! gets a pointer of its own, if the target has no address mode for it or steps pointers for nothing. A counter that then only ends
//! the loop counts down to zero, and one that is always equal to another goes.
//!
//! ```text
//!   i = phi(0, j)                  p = phi(base, q); k = phi(n, l)
//!   x = load base + 4 * i    =>    x, q = load p, and step it by 4
//!   j = i + 1; again if j != n     l = k - 1; again if l != 0
//! ```
//!
//! All of it is exact in wrapping arithmetic. A value that a loop reads, from a block numbered below its header, dominates that
//! header, even in irreducible flow; so new instructions may read it on the way in.

mod addresses;
mod counters;

use crate::ir::{Block, Buffer, Function, Inst, Opcode, OutOfMemory, Traits, Type, Value};
use crate::passes::backend::Tuning;
use crate::records::body::*;
use arrayvec::ArrayVec;

type Result<T> = core::result::Result<T, OutOfMemory>;

/// The most counters of a loop that are looked at.
const MOST_COUNTERS: usize = 8;

#[derive(Clone, Copy)]
struct Counter {
    phi: Value,
    start: Value,
    /// Its value in the next round.
    next: Value,
    step: i64,
}

#[derive(Default)]
pub(crate) struct Scratch {
    accesses: Buffer<addresses::Access>,
}

/// A loop that is entered by one edge and closed by one.
struct Reducer<'a> {
    func: &'a mut Function,
    body: &'a Body,
    tuning: &'a Tuning,
    /// The numbers of its first and last blocks.
    run: Run,
    /// The blocks that the two edges leave.
    entry: Block,
    latch: Block,
    counters: ArrayVec<Counter, MOST_COUNTERS>,
}

#[inline(never)]
pub(crate) fn run(tuning: &Tuning, func: &mut Function, body: &Body, scratch: &mut Scratch) -> Result<()> {
    for (number, it) in (0..).zip(body.loops.iter()) {
        let Some([entry, latch]) = ends(body, it.header) else { continue };
        let (run, counters) = (Run(it.header, it.last), ArrayVec::new());
        let mut reducer = Reducer { func, body, tuning, run, entry, latch, counters };
        reducer.find_counters();
        if reducer.counters.is_empty() {
            continue;
        }
        reducer.merge_twins();
        let is_innermost = body.loops.get(number + 1).is_none_or(|next| next.header > it.last);
        if is_innermost {
            reducer.step_pointers(&mut scratch.accesses)?;
        }
        for at in 0..reducer.counters.len() {
            reducer.tidy(reducer.counters[at])?;
        }
    }
    Ok(())
}

/// The sources of a header's two edges, if the loop is warm and instructions can be put at their ends.
fn ends(body: &Body, header: u32) -> Option<[Block; 2]> {
    let header = Some(&body.blocks[header as usize]).filter(|header| !header.is_cold)?;
    let first = body.edges.get(header.entry as usize)?;
    let second = body.edges.get(first.next as usize).filter(|second| second.next == NONE)?;
    let (entry, latch) = (first.from.min(second.from), first.from.max(second.from));
    let [entry, latch] = Some([entry, latch]).filter(|_| entry < first.to)?.map(|it| &body.blocks[it as usize]);
    [entry, latch].iter().all(|it| matches!(it.exit, Exit::Jump | Exit::Branch)).then_some([entry.ir, latch.ir])
}

impl Reducer<'_> {
    fn header(&self) -> Block {
        self.body.blocks[self.run.0 as usize].ir
    }

    fn is_invariant(&self, value: Value) -> bool {
        self.body.numbers.get(self.func.block_of(value).index()).is_none_or(|&number| number < self.run.0)
    }

    /// Where instructions go at the end of a block: before the branch, and its condition if that comes just before.
    fn end_of(&self, block: Block) -> Value {
        let last = self.func.last(block).unwrap_or(Value::NONE);
        let is_condition = |&before: &Value| {
            self.func[last].opcode == Opcode::Branch
                && self.func[last].arg(0) == before
                && self.func[before].opcode == Opcode::ICmp
        };
        self.func.prev(last).filter(is_condition).unwrap_or(last)
    }

    /// An operation on two invariants, made on the way in unless it is trivial.
    fn prepare(&mut self, opcode: Opcode, lhs: Value, rhs: Value) -> Result<Value> {
        let (ty, last) = (self.func[lhs].ty, self.func.last(self.entry).unwrap_or(Value::NONE));
        let folded = match (opcode, self.func.as_const(lhs), self.func.as_const(rhs)) {
            (Opcode::Mul, _, Some(1)) | (Opcode::PtrAdd | Opcode::Add | Opcode::Sub, _, Some(0)) => return Ok(lhs),
            (Opcode::Add, Some(0), _) => return Ok(rhs),
            (Opcode::Mul, Some(a), Some(b)) => a.wrapping_mul(b),
            (Opcode::Add, Some(a), Some(b)) => a.wrapping_add(b),
            (Opcode::Sub, Some(a), Some(b)) => a.wrapping_sub(b),
            (Opcode::Mul, _, Some(factor @ 2..)) if factor.count_ones() == 1 => {
                let amount = self.func.int(ty, factor.ilog2().into())?;
                return self.func.insert_before(last, Inst::binary(Opcode::Shl, ty, lhs, amount));
            }
            _ => return self.func.insert_before(last, Inst::binary(opcode, ty, lhs, rhs)),
        };
        self.func.int(ty, folded)
    }

    fn word(&self) -> Type {
        self.tuning.of.word
    }

    /// Removes a value if nothing reads it, and likewise its operands, to some depth. A counter's uses are then its true ones.
    fn prune(&mut self, value: Value, depth: u32) {
        let inst = self.func[value];
        let is_pure = !inst.opcode.traits().intersects(Traits::ACTS | Traits::LOADS) && addresses::is_linear(&inst);
        if inst.uses() == 0 && is_pure && depth > 0 && !self.is_invariant(value) {
            self.func.remove(value);
            (0..inst.opcode.values()).for_each(|index| self.prune(inst.arg(index), depth - 1));
        }
    }
}
