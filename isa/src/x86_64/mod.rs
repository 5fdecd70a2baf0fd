//! x86-64: the general instructions, x87, SSE to SSE4.2, BMI and 128-bit FMA, in Intel syntax.
//!
//! A row's name ends in the shape of its operands where it has several: `Rm` is register from register or memory,
//! `Mr` the other way, and `Mi` register or memory with an immediate. Its pattern is written as in Intel's manual:
//!
//! | Word | Meaning |
//! |---|---|
//! | `66`, `F3`, `0F`, `B8` | Prefixes, escapes, the opcode, and then perhaps a fixed ModRM byte. |
//! | `OSZ` | `66` at size `H`, and `REX.W` at size `X`. |
//! | `SSE` | `F3` at size `S`, `F2` at `D`, nothing at `PS`, and `66` at `PD`. |
//! | `REX.W`, `VEX` | The W bit; a VEX prefix, whose extra register is the operand named `v`. |
//! | `+w`, `+8w` | Add 1, or 8, to the opcode unless the size is `B`. |
//! | `+s` | Add 1 to the opcode for a scalar, and set W for doubles. |
//! | `+r`, `+cc` | Add the register, or the condition, to the opcode. |
//! | `/r`, `/m` | ModRM. The `Rm` or memory operand goes in r/m; with neither, the second register does, or the first. |
//! | `/0` to `/7`, `/d` | ModRM with this number in its reg field; with the one register in both fields. |
//! | `ib`, `iw`, `id`, `io`, `iz` | An immediate or label of 1, 2, 4 or 8 bytes, or as the size says but at most 4. |
//! | `s8: 83` | A shorter opcode, for an immediate that a signed byte holds. |
//! | `ax: 04+w` | A shorter opcode without ModRM, for the accumulator. |
//! | `one: D0+w` | A shorter opcode without the immediate, when that is 1. |
//! | `{F3\|F2}` | One choice for each of the row's sizes. |
//! | `alias`, `synonym` | Another row has the same bytes; the decoder prefers this one, or never gives it. |

mod decode;
mod encode;
mod float;
mod idioms;
mod integer;
pub mod intrinsics;
mod operands;
mod overlay;
mod pattern;
mod syntax;
mod system;
mod vector;
mod x87;

#[doc(inline)]
pub use crate::__x86_64_overlay as overlay;
pub use encode::encode;
#[doc(hidden)]
pub use encode::{Encoder, MemoryOperand, immediate_bytes, memory_operand};
pub use operands::*;
pub use overlay::{Added, Overlaid, Overlay};
use tablature_isa_macros::prelude::*;

instruction_set! { pub struct X86_64: "x86-64"; files: integer, system, float, vector, x87, idioms; }

/// One x86-64 instruction.
pub type Instruction = tablature_isa_macros::encodings::Instruction<X86_64>;

impl Encoding for X86_64 {
    const UNIT: usize = 1;

    #[inline]
    fn encode(row: u16, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
        encode(row, slots, bytes)
    }

    fn candidates(bytes: &[u8], take: &mut dyn FnMut(u16, &Slots, usize) -> bool) {
        decode::candidates([], bytes, take);
    }

    fn allows(row: u16, slots: &Slots) -> bool {
        encode::allows(&pattern::ENTRIES[row as usize], &ROLES[row as usize], row, slots)
    }
}
