//! Calls, inline assembly, and exceptions.
//!
//! An aggregate is passed as its scalars. Each call gets a signature of its own, from what the call and its callee's
//! header say together.

use super::Parser;
use super::attributes::{Group, ParamAttributes};
use super::body::Typed;
use super::cursor::unescape;
use super::error::{Quoted, Result};
use super::globals::GlobalId;
use super::types::{Shape, Ty};
use crate::{
    AsmFlags, Attributes, Bytes, CallKind, Case, Convention, Inst, Opcode, Param, Passing, Signature, Type, Value,
};
use alloc::vec::Vec;

/// The attributes of a callee that matter to its callers.
const OF_CALLEE: Attributes =
    Attributes::NO_RETURN.union(Attributes::RETURNS_TWICE).union(Attributes::COLD).union(Attributes::NO_UNWIND);

/// In the `cleanup` field of a landing pad: it runs cleanups.
const CLEANUP: u32 = 1;
/// In the same field: after its catches, it has a filter that lets no exception through.
const FILTER: u32 = 2;

keywords! {
    static ASM_FLAGS: AsmFlags = {
        "sideeffect" => AsmFlags::SIDE_EFFECTS, "alignstack" => AsmFlags::ALIGN_STACK,
        "inteldialect" => AsmFlags::ALTERNATE_SYNTAX,
    };
}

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

    /// Takes what follows `asm`.
    fn inline_assembly(&mut self, kind: CallKind) -> Result<Inst> {
        let mut flags = AsmFlags::empty();
        while let Some(flag) = self.src.keyword(&ASM_FLAGS) {
            flags |= flag;
        }
        if self.src.sees("unwind") && kind == CallKind::Invoke {
            return self.src.fail("inline assembly that unwinds into a landing pad is not supported");
        }
        self.src.eat("unwind");
        let template = self.f.add_bytes(&unescape(self.src.string()?))?;
        self.src.expect(b',')?;
        let constraints = self.f.add_bytes(&unescape(self.src.string()?))?;
        self.arguments(None)?;
        self.call_attributes()?;
        let words = [self.f.add_values(&self.body.scratch.values)?.0, template.0, constraints.0];
        Ok(Inst::new(Opcode::InlineAsm, Type::VOID, words).with_small(flags.bits()))
    }

    /// Takes what follows `callbr`. The assembly gets one more result, which says where to go on.
    pub(super) fn assembly_goto(&mut self) -> Result<Typed> {
        let ty = self.param_attributes().and_then(|_| self.ty())?;
        self.src.expect_word("asm")?;
        let mut inst = self.inline_assembly(CallKind::Invoke)?;
        self.src.expect_word("to")?;
        let (next, mut cases) = (self.label()?, Vec::new());
        self.src.expect(b'[')?;
        while self.src.next_item(cases.is_empty(), b']')? {
            cases.push(Case { value: cases.len() as i64 + 1, block: self.label()? });
        }
        if self.f.bytes(Bytes(inst.words[2])).iter().filter(|&&sign| sign == b'!').count() != cases.len() {
            return self.src.fail_at(self.body.place(), "each label of a `callbr` needs a constraint `!i`");
        }
        let types: Vec<Type> = match ty.simple() {
            Some(ty) => Vec::from_iter(Some(ty).filter(|&ty| ty != Type::VOID)),
            None => self.scalars(ty)?.map(|scalar| self.types.scalars[scalar].0).collect(),
        };
        let count = types.len();
        inst.small |= AsmFlags::SIDE_EFFECTS.bits();
        let all = self.types.tuple(types.into_iter().chain([Type::I32]));
        let results = self.emit_results(inst, all)?;
        let words = [self.member(results, count).0, self.f.add_cases(&cases)?.0, next.0];
        self.terminate(Inst::new(Opcode::Switch, Type::VOID, words))?;
        Ok(Typed { ty, value: if ty.simple().is_some() { self.member(results, 0) } else { results.value } })
    }

    /// Takes the arguments of an intrinsic that reads or writes the register that its metadata names.
    pub(super) fn named_register(&mut self, result: Ty) -> Result<Typed> {
        self.src.expect(b'(')?;
        self.src.expect_word("metadata")?;
        let (at, node) = (self.src.offset(), self.node()?);
        let name = self.at(node, |parser| {
            parser.open_tuple()?;
            parser.src.expect(b'!')?;
            parser.src.string()
        })?;
        if !name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(byte)) {
            return self.src.fail_at(at, "this is not the name of a register");
        }
        let written =
            if result == Ty::VOID { Some(self.src.expect(b',').and_then(|()| self.simple())?.1) } else { None };
        self.src.expect(b')')?;
        self.call_attributes()?;
        let sign: &[u8] = if written.is_some() { b"" } else { b"=" };
        let constraint = [sign, b"{@register:", &name.to_ascii_lowercase(), b"}"].concat();
        let words =
            [self.f.add_values(written.as_slice())?.0, self.f.add_bytes(&[])?.0, self.f.add_bytes(&constraint)?.0];
        self.emit_results(
            Inst::new(Opcode::InlineAsm, Type::VOID, words).with_small(AsmFlags::SIDE_EFFECTS.bits()),
            result,
        )
    }

    pub(super) fn invoke(&mut self) -> Result<Typed> {
        let (first, result) = (self.f.value_count() as u32, self.call(CallKind::Invoke)?);
        let calls = (first..self.f.value_count() as u32).map(|value| &self.f[Value(value)]);
        let invokes = calls.filter(|inst| inst.opcode == Opcode::Call && inst.small == CallKind::Invoke as u16).count();
        if invokes == 0 {
            return self.src.fail_at(self.body.place(), "`invoke` of an intrinsic or of assembly is not supported");
        }
        self.src.expect_word("to")?;
        let normal = self.label()?;
        self.src.expect_word("unwind")?;
        let pad = self.label()?;
        self.terminate(Inst::new(Opcode::Invoked, Type::VOID, [normal.0, pad.0, 0])).map(|_| result)
    }

    /// Takes the type of an exception with its selector.
    fn exception_type(&mut self) -> Result<Ty> {
        let (at, ty) = (self.src.offset(), self.ty()?);
        let scalars = self.scalars(ty)?;
        match self.types.scalars[scalars] {
            [(Type::PTR, _), (Type::I32, _)] => Ok(ty),
            _ => self.wrong_type(at, ty, "`{ ptr, i32 }`"),
        }
    }

    /// Checks what a clause at `at` names.
    fn exception_name(&mut self, at: u32, value: Value) -> Result<Value> {
        if self.f[value].opcode == Opcode::SymbolAddr || self.f.as_const(value) == Some(0) {
            return Ok(value);
        }
        self.src.fail_at(at, "a type of exception must be a global or `null`")
    }

    pub(super) fn landing_pad(&mut self) -> Result<Typed> {
        let ty = self.exception_type()?;
        let mut kinds = if self.src.eat("cleanup") { CLEANUP } else { 0 };
        let mut catches = Vec::new();
        loop {
            let at = self.src.offset();
            if self.src.eat("catch") {
                let caught = self.value_of(Ty::PTR).and_then(|caught| self.exception_name(at, caught))?;
                catches.extend(Some(caught).filter(|_| kinds & FILTER == 0));
            } else if self.src.eat("filter") {
                let allowed = self.typed()?;
                match self.layout(allowed.ty)?.members as usize {
                    0 => kinds |= FILTER,
                    count if kinds & FILTER == 0 => {
                        catches.push(self.f.int(Type::PTR, count as i64)?);
                        for index in 0..count {
                            catches.push(self.exception_name(at, self.member(allowed, index))?);
                        }
                    }
                    _ => {}
                }
            } else {
                break;
            }
        }
        let list = self.f.add_values(&catches)?;
        self.emit_results(Inst::new(Opcode::LandingPad, Type::PTR, [list.0, kinds, 0]), ty)
    }

    pub(super) fn resume(&mut self) -> Result<Typed> {
        let ty = self.exception_type()?;
        let pair = Typed { ty, value: self.operand(ty)? };
        self.terminate(Inst::binary(Opcode::Resume, Type::VOID, self.member(pair, 0), self.member(pair, 1)))
    }
}
