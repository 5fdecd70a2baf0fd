//! From text to statements: comments, separators, names, strings, macros, repetition and conditions.

use super::{Error, Result, operands};
use alloc::borrow::Cow;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Write;
use hashbrown::HashMap;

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
            return b"b\x08f\x0cn\nr\rt\t\\\\\"\"''".chunks(2).find(|pair| pair[0] == letter).map(|pair| pair[1]);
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

/// The statements of a text, without comments and with numbers for character constants.
pub(super) fn split(text: &[u8], comment: &str) -> Result<Rc<[Statement]>, Error> {
    let (mut statements, mut line, mut origin) = (Vec::new(), Vec::new(), 0);
    let mut rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    loop {
        let offset = text.len() - rest.len();
        let unended = |what: &str| Error { offset, message: format!("this {what} does not end") };
        let until = |end: &[u8]| rest.windows(end.len()).skip(end.len()).position(|found| found == end);
        origin = if line.is_empty() { offset } else { origin };
        match rest {
            [] | [b'\n' | b'\r' | b';', ..] => {
                let mut clean = String::new();
                for chunk in line.trim_ascii().utf8_chunks() {
                    clean.push_str(chunk.valid());
                    chunk.invalid().iter().for_each(|byte| _ = write!(clean, "\\{byte:03o}"));
                }
                statements.extend((!clean.is_empty()).then(|| Statement { text: clean.into(), origin }));
                line.clear();
                if rest.split_off_first().is_none() {
                    return Ok(statements.into());
                }
            }
            [b'/', b'*', ..] => {
                rest = &rest[until(b"*/").ok_or_else(|| unended("comment"))? + 4..];
                line.extend((!line.is_empty()).then_some(b' '));
            }
            [b'\\', _, ..] if !matches!(rest[1], b'\n' | b'\r') => line.extend(rest.split_off(..2).unwrap_or_default()),
            _ if rest.starts_with(b"//")
                || rest.starts_with(comment.as_bytes())
                || line.is_empty() && rest[0] == b'#' =>
            {
                rest = &rest[rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()..];
            }
            [b'"', ..] => {
                // A name may hold a line break. In data, that is more likely a forgotten quote.
                let has = |word: &[u8]| line.windows(word.len()).take(100).any(|it| it.eq_ignore_ascii_case(word));
                let (mut end, goes_on) = (1, |byte: &&u8| **byte != b'\n' || !has(b".asci") && !has(b".string"));
                while *rest.get(end).filter(goes_on).ok_or_else(|| unended("string"))? != b'"' {
                    end += 1 + usize::from(rest[end] == b'\\');
                }
                line.extend(rest.split_off(..=end).unwrap_or_default());
            }
            [b'\'', after @ ..] => {
                rest = after;
                line.extend(character(&mut rest).ok_or_else(|| unended("character"))?.to_string().bytes());
                rest = rest.strip_prefix(b"'").unwrap_or(rest);
            }
            [byte, after @ ..] => {
                line.extend((!line.is_empty() || !byte.is_ascii_whitespace()).then_some(byte));
                rest = after;
            }
        }
    }
}

/// A space that is not ASCII's would silently make another name of the one before it.
fn in_name(letter: char) -> bool {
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

/// A mnemonic or a directive's name, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|letter| !in_name(letter)).filter(|&end| end > 0).unwrap_or(text.len()));
    (word, rest.trim_ascii())
}

/// The parts of a list that commas part, or else spaces.
fn list(text: &str) -> Vec<&str> {
    let parts = operands(text);
    if parts.len() == 1 && !text.contains(['"', '(', '[', '+', '-', '*']) {
        text.split_ascii_whitespace().collect()
    } else {
        parts
    }
}

struct Macro {
    /// Each parameter's name and default.
    parameters: Vec<(String, String)>,
    /// Whether the last takes all the arguments that are left.
    is_variadic: bool,
    body: Vec<Statement>,
}

/// The most bytes that macros and repetition may make.
const MOST_EXPANDED: usize = 16 << 20;
const DEEPEST: usize = 100;

/// The statements that are still to be run.
pub(super) struct Input {
    /// The text and the expansions within it, each with the index of its next statement.
    frames: Vec<(Rc<[Statement]>, usize)>,
    macros: HashMap<String, Rc<Macro>>,
    calls: u32,
    expanded: usize,
    open_conditions: u32,
}

impl Input {
    pub fn new(statements: &Rc<[Statement]>) -> Input {
        Input {
            frames: [(statements.clone(), 0)].into(),
            macros: HashMap::new(),
            calls: 0,
            expanded: 0,
            open_conditions: 0,
        }
    }

    pub fn next(&mut self) -> Result<Option<Statement>, Error> {
        if self.expanded > MOST_EXPANDED || self.frames.len() > DEEPEST {
            let offset = self.frames[0].0[self.frames[0].1 - 1].origin;
            return Err(Error { offset, message: "past a limit: macros make 16 MB of text, and nest 100 deep".into() });
        }
        while let Some((statements, at)) = self.frames.last_mut() {
            if let Some(statement) = statements.get(*at) {
                *at += 1;
                return Ok(Some(statement.clone()));
            }
            self.frames.pop();
        }
        Ok(None)
    }

    pub fn finish(&self) -> Result {
        if self.open_conditions == 0 { Ok(()) } else { Err("`.if` has no `.endif`".into()) }
    }

    /// Takes the statements up to one of `ends` that is in no inner block, and gives them and that one. The last of
    /// `ends` closes a block, and a directive that starts as one of `opens` opens one.
    fn block(&mut self, opens: &[&str], ends: &[&str]) -> Result<(Vec<Statement>, Rc<str>)> {
        let (close, mut depth) = (ends[ends.len() - 1], 0);
        let Some((statements, at)) = self.frames.last_mut() else { return Err(format!("`{close}` is missing")) };
        for (length, statement) in statements[*at..].iter().enumerate() {
            let mut text = &*statement.text;
            while let Some((_, rest)) = label(text) {
                text = rest;
            }
            let word = first_word(text).0.to_ascii_lowercase();
            if depth == 0 && ends.contains(&&*word) {
                let body = statements[*at..][..length].to_vec();
                *at += length + 1;
                self.expanded += length;
                return Ok((body, text.into()));
            }
            depth += i64::from(opens.iter().any(|open| word.starts_with(open))) - i64::from(word == close);
        }
        *at = statements.len();
        Err(format!("`{close}` is missing"))
    }

    /// Enters a branch of a condition, or skips it. Gives the condition of an `.elseif` that the skip ends at.
    pub fn branch(&mut self, holds: bool) -> Result<Option<String>> {
        if !holds {
            let end = self.block(&[".if"], &[".else", ".elseif", ".endif"])?.1;
            match first_word(&end) {
                (word, condition) if word.eq_ignore_ascii_case(".elseif") => return Ok(Some(condition.into())),
                (word, _) if word.eq_ignore_ascii_case(".endif") => return Ok(None),
                _ => {}
            }
        }
        self.open_conditions += 1;
        Ok(None)
    }

    /// Leaves the branch that was taken, at the directive `name`.
    pub fn end_branch(&mut self, name: &str) -> Result {
        self.open_conditions = self.open_conditions.checked_sub(1).ok_or_else(|| format!("`{name}` has no `.if`"))?;
        if name == ".endif" { Ok(()) } else { self.block(&[".if"], &[".endif"]).map(drop) }
    }

    /// Appends `body`, with values for the names that follow a backslash.
    fn substitute(
        &mut self,
        body: &[Statement],
        values: &[(&str, &str)],
        origin: Option<usize>,
        out: &mut Vec<Statement>,
    ) {
        self.expanded += 1;
        for statement in body {
            let mut parts = statement.text.split('\\');
            let mut text = String::from(parts.next().unwrap_or(""));
            for part in parts.take_while(|_| self.expanded <= MOST_EXPANDED) {
                let end =
                    part.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(part.len());
                let name = if part.starts_with('@') { "@" } else { &part[..end] };
                match values.iter().find(|&&(known, _)| known == name) {
                    _ if text.len() > MOST_EXPANDED => break,
                    Some((_, value)) => text.extend([value, &part[name.len()..]]),
                    None if part.starts_with("()") => text.push_str(&part[2..]),
                    None => text.extend(["\\", part]),
                }
            }
            self.expanded += text.len() + 8;
            out.push(Statement { text: text.trim_ascii().into(), origin: origin.unwrap_or(statement.origin) });
        }
    }

    /// Runs the block up to `.endr` once for each value, which `\name` stands for.
    pub fn repeat<'a>(&mut self, name: &str, mut values: impl Iterator<Item = &'a str>) -> Result {
        let (body, mut all) = (self.block(&[".rept", ".irp"], &[".endr"])?.0, Vec::new());
        while let Some(value) = values.next().filter(|_| self.expanded <= MOST_EXPANDED) {
            self.substitute(&body, &[(name, value)], None, &mut all);
        }
        self.frames.push((all.into(), 0));
        Ok(())
    }

    pub fn repeat_over_list(&mut self, text: &str) -> Result {
        let (name, values) = first_word(text);
        self.repeat(name, list(values.trim_start_matches(',')).into_iter())
    }

    /// Takes the block up to `.endm` as a macro, given the rest of its first line.
    pub fn define(&mut self, text: &str) -> Result {
        let (body, (name, parameters)) = (self.block(&[".macro"], &[".endm"])?.0, first_word(text));
        let words = parameters.split([',', ' ', '\t']).filter(|word| !word.is_empty());
        let parameters =
            words.map(|word| (first_word(word).0.into(), word.split_once('=').unwrap_or_default().1.into()));
        let new = Macro { parameters: parameters.collect(), is_variadic: text.ends_with(":vararg"), body };
        match self.macros.insert(name.to_ascii_lowercase(), new.into()) {
            Some(_) => Err(format!("the macro `{name}` is defined twice")),
            None => Ok(()),
        }
    }

    pub fn forget(&mut self, name: &str) -> Result {
        self.macros.remove(&name.to_ascii_lowercase()).map(drop).ok_or_else(|| format!("`{name}` is no macro"))
    }

    pub fn is_macro(&self, name: &str) -> bool {
        !self.macros.is_empty() && self.macros.contains_key(&name.to_ascii_lowercase())
    }

    pub fn expand(&mut self, name: &str, arguments: &str, origin: usize) -> Result {
        let called = self.macros[&name.to_ascii_lowercase()].clone();
        let mut values: Vec<_> = called.parameters.iter().map(|(name, default)| (&**name, &**default)).collect();
        let arguments = list(arguments);
        let rest = arguments.get(values.len().saturating_sub(1)..).unwrap_or_default().join(", ");
        for (at, &argument) in arguments.iter().enumerate().filter(|(_, argument)| !argument.is_empty()) {
            let named = argument.split_once('=').and_then(|(name, value)| {
                Some((values.iter().position(|&(known, _)| known == name.trim_ascii())?, value))
            });
            let (at, value) = named.unwrap_or((at, argument));
            if called.is_variadic && at + 1 == values.len() {
                values[at].1 = &rest;
                break;
            }
            let unquoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
            values.get_mut(at).ok_or_else(|| format!("too many arguments for the macro `{name}`"))?.1 =
                unquoted.unwrap_or(value);
        }
        let (calls, mut body) = (self.calls.to_string(), Vec::new());
        values.push(("@", &calls));
        self.substitute(&called.body, &values, Some(origin), &mut body);
        self.calls += 1;
        self.frames.push((body.into(), 0));
        Ok(())
    }
}
