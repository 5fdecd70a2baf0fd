//! `getelementptr`, to arithmetic on addresses.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::{Shape, Ty};
use crate::{Bytes, Flags, Inst, Opcode, Type, Value};

/// Offsets below this fold into the address of a symbol or a slot. Larger ones could overflow a relocation.
const MAX_FOLDED: u64 = 1 << 20;

impl Parser<'_> {
    /// Takes the flags of a `getelementptr`.
    #[inline(always)]
    pub(super) fn element_flags(&mut self) -> Result<Flags> {
        let usual = if self.src.sees("inbounds nuw ") {
            self.src.advance(12);
            Flags::NUSW | Flags::NUW
        } else if self.src.eat("inbounds") {
            Flags::NUSW
        } else {
            Flags::empty()
        };
        Ok(usual | self.flags()?.flags)
    }

    /// What an index into `ty` counts, unless it picks a field. The first index counts `ty` itself.
    #[inline]
    pub(super) fn element_type(&mut self, ty: Ty, first: bool) -> Option<Ty> {
        if first {
            return Some(ty);
        }
        match self.types.shape(ty) {
            Some(Shape::Array { element, .. }) => Some(element),
            // A vector's lanes have no padding between them.
            _ => ty.simple().filter(|ty| ty.is_vector()).map(|ty| {
                let count = ty.lane().bytes(self.types.data.pointer).into();
                self.types.intern(Shape::Array { count, element: Ty::I8 })
            }),
        }
    }

    /// Takes the operands of a `getelementptr`. All constant indices add up to one offset, which is added last.
    pub(super) fn element_address(&mut self, flags: Flags) -> Result<Typed> {
        let mut ty = self.ty()?;
        let (mut shape, base) = if self.src.sees(", ptr %") {
            self.src.pos += 6;
            (Type::PTR, self.operand(Ty::PTR)?)
        } else {
            self.src.expect(b',')?;
            self.simple()?
        };
        if shape.lane() != Type::PTR {
            return self.wrong_type(self.body.place(), Ty::of(shape), "a pointer");
        }
        let (mut address, mut offset, mut first) = (base, 0i64, true);
        while self.src.more() {
            let at = self.src.offset();
            let element = self.element_type(ty, core::mem::take(&mut first));
            let (index_type, index) = self.index()?;
            if index_type.is_vector() && !self.same_shape(index_type, shape) {
                let vector = index_type.with_lane(Type::PTR).filter(|_| !shape.is_vector());
                let Some(vector) = vector else { return self.wrong_type(at, Ty::of(index_type), "as many lanes") };
                (shape, address) = (vector, self.emit(Inst::unary(Opcode::Splat, vector, address))?);
            }
            let step;
            (ty, step) = match (element, index) {
                (Some(element), Ok(0)) => (element, 0),
                (Some(Ty::I8), Ok(index)) => (Ty::I8, index),
                (Some(element), Ok(index)) => (element, index.wrapping_mul(self.layout(element)?.size as i64)),
                (None, Ok(index)) => self.field(at, ty, index as u64).map(|field| (field.ty, field.offset as i64))?,
                (Some(element), Err(index)) => {
                    let size = self.layout(element)?.size;
                    // With a constant part moved to the end, a partial sum is no longer known to stay in bounds.
                    let flags = if offset == 0 { flags } else { flags - Flags::NUSW };
                    address = self.add_index(address, index, size, flags)?;
                    (element, 0)
                }
                (None, Err(_)) => return self.src.fail_at(at, "only a constant can pick a field of a struct"),
            };
            offset = offset.wrapping_add(step);
        }
        let flags = if address == base { flags } else { flags - Flags::NUSW };
        Ok(Typed::of(shape, self.add_offset(address, offset, flags)?))
    }

    /// Takes an index: its type, and its number if that is known, else its value.
    #[inline(always)]
    fn index(&mut self) -> Result<(Type, Result<i64, Value>)> {
        if self.src.sees("inrange ") {
            self.src.advance(7);
        }
        let (at, ty) = (self.src.offset(), self.simple_type()?);
        match (ty, self.src.peek()) {
            (Type::I64, b'0'..=b'9' | b'-') => Ok((ty, Ok(self.src.integer()?))),
            (Type::I32, b'0'..=b'9' | b'-') => Ok((ty, Ok(self.src.integer()? as i32 as i64))),
            _ if !ty.lane().is_int() => self.wrong_type(at, Ty::of(ty), "an integer"),
            _ => {
                let value = self.operand(Ty::of(ty))?;
                Ok((ty, self.f.as_const(value).or_else(|| self.splat_number(value)).ok_or(value)))
            }
        }
    }

    /// The number in all lanes of a constant vector of `i32`.
    fn splat_number(&self, value: Value) -> Option<i64> {
        let inst =
            Some(&self.f[value]).filter(|inst| inst.opcode == Opcode::WideConst && inst.ty.lane() == Type::I32)?;
        let (first, rest) = self.f.bytes(Bytes(inst.words[0])).as_chunks().0.split_first()?;
        rest.iter().all(|lane| lane == first).then_some(i32::from_le_bytes(*first) as i64)
    }

    /// `index * size`, where `flags` are those of the address that it goes into.
    pub(super) fn scale(&mut self, index: Value, size: u64, flags: Flags) -> Result<Value> {
        let ty = self.f[index].ty;
        let flags = flags & Flags::NUW | if flags.contains(Flags::NUSW) { Flags::NSW } else { Flags::empty() };
        let (opcode, factor) = match size & u64::MAX >> (64 - ty.lane_bits()) {
            1 => return Ok(index),
            size if size.is_power_of_two() => (Opcode::Shl, size.ilog2() as u64),
            size => (Opcode::Mul, size),
        };
        let factor = self.number(ty, factor as i128)?;
        self.emit(Inst::binary(opcode, ty, index, factor).with_flags(flags))
    }

    pub(super) fn add_index(&mut self, base: Value, index: Value, size: u64, flags: Flags) -> Result<Value> {
        if size == 0 {
            return Ok(base);
        }
        let (shape, ty) = (self.f[base].ty, self.f[index].ty);
        let index = self.resize(Opcode::SExt, self.offset_type(ty), index)?;
        let mut offset = self.scale(index, size, flags)?;
        if shape.is_vector() && !ty.is_vector() {
            offset = self.emit(Inst::unary(Opcode::Splat, self.offset_type(shape), offset))?;
        }
        self.emit(Inst::binary(Opcode::PtrAdd, shape, base, offset).with_flags(flags))
    }

    #[inline]
    pub(super) fn add_offset(&mut self, base: Value, offset: i64, flags: Flags) -> Result<Value> {
        let pointer = self.types.data.pointer;
        let wrap = |number: i64| match pointer {
            Type::I64 => number,
            Type::I32 => number as i32 as i64,
            _ => number as i16 as i64,
        };
        let (inst, offset) = (self.f[base], wrap(offset));
        let folded = |old: i64| Some(wrap(old.wrapping_add(offset))).filter(|sum| sum.unsigned_abs() < MAX_FOLDED);
        match inst.opcode {
            _ if offset == 0 => return Ok(base),
            Opcode::SymbolAddr if let Some(sum) = folded(inst.int(1)) => {
                return Ok(self.f.symbol_addr(crate::Symbol(inst.words[0]), sum)?);
            }
            Opcode::StackAddr if let Some(sum) = folded(inst.words[1] as i32 as i64) => {
                return Ok(self.f.constant(Inst::new(Opcode::StackAddr, Type::PTR, [inst.words[0], sum as u32, 0]))?);
            }
            Opcode::Const => return Ok(self.f.int(Type::PTR, wrap(inst.int(0).wrapping_add(offset)))?),
            _ => {}
        }
        let offset = match inst.ty {
            Type::PTR => self.f.int(pointer, offset)?,
            shape => self.number(self.offset_type(shape), offset as i128)?,
        };
        self.emit(Inst::binary(Opcode::PtrAdd, inst.ty, base, offset).with_flags(flags))
    }
}
