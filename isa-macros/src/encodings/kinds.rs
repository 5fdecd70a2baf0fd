//! Operand kinds: which values an operand may have, how they become bits, and how they are spelt.

use core::fmt;

use super::{Cursor, Names, Printer};
use crate::fixed::Field;
use crate::machine::{Reg, Slots};

/// A word in an operand's declaration: a role, a kind, or both.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub(super) role: u8,
    pub(super) kind: u8,
    /// Pairs of a size and a kind.
    pub(super) by_size: &'static [(u8, u8)],
}

impl Spec {
    pub(super) const USE: u8 = 1;
    pub(super) const DEF: u8 = 2;
    pub(super) const TIED: u8 = Spec::USE | Spec::DEF;
    pub(super) const EARLY: u8 = 4;
    pub(super) const NEXT: u8 = 8;
    pub(super) const RM: u8 = 16;
    pub(super) const UNPRINTED: u8 = 32;

    const fn role(role: u8) -> Spec {
        Spec { role, kind: 0, by_size: &[] }
    }

    #[doc(hidden)]
    pub const fn kind(kind: u8) -> Spec {
        Spec { kind, ..Spec::role(0) }
    }

    #[doc(hidden)]
    pub const fn by_size(by_size: &'static [(u8, u8)]) -> Spec {
        Spec { by_size, ..Spec::role(0) }
    }

    /// The number of its kind, as the `fits` of [`kinds!`](crate::kinds) takes it.
    pub const fn id(self) -> u8 {
        assert!(self.kind != 0, "a role, or a kind that depends on the size, has no number");
        self.kind
    }
}

#[allow(non_upper_case_globals)]
pub(super) mod roles {
    use super::Spec;

    /// An operand that is read. A register that names no role is one.
    pub const Use: Spec = Spec::role(Spec::USE);
    /// An operand that is written.
    pub const Def: Spec = Spec::role(Spec::DEF);
    /// An operand that is read and written. As a register it takes two slots.
    pub const Tied: Spec = Spec::role(Spec::TIED);
    /// Before `Def` or `Tied`: written before the last input is read.
    pub const Early: Spec = Spec::role(Spec::EARLY);
    /// In a list: the register after the previous operand's.
    pub const Next: Spec = Spec::role(Spec::NEXT);
    /// A register, or the memory that [`Kind::or_memory`](super::Kind::or_memory) names. It takes four slots, and gives
    /// its row a second family.
    pub const Rm: Spec = Spec::role(Spec::RM);
    /// An operand that the row's text leaves out on purpose. It is parsed as 0, unless another's syntax sets it.
    pub const Unprinted: Spec = Spec::role(Spec::UNPRINTED);
}

/// What sort of thing a [`Kind`] describes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Class {
    /// No operand.
    None,
    /// A register.
    Register,
    /// A number in one slot.
    Imm,
    /// A number in two slots.
    Wide,
    /// A distance in bytes from the start of the instruction.
    Label,
    /// A base, an index, a scale and a displacement.
    Memory,
}

/// The numbers that a [`Kind`] holds.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The least.
    pub min: i64,
    /// The greatest.
    pub max: i64,
    /// The low bits that must be clear.
    pub zeros: u32,
    /// If not 0, the width of the operation: a number may be spelt as signed or as unsigned in that many bits.
    pub wrap: u8,
    test: Option<fn(i64) -> bool>,
}

impl Limits {
    /// Whether it holds only some of the numbers in its range, by a test of its own.
    pub const fn has_test(&self) -> bool {
        self.test.is_some()
    }

    /// The spelling of `value` that the range is about.
    #[inline(always)]
    pub const fn canonical(&self, value: i64) -> i64 {
        let spare = (64 - self.wrap) % 64;
        if self.min < 0 { value << spare >> spare } else { ((value as u64) << spare >> spare) as i64 }
    }

    /// Whether `value` is among them.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn admit(&self, value: i64) -> bool {
        self.admit_inline(value)
    }

    /// The same, for limits that are constant.
    #[doc(hidden)]
    #[inline(always)]
    pub fn admit_inline(&self, value: i64) -> bool {
        self.spans(value) && self.test.is_none_or(|test| test(self.canonical(value)))
    }

    /// Whether `value` is among them, but for any test of their own.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn spans(&self, value: i64) -> bool {
        if self.wrap != 0 && (value < -1 << (self.wrap - 1) || value >= 1 << self.wrap) {
            return false;
        }
        let value = self.canonical(value);
        value >= self.min && value <= self.max && value as u32 & self.zeros == 0
    }
}

/// A kind's own spelling. Both functions get the number of the operand's first slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    pub(super) print: fn(&mut Printer<'_>, &Slots, usize) -> fmt::Result,
    pub(super) parse: fn(&mut Cursor<'_>, &mut Slots, usize) -> Option<()>,
}

/// One kind of operand.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Kind {
    /// What sort of thing it is.
    pub class: Class,
    /// The registers that it, or its base, may name, one bit each.
    pub registers: u128,
    /// Whether it may be [`Reg::NONE`].
    pub optional: bool,
    /// The numbers that it holds.
    #[doc(hidden)]
    pub limits: Limits,
    /// Its bits. A register is encoded as the low bits of its number.
    #[doc(hidden)]
    pub field: Field,
    /// The names of its registers or values.
    pub names: Names,
    /// For a register, the memory kind that an `Rm` operand may be instead. For memory, the kinds of the other slots.
    #[doc(hidden)]
    pub parts: [u8; 3],
    pub(super) zero_extends: bool,
    pub(super) hex: bool,
    pub(super) syntax: Option<Syntax>,
}

impl Kind {
    /// No operand.
    #[doc(hidden)]
    pub const NONE: Kind = Kind {
        class: Class::None,
        registers: 0,
        optional: false,
        limits: Limits { min: 1, max: 0, zeros: 0, wrap: 0, test: None },
        field: Field::NONE,
        names: Names(""),
        parts: [0; 3],
        zero_extends: false,
        hex: false,
        syntax: None,
    };

    /// One of `registers`, with these [`Names`], in a field of `bits` bits.
    pub const fn register(registers: u128, names: &'static str, bits: u8) -> Kind {
        let field = Field { bits, ..Kind::NONE.field };
        Kind { class: Class::Register, registers, names: Names(names), field, ..Kind::NONE }
    }

    /// Always this register, which takes no bits.
    pub const fn fixed(register: Reg, names: &'static str) -> Kind {
        Kind::register(1 << register.0, names, 0)
    }

    /// A number from 0, in `bits` bits.
    pub const fn unsigned(bits: u8) -> Kind {
        let field = Field { bits, ..Kind::NONE.field };
        Kind { class: Class::Imm, field, ..Kind::NONE }.range(0, ((1u64 << bits) - 1) as i64)
    }

    /// A two's complement number in `bits` bits.
    pub const fn signed(bits: u8) -> Kind {
        let field = Field { bits, signed: true, ..Kind::NONE.field };
        Kind { class: Class::Imm, field, ..Kind::NONE }.range(-1 << (bits - 1), !(-1 << (bits - 1)))
    }

    /// Any `i32` that passes `test`, in `bits` bits.
    pub const fn custom(bits: u8, test: fn(i64) -> bool) -> Kind {
        Kind::unsigned(bits).range(i32::MIN as i64, i32::MAX as i64).test(test)
    }

    /// Memory: a base of the kind `base`, and three more slots of these kinds. It needs a [`Kind::syntax`].
    pub const fn memory(base: Kind, index: Spec, scale: Spec, displacement: Spec) -> Kind {
        Kind { class: Class::Memory, parts: [index.id(), scale.id(), displacement.id()], ..base }
    }

    /// With one more register.
    pub const fn with(self, register: Reg) -> Kind {
        Kind { registers: self.registers | 1 << register.0, ..self }
    }

    /// With one register fewer.
    pub const fn without(self, register: Reg) -> Kind {
        Kind { registers: self.registers & !(1 << register.0), ..self }
    }

    /// As the low 32 bits of a wider register, whose other bits every row that writes it clears.
    pub const fn zero_extends(self) -> Kind {
        Kind { zero_extends: true, ..self }
    }

    /// With [`Reg::NONE`] too.
    pub const fn optional(self) -> Kind {
        Kind { optional: true, ..self }
    }

    /// As an `Rm` operand, it may be memory of this kind instead.
    pub const fn or_memory(self, memory: Spec) -> Kind {
        Kind { parts: [memory.id(), 0, 0], ..self }
    }

    /// With `shift` low bits that are zero and not encoded, which widens the range.
    pub const fn scaled(mut self, shift: u8) -> Kind {
        (self.field.shift, self.limits.zeros) = (shift, (1 << shift) - 1);
        self.range(self.limits.min << shift, self.limits.max << shift)
    }

    /// Only multiples of `step`, a power of two, whatever is encoded.
    pub const fn multiple_of(mut self, step: u32) -> Kind {
        self.limits.zeros = step - 1;
        self
    }

    /// With these least and greatest values, whatever its bits could hold.
    pub const fn range(mut self, min: i64, max: i64) -> Kind {
        (self.limits.min, self.limits.max) = (min, max);
        self
    }

    /// Only the values that also pass `test`, which gets one that wraps as signed if the range has negative numbers.
    pub const fn test(mut self, test: fn(i64) -> bool) -> Kind {
        self.limits.test = Some(test);
        self
    }

    /// For an operation of `bits` bits, at most 32, where -1 and that many ones are the same number.
    pub const fn wrapping(mut self, bits: u8) -> Kind {
        self.limits.wrap = bits;
        self
    }

    /// In two slots, with the whole range of an `i64`.
    pub const fn wide(self) -> Kind {
        Kind { class: Class::Wide, ..self }.range(i64::MIN, i64::MAX)
    }

    /// As a distance from the start of the instruction.
    pub const fn label(self) -> Kind {
        Kind { class: Class::Label, ..self }
    }

    /// For a [`label`](Kind::label) whose bits count from a PC that is `bias` bytes past the start of the instruction: 4
    /// on Thumb and MIPS, 2 on MSP430. The operand still counts from the start, so its range moves. The encoder, the
    /// reach of a branch and the addend of a relocation all follow.
    pub const fn biased(mut self, bias: i8) -> Kind {
        assert!(matches!(self.class, Class::Label), "only a label has a bias");
        self.field.bias = bias;
        self.range(self.limits.min + bias as i64, self.limits.max + bias as i64)
    }

    /// For a [`scaled`](Kind::scaled) label whose PC, after any bias, is rounded down to that scale, where instructions
    /// start at multiples of `unit` bytes. Its target must be a multiple of the scale too.
    pub const fn with_aligned_pc(mut self, unit: u8) -> Kind {
        assert!(matches!(self.class, Class::Label), "only a label has a PC");
        assert!(unit.is_power_of_two() && unit < 1 << self.field.shift, "the unit must be less than the label's scale");
        self.field.slack = (1 << self.field.shift) - unit;
        self.multiple_of(unit as u32).range(self.limits.min - self.field.slack as i64, self.limits.max)
    }

    /// With these bits inverted in a value that is not negative, as J1 and J2 are in Thumb's `bl`.
    pub const fn flipped(mut self, bits: u32) -> Kind {
        self.field.flip = bits;
        self
    }

    /// Where a label of this kind leads, in an instruction at `address`. Unless the PC is aligned, that is their sum.
    pub const fn target(&self, address: u64, distance: i64) -> u64 {
        let dropped = if self.field.slack == 0 { 0 } else { self.field.shift };
        address.wrapping_add_signed(distance) >> dropped << dropped
    }

    /// Whether a label of this kind, in an instruction at `address`, can lead exactly `distance` bytes on.
    pub fn reaches(&self, address: u64, distance: i64) -> bool {
        self.admits(distance) && self.target(address, distance) == address.wrapping_add_signed(distance)
    }

    /// Converted to and from bits by this one of the target's [`Codecs`](crate::fixed::Codecs), from 1 to 31.
    pub const fn codec(mut self, codec: u8) -> Kind {
        self.field.codec = codec;
        self
    }

    /// Spelt by these [`Names`], where a value has one.
    pub const fn named(self, names: &'static str) -> Kind {
        Kind { names: Names(names), ..self }
    }

    /// Printed in hexadecimal, without a sign.
    pub const fn hex(self) -> Kind {
        Kind { hex: true, ..self }
    }

    /// Spelt by functions of its own, which get the number of the operand's first slot.
    pub const fn syntax(
        self,
        print: fn(&mut Printer<'_>, &Slots, usize) -> fmt::Result,
        parse: fn(&mut Cursor<'_>, &mut Slots, usize) -> Option<()>,
    ) -> Kind {
        Kind { syntax: Some(Syntax { print, parse }), ..self }
    }

    /// How a value that has no name is written.
    #[doc(hidden)]
    pub const fn spelling(&self) -> &'static str {
        match (self.syntax, self.hex) {
            (Some(_), _) => "custom",
            (_, true) => "hex",
            _ => "decimal",
        }
    }

    /// Whether its slot names a register.
    pub const fn is_register(&self) -> bool {
        matches!(self.class, Class::Register | Class::Memory)
    }

    /// Whether it may name `register`.
    pub const fn has(&self, register: Reg) -> bool {
        if register.0 < 128 {
            self.registers >> register.0 & 1 != 0
        } else {
            self.optional && register.0 == Reg::NONE.0
        }
    }

    /// The register that it names, if it has no choice.
    pub const fn only(&self) -> Option<Reg> {
        let fixed = self.registers.is_power_of_two() && !self.optional;
        if fixed { Some(Reg(self.registers.trailing_zeros() as u8)) } else { None }
    }

    /// The number that an operand of this kind has in slot `at`.
    pub fn value(&self, slots: &Slots, at: usize) -> i64 {
        match self.class {
            Class::Register | Class::Memory => Reg::of(slots[at]).0.into(),
            Class::Wide => i64::from(slots[at]) | i64::from(slots[at + 1]) << 32,
            _ if self.limits.max > i32::MAX.into() => slots[at].into(),
            _ => (slots[at] as i32).into(),
        }
    }

    /// Whether `value` is one of its registers or numbers.
    pub fn admits(&self, value: i64) -> bool {
        if self.is_register() { u8::try_from(value).is_ok_and(|r| self.has(Reg(r))) } else { self.limits.admit(value) }
    }

    /// Puts the canonical spelling of `value` in slot `at`, unless this kind cannot hold it.
    pub fn store(&self, value: i64, slots: &mut Slots, at: usize) -> Option<()> {
        let value = self.admits(value).then(|| self.limits.canonical(value))?;
        slots[at] = value as u32;
        if self.class == Class::Wide {
            slots[at + 1] = (value >> 32) as u32;
        }
        Some(())
    }
}
