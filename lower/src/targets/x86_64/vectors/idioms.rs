//! The SSE and AVX instructions that do several generic operations at once.

use crate::ir::Opcode::{AShr, FpExt, FpToSi, FpTrunc, LShr, SExt, Shl, SiToFp, ZExt};
use crate::isa::x86_64::{Features, intrinsics::*};
use crate::passes::legalise::vectors::idioms::idioms;

idioms! {
    pub static IDIOMS;

    RoundedAverage(Unsigned)       [I8X16 => I8X16]             => Sse2PavgB;
    RoundedAverage(Unsigned)       [I16X8 => I16X8]             => Sse2PavgW;
    EvenProduct(Unsigned)          [I32X4 => I64X2]             => Sse2PmuluDq;
    EvenProduct(Signed)            [I32X4 => I64X2] if SSE41    => Sse41Pmuldq;
    PairProducts                   [I16X8 => I32X4]             => Sse2PmaddWd;
    SummedDistances                [I8X16 => I64X2]             => Sse2PsadBw;
    Lesser                         [F32X4 => F32X4]             => SseMinPs;
    Lesser                         [F64X2 => F64X2]             => Sse2MinPd;
    Greater                        [F32X4 => F32X4]             => SseMaxPs;
    Greater                        [F64X2 => F64X2]             => Sse2MaxPd;
    Blend                          [I8X16 => I8X16] if SSE41    => Sse41Pblendvb;
    SwizzleLowBits                 [I8X16 => I8X16] if SSSE3    => Ssse3PshufB128;

    ShiftAll(Shl)                  [I16X8 => I16X8]             => Sse2PsllW;
    ShiftAll(Shl)                  [I32X4 => I32X4]             => Sse2PsllD;
    ShiftAll(Shl)                  [I64X2 => I64X2]             => Sse2PsllQ;
    ShiftAll(LShr)                 [I16X8 => I16X8]             => Sse2PsrlW;
    ShiftAll(LShr)                 [I32X4 => I32X4]             => Sse2PsrlD;
    ShiftAll(LShr)                 [I64X2 => I64X2]             => Sse2PsrlQ;
    ShiftAll(AShr)                 [I16X8 => I16X8]             => Sse2PsraW;
    ShiftAll(AShr)                 [I32X4 => I32X4]             => Sse2PsraD;

    Saturate(Signed, Signed)       [I16X8 => I8X16]             => Sse2Packsswb128;
    Saturate(Signed, Signed)       [I32X4 => I16X8]             => Sse2Packssdw128;
    Saturate(Signed, Unsigned)     [I16X8 => I8X16]             => Sse2Packuswb128;
    Saturate(Signed, Unsigned)     [I32X4 => I16X8] if SSE41    => Sse41Packusdw;

    Convert(FpExt)                 [F32X4 => F64X2]             => Sse2Cvtps2pd;
    Convert(FpTrunc)               [F64X2 => F32X4]             => Sse2Cvtpd2ps;
    Convert(SiToFp)                [I32X4 => F64X2]             => Sse2Cvtdq2pd;
    Convert(FpToSi)                [F64X2 => I32X4]             => Sse2Cvttpd2dq;
    Convert(SExt)                  [I8X16 => I16X8] if SSE41    => Sse41Pmovsxbw;
    Convert(SExt)                  [I8X16 => I32X4] if SSE41    => Sse41Pmovsxbd;
    Convert(SExt)                  [I8X16 => I64X2] if SSE41    => Sse41Pmovsxbq;
    Convert(SExt)                  [I16X8 => I32X4] if SSE41    => Sse41Pmovsxwd;
    Convert(SExt)                  [I16X8 => I64X2] if SSE41    => Sse41Pmovsxwq;
    Convert(SExt)                  [I32X4 => I64X2] if SSE41    => Sse41Pmovsxdq;
    Convert(ZExt)                  [I8X16 => I16X8] if SSE41    => Sse41Pmovzxbw;
    Convert(ZExt)                  [I8X16 => I32X4] if SSE41    => Sse41Pmovzxbd;
    Convert(ZExt)                  [I8X16 => I64X2] if SSE41    => Sse41Pmovzxbq;
    Convert(ZExt)                  [I16X8 => I32X4] if SSE41    => Sse41Pmovzxwd;
    Convert(ZExt)                  [I16X8 => I64X2] if SSE41    => Sse41Pmovzxwq;
    Convert(ZExt)                  [I32X4 => I64X2] if SSE41    => Sse41Pmovzxdq;

    RoundedAverage(Unsigned)       [I8X32 => I8X32] if AVX2     => Avx2PavgB;
    RoundedAverage(Unsigned)       [I16X16 => I16X16] if AVX2   => Avx2PavgW;
    EvenProduct(Unsigned)          [I32X8 => I64X4] if AVX2     => Avx2PmuluDq;
    EvenProduct(Signed)            [I32X8 => I64X4] if AVX2     => Avx2PmulDq;
    PairProducts                   [I16X16 => I32X8] if AVX2    => Avx2PmaddWd;
    SummedDistances                [I8X32 => I64X4] if AVX2     => Avx2PsadBw;
    Lesser                         [F32X8 => F32X8] if AVX      => AvxMinPs256;
    Lesser                         [F64X4 => F64X4] if AVX      => AvxMinPd256;
    Greater                        [F32X8 => F32X8] if AVX      => AvxMaxPs256;
    Greater                        [F64X4 => F64X4] if AVX      => AvxMaxPd256;
    Blend                          [I8X32 => I8X32] if AVX2     => Avx2Pblendvb;
    Saturate(Signed, Signed)       [I16X16 => I8X32] if AVX2    => Avx2Packsswb;
    Saturate(Signed, Signed)       [I32X8 => I16X16] if AVX2    => Avx2Packssdw;
    Saturate(Signed, Unsigned)     [I16X16 => I8X32] if AVX2    => Avx2Packuswb;
    Saturate(Signed, Unsigned)     [I32X8 => I16X16] if AVX2    => Avx2Packusdw;
    Convert(SExt)                  [I8X16 => I32X8] if AVX2     => Avx2Pmovsxbd;
    Convert(SExt)                  [I8X16 => I64X4] if AVX2     => Avx2Pmovsxbq;
    Convert(SExt)                  [I16X8 => I64X4] if AVX2     => Avx2Pmovsxwq;
    Convert(ZExt)                  [I8X16 => I32X8] if AVX2     => Avx2Pmovzxbd;
    Convert(ZExt)                  [I8X16 => I64X4] if AVX2     => Avx2Pmovzxbq;
    Convert(ZExt)                  [I16X8 => I64X4] if AVX2     => Avx2Pmovzxwq;
}
