//! Which vector operations have rules, and the instructions that do several at once. The rest expand, or go lane by lane.
//!
//! The unit flushes subnormal floats to zero, so it takes no float operation that LLVM does not give it.

use crate::isa::armv7::{Features, neon::intrinsics::*};
use crate::passes::legalise::prelude::*;
use crate::passes::legalise::vectors::idioms::idioms;

pub const TYPES: TypeSet = TypeSet::V64.or(TypeSet::V128).without(TypeSet::F16X4).without(TypeSet::F16X8);

pub const CARRIERS: &[(Type, Type)] = &[
    (Type::F16X4, Type::I16X4),
    (Type::F16X8, Type::I16X8),
    (Type::vector(Type::I8, 2).unwrap(), Type::I32X2),
    (Type::vector(Type::I16, 2).unwrap(), Type::I32X2),
    (Type::vector(Type::I8, 4).unwrap(), Type::I16X4),
];

legality! {
    pub const ROWS;

    // Integers
    Add Sub And Or Xor Shl LShr AShr         [V64 V128]                                  => Legal;
    SAddSat UAddSat SSubSat USubSat          [V64 V128]                                  => Legal;
    Mul SMin SMax UMin UMax Abs Ctlz ICmp    [I8X8 I8X16 I16X4 I16X8 I32X2 I32X4]        => Legal;
    Mul                                      [I64X2] when CONSTANT                       => Custom;
    SMulH UMulH                              [I8X16 I16X8 I32X4]                         => Legal;
    Ctpop                                    [I8X8 I8X16]                                => Legal;
    Ctpop BSwap                              [I16X4 I16X8 I32X2 I32X4 I64X1 I64X2]       => Legal;
    Cttz BitReverse                          [I8X8 I8X16 I16X4 I16X8 I32X2 I32X4]        => Expand;

    // Floats
    FAdd FSub FMul FMulAdd FNeg FAbs         [F32X2 F32X4]                               => Legal;
    Fma                                      [F32X2 F32X4] if VFP4                       => Legal;
    FMinNum FMaxNum FMinimum FMaximum        [VECTOR]                                    => Scalarise;
    FCmp                                     [F32X2 F32X4] when BASIC                    => Legal;
    FCmp                                     [F32X2 F32X4]                               => Expand;

    // Conversions
    ZExt SExt AnyExt                         [I16X8 I32X4 I64X2] from [I8X8 I16X4 I32X2] => Legal;
    Trunc                                    [I8X8 I16X4 I32X2] from [I16X8 I32X4 I64X2] => Legal;
    FpToSi FpToUi FpToSiSat FpToUiSat        [I32X2 I32X4] from [F32X2 F32X4]            => Legal;
    SiToFp UiToFp                            [F32X2 F32X4] from [I32X2 I32X4]            => Legal;

    // Lanes
    InsertElement ExtractElement             [V64 V128] when CONSTANT                    => Legal;
    Splat ShuffleVector                      [V64 V128]                                  => Legal;
    ConcatVectors                            [V128]                                      => Legal;
    Unmerge                                  [V128]                                      => Custom;
    ReduceAdd ReduceSMax ReduceSMin          [I8X8 I8X16 I16X4 I16X8 I32X2 I32X4]        => Legal;
    ReduceUMax ReduceUMin                    [I8X8 I8X16 I16X4 I16X8 I32X2 I32X4]        => Legal;
}

idioms! {
    pub static IDIOMS;

    Average(Signed)              [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]              => Shadd;
    Average(Unsigned)            [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]              => Uhadd;
    RoundedAverage(Signed)       [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]              => Srhadd;
    RoundedAverage(Unsigned)     [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]              => Urhadd;
    Distance(Signed)             [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]              => Sabd;
    Distance(Unsigned)           [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]              => Uabd;
    Product(Signed)              [V64 => V128]                                                 => Smull;
    Product(Unsigned)            [V64 => V128]                                                 => Umull;
    PairSums(Signed)             [V64 V128 => V64 V128]                                        => Saddlp;
    PairSums(Unsigned)           [V64 V128 => V64 V128]                                        => Uaddlp;
    AddPairs                     [I8X8 I16X4 I32X2 => V64]                                     => Addp;
    Saturate(Signed, Signed)     [V128 => V64]                                                 => Sqxtn;
    Saturate(Signed, Unsigned)   [V128 => V64]                                                 => Sqxtun;
    Saturate(Unsigned, Unsigned) [V128 => V64]                                                 => Uqxtn;
    ShiftEitherWay(Signed)       [V64 V128 => V64 V128]                                        => Sshl;
    ShiftEitherWay(Unsigned)     [V64 V128 => V64 V128]                                        => Ushl;

    LoadFields(2)                [I8X8 I16X4 I32X2 F32X2 I8X16 I16X8 I32X4 F32X4 => V64 V128]  => Ld2;
    LoadFields(3)                [I8X8 I16X4 I32X2 F32X2 I8X16 I16X8 I32X4 F32X4 => V64 V128]  => Ld3;
    LoadFields(4)                [I8X8 I16X4 I32X2 F32X2 I8X16 I16X8 I32X4 F32X4 => V64 V128]  => Ld4;
    StoreFields(2)               [I8X8 I16X4 I32X2 F32X2 I8X16 I16X8 I32X4 F32X4 => V64 V128]  => St2;
    StoreFields(3)               [I8X8 I16X4 I32X2 F32X2 I8X16 I16X8 I32X4 F32X4 => V64 V128]  => St3;
    StoreFields(4)               [I8X8 I16X4 I32X2 F32X2 I8X16 I16X8 I32X4 F32X4 => V64 V128]  => St4;
}
