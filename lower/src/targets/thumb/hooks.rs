//! What the rules ask of Rust: address modes, condition codes, what is known of high bits, and the like.

use super::calls::{AAPCS, HOME, assign, call_inst};
use super::condition::*;
use super::constants::one_move;
use super::legality::THREAD_POINTER;
use super::memory::is_near;
use crate::ir::{Inst, IntCond, Mem, Opcode, Passing, RmwOp, Type, Value};
use crate::isa::thumb::{LR, R0, R7, W, immediates, rows};
use crate::passes::backend::Side;
use crate::passes::select::Selector;
use crate::passes::select::hooks::{Address, Register, low_bits};
use crate::records::body::{INCOMING, MachineInst, Marks};
use crate::records::error::{Cause, Result};
use crate::records::features::MORE;
use tablature_isa_macros::machine::Reg;

pub(super) const NONE: u32 = Reg::NONE.slot();

fn displaced(base: Value, offset: i64) -> Address {
    Address([Selector::slot(base), NONE, 0, offset as u32])
}

/// The address mode that does the most of a pointer's arithmetic, for the integer or the float bank.
#[cfg_attr(feature = "speed", inline(always))]
fn address(s: &mut Selector<'_>, pointer: Value, is_float: bool) -> Result<Address> {
    match s.plain_address(pointer) {
        Some((base, offset)) if is_near(is_float, offset.into()) => Ok(displaced(base, offset.into())),
        _ => any_address(s, pointer, is_float),
    }
}

#[inline(never)]
fn any_address(s: &mut Selector<'_>, pointer: Value, is_float: bool) -> Result<Address> {
    let (base, offset) = s.strip_offset(pointer, 0);
    if let Some((base, offset)) = s.frame_base(base, offset) {
        return Ok(Address([base.0, NONE, 0, offset as u32]));
    }
    let inst = s.func[base];
    // All parts of an object share one register and one literal.
    if inst.opcode == Opcode::SymbolAddr && inst.int(1) > 0 && is_near(is_float, inst.int(1).wrapping_add(offset)) {
        let start = s.constant(Inst::new(Opcode::SymbolAddr, Type::PTR, [inst.words[0], 0, 0]))?;
        return Ok(displaced(start, inst.int(1) + offset));
    }
    Ok(match offset {
        0 if inst.opcode == Opcode::PtrAdd && !is_float && s.is_near(base) && !s.is_needed(base) => {
            let index = &s.func[inst.arg(1)];
            let scale = (index.opcode == Opcode::Shl).then(|| s.func.as_const(index.arg(1))).flatten();
            let (index, scale) = match scale {
                Some(scale @ 1..=3) if s.is_near(inst.arg(1)) && !s.is_needed(inst.arg(1)) => (index.arg(0), scale),
                _ => (inst.arg(1), 0),
            };
            Address([Selector::slot(inst.arg(0)), Selector::slot(index), scale as u32, 0])
        }
        _ if is_near(is_float, offset) => displaced(base, offset),
        _ if is_float || s.is_needed(pointer) => displaced(pointer, 0),
        _ => Address([Selector::slot(base), Selector::slot(s.int(Type::I32, offset)?), 0, 0]),
    })
}

/// Whether a narrow integer's register has zeros above it. It must agree with the rules for these opcodes.
fn is_clear(s: &Selector<'_>, value: Value, depth: u32) -> bool {
    let inst = &s.func[value];
    let constant = |index: usize| s.func.as_const(inst.arg(index));
    let operand = |index: usize| constant(index).map_or_else(|| is_clear(s, inst.arg(index), depth - 1), |k| k >= 0);
    match inst.opcode {
        Opcode::LShr | Opcode::IndexedLoad | Opcode::AtomicRmw | Opcode::CmpXchg => true,
        _ if depth == 0 => s.is_extended(value, Passing::ZERO_EXT, 0),
        Opcode::And => inst.ty == Type::I8 && constant(1).is_some() || operand(1) || operand(0),
        Opcode::Or | Opcode::Xor => operand(1) && operand(0),
        Opcode::Select => is_clear(s, inst.arg(1), depth - 1) && is_clear(s, inst.arg(2), depth - 1),
        Opcode::Phi => s.func.list(inst).len() <= 4 && s.func.list(inst).iter().all(|&it| is_clear(s, it, depth - 1)),
        _ => s.is_extended(value, Passing::ZERO_EXT, 0),
    }
}

/// An access that also moves its base.
fn write_back(s: &mut Selector<'_>, access: Value) -> Result<()> {
    let (inst, mem) = (s.func[access], s.func[access].mem());
    let is_store = inst.opcode == Opcode::IndexedStore;
    let bytes = mem.narrow_bytes().unwrap_or(s.func.controlling_type(&inst).bytes(Type::I32));
    let size = bytes.ilog2() as u16 + if inst.opcode == Opcode::IndexedSExtLoad { 3 } else { 0 };
    let (base, step) = (s.read(inst.arg(is_store.into())), inst.arg(1 + usize::from(is_store)));
    let value = if is_store { s.read(inst.arg(0)) } else { Selector::slot(access) };
    let moved = match s.func.result(access, (!is_store).into()) {
        Some(moved) => Selector::slot(moved),
        None => Selector::slot(s.temporary(Type::PTR)?),
    };
    let [after, before, plain] = match is_store {
        true => [rows::StrPost.first, rows::StrPre.first, rows::Store.first],
        false => [rows::LdrPost.first, rows::LdrPre.first, rows::Load.first],
    };
    if let Some(step @ -255..=255) = s.func.as_const(step) {
        let row = if mem.is_post_indexed() { after } else { before };
        return s.push(MachineInst::new(row + size, [value, moved, base, step as u32]));
    }
    let step =
        if s.func[step].ty == Type::I32 { step } else { s.insert(access, Inst::unary(Opcode::SExt, Type::I32, step))? };
    let step = s.read(step);
    s.push(MachineInst::new(plain + size, [value, base, if mem.is_post_indexed() { NONE } else { step }]))?;
    s.push(MachineInst::new(rows::Add.first, [moved, base, step]))
}

/// The frame record `depth` calls up.
fn frame_record(s: &mut Selector<'_>, depth: i64) -> Result<Value> {
    if depth > 255 {
        return Err(Cause::Limit("a frame is at most 255 calls up").refusal());
    }
    s.body.needs_frame_pointer = true;
    let mut frame = s.temporary(Type::PTR)?;
    s.push(MachineInst::new(rows::Mov.first, [Selector::slot(frame), R7.slot()]))?;
    for _ in 0..depth {
        let inner = core::mem::replace(&mut frame, s.temporary(Type::PTR)?);
        s.push(MachineInst::new(const { rows::Ldr.at(W) }, [Selector::slot(frame), Selector::slot(inner)]))?;
    }
    Ok(frame)
}

fn call_for_thread_pointer(s: &mut Selector<'_>) -> Result<Value> {
    let (pointer, mut call) = (s.temporary(Type::PTR)?, call_inst(false, NONE, THREAD_POINTER.symbol(), 0));
    (call.marks, s.body.has_calls) = (Marks::CALLS, true);
    s.push_fixed(call, &[(pointer, R0)], AAPCS.general & !0x0ffe).map(|()| pointer)
}

/// A subtraction of this opcode of which only the borrow is used.
fn borrow_only<'a>(s: &'a Selector<'_>, value: Value, opcode: Opcode) -> Option<&'a Inst> {
    Some(&s.func[value]).filter(|inst| inst.opcode == opcode && inst.uses() == 1)
}

/// A word with its sign bit flipped back, if it is a constant or was made by flipping that.
fn unflipped(s: &mut Selector<'_>, value: Value) -> Option<Value> {
    let inst = s.func[value];
    if inst.opcode == Opcode::Const {
        let made = s.int(Type::I32, inst.int(0) ^ i64::from(i32::MIN));
        return s.check(made);
    }
    (inst.opcode == Opcode::Xor && s.func.as_const(inst.arg(1)) == Some(i32::MIN.into())).then(|| inst.arg(0))
}

crate::hooks! { pub(super) static HOOKS;
    /// The address mode of a pointer, for a core register.
    mem(s, pointer: Value) -> (m: Address) {
        let found = address(s, pointer, false);
        s.check(found)
    }
    /// The same for a float register.
    float_mem(s, pointer: Value) -> (m: Address) {
        let found = address(s, pointer, true);
        s.check(found)
    }
    /// A base and an offset.
    at(_, base: Value, offset: i64) -> (m: Address) { Some(displaced(base, offset)) }
    /// 1 if a word's access may be half of `ldrd` or `strd`, else 0.
    pairs(_, mem: i64) -> (may: i64) {
        let mem = Mem::from_field(mem as u32);
        Some((mem.is_simple() && mem.align() >= 4).into())
    }
    /// Selects an indexed load or store.
    indexed(s, access: Value) -> () {
        let selected = write_back(s, access);
        s.check(selected)
    }

    /// The `Shift` operand of `lsl`.
    lsl(_, amount: i64) -> (shift: i64) { (0..32).contains(&amount).then(|| immediates::lsl(amount as u32).into()) }
    /// That of `lsr`.
    lsr(_, amount: i64) -> (shift: i64) { (1..32).contains(&amount).then(|| immediates::lsr(amount as u32).into()) }
    /// That of `asr`.
    asr(_, amount: i64) -> (shift: i64) { (1..32).contains(&amount).then(|| immediates::asr(amount as u32).into()) }
    /// That of `ror`.
    ror(_, amount: i64) -> (shift: i64) { (1..32).contains(&amount).then(|| immediates::ror(amount as u32).into()) }
    /// How many of `count` bits from bit `first` on a value has.
    field(s, of: Value, first: i64, count: i64) -> (count: i64) { Some(count.min(i64::from(s.bits(of)).checked_sub(first)?)) }
    /// The logarithm of a power of two.
    log(_, k: i64) -> (log: i64) { (k as u64).is_power_of_two().then(|| k.trailing_zeros().into()) }
    /// A number that is not negative. A negative one is tried negated first, since only small ones have short forms.
    small(_, k: i64) -> (same: i64) { (k as u64 >> 31 == 0).then_some(k) }
    /// An `and` with a constant that only the root needs, perhaps widened with zeros: its other operand, and the mask.
    Masked(s, value: Value) -> (source: Value, mask: i64) {
        let and = if s.func[value].opcode == Opcode::ZExt && s.can_fold(value) { s.func[value].arg(0) } else { value };
        let inst = Some(&s.func[and]).filter(|inst| inst.opcode == Opcode::And && s.can_fold(and))?;
        Some((inst.arg(0), s.func.as_const(inst.arg(1))? & low_bits(s.bits(and))))
    }
    /// A comparison, of one word or of two.
    Tested(s, value: Value) -> () {
        let inst = &s.func[value];
        let is_wide = || MORE && inst.opcode == Opcode::Result && borrow_only(s, inst.arg(0), Opcode::USubE).is_some();
        (matches!(inst.opcode, Opcode::ICmp | Opcode::FCmp) || is_wide()).then_some(())
    }
    /// A constant whose clear bits are one run: its first, and their count.
    Gap(s, value: Value) -> (first: i64, count: i64) {
        let clear = !s.func.as_const(value)? as u32;
        let (first, count) = (clear.trailing_zeros(), clear.count_ones());
        (first + count + clear.leading_zeros() == 32).then_some((first.into(), count.into()))
    }
    /// A narrow integer whose register has zeros above it.
    Clear(s, value: Value) -> () { is_clear(s, value, 2).then_some(()) }
    /// One side of a `Choose`: no register and a number if one move makes that, else the value's register.
    Source(s, value: Value) -> (register: Register, number: i64) {
        let number = s.func.as_const(value).map(|k| k & low_bits(s.bits(value)));
        Some(match number.filter(|&k| one_move(k as u32).is_some()) {
            Some(number) => (Register(NONE), number),
            None => (Register(Selector::slot(value)), 0),
        })
    }

    /// The condition after `cmp`.
    code(_, condition: i64) -> (code: i64) {
        [EQ, NE, LT, GE, GT, LE, LO, HS, HI, LS].map(|code| code as u8).get(condition as usize).map(|&code| code.into())
    }
    /// The condition after a bit is shifted into the sign, for `eq` or `ne` of the bit with zero.
    bit_code(_, condition: i64) -> (code: i64) { Some((PL - u32::from(condition == IntCond::Ne as i64)).into()) }
    /// The condition after `vcmp`, where one is enough.
    float_code(_, condition: i64) -> (code: i64) {
        let codes = [NONE, EQ, GT, GE, MI, LS, NONE, VC, VS, NONE, HI, PL, LT, LE, NE].map(|code| code as u8);
        codes.get(condition as usize).filter(|&&code| code != NONE as u8).map(|&code| code.into())
    }
    /// The inverse condition.
    opposite(_, code: i64) -> (opposite: i64) { Some(code ^ 1) }
    /// The condition in which an opcode leaves its second result.
    overflow_code(_, opcode: i64) -> (code: i64) {
        use Opcode::*;
        let codes = [(UAddO, HS), (UAddE, HS), (USubO, LO), (USubE, LO), (SAddO, VS), (SAddE, VS), (SSubO, VS), (SSubE, VS), (CmpXchg, EQ)];
        codes.iter().find(|it| it.0 as i64 == opcode).map(|it| it.1.into())
    }
    /// Puts a carry in the carry flag, or the inverse of a borrow if `is_borrow` is 1, unless it is still there.
    carry(s, bit: Value, is_borrow: i64) -> () {
        let setters = [[Opcode::UAddO, Opcode::UAddE], [Opcode::USubO, Opcode::USubE]][is_borrow as usize % 2];
        if s.func[bit].uses() == 1 && s.fresh_producer(bit).is_some_and(|producer| setters.contains(&producer)) {
            return Some(());
        }
        let (is_truth, mut bit, spare) = (s.is_extended(bit, Passing::ZERO_EXT, 2), s.read(bit), s.temporary(Type::I32));
        let spare = Selector::slot(s.check(spare)?);
        if !is_truth {
            let masked = s.temporary(Type::I32);
            let masked = Selector::slot(s.check(masked)?);
            let pushed = s.push(MachineInst::new(rows::AndI.first, [masked, core::mem::replace(&mut bit, masked), 1]));
            s.check(pushed)?;
        }
        let row = if is_borrow == 0 { rows::SubsI.first } else { rows::RsbsI.first };
        let pushed = s.push(MachineInst::new(row, [spare, bit, 1 - is_borrow as u32]));
        s.check(pushed)
    }
    /// A `usubo` of which only the borrow is used: its operands.
    Less(s, value: Value) -> (a: Value, b: Value) { borrow_only(s, value, Opcode::USubO).map(|it| (it.arg(0), it.arg(1))) }
    /// The upper half of a comparison of two words: the lower half's borrow, the operands, and the condition for less.
    WideLess(s, value: Value) -> (low: Value, a: Value, b: Value, code: i64) {
        let [a, b, low] = borrow_only(s, value, Opcode::USubE)?.words.map(Value);
        borrow_only(s, borrow_only(s, low, Opcode::Result)?.arg(0), Opcode::USubO)?;
        Some(match (unflipped(s, a), unflipped(s, b)) {
            (Some(a), Some(b)) => (low, a, b, LT.into()),
            _ => (low, a, b, LO.into()),
        })
    }
    /// Ends the block by a branch on a condition, which takes in a comparison with zero that has just set the flags.
    branch(s, code: i64) -> () {
        let (root, code) = (s.root, code as u32);
        let is_zero_test = |last: &&mut MachineInst| last.origin == root && last.row == rows::CmpI.first && last.slots[1] == 0;
        if let Some(test) = s.body.insts.last_mut().filter(is_zero_test).filter(|_| code <= NE) {
            (test.row, test.slots[0], test.slots[1]) = (rows::BranchZero.first, code, test.slots[0]);
            return Some(());
        }
        let pushed = s.push(MachineInst::new(rows::Branch.first, [code]));
        s.check(pushed)
    }

    /// The row that an `atomicrmw` does between its load and its store.
    operation(s, update: Value) -> (row: i64) {
        let rows = [(RmwOp::Xchg, rows::Mov.first), (RmwOp::Add, rows::Add.first), (RmwOp::Sub, rows::Sub.first),
            (RmwOp::And, rows::And.first), (RmwOp::Or, rows::Orr.first), (RmwOp::Xor, rows::Eor.first)];
        rows.iter().find(|it| it.0 as u32 == s.func[update].words[2]).map(|it| it.1.into())
    }
    /// A memory operand that orders accesses only within its thread.
    OneThread(_, mem: i64) -> () { Mem::from_field(mem as u32).is_single_thread().then_some(()) }
    /// The thread pointer.
    thread_pointer(s) -> (pointer: Value) {
        let called = call_for_thread_pointer(s);
        s.check(called)
    }
    /// The address of the first variadic argument. Those in registers are pushed just below those on the stack.
    variadic_start(s) -> (address: Value) {
        let taken = assign(&s.func.own_signature(), Side::Params, &mut drop);
        let offset = if taken.registers[0] < 4 { (4 * u32::from(taken.registers[0])).wrapping_sub(HOME) } else { taken.stack };
        let made = s.stack_address(INCOMING, offset.wrapping_add(AAPCS.home(&taken)));
        s.check(made)
    }
    /// The address of a frame record.
    frame(s, depth: i64) -> (record: Value) {
        let found = frame_record(s, depth);
        s.check(found)
    }
    /// What lr holds on entry.
    link(s) -> (address: Value) {
        let found = s.entry_register(LR, Type::PTR);
        s.check(found)
    }
}
