//! `.debug_info`: the module's tree of entries, and then each function with its scopes and their variables.
//!
//! A function's entry in the tree has its name, its type and its local types. Each copy of its code refers to that, and
//! has copies of its locals, even those that are nowhere, since they hide the variables of outer scopes. Abbreviations
//! are made as they are needed.

use super::expressions::Encoder;
use super::{DebugInfo, Described, Whereabouts, blank_section};
use crate::ir::debug::{Datum, Entry, List, Term, Tree};
use crate::ir::{Buffer, Linkage, OutOfMemory, SourceScope, SourceVariable};
use crate::output::unwind::{signed, unsigned};
use crate::output::{Place, Result, Section, SectionId, To};
use gimli::constants::*;
use hashbrown::HashMap;

const NONE: u32 = u32::MAX;
/// The offset of a local that has been written more than once, so that nothing can refer to it.
const MANY: u32 = NONE - 1;
/// The most locals that a block or a function has in a copy that is inlined.
const MOST_INLINED_LOCALS: usize = 1000;

/// The value of an attribute.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Datum(Datum),
    String(&'a [u8]),
    Terms(&'a [Term]),
    /// An offset in a function's code, or with none the address 0.
    Address(Option<Place>, u32),
    /// An offset in another debug section.
    Table(SectionId, u32),
}

pub(super) const fn count(number: u64) -> Field<'static> {
    Field::Datum(Datum::Unsigned(number))
}

/// Some code of a scope. Scopes are numbered from 1 here, and 0 is the whole function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    parent: u32,
    scope: u32,
    start: u32,
    end: u32,
}

pub(super) struct Writer<'a> {
    encoder: Encoder<'a>,
    tree: &'a Tree,
    debug: &'a DebugInfo,
    /// The relocation of an offset in a section.
    offset: u16,
    /// The unit from its first entry on, and that entry's offset in it.
    pub info: Section,
    start: u32,
    pub abbreviations: Buffer<u8>,
    codes: HashMap<arrayvec::ArrayVec<u16, 104>, u32>,
    /// What goes into `.debug_ranges`, where that will lie, and where the lists of locations will.
    pub ranges: Section,
    ranges_at: (SectionId, u32),
    locations_at: (SectionId, u32),
    /// The attributes of the next entry.
    pub fields: Buffer<(DwAt, Field<'a>)>,
    expression: Section,
    /// By entry, its offset in the unit.
    offsets: Buffer<u32>,
    /// The places in `info` that refer to entries.
    patches: Buffer<(u32, Entry)>,
    /// By scope: the nearest that has an entry, from it outward; that one's parent; and where its open span starts.
    scopes: Buffer<[u32; 3]>,
    spans: Buffer<Span>,
    locals: Buffer<(u16, Entry)>,
}

impl<'a> Writer<'a> {
    pub fn new(
        encoder: Encoder<'a>,
        debug: &'a DebugInfo,
        offset: u16,
        start: u32,
        [ranges_at, locations_at]: [(SectionId, u32); 2],
    ) -> Result<Writer<'a>> {
        let (tree, mut offsets, mut scopes) = (&encoder.module.source_map.tree, Buffer::new(), Buffer::new());
        offsets.resize(tree.entries.len(), NONE)?;
        scopes.push([0; 3])?;
        for scope in tree.scopes.iter() {
            let outer = scope.parent.map_or(0, |parent| scopes[parent.index() + 1][0]);
            let is_shown =
                scope.call.is_some() || scope.parent.is_some() && tree.list(scope.entry, List::Locals).next().is_some();
            scopes.push([if is_shown { scopes.count() } else { outer }, outer, 0])?;
        }
        Ok(Writer {
            encoder,
            tree,
            debug,
            offset,
            info: blank_section(),
            start,
            abbreviations: Buffer::new(),
            codes: HashMap::new(),
            ranges: blank_section(),
            ranges_at,
            locations_at,
            fields: Buffer::new(),
            expression: blank_section(),
            offsets,
            patches: Buffer::new(),
            scopes,
            spans: Buffer::new(),
            locals: Buffer::new(),
        })
    }

    /// Writes an entry with the fields so far.
    pub fn write(&mut self, tag: DwTag, has_children: bool) -> Result<()> {
        let mut shape = arrayvec::ArrayVec::from_iter([tag.0, has_children.into()]);
        for (name, field) in self.fields.iter() {
            let form = match field {
                Field::Datum(Datum::Flag) => DW_FORM_flag_present,
                Field::Datum(Datum::Unsigned(_)) => DW_FORM_udata,
                Field::Datum(Datum::Signed(_)) => DW_FORM_sdata,
                Field::Datum(Datum::Entry(_)) => DW_FORM_ref4,
                Field::Datum(Datum::Text(_)) | Field::String(_) => DW_FORM_string,
                Field::Datum(Datum::Terms(_)) | Field::Terms(_) => DW_FORM_exprloc,
                Field::Address(..) => DW_FORM_addr,
                Field::Table(..) => DW_FORM_sec_offset,
            };
            shape.try_extend_from_slice(&[name.0, form.0]).map_err(|_| OutOfMemory)?;
        }
        let next = self.codes.len() as u32 + 1;
        let code = self.codes.get(&shape[..]).copied().unwrap_or(next);
        if code == next {
            unsigned(&mut self.abbreviations, code.into())?;
            shape.iter().chain(&[0, 0]).try_for_each(|&it| unsigned(&mut self.abbreviations, it.into()))?;
            self.codes.try_reserve(1).map_err(|_| OutOfMemory)?;
            self.codes.insert(shape, code);
        }
        unsigned(&mut self.info.bytes, code.into())?;
        (0..self.fields.len()).try_for_each(|at| self.write_field(self.fields[at].1))?;
        self.fields.clear();
        // It checks the size.
        self.info.append(&[])
    }

    fn write_field(&mut self, field: Field<'_>) -> Result<()> {
        let (out, (kind, bytes)) = (&mut self.info.bytes, self.encoder.address);
        match field {
            Field::Datum(Datum::Flag) => {}
            Field::Datum(Datum::Unsigned(number)) => unsigned(out, number)?,
            Field::Datum(Datum::Signed(number)) => signed(out, number)?,
            Field::Datum(Datum::Text(text)) => super::string(out, self.encoder.module.text(text))?,
            Field::String(text) => super::string(out, text)?,
            Field::Datum(Datum::Entry(entry)) => self.patches.push((out.count(), entry)).and(out.extend(&[0; 4]))?,
            Field::Datum(Datum::Terms(run)) => self.write_field(Field::Terms(&self.tree.terms[run.range()]))?,
            Field::Terms(terms) => {
                self.expression.bytes.clear();
                self.expression.references.clear();
                self.encoder.encode(&mut self.expression, terms)?;
                unsigned(out, self.expression.size())?;
                super::append(&mut self.info, &self.expression)?;
            }
            Field::Address(None, _) => out.extend(&[0; 8][..bytes.into()])?,
            Field::Address(Some(code), at) => {
                self.info.refer(kind, bytes, To::Section(code.section), code.offset as i64 + i64::from(at))?
            }
            Field::Table(table, at) => self.info.refer(self.offset, 4, To::Section(table), at.into())?,
        }
        Ok(())
    }

    /// Writes an entry of the tree, with the fields so far besides its own.
    fn write_entry(&mut self, entry: Entry, has_children: bool) -> Result<()> {
        let (tree, offset) = (self.tree, &mut self.offsets[entry.0 as usize]);
        *offset = if *offset == NONE { self.start + self.info.end() } else { MANY };
        tree.attributes(entry).iter().try_for_each(|&(name, datum)| self.fields.push((name, Field::Datum(datum))))?;
        let data = &tree.entries[entry.0 as usize];
        let location = &tree.terms[data.location.range()];
        if !location.is_empty() && self.encoder.can_encode(location) {
            self.fields.push((DW_AT_location, Field::Terms(location)))?;
        }
        self.write(data.tag, has_children)
    }

    /// Writes all that lies under the unit in the tree.
    pub fn write_tree(&mut self) -> Result<()> {
        let (tree, mut open, mut is_inlined) = (self.tree, Buffer::new(), Buffer::new());
        is_inlined.resize(tree.entries.len(), false)?;
        for scope in tree.scopes.iter().filter(|scope| scope.call.is_some()) {
            is_inlined.get_mut(scope.entry.0 as usize).into_iter().for_each(|it| *it = true);
        }
        open.push(tree.list(Entry::UNIT, List::Children))?;
        while let Some(list) = open.last_mut() {
            let Some(entry) = list.next() else {
                open.pop();
                self.info.bytes.extend(if open.is_empty() { &[] } else { &[0] })?;
                continue;
            };
            if is_inlined[entry.0 as usize] {
                self.fields.push((DW_AT_inline, count(DW_INL_inlined.0.into())))?;
            }
            let children = tree.list(entry, List::Children);
            let has_children = children.clone().next().is_some();
            self.write_entry(entry, has_children)?;
            if has_children {
                open.push(children)?;
            }
        }
        Ok(())
    }

    pub fn write_function(&mut self, function: &'a Described) -> Result<()> {
        let &Described { symbol, source, code, .. } = function;
        let (module, tree) = (self.encoder.module, self.tree);
        let extent = [(DW_AT_low_pc, Field::Address(Some(code), 0)), (DW_AT_high_pc, count(code.size))];
        self.fields.extend(&extent)?;
        let Some((body, data)) = tree.scope_of(symbol).and_then(|body| Some((body, tree.scope(body)?))) else {
            self.fields.extend(&[
                (DW_AT_name, Field::Datum(Datum::Text(source.name))),
                (DW_AT_linkage_name, Field::String(module.name(symbol))),
                (DW_AT_decl_file, count(source.place.file.index() as u64 + 1)),
                (DW_AT_decl_line, count(source.place.line.into())),
            ])?;
            if !matches!(module[symbol].linkage, Linkage::Internal | Linkage::Private) {
                self.fields.push((DW_AT_external, Field::Datum(Datum::Flag)))?;
            }
            return self.write(DW_TAG_subprogram, false);
        };
        self.list_spans(function)?;
        self.fields.push((DW_AT_abstract_origin, Field::Datum(Datum::Entry(data.entry))))?;
        self.fields.push((DW_AT_frame_base, Field::Terms(&[Term::Op(DW_OP_call_frame_cfa)])))?;
        // The spans that are left of each open scope's children.
        let mut open = Buffer::new();
        self.write_scope(function, DW_TAG_subprogram, body, 0, &mut open)?;
        while let Some(left) = open.last_mut() {
            let Some(&Span { scope, .. }) = self.spans[left.clone()].first() else {
                open.pop();
                self.info.bytes.push(0)?;
                continue;
            };
            let own =
                left.start..left.start + self.spans[left.clone()].iter().take_while(|it| it.scope == scope).count();
            left.start = own.end;
            self.describe_spans(code, own)?;
            let (data, mut tag) = (&tree.scopes[scope as usize - 1], DW_TAG_lexical_block);
            if let Some(call) = data.call {
                tag = DW_TAG_inlined_subroutine;
                self.fields.extend(&[
                    (DW_AT_abstract_origin, Field::Datum(Datum::Entry(data.entry))),
                    (DW_AT_call_file, count(call.file.index() as u64 + 1)),
                    (DW_AT_call_line, count(call.line.into())),
                    (DW_AT_call_column, count(call.column.into())),
                ])?;
            }
            self.write_scope(function, tag, SourceScope::at(scope - 1), scope, &mut open)?;
        }
        Ok(())
    }

    /// Lists the spans of a function's scopes. Going from one scope to another closes and opens those below the two's
    /// common ancestor, whose number is below theirs.
    fn list_spans(&mut self, function: &Described) -> Result<()> {
        let (size, mut current) = (function.code.size as u32, 0);
        self.spans.clear();
        let changes = self.debug.scopes[function.scopes.range()].iter().filter(|it| it.0 < size);
        for (offset, scope) in changes.map(|it| (it.0, it.1.index() + 1)).chain([(size, 0)]) {
            // Deep scopes that take turns would need quadratic room, so past a budget the code is the function's own.
            let is_spent = self.spans.len() > 10_000 + 64 * function.scopes.range().len();
            let mut next = self.scopes.get(scope).filter(|_| !is_spent).map_or(0, |it| it[0]);
            let mut old = core::mem::replace(&mut current, next);
            while old != next {
                if old > next {
                    let [_, parent, start] = self.scopes[old as usize];
                    self.spans.push(Span {
                        parent,
                        scope: core::mem::replace(&mut old, parent),
                        start,
                        end: offset,
                    })?;
                } else {
                    self.scopes[next as usize][2] = offset;
                    next = self.scopes[next as usize][1];
                }
            }
        }
        self.spans.retain(|span| span.start < span.end);
        self.spans.sort_unstable();
        Ok(())
    }

    fn describe_spans(&mut self, code: Place, spans: core::ops::Range<usize>) -> Result<()> {
        if let [Span { start, end, .. }] = self.spans[spans.clone()] {
            let fields =
                [(DW_AT_low_pc, Field::Address(Some(code), start)), (DW_AT_high_pc, count((end - start).into()))];
            return Ok(self.fields.extend(&fields)?);
        }
        self.fields.push((DW_AT_ranges, Field::Table(self.ranges_at.0, self.ranges_at.1 + self.ranges.end())))?;
        self.encoder.start_list(&mut self.ranges, code)?;
        self.spans[spans].iter().try_for_each(|span| self.encoder.add_pair(&mut self.ranges, span.start, span.end))?;
        self.encoder.add_pair(&mut self.ranges, 0, 0)
    }

    /// Writes a scope's entry and its locals, and opens it if it has any child.
    fn write_scope(
        &mut self,
        function: &'a Described,
        tag: DwTag,
        scope: SourceScope,
        number: u32,
        open: &mut Buffer<core::ops::Range<usize>>,
    ) -> Result<()> {
        let (tree, debug) = (self.tree, self.debug);
        let inner =
            self.spans.partition_point(|it| it.parent < number)..self.spans.partition_point(|it| it.parent <= number);
        self.locals.clear();
        let most = if number == 0 { usize::MAX } else { MOST_INLINED_LOCALS };
        for entry in tree.list(tree.scopes[scope.index()].entry, List::Locals).take(most) {
            self.locals.push((tree.entries[entry.0 as usize].argument.wrapping_sub(1), entry))?;
        }
        self.locals.sort_unstable();
        let has_children = !inner.is_empty() || !self.locals.is_empty();
        self.write(tag, has_children)?;
        let located = &debug.variables[function.variables.range()];
        for at in 0..self.locals.len() {
            let entry = self.locals[at].1;
            let key = |it: &(SourceVariable, Whereabouts)| (it.0.scope, it.0.entry);
            if let Ok(found) = located.binary_search_by_key(&(scope, entry), key) {
                let (table, start) = self.locations_at;
                let location = match located[found].1 {
                    Whereabouts::Always(terms) => Field::Terms(&debug.terms[terms.range()]),
                    Whereabouts::Listed(offset) => Field::Table(table, start + offset),
                };
                self.fields.push((DW_AT_location, location))?;
            }
            self.write_entry(entry, false)?;
        }
        Ok(if has_children { open.push(inner) } else { Ok(()) }?)
    }

    /// Ends the unit. References to what has no one entry, such as the bound of an array that is inlined twice, go to an
    /// entry that says nothing.
    pub fn finish(&mut self) -> Result<()> {
        let (blank, mut is_needed) = (self.start + self.info.end(), false);
        for &(at, entry) in self.patches.iter() {
            let offset = self.offsets.get(entry.0 as usize).copied().filter(|&offset| offset < MANY);
            is_needed |= offset.is_none();
            self.info.bytes[at as usize..][..4].copy_from_slice(&offset.unwrap_or(blank).to_le_bytes());
        }
        if is_needed {
            self.write(DW_TAG_unspecified_type, false)?;
        }
        Ok(self.abbreviations.push(0).and(self.info.bytes.push(0))?)
    }
}
