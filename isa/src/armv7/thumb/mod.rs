//! Thumb-2 as Armv7-A and Armv7-R have it: [Cortex-M's rows](crate::thumb::rows) under their own numbers, and some more.

use super::operands::*;
use super::{__KIND_NAMES, Features, KINDS, REGISTER_SETS, SIZES, fits};
use crate::thumb::*;
use tablature_isa_macros::encodings::prelude::*;

pub(super) mod coprocessors;
#[doc(hidden)]
pub mod idioms;
pub(super) mod neon_binary;
pub(super) mod neon_moves;
pub(super) mod neon_unary;
mod system;

instruction_set! {
    pub struct Thumb: "armv7-thumb";
    strict;
    base: crate::thumb;
    files: system, coprocessors, neon_binary, neon_unary, neon_moves, #[doc(hidden)] idioms;
}

fixed_width! { Thumb, Order::HighHalfFirst, super::immediates::Immediates, is_predictable }

/// One Thumb-2 instruction.
pub type Instruction = tablature_isa_macros::encodings::Instruction<Thumb>;

fn is_predictable(row: u16, slots: &Slots) -> bool {
    match usize::from(row) {
        ..crate::thumb::ROW_COUNT => crate::thumb::is_predictable(row, slots),
        own => (0..slots.len()).all(|at| ROLES[own].has_no_rival(slots, at)),
    }
}

/// What a row of this name needs here, though it comes with any Cortex-M3 or with any of that profile's float units.
pub(super) const fn further_features(name: &str) -> u32 {
    match name.as_bytes() {
        b"Sdiv" | b"Udiv" => Features::HWDIV.bits(),
        b"Vfma" | b"Vfms" | b"Vfnma" | b"Vfnms" => Features::VFP4.bits(),
        [.., b'H', b'a', b'l', b'f'] => Features::FP16.bits(),
        _ => 0,
    }
}

/// For each row, all the features that it needs.
#[doc(hidden)]
pub static FEATURES: [u32; ROW_COUNT] = {
    let (mut features, instances, mut row) = (DECLARED.features(), DECLARED.instances::<ROW_COUNT>(), 0);
    while row < ROW_COUNT {
        features[row] |= further_features(instances[row].row.name);
        row += 1;
    }
    features
};

/// The registers by name, for typed calls.
pub mod names {
    names_of!(super::Thumb);
}
