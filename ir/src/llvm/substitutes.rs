//! Intrinsics that have no row, as the narrower intrinsics or the generic instructions that their target names.

use super::Parser;
use super::body::Typed;
use super::error::Result;
use super::intrinsics::Site;
use super::types::Ty;
use crate::{IntCond, Mem, Opcode, SlotLayout, Type, Value};
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use tablature_isa::INTRINSICS;
use tablature_isa::builtins::Substitute;
use tablature_isa_macros::intrinsics::Intrinsic;
use tablature_isa_macros::typing::TypeExpr;

/// The last argument of an operation that rounds as the control register says.
const USUAL_ROUNDING: i64 = 4;

impl Parser<'_> {
    /// Takes the arguments and attributes of a call that gives a `result`. The intrinsic is named at `at`.
    pub(super) fn substitute(&mut self, substitute: Substitute, at: u32, result: Ty) -> Result<Typed> {
        self.arguments(None)?;
        self.call_attributes()?;
        let args = self.body.scratch.values.clone();
        let is_plain = |ty: &Type| ty.is_vector() && ty.lanes().is_power_of_two() && ty.lane_bits() >= 8;
        let Some(ty) = result.simple().filter(is_plain) else { return self.misused() };
        let is_own = |values: &[Value]| values.iter().all(|&value| self.f[value].ty == ty);
        let value = match (substitute, &args[..]) {
            (Substitute::Halves(id), _) if let Some(half) = INTRINSICS.get(id) => {
                self.by_halves(at, half, ty, &args)?
            }
            (Substitute::Permute, &[first, indices]) if is_own(&[first]) => self.permute(ty, &[first], indices)?,
            (Substitute::Permute, &[first, indices, second]) if is_own(&[first, second]) => {
                self.permute(ty, &[first, second], indices)?
            }
            (Substitute::TruthTable, &[a, b, c, table]) if is_own(&[a, b, c]) && ty.lane().is_int() => {
                let table = self.immediate(table)?;
                self.truth_table(ty, &[a, b, c], table as u8)?
            }
            (Substitute::Shift(opcode), &[source, amount]) if is_own(&[source]) && ty.lane().is_int() => {
                self.whole_shift(opcode, source, amount)?
            }
            _ => return self.misused(),
        };
        self.checked(ty, value)
    }

    fn by_halves(&mut self, at: u32, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Result<Value> {
        let facts = intrinsic.facts();
        let (Some((own, rest)), &[TypeExpr::Fixed(half)]) =
            (args.split_at_checked(facts.params().len()), facts.results())
        else {
            return self.misused();
        };
        let (masking, rounding) = rest.split_at(rest.len() & !1);
        if rounding.iter().any(|&mode| self.f.as_const(mode) != Some(USUAL_ROUNDING)) {
            return self.src.unsupported(at, "rounding mode of the intrinsic");
        }
        let mut halves = [Value::NONE; 2];
        for (index, made) in (0..).zip(&mut halves) {
            let mut args = ArrayVec::new();
            for (&arg, param) in own.iter().zip(facts.params()) {
                args.push(match param.ty {
                    TypeExpr::Fixed(part) if Type::vector(part.lane(), 2 * part.lanes()) == Some(self.f[arg].ty) => {
                        self.pick(part, arg, arg, |lane| index * part.lanes() + lane)?
                    }
                    _ => arg,
                });
            }
            let site = Site { intrinsic, result: Ty::of(half), args, align: 1, promises: Default::default() };
            *made = self.apply(at, &site)?.value;
        }
        let whole = self.with_list(Opcode::ConcatVectors, ty, &halves)?;
        match (masking, ty.with_lane(Type::I1)) {
            ([], _) => Ok(whole),
            (&[kept, mask], Some(truths)) => {
                let mask = self.convert(Opcode::Bitcast, truths, mask)?;
                self.choose(mask, whole, kept)
            }
            _ => self.misused(),
        }
    }

    /// Looks each lane up in a copy of the tables.
    fn permute(&mut self, ty: Type, tables: &[Value], indices: Value) -> Result<Value> {
        if self.f[indices].ty.lanes() != ty.lanes() || !self.f[indices].ty.lane().is_int() {
            return self.misused();
        }
        let (word, count) = (self.types.data.pointer, tables.len() as u32);
        let (bytes, lane_bytes) = (ty.bytes(word), ty.lane().bytes(word));
        let copy = self.slot(SlotLayout { size: count * bytes, align: 16 })?;
        for (index, &table) in (0..).zip(tables) {
            let place = self.add_offset(copy, (index * bytes).into(), Default::default())?;
            self.write(table, place, Mem::aligned((16 | bytes).into()))?;
        }
        let indices = self.op_number(Opcode::And, indices, (count * ty.lanes() - 1).into())?;
        let mut lanes = Vec::new();
        for lane in 0..ty.lanes() {
            let index = self.lane(indices, lane).and_then(|index| self.resize(Opcode::ZExt, word, index))?;
            let offset = self.op_number(Opcode::Mul, index, lane_bytes.into())?;
            let place = self.op_address(copy, offset)?;
            lanes.push(self.read(ty.lane(), place, Mem::aligned((16 | lane_bytes).into()))?);
        }
        self.with_list(Opcode::BuildVector, ty, &lanes)
    }

    /// Davio's expansion: `f(a, ..)` is `f(0, ..) ^ a & (f(0, ..) ^ f(1, ..))`.
    fn truth_table(&mut self, ty: Type, inputs: &[Value], table: u8) -> Result<Value> {
        let Some((&first, rest)) = inputs.split_first() else { return self.number(ty, -i128::from(table & 1)) };
        let count = 1 << rest.len();
        let (low, changes) = (table & ((1 << count) - 1), (table ^ table >> count) & ((1 << count) - 1));
        let term = match changes {
            0 => return self.truth_table(ty, rest, low),
            _ if changes == (1 << count) - 1 => first,
            _ => self.truth_table(ty, rest, changes).and_then(|factor| self.op(Opcode::And, first, factor))?,
        };
        if low == 0 {
            Ok(term)
        } else {
            self.truth_table(ty, rest, low).and_then(|low| self.op(Opcode::Xor, term, low))
        }
    }

    fn whole_shift(&mut self, opcode: Opcode, source: Value, mut amount: Value) -> Result<Value> {
        let ty = self.f[source].ty;
        if self.f[amount].ty.is_int() {
            amount = self.resize(Opcode::ZExt, ty.lane(), amount)?;
            amount = self.convert(Opcode::Splat, ty, amount)?;
        }
        let most = self.number(ty, (ty.lane_bits() - 1).into())?;
        let bounded = self.op(Opcode::UMin, amount, most)?;
        let shifted = self.op(opcode, source, bounded)?;
        if opcode == Opcode::AShr {
            return Ok(shifted);
        }
        let (is_within, zeros) = (self.test(IntCond::Eq, amount, bounded)?, self.number(ty, 0)?);
        self.choose(is_within, shifted, zeros)
    }
}
