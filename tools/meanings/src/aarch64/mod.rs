//! AArch64, as one thread sees it at EL0.
//!
//! Floats round to nearest, and the sticky bits of `FPSR` are left out. So are the faults of a misaligned atomic access. A
//! store-exclusive succeeds exactly if the monitor is armed with its address.

use crate::meanings as vector_meanings;

mod across;
mod control;
mod flags;
mod float;
mod half;
mod integer;
mod lanes;
mod memory;
#[path = "../neon/integer.rs"]
mod neon;
#[path = "../neon/shapes.rs"]
mod shapes;
mod structures;

use crate::prelude::*;
use tablature_lower::authoring::macros::machine::Size;
use tablature_lower::isa::aarch64::{self as sizes, SP, V0, X0, X30, ZR, rows};

/// The register that a lane is picked from.
type Whole = V128<Any>;

/// The flag that a result is negative.
pub const NEGATIVE: State<I1> = State::new(Reg(64));
/// The flag that it is zero.
pub const ZERO: State<I1> = State::new(Reg(65));
/// The carry flag.
pub const CARRY: State<I1> = State::new(Reg(66));
/// The overflow flag.
pub const OVERFLOW: State<I1> = State::new(Reg(67));
/// Whether the exclusive monitor is armed.
pub const EXCLUSIVE: State<I1> = State::new(Reg(68));
/// The address that it is armed with.
pub const EXCLUSIVE_ADDRESS: State<I64> = State::new(Reg(69));
/// `TPIDR_EL0`.
pub const THREAD_POINTER: State<I64> = State::new(Reg(70));

const BANKS: &[Bank] = &[
    Bank::new(
        X0,
        Type::I64,
        "x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18 x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 x30",
    ),
    Bank::new(SP, Type::I64, "sp"),
    Bank::new(
        V0,
        Type::I128,
        "v0 v1 v2 v3 v4 v5 v6 v7 v8 v9 v10 v11 v12 v13 v14 v15 v16 v17 v18 v19 v20 v21 v22 v23 v24 v25 v26 v27 v28 v29 v30 v31",
    ),
    Bank::new(NEGATIVE.0, Type::I1, "n z c v exclusive"),
    Bank::new(EXCLUSIVE_ADDRESS.0, Type::I64, "exclusive_address tpidr_el0"),
];

/// A load that extends has the type of its memory, and a conversion that of its integer.
#[rustfmt::skip]
const TYPES: &[(Size, Type)] = {
    use sizes::*;
    &[
        (B, Type::I8), (H, Type::I16), (W, Type::I32), (X, Type::I64),
        (Sbw, Type::I8), (Sbx, Type::I8), (Shw, Type::I16), (Shx, Type::I16), (Swx, Type::I32),
        (Fb, Type::I8), (Fh, Type::I16), (S, Type::I32), (D, Type::I64), (Q, Type::I128),
        (Ws, Type::I32), (Wd, Type::I32), (Xs, Type::I64), (Xd, Type::I64),
        (V8b, Type::I8X8), (V4h, Type::I16X4), (V2s, Type::I32X2), (V1d, Type::I64X1),
        (V16b, Type::I8X16), (V8h, Type::I16X8), (V4s, Type::I32X4), (V2d, Type::I64X2),
    ]
};

/// What AArch64's rows do.
pub static MEANINGS: Meanings = {
    let table = meaning_table!(
        tablature_lower::isa::aarch64: integer::INTEGER, memory::MEMORY, control::CONTROL, float::SCALAR,
        float::ARITHMETIC, neon::SAME_WIDTH, neon::LONG, neon::NARROWING, neon::MOVES,
        across::OWN, lanes::LANES, structures::STRUCTURES, half::ARITHMETIC
    );
    Meanings {
        read: |l, reg, ty| if reg == ZR { l.with_builder(|b| b.int(ty, 0)) } else { l.read_cells(reg, ty) },
        write: |l, reg, value| {
            if reg != ZR {
                l.write_cells(reg, value, false)
            }
        },
        ..Meanings::new::<sizes::AArch64>(table, Type::I64, BANKS, TYPES)
    }
};
