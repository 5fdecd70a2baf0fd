//! The directives that define and describe symbols.

use super::expression::Value;
use super::sections::Key;
use super::source::{self, tag, unquoted};
use super::symbols::{Definition, Symbol, Type};
use super::{Result, Unit};
use crate::ir::{Linkage, Visibility};
use crate::output::{Content, SectionKind};
use alloc::format;
use alloc::vec::Vec;

impl Unit {
    pub(super) fn symbol_directive(&mut self, name: &str, list: &[&str]) -> Option<Result> {
        Some(match (name, list) {
            (".globl" | ".global" | ".xdef", _) => self.describe(list, |it| {
                it.linkage = it.linkage.filter(|&old| old == Linkage::Weak).or(Some(Linkage::External))
            }),
            (".weak", _) => self.describe(list, |it| it.linkage = Some(Linkage::Weak)),
            (".local", _) => self.describe(list, |it| it.linkage = Some(Linkage::Internal)),
            (".hidden", _) => self.describe(list, |it| it.visibility = Visibility::Hidden),
            (".protected", _) => self.describe(list, |it| it.visibility = Visibility::Protected),
            (".internal", _) => self.describe(list, |it| {
                it.visibility = Visibility::Hidden;
                it.details.get_or_insert_default().is_internal = true;
            }),
            (".extern" | ".xref", _) => self.describe(list, |_| {}),
            (".type", [symbol, ty]) => self.set_type(symbol, ty),
            (".type", [both]) if let Some((_, ty)) = source::name(both) => {
                self.set_type(&both[..both.len() - ty.len()], ty.trim_ascii())
            }
            (".size", [symbol, size]) => {
                let run = self.run;
                self.count(size).and_then(|size| self.describe(&[symbol], |it| (it.size, it.sized) = (size, run)))
            }
            (".set" | ".equ", [symbol, value]) => {
                self.symbol(symbol).and_then(|_| self.assign(&unquoted(symbol), value))
            }
            (".equiv" | ".eqv", [symbol, value]) => {
                self.symbol(symbol).and_then(|id| self.equate(id, value, name == ".eqv"))
            }
            (".weakref", [alias, target]) => self.refer_weakly(alias, target),
            (".symver", [symbol, versioned, rest @ ..]) => self.add_version(symbol, versioned, rest),
            (".comm" | ".common" | ".lcomm", [_, _] | [_, _, _]) => self.common(name == ".lcomm", list),
            _ => return None,
        })
    }

    fn describe(&mut self, names: &[&str], change: impl Fn(&mut Symbol)) -> Result {
        let names = names.strip_suffix(&[""]).unwrap_or(names);
        names.iter().try_for_each(|text| self.symbol(text).map(|id| change(&mut self.symbols[id])))
    }

    /// Sets bits of the target's own in a symbol's `st_other`, for the directive `by`.
    #[allow(dead_code, reason = "only some targets have such a directive")]
    pub(crate) fn flag_symbols(&mut self, names: &[&str], bits: u8, by: &'static str) -> Result {
        self.describe(names, |it| it.details.get_or_insert_default().flags = Some((bits, by)))
    }

    fn set_type(&mut self, symbol: &str, name: &str) -> Result {
        let (ty, is_indirect, is_unique) = match tag(name) {
            "function" | "STT_FUNC" | "2" => (Type::Function, false, false),
            "gnu_indirect_function" | "STT_GNU_IFUNC" | "10" => (Type::Function, true, false),
            "object" | "STT_OBJECT" | "1" | "tls_object" | "STT_TLS" | "6" => (Type::Data, false, false),
            "gnu_unique_object" => (Type::Data, false, true),
            "notype" | "STT_NOTYPE" | "0" => (Type::None, false, false),
            _ => return Err(format!("the symbol type `{name}` is not supported")),
        };
        self.describe(&[symbol], |it| {
            it.ty = ty;
            if is_indirect || is_unique {
                let details = it.details.get_or_insert_default();
                (details.is_indirect, details.is_unique) = (is_indirect, is_unique);
            }
            it.linkage = it.linkage.or(is_unique.then_some(Linkage::External));
        })
    }

    /// Makes `alias` stand for `target`, which is a weak import unless something else names it.
    fn refer_weakly(&mut self, alias: &str, target: &str) -> Result {
        let (alias, target) = (self.symbol(alias)?, self.symbol(target)?);
        self.symbols[target].is_weakly_used = true;
        let value = match self.symbols[target].definition {
            Definition::Value(value) => value,
            _ => Value { symbol: Some(target), ..Value::default() },
        };
        if value.symbol == Some(alias) {
            return Err("a weak reference cannot stand for itself".into());
        }
        self.define(alias, Definition::Value(value))
    }

    fn add_version(&mut self, symbol: &str, versioned: &str, visibility: &[&str]) -> Result {
        let name: Vec<u8> = unquoted(versioned);
        if !name.contains(&b'@') || name.contains(&0) || !matches!(visibility, [] | ["remove"]) {
            return Err("expected `.symver name, other@version`, and then perhaps `remove`".into());
        }
        self.describe(&[symbol], |it| {
            let details = it.details.get_or_insert_default();
            details.versions.insert(name.clone());
            details.is_renamed |= visibility == ["remove"] || versioned.contains("@@@");
        })
    }

    fn common(&mut self, is_local: bool, list: &[&str]) -> Result {
        let (id, size) = (self.symbol(list[0])?, self.count(list[1])?);
        let usual = match is_local {
            true => size.clamp(1, 8).ilog2(),
            false if self.symbols[id].linkage == Some(Linkage::Internal) => 0,
            false => size.clamp(1, 16).next_power_of_two().ilog2(),
        };
        let align_log2 = list.get(2).map_or(Ok(usual as u8), |text| self.alignment(text, true))?;
        let symbol = &mut self.symbols[id];
        if symbol.run == self.run && symbol.size == size && matches!(symbol.definition, Definition::Common(_)) {
            return Ok(());
        }
        (symbol.size, symbol.sized, symbol.ty) = (size, self.run, Type::Data);
        if !is_local && symbol.linkage != Some(Linkage::Internal) {
            return self.define(id, Definition::Common(align_log2));
        }
        let zeros = self.section_named(Key::named(b".bss"), SectionKind::BSS);
        self.within((zeros, 1), |unit| {
            unit.align(align_log2, None, u64::MAX)?;
            unit.define(id, Definition::Place(unit.here())).and(unit.repeat(&[0], size, Content::Data))
        })
    }
}
