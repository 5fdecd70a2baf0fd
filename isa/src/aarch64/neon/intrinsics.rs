//! The intrinsics of Advanced SIMD, under LLVM's names and in their order.
//!
//! Those that can saturate also set a flag in FPSR, and so may not run ahead of need. As in LLVM, one whose result is
//! unused is still dropped. LLVM spells a shift by a constant as one by a vector; the last rows take the number itself.

use crate::{Type, TypeSet};
use tablature_isa_macros::intrinsics::Argument;
use tablature_isa_macros::typing::Domain;
use tablature_isa_macros::typing::prelude::{PTR, only};

const TO: Argument = PTR.no_capture().write_only();
const FROM: Argument = PTR.no_capture().read_only();

const INTEGER_VECTORS: TypeSet = TypeSet::span(Type::I8X8, Type::I64X1).or(TypeSet::span(Type::I8X16, Type::I64X2));

const REGISTER: Domain = Domain::of(TypeSet::V64.or(TypeSet::V128));
const INT_VECTOR: Domain = Domain::of(INTEGER_VECTORS);
const ANY_INT: Domain = Domain::of(INTEGER_VECTORS.or(TypeSet::I32).or(TypeSet::I64));
const NARROW: Domain = Domain::of(INTEGER_VECTORS.without(TypeSet::I64X1.or(TypeSet::I64X2)));
const WORD: Domain = only(&[Type::I32, Type::I64]);
const BYTES: Domain = only(&[Type::I8X8, Type::I8X16]);
const LONG: Domain = only(&[Type::I16X8, Type::I32X4, Type::I64X2]);
const SHORT: Domain = only(&[Type::I8X8, Type::I16X4, Type::I32X2]);
const SHORT_OR_I32: Domain = only(&[Type::I8X8, Type::I16X4, Type::I32X2, Type::I32]);
const DOUBLING: Domain = only(&[Type::I16X4, Type::I16X8, Type::I32X2, Type::I32X4, Type::I32]);
const FLOAT_PAIRS: Domain = only(&[Type::F16X4, Type::F16X8, Type::F32X2, Type::F32X4, Type::F64X2]);
const ANY_FLOAT: Domain = only(&[
    Type::F16,
    Type::F16X4,
    Type::F16X8,
    Type::F32,
    Type::F64,
    Type::F32X2,
    Type::F64X1,
    Type::F32X4,
    Type::F64X2,
]);

tablature_isa_macros::intrinsics! {
    set 2 "aarch64";

    Abs             "llvm.aarch64.neon.abs"          [T: ANY_INT] (T) -> (T) [SPECULATABLE] feature("neon");
    Addp            "llvm.aarch64.neon.addp"         [T: INT_VECTOR] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Cls             "llvm.aarch64.neon.cls"          [T: NARROW] (T) -> (T) [SPECULATABLE] feature("neon");
    Fabd            "llvm.aarch64.neon.fabd"         [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Facge           "llvm.aarch64.neon.facge"        [T: ANY_FLOAT] (T, T) -> (int(T)) [SPECULATABLE] feature("neon");
    Facgt           "llvm.aarch64.neon.facgt"        [T: ANY_FLOAT] (T, T) -> (int(T)) [SPECULATABLE] feature("neon");
    Faddp           "llvm.aarch64.neon.faddp"        [T: FLOAT_PAIRS] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Faddv           "llvm.aarch64.neon.faddv"        [T: FLOAT_PAIRS] (T) -> (lane(T)) [SPECULATABLE] feature("neon");
    Fcvtas          "llvm.aarch64.neon.fcvtas"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtau          "llvm.aarch64.neon.fcvtau"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtms          "llvm.aarch64.neon.fcvtms"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtmu          "llvm.aarch64.neon.fcvtmu"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtns          "llvm.aarch64.neon.fcvtns"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtnu          "llvm.aarch64.neon.fcvtnu"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtps          "llvm.aarch64.neon.fcvtps"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtpu          "llvm.aarch64.neon.fcvtpu"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtxn          "llvm.aarch64.neon.fcvtxn"       [T: only(&[Type::F32X2])] (F64X2) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtzs          "llvm.aarch64.neon.fcvtzs"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fcvtzu          "llvm.aarch64.neon.fcvtzu"       [T: ANY_INT, U: ANY_FLOAT.like(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Fmax            "llvm.aarch64.neon.fmax"         [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fmaxnm          "llvm.aarch64.neon.fmaxnm"       [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fmaxnmp         "llvm.aarch64.neon.fmaxnmp"      [T: FLOAT_PAIRS] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fmaxnmv         "llvm.aarch64.neon.fmaxnmv"      [T: FLOAT_PAIRS] (T) -> (lane(T)) [SPECULATABLE] feature("neon");
    Fmaxp           "llvm.aarch64.neon.fmaxp"        [T: FLOAT_PAIRS] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fmaxv           "llvm.aarch64.neon.fmaxv"        [T: FLOAT_PAIRS] (T) -> (lane(T)) [SPECULATABLE] feature("neon");
    Fmin            "llvm.aarch64.neon.fmin"         [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fminnm          "llvm.aarch64.neon.fminnm"       [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fminnmp         "llvm.aarch64.neon.fminnmp"      [T: FLOAT_PAIRS] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fminnmv         "llvm.aarch64.neon.fminnmv"      [T: FLOAT_PAIRS] (T) -> (lane(T)) [SPECULATABLE] feature("neon");
    Fminp           "llvm.aarch64.neon.fminp"        [T: FLOAT_PAIRS] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Fminv           "llvm.aarch64.neon.fminv"        [T: FLOAT_PAIRS] (T) -> (lane(T)) [SPECULATABLE] feature("neon");
    Fmulx           "llvm.aarch64.neon.fmulx"        [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Frecpe          "llvm.aarch64.neon.frecpe"       [T: ANY_FLOAT] (T) -> (T) [SPECULATABLE] feature("neon");
    Frecps          "llvm.aarch64.neon.frecps"       [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Frecpx          "llvm.aarch64.neon.frecpx"       [T: only(&[Type::F16, Type::F32, Type::F64])] (T) -> (T)
                    [SPECULATABLE] feature("neon");
    Frsqrte         "llvm.aarch64.neon.frsqrte"      [T: ANY_FLOAT] (T) -> (T) [SPECULATABLE] feature("neon");
    Frsqrts         "llvm.aarch64.neon.frsqrts"      [T: ANY_FLOAT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Ld1x2           "llvm.aarch64.neon.ld1x2"        [T: REGISTER] (FROM) -> (T, T) [] reads(ARGUMENT) feature("neon");
    Ld1x3           "llvm.aarch64.neon.ld1x3"        [T: REGISTER] (FROM) -> (T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld1x4           "llvm.aarch64.neon.ld1x4"        [T: REGISTER] (FROM) -> (T, T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld2             "llvm.aarch64.neon.ld2"          [T: REGISTER] (FROM) -> (T, T) [] reads(ARGUMENT) feature("neon");
    Ld2lane         "llvm.aarch64.neon.ld2lane"      [T: REGISTER] (T, T, I64.lane_of(T), FROM) -> (T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld2r            "llvm.aarch64.neon.ld2r"         [T: REGISTER] (FROM) -> (T, T) [] reads(ARGUMENT) feature("neon");
    Ld3             "llvm.aarch64.neon.ld3"          [T: REGISTER] (FROM) -> (T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld3lane         "llvm.aarch64.neon.ld3lane"      [T: REGISTER] (T, T, T, I64.lane_of(T), FROM) -> (T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld3r            "llvm.aarch64.neon.ld3r"         [T: REGISTER] (FROM) -> (T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld4             "llvm.aarch64.neon.ld4"          [T: REGISTER] (FROM) -> (T, T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld4lane         "llvm.aarch64.neon.ld4lane"      [T: REGISTER] (T, T, T, T, I64.lane_of(T), FROM) -> (T, T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Ld4r            "llvm.aarch64.neon.ld4r"         [T: REGISTER] (FROM) -> (T, T, T, T)
                    [] reads(ARGUMENT) feature("neon");
    Pmul            "llvm.aarch64.neon.pmul"         [T: BYTES] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Pmull           "llvm.aarch64.neon.pmull"        [T: only(&[Type::I16X8])] (I8X8, I8X8) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Raddhn          "llvm.aarch64.neon.raddhn"       [T: SHORT] (double(T), double(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    Rshrn           "llvm.aarch64.neon.rshrn"        [T: SHORT] (double(T), I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    Rsubhn          "llvm.aarch64.neon.rsubhn"       [T: SHORT] (double(T), double(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    Sabd            "llvm.aarch64.neon.sabd"         [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Saddlp          "llvm.aarch64.neon.saddlp"       [T: INT_VECTOR, U: NARROW.sized(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Saddlv          "llvm.aarch64.neon.saddlv"       [T: WORD, U: NARROW] (U) -> (T) [SPECULATABLE] feature("neon");
    Saddv           "llvm.aarch64.neon.saddv"        [T: WORD, U: INT_VECTOR] (U) -> (T) [SPECULATABLE] feature("neon");
    ScalarSqxtn     "llvm.aarch64.neon.scalar.sqxtn" [T: only(&[Type::I32])] (I64) -> (T) [] feature("neon");
    ScalarSqxtun    "llvm.aarch64.neon.scalar.sqxtun" [T: only(&[Type::I32])] (I64) -> (T) [] feature("neon");
    ScalarUqxtn     "llvm.aarch64.neon.scalar.uqxtn" [T: only(&[Type::I32])] (I64) -> (T) [] feature("neon");
    Shadd           "llvm.aarch64.neon.shadd"        [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Shsub           "llvm.aarch64.neon.shsub"        [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Smax            "llvm.aarch64.neon.smax"         [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Smaxp           "llvm.aarch64.neon.smaxp"        [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Smaxv           "llvm.aarch64.neon.smaxv"        [T: WORD, U: NARROW] (U) -> (T) [SPECULATABLE] feature("neon");
    Smin            "llvm.aarch64.neon.smin"         [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Sminp           "llvm.aarch64.neon.sminp"        [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Sminv           "llvm.aarch64.neon.sminv"        [T: WORD, U: NARROW] (U) -> (T) [SPECULATABLE] feature("neon");
    Smull           "llvm.aarch64.neon.smull"        [T: LONG] (half(T), half(T)) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Sqabs           "llvm.aarch64.neon.sqabs"        [T: ANY_INT] (T) -> (T) [] feature("neon");
    Sqadd           "llvm.aarch64.neon.sqadd"        [T: ANY_INT] (T, T) -> (T) [COMMUTATIVE] feature("neon");
    Sqdmulh         "llvm.aarch64.neon.sqdmulh"      [T: DOUBLING] (T, T) -> (T) [COMMUTATIVE] feature("neon");
    SqdmulhLane     "llvm.aarch64.neon.sqdmulh.lane" [T: DOUBLING, U: DOUBLING.laned(T)] (T, U, I32.lane_of(U)) -> (T)
                    [] feature("neon");
    SqdmulhLaneq    "llvm.aarch64.neon.sqdmulh.laneq" [T: DOUBLING, U: DOUBLING.laned(T)] (T, U, I32.lane_of(U)) -> (T)
                    [] feature("neon");
    Sqdmull         "llvm.aarch64.neon.sqdmull"      [T: only(&[Type::I32X4, Type::I64X2])] (half(T), half(T)) -> (T)
                    [COMMUTATIVE] feature("neon");
    SqdmullsScalar  "llvm.aarch64.neon.sqdmulls.scalar" [] (I32, I32) -> (I64) [COMMUTATIVE] feature("neon");
    Sqneg           "llvm.aarch64.neon.sqneg"        [T: ANY_INT] (T) -> (T) [] feature("neon");
    Sqrdmulh        "llvm.aarch64.neon.sqrdmulh"     [T: DOUBLING] (T, T) -> (T) [COMMUTATIVE] feature("neon");
    SqrdmulhLane    "llvm.aarch64.neon.sqrdmulh.lane" [T: DOUBLING, U: DOUBLING.laned(T)] (T, U, I32.lane_of(U)) -> (T)
                    [] feature("neon");
    SqrdmulhLaneq   "llvm.aarch64.neon.sqrdmulh.laneq" [T: DOUBLING, U: DOUBLING.laned(T)] (T, U, I32.lane_of(U)) -> (T)
                    [] feature("neon");
    Sqrshl          "llvm.aarch64.neon.sqrshl"       [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Sqrshrn         "llvm.aarch64.neon.sqrshrn"      [T: SHORT_OR_I32] (double(T), I32.right_shift(T)) -> (T)
                    [] feature("neon");
    Sqrshrun        "llvm.aarch64.neon.sqrshrun"     [T: SHORT_OR_I32] (double(T), I32.right_shift(T)) -> (T)
                    [] feature("neon");
    Sqshl           "llvm.aarch64.neon.sqshl"        [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Sqshlu          "llvm.aarch64.neon.sqshlu"       [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Sqshrn          "llvm.aarch64.neon.sqshrn"       [T: SHORT_OR_I32] (double(T), I32.right_shift(T)) -> (T)
                    [] feature("neon");
    Sqshrun         "llvm.aarch64.neon.sqshrun"      [T: SHORT_OR_I32] (double(T), I32.right_shift(T)) -> (T)
                    [] feature("neon");
    Sqsub           "llvm.aarch64.neon.sqsub"        [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Sqxtn           "llvm.aarch64.neon.sqxtn"        [T: SHORT] (double(T)) -> (T) [] feature("neon");
    Sqxtun          "llvm.aarch64.neon.sqxtun"       [T: SHORT] (double(T)) -> (T) [] feature("neon");
    Srhadd          "llvm.aarch64.neon.srhadd"       [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Srshl           "llvm.aarch64.neon.srshl"        [T: ANY_INT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Sshl            "llvm.aarch64.neon.sshl"         [T: ANY_INT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    St1x2           "llvm.aarch64.neon.st1x2"        [T: REGISTER] (T, T, TO) -> () [] writes(ARGUMENT) feature("neon");
    St1x3           "llvm.aarch64.neon.st1x3"        [T: REGISTER] (T, T, T, TO) -> ()
                    [] writes(ARGUMENT) feature("neon");
    St1x4           "llvm.aarch64.neon.st1x4"        [T: REGISTER] (T, T, T, T, TO) -> ()
                    [] writes(ARGUMENT) feature("neon");
    St2             "llvm.aarch64.neon.st2"          [T: REGISTER] (T, T, TO) -> () [] writes(ARGUMENT) feature("neon");
    St2lane         "llvm.aarch64.neon.st2lane"      [T: REGISTER] (T, T, I64.lane_of(T), TO) -> ()
                    [] writes(ARGUMENT) feature("neon");
    St3             "llvm.aarch64.neon.st3"          [T: REGISTER] (T, T, T, TO) -> ()
                    [] writes(ARGUMENT) feature("neon");
    St3lane         "llvm.aarch64.neon.st3lane"      [T: REGISTER] (T, T, T, I64.lane_of(T), TO) -> ()
                    [] writes(ARGUMENT) feature("neon");
    St4             "llvm.aarch64.neon.st4"          [T: REGISTER] (T, T, T, T, TO) -> ()
                    [] writes(ARGUMENT) feature("neon");
    St4lane         "llvm.aarch64.neon.st4lane"      [T: REGISTER] (T, T, T, T, I64.lane_of(T), TO) -> ()
                    [] writes(ARGUMENT) feature("neon");
    Suqadd          "llvm.aarch64.neon.suqadd"       [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Tbl1            "llvm.aarch64.neon.tbl1"         [T: BYTES] (I8X16, T) -> (T) [SPECULATABLE] feature("neon");
    Tbl2            "llvm.aarch64.neon.tbl2"         [T: BYTES] (I8X16, I8X16, T) -> (T) [SPECULATABLE] feature("neon");
    Tbl3            "llvm.aarch64.neon.tbl3"         [T: BYTES] (I8X16, I8X16, I8X16, T) -> (T)
                    [SPECULATABLE] feature("neon");
    Tbl4            "llvm.aarch64.neon.tbl4"         [T: BYTES] (I8X16, I8X16, I8X16, I8X16, T) -> (T)
                    [SPECULATABLE] feature("neon");
    Tbx1            "llvm.aarch64.neon.tbx1"         [T: BYTES] (T, I8X16, T) -> (T) [SPECULATABLE] feature("neon");
    Tbx2            "llvm.aarch64.neon.tbx2"         [T: BYTES] (T, I8X16, I8X16, T) -> (T)
                    [SPECULATABLE] feature("neon");
    Tbx3            "llvm.aarch64.neon.tbx3"         [T: BYTES] (T, I8X16, I8X16, I8X16, T) -> (T)
                    [SPECULATABLE] feature("neon");
    Tbx4            "llvm.aarch64.neon.tbx4"         [T: BYTES] (T, I8X16, I8X16, I8X16, I8X16, T) -> (T)
                    [SPECULATABLE] feature("neon");
    Uabd            "llvm.aarch64.neon.uabd"         [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Uaddlp          "llvm.aarch64.neon.uaddlp"       [T: INT_VECTOR, U: NARROW.sized(T)] (U) -> (T)
                    [SPECULATABLE] feature("neon");
    Uaddlv          "llvm.aarch64.neon.uaddlv"       [T: WORD, U: NARROW] (U) -> (T) [SPECULATABLE] feature("neon");
    Uaddv           "llvm.aarch64.neon.uaddv"        [T: WORD, U: INT_VECTOR] (U) -> (T) [SPECULATABLE] feature("neon");
    Uhadd           "llvm.aarch64.neon.uhadd"        [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Uhsub           "llvm.aarch64.neon.uhsub"        [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Umax            "llvm.aarch64.neon.umax"         [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Umaxp           "llvm.aarch64.neon.umaxp"        [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Umaxv           "llvm.aarch64.neon.umaxv"        [T: WORD, U: NARROW] (U) -> (T) [SPECULATABLE] feature("neon");
    Umin            "llvm.aarch64.neon.umin"         [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Uminp           "llvm.aarch64.neon.uminp"        [T: NARROW] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Uminv           "llvm.aarch64.neon.uminv"        [T: WORD, U: NARROW] (U) -> (T) [SPECULATABLE] feature("neon");
    Umull           "llvm.aarch64.neon.umull"        [T: LONG] (half(T), half(T)) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Uqadd           "llvm.aarch64.neon.uqadd"        [T: ANY_INT] (T, T) -> (T) [COMMUTATIVE] feature("neon");
    Uqrshl          "llvm.aarch64.neon.uqrshl"       [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Uqrshrn         "llvm.aarch64.neon.uqrshrn"      [T: SHORT_OR_I32] (double(T), I32.right_shift(T)) -> (T)
                    [] feature("neon");
    Uqshl           "llvm.aarch64.neon.uqshl"        [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Uqshrn          "llvm.aarch64.neon.uqshrn"       [T: SHORT_OR_I32] (double(T), I32.right_shift(T)) -> (T)
                    [] feature("neon");
    Uqsub           "llvm.aarch64.neon.uqsub"        [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Uqxtn           "llvm.aarch64.neon.uqxtn"        [T: SHORT] (double(T)) -> (T) [] feature("neon");
    Urecpe          "llvm.aarch64.neon.urecpe"       [T: only(&[Type::I32X2, Type::I32X4])] (T) -> (T)
                    [SPECULATABLE] feature("neon");
    Urhadd          "llvm.aarch64.neon.urhadd"       [T: NARROW] (T, T) -> (T)
                    [SPECULATABLE COMMUTATIVE] feature("neon");
    Urshl           "llvm.aarch64.neon.urshl"        [T: ANY_INT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Ursqrte         "llvm.aarch64.neon.ursqrte"      [T: only(&[Type::I32X2, Type::I32X4])] (T) -> (T)
                    [SPECULATABLE] feature("neon");
    Ushl            "llvm.aarch64.neon.ushl"         [T: ANY_INT] (T, T) -> (T) [SPECULATABLE] feature("neon");
    Usqadd          "llvm.aarch64.neon.usqadd"       [T: ANY_INT] (T, T) -> (T) [] feature("neon");
    Vcvtfp2fxs      "llvm.aarch64.neon.vcvtfp2fxs"   [T: ANY_INT, U: ANY_FLOAT.like(T)] (U, I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    Vcvtfp2fxu      "llvm.aarch64.neon.vcvtfp2fxu"   [T: ANY_INT, U: ANY_FLOAT.like(T)] (U, I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    Vcvtfp2hf       "llvm.aarch64.neon.vcvtfp2hf"    [] (F32X4) -> (I16X4) [SPECULATABLE] feature("neon");
    Vcvtfxs2fp      "llvm.aarch64.neon.vcvtfxs2fp"   [T: ANY_FLOAT, U: ANY_INT.like(T)] (U, I32.right_shift(U)) -> (T)
                    [SPECULATABLE] feature("neon");
    Vcvtfxu2fp      "llvm.aarch64.neon.vcvtfxu2fp"   [T: ANY_FLOAT, U: ANY_INT.like(T)] (U, I32.right_shift(U)) -> (T)
                    [SPECULATABLE] feature("neon");
    Vcvthf2fp       "llvm.aarch64.neon.vcvthf2fp"    [] (I16X4) -> (F32X4) [SPECULATABLE] feature("neon");
    Vsli            "llvm.aarch64.neon.vsli"         [T: INT_VECTOR] (T, T, I32.left_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    Vsri            "llvm.aarch64.neon.vsri"         [T: INT_VECTOR] (T, T, I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    SisdFabd        "llvm.aarch64.sisd.fabd"         [T: only(&[Type::F16, Type::F32, Type::F64])] (T, T) -> (T)
                    [SPECULATABLE] feature("neon");
    SisdFcvtxn      "llvm.aarch64.sisd.fcvtxn"       [] (F64) -> (F32) [SPECULATABLE] feature("neon");
    ShlN            "tablature.aarch64.shl.n"        [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    SqshlN          "tablature.aarch64.sqshl.n"      [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T) [] feature("neon");
    SqshluN         "tablature.aarch64.sqshlu.n"     [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T) [] feature("neon");
    SrshrN          "tablature.aarch64.srshr.n"      [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    SshrN           "tablature.aarch64.sshr.n"       [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    UqshlN          "tablature.aarch64.uqshl.n"      [T: INT_VECTOR] (T, I32.left_shift(T)) -> (T) [] feature("neon");
    UrshrN          "tablature.aarch64.urshr.n"      [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
    UshrN           "tablature.aarch64.ushr.n"       [T: INT_VECTOR] (T, I32.right_shift(T)) -> (T)
                    [SPECULATABLE] feature("neon");
}
