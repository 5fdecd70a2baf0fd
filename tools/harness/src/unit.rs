//! Reading a program's text, and compiling it for a board with every check on.

use crate::{Board, Invocation, Job, Syntax};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tablature_lower::authoring::legalise::Legaliser;
use tablature_lower::authoring::platform::Platform;
use tablature_lower::ir::{Function, Module, Rules, Verifier, llvm, text};
use tablature_lower::output::{Object, Split};
use tablature_lower::{Context, Target, assemble};

/// A module with all of its functions.
#[derive(Clone, Debug)]
pub struct Unit {
    /// The module.
    pub module: Module,
    /// Its functions, verified.
    pub functions: Vec<Function>,
}

/// The two readers have the same methods.
macro_rules! read_with {
    ($reader:expr, $text:expr, $pointer:expr) => {{
        let place = |offset: usize, cause: &dyn std::fmt::Display| {
            let line = $text[..offset].matches('\n').count();
            format!("line {}: {cause}: {}", line + 1, $text.lines().nth(line).unwrap_or("").trim())
        };
        let mut reader = $reader.map_err(|error| place(error.offset(), &error))?;
        let (mut functions, mut function, mut verifier) = (Vec::new(), Function::new(), Verifier::new());
        while reader.next_function(&mut function).map_err(|error| place(error.offset(), &error))? {
            verifier.verify(&function, reader.module(), &Rules::new($pointer)).map_err(|error| {
                place(error.at().map_or(reader.function_offset(), |at| reader.offset_of(at)), &error)
            })?;
            functions.push(function.clone());
        }
        Ok(Unit { module: reader.into_module(), functions })
    }};
}

impl Unit {
    /// Reads and verifies a module for a target.
    pub fn read(syntax: Syntax, source: &str, platform: &Platform) -> Result<Unit, String> {
        let (bytes, pointer) = (source.as_bytes(), platform.pointer);
        match syntax {
            Syntax::Tir => read_with!(text::Reader::with_pointer(bytes, pointer), source, pointer),
            Syntax::Llvm => read_with!(llvm::Reader::with_layout(bytes, platform.data_layout), source, pointer),
        }
    }

    /// The function of this name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| self.module.name(function.symbol) == name.as_bytes())
    }

    /// Lowers every function, verifies what the legaliser makes of it, and proves its allocation. A panic is an error like any other.
    pub fn lower(&self, board: impl Into<Board>) -> Result<Object, String> {
        let (board, mut context): (Board, _) = (board.into(), Context::checked());
        let mut object = Object::new(board.machine, Split::empty());
        for original in &self.functions {
            let (mut function, name) = (original.clone(), self.module.name(original.symbol));
            let target = board.target_for.as_ref().map_or(board.target, |choose| choose(name));
            let mut add = || {
                self.verify_legalised(&target, original.clone())?;
                let code = match context.compile(&target, &self.module, &mut function) {
                    Ok(code) => code,
                    Err(error) => {
                        let place =
                            error.at.map(|at| format!(", at `{}` ({})", function[at].opcode.name(), at.index()));
                        return Err(format!("{}{}", context.describe(error), place.unwrap_or_default()));
                    }
                };
                let added = object.add_function(&self.module, &function, code);
                added.map_err(|error| error.display(board.machine, &self.module).to_string())
            };
            let outcome = catch_unwind(AssertUnwindSafe(&mut add)).unwrap_or_else(|_| Err("the lowerer panics".into()));
            outcome.map_err(|what| format!("@{}: {what}", name.escape_ascii()))?;
        }
        Ok(object)
    }

    /// A refusal is left for the lowerer to give.
    fn verify_legalised(&self, target: &Target, mut function: Function) -> Result<(), String> {
        if Legaliser::new().run((target.backend.legality)(target), target.features, &mut function).is_err() {
            return Ok(());
        }
        let verified = Verifier::new().verify(&function, &self.module, &Rules::new(target.backend.word));
        verified.map_err(|error| format!("after legalising: {error}"))
    }

    pub(crate) fn job(&self, board: &Board, calls: Vec<Invocation>) -> Result<Job, String> {
        let (mut object, mut module) = (self.lower(board.clone())?, self.module.clone());
        assemble::finish(&mut module, &mut object).map_err(|error| error.to_string())?;
        Ok(Job { machine: board.machine, module, object, calls })
    }

    /// The ELF object.
    pub fn compile(&self, board: impl Into<Board>) -> Result<Vec<u8>, String> {
        self.job(&board.into(), Vec::new())?.into_elf()
    }
}
