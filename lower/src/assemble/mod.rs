//! The assembler and the disassembler, for every target whose rows have assembly text.
//!
//! In goes GNU-style assembly; out come sections, symbols and relocations in an [`Object`]. The text is split into
//! statements once, and those are run from first to last, again and again, until no symbol moves. Each run takes the
//! values of later symbols from the one before. An instruction never shrinks after the second run, so two to five runs
//! do, and only the last one's first error counts. An instruction that names no symbol is looked up only once.

mod dialect;
mod directives;
mod disassemble;
mod expression;
mod frames;
mod install;
mod instruction;
#[cfg(feature = "listing")]
mod listing;
mod print;
mod sections;
mod source;
mod symbols;

pub use dialect::{Dialect, Patch, Set, Site, Spellings, operands};
pub use disassemble::{Line, disassemble};
#[cfg(feature = "listing")]
pub use listing::list_object;
pub use print::Style;

use crate::ir::Module;
use crate::output::Object;
use crate::platform::Machine;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use source::{Input, Statement};

/// What is wrong with assembly text, and where.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    offset: usize,
    message: String,
}

impl Error {
    /// The offset in the text of the statement at fault.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}

/// The result of one statement.
type Result<T = (), E = String> = core::result::Result<T, E>;

/// Assembles `text` into `object`. Its symbols become those of `module`, and may be ones that the module declares.
pub fn assemble(text: &[u8], module: &mut Module, object: &mut Object) -> Result<(), Error> {
    let machine = object.machine;
    let unit = Unit::assemble(&machine, text, 0)?;
    unit.install(module, object, &mut install::names(module), None)
}

/// From this run on, an instruction that names a symbol takes its longest form.
const PATIENT_RUNS: u32 = 24;
const MOST_RUNS: u32 = 48;

/// One text, as it is assembled.
struct Unit<'a> {
    machine: &'a Machine,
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

impl<'a> Unit<'a> {
    /// The finished unit. `state` is the dialect's at the start.
    fn assemble(machine: &'a Machine, text: &[u8], state: u32) -> Result<Self, Error> {
        let dialect = machine.platform.assembly;
        let statements = source::split(text, dialect.comment)?;
        let mut unit = Unit {
            machine,
            dialect,
            run: 0,
            origin: 0,
            state,
            features: 0,
            symbols: Default::default(),
            sections: Default::default(),
            instructions: Default::default(),
            frame: None,
        };
        let mut before = Vec::new();
        while unit.run < MOST_RUNS {
            (unit.run, unit.state) = (unit.run + 1, state);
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
        Err(Error { offset: 0, message: "the symbols' values depend on each other, and never settle".into() })
    }

    /// Runs every statement, and gives the first error. One that no later run can mend is an `Err`.
    fn run_through(&mut self, statements: &Rc<[Statement]>) -> Result<Option<Error>, Error> {
        self.features = if self.dialect.checks_features { self.machine.features } else { u32::MAX };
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
