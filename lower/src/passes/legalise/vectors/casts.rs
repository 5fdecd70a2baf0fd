//! Conversions of vectors. A lane's width changes by doubling or halving: by the target's own instruction where its
//! rows have one from or to half a register, else by a shuffle.

use super::super::{Action, Cursor, Parts, When};
use super::Form;
use crate::ir::{Inst, Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    pub(super) fn cast_vector(&mut self) {
        let (inst, source) = (self.inst, self.inst.arg(0));
        let (ty, from) = (inst.ty, self.ty(source));
        let (bits, from_bits) = (ty.lane_bits(), from.lane_bits());
        let value = match inst.opcode {
            SExt | ZExt | AnyExt if self.form(from) == Form::Mask => {
                let wide = self.mask_as(source, bits);
                self.binary_int(And, wide, if inst.opcode == ZExt { 1 } else { -1 })
            }
            SiToFp | UiToFp if from_bits < bits && self.converts_whole(ty) => {
                let wide = self.int_type(ty, bits);
                let wide = self.cast(if inst.opcode == SiToFp { SExt } else { ZExt }, wide, source);
                self.cast(SiToFp, ty, wide)
            }
            _ if self.form(from) != Form::Chunks => return self.scalarise(),
            _ if bits == from_bits => return self.by_chunks(),
            _ if let Some(value) = self.cast_by_halves(256) => value,
            FpToSi | FpToUi if bits < from_bits => {
                let wide = self.int_type(ty, from_bits);
                let wide = self.cast(FpToSi, wide, source);
                self.cast(Trunc, ty, wide)
            }
            Trunc | ZExt | SExt | AnyExt if bits.max(from_bits) > 2 * bits.min(from_bits) => {
                let between = self.int_type(ty, if bits > from_bits { bits / 2 } else { 2 * bits });
                let between = self.cast(inst.opcode, between, source);
                self.cast(inst.opcode, ty, between)
            }
            _ if let Some(value) = self.cast_by_halves(128) => value,
            Trunc | ZExt | SExt | AnyExt if ty.lanes() <= Type::MAX_LANES / 2 => self.resize_by_shuffle(),
            _ => return self.scalarise(),
        };
        self.finish(value);
    }

    /// Whether the target makes a register of these floats from integers of their width.
    pub(super) fn converts_whole(&mut self, floats: Type) -> bool {
        let chunk = self.shape(floats).0;
        let ints = self.same_size_int(chunk);
        self.action(SiToFp, chunk, ints, When::empty()) == Action::Legal
    }

    /// Converts by an instruction between a register of `width` bits and one of half that.
    fn cast_by_halves(&mut self, width: u32) -> Option<Value> {
        let (inst, from) = (self.inst, self.ty(self.inst.arg(0)));
        (width == 128 || inst.ty.bits().max(from.bits()) > 128).then_some(())?;
        let lanes = width / inst.ty.lane_bits().max(from.lane_bits()).max(1);
        let [to, half] = [inst.ty, from].map(|ty| self.register_of(ty.lane(), lanes * ty.lane_bits()));
        let (to, half) = (to?, half?);
        // Two registers are narrowed into one by a single shuffle.
        let is_better = inst.opcode != Trunc || inst.ty.bits() <= 64;
        (is_better && self.action(inst.opcode, to, half, When::empty()) == Action::Legal).then_some(())?;
        let source = self.list(&[inst.arg(0)]);
        let pieces = self.build(from.lanes().div_ceil(lanes), &mut |c, index| {
            let half = c
                .gather_vector(half, source, &|_, lane| Some(index * lanes + lane).filter(|&lane| lane < from.lanes()));
            c.emit(Inst::unary(inst.opcode, to, half))
        });
        Some(self.gather_vector(inst.ty, pieces, &|_, lane| Some(lane)))
    }

    fn resize_by_shuffle(&mut self) -> Value {
        let (inst, source) = (self.inst, self.inst.arg(0));
        let (from, lanes) = (self.ty(source), inst.ty.lanes());
        if inst.opcode == Trunc {
            let halves = self.vector_type(inst.ty.lane(), 2 * lanes);
            let sources = [self.cast(Bitcast, halves, source), self.undef(halves)];
            return self.shuffle(inst.ty, sources, &|lane| Some(2 * lane));
        }
        // A lane beside its own copy needs only a shift to be extended with its sign.
        let shifts = inst.opcode == SExt && self.is_legal(AShr, self.shape(inst.ty).0, When::CONSTANT);
        let high = match inst.opcode {
            SExt if shifts => source,
            SExt => self.sign_of(source),
            _ => self.int(from, 0),
        };
        let halves = self.vector_type(from.lane(), 2 * lanes);
        let pairs = self.shuffle(halves, [source, high], &|lane| Some(lane / 2 + lane % 2 * lanes));
        let wide = self.cast(Bitcast, inst.ty, pairs);
        self.binary_int(AShr, wide, if shifts { from.lane_bits().into() } else { 0 })
    }

    /// Wider lanes, each filled with copies of a narrow one. A view of them in those must be a type.
    pub(super) fn spread(&mut self, ty: Type, mut source: Value) -> Value {
        for doubled in [16, 32, 64] {
            let from = self.ty(source);
            if 2 * from.lane_bits() == doubled && doubled <= ty.lane_bits() {
                let (long, wide) = (self.vector_type(from.lane(), 2 * from.lanes()), self.int_type(from, doubled));
                let none = self.undef(from);
                let pairs = self.shuffle(long, [source, none], &|lane| Some(lane / 2));
                source = self.cast(Bitcast, wide, pairs);
            }
        }
        source
    }

    pub(super) fn bitcast_vector(&mut self) -> Value {
        let (ty, source) = (self.inst.ty, self.inst.arg(0));
        let from = self.ty(source);
        let [is_held, was_held] = [ty, from].map(|ty| ty.is_vector() && self.form(ty) == Form::Chunks);
        let (chunk, count) = self.shape(ty);
        if from == ty {
            return source;
        } else if from.is_vector() && self.form(from) == Form::Mask {
            let bits = self.mask_bits(source);
            return self.cast(Bitcast, ty, bits);
        } else if is_held && was_held && chunk.bits() == self.shape(from).0.bits() {
            let chunks = self.parts(source);
            let chunks = self.build(count, &mut |c, index| c.cast(Bitcast, chunk, c.part(chunks, index)));
            return self.assemble(ty, chunks);
        }
        // Registers are entered and left in the largest pieces that divide the whole.
        let total = self.same_size_int(ty).bits();
        let piece = self.int_type(self.word, 1 << (total | self.word.bits()).trailing_zeros());
        let pieces = if was_held {
            let (chunks, each) = (self.parts(source), (self.shape(from).0.bits() / piece.bits()).max(1));
            let view = self.vector_type(piece, each);
            self.build(total / piece.bits(), &mut |c, index| {
                let (chunk, lane) =
                    (c.cast(Bitcast, view, c.part(chunks, index / each)), c.int(c.c_int(), (index % each).into()));
                c.emit(Inst::binary(ExtractElement, piece, chunk, lane))
            })
        } else {
            let int = self.same_size_int(from).lane();
            self.build(from.lanes(), &mut |c, index| {
                let lane = c.lane(source, index);
                c.reinterpret(int, lane)
            })
        };
        if is_held {
            let (pieces, each) = (self.regroup(pieces, piece, total), (chunk.bits() / piece.bits()).max(1));
            let view = self.vector_type(piece, each);
            let chunks = self.build(count, &mut |c, index| {
                let view = c.chunk(view, pieces.slice(index * each, each));
                c.cast(Bitcast, chunk, view)
            });
            return self.assemble(ty, chunks);
        }
        let int = self.same_size_int(ty).lane();
        let lanes = self.regroup(pieces, int, total);
        let lanes = self.build(ty.lanes(), &mut |c, index| c.reinterpret(ty.lane(), c.part(lanes, index)));
        if ty.is_vector() { self.vector(ty, lanes) } else { self.part(lanes, 0) }
    }

    /// The `total` bits of some integers, as integers of another width.
    fn regroup(&mut self, pieces: Parts, ty: Type, total: u32) -> Parts {
        let (bits, from_bits) = (ty.bits().max(1), (total / pieces.count().max(1)).max(1));
        self.build(total / bits, &mut |c, index| {
            let (start, mut value) = (index * bits, c.int(ty, 0));
            for at in start / from_bits..(start + bits).div_ceil(from_bits) {
                let piece = c.binary_int(LShr, c.part(pieces, at), start.saturating_sub(at * from_bits).into());
                let piece = c.resize(ZExt, ty, piece);
                let piece = c.binary_int(Shl, piece, (at * from_bits).saturating_sub(start).into());
                value = c.binary(Or, value, piece);
            }
            value
        })
    }
}
