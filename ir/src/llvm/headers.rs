//! What stands around a global: a variable, an alias, or the head of a function.

use super::Parser;
use super::attributes::Group;
use super::cursor::unescape;
use super::error::Result;
use super::globals::{Definition, Formal, GlobalId};
use super::items::Pending;
use crate::{Linkage, Symbol, SymbolFlags, SymbolKind, Text, Visibility};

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
        "dllimport" | "dllexport" | "appending" => Prefix::Refused,
    };

    static THREAD_MODELS: SymbolFlags = {
        "localdynamic" => SymbolFlags::LOCAL_DYNAMIC,
        "initialexec" => SymbolFlags::INITIAL_EXEC,
        "localexec" => SymbolFlags::LOCAL_EXEC,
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
pub(super) struct Header {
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

impl Parser<'_> {
    pub(super) fn prefixes(&mut self) -> Result<Header> {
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
                    if flag == SymbolFlags::THREAD_LOCAL && self.src.take(b'(') {
                        header.flags |= self.src.expect_keyword(&THREAD_MODELS, "a model of thread-local storage")?;
                        self.src.expect(b')')?;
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
    pub(super) fn variable(&mut self, pending: &mut Pending) -> Result<()> {
        let (at, id) = (self.src.offset(), self.global()?);
        let symbol = self.globals[id].symbol;
        self.src.expect(b'=')?;
        if symbol == Symbol::NONE {
            return self.special_array(at, pending);
        }
        let mut header = self.prefixes()?;
        let mut kind = SymbolKind::Data;
        let is_indirect = self.src.eat("ifunc");
        header.flags.set(SymbolFlags::INDIRECT, is_indirect);
        let alias = is_indirect || self.src.eat("alias");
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
            header.align_log2 = Some(self.variable_align_log2(ty, layout));
            let pieces = self.initialiser(symbol, ty)?;
            if !header.elsewhere {
                self.module.define_data(symbol, layout.size, &pieces)?;
            }
        }
        while self.src.take(b',') {
            if self.src.eat("align") {
                header.align_log2 = Some(self.src.alignment()?);
            } else if self.src.peek() == b'!' {
                match self.attachment_kind()? {
                    // One that must stay as long as another does is simply kept.
                    b"associated" => header.flags |= SymbolFlags::USED,
                    b"dbg" => self.debug.globals.push((symbol, self.src.offset())),
                    _ => {}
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

    /// Takes a header's metadata, and gives the place of its `!dbg` node.
    fn function_metadata(&mut self, id: GlobalId, pending: &mut Pending) -> Result<Option<u32>> {
        let mut debug = None;
        while self.src.peek() == b'!' {
            match self.attachment_kind()? {
                b"dbg" => debug = Some(self.src.offset()),
                b"func_sanitize" => pending.prefixes.push((self.globals[id].symbol, self.src.offset())),
                _ => {}
            }
            self.skip_node()?;
        }
        Ok(debug)
    }

    /// Takes what follows `define` or `declare`.
    pub(super) fn function_header(&mut self, offset: u32, defines: bool, pending: &mut Pending) -> Result<()> {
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
            let debug = self.function_metadata(id, pending)?;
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
}
