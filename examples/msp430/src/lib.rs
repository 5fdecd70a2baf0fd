//! The 16-bit MSP430, declared outside Tablature with its public interface only.
//!
//! | File | Says | Gives |
//! |---|---|---|
//! | [`isa`] | Registers, operand kinds and rows | Encoder, decoder, printer and parser |
//! | `rules` | What is legal, and which rows each operation takes | Selection |
//! | `calls` | The convention, its frames and its helpers | Calls, prologues and epilogues |
//! | `emit` | Expansions, and the forms of branches | Machine code |
//! | `platform` | Names and relocations | ELF objects, the assembler and the disassembler |
//! | `meanings` | What each row does | Lifting and proofs |
//! | `processor` | Memory and semihosting | An emulator, and with it the rule harness |
//! | [`runtime`] | The integer helpers, and start-up code | Programs that need no other library |
//!
//! It has no MSP430X, interrupt handlers or hardware multiplier.

mod calls;
mod emit;
pub mod isa;
mod meanings;
mod platform;
mod processor;
mod rules;
pub mod runtime;

pub use meanings::MEANINGS;
pub use platform::PLATFORM;
pub use processor::PROCESSOR;

use calls::{call, place};
use emit::{branch, constant, copy, emit, is_costly, load, nop, reaches, store};
use isa::{GPR, R12, REGISTER_SETS, ROLES, fits, rows};
use tablature_lower::authoring::backend::{Backend, Extras, backend};
use tablature_lower::authoring::platform::Platform;
use tablature_lower::driver::Options;

/// The tables and conventions of MSP430.
pub static BACKEND: Backend = Backend {
    place,
    extras: Extras { struct_return: Some(R12), ..Extras::NONE },
    ..backend! {
        frames: calls::FRAMES, legality: rules::LEGALITY, rules: [rules::RULES], integers: GPR,
        unit: 2, jump: Jmp, invert: |it| it.slots[0] = emit::opposite(it.slots[0]), relocations: platform::ELF,
    }
};

/// The options with which [`driver`](tablature_lower::driver) compiles and assembles for MSP430.
pub fn options() -> Options {
    static PLATFORMS: &[&Platform] = &[&PLATFORM];
    let mut options = Options::default();
    (options.choice.platforms, options.choice.triple) = (PLATFORMS, Some("msp430".into()));
    options
}
