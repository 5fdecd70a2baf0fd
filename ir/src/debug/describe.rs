//! How a front end describes its types, scopes and variables.

use super::{Datum, Entry, List, Term};
use crate::{Location, OutOfMemory, SourceFunction, SourceMap, SourcePlace, Symbol, Text};
use arrayvec::ArrayVec;
use gimli::constants::*;

type Result<T> = core::result::Result<T, OutOfMemory>;

/// A type of the source language, from [`SourceMap::add_type`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SourceType(Entry);

/// A function's body, a block within it, or an inlined call. It belongs to one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SourceScope(pub(super) u32);

impl SourceScope {
    #[doc(hidden)]
    pub const fn at(index: u32) -> SourceScope {
        SourceScope(index)
    }

    #[doc(hidden)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A parameter or a local variable, which [`Builder::bind`](crate::Builder::bind) gives its values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub struct SourceVariable {
    /// Its scope.
    pub scope: SourceScope,
    #[doc(hidden)]
    pub entry: Entry,
}

/// What a [`SourceType`] is. Sizes are in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum TypeShape {
    /// A signed integer of this size.
    Signed(u8),
    /// An unsigned integer of this size.
    Unsigned(u8),
    /// A float of this size.
    Float(u8),
    /// A truth value of one byte.
    Bool,
    /// A character of one byte. Debuggers print a pointer to one as a string.
    Char,
    /// A pointer to a type, or to anything.
    Pointer(Option<SourceType>),
    /// An array of so many elements.
    Array(SourceType, u64),
    /// A struct of this size, whose fields [`SourceMap::add_field`] adds.
    Struct(u64),
    /// A union of this size, likewise.
    Union(u64),
    /// An enumeration held in this integer type, whose names [`SourceMap::add_enumerator`] adds.
    Enum(SourceType),
    /// Another name for a type.
    Alias(SourceType),
}

type Attributes = ArrayVec<(DwAt, Datum), 8>;

/// The attributes that most entries start with.
fn declared(name: Option<Text>, ty: Option<SourceType>, place: Option<SourcePlace>) -> Attributes {
    let all = [
        name.map(|name| (DW_AT_name, Datum::Text(name))),
        ty.map(|ty| (DW_AT_type, Datum::Entry(ty.0))),
        place.map(|place| (DW_AT_decl_file, Datum::Unsigned(place.file.index() as u64 + 1))),
        place.map(|place| (DW_AT_decl_line, Datum::Unsigned(place.line.into()))),
    ];
    all.into_iter().flatten().collect()
}

/// Types, scopes and variables. With these and the builder's bindings, a debugger prints variables.
///
/// ```
/// use tablature_ir::*;
///
/// let mut module = Module::new();
/// let symbol = module.declare("twice", SymbolKind::Function)?;
/// let [directory, file, name, int, x] = ["/src", "twice.toy", "twice", "int", "x"].map(|it| module.add_text(it));
///
/// let map = &mut module.source_map;
/// let place = SourcePlace::new(map.add_file(SourceFile::new(directory?, file?))?, 1, 0);
/// let int = map.add_type(Some(int?), TypeShape::Signed(4))?;
/// let body = map.add_body(symbol, SourceFunction::new(name?, place), Some(int))?;
/// let x = map.add_parameter(body, x?, int, place)?;
///
/// let mut b = Builder::new(Type::I64);
/// b.start(symbol, &Signature::new(&[Type::I32.into()], &[Type::I32.into()]));
/// b.bind(x, b.param(0));
/// b.set_location(map.add_place_in(body, place)?);
/// let sum = b.add(b.param(0), b.param(0));
/// b.ret(&[sum]);
/// b.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl SourceMap {
    fn add_entry(&mut self, parent: Entry, list: List, tag: DwTag, attributes: &[(DwAt, Datum)]) -> Result<Entry> {
        let entry = self.tree.add(tag, attributes)?;
        self.tree.adopt(parent, list, entry);
        Ok(entry)
    }

    /// Adds a type.
    pub fn add_type(&mut self, name: Option<Text>, shape: TypeShape) -> Result<SourceType> {
        let base = |encoding, bytes: u8| (DW_TAG_base_type, None, Some(bytes.into()), Some(encoding));
        let (tag, of, bytes, encoding) = match shape {
            TypeShape::Signed(bytes) => base(DW_ATE_signed, bytes),
            TypeShape::Unsigned(bytes) => base(DW_ATE_unsigned, bytes),
            TypeShape::Float(bytes) => base(DW_ATE_float, bytes),
            TypeShape::Bool => base(DW_ATE_boolean, 1),
            TypeShape::Char => base(DW_ATE_unsigned_char, 1),
            TypeShape::Pointer(to) => (DW_TAG_pointer_type, to, None, None),
            TypeShape::Array(of, count) => {
                (DW_TAG_array_type, Some(of), self.tree.size_of(of.0).and_then(|it| it.checked_mul(count)), None)
            }
            TypeShape::Struct(bytes) => (DW_TAG_structure_type, None, Some(bytes), None),
            TypeShape::Union(bytes) => (DW_TAG_union_type, None, Some(bytes), None),
            TypeShape::Enum(of) => (DW_TAG_enumeration_type, Some(of), self.tree.size_of(of.0), None),
            TypeShape::Alias(of) => (DW_TAG_typedef, Some(of), None, None),
        };
        let mut attributes = declared(name, of, None);
        attributes.extend(bytes.map(|bytes| (DW_AT_byte_size, Datum::Unsigned(bytes))));
        attributes.extend(encoding.map(|it: DwAte| (DW_AT_encoding, Datum::Unsigned(it.0.into()))));
        let entry = self.add_entry(Entry::UNIT, List::Children, tag, &attributes)?;
        if let TypeShape::Array(_, count) = shape {
            self.add_entry(entry, List::Children, DW_TAG_subrange_type, &[(DW_AT_count, Datum::Unsigned(count))])?;
        }
        Ok(SourceType(entry))
    }

    /// Gives a struct or a union its next field, at an offset in bytes.
    pub fn add_field(&mut self, record: SourceType, name: Text, ty: SourceType, offset: u64) -> Result<()> {
        let mut attributes = declared(Some(name), Some(ty), None);
        attributes.push((DW_AT_data_member_location, Datum::Unsigned(offset)));
        self.add_entry(record.0, List::Children, DW_TAG_member, &attributes).map(drop)
    }

    /// Gives one of an enumeration's values a name.
    pub fn add_enumerator(&mut self, enumeration: SourceType, name: Text, value: i64) -> Result<()> {
        let attributes = [(DW_AT_name, Datum::Text(name)), (DW_AT_const_value, Datum::Signed(value))];
        self.add_entry(enumeration.0, List::Children, DW_TAG_enumerator, &attributes).map(drop)
    }

    /// Says that a data object of this module is a variable.
    pub fn add_global(&mut self, symbol: Symbol, name: Text, ty: SourceType, place: SourcePlace) -> Result<()> {
        let attributes = declared(Some(name), Some(ty), Some(place));
        let entry = self.add_entry(Entry::UNIT, List::Children, DW_TAG_variable, &attributes)?;
        self.tree.entries[entry.0 as usize].location = self.tree.add_terms(&[Term::Symbol(symbol, 0)])?;
        Ok(())
    }

    fn add_subprogram(&mut self, function: SourceFunction, result: Option<SourceType>) -> Result<Entry> {
        let mut attributes = declared(Some(function.name), result, Some(function.place));
        attributes.push((DW_AT_prototyped, Datum::Flag));
        self.add_entry(Entry::UNIT, List::Children, DW_TAG_subprogram, &attributes)
    }

    /// As [`SourceMap::describe`], and gives the function's outermost scope.
    pub fn add_body(
        &mut self,
        symbol: Symbol,
        function: SourceFunction,
        result: Option<SourceType>,
    ) -> Result<SourceScope> {
        self.describe(symbol, function)?;
        let entry = self.add_subprogram(function, result)?;
        let scope = self.tree.add_scope(None, entry, None)?;
        self.tree.set_scope_of(symbol, scope).map(|()| scope)
    }

    /// Adds a lexical block. Past 10,000 levels, this and [`SourceMap::add_inlined`] give the parent.
    pub fn add_block(&mut self, parent: SourceScope) -> Result<SourceScope> {
        let entry = self.tree.add(DW_TAG_lexical_block, &[])?;
        self.tree.add_scope(Some(parent), entry, None)
    }

    /// Adds a call whose callee's code is in line. Debuggers show it as a frame.
    pub fn add_inlined(
        &mut self,
        parent: SourceScope,
        callee: SourceFunction,
        call: SourcePlace,
    ) -> Result<SourceScope> {
        let entry = self.add_subprogram(callee, None)?;
        self.tree.add_scope(Some(parent), entry, Some(call))
    }

    /// As [`SourceMap::add_place`], for a place within a scope. A scope covers the code that has its places.
    pub fn add_place_in(&mut self, scope: SourceScope, place: SourcePlace) -> Result<Location> {
        let location = self.add_place(place)?;
        self.tree.set_scope_at(location, scope).map(|()| location)
    }

    /// Gives a function or an inlined call its next parameter.
    pub fn add_parameter(
        &mut self,
        scope: SourceScope,
        name: Text,
        ty: SourceType,
        place: SourcePlace,
    ) -> Result<SourceVariable> {
        let variable = self.add_local(scope, name, ty, place)?;
        let data = &mut self.tree.entries[variable.entry.0 as usize];
        (data.tag, data.argument) = (DW_TAG_formal_parameter, 1);
        Ok(variable)
    }

    /// Adds a local variable.
    pub fn add_local(
        &mut self,
        scope: SourceScope,
        name: Text,
        ty: SourceType,
        place: SourcePlace,
    ) -> Result<SourceVariable> {
        let parent = self.tree.scope(scope).map_or(Entry::NONE, |it| it.entry);
        let entry =
            self.add_entry(parent, List::Locals, DW_TAG_variable, &declared(Some(name), Some(ty), Some(place)))?;
        Ok(SourceVariable { scope, entry })
    }
}
