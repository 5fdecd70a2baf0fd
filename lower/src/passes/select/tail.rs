//! What only a `musttail` call needs: its stack arguments take the place of the function's own, and a variadic function
//! hands on the arguments that it has not named.

use super::Selector;
use crate::ir::{Bytes, CallKind, Inst, Mem, Opcode, Param, Passing, Sig, Type, Value};
use crate::passes::backend::{Placement, Side};
use crate::passes::views::Call;
use crate::records::body::INCOMING;
use crate::records::error::{Cause, Result};
use tablature_isa_macros::machine::Reg;

impl Selector<'_> {
    /// Whether a signature has the function's own parameters, and is variadic if that is.
    pub(super) fn has_own_params(&self, sig: Sig) -> bool {
        let (own, theirs) = (self.func.signature(self.func.sig), self.func.signature(sig));
        own.params == theirs.params && own.named == theirs.named
    }

    /// Whether a call must be a jump, and its stack arguments fit where the function's own are. The call stays placed.
    pub(super) fn takes_own_stack(&mut self, call: Value, placement: Placement) -> Result<bool> {
        let call = self.func.view(call).cast::<Call>().filter(|call| call.is_of_kind(CallKind::MustTail));
        let Some(sig) = call.map(Call::sig) else { return Ok(false) };
        let room = self.own_placement()?.stack;
        self.place(sig, Side::Params)?;
        let is_copy = |param: &Param| param.passing.contains(Passing::BY_VALUE);
        let has_copies = [sig, self.func.sig].iter().any(|&sig| self.func.signature(sig).params.iter().any(is_copy));
        Ok(if has_copies { self.has_own_params(sig) } else { placement.stack <= room })
    }

    /// Writes the legaliser's copy of a by-value argument over the function's own. A parameter is there already.
    pub(super) fn replace_by_value(&mut self, call: Value, copy: Value, size: u32, offset: u32) -> Result<()> {
        let Inst { opcode: Opcode::StackAddr, words: [slot, ..], .. } = self.func[copy] else { return Ok(()) };
        if size > 1 << 16 {
            return Err(Cause::Limit("a `musttail` call replaces at most 64 KiB of a by-value argument").refusal());
        }
        let word = self.target.backend.word;
        let mem = Mem::aligned(word.bytes(word).into()).to_field();
        for at in (0..size).step_by(word.bytes(word) as usize) {
            let (from, to) = (self.stack_address(slot, at)?, self.stack_address(INCOMING, offset + at)?);
            let bits = self.insert(call, Inst::new(Opcode::Load, word, [from.0, Bytes::NONE.0, 0]).with_small(mem))?;
            self.insert(call, Inst::binary(Opcode::Store, Type::VOID, bits, to).with_small(mem))?;
        }
        Ok(())
    }

    /// Makes the call being built pass a register as it was on entry.
    pub fn forward(&mut self, reg: Reg, ty: Type) -> Result<()> {
        let value = self.entry_register(reg, ty)?;
        self.fixed_use(value, reg)
    }
}
