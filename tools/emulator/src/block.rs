//! Lifts a run of instructions into a block, which is all that the interpreter and the compiler see of them.
//!
//! A block ends with the first instruction that may jump, or with its function. Its steps read each cell at most once and
//! write none; the cells are written at its end. So a flag that a later instruction sets again is never computed:
//!
//! ```text
//! adds r0, #1      0: read r0   1: const 1   2: add 0, 1   3: read r1   4: icmp eq 2, 3  ...
//! cmp  r0, r1      writes: r0 = 2, z = 4, ...
//! beq  done        ways: if 4 to done, else to the next instruction
//! ```
//!
//! Only pure opcodes on numbers are taken from a meaning, so no meaning can reach the host's memory.

use crate::memory::{Memory, number};
use crate::{Cause, Processor};
use hashbrown::HashMap;
use tablature_lower::authoring::macros::machine::Reg;
use tablature_lower::ir::{
    self, Builder, Flags, FloatCond, Function, Inst, IntCond, Opcode, Signature, Symbol, Traits, Type, Value,
};
use tablature_meanings::{Environment, Event, Exit, Transfer};

/// The most instructions in a block.
pub const LONGEST: u64 = 64;

/// The machine's cells by their numbers, and after them the emulator's own.
pub type Cells = [u128; 261];
/// The lowest that the stack pointer has been since the innermost function was entered.
pub const LOWEST: usize = 256;
/// Where the stack started.
pub const STACK_TOP: usize = 257;
/// The address that the last block computed to go to, or failed to access.
pub const ADDRESS: usize = 258;
/// Where the last call in compiled code returns to.
pub const RETURN_ADDRESS: usize = 259;

/// The number of a step, which stands for its result.
pub type Slot = usize;

#[derive(Debug)]
pub struct Step {
    pub ty: Type,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Constant(u128),
    Read(usize),
    Compute(Operation),
    /// A later result of that step.
    Result(Slot),
    Access(Access),
}

#[derive(Debug)]
pub struct Operation {
    pub inst: Inst,
    pub operands: Box<[Slot]>,
    /// The type of the first.
    pub source: Type,
    /// A shuffle's.
    pub mask: Box<[u8]>,
    /// How many steps hold its results.
    pub results: usize,
    /// Which instruction of the block it belongs to.
    pub instruction: usize,
}

/// A load or a store of the step's type.
#[derive(Clone, Copy, Debug)]
pub struct Access<S = Slot> {
    pub address: S,
    pub stored: Option<S>,
    pub guard: Option<S>,
    /// The bits of the address that must be clear.
    pub zeros: u64,
    /// The window that it last went to.
    pub window: usize,
    pub instruction: usize,
}

/// A way out of a block. The first whose guard holds is taken, and the last has none.
#[derive(Clone, Debug)]
pub struct Way {
    pub guard: Option<Slot>,
    pub to: Destination,
    pub transfer: Transfer,
}

#[derive(Clone, Debug)]
pub enum Destination {
    Known(Place),
    /// With some of the addresses that it has had.
    Computed(Slot, Vec<u64>),
    Event(Event),
}

/// An instruction's address and context.
pub type Place = (u64, u32);

#[derive(Debug)]
pub struct Block {
    /// Of each instruction.
    pub addresses: Vec<u64>,
    pub next: Place,
    /// Its bytes, if the program can change them. Then it ends at its first store, and is checked whenever it is entered.
    pub watched: Option<Box<[u8]>>,
    pub steps: Vec<Step>,
    pub writes: Vec<(usize, Slot)>,
    pub ways: Vec<Way>,
}

/// How a block ended.
#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    Left {
        way: usize,
    },
    /// It left for [`ADDRESS`] with no context. Compiled code says that much, so that the block need not be read.
    Jumped(Transfer),
    Failed {
        step: Slot,
    },
}

impl Operation {
    /// The instruction, for another function where these values are its operands.
    pub fn transplant(&self, function: &mut Function, operands: &[Value]) -> Option<Inst> {
        let (mut inst, (fixed, listed)) = (self.inst, operands.split_at(self.inst.opcode.values()));
        inst.words.iter_mut().zip(fixed).for_each(|(word, value)| *word = value.0);
        if inst.opcode.has_list() {
            inst.words[fixed.len()] = function.add_values(listed).ok()?.0;
        } else if inst.opcode == Opcode::ShuffleVector {
            inst.words[2] = function.add_bytes(&self.mask).ok()?.0;
        }
        Some(inst)
    }
}

/// Makes a placeholder a later result of an instruction.
pub fn make_result(function: &mut Function, value: Value, of: Value) {
    function.replace(value, Inst::new(Opcode::Result, function[value].ty, [of.0, value.0 - of.0, 0]));
}

/// The bytes that an access of a type takes.
pub fn size(ty: Type) -> u64 {
    ty.bits().div_ceil(8).into()
}

pub fn ones(ty: Type) -> u128 {
    u128::MAX >> (128 - ty.bits().clamp(1, 128))
}

/// Lifts at most `most` instructions that start before `end`. What cannot be lifted ends the block, or if it is first,
/// is the error.
pub fn lift(processor: &Processor, memory: &Memory, start: Place, end: u64, mut most: u64) -> Result<Block, Cause> {
    loop {
        let mut lifting = Lifting::new(processor, memory);
        match lifting.lift(start, end, most) {
            Err(_) if lifting.addresses.len() > 1 => most = lifting.addresses.len() as u64 - 1,
            outcome => return outcome,
        }
    }
}

/// What a `fakedef` stands for while a block is lifted.
enum Placeholder {
    Read(usize),
    Access(Access<Value>),
}

struct Lifting<'a> {
    processor: &'a Processor,
    memory: &'a Memory,
    b: Builder,
    addresses: Vec<u64>,
    placeholders: HashMap<Value, Placeholder>,
    /// Each cell that has been used, with its value and whether that is new.
    cells: Vec<(usize, Value, bool)>,
    has_stored: bool,
    has_new_stack: bool,
}

impl Environment for Lifting<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }

    fn read(&mut self, cell: Reg) -> Value {
        self.get(cell.0.into(), self.processor.meanings.cell_type(cell).unwrap_or(Type::VOID))
    }

    fn write(&mut self, cell: Reg, value: Value) {
        if cell == self.processor.stack_pointer {
            self.follow_stack(value);
        }
        self.set(cell.0.into(), value);
    }

    fn load(&mut self, ty: Type, address: Value, guard: Option<Value>) -> Value {
        let fixed = self.constant(address).filter(|&at| ty.bits() <= 64 && !self.memory.may_change(at, size(ty)));
        let fixed = fixed.filter(|at| at & self.zeros(ty) == 0);
        match fixed.and_then(|address| self.memory.read_number(address, size(ty)).ok()) {
            Some(bits) => constant(&mut self.b, ty, bits & ones(ty)),
            None => self.access(ty, address, None, guard),
        }
    }

    fn store(&mut self, value: Value, address: Value, guard: Option<Value>) {
        self.has_stored = true;
        self.access(self.b.type_of(value), address, Some(value), guard);
    }
}

/// The constant of any type that has these bits.
pub fn constant(b: &mut Builder, ty: Type, bits: u128) -> Value {
    match ty {
        _ if ty.is_vector() || ty.bits() > 64 => b.wideconst(ty, &bits.to_le_bytes()[..size(ty) as usize]),
        _ if ty.is_float() => b.fconst(ty, bits as u64),
        _ => b.int(ty, bits as i64),
    }
}

impl<'a> Lifting<'a> {
    fn new(processor: &'a Processor, memory: &'a Memory) -> Lifting<'a> {
        let mut b = Builder::new(processor.meanings.word);
        b.start(Symbol::of(0), &Signature::new(&[], &[]));
        let (addresses, placeholders, cells) = Default::default();
        Lifting { processor, memory, b, addresses, placeholders, cells, has_stored: false, has_new_stack: false }
    }

    fn constant(&self, value: Value) -> Option<u64> {
        let ty = Some(self.b.type_of(value)).filter(|ty| ty.is_int())?;
        Some(self.b.function().as_const(value)? as u64 & ones(ty) as u64)
    }

    fn placeholder(&mut self, ty: Type, placeholder: Placeholder) -> Value {
        let value = self.b.fakedef(ty);
        self.placeholders.insert(value, placeholder);
        value
    }

    fn get(&mut self, cell: usize, ty: Type) -> Value {
        self.cells.iter().find(|it| it.0 == cell).map(|it| it.1).unwrap_or_else(|| {
            let value = self.placeholder(ty, Placeholder::Read(cell));
            self.cells.push((cell, value, false));
            value
        })
    }

    fn set(&mut self, cell: usize, value: Value) {
        self.cells.retain(|it| it.0 != cell);
        self.cells.push((cell, value, true));
    }

    /// Notes a new stack pointer. Start-up code that moves the stack has not used the memory in between. That is so if the
    /// new one is a constant, or if the stack is empty and the block has not looked at the old one.
    fn follow_stack(&mut self, new: Value) {
        let (cell, ty) = (usize::from(self.processor.stack_pointer.0), self.b.type_of(new));
        let (is_constant, mut lowest) = (self.constant(new).is_some(), self.get(LOWEST, ty));
        if !self.has_new_stack && (is_constant || self.cells.iter().all(|it| it.0 != cell)) {
            self.has_new_stack = true;
            let top = self.get(STACK_TOP, ty);
            let old = if is_constant { top } else { self.get(cell, ty) };
            let (is_empty, differs) = (self.b.icmp(old, top, IntCond::Eq), self.b.icmp(new, top, IntCond::Ne));
            let has_moved = self.b.and(is_empty, differs);
            let top = self.b.select(has_moved, new, top);
            self.set(STACK_TOP, top);
            lowest = self.b.select(has_moved, new, lowest);
        }
        let lowest = self.b.umin(lowest, new);
        self.set(LOWEST, lowest);
    }

    /// The bits that must be clear in the address of an access.
    fn zeros(&self, ty: Type) -> u64 {
        if self.processor.needs_alignment { size(ty).next_power_of_two() - 1 } else { 0 }
    }

    fn access(&mut self, ty: Type, address: Value, stored: Option<Value>, guard: Option<Value>) -> Value {
        let (zeros, instruction) = (self.zeros(ty), self.addresses.len() - 1);
        self.placeholder(ty, Placeholder::Access(Access { address, stored, guard, zeros, window: 0, instruction }))
    }

    fn lift(&mut self, start: Place, end: u64, most: u64) -> Result<Block, Cause> {
        let (mut next, mut exits, mut bytes, mut is_watched) = (start, Vec::new(), Vec::new(), false);
        while exits.is_empty() && (self.addresses.len() as u64) < most && !(is_watched && self.has_stored) {
            let ((address, context), rest) = (next, self.memory.rest(next.0));
            if address != start.0 && !(start.0..end).contains(&address) {
                break;
            }
            self.addresses.push(address);
            self.b.set_location(ir::Location(self.addresses.len() as u32));
            let mut fetched = self.processor.meanings.fetch(rest, address).ok_or_else(|| unknown(address, rest))?;
            if !(self.processor.has_row)(fetched.row) {
                return Err(refused("this core lacks it"));
            }
            let length = u64::from(fetched.length);
            let may_change = self.memory.may_change(address, length);
            if may_change && self.has_stored {
                self.addresses.pop();
                break;
            }
            fetched.context = context;
            let lifted = self.processor.meanings.lift_into(&fetched, self).map_err(refused)?;
            bytes.extend(rest.iter().take(length as usize));
            is_watched |= may_change;
            next = (address.wrapping_add(length) & self.processor.last_address(), lifted.context);
            exits = lifted.exits;
            exits.retain(|exit| exit.0.is_none_or(|guard| self.constant(guard) != Some(0)));
        }
        let (addresses, watched) = (self.addresses.clone(), is_watched.then(|| bytes.into()));
        let mut block = Block { addresses, next, watched, steps: Vec::new(), writes: Vec::new(), ways: Vec::new() };
        self.b.ret(&[]);
        self.b.finish().map_err(|error| refused(format_args!("its meaning builds bad IR: {error}")))?;
        let impure = || refused("its meaning has more than pure opcodes on up to 128 bits");
        self.extract(&mut block, &exits).ok_or_else(impure).map(|()| block)
    }

    /// Which values the accesses, the writes and the exits need.
    fn find_needed(&self, insts: &[Value], exits: &[(Option<Value>, Exit)]) -> Option<Vec<bool>> {
        let function = self.b.function();
        let mut needed = vec![false; function.value_count()];
        let mut roots: Vec<_> = self.cells.iter().filter(|cell| cell.2).map(|cell| Some(cell.1)).collect();
        for (&value, placeholder) in &self.placeholders {
            if let Placeholder::Access(access) = placeholder {
                roots.extend([Some(value), Some(access.address), access.stored, access.guard]);
            }
        }
        for &(guard, exit) in exits {
            roots.extend([guard, if let Exit::Jump(target, _) = exit { Some(target) } else { None }]);
        }
        for root in roots.into_iter().flatten() {
            *needed.get_mut(root.index())? = true;
        }
        for &value in insts.iter().rev() {
            if needed[value.index()] {
                function.operands(&function[value]).for_each(|operand| needed[operand.index()] = true);
            }
        }
        Some(needed)
    }

    /// Fills a block from the finished function.
    fn extract(&self, block: &mut Block, exits: &[(Option<Value>, Exit)]) -> Option<()> {
        let function = Some(self.b.function()).filter(|function| function.block_count() == 1)?;
        let mut insts: Vec<_> = function.insts(function.blocks().next()?).collect();
        insts.pop();
        let needed = self.find_needed(&insts, exits)?;
        let mut steps = Steps { function, slots: vec![None; needed.len()], steps: Vec::new() };
        for value in insts {
            let inst = &function[value];
            if inst.opcode.traits().intersects(Traits::LOADS | Traits::STORES | Traits::ACTS) {
                return None;
            } else if !needed[if inst.opcode == Opcode::Result { inst.arg(0) } else { value }.index()] {
                continue;
            }
            let action = match self.placeholders.get(&value) {
                Some(&Placeholder::Read(cell)) => Action::Read(cell),
                Some(&Placeholder::Access(Access { address, stored, guard, zeros, window, instruction })) => {
                    let (address, stored, guard) = (steps.address(address)?, steps.maybe(stored)?, steps.maybe(guard)?);
                    Some(()).filter(|()| inst.ty.is_int() && inst.ty.bits().is_multiple_of(8))?;
                    Action::Access(Access { address, stored, guard, zeros, window, instruction })
                }
                None => steps.compute(value, block.addresses.len())?,
            };
            steps.add(value, action)?;
            steps.settle_nan(value)?;
        }
        for &(cell, value, _) in self.cells.iter().filter(|cell| cell.2) {
            block.writes.push((cell, steps.slot(value)?));
        }
        for &(guard, exit) in exits {
            let (to, transfer) = match exit {
                Exit::Jump(target, transfer) => match self.constant(target) {
                    Some(address) => (Destination::Known((address, 0)), transfer),
                    None => (Destination::Computed(steps.address(target)?, Vec::new()), transfer),
                },
                Exit::Event(event) => (Destination::Event(event), Transfer::Plain),
                _ => return None,
            };
            block.ways.push(Way { guard: steps.maybe(guard)?, to, transfer });
        }
        block.ways.push(Way { guard: None, to: Destination::Known(block.next), transfer: Transfer::Plain });
        block.ways.truncate(block.ways.iter().position(|way| way.guard.is_none())? + 1);
        block.steps = steps.steps;
        Some(())
    }
}

fn unknown(address: u64, bytes: &[u8]) -> Cause {
    let spelled: Vec<_> = bytes.iter().take(4).map(|byte| format!("{byte:02x}")).collect();
    match bytes {
        [] => Cause::Fetch(address),
        _ => Cause::Instruction(format!("unknown instruction, whose bytes start {}", spelled.join(" "))),
    }
}

fn refused(reason: impl std::fmt::Display) -> Cause {
    Cause::Instruction(format!("cannot run this instruction: {reason}"))
}

/// A block's steps so far, and the one that each value has become.
struct Steps<'a> {
    function: &'a Function,
    slots: Vec<Option<Slot>>,
    steps: Vec<Step>,
}

impl Steps<'_> {
    fn add(&mut self, value: Value, action: Action) -> Option<Slot> {
        let ty = Some(self.function[value].ty).filter(|ty| ty.lane() != Type::PTR && (1..=128).contains(&ty.bits()))?;
        self.slots[value.index()] = Some(self.steps.len());
        self.steps.push(Step { ty, action });
        self.slots[value.index()]
    }

    /// A constant gets its step when it is first used. What is unspecified is zero, so that all runs are alike.
    fn slot(&mut self, value: Value) -> Option<Slot> {
        let inst = &self.function[value];
        let bits = match inst.opcode {
            _ if self.slots[value.index()].is_some() => return self.slots[value.index()],
            Opcode::Const | Opcode::FConst => inst.int(0) as u128,
            Opcode::WideConst => number(self.function.bytes(ir::Bytes(inst.words[0]))),
            Opcode::ImplicitDef => 0,
            _ => return None,
        };
        self.add(value, Action::Constant(bits & ones(inst.ty)))
    }

    /// The IR lets the host choose the bits of a NaN that arithmetic makes. All get the positive quiet one here.
    fn settle_nan(&mut self, value: Value) -> Option<()> {
        use Opcode::*;
        let (Inst { opcode, ty, .. }, raw) = (self.function[value], self.steps.len() - 1);
        let moves_bits = matches!(
            opcode,
            Bitcast
                | Copy
                | Freeze
                | Select
                | FNeg
                | FAbs
                | FCopySign
                | Splat
                | ShuffleVector
                | ExtractElement
                | InsertElement
                | Unmerge
        );
        let nan: u128 = match ty.lane() {
            _ if moves_bits || opcode.has_list() || !matches!(self.steps[raw].action, Action::Compute(_)) => {
                return Some(());
            }
            Type::F16 => 0x7e00,
            Type::F32 => 0x7fc0_0000,
            Type::F64 => 0x7ff8 << 48,
            _ => return Some(()),
        };
        let (nans, mask) = ((0..ty.lanes()).fold(0, |all, _| all << ty.lane_bits() | nan), ty.with_lane(Type::I1)?);
        let compute = |inst: Inst, source, operands: &[Slot]| {
            let operation =
                Operation { inst, operands: operands.into(), source, mask: Box::default(), results: 1, instruction: 0 };
            Step { ty: inst.ty, action: Action::Compute(operation) }
        };
        self.steps.extend([
            compute(Inst::new(FCmp, mask, [0; 3]).with_small(FloatCond::Uno as u16), ty, &[raw, raw]),
            Step { ty, action: Action::Constant(nans) },
            compute(Inst::new(Select, ty, [0; 3]), mask, &[raw + 1, raw + 2, raw]),
        ]);
        self.slots[value.index()] = Some(raw + 3);
        Some(())
    }

    fn address(&mut self, value: Value) -> Option<Slot> {
        self.slot(value).filter(|&slot| self.steps[slot].ty.is_int() && self.steps[slot].ty.bits() <= 64)
    }

    fn maybe(&mut self, value: Option<Value>) -> Option<Option<Slot>> {
        value.map_or(Some(None), |value| self.slot(value).map(Some))
    }

    fn compute(&mut self, value: Value, instructions: usize) -> Option<Action> {
        let (function, inst) = (self.function, &self.function[value]);
        let operands: Box<[Slot]> = function.operands(inst).map(|operand| self.slot(operand)).collect::<Option<_>>()?;
        let first = *operands.first().filter(|_| inst.opcode != Opcode::Phi)?;
        if let (Opcode::Result, Action::Compute(operation)) = (inst.opcode, &mut self.steps[first].action) {
            operation.results += 1;
            return Some(Action::Result(first));
        }
        let is_shuffle = inst.opcode == Opcode::ShuffleVector;
        Some(Action::Compute(Operation {
            inst: inst.with_flags(Flags::empty()),
            operands,
            source: self.steps[first].ty,
            mask: if is_shuffle { function.bytes(ir::Bytes(inst.words[2])).into() } else { Box::default() },
            results: 1,
            instruction: (function.location(value).0 as usize).clamp(1, instructions) - 1,
        }))
    }
}
