//! What a module knows of the source that it was compiled from, for debuggers.

use crate::buffer::{Buffer, OutOfMemory};
use crate::entities::{Symbol, Text};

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
pub struct SourceFile {
    /// The directory that a relative name starts from.
    pub directory: Text,
    /// Its name.
    pub name: Text,
}

/// A place in a source file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourcePlace {
    /// The file.
    pub file: FileId,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1; 0 if it is not known.
    pub column: u32,
}

/// A function as its source has it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourceFunction {
    /// Its name, without mangling.
    pub name: Text,
    /// Where its body opens.
    pub place: SourcePlace,
}

/// The compilation that a module came from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourceUnit {
    /// Its main file.
    pub file: FileId,
    /// DWARF's number for its language.
    pub language: u16,
    /// The name of its compiler.
    pub producer: Text,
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

    /// Adds a place, and gives the location that stands for it in a function. That is never 0.
    pub fn add_place(&mut self, place: SourcePlace) -> Result<u32, OutOfMemory> {
        self.places.push(place)?;
        Ok(self.places.count())
    }

    /// The place that a location stands for.
    pub fn place(&self, location: u32) -> Option<SourcePlace> {
        self.places.get((location as usize).wrapping_sub(1)).copied()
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
