//! Where the parts of a type lie in memory, and the scalars that an aggregate is made of.
//!
//! A layout is worked out when it is first asked for, since a named struct may be used before it is defined.

use super::Parser;
use super::error::Result;
use super::types::{Field, Layout, Shape, Ty};
use crate::Type;
use core::ops::Range;

/// The most scalars in an aggregate that is used as a value.
const MAX_MEMBERS: u32 = 1024;
/// Sizes stay below this, so that sums of two cannot overflow.
const MAX_SIZE: u64 = 1 << 62;

impl Field {
    #[inline]
    pub(super) fn of_array(element: Ty, layout: Layout, index: u64) -> Field {
        Field { ty: element, member: layout.members.wrapping_mul(index as u32), offset: layout.size * index }
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn layout(&mut self, ty: Ty) -> Result<Layout> {
        self.types.known_layout(ty).map_or_else(|| self.nested(|parser| parser.lay_out(ty)), Ok)
    }

    /// The alignment of a variable that is defined with none. LLVM's optimiser relies on it.
    pub(super) fn variable_align_log2(&self, mut ty: Ty, layout: Layout) -> u8 {
        while let Some(Shape::Array { element, .. }) = self.types.shape(ty) {
            ty = element;
        }
        let preferred = self.types.data.preferred_align(ty.simple()).max(if layout.size > 16 { 16 } else { 1 });
        layout.align_log2.max(preferred.ilog2() as u8)
    }

    #[inline(never)]
    fn lay_out(&mut self, ty: Ty) -> Result<Layout> {
        if let Some(simple) = ty.simple().filter(|&simple| simple != Type::VOID) {
            let align = self.types.data.align(simple);
            let size = (simple.bytes(self.types.data.pointer) as u64).next_multiple_of(align);
            let layout = Layout { size, members: 1, align_log2: align.ilog2() as u8, ..Layout::default() };
            self.types.common[simple.index()] = Type::from_index(simple.index()).map(|_| layout);
            return Ok(layout);
        }
        let mut whole = Layout::default();
        match self.types.shape(ty) {
            Some(Shape::Array { count, element }) => {
                whole = self.layout(element)?;
                whole.size = whole.size.saturating_mul(count);
                whole.members = whole.members.saturating_mul(count.try_into().unwrap_or(u32::MAX));
                whole.has_buffer |= element == Ty::I8 && count >= 8;
                whole.has_array = true;
            }
            Some(Shape::Struct { start, count, packed }) => {
                for index in start as usize..(start + count) as usize {
                    let part = self.layout(self.types.fields[index].ty)?;
                    let align_log2 = if packed { 0 } else { part.align_log2 };
                    let field = &mut self.types.fields[index];
                    (field.offset, field.member) = (whole.size.next_multiple_of(1 << align_log2), whole.members);
                    whole.size = (field.offset + part.size).min(MAX_SIZE);
                    whole.members = whole.members.saturating_add(part.members);
                    whole.align_log2 = whole.align_log2.max(align_log2);
                    whole.has_buffer |= part.has_buffer;
                    whole.has_array |= part.has_array;
                }
                if !packed {
                    whole.align_log2 = whole.align_log2.max(self.types.data.struct_align.ilog2() as u8);
                }
                whole.size = whole.size.next_multiple_of(1 << whole.align_log2);
            }
            _ => return self.wrong_type(self.src.offset(), ty, "a type with a size"),
        }
        if whole.size >= MAX_SIZE {
            return self.src.fail("a type may have less than 2^62 bytes");
        }
        self.types.compounds[ty.compound()].layout = Some(whole);
        Ok(whole)
    }

    /// One member of an array or a struct.
    pub(super) fn field(&mut self, at: u32, ty: Ty, index: u64) -> Result<Field> {
        self.layout(ty)?;
        match self.types.shape(ty) {
            Some(Shape::Array { count, element }) if index < count => {
                Ok(Field::of_array(element, self.layout(element)?, index))
            }
            Some(Shape::Struct { start, count, .. }) if index < count as u64 => {
                Ok(self.types.fields[start as usize + index as usize])
            }
            _ => self.src.fail_at(at, format_args!("{} has no member {}", self.types.show(ty), index as i64)),
        }
    }

    /// The run of `Types::scalars` that an aggregate's values are made of.
    pub(super) fn scalars(&mut self, ty: Ty) -> Result<Range<usize>> {
        let members = self.layout(ty)?.members;
        let Some(compound) = self.types.compounds.get(ty.compound()) else {
            return self.wrong_type(self.src.offset(), ty, "an array or a struct");
        };
        if members > MAX_MEMBERS {
            return self.src.fail(format_args!("an aggregate value may have at most {MAX_MEMBERS} scalars"));
        }
        let start = compound.scalars.unwrap_or(self.types.scalars.len() as u32);
        if compound.scalars.is_none() {
            self.list_scalars(ty, 0)?;
            self.types.compounds[ty.compound()].scalars = Some(start);
        }
        Ok(start as usize..(start + members) as usize)
    }

    fn list_scalars(&mut self, ty: Ty, offset: u64) -> Result<()> {
        let count = match self.types.shape(ty) {
            _ if self.layout(ty)?.members == 0 => 0,
            Some(Shape::Array { count, .. }) => count,
            Some(Shape::Struct { count, .. }) => count as u64,
            _ => 0,
        };
        self.types.scalars.extend(ty.simple().map(|simple| (simple, offset)));
        for index in 0..count {
            let field = self.field(self.src.offset(), ty, index)?;
            self.nested(|parser| parser.list_scalars(field.ty, offset + field.offset))?;
        }
        Ok(())
    }
}
