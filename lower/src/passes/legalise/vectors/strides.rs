//! Arrays of records, such as pixels or stereo samples. A vectoriser loads several records as one vector and takes each
//! *field* with a strided shuffle, and interleaves the fields again to store them.

use super::super::Cursor;
use super::super::When;
use super::idioms::Idiom;
use super::idioms::Offer;
use crate::ir::{Inst, Mem, Opcode, Type, Value};
use crate::isa::generic::intrinsics::Swizzle;
use Opcode::*;
use arrayvec::ArrayVec;

/// The most fields that a record may have.
const MOST_FIELDS: usize = 4;

/// How many instructions after a load its shuffles may be.
const LOOK_AHEAD: usize = 64;

impl Cursor<'_> {
    /// The stride of a shuffle that takes one field, and that field's number.
    pub(super) fn strided(&self, shuffle: Value) -> Option<(u32, u32)> {
        let inst = Some(&self.f[shuffle]).filter(|inst| inst.opcode == ShuffleVector)?;
        let field = self.pick_of(inst, 0)?;
        let stride = self.pick_of(inst, 1)?.checked_sub(field).filter(|&stride| stride > field.max(1))?;
        let is_strided = |lane| self.pick_of(inst, lane).is_none_or(|pick| pick == field + lane * stride);
        (0..inst.ty.lanes()).all(is_strided).then_some((stride, field))
    }

    /// Where in its sources each field starts, if a shuffle interleaves this many.
    fn field_starts(&self, shuffle: Value, fields: u32) -> Option<ArrayVec<u32, MOST_FIELDS>> {
        let inst = Some(&self.f[shuffle]).filter(|inst| inst.opcode == ShuffleVector)?;
        let (lanes, end) = (inst.ty.lanes(), 2 * self.ty(inst.arg(0)).lanes());
        (lanes > fields && lanes.is_multiple_of(fields)).then_some(())?;
        let start = |field| self.pick_of(inst, field).filter(|start| start + lanes / fields <= end);
        let starts: ArrayVec<u32, MOST_FIELDS> = (0..fields).map(start).collect::<Option<_>>()?;
        let is_next =
            |lane| self.pick_of(inst, lane).is_none_or(|it| it == starts[(lane % fields) as usize] + lane / fields);
        (0..lanes).all(is_next).then_some(starts)
    }

    /// The first lanes of two vectors end to end.
    pub(super) fn first_lanes(&mut self, ty: Type, sources: [Value; 2]) -> Value {
        let end = 2 * self.ty(sources[0]).lanes();
        self.shuffle(ty, sources, &|lane| (lane < end).then_some(lane))
    }

    /// Where only one field of an operation on whole loads is used, does the operation on that field alone.
    pub(super) fn take_field_first(&mut self, shuffle: Value) -> Option<()> {
        let (inst, whole) = (self.f[shuffle], self.source(shuffle, 0));
        let operands = self.operands_of(whole, &[Add, Sub, Mul, And, Or, Xor, FAdd, FSub, FMul])?;
        let (stride, _) = self.strided(shuffle).filter(|_| self.is_used_once(whole))?;
        let is_loaded = operands.iter().all(|&operand| self.is_simple_load(operand));
        (is_loaded && stride * inst.ty.lanes() == self.ty(whole).lanes()).then_some(())?;
        self.go_to(shuffle);
        let none = self.undef(self.ty(whole));
        let mut field = |of: Value| self.emit(Inst::new(ShuffleVector, inst.ty, [of.0, none.0, inst.words[2]]));
        let first = field(operands[0]);
        let second = if operands[0] == operands[1] { first } else { field(operands[1]) };
        let value = self.binary(self.f[whole].opcode, first, second);
        self.finish(value);
        self.drop_unused(whole);
        Some(())
    }

    /// Rewrites a load or store of records, or a swizzle.
    pub(super) fn combine_access(&mut self) {
        let (inst, ty) = (self.inst, self.controlling);
        let is_plain = || inst.mem().is_simple() && inst.mem().align() >= self.bytes(ty.lane());
        if inst.opcode == Intrinsic && inst.words[1] == Swizzle.id.0 {
            self.swizzle();
        } else if inst.opcode != Intrinsic && ty.is_vector() && is_plain() {
            if inst.opcode == Load {
                self.load_fields()
            } else {
                self.store_fields()
            };
        }
    }

    /// Calls an intrinsic whose address comes last; or first, with an alignment last.
    fn access_fields(&mut self, offer: Offer, ty: Type, address: Value, vectors: &[Value]) -> Value {
        let mut arguments: ArrayVec<Value, { MOST_FIELDS + 2 }> = vectors.iter().copied().chain([address]).collect();
        if offer.intrinsic.params().len() > arguments.len() {
            arguments.rotate_right(1);
            arguments.push(self.int(Type::I32, 1));
        }
        self.intrinsic(offer.intrinsic, ty, &arguments)
    }

    /// Whether each lane of the current access may be accessed alone.
    fn has_aligned_lanes(&self, lane: Type) -> bool {
        self.inst.mem().align() >= self.bytes(lane) || self.is_legal(Load, Type::I32, When::MISALIGNED)
    }

    fn load_fields(&mut self) -> Option<()> {
        let (load, ty, uses) = (self.at, self.inst.ty, self.inst.uses() as usize);
        self.target.idioms.iter().find(|row| matches!(row.idiom, Idiom::LoadFields(_)))?;
        let later = core::iter::successors(self.f.next(load), |&at| self.f.next(at)).take(LOOK_AHEAD);
        let users = later.filter(|&at| self.f[at].opcode == ShuffleVector && self.f[at].arg(0) == load);
        let users: ArrayVec<Value, { 2 * MOST_FIELDS }> = users.take(uses.min(2 * MOST_FIELDS)).collect();
        let (fields, field) = (self.strided(*users.first()?)?.0, self.ty(users[0]));
        let is_field = |&user: &Value| self.ty(user) == field && self.strided(user).is_some_and(|it| it.0 == fields);
        (users.len() == uses && fields * field.lanes() == ty.lanes() && users.iter().all(is_field)).then_some(())?;
        let offer = self.offer(Idiom::LoadFields(fields), field, ty.lane())?;
        (field.lanes().is_multiple_of(offer.step) && self.has_aligned_lanes(ty.lane())).then_some(())?;
        let mut first = load;
        let results = self.build(ty.lanes() / offer.step, &mut |c, index| {
            if index % fields != 0 {
                return c.result(first, index % fields, offer.to);
            }
            let address = c.offset(c.inst.arg(0), (index * c.bytes(offer.to)).into());
            first = c.access_fields(offer, offer.to, address, &[]);
            first
        });
        for user in users {
            let number = self.strided(user)?.1;
            let own = self.build(results.count() / fields, &mut |c, call| c.part(results, call * fields + number));
            let whole = self.concatenate(field, own, offer.step);
            self.error.is_none().then(|| self.forward(user, whole))?;
        }
        self.drop_unused(load);
        Some(())
    }

    fn store_fields(&mut self) -> Option<()> {
        let (shuffle, ty) = (self.inst.arg(0), self.controlling);
        let starts = (2..=MOST_FIELDS as u32).find_map(|fields| self.field_starts(shuffle, fields))?;
        let (fields, lanes) = (starts.len() as u32, ty.lanes() / starts.len() as u32);
        let offer = self.offer(Idiom::StoreFields(fields), Type::vector(ty.lane(), lanes)?, ty.lane())?;
        (self.is_used_once(shuffle) && lanes.is_multiple_of(offer.step) && self.has_aligned_lanes(ty.lane()))
            .then_some(())?;
        for call in 0..lanes / offer.step {
            let vectors: ArrayVec<Value, MOST_FIELDS> = starts
                .iter()
                .map(|start| self.run_of_sources(offer.from, shuffle, start + call * offer.step))
                .collect();
            let address = self.offset(self.inst.arg(1), (call * fields * self.bytes(offer.from)).into());
            self.access_fields(offer, Type::VOID, address, &vectors);
        }
        self.discard();
        self.drop_unused(shuffle);
        Some(())
    }

    /// Consecutive lanes of a shuffle's sources. Those are often only joined for it, so the lanes come from before that.
    fn run_of_sources(&mut self, ty: Type, shuffle: Value, mut start: u32) -> Value {
        let mut sources = [0, 1].map(|index| self.source(shuffle, index));
        let each = self.ty(sources[0]).lanes();
        let (inner, first) = (sources[usize::from(start >= each)], start % each);
        if let Some(earlier) = self.operands_of(inner, &[ShuffleVector])
            && let Some(origin) = self.pick_of(&self.f[inner], first)
            && (0..ty.lanes()).all(|lane| self.pick_of(&self.f[inner], first + lane) == Some(origin + lane))
        {
            (sources, start) = (earlier, origin);
        }
        let each = self.ty(sources[0]).lanes();
        if start >= each {
            (sources, start) = ([sources[1]; 2], start - each);
        }
        self.shuffle(ty, sources, &|lane| Some(start + lane))
    }

    /// An extension of a field, by shifts of each record as one integer.
    pub(super) fn extended_field(&mut self) -> Option<Value> {
        let (Inst { opcode, ty, .. }, shuffle) = (self.inst, self.inst.arg(0));
        let (stride, field) = self.strided(shuffle).filter(|_| matches!(opcode, ZExt | SExt))?;
        let (lane, bits) = (self.ty(shuffle).lane(), self.ty(shuffle).lane_bits());
        let (records, long) = (self.with_lane_bits(ty, stride * bits)?, Type::vector(lane, stride * ty.lanes())?);
        let shift = if opcode == SExt { AShr } else { LShr };
        (bits >= 8 && stride * bits <= ty.lane_bits() && self.is_used_once(shuffle)).then_some(())?;
        self.has(shift, records).then_some(())?;
        let whole = self.first_lanes(long, [0, 1].map(|index| self.source(shuffle, index)));
        let whole = self.cast(Bitcast, records, whole);
        let value = if opcode == ZExt && field == 0 {
            self.binary_int(And, whole, (1 << bits) - 1)
        } else {
            let high = self.binary_int(Shl, whole, ((stride - 1 - field) * bits).into());
            self.binary_int(shift, high, ((stride - 1) * bits).into())
        };
        Some(self.cast(opcode, ty, value))
    }

    /// Takes or interleaves four fields in two stages of two, which machines have instructions for.
    pub(super) fn shuffle_in_stages(&mut self) -> Option<Value> {
        let (ty, sources) = (self.inst.ty, [self.inst.arg(0), self.inst.arg(1)]);
        let (lanes, chunk) = (ty.lanes(), self.shape(ty).0.bits().max(128));
        if let Some((stride @ (4 | 8), field)) = self.strided(self.at) {
            // One instruction picks any wide lanes from two registers.
            (stride * ty.bits() > if ty.lane_bits() < 32 { chunk } else { 2 * chunk }).then_some(())?;
            let (long, end) = (Type::vector(ty.lane(), stride / 2 * lanes)?, 2 * self.ty(sources[0]).lanes());
            let half = self.shuffle(long, sources, &|lane| Some(2 * lane + field % 2).filter(|&pick| pick < end));
            let none = self.undef(long);
            return Some(self.shuffle(ty, [half, none], &|lane| Some(stride / 2 * lane + field / 2)));
        }
        let (starts, half) = (self.field_starts(self.at, 4).filter(|_| ty.bits() > chunk)?, lanes / 2);
        let pairs =
            self.shuffle(ty, sources, &|lane| Some(starts[(lane / half + lane % 2 * 2) as usize] + lane % half / 2));
        let none = self.undef(ty);
        Some(self.shuffle(ty, [pairs, none], &|lane| Some(lane / 2 + lane % 2 * half)))
    }

    fn swizzle(&mut self) {
        let arguments = self.arguments();
        let [table, indices] = [0, 1].map(|index| self.part(arguments, index));
        let value = if let Some(value) = self.try_idiom(Idiom::Swizzle, &[table, indices]) {
            value
        } else if let Some(offer) = self.offer(Idiom::SwizzleLowBits, Type::I8X16, Type::I8) {
            // The sum has its top bit set just where the index is past the table.
            let indices = self.binary_int(UAddSat, indices, 0x70);
            self.apply(offer, &[table, indices])
        } else {
            let ((slot, mem), zero) = (self.temporary(32), self.int(Type::I8, 0));
            self.store(table, slot, 0, mem);
            self.store(zero, slot, 16, mem);
            let indices = self.binary_int(UMin, indices, 16);
            let lanes = self.build(16, &mut |c, lane| {
                let lane = c.int(c.c_int(), lane.into());
                let index = c.emit(Inst::binary(ExtractElement, Type::I8, indices, lane));
                let index = c.as_word(index);
                let address = c.binary(PtrAdd, slot, index);
                c.load(Type::I8, address, 0, Mem::aligned(1))
            });
            self.emit_with_list(Inst::new(BuildVector, Type::I8X16, [0; 3]), lanes)
        };
        self.finish(value);
    }
}
