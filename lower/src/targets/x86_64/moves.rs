//! Copies, spills and reloads, and sums as the shorter instructions that they may be. Narrow integers move as 32 bits.

use super::emit::{put_known, put_slots, put_vector};
use super::vex::{has_avx, is_aligned_move, is_wide};
use crate::authoring::emit::{Memory, expansions};
use crate::ir::Type;
use crate::isa::x86_64::*;
use crate::records::body::MachineInst;
use tablature_isa_macros::machine::Reg;

expansions! {
    (e) by const put_known;

    do copy(ty: Type, d, n)
        => case (is_long(ty)), MovMr.X(d, n) | case (ty <= Type::I32), MovMr.W(d, n) | do copy_float(ty, d, n);
    do load(ty: Type, t, at: (Reg, i32))
        => case (is_long(ty)), MovRm.memory.X(t, place(at)) | case (ty <= Type::I32), MovRm.memory.W(t, place(at))
        |  do load_float(ty, t, at);
    do store(ty: Type, t, at: (Reg, i32))
        => case (is_long(ty)), MovMr.memory.X(place(at), t) | case (ty <= Type::I32), MovMr.memory.W(place(at), t)
        |  do store_float(ty, t, at);
}

expansions! {
    (e) by put_vector;

    // A VEX prefix of two bytes reaches the upper eight registers only in the reg field.
    #[inline(never)]
    do copy_float(ty: Type, d, n)
        => case (is_wide(ty) && n < XMM8), MovapsYmm(d, n) | case (is_wide(ty)), MovapsMrYmm(d, n)
        |  case (has_avx(e.target) && n < XMM8), MovapsVex(d, n) | MovapsMr(d, n);
    #[inline(never)]
    do load_float(ty: Type, t, at: (Reg, i32))
        => case (ty == Type::F32), MovsRm.S(t, place(at)) | case (ty == Type::F64), MovsRm.D(t, place(at))
        |  case (is_wide(ty)), MovupsYmm.memory(t, place(at)) | Movups.memory(t, place(at));
    #[inline(never)]
    do store_float(ty: Type, t, at: (Reg, i32))
        => case (ty == Type::F32), MovsMr.S(place(at), t) | case (ty == Type::F64), MovsMr.D(place(at), t)
        |  case (is_wide(ty)), MovupsMrYmm.memory(place(at), t) | MovupsMr.memory(place(at), t);
}

expansions! {
    (e) by put_slots;

    /// A `lea` whose flags are dead and whose index has no scale.
    #[inline(always)]
    do sum[row: Lea](d, a: Memory)
        => case (d == a.base && a.index == Reg::NONE && a.offset == 1),  Inc(d)
        |  case (d == a.base && a.index == Reg::NONE && a.offset == -1), Dec(d)
        |  case (d == a.base && a.index == Reg::NONE),                   AddMi(d, a.offset)
        |  case (d == a.base && a.offset == 0),                          AddRm(d, a.index)
        |  case (d == a.index && a.offset == 0),                         AddRm(d, a.base)
        |  Lea(d, a);
}

#[inline(always)]
fn is_long(ty: Type) -> bool {
    matches!(ty, Type::I64 | Type::PTR)
}

/// The remainder tells the encoder that the base is a register.
#[inline(always)]
fn place((base, offset): (Reg, i32)) -> Memory {
    Memory::at(Reg(base.0 % 16), offset)
}

pub(crate) fn fold_spill(inst: &mut MachineInst, slot: usize, ty: Type, base: u32) -> bool {
    // The row must read no more than the spill stored.
    let stored = ty.bytes(Type::I64).max(4);
    let fits = |it: &MemoryOperand| it.row != inst.row && it.slot as usize == slot && it.bytes as u32 <= stored;
    let Some(operand) = memory_operand(inst.row).filter(fits) else { return false };
    // A slot is aligned to 16 bytes at most.
    if operand.bytes > 16 && is_aligned_move(inst.row) {
        return false;
    }
    inst.row = operand.row;
    inst.slots[slot..slot + 4].copy_from_slice(&[base, Reg::NONE.slot(), 0, 0]);
    true
}
