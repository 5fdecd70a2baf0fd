//! Names for numbers, such as registers and conditions, written as one short string and searched when needed.

use core::fmt;

/// Names for consecutive numbers from 0, parted by spaces.
///
/// `x0..30` stands for 31 names, and `64:` sets the next name's number. A number may get several names: all are read,
/// and the first is printed.
///
/// ```
/// # use tablature_isa_macros::encodings::Names;
/// let names = Names("r0..12 sp lr pc 13: r13..15");
/// assert_eq!(names.of(13).unwrap().to_string(), "sp");
/// assert_eq!(names.find("R13, r1", |_| true), Some((13, 3)));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Names(pub &'static str);

/// Names that differ only in a number; a lone name has no digits.
#[derive(Clone, Copy)]
struct Run {
    first: u32,
    prefix: &'static str,
    digits: Option<(u32, u32)>,
    suffix: &'static str,
}

impl Run {
    /// How many names follow its first.
    fn more(&self) -> u32 {
        self.digits.map_or(0, |(low, high)| high - low)
    }

    fn name(self, offset: u32) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.digits {
            Some((low, _)) => write!(f, "{}{}{}", self.prefix, low + offset, self.suffix),
            None => f.write_str(self.prefix),
        })
    }
}

/// The decimal number that starts `text`, and the rest.
fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (digits.len() == 1 || !digits.starts_with('0')).then_some((digits.parse().ok()?, rest))
}

/// What follows `word` at the start of `text`, in any letter case.
pub(super) fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}

impl Names {
    fn runs(self) -> impl Iterator<Item = Run> {
        let mut next = 0;
        self.0.split_ascii_whitespace().filter_map(move |word| {
            if let Some((number, ":")) = leading_number(word) {
                next = number;
                return None;
            }
            let mut run = Run { first: next, prefix: word, digits: None, suffix: "" };
            if let Some(dots) = word.as_bytes().windows(2).position(|pair| pair == b"..") {
                run.prefix = word[..dots].trim_end_matches(|c: char| c.is_ascii_digit());
                let (low, (high, suffix)) =
                    (word[run.prefix.len()..dots].parse().ok()?, leading_number(&word[dots + 2..])?);
                (run.digits, run.suffix) = (Some((low, high)), suffix);
                next += high - low;
            }
            next += 1;
            Some(run)
        })
    }

    /// The first name of `number`.
    pub fn of(self, number: u32) -> Option<impl fmt::Display> {
        self.runs().find_map(|run| {
            number.checked_sub(run.first).filter(|&offset| offset <= run.more()).map(|offset| run.name(offset))
        })
    }

    /// Each name with its number, in the order written.
    #[doc(hidden)]
    pub fn all(self) -> impl Iterator<Item = (u32, impl fmt::Display)> {
        self.runs().flat_map(|run| (0..=run.more()).map(move |offset| (run.first + offset, run.name(offset))))
    }

    /// The number that `name` names.
    pub fn whole(self, name: &str) -> Option<u32> {
        self.find(name, |_| true).filter(|&(_, length)| length == name.len()).map(|(number, _)| number)
    }

    /// The number and length of the longest name that starts `text` and whose number is `wanted`.
    pub fn find(self, text: &str, wanted: impl Fn(u32) -> bool) -> Option<(u32, usize)> {
        let found = self.runs().filter_map(|run| {
            let (mut number, mut rest) = (run.first, after(text, run.prefix)?);
            if let Some((low, high)) = run.digits {
                let (digits, tail) = leading_number(rest).filter(|(digits, _)| (low..=high).contains(digits))?;
                (number, rest) = (number + digits - low, after(tail, run.suffix)?);
            }
            wanted(number).then_some((number, text.len() - rest.len()))
        });
        found.max_by_key(|&(_, length)| length)
    }
}
