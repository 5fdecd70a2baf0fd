//! What the vector rules ask of Rust, besides [the shapes of shuffles](neon::hooks).

use super::super::thumb::hooks::address;
use crate::ir::{Function, Opcode, Type, Value};
use crate::passes::select::hooks::Address;
use crate::targets::neon::{self, shuffles::Picks};

/// The vector and lane that a shuffle copies to all lanes. Of two that are joined, it is the one that has the lane.
fn duplicated(func: &Function, shuffle: Value) -> Option<(Value, u32)> {
    (func[shuffle].opcode == Opcode::ShuffleVector).then_some(())?;
    let (source, lane) = Picks::of(func, shuffle).as_duplicate()?;
    let (joined, half) = (&func[source], func[source].ty.lanes() / 2);
    let is_joined = joined.opcode == Opcode::ConcatVectors && func.list(joined).len() == 2;
    Some(if is_joined { (*func.list(joined).get((lane / half) as usize)?, lane % half) } else { (source, lane) })
}

crate::hooks! { pub(super) static HOOKS after neon::hooks::HOOKS;
    /// The address mode of a pointer, for `vldr` and `vstr`.
    float_mem(s, pointer: Value) -> (m: Address) { s.try_to(|s| address(s, pointer, true)) }
    /// An access that `vldr` and `vstr` can do.
    Aligned(_, mem: i64) -> () { (crate::ir::Mem::from_field(mem as u32).align() >= 4).then_some(()) }
    /// A step that is the size of a vector.
    steps_over(s, step: i64, vector: Value) -> () { (8 * step == i64::from(s.func[vector].ty.bits())).then_some(()) }
    /// A shuffle that copies one lane: its vector, and that lane.
    Lane(s, shuffle: Value) -> (vector: Value, lane: i64) { duplicated(s.func, shuffle).map(|it| (it.0, it.1.into())) }
    /// That vector.
    spread(s, shuffle: Value) -> (vector: Value) { duplicated(s.func, shuffle).map(|it| it.0) }
    /// That lane.
    spread_lane(s, shuffle: Value) -> (lane: i64) { duplicated(s.func, shuffle).map(|it| it.1.into()) }
    /// Of a shuffle that moves whole halves: the source of one half of the result.
    source_of(s, shuffle: Value, half: i64) -> (source: Value) { Some(Picks::of(s.func, shuffle).as_half(half as u32)?.0) }
    /// The half there.
    half_of(s, shuffle: Value, half: i64) -> (half: i64) { Some(Picks::of(s.func, shuffle).as_half(half as u32)?.1.into()) }
    /// A shuffle that takes lanes from a source.
    takes(s, shuffle: Value, source: Value) -> () { Picks::of(s.func, shuffle).table(source).map(drop) }
    /// The indices of the bytes that one half of a shuffle takes from a source.
    table(s, shuffle: Value, source: Value, half: i64) -> (indices: Value) {
        let indices = Picks::of(s.func, shuffle).table(source)?;
        s.try_to(|s| s.wide_constant(Type::I8X8, &indices[8 * half as usize..][..8]))
    }
}
