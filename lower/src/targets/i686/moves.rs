//! Copies, spills, reloads and sums: x86-64's, with a pointer as an `i32`.

use super::emit::put;
use super::isa::*;
use crate::authoring::emit::{Memory, expansions};
use crate::ir::Type;
use crate::records::body::MachineInst;
use crate::targets::x86_64::{moves, vex::is_wide};
use tablature_isa_macros::machine::Reg;

expansions! {
    (e) by put;

    // Valgrind cannot run the other form of `movaps` between registers in this mode.
    do copy(ty: Type, d, n)                  => case (d >= XMM0 && !is_wide(ty)), Movaps(d, n) | do moves::copy(narrow(ty), d, n);
    do load(ty: Type, t, at: (Reg, i32))     => do moves::load(narrow(ty), t, at);
    do store(ty: Type, t, at: (Reg, i32))    => do moves::store(narrow(ty), t, at);
    /// A `lea` whose flags are dead and whose index has no scale.
    do sum(d, a: Memory)
        => case ((a.base, a.index, a.offset) == (d, Reg::NONE, 1)), Inc.W(d)
         | case ((a.base, a.index, a.offset) == (d, Reg::NONE, -1)), Dec.W(d)
         | do moves::sum(const { rows::Lea.at(W) }, d, a);
}

fn narrow(ty: Type) -> Type {
    if ty == Type::PTR { Type::I32 } else { ty }
}

pub(super) fn fold_spill(inst: &mut MachineInst, slot: usize, ty: Type, base: u32) -> bool {
    if inst.row != rows::PushM32.first {
        // A word is all that a row of size `X` reads.
        return moves::fold_spill(inst, slot, if ty == Type::I32 { Type::PTR } else { ty }, base);
    }
    inst.row = const { rows::PushM32.memory.unwrap().first };
    inst.slots[..4].copy_from_slice(&[base, Reg::NONE.slot(), 0, 0]);
    true
}
