//! The table of global names.
//!
//! A name gets its entry, and its symbol, where the text first mentions it. Intrinsics and LLVM's special arrays get
//! no symbol.

use super::Parser;
use super::attributes::{Group, ParamAttributes};
use super::cursor::unescape;
use super::error::Result;
use super::intrinsics::Builtin;
use super::types::Ty;
use crate::{Convention, Linkage, ModuleFlags, Symbol, SymbolFlags, SymbolKind, Text};
use alloc::{borrow::Cow, format, vec::Vec};
use core::ops::{Index, IndexMut};
use hashbrown::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlobalId(u32);

pub(super) struct Global<'a> {
    pub symbol: Symbol,
    /// Where it is first mentioned.
    pub offset: u32,
    pub declared: bool,
    /// Whether its body has been handed on.
    pub read: bool,
    pub builtin: Option<Builtin>,
    pub group: Group<'a>,
    /// A function's result and then its parameters, as a run of `Globals::formals`.
    pub formals: (u32, u32),
    /// Whether a call needs more of its header than the flags: it passes something in a special way, or is forbidden.
    pub is_special: bool,
    /// The labels within it, each with the place of its block's name.
    pub labels: Vec<(Symbol, u32)>,
}

/// A parameter or result in a function's header.
#[derive(Clone, Copy)]
pub(super) struct Formal {
    pub ty: Ty,
    pub attributes: ParamAttributes,
    /// The place of its name, or of where that would be.
    pub offset: u32,
}

/// A function with a body.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub global: GlobalId,
    /// The places of its `define`, of its `{`, and of the item after it.
    pub offset: u32,
    pub body: u32,
    pub end: u32,
    pub convention: Convention,
    pub variadic: bool,
    pub personality: Option<Symbol>,
    /// The place of its `!dbg` node.
    pub debug: Option<u32>,
    pub cpu: Option<Text>,
    pub features: Option<Text>,
}

#[derive(Default)]
pub(super) struct Globals<'a> {
    pub all: Vec<Global<'a>>,
    by_name: HashMap<Cow<'a, [u8]>, GlobalId>,
    labels: HashMap<(GlobalId, &'a [u8]), Symbol>,
    pub formals: Vec<Formal>,
    pub definitions: Vec<Definition>,
    /// Whether all top-level items have been read.
    pub complete: bool,
}

impl<'a> Index<GlobalId> for Globals<'a> {
    type Output = Global<'a>;

    #[inline]
    fn index(&self, id: GlobalId) -> &Global<'a> {
        &self.all[id.0 as usize]
    }
}

impl<'a> IndexMut<GlobalId> for Globals<'a> {
    fn index_mut(&mut self, id: GlobalId) -> &mut Global<'a> {
        &mut self.all[id.0 as usize]
    }
}

impl<'a> Parser<'a> {
    /// Takes `@name`.
    #[inline]
    pub(super) fn global(&mut self) -> Result<GlobalId> {
        let at = self.src.offset();
        if self.src.peek() != b'@' {
            return self.src.expected("a global name");
        }
        let spelt = self.src.name(1)?;
        if self.src.byte(at as usize + 1) > b'9'
            && let Some(&id) = self.globals.by_name.get(spelt)
        {
            return Ok(id);
        }
        self.other_global(at, spelt)
    }

    fn other_global(&mut self, at: u32, spelt: &'a [u8]) -> Result<GlobalId> {
        let name = match self.src.byte(at as usize + 1) {
            b'0'..=b'9' => Cow::Owned([b"__unnamed_", spelt].concat()),
            // The mark asks for no mangling, and ELF has none.
            b'"' => unescape(spelt.strip_prefix(b"\\01").unwrap_or(spelt)),
            _ => Cow::Borrowed(spelt),
        };
        match self.globals.by_name.get(&*name) {
            Some(&id) => Ok(id),
            None if name.is_empty() || name.contains(&0) => self.src.fail_at(at, "a name may not be empty or hold NUL"),
            None if self.globals.complete && !name.starts_with(b"llvm.") => self.undefined(at),
            None => self.add_global(name, at),
        }
    }

    fn add_global(&mut self, name: Cow<'a, [u8]>, offset: u32) -> Result<GlobalId> {
        let builtin = Builtin::named(&name);
        let symbol = if builtin.is_some() { Symbol::NONE } else { self.module.declare(&name, SymbolKind::Function)? };
        let id = GlobalId(self.globals.all.len() as u32);
        self.globals.all.push(Global {
            symbol,
            offset,
            declared: false,
            read: false,
            builtin,
            group: Group::default(),
            formals: (0, 0),
            is_special: false,
            labels: Vec::new(),
        });
        self.globals.by_name.insert(name, id);
        Ok(id)
    }

    /// Takes the name of a global that has an address.
    #[inline]
    pub(super) fn symbol(&mut self) -> Result<Symbol> {
        let at = self.src.offset();
        let id = self.global()?;
        match self.globals[id].symbol {
            Symbol::NONE => self.src.fail_at(at, format_args!("{} has no address", self.src.token_at(at))),
            symbol => Ok(symbol),
        }
    }

    /// A function of the C library, which is declared if the text does not have it.
    pub(super) fn library_function(&mut self, name: &str) -> Result<Symbol> {
        let id = match self.globals.by_name.get(name.as_bytes()) {
            Some(&id) => id,
            None => {
                let id = self.add_global(Cow::Owned(name.into()), self.src.offset())?;
                let no_plt = self.module.flags.contains(ModuleFlags::NO_PLT);
                self.module[self.globals[id].symbol].flags.set(SymbolFlags::NO_PLT, no_plt);
                id
            }
        };
        let symbol = self.globals[id].symbol;
        if self.module[symbol].linkage == Linkage::Private {
            let cause = format_args!("this call needs C's `{name}`, which the private `@{name}` hides: rename that");
            return self.src.fail_at(self.body.place(), cause);
        }
        Ok(symbol)
    }

    /// Takes what follows `blockaddress`.
    pub(super) fn block_address(&mut self) -> Result<Symbol> {
        self.src.expect(b'(')?;
        let (at, function) = (self.src.offset(), self.global()?);
        self.src.expect(b',')?;
        if self.src.peek() != b'%' {
            return self.src.expected("the name of a block");
        }
        let (block, name) = (self.src.offset(), self.src.name(1)?);
        self.src.expect(b')')?;
        if let Some(&label) = self.globals.labels.get(&(function, name)) {
            return Ok(label);
        }
        let Global { symbol: within, read, .. } = self.globals[function];
        if read || within == Symbol::NONE {
            return self.src.fail_at(at, "the address of a block of an earlier function is not supported");
        }
        let mut own = format!("blockaddress.{}", self.globals.labels.len());
        while self.globals.by_name.contains_key(own.as_bytes()) {
            own.push('_');
        }
        let label = self.module.declare(own, SymbolKind::Label { within })?;
        let data = &mut self.module[label];
        (data.linkage, data.flags) = (Linkage::Private, SymbolFlags::DEFINED | SymbolFlags::DSO_LOCAL);
        self.globals.labels.insert((function, name), label);
        self.globals[function].labels.push((label, block));
        Ok(label)
    }

    #[cold]
    pub(super) fn undefined<T>(&mut self, at: u32) -> Result<T> {
        self.src.fail_at(at, format_args!("{} is not defined", self.src.token_at(at)))
    }

    #[cold]
    pub(super) fn redefined<T>(&mut self, at: u32) -> Result<T> {
        self.src.fail_at(at, format_args!("{} is defined twice", self.src.token_at(at)))
    }
}
