//! What x86-64 selects as it is, and what the legaliser does about the rest.

use super::long_double;
use super::vectors::{avx, legality as vectors};
use crate::isa::generic::intrinsics::GetRounding;
use crate::isa::x86_64::Features;
use crate::isa::x86_64::intrinsics::{AtomicLoad, Canary, CmpXchgPair, SseStmxcsr};
use crate::passes::legalise::prelude::*;

legality! {
    pub(crate) const ROWS;

    // Integers
    SDiv UDiv SRem URem                              [I8 I16]                          => Widen(I32);
    SMulH UMulH SMulO UMulO UAddE SAddE USubE SSubE  [I64]                             => Legal;
    UAddO SAddO USubO SSubO                          [I32 I64]                         => Legal;
    UAddSat USubSat [I32 I64] => Legal;
    SMulO [I32] => Legal;
    RotL RotR                                        [I8 I16 I32 I64]                  => Legal;
    FShl FShr BSwap                                  [I32 I64]                         => Legal;
    Ctlz Cttz                                        [I32 I64] when NONZERO            => Legal;
    Ctlz                                             [I32 I64] if LZCNT                => Legal;
    Cttz                                             [I32 I64] if BMI                  => Legal;
    Ctpop                                            [I32 I64] if POPCNT               => Legal;

    // Floats
    FpToUi                                           [I32] from [F32 F64]              => Widen(I64);
    FpToUi                                           [I64] from [F32 F64]              => Expand;
    UiToFp                                           [F32 F64] from [I32]              => Widen(I64);
    UiToFp                                           [F32 F64] from [I64]              => Expand;
    FFloor FCeil FTrunc FRoundEven FRint             [F32 F64] if SSE41                => Legal;
    Fma FMulAdd                                      [F32 F64] if FMA                  => Legal;
    FpExt                                       [F32] from [F16] if F16C       => Custom;
    FpTrunc                                     [F16] from [F32] if F16C       => Custom;
    Select                                           [F32 F64 F128]                    => Expand;

    // The x87's format
    FAdd FSub FMul FDiv FSqrt FCmp                   [F80]                             => Custom;
    FpExt                                            [F80] from [F32 F64]              => Custom;
    FpTrunc                                          [F32 F64] from [F80]              => Custom;
    FpToSi FpToUi                                    [I32 I64] from [F80]              => Widen(I128);
    SiToFp UiToFp                                    [F80] from [I32]                  => Widen(I64);
    SiToFp                                           [F80] from [I64]                  => Custom;
    UiToFp                                           [F80] from [I64]                  => Widen(I128);

    // Memory
    ZExtLoad SExtLoad                                [INT]                             => Expand;
    Store                                            [I8 I16 I32 I64 PTR] when SEQ_CST => Expand;
    AtomicRmw                                        [I8 I16 I32 I64] when ARITHMETIC  => Legal;
    AtomicRmw                                        [I8 I16 I32 I64] when BITWISE + UNUSED => Legal;
    AtomicRmw                                        [I128] if CX16                    => Expand;
    Load Store CmpXchg                               [I128] when ATOMIC if CX16        => Custom;

    VaArg InlineAsm                                  [ALL]                             => Custom;
    Intrinsic                                        [I32]                             => Custom;
}

pub(super) const TLS_GET_ADDR: Helper = Helper::new(Opcode::ThreadLocalAddr, Type::VOID, "__tls_get_addr");

/// x86-64 under the System V ABI.
pub static LEGALITY: Legality = Legality {
    registers: &[
        (0, TypeSet::of(&[Type::F32, Type::F64, Type::F128])),
        (0, TypeSet::V128.without(TypeSet::F16X8)),
        (Features::AVX.bits(), TypeSet::V256),
    ],
    helpers: &[TLS_GET_ADDR],
    long_double: Type::F80,
    result_registers: [3, 4],
    carriers: &[
        (Type::vector(Type::F16, 2).unwrap(), Type::F32),
        (Type::F16X4, Type::F64),
        (Type::F16X8, Type::I16X8),
        (Type::vector(Type::F16, 16).unwrap(), Type::vector(Type::I16, 16).unwrap()),
        (Type::vector(Type::F16, 32).unwrap(), Type::vector(Type::I16, 32).unwrap()),
    ],
    wide_passing: (Features::AVX_ABI.bits(), super::calls::SYSTEM_V.floats.len() as u8),
    copy_type: Type::F128,
    va_list_bytes: 24,
    canary: |cursor| cursor.intrinsic(&Canary, Type::PTR, &[]),
    lane_signs: vectors::lane_signs,
    idioms: super::vectors::idioms::IDIOMS,
    float_stack: Some(long_double::transfer),
    custom,
    ..Legality::new(legality_table!(ROWS, avx::ROWS, vectors::ROWS, avx::WIDE_ROWS, BASE), super::calls::SYSTEM_V.word)
};

pub(crate) fn custom(cursor: &mut Cursor<'_>) {
    match cursor.inst().opcode {
        Opcode::VaArg => next_argument(cursor),
        Opcode::Load | Opcode::Store | Opcode::CmpXchg if cursor.inst().mem().is_atomic() => atomic_pair(cursor),
        Opcode::InlineAsm if cfg!(feature = "assembler") => super::stack_operands::rewrite(cursor),
        Opcode::InlineAsm => {}
        Opcode::Intrinsic if cursor.inst().words[1] == GetRounding.id.0 => rounding(cursor),
        Opcode::Intrinsic => {}
        Opcode::Unmerge => avx::unmerge(cursor),
        _ if cursor.inst().ty.is_vector() => vectors::custom(cursor),
        Opcode::FpExt | Opcode::FpTrunc if [cursor.inst().ty, cursor.ty(cursor.inst().arg(0))].contains(&Type::F16) => {
            super::vectors::extensions::convert_half(cursor)
        }
        _ => long_double::compute(cursor),
    }
}

/// An atomic access of 128 bits. A load writes too, unless the CPU has AVX.
fn atomic_pair(cursor: &mut Cursor<'_>) {
    let (inst, features) = (cursor.inst(), Features::from_bits_retain(cursor.features()));
    let has_floats = !cursor.function().attributes().contains(crate::ir::Attributes::NO_IMPLICIT_FLOAT);
    if inst.opcode != Opcode::Load || !has_floats || !features.contains(Features::AVX | Features::SSE42) {
        return cursor.access_pair(&CmpXchgPair);
    }
    let halves = cursor.intrinsic(&AtomicLoad, Type::I64X2, &[inst.arg(0)]);
    let value = cursor.cast(Opcode::Bitcast, inst.ty, halves);
    cursor.finish(value);
}

/// `llvm.get.rounding`: MXCSR has the mode in bits 13 and 14, and C numbers those four 1, 3, 2 and 0.
fn rounding(cursor: &mut Cursor<'_>) {
    let (slot, mem) = cursor.temporary(4);
    cursor.intrinsic(&SseStmxcsr, Type::VOID, &[slot]);
    let (status, numbers) = (cursor.load(Type::I32, slot, 0, mem), cursor.int(Type::I32, 0b00_10_11_01));
    let place = cursor.binary_int(Opcode::LShr, status, 12);
    let place = cursor.binary_int(Opcode::And, place, 6);
    let number = cursor.binary(Opcode::LShr, numbers, place);
    let number = cursor.binary_int(Opcode::And, number, 3);
    cursor.finish(number);
}

/// `vaarg`. A `va_list` has the offsets of the next saved integer and float registers, and then the addresses of the
/// next stack argument and of the saved registers.
fn next_argument(cursor: &mut Cursor<'_>) {
    let (list, ty, mem) = (cursor.inst().arg(0), cursor.inst().ty, Mem::aligned(8));
    let (on_stack, size) = (cursor.offset(list, 8), ty.bytes(Type::I64).next_multiple_of(8));
    if ty.is_vector() && size > 16 {
        if cursor.features() & Features::AVX_ABI.bits() == 0 {
            return cursor.refuse();
        }
        let address = cursor.load(Type::PTR, on_stack, 0, mem);
        let address = cursor.round_up(address, 32);
        cursor.store(address, on_stack, 0, mem);
    }
    if ty == Type::F80 || size > 16 {
        let value = cursor.next_stack_argument(on_stack, ty);
        return cursor.finish(value);
    }
    let (field, step, end) = if ty.is_int() || ty == Type::PTR { (0, size, 48) } else { (4, 16, 176) };
    let offset = cursor.load(Type::I32, list, field, mem);
    let (blocks, done) = ([cursor.block(), cursor.block()], cursor.block());
    let is_saved = cursor.compare_int(IntCond::Ule, offset, (end - step).into());
    cursor.branch(is_saved, blocks, Default::default());

    cursor.label(blocks[0]);
    let next = cursor.binary_int(Opcode::Add, offset, step.into());
    cursor.store(next, list, field, mem);
    let (saved, offset) = (cursor.load(Type::PTR, list, 16, mem), cursor.cast(Opcode::ZExt, Type::I64, offset));
    let address = cursor.binary(Opcode::PtrAdd, saved, offset);
    let from_register = (cursor.load(ty, address, 0, mem), cursor.jump(done));

    cursor.label(blocks[1]);
    let from_stack = (cursor.next_stack_argument(on_stack, ty), cursor.jump(done));

    cursor.label(done);
    let value = cursor.phi(ty);
    cursor.join(value, [from_register, from_stack]);
    cursor.finish(value);
}
