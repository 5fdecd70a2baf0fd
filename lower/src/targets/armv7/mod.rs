//! Armv7-A and Armv7-R under the AAPCS, with each function in A32 or in Thumb-2.
//!
//! Both modes select Thumb-2's rows by [`thumb`]'s rules, under a few rules of their own. Thumb-2 mode then emits as
//! Cortex-M does, and A32 mode emits each row's twin.

mod a32;
mod aliases;
mod assembly;
mod attributes;
mod constants;
mod constraints;
#[cfg(feature = "assembler")]
mod directives;
mod expansions;
mod frame;
mod hooks;
mod legality;
mod moves;
mod platform;
mod registers;
mod rules;
mod tuning;
mod vectors;

pub use platform::PLATFORM;

use super::thumb;
use crate::authoring::backend::{Backend, Extras};
use crate::ir::Type;
use crate::isa::armv7::{self as isa, Features};
use crate::passes::backend::Target;
use crate::records::features::OPTIMISE;
use tablature_isa_macros::machine::RoleTable;

/// A core with these features, in A32 mode unless they have [`Features::THUMB`]. Every core has [`Features::DSP`].
pub const fn target(features: Features) -> Target {
    let backend = if features.contains(Features::THUMB) { &THUMB_BACKEND } else { &BACKEND };
    Target { features: features.bits(), ..Target::new(backend) }
}

/// The tables and conventions of Thumb-2 mode.
pub static THUMB_BACKEND: Backend = Backend {
    roles: RoleTable::new(isa::thumb::ROLES),
    register_sets: &registers::SETS,
    fits: isa::fits,
    legality: legality::of,
    rules: &[rules::OWN, rules::THUMB, vectors::INTRINSICS, vectors::RULES],
    widest_float: |target| if has(target, Features::NEON) { Type::F128 } else { (thumb::BACKEND.widest_float)(target) },
    registers: |target, body| registers::with_long(target, thumb::calls::registers(target, body)),
    call: |s, call| thumb::calls::call(s, call).map(|(inst, clobbers)| (inst, clobbers | registers::LONG)),
    prologue: frame::prologue,
    emit: |e, inst| expansions::emit(e, inst, thumb::emit::emit),
    copy: |e, ty, to, from| moves::copy(e, thumb::moves::copy, ty, to, from),
    load: |e, ty, to, at| moves::access(e, thumb::moves::load, ty, to, at),
    store: |e, ty, from, at| moves::access(e, thumb::moves::store, ty, from, at),
    constant: |e, ty, to, constant| constants::constant(e, ty, to, constant, thumb::constants::constant),
    reaches: |inst| constants::reaches(inst, true).unwrap_or_else(|| thumb::branches::reaches(inst)),
    branch: |e, inst, form, distances| constants::branch(e, inst, form, distances, thumb::branches::branch),
    extras: Extras {
        tuning: if OPTIMISE { Some(&tuning::THUMB) } else { None },
        index: if OPTIMISE { Some(|s| s.form_indexed(tuning::writes_back)) } else { None },
        hardening: Some(&expansions::HARDENING),
        ..thumb::BACKEND.extras
    },
    ..thumb::BACKEND
};

/// The tables and conventions of A32 mode.
pub static BACKEND: Backend = Backend {
    unit_log2: 2,
    roles: RoleTable::new(a32::mode::ROLES),
    rules: &[rules::OWN, rules::ARM, vectors::INTRINSICS, vectors::RULES],
    registers: |target, body| registers::with_long(target, a32::registers(target, body)),
    emit: |e, inst| expansions::emit(e, inst, a32::emit::emit),
    copy: |e, ty, to, from| moves::copy(e, a32::moves::copy, ty, to, from),
    load: |e, ty, to, at| moves::access(e, a32::moves::load, ty, to, at),
    store: |e, ty, from, at| moves::access(e, a32::moves::store, ty, from, at),
    constant: |e, ty, to, constant| constants::constant(e, ty, to, constant, a32::constants::constant),
    reaches: |inst| constants::reaches(inst, false).unwrap_or_else(|| a32::branches::reaches(inst)),
    branch: |e, inst, form, distances| constants::branch(e, inst, form, distances, a32::branches::branch),
    pad: |e, bytes| (0..bytes / 4).try_for_each(|_| a32::expansions::nop(e)),
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::ARM),
        tuning: if OPTIMISE { Some(&tuning::ARM) } else { None },
        relocations: platform::ARM.numbers(),
        ..THUMB_BACKEND.extras
    },
    ..THUMB_BACKEND
};

fn has(target: &Target, features: Features) -> bool {
    target.has(features.bits())
}
