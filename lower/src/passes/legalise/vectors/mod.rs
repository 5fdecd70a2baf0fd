//! Vectors: fits each to the target's registers, and does lane by lane what the target cannot do at once.
//!
//! A vector that is no register type takes one of three forms.
//!
//! - **Chunks**, if registers hold lanes of its kind: as many vectors as it fills, the last with garbage lanes.
//! - **A mask**, if its lanes are `i1` and there are vector registers: a vector of integers that are 0 or all ones.
//! - **Lanes** otherwise, each a scalar.
//!
//! So the only `i1` vector that a selector meets is that of a compare whose one use is the `sext` right after it, back
//! to the operands' width. A shuffle has one type throughout; `concatvectors` and `unmerge` join and part halves.
//!
//! Before any is split, [`combine`] narrows them and finds idioms. Afterwards, [`tidy`] merges what is repeated.

mod casts;
mod combine;
mod gathers;
mod halves;
pub(crate) mod idioms;
mod lanes;
mod masks;
mod memory;
mod narrow;
mod products;
mod ranges;
mod reductions;
mod shuffles;
mod strides;
mod tidy;
mod wide_lanes;

pub use idioms::{Idiom, IdiomRow};
pub use ranges::Sign;

use super::{Action, Cursor, When};
use crate::ir::classes::reduced_by;
use crate::ir::{Inst, IntCond, Opcode, Type, TypeSet, Value};
use Opcode::*;

/// How a vector is held. A register type is one chunk.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Form {
    Chunks,
    Mask,
    Lanes,
}

fn retyped(mut inst: Inst, ty: Type) -> Inst {
    inst.ty = ty;
    inst
}

impl Cursor<'_> {
    /// The register type of `bits` bits with these lanes.
    fn register_of(&self, lane: Type, bits: u32) -> Option<Type> {
        Type::vector(lane, bits.checked_div(lane.bits())?).filter(|&ty| self.fits(ty))
    }

    /// Whether half a register of these lanes is a type of its own, which casts then widen from and narrow to.
    fn has_halves(&self, ty: Type) -> bool {
        self.register_of(ty.lane(), 64).is_some()
    }

    fn layout(&self, ty: Type) -> (Form, Type, u32) {
        let (lane, lanes) = (ty.lane(), ty.lanes());
        if self.fits(ty) {
            return (if ty.is_vector() { Form::Chunks } else { Form::Lanes }, ty, 1);
        }
        if lanes > 1 && !self.registers.and(TypeSet::V128).is_empty() {
            let width = (128 / lanes.next_power_of_two()).max(8);
            if let (Type::I1, Some(wide)) = (lane, Type::int(width).and_then(|lane| Type::vector(lane, lanes))) {
                return (Form::Mask, wide, 1);
            }
            let half = self.register_of(lane, 64).filter(|_| ty.bits() <= 64);
            let wide = self.register_of(lane, 256).filter(|_| ty.bits() > 128);
            if let Some(chunk) = half.or(wide).or_else(|| self.register_of(lane, 128)) {
                return (Form::Chunks, chunk, lanes.div_ceil(chunk.lanes()));
            }
        }
        (Form::Lanes, lane, lanes)
    }

    fn form(&self, ty: Type) -> Form {
        self.layout(ty).0
    }

    pub(super) fn vector_shape(&self, ty: Type) -> (Type, u32) {
        let (_, part, count) = self.layout(ty);
        (part, count)
    }

    fn vector_type(&mut self, lane: Type, lanes: u32) -> Type {
        Type::vector(lane, lanes).unwrap_or_else(|| {
            self.refuse();
            self.controlling
        })
    }

    pub(super) fn involves_vectors(&self) -> bool {
        self.inst.ty.is_vector() || self.inst.opcode.values() > 0 && self.ty(self.inst.arg(0)).is_vector()
    }

    /// Rewrites an instruction that takes or gives a vector that no register holds.
    pub(super) fn retype_vector(&mut self, action: Action) {
        let (inst, ty) = (self.inst, self.controlling);
        let value = match inst.opcode {
            Call | InlineAsm | Phi | Copy | FakeDef | FakeUse | FakeKill => return self.split(),
            ICmp | FCmp => return self.compare_vectors(action),
            SExt if self.is_native_compare(inst.arg(0)) => return,
            _ if let Some(value) = self.lanes_by_words() => value,
            Load | Store => return self.access_vector(),
            IndexedLoad | IndexedStore | AtomicRmw => return self.expand(),
            VaArg if self.form(ty) != Form::Lanes && self.shape(ty).1 > 1 => return self.refuse(),
            Bitcast => self.bitcast_vector(),
            Select if !self.ty(inst.arg(0)).is_vector() && self.form(ty) != Form::Mask => return self.split(),
            Select if self.form(ty) != Form::Lanes && self.ty(inst.arg(0)).is_vector() => self.blend(),
            _ if reduced_by(inst.opcode).is_some() => self.reduce(),
            _ if self.form(ty) == Form::Mask => return self.rewrite_mask(),
            ExtractElement | InsertElement => return self.access_lane(),
            ShuffleVector | ConcatVectors | Unmerge => return self.rearrange(),
            _ if self.form(ty) == Form::Lanes => return self.scalarise(),
            Trunc | ZExt | SExt | AnyExt | FpExt | FpTrunc | FpToSi | FpToUi | FpToSiSat | FpToUiSat | SiToFp
            | UiToFp | PtrToInt => return self.cast_vector(),
            Splat if self.f[inst.arg(0)].opcode == Const => self.splat(ty, inst.arg(0)),
            Splat => {
                let (chunk, count) = self.shape(ty);
                let splat = self.emit(retyped(inst, chunk));
                let parts = self.repeat(splat, count);
                return self.finish_parts(parts);
            }
            _ if inst.opcode.has_list() || inst.ty != ty => return self.scalarise(),
            _ => return self.by_chunks(),
        };
        self.finish(value);
    }

    /// Does a lane-wise operation on each chunk. One that would then go lane by lane skips the garbage lanes.
    fn by_chunks(&mut self) {
        let (inst, (chunk, count)) = (self.inst, self.shape(self.inst.ty));
        let source = self.shape(self.ty(inst.arg(0))).0;
        let (facts, is_division) = (self.facts(source), matches!(inst.opcode, SDiv | UDiv | SRem | URem));
        if matches!(inst.opcode, UAddO | SAddO | USubO | SSubO | UMulO | SMulO | UAddE | SAddE | USubE | SSubE) {
            return self.follow_recipe();
        }
        let is_scalar = matches!(self.action(inst.opcode, chunk, source, facts), Action::Scalarise | Action::Helper);
        if is_scalar || is_division && !facts.contains(When::REDUCIBLE) {
            return self.scalarise();
        }
        let operands = self.operand_parts();
        let parts = self.build(count, &mut |c, index| {
            let mut new = retyped(inst, chunk);
            for (word, parts) in new.words.iter_mut().zip(operands).take(inst.opcode.values()) {
                *word = c.part(parts, index).0;
            }
            c.emit(new)
        });
        self.finish_parts(parts);
    }

    /// The `Expand` action, for what only vectors have. Says whether this is such an instruction.
    pub(super) fn expand_vector(&mut self) -> bool {
        let inst = self.inst;
        match inst.opcode {
            _ if reduced_by(inst.opcode).is_some() => {
                let value = self.reduce();
                self.finish(value);
            }
            Trunc | ZExt | SExt | AnyExt => self.cast_vector(),
            ExtractElement | InsertElement => self.access_lane_in_memory(),
            ShuffleVector | ConcatVectors | Unmerge | BuildVector | BuildVectorTrunc => self.scalarise(),
            Splat => {
                let (none, first) = (self.undef(inst.ty), self.int(self.c_int(), 0));
                let one = self.emit(Inst::new(InsertElement, inst.ty, [none.0, inst.words[0], first.0]));
                let value = self.shuffle(inst.ty, [one, none], &|_| Some(0));
                self.finish(value);
            }
            _ if let Some(value) = self.by_related_operation() => self.finish(value),
            _ => return false,
        }
        true
    }

    /// An operation by one that the target has, where that is shorter than the recipe with its selects.
    fn by_related_operation(&mut self) -> Option<Value> {
        let (Inst { opcode, ty, .. }, a, b) = (self.inst, self.inst.arg(0), self.inst.arg(1));
        let has = |opcode| self.is_legal(opcode, ty, When::empty());
        Some(match opcode {
            Abs => {
                let extreme = [SMax, UMin].into_iter().find(|&extreme| has(extreme))?;
                let negated = self.negate(a);
                self.binary(extreme, a, negated)
            }
            UMin | UMax if has(USubSat) => {
                let excess = self.binary(USubSat, a, b);
                if opcode == UMin { self.binary(Sub, a, excess) } else { self.binary(Add, excess, b) }
            }
            USubSat if !has(UMax) => {
                let (is_more, difference) = (self.compare(IntCond::Ugt, a, b), self.binary(Sub, a, b));
                let zero = self.int(ty, 0);
                self.select(is_more, difference, zero)
            }
            RotL | RotR => return self.rotation_by_shuffle(b),
            FShl | FShr if a == b => return self.rotation_by_shuffle(self.inst.arg(2)),
            // Read as unsigned, a negative factor adds the other to the high half.
            SMulH if has(UMulH) => [(a, b), (b, a)].into_iter().fold(self.binary(UMulH, a, b), |high, (a, b)| {
                let sign = match self.small_const(a) {
                    Some(known) => self.int(ty, known >> 63),
                    None => self.sign_of(a),
                };
                let excess = self.binary(And, b, sign);
                self.binary(Sub, high, excess)
            }),
            // Each half converts exactly, so only the sum rounds.
            UiToFp if ty.lane() == Type::F32 && self.ty(a).lane() == Type::I32 && self.converts_whole(ty) => {
                let halves = [self.binary_int(And, a, 0xffff), self.binary_int(LShr, a, 16)];
                let ([low, high], scale) =
                    (halves.map(|half| self.cast(SiToFp, ty, half)), self.power_of_two(ty, 16, false));
                let high = self.binary(FMul, high, scale);
                self.binary(FAdd, high, low)
            }
            _ => return None,
        })
    }

    /// Halves the vector and reduces what is left, which takes logarithmic time. Ordered reductions go lane by lane.
    fn reduce(&mut self) -> Value {
        let (inst, ty) = (self.inst, self.controlling);
        let (vector, step, half) = (inst.arg(0), reduced_by(inst.opcode).unwrap_or(Add), ty.lanes() / 2);
        let is_ordered = inst.opcode.values() == 2;
        if self.form(ty) == Form::Mask {
            return self.reduce_mask(step);
        }
        if is_ordered || half < 2 || !ty.lanes().is_power_of_two() || self.form(ty) == Form::Lanes {
            let start = if is_ordered { inst.arg(1) } else { self.lane(vector, 0) };
            return (u32::from(!is_ordered)..ty.lanes()).fold(start, |total, index| {
                let lane = self.lane(vector, index);
                self.binary(step, total, lane)
            });
        }
        let (narrow, none) = (self.vector_type(ty.lane(), half), self.undef(ty));
        let [low, high] = [0, half].map(|first| self.shuffle(narrow, [vector, none], &|lane| Some(first + lane)));
        let halved = self.binary(step, low, high);
        self.emit(Inst::unary(inst.opcode, inst.ty, halved))
    }
}
