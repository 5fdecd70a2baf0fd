//! Vectors in memory: loads and stores of exactly their bytes, and lanes picked at run time.

use super::super::Cursor;
use super::Form;
use crate::ir::{Inst, IntCond, Opcode, Type, TypeSet, Value};
use Opcode::*;

impl Cursor<'_> {
    fn has_byte_lanes(&self, ty: Type) -> bool {
        ty.lane_bits().is_multiple_of(8)
    }

    /// A load or store of a vector that fits no register.
    pub(super) fn access_vector(&mut self) {
        let (inst, ty) = (self.inst, self.controlling);
        if inst.mem().is_atomic() || !self.has_byte_lanes(ty) {
            return self.access_as_integer();
        }
        let ((part, count), total) = (self.shape(ty), self.bytes(ty));
        let (size, stored) = (self.bytes(part), (inst.opcode == Store).then(|| self.parts(inst.arg(0))));
        let parts = self.build(count, &mut |c, index| {
            let (value, offset) = (stored.map(|parts| c.part(parts, index)), index * size);
            if offset + size <= total {
                c.access_at(part, value, offset)
            } else if offset > 0 && value.is_none() && inst.mem().is_simple() && !(total - offset).is_power_of_two() {
                // Reading some bytes twice is shorter than reading the rest in pieces.
                let last = c.access_at(part, None, total - size);
                c.cut(part, last, (offset + size - total) / c.bytes(part.lane()), part.lanes())
            } else {
                c.access_start(part, value, offset)
            }
        });
        if stored.is_some() { self.discard() } else { self.finish_parts(parts) }
    }

    /// Stores `value` if there is one, else loads.
    fn access_at(&mut self, ty: Type, value: Option<Value>, offset: u32) -> Value {
        let Some(value) = value else { return self.load(ty, self.inst.arg(0), offset, self.inst.mem()) };
        self.store(value, self.inst.arg(1), offset, self.inst.mem());
        value
    }

    /// Accesses the rest of the vector, which is the start of a chunk.
    fn access_start(&mut self, ty: Type, value: Option<Value>, start: u32) -> Value {
        let (length, mut done) = (self.bytes(self.controlling) - start, 0);
        if TypeSet::V256.contains(ty) {
            let half = self.half_type(ty);
            let halves = [0, 1].map(|index| match length.saturating_sub(16 * index) {
                0 => self.undef(half),
                left => {
                    let (value, start) = (value.map(|value| self.half(value, index)), start + 16 * index);
                    if left < 16 { self.access_start(half, value, start) } else { self.access_at(half, value, start) }
                }
            });
            return value.unwrap_or_else(|| self.join_halves(halves));
        }
        let mut chunk = value.unwrap_or_else(|| self.undef(ty));
        while done < length {
            let size = 1 << (length - done).ilog2();
            let piece = self.int_type(self.word, 8 * size);
            let view = self.vector_type(piece, (self.bytes(ty) / size).max(1));
            chunk = self.cast(Bitcast, view, chunk);
            let lane = value.map(|_| {
                let index = self.int(self.c_int(), (done / size).into());
                self.emit(Inst::binary(ExtractElement, piece, chunk, index))
            });
            let lane = self.access_at(piece, lane, start + done);
            if value.is_none() {
                chunk = self.insert(chunk, lane, done / size);
            }
            done += size;
        }
        self.cast(Bitcast, ty, chunk)
    }

    /// An `extractelement` or `insertelement` through the stack, or by selects where that is simpler.
    pub(super) fn access_lane_in_memory(&mut self) {
        let (inst, ty) = (self.inst, self.controlling);
        let (index, last) = (self.as_word(inst.arg(inst.opcode.values() - 1)), i64::from(ty.lanes()) - 1);
        if !self.has_byte_lanes(ty) || self.form(ty) == Form::Lanes && ty.lanes() <= 2 {
            let mut found = self.lane(inst.arg(0), 0);
            let lanes = self.build(ty.lanes(), &mut |c, at| {
                let (lane, is_named) = (c.lane(inst.arg(0), at), c.compare_int(IntCond::Eq, index, at.into()));
                found = if inst.opcode == InsertElement {
                    c.select(is_named, inst.arg(1), lane)
                } else {
                    c.select(is_named, lane, found)
                };
                found
            });
            let value = if inst.opcode == InsertElement { self.vector(ty, lanes) } else { found };
            return self.finish(value);
        }
        let ((slot, mem), size) = (self.temporary(self.bytes(ty)), self.bytes(ty.lane()));
        self.store(inst.arg(0), slot, 0, mem);
        let address = match self.known_lane() {
            Some(lane) => self.offset(slot, (lane * size).into()),
            None => {
                let index = self.binary_int(if ty.lanes().is_power_of_two() { And } else { UMin }, index, last);
                let offset = self.binary_int(Mul, index, size.into());
                self.binary(PtrAdd, slot, offset)
            }
        };
        let lane_mem = mem.with_align((mem.align() | size).into());
        let value = if inst.opcode == InsertElement {
            self.store(inst.arg(1), address, 0, lane_mem);
            self.load(ty, slot, 0, mem)
        } else {
            self.load(ty.lane(), address, 0, lane_mem)
        };
        self.finish(value);
    }
}
