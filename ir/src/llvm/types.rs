//! LLVM's types and their syntax. They are interned, so equal ones have one [`Ty`].

use super::Parser;
use super::error::{Quoted, Result};
use super::layout::DataLayout;
use crate::Type;
use alloc::{boxed::Box, format, string::String, vec::Vec};
use hashbrown::HashMap;

/// An LLVM type: the code of a [`Type`], one of a few marks, or the number of a compound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Ty(pub u32);

impl Ty {
    pub const VOID: Ty = Ty::of(Type::VOID);
    pub const I1: Ty = Ty::of(Type::I1);
    pub const I8: Ty = Ty::of(Type::I8);
    pub const PTR: Ty = Ty::of(Type::PTR);
    pub const NONE: Ty = Ty(1 << 16);
    pub const LABEL: Ty = Ty(Ty::NONE.0 + 1);
    pub const METADATA: Ty = Ty(Ty::NONE.0 + 2);
    const COMPOUND: u32 = Ty::NONE.0 + 3;

    #[inline(always)]
    pub const fn of(ty: Type) -> Ty {
        Ty(ty.to_field() as u32)
    }

    /// The IR's type, if one value can hold it.
    #[inline(always)]
    pub fn simple(self) -> Option<Type> {
        (self.0 < Ty::NONE.0).then_some(Type::from_field(self.0))
    }

    #[inline(always)]
    pub fn compound(self) -> usize {
        self.0.wrapping_sub(Ty::COMPOUND) as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape<'a> {
    Array {
        count: u64,
        element: Ty,
    },
    /// Its fields are a run of `Types::fields`.
    Struct {
        start: u32,
        count: u32,
        packed: bool,
    },
    /// A named struct with no body, so far.
    Opaque,
    /// A type that may be named but not used, as it is spelt.
    Unsupported(&'a [u8]),
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub ty: Ty,
    /// How many scalars stand before it in its struct.
    pub member: u32,
    pub offset: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// The stride in an array.
    pub size: u64,
    /// How many scalars it has, saturating.
    pub members: u32,
    pub align_log2: u8,
    /// Whether it holds an array of bytes that is long enough for the stack protector to guard.
    pub has_buffer: bool,
    /// Whether it holds an array of any kind.
    pub has_array: bool,
}

pub(super) struct Compound<'a> {
    shape: Shape<'a>,
    name: Option<&'a [u8]>,
    pub layout: Option<Layout>,
    /// Where its scalars start in `Types::scalars`, once they are listed.
    pub scalars: Option<u32>,
}

pub(super) struct Types<'a> {
    pub data: DataLayout,
    /// The layouts of the types that have a [`Type::index`] to themselves.
    pub common: [Option<Layout>; tablature_isa_macros::types::PLACES],
    pub compounds: Vec<Compound<'a>>,
    pub fields: Vec<Field>,
    /// The scalars of aggregates, with their offsets.
    pub scalars: Vec<(Type, u64)>,
    named: HashMap<&'a [u8], Ty>,
    shapes: HashMap<Shape<'a>, Ty>,
    /// Literal structs by their fields, followed by `Ty::NONE` if packed.
    literals: HashMap<Box<[Ty]>, Ty>,
    /// The fields of the structs being parsed.
    stack: Vec<Ty>,
}

keywords! {
    /// `None` for a type that is not supported.
    static NAMES: Option<Ty> = {
        "void" => Some(Ty::VOID), "ptr" => Some(Ty::PTR), "label" => Some(Ty::LABEL), "metadata" => Some(Ty::METADATA),
        "half" => Some(Ty::of(Type::F16)), "float" => Some(Ty::of(Type::F32)), "double" => Some(Ty::of(Type::F64)),
        "x86_fp80" => Some(Ty::of(Type::F80)), "fp128" => Some(Ty::of(Type::F128)),
        "bfloat" | "ppc_fp128" | "x86_mmx" | "x86_amx" | "token" | "target" => None,
    };
}

impl<'a> Types<'a> {
    pub fn new() -> Types<'a> {
        Types {
            data: DataLayout::default(),
            common: [None; _],
            compounds: Vec::new(),
            fields: Vec::new(),
            scalars: Vec::new(),
            named: HashMap::new(),
            shapes: HashMap::new(),
            literals: HashMap::new(),
            stack: Vec::new(),
        }
    }

    fn add(&mut self, shape: Shape<'a>, name: Option<&'a [u8]>) -> Ty {
        self.compounds.push(Compound { shape, name, layout: None, scalars: None });
        Ty(Ty::COMPOUND + self.compounds.len() as u32 - 1)
    }

    pub fn intern(&mut self, shape: Shape<'a>) -> Ty {
        self.shapes.get(&shape).copied().unwrap_or_else(|| {
            let ty = self.add(shape, None);
            self.shapes.insert(shape, ty);
            ty
        })
    }

    fn by_name(&mut self, name: &'a [u8]) -> Ty {
        self.named.get(name).copied().unwrap_or_else(|| {
            let ty = self.add(Shape::Opaque, Some(name));
            self.named.insert(name, ty);
            ty
        })
    }

    /// The struct of the fields on the stack from `base`, which it pops.
    fn pop_shape(&mut self, base: usize) -> Shape<'a> {
        let packed = self.stack[base..].last() == Some(&Ty::NONE);
        let start = self.fields.len() as u32;
        let fields = self.stack.drain(base..).filter(|&ty| ty != Ty::NONE);
        self.fields.extend(fields.map(|ty| Field { ty, member: 0, offset: 0 }));
        Shape::Struct { start, count: self.fields.len() as u32 - start, packed }
    }

    fn pop_literal(&mut self, base: usize) -> Ty {
        if let Some(&ty) = self.literals.get(&self.stack[base..]) {
            self.stack.truncate(base);
            return ty;
        }
        let key = self.stack[base..].into();
        let shape = self.pop_shape(base);
        let ty = self.add(shape, None);
        self.literals.insert(key, ty);
        ty
    }

    pub fn tuple(&mut self, fields: impl IntoIterator<Item = Type>) -> Ty {
        let base = self.stack.len();
        self.stack.extend(fields.into_iter().map(Ty::of));
        self.pop_literal(base)
    }

    #[inline]
    pub fn shape(&self, ty: Ty) -> Option<Shape<'a>> {
        self.compounds.get(ty.compound()).map(|compound| compound.shape)
    }

    #[inline(always)]
    pub fn known_layout(&self, ty: Ty) -> Option<Layout> {
        match ty.simple() {
            Some(simple) => self.common[simple.index() % self.common.len()],
            None => self.compounds.get(ty.compound()).and_then(|compound| compound.layout),
        }
    }

    /// A type, for a message.
    pub fn show(&self, ty: Ty) -> String {
        match (ty.simple(), self.compounds.get(ty.compound())) {
            (Some(ty), _) => format!("`{}`", spell(ty)),
            (_, Some(Compound { name: Some(name), .. })) => format!("{}", Quoted(&[b"%", *name].concat())),
            (_, Some(Compound { shape: Shape::Unsupported(text), .. })) => format!("{}", Quoted(text)),
            (_, Some(Compound { shape: Shape::Array { count, .. }, .. })) => format!("`[{count} x ...]`"),
            (_, Some(_)) => "`{ ... }`".into(),
            _ => if ty == Ty::LABEL { "`label`" } else { "`metadata`" }.into(),
        }
    }
}

/// A type as LLVM spells it.
fn spell(ty: Type) -> String {
    match ty {
        Type::F16 => "half".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        Type::F80 => "x86_fp80".into(),
        Type::F128 => "fp128".into(),
        _ if ty.is_vector() => format!("<{} x {}>", ty.lanes(), spell(ty.lane())),
        _ => format!("{ty}"),
    }
}

impl<'a> Parser<'a> {
    /// Takes a type.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Ty> {
        let (ty, length) = match self.src.eight().to_le_bytes() {
            [b'p', b't', b'r', b' ', b'a', b'd', ..] => return self.any_type(),
            [b'p', b't', b'r', b' ', b'%' | b'@'.., ..] => (Type::PTR, 4),
            [b'p', b't', b'r', b',', ..] => (Type::PTR, 3),
            [b'i', b'3', b'2', b' ' | b',', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', b' ' | b',', ..] => (Type::I64, 3),
            [b'i', b'1', b'6', b' ' | b',', ..] => (Type::I16, 3),
            [b'i', b'8', b' ' | b',', ..] => (Type::I8, 2),
            [b'i', b'1', b' ', ..] => (Type::I1, 2),
            _ => return self.any_type(),
        };
        self.src.advance(length);
        Ok(Ty::of(ty))
    }

    /// Takes a type that one value can hold.
    #[inline]
    pub(super) fn simple_type(&mut self) -> Result<Type> {
        let at = self.src.offset();
        let ty = self.ty()?;
        match ty.simple() {
            Some(ty) if ty != Type::VOID => Ok(ty),
            _ => self.wrong_type(at, ty, "a scalar or a vector"),
        }
    }

    #[cold]
    pub(super) fn wrong_type<T>(&mut self, at: u32, ty: Ty, wanted: &str) -> Result<T> {
        let shown = self.types.show(ty);
        match self.types.shape(ty) {
            Some(Shape::Unsupported(text)) => {
                let limit = match text {
                    [b'i', ..] => ": an integer has at most 8,192 bits",
                    [b'<', b'0'..=b'9', ..] => ": a vector has at most 256 lanes, of at most 64 bits or of 128",
                    _ => "",
                };
                self.src.fail_at(at, format_args!("the type {shown} is not supported{limit}"))
            }
            _ => self.src.fail_at(at, format_args!("expected {wanted}, found the type {shown}")),
        }
    }

    #[inline(never)]
    fn any_type(&mut self) -> Result<Ty> {
        let start = self.src.pos;
        let known = match self.src.peek() {
            b'%' => Some(self.types.by_name(self.src.name(1)?)),
            b'i' if self.src.byte(start + 1).is_ascii_digit() => {
                self.src.pos += 1;
                u32::try_from(self.src.number()?).ok().and_then(Type::int).map(Ty::of)
            }
            b'[' => {
                self.src.advance(1);
                let (count, element) = self.count_and_element(b']')?;
                Some(self.types.intern(Shape::Array { count, element }))
            }
            b'{' | b'<' => match self.struct_fields()? {
                Some(base) => Some(self.types.pop_literal(base)),
                None => self.vector_type()?,
            },
            _ => match self.src.expect_keyword(&NAMES, "a type")? {
                Some(Ty::PTR) if self.src.eat("addrspace") => (self.address_space()? == 0).then_some(Ty::PTR),
                None if self.src.text[start..].starts_with(b"target") => self.src.skip_brackets().map(|()| None)?,
                known => known,
            },
        };
        let spelt = || self.src.text[start..self.src.pos].trim_ascii_end();
        Ok(known.unwrap_or_else(|| self.types.intern(Shape::Unsupported(spelt()))))
    }

    /// Takes the `(N)` after `addrspace`.
    pub(super) fn address_space(&mut self) -> Result<u64> {
        self.src.expect(b'(')?;
        let space = self.src.number()?;
        self.src.expect(b')')?;
        Ok(space)
    }

    fn count_and_element(&mut self, close: u8) -> Result<(u64, Ty)> {
        let count = self.src.number()?;
        self.src.expect_word("x")?;
        let element = self.nested(Self::ty)?;
        self.src.expect(close)?;
        Ok((count, element))
    }

    /// Takes the rest of a vector type, after its `<`.
    fn vector_type(&mut self) -> Result<Option<Ty>> {
        let scalable = self.src.eat("vscale") && self.src.eat("x");
        let (lanes, lane) = self.count_and_element(b'>')?;
        let vector = lane.simple().zip(u32::try_from(lanes).ok()).and_then(|(lane, lanes)| Type::vector(lane, lanes));
        Ok(vector.filter(|_| !scalable).map(Ty::of))
    }

    /// Pushes the fields of a struct, and says where they start. Of a vector, it takes just the `<`.
    fn struct_fields(&mut self) -> Result<Option<usize>> {
        let packed = self.src.take(b'<');
        if !self.src.take(b'{') {
            return if packed { Ok(None) } else { self.src.expected("a struct type") };
        }
        let base = self.types.stack.len();
        while self.src.next_item(self.types.stack.len() == base, b'}')? {
            let field = self.nested(Self::ty)?;
            self.types.stack.push(field);
        }
        if packed {
            self.src.expect(b'>')?;
            self.types.stack.push(Ty::NONE);
        }
        Ok(Some(base))
    }

    /// Takes `%name = type ...`.
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let (at, name) = (self.src.offset(), self.src.name(1)?);
        self.src.expect(b'=')?;
        self.src.expect_word("type")?;
        if self.src.eat("opaque") {
            return Ok(());
        }
        let start = self.src.pos;
        let base = if matches!(self.src.peek(), b'{' | b'<') { self.struct_fields()? } else { None };
        let fresh = if let Some(base) = base {
            let (shape, ty) = (self.types.pop_shape(base), self.types.by_name(name));
            let compound = self.types.compounds.get_mut(ty.compound()).filter(|old| old.shape == Shape::Opaque);
            compound.map(|compound| compound.shape = shape).is_some()
        } else {
            self.src.pos = start;
            let ty = self.ty()?;
            self.types.named.insert(name, ty).is_none()
        };
        if fresh { Ok(()) } else { self.redefined(at) }
    }
}
