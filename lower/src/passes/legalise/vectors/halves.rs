//! Registers of 256 bits, as their two halves.
//!
//! `unmerge` parts one, and `concatvectors` joins two. Each sees through the other, so a chain of operations that the
//! target has only for halves never leaves those.

use super::super::Cursor;
use super::retyped;
use crate::ir::{Inst, Opcode, Traits, Type, TypeSet, Value};
use Opcode::*;

/// How far back an `unmerge` is looked for, to be used again.
const LOOK_BACK: usize = 24;

impl Cursor<'_> {
    pub(super) fn half_type(&mut self, ty: Type) -> Type {
        self.vector_type(ty.lane(), ty.lanes() / 2)
    }

    /// The low half of a register, or for `index` 1 its high half.
    pub(crate) fn half(&mut self, vector: Value, index: u32) -> Value {
        let vector = self.resolve(vector);
        let (from, ty) = (self.f[vector], self.half_type(self.ty(vector)));
        if self.is_constant(vector) {
            return self.constant_part(vector, ty, index);
        } else if from.opcode == ConcatVectors
            && let &[low, high] = self.f.list(&from)
        {
            return self.resolve(if index == 0 { low } else { high });
        }
        let earlier = core::iter::successors(self.f.prev(self.at), |&at| self.f.prev(at)).take(LOOK_BACK);
        let is_its = |it: &Inst| it.opcode == Unmerge && it.ty == ty && self.successor(it.arg(0)) == vector;
        let found = earlier.filter(|&at| is_its(&self.f[at])).find_map(|at| self.f.result(at, index));
        found.unwrap_or_else(|| {
            let low = self.emit(Inst::unary(Unmerge, ty, vector));
            [low, self.result(low, 1, ty)][index as usize]
        })
    }

    /// The halves of a load in this block, loaded by themselves. Their users may then take them from memory.
    #[cfg_attr(not(feature = "x86-64"), allow(dead_code))]
    pub(crate) fn loaded_halves(&mut self, vector: Value) -> Option<[Value; 2]> {
        let load = Some(self.resolve(vector)).filter(|&it| self.is_simple_load(it) && !self.is_outside(it))?;
        let (ty, mem) = (self.half_type(self.ty(load)), self.f[load].mem());
        // They are legal, and the walk must not go back to them.
        let first_new = self.first_new;
        let halves = [0, 16].map(|offset| self.before(load, &mut |c| c.load(ty, c.source(load, 0), offset, mem)));
        self.first_new = first_new;
        Some(halves)
    }

    /// The register that has these halves.
    pub(crate) fn join_halves(&mut self, halves: [Value; 2]) -> Value {
        let [low, high] = halves.map(|half| self.f[half]);
        let ty = self.vector_type(low.ty.lane(), 2 * low.ty.lanes());
        if (low.opcode, high.opcode) == (Unmerge, Result) && high.arg(0) == halves[0] && self.ty(low.arg(0)) == ty {
            return self.resolve(low.arg(0));
        }
        let halves = self.list(&halves);
        self.emit_with_list(Inst::new(ConcatVectors, ty, [0; 3]), halves)
    }

    /// Rewrites the instruction as the `Halve` action does. One that has no halves of its own goes lane by lane.
    pub(crate) fn halve(&mut self) {
        let (inst, count) = (self.inst, self.controlling.lanes() / 2);
        let is_wide = |ty: Type| TypeSet::V256.contains(ty);
        let mut types = (0..inst.opcode.values()).map(|index| self.ty(inst.arg(index)));
        let is_pure = !inst.opcode.has_list() && !inst.opcode.traits().intersects(Traits::LOADS | Traits::ACTS);
        let is_lane_wise = is_wide(inst.ty) && inst.opcode.row().results.len() == 1 && is_pure;
        let is_lane_wise = is_lane_wise && types.all(|ty| is_wide(ty) || inst.opcode == Splat);
        let halves = match inst.opcode {
            _ if !is_wide(self.controlling) => return self.scalarise(),
            ExtractElement if let Some(lane) = self.known_lane() => {
                let half = self.half(inst.arg(0), lane / count);
                let value = self.lane(half, lane % count);
                return self.finish(value);
            }
            InsertElement if let Some(lane) = self.known_lane() => [0, 1].map(|index| {
                let half = self.half(inst.arg(0), index);
                if index == lane / count { self.insert(half, inst.arg(1), lane % count) } else { half }
            }),
            ShuffleVector => {
                let sources = [0, 1, 2, 3].map(|at| self.half(inst.arg(at as usize / 2), at % 2));
                let (sources, ty) = (self.list(&sources), self.half_type(inst.ty));
                [0, count].map(|first| self.gather_vector(ty, sources, &|c, lane| c.picked(first + lane)))
            }
            _ if !is_lane_wise => return self.scalarise(),
            Splat => {
                let ty = self.half_type(inst.ty);
                [self.emit(retyped(inst, ty)); 2]
            }
            _ => [0, 1].map(|index| {
                let mut new = retyped(inst, self.half_type(inst.ty));
                for operand in 0..inst.opcode.values() {
                    new.words[operand] = self.half(inst.arg(operand), index).0;
                }
                self.emit(new)
            }),
        };
        let value = self.join_halves(halves);
        self.finish(value);
    }

    /// The mask of the `icmp` or `fcmp` on two registers, made half by half.
    pub(super) fn compare_halves(&mut self, operands: [Value; 2]) -> Value {
        let halves = [0, 1].map(|index| {
            let [a, b] = operands.map(|operand| self.half(operand, index));
            let (flags, wide) = (self.int_type(self.ty(a), 1), self.same_size_int(self.ty(a)));
            let compare = self.emit(Inst::binary(self.inst.opcode, flags, a, b).with_small(self.inst.small));
            self.cast(SExt, wide, compare)
        });
        self.join_halves(halves)
    }
}
