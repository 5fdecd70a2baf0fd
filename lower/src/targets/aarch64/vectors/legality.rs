//! Which vector operations have rules. The rest expand, or go lane by lane.

use crate::passes::legalise::prelude::*;

legality! {
    pub(in super::super) const ROWS;

    // Integers
    Add Sub And Or Xor Shl LShr AShr Abs           [V64 V128]                                      => Legal;
    SAddSat UAddSat SSubSat USubSat                [V64 V128]                                      => Legal;
    Mul SMin SMax UMin UMax Ctlz                   [I8X8 I8X16 I16X4 I16X8 I32X2 I32X4]            => Legal;
    Mul                                            [I64X2] when CONSTANT                           => Custom;
    ICmp                                           [I8X8 I8X16 I16X4 I16X8 I32X2 I32X4 I64X2]      => Legal;
    SMulH UMulH                                    [I8X16 I16X8 I32X4]                             => Legal;
    Ctpop BitReverse                               [I8X8 I8X16]                                    => Legal;
    Ctpop BSwap                                    [I16X4 I16X8 I32X2 I32X4 I64X1 I64X2]           => Legal;
    Cttz BitReverse                                [I8X8 I8X16 I16X4 I16X8 I32X2 I32X4]            => Expand;

    // Floats
    FAdd FSub FMul FDiv Fma FMulAdd FNeg FAbs      [F32X2 F32X4 F64X2]                             => Legal;
    FSqrt FFloor FCeil FTrunc FRound FRoundEven    [F32X2 F32X4 F64X2]                             => Legal;
    FRint FMinNum FMaxNum FMinimum FMaximum        [F32X2 F32X4 F64X2]                             => Legal;
    FMinNumIeee FMaxNumIeee                        [F32X2 F32X4 F64X2]                             => Legal;
    FCmp                                           [F32X2 F32X4 F64X2] when BASIC                  => Legal;
    FCmp                                           [F32X2 F32X4 F64X2]                             => Expand;

    // Conversions
    ZExt SExt AnyExt                               [I16X8 I32X4 I64X2] from [I8X8 I16X4 I32X2]     => Legal;
    Trunc                                          [I8X8 I16X4 I32X2] from [I16X8 I32X4 I64X2]     => Legal;
    FpExt                                          [F32X4 F64X2] from [F16X4 F32X2]                => Legal;
    FpTrunc                                        [F16X4 F32X2] from [F32X4 F64X2]                => Legal;
    FpToSi FpToUi FpToSiSat FpToUiSat              [I32X2 I32X4] from [F32X2 F32X4]                => Legal;
    FpToSi FpToUi FpToSiSat FpToUiSat              [I64X2] from [F64X2]                            => Legal;
    SiToFp UiToFp                                  [F32X2 F32X4] from [I32X2 I32X4]                => Legal;
    SiToFp UiToFp                                  [F64X2] from [I64X2]                            => Legal;

    // Lanes
    InsertElement ExtractElement                   [V64 V128] when CONSTANT                        => Legal;
    Splat ShuffleVector                            [V64 V128]                                      => Legal;
    ConcatVectors                                  [V128]                                          => Legal;
    Unmerge                                        [V128]                                          => Custom;
    ReduceAdd ReduceSMax ReduceSMin                [I8X8 I8X16 I16X4 I16X8 I32X4]                  => Legal;
    ReduceUMax ReduceUMin                          [I8X8 I8X16 I16X4 I16X8 I32X4]                  => Legal;
    ReduceAdd                                      [I64X2]                                         => Legal;
    ReduceFMax ReduceFMin ReduceFMaximum ReduceFMinimum [F32X4]                                    => Legal;
}
