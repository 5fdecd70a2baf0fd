//! The instructions of Advanced SIMD that do several generic operations at once.

use crate::isa::aarch64::{Features, neon::intrinsics::*};
use crate::passes::legalise::vectors::idioms::idioms;

idioms! {
    pub(in super::super) static IDIOMS;

    Average(Signed)              [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]  if NEON => Shadd;
    Average(Unsigned)            [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]  if NEON => Uhadd;
    RoundedAverage(Signed)       [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]  if NEON => Srhadd;
    RoundedAverage(Unsigned)     [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]  if NEON => Urhadd;
    Distance(Signed)             [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]  if NEON => Sabd;
    Distance(Unsigned)           [I8X8 I16X4 I32X2 I8X16 I16X8 I32X4 => V64 V128]  if NEON => Uabd;
    Product(Signed)              [V64 => V128]                                     if NEON => Smull;
    Product(Unsigned)            [V64 => V128]                                     if NEON => Umull;
    PairSums(Signed)             [V64 V128 => V64 V128]                            if NEON => Saddlp;
    PairSums(Unsigned)           [V64 V128 => V64 V128]                            if NEON => Uaddlp;
    AddPairs                     [V128 => V128]                                    if NEON => Addp;
    Saturate(Signed, Signed)     [V128 => V64]                                     if NEON => Sqxtn;
    Saturate(Signed, Unsigned)   [V128 => V64]                                     if NEON => Sqxtun;
    Saturate(Unsigned, Unsigned) [V128 => V64]                                     if NEON => Uqxtn;
    ShiftEitherWay(Signed)       [V64 V128 => V64 V128]                            if NEON => Sshl;
    ShiftEitherWay(Unsigned)     [V64 V128 => V64 V128]                            if NEON => Ushl;
    Swizzle                      [I8X16 => I8X16]                                  if NEON => Tbl1;

    LoadFields(2)                [V64 V128 => V64 V128]                            if NEON => Ld2;
    LoadFields(3)                [V64 V128 => V64 V128]                            if NEON => Ld3;
    LoadFields(4)                [V64 V128 => V64 V128]                            if NEON => Ld4;
    StoreFields(2)               [V64 V128 => V64 V128]                            if NEON => St2;
    StoreFields(3)               [V64 V128 => V64 V128]                            if NEON => St3;
    StoreFields(4)               [V64 V128 => V64 V128]                            if NEON => St4;
}
