//! What the vector rules ask of Rust: the shapes of shuffles.

use super::shuffles::{Picks, Shape};
use crate::ir::{Function, Opcode, Type, TypeSet, Value};
use crate::passes::select::hooks::Address;

/// The 128-bit vector whose high half a value is.
pub(super) fn whole_of_high(func: &Function, value: Value) -> Option<Value> {
    let halves = (func[value].opcode == Opcode::Result).then(|| &func[func[value].arg(0)])?;
    (halves.opcode == Opcode::Unmerge && TypeSet::V64.contains(halves.ty)).then(|| halves.arg(0))
}

crate::hooks! { pub(super) static HOOKS;
    /// The high half of a 128-bit vector, and that vector.
    High(s, value: Value) -> (whole: Value) { whole_of_high(s.func, value) }
    /// The address of a load.
    at(s, access: Value) -> (m: Address) { super::super::address::of(s, access) }
    /// A number that rounds to nearest when it is added before a right shift.
    rounds(_, addend: i64, amount: i64) -> () { ((1..64).contains(&amount) && addend == 1 << (amount - 1)).then_some(()) }

    /// An operand of the instruction of a [`Shape`] that does a shuffle.
    operand(s, shuffle: Value, shape: i64, which: i64) -> (source: Value) {
        Some(Picks::of(s.func, shuffle).as_shape(Shape::from_repr(shape as usize)?)?[which as usize])
    }
    /// A shuffle that copies one lane.
    Duplicate(s, shuffle: Value) -> (source: Value, lane: i64) {
        (s.func[shuffle].opcode == Opcode::ShuffleVector).then_some(())?;
        Picks::of(s.func, shuffle).as_duplicate().map(|(source, lane)| (source, lane.into()))
    }
    /// The source of a shuffle that copies one lane.
    copied(s, shuffle: Value) -> (source: Value) { Picks::of(s.func, shuffle).as_duplicate().map(|it| it.0) }
    /// That lane.
    copied_lane(s, shuffle: Value) -> (lane: i64) { Picks::of(s.func, shuffle).as_duplicate().map(|it| it.1.into()) }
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
    /// The indices of the bytes that a shuffle takes from one source, if it takes any.
    table(s, shuffle: Value, source: Value) -> (indices: Value) {
        let indices = Picks::of(s.func, shuffle).table(source)?;
        s.try_to(|s| s.wide_constant(Type::I8X16, &indices))
    }
}
