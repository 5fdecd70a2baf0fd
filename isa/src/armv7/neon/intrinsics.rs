//! The intrinsics of Advanced SIMD, under LLVM's names and in their order. A constant has the name of AArch64's that does
//! the same, though one may serve floats too.
//!
//! Those that can saturate also set a flag in FPSCR, and so may not run ahead of need. LLVM spells a shift by a constant
//! as one by a vector, which is negative for the right; the last rows take the number itself.

use crate::Type;
use tablature_isa_macros::intrinsics::Argument;
use tablature_isa_macros::typing::Domain;
use tablature_isa_macros::typing::prelude::{I32, PTR, only};

const TO: Argument = PTR.no_capture().write_only();
const FROM: Argument = PTR.no_capture().read_only();
/// A promise, which the lowerer has no use for.
const ALIGN: Argument = I32.constant();

macro_rules! domains {
    ($($name:ident = $($ty:ident)+;)*) => { $(const $name: Domain = only(&[$(Type::$ty),+]);)* };
}

domains! {
    REGISTER        = I8X8 I16X4 I32X2 I64X1 F32X2 I8X16 I16X8 I32X4 I64X2 F32X4;
    FIELD           = I8X8 I16X4 I32X2 I64X1 F32X2 I8X16 I16X8 I32X4 F32X4;
    INT_VECTOR      = I8X8 I16X4 I32X2 I64X1 I8X16 I16X8 I32X4 I64X2;
    NARROW          = I8X8 I16X4 I32X2 I8X16 I16X8 I32X4;
    NARROW_OR_FLOAT = I8X8 I16X4 I32X2 F32X2 I8X16 I16X8 I32X4 F32X4;
    SHORT           = I8X8 I16X4 I32X2;
    SHORT_OR_FLOAT  = I8X8 I16X4 I32X2 F32X2;
    LONG            = I16X8 I32X4 I64X2;
    BYTES           = I8X8 I8X16;
    DOUBLING        = I16X4 I32X2 I16X8 I32X4;
    WORD_VECTOR     = I32X2 I32X4;
    WORD_OR_FLOAT   = I32X2 F32X2 I32X4 F32X4;
    SINGLES         = F32X2 F32X4;
}

tablature_isa_macros::intrinsics! {
    set 9 "arm";

    Sabd       "llvm.arm.neon.vabds"       [T: NARROW_OR_FLOAT] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Uabd       "llvm.arm.neon.vabdu"       [T: NARROW] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Abs        "llvm.arm.neon.vabs"        [T: NARROW] (T) -> (T) [SPECULATABLE] feature("neon");
    Facge      "llvm.arm.neon.vacge"       [T: SINGLES] (T, T) -> (int(T)) [SPECULATABLE] feature("neon");
    Facgt      "llvm.arm.neon.vacgt"       [T: SINGLES] (T, T) -> (int(T)) [SPECULATABLE] feature("neon");
    Bsl        "llvm.arm.neon.vbsl"        [T: REGISTER] (T, T, T) -> (T) [SPECULATABLE] feature("neon");
    Cls        "llvm.arm.neon.vcls"        [T: NARROW] (T) -> (T) [SPECULATABLE] feature("neon");
    Vcvtfp2fxs "llvm.arm.neon.vcvtfp2fxs"  [T: WORD_VECTOR, U: SINGLES.like(T)] (U, I32.right_shift(T)) -> (T)
               [SPECULATABLE] feature("neon");
    Vcvtfp2fxu "llvm.arm.neon.vcvtfp2fxu"  [T: WORD_VECTOR, U: SINGLES.like(T)] (U, I32.right_shift(T)) -> (T)
               [SPECULATABLE] feature("neon");
    Vcvtfp2hf  "llvm.arm.neon.vcvtfp2hf"   [] (F32X4) -> (I16X4) [SPECULATABLE] feature("neon");
    Vcvtfxs2fp "llvm.arm.neon.vcvtfxs2fp"  [T: SINGLES, U: WORD_VECTOR.like(T)] (U, I32.right_shift(U)) -> (T)
               [SPECULATABLE] feature("neon");
    Vcvtfxu2fp "llvm.arm.neon.vcvtfxu2fp"  [T: SINGLES, U: WORD_VECTOR.like(T)] (U, I32.right_shift(U)) -> (T)
               [SPECULATABLE] feature("neon");
    Vcvthf2fp  "llvm.arm.neon.vcvthf2fp"   [] (I16X4) -> (F32X4) [SPECULATABLE] feature("neon");
    Shadd      "llvm.arm.neon.vhadds"      [T: NARROW] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Uhadd      "llvm.arm.neon.vhaddu"      [T: NARROW] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Shsub      "llvm.arm.neon.vhsubs"      [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Uhsub      "llvm.arm.neon.vhsubu"      [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Ld1        "llvm.arm.neon.vld1"        [T: REGISTER] (FROM, ALIGN) -> (T) [] reads(ARGUMENT) feature("neon");
    Ld1x2      "llvm.arm.neon.vld1x2"      [T: REGISTER] (FROM) -> (T, T) [] reads(ARGUMENT) feature("neon");
    Ld1x3      "llvm.arm.neon.vld1x3"      [T: REGISTER] (FROM) -> (T, T, T) [] reads(ARGUMENT) feature("neon");
    Ld1x4      "llvm.arm.neon.vld1x4"      [T: REGISTER] (FROM) -> (T, T, T, T) [] reads(ARGUMENT) feature("neon");
    Ld2        "llvm.arm.neon.vld2"        [T: FIELD] (FROM, ALIGN) -> (T, T) [] reads(ARGUMENT) feature("neon");
    Ld2r       "llvm.arm.neon.vld2dup"     [T: FIELD] (FROM, ALIGN) -> (T, T) [] reads(ARGUMENT) feature("neon");
    Ld2lane    "llvm.arm.neon.vld2lane"    [T: NARROW_OR_FLOAT] (FROM, T, T, I32.lane_of(T), ALIGN) -> (T, T)
               [] reads(ARGUMENT) feature("neon");
    Ld3        "llvm.arm.neon.vld3"        [T: FIELD] (FROM, ALIGN) -> (T, T, T) [] reads(ARGUMENT) feature("neon");
    Ld3r       "llvm.arm.neon.vld3dup"     [T: FIELD] (FROM, ALIGN) -> (T, T, T) [] reads(ARGUMENT) feature("neon");
    Ld3lane    "llvm.arm.neon.vld3lane"    [T: NARROW_OR_FLOAT] (FROM, T, T, T, I32.lane_of(T), ALIGN) -> (T, T, T)
               [] reads(ARGUMENT) feature("neon");
    Ld4        "llvm.arm.neon.vld4"        [T: FIELD] (FROM, ALIGN) -> (T, T, T, T) [] reads(ARGUMENT) feature("neon");
    Ld4r       "llvm.arm.neon.vld4dup"     [T: FIELD] (FROM, ALIGN) -> (T, T, T, T) [] reads(ARGUMENT) feature("neon");
    Ld4lane    "llvm.arm.neon.vld4lane"    [T: NARROW_OR_FLOAT] (FROM, T, T, T, T, I32.lane_of(T), ALIGN) -> (T, T, T, T)
               [] reads(ARGUMENT) feature("neon");
    Smax       "llvm.arm.neon.vmaxs"       [T: NARROW_OR_FLOAT] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Umax       "llvm.arm.neon.vmaxu"       [T: NARROW] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Smin       "llvm.arm.neon.vmins"       [T: NARROW_OR_FLOAT] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Umin       "llvm.arm.neon.vminu"       [T: NARROW] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Pmull      "llvm.arm.neon.vmullp"      [T: only(&[Type::I16X8])] (I8X8, I8X8) -> (T)
               [SPECULATABLE COMMUTATIVE] feature("neon");
    Smull      "llvm.arm.neon.vmulls"      [T: LONG] (half(T), half(T)) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Umull      "llvm.arm.neon.vmullu"      [T: LONG] (half(T), half(T)) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Pmul       "llvm.arm.neon.vmulp"       [T: BYTES] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Sadalp     "llvm.arm.neon.vpadals"     [T: INT_VECTOR, U: NARROW.sized(T)] (T, U) -> (T) [SPECULATABLE] feature("neon");
    Uadalp     "llvm.arm.neon.vpadalu"     [T: INT_VECTOR, U: NARROW.sized(T)] (T, U) -> (T) [SPECULATABLE] feature("neon");
    Addp       "llvm.arm.neon.vpadd"       [T: SHORT_OR_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Saddlp     "llvm.arm.neon.vpaddls"     [T: INT_VECTOR, U: NARROW.sized(T)] (U) -> (T) [SPECULATABLE] feature("neon");
    Uaddlp     "llvm.arm.neon.vpaddlu"     [T: INT_VECTOR, U: NARROW.sized(T)] (U) -> (T) [SPECULATABLE] feature("neon");
    Smaxp      "llvm.arm.neon.vpmaxs"      [T: SHORT_OR_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Umaxp      "llvm.arm.neon.vpmaxu"      [T: SHORT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Sminp      "llvm.arm.neon.vpmins"      [T: SHORT_OR_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Uminp      "llvm.arm.neon.vpminu"      [T: SHORT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Sqabs      "llvm.arm.neon.vqabs"       [T: NARROW] (T) -> (T) [] feature("neon");
    Sqdmulh    "llvm.arm.neon.vqdmulh"     [T: DOUBLING] (T, T) -> (T) [COMMUTATIVE] feature("neon");
    Sqdmull    "llvm.arm.neon.vqdmull"     [T: only(&[Type::I32X4, Type::I64X2])] (half(T), half(T)) -> (T)
               [COMMUTATIVE] feature("neon");
    Sqxtn      "llvm.arm.neon.vqmovns"     [T: SHORT] (double(T)) -> (T) [] feature("neon");
    Sqxtun     "llvm.arm.neon.vqmovnsu"    [T: SHORT] (double(T)) -> (T) [] feature("neon");
    Uqxtn      "llvm.arm.neon.vqmovnu"     [T: SHORT] (double(T)) -> (T) [] feature("neon");
    Sqneg      "llvm.arm.neon.vqneg"       [T: NARROW] (T) -> (T) [] feature("neon");
    Sqrdmulh   "llvm.arm.neon.vqrdmulh"    [T: DOUBLING] (T, T) -> (T) [COMMUTATIVE] feature("neon");
    SqrshrnBy  "llvm.arm.neon.vqrshiftns"  [T: SHORT] (double(T), double(T)) -> (T) [] feature("neon");
    SqrshrunBy "llvm.arm.neon.vqrshiftnsu" [T: SHORT] (double(T), double(T)) -> (T) [] feature("neon");
    UqrshrnBy  "llvm.arm.neon.vqrshiftnu"  [T: SHORT] (double(T), double(T)) -> (T) [] feature("neon");
    Sqrshl     "llvm.arm.neon.vqrshifts"   [T: INT_VECTOR] (T, T) -> (T) [] feature("neon");
    Uqrshl     "llvm.arm.neon.vqrshiftu"   [T: INT_VECTOR] (T, T) -> (T) [] feature("neon");
    SqshrnBy   "llvm.arm.neon.vqshiftns"   [T: SHORT] (double(T), double(T)) -> (T) [] feature("neon");
    SqshrunBy  "llvm.arm.neon.vqshiftnsu"  [T: SHORT] (double(T), double(T)) -> (T) [] feature("neon");
    UqshrnBy   "llvm.arm.neon.vqshiftnu"   [T: SHORT] (double(T), double(T)) -> (T) [] feature("neon");
    Sqshl      "llvm.arm.neon.vqshifts"    [T: INT_VECTOR] (T, T) -> (T) [] feature("neon");
    Sqshlu     "llvm.arm.neon.vqshiftsu"   [T: INT_VECTOR] (T, T) -> (T) [] feature("neon");
    Uqshl      "llvm.arm.neon.vqshiftu"    [T: INT_VECTOR] (T, T) -> (T) [] feature("neon");
    Raddhn     "llvm.arm.neon.vraddhn"     [T: SHORT] (double(T), double(T)) -> (T) [SPECULATABLE] feature("neon");
    Urecpe     "llvm.arm.neon.vrecpe"      [T: WORD_OR_FLOAT] (T) -> (T) [SPECULATABLE] feature("neon");
    Frecps     "llvm.arm.neon.vrecps"      [T: SINGLES] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Srhadd     "llvm.arm.neon.vrhadds"     [T: NARROW] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    Urhadd     "llvm.arm.neon.vrhaddu"     [T: NARROW] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] feature("neon");
    RshrnBy    "llvm.arm.neon.vrshiftn"    [T: SHORT] (double(T), double(T)) -> (T) [SPECULATABLE] feature("neon");
    Srshl      "llvm.arm.neon.vrshifts"    [T: INT_VECTOR] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Urshl      "llvm.arm.neon.vrshiftu"    [T: INT_VECTOR] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Ursqrte    "llvm.arm.neon.vrsqrte"     [T: WORD_OR_FLOAT] (T) -> (T) [SPECULATABLE] feature("neon");
    Frsqrts    "llvm.arm.neon.vrsqrts"     [T: SINGLES] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Rsubhn     "llvm.arm.neon.vrsubhn"     [T: SHORT] (double(T), double(T)) -> (T) [SPECULATABLE] feature("neon");
    ShiftIn    "llvm.arm.neon.vshiftins"   [T: INT_VECTOR] (T, T, T) -> (T) [SPECULATABLE] feature("neon");
    Sshl       "llvm.arm.neon.vshifts"     [T: INT_VECTOR] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Ushl       "llvm.arm.neon.vshiftu"     [T: INT_VECTOR] (T, T) -> (T) [SPECULATABLE] feature("neon");
    St1        "llvm.arm.neon.vst1"        [T: REGISTER] (TO, T, ALIGN) -> () [] writes(ARGUMENT) feature("neon");
    St1x2      "llvm.arm.neon.vst1x2"      [T: REGISTER] (TO, T, T) -> () [] writes(ARGUMENT) feature("neon");
    St1x3      "llvm.arm.neon.vst1x3"      [T: REGISTER] (TO, T, T, T) -> () [] writes(ARGUMENT) feature("neon");
    St1x4      "llvm.arm.neon.vst1x4"      [T: REGISTER] (TO, T, T, T, T) -> () [] writes(ARGUMENT) feature("neon");
    St2        "llvm.arm.neon.vst2"        [T: FIELD] (TO, T, T, ALIGN) -> () [] writes(ARGUMENT) feature("neon");
    St2lane    "llvm.arm.neon.vst2lane"    [T: NARROW_OR_FLOAT] (TO, T, T, I32.lane_of(T), ALIGN) -> ()
               [] writes(ARGUMENT) feature("neon");
    St3        "llvm.arm.neon.vst3"        [T: FIELD] (TO, T, T, T, ALIGN) -> () [] writes(ARGUMENT) feature("neon");
    St3lane    "llvm.arm.neon.vst3lane"    [T: NARROW_OR_FLOAT] (TO, T, T, T, I32.lane_of(T), ALIGN) -> ()
               [] writes(ARGUMENT) feature("neon");
    St4        "llvm.arm.neon.vst4"        [T: FIELD] (TO, T, T, T, T, ALIGN) -> () [] writes(ARGUMENT) feature("neon");
    St4lane    "llvm.arm.neon.vst4lane"    [T: NARROW_OR_FLOAT] (TO, T, T, T, T, I32.lane_of(T), ALIGN) -> ()
               [] writes(ARGUMENT) feature("neon");
    Tbl1       "llvm.arm.neon.vtbl1"       [] (I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Tbl2       "llvm.arm.neon.vtbl2"       [] (I8X8, I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Tbl3       "llvm.arm.neon.vtbl3"       [] (I8X8, I8X8, I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Tbl4       "llvm.arm.neon.vtbl4"       [] (I8X8, I8X8, I8X8, I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Tbx1       "llvm.arm.neon.vtbx1"       [] (I8X8, I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Tbx2       "llvm.arm.neon.vtbx2"       [] (I8X8, I8X8, I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Tbx3       "llvm.arm.neon.vtbx3"       [] (I8X8, I8X8, I8X8, I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Tbx4       "llvm.arm.neon.vtbx4"       [] (I8X8, I8X8, I8X8, I8X8, I8X8, I8X8) -> (I8X8) [SPECULATABLE] feature("neon");
    Rshrn      "tablature.arm.rshrn.n"     [T: SHORT] (double(T), I32.right_shift(T)) -> (T) [SPECULATABLE] feature("neon");
    ShlN       "tablature.arm.shl.n"       [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T) [SPECULATABLE] feature("neon");
    Vsli       "tablature.arm.sli.n"       [T: INT_VECTOR] (T, T, I32.left_shift(T)) -> (T) [SPECULATABLE] feature("neon");
    Sqrshrn    "tablature.arm.sqrshrn.n"   [T: SHORT] (double(T), I32.right_shift(T)) -> (T) [] feature("neon");
    Sqrshrun   "tablature.arm.sqrshrun.n"  [T: SHORT] (double(T), I32.right_shift(T)) -> (T) [] feature("neon");
    SqshlN     "tablature.arm.sqshl.n"     [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T) [] feature("neon");
    SqshluN    "tablature.arm.sqshlu.n"    [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T) [] feature("neon");
    Sqshrn     "tablature.arm.sqshrn.n"    [T: SHORT] (double(T), I32.right_shift(T)) -> (T) [] feature("neon");
    Sqshrun    "tablature.arm.sqshrun.n"   [T: SHORT] (double(T), I32.right_shift(T)) -> (T) [] feature("neon");
    Vsri       "tablature.arm.sri.n"       [T: INT_VECTOR] (T, T, I32.right_shift(T)) -> (T) [SPECULATABLE] feature("neon");
    SrshrN     "tablature.arm.srshr.n"     [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T) [SPECULATABLE] feature("neon");
    SshrN      "tablature.arm.sshr.n"      [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T) [SPECULATABLE] feature("neon");
    Uqrshrn    "tablature.arm.uqrshrn.n"   [T: SHORT] (double(T), I32.right_shift(T)) -> (T) [] feature("neon");
    UqshlN     "tablature.arm.uqshl.n"     [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T) [] feature("neon");
    Uqshrn     "tablature.arm.uqshrn.n"    [T: SHORT] (double(T), I32.right_shift(T)) -> (T) [] feature("neon");
    UrshrN     "tablature.arm.urshr.n"     [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T) [SPECULATABLE] feature("neon");
    UshrN      "tablature.arm.ushr.n"      [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T) [SPECULATABLE] feature("neon");
}
