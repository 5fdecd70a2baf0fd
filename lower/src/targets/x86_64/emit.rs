//! Emits instructions: resolves their memory operands, and shortens a few.

use super::constants;
use super::expansions::{expand, is_pseudo};
use super::hooks::POOL;
use super::platform::*;
use crate::abi::common::skips_plt;
use crate::ir::{Symbol, Type, Value};
use crate::isa::x86_64::*;
use crate::passes::emit::{Emitter, by_row};
use crate::records::body::{LOCAL, MachineInst, SPILL};
use crate::records::code::Referent;
use crate::records::error::Result;
use crate::records::features::SPEED;
use tablature_isa_macros::machine::{Family, Reg, Slots};

pub(super) const NO_REGISTER: u32 = Reg::NONE.slot();

/// The memory form of a row that has one.
pub(super) const fn in_memory(family: &Family) -> &Family {
    family.memory.unwrap()
}

/// Emits a row.
#[inline(always)]
pub(super) fn put<const N: usize>(e: &mut Emitter<'_>, row: u16, operands: [u32; N]) -> Result<()> {
    put_slots(e, row, &MachineInst::new(row, operands).slots)
}

by_row! {
    pub(super) fn put_slots(slots: &Slots) = put_own or put_any;
    MovRm [W] [W X]   MovMr [W X] [B H W X]   MovMi [X] [B W X]   Lea [W X]   Movups [] [_]   MovupsMr [] [_]
    Movzx8 [W] [W]    Movzx16 [W] [W]         Movsxd [_] [_]      Movsx8 [] [W]    CallSymbol [_]  Marker [_]
    CmpRm [W X] [W X] CmpMi [B W X] [B W X]   TestMr [B W X]      TestMi [B] [B]   Cmov [W X]      Set [B]
    AddRm [W X] [W X] AddMi [W X]             SubRm [W X]         SubMi [X]        Inc [W X]       Dec [W X]
    AndRm [W]         AndMi [W]               OrRm [W]            XorRm [W X]      ShlMi [W X]     ShrMi [W X]
    Jcc8 [_]          Jcc [_]                 Jmp8 [_]          Jmp [_]          Push [_]        Pop [_]   Ret [_]
}

/// Emits a row that has an encoding, and whose operands are all resolved.
#[inline(never)]
fn put_encoded(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    e.encode(|bytes| encode(row, slots, bytes))
}

/// Emits a row that is a constant, whose encoder is made on the spot, if the code has room. Says whether it has.
#[inline(always)]
fn put_in_room<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> bool {
    // No instruction has 16 bytes, and saying so saves a test.
    SPEED
        && e.encode_in_room(
            #[inline(always)]
            |bytes| const { Encoder::of(ROW) }.encode(slots, bytes) % 16,
        )
}

#[cfg(feature = "speed")]
#[inline(always)]
fn put_own<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    match const { Encoder::of(ROW).memory_slot() } {
        _ if ROW == rows::CallSymbol.first => to_symbol::<{ rows::Call.first }>(e, Symbol(slots[0])),
        _ if ROW == rows::Marker.first => Ok(()),
        Some(at) if Reg::of(slots[at]).0 >= 16 => with_memory(e, ROW, slots, at),
        Some(at) if slots[at + 2] > 3 => put_encoded(e, ROW, slots),
        _ if put_in_room::<ROW>(e, slots) => Ok(()),
        _ => put_encoded(e, ROW, slots),
    }
}

/// As [`put`], in line.
#[inline(always)]
pub(super) fn put_known<const ROW: u16, const N: usize>(e: &mut Emitter<'_>, operands: [u32; N]) -> Result<()> {
    if put_in_room::<ROW>(e, &MachineInst::new(ROW, operands).slots) { Ok(()) } else { put_anyway(e, ROW, operands) }
}

#[cold]
#[inline(never)]
fn put_anyway<const N: usize>(e: &mut Emitter<'_>, row: u16, operands: [u32; N]) -> Result<()> {
    put_encoded(e, row, &MachineInst::new(row, operands).slots)
}

pub(super) fn inst(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    if inst.row.wrapping_sub(rows::Lea.first) < 2 && inst.reg(1).0 < 16 {
        sum(e, inst)
    } else {
        put_slots(e, inst.row, &inst.slots)
    }
}

/// Emits a row whose last 32 bits, but for any immediate, are a distance from its end.
pub(super) fn put_relative(
    e: &mut Emitter<'_>,
    inst: &MachineInst,
    kind: u16,
    to: Referent,
    addend: i64,
) -> Result<()> {
    put_encoded(e, inst.row, &inst.slots)?;
    let back = 4 + immediate_bytes(inst.row, &inst.slots) as u32;
    e.relocate(e.offset() - back, kind, to, addend - back as i64)
}

/// A row that reads or takes the address at a distance from `rip` into a register.
pub(super) fn relative(row: u16, reg: Reg) -> MachineInst {
    MachineInst::new(row, [reg.slot(), RIP.slot(), NO_REGISTER])
}

#[inline(never)]
fn put_any(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    match memory_operand(row) {
        Some(operand) if operand.row == row => with_memory(e, row, slots, operand.slot.into()),
        None if is_pseudo(row) => expand(e, &MachineInst::new(row, *slots)),
        _ => {
            // These write only the low lane, and would wait for whatever wrote the rest.
            if (rows::Cvtsi32.first..rows::Cvttss2si.first).contains(&row) && !e.prefers_size() {
                put(e, rows::ZeroXmm.first, [slots[0]])?;
            }
            put_encoded(e, row, slots)
        }
    }
}

/// Emits a row whose memory operand starts at a slot, and may be in the frame, at a symbol or in the pool.
#[inline(never)]
fn with_memory(e: &mut Emitter<'_>, row: u16, slots: &Slots, at: usize) -> Result<()> {
    let (mut inst, at) = (MachineInst::new(row, *slots), at.min(4));
    let (base, scale, offset) = (slots[at], slots[at + 2], slots[at + 3]);
    let (to, addend) = match Reg::of(base) {
        RIP => (Referent::Symbol(Symbol(scale)), offset as i32 as i64),
        POOL => (Referent::Data, constants::pool(e, Value(scale))?.into()),
        LOCAL | SPILL => {
            let (base, offset) = e.address(base, offset as i32);
            (inst.slots[at], inst.slots[at + 3]) = (base.slot(), offset as u32);
            return put_slots(e, row, &inst.slots);
        }
        _ => return put_encoded(e, row, slots),
    };
    inst.slots[at..at + 4].copy_from_slice(&[RIP.slot(), NO_REGISTER, 0, 0]);
    put_relative(e, &inst, PC32, to, addend)
}

/// A `lea` of 32 or 64 bits, as the shorter instruction that it may be.
#[inline(never)]
fn sum(e: &mut Emitter<'_>, lea: &MachineInst) -> Result<()> {
    let [to, base, index, scale, offset, ..] = lea.slots;
    let size = lea.row - rows::Lea.first;
    let (in_place, has_index) = (Reg::of(to) == Reg::of(base), Reg::of(index) != Reg::NONE);
    let row = |family: &Family| family.first + 2 + size;
    match (has_index, offset as i32) {
        _ if e.flags_live || scale != 0 => put_slots(e, lea.row, &lea.slots),
        (false, 1) if in_place => put_slots(e, row(&rows::Inc), &lea.slots),
        (false, -1) if in_place => put_slots(e, row(&rows::Dec), &lea.slots),
        // The offset and the index are in the slots where these rows have their second operands.
        (false, _) if in_place => put_slots(e, row(&rows::AddMi), &lea.slots),
        (true, 0) if in_place => put_slots(e, row(&rows::AddRm), &lea.slots),
        (true, 0) if Reg::of(to) == Reg::of(index) => put_anyway(e, row(&rows::AddRm), [to, to, base]),
        _ => put_slots(e, lea.row, &lea.slots),
    }
}

#[inline(always)]
pub(super) fn to_symbol<const ROW: u16>(e: &mut Emitter<'_>, symbol: Symbol) -> Result<()> {
    if skips_plt(e.module, symbol) {
        return through_table(e, if ROW == rows::Call.first { &rows::CallM } else { &rows::JmpM }, symbol);
    }
    put_known::<ROW, _>(e, [5])?;
    e.relocate(e.offset() - 4, PLT32, Referent::Symbol(symbol), -4)
}

/// Calls or jumps to the address in a symbol's entry of the global offset table.
#[inline(never)]
fn through_table(e: &mut Emitter<'_>, family: &Family, symbol: Symbol) -> Result<()> {
    let inst = MachineInst::new(in_memory(family).first, [RIP.slot(), NO_REGISTER]);
    put_relative(e, &inst, GOTPCRELX, Referent::Symbol(symbol), 0)
}

/// The rows that copy, load and store a whole value of a type. Narrow integers move as 32 bits.
#[inline(always)]
const fn moves(ty: Type) -> [u16; 3] {
    const fn integer(size: tablature_isa_macros::machine::Size) -> [u16; 3] {
        [rows::MovMr.at(size), in_memory(&rows::MovRm).at(size), in_memory(&rows::MovMr).at(size)]
    }
    const fn float(size: tablature_isa_macros::machine::Size) -> [u16; 3] {
        [rows::MovapsMr.first, rows::MovsRm.at(size), rows::MovsMr.at(size)]
    }
    match ty {
        Type::I64 | Type::PTR => const { integer(X) },
        Type::I32 | Type::I16 | Type::I8 | Type::I1 => const { integer(W) },
        Type::F32 => const { float(S) },
        Type::F64 => const { float(D) },
        _ => const { [rows::MovapsMr.first, in_memory(&rows::Movups).first, in_memory(&rows::MovupsMr).first] },
    }
}

/// Declares a function that emits one of a type's [`moves`].
macro_rules! moves {
    ($($name:ident($($argument:ident: $argument_type:ty),*) = $which:literal, $operands:expr;)*) => {$(
        pub(super) fn $name(e: &mut Emitter<'_>, ty: Type, $($argument: $argument_type),*) -> Result<()> {
            #[inline(never)]
            fn any(e: &mut Emitter<'_>, ty: Type, $($argument: $argument_type),*) -> Result<()> {
                put(e, moves(ty)[$which], $operands)
            }
            let slots = MachineInst::new(0, $operands).slots;
            let is_done = match ty {
                Type::I64 | Type::PTR => put_in_room::<{ moves(Type::I64)[$which] }>(e, &slots),
                Type::I32 | Type::I16 | Type::I8 | Type::I1 => put_in_room::<{ moves(Type::I32)[$which] }>(e, &slots),
                _ => false,
            };
            if is_done { Ok(()) } else { any(e, ty, $($argument),*) }
        }
    )*};
}

moves! {
    copy(to: Reg, from: Reg) = 0, [to.slot(), 0, 0, 0, from.slot()];
    load(to: Reg, place: (Reg, i32)) = 1, [to.slot(), place.0.slot() % 16, NO_REGISTER, 0, place.1 as u32];
    store(from: Reg, place: (Reg, i32)) = 2, [place.0.slot() % 16, NO_REGISTER, 0, place.1 as u32, from.slot()];
}

pub(super) fn fold_spill(inst: &mut MachineInst, slot: usize, ty: Type, base: u32) -> bool {
    // The row must read no more than the spill stored.
    let stored = ty.bytes(Type::I64).max(4);
    let fits = |it: &MemoryOperand| it.row != inst.row && it.slot as usize == slot && it.bytes as u32 <= stored;
    let Some(operand) = memory_operand(inst.row).filter(fits) else { return false };
    inst.row = operand.row;
    inst.slots[slot..slot + 4].copy_from_slice(&[base, NO_REGISTER, 0, 0]);
    true
}
