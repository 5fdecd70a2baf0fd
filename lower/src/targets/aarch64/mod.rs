//! AArch64, under AAPCS64.

mod abi;
mod address;
mod aliases;
mod assembly;
mod calls;
mod constants;
mod constraints;
#[cfg(feature = "assembler")]
mod directives;
mod emit;
mod expansions;
#[cfg(feature = "neon")]
mod extensions;
mod facts;
mod frame;
mod hardening;
mod hooks;
mod intrinsics;
mod legality;
mod moves;
mod pattern;
mod platform;
mod rules;
mod tables;
mod tuning;
#[cfg(feature = "neon")]
mod vectors;

use abi::C_ABI;
use legality::LEGALITY;
pub use platform::PLATFORM;

use crate::authoring::backend::{Backend, Extras, backend};
use crate::isa::aarch64::{Features, GPR, REGISTER_SETS, ROLES, STACK, fits, rows};
use crate::passes::backend::Target;
use crate::records::features::OPTIMISE;
use calls::call;
use constants::{constant, is_costly};
use emit::emit;
use expansions::{branch, nop, reaches};
use moves::{copy, load, store};

/// Armv8.0-A, for position-independent code.
pub const fn target() -> Target {
    Target { pic: true, features: Features::NEON.bits(), ..Target::new(&BACKEND) }
}

/// The tables and conventions of AArch64.
pub static BACKEND: Backend = Backend {
    registers: calls::registers,
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::SCALAR),
        index: Some(|s| s.form_indexed(|_, offset| (-256..256).contains(&offset))),
        tuning: if OPTIMISE { Some(&tuning::TUNING) } else { None },
        peephole: Some(address::pair),
        relocations: platform::ELF.numbers(),
        hardening: Some(&hardening::HARDENING),
        ..Extras::NONE
    },
    ..backend! {
        frames: frame::FRAMES, legality: LEGALITY,
        rules: [
            rules::SCALAR, #[cfg(feature = "neon")] vectors::INTRINSICS, #[cfg(feature = "neon")] vectors::RULES,
            #[cfg(feature = "neon")] extensions::RULES
        ],
        // Each conditional branch has its sense in the lowest bit of its second slot.
        integers: GPR | STACK, unit: 4, jump: Branch, invert: |branch| branch.slots[1] ^= 1, relocations: platform::ELF,
    }
};
