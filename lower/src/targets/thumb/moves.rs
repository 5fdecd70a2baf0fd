//! Copies, and loads and stores at any offset. Neighbours are joined into one instruction.
//!
//! No register is kept for far offsets. A load uses its own target, and anything else uses a register that the
//! function leaves alone, or else borrows one around the access. A slot holds all of a core register, so what is known of
//! the bits above a narrow integer stays true.

use super::calls::reserved;
use super::constants::add;
use super::emit::put_slots;
use super::mode::{KINDS, ROLES, is_pair, offset_mask};
use crate::authoring::emit::{Memory, expansions};
use crate::ir::Type;
use crate::isa::thumb::*;
use crate::passes::emit::Emitter;
use crate::records::error::Result;
use crate::records::features::{FLOATS, OPTIMISE};
use tablature_isa_macros::machine::Reg;

/// The place in the emitter's state of the bytes that are ever pushed below the frame.
pub const BORROWED: usize = 0;

/// That of the registers in the last `ldm` or `stm`, or in the pair that may become one.
const LIST: usize = 11;

type Access = fn(&mut Emitter<'_>, u16, Reg, Reg, i32) -> Result<()>;

expansions! {
    (e) by put_slots;

    do copy(ty: Type, d, m)
        => case (FLOATS && ty == Type::F32), Vmov.S(d, m) | case (FLOATS && ty == Type::F64), Vmov.D(d, m) | MovN(d, m);
    do load(ty: Type, t, at: (Reg, i32))
        => case (FLOATS && ty == Type::F32), do load_alone(const { rows::Load.at(S) }, t, at.0, at.1)
        |  case (FLOATS && ty == Type::F64), do load_alone(const { rows::Load.at(Pair) }, t, at.0, at.1)
        |  do load_word(t, at.0, at.1);
    do store(ty: Type, t, at: (Reg, i32))
        => case (FLOATS && ty == Type::F32), do store_alone(const { rows::Store.at(S) }, t, at.0, at.1)
        |  case (FLOATS && ty == Type::F64), do store_alone(const { rows::Store.at(Pair) }, t, at.0, at.1)
        |  do store_word(t, at.0, at.1);

    #[cfg_attr(feature = "speed", inline(always))]
    do load_any[row: Load](t, a: Memory, pairs: bool)
        => if (a.index != Reg::NONE), LdrR(t, a.base, a.index, a.scale)
        |  case (pairs), let (n, k) = (a.place(e)), do load_word(t, n, k)
        |  if (a.index == Reg::NONE), let (n, k) = (a.place(e)), do load_alone(row, t, n, k);
    #[cfg_attr(feature = "speed", inline(always))]
    do store_any[row: Store](t, a: Memory, pairs: bool)
        => if (a.index != Reg::NONE), StrR(t, a.base, a.index, a.scale)
        |  case (pairs), let (n, k) = (a.place(e)), do store_word(t, n, k)
        |  if (a.index == Reg::NONE), let (n, k) = (a.place(e)), do store_alone(row, t, n, k);

    // On early Cortex-M3s, an interrupted `ldrd` whose first target is its base goes wrong.
    #[cfg_attr(feature = "speed", inline(always))]
    do load_word(t, n, k: i32)
        => let (Some((low, high, at))) = (e.loaded_beside(LOAD, 4, t, n, k)), if (low != n && is_pair(low, high)),
           do Emitter::retract_access(), do note_list(LOADS, low, high, n, at), Ldrd(low, high, n, at)
        | let (Some(list)) = (longer_list(e, LOADS, t, n, k)), do Emitter::retract_access(), do note_run(LOADS, list, t, n, k), Ldm(n, list)
        |  do Emitter::note_access(LOAD, t, n, k), do load_alone(LOAD, t, n, k);
    #[cfg_attr(feature = "speed", inline(always))]
    do store_word(t, n, k: i32)
        => let (Some((low, high, at))) = (e.stored_beside(STORE, 4, t, n, k)), if (is_pair(low, high)),
           do Emitter::retract_access(), do note_list(STORES, low, high, n, at), Strd(low, high, n, at)
        | let (Some(list)) = (longer_list(e, STORES, t, n, k)), do Emitter::retract_access(), do note_run(STORES, list, t, n, k), Stm(n, list)
        |  do Emitter::note_access(STORE, t, n, k), do store_alone(STORE, t, n, k);

    #[cfg_attr(feature = "speed", inline(always))]
    do load_alone[row: Load](t, n, k: i32)
        => Ldr(t, n, k) | LdrBelow(t, n, k) | if (FLOATS), Vldr(t, n, k)
        |  case (!FLOATS || t < S0), do through(load_alone, row, t, t, n, k)
        |  do far(load_alone, row, t, n, k);
    #[cfg_attr(feature = "speed", inline(always))]
    do store_alone[row: Store](t, n, k: i32)
        => Str(t, n, k) | StrBelow(t, n, k) | if (FLOATS), Vstr(t, n, k) | do far(store_alone, row, t, n, k);
    #[cold]
    do far(access: Access, row: u16, t, n, k: i32)
        => let (Some(spare)) = (unused(e)), do through(access, row, t, spare, n, k)
        |  let spare = (if t == R0 { R1 } else { R0 }), do note_borrow(), PushN(1u32 << spare.0),
           do through(access, row, t, spare, n, if n == SP { k + 4 } else { k }), PopN(1u32 << spare.0);
    #[inline(never)]
    do through(access: Access, row: u16, t, spare, n, k: i32)
        => let rest = (k & if t < S0 { offset_mask(row) } else { 0x3fc }), do add(spare, n, k - rest), do access(row, t, spare, rest);

    // Moves between the banks, of which two are joined if they are of the halves of a double register.
    do to_single(s, t)
        => let (Some((low, high, first))) = (e.stored_beside(rows::VmovToS.first, 1, t, Reg::NONE, s.0.into())), if (first % 2 == 0),
           do Emitter::retract_access(), VmovToD(Reg(first as u8), low, high)
        |  do Emitter::note_access(rows::VmovToS.first, t, Reg::NONE, s.0.into()), VmovToS(s, t);
    do from_single(t, s)
        => let (Some((low, high, first))) = (e.loaded_beside(rows::VmovFromS.first, 1, t, Reg::NONE, s.0.into())), if (first % 2 == 0),
           do Emitter::retract_access(), VmovFromD(low, high, Reg(first as u8))
        |  do Emitter::note_access(rows::VmovFromS.first, t, Reg::NONE, s.0.into()), VmovFromS(t, s);
}

const LOAD: u16 = rows::Load.at(W);
const STORE: u16 = rows::Store.at(W);

const LOADS: u16 = rows::Ldm.first;
const STORES: u16 = rows::Stm.first;

/// Notes a pair that may start an `ldm` or `stm`.
fn note_list(e: &mut Emitter<'_>, row: u16, low: Reg, high: Reg, base: Reg, offset: i32) -> Result<()> {
    let is_start = OPTIMISE && offset == 0 && low < high && ![low, high].contains(&base);
    if is_start { note_run(e, row, 1 << low.0 | 1 << high.0, high, base, 4) } else { Ok(()) }
}

fn note_run(e: &mut Emitter<'_>, row: u16, list: u32, last: Reg, base: Reg, offset: i32) -> Result<()> {
    e.state[LIST] = list;
    e.note_access(row, last, base, offset)
}

/// The registers of the noted list and one more, if that continues it.
fn longer_list(e: &Emitter<'_>, row: u16, value: Reg, base: Reg, offset: i32) -> Option<u32> {
    let (low, high, _) = e.stored_beside(row, 4, value, base, offset).filter(|_| OPTIMISE)?;
    (low < high && high == value && value != base && e.state[LIST] >> value.0 == 0)
        .then(|| e.state[LIST] | 1 << value.0)
}

/// A register that the function may change, and has no use for.
fn unused(e: &Emitter<'_>) -> Option<Reg> {
    let unused = (1 << R12.0 | e.frame.saved & 1 << LR.0) & !e.body.used & !reserved(e.target);
    unused.checked_ilog2().map(|number| Reg(number as u8))
}

fn note_borrow(e: &mut Emitter<'_>) -> Result<()> {
    e.state[BORROWED] = 4;
    Ok(())
}
