//! AArch64: the registers, operand kinds and encodings of Armv8.0-A, with CRC32 and the atomics of Armv8.1.
//!
//! Number 31 in a register field is the stack pointer or the zero register, as the operand's kind says. They are
//! [`SP`] and [`ZR`] here, 31 and 95, so that the low five bits of any register's number are its encoding.
//!
//! ```
//! use tablature_isa::aarch64::Instruction;
//!
//! let add: Instruction = "add x0, x1, x2, lsl #3".parse()?;
//! assert_eq!(add.encode()?[..], 0x8b02_0c20u32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use tablature_isa_macros::encodings::prelude::*;

mod control;
mod float;
pub mod immediates;
mod integer;
mod memory;
#[cfg(feature = "neon")]
mod neon;
mod operands;
mod system;

pub use operands::*;

registers! {
    GPR = 0: X0 X1 X2 X3 X4 X5 X6 X7 X8 X9 X10 X11 X12 X13 X14 X15
             X16 X17 X18 X19 X20 X21 X22 X23 X24 X25 X26 X27 X28 X29 X30;
    STACK = 31: SP;
    VEC = 32: V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10 V11 V12 V13 V14 V15
              V16 V17 V18 V19 V20 V21 V22 V23 V24 V25 V26 V27 V28 V29 V30 V31;
    ZERO = 95: ZR;
}

features! {
    NEON = "neon";
    CRC = "crc";
    LSE = "lse";
    RESERVE_X18 = "reserve-x18";
    STRICT_ALIGN = "strict-align";
}

instruction_set! {
    pub struct AArch64: "aarch64";
    files: integer, memory, control, float,
        #[cfg(feature = "neon")] neon::binary,
        #[cfg(feature = "neon")] neon::unary,
        #[cfg(feature = "neon")] neon::moves;
}

fixed_width! { AArch64, Order::Little, immediates::Immediates, is_predictable }

/// One AArch64 instruction.
pub type Instruction = tablature_isa_macros::encodings::Instruction<AArch64>;

/// Whether a bit field ends within its register, and no register is written twice, or written before it is read.
fn is_predictable(row: u16, slots: &Slots) -> bool {
    let roles = &ROLES[row as usize];
    (0..slots.len()).all(|at| match roles.kinds[at] {
        kind if kind == Taken32.id() || kind == Put32.id() => slots[at - 1] + slots[at] <= 32,
        kind if kind == Taken64.id() || kind == Put64.id() => slots[at - 1] + slots[at] <= 64,
        _ => {
            let (bit, own) = (1 << at, 1 << at | (roles.tied & 1 << at) << 1);
            let rivals = (roles.defs | if roles.early & bit != 0 { roles.uses } else { 0 }) & !own;
            roles.defs & bit == 0 || (0..slots.len()).all(|other| rivals >> other & 1 == 0 || slots[other] != slots[at])
        }
    })
}
