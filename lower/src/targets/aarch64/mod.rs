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
mod facts;
mod frame;
mod hooks;
mod intrinsics;
mod legality;
mod pattern;
mod platform;
mod rules;
mod tables;
#[cfg(feature = "neon")]
mod vectors;

use abi::C_ABI;
use legality::LEGALITY;
pub use platform::PLATFORM;

use crate::ir::Type;
use crate::isa::aarch64::{self as isa, Features, rows};
use crate::passes::backend::{Backend, Extras, Target};
use crate::records::body::MachineInst;
use tablature_isa_macros::machine::RoleTable;

/// Armv8.0-A, for position-independent code.
pub const fn target() -> Target {
    Target { pic: true, features: Features::NEON.bits(), ..Target::new(&BACKEND) }
}

/// The tables and conventions of AArch64.
pub static BACKEND: Backend = Backend {
    word: Type::I64,
    unit_log2: 2,
    integer_registers: (isa::GPR | isa::STACK) as u64,
    roles: RoleTable::new(isa::ROLES),
    register_sets: isa::REGISTER_SETS,
    fits: isa::fits,
    legality: |_| &LEGALITY,
    rules: &[
        rules::SCALAR,
        #[cfg(feature = "neon")]
        vectors::INTRINSICS,
        #[cfg(feature = "neon")]
        vectors::RULES,
    ],
    marker_row: rows::Marker.first,
    return_row: rows::Return.first,
    widest_float: |_| Type::F128,
    registers: calls::registers,
    place: calls::place,
    call: calls::call,
    is_costly: constants::is_costly,
    prologue: frame::prologue,
    emit: emit::inst,
    copy: emit::copy,
    load: emit::load,
    store: emit::store,
    constant: constants::make,
    jump: MachineInst::new(rows::Branch.first, []),
    // Each conditional branch has its sense in the lowest bit of its second slot.
    invert: |branch| branch.slots[1] ^= 1,
    reaches: expansions::reaches,
    branch: expansions::branch,
    pad: |e, bytes| (0..bytes / 4).try_for_each(|_| expansions::nop(e)),
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::SCALAR),
        index: Some(|s| s.form_indexed(|_, offset| (-256..256).contains(&offset))),
        peephole: Some(address::pair),
        relocations: platform::ELF.numbers(),
        ..Extras::NONE
    },
};
