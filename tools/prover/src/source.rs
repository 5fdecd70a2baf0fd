//! What a function of the IR does, for all arguments at once.
//!
//! Each block runs once, after all that lead to it, under the *guard* that says when it is reached. What the IR leaves to
//! the program, such as that an address is aligned, is gathered as an assumption.

use crate::datum::{Datum, in_doubt};
use crate::memory::{Memory, bytes, initial};
use crate::pure::{self, plain, unmodelled};
use crate::term::{Op, Term, Terms};
use crate::{Reason, Result, integer};
use tablature_lower::ir::Opcode::*;
use tablature_lower::ir::{Block, Blocks, Bytes, Cases, Function, Inst, IntCond, RmwOp, Symbol, TrapCode, Type, Value};

/// The longest `memcopy`, `memmove` or `memset`.
const MOST_COPIED: u128 = 256;

/// An access to memory outside the function's own slots.
#[derive(Clone, Copy)]
pub struct Access<'t> {
    pub guard: Term<'t>,
    pub address: Term<'t>,
    pub size: u32,
    pub align: u32,
    pub writes: bool,
}

pub struct Source<'t> {
    pub assumed: Term<'t>,
    /// When it returns, and what.
    pub returns: Term<'t>,
    pub results: Vec<Datum<'t>>,
    /// When it reaches each trap.
    pub traps: Vec<(Term<'t>, TrapCode)>,
    pub has_breakpoint: bool,
    pub memory: Memory<'t>,
    pub accesses: Vec<Access<'t>>,
    /// For each stack slot, a variable for its address, and its bytes by their offsets.
    pub slots: Vec<(Term<'t>, Memory<'t>)>,
}

struct Run<'t, 'a> {
    source: Source<'t>,
    function: &'a Function,
    address_of: &'a dyn Fn(Symbol) -> Result<u64>,
    pointer: Type,
    guard: Term<'t>,
    values: Vec<Option<Datum<'t>>>,
    /// By block, the blocks that lead to it, and when.
    edges: Vec<Vec<(Block, Term<'t>)>>,
}

/// The blocks that can be reached, each after all that lead to it.
fn in_order(function: &Function) -> Result<Vec<Block>> {
    let (mut order, mut is_done) = (Vec::new(), vec![None; function.block_count()]);
    let mut pending: Vec<_> = function.blocks().take(1).map(|entry| (entry, false)).collect();
    while let Some((block, is_leaving)) = pending.pop() {
        match is_done[block.index()] {
            Some(true) => {}
            Some(false) if !is_leaving => return Err(Reason::Unmodelled("a loop".into())),
            Some(false) => {
                is_done[block.index()] = Some(true);
                order.push(block);
            }
            None => {
                is_done[block.index()] = Some(false);
                pending.push((block, true));
                let targets = function.last(block).into_iter().flat_map(|last| function.targets(&function[last]));
                pending.extend(targets.map(|target| (target, false)));
            }
        }
    }
    order.reverse();
    Ok(order)
}

impl<'t> Source<'t> {
    /// Runs a verified function.
    pub fn of(
        terms: &'t Terms,
        address_of: &dyn Fn(Symbol) -> Result<u64>,
        function: &Function,
        pointer: Type,
        args: &[Datum<'t>],
    ) -> Result<Self> {
        let unspecified = |ty| Ok(Datum::unspecified(terms, plain(ty, pointer)?));
        let source = Source {
            assumed: terms.truth(true),
            returns: terms.truth(false),
            results: function.own_signature().results.iter().map(|it| unspecified(it.ty)).collect::<Result<_>>()?,
            traps: Vec::new(),
            has_breakpoint: false,
            memory: Memory::default(),
            accesses: Vec::new(),
            slots: function.slots.iter().map(|_| (terms.variable(pointer.bits()), Memory::default())).collect(),
        };
        let (values, edges) = (vec![None; function.value_count()], vec![Vec::new(); function.block_count()]);
        let mut run = Run { source, function, address_of, pointer, guard: terms.truth(true), values, edges };
        function.params().iter().zip(args).for_each(|(param, &arg)| run.values[param.index()] = Some(arg));
        for (at, block) in in_order(function)?.into_iter().enumerate() {
            run.guard = terms.truth(at == 0) | terms.any(run.edges[block.index()].iter().map(|edge| edge.1));
            for value in function.insts(block).filter(|&value| function[value].opcode != Result) {
                crate::check_size(terms)?;
                for (index, result) in (0..).zip(run.step(block, &function[value])?) {
                    function.result(value, index).inspect(|value| run.values[value.index()] = Some(result));
                }
            }
        }
        Ok(run.source)
    }
}

/// An address without one of the terms that it is the sum of.
fn without<'t>(address: Term<'t>, base: Term<'t>, depth: u32) -> Option<Term<'t>> {
    if address == base {
        return Some(base.like(0));
    }
    let rest = |at: usize| Some(without(address.arg(at), base, depth - 1)? + address.arg(1 - at));
    (address.op == Op::Add && depth > 0).then(|| rest(0).or_else(|| rest(1))).flatten()
}

impl<'t> Run<'t, '_> {
    fn assume(&mut self, truth: Term<'t>) {
        self.source.assumed = self.source.assumed & (!self.guard | truth);
    }

    /// The bits of an operand that chooses what the program does.
    fn steering(&mut self, datum: Datum<'t>) -> Term<'t> {
        self.assume(!datum.doubt());
        datum.bits
    }

    fn value(&self, value: Value) -> Result<Datum<'t>> {
        if let Some(datum) = self.values[value.index()] {
            return Ok(datum);
        }
        let (inst, terms) = (&self.function[value], self.guard.terms);
        let ty = plain(inst.ty, self.pointer)?;
        Ok(match inst.opcode {
            SymbolAddr => {
                let address = (self.address_of)(Symbol(inst.words[0]))?.wrapping_add_signed(inst.int(1));
                Datum::of(ty, terms.int(ty.bits(), address.into()))
            }
            StackAddr => Datum::of(ty, self.source.slots[inst.words[0] as usize].0.plus(inst.words[1] as i32 as u128)),
            _ => pure::apply(terms, self.function, inst, ty, &[])?[0],
        })
    }

    /// The slot whose address a pointer is made from.
    fn slot_of(&self, pointer: Datum<'t>) -> Option<usize> {
        self.source.slots.iter().position(|slot| without(pointer.bits, slot.0, 6).is_some())
    }

    /// Notes an access. Gives its slot, if it is to one, and its address there.
    fn access(&mut self, pointer: Datum<'t>, size: u32, align: u32, writes: bool) -> (Option<usize>, Term<'t>) {
        let address = self.steering(pointer);
        let mut slots = self.source.slots.iter().enumerate();
        let found = slots.find_map(|(at, slot)| Some((at, without(address, slot.0, 6)?)));
        let (address, end) = match found {
            Some((at, offset)) => (offset, self.function.slots[at].size.into()),
            None => {
                self.source.accesses.push(Access { guard: self.guard, address, size, align, writes });
                (address, 1i128 << address.width)
            }
        };
        // Whatever a slot's own address, it is aligned no better than the slot says.
        let is_aligned = found.is_none_or(|(at, _)| align <= self.function.slots[at].align);
        self.assume(address.terms.truth(is_aligned) & !(address & address.like(align - 1)).any());
        if size > 1 || found.is_some() {
            self.assume(address.ult(address.like((end + 1 - i128::from(size)).max(0))));
        }
        (found.map(|it| it.0), address)
    }

    fn load(&mut self, pointer: Datum<'t>, ty: Type, align: u32) -> Datum<'t> {
        let size = ty.bits().div_ceil(8);
        let whole = match self.access(pointer, size, align, false) {
            (Some(at), offset) => {
                self.source.slots[at].1.load(offset, size, |it| Datum::unspecified(it.terms, Type::I8))
            }
            (None, address) => self.source.memory.load(address, size, initial),
        };
        // A type that does not fill its last byte must find there what a store of that type leaves.
        whole.slice(0, ty).poison_if(whole.bits.shift(Op::LShr, whole.bits.like(ty.bits())).any())
    }

    fn store(&mut self, pointer: Datum<'t>, value: Datum<'t>, align: u32) -> Result<()> {
        let (slot, address) = self.access(pointer, value.ty.bits().div_ceil(8), align, true);
        slot.map_or(&mut self.source.memory, |at| &mut self.source.slots[at].1).store(self.guard, address, value)
    }

    fn extending_load(&mut self, inst: &Inst, ty: Type, pointer: Datum<'t>) -> Result<Datum<'t>> {
        let narrow = inst.mem().narrow_bytes().and_then(|bytes| Type::int(bytes * 8)).unwrap_or(ty);
        match inst.opcode {
            ZExtLoad | IndexedZExtLoad => pure::operate(ZExt, ty, &[self.load(pointer, narrow, inst.mem().align())]),
            SExtLoad | IndexedSExtLoad => pure::operate(SExt, ty, &[self.load(pointer, narrow, inst.mem().align())]),
            _ => Ok(self.load(pointer, ty, inst.mem().align())),
        }
    }

    /// Whether some lane may lie in none of a load's ranges.
    fn is_outside(&self, datum: Datum<'t>, ranges: &[u8]) -> Term<'t> {
        let (terms, ranges) = (self.guard.terms, ranges.as_chunks::<8>().0.as_chunks::<2>().0);
        let holds = |lane: Term<'t>, range: &[[u8; 8]; 2]| {
            let [from, to] = range.map(|bound| lane.like(i64::from_le_bytes(bound)));
            (lane - from).ult(to - from)
        };
        let is_outside = |lane: Datum<'t>| !terms.any(ranges.iter().map(|range| holds(lane.bits, range)));
        if ranges.is_empty() { terms.truth(false) } else { datum.doubt() | terms.any(datum.lanes().map(is_outside)) }
    }

    fn copy(&mut self, inst: &Inst, args: &[Datum<'t>]) -> Result<()> {
        let length = self.steering(args[2]).constant().filter(|&length| length <= MOST_COPIED);
        let length = length.ok_or(Reason::Limit("a copy or fill must have a constant length, of 256 bytes at most"))?;
        let (Some(ty), align) = (Type::int(8 * length as u32), inst.mem().align()) else { return Ok(()) };
        let value = match inst.opcode {
            MemSet => Datum::join(ty, (0..length).map(|_| args[1])),
            _ => self.load(args[1], ty, align),
        };
        if inst.opcode == MemCopy && self.slot_of(args[0]) == self.slot_of(args[1]) {
            let gap = args[0].bits - args[1].bits;
            let overlaps = gap.any() & gap.plus(length - 1).ult(gap.like(2 * length as i128 - 1));
            self.assume(!overlaps);
        }
        self.store(args[0], value, align)
    }

    /// Leaves a block for the first target whose condition holds. One must.
    fn leave(&mut self, from: Block, choices: impl IntoIterator<Item = (Term<'t>, Block)>) {
        let mut is_left = self.guard.terms.truth(true);
        for (condition, to) in choices {
            self.edges[to.index()].push((from, self.guard & is_left & condition));
            is_left = is_left & !condition;
        }
        self.assume(!is_left);
    }

    fn phi(&self, block: Block, inst: &Inst, ty: Type) -> Result<Datum<'t>> {
        let (sources, mut result) = (self.function.block_list(Blocks(inst.words[1])), None);
        for &(from, guard) in &self.edges[block.index()] {
            let at = sources.iter().position(|&source| source == from).ok_or(unmodelled(Phi))?;
            let datum = self.value(self.function.list(inst)[at])?;
            result = Some(result.map_or(datum, |other| datum.or_unless(guard, other)));
        }
        Ok(result.unwrap_or(Datum::unspecified(self.guard.terms, ty)))
    }

    /// An instruction's results.
    fn step(&mut self, block: Block, inst: &Inst) -> Result<Vec<Datum<'t>>> {
        let (function, terms, ty) = (self.function, self.guard.terms, plain(inst.ty, self.pointer)?);
        if inst.opcode == Phi {
            return Ok(vec![self.phi(block, inst, ty)?]);
        }
        let args = function.operands(inst).map(|operand| self.value(operand)).collect::<Result<Vec<_>>>()?;
        let (always, pointer) = (terms.truth(true), self.pointer);
        // The address of an indexed access, and what it writes back.
        let indexed = |args: &[Datum<'t>]| {
            let next = pure::operate(PtrAdd, pointer, args)?;
            Ok::<_, Reason>((if inst.mem().is_post_indexed() { args[0] } else { next }, next))
        };
        match inst.opcode {
            Jump => self.leave(block, [(always, inst.target(0))]),
            Branch => {
                let condition = self.steering(args[0]);
                self.leave(block, [(condition, inst.target(1)), (always, inst.target(2))]);
            }
            Switch => {
                let (value, cases) = (self.steering(args[0]), function.cases(Cases(inst.words[1])));
                let cases = cases.iter().map(|case| (value.equals(value.like(case.value)), case.block));
                self.leave(block, cases.chain([(always, inst.target(2))]));
            }
            BranchTable => {
                let (index, table) = (self.steering(args[0]).zext(64), function.block_list(Blocks(inst.words[1])));
                self.leave(block, (0..).zip(table).map(|(at, &to)| (index.equals(index.like(at)), to)));
            }
            BranchIndirect => {
                let (address, targets) = (self.steering(args[0]), function.block_list(Blocks(inst.words[1])));
                let labels = function.labels.iter().filter(|label| targets.contains(&label.1));
                let choice = |&(label, to)| Ok((address.equals(address.like((self.address_of)(label)?)), to));
                let choices = labels.map(choice).collect::<Result<Vec<_>>>()?;
                self.leave(block, choices);
            }
            Return => {
                let (Source { returns, results, .. }, guard) = (&mut self.source, self.guard);
                for (result, &arg) in results.iter_mut().zip(&args) {
                    *result = if returns.is_zero() { arg } else { arg.or_unless(guard, *result) };
                }
                *returns = *returns | guard;
            }
            Trap => self.source.traps.push((self.guard, TrapCode(inst.words[0]))),
            Unreachable => self.assume(!always),
            Breakpoint => self.source.has_breakpoint = true,
            Fence | FakeUse | FakeKill | BundleLock | BundleUnlock => {}
            IntrinsicEffects if inst.is_hint() => {}
            Load | ZExtLoad | SExtLoad => {
                let datum = self.extending_load(inst, ty, args[0])?;
                // A machine may have only a compare-and-swap for this, which writes back what it finds.
                if inst.opcode == Load && inst.mem().is_atomic() && ty.bits() > pointer.bits() {
                    self.store(args[0], datum, 1)?;
                }
                return Ok(vec![datum.poison_if(self.is_outside(datum, function.bytes(Bytes(inst.words[1]))))]);
            }
            IndexedLoad | IndexedZExtLoad | IndexedSExtLoad => {
                let (address, next) = indexed(&args)?;
                return Ok(vec![self.extending_load(inst, ty, address)?, next]);
            }
            Store => self.store(args[1], args[0], inst.mem().align())?,
            IndexedStore => {
                let (address, next) = indexed(&args[1..])?;
                return self.store(address, args[0], inst.mem().align()).map(|()| vec![next]);
            }
            AtomicRmw => {
                let old = self.load(args[0], ty, inst.mem().align());
                let new = pure::modify(RmwOp::from_field(inst.words[2]), old, args[1])?;
                return self.store(args[0], new, 1).map(|()| vec![old]);
            }
            CmpXchg => {
                let old = self.load(args[0], ty, inst.mem().align());
                let compare = Inst::new(ICmp, Type::I1, [0; 3]).with_small(IntCond::Eq as u16);
                let equal = pure::arithmetic(&compare, Type::I1, &[old, args[1]])?;
                let new = args[2].or_unless(equal.bits, old).loose_if(in_doubt(&[equal]));
                return self.store(args[0], new, 1).map(|()| vec![old, equal]);
            }
            // Its promises would speak of the slot's own address. Without them, the code is held to more.
            PtrAdd if ty == pointer && self.slot_of(args[0]).is_some() => {
                return Ok(vec![pure::operate(PtrAdd, ty, &args)?]);
            }
            MemCopy | MemMove | MemSet => self.copy(inst, &args)?,
            opcode @ (SDiv | UDiv | SRem | URem) => {
                self.assume(
                    !terms.any(args[0].lanes().zip(args[1].lanes()).map(|(a, b)| integer::may_trap(opcode, a, b))),
                );
                return pure::apply(terms, function, inst, ty, &args);
            }
            _ => return pure::apply(terms, function, inst, ty, &args),
        }
        Ok(Vec::new())
    }
}

impl<'t> Access<'t> {
    pub fn bytes(self) -> impl Iterator<Item = Term<'t>> {
        bytes(self.address, self.size)
    }
}
