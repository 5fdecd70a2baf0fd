//! Reads LLVM's textual IR, as Clang and rustc write it.
//!
//! [`Reader::new`] goes over the text once. It builds the [`Module`] and steps over function bodies at `memchr` speed,
//! because the attribute groups, declarations and metadata that a body needs stand after it.
//! [`Reader::next_function`] then parses each body once, straight from the bytes into a reused [`Function`].
//!
//! Aggregate values become one value for each scalar member, `getelementptr` becomes arithmetic, and generic
//! intrinsics become opcodes or calls of C functions. The reader checks names and operand types; the verifier does the
//! rest. Time and memory are linear in the text.
//!
//! ```
//! use tablature_ir::{Function, llvm::Reader};
//!
//! let mut reader = Reader::new(b"define i32 @twice(i32 %x) { %y = add i32 %x, %x ret i32 %y }")?;
//! let mut function = Function::new();
//! while reader.next_function(&mut function)? {
//!     assert_eq!(reader.module().name(function.symbol), b"twice");
//! }
//! # Ok::<(), tablature_ir::ReadError>(())
//! ```

#[macro_use]
mod keywords;

mod addresses;
mod aggregates;
mod assembly;
mod attributes;
mod body;
mod build;
mod builtins;
mod calls;
mod constrained;
mod cursor;
mod data;
mod debug;
mod error;
mod exceptions;
mod expand;
mod globals;
mod headers;
mod instructions;
mod intrinsics;
mod items;
mod layout;
mod library;
mod lists;
mod literals;
mod locals;
mod memory;
mod metadata;
mod module_flags;
mod operands;
mod phis;
mod profiling;
mod quick;
mod sizes;
mod slots;
mod substitutes;
mod terminators;
mod types;
mod vectors;

use crate::{Function, Module, ReadError, Value};
use alloc::{boxed::Box, string::String};
use cursor::Cursor;
use error::Result;

/// How deep types and constants may nest.
const MAX_DEPTH: u32 = 200;

/// A module of LLVM IR, being read.
pub struct Reader<'a>(Box<Parser<'a>>);

/// The state of a read. Each file of this folder adds the methods of its part of the grammar.
struct Parser<'a> {
    src: Cursor<'a>,
    module: Module,
    /// The caller's function, while a body is read.
    f: Function,
    types: types::Types<'a>,
    globals: globals::Globals<'a>,
    groups: metadata::Numbered<attributes::Group<'a>>,
    /// Where each numbered metadata node starts, and what it has become.
    nodes: metadata::Numbered<(u32, debug::Known)>,
    debug: debug::Debug,
    body: body::Body<'a>,
    /// How many definitions have been handed on.
    done: usize,
    depth: u32,
}

impl<'a> Reader<'a> {
    /// Reads all but the function bodies. Text that states no data layout gets the usual one of 64-bit targets.
    pub fn new(text: &'a [u8]) -> Result<Reader<'a>, ReadError> {
        Reader::with_layout(text, "e-i64:64-i128:128")
    }

    /// As [`Reader::new`], with the data layout to use if the text states none.
    pub fn with_layout(text: &'a [u8], layout: &str) -> Result<Reader<'a>, ReadError> {
        let mut parser = Box::new(Parser {
            src: Cursor::new(text),
            module: Module::new(),
            f: Function::new(),
            types: types::Types::new(),
            globals: Default::default(),
            groups: Default::default(),
            nodes: Default::default(),
            debug: Default::default(),
            body: body::Body::new(),
            done: 0,
            depth: 0,
        });
        match parser.items(layout) {
            Ok(()) => Ok(Reader(parser)),
            Err(_) => Err(parser.src.take_error(None)),
        }
    }

    /// The module. Reading a body may add symbols to it: its labels, and C functions that its intrinsics call.
    pub fn module(&self) -> &Module {
        &self.0.module
    }

    /// The module, to change what it says of its symbols before their users are lowered.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.0.module
    }

    /// The module, for when the bodies have been read.
    pub fn into_module(self) -> Module {
        self.0.module
    }

    /// Reads the next body into `function`; `false` if there is none left. After an error, it goes on with the next.
    pub fn next_function(&mut self, function: &mut Function) -> Result<bool, ReadError> {
        let parser = &mut *self.0;
        let Some(&definition) = parser.globals.definitions.get(parser.done) else { return Ok(false) };
        parser.done += 1;
        parser.depth = 0;
        core::mem::swap(function, &mut parser.f);
        let outcome = parser.function_body(&definition);
        core::mem::swap(function, &mut parser.f);
        outcome.map(|()| true).map_err(|_| {
            let name = parser.module.name(parser.globals[definition.global].symbol);
            parser.src.take_error(Some(String::from_utf8_lossy(name).into_owned()))
        })
    }

    /// The byte offset of the `define` of the function read last.
    pub fn function_offset(&self) -> usize {
        self.0.done.checked_sub(1).map_or(0, |last| self.0.globals.definitions[last].offset as usize)
    }

    /// The byte offset of the instruction that gave rise to a value of the function read last.
    pub fn offset_of(&self, value: Value) -> usize {
        self.0.body.offset_of(value).unwrap_or(self.function_offset())
    }
}

impl Parser<'_> {
    /// Runs a step that may come back to itself, within the limit on depth.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return self.src.fail(format_args!("types and constants may nest at most {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }

    /// Runs a step at another place in the text, and comes back.
    fn at<T>(&mut self, offset: u32, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let back = core::mem::replace(&mut self.src.pos, offset as usize);
        let outcome = step(self)?;
        self.src.pos = back;
        Ok(outcome)
    }
}
