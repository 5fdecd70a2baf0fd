//! Debug metadata, to the module's source map: files, lines and the names of functions.
//!
//! A node is parsed when an instruction first names it, and what it became is kept beside its place. Inlined code has
//! the line that it was written on.

use super::Parser;
use super::cursor::unescape;
use super::error::Result;
use crate::{FileId, SourceFile, SourceFunction, SourcePlace, SourceUnit, Text, Value};

/// What a numbered node has become.
#[derive(Clone, Copy)]
pub(super) enum Known {
    Nothing,
    Location(u32),
    /// A file, or a scope within one.
    File(Option<FileId>),
}

/// The fields of a specialised node that matter here. One that names a node or holds a string is the place of that.
#[derive(Default)]
struct Fields {
    line: u32,
    scope_line: u32,
    column: u32,
    language: u16,
    scope: Option<u32>,
    file: Option<u32>,
    unit: Option<u32>,
    name: Option<u32>,
    directory: Option<u32>,
    producer: Option<u32>,
    silent: bool,
}

/// The language of a unit that is in none of those below. Debuggers then take names as they are.
const C99: u16 = 0x0c;

keywords! {
    static LANGUAGES: u16 = {
        "DW_LANG_C_plus_plus" | "DW_LANG_C_plus_plus_03" | "DW_LANG_C_plus_plus_11" | "DW_LANG_C_plus_plus_14"
        | "DW_LANG_C_plus_plus_17" | "DW_LANG_C_plus_plus_20" | "DW_LNAME_C_plus_plus" => 0x04,
        "DW_LANG_Rust" | "DW_LNAME_Rust" => 0x1c,
    };
}

impl Parser<'_> {
    /// Takes `!Kind(...)`, as far as its last field that matters.
    fn fields(&mut self) -> Result<Fields> {
        let mut fields = Fields::default();
        let is_location = self.src.name(1)? == b"DILocation";
        self.src.expect(b'(')?;
        let mut first = true;
        while self.src.next_item(core::mem::take(&mut first), b')')? {
            let key = self.src.name(0)?;
            self.src.expect(b':')?;
            let place = Some(self.src.offset()).filter(|_| self.src.peek() != b'n');
            match key {
                b"line" => fields.line = self.src.number()? as u32,
                b"column" => fields.column = self.src.number()? as u32,
                b"scopeLine" => fields.scope_line = self.src.number()? as u32,
                b"scope" => fields.scope = place,
                b"file" => fields.file = place,
                b"unit" => fields.unit = place,
                b"name" | b"filename" => fields.name = place,
                b"directory" => fields.directory = place,
                b"producer" => fields.producer = place,
                b"language" | b"sourceLanguageName" => fields.language = self.src.keyword(&LANGUAGES).unwrap_or(C99),
                b"emissionKind" => fields.silent = self.src.eat("NoDebug"),
                b"inlinedAt" if is_location && fields.scope.is_some() && fields.line != 0 => break,
                _ => {}
            }
            self.src.skip_item()?;
        }
        Ok(fields)
    }

    fn text_at(&mut self, place: Option<u32>) -> Result<Text> {
        let spelt = place.map_or(Ok(&[][..]), |place| self.at(place, |parser| parser.src.string()))?;
        Ok(self.module.add_text(unescape(spelt))?)
    }

    /// Takes a node or its number, and gives what it has become, which `make` works out the first time.
    fn known(&mut self, make: fn(&mut Self, Fields) -> Result<Known>) -> Result<Known> {
        let (number, end) = self.src.digits(self.src.pos + 1);
        let numbered = end > self.src.pos + 1;
        if let Some(&(_, known @ (Known::Location(_) | Known::File(_)))) = self.nodes.get(number).filter(|_| numbered) {
            self.src.seek(end);
            return Ok(known);
        }
        let node = self.node()?;
        let fields = self.at(node, Self::fields)?;
        let known = self.nested(|parser| make(parser, fields))?;
        if let Some(entry) = self.nodes.get_mut(number).filter(|_| numbered) {
            entry.1 = known;
        }
        Ok(known)
    }

    /// The file that is named at a place, or that a scope named there is in.
    fn file_at(&mut self, place: Option<u32>) -> Result<Option<FileId>> {
        let Some(place) = place else { return Ok(None) };
        let make = |parser: &mut Self, fields: Fields| {
            if fields.directory.is_none() {
                return parser.file_at(fields.file.or(fields.scope)).map(Known::File);
            }
            let file = SourceFile { directory: parser.text_at(fields.directory)?, name: parser.text_at(fields.name)? };
            Ok(Known::File(Some(parser.module.source_map.add_file(file)?)))
        };
        Ok(if let Known::File(file) = self.at(place, |parser| parser.known(make))? { file } else { None })
    }

    /// Takes the node of an instruction's `!dbg`, whose nodes start at `first`.
    pub(super) fn locate(&mut self, first: Value) -> Result<()> {
        if !self.body.has_source {
            return self.skip_node();
        }
        let known = self.known(|parser, Fields { line, column, scope, .. }| {
            let place = parser.file_at(scope)?.filter(|_| line != 0).map(|file| SourcePlace { file, line, column });
            Ok(Known::Location(place.map_or(Ok(0), |place| parser.module.source_map.add_place(place).map(|it| it.0))?))
        })?;
        if let Known::Location(location @ 1..) = known {
            let count = self.f.value_count();
            self.f.locations.resize(first.index(), 0)?;
            self.f.locations.resize(count, location)?;
        }
        Ok(())
    }

    /// Takes the node of a function's `!dbg`, and says whether the function is to have debug information.
    pub(super) fn describe_function(&mut self) -> Result<bool> {
        let node = self.node()?;
        let function = self.at(node, Self::fields)?;
        let Some(file) = self.file_at(function.file)? else { return Ok(false) };
        if let Some(place) = function.unit {
            let node = self.at(place, Self::node)?;
            let unit = self.at(node, Self::fields)?;
            if unit.silent {
                return Ok(false);
            }
            if self.module.source_map.unit.is_none() {
                let (file, producer) = (self.file_at(unit.file)?.unwrap_or(file), self.text_at(unit.producer)?);
                self.module.source_map.unit = Some(SourceUnit { file, language: unit.language, producer });
            }
        }
        let line = if function.scope_line != 0 { function.scope_line } else { function.line };
        let described =
            SourceFunction { name: self.text_at(function.name)?, place: SourcePlace { file, line, column: 0 } };
        self.module.source_map.describe(self.f.symbol, described)?;
        Ok(true)
    }
}
