//! Lends an SSE row's meaning to its twins, and clears the upper half of each `xmm` register that is written under a VEX
//! prefix.
//!
//! A twin of 256 bits does to each half what its model does. Those that do anything else have meanings of their own.

use super::*;
use isa::{Encoder, ROLES, TWINS, Twins, XMM15, Ymm};

/// The row whose meaning each row has, unless it has its own.
pub const MODELS: [u16; isa::ROW_COUNT] = {
    let (mut models, mut row) = ([Twins::NONE; _], 0);
    while row < models.len() {
        (models[row], row) = (TWINS[row].model, row + 1);
    }
    models
};

/// The rows whose immediate has other bits for the upper half, and how far up those are.
const SPLIT_IMMEDIATES: [(&Family, Size, u32); 6] = [
    (&rows::BlendYmm, sizes::PS, 4),
    (&rows::BlendYmm, sizes::PD, 2),
    (&rows::ShufYmm, sizes::PD, 2),
    (&rows::VpermilIYmm, sizes::PD, 2),
    (&rows::VpblenddYmm, sizes::PW, 4),
    (&rows::MpsadbwYmm, sizes::PH, 3),
];

pub fn apply<'l>(l: &'l Lifter<'l>, meaning: &dyn Fn()) {
    let (row, slots) = (l.fetched().row, l.fetched().slots);
    let (roles, model) = (&ROLES[usize::from(row)], TWINS[usize::from(row)].model);
    let meaning_of = |row: u16| MEANINGS.table.rows.get(usize::from(row)).copied().flatten().map(core::ptr::from_ref);
    if meaning_of(model) != meaning_of(row) {
        meaning();
    } else if Encoder::of(row).is_long() {
        l.with_operands(model, slots, 0, meaning);
        on_upper_half(l, model, meaning);
    } else {
        // The lanes that the model keeps come from the input that it ties, or from the operand that it lacks.
        let theirs = &ROLES[usize::from(model)];
        if let Some(at) = (theirs.tied << 1 | roles.uses & !theirs.uses).checked_ilog2() {
            l.set(State::<I128>::new(Reg::of(slots[0])), l.get(State::new(Reg::of(slots[at as usize]))));
        }
        l.with_operands(model, slots, 0, meaning);
    }
    for (at, reg) in slots.map(Reg::of).into_iter().enumerate().filter(|(at, _)| roles.defs >> at & 1 != 0) {
        if Encoder::of(row).is_vex() && (XMM0..=XMM15).contains(&reg) && roles.kinds[at] != Ymm.id() {
            l.set(upper_half(reg), 0);
        }
    }
}

fn on_upper_half<'l>(l: &'l Lifter<'l>, model: u16, meaning: &dyn Fn()) {
    let (row, mut slots) = (l.fetched().row, l.fetched().slots);
    let split = SPLIT_IMMEDIATES.iter().find(|it| l.is_at(it.1) && (it.0.has(row) || is_memory_form(l, it.0)));
    for (slot, kind) in slots.iter_mut().zip(ROLES[usize::from(row)].kinds) {
        if kind == Ymm.id() {
            *slot = upper_half(Reg::of(*slot)).0.slot();
        } else if kind == isa::U8.id() {
            *slot >>= split.map_or(0, |it| it.2);
        }
    }
    let is_whole = isa::memory_operand(row).is_some_and(|it| it.bytes == 32);
    l.with_operands(model, slots, if is_whole { 16 } else { 0 }, meaning);
}
