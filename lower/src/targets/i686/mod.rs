//! 32-bit x86 with SSE2, under the System V ABI.
//!
//! It selects by x86-64's own tables, with a few rules laid over them. No `i64` is left by then, so a row of size `X` works
//! on a pointer, and the emitter gives it the size `W`. Those rules count addresses from `rip`, which this mode cannot do;
//! a pass after selection puts that right.

mod abi;
mod addresses;
mod assembly;
mod calls;
mod constants;
mod emit;
mod expansions;
mod frame;
mod hooks;
mod legality;
mod moves;
mod platform;
mod rules;

/// x86-64's names, with this mode's rows and registers.
mod isa {
    pub use crate::isa::i686::{DECLARED, I686, REGISTER_SETS, ROLES, at_word};
    pub use crate::isa::x86_64::*;

    pub mod rows {
        pub use crate::isa::{i686::rows::*, x86_64::rows::*};
    }
}

pub use platform::PLATFORM;

use super::x86_64;
use crate::authoring::backend::{Backend, Extras, Tuning, backend};
use crate::ir::Type;
use crate::passes::backend::Target;
use crate::records::features::OPTIMISE;
use calls::call;
use constants::constant;
use emit::emit;
use isa::{GPR, RAX, REGISTER_SETS, ROLES, fits, rows};
use legality::LEGALITY;
use moves::{copy, load, store};
use x86_64::constants::is_costly;
use x86_64::expansions::{branch, nop, reaches};

/// The baseline, with SSE2, for position-independent code.
pub const fn target() -> Target {
    Target { pic: true, assembler: Some(crate::assemble::Assembler::of(&platform::PLATFORM)), ..Target::new(&BACKEND) }
}

/// The tables and conventions of 32-bit x86.
pub static BACKEND: Backend = Backend {
    widest_float: |_| Type::F128,
    place: calls::place,
    pad: x86_64::expansions::pad,
    extras: Extras {
        shortcuts: x86_64::BACKEND.extras.shortcuts,
        struct_return: Some(RAX),
        fold_spill: Some(moves::fold_spill),
        tuning: if OPTIMISE { Some(&TUNING) } else { None },
        peephole: Some(x86_64::peephole::run),
        landing: Some(expansions::landing),
        hardening: Some(&x86_64::hardening::HARDENING),
        relocations: platform::ELF.numbers(),
        may_jump: Some(calls::may_jump),
        ..Extras::NONE
    },
    ..backend! {
        frames: frame::FRAMES, legality: LEGALITY,
        rules: [rules::RULES, x86_64::rules::SCALAR, Rules { finish: Some(addresses::rewrite), ..x86_64::vectors::RULES }],
        integers: GPR & 0xff, unit: 1, jump: Jmp, invert: |branch| branch.slots[0] ^= 1, relocations: platform::ELF,
        prologue: frame::prologue,
    }
};

/// No code comes before the prologue, since making a constant may move the stack pointer.
static TUNING: Tuning = Tuning { of: &BACKEND, unsaved: 0, ..x86_64::tuning::TUNING };
