//! Armv7-A and Armv7-R: the A32 instruction set here, and Thumb-2 as these profiles have it in [`thumb`].
//!
//! Both have the registers, sizes, operand kinds and intrinsics of [`crate::thumb`], and add to the kinds. An A32 row
//! has its condition last, where 0 stands for always. Otherwise one that Thumb-2 has too, its *twin*, has the same name
//! and operands there. A row with `Part` in its name has the sizes that A32 encodes apart from bytes and words.
//!
//! ```
//! use tablature_isa::armv7::Instruction;
//!
//! let add: Instruction = "addne r0, r1, r2, lsl #3".parse()?;
//! assert_eq!(add.encode()?[..], [0x82, 0x01, 0x81, 0x10]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::thumb::*;
use tablature_isa_macros::encodings::prelude::*;

macro_rules! names_of {
    ($set:ty) => {
        tablature_isa_macros::register_names! {
            $set:
            r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr pc
            s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15 s16 s17 s18 s19 s20 s21 s22 s23 s24 s25 s26 s27 s28
            s29 s30 s31
            d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 d10 d11 d12 d13 d14 d15 d16 d17 d18 d19 d20 d21 d22 d23 d24 d25 d26 d27 d28
            d29 d30 d31
            q0 q1 q2 q3 q4 q5 q6 q7 q8 q9 q10 q11 q12 q13 q14 q15
        }
    };
}

mod control;
mod dsp;
pub mod immediates;
mod integer;
mod memory;
pub mod neon;
mod operands;
mod shared;
mod syntax;
mod system;
pub mod thumb;
mod twins;

pub use operands::*;
#[doc(hidden)]
pub use operands::{__KIND_NAMES, KINDS, SIZES};
pub use operands::{REGISTER_SETS, fits};
#[doc(hidden)]
pub use twins::TWINS;

// Up to `RESERVE_R11` they have the bits of Cortex-M's, which the rows and rules of Thumb-2 test.
features! {
    DSP = "dsp";
    FP = "vfp3d16sp";
    FP5 = "fp-armv8d16sp" + VFP4;
    FP64 = "fp64" + FP;
    V8 = "acquire-release";
    SECURE = "8msecext";
    HARD_FLOAT = "hard-float-abi";
    STRICT_ALIGN = "strict-align";
    EXECUTE_ONLY = "execute-only";
    LONG_CALLS = "long-calls";
    RESERVE_R6 = "reserve-r6";
    RESERVE_R7 = "reserve-r7";
    RESERVE_R8 = "reserve-r8";
    RESERVE_R9 = "reserve-r9";
    RESERVE_R10 = "reserve-r10";
    RESERVE_R11 = "reserve-r11";
    VIRTUALIZATION = "virtualization" + HWDIV_ARM;
    TRUSTZONE = "trustzone";
    MP = "mp";
    THUMB = "thumb-mode";
    HWDIV = "hwdiv";
    HWDIV_ARM = "hwdiv-arm" + HWDIV;
    FP16 = "fp16";
    VFP4 = "vfp4d16sp" + FP + FP16;
    D32 = "d32" + FP64;
    NEON = "neon" + D32;
    REAL_TIME = "rclass" + HWDIV;
    READ_TP = "read-tp-tpidruro";
}

macro_rules! assert_same_bits {
    ($($name:ident)*) => {
        $(static_assertions::const_assert_eq!(Features::$name.bits(), crate::thumb::Features::$name.bits());)*
    };
}
assert_same_bits!(DSP FP FP5 FP64 V8 SECURE HARD_FLOAT STRICT_ALIGN EXECUTE_ONLY LONG_CALLS RESERVE_R6 RESERVE_R11);

instruction_set! {
    pub struct Arm: "arm";
    strict;
    files: integer, memory, control, dsp, system, shared;
}

fixed_width! { Arm [32], Order::Little, immediates::Immediates, is_predictable }

/// One A32 instruction.
pub type Instruction = tablature_isa_macros::encodings::Instruction<Arm>;

/// Whether the manual gives these operands, which each fit, a meaning together.
fn is_predictable(row: u16, slots: &Slots) -> bool {
    let roles = &ROLES[row as usize];
    (0..slots.len()).all(|at| match roles.kinds[at] {
        kind if at == 3 && kind == Width.id() || kind == Inserted.id() => slots[at - 1] + slots[at] <= 32,
        // With `^`, only a return from an exception writes its base back. Such a base is never in the list.
        kind if kind == List.id() && at == 3 => {
            slots[2] == 0
                || row == rows::LdmUser.first && slots[3] >> PC.0 == 1 && slots[3] >> Reg::of(slots[1]).0 & 1 == 0
        }
        kind if kind == List.id() => roles.tied == 0 || slots[at] >> Reg::of(slots[0]).0 & 1 == 0,
        // A pair is not loaded over its index.
        kind if kind == Minus.id() && roles.kinds[0] == Even.id() && roles.defs & 1 != 0 => {
            Reg::of(slots[at + 1]).0 & !1 != Reg::of(slots[0]).0
        }
        _ => roles.has_no_rival(slots, at),
    })
}

/// The registers by name, for typed calls.
pub mod names {
    names_of!(super::Arm);
}
