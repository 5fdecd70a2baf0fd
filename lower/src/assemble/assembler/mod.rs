//! From assembly text to an object.
//!
//! In goes GNU-style assembly; out come sections, symbols and relocations in an [`Object`]. The text is split into
//! statements once, and those are run from first to last, again and again, until no symbol moves. Each run takes the
//! values of later symbols from the one before. An instruction never shrinks after the second run, so two to five runs
//! do, and only the last one's first error counts. An instruction that names no symbol is looked up only once.

mod directives;
mod expression;
mod frames;
pub(super) mod inline;
mod install;
mod instruction;
mod sections;
mod source;
mod symbols;

use super::{Dialect, Error, Site, Spellings, Unfinished, operands};
use crate::ir::Module;
use crate::output::{Object, Place};
use crate::platform::Platform;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use source::{Input, Statement};

/// The result of one statement.
type Result<T = (), E = String> = core::result::Result<T, E>;

/// Assembles `text` into `object`. Its symbols become those of `module`, and may be ones that the module declares.
pub fn assemble(text: &[u8], module: &mut Module, object: &mut Object) -> Result<(), Error> {
    let unit = Unit::assemble(object.machine.platform, object.machine.features, text, false)?;
    unit.install(module, object, &mut install::names(module), None)
}

/// Moves a module's own assembly into its object, and completes the inline assembly of the functions there. An object
/// that has either needs this before it is written. An error's offset is of no use.
pub fn finish(module: &mut Module, object: &mut Object) -> Result<(), Error> {
    let within = |place: &str, error: Error| Error { offset: 0, message: alloc::format!("in {place}: {error}") };
    if let Some(text) = module.assembly.take().map(|text| module.text(text).to_vec()) {
        assemble(&text, module, object).map_err(|error| within("module-level assembly", error))?;
    }
    let mut names = None;
    for (section, Unfinished { offset, features, text }) in core::mem::take(&mut object.unfinished).into_vec() {
        let (names, host) =
            (names.get_or_insert_with(|| install::names(module)), Place { section, offset: offset.into(), size: 0 });
        let unit = Unit::assemble(object.machine.platform, features, &text, true);
        unit.and_then(|unit| unit.install(module, object, names, Some(host)))
            .map_err(|error| within("inline assembly", error))?;
    }
    Ok(())
}

/// From this run on, an instruction that names a symbol takes its longest form.
const PATIENT_RUNS: u32 = 24;
const MOST_RUNS: u32 = 48;

/// One text, as it is assembled.
struct Unit {
    platform: &'static Platform,
    /// Whether it is inline assembly, whose first section is a part of a function.
    is_inline: bool,
    dialect: &'static Dialect,
    /// Counts from 1.
    run: u32,
    /// The offset in the text of the current statement.
    origin: usize,
    /// The dialect's own.
    state: u32,
    features: u32,
    symbols: symbols::Symbols,
    sections: sections::Sections,
    instructions: instruction::Instructions,
    frame: Option<frames::Frame>,
}

impl Unit {
    fn assemble(platform: &'static Platform, features: u32, text: &[u8], is_inline: bool) -> Result<Self, Error> {
        let dialect = platform.assembly;
        let statements = source::split(text, dialect.comment)?;
        let mut unit = Unit {
            platform,
            is_inline,
            dialect,
            run: 0,
            origin: 0,
            state: 0,
            features: 0,
            symbols: Default::default(),
            sections: Default::default(),
            instructions: Default::default(),
            frame: None,
        };
        let mut before = Vec::new();
        while unit.run < MOST_RUNS {
            (unit.run, unit.state) = (unit.run + 1, 0);
            unit.features = if dialect.checks_features { features } else { u32::MAX };
            let error = unit.run_through(&statements)?;
            let now = unit.symbols.definitions();
            if unit.run > 1 && now == before && !unit.instructions.moved {
                return match error {
                    Some(error) => Err(error),
                    None => unit.settle().map(|()| unit),
                };
            }
            before = now;
        }
        Err(Error {
            offset: 0,
            message:
                "the symbols' values never settle: they depend on each other, or on a chain of about 45 later ones"
                    .into(),
        })
    }

    /// Runs every statement, and gives the first error. One that no later run can mend is an `Err`.
    fn run_through(&mut self, statements: &Rc<[Statement]>) -> Result<Option<Error>, Error> {
        self.frame = None;
        self.symbols.restart();
        self.instructions.restart();
        self.restart_sections();
        let (mut input, mut first) = (Input::new(statements), None);
        let mut note =
            |offset, result: Result| first = first.take().or(result.err().map(|message| Error { offset, message }));
        while let Some(statement) = input.next()? {
            self.origin = statement.origin;
            note(self.origin, self.statement(&statement.text, &mut input));
        }
        note(self.origin, input.finish());
        note(self.origin, self.flush_pools());
        if self.frame.is_some() {
            note(self.origin, Err("`.cfi_startproc` has no `.cfi_endproc`".into()));
        }
        note(self.origin, (self.dialect.finish)(self.state).map_err(String::from));
        Ok(first)
    }

    fn statement(&mut self, mut text: &str, input: &mut Input) -> Result {
        while let Some((name, rest)) = source::label(text) {
            self.label(&name)?;
            text = rest;
        }
        if let Some((name, rest)) = source::name(text)
            && let Some(value) = rest.trim_ascii_start().strip_prefix('=').filter(|value| !value.starts_with('='))
        {
            return self.assign(&name, value);
        }
        let (word, rest) = source::first_word(text);
        match word.as_bytes() {
            [] => Ok(()),
            _ if input.is_macro(word) => input.expand(word, rest, self.origin),
            [b'.', ..] => self.directive(&word.to_ascii_lowercase(), rest, input),
            _ => self.instruction(text),
        }
    }
}
