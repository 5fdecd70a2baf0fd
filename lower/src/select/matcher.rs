//! Runs the rules' bytecode: sieves a bucket, matches a pattern, and emits its steps.
//!
//! A rule can fail after it has emitted, when an immediate does not fit. Its instructions are then cut off again. The
//! values that they asked for stay asked for, and liveness drops those that no one reads.

use super::Selector;
use super::hooks::{HookFn, SHARED, Variables};
use crate::body::*;
use crate::error::Result;
use crate::ir::{Inst, IntCond, Opcode, Traits, Type, TypeSet, Value};
use tablature_isa_macros::machine::Reg;
use tablature_isa_macros::rules::{ANY, MOST_VARIABLES, Table, ZERO, code};

/// How far back a load may be from the instruction that it is folded into.
const LOOK_BACK: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Instruction,
    Condition,
}

/// Bytecode that the rule compiler wrote.
struct Cursor(*const u8);

impl Cursor {
    #[cfg_attr(feature = "speed", inline(always))]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        // SAFETY: every rule's code ends with an operation that stops the matcher, and each operation is followed by
        // all the bytes that it reads. Checking each byte's bounds was a quarter of the cost of matching.
        unsafe {
            let bytes = self.0.cast::<[u8; N]>().read();
            self.0 = self.0.add(N);
            bytes
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn byte(&mut self) -> u8 {
        self.take::<1>()[0]
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn word(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    /// One of the next 32 half-bytes.
    #[cfg_attr(feature = "speed", inline(always))]
    fn nibble(&mut self, index: usize) -> u8 {
        let byte = Cursor(self.0.wrapping_add(index % 32 / 2)).byte();
        self.0 = self.0.wrapping_add(16);
        byte >> (index % 2 * 4) & 15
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

#[cfg_attr(feature = "speed", inline(always))]
fn spread(variables: &mut Variables, to: usize, inst: &Inst) {
    let [first, second, third] = inst.words;
    variables[to..][..4].copy_from_slice(&[first.into(), second.into(), third.into(), inst.small.into()]);
}

/// An operand's opcode as the sieve takes it: none if no pattern could fold it.
#[cfg_attr(feature = "speed", inline(always))]
fn sieved(operand: &Inst) -> u8 {
    match operand.opcode {
        Opcode::Const | Opcode::FConst if operand.int(0) == 0 => ZERO,
        Opcode::Const | Opcode::FConst => operand.opcode as u8,
        opcode if operand.uses() == 1 => opcode as u8,
        _ => u8::MAX,
    }
}

const fn is_intrinsic(opcode: Opcode) -> bool {
    opcode as u8 >= Opcode::Intrinsic as u8 && opcode as u8 <= Opcode::IntrinsicConvergentEffects as u8
}

impl Selector<'_> {
    /// Applies the first rule that matches, and gives its condition, or 0 if it has none.
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn apply(&mut self, value: Value, goal: Goal, variables: &mut Variables) -> Result<Option<i64>> {
        let inst = &self.func[value];
        let (opcode, mut ty) = (inst.opcode, inst.ty);
        let (mut first, mut second) = (u8::MAX, u8::MAX);
        if opcode.values() > 0 {
            let operand = &self.func[inst.arg(0)];
            first = sieved(operand);
            if opcode.traits().contains(Traits::BY_OPERAND) {
                ty = operand.ty;
            }
            if opcode.values() > 1 {
                second = sieved(&self.func[inst.arg(1)]);
            }
        }
        let mut bucket = if is_intrinsic(opcode) { Table::intrinsic_bucket(inst.words[1]) } else { opcode as usize };
        variables[0] = value.0 as i64;
        spread(variables, 1, inst);
        let (start, all, mut place) = (self.body.insts.len(), self.target.backend.rules, 0);
        loop {
            let Some(rules) = all.get(place) else {
                if bucket == ANY {
                    return Ok(None);
                }
                (bucket, place) = (ANY, 0);
                continue;
            };
            let table = if goal == Goal::Condition { rules.conditions } else { rules.instructions };
            let signature = table.signature(ty.index(), first, second);
            for (code, swaps) in table.candidates(bucket, signature) {
                if let Some(condition) = self.execute(Cursor(code.as_ptr()), swaps, value, ty, rules.hooks, variables) {
                    #[cfg(feature = "std")]
                    if let Some(fired) = &mut self.scratch.fired {
                        fired.push((self.root, place as u8, goal == Goal::Condition, table.rule_at(code)))?;
                    }
                    return Ok(Some(condition));
                }
                if self.error.is_some() {
                    return self.error.take().map_or(Ok(None), Err);
                }
                self.body.insts.truncate(start);
                if swaps != 0 {
                    spread(variables, 1, &self.func[value]);
                }
            }
            place += 1;
        }
    }

    /// The same, out of line and with variables of its own.
    #[inline(never)]
    pub(super) fn apply_seldom(&mut self, value: Value, goal: Goal) -> Result<Option<i64>> {
        self.apply(value, goal, &mut [0; _])
    }

    /// Whether an instruction can become part of the root's: only the root wants it, and it can wait until then.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn can_fold(&self, value: Value) -> bool {
        let inst = &self.func[value];
        inst.uses() == 1
            && self.func.block_of(value) == self.block
            && (!inst.opcode.traits().intersects(Traits::LOADS | Traits::ACTS) || self.can_delay(value))
    }

    /// Whether a load in the root's block would read the same at the root.
    pub fn can_delay(&self, load: Value) -> bool {
        let (func, inst) = (&*self.func, &self.func[load]);
        let before = core::iter::successors(func.prev(self.root), |&at| func.prev(at));
        let is_barrier = |it: &Inst| {
            let traits = it.opcode.traits();
            traits.contains(Traits::STORES) || traits.contains(Traits::LOADS) && it.mem().is_atomic()
        };
        inst.mem().is_simple()
            && !inst.opcode.traits().contains(Traits::ACTS)
            && before.take(LOOK_BACK).find(|&at| at == load || is_barrier(&func[at])) == Some(load)
    }

    #[inline(never)]
    fn execute(
        &mut self,
        mut at: Cursor,
        swaps: u8,
        value: Value,
        ty: Type,
        hooks: &[HookFn],
        variables: &mut Variables,
    ) -> Option<i64> {
        let backend = self.target.backend;
        let mut node = value;
        let mut inst = MachineInst::new(0, []);
        macro_rules! value {
            () => {
                Value(variables[at.variable()] as u32)
            };
        }
        loop {
            match at.byte() {
                code::NEEDS => (at.word() & !self.target.features == 0).then_some(())?,
                code::NODE => {
                    node = value!();
                    (self.func[node].opcode as u8 == at.byte() && self.can_fold(node)).then_some(())?;
                    spread(variables, at.variable(), &self.func[node]);
                }
                code::CLASS => {
                    node = value!();
                    let opcode = self.func[node].opcode as u8;
                    let is_member = (0..at.byte()).fold(false, |found, _| found | (at.byte() == opcode));
                    (is_member && self.can_fold(node)).then_some(())?;
                    spread(variables, at.variable(), &self.func[node]);
                }
                code::CONSTANT => {
                    let inner = &self.func[value!()];
                    (inner.opcode as u8 == at.byte()).then_some(())?;
                    variables[at.variable()] = inner.int(0);
                }
                code::INTRINSIC => {
                    let call = value!();
                    node = call;
                    let is_it = is_intrinsic(self.func[call].opcode) && self.func[call].words[1] == at.word();
                    (is_it && (call == value || self.can_fold(call))).then_some(())?;
                    self.ends |= at.byte() != 0;
                }
                code::LIST => {
                    let list = self.func.list(&self.func[value!()]);
                    (list.len() == at.byte() as usize).then_some(())?;
                    for (variable, item) in variables[at.variable()..].iter_mut().zip(list) {
                        *variable = item.0 as i64;
                    }
                }
                code::SWAP => {
                    let (bit, first) = (at.byte(), at.variable());
                    if swaps & bit != 0 {
                        variables.swap(first, first + 1);
                        if self.func[node].opcode == Opcode::ICmp {
                            variables[first + 3] = IntCond::from_field(variables[first + 3] as u32).swapped() as i64;
                        }
                    }
                }
                code::TYPE => {
                    let found = self.func[value!()].ty;
                    TypeSet::from_bits(at.word()).contains(found).then_some(())?;
                }
                code::EQUAL => (variables[at.variable()] == variables[at.variable()]).then_some(())?,
                code::IS => (variables[at.variable()] == at.byte() as i8 as i64).then_some(())?,
                code::NUMBER => {
                    let to = at.variable();
                    variables[to] = i64::from_le_bytes(at.take());
                }
                code::HOOK => {
                    let id = at.byte() as usize;
                    let hook = if id < 128 { SHARED[id] } else { hooks[id - 128] };
                    let (inputs, to) = (at.word(), at.variable());
                    hook(self, variables, inputs, to).then_some(())?;
                }
                code::RESULT => {
                    let result = match self.func.result(value, at.byte() as u32) {
                        Some(result) => Ok(result),
                        None => self.temporary(Type::VOID),
                    };
                    variables[at.variable()] = self.check(result)?.0 as i64;
                }
                code::ROW => {
                    inst = MachineInst::new(u16::from_le_bytes(at.take()), [Selector::slot(value) * at.byte() as u32])
                }
                code::SIZED => {
                    let (first, first_slot) = (u16::from_le_bytes(at.take()), Selector::slot(value) * at.byte() as u32);
                    let ty = match at.byte() {
                        0xff => ty,
                        by => self.func[Value(variables[by as usize % MOST_VARIABLES] as u32)].ty,
                    };
                    let size = at.nibble(ty.index());
                    inst = MachineInst::new((size != 15).then_some(first + size as u16)?, [first_slot]);
                }
                code::USE => {
                    let slot = at.slot();
                    inst.slots[slot] = self.read(value!());
                }
                code::DEF => {
                    let slot = at.slot();
                    inst.slots[slot] = Selector::slot(value);
                }
                code::LATER => {
                    let (slot, result) = (at.slot(), value!());
                    if self.func[result].ty == Type::VOID {
                        self.func.inst_mut(result).ty = self.temporary_type(inst.row, slot);
                    }
                    inst.slots[slot] = Selector::slot(result);
                }
                code::TEMP => {
                    let slot = at.slot();
                    let temporary = self.temporary(self.temporary_type(inst.row, slot));
                    let temporary = self.check(temporary)?;
                    (inst.slots[slot], variables[at.variable()]) = (Selector::slot(temporary), temporary.0 as i64);
                }
                code::RAW => {
                    let slot = at.slot();
                    inst.slots[slot] = self.raw(variables[at.variable()]);
                }
                code::ADDRESS => {
                    let (slot, from) = (at.slot().min(4), at.variable());
                    let (base, index) = (self.raw(variables[from]), self.raw(variables[from + 1]));
                    let address = [base, index, variables[from + 2] as u32, variables[from + 3] as u32];
                    inst.slots[slot..][..4].copy_from_slice(&address);
                }
                operation @ (code::IMM | code::WIDE) => {
                    let (slot, number) = (at.slot(), variables[at.variable()]);
                    (backend.fits)(backend.roles[inst.row as usize].kinds[slot], number).then_some(())?;
                    inst.slots[slot] = number as u32;
                    if operation == code::WIDE {
                        inst.slots[(slot + 1) % 8] = (number >> 32) as u32;
                    }
                }
                operation @ (code::PUSH | code::LAST) => {
                    let pushed = self.push(inst);
                    self.check(pushed)?;
                    if operation == code::LAST {
                        return Some(0);
                    }
                }
                code::SAME => {
                    let named = self.same(value, value!());
                    return self.check(named).map(|()| 0);
                }
                code::HOLDS => return Some(variables[at.variable()]),
                _ => return Some(0),
            }
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn raw(&mut self, slot: i64) -> u32 {
        if Reg::of(slot as u32) == VIRTUAL {
            self.need(Value(slot as u32 >> 8));
        }
        slot as u32
    }

    /// The widest type of the bank that a row writes at this slot.
    fn temporary_type(&self, row: u16, slot: usize) -> Type {
        let backend = self.target.backend;
        let registers = backend.register_sets[backend.roles[row as usize].kinds[slot] as usize];
        if registers & backend.integer_registers != 0 { backend.word } else { (backend.widest_float)(self.target) }
    }
}
