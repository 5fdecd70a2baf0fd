//! C signatures for users of the builder: C's types in, and IR that passes them as the target's C compiler does out.
//!
//! A [`CType`] is a fixed-size summary of a layout, so nothing here recurses. The target says how each is
//! passed, and the rest is shared. To the user, a scalar is its value and a struct is its address.
//!
//! ```
//! use tablature_lower::abi::CSignature;
//! use tablature_lower::ir::{Builder, Mem, Module, SymbolKind, Type};
//! use tablature_lower::Machine;
//!
//! // double imaginary(struct { double re, im; } z)
//! let machine = Machine::host()?;
//! let c = machine.c_abi().expect("each built-in target has one");
//! let complex = c.structure(&[c.scalar(Type::F64); 2]);
//! let signature = CSignature::new(&c, &[complex], Some(c.scalar(Type::F64)))?;
//!
//! let (mut module, mut b) = (Module::new(), Builder::new(machine.pointer()));
//! let z = signature.start(&mut b, module.declare("imaginary", SymbolKind::Function)?)?;
//! let field = b.ptradd(z.params()[0], 8);
//! let im = b.load(Type::F64, field, Mem::aligned(8));
//! signature.ret(&mut b, &z, Some(im));
//! b.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod classify;
#[cfg(any(feature = "x86-64", feature = "aarch64", feature = "armv7"))]
#[cfg_attr(not(any(feature = "x86-64", feature = "aarch64")), allow(dead_code))]
pub(crate) mod common;
#[cfg(any(feature = "x86-64", feature = "thumb"))]
pub(crate) mod long_jumps;

use crate::ir::{
    Align, Buffer, Builder, Mem, Operand, OutOfMemory, Param, Passing, Signature, Symbol, Type, TypeSet, Value, c_types,
};
use arrayvec::ArrayVec;
pub(crate) use classify::{Classify, Layout, Pass, Position};
use core::fmt;

/// How a target lays out and passes C's types.
#[derive(Clone, Copy, Debug)]
pub struct CAbi {
    pointer: Type,
    most_align: u32,
    wide: TypeSet,
    classify: Classify,
    /// The types that are aligned to their size, whatever `most_align` is.
    pub(crate) self_aligned: TypeSet,
    /// The vectors that its C passes in a way that is not built.
    pub(crate) lacking: TypeSet,
}

/// A C type, as a [`CAbi`] made it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CType {
    layout: Layout,
    /// Whether the target's conventions say how it, and all that it holds, is passed.
    is_defined: bool,
}

/// Why a C signature could not be made or used.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The heap has no room.
    OutOfMemory,
    /// The target's conventions do not say how one of its types is passed; see [`CAbi::scalar`] and [`CAbi::array`].
    UndefinedType,
    /// A parameter has 1 GiB or more, or the parameters make more than 65,535 of the IR's.
    TooLarge,
}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Error {
        Error::OutOfMemory
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::OutOfMemory => OutOfMemory.fmt(f),
            Error::UndefinedType => {
                f.write_str("this target's C does not say how a type of this signature is passed: pass its address")
            }
            Error::TooLarge => f.write_str("a C signature has at most 65,535 parts, each of less than 1 GiB"),
        }
    }
}

impl core::error::Error for Error {}

impl CAbi {
    /// A scalar or a vector. An integer narrower than `int` needs [`CAbi::signed`] or [`CAbi::unsigned`].
    ///
    /// A signature may hold the scalars that the target's C has, and vectors of 64 or 128 bits with two lanes or more.
    /// On x86-64 with `avx-abi`, it may also hold those of 256 bits.
    pub fn scalar(&self, ty: Type) -> CType {
        const COMMON: TypeSet =
            TypeSet::span(Type::I1, Type::I64).or(TypeSet::of(&[Type::PTR, Type::F16, Type::F32, Type::F64]));
        let whole = ty.bytes(self.pointer).next_power_of_two();
        let align = if self.self_aligned.contains(ty) { whole } else { whole.min(self.most_align) };
        let size = if ty == Type::F80 { ty.bytes(self.pointer).next_multiple_of(align) } else { whole };
        let (is_float, bytes) = (ty.is_float() || ty.is_vector(), ((1u32 << size.min(16)) - 1) as u16);
        let layout = Layout {
            size,
            align,
            last: 0,
            scalar: Some(Param::new(ty)),
            integers: if is_float { 0 } else { bytes },
            floats: if is_float { bytes & 0xff } else { 0 },
            has_extended: ty == Type::F80,
            uniform: if ty.is_vector() { Type::vector(Type::I8, size) } else { is_float.then_some(ty) },
        };
        let known = if ty.lanes() > 1 { TypeSet::V64.or(TypeSet::V128) } else { COMMON };
        CType { layout, is_defined: known.or(self.wide).without(self.lacking).contains(ty) }
    }

    /// The type of `int`: `i16` where pointers have 16 bits, and else `i32`.
    pub fn int(&self) -> Type {
        c_types::int(self.pointer)
    }

    fn is_narrow(&self, ty: Type) -> bool {
        ty.is_int() && ty.bits() < self.int().bits()
    }

    /// A signed integer.
    pub fn signed(&self, ty: Type) -> CType {
        self.widened(ty, Passing::SIGN_EXT)
    }

    /// An unsigned integer; `i1` is `_Bool`.
    pub fn unsigned(&self, ty: Type) -> CType {
        self.widened(ty, Passing::ZERO_EXT)
    }

    fn widened(&self, ty: Type, how: Passing) -> CType {
        let mut whole = self.scalar(ty);
        if self.is_narrow(ty) {
            whole.layout.scalar = Some(Param::new(ty).with(how));
        }
        whole
    }

    /// A struct of these members, in order. [`CAbi::offsets`] says where they lie.
    pub fn structure(&self, members: &[CType]) -> CType {
        CType::record(members.iter().copied().zip(self.offsets(members)))
    }

    /// The offset of each member of a struct.
    pub fn offsets(&self, members: &[CType]) -> impl Iterator<Item = u32> {
        members.iter().scan(0, |end, member| {
            let offset = round_up(*end, member.align());
            *end = offset.saturating_add(member.size());
            Some(offset)
        })
    }

    /// A union of these members.
    pub fn union(&self, members: &[CType]) -> CType {
        CType::record(members.iter().map(|&member| (member, 0)))
    }

    /// An array, as a member of a struct or a union. Compilers disagree on one of no items, so no signature may hold it.
    pub fn array(&self, item: CType, count: u32) -> CType {
        let start = CType::record((0..count.min(16)).map(|index| (item, item.size().saturating_mul(index))));
        let layout = Layout { size: item.size().saturating_mul(count), align: item.align(), ..start.layout };
        CType { layout, is_defined: item.is_defined && count > 0 }
    }
}

fn round_up(size: u32, align: u32) -> u32 {
    size.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

impl CType {
    /// Its size in bytes. That of a type of 4 GiB or more sticks near that.
    pub fn size(&self) -> u32 {
        self.layout.size
    }

    /// Its alignment in bytes.
    pub fn align(&self) -> u32 {
        self.layout.align
    }

    fn record(members: impl Iterator<Item = (CType, u32)>) -> CType {
        let mut whole = Layout {
            size: 0,
            align: 1,
            scalar: None,
            integers: 0,
            floats: 0,
            last: 0,
            has_extended: false,
            uniform: None,
        };
        let (mut end, mut all_defined) = (0, true);
        for (CType { layout: member, is_defined }, offset) in members {
            all_defined &= is_defined;
            whole.align = whole.align.max(member.align);
            if member.size > 0 {
                whole.uniform = member.uniform.filter(|_| end == 0 || whole.uniform == member.uniform && offset <= end);
                whole.integers |= member.integers.unbounded_shl(offset);
                whole.floats |= member.floats.unbounded_shl(offset);
                whole.last = whole.last.max(offset.saturating_add(member.last));
                whole.has_extended |= member.has_extended;
                end = end.max(offset.saturating_add(member.size));
            }
        }
        let size = round_up(end, whole.align);
        let layout = Layout { size, uniform: whole.uniform.filter(|_| size == end), ..whole };
        CType { layout, is_defined: all_defined }
    }
}

/// A C function's type, classified for one target. It defines such functions, and calls them.
#[derive(Clone, Debug)]
pub struct CSignature {
    pointer: Type,
    values: Buffer<Layout>,
    /// For each of those, how many of the IR's parameters it takes, and whether that is its address.
    shares: Buffer<(usize, bool)>,
    result: Option<Layout>,
    returns_in_memory: bool,
    params: Buffer<Param>,
    results: Buffer<Param>,
    named: Option<u16>,
}

/// What a function that is being defined was called with.
#[derive(Clone, Debug)]
pub struct Arguments {
    params: Buffer<Value>,
    /// Where the caller wants a result that goes in memory.
    room: Value,
}

impl Arguments {
    /// For each parameter, its value, or the address of the function's own copy of a struct.
    pub fn params(&self) -> &[Value] {
        &self.params
    }
}

impl CSignature {
    /// That of a function with these parameters, and this result unless it is `void`.
    pub fn new(abi: &CAbi, params: &[CType], result: Option<CType>) -> Result<CSignature, Error> {
        CSignature::classify(abi, params, None, result)
    }

    /// That of a variadic function, in a call that passes `rest` after the named parameters. A call promotes those as C
    /// does: `float` to `double`, and narrow integers to `int`.
    pub fn variadic(abi: &CAbi, named: &[CType], rest: &[CType], result: Option<CType>) -> Result<CSignature, Error> {
        CSignature::classify(abi, named, Some(rest), result)
    }

    fn classify(abi: &CAbi, named: &[CType], rest: Option<&[CType]>, result: Option<CType>) -> Result<Self, Error> {
        if named.iter().chain(rest.unwrap_or_default()).chain(&result).any(|ty| !ty.is_defined) {
            return Err(Error::UndefinedType);
        }
        let result = result.map(|ty| ty.layout);
        let (values, shares, params, results) = Default::default();
        let mut own = CSignature {
            pointer: abi.pointer,
            values,
            shares,
            result,
            returns_in_memory: false,
            params,
            results,
            named: None,
        };
        let mut position = Position { is_result: true, is_variadic: rest.is_some(), taken: [0; 2] };
        match result.map(|ty| (ty, (abi.classify)(&ty, &mut position))) {
            None => {}
            Some((ty, Pass::Direct)) => own.results.extend(ty.scalar.as_slice())?,
            Some((_, Pass::Pieces(pieces))) => own.results.extend(&pieces)?,
            Some(_) => {
                own.returns_in_memory = true;
                own.params.push(Param::new(Type::PTR).with(Passing::STRUCT_RETURN))?;
            }
        }
        position.is_result = false;
        for ty in named {
            own.add(abi, ty.layout, ty.layout, &mut position)?;
        }
        own.named = rest.map(|_| own.params.len() as u16);
        for &ty in rest.unwrap_or_default() {
            let promoted = match ty.layout.scalar.map(|scalar| scalar.ty) {
                Some(Type::F32) => abi.scalar(Type::F64),
                Some(narrow) if abi.is_narrow(narrow) => abi.scalar(abi.int()),
                _ => ty,
            };
            own.add(abi, ty.layout, promoted.layout, &mut position)?;
        }
        Ok(own)
    }

    fn add(&mut self, abi: &CAbi, ty: Layout, passed: Layout, position: &mut Position) -> Result<(), Error> {
        let (before, pass) = (self.params.len(), (abi.classify)(&passed, position));
        match &pass {
            Pass::Direct => self.params.extend(passed.scalar.as_slice())?,
            Pass::Pieces(pieces) => self.params.extend(pieces)?,
            Pass::Indirect => self.params.push(Param::new(Type::PTR))?,
            &Pass::OnStack(align_log2) => {
                let mut copy = Param::new(Type::PTR).with(Passing::BY_VALUE);
                (copy.size, copy.align_log2) = (ty.size, align_log2);
                self.params.push(copy)?;
            }
        }
        if ty.size >= 1 << 30 || self.params.len() > u16::MAX.into() {
            return Err(Error::TooLarge);
        }
        self.values.push(ty)?;
        Ok(self.shares.push((self.params.len() - before, matches!(pass, Pass::Indirect | Pass::OnStack(_))))?)
    }

    /// The signature that the IR has for it.
    pub fn lowered(&self) -> Signature<'_> {
        let mut signature = Signature::new(&self.params, &self.results);
        signature.named = self.named;
        signature
    }

    /// Each C parameter, the IR's parameters for it, and whether they are its address.
    fn each(&self) -> impl Iterator<Item = (&Layout, core::ops::Range<usize>, bool)> {
        self.values.iter().zip(self.shares.iter()).scan(
            self.returns_in_memory as usize,
            |end, (ty, &(count, is_address))| {
                *end += count;
                Some((ty, *end - count..*end, is_address))
            },
        )
    }

    /// Starts the body of `symbol`, in place of [`Builder::start`].
    pub fn start(&self, b: &mut Builder, symbol: Symbol) -> Result<Arguments, Error> {
        b.start(symbol, &self.lowered());
        let mut arguments = Arguments { params: Buffer::new(), room: b.param(0) };
        for (ty, share, is_address) in self.each() {
            let value = if is_address || ty.scalar.is_some() && !ty.is_vector() {
                b.param(share.start)
            } else {
                self.join(b, ty, &self.params[share.clone()], |b, index| b.param(share.start + index))
            };
            arguments.params.push(value)?;
        }
        Ok(arguments)
    }

    /// Returns from a function that [`CSignature::start`] began: with a scalar, the address of a struct, or nothing.
    pub fn ret(&self, b: &mut Builder, arguments: &Arguments, result: Option<Value>) {
        let mut values = ArrayVec::<Value, 16>::new();
        match (self.result, result) {
            (Some(ty), Some(value)) if ty.scalar.is_some() && !ty.is_vector() => values.push(value),
            (Some(ty), Some(from)) if self.returns_in_memory => b.memmove(arguments.room, from, ty.size, mem(&ty, 0)),
            (Some(ty), Some(from)) => values = self.split(b, &ty, &self.results, from),
            (None, None) => {}
            _ => b.fail("return", "must have a result if and only if its C signature has one"),
        }
        b.ret(&values);
    }

    /// Calls a function with scalars, and the addresses of structs. A struct that it returns is in a new stack slot.
    pub fn call(
        &self,
        b: &mut Builder,
        callee: impl Into<Operand>,
        arguments: &[Value],
    ) -> Result<Option<Value>, Error> {
        if arguments.len() != self.values.len() {
            b.fail("call", "must have an argument for each parameter of its C signature");
        }
        let mut values = Buffer::new();
        if let Some(ty) = self.result.filter(|_| self.returns_in_memory) {
            values.push(room(b, ty.size, &ty))?;
        }
        for ((ty, share, is_address), &value) in self.each().zip(arguments) {
            match (&self.params[share], ty.scalar.filter(|_| !ty.is_vector())) {
                ([passed], Some(own)) if passed.ty != own.ty => values.push(match b.value(own.ty, value) {
                    value if own.ty.is_float() => b.fpext(passed.ty, value),
                    value if own.passing.contains(Passing::SIGN_EXT) => b.sext(passed.ty, value),
                    value => b.zext(passed.ty, value),
                })?,
                (_, Some(_)) => values.push(value)?,
                ([passed], None) if passed.passing.contains(Passing::BY_VALUE) => values.push(value)?,
                _ if is_address => values.push(copy(b, ty.size, ty, value))?,
                (pieces, None) => values.extend(&self.split(b, ty, pieces, value))?,
            }
        }
        let results = b.call(callee, &self.lowered(), &values);
        Ok(self.result.map(|ty| match ty.scalar.filter(|_| !ty.is_vector()) {
            _ if self.returns_in_memory => values[0],
            Some(_) => results.get(0),
            None => self.join(b, &ty, &self.results, |_, index| results.get(index)),
        }))
    }

    /// Each piece's type and offset.
    fn places(&self, pieces: &[Param]) -> impl Iterator<Item = (Type, u32)> {
        pieces.iter().scan(0, |end, piece| {
            let offset = *end;
            *end += piece.ty.bytes(self.pointer);
            Some((piece.ty, offset))
        })
    }

    /// The bytes that hold both a struct and its pieces, the last of which may reach past it.
    fn span(&self, ty: &Layout, pieces: &[Param]) -> u32 {
        ty.size.max(pieces.iter().map(|piece| piece.ty.bytes(self.pointer)).sum())
    }

    /// Stores a struct's pieces into a new slot, and gives its address; or gives the vector that they make.
    fn join(&self, b: &mut Builder, ty: &Layout, pieces: &[Param], value: impl Fn(&Builder, usize) -> Value) -> Value {
        if let (Some(vector), [piece]) = (ty.scalar, pieces) {
            let bits = value(b, 0);
            return if piece.ty == vector.ty { bits } else { b.bitcast(vector.ty, bits) };
        }
        let whole = room(b, self.span(ty, pieces), ty);
        for (index, (_, offset)) in self.places(pieces).enumerate() {
            let (piece, at) = (value(b, index), b.ptradd(whole, offset));
            b.store(piece, at, mem(ty, offset));
        }
        ty.scalar.map_or(whole, |vector| b.load(vector.ty, whole, mem(ty, 0)))
    }

    /// Loads the pieces of the struct at an address, reading nothing past it; or takes a vector apart.
    fn split(&self, b: &mut Builder, ty: &Layout, pieces: &[Param], from: Value) -> ArrayVec<Value, 16> {
        let span = self.span(ty, pieces);
        let from = match (ty.scalar, pieces) {
            (Some(vector), [piece]) => {
                return [if piece.ty == vector.ty { from } else { b.bitcast(piece.ty, from) }].into_iter().collect();
            }
            (Some(_), _) => {
                let whole = room(b, span, ty);
                b.store(from, whole, mem(ty, 0));
                whole
            }
            _ if span > ty.size => copy(b, span, ty, from),
            _ => from,
        };
        let load = |(piece, offset)| {
            let at = b.ptradd(from, offset);
            b.load(piece, at, mem(ty, offset))
        };
        self.places(pieces).map(load).collect()
    }
}

fn mem(ty: &Layout, offset: u32) -> Mem {
    Mem::aligned((ty.align | offset).into())
}

fn room(b: &mut Builder, size: u32, ty: &Layout) -> Value {
    let slot = b.slot(size.into(), Align::new(ty.align.into()).unwrap_or(Align::B16));
    b.value(Type::PTR, slot)
}

fn copy(b: &mut Builder, size: u32, ty: &Layout, from: Value) -> Value {
    let to = room(b, size, ty);
    b.memcopy(to, from, ty.size, mem(ty, 0));
    to
}
