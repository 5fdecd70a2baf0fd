//! What the rules ask of Rust: address modes, condition codes and the like.

use crate::abi::common::{ThreadModel, in_fixed_registers};
use crate::abi::long_jumps::select_nonlocal_jump;
use crate::ir::{Flags, FloatCond, IntCond, ModuleFlags, Opcode, Symbol, Type, Value};
use crate::isa::x86_64::{RAX, RBX, RCX, RDI, RDX, RIP, RSI, rows};
use crate::passes::select::Selector;
use crate::passes::select::hooks::{Address, low_bits};
use crate::records::body::{MachineInst, Marks};
use crate::records::error::Cause;
use cc::*;
use tablature_isa_macros::machine::Reg;

/// As a base: the constant whose id is in the scale slot, in the read-only data.
pub(crate) const POOL: Reg = Reg(0xf3);
const NO_REGISTER: u32 = Reg::NONE.slot();

/// The hardware's numbers of conditions.
#[allow(missing_docs)]
pub mod cc {
    pub const O: u32 = 0;
    pub const B: u32 = 2;
    pub const AE: u32 = 3;
    pub const E: u32 = 4;
    pub const NE: u32 = 5;
    pub const BE: u32 = 6;
    pub const A: u32 = 7;
    pub const S: u32 = 8;
    pub const NS: u32 = 9;
    pub const P: u32 = 10;
    pub const NP: u32 = 11;
    pub const L: u32 = 12;
    pub const GE: u32 = 13;
    pub const LE: u32 = 14;
    pub const G: u32 = 15;
}

/// Whether an instruction's work can go into an address at no cost in registers.
#[inline(always)]
fn is_spare(s: &Selector<'_>, value: Value) -> bool {
    value == s.root || s.is_near(value) && !s.is_needed(value)
}

/// An index as a register, the logarithm of its scale, and a constant term.
#[inline(always)]
fn scaled(s: &Selector<'_>, mut index: Value) -> (Value, u32, i64) {
    let (mut scale, inst) = (0, &s.func[index]);
    if inst.opcode == Opcode::Shl
        && let Some(amount @ 1..=3) = s.func.as_const(inst.arg(1))
        && s.is_near(index)
    {
        (index, scale) = (inst.arg(0), amount as u32);
    }
    let inst = &s.func[index];
    let is_sum = inst.opcode == Opcode::Add || inst.opcode == Opcode::Or && inst.flags.contains(Flags::DISJOINT);
    match is_sum.then(|| s.func.as_const(inst.arg(1))).flatten() {
        Some(term) if term.unsigned_abs() < 1 << 24 && is_spare(s, index) => (inst.arg(0), scale, term << scale),
        _ => (index, scale, 0),
    }
}

/// The address mode that does the most of a pointer's arithmetic.
#[inline(always)]
pub(crate) fn address(s: &Selector<'_>, pointer: Value) -> Address {
    match s.plain_address(pointer) {
        Some((base, offset)) => Address([Selector::slot(base), NO_REGISTER, 0, offset as u32]),
        None => any_address(s, pointer),
    }
}

#[inline(never)]
fn any_address(s: &Selector<'_>, pointer: Value) -> Address {
    let (mut base, mut offset) = s.strip_offset(pointer, 0);
    let (mut index, mut scale, inst) = (NO_REGISTER, 0, &s.func[base]);
    match inst.opcode {
        Opcode::PtrAdd if is_spare(s, base) => {
            let (value, shift, term) = scaled(s, inst.arg(1));
            (index, scale) = (Selector::slot(value), shift);
            let (inner, sum) = s.strip_offset(inst.arg(0), offset + term);
            (base, offset) = if sum.unsigned_abs() < 1 << 30 { (inner, sum) } else { (inst.arg(0), offset + term) };
        }
        // The small code model puts all of an object within reach, but not what lies far outside one.
        Opcode::SymbolAddr if super::constants::is_direct(s.target, s.module, Symbol(inst.words[0])) => {
            if let Some(offset @ -0x100_0000..0x100_0000) = offset.checked_add(inst.int(1)) {
                return Address([RIP.slot(), NO_REGISTER, inst.words[0], offset as u32]);
            }
        }
        _ => {}
    }
    let (base, offset) = s.frame_base(base, offset).map_or((Selector::slot(base), offset), |(base, at)| (base.0, at));
    Address([base, index, scale, offset as u32])
}

/// The same for a sum of integers, whose operands are given.
fn sum(s: &Selector<'_>, mut left: Value, mut right: Value) -> Option<Address> {
    let mut offset = 0;
    if let Some(term) = s.func.as_const(right) {
        offset = i32::try_from(term).ok()? as i64;
        let inst = &s.func[left];
        match inst.opcode {
            Opcode::Add if s.can_fold(left) && s.func.as_const(inst.arg(1)).is_none() => {
                (left, right) = (inst.arg(0), inst.arg(1))
            }
            Opcode::Shl if s.func.as_const(inst.arg(1)) == Some(1) && s.can_fold(left) => {
                (left, right) = (inst.arg(0), inst.arg(0))
            }
            _ => return Some(Address([Selector::slot(left), NO_REGISTER, 0, offset as u32])),
        }
    }
    if s.func[left].opcode == Opcode::Shl && s.func[right].opcode != Opcode::Shl {
        (left, right) = (right, left);
    }
    let (index, scale, term) = if s.func[right].uses() == 1 { scaled(s, right) } else { (right, 0, 0) };
    Some(Address([Selector::slot(left), Selector::slot(index), scale, i32::try_from(offset + term).ok()? as u32]))
}

fn pooled(value: Value) -> Address {
    Address([POOL.slot(), NO_REGISTER, value.0, 0])
}

crate::hooks! { pub static HOOKS;
    maps {
        /// The condition code after `cmp`.
        code(IntCond): Eq => E, Ne => NE, Slt => L, Sge => GE, Sgt => G, Sle => LE, Ult => B, Uge => AE, Ugt => A, Ule => BE;
        /// The condition code after `bt`, for a comparison of the bit with zero.
        bit_code(IntCond): Eq => AE, Ne => B;
        /// The condition code after `ucomis`, where one is enough.
        float_code(FloatCond): Ogt => A, Oge => AE, One => NE, Ord => NP, Uno => P, Ueq => E, Ult => B, Ule => BE;
        /// The condition code in which an opcode leaves its second result.
        overflow_code(Opcode): UAddO | USubO | UAddE | USubE => B, UMulO | SMulO | SAddO | SSubO | SAddE | SSubE => O, CmpXchg => E;
    }
    /// For rules: the address mode of a pointer. Their `Rules` must have [`HOOKS`](crate::x86_64::HOOKS).
    mem(s, pointer: Value) -> (m: Address) { Some(address(s, pointer)) }
    /// The address mode that adds two integers.
    summed(s, left: Value, right: Value) -> (m: Address) { sum(s, left, right) }
    /// A base, and an index with the logarithm of its scale.
    indexed(_, base: Value, index: Value, scale: i64) -> (m: Address) {
        Some(Address([Selector::slot(base), Selector::slot(index), scale as u32, 0]))
    }
    /// A base and an offset.
    displaced(_, base: Value, offset: i64) -> (m: Address) {
        Some(Address([Selector::slot(base), NO_REGISTER, 0, offset as u32]))
    }
    /// A constant in the read-only data.
    pool(_, value: Value) -> (m: Address) { Some(pooled(value)) }
    /// 16 bytes in the read-only data, whose low ones are a float's sign bit, or, if `flip` is -1, all its other bits.
    sign_mask(s, like: Value, flip: i64) -> (m: Address) {
        let mask = (1 << (s.bits(like) - 1) ^ flip & low_bits(s.bits(like))) as u64 as u128;
        s.try_to(|s| s.wide_constant(Type::F128, &mask.to_le_bytes())).map(pooled)
    }
    /// A float comparison with its operands swapped.
    swapped(_, condition: i64) -> (swapped: i64) { Some(FloatCond::from_field(condition as u32).swapped() as i64) }
    /// A comparison with a constant that only asks about the sign: the condition code after `test x, x`.
    sign_code(_, k: i64, condition: i64) -> (code: i64) {
        let codes = [(0, IntCond::Slt, cc::S), (-1, IntCond::Sgt, cc::NS), (1, IntCond::Slt, cc::LE)];
        codes.iter().find(|it| it.0 == k && it.1 as i64 == condition).map(|it| it.2.into())
    }
    /// A mask whose set bits are in one byte: that byte of memory, and its bits.
    Masked(s, mask: Value) for Const -> (byte: i64, bits: i64) {
        let mask = (s.func.as_const(mask)? & low_bits(s.bits(mask))) as u64;
        let byte = mask.trailing_zeros() % 64 / 8;
        (mask >> (8 * byte) < 256).then_some((byte as i64, (mask >> (8 * byte)) as i64))
    }
    /// A pointer's address mode, some bytes on.
    mem_at(s, pointer: Value, more: i64) -> (m: Address) {
        let Address([base, index, scale, offset]) = address(s, pointer);
        Some(Address([base, index, scale, offset.wrapping_add(more as u32)]))
    }
    /// A constant from 0 to 2^32 - 1, which a 32-bit operation takes as it is.
    Low32(s, value: Value) for Const -> (k: i64) { s.func.as_const(value).filter(|&k| k as u64 >> 32 == 0) }
    /// A constant that `lea` multiplies by, and the logarithm of the scale.
    LeaFactor(s, value: Value) for Const -> (scale: i64) { [2, 3, 5, 9].iter().position(|&k| Some(k) == s.func.as_const(value)).map(|at| at as i64) }
    /// A shift amount without a mask that the machine applies anyway.
    Count(s, amount: Value) -> (count: Value) {
        let (inst, bits) = (&s.func[amount], s.bits(amount) as i64);
        let mask = (inst.opcode == Opcode::And && bits >= 32).then(|| s.func.as_const(inst.arg(1))).flatten();
        let amount = if mask.is_some_and(|mask| mask & (bits - 1) == bits - 1) && s.can_fold(amount) { inst.arg(0) } else { amount };
        let inst = &s.func[amount];
        let is_extension = inst.opcode == Opcode::ZExt && s.bits(inst.arg(0)) >= 8 && s.can_fold(amount);
        Some(if is_extension { inst.arg(0) } else { amount })
    }
    /// So many set bits, from a bit on.
    mask(_, count: i64, first: i64) -> (bits: i64) { low_bits(count as u32).checked_shl(first.try_into().ok()?) }
    /// A product of values that live on anyway, made some way before the root. Making it there instead saves a register.
    Distant(s, product: Value) -> () {
        let lives_on = |at| s.func[s.func[product].arg(at)].uses() > 1 && s.func.as_const(s.func[product].arg(at)).is_none();
        (s.func.prev(s.root) != Some(product) && lives_on(0) && lives_on(1)).then_some(())
    }
    /// A float constant.
    Pooled(s, value: Value) for FConst -> () { (s.func[value].opcode == Opcode::FConst && s.func[value].int(0) != 0).then_some(()) }
    /// A number that a displacement holds.
    small(_, k: i64) -> (same: i64) { i32::try_from(k).ok().map(i64::from) }
    /// Puts an `i1` in the carry flag, unless it is still there.
    carry(s, bit: Value) -> () {
        use Opcode::*;
        if s.fresh_producer(bit).is_some_and(|it| matches!(it, UAddO | USubO | UAddE | USubE)) {
            return Some(());
        }
        let test = MachineInst::new(const { rows::BtMi.at(crate::isa::x86_64::W) }, [s.read(bit)]);
        s.try_to(|s| s.push(test))
    }
    /// Starts a `va_list`.
    start_arguments(s, list: Value) -> () { s.try_to(|s| super::calls::start_arguments(s, list)) }
    /// Holds in 64-bit mode. Otherwise a row of size `X` stands for the one of size `W`, which suits only pointers.
    long_mode(s) -> () { (s.target.backend.word == Type::I64).then_some(()) }
    /// Holds if the module protects indirect branches.
    protected(s) -> () { s.module.flags.contains(ModuleFlags::PROTECT_BRANCHES).then_some(()) }
    /// `lock cmpxchg16b`, which has more fixed registers than a row has slots.
    exchange_pair(s) -> () {
        let inst = MachineInst::new(rows::LockCmpxchg16b.first, [RSI.slot(), NO_REGISTER]);
        s.try_to(|s| in_fixed_registers(s, inst, (&[RSI, RAX, RDX, RBX, RCX], [RAX, RDX]), 0))
    }
    /// `__builtin_setjmp` or `__builtin_longjmp`.
    nonlocal_jump(s) -> () {
        s.try_to(|s| {
            if s.module.flags.contains(ModuleFlags::PROTECT_RETURNS) {
                return Err(Cause::Unsupported("with a shadow stack, `__builtin_setjmp` or `__builtin_longjmp`").refusal());
            }
            let insts = [rows::SetJump.first, rows::LongJump.first].map(|row| MachineInst::new(row, []));
            select_nonlocal_jump(s, insts, RDI, RAX, 0)
        })
    }
    /// Finds a thread-local by a call, if its model is a dynamic one.
    thread_call(s, result: Value, symbol: i64) -> () {
        let model = ThreadModel::of(s.target, s.module, Symbol(symbol as u32));
        matches!(model, ThreadModel::GeneralDynamic | ThreadModel::LocalDynamic).then_some(())?;
        s.body.has_calls = true;
        let call = MachineInst { marks: Marks::CALLS, ..MachineInst::new(rows::ThreadCall.first, [symbol as u32]) };
        s.try_to(|s| s.push_fixed(call, &[(result, RAX)], super::calls::SYSTEM_V.clobbered()))
    }
}
