//! Values that fit no register, as parts that do.
//!
//! An odd integer is the low bits of C's `int` or a word, a wide one is words from the least significant, and a soft
//! float is the integer of its bits. Bits past the type's width are garbage. This file has the operations that only
//! move such bits; the others are widened to whole parts first, or expanded.

use super::Cursor;
use super::cursor::low_mask;
use crate::Cause;
use crate::ir::{Block, Inst, Opcode, Type, Value, classes};

/// A run of values in the legaliser's pool.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    start: u32,
    count: u32,
}

impl Parts {
    pub(super) const EMPTY: Parts = Parts { start: 0, count: 0 };

    /// How many there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Those from `from` on, and at most `count` of them.
    pub(super) fn slice(self, from: u32, count: u32) -> Parts {
        Parts { start: self.start + from, count: count.min(self.count.saturating_sub(from)) }
    }

    fn range(self) -> core::ops::Range<usize> {
        self.start as usize..(self.start + self.count) as usize
    }
}

pub(super) const NO_PARTS: u32 = u32::MAX - 2;
/// The value's instruction is still to be visited.
pub(super) const PENDING: u32 = u32::MAX - 1;
/// The same, once its operands have been.
pub(super) const WAITING: u32 = u32::MAX;

impl Cursor<'_> {
    /// A run of these values.
    pub fn list(&mut self, values: &[Value]) -> Parts {
        let start = self.s.pool.count();
        values.iter().for_each(|&value| self.push(value));
        self.since(start)
    }

    #[cfg_attr(not(feature = "speed"), inline(never))]
    pub(super) fn push(&mut self, value: Value) {
        let pushed = self.s.pool.push(value);
        self.check(pushed);
    }

    /// What has been pushed since the pool had this length.
    pub(super) fn since(&self, start: u32) -> Parts {
        Parts { start, count: self.s.pool.count() - start }
    }

    /// A run of `count` copies of a value, to be overwritten.
    #[cfg_attr(not(feature = "speed"), inline(never))]
    pub(super) fn repeat(&mut self, value: Value, count: u32) -> Parts {
        let start = self.s.pool.count();
        (0..count).for_each(|_| self.push(value));
        Parts { start, count }
    }

    /// The run of what `make` gives for each index.
    #[inline(never)]
    pub(super) fn build(&mut self, count: u32, make: &mut dyn FnMut(&mut Self, u32) -> Value) -> Parts {
        let parts = self.repeat(self.at, count);
        for index in 0..count {
            let value = make(self, index);
            self.set_part(parts, index, value);
        }
        parts
    }

    /// One value of a run.
    #[cfg_attr(not(feature = "speed"), inline(never))]
    pub fn part(&self, parts: Parts, index: u32) -> Value {
        self.successor(self.s.pool.get(parts.start.wrapping_add(index) as usize).copied().unwrap_or(self.at))
    }

    pub(super) fn set_part(&mut self, parts: Parts, index: u32, value: Value) {
        if let Some(part) = self.s.pool.get_mut((parts.start + index) as usize) {
            *part = value;
        }
    }

    #[cfg(feature = "rare-operations")]
    pub(super) fn slice_of(&self, parts: Parts) -> &[Value] {
        self.s.pool.get(parts.range()).unwrap_or_default()
    }

    /// Copies a run into the function, and gives the word that names it.
    pub(super) fn add_list(&mut self, parts: Parts) -> u32 {
        let list = self.f.add_values(self.s.pool.get(parts.range()).unwrap_or_default());
        self.check(list).map_or(0, |list| list.0)
    }

    /// The list of the instruction being rewritten.
    pub fn arguments(&mut self) -> Parts {
        let start = self.s.pool.count();
        let pushed = self.s.pool.extend(self.f.list(&self.inst));
        self.check(pushed);
        self.since(start)
    }

    /// The type of a type's parts, and their count.
    #[cfg_attr(feature = "speed", inline)]
    pub(super) fn shape(&self, ty: Type) -> (Type, u32) {
        if self.fits(ty) {
            return (ty, 1);
        } else if crate::records::features::SPEED && matches!((ty, self.word), (Type::I64 | Type::F64, Type::I32)) {
            return (Type::I32, 2);
        }
        match ty.bits() {
            #[cfg(feature = "vectors")]
            _ if ty.is_vector() => self.vector_shape(ty),
            _ if ty == Type::F16 => (Type::I16, 1),
            ..=32 if self.word != Type::I16 => (Type::I32, 1),
            bits => (self.word, bits.div_ceil(self.word.bits())),
        }
    }

    pub(super) fn has_parts(&self, value: Value) -> bool {
        self.s.starts.get(value.index()).is_some_and(|&start| start < NO_PARTS)
    }

    /// Whether a value is an `undef`, and not what a value that has parts has left behind.
    pub(super) fn is_undefined(&self, value: Value) -> bool {
        self.f[value].opcode == Opcode::ImplicitDef && !self.has_parts(value)
    }

    /// The parts of a constant, or of a value made before this rewrite. One that fits a register is its own part.
    pub fn parts(&mut self, value: Value) -> Parts {
        let value = self.resolve(value);
        let Inst { opcode, ty, .. } = self.f[value];
        let (part, count) = self.shape(ty);
        if self.has_parts(value) {
            return Parts { start: self.s.starts[value.index()], count };
        }
        if part == ty || !super::WIDE_TYPES {
            return self.list(&[value]);
        }
        let parts = self.build(count, &mut |c, index| match c.const_bits(value, index * part.bits(), part.bits()) {
            #[cfg(feature = "vectors")]
            _ if ty.is_vector() => c.constant_part(value, part, index),
            Some(bits) => c.int(part, bits as i64),
            None => c.undef(part),
        });
        // Code that never runs may use a value to define itself, and gets `undef`.
        if matches!(opcode, Opcode::Const | Opcode::FConst | Opcode::WideConst) {
            self.set_parts(value, parts);
        } else if opcode != Opcode::ImplicitDef && self.s.starts.get(value.index()) != Some(&WAITING) {
            self.fail(Cause::Invalid("a value's definition must dominate its uses"));
        }
        parts
    }

    pub(super) fn set_parts(&mut self, value: Value, parts: Parts) {
        if self.s.starts.len() <= value.index() {
            let sized = self.s.starts.resize(self.f.value_count(), NO_PARTS);
            self.check(sized);
        }
        if let Some(start) = self.s.starts.get_mut(value.index()) {
            *start = parts.start;
        }
    }

    /// The value of type `ty` that has these parts.
    pub fn assemble(&mut self, ty: Type, parts: Parts) -> Value {
        if self.fits(ty) {
            return self.part(parts, 0);
        }
        let value = self.f.add(Inst::new(Opcode::ImplicitDef, ty, [0; 3]));
        let value = self.check(value).unwrap_or(self.at);
        self.set_parts(value, parts);
        value
    }

    /// Ends a rewrite: the instruction's one result has these parts.
    pub fn finish_parts(&mut self, parts: Parts) {
        if self.fits(self.inst.ty) {
            return self.finish(self.part(parts, 0));
        }
        self.set_parts(self.at, parts);
        self.discard();
    }

    /// Rewrites an instruction that takes or gives what no register holds.
    pub(super) fn split(&mut self) {
        use Opcode::*;
        let inst = self.inst;
        let (part, count) = self.shape(self.controlling);
        match inst.opcode {
            Call => self.retype_call(),
            Return => self.retype_return(),
            InlineAsm if crate::records::features::RARE => self.split_assembly(),
            Phi => self.split_phi(),
            Copy => self.finish(inst.arg(0)),
            Trunc | ZExt | SExt | AnyExt => self.split_resize(),
            Bitcast => self.split_bitcast(),
            Load => self.load_in_pieces(self.bytes(part)),
            Store => self.store_in_pieces(self.bytes(part)),
            FakeKill => {
                let linked = self.parts(inst.arg(0));
                self.finish_with_operand(0, self.part(linked, 0));
            }
            And | Or | Xor | Select | Freeze | FakeDef | FakeUse => {
                let operands = self.operand_parts();
                let parts = self.build(count, &mut |c, index| {
                    let [a, b, third] = operands.map(|parts| c.part(parts, index.min(parts.count.max(1) - 1)));
                    match inst.opcode {
                        Select => c.select(a, b, third),
                        Freeze => c.unary(Freeze, a),
                        FakeDef => c.emit(Inst::new(FakeDef, part, [0; 3])),
                        FakeUse => c.emit(Inst::unary(FakeUse, Type::VOID, a)),
                        opcode => c.binary(opcode, a, b),
                    }
                });
                if inst.opcode == FakeUse { self.discard() } else { self.finish_parts(parts) }
            }
            FpToSi | FpToUi | SiToFp | UiToFp => self.convert_unfit(),
            _ if !self.controlling.is_int() || self.fits(self.controlling) => self.expand(),
            _ if self.controlling.bits() < part.bits() * count => {
                let whole = self.int_type(part, part.bits() * count);
                self.widen(whole);
            }
            _ => self.split_arithmetic(),
        }
    }

    /// The parts of each fixed operand.
    pub(super) fn operand_parts(&mut self) -> [Parts; 3] {
        let mut operands = [Parts::EMPTY; 3];
        for (index, parts) in operands.iter_mut().enumerate().take(self.inst.opcode.values()) {
            *parts = self.parts(self.inst.arg(index));
        }
        operands
    }

    /// Makes a phi for each part. Their inputs may not have parts yet, so [`Cursor::fill_phis`] gives them later.
    pub(super) fn split_phi(&mut self) {
        let (part, count) = self.shape(self.inst.ty);
        let none = self.add_list(Parts::EMPTY);
        let parts = self.build(count, &mut |c, _| c.emit(Inst::new(Opcode::Phi, part, [none, 0, 0])));
        self.set_parts(self.at, parts);
        let pushed = self.s.phis.push(self.at);
        self.check(pushed);
        self.f.unlink(self.at);
    }

    /// A phi's parts come after it in the list, so they have their inputs by the time that they are split further.
    pub(super) fn fill_phis(&mut self) {
        for index in 0..self.s.phis.len() {
            if self.error.is_some() {
                return;
            }
            let phi = self.s.phis[index];
            self.go_to(phi);
            let (inputs, parts, flags) = (self.arguments(), self.parts(phi), self.inst.flags);
            for index in 0..parts.count {
                let values = self.build(inputs.count, &mut |c, input| {
                    let parts = c.parts(c.part(inputs, input));
                    c.part(parts, index)
                });
                self.s.blocks.clear();
                let copied = self.s.blocks.extend(self.f.view(phi).cast().map_or(&[], classes::Phi::blocks));
                self.check(copied);
                self.set_inputs(self.part(parts, index), values, flags & super::flow::NAMED);
            }
            debug_assert!(self.f.block_of(phi) == Block::NONE);
            self.f.replace(phi, Inst::new(Opcode::ImplicitDef, self.inst.ty, [0; 3]));
        }
    }

    /// Makes the bits of a register above its low `bits` zeros, or copies of the sign, or leaves them for `anyext`.
    pub(super) fn extend_within(&mut self, extension: Opcode, value: Value, bits: u32) -> Value {
        let (ty, from) = (self.ty(value), self.f[value]);
        let spare = i64::from(ty.lane_bits().saturating_sub(bits));
        let is_clean = from.opcode == extension && self.ty(from.arg(0)).lane_bits() <= bits;
        if spare == 0 || extension == Opcode::AnyExt || is_clean {
            value
        } else if let (8 | 16 | 32, false) = (bits, ty.is_vector()) {
            let narrow = self.int_type(ty, bits);
            let low = self.cast(Opcode::Trunc, narrow, value);
            self.cast(extension, ty, low)
        } else if extension == Opcode::ZExt {
            self.binary_int(Opcode::And, value, low_mask(bits) as i64)
        } else {
            let high = self.binary_int(Opcode::Shl, value, spare);
            self.binary_int(Opcode::AShr, high, spare)
        }
    }

    fn split_resize(&mut self) {
        let (opcode, source) = (self.inst.opcode, self.inst.arg(0));
        let (from, (part, count)) = (self.parts(source), self.shape(self.inst.ty));
        let last = from.count.min(count).saturating_sub(1);
        let mut top = self.part(from, last);
        if opcode != Opcode::Trunc {
            top = self.extend_within(opcode, top, self.ty(source).bits().saturating_sub(last * part.bits()));
        }
        top = self.resize(if opcode == Opcode::Trunc { Opcode::AnyExt } else { opcode }, part, top);
        let fill = match opcode {
            Opcode::SExt if count > from.count => self.sign_of(top),
            _ => self.int(part, 0),
        };
        let parts = self.repeat(fill, count);
        for index in 0..=last {
            self.set_part(parts, index, if index == last { top } else { self.part(from, index) });
        }
        self.finish_parts(parts);
    }

    /// All ones if a value is negative, else zero.
    pub(super) fn sign_of(&mut self, value: Value) -> Value {
        self.binary_int(Opcode::AShr, value, i64::from(self.ty(value).lane_bits()) - 1)
    }

    fn split_bitcast(&mut self) {
        let (ty, source) = (self.inst.ty, self.inst.arg(0));
        if self.shape(ty) == self.shape(self.ty(source)) {
            let parts = self.parts(source);
            self.finish_parts(parts);
        } else {
            self.bitcast_in_memory();
        }
    }

    pub(super) fn bitcast_in_memory(&mut self) {
        let (address, mem) = self.temporary(self.bytes(self.inst.ty));
        self.store(self.inst.arg(0), address, 0, mem);
        let value = self.load(self.inst.ty, address, 0, mem);
        self.finish(value);
    }
}
