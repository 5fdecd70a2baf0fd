//! From the text of a module to an output, in one call: all that `tabc` does.
//!
//! The text is LLVM IR, or `.tir` if it starts with that format's version line. Functions are read, verified and
//! lowered one at a time, so memory stays at the output plus the largest function.
//!
//! ```
//! use tablature_lower::driver::{self, Options};
//!
//! let mut options = Options::default();
//! options.choice.triple = Some("thumbv7em-none-eabihf".into());
//! let compiled = driver::compile(b"define i32 @same(i32 %x) { ret i32 %x }", &options)?;
//! assert_eq!(compiled.statistics[0].bytes, 2);
//! assert!(compiled.into_assembly()?.contains("bx lr"));
//! # Ok::<(), driver::Diagnostic>(())
//! ```

mod advice;
mod chosen;
mod describe;
mod diagnostic;
mod dot;
mod explain;
#[cfg(feature = "interpreter")]
mod interpret;
mod parallel;
#[cfg(all(feature = "jit", target_os = "linux"))]
#[allow(unsafe_code, reason = "it calls the compiled program")]
mod run;
mod source;
mod survey;

pub use crate::passes::context::Pass;
pub use describe::{describe, describe_in};
#[doc(hidden)]
pub use describe::{mnemonic, rows_named};
pub use diagnostic::Diagnostic;
pub use dot::dot;
pub use explain::{explain, print_after};
#[cfg(feature = "interpreter")]
pub use interpret::interpret;
#[cfg(all(feature = "jit", target_os = "linux"))]
pub use run::run;

use crate::assemble::{Loader, Remarks};
use crate::ir::{Function, Module, Symbol, text};
use crate::output::{self, Elf, Object, Split};
use crate::platform::{Choice, Machine};
use crate::{Code, Context};
use core::num::NonZeroUsize;
use source::Source;
use std::string::{String, ToString};
use std::vec::Vec;

/// The result of a step.
pub type Result<T> = core::result::Result<T, Diagnostic>;

/// How to compile.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The target, where it is not the module's.
    pub choice: Choice,
    /// What gets a section of its own.
    pub split: Split,
    /// How many threads lower functions. The output does not depend on it.
    pub jobs: NonZeroUsize,
    /// Whether to prove each register allocation right, which takes several times as long.
    pub check_allocation: bool,
}

impl Options {
    #[inline(always)]
    fn context(&self) -> Context {
        let mut context = if self.check_allocation { Context::checked() } else { Context::new() };
        context.share_assembly(true);
        context
    }
}

impl Default for Options {
    fn default() -> Options {
        Options { choice: Choice::default(), split: Split::empty(), jobs: NonZeroUsize::MIN, check_allocation: false }
    }
}

/// What one function came to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Statistics {
    /// The function.
    pub symbol: Symbol,
    /// Its machine instructions.
    pub instructions: u32,
    /// Its bytes of code.
    pub bytes: u32,
    /// Its bytes of constants and jump tables, outside its code.
    pub data_bytes: u32,
    /// The values that it keeps in stack slots.
    pub spills: u32,
    /// Its bytes of stack, its callees' and dynamic allocations aside.
    pub frame_size: u32,
    /// Whether it makes dynamic allocations, so that `frame_size` is no upper bound.
    pub frame_grows: bool,
}

impl Statistics {
    fn new(symbol: Symbol, code: &Code) -> Statistics {
        let &Code { instructions, spills, frame_size, frame_grows, .. } = code;
        Statistics {
            symbol,
            instructions,
            bytes: code.bytes.count(),
            data_bytes: code.data.count(),
            spills,
            frame_size,
            frame_grows,
        }
    }
}

/// A module whose functions have all been lowered.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The module.
    pub module: Module,
    /// Its functions' code.
    pub object: Object,
    /// The figures of each function, in the order of the text.
    pub statistics: Vec<Statistics>,
    /// What the module asks for and does not get, though its code may well serve.
    pub warnings: Vec<Diagnostic>,
}

/// Reads and verifies a module.
pub fn check(text: &[u8], options: &Options) -> Result<()> {
    let (mut source, mut function) = (Source::open(text, &options.choice)?, Function::new());
    while source.next(&mut function)?.is_some() {}
    Ok(())
}

/// Assembles GNU-style assembly that includes no file, and drops its warnings.
pub fn assemble(text: &[u8], options: &Options) -> Result<Compiled> {
    Ok(assemble_with(text, options, &mut crate::assemble::assembler::no_files)?.0)
}

/// Assembles GNU-style assembly. `load` reads the files of `.include` and `.incbin`.
pub fn assemble_with(text: &[u8], options: &Options, load: &mut Loader<'_>) -> Result<(Compiled, Remarks)> {
    let mut module = Module::new();
    let machine = options.choice.machine(&module).map_err(|error| Diagnostic::new(None, error))?;
    let mut object = Object::new(machine, Split::empty());
    let remarks = crate::assemble::assemble_with(text, &mut module, &mut object, load)
        .map_err(|error| Diagnostic::new(Some(error.offset()), error))?;
    Ok((Compiled { module, object, warnings: Vec::new(), statistics: Vec::new() }, remarks))
}

/// Reads and verifies a module, and gives it as `.tir`, which names what the options choose of its machine.
pub fn print(text: &[u8], options: &Options) -> Result<String> {
    let (mut source, mut function) = (Source::open(text, &options.choice)?, Function::new());
    let mut bodies = String::new();
    while let Some(machine) = source.next(&mut function)? {
        source.record_own_choice(&mut function, &machine)?;
        bodies += &text::function(source.module(), &function).to_string();
    }
    source.record_choice()?;
    // Bodies add symbols, so the header is known last.
    Ok(text::header(source.module()).to_string() + &bodies)
}

/// Reads, verifies and lowers a module.
pub fn compile(text: &[u8], options: &Options) -> Result<Compiled> {
    lower(text, options, |_| {})
}

/// As [`compile`], after `prepare` has changed the module.
fn lower(text: &[u8], options: &Options, prepare: fn(&mut Module)) -> Result<Compiled> {
    let open = || -> Result<(Source<'_>, Lowered)> {
        let mut source = Source::open(text, &options.choice)?;
        prepare(source.module_mut());
        let mut object = Object::new(source.machine, options.split);
        object.expected_code = (text.len() / 16).min(1 << 20);
        Ok((source, Lowered { object, statistics: Vec::new() }))
    };
    // Only a reader that has just read a function knows its places, so one thread finds any error again.
    if options.jobs.get() > 1 {
        let (mut source, mut lowered) = open()?;
        if parallel::lower(&mut source, &mut lowered, options).is_some() {
            return lowered.finish(source);
        }
    }
    let (mut source, mut lowered) = open()?;
    let (mut context, mut function) = (options.context(), Function::new());
    while let Some(machine) = source.next(&mut function)? {
        let code = match context.compile(&machine.target(), source.module(), &mut function) {
            Ok(code) => code,
            Err(error) => return Err(source.fault(&function, error.at, &context.describe(error))),
        };
        let added = lowered.add(source.module(), &function, code);
        added.map_err(|error| source.fault(&function, None, &error))?;
    }
    lowered.finish(source)
}

/// The functions so far.
struct Lowered {
    object: Object,
    statistics: Vec<Statistics>,
}

impl Lowered {
    fn add(&mut self, module: &Module, function: &Function, code: &Code) -> output::Result<()> {
        self.statistics.push(Statistics::new(function.symbol, code));
        self.object.add_function(module, function, code)
    }

    fn finish(mut self, source: Source<'_>) -> Result<Compiled> {
        let (warnings, mut module) = (source.warnings(), source.into_module());
        crate::assemble::finish(&mut module, &mut self.object).map_err(|error| Diagnostic::new(None, error))?;
        Ok(Compiled { module, object: self.object, statistics: self.statistics, warnings })
    }
}

fn linking_fault(machine: Machine, module: &Module) -> impl Fn(output::Error) -> Diagnostic {
    move |error| Diagnostic::new(None, error.display(machine, module))
}

impl Compiled {
    /// The relocatable ELF file.
    #[inline(never)]
    pub fn into_elf(self) -> Result<Elf> {
        let fault = linking_fault(self.object.machine, &self.module);
        self.object.into_elf(&self.module).map_err(fault)
    }

    /// GNU-style assembly text, of which an assembler makes the same code and data.
    pub fn into_assembly(self) -> Result<String> {
        let fault = linking_fault(self.object.machine, &self.module);
        self.object.into_assembly(&self.module).map_err(fault)
    }

    /// The flat image that runs at `base`. `resolve` gives the addresses of undefined symbols, by name.
    pub fn into_image(self, base: u64, resolve: &mut dyn FnMut(&[u8]) -> Option<u64>) -> Result<Vec<u8>> {
        let fault = linking_fault(self.object.machine, &self.module);
        let image = self.object.into_image(&self.module).map_err(&fault)?;
        let mut bytes = crate::ir::Buffer::new();
        bytes.resize(image.size(), 0).map_err(|error| fault(error.into()))?;
        image.link(&self.module, &mut bytes, base, resolve).map_err(&fault)?;
        Ok(bytes.into_vec())
    }
}
