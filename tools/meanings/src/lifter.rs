//! Lifts one instruction: finds its operands, and puts off its writes until all its reads are done.
//!
//! The IR of an instruction has no branch. Under a condition, a write becomes a `select`, and an access, a jump or an
//! event carries the condition as its *guard*.

use crate::ir::{Builder, Type, Value};
use crate::types::{I1, Int, Ty};
use crate::{Operand, Table, Val};
use core::cell::{Cell, RefCell};
use core::fmt;
use core::marker::PhantomData;
use tablature_lower::authoring::macros::encodings::{Class, Instance, Instruction, InstructionSet, Kind};
use tablature_lower::authoring::macros::machine::{Reg, Size, Slots};

/// What an instruction set's rows do, and the state that they do it to. Start from [`Meanings::new`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Meanings {
    /// The meaning of each row.
    pub table: Table,
    /// The integer type of addresses.
    pub word: Type,
    /// All its state but memory and the program counter.
    pub banks: &'static [Bank],
    /// What [`T`](crate::types::T) or [`V`](crate::types::V) is at each size.
    pub sizes: &'static [(Size, Type)],
    /// Reads a register operand, as an integer of a type.
    pub read: for<'l> fn(&'l Lifter<'l>, Reg, Type) -> Value,
    /// Writes an integer to one.
    pub write: for<'l> fn(&'l Lifter<'l>, Reg, Value),
    /// The address that the four slots of a memory operand stand for.
    pub address: for<'l> fn(&'l Lifter<'l>, [u32; 4]) -> Value,
    /// Runs around each meaning, such as to put it under the condition of an IT block.
    pub around: for<'l> fn(&'l Lifter<'l>, &dyn Fn()),
    pub(crate) decode: Decode,
    /// Tells apart the instruction sets that share meanings.
    pub(crate) variant: u8,
    /// Those of the platform's second mode.
    pub(crate) second_mode: Option<&'static Meanings>,
}

type Decode = fn(&[u8]) -> Option<(u16, Slots, usize)>;

/// Consecutive cells of state. A register's cell has the register's number, and the others have numbers that no register has.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bank {
    /// The first cell.
    pub first: Reg,
    /// The integer type of each.
    pub ty: Type,
    /// Their names, apart by blanks.
    pub names: &'static str,
}

impl Bank {
    /// As many cells as there are names.
    pub const fn new(first: Reg, ty: Type, names: &'static str) -> Bank {
        Bank { first, ty, names }
    }
}

/// A cell that meanings name, such as a flag.
#[derive(Clone, Copy, Debug)]
pub struct State<X>(pub Reg, PhantomData<X>);

impl<X> State<X> {
    /// The cell or register of a number.
    pub const fn new(cell: Reg) -> State<X> {
        State(cell, PhantomData)
    }
}

/// Where lifted IR finds the machine's state. An access with a guard happens only if that `i1` is true.
pub trait Environment {
    /// The builder that takes the IR.
    fn builder(&mut self) -> &mut Builder;
    /// What a cell holds.
    fn read(&mut self, cell: Reg) -> Value;
    /// Changes that.
    fn write(&mut self, cell: Reg, value: Value);
    /// Reads an integer from an address, which is an integer too. If the guard is false, it may give anything.
    fn load(&mut self, ty: Type, address: Value, guard: Option<Value>) -> Value;
    /// Writes one.
    fn store(&mut self, value: Value, address: Value, guard: Option<Value>);
}

/// A decoded instruction in its place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fetched {
    /// Its row.
    pub row: u16,
    /// Its operands.
    pub slots: Slots,
    /// The address of its first byte.
    pub address: u64,
    /// Its bytes.
    pub length: u8,
    /// What the instruction before it has left, such as the state of an IT block. After a jump it is 0.
    pub context: u32,
}

impl Fetched {
    /// One with no context.
    pub const fn new(row: u16, slots: Slots, address: u64, length: u8) -> Fetched {
        Fetched { row, slots, address, length, context: 0 }
    }
}

/// What a jump is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Transfer {
    /// Nothing more.
    Plain,
    /// It calls a function.
    Call,
    /// It has the form in which functions return.
    Return,
}

/// Something that the machine hands to its surroundings.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A breakpoint, with its number.
    Breakpoint(u32),
    /// A call of the operating system, with its number.
    Supervisor(u32),
    /// An instruction that is undefined on purpose.
    Undefined,
    /// An exception that the operands cause, such as by a division by zero.
    Fault,
}

/// A way in which an instruction does not just go on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Exit {
    /// A jump to the address in a value.
    Jump(Value, Transfer),
    /// An event.
    Event(Event),
}

/// What is left to do after an instruction's IR.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lifted {
    /// Its exits with their guards. The first whose guard holds is taken.
    pub exits: Vec<(Option<Value>, Exit)>,
    /// The context of the next instruction.
    pub context: u32,
}

/// Why an instruction cannot be lifted.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum LiftError {
    /// The row of this name has no meaning.
    NoMeaning(&'static str),
    /// The meaning of the row of this name declines these operands, or is at fault.
    Refused(&'static str, &'static str),
    /// It is no instruction of the set that the meanings are for.
    Unknown,
}

impl fmt::Display for LiftError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LiftError::NoMeaning(row) => write!(f, "the row `{row}` has no meaning"),
            LiftError::Refused(row, reason) => write!(f, "the meaning of `{row}` {reason}"),
            LiftError::Unknown => f.write_str("it is no instruction of the set"),
        }
    }
}

impl core::error::Error for LiftError {}

impl Meanings {
    /// Those of a machine whose registers are plain cells, and whose rows have no memory operands. A narrow write
    /// clears the rest of its register.
    pub const fn new<S: InstructionSet>(
        table: Table,
        word: Type,
        banks: &'static [Bank],
        sizes: &'static [(Size, Type)],
    ) -> Meanings {
        Meanings {
            table,
            word,
            banks,
            sizes,
            read: |l, reg, ty| l.read_cells(reg, ty),
            write: |l, reg, value| l.write_cells(reg, value, false),
            address: |l, _| l.refuse("has a memory operand, and its set no `address`"),
            around: |_, meaning| meaning(),
            variant: 0,
            second_mode: None,
            decode: |bytes| Instruction::<S>::decode(bytes).map(|(it, length)| (it.row(), *it.slots(), length)),
        }
    }

    /// Those for a machine of their platform: themselves, unless a feature such as `thumb-mode` selects another
    /// instruction set.
    pub fn for_machine(&self, machine: &tablature_lower::Machine) -> &Meanings {
        self.second_mode.filter(|_| !core::ptr::eq(machine.assembly(), machine.platform.assembly)).unwrap_or(self)
    }

    /// The instruction that some bytes at an address start with.
    pub fn fetch(&self, bytes: &[u8], address: u64) -> Option<Fetched> {
        (self.decode)(bytes).map(|(row, slots, length)| Fetched::new(row, slots, address, length as u8))
    }

    /// Each cell, with its name and type.
    pub fn cells(&self) -> impl Iterator<Item = (Reg, &'static str, Type)> + use<> {
        self.banks.iter().flat_map(|bank| {
            bank.names.split_whitespace().zip(bank.first.0..=u8::MAX).map(|(name, number)| (Reg(number), name, bank.ty))
        })
    }

    /// The type of a cell, if there is one of this number.
    pub fn cell_type(&self, cell: Reg) -> Option<Type> {
        let bank = self.banks.iter().filter(|bank| bank.first <= cell).max_by_key(|bank| bank.first)?;
        bank.names.split_whitespace().nth(usize::from(cell.0 - bank.first.0)).map(|_| bank.ty)
    }

    /// A row's meaning as it is written.
    pub fn text(&self, row: u16) -> Option<&'static str> {
        self.table.rows.get(usize::from(row)).copied().flatten().filter(|it| it.lift.is_some()).map(|it| it.text)
    }

    /// Adds an instruction's IR to the environment's builder. After an error, that function is of no use.
    pub fn lift_into(&self, fetched: &Fetched, environment: &mut dyn Environment) -> Result<Lifted, LiftError> {
        let meaning = self.table.rows.get(usize::from(fetched.row)).ok_or(LiftError::NoMeaning(""))?;
        let instance = self.table.declared.instance(fetched.row.into());
        let lift = meaning.and_then(|it| it.lift).ok_or(LiftError::NoMeaning(instance.row.name))?;
        let size = instance.row.sizes.get(usize::from(instance.size));
        let size = self.sizes.iter().find(|it| Some(it.0.id) == size.map(|size| size.id)).map_or(Type::VOID, |it| it.1);
        let lifter = Lifter {
            meanings: self,
            fetched,
            operands: Cell::new(Operands { instance, slots: fetched.slots, offset: 0 }),
            size,
            environment: RefCell::new(environment),
            guard: Cell::new(None),
            context: Cell::new(0),
            refusal: Cell::new(None),
            loaded: RefCell::default(),
            writes: RefCell::default(),
            exits: RefCell::default(),
        };
        (self.around)(&lifter, &|| lift(&lifter));
        for (cell, value) in lifter.writes.take() {
            lifter.environment.borrow_mut().write(cell, value);
        }
        match lifter.refusal.get() {
            Some(reason) => Err(LiftError::Refused(instance.row.name, reason)),
            None => Ok(Lifted { exits: lifter.exits.take(), context: lifter.context.get() }),
        }
    }
}

/// Where a meaning's operands are.
#[derive(Clone, Copy)]
struct Operands {
    instance: &'static Instance,
    slots: Slots,
    /// How far past its address a memory operand starts.
    offset: u32,
}

/// What a meaning works with.
pub struct Lifter<'l> {
    meanings: &'l Meanings,
    fetched: &'l Fetched,
    operands: Cell<Operands>,
    size: Type,
    environment: RefCell<&'l mut (dyn Environment + 'l)>,
    guard: Cell<Option<Value>>,
    context: Cell<u32>,
    refusal: Cell<Option<&'static str>>,
    /// The memory operands that have been read, each with the guard under which it was.
    loaded: RefCell<Vec<(usize, Option<Value>, Value)>>,
    writes: RefCell<Vec<(Reg, Value)>>,
    exits: RefCell<Vec<(Option<Value>, Exit)>>,
}

/// For meanings.
impl<'l> Lifter<'l> {
    /// The instruction.
    pub fn fetched(&self) -> &'l Fetched {
        self.fetched
    }

    /// Whether the row is at this size.
    pub fn is_at(&self, size: Size) -> bool {
        let instance = self.operands.get().instance;
        instance.row.sizes.get(usize::from(instance.size)).is_some_and(|own| own.id == size.id)
    }

    /// The IR's type for one of a meaning's.
    pub fn ty<X: Ty>(&self) -> Type {
        X::resolve(self.size).unwrap_or_else(|| (self.refuse("has a type that its size lacks"), Type::I8).1)
    }

    /// Leaves a context to the next instruction.
    pub fn set_context(&self, context: u32) {
        self.context.set(context);
    }

    /// A constant, which is cut to its type. A vector has it in each lane.
    pub fn int<X: Int>(&'l self, number: impl Operand<'l, X>) -> Val<'l, X> {
        number.given(self)
    }

    /// A value that the manual leaves unspecified.
    pub fn unspecified<X: Ty>(&'l self) -> Val<'l, X> {
        let ty = self.ty::<X>();
        self.build(|b| b.undef(ty))
    }

    /// The address at a distance from the instruction's first byte, as a label gives it.
    pub fn relative<X: Int>(&'l self, distance: i64) -> Val<'l, X> {
        self.int(self.fetched.address.wrapping_add_signed(distance))
    }

    /// The address of the next instruction.
    pub fn next<X: Int>(&'l self) -> Val<'l, X> {
        self.relative(self.fetched.length.into())
    }

    /// What a cell or a register held before the instruction.
    pub fn get<X: Ty>(&'l self, state: State<X>) -> Val<'l, X> {
        Val::of_bits(self, (self.meanings.read)(self, state.0, self.integer::<X>()))
    }

    /// Gives it a value, for after the instruction.
    pub fn set<X: Ty>(&'l self, state: State<X>, value: impl Operand<'l, X>) {
        (self.meanings.write)(self, state.0, value.given(self).bits_value());
    }

    /// Reads memory.
    pub fn load<X: Ty>(&'l self, address: Val<'l, impl Int>) -> Val<'l, X> {
        let (ty, address) = (self.integer::<X>(), self.wrapped(address.value()));
        let loaded = self.environment.borrow_mut().load(ty, address, self.guard.get());
        Val::of_bits(self, loaded)
    }

    /// Writes it.
    pub fn store(&self, address: Val<'l, impl Int>, value: Val<'l, impl Ty>) {
        let (address, value) = (self.wrapped(address.value()), value.bits_value());
        self.environment.borrow_mut().store(value, address, self.guard.get());
    }

    /// Goes on at an address.
    pub fn jump(&self, target: Val<'l, impl Int>, transfer: Transfer) {
        let exit = Exit::Jump(self.wrapped(target.value()), transfer);
        self.exits.borrow_mut().push((self.guard.get(), exit));
    }

    /// Hands an event to the machine's surroundings.
    pub fn raise(&self, event: Event) {
        self.exits.borrow_mut().push((self.guard.get(), Exit::Event(event)));
    }

    /// Does something only if a condition holds.
    pub fn when(&'l self, condition: Val<'l, I1>, body: impl FnOnce()) {
        let (outer, condition) = (self.guard.get(), condition.value());
        self.guard.set(Some(outer.map_or(condition, |outer| self.with_builder(|b| b.and(outer, condition)))));
        body();
        self.guard.set(outer);
    }

    /// Declines the instruction, for a reason that follows "the meaning of the row". It gives a value of no use.
    pub fn refuse(&self, reason: &'static str) -> Value {
        self.refusal.set(self.refusal.get().or(Some(reason)));
        self.with_builder(|b| b.undef(self.meanings.word))
    }

    /// A value from any opcodes. Get the operands' [`Val::value`] first, since the builder is in use meanwhile.
    pub fn build<X: Ty>(&'l self, build: impl FnOnce(&mut Builder) -> Value) -> Val<'l, X> {
        let (value, ty) = self.with_builder(|b| {
            let value = build(b);
            (value, b.type_of(value))
        });
        if ty != self.ty::<X>() {
            self.refuse("makes a value of another type than it says");
        }
        Val::new(self, value)
    }

    /// Lends the builder.
    pub fn with_builder<R>(&self, build: impl FnOnce(&mut Builder) -> R) -> R {
        build(self.environment.borrow_mut().builder())
    }
}

/// For a set's `read` and `write`.
impl<'l> Lifter<'l> {
    /// An integer from the low bits of a cell, or from as many cells as it takes.
    pub fn read_cells(&self, first: Reg, ty: Type) -> Value {
        let Some(own) = self.meanings.cell_type(first) else { return self.refuse("reads a register that has no cell") };
        let low = self.environment.borrow_mut().read(first);
        let low = self.with_builder(|b| resize(b, low, ty));
        let Some(rest) = ty.bits().checked_sub(own.bits()).and_then(Type::int) else { return low };
        let high = self.read_cells(Reg(first.0.wrapping_add(1)), rest);
        self.with_builder(|b| {
            let high = resize(b, high, ty);
            let high = b.shl(high, own.bits());
            b.or(low, high)
        })
    }

    /// What a cell holds after the instruction's writes so far, for a write to a part of it.
    pub fn written(&self, cell: Reg) -> Value {
        let pending = self.writes.borrow().iter().find(|write| write.0 == cell).map(|write| write.1);
        pending.unwrap_or_else(|| self.read_cells(cell, self.meanings.cell_type(cell).unwrap_or(self.meanings.word)))
    }

    /// Writes an integer to those cells. Above a narrow one, the cell keeps its bits or gets zeros.
    pub fn write_cells(&self, first: Reg, value: Value, keeps_rest: bool) {
        let Some(own) = self.meanings.cell_type(first) else {
            self.refuse("writes a register that has no cell");
            return;
        };
        let (ty, guard) = (self.with_builder(|b| b.type_of(value)), self.guard.get());
        let keeps_rest = keeps_rest && ty.bits() < own.bits();
        let pending = self.writes.borrow().iter().position(|write| write.0 == first);
        let pending = pending.map(|at| self.writes.borrow_mut().remove(at).1);
        let old = (keeps_rest || guard.is_some()).then(|| pending.unwrap_or_else(|| self.read_cells(first, own)));
        let new = self.with_builder(|b| {
            let mut new = resize(b, value, own);
            if let Some(old) = old.filter(|_| keeps_rest) {
                let rest = b.lshr(old, ty.bits());
                let rest = b.shl(rest, ty.bits());
                new = b.or(rest, new);
            }
            guard.zip(old).map_or(new, |(guard, old)| b.select(guard, new, old))
        });
        self.writes.borrow_mut().push((first, new));
        if let Some(rest) = ty.bits().checked_sub(own.bits()).and_then(Type::int) {
            let high = self.with_builder(|b| {
                let high = b.lshr(value, own.bits());
                resize(b, high, rest)
            });
            self.write_cells(Reg(first.0.wrapping_add(1)), high, false);
        }
    }
}

/// An integer at another width, with zeros above it.
pub(crate) fn resize(b: &mut Builder, value: Value, ty: Type) -> Value {
    match b.type_of(value).lane_bits().cmp(&ty.lane_bits()) {
        core::cmp::Ordering::Less => b.zext(ty, value),
        core::cmp::Ordering::Equal => value,
        core::cmp::Ordering::Greater => b.trunc(ty, value),
    }
}

impl<'l> Lifter<'l> {
    /// The integer type with as many bits as a type has.
    pub(crate) fn integer<X: Ty>(&self) -> Type {
        Type::int(self.ty::<X>().bits()).unwrap_or(Type::I8)
    }

    /// Applies the meaning of another row of the same size to these slots, with any memory operand some bytes on.
    #[cfg(feature = "x86-64")]
    pub(crate) fn with_operands(&self, row: u16, slots: Slots, offset: u32, meaning: &dyn Fn()) {
        let instance = self.meanings.table.declared.instance(row.into());
        let own = self.operands.replace(Operands { instance, slots, offset });
        meaning();
        self.operands.set(own);
        self.loaded.take();
    }

    /// The type of addresses.
    pub(crate) fn word(&self) -> Type {
        self.meanings.word
    }

    /// An address that may have been worked out in more bits than it has.
    fn wrapped(&self, address: Value) -> Value {
        self.with_builder(|b| {
            if b.type_of(address).bits() > self.word().bits() { b.trunc(self.word(), address) } else { address }
        })
    }

    /// An operand's first slot and its kind.
    fn place(&self, index: usize) -> (usize, &'static Kind) {
        let instance = self.operands.get().instance;
        let slot = usize::from(instance.slots[index]);
        (slot, &self.meanings.table.declared.kinds[usize::from(instance.roles.kinds[slot])])
    }

    pub(crate) fn number(&self, index: usize) -> i64 {
        let (slot, kind) = self.place(index);
        kind.value(&self.operands.get().slots, slot)
    }

    pub(crate) fn operand_address(&'l self, index: usize) -> Option<Value> {
        let ((slot, kind), Operands { slots, offset, .. }) = (self.place(index), self.operands.get());
        let address =
            (self.meanings.address)(self, *slots[slot..].first_chunk().filter(|_| kind.class == Class::Memory)?);
        Some(self.wrapped(if offset == 0 { address } else { self.with_builder(|b| b.add(address, offset)) }))
    }

    pub(crate) fn is_memory(&self, index: usize) -> bool {
        self.place(index).1.class == Class::Memory
    }

    pub(crate) fn read_operand<X: Ty>(&'l self, index: usize) -> Value {
        let ((slot, kind), guard, ty) = (self.place(index), self.guard.get(), self.integer::<X>());
        if kind.class == Class::Register {
            // The input of a tied pair, which is another register where the meaning is lent to a row that ties none.
            let Operands { instance, slots, .. } = self.operands.get();
            let input = slots[slot + usize::from(instance.roles.tied >> slot & 1)];
            return self.get(State::<X>::new(Reg::of(input))).value();
        }
        let is_it = |it: &&(usize, Option<Value>, Value)| it.0 == index && (it.1.is_none() || it.1 == guard);
        let earlier = self.loaded.borrow().iter().find(is_it).map(|it| it.2);
        let bits = earlier.unwrap_or_else(|| match self.operand_address(index) {
            Some(address) => {
                let loaded = self.environment.borrow_mut().load(ty, address, guard);
                self.loaded.borrow_mut().push((index, guard, loaded));
                loaded
            }
            None => self.with_builder(|b| crate::operations::constant(b, ty, self.number(index).into())),
        });
        Val::<X>::of_bits(self, bits).value()
    }

    pub(crate) fn write_operand<X: Ty>(&'l self, index: usize, value: Val<'l, X>) {
        let ((slot, kind), bits) = (self.place(index), value.bits_value());
        let Operands { instance, slots, .. } = self.operands.get();
        match self.operand_address(index) {
            Some(address) => self.environment.borrow_mut().store(bits, address, self.guard.get()),
            None if kind.class == Class::Register && instance.roles.defs >> slot & 1 != 0 => {
                (self.meanings.write)(self, Reg::of(slots[slot]), bits)
            }
            None => _ = self.refuse("writes an operand that its row only reads"),
        }
    }
}

#[cfg(feature = "thumb")]
impl Lifter<'_> {
    pub(crate) fn variant(&self) -> u8 {
        self.meanings.variant
    }

    pub(crate) fn instance(&self) -> &'static Instance {
        self.operands.get().instance
    }
}
