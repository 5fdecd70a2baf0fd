//! Compiles a region, which is some blocks of one function, into one function of the host.
//!
//! It can be entered at any block, and goes from block to block until a call, a return or a place that it lacks. Each block
//! first takes its length from a budget. A cell is written on the edge that leaves a block, unless the next block
//! overwrites it unread; most flags are then dead, and the lowerer drops them.
//!
//! An access is checked against the window that it last went to. If it misses, a cold loop searches all the windows, so
//! the code calls nothing, and every pointer that it makes lies in one of them or in the cells.

use crate::block::{
    self, ADDRESS, Access, Action, Block, Cells, Destination, Outcome, Place, RETURN_ADDRESS, Slot, Way, size,
};
use crate::memory::{Memory, Window, number};
use hashbrown::HashMap;
use std::mem::offset_of;
use tablature_lower::ir::{self, Builder, Case, IntCond, Likelihood, Mem, Opcode, Signature, Type, Value, Variable};
use tablature_lower::jit::Jit;
use tablature_meanings::Transfer;

/// The cell that takes the rest of the budget. Before that, an access whose guard is false goes there.
const SCRATCH: usize = RETURN_ADDRESS + 1;
const USUALLY: Likelihood = Likelihood::from_weights(1000, 1);
const ANYWHERE: Mem = Mem::aligned(1);

/// A region's code returns a block's number above 32 bits, and below them a way's number, or one of these.
const JUMPED: u32 = 1 << 29;
const TRANSFERS: [Transfer; 3] = [Transfer::Plain, Transfer::Call, Transfer::Return];
const FAILED: u32 = 1 << 30;
const DECLINED: u32 = 1 << 31;

type Code = extern "C" fn(cells: *mut Cells, entry: u32, budget: u64) -> u64;

/// The compiled regions of one memory.
#[derive(Debug)]
pub struct Compiler {
    jit: Jit,
    /// By the numbers of regions and blocks.
    regions: HashMap<usize, ir::Symbol>,
    entries: Vec<Option<(Code, u32)>>,
}

/// What a region did.
pub struct Ran {
    pub instructions: u64,
    /// The last block, and how it ended. It has no outcome if it was not begun, for lack of budget or since it has changed.
    pub block: usize,
    pub outcome: Option<Outcome>,
}

impl Compiler {
    pub fn new() -> Option<Compiler> {
        Some(Compiler { jit: Jit::new().ok()?, regions: HashMap::new(), entries: Vec::new() })
    }

    /// Compiles a region, in place of its last code. Its blocks must include those that it had then.
    pub fn compile(&mut self, region: usize, blocks: &[(usize, Place, &Block)], memory: &Memory) -> Option<()> {
        self.entries.resize(self.entries.len().max(blocks.iter().map(|block| block.0).max()? + 1), None);
        blocks.iter().for_each(|&(number, ..)| self.entries[number] = None);
        let symbol =
            self.regions.get(&region).copied().or_else(|| self.jit.declare(&format!("region{region}")).ok())?;
        self.regions.insert(region, symbol);
        let mut b = self.jit.builder();
        b.start(symbol, &Signature::new(&[Type::PTR.into(), Type::I32.into(), Type::I64.into()], &[Type::I64.into()]));
        self.jit.define(Region::build(&mut b, blocks, memory)?).ok()?;
        self.jit.publish().ok()?;
        // SAFETY: that is its signature. It stays until this region is compiled again, which first forgets it.
        let code = *unsafe { self.jit.get::<Code>(symbol) }.ok()?;
        blocks.iter().zip(0..).for_each(|(&(number, ..), entry)| self.entries[number] = Some((code, entry)));
        Some(())
    }

    /// Runs from a block, if that is compiled. The code holds pointers into the memory that it was compiled for, which
    /// this must be; the emulator has only one.
    #[inline]
    pub fn run(&self, block: usize, cells: &mut Cells, _: &mut Memory, budget: u64) -> Option<Ran> {
        let (code, entry) = (*self.entries.get(block)?)?;
        let status = code(cells, entry, budget);
        let outcome = match status as u32 {
            DECLINED => None,
            step @ FAILED.. => Some(Outcome::Failed { step: (step - FAILED) as usize }),
            transfer @ JUMPED.. => Some(Outcome::Jumped(TRANSFERS[(transfer - JUMPED) as usize])),
            way => Some(Outcome::Left { way: way as usize }),
        };
        Some(Ran { instructions: budget - cells[SCRATCH] as u64, block: (status >> 32) as usize, outcome })
    }
}

/// The value of each of a block's steps, as far as they have been built.
type Values = Vec<Value>;

struct Region<'a> {
    b: &'a mut Builder,
    memory: &'a Memory,
    labels: HashMap<Place, (ir::Block, &'a Block)>,
    budget: Variable,
    /// Where the code returns from, and what.
    exit: (ir::Block, Variable),
    /// The builder has no method for an opcode that is only known now, so each is a placeholder until it has finished.
    pending: Vec<(Value, &'a block::Operation, Vec<Value>)>,
}

impl<'a> Region<'a> {
    fn build(
        b: &'a mut Builder,
        blocks: &[(usize, Place, &'a Block)],
        memory: &'a Memory,
    ) -> Option<&'a mut ir::Function> {
        let starts: Vec<_> = blocks.iter().map(|_| b.block()).collect();
        let labels = blocks.iter().zip(&starts).map(|(&(_, place, block), &start)| (place, (start, block))).collect();
        let (budget, exit) = (b.variable(Type::I64), (b.block(), b.variable(Type::I64)));
        b.set(budget, b.param(2));
        b.branchtable(b.param(1), &starts);
        let mut region = Region { b, memory, labels, budget, exit, pending: Vec::new() };
        for (&(number, _, block), &start) in blocks.iter().zip(&starts) {
            region.b.switch_to(start);
            region.block((number as i64) << 32, block);
        }
        region.b.switch_to(exit.0);
        let [budget, status] = [budget, exit.1].map(|variable| region.b.get(variable));
        region.write(SCRATCH, budget);
        region.b.ret(&[status]);
        let pending: Vec<_> = region.pending;
        let function = region.b.finish().ok()?;
        for (value, operation, operands) in pending {
            let inst = operation.transplant(function, &operands)?;
            function.replace(value, inst);
            (1..operation.results as u32).for_each(|later| block::make_result(function, Value(value.0 + later), value));
        }
        Some(function)
    }

    fn leave(&mut self, status: i64) {
        self.b.set(self.exit.1, status);
        self.b.jump(self.exit.0);
    }

    /// Goes on if a condition holds, and else does something that ends its block.
    fn unless(&mut self, condition: Value, likelihood: Likelihood, otherwise: impl FnOnce(&mut Self)) {
        let [usual, other] = self.b.blocks();
        self.b.branch_with(condition, usual, other, likelihood);
        self.b.switch_to(other);
        otherwise(self);
        self.b.switch_to(usual);
    }

    fn pointer<T>(&mut self, pointer: *const T) -> Value {
        self.b.int(Type::PTR, pointer.expose_provenance() as i64)
    }

    fn cell(&mut self, cell: usize) -> Value {
        self.b.ptradd(self.b.param(0), (cell * size_of::<u128>()) as i64)
    }

    fn resize(&mut self, value: Value, ty: Type) -> Value {
        match self.b.type_of(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.b.zext(ty, value),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.b.trunc(ty, value),
        }
    }

    fn read(&mut self, cell: usize, ty: Type) -> Value {
        let pointer = self.cell(cell);
        let value = self.b.load(stored_type(ty), pointer, ANYWHERE);
        self.resize(value, ty)
    }

    fn write(&mut self, cell: usize, value: Value) {
        let (value, pointer) = (self.resize(value, stored_type(self.b.type_of(value))), self.cell(cell));
        self.b.store(value, pointer, ANYWHERE);
    }

    fn block(&mut self, status: i64, block: &'a Block) {
        let decline = |this: &mut Self| this.leave(status | i64::from(DECLINED));
        if let Some(bytes) = &block.watched {
            let is_same = self.compare(self.memory.rest(block.addresses[0]), bytes);
            self.unless(is_same, USUALLY, decline);
        }
        let suffices = self.b.icmp(self.budget, block.addresses.len() as i64, IntCond::Uge);
        self.unless(suffices, USUALLY, decline);
        let rest = self.b.sub(self.budget, block.addresses.len() as i64);
        self.b.set(self.budget, rest);

        // What only some ways write is computed on those. All reads come first, since they are of the old state.
        let is_early = |&(cell, _): &(usize, Slot)| block.ways.iter().all(|way| self.needs(way, cell));
        let (early, late): (Vec<_>, Vec<_>) = block.writes.iter().copied().partition(is_early);
        let acts = |&at: &Slot| matches!(block.steps[at].action, Action::Read(_) | Action::Access(_));
        let mut values = vec![Value::NONE; block.steps.len()];
        let wanted = (0..block.steps.len()).filter(acts).chain(early.iter().map(|write| write.1));
        self.steps(status, block, &mut values, wanted);
        early.iter().for_each(|&(cell, slot)| self.write(cell, values[slot]));
        for (way, number) in block.ways.iter().zip(0..) {
            self.steps(status, block, &mut values, way.guard.into_iter());
            let [taken, passed] = self.b.blocks();
            if let Some(guard) = way.guard {
                let is_event = matches!(way.to, Destination::Event(_));
                let likelihood = if is_event { Likelihood::from_weights(1, 1000) } else { Likelihood::UNKNOWN };
                self.b.branch_with(values[guard], taken, passed, likelihood);
                self.b.switch_to(taken);
            }
            let writes: Vec<_> = late.iter().filter(|write| self.needs(way, write.0)).collect();
            let target = if let Destination::Computed(slot, _) = way.to { Some(slot) } else { None };
            let mut values = values.clone();
            self.steps(status, block, &mut values, writes.iter().map(|write| write.1).chain(target));
            writes.iter().for_each(|&&(cell, slot)| self.write(cell, values[slot]));
            self.follow((status, number), block, way, &values);
            self.b.switch_to(passed);
        }
    }

    /// The block of this region that a way surely leads to.
    fn successor(&self, way: &Way) -> Option<(ir::Block, &'a Block)> {
        let (Destination::Known(place), Transfer::Plain) = (&way.to, way.transfer) else { return None };
        self.labels.get(place).copied()
    }

    /// Whether a cell's value may matter after a way. If the next block is declined, the interpreter runs all of it.
    fn needs(&self, way: &Way, cell: usize) -> bool {
        self.successor(way).is_none_or(|(_, next)| {
            let is_read = next.steps.iter().any(|step| matches!(step.action, Action::Read(read) if read == cell));
            is_read || next.watched.is_some() || next.writes.iter().all(|write| write.0 != cell)
        })
    }

    fn follow(&mut self, (status, number): (i64, i64), block: &Block, way: &Way, values: &Values) {
        if let Some((label, _)) = self.successor(way) {
            return self.b.jump(label);
        }
        let target = match &way.to {
            Destination::Known((address, 0)) => self.b.int(Type::I64, *address as i64),
            Destination::Computed(slot, seen) => {
                let target = self.resize(values[*slot], Type::I64);
                let case = |&address: &u64| Some(Case::new(address as i64, self.labels.get(&(address, 0))?.0));
                let cases: Vec<_> = seen.iter().filter_map(case).collect();
                if way.transfer == Transfer::Plain && !cases.is_empty() {
                    let other = self.b.block();
                    self.b.switch(target, &cases, other);
                    self.b.switch_to(other);
                }
                target
            }
            _ => return self.leave(status | number),
        };
        self.write(ADDRESS, target);
        if way.transfer == Transfer::Call {
            let next = self.b.int(Type::I64, block.next.0 as i64);
            self.write(RETURN_ADDRESS, next);
        }
        let transfer = TRANSFERS.iter().position(|&it| it == way.transfer);
        self.leave(status | transfer.map_or(number, |at| i64::from(JUMPED) | at as i64));
    }

    /// Whether some of the guest's bytes are still these.
    fn compare(&mut self, now: &[u8], then: &[u8]) -> Value {
        let (mut is_same, mut at) = (self.b.int(Type::I1, 1), 0);
        while at < then.len().min(now.len()) {
            let bytes = 1 << (then.len().min(now.len()) - at).min(8).ilog2();
            let (ty, pointer) = (Type::int(8 * bytes as u32).unwrap_or_default(), self.pointer(now[at..].as_ptr()));
            let found = self.b.load(ty, pointer, ANYWHERE);
            let expected = block::constant(self.b, ty, number(&then[at..at + bytes]));
            let is_equal = self.b.icmp(found, expected, IntCond::Eq);
            (is_same, at) = (self.b.and(is_same, is_equal), at + bytes);
        }
        is_same
    }

    /// Builds some steps and all that they need, in their order, but for those that have been built.
    fn steps(&mut self, status: i64, block: &'a Block, values: &mut Values, wanted: impl Iterator<Item = Slot>) {
        let mut needed = vec![false; values.len()];
        wanted.for_each(|slot| needed[slot] = true);
        for (at, step) in block.steps.iter().enumerate().rev() {
            needed[at] &= values[at] == Value::NONE;
            match &step.action {
                _ if !needed[at] => {}
                Action::Compute(operation) => operation.operands.iter().for_each(|&slot| needed[slot] = true),
                Action::Result(of) => needed[*of] = true,
                Action::Access(it) => {
                    [Some(it.address), it.stored, it.guard].iter().flatten().for_each(|&slot| needed[slot] = true)
                }
                Action::Constant(_) | Action::Read(_) => {}
            }
        }
        for (at, step) in block.steps.iter().enumerate().filter(|&(at, _)| needed[at]) {
            let failed = status | i64::from(FAILED) | at as i64;
            match &step.action {
                Action::Constant(bits) => values[at] = block::constant(self.b, step.ty, *bits),
                Action::Read(cell) => values[at] = self.read(*cell, step.ty),
                Action::Access(access) => values[at] = self.access(failed, step.ty, access, values),
                Action::Result(_) => {}
                Action::Compute(operation) => {
                    let operands: Vec<_> = operation.operands.iter().map(|&slot| values[slot]).collect();
                    self.check_division(failed, operation.inst.opcode, &operands);
                    (at..at + operation.results).for_each(|at| values[at] = self.b.fakedef(block.steps[at].ty));
                    self.pending.push((values[at], operation, operands));
                }
            }
        }
    }

    /// A meaning that lets a division trap must not end the host's process. No check is built for vectors, so the
    /// builder fails and they are interpreted.
    fn check_division(&mut self, failed: i64, opcode: Opcode, operands: &[Value]) {
        let (Opcode::UDiv | Opcode::URem | Opcode::SDiv | Opcode::SRem, &[left, right]) = (opcode, operands) else {
            return;
        };
        let mut is_defined = self.b.icmp(right, 0, IntCond::Ne);
        if matches!(opcode, Opcode::SDiv | Opcode::SRem) {
            let ty = self.b.type_of(left);
            let least = block::constant(self.b, ty, 1 << (ty.bits() - 1));
            let (left, right) = (self.b.icmp(left, least, IntCond::Ne), self.b.icmp(right, -1, IntCond::Ne));
            let fits = self.b.or(left, right);
            is_defined = self.b.and(is_defined, fits);
        }
        self.unless(is_defined, USUALLY, |this| this.leave(failed));
    }

    fn access(&mut self, failed: i64, ty: Type, access: &Access, values: &Values) -> Value {
        let (pointer, found) = (self.b.variable(Type::PTR), self.b.block());
        if let Some(guard) = access.guard {
            let scratch = self.cell(SCRATCH);
            self.b.set(pointer, scratch);
            self.unless(values[guard], Likelihood::UNKNOWN, |this| this.b.jump(found));
        }
        // The check and the access must see one address, even if a meaning has left it unspecified.
        let address = self.b.freeze(values[access.address]);
        let (address, windows) = (self.resize(address, Type::I64), self.memory.windows(access.stored.is_some()));
        if access.zeros != 0 {
            let low = self.b.and(address, access.zeros as i64);
            let is_aligned = self.b.icmp(low, 0, IntCond::Eq);
            self.unless(is_aligned, USUALLY, |this| {
                this.write(ADDRESS, address);
                this.leave(failed);
            });
        }
        if let Some(window) = windows.get(access.window).filter(|window| window.length >= size(ty)) {
            let (offset, host) = (self.b.sub(address, window.start as i64), self.pointer(window.host));
            let (guess, search) = (self.b.ptradd(host, offset), self.b.block());
            self.b.set(pointer, guess);
            let is_within = self.b.icmp(offset, (window.length - size(ty)) as i64, IntCond::Ule);
            self.b.branch_with(is_within, found, search, USUALLY);
            self.b.switch_to(search);
        }
        let host = self.search(failed, windows, address, size(ty));
        self.b.set(pointer, host);
        self.b.jump(found);
        self.b.switch_to(found);
        let Some(slot) = access.stored else { return self.b.load(ty, pointer, ANYWHERE) };
        self.b.store(values[slot], pointer, ANYWHERE);
        values[slot]
    }

    /// The place in the host of some bytes that lie in any window.
    fn search(&mut self, failed: i64, windows: &[Window], address: Value, size: u64) -> Value {
        let [first, end] = [windows.as_ptr_range().start, windows.as_ptr_range().end].map(|it| self.pointer(it));
        let (next, again) = (self.b.variable(Type::PTR), self.b.block());
        self.b.set(next, first);
        self.b.jump(again);
        self.b.switch_to(again);
        let window = self.b.get(next);
        let is_left = self.b.icmp(window, end, IntCond::Ne);
        self.unless(is_left, USUALLY, |this| {
            this.write(ADDRESS, address);
            this.leave(failed);
        });
        let field = |b: &mut Builder, ty, offset: usize| {
            let pointer = b.ptradd(window, offset as i64);
            b.load(ty, pointer, ANYWHERE)
        };
        let after = self.b.ptradd(window, size_of::<Window>() as i64);
        self.b.set(next, after);
        let start = field(self.b, Type::I64, offset_of!(Window, start));
        let (offset, length) = (self.b.sub(address, start), field(self.b, Type::I64, offset_of!(Window, length)));
        let room = self.b.usubsat(length, offset);
        let fits = self.b.icmp(room, size as i64, IntCond::Uge);
        self.unless(fits, Likelihood::UNKNOWN, |this| this.b.jump(again));
        let host = field(self.b, Type::PTR, offset_of!(Window, host));
        self.b.ptradd(host, offset)
    }
}

/// How a cell of a type lies in memory.
fn stored_type(ty: Type) -> Type {
    Type::int(ty.bits().next_power_of_two().max(8)).unwrap_or(ty)
}
