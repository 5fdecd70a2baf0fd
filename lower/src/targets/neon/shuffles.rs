//! The shapes of shuffles that one instruction does.

use crate::ir::{Bytes, Function, Opcode, Value};
use arrayvec::ArrayVec;

/// For each lane of a shuffle that is specified: the lane, its source, and the lane there.
pub struct Picks {
    picks: ArrayVec<(u32, Value, u32), 16>,
    /// Stands for a source that no lane names.
    first: Value,
    lanes: u32,
    lane_bytes: u32,
}

/// An instruction's way to pick lanes from two registers end to end.
#[derive(Clone, Copy, strum::FromRepr)]
pub enum Shape {
    Keep,
    Zip1,
    Zip2,
    Uzp1,
    Uzp2,
    Trn1,
    Trn2,
    Rev16,
    Rev32,
    Rev64,
}

impl Picks {
    pub fn of(func: &Function, shuffle: Value) -> Picks {
        let inst = &func[shuffle];
        let (lanes, mask) = (inst.ty.lanes(), func.bytes(Bytes(inst.words[2])).as_chunks().0);
        let picks = (0..).zip(mask).take(16).filter_map(|(lane, &pick)| {
            let pick = u32::from(u16::from_le_bytes(pick));
            let source = (pick < 2 * lanes).then(|| inst.arg((pick / lanes) as usize))?;
            (func[source].opcode != Opcode::ImplicitDef).then_some((lane, source, pick % lanes))
        });
        Picks { picks: picks.collect(), first: inst.arg(0), lanes, lane_bytes: inst.ty.lane_bits() / 8 }
    }

    /// The two operands for which lane `i` of the result is their lane `from(i)`.
    fn sources(&self, from: impl Fn(u32) -> u32) -> Option<[Value; 2]> {
        let mut sources = [None; 2];
        for &(lane, source, pick) in &self.picks {
            let known = sources.get_mut((from(lane) / self.lanes) as usize)?.get_or_insert(source);
            (*known == source && from(lane) % self.lanes == pick).then_some(())?;
        }
        let any = sources[0].or(sources[1]).unwrap_or(self.first);
        Some(sources.map(|source| source.unwrap_or(any)))
    }

    /// The operands with which an instruction of this shape does the shuffle.
    pub fn as_shape(&self, shape: Shape) -> Option<[Value; 2]> {
        let (lanes, reversed) = (self.lanes, |bytes: u32| (bytes / self.lane_bytes).saturating_sub(1));
        self.sources(|lane| match shape {
            Shape::Keep => lane,
            Shape::Zip1 => lane / 2 + lane % 2 * lanes,
            Shape::Zip2 => lane / 2 + lane % 2 * lanes + lanes / 2,
            Shape::Uzp1 => 2 * lane,
            Shape::Uzp2 => 2 * lane + 1,
            Shape::Trn1 => (lane & !1) + lane % 2 * lanes,
            Shape::Trn2 => (lane | 1) + lane % 2 * lanes,
            Shape::Rev16 => lane ^ reversed(2),
            Shape::Rev32 => lane ^ reversed(4),
            Shape::Rev64 => lane ^ reversed(8),
        })
    }

    /// The source and lane that all lanes copy.
    pub fn as_duplicate(&self) -> Option<(Value, u32)> {
        let &(_, source, pick) = self.picks.first()?;
        self.sources(|_| pick).map(|_| (source, pick))
    }

    /// The operands and first byte of an `ext`.
    pub fn as_extract(&self) -> Option<([Value; 2], u32)> {
        let &(lane, _, pick) = self.picks.first()?;
        let start = (pick + self.lanes - lane) % self.lanes;
        Some((self.sources(|lane| start + lane)?, start * self.lane_bytes))
    }

    /// A vector that stays but for one lane: the vector, that lane, and its source and lane there.
    pub fn as_insert(&self) -> Option<(Value, (u32, Value, u32))> {
        self.picks.iter().take(2).find_map(|&(_, kept, _)| {
            let mut others = self.picks.iter().filter(|&&(lane, source, pick)| (source, pick) != (kept, lane));
            others.next().filter(|_| others.next().is_none()).map(|&moved| (kept, moved))
        })
    }

    /// The source, and its half, that one half of the result is.
    #[cfg(feature = "armv7")]
    pub fn as_half(&self, half: u32) -> Option<(Value, u32)> {
        let count = self.lanes / 2;
        let mut picks = self.picks.iter().filter(|pick| pick.0 / count == half);
        let (source, from) = picks.clone().next().map_or((self.first, half), |pick| (pick.1, pick.2 / count));
        picks.all(|pick| (pick.1, pick.2) == (source, from * count + pick.0 % count)).then_some((source, from))
    }

    /// The `tbl` indices that take the bytes of `source`, if any lane does, and none of the rest.
    pub fn table(&self, source: Value) -> Option<[u8; 16]> {
        let mut table = [u8::MAX; 16];
        for &(lane, _, pick) in self.picks.iter().filter(|pick| pick.1 == source) {
            for byte in 0..self.lane_bytes {
                table[(lane * self.lane_bytes + byte) as usize] = (pick * self.lane_bytes + byte) as u8;
            }
        }
        (table != [u8::MAX; 16]).then_some(table)
    }
}
