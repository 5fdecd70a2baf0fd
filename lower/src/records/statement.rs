//! What the passes keep of a statement of inline assembly, and what they get back from the assembler.

#![cfg_attr(not(feature = "assembler"), allow(dead_code, reason = "only the assembler reads some of it"))]

use crate::ir::{Buffer, Module, Symbol};
use alloc::boxed::Box;
use alloc::vec::Vec;
use tablature_isa_macros::machine::{Reg, RegSet};

/// A statement whose operands have their places.
#[derive(Debug, Default)]
pub(crate) struct Statement {
    pub text: Vec<u8>,
    pub holes: Vec<Hole>,
    /// The symbols among its operands, each with its name in the text.
    pub symbols: Vec<(Vec<u8>, Symbol)>,
    /// The frame pointer, if it names that.
    pub frame_pointer: RegSet,
}

/// A place in a statement's text that an address in the frame goes to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hole {
    pub at: usize,
    pub slot: u32,
    pub offset: i32,
    pub modifier: Option<char>,
    /// Whether the text is in the second syntax.
    pub is_second: bool,
}

/// What a statement is assembled within.
pub(crate) struct Surroundings<'a> {
    pub module: &'a Module,
    pub features: u32,
    pub scope: &'a mut Scope,
    /// The register and offset of a [`Hole`]'s slot and offset.
    pub address: &'a dyn Fn(u32, i32) -> (Reg, i32),
}

#[cfg(feature = "assembler")]
pub(crate) use super::definitions::{Definitions, Scope};

/// Without an assembler, no text defines anything.
#[cfg(not(feature = "assembler"))]
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions;
#[cfg(not(feature = "assembler"))]
pub(crate) type Scope = Definitions;

/// An assembled statement.
#[derive(Debug, Default)]
pub(crate) struct Assembled {
    pub bytes: Vec<u8>,
    pub align_log2: u8,
    pub instructions: u32,
    /// The runs of `bytes` that are data.
    pub islands: Vec<(u32, u32)>,
    pub relocations: Vec<crate::Relocation>,
    /// Its text and what that inherits, if it needs more than the above.
    pub unfinished: Option<(Vec<u8>, Box<Definitions>)>,
}

/// The two parts of an entry of a constraint list.
pub(crate) fn signs_and_code(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !"~=&*%+!".contains(letter)).unwrap_or(text.len()))
}

/// How many bytes after a `$` belong to it.
pub(crate) fn reference_length(rest: &[u8]) -> Option<usize> {
    match rest.first()? {
        b'{' => Some(rest.iter().position(|&byte| byte == b'}')? + 1),
        _ => Some(rest.iter().take_while(|byte| byte.is_ascii_digit()).count().max(1)),
    }
}

/// Inline assembly whose bytes are in place, but that needs symbols or other sections too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unfinished {
    /// The offset of its bytes.
    pub offset: u32,
    pub features: u32,
    pub text: Buffer<u8>,
    pub inherited: Box<Definitions>,
}
