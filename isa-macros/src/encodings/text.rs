//! Prints and parses one instruction by its row's text.
//!
//! The text is kept as declared, once for all of a row's sizes, and is interpreted on each use. Parsing ignores letter
//! case, spaces around punctuation, and a missing `#` unless it is written `{#}`, and takes any expression of the same
//! value for a number after a `#`. Recursion follows the nesting of the row's text, not the input.

use core::fmt::{self, Write};

use super::names::after;
use super::{Class, Kind, Tables};
use crate::machine::{Effects, Size, Slots};

/// Where a row's text is, and what is needed to read it.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub(super) start: u16,
    pub(super) file: u8,
    /// The size's number in the target, and its place in the row.
    pub(super) size: u8,
    pub(super) choice: u8,
    /// A bit for the first slot of each operand.
    pub(super) starts: u8,
    /// The first two letters of the mnemonic; 0 for one that varies.
    pub(super) key: [u8; 2],
}

impl Entry {
    pub(super) const fn key(text: &[u8]) -> [u8; 2] {
        match *text {
            [first @ b'a'..=b'z', second @ b'a'..=b'z', ..] => [first, second],
            [first @ b'a'..=b'z', ..] => [first, 0],
            _ => [0, 0],
        }
    }
}

/// Text to print in place of numbers: pairs of a slot and its text.
pub type Substitute<'a> = &'a [(usize, &'a dyn fmt::Display)];

/// Gives values to the expressions in assembly text.
pub trait Evaluate {
    /// The value and length of the expression that starts `text`, which is for an operand of `kind` in slot `at`. A
    /// label's value is its distance from the start of the instruction.
    fn evaluate(&mut self, text: &str, at: usize, kind: &Kind) -> Option<(i64, usize)>;
}

/// Takes one signed number, after a `.` if it is a label.
#[derive(Clone, Copy, Debug)]
pub struct Literals;

impl Evaluate for Literals {
    fn evaluate(&mut self, text: &str, _: usize, kind: &Kind) -> Option<(i64, usize)> {
        let signed = if kind.class == Class::Label { text.strip_prefix('.')? } else { text }.trim_ascii_start();
        let number = signed.strip_prefix(['+', '-']).unwrap_or(signed).trim_ascii_start();
        let (radix, digits) = after(number, "0x").map_or((10, number), |digits| (16, digits));
        let length = digits.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let value = u64::from_str_radix(&digits[..length], radix).ok()? as i64;
        Some((if signed.starts_with('-') { value.wrapping_neg() } else { value }, text.len() - digits.len() + length))
    }
}

/// A part of a row's text.
enum Piece {
    Literal(&'static str),
    /// Punctuation that must be there.
    Required(&'static str),
    Operand(usize),
    Nested(&'static str),
    Optional(&'static str),
}

/// One row's text and what its names stand for.
#[derive(Clone, Copy)]
struct RowText {
    entry: Entry,
    /// The row's name, and then its operands'.
    names: &'static str,
    text: &'static str,
    constants: &'static str,
    kinds: [&'static Kind; 8],
}

/// The place of the first of `stops` in `text` that is outside braces, or its end.
fn find_outside(text: &str, stop: u8) -> usize {
    let mut depth = 0;
    let found = text.bytes().position(|byte| {
        let found = depth == 0 && byte == stop;
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        found
    });
    found.unwrap_or(text.len())
}

/// Whether these contents of braces are a punctuation mark, which the braces make required.
pub(super) const fn is_required(inside: &[u8]) -> bool {
    matches!(inside, [mark] if mark.is_ascii_punctuation() && *mark != b'_')
}

impl RowText {
    /// Takes the first piece off `text`.
    fn next(&self, text: &mut &'static str) -> Option<Piece> {
        let (piece, length) = match text.as_bytes() {
            [] => return None,
            [b'{', b'{', ..] | [b'}', b'}', ..] => (Piece::Literal(&text[..1]), 2),
            [b'{', ..] => {
                let inside = &text[1..=find_outside(&text[1..], b'}')];
                (self.group(inside), inside.len() + 2)
            }
            [_, rest @ ..] => {
                let length = 1 + rest.iter().take_while(|byte| !matches!(byte, b'{' | b'}')).count();
                (Piece::Literal(&text[..length]), length)
            }
        };
        *text = text.get(length..).unwrap_or("");
        Some(piece)
    }

    fn group(&self, mut inside: &'static str) -> Piece {
        if let Some(optional) = inside.strip_prefix('?') {
            return Piece::Optional(optional);
        }
        if find_outside(inside, b'|') < inside.len() {
            for _ in 0..self.entry.choice {
                inside = inside.get(find_outside(inside, b'|') + 1..).unwrap_or("");
            }
            return Piece::Nested(&inside[..find_outside(inside, b'|')]);
        }
        if is_required(inside.as_bytes()) {
            return Piece::Required(inside);
        }
        let slots = (0..8).filter(|at| self.entry.starts >> at & 1 != 0);
        if let Some((_, at)) = self.names.split_ascii_whitespace().skip(1).zip(slots).find(|&(name, _)| name == inside)
        {
            return Piece::Operand(at);
        }
        let constant =
            self.constants.split_ascii_whitespace().find_map(|pair| pair.strip_prefix(inside)?.strip_prefix('='));
        Piece::Literal(constant.unwrap_or("?"))
    }

    /// Writes the text at its size: for people, or else in the syntax of rows.
    fn outline(&self, mut text: &'static str, as_row: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [operand, optional] = if as_row { [["{", "}"], ["{?", "}"]] } else { [["<", ">"], ["[", "]"]] };
        while let Some(piece) = self.next(&mut text) {
            match piece {
                Piece::Literal(brace @ ("{" | "}")) if as_row => write!(f, "{brace}{brace}"),
                Piece::Required(mark) if as_row => write!(f, "{{{mark}}}"),
                Piece::Literal(literal) | Piece::Required(literal) => f.write_str(literal),
                Piece::Operand(at) => {
                    let before = (self.entry.starts & ((1 << at) - 1)).count_ones() as usize;
                    let name = self.names.split_ascii_whitespace().nth(before + 1).unwrap_or_default();
                    write!(f, "{}{name}{}", operand[0], operand[1])
                }
                Piece::Nested(text) => self.outline(text, as_row, f),
                Piece::Optional(text) => {
                    write!(f, "{}{}{}", optional[0], fmt::from_fn(|f| self.outline(text, as_row, f)), optional[1])
                }
            }?;
        }
        Ok(())
    }

    fn is_zero(&self, mut text: &'static str, printer: &Printer<'_>, slots: &Slots) -> bool {
        core::iter::from_fn(|| self.next(&mut text)).all(|piece| match piece {
            Piece::Literal(_) | Piece::Required(_) => true,
            Piece::Operand(at) => self.kinds[at].value(slots, at) == 0 && printer.substitute(at).is_none(),
            Piece::Nested(text) | Piece::Optional(text) => self.is_zero(text, printer, slots),
        })
    }

    fn print(&self, mut text: &'static str, printer: &mut Printer<'_>, slots: &Slots) -> fmt::Result {
        while let Some(piece) = self.next(&mut text) {
            match piece {
                Piece::Literal(literal) | Piece::Required(literal) => printer.write_str(literal),
                Piece::Operand(at) => match self.kinds[at].syntax {
                    Some(syntax) if printer.substitute(at).is_none() => (syntax.print)(printer, slots, at),
                    _ => printer.operand(slots, at),
                },
                Piece::Optional(text) if self.is_zero(text, printer, slots) => Ok(()),
                Piece::Nested(text) | Piece::Optional(text) => self.print(text, printer, slots),
            }?;
        }
        Ok(())
    }

    fn parse(&self, mut text: &'static str, cursor: &mut Cursor<'_>, slots: &mut Slots, given: &mut u8) -> Option<()> {
        while let Some(piece) = self.next(&mut text) {
            match piece {
                Piece::Literal(literal) => cursor.eat_text(literal)?,
                Piece::Required(mark) => {
                    cursor.rest().trim_ascii_start().starts_with(mark).then(|| cursor.eat_text(mark))??;
                }
                Piece::Nested(text) => self.parse(text, cursor, slots, given)?,
                Piece::Operand(at) => {
                    cursor.follows_hash = false;
                    let before = slots[at];
                    match self.kinds[at].syntax {
                        Some(syntax) => (syntax.parse)(cursor, slots, at),
                        None => cursor.operand(slots, at),
                    }?;
                    (*given >> at & 1 == 0 || slots[at] == before).then(|| *given |= 1 << at)?;
                }
                Piece::Optional(text) => {
                    let before = (cursor.at, *slots, *given);
                    if self.parse(text, cursor, slots, given).is_none() {
                        (cursor.at, *slots, *given) = before;
                    }
                }
            }
        }
        Some(())
    }
}

impl Tables {
    fn row_text(&self, row: u16) -> RowText {
        let entry = self.entries[row as usize];
        let line = &self.texts[entry.file as usize][entry.start as usize..];
        let (names, text) = line.split_once('\n').and_then(|(line, _)| line.split_once('\t')).unwrap_or_default();
        let constants = self.size(row).map_or("", |size| size.constants);
        let kinds = self.roles[row as usize].kinds.map(|kind| &self.kinds[kind as usize]);
        RowText { entry, names, text, constants, kinds }
    }

    fn cursor<'a>(&self, row_text: &RowText, text: &'a str, values: &'a mut dyn Evaluate) -> Cursor<'a> {
        Cursor { text, at: 0, kinds: row_text.kinds, values, follows_hash: false, requires_hash: self.requires_hash }
    }

    /// A row's name. This and the other methods panic if there is no such row.
    pub fn name(&self, row: u16) -> &'static str {
        self.row_text(row).names.split(' ').next().unwrap_or("")
    }

    /// The names of a row's operands.
    pub fn operand_names(&self, row: u16) -> impl Iterator<Item = &'static str> + use<> {
        self.row_text(row).names.split_ascii_whitespace().skip(1)
    }

    /// A row's text at its size, with each operand as `<name>` and what may be left out in square brackets.
    pub fn outline(&self, row: u16) -> impl fmt::Display + use<> {
        let row_text = self.row_text(row);
        fmt::from_fn(move |f| row_text.outline(row_text.text, false, f))
    }

    /// A row's text as it is declared, but with its size's choices made and its constants filled in.
    pub fn template(&self, row: u16) -> impl fmt::Display + use<> {
        let row_text = self.row_text(row);
        fmt::from_fn(move |f| row_text.outline(row_text.text, true, f))
    }

    /// The set's sizes.
    pub fn sizes(&self) -> &'static [Size] {
        self.sizes
    }

    /// A row's size, if it has one.
    pub fn size(&self, row: u16) -> Option<&'static Size> {
        self.sizes.get(self.entries[row as usize].size as usize)
    }

    /// The first slot of each operand of a row.
    pub fn operands(&self, row: u16) -> impl Iterator<Item = usize> + use<> {
        let starts = self.entries[row as usize].starts;
        (0..8).filter(move |at| starts >> at & 1 != 0)
    }

    /// Writes an instruction, whether or not its operands fit.
    pub fn print(&self, row: u16, slots: &Slots, substitute: Substitute<'_>, out: &mut dyn Write) -> fmt::Result {
        let row_text = self.row_text(row);
        row_text.print(row_text.text, &mut Printer { out, kinds: row_text.kinds, substitute }, slots)
    }

    /// The rows that have an encoding and whose mnemonic starts as `text` does, in order.
    pub fn candidates(&self, text: &str) -> impl Iterator<Item = u16> + use<> {
        let [first, second] = [0, 1].map(|at| text.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase));
        let roles = self.roles;
        self.entries.iter().zip(0..).filter_map(move |(Entry { key, .. }, row)| {
            let alike = key[0] == first && (key[1] == second || key[1] == 0) || key[0] == 0;
            (alike && !roles[row as usize].effects.contains(Effects::PSEUDO)).then_some(row)
        })
    }

    /// Whether `text` starts with a row's mnemonic.
    pub fn has_mnemonic(&self, row: u16, text: &str) -> bool {
        let row_text = self.row_text(row);
        let (mnemonic, values) = (&row_text.text[..find_outside(row_text.text, b' ')], &mut Literals);
        let mut cursor = self.cursor(&row_text, text, values);
        row_text.parse(mnemonic, &mut cursor, &mut Slots::default(), &mut 0).is_some() && cursor.eat(" ").is_some()
    }

    /// The operands for which a row is spelt `text`, and a bit for the first slot of each that the text gives. They are
    /// ready for [`Instruction::complete`](super::Instruction::complete).
    pub fn parse(&self, row: u16, text: &str, values: &mut dyn Evaluate) -> Option<(Slots, u8)> {
        let (row_text, mut slots, mut given) = (self.row_text(row), Slots::default(), 0);
        let mut cursor = self.cursor(&row_text, text, values);
        row_text.parse(row_text.text, &mut cursor, &mut slots, &mut given)?;
        cursor.rest().trim_ascii().is_empty().then_some((slots, given))
    }
}

/// Where an instruction is being printed. A kind's own [`Kind::syntax`] writes to it.
pub struct Printer<'a> {
    out: &'a mut dyn Write,
    kinds: [&'static Kind; 8],
    substitute: Substitute<'a>,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.out.write_str(text)
    }
}

impl<'a> Printer<'a> {
    /// The same as [`Write::write_fmt`], so that `write!` needs no import.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        self.out.write_fmt(text)
    }

    /// The kind of what is in slot `at`.
    pub fn kind(&self, at: usize) -> &'static Kind {
        self.kinds[at]
    }

    /// The text that the caller wants in place of the number in slot `at`.
    pub fn substitute(&self, at: usize) -> Option<&'a dyn fmt::Display> {
        self.substitute.iter().find(|&&(slot, _)| slot == at).map(|&(_, text)| text)
    }

    /// Writes slot `at` as a kind with no syntax of its own does.
    pub fn operand(&mut self, slots: &Slots, at: usize) -> fmt::Result {
        let kind = self.kinds[at];
        let value = kind.limits.canonical(kind.value(slots, at));
        if let Some(text) = self.substitute(at) {
            return write!(self, "{text}");
        }
        if let Some(name) = u32::try_from(value).ok().and_then(|number| kind.names.of(number)) {
            return write!(self, "{name}");
        }
        match kind.class {
            Class::Label => write!(self, ".{value:+}"),
            _ if kind.hex => write!(self, "{:#x}", value as u64 & u64::MAX >> ((64 - kind.limits.wrap) % 64)),
            _ => write!(self, "{value}"),
        }
    }
}

/// The text of an instruction that is being parsed. A kind's own [`Kind::syntax`] reads from it.
pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
    kinds: [&'static Kind; 8],
    values: &'a mut dyn Evaluate,
    /// Whether the last piece of the row's text ended with a `#`.
    follows_hash: bool,
    /// Whether a `#` tells rows apart in this set, and so is no part of an expression.
    requires_hash: bool,
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

/// The digits and points that start `text`, and the rest.
fn split_decimal(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count())
}

impl<'a> Cursor<'a> {
    /// The text that is left.
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Goes past `bytes` bytes of the text that is left.
    pub fn advance(&mut self, bytes: usize) {
        self.at = self.text.ceil_char_boundary(self.at + bytes);
    }

    /// The kind of what is in slot `at`.
    pub fn kind(&self, at: usize) -> &'static Kind {
        self.kinds[at]
    }

    /// Goes past `literal`, or stays where it is. A space in it stands for any gap that does not split a word.
    pub fn eat(&mut self, literal: &str) -> Option<()> {
        let (text, mut at) = (self.text.as_bytes(), self.at);
        let skip = |at: usize| text.len() - text[at..].trim_ascii_start().len();
        for wanted in literal.bytes() {
            match wanted {
                b' ' if at > 0 && in_word(text[at - 1]) && text.get(at).is_some_and(|&next| in_word(next)) => {
                    return None;
                }
                b' ' => at = skip(at),
                _ if in_word(wanted) => at += text.get(at)?.eq_ignore_ascii_case(&wanted).then_some(1)?,
                _ if text.get(skip(at)) == Some(&wanted) => at = skip(skip(at) + 1),
                b'#' => {}
                _ => return None,
            }
        }
        self.at = at;
        Some(())
    }

    /// Goes past a piece of a row's text.
    fn eat_text(&mut self, literal: &str) -> Option<()> {
        literal.split_inclusive('#').try_for_each(|part| {
            let is_number = core::mem::replace(&mut self.follows_hash, part.ends_with('#'));
            let (digits, rest) = split_decimal(part);
            match digits.parse() {
                Ok(wanted) if is_number => self.eat_number(wanted).and_then(|()| self.eat(rest)),
                _ => self.eat(part),
            }
        })
    }

    /// Goes past a decimal fraction or an expression that has this value.
    fn eat_number(&mut self, wanted: f64) -> Option<()> {
        let (value, length) = match split_decimal(self.rest()) {
            (digits, _) if digits.contains('.') => (digits.parse().ok()?, digits.len()),
            _ => self.values.evaluate(self.rest(), 0, &Kind::NONE).map(|(value, length)| (value as f64, length))?,
        };
        (value == wanted).then(|| self.advance(length))
    }

    fn evaluate(&mut self, text: &str, at: usize) -> Option<(i64, usize)> {
        let has_stray_hash = self.requires_hash && text.trim_ascii_start().starts_with('#');
        if has_stray_hash { None } else { self.values.evaluate(text, at, self.kinds[at]) }
    }

    /// Reads an expression that is meant for slot `at`, whatever its value.
    pub fn number(&mut self, at: usize) -> Option<i64> {
        let (value, length) = self.evaluate(self.rest(), at)?;
        self.advance(length);
        Some(value)
    }

    /// As [`Cursor::number`], for an expression that is exactly the next `bytes` bytes.
    pub fn number_of(&mut self, bytes: usize, at: usize) -> Option<i64> {
        let text = self.rest().get(..bytes)?.trim_ascii_end();
        let (value, length) = self.evaluate(text, at)?;
        self.advance(bytes);
        (length == text.len()).then_some(value)
    }

    /// Reads slot `at` as a kind with no syntax of its own does, or stays where it is.
    pub fn operand(&mut self, slots: &mut Slots, at: usize) -> Option<()> {
        let (kind, rest) = (self.kinds[at], self.rest());
        let (value, length) = match kind.names.find(rest, |number| kind.admits(number.into())) {
            Some((number, length)) => {
                let goes_on = rest.as_bytes().get(length).is_some_and(|&next| in_word(next) && next != b'.');
                (!goes_on || !kind.is_register()).then_some((number.into(), length))?
            }
            // A number is no part of a mnemonic.
            None if kind.is_register() || !self.text[..self.at].contains([' ', '\t']) => return None,
            None => self.evaluate(rest, at)?,
        };
        kind.store(value, slots, at)?;
        self.advance(length);
        Some(())
    }
}
