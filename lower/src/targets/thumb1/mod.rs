//! Thumb-1: Armv6-M and Armv8-M Baseline, for Cortex-M0, M0+, M1 and M23.
//!
//! The rows, the AAPCS, the relocations and the unwinder are those of [`thumb`](super::thumb). Only r0 to r7 are
//! allocated. The high registers take the place of spill slots.

mod assembly;
mod constants;
mod constraints;
mod emit;
mod expansions;
mod frame;
mod hooks;
mod jump_tables;
mod legality;
mod moves;
mod peephole;
mod platform;
mod rules;
mod tuning;

use legality::LEGALITY;
pub use platform::PLATFORM;

use super::thumb::calls::{self, AAPCS, call};
use super::thumb::constants::is_costly;
use super::thumb::platform::ELF;
use crate::authoring::backend::{Backend, Extras, backend};
use crate::isa::thumb::{self as isa, Features, ROLES, fits, rows};
use crate::passes::backend::Target;
use crate::records::features::OPTIMISE;
use constants::constant;
use emit::emit;
use expansions::{branch, nop, reaches};
use moves::{copy, load, store};
use tablature_isa_macros::machine::RegSet;

/// r0 to r7.
const LOW: RegSet = 0xff;

/// A core with these features. Without any, it is a Cortex-M0, and with `Features::V8` a Cortex-M23.
///
/// Those of the DSP extension and the floating-point unit are dropped, since no such core has them.
pub const fn target(features: Features) -> Target {
    Target { features: features.intersection(platform::FEATURES).bits(), ..Target::new(&BACKEND) }
}

/// The rows that Thumb-2 gives any core register get only low ones here, even for a value that has come in a high one.
const REGISTER_SETS: &[RegSet] = {
    static SETS: [RegSet; isa::REGISTER_SETS.len()] = {
        let (mut sets, mut at) = (*isa::REGISTER_SETS.first_chunk().unwrap(), 0);
        while at < isa::REGISTER_SETS.len() {
            sets[at] &= if sets[at] & LOW != 0 { LOW } else { !0 };
            at += 1;
        }
        sets
    };
    &SETS
};

/// The tables and conventions of Thumb-1.
pub static BACKEND: Backend = Backend {
    registers: |target, body| frame::FRAMES.registers(body, calls::reserved(target) | !LOW),
    place: calls::place,
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::SCALAR),
        extends_results: true,
        // No `pop` takes lr, and a Cortex-M0 has no long jump.
        avoids_tail_calls: true,
        tuning: if OPTIMISE { Some(&tuning::TUNING) } else { None },
        peephole: Some(peephole::run),
        finish: Some(emit::finish),
        relocations: ELF.numbers(),
        hardening: Some(&super::thumb::security::HARDENING),
        ..Extras::NONE
    },
    ..backend! {
        frames: frame::FRAMES, legality: LEGALITY, rules: [rules::SCALAR], integers: AAPCS.general,
        unit: 2, jump: Jump, invert: |branch| branch.slots[0] ^= 1, relocations: ELF, prologue: frame::prologue,
    }
};

/// Whether the core is of Armv8-M Baseline.
fn is_v8(target: &Target) -> bool {
    calls::has(target, Features::V8)
}
