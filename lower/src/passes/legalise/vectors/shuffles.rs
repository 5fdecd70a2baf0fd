//! Shuffles: each chunk of a result is gathered from the chunks that it draws on, and chains of lane moves are recovered.

use super::super::{Action, Cursor, Parts, When};
use super::{Form, Idiom};
use crate::ir::classes::{ExtractVectorElement, InsertVectorElement};
use crate::ir::{Block, Bytes, Inst, Opcode, Type, Value};
use Opcode::*;
use arrayvec::ArrayVec;

/// For each lane of a register, the register and the lane that it comes from.
type Picks = ArrayVec<Option<(Value, u32)>, 32>;

impl Cursor<'_> {
    /// The lane of its sources, end to end, that a lane of the `shufflevector` takes.
    pub fn picked(&self, lane: u32) -> Option<u32> {
        self.pick_of(&self.inst, lane)
    }

    pub(super) fn pick_of(&self, shuffle: &Inst, lane: u32) -> Option<u32> {
        let pick = self.f.bytes(Bytes(shuffle.words[2])).get(2 * lane as usize..)?.first_chunk()?;
        Some(u16::from_le_bytes(*pick)).filter(|&pick| pick != u16::MAX).map(u32::from)
    }

    fn shuffle_inst(&mut self, ty: Type, sources: [Value; 2], pick: &dyn Fn(u32) -> Option<u32>) -> Inst {
        self.s.bytes.clear();
        for lane in 0..ty.lanes() {
            let pushed = self.s.bytes.extend(&pick(lane).map_or(u16::MAX, |pick| pick as u16).to_le_bytes());
            self.check(pushed);
        }
        let mask = self.f.add_bytes(&self.s.bytes);
        Inst::new(ShuffleVector, ty, [sources[0].0, sources[1].0, self.check(mask).map_or(0, |mask| mask.0)])
    }

    /// A `shufflevector`, or its first source if it changes nothing.
    pub fn shuffle(&mut self, ty: Type, sources: [Value; 2], pick: &dyn Fn(u32) -> Option<u32>) -> Value {
        if self.ty(sources[0]) == ty && (0..ty.lanes()).all(|lane| pick(lane).is_none_or(|pick| pick == lane)) {
            return sources[0];
        }
        let inst = self.shuffle_inst(ty, sources, pick);
        self.emit(inst)
    }

    /// A shuffle, `concatvectors` or `unmerge` that is not of one register type.
    pub(in super::super) fn rearrange(&mut self) {
        let inst = self.inst;
        let sources =
            if inst.opcode == ConcatVectors { self.arguments() } else { self.list(&[inst.arg(0), inst.arg(1)]) };
        let from = self.ty(self.part(sources, 0));
        if self.form(inst.ty) != Form::Chunks || self.form(from) != Form::Chunks {
            return self.scalarise();
        }
        let results = if inst.opcode == Unmerge { from.lanes() / inst.ty.lanes() } else { 1 };
        let results = self.build(results, &mut |c, result| {
            c.gather_vector(inst.ty, sources, &|c, lane| match inst.opcode {
                ShuffleVector => c.picked(lane),
                _ => Some(result * inst.ty.lanes() + lane),
            })
        });
        self.finish_all(results);
    }

    /// Lanes from vectors laid end to end. All types are held as chunks.
    pub(super) fn gather_vector(
        &mut self,
        ty: Type,
        sources: Parts,
        pick: &dyn Fn(&Self, u32) -> Option<u32>,
    ) -> Value {
        let ((chunk, count), from) = (self.shape(ty), self.ty(self.part(sources, 0)));
        let (each, per_chunk) = (from.lanes(), self.shape(from).0.lanes());
        let parts = self.build(count, &mut |c, index| {
            let mut picks = Picks::new();
            for lane in (index * chunk.lanes()..).take(picks.capacity().min(chunk.lanes() as usize)) {
                let found = pick(c, lane).filter(|_| lane < ty.lanes()).map(|pick| {
                    let parts = c.parts(c.part(sources, pick / each));
                    (c.part(parts, pick % each / per_chunk), pick % each % per_chunk)
                });
                picks.push(found.filter(|&(source, _)| !c.is_undefined(source)));
            }
            c.gather_chunk(chunk, picks)
        });
        self.assemble(ty, parts)
    }

    fn gather_chunk(&mut self, ty: Type, mut picks: Picks) -> Value {
        let Some(&(first, _)) = picks.iter().flatten().next() else { return self.undef(ty) };
        let from = self.ty(first);
        let other = |picks: &Picks, known: &[Value]| {
            picks.iter().flatten().map(|pick| pick.0).find(|source| !known.contains(source))
        };
        if from.lanes() < ty.lanes() {
            // Halves are joined in pairs first.
            let mut joined = ArrayVec::<Value, 32>::new();
            while let Some(low) = other(&picks, &joined).filter(|_| !joined.is_full()) {
                let is_half = |source: &Value| *source != low && !joined.contains(source);
                let high = picks.iter().flatten().map(|pick| pick.0).find(is_half).unwrap_or_else(|| self.undef(from));
                let halves = self.list(&[low, high]);
                let whole = self.emit_with_list(Inst::new(ConcatVectors, ty, [0; 3]), halves);
                for pick in picks.iter_mut().flatten().filter(|pick| pick.0 == low || pick.0 == high) {
                    *pick = (whole, pick.1 + if pick.0 == low { 0 } else { from.lanes() });
                }
                joined.push(whole);
            }
        }
        let wide = if from.lanes() < ty.lanes() { ty } else { from };
        let mut total = other(&picks, &[]).unwrap_or(first);
        let is_high = |(lane, pick): (u32, &Option<_>)| pick.is_none_or(|pick| pick == (total, ty.lanes() + lane));
        if wide != ty && (0..).zip(&picks).all(is_high) {
            let low = self.emit(Inst::unary(Unmerge, ty, total));
            return self.result(low, 1, ty);
        }
        for _ in 0..picks.len() {
            let next = other(&picks, &[total]).unwrap_or_else(|| self.undef(wide));
            let merged = self.shuffle(wide, [total, next], &|lane| match (*picks.get(lane as usize)?)? {
                (source, lane) if source == total => Some(lane),
                (source, lane) => (source == next).then_some(wide.lanes() + lane),
            });
            for (lane, pick) in (0..).zip(&mut picks) {
                *pick = pick.map(|pick| if pick.0 == total || pick.0 == next { (merged, lane) } else { pick });
            }
            total = merged;
            if other(&picks, &[total]).is_none() {
                break;
            }
        }
        if wide == ty { total } else { self.emit(Inst::unary(Unmerge, ty, total)) }
    }

    /// A rotation by whole bytes, where the target shuffles those at will, or else by half of a wide lane.
    pub(super) fn rotation_by_shuffle(&mut self, amount: Value) -> Option<Value> {
        let (Inst { opcode, ty, .. }, bits) = (self.inst, self.inst.ty.lane_bits());
        let amount = self.small_const(amount).filter(|_| self.fits(ty))? as u32 % bits;
        let has_swizzle = [Idiom::Swizzle, Idiom::SwizzleLowBits].map(|idiom| self.offer(idiom, Type::I8X16, Type::I8));
        let unit =
            if 2 * amount == bits && bits > 16 { amount } else { has_swizzle.iter().flatten().next().map(|_| 8)? };
        let view =
            self.register_of(Type::int(unit)?, ty.bits()).filter(|_| amount > 0 && amount.is_multiple_of(unit))?;
        (self.action(ShuffleVector, view, view, When::empty()) != Action::Scalarise).then_some(())?;
        let (each, down) = (bits / unit, if matches!(opcode, RotR | FShr) { amount } else { bits - amount } / unit);
        let sources = [self.cast(Bitcast, view, self.inst.arg(0)), self.undef(view)];
        let rotated = self.shuffle(view, sources, &|lane| Some(lane - lane % each + (lane + down) % each));
        Some(self.cast(Bitcast, ty, rotated))
    }

    /// Makes one shuffle of each chain of inserts that extracts feed, and a `splat` of each shuffle that is one.
    pub(in super::super) fn recover_shuffles(&mut self) {
        for value in (0..self.f.value_count() as u32).rev().map(Value) {
            let opcode = self.f[value].opcode;
            if !matches!(opcode, InsertElement | ShuffleVector) || self.f.block_of(value) == Block::NONE {
                continue;
            }
            self.go_to(value);
            let found = if opcode == InsertElement { self.as_shuffle() } else { self.as_splat() };
            if let (Some(inst), None) = (found, self.error) {
                self.f.replace(value, inst);
                let mut link = self.inst.arg(0);
                while let Some(insert) = self.f.view(link).cast::<InsertVectorElement>()
                    && insert.inst().uses() == 0
                {
                    let next = insert.vector();
                    self.f.remove(link);
                    link = next;
                }
            }
        }
    }

    fn as_splat(&self) -> Option<Inst> {
        let insert = self.f.view(self.inst.arg(0)).cast::<InsertVectorElement>()?;
        let lane = self.lane_number(insert.index())?;
        let is_splat = (0..self.inst.ty.lanes()).all(|at| self.picked(at).is_none_or(|pick| u64::from(pick) == lane));
        (is_splat && lane < insert.ty().lanes().into()).then_some(Inst::unary(Splat, self.inst.ty, insert.element()))
    }

    fn as_shuffle(&mut self) -> Option<Inst> {
        let (ty, mut sources) = (self.inst.ty, ArrayVec::<Value, 2>::new());
        let lane_at = |c: &Self, index: Value, vector: Value| {
            let lane = c.lane_number(index)?;
            (lane < c.ty(vector).lanes().into()).then_some(lane as u16)
        };
        let (mut picks, mut link, mut length) = ([None; Type::MAX_LANES as usize], self.at, 0);
        while self.f[link].opcode != ImplicitDef {
            let insert = self.f.view(link).cast::<InsertVectorElement>().filter(|_| length < ty.lanes())?;
            let extract = self.f.view(insert.element()).cast::<ExtractVectorElement>()?;
            let source = extract.vector();
            if !sources.contains(&source) {
                sources.try_push(source).ok()?;
            }
            let first = if source == sources[0] { 0 } else { self.ty(sources[0]).lanes() as u16 };
            picks[usize::from(lane_at(self, insert.index(), link)?)]
                .get_or_insert(first + lane_at(self, extract.index(), source)?);
            (link, length) = (insert.vector(), length + 1);
        }
        let from = self.ty(*sources.first()?);
        let second = sources.get(1).copied().unwrap_or_else(|| self.undef(from));
        (length > 1 && self.ty(second) == from)
            .then(|| self.shuffle_inst(ty, [sources[0], second], &|lane| picks[lane as usize].map(u32::from)))
    }
}
