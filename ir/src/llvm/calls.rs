//! Calls and signatures.
//!
//! An aggregate is passed as its scalars. Each call gets a signature of its own, from what the call and its callee's
//! header say together.

use super::Parser;
use super::attributes::{Group, ParamAttributes};
use super::body::Typed;
use super::error::{Quoted, Result};
use super::globals::GlobalId;
use super::types::{Shape, Ty};
use crate::{Attributes, CallKind, Convention, Inst, Opcode, Param, Passing, Signature, Type};

/// The attributes of a callee that matter to its callers.
const OF_CALLEE: Attributes = Attributes::NO_RETURN
    .union(Attributes::RETURNS_TWICE)
    .union(Attributes::COLD)
    .union(Attributes::NO_UNWIND)
    .union(Attributes::NO_CF_CHECK)
    .union(Attributes::NON_SECURE_CALL);

impl Parser<'_> {
    /// Appends the scalars of a value to the scratch values.
    #[inline]
    pub(super) fn list_values(&mut self, typed: Typed) -> Result<()> {
        if typed.ty.simple().is_some() {
            self.body.scratch.values.push(typed.value);
        } else {
            let count = self.scalars(typed.ty)?.len();
            self.body.scratch.values.extend_from_slice(&self.body.members[typed.value.index()..][..count]);
        }
        Ok(())
    }

    /// Appends the scalars of a parameter to the scratch parameters.
    #[inline]
    pub(super) fn list_params(&mut self, ty: Ty, attributes: &ParamAttributes) -> Result<()> {
        match ty.simple() {
            Some(simple)
                if ty != Ty::VOID && attributes.copied == Ty::NONE && attributes.stack_align_log2.is_none() =>
            {
                self.body.scratch.params.push(Param::new(simple).with(attributes.passing));
                Ok(())
            }
            _ => self.list_special_params(ty, attributes),
        }
    }

    fn list_special_params(&mut self, ty: Ty, attributes: &ParamAttributes) -> Result<()> {
        let start = self.body.scratch.params.len();
        if let Some(simple) = ty.simple().filter(|&simple| simple != Type::VOID) {
            self.body.scratch.params.push(Param::new(simple).with(attributes.passing));
        } else {
            let scalars = self.scalars(ty)?;
            let scalars = &self.types.scalars[scalars];
            // Conventions that place an array as a whole do the same with a small struct of one float type.
            let alike = |it: &(Type, u64)| it.0 == scalars[0].0 && (it.0.is_float() || it.0.is_vector());
            let joined = matches!(self.types.shape(ty), Some(Shape::Array { .. }))
                || scalars.len() <= 4 && scalars.iter().all(alike);
            self.body.scratch.params.extend(scalars.iter().enumerate().map(|(index, &(ty, _))| {
                Param::new(ty).with(if joined && index > 0 { Passing::JOINED } else { Passing::empty() })
            }));
        }
        let (mut size, mut align_log2) = (0, attributes.stack_align_log2);
        if attributes.copied != Ty::NONE {
            let layout = self.layout(attributes.copied)?;
            if layout.size >= 1 << 30 {
                return self.src.fail_at(self.body.place(), "a `byval` argument may have less than 1 GiB");
            }
            size = layout.size as u32;
            align_log2 = align_log2.or(attributes.align_log2).or(Some(layout.align_log2));
        }
        if let Some(first) = self.body.scratch.params.get_mut(start) {
            (first.size, first.align_log2) = (size, align_log2.unwrap_or(0));
        }
        Ok(())
    }

    /// Makes the scratch results the scalars of `ty`.
    #[inline]
    pub(super) fn list_results(&mut self, ty: Ty, attributes: &ParamAttributes) -> Result<()> {
        self.body.scratch.results.clear();
        match ty.simple() {
            Some(Type::VOID) => {}
            Some(ty) => self.body.scratch.results.push(Param::new(ty).with(attributes.passing)),
            None => {
                let start = self.body.scratch.params.len();
                self.list_special_params(ty, attributes)?;
                self.body.scratch.results.extend(self.body.scratch.params.drain(start..));
            }
        }
        Ok(())
    }

    /// How many scratch parameters there are.
    pub(super) fn param_count(&mut self) -> Result<u16> {
        u16::try_from(self.body.scratch.params.len())
            .or_else(|_| self.src.fail("a function may take at most 65,535 scalars"))
    }

    /// Takes what follows `call` or `invoke`, up to the latter's labels.
    pub(super) fn call(&mut self, kind: CallKind) -> Result<Typed> {
        let (mut promises, mut convention, mut result) = (Default::default(), Convention::C, ParamAttributes::NONE);
        if !self.sees_plain_type() {
            promises = self.flags()?;
            convention = self.convention(false)?;
            if !self.sees_plain_type() {
                result = self.param_attributes()?;
            }
        }
        let ty = self.ty()?;
        let named = if self.src.peek() == b'(' { self.named_params()? } else { None };
        let (at, mut global) = (self.src.offset(), None);
        let mut attributes = Attributes::empty();
        let callee = if self.src.peek() == b'@' {
            let id = self.global()?;
            let callee = &self.globals[id];
            if let Some(builtin) = callee.builtin {
                return self.intrinsic(builtin, at, ty, promises);
            }
            (attributes, global) = (callee.group.flags, Some(id).filter(|_| callee.is_special));
            self.address_of(callee.symbol)?
        } else if self.src.eat("asm") {
            return self.inline_assembly(kind).and_then(|inst| self.emit_results(inst, ty));
        } else {
            self.operand(Ty::PTR)?
        };
        self.arguments(global)?;
        attributes |= self.call_attributes()?;
        if let Some(id) = global {
            if let Some(note) = self.globals[id].group.forbidden {
                let (callee, note) = (self.src.token_at(at), Quoted(note));
                return self.src.fail_at(at, format_args!("{callee} is marked `dontcall-error`: {note}"));
            }
            self.inherit(id, 0, ty, &mut result);
        }
        self.list_results(ty, &result)?;
        let count = self.param_count()?;
        let scratch = &self.body.scratch;
        let mut signature = Signature::new(&scratch.params, &scratch.results);
        (signature.convention, signature.attributes) = (convention, attributes & OF_CALLEE);
        signature.named = named.map(|named| named.min(count as u32) as u16);
        let words = [callee.0, self.f.add_values(&scratch.values)?.0, self.f.add_signature(&signature)?.0];
        self.emit_results(Inst::new(Opcode::Call, Type::VOID, words).with_small(kind as u16), ty)
    }

    #[inline(always)]
    fn sees_plain_type(&self) -> bool {
        matches!(self.src.eight().to_le_bytes(), [b'i', ..=b'9', ..] | [b'p', b't', ..] | [b'v', ..])
    }

    /// Takes the parameters of a function type. If it is variadic, gives how many scalars they have.
    fn named_params(&mut self) -> Result<Option<u32>> {
        self.src.expect(b'(')?;
        let (mut first, mut count) = (true, 0u32);
        while self.src.next_item(core::mem::take(&mut first), b')')? {
            if self.src.eat("...") {
                return self.src.expect(b')').map(|()| Some(count));
            }
            let ty = self.ty()?;
            count = count.saturating_add(if ty == Ty::METADATA { 0 } else { self.layout(ty)?.members });
        }
        Ok(None)
    }

    /// Adds how a callee's header passes its result (0) or a parameter (from 1) to what the call says.
    fn inherit(&self, callee: GlobalId, index: usize, ty: Ty, attributes: &mut ParamAttributes) {
        let (start, end) = self.globals[callee].formals;
        if let Some(formal) = self.globals.formals[start as usize..end as usize].get(index)
            && formal.ty == ty
            && attributes.passing.is_empty()
        {
            *attributes = formal.attributes;
        }
    }

    /// Takes the arguments of a call into the scratch values and parameters.
    pub(super) fn arguments(&mut self, callee: Option<GlobalId>) -> Result<()> {
        self.body.scratch.values.clear();
        self.body.scratch.params.clear();
        self.src.expect(b'(')?;
        let mut count = 0;
        while self.src.next_item(count == 0, b')')? {
            count += 1;
            if callee.is_none()
                && let Some(outcome) = self.quick_argument()
            {
                outcome?;
                continue;
            }
            // A `musttail` call of a variadic function's own signature passes on the rest without being told.
            if self.src.peek() == b'.' && self.src.eat("...") {
                return self.src.expect(b')');
            }
            let ty = self.ty()?;
            let mut attributes = self.param_attributes()?;
            if let Some(callee) = callee {
                self.inherit(callee, count, ty, &mut attributes);
            }
            let value = self.operand(ty)?;
            self.list_values(Typed { ty, value })?;
            self.list_params(ty, &attributes)?;
        }
        Ok(())
    }

    /// Takes the attributes after a call's arguments.
    pub(super) fn call_attributes(&mut self) -> Result<Attributes> {
        let mut flags = Attributes::empty();
        loop {
            let at = self.src.offset();
            match self.src.peek() {
                b'#' if self.src.byte(self.src.pos + 1) != b'd' => {
                    self.src.pos += 1;
                    let Some(group) = self.groups.get(self.src.number()?) else { return self.undefined(at) };
                    flags |= group.flags;
                }
                b'[' => return self.src.fail("operand bundles are not supported"),
                b'a'.. | b'"' if !self.src.sees("br ") && !self.src.sees("store ") => {
                    let mut group = Group::default();
                    if !self.function_attribute(&mut group)? {
                        return Ok(flags);
                    }
                    flags |= group.flags;
                }
                _ => return Ok(flags),
            }
        }
    }
}
