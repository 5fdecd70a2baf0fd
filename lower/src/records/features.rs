//! What the Cargo features leave out of this build, as constants, so that the code that they guard is not linked.
//!
//! A feature only adds operations. The legaliser refuses a function that has an omitted opcode, type or attribute, so
//! no later pass meets one, and a function that compiles gives the same bytes in every build that agrees on [`OPTIMISE`].

use crate::Cause;
use crate::ir::Opcode::{self, *};
use crate::ir::{Attributes, Passing, Short, TypeSet};
use tablature_isa_macros::legality::Scope;

/// Whether fast paths, and the tables that they need, are built.
pub(crate) const SPEED: bool = cfg!(feature = "speed");
/// Whether the passes and rules that only make the code better are built.
pub(crate) const OPTIMISE: bool = cfg!(feature = "optimise");
/// Whether ids take 32 bits. Any user of the IR may have asked for that.
pub(crate) const LARGE: bool = Short::MOST > u16::MAX as usize;
/// Whether floats may be in registers.
pub(crate) const FLOATS: bool = cfg!(feature = "floats");
/// Whether [`MORE_OPCODES`] and source locations are lowered, by expansions and run-time helpers where a target has no instruction.
pub(crate) const MORE: bool = cfg!(feature = "more-operations");
/// Whether [`RARE_OPCODES`], [`RARE_ATTRIBUTES`], [`RARE_PASSING`], variadic functions, labels and calls that are not
/// plain are lowered.
pub(crate) const RARE: bool = cfg!(feature = "rare-operations");
/// Whether code says how to unwind. Only objects, the JIT and exceptions have a use for that.
pub(crate) const UNWINDS: bool = RARE || cfg!(any(feature = "elf", feature = "jit"));
/// Whether some target has a second mode, with other instructions.
pub(crate) const MODES: bool = cfg!(feature = "armv7");
/// Whether a value may fit no register.
pub(crate) const WIDE_TYPES: bool = cfg!(feature = "wide-types");

#[rustfmt::skip]
const MORE_OPCODES: &[Opcode] = &[
    RotL, RotR, FShl, FShr, Ctlz, Cttz, Ctpop, BSwap, BitReverse, SCmp, UCmp,
    UAddO, SAddO, USubO, SSubO, UMulO, SMulO, UAddE, SAddE, USubE, SSubE,
    SAddSat, UAddSat, SSubSat, USubSat, SShlSat, UShlSat, ZExtLoad, SExtLoad, MemCopy, MemMove, MemSet,
];

#[rustfmt::skip]
const RARE_OPCODES: &[Opcode] = &[
    AtomicRmw, CmpXchg, Fence, ThreadLocalAddr, IndexedLoad, IndexedZExtLoad, IndexedSExtLoad, IndexedStore,
    StackAlloc, StackSave, StackRestore, FrameAddr, ReturnAddr, VaStart, VaCopy, VaArg, Merge, Unmerge, VScale,
    InlineAsm, LandingPad, Invoked, Resume, BranchIndirect, FakeUse, FakeKill, BundleLock, BundleUnlock,
    Intrinsic, IntrinsicEffects, IntrinsicConvergent, IntrinsicConvergentEffects,
];

pub(crate) const RARE_ATTRIBUTES: Attributes = Attributes::RETURNS_TWICE
    .union(Attributes::FRAME_POINTER)
    .union(Attributes::FRAME_POINTER_IF_CALLS)
    .union(Attributes::NAKED)
    .union(Attributes::INTERRUPT)
    .union(Attributes::STACK_PROTECTOR)
    .union(Attributes::REALIGN_STACK)
    .union(HARDENING);

/// The attributes that only some targets honour: `PROFILED`, and all after it.
pub(crate) const HARDENING: Attributes = Attributes::from_bits_truncate(Attributes::PROFILED.bits().wrapping_neg());

pub(crate) const RARE_PASSING: Passing = Passing::BY_VALUE.union(Passing::NEST).union(Passing::IN_REGISTER);

/// The types and opcodes that this build lowers. Legality rows for no others need be kept.
pub const SCOPE: Scope = {
    let types = if FLOATS { TypeSet::ALL } else { TypeSet::ALL.without(TypeSet::FLOAT) };
    let mut scope = Scope::new(if cfg!(feature = "vectors") { types } else { types.without(TypeSet::VECTOR) });
    let mut lists = [(MORE, MORE_OPCODES), (RARE, RARE_OPCODES), (WIDE_TYPES, &[WideConst])].as_slice();
    while let [(is_built, opcodes), rest @ ..] = lists {
        let mut at = 0;
        while !*is_built && at < opcodes.len() {
            (scope, at) = (scope.without(opcodes[at] as u8), at + 1);
        }
        lists = rest;
    }
    scope
};

pub(crate) const NEEDS_LARGE: Cause = Cause::Limit("without `large-functions`, 4,000 values");
pub(crate) const NEEDS_MORE: Cause = Cause::Unsupported("without `more-operations`, this");
pub(crate) const NEEDS_RARE: Cause = Cause::Unsupported("without `rare-operations`, this");
pub(crate) const NEEDS_WIDE_TYPES: Cause = Cause::Unsupported("without `floats`, `wide-types` or `vectors`, this type");

/// Why an opcode is outside the [`SCOPE`].
pub(crate) fn cause_of(opcode: Opcode) -> Cause {
    match opcode {
        WideConst => NEEDS_WIDE_TYPES,
        _ if MORE_OPCODES.contains(&opcode) => NEEDS_MORE,
        _ => NEEDS_RARE,
    }
}
