//! RV32IM, declared outside Tablature with its public interface only.
//!
//! | File | Says | Gives |
//! |---|---|---|
//! | [`isa`] | Registers, operand kinds and rows | Encoder, decoder, printer and parser |
//! | `rules` | What is legal, and which rows each operation takes | Selection |
//! | `calls` | The convention, and how frames are made | Calls, prologues and epilogues |
//! | `emit` | Expansions, and the forms of branches | Machine code |
//! | `platform` | Names and relocations | ELF objects, the assembler and the disassembler |
//!
//! Code is static, and a call reaches 1 MB.

mod calls;
mod emit;
pub mod isa;
mod platform;
mod rules;

pub use platform::PLATFORM;

use calls::call;
use emit::{branch, constant, copy, emit, is_costly, load, nop, reaches, store};
use isa::{GPR, REGISTER_SETS, ROLES, fits, rows};
use tablature_lower::authoring::backend::{Backend, backend};
use tablature_lower::authoring::platform::Platform;
use tablature_lower::driver::Options;

/// The tables and conventions of RV32IM.
pub static BACKEND: Backend = backend! {
    frames: calls::FRAMES, legality: rules::LEGALITY, rules: [rules::RULES], integers: GPR,
    // Each condition is next to its opposite.
    unit: 4, jump: J, invert: |branch| branch.slots[0] ^= 1, relocations: platform::ELF,
};

/// The options with which [`driver`](tablature_lower::driver) compiles and assembles for RV32IM.
pub fn options() -> Options {
    static PLATFORMS: &[&Platform] = &[&PLATFORM];
    let mut options = Options::default();
    (options.choice.platforms, options.choice.triple) = (PLATFORMS, Some("riscv32".into()));
    options
}
