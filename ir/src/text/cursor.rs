//! A place in the text, and the tokens there. Each method skips blanks and a comment first, but no line's end.

use super::spelling;
use crate::{OutOfMemory, ReadError, Type};
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

impl From<OutOfMemory> for ReadError {
    fn from(error: OutOfMemory) -> ReadError {
        ReadError { offset: 0, cause: error.to_string(), function: None }
    }
}

pub(super) type Result<T = ()> = core::result::Result<T, ReadError>;

pub(super) fn fail<T>(offset: usize, cause: impl fmt::Display) -> Result<T> {
    let mut cause = cause.to_string();
    // A token of any length may be quoted in it.
    if cause.len() > 300 {
        cause = format!("{}...", &cause[..cause.floor_char_boundary(300)]);
    }
    Err(ReadError { offset, cause, function: None })
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    pub at: usize,
    pointer: Type,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], pointer: Type) -> Cursor<'a> {
        Cursor { text, at: if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }, pointer }
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// The offset of the next token.
    pub fn offset(&mut self) -> usize {
        self.take_while(|byte| matches!(byte, b' ' | b'\t'));
        if self.text.get(self.at) == Some(&b';') {
            self.take_while(|byte| !matches!(byte, b'\n' | b'\r'));
        }
        self.at
    }

    /// The next token's first byte, which is `\n` at any line's end.
    pub fn peek(&mut self) -> Option<u8> {
        self.text.get(self.offset()).map(|&byte| if byte == b'\r' { b'\n' } else { byte })
    }

    pub fn expected<T>(&mut self, what: impl fmt::Display) -> Result<T> {
        let found = match (self.peek(), { *self }.word()) {
            (None, _) => "the end of the text".to_string(),
            (Some(b'\n'), _) => "the end of the line".to_string(),
            (Some(0x80..), _) => "a character outside ASCII, which only a string or a comment may hold".to_string(),
            (Some(byte), "") => format!("`{}`", byte.escape_ascii()),
            (_, word) => format!("`{word}`"),
        };
        fail(self.at, format_args!("expected {what}, found {found}"))
    }

    /// Takes some punctuation, if it is next.
    pub fn eat(&mut self, mark: &str) -> bool {
        let found = self.text[self.offset()..].starts_with(mark.as_bytes());
        self.at += if found { mark.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, mark: &str) -> Result {
        if self.eat(mark) { Ok(()) } else { self.expected(format_args!("`{mark}`")) }
    }

    pub fn skip_lines(&mut self) {
        while self.peek() == Some(b'\n') {
            self.at += 1;
        }
    }

    /// Takes a comma, after which a line may end.
    pub fn comma(&mut self) -> bool {
        let found = self.eat(",");
        if found {
            self.skip_lines();
        }
        found
    }

    pub fn is_at_end(&mut self) -> bool {
        matches!(self.peek(), None | Some(b'\n' | b'}'))
    }

    pub fn end_line(&mut self) -> Result {
        if self.is_at_end() { Ok(()) } else { self.expected("the end of the line") }
    }

    /// In a list whose opening bracket has been taken: whether an item follows. Takes the closing bracket if none does.
    pub fn more(&mut self, is_first: bool, close: &str) -> Result<bool> {
        self.skip_lines();
        let is_parted = is_first || self.comma();
        match self.eat(close) {
            false if !is_parted => self.expected(format_args!("`,` or `{close}`")),
            closed => Ok(!closed),
        }
    }

    /// Takes letters, digits, dots and underscores; none if there are none.
    pub fn word(&mut self) -> &'a str {
        self.offset();
        str::from_utf8(self.take_while(is_word_byte)).unwrap_or_default()
    }

    /// Takes a word if `read` makes something of it.
    pub fn word_as<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(ahead.word()).inspect(|_| *self = ahead)
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.word_as(|word| (word == keyword).then_some(())).is_some()
    }

    pub fn choice<T: FromStr>(&mut self) -> Option<T> {
        self.word_as(|word| word.parse().ok())
    }

    /// Takes the name of one flag, if it is next, and sets the flag.
    pub fn flag<F: bitflags::Flags + Copy>(&mut self, flags: &mut F) -> bool {
        let found = self.word_as(|word| F::FLAGS.iter().find(|flag| spelling(flag.name()).eq(word.chars())));
        found.map(|flag| flags.insert(*flag.value())).is_some()
    }

    /// Takes a word that follows its sigil at once.
    pub fn name(&mut self, sigil: &str, what: &str) -> Result<&'a str> {
        if !self.eat(sigil) || !self.text.get(self.at).is_some_and(|&byte| is_word_byte(byte)) {
            return self.expected(what);
        }
        Ok(self.word())
    }

    /// Takes `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Vec<u8>> {
        let at = self.offset();
        if !self.text[at..].starts_with(b"@\"") {
            return Ok(self.name("@", "a symbol, such as `@name`")?.into());
        }
        self.at += 1;
        let name = self.string()?;
        if name.contains(&0) { fail(at, "a symbol's name cannot hold a zero byte") } else { Ok(name) }
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        let (start, mut bytes) = (self.offset(), Vec::new());
        if !self.eat("\"") {
            return self.expected("a string");
        }
        loop {
            bytes.extend_from_slice(self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n')));
            let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
            let (byte, length) = match self.text[self.at..] {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(bytes);
                }
                [b'\\', byte @ (b'\\' | b'"'), ..] => (byte, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                    (high << 4 | low, 3)
                }
                [b'\\', ..] => return fail(self.at, r#"an escape is `\\`, `\"`, `\n`, `\t` or two hex digits"#),
                _ => return fail(start, "this string does not end on its line"),
            };
            bytes.push(byte);
            self.at += length;
        }
    }

    /// Takes a number's text without its sign, an exponent's sign included.
    pub fn numeral(&mut self) -> &'a str {
        let (start, word) = (self.offset(), self.word());
        if !word.starts_with("0x") && word.ends_with(['e', 'E']) && matches!(self.text.get(self.at), Some(b'-' | b'+'))
        {
            self.at += 1;
            self.take_while(is_word_byte);
        }
        str::from_utf8(&self.text[start..self.at]).unwrap_or_default()
    }

    /// Takes a decimal or hexadecimal integer.
    pub fn number<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let (at, is_negative) = (self.offset(), self.eat("-"));
        let size = self.word_as(|word| match word.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok(),
            None => word.parse().ok(),
        });
        let Some(size) = size else { return self.expected("a number") };
        T::try_from(if is_negative { -size } else { size }).or_else(|_| fail(at, "this number is out of range here"))
    }

    /// Takes `+ N` or `- N`, if either is next.
    pub fn addend<T: TryFrom<i128> + Default>(&mut self) -> Result<T> {
        let mut ahead = *self;
        let is_negative = ahead.eat("-") && ahead.peek().is_some_and(|byte| byte.is_ascii_digit());
        if is_negative || self.eat("+") { self.number() } else { Ok(T::default()) }
    }

    /// Takes a power of two, and gives its logarithm.
    pub fn alignment(&mut self, most: u64) -> Result<u8> {
        match (self.offset(), self.number::<u64>()?) {
            (_, bytes) if bytes.is_power_of_two() && bytes <= most => Ok(bytes.ilog2() as u8),
            (at, _) => fail(at, format_args!("an alignment here is a power of two up to {most}")),
        }
    }

    pub fn type_named(&self, word: &str) -> Option<Type> {
        let (lane, lanes) = word.split_once('x').map_or((word, None), |(lane, lanes)| (lane, Some(lanes)));
        let lane = match lane {
            "ptr" => Type::PTR,
            "iptr" => self.pointer,
            "f16" => Type::F16,
            "f32" => Type::F32,
            "f64" => Type::F64,
            "f80" => Type::F80,
            "f128" => Type::F128,
            _ => Type::int(lane.strip_prefix('i')?.parse().ok()?)?,
        };
        lanes.map_or(Some(lane), |lanes| Type::vector(lane, lanes.parse().ok()?))
    }

    pub fn optional_type(&mut self) -> Option<Type> {
        let names = *self;
        self.word_as(|word| names.type_named(word))
    }

    pub fn ty(&mut self) -> Result<Type> {
        const WHAT: &str = "a type, such as `i32`, `ptr` or `f32x4`, of at most 8,192 bits or 256 lanes";
        self.optional_type().map_or_else(|| self.expected(WHAT), Ok)
    }

    /// Skips to the end of a statement, over the ends of lines within brackets and after commas.
    pub fn skip_statement(&mut self) -> Result {
        let mut depth = 0usize;
        while let Some(byte) = self.peek() {
            match byte {
                b'{' | b'}' => break,
                b'\n' if depth == 0 => break,
                b'"' => drop(self.string()?),
                b',' => _ = self.comma(),
                _ => {
                    depth += matches!(byte, b'(' | b'[' | b'<') as usize;
                    let closes = matches!(byte, b')' | b']' | b'>');
                    (depth, self.at) = (depth.saturating_sub(closes as usize), self.at + 1);
                }
            }
        }
        Ok(())
    }

    /// Takes `name:`, if that is next.
    pub fn label(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        let name = ahead.word();
        (!name.is_empty() && ahead.eat(":")).then(|| *self = ahead).map(|()| name)
    }
}
