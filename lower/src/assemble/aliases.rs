//! Tables of other ways to write an instruction, which rewrite its text until a row may take it.
//!
//! An alias is a pattern and its replacement:
//!
//! ```text
//! "bic|orn D, N, #I" => "and|orr D, N, #~(I)";
//! ```
//!
//! | Text | Meaning |
//! |---|---|
//! | `bic\|orn` | Any of these mnemonics. The replacement has as many, or one for all, or `=` for the same. |
//! | `D` | Any text up to the operand's end. If the letter comes again, so must the text. |
//! | `#I` | The same, with or without a `#`, unless it is a register, an address or a list. |
//! | `#0` | The same, if its value is that digit's. |
//! | `%I` | As `#I`, if it or its complement has at most 32 bits. |
//! | `Z` | All the rest, which may be nothing. |
//!
//! The aliases are tried once each, in order, on the instruction and on what the earlier ones made of it. So
//! `bic x0, x1, 15` is also spelt `and x0, x1, #~(15)`, and the assembler takes the first spelling that a row fits.

use super::Spelling;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A pattern and its replacement.
type Alias = (&'static str, &'static str);

/// One way to write an instruction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    /// In lower case.
    pub mnemonic: String,
    pub operands: String,
    /// Expressions that must be zero for this to be the same instruction.
    pub zeros: Vec<String>,
}

/// A target's aliases.
pub(crate) struct Aliases {
    /// Those that count only if no row of the same length takes the instruction as it is written.
    pub fallbacks: &'static [Alias],
    /// Those that are chosen over it. They are tried last.
    pub preferred: &'static [Alias],
    /// Whether an operand that starts with this word is no number.
    pub is_reserved: fn(&str) -> bool,
}

/// Declares `ALIASES`, from the fields of [`Aliases`].
macro_rules! aliases {
    (is_reserved: $is_reserved:expr; $($list:ident { $($pattern:literal => $replacement:literal;)* })*) => {
        pub(crate) static ALIASES: $crate::assemble::aliases::Aliases =
            $crate::assemble::aliases::Aliases { is_reserved: $is_reserved, $($list: &[$(($pattern, $replacement)),*]),* };
    };
}
pub(crate) use aliases;

impl Aliases {
    /// The ways to write an instruction, the best first.
    pub fn expand(&self, mnemonic: &str, operands: &str) -> Vec<Form> {
        let written = Form { mnemonic: mnemonic.into(), operands: operands.trim_ascii().into(), zeros: Vec::new() };
        let mut forms = Vec::from([written]);
        for (aliases, is_preferred) in [(self.fallbacks, false), (self.preferred, true)] {
            for &alias in aliases {
                let new: Vec<_> = forms.iter().filter_map(|form| self.rewrite(alias, form)).collect();
                let at = if is_preferred { 0 } else { forms.len() };
                forms.splice(at..at, new);
            }
        }
        forms
    }

    fn rewrite(&self, (pattern, replacement): Alias, form: &Form) -> Option<Form> {
        let (mnemonics, pattern) = pattern.split_once(' ').unwrap_or((pattern, ""));
        let choice = mnemonics.split('|').position(|mnemonic| mnemonic == form.mnemonic)?;
        let (mnemonics, replacement) = replacement.split_once(' ').unwrap_or((replacement, ""));
        let mnemonic = mnemonics.split('|').nth(choice).unwrap_or(mnemonics).replace('=', &form.mnemonic);

        let mut new = Form { mnemonic, operands: String::new(), zeros: form.zeros.clone() };
        let bound = self.bind(pattern, &form.operands, &mut new.zeros)?;
        for letter in replacement.chars() {
            match bound.iter().find(|(name, _)| *name == letter) {
                Some((_, text)) => new.operands.push_str(text),
                None => new.operands.push(letter),
            }
        }
        Some(new)
    }

    /// The text for each of a pattern's capital letters.
    fn bind<'a>(&self, pattern: &str, mut text: &'a str, zeros: &mut Vec<String>) -> Option<Vec<(char, &'a str)>> {
        let (mut bound, mut letters) = (Vec::<(char, &str)>::new(), pattern.chars().peekable());
        while let Some(mut letter) = letters.next() {
            let (is_number, is_word) = (matches!(letter, '#' | '%'), letter == '%');
            if !letter.is_ascii_alphanumeric() {
                text = text.trim_ascii_start();
            }
            if is_number {
                let word = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next()?;
                (!text.starts_with(['[', '{']) && !(self.is_reserved)(word)).then_some(())?;
                (letter, text) = (letters.next()?, text.strip_prefix('#').unwrap_or(text));
            }
            let taken = match letter {
                ' ' => continue,
                'Z' => core::mem::take(&mut text),
                _ if is_number || letter.is_ascii_uppercase() => take_operand(&mut text, letters.peek().copied())?,
                _ => {
                    text = text.strip_prefix([letter, letter.to_ascii_uppercase()])?;
                    continue;
                }
            };
            zeros.extend(is_word.then(|| format!("({taken}) < -0x100000000 || ({taken}) > 0xffffffff")));
            match bound.iter().find(|(name, _)| *name == letter) {
                _ if letter.is_ascii_digit() => zeros.push(format!("({taken}) - {letter}")),
                Some((_, before)) => before.eq_ignore_ascii_case(taken).then_some(())?,
                None => bound.push((letter, taken)),
            }
        }
        text.trim_ascii().is_empty().then_some(bound)
    }
}

/// Takes the text up to a comma, a closing bracket or `stop`, outside brackets and quotes. It must not be empty.
fn take_operand<'a>(text: &mut &'a str, stop: Option<char>) -> Option<&'a str> {
    let (mut depth, mut quoted, mut escaped) = (0usize, false, false);
    let end = text.find(|letter| {
        let is_end = depth == 0 && !quoted && (matches!(letter, ',' | ']' | '}') || Some(letter) == stop);
        match letter {
            _ if core::mem::take(&mut escaped) => {}
            '\\' => escaped = quoted,
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_end
    });
    let (operand, rest) = text.split_at(end.unwrap_or(text.len()));
    *text = rest;
    Some(operand.trim_ascii()).filter(|operand| !operand.is_empty())
}

impl Form {
    /// Its spelling with this mnemonic, for rows of this length if one is given.
    pub fn spelt(&self, mnemonic: &str, length: Option<usize>) -> Spelling {
        Spelling { text: format!("{mnemonic} {}", self.operands), length, zeros: self.zeros.clone() }
    }
}

/// The mnemonic that starts `text`, with any suffixes and in lower case, and the rest.
pub(crate) fn split_mnemonic(text: &str) -> (String, &str) {
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && !"._".contains(letter)).unwrap_or(text.len());
    (text[..end].to_ascii_lowercase(), text[end..].trim_ascii_start())
}

/// Whether `word` is in a list that spaces part.
pub(crate) fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}
