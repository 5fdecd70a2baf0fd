//! What a module knows of the source that it was compiled from, for debuggers.

use crate::buffer::{Buffer, OutOfMemory};
use crate::entities::{Symbol, Text};

/// What instructions are tagged with, so that code can be traced back to source: a number of the user's own, or one
/// from [`SourceMap::add_place`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct Location(pub u32);

impl Location {
    /// No location: 0.
    pub const NONE: Location = Location(0);
}

/// A source file's number in a [`SourceMap`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FileId(u32);

impl FileId {
    /// Its place in [`SourceMap::files`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A source file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SourceFile {
    /// The directory that a relative name starts from.
    pub directory: Text,
    /// Its name.
    pub name: Text,
}

impl SourceFile {
    /// One with this name, in this directory.
    pub const fn new(directory: Text, name: Text) -> SourceFile {
        SourceFile { directory, name }
    }
}

/// A place in a source file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SourcePlace {
    /// The file.
    pub file: FileId,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1; 0 if it is not known.
    pub column: u32,
}

impl SourcePlace {
    /// One in this file, at this line and column.
    pub const fn new(file: FileId, line: u32, column: u32) -> SourcePlace {
        SourcePlace { file, line, column }
    }
}

/// A function as its source has it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SourceFunction {
    /// Its name, without mangling.
    pub name: Text,
    /// Where its body opens.
    pub place: SourcePlace,
}

impl SourceFunction {
    /// One with this name, whose body opens there.
    pub const fn new(name: Text, place: SourcePlace) -> SourceFunction {
        SourceFunction { name, place }
    }
}

/// The compilation that a module came from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SourceUnit {
    /// Its main file.
    pub file: FileId,
    /// DWARF's number for its language.
    pub language: u16,
    /// The name of its compiler.
    pub producer: Text,
}

impl SourceUnit {
    /// One of this file, in this language, by this compiler.
    pub const fn new(file: FileId, language: u16, producer: Text) -> SourceUnit {
        SourceUnit { file, language, producer }
    }
}

/// The files, places and functions of a module's source. An ELF object gets debug information for each function here.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// The compilation, if it is known.
    pub unit: Option<SourceUnit>,
    files: Buffer<SourceFile>,
    places: Buffer<SourcePlace>,
    /// By symbol.
    functions: Buffer<Option<SourceFunction>>,
    #[cfg(feature = "variables")]
    #[doc(hidden)]
    pub tree: crate::debug::Tree,
}

impl SourceMap {
    /// Adds a file.
    pub fn add_file(&mut self, file: SourceFile) -> Result<FileId, OutOfMemory> {
        self.files.push(file)?;
        Ok(FileId(self.files.count() - 1))
    }

    /// Its files.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Adds a place, and gives the location that stands for it in a function.
    pub fn add_place(&mut self, place: SourcePlace) -> Result<Location, OutOfMemory> {
        self.places.push(place)?;
        Ok(Location(self.places.count()))
    }

    /// The place that a location stands for.
    pub fn place(&self, location: Location) -> Option<SourcePlace> {
        self.places.get((location.0 as usize).wrapping_sub(1)).copied()
    }

    /// Says what the source has of a function.
    pub fn describe(&mut self, symbol: Symbol, function: SourceFunction) -> Result<(), OutOfMemory> {
        self.functions.resize(self.functions.len().max(symbol.index().saturating_add(1)), None)?;
        self.functions[symbol.index()] = Some(function);
        Ok(())
    }

    /// What the source has of a function.
    #[inline]
    pub fn function(&self, symbol: Symbol) -> Option<SourceFunction> {
        self.functions.get(symbol.index()).copied().flatten()
    }
}
