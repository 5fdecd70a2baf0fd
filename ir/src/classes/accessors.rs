//! The accessors of the built-in classes. Those of a class's parents are its own too.

use super::*;
use crate::{Block, Blocks, Bytes, FloatCond, IntCond, IntrinsicId, Mem, Ordering, Traits};
use core::ops::Range;

/// Accessors that give a fixed value operand, by its place.
macro_rules! values {
    ($($class:ident { $($name:ident = $at:literal $doc:literal)* })*) => {$(
        impl $class<'_> {$(
            #[doc = $doc]
            #[inline(always)]
            pub fn $name(self) -> Value {
                self.inst().arg($at)
            }
        )*}
    )*};
}

values! {
    Store                { value = 0 "What it stores." }
    IndexedAnyExtLoad    { base = 0 "The address before the step." offset = 1 "The step, in bytes." }
    IndexedStore         { value = 0 "What it stores." base = 1 "The address before the step."
                           offset = 2 "The step, in bytes." }
    Unmerge              { source = 0 "The whole." }
    ShuffleVector        { first = 0 "The vector whose lanes are numbered first." second = 1 "The other vector." }
    ExtractVectorElement { vector = 0 "The vector." index = 1 "The lane's number." }
    InsertVectorElement  { vector = 0 "The vector." element = 1 "The new lane." index = 2 "The lane's number." }
    VecReduce            { vector = 0 "The vector." }
    BinOp                { lhs = 0 "The left operand." rhs = 1 "The right operand." }
    Shift                { source = 0 "What is shifted." amount = 1 "By how many bits." }
    BinOpCarryOut        { lhs = 0 "The left operand." rhs = 1 "The right operand." }
    AddSubCarryInOut     { carry_in = 2 "The carry or borrow that it takes." }
    AnyCmp               { lhs = 0 "The left operand." rhs = 1 "The right operand." }
    SUCmp                { lhs = 0 "The left operand." rhs = 1 "The right operand." }
    CastOp               { source = 0 "What is converted." }
    PtrAdd               { base = 0 "The address." offset = 1 "The bytes added to it." }
    Select               { condition = 0 "What chooses." if_true = 1 "The result if that holds."
                           if_false = 2 "The result if it does not." }
    Freeze               { source = 0 "What is fixed." }
}

/// Other accessors.
macro_rules! accessors {
    ($($class:ident { $($doc:literal fn $name:ident($self:ident $(, $arg:ident: $ty:ty)?) -> $result:ty = $body:expr;)* })*) => {$(
        #[allow(clippy::extra_unused_lifetimes)]
        impl<'f> $class<'f> {$(
            #[doc = $doc]
            #[inline]
            pub fn $name($self $(, $arg: $ty)?) -> $result {
                $body
            }
        )*}
    )*};
}

accessors! {
    MemOperation {
        "Its memory operand."
        fn mem(self) -> Mem = self.inst().mem();
        "The bytes that it reads or writes, where `pointer` is the integer type of addresses; `None` if they vary."
        fn size(self, pointer: Type) -> Option<u64> = self.size_in_bits(pointer).map(|bits| bits.div_ceil(8));
        "As `size`, in bits."
        fn size_in_bits(self, pointer: Type) -> Option<u64> = access_bits(self.instruction(), pointer);
        "Its alignment in bytes."
        fn align(self) -> u32 = self.mem().align();
        "Whether it is atomic at any ordering."
        fn is_atomic(self) -> bool = self.mem().is_atomic();
        "Whether it is volatile."
        fn is_volatile(self) -> bool = self.mem().is_volatile();
        "Whether it is neither atomic nor volatile."
        fn is_simple(self) -> bool = self.mem().is_simple();
        "Whether it is not volatile, and orders nothing."
        fn is_unordered(self) -> bool = !self.is_volatile() && self.mem().ordering() <= Ordering::Unordered;
    }
    LoadStore {
        "The address."
        fn pointer(self) -> Value = self.inst().arg((self.opcode() == Opcode::Store) as usize);
    }
    AnyLoad {
        "The ranges, one of which its result is promised to lie in; none if nothing is promised."
        fn ranges(self) -> impl Iterator<Item = Range<i64>> + 'f = {
            let bounds = self.function().bytes(Bytes(self.inst().words[1])).as_chunks().0;
            bounds.as_chunks().0.iter().map(|&[from, up_to]| i64::from_le_bytes(from)..i64::from_le_bytes(up_to))
        };
    }
    IndexedAnyExtLoad {
        "The address after the step, if the function has that result."
        fn write_back(self) -> Option<Value> = self.function().result(self.result(), 1);
        "Whether it reads at the address after the step, and not at the base."
        fn is_pre(self) -> bool = !self.mem().is_post_indexed();
        "Whether it reads at the base."
        fn is_post(self) -> bool = self.mem().is_post_indexed();
    }
    IndexedStore {
        "The address after the step."
        fn write_back(self) -> Value = self.result();
        "Whether it writes at the address after the step, and not at the base."
        fn is_pre(self) -> bool = !self.mem().is_post_indexed();
        "Whether it writes at the base."
        fn is_post(self) -> bool = self.mem().is_post_indexed();
    }
    MergeLike {
        "The parts, the least significant first."
        fn sources(self) -> &'f [Value] = self.function().list(self.inst());
    }
    Unmerge {
        "Each part, the least significant first; `None` for one that the function leaves out."
        fn results(self) -> impl Iterator<Item = Option<Value>> + 'f = {
            let (function, value) = (self.function(), self.result());
            let mut later = function.next(value);
            (0..crate::verify::parts_in(function[self.source()].ty, self.ty())).map(move |index| {
                let is_own = |&at: &Value| function[at].opcode == Opcode::Result && function[at].words[1] == index;
                if index == 0 { Some(value) } else { later.filter(is_own).inspect(|&at| later = function.next(at)) }
            })
        };
    }
    ShuffleVector {
        "For each lane of the result, the lane that it takes; `None` where it is unspecified."
        fn mask(self) -> impl ExactSizeIterator<Item = Option<u16>> + 'f = {
            let lanes = self.function().bytes(Bytes(self.inst().words[2])).as_chunks().0;
            lanes.iter().map(|&lane| Some(u16::from_le_bytes(lane)).filter(|&lane| lane != u16::MAX))
        };
    }
    ExtractVectorElement {
        "The lane's number, if it is a constant."
        fn constant_index(self) -> Option<u64> = unsigned(self.function(), self.index());
    }
    InsertVectorElement {
        "The lane's number, if it is a constant."
        fn constant_index(self) -> Option<u64> = unsigned(self.function(), self.index());
    }
    VecReduce {
        "The operation on two lanes."
        fn scalar_opcode(self) -> Opcode = reduced_by(self.opcode()).unwrap_or(self.opcode());
    }
    BinOpCarryOut {
        "The carry, borrow or overflow, if the function has that result."
        fn carry_out(self) -> Option<Value> = self.function().result(self.result(), 1);
    }
    AddSubCarryOut {
        "Whether it adds."
        fn is_add(self) -> bool = matches!(self.opcode(), Opcode::UAddO | Opcode::SAddO | Opcode::UAddE | Opcode::SAddE);
        "Whether it subtracts."
        fn is_sub(self) -> bool = !self.is_add();
        "Whether it tells of signed overflow."
        fn is_signed(self) -> bool = matches!(self.opcode(), Opcode::SAddO | Opcode::SSubO | Opcode::SAddE | Opcode::SSubE);
        "Whether it tells of a carry or borrow."
        fn is_unsigned(self) -> bool = !self.is_signed();
    }
    AnyCmp {
        "What it tests."
        fn condition(self) -> Condition = match self.opcode() {
            Opcode::ICmp => Condition::Int(self.inst().int_cond()),
            _ => Condition::Float(self.inst().float_cond()),
        };
    }
    ICmp {
        "What it tests."
        fn condition(self) -> IntCond = self.inst().int_cond();
    }
    FCmp {
        "What it tests."
        fn condition(self) -> FloatCond = self.inst().float_cond();
    }
    SUCmp {
        "Whether it orders its operands as signed."
        fn is_signed(self) -> bool = self.opcode() == Opcode::SCmp;
    }
    Phi {
        "How many predecessors it lists."
        fn count(self) -> usize = self.values().len();
        "The value from each predecessor."
        fn values(self) -> &'f [Value] = self.function().list(self.inst());
        "The predecessors, in the order of the values."
        fn blocks(self) -> &'f [Block] = self.function().block_list(Blocks(self.inst().words[1]));
    }
    Intrinsic {
        "Which intrinsic it calls."
        fn id(self) -> IntrinsicId = IntrinsicId(self.inst().words[1]);
        "Whether it calls this intrinsic."
        fn is(self, id: IntrinsicId) -> bool = self.id() == id;
        "The arguments."
        fn arguments(self) -> &'f [Value] = self.function().list(self.inst());
        "Whether it counts even when no result is used."
        fn has_side_effects(self) -> bool = self.opcode().traits().contains(Traits::ACTS);
        "Whether it must not be made to depend on more conditions."
        fn is_convergent(self) -> bool =
            matches!(self.opcode(), Opcode::IntrinsicConvergent | Opcode::IntrinsicConvergentEffects);
    }
    VScale {
        "What the scale is multiplied by."
        fn multiplier(self) -> i64 = self.inst().int(0);
    }
}

/// What a comparison of any kind tests.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Condition {
    /// That of an `icmp`.
    Int(IntCond),
    /// That of an `fcmp`.
    Float(FloatCond),
}

fn unsigned(function: &Function, value: Value) -> Option<u64> {
    let spare = 64u32.wrapping_sub(function[value].ty.bits()) & 63;
    function.as_const(value).map(|number| (number as u64) << spare >> spare)
}

fn access_bits(access: Instruction<'_>, pointer: Type) -> Option<u64> {
    let (function, inst) = (access.function(), access.inst());
    if matches!(inst.opcode, Opcode::MemCopy | Opcode::MemMove | Opcode::MemSet) {
        return unsigned(function, inst.arg(2))?.checked_mul(8);
    }
    let ty = function.controlling_type(inst);
    let own = if ty.lane() == Type::PTR { pointer.bits() * ty.lanes() } else { ty.bits() };
    Some(inst.mem().narrow_bytes().map_or(own, |bytes| 8 * bytes).into())
}

/// The operation that a reduction repeats, in any order or in that of the lanes.
#[doc(hidden)]
#[inline]
pub fn reduced_by(opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    const STEPS: [Opcode; 17] =
        [Add, Mul, And, Or, Xor, SMax, SMin, UMax, UMin, FAdd, FMul, FMaxNum, FMinNum, FMaximum, FMinimum, FAdd, FMul];
    const _: () = assert!(ReduceSeqFMul as usize - ReduceAdd as usize + 1 == STEPS.len());
    STEPS.get((opcode as usize).checked_sub(ReduceAdd as usize)?).copied()
}
