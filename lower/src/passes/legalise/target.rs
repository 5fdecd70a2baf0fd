//! What a target tells the legaliser, and the rows that all targets share.

use super::{Cursor, Helper};
use crate::ir::{Opcode, Signature, Type, TypeSet, Value, c_types};
use crate::passes::backend::Base;
use crate::records::features::{FLOATS, RARE, SCOPE};
use tablature_isa_macros::legality;
use tablature_isa_macros::legality::Table;

/// What to do about an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Leave it to the selector.
    Legal,
    /// Do it in this wider integer or float type. Of a conversion, the side of the same kind is widened.
    Widen(Type),
    /// Do it in C's `int`, or expand it if it is that wide already.
    Promote,
    /// Say it in simpler operations, or call a helper if there are none. A vector stays whole where it can.
    Expand,
    /// Call a run-time helper.
    Helper,
    /// Do it lane by lane.
    Scalarise,
    /// Do it on each half of a vector. This is the default for those of 256 bits.
    Halve,
    /// Load, store or select the integer of the same size.
    AsInteger,
    /// Make an atomic access relaxed, with fences around it.
    Fenced,
    /// Call [`Legality::custom`].
    Custom,
}

bitflags::bitflags! {
    /// Facts of an instruction that a row may ask for.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct When: u16 {
        /// The access is atomic.
        const ATOMIC = 1 << 0;
        /// The access is atomic and more than relaxed.
        const ORDERED = 1 << 1;
        /// The access is sequentially consistent.
        const SEQ_CST = 1 << 2;
        /// The access is less aligned than its size, or than a word if that is less and no 16-byte register holds it.
        const MISALIGNED = 1 << 3;
        /// The controlling type is wider than a word.
        const WIDE = 1 << 4;
        /// The last operand is a constant; in a vector, the same in each lane.
        const CONSTANT = 1 << 5;
        /// The divisor is a constant for which shifts and multiplies are better.
        const REDUCIBLE = 1 << 6;
        /// Nothing uses the first result.
        const UNUSED = 1 << 7;
        /// The operand of `ctlz` or `cttz` is not zero.
        const NONZERO = 1 << 8;
        /// The `atomicrmw` is an exchange, a sum or a difference.
        const ARITHMETIC = 1 << 9;
        /// The `atomicrmw` is an and, an or or an exclusive or.
        const BITWISE = 1 << 10;
        /// The `fcmp` is `one` or `ueq`, which expands to two.
        const TWO_TESTS = 1 << 11;
        /// The `fcmp` is `true` or `false`.
        const TRIVIAL = 1 << 12;
        /// The `icmp` is `eq` or `ne`.
        const EQUALITY = 1 << 13;
        /// The `icmp` orders its operands as unsigned.
        const UNSIGNED = 1 << 14;
        /// The compare is `eq`, `sgt`, `oeq`, `ogt` or `oge`, to which any other of vectors expands.
        const BASIC = 1 << 15;
    }
}

/// A target, as the legaliser sees it. Start from [`Legality::new`].
#[derive(Clone, Copy, Debug)]
pub struct Legality {
    /// Its rows, over [`BASE`]. Without a row, a scalar operation is legal and a vector one is scalarised.
    pub table: Table<Action>,
    /// The integer type of addresses, which is the widest in a register: `i16`, `i32` or `i64`. It must be the
    /// [`Backend::word`](crate::passes::backend::Backend::word). C's `int` is `i16` where this is, and else `i32`.
    pub pointer: Type,
    /// Its float and vector register types, each set with the features that it needs.
    pub registers: &'static [(u32, TypeSet)],
    /// The helpers that it names or calls in its own way.
    pub helpers: &'static [Helper],
    /// The type that the C library's functions ending in `l` take.
    pub long_double: Type,
    /// Whether, with these features, a signature passes floats in float registers.
    pub hard_float: fn(u32, &Signature<'_>) -> bool,
    /// How many integer registers, and how many others, can hold results. More go through a hidden pointer. Where a word
    /// has 32 bits, an `f64` counts as two.
    pub result_registers: [u8; 2],
    /// Vectors that fit no register, each with the type that it travels as in a call: one of the same size, one
    /// with as many lanes that are wider, or one with more lanes.
    pub carriers: &'static [(Type, Type)],
    /// The features with which a register of 256 bits passes a whole vector, and how many registers pass vectors. Without
    /// those features, such a vector travels as its halves.
    #[cfg(feature = "vectors")]
    pub wide_passing: (u32, u8),
    /// If an `f80` is passed in memory and returned on a stack of float registers: pushes one from an address, for
    /// `Load`, or pops one to an address, for `Store`.
    pub float_stack: Option<fn(&mut Cursor<'_>, Opcode, Value)>,
    /// Whether arguments go on the stack unless they are passed `inregister`, and float results on the stack of floats.
    #[doc(hidden)]
    pub stacks_arguments: bool,
    /// The type that copies memory best, if the features give it; else a word does.
    pub copy_type: Type,
    /// The most stores that a copy or fill becomes: usually, and in a function that prefers small code.
    pub inline_stores: [u8; 2],
    /// The alignment of the stack, which is the most that a slot gets.
    pub stack_align: u8,
    /// The size of a `va_list`.
    pub va_list_bytes: u8,
    /// Whether a branch on `and` or `or` of conditions becomes two branches.
    pub splits_branches: bool,
    /// Gives the stack protector's canary, as a pointer.
    pub canary: fn(&mut Cursor<'_>) -> Value,
    /// Gives an `i32` with a bit for each lane of a vector register whose lanes are 0 or all ones.
    pub lane_signs: fn(&mut Cursor<'_>, Value) -> Value,
    /// Rewrites the instruction of a `Custom` row, and ends with [`Cursor::finish`] or one of its kin.
    pub custom: fn(&mut Cursor<'_>),
    /// The intrinsics that do several vector operations at once.
    #[cfg(feature = "vectors")]
    #[doc(hidden)]
    pub idioms: &'static [super::vectors::IdiomRow],
    /// What takes its place in an interrupt handler, which saves no vector register.
    #[cfg(feature = "armv7")]
    #[doc(hidden)]
    pub in_handlers: Option<&'static Legality>,
    #[doc(hidden)]
    pub _base: Base,
}

impl Legality {
    /// That of a handler, if it is one and no call's convention rests on the vector registers.
    #[cfg(feature = "armv7")]
    pub(crate) fn of_function(&'static self, func: &crate::ir::Function) -> &'static Legality {
        let passes_vectors = |sig| {
            let signature = func.signature(crate::ir::Sig(sig as u32));
            signature.params.iter().chain(signature.results).any(|param| param.ty.is_vector())
        };
        let is_handler = || func.own_signature().attributes.contains(crate::ir::Attributes::INTERRUPT);
        self.in_handlers.filter(|_| is_handler() && !(0..func.sig_count()).any(passes_vectors)).unwrap_or(self)
    }

    /// A target with integer registers only and the usual helpers.
    pub const fn new(table: Table<Action>, pointer: Type) -> Legality {
        Legality {
            table,
            pointer,
            registers: &[],
            helpers: &[],
            long_double: if pointer.is(Type::I16) { Type::F64 } else { Type::F128 },
            hard_float: |_, _| true,
            result_registers: [2, 2],
            carriers: &[],
            #[cfg(feature = "vectors")]
            wide_passing: (0, 0),
            float_stack: None,
            stacks_arguments: false,
            copy_type: pointer,
            inline_stores: [8, 4],
            stack_align: c_types::most_align(pointer) as u8,
            va_list_bytes: pointer.bytes(pointer) as u8,
            splits_branches: true,
            canary: |cursor| if RARE { cursor.global_canary() } else { Value::NONE },
            #[cfg(feature = "vectors")]
            lane_signs: |cursor, mask| cursor.lane_signs_by_shifts(mask),
            #[cfg(not(feature = "vectors"))]
            lane_signs: |_, mask| mask,
            custom: |cursor| cursor.refuse(),
            #[cfg(feature = "vectors")]
            idioms: &[],
            #[cfg(feature = "armv7")]
            in_handlers: None,
            _base: Base,
        }
    }

    /// The types that are held in a register with these features, and `void`.
    pub fn register_types(&self, features: u32) -> TypeSet {
        let always = TypeSet::span(Type::VOID, self.pointer).or(TypeSet::PTR);
        let given = self.registers.iter().filter(|&&(needs, _)| features & needs == needs);
        if FLOATS { given.fold(always, |all, &(_, types)| all.or(types)).and(SCOPE.types()) } else { always }
    }

    /// The widest scalar type that a register holds with these features.
    #[inline]
    pub fn widest_float(&self, features: u32) -> Type {
        let floats = self.register_types(features).and(TypeSet::FLOAT).bits();
        floats.checked_ilog2().and_then(|index| Type::from_index(index as usize)).unwrap_or(self.pointer)
    }

    /// The controlling types, among `registers`, at which an instruction that is not atomic may need work.
    pub(super) fn attention(&self, opcode: Opcode, features: u32, registers: TypeSet) -> TypeSet {
        // A shuffle that changes the count of lanes is never legal, nor is a copy or fill that may call nothing.
        if matches!(opcode, Opcode::ShuffleVector | Opcode::MemCopy | Opcode::MemSet) {
            return TypeSet::ALL;
        }
        let (mut found, mut open) = (TypeSet::EMPTY, TypeSet::ALL);
        for row in self.table.rows(opcode as usize).filter(|row| row.is_enabled(features)) {
            let atomic = row.facts & (When::ATOMIC | When::ORDERED | When::SEQ_CST).bits() != 0;
            if row.action != Action::Legal && !atomic {
                found = found.or(row.types.and(open));
            }
            if row.facts == 0 && row.sources == TypeSet::ALL {
                open = open.without(row.types);
            }
        }
        found.or(open.and(TypeSet::VECTOR)).and(registers)
    }
}

legality! {
    /// The rows under every target's own. They leave a selector only what any machine has.
    pub const BASE;

    // Integers
    SDiv UDiv SRem URem                                        [INT] when REDUCIBLE     => Expand;
    Add Sub Mul SDiv UDiv SRem URem Shl LShr AShr ICmp         [I1]                     => Promote;
    Ctlz Cttz Ctpop BSwap BitReverse                           [I1 I8 I16]              => Promote;
    Ctlz Cttz Ctpop BSwap BitReverse RotL RotR FShl FShr       [INT]                    => Expand;
    SMin SMax UMin UMax Abs SCmp UCmp SMulH UMulH              [INT]                    => Expand;
    SAddSat UAddSat SSubSat USubSat SShlSat UShlSat            [INT]                    => Expand;
    UAddO SAddO USubO SSubO UMulO SMulO                        [INT]                    => Expand;
    UAddE SAddE USubE SSubE Merge Unmerge VScale               [INT]                    => Expand;

    // Floats
    FCmp                                                       [FLOAT] when TRIVIAL     => Expand;
    FAdd FSub FMul FDiv FRem FPow FSqrt FCmp                   [F16]                    => Widen(F32);
    FFloor FCeil FTrunc FRound FRoundEven FRint SiToFp UiToFp  [F16]                    => Widen(F32);
    Fma                                                        [F16]                    => Widen(F64);
    FpToSi FpToUi FpToSiSat FpToUiSat                          [INT] from [F16]         => Widen(F32);
    FpExt                                                      [F64 F80 F128] from [F16] => Widen(F32);
    FpToSi FpToUi                                              [I1 I8 I16]              => Widen(I32);
    SiToFp UiToFp                                              [FLOAT] from [I1 I8 I16] => Widen(I32);
    FNeg FAbs                                                  [F16 F128]               => Expand;
    FMinNum FMaxNum FMinNumIeee FMaxNumIeee FMinimum FMaximum  [FLOAT]                  => Expand;
    FCopySign FMulAdd                                          [FLOAT]                  => Expand;
    FpToSiSat FpToUiSat                                        [INT]                    => Expand;
    FRem FPow Fma FFloor FCeil FTrunc FRound FRoundEven FRint  [FLOAT]                  => Helper;
    FAdd FSub FMul FDiv FSqrt FCmp SiToFp UiToFp FpExt         [F128]                   => Helper;
    FpToSi FpToUi FpExt FpTrunc                                [INT FLOAT] from [F16 F128] => Helper;
    FpTrunc                                                    [F16]                    => Helper;

    // Memory
    Load Store                                                 [FLOAT VECTOR] when ATOMIC => AsInteger;
    Load Store CmpXchg                                         [INT] when ATOMIC + WIDE => Helper;
    AtomicRmw                                                  [INT] when ARITHMETIC + WIDE => Helper;
    AtomicRmw                                                  [INT] when BITWISE + WIDE => Helper;
    AtomicRmw MemCopy MemMove MemSet VaCopy VaArg              [ALL]                    => Expand;
    IndexedLoad IndexedZExtLoad IndexedSExtLoad IndexedStore   [ALL]                    => Expand;

    // Vectors
    SDiv UDiv SRem URem                                        [VECTOR] when REDUCIBLE  => Expand;
    SMin SMax UMin UMax Abs SCmp UCmp RotL RotR FShl FShr      [VECTOR]                 => Expand;
    SAddSat UAddSat SSubSat USubSat FNeg FAbs FCopySign        [VECTOR]                 => Expand;
    FMulAdd FMinNum FMaxNum Select Trunc ZExt SExt AnyExt      [VECTOR]                 => Expand;

    // Control, and what only moves a value
    Switch BranchTable StackAlloc Resume AddrSpaceCast         [ALL]                    => Expand;
    Load Store Phi Copy Freeze Bitcast Result Call InlineAsm   [VECTOR]                 => Legal;
    FakeDef FakeUse WideConst ImplicitDef Param                [VECTOR]                 => Legal;
    Intrinsic IntrinsicEffects                                 [VECTOR]                 => Legal;
    IntrinsicConvergent IntrinsicConvergentEffects             [VECTOR]                 => Legal;
}
