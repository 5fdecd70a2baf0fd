//! Thumb-2 for Cortex-M3 and its successors, under the AAPCS.

mod abi;
mod aliases;
mod assembly;
mod attributes;
mod calls;
mod constants;
mod constraints;
#[cfg(feature = "assembler")]
mod directives;
mod emit;
mod expansions;
mod frame;
#[cfg_attr(not(all(feature = "floats", feature = "rare-operations")), allow(dead_code))]
mod hooks;
#[cfg(feature = "rare-operations")]
mod intrinsics;
mod jump_tables;
mod legality;
mod memory;
mod narrow;
mod peephole;
mod platform;
mod rules;
mod tables;
mod unwind;

use abi::c_abi;
use legality::LEGALITY;
pub use platform::PLATFORM;

use crate::ir::Type;
use crate::isa::thumb::{Features, rows};
use crate::passes::backend::{Backend, Extras, Target};
use crate::records::body::MachineInst;

/// A core with these features. Without any, it is a Cortex-M3.
///
/// A Cortex-M4F under `eabihf` is `Features::DSP | Features::FP | Features::HARD_FLOAT`.
pub const fn target(features: Features) -> Target {
    Target { features: features.bits(), ..Target::new(&BACKEND) }
}

/// The tables and conventions of Thumb-2.
pub static BACKEND: Backend = Backend {
    word: Type::I32,
    unit_log2: 1,
    integer_registers: calls::AAPCS.general,
    roles: tables::ROLES,
    register_sets: tables::REGISTER_SETS,
    fits: tables::FITS,
    legality: |_| &LEGALITY,
    rules: &[rules::SCALAR],
    marker_row: rows::Marker.first,
    return_row: rows::Return.first,
    widest_float: |target| if calls::has(target, Features::FP64) { Type::F64 } else { Type::F32 },
    registers: calls::registers,
    place: calls::place,
    call: calls::call,
    is_costly: constants::is_costly,
    prologue: frame::prologue,
    emit: emit::emit,
    copy: emit::copy,
    load: memory::load,
    store: memory::store,
    constant: constants::constant,
    jump: MachineInst::new(rows::Jump.first, []),
    // Conditions are numbered next to their inverses.
    invert: |branch| branch.slots[0] ^= 1,
    reaches: expansions::reaches,
    branch: expansions::branch,
    pad: |e, bytes| (0..bytes / 2).try_for_each(|_| expansions::nop(e)),
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::SCALAR),
        extends_results: true,
        peephole: Some(peephole::run),
        finish: Some(emit::finish),
        relocations: platform::ELF.numbers(),
        ..Extras::NONE
    },
};

/// The hardware's numbers of conditions. Each is next to its inverse.
mod condition {
    pub const EQ: u32 = 0;
    pub const NE: u32 = 1;
    pub const HS: u32 = 2;
    pub const LO: u32 = 3;
    pub const MI: u32 = 4;
    pub const PL: u32 = 5;
    pub const VS: u32 = 6;
    pub const VC: u32 = 7;
    pub const HI: u32 = 8;
    pub const LS: u32 = 9;
    pub const GE: u32 = 10;
    pub const LT: u32 = 11;
    pub const GT: u32 = 12;
    pub const LE: u32 = 13;
}
