//! Tests of an instruction's fields, of its operands' types and of the target's features, as constant data.

use crate::formats::{Field, Place};
use crate::machine::FeatureSet;
use crate::types::{Type, TypeSet};

/// What a [`Predicate`] asks about: one instruction. Only the IR's views implement it.
pub trait Subject {
    /// The id of its format.
    #[doc(hidden)]
    fn format(&self) -> u8;
    /// The bits of one of its fields.
    #[doc(hidden)]
    fn field(&self, place: Place) -> u64;
    /// The type of a value operand, counted among values only.
    #[doc(hidden)]
    fn operand_type(&self, operand: usize) -> Option<Type>;
}

/// A test of a field.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Test {
    /// It fits this many bits, as signed.
    FitsSigned(u8),
    /// It fits this many bits, as unsigned.
    FitsUnsigned(u8),
    /// As signed, it is a multiple of this.
    MultipleOf(u32),
    /// Its bits are the low bits of this.
    Equals(i64),
}

/// A condition on an instruction and a target. [`Field::passes`] makes one on a field.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Predicate {
    /// The instruction has the format of this id, and its field passes the test.
    #[doc(hidden)]
    Field(u8, Place, Test),
    /// The instruction has this value operand, with a type in the set.
    Type(u8, TypeSet),
    /// The target has all these features.
    Features(FeatureSet),
    /// All hold.
    And(&'static [Predicate]),
    /// One holds, at least.
    Or(&'static [Predicate]),
    /// It does not hold.
    Not(&'static Predicate),
}

impl<K> Field<K> {
    /// The predicate that this field passes a test. It is false of instructions of other formats.
    pub const fn passes(self, test: Test) -> Predicate {
        Predicate::Field(self.format, self.place, test)
    }
}

impl Predicate {
    /// Whether it holds of an instruction, on a target with these features.
    pub fn holds(&self, subject: &impl Subject, features: FeatureSet) -> bool {
        match *self {
            Predicate::Field(format, ..) if format != subject.format() => false,
            Predicate::Field(_, place, test) => {
                let (bits, spare) = (subject.field(place), 64 - place.bits());
                let signed = (bits as i64) << spare >> spare;
                match test {
                    Test::FitsSigned(width) => (signed ^ signed << 1).leading_zeros() + width as u32 >= 64,
                    Test::FitsUnsigned(width) => bits.leading_zeros() + width as u32 >= 64,
                    Test::MultipleOf(step) => signed.unsigned_abs().is_multiple_of(step as u64),
                    Test::Equals(value) => signed == value << spare >> spare,
                }
            }
            Predicate::Type(operand, set) => subject.operand_type(operand as usize).is_some_and(|ty| set.contains(ty)),
            Predicate::Features(needed) => features.0 & needed.0 == needed.0,
            Predicate::And(all) => all.iter().all(|each| each.holds(subject, features)),
            Predicate::Or(any) => any.iter().any(|each| each.holds(subject, features)),
            Predicate::Not(inner) => !inner.holds(subject, features),
        }
    }
}
