//! What Thumb-1 selects as it is, and what the legaliser does about the rest.

use crate::ir::Flags;
use crate::isa::thumb::Features;
use crate::isa::thumb::intrinsics::{Clrex, Ldrex, Mrs, Msr, Strex};
use crate::passes::legalise::prelude::*;
use crate::records::error::Cause;
use crate::targets::thumb::legality::LEGALITY as THUMB;
use Opcode::*;

legality! {
    const ROWS;

    // Integers
    LShr AShr                                       [I8 I16] when CONSTANT     => Legal;
    ICmp LShr AShr SDiv UDiv SRem URem              [I8 I16]                   => Widen(I32);
    SMin SMax UMin UMax Abs                         [I8 I16]                   => Widen(I32);
    SDiv UDiv SRem URem                             [I32 I64] when REDUCIBLE   => Custom;
    SDiv UDiv SRem URem                             [I32] unless V8            => Helper;
    Shl LShr AShr                                   [I64] when CONSTANT        => Legal;
    Shl LShr AShr Mul                               [I64]                      => Helper;
    UAddO SAddO USubO SSubO UAddE SAddE USubE SSubE [I32]                      => Legal;
    BSwap RotR                                      [I32]                      => Legal;
    BSwap                                           [I16]                      => Legal;

    // Memory
    CmpXchg                      [I8 I16 I32 PTR] unless V8                    => Helper;
    AtomicRmw                    [I8 I16 I32 PTR] when ARITHMETIC unless V8    => Helper;
    AtomicRmw                    [I8 I16 I32] when BITWISE unless V8           => Helper;
    AtomicRmw                    [I8 I16 I32 PTR] unless V8                    => Expand;
    Load Store AtomicRmw CmpXchg [I1 I8 I16 I32 PTR] when ORDERED              => Fenced;
    AtomicRmw                    [I8 I16 I32 PTR] when ARITHMETIC              => Legal;
    AtomicRmw                    [I8 I16 I32] when BITWISE                     => Legal;
    Load Store                   [I16 I32 PTR] when MISALIGNED                 => Expand;
    ZExtLoad SExtLoad            [INT]                                         => Expand;
    Intrinsic                    [I64]                                         => Custom;
    IntrinsicEffects             [ALL]                                         => Custom;
}

#[rustfmt::skip]
const OWN_HELPERS: &[Helper] = &[
    Helper::new(SDiv, Type::I32, "__aeabi_idiv"),  Helper::new(SRem, Type::I32, "__aeabi_idivmod").second_result(),
    Helper::new(UDiv, Type::I32, "__aeabi_uidiv"), Helper::new(URem, Type::I32, "__aeabi_uidivmod").second_result(),
    Helper::new(Mul, Type::I64, "__aeabi_lmul"),   Helper::new(Shl, Type::I64, "__aeabi_llsl"),
    Helper::new(LShr, Type::I64, "__aeabi_llsr"),  Helper::new(AShr, Type::I64, "__aeabi_lasr"),
];

static HELPERS: [Helper; OWN_HELPERS.len() + THUMB.helpers.len()] = {
    let mut all = [OWN_HELPERS[0]; _];
    let (own, shared) = all.split_at_mut(OWN_HELPERS.len());
    own.copy_from_slice(OWN_HELPERS);
    shared.copy_from_slice(THUMB.helpers);
    all
};

/// No instruction gives the high half of a product, so a reciprocal would take a call too.
fn divide_by_constant(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let is_shift = cursor.small_const(inst.arg(1)).is_some_and(|divisor| divisor.unsigned_abs().is_power_of_two());
    if is_shift || inst.flags.contains(Flags::EXACT) {
        cursor.expand();
    } else if inst.ty == Type::I64 || cursor.features() & Features::V8.bits() == 0 {
        cursor.call_helper();
    }
}

/// Refuses the intrinsics that every core with Thumb-2 has, and so name no feature.
fn check_intrinsic(cursor: &mut Cursor<'_>) {
    let inst = cursor.inst();
    let is_among = |ids: &[u32]| ids.contains(&inst.words[1]);
    if is_among(&[Clrex.id.0, Ldrex.id.0, Strex.id.0]) && cursor.features() & Features::V8.bits() == 0 {
        cursor.fail(Cause::Unsupported("an exclusive access on Armv6-M"));
    } else if is_among(&[Mrs.id.0, Msr.id.0]) {
        let number = cursor.small_const(cursor.function().list(&inst)[0]);
        if number.is_some_and(|number| matches!(number & 0x7f, 17..=19)) {
            cursor.fail(Cause::Unsupported("`basepri` or `faultmask` on a core without Thumb-2"));
        }
    } else if inst.ty == Type::I64 {
        (THUMB.custom)(cursor);
    }
}

/// Thumb-1 under the AAPCS.
pub static LEGALITY: Legality = Legality {
    table: legality_table!(ROWS, BASE; SCOPE),
    registers: &[],
    helpers: &HELPERS,
    custom: |cursor| match cursor.inst().opcode {
        SDiv | UDiv | SRem | URem => divide_by_constant(cursor),
        IntrinsicEffects => check_intrinsic(cursor),
        _ => (THUMB.custom)(cursor),
    },
    ..THUMB
};
