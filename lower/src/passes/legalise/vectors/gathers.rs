//! Vectors that are put together from scalars, as a vectoriser does where it cannot load them whole.

use super::super::{Cursor, When};
use crate::ir::{Inst, Opcode, Traits, Type, Value};
use Opcode::*;

/// How many instructions a load is moved at most.
const LOOK_BACK: usize = 96;

impl Cursor<'_> {
    /// The vector, the element and the lane of an `insertelement` at a constant lane.
    fn inserted(&self, insert: Value) -> Option<(Value, Value, u32)> {
        let [vector, element] = self.operands_of(insert, &[InsertElement])?;
        let lane = self.lane_number(self.source(insert, 2)).filter(|&lane| lane < self.ty(insert).lanes().into())?;
        Some((vector, element, lane as u32))
    }

    /// A chain of inserts, with fewer instructions that wait for the one before.
    pub(super) fn gathered(&mut self) -> Option<Value> {
        let (ty, (earlier, element, lane)) = (self.inst.ty, self.inserted(self.at)?);
        if let Some(whole) = self.built_at_once() {
            return Some(whole);
        }
        // Where only words can be inserted, two bytes go in as one.
        if ty.lane() == Type::I8
            && ty.lanes().is_multiple_of(2)
            && !self.has(InsertElement, ty)
            && let Some(words) =
                Type::vector(Type::I16, ty.lanes() / 2).filter(|&it| it.lanes() > 1 && self.has(InsertElement, it))
            && let Some((rest, other, _)) =
                self.inserted(earlier).filter(|it| it.2 == lane ^ 1 && self.is_used_once(earlier))
        {
            self.sink_load(other);
            self.sink_load(element);
            let bytes = if lane % 2 == 0 { [element, other] } else { [other, element] };
            let [low, high] = bytes.map(|byte| self.cast(ZExt, Type::I16, byte));
            let high = self.binary_int(Shl, high, 8);
            let (word, rest) = (self.binary(Or, low, high), self.cast(Bitcast, words, rest));
            let filled = self.insert(rest, word, lane / 2);
            return Some(self.cast(Bitcast, ty, filled));
        }
        self.sink_load(element);
        None
    }

    /// A `buildvector`, if the chain gives every lane a variable and the target has one.
    fn built_at_once(&mut self) -> Option<Value> {
        let (ty, chunk) = (self.inst.ty, self.shape(self.inst.ty).0);
        (ty.lanes().is_multiple_of(chunk.lanes()) && self.is_legal(BuildVector, chunk, When::empty())).then_some(())?;
        let (mut lanes, mut link) = ([Value::NONE; super::combine::MOST_LANES as usize], self.at);
        for _ in 0..ty.lanes() {
            let (earlier, element, lane) =
                self.inserted(link).filter(|_| link == self.at || self.is_used_once(link))?;
            let is_new = lanes[lane as usize] == Value::NONE && !self.is_outside(link);
            (is_new && !matches!(self.f[element].opcode, Const | FConst | ExtractElement)).then_some(())?;
            (lanes[lane as usize], link) = (element, earlier);
        }
        let lanes = &mut lanes[..ty.lanes() as usize];
        // As floats, integers are loaded straight into vector registers.
        let floats = [Type::F32, Type::F64]
            .into_iter()
            .find(|float| float.bits() == ty.lane_bits())
            .and_then(|it| ty.with_lane(it));
        let is_loaded =
            ty.lane().is_int() && lanes.iter().all(|&lane| self.is_simple_load(lane) && self.is_used_once(lane));
        let view = floats.filter(|&floats| is_loaded && self.has(BuildVector, floats)).unwrap_or(ty);
        for lane in lanes.iter_mut().filter(|_| view != ty) {
            let load = *lane;
            *lane = self.before(load, &mut |c| c.load(view.lane(), c.source(load, 0), 0, c.f[load].mem()));
        }
        let lanes = self.list(lanes);
        let built = self.emit_with_list(Inst::new(BuildVector, view, [0; 3]), lanes);
        Some(self.cast(Bitcast, ty, built))
    }

    /// Moves a load down to the instruction, its one user. The loads of all lanes come first, and would each hold a register.
    fn sink_load(&mut self, load: Value) {
        let before = core::iter::successors(self.f.prev(self.at), |&at| self.f.prev(at)).take(LOOK_BACK);
        let mut passed = before.take_while(|&at| {
            !self.f[at].opcode.traits().intersects(Traits::STORES | Traits::ACTS | Traits::ENDS)
                && !self.f[at].mem().is_atomic()
        });
        if self.is_simple_load(load) && self.is_used_once(load) && passed.any(|at| at == load) {
            self.move_before(load, self.at);
        }
    }
}
