//! Debug metadata, to the module's source map and the functions' bindings. This file has files, places and scopes.
//!
//! A node is parsed when something first names it, and what it became is kept beside its place. Nothing here recurses.

mod entries;
mod fields;
mod records;

use super::Parser;
use super::cursor::unescape;
use super::error::Result;
use crate::debug::{Entry, MOST_NESTED};
use crate::{Block, FileId, Location, SourceFile, SourceFunction, SourcePlace, SourceScope, SourceUnit};
use crate::{Symbol, Text, Value};
use alloc::vec::Vec;
use fields::{Field, Fields, Key, Kind, Node};
use gimli::constants::*;
use hashbrown::HashMap;

/// What a numbered node has become.
#[derive(Clone, Copy)]
pub(super) enum Known {
    Nothing,
    File(FileId),
    /// A location that only records have named.
    Within(SourceScope),
    Place(Location, SourceScope),
    /// An entry, with its file once a place has asked for that.
    Entry(Entry, Option<FileId>),
    /// The id of an assignment: the block whose store last had it, or none for an `alloca`, and the count of values then.
    /// The copies of an unrolled store share one id.
    Stored(Block, u32),
}

#[derive(Default)]
pub(super) struct Debug {
    /// The place of the list of units.
    pub units: Option<u32>,
    /// Each global that has a `!dbg`, and the place of that.
    pub globals: Vec<(Symbol, u32)>,
    /// The entries whose nodes have yet to be read.
    queue: Vec<(Entry, Node)>,
    /// The scope of an entry, by the place of the call that it is inlined at, if there is one.
    scopes: HashMap<(Entry, u32), SourceScope>,
    /// That call, by scope.
    calls: Vec<Option<Node>>,
    bytes_read: u64,
    /// How many nodes have been read again for another parent.
    copies: usize,
}

impl Parser<'_> {
    fn known(&self, node: Node) -> Known {
        if node.index == u32::MAX { Known::Nothing } else { self.nodes[node.index as usize].1 }
    }

    fn learn(&mut self, node: Node, known: Known) {
        if node.index != u32::MAX {
            self.nodes[node.index as usize].1 = known;
        }
    }

    fn too_deep<T>(&mut self, node: Node) -> Result<T> {
        self.src.fail_at(node.place, format_args!("scopes and inlined calls may nest at most {MOST_NESTED} deep"))
    }

    fn text_of(&mut self, field: Field) -> Result<Text> {
        let spelt = if let Field::Text(at) = field { self.at(at, |parser| parser.src.string())? } else { &[] };
        Ok(self.module.add_text(unescape(spelt))?)
    }

    fn add_file(&mut self, fields: &Fields) -> Result<FileId> {
        let (directory, name) = (self.text_of(fields.get(Key::Directory))?, self.text_of(fields.get(Key::Name))?);
        Ok(self.module.source_map.add_file(SourceFile { directory, name })?)
    }

    /// The file that a node is, or that a scope is in.
    fn file_of(&mut self, node: Option<Node>) -> Result<Option<FileId>> {
        let Some(first) = node else { return Ok(None) };
        let mut at = first;
        for _ in 0..MOST_NESTED {
            let file = match self.known(at) {
                Known::File(file) | Known::Entry(_, Some(file)) => file,
                _ => match self.fields(at)? {
                    fields if fields.kind == Kind::File => {
                        self.add_file(&fields).inspect(|&file| self.learn(at, Known::File(file)))?
                    }
                    fields => {
                        let Some(next) = fields.node(Key::File).or(fields.node(Key::Scope)) else { return Ok(None) };
                        at = next;
                        continue;
                    }
                },
            };
            if let Known::Entry(entry, None) = self.known(first) {
                self.learn(first, Known::Entry(entry, Some(file)));
            }
            return Ok(Some(file));
        }
        self.too_deep(first)
    }

    fn place_of(&mut self, location: &Fields) -> Result<Option<SourcePlace>> {
        let (line, column) = (location.small(Key::Line), location.small(Key::Column));
        Ok(self.file_of(location.node(Key::Scope))?.map(|file| SourcePlace { file, line, column }))
    }

    /// The scope that the entry of a block or a function has within an inlined call, or within none.
    fn scope_in(&mut self, mut entry: Entry, mut call: Option<Node>) -> Result<SourceScope> {
        let key = |entry, call: Option<Node>| (entry, call.map_or(0, |it| it.place));
        // The scopes that are lacking, innermost first.
        let mut lacking = Vec::new();
        let mut scope = loop {
            if let Some(&scope) = self.debug.scopes.get(&key(entry, call)) {
                break Some(scope);
            } else if lacking.len() > MOST_NESTED as usize {
                return self.too_deep(Node { place: self.src.offset(), index: u32::MAX });
            }
            let block = self.module.source_map.tree.get(entry).filter(|it| it.tag == DW_TAG_lexical_block);
            match (block.map(|it| it.parent), call) {
                (Some(parent), _) => lacking.push((core::mem::replace(&mut entry, parent), call, None)),
                (None, Some(node)) => {
                    let site = self.fields(node)?;
                    let caller = self.finished_entry(site.node(Key::Scope))?;
                    lacking.push((entry, call, self.place_of(&site)?));
                    (entry, call) = (caller, site.node(Key::InlinedAt));
                }
                (None, None) => {
                    lacking.push((entry, None, None));
                    break None;
                }
            }
        };
        self.debug.bytes_read += 32 * lacking.len() as u64;
        for (entry, call, site) in lacking.into_iter().rev() {
            let new = self.module.source_map.tree.add_scope(scope, entry, site)?;
            if scope.replace(new) == Some(new) {
                return self.too_deep(Node { place: self.src.offset(), index: u32::MAX });
            }
            self.debug.scopes.insert(key(entry, call), new);
            self.debug.calls.resize(new.index() + 1, None);
            self.debug.calls[new.index()] = call;
        }
        scope.ok_or(super::error::Failed)
    }

    fn scope_of(&mut self, location: &Fields) -> Result<SourceScope> {
        let entry = self.finished_entry(location.node(Key::Scope))?;
        self.scope_in(entry, location.node(Key::InlinedAt))
    }

    /// Takes the node of an instruction's `!dbg`, whose nodes start at `first`.
    pub(super) fn locate(&mut self, first: Value) -> Result<()> {
        if !self.body.has_source {
            return self.skip_node();
        }
        let node = self.reference()?;
        let location = if let Known::Place(location, _) = self.known(node) { location } else { self.add_place(node)? };
        if location != Location::NONE {
            let count = self.f.value_count();
            self.f.locations.resize(first.index(), 0)?;
            self.f.locations.resize(count, location.0)?;
        }
        Ok(())
    }

    fn add_place(&mut self, node: Node) -> Result<Location> {
        let fields = self.fields(node)?;
        let scope = self.scope_of(&fields)?;
        let location = match self.place_of(&fields)? {
            Some(place @ SourcePlace { line: 1.., .. }) => self.module.source_map.add_place_in(scope, place)?,
            _ => Location::NONE,
        };
        self.learn(node, Known::Place(location, scope));
        Ok(location)
    }

    /// Says whether a unit asks for debug information. The first that does stands for the module.
    fn open_unit(&mut self, unit: &Fields, file: Option<FileId>) -> Result<bool> {
        if !unit.has(fields::SILENT)
            && self.module.source_map.unit.is_none()
            && let Some(file) = self.file_of(unit.node(Key::File))?.or(file)
        {
            // In C, debuggers take names as they are.
            let language = unit.number(Key::Language).map_or(DW_LANG_C99.0, |it| it as u16);
            let producer = self.text_of(unit.get(Key::Producer))?;
            self.module.source_map.unit = Some(SourceUnit { file, language, producer });
        }
        Ok(!unit.has(fields::SILENT))
    }

    /// Takes the node of a function's `!dbg`, and says whether the function is to have debug information.
    pub(super) fn describe_function(&mut self) -> Result<bool> {
        let node = self.reference()?;
        let function = self.fields(node)?;
        let Some(file) = self.file_of(function.node(Key::File))? else { return Ok(false) };
        if let Some(unit) = function.node(Key::Unit) {
            // A unit may list its nodes in line, and be long.
            let is_open = matches!(self.known(unit), Known::Entry(Entry::UNIT, Some(_)));
            if !is_open && !self.fields(unit).and_then(|fields| self.open_unit(&fields, Some(file)))? {
                return Ok(false);
            }
            self.learn(unit, Known::Entry(Entry::UNIT, Some(file)));
        }
        let line = Some(function.small(Key::ScopeLine)).filter(|&line| line != 0).unwrap_or(function.small(Key::Line));
        let (name, place) = (self.text_of(function.get(Key::Name))?, SourcePlace { file, line, column: 0 });
        self.module.source_map.describe(self.f.symbol, SourceFunction { name, place })?;
        if function.kind == Kind::Function {
            let scope = self.finished_entry(Some(node)).and_then(|entry| self.scope_in(entry, None))?;
            self.module.source_map.tree.set_scope_of(self.f.symbol, scope)?;
        }
        Ok(true)
    }
}
