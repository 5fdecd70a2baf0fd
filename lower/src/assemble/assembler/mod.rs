//! From assembly text to an object.
//!
//! In goes GNU-style assembly; out come sections, symbols and relocations in an [`Object`]. The text is split into
//! statements once, and those are run from first to last, again and again, until no symbol moves. Each run takes the
//! values of later symbols from the one before. An instruction never shrinks after the second run, so two to five runs
//! do, and only the last one's first error counts. An instruction that names no symbol is looked up only once.

mod attributes;
mod data;
mod directives;
mod expression;
mod extension;
mod files;
mod frames;
pub(super) mod inline;
mod input;
mod install;
mod instruction;
mod lines;
mod macros;
mod pools;
mod registers;
mod relocations;
pub(super) mod scope;
mod sections;
mod source;
mod switching;
mod symbols;

#[allow(unused_imports, reason = "only some targets have directives of their own")]
pub(crate) use self::{
    data::leb128, expression::Value, extension::Directives, sections::Position, source::unquoted, symbols::Place,
};
pub use extension::Extension;
pub(crate) use files::no_files;

use super::{Assembler, Dialect, Error, Loader, Locator, Remarks, Site, Spellings, Unfinished, operands};
use crate::ir::Module;
use crate::output::{self, Object};
use crate::platform::{Format, Platform};
use crate::records::definitions::Definitions;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use files::Files;
use hashbrown::HashMap;
use input::Input;
use source::Statement;

/// The result of one statement.
pub(crate) type Result<T = (), E = String> = core::result::Result<T, E>;

/// Assembles `text` into `object`. Its symbols become those of `module`, and may be ones that the module declares.
///
/// The text can include no file, and its warnings are dropped. For those, see [`assemble_with`].
pub fn assemble(text: &[u8], module: &mut Module, object: &mut Object) -> Result<(), Error> {
    let unit = Unit::assemble(object.machine.assembler(), object.machine.features, text, false, Rc::default())?;
    unit.install(module, object, &mut install::names(module), None)
}

/// As [`assemble`], for a text that may include files and give warnings.
///
/// ```
/// use tablature_lower::output::{Object, Split};
/// use tablature_lower::{Machine, assemble, ir::Module};
///
/// let (mut module, mut object) = (Module::new(), Object::new(Machine::named("x86_64")?, Split::empty()));
/// let mut load = |name: &[u8]| match name {
///     b"old.inc" => Ok(br#".warning "use new.inc""#.to_vec()),
///     _ => Err("no such file".into()),
/// };
/// let remarks = assemble::assemble_with(br#".include "old.inc""#, &mut module, &mut object, &mut load)?;
/// assert_eq!(remarks.warnings[0].to_string(), "in old.inc:1: use new.inc");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn assemble_with(
    text: &[u8],
    module: &mut Module,
    object: &mut Object,
    load: &mut Loader<'_>,
) -> Result<Remarks, Error> {
    assemble_with_lines(text, module, object, load, None)
}

/// As [`assemble_with`]. With `locate`, text that has no debug information of its own gets a line table, as with `as -g`.
#[doc(hidden)]
pub fn assemble_with_lines<'a>(
    text: &[u8],
    module: &mut Module,
    object: &mut Object,
    load: &'a mut Loader<'a>,
    locate: Option<&'a Locator<'a>>,
) -> Result<Remarks, Error> {
    let mut files = Files::new(text, load);
    files.locator = locate;
    let unit =
        Unit::with_files(object.machine.assembler(), object.machine.features, text, false, Rc::default(), &mut files);
    let mut result = unit.and_then(|mut unit| {
        let mut names = install::names(module);
        unit.hide_aliases_of_imports(&names);
        unit.install(module, object, &mut names, None).and(Ok(unit.remarks))
    });
    files.locate(match &mut result {
        Ok(remarks) => &mut remarks.warnings,
        Err(error) => core::slice::from_mut(error),
    });
    result
}

/// Moves a module's own assembly into its object, and completes the inline assembly of the functions there. An object
/// that has either needs this before it is written. An error's offset is of no use.
pub fn finish(module: &mut Module, object: &mut Object) -> Result<(), Error> {
    let within = |place: &str, error: Error| Error { offset: 0, message: alloc::format!("in {place}: {error}") };
    if let Some(text) = module.assembly.take().map(|text| module.text(text).to_vec()) {
        let own = object.machine.assembler().for_module(object.machine.features);
        let usual = core::mem::replace(&mut object.machine.features, own);
        let outcome = assemble(&text, module, object);
        object.machine.features = usual;
        outcome.map_err(|error| within("module-level assembly", error))?;
    }
    let mut names = None;
    for (section, Unfinished { offset, features, text, inherited }) in
        core::mem::take(&mut object.unfinished).into_vec()
    {
        let (names, host) = (
            names.get_or_insert_with(|| install::names(module)),
            output::Place { section, offset: offset.into(), size: 0 },
        );
        let unit = Unit::assemble(object.machine.assembler(), features, &text, true, inherited.into());
        unit.and_then(|unit| unit.install(module, object, names, Some(host)))
            .map_err(|error| within("inline assembly", error))?;
    }
    Ok(())
}

/// From this run on, an instruction that names a symbol takes its longest form.
const PATIENT_RUNS: u32 = 24;
const MOST_RUNS: u32 = 48;

/// One text, as it is assembled.
pub(crate) struct Unit {
    platform: &'static Platform,
    format: &'static Format,
    /// Whether it is inline assembly, whose first section is a part of a function.
    is_inline: bool,
    dialect: &'static Dialect,
    /// Whether `format` and `dialect` are those of the platform's second mode.
    is_in_second_mode: bool,
    /// Counts from 1.
    run: u32,
    symbols: symbols::Symbols,
    sections: sections::Sections,
    instructions: instruction::Instructions,
    literals: pools::Literals,
    lengths: data::Lengths,

    // Each run starts the rest afresh.
    /// The offset in the text of the current statement.
    origin: usize,
    /// The dialect's own.
    state: u32,
    features: u32,
    /// The bytes of text that macros and their kin have made.
    expanded: usize,
    /// The register that each alias stands for.
    registers: HashMap<String, String>,
    /// As the last run left them.
    macros: macros::Macros,
    frames: frames::Frames,
    lines: lines::Lines,
    own_directives: Option<Box<dyn Directives>>,
    /// The encoded value of each of the target's build attributes that the text sets.
    pub(crate) build_attributes: BTreeMap<u32, Vec<u8>>,
    remarks: Remarks,
    first_error: Option<Error>,
}

impl Unit {
    fn assemble(
        assembler: Assembler,
        features: u32,
        text: &[u8],
        is_inline: bool,
        outer: Rc<Definitions>,
    ) -> Result<Self, Error> {
        Unit::with_files(assembler, features, text, is_inline, outer, &mut Files::new(text, &mut no_files))
    }

    fn with_files(
        assembler: Assembler,
        features: u32,
        text: &[u8],
        is_inline: bool,
        outer: Rc<Definitions>,
        files: &mut Files,
    ) -> Result<Self, Error> {
        let Assembler { platform, format, .. } = assembler;
        let dialect = platform.assembly;
        let statements: Rc<[Statement]> = source::split(text, dialect.comment, 0).into();
        let mut unit = Unit {
            platform,
            format,
            is_inline,
            dialect,
            is_in_second_mode: false,
            run: 0,
            symbols: symbols::Symbols::within(outer),
            macros: Default::default(),
            sections: Default::default(),
            instructions: Default::default(),
            literals: Default::default(),
            lengths: Default::default(),
            origin: 0,
            state: 0,
            features: 0,
            expanded: 0,
            registers: HashMap::new(),
            frames: Default::default(),
            lines: Default::default(),
            own_directives: None,
            build_attributes: BTreeMap::new(),
            remarks: Remarks::default(),
            first_error: None,
        };
        let mut before = Vec::new();
        while unit.run < MOST_RUNS {
            unit.restart(features);
            unit.run_through(Input::new(&statements, macros::Macros::within(unit.symbols.outer.clone()), files))?;
            let subsections_moved = unit.end_text();
            let now = unit.symbols.end_run(unit.run);
            if unit.run > 1 && now == before && !unit.instructions.moved && !subsections_moved {
                if is_inline && unit.is_in_second_mode != platform.mode_for(features).is_some() {
                    unit.note(Err("inline assembly must end in its function's instruction set".into()));
                }
                return match unit.first_error.take() {
                    Some(error) => Err(error),
                    None => unit.settle().map(|()| unit),
                };
            }
            // The first run put every subsection at 0, so the second saw wrong distances between them.
            if unit.run == 2 && unit.sections.all.iter().any(sections::Section::is_divided) {
                unit.instructions.forget_lengths();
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

    fn restart(&mut self, features: u32) {
        (self.run, self.origin, self.expanded) = (self.run + 1, 0, 0);
        self.set_mode(self.platform.mode_for(features).is_some());
        self.state = (self.dialect.extension.start)(features);
        self.features = if self.dialect.checks_features { features } else { u32::MAX };
        (self.literals.used, self.lengths.next) = (0, 0);
        (self.registers, self.lines, self.build_attributes, self.remarks, self.first_error) = Default::default();
        self.registers.extend(self.symbols.outer.modes.registers.clone());
        self.own_directives = (self.dialect.extension.directives)();
        self.symbols.restart();
        self.instructions.restart();
        self.restart_sections();
    }

    /// On a platform that has two modes, goes on in the first or the second.
    pub(crate) fn set_mode(&mut self, is_second: bool) {
        let Some(mode) = self.platform.mode(true) else { return };
        if core::mem::replace(&mut self.is_in_second_mode, is_second) != is_second {
            self.instructions.forget_rows();
        }
        self.dialect = self.platform.assembly_in(is_second);
        self.format = if is_second { &mode.format } else { &self.platform.format };
    }

    /// The same, at a place where an instruction of that mode may start.
    #[cfg(feature = "armv7")]
    pub(crate) fn change_mode(&mut self, is_second: bool) -> Result {
        if is_second != self.is_in_second_mode {
            self.align(self.platform.assembly_in(is_second).set.unit.ilog2() as u8, Some(0), u64::MAX)?;
        }
        self.set_mode(is_second);
        Ok(())
    }

    /// Keeps the run's first error.
    fn note(&mut self, result: Result) {
        if let Err(message) = result {
            self.first_error.get_or_insert(Error { offset: self.origin, message });
        }
    }

    /// Runs every statement. An error that no later run can mend is an `Err`.
    fn run_through(&mut self, mut input: Input) -> Result<(), Error> {
        while let Some(statement) = input.next() {
            self.origin = statement.origin;
            let result = self.statement(&statement.text, &mut input);
            self.note(result);
            self.check_expansion()
                .and(input.check_depth())
                .map_err(|message| Error { offset: self.origin, message })?;
        }
        if let Some(origin) = input.open_condition() {
            self.origin = origin;
            self.note(Err("`.if` has no `.endif`".into()));
        }
        self.macros = input.macros;
        Ok(())
    }

    /// Writes all that waits for the end of the text, and says whether a subsection has moved.
    fn end_text(&mut self) -> bool {
        self.sections.structure = None;
        let own = self.own_directives.take().map_or(Ok(()), |mut own| own.finish());
        let finished = own.and(self.flush_pools()).and((self.dialect.finish)(self.state).map_err(String::from));
        self.note(finished);
        let moved = self.join_subsections();
        for write in [Unit::pad_sections, Unit::write_frames, Unit::write_lines] {
            let result = write(self);
            self.note(result);
        }
        moved
    }

    fn statement(&mut self, mut text: &str, input: &mut Input) -> Result {
        if input.is_skipping() {
            let (word, rest) = source::first_word(source::after_labels(text));
            return self.condition_directive(&word.to_ascii_lowercase(), rest, input).unwrap_or(Ok(()));
        }
        while let Some((name, rest)) = source::label(text) {
            let defined = self.label(&name);
            self.note(defined);
            self.mark_label();
            text = rest;
        }
        if let Some((name, rest)) = source::name(text)
            && let Some(value) = rest.trim_ascii_start().strip_prefix('=')
        {
            let Some(formula) = value.strip_prefix('=') else { return self.assign(&name, value) };
            let id = self.symbols.named(&name, self.origin);
            return self.equate(id, formula, true);
        }
        let (word, rest) = source::first_word(text);
        let is_macro = input.macros.has(word);
        match word.as_bytes() {
            [] => Ok(()),
            _ if let (directive, register) = source::first_word(rest)
                && directive.eq_ignore_ascii_case(".req")
                && !register.is_empty() =>
            {
                self.name_register(word, register)
            }
            _ if is_macro => self.call_macro(word, rest, input),
            [b'.', ..] => self.directive(&word.to_ascii_lowercase(), rest, input),
            _ => {
                self.place_row();
                if let Some((file, line)) = input.files.locator.and_then(|locate| locate(self.origin)) {
                    self.place_implied_row(file, line);
                }
                let text = self.instruction_with_registers(text);
                self.instruction(&text)
            }
        }
    }
}
