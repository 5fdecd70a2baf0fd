//! x86-64, under the System V ABI.

mod abi;
mod aliases;
mod assembly;
mod att;
mod calls;
mod constants;
mod constraints;
#[cfg(feature = "assembler")]
mod directives;
mod emit;
mod expansions;
mod frame;
mod hooks;
mod legality;
mod long_double;
mod overlay;
mod platform;
mod rules;
mod stack_operands;
mod vectors;

use abi::C_ABI;
pub use hooks::{HOOKS, names::mem};
use legality::LEGALITY;
pub use overlay::{emit_overlaid, overlaid_dialect};
pub use platform::PLATFORM;

use crate::ir::Type;
use crate::isa::x86_64::{self as isa, rows};
use crate::passes::backend::{Backend, Extras, Target};
use crate::records::body::MachineInst;
use tablature_isa_macros::machine::RoleTable;

/// The baseline x86-64, with SSE2, for position-independent code.
pub const fn target() -> Target {
    Target { pic: true, assembler: Some(crate::assemble::Assembler::of(&platform::PLATFORM)), ..Target::new(&BACKEND) }
}

/// The tables and conventions of x86-64.
pub static BACKEND: Backend = Backend {
    word: Type::I64,
    unit_log2: 0,
    integer_registers: isa::GPR as u64,
    roles: RoleTable::new(isa::ROLES),
    register_sets: isa::REGISTER_SETS,
    fits: isa::fits,
    legality: |_| &LEGALITY,
    rules: &[rules::SCALAR, vectors::RULES],
    marker_row: rows::Marker.first,
    return_row: rows::Return.first,
    widest_float: |_| Type::F128,
    registers: |_, body| frame::FRAMES.registers(body, 0),
    place: calls::place,
    call: calls::call,
    is_costly: constants::is_costly,
    prologue: frame::prologue,
    emit: emit::inst,
    copy: emit::copy,
    load: emit::load,
    store: emit::store,
    constant: constants::make,
    jump: MachineInst::new(rows::Jmp.first, []),
    invert: |branch| branch.slots[0] ^= 1,
    reaches: expansions::reaches,
    branch: expansions::branch,
    pad: |e, bytes| (0..bytes).try_for_each(|_| expansions::nop(e)),
    extras: Extras {
        shortcuts: crate::shortcuts!(BACKEND, rules::SCALAR),
        struct_return: Some(isa::RAX),
        fold_spill: Some(emit::fold_spill),
        landing: Some(|e| emit::put(e, rows::Endbr64.first, [])),
        relocations: platform::ELF.numbers(),
        ..Extras::NONE
    },
};
