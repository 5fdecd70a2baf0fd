//! The tables of rows and of hooks, cut to what this build's rules and emitter can name.

use super::hooks::HOOKS;
use crate::isa::thumb::{self as isa, BASIC_ROWS, PATTERNS, immediates::Immediates};
use crate::passes::select::HookFn;
use crate::records::features::{FLOATS, MORE, SPEED};
use tablature_isa_macros::encodings::Limits;
use tablature_isa_macros::fixed::{Packed, Word};
use tablature_isa_macros::machine::{Effects, RegSet, RoleTable, SharedRoles, Slots};
use tablature_isa_macros::rules::{Table, code};

const IS_CUT: bool = !MORE && !SPEED;
const ROWS: usize = BASIC_ROWS[FLOATS as usize];

/// The rows that selection may give: those that rules name, pseudo-instructions, and those that set the flags, which
/// hooks and the peephole put in the place of others.
const SELECTED: [bool; ROWS] = {
    let (mut selected, mut row) = ([false; ROWS], 0);
    while row < ROWS {
        let effects = isa::ROLES[row].effects;
        selected[row] =
            effects.contains(Effects::PSEUDO) || effects.contains(Effects::WRITES_FLAGS) && PATTERNS[row].bytes() == 4;
        row += 1;
    }
    super::rules::INSTRUCTIONS.mark_rows(&mut selected);
    super::rules::CONDITIONS.mark_rows(&mut selected);
    selected
};

const DISTINCT: usize = SharedRoles::<ROWS, 255>::new(isa::ROLES, &SELECTED).1;
static SHARED: SharedRoles<ROWS, DISTINCT> = SharedRoles::new(isa::ROLES, &SELECTED).0;
pub const ROLES: RoleTable = if IS_CUT { SHARED.table(isa::ROLES) } else { RoleTable::new(isa::ROLES) };

/// For each kind of immediate that those rows have, its place among their limits; the limits; and how many they are.
const fn limits<const N: usize>() -> ([u8; isa::KINDS.len()], [Limits; N], usize) {
    let (mut places, mut limits, mut count, mut at) = ([u8::MAX; _], [isa::KINDS[0].limits; N], 0, 0);
    while at < 8 * ROWS {
        let kind = isa::ROLES[at / 8].kinds[at % 8] as usize;
        if SELECTED[at / 8] && places[kind] == u8::MAX && kind >= FIRST_SETS.len() {
            (places[kind], limits[count], count) = (count as u8, isa::KINDS[kind].limits, count + 1);
        }
        at += 1;
    }
    (places, limits, count)
}

fn fits_selected(kind: u8, value: i64) -> bool {
    const COUNT: usize = limits::<{ isa::KINDS.len() }>().2;
    static LIMITS: ([u8; isa::KINDS.len()], [Limits; COUNT], usize) = limits();
    LIMITS.1.get(usize::from(LIMITS.0[usize::from(kind)])).is_some_and(|limits| limits.admit(value))
}

pub const FITS: fn(u8, i64) -> bool = if IS_CUT { fits_selected } else { isa::fits };

/// The kinds of registers come first.
static FIRST_SETS: [RegSet; isa::U1.id() as usize] = *isa::REGISTER_SETS.first_chunk().unwrap();
pub const REGISTER_SETS: &[RegSet] = if IS_CUT { &FIRST_SETS } else { isa::REGISTER_SETS };

static PACKED: Packed<ROWS, { Packed::<ROWS>::new(&PATTERNS).1 }> = Packed::new(&PATTERNS).0;

/// An instruction's word.
#[inline]
pub fn word(row: u16, slots: &Slots) -> Word {
    if IS_CUT { PACKED.encode::<Immediates>(row.into(), slots) } else { isa::word(row, slots) }
}

/// The hooks, less those that no rule of these tables calls.
pub const fn hooks_of(tables: [&Table; 2]) -> [HookFn; HOOKS.len()] {
    let (mut kept, mut tables) = ([(|_, _, _, _| false) as HookFn; _], tables.as_slice());
    while let [table, later @ ..] = tables {
        let mut entries = table.entries;
        while let [entry, rest @ ..] = entries {
            let mut operations = table.code.split_at(entry.offset()).1;
            while (entry.code != 0 || !SPEED) && !code::ends(operations[0]) {
                if let [code::HOOK, id, ..] = *operations {
                    kept[id as usize] = HOOKS[id as usize];
                }
                operations = operations.split_at(code::length(operations)).1;
            }
            entries = rest;
        }
        tables = later;
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packed_encoder_gives_the_same_words() {
        for (row, roles) in isa::ROLES.iter().enumerate().take(ROWS) {
            let fitting = |slot: usize, from: i64| {
                let kind = roles.kinds[slot];
                let mut tries = (0..14).flat_map(|shift| [from >> shift, from >> shift & !3, -(from >> shift)]);
                tries.find(|&number| isa::fits(kind, number)).unwrap_or(from % 16) as u32
            };
            for seed in 1..40 {
                let slots = core::array::from_fn(|slot| fitting(slot, (seed * 7919 + slot as i64 * 1237) % 8192));
                assert_eq!(PACKED.encode::<Immediates>(row, &slots), isa::word(row as u16, &slots), "row {row}");
            }
        }
    }
}
