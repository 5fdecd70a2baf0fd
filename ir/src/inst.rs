//! One operation, packed.
//!
//! An opcode's row says where its operands lie. The fixed values take the first words, and the value list the next.
//! One immediate that fits 16 bits (`Mem`, `IntCond`, `FloatCond`, `CallKind`, `Likelihood`, `AsmFlags`,
//! `BundlePlacement`) lies in `small`. The others take the next words in order; `Int` and `Float` take two, low first.
//!
//! `Mask` is a run of bytes with a little-endian `u16` a lane, 0xffff where the lane is unspecified. `Ranges` is a run
//! of little-endian `i64` pairs, from and up to, or `Bytes::NONE`. A shift's amount has the type of its source.

use crate::entities::{Block, Value};
use tablature_isa::Type;
use tablature_isa::generic::intrinsics::{LifetimeEnd, LifetimeStart, Prefetch};
use tablature_isa::generic::{Flags, FloatCond, IntCond, Mem, Opcode};
use tablature_isa_macros::formats::{Field, FieldKind, Packed};

/// An operation with its operands, and the type of its first result.
///
/// Selection rules see it as three words and one field of 16 bits. Its values, its list and its wider fields take the
/// words in the order of its format.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(C)]
pub struct Inst {
    /// What it does.
    pub opcode: Opcode,
    /// What it promises.
    pub flags: Flags,
    /// The type of its first result, or `void`.
    pub ty: Type,
    #[doc(hidden)]
    pub words: [u32; 3],
    #[doc(hidden)]
    pub small: u16,
    /// Part of the function's record, kept here to fill the padding. It sticks at its maximum.
    pub(crate) uses: u16,
}

static_assertions::assert_eq_size!(Inst, [u8; 20]);

#[doc(hidden)]
impl Inst {
    /// Whether it starts or ends a slot's lifetime.
    #[inline]
    pub fn is_lifetime_marker(&self) -> bool {
        self.opcode == Opcode::IntrinsicEffects && [LifetimeStart.id.0, LifetimeEnd.id.0].contains(&self.words[1])
    }

    /// Whether it is an intrinsic that may be left out.
    #[inline]
    pub fn is_hint(&self) -> bool {
        self.is_lifetime_marker() || self.opcode == Opcode::IntrinsicEffects && self.words[1] == Prefetch.id.0
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn new(opcode: Opcode, ty: Type, words: [u32; 3]) -> Inst {
        Inst { opcode, flags: Flags::empty(), ty, words, small: 0, uses: 0 }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn unary(opcode: Opcode, ty: Type, source: Value) -> Inst {
        Inst::new(opcode, ty, [source.0, 0, 0])
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn binary(opcode: Opcode, ty: Type, lhs: Value, rhs: Value) -> Inst {
        Inst::new(opcode, ty, [lhs.0, rhs.0, 0])
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn with_small(self, small: u16) -> Inst {
        Inst { small, ..self }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn with_opcode(self, opcode: Opcode) -> Inst {
        Inst { opcode, ..self }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn with_flags(self, flags: Flags) -> Inst {
        Inst { flags, ..self }
    }

    /// The word at `index`, as a fixed value operand.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn arg(&self, index: usize) -> Value {
        Value(self.words[index])
    }

    /// The word at `index`, as a block.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn target(&self, index: usize) -> Block {
        Block(self.words[index])
    }

    /// The two words from `index`, as a number.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn int(&self, index: usize) -> i64 {
        (self.words[index] as u64 | (self.words[index + 1] as u64) << 32) as i64
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn mem(&self) -> Mem {
        Mem::from_field(self.small as u32)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn int_cond(&self) -> IntCond {
        IntCond::from_field(self.small as u32)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn float_cond(&self) -> FloatCond {
        FloatCond::from_field(self.small as u32)
    }
}

impl Inst {
    /// One with these fixed values, for a target's own lowering to insert. [`Inst::with_field`] sets its fields.
    ///
    /// # Panics
    /// If the opcode has a list, or another count of fixed values.
    #[inline]
    pub fn of(opcode: Opcode, ty: Type, values: &[Value]) -> Inst {
        assert!(!opcode.has_list() && opcode.values() == values.len(), "the opcode takes other values");
        Inst::new(opcode, ty, core::array::from_fn(|at| values.get(at).map_or(0, |value| value.0)))
    }

    /// The same, with a field set.
    ///
    /// # Panics
    /// If the field is of another format.
    #[inline]
    #[must_use]
    pub fn with_field<K: FieldKind>(mut self, field: Field<K>, value: K::Value) -> Inst {
        assert!(self.opcode.format_id() == field.format, "the field is of another format");
        field.place.write(&mut self.words, &mut self.small, value.pack());
        self
    }

    /// A field, such as `formats::Load::MEM`, if the instruction has that format.
    #[inline]
    pub fn field<K: FieldKind>(&self, field: Field<K>) -> Option<K::Value> {
        (self.opcode.format_id() == field.format).then(|| Packed::unpack(field.place.read(&self.words, self.small)))
    }

    /// A fixed value operand, counted from 0.
    #[inline]
    pub fn value(&self, index: usize) -> Option<Value> {
        (index < self.opcode.values()).then(|| self.arg(index))
    }

    /// How many operands name its value, up to 65,535.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn uses(&self) -> u32 {
        self.uses as u32
    }
}
