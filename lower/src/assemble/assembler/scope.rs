//! What inline assembly inherits from the module's assembly and from earlier statements.
//!
//! Each statement is a [`Unit`] of its own. When it first meets a name, it looks that up in the [`Definitions`] so far,
//! so its cost does not depend on their number. Afterwards its own definitions join them. A statement that is assembled
//! again by [`finish`](super::finish) keeps those that it read, and so comes out the same.

use super::symbols::{Definition, Id, Symbol, Symbols};
use super::{Result, Unit, Value};
use crate::assemble::Assembler;
use crate::ir::{Linkage, Module};
use crate::records::definitions::{Definitions, Meaning, Modes, Scope};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use core::fmt::Write;
use core::mem::take;

impl Definitions {
    fn of_module(assembler: Assembler, text: &[u8]) -> Result<Definitions> {
        // A function may lack features that the module has, and `finish` checks those.
        let unit = Unit::assemble(assembler, assembler.for_module(u32::MAX), text, false, Rc::default());
        unit.map(|mut unit| unit.take_definitions()).map_err(|error| format!("in module-level assembly: {error}"))
    }

    fn extend(&mut self, later: Definitions) {
        self.symbols.extend(later.symbols);
        self.macros.extend(later.macros);
        self.modes = later.modes;
    }
}

impl Scope {
    /// Brings it up to date with a module's own assembly.
    pub fn enter(&mut self, assembler: Assembler, module: &Module) -> Result {
        let text = module.assembly.map_or(&[][..], |text| module.text(text));
        if self.is_shared && module.assembly.is_some() && self.absorbed != module.assembly {
            self.current.extend(Definitions::of_module(assembler, text)?);
            self.absorbed = module.assembly;
        } else if !self.is_shared && !self.is_in_function {
            if (self.module_text.0, &*self.module_text.1) != (assembler.platform.name, text) {
                self.of_module = Definitions::of_module(assembler, text)?;
                (self.module_text, self.differs_from_module) = ((assembler.platform.name, text.into()), true);
            }
            match take(&mut self.differs_from_module) {
                true => self.current = self.of_module.clone(),
                false => self.current.modes = self.of_module.modes.clone(),
            }
            self.is_in_function = true;
        }
        Ok(())
    }

    /// Assembles the next statement. Gives its unit, and the definitions that it has read.
    pub(super) fn assemble(&mut self, assembler: Assembler, features: u32, text: &[u8]) -> Result<(Unit, Definitions)> {
        let outer = Rc::new(take(&mut self.current));
        let outcome = Unit::assemble(assembler, features, text, true, outer.clone()).map(|mut unit| {
            let (read, defined) = (unit.inherited(), unit.take_definitions());
            (unit, read, defined)
        });
        self.current = Rc::unwrap_or_clone(outer);
        let (unit, read, defined) = outcome.map_err(|error| error.message)?;
        self.differs_from_module |= !defined.symbols.is_empty() || !defined.macros.is_empty();
        self.current.extend(defined);
        Ok((unit, read))
    }
}

/// A name in quotes, so that no syntax takes it for anything else.
pub(super) fn quoted(name: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in name {
        _ = match byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.' {
            true => text.write_char(byte.into()),
            false => write!(text, "\\{byte:03o}"),
        };
    }
    text + "\""
}

impl Symbols {
    /// Gives a symbol the definition that it inherits, if any, for this run.
    pub(super) fn inherit_definition(&mut self, id: Id) {
        let Some((meaning, is_variable)) = self.outer.symbols.get(&*self[id].name).cloned() else { return };
        let symbol = &mut self.all[id.0];
        (symbol.definition, symbol.formula) = match meaning {
            Meaning::Number(number) => (Definition::Value(Value::of(number)), None),
            Meaning::Formula(text) => (Definition::None, Some(text.into())),
            Meaning::Address => (Definition::None, None),
        };
        (symbol.first, symbol.run, symbol.is_variable) = (symbol.definition, self.run, is_variable);
    }

    /// What a symbol that this text defines means to later ones.
    fn meaning(&self, symbol: &Symbol) -> Option<Meaning> {
        Some(match (symbol.definition, &symbol.formula) {
            (Definition::None, _) => return None,
            _ if symbol.linkage == Some(Linkage::Weak) => Meaning::Address,
            (_, Some(text)) => Meaning::Formula((**text).into()),
            (Definition::Value(value), _) if let Some(number) = value.number() => Meaning::Number(number),
            (Definition::Value(Value { symbol: Some(id), minus: None, offset }), _) if !self[id].name.is_empty() => {
                Meaning::Formula(format!("{}{offset:+}", quoted(&self[id].name)))
            }
            _ => Meaning::Address,
        })
    }
}

impl Unit {
    /// The part of the outer definitions that it has looked at.
    fn inherited(&self) -> Definitions {
        let outer = &self.symbols.outer;
        let symbols = self.symbols.all.iter().filter_map(|symbol| outer.symbols.get_key_value(&*symbol.name));
        let macros = self.macros.sought.iter().filter_map(|name| outer.macros.get_key_value(name));
        Definitions {
            symbols: symbols.map(|(name, meaning)| (name.clone(), meaning.clone())).collect(),
            macros: macros.map(|(name, text)| (name.clone(), text.clone())).collect(),
            modes: outer.modes.clone(),
        }
    }

    /// Gives what it has defined or changed, and lets go of the outer definitions.
    fn take_definitions(&mut self) -> Definitions {
        let (outer, macros) = (take(&mut self.symbols.outer), take(&mut self.macros));
        let symbols = self.symbols.all.iter().filter(|symbol| !symbol.name.is_empty()).filter_map(|symbol| {
            let own = (self.symbols.meaning(symbol)?, symbol.is_variable);
            (outer.symbols.get(&*symbol.name) != Some(&own)).then(|| (symbol.name.to_vec(), own))
        });
        let modes = Modes { registers: take(&mut self.registers).into_iter().collect(), ..macros.modes() };
        Definitions { symbols: symbols.collect(), macros: macros.changed, modes }
    }
}
