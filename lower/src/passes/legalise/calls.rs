//! Signatures, calls and returns in register types.
//!
//! A value travels as its parts, the later ones `JOINED` to the first, which has the alignment of the whole. Where a
//! convention wants a float in float registers that cannot compute with it, each part travels as an `f32`. Results
//! that the registers cannot hold are stored through a hidden first parameter, laid out as a C struct. An `f80`
//! argument is a by-value copy, and such a result goes by the target's stack of floats, outside the signature.

use super::{Cursor, Parts};
use crate::Cause;
use crate::ir::{
    Attributes, Block, CallKind, Inst, Mem, Opcode, Param, Passing, Sig, Signature, Type, TypeSet, Value, c_types,
};
use crate::passes::views::sig_of;
use crate::records::features::RARE;
use Opcode::*;

const FLOAT_REGISTERS: TypeSet =
    if cfg!(feature = "vectors") { TypeSet::FLOAT.or(TypeSet::VECTOR) } else { TypeSet::FLOAT };

impl Cursor<'_> {
    fn is_hard_float(&self, sig: Sig) -> bool {
        self.fits(Type::F32) && (self.target.hard_float)(self.features, &self.f.signature(sig))
    }

    fn is_stacked(&self, ty: Type) -> bool {
        ty == Type::F80 && self.target.float_stack.is_some()
    }

    /// A new slot that holds `value`.
    fn spill(&mut self, value: Value) -> Value {
        let (slot, mem) = self.temporary(self.bytes(self.ty(value)).next_power_of_two());
        self.store(value, slot, 0, mem);
        slot
    }

    /// Whether a type is of those that a convention passes in float registers, if it uses them.
    fn is_for_float_registers(&self, ty: Type) -> bool {
        ty.is_float() || cfg!(feature = "vectors") && ty.is_vector() && self.fits(ty) && self.fits(Type::F32)
    }

    /// The integer that such a type travels as where the convention does not; any other type itself.
    fn softened(&self, ty: Type, hard_float: bool) -> Type {
        Type::int(ty.bits()).filter(|_| !hard_float && self.is_for_float_registers(ty) && self.fits(ty)).unwrap_or(ty)
    }

    fn carrier(&self, ty: Type, hard_float: bool) -> Option<Type> {
        // A mask that a vector register would hold goes in core registers as its bits.
        if cfg!(feature = "vectors")
            && !hard_float
            && ty.is_vector()
            && ty.lane() == Type::I1
            && self.is_for_float_registers(Type::I32X4)
        {
            return Type::int(ty.lanes().next_power_of_two().max(8));
        }
        let carriers = if cfg!(feature = "vectors") { self.target.carriers } else { &[] };
        carriers.iter().find(|carried| carried.0 == ty).map(|carried| carried.1)
    }

    pub(super) fn has_wide_registers(&self) -> bool {
        !self.registers.and(TypeSet::V256).is_empty()
    }

    /// The register types that travel as their halves.
    fn halved(&self) -> TypeSet {
        #[cfg(feature = "vectors")]
        if self.target.wide_passing.0 & !self.features != 0 {
            return self.registers.and(TypeSet::V256);
        }
        TypeSet::EMPTY
    }

    /// The vector whose registers travel for a value, if each does so as its halves.
    #[inline(always)]
    fn passed_in_halves(&self, ty: Type) -> Option<Type> {
        if ty.is_vector() && !self.halved().is_empty() { self.held_in_halves(ty) } else { None }
    }

    #[inline(never)]
    fn held_in_halves(&self, ty: Type) -> Option<Type> {
        let held = if ty.lane() == Type::I1 { self.shape(ty).0 } else { ty };
        self.halved().contains(self.shape(held).0).then_some(held)
    }

    /// Whether a call may put a vector of 256 bits on the stack.
    pub(super) fn stacks_wide_vector(&self, _sig: Sig) -> bool {
        #[cfg(feature = "vectors")]
        if self.has_wide_registers() {
            let Signature { params, named, .. } = self.f.signature(_sig);
            let parts = || params.iter().map(|param| self.passed_as(param.ty, true));
            let taken: u32 = parts().filter(|it| it.0.is_float() || it.0.is_vector()).map(|it| it.1).sum();
            return (named.is_some() || taken > self.target.wide_passing.1.into())
                && parts().any(|it| TypeSet::V256.contains(it.0));
        }
        false
    }

    /// The type that each register of a value has in a call, and their count.
    fn passed_as(&self, ty: Type, hard_float: bool) -> (Type, u32) {
        if let Some(carrier) = self.carrier(ty, hard_float) {
            return self.passed_as(carrier, hard_float);
        } else if let Some(held) = self.passed_in_halves(ty) {
            return (Type::vector(held.lane(), 128 / held.lane_bits()).unwrap_or(held), held.bits().div_ceil(128));
        }
        let (part, count) = self.shape(ty);
        let (part, each) = self.shape(self.softened(part, hard_float));
        let is_candidate = super::FLOATS && hard_float && ty.lane().is_float() && ty.lane_bits() <= 64;
        let is_carried = is_candidate && part.is_int() && part.bits() <= 32 && self.word != Type::I16;
        (if is_carried { Type::F32 } else { part }, count * each)
    }

    /// Whether a signature's results go through a hidden pointer.
    fn is_demoted(&self, sig: Sig) -> bool {
        let (hard_float, mut used) = (self.is_hard_float(sig), [0u32; 3]);
        let stacks_floats = super::FLOATS
            && self.target.stacks_arguments
            && self.f.signature(sig).convention != crate::ir::Convention::Fast;
        for result in self.f.signature(sig).results {
            if self.is_stacked(result.ty) {
                used[2] += 1;
                continue;
            }
            let (ty, count) = self.passed_as(result.ty, hard_float);
            if stacks_floats && matches!(ty, Type::F32 | Type::F64) && !result.passing.contains(Passing::IN_REGISTER) {
                used[2] += count;
            }
            let is_integer = !hard_float || ty.is_int() || ty == Type::PTR;
            let is_whole = !is_integer && (!super::FLOATS || self.word != Type::I32 || self.target.stacks_arguments);
            let each = if is_whole { 1 } else { self.bytes(ty).div_ceil(self.bytes(self.word)) };
            used[usize::from(!is_integer)] += count * each;
        }
        used.into_iter()
            .zip(self.target.result_registers.into_iter().chain([2]))
            .any(|(used, limit)| used > limit.into())
    }

    /// A convention may have one register for a static chain, and one for a pointer to the results.
    #[cold]
    pub(super) fn refuse_shared_registers(&mut self) {
        for sig in (0..self.f.sig_count() as u32).map(Sig) {
            let Signature { params, results, .. } = self.f.signature(sig);
            let count = |passing| params.iter().filter(|it| it.passing.contains(passing)).count();
            let is_word = |it: &Param| it.ty == Type::PTR || it.ty.is_int() && self.fits(it.ty);
            let is_odd_chain = params.iter().any(|it| it.passing.contains(Passing::NEST) && !is_word(it));
            let asks_register = params.iter().chain(results).any(|it| it.passing.contains(Passing::IN_REGISTER));
            if asks_register && !self.target.stacks_arguments {
                self.fail(Cause::Unsupported("on this target, `inreg`"));
            } else if is_odd_chain
                || count(Passing::NEST) > 1
                || results.iter().any(|it| it.passing.contains(Passing::NEST))
            {
                self.fail(Cause::Unsupported("`nest` on anything but one parameter of at most a word"));
            } else if count(Passing::STRUCT_RETURN) + usize::from(!results.is_empty() && self.is_demoted(sig)) > 1 {
                self.fail(Cause::Unsupported("a second pointer to the results"));
            }
        }
    }

    pub(super) fn is_unfit_signature(&self, sig: Sig) -> bool {
        let signature = self.f.signature(sig);
        let mut types = 0;
        for param in signature.params.iter().chain(signature.results) {
            types |= 1 << param.ty.index();
        }
        types & !self.registers.without(self.halved()).bits() != 0
            || types & FLOAT_REGISTERS.bits() != 0 && !(self.target.hard_float)(self.features, &signature)
            || signature.results.len() > 1 && self.is_demoted(sig)
    }

    /// Whether a `return` is still that of the function's old signature, whatever its types.
    pub(super) fn is_unfit_return(&self, inst: &Inst) -> bool {
        let is_soft =
            |&value: &Value| self.is_for_float_registers(self.ty(value)) && !self.is_hard_float(self.signature);
        self.f.list(inst).iter().any(|value| {
            self.result_pointer != Value::NONE || is_soft(value) || self.halved().contains(self.ty(*value))
        })
    }

    /// Whether some signature needs work, though all the types that are `passed` fit registers.
    pub(super) fn has_unfit_signatures(&self, passed: TypeSet) -> bool {
        if !super::FLOATS {
            return self.f.most_results() > self.target.result_registers[0].into();
        }
        (!passed.and(FLOAT_REGISTERS).is_empty() || self.f.most_results() > 1)
            && (0..self.f.sig_count() as u32).any(|sig| self.is_unfit_signature(Sig(sig)))
    }

    fn natural_align(&self, ty: Type) -> u32 {
        self.bytes(ty).next_power_of_two().min(c_types::most_align(self.word))
    }

    fn push_param(&mut self, param: Param) {
        let pushed = self.s.params.push(param);
        self.check(pushed);
    }

    fn retype_param(&mut self, mut param: Param, hard_float: bool) {
        let ((ty, count), whole) = (self.passed_as(param.ty, hard_float), param.ty);
        if self.is_stacked(whole) {
            (param.size, param.align_log2) = if self.word == Type::I64 { (16, 4) } else { (12, 2) };
            (param.ty, param.passing) = (Type::PTR, Passing::BY_VALUE);
            return self.push_param(param);
        } else if whole.lane() == Type::F80 && !self.fits(Type::F80) {
            self.fail(Cause::Unsupported("passing an `f80`"));
        }
        // To LLVM, a vector of 64 or 128 bits is one aggregate, and the floats of any other are arguments of their own.
        let is_carried = ty == Type::F32 && whole.lane_bits() > 32;
        let is_loose =
            cfg!(feature = "vectors") && whole.is_vector() && ty.is_float() && !matches!(whole.bits(), 64 | 128);
        if count > 1 && (!is_loose || is_carried) {
            param.align_log2 = param.align_log2.max(self.natural_align(whole).ilog2() as u8);
        }

        if ty != whole {
            param.passing -= Passing::SIGN_EXT | Passing::ZERO_EXT;
        }
        param.ty = ty;
        for index in 1..=count {
            self.push_param(param);
            // On Arm, so is each register of a longer vector.
            let is_next_lane = is_loose && index * whole.lanes() % count == 0
                || cfg!(feature = "armv7")
                    && ty.is_vector()
                    && self.word == Type::I32
                    && !self.target.stacks_arguments
                    && !self.target.carriers.is_empty();
            param = Param::new(ty).with(if is_next_lane { Passing::empty() } else { Passing::JOINED });
            param.align_log2 = if is_carried { 3 } else { 0 };
        }
    }

    fn retype_signature(&mut self, sig: Sig) -> Sig {
        let (hard_float, is_demoted) = (self.is_hard_float(sig), self.is_demoted(sig));
        let Signature { params, results, convention, named, attributes, .. } = self.f.signature(sig);
        // What carries a narrow value may hold a secret in its other bits.
        let leaks = |crossing, given: &[Param]| {
            let is_extended =
                |it: &Param| it.ty.is_int() && it.passing.intersects(Passing::SIGN_EXT | Passing::ZERO_EXT);
            attributes.contains(crossing) && given.iter().any(|it| it.ty.lane_bits() % 32 != 0 && !is_extended(it))
        };
        let leaks = RARE && (leaks(Attributes::NON_SECURE_CALL, params) || leaks(Attributes::SECURE_ENTRY, results));
        let (params, results) = (params.len(), if is_demoted { 0 } else { results.len() });
        if leaks {
            self.fail(Cause::Unsupported("under CMSE, a narrow value that is not extended"));
        }
        self.s.params.clear();
        if is_demoted {
            self.push_param(Param::new(Type::PTR).with(Passing::STRUCT_RETURN));
        }
        let mut fixed = self.s.params.len();
        for index in 0..params {
            self.retype_param(self.f.signature(sig).params[index], hard_float);
            if named.is_some_and(|named| index < named.into()) {
                fixed = self.s.params.len();
            }
        }
        let params = self.s.params.len();
        for index in 0..results {
            let mut result = self.f.signature(sig).results[index];
            // The `f32` that carries a half is no number for the stack of floats.
            if self.target.stacks_arguments && result.ty.lane() == Type::F16 {
                result.passing |= Passing::IN_REGISTER;
            }
            if !self.is_stacked(result.ty) {
                self.retype_param(result, hard_float);
            }
        }
        if params > u16::MAX.into() {
            self.fail(Cause::Limit("a call's arguments may fill 65,535 registers"));
        }
        let (params, results) = self.s.params.split_at(params);
        let mut new = Signature::new(params, results);
        (new.convention, new.named, new.attributes) = (convention, named.map(|_| fixed as u16), attributes);
        let new = self.f.add_signature(&new);
        self.check(new).unwrap_or(sig)
    }

    /// Puts the registers that `value` travels in into `list`, from `next` on.
    fn pass(&mut self, value: Value, param: Param, hard_float: bool, list: Parts, next: &mut u32) {
        if self.is_stacked(param.ty) {
            let copy = self.spill(value);
            *next += 1;
            return self.set_part(list, *next - 1, copy);
        }
        if let Some(carrier) = self.carrier(param.ty, hard_float) {
            // A new value has no parts yet, so one for several registers goes through memory.
            if self.shape(carrier).1 > 1 || carrier.lanes() > param.ty.lanes() || param.ty.lane() == Type::I1 {
                let (part, count) = self.passed_as(carrier, hard_float);
                let (slot, mem) = self.temporary(self.bytes(carrier));
                self.store(value, slot, 0, mem);
                for index in 0..count {
                    let loaded = self.load(part, slot, index * self.bytes(part), mem);
                    self.set_part(list, *next + index, loaded);
                }
                *next += count;
                return;
            }
            let carried = self.cast(if carrier.bits() == param.ty.bits() { Bitcast } else { AnyExt }, carrier, value);
            return self.pass(carried, Param::new(carrier), hard_float, list, next);
        }
        let (ty, count) = self.passed_as(param.ty, hard_float);
        let outer = self.parts(value);
        #[cfg(feature = "vectors")]
        if let Some(held) = self.passed_in_halves(param.ty) {
            let chunks = if held == param.ty { outer } else { self.parts(self.part(outer, 0)) };
            for index in 0..count {
                let half = self.half(self.part(chunks, index / 2), index % 2);
                self.set_part(list, *next + index, half);
            }
            *next += count;
            return;
        }
        let (each, mut bits) = ((count / outer.count().max(1)).max(1), value);
        for index in 0..count {
            let whole = self.part(outer, index / each);
            let soft = self.softened(self.ty(whole), hard_float);
            let mut part = if soft == self.ty(whole) {
                let inner = self.parts(whole);
                self.part(inner, index % each)
            } else {
                if index % each == 0 {
                    bits = self.cast(Bitcast, soft, whole);
                }
                let moved = self.binary_int(LShr, bits, (index % each * ty.bits()).into());
                self.cast(Trunc, ty, moved)
            };
            if ty == Type::F32 && self.ty(part).is_int() {
                part = self.cast(AnyExt, Type::I32, part);
                part = self.cast(Bitcast, ty, part);
            } else if index + 1 == count && param.passing.intersects(Passing::SIGN_EXT | Passing::ZERO_EXT) {
                let extension = if param.passing.contains(Passing::SIGN_EXT) { SExt } else { ZExt };
                part = self.extend_within(extension, part, param.ty.bits() - index * ty.bits());
            }
            self.set_part(list, *next, part);
            *next += 1;
        }
    }

    /// The value of type `ty` that came in the registers of `list`, from `next` on.
    fn receive(&mut self, ty: Type, hard_float: bool, list: Parts, next: &mut u32) -> Value {
        if self.is_stacked(ty) {
            *next += 1;
            return self.load(ty, self.part(list, *next - 1), 0, Mem::aligned(8));
        }
        if let Some(carrier) = self.carrier(ty, hard_float) {
            let carried = self.receive(carrier, hard_float, list, next);
            if carrier.lanes() > ty.lanes() || ty.lane() == Type::I1 {
                let slot = self.spill(carried);
                return self.load(ty, slot, 0, Mem::aligned(8));
            }
            return self.cast(if carrier.bits() == ty.bits() { Bitcast } else { Trunc }, ty, carried);
        }
        #[cfg(feature = "vectors")]
        if let Some(held) = self.passed_in_halves(ty) {
            let ((half, count), first) = (self.passed_as(ty, hard_float), *next);
            let chunks = self.build(count.div_ceil(2), &mut |c, index| {
                let high = if 2 * index + 1 < count { c.part(list, first + 2 * index + 1) } else { c.undef(half) };
                c.join_halves([c.part(list, first + 2 * index), high])
            });
            let whole = self.assemble(held, chunks);
            let parts = self.list(&[whole]);
            *next += count;
            return if held == ty { whole } else { self.assemble(ty, parts) };
        }
        let (outer, count) = self.shape(ty);
        let soft = self.softened(outer, hard_float);
        let (inner, each) = self.shape(soft);
        let parts = self.build(count, &mut |c, _| {
            let parts = c.build(each, &mut |c, _| {
                let part = c.part(list, *next);
                *next += 1;
                if c.ty(part) == inner {
                    return part;
                }
                let bits = c.cast(Bitcast, Type::I32, part);
                c.cast(Trunc, inner, bits)
            });
            let whole = c.assemble(soft, parts);
            c.cast(Bitcast, outer, whole)
        });
        self.assemble(ty, parts)
    }

    /// Gives the function its new signature and parameters.
    pub(super) fn retype_params(&mut self) {
        let old = self.signature;
        let Some(first) = self.f.first(Block(0)) else { return };
        if !self.is_unfit_signature(old) {
            return;
        }
        self.go_to(first);
        let new = self.retype_signature(old);
        let registers = self.build(self.f.signature(new).params.len() as u32, &mut |c, index| {
            c.floating(Opcode::Param, c.f.signature(new).params[index as usize].ty, [index, 0, 1])
        });
        let mut next = u32::from(self.is_demoted(old));
        if next == 1 {
            self.result_pointer = self.part(registers, 0);
        }
        for index in 0..self.f.params.len() {
            let param = self.f.params[index];
            let value = self.receive(self.ty(param), self.is_hard_float(old), registers, &mut next);
            self.forward(param, value);
        }
        self.f.params.clear();
        for index in 0..registers.count() {
            let param = self.part(registers, index);
            let pushed = self.f.params.push(param);
            if self.check(pushed).is_some() && self.error.is_none() {
                self.f.inst_mut(param).words[2] = 0;
            }
        }
        self.f.sig = new;
    }

    /// The offset of the next result in memory, which moves `end` past it.
    fn place_result(&self, ty: Type, end: &mut u32) -> u32 {
        let is_stacked = super::FLOATS && self.target.stacks_arguments;
        let align = match ty {
            Type::I64 | Type::F64 | Type::F80 if is_stacked => self.bytes(self.word),
            _ if is_stacked || super::FLOATS && ty == Type::F128 => self.bytes(ty).next_power_of_two().min(16),
            _ => self.natural_align(ty),
        };
        let offset = end.next_multiple_of(align);
        *end = offset + self.bytes(ty).next_multiple_of(align);
        offset
    }

    pub(super) fn retype_return(&mut self) {
        let (values, old, mut next) = (self.arguments(), self.signature, 0);
        let hard_float = self.is_hard_float(old);
        let list = self.repeat(self.at, self.f.signature(self.f.sig).results.len() as u32);
        for index in 0..values.count().min(self.f.signature(old).results.len() as u32) {
            let (value, result) = (self.part(values, index), self.f.signature(old).results[index as usize]);
            if self.result_pointer != Value::NONE {
                let offset = self.place_result(result.ty, &mut next);
                let align = self.natural_align(result.ty).min(self.bytes(self.word));
                self.store(value, self.result_pointer, offset, Mem::aligned(align.into()));
            } else if !self.is_stacked(result.ty) {
                self.pass(value, result, hard_float, list, &mut next);
            }
        }
        if let (Some(transfer), Value::NONE) = (self.target.float_stack, self.result_pointer) {
            for index in (0..values.count()).rev() {
                if self.ty(self.part(values, index)) == Type::F80 {
                    let copy = self.spill(self.part(values, index));
                    transfer(self, Load, copy);
                }
            }
        }
        let end = self.emit_with_list(self.inst, list);
        self.finish(end);
    }

    pub(super) fn retype_call(&mut self) {
        let (mut call, old, arguments) = (self.inst, sig_of(&self.inst), self.arguments());
        let (new, hard_float, is_demoted) = (self.retype_signature(old), self.is_hard_float(old), self.is_demoted(old));
        let result_type =
            |c: &Self, sig, index: u32| c.f.signature(sig).results.get(index as usize).map_or(Type::VOID, |r| r.ty);
        let results = self.f.signature(old).results.len() as u32;
        let list = self.repeat(self.at, self.f.signature(new).params.len() as u32);
        let (mut next, mut area) = (0, (self.at, Mem::default()));
        let are_alike = |c: &Self, sigs: [Sig; 2]| c.f.signature(sigs[0]).results == c.f.signature(sigs[1]).results;
        let is_forwarding = RARE
            && call.small == CallKind::MustTail as u16
            && (is_demoted || are_alike(self, [old, self.signature]) && are_alike(self, [new, self.f.sig]));
        if is_forwarding && self.result_pointer != Value::NONE {
            area.0 = self.result_pointer;
        } else if is_demoted {
            let mut size = 0;
            (0..results).for_each(|index| _ = self.place_result(result_type(self, old, index), &mut size));
            area = self.temporary(size);
        }
        let Signature { params, results: given, .. } = self.f.signature(old);
        let uses_frame = is_demoted || params.iter().chain(given).any(|param| self.is_stacked(param.ty));
        if uses_frame && call.small == CallKind::Tail as u16 {
            call.small = CallKind::Plain as u16;
        }
        if is_demoted {
            self.set_part(list, 0, area.0);
            next = 1;
        }
        for index in 0..arguments.count().min(self.f.signature(old).params.len() as u32) {
            let param = self.f.signature(old).params[index as usize];
            self.pass(self.part(arguments, index), param, hard_float, list, &mut next);
        }
        (call.ty, call.words[2]) = (result_type(self, new, 0), new.0);
        let call = self.emit_with_list(call, list);
        let registers = self.build(self.f.signature(new).results.len() as u32, &mut |c, index| {
            if index == 0 { call } else { c.result(call, index, result_type(c, new, index)) }
        });
        if is_forwarding && let Some(end) = self.f.last(self.f.block_of(self.at)) {
            // The callee leaves the results where they belong, so the return that follows has no work.
            let given = self.add_list(registers);
            if self.error.is_none() {
                self.f.replace(end, Inst::new(Return, Type::VOID, [given, 0, 0]));
            }
        }
        next = 0;
        let values = self.build(results, &mut |c, index| match result_type(c, old, index) {
            ty if is_forwarding => c.undef(ty),
            ty if is_demoted => {
                let offset = c.place_result(ty, &mut next);
                c.load(ty, area.0, offset, area.1)
            }
            Type::F80 if let Some(transfer) = c.target.float_stack => {
                let (slot, mem) = c.temporary(16);
                transfer(c, Store, slot);
                c.load(Type::F80, slot, 0, mem)
            }
            ty => c.receive(ty, hard_float, registers, &mut next),
        });
        self.finish_all(values);
    }
}
