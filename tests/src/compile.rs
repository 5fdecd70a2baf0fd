//! Reading a program's text, and compiling it for a board with every check on.

use crate::{Dice, Syntax, Variant};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tablature_lower::Machine;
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
    pub fn lower(&self, variant: Variant) -> Result<Object, String> {
        let (usual, mut context) = (variant.target(), Context::checked());
        let mut object = Object::new(variant.board.machine(), Split::empty());
        for original in &self.functions {
            let (mut function, name) = (original.clone(), self.module.name(original.symbol));
            let target = if variant.board.mixes_features { variant.mixed_target(Dice::named(name)) } else { usual };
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
                added.map_err(|error| error.display(variant.board.machine(), &self.module).to_string())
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

    /// The ELF object.
    pub fn compile(&self, variant: Variant) -> Result<Vec<u8>, String> {
        let (mut object, mut module) = (self.lower(variant)?, self.module.clone());
        assemble::finish(&mut module, &mut object).map_err(|error| error.to_string())?;
        let elf = object.into_elf(&module);
        elf.map(|elf| elf.to_vec()).map_err(|error| error.display(variant.board.machine(), &module).to_string())
    }
}

impl Variant {
    /// The target to lower for.
    pub fn target(self) -> Target {
        self.target_for(self.board.machine())
    }

    /// The same, without some of the CPU's features and with some policies, such as strict alignment.
    fn mixed_target(self, mut dice: Dice) -> Target {
        let names = &self.board.machine().platform.features;
        let entry = |&name: &&str| match names.policies.split_whitespace().any(|policy| policy == name) {
            // This one only refuses wide vectors in calls.
            true if name == "avx" => None,
            true => dice.one_in(4).then(|| format!("+{name}")),
            false => dice.one_in(3).then(|| format!("-{name}")),
        };
        let entries = names.names.iter().filter_map(entry).filter(|entry| self.board.machine_with(entry).is_ok());
        self.target_for(self.board.machine_with(&entries.collect::<Vec<_>>().join(",")).unwrap())
    }

    fn target_for(self, machine: Machine) -> Target {
        let mut target = machine.target();
        target.backend = self.board.overlay.unwrap_or(target.backend);
        if self.is_cramped {
            target.reserved |= !self.board.cramped;
        }
        target
    }
}
