//! What each operation of the rules' bytecode does.
//!
//! Two callers share these: the matcher's loop, and the shortcuts, which string them together at compile time.

use super::Selector;
use super::hooks::{HookFn, Variables};
use crate::ir::{Inst, IntCond, Opcode, Type, TypeSet, Value};
use crate::passes::backend::Backend;
use crate::records::body::*;
use crate::records::features::{FLOATS, MORE, RARE, SPEED};
use tablature_isa_macros::machine::{Reg, RoleTable};
use tablature_isa_macros::rules::{MOST_VARIABLES, code};
use tablature_isa_macros::types::TypeBits;

/// The rest of a table's bytecode. Past its end it reads as bytes that are no operation.
pub(super) struct Cursor(pub &'static [u8]);

impl Cursor {
    #[cfg_attr(feature = "speed", inline(always))]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let Some((&bytes, rest)) = self.0.split_first_chunk() else { return [u8::MAX; N] };
        self.0 = rest;
        bytes
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn byte(&mut self) -> u8 {
        self.take::<1>()[0]
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn word(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    /// Passes some bytes, and gives a cursor at the first of them.
    #[cfg_attr(feature = "speed", inline(always))]
    fn skip(&mut self, bytes: usize) -> Cursor {
        let next = Cursor(self.0.get(bytes..).unwrap_or_default());
        core::mem::replace(self, next)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn variable(&mut self) -> usize {
        self.byte() as usize % MOST_VARIABLES
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn slot(&mut self) -> usize {
        self.byte() as usize % 8
    }
}

/// What of a back end says whether an immediate fits.
#[derive(Clone, Copy)]
pub(super) struct Fits {
    roles: RoleTable,
    test: fn(u8, i64) -> bool,
}

impl Fits {
    pub const fn of(backend: &Backend) -> Fits {
        Fits { roles: backend.roles, test: backend.fits }
    }
}

/// One try of one rule.
pub(super) struct Attempt {
    pub variables: Variables,
    /// The instruction being matched, and its controlling type.
    value: Value,
    ty: Type,
    /// Which nodes' operands trade places.
    swaps: u8,
    /// The opcode of the node that was matched last.
    opcode: Opcode,
    /// The machine instruction being built.
    inst: MachineInst,
    pub hooks: &'static [HookFn],
    fits: Fits,
    /// What a rule for a condition gives.
    pub condition: i64,
}

impl Attempt {
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn new(value: Value, ty: Type, fits: Fits) -> Attempt {
        let (mut variables, inst) = ([0; _], MachineInst::new(0, []));
        variables[0] = value.0.into();
        Attempt { variables, value, ty, swaps: 0, opcode: Opcode::Const, inst, hooks: &[], fits, condition: 0 }
    }

    /// As the `SIZED` operation, from the row for each controlling type.
    #[cfg(feature = "speed")]
    #[inline(always)]
    pub fn begin(&mut self, rows: &[u16; tablature_isa_macros::types::PLACES], writes_first: bool) -> Option<()> {
        self.inst =
            MachineInst::new(rows[self.ty.short_index()], [Selector::slot(self.value) * u32::from(writes_first)]);
        (self.inst.row != u16::MAX).then_some(())
    }

    /// Gets ready for a rule.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn start(&mut self, inst: &Inst, swaps: u8) {
        self.swaps = swaps;
        self.spread(1, inst);
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn spread(&mut self, to: usize, inst: &Inst) {
        let [first, second, third] = inst.words;
        (self.variables[to], self.variables[to + 1]) = (first.into(), second.into());
        (self.variables[to + 2], self.variables[to + 3]) = (third.into(), inst.small.into());
        self.opcode = inst.opcode;
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn number(&self, at: &mut Cursor) -> i64 {
        self.variables[at.variable()]
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn value(&self, at: &mut Cursor) -> Value {
        Value(self.number(at) as u32)
    }
}

pub(super) const fn is_intrinsic(opcode: Opcode) -> bool {
    opcode as u8 >= Opcode::Intrinsic as u8 && opcode as u8 <= Opcode::IntrinsicConvergentEffects as u8
}

/// The hook with an id, in an array from [`hooks!`](crate::hooks).
#[cfg_attr(feature = "speed", inline(always))]
pub(super) const fn hook(id: u8, all: &[HookFn]) -> HookFn {
    all[id as usize]
}

/// Reads an operation's operands and does it. `None` means that the rule does not match.
pub(super) type Operation = fn(&mut Selector<'_>, &mut Attempt, &mut Cursor) -> Option<()>;

macro_rules! operations {
    ($s:ident, $m:ident, $at:ident; $($code:ident => $body:block)*) => {
        /// By their codes.
        pub(super) const OPERATIONS: [Operation; [$(code::$code),*].len()] = {
            let mut all = [(|_, _, _| None) as Operation; _];
            $(all[code::$code as usize] = {
                #[cfg_attr(feature = "speed", inline(always))]
                #[allow(unused_variables)]
                fn operation($s: &mut Selector<'_>, $m: &mut Attempt, $at: &mut Cursor) -> Option<()> {
                    // One test of the length lets the compiler drop that of each read.
                    if SPEED && $at.0.len() < const { code::length(&[code::$code, 0, 0]) - 1 } {
                        return None;
                    }
                    $body;
                    Some(())
                }
                operation
            };)*
            all
        };
    };
}

operations! { s, m, at;
    NEEDS => { (at.word() & !s.target.features == 0).then_some(())? }
    NODE => {
        let node = m.value(at);
        (s.func[node].opcode as u8 == at.byte() && s.can_fold(node)).then_some(())?;
        m.spread(at.variable(), &s.func[node]);
    }
    CLASS => {
        let (node, count) = (m.value(at), at.byte());
        let (opcode, mut members) = (s.func[node].opcode as u8, at.skip(count.into()));
        ((0..count).any(|_| members.byte() == opcode) && s.can_fold(node)).then_some(())?;
        m.spread(at.variable(), &s.func[node]);
    }
    CONSTANT => {
        let inner = &s.func[m.value(at)];
        (inner.opcode as u8 == at.byte()).then_some(())?;
        m.variables[at.variable()] = inner.int(0);
    }
    INTRINSIC => {
        RARE.then_some(())?;
        let call = m.value(at);
        m.opcode = s.func[call].opcode;
        let is_it = is_intrinsic(m.opcode) && s.func[call].words[1] == at.word();
        (is_it && (call == m.value || s.can_fold(call))).then_some(())?;
        s.ends |= at.byte() != 0;
    }
    LIST => {
        RARE.then_some(())?;
        let list = s.func.list(&s.func[m.value(at)]);
        (list.len() == at.byte() as usize).then_some(())?;
        for (variable, item) in m.variables[at.variable()..].iter_mut().zip(list) {
            *variable = item.0 as i64;
        }
    }
    SWAP => {
        let (bit, first) = (at.byte(), at.variable());
        if m.swaps & bit != 0 {
            (m.variables[first], m.variables[first + 1]) = (m.variables[first + 1], m.variables[first]);
            if m.opcode == Opcode::ICmp {
                m.variables[first + 3] = IntCond::from_field(m.variables[first + 3] as u32).swapped() as i64;
            }
        }
    }
    TYPE => {
        let found = s.func[m.value(at)].ty;
        // An operand may be a vector's comparison, whose type no register holds.
        TypeSet::from_bits(TypeBits::from_le_bytes(at.take())).contains(found).then_some(())?
    }
    EQUAL => { (m.number(at) == m.number(at)).then_some(())? }
    IS => { (m.number(at) == at.byte() as i8 as i64).then_some(())? }
    NUMBER => {
        let to = at.variable();
        m.variables[to] = i64::from_le_bytes(at.take());
    }
    SMALL => {
        let to = at.variable();
        m.variables[to] = (at.byte() as i8).into();
    }
    HOOK => { call(hook(at.byte(), m.hooks), s, m, at)? }
    RESULT => {
        MORE.then_some(())?;
        let result = s.later_result(m.value, at.byte())?;
        m.variables[at.variable()] = result.0 as i64;
    }
    ROW => { m.inst = MachineInst::new(u16::from_le_bytes(at.take()), [Selector::slot(m.value) * at.byte() as u32]) }
    SIZED => {
        let (first, first_slot) = (u16::from_le_bytes(at.take()), Selector::slot(m.value) * at.byte() as u32);
        let index = match at.byte() {
            0xff => m.ty.short_index(),
            by => s.func[Value(m.variables[by as usize % MOST_VARIABLES] as u32)].ty.index(),
        };
        let mut sizes = at.skip(code::SIZES);
        sizes.skip(index / 2);
        let size = sizes.byte() >> (index % 2 * 4) & 15;
        m.inst = MachineInst::new((size != 15).then_some(first + size as u16)?, [first_slot]);
    }
    USE => {
        let slot = at.slot();
        m.inst.slots[slot] = s.read(m.value(at));
    }
    DEF => { m.inst.slots[at.slot()] = Selector::slot(m.value) }
    LATER => {
        MORE.then_some(())?;
        let (slot, result) = (at.slot(), m.value(at));
        if s.func[result].ty == Type::VOID {
            s.func.inst_mut(result).ty = s.temporary_type(m.inst.row, slot);
        }
        m.inst.slots[slot] = Selector::slot(result);
    }
    TEMP => {
        let slot = at.slot();
        let temporary = s.temporary_for(m.inst.row, slot)?;
        (m.inst.slots[slot], m.variables[at.variable()]) = (Selector::slot(temporary), temporary.0 as i64);
    }
    RAW => {
        let slot = at.slot();
        m.inst.slots[slot] = s.raw(m.number(at));
    }
    ADDRESS => {
        let (slot, from) = (at.slot().min(4), at.variable());
        (m.inst.slots[slot], m.inst.slots[slot + 1]) = (s.raw(m.variables[from]), s.raw(m.variables[from + 1]));
        (m.inst.slots[slot + 2], m.inst.slots[slot + 3]) = (m.variables[from + 2] as u32, m.variables[from + 3] as u32);
    }
    IMM => { immediate(m, at)? }
    WIDE => {
        let (slot, number) = immediate(m, at)?;
        m.inst.slots[(slot + 1) % 8] = (number >> 32) as u32;
    }
    PUSH => { push(s, m)? }
    LAST => { push(s, m)? }
    SAME => {
        let named = s.same(m.value, m.value(at));
        s.check(named)?
    }
    HOLDS => { m.condition = m.number(at) }
    DONE => {}
}

/// The rest of a `HOOK` operation, after its id.
#[cfg_attr(feature = "speed", inline(always))]
pub(super) fn call(hook: HookFn, s: &mut Selector<'_>, m: &mut Attempt, at: &mut Cursor) -> Option<()> {
    let (inputs, to) = (at.word(), at.variable());
    hook(s, &mut m.variables, inputs, to).then_some(())
}

#[cfg_attr(feature = "speed", inline(always))]
fn immediate(m: &mut Attempt, at: &mut Cursor) -> Option<(usize, i64)> {
    let (slot, number) = (at.slot(), m.number(at));
    m.inst.slots[slot] = number as u32;
    (m.fits.test)(m.fits.roles[m.inst.row as usize].kinds[slot], number).then_some((slot, number))
}

#[cfg_attr(feature = "speed", inline(always))]
fn push(s: &mut Selector<'_>, m: &Attempt) -> Option<()> {
    let pushed = s.push(m.inst);
    s.check(pushed)
}

impl Selector<'_> {
    #[cfg_attr(feature = "speed", inline(always))]
    fn raw(&mut self, slot: i64) -> u32 {
        if Reg::of(slot as u32) == VIRTUAL {
            self.need(Value(slot as u32 >> 8));
        }
        slot as u32
    }

    #[inline(never)]
    fn later_result(&mut self, value: Value, index: u8) -> Option<Value> {
        // One that is left out still takes a register, which for a vector is like the first.
        let Inst { opcode, ty, .. } = self.func[value];
        let ty =
            if cfg!(feature = "vectors") && ty.is_vector() && opcode != Opcode::IndexedLoad { ty } else { Type::VOID };
        let result = self.func.result(value, index.into()).map_or_else(|| self.temporary(ty), Ok);
        self.check(result)
    }

    #[inline(never)]
    fn temporary_for(&mut self, row: u16, slot: usize) -> Option<Value> {
        let temporary = self.temporary(self.temporary_type(row, slot));
        self.check(temporary)
    }

    /// The widest type of the registers that a row writes at this slot.
    fn temporary_type(&self, row: u16, slot: usize) -> Type {
        let backend = self.target.backend;
        let registers = backend.register_sets[backend.roles[row as usize].kinds[slot] as usize];
        if registers & backend.integer_registers != 0 {
            return backend.word;
        }
        let widest = (backend.widest_float)(self.target);
        if FLOATS { self.narrowed(widest, registers) } else { widest }
    }

    /// Where float registers overlap, a type that fills one of a kind; else `widest`.
    fn narrowed(&self, widest: Type, kind: u64) -> Type {
        let registers = (self.target.backend.registers)(self.target, self.body);
        let width = registers.width_of_kind(kind);
        let fills = |ty: &Type| registers.width(*ty) == width && width < registers.width(widest);
        registers.float_unit.and_then(|unit| [unit, Type::F64].into_iter().find(fills)).unwrap_or(widest)
    }
}
