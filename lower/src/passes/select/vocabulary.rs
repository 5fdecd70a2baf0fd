//! More that all targets' patterns share. The names are apart from [`hooks::pattern`](super::hooks::pattern), where
//! they could clash with those that a target has declared itself.

use super::hooks::{BASIC, low_bits};
use crate::ir::formats::{NullaryIndex, Update};
use crate::ir::{Bytes, Mem, Opcode, RmwOp, Value};
use tablature_isa_macros::predicates::{Predicate, Test};

const fn updates(operation: RmwOp) -> Predicate {
    Update::OPERATION.passes(Test::Equals(operation as i64))
}

crate::hooks! { pub static SHARED after BASIC;
    predicates {
        /// An `atomicrmw xchg`.
        Swaps = updates(RmwOp::Xchg);
        /// An `atomicrmw add`.
        Adds = updates(RmwOp::Add);
        /// An `atomicrmw sub`.
        Subtracts = updates(RmwOp::Sub);
        /// An `atomicrmw and`.
        Ands = updates(RmwOp::And);
        /// An `atomicrmw or`.
        Ors = updates(RmwOp::Or);
        /// An `atomicrmw xor`.
        Xors = updates(RmwOp::Xor);
        /// A `frameaddr` or `returnaddr` of the function's own frame.
        OwnFrame = NullaryIndex::INDEX.passes(Test::Equals(0));
        /// One of a frame at most 255 calls up.
        NearFrame = NullaryIndex::INDEX.passes(Test::FitsUnsigned(8));
    }
    /// An integer whose register has zeros above it, to its end.
    Clear(s, value: Value) -> () { s.is_clear(value).then_some(()) }
    /// An instruction's opcode.
    opcode(s, value: Value) -> (opcode: i64) { Some(s.func[value].opcode as i64) }
    /// The opposite of a condition, on a machine that numbers the two next to each other.
    opposite(_, code: i64) -> (opposite: i64) { Some(code ^ 1) }
    /// A memory operand that orders accesses only within its thread.
    OneThread(_, mem: i64) -> () { Mem::from_field(mem as u32).is_single_thread().then_some(()) }
    /// An `undef`.
    Undefined(s, value: Value) -> () { (s.func[value].opcode == Opcode::ImplicitDef).then_some(()) }
    /// A constant with the same number, sign-extended, in each lane.
    Each(s, value: Value) -> (k: i64) {
        let (inst, size) = (&s.func[value], s.bits(value) as usize / 8);
        let bytes = (inst.opcode == Opcode::WideConst).then(|| s.func.bytes(Bytes(inst.words[0])))?;
        let (last, rest) = bytes.get(..size)?.split_last()?;
        let k = rest.iter().rfold(i64::from(*last as i8), |k, &byte| k << 8 | i64::from(byte));
        (bytes[size..] == bytes[..bytes.len() - size]).then_some(k)
    }
    /// A constant index, as a lane that a vector has.
    lane(s, vector: Value, index: Value) -> (lane: i64) {
        Some(s.func.as_const(index)? & low_bits(s.bits(index)) & i64::from(s.func[vector].ty.lanes() - 1))
    }
}

/// Opcodes that machines treat alike.
mod classes {
    use crate::ir::Opcode;

    tablature_isa_macros::class_sets! {
        /// A sum of integers, or of a pointer and an offset.
        AnyAdd = [Add PtrAdd];
        /// A minimum or a maximum of integers.
        MinOrMax = [SMin SMax UMin UMax];
        /// A difference that gives a borrow or an overflow, and takes none.
        SubCarryOut = [USubO SSubO];
        /// A sum that also takes a carry.
        AddCarryInOut = [UAddE SAddE];
        /// A difference that also takes a borrow.
        SubCarryInOut = [USubE SSubE];
        /// A product plus an addend that may be rounded once.
        AnyFma = [Fma FMulAdd];
        /// A minimum of floats that prefers a number to a NaN.
        AnyMinNum = [FMinNum FMinNumIeee];
        /// Such a maximum.
        AnyMaxNum = [FMaxNum FMaxNumIeee];
        /// A change of a float's width.
        FpResize = [FpExt FpTrunc];
        /// A conversion to a signed integer that may saturate.
        ToSigned = [FpToSi FpToSiSat];
        /// The same to an unsigned one.
        ToUnsigned = [FpToUi FpToUiSat];
    }
}

/// The names that patterns use: opcodes, classes, predicates, hooks and sets of types.
#[allow(non_upper_case_globals)]
pub mod prelude {
    pub use super::classes::{AddCarryInOut, AnyMaxNum, AnyMinNum, FpResize, MinOrMax, SubCarryInOut, SubCarryOut};
    pub use super::classes::{ToSigned, ToUnsigned};
    pub use super::names::*;
    pub use crate::isa::generic::classes::{AddCarryOut, AnyCmp};
    pub use crate::passes::select::hooks::pattern::*;
    use tablature_isa_macros::classes::Class;

    /// An `add` or a `ptradd`, with its operands either way round.
    pub const Sum: Class = super::classes::AnyAdd.commuting();
    /// An `fma` or an `fmuladd`, with its factors either way round.
    pub const Fused: Class = super::classes::AnyFma.commuting();
}
