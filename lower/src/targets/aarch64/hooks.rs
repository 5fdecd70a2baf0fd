//! What the rules ask of Rust: address modes, condition codes, bit fields and the like.

use super::{address, calls, facts};
use crate::abi::common::{ThreadModel, in_fixed_registers};
use crate::ir::{FloatCond, IntCond, Mem, Opcode, Ordering, RmwOp, Symbol, Type, Value};
use crate::isa::aarch64::{Features, W, X, X0, X1, X2, X3, X4, X5, X6, X7, X8, X30, ZR, rows};
use crate::passes::select::Selector;
use crate::passes::select::hooks::{Address, Register, low_bits};
use crate::records::body::MachineInst;
use crate::targets::arm::{self, cc::*};

/// A 64-bit value that is the extension `opcode` of 32 bits, or a constant that could be: what has those bits.
fn word_of(s: &Selector<'_>, value: Value, opcode: Opcode) -> Option<Value> {
    let inst = &s.func[value];
    match s.func.as_const(value) {
        Some(k) if opcode == Opcode::SExt => i32::try_from(k).ok().map(|_| value),
        Some(k) => u32::try_from(k).ok().map(|_| value),
        // An extension that is made anyway has the word in its low half.
        None if inst.opcode != opcode => None,
        None => Some(if s.func[inst.arg(0)].ty == Type::I32 && s.is_near(value) { inst.arg(0) } else { value }),
    }
}

/// The same comparison with a constant, said with the next constant.
fn nudged(s: &Selector<'_>, compare: Value) -> Option<(i64, IntCond)> {
    use IntCond::*;
    let inst = &s.func[compare];
    let k = s.func.as_const(inst.arg(1)).filter(|k| (2..1 << 24).contains(k))?;
    let steps = [(Slt, -1, Sle), (Ult, -1, Ule), (Sgt, 1, Sge), (Ugt, 1, Uge)];
    steps.into_iter().find(|step| step.0 == inst.int_cond()).map(|(_, step, condition)| (k + step, condition))
}

crate::hooks! { pub(super) static HOOKS after arm::HOOKS;
    maps {
        /// The condition of a float comparison that takes two tests, once unordered operands look equal.
        TwoTests(FloatCond): One => NE, Ueq => EQ;
        /// The condition under which a minimum or maximum is its first operand.
        prefers_first(Opcode): SMin => LT, SMax => GT, UMin => LO, UMax => HI;
        /// The row that does an `atomicrmw`'s operation.
        operation(RmwOp): Add => rows::Add.at(X), Sub => rows::Sub.at(X), And => rows::And.at(X), Or => rows::Orr.at(X), Xor => rows::Eor.at(X);
    }
    /// The address mode of a load or store that is not ordered.
    at(s, access: Value) -> (m: Address) { address::of(s, access).and_then(|it| address::nearer(s, access, it)) }
    /// The bytes that an extending load reads.
    Bytes(_, mem: i64) -> (bytes: i64) { Mem::from_field(mem as u32).narrow_bytes().map(i64::from) }
    /// A value's register, or the zero register for a zero.
    z(s, value: Value) -> (register: Register) {
        Some(Register(if s.func.as_const(value) == Some(0) { ZR.slot() } else { Selector::slot(value) }))
    }
    /// An `i64` constant.
    long(s, k: i64) -> (value: Value) { s.try_to(|s| s.int(Type::I64, k)) }
    /// A value with zeros above it, up to 32 bits.
    zeros(s, value: Value) -> (wide: Value) {
        let bits = s.bits(value);
        if bits >= 32 || s.is_clear(value) {
            return Some(value);
        }
        let wide = s.try_to(|s| s.temporary(Type::I32))?;
        let mask = MachineInst::new(const { rows::AndI.at(W) }, [Selector::slot(wide), s.read(value), low_bits(bits) as u32]);
        s.try_to(|s| s.push(mask)).map(|()| wide)
    }
    /// The constant 1, or true.
    One(s, value: Value) -> () { (s.func.as_const(value)? & low_bits(s.bits(value)) == 1).then_some(()) }
    /// Two constants, the second one more.
    follows(s, first: Value, second: Value) -> () { (s.func.as_const(first)?.checked_add(1) == s.func.as_const(second)).then_some(()) }

    /// A shift's operation, as the `shift` field.
    shift(s, value: Value) -> (field: i64) {
        let field = [Opcode::Shl, Opcode::LShr, Opcode::AShr].iter().position(|&it| it == s.func[value].opcode)?;
        (field == 0 || s.bits(value) >= 32).then_some(field as i64)
    }
    /// An extension, as the `option` field. A load or a clean value does without.
    extension(s, value: Value) -> (field: i64) {
        let (inst, source) = (&s.func[value], s.func[value].arg(0));
        let is_signed = inst.opcode == Opcode::SExt;
        let size = [8, 16, 32].iter().position(|&bits| bits == s.bits(source))?;
        (is_signed || !s.is_clear(source)).then_some(i64::from(is_signed) << 2 | size as i64)
    }
    /// A shift amount, without a mask or an extension that the machine has no need of.
    amount(s, value: Value) -> (amount: Value) {
        let last = i64::from(s.bits(value).max(32)) - 1;
        let mut amount = value;
        for _ in 0..2 {
            let inst = &s.func[amount];
            let is_idle = match inst.opcode {
                Opcode::And => s.func.as_const(inst.arg(1)).is_some_and(|mask| mask & last == last),
                Opcode::ZExt | Opcode::SExt => s.bits(inst.arg(0)) >= 8,
                _ => false,
            };
            amount = if is_idle && s.is_near(amount) && !s.is_needed(amount) { inst.arg(0) } else { amount };
        }
        Some(amount)
    }
    /// A number modulo a value's width.
    modulo(s, k: i64, like: Value) -> (n: i64) { Some(k & (i64::from(s.bits(like)) - 1)) }
    /// A constant shift amount, as what it leaves of the width.
    Rest(s, value: Value) -> (rest: i64) { i64::from(s.bits(value)).checked_sub(s.func.as_const(value)?) }
    /// As much of a field's width as lies within a value.
    within(s, like: Value, place: i64, width: i64) -> (width: i64) { Some(width.min(i64::from(s.bits(like)) - place)) }
    /// A constant that is one run of ones, and its place and width.
    Field(s, value: Value) -> (place: i64, width: i64) { facts::run(s.func.as_const(value)? & low_bits(s.bits(value))) }
    /// A constant that is one run of zeros, and its place and width.
    Hole(s, value: Value) -> (place: i64, width: i64) { facts::run(!s.func.as_const(value)? & low_bits(s.bits(value))) }
    /// Another value's low bits, moved to a field among zeros.
    Placed(s, value: Value) -> (source: Value, place: i64, width: i64) { facts::placed(s, value) }
    /// A constant that is one more than a power of two, and the power.
    BitPlusOne(s, value: Value) -> (power: i64) {
        let rest = s.func.as_const(value)?.checked_sub(1).filter(|&rest| rest > 0 && rest & (rest - 1) == 0)?;
        Some(rest.trailing_zeros().into())
    }
    /// What `smull` can take.
    SignedWord(s, value: Value) -> (word: Value) { word_of(s, value, Opcode::SExt) }
    /// What `umull` can take.
    UnsignedWord(s, value: Value) -> (word: Value) { word_of(s, value, Opcode::ZExt) }

    /// The constant next to a comparison's own.
    near(s, compare: Value) -> (k: i64) { nudged(s, compare).map(|it| it.0) }
    /// The comparison that goes with that.
    near_condition(s, compare: Value) -> (condition: i64) { nudged(s, compare).map(|it| it.1 as i64) }
    /// Comparisons joined by "and", or by "or".
    Chain(s, value: Value) -> (first: Value, last: Value, is_or: i64) {
        facts::chain(s, value, facts::CHAIN).map(|(first, last, is_or)| (first, last, is_or.into()))
    }
    /// The condition under which a chain's next comparison counts.
    goes_on(_, code: i64, is_or: i64) -> (code: i64) { Some(code ^ is_or) }
    /// Flags under which a condition fails, or holds, as a chain does that ends early.
    settled(_, code: i64, holds: i64) -> (flags: i64) {
        // For each even condition, NZCV that fail it and that satisfy it.
        const FLAGS: [[u8; 2]; 7] = [[0, 4], [0, 2], [0, 8], [0, 1], [0, 2], [8, 0], [4, 0]];
        Some(FLAGS.get(code as usize / 2)?[(code ^ holds) as usize & 1].into())
    }
    /// A truth value that is one bit of a value, or its complement.
    TestsBit(s, condition: Value) -> (value: Value, bit: i64, is_set: i64) {
        facts::tested_bit(s, condition).map(|(value, bit, is_set)| (value, bit, is_set.into()))
    }
    /// A truth value that says whether a whole W or X register is zero, or is not.
    TestsZero(s, condition: Value) -> (value: Value, is_set: i64) {
        let inst = &s.func[condition];
        (inst.opcode == Opcode::ICmp && inst.int_cond().is_equality() && s.func.as_const(inst.arg(1))? == 0).then_some(())?;
        let value = inst.arg(0);
        (s.bits(value) >= 32 || s.is_clear(value)).then_some((value, (inst.int_cond() == IntCond::Ne).into()))
    }

    /// An atomic operation's `A` and `R` bits.
    order(s, value: Value) -> (bits: i64) {
        let ordering = s.func[value].mem().ordering();
        Some(i64::from(ordering >= Ordering::Acquire && ordering != Ordering::Release) << 1 | i64::from(ordering >= Ordering::Release))
    }
    /// The option of the `dmb` of a fence between threads: `ishld` or `ish`.
    domain(_, mem: i64) -> (option: i64) {
        let mem = Mem::from_field(mem as u32);
        (!mem.is_single_thread()).then_some(if mem.ordering() == Ordering::Acquire { 9 } else { 11 })
    }
    /// The operation of a `prfm`, for the arguments of `llvm.prefetch`.
    prefetching(_, writes: i64, locality: i64, is_data: i64) -> (operation: i64) {
        Some(if is_data == 0 { 8 } else { writes << 4 } | if locality == 0 { 1 } else { (3 - locality) << 1 })
    }
    /// Compares and exchanges 16 bytes. `casp` leaves what it found where the expected value was.
    exchange_pair(s) -> () {
        let has_casp = Features::from_bits_retain(s.target.features).contains(Features::LSE);
        let (found, spare) = if has_casp { ([X0, X1], 0) } else { ([X5, X6], 1 << X7.0 | 1 << X8.0) };
        s.try_to(|s| in_fixed_registers(s, MachineInst::new(rows::ExchangePair.first, []), (&[X4, X0, X1, X2, X3], found), spare))
    }
    /// A thread-local of this model.
    thread_model(s, value: Value, model: i64) -> () {
        (ThreadModel::of(s.target, s.module, Symbol(s.func[value].words[0])) as i64 == model).then_some(())
    }
    /// Finds any thread-local, by a call that keeps nearly all registers.
    descriptor(s, value: Value) -> () {
        s.body.has_calls = true;
        let call = MachineInst::new(rows::Descriptor.first, [s.func[value].words[0]]);
        s.try_to(|s| s.push_fixed(call, &[(value, X0)], 1 << X0.0 | 1 << X1.0 | 1 << X30.0))
    }
    /// Refuses what LLVM lacks here too.
    no_nonlocal_jump(s) -> () { s.try_to(|_| Err(crate::Cause::Unsupported("`__builtin_setjmp` or `__builtin_longjmp`").refusal())) }
    /// Starts a `va_list`.
    va_start(s, list: Value) -> () { s.try_to(|s| calls::start_arguments(s, list)) }
}
