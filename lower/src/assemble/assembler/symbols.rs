//! The symbol table, which outlives the runs: labels, numbered labels and assignments.

use super::expression::Value;
use super::install::PRIVATE;
use super::{Result, Unit, source};
use crate::ir::{Linkage, Visibility};
use crate::output::{Details, SectionFlags};
use crate::records::definitions::Definitions;
use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use hashbrown::HashMap;

/// A symbol's place in the table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Id(pub usize);

/// A section and an offset in it.
pub(crate) type Place = (usize, i64);

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(super) enum Definition {
    #[default]
    None,
    Place(Place),
    /// A number, or what only a linker knows.
    Value(Value),
    /// Zeros that a linker places, with the logarithm of their alignment.
    Common(u8),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(super) enum Type {
    #[default]
    None,
    Function,
    Data,
}

#[derive(Debug, Default)]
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
    /// Whether it was defined in the platform's second mode.
    pub is_in_second_mode: bool,
    pub size: u64,
    /// Whether one run gives it several values.
    pub varies: bool,
    /// The first of those, which is the one that earlier statements see.
    pub first: Definition,
    /// Whether an assignment may give it another value.
    pub is_variable: bool,
    /// The last run in which `.size` named it.
    pub sized: u32,
    /// The expression that `.eqv` gave it, which is evaluated at each use.
    pub formula: Option<Rc<str>>,
    /// The section of the same name, which it stands for if nothing defines it.
    pub section: Option<usize>,
    /// Whether an expression names it, and whether `.weakref` does.
    pub is_used: bool,
    pub is_weakly_used: bool,
    /// What only an ELF file says of it.
    pub details: Option<Box<Details>>,
}

impl Symbol {
    /// Whether it has a name and is defined or described here, so that other texts and objects can use it.
    pub fn is_shared(&self) -> bool {
        let is_placed = matches!(self.definition, Definition::Place(_) | Definition::Common(_));
        let is_typed_import = self.definition == Definition::None && self.ty != Type::None;
        let is_described = self.linkage.is_some() || self.visibility != Visibility::Default || self.details.is_some();
        let is_local_value = matches!(self.definition, Definition::Value(_)) && !self.is_exported();
        !self.name.is_empty() && !is_local_value && (is_placed || is_described || is_typed_import)
    }

    /// Whether it is an indirect function, whose address the loader gets by calling it.
    pub fn is_indirect(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.is_indirect)
    }

    /// What it is set to, if it is a weak name for a symbol that is defined elsewhere.
    pub fn weak_alias_of(&self) -> Option<(Id, i64)> {
        let Definition::Value(Value { symbol: Some(of), minus: None, offset }) = self.definition else { return None };
        (self.linkage == Some(Linkage::Weak) && !self.varies).then_some((of, offset))
    }

    /// Whether a linker may put another in its place.
    pub fn is_exported(&self) -> bool {
        matches!(self.linkage, Some(Linkage::External | Linkage::Weak)) || self.is_indirect()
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
    /// What earlier texts have defined, and the run in which it is inherited.
    pub outer: Rc<Definitions>,
    pub run: u32,
}

impl Symbols {
    pub fn within(outer: Rc<Definitions>) -> Symbols {
        Symbols { outer, ..Symbols::default() }
    }

    pub fn restart(&mut self) {
        self.run += 1;
        self.passed.clear();
        self.function_follows = false;
        self.all.iter_mut().filter(|symbol| symbol.varies).for_each(|symbol| symbol.definition = symbol.first);
        (0..self.all.len()).for_each(|id| self.inherit_definition(Id(id)));
    }

    /// Forgets what only earlier runs defined, and gives all that a later run could read.
    pub fn end_run(&mut self, run: u32) -> Vec<(Definition, Type, u64)> {
        for symbol in self.all.iter_mut().filter(|symbol| symbol.run != run && symbol.run != 0) {
            (symbol.definition, symbol.first, symbol.run) = (Definition::None, Definition::None, 0);
        }
        let defined =
            self.all.iter().rposition(|symbol| symbol.definition != Definition::None).map_or(0, |last| last + 1);
        self.all[..defined].iter().map(|symbol| (symbol.first, symbol.ty, symbol.size)).collect()
    }

    pub fn add(&mut self, name: Rc<[u8]>, origin: usize) -> Id {
        self.all.push(Symbol { name, origin, ..Symbol::default() });
        Id(self.all.len() - 1)
    }

    pub fn named(&mut self, name: &[u8], origin: usize) -> Id {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            let id = self.add(name.into(), origin);
            self.inherit_definition(id);
            *self.by_name.entry(self[id].name.clone()).or_insert(id)
        })
    }

    pub fn find(&self, name: &[u8]) -> Option<&Symbol> {
        self.by_name.get(name).map(|&id| &self[id])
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
    /// The symbol whose name is all of `text`.
    pub(crate) fn symbol(&mut self, text: &str) -> Result<Id> {
        let (name, _) =
            source::name(text).filter(|(_, rest)| rest.is_empty()).ok_or_else(|| format!("`{text}` is no name"))?;
        Ok(self.symbols.named(&name, self.origin))
    }

    pub(super) fn label(&mut self, name: &[u8]) -> Result {
        let number = str::from_utf8(name).ok().and_then(|name| name.parse().ok());
        let numbered = number.and_then(|number| self.symbols.numbered(number, true, self.origin));
        number.into_iter().for_each(|number| *self.symbols.passed.entry(number).or_default() += 1);
        let id = numbered.unwrap_or_else(|| self.symbols.named(name, self.origin));
        let is_code = self.section().kind.flags.contains(SectionFlags::EXECUTE);
        if is_code
            && numbered.is_none()
            && !name.starts_with(PRIVATE)
            && core::mem::take(&mut self.symbols.function_follows)
        {
            self.symbols[id].ty = Type::Function;
        }
        self.symbols[id].is_in_second_mode = self.is_in_second_mode;
        let field = self.sections.structure.map(|offset| Definition::Value(Value::of(offset)));
        self.define(id, field.unwrap_or(Definition::Place(self.here())))
    }

    /// Gives a symbol its only definition.
    pub(super) fn define(&mut self, id: Id, definition: Definition) -> Result {
        let symbol = &mut self.symbols[id];
        if symbol.run == self.run {
            return Err(format!("`{}` is defined twice", symbol.name.escape_ascii()));
        }
        (symbol.definition, symbol.first, symbol.is_variable) = (definition, definition, false);
        (symbol.run, symbol.origin) = (self.run, self.origin);
        Ok(())
    }

    /// `.set`, `.equ` and `=`, which may be repeated.
    pub(super) fn assign(&mut self, name: &[u8], text: &str) -> Result {
        if name == b"." {
            return self.move_to(text, 0);
        } else if self.assign_register(name, text) {
            return Ok(());
        }
        let (value, id) = (self.value(text)?, self.symbols.named(name, self.origin));
        self.set(id, value)
    }

    pub(super) fn set(&mut self, id: Id, value: Value) -> Result {
        let definition = self.inherit(id, value);
        let symbol = &mut self.symbols[id];
        if symbol.run == self.run && symbol.is_variable {
            (symbol.definition, symbol.varies, symbol.formula) = (definition, true, None);
            return Ok(());
        }
        self.define(id, definition).map(|()| self.symbols[id].is_variable = true)
    }

    /// `.equiv`, or with `is_lazy`, `.eqv` and `==`.
    pub(super) fn equate(&mut self, id: Id, text: &str, is_lazy: bool) -> Result {
        let value = self.value(text);
        // An `.eqv` may name what has a value only where it is used.
        let value = if is_lazy { value.unwrap_or(Value { symbol: Some(id), ..Value::default() }) } else { value? };
        let definition = self.inherit(id, value);
        self.define(id, definition).map(|()| self.symbols[id].formula = is_lazy.then(|| text.into()))
    }

    /// Gives an alias the type and size of the symbol in its value, and returns its definition.
    fn inherit(&mut self, id: Id, mut value: Value) -> Definition {
        if let Some((of, offset)) = value.symbol.and_then(|id| self.symbols[id].weak_alias_of()) {
            (value.symbol, value.offset) = (Some(of), value.offset.wrapping_add(offset));
        }
        let Some(place) = self.place_of(value) else { return Definition::Value(value) };
        if let Some(original) = value.symbol.map(|id| &self.symbols[id]) {
            // As in GNU as, an alias made between a label and its `.size` has no size.
            let size = if original.run != self.run || original.sized == self.run { original.size } else { 0 };
            let (ty, is_indirect, is_in_second_mode) =
                (original.ty, original.is_indirect(), original.is_in_second_mode);
            let alias = &mut self.symbols[id];
            alias.is_in_second_mode = is_in_second_mode;
            alias.ty = if alias.ty == Type::None { ty } else { alias.ty };
            alias.size = if alias.sized == 0 { size } else { alias.size };
            if is_indirect {
                alias.details.get_or_insert_default().is_indirect = true;
            }
        }
        Definition::Place(place)
    }

    /// Makes the next label in code a function's.
    #[allow(dead_code, reason = "only some targets have such a directive")]
    pub(crate) fn expect_function(&mut self) {
        self.symbols.function_follows = true;
    }

    /// As `.set`, for a symbol that is a function whatever its value.
    #[allow(dead_code, reason = "only some targets have such a directive")]
    pub(crate) fn assign_function(&mut self, name: &str, text: &str) -> Result {
        let (id, value) = (self.symbol(name)?, self.value(text)?);
        self.symbols[id].ty = Type::Function;
        let format = self.platform.mode(true).map_or(self.format, |mode| &mode.format);
        self.set(id, value.number().map_or(value, |number| Value::of(number | i64::from(format.code_bit))))?;
        self.symbols[id].is_in_second_mode = self.platform.mode(true).is_some();
        Ok(())
    }
}
