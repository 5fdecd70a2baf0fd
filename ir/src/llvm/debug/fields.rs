//! The fields of a specialised node, such as `!DILocation(line: 3, scope: !7)`. Those of no use here are passed over.

use crate::llvm::Parser;
use crate::llvm::error::Result;
use gimli::constants::*;

/// A reference to a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node {
    /// Where its text starts.
    pub place: u32,
    /// Its place among the numbered nodes, if it is one.
    pub index: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Location,
    File,
    Unit,
    Block,
    /// A block that only changes the file.
    BlockFile,
    Function,
    Local,
    Global,
    /// Any other that becomes an entry, with its tag unless it states one.
    Tagged(DwTag),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Tag,
    Name,
    LinkageName,
    Scope,
    File,
    Line,
    Column,
    ScopeLine,
    InlinedAt,
    Type,
    Size,
    Offset,
    Encoding,
    Elements,
    TemplateParams,
    Value,
    Discriminator,
    Holder,
    Count,
    LowerBound,
    UpperBound,
    Declaration,
    /// A parameter's number, or a virtual function's.
    Index,
    Entity,
    Unit,
    Directory,
    Producer,
    Language,
    Enums,
    RetainedTypes,
    Globals,
    Imports,
    Unused,
    Expression,
}

/// What a field's name says of its value.
#[derive(Clone, Copy)]
enum Meaning {
    Key(Key),
    Flags,
    /// A truth value, and the flags that it sets if it is as given.
    Sets(bool, u32),
}

pub const PRIVATE: u32 = 1;
pub const PROTECTED: u32 = 2;
pub const PUBLIC: u32 = PRIVATE | PROTECTED;
pub const DECLARED: u32 = 1 << 2;
pub const DEFINED: u32 = 1 << 3;
pub const LOCAL: u32 = 1 << 4;
pub const UNSIGNED: u32 = 1 << 5;
pub const ARTIFICIAL: u32 = 1 << 6;
pub const PROTOTYPED: u32 = 1 << 7;
pub const VIRTUAL: u32 = 1 << 8;
pub const VECTOR: u32 = 1 << 9;
pub const STATIC: u32 = 1 << 10;
pub const BIT_FIELD: u32 = 1 << 11;
pub const ENUM_CLASS: u32 = 1 << 12;
pub const BY_VALUE: u32 = 1 << 13;
pub const BY_REFERENCE: u32 = 1 << 14;
pub const EXPORTS: u32 = 1 << 15;
pub const NO_RETURN: u32 = 1 << 16;
pub const MAIN: u32 = 1 << 17;
pub const SILENT: u32 = 1 << 18;

/// Declares a set of DWARF's constants, by their names.
macro_rules! constants {
    ($set:ident: $($name:ident)*) => {
        static $set: crate::llvm::keywords::Keywords<u32, { [$(stringify!($name)),*].len() }> =
            crate::llvm::keywords::Keywords::new([$((stringify!($name), $name.0 as u32)),*]);
    };
}

constants! { CONSTANTS:
    DW_TAG_array_type DW_TAG_class_type DW_TAG_enumeration_type DW_TAG_structure_type DW_TAG_union_type
    DW_TAG_variant_part DW_TAG_member DW_TAG_variable DW_TAG_inheritance DW_TAG_friend DW_TAG_typedef DW_TAG_base_type
    DW_TAG_pointer_type DW_TAG_reference_type DW_TAG_rvalue_reference_type DW_TAG_ptr_to_member_type
    DW_TAG_const_type DW_TAG_volatile_type DW_TAG_restrict_type DW_TAG_atomic_type DW_TAG_unspecified_type
    DW_TAG_imported_declaration DW_TAG_imported_module DW_TAG_template_alias
    DW_TAG_GNU_template_parameter_pack DW_TAG_GNU_template_template_param
    DW_ATE_address DW_ATE_boolean DW_ATE_float DW_ATE_complex_float DW_ATE_signed DW_ATE_signed_char DW_ATE_unsigned
    DW_ATE_unsigned_char DW_ATE_UTF DW_ATE_signed_fixed DW_ATE_unsigned_fixed DW_ATE_lo_user
}

keywords! {
    static KINDS: Kind = {
        "DILocation" => Kind::Location, "DIFile" => Kind::File, "DICompileUnit" => Kind::Unit,
        "DILexicalBlock" => Kind::Block, "DILexicalBlockFile" => Kind::BlockFile, "DISubprogram" => Kind::Function,
        "DILocalVariable" => Kind::Local, "DIGlobalVariable" => Kind::Global,
        "DIBasicType" | "DIFixedPointType" => Kind::Tagged(DW_TAG_base_type),
        "DIDerivedType" | "DICompositeType" => Kind::Tagged(DW_TAG_unspecified_type),
        "DISubroutineType" => Kind::Tagged(DW_TAG_subroutine_type),
        "DISubrange" => Kind::Tagged(DW_TAG_subrange_type),
        "DIEnumerator" => Kind::Tagged(DW_TAG_enumerator),
        "DINamespace" => Kind::Tagged(DW_TAG_namespace),
        "DITemplateTypeParameter" => Kind::Tagged(DW_TAG_template_type_parameter),
        "DITemplateValueParameter" => Kind::Tagged(DW_TAG_template_value_parameter),
        "DIImportedEntity" => Kind::Tagged(DW_TAG_imported_declaration),
        "DIGlobalVariableExpression" => Kind::Tagged(DW_TAG_null),
    };
    static KEYS: Meaning = {
        "line" => Meaning::Key(Key::Line), "column" => Meaning::Key(Key::Column), "scope" => Meaning::Key(Key::Scope),
        "inlinedAt" => Meaning::Key(Key::InlinedAt), "tag" => Meaning::Key(Key::Tag),
        "name" | "filename" => Meaning::Key(Key::Name), "linkageName" => Meaning::Key(Key::LinkageName),
        "file" => Meaning::Key(Key::File), "scopeLine" => Meaning::Key(Key::ScopeLine),
        "type" | "baseType" => Meaning::Key(Key::Type), "size" => Meaning::Key(Key::Size),
        "offset" => Meaning::Key(Key::Offset), "encoding" => Meaning::Key(Key::Encoding),
        "elements" | "retainedNodes" | "types" => Meaning::Key(Key::Elements),
        "templateParams" => Meaning::Key(Key::TemplateParams), "value" | "extraData" => Meaning::Key(Key::Value),
        "discriminator" => Meaning::Key(Key::Discriminator),
        "vtableHolder" | "containingType" => Meaning::Key(Key::Holder), "count" => Meaning::Key(Key::Count),
        "lowerBound" => Meaning::Key(Key::LowerBound), "upperBound" => Meaning::Key(Key::UpperBound),
        "declaration" => Meaning::Key(Key::Declaration), "arg" | "virtualIndex" => Meaning::Key(Key::Index),
        "entity" | "var" => Meaning::Key(Key::Entity), "unit" => Meaning::Key(Key::Unit),
        "directory" => Meaning::Key(Key::Directory), "producer" => Meaning::Key(Key::Producer),
        "language" | "sourceLanguageName" => Meaning::Key(Key::Language), "enums" => Meaning::Key(Key::Enums),
        "retainedTypes" => Meaning::Key(Key::RetainedTypes), "globals" => Meaning::Key(Key::Globals),
        "imports" => Meaning::Key(Key::Imports), "expr" => Meaning::Key(Key::Expression),
        "flags" | "spFlags" | "emissionKind" => Meaning::Flags,
        "isLocal" => Meaning::Sets(true, LOCAL), "isDefinition" => Meaning::Sets(false, DECLARED),
        "isUnsigned" => Meaning::Sets(true, UNSIGNED), "exportSymbols" => Meaning::Sets(true, EXPORTS),
    };
    static FLAGS: u32 = {
        "DIFlagPrivate" => PRIVATE, "DIFlagProtected" => PROTECTED, "DIFlagPublic" => PUBLIC,
        "DIFlagFwdDecl" => DECLARED, "DIFlagArtificial" => ARTIFICIAL, "DIFlagPrototyped" => PROTOTYPED,
        "DIFlagVirtual" | "DISPFlagVirtual" | "DISPFlagPureVirtual" => VIRTUAL, "DIFlagVector" => VECTOR,
        "DIFlagStaticMember" => STATIC, "DIFlagBitField" => BIT_FIELD, "DIFlagEnumClass" => ENUM_CLASS,
        "DIFlagTypePassByValue" => BY_VALUE, "DIFlagTypePassByReference" => BY_REFERENCE,
        "DIFlagNoReturn" => NO_RETURN, "DISPFlagDefinition" => DEFINED, "DISPFlagLocalToUnit" => LOCAL,
        "DISPFlagMainSubprogram" => MAIN, "NoDebug" => SILENT,
    };
    static LANGUAGES: u32 = {
        "DW_LANG_C_plus_plus" | "DW_LANG_C_plus_plus_03" | "DW_LANG_C_plus_plus_11" | "DW_LANG_C_plus_plus_14"
        | "DW_LANG_C_plus_plus_17" | "DW_LANG_C_plus_plus_20" | "DW_LNAME_C_plus_plus" => DW_LANG_C_plus_plus.0 as u32,
        "DW_LANG_Rust" | "DW_LNAME_Rust" => DW_LANG_Rust.0 as u32,
    };
}

#[derive(Clone, Copy)]
pub enum Field {
    None,
    /// An integer as it is written, and the bits of its type.
    Number(i64, u8),
    /// The place of a string.
    Text(u32),
    Node(Node),
}

pub struct Fields {
    pub kind: Kind,
    pub flags: u32,
    all: [Field; Key::Expression as usize + 1],
}

impl Fields {
    pub fn get(&self, key: Key) -> Field {
        self.all[key as usize]
    }

    pub fn number(&self, key: Key) -> Option<i64> {
        if let Field::Number(number, _) = self.get(key) { Some(number) } else { None }
    }

    /// A line or the like; 0 if there is none.
    pub fn small(&self, key: Key) -> u32 {
        self.number(key).unwrap_or(0) as u32
    }

    pub fn node(&self, key: Key) -> Option<Node> {
        if let Field::Node(node) = self.get(key) { Some(node) } else { None }
    }

    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}

impl Parser<'_> {
    /// Takes a node or its number.
    #[inline(always)]
    pub(super) fn reference(&mut self) -> Result<Node> {
        let (at, (number, end)) = (self.src.offset(), self.src.digits(self.src.pos + 1));
        if end == at as usize + 1 || self.src.peek() != b'!' {
            return self.skip_node().map(|()| Node { place: at, index: u32::MAX });
        }
        let Some(index) = self.nodes.position(number) else { return self.undefined(at) };
        self.src.seek(end);
        Ok(Node { place: self.nodes[index].0, index: index as u32 })
    }

    /// Runs a step at a node, and counts the bytes that it takes. A node may be read for each of its users.
    pub(super) fn within<T>(&mut self, node: Node, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let back = core::mem::replace(&mut self.src.pos, node.place as usize);
        let outcome = step(self)?;
        self.debug.bytes_read += core::mem::replace(&mut self.src.pos, back).saturating_sub(node.place as usize) as u64;
        if self.debug.bytes_read > 32 * self.src.text.len() as u64 {
            let cause = "debug metadata may share its nodes only so far that they come to 32 times the module's text";
            return self.src.fail_at(node.place, cause);
        }
        Ok(outcome)
    }

    pub(super) fn kind_of(&mut self, node: Node) -> Kind {
        let back = core::mem::replace(&mut self.src.pos, node.place as usize + 1);
        let kind = self.src.keyword(&KINDS);
        self.src.pos = back;
        kind.unwrap_or(Kind::Other)
    }

    #[inline(always)]
    pub(super) fn fields(&mut self, node: Node) -> Result<Fields> {
        let mut fields = Fields { kind: Kind::Other, flags: 0, all: [Field::None; _] };
        self.within(node, |parser| parser.take_fields(&mut fields))?;
        Ok(fields)
    }

    #[inline(never)]
    fn take_fields(&mut self, fields: &mut Fields) -> Result<()> {
        // Most nodes are locations. As far as one is spelt as LLVM prints it, its words need no look-up.
        let mut first = !self.take_field("!DILocation(line: ", Key::Line, fields)?;
        if first {
            self.src.pos += 1;
            let Some(kind) = self.src.keyword(&KINDS) else { return Ok(()) };
            fields.kind = kind;
            self.src.expect(b'(')?;
        } else {
            fields.kind = Kind::Location;
            self.take_field(", column: ", Key::Column, fields)?;
            self.take_field(", scope: ", Key::Scope, fields)?;
            self.take_field(", inlinedAt: ", Key::InlinedAt, fields)?;
            self.take_field(", atomGroup: ", Key::Unused, fields)?;
            self.take_field(", atomRank: ", Key::Unused, fields)?;
        }
        while self.src.next_item(core::mem::take(&mut first), b')')? {
            let meaning = self.src.keyword(&KEYS);
            if meaning.is_none() {
                self.src.name(0)?;
            }
            self.src.expect(b':')?;
            match meaning {
                Some(Meaning::Key(key)) => fields.all[key as usize] = self.field_value(key)?,
                Some(Meaning::Flags) => fields.flags |= self.node_flags(),
                Some(Meaning::Sets(truth, flags)) if self.src.sees("true") == truth => fields.flags |= flags,
                _ => {}
            }
            self.end_field()?;
        }
        Ok(())
    }

    /// Takes a field if exactly this text leads to its value.
    #[inline(always)]
    fn take_field(&mut self, text: &str, key: Key, fields: &mut Fields) -> Result<bool> {
        if !self.src.sees(text) {
            return Ok(false);
        }
        self.src.advance(text.len());
        fields.all[key as usize] = self.field_value(key)?;
        self.end_field().map(|()| true)
    }

    #[inline(always)]
    fn end_field(&mut self) -> Result<()> {
        if matches!(self.src.peek(), b',' | b')') { Ok(()) } else { self.src.skip_item() }
    }

    #[inline(always)]
    fn field_value(&mut self, key: Key) -> Result<Field> {
        let word = |number: Option<u32>| number.map_or(Field::None, |number| Field::Number(number.into(), 32));
        Ok(match self.src.peek() {
            b'!' => Field::Node(self.reference()?),
            b'0'..=b'9' | b'-' => Field::Number(self.src.integer()?, 64),
            b'"' => Field::Text(self.src.offset()),
            b'D' if key == Key::Language => word(self.src.keyword(&LANGUAGES)),
            b'D' => word(self.src.keyword(&CONSTANTS)),
            _ => match self.integer_type() {
                Some(bits @ 1..=128) => {
                    self.plain_integer()?.map_or(Field::None, |it| Field::Number(it, bits.min(64) as u8))
                }
                _ => Field::None,
            },
        })
    }

    /// Takes an integer type, if one is next, and gives its bits.
    pub(super) fn integer_type(&mut self) -> Option<u64> {
        let (bits, end) = self.src.digits(self.src.pos + 1);
        (self.src.peek() == b'i' && bits != 0).then(|| (self.src.seek(end), bits).1)
    }

    /// Takes an integer or a truth value, if one is next.
    pub(super) fn plain_integer(&mut self) -> Result<Option<i64>> {
        Ok(match self.src.peek() {
            b'0'..=b'9' | b'-' => Some(self.src.integer()?),
            _ if self.src.eat("true") => Some(1),
            _ => (self.src.eat("false") || self.src.eat("null")).then_some(0),
        })
    }

    fn node_flags(&mut self) -> u32 {
        let mut flags = 0;
        loop {
            match self.src.keyword(&FLAGS) {
                Some(flag) => flags |= flag,
                None => self.src.advance(self.src.word().len()),
            }
            if !self.src.take(b'|') {
                return flags;
            }
        }
    }

    /// Calls `each` with the items of a tuple: the nodes, and `None` for the others.
    pub(super) fn for_items(
        &mut self,
        tuple: Option<Node>,
        mut each: impl FnMut(&mut Self, Option<Node>) -> Result<()>,
    ) -> Result<()> {
        let Some(tuple) = tuple.filter(|it| self.src.byte(it.place as usize + 1) == b'{') else { return Ok(()) };
        self.within(tuple, |parser| {
            parser.open_tuple()?;
            let mut first = true;
            while parser.src.next_item(core::mem::take(&mut first), b'}')? {
                let item = if parser.src.peek() == b'!' { Some(parser.reference()?) } else { None };
                parser.src.skip_item()?;
                each(parser, item)?;
            }
            Ok(())
        })
    }
}
