//! Initialisers of global variables, to pieces.
//!
//! Zeros are left out, so a huge zeroed array costs nothing. A constant expression must come down to what a linker can
//! work out: a symbol plus a number, less at most one other symbol.

use super::Parser;
use super::cursor::unescape;
use super::error::Result;
use super::instructions::Operation;
use super::literals::put_lane;
use super::operands::Constant;
use super::types::{Field, Shape, Ty};
use crate::{Opcode, Piece, Symbol, SymbolFlags, SymbolKind, Type};
use alloc::{vec, vec::Vec};

/// The most zeros that are kept to join two runs of bytes.
const MAX_GAP: u64 = 32;

/// `symbol - minus + addend`.
#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    pub symbol: Option<Symbol>,
    pub minus: Option<Symbol>,
    pub addend: i64,
}

impl Word {
    fn number(self) -> Option<i64> {
        (self.symbol.is_none() && self.minus.is_none()).then_some(self.addend)
    }

    fn plus(self, other: Word) -> Option<Word> {
        let either = |a: Option<Symbol>, b: Option<Symbol>| a.and(b).is_none().then_some(a.or(b));
        let (symbol, minus) = (either(self.symbol, other.symbol)?, either(self.minus, other.minus)?);
        let addend = self.addend.wrapping_add(other.addend);
        Some(if symbol == minus { addend.into() } else { Word { symbol, minus, addend } })
    }
}

impl From<i64> for Word {
    fn from(addend: i64) -> Word {
        Word { addend, ..Word::default() }
    }
}

/// An object being filled in, from low offsets to high.
struct Image {
    symbol: Symbol,
    pieces: Vec<Piece>,
    /// The bytes that are not yet a piece, and their offset.
    run: Vec<u8>,
    start: u64,
}

impl Parser<'_> {
    pub(super) fn initialiser(&mut self, symbol: Symbol, ty: Ty) -> Result<Vec<Piece>> {
        let mut image = Image { symbol, pieces: Vec::new(), run: Vec::new(), start: 0 };
        self.fill(&mut image, 0, ty)?;
        self.end_run(&mut image)?;
        Ok(image.pieces)
    }

    fn end_run(&mut self, image: &mut Image) -> Result<()> {
        if !image.run.is_empty() {
            image.pieces.push(Piece::Bytes { offset: image.start, bytes: self.module.add_text(&image.run)? });
            image.run.clear();
        }
        Ok(())
    }

    fn put(&mut self, image: &mut Image, offset: u64, bytes: &[u8]) -> Result<()> {
        if bytes.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        if image.run.is_empty() || offset - image.start > image.run.len() as u64 + MAX_GAP {
            self.end_run(image)?;
            image.start = offset;
        }
        image.run.resize((offset - image.start) as usize, 0);
        image.run.extend_from_slice(bytes);
        Ok(())
    }

    /// Takes a constant of type `ty`, and puts it at `offset`.
    #[inline(always)]
    fn fill(&mut self, image: &mut Image, offset: u64, ty: Ty) -> Result<()> {
        // Tables of plain integers are most of the data.
        match (ty.simple(), self.src.peek()) {
            (Some(ty @ (Type::I8 | Type::I16 | Type::I32 | Type::I64)), b'0'..=b'9' | b'-') => {
                let bytes = self.src.integer()?.to_le_bytes();
                self.put(image, offset, &bytes[..ty.lane_bits() as usize / 8])
            }
            _ => self.fill_any(image, offset, ty),
        }
    }

    fn fill_any(&mut self, image: &mut Image, offset: u64, ty: Ty) -> Result<()> {
        if self.src.peek() >= b'p'
            && (self.src.eat("zeroinitializer") || self.src.eat("undef") || self.src.eat("poison"))
        {
            return Ok(());
        }
        match ty.simple() {
            Some(ty) if ty.is_vector() => self.fill_vector(image, offset, ty),
            Some(ty) => self.fill_scalar(image, offset, ty),
            None if self.src.sees("c\"") => {
                let bytes = self.byte_string(ty)?;
                self.put(image, offset, &bytes)
            }
            None => self.aggregate_constant(ty, |parser, field| parser.fill(image, offset + field.offset, field.ty)),
        }
    }

    /// Takes `c"..."`.
    pub(super) fn byte_string(&mut self, ty: Ty) -> Result<Vec<u8>> {
        let at = self.src.offset();
        self.src.pos += 1;
        let bytes = unescape(self.src.string()?).into_owned();
        if self.types.shape(ty) != Some(Shape::Array { count: bytes.len() as u64, element: Ty::I8 }) {
            return self.src.fail_at(at, format_args!("this string has the type `[{} x i8]`", bytes.len()));
        }
        Ok(bytes)
    }

    /// Takes the brackets, commas and member types of an array or struct constant, and has `each` take the members.
    pub(super) fn aggregate_constant(
        &mut self,
        ty: Ty,
        mut each: impl FnMut(&mut Self, Field) -> Result<()>,
    ) -> Result<()> {
        let (count, open, close): (u64, &[u8], &[u8]) = match self.types.shape(ty) {
            Some(Shape::Array { count, .. }) => (count, b"[", b"]"),
            Some(Shape::Struct { count, packed: false, .. }) => (count as u64, b"{", b"}"),
            Some(Shape::Struct { count, packed: true, .. }) => (count as u64, b"<{", b"}>"),
            _ => return self.wrong_type(self.src.offset(), ty, "a type that has values"),
        };
        open.iter().try_for_each(|&mark| self.src.expect(mark))?;
        let element = match self.types.shape(ty) {
            Some(Shape::Array { count: 1.., element }) => {
                Some((element, self.layout(ty).and_then(|_| self.layout(element))?))
            }
            _ => None,
        };
        for index in 0..count {
            if index > 0 {
                self.src.expect(b',')?;
            }
            let field = match element {
                Some((element, layout)) => Field::of_array(element, layout, index),
                None => self.field(self.src.offset(), ty, index)?,
            };
            self.expect_type(field.ty)?;
            self.nested(|parser| each(parser, field))?;
        }
        close.iter().try_for_each(|&mark| self.src.expect(mark))
    }

    /// Takes a vector constant, and has `each` take the lanes. The one lane of a `splat` is taken again and again.
    pub(super) fn vector_constant(
        &mut self,
        ty: Type,
        mut each: impl FnMut(&mut Self, u32) -> Result<()>,
    ) -> Result<()> {
        let splat = self.src.eat("splat");
        self.src.expect(if splat { b'(' } else { b'<' })?;
        let start = self.src.pos;
        for lane in 0..ty.lanes() {
            if splat {
                self.src.pos = start;
            } else if lane > 0 {
                self.src.expect(b',')?;
            }
            self.expect_type(Ty::of(ty.lane()))?;
            self.nested(|parser| each(parser, lane))?;
        }
        self.src.expect(if splat { b')' } else { b'>' })
    }

    fn fill_vector(&mut self, image: &mut Image, offset: u64, ty: Type) -> Result<()> {
        let (lane, width) = (Ty::of(ty.lane()), self.types.data.bits(ty.lane()));
        if width.is_multiple_of(8) {
            return self.vector_constant(ty, |parser, at| parser.fill(image, offset + (at * width / 8) as u64, lane));
        }
        let mut bytes = vec![0; ty.bits().div_ceil(8) as usize];
        self.vector_constant(ty, |parser, at| {
            let number = parser.static_number(lane)?;
            put_lane(&mut bytes, (at * width) as usize, width as usize, &number.to_le_bytes());
            Ok(())
        })?;
        self.put(image, offset, &bytes)
    }

    fn fill_scalar(&mut self, image: &mut Image, offset: u64, ty: Type) -> Result<()> {
        let (at, bits, pointer) = (self.src.offset(), self.types.data.bits(ty), self.types.data.pointer.bits());
        if ty.is_float() || bits > 64 {
            if !self.src.sees_literal() {
                return self.src.expected("a number");
            }
            let bytes = self.src.literal(ty)?;
            return self.put(image, offset, &bytes);
        }
        let word = self.static_word(Ty::of(ty))?;
        if let Some(number) = word.number() {
            let bytes = (number as u64 & u64::MAX >> (64 - bits)).to_le_bytes();
            return self.put(image, offset, &bytes[..bits.div_ceil(8) as usize]);
        }
        let Word { symbol: Some(symbol), minus, addend } = word else { return self.not_static(at) };
        let is_label = |symbol: Symbol| matches!(self.module[symbol].kind, SymbolKind::Label { .. });
        let fits = match minus {
            None => bits >= pointer.min(32),
            Some(minus) if is_label(minus) => self.module[minus].kind == self.module[symbol].kind && bits <= pointer,
            Some(minus) => minus == image.symbol && bits <= pointer,
        };
        if !fits || !matches!(bits, 8 | 16 | 32 | 64) || self.module[symbol].flags.contains(SymbolFlags::THREAD_LOCAL) {
            return self.not_static(at);
        }
        self.end_run(image)?;
        image.pieces.push(Piece::Address { offset, size: (bits.min(pointer) / 8) as u8, symbol, addend, minus });
        Ok(())
    }

    fn not_static<T>(&mut self, at: u32) -> Result<T> {
        self.src.fail_at(at, "this constant is not one that a linker can work out")
    }

    pub(super) fn static_number(&mut self, ty: Ty) -> Result<i64> {
        let at = self.src.offset();
        self.static_word(ty)?.number().map_or_else(|| self.not_static(at), Ok)
    }

    /// Takes a constant pointer, or integer of up to 64 bits. A number comes sign-extended.
    pub(super) fn static_word(&mut self, ty: Ty) -> Result<Word> {
        let at = self.src.offset();
        let bits = match ty.simple() {
            Some(Type::PTR) => self.types.data.pointer.bits(),
            Some(ty) if ty.is_int() && ty.bits() <= 64 => ty.bits(),
            _ => return self.not_static(at),
        };
        let address = |symbol| Word { symbol: Some(symbol), ..Word::default() };
        let mut word = match self.src.peek() {
            b'0'..=b'9' | b'-' if ty != Ty::PTR => self.src.integer()?.into(),
            b'@' if ty == Ty::PTR => address(self.symbol()?),
            _ => match self.constant_keyword(ty) {
                Some(Constant::Zero | Constant::Poison | Constant::Null | Constant::False) => Word::default(),
                Some(Constant::True) => 1.into(),
                Some(Constant::BlockAddress) => address(self.block_address()?),
                Some(Constant::Wrapped) => address(self.symbol()?),
                None => self.nested(|parser| parser.static_expression(ty))?,
            },
        };
        word.addend = word.addend << (64 - bits) >> (64 - bits);
        Ok(word)
    }

    fn static_expression(&mut self, ty: Ty) -> Result<Word> {
        let at = self.src.offset();
        let Some(operation) = self.operation() else { return self.src.expected("a constant") };
        self.flags()?;
        self.src.expect(b'(')?;
        let word = match operation {
            Operation::GetElementPtr if ty == Ty::PTR => Some(self.static_element()?),
            Operation::Cast(opcode) => {
                let from = self.simple_type()?;
                let word = self.static_word(Ty::of(from))?;
                self.src.expect_word("to")?;
                self.expect_type(ty)?;
                let [from, to, pointer] =
                    [from, ty.simple().unwrap_or(from), Type::PTR].map(|it| self.types.data.bits(it));
                match word.number() {
                    Some(number) if opcode != Opcode::SExt => {
                        Some(((number as u64 & u64::MAX >> (64 - from)) as i64).into())
                    }
                    Some(_) => Some(word),
                    None => (to <= from || from == pointer && opcode != Opcode::SExt).then_some(word),
                }
            }
            Operation::Binary(opcode) => {
                let lhs = self.expect_type(ty).and_then(|()| self.static_word(ty))?;
                self.src.expect(b',')?;
                let rhs = self.expect_type(ty).and_then(|()| self.static_word(ty))?;
                match (opcode, lhs.number().zip(rhs.number())) {
                    (Opcode::Add, _) => lhs.plus(rhs),
                    (Opcode::Sub, _) => {
                        lhs.plus(Word { symbol: rhs.minus, minus: rhs.symbol, addend: rhs.addend.wrapping_neg() })
                    }
                    (Opcode::Mul, Some((lhs, rhs))) => Some(lhs.wrapping_mul(rhs).into()),
                    (Opcode::Xor, Some((lhs, rhs))) => Some((lhs ^ rhs).into()),
                    _ => None,
                }
            }
            _ => None,
        };
        let Some(word) = word else { return self.not_static(at) };
        self.src.expect(b')').map(|()| word)
    }

    /// Takes the operands of a constant `getelementptr`.
    fn static_element(&mut self) -> Result<Word> {
        let mut ty = self.ty()?;
        self.src.expect(b',')?;
        self.expect_type(Ty::PTR)?;
        let mut word = self.static_word(Ty::PTR)?;
        let mut first = true;
        while self.src.take(b',') {
            self.src.eat("inrange");
            let (at, index_type) = (self.src.offset(), self.ty()?);
            let index = self.static_number(index_type)?;
            let offset;
            (ty, offset) = match self.element_type(ty, core::mem::take(&mut first)) {
                Some(element) => (element, index.wrapping_mul(self.layout(element)?.size as i64)),
                None => self.field(at, ty, index as u64).map(|field| (field.ty, field.offset as i64))?,
            };
            word.addend = word.addend.wrapping_add(offset);
        }
        Ok(word)
    }

    /// Takes a constant address.
    pub(super) fn symbol_and_offset(&mut self) -> Result<(Symbol, i64)> {
        let at = self.src.offset();
        match self.static_word(Ty::PTR)? {
            Word { symbol: Some(symbol), minus: None, addend } => Ok((symbol, addend)),
            _ => self.src.fail_at(at, "expected the address of a global"),
        }
    }
}
