//! What 32-bit mode makes of x86-64's rows.
//!
//! An instruction that needs no REX prefix has the same bytes in both modes, so this is x86-64's encoder and decoder with
//! two changes. The ModRM byte that counts from `rip` there is an absolute address here. And some opcodes with their ModRM
//! bytes have a [short form](SHORT_FORMS).

use core::ops::RangeInclusive;

use tablature_isa_macros::encodings::private::register_sets;
use tablature_isa_macros::encodings::{Class, Fact, Facts};
use tablature_isa_macros::machine::Family;
use tablature_isa_macros::prelude::*;

use super::{DECLARED, I686, ROLES, ROW_COUNT, rows as own};
use crate::x86_64::{self, Added, Encoder, Overlaid, Overlay, rows};
use crate::x86_64::{Gpr8, Gpr64, Imm64, NAMES_32, NAMES_64, RIP, Simm32, W, X};

/// The operand kinds, by number.
pub static KINDS: [Kind; x86_64::KINDS.len()] = {
    /// `r8` to `r15`, `xmm8` to `xmm15`, `rip` and `cr8`.
    const LACKED: u128 = 0xff00_ff00 | 1 << RIP.0 | 1 << 120;
    let (mut kinds, mut at) = (x86_64::KINDS, 0);
    while at < kinds.len() {
        kinds[at].registers &= !LACKED;
        if kinds[at].names.0.eq_ignore_ascii_case(NAMES_64) {
            kinds[at].names.0 = NAMES_32;
        }
        at += 1;
    }
    kinds[Gpr8.id() as usize].registers &= !0xf0;
    kinds[Gpr8.id() as usize].names.0 = "al cl dl bl 68: ah ch dh bh";
    kinds[Simm32.id() as usize] = kinds[Simm32.id() as usize].wrapping(32);
    kinds
};

/// For each operand kind, the registers that it may name and that can be allocated.
pub const REGISTER_SETS: &[RegSet] = {
    static SETS: [RegSet; KINDS.len()] = register_sets(&KINDS);
    &SETS
};

/// Whether an operand of this kind can hold `value`.
pub fn fits(kind: u8, value: i64) -> bool {
    KINDS.get(usize::from(kind)).is_some_and(|kind| kind.limits.admit(value))
}

const NONE: u16 = u16::MAX;

/// Rows that need 64-bit mode, though neither their prefixes nor their operands say so.
const LONG_ONLY: &[&Family] = &[
    &rows::Pushf,
    &rows::Popf,
    &rows::Jrcxz,
    &rows::Swapgs,
    &rows::Rdfsbase,
    &rows::Rdgsbase,
    &rows::Wrfsbase,
    &rows::Wrgsbase,
    &rows::MovWide,
];

/// Rows on 64 bits that have no size, each with the row that has its bytes here.
const RESIZED: &[[&Family; 2]] = &[
    [&rows::JmpM, &own::JmpM32],
    [&rows::JmpNotrack, &own::JmpNotrack32],
    [&rows::CallM, &own::CallM32],
    [&rows::CallNotrack, &own::CallNotrack32],
];

/// See [`at_word`].
static AT_WORD: [u16; ROW_COUNT] = {
    let (mut table, instances, mut row) = ([NONE; ROW_COUNT], DECLARED.instances::<ROW_COUNT>(), 0);
    while row < ROW_COUNT {
        let (instance, sizes) = (instances[row], instances[row].row.sizes);
        // Its twin in registers says how wide a memory operand is.
        let twin = if instance.memory { row - if sizes.is_empty() { 1 } else { sizes.len() } } else { row };
        let (mut is_long, mut kinds) =
            (row < x86_64::ROW_COUNT && Encoder::of(row as u16).needs_rex(), ROLES[twin].kinds.as_slice());
        while let [kind, rest @ ..] = kinds {
            (is_long, kinds) = (is_long || *kind == const { Gpr64.id() } || *kind == const { Imm64.id() }, rest);
        }
        let mut at = 0;
        if !is_long || instance.roles.effects.contains(Effects::PSEUDO) {
            (table[row], at) = (row as u16, sizes.len());
        }
        while at < sizes.len() {
            if sizes[at].id == W.id && sizes[instance.size as usize].id == X.id {
                table[row] = (row + at - instance.size as usize) as u16;
            }
            at += 1;
        }
        row += 1;
    }
    let (mut long, mut resized) = (LONG_ONLY, RESIZED);
    while let [family, rest @ ..] = long {
        row = family.first as usize;
        while family.has(row as u16) {
            (table[row], row) = (NONE, row + 1);
        }
        long = rest;
    }
    while let [[wide, narrow], rest @ ..] = resized {
        table[wide.first as usize] = narrow.first;
        table[wide.memory.unwrap().first as usize] = narrow.memory.unwrap().first;
        resized = rest;
    }
    table
};

/// Whether 32-bit mode has a row.
pub fn has_row(row: u16) -> bool {
    AT_WORD.get(usize::from(row)) == Some(&row)
}

/// A row, or for one that works on 64 bits, the row that does the same on 32.
#[inline]
pub fn at_word(row: u16) -> Option<u16> {
    AT_WORD.get(usize::from(row)).copied().filter(|&row| row != NONE)
}

static ADDED: Added<{ ROW_COUNT - x86_64::ROW_COUNT }> = Added::new(&DECLARED);
const _: () = ADDED.check();

impl Overlaid for I686 {
    const OVERLAY: Overlay = ADDED.overlay();
}

/// A family, its opcode and ModRM bytes, and the opcode that stands for the first of those pairs.
const SHORT_FORMS: [(&Family, u8, RangeInclusive<u8>, u8); 6] = [
    (&rows::Inc, 0xff, 0xc0..=0xc7, 0x40),
    (&rows::Dec, 0xff, 0xc8..=0xcf, 0x48),
    // The accumulator, from and to an absolute address.
    (rows::MovRm.memory.unwrap(), 0x8a, 5..=5, 0xa0),
    (rows::MovRm.memory.unwrap(), 0x8b, 5..=5, 0xa1),
    (rows::MovMr.memory.unwrap(), 0x88, 5..=5, 0xa2),
    (rows::MovMr.memory.unwrap(), 0x89, 5..=5, 0xa3),
];

/// The count of the prefixes that a short form may have.
fn prefixes(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| matches!(byte, 0x2e | 0x64..=0x66)).count()
}

impl Encoding for I686 {
    const UNIT: usize = 1;

    fn encode(row: u16, slots: &Slots, bytes: &mut [u8; 16]) -> usize {
        let mut length = I686::OVERLAY.encode(row, slots, bytes);
        let is_absolute = |at: usize| [at, at + 1].map(|at| Reg::of(slots[at])) == [Reg::NONE; 2];
        if I686::OVERLAY.memory_slot(row).is_some_and(is_absolute) {
            let sib = length - I686::OVERLAY.immediate_bytes(row, slots) - 5;
            bytes.copy_within(sib + 1.., sib);
            (bytes[sib - 1], length) = (bytes[sib - 1] | 5, length - 1);
        }
        let at = prefixes(&bytes[..length]);
        for (family, opcode, modrm, short) in SHORT_FORMS {
            if family.has(row) && bytes[at] == opcode && modrm.contains(&bytes[at + 1]) {
                bytes[at] = short + (bytes[at + 1] - modrm.start());
                bytes.copy_within(at + 2.., at + 1);
                return length - 1;
            }
        }
        length
    }

    fn candidates(bytes: &[u8], take: &mut dyn FnMut(u16, &Slots, usize) -> bool) {
        let (bytes, mut long) = (&bytes[..bytes.len().min(14)], [0; 15]);
        let (start, rest) = bytes.split_at(prefixes(bytes));
        let Some((&first, rest)) = rest.split_first() else { return };
        let form = SHORT_FORMS
            .into_iter()
            .find_map(|(_, opcode, mut modrm, short)| Some([opcode, modrm.nth(first.checked_sub(short)?.into())?]));
        // After any other prefix, x86-64's decoder would take these for REX. With memory, `C4` and `C5` are not VEX.
        let mut opcode = bytes.iter().skip_while(|byte| matches!(byte, 0x2e | 0x3e | 0x64..=0x66 | 0xf0 | 0xf2 | 0xf3));
        let (is_rex, has_vex) = (matches!(opcode.next(), Some(0x40..=0x4f)), matches!(opcode.next(), Some(0xc0..)));
        let bytes = match form {
            Some(form) => {
                long.iter_mut().zip(start.iter().chain(&form).chain(rest)).for_each(|(to, &byte)| *to = byte);
                &long[..=bytes.len()]
            }
            None if is_rex => return,
            None => bytes,
        };
        I686::OVERLAY.candidates_with(ROLES, bytes, has_vex, &mut |row, slots, length| {
            let mut slots = *slots;
            for (slot, kind) in slots.iter_mut().zip(ROLES[usize::from(row)].kinds) {
                if KINDS[usize::from(kind)].class == Class::Memory && Reg::of(*slot) == RIP {
                    *slot = Reg::NONE.slot();
                }
            }
            take(row, &slots, length - usize::from(form.is_some()))
        });
    }

    fn allows(row: u16, slots: &Slots) -> bool {
        has_row(row) && I686::OVERLAY.allows(ROLES, row, slots)
    }

    fn encoding_facts(row: u16, note: &mut Facts<'_>) {
        if has_row(row) {
            I686::OVERLAY.tell(row, note);
            note("mode", Fact::Number(Some(32)));
        } else {
            note("scheme", Fact::Word("none"));
        }
    }
}
