//! What the vector rules ask of Rust, besides [the shapes of shuffles](neon::hooks).

use crate::ir::{Function, Opcode, Type, TypeSet, Value};
use crate::passes::select::hooks::Address;
use crate::targets::neon::{self, shuffles::Picks};

/// The 128-bit vector whose high half a value is.
pub(super) fn whole_of_high(func: &Function, value: Value) -> Option<Value> {
    let halves = (func[value].opcode == Opcode::Result).then(|| &func[func[value].arg(0)])?;
    (halves.opcode == Opcode::Unmerge && TypeSet::V64.contains(halves.ty)).then(|| halves.arg(0))
}

crate::hooks! { pub(super) static HOOKS after neon::hooks::HOOKS;
    /// The high half of a 128-bit vector, and that vector.
    High(s, value: Value) -> (whole: Value) { whole_of_high(s.func, value) }
    /// The address of a load.
    at(s, access: Value) -> (m: Address) { super::super::address::of(s, access) }
    /// A shuffle that copies one lane.
    Duplicate(s, shuffle: Value) -> (source: Value, lane: i64) {
        (s.func[shuffle].opcode == Opcode::ShuffleVector).then_some(())?;
        Picks::of(s.func, shuffle).as_duplicate().map(|(source, lane)| (source, lane.into()))
    }
    /// The source of a shuffle that copies one lane.
    copied(s, shuffle: Value) -> (source: Value) { Picks::of(s.func, shuffle).as_duplicate().map(|it| it.0) }
    /// That lane.
    copied_lane(s, shuffle: Value) -> (lane: i64) { Picks::of(s.func, shuffle).as_duplicate().map(|it| it.1.into()) }
    /// The indices of the bytes that a shuffle takes from one source, if it takes any.
    table(s, shuffle: Value, source: Value) -> (indices: Value) {
        let indices = Picks::of(s.func, shuffle).table(source)?;
        s.try_to(|s| s.wide_constant(Type::I8X16, &indices))
    }
}
