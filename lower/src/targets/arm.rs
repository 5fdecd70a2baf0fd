//! What AArch64 and Thumb-2 have in common: their conditions.

// A small build has no rule for floats or overflow.
#![cfg_attr(not(all(feature = "floats", feature = "more-operations")), allow(dead_code))]

use crate::ir::{FloatCond, IntCond, Opcode};
use cc::*;

/// The hardware's numbers of conditions. Each is next to its opposite.
pub mod cc {
    pub const EQ: u32 = 0;
    pub const NE: u32 = 1;
    pub const HS: u32 = 2;
    pub const LO: u32 = 3;
    pub const MI: u32 = 4;
    pub const PL: u32 = 5;
    pub const VS: u32 = 6;
    pub const VC: u32 = 7;
    pub const HI: u32 = 8;
    pub const LS: u32 = 9;
    pub const GE: u32 = 10;
    pub const LT: u32 = 11;
    pub const GT: u32 = 12;
    pub const LE: u32 = 13;
}

crate::hooks! { pub static HOOKS;
    maps {
        /// The condition after `cmp`.
        code(IntCond): Eq => EQ, Ne => NE, Slt => LT, Sge => GE, Sgt => GT, Sle => LE, Ult => LO, Uge => HS, Ugt => HI, Ule => LS;
        /// The condition after a comparison of floats, where one is enough.
        float_code(FloatCond): Oeq => EQ, Ogt => GT, Oge => GE, Olt => MI, Ole => LS, Ord => VC,
                               Une => NE, Ule => LE, Ult => LT, Uge => PL, Ugt => HI, Uno => VS;
        /// The condition in which an opcode leaves its second result.
        overflow_code(Opcode): UAddO | UAddE => HS, USubO | USubE => LO, SAddO | SAddE | SSubO | SSubE => VS, CmpXchg => EQ;
    }
}
