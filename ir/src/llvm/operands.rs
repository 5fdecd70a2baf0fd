//! Operands in a function's body. Constant expressions become instructions where they do not fold.
//!
//! An operation on LLVM's `undef` must give what it gives for some one value, as `umin(undef, 5)` is at most 5. Ours
//! promises less, like `poison`. So `undef` is read as zero, but where it is only moved about.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::literals::put_lane;
use super::types::Ty;
use crate::{Bytes, Inst, Opcode, Symbol, SymbolFlags, Type, Value};
use alloc::{vec, vec::Vec};

/// A keyword that is, or starts, a constant.
#[derive(Clone, Copy)]
pub(super) enum Constant {
    Zero,
    Poison,
    Null,
    False,
    True,
    BlockAddress,
    /// A global with a wrapper that makes no difference to its address.
    Wrapped,
}

keywords! {
    static CONSTANTS: Constant = {
        "zeroinitializer" | "undef" => Constant::Zero, "poison" => Constant::Poison, "null" => Constant::Null,
        "false" => Constant::False, "true" => Constant::True, "blockaddress" => Constant::BlockAddress,
        "dso_local_equivalent" | "no_cfi" => Constant::Wrapped,
    };
}

impl Parser<'_> {
    /// Takes a value of type `ty`.
    #[inline(never)]
    pub(super) fn operand(&mut self, ty: Ty) -> Result<Value> {
        if self.src.peek() == b'%' { self.local_value(ty) } else { self.constant(ty) }
    }

    /// Takes a value that goes into a phi or a vector as it is. Even there, a mask's lanes must be truth values.
    pub(super) fn moved_operand(&mut self, ty: Ty) -> Result<Value> {
        let is_mask = ty.simple().is_some_and(|ty| ty.lane() == Type::I1);
        if !is_mask && self.src.eat("undef") { self.unspecified(ty) } else { self.operand(ty) }
    }

    /// Takes a type and a value.
    #[inline]
    pub(super) fn typed(&mut self) -> Result<Typed> {
        let ty = self.ty()?;
        Ok(Typed { ty, value: self.operand(ty)? })
    }

    /// Takes a scalar or vector type and a value.
    #[inline]
    pub(super) fn simple(&mut self) -> Result<(Type, Value)> {
        let ty = self.simple_type()?;
        Ok((ty, self.operand(Ty::of(ty))?))
    }

    /// Takes the type `ty` and a value.
    #[inline]
    pub(super) fn value_of(&mut self, ty: Ty) -> Result<Value> {
        self.expect_type(ty)?;
        self.operand(ty)
    }

    #[inline]
    pub(super) fn expect_type(&mut self, wanted: Ty) -> Result<()> {
        let (at, ty) = (self.src.offset(), self.ty()?);
        if ty == wanted { Ok(()) } else { self.other_type(at, ty, wanted) }
    }

    #[cold]
    pub(super) fn other_type<T>(&mut self, at: u32, found: Ty, wanted: Ty) -> Result<T> {
        self.wrong_type(at, found, &self.types.show(wanted))
    }

    /// Takes a keyword that a constant of type `ty` may start with.
    #[inline]
    pub(super) fn constant_keyword(&mut self, ty: Ty) -> Option<Constant> {
        let start = self.src.pos;
        let found = self.src.keyword(&CONSTANTS).filter(|keyword| match keyword {
            Constant::Zero | Constant::Poison => true,
            Constant::False | Constant::True => ty == Ty::I1,
            Constant::Null | Constant::BlockAddress | Constant::Wrapped => ty == Ty::PTR,
        });
        if found.is_none() {
            self.src.pos = start;
        }
        found
    }

    #[inline(never)]
    fn constant(&mut self, ty: Ty) -> Result<Value> {
        match (self.src.peek(), ty.simple()) {
            (b'0'..=b'9' | b'-', Some(ty @ (Type::I8 | Type::I16 | Type::I32 | Type::I64))) => {
                let number = self.src.integer()?;
                Ok(self.f.int(ty, number)?)
            }
            _ => self.other_constant(ty),
        }
    }

    #[inline(never)]
    fn other_constant(&mut self, ty: Ty) -> Result<Value> {
        if self.src.peek() == b'@' && ty == Ty::PTR {
            let symbol = self.symbol()?;
            return self.address_of(symbol);
        }
        match self.constant_keyword(ty) {
            Some(Constant::Null) => Ok(self.f.int(Type::PTR, 0)?),
            Some(Constant::False) => Ok(self.f.int(Type::I1, 0)?),
            Some(Constant::True) => Ok(self.f.int(Type::I1, 1)?),
            Some(Constant::Zero) => self.each_member(ty, |parser, _, ty| parser.number(ty, 0)),
            Some(Constant::Poison) => self.unspecified(ty),
            Some(Constant::BlockAddress) => self.block_address().and_then(|label| self.address_of(label)),
            Some(Constant::Wrapped) => self.symbol().and_then(|symbol| self.address_of(symbol)),
            None => match ty.simple() {
                Some(ty) if self.src.sees_literal() => {
                    let bytes = self.src.literal(ty)?;
                    self.constant_of(ty, &bytes)
                }
                Some(ty) if ty.is_vector() && (self.src.peek() == b'<' || self.src.sees("splat")) => self.vector(ty),
                Some(_) => self.nested(|parser| parser.constant_expression(ty)),
                None => self.aggregate(ty),
            },
        }
    }

    #[inline]
    pub(super) fn address_of(&mut self, symbol: Symbol) -> Result<Value> {
        if self.module[symbol].flags.contains(SymbolFlags::THREAD_LOCAL) {
            return self.emit(Inst::new(Opcode::ThreadLocalAddr, Type::PTR, [symbol.0, 0, 0]));
        }
        Ok(self.f.symbol_addr(symbol, 0)?)
    }

    /// Any value. An `i1` is false, since it may be frozen and go on to code that wants 0 or 1.
    pub(super) fn unspecified(&mut self, ty: Ty) -> Result<Value> {
        self.each_member(ty, |parser, _, ty| {
            let opcode = if ty == Type::I1 { Opcode::Const } else { Opcode::ImplicitDef };
            Ok(parser.f.constant(Inst::new(opcode, ty, [0; 3]))?)
        })
    }

    /// The constant whose store writes `bytes`.
    fn constant_of(&mut self, ty: Type, bytes: &[u8]) -> Result<Value> {
        if ty.is_vector() || bytes.len() > 8 {
            let bytes = self.f.add_bytes(bytes)?;
            return Ok(self.f.add(Inst::new(Opcode::WideConst, ty, [bytes.0, 0, 0]))?);
        }
        let bits = super::keywords::head_of(bytes);
        if ty.is_float() {
            return Ok(self.f.constant(Inst::new(Opcode::FConst, ty, [bits as u32, (bits >> 32) as u32, 0]))?);
        }
        let spare = 64 - self.types.data.bits(ty);
        Ok(self.f.int(ty, (bits as i64) << spare >> spare)?)
    }

    /// The constant that has the low bits of `bits`, sign-extended if need be, in each lane.
    pub(super) fn number(&mut self, ty: Type, bits: i128) -> Result<Value> {
        if ty.is_int() && ty.bits() <= 64 {
            return Ok(self.f.int(ty, bits as i64)?);
        }
        let width = self.types.data.bits(ty.lane()) as usize;
        let mut lane = bits.to_le_bytes().to_vec();
        lane.resize(width.div_ceil(8), (bits >> 127) as u8);
        let mut bytes = vec![0; ty.bytes(self.types.data.pointer) as usize];
        (0..ty.lanes() as usize).for_each(|at| put_lane(&mut bytes, at * width, width, &lane));
        self.constant_of(ty, &bytes)
    }

    fn vector(&mut self, ty: Type) -> Result<Value> {
        if self.src.eat("splat") {
            self.src.expect(b'(')?;
            self.expect_type(Ty::of(ty.lane()))?;
            let lane = self.nested(|parser| parser.constant(Ty::of(ty.lane())))?;
            self.src.expect(b')')?;
            return self.vector_of(ty, &vec![lane; ty.lanes() as usize]);
        }
        let mut lanes = Vec::with_capacity(ty.lanes() as usize);
        self.vector_constant(ty, |parser, _| {
            let lane = Ty::of(ty.lane());
            lanes.push(if parser.src.eat("undef") { parser.unspecified(lane) } else { parser.constant(lane) }?);
            Ok(())
        })?;
        self.vector_of(ty, &lanes)
    }

    /// The vector of these lanes, as a constant if they all are.
    pub(super) fn vector_of(&mut self, ty: Type, lanes: &[Value]) -> Result<Value> {
        let width = self.types.data.bits(ty.lane()) as usize;
        let mut bytes = vec![0; ty.bytes(self.types.data.pointer) as usize];
        // An undefined lane copies a defined one, so that a splat with holes is still a splat.
        let filler = lanes.iter().copied().find(|&lane| self.f[lane].opcode != Opcode::ImplicitDef);
        for (at, &lane) in lanes.iter().enumerate() {
            let inst = self.f[filler.filter(|_| self.f[lane].opcode == Opcode::ImplicitDef).unwrap_or(lane)];
            match inst.opcode {
                Opcode::Const | Opcode::FConst => put_lane(&mut bytes, at * width, width, &inst.int(0).to_le_bytes()),
                Opcode::WideConst => put_lane(&mut bytes, at * width, width, self.f.bytes(Bytes(inst.words[0]))),
                Opcode::ImplicitDef => {}
                _ => return self.with_list(Opcode::BuildVector, ty, lanes),
            }
        }
        self.constant_of(ty, &bytes)
    }

    fn aggregate(&mut self, ty: Ty) -> Result<Value> {
        if self.src.sees("c\"") {
            let bytes = self.byte_string(ty)?;
            return self.each_member(ty, |parser, index, ty| Ok(parser.f.int(ty, bytes[index] as i64)?));
        }
        let start = self.each_member(ty, |_, _, _| Ok(Value::NONE))?;
        self.aggregate_constant(ty, |parser, field| {
            let part = Typed { ty: field.ty, value: parser.constant(field.ty)? };
            parser.set_members(start.index() + field.member as usize, part)
        })?;
        Ok(start)
    }
}
