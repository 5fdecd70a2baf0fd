//! The 32-bit ids of the IR, and the small records that some of them name.

use tablature_isa::Type;
pub use tablature_isa::generic::{Block, Blocks, Bytes, Cases, Sig, StackSlot, Symbol, Text, Value, Values};

/// The size and alignment of a stack slot, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[doc(hidden)]
pub struct SlotLayout {
    /// Its size.
    pub size: u32,
    /// Its alignment, a power of two.
    pub align: u32,
}

/// One case of a switch.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The value, sign-extended from the switch's type.
    pub value: i64,
    /// Where it goes.
    pub block: Block,
}

impl Case {
    /// The case that goes to `block` for `value`.
    #[inline]
    pub const fn new(value: i64, block: Block) -> Case {
        Case { value, block }
    }
}

bitflags::bitflags! {
    /// How a parameter or result is passed.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Passing: u8 {
        /// Whoever passes it widens it with its sign, to C's `int` at least.
        const SIGN_EXT = 1 << 0;
        /// Whoever passes it widens it with zeros, to C's `int` at least.
        const ZERO_EXT = 1 << 1;
        /// It points to where the callee puts its result.
        const STRUCT_RETURN = 1 << 2;
        /// It points to `size` bytes, of which the callee gets a copy.
        const BY_VALUE = 1 << 3;
        /// It is a later member of the array, or part of the wide scalar, that the one before it is in. Calling
        /// conventions place such a group as a whole.
        const JOINED = 1 << 4;
        /// It is the static chain of a nested function.
        const NEST = 1 << 5;
        /// It goes in a register, where the convention would put it on a stack: LLVM's `inreg`. A target whose
        /// conventions start with registers refuses it.
        const IN_REGISTER = 1 << 6;
    }
}

/// A parameter or result of a signature.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Param {
    /// Its type.
    pub ty: Type,
    /// How it is passed.
    pub passing: Passing,
    /// The logarithm of the alignment of the by-value copy, or of the group that it starts, where that is more than
    /// its type's own; else 0.
    pub align_log2: u8,
    /// The bytes of the by-value copy.
    pub size: u32,
}

impl Param {
    /// A plain one.
    #[inline]
    pub const fn new(ty: Type) -> Param {
        Param { ty, passing: Passing::empty(), align_log2: 0, size: 0 }
    }

    /// The same, also passed so.
    #[inline]
    pub const fn with(self, passing: Passing) -> Param {
        Param { passing: self.passing.union(passing), ..self }
    }
}

impl From<Type> for Param {
    fn from(ty: Type) -> Param {
        Param::new(ty)
    }
}

/// A calling convention.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "text", derive(strum::EnumString, strum::IntoStaticStr), strum(serialize_all = "snake_case"))]
#[cfg_attr(feature = "text", strum(parse_err_ty = crate::UnknownName, parse_err_fn = crate::UnknownName::new))]
#[non_exhaustive]
pub enum Convention {
    /// The target's C convention.
    #[default]
    C,
    /// Any that both sides agree on.
    Fast,
    /// As `Fast`, and seldom called.
    Cold,
    /// The C convention with floats in integer registers, where the target has such a variant.
    SoftFloat,
    /// The C convention with floats in float registers, where the target has such a variant.
    HardFloat,
    /// The C convention in which the callee pops its arguments, where the target has such a variant.
    #[cfg_attr(feature = "text", strum(serialize = "stdcall"))]
    StdCall,
    /// As `StdCall`, with other registers for what is passed [`Passing::IN_REGISTER`].
    #[cfg_attr(feature = "text", strum(serialize = "fastcall"))]
    FastCall,
    /// As `StdCall`, with the first integer or pointer in a register.
    #[cfg_attr(feature = "text", strum(serialize = "thiscall"))]
    ThisCall,
}

bitflags::bitflags! {
    /// What is known of a function, or asked of its code. A call's signature has those of its callee.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Attributes: u32 {
        /// It never returns.
        const NO_RETURN = 1 << 0;
        /// It may return more than once, as `setjmp` does.
        const RETURNS_TWICE = 1 << 1;
        /// It is seldom called.
        const COLD = 1 << 2;
        /// No exception leaves it.
        const NO_UNWIND = 1 << 3;
        /// Prefer smaller code.
        const OPT_SIZE = 1 << 4;
        /// Prefer smaller code even if it is much slower.
        const MIN_SIZE = 1 << 5;
        /// Keep a frame pointer.
        const FRAME_POINTER = 1 << 6;
        /// Keep a frame pointer if it calls.
        const FRAME_POINTER_IF_CALLS = 1 << 7;
        /// Keep nothing below the stack pointer.
        const NO_RED_ZONE = 1 << 8;
        /// It has no prologue or epilogue.
        const NAKED = 1 << 9;
        /// It handles an interrupt.
        const INTERRUPT = 1 << 10;
        /// Guard its frame with a canary. Its slots then lie in their order, up to the canary, so add arrays last.
        const STACK_PROTECTOR = 1 << 11;
        /// Describe its frame for unwinding even if no exception leaves it.
        const UNWIND_TABLE = 1 << 12;
        /// Make no call into a jump, unless it must be one.
        const NO_TAIL_CALLS = 1 << 13;
        /// Make no jump table.
        const NO_JUMP_TABLES = 1 << 14;
        /// Use float registers only where the IR has floats.
        const NO_IMPLICIT_FLOAT = 1 << 15;
        /// Assume nothing of the stack's alignment on entry.
        const REALIGN_STACK = 1 << 16;
        /// Where the module protects branches: its entry is not marked, and an indirect call of it is not checked.
        const NO_CF_CHECK = 1 << 17;
        /// With `INTERRUPT`: an instruction raises it, as a supervisor call does, and it returns to the next one.
        const SYNCHRONOUS = 1 << 18;
        /// On entry it calls the profiler in the target's own way, which is no call of its convention.
        const PROFILED = 1 << 22;
        /// Mark its entry and each other place that an indirect branch may reach, with AArch64's `bti`.
        const BRANCH_TARGETS = 1 << 23;
        /// Sign its return address if it saves that.
        const SIGN_RETURN = 1 << 24;
        /// Sign its return address even if it does not save that.
        const SIGN_LEAF_RETURN = 1 << 25;
        /// Before it returns, clear the registers that it has used, but for its results and those that calls preserve.
        const ZERO_USED = 1 << 26;
        /// The same, whether it has used them or not.
        const ZERO_ALL = 1 << 27;
        /// With one of those two: clear only general registers.
        const ZERO_ONLY_GENERAL = 1 << 28;
        /// With one of those two: clear only registers that may pass arguments.
        const ZERO_ONLY_ARGUMENTS = 1 << 29;
        /// Non-secure code may call it, so it trusts no register of its caller's and leaves nothing in one.
        const SECURE_ENTRY = 1 << 30;
        /// Of a call: it goes from secure to non-secure code, which sees only its arguments.
        const NON_SECURE_CALL = 1 << 31;
    }
}

/// What a function takes and gives. That of a variadic call lists the arguments that it passes.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Signature<'a> {
    /// The parameters.
    pub params: &'a [Param],
    /// The results.
    pub results: &'a [Param],
    /// The calling convention.
    pub convention: Convention,
    /// If it is variadic, how many of the parameters are named.
    pub named: Option<u16>,
    /// What is known of the function.
    pub attributes: Attributes,
}

impl<'a> Signature<'a> {
    /// A C function that is not variadic.
    #[inline]
    pub const fn new(params: &'a [Param], results: &'a [Param]) -> Signature<'a> {
        Signature { params, results, convention: Convention::C, named: None, attributes: Attributes::empty() }
    }
}

/// An alignment: a power of two of bytes, up to 1 GiB.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Align(u8);

#[allow(missing_docs, reason = "they are named after their bytes")]
impl Align {
    pub const B1: Align = Align(0);
    pub const B2: Align = Align(1);
    pub const B4: Align = Align(2);
    pub const B8: Align = Align(3);
    pub const B16: Align = Align(4);
}

impl Align {
    /// That of so many bytes, if there is one.
    pub const fn new(bytes: u64) -> Option<Align> {
        if bytes.is_power_of_two() && bytes <= 1 << 30 { Some(Align(bytes.ilog2() as u8)) } else { None }
    }

    /// The logarithm of its bytes.
    pub const fn log2(self) -> u8 {
        self.0
    }
}
