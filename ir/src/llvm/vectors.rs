//! Instructions that move the lanes of vectors.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::instructions::Operation;
use super::types::Ty;
use crate::{Inst, Opcode, Type, Value};

impl Parser<'_> {
    pub(super) fn vector_operation(&mut self, operation: Operation) -> Result<Typed> {
        let (at, ty) = (self.src.offset(), self.simple_type()?);
        if !ty.is_vector() {
            return self.wrong_type(at, Ty::of(ty), "a vector");
        }
        let vector = self.moved_operand(Ty::of(ty))?;
        self.src.expect(b',')?;
        let value = match operation {
            Operation::ExtractElement => {
                let (_, index) = self.simple()?;
                self.emit(Inst::binary(Opcode::ExtractElement, ty.lane(), vector, index))?
            }
            Operation::InsertElement => {
                let element = self.value_of(Ty::of(ty.lane()))?;
                self.src.expect(b',')?;
                let (_, index) = self.simple()?;
                self.emit(Inst::new(Opcode::InsertElement, ty, [vector.0, element.0, index.0]))?
            }
            _ => {
                let second = self.expect_type(Ty::of(ty)).and_then(|()| self.moved_operand(Ty::of(ty)))?;
                self.src.expect(b',')?;
                self.shuffle(ty, vector, second)?
            }
        };
        Ok(Typed::of(self.f[value].ty, value))
    }

    /// Takes a shuffle's mask.
    fn shuffle(&mut self, from: Type, first: Value, second: Value) -> Result<Value> {
        let (at, mask_type) = (self.src.offset(), self.simple_type()?);
        let ty = mask_type.with_lane(from.lane()).filter(|ty| ty.is_vector() && mask_type.lane() == Type::I32);
        let Some(ty) = ty else { return self.wrong_type(at, Ty::of(mask_type), "a vector of `i32`") };
        let mut mask = alloc::vec![u16::MAX; ty.lanes() as usize];
        if self.src.eat("zeroinitializer") {
            mask.fill(0);
        } else if !self.src.eat("poison") && !self.src.eat("undef") {
            self.vector_constant(mask_type, |parser, lane| {
                if !parser.src.eat("poison") && !parser.src.eat("undef") {
                    match (parser.src.offset(), parser.src.number()?) {
                        (_, index) if index < 2 * from.lanes() as u64 => mask[lane as usize] = index as u16,
                        (at, _) => return parser.src.fail_at(at, "this lane is past the end of both vectors"),
                    }
                }
                Ok(())
            })?;
        }
        // LLVM's spelling of a splat.
        let inserted = self.f[first];
        if inserted.opcode == Opcode::InsertElement
            && self.f.as_const(inserted.arg(2)) == Some(0)
            && mask.iter().all(|&lane| lane == 0 || lane == u16::MAX)
        {
            return self.convert(Opcode::Splat, ty, inserted.arg(1));
        }
        self.pick(ty, first, second, |lane| mask[lane as usize].into())
    }
}
