//! The steps that move halves and lanes. A row names a lane of a quad register as one of a double register.

use super::super::expansions::{put, rows};
use super::super::registers::after;
use crate::authoring::emit::expansions;
use crate::isa::armv7::thumb::ROLES;
use crate::isa::armv7::*;
use crate::isa::thumb::S;
use tablature_isa_macros::machine::Reg;

/// The rows that access a double register, and a quad.
pub const LOADS: [u16; 2] = [rows::Vld1.at(V8b), rows::Vld1.at(V16b)];
pub const STORES: [u16; 2] = [rows::Vst1.at(V8b), rows::Vst1.at(V16b)];

#[derive(Clone, Copy)]
pub struct Lane {
    pub double: Reg,
    pub index: u32,
    /// The logarithm of its bytes.
    width: u16,
}

impl Lane {
    /// For a row at this place among the sizes `V8b V16b V4h V8h V2s V4s`.
    pub fn of(size: usize, vector: Reg, lane: u32) -> Lane {
        let (width, count) = (size as u16 / 2, 8 >> (size / 2));
        Lane { double: after(vector, lane / count), index: lane % count, width }
    }
}

expansions! {
    (e) by put;

    do copy(d, m) => case (d == m) | Vorr.Whole8(d, m, m);
    do copy_word(d, i: u32, m, j: u32)
        => let (d, m) = ((Reg(d.0 + i as u8), Reg(m.0 + j as u8))), if (d != m), Vmov.S(d, m) | if (true);
    do to_core(from: Lane, t)
        => case (from.width == 2), VmovFromLane(t, from.double, from.index)
        |  Vumov[rows::Vumov.first + from.width](t, from.double, from.index);
    do from_core(to: Lane, t)
        => case (to.width == 2), VmovToLane(to.double, to.index, t) | Vins[rows::Vins.first + to.width](to.double, t, to.index);
    do load_lane(to: Lane, n, m) => VldLane1[rows::VldLane1.first + to.width](to.double, to.index, n, 0, m);
    do store_lane(from: Lane, n, m) => VstLane1[rows::VstLane1.first + from.width](from.double, from.index, n, 0, m);
}
