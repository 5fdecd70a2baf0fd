//! What the vector rules ask of Rust: the shapes of shuffles.

use super::shuffles::{Picks, Shape};
use crate::ir::Value;

crate::hooks! { pub static HOOKS;
    /// A number that rounds to nearest when it is added before a right shift.
    rounds(_, addend: i64, amount: i64) -> () { ((1..64).contains(&amount) && addend == 1 << (amount - 1)).then_some(()) }

    /// An operand of the instruction of a [`Shape`] that does a shuffle.
    operand(s, shuffle: Value, shape: i64, which: i64) -> (source: Value) {
        Some(Picks::of(s.func, shuffle).as_shape(Shape::from_repr(shape as usize)?)?[which as usize])
    }
    /// An operand of the `ext` that does a shuffle.
    joined(s, shuffle: Value, which: i64) -> (source: Value) { Some(Picks::of(s.func, shuffle).as_extract()?.0[which as usize]) }
    /// Its first byte.
    first_byte(s, shuffle: Value) -> (byte: i64) { Some(Picks::of(s.func, shuffle).as_extract()?.1.into()) }
    /// Of a shuffle that moves one lane: the vector that it goes to (0), or comes from (1).
    moved(s, shuffle: Value, which: i64) -> (vector: Value) {
        Picks::of(s.func, shuffle).as_insert().map(|(kept, (_, source, _))| [kept, source][which as usize])
    }
    /// The lane there.
    moved_lane(s, shuffle: Value, which: i64) -> (lane: i64) {
        Picks::of(s.func, shuffle).as_insert().map(|(_, (to, _, from))| [to, from][which as usize].into())
    }
}
