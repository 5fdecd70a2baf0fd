//! The pass over the top-level items, which builds the module and notes where the bodies are.

use super::attributes::{Group, Machine};
use super::cursor::unescape;
use super::error::Result;
use super::globals::GlobalId;
use super::layout::DataLayout;
use super::lists::Listed;
use super::{MAX_DEPTH, Parser};
use crate::{Attributes, Symbol, SymbolFlags, SymbolKind, Text};
use alloc::{borrow::Cow, vec::Vec};
use hashbrown::{HashMap, HashSet};

#[derive(Clone, Copy)]
enum Item {
    Define,
    Declare,
    Attributes,
    Target,
    Source,
    Module,
    UseListOrder,
}

keywords! {
    static ITEMS: Item = {
        "define" => Item::Define, "declare" => Item::Declare, "attributes" => Item::Attributes,
        "target" => Item::Target, "source_filename" => Item::Source, "module" => Item::Module,
        "uselistorder" | "uselistorder_bb" => Item::UseListOrder,
    };
}

/// What can be settled only when all items have been seen.
#[derive(Default)]
pub(super) struct Pending {
    /// A function, a group that it names, and the place.
    pub groups: Vec<(GlobalId, u64, u32)>,
    pub aliases: Vec<(Symbol, u32)>,
    /// A function, and the place of the node that gives the words before it.
    pub prefixes: Vec<(Symbol, u32)>,
    /// The groups of which a linker keeps every copy. Their members stand or fall together, so all are kept.
    loose: HashSet<Vec<u8>>,
    pub structors: Vec<Listed>,
    flags: Option<u32>,
    assembly: Vec<u8>,
}

impl<'a> Parser<'a> {
    pub(super) fn items(&mut self, default_layout: &str) -> Result<()> {
        let text = self.src.text;
        if text.starts_with(b"BC\xc0\xde") || text.starts_with(b"\xde\xc0\x17\x0b") {
            return self.src.fail("this is LLVM bitcode: turn it into text with `llvm-dis` first");
        }
        if text.len() > i32::MAX as usize {
            return self.src.fail("a module's text may have at most 2 GiB");
        }
        self.set_layout(0, default_layout.as_bytes())?;
        self.src.seek(if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
        let mut pending = Pending::default();
        while self.src.pos < text.len() {
            match self.src.peek() {
                b'!' => pending.flags = self.metadata_definition()?.or(pending.flags),
                b'@' => self.variable(&mut pending)?,
                b'%' => self.type_definition()?,
                b'$' => self.comdat_definition(&mut pending)?,
                b'^' => self.src.seek(self.src.line_end()),
                _ => self.keyword_item(&mut pending)?,
            }
        }
        self.settle(pending)
    }

    fn keyword_item(&mut self, pending: &mut Pending) -> Result<()> {
        let at = self.src.offset();
        match self.src.keyword(&ITEMS) {
            Some(Item::Define) => self.function_header(at, true, pending)?,
            Some(Item::Declare) => self.function_header(at, false, pending)?,
            Some(Item::Attributes) => self.attribute_group()?,
            Some(Item::Source) => self.module.source = Some(self.assigned_text()?),
            Some(Item::Target) if self.src.eat("triple") => self.module.triple = Some(self.assigned_text()?),
            Some(Item::Target) => {
                self.src.expect_word("datalayout")?;
                if !self.globals.all.is_empty() {
                    return self.src.fail_at(at, "the data layout must stand before all globals and functions");
                }
                let text = self.assigned_text()?;
                if !self.module.text(text).is_empty() {
                    self.module.data_layout = Some(text);
                    self.set_layout(at, &Vec::from(self.module.text(text)))?;
                }
            }
            Some(Item::Module) => {
                self.src.expect_word("asm")?;
                pending.assembly.extend_from_slice(&unescape(self.src.string()?));
                pending.assembly.push(b'\n');
            }
            Some(Item::UseListOrder) => self.src.seek(self.src.line_end()),
            None if self.src.starts_line() || self.src.word().is_empty() => {
                return self.src.expected("a function, a global or another top-level item of LLVM IR");
            }
            None => return self.src.unsupported(at, "attribute"),
        }
        Ok(())
    }

    fn set_layout(&mut self, at: u32, text: &[u8]) -> Result<()> {
        self.types.data = DataLayout::parse(text).or_else(|cause| self.src.fail_at(at, cause))?;
        Ok(())
    }

    fn assigned_text(&mut self) -> Result<Text> {
        self.src.expect(b'=')?;
        Ok(self.module.add_text(unescape(self.src.string()?))?)
    }

    fn comdat_definition(&mut self, pending: &mut Pending) -> Result<()> {
        let name = self.src.name(1)?;
        self.src.expect(b'=')?;
        self.src.expect_word("comdat")?;
        if self.src.eat("nodeduplicate") {
            pending.loose.insert(unescape(name).to_vec());
        } else if !self.src.eat("any") {
            return self.src.unsupported(self.src.offset(), "COMDAT selection");
        }
        Ok(())
    }

    fn settle(&mut self, pending: Pending) -> Result<()> {
        self.globals.complete = true;
        self.groups.sort();
        self.nodes.sort();
        for index in 0..self.globals.all.len() {
            let global = &self.globals.all[index];
            let Some(data) = self.module.get(global.symbol) else { continue };
            if !global.declared {
                return self.undefined(global.offset);
            }
            let has_body = data.kind == SymbolKind::Function && data.flags.contains(SymbolFlags::DEFINED);
            if let Some(&(_, at)) = global.labels.first().filter(|_| !has_body) {
                return self.undefined(at);
            }
            if data.comdat.is_some_and(|group| pending.loose.contains(self.module.text(group))) {
                self.module[global.symbol].comdat = None;
                self.module[global.symbol].flags |= SymbolFlags::USED;
            }
        }
        for (id, number, at) in pending.groups {
            let Some(group) = self.groups.get(number) else { return self.undefined(at) };
            let is_data = self.module.get(self.globals[id].symbol).is_some_and(|data| data.kind == SymbolKind::Data);
            if let (Some(at), true) = (group.refused, is_data) {
                return self.src.unsupported(at, "attribute");
            }
            self.globals[id].group.merge(group);
            self.globals[id].is_special |= group.forbidden.is_some();
        }
        for (alias, at) in pending.aliases {
            self.resolve_alias(alias, at)?;
        }
        for (function, at) in pending.prefixes {
            let node = self.at(at, Self::node)?;
            self.module[function].prefix = Some(self.at(node, Self::words)?);
        }
        for global in self.globals.all.iter().filter(|global| global.group.no_plt && global.symbol != Symbol::NONE) {
            self.module[global.symbol].flags |= SymbolFlags::NO_PLT;
        }
        for listed in pending.structors {
            self.settle_structor(listed)?;
        }
        if let Some(list) = pending.flags {
            self.at(list, Self::module_flags)?;
        }
        if let Some(units) = self.debug.units {
            self.describe_units(units)?;
        }
        if !pending.assembly.is_empty() {
            self.module.assembly = Some(self.module.add_text(&pending.assembly)?);
        }
        self.settle_functions()
    }

    /// Points an alias straight at the function or data that it ends at.
    fn resolve_alias(&mut self, alias: Symbol, at: u32) -> Result<()> {
        let (mut of, mut offset) = (alias, 0i64);
        let is_indirect = |module: &crate::Module, symbol: Symbol| module[symbol].flags.contains(SymbolFlags::INDIRECT);
        for _ in 0..MAX_DEPTH {
            match self.module[of].kind {
                // An alias of an `ifunc` is another with the same resolver.
                SymbolKind::Alias { of: resolver, offset: more } if of != alias && is_indirect(&self.module, of) => {
                    if offset != 0 || is_indirect(&self.module, alias) {
                        return self.src.fail_at(at, "an `ifunc` can neither be a resolver nor take an offset");
                    }
                    self.module[alias].flags |= SymbolFlags::INDIRECT;
                    (of, offset) = (resolver, more)
                }
                SymbolKind::Alias { of: next, offset: more } => (of, offset) = (next, offset.wrapping_add(more)),
                SymbolKind::Function | SymbolKind::Data if self.module[of].flags.contains(SymbolFlags::DEFINED) => {
                    self.module[alias].kind = SymbolKind::Alias { of, offset };
                    return Ok(());
                }
                _ => {
                    return self
                        .src
                        .fail_at(at, "an alias must lead to a function or a variable that this module defines");
                }
            }
        }
        self.src.fail_at(at, format_args!("an alias must lead to its object within {MAX_DEPTH} steps"))
    }

    /// Gives the module the CPU and features that most functions ask for, and each other function its own.
    fn settle_functions(&mut self) -> Result<()> {
        let mut counts = HashMap::new();
        let (mut usual, mut most) = (Machine::default(), 0);
        for definition in &self.globals.definitions {
            let machine = self.globals[definition.global].group.machine;
            let count = counts.entry(machine).or_insert(0);
            *count += 1;
            if *count > most {
                (usual, most) = (machine, *count);
            }
        }
        let mut texts = HashMap::new();
        let mut text = |module: &mut crate::Module, bytes: Cow<'a, [u8]>| match texts.get(&bytes) {
            Some(&text) => Ok(text),
            None => module.add_text(&bytes).map(|text| *texts.entry(bytes).or_insert(text)),
        };
        self.module.cpu = usual.cpu.map(|cpu| text(&mut self.module, cpu.into())).transpose()?;
        self.module.features = usual.features().map(|features| text(&mut self.module, features)).transpose()?;
        for index in 0..self.globals.definitions.len() {
            let global = &self.globals[self.globals.definitions[index].global];
            let Group { machine, align_log2, .. } = global.group;
            self.module[global.symbol].align_log2 = align_log2;
            if global.group.flags.contains(Attributes::SECURE_ENTRY) {
                add_secure_name(&mut self.module, global.symbol)?;
            }
            if machine != usual {
                let definition = &mut self.globals.definitions[index];
                definition.cpu = Some(text(&mut self.module, machine.cpu.unwrap_or_default().into())?);
                definition.features = Some(text(&mut self.module, machine.features().unwrap_or_default())?);
            }
        }
        Ok(())
    }
}

/// Gives an entry function the second name by which a linker knows to make a secure gateway for it.
#[cold]
fn add_secure_name(module: &mut crate::Module, function: Symbol) -> Result<()> {
    let name = [b"__acle_se_", module.name(function)].concat();
    let (alias, own) = (module.declare(name, SymbolKind::Alias { of: function, offset: 0 })?, module[function]);
    (module[alias].linkage, module[alias].flags) = (own.linkage, SymbolFlags::DEFINED);
    Ok(())
}
