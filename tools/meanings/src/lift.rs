//! Lifts one instruction to a function that needs nothing else.

use crate::ir::{Align, Builder, Function, Mem, Module, Rules, Signature, SymbolKind, Type, Value, Verifier};
use crate::lifter::resize;
use crate::prelude::Reg;
use crate::{Environment, Exit, Fetched, LiftError, Meanings};
use tablature_lower::isa::{Instruction, InstructionSet};

/// What one instruction does, as a verified function for 64-bit pointers:
///
/// ```text
/// (state: ptr, memory: ptr) -> (next: i64, exit: i32)
/// ```
///
/// `state` holds the cells, as [`Meanings::offset`] places them. The guest's address `a` is at `memory + a`, and no
/// access is checked. `next` is where the instruction jumps, or else the address after it. `exit` is the place in
/// [`exits`](Semantics::exits) of the one that it takes, or -1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Semantics {
    /// A module that declares only the function.
    pub module: Module,
    /// The function.
    pub function: Function,
    /// The jumps and events that it may end in.
    pub exits: Vec<Exit>,
    /// The [`Fetched::context`] of the next instruction, unless it jumps.
    pub context: u32,
}

impl Meanings {
    /// Lifts an instruction that lies at an address.
    ///
    /// ```
    /// # #[cfg(feature = "thumb")] {
    /// use tablature_lower::isa::thumb::Instruction;
    /// use tablature_meanings::ir::Type;
    /// use tablature_meanings::ir::interpret::{Datum, Interpreter, NoHost, Options};
    /// use tablature_meanings::thumb::MEANINGS;
    ///
    /// let lifted = MEANINGS.lift(&"adds r0, #2".parse::<Instruction>()?, 0x100)?;
    /// let (symbol, functions, mut host) = (lifted.function.symbol, [lifted.function], NoHost);
    /// let mut interpreter = Interpreter::new(&lifted.module, &functions, Options::new(Type::I64), &mut host)?;
    ///
    /// let memory = interpreter.memory();
    /// let state = memory.allocate(MEANINGS.state_bytes(), 16).unwrap();
    /// let [r0, carry] = ["r0", "c"].map(|cell| state + MEANINGS.offset(cell).unwrap());
    /// memory.store(r0, &Datum::new(Type::I32, 0xffff_ffff)).unwrap();
    /// let arguments = [memory.pointer(state), memory.pointer(0)];
    ///
    /// assert_eq!(interpreter.call(symbol, &arguments)?[0].bits(), 0x102);
    /// assert_eq!(interpreter.memory().read(r0, 4), Ok(&[1, 0, 0, 0][..]));
    /// assert_eq!(interpreter.memory().read(carry, 1), Ok(&[1][..]));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lift<S: InstructionSet>(&self, instruction: &Instruction<S>, address: u64) -> Result<Semantics, LiftError> {
        let (row, name) = (instruction.row(), instruction.name());
        if S::roles().len() != self.table.rows.len() || self.row_name(row) != name {
            return Err(LiftError::Unknown);
        }
        let length = instruction.encode().map_err(|_| LiftError::NoMeaning(name))?.len();
        self.lift_fetched(&Fetched::new(row, *instruction.slots(), address, length as u8))
    }

    /// Lifts the instruction that some bytes start with.
    pub fn lift_bytes(&self, bytes: &[u8], address: u64) -> Result<Semantics, LiftError> {
        self.lift_fetched(&self.fetch(bytes, address).ok_or(LiftError::Unknown)?)
    }

    /// Lifts an instruction that may have a context, such as one in an IT block.
    pub fn lift_fetched(&self, fetched: &Fetched) -> Result<Semantics, LiftError> {
        let invalid = || LiftError::Refused(self.row_name(fetched.row), "makes IR that is not valid");
        let (mut module, mut builder) = (Module::new(), Builder::new(Type::I64));
        let symbol = module.declare("instruction", SymbolKind::Function).map_err(|_| invalid())?;
        builder.start(symbol, &Signature::new(&[Type::PTR.into(); 2], &[Type::I64.into(), Type::I32.into()]));
        let mut environment = InMemory { meanings: self, builder, reads: Vec::new() };
        let lifted = self.lift_into(fetched, &mut environment)?;

        let b = environment.builder();
        let after = fetched.address.wrapping_add(fetched.length.into()) & u64::MAX >> (64 - self.word.bits());
        let goes_on = [b.int(Type::I64, after as i64), b.int(Type::I32, -1)];
        let results = lifted.exits.iter().enumerate().rfold(goes_on, |later, (place, &(guard, exit))| {
            let next = if let Exit::Jump(target, _) = exit { resize(b, target, Type::I64) } else { goes_on[0] };
            let own = [next, b.int(Type::I32, place as i64)];
            guard.map_or(own, |guard| [0, 1].map(|at| b.select(guard, own[at], later[at])))
        });
        b.ret(&results);
        b.finish().map_err(|_| invalid())?;
        let function = environment.builder.into_function();
        Verifier::new().verify(&function, &module, &Rules::new(Type::I64)).map_err(|_| invalid())?;
        Ok(Semantics { module, function, exits: lifted.exits.iter().map(|it| it.1).collect(), context: lifted.context })
    }

    /// Where the cell of this name is in the state of [`Semantics`]. A flag is a byte that holds 0 or 1.
    pub fn offset(&self, cell: &str) -> Option<u64> {
        self.layout().find(|it| it.name == cell).map(|it| it.offset)
    }

    /// The size of that state.
    pub fn state_bytes(&self) -> u64 {
        self.layout().last().map_or(0, |last| last.offset + bytes(last.ty))
    }

    fn layout(&self) -> impl Iterator<Item = Placed> {
        self.cells().scan(0u64, |end, (cell, name, ty)| {
            let offset = end.next_multiple_of(bytes(ty));
            *end = offset + bytes(ty);
            Some(Placed { cell, name, ty, offset })
        })
    }

    fn row_name(&self, row: u16) -> &'static str {
        if usize::from(row) < self.table.rows.len() { self.table.declared.instance(row.into()).row.name } else { "" }
    }
}

struct Placed {
    cell: Reg,
    name: &'static str,
    ty: Type,
    offset: u64,
}

fn bytes(ty: Type) -> u64 {
    ty.bits().div_ceil(8).into()
}

/// The environment whose cells and memory lie behind the function's parameters.
struct InMemory<'a> {
    meanings: &'a Meanings,
    builder: Builder,
    reads: Vec<(Reg, Value)>,
}

impl InMemory<'_> {
    /// A cell's address, its type, and the type of whole bytes that holds it.
    fn cell(&mut self, cell: Reg) -> (Value, Type, Type) {
        let Placed { ty, offset, .. } = self.meanings.layout().find(|it| it.cell == cell).expect("the lifter found it");
        let (state, offset) = (self.builder.param(0), self.builder.int(Type::I64, offset as i64));
        (self.builder.ptradd(state, offset), ty, Type::int(8 * bytes(ty) as u32).unwrap_or(ty))
    }

    /// An access whose guard is false goes to a stack slot, so that the function needs no branch.
    fn guest(&mut self, ty: Type, address: Value, guard: Option<Value>) -> Value {
        let b = &mut self.builder;
        let (memory, offset) = (b.param(1), resize(b, address, Type::I64));
        let pointer = b.ptradd(memory, offset);
        guard.map_or(pointer, |guard| {
            let spare = b.slot(bytes(ty), Align::B1);
            b.select(guard, pointer, spare)
        })
    }
}

impl Environment for InMemory<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn read(&mut self, cell: Reg) -> Value {
        if let Some(earlier) = self.reads.iter().find(|it| it.0 == cell) {
            return earlier.1;
        }
        let (pointer, ty, stored) = self.cell(cell);
        let value = self.builder.load(stored, pointer, Mem::default());
        let value = resize(&mut self.builder, value, ty);
        self.reads.push((cell, value));
        value
    }

    fn write(&mut self, cell: Reg, value: Value) {
        let (pointer, _, stored) = self.cell(cell);
        let value = resize(&mut self.builder, value, stored);
        self.builder.store(value, pointer, Mem::default());
    }

    fn load(&mut self, ty: Type, address: Value, guard: Option<Value>) -> Value {
        let pointer = self.guest(ty, address, guard);
        self.builder.load(ty, pointer, Mem::default())
    }

    fn store(&mut self, value: Value, address: Value, guard: Option<Value>) {
        let pointer = self.guest(self.builder.type_of(value), address, guard);
        self.builder.store(value, pointer, Mem::default());
    }
}
