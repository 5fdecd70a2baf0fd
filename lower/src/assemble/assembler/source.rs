//! From text to statements: comments, separators, names and strings.

use alloc::borrow::Cow;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Write;

/// Labels, and perhaps a directive or an instruction.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub text: Rc<str>,
    /// Its offset in the text, or that of the macro call that made it.
    pub origin: usize,
}

/// Takes one character of a string off `rest`, with any escape.
fn character(rest: &mut &[u8]) -> Option<u8> {
    let first = *rest.split_off_first()?;
    if first != b'\\' {
        return Some(first);
    }
    let (radix, most) = match *rest.first()? {
        b'0'..=b'7' => (8, 3),
        b'x' | b'X' => rest.split_off_first().map(|_| (16, usize::MAX))?,
        _ => {
            let letter = *rest.split_off_first()?;
            let control = b"b\x08f\x0cn\nr\rt\tv\x0b".chunks(2).find(|pair| pair[0] == letter);
            return Some(control.map_or(letter, |pair| pair[1]));
        }
    };
    let digits: Vec<_> = rest.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix)).collect();
    *rest = &rest[digits.len()..];
    digits.into_iter().reduce(|value, digit| (value * radix + digit) & 0xff).map(|value| value as u8)
}

/// The bytes of the string that starts `text`, and what follows it.
pub(super) fn string(text: &str) -> Option<(Vec<u8>, &str)> {
    let (mut rest, mut bytes) = (text.strip_prefix('"')?.as_bytes(), Vec::new());
    while *rest.first()? != b'"' {
        bytes.push(character(&mut rest)?);
    }
    Some((bytes, &text[text.len() - rest.len() + 1..]))
}

/// The bytes of a string, or the text itself if it has no quotes.
pub(crate) fn unquoted(text: &str) -> Vec<u8> {
    string(text).filter(|(_, rest)| rest.is_empty()).map_or_else(|| text.into(), |(bytes, _)| bytes)
}

/// The word in `@word`, `%word`, `#word` or `"word"`.
pub(super) fn tag(text: &str) -> &str {
    text.trim_matches(['@', '%', '#', '"', ' '])
}

/// The statements of a text, without comments and with numbers for character constants. Their origins count from `base`.
///
/// A string or comment that does not end becomes an `.error`, since that may lie in a skipped branch or behind `.end`.
pub(super) fn split(text: &[u8], comment: &str, base: usize) -> Vec<Statement> {
    let (mut statements, mut line, mut origin) = (Vec::new(), Vec::new(), 0);
    let mut rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    loop {
        let offset = base + text.len() - rest.len();
        origin = if line.is_empty() { offset } else { origin };
        if matches!(rest, [] | [b'\n' | b'\r', ..]) || rest[0] == b';' && comment != ";" {
            let mut clean = String::new();
            for chunk in line.trim_ascii().utf8_chunks() {
                clean.push_str(chunk.valid());
                chunk.invalid().iter().for_each(|byte| _ = write!(clean, "\\{byte:03o}"));
            }
            statements.extend((!clean.is_empty()).then(|| Statement { text: clean.into(), origin }));
            line.clear();
            if rest.split_off_first().is_none() {
                return statements;
            }
        } else if let Err(what) = take_token(&mut rest, &mut line, comment) {
            statements.push(Statement { text: format!(".error \"this {what} does not end\"").into(), origin: offset });
            return statements;
        }
    }
}

/// Moves a string, a character constant or one byte from `rest` to `line`, or drops a comment. An error names what
/// does not end.
fn take_token(rest: &mut &[u8], line: &mut Vec<u8>, comment: &str) -> Result<(), &'static str> {
    let has = |word: &[u8]| line.windows(word.len()).take(100).any(|it| it.eq_ignore_ascii_case(word));
    let is_label = |line: &[u8]| {
        line.trim_ascii_end().strip_suffix(b":").is_some_and(|name| name.iter().rev().all(|&it| in_name(it.into())))
    };
    match **rest {
        [b'/', b'*', ..] => {
            *rest = &rest[rest[2..].windows(2).position(|found| found == b"*/").ok_or("comment")? + 4..];
            line.extend((!line.is_empty()).then_some(b' '));
        }
        [b'\\', next, ..] if !matches!(next, b'\n' | b'\r') => line.extend(rest.split_off(..2).unwrap_or_default()),
        [first, ..]
            if rest.starts_with(b"//")
                || rest.starts_with(comment.as_bytes()) && !(first == b'@' && has(b".symver") && in_version(line))
                || first == b'/' && line.is_empty()
                || first == b'#' && (line.is_empty() || is_label(line)) =>
        {
            *rest = &rest[rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()..];
        }
        [b'"', ..] => {
            // A name may hold a line break. In data, that is more likely a forgotten quote.
            let (mut end, goes_on) = (1, |byte: &&u8| **byte != b'\n' || !has(b".asci") && !has(b".string"));
            while *rest.get(end).filter(goes_on).ok_or("string")? != b'"' {
                end += 1 + usize::from(rest[end] == b'\\');
            }
            line.extend(rest.split_off(..=end).unwrap_or_default());
        }
        [b'\'', ..] => {
            *rest = &rest[1..];
            line.extend(character(rest).ok_or("character")?.to_string().bytes());
            *rest = rest.strip_prefix(b"'").unwrap_or(rest);
        }
        _ => line.extend(rest.split_off_first().filter(|byte| !line.is_empty() || !byte.is_ascii_whitespace())),
    }
    Ok(())
}

/// Whether an `@` after `line` would be part of a versioned name, and so start no comment.
fn in_version(line: &[u8]) -> bool {
    line.last().is_some_and(|byte| !byte.is_ascii_whitespace())
}

/// A space that is not ASCII's would silently make another name of the one before it.
pub(super) fn in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '$') || !letter.is_ascii() && !letter.is_whitespace()
}

/// The name or number that starts `text`, perhaps in quotes, and what follows it.
pub(super) fn name(text: &str) -> Option<(Cow<'_, [u8]>, &str)> {
    if let Some((bytes, rest)) = string(text) {
        return (!bytes.is_empty() && !bytes.contains(&0)).then_some((bytes.into(), rest));
    }
    let (name, rest) = text.split_at(text.find(|letter| !in_name(letter)).unwrap_or(text.len()));
    (!name.is_empty()).then_some((name.as_bytes().into(), rest))
}

/// The label that starts a statement, and the rest.
pub(super) fn label(text: &str) -> Option<(Cow<'_, [u8]>, &str)> {
    let (name, rest) = name(text)?;
    let spaced = rest.trim_ascii_start();
    // In `b :lo12:x` the colon is an operator's.
    let after = spaced.strip_prefix(':').filter(|after| spaced.len() == rest.len() || !after.starts_with(in_name))?;
    Some((name, after.trim_ascii_start()))
}

/// A statement without its labels.
pub(super) fn after_labels(mut text: &str) -> &str {
    while let Some((_, rest)) = label(text) {
        text = rest;
    }
    text
}

/// A mnemonic or a directive's name, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|letter| !in_name(letter)).filter(|&end| end > 0).unwrap_or(text.len()));
    (word, rest.trim_ascii())
}
