//! The interpreter: the definition of what the IR means.
//!
//! It takes a module and its verified functions, and runs them in a checked [`Memory`] of its own. It is written to
//! be plainly right, not fast: integers of every width share one implementation, and so do floats of every format.
//! Calls use no host stack, and [`Options`] bounds steps, depth and memory.
//!
//! Where the IR leaves a value unspecified, a [`Datum`] records which bits, so compiled code can be held to all the
//! others. A broken promise ([`Flags`](crate::Flags), a load's ranges) also leaves unspecified all that is computed
//! from its result, up to a `freeze` or a store. If unspecified bits choose a branch or an address, the run goes on
//! with the bits that it has, and [`Interpreter::take_doubt`] says where.

mod access;
mod c_library;
mod control;
mod datum;
mod float;
mod integer;
mod memory;
mod printf;
mod pure;
mod real;
#[cfg(test)]
mod tests;

pub use c_library::{CLibrary, Stream};
pub use datum::Datum;
pub use memory::Memory;

use crate::{Function, Linkage, Module, Param, Piece, Structor, Symbol, SymbolFlags, SymbolKind, Type, Value};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use memory::Storage;

/// The machine that the interpreter stands for, and its limits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The integer type of addresses: `i16`, `i32` or `i64`.
    pub pointer: Type,
    /// The most instructions that one call from outside may run.
    pub steps: u64,
    /// The most calls that may be open at once.
    pub depth: usize,
    /// The most bytes that data, heap and stack may hold together.
    pub memory: usize,
    /// The shape of a `va_list`.
    pub va_list: VaList,
    /// Whether arithmetic on vectors of `f32` may take subnormal numbers for zero, as Armv7's does. A lane is then
    /// unspecified if one of its operands or its result is tiny: below 2<sup>-100</sup>, and not zero.
    pub flushes_vectors: bool,
}

impl Options {
    /// No limit on steps, 100,000 open calls and 1 GiB of memory.
    pub const fn new(pointer: Type) -> Options {
        Options {
            pointer,
            steps: u64::MAX,
            depth: 100_000,
            memory: 1 << 30,
            va_list: VaList::new(&[], 0),
            flushes_vectors: false,
        }
    }
}

/// The shape of a `va_list`, for programs that walk one themselves. The interpreter passes every variadic argument in
/// memory, in slots as wide as a pointer.
#[derive(Clone, Copy, Debug)]
pub struct VaList {
    image: &'static [u8],
    cursor: u32,
}

impl VaList {
    /// `image` is a list that has no argument left in registers, and the pointer at offset `cursor` in it leads to the
    /// arguments in memory. An empty image stands for that pointer alone.
    pub const fn new(image: &'static [u8], cursor: u32) -> VaList {
        VaList { image, cursor }
    }
}

/// Why a run ended before its function returned.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Stop {
    /// The program asked to end, with this status.
    Exit(i32),
    /// The program called `abort`.
    Abort,
    /// It reached a `trap` with this code.
    Trap(crate::TrapCode),
    /// It reached an `unreachable`.
    Unreachable,
    /// It divided by zero, or the minimum by -1.
    Division,
    /// It used memory at this address that is in no live object.
    BadAddress(u64),
    /// It wrote to a constant at this address.
    ReadOnly(u64),
    /// This address lacks the alignment that an access promised.
    Misaligned(u64),
    /// A call or an indirect branch went to no place that it may go to.
    BadTarget,
    /// A call's arguments or results do not suit its callee.
    BadCall,
    /// It needs this symbol, which neither the module nor the host defines.
    Undefined(String),
    /// An exception is unwinding. A host may start one; a landing pad gets these two values.
    Unwind {
        /// The exception's address.
        exception: u64,
        /// Its selector.
        selector: i32,
    },
    /// The interpreter cannot run what this names.
    Unsupported(&'static str),
    /// It passed [`Options::steps`].
    Steps,
    /// It passed [`Options::depth`].
    Depth,
    /// It passed [`Options::memory`].
    OutOfMemory,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Exit(status) => write!(f, "the program exited with status {status}"),
            Stop::Abort => f.write_str("the program aborted"),
            Stop::Trap(crate::TrapCode(code)) => write!(f, "the program reached a trap with code {code}"),
            Stop::Unreachable => f.write_str("the program reached `unreachable`"),
            Stop::Division => f.write_str("division by zero, or of the minimum by -1"),
            Stop::BadAddress(address) => write!(f, "the access at {address:#x} is outside every live object"),
            Stop::ReadOnly(address) => write!(f, "the write at {address:#x} is to a constant"),
            Stop::Misaligned(address) => write!(f, "the access at {address:#x} is less aligned than it promises"),
            Stop::BadTarget => f.write_str("a call or branch goes to no place that it may go to"),
            Stop::BadCall => f.write_str("a call's arguments or results do not suit its callee"),
            Stop::Undefined(name) => write!(f, "the interpreter has no definition of `{}`", name.escape_debug()),
            Stop::Unwind { .. } => f.write_str("no landing pad caught an exception"),
            Stop::Unsupported(what) => write!(f, "the interpreter cannot run {what}"),
            Stop::Steps => f.write_str("the program passed the interpreter's limit on steps"),
            Stop::Depth => f.write_str("the program passed the interpreter's limit on open calls"),
            Stop::OutOfMemory => f.write_str("the program passed the interpreter's limit on memory"),
        }
    }
}

/// A run that ended early. It prints as its cause.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Error {
    /// Why.
    pub stop: Stop,
    /// The function and the instruction, if one was running.
    pub place: Option<(Symbol, Value)>,
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        Error { stop, place: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stop.fmt(f)
    }
}

impl core::error::Error for Error {}

/// Whatever gives meaning to the symbols that a module does not define.
pub trait Host {
    /// Runs the function `name`, to give one value for each of `results`. [`Stop::Undefined`] says that there is none.
    fn call(&mut self, name: &[u8], args: &[Datum], results: &[Param], memory: &mut Memory)
    -> Result<Vec<Datum>, Stop>;

    /// The address of the data object `name`, if the host has one. It is asked once for each, before the first call.
    fn data(&mut self, name: &[u8], memory: &mut Memory) -> Option<u64> {
        let _ = (name, memory);
        None
    }
}

/// The host that defines nothing.
#[derive(Clone, Copy, Debug)]
pub struct NoHost;

impl Host for NoHost {
    fn call(&mut self, name: &[u8], _: &[Datum], _: &[Param], _: &mut Memory) -> Result<Vec<Datum>, Stop> {
        Err(undefined(name))
    }
}

fn undefined(name: &[u8]) -> Stop {
    Stop::Undefined(String::from_utf8_lossy(name).into())
}

/// A module that is loaded and ready to run. Its memory lasts from call to call.
pub struct Interpreter<'a> {
    module: &'a Module,
    host: &'a mut dyn Host,
    options: Options,
    memory: Memory,
    /// By symbol.
    bodies: Vec<Option<&'a Function>>,
    /// By symbol; `None` for data that nobody defines.
    addresses: Vec<Option<u64>>,
    /// The functions, by address.
    callees: BTreeMap<u64, Symbol>,
    doubt: Option<(Symbol, Value)>,
}

impl<'a> Interpreter<'a> {
    /// Lays out the module's data. The functions must have passed the verifier.
    pub fn new(
        module: &'a Module,
        functions: &'a [Function],
        options: Options,
        host: &'a mut dyn Host,
    ) -> Result<Interpreter<'a>, Error> {
        if !matches!(options.pointer, Type::I16 | Type::I32 | Type::I64) {
            return Err(Stop::Unsupported("pointers of other than 16, 32 or 64 bits").into());
        }
        let mut bodies = vec![None; module.symbols().len()];
        for function in functions {
            *bodies.get_mut(function.symbol.index()).ok_or(Stop::BadTarget)? = Some(function);
        }
        let (memory, callees) = (Memory::new(options.pointer, options.memory), BTreeMap::new());
        let mut loaded = Interpreter { module, host, options, memory, bodies, addresses: vec![], callees, doubt: None };
        for symbol in module.symbols() {
            let address = loaded.place(symbol)?;
            loaded.addresses.push(address);
        }
        for symbol in module.symbols() {
            loaded.initialise(symbol)?;
        }
        Ok(loaded)
    }

    /// Calls a function of the module or the host. Arguments past a variadic function's parameters are its variadic ones.
    pub fn call(&mut self, function: Symbol, args: &[Datum]) -> Result<Vec<Datum>, Error> {
        let mark = self.memory.stack_mark();
        let results = control::run(self, function, args);
        self.memory.release(mark);
        results
    }

    /// Runs the constructors, `main` and the destructors as a C program, and gives its exit status. The first of
    /// `arguments` is the program's name.
    pub fn run_main(&mut self, arguments: &[&[u8]]) -> Result<i32, Error> {
        let main = self.find("main").ok_or_else(|| undefined(b"main"))?;
        let slot = u64::from(self.options.pointer.bits() / 8);
        let vector = self.memory.create(Storage::Data, (arguments.len() as u64 + 1) * slot, slot)?;
        for (index, argument) in (0..).zip(arguments) {
            let string = self.memory.create(Storage::Data, argument.len() as u64 + 1, 1)?;
            self.memory.write(string, argument)?;
            self.memory.store(vector + index * slot, &self.memory.pointer(string))?;
        }
        let count = arguments.len() as u64;
        let args = [
            Datum::new(crate::c_types::int(self.options.pointer), count.into()),
            self.memory.pointer(vector),
            self.memory.pointer(vector + count * slot),
        ];
        let in_order = |structors: &[Structor]| {
            let mut structors = structors.to_vec();
            structors.sort_by_key(|structor| structor.priority);
            structors.into_iter().map(|structor| structor.function)
        };
        let status = self.run_all(in_order(&self.module.constructors).chain([main]), &args)?;
        let (Ok(status) | Err(status)) = status;
        Ok(self.run_all(in_order(&self.module.destructors).rev(), &args)?.err().unwrap_or(status))
    }

    /// The last function's result, or else the status with which one exited.
    fn run_all(&mut self, functions: impl Iterator<Item = Symbol>, args: &[Datum]) -> Result<Result<i32, i32>, Error> {
        let mut status = 0;
        for function in functions {
            match self.call(function, args) {
                Ok(results) => status = results.first().map_or(0, Datum::as_int),
                Err(Error { stop: Stop::Exit(status), .. }) => return Ok(Err(status)),
                Err(error) => return Err(error),
            }
        }
        Ok(Ok(status))
    }

    /// The module's symbol of this name.
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<Symbol> {
        self.module.symbols().find(|&symbol| self.module.name(symbol) == name.as_ref())
    }

    /// A symbol's address.
    pub fn address(&self, mut symbol: Symbol) -> Result<u64, Stop> {
        let mut sum = 0u64;
        for _ in self.module.symbols() {
            if self.module.get(symbol).is_some_and(|data| data.flags.contains(SymbolFlags::INDIRECT)) {
                return Err(Stop::Unsupported("an indirect function"));
            }
            match self.module.get(symbol).ok_or(Stop::Unsupported("a target's run-time helper"))?.kind {
                SymbolKind::Alias { of, offset } => (symbol, sum) = (of, sum.wrapping_add_signed(offset)),
                _ => {
                    let address = self.addresses[symbol.index()].ok_or_else(|| undefined(self.module.name(symbol)))?;
                    return Ok(address.wrapping_add(sum));
                }
            }
        }
        Err(Stop::Unsupported("an alias that leads to no object"))
    }

    /// The program's memory.
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// The first instruction at which unspecified bits chose a branch, an address or a length, or might have made a
    /// division trap. From there on, compiled code may rightly have done something else. Asking forgets it.
    pub fn take_doubt(&mut self) -> Option<(Symbol, Value)> {
        self.doubt.take()
    }

    /// Gives a symbol its address.
    fn place(&mut self, symbol: Symbol) -> Result<Option<u64>, Stop> {
        let data = &self.module[symbol];
        let align = 1 << data.align_log2.min(30);
        let defined = data.flags.contains(SymbolFlags::DEFINED) || self.bodies[symbol.index()].is_some();
        let absent = (data.linkage == Linkage::Weak).then_some(0);
        Ok(match data.kind {
            SymbolKind::Alias { .. } => None,
            SymbolKind::Data if defined => Some(self.memory.create(Storage::Data, data.size, align)?),
            SymbolKind::Data => self.host.data(self.module.name(symbol), &mut self.memory).or(absent),
            SymbolKind::Function if !defined && absent.is_some() => absent,
            SymbolKind::Function => {
                let address = self.memory.create(Storage::Constant, 0, align.max(4))?;
                self.callees.insert(address, symbol);
                Some(address)
            }
            SymbolKind::Label { .. } => Some(self.memory.create(Storage::Constant, 0, 1)?),
        })
    }

    fn initialise(&mut self, symbol: Symbol) -> Result<(), Stop> {
        let data = &self.module[symbol];
        if data.kind != SymbolKind::Data || !data.flags.contains(SymbolFlags::DEFINED) {
            return Ok(());
        }
        let start = self.address(symbol)?;
        for piece in self.module.pieces(symbol) {
            match *piece {
                Piece::Bytes { offset, bytes } => {
                    self.memory.write(start.wrapping_add(offset), self.module.text(bytes))?
                }
                Piece::Address { offset, size, symbol, addend, minus } => {
                    let less = minus.map_or(Ok(0), |minus| self.address(minus))?;
                    let bytes = self.address(symbol)?.wrapping_add_signed(addend).wrapping_sub(less).to_le_bytes();
                    self.memory.write(start.wrapping_add(offset), &bytes[..usize::from(size).min(8)])?;
                }
            }
        }
        if data.flags.contains(SymbolFlags::CONSTANT) {
            self.memory.protect(start);
        }
        Ok(())
    }
}
