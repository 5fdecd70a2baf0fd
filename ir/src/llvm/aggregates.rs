//! Structs and arrays as values. Each is a run of scalars in `Body::members`, so taking one apart costs no instruction.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::Ty;
use crate::{Type, Value};

impl Parser<'_> {
    /// One scalar of a value.
    #[inline]
    pub(super) fn member(&self, of: Typed, index: usize) -> Value {
        if of.ty.simple().is_some() { of.value } else { self.body.members[of.value.index() + index] }
    }

    /// Makes a value of any type from its scalars, which `make` gives by index and type.
    pub(super) fn each_member(
        &mut self,
        ty: Ty,
        mut make: impl FnMut(&mut Self, usize, Type) -> Result<Value>,
    ) -> Result<Value> {
        if let Some(simple) = ty.simple().filter(|&simple| simple != Type::VOID) {
            return make(self, 0, simple);
        }
        let (scalars, start) = (self.scalars(ty)?, self.body.members.len());
        self.body.members.resize(start + scalars.len(), Value::NONE);
        for (index, scalar) in scalars.enumerate() {
            self.body.members[start + index] = make(self, index, self.types.scalars[scalar].0)?;
        }
        Ok(Value(start as u32))
    }

    /// Copies the scalars of `part` into an aggregate that is being made.
    pub(super) fn set_members(&mut self, at: usize, part: Typed) -> Result<()> {
        for index in 0..self.layout(part.ty)?.members as usize {
            self.body.members[at + index] = self.member(part, index);
        }
        Ok(())
    }

    /// Takes the indices into an aggregate, and gives the type there and the index of its first scalar.
    fn member_path(&mut self, mut ty: Ty) -> Result<(Ty, usize)> {
        self.src.expect(b',')?;
        let mut first = 0;
        loop {
            let (at, index) = (self.src.offset(), self.src.number()?);
            let field = self.field(at, ty, index)?;
            (ty, first) = (field.ty, first + field.member as usize);
            if !self.src.more() {
                return Ok((ty, first));
            }
        }
    }

    pub(super) fn extract_value(&mut self) -> Result<Typed> {
        let whole = self.typed()?;
        let (ty, first) = self.member_path(whole.ty)?;
        let value = if ty.simple().is_some() { self.member(whole, first) } else { Value(whole.value.0 + first as u32) };
        Ok(Typed { ty, value })
    }

    pub(super) fn insert_value(&mut self) -> Result<Typed> {
        let whole = self.typed()?;
        self.src.expect(b',')?;
        let (at, part) = (self.src.offset(), self.typed()?);
        let (ty, first) = self.member_path(whole.ty)?;
        if ty != part.ty {
            return self.other_type(at, part.ty, ty);
        }
        let value = self.each_member(whole.ty, |parser, index, _| Ok(parser.member(whole, index)))?;
        self.set_members(value.index() + first, part)?;
        Ok(Typed { ty: whole.ty, value })
    }
}
