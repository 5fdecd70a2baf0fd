//! What the assembler asks of a target besides its rows.

#![cfg_attr(not(feature = "assembler"), allow(dead_code, reason = "only the assembler reads some of it"))]

use crate::isa::{Encoded, Instruction, InstructionSet};
use crate::passes::backend::Base;
use crate::platform::Format;
use alloc::string::String;
use alloc::vec::Vec;
use tablature_isa_macros::encodings::{Kind, Names, Tables};
use tablature_isa_macros::machine::{Roles, Slots};

/// An [`InstructionSet`] as a value.
#[derive(Clone, Copy, Debug)]
pub struct Set {
    pub(super) unit: usize,
    #[doc(hidden)]
    pub feature_names: &'static [&'static str],
    #[doc(hidden)]
    pub tables: fn() -> Tables,
    #[doc(hidden)]
    pub roles: fn() -> &'static [Roles],
    #[doc(hidden)]
    pub kinds: fn() -> &'static [Kind],
    #[doc(hidden)]
    pub features: fn() -> &'static [u32],
    pub(super) encode: fn(u16, &Slots, u8) -> Option<(Slots, Encoded)>,
    pub(crate) decode: fn(&[u8]) -> Option<Decoded>,
    #[doc(hidden)]
    #[cfg(feature = "driver")]
    pub details: Details,
}

/// What only an exporter asks of an [`InstructionSet`].
#[doc(hidden)]
#[cfg(feature = "driver")]
#[derive(Clone, Copy, Debug)]
pub struct Details {
    pub name: &'static str,
    pub kind_names: &'static str,
    pub encoding: fn(u16, &mut tablature_isa_macros::encodings::Facts<'_>),
}

/// A row, its operands, and its length.
type Decoded = (u16, Slots, usize);

impl Set {
    /// That of `S`.
    pub const fn of<S: InstructionSet>() -> Set {
        Set {
            unit: S::UNIT,
            feature_names: S::FEATURE_NAMES,
            tables: S::tables,
            roles: S::roles,
            kinds: S::kinds,
            features: S::features,
            encode: |row, slots, given| {
                let instruction = Instruction::<S>::complete(row, slots, given).ok()?;
                Some((*instruction.slots(), instruction.encode().ok()?))
            },
            decode: |bytes| {
                Instruction::<S>::decode(bytes).map(|(found, length)| (found.row(), *found.slots(), length))
            },
            #[cfg(feature = "driver")]
            details: Details { name: S::NAME, kind_names: S::KIND_NAMES, encoding: S::encoding_facts },
        }
    }

    /// The kind of what a row has in a slot.
    pub(crate) fn kind(&self, row: u16, slot: usize) -> &'static Kind {
        &(self.kinds)()[(self.roles)()[row as usize].kinds[slot] as usize]
    }
}

/// The ways that the rows may spell one statement. Of those that some row takes, the first of the shortest wins.
#[derive(Debug, Default)]
pub struct Spellings {
    /// Bytes that go before the instruction, or that are the whole of it if there is no spelling.
    pub prefix: Encoded,
    /// A row that is shorter than this does not count.
    pub least_length: usize,
    pub(crate) texts: Vec<Spelling>,
    /// Puts the prefixes that start the whole instruction in order.
    pub(crate) sort_prefixes: Option<fn(&mut [u8])>,
}

/// A text, which counts only if its row has the length, where one is given, and each of the expressions is zero.
#[derive(Debug)]
pub(crate) struct Spelling {
    pub text: String,
    pub length: Option<usize>,
    pub zeros: Vec<String>,
}

impl Spellings {
    /// Adds a spelling, which counts only if its row has this length, where one is given.
    pub fn add(&mut self, text: impl Into<String>, length: Option<usize>) {
        self.texts.push(Spelling { text: text.into(), length, zeros: Vec::new() });
    }
}

/// An operand that only a linker can fill in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site<'a> {
    /// The instruction's row.
    pub row: u16,
    /// Its operands, with a stand-in for this one: as large as 32 bits hold, if its kind takes that.
    pub slots: &'a Slots,
    /// Its length.
    pub length: usize,
    /// The operand's slot.
    pub slot: usize,
    /// The number of its kind.
    pub kind: u8,
    /// The operator that it is written with, in lower case and with `{}` for the symbol, such as `{}@got`.
    /// If an address in this section is subtracted, ` - .` ends it.
    pub operator: &'a str,
    /// Whether it is written with a `#` that the row's text does not have.
    pub is_marked: bool,
    /// Whether no stub can stand for it: its symbol is local, or a number is added to that.
    pub is_direct: bool,
    /// Whether its symbol is `_GLOBAL_OFFSET_TABLE_`.
    #[cfg_attr(not(feature = "i686"), allow(dead_code))]
    pub(crate) is_table: bool,
    pub(crate) format: &'static Format,
}

impl Site<'_> {
    /// The relocation whose row in `fixups!` names this operand and this operator.
    pub fn declared(&self) -> Option<Patch> {
        let table = self.format.relocations?;
        let mut uses = table.uses.iter().filter(|it| (it.row, usize::from(it.slot)) == (self.row, self.slot));
        let found = uses.find(|it| table.is_spelt(it.fixup.into(), self.operator))?;
        let fixup = &table.fixups[usize::from(found.fixup)];
        let (offset, bias, is_last_resort) = (found.offset.into(), found.bias.into(), fixup.is_last_resort());
        Some(Patch { kind: fixup.kind, offset, bias, is_last_resort })
    }

    /// The type that this operator has in a plain number of so many bytes, given whether the machine adds the PC to that
    /// and whether it extends its sign.
    #[cfg(feature = "x86-64")]
    pub(crate) fn plain_number(&self, bytes: usize, adds_pc: bool, is_signed: bool) -> Option<u16> {
        let is_difference = self.operator == "{} - ." && !adds_pc;
        let operator = if is_difference { "{}" } else { self.operator };
        let found = self.format.fixups.iter().zip(self.format.operators).find(|(fixup, own)| {
            let suits = fixup.is_relative() == (adds_pc || is_difference) && !(is_signed && fixup.is_unsigned());
            suits && fixup.size() == bytes && own.eq_ignore_ascii_case(operator)
        });
        found.map(|(fixup, _)| fixup.kind)
    }
}

/// The relocation for a [`Site`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Patch {
    /// Its type, which must be among the platform's fixups.
    pub kind: u16,
    /// The offset of its place in the instruction.
    pub offset: usize,
    /// What is added to the written addend.
    pub bias: i64,
    /// Whether it reaches so little that the row is chosen only if no other fits.
    pub is_last_resort: bool,
}

impl Patch {
    /// One of this type at the start of the instruction, with no bias.
    pub const fn new(kind: u16) -> Patch {
        Patch { kind, offset: 0, bias: 0, is_last_resort: false }
    }
}

/// What a listing says in a target's language besides its rows' text.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The lines that open a listing.
    pub preamble: &'static str,
    /// What stands before a branch, so that an assembler does not shorten it, and the least length that needs that.
    pub long_branch: (&'static str, usize),
    /// What stands before a symbol that is an immediate.
    pub address: &'static str,
    /// The words that a symbol must be quoted to differ from, in lower case and without any digits at their ends.
    pub keywords: &'static str,
    /// For a symbol that GNU as takes for a keyword even in quotes, the lines that go around a statement that names it.
    /// The statement is then written as data.
    pub guards: fn(&str) -> Option<[&'static str; 2]>,
    /// The relocations of data that GNU as has no operator for, and their names for `.reloc`.
    pub named_relocations: &'static [(u16, &'static str)],
    /// Given a section's name and bytes, the directives that stand for it, if an assembler makes it from those.
    pub directives_for: fn(&[u8], &[u8]) -> Option<String>,
    /// Amends an instruction's text where GNU as would refuse or misread the row's. One that it empties is written as data.
    pub amend: fn(&mut String),
    /// The lines that select a machine with these features.
    pub machine: fn(u32) -> String,
    #[doc(hidden)]
    pub _base: Base,
}

impl Style {
    /// That of a language with nothing to add.
    pub const PLAIN: Style = Style {
        preamble: "",
        long_branch: ("", 0),
        address: "",
        keywords: "",
        guards: |_| None,
        amend: |_| {},
        named_relocations: &[],
        directives_for: |_, _| None,
        machine: |_| String::new(),
        _base: Base,
    };
}

/// Fills a gap in code.
type Pad = fn(&mut [u8]);

/// A hook's result. Its error is a message.
type Outcome = Result<(), &'static str>;

/// A target's assembly language. Its hooks share one word of state, which starts as 0. Start from [`Dialect::of`].
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// Its rows.
    pub set: Set,
    /// How an object is written as text.
    pub style: Style,
    /// What starts a comment, besides `//`, `/*`, and `#` at the start of a statement. If it is `;`, that no longer
    /// ends a statement.
    pub comment: &'static str,
    /// The bytes of a `.word`.
    pub word: u8,
    /// Whether `.align` takes a count of bytes, and not its logarithm.
    pub aligns_by_bytes: bool,
    /// Whether an instruction is refused unless the machine has its features.
    pub checks_features: bool,
    /// The registers' names in `.cfi` directives.
    pub registers: Names,
    /// Fills a gap in code with instructions that do nothing.
    pub pad: fn(&mut [u8]),
    /// What stands for `pad` in a state, if anything does.
    pub pad_in: fn(u32) -> Option<Pad>,
    /// Takes a directive of the target's own, given its name and the rest; `None` if it is none.
    pub directive: fn(&mut u32, &str, &str) -> Option<Outcome>,
    /// Gives the spellings of an instruction.
    pub respell: fn(&mut u32, &str, &mut Spellings) -> Outcome,
    /// Checks the state at the end of the text.
    pub finish: fn(u32) -> Outcome,
    /// Whether a word in an operand is no symbol, unless it is in brackets or quotes.
    pub is_reserved: fn(&str) -> bool,
    /// The bytes of the literal that an instruction loads, given its text up to a last operand of `=value`.
    pub literal: fn(&str) -> Option<u8>,
    /// Given the state, that text and a constant, the instruction that makes the constant without a load, if there is one.
    pub constant: fn(u32, &str, i64) -> Option<String>,
    /// The length that an instruction has, if it can, where a constant after its `#` rests on a later symbol.
    pub late_length: fn(&str) -> usize,
    /// Whether an instruction makes the address of its last operand, which then gets a function's code bit.
    pub makes_address: fn(&str) -> bool,
    /// Whether a row reaches an exported label in its section without a relocation, given whether the label is hidden. A
    /// weak one always has a relocation.
    pub binds_exported: fn(u16, bool) -> bool,
    /// The relocation for an operand, if it can have one. The usual function is [`Site::declared`].
    pub relocate: fn(&Site<'_>) -> Option<Patch>,
    /// Amends the text of a decoded instruction of this length by what came before it.
    pub annotate: fn(&mut u32, &mut String, usize),
    /// The length of the instruction that starts with these bytes, where no row decodes them.
    pub skip: Option<fn(&[u8]) -> usize>,
    /// The address that a decoded instruction works out without a label, such as one that counts from the PC.
    #[doc(hidden)]
    pub referent: fn(&super::Line<'_>, &super::Vicinity<'_>) -> Option<u64>,
    /// The names of the relocations that the crate `object` knows by others.
    #[doc(hidden)]
    pub renamed_relocations: &'static [(u32, &'static str)],
    /// What inline assembly needs.
    pub constraints: &'static super::Constraints,
    #[doc(hidden)]
    #[cfg(feature = "assembler")]
    pub extension: &'static super::assembler::Extension,
    #[doc(hidden)]
    pub _base: Base,
}

impl Dialect {
    /// The language that has just the rows of `S` and the usual directives.
    pub const fn of<S: InstructionSet>() -> Dialect {
        Dialect {
            set: Set::of::<S>(),
            style: Style::PLAIN,
            comment: "#",
            word: 4,
            aligns_by_bytes: false,
            checks_features: true,
            registers: Names(""),
            pad: |gap| pad_with::<S>(gap, &["nop"]),
            directive: |_, _, _| None,
            respell: |_, text, spellings| {
                spellings.add(text, None);
                Ok(())
            },
            finish: |_| Ok(()),
            is_reserved: |_| false,
            literal: |_| None,
            constant: |_, _, _| None,
            late_length: |_| 0,
            pad_in: |_| None,
            makes_address: |_| false,
            binds_exported: |_, _| false,
            relocate: |site| site.declared(),
            annotate: |_, _, _| {},
            skip: None,
            referent: |_, _| None,
            renamed_relocations: &[],
            constraints: &super::Constraints::PLAIN,
            #[cfg(feature = "assembler")]
            extension: &super::assembler::Extension::NONE,
            _base: Base,
        }
    }
}

/// Fills a gap from its end, with as many of each instruction in turn as fit.
pub(crate) fn pad_with<S: InstructionSet>(mut gap: &mut [u8], texts: &[&str]) {
    for nop in texts.iter().filter_map(|text| Instruction::<S>::parse(text).ok()?.encode().ok()) {
        let mut places = gap.rchunks_exact_mut(nop.len());
        places.by_ref().for_each(|place| place.copy_from_slice(&nop));
        gap = places.into_remainder();
    }
}

/// The parts of `text` between those commas that are in no brackets or quotes, trimmed.
pub fn operands(text: &str) -> Vec<&str> {
    let (mut depth, mut quoted, mut escaped) = (0i64, false, false);
    let parts = text.split(|letter| {
        match letter {
            _ if core::mem::take(&mut escaped) => {}
            '\\' => escaped = quoted,
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !quoted
    });
    if text.trim_ascii().is_empty() { Vec::new() } else { parts.map(str::trim_ascii).collect() }
}
