//! The encoder: one routine that reads a row's [`Entry`], and always takes the shortest opcode and displacement.
//!
//! Optional bytes are written without a branch, and the position then moves past them or does not.

use tablature_isa_macros::prelude::*;

use super::operands::{KINDS, SEGMENTS, W};
use super::pattern::{Content, ENTRIES, Entry, ModRm, rex};
use super::{AH, BH, DECLARED, RAX, RIP, ROW_COUNT, XMM0, XMM15, rows};

/// For each register number: its three bits in both ModRM fields, and each REX bit that it could need.
static FIELDS: [u16; 256] = {
    let (mut fields, mut number) = ([0; 256], 0);
    while number < 0xff {
        let extended = if number & 8 != 0 { rex::R | rex::X | rex::B } else { 0 };
        fields[number] = ((number as u16 & 7) * 0b001_001) | extended | if number >> 2 == 1 { rex::EMPTY } else { 0 };
        number += 1;
    }
    // No index is encoded as rsp, and no base as rbp.
    fields[Reg::NONE.0 as usize] = 0b100_101;
    fields
};

#[inline(always)]
fn slot(slots: &Slots, at: u8) -> u32 {
    slots[at as usize % 8]
}

#[inline(always)]
fn field(slot: u32) -> u16 {
    FIELDS[Reg::of(slot).0 as usize]
}

/// The opcode, what follows it, and the length of the immediate.
#[inline(always)]
pub(super) fn shortest(entry: &Entry, slots: &Slots) -> (u8, ModRm, u8) {
    let value = slot(slots, entry.immediate) as i32;
    let value = if entry.immediate_bytes == 2 { (value as i16).into() } else { value };
    if entry.for_byte != 0 && value == (value as i8).into() {
        (entry.for_byte, entry.modrm, 1)
    } else if entry.for_accumulator != 0 && Reg::of(slot(slots, entry.rm)) == RAX {
        (entry.for_accumulator, ModRm::None, entry.immediate_bytes)
    } else if entry.for_one != 0 && value == 1 {
        (entry.for_one, entry.modrm, 0)
    } else {
        (entry.opcode, entry.modrm, entry.immediate_bytes)
    }
}

/// Writes all up to the opcode and then the ModRM byte, and gives the place of that.
#[inline(always)]
fn start(entry: &Entry, head: u16, opcode: u8, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
    let [modrm, rex] = head.to_le_bytes();
    let mut at = entry.prefix_count as usize % 4;
    if entry.vex == Entry::LEGACY {
        if at != 0 {
            bytes[..2].copy_from_slice(&entry.prefixes);
        }
        bytes[at] = 0x40 | rex & 15;
        at += usize::from(rex != 0);
        if entry.escape_count != 0 {
            bytes[at..at + 2].copy_from_slice(&entry.escapes);
            at += entry.escape_count as usize % 4;
        }
    } else {
        let register = slots.get(entry.vex as usize).map_or(0, |&slot| slot as u8);
        let prefix = [0, 0x66, 0xf3, 0xf2].iter().position(|&known| known == entry.prefixes[0]).unwrap_or(0) as u8;
        let last = (!register & 15) << 3 | u8::from(entry.is_long) << 2 | prefix;
        // The two-byte prefix has only the first map, and of REX only R.
        let is_short = entry.map() == 1 && head & (rex::W | rex::X | rex::B) == 0;
        let (short, long) = ([0xc5, (!rex & 4) << 5 | last, 0], [0xc4, !rex << 5 | entry.map(), (rex & 8) << 4 | last]);
        bytes[..3].copy_from_slice(if is_short { &short } else { &long });
        at = 3 - usize::from(is_short);
    }
    (bytes[at], bytes[at + 1]) = (opcode, modrm);
    at + 1
}

/// Writes all up to the end of the displacement, and gives the length of that.
#[inline(always)]
fn start_with_memory(entry: &Entry, head: u16, opcode: u8, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
    let memory = usize::from(entry.rm).min(4);
    let (base, index, scale, displacement) = (slots[memory], slots[memory + 1], slots[memory + 2], slots[memory + 3]);
    let (base_bits, has_base) = (field(base), !matches!(Reg::of(base), RIP | Reg::NONE));
    // The modes are for no displacement, for one byte and for four.
    let mode =
        u16::from(displacement != 0 || base_bits & 7 == 5) + u16::from(displacement != displacement as i8 as u32);
    let (mode, length) = if has_base { (mode << 6, usize::from(mode * mode)) } else { (0, 4) };
    let (head, is_rip) = (head | mode | base_bits & rex::B, !has_base && Reg::of(base) == RIP);
    let mut at;
    if !is_rip && (Reg::of(index) != Reg::NONE || base_bits & 7 == 4 || !has_base) {
        let index_bits = field(index);
        at = start(entry, head | index_bits & rex::X | 4, opcode, slots, bytes) + 2;
        bytes[at - 1] = (scale << 6) as u8 | (index_bits & 0x38 | base_bits & 7) as u8;
    } else {
        at = start(entry, head | base_bits & 7, opcode, slots, bytes) + 1;
    }
    bytes[at..at + 4].copy_from_slice(&displacement.to_le_bytes());
    if scale > 3 && !is_rip {
        add_segment(scale, bytes);
        at += 1;
    }
    at + length
}

#[cold]
fn add_segment(scale: u32, bytes: &mut [u8; 16]) {
    bytes.copy_within(..15, 1);
    bytes[0] = SEGMENTS[((scale as usize >> 2) - 1) % SEGMENTS.len()].1;
}

/// Writes the shortest encoding of an instruction and gives its length; bytes past that may change too.
///
/// Nothing is checked: operands that do not fit give wrong bytes. With [`RIP`] as the base, the index and scale slots
/// are ignored. A branch keeps the length of its row.
///
/// # Panics
/// If there is no such row.
#[inline]
pub fn encode(row: u16, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
    encode_entry(&ENTRIES[row as usize], slots, bytes)
}

#[inline(always)]
pub(super) fn encode_entry(entry: &Entry, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
    let head = entry.head | field(slot(slots, entry.reg)) & entry.reg_mask;
    let (opcode, modrm, length) =
        if entry.immediate_bytes == 0 { (entry.opcode, entry.modrm, 0) } else { shortest(entry, slots) };
    let opcode = opcode | slot(slots, entry.plus) as u8 & entry.plus_mask;
    let at = if entry.modrm == ModRm::Memory {
        start_with_memory(entry, head, opcode, slots, bytes)
    } else {
        start(entry, head | field(slot(slots, entry.rm)) & entry.rm_mask, opcode, slots, bytes)
            + usize::from(modrm != ModRm::None)
    };
    let end = at + length as usize;
    if entry.immediate_bytes != 0 {
        let origin = if entry.content == Content::Label { end as u32 } else { 0 };
        let value = slot(slots, entry.immediate).wrapping_sub(origin);
        bytes[at..at + 4].copy_from_slice(&value.wrapping_shl(entry.immediate_shift.into()).to_le_bytes());
        if entry.content == Content::TwoSlots {
            let at = at + usize::from(entry.first_bytes().min(4));
            bytes[at..at + 4].copy_from_slice(&slot(slots, entry.immediate + 1).to_le_bytes());
        }
    }
    end
}

/// The encoder for one row. Where it is a constant, it shrinks to what that row needs.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Encoder(Entry);

impl Encoder {
    pub const fn of(row: u16) -> Encoder {
        Encoder(ENTRIES[row as usize])
    }

    /// The first slot of the memory operand, if it has one.
    pub const fn memory_slot(&self) -> Option<usize> {
        if matches!(self.0.modrm, ModRm::Memory) { Some(self.0.rm as usize) } else { None }
    }

    /// Whether it has a VEX prefix.
    pub const fn is_vex(&self) -> bool {
        self.0.vex != Entry::LEGACY
    }

    /// Whether that has its L bit set.
    pub const fn is_long(&self) -> bool {
        self.0.is_long
    }

    /// Whether it has a REX prefix whatever its operands are.
    pub const fn needs_rex(&self) -> bool {
        !self.is_vex() && self.0.head & rex::W != 0
    }

    /// As [`encode`].
    #[inline(always)]
    pub fn encode(&self, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
        encode_entry(&self.0, slots, bytes)
    }
}

/// How many bytes of immediate [`encode`] writes for an instruction. They come last, after any displacement.
///
/// # Panics
/// If there is no such row.
#[inline]
pub fn immediate_bytes(row: u16, slots: &Slots) -> usize {
    shortest(&ENTRIES[row as usize], slots).2.into()
}

/// A row's operand that is memory, or may be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct MemoryOperand {
    /// The row in which it is memory: this one, or its twin.
    pub row: u16,
    /// The first of its four slots.
    pub slot: u8,
    /// How many bytes it covers; 0 for a mere address. SSE wants 16 bytes aligned, but in `movups` and its like.
    pub bytes: u8,
}

static MEMORY: [MemoryOperand; ROW_COUNT] = {
    let (mut table, mut row) = ([MemoryOperand { row: u16::MAX, slot: 0, bytes: 0 }; ROW_COUNT], 0);
    let instances = DECLARED.instances::<ROW_COUNT>();
    while row < ROW_COUNT {
        let (instance, entry) = (instances[row], &ENTRIES[row]);
        let slot = if let Some(slot) = instance.rm { slot } else { entry.rm };
        if instance.memory || matches!(entry.modrm, ModRm::Memory) {
            let bytes = KINDS[instance.roles.kinds[slot as usize] as usize].field.bits;
            table[row] = MemoryOperand { row: row as u16, slot, bytes };
        }
        if instance.memory {
            table[row - instance.row.size_count()] = table[row];
        }
        row += 1;
    }
    table
};

/// The operand of a row that is memory, or that is memory in a twin row which is otherwise the same.
#[inline]
pub fn memory_operand(row: u16) -> Option<MemoryOperand> {
    MEMORY.get(row as usize).copied().filter(|operand| operand.row != u16::MAX)
}

/// A REX prefix hides `ah` to `bh`; `rip` takes no index or segment; no index takes no scale; and the three vectors of a
/// gather differ.
pub(super) fn allows(entry: &Entry, roles: &Roles, row: u16, slots: &Slots) -> bool {
    let mut head =
        entry.head | field(slot(slots, entry.reg)) & entry.reg_mask | field(slot(slots, entry.rm)) & entry.rm_mask;
    if entry.modrm == ModRm::Memory {
        let [base, index, scale] = [0, 1, 2].map(|part| slot(slots, entry.rm + part));
        let (is_rip, indexed) = (Reg::of(base) == RIP, Reg::of(index) != Reg::NONE);
        if is_rip && (indexed || scale != 0) || !indexed && scale & 3 != 0 {
            return false;
        }
        let [result, mask] = [entry.reg, entry.vex].map(|at| Reg::of(slot(slots, at)));
        if (XMM0..=XMM15).contains(&Reg::of(index)) && (result == mask || [result, mask].contains(&Reg::of(index))) {
            return false;
        }
        head |= field(base) & rex::B | field(index) & rex::X;
    }
    // The bytes of `xchg eax, eax` would be `nop`, which does not clear the upper half.
    if row == const { rows::XchgAx.at(W) } && Reg::of(slot(slots, entry.rm)) == RAX {
        return false;
    }
    let registers = roles.uses | roles.defs;
    head >> 8 == 0 || !(0..8).any(|at| registers >> at & 1 != 0 && (AH..=BH).contains(&Reg::of(slots[at])))
}
