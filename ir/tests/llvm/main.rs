//! The reader of LLVM IR: what its output means, what shape it has, and what it refuses.

#![cfg(all(feature = "llvm", feature = "text", feature = "interpreter"))]

mod meaning;
mod refusals;
mod shape;

use tablature_ir::llvm::Reader;
use tablature_ir::{Function, Module, Rules, Type, Verifier, text};

const MEANINGS: &str = include_str!("meanings.ll");
const PRINTED: &str = include_str!("printed.ll");

/// Reads and verifies a module. A fault is its offset and its cause.
fn try_read(source: &[u8]) -> Result<(Module, Vec<Function>), (usize, String)> {
    let mut reader = Reader::new(source).map_err(|error| (error.offset(), error.to_string()))?;
    let narrow = reader.module().data_layout.is_some_and(|layout| reader.module().text(layout).starts_with(b"e-p:32"));
    let rules = Rules::new(if narrow { Type::I32 } else { Type::I64 });
    let (mut function, mut functions) = (Function::new(), Vec::new());
    while reader.next_function(&mut function).map_err(|error| (error.offset(), error.to_string()))? {
        Verifier::new().verify(&function, reader.module(), &rules).map_err(|error| {
            (error.at().map_or(reader.function_offset(), |value| reader.offset_of(value)), error.to_string())
        })?;
        functions.push(function.clone());
    }
    Ok((reader.into_module(), functions))
}

#[track_caller]
fn read(source: &str) -> (Module, Vec<Function>) {
    try_read(source.as_bytes()).unwrap_or_else(|(at, cause)| panic!("{cause}, at {:?}", source[at..].lines().next()))
}

/// A module as `.tir`.
#[track_caller]
fn print(source: &str) -> String {
    let (module, functions) = read(source);
    let bodies = functions.iter().map(|function| text::function(&module, function).to_string());
    text::header(&module).to_string() + &bodies.collect::<String>()
}
