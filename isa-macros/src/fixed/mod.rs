//! Encodings in which each row has a fixed length, of 1 to 16 bytes, as on most RISC machines and microcontrollers.
//!
//! In goes a row's bit pattern, written from the highest bit down as a manual draws it:
//!
//! | Word | Meaning |
//! |---|---|
//! | `0110` | These bits. |
//! | `d` | All the bits of operand `d`, as its kind counts them. An operand may be placed twice. |
//! | `i[15:12]`, `i[3]` | Some bits of operand `i`, numbered as in its value: a word offset starts at bit 2. |
//! | `sf` | The bits that the row's size gives this name. |
//! | `{00\|01\|1 i[3]}` | One choice for each of the row's sizes, in their order. |
//! | `alias` | No bits: another spelling of some other rows' words, which the decoder prefers. |
//! | `synonym` | No bits: another spelling that the decoder never gives. |
//!
//! Const evaluation builds an encoder and a decoder from all of a target's patterns. Neither holds a pointer, and a
//! program that only encodes pays 6 bytes a row and 36 for each distinct way to lay out operands.
//!
//! The tables hold an instruction as *words*: each 4 of its bytes as they lie in memory, read as a little-endian
//! number. A table of patterns has the first word of every row, then the second of every row, and so on. So a set whose
//! rows all fit in 32 bits pays nothing for longer ones.

mod decode;
mod encode;
mod facts;
mod packed;
mod pattern;
#[cfg(test)]
mod tests;

pub use pattern::Order;
#[doc(hidden)]
pub use {
    decode::{Decoder, Overlap},
    encode::{Encoder, Word, count_layouts},
    facts::Standings,
    packed::Packed,
    pattern::{Error, Field, Pattern, Placed, Problem, Source, parse},
};

use crate::machine::Slots;

/// A target's conversions for the operands whose bits are not just slices of their values. Any item that
/// this gains will have a default.
pub trait Codecs {
    /// The bits for the operand in slot `at`, whose [kind's codec](crate::encodings::Kind::codec) is `codec`. It may
    /// look at other operands.
    fn pack(codec: u8, slots: &Slots, at: usize) -> u32;

    /// Replaces the bits in slot `at` by the value that they stand for; `false` if they stand for none. Operands in
    /// earlier slots are already unpacked.
    fn unpack(codec: u8, slots: &mut Slots, at: usize) -> bool;
}

/// The [`Codecs`] of a target that needs none.
#[derive(Clone, Copy, Debug)]
pub struct NoCodecs;

impl Codecs for NoCodecs {
    fn pack(_: u8, slots: &Slots, at: usize) -> u32 {
        slots[at]
    }

    fn unpack(_: u8, _: &mut Slots, _: usize) -> bool {
        true
    }
}
