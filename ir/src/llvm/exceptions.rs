//! Unwinding: `invoke`, `landingpad`, `resume`, and the selectors of types.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::Ty;
use crate::{CallKind, Inst, Opcode, Symbol, Type, Value};
use alloc::vec::Vec;

/// In the `cleanup` field of a landing pad: it runs cleanups.
const CLEANUP: u32 = 1;

/// In the same field: after its catches, it has a filter that lets no exception through.
const FILTER: u32 = 2;

const MAX_SELECTORS: usize = 1024;

impl Parser<'_> {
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

    /// The selector that a landing pad gives for a type of exception.
    pub(super) fn selector(&mut self, caught: Value) -> Result<Value> {
        let caught = match self.f[caught] {
            inst if inst.opcode == Opcode::SymbolAddr => Some(Symbol(inst.words[0])),
            _ if self.f.as_const(caught) == Some(0) => None,
            _ => return self.misused(),
        };
        let index = self.f.selectors.iter().position(|&known| known == caught).unwrap_or(self.f.selectors.len());
        if index == MAX_SELECTORS {
            return self
                .src
                .fail_at(self.body.place(), format_args!("a function may catch at most {MAX_SELECTORS} types"));
        }
        if index == self.f.selectors.len() {
            self.f.selectors.push(caught)?;
        }
        Ok(self.f.int(Type::I32, index as i64 + 1)?)
    }
}
