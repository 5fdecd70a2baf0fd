//! x86-64, under the System V ABI.

mod abi;
mod aliases;
pub(super) mod assembly;
mod att;
pub(super) mod calls;
pub(super) mod constants;
pub(super) mod constraints;
#[cfg(feature = "assembler")]
pub(super) mod directives;
pub(super) mod emit;
pub(super) mod expansions;
pub(super) mod frame;
pub(super) mod hardening;
pub(super) mod hooks;
pub(super) mod legality;
mod long_double;
pub(super) mod moves;
mod overlay;
pub(super) mod peephole;
pub(super) mod platform;
pub(super) mod rules;
mod stack_operands;
pub(super) mod tuning;
pub(super) mod upper_halves;
pub(super) mod vectors;
pub(super) mod vex;

pub use hooks::{HOOKS, names::mem};
use legality::LEGALITY;
pub use overlay::{emit_overlaid, overlaid_dialect};
pub use platform::PLATFORM;

use crate::authoring::backend::{Backend, Extras, backend};
use crate::isa::x86_64::{GPR, RAX, REGISTER_SETS, ROLES, fits, rows};
use crate::passes::backend::Target;
use crate::records::features::OPTIMISE;
use calls::call;
use constants::{constant, is_costly};
use emit::emit;
use expansions::{branch, nop, reaches};
use moves::{copy, load, store};

/// The baseline x86-64, with SSE2, for position-independent code.
pub const fn target() -> Target {
    Target { pic: true, assembler: Some(crate::assemble::Assembler::of(&platform::PLATFORM)), ..Target::new(&BACKEND) }
}

/// The tables and conventions of x86-64.
pub static BACKEND: Backend = Backend {
    place: calls::place,
    pad: expansions::pad,
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::SCALAR),
        struct_return: Some(RAX),
        fold_spill: Some(moves::fold_spill),
        tuning: if OPTIMISE { Some(&tuning::TUNING) } else { None },
        peephole: Some(peephole::run),
        landing: Some(expansions::landing),
        hardening: Some(&hardening::HARDENING),
        relocations: platform::ELF.numbers(),
        ..Extras::NONE
    },
    ..backend! {
        frames: frame::FRAMES, legality: LEGALITY,
        rules: [rules::SCALAR, Rules { finish: Some(vex::rewrite), ..vectors::RULES }], integers: GPR,
        unit: 1, jump: Jmp, invert: |branch| branch.slots[0] ^= 1, relocations: platform::ELF, prologue: frame::prologue,
    }
};
