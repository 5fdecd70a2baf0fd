//! The generic opcodes, one row each.
//!
//! A row is `Name "text" [type variables] (values => list; immediates) -> (results) [traits]`. `T` is the controlling
//! type. Operations on vectors work lane by lane unless their row says otherwise.

use super::operands::{FORMATS, kinds};
use tablature_isa_macros::classes::Class;
use tablature_isa_macros::intrinsics::{Becomes, Facts, Properties};

/// Hands the rows of the generic opcodes to a macro. The builder's methods come from them too.
#[doc(hidden)]
#[macro_export]
macro_rules! with_generic_opcodes { ($then:path) => { $then! {
    // Values outside the instruction stream

    /// An integer or pointer of up to 64 bits, sign-extended from its type.
    Const       "const"       [T: WORDS] (; bits: Int) -> (T) [FLOATS];
    /// The bits of a float of up to 64 bits, zero-extended.
    FConst      "fconst"      [T: SHORT_FLOATS] (; bits: Float) -> (T) [FLOATS];
    /// A vector, or a scalar over 64 bits: the bytes that a store of it writes, least significant first.
    WideConst   "wideconst"   [T: ANY] (; bytes: Bytes) -> (T) [FLOATS];
    /// An unspecified value, which may differ at each use.
    ImplicitDef "undef"       [T: ANY] () -> (T) [FLOATS];
    /// A symbol's address plus an offset.
    SymbolAddr  "symboladdr"  [] (; symbol: Symbol, offset: Int) -> (PTR) [FLOATS];
    /// A stack slot's address plus an offset.
    StackAddr   "stackaddr"   [] (; slot: StackSlot, offset: Offset) -> (PTR) [FLOATS];
    /// One of the function's parameters.
    Param       "param"       [T: ANY] (; index: Index) -> (T) [FLOATS];

    // Moving values

    /// A later result of the instruction before it, counted from 0. An instruction's own value is its result 0.
    Result      "result"      [T: ANY, U: ANY] (of: U; index: Index) -> (T) [];
    /// The value from the block that control came from. Phis stand first, and list each predecessor once.
    Phi         "phi"         [T: ANY] (=> values: T; blocks: Blocks) -> (T) [];
    /// Its operand. It costs no code when both share a register.
    Copy        "copy"        [T: ANY] (source: T) -> (T) [];
    /// Its operand, with one value for all uses even if that is unspecified.
    Freeze      "freeze"      [T: ANY] (source: T) -> (T) [];
    /// One of two values; lane by lane if the condition is a vector.
    Select      "select"      [T: ANY, U: BOOLS.scalar_or_like(T)] (condition: U, if_true: T, if_false: T) -> (T) [];
    /// The same bits as another type of the same size.
    Bitcast     "bitcast"     [T: ANY, U: ANY.sized(T)] (source: U) -> (T) [];
    /// An integer made of equal parts, the least significant first.
    Merge       "merge"       [T: INT, U: INT.part(T)] (=> sources: U) -> (T) [];
    /// The equal parts of an integer or a vector, the least significant first.
    Unmerge     "unmerge"     [T: ANY, U: ANY.part(T)] (source: T) -> (U) [OPEN];

    // Integers

    /// The sum, wrapping.
    Add         "add"         [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The difference, wrapping.
    Sub         "sub"         [T: INTS] (lhs: T, rhs: T) -> (T) [];
    /// The low half of the product.
    Mul         "mul"         [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The signed quotient. Division by zero, or of the minimum by -1, traps or is unspecified.
    SDiv        "sdiv"        [T: INTS] (lhs: T, rhs: T) -> (T) [];
    /// The unsigned quotient. Division by zero traps or is unspecified.
    UDiv        "udiv"        [T: INTS] (lhs: T, rhs: T) -> (T) [];
    /// The remainder of `sdiv`, with its edges.
    SRem        "srem"        [T: INTS] (lhs: T, rhs: T) -> (T) [];
    /// The remainder of `udiv`, with its edges.
    URem        "urem"        [T: INTS] (lhs: T, rhs: T) -> (T) [];
    /// The signed minimum.
    SMin        "smin"        [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The signed maximum.
    SMax        "smax"        [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The unsigned minimum.
    UMin        "umin"        [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The unsigned maximum.
    UMax        "umax"        [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The high half of the signed product.
    SMulH       "smulh"       [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The high half of the unsigned product.
    UMulH       "umulh"       [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The signed sum, saturating.
    SAddSat     "saddsat"     [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The unsigned sum, saturating.
    UAddSat     "uaddsat"     [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The signed difference, saturating.
    SSubSat     "ssubsat"     [T: INTS] (lhs: T, rhs: T) -> (T) [];
    /// The unsigned difference, saturating.
    USubSat     "usubsat"     [T: INTS] (lhs: T, rhs: T) -> (T) [];
    /// Bitwise and.
    And         "and"         [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// Bitwise or.
    Or          "or"          [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// Bitwise exclusive or.
    Xor         "xor"         [T: INTS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// Shifts left. An amount of the width or more gives an unspecified value.
    Shl         "shl"         [T: INTS] (source: T, amount: T) -> (T) [];
    /// Shifts right, filling with zeros; edges as `shl`.
    LShr        "lshr"        [T: INTS] (source: T, amount: T) -> (T) [];
    /// Shifts right, filling with the sign; edges as `shl`.
    AShr        "ashr"        [T: INTS] (source: T, amount: T) -> (T) [];
    /// Shifts left, saturating as signed; edges as `shl`.
    SShlSat     "sshlsat"     [T: INTS] (source: T, amount: T) -> (T) [];
    /// Shifts left, saturating as unsigned; edges as `shl`.
    UShlSat     "ushlsat"     [T: INTS] (source: T, amount: T) -> (T) [];
    /// Rotates left, by the amount modulo the width.
    RotL        "rotl"        [T: INTS] (source: T, amount: T) -> (T) [];
    /// Rotates right, by the amount modulo the width.
    RotR        "rotr"        [T: INTS] (source: T, amount: T) -> (T) [];
    /// The high half of `high:low` shifted left by the amount modulo the width.
    FShl        "fshl"        [T: INTS] (high: T, low: T, amount: T) -> (T) [];
    /// The low half of `high:low` shifted right by the amount modulo the width.
    FShr        "fshr"        [T: INTS] (high: T, low: T, amount: T) -> (T) [];
    /// The magnitude; the minimum gives itself.
    Abs         "abs"         [T: INTS] (source: T) -> (T) [];
    /// Leading zeros; the width for 0, or unspecified with the `nneg` flag, which here means not zero.
    Ctlz        "ctlz"        [T: INTS] (source: T) -> (T) [];
    /// Trailing zeros; edges as `ctlz`.
    Cttz        "cttz"        [T: INTS] (source: T) -> (T) [];
    /// The count of set bits.
    Ctpop       "ctpop"       [T: INTS] (source: T) -> (T) [];
    /// The bytes in reverse order.
    BSwap       "bswap"       [T: INTS] (source: T) -> (T) [];
    /// The bits in reverse order.
    BitReverse  "bitreverse"  [T: INTS] (source: T) -> (T) [];
    /// The sum and its carry.
    UAddO       "uaddo"       [T: INTS] (lhs: T, rhs: T) -> (T, bool(T)) [COMMUTES];
    /// The sum, and whether it overflows as signed.
    SAddO       "saddo"       [T: INTS] (lhs: T, rhs: T) -> (T, bool(T)) [COMMUTES];
    /// The difference and its borrow.
    USubO       "usubo"       [T: INTS] (lhs: T, rhs: T) -> (T, bool(T)) [];
    /// The difference, and whether it overflows as signed.
    SSubO       "ssubo"       [T: INTS] (lhs: T, rhs: T) -> (T, bool(T)) [];
    /// The product, and whether it overflows as unsigned.
    UMulO       "umulo"       [T: INTS] (lhs: T, rhs: T) -> (T, bool(T)) [COMMUTES];
    /// The product, and whether it overflows as signed.
    SMulO       "smulo"       [T: INTS] (lhs: T, rhs: T) -> (T, bool(T)) [COMMUTES];
    /// `uaddo` with a carry in.
    UAddE       "uadde"       [T: INTS] (lhs: T, rhs: T, carry: bool(T)) -> (T, bool(T)) [];
    /// `saddo` with a carry in.
    SAddE       "sadde"       [T: INTS] (lhs: T, rhs: T, carry: bool(T)) -> (T, bool(T)) [];
    /// `usubo` with a borrow in.
    USubE       "usube"       [T: INTS] (lhs: T, rhs: T, carry: bool(T)) -> (T, bool(T)) [];
    /// `ssubo` with a borrow in.
    SSubE       "ssube"       [T: INTS] (lhs: T, rhs: T, carry: bool(T)) -> (T, bool(T)) [];
    /// Compares integers or pointers.
    ICmp        "icmp"        [T: INTS_OR_PTRS] (lhs: T, rhs: T; condition: IntCond) -> (bool(T)) [];
    /// -1, 0 or 1, by signed order.
    SCmp        "scmp"        [T: INTS, U: INTS.like(T)] (lhs: T, rhs: T) -> (U) [];
    /// -1, 0 or 1, by unsigned order.
    UCmp        "ucmp"        [T: INTS, U: INTS.like(T)] (lhs: T, rhs: T) -> (U) [];
    /// An address plus a signed count of bytes, as wide as a pointer.
    PtrAdd      "ptradd"      [T: PTRS, U: OFFSETS.like(T)] (base: T, offset: U) -> (T) [];
    /// The multiplier times the vector scale, which is 1 where vectors have a fixed width.
    VScale      "vscale"      [T: INT] (; multiplier: Int) -> (T) [];

    // Floats

    /// The sum.
    FAdd        "fadd"        [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The difference.
    FSub        "fsub"        [T: FLOATS] (lhs: T, rhs: T) -> (T) [];
    /// The product.
    FMul        "fmul"        [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The quotient.
    FDiv        "fdiv"        [T: FLOATS] (lhs: T, rhs: T) -> (T) [];
    /// The remainder, as C's `fmod`.
    FRem        "frem"        [T: FLOATS] (lhs: T, rhs: T) -> (T) [];
    /// The power, as C's `pow`.
    FPow        "fpow"        [T: FLOATS] (lhs: T, rhs: T) -> (T) [];
    /// The minimum, or the operand that is no NaN. Of two zeros, either.
    FMinNum     "fminnum"     [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The maximum; edges as `fminnum`.
    FMaxNum     "fmaxnum"     [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// `fminnum`, but a signalling NaN gives a quiet one.
    FMinNumIeee "fminnumieee" [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// `fmaxnum`, but a signalling NaN gives a quiet one.
    FMaxNumIeee "fmaxnumieee" [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The minimum; NaN if either is, and -0 is below +0.
    FMinimum    "fminimum"    [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The maximum; edges as `fminimum`.
    FMaximum    "fmaximum"    [T: FLOATS] (lhs: T, rhs: T) -> (T) [COMMUTES];
    /// The magnitude of `lhs` with the sign of `rhs`.
    FCopySign   "fcopysign"   [T: FLOATS] (lhs: T, rhs: T) -> (T) [];
    /// `lhs * rhs + addend`, rounded once.
    Fma         "fma"         [T: FLOATS] (lhs: T, rhs: T, addend: T) -> (T) [COMMUTES];
    /// `lhs * rhs + addend`, rounded once or twice, whichever is faster.
    FMulAdd     "fmuladd"     [T: FLOATS] (lhs: T, rhs: T, addend: T) -> (T) [COMMUTES];
    /// Flips the sign bit.
    FNeg        "fneg"        [T: FLOATS] (source: T) -> (T) [];
    /// Clears the sign bit.
    FAbs        "fabs"        [T: FLOATS] (source: T) -> (T) [];
    /// The square root.
    FSqrt       "fsqrt"       [T: FLOATS] (source: T) -> (T) [];
    /// Rounds down.
    FFloor      "ffloor"      [T: FLOATS] (source: T) -> (T) [];
    /// Rounds up.
    FCeil       "fceil"       [T: FLOATS] (source: T) -> (T) [];
    /// Rounds towards zero.
    FTrunc      "ftrunc"      [T: FLOATS] (source: T) -> (T) [];
    /// Rounds to nearest, ties away from zero.
    FRound      "fround"      [T: FLOATS] (source: T) -> (T) [];
    /// Rounds to nearest, ties to even.
    FRoundEven  "froundeven"  [T: FLOATS] (source: T) -> (T) [];
    /// Rounds in the current mode.
    FRint       "frint"       [T: FLOATS] (source: T) -> (T) [];
    /// Compares floats.
    FCmp        "fcmp"        [T: FLOATS] (lhs: T, rhs: T; condition: FloatCond) -> (bool(T)) [];

    // Casts

    /// The low bits.
    Trunc       "trunc"       [T: INTS, U: INTS.wider(T)] (source: U) -> (T) [];
    /// Widens with zeros.
    ZExt        "zext"        [T: INTS, U: INTS.narrower(T)] (source: U) -> (T) [];
    /// Widens with the sign.
    SExt        "sext"        [T: INTS, U: INTS.narrower(T)] (source: U) -> (T) [];
    /// Widens with unspecified bits.
    AnyExt      "anyext"      [T: INTS, U: INTS.narrower(T)] (source: U) -> (T) [];
    /// A wider float.
    FpExt       "fpext"       [T: FLOATS, U: FLOATS.narrower(T)] (source: U) -> (T) [];
    /// The nearest narrower float.
    FpTrunc     "fptrunc"     [T: FLOATS, U: FLOATS.wider(T)] (source: U) -> (T) [];
    /// Rounds towards zero; unspecified out of the signed range.
    FpToSi      "fptosi"      [T: INTS, U: FLOATS.like(T)] (source: U) -> (T) [];
    /// Rounds towards zero; unspecified out of the unsigned range.
    FpToUi      "fptoui"      [T: INTS, U: FLOATS.like(T)] (source: U) -> (T) [];
    /// `fptosi`, saturating; NaN gives 0.
    FpToSiSat   "fptosisat"   [T: INTS, U: FLOATS.like(T)] (source: U) -> (T) [];
    /// `fptoui`, saturating; NaN gives 0.
    FpToUiSat   "fptouisat"   [T: INTS, U: FLOATS.like(T)] (source: U) -> (T) [];
    /// The float nearest a signed integer.
    SiToFp      "sitofp"      [T: FLOATS, U: INTS.like(T)] (source: U) -> (T) [];
    /// The float nearest an unsigned integer.
    UiToFp      "uitofp"      [T: FLOATS, U: INTS.like(T)] (source: U) -> (T) [];
    /// The address that an integer as wide as a pointer is.
    IntToPtr    "inttoptr"    [T: PTRS, U: OFFSETS.like(T)] (source: U) -> (T) [];
    /// An address as an integer of its width.
    PtrToInt    "ptrtoint"    [T: OFFSETS, U: PTRS.like(T)] (source: U) -> (T) [];
    /// The same address: there is one address space.
    AddrSpaceCast "addrspacecast" [T: PTRS, U: PTRS.like(T)] (source: U) -> (T) [];

    // Memory

    /// Reads memory. A result outside the ranges, if there are any, is unspecified.
    Load        "load"        [T: ANY] (pointer: PTR; mem: Mem, ranges: Ranges) -> (T) [LOADS];
    /// Reads the narrower integer that `mem` gives the size of, and widens it with zeros.
    ZExtLoad    "zextload"    [T: INT] (pointer: PTR; mem: Mem, ranges: Ranges) -> (T) [LOADS];
    /// Reads the narrower integer that `mem` gives the size of, and widens it with its sign.
    SExtLoad    "sextload"    [T: INT] (pointer: PTR; mem: Mem, ranges: Ranges) -> (T) [LOADS];
    /// Writes memory.
    Store       "store"       [T: ANY] (value: T, pointer: PTR; mem: Mem) -> () [STORES ACTS];
    /// Loads from `base + offset`, or from `base` if `mem` says post-indexed. Also gives `base + offset`.
    IndexedLoad "indexedload" [T: ANY, U: INT] (base: PTR, offset: U; mem: Mem) -> (T, PTR) [LOADS];
    /// `indexedload` as `zextload`.
    IndexedZExtLoad "indexedzextload" [T: INT, U: INT] (base: PTR, offset: U; mem: Mem) -> (T, PTR) [LOADS];
    /// `indexedload` as `sextload`.
    IndexedSExtLoad "indexedsextload" [T: INT, U: INT] (base: PTR, offset: U; mem: Mem) -> (T, PTR) [LOADS];
    /// Stores where `indexedload` would load, and gives `base + offset`.
    IndexedStore "indexedstore" [T: ANY, U: INT] (value: T, base: PTR, offset: U; mem: Mem) -> (PTR) [STORES ACTS];
    /// Combines memory with a value atomically, and gives what it held.
    AtomicRmw   "atomicrmw"   [T: ANY] (pointer: PTR, value: T; mem: Mem, operation: RmwOp) -> (T) [LOADS STORES ACTS];
    /// Stores `new` atomically if memory holds `expected`. Gives what it held, and whether that was equal.
    CmpXchg     "cmpxchg"     [T: INTS_OR_PTRS] (pointer: PTR, expected: T, new: T; mem: Mem) -> (T, I1) [LOADS STORES ACTS];
    /// Orders memory accesses as `mem` says.
    Fence       "fence"       [] (; mem: Mem) -> () [LOADS STORES ACTS];
    /// Copies bytes between ranges that are equal or apart. `mem` has the lesser alignment.
    MemCopy     "memcopy"     [U: INT] (to: PTR, from: PTR, length: U; mem: Mem) -> () [LOADS STORES ACTS];
    /// `memcopy` between ranges that may overlap.
    MemMove     "memmove"     [U: INT] (to: PTR, from: PTR, length: U; mem: Mem) -> () [LOADS STORES ACTS];
    /// Fills bytes.
    MemSet      "memset"      [U: INT] (to: PTR, byte: I8, length: U; mem: Mem) -> () [STORES ACTS];
    /// This thread's address of a thread-local symbol.
    ThreadLocalAddr "threadlocaladdr" [] (; symbol: Symbol) -> (PTR) [];

    // The stack

    /// Takes bytes from the stack, aligned as `mem` says, until the function returns or `stackrestore` frees them.
    StackAlloc  "stackalloc"  [U: INT] (bytes: U; mem: Mem) -> (PTR) [STORES ACTS];
    /// A mark for `stackrestore`.
    StackSave   "stacksave"   [] () -> (PTR) [LOADS];
    /// Frees what `stackalloc` took since the mark.
    StackRestore "stackrestore" [] (mark: PTR) -> () [STORES ACTS];
    /// The frame address of this function, or of a caller `depth` calls up.
    FrameAddr   "frameaddr"   [] (; depth: Index) -> (PTR) [];
    /// The return address of this function, or of a caller `depth` calls up.
    ReturnAddr  "returnaddr"  [] (; depth: Index) -> (PTR) [];
    /// Starts the target's `va_list` at the first variadic argument.
    VaStart     "vastart"     [] (list: PTR) -> () [STORES ACTS];
    /// Copies a `va_list`.
    VaCopy      "vacopy"      [] (to: PTR, from: PTR) -> () [LOADS STORES ACTS];
    /// Takes the next scalar argument from a `va_list`.
    VaArg       "vaarg"       [T: ANY] (list: PTR) -> (T) [LOADS STORES ACTS];

    // Vectors

    /// A vector of these lanes.
    BuildVector "buildvector" [T: VECTORS] (=> sources: lane(T)) -> (T) [];
    /// A vector of the low bits of these wider integers.
    BuildVectorTrunc "buildvectortrunc" [T: INT_VECTORS, U: INT.over_lane(T)] (=> sources: U) -> (T) [];
    /// These vectors end to end.
    ConcatVectors "concatvectors" [T: VECTORS, U: VECTORS.part(T)] (=> sources: U) -> (T) [];
    /// A vector with one value in every lane.
    Splat       "splat"       [T: VECTORS] (source: lane(T)) -> (T) [];
    /// Lanes picked from two vectors laid end to end.
    ShuffleVector "shufflevector" [T: VECTORS, U: VECTORS.laned(T)] (first: U, second: U; mask: Mask) -> (T) [];
    /// One lane; unspecified past the last.
    ExtractElement "extractelement" [T: VECTORS, U: INT] (vector: T, index: U) -> (lane(T)) [];
    /// The vector with one lane replaced; unspecified past the last.
    InsertElement "insertelement" [T: VECTORS, U: INT] (vector: T, element: lane(T), index: U) -> (T) [];
    /// `add` over all lanes.
    ReduceAdd   "reduceadd"   [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `mul` over all lanes.
    ReduceMul   "reducemul"   [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `and` over all lanes.
    ReduceAnd   "reduceand"   [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `or` over all lanes.
    ReduceOr    "reduceor"    [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `xor` over all lanes.
    ReduceXor   "reducexor"   [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `smax` over all lanes.
    ReduceSMax  "reducesmax"  [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `smin` over all lanes.
    ReduceSMin  "reducesmin"  [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `umax` over all lanes.
    ReduceUMax  "reduceumax"  [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `umin` over all lanes.
    ReduceUMin  "reduceumin"  [T: INT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `fadd` over all lanes, in any order.
    ReduceFAdd  "reducefadd"  [T: FLOAT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `fmul` over all lanes, in any order.
    ReduceFMul  "reducefmul"  [T: FLOAT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `fmaxnum` over all lanes, in any order.
    ReduceFMax  "reducefmax"  [T: FLOAT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `fminnum` over all lanes, in any order.
    ReduceFMin  "reducefmin"  [T: FLOAT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `fmaximum` over all lanes, in any order.
    ReduceFMaximum "reducefmaximum" [T: FLOAT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `fminimum` over all lanes, in any order.
    ReduceFMinimum "reducefminimum" [T: FLOAT_VECTORS] (vector: T) -> (lane(T)) [];
    /// `fadd` of `start` and each lane, in order.
    ReduceSeqFAdd "reduceseqfadd" [T: FLOAT_VECTORS] (vector: T, start: lane(T)) -> (lane(T)) [];
    /// `fmul` of `start` and each lane, in order.
    ReduceSeqFMul "reduceseqfmul" [T: FLOAT_VECTORS] (vector: T, start: lane(T)) -> (lane(T)) [];

    // Calls

    /// Calls a function. Its results are those of the signature.
    Call        "call"        [] (callee: PTR => arguments; kind: CallKind, signature: Sig) -> () [LOADS STORES ACTS OPEN];
    /// An intrinsic that writes no memory and has no other effect.
    Intrinsic   "intrinsic"   [] (=> arguments; id: IntrinsicId) -> () [LOADS OPEN];
    /// An intrinsic with side effects.
    IntrinsicEffects "intrinsiceffects" [] (=> arguments; id: IntrinsicId) -> () [LOADS STORES ACTS OPEN];
    /// A convergent `intrinsic`.
    IntrinsicConvergent "intrinsicconvergent" [] (=> arguments; id: IntrinsicId) -> () [LOADS OPEN];
    /// A convergent `intrinsiceffects`.
    IntrinsicConvergentEffects "intrinsicconvergenteffects" [] (=> arguments; id: IntrinsicId) -> () [LOADS STORES ACTS OPEN];
    /// Inline assembly, with LLVM's template and constraint syntax.
    InlineAsm   "inlineasm"   [] (=> arguments; template: Bytes, constraints: Bytes, dialect: AsmFlags) -> () [LOADS STORES ACTS OPEN];
    /// The exception in flight and its selector. It stands first in a landing pad, after any phis.
    LandingPad  "landingpad"  [] (=> catches: PTR; cleanup: Index) -> (PTR, I32) [ACTS];

    // Marks for the lowerer

    /// Stops in a debugger, and goes on.
    Breakpoint  "breakpoint"  [] () -> () [STORES ACTS];
    /// An unspecified value that is in a register from here on. No code.
    FakeDef     "fakedef"     [T: ANY] () -> (T) [];
    /// Keeps a value alive up to here. No code.
    FakeUse     "fakeuse"     [T: ANY] (value: T) -> () [ACTS];
    /// Clobbers the caller-saved registers here, unless the linked instruction is dropped. No code.
    FakeKill    "fakekill"    [U: ANY] (linked: U) -> () [ACTS];
    /// Opens a group of instructions into which nothing is inserted.
    BundleLock  "bundlelock"  [] (; placement: BundlePlacement) -> () [STORES ACTS];
    /// Closes the group.
    BundleUnlock "bundleunlock" [] () -> () [STORES ACTS];

    // Ends of blocks

    /// Goes to a block.
    Jump        "jump"        [] (; target: Block) -> () [ACTS ENDS];
    /// Goes to one of two blocks.
    Branch      "branch"      [] (condition: I1; if_true: Block, if_false: Block, likelihood: Likelihood) -> () [ACTS ENDS];
    /// Goes to the block of the equal case, or to the default.
    Switch      "switch"      [T: WORDS] (value: T; cases: Cases, default: Block) -> () [ACTS ENDS];
    /// Goes to an entry of a jump table. The index must be in range, as a pointer must be valid.
    BranchTable "branchtable" [T: WORDS] (index: T; table: Blocks) -> () [ACTS ENDS];
    /// Goes to the address of a label, whose block must be among the targets.
    BranchIndirect "branchindirect" [] (address: PTR; targets: Blocks) -> () [ACTS ENDS];
    /// Goes to `normal`, or to `pad` if this block's one call of the invoke kind unwound.
    Invoked     "invoked"     [] (; normal: Block, pad: Block) -> () [ACTS ENDS];
    /// Goes on unwinding.
    Resume      "resume"      [] (exception: PTR, selector: I32) -> () [ACTS ENDS];
    /// Returns the signature's results.
    Return      "return"      [] (=> results) -> () [ACTS ENDS];
    /// Stops the program, with a code that the output's trap map gives back.
    Trap        "trap"        [] (; code: Index) -> () [ACTS ENDS];
    /// Is never reached. No code.
    Unreachable "unreachable" [] () -> () [ACTS ENDS];
}}}

with_generic_opcodes!(tablature_isa_macros::opcodes);

// The IR finds a controlling operand without a table.
const _: () = {
    let mut opcodes = Opcode::ALL;
    while let [opcode, rest @ ..] = opcodes {
        assert!(matches!(opcode.controlling_operand(), None | Some(0)) && opcode.values() == opcode.row().values.len());
        opcodes = rest;
    }
};

impl Opcode {
    /// Whether it is a member of a class.
    #[inline(always)]
    pub const fn is_in(self, class: &Class) -> bool {
        class.contains(self as u8)
    }

    /// The opcode of the instructions that call an intrinsic.
    pub const fn for_intrinsic(facts: &Facts) -> Opcode {
        match (facts.properties.contains(Properties::CONVERGENT), facts.has_effects()) {
            (false, false) => Opcode::Intrinsic,
            (false, true) => Opcode::IntrinsicEffects,
            (true, false) => Opcode::IntrinsicConvergent,
            (true, true) => Opcode::IntrinsicConvergentEffects,
        }
    }

    /// The generic opcode that stands for an intrinsic, if one does.
    pub fn replacing(facts: &Facts) -> Option<Opcode> {
        match facts.becomes {
            Becomes::Opcode(number) => Opcode::ALL.get(number as usize).copied(),
            _ => None,
        }
    }
}
