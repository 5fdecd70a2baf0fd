//! Where 32-bit mode differs from x86-64 in what it selects. No register holds an `i64` or an `f128`.

use crate::ir::Attributes;
use crate::isa::generic::intrinsics::Readcyclecounter;
use crate::isa::x86_64::Features;
use crate::isa::x86_64::intrinsics::*;
use crate::passes::legalise::prelude::*;
use crate::targets::x86_64::legality as long;
use crate::targets::x86_64::vectors::{avx, legality as vectors};

legality! {
    const ROWS;

    SMulH UMulH UMulO UAddE SAddE USubE SSubE [I32]            => Legal;

    // Floats
    FpToSi               [I64]     from [F32 F64 F80]          => Custom;
    SiToFp               [F32 F64] from [I64]                  => Custom;
    UiToFp               [F32 F64] from [I32]                  => Custom;
    FpToUi               [I32]     from [F32 F64]              => Expand;
    FpToSi FpToUi        [I32]     from [F80]                  => Widen(I64);
    FpToUi UiToFp        [I64 F80] from [I64 F80]              => Helper;

    // Memory. An aligned access of SSE to 64 bits is atomic.
    Store                [F64]     when SEQ_CST                => Fenced;
    Load Store           [F64]     when ATOMIC                 => Legal;
    Load Store CmpXchg   [I64]     when ATOMIC                 => Custom;
    AtomicRmw            [I64]                                 => Expand;
    Load Store CmpXchg   [I128]    when ATOMIC                 => Helper;
    IntrinsicEffects     [I64]                                 => Custom;
}

pub(super) const TLS_GET_ADDR: Helper = Helper::new(Opcode::ThreadLocalAddr, Type::VOID, "___tls_get_addr");
const TABLE: Helper = Helper::new(Opcode::SymbolAddr, Type::VOID, "_GLOBAL_OFFSET_TABLE_");
const _: () = assert!(TABLE.symbol().0 == crate::records::code::OFFSET_TABLE.0);

/// 32-bit x86 under the System V ABI.
pub(super) static LEGALITY: Legality = Legality {
    table: legality_table!(ROWS, long::ROWS, avx::ROWS, vectors::ROWS, avx::WIDE_ROWS, BASE),
    pointer: super::calls::SYSTEM_V.word,
    registers: &[
        (0, TypeSet::of(&[Type::F32, Type::F64]).or(TypeSet::V128.without(TypeSet::F16X8))),
        (Features::AVX.bits(), TypeSet::V256),
    ],
    helpers: &[TLS_GET_ADDR, TABLE],
    carriers: &[halves(2), halves(4), halves(8), halves(16), halves(32)],
    wide_passing: (Features::AVX_ABI.bits(), super::calls::SYSTEM_V.floats.len() as u8),
    stacks_arguments: true,
    copy_type: Type::I8X16,
    stack_align: 16,
    va_list_bytes: 4,
    custom,
    ..long::LEGALITY
};

/// A vector of `f16` travels as one of `i16` that fills its registers.
const fn halves(lanes: u32) -> (Type, Type) {
    (Type::vector(Type::F16, lanes).unwrap(), Type::vector(Type::I16, if lanes < 8 { 8 } else { lanes }).unwrap())
}

fn custom(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let source = if inst.opcode.values() == 0 { Type::VOID } else { cursor.ty(inst.arg(0)) };
    let takes_i64 = || cursor.function().list(&inst).iter().any(|&it| cursor.ty(it) == Type::I64);
    match (inst.opcode, source, inst.ty) {
        (Opcode::VaArg, ..) => next_argument(cursor),
        (Opcode::Load | Opcode::Store | Opcode::CmpXchg, ..) if inst.mem().is_atomic() => atomic_pair(cursor),
        (Opcode::FpToSi, Type::F32, Type::I64) => by_x87(cursor, &[&X87FromF32, &X87ToI64]),
        (Opcode::FpToSi, Type::F64, Type::I64) => by_x87(cursor, &[&X87FromF64, &X87ToI64]),
        (Opcode::FpToSi, Type::F80, Type::I64) => by_x87(cursor, &[&X87ToI64]),
        (Opcode::SiToFp, Type::I64, Type::F32) => by_x87(cursor, &[&X87FromI64, &X87ToF32]),
        (Opcode::SiToFp, Type::I64, Type::F64) => by_x87(cursor, &[&X87FromI64, &X87ToF64]),
        (Opcode::UiToFp, Type::I32, _) => from_unsigned(cursor),
        (Opcode::IntrinsicEffects, ..) if [Rdtsc.id.0, Readcyclecounter.id.0, Xgetbv.id.0].contains(&inst.words[1]) => {
            let low = match cursor.function().list(&inst).first() {
                Some(&register) => cursor.intrinsic(&XgetbvWords, Type::I32, &[register]),
                None => cursor.intrinsic(&RdtscWords, Type::I32, &[]),
            };
            let high = cursor.result(low, 1, Type::I32);
            let halves = cursor.list(&[low, high]);
            cursor.finish_parts(halves);
        }
        (Opcode::IntrinsicEffects, ..) => cursor.refuse(),
        (Opcode::Intrinsic, ..) if takes_i64() => cursor.refuse(),
        _ => long::custom(cursor),
    }
}

/// A conversion whose steps work on one place in memory.
fn by_x87(cursor: &mut Cursor<'_>, steps: &[&tablature_isa_macros::intrinsics::Facts]) {
    let (inst, (slot, mem)) = (cursor.inst(), cursor.temporary(16));
    cursor.store(inst.arg(0), slot, 0, mem);
    steps.iter().for_each(|step| _ = cursor.intrinsic(step, Type::VOID, &[slot]));
    let value = cursor.load(inst.ty, slot, 0, mem);
    cursor.finish(value);
}

/// A double holds any unsigned word, which is 2^31 more than the signed one with the other top bit.
fn from_unsigned(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let signed = cursor.binary_int(Opcode::Xor, inst.arg(0), i32::MIN.into());
    let (less, half) = (cursor.cast(Opcode::SiToFp, Type::F64, signed), cursor.int(Type::F64, 0x41e << 52));
    let exact = cursor.binary(Opcode::FAdd, less, half);
    let value = cursor.cast(Opcode::FpTrunc, inst.ty, exact);
    cursor.finish(value);
}

/// An atomic access of 64 bits. Unless it may go through SSE, a load writes too.
fn atomic_pair(cursor: &mut Cursor<'_>) {
    let (inst, has_floats) = (cursor.inst(), !cursor.function().attributes().contains(Attributes::NO_IMPLICIT_FLOAT));
    match inst.opcode {
        Opcode::Load if has_floats && inst.mem().align() >= 8 => {
            let bits = cursor.load(Type::F64, inst.arg(0), 0, inst.mem());
            let value = cursor.cast(Opcode::Bitcast, Type::I64, bits);
            cursor.finish(value);
        }
        Opcode::Store if has_floats && inst.mem().align() >= 8 => {
            let bits = cursor.cast(Opcode::Bitcast, Type::F64, inst.arg(0));
            cursor.store(bits, inst.arg(1), 0, inst.mem());
            cursor.discard();
        }
        _ => cursor.access_pair(&CmpXchgWords),
    }
}

/// `vaarg`. A `va_list` is the address of the next argument. Only one of 16 bytes or more is aligned to more than a word.
fn next_argument(cursor: &mut Cursor<'_>) {
    let (list, ty, mem) = (cursor.inst().arg(0), cursor.inst().ty, Mem::aligned(4));
    let (mut size, mut address) = (ty.bytes(Type::I32).next_multiple_of(4), cursor.load(Type::PTR, list, 0, mem));
    if size > 16 || ty.lanes() > 1 && !TypeSet::V64.or(TypeSet::V128).contains(ty) {
        return cursor.refuse();
    } else if size == 16 || ty.lanes() > 1 {
        (size, address) = (16, cursor.round_up(address, 16));
    }
    let next = cursor.offset(address, size.into());
    cursor.store(next, list, 0, mem);
    let value = cursor.load(ty, address, 0, mem);
    cursor.finish(value);
}
