//! Intrinsics that have no opcode, as short sequences of other instructions.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::intrinsics::Site;
use crate::c_types::float_layout;
use crate::{Flags, FloatCond, IntCond, Mem, Opcode, Type, Value};
use alloc::vec::Vec;
use tablature_isa::generic::intrinsics as row;

/// The bits of the least float that has this exponent field, which is not 0.
pub(super) fn power(ty: Type, exponent: u128) -> u128 {
    exponent << float_layout(ty).0 | ((ty.lane() == Type::F80) as u128) << 63
}

impl Parser<'_> {
    /// Expands the intrinsic that is named at `at`.
    pub(super) fn expand(&mut self, at: u32, site: &Site) -> Result<Typed> {
        let (id, args) = (site.intrinsic.id(), &site.args[..]);
        let is = |facts: tablature_isa_macros::intrinsics::Facts| facts.id == id;
        let Some(ty) = site.result.simple() else { return self.misused() };
        let first = args.first().map_or(ty, |&arg| self.f[arg].ty);
        let second = args.get(1).map_or(ty, |&arg| self.f[arg].ty);
        let (is_int, is_float) = (|ty: Type| ty.lane().is_int(), |ty: Type| ty.lane().is_float());
        let value = match () {
            _ if is(row::LoadRelative) && second.is_int() => {
                let offset = self.resize(Opcode::SExt, self.types.data.pointer, args[1])?;
                let entry = self.op_address(args[0], offset)?;
                let distance = self.read(Type::I32, entry, Mem::aligned(4))?;
                let distance = self.resize(Opcode::SExt, self.types.data.pointer, distance)?;
                self.op_address(args[0], distance)?
            }
            _ if is(row::Ptrmask) => {
                let address = self.convert(Opcode::PtrToInt, self.offset_type(first), args[0])?;
                let masked = self.op(Opcode::And, address, args[1])?;
                self.convert(Opcode::IntToPtr, first, masked)?
            }
            _ if is(row::Objectsize) && ty.is_int() => {
                let is_none = self.f.as_const(args[0]) == Some(0) && self.immediate(args[2])? == 0;
                let wants_least = self.immediate(args[1])? != 0;
                self.number(ty, if is_none || wants_least { 0 } else { -1 })?
            }
            _ if is(row::EhTypeidFor) => self.selector(args[0])?,
            _ if is(row::GetDynamicAreaOffset) && ty.is_int() => self.dynamic_area_offset(ty)?,
            _ if is(row::ClearCache) => self.call_c("__clear_cache", Type::VOID, args)?,
            _ if is(row::Canonicalize) && is_float(first) => {
                self.op_number(Opcode::FMul, args[0], power(first, (1 << (float_layout(first).1 - 1)) - 1))?
            }
            _ if is(row::Maximumnum) => self.without_nan(Opcode::FMaximum, args[0], args[1])?,
            _ if is(row::Minimumnum) => self.without_nan(Opcode::FMinimum, args[0], args[1])?,
            _ if is(row::IsFpclass) && is_float(first) => self.float_class(args[0], args[1])?,
            _ if is(row::ExperimentalCttzElts) && ty.is_int() && is_int(first) => self.first_set_lane(ty, args[0])?,
            _ if is(row::Stepvector) && ty.is_vector() && is_int(ty) => self.steps(ty)?,
            _ if is(row::GetActiveLaneMask) && ty.is_vector() && first.is_int() => {
                let Some(wide) = ty.with_lane(first) else { return self.misused() };
                let (base, steps) = (self.convert(Opcode::Splat, wide, args[0])?, self.steps(wide)?);
                let (indices, end) =
                    (self.op(Opcode::UAddSat, base, steps)?, self.convert(Opcode::Splat, wide, args[1])?);
                self.test(IntCond::Ult, indices, end)?
            }
            _ if is(row::VectorReverse) => self.pick(ty, args[0], args[0], |lane| ty.lanes() - 1 - lane)?,
            _ if is(row::VectorExtract) => {
                let start = self.immediate(args[1])? as u8 as u32;
                self.pick(ty, args[0], args[0], |lane| start + lane)?
            }
            _ if is(row::VectorInsert) => {
                let (start, count) = (self.immediate(args[2])? as u8 as u32, second.lanes());
                let part = self.pick(ty, args[1], args[1], |lane| lane.wrapping_sub(start) % count)?;
                self.pick(ty, args[0], part, |lane| lane + (start..start + count).contains(&lane) as u32 * ty.lanes())?
            }
            _ if is(row::VectorPartialReduceAdd) && ty.is_vector() && second.lanes().is_multiple_of(ty.lanes()) => {
                (0..second.lanes()).step_by(ty.lanes() as usize).try_fold(args[0], |sum, start| {
                    let part = self.pick(ty, args[1], args[1], |lane| start + lane)?;
                    self.op(Opcode::Add, sum, part)
                })?
            }
            _ if is(row::MaskedLoad) || is(row::MaskedGather) => self.masked(site, false)?,
            _ if is(row::MaskedStore) || is(row::MaskedScatter) => self.masked(site, true)?,
            _ => return self.src.unsupported(at, "intrinsic"),
        };
        self.checked(ty, value)
    }

    /// How far above the stack pointer the latest dynamic allocation lies, which is where an empty one does.
    fn dynamic_area_offset(&mut self, ty: Type) -> Result<Value> {
        let word = self.types.data.pointer;
        let none = self.number(word, 0)?;
        let area = self.convert(Opcode::StackAlloc, Type::PTR, none)?;
        let top = self.emit(crate::Inst::new(Opcode::StackSave, Type::PTR, [0; 3]))?;
        let (area, top) = (self.convert(Opcode::PtrToInt, word, area)?, self.convert(Opcode::PtrToInt, word, top)?);
        let offset = self.op(Opcode::Sub, area, top)?;
        self.resize(Opcode::ZExt, ty, offset)
    }

    /// An operation on two floats, with a NaN replaced by the other.
    fn without_nan(&mut self, opcode: Opcode, lhs: Value, rhs: Value) -> Result<Value> {
        let mut mend = |value, other| {
            let nan = self.compare(Opcode::FCmp, Flags::empty(), FloatCond::Uno as u16, value, value)?.value;
            self.choose(nan, other, value)
        };
        let (lhs, rhs) = (mend(lhs, rhs)?, mend(rhs, lhs)?);
        self.op(opcode, lhs, rhs)
    }

    /// Tests for a set of classes. As unsigned numbers, the magnitudes of each class are one interval.
    fn float_class(&mut self, float: Value, classes: Value) -> Result<Value> {
        let (ty, classes) = (self.f[float].ty, self.immediate(classes)?);
        let int = Type::int(ty.lane_bits()).and_then(|lane| ty.with_lane(lane));
        let Some((int, truth)) = int.zip(ty.with_lane(Type::I1)) else { return self.misused() };
        let (low_bits, exponent_bits) = float_layout(ty);
        let (sign, infinity) = (1 << (ty.lane_bits() - 1), power(ty, (1 << exponent_bits) - 1));
        let quiet = infinity | 1 << (low_bits - 1 - (ty.lane() == Type::F80) as u32);
        // Where each interval starts, and the bits of `classes` for its positive and its negative numbers.
        let intervals =
            [(0, 6, 5), (1, 7, 4), (power(ty, 1), 8, 3), (infinity, 9, 2), (infinity + 1, 0, 0), (quiet, 1, 1)];
        let mut runs: Vec<(u128, [bool; 2])> = intervals
            .iter()
            .map(|&(start, plus, minus)| (start, [plus, minus].map(|bit| classes >> bit & 1 != 0)))
            .collect();
        runs.dedup_by_key(|run| run.1);
        let bits = self.convert(Opcode::Bitcast, int, float)?;
        let mut result = None;
        for (index, &(start, signs)) in runs.iter().enumerate() {
            let (subject, low) = match signs {
                [false, false] => continue,
                [true, true] => (self.op_number(Opcode::And, bits, sign - 1)?, start),
                [true, false] => (bits, start),
                [false, true] => (bits, start | sign),
            };
            let length = self.number(int, (runs.get(index + 1).map_or(sign, |next| next.0) - start) as i128)?;
            let distance = if low == 0 { subject } else { self.op_number(Opcode::Sub, subject, low)? };
            let inside = self.test(IntCond::Ult, distance, length)?;
            result = Some(result.map_or(Ok(inside), |so_far| self.op(Opcode::Or, so_far, inside))?);
        }
        result.map_or_else(|| self.number(truth, 0), Ok)
    }

    fn first_set_lane(&mut self, ty: Type, vector: Value) -> Result<Value> {
        let from = self.f[vector].ty;
        let zero = self.number(from, 0)?;
        let mask = if from.lane() == Type::I1 { vector } else { self.test(IntCond::Ne, vector, zero)? };
        let bits = self.convert(Opcode::Bitcast, Type::int(from.lanes()).unwrap_or_default(), mask)?;
        let count = self.convert(Opcode::Cttz, self.f[bits].ty, bits)?;
        self.resize(Opcode::ZExt, ty, count)
    }

    /// The vector 0, 1, 2 and so on.
    fn steps(&mut self, ty: Type) -> Result<Value> {
        let lanes: Result<Vec<Value>> = (0..ty.lanes()).map(|lane| self.number(ty.lane(), lane as i128)).collect();
        self.vector_of(ty, &lanes?)
    }

    /// A masked access, lane by lane and with no branch: a lane that is off goes to a spare slot instead.
    fn masked(&mut self, site: &Site, stores: bool) -> Result<Value> {
        // Before LLVM 22, the alignment was an argument after the address.
        let (data, address, mask) = match (stores, &site.args[..]) {
            (true, &[data, address, .., mask]) | (false, &[address, .., mask, data]) => (data, address, mask),
            _ => return self.misused(),
        };
        let ty = self.f[data].ty;
        if !ty.is_vector() || !self.types.data.bits(ty.lane()).is_multiple_of(8) {
            return self.misused();
        }
        let size = ty.lane().bytes(self.types.data.pointer) as u64;
        let (spare, align) = (self.spare_slot(ty.lane())?, site.align.min(self.types.data.align(ty.lane())) | size);
        let (mut lanes, mut last) = (Vec::new(), data);
        for lane in 0..ty.lanes() {
            let wanted = match self.f[address].ty {
                Type::PTR => self.add_offset(address, (lane as u64 * size) as i64, Flags::empty())?,
                _ => self.lane(address, lane)?,
            };
            let on = self.lane(mask, lane)?;
            let pointer = self.choose(on, wanted, spare)?;
            if stores {
                let stored = self.lane(data, lane)?;
                last = self.write(stored, pointer, Mem::aligned(align))?;
            } else {
                lanes.push(self.read(ty.lane(), pointer, Mem::aligned(align))?);
            }
        }
        if stores {
            return Ok(last);
        }
        let loaded = self.with_list(Opcode::BuildVector, ty, &lanes)?;
        self.choose(mask, loaded, data)
    }
}
