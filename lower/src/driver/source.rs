//! A module's text in either format, as a stream of verified functions, each with its machine.

use super::{Diagnostic, Result};
use crate::ir::{Function, Module, Type, Value, Verifier, llvm, text};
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
    pub choice: &'a Choice,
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
