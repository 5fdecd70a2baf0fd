//! Inline assembly, with and without labels, and named registers.

use super::Parser;
use super::body::Typed;
use super::cursor::unescape;
use super::error::Result;
use super::types::Ty;
use crate::{AsmFlags, Bytes, CallKind, Case, Inst, Opcode, Type, c_types};
use alloc::vec::Vec;

keywords! {
    static ASM_FLAGS: AsmFlags = {
        "sideeffect" => AsmFlags::SIDE_EFFECTS, "alignstack" => AsmFlags::ALIGN_STACK,
        "inteldialect" => AsmFlags::ALTERNATE_SYNTAX,
    };
}

impl Parser<'_> {
    /// Takes what follows `asm`.
    pub(super) fn inline_assembly(&mut self, kind: CallKind) -> Result<Inst> {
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
        let all = self.types.tuple(types.into_iter().chain([c_types::int(self.types.data.pointer)]));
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
}
