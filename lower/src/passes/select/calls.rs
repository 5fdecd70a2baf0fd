//! Calls, returns and a function's entry, for any convention that can say where each argument goes.
//!
//! What a row can do is left to the rules: extending an argument, or storing one on the stack, is an IR instruction
//! inserted before the call, which the backward walk meets next.

use super::Selector;
use crate::ir::{Attributes, CallKind, Inst, Mem, Opcode, Param, Passing, Short, Sig, Type, Value, c_types};
use crate::passes::backend::{Call, Place, Placement, Side};
use crate::passes::emit::hardening::{Hardening, SECURES, ZEROES};
use crate::passes::views::{self, LaterResult, sig_of};
use crate::records::body::*;
use crate::records::error::{Cause, Result};
use crate::records::features::{MORE, RARE};
use tablature_isa_macros::machine::Reg;

const EXTENDS: Passing = Passing::SIGN_EXT.union(Passing::ZERO_EXT);

impl Selector<'_> {
    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn place(&mut self, sig: Sig, side: Side) -> Result<Placement> {
        self.scratch.places.clear();
        (self.target.backend.place)(self.target, &self.func.signature(sig), side, &mut self.scratch.places)
    }

    /// What the function's own parameters take, for `vastart`.
    pub fn own_placement(&mut self) -> Result<Placement> {
        self.place(self.func.sig, Side::Params)
    }

    /// The value that a register holds on entry, if no parameter is in it.
    pub fn entry_register(&mut self, reg: Reg, ty: Type) -> Result<Value> {
        if let Some(known) = self.scratch.extra_params.iter().find(|&&slot| Reg::of(slot) == reg) {
            return Ok(Value(known >> 8));
        }
        let value = self.func.add(Inst::new(Opcode::Param, ty, [NONE, 0, 0]))?;
        self.scratch.extra_params.push(value.0 << 8 | reg.slot())?;
        self.track(value)
    }

    /// A new stack slot's id.
    pub fn add_slot(&mut self, size: u32, align: u32) -> Result<u32> {
        self.body.slot_offsets.push(0)?;
        Ok(self.func.add_slot(crate::ir::SlotLayout { size, align })?.0)
    }

    /// A value that is narrower than C's `int`, widened as its parameter asks.
    fn extended(&mut self, before: Value, value: Value, param: Param) -> Result<Value> {
        if !param.passing.intersects(EXTENDS) {
            return Ok(value);
        }
        let int = if MORE { c_types::int(self.target.backend.word) } else { Type::I32 };
        let is_signed = param.passing.contains(Passing::SIGN_EXT);
        match self.func.as_const(value) {
            _ if param.ty >= int => Ok(value),
            Some(bits) if is_signed => self.int(int, bits),
            Some(bits) => self.int(int, bits & super::hooks::low_bits(param.ty.lane_bits())),
            None => self.insert(before, Inst::unary(if is_signed { Opcode::SExt } else { Opcode::ZExt }, int, value)),
        }
    }

    /// The memory operand of an argument at this offset on the stack.
    #[inline]
    fn stack_argument(&self, offset: u32) -> u16 {
        let most = if MORE && self.target.backend.word == Type::I16 { 2 } else { 8 };
        Mem::aligned(offset as u64 | most).to_field()
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn call(&mut self, call: Value) -> Result<()> {
        let inst = &{ self.func[call] };
        let placement = self.place(sig_of(inst), Side::Params)?;
        self.call_placed(call, inst, placement, false)
    }

    #[cfg_attr(feature = "speed", inline(always))]
    fn call_placed(&mut self, call: Value, inst: &Inst, placement: Placement, is_tail: bool) -> Result<()> {
        let sig = sig_of(inst);
        let signature = self.func.signature(sig);
        let (count, has_results) = (signature.params.len(), !signature.results.is_empty());
        let is_variadic = signature.named.is_some();
        self.ends |= signature.attributes.contains(Attributes::NO_RETURN);
        if RARE && signature.attributes.intersects(Attributes::RETURNS_TWICE | Attributes::NON_SECURE_CALL) {
            Hardening::of(self.target, signature.attributes & Attributes::NON_SECURE_CALL)?;
            if signature.attributes.contains(Attributes::RETURNS_TWICE) {
                (self.body.returns_twice, self.marks) = (true, self.marks | Marks::RETURNS_TWICE);
            }
        }
        if !is_tail {
            if RARE && inst.small == CallKind::MustTail as u16 {
                return Err(Cause::Unsupported("this `musttail` call").refusal());
            }
            self.body.has_calls = true;
            self.body.outgoing = self.body.outgoing.max(placement.stack);
        }
        // Most arguments just go to their registers.
        let (func, body, mut done) = (&*self.func, &mut *self.body, 0);
        for ((param, &argument), place) in
            func.signature(sig).params.iter().zip(func.list(inst)).zip(self.scratch.places.iter())
        {
            match place {
                Place::Reg(reg) if !param.passing.intersects(EXTENDS) => {
                    body.fixed.push(argument.0 << 8 | reg.slot())?
                }
                _ => break,
            }
            body.virtuals[argument.index()].facts |= Facts::NEEDED;
            done += 1;
        }
        for index in done..count {
            let (param, argument) = (self.func.signature(sig).params[index], self.func.list(inst)[index]);
            let argument = self.extended(call, argument, param)?;
            if self.func[argument].opcode == Opcode::ImplicitDef {
                continue;
            }
            match self.scratch.places[index] {
                Place::Reg(reg) => self.fixed_use(argument, reg)?,
                // The legaliser has made the copy, in a slot of its own.
                Place::Stack(offset) if RARE && param.passing.contains(Passing::BY_VALUE) => {
                    match self.func[argument] {
                        _ if is_tail => self.replace_by_value(call, argument, param.size, offset)?,
                        Inst { opcode: Opcode::StackAddr, words: [slot, 0, _], .. } => {
                            self.body.slot_offsets[slot as usize] = offset | Body::PINNED;
                        }
                        _ => return Err(Cause::Invalid("a by-value argument is copied before selection").refusal()),
                    }
                }
                Place::Stack(offset) => {
                    let address = self.stack_address(if is_tail { INCOMING } else { OUTGOING }, offset)?;
                    let mem = self.stack_argument(offset);
                    self.insert(call, Inst::binary(Opcode::Store, Type::VOID, argument, address).with_small(mem))?;
                }
            }
        }
        let forwards = RARE && is_variadic && is_tail && self.has_own_params(sig);
        let placed = Call { callee: inst.arg(0), is_tail, is_variadic, forwards, placement };
        let (mut machine, clobbers) = (self.target.backend.call)(self, &placed)?;
        let uses_end = self.body.fixed.count();
        if is_tail {
            return self.push_extra(machine, uses_end, 0);
        }
        if has_results && inst.uses() > 0 {
            self.place(sig, Side::Results)?;
            let mut result = Some((call, 0));
            while let Some((value, index)) = result {
                if self.is_needed(value) {
                    let reg = self.result_register(index as usize)?;
                    self.body.fixed.push(value.0 << 8 | reg.slot())?;
                }
                result = LaterResult::after(self.func, value).map(|later| (later.result(), later.index()));
            }
        }
        machine.marks |= Marks::CALLS;
        machine.marks.set(Marks::INVOKES, RARE && inst.small == CallKind::Invoke as u16);
        self.push_extra(machine, uses_end, clobbers)
    }

    fn result_register(&self, index: usize) -> Result<Reg> {
        match self.scratch.places.get(index) {
            Some(&Place::Reg(reg)) => Ok(reg),
            _ => Err(Cause::Unsupported("a result that does not fit the registers").refusal()),
        }
    }

    /// The call whose results, and no others, this returns at once.
    fn tail_call(&self, ret: Value, inst: &Inst) -> Option<Value> {
        let func = &*self.func;
        let call = views::Call::before(func, ret)?;
        let must = call.is_of_kind(CallKind::MustTail);
        if !must && (!call.is_of_kind(CallKind::Tail) || self.target.backend.extras.avoids_tail_calls) {
            return None;
        }
        let (own, theirs, call) = (func.signature(func.sig), call.signature(), call.result());
        let forbids =
            Attributes::NO_TAIL_CALLS | Attributes::STACK_PROTECTOR | Attributes::INTERRUPT | ZEROES | SECURES;
        let returns_pointer = own.params.iter().any(|param| param.passing.contains(Passing::STRUCT_RETURN));
        if !must
            && (own.attributes.intersects(forbids)
                // The callee may have a `va_list` that points into this frame.
                || own.named.is_some()
                || theirs.attributes.intersects(Attributes::RETURNS_TWICE | Attributes::NON_SECURE_CALL)
                || returns_pointer && self.target.backend.extras.struct_return.is_some())
        {
            return None;
        }
        #[cfg(feature = "rare-operations")]
        self.target.backend.extras.may_jump.is_none_or(|may_jump| may_jump(self, call)).then_some(())?;
        let results = func.list(inst);
        let same_results = results.iter().enumerate().all(|(at, &it)| func.result(call, at as u32) == Some(it));
        let same_passing = own.results == theirs.results && own.convention == theirs.convention;
        (results.is_empty() || same_results && (must || same_passing)).then_some(call)
    }

    pub(super) fn ret(&mut self, ret: Value, inst: &Inst) -> Result<()> {
        if RARE && let Some(call) = self.tail_call(ret, inst) {
            let inner = self.func[call];
            let placement = self.place(sig_of(&inner), Side::Params)?;
            if placement.stack == 0 || RARE && self.takes_own_stack(call, placement)? {
                self.root = call;
                self.overwrites_arguments |= placement.stack > 0;
                self.call_placed(call, &inner, placement, true)?;
                // The walk goes on before the call, where any instructions for its arguments now stand.
                return Ok(());
            }
        }
        let sig = self.func.sig;
        self.place(sig, Side::Results)?;
        for index in 0..self.func.list(inst).len() {
            let (value, param) = (self.func.list(inst)[index], self.func.signature(sig).results[index]);
            let value = self.extended(ret, value, param)?;
            if self.func[value].opcode != Opcode::ImplicitDef {
                self.fixed_use(value, self.result_register(index)?)?;
            }
        }
        let signature = self.func.signature(sig);
        if RARE
            && let (Some(reg), []) = (self.target.backend.extras.struct_return, signature.results)
            && let Some(at) = signature.params.iter().position(|it| it.passing.contains(Passing::STRUCT_RETURN))
        {
            self.fixed_use(self.func.params[at], reg)?;
        }
        self.push_fixed(MachineInst::new(self.target.backend.return_row, []), &[], 0)
    }

    /// Defines the parameters, before all other instructions.
    pub(super) fn entry(&mut self) -> Result<()> {
        let sig = self.func.sig;
        self.place(sig, Side::Params)?;
        self.marks = Marks::empty();
        for index in 0..self.func.params.len() {
            let (value, param) = (self.func.params[index], self.func.signature(sig).params[index]);
            match self.scratch.places[index] {
                _ if !self.is_needed(value) => {}
                Place::Reg(reg) => self.scratch.extra_params.push(value.0 << 8 | reg.slot())?,
                Place::Stack(offset) if RARE && param.passing.contains(Passing::BY_VALUE) => {
                    let address = self.stack_address(INCOMING, offset)?;
                    self.same(value, address)?;
                }
                // A tail call will write over it, so it is read now.
                Place::Stack(offset) if RARE && self.overwrites_arguments => {
                    let address = self.stack_address(INCOMING, offset)?;
                    let mem = self.stack_argument(offset);
                    self.func.replace(value, Inst::new(Opcode::Load, param.ty, [address.0, NONE, 0]).with_small(mem));
                    let (entry, next) = (self.block, self.func.first(self.block).unwrap_or(Value::NONE));
                    self.func.link(value, entry, next);
                    self.select_root(value, Opcode::Load).ok_or_else(|| self.failure())?;
                }
                Place::Stack(offset) => {
                    let it = &mut self.body.virtuals[value.index()];
                    (it.facts, it.link) = (it.facts | Facts::INCOMING, Short::new(offset));
                }
            }
        }
        if self.scratch.extra_params.is_empty() {
            return Ok(());
        }
        self.root = Value::NONE;
        let uses_end = self.body.fixed.count();
        self.body.fixed.extend(&self.scratch.extra_params)?;
        self.push_extra(MachineInst::new(self.target.backend.marker_row, []), uses_end, 0)
    }
}
