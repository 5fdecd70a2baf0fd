//! Runs a program in the interpreter.

use super::source::Source;
use super::{Diagnostic, Options, Result};
use crate::ir::interpret::{self, CLibrary, Interpreter, Stream, VaList};
use crate::ir::{Function, Symbol, Value};
use std::vec::Vec;

/// Interprets a module's `main` with these arguments, the program's name first, and gives its exit status. What it
/// prints goes to `write`. The module may be for any target.
pub fn interpret(
    text: &[u8],
    options: &Options,
    arguments: &[&[u8]],
    write: &mut dyn FnMut(Stream, &[u8]),
) -> Result<i32> {
    let (mut source, mut function) = (Source::open(text, &options.choice)?, Function::new());
    let mut functions = Vec::new();
    while source.next(&mut function)?.is_some() {
        functions.push(core::mem::take(&mut function));
    }
    let platform = source.machine.platform;
    let mut settings = interpret::Options::new(platform.pointer);
    settings.va_list = VaList::new(platform.va_list.0, platform.va_list.1.into());
    let mut library = CLibrary::new(write);
    let interpreter = Interpreter::new(source.module(), &functions, settings, &mut library);
    interpreter.and_then(|mut interpreter| interpreter.run_main(arguments)).map_err(|error| {
        error.place.and_then(|place| find(text, options, place, &error)).unwrap_or_else(|| Diagnostic::new(None, error))
    })
}

/// Reads up to a function again, as a reader knows the places of its latest function only.
fn find(text: &[u8], options: &Options, (symbol, at): (Symbol, Value), error: &interpret::Error) -> Option<Diagnostic> {
    let (mut source, mut function) = (Source::open(text, &options.choice).ok()?, Function::new());
    while function.symbol != symbol {
        source.next(&mut function).ok()??;
    }
    Some(source.fault(&function, Some(at), error))
}
