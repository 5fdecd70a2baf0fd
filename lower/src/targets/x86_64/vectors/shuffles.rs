//! Shuffles as masks of bytes: which of them are one instruction or a fixed few, and how the rest break into those.

use crate::ir::{Bytes, Function, Inst, Opcode, Type, Value};
use crate::isa::x86_64::{Features, intrinsics::Sse2Packuswb128};
use crate::passes::legalise::Cursor;
use core::array;

/// For each byte of the result, the byte of the two sources that it takes, if it matters.
#[derive(Clone, Copy)]
pub(super) struct Mask(pub [Option<u8>; 16]);

impl Mask {
    pub(super) fn of(f: &Function, shuffle: &Inst) -> Mask {
        let (lanes, size) = (f.bytes(Bytes(shuffle.words[2])), (shuffle.ty.lane_bits() as usize / 8).max(1));
        let pick = |byte: usize| lanes.get(byte / size * 2).filter(|&&lane| usize::from(lane) * size < 32);
        Mask(array::from_fn(|byte| pick(byte).map(|lane| lane * size as u8 + (byte % size) as u8)))
    }

    fn new(pick: impl Fn(u8) -> Option<u8>) -> Mask {
        Mask(array::from_fn(|byte| pick(byte as u8)))
    }

    fn at(&self, byte: u8) -> Option<u8> {
        self.0[usize::from(byte)]
    }

    /// Whether it moves whole lanes of `size` bytes, each from where `from` says.
    fn is(&self, size: u8, from: impl Fn(u8) -> u8) -> bool {
        (0..16).all(|byte| self.at(byte).is_none_or(|pick| pick == from(byte / size) * size + byte % size))
    }

    /// The lane of `size` bytes that a lane draws on first.
    fn lane(&self, size: u8, lane: u8) -> Option<u8> {
        (lane * size..(lane + 1) * size).find_map(|byte| self.at(byte)).map(|pick| pick / size)
    }

    fn moves_whole(&self, size: u8) -> bool {
        self.is(size, |lane| self.lane(size, lane).unwrap_or(0))
    }

    fn has_one_source(&self) -> bool {
        self.0.iter().flatten().all(|&pick| pick < 16)
    }

    /// Two bits for each of four lanes from `first`, if `from` gives the mask when it is told each lane's two.
    fn selector(&self, size: u8, first: u8, from: impl Fn(u8, u8) -> u8) -> Option<u8> {
        let field = |lane: u8| self.lane(size, lane).unwrap_or(lane) % 4;
        let bits = (0..4).fold(0, |bits, index| bits | field(first + index) << (2 * index));
        self.is(size, |lane| from(lane, field(lane))).then_some(bits)
    }

    /// The immediate of `pshufd`.
    pub(super) fn dwords(&self) -> Option<u8> {
        self.selector(4, 0, |_, field| field)
    }

    /// The immediate of `shufps`.
    pub(super) fn two_from_each(&self) -> Option<u8> {
        self.selector(4, 0, |lane, field| lane / 2 * 4 + field)
    }

    /// The immediate of `pshuflw` for half 0, or of `pshufhw` for half 1.
    pub(super) fn words(&self, half: u8) -> Option<u8> {
        self.selector(2, 4 * half, |lane, field| if lane / 4 == half { 4 * half + field } else { lane })
    }

    /// Whether it alternates lanes from one half of the first source and of the source whose first byte is `second`.
    pub(super) fn interleaves(&self, size: u8, half: u8, second: u8) -> bool {
        self.is(size, |lane| lane / 2 + (8 * half + lane % 2 * second) / size)
    }

    /// Whether it takes every other lane, from `first` on.
    pub(super) fn alternates(&self, size: u8, first: u8) -> bool {
        self.is(size, |lane| 2 * lane + first)
    }

    /// How many bytes on its run of consecutive ones starts.
    pub(super) fn run(&self) -> Option<u8> {
        let start = (0..16).find_map(|byte| Some(self.at(byte)?.wrapping_sub(byte)))?;
        (start < 16 && self.is(1, |byte| byte + start)).then_some(start)
    }

    /// The immediate of `psrldq`.
    pub(super) fn shift(&self) -> Option<u8> {
        self.run().filter(|_| self.has_one_source())
    }

    /// The immediate of `pslldq`.
    pub(super) fn shift_up(&self) -> Option<u8> {
        Some(16 - self.swapped().run().filter(|_| self.has_one_source())?)
    }

    /// The same shuffle of the sources the other way round.
    fn swapped(&self) -> Mask {
        Mask::new(|byte| Some(self.at(byte)? ^ 16))
    }

    /// A bit for each lane that is the second source's, if no lane moves.
    pub(super) fn blend(&self, size: u8) -> Option<u16> {
        let is_second = |lane: u8| self.lane(size, lane).is_some_and(|from| from >= 16 / size);
        let bits = (0..16 / size).fold(0, |bits, lane| bits | u16::from(is_second(lane)) << lane);
        self.is(size, |lane| lane + u8::from(is_second(lane)) * (16 / size)).then_some(bits)
    }

    /// The operand of `pshufb`.
    pub(super) fn table(&self) -> Option<[u8; 16]> {
        self.has_one_source().then(|| self.0.map(|pick| pick.unwrap_or(0x80)))
    }

    /// Whether a rule takes it.
    pub(super) fn has_rule(&self, features: Features) -> bool {
        let is_unpack = |size| {
            [(0, 0), (0, 16), (1, 0), (1, 16)].iter().any(|&(half, second)| self.interleaves(size, half, second))
        };
        [self.dwords(), self.two_from_each(), self.words(0), self.words(1), self.run(), self.shift_up()]
            .iter()
            .any(Option::is_some)
            || [1, 2, 4].into_iter().any(is_unpack)
            || [(1, 0), (1, 1), (2, 0), (2, 1)].iter().any(|&(size, first)| self.alternates(size, first))
            || self.blend(4) == Some(1)
            || features.contains(Features::SSSE3) && self.has_one_source()
            || features.contains(Features::SSE41) && self.blend(2).is_some()
    }
}

/// A shuffle by a mask of bytes, in lanes as wide as it allows.
fn shuffle(cursor: &mut Cursor<'_>, sources: [Value; 2], mask: Mask) -> Value {
    let (size, ty) = if mask.moves_whole(2) { (2, Type::I16X8) } else { (1, Type::I8X16) };
    let sources = sources.map(|source| cursor.cast(Opcode::Bitcast, ty, source));
    cursor.shuffle(ty, sources, &|lane| mask.lane(size, lane as u8).map(u32::from))
}

/// Leaves a `shufflevector` that a rule takes, and breaks any other into simpler ones.
pub(super) fn legalise(cursor: &mut Cursor<'_>) {
    let (inst, features) = (cursor.inst(), Features::from_bits_retain(cursor.features()));
    let (mask, first, second) = (Mask::of(cursor.function(), &inst), inst.arg(0), inst.arg(1));
    if mask.has_rule(features) {
        return;
    }
    let (swapped, none) = (mask.swapped(), cursor.undef(inst.ty));
    let value = if !mask.has_one_source() && first == second {
        shuffle(cursor, [first, none], Mask::new(|byte| Some(mask.at(byte)? % 16)))
    } else if swapped.has_rule(features) || swapped.has_one_source() {
        shuffle(cursor, [second, first], swapped)
    } else if mask.moves_whole(4) {
        by_two_shufps(cursor, [first, second], mask)
    } else if let Some(bits) = mask.blend(1) {
        let taken = cursor.pattern(Type::I128, &|bit| bits >> (bit / 8) & 1 != 0);
        let [first, second, taken] =
            [first, second, taken].map(|value| cursor.cast(Opcode::Bitcast, Type::I64X2, value));
        let differing = cursor.binary(Opcode::Xor, first, second);
        let changed = cursor.binary(Opcode::And, differing, taken);
        cursor.binary(Opcode::Xor, first, changed)
    } else if !mask.has_one_source() {
        let placed = [(first, mask), (second, swapped)].map(|(source, mask)| {
            shuffle(cursor, [source, none], Mask::new(|byte| mask.at(byte).filter(|&pick| pick < 16)))
        });
        shuffle(cursor, placed, Mask::new(|byte| Some(byte | mask.at(byte)? & 16)))
    } else if let Some(steps) = in_steps(mask) {
        steps.into_iter().fold(first, |source, step| shuffle(cursor, [source, none], step))
    } else if !mask.moves_whole(2) {
        bytes_as_words(cursor, first, mask)
    } else {
        return cursor.scalarise();
    };
    let value = cursor.cast(Opcode::Bitcast, inst.ty, value);
    cursor.finish(value);
}

/// Doublewords of two sources. Each half of `shufps` draws on one register, so a first one gathers what a half needs of both.
fn by_two_shufps(cursor: &mut Cursor<'_>, sources: [Value; 2], mask: Mask) -> Value {
    let drawn = |half: u8, source: u8| {
        (2 * half..2 * half + 2).find_map(|lane| mask.lane(4, lane).filter(|it| it / 4 == source))
    };
    let is_mixed = |half: u8| drawn(half, 0).is_some() && drawn(half, 1).is_some();
    let gathered = shuffle(cursor, sources, Mask::new(|byte| Some(drawn(byte / 4 % 2, byte / 8)? * 4 + byte % 4)));
    let halves =
        [0, 1].map(|half| if is_mixed(half) { gathered } else { sources[usize::from(drawn(half, 1).is_some())] });
    let placed = Mask::new(|byte| {
        let (half, pick) = (byte / 8, mask.lane(4, byte / 4)?);
        Some(16 * half + 4 * if is_mixed(half) { pick / 4 * 2 + half } else { pick % 4 } + byte % 4)
    });
    shuffle(cursor, halves, placed)
}

/// Bytes of one source. SSE2 moves nothing less than a word, so they are extended, moved and packed again.
fn bytes_as_words(cursor: &mut Cursor<'_>, source: Value, mask: Mask) -> Value {
    let zero = cursor.int(Type::I8X16, 0);
    let words =
        [0, 8].map(|half| shuffle(cursor, [source, zero], Mask::new(|byte| Some(half + byte / 2 + byte % 2 * 16))));
    let [low, high] = [0, 8].map(|half| Mask::new(|byte| Some(2 * mask.at(half + byte / 2)? + byte % 2)));
    let low = shuffle(cursor, words, low);
    let high = if high.0 == [None; 16] { low } else { shuffle(cursor, words, high) };
    cursor.intrinsic(&Sse2Packuswb128, Type::I8X16, &[low, high])
}

/// A `bswap`: one shuffle of bytes, or else one of words, whose bytes then trade places.
pub(super) fn swap_bytes(cursor: &mut Cursor<'_>) {
    let (inst, features) = (cursor.inst(), Features::from_bits_retain(cursor.features()));
    let (sources, last) = ([inst.arg(0), cursor.undef(inst.ty)], inst.ty.lane_bits() as u8 / 8 - 1);
    let swapped = if features.contains(Features::SSSE3) {
        let view = if inst.ty.bits() > 128 { Type::I8X32 } else { Type::I8X16 };
        let bytes = [cursor.cast(Opcode::Bitcast, view, sources[0]), cursor.undef(view)];
        cursor.shuffle(view, bytes, &|byte| Some(byte ^ u32::from(last)))
    } else {
        let words = shuffle(cursor, sources, Mask::new(|byte| Some(byte ^ last ^ 1)));
        let [up, down] = [Opcode::Shl, Opcode::LShr].map(|shift| cursor.binary_int(shift, words, 8));
        cursor.binary(Opcode::Or, up, down)
    };
    let value = cursor.cast(Opcode::Bitcast, inst.ty, swapped);
    cursor.finish(value);
}

/// Three shuffles that do one of a single source, each simpler than it.
fn in_steps(mask: Mask) -> Option<[Mask; 3]> {
    mask.has_one_source().then_some(())?;
    if !mask.moves_whole(2) {
        // Bytes that come in pairs are words, once one half has each of its own doubled.
        let half = mask.0.iter().flatten().next()? & 8;
        let words = Mask::new(|byte| Some(mask.lane(1, byte)? % 8 * 2 + byte % 2));
        let is_paired = words.moves_whole(2) && mask.0.iter().flatten().all(|pick| pick & 8 == half);
        return is_paired.then(|| [Mask::new(|byte| Some(half + byte / 2)), words, Mask::new(Some)]);
    }
    // `pshufd` brings each half the two doublewords that it draws on, if that is all, and then each half is sorted.
    let (mut dwords, mut words) = ([None; 4], [None; 8]);
    for word in 0..8 {
        let Some(from) = mask.lane(2, word) else { continue };
        let place =
            (word / 4 * 2..).take(2).find(|&place| *dwords[usize::from(place)].get_or_insert(from / 2) == from / 2)?;
        words[usize::from(word)] = Some(2 * place + from % 2);
    }
    let sorted = |half| {
        Mask::new(|byte| if byte / 8 == half { Some(words[usize::from(byte / 2)]? * 2 + byte % 2) } else { Some(byte) })
    };
    Some([Mask::new(|byte| Some(dwords[usize::from(byte / 4)]? * 4 + byte % 4)), sorted(0), sorted(1)])
}
