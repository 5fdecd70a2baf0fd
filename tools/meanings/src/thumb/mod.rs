//! The meanings of Thumb-2, as a Cortex-M core runs it in privileged Thread mode.
//!
//! The context of an instruction is the manual's `ITSTATE`. A jump's value has the Thumb bit cleared. Where the manual
//! demands that bit, as for `bx` and `pop {pc}`, a target without it raises [`Event::Fault`].
//!
//! These are not modelled:
//!
//! - **Float modes.** Arithmetic rounds to nearest and keeps subnormals, whatever `FPSCR` says, and sets none of its
//!   exception flags. A NaN that it makes has any sign and payload.
//! - **Alignment.** No access faults for its alignment, and `sp` keeps its low two bits.
//! - **Exceptions and privilege.** The masks and stack limits only hold their values, and `wfi` and `wfe` go on at once.
//!   A division by zero gives 0.
//! - **The MPU, Secure state and coprocessors.** `tt` and `sg` act as on a core without them, and the rows that need one
//!   have no meaning.
//!
//! The exclusive monitor is one bit, and compares no addresses.

pub(crate) mod control;
pub(crate) mod dsp;
pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod memory;
pub(crate) mod system;

use crate::prelude::*;
use tablature_lower::isa::thumb::{self as sizes, LR, PC, R0, S0, SP, rows};

/// Thumb-2's meanings.
pub static MEANINGS: Meanings = Meanings {
    read: |l, reg, ty| if reg == PC { l.relative::<I32>(4).value() } else { l.read_cells(reg, ty) },
    around: control::in_it_block,
    ..Meanings::new::<sizes::Thumb>(
        meaning_table!(tablature_lower::isa::thumb: integer::ALL, memory::ALL, control::ALL, float::ALL, dsp::ALL, system::ALL),
        Type::I32,
        BANKS,
        &[
            (sizes::B, Type::I8),
            (sizes::H, Type::I16),
            (sizes::W, Type::I32),
            (sizes::Sb, Type::I8),
            (sizes::Sh, Type::I16),
            (sizes::S, Type::I32),
            (sizes::D, Type::I64),
            (sizes::Pair, Type::I64),
        ],
    )
};

pub(crate) const BANKS: &[Bank] = &[
    Bank::new(R0, Type::I32, "r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr"),
    Bank::new(S0, Type::I32, "s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15"),
    Bank::new(sizes::S16, Type::I32, "s16 s17 s18 s19 s20 s21 s22 s23 s24 s25 s26 s27 s28 s29 s30 s31"),
    Bank::new(N.0, Type::I1, "n z c v q ge0 ge1 ge2 ge3 fpscr_n fpscr_z fpscr_c fpscr_v monitor primask faultmask"),
    Bank::new(FPSCR.0, Type::I32, "fpscr basepri control other_sp msplim psplim"),
];

pub(crate) const fn cell<X>(number: u8) -> State<X> {
    State::new(Reg(number))
}

pub(crate) const N: State<I1> = cell(64);
pub(crate) const Z: State<I1> = cell(65);
const C: State<I1> = cell(66);
const OVERFLOW: State<I1> = cell(67);
const Q: State<I1> = cell(68);
const GE: [State<I1>; 4] = [cell(69), cell(70), cell(71), cell(72)];
const FLAGS: [State<I1>; 4] = [N, Z, C, OVERFLOW];
const FLOAT_FLAGS: [State<I1>; 4] = [cell(73), cell(74), cell(75), cell(76)];
pub(crate) const MONITOR: State<I1> = cell(77);
const PRIMASK: State<I1> = cell(78);
const FAULTMASK: State<I1> = cell(79);
/// Its bits below the flags.
pub(crate) const FPSCR: State<I32> = cell(80);
const BASEPRI: State<I32> = cell(81);
const CONTROL: State<I32> = cell(82);
/// Of the main and the process stack pointer, the one that `CONTROL` does not select.
const OTHER_SP: State<I32> = cell(83);
const STACK_LIMITS: [State<I32>; 2] = [cell(84), cell(85)];
/// Whether the next instruction is of Thumb-2, on a core that has A32 too.
pub(crate) const THUMB: State<I1> = cell(86);

/// The variant of Cortex-M, which runs only Thumb-2, and that of A32. Any other is Thumb-2 on a core that has both.
const CORTEX_M: u8 = 0;
pub(crate) const A32: u8 = 1;

pub(crate) type L<'l> = &'l Lifter<'l>;
pub(crate) type Word<'l> = Val<'l, I32>;
type Bit<'l> = Val<'l, I1>;

pub(crate) fn word(reg: Reg) -> State<I32> {
    State::new(reg)
}

/// What literals and `adr` count from.
fn aligned_pc(l: L<'_>) -> Word<'_> {
    if l.variant() == A32 { l.relative(8) } else { l.relative(4) & !3 }
}

/// The address of the next instruction, as a call leaves it in `lr`.
pub(crate) fn link(l: L<'_>) {
    l.set(word(LR), l.next() | u32::from(l.variant() != A32));
}

/// Flags as the bits of a word, at the places that go with them.
fn pack<'l>(l: L<'l>, flags: impl IntoIterator<Item = (State<I1>, u32)>) -> Word<'l> {
    flags.into_iter().fold(l.int(0), |word, (flag, place)| word | l.get(flag).zext() << place)
}

fn unpack(word: Word<'_>, flags: impl IntoIterator<Item = (State<I1>, u32)>) {
    flags.into_iter().for_each(|(flag, place)| word.lifter().set(flag, word.bit(place)));
}

/// `Q` is sticky: only `msr` clears it.
fn note_saturation(has_saturated: Bit<'_>) {
    let l = has_saturated.lifter();
    l.set(Q, l.get(Q) | has_saturated);
}

/// The nearest number that so many bits hold.
fn clamp(value: Word<'_>, bits: u32, is_signed: bool) -> Word<'_> {
    let limit = 1i64 << (bits - u32::from(is_signed));
    value.smin(limit - 1).smax(if is_signed { -limit } else { 0 })
}

/// The bits of a word from `low` on, extended.
fn field(value: Word<'_>, low: u32, width: u32, is_signed: bool) -> Word<'_> {
    match is_signed {
        true => (value << 32u32.saturating_sub(low + width)).ashr(32 - width),
        false => value.lshr(low) & ones(width),
    }
}

fn ones(count: u32) -> u32 {
    ((1u64 << count) - 1) as u32
}

fn rotated(value: Word<'_>, amount: u32) -> Word<'_> {
    if amount == 0 { value } else { value.rotr(amount) }
}

pub(crate) fn join<'l>(low: Word<'l>, high: Word<'l>) -> Val<'l, I64> {
    high.zext::<I64>() << 32 | low.zext()
}

pub(crate) fn split<'l>(low: Word<'l>, high: Word<'l>, value: Val<'l, I64>) {
    low.set(value.trunc());
    high.set(value.lshr(32).trunc());
}
