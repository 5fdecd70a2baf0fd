//! What these profiles' own pseudo rows become, in either mode.

use super::registers::{after, renumbered};
use super::vectors::expansions::{self as vectors, LOADS, Lane, STORES};
use super::{a32, constants, frame, has, thumb};
use crate::authoring::emit::{Relocated, expansions};
use crate::ir::Attributes;
use crate::isa::armv7::thumb::{ROLES, idioms, word};
use crate::isa::armv7::{Features, KINDS, Whole8};
use crate::isa::thumb::immediates::then;
use crate::isa::thumb::*;
use crate::passes::emit::Emitter;
use crate::passes::emit::hardening::Hardening;
use crate::records::body::MachineInst;
use crate::records::error::{Cause, Result};
use crate::targets::arm::cc::{EQ, NE};
use tablature_isa_macros::encodings::Declared;
use tablature_isa_macros::machine::{Reg, Slots};

/// The rows of both sets. A name that both have is the vector row's.
pub mod rows {
    pub use crate::isa::armv7::thumb::rows::*;
    pub use crate::isa::armv7::thumb::rows::{Vabs, Vadd, Vmla, Vmls, Vmul, Vneg, Vsub};
    pub use crate::isa::thumb::rows::*;
}

static DECLARED: Declared = Declared { files: &[&idioms::FILE], kinds: &KINDS };

pub static HARDENING: Hardening = Hardening { honours: Attributes::PROFILED, enter: profile, ..Hardening::NONE };

/// The profiler may change r12, which a handler has yet to save.
fn profile(e: &mut Emitter<'_>) -> Result<()> {
    match e.body.attributes {
        it if it.contains(Attributes::NAKED) => Ok(()),
        it if it.contains(Attributes::INTERRUPT) => Err(Cause::Unsupported("profiling an interrupt handler").refusal()),
        _ => call_profiler(e),
    }
}

/// Emits a row in the function's mode, and keeps the flags.
pub fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    match usize::from(row) {
        _ if !has(e.target, Features::THUMB) => a32::emit::put_slots(e, row, slots),
        ..ROW_COUNT => thumb::emit::put_exactly(e, row, slots),
        _ => e.encode(|bytes| (bytes[..4].copy_from_slice(&word(row, slots).bits.to_le_bytes()), 4).1),
    }
}

/// Emits an instruction, by the mode's `usual` function unless it is one that Cortex-M has not.
#[inline(always)]
pub fn emit(
    e: &mut Emitter<'_>,
    inst: &MachineInst,
    usual: impl Fn(&mut Emitter<'_>, &MachineInst) -> Result<()>,
) -> Result<()> {
    let wide;
    let inst = if e.body.overlapping == 0 {
        inst
    } else {
        wide = renumbered(*inst);
        &wide
    };
    match inst.row {
        row if row == rows::Return.first && e.body.attributes.contains(Attributes::INTERRUPT) => {
            frame::leave_handler(e)
        }
        row if usize::from(row) < ROW_COUNT => usual(e, inst),
        row if is_pseudo(row) => expand(e, inst),
        row => put(e, row, &inst.slots),
    }
}

expansions! {
    expand(e, it, size) by put;

    Relative     => do constants::start_relative(it);
    LoadPair     => Ldrexd(R0, R1, R2), Clrex();
    ExchangePair => again:, Ldrexd(R0, R1, R12), Cmp(R0, R2, 0), It(EQ, then(0, 0)), Cmp(R1, R3, 0), Branch(NE) -> done,
                    Strexd(LR, R4, R5, R12), CmpI(LR, 0), Branch(NE) -> again, done:;

    Halve(d, m, h: u32)                 => do vectors::copy(d, after(m, h));
    Join(d, l, h)                       => case (h == d && l == after(d, 1)), Vswp.Whole8(d, l)
                                        |  case (h == d), do vectors::copy(after(d, 1), h), do vectors::copy(d, l)
                                        |  do vectors::copy(d, l), do vectors::copy(after(d, 1), h);
    ToCore(t, m, i: u32)                => do vectors::to_core(Lane::of(size, m, i), t);
    FromCore(d, t, i: u32)              => do vectors::from_core(Lane::of(size, d, i), t);
    ToSingle(d, m, j: u32)              => do vectors::copy_word(d, 0, m, j);
    MoveWord(d, m, i: u32, j: u32)      => do vectors::copy_word(d, i, m, j);
    Spread(d, m, i: u32)                => let from = (Lane::of(size, m, i)), VdupLane(d, from.double, from.index);
    SpreadSingle(d, m)                  => VdupLane(d, Reg(m.0 & !1), u32::from(m.0 & 1));
    LookUp3(d, t, u, v, m)              => Vtblx3(d, t, m);
    LookUp4(d, t, u, m)                 => Vtblx4(d, t, m);
    LookOver3(d, t, u, v, m)            => Vtbxx3(d, t, m);
    LookOver4(d, t, u, m)               => Vtbxx4(d, t, m);

    // Bytes need no alignment. An offset of `pc` leaves the base alone, and one of `sp` moves it.
    LoadVector(t, n)                    => Vld1[LOADS[size]](t, n, 0, PC);
    LoadVectorNext(t, n)                => Vld1[LOADS[size]](t, n, 0, SP);
    StoreVector(t, n)                   => Vst1[STORES[size]](t, n, 0, PC);
    StoreVectorNext(t, n)               => Vst1[STORES[size]](t, n, 0, SP);
    LoadAll(t, n)                       => Vld1r(t, n, 0, PC);
    LoadAllNext(t, n)                   => Vld1r(t, n, 0, SP);
    LoadLane(t, i: u32, n)              => do vectors::load_lane(Lane::of(size, t, i), n, PC);
    LoadLaneNext(t, i: u32, n)          => do vectors::load_lane(Lane::of(size, t, i), n, SP);
    StoreLane(t, i: u32, n)             => do vectors::store_lane(Lane::of(size, t, i), n, PC);
    StoreLaneNext(t, i: u32, n)         => do vectors::store_lane(Lane::of(size, t, i), n, SP);
    Load2(t, u, n)                      => VldPairs(t, n, 0, PC) | Vld2(t, n, 0, PC);
    Store2(t, u, n)                     => VstPairs(t, n, 0, PC) | Vst2(t, n, 0, PC);
    Load3(t, u, v, n)                   => Vld3(t, n, 0, PC);
    Store3(t, u, v, n)                  => Vst3(t, n, 0, PC);
    Load4(t, u, v, w, n)                => Vld4(t, n, 0, PC);
    Store4(t, u, v, w, n)               => Vst4(t, n, 0, PC);
    LoadThree(t, u, v, n)               => Vld3(t, n, 0, SP), Vld3(after(t, 1), n, 0, PC);
    StoreThree(t, u, v, n)              => Vst3(t, n, 0, SP), Vst3(after(t, 1), n, 0, PC);
    LoadFour(t, u, v, w, n)             => Vld4(t, n, 0, SP), Vld4(after(t, 1), n, 0, PC);
    StoreFour(t, u, v, w, n)            => Vst4(t, n, 0, SP), Vst4(after(t, 1), n, 0, PC);

    // The profiler pops lr, and keeps the arguments.
    do call_profiler() => PushN(1u32 << LR.0), Bl(Relocated::call(super::legality::PROFILER.symbol()));
    // The return address of an interrupt or an abort is 4 bytes on.
    do resume() => SubsPc(if e.body.attributes.contains(Attributes::SYNCHRONOUS) { 0 } else { 4 });
}
