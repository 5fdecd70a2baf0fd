//! The decoder, and the search for rows that overlap.
//!
//! Prefixes and the opcode are read first. Rows are chained by map and opcode, and each link rules its row out by
//! prefixes and ModRM, so that the operands of about one row are read.

use tablature_isa_macros::encodings::Fault;
use tablature_isa_macros::prelude::*;

use super::operands::{KINDS, SEGMENTS};
use super::pattern::{Content, ENTRIES, Entry, ModRm, Standing, rex};
use super::{AH, DECLARED, RIP, ROLES, ROW_COUNT, XMM0};

/// The prefixes that are part of a row, and W, VEX and L, as bits of a set.
const fn prefix_bit(byte: u8) -> u8 {
    match byte {
        0x66 => 1,
        0xf3 => 2,
        0xf2 => 4,
        0xf0 => 8,
        0x3e => 16,
        _ => 0,
    }
}
const WIDE: u8 = 32;
const VEX: u8 = 64;
const LONG: u8 = 128;

const fn prefix_set(entry: &Entry) -> u8 {
    let (wide, vex) = (entry.head & rex::W != 0, entry.vex != Entry::LEGACY);
    let bits = (WIDE * wide as u8) | (VEX * vex as u8) | (LONG * entry.is_long as u8);
    prefix_bit(entry.prefixes[0]) | prefix_bit(entry.prefixes[1]) | bits
}

/// One opcode of one row.
#[derive(Clone, Copy)]
struct Link {
    row: u16,
    next: u16,
    /// A bit for each reg field that it takes with a register, and above those, with memory.
    fields: u16,
    prefixes: u8,
    is_accumulator: bool,
}

/// A row's opcodes are its shorter one for a byte, that for the accumulator, and then its own. It may lack the first two.
const fn opcode(entry: &Entry, which: u8) -> Option<u8> {
    match which {
        0 if entry.for_byte != 0 => Some(entry.for_byte),
        1 if entry.for_accumulator != 0 => Some(entry.for_accumulator),
        0 | 1 => None,
        _ => Some(entry.opcode + (which - 2)),
    }
}

const LINKS: usize = {
    let (mut count, mut entries) = (0, ENTRIES.as_slice());
    while let [entry, rest @ ..] = entries {
        count += (entry.for_byte != 0) as usize + (entry.for_accumulator != 0) as usize + entry.plus_mask as usize + 1;
        entries = rest;
    }
    count
};

/// The first link for each map and opcode, and the links. Aliases are first in their chain.
static CHAINS: ([u16; 4 * 256], [Link; LINKS]) = {
    const END: Link = Link { row: 0, next: u16::MAX, fields: 0, prefixes: 0, is_accumulator: false };
    let (mut firsts, mut links, mut count, mut pass) = ([END.next; 4 * 256], [END; LINKS], 0, 0);
    while pass < 2 * ROW_COUNT {
        let (row, standing) = (pass % ROW_COUNT, if pass < ROW_COUNT { Standing::Plain } else { Standing::Alias });
        let entry = &ENTRIES[row];
        let mut which = if entry.standing as u8 == standing as u8 { entry.plus_mask + 3 } else { 0 };
        while which > 0 {
            which -= 1;
            let Some(opcode) = opcode(entry, which) else { continue };
            let own = if (entry.reg_mask | entry.rm_mask) & rex::R != 0 { 0xff } else { 1 << (entry.head >> 3 & 7) };
            let fields = match entry.modrm {
                ModRm::Register if which != 1 => own,
                ModRm::Memory => own << 8,
                _ => u16::MAX,
            };
            let first = &mut firsts[entry.map() as usize * 256 + opcode as usize];
            links[count] =
                Link { row: row as u16, next: *first, fields, prefixes: prefix_set(entry), is_accumulator: which == 1 };
            (*first, count) = (count as u16, count + 1);
        }
        pass += 1;
    }
    (firsts, links)
};

/// The ModRM bytes that a row takes: a bit for each that names two registers, and one for each reg field with memory.
const fn claims(entry: &Entry) -> u128 {
    let any_reg = (entry.reg_mask | entry.rm_mask) & rex::R != 0;
    match entry.modrm {
        ModRm::None => u128::MAX,
        ModRm::Memory => (if any_reg { 0xff } else { 1 << (entry.head >> 3 & 7) }) << 64,
        ModRm::Register if any_reg => u64::MAX as u128,
        ModRm::Register => (if entry.rm_mask != 0 { 0xff } else { 1 }) << (entry.head & 0x3f),
    }
}

const _: () = if let Some([one, other]) = overlap(&ENTRIES) {
    panic!("{}", Fault::overlap(DECLARED.instance(one), DECLARED.instance(other)).text());
};

/// Two rows with an encoding in common. Each is held against the earlier ones with its map and opcode.
pub(super) const fn overlap<const N: usize>(entries: &[Entry; N]) -> Option<[usize; 2]> {
    const NONE: usize = usize::MAX;
    let (mut latest, mut row) = ([NONE; 4 * 256], 0);
    // For each opcode that a row has: the row, its prefixes, its ModRM bytes, and the use of that opcode before.
    let (mut room, mut count) = ([[(0, 0, 0, NONE); 18]; N], 0);
    let uses = room.as_flattened_mut();
    while row < N {
        let entry = &entries[row];
        let (set, taken, map) = (prefix_set(entry), claims(entry), entry.map() as usize * 256);
        let mut step = if matches!(entry.standing, Standing::Plain) { entry.plus_mask + 3 } else { 0 };
        while step > 0 {
            step -= 1;
            let Some(opcode) = opcode(entry, step) else { continue };
            let (latest, taken) = (&mut latest[map + opcode as usize], if step == 1 { u128::MAX } else { taken });
            let mut earlier = *latest;
            while earlier != NONE {
                let (other, their_set, theirs, before) = uses[earlier];
                if their_set == set && theirs & taken != 0 {
                    return Some([other, row]);
                }
                earlier = before;
            }
            (uses[count], *latest, count) = ((row, set, taken, *latest), count, count + 1);
        }
        row += 1;
    }
    None
}

/// An instruction up to its opcode, and the bytes after that.
#[derive(Default)]
struct Start<'a> {
    prefixes: u8,
    segment: u32,
    /// The REX prefix, or what VEX has of it; 0 for none.
    rex: u8,
    vex_register: u8,
    map: u8,
    opcode: u8,
    rest: &'a [u8],
}

impl<'a> Start<'a> {
    fn read(mut bytes: &'a [u8], has_vex: bool) -> Option<Self> {
        let mut start = Start::default();
        // A linker that makes a call direct fills the spare byte with `addr32`, which a call ignores.
        if let [0x67, 0xe8, ..] = bytes {
            bytes = &bytes[1..];
        }
        while let [byte, rest @ ..] = bytes {
            match (SEGMENTS.iter().position(|(_, prefix)| prefix == byte), prefix_bit(*byte)) {
                (Some(segment), _) => start.segment = (segment as u32 + 1) << 2,
                (None, 0) => break,
                (None, bit) => start.prefixes |= bit,
            }
            bytes = rest;
        }
        let vex = match bytes {
            [0xc4, first, second, rest @ ..] => Some((*first, *second, rest)),
            [0xc5, only, rest @ ..] => Some((only & 0x80 | 0x61, only & 0x7f, rest)),
            _ => None,
        };
        if let Some((first, second, rest)) = vex.filter(|_| has_vex) {
            (start.prefixes == 0 && matches!(first & 31, 1..=3)).then_some(())?;
            start.prefixes = VEX | [0, 1, 2, 4][second as usize & 3] | if second & 4 != 0 { LONG } else { 0 };
            (start.rex, start.vex_register) = (!first >> 5 | second >> 4 & 8, !second >> 3 & 15);
            (start.map, bytes) = (first & 3, rest);
        } else {
            if let [rex @ 0x40..=0x4f, rest @ ..] = bytes {
                (start.rex, bytes) = (*rex, rest);
            }
            (start.map, bytes) = match bytes {
                [0x0f, 0x38, rest @ ..] => (2, rest),
                [0x0f, 0x3a, rest @ ..] => (3, rest),
                [0x0f, rest @ ..] => (1, rest),
                _ => (0, bytes),
            };
        }
        start.prefixes |= if start.rex & 8 != 0 { WIDE } else { 0 };
        (start.opcode, start.rest) = bytes.split_first().map(|(&opcode, rest)| (opcode, rest))?;
        Some(start)
    }

    /// The low three of `bits`, under the REX bit `extension`.
    fn extend(&self, bits: u8, extension: u16) -> u32 {
        u32::from(bits & 7) | if u16::from(self.rex) << 8 & extension != 0 { 8 } else { 0 }
    }

    /// Base, index, scale and displacement. The index of a gather is a vector, and is always there.
    fn memory(&self, modrm: u8, gathers: bool, rest: &mut &[u8]) -> Option<[u32; 4]> {
        let (mut base, mut index, mut scale) = (self.extend(modrm, rex::B), Reg::NONE.slot(), 0);
        let mut length = [0, 1, 4][modrm as usize >> 6];
        if modrm & 7 == 4 {
            let sib = *rest.split_off_first()?;
            base = self.extend(sib, rex::B);
            let number = self.extend(sib >> 3, rex::X) + if gathers { XMM0.slot() } else { 0 };
            if number != 4 {
                (index, scale) = (number, u32::from(sib >> 6));
            }
        }
        if length == 0 && base & 7 == 5 {
            (base, length) = (if modrm & 7 == 4 { Reg::NONE } else { RIP }.slot(), 4);
        }
        Some([base, index, scale | self.segment, signed(rest, length)? as u32])
    }

    /// The operands for which a row has these bytes, and how many of the bytes are left. `total` is their count.
    fn operands(&self, entry: &Entry, roles: &Roles, accumulator: bool, total: usize) -> Option<(Slots, usize)> {
        let (mut slots, mut rest) = (Slots::default(), self.rest);
        let (modrm, length) = match self.opcode {
            opcode if accumulator => {
                (opcode == entry.for_accumulator && opcode != 0).then_some((ModRm::None, entry.immediate_bytes))?
            }
            opcode if opcode & !entry.plus_mask == entry.opcode => (entry.modrm, entry.immediate_bytes),
            opcode => (opcode == entry.for_byte && opcode != 0).then_some((entry.modrm, 1))?,
        };
        slots[entry.plus as usize] = (self.opcode & entry.plus_mask).into();
        let register = |slots: &mut Slots, at: u8, number: u32| {
            let kind = &KINDS[roles.kinds[at as usize] as usize];
            slots[at as usize] = match number {
                4..8 if self.rex == 0 && kind.has(AH) => AH.slot() + number - 4,
                _ => kind.registers.trailing_zeros() + number,
            };
        };
        let byte = match modrm {
            ModRm::None => self.opcode & entry.plus_mask,
            _ => {
                let byte = *rest.split_off_first()?;
                (claims(entry) >> if byte >= 0xc0 { byte & 0x3f } else { 64 + (byte >> 3 & 7) } & 1 != 0)
                    .then_some(byte)?
            }
        };
        if modrm == ModRm::Memory {
            let gathers = KINDS[roles.kinds[entry.rm as usize + 1] as usize].has(XMM0);
            slots[entry.rm as usize..][..4].copy_from_slice(&self.memory(byte, gathers, &mut rest)?);
        } else if self.segment != 0 {
            return None;
        } else if entry.rm_mask != 0 {
            register(&mut slots, entry.rm, if accumulator { 0 } else { self.extend(byte, rex::B) });
        } else if entry.opcode == 0x90 && self.extend(0, rex::B) != 0 {
            // Not `nop`, but an exchange with r8.
            return None;
        }
        if entry.reg_mask != 0 {
            register(&mut slots, entry.reg, self.extend(byte >> 3, rex::R));
        }
        match entry.vex {
            Entry::LEGACY => {}
            Entry::VEX_ALONE => (self.vex_register == 0).then_some(())?,
            at => register(&mut slots, at, self.vex_register.into()),
        }
        if entry.immediate_shift != 0 {
            register(&mut slots, entry.immediate, (rest.split_off_first()? >> entry.immediate_shift).into());
        } else if length != 0 {
            let first = length.min(entry.first_bytes());
            let second = entry.second_immediate().map(|at| (at, length - first));
            for (at, length) in [(entry.immediate, first)].into_iter().chain(second) {
                let (kind, value) = (&KINDS[roles.kinds[at as usize] as usize], signed(&mut rest, length.into())?);
                let value = if kind.field.signed { value } else { value & !(-1 << (8 * length)) };
                let origin = if entry.content == Content::Label { total - rest.len() } else { 0 };
                kind.store(value + origin as i64, &mut slots, at.into())?;
            }
        }
        Some((slots, rest.len()))
    }
}

/// Takes a little-endian number of `length` bytes off `rest`.
fn signed(rest: &mut &[u8], length: usize) -> Option<i64> {
    let bytes = rest.split_off(..length)?;
    let sign = bytes.last().map_or(0, |&last| i64::from(last as i8 >> 7));
    Some(bytes.iter().rfold(sign, |value, &byte| value << 8 | i64::from(byte)))
}

/// A row's number, entry and roles, and whether it is tried with its accumulator's opcode.
pub(super) type Candidate<'a> = (u16, &'a Entry, &'a Roles, bool);

/// Offers the `added` rows that fit the bytes, and then the built-in ones. Without `has_vex`, `C4` and `C5` are opcodes.
pub(super) fn candidates<'a>(
    added: impl IntoIterator<Item = Candidate<'a>>,
    bytes: &[u8],
    has_vex: bool,
    take: &mut dyn FnMut(u16, &Slots, usize) -> bool,
) {
    let bytes = &bytes[..bytes.len().min(15)];
    let Some(start) = Start::read(bytes, has_vex) else { return };
    // REX.W overrides a 66 that is no part of the opcode, and a branch ignores both; linkers want such padding.
    let padding = if start.prefixes & (WIDE | VEX) == WIDE && start.map == 0 { prefix_bit(0x66) } else { 0 };
    let mut is_taken = |(row, entry, roles, accumulator): Candidate<'_>| {
        let ignored = padding | if entry.content == Content::Label { WIDE } else { 0 };
        start.prefixes & !ignored == prefix_set(entry)
            && start
                .operands(entry, roles, accumulator, bytes.len())
                .is_some_and(|(slots, left)| take(row, &slots, bytes.len() - left))
    };
    if added.into_iter().any(|candidate| candidate.1.map() == start.map && is_taken(candidate)) {
        return;
    }
    let field = start.rest.first().map_or(1, |&modrm| 1 << ((modrm >> 3 & 7) + if modrm < 0xc0 { 8 } else { 0 }));
    let mut next = CHAINS.0[usize::from(start.map) * 256 + usize::from(start.opcode)];
    while let Some(link) = CHAINS.1.get(usize::from(next)) {
        let (row, may_fit) = (usize::from(link.row), link.fields & field != 0 && link.prefixes & !start.prefixes == 0);
        if may_fit && is_taken((link.row, &ENTRIES[row], &ROLES[row], link.is_accumulator)) {
            return;
        }
        next = link.next;
    }
}
