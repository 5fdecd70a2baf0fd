//! Types, scopes and variables, for debuggers.
//!
//! A module has a tree of *entries*, which are DWARF's: a tag and some attributes. The entry of a function or of a
//! lexical block lists its *locals* once, however often it is inlined. A *scope* is one copy of such an entry in the code.
//! A function has *bindings*, each of which says what a variable of a scope holds from some instruction on. They are no
//! uses of their values, so the code does not depend on them.

mod describe;

pub use describe::{SourceScope, SourceType, SourceVariable, TypeShape};

use crate::{Block, Buffer, Location, OutOfMemory, SourcePlace, Symbol, Text, Type, Value};
use core::ops::Range;
use gimli::constants::*;

/// How deep scopes may nest, those of inlined calls included.
pub const MOST_NESTED: u32 = 10_000;

/// An entry of a module's tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Entry(pub u32);

impl Entry {
    /// The root.
    pub const UNIT: Entry = Entry(0);
    pub const NONE: Entry = Entry(u32::MAX);
}

/// A run of attributes or terms.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Run(pub u32, pub u32);

impl Run {
    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }
}

/// The value of an attribute.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Datum {
    Flag,
    Unsigned(u64),
    Signed(i64),
    Text(Text),
    Entry(Entry),
    Terms(Run),
}

/// A step of an expression for DWARF's stack machine, whose numbers are as wide as an address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Term {
    /// Pushes a value that has so many bits; 0 for a pointer. Only bindings have these.
    Value(Value, u32),
    Int(i64),
    /// Pushes an address, or for a thread-local its address in this thread.
    Symbol(Symbol, i64),
    /// Pushes the canonical frame address plus an offset.
    Frame(i32),
    /// Pushes a register plus an offset.
    Based(u8, i32),
    /// An operation with no operand of its own.
    Op(DwOp),
    /// Keeps so many low bits, and extends them with their sign or with zeros.
    Extend(u32, bool),
    /// Loads so many bytes.
    Load(u8),
    /// The variable is a constant of so many bytes.
    Implicit(i64, u8),
    /// The variable is so many bits of a register, whose units have `unit` bytes if registers overlap.
    Register {
        reg: u8,
        unit: u8,
        bits: u32,
    },
    /// Ends a part of the variable, of so many bits.
    Piece(u32),
}

impl Term {
    /// Pushes a value of this type.
    pub fn of(value: Value, ty: Type) -> Term {
        // The padding of a `long double` belongs to it.
        Term::Value(value, if ty == Type::F80 { 128 } else { ty.bits() })
    }
}

/// The lists of an entry.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum List {
    Children,
    Locals,
}

#[derive(Clone, Copy, Debug)]
pub struct EntryData {
    pub tag: DwTag,
    /// A parameter's place in its list, from 1; else 0.
    pub argument: u16,
    pub parent: Entry,
    pub attributes: Run,
    /// The terms that say where a global is.
    pub location: Run,
    /// The first and last of each [`List`].
    lists: [[Entry; 2]; 2],
    next: Entry,
}

#[derive(Clone, Copy, Debug)]
pub struct ScopeData {
    /// An earlier scope, unless this is a whole function.
    pub parent: Option<SourceScope>,
    pub entry: Entry,
    /// The place of the call, if this is an inlined function.
    pub call: Option<SourcePlace>,
    pub depth: u32,
}

/// A module's entries and scopes. Ids of another module are taken for none.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub entries: Buffer<EntryData>,
    pub attributes: Buffer<(DwAt, Datum)>,
    pub terms: Buffer<Term>,
    pub scopes: Buffer<ScopeData>,
    /// By location.
    of_places: Buffer<Option<SourceScope>>,
    /// By symbol.
    of_functions: Buffer<Option<SourceScope>>,
}

/// Sets an item of a table that is only as long as it need be.
fn put(table: &mut Buffer<Option<SourceScope>>, at: usize, scope: SourceScope) -> Result<(), OutOfMemory> {
    table.resize(table.len().max(at.saturating_add(1)), None)?;
    table[at] = Some(scope);
    Ok(())
}

impl Tree {
    pub fn get(&self, entry: Entry) -> Option<&EntryData> {
        self.entries.get(entry.0 as usize)
    }

    pub fn scope(&self, scope: SourceScope) -> Option<&ScopeData> {
        self.scopes.get(scope.index())
    }

    pub fn scope_at(&self, location: Location) -> Option<SourceScope> {
        self.of_places.get(location.0 as usize).copied().flatten()
    }

    pub fn scope_of(&self, function: Symbol) -> Option<SourceScope> {
        self.of_functions.get(function.index()).copied().flatten()
    }

    pub fn attributes(&self, entry: Entry) -> &[(DwAt, Datum)] {
        self.get(entry).map_or(&[], |it| &self.attributes[it.attributes.range()])
    }

    pub fn list(&self, entry: Entry, list: List) -> impl Iterator<Item = Entry> + Clone {
        let some = |entry: Entry| (entry != Entry::NONE).then_some(entry);
        let first = self.get(entry).and_then(|it| some(it.lists[list as usize][0]));
        core::iter::successors(first, move |&at| some(self.get(at)?.next))
    }

    /// The bytes of a type or a variable, if they are stated.
    pub fn size_of(&self, mut entry: Entry) -> Option<u64> {
        const MOST_ALIASES: usize = 64;
        for _ in 0..MOST_ALIASES {
            let find = |name| self.attributes(entry).iter().find(|it| it.0 == name).map(|it| it.1);
            let tag = self.get(entry)?.tag;
            match (find(DW_AT_byte_size), find(DW_AT_type)) {
                (Some(Datum::Unsigned(bytes)), _) => return Some(bytes),
                (_, Some(Datum::Entry(named))) if tag != DW_TAG_pointer_type && tag != DW_TAG_array_type => {
                    entry = named
                }
                _ => break,
            }
        }
        None
    }

    /// A new entry, which is in no list yet.
    pub(crate) fn add(&mut self, tag: DwTag, attributes: &[(DwAt, Datum)]) -> Result<Entry, OutOfMemory> {
        let (none, empty) = (Entry::NONE, Run::default());
        let blank = EntryData {
            tag,
            argument: 0,
            parent: none,
            attributes: empty,
            location: empty,
            lists: [[none; 2]; 2],
            next: none,
        };
        if self.entries.is_empty() {
            self.entries.push(EntryData { tag: DW_TAG_compile_unit, parent: Entry::UNIT, ..blank })?;
        }
        let start = self.attributes.count();
        self.attributes.extend(attributes)?;
        self.entries.push(EntryData { attributes: Run(start, self.attributes.count()), ..blank })?;
        Ok(Entry(self.entries.count() - 1))
    }

    pub(crate) fn add_terms(&mut self, terms: &[Term]) -> Result<Run, OutOfMemory> {
        let start = self.terms.count();
        self.terms.extend(terms).map(|()| Run(start, self.terms.count()))
    }

    /// Puts an entry last in a list, unless it has a parent.
    pub(crate) fn adopt(&mut self, parent: Entry, list: List, child: Entry) {
        if self.get(parent).is_some() && self.get(child).is_some_and(|it| it.parent == Entry::NONE) {
            self.entries[child.0 as usize].parent = parent;
            let [first, last] = &mut self.entries[parent.0 as usize].lists[list as usize];
            match core::mem::replace(last, child) {
                Entry::NONE => *first = child,
                before => self.entries[before.0 as usize].next = child,
            }
        }
    }

    /// A new scope, or past the limit on depth its parent.
    pub(crate) fn add_scope(
        &mut self,
        parent: Option<SourceScope>,
        entry: Entry,
        call: Option<SourcePlace>,
    ) -> Result<SourceScope, OutOfMemory> {
        let parent = parent.filter(|&it| self.scope(it).is_some());
        let depth = parent.map_or(0, |it| self.scopes[it.index()].depth + 1);
        if let Some(parent) = parent.filter(|_| depth > MOST_NESTED) {
            return Ok(parent);
        }
        self.scopes.push(ScopeData { parent, entry, call, depth })?;
        Ok(SourceScope(self.scopes.count() - 1))
    }

    pub(crate) fn set_scope_at(&mut self, location: Location, scope: SourceScope) -> Result<(), OutOfMemory> {
        put(&mut self.of_places, location.0 as usize, scope)
    }

    pub(crate) fn set_scope_of(&mut self, function: Symbol, scope: SourceScope) -> Result<(), OutOfMemory> {
        put(&mut self.of_functions, function.index(), scope)
    }
}

/// What some bits of a variable hold from a place in a block on.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub variable: SourceVariable,
    pub block: Block,
    /// The instruction that it follows, if any does.
    pub after: Value,
    /// Its number when it was made, which the parts of a wide value share.
    pub order: u32,
    /// The first of the bits, and their count; 0 for all.
    pub fragment: (u32, u32),
    /// None if nothing is known.
    pub terms: Run,
    /// Whether the terms give the address of the bits, and not the bits.
    pub is_address: bool,
}

/// A function's bindings. Those at one place are in their order.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pub all: Buffer<Binding>,
    pub terms: Buffer<Term>,
    /// Counters that have been made to hold their distance from a limit: each with that, and whether it lay above.
    pub distances: Buffer<(Value, Value, bool)>,
}

impl Bindings {
    pub(crate) const fn new() -> Bindings {
        Bindings { all: Buffer::new(), terms: Buffer::new(), distances: Buffer::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.terms.clear();
        self.distances.clear();
    }

    pub fn add_terms(&mut self, terms: &[Term]) -> Result<Run, OutOfMemory> {
        let start = self.terms.count();
        self.terms.extend(terms).map(|()| Run(start, self.terms.count()))
    }
}

impl crate::Function {
    /// Binds a variable at the end of a block so far.
    pub(crate) fn bind(
        &mut self,
        block: Block,
        variable: SourceVariable,
        fragment: (u32, u32),
        terms: &[Term],
        is_address: bool,
    ) -> Result<(), OutOfMemory> {
        let (after, order) = (self.last(block).unwrap_or(Value::NONE), self.bindings.all.count());
        let terms = self.bindings.add_terms(terms)?;
        self.bindings.all.push(Binding { variable, block, after, order, fragment, terms, is_address })
    }
}
