//! What a target says of inline assembly.

#![cfg_attr(not(feature = "assembler"), allow(dead_code, reason = "only the assembler reads some of it"))]

use crate::ir::Type;
use crate::passes::select::Selector;
use crate::platform::{Fixup, Format, Platform};
use crate::records::Base;
use crate::records::statement::{Assembled, Statement, Surroundings};
use alloc::string::String;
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
    /// The memory at an offset from a register.
    Displaced(Reg, i32),
    /// The memory at an address that is near the code, given as an expression.
    Global(String),
    /// The memory at an offset in a part of the frame. It is printed as `Displaced`, once the frame is laid out.
    #[doc(hidden)]
    Frame(u32, i32),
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
    /// Whether every instruction that takes memory takes [`Operand::Displaced`] and [`Operand::Global`]. If not, an
    /// address is in a register for as long as any is left.
    pub prefers_addresses: bool,
    /// The registers that can hold a byte, or take a condition.
    pub bytes: RegSet,
    /// Whether an operand of two words that names one register has the next one too. If not, it is refused.
    pub names_pairs: bool,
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
        prefers_addresses: false,
        bytes: RegSet::MAX,
        names_pairs: true,
        _base: Base,
    };
}

/// A target's assembler, as the lowerer calls it. A program that makes none does not link the assembler.
#[derive(Clone, Copy, Debug)]
pub struct Assembler {
    pub(crate) platform: &'static Platform,
    pub(crate) format: &'static Format,
    /// Whether the triple starts in the platform's second mode.
    pub(crate) starts_in_second_mode: bool,
    pub(crate) select: fn(&mut Selector<'_>, Assembler) -> crate::Result<()>,
    pub(crate) assemble: fn(Assembler, &Statement, Surroundings<'_>) -> Result<Assembled, String>,
}

impl Assembler {
    /// That of a target.
    pub const fn of(platform: &'static Platform) -> Assembler {
        #[cfg(feature = "assembler")]
        let (select, assemble) = (super::assembler::inline::select, super::assembler::inline::assemble);
        #[cfg(not(feature = "assembler"))]
        let (select, assemble) = (
            |_: &mut Selector<'_>, _| Err(crate::Cause::Unsupported("without `assembler`, inline assembly").refusal()),
            |_, _: &Statement, _: Surroundings<'_>| Err(String::new()),
        );
        Assembler { platform, format: &platform.format, starts_in_second_mode: false, select, assemble }
    }

    /// These features in the triple's mode, where a module's own assembly starts whatever modes its functions have.
    #[cfg(feature = "assembler")]
    pub(crate) fn for_module(&self, features: u32) -> u32 {
        let mode = self.platform.mode(true).map_or(0, |mode| mode.feature);
        if self.starts_in_second_mode { features | mode } else { features & !mode }
    }

    /// Whether the relocation of this type suits a jump table.
    pub(crate) fn is_table_entry(&self, kind: u16) -> bool {
        Fixup::find(self.format.fixups, kind).is_some_and(Fixup::is_table_entry)
    }
}
