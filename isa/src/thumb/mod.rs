//! Thumb-2: the registers, operand kinds and encodings of Armv7-M, Armv7E-M and Armv8-M Mainline.
//!
//! A row whose name ends in `N`, `I3`, `I8` or `Sp` takes 16 bits. A double register goes by the number of the even
//! single register that is its low half: `d1` is [`S2`].
//!
//! ```
//! use tablature_isa::thumb::Instruction;
//!
//! let add: Instruction = "adds r0, r1, r2".parse()?;
//! assert_eq!(add.encode()?[..], [0x88, 0x18]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use tablature_isa_macros::encodings::prelude::*;

mod control;
mod dsp;
pub(crate) mod float;
mod idioms;
pub mod immediates;
mod integer;
pub mod intrinsics;
mod memory;
mod narrow;
mod operands;
pub(crate) mod syntax;
mod system;

pub use operands::*;

registers! {
    CORE = 0: R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 SP LR PC;
    SINGLES = 32: S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 S10 S11 S12 S13 S14 S15
                  S16 S17 S18 S19 S20 S21 S22 S23 S24 S25 S26 S27 S28 S29 S30 S31;
}

features! {
    DSP = "dsp";
    FP = "vfp4d16sp";
    FP5 = "fp-armv8d16sp" + FP;
    FP64 = "fp64" + FP;
    V8 = "v8m.main";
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
}

// What plain integer code needs is first and floats are next, so that firmware can keep the start of a table.
instruction_set! {
    pub struct Thumb: "thumb";
    strict;
    files: narrow, integer, memory, control, #[doc(hidden)] idioms, float, dsp, system;
}

fixed_width! { Thumb, Order::HighHalfFirst, immediates::Immediates, is_predictable }

/// How many rows come before those of floats, and how many before those of the DSP extension and the system.
#[doc(hidden)]
pub const BASIC_ROWS: [usize; 2] = [DECLARED.first_row(&float::FILE), DECLARED.first_row(&dsp::FILE)];

/// One Thumb-2 instruction.
pub type Instruction = tablature_isa_macros::encodings::Instruction<Thumb>;

/// Whether the manual gives these operands, which each fit, a meaning together.
pub(crate) fn is_predictable(row: u16, slots: &Slots) -> bool {
    let roles = &ROLES[row as usize];
    let (first, second) = (Reg::of(slots[0]), Reg::of(slots[1]));
    let each = (0..slots.len()).all(|at| match roles.kinds[at] {
        kind if at == 3 && kind == Width.id() || kind == Inserted.id() => slots[at - 1] + slots[at] <= 32,
        // A base that is written back is not in the list.
        kind if kind == StoreList.id() || kind == LoadList.id() || kind == LowList.id() => {
            let listed = at > 0 && slots[at] >> first.0 & 1 != 0;
            if row == rows::LdmBase.first { listed } else { !listed || roles.tied == 0 || row == rows::StmN.first }
        }
        _ => roles.has_no_rival(slots, at),
    });
    each && match row {
        _ if row == rows::CmpHigh.first => first.0 >= 8 || second.0 >= 8,
        _ if row == rows::AddN.first => first != PC || Reg::of(slots[2]) != PC,
        _ if row == rows::Mov.first => first != SP || second != SP,
        // Only the stack pointer, plus or minus something, is assigned to the stack pointer.
        _ if first == SP && roles.kinds[..2] == [Sp.id(); 2] && roles.defs == 1 && roles.tied == 0 => {
            second == SP && (roles.kinds[3] != Shift.id() || slots[3] & !12 == 0)
        }
        _ => true,
    }
}

/// The registers by name, for typed calls.
pub mod names {
    tablature_isa_macros::register_names! {
        super::Thumb:
        r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr pc
        s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15 s16 s17 s18 s19 s20 s21 s22 s23 s24 s25 s26 s27 s28 s29
        s30 s31
        d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 d10 d11 d12 d13 d14 d15
    }
}
