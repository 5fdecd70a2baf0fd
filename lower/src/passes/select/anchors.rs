//! Lets accesses that are too far from their base for an offset share a pointer that is nearer.

use super::Selector;
use crate::ir::{Block, Inst, Opcode, Type, Value};
use crate::records::error::Result;

/// A base, a distance from it, and the pointer there once a second access has wanted it.
pub(super) type Anchor = (Value, i64, Value);

impl Selector<'_> {
    /// A pointer and an offset for `base + offset`, if another access has lately been near it. `rounded` is where a new one
    /// would point, and `reaches` takes the offsets that an access can have.
    pub(crate) fn anchor(
        &mut self,
        base: Value,
        offset: i64,
        rounded: i64,
        reaches: impl Fn(i64) -> bool,
    ) -> Result<Option<(Value, i64)>> {
        let Some(at) = self.anchors.iter().position(|it| it.0 == base && reaches(offset - it.1)) else {
            self.anchors.rotate_right(1);
            self.anchors[0] = (base, rounded, Value::NONE);
            return Ok(None);
        };
        let (_, distance, mut pointer) = self.anchors[at];
        if pointer == Value::NONE {
            // Right after the base, it dominates all that reads that, and is still to be selected.
            let first =
                if self.func[base].opcode == Opcode::Param { self.func.first(Block(0)) } else { self.func.next(base) };
            let mut later = core::iter::successors(first, |&at| self.func.next(at)).take(64);
            let Some(next) = later.find(|&at| !matches!(self.func[at].opcode, Opcode::Phi | Opcode::Result)) else {
                return Ok(None);
            };
            if self.func[next].opcode == Opcode::LandingPad {
                return Ok(None);
            }
            let distance = self.int(self.target.backend.word, distance)?;
            pointer = self.insert(next, Inst::binary(Opcode::PtrAdd, Type::PTR, base, distance))?;
            self.anchors[at].2 = pointer;
        }
        self.anchors[..=at].rotate_right(1);
        Ok(Some((pointer, offset - distance)))
    }
}
