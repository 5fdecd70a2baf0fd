//! Expressions, with GNU's operators and their precedence. Recursion is bounded by [`DEEPEST`].

use super::sections::Key;
use super::symbols::{Definition, Id, Place};
use super::{Result, Unit, source};
use crate::output::SectionKind;
use alloc::format;
use alloc::string::String;

const DEEPEST: u32 = 64;

/// `symbol - minus + offset`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub(crate) struct Value {
    pub symbol: Option<Id>,
    pub minus: Option<Id>,
    pub offset: i64,
}

impl Value {
    pub fn of(offset: i64) -> Value {
        Value { offset, ..Value::default() }
    }

    pub fn number(self) -> Option<i64> {
        (self.symbol.is_none() && self.minus.is_none()).then_some(self.offset)
    }
}

/// An expression's value, and how it was written.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub(super) struct Term {
    pub value: Value,
    /// As [`Site::operator`](super::Site::operator), or empty.
    pub operator: String,
    pub is_marked: bool,
    /// Whether it names a symbol or `.`, and so may have another value elsewhere.
    pub has_names: bool,
}

/// The binary operators, each before those that it starts with, and their precedence.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 20] = [
    ("||", 1), ("&&", 2), ("<<", 6), (">>", 6), ("==", 3), ("!=", 3), ("<>", 3), ("<=", 3), (">=", 3), ("<", 3),
    (">", 3), ("+", 4), ("-", 4), ("|", 5), ("&", 5), ("^", 5), ("!", 5), ("*", 6), ("/", 6), ("%", 6),
];

/// The value of a whole number in any of its notations. C's suffixes mean nothing.
pub(super) fn integer(text: &str) -> Option<u128> {
    let text = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    u128::from_str_radix(digits, radix).ok()
}

struct Parser<'a> {
    unit: &'a mut Unit,
    rest: &'a str,
    term: Term,
    /// How many brackets and signs are open.
    depth: u32,
    /// Whether the dialect's reserved words are no symbols here.
    reserves: bool,
}

impl Parser<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.trim_ascii_start().strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn binary(&mut self, least: u8) -> Result<Value> {
        let mut left = self.unary()?;
        let next =
            |rest: &str| OPERATORS.into_iter().find(|(operator, _)| rest.trim_ascii_start().starts_with(operator));
        // A `!` that ends an operand asks for write-back.
        while let Some((operator, precedence)) = next(self.rest).filter(|&(_, precedence)| precedence >= least)
            && !matches!(self.rest.trim_ascii().as_bytes(), [b'!'] | [b'!', b',', ..])
        {
            self.eat(operator);
            let right = self.binary(precedence + 1)?;
            left = self.unit.combine(left, operator, right)?;
        }
        Ok(left)
    }

    fn deeper(&self) -> Result<u32> {
        Some(self.depth + 1)
            .filter(|&depth| depth <= DEEPEST)
            .ok_or_else(|| "past a limit: expressions nest 64 deep".into())
    }

    /// The value that the text of an `.eqv` has here.
    fn formula(&mut self, text: &str) -> Result<Value> {
        self.unit.expanded += text.len() + 8;
        self.unit.check_expansion()?;
        let depth = self.deeper()?;
        Parser { unit: self.unit, rest: text, term: Term::default(), depth, reserves: false }.whole()
    }

    fn whole(&mut self) -> Result<Value> {
        let value = self.binary(0)?;
        let is_whole = self.rest.trim_ascii().is_empty() && self.term.operator.is_empty();
        if is_whole { Ok(value) } else { Err("`.eqv` takes one plain expression".into()) }
    }

    fn unary(&mut self) -> Result<Value> {
        self.rest = self.rest.trim_ascii_start();
        let Some(sign) = self.rest.bytes().next().filter(|sign| b"(+-~!".contains(sign)) else { return self.primary() };
        (self.rest, self.depth) = (&self.rest[1..], self.deeper()?);
        let reserves = self.reserves;
        self.reserves &= sign != b'(';
        let inner = if sign == b'(' { self.binary(0) } else { self.unary() }?;
        (self.depth, self.reserves) = (self.depth - 1, reserves);
        match sign {
            b'(' if !self.eat(")") => Err("`)` is missing".into()),
            b'(' => self.suffix().map(|()| inner),
            b'-' => self.unit.combine(Value::of(0), "-", inner),
            b'~' => self.unit.combine(inner, "^", Value::of(-1)),
            b'!' => self.unit.combine(inner, "==", Value::of(0)).map(|truth| Value::of(-truth.offset)),
            _ => Ok(inner),
        }
    }

    fn set_operator(&mut self, operator: String) -> Result {
        if !core::mem::replace(&mut self.term.operator, operator.to_ascii_lowercase()).is_empty() {
            return Err("an expression has at most one relocation operator".into());
        }
        Ok(())
    }

    /// Takes an operator such as `@got` or `(got)`, if one follows.
    fn suffix(&mut self) -> Result {
        let word = self.rest.get(1..).map_or("", |rest| source::first_word(rest).0);
        let is_register = self.rest.starts_with('(') && self.unit.dialect.registers.whole(word).is_some();
        let length = match self.rest.bytes().next() {
            Some(b'@') => word.len() + 1,
            Some(b'(') if self.rest[1 + word.len()..].starts_with(')') && !is_register => word.len() + 2,
            _ => return Ok(()),
        };
        let (operator, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.set_operator(format!("{{}}{operator}"))
    }

    fn primary(&mut self) -> Result<Value> {
        let (name, rest) = source::name(self.rest).ok_or_else(|| format!("expected a value, not `{}`", self.rest))?;
        let word = &self.rest[..self.rest.len() - rest.len()];
        let (symbols, origin) = (&mut self.unit.symbols, self.unit.origin);
        self.rest = rest;
        let id = match word.as_bytes() {
            [b'0'..=b'9', ..] if let Some(number) = integer(word) => {
                return u64::try_from(number)
                    .map(|number| Value::of(number as i64))
                    .map_err(|_| format!("`{word}` is too large"));
            }
            [b'0'..=b'9', .., way @ (b'b' | b'f')] if let Ok(number) = word[..word.len() - 1].parse() => symbols
                .numbered(number, *way == b'f', origin)
                .ok_or_else(|| format!("no label `{number}` comes before"))?,
            [b'0'..=b'9', ..] => return Err(format!("`{word}` is no number")),
            b"." => {
                self.term.has_names = true;
                return Ok(self.unit.location());
            }
            _ if self.reserves && (self.unit.dialect.is_reserved)(word) => return Err(format!("`{word}` is no value")),
            _ => symbols.named(&name, origin),
        };
        self.term.has_names = true;
        self.suffix()?;
        if let Some(text) = self.unit.symbols[id].formula.clone() {
            return self.formula(&text);
        }
        // These two exist before any directive names them.
        if matches!(word, ".data" | ".bss") {
            self.unit
                .section_named(Key::named(&name), if word == ".bss" { SectionKind::BSS } else { SectionKind::DATA });
        }
        self.unit.symbols[id].is_used = true;
        let symbol = &self.unit.symbols[id];
        Ok(match symbol.definition {
            Definition::Value(_) if symbol.weak_alias_of().is_some() => Value { symbol: Some(id), ..Value::default() },
            Definition::Value(value) => self.unit.add(value, Value::of(0)).unwrap_or(value),
            Definition::None if let (None, Some(section)) = (symbol.linkage, symbol.section) => {
                self.unit.value_at((section, 0))
            }
            Definition::Place(place) if symbol.varies => self.unit.value_at(place),
            _ => Value { symbol: Some(id), ..Value::default() },
        })
    }
}

impl Unit {
    /// The expression that starts an instruction's operand, and its length.
    pub(super) fn leading_term(&mut self, text: &str, reserves: bool) -> Result<(Term, usize)> {
        let mut parser = Parser { unit: self, rest: text, term: Term::default(), depth: 0, reserves };
        parser.term.is_marked = parser.eat("#");
        if parser.eat(":") {
            let (name, rest) = parser.rest.split_once(':').ok_or("a relocation operator ends with `:`")?;
            parser.rest = rest;
            parser.set_operator(format!(":{name}:{{}}"))?;
        }
        if parser.eat("%") {
            let (name, rest) = parser.rest.split_at(parser.rest.find('(').ok_or("a relocation operator has brackets")?);
            parser.set_operator(format!("%{name}({{}})"))?;
            parser.rest = &rest[1..];
            parser.term.value = parser.binary(0)?;
            parser.eat(")").then_some(()).ok_or("`)` is missing")?;
        } else {
            parser.term.value = parser.binary(0)?;
        }
        Ok((parser.term, text.len() - parser.rest.len()))
    }

    /// The expression that is all of `text`.
    pub(super) fn term(&mut self, text: &str) -> Result<Term> {
        let (term, length) = self.leading_term(text, false)?;
        match text[length..].trim_ascii() {
            "" => Ok(term),
            rest => Err(format!("expected the end of the expression, not `{rest}`")),
        }
    }

    pub(crate) fn value(&mut self, text: &str) -> Result<Value> {
        let term = self.term(text)?;
        if term.operator.is_empty() { Ok(term.value) } else { Err(format!("`{text}` cannot have an operator here")) }
    }

    pub(crate) fn number(&mut self, text: &str) -> Result<i64> {
        self.value(text)?.number().ok_or_else(|| format!("`{text}` is no constant"))
    }

    pub(super) fn count(&mut self, text: &str) -> Result<u64> {
        self.number(text)?.try_into().map_err(|_| format!("`{text}` is negative"))
    }

    /// The value of an operand that may be left out.
    pub(crate) fn optional(&mut self, list: &[&str], at: usize) -> Result<Option<i64>> {
        list.get(at).filter(|text| !text.is_empty()).map(|text| self.number(text)).transpose()
    }

    /// The value of `.`.
    pub(super) fn location(&self) -> Value {
        self.sections.structure.map_or_else(|| self.value_at(self.here()), Value::of)
    }

    /// Where a value points, if that is in one of the sections.
    pub(super) fn place_of(&self, value: Value) -> Option<Place> {
        let (section, offset) = self.symbols.place(value.symbol.filter(|_| value.minus.is_none())?)?;
        Some((section, offset.wrapping_add(value.offset)))
    }

    pub(crate) fn value_at(&self, (section, offset): Place) -> Value {
        Value { symbol: Some(self.sections.all[section].start), minus: None, offset }
    }

    /// A symbol's place, or a guess that keeps its alignment if this run has yet to come to it.
    fn likely_place(&self, id: Id) -> Option<Place> {
        let ((section, offset), run) = (self.symbols.place(id)?, self.symbols[id].run);
        let is_ahead = run != self.run && run != 0 && section == self.sections.current;
        Some((section, offset.wrapping_add(if is_ahead { self.instructions.drift & -8 } else { 0 })))
    }

    fn add(&self, left: Value, right: Value) -> Option<Value> {
        let (mut plus, mut minus) = ([left.symbol, right.symbol], [left.minus, right.minus]);
        let mut offset = left.offset.wrapping_add(right.offset);
        for (p, m) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if let [Some(to), Some(from)] = [plus[p], minus[m]].map(|id| id.and_then(|id| self.likely_place(id)))
                && to.0 == from.0
            {
                (plus[p], minus[m], offset) = (None, None, offset.wrapping_add(to.1.wrapping_sub(from.1)));
            } else if plus[p] == minus[m] {
                (plus[p], minus[m]) = (None, None);
            }
        }
        let one = |[first, second]: [Option<Id>; 2]| first.and(second).is_none().then_some(first.or(second));
        Some(Value { symbol: one(plus)?, minus: one(minus)?, offset })
    }

    fn combine(&mut self, left: Value, operator: &str, right: Value) -> Result<Value> {
        let unknown = || format!("`{operator}` needs values that are known before linking");
        match (operator, self.place_of(left), right.number()) {
            ("+", ..) => return self.add(left, right).ok_or_else(unknown),
            ("-", ..) => {
                let negated = Value { symbol: right.minus, minus: right.symbol, offset: right.offset.wrapping_neg() };
                return self.add(left, negated).ok_or_else(unknown);
            }
            ("==" | "!=" | "<>" | "<" | ">" | "<=" | ">=", ..) if left.symbol.and(right.symbol).is_some() => {
                return match self.combine(left, "-", right)?.number() {
                    Some(distance) => self.combine(Value::of(distance), operator, Value::of(0)),
                    None if matches!(operator, "==" | "!=" | "<>") => Ok(Value::of(-i64::from(operator != "=="))),
                    None => Err(unknown()),
                };
            }
            // An address can be rounded down once its section is as well aligned.
            ("&", Some((section, offset)), Some(mask @ -4096..0)) if mask.unsigned_abs().is_power_of_two() => {
                let align_log2 = &mut self.sections.all[section].align_log2;
                *align_log2 = (mask.trailing_zeros() as u8).max(*align_log2);
                return Ok(self.value_at((section, offset & mask)));
            }
            _ => {}
        }
        let (left, right) = left.number().zip(right.number()).ok_or_else(unknown)?;
        let amount = u32::try_from(right).unwrap_or(u32::MAX);
        Ok(Value::of(match operator {
            "/" | "%" if right == 0 => return Err("division by zero".into()),
            "*" => left.wrapping_mul(right),
            "/" => left.wrapping_div(right),
            "%" => left.wrapping_rem(right),
            "<<" => left.unbounded_shl(amount),
            ">>" => (left as u64).unbounded_shr(amount) as i64,
            "|" => left | right,
            "&" => left & right,
            "^" => left ^ right,
            "!" => left | !right,
            "&&" => (left != 0 && right != 0).into(),
            "||" => (left != 0 || right != 0).into(),
            "==" => -i64::from(left == right),
            "<" => -i64::from(left < right),
            ">" => -i64::from(left > right),
            "<=" => -i64::from(left <= right),
            ">=" => -i64::from(left >= right),
            _ => -i64::from(left != right),
        }))
    }
}
