//! A place in the text, and the tokens that can be taken there.
//!
//! There is no token stream: the grammar asks for what it expects. Between calls the cursor stands at the first byte
//! of a token, past blanks and comments. Past the end of the text it sees zeros.

use super::error::{Failed, Quoted, Result};
use super::keywords::{Keywords, head_of};
use crate::OutOfMemory;
use crate::ReadError;
use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use memchr::{memchr, memchr2, memrchr};

/// Bytes of keywords.
const WORD: u8 = 1;
/// Bytes of names that need no quotes.
const NAME: u8 = 2;

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128u8 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// One in each byte of a word.
const ONES: u64 = u64::MAX / 255;

pub(super) struct Cursor<'a> {
    pub text: &'a [u8],
    pub pos: usize,
    error: Option<(usize, String)>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Cursor<'a> {
        Cursor { text, pos: 0, error: None }
    }

    /// The place, in the width that tables keep. Longer texts are refused at the start.
    #[inline(always)]
    pub fn offset(&self) -> u32 {
        self.pos as u32
    }

    #[inline(always)]
    pub fn byte(&self, at: usize) -> u8 {
        if at < self.text.len() { self.text[at] } else { 0 }
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte(self.pos)
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        self.text.get(self.pos..).unwrap_or_default()
    }

    /// The next eight bytes.
    #[inline(always)]
    pub fn eight(&self) -> u64 {
        match self.rest().first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => self.last_bytes(),
        }
    }

    #[cold]
    fn last_bytes(&self) -> u64 {
        head_of(self.rest())
    }

    /// Moves to the first token at or after `pos`.
    #[inline]
    pub fn seek(&mut self, mut pos: usize) {
        let mut byte = self.byte(pos);
        if byte == b' ' {
            pos += 1;
            byte = self.byte(pos);
        }
        self.pos = pos;
        if byte <= b' ' || byte == b';' {
            self.skip_blanks();
        }
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.seek(self.pos + length);
    }

    #[inline(never)]
    fn skip_blanks(&mut self) {
        if let [b'\n', b' ', b' ', b'!'..=b':' | b'<'.., ..] = self.rest() {
            self.pos += 3;
            return;
        }
        loop {
            match self.peek() {
                b' ' => self.pos += ((self.eight() ^ (ONES * b' ' as u64)).trailing_zeros() / 8) as usize,
                b'\n' | b'\t' | b'\r' => self.pos += 1,
                b';' => self.pos = self.line_end(),
                _ => return,
            }
        }
    }

    pub fn line_end(&self) -> usize {
        memchr2(b'\n', b'\r', self.rest()).map_or(self.text.len(), |length| self.pos + length)
    }

    /// Whether only blanks stand before the cursor on its line.
    pub fn starts_line(&self) -> bool {
        let before = self.text[..self.pos.min(self.text.len())].iter().rev().find(|&&byte| !b" \t".contains(&byte));
        before.is_none_or(|&byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Takes a punctuation mark, if it is next.
    #[inline]
    pub fn take(&mut self, mark: u8) -> bool {
        let found = self.peek() == mark;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.take(mark) { Ok(()) } else { self.expected_mark(mark) }
    }

    #[cold]
    fn expected_mark(&mut self, mark: u8) -> Result<()> {
        self.expected(Quoted(&[mark]))
    }

    /// Whether the text goes on with exactly these bytes.
    #[inline(always)]
    pub fn sees(&self, bytes: &str) -> bool {
        self.rest().starts_with(bytes.as_bytes())
    }

    /// Takes a keyword, if it is next.
    #[inline(always)]
    pub fn eat(&mut self, word: &str) -> bool {
        self.sees(word) && self.end_word(word.len())
    }

    #[inline]
    fn end_word(&mut self, length: usize) -> bool {
        let ends = CLASSES[self.byte(self.pos + length) as usize] & WORD == 0;
        if ends {
            self.advance(length);
        }
        ends
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { self.expected(Quoted(word.as_bytes())) }
    }

    /// Takes a comma, and says whether more than metadata follows it.
    #[inline]
    pub fn more(&mut self) -> bool {
        self.take(b',') && self.peek() != b'!'
    }

    /// Before each item of a list: takes the closing mark and gives `false`, or takes the comma that is due.
    #[inline]
    pub fn next_item(&mut self, first: bool, close: u8) -> Result<bool> {
        if self.take(close) {
            return Ok(false);
        }
        if !first {
            self.expect(b',')?;
        }
        Ok(true)
    }

    #[inline(always)]
    fn run(&self, mut at: usize, class: u8) -> usize {
        while at < self.text.len() && CLASSES[self.text[at] as usize] & class != 0 {
            at += 1;
        }
        at
    }

    /// The keyword that is next, which may be empty.
    pub fn word(&self) -> &'a [u8] {
        self.text.get(self.pos..self.run(self.pos, WORD)).unwrap_or_default()
    }

    /// Takes one of a set of keywords, if it is next.
    #[inline]
    pub fn keyword<T: Copy, const N: usize>(&mut self, set: &Keywords<T, N>) -> Option<T> {
        // Finds the end of a short word of small letters without a loop.
        let eight = self.eight();
        let low = eight & (ONES * 0x7f);
        let letters = (low + ONES * (0x80 - b'a' as u64)) & !(low + ONES * (0x7f - b'z' as u64)) & !eight;
        let stops = !letters & (ONES * 0x80);
        let mut end = self.pos + (stops.trailing_zeros() / 8) as usize;
        let mut head = eight & (stops.wrapping_sub(1) & !stops) >> (if stops == 0 { 0 } else { 7 });
        if CLASSES[self.byte(end) as usize] & WORD != 0 {
            end = self.run(end, WORD);
            head = eight & u64::MAX >> (64 - 8 * (end - self.pos).min(8));
        }
        let meaning = set.find(head, self.text.get(self.pos..end)?)?;
        self.seek(end);
        Some(meaning)
    }

    pub fn expect_keyword<T: Copy, const N: usize>(&mut self, set: &Keywords<T, N>, what: &str) -> Result<T> {
        match self.keyword(set) {
            Some(meaning) => Ok(meaning),
            None => self.expected(what),
        }
    }

    /// The value of the digits from `at`, wrapping, and where they end.
    #[inline(always)]
    pub fn digits(&self, mut at: usize) -> (u64, usize) {
        let mut number = 0u64;
        while at < self.text.len() && self.text[at].is_ascii_digit() {
            number = number.wrapping_mul(10).wrapping_add((self.text[at] - b'0') as u64);
            at += 1;
        }
        (number, at)
    }

    /// Takes a count, of at most 19 digits.
    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let (number, end) = self.digits(self.pos);
        if !(1..20).contains(&(end - self.pos)) {
            return self.expected("a number below 10^19");
        }
        self.seek(end);
        Ok(number)
    }

    /// Takes an alignment in bytes, and gives its logarithm.
    #[inline]
    pub fn alignment(&mut self) -> Result<u8> {
        let at = self.offset();
        match self.number()? {
            bytes @ ..=0x8000_0000 if bytes.is_power_of_two() => Ok(bytes.trailing_zeros() as u8),
            _ => self.fail_at(at, "an alignment must be a power of two, up to 2^31"),
        }
    }

    /// Takes a string, and gives what stands between its quotes.
    pub fn string(&mut self) -> Result<&'a [u8]> {
        let [b'"', rest @ ..] = self.rest() else { return self.expected("a string") };
        let Some(length) = memchr(b'"', rest) else { return self.fail("this string has no end") };
        self.advance(length + 2);
        Ok(&rest[..length])
    }

    /// Takes a name whose sigil has `sigil` bytes, and gives it as it is spelt, without sigil and quotes.
    #[inline]
    pub fn name(&mut self, sigil: usize) -> Result<&'a [u8]> {
        let start = self.pos + sigil;
        let end = self.run(start, NAME);
        if end > start {
            self.seek(end);
            return Ok(&self.text[start..end]);
        }
        self.pos = start;
        if self.peek() == b'"' { self.string() } else { self.expected("a name") }
    }

    /// The name without quotes that starts at `at`, if one does.
    #[inline]
    pub fn plain_name(&self, at: usize) -> Option<&'a [u8]> {
        self.text.get(at..self.run(at, NAME)).filter(|name| !name.is_empty())
    }

    /// Whether the byte at `at` is no part of a name.
    #[inline(always)]
    pub fn ends_name(&self, at: usize) -> bool {
        CLASSES[self.byte(at) as usize] & NAME == 0
    }

    /// Whether a block's label is next.
    #[inline]
    pub fn sees_label(&self) -> bool {
        self.peek() == b'"' || self.byte(self.run(self.pos, NAME)) == b':'
    }

    /// Steps over tokens, and whole brackets, up to a comma or a closing bracket.
    pub fn skip_item(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                b',' | b')' | b']' | b'}' | b'>' => return Ok(()),
                b'(' | b'[' | b'{' | b'<' => self.skip_brackets()?,
                _ => self.skip_token()?,
            }
        }
    }

    /// Steps over the bracket that opens here and all that it holds.
    pub fn skip_brackets(&mut self) -> Result<()> {
        let mut depth = 0usize;
        loop {
            match self.peek() {
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                _ if depth == 0 => return self.expected("an opening bracket"),
                b')' | b']' | b'}' | b'>' => depth -= 1,
                _ => {}
            }
            self.skip_token()?;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    #[inline]
    fn skip_token(&mut self) -> Result<()> {
        match self.peek() {
            b'"' => return self.string().map(drop),
            0 => return self.expected("a closing bracket"),
            _ => self.seek(self.run(self.pos, NAME).max(self.pos + 1)),
        }
        Ok(())
    }

    /// Steps over the function body that opens here, looking at only the lines that have a brace.
    pub fn skip_body(&mut self) -> Result<()> {
        let (text, mut depth) = (self.text, 1usize);
        // No string or comment is open at `from`.
        let mut from = self.pos + 1;
        while let Some(distance) = text.get(from..).and_then(|rest| memchr2(b'{', b'}', rest)) {
            let brace = from + distance;
            let mut at = memrchr(b'\n', &text[from..brace]).map_or(from, |newline| from + newline + 1);
            while let Some(distance) = text.get(at..brace).and_then(|before| memchr2(b';', b'"', before)) {
                at += distance + 1;
                let [close, or] = if text[at - 1] == b';' { *b"\n\r" } else { [b'"'; 2] };
                at = memchr2(close, or, &text[at..]).map_or(text.len(), |length| at + length + 1);
            }
            from = at.max(brace + 1);
            if at <= brace {
                depth = if text[brace] == b'{' { depth + 1 } else { depth - 1 };
                if depth == 0 {
                    self.seek(from);
                    return Ok(());
                }
            }
        }
        self.fail("this function's body has no closing `}`")
    }

    #[cold]
    #[inline(never)]
    fn record(&mut self, offset: usize, cause: &dyn fmt::Display) -> Failed {
        self.error = Some((offset.min(self.text.len()), cause.to_string()));
        Failed
    }

    #[inline(always)]
    pub fn fail_at<T>(&mut self, offset: u32, cause: impl fmt::Display) -> Result<T> {
        Err(self.record(offset as usize, &cause))
    }

    #[inline(always)]
    pub fn fail<T>(&mut self, cause: impl fmt::Display) -> Result<T> {
        Err(self.record(self.pos, &cause))
    }

    /// The token at an offset, for a message.
    pub fn token_at(&self, offset: u32) -> Quoted<'a> {
        let rest = self.text.get(offset as usize..).unwrap_or_default();
        let sigil = matches!(rest, [b'%' | b'@' | b'!' | b'#', ..]) as usize;
        let length = match &rest[sigil..] {
            [b'"', string @ ..] => memchr(b'"', string).map_or(1, |length| sigil + length + 2),
            _ => self.run(offset as usize + sigil, NAME) - offset as usize,
        };
        Quoted(&rest[..length.max(1).min(rest.len())])
    }

    /// Refuses the token at an offset, as a `kind` of thing.
    pub fn unsupported<T>(&mut self, offset: u32, kind: &str) -> Result<T> {
        let token = self.token_at(offset);
        self.fail_at(offset, format_args!("the {kind} {token} is not supported"))
    }

    #[inline(always)]
    pub fn expected<T>(&mut self, what: impl fmt::Display) -> Result<T> {
        Err(self.record_expected(&what))
    }

    #[cold]
    #[inline(never)]
    fn record_expected(&mut self, what: &dyn fmt::Display) -> Failed {
        let (at, found) = (self.pos, self.token_at(self.offset()));
        match found.0 {
            [] => self.record(at, &format_args!("expected {what}, found the end of the text")),
            b"*" => self.record(at, &"typed pointers are not supported: write `ptr`, as LLVM 15 and later do"),
            _ => self.record(at, &format_args!("expected {what}, found {found}")),
        }
    }

    pub fn take_error(&mut self, function: Option<String>) -> ReadError {
        let (offset, cause) = self.error.take().unwrap_or((self.pos.min(self.text.len()), OutOfMemory.to_string()));
        ReadError { offset, cause, function }
    }
}

/// The bytes that a string or a quoted name stands for.
#[inline]
pub(super) fn unescape(mut spelt: &[u8]) -> Cow<'_, [u8]> {
    if memchr(b'\\', spelt).is_none() {
        return Cow::Borrowed(spelt);
    }
    let digit = |byte: u8| (byte as char).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(spelt.len());
    loop {
        let (byte, length) = match *spelt {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| (high << 4 | low, 3))
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        spelt = &spelt[length..];
    }
}
