//! The symbol table, which outlives the runs: labels, numbered labels and assignments.

use super::expression::Value;
use super::{Result, Unit};
use crate::ir::{Linkage, Visibility};
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use hashbrown::HashMap;

/// A symbol's place in the table.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Id(pub usize);

/// A section and an offset in it.
pub(super) type Place = (usize, i64);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Definition {
    None,
    Place(Place),
    /// A number, or what only a linker knows.
    Value(Value),
    /// Zeros that a linker places, with the logarithm of their alignment.
    Common(u8),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Type {
    None,
    Function,
    Data,
}

#[derive(Debug)]
pub(super) struct Symbol {
    /// Empty if no other text can name it.
    pub name: Rc<[u8]>,
    pub definition: Definition,
    /// The last run that defined it.
    pub run: u32,
    /// The offset of the statement that defined it, or else first named it.
    pub origin: usize,
    pub linkage: Option<Linkage>,
    pub visibility: Visibility,
    pub ty: Type,
    pub size: u64,
    /// Whether one run gives it several values.
    pub varies: bool,
}

impl Symbol {
    /// Whether it has a name and is defined or described here, so that other texts and objects can use it.
    pub fn is_shared(&self) -> bool {
        let is_placed = matches!(self.definition, Definition::Place(_) | Definition::Common(_));
        !self.name.is_empty() && (is_placed || self.linkage.is_some() || self.visibility != Visibility::Default)
    }

    /// Whether a linker may put another in its place.
    pub fn is_exported(&self) -> bool {
        matches!(self.linkage, Some(Linkage::External | Linkage::Weak))
    }
}

#[derive(Debug, Default)]
pub(super) struct Symbols {
    pub all: Vec<Symbol>,
    by_name: HashMap<Rc<[u8]>, Id>,
    /// Each label with a number for a name, by that and by how many such came before it.
    numbered: HashMap<(u64, u32), Id>,
    passed: HashMap<u64, u32>,
    /// Whether the next label is a function's.
    pub function_follows: bool,
}

impl Symbols {
    pub fn restart(&mut self) {
        self.passed.clear();
        self.function_follows = false;
    }

    pub fn definitions(&self) -> Vec<Definition> {
        let defined =
            self.all.iter().rposition(|symbol| symbol.definition != Definition::None).map_or(0, |last| last + 1);
        self.all[..defined].iter().map(|symbol| symbol.definition).collect()
    }

    pub fn add(&mut self, name: Rc<[u8]>, origin: usize) -> Id {
        let (definition, visibility, ty) = (Definition::None, Visibility::Default, Type::None);
        self.all.push(Symbol {
            name,
            definition,
            run: 0,
            origin,
            linkage: None,
            visibility,
            ty,
            size: 0,
            varies: false,
        });
        Id(self.all.len() - 1)
    }

    pub fn named(&mut self, name: &[u8], origin: usize) -> Id {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            let id = self.add(name.into(), origin);
            *self.by_name.entry(self[id].name.clone()).or_insert(id)
        })
    }

    /// Makes a name stand for a symbol from now on.
    pub fn rename(&mut self, name: &[u8], id: Id) {
        self.by_name.insert(name.into(), id);
    }

    /// The next label with this number, or the one before that.
    pub fn numbered(&mut self, number: u64, is_ahead: bool, origin: usize) -> Option<Id> {
        let key = (number, self.passed.get(&number).map_or(0, |&passed| passed).checked_sub((!is_ahead).into())?);
        Some(self.numbered.get(&key).copied().unwrap_or_else(|| {
            let id = self.add([].into(), origin);
            *self.numbered.entry(key).or_insert(id)
        }))
    }

    pub fn place(&self, id: Id) -> Option<Place> {
        if let Definition::Place(place) = self[id].definition { Some(place) } else { None }
    }
}

impl Index<Id> for Symbols {
    type Output = Symbol;

    fn index(&self, id: Id) -> &Symbol {
        &self.all[id.0]
    }
}

impl IndexMut<Id> for Symbols {
    fn index_mut(&mut self, id: Id) -> &mut Symbol {
        &mut self.all[id.0]
    }
}

impl Unit {
    pub(super) fn label(&mut self, name: &[u8]) -> Result {
        let number = str::from_utf8(name).ok().and_then(|name| name.parse().ok());
        let numbered = number.and_then(|number| self.symbols.numbered(number, true, self.origin));
        number.into_iter().for_each(|number| *self.symbols.passed.entry(number).or_default() += 1);
        let id = numbered.unwrap_or_else(|| self.symbols.named(name, self.origin));
        if core::mem::take(&mut self.symbols.function_follows) {
            self.symbols[id].ty = Type::Function;
        }
        self.define(id, Definition::Place(self.here()))
    }

    pub(super) fn define(&mut self, id: Id, definition: Definition) -> Result {
        let symbol = &mut self.symbols[id];
        if symbol.run == self.run {
            return Err(format!("`{}` is defined twice", symbol.name.escape_ascii()));
        }
        (symbol.definition, symbol.run, symbol.origin) = (definition, self.run, self.origin);
        Ok(())
    }

    pub(super) fn assign(&mut self, name: &[u8], text: &str) -> Result {
        if name == b"." {
            return self.move_to(text, 0);
        }
        let (value, id) = (self.value(text)?, self.symbols.named(name, self.origin));
        let place = self.place_of(value);
        if let (Some(like), 0, Type::None) = (value.symbol, value.offset, self.symbols[id].ty) {
            self.symbols[id].ty = self.symbols[like].ty;
        }
        let symbol = &mut self.symbols[id];
        symbol.varies |= symbol.run == self.run;
        symbol.run = 0;
        self.define(id, place.map_or(Definition::Value(value), Definition::Place))
    }
}
