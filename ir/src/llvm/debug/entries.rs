//! Types, functions, namespaces and variables, to entries.
//!
//! A node gets its entry when it is first named, and is read later from a queue, so types may refer to each other at any
//! depth and in rings. An entry's parent is the first that lists it, or else its `scope`.

use super::Known;
use super::fields::{self, Field, Fields, Key, Kind, Node};
use crate::debug::{Datum, Entry, List, MOST_NESTED, Run, Term, Tree};
use crate::llvm::Parser;
use crate::llvm::error::Result;
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use gimli::constants::*;

type Attributes = ArrayVec<(DwAt, Datum), 48>;

/// A part of a global: its entry, its bits and its terms.
type Part = (Entry, (u32, u32), Vec<Term>);

/// The fields that become attributes as they are.
const PLAIN: [(Key, DwAt); 9] = [
    (Key::Name, DW_AT_name),
    (Key::LinkageName, DW_AT_linkage_name),
    (Key::Encoding, DW_AT_encoding),
    (Key::Holder, DW_AT_containing_type),
    (Key::Declaration, DW_AT_specification),
    (Key::Entity, DW_AT_import),
    (Key::Count, DW_AT_count),
    (Key::LowerBound, DW_AT_lower_bound),
    (Key::UpperBound, DW_AT_upper_bound),
];

/// The attribute of each flag.
const FLAGGED: [(u32, DwAt, Datum); 11] = [
    (fields::DECLARED | fields::STATIC, DW_AT_declaration, Datum::Flag),
    (fields::ARTIFICIAL, DW_AT_artificial, Datum::Flag),
    (fields::PROTOTYPED, DW_AT_prototyped, Datum::Flag),
    (fields::VECTOR, DW_AT_GNU_vector, Datum::Flag),
    (fields::ENUM_CLASS, DW_AT_enum_class, Datum::Flag),
    (fields::EXPORTS, DW_AT_export_symbols, Datum::Flag),
    (fields::NO_RETURN, DW_AT_noreturn, Datum::Flag),
    (fields::MAIN, DW_AT_main_subprogram, Datum::Flag),
    (fields::VIRTUAL, DW_AT_virtuality, Datum::Unsigned(DW_VIRTUALITY_virtual.0 as u64)),
    (fields::BY_VALUE, DW_AT_calling_convention, Datum::Unsigned(DW_CC_pass_by_value.0 as u64)),
    (fields::BY_REFERENCE, DW_AT_calling_convention, Datum::Unsigned(DW_CC_pass_by_reference.0 as u64)),
];

/// The tags of nodes that many lists may share, each of which needs a copy.
const SHARED: [DwTag; 4] =
    [DW_TAG_subrange_type, DW_TAG_enumerator, DW_TAG_template_type_parameter, DW_TAG_template_value_parameter];

impl Parser<'_> {
    fn tree(&mut self) -> &mut Tree {
        &mut self.module.source_map.tree
    }

    fn queued(&mut self, node: Node) -> Result<Entry> {
        let entry = self.tree().add(DW_TAG_unspecified_type, &[])?;
        self.debug.queue.push((entry, node));
        Ok(entry)
    }

    /// The first scope, from a node outward, that is not of a kind that is `passed`.
    fn outer_scope(&mut self, first: Node, passed: &[Kind]) -> Result<Option<Node>> {
        let mut node = first;
        for _ in 0..MOST_NESTED {
            if !passed.contains(&self.kind_of(node)) {
                return Ok(Some(node));
            }
            let Some(scope) = self.fields(node)?.node(Key::Scope) else { return Ok(None) };
            node = scope;
        }
        self.too_deep(first)
    }

    /// A node's entry, which may not have been read yet. What has none stands for the unit.
    fn entry(&mut self, node: Option<Node>) -> Result<Entry> {
        let Some(named) = node else { return Ok(Entry::UNIT) };
        if let Known::Entry(entry, _) = self.known(named) {
            return Ok(entry);
        }
        let Some(node) = self.outer_scope(named, &[Kind::BlockFile])? else { return Ok(Entry::UNIT) };
        let entry = match (self.known(node), self.kind_of(node)) {
            (Known::Entry(entry, _), _) => entry,
            (_, Kind::File | Kind::Unit | Kind::Location | Kind::Other) => return Ok(Entry::UNIT),
            _ => self.queued(node).inspect(|&entry| self.learn(node, Known::Entry(entry, None)))?,
        };
        self.learn(named, Known::Entry(entry, None));
        Ok(entry)
    }

    /// The same, once it and all that it leads to have been read.
    #[inline]
    pub(super) fn finished_entry(&mut self, node: Option<Node>) -> Result<Entry> {
        let entry = self.entry(node)?;
        if self.debug.queue.is_empty() { Ok(entry) } else { self.read_queue().map(|()| entry) }
    }

    fn read_queue(&mut self) -> Result<()> {
        let mut next = 0;
        while let Some(&(entry, node)) = self.debug.queue.get(next) {
            self.read_entry(entry, node).inspect_err(|_| self.debug.queue.clear())?;
            next += 1;
        }
        self.debug.queue.clear();
        Ok(())
    }

    /// A field as an attribute's value.
    fn datum(&mut self, field: Field) -> Result<Option<Datum>> {
        Ok(match field {
            Field::None => None,
            Field::Number(number, _) => u64::try_from(number).ok().map(Datum::Unsigned),
            Field::Text(_) => Some(Datum::Text(self.text_of(field)?)),
            Field::Node(node) => Some(self.entry(Some(node))?).filter(|&it| it != Entry::UNIT).map(Datum::Entry),
        })
    }

    fn read_entry(&mut self, entry: Entry, node: Node) -> Result<()> {
        let mut fields = self.fields(node)?;
        let argument = if fields.kind == Kind::Local { fields.small(Key::Index) as u16 } else { 0 };
        let tag = match fields.kind {
            Kind::Block => {
                let parent = self.entry(fields.node(Key::Scope))?;
                let data = &mut self.tree().entries[entry.0 as usize];
                (data.tag, data.parent) = (DW_TAG_lexical_block, parent);
                return Ok(());
            }
            Kind::Function => DW_TAG_subprogram,
            Kind::Local if argument != 0 => DW_TAG_formal_parameter,
            Kind::Local | Kind::Global => DW_TAG_variable,
            Kind::Tagged(usual) => fields.number(Key::Tag).map_or(usual, |tag| DwTag(tag as u16)),
            _ => DW_TAG_null,
        };
        // Debuggers know no template alias, and a tag of 0 would end the list.
        let stand_ins = [(DW_TAG_template_alias, DW_TAG_typedef), (DW_TAG_null, DW_TAG_unspecified_type)];
        let tag = stand_ins.iter().find(|it| it.0 == tag).map_or(tag, |it| it.1);
        if fields.kind == Kind::Function && !fields.has(fields::DEFINED) && fields.node(Key::Unit).is_none() {
            fields.flags |= fields::DECLARED;
        }
        self.place_entry(entry, tag, &fields)?;
        let mut attributes = self.attributes_of(tag, &fields)?;
        self.add_children(entry, tag, &fields, &mut attributes)?;
        let tree = self.tree();
        let start = tree.attributes.count();
        tree.attributes.extend(&attributes)?;
        let (end, data) = (tree.attributes.count(), &mut tree.entries[entry.0 as usize]);
        (data.tag, data.argument, data.attributes) = (tag, argument, Run(start, end));
        Ok(())
    }

    /// Gives an entry its parent, unless it has one.
    fn place_entry(&mut self, entry: Entry, tag: DwTag, fields: &Fields) -> Result<()> {
        if self.tree().entries[entry.0 as usize].parent != Entry::NONE {
            return Ok(());
        }
        let mut scope = fields.node(Key::Scope).filter(|_| fields.node(Key::Declaration).is_none());
        let is_in_code =
            scope.is_some_and(|it| matches!(self.kind_of(it), Kind::Function | Kind::Block | Kind::BlockFile));
        let is_local = is_in_code
            && (matches!(fields.kind, Kind::Local | Kind::Global)
                || [DW_TAG_imported_declaration, DW_TAG_imported_module].contains(&tag));
        // A type is written once, so it goes with its function, and not with each copy of its block.
        if let Some(block) = scope.filter(|_| is_in_code && !is_local) {
            scope = self.outer_scope(block, &[Kind::Block, Kind::BlockFile])?;
        }
        let parent = self.entry(scope)?;
        self.tree().adopt(parent, if is_local { List::Locals } else { List::Children }, entry);
        Ok(())
    }

    fn attributes_of(&mut self, tag: DwTag, fields: &Fields) -> Result<Attributes> {
        let mut all = Attributes::new();
        let ty = (fields.kind != Kind::Function).then_some((Key::Type, DW_AT_type));
        for (key, name) in PLAIN.into_iter().chain(ty).filter(|it| !matches!(fields.get(it.0), Field::None)) {
            all.extend(self.datum(fields.get(key))?.map(|datum| (name, datum)));
        }
        if let line @ 1.. = fields.small(Key::Line)
            && let Some(file) = self.file_of(fields.node(Key::File))?
        {
            all.push((DW_AT_decl_file, Datum::Unsigned(file.index() as u64 + 1)));
            all.push((DW_AT_decl_line, Datum::Unsigned(line.into())));
        }
        if fields.flags != 0 {
            all.extend(FLAGGED.iter().filter(|row| fields.has(row.0)).map(|row| (row.1, row.2)));
        }
        let access = [None, Some(DW_ACCESS_private), Some(DW_ACCESS_protected), Some(DW_ACCESS_public)];
        let access = access[(fields.flags & fields::PUBLIC) as usize];
        all.extend(access.map(|it| (DW_AT_accessibility, Datum::Unsigned(it.0.into()))));
        if matches!(fields.kind, Kind::Function | Kind::Global) && !fields.has(fields::LOCAL)
            || fields.has(fields::STATIC)
        {
            all.push((DW_AT_external, Datum::Flag));
        }
        let [size, offset] = [Key::Size, Key::Offset].map(|key| fields.number(key).unwrap_or(0) as u64);
        let is_constant = fields.has(fields::STATIC) || SHARED.contains(&tag);
        match fields.number(Key::Value).filter(|_| is_constant) {
            Some(value) if fields.has(fields::UNSIGNED) => all.push((DW_AT_const_value, Datum::Unsigned(value as u64))),
            value => all.extend(value.map(|value| (DW_AT_const_value, Datum::Signed(value)))),
        }
        #[allow(non_upper_case_globals)]
        match tag {
            _ if fields.has(fields::STATIC) => {}
            DW_TAG_member if fields.has(fields::BIT_FIELD) => {
                all.extend([(DW_AT_bit_size, Datum::Unsigned(size)), (DW_AT_data_bit_offset, Datum::Unsigned(offset))])
            }
            // The table of virtual functions holds the distance, so many bytes before its address.
            DW_TAG_inheritance if fields.has(fields::VIRTUAL) => {
                let [copy, load, minus, plus] = [DW_OP_dup, DW_OP_deref, DW_OP_minus, DW_OP_plus].map(Term::Op);
                let terms = self.tree().add_terms(&[copy, load, Term::Int(offset as i64), minus, load, plus])?;
                all.push((DW_AT_data_member_location, Datum::Terms(terms)));
            }
            DW_TAG_member | DW_TAG_inheritance => all.push((DW_AT_data_member_location, Datum::Unsigned(offset / 8))),
            DW_TAG_ptr_to_member_type => {
                all.extend(self.datum(fields.get(Key::Value))?.map(|class| (DW_AT_containing_type, class)));
                all.push((DW_AT_byte_size, Datum::Unsigned(size / 8)));
            }
            DW_TAG_subprogram if fields.has(fields::VIRTUAL) => {
                let index = self.tree().add_terms(&[Term::Int(fields.small(Key::Index).into())])?;
                all.push((DW_AT_vtable_elem_location, Datum::Terms(index)));
            }
            DW_TAG_subroutine_type if !fields.has(fields::PROTOTYPED) => all.push((DW_AT_prototyped, Datum::Flag)),
            DW_TAG_variant_part => {}
            DW_TAG_base_type | DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type
                if !fields.has(fields::DECLARED) =>
            {
                all.push((DW_AT_byte_size, Datum::Unsigned(size.div_ceil(8))))
            }
            _ => all.extend((size != 0).then_some((DW_AT_byte_size, Datum::Unsigned(size.div_ceil(8))))),
        }
        Ok(all)
    }

    fn add_children(&mut self, entry: Entry, tag: DwTag, fields: &Fields, attributes: &mut Attributes) -> Result<()> {
        if tag == DW_TAG_subroutine_type {
            return self.add_parameters(entry, fields.node(Key::Elements), List::Children, attributes);
        } else if tag == DW_TAG_variant_part {
            return self.add_variants(entry, fields, attributes);
        } else if let Some(ty) = fields.node(Key::Type).filter(|_| tag == DW_TAG_subprogram) {
            let types = self.fields(ty)?.node(Key::Elements);
            let list = if fields.has(fields::DECLARED) { List::Children } else { List::Locals };
            self.add_parameters(entry, types, list, attributes)?;
        }
        // A template's instances share their enumerators. Past a budget, values print as numbers.
        let length = self.src.text.len();
        if tag == DW_TAG_enumeration_type
            && (self.debug.copies > length / 8 || self.debug.bytes_read > 16 * length as u64)
        {
            return Ok(());
        }
        let pack = fields.node(Key::Value).filter(|_| tag == DW_TAG_GNU_template_parameter_pack);
        for list in [fields.node(Key::Elements), fields.node(Key::TemplateParams), pack] {
            self.for_items(list, |parser, item| {
                let Some(node) = item else { return Ok(()) };
                let is_shared = matches!(parser.kind_of(node), Kind::Tagged(tag) if SHARED.contains(&tag));
                parser.debug.copies += usize::from(is_shared);
                let child = if is_shared { parser.queued(node) } else { parser.entry(item) }?;
                // What a function retains may be in any of its blocks.
                if is_shared || tag != DW_TAG_subprogram {
                    parser.tree().adopt(entry, List::Children, child);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Reads a function's result and parameter types. A definition's named parameters are among its variables.
    fn add_parameters(&mut self, entry: Entry, types: Option<Node>, list: List, own: &mut Attributes) -> Result<()> {
        let mut is_result = true;
        self.for_items(types, |parser, item| {
            let (tag, mut attributes) = match (core::mem::take(&mut is_result), item) {
                (true, _) => {
                    own.extend(parser.datum(item.map_or(Field::None, Field::Node))?.map(|ty| (DW_AT_type, ty)));
                    return Ok(());
                }
                (_, None) => (DW_TAG_unspecified_parameters, ArrayVec::<_, 2>::new()),
                _ if list == List::Locals => return Ok(()),
                _ => (DW_TAG_formal_parameter, ArrayVec::new()),
            };
            if let Some(ty) = item {
                attributes.extend(parser.datum(Field::Node(ty))?.map(|ty| (DW_AT_type, ty)));
                // Only `this` is artificial, and its pointer type has no name to make it long.
                let is_pointer =
                    parser.src.text[ty.place as usize..].starts_with(b"!DIDerivedType(tag: DW_TAG_pointer_type, b");
                if is_pointer && parser.fields(ty)?.has(fields::ARTIFICIAL) {
                    attributes.push((DW_AT_artificial, Datum::Flag));
                }
            }
            let child = parser.tree().add(tag, &attributes)?;
            parser.tree().entries[child.0 as usize].argument = u16::MAX;
            parser.tree().adopt(entry, list, child);
            Ok(())
        })
    }

    /// Reads the variants of a Rust enum. Each member goes into an entry that has its discriminant.
    fn add_variants(&mut self, entry: Entry, fields: &Fields, attributes: &mut Attributes) -> Result<()> {
        let mut is_signed = false;
        if let Some(node) = fields.node(Key::Discriminator) {
            let member = self.entry(Some(node))?;
            self.tree().adopt(entry, List::Children, member);
            attributes.push((DW_AT_discr, Datum::Entry(member)));
            if let Some(ty) = self.fields(node)?.node(Key::Type) {
                is_signed = self.fields(ty)?.small(Key::Encoding) == DW_ATE_signed.0.into();
            }
        }
        self.for_items(fields.node(Key::Elements), |parser, item| {
            let Some(node) = item else { return Ok(()) };
            let value = match parser.fields(node)?.get(Key::Value) {
                Field::Number(value, _) if is_signed => Some(Datum::Signed(value)),
                Field::Number(value, bits) => Some(Datum::Unsigned(value as u64 & u64::MAX >> (64 - bits))),
                _ => None,
            };
            let variant = parser.tree().add(DW_TAG_variant, value.map(|it| (DW_AT_discr_value, it)).as_slice())?;
            let member = parser.entry(item)?;
            parser.tree().adopt(entry, List::Children, variant);
            parser.tree().adopt(variant, List::Children, member);
            Ok(())
        })
    }

    /// Reads what the module's units list, and gives the globals their locations.
    pub(in crate::llvm) fn describe_units(&mut self, units: u32) -> Result<()> {
        let mut parts = Vec::new();
        self.for_items(Some(Node { place: units, index: u32::MAX }), |parser, unit| {
            let Some(unit) = unit else { return Ok(()) };
            let unit = parser.fields(unit)?;
            if !parser.open_unit(&unit, None)? {
                return Ok(());
            }
            for key in [Key::Enums, Key::RetainedTypes, Key::Imports] {
                parser.for_items(unit.node(key), |parser, item| parser.entry(item).map(drop))?;
            }
            parser.for_items(unit.node(Key::Globals), |parser, item| {
                item.map_or(Ok(()), |node| parser.global_part(node, None).map(|part| parts.extend(part)))
            })
        })?;
        if self.module.source_map.unit.is_none() {
            return Ok(());
        }
        for (symbol, at) in core::mem::take(&mut self.debug.globals) {
            let node = self.at(at, Self::reference)?;
            parts.extend(self.global_part(node, Some(Term::Symbol(symbol, 0)))?);
        }
        parts.sort_by_key(|part| (part.0, part.1.0));
        for parts in parts.chunk_by(|a, b| a.0 == b.0) {
            let (tree, mut end) = (self.tree(), 0);
            let start = tree.terms.count();
            for &(_, (offset, bits), ref terms) in parts {
                let Some(gap) = offset.checked_sub(end) else { continue };
                tree.terms.extend((gap != 0).then_some(Term::Piece(gap)).as_slice())?;
                tree.terms.extend(terms)?;
                if bits == 0 {
                    break;
                }
                tree.terms.push(Term::Piece(bits))?;
                end = offset.saturating_add(bits);
            }
            tree.entries[parts[0].0.0 as usize].location = Run(start, tree.terms.count());
        }
        self.read_queue()
    }

    /// Reads a `DIGlobalVariableExpression`: of an address, or with none of a constant.
    fn global_part(&mut self, node: Node, address: Option<Term>) -> Result<Option<Part>> {
        let fields = self.fields(node)?;
        let entry = self.entry(fields.node(Key::Entity))?;
        let Some(expression) = fields.node(Key::Expression).filter(|_| entry != Entry::UNIT) else { return Ok(None) };
        let expression = self.within(expression, |parser| parser.expression(address.as_slice()))?;
        let terms = match expression.terms[..] {
            [Term::Int(value)] if expression.is_computed => Vec::from([Term::Implicit(value, 8)]),
            [Term::Symbol(..), ..] if !matches!(expression.terms[..], [_, Term::Int(_)]) => {
                let end = expression.is_computed.then_some(Term::Op(DW_OP_stack_value));
                expression.terms.into_iter().chain(end).collect()
            }
            _ => return Ok(None),
        };
        Ok(Some((entry, expression.fragment, terms)))
    }
}
