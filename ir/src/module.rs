//! A module: its symbols, its data and what it says of its target.
//!
//! Function bodies are no part of it. Readers hand them on one at a time, so memory stays at the largest function's.

use crate::buffer::{Buffer, OutOfMemory};
use crate::entities::{Symbol, Text};
use crate::source::SourceMap;
use core::ops::{Index, IndexMut};

/// What a symbol names.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A function.
    Function,
    /// A data object.
    Data,
    /// A place at an offset from another symbol of this module.
    Alias {
        /// The other symbol.
        of: Symbol,
        /// The offset in bytes.
        offset: i64,
    },
    /// A block of a function of this module, which lists it among its labels.
    Label {
        /// The function.
        within: Symbol,
    },
}

/// How a symbol meets those of other modules.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "text", derive(strum::EnumString, strum::IntoStaticStr), strum(serialize_all = "snake_case"))]
#[cfg_attr(feature = "text", strum(parse_err_ty = crate::UnknownName, parse_err_fn = crate::UnknownName::new))]
#[non_exhaustive]
pub enum Linkage {
    /// Seen by all, and defined once.
    #[default]
    External,
    /// Seen by this module only.
    Internal,
    /// As `Internal`, and left out of the object's symbol table.
    Private,
    /// A definition that another may replace, or a declaration whose address may be null.
    Weak,
    /// Zeroed data that the linker merges by name.
    Common,
}

/// Who sees a symbol outside its linked image.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "text", derive(strum::EnumString, strum::IntoStaticStr), strum(serialize_all = "snake_case"))]
#[cfg_attr(feature = "text", strum(parse_err_ty = crate::UnknownName, parse_err_fn = crate::UnknownName::new))]
#[non_exhaustive]
pub enum Visibility {
    /// All do, and may replace it.
    #[default]
    Default,
    /// None does.
    Hidden,
    /// All do, and none may replace it.
    Protected,
}

bitflags::bitflags! {
    /// Further facts of a symbol.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct SymbolFlags: u16 {
        /// This module defines it.
        const DEFINED = 1 << 0;
        /// It resolves within the linked image.
        const DSO_LOCAL = 1 << 1;
        /// Its data never changes.
        const CONSTANT = 1 << 2;
        /// Each thread has its own.
        const THREAD_LOCAL = 1 << 3;
        /// Its address means nothing, so equal constants may merge.
        const UNNAMED_ADDR = 1 << 4;
        /// The linker must keep it.
        const USED = 1 << 5;
        /// If it lies in another image, calls read its address from the global offset table and use no PLT entry.
        const NO_PLT = 1 << 6;
        /// This thread-local lies in the image that uses it, which may be loaded at any time.
        const LOCAL_DYNAMIC = 1 << 7;
        /// This thread-local lies in an image that is loaded with the executable.
        const INITIAL_EXEC = 1 << 8;
        /// This thread-local lies in the executable, as do its users.
        const LOCAL_EXEC = 1 << 9;
        /// This alias is an indirect function: the loader calls the function that it names, for the address to use.
        const INDIRECT = 1 << 10;
        /// Assembly text defines it, as neither a function nor data.
        #[doc(hidden)]
        const UNTYPED = 1 << 15;
    }
}

/// A symbol's record.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SymbolData {
    /// Its name, which may be any bytes but NUL.
    pub name: Text,
    /// What it names.
    pub kind: SymbolKind,
    /// Its linkage.
    pub linkage: Linkage,
    /// Its visibility.
    pub visibility: Visibility,
    /// Further facts.
    pub flags: SymbolFlags,
    /// The logarithm of its least alignment.
    pub align_log2: u8,
    /// Its section, if not the usual one.
    pub section: Option<Text>,
    /// The name of its COMDAT group.
    pub comdat: Option<Text>,
    /// Bytes that lie just before a function's first instruction, in an object.
    pub prefix: Option<Text>,
    /// A data object's size in bytes.
    pub size: u64,
    /// Its run in the module's pieces.
    pieces: (u32, u32),
}

impl SymbolData {
    /// Whether references to it need no indirection in position-independent code.
    #[inline]
    pub fn is_local(&self) -> bool {
        let flags = self.flags & (SymbolFlags::DSO_LOCAL | SymbolFlags::INDIRECT);
        !self.may_be_null() && (flags == SymbolFlags::DSO_LOCAL || flags.is_empty() && !self.is_exported())
    }

    /// Whether other images see it, and may define it too.
    #[inline]
    pub fn is_exported(&self) -> bool {
        self.visibility == Visibility::Default && !matches!(self.linkage, Linkage::Internal | Linkage::Private)
    }

    /// Whether it is a weak import, which a program may lack.
    #[inline]
    pub fn may_be_null(&self) -> bool {
        self.linkage == Linkage::Weak && !self.flags.contains(SymbolFlags::DEFINED)
    }
}

/// A part of a data object that is not zero. An object's pieces are in order of offset, and do not overlap.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Piece {
    /// Bytes.
    Bytes {
        /// Where they start in the object.
        offset: u64,
        /// The bytes, in the module's pool.
        bytes: Text,
    },
    /// `symbol + addend`, less the address of `minus` if there is one.
    Address {
        /// Where it starts in the object.
        offset: u64,
        /// Its width in bytes.
        size: u8,
        /// The symbol.
        symbol: Symbol,
        /// The addend.
        addend: i64,
        /// The object itself, or a label of the same function as `symbol`.
        minus: Option<Symbol>,
    },
}

/// A function that runs before or after `main`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Structor {
    /// The function.
    pub function: Symbol,
    /// Its priority; 65,535 is the default.
    pub priority: u16,
}

impl Structor {
    /// One of the default priority.
    pub const fn new(function: Symbol) -> Structor {
        Structor { function, priority: u16::MAX }
    }
}

bitflags::bitflags! {
    /// What a module asks of all of its code.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct ModuleFlags: u16 {
        /// Calls of run-time helpers are made as for [`SymbolFlags::NO_PLT`].
        const NO_PLT = 1 << 0;
        /// Each place that an indirect branch may reach is marked, as `-fcf-protection=branch` asks.
        const PROTECT_BRANCHES = 1 << 1;
        /// The object says that it runs with a shadow stack, as `-fcf-protection=return` asks.
        const PROTECT_RETURNS = 1 << 2;
        /// The object says that its functions have [`BRANCH_TARGETS`](crate::Attributes::BRANCH_TARGETS).
        const BRANCH_TARGETS = 1 << 3;
        /// The object says that its functions have [`SIGN_RETURN`](crate::Attributes::SIGN_RETURN).
        const SIGNED_RETURNS = 1 << 4;
        /// The object says that it runs with AArch64's guarded control stack.
        const GUARDED_STACK = 1 << 5;
    }
}

/// The symbols and data that functions refer to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Module {
    symbols: Buffer<SymbolData>,
    pieces: Buffer<Piece>,
    /// Where each text ends in `pool`.
    ends: Buffer<u32>,
    pool: Buffer<u8>,
    /// The target triple, if it names one.
    pub triple: Option<Text>,
    /// The CPU that its functions ask for, unless one says otherwise.
    pub cpu: Option<Text>,
    /// The LLVM-style feature list that its functions ask for, unless one says otherwise.
    pub features: Option<Text>,
    /// LLVM's data layout string, if it came with one.
    pub data_layout: Option<Text>,
    /// The name of its source file.
    pub source: Option<Text>,
    /// Assembly that stands outside any function.
    pub assembly: Option<Text>,
    /// Whether its code may go into a shared object, and not only into an executable.
    pub shared: bool,
    /// Whether its code is position-independent, if it does not leave that to its triple.
    pub pic: Option<bool>,
    /// What it asks of all of its code.
    pub flags: ModuleFlags,
    /// The code model that it asks for, if that is not the small one. No target has another.
    pub code_model: Option<Text>,
    /// The bytes of C's `wchar_t`, or 0 if it does not say.
    pub wchar_size: u8,
    /// The least bytes of a C enumeration, or 0 if it does not say.
    pub enum_size: u8,
    /// Functions to run before `main`.
    pub constructors: Buffer<Structor>,
    /// Functions to run at exit.
    pub destructors: Buffer<Structor>,
    /// The source that its functions' locations refer to.
    pub source_map: SourceMap,
}

impl Module {
    /// An empty module, which holds no heap.
    pub fn new() -> Module {
        Module::default()
    }

    /// Keeps a string, or any bytes.
    pub fn add_text(&mut self, text: impl AsRef<[u8]>) -> Result<Text, OutOfMemory> {
        self.ends.reserve(1)?;
        self.pool.extend(text.as_ref())?;
        self.ends.push(self.pool.count())?;
        Ok(Text(self.ends.count() - 1))
    }

    /// The bytes of a text.
    #[inline]
    pub fn text(&self, text: Text) -> &[u8] {
        let start = text.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.pool[start as usize..self.ends[text.index()] as usize]
    }

    /// Declares an external symbol. The caller keeps names distinct.
    pub fn declare(&mut self, name: impl AsRef<[u8]>, kind: SymbolKind) -> Result<Symbol, OutOfMemory> {
        let name = self.add_text(name)?;
        self.symbols.push(SymbolData {
            name,
            kind,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            flags: SymbolFlags::empty(),
            align_log2: 0,
            section: None,
            comdat: None,
            prefix: None,
            size: 0,
            pieces: (0, 0),
        })?;
        Ok(Symbol(self.symbols.count() - 1))
    }

    /// Defines a data object as `size` bytes that are zero outside its pieces.
    pub fn define_data(&mut self, symbol: Symbol, size: u64, pieces: &[Piece]) -> Result<(), OutOfMemory> {
        let start = self.pieces.count();
        self.pieces.extend(pieces)?;
        let data = &mut self.symbols[symbol.index()];
        (data.size, data.pieces) = (size, (start, self.pieces.count()));
        data.flags |= SymbolFlags::DEFINED;
        Ok(())
    }

    /// Declares and defines read-only bytes that only this module sees, at a multiple of `align`.
    pub fn add_constant(
        &mut self,
        name: impl AsRef<[u8]>,
        bytes: &[u8],
        align: crate::Align,
    ) -> Result<Symbol, OutOfMemory> {
        let piece = Piece::Bytes { offset: 0, bytes: self.add_text(bytes)? };
        let symbol = self.declare(name, SymbolKind::Data)?;
        self.define_data(symbol, bytes.len() as u64, &[piece])?;
        let data = &mut self[symbol];
        (data.linkage, data.align_log2) = (Linkage::Private, align.log2());
        data.flags |= SymbolFlags::CONSTANT;
        Ok(symbol)
    }

    /// The parts of a data object that are not zero.
    pub fn pieces(&self, symbol: Symbol) -> &[Piece] {
        let (start, end) = self[symbol].pieces;
        &self.pieces[start as usize..end as usize]
    }

    /// A symbol's name.
    pub fn name(&self, symbol: Symbol) -> &[u8] {
        self.text(self[symbol].name)
    }

    /// A symbol's record; `None` for one that is not this module's, such as a run-time helper.
    #[inline]
    pub fn get(&self, symbol: Symbol) -> Option<&SymbolData> {
        self.symbols.get(symbol.index())
    }

    /// Its symbols, in the order of their declaration.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.symbols.count()).map(Symbol)
    }
}

impl Index<Symbol> for Module {
    type Output = SymbolData;

    #[inline]
    fn index(&self, symbol: Symbol) -> &SymbolData {
        &self.symbols[symbol.index()]
    }
}

impl IndexMut<Symbol> for Module {
    #[inline]
    fn index_mut(&mut self, symbol: Symbol) -> &mut SymbolData {
        &mut self.symbols[symbol.index()]
    }
}
