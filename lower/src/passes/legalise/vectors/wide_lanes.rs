//! Lanes that a vector register holds and no integer register does. They go in and out as two lanes of words.

use super::super::Cursor;
use crate::ir::{Opcode, Type, Value};
use Opcode::*;

impl Cursor<'_> {
    /// What an instruction gives, if it moves such lanes at known places.
    pub(super) fn lanes_by_words(&mut self) -> Option<Value> {
        let (inst, ty) = (self.inst, self.controlling);
        (ty.is_vector() && self.fits(ty) && ty.lane() == Type::I64 && self.word == Type::I32).then_some(())?;
        let view = Type::vector(self.word, 2 * ty.lanes())?;
        let words = match inst.opcode {
            ExtractElement => {
                let (lane, words) = (self.known_lane()?, self.cast(Bitcast, view, inst.arg(0)));
                let parts = self.build(2, &mut |c, half| c.lane(words, 2 * lane + half));
                return Some(self.assemble(ty.lane(), parts));
            }
            InsertElement => {
                let (lane, parts) = (self.known_lane()?, self.parts(inst.arg(1)));
                let words = self.cast(Bitcast, view, inst.arg(0));
                (0..2).fold(words, |words, half| self.insert(words, self.part(parts, half), 2 * lane + half))
            }
            Splat if self.f[inst.arg(0)].opcode != Const => {
                let (parts, none) = (self.parts(inst.arg(0)), self.undef(view));
                let first = (0..2).fold(none, |words, half| self.insert(words, self.part(parts, half), half));
                self.shuffle(view, [first, none], &|lane| Some(lane % 2))
            }
            BuildVector => {
                let lanes = self.arguments();
                let words = self.build(view.lanes(), &mut |c, index| {
                    let parts = c.parts(c.part(lanes, index / 2));
                    c.part(parts, index % 2)
                });
                self.vector(view, words)
            }
            _ => return None,
        };
        Some(self.cast(Bitcast, ty, words))
    }
}
