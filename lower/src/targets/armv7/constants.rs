//! Addresses in position-independent code: a literal that holds a distance from `pc`, and an instruction that adds `pc`.
//!
//! ```text
//!     ldr r0, 2f          @ or, from the global offset table:
//! 1:  add r0, pc, r0      @     ldr r0, [pc, r0]
//! 2:  .long x - (1b + 8)  @     .long x(GOT_PREL) + (2b - (1b + 8))
//! ```
//!
//! The two are one branch to the literal, which relocates that once their distance is known. Out of reach, the literal
//! follows them, behind a jump.

use super::expansions::{put, rows};
use super::{a32, has, moves, thumb};
use crate::authoring::emit::expansions;
use crate::ir::{Symbol, SymbolData, Type};
use crate::isa::armv7::thumb::ROLES;
use crate::isa::armv7::{Features, KINDS};
use crate::isa::thumb::*;
use crate::passes::backend::Reach;
use crate::passes::emit::{Constant, Emitter, Literal};
use crate::records::body::MachineInst;
use crate::records::code::Referent;
use crate::records::error::Result;
use tablature_isa_macros::machine::Reg;
use thumb::platform::{GOT_PREL, REL32, TLS_IE32};

/// The bytes of the form whose literal is in line.
const INLINE: u8 = 16;

#[inline(always)]
pub fn constant(e: &mut Emitter<'_>, ty: Type, to: Reg, constant: &Constant<'_>, usual: moves::Make) -> Result<()> {
    match *constant {
        Constant::Symbol(symbol, offset) if e.target.pic => address(e, to, symbol, offset as i32),
        _ => moves::constant(e, usual, ty, to, constant),
    }
}

expansions! {
    (e) by put;

    do address(d, s: Symbol, k: i32)
        => case (e.is_local(s) && !e.module.get(s).is_some_and(SymbolData::may_be_null)), do relative(d, s, k, REL32)
        |  case (is_thumb(e)), do relative(d, s, 0, GOT_PREL), do thumb::constants::add(d, d, k)
        |  do relative(d, s, 0, GOT_PREL), do a32::constants::add(d, d, k);
    do relative(d, s: Symbol, k: i32, kind: u16)
        => do start_relative(&MachineInst::new(rows::Relative.first, [d.slot(), s.0, k as u32, kind.into()]));
    // The upper half of the literal is not placed, and keeps others from sharing it.
    do start_relative(inst: &MachineInst)
        => let label = (e.literal(Literal::number(u64::from(e.offset() + 1) << 32, 4))?), do Emitter::branch(inst, label),
           do finish_relative(inst.reg(0), is_thumb(e) && is_entry(inst));
    do finish_relative(d, loads: bool) => if (loads), Ldr.W(d, d, 0) | if (true);

    do add_pc(d, k: i32, bytes: u8, loads: bool)
        => case (bytes == 4), LdrPc(d, k), AddN(d, PC)
        |  case (is_thumb(e)), Ldr.W(d, PC, k), AddN(d, PC)
        |  case (loads), Ldr.W(d, PC, k), LdrR.W(d, PC, d, 0)
        |  Ldr.W(d, PC, k), Add(d, PC, d, 0);
    do skip(bytes: u32) => Jump(bytes);
}

fn is_thumb(e: &Emitter<'_>) -> bool {
    has(e.target, Features::THUMB)
}

/// Whether a `Relative` gives what an entry of the global offset table holds.
fn is_entry(inst: &MachineInst) -> bool {
    matches!(inst.slots[3] as u16, GOT_PREL | TLS_IE32)
}

#[inline(always)]
pub fn reaches(inst: &MachineInst, is_thumb: bool) -> Option<&'static [Reach]> {
    const FAR: Reach = Reach::new(4..=i32::MAX, INLINE);
    const THUMB: &[Reach] = &[Reach::new(4..=1024, 4), Reach::new(4..=4096, 6), FAR];
    const ARM: &[Reach] = &[Reach::new(4..=4100, 8), FAR];
    (inst.row == rows::Relative.first).then(|| if is_thumb { &THUMB[usize::from(inst.reg(0) > R7)..] } else { ARM })
}

#[inline(always)]
pub fn branch(
    e: &mut Emitter<'_>,
    inst: &MachineInst,
    form: usize,
    distances: &[i32],
    usual: impl Fn(&mut Emitter<'_>, &MachineInst, usize, &[i32]) -> Result<()>,
) -> Result<()> {
    match (reaches(inst, is_thumb(e)), distances) {
        (Some(forms), &[distance]) => place_relative(e, inst, forms[form].size, distance),
        _ => usual(e, inst, form, distances),
    }
}

fn place_relative(e: &mut Emitter<'_>, inst: &MachineInst, bytes: u8, distance: i32) -> Result<()> {
    // How far `pc` is past an instruction's start, and the length of the one that adds it.
    let (start, (ahead, length)) = (e.offset(), if is_thumb(e) { (4, 2) } else { (8, 4) });
    let end = start + u32::from(bytes);
    let literal = if bytes == INLINE { (end - 4) & !3 } else { start.wrapping_add_signed(distance) };
    add_pc(e, inst.reg(0), literal.wrapping_sub((start + ahead) & !3) as i32, bytes, is_entry(inst))?;
    let addend = inst.slots[2].wrapping_add(literal).wrapping_sub(e.offset() - length + ahead) as i32;
    e.relocate(literal, inst.slots[3] as u16, Referent::Symbol(Symbol(inst.slots[1])), addend.into())?;
    if bytes == INLINE {
        skip(e, end - e.offset())?;
        e.code.islands.push((e.offset(), end))?;
        e.code.bytes.resize(end as usize, 0)?;
    }
    Ok(())
}
