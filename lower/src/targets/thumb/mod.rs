//! Thumb-2 for Cortex-M3 and its successors, under the AAPCS.

pub(super) mod abi;
pub(super) mod aliases;
pub(super) mod assembly;
pub(super) mod attributes;
pub(super) mod branches;
pub(super) mod calls;
pub(super) mod constants;
pub(super) mod constraints;
#[cfg(feature = "assembler")]
pub(super) mod directives;
#[cfg_attr(not(feature = "optimise"), allow(dead_code))]
mod dsp;
pub(super) mod emit;
pub(super) mod expansions;
pub(super) mod frame;
#[cfg_attr(not(all(feature = "floats", feature = "rare-operations")), allow(dead_code))]
pub(super) mod hooks;
#[cfg(feature = "rare-operations")]
mod intrinsics;
mod jump_tables;
pub(super) mod legality;
mod mode;
pub(super) mod moves;
mod narrow;
pub(super) mod peephole;
pub(super) mod platform;
pub(super) mod rules;
pub(super) mod security;
pub(super) mod special_calls;
mod tables;
pub(super) mod tuning;
pub(super) mod unwind;

use abi::c_abi;
use legality::LEGALITY;
pub use platform::PLATFORM;

use crate::authoring::backend::{Backend, Extras, backend};
use crate::isa::thumb::{Features, REGISTER_SETS, ROLES, fits, rows};
use crate::passes::backend::Target;
use crate::records::features::OPTIMISE;
use branches::{branch, reaches};
use calls::call;
use constants::{constant, is_costly};
use emit::emit;
use expansions::nop;
use moves::{copy, load, store};

/// A core with these features. Without any, it is a Cortex-M3.
///
/// A Cortex-M4F under `eabihf` is `Features::DSP | Features::FP | Features::HARD_FLOAT`.
pub const fn target(features: Features) -> Target {
    Target { features: features.bits(), ..Target::new(&BACKEND) }
}

/// The tables and conventions of Thumb-2.
pub static BACKEND: Backend = Backend {
    roles: tables::ROLES,
    register_sets: tables::REGISTER_SETS,
    fits: tables::FITS,
    registers: calls::registers,
    place: calls::place,
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::SCALAR),
        extends_results: true,
        tuning: if OPTIMISE { Some(&tuning::TUNING) } else { None },
        index: if OPTIMISE { Some(|s| s.form_indexed(tuning::TUNING.writes_back)) } else { None },
        peephole: Some(peephole::run),
        finish: Some(emit::finish),
        relocations: platform::ELF.numbers(),
        #[cfg(feature = "rare-operations")]
        hardening: Some(&security::HARDENING),
        ..Extras::NONE
    },
    ..backend! {
        frames: frame::FRAMES, legality: LEGALITY, rules: [rules::SCALAR], integers: calls::AAPCS.general,
        unit: 2, jump: Jump, invert: |branch| branch.slots[0] ^= 1, relocations: platform::ELF, prologue: frame::prologue,
    }
};
