//! The ends of blocks: branches, switches and returns.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::types::Ty;
use crate::{Block, Case, Inst, IntCond, Opcode, Type};
use alloc::vec::Vec;

impl Parser<'_> {
    pub(super) fn branch(&mut self) -> Result<Typed> {
        if self.src.peek() == b'l' {
            let target = self.label()?;
            return self.terminate(Inst::new(Opcode::Jump, Type::VOID, [target.0, 0, 0]));
        }
        let condition = self.value_of(Ty::I1)?;
        self.src.expect(b',')?;
        let if_true = self.label()?;
        self.src.expect(b',')?;
        let if_false = self.label()?;
        self.terminate(Inst::new(Opcode::Branch, Type::VOID, [condition.0, if_true.0, if_false.0]))
    }

    pub(super) fn switch(&mut self) -> Result<Typed> {
        let (at, (ty, subject)) = (self.src.offset(), self.simple()?);
        if !ty.is_int() {
            return self.wrong_type(at, Ty::of(ty), "an integer");
        }
        self.src.expect(b',')?;
        let default = self.label()?;
        self.src.expect(b'[')?;
        self.body.scratch.cases.clear();
        // A wide value is compared with each case, and the switch is on the number of the one that is equal.
        let wide = ty.bits() > 64;
        let mut chosen = if wide { self.f.int(Type::I32, -1)? } else { subject };
        while !self.src.take(b']') {
            self.expect_type(Ty::of(ty))?;
            let value = if wide {
                let (case, number) = (self.operand(Ty::of(ty))?, self.body.scratch.cases.len() as i64);
                let equal = self.test(IntCond::Eq, subject, case)?;
                let own = self.f.int(Type::I32, number)?;
                chosen = self.choose(equal, own, chosen)?;
                number
            } else {
                self.static_number(Ty::of(ty))?
            };
            self.src.expect(b',')?;
            let block = self.label()?;
            self.body.scratch.cases.push(Case { value, block });
        }
        let cases = self.f.add_cases(&self.body.scratch.cases)?;
        self.terminate(Inst::new(Opcode::Switch, Type::VOID, [chosen.0, cases.0, default.0]))
    }

    pub(super) fn indirect_branch(&mut self) -> Result<Typed> {
        let address = self.value_of(Ty::PTR)?;
        self.src.expect(b',')?;
        self.src.expect(b'[')?;
        let mut targets: Vec<Block> = Vec::new();
        while self.src.next_item(targets.is_empty(), b']')? {
            targets.push(self.label()?);
        }
        let targets = self.f.add_blocks(&targets)?;
        self.terminate(Inst::new(Opcode::BranchIndirect, Type::VOID, [address.0, targets.0, 0]))
    }

    pub(super) fn ret(&mut self) -> Result<Typed> {
        let ty = self.ty()?;
        self.body.scratch.values.clear();
        if ty != Ty::VOID {
            let value = self.operand(ty)?;
            self.list_values(Typed { ty, value })?;
        }
        let results = self.f.add_values(&self.body.scratch.values)?;
        self.terminate(Inst::new(Opcode::Return, Type::VOID, [results.0, 0, 0]))
    }
}
