//! The pass over the top-level items, which builds the module and notes where the bodies are.

use super::attributes::{Group, Machine};
use super::cursor::unescape;
use super::error::Result;
use super::globals::{Definition, Formal, GlobalId};
use super::layout::DataLayout;
use super::types::Ty;
use super::{MAX_DEPTH, Parser};
use crate::{Linkage, Structor, Symbol, SymbolFlags, SymbolKind, Text, Visibility};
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

/// A word before a global's type.
#[derive(Clone, Copy)]
enum Prefix {
    Linkage(Linkage),
    /// A linkage that says that there is no initialiser.
    Declared(Linkage),
    AvailableExternally,
    Visibility(Visibility),
    Flag(SymbolFlags),
    AddressSpace,
    Refused,
}

/// A word after a variable's initialiser or a function's parameters.
#[derive(Clone, Copy)]
enum Suffix {
    Section,
    Comdat,
    Flag(SymbolFlags),
    AddressSpace,
    CodeModel,
    Refused,
}

keywords! {
    static ITEMS: Item = {
        "define" => Item::Define, "declare" => Item::Declare, "attributes" => Item::Attributes,
        "target" => Item::Target, "source_filename" => Item::Source, "module" => Item::Module,
        "uselistorder" | "uselistorder_bb" => Item::UseListOrder,
    };

    static PREFIXES: Prefix = {
        "private" => Prefix::Linkage(Linkage::Private),
        "internal" => Prefix::Linkage(Linkage::Internal),
        "weak" | "weak_odr" | "linkonce" | "linkonce_odr" => Prefix::Linkage(Linkage::Weak),
        "common" => Prefix::Linkage(Linkage::Common),
        "external" => Prefix::Declared(Linkage::External),
        "extern_weak" => Prefix::Declared(Linkage::Weak),
        "available_externally" => Prefix::AvailableExternally,
        "default" => Prefix::Visibility(Visibility::Default),
        "hidden" => Prefix::Visibility(Visibility::Hidden),
        "protected" => Prefix::Visibility(Visibility::Protected),
        "dso_local" => Prefix::Flag(SymbolFlags::DSO_LOCAL),
        "thread_local" => Prefix::Flag(SymbolFlags::THREAD_LOCAL),
        "unnamed_addr" => Prefix::Flag(SymbolFlags::UNNAMED_ADDR),
        "local_unnamed_addr" | "dso_preemptable" | "externally_initialized" => Prefix::Flag(SymbolFlags::empty()),
        "addrspace" => Prefix::AddressSpace,
        "dllimport" | "dllexport" | "ifunc" | "appending" => Prefix::Refused,
    };

    static SUFFIXES: Suffix = {
        "section" => Suffix::Section,
        "comdat" => Suffix::Comdat,
        "unnamed_addr" => Suffix::Flag(SymbolFlags::UNNAMED_ADDR),
        "local_unnamed_addr" | "no_sanitize_address" | "no_sanitize_hwaddress" | "sanitize_address_dyninit"
            => Suffix::Flag(SymbolFlags::empty()),
        "addrspace" => Suffix::AddressSpace,
        "code_model" => Suffix::CodeModel,
        "partition" | "gc" | "prefix" | "prologue" | "sanitize_memtag" => Suffix::Refused,
    };
}

/// What the words around a global say.
#[derive(Default)]
struct Header {
    linkage: Linkage,
    visibility: Visibility,
    flags: SymbolFlags,
    declared: bool,
    /// Its definition is a copy of one in another module, and is dropped.
    elsewhere: bool,
    align_log2: Option<u8>,
    section: Option<Text>,
    comdat: Option<Text>,
}

/// An entry of `llvm.global_ctors` or `llvm.global_dtors`.
struct Listed {
    structor: Structor,
    is_constructor: bool,
    /// It runs only if the linker keeps this module's definition of that global.
    key: Option<Symbol>,
    offset: u32,
}

/// What can be settled only when all items have been seen.
#[derive(Default)]
struct Pending {
    /// A function, a group that it names, and the place.
    groups: Vec<(GlobalId, u64, u32)>,
    aliases: Vec<(Symbol, u32)>,
    /// The groups of which a linker keeps every copy. Their members stand or fall together, so all are kept.
    loose: HashSet<Vec<u8>>,
    structors: Vec<Listed>,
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

    fn prefixes(&mut self) -> Result<Header> {
        let mut header = Header::default();
        loop {
            let at = self.src.offset();
            match self.src.keyword(&PREFIXES) {
                None => return Ok(header),
                Some(Prefix::Linkage(linkage)) => header.linkage = linkage,
                Some(Prefix::Declared(linkage)) => (header.linkage, header.declared) = (linkage, true),
                Some(Prefix::AvailableExternally) => header.elsewhere = true,
                Some(Prefix::Visibility(visibility)) => header.visibility = visibility,
                Some(Prefix::Flag(flag)) => {
                    header.flags |= flag;
                    // A model only promises that a quicker way to the variable would work too.
                    if flag == SymbolFlags::THREAD_LOCAL && self.src.peek() == b'(' {
                        self.src.skip_brackets()?;
                    }
                }
                Some(Prefix::AddressSpace) => self.default_address_space(at)?,
                Some(Prefix::Refused) => return self.src.unsupported(at, "kind of global"),
            }
        }
    }

    pub(super) fn default_address_space(&mut self, at: u32) -> Result<()> {
        match self.address_space()? {
            0 => Ok(()),
            _ => self.src.fail_at(at, "address spaces other than 0 are not supported"),
        }
    }

    /// Takes one suffix, if one is next.
    fn suffix(&mut self, id: GlobalId, header: &mut Header) -> Result<bool> {
        let at = self.src.offset();
        match self.src.keyword(&SUFFIXES) {
            None => return Ok(false),
            Some(Suffix::Section) => header.section = Some(self.module.add_text(unescape(self.src.string()?))?),
            Some(Suffix::Comdat) if self.src.take(b'(') => {
                header.comdat = Some(self.module.add_text(unescape(self.src.name(1)?))?);
                self.src.expect(b')')?;
            }
            Some(Suffix::Comdat) => header.comdat = self.module.get(self.globals[id].symbol).map(|data| data.name),
            Some(Suffix::Flag(flag)) => header.flags |= flag,
            Some(Suffix::AddressSpace) => self.default_address_space(at)?,
            Some(Suffix::CodeModel) if self.src.string()? == b"small" => {}
            Some(Suffix::CodeModel | Suffix::Refused) => return self.src.unsupported(at, "property"),
        }
        Ok(true)
    }

    /// Enters what a header says in the symbol of the global that is named at `at`.
    fn declare(&mut self, at: u32, id: GlobalId, kind: SymbolKind, header: &Header) -> Result<()> {
        if core::mem::replace(&mut self.globals[id].declared, true) {
            return self.redefined(at);
        }
        let symbol = self.globals[id].symbol;
        if symbol != Symbol::NONE {
            let data = &mut self.module[symbol];
            (data.kind, data.linkage, data.visibility) = (kind, header.linkage, header.visibility);
            (data.section, data.comdat) = (header.section, header.comdat);
            data.align_log2 = header.align_log2.unwrap_or(0);
            data.flags |= header.flags;
        }
        Ok(())
    }

    /// Takes a global variable or an alias.
    fn variable(&mut self, pending: &mut Pending) -> Result<()> {
        let (at, id) = (self.src.offset(), self.global()?);
        let symbol = self.globals[id].symbol;
        self.src.expect(b'=')?;
        if symbol == Symbol::NONE {
            return self.special_array(at, pending);
        }
        let mut header = self.prefixes()?;
        let mut kind = SymbolKind::Data;
        let alias = self.src.eat("alias");
        if self.src.eat("constant") {
            header.flags |= SymbolFlags::CONSTANT;
        } else if !alias {
            self.src.expect_word("global")?;
        }
        let ty = self.ty()?;
        if alias {
            if self.src.peek() == b'(' {
                self.src.skip_brackets()?;
            } else if let Ok(layout) = self.layout(ty) {
                self.module[symbol].size = layout.size;
            }
            self.src.expect(b',')?;
            self.src.eat("ptr");
            let (of, offset) = self.symbol_and_offset()?;
            kind = SymbolKind::Alias { of, offset };
            header.flags |= SymbolFlags::DEFINED;
            pending.aliases.push((symbol, at));
        } else if !header.declared {
            let layout = self.layout(ty)?;
            header.align_log2 = Some(layout.align_log2);
            let pieces = self.initialiser(symbol, ty)?;
            if !header.elsewhere {
                self.module.define_data(symbol, layout.size, &pieces)?;
            }
        }
        while self.src.take(b',') {
            if self.src.eat("align") {
                header.align_log2 = Some(self.src.alignment()?);
            } else if self.src.peek() == b'!' {
                // One that must stay as long as another does is simply kept.
                if self.attachment_kind()? == b"associated" {
                    header.flags |= SymbolFlags::USED;
                }
                self.skip_node()?;
            } else if !self.suffix(id, &mut header)? {
                return self.src.expected("`align`, `section`, `comdat` or metadata");
            }
        }
        if self.src.take(b'#') {
            pending.groups.push((id, self.src.number()?, at));
        }
        if header.section.is_some_and(|section| self.module.text(section) == b"llvm.metadata") {
            self.module[symbol].flags.remove(SymbolFlags::DEFINED);
            header = Header::default();
        }
        self.declare(at, id, kind, &header)
    }

    /// Takes one of the arrays by which LLVM lists constructors and symbols to keep.
    fn special_array(&mut self, at: u32, pending: &mut Pending) -> Result<()> {
        let name = self.src.token_at(at).0;
        self.src.eat("appending");
        self.prefixes()?;
        if !self.src.eat("constant") {
            self.src.expect_word("global")?;
        }
        self.ty()?;
        let mut first = true;
        let listed = !self.src.eat("zeroinitializer") && self.src.take(b'[');
        while listed && self.src.next_item(core::mem::take(&mut first), b']')? {
            self.ty()?;
            match name {
                b"@llvm.global_ctors" => pending.structors.push(self.structor(true)?),
                b"@llvm.global_dtors" => pending.structors.push(self.structor(false)?),
                b"@llvm.used" => {
                    let (symbol, _) = self.symbol_and_offset()?;
                    self.module[symbol].flags |= SymbolFlags::USED;
                }
                b"@llvm.compiler.used" | b"@llvm.global.annotations" => self.src.skip_item()?,
                _ => return self.src.unsupported(at, "special variable"),
            }
        }
        while self.src.take(b',') {
            if self.src.eat("align") {
                self.src.alignment()?;
            } else {
                self.src.expect_word("section").and_then(|()| self.src.string())?;
            }
        }
        Ok(())
    }

    fn structor(&mut self, is_constructor: bool) -> Result<Listed> {
        let offset = self.src.offset();
        self.src.expect(b'{')?;
        self.src.expect_word("i32")?;
        let priority = self.src.number()?.try_into().unwrap_or(u16::MAX);
        self.src.expect(b',')?;
        self.src.expect_word("ptr")?;
        let (function, _) = self.symbol_and_offset()?;
        let mut key = None;
        if self.src.take(b',') {
            self.src.expect_word("ptr")?;
            key = self.static_word(Ty::PTR)?.symbol;
        }
        self.src.expect(b'}')?;
        Ok(Listed { structor: Structor { function, priority }, is_constructor, key, offset })
    }

    /// Adds an entry to the module, where it stays or goes with its function.
    fn settle_structor(&mut self, Listed { structor, is_constructor, key, offset }: Listed) -> Result<()> {
        let module = &mut self.module;
        if let Some(key) = key {
            let group = |symbol: Symbol| module[symbol].comdat.map(|group| module.text(group));
            if !module[key].flags.contains(SymbolFlags::DEFINED) {
                return Ok(());
            } else if group(key).is_some() && group(key) != group(structor.function) {
                return self.src.fail_at(offset, "this function must be in the COMDAT of the global that it is for");
            }
        }
        Ok(if is_constructor { &mut module.constructors } else { &mut module.destructors }.push(structor)?)
    }

    /// Takes a header's metadata, and gives the place of its `!dbg` node.
    fn function_metadata(&mut self) -> Result<Option<u32>> {
        let mut debug = None;
        while self.src.peek() == b'!' {
            if self.attachment_kind()? == b"dbg" {
                debug = Some(self.src.offset());
            }
            self.skip_node()?;
        }
        Ok(debug)
    }

    /// Takes what follows `define` or `declare`.
    fn function_header(&mut self, offset: u32, defines: bool, pending: &mut Pending) -> Result<()> {
        while self.src.peek() == b'!' {
            self.src.name(1).and_then(|_| self.skip_node())?;
        }
        let mut header = self.prefixes()?;
        let convention = self.convention(defines)?;
        let start = self.globals.formals.len();
        let attributes = self.param_attributes()?;
        let result = Formal { ty: self.ty()?, attributes, offset };
        self.globals.formals.push(result);
        let (at, id) = (self.src.offset(), self.global()?);
        let variadic = self.formals()?;
        let (mut group, mut personality) = (Group::default(), None);
        loop {
            let at = self.src.offset();
            if self.src.take(b'#') {
                pending.groups.push((id, self.src.number()?, at));
            } else if self.src.eat("personality") {
                self.src.expect_word("ptr")?;
                personality = Some(self.symbol_and_offset()?.0);
            } else if !self.suffix(id, &mut header)? && !self.function_attribute(&mut group)? {
                break;
            }
        }
        let formals = &self.globals.formals[start..];
        let (end, has_passing) = (start + formals.len(), formals.iter().any(|it| !it.attributes.passing.is_empty()));
        let global = &mut self.globals[id];
        (global.group, global.formals) = (group, (start as u32, end as u32));
        global.is_special = has_passing || group.forbidden.is_some();
        if defines {
            if global.builtin.is_some() {
                return self.src.fail_at(at, "an intrinsic may not have a body");
            }
            let debug = self.function_metadata()?;
            let body = self.src.offset();
            match self.src.peek() {
                b'{' => self.src.skip_body()?,
                b'a'..=b'z' => return self.src.unsupported(body, "attribute"),
                _ => return self.src.expected("`{`"),
            }
            if !header.elsewhere {
                header.flags |= SymbolFlags::DEFINED;
                let (global, end, cpu, features) = (id, self.src.offset(), None, None);
                let definition =
                    Definition { global, offset, body, end, convention, variadic, personality, debug, cpu, features };
                self.globals.definitions.push(definition);
            }
        }
        self.declare(at, id, SymbolKind::Function, &header)
    }

    /// Takes a header's parameters, and says whether it is variadic.
    fn formals(&mut self) -> Result<bool> {
        self.src.expect(b'(')?;
        let mut first = true;
        while self.src.next_item(core::mem::take(&mut first), b')')? {
            if self.src.eat("...") {
                return self.src.expect(b')').map(|()| true);
            }
            let formal = Formal { ty: self.ty()?, attributes: self.param_attributes()?, offset: self.src.offset() };
            self.globals.formals.push(formal);
            match self.src.peek() {
                b'%' => drop(self.src.name(1)?),
                b'a'..=b'z' => return self.src.unsupported(formal.offset, "attribute"),
                _ => {}
            }
        }
        Ok(false)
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
        for listed in pending.structors {
            self.settle_structor(listed)?;
        }
        if let Some(list) = pending.flags {
            self.at(list, Self::module_flags)?;
        }
        if !pending.assembly.is_empty() {
            self.module.assembly = Some(self.module.add_text(&pending.assembly)?);
        }
        self.settle_functions()
    }

    /// Points an alias straight at the function or data that it ends at.
    fn resolve_alias(&mut self, alias: Symbol, at: u32) -> Result<()> {
        let (mut of, mut offset) = (alias, 0i64);
        for _ in 0..MAX_DEPTH {
            match self.module[of].kind {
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
            if machine != usual {
                let definition = &mut self.globals.definitions[index];
                definition.cpu = Some(text(&mut self.module, machine.cpu.unwrap_or_default().into())?);
                definition.features = Some(text(&mut self.module, machine.features().unwrap_or_default())?);
            }
        }
        Ok(())
    }

    /// Takes a constant address.
    fn symbol_and_offset(&mut self) -> Result<(Symbol, i64)> {
        let at = self.src.offset();
        match self.static_word(Ty::PTR)? {
            super::data::Word { symbol: Some(symbol), minus: None, addend } => Ok((symbol, addend)),
            _ => self.src.fail_at(at, "expected the address of a global"),
        }
    }
}
