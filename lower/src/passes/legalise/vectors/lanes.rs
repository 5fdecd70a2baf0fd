//! Vectors as lanes: taking them apart, putting them together, and doing any operation one lane at a time.

use super::super::{Cursor, Parts, When};
use super::{Form, reduced_by, retyped};
use crate::ir::classes::InsertVectorElement;
use crate::ir::{Inst, Opcode, Traits, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    /// One lane of a constant vector, or of one made before this rewrite. A scalar stands for every lane.
    pub fn lane(&mut self, vector: Value, index: u32) -> Value {
        let vector = self.resolve(vector);
        let from = self.f[vector];
        if !from.ty.is_vector() {
            return vector;
        }
        if self.is_constant(vector) {
            return self.constant_part(vector, from.ty.lane(), index);
        }
        if !self.fits(from.ty) {
            let (parts, (form, part, _)) = (self.parts(vector), self.layout(from.ty));
            return match form {
                Form::Lanes => self.part(parts, index),
                Form::Chunks => self.lane(self.part(parts, index / part.lanes()), index % part.lanes()),
                Form::Mask => {
                    let wide = self.natural_mask(vector);
                    let wide = self.lane(wide, index);
                    self.cast(Trunc, Type::I1, wide)
                }
            };
        }
        let mut holder = vector;
        for _ in 0..from.ty.lanes() {
            let inst = self.f[holder];
            match inst.opcode {
                Splat => return self.resolve(inst.arg(0)),
                BuildVector if let Some(&lane) = self.f.list(&inst).get(index as usize) => return self.resolve(lane),
                _ if let Some(insert) = self.f.view(holder).cast::<InsertVectorElement>()
                    && let Some(at) = self.lane_number(insert.index()) =>
                {
                    match at == index.into() {
                        true => return self.resolve(insert.element()),
                        false => holder = self.resolve(insert.vector()),
                    }
                }
                _ => break,
            }
        }
        if self.is_constant(holder) {
            return self.constant_part(holder, from.ty.lane(), index);
        }
        let index = self.int(self.c_int(), index.into());
        self.emit(Inst::binary(ExtractElement, from.ty.lane(), holder, index))
    }

    pub(super) fn is_constant(&self, vector: Value) -> bool {
        self.f[vector].opcode == WideConst || self.is_undefined(vector)
    }

    /// Part `index` of a constant vector, as a `part`: a lane, a chunk or a mask. Spare lanes repeat the others, so
    /// that a splat stays one.
    pub(in super::super) fn constant_part(&mut self, vector: Value, part: Type, index: u32) -> Value {
        let ty = self.ty(vector);
        if self.f[vector].opcode != WideConst {
            return self.undef(part);
        }
        let (bits, width) = (self.same_size_int(ty).lane_bits(), self.same_size_int(part).lane_bits());
        if !part.is_vector() && bits <= 64 {
            return self.int(part, self.const_bits(vector, index * bits, bits).unwrap_or(0) as i64);
        }
        self.s.bytes.clear();
        for byte in 0..self.bytes(part) {
            let first = (index * part.lanes() + 8 * byte / width) % ty.lanes() * bits;
            let byte = match bits {
                1 => self.const_bits(vector, first, 1).map(u64::wrapping_neg),
                _ => self.const_bits(vector, first + 8 * byte % width, 8),
            };
            let pushed = self.s.bytes.push(byte.unwrap_or(0) as u8);
            self.check(pushed);
        }
        self.bytes_const(part)
    }

    /// The bits of one lane of a constant.
    pub(super) fn constant_lane(&self, constant: Value, index: u32) -> u64 {
        let bits = self.ty(constant).lane_bits();
        self.const_bits(constant, index * bits, bits).unwrap_or(0)
    }

    /// The constant whose lanes, of 8 to 64 bits, have the low bits of what `lane` gives.
    pub(crate) fn constant_lanes(&mut self, ty: Type, lane: &dyn Fn(&Self, u32) -> u64) -> Value {
        self.s.bytes.clear();
        for index in 0..ty.lanes() {
            let bytes = lane(self, index).to_le_bytes();
            let pushed = self.s.bytes.extend(&bytes[..ty.lane_bits() as usize / 8]);
            self.check(pushed);
        }
        self.bytes_const(ty)
    }

    /// The vector of these lanes.
    pub fn vector(&mut self, ty: Type, lanes: Parts) -> Value {
        let (form, part, count) = self.layout(ty);
        let parts = match form {
            Form::Lanes => lanes,
            Form::Chunks => {
                self.build(count, &mut |c, index| c.chunk(part, lanes.slice(index * part.lanes(), part.lanes())))
            }
            Form::Mask => {
                let wide = self.build(lanes.count(), &mut |c, index| c.cast(SExt, part.lane(), c.part(lanes, index)));
                let wide = self.vector(part, wide);
                self.list(&[wide])
            }
        };
        self.assemble(ty, parts)
    }

    /// A register that starts with these lanes.
    pub(super) fn chunk(&mut self, ty: Type, lanes: Parts) -> Value {
        let (first, bits, indices) = (self.part(lanes, 0), ty.lane_bits(), 0..lanes.count());
        let is_constant = |c: &Self, index| matches!(c.f[c.part(lanes, index)].opcode, Const | FConst);
        let has_constants = indices.clone().any(|index| is_constant(self, index));
        let is_splat = lanes.count() > 1 && indices.clone().all(|index| self.part(lanes, index) == first);
        if is_splat && !has_constants && self.is_legal(Splat, ty, When::empty()) {
            return self.emit(Inst::unary(Splat, ty, first));
        }
        if lanes.count() == ty.lanes() && !has_constants && self.is_legal(BuildVector, ty, When::empty()) {
            return self.emit_with_list(Inst::new(BuildVector, ty, [0; 3]), lanes);
        }
        let known = |c: &Self, index| c.const_bits(c.part(lanes, index % lanes.count().max(1)), 0, bits).unwrap_or(0);
        let mut vector = if has_constants { self.constant_lanes(ty, &known) } else { self.undef(ty) };
        for index in indices {
            if !is_constant(self, index) && !self.is_undefined(self.part(lanes, index)) {
                vector = self.insert(vector, self.part(lanes, index), index);
            }
        }
        vector
    }

    /// A vector with one value in every lane.
    pub fn splat(&mut self, ty: Type, lane: Value) -> Value {
        match self.f.as_const(lane) {
            Some(bits) => self.int(ty, bits),
            None => self.emit(Inst::unary(Splat, ty, lane)),
        }
    }

    /// A vector with one lane replaced.
    pub fn insert(&mut self, vector: Value, lane: Value, index: u32) -> Value {
        let index = self.int(self.c_int(), index.into());
        self.emit(Inst::new(InsertElement, self.ty(vector), [vector.0, lane.0, index.0]))
    }

    /// Rewrites the instruction as the `Scalarise` action does.
    pub fn scalarise(&mut self) {
        let (inst, sources) = (self.inst, self.arguments());
        let (lane, count, each) = (inst.ty.lane(), inst.ty.lanes(), self.ty(self.part(sources, 0)).lanes());
        let lanes = match inst.opcode {
            _ if reduced_by(inst.opcode).is_some() => return self.expand(),
            ExtractElement | InsertElement => return self.access_lane_in_memory(),
            UAddO | SAddO | USubO | SSubO | UMulO | SMulO | UAddE | SAddE | USubE | SSubE => {
                return self.follow_recipe();
            }
            IndexedLoad | IndexedStore | VaArg | AtomicRmw => return self.expand(),
            BuildVector | BuildVectorTrunc => {
                self.build(count, &mut |c, index| c.cast(Trunc, lane, c.part(sources, index)))
            }
            ConcatVectors => self.build(count, &mut |c, index| c.lane(c.part(sources, index / each), index % each)),
            Splat => self.repeat(inst.arg(0), count),
            ShuffleVector => self.build(count, &mut |c, index| {
                let each = c.ty(inst.arg(0)).lanes();
                match c.picked(index) {
                    Some(pick) => c.lane(inst.arg(usize::from(pick >= each)), pick % each),
                    None => c.undef(lane),
                }
            }),
            Unmerge => {
                let results = self.build(self.controlling.lanes() / count, &mut |c, result| {
                    let lanes = c.build(count, &mut |c, index| c.lane(inst.arg(0), result * count + index));
                    if inst.ty.is_vector() { c.vector(inst.ty, lanes) } else { c.part(lanes, 0) }
                });
                return self.finish_all(results);
            }
            opcode if opcode.has_list() || opcode.traits().intersects(Traits::LOADS | Traits::ACTS) => {
                return self.refuse();
            }
            _ => self.build(count, &mut |c, index| {
                let mut new = retyped(inst, lane);
                for operand in 0..inst.opcode.values() {
                    new.words[operand] = c.lane(inst.arg(operand), index).0;
                }
                c.emit(new)
            }),
        };
        let value = self.vector(inst.ty, lanes);
        self.finish(value);
    }

    /// The number that an index of a lane is, if it is a constant. It is unsigned, however narrow.
    pub(super) fn lane_number(&self, index: Value) -> Option<u64> {
        self.const_bits(index, 0, self.ty(index).bits().min(64))
    }

    /// The index of the `extractelement` or `insertelement`, if it is a constant; the last lane for one past that.
    pub(crate) fn known_lane(&self) -> Option<u32> {
        let index = self.lane_number(self.inst.arg(self.inst.opcode.values() - 1))?;
        Some(index.min((self.controlling.lanes() - 1).into()) as u32)
    }

    /// An `extractelement` or `insertelement` whose vector or index fits no register.
    pub(super) fn access_lane(&mut self) {
        let (inst, (form, part, count)) = (self.inst, self.layout(self.controlling));
        let Some(index) = self.known_lane() else { return self.access_lane_in_memory() };
        if inst.opcode == ExtractElement {
            let value = self.lane(inst.arg(0), index);
            return self.finish(value);
        }
        let old = self.parts(inst.arg(0));
        let parts = self.build(count, &mut |c, at| match form {
            _ if at != index / part.lanes() => c.part(old, at),
            Form::Lanes => inst.arg(1),
            _ => c.insert(c.part(old, at), inst.arg(1), index % part.lanes()),
        });
        self.finish_parts(parts);
    }
}
