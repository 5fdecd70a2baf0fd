//! Emits instructions, expands the pseudo rows, and gives branches their lengths.
//!
//! x16 is never allocated. Any expansion here may use it, as a linker's veneers do.

use super::address::Access;
use super::frame;
use super::platform::*;
use crate::abi::common::skips_plt;
use crate::backend::Reach;
use crate::body::MachineInst;
use crate::code::Referent;
use crate::emit::{Emitter, by_row};
use crate::error::Result;
use crate::features::SPEED;
use crate::ir::{Symbol, SymbolData, Type};
use crate::isa::aarch64::*;
use tablature_isa_macros::machine::{Family, Reg, Slots};

pub(super) const SCRATCH: u32 = X16.slot();
/// `TPIDR_EL0`, as `mrs` numbers it.
pub(super) const THREAD_POINTER: u32 = 0x5e82;

/// Emits a row whose operands are all resolved.
#[inline(always)]
pub(super) fn put<const N: usize>(e: &mut Emitter<'_>, row: u16, operands: [u32; N]) -> Result<()> {
    put_slots(e, row, &MachineInst::new(row, operands).slots)
}

by_row! {
    fn put_slots(slots: &Slots) = put_own or put_any;
    Mov [W X]   Movz [W]    Adrp [_]    Bl [_]      Ret [_]     Branch [_]  Bcond [_]   Cb [W X]    Tb [W X]
    Ldr [B H W X]   Str [B H W X]   LdrR [B W X]    StrR [B]    LdrRs [W X] Ldp [W X]   Stp [W X]   Ldur [W X]
    Add [W X]   AddI [W X]  AddRs [X]   Sub [W X]   SubI [W X]  Cmp [W X]   CmpI [W X]  CmnI [W]    Csel [W X]
    And [W]     AndI [W X]  Orr [W]     Eor [W]     Movk [W X]  Movn [W X]  CcmpI [W X] Ccmp [W X]  TstI [W]
}

#[inline(never)]
fn put_any(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    debug_assert!(Instruction::new(row, slots).is_ok(), "row {row} with {slots:x?}");
    if e.target.features & Features::FIX_835769.bits() != 0 && meets_erratum_835769(e, row) {
        put_any(e, rows::Nop.first, &[0; 8])?;
    }
    e.code.instructions += 1;
    Ok(e.code.bytes.extend(&word(row, slots).bits.to_le_bytes())?)
}

/// Whether a row is a 64-bit multiply-accumulate that would follow a load, store or prefetch. A Cortex-A53 may get its
/// result wrong. None of these rows may have an encoder of its own in `put_slots`.
fn meets_erratum_835769(e: &Emitter<'_>, row: u16) -> bool {
    const ROWS: [u16; 4] = [rows::Madd.at(X), rows::Msub.at(X), rows::Smaddl.first, rows::Umaddl.first];
    // Bits 27 and 25 tell that group. The last byte may also stand for a branch, or for padding that comes to nothing.
    let may_access = |&last: &u8| last & 0x0a == 0x08 || last == 0 && e.target.bundle_log2 != 0;
    ROWS.contains(&row) && e.code.bytes.last().is_some_and(may_access)
}

#[inline(always)]
fn put_own<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    debug_assert!(Instruction::new(ROW, slots).is_ok(), "row {ROW} with {slots:x?}");
    let bits = const { PATTERNS[ROW as usize] }.encode::<immediates::Immediates>(slots).bits;
    let encode = |bytes: &mut [u8; 4]| (*bytes = bits.to_le_bytes(), 4).1;
    if SPEED && e.encode_in_room(encode) { Ok(()) } else { put_any(e, ROW, slots) }
}

/// Emits a row that a relocation of some kind, to some referent and addend, completes.
#[inline(always)]
pub(super) fn put_for<const N: usize>(
    e: &mut Emitter<'_>,
    row: u16,
    operands: [u32; N],
    (kind, referent, addend): (u16, Referent, i64),
) -> Result<()> {
    e.relocate(e.offset(), kind, referent, addend)?;
    put(e, row, operands)
}

pub(super) fn inst(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    // The pseudo rows are the first.
    if inst.row < rows::Adr.first { expand(e, inst.row, inst) } else { put_slots(e, inst.row, &inst.slots) }
}

by_row! {
    fn expand(inst: &MachineInst) = expand_own or expand_any;
    Load [B H W X]   Store [B H W X]   Call [_]
}

#[cfg(feature = "speed")]
#[inline(always)]
fn expand_own<const ROW: u16>(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let [reg, base, index, mode, offset, ..] = inst.slots;
    match const { Access::of(ROW) } {
        Some(access) if index == Reg::NONE.slot() && mode == 0 && Reg::of(base).0 < 64 => {
            access.near_another(e, Reg::of(reg), Reg::of(base), offset as i32)
        }
        None if !skips_plt(e.module, Symbol(reg)) => {
            put_for(e, rows::Bl.first, [], (CALL26, Referent::Symbol(Symbol(reg)), 0))
        }
        _ => expand_any(e, ROW, inst),
    }
}

#[inline(never)]
fn expand_any(e: &mut Emitter<'_>, row: u16, inst: &MachineInst) -> Result<()> {
    let [reg, base, index, mode, offset, ..] = inst.slots;
    match Access::of(row) {
        Some(access) => access.emit(e, Reg::of(reg), [base, index, mode, offset]),
        None => pseudo(e, inst),
    }
}

#[inline(never)]
fn pseudo(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    macro_rules! firsts {
        ($($name:ident $family:ident)*) => { $(const $name: u16 = rows::$family.first;)* };
    }
    firsts! {
        RETURN Return CALL Call CALL_R CallR TAIL TailCall TAIL_R TailCallR TRAP Trap TABLE Table PAIRS LoadPair
        ATOMICS Exchange LOCAL_EXEC LocalExec INITIAL_EXEC InitialExec DESCRIPTOR Descriptor ALLOCATE Allocate
        FRAME_RECORD FrameRecord EXCHANGE_PAIR ExchangePair
    }
    let [first, second, third, _, _, sixth, ..] = inst.slots;
    let to = |kind: u16, symbol: u32| (kind, Referent::Symbol(Symbol(symbol)), 0);
    match inst.row {
        CALL if skips_plt(e.module, Symbol(first)) => through_table(e, rows::Blr.first, Symbol(first)),
        CALL => put_for(e, rows::Bl.first, [], to(CALL26, first)),
        CALL_R => put(e, rows::Blr.first, [first]),
        RETURN => frame::leave(e, |e| put(e, rows::Ret.first, [])),
        TAIL if skips_plt(e.module, Symbol(first)) => {
            frame::leave(e, |e| through_table(e, rows::Br.first, Symbol(first)))
        }
        TAIL => frame::leave(e, |e| {
            put_for(e, rows::Branch.first, [], to(JUMP26, first))?;
            // A linker turns a jump to an absent weak function into a `nop`.
            let may_go_on = e.module.get(Symbol(first)).is_some_and(SymbolData::may_be_null);
            if may_go_on { put(e, rows::Ret.first, []) } else { Ok(()) }
        }),
        TAIL_R => frame::leave(e, |e| put(e, rows::Br.first, [X17.slot()])),
        TRAP => e.trap(first).and_then(|()| put(e, rows::Brk.first, [1])),
        TABLE => e.branch_table(inst),
        PAIRS..ATOMICS => Access::of_pair(inst.row)
            .map_or(Ok(()), |access| access.twice(e, [first, second].map(Reg::of), e.address(third, sixth as i32))),
        ATOMICS..LOCAL_EXEC => exclusive(e, inst),
        EXCHANGE_PAIR => exchange_pair(e),
        LOCAL_EXEC => {
            put(e, rows::Mrs.first, [first, THREAD_POINTER])?;
            put_for(e, const { rows::AddHi.at(X) }, [first, first], to(TLSLE_ADD_TPREL_HI12, second))?;
            put_for(e, const { rows::AddI.at(X) }, [first, first], to(TLSLE_ADD_TPREL_LO12, second))
        }
        INITIAL_EXEC => {
            put_for(e, rows::Adrp.first, [first], to(TLSIE_ADR_GOTTPREL, second))?;
            put_for(e, const { rows::Ldr.at(X) }, [first, first], to(TLSIE_LD64_GOTTPREL, second))?;
            add_thread_pointer(e, first)
        }
        DESCRIPTOR => {
            let (x0, x1) = (X0.slot(), X1.slot());
            put_for(e, rows::Adrp.first, [x0], to(TLSDESC_ADR_PAGE21, first))?;
            put_for(e, const { rows::Ldr.at(X) }, [x1, x0], to(TLSDESC_LD64_LO12, first))?;
            put_for(e, const { rows::AddI.at(X) }, [x0, x0], to(TLSDESC_ADD_LO12, first))?;
            put_for(e, rows::Blr.first, [x1], to(TLSDESC_CALL, first))?;
            add_thread_pointer(e, x0)
        }
        ALLOCATE => frame::allocate(e, Reg::of(first), Reg::of(second)),
        FRAME_RECORD => {
            copy(e, Type::PTR, Reg::of(first), X29)?;
            (0..second).try_for_each(|_| put(e, const { rows::Ldr.at(X) }, [first, first]))
        }
        // The rest only tell the allocator something.
        _ => Ok(()),
    }
}

/// Calls or jumps to the address in a symbol's entry of the global offset table.
fn through_table(e: &mut Emitter<'_>, row: u16, symbol: Symbol) -> Result<()> {
    super::constants::from_table(e, SCRATCH, symbol)?;
    put(e, row, [SCRATCH])
}

fn add_thread_pointer(e: &mut Emitter<'_>, reg: u32) -> Result<()> {
    put(e, rows::Mrs.first, [SCRATCH, THREAD_POINTER])?;
    put(e, const { rows::Add.at(X) }, [reg, SCRATCH, reg])
}

/// A loop of an exclusive load, a step or two, and an exclusive store.
fn exclusive(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let [old, a, b, c, d, f, ..] = inst.slots;
    let (family, size) = ((inst.row - rows::Exchange.first) / 4, (inst.row - rows::Exchange.first) % 4);
    let (new, pointer, order) = [(a, b, c), (a, c, d), (b, c, d)][usize::from(family)];
    let pick =
        |is_ordered: bool, ordered: &Family, plain: &Family| if is_ordered { ordered } else { plain }.first + size;
    let start = e.offset();
    put(e, pick(order & 2 != 0, &rows::Ldaxr, &rows::Ldxr), [old, pointer])?;
    if inst.row >= rows::CompareExchange.first {
        put(e, rows::Cmp.first + size / 3, [old, a])?;
        put(e, rows::Bcond.first, [12, super::hooks::cc::NE as u32])?;
    } else if inst.row >= rows::Modify.first {
        put(e, f as u16, [new, old, b])?;
    }
    put(e, pick(order & 1 != 0, &rows::Stlxr, &rows::Stxr), [SCRATCH, new, pointer])?;
    put(e, const { rows::Cb.at(W) }, [start.wrapping_sub(e.offset()), 1, SCRATCH])
}

/// `casp`, or else a loop that stores back what it found if that differs, since only a store proves a load of a pair
/// to have been atomic.
fn exchange_pair(e: &mut Emitter<'_>) -> Result<()> {
    let ([x0, x1, x2, x3, x4, x5, x6, x7, x8], start) = (core::array::from_fn(|number| number as u32), e.offset());
    if e.target.features & Features::LSE.bits() != 0 {
        return put(e, const { rows::Casp.at(X) }, [x0, x0, x1, x1, x2, x3, x4, 3]);
    }
    let equal = super::hooks::cc::EQ as u32;
    put(e, const { rows::Ldaxp.at(X) }, [x5, x6, x4])?;
    put(e, const { rows::Cmp.at(X) }, [x5, x0])?;
    put(e, const { rows::Ccmp.at(X) }, [x6, x1, 0, equal])?;
    put(e, const { rows::Csel.at(X) }, [x7, x2, x5, equal])?;
    put(e, const { rows::Csel.at(X) }, [x8, x3, x6, equal])?;
    put(e, const { rows::Stlxp.at(X) }, [SCRATCH, x7, x8, x4])?;
    put(e, const { rows::Cb.at(W) }, [start.wrapping_sub(e.offset()), 1, SCRATCH])
}

/// The row that copies a whole value of a type, and its load. Narrow integers move as 32 bits.
#[inline(always)]
fn moves(ty: Type) -> (u16, Access) {
    match ty {
        Type::I64 | Type::PTR => const { (rows::Mov.at(X), Access::load(X)) },
        Type::I32 | Type::I16 | Type::I8 | Type::I1 => const { (rows::Mov.at(W), Access::load(W)) },
        Type::F32 | Type::F16 => const { (rows::Fmov.at(S), Access::load(S)) },
        _ if ty.bits() == 64 => const { (rows::Fmov.at(D), Access::load(D)) },
        _ => const { (rows::Vmov.at(V16b), Access::load(Q)) },
    }
}

pub(super) fn copy(e: &mut Emitter<'_>, ty: Type, to: Reg, from: Reg) -> Result<()> {
    let slots = MachineInst::new(0, [to.slot(), from.slot()]).slots;
    match ty {
        Type::I64 | Type::PTR if SPEED => put_own::<{ rows::Mov.at(X) }>(e, &slots),
        Type::I32 if SPEED => put_own::<{ rows::Mov.at(W) }>(e, &slots),
        _ => put_slots(e, moves(ty).0, &slots),
    }
}

pub(super) fn load(e: &mut Emitter<'_>, ty: Type, to: Reg, (base, offset): (Reg, i32)) -> Result<()> {
    moves(ty).1.near_another(e, to, base, offset)
}

pub(super) fn store(e: &mut Emitter<'_>, ty: Type, from: Reg, (base, offset): (Reg, i32)) -> Result<()> {
    moves(ty).1.as_store().near_another(e, from, base, offset)
}

/// A branch whose distance has so many bits, and which is the last of `size` bytes.
const fn reach(bits: u32, size: u8) -> Reach {
    let start = size as i32 - 4;
    Reach { least: start - (1 << (bits - 1)), most: start + (1 << (bits - 1)) - 4, size, entry: 0 }
}

/// The bytes of a table branch before its entries, which count words from there.
const DISPATCH: i32 = 16;

pub(super) fn reaches(branch: &MachineInst) -> &'static [Reach] {
    const fn table(entry: u8, least: i32, most: i32) -> Reach {
        Reach { least: DISPATCH + 4 * least, most: DISPATCH + 4 * most, size: DISPATCH as u8, entry }
    }
    const TEST_BIT: core::ops::RangeInclusive<u16> = rows::Tb.at(W)..=rows::Tb.at(X);
    match branch.row {
        row if row == rows::Branch.first => const { &[reach(28, 4)] },
        row if row == rows::Table.first => {
            const { &[table(1, 0, 255), table(2, -1 << 15, (1 << 15) - 1), table(4, -1 << 28, 1 << 28)] }
        }
        row if TEST_BIT.contains(&row) => const { &[reach(16, 4), reach(28, 8)] },
        _ => const { &[reach(21, 4), reach(28, 8)] },
    }
}

pub(super) fn branch(e: &mut Emitter<'_>, branch: &MachineInst, form: usize, distances: &[i32]) -> Result<()> {
    match (form, distances, branch.slots) {
        (0, &[distance], [_, second, third, fourth, ..]) if branch.row != rows::Table.first => {
            put(e, branch.row, [distance as u32, second, third, fourth])
        }
        _ => long_branch(e, branch, form, distances),
    }
}

#[inline(never)]
fn long_branch(e: &mut Emitter<'_>, branch: &MachineInst, form: usize, distances: &[i32]) -> Result<()> {
    let mut slots = branch.slots;
    if branch.row == rows::Table.first {
        return table(e, slots[0], slots[1], form, distances);
    }
    (slots[0], slots[1]) = (8, slots[1] ^ 1);
    put_slots(e, branch.row, &slots)?;
    put(e, rows::Branch.first, [(distances[0] - 4) as u32])
}

fn table(e: &mut Emitter<'_>, entry: u32, index: u32, form: usize, distances: &[i32]) -> Result<()> {
    put(e, rows::Adr.first, [SCRATCH, DISPATCH as u32])?;
    put(e, const { [rows::LdrRe.at(B), rows::LdrRes.at(Shx), rows::LdrRes.at(Swx)] }[form], [entry, SCRATCH, index])?;
    put(e, const { rows::AddRs.at(X) }, [SCRATCH, SCRATCH, entry, 0, 2])?;
    put(e, rows::Br.first, [SCRATCH])?;
    let start = e.offset();
    for distance in distances {
        e.code.bytes.extend(&((distance - DISPATCH) >> 2).to_le_bytes()[..1 << form])?;
    }
    e.code.bytes.resize(start as usize + (distances.len() << form).next_multiple_of(4), 0)?;
    Ok(e.code.islands.push((start, e.offset()))?)
}

pub(super) fn pad(e: &mut Emitter<'_>, bytes: u32) -> Result<()> {
    (0..bytes / 4).try_for_each(|_| put(e, rows::Nop.first, []))
}
