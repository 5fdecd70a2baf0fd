//! The `.tir` text form: whole modules, read and printed. `docs/ir.md` has its grammar.
//!
//! An instruction's syntax comes from its opcode's row and its format's fields. The text stores names, never ids, and
//! what is printed reads back to the same text.
//!
//! ```
//! use tablature_ir::{Function, text};
//!
//! let source = "tir 1
//! function @twice(%x: i32) -> i32 {
//!     %y = add %x, %x
//!     return %y
//! }";
//! let (mut reader, mut function) = (text::Reader::new(source.as_bytes())?, Function::new());
//! while reader.next_function(&mut function)? {
//!     assert!(text::function(reader.module(), &function).to_string().contains("%1 = add.i32 %0, %0"));
//! }
//! # Ok::<(), tablature_ir::ReadError>(())
//! ```

mod body;
mod cursor;
mod fields;
mod items;
mod literals;
mod print;
mod print_module;

pub use print::{Listing, block, function, instruction};
pub use print_module::header;

use crate::{Function, Module, ReadError, Symbol, Type, Value};
use alloc::string::String;
use alloc::vec::Vec;
use cursor::Cursor;
use hashbrown::HashMap;
use tablature_isa_macros::intrinsics::Table;

/// The version of the format that is printed, on a text's first line. All up to it are read.
const VERSION: u32 = 1;

/// Reads a module, and then its functions one at a time. It verifies nothing.
pub struct Reader<'a> {
    cursor: Cursor<'a>,
    module: Module,
    symbols: HashMap<Vec<u8>, Symbol>,
    pointer: Type,
    intrinsics: Table,
    /// Where each function starts.
    bodies: Vec<usize>,
    read: usize,
    /// Where each value of the function read last stands; 0 for none.
    offsets: Vec<usize>,
}

impl<'a> Reader<'a> {
    /// Reads all but the functions' bodies, for a target with 64-bit pointers.
    pub fn new(text: &'a [u8]) -> Result<Reader<'a>, ReadError> {
        Reader::with_pointer(text, Type::I64)
    }

    /// As [`Reader::new`], where `pointer` is the integer type of addresses, which the text calls `iptr`.
    pub fn with_pointer(text: &'a [u8], pointer: Type) -> Result<Reader<'a>, ReadError> {
        let mut reader = Reader {
            cursor: Cursor::new(text, pointer),
            module: Module::new(),
            symbols: HashMap::new(),
            pointer,
            intrinsics: tablature_isa::INTRINSICS,
            bodies: Vec::new(),
            read: 0,
            offsets: Vec::new(),
        };
        reader.items().map(|()| reader)
    }

    /// Looks intrinsics up in this table from now on, not in the built-in one.
    pub fn set_intrinsics(&mut self, intrinsics: Table) {
        self.intrinsics = intrinsics;
    }

    /// The module.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The module, to add to.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.module
    }

    /// The module, for good.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// Reads the next function into `function`; `false` after the last.
    pub fn next_function(&mut self, function: &mut Function) -> Result<bool, ReadError> {
        let Some(&start) = self.bodies.get(self.read) else { return Ok(false) };
        (self.read, self.cursor.at) = (self.read + 1, start);
        self.offsets.clear();
        self.cursor.word();
        let symbol = self.symbol()?;
        body::read(self, symbol, function).map(|()| true).map_err(|error| {
            let name = String::from_utf8_lossy(self.module.name(symbol)).into_owned();
            ReadError { function: Some(name), offset: if error.offset == 0 { start } else { error.offset }, ..error }
        })
    }

    /// The byte offset at which the function read last starts.
    pub fn function_offset(&self) -> usize {
        self.bodies.get(self.read.wrapping_sub(1)).copied().unwrap_or(0)
    }

    /// The byte offset of an instruction of the function read last; that of the function for any other value.
    pub fn offset_of(&self, value: Value) -> usize {
        self.offsets.get(value.index()).copied().filter(|&offset| offset != 0).unwrap_or(self.function_offset())
    }
}

/// A flag's name in the text: in lower case, without underscores.
fn spelling(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&letter| letter != '_').map(|letter| letter.to_ascii_lowercase())
}
