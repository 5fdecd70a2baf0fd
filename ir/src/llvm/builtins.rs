//! Calls of the builtins that our own C headers declare. Each becomes an intrinsic, at the types that its table gives.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::intrinsics::Site;
use super::types::Ty;
use crate::{Flags, Mem, Opcode, Type, Value};
use arrayvec::ArrayVec;
use tablature_isa::INTRINSICS;
use tablature_isa::builtins::{Builtin, BuiltinCall, BuiltinParam};
use tablature_isa_macros::intrinsics::Becomes;
use tablature_isa_macros::typing::TypeExpr;

impl Parser<'_> {
    /// Takes the arguments and attributes of a call that gives a `result`. The builtin is named at `at`.
    pub(super) fn builtin(&mut self, builtin: Builtin, at: u32, result: Ty) -> Result<Typed> {
        self.arguments(None)?;
        self.call_attributes()?;
        let mut given = self.body.scratch.values.clone();
        let code =
            if builtin.has_type_code { given.pop().map(|code| self.f.as_const(code).unwrap_or(-1)) } else { None };
        let Some(call) = builtin.at(code) else {
            return self.src.fail_at(at, format_args!("{} does not take this type code", self.src.token_at(at)));
        };
        let pointer = (call.results > 1 && !given.is_empty()).then(|| given.remove(0));
        let (Some(intrinsic), Some(result)) = (INTRINSICS.get(call.intrinsic), result.simple()) else {
            return self.misused();
        };
        if given.len() != call.params.len() {
            return self.src.fail_at(at, format_args!("{}: its builtin has the wrong number of arguments", call.name));
        }
        let mut args = ArrayVec::new();
        for (param, value) in call.params.iter().zip(given) {
            args.push(self.builtin_argument(at, &call, param, value)?);
        }
        args.rotate_left(call.first_goes_last as usize);
        // Its row may want a constant at another width, or a last one that C has no way to give.
        let facts = intrinsic.facts();
        for (index, param) in facts.params().enumerate().filter(|(_, param)| param.immediate.is_some()) {
            let TypeExpr::Fixed(ty) = param.ty else { continue };
            let number = args.get(index).and_then(|&arg| self.f.as_const(arg)).unwrap_or(0);
            let value = self.f.int(ty, number)?;
            if index < args.len() { args[index] = value } else { args.push(value) }
        }
        // A target's intrinsic gives a whole register.
        let narrow = facts.becomes == Becomes::Itself && matches!(call.result, Type::I8 | Type::I16);
        let ty = match call.results {
            2.. => self.types.tuple(core::iter::repeat_n(call.result, call.results.into())),
            _ => Ty::of(if narrow { Type::I32 } else { call.result }),
        };
        let made = self.apply(at, &Site { intrinsic, result: ty, args, align: 1, promises: Default::default() })?;
        if let Some(pointer) = pointer {
            for index in 0..call.results as usize {
                let to = self.add_offset(pointer, (index as u32 * call.result.bits() / 8).into(), Flags::empty())?;
                self.write(self.member(made, index), to, Mem::aligned(8))?;
            }
        }
        match (pointer.is_some() || ty == Ty::VOID, result) {
            (true, Type::VOID) => Ok(Typed::VOID),
            (true, _) | (_, Type::VOID) => self.misused(),
            _ if narrow => self.cast_value(Opcode::Trunc, Flags::empty(), made.value, result),
            _ => self.cast_value(Opcode::Bitcast, Flags::empty(), made.value, result),
        }
    }

    fn builtin_argument(&mut self, at: u32, call: &BuiltinCall, param: &BuiltinParam, value: Value) -> Result<Value> {
        let (inst, name, number) = (self.f[value], &call.name, param.number);
        if let Some(range) = &param.range {
            let (low, high) = (range.start(), range.end());
            return match self.f.as_const(value) {
                Some(given) if range.contains(&given) => Ok(value),
                Some(given) => {
                    self.src.fail_at(at, format_args!("{name}: argument {number} is {given}, must be {low} to {high}"))
                }
                None => {
                    self.src.fail_at(at, format_args!("{name}: argument {number} must be a constant, {low} to {high}"))
                }
            };
        }
        if inst.ty == param.ty {
            return Ok(value);
        }
        if !inst.ty.is_vector() || !param.ty.is_vector() || inst.ty.bits() != param.ty.bits() {
            let [found, wanted] = [inst.ty, param.ty].map(|ty| self.types.show(Ty::of(ty)));
            return self.src.fail_at(at, format_args!("{name}: argument {number} is {found}, must be {wanted}"));
        }
        // The header has only just made bytes of it.
        if inst.opcode == Opcode::Bitcast && self.f[inst.arg(0)].ty == param.ty {
            return Ok(inst.arg(0));
        }
        self.convert(Opcode::Bitcast, param.ty, value)
    }
}
