//! Shuffles of 256 bits, with AVX2.
//!
//! Most instructions shuffle each half on its own, and only a few move lanes between the halves. So a shuffle that is no
//! single instruction becomes a [`Plan`]: one within the halves, after or before ones that cross them. To take every
//! other word of `x` and `y`, whose halves are `x0`, `x1`, `y0` and `y1`:
//!
//! ```text
//! within the halves:  even words of  x0 y0 | x1 y1
//! vpermq:             even words of  x0 x1 | y0 y1
//! ```

use super::shuffles::Mask;
use crate::ir::{Bytes, Function, Inst, Opcode, Type, Value};
use crate::isa::x86_64::Features;
use crate::passes::legalise::Cursor;
use core::array;

/// For each byte of the result, the byte of the two sources that it takes, if it matters.
#[derive(Clone, Copy)]
pub(super) struct Permutation([Option<u8>; 32]);

impl Permutation {
    pub(super) fn of(f: &Function, shuffle: &Inst) -> Permutation {
        let (lanes, size) = (f.bytes(Bytes(shuffle.words[2])), shuffle.ty.lane_bits() as usize / 8);
        let pick = |byte: usize| lanes.get(byte / size * 2).filter(|&&lane| usize::from(lane) * size < 64);
        Permutation(array::from_fn(|byte| pick(byte).map(|lane| lane * size as u8 + (byte % size) as u8)))
    }

    fn new(pick: impl Fn(u8) -> Option<u8>) -> Permutation {
        Permutation(array::from_fn(|byte| pick(byte as u8)))
    }

    fn at(&self, byte: u8) -> Option<u8> {
        self.0[usize::from(byte)]
    }

    /// Whether something holds of each byte that matters and the one that it takes.
    fn all(&self, holds: impl Fn(u8, u8) -> bool) -> bool {
        (0..32).all(|byte| self.at(byte).is_none_or(|pick| holds(byte, pick)))
    }

    /// The lane of `size` bytes that a lane draws on first, or else its own.
    fn lane(&self, size: u8, lane: u8) -> u8 {
        (lane * size..(lane + 1) * size).find_map(|byte| self.at(byte)).map_or(lane, |pick| pick / size)
    }

    fn moves_whole(&self, size: u8) -> bool {
        self.all(|byte, pick| pick == self.lane(size, byte / size) * size + byte % size)
    }

    fn has_one_source(&self) -> bool {
        self.all(|_, pick| pick < 32)
    }

    fn keeps_halves(&self) -> bool {
        self.all(|byte, pick| byte & 16 == pick & 16)
    }

    fn is_blend(&self) -> bool {
        self.all(|byte, pick| byte == pick % 32)
    }

    fn swapped(&self) -> Permutation {
        Permutation::new(|byte| Some(self.at(byte)? ^ 32))
    }

    /// The shuffle of 128 bits that it does in both halves.
    pub(super) fn of_each_half(&self) -> Option<Mask> {
        let either = |byte: u8| self.at(byte % 16).or(self.at(byte % 16 + 16)).map(|pick| pick & !16);
        let is_alike = self.keeps_halves() && self.all(|byte, pick| either(byte) == Some(pick & !16));
        is_alike.then(|| Mask(array::from_fn(|byte| either(byte as u8).map(|pick| pick % 16 + pick / 32 * 16))))
    }

    /// For each lane of `size` bytes, so many bits of the number of the lane that it takes, shifted right.
    fn immediate(&self, size: u8, width: u8, shift: u8) -> Option<u8> {
        let bits = |all, lane| all | self.lane(size, lane) >> shift << (width * lane);
        self.moves_whole(size).then(|| (0..32 / size).fold(0, bits))
    }

    /// The immediate of `vpermq`.
    pub(super) fn qwords(&self) -> Option<u8> {
        self.immediate(8, 2, 0).filter(|_| self.has_one_source())
    }

    /// The immediate of `vpblendd`.
    pub(super) fn dword_blend(&self) -> Option<u8> {
        self.immediate(4, 1, 3).filter(|_| self.is_blend())
    }

    /// The immediate of `vperm2i128`.
    pub(super) fn whole_halves(&self) -> Option<u8> {
        self.immediate(16, 4, 0)
    }

    /// Whether each lane of `size` bytes is the first source's first.
    pub(super) fn repeats_first(&self, size: u8) -> bool {
        self.all(|byte, pick| pick == byte % size)
    }

    /// The operand of `vpshufb`.
    pub(super) fn tables(&self) -> Option<[u8; 32]> {
        (self.has_one_source() && self.keeps_halves()).then(|| self.0.map(|pick| pick.map_or(0x80, |pick| pick % 16)))
    }

    /// The operand of `vpermd`.
    pub(super) fn dword_indices(&self) -> Option<[u8; 32]> {
        let index = |byte: usize| if byte.is_multiple_of(4) { self.lane(4, byte as u8 / 4) } else { 0 };
        (self.has_one_source() && self.moves_whole(4)).then(|| array::from_fn(index))
    }

    /// The operand of `vpblendvb`.
    pub(super) fn byte_blend(&self) -> Option<[u8; 32]> {
        self.is_blend().then(|| self.0.map(|pick| if pick >= Some(32) { 0xff } else { 0 }))
    }

    /// Whether a rule takes it.
    fn has_rule(&self, features: Features) -> bool {
        self.of_each_half().is_some_and(|mask| mask.has_rule(features))
            || self.has_one_source() && (self.keeps_halves() || self.moves_whole(4))
            || self.is_blend()
            || self.moves_whole(16)
            || [1, 2].into_iter().any(|size| self.repeats_first(size))
    }

    /// About how many instructions it takes.
    fn cost(&self, features: Features) -> u8 {
        match [*self, self.swapped()] {
            both if both.iter().any(|it| it.all(|byte, pick| byte == pick)) => 0,
            both if both.iter().any(|it| it.has_rule(features)) => 1,
            _ => 3,
        }
    }
}

/// A shuffle as simpler ones: two of the sources, one within the halves of their results, and one of that.
struct Plan {
    before: [Permutation; 2],
    within: Permutation,
    after: Permutation,
}

/// The place of a lane in a list, to which it is added if it is new and there is room.
fn place_in(list: &mut [Option<u8>], lane: u8) -> Option<u8> {
    list.iter_mut().position(|it| *it.get_or_insert(lane) == lane).map(|place| place as u8)
}

impl Plan {
    /// Puts each source's bytes in their places, and blends the two.
    fn by_source(whole: Permutation) -> Plan {
        let before = [0, 32].map(|source| Permutation::new(|byte| whole.at(byte).filter(|pick| pick & 32 == source)));
        Plan {
            before,
            within: Permutation::new(|byte| Some(byte | whole.at(byte)? & 32)),
            after: Permutation::new(Some),
        }
    }

    /// Makes each lane of `size` bytes in the half that it draws on, and then moves it.
    fn crossing_last(whole: Permutation, size: u8) -> Option<Plan> {
        let (mut within, mut after, mut made) = ([None; 32], [None; 32], [[None; 4]; 2]);
        for (byte, pick) in (0..32).filter_map(|byte| Some((byte, whole.at(byte)?))) {
            let half = (whole.lane(size, byte / size) * size) & 16;
            let lane = place_in(&mut made[usize::from(half / 16)][..usize::from(16 / size)], byte / size)?;
            let place = half + lane * size + byte % size;
            (pick & 16 == half).then_some(())?;
            (within[usize::from(place)], after[usize::from(byte)]) = (Some(pick), Some(place));
        }
        let before = [0, 32].map(|source| Permutation::new(|byte| Some(source + byte)));
        Some(Plan { before, within: Permutation(within), after: Permutation(after) })
    }

    /// Brings each half the lanes of `size` bytes that it draws on, and then sorts it. Quadwords stay with their source.
    fn crossing_first(whole: Permutation, size: u8) -> Option<Plan> {
        let (mut before, mut within, mut brought) = ([[None; 32]; 2], [None; 32], [[[None; 2]; 2]; 2]);
        for (byte, pick) in (0..32).filter_map(|byte| Some((byte, whole.at(byte)?))) {
            let own = if size == 8 { pick / 32 } else { 0 };
            let found = place_in(&mut brought[usize::from(byte / 16)][usize::from(own)], pick / size)?;
            let (source, lane) = if size == 8 { (own, found) } else { (found, 0) };
            let place = (byte & 16) + lane * size + pick % size;
            before[usize::from(source)][usize::from(place)] = Some(pick);
            within[usize::from(byte)] = Some(32 * source + place);
        }
        Some(Plan { before: before.map(Permutation), within: Permutation(within), after: Permutation::new(Some) })
    }

    fn cost(&self, features: Features) -> u8 {
        self.before.iter().chain([&self.within, &self.after]).map(|step| step.cost(features)).sum()
    }
}

fn shuffle(cursor: &mut Cursor<'_>, sources: [Value; 2], by: Permutation) -> Value {
    if by.all(|_, _| false) {
        return cursor.undef(Type::I8X32);
    }
    let (sources, by) = if by.swapped().has_one_source() { ([sources[1]; 2], by.swapped()) } else { (sources, by) };
    let [first, second] = sources.map(|source| cursor.cast(Opcode::Bitcast, Type::I8X32, source));
    let second = if by.has_one_source() { cursor.undef(Type::I8X32) } else { second };
    cursor.shuffle(Type::I8X32, [first, second], &|byte| by.at(byte as u8).map(u32::from))
}

/// Leaves a `shufflevector` that a rule takes, and breaks any other into simpler ones.
pub(super) fn legalise(cursor: &mut Cursor<'_>) {
    let (inst, features) = (cursor.inst(), Features::from_bits_retain(cursor.features()));
    let (whole, sources) = (Permutation::of(cursor.function(), &inst), [inst.arg(0), inst.arg(1)]);
    let value = if whole.has_rule(features) {
        return;
    } else if !whole.has_one_source() && sources[0] == sources[1] {
        shuffle(cursor, sources, Permutation::new(|byte| Some(whole.at(byte)? % 32)))
    } else if whole.swapped().has_rule(features) || whole.swapped().has_one_source() {
        shuffle(cursor, [sources[1], sources[0]], whole.swapped())
    } else {
        // Each step of a plan has fewer sources than the whole, or stays within halves where the whole does not.
        let crossing = [
            Plan::crossing_last(whole, 8),
            Plan::crossing_first(whole, 8),
            Plan::crossing_first(whole, 16),
            Plan::crossing_last(whole, 4),
        ];
        let plans = crossing.into_iter().flatten().filter(|_| !whole.keeps_halves());
        let plans = plans.chain((!whole.has_one_source()).then(|| Plan::by_source(whole)));
        let Some(plan) = plans.min_by_key(|plan| plan.cost(features)) else { return cursor.halve() };
        let placed = plan.before.map(|step| shuffle(cursor, sources, step));
        let mixed = shuffle(cursor, placed, plan.within);
        shuffle(cursor, [mixed; 2], plan.after)
    };
    let value = cursor.cast(Opcode::Bitcast, inst.ty, value);
    cursor.finish(value);
}
