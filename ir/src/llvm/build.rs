//! Short ways to append an instruction to the block being read.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::Ty;
use crate::{Block, Bytes, Flags, FloatCond, Inst, IntCond, Mem, Opcode, SlotLayout, Traits, Type, Value};
use alloc::vec::Vec;

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn emit(&mut self, inst: Inst) -> Result<Value> {
        Ok(self.f.append(self.body.block, inst)?)
    }

    /// Ends the block.
    #[inline]
    pub(super) fn terminate(&mut self, inst: Inst) -> Result<Typed> {
        self.emit(inst)?;
        self.body.block = Block::NONE;
        Ok(Typed::VOID)
    }

    /// Emits an instruction whose results make up a `ty`.
    #[inline]
    pub(super) fn emit_results(&mut self, mut inst: Inst, ty: Ty) -> Result<Typed> {
        if let Some(simple) = ty.simple() {
            inst.ty = simple;
            return Ok(Typed { ty, value: self.emit(inst)? });
        }
        inst.ty = self.scalars(ty)?.next().map_or(Type::VOID, |first| self.types.scalars[first].0);
        let first = self.emit(inst)?;
        let value = self.each_member(ty, |parser, index, ty| match index {
            0 => Ok(first),
            _ => parser.emit(Inst::new(Opcode::Result, ty, [first.0, index as u32, 0])),
        })?;
        Ok(Typed { ty, value })
    }

    /// Emits an instruction whose operands are a list alone.
    pub(super) fn with_list(&mut self, opcode: Opcode, ty: Type, values: &[Value]) -> Result<Value> {
        let list = self.f.add_values(values)?;
        self.emit(Inst::new(opcode, ty, [list.0, 0, 0]))
    }

    #[inline(always)]
    pub(super) fn is_literal(&self, value: Value) -> bool {
        matches!(self.f[value].opcode, Opcode::Const | Opcode::FConst | Opcode::WideConst)
    }

    /// Emits an operation on two values of its result's type, with a constant on the right if it may go there.
    pub(super) fn binary(&mut self, opcode: Opcode, flags: Flags, lhs: Value, rhs: Value) -> Result<Value> {
        let swap = self.is_literal(lhs) && opcode.traits().contains(Traits::COMMUTES);
        let (lhs, rhs) = if swap { (rhs, lhs) } else { (lhs, rhs) };
        self.emit(Inst::binary(opcode, self.f[lhs].ty, lhs, rhs).with_flags(flags))
    }

    pub(super) fn compare(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        condition: u16,
        lhs: Value,
        rhs: Value,
    ) -> Result<Typed> {
        let (lhs, rhs, condition) = match self.is_literal(lhs) {
            false => (lhs, rhs, condition),
            true if opcode == Opcode::ICmp => (rhs, lhs, IntCond::from_field(condition as u32).swapped() as u16),
            true => (rhs, lhs, FloatCond::from_field(condition as u32).swapped() as u16),
        };
        let ty = self.f[lhs].ty.with_lane(Type::I1).unwrap_or(Type::I1);
        Ok(Typed::of(ty, self.emit(Inst::binary(opcode, ty, lhs, rhs).with_small(condition).with_flags(flags))?))
    }

    /// An integer cut to the type `to`, or widened to it by `extend`.
    pub(super) fn resize(&mut self, extend: Opcode, to: Type, source: Value) -> Result<Value> {
        let from = self.f[source].ty;
        match self.f.as_const(source) {
            _ if from == to => Ok(source),
            Some(bits) if from.is_int() && extend == Opcode::ZExt => {
                self.number(to, (bits as u64 & u64::MAX >> (64 - from.bits())) as i128)
            }
            _ => self.emit(Inst::unary(
                if to.lane_bits() < from.lane_bits() { Opcode::Trunc } else { extend },
                to,
                source,
            )),
        }
    }

    pub(super) fn op(&mut self, opcode: Opcode, lhs: Value, rhs: Value) -> Result<Value> {
        self.binary(opcode, Flags::empty(), lhs, rhs)
    }

    pub(super) fn op_number(&mut self, opcode: Opcode, lhs: Value, bits: u128) -> Result<Value> {
        let rhs = self.number(self.f[lhs].ty, bits as i128)?;
        self.op(opcode, lhs, rhs)
    }

    pub(super) fn op_address(&mut self, base: Value, offset: Value) -> Result<Value> {
        self.emit(Inst::binary(Opcode::PtrAdd, Type::PTR, base, offset))
    }

    pub(super) fn convert(&mut self, opcode: Opcode, ty: Type, source: Value) -> Result<Value> {
        self.emit(Inst::unary(opcode, ty, source))
    }

    pub(super) fn test(&mut self, condition: IntCond, lhs: Value, rhs: Value) -> Result<Value> {
        Ok(self.compare(Opcode::ICmp, Flags::empty(), condition as u16, lhs, rhs)?.value)
    }

    #[inline]
    pub(super) fn choose(&mut self, condition: Value, if_true: Value, if_false: Value) -> Result<Value> {
        self.emit(Inst::new(Opcode::Select, self.f[if_true].ty, [condition.0, if_true.0, if_false.0]))
    }

    #[inline(always)]
    pub(super) fn read(&mut self, ty: Type, pointer: Value, mem: Mem) -> Result<Value> {
        self.emit(Inst::new(Opcode::Load, ty, [pointer.0, Bytes::NONE.0, 0]).with_small(mem.to_field()))
    }

    #[inline(always)]
    pub(super) fn write(&mut self, value: Value, pointer: Value, mem: Mem) -> Result<Value> {
        self.emit(Inst::binary(Opcode::Store, Type::VOID, value, pointer).with_small(mem.to_field()))
    }

    /// The address of a new slot.
    pub(super) fn slot(&mut self, layout: SlotLayout) -> Result<Value> {
        let slot = self.f.add_slot(layout)?;
        Ok(self.f.add(Inst::new(Opcode::StackAddr, Type::PTR, [slot.0, 0, 0]))?)
    }

    /// A lane of a vector, or a scalar itself.
    pub(super) fn lane(&mut self, of: Value, lane: u32) -> Result<Value> {
        let ty = self.f[of].ty;
        if !ty.is_vector() {
            return Ok(of);
        }
        let index = self.f.int(Type::I32, lane as i64)?;
        self.emit(Inst::binary(Opcode::ExtractElement, ty.lane(), of, index))
    }

    /// The address of a new slot for a scalar.
    pub(super) fn spare_slot(&mut self, ty: Type) -> Result<Value> {
        // C's `long double` includes its padding, which a callee may write.
        let size = ty.bytes(self.types.data.pointer).next_power_of_two();
        self.slot(SlotLayout { size, align: self.types.data.align(ty) as u32 })
    }

    /// A shuffle, each of whose lanes is the one of the two vectors that `source` says.
    pub(super) fn pick(&mut self, ty: Type, first: Value, second: Value, source: impl Fn(u32) -> u32) -> Result<Value> {
        let mask: Vec<u8> = (0..ty.lanes()).flat_map(|lane| (source(lane) as u16).to_le_bytes()).collect();
        let mask = self.f.add_bytes(&mask)?;
        self.emit(Inst::new(Opcode::ShuffleVector, ty, [first.0, second.0, mask.0]))
    }
}
