//! AArch64: the registers, operand kinds and encodings of Armv8.2-A, as a Neoverse N1 has it. Some instructions past
//! Armv8.0 have rows that need no feature: the ciphers and hashes, pointer authentication, `ldapr` and the system's.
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

mod authentication;
mod control;
#[cfg(feature = "neon")]
pub mod extensions;
mod float;
mod idioms;
pub mod immediates;
mod integer;
pub mod intrinsics;
mod memory;
#[cfg(feature = "neon")]
pub mod neon;
mod operands;
mod system;
mod system_names;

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
    FIX_835769 = "fix-cortex-a53-835769";
    LSE2 = "lse2";
    AES          = "aes";
    SHA2         = "sha2";
    SHA3         = "sha3" + SHA2;
    RDM          = "rdm";
    DOTPROD      = "dotprod";
    FULLFP16     = "fullfp16";
}

instruction_set! {
    pub struct AArch64: "aarch64";
    strict;
    files: #[doc(hidden)] idioms, integer, memory, control, float, authentication,
        #[cfg(feature = "neon")] neon::binary,
        #[cfg(feature = "neon")] neon::unary,
        #[cfg(feature = "neon")] neon::moves,
        #[cfg(feature = "neon")] neon::structures,
        #[cfg(feature = "neon")] neon::ciphers,
        #[cfg(feature = "neon")] extensions::products,
        #[cfg(feature = "neon")] extensions::half;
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
        _ => roles.has_no_rival(slots, at),
    })
}

/// The registers by name, for typed calls.
pub mod names {
    tablature_isa_macros::register_names! {
        super::AArch64:
        x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18 x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29
        x30 sp xzr
        w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12 w13 w14 w15 w16 w17 w18 w19 w20 w21 w22 w23 w24 w25 w26 w27 w28 w29
        w30 wsp wzr
        b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 b10 b11 b12 b13 b14 b15 b16 b17 b18 b19 b20 b21 b22 b23 b24 b25 b26 b27 b28 b29
        b30 b31
        h0 h1 h2 h3 h4 h5 h6 h7 h8 h9 h10 h11 h12 h13 h14 h15 h16 h17 h18 h19 h20 h21 h22 h23 h24 h25 h26 h27 h28 h29
        h30 h31
        s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15 s16 s17 s18 s19 s20 s21 s22 s23 s24 s25 s26 s27 s28 s29
        s30 s31
        d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 d10 d11 d12 d13 d14 d15 d16 d17 d18 d19 d20 d21 d22 d23 d24 d25 d26 d27 d28 d29
        d30 d31
        q0 q1 q2 q3 q4 q5 q6 q7 q8 q9 q10 q11 q12 q13 q14 q15 q16 q17 q18 q19 q20 q21 q22 q23 q24 q25 q26 q27 q28 q29
        q30 q31
        v0 v1 v2 v3 v4 v5 v6 v7 v8 v9 v10 v11 v12 v13 v14 v15 v16 v17 v18 v19 v20 v21 v22 v23 v24 v25 v26 v27 v28 v29
        v30 v31
    }
}
