//! What the rules ask of Rust: address modes, condition codes and the like.

use super::calls::{AAPCS, HOME, assign, call_inst};
use super::constants::is_one_move;
use super::dsp;
use super::legality::THREAD_POINTER;
use crate::ir::{Inst, IntCond, Mem, Opcode, RmwOp, Type, Value};
use crate::isa::thumb::{B, H, LR, R0, R7, Sb, Sh, W, immediates, rows};
use crate::passes::backend::Side;
use crate::passes::select::Selector;
use crate::passes::select::hooks::{Address, Register, low_bits};
use crate::records::body::{INCOMING, MachineInst, Marks};
use crate::records::error::{Cause, Result};
use crate::records::features::{MORE, RARE};
use crate::targets::arm::{self, cc::*};
use tablature_isa_macros::machine::{Family, Reg, Size};

pub(crate) const NONE: u32 = Reg::NONE.slot();

/// Whether one instruction takes this offset, for a register of this bank.
#[inline]
pub(crate) fn is_near(is_float: bool, offset: i64) -> bool {
    if is_float { offset % 4 == 0 && offset.unsigned_abs() <= 1020 } else { (-255..4096).contains(&offset) }
}

pub(crate) fn displaced(base: Value, offset: i64) -> Address {
    Address([Selector::slot(base), NONE, 0, offset as u32])
}

/// The address mode that does the most of a pointer's arithmetic, for the integer or the float bank.
#[cfg_attr(feature = "speed", inline(always))]
pub(crate) fn address(s: &mut Selector<'_>, pointer: Value, is_float: bool) -> Result<Address> {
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
    #[cfg(feature = "optimise")]
    if offset >= 1024 && !is_near(is_float, offset) && !s.is_needed(pointer) {
        // One `add` takes eight bits.
        let rounded = offset & 0xff << (offset.ilog2() - 7);
        if let Some((anchor, rest)) = s.anchor(base, offset, rounded, |rest| is_near(is_float, rest))? {
            return Ok(displaced(anchor, rest));
        }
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

/// An access that also moves its base.
fn write_back(s: &mut Selector<'_>, access: Value) -> Result<()> {
    const fn by_bytes(family: &Family, signed_byte: Size, signed_half: Size) -> [u16; 5] {
        [family.at(B), family.at(H), family.at(W), family.at(signed_byte), family.at(signed_half)]
    }
    let (inst, mem) = (s.func[access], s.func[access].mem());
    let is_store = inst.opcode == Opcode::IndexedStore;
    let bytes = mem.narrow_bytes().unwrap_or(s.func.controlling_type(&inst).bytes(Type::I32));
    let size = bytes.ilog2() as usize + if inst.opcode == Opcode::IndexedSExtLoad { 3 } else { 0 };
    let (base, step) = (s.read(inst.arg(is_store.into())), inst.arg(1 + usize::from(is_store)));
    let value = if is_store { s.read(inst.arg(0)) } else { Selector::slot(access) };
    let moved = match s.func.result(access, (!is_store).into()) {
        Some(moved) => Selector::slot(moved),
        None => Selector::slot(s.temporary(Type::PTR)?),
    };
    let [after, before, plain] = match is_store {
        true => const { [by_bytes(&rows::StrPost, W, W), by_bytes(&rows::StrPre, W, W), by_bytes(&rows::Store, W, W)] },
        false => {
            const { [by_bytes(&rows::LdrPost, Sb, Sh), by_bytes(&rows::LdrPre, Sb, Sh), by_bytes(&rows::Load, Sb, Sh)] }
        }
    }
    .map(|rows| rows[size]);
    if let Some(step @ -255..=255) = s.func.as_const(step) {
        let row = if mem.is_post_indexed() { after } else { before };
        return s.push(MachineInst::new(row, [value, moved, base, step as u32]));
    }
    let step =
        if s.func[step].ty == Type::I32 { step } else { s.insert(access, Inst::unary(Opcode::SExt, Type::I32, step))? };
    let step = s.read(step);
    s.push(MachineInst::new(plain, [value, base, if mem.is_post_indexed() { NONE } else { step }]))?;
    s.push(MachineInst::new(rows::Add.first, [moved, base, step]))
}

/// The frame record `depth` calls up.
pub(crate) fn frame_record(s: &mut Selector<'_>, pointer: Reg, depth: i64) -> Result<Value> {
    if depth > 255 {
        return Err(Cause::Limit("a frame is at most 255 calls up").refusal());
    }
    s.body.needs_frame_pointer = true;
    let mut frame = s.temporary(Type::PTR)?;
    s.push(MachineInst::new(rows::Mov.first, [Selector::slot(frame), pointer.slot()]))?;
    for _ in 0..depth {
        let inner = core::mem::replace(&mut frame, s.temporary(Type::PTR)?);
        s.push(MachineInst::new(const { rows::Ldr.at(W) }, [Selector::slot(frame), Selector::slot(inner)]))?;
    }
    Ok(frame)
}

pub(crate) fn call_for_thread_pointer(s: &mut Selector<'_>) -> Result<Value> {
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

crate::hooks! { pub(crate) static HOOKS after arm::HOOKS;
    maps {
        /// The condition after a bit is shifted into the sign, for a comparison of the bit with zero.
        bit_code(IntCond): Eq => PL, Ne => MI;
        /// The row that an `atomicrmw` does between its load and its store.
        operation(RmwOp): Xchg => rows::Mov.first, Add => rows::Add.first, Sub => rows::Sub.first,
                          And => rows::And.first, Or => rows::Orr.first, Xor => rows::Eor.first;
    }
    /// The address mode of a pointer, for a core register.
    mem(s, pointer: Value) -> (m: Address) { s.try_to(|s| address(s, pointer, false)) }
    /// The same for a float register.
    float_mem(s, pointer: Value) -> (m: Address) { s.try_to(|s| address(s, pointer, true)) }
    /// A base and an offset.
    at(_, base: Value, offset: i64) -> (m: Address) { Some(displaced(base, offset)) }
    /// 1 if a word's access may be half of `ldrd` or `strd`, else 0.
    pairs(_, mem: i64) -> (may: i64) {
        let mem = Mem::from_field(mem as u32);
        Some((mem.is_simple() && mem.align() >= 4).into())
    }
    /// Selects an indexed load or store.
    indexed(s, access: Value) -> () { s.try_to(|s| write_back(s, access)) }

    /// The `Shift` operand of `lsl`.
    lsl(_, amount: i64) -> (shift: i64) { (0..32).contains(&amount).then(|| immediates::lsl(amount as u32).into()) }
    /// That of `lsr`.
    lsr(_, amount: i64) -> (shift: i64) { (1..32).contains(&amount).then(|| immediates::lsr(amount as u32).into()) }
    /// That of `asr`.
    asr(_, amount: i64) -> (shift: i64) { (1..32).contains(&amount).then(|| immediates::asr(amount as u32).into()) }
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
    /// One side of a `Choose`: no register and a number if one move makes that, else the value's register.
    Source(s, value: Value) -> (register: Register, number: i64) {
        let number = s.func.as_const(value).map(|k| k & low_bits(s.bits(value)));
        Some(match number.filter(|&k| is_one_move(k as u32)) {
            Some(number) => (Register(NONE), number),
            None => (Register(Selector::slot(value)), 0),
        })
    }

    /// Puts a carry in the carry flag, or the inverse of a borrow if `is_borrow` is 1, unless it is still there.
    carry(s, bit: Value, is_borrow: i64) -> () {
        let setters = [[Opcode::UAddO, Opcode::UAddE], [Opcode::USubO, Opcode::USubE]][is_borrow as usize % 2];
        if s.func[bit].uses() == 1 && s.fresh_producer(bit).is_some_and(|producer| setters.contains(&producer)) {
            return Some(());
        }
        s.try_to(|s| {
            let (is_truth, mut bit) = (s.is_clear(bit), s.read(bit));
            let spare = Selector::slot(s.temporary(Type::I32)?);
            if !is_truth {
                let masked = Selector::slot(s.temporary(Type::I32)?);
                s.push(MachineInst::new(rows::AndI.first, [masked, core::mem::replace(&mut bit, masked), 1]))?;
            }
            let row = if is_borrow == 0 { rows::SubsI.first } else { rows::RsbsI.first };
            s.push(MachineInst::new(row, [spare, bit, 1 - is_borrow as u32]))
        })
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
        s.try_to(|s| s.push(MachineInst::new(rows::Branch.first, [code])))
    }

    /// A signed half of a register that would take an instruction to extract: the register, and 1 for its top.
    Half(s, value: Value) -> (source: Value, top: i64) { dsp::half(s.func, value) }
    /// The same, or a value that is its own bottom half.
    AnyHalf(s, value: Value) -> (source: Value, top: i64) { dsp::any_half(s.func, value) }
    /// The width of the signed integers that have these extremes.
    saturation(_, least: i64, most: i64) -> (bits: i64) {
        (least == !most && most >= 0 && most & most.wrapping_add(1) == 0).then(|| i64::from(most.count_ones()) + 1)
    }
    /// An amount modulo 32.
    Within(s, amount: Value) -> (reduced: Value) {
        let inst = s.func[amount];
        if inst.opcode == Opcode::And && s.func.as_const(inst.arg(1)) == Some(31) {
            return Some(amount);
        }
        s.try_to(|s| s.int(Type::I32, 31).and_then(|mask| s.insert(s.root, Inst::binary(Opcode::And, Type::I32, amount, mask))))
    }
    /// The `Halves` operand.
    halves(_, first: i64, second: i64) -> (both: i64) { Some(2 * first + second) }
    /// A rotation by a constant that nothing has needed in a register so far.
    Rotated(s, value: Value) for RotR -> (source: Value, shift: i64) {
        let inst = Some(&s.func[value]).filter(|it| it.opcode == Opcode::RotR && s.is_near(value) && !s.is_needed(value))?;
        let amount = s.func.as_const(inst.arg(1)).filter(|amount| (1..32).contains(amount))?;
        Some((inst.arg(0), immediates::ror(amount as u32).into()))
    }
    /// The carry of a two-word sum with a product whose high half has this opcode: the other addend's words, and the factors.
    Product(s, carry: Value) -> (opcode: i64, low: Value, high: Value, a: Value, b: Value) {
        dsp::accumulation(s, s.root, carry).map(|it| (it.opcode as i64, it.addend[0], it.addend[1], it.factors[0], it.factors[1]))
    }
    /// The same, for an unsigned product and two words.
    ProductAndWords(s, carry: Value) -> (first: Value, second: Value, a: Value, b: Value) { dsp::double_accumulation(s, carry) }
    /// Gives the low word of the root's sum, which need not be selected then.
    low_word(s, temporary: Value) -> () { s.try_to(|s| s.take_over(s.func[s.func[s.root].arg(2)].arg(0), temporary)) }
    /// `__builtin_setjmp` or `__builtin_longjmp`.
    nonlocal_jump(s) -> () { if RARE { s.try_to(super::special_calls::nonlocal_jump) } else { None } }
    /// The thread pointer.
    thread_pointer(s) -> (pointer: Value) { s.try_to(|s| call_for_thread_pointer(s)) }
    /// The address of the first variadic argument. Those in registers are pushed just below those on the stack.
    variadic_start(s) -> (address: Value) {
        let taken = assign(&s.func.own_signature(), Side::Params, &mut drop);
        let offset = if taken.registers[0] < 4 { (4 * u32::from(taken.registers[0])).wrapping_sub(HOME) } else { taken.stack };
        s.try_to(|s| s.stack_address(INCOMING, offset.wrapping_add(AAPCS.home(&taken))))
    }
    /// The address of a frame record.
    frame(s, depth: i64) -> (record: Value) { s.try_to(|s| frame_record(s, R7, depth)) }
    /// What lr holds on entry.
    link(s) -> (address: Value) { s.try_to(|s| s.entry_register(LR, Type::PTR)) }
}
