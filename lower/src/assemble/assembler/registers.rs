//! Names for registers: `name .req register`, and `.set name, register` where the target's syntax has that.
//!
//! A name is replaced in an instruction's text before the instruction is read.

use super::source::{self, in_name};
use super::symbols::Definition;
use super::{Result, Unit};
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use tablature_isa_macros::machine::Reg;

/// GNU as knows an alias as it is written, in lower case and in upper case.
fn spellings(name: &str) -> [String; 3] {
    [name.into(), name.to_ascii_lowercase(), name.to_ascii_uppercase()]
}

impl Unit {
    /// The DWARF number of a register's own name.
    pub(crate) fn dwarf_number(&self, name: &str) -> Option<u32> {
        let known =
            self.dialect.registers.whole(name).map(|number| (self.platform.unwinding.number)(Reg(number as u8)));
        known.map(u32::from).or_else(|| self.dialect.extension.dwarf_registers.whole(name))
    }

    pub(super) fn name_register(&mut self, name: &str, register: &str) -> Result {
        if source::name(register).is_none_or(|(_, rest)| !rest.is_empty()) {
            return Err(format!("`{register}` is no register"));
        }
        let register = self.with_registers(register).to_ascii_lowercase();
        let is_same = match (self.dwarf_number(name), self.registers.get(name)) {
            (own @ Some(_), _) => own == self.dwarf_number(&register),
            (_, Some(old)) => *old == register,
            _ => {
                spellings(name).into_iter().for_each(|name| _ = self.registers.entry(name).or_insert(register.clone()));
                true
            }
        };
        if is_same { Ok(()) } else { self.warn(format!("`{name}` already names another register, and keeps that")) }
    }

    pub(super) fn forget_register(&mut self, name: &str) -> Result {
        let is_known = self.registers.contains_key(name) || self.dwarf_number(name).is_some();
        spellings(name).iter().for_each(|name| _ = self.registers.remove(name));
        if is_known { Ok(()) } else { Err(format!("`{name}` names no register")) }
    }

    /// Takes an assignment whose value is a register, and says whether this is one.
    pub(super) fn assign_register(&mut self, name: &[u8], text: &str) -> bool {
        let (name, register) = (String::from_utf8_lossy(name), self.with_registers(text.trim_ascii()));
        let is_register = (self.dialect.extension.is_register)(self.state, &register);
        if is_register {
            self.registers.insert(name.into(), register.into());
        } else if self.registers.get(&*name).is_some_and(|old| (self.dialect.extension.is_register)(self.state, old)) {
            self.registers.remove(&*name);
        }
        is_register
    }

    /// Operands with registers in place of their aliases. What follows `#`, `=` or `%` is none.
    pub(crate) fn with_registers<'a>(&self, mut rest: &'a str) -> Cow<'a, str> {
        if self.registers.is_empty() {
            return rest.into();
        }
        let mut text = String::new();
        while let Some(start) = rest.find(|letter| letter == '"' || in_name(letter)) {
            text.push_str(&rest[..start]);
            let after = source::name(&rest[start..]).map_or("", |(_, after)| after);
            let word = &rest[start..rest.len() - after.len()];
            // An arrangement may follow, as in `state.4s`.
            let (stem, suffix) = word.split_at(word.find('.').unwrap_or(word.len()));
            match self.registers.get(stem).filter(|_| !text.ends_with(['#', '=', '%'])) {
                Some(register) => text.extend([register, suffix]),
                None => text.push_str(word),
            }
            rest = after;
        }
        (text + rest).into()
    }

    /// An instruction's text with registers in place of their aliases.
    pub(super) fn instruction_with_registers<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        if self.registers.is_empty() {
            return text.into();
        }
        let (mnemonic, operands) = text.split_at(text.find(|letter| !in_name(letter)).unwrap_or(text.len()));
        let (others, last) = operands.split_at(operands.trim_end_matches(in_name).len());
        // The last operand may instead be a label or a condition of the same name, such as `hi`.
        let is_label =
            self.symbols.find(last.as_bytes()).is_some_and(|it| matches!(it.definition, Definition::Place(_)));
        if self.registers.contains_key(last) && (is_label || last.len() == 2) {
            let kept = format!("{mnemonic}{}{last}", self.with_registers(others));
            if self.is_instruction(&kept, is_label) {
                return kept.into();
            }
        }
        format!("{mnemonic}{}", self.with_registers(operands)).into()
    }
}
