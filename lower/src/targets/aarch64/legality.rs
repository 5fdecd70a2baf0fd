//! What AArch64 selects as it is, and what the legaliser does about the rest.

use crate::isa::aarch64::Features;
use crate::passes::legalise::prelude::*;

legality! {
    const ROWS;

    // Integers
    ICmp                                               [I8 I16] when EQUALITY            => Legal;
    ICmp                                               [I8 I16] when UNSIGNED            => Legal;
    ICmp SDiv UDiv SRem URem SMin SMax UMin UMax Abs   [I8 I16]                          => Widen(I32);
    SMulH UMulH SMin SMax UMin UMax Abs                [I32 I64]                         => Legal;
    UAddO SAddO USubO SSubO UAddE SAddE USubE SSubE    [I32 I64]                         => Legal;
    UAddSat USubSat RotL RotR Ctlz Cttz BSwap BitReverse [I32 I64]                       => Legal;
    FShl FShr                                          [I32 I64] when CONSTANT           => Legal;
    Ctpop                                              [I32 I64] if NEON                 => Legal;

    // Floats
    FFloor FCeil FTrunc FRound FRoundEven FRint        [F32 F64]                         => Legal;
    FMinNumIeee FMaxNumIeee FMinimum FMaximum          [F32 F64]                         => Legal;
    FMinNum FMaxNum Fma FMulAdd                        [F32 F64]                         => Legal;
    FpToSiSat FpToUiSat                                [I32 I64] from [F32 F64]          => Legal;
    FpExt                                              [F32 F64] from [F16]              => Legal;
    FpTrunc                                            [F16] from [F32 F64]              => Legal;
    Select                                             [F128]                            => Expand;

    // Memory
    AtomicRmw                                          [I128]                            => Expand;
    Load Store CmpXchg                                 [I128] when ATOMIC                => Custom;
    Load Store ZExtLoad SExtLoad                       [ALL] when MISALIGNED if STRICT_ALIGN => Expand;
    ZExtLoad SExtLoad                                  [INT] when ORDERED                => Expand;
    AtomicRmw                                          [I8 I16 I32 I64] when ARITHMETIC  => Legal;
    AtomicRmw                                          [I8 I16 I32 I64] when BITWISE     => Legal;
    VaArg                                              [ALL]                             => Custom;
}

#[cfg(feature = "neon")]
use super::{extensions::ROWS as EXTENSIONS, vectors::legality::ROWS as VECTORS};

// Without the rows of Advanced SIMD, vectors are still passed in its registers, and are worked on lane by lane.
#[cfg(not(feature = "neon"))]
legality! { const VECTORS; }
#[cfg(not(feature = "neon"))]
use VECTORS as EXTENSIONS;

/// AArch64 under AAPCS64.
pub static LEGALITY: Legality = Legality {
    registers: &[(0, TypeSet::of(&[Type::F16, Type::F32, Type::F64, Type::F128]).or(TypeSet::V64).or(TypeSet::V128))],
    result_registers: [8, 8],
    carriers: &[
        (Type::vector(Type::I8, 1).unwrap(), Type::vector(Type::I32, 1).unwrap()),
        (Type::vector(Type::I16, 1).unwrap(), Type::vector(Type::I32, 1).unwrap()),
        (Type::vector(Type::I32, 1).unwrap(), Type::F32),
        (Type::vector(Type::I8, 2).unwrap(), Type::I32X2),
        (Type::vector(Type::I16, 2).unwrap(), Type::I32X2),
        (Type::vector(Type::I8, 4).unwrap(), Type::I16X4),
    ],
    copy_type: Type::F128,
    inline_stores: [10, 4],
    va_list_bytes: 32,
    // A conditional compare joins two conditions for less than a second branch.
    splits_branches: false,
    #[cfg(feature = "neon")]
    lane_signs: crate::targets::neon::legality::lane_signs,
    #[cfg(feature = "neon")]
    idioms: super::vectors::idioms::IDIOMS,
    custom: |cursor| match cursor.inst().opcode {
        #[cfg(feature = "neon")]
        Opcode::Unmerge => crate::targets::neon::legality::unmerge(cursor),
        #[cfg(feature = "neon")]
        Opcode::Mul => crate::targets::neon::legality::multiply(cursor),
        Opcode::VaArg => next_argument(cursor),
        Opcode::Load if cursor.features() & Features::LSE2.bits() != 0 => {
            cursor.load_pair(&crate::isa::aarch64::intrinsics::LoadPair)
        }
        _ => cursor.access_pair(&crate::isa::aarch64::intrinsics::CmpXchgPair),
    },
    ..Legality::new(legality_table!(ROWS, EXTENSIONS, VECTORS, BASE), super::calls::AAPCS64.word)
};

/// `vaarg`. A `va_list` has the address of the next stack argument, the ends of the saved integer and float registers,
/// and the negative offsets from those ends of the next of each.
fn next_argument(cursor: &mut Cursor<'_>) {
    let (list, ty, mem) = (cursor.inst().arg(0), cursor.inst().ty, Mem::aligned(8));
    let size = ty.bytes(Type::I64).next_multiple_of(8);
    if size > 16 {
        return cursor.refuse();
    }
    let (end, field, step) = if ty.is_int() || ty == Type::PTR { (8, 24, size) } else { (16, 28, 16) };
    let mut offset = cursor.load(Type::I32, list, field, mem);
    if ty.is_int() && size == 16 {
        offset = cursor.binary_int(Opcode::Add, offset, 15);
        offset = cursor.binary_int(Opcode::And, offset, -16);
    }
    let next = cursor.binary_int(Opcode::Add, offset, step.into());
    let (blocks, done) = ([cursor.block(), cursor.block()], cursor.block());
    let is_saved = cursor.compare_int(IntCond::Slt, offset, 0);
    cursor.branch(is_saved, blocks, Default::default());

    cursor.label(blocks[0]);
    cursor.store(next, list, field, mem);
    let (end, offset) = (cursor.load(Type::PTR, list, end, mem), cursor.cast(Opcode::SExt, Type::I64, offset));
    let address = cursor.binary(Opcode::PtrAdd, end, offset);
    let from_register = (cursor.load(ty, address, 0, mem), cursor.jump(done));

    cursor.label(blocks[1]);
    let none_left = cursor.int(Type::I32, 0);
    cursor.store(none_left, list, field, mem);
    let from_stack = (cursor.next_stack_argument(list, ty), cursor.jump(done));

    cursor.label(done);
    let value = cursor.phi(ty);
    cursor.join(value, [from_register, from_stack]);
    cursor.finish(value);
}
