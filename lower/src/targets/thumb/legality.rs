//! What Thumb-2 selects as it is, and what the legaliser does about the rest.

use super::calls::is_hard_float;
use crate::isa::thumb::Features;
use crate::passes::legalise::prelude::*;
use crate::records::features::MORE;
use Opcode::*;

legality! {
    pub(crate) const ROWS;

    // Integers
    LShr AShr                                        [I8 I16] when CONSTANT            => Legal;
    ICmp LShr AShr SDiv UDiv SRem URem               [I8 I16]                          => Widen(I32);
    SMin SMax UMin UMax Abs                          [I8 I16]                          => Widen(I32);
    SMulH UMulH Ctlz Cttz BSwap BitReverse RotR      [I32]                             => Legal;
    SMin SMax UMin UMax Abs                          [I32]                             => Legal;
    UAddO SAddO USubO SSubO UAddE SAddE USubE SSubE  [I32]                             => Legal;
    UAddSat USubSat [I32] => Legal;
    FShl FShr [I32] when CONSTANT => Expand;
    FShl FShr [I32] => Legal;
    SAddSat SSubSat [I32] if DSP                      => Legal;
    BSwap                                            [I16]                             => Legal;

    // Floats
    FCmp                                             [F32 F64] when TWO_TESTS          => Expand;
    Fma FMulAdd                                      [F32] if FP                       => Legal;
    Fma FMulAdd                                      [F64] if FP64                     => Legal;
    FFloor FCeil FTrunc FRound FRoundEven FRint      [F32 F64] if FP5                  => Legal;
    FMinNum FMaxNum FMinNumIeee FMaxNumIeee          [F32 F64] if FP5                  => Legal;

    // Memory
    Load Store AtomicRmw CmpXchg                     [I1 I8 I16 I32 PTR] when ORDERED  => Fenced;
    AtomicRmw                                        [I8 I16 I32 PTR] when ARITHMETIC  => Legal;
    AtomicRmw                                        [I8 I16 I32] when BITWISE         => Legal;
    Load Store                                       [F32] when MISALIGNED if FP       => AsInteger;
    Load Store                                       [F64] when MISALIGNED if FP64     => AsInteger;
    Load Store                                       [I16 I32 PTR] when MISALIGNED if STRICT_ALIGN => Expand;
    ZExtLoad SExtLoad                                [INT]                             => Expand;
    IndexedLoad IndexedZExtLoad IndexedSExtLoad IndexedStore [ALL] when MISALIGNED if STRICT_ALIGN => Expand;
    IndexedLoad IndexedZExtLoad IndexedSExtLoad IndexedStore [ALL] when ATOMIC         => Expand;
    IndexedLoad IndexedStore                         [I1 I8 I16 I32 PTR]               => Legal;
    IndexedZExtLoad IndexedSExtLoad                  [I16 I32]                         => Legal;

    Intrinsic IntrinsicEffects                       [I64]                             => Custom;
}

/// Gives the thread pointer, and changes no register but r0, r12 and lr.
pub(super) const THREAD_POINTER: Helper = Helper::new(ThreadLocalAddr, Type::PTR, "__aeabi_read_tp");
/// The routines that interpret short and long unwinding entries.
pub(super) const PERSONALITIES: [Helper; 2] = [
    Helper::new(LandingPad, Type::I32, "__aeabi_unwind_cpp_pr0"),
    Helper::new(LandingPad, Type::I64, "__aeabi_unwind_cpp_pr1"),
];

/// What C++ calls at the end of a cleanup, in the place of `_Unwind_Resume`.
pub(super) const END_CLEANUP: Helper = Helper::new(Resume, Type::PTR, "__cxa_end_cleanup");

/// The run-time ABI's helpers take floats in core registers, whatever the convention around them.
macro_rules! helpers {
    ($($make:ident($($argument:expr),*) $name:literal $(.$method:ident)?;)*) => {
        &[
            $(Helper::$make($($argument,)* $name).soft_float()$(.$method())?,)*
            // Embedded C libraries lack `roundeven`, and in the default rounding mode these do the same.
            Helper::new(FRoundEven, Type::F32, "rintf"), Helper::new(FRoundEven, Type::F64, "rint"),
            THREAD_POINTER, END_CLEANUP, PERSONALITIES[0], PERSONALITIES[1],
        ]
    };
}

pub(crate) static HELPERS: &[Helper] = {
    use FloatCond::{Oeq, Oge, Ogt, Ole, Olt, Uno};
    const F16: Type = Type::F16;
    const F32: Type = Type::F32;
    const F64: Type = Type::F64;
    const I32: Type = Type::I32;
    const I64: Type = Type::I64;
    helpers! {
        new(SDiv, I64) "__aeabi_ldivmod";        new(SRem, I64) "__aeabi_ldivmod".second_result;
        new(UDiv, I64) "__aeabi_uldivmod";       new(URem, I64) "__aeabi_uldivmod".second_result;

        new(FAdd, F64) "__aeabi_dadd";           new(FAdd, F32) "__aeabi_fadd";
        new(FSub, F64) "__aeabi_dsub";           new(FSub, F32) "__aeabi_fsub";
        new(FMul, F64) "__aeabi_dmul";           new(FMul, F32) "__aeabi_fmul";
        new(FDiv, F64) "__aeabi_ddiv";           new(FDiv, F32) "__aeabi_fdiv";
        compare(Oeq, F64) "__aeabi_dcmpeq";      compare(Oeq, F32) "__aeabi_fcmpeq";
        compare(Olt, F64) "__aeabi_dcmplt";      compare(Olt, F32) "__aeabi_fcmplt";
        compare(Ole, F64) "__aeabi_dcmple";      compare(Ole, F32) "__aeabi_fcmple";
        compare(Oge, F64) "__aeabi_dcmpge";      compare(Oge, F32) "__aeabi_fcmpge";
        compare(Ogt, F64) "__aeabi_dcmpgt";      compare(Ogt, F32) "__aeabi_fcmpgt";
        compare(Uno, F64) "__aeabi_dcmpun";      compare(Uno, F32) "__aeabi_fcmpun";

        cast(FpToSi, I32, F64) "__aeabi_d2iz";   cast(FpToSi, I32, F32) "__aeabi_f2iz";
        cast(FpToUi, I32, F64) "__aeabi_d2uiz";  cast(FpToUi, I32, F32) "__aeabi_f2uiz";
        cast(FpToSi, I64, F64) "__aeabi_d2lz";   cast(FpToSi, I64, F32) "__aeabi_f2lz";
        cast(FpToUi, I64, F64) "__aeabi_d2ulz";  cast(FpToUi, I64, F32) "__aeabi_f2ulz";
        cast(SiToFp, F64, I32) "__aeabi_i2d";    cast(SiToFp, F32, I32) "__aeabi_i2f";
        cast(UiToFp, F64, I32) "__aeabi_ui2d";   cast(UiToFp, F32, I32) "__aeabi_ui2f";
        cast(SiToFp, F64, I64) "__aeabi_l2d";    cast(SiToFp, F32, I64) "__aeabi_l2f";
        cast(UiToFp, F64, I64) "__aeabi_ul2d";   cast(UiToFp, F32, I64) "__aeabi_ul2f";
        cast(FpExt, F64, F32) "__aeabi_f2d";     cast(FpTrunc, F32, F64) "__aeabi_d2f";
        cast(FpExt, F32, F16) "__gnu_h2f_ieee";  cast(FpTrunc, F16, F32) "__gnu_f2h_ieee";
        cast(FpTrunc, F16, F64) "__gnu_d2h_ieee";

    }
};

/// Thumb-2 under the AAPCS.
pub static LEGALITY: Legality = Legality {
    registers: &[(Features::FP.bits(), TypeSet::F32), (Features::FP64.bits(), TypeSet::F64)],
    helpers: if MORE { HELPERS } else { &[] },
    long_double: Type::F64,
    hard_float: is_hard_float,
    result_registers: [4, 16],
    custom: |cursor| match cursor.inst().opcode {
        #[cfg(feature = "rare-operations")]
        Intrinsic | IntrinsicEffects => super::intrinsics::split(cursor),
        _ => cursor.refuse(),
    },
    ..Legality::new(legality_table!(ROWS, BASE; SCOPE), super::calls::AAPCS.word)
};
