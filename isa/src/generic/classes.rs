//! The classes of generic opcodes. A row lists a class's own opcodes, and it also has those of its descendants.

use super::Opcode;

/// Hands the rows of the classes to a macro. The IR's views come from them too.
#[doc(hidden)]
#[macro_export]
macro_rules! with_generic_classes {
    ($then:path) => {
        $then! {
            /// An access to memory, with a memory operand.
            MemOperation = [AtomicRmw CmpXchg MemCopy MemMove MemSet];
            /// A load or store at a pointer.
            LoadStore: MemOperation = [];
            /// A load at a pointer, extending or not.
            AnyLoad: LoadStore = [];
            /// A load of a whole value.
            Load: AnyLoad = [Load];
            /// A load that widens.
            ExtLoad: AnyLoad = [];
            /// A load that widens with the sign.
            SExtLoad: ExtLoad = [SExtLoad];
            /// A load that widens with zeros.
            ZExtLoad: ExtLoad = [ZExtLoad];
            /// A store at a pointer.
            Store: LoadStore = [Store];
            /// A load that also steps its base, extending or not.
            IndexedAnyExtLoad: MemOperation = [];
            /// An indexed load of a whole value.
            IndexedLoad: IndexedAnyExtLoad = [IndexedLoad];
            /// An indexed load that widens.
            IndexedExtLoad: IndexedAnyExtLoad = [];
            /// An indexed load that widens with the sign.
            IndexedSExtLoad: IndexedExtLoad = [IndexedSExtLoad];
            /// An indexed load that widens with zeros.
            IndexedZExtLoad: IndexedExtLoad = [IndexedZExtLoad];
            /// A store that also steps its base.
            IndexedStore: MemOperation = [IndexedStore];

            /// One value made of parts.
            MergeLike = [];
            /// An integer made of parts.
            Merge: MergeLike = [Merge];
            /// A vector made of vectors.
            ConcatVectors: MergeLike = [ConcatVectors];
            /// A vector made of lanes.
            BuildVector: MergeLike = [BuildVector];
            /// A vector made of the low bits of integers.
            BuildVectorTrunc: MergeLike = [BuildVectorTrunc];
            /// The parts of a value.
            Unmerge = [Unmerge];
            /// A shuffle.
            ShuffleVector = [ShuffleVector];
            /// The reading of a lane.
            ExtractVectorElement = [ExtractElement];
            /// The replacing of a lane.
            InsertVectorElement = [InsertElement];
            /// A reduction over all lanes, in any order.
            VecReduce = [ReduceFAdd ReduceFMul ReduceFMax ReduceFMin ReduceFMaximum ReduceFMinimum ReduceAdd ReduceMul
                         ReduceAnd ReduceOr ReduceXor ReduceSMax ReduceSMin ReduceUMax ReduceUMin];

            /// Arithmetic or logic on two values of one type.
            BinOp = [];
            /// Integer arithmetic on two values.
            IntBinOp: BinOp = [SDiv UDiv SRem URem SMin SMax UMin UMax];
            /// An integer sum.
            Add: IntBinOp = [Add];
            /// An integer difference.
            Sub: IntBinOp = [Sub];
            /// An integer product.
            Mul: IntBinOp = [Mul];
            /// Float arithmetic on two values.
            FBinOp: BinOp = [FAdd FSub FMul FDiv FPow FMinNum FMaxNum FMinNumIeee FMaxNumIeee FMinimum FMaximum];
            /// Bitwise logic on two values.
            LogicalBinOp: BinOp = [Xor];
            /// Bitwise and.
            And: LogicalBinOp = [And];
            /// Bitwise or.
            Or: LogicalBinOp = [Or];
            /// A shift.
            Shift = [LShr AShr];
            /// A left shift.
            Shl: Shift = [Shl];
            /// Arithmetic that also gives a carry or an overflow.
            BinOpCarryOut = [UMulO SMulO];
            /// A sum or difference that also gives a carry or an overflow.
            AddSubCarryOut: BinOpCarryOut = [USubO SSubO];
            /// A sum that gives a carry or an overflow, and takes none.
            AddCarryOut: AddSubCarryOut = [UAddO SAddO];
            /// A sum or difference that also takes a carry.
            AddSubCarryInOut: AddSubCarryOut = [UAddE SAddE USubE SSubE];

            /// A comparison.
            AnyCmp = [];
            /// A comparison of integers or pointers.
            ICmp: AnyCmp = [ICmp];
            /// A comparison of floats.
            FCmp: AnyCmp = [FCmp];
            /// A three-way comparison.
            SUCmp = [SCmp UCmp];
            /// A conversion of a value, as opposed to a bit cast.
            CastOp = [AddrSpaceCast FpExt FpTrunc FpToSi FpToUi SiToFp UiToFp IntToPtr PtrToInt];
            /// A change of an integer's width.
            ExtOrTruncOp: CastOp = [];
            /// The narrowing of an integer.
            Trunc: ExtOrTruncOp = [Trunc];
            /// The widening of an integer.
            ExtOp: ExtOrTruncOp = [AnyExt];
            /// Widening with the sign.
            Sext: ExtOp = [SExt];
            /// Widening with zeros.
            Zext: ExtOp = [ZExt];

            /// An address plus an offset.
            PtrAdd = [PtrAdd];
            /// A choice of two values.
            Select = [Select];
            /// A value that depends on where control came from.
            Phi = [Phi];
            /// A call of an intrinsic.
            Intrinsic = [Intrinsic IntrinsicEffects IntrinsicConvergent IntrinsicConvergentEffects];
            /// The fixing of a value that may be unspecified.
            Freeze = [Freeze];
            /// An unspecified value.
            ImplicitDef = [ImplicitDef];
            /// A multiple of the vector scale.
            VScale = [VScale];
        }
    };
}

with_generic_classes!(tablature_isa_macros::class_sets);
