//! The cursor: makes instructions before the one being rewritten, folding constants.
//!
//! No method returns an error. The first failure is kept, and from then on nothing is made and some valid value stands
//! in, so an expansion reads as its formula and is small in flash.

use super::{FLOATS, Legaliser, Legality, MORE, Parts, WIDE_TYPES};
use crate::ir::{
    Attributes, Bytes, Flags, FloatCond, Function, Inst, IntCond, Mem, Opcode, OutOfMemory, SlotLayout, Type, TypeSet,
    Value, classes,
};
use crate::{Cause, Error};
use tablature_isa_macros::intrinsics::Facts;

/// A place before the instruction being rewritten. What is made there is legalised in its turn.
pub struct Cursor<'a> {
    pub(super) f: &'a mut Function,
    pub(super) s: &'a mut Legaliser,
    pub(super) target: &'static Legality,
    pub(super) features: u32,
    pub(super) registers: TypeSet,
    pub(super) word: Type,
    pub(super) at: Value,
    /// The instruction at `at`, with replaced operands looked through.
    pub(super) inst: Inst,
    pub(super) controlling: Type,
    /// The first instruction that this rewrite made.
    pub(super) first_new: Value,
    pub(super) changed: bool,

    /// The function's own signature as it came.
    pub(super) signature: crate::ir::Sig,
    /// The hidden parameter that the function's results go through, if any.
    pub(super) result_pointer: Value,
    pub(super) old_blocks: usize,
    pub(super) error: Option<Error>,
}

/// The low `bits` bits, for 1 to 64 of them.
pub(super) fn low_mask(bits: u32) -> u64 {
    u64::MAX >> (64u32.wrapping_sub(bits) & 63)
}

impl<'a> Cursor<'a> {
    pub(super) fn new(s: &'a mut Legaliser, target: &'static Legality, features: u32, f: &'a mut Function) -> Self {
        s.starts.clear();
        s.pool.clear();
        s.phis.clear();
        s.joins.clear();
        s.labels.clear();
        s.touched.clear();
        s.forwarded.clear();
        s.edges.clear();
        Cursor {
            registers: target.register_types(features),
            word: target.pointer,
            at: Value(0),
            inst: Inst::new(Opcode::Unreachable, Type::VOID, [0; 3]),
            controlling: Type::VOID,
            first_new: Value::NONE,
            changed: false,

            signature: f.sig,
            result_pointer: Value::NONE,
            old_blocks: f.block_count(),
            error: None,
            f,
            s,
            target,
            features,
        }
    }

    pub(super) fn go_to(&mut self, value: Value) {
        self.inst = self.f[value];
        for index in 0..self.inst.opcode.values() {
            self.inst.words[index] = self.resolve(self.inst.arg(index)).0;
        }
        self.controlling = self.f.controlling_type(&self.inst);
        (self.at, self.first_new, self.changed) = (value, Value::NONE, false);
    }

    /// The instruction being rewritten.
    pub fn inst(&self) -> Inst {
        self.inst
    }

    /// The function, to read.
    pub fn function(&self) -> &Function {
        self.f
    }

    /// The features that the function is lowered for.
    pub fn features(&self) -> u32 {
        self.features
    }

    /// A value's type.
    pub fn ty(&self, value: Value) -> Type {
        self.f[value].ty
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub(super) fn fits(&self, ty: Type) -> bool {
        self.registers.contains(ty)
    }

    pub(super) fn bytes(&self, ty: Type) -> u32 {
        ty.bytes(self.word)
    }

    /// C's `int`, which is also the least type that odd integers, switches and lane numbers are widened to.
    #[inline]
    pub(super) fn c_int(&self) -> Type {
        if MORE { crate::ir::c_types::int(self.word) } else { Type::I32 }
    }

    /// The widest integer that the run-time library computes with.
    pub(super) fn helper_bits(&self) -> u32 {
        (2 * self.word.bits()).max(64)
    }

    pub(super) fn prefers_size(&self) -> bool {
        self.f.attributes().intersects(Attributes::OPT_SIZE | Attributes::MIN_SIZE)
    }

    /// Ends the pass with an error.
    #[cfg_attr(not(feature = "speed"), inline(never))]
    pub fn fail(&mut self, cause: Cause) {
        self.error.get_or_insert(cause.into());
    }

    /// Ends the pass, saying that the instruction has no lowering.
    pub fn refuse(&mut self) {
        self.fail(Cause::NoLowering(self.inst.opcode, self.controlling));
    }

    /// Keeps a failure to allocate.
    #[inline]
    pub(super) fn check<T>(&mut self, result: Result<T, OutOfMemory>) -> Option<T> {
        if result.is_err() {
            self.fail(Cause::OutOfMemory);
        }
        result.ok()
    }

    fn made(&mut self, result: Result<Value, OutOfMemory>) -> Value {
        self.check(result).unwrap_or(self.at)
    }

    /// The type of the same shape as `like` whose lanes are integers of `bits` bits.
    pub(super) fn int_type(&mut self, like: Type, bits: u32) -> Type {
        Type::int(bits).and_then(|lane| like.with_lane(lane)).unwrap_or_else(|| {
            self.fail(Cause::Limit("the operation needs a type wider than any that there is"));
            like
        })
    }

    /// The integer type of a type's shape and size.
    pub(super) fn same_size_int(&mut self, ty: Type) -> Type {
        self.int_type(ty, if ty.lane() == Type::PTR { self.word.bits() } else { ty.lane_bits() })
    }

    /// Makes an instruction, as it is.
    #[inline(never)]
    pub fn emit(&mut self, inst: Inst) -> Value {
        if self.error.is_some() {
            return self.at;
        }
        let value = self.f.insert_before(self.at, inst);
        let value = self.made(value);
        if self.first_new == Value::NONE {
            self.first_new = value;
        }
        self.changed = true;
        value
    }

    /// Makes an instruction with a list of values, whose word is filled in here.
    pub fn emit_with_list(&mut self, mut inst: Inst, list: Parts) -> Value {
        inst.words[inst.opcode.values()] = self.add_list(list);
        self.emit(inst)
    }

    /// A later result of the instruction just made.
    pub fn result(&mut self, of: Value, index: u32, ty: Type) -> Value {
        self.emit(Inst::new(Opcode::Result, ty, [of.0, index, 0]))
    }

    #[cfg_attr(not(feature = "speed"), inline(never))]
    #[cfg_attr(feature = "speed", inline)]
    pub(super) fn floating(&mut self, opcode: Opcode, ty: Type, words: [u32; 3]) -> Value {
        let value = self.f.constant(Inst::new(opcode, ty, words));
        self.made(value)
    }

    /// An unspecified value.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.floating(Opcode::ImplicitDef, ty, [0; 3])
    }

    /// The constant with these bits, sign-extended, in each lane.
    #[inline(never)]
    pub fn int(&mut self, ty: Type, bits: i64) -> Value {
        if WIDE_TYPES && (ty.is_vector() || ty.bits() > 64) {
            return self.pattern(ty, &|bit| bits >> bit.min(63) & 1 != 0);
        }
        let spare = 64u32.wrapping_sub(ty.bits()) & 63;
        let (opcode, bits) = if FLOATS && ty.is_float() {
            (Opcode::FConst, bits & low_mask(ty.bits()) as i64)
        } else {
            (Opcode::Const, bits << spare >> spare)
        };
        self.floating(opcode, ty, [bits as u32, (bits >> 32) as u32, 0])
    }

    /// The constant with those bits set in each lane that `is_set` says.
    pub fn pattern(&mut self, ty: Type, is_set: &dyn Fn(u32) -> bool) -> Value {
        let lane = self.same_size_int(ty).lane_bits().max(1);
        if !ty.is_vector() && lane <= 64 {
            return self.int(ty, (0..lane).fold(0, |bits, bit| bits | i64::from(is_set(bit)) << bit));
        }
        let cleared = self.s.bytes.reset(self.bytes(ty) as usize, 0);
        if self.check(cleared).is_some() {
            for bit in (0..lane * ty.lanes()).filter(|bit| is_set(bit % lane)) {
                self.s.bytes[bit as usize / 8] |= 1 << (bit % 8);
            }
        }
        self.bytes_const(ty)
    }

    /// The constant of the bytes in the buffer.
    pub(super) fn bytes_const(&mut self, ty: Type) -> Value {
        let bytes = self.f.add_bytes(&self.s.bytes);
        self.check(bytes).map_or(self.at, |bytes| self.floating(Opcode::WideConst, ty, [bytes.0, 0, 0]))
    }

    /// Up to 64 bits of a constant, zero-extended; `None` if it is no constant.
    pub(super) fn const_bits(&self, value: Value, from: u32, count: u32) -> Option<u64> {
        let inst = &self.f[value];
        let bits = match inst.opcode {
            Opcode::Const | Opcode::FConst => (inst.int(0) >> from.min(63)) as u64,
            Opcode::WideConst => {
                let bytes = self.f.bytes(Bytes(inst.words[0]));
                let byte = |index: u32| u64::from(bytes.get((from / 8 + index) as usize).copied().unwrap_or(0));
                (0..8).fold(0, |bits, index| bits | byte(index) << (8 * index)) >> (from % 8)
                    | byte(8) << 1 << (63 - from % 8)
            }
            _ => return None,
        };
        Some(bits & low_mask(count))
    }

    /// An integer constant that fits 64 bits, or that all lanes of a vector have, sign-extended.
    pub fn small_const(&self, value: Value) -> Option<i64> {
        let Inst { opcode, ty, .. } = self.f[value];
        if !WIDE_TYPES || opcode != Opcode::WideConst || !ty.lane().is_int() {
            return self.f.as_const(value);
        }
        let (width, total) = (ty.lane_bits().min(64), ty.bits());
        let low = self.const_bits(value, 0, width)?;
        let signed = (low << (64 - width)) as i64 >> (64 - width);
        let rest = if ty.lane_bits() > 64 { (signed >> 63) as u64 } else { low };
        let is_rest = |from: u32| {
            let count = width.min(total - from);
            self.const_bits(value, from, count) == Some(rest & low_mask(count))
        };
        (ty.lanes() == 1 || ty.lane_bits() <= 64).then_some(())?;
        (1..total.div_ceil(width)).all(|index| is_rest(index * width)).then_some(signed)
    }

    /// An operation on one value, with a result of its type.
    pub fn unary(&mut self, opcode: Opcode, source: Value) -> Value {
        self.emit(Inst::unary(opcode, self.ty(source), source))
    }

    /// An operation on two values, with a result of the first one's type.
    #[inline(never)]
    pub fn binary(&mut self, opcode: Opcode, mut lhs: Value, mut rhs: Value) -> Value {
        use Opcode::*;
        let ty = self.ty(lhs);
        if self.f[lhs].opcode == Const && opcode.traits().contains(crate::ir::Traits::COMMUTES) {
            (lhs, rhs) = (rhs, lhs);
        }
        let folded = match (opcode, self.f.as_const(lhs), self.small_const(rhs)) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) | (Mul, _, Some(1)) | (And, _, Some(-1)) => {
                return lhs;
            }
            (Mul | And | UMulH, _, Some(0)) | (UMulH, _, Some(1)) | (Shl | LShr | AShr, Some(0), _) => 0,
            (Or, _, Some(-1)) => -1,
            (Add, Some(a), Some(b)) => a.wrapping_add(b),
            (Sub, Some(a), Some(b)) => a.wrapping_sub(b),
            (Mul, Some(a), Some(b)) => a.wrapping_mul(b),
            (And, Some(a), Some(b)) => a & b,
            (Or, Some(a), Some(b)) => a | b,
            (Xor, Some(a), Some(b)) => a ^ b,
            (Shl, Some(a), Some(b)) => a << (b & 63),
            (LShr, Some(a), Some(b)) => ((a as u64 & low_mask(ty.bits())) >> (b & 63)) as i64,
            (AShr, Some(a), Some(b)) => a >> (b & 63),
            _ => return self.emit(Inst::binary(opcode, ty, lhs, rhs)),
        };
        self.int(ty, folded)
    }

    /// [`Cursor::binary`] with a constant on the right.
    #[inline(never)]
    pub fn binary_int(&mut self, opcode: Opcode, lhs: Value, rhs: i64) -> Value {
        let rhs = self.int(self.ty(lhs), rhs);
        self.binary(opcode, lhs, rhs)
    }

    /// Adds promises to a value if this rewrite made it by `opcode`.
    pub(super) fn promise(&mut self, value: Value, opcode: Opcode, flags: Flags) -> Value {
        if value >= self.first_new && self.f[value].opcode == opcode {
            self.f.inst_mut(value).flags |= flags;
        }
        value
    }

    /// A conversion to `ty`, or the value itself if it has that type.
    #[inline(never)]
    pub fn cast(&mut self, opcode: Opcode, ty: Type, source: Value) -> Value {
        use Opcode::*;
        let from = self.f[source];
        if from.ty == ty {
            return source;
        }
        match (opcode, from.opcode) {
            (Trunc | SExt, Const) => self.int(ty, from.int(0)),
            (ZExt | AnyExt, Const) if ty.bits() <= 64 || from.int(0) >= 0 => {
                self.int(ty, from.int(0) & low_mask(from.ty.bits()) as i64)
            }
            (Bitcast, Const | FConst) if (FLOATS || MORE) && !ty.is_vector() => self.int(ty, from.int(0)),
            (Trunc | AnyExt | Bitcast, _) if self.is_undefined(source) => self.undef(ty),
            (Bitcast, Bitcast) | (Trunc, ZExt | SExt | AnyExt) if self.ty(from.arg(0)) == ty => {
                self.resolve(from.arg(0))
            }
            (Bitcast, WideConst) if WIDE_TYPES && (ty.is_vector() || ty.bits() > 64) => {
                self.floating(WideConst, ty, from.words)
            }
            (Bitcast, WideConst) if WIDE_TYPES => {
                self.int(ty, self.const_bits(source, 0, ty.bits()).unwrap_or(0) as i64)
            }
            (AnyExt, _) if from.ty == Type::I1 => self.emit(Inst::unary(ZExt, ty, source)),
            _ => self.emit(Inst::unary(opcode, ty, source)),
        }
    }

    /// An integer as `ty`: truncated, or widened by `extension`.
    pub fn resize(&mut self, extension: Opcode, ty: Type, source: Value) -> Value {
        let narrows = ty.lane_bits() < self.ty(source).lane_bits();
        self.cast(if narrows { Opcode::Trunc } else { extension }, ty, source)
    }

    /// The same bits as another type, which may be a pointer on either side.
    pub(super) fn reinterpret(&mut self, ty: Type, source: Value) -> Value {
        let opcode = match (ty.lane(), self.ty(source).lane()) {
            (Type::PTR, _) => Opcode::IntToPtr,
            (_, Type::PTR) => Opcode::PtrToInt,
            _ => Opcode::Bitcast,
        };
        self.cast(opcode, ty, source)
    }

    fn comparison(&mut self, opcode: Opcode, condition: u16, lhs: Value, rhs: Value) -> Value {
        let ty = if WIDE_TYPES { self.int_type(self.ty(lhs), 1) } else { Type::I1 };
        self.emit(Inst::binary(opcode, ty, lhs, rhs).with_small(condition))
    }

    /// A comparison of integers or pointers.
    #[inline(never)]
    pub fn compare(&mut self, condition: IntCond, lhs: Value, rhs: Value) -> Value {
        match (self.f.as_const(lhs), self.f.as_const(rhs)) {
            (Some(a), Some(b)) if condition.is_equality() => {
                self.int(Type::I1, i64::from((a == b) == (condition == IntCond::Eq)))
            }
            (Some(_), None) => self.comparison(Opcode::ICmp, condition.swapped() as u16, rhs, lhs),
            _ => self.comparison(Opcode::ICmp, condition as u16, lhs, rhs),
        }
    }

    /// [`Cursor::compare`] with a constant on the right.
    #[inline(never)]
    pub fn compare_int(&mut self, condition: IntCond, lhs: Value, rhs: i64) -> Value {
        let rhs = self.int(self.ty(lhs), rhs);
        self.compare(condition, lhs, rhs)
    }

    /// A comparison of floats.
    pub(super) fn compare_floats(&mut self, condition: FloatCond, lhs: Value, rhs: Value) -> Value {
        self.comparison(Opcode::FCmp, condition as u16, lhs, rhs)
    }

    /// One of two values.
    #[inline(never)]
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match self.f.as_const(condition) {
            Some(0) => if_false,
            None if if_true != if_false => {
                self.emit(Inst::new(Opcode::Select, self.ty(if_true), [condition.0, if_true.0, if_false.0]))
            }
            _ => if_true,
        }
    }

    /// An address plus a constant.
    #[inline(never)]
    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        let from = self.f[pointer];
        let (base, bytes) = match from.opcode {
            _ if bytes == 0 => return pointer,
            Opcode::StackAddr if let Ok(offset) = i32::try_from(i64::from(from.words[1] as i32) + bytes) => {
                return self.floating(Opcode::StackAddr, Type::PTR, [from.words[0], offset as u32, 0]);
            }
            _ if let Some(sum) = self.f.view(pointer).cast::<classes::PtrAdd>()
                && let Some(offset) = self.f.as_const(sum.offset()) =>
            {
                (sum.base(), offset.wrapping_add(bytes))
            }
            _ => (pointer, bytes),
        };
        let bytes = self.int(self.word, bytes);
        self.emit(Inst::binary(Opcode::PtrAdd, Type::PTR, base, bytes))
    }

    /// A load from `offset` bytes past an address of which `mem` holds.
    #[inline(never)]
    pub fn load(&mut self, ty: Type, pointer: Value, offset: u32, mem: Mem) -> Value {
        let pointer = self.offset(pointer, offset.into());
        let mem = mem.with_align((mem.align() | offset).into());
        self.emit(Inst::new(Opcode::Load, ty, [pointer.0, Bytes::NONE.0, 0]).with_small(mem.to_field()))
    }

    /// A store at `offset` bytes past an address of which `mem` holds.
    #[inline(never)]
    pub fn store(&mut self, value: Value, pointer: Value, offset: u32, mem: Mem) {
        let pointer = self.offset(pointer, offset.into());
        let mem = mem.with_align((mem.align() | offset).into());
        self.emit(Inst::binary(Opcode::Store, Type::VOID, value, pointer).with_small(mem.to_field()));
    }

    /// The address of a new stack slot, and its alignment, which suits any access to it.
    pub fn temporary(&mut self, size: u32) -> (Value, Mem) {
        let align = size.next_power_of_two().min(self.target.stack_align.into());
        (self.slot(SlotLayout { size, align }), Mem::aligned(align.into()))
    }

    pub(super) fn slot(&mut self, layout: SlotLayout) -> Value {
        let slot = self.f.add_slot(layout);
        self.check(slot).map_or(self.at, |slot| self.floating(Opcode::StackAddr, Type::PTR, [slot.0, 0, 0]))
    }

    /// A call of an intrinsic, whose first result has the type `ty`.
    pub fn intrinsic(&mut self, facts: &Facts, ty: Type, arguments: &[Value]) -> Value {
        let arguments = self.list(arguments);
        self.emit_with_list(Inst::new(Opcode::for_intrinsic(facts), ty, [0, facts.id.0, 0]), arguments)
    }
}
