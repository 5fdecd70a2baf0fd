//! A module's text in either format, as a stream of verified functions, each with its machine.

use super::{Diagnostic, Result};
use crate::ir::{Function, Module, Text, Type, Value, Verifier, llvm, text};
use crate::platform::{Choice, Machine};
use core::fmt;
use std::boxed::Box;
use std::string::String;
use std::vec::Vec;

enum Reader<'a> {
    Llvm(llvm::Reader<'a>),
    Own(Box<text::Reader<'a>>),
}

/// The two readers have the same methods, and so have their errors.
macro_rules! either {
    ($reader:expr, $name:ident => $body:expr) => {
        match $reader {
            Reader::Llvm($name) => $body,
            Reader::Own($name) => $body,
        }
    };
}

macro_rules! placed {
    ($outcome:expr) => {
        $outcome.map_err(|error| Diagnostic::within(error.function(), error.offset(), &error))
    };
}

pub(super) struct Source<'a> {
    text: &'a [u8],
    reader: Reader<'a>,
    choice: &'a Choice,
    verifier: Verifier,
    /// The module's machine.
    pub machine: Machine,
}

/// The lines that are neither blank nor comments, each with its offset.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let body = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let lines = body.split(|&byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let lines = lines.filter(|line| !matches!(line, [] | [b';', ..]));
    lines.map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

/// The offset of the first mention of a name.
fn find(text: &[u8], name: &str) -> Option<usize> {
    let within = |line: &[u8]| (0..line.len()).find(|&at| line[at..].starts_with(name.as_bytes()));
    lines(text).find_map(|(at, line)| Some(at + within(line)?))
}

impl<'a> Source<'a> {
    #[inline(never)]
    pub fn open(text: &'a [u8], choice: &'a Choice) -> Result<Source<'a>> {
        let is_own = lines(text).next().is_some_and(|(_, line)| matches!(line, [b't', b'i', b'r', b' ' | b'\t', ..]));
        let read = |machine: Option<Machine>| -> Result<Reader<'a>> {
            Ok(match machine.map(|machine| machine.platform) {
                platform if is_own => {
                    let pointer = platform.map_or(Type::I64, |platform| platform.pointer);
                    Reader::Own(Box::new(placed!(text::Reader::with_pointer(text, pointer))?))
                }
                Some(platform) => Reader::Llvm(placed!(llvm::Reader::with_layout(text, platform.data_layout))?),
                None => Reader::Llvm(placed!(llvm::Reader::new(text))?),
            })
        };
        let mut reader = read(None)?;
        let module = either!(&reader, reader => reader.module());
        let machine = choice.machine(module).map_err(|error| {
            // The text is at fault only if the user's own choice is sound.
            let culprit = choice.machine(&Module::new()).ok().and_then(|_| error.culprit());
            Diagnostic::new(culprit.and_then(|name| find(text, name)), error)
        })?;
        // How a text is read depends on the target, which the text itself may name.
        if if is_own { machine.platform.pointer != Type::I64 } else { module.data_layout.is_none() } {
            reader = read(Some(machine))?;
        }
        Ok(Source { text, reader, choice, verifier: Verifier::new(), machine })
    }

    pub fn module(&self) -> &Module {
        either!(&self.reader, reader => reader.module())
    }

    pub fn module_mut(&mut self) -> &mut Module {
        either!(&mut self.reader, reader => reader.module_mut())
    }

    pub fn into_module(self) -> Module {
        either!(self.reader, reader => reader.into_module())
    }

    /// Reads and verifies the next function, and gives its machine.
    #[inline(never)]
    pub fn next(&mut self, function: &mut Function) -> Result<Option<Machine>> {
        if !either!(&mut self.reader, reader => placed!(reader.next_function(function))?) {
            return Ok(None);
        }
        let module = either!(&self.reader, reader => reader.module());
        let machine = self.choice.machine_for(&self.machine, module, function);
        let machine = machine.map_err(|error| self.fault(function, None, &error))?;
        let verified = machine.verify(&mut self.verifier, function, module);
        verified.map(|()| Some(machine)).map_err(|error| self.fault(function, error.at(), &error))
    }

    /// What the module asks for and does not get, though its code may well serve.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let lacking = |model| {
            let model = self.module().text(model).escape_ascii();
            let place =
                find(self.text, if let Reader::Llvm(_) = self.reader { "!\"Code Model\"" } else { "codemodel" });
            Diagnostic::new(
                place,
                format_args!("the code model `{model}` is not supported; this code is for the small one"),
            )
        };
        self.module().code_model.map(lacking).into_iter().collect()
    }

    /// Makes the module name its machine, as far as the user has chosen that.
    pub fn record_choice(&mut self) -> Result<()> {
        let (Source { choice, machine, .. }, names) = (&*self, self.chosen_names(&self.machine)?);
        let (pic, triple) = (choice.pic, machine.triple.name());
        self.module_mut().pic = pic.or(self.module().pic.map(|_| self.machine.pic));
        if let Some(names) = names {
            let [cpu, features] = names.map(|name| self.add_text(&name));
            let triple = self.add_text(triple)?;
            let module = self.module_mut();
            (module.triple, module.cpu, module.features) =
                (triple, cpu?, features?.filter(|&it| !module.text(it).is_empty()));
        }
        Ok(())
    }

    /// The same for a function that has a machine of its own.
    pub fn record_own_choice(&mut self, function: &mut Function, machine: &Machine) -> Result<()> {
        if function.cpu.or(function.features).is_some()
            && let Some([cpu, features]) = self.chosen_names(machine)?
        {
            (function.cpu, function.features) = (self.add_text(&cpu)?, self.add_text(&features)?);
        }
        Ok(())
    }

    /// A machine's CPU and feature list, if the user has had a say in them.
    fn chosen_names(&self, machine: &Machine) -> Result<Option<[String; 2]>> {
        let Choice { triple, cpu, features, .. } = self.choice;
        let list = triple.as_ref().or(cpu.as_ref()).or(features.as_ref()).map(|_| self.choice.feature_list(machine));
        Ok(list.transpose().map_err(|error| Diagnostic::new(None, error))?.map(|list| [machine.cpu.into(), list]))
    }

    fn add_text(&mut self, text: &str) -> Result<Option<Text>> {
        self.module_mut().add_text(text).map(Some).map_err(|error| Diagnostic::new(None, error))
    }

    /// An error of the function read last.
    pub fn fault(&self, function: &Function, at: Option<Value>, cause: &dyn fmt::Display) -> Diagnostic {
        let offset = either!(&self.reader, reader => at.map_or(reader.function_offset(), |at| reader.offset_of(at)));
        Diagnostic::within(Some(&String::from_utf8_lossy(self.module().name(function.symbol))), offset, cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_triple_is_placed_among_bytes_that_are_no_text() {
        let text = b"source_filename = \"\xff\xff\xff\" target triple = \"z80\"";
        let error = Source::open(text, &Choice::default()).err().unwrap();
        assert_eq!(error.offset, Some(text.len() - 4));
    }
}
