//! Reads one row's bit pattern at one size, in a single pass over its text, into fixed bits and operand pieces.
//!
//! This is the costliest part of a build's const evaluation, where even `len()` is a call. So the inner loops match
//! slices and call nothing.

use crate::bytes::{find_constant, strip_prefix, utf8};
use crate::machine::Slots;

/// How the values of an operand kind become bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Field {
    /// How many bits are encoded: none for an operand that the opcode implies.
    pub bits: u8,
    /// How many low bits are not, since they are zero.
    pub shift: u8,
    /// Whether decoding copies the highest bit upwards.
    pub signed: bool,
    /// Which of the target's [`Codecs`](super::Codecs) converts the value first; 0 for none.
    pub codec: u8,
    /// For a label: how far the PC is past the start of the instruction.
    pub bias: i8,
    /// For a label: the most that the machine takes off the PC to align it.
    pub slack: u8,
    /// The bits that are inverted in a value that is not negative.
    pub flip: u32,
}

impl Field {
    /// No bits.
    pub const NONE: Field = Field { bits: 0, shift: 0, signed: false, codec: 0, bias: 0, slack: 0, flip: 0 };
}

/// What is done to one operand of a row before any codec sees it. Unlike a codec, const evaluation can read it.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
pub(super) struct Adjustment {
    pub(super) flip: u32,
    pub(super) slot: u8,
    pub(super) bias: i8,
    pub(super) slack: u8,
}

impl Adjustment {
    const NONE: Adjustment = Adjustment { flip: 0, slot: 0, bias: 0, slack: 0 };

    /// All of it as one number, which is 0 if it does nothing.
    pub(super) const fn key(self) -> u64 {
        let rest = u32::from_le_bytes([self.bias as u8, self.slack, 0, 0]);
        if self.flip | rest == 0 { 0 } else { (self.flip as u64) << 32 | (self.slot as u64) << 16 | rest as u64 }
    }

    #[inline(always)]
    fn flip(self, value: u32) -> u32 {
        if (value as i32) < 0 { value } else { value ^ self.flip }
    }

    /// A distance to an aligned target from an aligned PC is that from the PC itself, rounded up. So the encoder need
    /// not know the instruction's address.
    #[inline(always)]
    pub(super) fn apply(self, mut slots: Slots) -> Slots {
        let value = &mut slots[self.slot as usize % 8];
        *value = self.flip(value.wrapping_sub(self.bias as u32).wrapping_add(self.slack.into()));
        slots
    }

    pub(super) fn undo(self, slots: &mut Slots) {
        let value = &mut slots[self.slot as usize % 8];
        *value = self.flip(*value).wrapping_add(self.bias as u32);
    }
}

/// An operand, as a pattern sees it.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    /// Its name in the pattern.
    pub name: &'static [u8],
    /// The slot that holds it.
    pub slot: u8,
    /// Its bits.
    pub field: Field,
}

/// How a pattern lies in memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Order {
    /// The lowest byte first: the whole pattern is one little-endian number, as on RISC-V.
    Little,
    /// Little-endian units of 16 bits, in the order that they are written, as on Thumb and MSP430.
    HighHalfFirst,
    /// Bytes, in the order that they are written, as on most 8-bit machines.
    HighByteFirst,
}

impl Order {
    /// The bits in each little-endian part of a pattern of `width` bits.
    pub(crate) const fn unit(self, width: u32) -> u32 {
        match self {
            Order::Little => width,
            Order::HighHalfFirst => 16,
            Order::HighByteFirst => 8,
        }
    }

    /// A pattern of `width` bits as it lies in memory, read as a little-endian number.
    const fn arrange(self, written: u128, width: u32) -> u128 {
        const LOW_BYTES: u128 = u128::MAX / 0x101;
        let swapped = match self {
            Order::Little => return written,
            Order::HighHalfFirst => (written & LOW_BYTES) << 8 | written >> 8 & LOW_BYTES,
            Order::HighByteFirst => written,
        };
        swapped.swap_bytes() >> (128 - width)
    }
}

/// All that [`parse`] reads.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The pattern.
    pub text: &'static str,
    /// The row's operands.
    pub operands: &'a [Placed],
    /// The place of this size among the row's.
    pub size: usize,
    /// The count of the row's sizes.
    pub sizes: usize,
    /// The bits that this size names, such as `"sf=1 size=11"`.
    pub constants: &'static str,
    /// The target's byte order.
    pub order: Order,
    /// The widths in bits that the target's patterns may have.
    pub widths: &'a [u32],
}

/// What is wrong with a pattern.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Problem {
    /// It has this many bits, which is none of the target's widths.
    Width(u32),
    /// A character has no meaning where it stands.
    Syntax,
    /// A name is no operand and none of the size's constants.
    Unknown,
    /// A slice holds bits that its operand does not have.
    Slice,
    /// Some bits of an operand have no place.
    Unplaced,
    /// The choices in braces are not as many as the sizes.
    Choices,
    /// It has more than eight pieces in a word, more than two operands with a codec, or two with a bias or flipped bits.
    Crowded,
    /// An operand has more bits than a slot.
    Long,
    /// Two registers of an operand's kind have the same bits.
    Narrow,
}

/// A [`Problem`] and the part of the row that has it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Error {
    /// What is wrong.
    pub problem: Problem,
    /// The word, operand or whole pattern at fault.
    pub subject: &'static str,
}

impl Problem {
    /// What to tell the row's author after naming the [`Error::subject`].
    pub const fn text(self) -> &'static str {
        match self {
            Problem::Width(_) => "is not",
            Problem::Syntax => "is not bits, a name, a slice such as `i[7:4]` or a choice such as `{0|1}`",
            Problem::Unknown => "is not an operand of the row or a constant of its size",
            Problem::Slice => "takes bits that the operand's kind does not have",
            Problem::Unplaced => "has bits that the pattern does not place",
            Problem::Choices => "needs one choice for each size of the row",
            Problem::Crowded => {
                "has over 8 pieces in 32 bits, over 2 operands with a codec, or 2 that are biased or flipped"
            }
            Problem::Long => "has over 32 bits: declare it as two operands",
            Problem::Narrow => "has a register kind with too few bits to tell its registers apart",
        }
    }
}

/// What the decoder makes of a row whose words are another row's too.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Standing {
    /// Wins only by fixing all the bits that the other fixes, and more.
    Plain,
    /// Wins, unless an earlier alias does.
    Alias,
    /// Is never decoded.
    Synonym,
}

/// The most pieces in a word.
pub(super) const PIECES: usize = 8;

/// One word of a row at one size. It is `bits`, and for each piece `slots[slot].rotate_left(rotation) & mask`.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    pub(super) bits: u32,
    pub(super) fixed: u32,
    /// The length of the whole instruction.
    pub(super) bytes: u8,
    pub(super) standing: Standing,
    pub(super) pieces: u8,
    pub(super) masks: [u32; PIECES],
    pub(super) slots: [u8; PIECES],
    pub(super) rotations: [u8; PIECES],
    /// In slot order, `codec << 3 | slot`; 0 for none.
    pub(super) codecs: [u8; 2],
    /// A bit for each slot that is signed.
    pub(super) signed: u8,
    pub(super) adjustment: Adjustment,
}

impl Pattern {
    /// Stands for a row that has no encoding.
    pub const NONE: Pattern = Pattern {
        bits: 0,
        fixed: 0,
        bytes: 0,
        standing: Standing::Synonym,
        pieces: 0,
        masks: [0; PIECES],
        slots: [0; PIECES],
        rotations: [0; PIECES],
        codecs: [0; 2],
        signed: 0,
        adjustment: Adjustment::NONE,
    };

    /// The length of its instruction.
    pub const fn bytes(&self) -> u8 {
        self.bytes
    }

    /// For each bit of the operand in `slot`, the bit of the instruction that holds it, or [`u8::MAX`]; `None` if a bit
    /// has two places. `patterns` has each word of every one of `rows` rows.
    pub const fn places(patterns: &[Pattern], rows: usize, row: usize, slot: u8) -> Option<[u8; 32]> {
        let (mut places, mut at, mut start) = ([u8::MAX; 32], row, 0);
        while at < patterns.len() {
            let (word, mut piece) = (&patterns[at], 0);
            while piece < word.pieces as usize {
                let mut mask = if word.slots[piece] == slot { word.masks[piece] } else { 0 };
                while mask != 0 {
                    let to = mask.trailing_zeros() as u8;
                    let place = &mut places[(to + 32 - word.rotations[piece]) as usize % 32];
                    if *place != u8::MAX {
                        return None;
                    }
                    (*place, mask) = (start + to, mask & (mask - 1));
                }
                piece += 1;
            }
            (at, start) = (at + rows, start + 32);
        }
        Some(places)
    }
}

const fn ones(count: u32) -> u32 {
    ((1u64 << count) - 1) as u32
}

const fn fail<T>(problem: Problem, text: &'static str, from: usize, to: usize) -> Result<T, Error> {
    Err(Error { problem, subject: text.split_at(to).0.split_at(from).1 })
}

/// The decimal number at `at`, if it is a bit's, and where it ends.
const fn bit_number(text: &[u8], mut at: usize) -> Option<(u32, usize)> {
    let (start, mut value) = (at, 0);
    while at < text.len() && text[at].is_ascii_digit() && value < 32 {
        (value, at) = (value * 10 + (text[at] - b'0') as u32, at + 1);
    }
    if at > start && value < 32 { Some((value, at)) } else { None }
}

/// The highest and lowest bit of the slice that opens at `at`, and where it ends.
const fn slice(text: &[u8], at: usize) -> Option<(u32, u32, usize)> {
    let Some((high, mut at)) = bit_number(text, at + 1) else { return None };
    let mut low = high;
    if at < text.len() && text[at] == b':' {
        let Some(found) = bit_number(text, at + 1) else { return None };
        (low, at) = found;
    }
    if at < text.len() && text[at] == b']' && low <= high { Some((high, low, at + 1)) } else { None }
}

/// Adjacent bits of an operand, as a pattern writes them.
#[derive(Clone, Copy)]
struct Piece {
    slot: u8,
    /// The lowest of them in the operand, and their count.
    low: u32,
    bits: u32,
    /// How many bits of the pattern are written before the lowest.
    place: u32,
}

/// Adds a piece to the words that hold it, split wherever its bits are not adjacent in a word. Gives `false` if a word
/// has no room for it.
const fn place_piece(words: &mut [Pattern], piece: Piece, unit: u32) -> bool {
    let Piece { slot, mut low, mut bits, mut place } = piece;
    while bits > 0 {
        let above = place % unit;
        let to = place - above + (unit - 1 - above);
        let (word, to) = (&mut words[to as usize / 32], to % 32);
        let room = if above < 31 - to { above + 1 } else { 32 - to };
        let count = if bits < room { bits } else { room };
        let (mask, rotation) = (u32::MAX >> (32 - count) << to, ((32 + to - low) % 32) as u8);
        let at = word.pieces as usize;
        if at > 0 && word.slots[at - 1] == slot && word.rotations[at - 1] == rotation {
            word.masks[at - 1] |= mask;
        } else if at < PIECES {
            word.masks[at] = mask;
            word.slots[at] = slot;
            word.rotations[at] = rotation;
            word.pieces += 1;
        } else {
            return false;
        }
        if count == bits {
            break;
        }
        (low, bits, place) = (low + count, bits - count, place - count);
    }
    true
}

/// Checks a pattern and takes it apart. `WORDS` words must hold the greatest of the widths.
pub const fn parse<const WORDS: usize>(source: &Source<'_>) -> Result<[Pattern; WORDS], Error> {
    let Source { text: whole, operands, order, mut widths, .. } = *source;
    let (text, end, constants) = (whole.as_bytes(), whole.len(), source.constants.as_bytes());
    let mut out = Pattern { standing: Standing::Plain, ..Pattern::NONE };
    let (mut at, mut width, mut placed, mut set, mut fixed) = (0, 0, [0u32; 8], 0u128, 0u128);
    let mut pieces = [Piece { slot: 0, low: 0, bits: 0, place: 0 }; 4 * PIECES];
    let mut count = 0;
    // Inside braces: where they opened, and which choice this is.
    let (mut braces, mut is_skipped) = (None, false);
    while at < end {
        let next = text[at];
        let start = at;
        at += 1;
        match next {
            b' ' => {}
            b'{' if braces.is_none() => {
                braces = Some((start, 0));
                is_skipped = source.size != 0;
            }
            b'|' if let Some((_, choice)) = &mut braces => {
                *choice += 1;
                is_skipped = *choice != source.size;
            }
            b'}' if let Some((open, choice)) = braces => {
                if choice + 1 != source.sizes {
                    return fail(Problem::Choices, whole, open, at);
                }
                braces = None;
                is_skipped = false;
            }
            _ if is_skipped => {}
            b'0' | b'1' => {
                set = set << 1 | (next & 1) as u128;
                fixed = fixed << 1 | 1;
                width += 1;
            }
            b'a'..=b'z' | b'A'..=b'Z' => {
                while at < end && matches!(text[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
                    at += 1;
                }
                let letter = [next];
                let name: &[u8] = if at == start + 1 { &letter } else { text.split_at(at).0.split_at(start).1 };
                let mut candidates = operands;
                while let [candidate, rest @ ..] = candidates {
                    if candidate.name[0] == next && matches!(strip_prefix(name, candidate.name), Some([])) {
                        break;
                    }
                    candidates = rest;
                }
                let [Placed { slot, field, .. }, ..] = *candidates else {
                    match (name, find_constant(constants, name)) {
                        (_, Some(mut value)) => {
                            while let [digit @ (b'0' | b'1'), rest @ ..] = value {
                                set = set << 1 | (*digit & 1) as u128;
                                fixed = fixed << 1 | 1;
                                width += 1;
                                value = rest;
                            }
                        }
                        (b"alias", _) => out.standing = Standing::Alias,
                        (b"synonym", _) => out.standing = Standing::Synonym,
                        _ => return fail(Problem::Unknown, whole, start, at),
                    }
                    continue;
                };
                let (mut low, mut bits) = (field.shift as u32, field.bits as u32);
                if low + bits > 32 {
                    return fail(Problem::Long, whole, start, at);
                }
                if at < end && text[at] == b'[' {
                    let Some((from, to, after)) = slice(text, at) else {
                        return fail(Problem::Syntax, whole, start, end);
                    };
                    if to < low || from >= low + bits {
                        return fail(Problem::Slice, whole, start, after);
                    }
                    (low, bits, at) = (to, from - to + 1, after);
                }
                set <<= bits;
                fixed <<= bits;
                width += bits;
                if bits == 0 {
                    continue;
                }
                if count == 4 * PIECES {
                    return fail(Problem::Crowded, whole, 0, end);
                }
                placed[slot as usize] |= u32::MAX >> (32 - bits) << low;
                pieces[count] = Piece { slot, low, bits, place: width - 1 };
                count += 1;
            }
            0x80.. => return fail(Problem::Syntax, whole, 0, end),
            _ => return fail(Problem::Syntax, whole, start, at),
        }
    }
    if let Some((open, _)) = braces {
        return fail(Problem::Syntax, whole, open, end);
    }

    let (mut left, mut codecs) = (operands, 0);
    while let [Placed { name, slot, field }, ref rest @ ..] = *left {
        if field.bits > 32 || placed[slot as usize] != ones(field.bits as u32) << field.shift {
            return Err(Error { problem: Problem::Unplaced, subject: utf8(name) });
        }
        if field.codec != 0 {
            if codecs == out.codecs.len() || field.codec >= 32 {
                return fail(Problem::Crowded, whole, 0, end);
            }
            out.codecs[codecs] = field.codec << 3 | slot;
            codecs += 1;
        }
        if field.bias != 0 || field.slack != 0 || field.flip != 0 {
            if out.adjustment.key() != 0 {
                return fail(Problem::Crowded, whole, 0, end);
            }
            out.adjustment = Adjustment { flip: field.flip, slot, bias: field.bias, slack: field.slack };
        }
        out.signed |= (field.signed as u8) << slot;
        left = rest;
    }
    loop {
        match widths {
            [] => return fail(Problem::Width(width), whole, 0, end),
            [allowed, ..] if *allowed == width => break,
            [_, rest @ ..] => widths = rest,
        }
    }

    out.bytes = (width / 8) as u8;
    let (set, fixed, unit) = (order.arrange(set, width), order.arrange(fixed, width), order.unit(width));
    let (mut words, mut word, mut piece) = ([out; WORDS], 0, 0);
    while word < WORDS {
        words[word].bits = (set >> (32 * word)) as u32;
        words[word].fixed = (fixed >> (32 * word)) as u32;
        word += 1;
    }
    while piece < count {
        if !place_piece(&mut words, pieces[piece], unit) {
            return fail(Problem::Crowded, whole, 0, end);
        }
        piece += 1;
    }
    Ok(words)
}
