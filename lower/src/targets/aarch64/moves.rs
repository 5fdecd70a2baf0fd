//! Copies, and loads and stores at any address. Neighbours are joined into one instruction.

use super::address::{Mode, PAGE, log2};
use super::constants::{add, number};
use super::emit::put_slots;
use crate::authoring::emit::{Memory, Purpose, Relocated, expansions};
use crate::ir::{Symbol, Type, Value};
use crate::isa::aarch64::*;
use crate::passes::emit::Emitter;
use crate::records::code::Referent;
use tablature_isa_macros::machine::{Family, Reg};

expansions! {
    (e) by put_slots;

    // Narrow integers move as 32 bits.
    do copy(ty: Type, d, n)
        => case (matches!(ty, Type::I64 | Type::PTR)), Mov.X(d, n) | case (ty <= Type::I32), Mov.W(d, n)
        |  case (matches!(ty, Type::F16 | Type::F32)), Fmov.S(d, n) | case (ty.bits() == 64), Fmov.D(d, n) | Vmov.V16b(d, n);
    do load(ty: Type, t, at: (Reg, i32))  => do load_near(whole(ty, const { wholes(&rows::Load) }), t, at.0, at.1);
    do store(ty: Type, t, at: (Reg, i32)) => do store_near(whole(ty, const { wholes(&rows::Store) }), t, at.0, at.1);

    do load_any[row: Load](t, a: Memory)
        => case (a.base == PAGE), do load_at_page(row, t, symbol(e, a), a.offset.into())
        |  case (a.index == Reg::NONE && a.scale == 0), let (n, k) = (a.place(e)), do load_near(row, t, n, k)
        |  case (a.index == Reg::NONE), let (n, k) = (a.place(e)), do load_alone(row, t, n, k)
        |  case (is(a, Mode::WORD | Mode::SCALED)), LdrRes(t, a.base, a.index, u32::from(is(a, Mode::SIGNED)))
        |  case (is(a, Mode::WORD)), LdrRe(t, a.base, a.index, u32::from(is(a, Mode::SIGNED)))
        |  case (is(a, Mode::SCALED)), LdrRs(t, a.base, a.index)
        |  LdrR(t, a.base, a.index);
    do store_any[row: Store](t, a: Memory)
        => case (a.base == PAGE), do store_at_page(row, t, symbol(e, a), a.offset.into())
        |  case (a.index == Reg::NONE && a.scale == 0), let (n, k) = (a.place(e)), do store_near(row, t, n, k)
        |  case (a.index == Reg::NONE), let (n, k) = (a.place(e)), do store_alone(row, t, n, k)
        |  case (is(a, Mode::WORD | Mode::SCALED)), StrRes(t, a.base, a.index, u32::from(is(a, Mode::SIGNED)))
        |  case (is(a, Mode::WORD)), StrRe(t, a.base, a.index, u32::from(is(a, Mode::SIGNED)))
        |  case (is(a, Mode::SCALED)), StrRs(t, a.base, a.index)
        |  StrR(t, a.base, a.index);

    do load_at_page[row: Load](t, to: Referent, k: i64)
        => Adrp(X16, Relocated::new(Purpose::Page, to, k)), Ldr(t, X16, Relocated::new(Purpose::Low, to, k));
    do store_at_page[row: Store](t, to: Referent, k: i64)
        => Adrp(X16, Relocated::new(Purpose::Page, to, k)), Str(t, X16, Relocated::new(Purpose::Low, to, k));

    #[inline(always)]
    do load_near[row: Load](t, n, k: i32)
        => let (Some((low, high, at))) = (e.loaded_beside(row, 1 << log2(row), t, n, k)), do Emitter::retract_access(), Ldp(low, high, n, at)
        |  do Emitter::note_access(row, t, n, k), do load_alone(row, t, n, k);
    #[inline(always)]
    do store_near[row: Store](t, n, k: i32)
        => let (Some((low, high, at))) = (e.stored_beside(row, 1 << log2(row), t, n, k)), do Emitter::retract_access(), Stp(low, high, n, at)
        |  do Emitter::note_access(row, t, n, k), do store_alone(row, t, n, k);

    #[inline(always)]
    do load_alone[row: Load](t, n, k: i32)   => Ldr(t, n, k) | do load_far(row, t, n, k);
    #[inline(always)]
    do store_alone[row: Store](t, n, k: i32) => Str(t, n, k) | do store_far(row, t, n, k);
    #[inline(never)]
    do load_far[row: Load](t, n, k: i32)
        => Ldur(t, n, k)
        |  if (k.unsigned_abs() < 0xff_f000), do add(X16, n, k & !0xfff), Ldr(t, X16, k & 0xfff)
        |  if (k.unsigned_abs() < 0xff_f000), do add(X16, n, k & !0xfff), Ldur(t, X16, k & 0xfff)
        |  do number(X16, k as u64), LdrR(t, n, X16);
    #[inline(never)]
    do store_far[row: Store](t, n, k: i32)
        => Stur(t, n, k)
        |  if (k.unsigned_abs() < 0xff_f000), do add(X16, n, k & !0xfff), Str(t, X16, k & 0xfff)
        |  if (k.unsigned_abs() < 0xff_f000), do add(X16, n, k & !0xfff), Stur(t, X16, k & 0xfff)
        |  do number(X16, k as u64), StrR(t, n, X16);

    // A load into the base comes last.
    do load_two[row: Load](t, u, n, k: i32)
        => Ldp(t, u, n, k)
        |  case (t == n), do load_alone(row, u, n, k + (1 << log2(row))), do load_alone(row, t, n, k)
        |  do load_alone(row, t, n, k), do load_alone(row, u, n, k + (1 << log2(row)));
    do store_two[row: Store](t, u, n, k: i32)
        => Stp(t, u, n, k) | do store_alone(row, t, n, k), do store_alone(row, u, n, k + (1 << log2(row)));
}

const fn wholes(family: &Family) -> [u16; 5] {
    [family.at(X), family.at(W), family.at(S), family.at(D), family.at(Q)]
}

/// The one of those rows that moves all of a value.
#[inline(always)]
fn whole(ty: Type, [x, w, s, d, q]: [u16; 5]) -> u16 {
    match ty {
        Type::I64 | Type::PTR => x,
        Type::I32 | Type::I16 | Type::I8 | Type::I1 => w,
        Type::F32 | Type::F16 => s,
        _ if ty.bits() == 64 => d,
        _ => q,
    }
}

fn is(address: Memory, mode: Mode) -> bool {
    Mode::from_bits_retain(address.scale).contains(mode)
}

fn symbol(e: &Emitter<'_>, address: Memory) -> Referent {
    Referent::Symbol(Symbol(e.func[Value(address.part)].words[0]))
}
