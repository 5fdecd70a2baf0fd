//! Inline assembly whose operands fit no register.
//!
//! An operand of one part becomes that part. One of two words becomes both, and its constraint gets the sign `+`, for
//! which the selector finds a pair of registers. Like all work on assembly text, this allocates without a check.

use super::Cursor;
use crate::ir::{Bytes, Inst, Opcode, Type, Value};
use crate::passes::views::LaterResult;
use alloc::string::String;
use alloc::vec::Vec;

/// An entry of a statement's constraint list.
#[derive(Clone)]
pub(crate) struct AsmOperand {
    pub signs: String,
    pub code: String,
    pub argument: Option<Value>,
    pub result: Option<Type>,
}

/// An `inlineasm`, taken apart. The result that says which label was taken is a last operand with no code.
pub(crate) struct Statement {
    pub template: Vec<u8>,
    pub operands: Vec<AsmOperand>,
}

impl Cursor<'_> {
    /// The instruction being rewritten, and its later results.
    fn results(&self, of: Value) -> impl Iterator<Item = Value> {
        core::iter::successors(Some(of), |&at| LaterResult::after(self.f, at).map(|later| later.result()))
    }

    /// Whether inline assembly gives what no register holds.
    pub(super) fn gives_unfit(&self, statement: Value) -> bool {
        self.results(statement).any(|result| !self.fits(self.ty(result)))
    }

    /// The statement being rewritten. The selector says what is wrong with one whose constraints are too few or many.
    pub(crate) fn statement(&mut self) -> Statement {
        let (list, mut types) = (self.arguments(), Vec::new());
        for result in self.results(self.at).filter(|&result| self.ty(result) != Type::VOID) {
            types.resize(self.f.view(result).cast().map_or(0, LaterResult::index).min(1 << 16) as usize, self.word);
            types.push(self.ty(result));
        }
        let (mut arguments, mut types) = ((0..list.count()).map(|at| self.part(list, at)), types.into_iter());
        let (constraints, mut operands) =
            (String::from_utf8_lossy(self.f.bytes(Bytes(self.inst.words[2]))), Vec::new());
        for text in constraints.split(',').filter(|text| !text.is_empty()) {
            let (signs, code) = crate::records::statement::signs_and_code(text);
            let gives = signs.contains('=') && !signs.contains('*');
            let argument = if gives || signs.contains(['~', '!']) { None } else { arguments.next() };
            let result = gives.then(|| types.next().unwrap_or(self.word));
            operands.push(AsmOperand { signs: signs.into(), code: code.into(), argument, result });
        }
        let bare = |argument, result| AsmOperand { signs: String::new(), code: String::new(), argument, result };
        operands.extend(arguments.map(|value| bare(Some(value), None)).chain(types.map(|ty| bare(None, Some(ty)))));
        Statement { template: self.f.bytes(Bytes(self.inst.words[1])).into(), operands }
    }

    /// Makes a statement with the flags of the one being rewritten, and gives its results.
    pub(crate) fn emit_statement(&mut self, statement: &Statement) -> Vec<Value> {
        let listed = statement.operands.iter().filter(|operand| !operand.code.is_empty());
        let constraints = listed.map(|operand| [&*operand.signs, &operand.code].concat()).collect::<Vec<_>>().join(",");
        let [template, constraints] = [&statement.template, constraints.as_bytes()].map(|text| {
            let bytes = self.f.add_bytes(text);
            self.check(bytes).map_or(0, |bytes| bytes.0)
        });
        let arguments = self.list(&Vec::from_iter(statement.operands.iter().filter_map(|operand| operand.argument)));
        let types: Vec<Type> = statement.operands.iter().filter_map(|operand| operand.result).collect();
        let inst =
            Inst::new(Opcode::InlineAsm, types.first().copied().unwrap_or(Type::VOID), [0, template, constraints]);
        let first = self.emit_with_list(inst.with_small(self.inst.small), arguments);
        (0..).zip(types).map(|(index, ty)| if index == 0 { first } else { self.result(first, index, ty) }).collect()
    }

    /// Rewrites the operands that fit no register, if there are any.
    pub(crate) fn split_assembly(&mut self) {
        if self.lacks_rare() || !self.is_unfit(&self.inst) && !self.gives_unfit(self.at) {
            return;
        }
        let Statement { template, operands: whole } = self.statement();
        let mut operands = Vec::new();
        for operand in &whole {
            let ty = operand.result.or(operand.argument.map(|value| self.ty(value))).unwrap_or(Type::VOID);
            let (part, count) = self.shape(ty);
            if count > 2 || count == 2 && part != self.word || ty.is_vector() && ty.lane() != part.lane() {
                return self.fail(crate::Cause::NoLowering(Opcode::InlineAsm, ty));
            }
            let parts = operand.argument.map(|value| self.parts(value));
            for index in 0..count {
                let signs = [if count == 2 { "+" } else { "" }, &operand.signs].concat();
                let code = if index == 0 { operand.code.clone() } else { String::new() };
                let argument = parts.map(|parts| self.part(parts, index));
                operands.push(AsmOperand { signs, code, argument, result: operand.result.map(|_| part) });
            }
        }
        let parts = self.emit_statement(&Statement { template, operands });
        let (parts, mut next, mut results) = (self.list(&parts), 0, Vec::new());
        for ty in whole.iter().filter_map(|operand| operand.result) {
            let count = self.shape(ty).1;
            results.push(self.assemble(ty, parts.slice(next, count)));
            next += count;
        }
        let results = self.list(&results);
        self.finish_all(results);
    }
}
