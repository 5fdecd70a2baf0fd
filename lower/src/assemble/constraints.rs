//! What a target says of inline assembly, and what the lowerer keeps of a statement.

#![cfg_attr(not(feature = "assembler"), allow(dead_code, reason = "only the assembler reads some of it"))]

use crate::backend::Base;
use crate::ir::{Buffer, Type};
use crate::platform::Platform;
use crate::select::Selector;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::machine::{Reg, RegSet};

/// What a template's operand stands for.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Operand {
    /// A value of this type, in a register.
    Register(Reg, Type),
    /// The memory at the address in a register.
    Memory(Reg),
    /// A constant.
    Number(i64),
    /// A symbol's address, as an expression.
    Symbol(String),
}

/// What a constraint's letter asks for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Letter {
    /// One of these registers.
    Registers(RegSet),
    /// Memory.
    Memory,
    /// A symbol's address.
    Symbol,
    /// A constant that passes this test.
    Number(fn(i64) -> bool),
}

/// A target's constraints and operand modifiers.
#[derive(Clone, Copy, Debug)]
pub struct Constraints {
    /// The meaning of a letter other than `r`, `m`, `o`, `i`, `n`, `s`, `g`, `p` and `X`.
    pub letter: fn(char) -> Option<Letter>,
    /// The register that a name in braces stands for, and all that it overlaps. One that holds no value of ours overlaps
    /// none, and is [`Reg::NONE`] if an output may be left in it.
    pub named: fn(&str) -> Option<(Reg, RegSet)>,
    /// An operand's text, given any modifier and whether the text is in the second syntax.
    pub print: fn(&Operand, Option<char>, bool) -> Option<String>,
    /// The text that sets a register to 0 or 1 by a condition.
    pub test_flags: fn(&str, Reg) -> Option<String>,
    /// The text that sets a register to a small number. Without any, labels are refused as operands.
    pub set: fn(Reg, usize) -> String,
    /// The text that copies an operand to the register of a name; and that which copies the other way. Without
    /// any, such copies are refused.
    pub transfer: fn(name: &str, operand: &str) -> [String; 2],
    /// The directive that starts the second syntax.
    pub second_syntax: &'static str,
    /// The mnemonic of a jump.
    pub jump: &'static str,
    /// The frame pointer.
    pub frame_pointer: Reg,
    /// The register of return addresses, as a set.
    pub link: RegSet,
    #[doc(hidden)]
    pub _base: Base,
}

impl Constraints {
    /// Those of a target that names no letter or register and prints no operand. Barriers and fixed text work with it.
    pub const PLAIN: Constraints = Constraints {
        letter: |_| None,
        named: |_| None,
        print: |_, _, _| None,
        test_flags: |_, _| None,
        set: |_, _| String::new(),
        transfer: |_, _| Default::default(),
        second_syntax: "",
        jump: "",
        frame_pointer: Reg::NONE,
        link: 0,
        _base: Base,
    };
}

/// A target's assembler, as the lowerer calls it. A program that makes none does not link the assembler.
#[derive(Clone, Copy, Debug)]
pub struct Assembler {
    pub(super) platform: &'static Platform,
    pub(crate) select: fn(&mut Selector<'_>, Assembler) -> crate::Result<()>,
}

impl Assembler {
    /// That of a target.
    pub const fn of(platform: &'static Platform) -> Assembler {
        #[cfg(feature = "assembler")]
        let select = super::assembler::inline::select;
        #[cfg(not(feature = "assembler"))]
        let select =
            |_: &mut Selector<'_>, _| Err(crate::Cause::Unsupported("without `assembler`, inline assembly").refusal());
        Assembler { platform, select }
    }
}

/// An assembled statement.
#[derive(Debug, Default)]
pub(crate) struct Assembled {
    pub bytes: Vec<u8>,
    pub align_log2: u8,
    pub instructions: u32,
    /// The runs of `bytes` that are data.
    pub islands: Vec<(u32, u32)>,
    /// The frame pointer, if it names that.
    pub frame_pointer: RegSet,
    /// Its text, if the bytes are not all that it needs.
    pub unfinished: Vec<u8>,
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

/// Inline assembly whose bytes are in place, but that needs relocations, symbols or other sections too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unfinished {
    /// The offset of its bytes.
    pub offset: u32,
    pub features: u32,
    pub text: Buffer<u8>,
}
