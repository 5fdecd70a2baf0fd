//! One intrinsic: as a row declares it, and as the verifier and the selector read it.

use crate::typing::{Bindings, Domain, TypeExpr, Typing};
use core::ops::RangeInclusive;

/// An intrinsic's number within one build. Text stores names, never these.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[repr(transparent)]
pub struct IntrinsicId(#[doc(hidden)] pub u32);

impl IntrinsicId {
    pub(super) const fn new(set: u8, index: usize) -> IntrinsicId {
        IntrinsicId((set as u32) << 16 | index as u32)
    }

    /// The number of its set.
    #[inline]
    #[doc(hidden)]
    pub const fn set(self) -> u32 {
        self.0 >> 16
    }

    /// Its place in its set.
    #[inline]
    #[doc(hidden)]
    pub const fn index(self) -> usize {
        self.0 as u16 as usize
    }
}

impl crate::formats::Packed for IntrinsicId {
    #[cfg_attr(feature = "speed", inline(always))]
    fn pack(self) -> u64 {
        self.0 as u64
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn unpack(bits: u64) -> IntrinsicId {
        IntrinsicId(bits as u32)
    }
}

bitflags::bitflags! {
    /// What holds for every call of an intrinsic.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Properties: u8 {
        /// It has type variables, and its name may carry type suffixes. This is derived: no row states it.
        const OVERLOADED = 1 << 0;
        /// Its first two arguments may trade places.
        const COMMUTATIVE = 1 << 1;
        /// It may unwind.
        const THROWS = 1 << 2;
        /// A call must not be copied.
        const NO_DUPLICATE = 1 << 3;
        /// It does not return.
        const NO_RETURN = 1 << 4;
        /// A call must not be made to depend on more conditions.
        const CONVERGENT = 1 << 5;
        /// It has an effect that its memory behaviour does not cover.
        const SIDE_EFFECTS = 1 << 6;
        /// It may run where its result is not needed.
        const SPECULATABLE = 1 << 7;
    }

    /// What an intrinsic does to memory, and to which. Empty if it touches none.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Memory: u8 {
        /// It reads.
        const READS = 1 << 0;
        /// It writes.
        const WRITES = 1 << 1;
        /// What its pointer arguments point to.
        const ARGUMENT = 1 << 2;
        /// What the program cannot reach.
        const INACCESSIBLE = 1 << 3;
        /// All other memory.
        const OTHER = 1 << 4;
    }

    /// What an intrinsic does with one argument.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Usage: u8 {
        /// It keeps no copy of the pointer.
        const NO_CAPTURE = 1 << 0;
        /// The result is this argument.
        const RETURNED = 1 << 1;
        /// It does not write through the pointer.
        const READ_ONLY = 1 << 2;
        /// It does not read through the pointer.
        const WRITE_ONLY = 1 << 3;
        /// It neither reads nor writes through the pointer.
        const READ_NONE = 1 << 4;
    }
}

/// The memory that a row says it reads or writes.
pub mod places {
    use super::Memory;

    /// What its pointer arguments point to.
    pub const ARGUMENT: Memory = Memory::ARGUMENT;
    /// What the program cannot reach.
    pub const INACCESSIBLE: Memory = Memory::INACCESSIBLE;
    /// Either of those.
    pub const EITHER: Memory = ARGUMENT.union(INACCESSIBLE);
    /// All memory.
    pub const ANYWHERE: Memory = EITHER.union(Memory::OTHER);
}

/// What a reader of another IR turns a call into.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[doc(hidden)]
pub enum Becomes {
    /// An intrinsic instruction.
    Itself,
    /// The generic opcode of this number, on its leading arguments. The others set flags and fields.
    Opcode(u8),
    /// No code: it is a hint, and any result is unspecified.
    Nothing,
    /// The argument that is [`Usage::RETURNED`].
    Argument,
    /// This integer.
    Constant(i8),
    /// A call of the run-time library's function of the same name.
    Library,
    /// Several instructions, which the reader knows.
    Expansion,
}

/// The constants that an argument may be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Immediate {
    /// Any.
    Any,
    /// From the first to the second.
    Range(i16, u16),
    /// The number of a lane of the variable.
    Lane(u8),
    /// From 0 to one less than the width of the variable's lanes.
    LeftShift(u8),
    /// From 1 to the width of the variable's lanes.
    RightShift(u8),
}

impl Immediate {
    /// The constants allowed where the variables have these types.
    #[doc(hidden)]
    pub fn range(self, bindings: &Bindings) -> RangeInclusive<i64> {
        let of = |variable| bindings.get(variable).unwrap_or_default();
        match self {
            Immediate::Any => i64::MIN..=i64::MAX,
            Immediate::Range(low, high) => low as i64..=high as i64,
            Immediate::Lane(variable) => 0..=of(variable).lanes() as i64 - 1,
            Immediate::LeftShift(variable) => 0..=of(variable).lane_bits() as i64 - 1,
            Immediate::RightShift(variable) => 1..=of(variable).lane_bits() as i64,
        }
    }
}

/// A parameter of an intrinsic.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// Its type.
    pub ty: TypeExpr,
    /// What is done with it.
    pub usage: Usage,
    /// If it must be a constant, which.
    pub immediate: Option<Immediate>,
}

macro_rules! refinements {
    ($($method:ident($($param:ident: $ty:ty),*) $usage:expr, $immediate:expr, $doc:literal;)*) => {
        impl TypeExpr {
            /// A plain parameter of this type.
            pub const fn argument(self) -> Argument {
                Argument { ty: self, usage: Usage::empty(), immediate: None }
            }

            $(#[doc = $doc]
            pub const fn $method(self $(, $param: $ty)*) -> Argument {
                self.argument().$method($($param),*)
            })*
        }

        impl Argument {
            #[doc(hidden)]
            pub const fn argument(self) -> Argument {
                self
            }

            $(#[doc = $doc]
            pub const fn $method(self $(, $param: $ty)*) -> Argument {
                let immediate: Option<Immediate> = $immediate;
                let immediate = if immediate.is_some() { immediate } else { self.immediate };
                Argument { ty: self.ty, usage: self.usage.union($usage), immediate }
            })*
        }
    };
}

refinements! {
    no_capture() Usage::NO_CAPTURE, None, "A pointer of which no copy is kept.";
    returned()   Usage::RETURNED,   None, "A parameter that is also the result.";
    read_only()  Usage::READ_ONLY,  None, "A pointer that is not written through.";
    write_only() Usage::WRITE_ONLY, None, "A pointer that is not read through.";
    read_none()  Usage::READ_NONE,  None, "A pointer that is neither read nor written through.";
    constant()                Usage::empty(), Some(Immediate::Any),                     "A constant.";
    range(low: i16, high: u16) Usage::empty(), Some(Immediate::Range(low, high)),       "A constant from `low` to `high`.";
    lane_of(of: TypeExpr)     Usage::empty(), Some(Immediate::Lane(of.number())),       "A constant lane of a variable.";
    left_shift(of: TypeExpr)  Usage::empty(), Some(Immediate::LeftShift(of.number())),  "A constant left shift of a variable.";
    right_shift(of: TypeExpr) Usage::empty(), Some(Immediate::RightShift(of.number())), "A constant right shift of a variable.";
}

/// All that is known of an intrinsic but its names.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Facts {
    /// Its number.
    pub id: IntrinsicId,
    /// Its signature.
    pub typing: Typing,
    /// What holds for every call.
    pub properties: Properties,
    /// What it does to memory.
    pub memory: Memory,
    /// What a reader of another IR turns a call into.
    #[doc(hidden)]
    pub becomes: Becomes,
    usage: [Usage; Typing::MAX_SLOTS],
    immediates: [Option<Immediate>; Typing::MAX_SLOTS],
}

impl Facts {
    /// The types of its results.
    pub const fn results(&self) -> &[TypeExpr] {
        self.typing.results()
    }

    /// Its parameters.
    pub fn params(&self) -> impl ExactSizeIterator<Item = Argument> {
        let facts = self.usage.iter().zip(&self.immediates);
        self.typing.params().iter().zip(facts).map(|(&ty, (&usage, &immediate))| Argument { ty, usage, immediate })
    }

    /// The place of the argument that is also its result, if it has one.
    #[doc(hidden)]
    pub fn returned(&self) -> Option<usize> {
        self.usage.iter().position(|usage| usage.contains(Usage::RETURNED))
    }

    /// Whether a call counts even when no result is used.
    pub const fn has_effects(&self) -> bool {
        let effects = Properties::SIDE_EFFECTS.union(Properties::THROWS).union(Properties::NO_RETURN);
        self.memory.contains(Memory::WRITES) || self.properties.intersects(effects)
    }
}

/// An intrinsic as it is declared. Its methods may follow a row of [`intrinsics!`](macro@crate::intrinsics).
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its dotted name, its constant's, its two builtins' and its feature's.
    pub(super) names: [&'static str; 5],
    pub(super) facts: Facts,
}

impl Row {
    /// One that touches no memory and has no builtin.
    #[doc(hidden)]
    pub const fn new(
        enum_name: &'static str,
        name: &'static str,
        variables: &[(TypeExpr, Domain)],
        params: &[Argument],
        results: &[TypeExpr],
        properties: Properties,
    ) -> Row {
        let (mut types, mut usage) = ([TypeExpr::Free; Typing::MAX_SLOTS], [Usage::empty(); Typing::MAX_SLOTS]);
        let (mut immediates, mut at) = ([None; Typing::MAX_SLOTS], 0);
        while at < params.len() {
            Argument { ty: types[at], usage: usage[at], immediate: immediates[at] } = params[at];
            at += 1;
        }
        let facts = Facts {
            id: IntrinsicId(0),
            typing: Typing::new(variables, results, types.split_at(at).0),
            properties: if variables.is_empty() { properties } else { properties.union(Properties::OVERLOADED) },
            memory: Memory::empty(),
            becomes: Becomes::Itself,
            usage,
            immediates,
        };
        Row { names: [name, enum_name, "", "", ""], facts }
    }

    /// With the name of GCC's builtin for it.
    pub const fn gcc(mut self, name: &'static str) -> Row {
        self.names[2] = name;
        self
    }

    /// With the name of Microsoft's builtin for it.
    pub const fn microsoft(mut self, name: &'static str) -> Row {
        self.names[3] = name;
        self
    }

    /// With the name of the target feature that it needs.
    pub const fn feature(mut self, name: &'static str) -> Row {
        self.names[4] = name;
        self
    }

    /// Reading one of the [`places`].
    pub const fn reads(mut self, place: Memory) -> Row {
        self.facts.memory = self.facts.memory.union(place).union(Memory::READS);
        self
    }

    /// Writing one of the [`places`].
    pub const fn writes(mut self, place: Memory) -> Row {
        self.facts.memory = self.facts.memory.union(place).union(Memory::WRITES);
        self
    }

    /// Reading and writing one of the [`places`].
    pub const fn updates(self, place: Memory) -> Row {
        self.reads(place).writes(place)
    }

    /// With what a reader turns it into.
    #[doc(hidden)]
    pub const fn becomes(mut self, becomes: Becomes) -> Row {
        self.facts.becomes = becomes;
        self
    }
}
