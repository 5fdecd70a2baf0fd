//! The loop that runs instructions: frames, branches, calls and unwinding.
//!
//! Open calls are a list of frames, so their depth costs no host stack. A frame holds a place for each value of its
//! function. An instruction gives all its results at once, and its `result` nodes do nothing.

use super::datum::{Datum, plain};
use super::memory::Storage;
use super::{Error, Interpreter, Stop, access, pure};
use crate::{Block, Blocks, Bytes, CallKind, Cases, Function, Inst, Opcode, Param, Passing, Sig, Symbol, Type, Value};
use alloc::vec;
use alloc::vec::Vec;
use dashu_int::IBig;

struct Frame<'a> {
    function: &'a Function,
    /// The instruction that is running, or waits for its callee.
    at: Value,
    values: Vec<Option<Datum>>,
    /// The address of each stack slot.
    slots: Vec<u64>,
    /// The stack before the frame was made, and after.
    marks: (u64, u64),
    /// The address of the variadic arguments.
    variadic: u64,
    /// What the next `landingpad` gives.
    exception: Option<[Datum; 2]>,
}

struct Run<'r, 'a> {
    machine: &'r mut Interpreter<'a>,
    frames: Vec<Frame<'a>>,
    /// The operands and the results of the instruction that is running.
    args: Vec<Datum>,
    results: Vec<Datum>,
}

/// Calls `function` and runs until it returns.
pub(super) fn run(machine: &mut Interpreter<'_>, function: Symbol, args: &[Datum]) -> Result<Vec<Datum>, Error> {
    let (address, mut steps) = (machine.address(function)?, machine.options.steps);
    let params: Vec<Param> = args.iter().map(|arg| Param::new(arg.ty)).collect();
    let mut run = Run { machine, frames: Vec::new(), args: args.to_vec(), results: Vec::new() };
    let mut outcome = run.enter(address, &params, &[]).map(drop);
    while outcome.is_ok() && !run.frames.is_empty() {
        outcome = match steps.checked_sub(1) {
            Some(left) => {
                steps = left;
                run.step().or_else(|stop| run.unwind(stop))
            }
            None => Err(Stop::Steps),
        };
    }
    let place = run.frames.last().map(|frame| (frame.function.symbol, frame.at));
    while !run.frames.is_empty() {
        run.leave();
    }
    outcome.map(|()| run.results).map_err(|stop| Error { stop, place })
}

fn frame_cost(function: &Function) -> usize {
    function.value_count().saturating_mul(size_of::<Option<Datum>>())
}

impl<'a> Run<'_, 'a> {
    fn frame(&mut self) -> &mut Frame<'a> {
        let top = self.frames.len() - 1;
        &mut self.frames[top]
    }

    fn plain(&self, ty: Type) -> Type {
        plain(ty, self.machine.options.pointer)
    }

    fn value(&self, value: Value) -> Result<Datum, Stop> {
        let frame = &self.frames[self.frames.len() - 1];
        if let Some(datum) = &frame.values[value.index()] {
            return Ok(datum.clone());
        }
        let inst = &frame.function[value];
        let ty = self.plain(inst.ty);
        let address = |base: u64, offset: i64| self.machine.memory.pointer(base.wrapping_add_signed(offset));
        Ok(match inst.opcode {
            Opcode::Const | Opcode::FConst => Datum::wrapped(ty, &inst.int(0).into()),
            Opcode::WideConst => Datum::from_bytes(ty, frame.function.bytes(Bytes(inst.words[0]))),
            Opcode::SymbolAddr => address(self.machine.address(Symbol(inst.words[0]))?, inst.int(1)),
            Opcode::StackAddr => address(frame.slots[inst.words[0] as usize], (inst.words[1] as i32).into()),
            _ => Datum::unspecified(ty),
        })
    }

    fn doubt_if(&mut self, doubt: bool) {
        if doubt {
            let place = (self.frame().function.symbol, self.frame().at);
            self.machine.doubt.get_or_insert(place);
        }
    }

    /// An operand that chooses what the program does next.
    fn steering(&mut self, index: usize) -> u64 {
        self.doubt_if(!self.args[index].is_specified());
        self.args[index].low()
    }

    fn step(&mut self) -> Result<(), Stop> {
        use Opcode::*;
        let Frame { function, at, variadic, marks, .. } = *self.frame();
        let inst = &function[at];
        let (ty, va_list) = (self.plain(inst.ty), self.machine.options.va_list);
        self.args.clear();
        self.results.clear();
        for operand in function.operands(inst) {
            self.args.push(self.value(operand)?);
        }
        match inst.opcode {
            Jump | Branch | Switch | BranchTable | BranchIndirect | Invoked => {
                let target = self.target(function, inst)?;
                return self.go_to(target);
            }
            Call => return self.call(function, inst),
            Return => {
                core::mem::swap(&mut self.args, &mut self.results);
                self.leave();
                return if self.frames.is_empty() { Ok(()) } else { self.returned() };
            }
            Resume => return Err(Stop::Unwind { exception: self.args[0].low(), selector: self.args[1].low() as i32 }),
            Trap => return Err(Stop::Trap(crate::TrapCode(inst.words[0]))),
            Unreachable => return Err(Stop::Unreachable),
            LandingPad => {
                let exception = self.frame().exception.take().ok_or(Stop::BadTarget)?;
                self.results.extend(exception);
            }
            Load | ZExtLoad | SExtLoad | Store | IndexedLoad | IndexedZExtLoad | IndexedSExtLoad | IndexedStore
            | AtomicRmw | CmpXchg | MemCopy | MemMove | MemSet | StackAlloc => {
                let doubt = access::apply(&mut self.machine.memory, function, inst, ty, &self.args, &mut self.results)?;
                self.doubt_if(doubt);
            }
            ThreadLocalAddr => {
                self.results.push(self.machine.memory.pointer(self.machine.address(Symbol(inst.words[0]))?))
            }
            StackSave => self.results.push(self.machine.memory.pointer(self.machine.memory.stack_mark())),
            StackRestore => match self.steering(0) {
                mark if (marks.1..=self.machine.memory.stack_mark()).contains(&mark) => {
                    self.machine.memory.release(mark)
                }
                mark => return Err(Stop::BadAddress(mark)),
            },
            FrameAddr | ReturnAddr => self.results.push(self.machine.memory.pointer(marks.0).loosened()),
            VaStart => va_list.start(&mut self.machine.memory, self.args[0].low(), variadic)?,
            VaCopy => va_list.copy(&mut self.machine.memory, self.args[0].low(), self.args[1].low())?,
            VaArg => self.results.push(va_list.take(&mut self.machine.memory, self.args[0].low(), ty)?),
            VScale => self.results.push(Datum::wrapped(ty, &inst.int(0).into())),
            FakeDef => self.results.push(Datum::unspecified(ty)),
            Result | Fence | Breakpoint | FakeUse | FakeKill | BundleLock | BundleUnlock => {}
            InlineAsm if ty == Type::VOID && function.bytes(Bytes(inst.words[1])).trim_ascii().is_empty() => {}
            InlineAsm => return Err(Stop::Unsupported("inline assembly")),
            IntrinsicEffects if inst.is_hint() => {}
            Intrinsic if inst.words[1] == crate::intrinsics::Swizzle.id.0 => {
                self.results.push(pure::swizzle(&self.args[0], &self.args[1]))
            }
            Intrinsic | IntrinsicEffects | IntrinsicConvergent | IntrinsicConvergentEffects => {
                return Err(Stop::Unsupported("a machine's intrinsic"));
            }
            _ if self.args.is_empty() => self.results.push(self.value(at)?),
            opcode => {
                if matches!(opcode, SDiv | SRem | UDiv | URem) {
                    let may_trap =
                        matches!(opcode, SDiv | SRem) && self.args[1].lanes().any(|by| by.signed() == IBig::NEG_ONE);
                    self.doubt_if(!self.args[1].is_specified() || may_trap && !self.args[0].is_specified());
                }
                pure::apply(function, inst, ty, &self.args, &mut self.results)?;
                if let (true, Some(result)) = (self.machine.options.flushes_vectors, self.results.last_mut()) {
                    pure::loosen_tiny_lanes(opcode, &self.args, result);
                }
            }
        }
        self.advance()
    }

    /// Keeps the results of the instruction that ran, and moves past it and its `result` nodes.
    fn advance(&mut self) -> Result<(), Stop> {
        let top = self.frames.len() - 1;
        let Frame { function, at, values, .. } = &mut self.frames[top];
        values[at.index()] = self.results.first().cloned();
        loop {
            *at = function.next(*at).ok_or(Stop::BadTarget)?;
            if function[*at].opcode != Opcode::Result {
                return Ok(());
            }
            values[at.index()] = self.results.get(function[*at].words[1] as usize).cloned();
        }
    }

    fn target(&mut self, function: &Function, inst: &Inst) -> Result<Block, Stop> {
        if matches!(inst.opcode, Opcode::Jump | Opcode::Invoked) {
            return Ok(inst.target(0));
        }
        let choice = self.steering(0);
        match inst.opcode {
            Opcode::Branch => Some(inst.target(if choice != 0 { 1 } else { 2 })),
            Opcode::Switch => {
                let chosen = u64::MAX >> (64 - self.args[0].width().min(64));
                let case =
                    function.cases(Cases(inst.words[1])).iter().find(|case| case.value as u64 & chosen == choice);
                Some(case.map_or(inst.target(2), |case| case.block))
            }
            Opcode::BranchTable => function.block_list(Blocks(inst.words[1])).get(self.args[0].count()).copied(),
            _ => {
                let label = function.labels.iter().find(|label| self.machine.address(label.0) == Ok(choice));
                label.map(|label| label.1).filter(|block| function.block_list(Blocks(inst.words[1])).contains(block))
            }
        }
        .ok_or(Stop::BadTarget)
    }

    /// Follows an edge: the phis all read before any is written.
    fn go_to(&mut self, block: Block) -> Result<(), Stop> {
        let Frame { function, at, .. } = *self.frame();
        let from = function.block_of(at);
        self.results.clear();
        for phi in function.insts(block).take_while(|&value| function[value].opcode == Opcode::Phi) {
            let edge = function.block_list(Blocks(function[phi].words[1])).iter().position(|&source| source == from);
            self.results.push(self.value(function.list(&function[phi])[edge.ok_or(Stop::BadTarget)?])?);
        }
        let (top, mut insts) = (self.frames.len() - 1, function.insts(block));
        for (datum, phi) in self.results.drain(..).zip(&mut insts) {
            self.frames[top].values[phi.index()] = Some(datum);
        }
        self.frames[top].at = insts.next().ok_or(Stop::BadTarget)?;
        Ok(())
    }

    fn call(&mut self, function: &'a Function, inst: &Inst) -> Result<(), Stop> {
        let signature = function.signature(Sig(inst.words[2]));
        let address = self.steering(0);
        self.args.remove(0);
        // Copies by value may lie in the caller's frame, which must then stay.
        let copies = signature.params.iter().any(|param| param.passing.contains(Passing::BY_VALUE));
        if CallKind::from_field(inst.small.into()) == CallKind::MustTail {
            let own = function.signature(function.sig);
            if own.named.is_some() && (own.named, own.params) == (signature.named, signature.params) {
                let variadic = self.frame().variadic;
                if !self.enter(address, signature.params, signature.results)? {
                    return Err(Stop::Unsupported("passing variadic arguments on to the host"));
                }
                self.frame().variadic = variadic;
                return Ok(());
            } else if !copies {
                self.leave();
            }
        }
        if self.enter(address, signature.params, signature.results)? || self.frames.is_empty() {
            return Ok(());
        }
        self.returned()
    }

    /// Starts a call with the operands as its arguments. Says whether it is still open: the host's are over at once.
    fn enter(&mut self, address: u64, params: &[Param], results: &[Param]) -> Result<bool, Stop> {
        let machine = &mut *self.machine;
        let symbol = *machine.callees.get(&address).ok_or(Stop::BadTarget)?;
        let Some(function) = machine.bodies[symbol.index()] else {
            self.results = machine.host.call(machine.module.name(symbol), &self.args, results, &mut machine.memory)?;
            return Ok(false);
        };
        let own = function.signature(function.sig);
        if self.frames.len() >= machine.options.depth {
            return Err(Stop::Depth);
        }
        if self.args.len() < own.params.len() {
            return Err(Stop::BadCall);
        }
        let memory = &mut machine.memory;
        let before = memory.stack_mark();
        let mut values = vec![None; function.value_count()];
        for ((param, value), arg) in own.params.iter().zip(function.params.iter()).zip(&self.args) {
            let mut arg = fit(arg, plain(param.ty, machine.options.pointer));
            if param.passing.contains(Passing::BY_VALUE) {
                let copy = memory.create(Storage::Stack, param.size.into(), 1 << param.align_log2.clamp(4, 30))?;
                memory.copy(copy, arg.low(), param.size.into())?;
                arg = memory.pointer(copy);
            }
            values[value.index()] = Some(arg);
        }
        let named = own.params.len();
        let variadic = match own.named {
            Some(_) => access::spill_arguments(memory, params.get(named..).unwrap_or(&[]), &self.args[named..])?,
            None => 0,
        };
        let slots =
            function.slots.iter().map(|slot| memory.create(Storage::Stack, slot.size.into(), slot.align.into()));
        let slots = slots.collect::<Result<_, _>>()?;
        let at = function.blocks().next().and_then(|entry| function.first(entry)).ok_or(Stop::BadTarget)?;
        memory.charge(frame_cost(function))?;
        let marks = (before, memory.stack_mark());
        self.frames.push(Frame { function, at, values, slots, marks, variadic, exception: None });
        Ok(true)
    }

    fn leave(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.machine.memory.release(frame.marks.0);
            self.machine.memory.refund(frame_cost(frame.function));
        }
    }

    /// Goes on after the call that the top frame waits for.
    fn returned(&mut self) -> Result<(), Stop> {
        let Frame { function, at, .. } = *self.frame();
        let wanted = function.signature(Sig(function[at].words[2])).results;
        let fitted = |(index, result): (usize, &Param)| match self.results.get(index) {
            Some(datum) => fit(datum, self.plain(result.ty)),
            None => Datum::unspecified(self.plain(result.ty)),
        };
        self.results = wanted.iter().enumerate().map(fitted).collect();
        self.advance()
    }

    /// Takes an exception to the nearest landing pad. Any other stop ends the run.
    fn unwind(&mut self, stop: Stop) -> Result<(), Stop> {
        let Stop::Unwind { exception, selector } = stop else { return Err(stop) };
        let invokes = |frame: &Frame<'_>| {
            let inst = &frame.function[frame.at];
            inst.opcode == Opcode::Call && CallKind::from_field(inst.small.into()) == CallKind::Invoke
        };
        let catcher = self.frames.iter().rposition(invokes).ok_or(stop)?;
        while self.frames.len() > catcher + 1 {
            self.leave();
        }
        let exception = [self.machine.memory.pointer(exception), Datum::new(Type::I32, selector as u128)];
        self.frame().exception = Some(exception);
        let Frame { function, at, .. } = *self.frame();
        let end = function.last(function.block_of(at)).ok_or(Stop::BadTarget)?;
        self.go_to(function[end].target(1))
    }
}

/// A value as the other side of a call sees it, which may expect another width. What it was not given is unspecified.
fn fit(datum: &Datum, ty: Type) -> Datum {
    Datum::join(ty, [datum.clone(), Datum::unspecified(ty)])
}
