//! Armv7-A and Armv7-R under the AAPCS, with each function in A32 or in Thumb-2.
//!
//! Both modes select Thumb-2's rows by [`thumb`]'s rules, under a few rules of their own. Thumb-2 mode then emits as
//! Cortex-M does, and A32 mode emits each row's twin.

mod a32;
mod aliases;
mod assembly;
mod attributes;
mod constants;
#[cfg(feature = "assembler")]
mod directives;
mod expansions;
mod frame;
mod hooks;
mod legality;
mod platform;
mod rules;
mod tuning;

pub use platform::PLATFORM;

use super::thumb;
use crate::authoring::backend::{Backend, Extras};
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
    register_sets: isa::REGISTER_SETS,
    fits: isa::fits,
    legality: legality::of,
    rules: &[rules::OWN, rules::THUMB],
    prologue: frame::prologue,
    emit: |e, inst| expansions::emit(e, inst, thumb::emit::emit),
    constant: |e, ty, to, constant| constants::constant(e, ty, to, constant, thumb::constants::constant),
    reaches: |inst| constants::reaches(inst, true).unwrap_or_else(|| thumb::branches::reaches(inst)),
    branch: |e, inst, form, distances| constants::branch(e, inst, form, distances, thumb::branches::branch),
    extras: Extras {
        tuning: if OPTIMISE { Some(&tuning::THUMB) } else { None },
        hardening: Some(&expansions::HARDENING),
        ..thumb::BACKEND.extras
    },
    ..thumb::BACKEND
};

/// The tables and conventions of A32 mode.
pub static BACKEND: Backend = Backend {
    unit_log2: 2,
    roles: RoleTable::new(a32::mode::ROLES),
    rules: &[rules::OWN, rules::ARM],
    registers: a32::registers,
    emit: |e, inst| expansions::emit(e, inst, a32::emit::emit),
    copy: a32::moves::copy,
    load: a32::moves::load,
    store: a32::moves::store,
    constant: |e, ty, to, constant| constants::constant(e, ty, to, constant, a32::constants::constant),
    reaches: |inst| constants::reaches(inst, false).unwrap_or_else(|| a32::branches::reaches(inst)),
    branch: |e, inst, form, distances| constants::branch(e, inst, form, distances, a32::branches::branch),
    pad: |e, bytes| (0..bytes / 4).try_for_each(|_| a32::expansions::nop(e)),
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::ARM),
        tuning: if OPTIMISE { Some(&tuning::ARM) } else { None },
        relocations: platform::ARM.numbers(),
        hardening: Some(&expansions::HARDENING),
        ..thumb::BACKEND.extras
    },
    ..THUMB_BACKEND
};

fn has(target: &Target, features: Features) -> bool {
    target.has(features.bits())
}
