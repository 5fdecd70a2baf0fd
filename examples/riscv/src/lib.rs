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

use calls::{FRAMES, ILP32};
use isa::rows;
use tablature_lower::authoring::backend::{Backend, Extras, Side};
use tablature_lower::authoring::body::MachineInst;
use tablature_lower::authoring::macros::machine::RoleTable;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::driver::Options;
use tablature_lower::ir::Type;

/// The tables and conventions of RV32IM.
pub static BACKEND: Backend = Backend {
    word: Type::I32,
    unit_log2: 2,
    integer_registers: isa::GPR as u64,
    roles: RoleTable::new(isa::ROLES),
    register_sets: isa::REGISTER_SETS,
    fits: isa::fits,
    legality: |_| &rules::LEGALITY,
    rules: &[rules::RULES],
    marker_row: rows::Marker.first,
    return_row: rows::Return.first,
    widest_float: |_| Type::I32,
    registers: |_, body| FRAMES.registers(body, 0),
    place: |_, signature, side, places| ILP32.place(signature, side, places),
    call: calls::call,
    is_costly: emit::is_costly,
    prologue: |e| FRAMES.prologue(e, |e| ILP32.assign(&e.func.own_signature(), Side::Params, &mut drop)),
    emit: emit::inst,
    copy: |e, _, to, from| emit::add(e, to, from, 0),
    load: |e, _, to, from| emit::access(e, rows::Load.at(isa::W), to, from),
    store: |e, _, from, to| emit::access(e, rows::Store.at(isa::W), from, to),
    constant: emit::constant,
    jump: MachineInst::new(rows::J.first, []),
    // Each condition is next to its opposite.
    invert: |branch| branch.slots[0] ^= 1,
    reaches: emit::reaches,
    branch: emit::branch,
    pad: |e, bytes| (0..bytes / 4).try_for_each(|_| emit::nop(e)),
    extras: Extras { relocations: platform::ELF.numbers(), ..Extras::NONE },
};

/// The options with which [`driver`](tablature_lower::driver) compiles and assembles for RV32IM.
pub fn options() -> Options {
    static PLATFORMS: &[&Platform] = &[&PLATFORM];
    let mut options = Options::default();
    (options.choice.platforms, options.choice.triple) = (PLATFORMS, Some("riscv32".into()));
    options
}
