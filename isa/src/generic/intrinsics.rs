//! The generic intrinsics, under LLVM's names and in their order.
//!
//! Most have an opcode or need no code, and their rows say so for the reader of LLVM IR. Signatures are those of LLVM 22,
//! less any metadata. The last is our own.

use super::Opcode as Op;
use tablature_isa_macros::intrinsics::{Argument, Becomes};
use tablature_isa_macros::typing::prelude::PTR;

const TO: Argument = PTR.no_capture().write_only();
const FROM: Argument = PTR.no_capture().read_only();

const fn op(opcode: Op) -> Becomes {
    Becomes::Opcode(opcode as u8)
}

tablature_isa_macros::intrinsics! {
    set 0 "";

    Abs              "llvm.abs"                [T: INTS] (T, I1.constant()) -> (T) [SPECULATABLE] becomes(op(Op::Abs));
    Acos             "llvm.acos"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    AllowRuntimeCheck "llvm.allow.runtime.check" [] () -> (I1) [] writes(INACCESSIBLE) becomes(Constant(1));
    AllowUbsanCheck  "llvm.allow.ubsan.check"  [] (I8.constant()) -> (I1) [] writes(INACCESSIBLE) becomes(Constant(1));
    Annotation       "llvm.annotation"         [T: INT] (T.returned(), PTR, PTR, I32) -> (T)
                     [] updates(INACCESSIBLE) becomes(Argument);
    ArithmeticFence  "llvm.arithmetic.fence"   [T: FLOATS] (T.returned()) -> (T) [SPECULATABLE] becomes(Argument);
    Asin             "llvm.asin"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Assume           "llvm.assume"             [] (I1) -> ()
                     [] writes(INACCESSIBLE) microsoft("__assume") becomes(Nothing);
    Atan             "llvm.atan"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Atan2            "llvm.atan2"              [T: FLOATS] (T, T) -> (T) [SPECULATABLE] becomes(Library);
    Bitreverse       "llvm.bitreverse"         [T: INTS] (T) -> (T) [SPECULATABLE] becomes(op(Op::BitReverse));
    Bswap            "llvm.bswap"              [T: INTS] (T) -> (T) [SPECULATABLE] becomes(op(Op::BSwap));
    Canonicalize     "llvm.canonicalize"       [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Expansion);
    Ceil             "llvm.ceil"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FCeil));
    ClearCache       "llvm.clear_cache"        [T: PTRS] (T, T) -> ()
                     [SIDE_EFFECTS] gcc("__builtin___clear_cache") becomes(Expansion);
    Copysign         "llvm.copysign"           [T: FLOATS] (T, T) -> (T) [SPECULATABLE] becomes(op(Op::FCopySign));
    Cos              "llvm.cos"                [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Cosh             "llvm.cosh"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Ctlz             "llvm.ctlz"               [T: INTS] (T, I1.constant()) -> (T) [SPECULATABLE] becomes(op(Op::Ctlz));
    Ctpop            "llvm.ctpop"              [T: INTS] (T) -> (T) [SPECULATABLE] becomes(op(Op::Ctpop));
    Cttz             "llvm.cttz"               [T: INTS] (T, I1.constant()) -> (T) [SPECULATABLE] becomes(op(Op::Cttz));
    DbgAssign        "llvm.dbg.assign"         [] () -> () [] becomes(Nothing);
    DbgDeclare       "llvm.dbg.declare"        [] () -> () [] becomes(Nothing);
    DbgLabel         "llvm.dbg.label"          [] () -> () [] becomes(Nothing);
    DbgValue         "llvm.dbg.value"          [] () -> () [] becomes(Nothing);
    Debugtrap        "llvm.debugtrap"          [] () -> ()
                     [SIDE_EFFECTS] gcc("__builtin_debugtrap") microsoft("__debugbreak") becomes(op(Op::Breakpoint));
    Donothing        "llvm.donothing"          [] () -> () [] becomes(Nothing);
    EhSjljLongjmp    "llvm.eh.sjlj.longjmp"    [] (PTR) -> () [NO_RETURN SIDE_EFFECTS] updates(ANYWHERE);
    EhSjljSetjmp     "llvm.eh.sjlj.setjmp"     [] (PTR) -> (I32) [SIDE_EFFECTS NO_DUPLICATE] updates(ANYWHERE);
    EhTypeidFor      "llvm.eh.typeid.for"      [T: PTRS] (T) -> (I32) [] becomes(Expansion);
    Exp              "llvm.exp"                [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Exp10            "llvm.exp10"              [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Exp2             "llvm.exp2"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Expect           "llvm.expect"             [T: INT] (T.returned(), T) -> (T)
                     [] gcc("__builtin_expect") becomes(Argument);
    ExpectWithProbability "llvm.expect.with.probability" [T: INT] (T.returned(), T, F64) -> (T) [] becomes(Argument);
    ExperimentalCttzElts "llvm.experimental.cttz.elts" [T: INT, U: INT_VECTORS] (U, I1.constant()) -> (T)
                     [SPECULATABLE] becomes(Expansion);
    ExperimentalNoaliasScopeDecl "llvm.experimental.noalias.scope.decl" [] () -> () [] becomes(Nothing);
    Fabs             "llvm.fabs"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FAbs));
    FakeUse          "llvm.fake.use"           [T: ANY] (T) -> () [] updates(INACCESSIBLE) becomes(op(Op::FakeUse));
    Floor            "llvm.floor"              [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FFloor));
    Fma              "llvm.fma"                [T: FLOATS] (T, T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::Fma));
    Fmuladd          "llvm.fmuladd"            [T: FLOATS] (T, T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::FMulAdd));
    FptosiSat        "llvm.fptosi.sat"         [T: INTS, U: FLOATS.like(T)] (U) -> (T)
                     [SPECULATABLE] becomes(op(Op::FpToSiSat));
    FptouiSat        "llvm.fptoui.sat"         [T: INTS, U: FLOATS.like(T)] (U) -> (T)
                     [SPECULATABLE] becomes(op(Op::FpToUiSat));
    Frameaddress     "llvm.frameaddress"       [T: PTRS] (I32.constant()) -> (T)
                     [] gcc("__builtin_frame_address") becomes(op(Op::FrameAddr));
    Frexp            "llvm.frexp"              [T: FLOATS, U: INTS] (T) -> (T, U) [SPECULATABLE] becomes(Library);
    Fshl             "llvm.fshl"               [T: INTS] (T, T, T) -> (T) [SPECULATABLE] becomes(op(Op::FShl));
    Fshr             "llvm.fshr"               [T: INTS] (T, T, T) -> (T) [SPECULATABLE] becomes(op(Op::FShr));
    GetActiveLaneMask "llvm.get.active.lane.mask" [T: BOOLS, U: INT] (U, U) -> (T) [SPECULATABLE] becomes(Expansion);
    GetDynamicAreaOffset "llvm.get.dynamic.area.offset" [T: INT] () -> (T) [SIDE_EFFECTS] becomes(Expansion);
    GetRounding      "llvm.get.rounding"       [] () -> (I32) [] reads(INACCESSIBLE) gcc("__builtin_flt_rounds");
    InvariantEnd     "llvm.invariant.end"      [T: PTRS] (PTR, I64.constant(), T.no_capture()) -> ()
                     [] updates(ARGUMENT) becomes(Nothing);
    InvariantStart   "llvm.invariant.start"    [T: PTRS] (I64.constant(), T.no_capture()) -> (PTR)
                     [] updates(ARGUMENT) becomes(Nothing);
    IsConstant       "llvm.is.constant"        [T: ANY] (T) -> (I1)
                     [CONVERGENT] gcc("__builtin_constant_p") becomes(Constant(0));
    IsFpclass        "llvm.is.fpclass"         [T: FLOATS] (T, I32.range(0, 1023)) -> (bool(T))
                     [SPECULATABLE] becomes(Expansion);
    LaunderInvariantGroup "llvm.launder.invariant.group" [T: PTRS] (T.returned()) -> (T)
                     [SPECULATABLE] becomes(Argument);
    Ldexp            "llvm.ldexp"              [T: FLOATS, U: INTS] (T, U) -> (T) [SPECULATABLE] becomes(Library);
    LifetimeEnd      "llvm.lifetime.end"       [T: PTRS] (T.no_capture()) -> () [] updates(ARGUMENT) becomes(Nothing);
    LifetimeStart    "llvm.lifetime.start"     [T: PTRS] (T.no_capture()) -> () [] updates(ARGUMENT) becomes(Nothing);
    Llrint           "llvm.llrint"             [T: INTS, U: FLOATS.like(T)] (U) -> (T) [SPECULATABLE] becomes(Library);
    Llround          "llvm.llround"            [T: INTS, U: FLOATS.like(T)] (U) -> (T) [SPECULATABLE] becomes(Library);
    LoadRelative     "llvm.load.relative"      [T: INT] (FROM, T) -> (PTR) [] reads(ARGUMENT) becomes(Expansion);
    Log              "llvm.log"                [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Log10            "llvm.log10"              [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Log2             "llvm.log2"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Lrint            "llvm.lrint"              [T: INTS, U: FLOATS.like(T)] (U) -> (T) [SPECULATABLE] becomes(Library);
    Lround           "llvm.lround"             [T: INTS, U: FLOATS.like(T)] (U) -> (T) [SPECULATABLE] becomes(Library);
    MaskedGather     "llvm.masked.gather"      [T: VECTORS, U: PTRS.like(T)] (U, bool(T), T) -> (T)
                     [] reads(ANYWHERE) becomes(Expansion);
    MaskedLoad       "llvm.masked.load"        [T: VECTORS, U: PTRS] (U.no_capture(), bool(T), T) -> (T)
                     [] reads(ARGUMENT) becomes(Expansion);
    MaskedScatter    "llvm.masked.scatter"     [T: VECTORS, U: PTRS.like(T)] (T, U, bool(T)) -> ()
                     [] writes(ANYWHERE) becomes(Expansion);
    MaskedStore      "llvm.masked.store"       [T: VECTORS, U: PTRS] (T, U.no_capture(), bool(T)) -> ()
                     [] writes(ARGUMENT) becomes(Expansion);
    Maximum          "llvm.maximum"            [T: FLOATS] (T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::FMaximum));
    Maximumnum       "llvm.maximumnum"         [T: FLOATS] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] becomes(Expansion);
    Maxnum           "llvm.maxnum"             [T: FLOATS] (T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::FMaxNum));
    Memcpy           "llvm.memcpy"             [T: INT] (TO, FROM, T, I1.constant()) -> ()
                     [] updates(ARGUMENT) becomes(op(Op::MemCopy));
    MemcpyInline     "llvm.memcpy.inline"      [T: INT] (TO, FROM, T, I1.constant()) -> ()
                     [] updates(ARGUMENT) becomes(op(Op::MemCopy));
    Memmove          "llvm.memmove"            [T: INT] (TO, FROM, T, I1.constant()) -> ()
                     [] updates(ARGUMENT) becomes(op(Op::MemMove));
    Memset           "llvm.memset"             [T: INT] (TO, I8, T, I1.constant()) -> ()
                     [] writes(ARGUMENT) becomes(op(Op::MemSet));
    MemsetInline     "llvm.memset.inline"      [T: INT] (TO, I8, T, I1.constant()) -> ()
                     [] writes(ARGUMENT) becomes(op(Op::MemSet));
    Minimum          "llvm.minimum"            [T: FLOATS] (T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::FMinimum));
    Minimumnum       "llvm.minimumnum"         [T: FLOATS] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] becomes(Expansion);
    Minnum           "llvm.minnum"             [T: FLOATS] (T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::FMinNum));
    Modf             "llvm.modf"               [T: FLOATS] (T) -> (T, T) [SPECULATABLE] becomes(Library);
    Nearbyint        "llvm.nearbyint"          [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FRint));
    Objectsize       "llvm.objectsize"         [T: INT] (PTR.read_none(), I1.constant(), I1.constant(), I1.constant()) -> (T)
                     [SPECULATABLE] gcc("__builtin_object_size") becomes(Expansion);
    Pow              "llvm.pow"                [T: FLOATS] (T, T) -> (T) [SPECULATABLE] becomes(op(Op::FPow));
    Powi             "llvm.powi"               [T: FLOATS, U: INT] (T, U) -> (T) [SPECULATABLE] becomes(Library);
    Prefetch         "llvm.prefetch"           [T: PTRS] (T.no_capture().read_only(), I32.range(0, 1), I32.range(0, 3), I32.range(0, 1)) -> ()
                     [] updates(EITHER) gcc("__builtin_prefetch");
    PtrAnnotation    "llvm.ptr.annotation"     [T: PTRS] (T.returned(), PTR, PTR, I32, PTR) -> (T)
                     [] updates(INACCESSIBLE) becomes(Argument);
    Ptrmask          "llvm.ptrmask"            [T: PTRS, U: INTS.like(T)] (T, U) -> (T)
                     [SPECULATABLE] becomes(Expansion);
    ReadRegister     "llvm.read_register"      [T: INT] () -> (T) [] reads(INACCESSIBLE) becomes(Expansion);
    ReadVolatileRegister "llvm.read_volatile_register" [T: INT] () -> (T) [SIDE_EFFECTS] becomes(Expansion);
    Readcyclecounter "llvm.readcyclecounter"   [] () -> (I64) [SIDE_EFFECTS] gcc("__builtin_readcyclecounter");
    Returnaddress    "llvm.returnaddress"      [T: PTRS] (I32.constant()) -> (T)
                     [] gcc("__builtin_return_address") becomes(op(Op::ReturnAddr));
    Rint             "llvm.rint"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FRint));
    Round            "llvm.round"              [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FRound));
    Roundeven        "llvm.roundeven"          [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FRoundEven));
    SaddSat          "llvm.sadd.sat"           [T: INTS] (T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::SAddSat));
    SaddWithOverflow "llvm.sadd.with.overflow" [T: INTS] (T, T) -> (T, bool(T))
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::SAddO));
    Scmp             "llvm.scmp"               [T: INTS, U: INTS.like(T)] (T, T) -> (U)
                     [SPECULATABLE] becomes(op(Op::SCmp));
    Sideeffect       "llvm.sideeffect"         [] () -> () [] updates(INACCESSIBLE) becomes(Nothing);
    Sin              "llvm.sin"                [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Sincos           "llvm.sincos"             [T: FLOATS] (T) -> (T, T) [SPECULATABLE] becomes(Library);
    Sinh             "llvm.sinh"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Smax             "llvm.smax"               [T: INTS] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] becomes(op(Op::SMax));
    Smin             "llvm.smin"               [T: INTS] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] becomes(op(Op::SMin));
    SmulWithOverflow "llvm.smul.with.overflow" [T: INTS] (T, T) -> (T, bool(T))
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::SMulO));
    Sqrt             "llvm.sqrt"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FSqrt));
    SsaCopy          "llvm.ssa.copy"           [T: ANY] (T.returned()) -> (T) [] becomes(Argument);
    SshlSat          "llvm.sshl.sat"           [T: INTS] (T, T) -> (T) [SPECULATABLE] becomes(op(Op::SShlSat));
    SsubSat          "llvm.ssub.sat"           [T: INTS] (T, T) -> (T) [SPECULATABLE] becomes(op(Op::SSubSat));
    SsubWithOverflow "llvm.ssub.with.overflow" [T: INTS] (T, T) -> (T, bool(T)) [SPECULATABLE] becomes(op(Op::SSubO));
    Stackrestore     "llvm.stackrestore"       [T: PTRS] (T) -> ()
                     [SIDE_EFFECTS] gcc("__builtin_stack_restore") becomes(op(Op::StackRestore));
    Stacksave        "llvm.stacksave"          [T: PTRS] () -> (T)
                     [] reads(INACCESSIBLE) gcc("__builtin_stack_save") becomes(op(Op::StackSave));
    Stepvector       "llvm.stepvector"         [T: INT_VECTORS] () -> (T) [SPECULATABLE] becomes(Expansion);
    StripInvariantGroup "llvm.strip.invariant.group" [T: PTRS] (T.returned()) -> (T) [SPECULATABLE] becomes(Argument);
    Tan              "llvm.tan"                [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    Tanh             "llvm.tanh"               [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(Library);
    ThreadPointer    "llvm.thread.pointer"     [T: PTRS] () -> (T) [] gcc("__builtin_thread_pointer");
    ThreadlocalAddress "llvm.threadlocal.address" [T: PTRS] (T) -> (T) [SPECULATABLE] becomes(op(Op::ThreadLocalAddr));
    Trap             "llvm.trap"               [] () -> ()
                     [NO_RETURN SIDE_EFFECTS] gcc("__builtin_trap") becomes(op(Op::Trap));
    Trunc            "llvm.trunc"              [T: FLOATS] (T) -> (T) [SPECULATABLE] becomes(op(Op::FTrunc));
    UaddSat          "llvm.uadd.sat"           [T: INTS] (T, T) -> (T)
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::UAddSat));
    UaddWithOverflow "llvm.uadd.with.overflow" [T: INTS] (T, T) -> (T, bool(T))
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::UAddO));
    Ubsantrap        "llvm.ubsantrap"          [] (I8.constant()) -> () [NO_RETURN SIDE_EFFECTS] becomes(op(Op::Trap));
    Ucmp             "llvm.ucmp"               [T: INTS, U: INTS.like(T)] (T, T) -> (U)
                     [SPECULATABLE] becomes(op(Op::UCmp));
    Umax             "llvm.umax"               [T: INTS] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] becomes(op(Op::UMax));
    Umin             "llvm.umin"               [T: INTS] (T, T) -> (T) [SPECULATABLE COMMUTATIVE] becomes(op(Op::UMin));
    UmulWithOverflow "llvm.umul.with.overflow" [T: INTS] (T, T) -> (T, bool(T))
                     [SPECULATABLE COMMUTATIVE] becomes(op(Op::UMulO));
    UshlSat          "llvm.ushl.sat"           [T: INTS] (T, T) -> (T) [SPECULATABLE] becomes(op(Op::UShlSat));
    UsubSat          "llvm.usub.sat"           [T: INTS] (T, T) -> (T) [SPECULATABLE] becomes(op(Op::USubSat));
    UsubWithOverflow "llvm.usub.with.overflow" [T: INTS] (T, T) -> (T, bool(T)) [SPECULATABLE] becomes(op(Op::USubO));
    VaCopy           "llvm.va_copy"            [T: PTRS] (T, T) -> () [] updates(ARGUMENT) becomes(op(Op::VaCopy));
    VaEnd            "llvm.va_end"             [T: PTRS] (T) -> () [] updates(ARGUMENT) becomes(Nothing);
    VaStart          "llvm.va_start"           [T: PTRS] (T) -> () [] updates(ANYWHERE) becomes(op(Op::VaStart));
    VarAnnotation    "llvm.var.annotation"     [T: PTRS] (T, PTR, PTR, I32, PTR) -> ()
                     [] updates(INACCESSIBLE) becomes(Nothing);
    VectorExtract    "llvm.vector.extract"     [T: VECTORS, U: VECTORS.laned(T)] (U, I64.constant()) -> (T)
                     [SPECULATABLE] becomes(Expansion);
    VectorInsert     "llvm.vector.insert"      [T: VECTORS, U: VECTORS.laned(T)] (T, U, I64.constant()) -> (T)
                     [SPECULATABLE] becomes(Expansion);
    VectorPartialReduceAdd "llvm.vector.partial.reduce.add" [T: INT_VECTORS, U: INT_VECTORS.laned(T)] (T, U) -> (T)
                     [SPECULATABLE] becomes(Expansion);
    VectorReduceAdd  "llvm.vector.reduce.add"  [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceAdd));
    VectorReduceAnd  "llvm.vector.reduce.and"  [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceAnd));
    VectorReduceFadd "llvm.vector.reduce.fadd" [T: FLOAT_VECTORS] (lane(T), T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceSeqFAdd));
    VectorReduceFmax "llvm.vector.reduce.fmax" [T: FLOAT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceFMax));
    VectorReduceFmaximum "llvm.vector.reduce.fmaximum" [T: FLOAT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceFMaximum));
    VectorReduceFmin "llvm.vector.reduce.fmin" [T: FLOAT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceFMin));
    VectorReduceFminimum "llvm.vector.reduce.fminimum" [T: FLOAT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceFMinimum));
    VectorReduceFmul "llvm.vector.reduce.fmul" [T: FLOAT_VECTORS] (lane(T), T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceSeqFMul));
    VectorReduceMul  "llvm.vector.reduce.mul"  [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceMul));
    VectorReduceOr   "llvm.vector.reduce.or"   [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceOr));
    VectorReduceSmax "llvm.vector.reduce.smax" [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceSMax));
    VectorReduceSmin "llvm.vector.reduce.smin" [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceSMin));
    VectorReduceUmax "llvm.vector.reduce.umax" [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceUMax));
    VectorReduceUmin "llvm.vector.reduce.umin" [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceUMin));
    VectorReduceXor  "llvm.vector.reduce.xor"  [T: INT_VECTORS] (T) -> (lane(T))
                     [SPECULATABLE] becomes(op(Op::ReduceXor));
    VectorReverse    "llvm.vector.reverse"     [T: VECTORS] (T) -> (T) [SPECULATABLE] becomes(Expansion);
    Vscale           "llvm.vscale"             [T: INT] () -> (T) [SPECULATABLE] becomes(Constant(1));
    WriteRegister    "llvm.write_register"     [T: INT] (T) -> () [SIDE_EFFECTS] becomes(Expansion);

    /// For each byte of the second vector, the byte of the first that it names, or 0 if it is 16 or more.
    Swizzle              "tablature.swizzle"               [] (I8X16, I8X16) -> (I8X16) [SPECULATABLE];
}
