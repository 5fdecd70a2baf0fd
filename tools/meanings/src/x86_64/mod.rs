//! x86-64 in user mode, with the control registers of SSE and x87 as a program starts with them: rounding to nearest, full
//! precision, and no traps. The rows that read or change those registers have no meaning.
//!
//! The state is the general and `xmm` registers, the upper half of each `ymm` register, the six status flags, the bases of `fs` and `gs`, and the x87 stack with
//! its condition codes `c0`, `c2` and `c3`. A meaning is that of one thread, so a `lock` prefix and a fence add nothing to it.
//!
//! The x87 stack has no tags, so its overflow is not modelled, and a cell that a pop empties is unspecified. So are the
//! other bits of the status word, such as the exception flags.

mod avx;
pub(crate) mod flags;
mod float;
mod integer;
mod omitted;
pub(crate) mod system;
mod twins;
mod vector;
pub(crate) mod x87;

use crate::ir::Value;
use crate::lifter::resize;
use crate::prelude::*;
use tablature_lower::authoring::macros::machine::{Family, Size};
use tablature_lower::isa::x86_64::{self as isa, self as sizes, AH, BH, RAX, RIP, RSP, ST0, XMM0, rows};

pub(crate) const FS_BASE: State<I64> = State::new(Reg(136));
const GS_BASE: State<I64> = State::new(Reg(137));
pub(crate) const UPPER_HALVES: Reg = Reg(144);

type I256 = Double<I128>;

/// The meanings of x86-64.
pub static MEANINGS: Meanings = Meanings {
    read,
    write,
    address,
    around: |l, meaning| check_alignment(l, &|| twins::apply(l, meaning)),
    ..Meanings::new::<isa::X86_64>(
        meaning_table!(
            @models &twins::MODELS;
            isa: integer::ALL, system::ALL, float::ALL, vector::ALL, avx::ALL, x87::ALL, omitted::ALL
        ),
        Type::I64,
        &[
            Bank::new(RAX, Type::I64, "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15"),
            Bank::new(
                XMM0,
                Type::I128,
                "xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 xmm8 xmm9 xmm10 xmm11 xmm12 xmm13 xmm14 xmm15",
            ),
            Bank::new(flags::CF.0, Type::I1, "cf pf af zf sf of"),
            Bank::new(FS_BASE.0, Type::I64, "fs_base gs_base"),
            Bank::new(ST0, Type::int(80).unwrap(), "st0 st1 st2 st3 st4 st5 st6 st7"),
            Bank::new(x87::C0.0, Type::I1, "c0 c2 c3"),
            Bank::new(
                UPPER_HALVES,
                Type::I128,
                "ymm0h ymm1h ymm2h ymm3h ymm4h ymm5h ymm6h ymm7h ymm8h ymm9h ymm10h ymm11h ymm12h ymm13h ymm14h ymm15h",
            ),
        ],
        &[
            (sizes::B, Type::I8),
            (sizes::H, Type::I16),
            (sizes::W, Type::I32),
            (sizes::X, Type::I64),
            (sizes::S, Type::I32),
            (sizes::D, Type::I64),
            (sizes::PS, Type::I32X4),
            (sizes::PD, Type::I64X2),
            (sizes::PB, Type::I8X16),
            (sizes::PH, Type::I16X8),
            (sizes::PW, Type::I32X4),
            (sizes::PX, Type::I64X2),
            (sizes::V, Type::I128),
        ],
    )
};

/// The register of which this is the second byte.
fn owner_of_high_byte(reg: Reg) -> Option<Reg> {
    (AH..=BH).contains(&reg).then(|| Reg(reg.0 - AH.0))
}

fn upper_half(vector: Reg) -> State<I128> {
    State::new(Reg(UPPER_HALVES.0 + vector.0 % 16))
}

/// The half that the lowest bit of a number names.
fn half(whole: Val<'_, I256>, number: u32) -> Val<'_, I128> {
    whole.lshr(number % 2 * 128).trunc()
}

fn join([low, high]: [Val<'_, I128>; 2]) -> Val<'_, I256> {
    low.zext::<I256>() | high.zext::<I256>() << 128
}

fn read<'l>(l: &'l Lifter<'l>, reg: Reg, ty: Type) -> Value {
    match owner_of_high_byte(reg) {
        Some(whole) => l.get(State::<I16>::new(whole)).lshr(8).trunc::<I8>().value(),
        None if ty.bits() == 256 => join([State::new(reg), upper_half(reg)].map(|cell| l.get(cell))).value(),
        None => l.read_cells(reg, ty),
    }
}

/// A narrow write keeps the rest of its register, but for 32 bits of a general one.
fn write<'l>(l: &'l Lifter<'l>, reg: Reg, value: Value) {
    let ty = l.with_builder(|b| b.type_of(value));
    match owner_of_high_byte(reg) {
        Some(whole) => {
            let (old, byte) = (l.written(whole), l.build::<I8>(|_| value));
            l.set(State::new(whole), l.build::<I64>(|b| resize(b, old, Type::I64)) & !0xff00 | byte.zext::<I64>() << 8)
        }
        None if ty.bits() == 256 => {
            l.set(State::new(reg), half(l.build(|_| value), 0));
            l.set(upper_half(reg), half(l.build(|_| value), 1))
        }
        None => l.write_cells(reg, value, reg >= XMM0 || ty != Type::I32),
    }
}

/// Whether the instruction is the memory form of a family.
pub(crate) fn is_memory_form(l: &Lifter<'_>, family: &Family) -> bool {
    family.memory.unwrap_or(family).has(l.fetched().row)
}

fn address<'l>(l: &'l Lifter<'l>, [base, index, scale, displacement]: [u32; 4]) -> Value {
    let part = |slot| match Reg::of(slot) {
        Reg::NONE => l.int(0),
        RIP => l.next(),
        // `pop` has moved the stack pointer by the time that it stores.
        RSP if is_memory_form(l, &rows::PopM) => l.get(State::<I64>::new(RSP)) + 8,
        reg => l.get(State::new(reg)),
    };
    let offset = part(base) + (part(index) << (scale & 3)) + displacement as i32;
    match scale & !3 {
        _ if is_memory_form(l, &rows::Lea) => offset,
        isa::FS => l.get(FS_BASE) + offset,
        isa::GS => l.get(GS_BASE) + offset,
        _ => offset,
    }
    .value()
}

/// An operand of 16 bytes or more faults unless it is aligned. The unaligned moves are exempt, and under a VEX prefix so
/// is all but the aligned moves.
fn check_alignment<'l>(l: &'l Lifter<'l>, meaning: &dyn Fn()) {
    use rows::*;
    let (row, slots) = (l.fetched().row, &l.fetched().slots);
    let is_among = |row, families: &[&Family]| families.iter().any(|it| it.memory.unwrap_or(it).has(row));
    let operand = isa::memory_operand(row).filter(|it| it.row == row && it.bytes >= 16).filter(|_| {
        let aligned = [&Movaps, &MovapsMr, &Movapd, &MovapdMr, &Movdqa, &MovdqaMr, &Movntdqa, &Movntdq, &Movntp];
        match isa::Encoder::of(row).is_vex() {
            true => is_among(isa::TWINS[usize::from(row)].model, &aligned),
            false => !is_among(row, &[&Movups, &MovupsMr, &Movupd, &MovupdMr, &Movdqu, &MovdquMr, &Lddqu]),
        }
    });
    let Some((bytes, slots)) = operand.and_then(|it| Some((it.bytes, slots[it.slot.into()..].first_chunk()?))) else {
        return meaning();
    };
    let address = address(l, *slots);
    unless_faulting((l.build::<I64>(|_| address) & (u32::from(bytes) - 1)).ne(0), meaning)
}

/// An instruction that faults changes nothing.
fn unless_faulting(faults: Val<'_, I1>, body: impl FnOnce()) {
    let l = faults.lifter();
    l.when(faults, || l.raise(Event::Fault));
    l.when(!faults, body)
}

/// The lowest signed integer of the lanes of a type.
fn lowest<'l, X: Int>(l: &'l Lifter<'l>) -> Val<'l, X> {
    l.int(-1i128 << (l.ty::<X>().lane_bits() - 1))
}
