//! Macros and repetition, which work on the text of statements.

use super::input::{Input, MOST_EXPANDED};
use super::source::{self, Statement, first_word, in_name};
use super::{Result, Unit};
use crate::records::definitions::{Definitions, MacroText, Modes};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell;
use hashbrown::HashMap;

const REPEATERS: [&str; 6] = [".rept", ".rep", ".irp", ".irpc", ".irep", ".irepc"];

struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    /// Whether it takes all the arguments that are left.
    is_variadic: bool,
}

struct Macro {
    parameters: Vec<Parameter>,
    by_name: HashMap<String, usize>,
    body: Vec<Statement>,
    calls: Cell<u32>,
}

#[derive(Default)]
pub(super) struct Macros {
    by_name: HashMap<String, Rc<Macro>>,
    /// How many calls there have been, and how many names `LOCAL` has made.
    calls: u32,
    locals: u32,
    /// Whether `.altmacro` holds.
    is_alternate: bool,
    /// What earlier texts have defined, and the names that have been looked up there or hide one there.
    outer: Rc<Definitions>,
    pub sought: BTreeSet<String>,
    /// Those that this text has defined or purged.
    pub changed: BTreeMap<String, Option<MacroText>>,
}

/// What ends an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separators {
    /// As in GNU as: any comma, or a blank between two operands outside brackets. These operators count as operands.
    CommasAndBlanks(&'static [u8]),
    /// A comma outside brackets.
    OuterCommas,
}

impl Macros {
    pub fn within(outer: Rc<Definitions>) -> Macros {
        let Modes { calls, locals, is_alternate, .. } = outer.modes;
        Macros { calls, locals, is_alternate, outer, ..Macros::default() }
    }

    pub fn modes(&self) -> Modes {
        Modes { calls: self.calls, locals: self.locals, is_alternate: self.is_alternate, ..Modes::default() }
    }

    /// Defines the macro that is inherited under a name, when that is first met.
    fn inherit(&mut self, name: &str) {
        if !self.outer.macros.is_empty()
            && let Some((name, Some((heading, body)))) =
                self.outer.clone().macros.get_key_value(&name.to_ascii_lowercase())
            && self.sought.insert(name.clone())
        {
            // It has been defined once already, and so has no error.
            _ = self.define(heading, body.iter().map(|text| Statement { text: (&**text).into(), origin: 0 }).collect());
        }
    }

    /// Defines a macro of the text's own, which hides an inherited one.
    fn define_own(&mut self, heading: &str, body: Vec<Statement>) -> Result {
        let (name, texts) = (first_word(heading).0.to_ascii_lowercase(), body.iter().map(|it| (*it.text).into()));
        self.changed.insert(name.clone(), Some((heading.into(), texts.collect())));
        self.sought.insert(name);
        self.define(heading, body)
    }

    pub fn has(&mut self, name: &str) -> bool {
        self.inherit(name);
        !self.by_name.is_empty() && self.by_name.contains_key(&name.to_ascii_lowercase())
    }

    /// Takes one argument and its separator off `rest`.
    fn argument<'a>(&self, rest: &mut &'a str, separators: Separators) -> &'a str {
        let (text, mut depth, mut end) = (rest.as_bytes(), 0usize, 0);
        let apart = if let Separators::CommasAndBlanks(apart) = separators { apart } else { b"" };
        let is_operator = |byte: &u8| b"+-*/&|^<>=!:".contains(byte) && !apart.contains(byte);
        while let Some(&byte) = text.get(end) {
            match byte {
                b'"' => {
                    end = source::string(&rest[end..]).map_or(text.len(), |(_, after)| text.len() - after.len()) - 1
                }
                b'<' if self.is_alternate && end == 0 => end = bracketed(rest).1 - 1,
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b',' if depth == 0 || separators != Separators::OuterCommas => break,
                b' ' | b'\t' if depth == 0 && separators != Separators::OuterCommas => {
                    let (before, after) = (&text[..end], text[end..].trim_ascii_start());
                    let is_string = self.is_alternate && (text[0] == b'<' || after.starts_with(b"<"));
                    let joins = before.last().is_some_and(|byte| is_operator(byte) || b"%~#".contains(byte))
                        || after.first().is_some_and(is_operator)
                        || after.starts_with(b"% ");
                    if is_string || !joins {
                        break;
                    }
                    end = text.len() - after.len() - 1;
                }
                _ => {}
            }
            end += 1;
        }
        let (argument, after) = (rest[..end].trim_ascii(), rest[end..].trim_ascii_start());
        *rest = after.strip_prefix(',').unwrap_or(after).trim_ascii_start();
        argument
    }

    fn define(&mut self, text: &str, body: Vec<Statement>) -> Result {
        let (name, rest) = first_word(text);
        let (mut rest, mut parameters) = (rest.trim_start_matches([',', ' ', '\t']), Vec::<Parameter>::new());
        while !rest.is_empty() {
            let (name, mut after) = first_word(rest);
            let mut qualifier = "";
            if let Some(qualified) = after.strip_prefix(':') {
                (qualifier, after) = first_word(qualified.trim_ascii_start());
            }
            let follows_variadic = parameters.last().is_some_and(|last| last.is_variadic);
            if !name.starts_with(in_name) || !["", "req", "vararg"].contains(&qualifier) || follows_variadic {
                return Err(format!("expected a macro's parameter, not `{rest}`"));
            }
            let mut default = "";
            rest = after.strip_prefix(['=', ',']).unwrap_or(after).trim_ascii_start();
            if after.starts_with('=') {
                default = without_quotes(self.argument(&mut rest, Separators::CommasAndBlanks(b"")));
            }
            let (is_required, is_variadic) = (qualifier == "req", qualifier == "vararg");
            parameters.push(Parameter { name: name.into(), default: default.into(), is_required, is_variadic });
        }
        let by_name: HashMap<_, _> = parameters.iter().enumerate().map(|(at, it)| (it.name.clone(), at)).collect();
        if by_name.len() < parameters.len() {
            return Err(format!("the macro `{name}` has two parameters of one name"));
        }
        let new = Macro { parameters, by_name, body, calls: Cell::new(0) };
        match self.by_name.insert(name.to_ascii_lowercase(), new.into()) {
            Some(_) => Err(format!("the macro `{name}` is defined twice")),
            None => Ok(()),
        }
    }

    /// Each parameter's argument, or `None` if there are too many.
    fn bind<'a>(&self, called: &Macro, mut rest: &'a str, separators: Separators) -> Option<Vec<&'a str>> {
        let (mut values, mut position) = (alloc::vec![""; called.parameters.len()], 0);
        while !rest.is_empty() {
            let (word, after) = rest.split_at(rest.find(|letter| !in_name(letter)).unwrap_or(rest.len()));
            let value = after.trim_ascii_start().strip_prefix('=').filter(|value| !value.starts_with('='));
            let mut at = position;
            match value.zip(called.by_name.get(word)) {
                Some((value, &named)) => (rest, at) = (value.trim_ascii_start(), named),
                None => position += 1,
            }
            let is_variadic = called.parameters.get(at).is_some_and(|parameter| parameter.is_variadic);
            match if is_variadic { core::mem::take(&mut rest) } else { self.argument(&mut rest, separators) } {
                "" => {}
                value => *values.get_mut(at)? = value,
            }
        }
        Some(values)
    }
}

fn without_quotes(text: &str) -> &str {
    if source::string(text).is_some_and(|(_, rest)| rest.is_empty()) { &text[1..text.len() - 1] } else { text }
}

/// The contents and the length of the `<string>` that starts `text`, in which `!` is the escape.
fn bracketed(text: &str) -> (String, usize) {
    let (mut contents, mut depth, mut letters) = (String::new(), 0, text.char_indices().skip(1));
    while let Some((at, letter)) = letters.next() {
        depth += i64::from(letter == '<') - i64::from(letter == '>');
        match letter {
            _ if depth < 0 => return (contents, at + 1),
            '!' => contents.extend(letters.next().map(|(_, letter)| letter)),
            _ => contents.push(letter),
        }
    }
    (contents, text.len())
}

/// One statement of a body, with values for the names that follow a backslash, and under `.altmacro` for bare ones too.
fn substituted<'a>(mut rest: &str, is_alternate: bool, value_of: &dyn Fn(&str) -> Option<&'a str>) -> String {
    let (mut text, mut is_quoted) = (String::new(), false);
    while let Some(start) = rest.find(|letter| letter == '\\' || is_alternate && (letter == '&' || in_name(letter)))
        && text.len() <= MOST_EXPANDED
    {
        text.push_str(&rest[..start]);
        let (mark, after) = rest[start..].split_at(rest[start..].starts_with(['\\', '&']).into());
        // An escaped quote is counted twice.
        let escapes = mark == "\\" && (text.len() - text.trim_end_matches('\\').len()) % 2 == 0;
        let quotes = rest[..start].matches('"').count() + usize::from(escapes && after.starts_with('"'));
        is_quoted ^= quotes % 2 == 1;
        let until = |ends: fn(char) -> bool| &after[..after.find(ends).unwrap_or(after.len())];
        let whole = if mark == "\\" && after.starts_with(['@', '+']) { &after[..1] } else { until(|it| !in_name(it)) };
        // Outside a string, `\name.4s` can only mean the parameter `name`, though GNU as wants `\name\().4s`.
        let stem = if mark == "\\" && !is_quoted {
            until(|letter| !in_name(letter) || matches!(letter, '.' | '$'))
        } else {
            whole
        };
        rest = match [whole, stem].into_iter().find_map(|name| Some((value_of(name)?, &after[name.len()..]))) {
            Some((value, after)) => {
                text.push_str(value);
                after.strip_prefix('&').filter(|_| is_alternate && mark != "\\").unwrap_or(after)
            }
            None if mark == "\\" && after.starts_with("()") => &after[2..],
            None => {
                text.extend([mark, whole]);
                &after[whole.len()..]
            }
        };
    }
    text + rest
}

impl Unit {
    pub(super) fn macro_directive(&mut self, name: &str, rest: &str, input: &mut Input) -> Option<Result> {
        Some(match name {
            ".macro" if !rest.is_empty() => {
                input.block(&[".macro"], ".endm").and_then(|body| input.macros.define_own(rest, body))
            }
            ".purgem" => super::operands(rest).into_iter().try_for_each(|name| {
                input.macros.inherit(name);
                input.macros.changed.insert(name.to_ascii_lowercase(), None);
                let removed = input.macros.by_name.remove(&name.to_ascii_lowercase());
                removed.map_or_else(|| self.warn(format!("`{name}` is no macro")), |_| Ok(()))
            }),
            ".exitm" => input.exit(),
            ".altmacro" | ".noaltmacro" => {
                input.macros.is_alternate = name == ".altmacro";
                Ok(())
            }
            ".endm" | ".endr" => Err(format!("`{name}` ends no block")),
            _ if REPEATERS.contains(&name) => {
                input.block(&REPEATERS, ".endr").and_then(|body| self.repeat_block(name, rest, body, input))
            }
            _ => return None,
        })
    }

    /// The text that an argument stands for.
    fn argument_text(&mut self, argument: &str, macros: &Macros) -> Result<String> {
        Ok(match argument.strip_prefix('%') {
            _ if !macros.is_alternate => without_quotes(argument).into(),
            Some(expression) if !(self.dialect.is_reserved)(expression) => self.number(expression)?.to_string(),
            _ if argument.starts_with('<') => {
                let (contents, length) = bracketed(argument);
                contents + &argument[length..]
            }
            _ => argument.into(),
        })
    }

    /// Appends the statements of a body, with values for its parameters. They keep their origins unless one is given.
    fn substitute<'a>(
        &mut self,
        body: &[Statement],
        macros: &Macros,
        value_of: &dyn Fn(&str) -> Option<&'a str>,
        origin: Option<usize>,
        out: &mut Vec<Statement>,
    ) -> Result {
        self.expanded += 1;
        for statement in body {
            let text = substituted(&statement.text, macros.is_alternate, value_of);
            let origin = origin.unwrap_or(statement.origin);
            self.expanded += text.len().max(statement.text.len()) + 8;
            self.check_expansion()?;
            // A quoted argument may hold several statements.
            if text.contains([';', '\'']) {
                let parts = source::split(text.as_bytes(), self.dialect.comment, 0);
                out.extend(parts.into_iter().map(|part| Statement { origin, ..part }));
            } else {
                out.push(Statement { text: text.trim_ascii().into(), origin });
            }
        }
        self.check_expansion()
    }

    fn repeat_block(&mut self, name: &str, rest: &str, body: Vec<Statement>, input: &mut Input) -> Result {
        if name.starts_with(".rep") {
            let (times, size) = (self.count(rest)?, body.iter().map(|it| it.text.len() as u64 + 8).sum::<u64>());
            self.expanded += times.max(1).saturating_mul(size).min(MOST_EXPANDED as u64 + 1) as usize;
            input.expand(body, times);
            return Ok(());
        }
        let (parameter, rest) = first_word(rest);
        let (mut rest, mut values) = (rest.strip_prefix(',').unwrap_or(rest).trim_ascii_start(), Vec::new());
        if name.ends_with('c') {
            let text = without_quotes(rest);
            let letters = text.chars().filter(|letter| text.len() < rest.len() || !letter.is_ascii_whitespace());
            values.extend(letters.map(String::from));
        } else {
            while !rest.is_empty() {
                let argument =
                    input.macros.argument(&mut rest, Separators::CommasAndBlanks(self.dialect.extension.starters));
                values.push(self.argument_text(argument, &input.macros)?);
            }
        }
        values.resize(values.len().max(1), String::new());
        let (calls, mut all) = (input.macros.calls.to_string(), Vec::new());
        for value in &values {
            let value_of =
                |name: &str| if name == "@" { Some(&*calls) } else { (name == parameter).then_some(&**value) };
            self.substitute(&body, &input.macros, &value_of, None, &mut all)?;
        }
        input.expand(all, 1);
        Ok(())
    }

    pub(super) fn call_macro(&mut self, name: &str, arguments: &str, input: &mut Input) -> Result {
        let macros = &mut input.macros;
        let called = macros.by_name[&name.to_ascii_lowercase()].clone();
        // Where GNU as would find too many arguments, an operand with blanks or commas in it is taken whole.
        let bound = [Separators::CommasAndBlanks(self.dialect.extension.starters), Separators::OuterCommas]
            .into_iter()
            .find_map(|separators| macros.bind(&called, arguments, separators))
            .ok_or_else(|| format!("too many arguments for the macro `{name}`"))?;
        let values = called.parameters.iter().zip(bound).map(|(parameter, argument)| match argument {
            "" if parameter.is_required => Err(format!("the macro `{name}` needs its argument `{}`", parameter.name)),
            "" => Ok(parameter.default.clone()),
            _ if parameter.is_variadic => Ok(argument.into()),
            _ => self.argument_text(argument, macros),
        });
        let values = values.collect::<Result<Vec<_>>>()?;
        self.expanded += values.iter().map(|value| value.len() + 1).sum::<usize>();

        let mut others =
            HashMap::<_, _>::from([("@", macros.calls.to_string()), ("+", called.calls.get().to_string())]);
        let mut body = &called.body[..];
        while let Some((word, names)) = body.first().map(|statement| first_word(&statement.text))
            && macros.is_alternate
            && word.eq_ignore_ascii_case("local")
        {
            for name in super::operands(names) {
                macros.locals += 1;
                others.insert(name, format!(".LL{:04x}", macros.locals));
            }
            self.expanded += names.len() + 8;
            body = &body[1..];
        }
        let value_of =
            |name: &str| called.by_name.get(name).map(|&at| &*values[at]).or_else(|| Some(others.get(name)?));
        let mut statements = Vec::new();
        self.substitute(body, macros, &value_of, Some(self.origin), &mut statements)?;
        macros.calls += 1;
        called.calls.set(called.calls.get() + 1);
        input.expand(statements, 1);
        Ok(())
    }
}
