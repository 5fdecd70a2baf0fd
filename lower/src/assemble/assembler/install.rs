//! Moves a finished unit into an object, and its symbols into a module.

use super::symbols::{Definition, Id, Type};
use super::{Error, Result, Unit, Value};
use crate::ir::{Linkage, Module, Symbol, SymbolFlags, SymbolKind, Visibility};
use crate::output::{self, Details, Object, Place, Reference, SectionFlags, SectionId, To};
use crate::platform::Formula;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// What the names of private symbols start with in assembly text.
pub(super) const PRIVATE: &[u8] = b".L";

/// A module's symbols, by their names in assembly text.
pub(super) type Names = HashMap<Vec<u8>, Symbol>;

pub(super) fn names(module: &Module) -> Names {
    let prefix = |symbol| if module[symbol].linkage == Linkage::Private { PRIVATE } else { b"" };
    module.symbols().map(|symbol| ([prefix(symbol), module.name(symbol)].concat(), symbol)).collect()
}

impl Unit {
    /// `host` is where the object already has the bytes of the first section, if it does.
    pub(super) fn install(
        &self,
        module: &mut Module,
        object: &mut Object,
        names: &mut Names,
        host: Option<Place>,
    ) -> Result<(), Error> {
        let failed = |offset, message| Error { offset, message };
        let starts = self.install_sections(object, host).map_err(|error| failed(0, error.to_string()))?;
        object.build_attributes.extend(self.build_attributes.clone());
        if let (None, Some(name)) = (module.source, &self.lines.source) {
            module.source = Some(module.add_text(name).map_err(|error| failed(0, error.to_string()))?);
        }
        let mut wanted = alloc::vec![None; self.symbols.all.len()];
        for relocation in self.sections.all.iter().flat_map(|section| &section.relocations) {
            wanted[relocation.symbol.0] = Some(relocation.fixup.formula());
        }

        let aliases: Vec<_> = self.symbols.all.iter().map(|symbol| self.alias_kind(symbol, names)).collect();
        let mut targets = Vec::new();
        for (id, symbol) in self.symbols.all.iter().enumerate() {
            let place = self.symbols.place(Id(id)).map(|(section, offset)| Place {
                section: starts[section].0,
                offset: starts[section].1.wrapping_add_signed(offset),
                size: symbol.size,
            });
            targets.push(
                if symbol.is_shared() || aliases[id].is_some() || !symbol.name.is_empty() && wanted[id].is_some() {
                    let blame = |problem| failed(symbol.origin, format!("`{}`: {problem}", symbol.name.escape_ascii()));
                    let installed = self.install_symbol(Id(id), aliases[id], module, names).map_err(blame)?;
                    let section = self.symbols.place(Id(id)).map(|(section, _)| self.sections.all[section].kind.flags);
                    if section
                        .map_or(wanted[id] == Some(Formula::ThreadLocal), |flags| flags.contains(SectionFlags::TLS))
                    {
                        module[installed].flags |= SymbolFlags::THREAD_LOCAL;
                    }
                    place
                        .map_or(Ok(()), |place| object.define(installed, place))
                        .map_err(|error| blame(error.to_string()))?;
                    if symbol.is_in_second_mode && place.is_some() {
                        object.put_in_second_mode(installed).map_err(|error| blame(error.to_string()))?;
                    }
                    self.install_details(Id(id), installed, object).map_err(blame)?;
                    Some((To::Symbol(installed), 0))
                } else {
                    place.map(|place| (To::Section(place.section), place.offset as i64))
                },
            );
        }

        for (section, &(id, start)) in self.sections.all.iter().zip(&starts) {
            for relocation in &section.relocations {
                let (to, offset) =
                    targets[relocation.symbol.0].ok_or_else(|| failed(relocation.origin, "undefined label".into()))?;
                let (kind, addend) = (relocation.fixup.kind(), relocation.addend.wrapping_add(offset));
                let reference = Reference { offset: (start + relocation.offset as u64) as u32, kind, to, addend };
                object[id].references.push(reference).map_err(|error| failed(0, error.to_string()))?;
            }
        }
        Ok(())
    }

    /// Gives each section's place.
    fn install_sections(&self, object: &mut Object, host: Option<Place>) -> output::Result<Vec<(SectionId, u64)>> {
        let mut starts = Vec::from_iter(host.map(|host| (host.section, host.offset)));
        let mut filled = HashSet::new();
        for section in &self.sections.all[starts.len()..] {
            let group = section.key.group.as_ref().map(|signature| object.group(signature)).transpose()?;
            // Sections of one name that the text tells apart stay apart.
            let id = match section.size > 0 && !filled.insert((&section.key.name, group)) {
                true => object.add_section(&section.key.name, section.kind, group)?,
                false => object.section(&[&section.key.name], section.kind, group)?,
            };
            let to = &mut object[id];
            if to.size() == 0 && section.entry_size != 0 {
                to.entry_size = section.entry_size;
            }
            let start = to.align(section.align_log2, 0)?;
            if !to.has_bits() && section.bytes.iter().any(|&byte| byte != 0) {
                return Err(output::Fault::Unsupported("data that is not zero in a section of zeros").into());
            }
            section.marks.iter().try_for_each(|&(offset, content)| to.mark(start as u32 + offset, content))?;
            match to.has_bits() && !section.bytes.is_empty() {
                true => to.append(&section.bytes)?,
                false => to.skip(section.size, 0)?,
            }
            starts.push((id, start));
        }
        for (section, &(id, _)) in self.sections.all.iter().zip(&starts) {
            object[id].link = object[id].link.or(section.key.link.map(|link| starts[link].0));
        }
        Ok(starts)
    }

    /// Gives the object what a module cannot say of a symbol.
    fn install_details(&self, id: Id, installed: Symbol, object: &mut Object) -> Result {
        let symbol = &self.symbols[id];
        let value = if let Definition::Value(value) = symbol.definition { value.number() } else { None };
        let is_listed_import =
            symbol.definition == Definition::None && symbol.is_shared() && symbol.linkage != Some(Linkage::Weak);
        let has_value = object.details(installed).is_some_and(|details| details.value.is_some());
        if has_value && symbol.definition != Definition::None {
            return Err("the symbol is defined twice".into());
        } else if value.is_none() && !is_listed_import && symbol.details.is_none() {
            return Ok(());
        }
        let (old, new) =
            (object.details.remove(&installed).unwrap_or_default(), symbol.details.clone().unwrap_or_default());
        let details = Details {
            value: old.value.or(value.map(|value| value as u64)),
            is_function: old.is_function.or((symbol.ty != Type::None).then_some(symbol.ty == Type::Function)),
            size: old.size.max(symbol.size),
            is_indirect: old.is_indirect || new.is_indirect,
            is_unique: old.is_unique || new.is_unique,
            is_internal: old.is_internal || new.is_internal,
            flags: old.flags.or(new.flags),
            versions: old.versions.into_iter().chain(new.versions).collect(),
            is_renamed: old.is_renamed || new.is_renamed,
        };
        object.details.insert(installed, details);
        Ok(())
    }

    /// ELF cannot export an alias of an import. As in GNU as, the alias then serves only this text.
    pub(super) fn hide_aliases_of_imports(&mut self, names: &Names) {
        let mut relocations =
            self.sections.all.iter_mut().map(|it| core::mem::take(&mut it.relocations)).collect::<Vec<_>>();
        for relocation in relocations.iter_mut().flatten() {
            let symbol = &self.symbols[relocation.symbol];
            if let Some((of, offset)) = symbol.weak_alias_of().filter(|_| self.alias_kind(symbol, names).is_none()) {
                (relocation.symbol, relocation.addend) = (of, relocation.addend.wrapping_add(offset));
            }
        }
        self.sections.all.iter_mut().zip(relocations).for_each(|(section, own)| section.relocations = own);
        for id in (0..self.symbols.all.len()).map(Id) {
            let symbol = &self.symbols[id];
            if let Definition::Value(Value { symbol: Some(of), minus: None, .. }) = symbol.definition
                && of != id
                && symbol.is_exported()
                && self.alias_kind(symbol, names).is_none()
            {
                let [alias, of] = [id, of].map(|id| self.symbols[id].name.escape_ascii());
                let message =
                    format!("`{alias}` is not exported, since it stands for `{of}`, which is not defined here");
                self.remarks.warnings.push(Error { offset: symbol.origin, message });
                self.symbols[id].linkage = None;
            }
        }
    }

    /// What a symbol is in the module, if it is set to one that the module has, and others can name it.
    fn alias_kind(&self, symbol: &super::symbols::Symbol, names: &Names) -> Option<SymbolKind> {
        let Definition::Value(Value { symbol: Some(of), minus: None, offset }) = symbol.definition else { return None };
        let of = *names.get(&*self.symbols[of].name).filter(|_| self.symbols[of].name != symbol.name)?;
        (symbol.is_exported() || names.contains_key(&*symbol.name)).then_some(SymbolKind::Alias { of, offset })
    }

    fn install_symbol(
        &self,
        id: Id,
        alias: Option<SymbolKind>,
        module: &mut Module,
        names: &mut Names,
    ) -> Result<Symbol> {
        let symbol = &self.symbols[id];
        let private = symbol.name.strip_prefix(PRIVATE).filter(|_| !symbol.is_exported());
        let is_defined = symbol.definition != Definition::None;
        let installed = match names.get(&*symbol.name) {
            Some(&known) if is_defined && module[known].flags.contains(SymbolFlags::DEFINED) => {
                return Err("the symbol is defined twice".into());
            }
            Some(&known) => known,
            None if private.is_some() && !is_defined && !self.is_inline => return Err("undefined label".into()),
            None => {
                let new = module
                    .declare(private.unwrap_or(&symbol.name), SymbolKind::Data)
                    .map_err(|error| error.to_string())?;
                module[new].linkage = if private.is_some() { Linkage::Private } else { Linkage::External };
                *names.entry(symbol.name.to_vec()).or_insert(new)
            }
        };
        let data = &mut module[installed];
        if symbol.visibility != Visibility::Default {
            data.visibility = symbol.visibility;
        }
        data.linkage = match (symbol.definition, symbol.linkage) {
            (Definition::Value(value), _) if value.number().is_none() && alias.is_none() => {
                return Err(
                    "only a constant, a place in a section or an alias of a compiled symbol can be exported".into()
                );
            }
            (Definition::Common(align_log2), _) => {
                (data.align_log2, data.size) = (align_log2, symbol.size);
                Linkage::Common
            }
            (_, Some(linkage @ (Linkage::External | Linkage::Weak))) => linkage,
            (Definition::Place(_), _) if private.is_none() => Linkage::Internal,
            _ if alias.is_some() && private.is_none() => Linkage::Internal,
            _ => data.linkage,
        };
        if let Some(kind) = alias {
            (data.kind, data.size, data.flags) = (kind, symbol.size, data.flags | SymbolFlags::DEFINED);
        }
        if is_defined && !matches!(symbol.definition, Definition::Value(_)) {
            data.kind = if symbol.ty == Type::Function { SymbolKind::Function } else { SymbolKind::Data };
            data.flags |= SymbolFlags::DEFINED;
            data.flags.set(SymbolFlags::UNTYPED, symbol.ty == Type::None);
        }
        Ok(installed)
    }
}
